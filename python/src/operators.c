/* The operators of Expr: arithmetic, logic and comparison. */
#include "binding.h"

typedef may_t binary_t(may_t, may_t);

static bool is_compound(may_t x)
{
    const may_kind_t kind = may_kind(x);
    return kind == MAY_LIST || kind == MAY_EQUATION;
}

/* The second function is for lists and equations. */
static PyObject *operate(PyObject *left, PyObject *right, binary_t *plain, binary_t *compound)
{
    may_mark_t mark;
    may_mark(mark);
    const may_t a = pymay_convert_operand(left);
    const may_t b = a != NULL ? pymay_convert_operand(right) : NULL;
    if (b == NULL) {
        may_release(mark);
        return PyErr_Occurred() ? NULL : Py_NewRef(Py_NotImplemented);
    }
    binary_t *function = is_compound(a) || is_compound(b) ? compound : plain;
    return pymay_finish(mark, pymay_run_binary(function, a, b));
}

static PyObject *operate_on(PyObject *self, may_t (*function)(may_t))
{
    may_mark_t mark;
    may_mark(mark);
    return pymay_finish(mark, pymay_run_unary(function, pymay_value(self)));
}

#define BINARY(name, plain, compound)                      \
    static PyObject *name(PyObject *left, PyObject *right) \
    {                                                      \
        return operate(left, right, plain, compound);      \
    }

/* ---- Arithmetic ---- */

static may_t floor_quotient(may_t a, may_t b)
{
    return may_floor(may_matrix_div(a, b));
}

static may_t negative_of(may_t x)
{
    return is_compound(x) ? may_matrix_mul(may_set_si(-1), x) : may_neg(x);
}

BINARY(add, may_add, may_matrix_add)
BINARY(subtract, may_sub, may_matrix_sub)
BINARY(multiply, may_mul, may_matrix_mul)
BINARY(divide, may_div, may_matrix_div)
BINARY(floor_divide, floor_quotient, floor_quotient)
BINARY(modulo, may_mod, may_mod)

static PyObject *power(PyObject *base, PyObject *exponent, PyObject *modulus)
{
    if (modulus != Py_None) {
        PyErr_SetString(PyExc_TypeError, "for a power modulo an integer, call may.powermod");
        return NULL;
    }
    return operate(base, exponent, may_pow, may_matrix_pow);
}

/* Here an operand may be a list or an array of Python's. */
static PyObject *matrix_multiply(PyObject *left, PyObject *right)
{
    may_mark_t mark;
    may_mark(mark);
    const may_t a = pymay_convert(left);
    const may_t b = a != NULL ? pymay_convert(right) : NULL;
    if (b != NULL && !(may_list_p(a) && may_list_p(b))) {
        may_release(mark);
        Py_RETURN_NOTIMPLEMENTED;
    }
    return pymay_finish(mark, pymay_run_binary(may_matrix_mul, a, b));
}

static PyObject *negative(PyObject *self)
{
    return operate_on(self, negative_of);
}

static PyObject *positive(PyObject *self)
{
    return Py_NewRef(self);
}

static PyObject *absolute(PyObject *self)
{
    return operate_on(self, may_abs);
}

static PyObject *refuse_caret(PYMAY_UNUSED PyObject *left, PYMAY_UNUSED PyObject *right)
{
    PyErr_SetString(PyExc_TypeError, "in Python a power is written with **, and not with ^");
    return NULL;
}

/* ---- Logic ---- */

/* In Python == compares by structure, so an equation stands for the condition that it holds. */
static may_t condition_of(may_t x)
{
    return may_kind(x) == MAY_EQUATION ? may_compare(may_op(x, 0), MAY_EQUAL, may_op(x, 1)) : x;
}

static may_t both(may_t a, may_t b)
{
    return may_and(condition_of(a), condition_of(b));
}

static may_t either(may_t a, may_t b)
{
    return may_or(condition_of(a), condition_of(b));
}

static may_t opposite(may_t x)
{
    return may_not(condition_of(x));
}

BINARY(conjoin, both, both)
BINARY(disjoin, either, either)

static PyObject *invert(PyObject *self)
{
    return operate_on(self, opposite);
}

