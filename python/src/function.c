/* The classes Function, for undefined functions, and Command, for the entries of the command table.
 * A Command that is an attribute of a class is a method. */
#include "binding.h"

#include <structmember.h>

#define UNDEFINED SIZE_MAX

typedef struct {
    PyObject ob_base;
    PyObject *name;
    PyObject *attributes;
    size_t index; /* in the table, or UNDEFINED */
    may_t symbol; /* of its name; pinned */
    bool refuses_text;
} function_t;

static PyTypeObject *function_type;
static PyTypeObject *command_type;

may_t pymay_function_symbol(PyObject *object)
{
    return PyObject_TypeCheck(object, function_type) ? ((function_t *)object)->symbol : NULL;
}

static PyObject *make(const char *name, size_t index, bool refuses_text)
{
    PyTypeObject *type = index == UNDEFINED ? function_type : command_type;
    function_t *function = (function_t *)PyType_GenericAlloc(type, 0);
    if (function == NULL) {
        return NULL;
    }
    may_mark_t mark;
    may_mark(mark);
    function->index = index;
    function->refuses_text = refuses_text;
    function->symbol = pymay_checked(may_pin(may_named_symbol(name)));
    function->name = function->symbol != NULL ? PyUnicode_FromString(name) : NULL;
    may_release(mark);
    if (function->name == NULL) {
        Py_CLEAR(function);
    }
    return (PyObject *)function;
}

static PyObject *function_new(PYMAY_UNUSED PyTypeObject *type, PyObject *arguments,
                              PyObject *keywords)
{
    static char name_name[] = "name";
    const char *name = NULL;
    return PyArg_ParseTupleAndKeywords(arguments, keywords, "s:Function",
                                       (char *[]){name_name, NULL}, &name)
               ? make(name, UNDEFINED, false)
               : NULL;
}

static void function_free(PyObject *self)
{
    function_t *function = (function_t *)self;
    may_unpin(function->symbol);
    Py_XDECREF(function->name);
    Py_XDECREF(function->attributes);
    pymay_free(self);
}

typedef struct {
    const function_t *function;
    pymay_values_t arguments;
    may_t result;
} call_t;

static bool apply(void *data)
{
    call_t *call = data;
    const size_t count = call->arguments.count;
    if (call->function->refuses_text && count > 0 &&
        may_kind(call->arguments.items[0]) == MAY_TEXT) {
        may_error_set(MAY_ERROR_ARGUMENT, "a str is no expression; may.parse reads one");
        return false;
    }
    call->result = call->function->index == UNDEFINED
                       ? may_call_undefined(call->function->symbol, count, call->arguments.items)
                       : may_command_call(call->function->index, count, call->arguments.items);
    return call->result != NULL;
}

/* A test gives a bool. What is done to a condition gives a condition, on which ~ still works. */
static PyObject *function_call(PyObject *self, PyObject *arguments, PyObject *keywords)
{
    may_mark_t mark;
    may_mark(mark);
    call_t call;
    call.function = (function_t *)self;
    const bool done =
        pymay_values_read(&call.arguments, arguments, keywords) && pymay_run(apply, &call);
    const bool test = done && pymay_is_truth(call.result) && call.arguments.count > 0 &&
                      may_kind(call.arguments.items[0]) != MAY_CONDITION;
    pymay_values_clear(&call.arguments);
    if (test) {
        may_release(mark);
        return PyBool_FromLong(call.result == pymay_truths[true]);
    }
    return pymay_finish(mark, done ? call.result : NULL);
}

static PyObject *function_bind(PyObject *self, PyObject *instance, PYMAY_UNUSED PyObject *owner)
{
    if (instance == NULL) {
        return Py_NewRef(self);
    }
    PyObject *types = PyImport_ImportModule("types");
    PyObject *method =
        types != NULL ? PyObject_CallMethod(types, "MethodType", "OO", self, instance) : NULL;
    Py_XDECREF(types);
    return method;
}

static PyObject *function_compare(PyObject *self, PyObject *other, int relation)
{
    const may_t symbol = pymay_function_symbol(other);
    if (symbol == NULL || (relation != Py_EQ && relation != Py_NE)) {
        Py_RETURN_NOTIMPLEMENTED;
    }
    const function_t *own = (function_t *)self;
    const bool same = own->symbol == symbol && own->index == ((function_t *)other)->index;
    return PyBool_FromLong(same == (relation == Py_EQ));
}

