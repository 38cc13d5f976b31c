/* Hypergeometric series that have a name. The parameters are matched, up to integers, with those of
 * a known series F(w) of terms g(j) w^j. The term is then a rational function of j times g(j) w^j.
 * Its polynomial part gives derivatives of F, and a simple pole gives an integral of F. */
#include "calculus/sum/sums.h"
#include "expr/form/binding.h"

enum {
    MOST_NAMED = 2,  /* parameters on a side */
    MORE_SHIFTS = 8, /* of the index, which are tried to take up poles */
    HIGHEST_DEGREE = 64,
    FREE = -1
};

/* g(j) is the product of (a)_j over that of (b)_j. Parameters are in halves, and 0 ends them. */
typedef struct {
    int parameters[2][MOST_NAMED + 1];
    int64_t order;                    /* w is v^order */
    may_t (*value)(may_t v, may_t a); /* NULL for Gauss's series, which is known at 1 */
} named_t;

static may_t geometric(may_t v, may_t a)
{
    (void)a;
    return may_div(MAY_ONE, may_sub(MAY_ONE, v));
}

static may_t exponential(may_t v, may_t a)
{
    (void)a;
    return may_exp(v);
}

static may_t binomial(may_t v, may_t a)
{
    return may_pow(may_sub(MAY_ONE, v), may_neg(a));
}

static may_t hyperbolic(may_t v, may_t a)
{
    (void)a;
    return may_cosh(may_mul(MAY_TWO, v));
}

static may_t gaussian(may_t v, may_t a)
{
    (void)a;
    const may_t scale = may_mul(may_sqrt(may_pi()), may_exp(may_mul(v, v)));
    return may_add(MAY_ONE, may_mul(may_mul(scale, v), may_erf(v)));
}

static may_t arcsine(may_t v, may_t a)
{
    (void)a;
    const may_t rest = may_sub(MAY_ONE, may_mul(v, v));
    return may_div(may_add(MAY_ONE, may_div(may_mul(v, may_asin(v)), may_sqrt(rest))), rest);
}

static const named_t named_series[] = {
    {{{0}, {0}}, 1, geometric},          {{{0}, {2}}, 1, exponential}, {{{FREE}, {2}}, 1, binomial},
    {{{0}, {2, 1}}, 2, hyperbolic},      {{{0}, {1}}, 2, gaussian},    {{{2}, {1}}, 2, arcsine},
    {{{FREE, FREE}, {2, FREE}}, 1, NULL}};

/* The term at k = 0, 1, ... is scale * factor * ratio^k times rising factorials of the parameters.
 */
typedef struct {
    may_t k;
    may_t factor;
    may_t ratio;
    may_vector_t parameters[2];
} series_t;

/* The sum of factor(j) g(j) ratio^j over j from the shift on. */
typedef struct {
    const named_t *named;
    may_t parameters[2][MOST_NAMED];
    size_t counts[2];
    int64_t shift;
    may_t j;
    may_t factor;
    may_t ratio;
    may_t v; /* a symbol, and its value */
    may_t root;
    const may_range_t *range;
} match_t;

/* A series that ends is continuous in its parameters, but not in the number of its terms. So there
 * only the poles that move with the last bound are provisos. */
static may_t with_poles(const may_range_t *range, may_t formula)
{
    return may_sum_is_endless(range) ||
                   may_query_holds_any(formula, may_indets(may_sub(range->last, range->first)))
               ? may_sum_but_for_poles(formula, formula, range)
               : formula;
}

/* ---- Matching ---- */

/* (a)_k / (b)_k, where a - b is this integer. */
static may_t pair_factor(may_t b, int64_t difference, may_t k)
{
    return may_div(may_rising(may_add(b, k), difference), may_rising(b, difference));
}

static void remove_at(may_vector_t *vector, size_t index)
{
    vector->items[index] = vector->items[--vector->count];
}

