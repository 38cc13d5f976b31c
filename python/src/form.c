/* The module's functions that make values which no operator or command makes, or look into them. */
#include "binding.h"

/* ---- Symbols ---- */

PYMAY_FUNCTION(make_symbol)
{
    const char *name = NULL;
    unsigned properties = 0;
    return PyArg_ParseTuple(arguments, "sI:Symbol", &name, &properties)
               ? pymay_wrap(pymay_checked(may_assume(may_named_symbol(name), properties)))
               : NULL;
}

static may_t unused_in(may_t stem, may_t x)
{
    return may_unused_symbol(may_get_text(stem), x);
}

PYMAY_FUNCTION(assumptions)
{
    may_t symbol = NULL;
    may_assumptions_t known;
    if (!PyArg_ParseTuple(arguments, "O&", pymay_parse_value, &symbol)) {
        return NULL;
    }
    return may_get_assumptions(&known, symbol) == MAY_OK ? PyLong_FromLong(known.properties)
                                                         : pymay_raise();
}

static PyObject *properties(PYMAY_UNUSED PyObject *module, PYMAY_UNUSED PyObject *unused)
{
    return Py_BuildValue("{sIsIsIsIsIsIsIsIsIsIsI}", "complex", 0, "real", MAY_IS_REAL, "nonzero",
                         MAY_IS_NONZERO, "nonnegative", MAY_IS_NONNEGATIVE, "nonpositive",
                         MAY_IS_NONPOSITIVE, "positive", MAY_IS_POSITIVE, "negative",
                         MAY_IS_NEGATIVE, "rational", MAY_IS_RATIONAL, "integer", MAY_IS_INTEGER,
                         "even", MAY_IS_EVEN, "odd", MAY_IS_ODD);
}

/* ---- Functions of two values ---- */

static may_t unequal(may_t a, may_t b)
{
    return may_compare(a, MAY_UNEQUAL, b);
}

typedef struct {
    may_t operands;
    size_t next;
} supply_t;

static may_t next_operand(PYMAY_UNUSED may_t old, void *data)
{
    supply_t *supply = data;
    return may_op(supply->operands, supply->next++);
}

static may_t with_operands(may_t x, may_t operands)
{
    if (!may_list_p(operands) || may_nops(operands) != may_nops(x)) {
        return may_error_set(MAY_ERROR_ARGUMENT, "this takes %zu operands", may_nops(x));
    }
    return may_map(x, next_operand, &(supply_t){operands, 0});
}

static may_t order_of(may_t a, may_t b)
{
    return may_set_si(may_cmp(a, b));
}

static PyObject *apply_to_two(PyObject *arguments, may_t (*function)(may_t, may_t))
{
    may_t a = NULL;
    may_t b = NULL;
    return PyArg_ParseTuple(arguments, "O&O&", pymay_parse_value, &a, pymay_parse_value, &b)
               ? pymay_wrap(pymay_run_binary(function, a, b))
               : NULL;
}

#define OF_TWO(name, function)                    \
    PYMAY_FUNCTION(name)                          \
    {                                             \
        return apply_to_two(arguments, function); \
    }

OF_TWO(make_ratio, may_div)
OF_TWO(make_equation, may_equation)
OF_TWO(make_unequal, unequal)
OF_TWO(unused_symbol, unused_in)
OF_TWO(rebuild, with_operands)
OF_TWO(order, order_of)

/* ---- Functions of any number ---- */

typedef struct {
    may_t (*function)(size_t, const may_t *);
    pymay_values_t operands;
    may_t result;
} gathering_t;

static bool gather(void *data)
{
    gathering_t *call = data;
    call->result = call->function(call->operands.count, call->operands.items);
    return call->result != NULL;
}

static PyObject *apply_to_all(PyObject *arguments, may_t (*function)(size_t, const may_t *))
{
    gathering_t call = {.function = function};
    const bool done =
        pymay_values_read(&call.operands, arguments, NULL) && pymay_run(gather, &call);
    pymay_values_clear(&call.operands);
    return done ? pymay_wrap(call.result) : NULL;
}

PYMAY_FUNCTION(add_all)
{
    return apply_to_all(arguments, may_add_all);
}

PYMAY_FUNCTION(multiply_all)
{
    return apply_to_all(arguments, may_mul_all);
}

PYMAY_FUNCTION(value_of)
{
    may_t x = NULL;
    return PyArg_ParseTuple(arguments, "O&", pymay_parse_value, &x) ? pymay_wrap(x) : NULL;
}

PyMethodDef pymay_form_functions[] = {{"make_symbol", make_symbol, METH_VARARGS, NULL},
                                      {"unused_symbol", unused_symbol, METH_VARARGS, NULL},
                                      {"assumptions", assumptions, METH_VARARGS, NULL},
                                      {"properties", properties, METH_NOARGS, NULL},
                                      {"make_ratio", make_ratio, METH_VARARGS, NULL},
                                      {"make_equation", make_equation, METH_VARARGS, NULL},
                                      {"make_unequal", make_unequal, METH_VARARGS, NULL},
                                      {"rebuild", rebuild, METH_VARARGS, NULL},
                                      {"order", order, METH_VARARGS, NULL},
                                      {"add_all", add_all, METH_VARARGS, NULL},
                                      {"multiply_all", multiply_all, METH_VARARGS, NULL},
                                      {"value_of", value_of, METH_VARARGS, NULL},
                                      {NULL, NULL, 0, NULL}};
