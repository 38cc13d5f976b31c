/* Compiled evaluators. The class Evaluator runs one on arrays, or hands it to SciPy; PointCall is
 * the base of may.Lambdified, and takes the calls at one real point without making an array of
 * them. */
#include "binding.h"

#include <math.h>

enum {
    MOST_ON_STACK = 256, /* numbers of a point */
    LONG_OPERATIONS = 100000
};

typedef struct {
    PyObject ob_base;
    may_evaluator_t evaluator;
    may_evaluator_info_t info;
    size_t number_size;
} evaluator_t;

static PyTypeObject *evaluator_type;

/* ---- Evaluator ---- */

typedef struct {
    may_t expressions;
    may_t variables;
    int complex;
    int thoroughly;
    may_evaluator_t result;
} compiling_t;

static bool compile(void *data)
{
    compiling_t *call = data;
    call->result = may_evaluator_new_optimised(
        call->expressions, call->variables, call->complex ? MAY_COMPLEX_DOUBLES : MAY_REAL_DOUBLES,
        call->thoroughly ? MAY_OPTIMISE_THOROUGHLY : MAY_OPTIMISE_QUICKLY);
    return call->result != NULL;
}

static PyObject *evaluator_new(PyTypeObject *type, PyObject *arguments,
                               PYMAY_UNUSED PyObject *keywords)
{
    may_mark_t mark;
    may_mark(mark);
    compiling_t call = {.result = NULL};
    const bool done =
        PyArg_ParseTuple(arguments, "O&O&pp", pymay_parse_value, &call.expressions,
                         pymay_parse_value, &call.variables, &call.complex, &call.thoroughly) &&
        pymay_run(compile, &call);
    may_release(mark);
    evaluator_t *self = done ? (evaluator_t *)PyType_GenericAlloc(type, 0) : NULL;
    if (self == NULL) {
        may_evaluator_free(call.result);
        return NULL;
    }
    self->evaluator = call.result;
    self->info = may_evaluator_info(call.result);
    self->number_size = call.complex ? sizeof(may_complex_t) : sizeof(double);
    return (PyObject *)self;
}

static void evaluator_free(PyObject *self)
{
    may_evaluator_free(((evaluator_t *)self)->evaluator);
    pymay_free(self);
}

typedef struct {
    const evaluator_t *self;
    double **arrays; /* the outputs, then the inputs */
    size_t points;
} running_t;

static bool run_arrays(void *data)
{
    const running_t *call = data;
    const void *inputs = call->arrays + call->self->info.outputs;
    return may_evaluator_run(call->self->evaluator, call->arrays, inputs, call->points) == MAY_OK;
}

/* Points `count` arrays into a contiguous buffer, which holds them one after another. */
static bool find_arrays(double **arrays, Py_buffer *view, PyObject *object, int flags, size_t count,
                        size_t bytes)
{
    if (PyObject_GetBuffer(object, view, flags) < 0) {
        return false;
    }
    if ((size_t)view->len != count * bytes) {
        PyErr_SetString(PyExc_ValueError, "an array has the wrong size");
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        arrays[i] = (double *)((char *)view->buf + i * bytes);
    }
    return true;
}

/* run(output, inputs, points). No input overlaps the output, since a signal may repeat the work. */
static PyObject *evaluator_run(PyObject *object, PyObject *arguments)
{
    const evaluator_t *self = (evaluator_t *)object;
    PyObject *output = NULL;
    PyObject *inputs = NULL;
    running_t call = {.self = self};
    if (!PyArg_ParseTuple(arguments, "OO!k", &output, &PyTuple_Type, &inputs, &call.points)) {
        return NULL;
    }
    const size_t outputs = self->info.outputs;
    const size_t bytes = call.points * self->number_size;
    Py_buffer *views = PyMem_Calloc(1 + self->info.inputs, sizeof *views);
    call.arrays = PyMem_Calloc(1 + outputs + self->info.inputs, sizeof *call.arrays);
    if (views == NULL || call.arrays == NULL) {
        PyMem_Free(views);
        PyMem_Free(call.arrays);
        return PyErr_NoMemory();
    }
    bool found = find_arrays(call.arrays, views, output, PyBUF_WRITABLE, outputs, bytes);
    for (size_t i = 0; found && i < self->info.inputs; i++) {
        PyObject *input = PyTuple_GetItem(inputs, (Py_ssize_t)i);
        found = input != NULL && find_arrays(call.arrays + outputs + i, views + 1 + i, input,
                                             PyBUF_SIMPLE, 1, bytes);
    }
    const bool done = found && pymay_run(run_arrays, &call);
    for (size_t i = 0; i <= self->info.inputs; i++) {
        PyBuffer_Release(&views[i]);
    }
    PyMem_Free(views);
    PyMem_Free(call.arrays);
    return done ? Py_NewRef(Py_None) : NULL;
}