static Py_hash_t function_hash(PyObject *self)
{
    return PyObject_Hash(((function_t *)self)->name);
}

static PyObject *function_repr(PyObject *self)
{
    const function_t *function = (function_t *)self;
    return PyUnicode_FromFormat(function->index == UNDEFINED ? "Function(%R)" : "<may function %U>",
                                function->name);
}

/* A command is pickled by its name, since its place in the table may change. */
static PyObject *function_reduce(PyObject *self, PYMAY_UNUSED PyObject *unused)
{
    const function_t *function = (function_t *)self;
    if (function->index == UNDEFINED) {
        return Py_BuildValue("O(O)", function_type, function->name);
    }
    return PyObject_GetAttrString(self, "__name__");
}

/* Other commands would take the text of a formula for a constant. */
static bool deals_in_text(const may_command_info_t *info)
{
    return info->fewest == 0 || strstr(info->usage, "(\"") != NULL ||
           (info->example_value != NULL && info->example_value[0] == '"');
}

static PyObject *describe(size_t index)
{
    may_command_info_t info;
    if (may_command_info(&info, index) != MAY_OK) {
        return pymay_raise();
    }
    return Py_BuildValue("NsszznnNN", make(info.name, index, !deals_in_text(&info)), info.usage,
                         info.help, info.example, info.example_value, (Py_ssize_t)info.fewest,
                         info.most == SIZE_MAX ? -1 : (Py_ssize_t)info.most,
                         PyBool_FromLong(info.function), PyBool_FromLong(info.statement));
}

/* The command table, as a list of tuples. */
static PyObject *commands(PYMAY_UNUSED PyObject *module, PYMAY_UNUSED PyObject *unused)
{
    const size_t count = may_command_count();
    PyObject *list = PyList_New((Py_ssize_t)count);
    for (size_t i = 0; list != NULL && i < count; i++) {
        PyObject *entry = describe(i);
        if (entry == NULL) {
            Py_CLEAR(list);
        } else {
            PyList_SetItem(list, (Py_ssize_t)i, entry);
        }
    }
    return list;
}

bool pymay_add_functions(PyObject *module)
{
    static PyMethodDef functions[] = {{"commands", commands, METH_NOARGS, NULL},
                                      {NULL, NULL, 0, NULL}};
    static PyMethodDef methods[] = {{"__reduce__", function_reduce, METH_NOARGS, NULL},
                                    {NULL, NULL, 0, NULL}};
    static PyMemberDef members[] = {
        {"name", T_OBJECT, offsetof(function_t, name), READONLY, "Its name in the language."},
        {"__dictoffset__", T_PYSSIZET, offsetof(function_t, attributes), READONLY, NULL},
        {NULL, 0, 0, 0, NULL}};
    static char doc[] = "Function(name)\n--\n\nAn undefined function, which may have any name.";
    PyType_Slot slots[] = {PYMAY_SLOT(tp_new, function_new),
                           PYMAY_SLOT(tp_dealloc, function_free),
                           PYMAY_SLOT(tp_call, function_call),
                           PYMAY_SLOT(tp_richcompare, function_compare),
                           PYMAY_SLOT(tp_hash, function_hash),
                           PYMAY_SLOT(tp_repr, function_repr),
                           {Py_tp_methods, methods},
                           {Py_tp_members, members},
                           {Py_tp_doc, doc},
                           {0, NULL}};
    PyType_Slot command_slots[] = {
        PYMAY_SLOT(tp_dealloc, function_free), PYMAY_SLOT(tp_descr_get, function_bind), {0, NULL}};
    const unsigned flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_IMMUTABLETYPE;
    PyType_Spec spec = {"may.Function", sizeof(function_t), 0, flags | Py_TPFLAGS_BASETYPE, slots};
    PyType_Spec command_spec = {"may.Command", sizeof(function_t), 0,
                                flags | Py_TPFLAGS_METHOD_DESCRIPTOR, command_slots};
    function_type = pymay_add_type(module, &spec, NULL);
    command_type =
        function_type != NULL ? pymay_add_type(module, &command_spec, function_type) : NULL;
    return command_type != NULL && PyModule_AddFunctions(module, functions) == 0;
}
