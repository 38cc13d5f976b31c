/* normal, numer and denom: an expression as one fraction in lowest terms. */
#include "expr/function/function.h"
#include "ratfun/ratfun.h"

enum {
    MOST_ROUNDS = 16 /* each takes one layer of nested radicals; the value is right after any */
};

bool may_fraction_write(may_t parts[2], const may_fraction_t *a, const may_ratfun_t *ring)
{
    may_poly_t denominator = may_domain_zero(&ring->domain);
    parts[0] = may_fraction_below(&denominator, a, ring)
                   ? may_ratfun_write(ring, may_fraction_above(a))
                   : NULL;
    parts[1] = parts[0] != NULL ? may_ratfun_write(ring, &denominator) : NULL;
    may_poly_drop(&denominator);
    if (parts[1] != NULL && parts[1] != MAY_ZERO && ring->domain.degree > 0) {
        const may_t below = may_ratfun_written_content(parts[1]);
        const may_t ratio = may_number_div(may_ratfun_written_content(parts[0]), below);
        const may_t scale = ratio != NULL ? may_number_div(may_denominator(ratio), below) : NULL;
        parts[0] = may_distributed(may_mul(scale, parts[0]));
        parts[1] = may_distributed(may_mul(scale, parts[1]));
    }
    return parts[0] != NULL && parts[1] != NULL;
}

static bool write_parts(may_t parts[2], may_fraction_t *a, const may_ratfun_t *ring)
{
    return may_fraction_cancel(a, ring) && may_fraction_write(parts, a, ring);
}

/* Writing applies the relations of dependent variables, after which more may cancel. */
static bool find_parts(may_t parts[2], may_fraction_t *a, const may_ratfun_t *ring)
{
    bool going = write_parts(parts, a, ring);
    bool again = ring->dependent;
    for (int round = 0; going && again && round < MOST_ROUNDS; round++) {
        const may_t before[] = {parts[0], parts[1]};
        may_ratfun_t next;
        may_fraction_t above;
        may_fraction_t below;
        going = may_ratfun_open(&next, 2, before, NULL);
        may_fraction_inits(&next, &above, &below, NULL);
        /* A float that has come out of a radical must stay one. */
        if (going && next.precision == 0) {
            going = may_ratfun_read(&above, &next, before[0]) &&
                    may_ratfun_read(&below, &next, before[1]) &&
                    may_fraction_div(&above, &above, &below, &next) &&
                    write_parts(parts, &above, &next);
        }
        again = next.dependent && (parts[0] != before[0] || parts[1] != before[1]);
        may_fraction_clears(&above, &below, NULL);
        may_ratfun_close(&next);
    }
    return going;
}

may_t may_fraction_parts(may_fraction_t *a, const may_ratfun_t *ring)
{
    may_t parts[2];
    may_t first[2];
    if (!find_parts(parts, a, ring) || !may_term_at(first, parts[1], 0)) {
        return NULL;
    }
    for (size_t i = 0; i < 2 && ring->precision > 0; i++) {
        parts[i] = may_scale_terms(may_number_div(MAY_ONE, first[1]), parts[i]);
    }
    return may_list(2, parts);
}

may_t may_fraction_value(may_fraction_t *a, const may_ratfun_t *ring)
{
    may_t parts[2];
    const may_t value = find_parts(parts, a, ring) ? may_div(parts[0], parts[1]) : NULL;
    return ring->precision > 0 ? may_distributed(value) : value;
}

may_t may_fraction_polynomial(may_fraction_t *a, const may_ratfun_t *ring)
{
    return may_distributed(may_fraction_value(a, ring));
}

/* ---- Inside the generators ---- */

/* Of an expression whose generators are done. */
static may_t normal_outside(may_t x)
{
    if (x == NULL || !may_is_operand(x) || !(may_is_sum(x) || may_is_product(x)) ||
        may_has(x, MAY_FLAG_INFINITE)) {
        return x;
    }
    may_ratfun_t ring;
    may_fraction_t value;
    const bool open = may_ratfun_open(&ring, 1, &x, NULL);
    may_fraction_inits(&ring, &value, NULL);
    const may_t result =
        open && may_ratfun_read(&value, &ring, x)
            ? may_round_coefficients(may_fraction_polynomial(&value, &ring), ring.precision)
            : NULL;
    may_fraction_clears(&value, NULL);
    may_ratfun_close(&ring);
    return result;
}

