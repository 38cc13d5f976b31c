/* Partial fractions of a product of polynomials in symbols, whose denominator has only linear
 * factors in the variable. That denominator is never expanded, and the coefficients' own stay
 * factored.
 *
 * At the pole t = l x + c, another factor l_j x + c_j is (r_j + l_j t) / l, with r_j = l c_j - l_j
 * c. With R the lcm of the r_j and t = R s, the Laurent series has polynomials as coefficients, but
 * for a known product of the r_j. Their irreducible factors are cancelled by trial division. */
#include <stdlib.h>

#include "ratfun/ratfun.h"

enum {
    MOST_ORDER = 1 << 16 /* of a pole, and of the numerator's degree */
};

/* The items of one linear factor. */
enum {
    FACTOR,
    ORDER,
    SLOPE,
    OFFSET,
    FACTOR_ITEMS
};

/* number * monomial. The bases are irreducible, and none looks negative. */
typedef struct {
    may_t number;
    may_t monomial;
} factored_t;

typedef struct {
    may_t variable;
    may_t numerator;
    may_vector_t coefficients; /* its pairs (exponent, coefficient), rising */
    factored_t constant;       /* the denominator's factors without the variable */
    may_vector_t factors;
    size_t count;
    int64_t degree; /* of the denominator */
} job_t;

static const may_t *factor_at(const job_t *job, size_t index)
{
    return job->factors.items + index * FACTOR_ITEMS;
}

/* ---- Products of irreducible factors ---- */

/* Both parts are NULL after failure. */
static factored_t factor_of(may_t polynomial)
{
    const may_t product = may_number_p(polynomial) ? polynomial : may_factor(polynomial);
    if (product == NULL) {
        return (factored_t){NULL, NULL};
    }
    const may_t monomial = may_monomial_of(product);
    if (may_is_sum(monomial) && may_looks_negative(monomial)) {
        return (factored_t){may_number_neg(may_coefficient_of(product)), may_neg(monomial)};
    }
    return (factored_t){may_coefficient_of(product), monomial};
}

static factored_t times_power(factored_t a, factored_t b, int64_t exponent)
{
    return (factored_t){may_number_mul(a.number, may_pow_si(b.number, exponent)),
                        may_mul(a.monomial, may_pow_si(b.monomial, exponent))};
}

static may_t least_multiple(may_t a, may_t b)
{
    if (a == NULL || b == NULL) {
        return NULL;
    }
    may_t spare[2];
    const may_pairs_t factors = may_factors_of(b, spare);
    for (size_t i = 0; a != NULL && i < 2 * factors.count; i += 2) {
        const may_t missing =
            may_number_sub(factors.items[i + 1], may_exponent_in(a, factors.items[i]));
        a = may_number_sign(missing) > 0 ? may_mul(a, may_pow(factors.items[i], missing)) : a;
    }
    return a;
}

/* above / below in lowest terms, for a polynomial other than 0. */
static may_t cancel(may_t above, factored_t below)
{
    if (below.monomial == NULL) {
        return NULL;
    }
    may_product_t product;
    may_product_init(&product);
    may_t spare[2];
    const may_pairs_t factors = may_factors_of(below.monomial, spare);
    for (size_t i = 0; above != NULL && i < 2 * factors.count; i += 2) {
        int64_t exponent = may_small_value(factors.items[i + 1]);
        for (; above != NULL && exponent > 0 && !may_is_number(above); exponent--) {
            const may_t quotient = may_divexact(above, factors.items[i]);
            if (quotient == NULL && may_error_code() == MAY_ERROR_DIVISION && may_forgive()) {
                break;
            }
            above = quotient;
        }
        if (exponent < 0) {
            above =
                may_expanded_product(above, may_expand(may_pow_si(factors.items[i], -exponent)));
        } else {
            may_product_push_power(&product, factors.items[i], MAY_SMALL(-exponent));
        }
    }
    const may_t size = may_icontent(above);
    const may_t content = size != NULL && may_looks_negative(above) ? may_number_neg(size) : size;
    may_product_push(&product, may_number_div(content, below.number));
    may_product_push(&product, may_distributed(may_div(above, content)));
    return may_product_finish(&product);
}

/* ---- Series, as vectors of expanded polynomials ---- */

static may_t add_product(may_t sum, may_t a, may_t b)
{
    return a != NULL && b != NULL && may_spend(50) ? may_add(sum, may_expanded_product(a, b))
                                                   : NULL;
}

/* The numerator at x = (t - c) / l, times l to its degree, by Horner's rule. */
static bool shift_numerator(may_vector_t *series, const job_t *job, const may_t *pole)
{
    const may_t *pair = job->coefficients.items + job->coefficients.count;
    const may_t root = may_neg(pole[OFFSET]);
    const size_t count = series->count - 1;
    may_t *const power = series->items + count; /* of l */
    may_mark_t mark;
    may_mark(mark);
    *power = MAY_ONE;
    for (int64_t exponent = may_small_value(pair[-2]); exponent >= 0; exponent--) {
        for (size_t k = count; k-- > 0;) {
            series->items[k] =
                add_product(k > 0 ? series->items[k - 1] : MAY_ZERO, root, series->items[k]);
        }
        if (pair > job->coefficients.items && pair[-2] == MAY_SMALL(exponent)) {
            series->items[0] = add_product(series->items[0], *power, pair[-1]);
            pair -= 2;
        }
        *power = add_product(MAY_ZERO, *power, pole[SLOPE]);
        if (may_keep_all(mark, series->count, series->items) != MAY_OK) {
            return false;
        }
    }
    series->count = count;
    return true;
}

