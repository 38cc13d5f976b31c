/* What series and limits do before and after their analysis. */
#include "calculus/limit/analysis.h"
#include "numeric/certified/exactly.h"
#include "simplify/transform.h"

enum {
    MOST_SWOLLEN_TIDIED = 64 /* terms */
};

bool may_limit_check_point(may_t symbol, may_t point, const char *what)
{
    if (symbol == NULL || !may_check_operand(point)) {
        return false;
    }
    const bool finite = !may_has(point, MAY_FLAG_INFINITE);
    char role[64];
    snprintf(role, sizeof role, "the variable of %s", what);
    return may_check_symbol(symbol, role) &&
           ((finite ? !may_occurs(symbol, point) : may_monomial_of(point) == may_inf()) ||
            MAY_FAIL(MAY_ERROR_ARGUMENT,
                     "the point of %s is a value without its variable, or a number times inf",
                     what));
}

may_t may_analysis_run(may_t (*job)(may_t task, may_t argument), may_t task, may_t argument)
{
    if (task == NULL) {
        return NULL;
    }
    const may_error_t earlier = may_error_aside();
    const may_t result = may_run_exactly(job, task, argument, true);
    if (result == NULL && may_error_code() == MAY_OK) {
        may_limit_stuck("a step of the analysis has no answer");
    }
    return may_error_back(&earlier, result);
}

/* ---- Results ---- */

enum {
    HAS_HOLD = 1,
    HAS_REMAINDER = 2,
    HAS_DIVISOR = 4, /* that is a sum */
    HAS_EXP = 8
};

static may_t visit_survey(may_walk_t *walk, may_t x)
{
    int64_t found = may_is_held(x) ? HAS_HOLD : may_limit_is_remainder(x) ? HAS_REMAINDER : 0;
    const bool packed = may_is(x, MAY_NODE_PACKED);
    for (size_t i = 0; i < may_child_count(x); i++) {
        const may_t child = x->child[i];
        const may_t inner = may_child_count(child) > 0 ? may_walk(walk, child) : MAY_ZERO;
        if (inner == NULL) {
            return NULL;
        }
        found |= may_small_value(inner);
        if (packed || (may_is(x, MAY_NODE_MONOMIAL) && i % 2 == 0)) {
            found |= may_is_sum(child) ? HAS_DIVISOR : may_is_e(child) ? HAS_EXP : 0;
        }
    }
    return MAY_SMALL(found);
}

/* x without what is private to the analysis. */
static may_t cleaned(may_t x, int64_t *found)
{
    may_walk_t walk;
    may_walk_init(&walk, visit_survey);
    const may_t survey = may_walk_once(&walk, x);
    *found = survey != NULL ? may_small_value(survey) : 0;
    return survey == NULL ? NULL
           : *found & HAS_REMAINDER
               ? may_limit_stuck("a function in it has no series in these terms")
           : *found & HAS_HOLD ? may_unhold(x)
                               : x;
}

/* Whether the numerator and the denominator, as they are written, have a common factor. */
static may_t cancels(may_t x, may_t normal)
{
    const may_t written = may_op(may_comdenom(x), 1);
    const may_t common = may_normal(may_div(written, may_denom(normal)));
    return common != NULL ? may_boolean(may_symbols(common) != 0) : NULL;
}

/* A fraction in which something cancels is reduced, even if that makes it longer. */
static may_t reduced(may_t x)
{
    const may_t normal = may_tried(may_normal(x));
    if (!may_found(normal) || normal == x) {
        return normal != NULL ? x : NULL;
    }
    const may_t cancelling = may_tried(cancels(x, normal));
    if (cancelling == NULL) {
        return NULL;
    }
    const bool cancelled = cancelling != MAY_STAYS && may_is_truth(cancelling, true);
    return cancelled ? may_query_shorter_form(normal, may_factor_lightly(normal))
                     : may_query_shorter_form(x, normal);
}

may_t may_limit_finished_coefficient(may_t x)
{
    int64_t found = 0;
    x = cleaned(x, &found);
    return x != NULL && found & HAS_DIVISOR && may_query_swell(x) <= MOST_SWOLLEN_TIDIED
               ? reduced(x)
               : x;
}

may_t may_limit_finished_value(may_t x)
{
    int64_t found = 0;
    x = cleaned(x, &found);
    if (x == NULL || may_child_count(x) == 0 || may_is_number(x)) {
        return x;
    }
    const bool sum = may_is_sum(x);
    x = found & HAS_DIVISOR && may_query_swell(x) <= MAY_MOST_SWELL ? reduced(x) : x;
    if (x == NULL || may_query_swell(x) > MOST_SWOLLEN_TIDIED) {
        return x;
    }
    x = found & HAS_EXP ? may_query_shorter_form(x, may_exp2pow(x)) : x;
    if (x == NULL) {
        return NULL;
    }
    /* Products are reduced already, but for the identities of their functions. */
    const uint32_t contents = may_simplify_contents(x);
    const bool identities = contents & MAY_HOLDS_SUMS &&
                            contents & (MAY_HOLDS_TRIGS | MAY_HOLDS_GAMMAS | MAY_HOLDS_ARCTANGENTS);
    return sum || may_is_sum(x) || identities ? may_query_shorter_form(x, may_simplify(x)) : x;
}
