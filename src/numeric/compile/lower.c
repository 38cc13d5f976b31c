/* Each node of the DAG becomes steps once. What holds no symbol is evaluated in balls instead. */
#include "numeric/compile/lower.h"

#include <float.h>
#include <math.h>

#include "expr/number/number.h"

static may_value_t refuse(may_lowering_t *lowering, const char *what)
{
    if (!lowering->code->failed) {
        may_error_set(MAY_ERROR_ARGUMENT, "%s cannot be compiled", what);
    }
    lowering->code->failed = true;
    return may_real_value(MAY_NOTHING);
}

static may_value_t lower_constant(may_lowering_t *lowering, may_t x)
{
    may_complex_t value;
    if (!may_constant_value(&value, x)) {
        return refuse(lowering, "a constant whose value cannot be established");
    }
    const bool lost =
        fmax(fabs(value.real), fabs(value.imag)) < DBL_MIN &&
        (may_is_number(x) ? !may_is_zero(x) : may_constant_sign(may_abs(x)) == MAY_SIGN_POSITIVE);
    if (lost || !isfinite(value.real) || !isfinite(value.imag)) {
        return refuse(lowering, "a constant beyond the range of doubles");
    }
    const uint32_t real = may_code_constant(lowering->code, value.real);
    return (may_value_t){real, may_code_constant(lowering->code, value.imag)};
}

static may_value_t call(may_lowering_t *lowering, may_function_id_t id, size_t count,
                        const may_t *arguments)
{
    may_value_t values[2] = {{0, 0}, {0, 0}};
    for (size_t i = 0; i < count; i++) {
        values[i] = may_lower(lowering, arguments[i]);
    }
    return may_value_call(lowering->code, id, values);
}

may_value_t may_lower_factor(may_lowering_t *lowering, int64_t *times, may_t base, may_t exponent)
{
    *times = 1;
    if (may_is_tagged(base, MAY_NODE_CONSTANT, MAY_TAG_E)) {
        return call(lowering, MAY_FUNCTION_EXP, 1, &exponent);
    }
    const bool rational = may_is_rational(exponent);
    if (rational && may_is_small(may_numerator(exponent)) &&
        (may_is_small(exponent) || may_denominator(exponent) == MAY_TWO)) {
        *times = may_small_value(may_numerator(exponent));
        return may_is_small(exponent) ? may_lower(lowering, base)
                                      : call(lowering, MAY_FUNCTION_SQRT, 1, &base);
    }
    /* A double would lose its parity, or its fraction. */
    if (rational && fabs(may_number_to_double(exponent)) >= 0x1p52) {
        return refuse(lowering, "so large an exponent");
    }
    const may_value_t lowered = may_lower(lowering, base);
    return may_value_pow(lowering->code, lowered, may_lower(lowering, exponent));
}

static may_t visit(may_walk_t *walk, may_t x)
{
    may_lowering_t *lowering = (may_lowering_t *)walk;
    if (may_is(x, MAY_NODE_SYMBOL)) {
        return (may_t)may_map_find(&lowering->variables, x)->value;
    }
    const may_value_t value = may_symbols(x) == 0 ? lower_constant(lowering, x)
                              : may_is(x, MAY_NODE_FUNCTION)
                                  ? call(lowering, x->tag, x->count, x->child)
                                  : may_lower_terms(lowering, x);
    return lowering->code->failed ? NULL : may_value_key(value);
}

may_value_t may_lower(may_lowering_t *lowering, may_t x)
{
    const may_t key = x != NULL && !lowering->code->failed ? may_walk(&lowering->walk, x) : NULL;
    lowering->code->failed = key == NULL;
    const uint64_t parts = key != NULL ? (uint64_t)may_small_value(key) : 0;
    return (may_value_t){(uint32_t)(parts / MAY_MOST_STEPS), (uint32_t)(parts % MAY_MOST_STEPS)};
}

/* ---- What has no numeric value ---- */

typedef struct {
    may_walk_t walk;
    const may_map_t *variables;
} survey_t;