/* Puts scale * s for t. */
static bool rescale(may_vector_t *series, may_t scale)
{
    may_t power = MAY_ONE;
    for (size_t k = 1; k < series->count && power != NULL; k++) {
        power = add_product(MAY_ZERO, power, scale);
        series->items[k] = add_product(MAY_ZERO, power, series->items[k]);
    }
    return series->items[series->count - 1] != NULL;
}

/* Divides by (1 - ratio s)^exponent. The ratio stays valid. */
static bool divide_series(may_vector_t *series, may_t ratio, int64_t exponent)
{
    may_mark_t mark;
    may_mark(mark);
    bool going = true;
    for (; going && exponent > 0; exponent--) {
        for (size_t k = 1; k < series->count; k++) {
            series->items[k] = add_product(series->items[k], ratio, series->items[k - 1]);
        }
        going = may_keep_all(mark, series->count, series->items) == MAY_OK;
    }
    return going;
}

/* ---- One pole ---- */

/* Appends the two parts of each r_j, with 1 for the pole's own. */
static bool list_distances(may_vector_t *distances, const job_t *job, const may_t *pole)
{
    bool going = true;
    for (size_t j = 0; going && j < job->count; j++) {
        const may_t *other = factor_at(job, j);
        const may_t distance = other == pole
                                   ? MAY_ONE
                                   : add_product(add_product(MAY_ZERO, pole[SLOPE], other[OFFSET]),
                                                 may_neg(other[SLOPE]), pole[OFFSET]);
        const factored_t factored = factor_of(distance);
        going = may_vector_push_pair(distances, factored.number, factored.monomial);
    }
    return going;
}

static may_t expand_at(may_vector_t *series, const may_vector_t *distances, const job_t *job,
                       const may_t *pole)
{
    const int64_t order = may_small_value(pole[ORDER]);
    const int64_t degree = may_small_value(job->coefficients.items[job->coefficients.count - 2]);
    factored_t below =
        times_power(job->constant, factor_of(pole[SLOPE]), degree + order - job->degree);
    factored_t multiple = {MAY_ONE, MAY_ONE};
    for (size_t j = 0; j < job->count; j++) {
        const factored_t distance = {distances->items[2 * j], distances->items[2 * j + 1]};
        below = times_power(below, distance, may_small_value(factor_at(job, j)[ORDER]));
        multiple.monomial =
            order > 1 ? least_multiple(multiple.monomial, distance.monomial) : MAY_ONE;
    }
    bool going =
        shift_numerator(series, job, pole) && rescale(series, may_expand(multiple.monomial));
    for (size_t j = 0; going && order > 1 && j < job->count; j++) {
        const may_t *other = factor_at(job, j);
        const may_t rest = may_div(multiple.monomial, distances->items[2 * j + 1]);
        const may_t ratio = may_div(other[SLOPE], may_number_neg(distances->items[2 * j]));
        going = other == pole || divide_series(series, may_expand(may_mul(ratio, rest)),
                                               may_small_value(other[ORDER]));
    }
    may_adder_t adder;
    may_adder_init(&adder);
    adder.failed = !going;
    for (int64_t k = 0; k < order && !adder.failed; k++) {
        if (series->items[k] != MAY_ZERO) {
            may_adder_push(
                &adder, MAY_ONE,
                may_mul(cancel(series->items[k], below), may_pow_si(pole[FACTOR], k - order)));
        }
        below = times_power(below, multiple, 1);
    }
    return may_adder_finish(&adder);
}

static may_t fractions_at(may_t *number, size_t index, void *data)
{
    (void)number;
    const job_t *job = data;
    const may_t *pole = factor_at(job, index);
    may_mark_t mark;
    may_mark(mark);
    may_vector_t series, distances;
    may_vector_init(&series);
    may_vector_init(&distances);
    /* The series starts with one spare item at its end. */
    bool going =
        list_distances(&distances, job, pole) && may_vector_push_pair(&series, MAY_ZERO, MAY_ZERO);
    for (int64_t k = 1; going && k < may_small_value(pole[ORDER]); k++) {
        going = may_vector_push(&series, MAY_ZERO);
    }
    const may_t sum = going ? expand_at(&series, &distances, job, pole) : NULL;
    may_vector_clear(&series);
    may_vector_clear(&distances);
    return may_keep(mark, sum);
}

/* ---- The whole ---- */

