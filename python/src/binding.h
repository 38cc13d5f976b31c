/* The extension module may._core: what its files share. It uses may.h and Python's stable ABI
 * alone.
 *
 * A function that returns a PyObject or a may_t returns NULL with a Python exception set. A may_t
 * lies on the algebraic stack, so each entry from Python takes a mark and releases it. */
#ifndef PYMAY_BINDING_H
#define PYMAY_BINDING_H

#define PY_SSIZE_T_CLEAN
#define Py_LIMITED_API 0x030b0000
#include <Python.h>

#include <stdlib.h>
#include <string.h>

#include <may.h>

#define PYMAY_SLOT(name, function)    \
    {                                 \
        Py_##name, (void *)(function) \
    }
#define PYMAY_UNUSED __attribute__((unused))

/* ---- module.c ---- */

/* Makes a type, and adds it to the module. The base may be NULL. */
PyTypeObject *pymay_add_type(PyObject *module, PyType_Spec *spec, PyTypeObject *base);

/* Frees an instance of such a type, whose fields are cleared. */
void pymay_free(PyObject *self);

/* ---- run.c: calls of the library ---- */

/* Raises the library's error, and returns NULL. */
void *pymay_raise(void);

/* x, which the library has just returned; if that is NULL, its error is raised. */
static inline may_t pymay_checked(may_t x)
{
    return x != NULL ? x : pymay_raise();
}

/* Work that may be long. It touches no Python object, may be run again, and is false after an error
 * of the library. */
typedef bool pymay_work_t(void *data);

/* Runs it under the thread's budget. If it lasts, other threads run meanwhile, and a signal stops
 * it. */
bool pymay_run(pymay_work_t *work, void *data);

/* The same for a function of one or two values. */
may_t pymay_run_unary(may_t (*function)(may_t), may_t x);
may_t pymay_run_binary(may_t (*function)(may_t, may_t), may_t a, may_t b);

bool pymay_add_budget(PyObject *module);

/* ---- expr.c: values as objects ---- */

typedef struct {
    PyObject ob_base;
    may_t value; /* pinned */
} pymay_expr_t;

extern PyTypeObject *pymay_expr_type;

static inline bool pymay_is_expr(PyObject *object)
{
    return PyType_IsSubtype(Py_TYPE(object), pymay_expr_type);
}

static inline may_t pymay_value(PyObject *expr)
{
    return ((pymay_expr_t *)expr)->value;
}

/* false and true. */
extern may_t pymay_truths[2];

static inline bool pymay_is_truth(may_t x)
{
    return x == pymay_truths[false] || x == pymay_truths[true];
}

/* The object for x, which may be NULL: a str for a text, and otherwise of the class for its kind.
 */
PyObject *pymay_wrap(may_t x);

/* The same, and then releases the mark. */
static inline PyObject *pymay_finish(const may_mark_t mark, may_t x)
{
    PyObject *result = pymay_wrap(x);
    may_release(mark);
    return result;
}

bool pymay_add_values(PyObject *module);

/* ---- operators.c ---- */

/* The slots of the class Expr for arithmetic, logic and comparison. The table ends with slot 0. */
extern const PyType_Slot pymay_operator_slots[];

/* ---- convert.c: objects as values ---- */

/* The value of any object that has one. */
may_t pymay_convert(PyObject *object);

/* The same for an expression or a number. For anything else it is NULL with no exception. */
may_t pymay_convert_operand(PyObject *object);

/* The symbol that a str names. */
may_t pymay_from_name(PyObject *name);

/* The values of a call's arguments, and then an equation for each keyword. */
typedef struct {
    size_t count;
    may_t *items;
    may_t few[8];
} pymay_values_t;

/* Either way they are cleared afterwards. The tuple and the keywords may be NULL. */
bool pymay_values_read(pymay_values_t *values, PyObject *tuple, PyObject *keywords);
void pymay_values_clear(pymay_values_t *values);

/* For the format "O&" of PyArg_ParseTuple, with the address of a may_t. */
int pymay_parse_value(PyObject *object, void *out);

/* Opens a function of the module that runs inside a mark. */
#define PYMAY_FUNCTION(name)                                                  \
    static PyObject *name##_marked(PyObject *arguments);                      \
    static PyObject *name(PYMAY_UNUSED PyObject *module, PyObject *arguments) \
    {                                                                         \
        may_mark_t mark;                                                      \
        may_mark(mark);                                                       \
        PyObject *result = name##_marked(arguments);                          \
        may_release(mark);                                                    \
        return result;                                                        \
    }                                                                         \
    static PyObject *name##_marked(PyObject *arguments)

/* ---- number.c ---- */

may_t pymay_from_int(PyObject *integer);
may_t pymay_from_double(double value);
PyObject *pymay_to_int(may_t integer);

enum {
    PYMAY_HASH_INFINITE = 314159 /* sys.hash_info.inf */
};

/* The hash that Python gives to an equal number of its own. */
Py_hash_t pymay_hash_number(may_t number);

extern PyMethodDef pymay_number_functions[];

/* ---- function.c: commands, and undefined functions ---- */

/* The symbol of such an object's name; for any other NULL, with no exception. */
may_t pymay_function_symbol(PyObject *object);

bool pymay_add_functions(PyObject *module);

/* ---- The rest of the module ---- */

PyObject *pymay_text_of(PyObject *expr);
extern PyMethodDef pymay_form_functions[];
extern PyMethodDef pymay_text_functions[];
extern PyMethodDef pymay_term_functions[];
bool pymay_add_evaluators(PyObject *module);

#endif