static int truth_of(PyObject *self)
{
    may_mark_t mark;
    may_mark(mark);
    may_t x = pymay_value(self);
    const may_kind_t kind = may_kind(x);
    if (kind != MAY_CONDITION && kind != MAY_EQUATION) {
        return kind == MAY_LIST ? may_nops(x) > 0 : !may_zero_p(x);
    }
    x = pymay_run_unary(condition_of, x);
    may_release(mark);
    if (x != NULL && !pymay_is_truth(x)) {
        PyErr_Format(PyExc_TypeError,
                     "the truth of %.200R depends on its symbols, or cannot be proved; to combine "
                     "conditions use &, | and ~",
                     self);
    }
    return pymay_is_truth(x) ? x == pymay_truths[true] : -1;
}

/* ---- Comparison ---- */

#define RELATION(name, relation)            \
    static may_t name(may_t a, may_t b)     \
    {                                       \
        return may_compare(a, relation, b); \
    }

RELATION(less, MAY_LESS)
RELATION(at_most, MAY_AT_MOST)
RELATION(equal, MAY_EQUAL)
RELATION(at_least, MAY_AT_LEAST)
RELATION(greater, MAY_GREATER)

static PyObject *compare_items(PyObject *self, PyObject *list, int relation)
{
    PyObject *items = PySequence_List(self);
    PyObject *result = items != NULL ? PyObject_RichCompare(items, list, relation) : NULL;
    Py_XDECREF(items);
    return result;
}

/* With a number of another class, by value. A NaN is equal to nothing. */
static PyObject *compare_foreign(may_t x, PyObject *other, bool wanted)
{
    may_mark_t mark;
    may_mark(mark);
    const may_t y = pymay_convert_operand(other);
    const bool inexact =
        x != y && may_number_p(x) && may_number_p(y) && !(may_rational_p(x) && may_rational_p(y));
    const bool same = inexact ? pymay_run_binary(equal, x, y) == pymay_truths[true] : x == y;
    may_release(mark);
    if (PyErr_Occurred() && !PyErr_ExceptionMatches(PyExc_ArithmeticError)) {
        return NULL;
    }
    PyErr_Clear();
    return y != NULL ? PyBool_FromLong(same == wanted) : Py_NewRef(Py_NotImplemented);
}

static PyObject *compare(PyObject *self, PyObject *other, int relation)
{
    static binary_t *const orders[] = {
        [Py_LT] = less, [Py_LE] = at_most, [Py_GT] = greater, [Py_GE] = at_least};
    if (relation != Py_EQ && relation != Py_NE) {
        return operate(self, other, orders[relation], orders[relation]);
    }
    const may_t x = pymay_value(self);
    if (pymay_is_expr(other)) {
        return PyBool_FromLong((x == pymay_value(other)) == (relation == Py_EQ));
    }
    if (may_list_p(x) && PyList_Check(other)) {
        return compare_items(self, other, relation);
    }
    return compare_foreign(x, other, relation == Py_EQ);
}

const PyType_Slot pymay_operator_slots[] = {PYMAY_SLOT(nb_add, add),
                                            PYMAY_SLOT(nb_subtract, subtract),
                                            PYMAY_SLOT(nb_multiply, multiply),
                                            PYMAY_SLOT(nb_true_divide, divide),
                                            PYMAY_SLOT(nb_floor_divide, floor_divide),
                                            PYMAY_SLOT(nb_remainder, modulo),
                                            PYMAY_SLOT(nb_power, power),
                                            PYMAY_SLOT(nb_matrix_multiply, matrix_multiply),
                                            PYMAY_SLOT(nb_negative, negative),
                                            PYMAY_SLOT(nb_positive, positive),
                                            PYMAY_SLOT(nb_absolute, absolute),
                                            PYMAY_SLOT(nb_xor, refuse_caret),
                                            PYMAY_SLOT(nb_and, conjoin),
                                            PYMAY_SLOT(nb_or, disjoin),
                                            PYMAY_SLOT(nb_invert, invert),
                                            PYMAY_SLOT(nb_bool, truth_of),
                                            PYMAY_SLOT(tp_richcompare, compare),
                                            {0, NULL}};
