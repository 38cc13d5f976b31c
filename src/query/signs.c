/* The one prover of signs. It narrows the set of the signs that a value may have by ever costlier
 * steps, until the question is settled or the effort is spent. */
#include "basic/shield.h"
#include "expr/form/binding.h"
#include "query/query.h"
#include "ratfun/ratfun.h"

enum {
    HIGHEST_STURM_DEGREE = 64,
    LONGEST_SQUARED = 120, /* by may_query_size */
    MOST_COMBINED = 32     /* relations of a context, and terms of each */
};

static bool is_settled(uint32_t signs, uint32_t asked)
{
    return asked != 0 ? (signs & asked) == 0 || (signs & ~asked) == 0 : (signs & (signs - 1)) == 0;
}

static uint32_t by_form(may_t x)
{
    return may_found(x) ? may_facts(x) & MAY_ANY_SIGN : MAY_ANY_SIGN;
}

/* ---- Real roots, by Sturm's theorem ---- */

/* The polynomial in a new x, whose positive values cover a range with a rational end. */
static may_t onto_positive_axis(may_t polynomial, may_t x, const may_t ends[2])
{
    if (!may_rational_p(ends[0]) || !may_rational_p(ends[1])) {
        return may_numer(may_replace(
            polynomial, x, may_rational_p(ends[0]) ? may_add(ends[0], x) : may_sub(ends[1], x)));
    }
    return may_numer(may_replace(
        polynomial, x, may_div(may_add(ends[0], may_mul(ends[1], x)), may_add(MAY_ONE, x))));
}

static bool read_polynomial(fmpz_poly_t out, may_t polynomial, may_t x)
{
    may_vector_t pairs;
    may_vector_init(&pairs);
    bool integral = may_append_coefficients(&pairs, polynomial, x);
    fmpz_t coefficient;
    fmpz_init(coefficient);
    for (size_t i = 0; integral && i < pairs.count; i += 2) {
        integral = may_integer_p(pairs.items[i + 1]);
        may_to_fmpz(coefficient, integral ? pairs.items[i + 1] : MAY_ZERO);
        fmpz_poly_set_coeff_fmpz(out, may_small_value(pairs.items[i]), coefficient);
    }
    fmpz_clear(coefficient);
    may_vector_clear(&pairs);
    return integral;
}

/* The sign of an irreducible polynomial in one real symbol, if it has no root in the symbol's
 * range; or else the polynomial. No rational end is a root. */
static may_t sign_without_roots(may_t factor)
{
    const may_t symbols = may_indets(factor);
    const may_t symbol = may_nops(symbols) == 1 ? symbols->child[0] : NULL;
    const may_form_t form =
        symbol != NULL ? may_query_form_in(factor, symbol) : (may_form_t){false, false, 0};
    if (!form.polynomial || form.degree < 2 || form.degree > HIGHEST_STURM_DEGREE ||
        !may_has(symbol, MAY_FLAG_REAL)) {
        return factor;
    }
    const may_assumed_range_t range = may_range_of(symbol);
    const may_t x = may_assume(symbol, 0);
    const bool bounded = may_rational_p(range.ends[0]) || may_rational_p(range.ends[1]);
    may_t polynomial = may_replace(factor, symbol, x);
    polynomial = bounded ? onto_positive_axis(polynomial, x, range.ends) : polynomial;
    fmpz_poly_t integral;
    fmpz_poly_init(integral);
    slong roots[2] = {1, 1}; /* negative and positive */
    if (polynomial != NULL && read_polynomial(integral, polynomial, x) && integral->length > 2 &&
        !fmpz_is_zero(integral->coeffs) && fmpz_poly_is_squarefree(integral)) {
        _fmpz_poly_num_real_roots_sturm(&roots[0], &roots[1], integral->coeffs, integral->length);
    }
    const may_t sign = roots[1] == 0 && (bounded || roots[0] == 0)
                           ? MAY_SMALL(fmpz_sgn(integral->coeffs))
                           : factor;
    fmpz_poly_clear(integral);
    return sign;
}