static void cancel_pairs(series_t *series)
{
    may_vector_t *upper = &series->parameters[0];
    may_vector_t *lower = &series->parameters[1];
    for (size_t i = upper->count; i-- > 0;) {
        for (size_t j = 0; j < lower->count; j++) {
            int64_t difference = 0;
            if (may_sum_is_short_integer(&difference, may_sub(upper->items[i], lower->items[j]),
                                         MAY_LONGEST_SHIFT)) {
                series->factor =
                    may_mul(series->factor, pair_factor(lower->items[j], difference, series->k));
                remove_at(upper, i);
                remove_at(lower, j);
                break;
            }
        }
    }
}

/* Puts the parameters in the order of the named ones, and finds the least shift. */
static bool line_up(match_t *match, series_t *series)
{
    match->shift = 0;
    for (size_t side = 0; side < 2; side++) {
        const int *halves = match->named->parameters[side];
        may_t *own = series->parameters[side].items;
        const size_t count = series->parameters[side].count;
        if (count > MOST_NAMED || halves[count] != 0 || (count > 0 && halves[count - 1] == 0)) {
            return false;
        }
        match->counts[side] = count;
        for (size_t i = 0; i < count && halves[i] != FREE; i++) {
            const may_t wanted = may_set_si_ui(halves[i], 2);
            int64_t offset = 0;
            size_t found = i;
            while (found < count && !may_sum_is_short_integer(&offset, may_sub(own[found], wanted),
                                                              MAY_LONGEST_SHIFT)) {
                found++;
            }
            if (found == count) {
                return false;
            }
            const may_t chosen = own[found];
            own[found] = own[i];
            own[i] = chosen;
            match->shift = side == 1 ? MAY_MAX(match->shift, offset) : match->shift;
        }
    }
    return true;
}

static may_t coefficient(const match_t *match, int64_t j)
{
    may_t value = MAY_ONE;
    for (size_t side = 0; side < 2; side++) {
        for (size_t i = 0; i < match->counts[side]; i++) {
            value =
                (side == 0 ? may_mul : may_div)(value, may_rising(match->parameters[side][i], j));
        }
    }
    return value;
}

/* Sets the parameters and the factor for the match's shift. */
static void apply_shift(match_t *match, const series_t *series)
{
    const may_t shift = MAY_SMALL(match->shift);
    may_t factor = series->factor;
    for (size_t side = 0; side < 2; side++) {
        for (size_t i = 0; i < match->counts[side]; i++) {
            const int halves = match->named->parameters[side][i];
            const may_t own = series->parameters[side].items[i];
            const may_t named = halves == FREE ? may_sub(own, shift) : may_set_si_ui(halves, 2);
            const may_t moved = may_add(named, shift);
            int64_t difference = 0;
            factor = may_sum_is_short_integer(&difference, may_sub(own, moved), INT32_MAX)
                         ? (side == 0 ? may_mul
                                      : may_div)(factor, pair_factor(moved, difference, series->k))
                         : NULL;
            match->parameters[side][i] = named;
        }
    }
    factor =
        may_div(factor, may_mul(coefficient(match, match->shift), may_pow(series->ratio, shift)));
    match->factor = may_normal(may_sum_shifted(factor, series->k, may_neg(shift)));
}

/* ---- Summing ---- */

/* The sum of weight(j) g(j) w^j over from <= j < to. */
static may_t run_of_terms(const match_t *match, may_t weight, may_t w, int64_t from, int64_t to)
{
    may_t sum = MAY_ZERO;
    for (int64_t j = from; j < to && sum != NULL; j++) {
        const may_t term = may_mul(coefficient(match, j), may_pow_si(w, j));
        sum = may_add(sum, may_mul(may_replace(weight, match->j, MAY_SMALL(j)), term));
    }
    return sum;
}

/* Gauss's theorem, for the m-th derivative at 1. */
static may_t gauss_derivative(const match_t *match, int64_t m)
{
    const may_t a = match->parameters[0][0];
    const may_t b = match->parameters[0][1];
    const may_t c = match->parameters[1][1];
    const may_t excess = may_expand(may_sub(may_sub(c, MAY_SMALL(m)), may_add(a, b)));
    const may_t above = may_mul(may_mul(may_rising(a, m), may_rising(b, m)),
                                may_mul(with_poles(match->range, may_gamma(c)),
                                        with_poles(match->range, may_gamma(excess))));
    return may_div(above, may_mul(may_gamma(may_sub(c, a)), may_gamma(may_sub(c, b))));
}

