/* Expanded polynomials over Z in symbols alone, which go to the packed kernels as they stand. */
#include "ratfun/plain.h"

#include "poly/factor/factor.h"
#include "poly/gcd/gcd.h"
#include "ratfun/flint.h"

static bool is_expanded_sum(may_t x)
{
    return x != NULL && may_is_sum(x) && !may_has(x, MAY_FLAG_UNEXPANDED);
}

static bool is_expanded(may_t x)
{
    return x != NULL && may_is_operand(x) && !may_has(x, MAY_FLAG_UNEXPANDED | MAY_FLAG_INFINITE);
}

static bool open_ring(may_plain_t *plain, bool fits, size_t count, const may_t *operands,
                      may_t variable)
{
    may_ring_t *ring = &plain->ring;
    may_ring_init(ring, MAY_RING_FOR_PRODUCTS);
    ring->fits = fits;
    plain->modulus = NULL;
    for (size_t i = 0; i < MAY_COUNT(plain->frames); i++) {
        may_frame_init(&plain->frames[i]);
    }
    bool going = !fits || variable == MAY_STAYS || may_ring_gather(ring, variable);
    for (size_t i = 0; going && ring->fits && i < count; i++) {
        going = may_ring_gather(ring, operands[i]);
    }
    for (size_t v = 0; going && ring->fits && v < ring->generators.count; v++) {
        ring->fits = may_is(ring->generators.items[v], MAY_NODE_SYMBOL);
    }
    going = going && (!ring->fits || may_ring_close(ring));
    for (size_t i = 0; going && ring->fits && i < count; i++) {
        going = may_pack(&plain->frames[i], ring, operands[i]);
        for (uint32_t v = 0; going && ring->fits && v < may_ring_size(ring); v++) {
            ring->fits = plain->frames[i].offsets[v] == 0;
        }
    }
    return going;
}

bool may_plain_open(may_plain_t *plain, size_t count, const may_t *operands)
{
    bool fits = true;
    for (size_t i = 0; i < count; i++) {
        fits = fits && is_expanded_sum(operands[i]);
    }
    const bool going = open_ring(plain, fits, count, operands, MAY_STAYS);
    for (size_t i = 0; i < count; i++) {
        plain->ring.fits = plain->ring.fits && mpq_cmp_ui(plain->frames[i].scale, 1, 1) == 0;
    }
    return going;
}

/* Clears `fits` if the denominator has no inverse. */
static bool take_residues(may_plain_t *plain, may_frame_t *frame)
{
    mpz_t factor;
    mpz_init(factor);
    plain->ring.fits = mpz_invert(factor, mpq_denref(frame->scale), plain->modulus);
    mpz_mul(factor, factor, mpq_numref(frame->scale));
    may_poly_t residues;
    const bool done = may_poly_residues(&residues, &frame->poly, factor, plain->modulus);
    may_frame_take(frame, &residues);
    mpq_set_ui(frame->scale, 1, 1);
    mpz_clear(factor);
    return done;
}

bool may_plain_open_rational(may_plain_t *plain, size_t count, const may_t *operands,
                             may_t variable)
{
    bool fits = variable == MAY_STAYS || may_is(variable, MAY_NODE_SYMBOL);
    for (size_t i = 0; i < count; i++) {
        fits = fits && is_expanded(operands[i]);
    }
    bool going = open_ring(plain, fits, count, operands, variable);
    if (may_modulus() != MAY_ZERO) {
        plain->modulus = may_view_integer(&plain->view, may_modulus());
    }
    for (size_t i = 0; going && plain->ring.fits && i < count; i++) {
        going = plain->modulus == NULL || take_residues(plain, &plain->frames[i]);
        plain->ring.fits = plain->ring.fits && plain->frames[i].poly.length > 0;
    }
    return going;
}

void may_plain_close(may_plain_t *plain)
{
    for (size_t i = 0; i < MAY_COUNT(plain->frames); i++) {
        may_frame_clear(&plain->frames[i]);
    }
    may_ring_clear(&plain->ring);
}

may_t may_plain_write_scaled(const may_plain_t *plain, may_poly_t *poly, mpq_srcptr scale)
{
    may_frame_t frame;
    may_frame_init(&frame);
    may_frame_take(&frame, poly);
    mpq_set(frame.scale, scale);
    const may_t x = may_frame_set_offsets(&frame, may_ring_size(&plain->ring), NULL)
                        ? may_from_frame(plain->ring.generators.items, &frame)
                        : NULL;
    may_frame_clear(&frame);
    return x;
}

may_t may_plain_write(const may_plain_t *plain, may_poly_t *poly)
{
    may_rational_view_t one;
    return may_plain_write_scaled(plain, poly, may_view_rational(&one, MAY_ONE));
}

static may_t find_gcd(const may_plain_t *plain)
{
    const may_t modulus = may_modulus();
    const may_poly_t *a = &plain->frames[0].poly;
    const may_poly_t *b = &plain->frames[1].poly;
    may_poly_t gcd;
    bool found = false;
    bool done = true;
    may_use_caches();
    if (modulus == MAY_ZERO) {
        done = may_poly_gcd(&gcd, NULL, &found, a, b);
    } else if (may_is_small(modulus) && n_is_prime((ulong)may_small_value(modulus))) {
        done = may_poly_gcd_modulo(&gcd, &found, a, b, (uint64_t)may_small_value(modulus));
    }
    if (!done || !found) {
        return done ? MAY_STAYS : NULL;
    }
    return may_plain_write(plain, &gcd);
}

static may_t find_factors(const may_plain_t *plain)
{
    const may_poly_t *a = &plain->frames[0].poly;
    may_factors_t factors = {NULL, 0};
    bool found = false;
    may_use_caches();
    may_product_t product;
    may_product_init(&product);
    product.failed = !may_poly_factor(&factors, &found, a);
    may_integer_view_t view;
    may_t unit = may_set_z(may_poly_coefficient(&view, a, 0));
    for (size_t i = 0; !product.failed && found && i < factors.count; i++) {
        may_poly_t *factor = &factors.items[i].poly;
        const may_t exponent = may_set_ui(factors.items[i].exponent);
        const may_t leading = may_set_z(may_poly_coefficient(&view, factor, 0));
        unit = may_number_div(unit, may_number_pow(leading, exponent));
        may_product_push_power(&product, may_plain_write(plain, factor), exponent);
    }
    may_product_push(&product, unit);
    may_factors_clear(&factors);
    const may_t value = may_product_finish(&product);
    return found || value == NULL ? value : MAY_STAYS;
}

may_t may_plain_factors(may_t x)
{
    may_mark_t mark;
    may_mark(mark);
    may_plain_t plain;
    may_t value = may_plain_open(&plain, 1, &x) ? MAY_STAYS : NULL;
    if (value != NULL && plain.ring.fits && may_ring_size(&plain.ring) > 1 &&
        may_modulus() == MAY_ZERO) {
        value = find_factors(&plain);
    }
    may_plain_close(&plain);
    return may_keep(mark, value);
}

may_t may_plain_gcd(may_t a, may_t b)
{
    may_mark_t mark;
    may_mark(mark);
    may_plain_t plain;
    may_t value = may_plain_open(&plain, 2, (const may_t[]){a, b}) ? MAY_STAYS : NULL;
    if (value != NULL && plain.ring.fits && may_ring_size(&plain.ring) > 1) {
        value = find_gcd(&plain);
    }
    may_plain_close(&plain);
    return may_keep(mark, value);
}