/* Whether x is an expanded polynomial in symbols with rational coefficients. */
static bool is_polynomial(may_t x)
{
    if (may_is(x, MAY_NODE_SYMBOL) || may_is_number(x)) {
        return !may_is_number(x) || may_is_rational(x);
    }
    bool plain =
        (may_is_sum(x) || may_is(x, MAY_NODE_MONOMIAL)) && !may_has(x, MAY_FLAG_UNEXPANDED);
    for (size_t i = 0; plain && i < x->count; i++) {
        const may_t child = x->child[i];
        if (may_is(x, MAY_NODE_MONOMIAL)) {
            plain = i % 2 == 0 ? may_is(child, MAY_NODE_SYMBOL)
                               : may_is_small(child) && may_small_value(child) > 0;
        } else if (may_is(x, MAY_NODE_PACKED) && i + 1 < x->count) {
            plain = may_is(child, MAY_NODE_SYMBOL) && may_packed_offsets(x)[i] == 0;
        } else {
            plain = is_polynomial(child);
        }
    }
    return plain;
}

/* Returns the denominator, or MAY_STAYS unless all bases are polynomials. */
static may_t take_apart(job_t *job, may_t x)
{
    may_t spare[2];
    const may_pairs_t factors = may_factors_of(may_monomial_of(x), spare);
    may_t parts[] = {may_coefficient_of(x), MAY_ONE};
    for (size_t i = 0; i < 2 * factors.count; i += 2) {
        const may_t exponent = factors.items[i + 1];
        if (!is_polynomial(factors.items[i]) || !may_is_small(exponent) ||
            labs(may_small_value(exponent)) > MOST_ORDER) {
            return MAY_STAYS;
        }
        may_t *part = parts + (may_small_value(exponent) < 0);
        *part = may_mul(*part, may_pow_si(factors.items[i], labs(may_small_value(exponent))));
    }
    job->numerator = parts[0];
    return parts[0] != NULL ? parts[1] : NULL;
}

/* With a slope that does not look negative. */
static bool add_pole(job_t *job, may_t base, may_t order)
{
    const may_t slope = may_formal_coefficient(base, job->variable, MAY_ONE);
    if (slope != NULL && may_looks_negative(slope)) {
        job->constant.number = may_number_mul(job->constant.number, may_pow(MAY_MINUS_ONE, order));
        return add_pole(job, may_neg(base), order);
    }
    job->degree += may_small_value(order);
    return slope != NULL && may_vector_push_pair(&job->factors, base, order) &&
           may_vector_push_pair(&job->factors, slope,
                                may_formal_coefficient(base, job->variable, MAY_ZERO));
}

/* Leaves the count 0 if a factor is not linear. */
static bool list_poles(job_t *job, may_t denominator)
{
    job->constant = factor_of(denominator);
    if (job->constant.monomial == NULL) {
        return false;
    }
    may_t spare[2];
    const may_pairs_t factors = may_factors_of(job->constant.monomial, spare);
    job->constant.monomial = MAY_ONE;
    bool going = true;
    for (size_t i = 0; going && i < 2 * factors.count; i += 2) {
        const may_t base = factors.items[i];
        const may_t degree = may_formal_degree(base, job->variable);
        if (degree == MAY_ZERO) {
            job->constant.monomial =
                may_mul(job->constant.monomial, may_pow(base, factors.items[i + 1]));
        } else if (degree == MAY_ONE && may_small_value(factors.items[i + 1]) <= MOST_ORDER) {
            going = add_pole(job, base, factors.items[i + 1]);
        } else {
            return degree != NULL;
        }
    }
    job->count = job->factors.count / FACTOR_ITEMS;
    return going;
}

static may_t find_fractions(job_t *job, may_t x)
{
    const may_t denominator = take_apart(job, x);
    if (denominator == NULL || denominator == MAY_STAYS) {
        return denominator;
    }
    if (!list_poles(job, denominator) ||
        (job->count > 1 &&
         !may_append_coefficients(&job->coefficients, job->numerator, job->variable))) {
        return NULL;
    }
    if (job->coefficients.count == 0) {
        return MAY_STAYS;
    }
    const may_t degree = job->coefficients.items[job->coefficients.count - 2];
    if (!may_is_small(degree) || may_small_value(degree) > MOST_ORDER) {
        return MAY_STAYS;
    }
    const may_t whole =
        may_small_value(degree) < job->degree
            ? MAY_ZERO
            : may_partfrac(may_quo(job->numerator, denominator, job->variable), job->variable);
    return whole != NULL ? may_add(whole, may_fold_operands(job->count, may_threshold(4, 1), false,
                                                            fractions_at, job))
                         : NULL;
}

may_t may_direct_partfrac(may_t x, may_t unused, may_t variable)
{
    (void)unused;
    if (!may_is_product(x) || !may_is_rational(may_coefficient_of(x)) ||
        !may_is(variable, MAY_NODE_SYMBOL) || may_modulus() != MAY_ZERO) {
        return MAY_STAYS;
    }
    may_mark_t mark;
    may_mark(mark);
    job_t job = {.variable = variable};
    may_vector_init(&job.coefficients);
    may_vector_init(&job.factors);
    const may_t sum = find_fractions(&job, x);
    may_vector_clear(&job.coefficients);
    may_vector_clear(&job.factors);
    return may_keep(mark, sum);
}