/* In Newton's basis, since j (j - 1) ... (j - m + 1) gives w^m times the m-th derivative. */
static may_t sum_polynomial(const match_t *match, may_t polynomial)
{
    const named_t *named = match->named;
    const may_t w = may_pow_si(match->v, named->order);
    may_t derivative =
        named->value != NULL ? named->value(match->v, match->parameters[0][0]) : MAY_ONE;
    may_t sum = may_neg(run_of_terms(match, polynomial, match->ratio, 0, match->shift));
    may_t difference = may_expand(polynomial);
    for (int64_t m = 0; difference != MAY_ZERO && sum != NULL; m++) {
        if (m > HIGHEST_DEGREE) {
            return MAY_STAYS;
        }
        const may_t weight = may_replace(difference, match->j, MAY_ZERO);
        if (weight != MAY_ZERO) {
            const may_t value = named->value != NULL
                                    ? may_replace(may_expand(may_mul(may_pow_si(w, m), derivative)),
                                                  match->v, match->root)
                                    : gauss_derivative(match, m);
            sum = may_add(sum, may_mul(weight, value));
        }
        const may_t step = may_sub(may_sum_shifted(difference, match->j, MAY_ONE), difference);
        difference = may_expand(may_div(step, MAY_SMALL(m + 1)));
        derivative = may_expand(may_div(may_diff(derivative, match->v), may_diff(w, match->v)));
    }
    return sum;
}

/* The geometric series over a power of j + c, for an integer c. */
static may_t sum_polylogarithm(const match_t *match, may_t fraction)
{
    may_t constant;
    const may_t power = may_query_factors_with(&constant, fraction, match->j);
    may_line_t line;
    int64_t c = 0;
    if (may_kind(power) != MAY_POWER || !may_query_is_line(&line, power->child[0], match->j) ||
        !may_sum_is_short_integer(&c, may_div(line.offset, line.slope), MAY_LONGEST_SHIFT) ||
        c + match->shift < 1) {
        return MAY_STAYS;
    }
    const may_t whole =
        may_div(may_polylog(may_neg(power->child[1]), match->ratio), may_pow_si(match->ratio, c));
    return may_sub(may_mul(may_mul(constant, may_pow(line.slope, power->child[1])), whole),
                   run_of_terms(match, fraction, match->ratio, 1 - c, match->shift));
}

/* 1 / (j + c) is the integral of u^(j + c - 1) from 0 to 1, and Abel's theorem holds at 1. */
static may_t sum_pole(const match_t *match, may_t fraction)
{
    may_line_t line;
    const named_t *named = match->named;
    if (named->value == NULL ||
        !may_query_is_line(&line, may_normal(may_div(MAY_ONE, fraction)), match->j)) {
        return named->value == geometric ? sum_polylogarithm(match, fraction) : MAY_STAYS;
    }
    const may_t c = may_normal(may_div(line.offset, line.slope));
    int64_t start = 0;
    if (!may_rational_p(c) ||
        !may_sum_is_short_integer(&start, may_floor(may_sub(MAY_ONE, c)), MAY_LONGEST_SHIFT)) {
        return MAY_STAYS;
    }
    start = MAY_MAX(start, 0);
    const may_t u = match->v;
    const may_t v = may_mul(match->root, u);
    const may_t tail = may_sub(named->value(v, match->parameters[0][0]),
                               run_of_terms(match, MAY_ONE, may_pow_si(v, named->order), 0, start));
    const may_t weight = may_pow(u, may_sub(may_mul(c, MAY_SMALL(named->order)), MAY_ONE));
    const may_t integral = may_tried(may_integrate(may_mul(weight, tail), u, MAY_ZERO, MAY_ONE));
    if (!may_found(integral) || may_holds_binder(integral) ||
        may_has(integral, MAY_FLAG_INFINITE)) {
        return integral != NULL ? MAY_STAYS : NULL;
    }
    const may_t ends = may_sub(run_of_terms(match, fraction, match->ratio, match->shift, start),
                               run_of_terms(match, fraction, match->ratio, start, match->shift));
    return may_add(may_div(may_mul(MAY_SMALL(named->order), integral), line.slope), ends);
}

