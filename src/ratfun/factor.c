/* factor and sqrfree. The bases of a product are factored one by one, so nothing is multiplied out
 * only to be taken apart. Factors are normalised, so equal ones meet in the product. */
#include "poly/factor/univariate.h"
#include "ratfun/flint.h"
#include "ratfun/plain.h"

bool may_mpoly_dense_factor(fmpz_mpoly_factor_t out, const fmpz_mpoly_t a, slong variable,
                            bool complete, const may_flint_t *ring)
{
    fmpz_poly_t dense;
    fmpz_poly_factor_t factors;
    fmpz_mpoly_t factor;
    fmpz_poly_init(dense);
    fmpz_poly_factor_init(factors);
    fmpz_mpoly_init(factor, ring->context);
    fmpz_mpoly_get_fmpz_poly(dense, a, variable, ring->context);
    const bool found = may_dense_factor(factors, dense, complete);
    fmpz_set(out->constant, &factors->c);
    out->num = 0;
    for (slong i = 0; found && i < factors->num; i++) {
        fmpz_mpoly_set_fmpz_poly(factor, factors->p + i, variable, ring->context);
        fmpz_mpoly_factor_append_ui(out, factor, (ulong)factors->exp[i], ring->context);
    }
    fmpz_mpoly_clear(factor, ring->context);
    fmpz_poly_factor_clear(factors);
    fmpz_poly_clear(dense);
    return found;
}

static void leading_constant(fmpz_mpoly_t out, const fmpz_mpoly_t a, const may_flint_t *ring)
{
    if (ring->degree == 0) {
        fmpz_mpoly_set_fmpz(out, a->coeffs, ring->context);
        return;
    }
    fmpz_poly_t leading;
    fmpz_poly_init(leading);
    may_field_leading(leading, a, ring);
    fmpz_mpoly_set_fmpz_poly(out, leading, ring->variables - 1, ring->context);
    fmpz_poly_clear(leading);
}

typedef struct {
    may_flint_t *ring;
    bool complete;
    may_product_t product;
    may_ratio_t unit;
} factoring_t;

/* Multiplies the unit by a power of the leading coefficient. */
static bool take_leading(factoring_t *job, const fmpz_mpoly_t a, may_t exponent)
{
    const may_flint_t *ring = job->ring;
    may_ratio_t power;
    may_ratio_inits(ring, &power, NULL);
    leading_constant(power.num, a, ring);
    long times = 0;
    const bool taken =
        fmpz_mpoly_is_one(power.num, ring->context) ||
        (may_get_si(&times, exponent) == MAY_OK && may_ratio_pow(&power, &power, times, ring) &&
         may_ratio_mul(&job->unit, &job->unit, &power, ring));
    may_ratio_clears(ring, &power, NULL);
    return taken;
}

static bool push_factors(factoring_t *job, const fmpz_mpoly_t a, may_t exponent)
{
    const may_flint_t *ring = job->ring;
    if (a->length == 0) {
        may_product_push_power(&job->product, MAY_ZERO, exponent);
        return !job->product.failed;
    }
    fmpz_mpoly_factor_t factors;
    fmpz_mpoly_factor_init(factors, ring->context);
    bool going = exponent != NULL && may_mpoly_factor(factors, a, job->complete, ring) &&
                 take_leading(job, a, exponent);
    for (slong i = 0; going && i < factors->num; i++) {
        const may_t times = may_number_mul(exponent, may_from_fmpz(factors->exp + i));
        may_t content;
        const may_t factor = may_flint_write_primitive(&content, ring, factors->poly + i);
        may_product_push_power(&job->product, factor, times);
        may_product_push_power(&job->product, content, times);
        going = !job->product.failed && take_leading(job, factors->poly + i, may_number_neg(times));
    }
    fmpz_mpoly_factor_clear(factors, ring->context);
    return going;
}

static bool push_power(factoring_t *job, may_t base, may_t exponent)
{
    may_ratio_t value;
    may_ratio_inits(job->ring, &value, NULL);
    const bool pushed = may_flint_read(&value, job->ring, base) &&
                        may_ratio_cancel(&value, job->ring) &&
                        push_factors(job, value.num, exponent) &&
                        push_factors(job, value.den, may_number_neg(exponent));
    may_ratio_clears(job->ring, &value, NULL);
    return pushed;
}

static bool is_polynomial_power(const may_t pair[2])
{
    return may_is_sum(pair[0]) && may_is(pair[1], MAY_NODE_INTEGER);
}

/* Two squarefree factors of different bases may share a divisor, so sqrfree takes x as a whole. */
static bool push_all(factoring_t *job, may_t x)
{
    if (!job->complete) {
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

typedef enum {
    SQUAREFREE,
    LIGHT,
    COMPLETE
} effort_t;

typedef struct {
    may_t extension; /* a list */
    effort_t effort;
} request_t;

static may_t factor(may_t x, void *data)
{
    const request_t *request = data;
    if (may_has_items(x)) {
        return may_map_items(x, factor, data);
    }
    static const long degrees[] = {[SQUAREFREE] = MAY_SQUAREFREE_DEGREE,
                                   [LIGHT] = MAY_LIGHT_FACTOR_DEGREE,
                                   [COMPLETE] = MAY_FACTOR_DEGREE};
    const bool complete = request->effort != SQUAREFREE;
    may_t direct = request->extension->count == 0
                       ? may_dense_factors(x, complete, degrees[request->effort])
                       : MAY_STAYS;
    if (direct == MAY_STAYS && request->extension->count == 0 && request->effort == COMPLETE) {
        direct = may_plain_factors(x);
    }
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
        may_flint_t ring;
        factoring_t job = {.ring = &ring, .complete = complete};
        const bool open = may_flint_open(&ring, operands.count, operands.items, NULL);
        ring.light = request->effort == LIGHT;
        may_ratio_inits(&ring, &job.unit, NULL);
        fmpz_mpoly_one(job.unit.num, ring.context);
        may_product_init(&job.product);
        may_product_push(&job.product, open && may_field_check(&ring) && push_all(&job, x)
                                           ? may_ratio_value(&job.unit, &ring)
                                           : NULL);
        result = may_round_coefficients(may_product_finish(&job.product), ring.precision);
        may_ratio_clears(&ring, &job.unit, NULL);
        may_flint_close(&ring);
    }
    may_vector_clear(&operands);
    return may_keep(mark, result);
}

static may_t factor_with(may_t x, size_t count, const may_t *constants, effort_t effort)
{
    for (size_t i = 0; i < count; i++) {
        if (!may_ratfun_is_algebraic_constant(constants[i])) {
            return may_error_set(MAY_ERROR_ARGUMENT, "an extension consists of algebraic numbers");
        }
    }
    may_mark_t mark;
    may_mark(mark);
    request_t request = {may_list(count, constants), effort};
    return may_keep(mark, request.extension != NULL ? factor(x, &request) : NULL);
}

may_t may_factor(may_t x)
{
    return factor_with(x, 0, &x, COMPLETE);
}

may_t may_factor_lightly(may_t x)
{
    return factor_with(x, 0, &x, LIGHT);
}

may_t may_factor_over(may_t x, may_t extension)
{
    return may_list_p(extension) ? factor_with(x, extension->count, extension->child, COMPLETE)
           : extension != NULL   ? factor_with(x, 1, &extension, COMPLETE)
                                 : NULL;
}

may_t may_sqrfree(may_t x)
{
    return factor_with(x, 0, &x, SQUAREFREE);
}