static uint32_t by_factors(may_t factored)
{
    if (!may_found(factored)) {
        return MAY_ANY_SIGN;
    }
    may_t product = MAY_ONE;
    may_iterator_t factors;
    may_iterator_start(factors, factored);
    size_t count = 0;
    for (may_t base, exponent; may_next_factor(factors, &base, &exponent); count++) {
        const bool whole = may_is_sum(base) && may_integer_p(exponent);
        product = may_mul(product, may_pow(whole ? sign_without_roots(base) : base, exponent));
    }
    const bool complete = count == (may_product_p(factored) ? may_nops(factored) : 1);
    return by_form(factored) & by_form(complete ? may_tried(product) : NULL);
}

/* ---- Square roots ---- */

static bool note_square_root(may_t part, void *root)
{
    for (may_factor_t p = {.of = may_is(part, MAY_NODE_MONOMIAL) ? part : NULL};
         may_query_next_factor(&p);) {
        if (may_symbols(p.base) != 0 && may_rational_p(p.exponent) &&
            may_denominator(p.exponent) == MAY_TWO) {
            *(may_t *)root = may_sqrt(p.base);
            return true;
        }
    }
    return false;
}

/* A real p + q sqrt(r) has the sign of the term with the larger square. */
static uint32_t by_squares(may_t x)
{
    may_t root = NULL;
    if (may_query_size(x) > LONGEST_SQUARED ||
        !may_holds_part_with(x, NULL, note_square_root, &root) || may_kind(root) != MAY_POWER ||
        !may_proved(root->child[0], MAY_IS_POSITIVE)) {
        return MAY_ANY_SIGN;
    }
    const may_t below = may_denom(x);
    const may_t above = may_expand(may_numer(x));
    const may_t p = may_tried(may_replace(above, root, MAY_ZERO));
    const may_t q = may_found(p) ? may_normal(may_div(may_sub(above, p), root)) : NULL;
    may_t other;
    if (q == NULL || !may_proved(p, MAY_IS_REAL) || !may_proved(q, MAY_IS_REAL) ||
        may_holds_part_with(p, NULL, note_square_root, &other) ||
        may_holds_part_with(q, NULL, note_square_root, &other) ||
        may_holds_part_with(root->child[0], NULL, note_square_root, &other)) {
        return MAY_ANY_SIGN;
    }
    const uint32_t excess = may_query_signs_of(
        may_expand(may_sub(may_mul(p, p), may_mul(may_mul(q, q), root->child[0]))));
    return excess == MAY_BE_POSITIVE || excess == MAY_BE_NEGATIVE
               ? by_form(may_tried(may_div(excess == MAY_BE_POSITIVE ? p : q, below)))
               : MAY_ANY_SIGN;
}

/* ---- The ladder ---- */

static uint32_t by_algebra(may_t x, uint32_t signs, uint32_t asked, may_effort_t effort)
{
    const bool thorough = effort == MAY_BY_ALL_MEANS;
    const bool constant = may_symbols(x) == 0;
    if (thorough) {
        signs &= may_patient_facts(x);
    }
    /* With symbols, "not zero for all their values" says nothing of any one. */
    const may_truth_t zero =
        (constant || thorough) && !is_settled(signs, asked) ? may_test_zero(x) : MAY_UNKNOWN;
    if (zero == MAY_YES || constant) {
        return zero == MAY_YES ? MAY_BE_ZERO : signs & ~(zero == MAY_NO ? MAY_BE_ZERO : 0U);
    }
    if (!is_settled(signs, asked)) {
        if (may_is_swollen(x, MAY_MANY_TERMS)) {
            return signs & may_bounded_signs(x, MAY_ZERO);
        }
        signs &= may_bounded_signs(x, MAY_ZERO) & by_form(may_tried(may_expand(x)));
    }
    if (!is_settled(signs, asked) && (thorough || may_has(x, MAY_FLAG_ASSUMED))) {
        const may_t factored =
            may_query_swell(x) <= MAY_MOST_SWELL ? may_tried(may_factor_lightly(x)) : MAY_STAYS;
        signs &=
            by_factors(factored != MAY_STAYS || !thorough ? factored : may_tried(may_sqrfree(x)));
        signs &= is_settled(signs, asked) ? signs : by_squares(x);
    }
    return signs;
}

/* ---- Contexts ---- */

static may_pairs_t conjuncts_of(const may_t *context)
{
    const bool several = may_is_tagged(*context, MAY_NODE_CONNECTIVE, MAY_TAG_AND);
    return several ? (may_pairs_t){(*context)->child, (*context)->count}
                   : (may_pairs_t){context, 1};
}

