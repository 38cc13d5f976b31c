/* The heights of jumps. The analysis of limits must know on which side of a cut each value lies,
 * which parameters leave open. But the arguments here mostly run along the cuts, where functions
 * are continuous. So limits go inside sums, products and calls wherever that gives a value, and a
 * power or a logarithm is that of the leading term. The analysis gets only the sums that cancel. */
#include "calculus/integral/answer/jumps.h"
#include "calculus/integral/special/special.h"
#include "calculus/limit/analysis.h"

#define MOST_SIMPLIFIED 600.0 /* in may_query_size */

/* Its walk gives limits, and inf where none is found. */
typedef struct {
    may_walk_t walk;
    may_t v;
    may_t point;
    may_side_t side;
    may_t logarithm; /* a symbol for that of the distance, which a limit may hold */
} approach_t;

static may_t if_finite(may_t limit)
{
    return may_found(limit) && may_has(limit, MAY_FLAG_INFINITE) ? MAY_STAYS : limit;
}

static may_t inner_limit(approach_t *approach, may_t e)
{
    return e != NULL ? if_finite(may_walk(&approach->walk, e)) : may_tried(NULL);
}

static may_t analysed(const approach_t *approach, may_t e)
{
    return if_finite(may_tried(
        e != NULL ? may_limit_find(e, approach->v, approach->point, approach->side) : NULL));
}

/* ---- Leading terms ---- */

/* constant * distance^order. */
typedef struct {
    may_t constant; /* or MAY_STAYS */
    may_t order;
} leading_t;

static leading_t leading_term(approach_t *approach, may_t e);

static leading_t analysed_leading(const approach_t *approach, may_t e)
{
    may_analysis_t analysis;
    may_analysis_init(&analysis, may_list(2, (const may_t[]){e, approach->point}));
    const may_t tractable =
        analysis.variable != NULL
            ? may_limit_tractable(&analysis, may_limit_approach(&analysis, e, approach->v,
                                                                approach->point, approach->side))
            : NULL;
    leading_t term = {NULL, NULL};
    if (tractable != NULL && may_limit_scale_of(&analysis, tractable) == MAY_PLAIN_SCALE) {
        term.order = if_finite(may_limit_leading_exponent(&analysis, tractable));
    }
    if (may_found(term.order)) {
        term.constant = may_limit_finished_value(may_limit_dominant(&analysis, tractable).constant);
    }
    may_analysis_clear(&analysis);
    return (leading_t){may_tried(term.constant), term.order};
}

static leading_t leading_of_product(approach_t *approach, may_t product)
{
    leading_t term = {may_coefficient_of(product), MAY_ZERO};
    for (may_factor_t p = {.of = product}; may_query_next_factor(&p);) {
        const bool exponential = may_query_depends(p.exponent, approach->v);
        const leading_t own = exponential
                                  ? analysed_leading(approach, may_power_node(p.base, p.exponent))
                                  : leading_term(approach, p.base);
        if (!may_found(own.constant)) {
            return own;
        }
        const may_t exponent = exponential ? MAY_ONE : p.exponent;
        term.constant = may_mul(term.constant, may_pow(own.constant, exponent));
        term.order = may_expand(may_add(term.order, may_mul(own.order, exponent)));
    }
    return term;
}

static leading_t leading_of_sum(approach_t *approach, may_t sum)
{
    leading_t lowest = {MAY_ZERO, NULL};
    for (may_addend_t t = {.of = sum}; may_query_next_term(&t);) {
        const leading_t own = leading_term(approach, t.value);
        if (!may_found(own.constant) || !may_rational_p(own.order)) {
            return analysed_leading(approach, sum);
        }
        const int place = lowest.order != NULL ? may_number_compare(own.order, lowest.order) : -1;
        if (place <= 0) {
            lowest = (leading_t){may_add(own.constant, place == 0 ? lowest.constant : MAY_ZERO),
                                 own.order};
        }
    }
    return lowest.constant != NULL && may_shows_nonzero_somewhere(lowest.constant)
               ? lowest
               : analysed_leading(approach, sum);
}

