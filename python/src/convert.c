/* The values of Python's objects. Those of other libraries are left to may/_foreign.py. */
#include "binding.h"

/* The function of may/_foreign.py gives an object that this file knows, or NotImplemented. */
static may_t convert_foreign(PyObject **function, const char *name, PyObject *object)
{
    if (*function == NULL) {
        PyObject *module = PyImport_ImportModule("may._foreign");
        *function = module != NULL ? PyObject_GetAttrString(module, name) : NULL;
        Py_XDECREF(module);
    }
    PyObject *known =
        *function != NULL ? PyObject_CallFunctionObjArgs(*function, object, NULL) : NULL;
    may_t x = NULL;
    if (known != NULL && known != Py_NotImplemented &&
        Py_EnterRecursiveCall(" while converting an object") == 0) {
        x = pymay_convert(known);
        Py_LeaveRecursiveCall();
    }
    if (x != NULL) {
        /* The object's pin is about to go. */
        may_mark_t mark;
        may_mark(mark);
        x = pymay_checked(may_keep(mark, x));
    }
    Py_XDECREF(known);
    return x;
}

static may_t convert_complex(PyObject *number)
{
    const may_t real = pymay_from_double(PyComplex_RealAsDouble(number));
    const may_t imag = real != NULL ? pymay_from_double(PyComplex_ImagAsDouble(number)) : NULL;
    return imag != NULL ? pymay_checked(may_set_cx(real, imag)) : NULL;
}

/* False if the object is neither an expression nor one of Python's own numbers. */
static inline bool convert_scalar(may_t *out, PyObject *object)
{
    if (PyLong_Check(object)) {
        *out = PyBool_Check(object) ? pymay_truths[object == Py_True] : pymay_from_int(object);
    } else if (pymay_is_expr(object)) {
        *out = pymay_value(object);
    } else if (PyFloat_Check(object)) {
        *out = pymay_from_double(PyFloat_AsDouble(object));
    } else if (PyComplex_Check(object)) {
        *out = convert_complex(object);
    } else {
        return false;
    }
    return true;
}

may_t pymay_convert_operand(PyObject *object)
{
    static PyObject *function;
    may_t x = NULL;
    return convert_scalar(&x, object) ? x : convert_foreign(&function, "number", object);
}

static may_t from_text(may_t (*make)(const char *), PyObject *text)
{
    Py_ssize_t size = 0;
    const char *bytes = PyUnicode_AsUTF8AndSize(text, &size);
    if (bytes == NULL) {
        return NULL;
    }
    return pymay_checked(strlen(bytes) == (size_t)size
                             ? make(bytes)
                             : may_error_set(MAY_ERROR_ARGUMENT, "a text has no NUL character"));
}

may_t pymay_from_name(PyObject *name)
{
    return from_text(may_named_symbol, name);
}

/* Appends the equations of a dict, in which a str on the left is a name. */
static bool read_pairs(pymay_values_t *values, PyObject *dict)
{
    PyObject *key = NULL;
    PyObject *item = NULL;
    bool read = true;
    for (Py_ssize_t place = 0; read && PyDict_Next(dict, &place, &key, &item);) {
        const may_t left = PyUnicode_Check(key) ? pymay_from_name(key) : pymay_convert(key);
        const may_t right = left != NULL ? pymay_convert(item) : NULL;
        const may_t equation = right != NULL ? pymay_checked(may_equation(left, right)) : NULL;
        values->items[values->count++] = equation;
        read = equation != NULL;
    }
    return read;
}

bool pymay_values_read(pymay_values_t *values, PyObject *tuple, PyObject *keywords)
{
    const size_t size = tuple != NULL ? (size_t)PyTuple_Size(tuple) : 0;
    const size_t room = size + (keywords != NULL ? (size_t)PyDict_Size(keywords) : 0);
    values->count = 0;
    values->items = room <= sizeof values->few / sizeof *values->few
                        ? values->few
                        : PyMem_Malloc(room * sizeof *values->items);
    if (values->items == NULL) {
        return PyErr_NoMemory();
    }
    for (; values->count < size; values->count++) {
        const may_t x = pymay_convert(PyTuple_GetItem(tuple, (Py_ssize_t)values->count));
        if (x == NULL) {
            return false;
        }
        values->items[values->count] = x;
    }
    return keywords == NULL || read_pairs(values, keywords);
}

void pymay_values_clear(pymay_values_t *values)
{
    if (values->items != values->few) {
        PyMem_Free(values->items);
    }
}

static may_t list_of(PyObject *tuple, PyObject *dict)
{
    if (Py_EnterRecursiveCall(" while converting a list")) {
        return NULL;
    }
    pymay_values_t values;
    const may_t list = pymay_values_read(&values, tuple, dict)
                           ? pymay_checked(may_list(values.count, values.items))
                           : NULL;
    pymay_values_clear(&values);
    Py_LeaveRecursiveCall();
    return list;
}

may_t pymay_convert(PyObject *object)
{
    static PyObject *function;
    may_t x = NULL;
    if (convert_scalar(&x, object)) {
        return x;
    }
    if (PyUnicode_Check(object)) {
        return from_text(may_set_text, object);
    }
    /* Containers are copied, since converting an item can run code that changes them. */
    if (PyDict_Check(object)) {
        PyObject *dict = PyDict_Copy(object);
        x = dict != NULL ? list_of(NULL, dict) : NULL;
        Py_XDECREF(dict);
        return x;
    }
    if (PyList_Check(object) || PyTuple_Check(object)) {
        PyObject *tuple = PySequence_Tuple(object);
        x = tuple != NULL ? list_of(tuple, NULL) : NULL;
        Py_XDECREF(tuple);
        return x;
    }
    x = pymay_function_symbol(object);
    return x != NULL ? x : convert_foreign(&function, "value", object);
}

int pymay_parse_value(PyObject *object, void *out)
{
    *(may_t *)out = pymay_convert(object);
    return *(may_t *)out != NULL;
}
