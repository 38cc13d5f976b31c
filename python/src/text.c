/* Values as text, bytes and drawings, and back. */
#include "binding.h"

typedef struct {
    may_t value;
    char *bytes; /* from malloc */
    size_t size;
    bool whole;
} writing_t;

static bool write_all(void *data)
{
    writing_t *call = data;
    call->bytes = may_get_string(call->value);
    return call->bytes != NULL;
}

static bool write_briefly(void *data)
{
    writing_t *call = data;
    call->bytes = may_get_brief(call->value, call->size, &call->whole);
    return call->bytes != NULL;
}

static bool write_bytes(void *data)
{
    writing_t *call = data;
    call->bytes = may_save_bytes(&call->size, call->value);
    return call->bytes != NULL;
}

PyObject *pymay_text_of(PyObject *expr)
{
    writing_t call = {.value = pymay_value(expr)};
    PyObject *text = pymay_run(write_all, &call) ? PyUnicode_FromString(call.bytes) : NULL;
    free(call.bytes);
    return text;
}

/* (text, whether it is whole) */
PYMAY_FUNCTION(brief)
{
    writing_t call = {.bytes = NULL};
    const bool done =
        PyArg_ParseTuple(arguments, "O&k", pymay_parse_value, &call.value, &call.size) &&
        pymay_run(write_briefly, &call);
    PyObject *pair = done ? Py_BuildValue("sN", call.bytes, PyBool_FromLong(call.whole)) : NULL;
    free(call.bytes);
    return pair;
}

PYMAY_FUNCTION(dumps)
{
    writing_t call = {.bytes = NULL};
    const bool done = PyArg_ParseTuple(arguments, "O&:dumps", pymay_parse_value, &call.value) &&
                      pymay_run(write_bytes, &call);
    PyObject *bytes = done ? PyBytes_FromStringAndSize(call.bytes, (Py_ssize_t)call.size) : NULL;
    free(call.bytes);
    return bytes;
}

typedef struct {
    const char *bytes;
    Py_ssize_t size;
    const char *syntax;
    may_t meanings;
    may_t result;
} reading_t;

static bool read_text(void *data)
{
    reading_t *call = data;
    call->result = call->meanings != NULL
                       ? may_parse_with(call->bytes, call->syntax, call->meanings)
                       : may_parse_in(call->bytes, call->syntax);
    return call->result != NULL;
}

static bool read_bytes(void *data)
{
    reading_t *call = data;
    call->result = may_load_bytes(call->bytes, (size_t)call->size);
    return call->result != NULL;
}

PYMAY_FUNCTION(parse)
{
    reading_t call = {.meanings = NULL};
    const bool done = PyArg_ParseTuple(arguments, "ss|O&:parse", &call.bytes, &call.syntax,
                                       pymay_parse_value, &call.meanings) &&
                      pymay_run(read_text, &call);
    return done ? pymay_wrap(call.result) : NULL;
}

PYMAY_FUNCTION(loads)
{
    Py_buffer view;
    if (!PyArg_ParseTuple(arguments, "y*:loads", &view)) {
        return NULL;
    }
    reading_t call = {.bytes = view.buf, .size = view.len};
    const bool done = pymay_run(read_bytes, &call);
    PyBuffer_Release(&view);
    return done ? pymay_wrap(call.result) : NULL;
}

typedef struct {
    const char *command;
    const char *path;
    may_t arguments;
    may_t options;
    may_t result;
} drawing_t;

/* The table's own entries for plots take no file. */
static may_t drawing_of(const drawing_t *call)
{
    may_t x[7] = {NULL};
    for (size_t i = 0; i < may_nops(call->arguments) && i < sizeof x / sizeof *x; i++) {
        x[i] = may_op(call->arguments, i);
    }
    if (strcmp(call->command, "plot") == 0) {
        return may_plot_functions(call->path, x[0], x[1], x[2], x[3], call->options);
    }
    if (strcmp(call->command, "paramplot") == 0) {
        return may_plot_parametric(call->path, x[0], x[1], x[2], x[3], call->options);
    }
    if (strcmp(call->command, "implicitplot") == 0) {
        return may_plot_implicit(call->path, x[0], x[1], x[2], x[3], x[4], x[5], x[6],
                                 call->options);
    }
    if (strcmp(call->command, "dataplot") == 0) {
        return may_plot_data(call->path, x[0], call->options);
    }
    return may_error_set(MAY_ERROR_ARGUMENT, "%s is no plot", call->command);
}

static bool write_drawing(void *data)
{
    drawing_t *call = data;
    call->result = drawing_of(call);
    return call->result != NULL;
}

PYMAY_FUNCTION(draw)
{
    drawing_t call;
    const bool done =
        PyArg_ParseTuple(arguments, "szO&O&", &call.command, &call.path, pymay_parse_value,
                         &call.arguments, pymay_parse_value, &call.options) &&
        pymay_run(write_drawing, &call);
    return done ? pymay_wrap(call.result) : NULL;
}

PyMethodDef pymay_text_functions[] = {
    {"draw", draw, METH_VARARGS, NULL},
    {"brief", brief, METH_VARARGS, NULL},
    {"parse", parse, METH_VARARGS, NULL},
    {"dumps", dumps, METH_VARARGS,
     "dumps(value, /)\n--\n\nThe bytes that save would write to a file."},
    {"loads", loads, METH_VARARGS,
     "loads(data, /)\n--\n\nThe value in the bytes of dumps, or of a saved file."},
    {NULL, NULL, 0, NULL}};
