/* The class Expr, whose instances pin a value, and its subclass for each kind. may/_classes.py adds
 * the constructors, and the methods that need no speed. */
#include "binding.h"

enum {
    KINDS = MAY_PIECEWISE + 1,
    MOST_SLOTS = 32
};

PyTypeObject *pymay_expr_type;
static PyTypeObject *types[KINDS];
static PyTypeObject *matrix_type;

may_t pymay_truths[2];
static may_t infinities[2];

/* Whether a list has only rows, all of one length that is not 0. */
static bool is_matrix(may_t list)
{
    may_mark_t mark;
    may_mark(mark);
    const size_t rows = may_nops(list);
    const size_t columns = rows > 0 ? may_nops(may_op(list, 0)) : 0;
    bool matrix = columns > 0;
    for (size_t i = 0; matrix && i < rows; i++) {
        const may_t row = may_op(list, i);
        matrix = may_list_p(row) && may_nops(row) == columns;
    }
    may_release(mark);
    return matrix;
}

PyObject *pymay_wrap(may_t x)
{
    const may_kind_t kind = may_kind(x);
    if (kind == MAY_INVALID) {
        return NULL;
    }
    if (kind == MAY_TEXT) {
        const char *text = may_get_text(x);
        return text != NULL ? PyUnicode_FromString(text) : pymay_raise();
    }
    pymay_expr_t *expr = PyObject_Malloc(sizeof *expr);
    if (expr == NULL) {
        return PyErr_NoMemory();
    }
    expr->value = may_pin(x);
    if (expr->value == NULL) {
        PyObject_Free(expr);
        return pymay_raise();
    }
    PyTypeObject *type = kind == MAY_LIST && is_matrix(x) ? matrix_type : types[kind];
    return PyObject_Init((PyObject *)expr, type);
}

static void expr_free(PyObject *self)
{
    PyTypeObject *type = Py_TYPE(self);
    may_unpin(pymay_value(self));
    PyObject_Free(self);
    Py_DECREF(type);
}

/* Symbol(str), Integer(int) and Rational(int, int), which loops call often. False for the rest. */
static bool make_plainly(may_t *out, const PyTypeObject *type, PyObject *arguments)
{
    const Py_ssize_t count = PyTuple_Size(arguments);
    if (count != (type == types[MAY_RATIONAL] ? 2 : 1)) {
        return false;
    }
    PyObject *first = PyTuple_GetItem(arguments, 0);
    PyObject *last = PyTuple_GetItem(arguments, count - 1);
    if (type == types[MAY_SYMBOL] && PyUnicode_Check(first)) {
        *out = pymay_from_name(first);
        return true;
    }
    if ((type != types[MAY_INTEGER] && type != types[MAY_RATIONAL]) || !PyLong_CheckExact(first) ||
        !PyLong_CheckExact(last)) {
        return false;
    }
    *out = pymay_from_int(first);
    if (count == 2 && *out != NULL) {
        *out = pymay_run_binary(may_div, *out, pymay_from_int(last));
    }
    return true;
}

/* Only pymay_wrap makes instances, so none is without a value. */
static PyObject *expr_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords)
{
    may_mark_t mark;
    may_mark(mark);
    may_t x = NULL;
    if (keywords == NULL && make_plainly(&x, type, arguments)) {
        return pymay_finish(mark, x);
    }
    PyObject *make = PyObject_GetAttrString((PyObject *)type, "_make");
    PyObject *result = make != NULL ? PyObject_Call(make, arguments, keywords) : NULL;
    Py_XDECREF(make);
    return result;
}

static Py_hash_t expr_hash(PyObject *self)
{
    const may_t x = pymay_value(self);
    if (may_number_p(x)) {
        return pymay_hash_number(x);
    }
    if (x == infinities[0] || x == infinities[1]) {
        return x == infinities[0] ? -PYMAY_HASH_INFINITE : PYMAY_HASH_INFINITE;
    }
    if (pymay_is_truth(x)) {
        return x == pymay_truths[true];
    }
    return (Py_hash_t)(may_hash(x) >> 1);
}

static PyObject *operand(PyObject *self, Py_ssize_t index)
{
    may_mark_t mark;
    may_mark(mark);
    return pymay_finish(mark, pymay_checked(may_op(pymay_value(self), (size_t)index)));
}

static Py_ssize_t operand_count(PyObject *self)
{
    return (Py_ssize_t)may_nops(pymay_value(self));
}

static PyObject *expr_args(PyObject *self, PYMAY_UNUSED void *closure)
{
    const Py_ssize_t count = operand_count(self);
    PyObject *tuple = PyTuple_New(count);
    for (Py_ssize_t i = 0; tuple != NULL && i < count; i++) {
        PyObject *item = i % 4096 != 4095 || PyErr_CheckSignals() == 0 ? operand(self, i) : NULL;
        if (item == NULL) {
            Py_CLEAR(tuple);
        } else {
            PyTuple_SetItem(tuple, i, item);
        }
    }
    return tuple;
}

static PyObject *expr_name(PyObject *self, PYMAY_UNUSED void *closure)
{
    const char *name = may_get_bare_name(pymay_value(self));
    return name != NULL ? PyUnicode_FromString(name) : pymay_raise();
}

