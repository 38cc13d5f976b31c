/* The module may._core: its start, and the engine's settings. */
#include "binding.h"

PyTypeObject *pymay_add_type(PyObject *module, PyType_Spec *spec, PyTypeObject *base)
{
    PyTypeObject *type = (PyTypeObject *)PyType_FromSpecWithBases(spec, (PyObject *)base);
    if (type != NULL && PyModule_AddType(module, type) < 0) {
        Py_CLEAR(type);
    }
    return type;
}

void pymay_free(PyObject *self)
{
    PyTypeObject *type = Py_TYPE(self);
    ((freefunc)PyType_GetSlot(type, Py_tp_free))(self);
    Py_DECREF(type);
}

static PyObject *set_threads(PYMAY_UNUSED PyObject *module, PyObject *arguments)
{
    int count = 0;
    if (!PyArg_ParseTuple(arguments, "i:set_threads", &count)) {
        return NULL;
    }
    PyThreadState *state = PyEval_SaveThread();
    count = may_kernel_worker(count, 0);
    PyEval_RestoreThread(state);
    return count != 0 ? PyLong_FromLong(count) : pymay_raise();
}

static PyObject *set_precision(PYMAY_UNUSED PyObject *module, PyObject *arguments)
{
    long bits = 0;
    if (!PyArg_ParseTuple(arguments, "l:precision", &bits)) {
        return NULL;
    }
    bits = may_kernel_prec(bits);
    return bits != 0 ? PyLong_FromLong(bits) : pymay_raise();
}

static PyObject *set_memory_limit(PYMAY_UNUSED PyObject *module, PyObject *size)
{
    const size_t bytes = PyLong_AsSize_t(size);
    return PyErr_Occurred() ? NULL : PyLong_FromSize_t(may_kernel_memory(bytes));
}

static PyObject *set_device(PYMAY_UNUSED PyObject *module, PyObject *arguments)
{
    const char *target = NULL;
    if (!PyArg_ParseTuple(arguments, "s:set_device", &target)) {
        return NULL;
    }
    PyThreadState *state = PyEval_SaveThread();
    const may_status_t status = may_kernel_device(target);
    PyEval_RestoreThread(state);
    return status == MAY_OK ? Py_NewRef(Py_None) : pymay_raise();
}

static PyObject *statistics(PYMAY_UNUSED PyObject *module, PYMAY_UNUSED PyObject *unused)
{
    const may_stats_t stats = may_kernel_stats();
    return Py_BuildValue("{sksksksksksksksk}", "workers", stats.workers, "steals", stats.steals,
                         "collections", stats.collections, "live_nodes", stats.live_nodes,
                         "live_bytes", stats.live_bytes, "memory_bytes", stats.memory_bytes,
                         "peak_bytes", stats.peak_bytes, "left_behind", may_kernel_left_behind());
}

static bool collect_now(PYMAY_UNUSED void *data)
{
    may_kernel_collect();
    return true;
}

static PyObject *free_unused(PYMAY_UNUSED PyObject *module, PYMAY_UNUSED PyObject *unused)
{
    return pymay_run(collect_now, NULL) ? Py_NewRef(Py_None) : NULL;
}

static PyMethodDef settings[] = {
    {"set_threads", set_threads, METH_VARARGS,
     "set_threads(count, /)\n--\n\n"
     "Sets how many threads share a job; 0 is one for each core. Returns the count in force."},
    {"set_precision", set_precision, METH_VARARGS, NULL},
    {"set_memory_limit", set_memory_limit, METH_O,
     "set_memory_limit(bytes, /)\n--\n\n"
     "Sets the bytes that all values and work may take; 0 only asks. Returns the previous limit."},
    {"set_device", set_device, METH_VARARGS,
     "set_device(target, /)\n--\n\n"
     "Chooses where arrays and dense products are computed: \"auto\", \"cpu\", \"opencl\" or "
     "\"opencl:N\"."},
    {"statistics", statistics, METH_NOARGS,
     "statistics()\n--\n\nThe engine's counts of workers, collections and bytes, as a dict."},
    {"free_unused", free_unused, METH_NOARGS,
     "free_unused()\n--\n\nFrees the values that no object holds. This also happens by itself."},
    {NULL, NULL, 0, NULL}};

static bool add_all(PyObject *module)
{
    PyMethodDef *const tables[] = {pymay_number_functions, pymay_form_functions,
                                   pymay_text_functions, pymay_term_functions};
    for (size_t i = 0; i < sizeof tables / sizeof *tables; i++) {
        if (PyModule_AddFunctions(module, tables[i]) < 0) {
            return false;
        }
    }
    return PyModule_AddStringConstant(module, "version", may_version()) == 0 &&
           pymay_add_budget(module) && pymay_add_values(module) && pymay_add_functions(module) &&
           pymay_add_evaluators(module);
}

PyMODINIT_FUNC PyInit__core(void);

PyMODINIT_FUNC PyInit__core(void)
{
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "may._core", .m_size = -1,
                                     .m_methods = settings};
    PyObject *module = PyModule_Create(&definition);
    if (module != NULL && !add_all(module)) {
        Py_CLEAR(module);
    }
    return module;
}