/* SciPy says how many numbers it has, and cannot be told that they are too few. */
static double integrand(int count, const double *point, void *data)
{
    const evaluator_t *self = data;
    double value = NAN;
    if ((size_t)count == self->info.inputs) {
        may_evaluator_call(self->evaluator, &value, point);
    }
    return value;
}

static void release_context(PyObject *capsule)
{
    Py_XDECREF((PyObject *)PyCapsule_GetContext(capsule));
}

/* SciPy takes the signature from a capsule's name, and the last argument from its context. */
static PyObject *evaluator_capsule(PyObject *object, PYMAY_UNUSED PyObject *unused)
{
    const evaluator_t *self = (evaluator_t *)object;
    if (self->info.outputs != 1 || self->number_size != sizeof(double)) {
        may_error_set(MAY_ERROR_ARGUMENT, "a low-level callable has one real value");
        return pymay_raise();
    }
    PyObject *capsule =
        PyCapsule_New((void *)integrand, "double (int, double *, void *)", release_context);
    if (capsule != NULL) {
        PyCapsule_SetContext(capsule, Py_NewRef(object));
    }
    return capsule;
}

/* ---- PointCall ---- */

typedef struct {
    PyObject ob_base;
    evaluator_t *real;  /* or NULL, if there are no quick calls */
    PyObject *sizes;    /* a tuple: for each argument its length, or -1 for a number */
    PyObject *allocate; /* gives an array for the values; None if there is just one */
} point_call_t;

static bool read_number(double *out, PyObject *object)
{
    if (!PyFloat_Check(object) && !PyLong_Check(object)) {
        return false;
    }
    *out = PyFloat_AsDouble(object);
    return *out != -1 || !PyErr_Occurred();
}

static bool read_vector(double *out, PyObject *object, Py_ssize_t size)
{
    if (PyList_CheckExact(object) || PyTuple_CheckExact(object)) {
        PyObject *(*item)(PyObject *, Py_ssize_t) =
            PyList_CheckExact(object) ? PyList_GetItem : PyTuple_GetItem;
        bool read = PyObject_Size(object) == size;
        for (Py_ssize_t i = 0; read && i < size; i++) {
            PyObject *number = item(object, i);
            read = number != NULL && read_number(out + i, number);
        }
        return read;
    }
    Py_buffer view;
    if (!PyObject_CheckBuffer(object) || PyObject_GetBuffer(object, &view, PyBUF_RECORDS_RO) < 0) {
        return false;
    }
    const bool read = view.ndim == 1 && view.shape[0] == size && strcmp(view.format, "d") == 0;
    for (Py_ssize_t i = 0; read && i < size; i++) {
        memcpy(out + i, (char *)view.buf + i * view.strides[0], sizeof *out);
    }
    PyBuffer_Release(&view);
    return read;
}

/* False, perhaps with an exception, unless the arguments are one real point. */
static bool read_point(double *point, const point_call_t *self, PyObject *arguments)
{
    const Py_ssize_t count = PyTuple_Size(arguments);
    bool read = count == PyTuple_Size(self->sizes);
    for (Py_ssize_t i = 0; read && i < count; i++) {
        PyObject *argument = PyTuple_GetItem(arguments, i);
        const Py_ssize_t size = PyLong_AsSsize_t(PyTuple_GetItem(self->sizes, i));
        read = size < 0 ? read_number(point, argument) : read_vector(point, argument, size);
        point += size < 0 ? 1 : size;
    }
    return read;
}

static void evaluate(const evaluator_t *real, double *out, const double *point)
{
    PyThreadState *state = real->info.operations > LONG_OPERATIONS ? PyEval_SaveThread() : NULL;
    may_evaluator_call(real->evaluator, out, point);
    if (state != NULL) {
        PyEval_RestoreThread(state);
    }
}