static PyObject *integer_index(PyObject *self)
{
    return pymay_to_int(pymay_value(self));
}

static PyObject *list_item(PyObject *self, Py_ssize_t index)
{
    if (index < 0 || index >= operand_count(self)) {
        PyErr_SetString(PyExc_IndexError, "list index out of range");
        return NULL;
    }
    return operand(self, index);
}

static PyObject *list_subscript(PyObject *self, PyObject *key)
{
    if (!PyLong_Check(key)) {
        return PyObject_CallMethod(self, "_select", "(O)", key);
    }
    const Py_ssize_t index = PyNumber_AsSsize_t(key, NULL);
    return list_item(self, index < 0 ? index + operand_count(self) : index);
}

/* ---- The classes ---- */

static PyGetSetDef operands[] = {{"args", expr_args, NULL, "The operands, as a tuple.", NULL},
                                 {NULL, NULL, NULL, NULL, NULL}};
static PyGetSetDef names[] = {{"name", expr_name, NULL, "The name, as a str.", NULL},
                              {NULL, NULL, NULL, NULL, NULL}};

/* The slots end with slot 0, and may be NULL. */
static PyTypeObject *add_class(PyObject *module, const char *name, PyTypeObject *base,
                               const PyType_Slot *own)
{
    PyType_Slot slots[MOST_SLOTS] = {PYMAY_SLOT(tp_dealloc, expr_free)};
    size_t count = 1;
    for (; own != NULL && own->slot != 0; own++) {
        slots[count++] = *own;
    }
    for (own = pymay_operator_slots; base == NULL && own->slot != 0; own++) {
        slots[count++] = *own;
    }
    PyType_Spec spec = {name, sizeof(pymay_expr_t), 0, Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE,
                        slots};
    return pymay_add_type(module, &spec, base);
}

bool pymay_add_values(PyObject *module)
{
    static const PyType_Slot common[] = {PYMAY_SLOT(tp_new, expr_new),
                                         PYMAY_SLOT(tp_hash, expr_hash),
                                         PYMAY_SLOT(tp_str, pymay_text_of),
                                         {Py_tp_getset, operands},
                                         {0, NULL}};
    static const PyType_Slot named[] = {{Py_tp_getset, names}, {0, NULL}};
    static const PyType_Slot index[] = {PYMAY_SLOT(nb_index, integer_index), {0, NULL}};
    static const PyType_Slot sequence[] = {PYMAY_SLOT(sq_length, operand_count),
                                           PYMAY_SLOT(sq_item, list_item),
                                           PYMAY_SLOT(mp_subscript, list_subscript),
                                           {0, NULL}};
    static PyTypeObject *number_type;
    static const struct {
        PyTypeObject **type;
        const char *name;
        PyTypeObject *const *base;
        const PyType_Slot *slots;
    } classes[] = {{&pymay_expr_type, "may.Expr", NULL, common},
                   {&number_type, "may.Number", &pymay_expr_type, NULL},
                   {&types[MAY_RATIONAL], "may.Rational", &number_type, NULL},
                   {&types[MAY_INTEGER], "may.Integer", &types[MAY_RATIONAL], index},
                   {&types[MAY_FLOAT], "may.Float", &number_type, NULL},
                   {&types[MAY_COMPLEX], "may.Complex", &number_type, NULL},
                   {&types[MAY_SYMBOL], "may.Symbol", &pymay_expr_type, named},
                   {&types[MAY_CONSTANT], "may.Constant", &pymay_expr_type, named},
                   {&types[MAY_SUM], "may.Add", &pymay_expr_type, NULL},
                   {&types[MAY_PRODUCT], "may.Mul", &pymay_expr_type, NULL},
                   {&types[MAY_POWER], "may.Pow", &pymay_expr_type, NULL},
                   {&types[MAY_FUNCTION], "may.Call", &pymay_expr_type, named},
                   {&types[MAY_DERIVATIVE], "may.Derivative", &pymay_expr_type, NULL},
                   {&types[MAY_ROOTOF], "may.RootOf", &pymay_expr_type, NULL},
                   {&types[MAY_LIST], "may.List", &pymay_expr_type, sequence},
                   {&matrix_type, "may.Matrix", &types[MAY_LIST], NULL},
                   {&types[MAY_EQUATION], "may.Eq", &pymay_expr_type, NULL},
                   {&types[MAY_UNEVALUATED], "may.Unevaluated", &pymay_expr_type, named},
                   {&types[MAY_SERIES], "may.Series", &pymay_expr_type, NULL},
                   {&types[MAY_CONDITION], "may.Condition", &pymay_expr_type, named},
                   {&types[MAY_PIECEWISE], "may.Piecewise", &pymay_expr_type, NULL}};
    for (size_t i = 0; i < sizeof classes / sizeof *classes; i++) {
        PyTypeObject *base = classes[i].base != NULL ? *classes[i].base : NULL;
        *classes[i].type = add_class(module, classes[i].name, base, classes[i].slots);
        if (*classes[i].type == NULL) {
            return false;
        }
    }
    pymay_truths[false] = may_pin(may_boolean(false));
    pymay_truths[true] = may_pin(may_boolean(true));
    infinities[0] = may_pin(may_neg(may_inf()));
    infinities[1] = may_pin(may_inf());
    return may_error_code() == MAY_OK || pymay_raise();
}