may_t may_query_twins_in_context(may_t context)
{
    const may_t symbols = may_indets(context);
    may_vector_t lists[2];
    may_vector_init(&lists[0]);
    may_vector_init(&lists[1]);
    bool going = symbols != NULL;
    for (size_t i = 0; going && i < symbols->count; i++) {
        const may_t symbol = symbols->child[i];
        const may_pairs_t conjuncts = conjuncts_of(&context);
        may_t twin = symbol;
        for (size_t j = 0; twin != NULL && j < conjuncts.count; j++) {
            const may_t narrower = may_tried(may_narrowed(twin, symbol, conjuncts.items[j]));
            twin = narrower != MAY_STAYS ? narrower : twin;
        }
        going = twin == symbol ||
                (may_vector_push(&lists[0], symbol) && may_vector_push(&lists[1], twin));
    }
    const may_t both[] = {going ? may_list(lists[0].count, lists[0].items) : NULL,
                          may_list(lists[1].count, lists[1].items)};
    may_vector_clear(&lists[0]);
    may_vector_clear(&lists[1]);
    return may_list(2, both);
}

/* x is a relation's difference, or minus that, plus a rest. */
static uint32_t by_relations(may_t x, may_t context)
{
    const may_pairs_t conjuncts = conjuncts_of(&context);
    uint32_t signs = MAY_ANY_SIGN;
    for (size_t i = 0; i < conjuncts.count; i++) {
        const may_t relation = conjuncts.items[i];
        if (may_is(relation, MAY_NODE_RELATION) && !may_has(relation, MAY_FLAG_INEXACT)) {
            const may_t difference = may_sub(relation->child[0], relation->child[1]);
            const uint32_t own = relation->tag | MAY_ANY_SORT;
            signs &=
                may_facts_of_sum(own, by_form(may_tried(may_sub(x, difference))) | MAY_ANY_SORT) &
                may_facts_of_sum(may_negated_facts(own),
                                 by_form(may_tried(may_add(x, difference))) | MAY_ANY_SORT);
        }
    }
    return signs;
}

/* Of the real signs, those that no combination of the relations rules out. One that does shows that
 * x is real. */
static uint32_t by_combinations(may_t x, uint32_t signs, may_t context)
{
    const may_pairs_t conjuncts = conjuncts_of(&context);
    may_vector_t pairs;
    may_vector_init(&pairs);
    bool going = may_vector_push_pair(&pairs, may_expand(x), MAY_ZERO);
    for (size_t i = 0; going && i < MAY_MIN(conjuncts.count, MOST_COMBINED); i++) {
        const may_t relation = conjuncts.items[i];
        if (may_is(relation, MAY_NODE_RELATION) && !may_has(relation, MAY_FLAG_INEXACT)) {
            const may_t difference = may_sub(relation->child[0], relation->child[1]);
            going = may_query_swell(difference) > MOST_COMBINED ||
                    may_vector_push_pair(&pairs, may_expand(difference), MAY_SMALL(relation->tag));
        }
    }
    for (uint32_t side = MAY_BE_NEGATIVE; going && pairs.count > 2 && side <= MAY_BE_POSITIVE;
         side *= 4) {
        pairs.items[1] = MAY_SMALL(side);
        if (may_query_contradict(may_pairs_in(&pairs))) {
            pairs.items[1] = MAY_SMALL(side | MAY_BE_ZERO);
            signs &= ~(side | MAY_BE_UNREAL |
                       (may_query_contradict(may_pairs_in(&pairs)) ? MAY_BE_ZERO : 0U));
        }
    }
    may_vector_clear(&pairs);
    return going || !may_forgive() ? signs : MAY_ANY_SIGN;
}

static may_t in_context(may_t x, may_t context)
{
    const may_t twins = may_query_twins_in_context(context);
    return twins != NULL ? may_replace_all(x, twins->child[0]->count, twins->child[0]->child,
                                           twins->child[1]->child)
                         : NULL;
}