static may_t sum_match(const match_t *match)
{
    const may_t fractions =
        may_distributed(may_partfrac(with_poles(match->range, match->factor), match->j));
    may_t polynomial = MAY_ZERO;
    may_t sum = fractions != NULL ? MAY_ZERO : NULL;
    for (size_t i = 0; may_found(sum) && i < may_nterms(fractions); i++) {
        const may_t fraction = may_sum_p(fractions) ? may_op(fractions, i) : fractions;
        if (may_query_is_polynomial_in(fraction, match->j)) {
            polynomial = may_add(polynomial, fraction);
        } else {
            sum = may_calculus_add_found(sum, sum_pole(match, fraction));
        }
    }
    return may_found(sum) ? may_calculus_add_found(sum, sum_polynomial(match, polynomial)) : sum;
}

/* Any root serves, as each series is even in it. */
static may_t some_square_root(may_t x)
{
    may_t root = MAY_ONE;
    may_iterator_t factors;
    may_iterator_start(factors, x);
    for (may_t base, exponent; may_next_factor(factors, &base, &exponent);) {
        root = may_mul(root, may_pow(base, may_div(exponent, MAY_TWO)));
    }
    return root;
}

static may_t sum_named(series_t *series, may_t v, const may_range_t *range)
{
    match_t match = {.j = series->k, .ratio = series->ratio, .v = v, .range = range};
    for (size_t i = 0; i < MAY_COUNT(named_series); i++) {
        match.named = &named_series[i];
        if ((match.named->value == NULL && series->ratio != MAY_ONE) || !line_up(&match, series)) {
            continue;
        }
        match.root = match.named->order == 2 ? some_square_root(series->ratio) : series->ratio;
        apply_shift(&match, series);
        match_t later = match;
        for (int more = 0; more < MORE_SHIFTS && later.factor != NULL && match.counts[1] > 0 &&
                           !may_query_is_polynomial_in(later.factor, match.j);
             more++) {
            later.shift++;
            apply_shift(&later, series);
        }
        return match.factor == NULL
                   ? NULL
                   : sum_match(may_query_is_polynomial_in(later.factor, match.j) ? &later : &match);
    }
    return MAY_STAYS;
}

/* Any series is hyper, where each line k + c of its factor is (c + 1)_k / (c)_k. */
static may_t sum_unnamed(series_t *series)
{
    const may_t start = may_tried(may_replace(series->factor, series->k, MAY_ZERO));
    bool going = may_found(start) && may_query_is_nonzero(start) &&
                 may_vector_push(&series->parameters[0], MAY_ONE);
    for (may_factor_t p = {.of = going ? may_factor(series->factor) : NULL};
         going && may_query_next_factor(&p);) {
        may_line_t line;
        int64_t times = 0;
        if (!may_occurs(series->k, p.base)) {
            continue;
        }
        going = may_query_is_line(&line, p.base, series->k) &&
                may_sum_is_short_integer(&times, p.exponent, MORE_SHIFTS);
        const may_t c = going ? may_div(line.offset, line.slope) : NULL;
        going = going && !may_proved(c, MAY_IS_INTEGER | MAY_IS_NONPOSITIVE);
        for (int64_t i = MAY_MAX(times, -times); going && i > 0; i--) {
            going = may_vector_push(&series->parameters[times > 0], c) &&
                    may_vector_push(&series->parameters[times < 0], may_add(c, MAY_ONE));
        }
    }
    const may_vector_t *lists = series->parameters;
    return may_tried(
        going ? may_mul(start, may_hyper(may_list(lists[0].count, lists[0].items),
                                         may_list(lists[1].count, lists[1].items), series->ratio))
              : NULL);
}

/* ---- The range ---- */