static may_t normal_argument(may_t x, void *rewrite)
{
    return normal_outside(may_rewritten(rewrite, x));
}

/* Each term of an exponent is a generator's, so they are not brought together. */
static may_t normal_exponent(may_t exponent, may_rewrite_t *rewrite)
{
    return may_is_sum(exponent) ? may_map(exponent, normal_argument, rewrite)
                                : normal_argument(exponent, rewrite);
}

/* Whether the sum or monomial is made of numbers and powers of symbols alone. */
static bool is_plain(may_t x, int depth)
{
    bool plain = may_is_number(x) || may_is(x, MAY_NODE_SYMBOL);
    if (!plain && depth > 0 && (may_is_sum(x) || may_is(x, MAY_NODE_MONOMIAL))) {
        plain = true;
        for (size_t i = 0; plain && i < x->count; i++) {
            plain = is_plain(x->child[i], may_is_sum(x) && !may_is_sum(x->child[i]));
        }
    }
    return plain;
}

static may_t visit(may_walk_t *walk, may_t x)
{
    may_rewrite_t *rewrite = (may_rewrite_t *)walk;
    if (is_plain(x, 1) || may_is_held(x)) {
        return x;
    }
    if (may_is(x, MAY_NODE_FUNCTION) || may_is(x, MAY_NODE_CALL)) {
        return may_map(x, normal_argument, rewrite);
    }
    if (!may_is(x, MAY_NODE_MONOMIAL)) {
        return may_is_sum(x) || may_is(x, MAY_NODE_SCALED) ? may_rebuild(rewrite, x) : x;
    }
    may_product_t product;
    may_product_init(&product);
    for (size_t i = 0; i < x->count && !product.failed; i += 2) {
        const may_t base = x->child[i];
        const may_t exponent = x->child[i + 1];
        may_product_push_power(&product,
                               may_is(exponent, MAY_NODE_INTEGER) ? may_rewritten(rewrite, base)
                                                                  : normal_argument(base, rewrite),
                               normal_exponent(exponent, rewrite));
    }
    return may_product_finish(&product);
}

may_t may_ratfun_normal_inside(may_t x)
{
    may_rewrite_t rewrite;
    may_rewrite_init(&rewrite, visit, 0, 0);
    rewrite.everything = true;
    const uint32_t modulus = may_modulus_suspend();
    const may_t result = may_walk_once(&rewrite.walk, x);
    may_modulus_resume(modulus);
    return result;
}

/* ---- The commands ---- */

static may_t find_normal(may_ratfun_t *ring, may_fraction_t *x)
{
    return may_fraction_value(x, ring);
}

static may_t find_numerator(may_ratfun_t *ring, may_fraction_t *x)
{
    return may_op(may_fraction_parts(x, ring), 0);
}

static may_t find_denominator(may_ratfun_t *ring, may_fraction_t *x)
{
    return may_op(may_fraction_parts(x, ring), 1);
}

static may_t run(may_ratfun_ring_job_t *job, may_t x)
{
    if (job == find_normal || !may_rational_p(x) || may_modulus() != MAY_ZERO) {
        return may_ratfun_run_in_ring(job, x, MAY_STAYS, MAY_STAYS);
    }
    may_mark_t mark;
    may_mark(mark);
    return may_keep(mark, job == find_numerator ? may_numerator(x) : may_denominator(x));
}

static may_t normal_item(may_t x, void *unused)
{
    (void)unused;
    return may_normal(x);
}

may_t may_normal(may_t x)
{
    if (may_has_items(x)) {
        return may_map_items(x, normal_item, NULL);
    }
    if (x != NULL && (may_has(x, MAY_FLAG_INFINITE) || may_is(x, MAY_NODE_SYMBOL) ||
                      (may_is_number(x) && may_modulus() == MAY_ZERO))) {
        return may_push_root(x);
    }
    return run(find_normal, x);
}

may_t may_numer(may_t x)
{
    return run(find_numerator, x);
}

may_t may_denom(may_t x)
{
    return run(find_denominator, x);
}
