/* factor and sqrfree. The bases of a product are factored one by one, so nothing is multiplied out
 * only to be taken apart. Factors are normalised, so equal ones meet in the product. */
#include "ratfun/ratfun.h"

typedef struct {
    may_ratfun_t *ring;
    may_factors_kind_t kind;
    may_product_t product;
    may_fraction_t unit;
} factoring_t;

/* Multiplies the unit by a power of the leading coefficient. */
static bool take_leading(factoring_t *job, const may_poly_t *a, may_t exponent)
{
    const may_ratfun_t *ring = job->ring;
    may_poly_t leading = may_domain_zero(&ring->domain);
    may_fraction_t power;
    may_fraction_inits(ring, &power, NULL);
    long times = 0;
    const bool taken =
        may_domain_leading(&leading, a, &ring->domain) &&
        (may_poly_is_one(&leading) ||
         (may_get_si(&times, exponent) == MAY_OK && may_fraction_set_poly(&power, &leading, ring) &&
          may_fraction_pow(&power, &power, times, ring) &&
          may_fraction_mul(&job->unit, &job->unit, &power, ring)));
    may_fraction_clears(&power, NULL);
    may_poly_drop(&leading);
    return taken;
}

/* The list has the factors of a, and this clears it. */
static bool push_factors(factoring_t *job, may_factors_t *factors, const may_poly_t *a,
                         may_t exponent)
{
    bool going = exponent != NULL && take_leading(job, a, exponent);
    for (size_t i = 0; going && i < factors->count; i++) {
        const may_poly_t *poly = &factors->items[i].poly;
        const may_t times = may_number_mul(exponent, may_set_ui(factors->items[i].exponent));
        may_t content;
        const may_t factor = may_ratfun_write_primitive(&content, job->ring, poly);
        may_product_push_power(&job->product, factor, times);
        may_product_push_power(&job->product, content, times);
        going = !job->product.failed && take_leading(job, poly, may_number_neg(times));
    }
    may_factors_clear(factors);
    return going;
}

static bool push_fraction(factoring_t *job, const may_fraction_t *a, may_t exponent)
{
    const may_ratfun_t *ring = job->ring;
    const may_poly_domain_t *domain = &ring->domain;
    const may_poly_t *above = may_fraction_above(a);
    if (above->length == 0) {
        may_product_push_power(&job->product, MAY_ZERO, exponent);
        return !job->product.failed;
    }
    may_factors_t factors = {NULL, 0};
    may_poly_t below = may_domain_zero(domain);
    const bool pushed = ((may_poly_degree(above) == 0 && may_fraction_has_number_below(a)) ||
                         may_ratfun_check_prime(ring)) &&
                        may_domain_factor(&factors, above, job->kind, domain) &&
                        push_factors(job, &factors, above, exponent) &&
                        may_fraction_below(&below, a, ring) &&
                        (job->kind == MAY_FACTORS_COMPLETE
                             ? may_fraction_factor_below(&factors, a, domain)
                             : may_domain_factor(&factors, &below, job->kind, domain)) &&
                        push_factors(job, &factors, &below, may_number_neg(exponent));
    may_factors_clear(&factors);
    may_poly_drop(&below);
    return pushed;
}

static bool push_power(factoring_t *job, may_t base, may_t exponent)
{
    may_fraction_t value;
    may_fraction_inits(job->ring, &value, NULL);
    const bool pushed = may_ratfun_read(&value, job->ring, base) &&
                        may_fraction_cancel(&value, job->ring) &&
                        push_fraction(job, &value, exponent);
    may_fraction_clears(&value, NULL);
    return pushed;
}

static bool is_polynomial_power(const may_t pair[2])
{
    return may_is_sum(pair[0]) && may_is(pair[1], MAY_NODE_INTEGER);
}