static bool append_moved(may_vector_t *moved, may_t parameters, may_t first)
{
    bool going = true;
    for (size_t i = 0; going && i < parameters->count; i++) {
        const may_t parameter = may_expand(may_add(parameters->child[i], first));
        going = !may_proved(parameter, MAY_IS_INTEGER | MAY_IS_NONPOSITIVE) ||
                may_symbols(parameter) != 0;
        going = going && may_vector_push(moved, parameter);
    }
    return going;
}

/* How many terms follow the range before a parameter ends them all, or -1. That parameter must not
 * cancel. */
static int64_t terms_left(const may_hyper_t *term, const may_range_t *range)
{
    for (size_t i = 0; i < term->upper->count; i++) {
        const may_t end = may_neg(term->upper->child[i]);
        int64_t left = 0;
        int64_t gap = 0;
        bool ends =
            may_sum_is_short_integer(&left, may_sub(end, range->last), MORE_SHIFTS) && left >= 0;
        for (size_t j = 0; ends && j < term->lower->count; j++) {
            ends = !may_sum_is_short_integer(&gap, may_add(end, term->lower->child[j]), INT32_MAX);
        }
        if (ends) {
            return left;
        }
    }
    return -1;
}

/* A binomial whose arguments move together is not its gammas where the top is a negative integer.
 */
static bool provide_tops(may_t core, const may_range_t *range)
{
    may_iterator_t factors;
    may_iterator_start(factors, core);
    for (may_t base, exponent; may_next_factor(factors, &base, &exponent);) {
        if (may_is_call_of(base, MAY_FUNCTION_BINOMIAL) &&
            may_query_holds_any(base->child[0], may_indets(base->child[1])) &&
            !may_proviso_add_poles(range->provisos, may_gamma(may_add(base->child[0], MAY_ONE)))) {
            return false;
        }
    }
    return true;
}

may_t may_sum_series(const may_hyper_t *term, const may_range_t *range)
{
    const may_t k = range->k;
    const int64_t left = may_sum_is_endless(range) ? 0 : terms_left(term, range);
    const may_t whole = may_mul(term->factor, term->core);
    const may_t scale = left >= 0 ? may_tried(may_replace(term->core, k, range->first)) : MAY_STAYS;
    if (!may_found(scale) || scale == MAY_ZERO) {
        return scale != NULL ? MAY_STAYS : NULL;
    }
    series_t series = {k, may_sum_shifted(term->factor, k, range->first), term->ratio, {{0}}};
    may_vector_init(&series.parameters[0]);
    may_vector_init(&series.parameters[1]);
    const may_t v = may_fresh_symbol(k, 0, may_list(2, (const may_t[]){whole, range->first}));
    may_t sum = NULL;
    if (v != NULL && append_moved(&series.parameters[0], term->upper, range->first) &&
        append_moved(&series.parameters[1], term->lower, range->first)) {
        bool noted = provide_tops(scale, range);
        for (size_t i = 0; noted && i < series.parameters[1].count; i++) {
            const may_t parameter = series.parameters[1].items[i];
            noted = may_symbols(parameter) == 0 || with_poles(range, may_gamma(parameter)) != NULL;
        }
        cancel_pairs(&series);
        sum = noted ? sum_named(&series, v, range) : NULL;
        sum = sum == MAY_STAYS && may_sum_is_endless(range) ? sum_unnamed(&series) : sum;
    }
    may_vector_clear(&series.parameters[0]);
    may_vector_clear(&series.parameters[1]);
    if (!may_found(sum)) {
        return may_tried(sum);
    }
    sum = may_mul(scale, sum);
    if (left > 0) {
        const may_t beyond = may_sum_terms_from(whole, k, may_add(range->last, MAY_ONE), left);
        sum = may_sub(sum, may_sum_aligned_gammas(beyond));
    }
    sum = may_tried(sum);
    if (may_found(sum) && may_query_swell(sum) <= MAY_MOST_SWELL) {
        sum = may_query_shorter_form(sum, may_expand(sum));
        sum = may_query_shorter_form(sum, may_factor_lightly(may_sum_aligned_gammas(sum)));
        sum = may_query_shorter_form(sum, may_simplify_double(sum));
    }
    return sum;
}