static PyObject *values_at(const point_call_t *self, const double *point)
{
    if (self->allocate == Py_None) {
        double value = 0;
        evaluate(self->real, &value, point);
        return PyFloat_FromDouble(value);
    }
    PyObject *array = PyObject_CallNoArgs(self->allocate);
    Py_buffer view = {.obj = NULL};
    double *out = NULL;
    if (array != NULL && find_arrays(&out, &view, array, PyBUF_WRITABLE, 1,
                                     self->real->info.outputs * sizeof(double))) {
        evaluate(self->real, out, point);
    } else {
        Py_CLEAR(array);
    }
    PyBuffer_Release(&view);
    return array;
}

static PyObject *point_call(PyObject *object, PyObject *arguments, PyObject *keywords)
{
    const point_call_t *self = (point_call_t *)object;
    if (self->real != NULL && keywords == NULL) {
        double few[MOST_ON_STACK];
        const size_t inputs = self->real->info.inputs;
        double *point = inputs <= MOST_ON_STACK ? few : PyMem_Malloc(inputs * sizeof *point);
        const bool read = point != NULL && read_point(point, self, arguments);
        PyObject *values = read ? values_at(self, point) : NULL;
        if (point != few) {
            PyMem_Free(point);
        }
        if (read) {
            return values;
        }
        PyErr_Clear();
    }
    PyObject *method = PyObject_GetAttrString(object, "_on_arrays");
    PyObject *values = method != NULL ? PyObject_Call(method, arguments, keywords) : NULL;
    Py_XDECREF(method);
    return values;
}

/* _attach(evaluator, sizes, allocate), which is done once. */
static PyObject *point_call_attach(PyObject *object, PyObject *arguments)
{
    point_call_t *self = (point_call_t *)object;
    evaluator_t *real = NULL;
    PyObject *sizes = NULL;
    PyObject *allocate = NULL;
    if (!PyArg_ParseTuple(arguments, "O!O!O", evaluator_type, &real, &PyTuple_Type, &sizes,
                          &allocate)) {
        return NULL;
    }
    size_t inputs = 0;
    for (Py_ssize_t i = 0; i < PyTuple_Size(sizes); i++) {
        const Py_ssize_t size = PyLong_AsSsize_t(PyTuple_GetItem(sizes, i));
        inputs += size < 0 ? 1 : (size_t)size;
    }
    if (PyErr_Occurred() || self->real != NULL || inputs != real->info.inputs ||
        real->number_size != sizeof(double) || (allocate == Py_None && real->info.outputs != 1)) {
        PyErr_SetString(PyExc_ValueError, "the evaluator does not fit");
        return NULL;
    }
    self->real = (evaluator_t *)Py_NewRef((PyObject *)real);
    self->sizes = Py_NewRef(sizes);
    self->allocate = Py_NewRef(allocate);
    Py_RETURN_NONE;
}

static void point_call_free(PyObject *object)
{
    point_call_t *self = (point_call_t *)object;
    Py_XDECREF((PyObject *)self->real);
    Py_XDECREF(self->sizes);
    Py_XDECREF(self->allocate);
    pymay_free(object);
}

bool pymay_add_evaluators(PyObject *module)
{
    static PyMethodDef methods[] = {{"run", evaluator_run, METH_VARARGS, NULL},
                                    {"capsule", evaluator_capsule, METH_NOARGS, NULL},
                                    {NULL, NULL, 0, NULL}};
    static PyMethodDef call_methods[] = {{"_attach", point_call_attach, METH_VARARGS, NULL},
                                         {NULL, NULL, 0, NULL}};
    PyType_Slot slots[] = {PYMAY_SLOT(tp_new, evaluator_new),
                           PYMAY_SLOT(tp_dealloc, evaluator_free),
                           {Py_tp_methods, methods},
                           {0, NULL}};
    PyType_Slot call_slots[] = {PYMAY_SLOT(tp_call, point_call),
                                PYMAY_SLOT(tp_dealloc, point_call_free),
                                {Py_tp_methods, call_methods},
                                {0, NULL}};
    PyType_Spec spec = {"may._core.Evaluator", sizeof(evaluator_t), 0, Py_TPFLAGS_DEFAULT, slots};
    PyType_Spec call_spec = {"may._core.PointCall", sizeof(point_call_t), 0,
                             Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE, call_slots};
    evaluator_type = pymay_add_type(module, &spec, NULL);
    return evaluator_type != NULL && pymay_add_type(module, &call_spec, NULL) != NULL;
}