static leading_t leading_term(approach_t *approach, may_t e)
{
    if (e == NULL) {
        return (leading_t){may_tried(NULL), NULL};
    }
    if (may_is_product(e)) {
        return leading_of_product(approach, e);
    }
    const may_t limit = inner_limit(approach, e);
    if (limit != MAY_ZERO && limit != MAY_STAYS) {
        return (leading_t){limit, MAY_ZERO};
    }
    if (may_is_sum(e)) {
        return leading_of_sum(approach, e);
    }
    if (may_is_call_of(e, MAY_FUNCTION_ABS)) {
        const leading_t term = leading_term(approach, e->child[0]);
        return (leading_t){may_found(term.constant) ? may_abs(term.constant) : term.constant,
                           term.order};
    }
    const bool like_its_argument = limit == MAY_ZERO &&
                                   (may_has_trait(may_function_of(e), MAY_TRAIT_AMPLITUDE) ||
                                    may_is_call_of(e, MAY_FUNCTION_ASIN)) &&
                                   inner_limit(approach, may_variable_of(e)) == MAY_ZERO;
    return like_its_argument ? leading_term(approach, may_variable_of(e))
                             : analysed_leading(approach, e);
}

/* ---- Limits ---- */

static may_t of_sum(approach_t *approach, may_t sum)
{
    may_t known = MAY_ZERO;
    may_t open = MAY_ZERO;
    size_t count = 0;
    for (may_addend_t t = {.of = sum}; known != NULL && may_query_next_term(&t);) {
        const may_t limit = inner_limit(approach, t.monomial);
        if (limit == MAY_STAYS) {
            open = may_add(open, t.value);
            count++;
        } else {
            known = may_add(known, may_mul(t.number, limit));
        }
    }
    if (known == NULL || count == 1) {
        return may_tried(NULL);
    }
    known = count > 0 ? may_calculus_add_found(known, analysed(approach, open)) : known;
    return may_found(known) && !may_shows_nonzero_somewhere(known) ? MAY_ZERO : known;
}

static may_t of_power(approach_t *approach, may_t base, may_t exponent)
{
    const may_t below = inner_limit(approach, base);
    const may_t above = may_found(below) ? inner_limit(approach, exponent) : below;
    const bool plain = may_found(above) && (below != MAY_ZERO || may_rational_p(above)) &&
                       !may_occurs(approach->logarithm, above);
    return may_tried(plain ? may_pow(below, above) : NULL);
}

/* A call of hyper as a sum of powers times series, at 1 or at infinity; else MAY_STAYS. */
static may_t in_powers(approach_t *approach, may_t call)
{
    if (!may_is_call_of(call, MAY_FUNCTION_HYPER)) {
        return MAY_STAYS;
    }
    const may_t argument = inner_limit(approach, may_variable_of(call));
    const may_local_form_t *forms = may_function_of(call)->local_forms;
    for (size_t i = 0; i < MAY_MOST_LOCAL_FORMS; i++) {
        if (forms[i].make != NULL &&
            argument ==
                (forms[i].point != NULL ? may_formula_at(call, forms[i].point) : MAY_STAYS)) {
            return may_tried(forms[i].make(call->child));
        }
    }
    return MAY_STAYS;
}

/* A power of the distance with a parameter in its order vanishes, if there is a limit at all. */
static may_t of_indeterminate(approach_t *approach, may_t product)
{
    for (may_factor_t p = {.of = product}; may_query_next_factor(&p);) {
        const may_t sum = p.exponent == MAY_ONE ? in_powers(approach, p.base) : MAY_STAYS;
        if (sum != MAY_STAYS) {
            return inner_limit(approach, may_times_term(sum, may_div(product, p.base)));
        }
    }
    const leading_t term = leading_term(approach, product);
    if (!may_found(term.constant)) {
        return term.constant != NULL ? analysed(approach, product) : NULL;
    }
    if (term.order == MAY_ZERO) {
        return term.constant;
    }
    return term.order != NULL && !may_proved(term.order, MAY_IS_NEGATIVE) ? MAY_ZERO
                                                                          : may_tried(NULL);
}

