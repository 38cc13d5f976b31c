/* Truncated products. A bound on the total degree is a band. For a bound on one variable, an
 * operand is halved by that exponent until most of the pairs that remain are wanted. */
#include "poly/core/linear.h"
#include "poly/mul/mul.h"

enum {
    SMALL_PAIRS = 8192,
    SAMPLES = 64,
    ENOUGH_SAMPLES = 44 /* are wanted, for the whole product to be worth making */
};

static bool truncate_by_degree(may_poly_t *out, const may_poly_t *a, const may_poly_t *b,
                               uint64_t bound)
{
    may_operands_t operands;
    bool done = may_operands_init(&operands, a, b);
    const may_layout_t layout = operands.spares[0].layout;
    uint64_t word;
    uint64_t *high = layout.words == 1 ? &word : may_allocate_zeroed(layout.words, sizeof *high);
    done = done && high != NULL;
    if (done) {
        may_band_t band = operands.band;
        high[0] = bound << (64 - layout.bits);
        band.high = bound <= may_poly_degree(a) + may_poly_degree(b) ? high : NULL;
        done = may_poly_mul_band(out, &band) &&
               may_poly_keep_if(out, may_check_degree(may_poly_degree(out))) &&
               may_poly_settle(out);
    }
    may_operands_clear(&operands);
    may_free(high != &word ? high : NULL);
    return done;
}

typedef struct {
    uint32_t variable;
    uint64_t bound;
} truncation_t;

static bool truncate_by_variable(may_poly_t *out, const may_poly_t *a, const may_poly_t *b,
                                 truncation_t truncation);

static uint64_t random_exponent(const may_poly_t *a, uint32_t variable, uint64_t seed)
{
    const size_t index = may_hash_mix(0, may_hash_mix(0, seed)) % a->length;
    return may_layout_field(a->layout, may_poly_term(a, index), variable + 1);
}

static bool prefers_whole(bool *whole, const may_poly_t *a, const may_poly_t *b,
                          truncation_t truncation)
{
    const double pairs = (double)a->length * (double)b->length;
    size_t wanted = 0;
    for (uint64_t sample = 0; sample < SAMPLES; sample++) {
        wanted += random_exponent(a, truncation.variable, 2 * sample) +
                      random_exponent(b, truncation.variable, 2 * sample + 1) <
                  truncation.bound;
    }
    *whole = pairs <= (double)may_threshold(SMALL_PAIRS, 4) || wanted >= ENOUGH_SAMPLES;
    double costs[MAY_MUL_KERNELS];
    if (*whole || !may_poly_mul_costs(costs, a, b)) {
        return *whole;
    }
    const double sparse = MAY_MIN(costs[MAY_MUL_HASH], costs[MAY_MUL_ARRAY]);
    for (may_mul_kernel_t dense = MAY_MUL_KARATSUBA; dense < MAY_MUL_KERNELS; dense++) {
        *whole = *whole || costs[dense] < sparse * (double)wanted / SAMPLES;
    }
    return true;
}

static bool truncate_halves(may_poly_t *out, const may_poly_t *a, const may_poly_t *b,
                            truncation_t truncation, uint64_t middle)
{
    const uint64_t limits[3] = {0, middle, UINT64_MAX};
    may_poly_t products[2] = {{.layout = a->layout}, {.layout = a->layout}};
    bool done = true;
    for (size_t side = 0; done && side < 2; side++) {
        may_poly_t half;
        done = may_poly_select(&half, a, truncation.variable, limits[side], limits[side + 1], 0) &&
               truncate_by_variable(&products[side], &half, b, truncation);
        may_poly_clear(&half);
    }
    may_integer_view_t view;
    mpz_srcptr one = may_view_small(&view, 1);
    done = done && may_poly_combine(out, &products[0], one, &products[1], one);
    may_poly_clear(&products[0]);
    may_poly_clear(&products[1]);
    return done;
}

static bool truncate_whole(may_poly_t *out, const may_poly_t *a, const may_poly_t *b,
                           truncation_t truncation)
{
    may_poly_t whole;
    const bool done = may_poly_mul(&whole, a, b) &&
                      may_poly_select(out, &whole, truncation.variable, 0, truncation.bound, 0);
    may_poly_clear(&whole);
    return done;
}

static bool truncate_by_variable(may_poly_t *out, const may_poly_t *a, const may_poly_t *b,
                                 truncation_t truncation)
{
    may_poly_init(out, a->layout.variables, 0);
    const may_poly_t *operands[2] = {a, b};
    uint64_t lowest[2];
    uint64_t highest[2];
    if (!may_poly_range(&lowest[0], &highest[0], a, truncation.variable) ||
        !may_poly_range(&lowest[1], &highest[1], b, truncation.variable)) {
        return false;
    }
    if (a->length == 0 || b->length == 0 || lowest[0] + lowest[1] >= truncation.bound) {
        return true;
    }
    if (highest[0] + highest[1] < truncation.bound) {
        return may_poly_mul(out, a, b);
    }
    for (size_t side = 0; side < 2; side++) {
        const uint64_t useless = truncation.bound - lowest[!side];
        if (highest[side] >= useless) {
            may_poly_t useful;
            const bool done =
                may_poly_select(&useful, operands[side], truncation.variable, 0, useless, 0) &&
                truncate_by_variable(out, &useful, operands[!side], truncation);
            may_poly_clear(&useful);
            return done;
        }
    }
    bool whole = false;
    if (may_poly_degree(a) + may_poly_degree(b) < MAY_POLY_DEGREE_LIMIT &&
        !prefers_whole(&whole, a, b, truncation)) {
        return false;
    }
    const size_t wider = highest[1] - lowest[1] > highest[0] - lowest[0];
    return whole ? truncate_whole(out, a, b, truncation)
                 : truncate_halves(out, operands[wider], operands[!wider], truncation,
                                   (lowest[wider] + highest[wider] + 1) / 2);
}

/* The terms of a that have a low enough degree to matter beside the other operand's lowest. */
static may_poly_t useful_terms(const may_poly_t *a, const may_poly_t *other, uint64_t bound)
{
    const uint64_t least =
        may_layout_field(other->layout, may_poly_term(other, other->length - 1), 0);
    size_t begin = 0;
    for (size_t step = (size_t)1 << may_bit_length(a->length); step > 0; step /= 2) {
        if (begin + step <= a->length &&
            may_layout_field(a->layout, may_poly_term(a, begin + step - 1), 0) + least >= bound) {
            begin += step;
        }
    }
    return may_poly_view(a, begin, a->length);
}

bool may_poly_mul_truncated(may_poly_t *out, const may_poly_t *a, const may_poly_t *b,
                            uint32_t variable, uint64_t bound)
{
    if (variable != MAY_POLY_TOTAL && a->layout.variables > 1) {
        return truncate_by_variable(out, a, b, (truncation_t){variable, bound});
    }
    if (a->length == 0 || b->length == 0 || may_poly_degree(a) + may_poly_degree(b) < bound) {
        return may_poly_mul(out, a, b);
    }
    may_poly_init(out, a->layout.variables, 0);
    const may_poly_t left = useful_terms(a, b, bound);
    const may_poly_t right = useful_terms(b, a, bound);
    return left.length == 0 || truncate_by_degree(out, &left, &right, bound);
}
