/* Linear recurrences with varying coefficients. One hypergeometric solution lowers the order, as
 * d'Alembert did for differential equations, and so the others are sums. */
#include "calculus/sum/recurrence.h"
#include "expr/form/binding.h"
#include "ideal/ideal.h"

may_t may_sum_applied(may_t c, may_t value, may_t n)
{
    may_t sum = MAY_ZERO;
    for (size_t i = 0; i < c->count; i++) {
        sum = may_add(sum, may_mul(c->child[i], may_sum_shifted(value, n, MAY_SMALL(i))));
    }
    return sum;
}

may_t may_sum_weighed(may_t c, may_t ratio, may_t n)
{
    may_t list = may_list(0, NULL);
    may_t growth = MAY_ONE;
    for (size_t i = 0; i < c->count; i++) {
        list = may_list_with(list, may_mul(c->child[i], growth));
        growth = may_mul(growth, may_sum_shifted(ratio, n, MAY_SMALL(i)));
    }
    return list;
}

may_t may_sum_past_singularities(may_t e, may_t n, may_t least)
{
    may_t rational;
    const may_t rest = may_query_split_rational(&rational, may_factor(e), n);
    for (may_factor_t p = {.of = rest != NULL ? rational : NULL}; may_query_next_factor(&p);) {
        may_line_t line;
        const may_t root =
            may_query_is_line(&line, p.base, n) ? may_neg(may_div(line.offset, line.slope)) : NULL;
        least = may_integer_p(root) ? may_max(least, may_add(root, MAY_ONE)) : least;
    }
    return rest != NULL ? least : NULL;
}

static may_t folded(may_t (*fold)(may_t, may_t, may_t, may_t), may_t term, may_t n, may_t first)
{
    const may_t k = may_fresh_symbol(may_symbol("k", 1), 0, term);
    const may_t count = may_assume(may_ideal_symbol("count", 0), MAY_IS_INTEGER | MAY_IS_POSITIVE);
    const may_t value =
        fold(may_replace(term, n, k), k, first, may_add(count, may_sub(first, MAY_ONE)));
    return may_replace(value, count, may_sub(n, first));
}

may_t may_sum_before(may_t term, may_t n, may_t first)
{
    return folded(may_sum, term, n, first);
}

/* ---- A term from its ratio ---- */

/* Of the linear factors whose roots are no integers. */
static int64_t count_fractions(may_t factored, may_t n)
{
    int64_t count = 0;
    for (may_factor_t p = {.of = factored}; may_query_next_factor(&p);) {
        may_line_t line;
        if (may_query_is_line(&line, p.base, n) && may_abs(line.slope) != MAY_ONE) {
            count += may_is_small(p.exponent) ? may_small_value(may_abs(p.exponent)) : 0;
        }
    }
    return count;
}

/* A power of gamma(m n + b) that takes some of those out of the ratio, or MAY_STAYS. */
static may_t take_gamma(may_t *ratio, may_t n, may_t first)
{
    for (may_factor_t p = {.of = *ratio}; may_query_next_factor(&p);) {
        may_line_t line;
        int64_t m = 0;
        if (!may_query_is_line(&line, p.base, n) || !may_is_small(line.offset) ||
            !may_is_small(p.exponent) ||
            !may_sum_is_short_integer(&m, line.slope, MAY_LONGEST_SHIFT)) {
            continue;
        }
        const int64_t sign = may_number_sign(p.exponent);
        for (int64_t i = 1; m > 1 && i <= m; i++) {
            const may_t start =
                may_sub(p.base, may_mod(may_sub(line.offset, MAY_SMALL(i)), line.slope));
            const may_t rest = may_factor(may_div(*ratio, may_pow_si(may_rising(start, m), sign)));
            if (rest != NULL && count_fractions(rest, n) < count_fractions(*ratio, n) &&
                may_query_shown(may_replace(start, n, first), MAY_IS_POSITIVE)) {
                *ratio = rest;
                return may_pow_si(may_gamma(start), sign);
            }
        }
    }
    return MAY_STAYS;
}

/* A rational function that takes two factors out of the ratio, which are shifts of each other and
 * not linear; or MAY_STAYS. */
static may_t take_fraction(may_t *ratio, may_t n)
{
    for (may_factor_t p = {.of = *ratio}; may_query_next_factor(&p);) {
        const may_form_t form = may_query_form_in(p.base, n);
        const bool fits = form.polynomial && form.degree > 1 && may_is_small(p.exponent);
        for (may_factor_t q = {.of = fits ? *ratio : NULL}; may_query_next_factor(&q);) {
            int64_t shift = 0;
            if (q.exponent != may_neg(p.exponent) || !may_query_is_polynomial_in(q.base, n) ||
                !may_sum_is_shift_of(&shift, may_sum_monic_in(p.base, n),
                                     may_sum_monic_in(q.base, n), n, MAY_LONGEST_SHIFT) ||
                shift <= 0) {
                continue;
            }
            may_t fraction = MAY_ONE;
            while (shift-- > 0) {
                const may_t moved = may_expand(may_sum_shifted(q.base, n, MAY_SMALL(shift)));
                fraction = may_mul(fraction, may_pow(moved, p.exponent));
            }
            *ratio = may_factor(
                may_mul(*ratio, may_div(fraction, may_sum_shifted(fraction, n, MAY_ONE))));
            return fraction;
        }
    }
    return MAY_STAYS;
}

