/* Products and powers of expanded expressions: as polynomials if they fit a ring, and term by term
 * if not. The choice depends on the values alone, since floats would show it. */
#include <math.h>
#include <stdlib.h>

#include "basic/basic.h"
#include "expr/number/number.h"
#include "poly/mul/mul.h"

enum {
    FEW_PRODUCTS = 6, /* up to here, packing costs more than it saves */
    /* A power is taken before it is reduced, if no root's exponent passes this many degrees. */
    UNREDUCED_DEGREES = 8,
    /* From this size on, a power's growth so far tells what it will come to. */
    TELLING_BYTES = 1 << 14
};

typedef struct {
    may_vector_t left;
    may_vector_t right;
} terms_t;

static may_t term_product(may_t *number, size_t index, void *data)
{
    const terms_t *terms = data;
    const may_t *left = terms->left.items + 2 * (index / (terms->right.count / 2));
    const may_t *right = terms->right.items + 2 * (index % (terms->right.count / 2));
    *number = may_number_mul(left[1], right[1]);
    return *number != NULL ? may_expand_exactly(may_mul(left[0], right[0])) : NULL;
}

static may_t multiply_by_terms(may_t a, may_t b)
{
    terms_t terms;
    may_vector_init(&terms.left);
    may_vector_init(&terms.right);
    const may_t product = may_append_terms(&terms.left, a) && may_append_terms(&terms.right, b)
                              ? may_fold_operands(may_nterms(a) * may_nterms(b), MAY_TERM_GRAIN,
                                                  false, term_product, &terms)
                              : NULL;
    may_vector_clear(&terms.left);
    may_vector_clear(&terms.right);
    return product;
}

static bool has_large_coefficient(may_t x)
{
    for (size_t i = 1; may_is(x, MAY_NODE_SUM) && i < x->count; i += 2) {
        if (may_node_bytes(x->child[i]) > TELLING_BYTES) {
            return true;
        }
    }
    return false;
}

static bool is_free(may_t monomial)
{
    may_t spare[2];
    const may_pairs_t factors = may_factors_of(monomial, spare);
    for (size_t i = 0; i < 2 * factors.count; i += 2) {
        if (may_is_opaque_base(factors.items[i]) || !may_is_small(factors.items[i + 1])) {
            return false;
        }
    }
    return true;
}

/* A listed sum times a monomial in free generators has no like terms to find. */
static bool is_worth_packing(may_t a, may_t b)
{
    const may_t term = may_is_sum(a) ? b : a;
    const may_t other = may_is_sum(a) ? a : b;
    if (!may_is_sum(term) && !may_is(other, MAY_NODE_PACKED) && is_free(may_monomial_of(term))) {
        return false;
    }
    return may_nterms(a) * may_nterms(b) > FEW_PRODUCTS || has_large_coefficient(a);
}

may_t may_expanded_product(may_t a, may_t b)
{
    if (a == NULL || b == NULL) {
        return NULL;
    }
    may_mark_t mark;
    may_mark(mark);
    may_t product = MAY_STAYS;
    if (may_is_number(a) || may_is_number(b)) {
        product = may_is_number(a) ? may_scale_terms(a, b) : may_scale_terms(b, a);
    } else if (is_worth_packing(a, b)) {
        product = may_product_in_ring(a, b);
    }
    return may_keep(mark, product != MAY_STAYS ? product : multiply_by_terms(a, b));
}

/* ---- Powers ---- */

typedef enum {
    DIRECTLY,    /* one call of the polynomial layer */
    BY_SQUARING, /* generators interact, which keeps the intermediate results short */
    BY_FACTORS   /* no ring holds the result */
} method_t;

static method_t choose(const may_ring_t *ring, const may_frame_t *frame, may_t natural)
{
    if (!ring->fits) {
        return BY_FACTORS;
    }
    const double times = may_number_to_double(natural);
    uint64_t lowest[MAY_RING_GENERATORS];
    uint64_t highest[MAY_RING_GENERATORS];
    if (!may_poly_ranges(lowest, highest, &frame->poly)) {
        return BY_SQUARING;
    }
    double degree = (double)may_poly_degree(&frame->poly);
    for (uint32_t v = 0; v < may_ring_size(ring); v++) {
        const may_t generator = ring->generators.items[v];
        if (may_interacts(generator) &&
            !(may_is(generator, MAY_NODE_ROOTOF) &&
              times * (double)highest[v] <=
                  UNREDUCED_DEGREES * (double)may_root_degree(generator))) {
            return BY_SQUARING;
        }
        degree += fabs((double)frame->offsets[v]);
    }
    return times * degree < (double)MAY_POLY_DEGREE_LIMIT / 2 ? DIRECTLY : BY_FACTORS;
}