uint32_t may_query_signs(may_t x, uint32_t asked, may_effort_t effort, may_t context)
{
    if (may_infinite_sign(x) != 0) {
        return may_facts_of_sign(may_infinite_sign(x));
    }
    uint32_t signs = by_form(x);
    if (x == NULL || is_settled(signs, asked) ||
        (context == NULL && (effort == MAY_BY_FORM || may_child_count(x) == 0))) {
        return signs;
    }
    const may_error_t earlier = may_error_aside();
    const uint32_t modulus = may_modulus_suspend();
    may_mark_t mark;
    may_mark(mark);
    x = may_tried(may_without_floats(x, MAY_AS_STORED, NULL));
    if (may_found(x) && context != NULL) {
        signs &= by_relations(x, context);
        if (!is_settled(signs, asked) && effort == MAY_BY_ALL_MEANS &&
            may_query_swell(x) <= MOST_COMBINED) {
            signs &= by_combinations(x, signs, context);
        }
        x = may_tried(in_context(x, context));
        signs &= by_form(x);
    }
    if (may_found(x) && !is_settled(signs, asked) && effort != MAY_BY_FORM &&
        (effort == MAY_BY_ALL_MEANS || may_query_swell(x) <= MAY_MOST_SWELL)) {
        signs = by_algebra(x, signs, asked, effort);
    }
    may_release(mark);
    may_modulus_resume(modulus);
    may_error_back(&earlier, may_tried(NULL));
    return signs != 0 ? signs : MAY_ANY_SIGN;
}

may_truth_t may_test(may_t x, unsigned properties)
{
    if (!may_check_operand(x) || may_assume(may_symbol("x", 1), properties) == NULL) {
        return MAY_UNKNOWN;
    }
    uint32_t facts = may_patient_facts(x);
    if ((facts & properties) != 0 && may_consistent(facts & ~properties) != 0 &&
        !may_has(x, MAY_FLAG_INFINITE)) {
        facts = may_consistent(
            facts &
            (may_query_signs(x, properties & MAY_ANY_SIGN, MAY_BY_ALL_MEANS, NULL) | MAY_ANY_SORT));
    }
    if ((facts & properties) == 0) {
        return MAY_YES;
    }
    return may_consistent(facts & ~properties) == 0 ? MAY_NO : MAY_UNKNOWN;
}

/* ---- Questions that come down to signs ---- */

may_t may_query_signed_infinity(may_t x)
{
    const uint32_t signs = may_query_signs_of(x);
    return x == NULL                  ? NULL
           : signs == MAY_BE_POSITIVE ? may_inf()
           : signs == MAY_BE_NEGATIVE ? may_neg(may_inf())
                                      : MAY_STAYS;
}

uint32_t may_query_modulus_against_one(may_t x)
{
    const may_t size = may_abs(x);
    const bool square =
        size != NULL && may_is_call_of(size, MAY_FUNCTION_ABS) && may_proved(x, MAY_IS_REAL);
    const uint32_t signs = may_query_signs_of(may_sub(square ? may_mul(x, x) : size, MAY_ONE));
    if (size == NULL || is_settled(signs, 0) || may_kind(size) != MAY_POWER ||
        !may_query_shown(size->child[0], MAY_IS_POSITIVE)) {
        return signs;
    }
    return signs & may_query_signs_of(may_mul(may_sub(size->child[0], MAY_ONE), size->child[1]));
}

may_t may_query_value_at(may_t e, may_t x, may_t point)
{
    if (point == NULL || may_admits(x, point) != MAY_NO) {
        return may_replace(e, x, point);
    }
    const may_t plain = may_fresh_symbol(x, 0, e);
    return may_replace(may_replace(e, x, plain), plain, point);
}

bool may_query_shuns(may_t symbol, may_t point, int side)
{
    const may_assumed_range_t range = may_range_of(symbol);
    if (may_infinite_sign(point) != 0) {
        return range.ends[may_infinite_sign(point) > 0] != point;
    }
    if (may_has(point, MAY_FLAG_INFINITE) || may_query_signs_of(point) == MAY_BE_UNREAL) {
        return may_has(symbol, MAY_FLAG_REAL);
    }
    for (size_t end = 0; end < 2; end++) {
        const int outwards = end == 0 ? -1 : 1;
        const uint32_t beyond = may_facts_of_sign(outwards) | (side == outwards ? MAY_BE_ZERO : 0U);
        if (may_infinite_sign(range.ends[end]) == 0 &&
            (may_query_signs_of(may_sub(point, range.ends[end])) & MAY_REAL_SIGNS & ~beyond) == 0) {
            return true;
        }
    }
    return false;
}