/* The ratio has no zero or pole from `first` on. */
static may_t term_of(may_t ratio, may_t n, may_t first)
{
    if (!may_query_depends(ratio, n)) {
        return may_pow(ratio, n);
    }
    may_t taken = MAY_ONE;
    ratio = may_factor(ratio);
    for (may_t part = MAY_ONE; may_found(part);) {
        taken = may_mul(taken, part);
        part = take_gamma(&ratio, n, first);
        part = part == MAY_STAYS ? take_fraction(&ratio, n) : part;
    }
    const may_t sign = MAY_SMALL(may_query_seems_negative(may_expand(may_numer(ratio))) ? -1 : 1);
    may_t constant;
    const may_t rest =
        may_query_factors_with(&constant, folded(may_product, may_mul(sign, ratio), n, first), n);
    return may_mul(may_mul(may_pow(sign, n), taken), rest);
}

/* ---- Two terms ---- */

static bool has_two_terms(may_t c)
{
    size_t i = 1;
    while (c->child[i] == MAY_ZERO) {
        i++;
    }
    return i + 1 == c->count;
}

/* y(n + m) = r(n) y(n) has a solution that is hypergeometric in n / m, and its products with the
 * sequences of period m, or of that antiperiod. */
static may_t interlaced(may_t *first, may_t c, may_t n)
{
    const size_t m = c->count - 1;
    const may_t ratio = may_normal(may_neg(may_div(c->child[0], c->child[m])));
    const bool negative = may_query_seems_negative(may_expand(may_numer(ratio)));
    const may_t start = may_ceil(may_div(*first, MAY_SMALL(m)));
    const may_t own = term_of(
        may_replace(negative ? may_neg(ratio) : ratio, n, may_mul(MAY_SMALL(m), n)), n, start);
    if (own == NULL || may_holds_binder(own)) {
        return own != NULL ? MAY_STAYS : NULL;
    }
    const may_t term = may_replace(own, n, may_div(n, MAY_SMALL(m)));
    may_t list = may_as_list(MAY_ZERO);
    for (size_t j = negative; j <= m; j += 2) {
        const may_t angle = may_mul(may_mul(may_set_si_ui((long)j, m), may_pi()), n);
        list =
            may_list_with(list, may_mul(term, j == m ? may_pow(MAY_MINUS_ONE, n) : may_cos(angle)));
        list = j > 0 && j < m ? may_list_with(list, may_mul(term, may_sin(angle))) : list;
    }
    *first = may_mul(start, MAY_SMALL(m));
    return list;
}

/* ---- Lowering the order ---- */

/* For y = known * u, the differences of u have a recurrence of a lower order. */
static may_t beside(may_t *first, may_t c, may_t right, may_t n, may_t ratio)
{
    const may_t known = term_of(ratio, n, *first);
    const may_t weighed = may_sum_weighed(c, ratio, n);
    may_t lower = weighed != NULL && known != NULL ? may_list(0, NULL) : NULL;
    for (size_t i = 1; lower != NULL && i < c->count; i++) {
        lower = may_list_with(lower, may_normal(may_add_all(c->count - i, weighed->child + i)));
    }
    const may_t differences =
        lower != NULL ? may_sum_solve_recurrence(first, lower, may_div(right, known), n) : NULL;
    may_t list = may_found(differences) ? may_list(0, NULL) : differences;
    for (size_t i = 0; may_found(list) && i < differences->count; i++) {
        const may_t term = may_query_shorter_form(differences->child[i],
                                                  may_sum_aligned_gammas(differences->child[i]));
        *first = may_sum_past_singularities(may_denom(term), n, *first);
        const may_t sum = may_sum_before(term, n, *first);
        list = may_list_with(list, may_mul(known, sum));
        list = i == 0 ? may_list_with(list, known) : list;
    }
    return list;
}

static may_t by_petkovsek(may_t *first, may_t c, may_t right, may_t n)
{
    const may_t found = may_sum_hypergeometric_solutions(c, n);
    if (!may_found(found) || found->count == 0) {
        return found != NULL ? MAY_STAYS : NULL;
    }
    if (found->count + 1 < c->count || right != MAY_ZERO) {
        const may_t *solution = found->child[0]->child;
        const may_t ratio = may_normal(
            may_mul(solution[0], may_div(may_sum_shifted(solution[1], n, MAY_ONE), solution[1])));
        *first = may_sum_past_singularities(ratio, n, *first);
        *first = may_sum_past_singularities(solution[1], n, *first);
        return *first != NULL ? beside(first, c, right, n, ratio) : NULL;
    }
    may_t list = may_as_list(MAY_ZERO);
    for (size_t i = 0; i < found->count; i++) {
        const may_t *solution = found->child[i]->child;
        *first = may_sum_past_singularities(solution[0], n, *first);
        list = may_list_with(list, may_mul(term_of(solution[0], n, *first), solution[1]));
    }
    return list;
}

may_t may_sum_solve_recurrence(may_t *first, may_t c, may_t right, may_t n)
{
    const may_t last = c->child[c->count - 1];
    const may_t step = may_div(right, last);
    bool rational = true;
    *first = may_sum_past_singularities(may_denom(step), n, *first);
    for (size_t i = 0; i + 1 < c->count; i++) {
        const may_t own = may_div(c->child[i], last);
        *first = may_sum_past_singularities(i == 0 ? own : may_denom(own), n, *first);
        rational = rational && may_query_is_rational_in(own, n);
    }
    if (*first == NULL || c->count == 1) {
        return *first != NULL ? may_as_list(step) : NULL;
    }
    if (c->count == 2) {
        return beside(first, c, right, n, may_normal(may_neg(may_div(c->child[0], last))));
    }
    const may_t least = *first;
    const may_t solutions = rational ? by_petkovsek(first, c, right, n) : MAY_STAYS;
    if (solutions != MAY_STAYS || right != MAY_ZERO || !has_two_terms(c)) {
        return solutions;
    }
    *first = least;
    return interlaced(first, c, n);
}