/* An exponential of what is unbounded, or its integral, must fall if there is a limit at all. */
static bool falls(approach_t *approach, may_factor_t p)
{
    const may_t exponent = may_is_call_of(p.base, MAY_FUNCTION_EI) ? p.base->child[0] : p.exponent;
    return may_query_depends(exponent, approach->v) &&
           may_query_is_rational_in(exponent, approach->v) &&
           inner_limit(approach, exponent) == MAY_STAYS;
}

static may_t of_product(approach_t *approach, may_t product)
{
    for (may_factor_t p = {.of = product}; may_query_next_factor(&p);) {
        if (falls(approach, p)) {
            return MAY_ZERO;
        }
    }
    may_t known = MAY_ONE;
    may_t open = MAY_ONE;
    bool bounded = true;
    for (may_factor_t p = {.of = product}; known != NULL && may_query_next_factor(&p);) {
        const may_t limit = of_power(approach, p.base, p.exponent);
        if (limit == MAY_STAYS || limit == MAY_ZERO) {
            open = may_mul(open, may_power_node(p.base, p.exponent));
            bounded &= limit == MAY_ZERO;
        } else {
            known = may_mul(known, limit);
        }
    }
    if (known == NULL || open == MAY_ONE) {
        return known;
    }
    const may_t limit = bounded ? MAY_ZERO : of_indeterminate(approach, open);
    return may_found(limit) ? may_mul(known, limit) : limit;
}

/* An odd function with a limit at infinity has the sign of its argument there; atanh and erfi are
 * such functions of I times their arguments. */
static may_t far_out(approach_t *approach, may_t call)
{
    const bool turned = call->tag == MAY_FUNCTION_ATANH || call->tag == MAY_FUNCTION_ERFI;
    const may_function_id_t twin =
        call->tag == MAY_FUNCTION_ATANH ? MAY_FUNCTION_ATAN : MAY_FUNCTION_ERF;
    const may_function_t *function = may_functions[turned ? twin : call->tag];
    if (!may_has_trait(function, MAY_TRAIT_ODD) || function->at_infinity == NULL) {
        return MAY_STAYS;
    }
    const may_t value = if_finite(may_formula(function, function->at_infinity, call->child));
    const leading_t term = leading_term(approach, call->child[0]);
    if (!may_found(value) || !may_found(term.constant) ||
        !may_proved(term.order, MAY_IS_NEGATIVE)) {
        return may_tried(NULL);
    }
    const may_t unit = turned ? may_i() : MAY_ONE;
    return may_div(may_mul(value, may_answer_flip(may_mul(unit, term.constant))), unit);
}

/* Where the argument is unbounded, or the function has no value. */
static may_t of_singular_call(approach_t *approach, may_t call)
{
    if (may_is_call_of(call, MAY_FUNCTION_LOG)) {
        const leading_t term = leading_term(approach, call->child[0]);
        return may_found(term.constant)
                   ? may_add(may_log(term.constant), may_mul(term.order, approach->logarithm))
                   : term.constant;
    }
    const may_t far = far_out(approach, call);
    if (far != MAY_STAYS) {
        return far;
    }
    const may_function_t *function = may_function_of(call);
    const char *other = function->definition != NULL ? function->definition : function->logarithms;
    return other != NULL && function->family == NULL
               ? inner_limit(approach, may_formula_at(call, other))
               : analysed(approach, call);
}

static may_t of_call(approach_t *approach, may_t call)
{
    const may_function_t *function = may_function_of(call);
    const may_t argument = inner_limit(approach, may_variable_of(call));
    const bool plain = may_found(argument) && !may_occurs(approach->logarithm, argument) &&
                       (function->loci[0].severity != MAY_JUMP || argument != MAY_ZERO);
    const may_t value = may_tried(plain ? may_apply_like(call, argument) : NULL);
    if (value == MAY_STAYS || may_query_depends(value, approach->v)) {
        return of_singular_call(approach, call);
    }
    return may_chart_completed(value);
}