/* Two squarefree factors of different bases may share a divisor, so sqrfree takes x as a whole. */
static bool push_all(factoring_t *job, may_t x)
{
    if (job->kind == MAY_FACTORS_SQUAREFREE) {
        return push_power(job, x, MAY_ONE);
    }
    may_t spare[2];
    const may_pairs_t factors = may_factors_of(may_monomial_of(x), spare);
    bool going = push_power(job, may_coefficient_of(x), MAY_ONE);
    for (size_t i = 0; going && i < 2 * factors.count; i += 2) {
        const may_t base = factors.items[i];
        const may_t exponent = factors.items[i + 1];
        if (is_polynomial_power(factors.items + i)) {
            going = push_power(job, base, exponent);
        } else {
            may_product_push_power(&job->product, base, exponent);
        }
    }
    return going;
}

/* What push_all reads. */
static bool append_bases(may_vector_t *operands, may_t x, bool complete)
{
    may_t spare[2];
    const may_pairs_t factors = may_factors_of(may_monomial_of(x), spare);
    bool going = may_vector_push(operands, complete ? may_coefficient_of(x) : x);
    for (size_t i = 0; going && complete && i < 2 * factors.count; i += 2) {
        going =
            !is_polynomial_power(factors.items + i) || may_vector_push(operands, factors.items[i]);
    }
    return going;
}

typedef struct {
    may_t extension; /* a list */
    may_factors_kind_t kind;
} request_t;

static may_t factor(may_t x, void *data)
{
    const request_t *request = data;
    if (may_has_items(x)) {
        return may_map_items(x, factor, data);
    }
    const bool complete = request->kind != MAY_FACTORS_SQUAREFREE;
    const may_t direct = request->extension->count == 0
                             ? may_dense_factors(x, complete, may_factors_degree(request->kind))
                             : MAY_STAYS;
    if (direct != MAY_STAYS) {
        return direct;
    }
    may_vector_t operands;
    may_vector_init(&operands);
    may_mark_t mark;
    may_mark(mark);
    may_t result = NULL;
    if (may_check_finite(x) && append_bases(&operands, x, complete) &&
        may_vector_append(&operands, request->extension->count, request->extension->child)) {
        may_ratfun_t ring;
        factoring_t job = {.ring = &ring, .kind = request->kind};
        const bool open = may_ratfun_open(&ring, operands.count, operands.items, NULL);
        may_fraction_inits(&ring, &job.unit, NULL);
        may_product_init(&job.product);
        may_product_push(&job.product, open && may_field_check(&ring) &&
                                               may_fraction_set_poly(&job.unit, &ring.one, &ring) &&
                                               push_all(&job, x)
                                           ? may_fraction_value(&job.unit, &ring)
                                           : NULL);
        result = may_round_coefficients(may_product_finish(&job.product), ring.precision);
        may_fraction_clears(&job.unit, NULL);
        may_ratfun_close(&ring);
    }
    may_vector_clear(&operands);
    return may_keep(mark, result);
}

static may_t factor_with(may_t x, size_t count, const may_t *constants, may_factors_kind_t kind)
{
    for (size_t i = 0; i < count; i++) {
        if (!may_ratfun_is_algebraic_constant(constants[i])) {
            return may_error_set(MAY_ERROR_ARGUMENT, "an extension consists of algebraic numbers");
        }
    }
    may_mark_t mark;
    may_mark(mark);
    request_t request = {may_list(count, constants), kind};
    return may_keep(mark, request.extension != NULL ? factor(x, &request) : NULL);
}

may_t may_factor(may_t x)
{
    return factor_with(x, 0, &x, MAY_FACTORS_COMPLETE);
}

may_t may_factor_lightly(may_t x)
{
    return factor_with(x, 0, &x, MAY_FACTORS_LIGHT);
}

may_t may_factor_over(may_t x, may_t extension)
{
    return may_list_p(extension)
               ? factor_with(x, extension->count, extension->child, MAY_FACTORS_COMPLETE)
           : extension != NULL ? factor_with(x, 1, &extension, MAY_FACTORS_COMPLETE)
                               : NULL;
}

may_t may_sqrfree(may_t x)
{
    return factor_with(x, 0, &x, MAY_FACTORS_SQUAREFREE);
}
