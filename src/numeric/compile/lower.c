/* Each node of the DAG becomes steps once. What holds no symbol is evaluated in balls instead. */
#include "numeric/compile/lower.h"

#include <float.h>
#include <math.h>

#include "basic/basic.h"
#include "expr/assume/facts.h"
#include "expr/condition/condition.h"
#include "expr/form/sum.h"
#include "expr/number/number.h"

static may_value_t refuse(may_lowering_t *lowering, const char *what)
{
    if (!lowering->code->failed) {
        may_error_set(MAY_ERROR_ARGUMENT, "%s cannot be compiled", what);
    }
    lowering->code->failed = true;
    return may_value_real(MAY_NOTHING);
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
    may_value_t values[MAY_MOST_BALLS] = {{0, 0}};
    for (size_t i = 0; i < count; i++) {
        values[i] = may_lower(lowering, arguments[i]);
    }
    return may_value_call(lowering->code, id, count, values);
}

may_value_t may_lower_factor(may_lowering_t *lowering, int64_t *times, may_t base, may_t exponent)
{
    *times = 1;
    if (may_is_e(base)) {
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

/* A definition may have no value at a jump at 0, so that has its own case. One of a costly function
 * may overflow. */
static may_value_t lower_function(may_lowering_t *lowering, may_t x)
{
    const may_function_t *function = may_functions[x->tag];
    if (may_has_trait(function, MAY_TRAIT_OF_REALS) && function->cases != NULL) {
        return may_lower(lowering, may_formula_at(x, function->cases));
    }
    if (may_value_has_steps(x->tag) || function->definition == NULL ||
        may_has_trait(function, MAY_TRAIT_COSTLY)) {
        may_t operands[MAY_MOST_BALLS];
        return call(lowering, x->tag, may_ball_operands(operands, function, x->child), operands);
    }
    may_t definition = may_formula_at(x, function->definition);
    if (function->arity == 1 && function->loci[0].severity == MAY_JUMP) {
        const may_t value = may_apply_like(x, MAY_ZERO);
        if (value == NULL || lowering->code->width == 2 || may_has(value, MAY_FLAG_REAL)) {
            definition =
                may_piecewise(3, (const may_t[]){may_relation(x->child[0], MAY_EQUAL, MAY_ZERO),
                                                 value, definition});
        }
    }
    return may_lower(lowering, definition);
}

/* The parts of a condition's value are those of its test. */
static may_value_t recall(may_lowering_t *lowering, may_t x)
{
    const may_t key = x != NULL && !lowering->code->failed ? may_walk(&lowering->walk, x) : NULL;
    lowering->code->failed = key == NULL;
    const uint64_t parts = key != NULL ? (uint64_t)may_small_value(key) : 0;
    return (may_value_t){(uint32_t)(parts / MAY_MOST_STEPS), (uint32_t)(parts % MAY_MOST_STEPS)};
}

static may_test_t test_of(may_lowering_t *lowering, may_t x)
{
    const may_value_t value = recall(lowering, x);
    return lowering->code->failed || may_is_condition(x)
               ? (may_test_t){value.real, value.imag}
               : may_value_relation(lowering->code, value, MAY_UNEQUAL, (may_value_t){0});
}

static may_test_t lower_condition(may_lowering_t *lowering, may_t x)
{
    may_code_t *code = lowering->code;
    if (may_is(x, MAY_NODE_RELATION)) {
        const may_value_t left = may_lower(lowering, x->child[0]);
        return may_value_relation(code, left, x->tag, may_lower(lowering, x->child[1]));
    }
    if (x->count == 0) {
        return x->tag != 0 ? (may_test_t){MAY_UNIT, MAY_NOTHING}
                           : (may_test_t){MAY_NOTHING, MAY_UNIT};
    }
    may_test_t whole = test_of(lowering, x->child[x->count - 1]);
    for (size_t i = x->count - 1; i-- > 0;) {
        whole =
            may_value_connect(code, x->tag == MAY_TAG_AND, test_of(lowering, x->child[i]), whole);
    }
    return whole;
}

static may_value_t lower_cases(may_lowering_t *lowering, may_t x)
{
    may_value_t value = x->count % 2 != 0 ? may_lower(lowering, x->child[x->count - 1])
                                          : may_value_real(may_code_constant(lowering->code, NAN));
    for (size_t i = x->count / 2; i-- > 0;) {
        const may_test_t condition = test_of(lowering, x->child[2 * i]);
        value = may_value_choose(lowering->code, condition,
                                 may_lower(lowering, x->child[2 * i + 1]), value);
    }
    return value;
}

static may_value_t lower_node(may_lowering_t *lowering, may_t x)
{
    if (may_is_condition(x)) {
        const may_test_t test = lower_condition(lowering, x);
        return (may_value_t){test.holds, test.fails};
    }
    if (may_symbols(x) == 0) {
        return lower_constant(lowering, x);
    }
    if (may_is(x, MAY_NODE_PIECEWISE)) {
        return lower_cases(lowering, x);
    }
    return may_is(x, MAY_NODE_FUNCTION) ? lower_function(lowering, x)
                                        : may_lower_terms(lowering, x);
}

static may_t visit(may_walk_t *walk, may_t x)
{
    may_lowering_t *lowering = (may_lowering_t *)walk;
    if (may_is(x, MAY_NODE_SYMBOL)) {
        return (may_t)may_map_find(&lowering->variables, x)->value;
    }
    const may_value_t value = lower_node(lowering, x);
    return lowering->code->failed ? NULL : may_value_key(value);
}

may_value_t may_lower(may_lowering_t *lowering, may_t x)
{
    if (x == NULL || !may_is_condition(x)) {
        return recall(lowering, x);
    }
    return may_value_choose(lowering->code, test_of(lowering, x), may_value_real(MAY_UNIT),
                            may_value_real(MAY_NOTHING));
}

/* ---- What has no numeric value ---- */

typedef struct {
    may_walk_t walk;
    const may_map_t *variables;
} survey_t;

/* What keeps a node from being compiled, or NULL. */
static const char *obstacle_in(may_t x)
{
    switch (may_node_kind(x)) {
    case MAY_NODE_CALL:
        return "the undefined function ";
    case MAY_NODE_PARTIAL:
        return "the derivative of an undefined function";
    case MAY_NODE_DERIVATIVE:
        return "an unevaluated derivative";
    case MAY_NODE_BINDER:
        return "an unevaluated integral, sum, product, limit or series";
    case MAY_NODE_SERIES:
        return "a series";
    case MAY_NODE_ROOTOF:
        return x->child[1] != MAY_ZERO && x->symbols == 0
                   ? NULL
                   : "a ROOTOF with symbols or without an index";
    case MAY_NODE_CONSTANT:
        return may_is_inf(x) ? "inf" : NULL;
    case MAY_NODE_LIST:
        return "a nested list";
    case MAY_NODE_EQUATION:
        return "an equation";
    case MAY_NODE_BANDED:
        return "a sum in bands";
    case MAY_NODE_TEXT:
        return "a text";
    case MAY_NODE_SYMBOL:
    case MAY_NODE_MONOMIAL:
    case MAY_NODE_SCALED:
    case MAY_NODE_FUNCTION:
    case MAY_NODE_PIECEWISE:
    case MAY_NODE_SUM:
    case MAY_NODE_PACKED:
    MAY_CASE_CONDITIONS:
    MAY_CASE_NUMBERS:
        break;
    }
    return NULL;
}

static may_t survey(may_walk_t *walk, may_t x)
{
    if (obstacle_in(x) != NULL) {
        return may_error_set(
            MAY_ERROR_ARGUMENT, "%s%s cannot be compiled%s", obstacle_in(x),
            may_is(x, MAY_NODE_CALL) ? may_get_name(x) : "",
            may_is(x, MAY_NODE_DERIVATIVE)
                ? "; abs and its kin have derivatives once their symbols are assumed real"
                : "");
    }
    if (may_is(x, MAY_NODE_SYMBOL) && may_map_find(((survey_t *)walk)->variables, x) == NULL) {
        return may_error_set(MAY_ERROR_ARGUMENT, "%s is not among the variables", may_get_name(x));
    }
    may_t operands[MAY_MOST_BALLS];
    const bool call = may_is(x, MAY_NODE_FUNCTION);
    const size_t count =
        call ? may_ball_operands(operands, may_functions[x->tag], x->child) : may_child_count(x);
    for (size_t i = 0; i < count; i++) {
        if (may_walk(walk, call ? operands[i] : x->child[i]) == NULL) {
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

/* ---- Assumptions, by which the expressions have been simplified ---- */

static void demand(may_lowering_t *lowering, uint32_t a, may_relation_t relation, uint32_t b)
{
    may_code_t *code = lowering->code;
    if (!code->nested) {
        lowering->breach = may_value_when(code, a, may_opposite_of(relation), b,
                                          may_code_constant(code, NAN), lowering->breach);
    }
}

/* That x is, or is not, a whole multiple of the step. */
static void demand_multiple(may_lowering_t *lowering, uint32_t x, double step, bool multiple)
{
    may_code_t *code = lowering->code;
    x = may_code_step(code, MAY_OP_DIVIDE, x, may_code_constant(code, step));
    demand(lowering, x, multiple ? MAY_EQUAL : MAY_UNEQUAL,
           may_code_step(code, MAY_OP_floor, x, MAY_NOTHING));
}

/* Demands the symbol's assumptions of its input, and returns that as the program then sees it. */
static may_value_t admit(may_lowering_t *lowering, may_t symbol, may_value_t input)
{
    const uint32_t facts = may_facts_of_symbol(symbol);
    const uint32_t around = MAY_BE_NEGATIVE | MAY_BE_POSITIVE;
    if (!(facts & MAY_BE_ZERO) && ((facts & around) == around || facts & MAY_BE_UNREAL)) {
        demand(lowering, may_value_call(lowering->code, MAY_FUNCTION_ABS, 1, &input).real,
               MAY_UNEQUAL, MAY_NOTHING);
    }
    if (facts & MAY_BE_UNREAL) {
        return input;
    }
    demand(lowering, input.imag, MAY_EQUAL, MAY_NOTHING);
    const may_assumed_range_t range = may_range_of(symbol);
    for (size_t side = 0; side < 2; side++) {
        if (range.ends[side] != NULL && may_infinite_sign(range.ends[side]) == 0) {
            demand(lowering, input.real,
                   (side == 0 ? MAY_GREATER : MAY_LESS) | (range.open[side] ? 0U : MAY_EQUAL),
                   lower_constant(lowering, range.ends[side]).real);
        }
    }
    if (!(facts & MAY_IS_INTEGER)) {
        demand_multiple(lowering, input.real, 1, true);
        if (!(facts & MAY_BE_EVEN) || !(facts & MAY_BE_ODD)) {
            demand_multiple(lowering, input.real, 2, facts & MAY_BE_EVEN);
        }
    }
    return may_value_real(input.real);
}

static may_value_t unless_breached(const may_lowering_t *lowering, may_value_t value)
{
    const uint32_t breach = lowering->breach;
    value.real = may_value_when(lowering->code, breach, MAY_EQUAL, MAY_NOTHING, value.real, breach);
    if (value.imag != MAY_NOTHING) {
        value.imag =
            may_value_when(lowering->code, breach, MAY_EQUAL, MAY_NOTHING, value.imag, breach);
    }
    return value;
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
                   may_refuse("the variables are distinct symbols", variables->child[i]) != NULL;
        }
        may_value_t value = may_value_real(may_code_input(code, i * code->width));
        value.imag = code->width == 2 ? may_code_input(code, 2 * i + 1) : MAY_NOTHING;
        entry->value = (uintptr_t)may_value_key(admit(lowering, variables->child[i], value));
    }
    return !code->failed;
}

static may_t write_all(may_walk_t *walk, may_t expressions)
{
    may_lowering_t *lowering = (may_lowering_t *)walk;
    may_code_t *code = lowering->code;
    walk->visit = visit;
    for (size_t i = 0; i < expressions->count && !code->failed; i++) {
        const may_value_t value =
            unless_breached(lowering, may_lower(lowering, expressions->child[i]));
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

/* The items of a list, or the entries of a matrix by rows. */
static may_t entries_of(may_t x)
{
    x = may_as_list(x);
    for (size_t i = 0; x != NULL && i < x->count; i++) {
        if (!may_list_p(x->child[i]) || x->child[i]->count != x->child[0]->count) {
            return x;
        }
    }
    may_vector_t entries;
    may_vector_init(&entries);
    bool going = x != NULL;
    for (size_t i = 0; going && i < x->count; i++) {
        going = may_vector_append(&entries, x->child[i]->count, x->child[i]->child);
    }
    const may_t list = going ? may_list(entries.count, entries.items) : NULL;
    may_vector_clear(&entries);
    return list;
}

bool may_lower_all(may_code_t *code, may_t expressions, may_t variables, may_optimise_t optimise)
{
    if (optimise != MAY_OPTIMISE_QUICKLY && optimise != MAY_OPTIMISE_THOROUGHLY) {
        return MAY_FAIL(MAY_ERROR_ARGUMENT, "a formula is optimised quickly or thoroughly");
    }
    expressions = entries_of(expressions);
    variables = may_as_list(variables);
    if (expressions == NULL || variables == NULL) {
        return false;
    }
    code->inputs = variables->count;
    code->outputs = expressions->count;
    may_lowering_t lowering = {.code = code, .optimise = optimise};
    survey_t check = {.variables = &lowering.variables};
    may_map_init(&lowering.variables);
    may_walk_init(&check.walk, survey_all);
    may_walk_init(&lowering.walk, write_all);
    const bool valid =
        may_walk_once(&check.walk, read_variables(&lowering, variables) ? expressions : NULL);
    const bool lowered = may_walk_once(&lowering.walk, valid ? expressions : NULL) != NULL;
    may_map_clear(&lowering.variables);
    return lowered && may_code_regroup(code, optimise) && may_code_finish(code);
}