static may_t survey(may_walk_t *walk, may_t x)
{
    static const char *const obstacles[MAY_NODE_INTEGER + 1] = {
        [MAY_NODE_PARTIAL] = "the derivative of an undefined function",
        [MAY_NODE_DERIVATIVE] = "an unevaluated derivative",
        [MAY_NODE_BINDER] = "an unevaluated integral, sum, product, limit or series",
        [MAY_NODE_SERIES] = "a series",
        [MAY_NODE_ROOTOF] = "a ROOTOF with symbols or without an index",
        [MAY_NODE_LIST] = "a nested list",
        [MAY_NODE_EQUATION] = "an equation",
        [MAY_NODE_TEXT] = "a text"};
    const bool one_number =
        may_is(x, MAY_NODE_ROOTOF) && x->child[1] != MAY_ZERO && x->symbols == 0;
    const char *obstacle = may_is_tagged(x, MAY_NODE_CONSTANT, MAY_TAG_INF) ? "inf"
                           : one_number                                     ? NULL
                                        : obstacles[may_node_kind(x)];
    if (obstacle != NULL || may_is(x, MAY_NODE_CALL)) {
        return may_error_set(MAY_ERROR_ARGUMENT, "%s%s cannot be compiled",
                             obstacle != NULL ? obstacle : "the undefined function ",
                             obstacle != NULL ? "" : may_get_name(x));
    }
    if (may_is(x, MAY_NODE_SYMBOL) && may_map_find(((survey_t *)walk)->variables, x) == NULL) {
        return may_error_set(MAY_ERROR_ARGUMENT, "%s is not among the variables", may_get_name(x));
    }
    for (size_t i = 0; i < may_child_count(x); i++) {
        if (may_walk(walk, x->child[i]) == NULL) {
            return NULL;
        }
    }
    return MAY_ONE;
}

static may_t survey_all(may_walk_t *walk, may_t expressions)
{
    walk->visit = survey;
    for (size_t i = 0; i < expressions->count; i++) {
        if (may_walk(walk, expressions->child[i]) == NULL) {
            return NULL;
        }
    }
    return MAY_ONE;
}

/* ---- The whole ---- */

/* All inputs are read before any output is written, so an output may replace an input. */
static bool read_variables(may_lowering_t *lowering, may_t variables)
{
    may_code_t *code = lowering->code;
    for (size_t i = 0; i < variables->count; i++) {
        may_entry_t *entry = may_map_enter(&lowering->variables, variables->child[i]);
        if (entry == NULL || entry->value != 0 || !may_symbol_p(variables->child[i])) {
            return entry != NULL &&
                   MAY_FAIL(MAY_ERROR_ARGUMENT, "the variables are distinct symbols");
        }
        may_value_t value = may_real_value(may_code_input(code, i * code->width));
        value.imag = code->width == 2 ? may_code_input(code, 2 * i + 1) : MAY_NOTHING;
        entry->value = (uintptr_t)may_value_key(value);
    }
    return !code->failed;
}

static may_t write_all(may_walk_t *walk, may_t expressions)
{
    may_lowering_t *lowering = (may_lowering_t *)walk;
    may_code_t *code = lowering->code;
    walk->visit = visit;
    for (size_t i = 0; i < expressions->count && !code->failed; i++) {
        const may_value_t value = may_lower(lowering, expressions->child[i]);
        may_code_output(code, i * code->width, value.real);
        if (code->width == 2) {
            may_code_output(code, 2 * i + 1, value.imag);
        } else if (value.imag != MAY_NOTHING && !code->failed) {
            return may_error_set(
                MAY_ERROR_ARGUMENT,
                "expression %zu has an imaginary part, so it needs complex numbers", i + 1);
        }
    }
    return code->failed ? NULL : MAY_ONE;
}

bool may_lower_all(may_code_t *code, may_t expressions, may_t variables)
{
    may_lowering_t lowering = {.code = code};
    survey_t check = {.variables = &lowering.variables};
    may_map_init(&lowering.variables);
    may_walk_init(&check.walk, survey_all);
    may_walk_init(&lowering.walk, write_all);
    const bool valid =
        may_walk_once(&check.walk, read_variables(&lowering, variables) ? expressions : NULL);
    const bool lowered = may_walk_once(&lowering.walk, valid ? expressions : NULL) != NULL;
    may_map_clear(&lowering.variables);
    return lowered;
}