static may_t power_of_frame(may_ring_t *ring, may_frame_t *frame, may_t natural)
{
    const may_t scale = may_number_pow(may_set_q(frame->scale), natural);
    const int64_t exponent = may_small_value(natural);
    may_poly_t power;
    if (scale == NULL || !may_poly_pow(&power, &frame->poly, (uint64_t)exponent)) {
        return NULL;
    }
    may_frame_take(frame, &power);
    may_get_q(frame->scale, scale);
    for (uint32_t v = 0; v < may_ring_size(ring); v++) {
        frame->offsets[v] *= exponent;
    }
    return may_settle(ring, frame);
}

/* The bytes of a sum with its coefficients, and those of its longest coefficient. */
static void measure(may_t x, double *total, double *longest)
{
    *total = (double)may_node_bytes(x);
    *longest = may_is(x, MAY_NODE_PACKED) ? *total / (double)may_nterms(x) : 0;
    for (size_t i = 0; !may_is(x, MAY_NODE_PACKED) && i < may_nterms(x); i++) {
        may_t term[2];
        may_term_at(term, x, i);
        const double bytes =
            may_precision_of(term[1]) == 0 ? (double)may_number_bits(term[1]) / 8 : 0;
        *total += bytes;
        *longest = fmax(*longest, bytes);
    }
}

/* What grows at all, a coefficient's length or the number of terms, at least doubles with each
 * squaring. Doubling over the last one tells it from what was large to begin with. */
static bool check_growth(may_t before, may_t after, size_t squarings_left)
{
    double total[2];
    double longest[2];
    measure(before, &total[0], &longest[0]);
    measure(after, &total[1], &longest[1]);
    const double factor = ldexp(0.5, (int)MAY_MIN(squarings_left, 1000));
    const bool terms_grow = !may_has(after, MAY_FLAG_ALGEBRAIC) && may_symbols(after) != 0 &&
                            2 * may_nterms(after) > 3 * may_nterms(before);
    const bool numbers_grow = longest[1] > 1.8 * longest[0] && longest[1] > 256;
    return total[1] < TELLING_BYTES ||
           ((!numbers_grow || may_check_integer_bits(8 * longest[1] * factor)) &&
            (!(numbers_grow || terms_grow) || may_check_bytes(total[1] * factor)));
}

static may_t power_by_squaring(may_t base, may_t natural)
{
    may_integer_view_t view;
    mpz_srcptr exponent = may_view_integer(&view, natural);
    may_mark_t mark;
    may_mark(mark);
    may_t power = base;
    for (size_t bit = mpz_sizeinbase(exponent, 2) - 1; bit-- > 0 && power != NULL;) {
        const may_t square = may_expanded_product(power, power);
        power = square != NULL && check_growth(power, square, bit) ? square : NULL;
        power =
            may_keep(mark, mpz_tstbit(exponent, bit) ? may_expanded_product(power, base) : power);
    }
    return power;
}

/* The terms that are a number times a symbol or a call. No two products of them combine. */
static double independent_terms(may_t sum)
{
    double count = 0;
    for (size_t i = 0; may_is(sum, MAY_NODE_SUM) && i < sum->count; i += 2) {
        count += may_is(sum->child[i], MAY_NODE_SYMBOL) || may_is(sum->child[i], MAY_NODE_CALL);
    }
    return count;
}

/* A binomial's n-th power already has n + 1 terms of about n bits. */
static may_t power_by_factors(may_t base, may_t natural)
{
    const double times = may_number_to_double(natural);
    if (!may_check_bytes(times * fmax(64, may_has(base, MAY_FLAG_INEXACT) ? 0 : times / 16)) ||
        !may_check_bytes(64 * may_choices(fmax(independent_terms(base), 1) + times - 1, times))) {
        return NULL;
    }
    may_mark_t mark;
    may_mark(mark);
    may_t power = base;
    for (int64_t i = may_small_value(natural); i > 1 && power != NULL; i--) {
        power = may_keep(mark, may_expanded_product(power, base));
    }
    return power;
}

may_t may_expanded_power(may_t base, may_t natural)
{
    if (base == NULL || natural == NULL || natural == MAY_ONE) {
        return natural != NULL ? base : NULL;
    }
    if (!may_is_sum(base) || may_has(base, MAY_FLAG_ALGEBRAIC)) {
        return power_by_squaring(base, natural);
    }
    may_mark_t mark;
    may_mark(mark);
    may_ring_t ring;
    may_frame_t frame;
    may_ring_init(&ring, MAY_RING_FOR_PRODUCTS);
    may_frame_init(&frame);
    const bool packed = may_ring_gather(&ring, base) && may_gather_rules(&ring) &&
                        may_ring_close(&ring) && may_pack(&frame, &ring, base);
    const method_t method = packed ? choose(&ring, &frame, natural) : DIRECTLY;
    may_t power = packed && method == DIRECTLY ? power_of_frame(&ring, &frame, natural) : NULL;
    may_frame_clear(&frame);
    may_ring_clear(&ring);
    if (method != DIRECTLY) {
        power = (method == BY_SQUARING ? power_by_squaring : power_by_factors)(base, natural);
    }
    return may_keep(mark, power);
}