static may_t visit(may_walk_t *walk, may_t e)
{
    approach_t *approach = (approach_t *)walk;
    may_t limit;
    if (e == approach->v || !may_query_depends(e, approach->v)) {
        limit = e == approach->v ? approach->point : e;
    } else if (may_is(e, MAY_NODE_MONOMIAL)) {
        limit = of_product(approach, e);
    } else if (may_is(e, MAY_NODE_FUNCTION)) {
        limit = of_call(approach, e);
    } else {
        limit = may_is_sum(e) || may_is_product(e) ? of_sum(approach, e) : analysed(approach, e);
    }
    return limit != MAY_STAYS ? limit : may_inf();
}

/* The logarithms must cancel, if there is a limit. */
static may_t limit_of(may_t e, may_t v, may_t point, may_side_t side, may_gap_way_t way)
{
    approach_t approach = {.v = v, .point = point, .side = side};
    approach.logarithm = may_fresh_symbol(v, 0, may_list(2, (const may_t[]){e, point}));
    if (approach.logarithm == NULL || way == MAY_GAP_BY_ANALYSIS) {
        return analysed(&approach, approach.logarithm != NULL ? e : NULL);
    }
    may_walk_init(&approach.walk, visit);
    const may_t limit = if_finite(may_walk_once(&approach.walk, e));
    return may_found(limit) ? may_tried(may_replace(limit, approach.logarithm, MAY_ZERO)) : limit;
}

/* ---- Heights ---- */

/* The list of the parameters without assumptions. */
static may_t plain_parameters(may_t e)
{
    const may_t symbols = may_indets(e);
    may_t plain = symbols != NULL ? may_list(0, NULL) : NULL;
    for (size_t i = 0; symbols != NULL && i < symbols->count; i++) {
        const may_t symbol = symbols->child[i];
        plain = symbol == may_assume(symbol, 0) ? may_list_with(plain, symbol) : plain;
    }
    return plain;
}

static may_t positive_twin(may_t symbol, void *data)
{
    (void)data;
    return may_assume(symbol, MAY_IS_POSITIVE);
}

/* What depends on a parameter's sign is linear in it. */
static may_t linear_in_signs(may_t height)
{
    const may_t symbols = may_indets(height);
    for (size_t i = 0; i < may_nops(symbols); i++) {
        for (int64_t power = -1; power <= 1; power += 2) {
            const may_t c = may_pow_si(symbols->child[i], power);
            const may_t root = may_sqrt(may_mul(c, c));
            const may_t above = may_tried(may_replace(height, root, c));
            const may_t below = may_found(above) && above != height
                                    ? may_tried(may_replace(height, root, may_neg(c)))
                                    : MAY_STAYS;
            if (may_found(below)) {
                const may_t odd = may_mul(may_expand(may_antidiff_if_light(may_sub(above, below))),
                                          may_div(root, c));
                const may_t even = may_expand(may_antidiff_if_light(may_add(above, below)));
                height = may_query_shorter_form(height, may_div(may_add(even, odd), MAY_TWO));
            }
        }
    }
    return height;
}

static may_t shortened(may_t height)
{
    height = linear_in_signs(height);
    if (may_query_size(height) < MOST_SIMPLIFIED) {
        height = may_query_shorter_form(height, may_simplify(may_antidiff_if_light(height)));
    }
    const may_t grouped = may_answer_with_factors_out(height);
    return may_query_shorter_form(
        grouped, may_simplify_in_small_field(may_factor_lightly, may_antidiff_if_light(height),
                                             MAY_FIELD_FOR_FACTORS));
}

may_t may_gap_height(may_t e, may_t v, may_t point, may_gap_way_t way)
{
    const may_t olds = way == MAY_GAP_FOR_ALL ? may_list(0, NULL) : plain_parameters(e);
    const may_t news = olds != NULL ? may_map_items(olds, positive_twin, NULL) : NULL;
    e = may_answer_replaced(e, olds, news);
    point = may_answer_replaced(point, olds, news);
    if (!may_found(e) || !may_found(point)) {
        return may_tried(NULL);
    }
    const may_t above = limit_of(e, v, point, MAY_FROM_ABOVE, way);
    const may_t below = may_found(above) ? limit_of(e, v, point, MAY_FROM_BELOW, way) : above;
    const may_t height = may_found(below) ? shortened(may_sub(above, below)) : below;
    return may_antidiff_if_defined(may_answer_replaced(height, news, olds));
}
