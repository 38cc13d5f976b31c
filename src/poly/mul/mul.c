/* The dispatcher: it measures a product, and gives it to the kernel with the least estimated cost.
 * bench/kernels/sweep.c sets the estimates and checks them. */
#include "poly/mul/mul.h"

#include <math.h>

#include "kernel/ntt/cost.h"
#include "poly/core/linear.h"
#include "poly/dense/dense.h"

enum {
    /* Below these a product is not measured, unless its coefficients are long. */
    TINY_PAIRS = 48,
    SHORT_LENGTH = 2,
    SHORT_WIDE_LENGTH = 4, /* the same, from WIDE_VARIABLES on */
    WIDE_VARIABLES = 8,
    SMALL_LIMBS = 64,
    SMALL_PAIRS = 2048,
    AXIS_NANOSECONDS = 700,   /* the least that a kernel with axes takes for each */
    SPREAD_ROOM = 8,          /* for each pair, from which a small product is not made in arrays */
    MOST_MOVED_TERMS = 4096,  /* that are cut to a band in place, by one thread */
    LEAST_DOUBLED_LENGTH = 6, /* or SMALL_LIMBS, from which a square takes half of its pairs */
    LEAST_EXPECTED_WORDS = 8192 /* of a result for which room is made beforehand */
};

static const struct {
    const char *name;
    bool (*sparse)(may_poly_t *out, const may_mul_job_t *product);
    double (*sparse_cost)(const may_mul_job_t *product);
    bool (*dense)(may_poly_t *out, const may_poly_t *a, const may_poly_t *b,
                  const may_product_shape_t *shape);
    double (*dense_cost)(const may_product_shape_t *shape);
} kernels[MAY_MUL_KERNELS] = {
    {"heap", may_band_by_heap, may_band_heap_cost, NULL, NULL},
    {"hash", may_band_by_hash, may_band_hash_cost, NULL, NULL},
    {"array", may_band_by_array, may_band_array_cost, NULL, NULL},
    {"karatsuba", NULL, NULL, may_poly_mul_karatsuba_shaped, may_poly_karatsuba_cost},
    {"kronecker", NULL, NULL, may_poly_mul_kronecker_shaped, may_poly_kronecker_cost},
    {"simplex", NULL, NULL, may_poly_mul_simplex_shaped, may_poly_simplex_cost},
};

_Static_assert(MAY_MUL_KERNELS + 1 == MAY_STATS_KERNELS, "the statistics count each, and devices");

const char *may_mul_kernel_name(may_mul_kernel_t kernel)
{
    return kernels[kernel].name;
}

/* ---- Choosing ---- */

static double cost_of(may_mul_kernel_t kernel, const may_mul_job_t *product)
{
    if (kernels[kernel].dense != NULL) {
        return kernels[kernel].dense_cost(product->shape);
    }
    return kernels[kernel].sparse_cost(product) +
           product->terms * (double)may_term_words(product) * may_price(MAY_COST_RESULT_WORD);
}

/* What every kernel has spent before it starts. */
static double cost_of_measuring(const may_mul_job_t *product)
{
    const may_layout_t layout = product->band.a->layout;
    const size_t terms =
        product->band.a->length + (product->shape->square ? 0 : product->band.b->length);
    return (layout.variables + 10.0) * may_price(MAY_COST_SHAPE_VARIABLE) +
           (double)terms * (layout.words + 1) * may_price(MAY_COST_SHAPE_WORD);
}

/* On a small product, estimating the kernels that have axes would take much of the time. */
static bool sure_to_lose(may_mul_kernel_t kernel, const may_mul_job_t *product, double rival)
{
    if (product->pairs >= SMALL_PAIRS) {
        return false;
    }
    if (rival < (double)product->shape->variables * AXIS_NANOSECONDS) {
        return true;
    }
    return kernel == MAY_MUL_ARRAY
               ? product->room > SPREAD_ROOM * product->pairs
               : rival < MAY_POLY_DENSE_LEAST_COST + product->room * may_price(MAY_COST_POINT) / 4;
}

static bool is_whole(const may_band_t *band)
{
    return band->high == NULL && band->low == NULL;
}

/* A dense kernel makes the whole product, whatever the band. */
static bool overflows(may_mul_kernel_t kernel, const may_mul_job_t *product)
{
    return kernels[kernel].dense != NULL && !is_whole(&product->band) &&
           !may_bytes_fit(4 * product->room * (double)may_term_words(product) * sizeof(uint64_t));
}

static may_mul_kernel_t cheapest(const may_mul_job_t *product)
{
    may_mul_kernel_t best = MAY_MUL_HEAP;
    double least = INFINITY;
    for (may_mul_kernel_t kernel = 0; kernel < MAY_MUL_KERNELS; kernel++) {
        if (kernel >= MAY_MUL_ARRAY &&
            (sure_to_lose(kernel, product, least) || overflows(kernel, product))) {
            continue;
        }
        const double cost = cost_of(kernel, product);
        if (cost < least) {
            best = kernel;
            least = cost;
        }
    }
    return best;
}

double may_dense_cost(const may_product_shape_t *shape)
{
    double least = INFINITY;
    for (may_mul_kernel_t kernel = 0; kernel < MAY_MUL_KERNELS; kernel++) {
        if (kernels[kernel].dense != NULL) {
            least = fmin(least, kernels[kernel].dense_cost(shape));
        }
    }
    return least;
}

/* Each operand's coefficients count as two kinds: the small ones, and long ones of one size. */
static double mean_pair_cost(const may_product_shape_t *shape)
{
    double shares[2];
    double bits[2];
    for (size_t side = 0; side < 2; side++) {
        const may_operand_shape_t *own = side == 0 ? &shape->a : &shape->b;
        shares[side] = (double)own->long_count / (double)own->length;
        bits[side] = (double)own->long_bits / (double)MAY_MAX(own->long_count, 1);
    }
    return (1 - shares[0]) *
               ((1 - shares[1]) * may_dot_cost(1, 1) + shares[1] * may_dot_cost(1, bits[1])) +
           shares[0] * ((1 - shares[1]) * may_dot_cost(bits[0], 1) +
                        shares[1] * may_dot_cost(bits[0], bits[1]));
}

/* The shape is cleared after success. */
static bool measure(may_mul_job_t *product, may_product_shape_t *shape)
{
    const may_band_t *band = &product->band;
    const double all_pairs = product->pairs;
    if (!is_whole(band)) {
        may_stretches_t rows;
        const bool found = may_stretches_init(&rows, band);
        may_stretches_clear(&rows);
        if (!found) {
            return false;
        }
        product->pairs = (double)rows.pairs;
    }
    if (!may_product_shape_init(shape, band->a, band->b)) {
        return false;
    }
    product->shape = shape;
    const double room = may_power_room(shape, 2);
    product->room = room;
    const double share = product->pairs / all_pairs;
    product->pairs *= shape->square ? 0.5 + 0.5 / (double)band->a->length : 1;
    product->terms = fmin(room * share, product->pairs);
    /* Neighbours agree until enough has been read to tell a term from the others. */
    const double told = log2(product->terms + 2) / log2(fmin(room, 1e300) + 2);
    product->tied_words = band->a->layout.words * told;
    product->pair_cost = mean_pair_cost(shape);
    return true;
}

static may_mul_job_t product_of(const may_band_t *band)
{
    const double pairs = (double)band->a->length * (double)band->b->length;
    may_mul_job_t product = {
        .band = *band, .pairs = pairs, .terms = is_whole(band) ? pairs : 0, .pair_cost = 1};
    if (band->a->length > band->b->length) {
        product.band.a = band->b;
        product.band.b = band->a;
    }
    return product;
}

/* ---- Running ---- */

/* A result that grows step by step is copied at each step. */
static void expect_result(may_poly_t *out, const may_mul_job_t *product)
{
    if (product->terms * (double)may_term_words(product) < LEAST_EXPECTED_WORDS) {
        return;
    }
    const double terms = 1.125 * product->terms;
    const double limbs = (double)(may_term_words(product) - out->layout.words);
    const bool small = product->shape == NULL || product->shape->product_bits <= 62;
    may_poly_expect(out, terms, small ? 0 : terms * limbs);
}

static bool run_sparse(may_poly_t *out, may_mul_job_t product, may_mul_kernel_t kernel)
{
    const may_poly_t *a = product.band.a;
    may_poly_t doubled = {.layout = a->layout};
    if (product.shape->square && kernel != MAY_MUL_ARRAY &&
        (a->length >= LEAST_DOUBLED_LENGTH || a->limb_count > SMALL_LIMBS)) {
        if (!may_poly_mul_term(&doubled, a, may_coeff_small(2), NULL)) {
            return false;
        }
        product.band.b = a;
        product.band.doubled = &doubled;
    }
    expect_result(out, &product);
    const bool done = kernels[kernel].sparse(out, &product);
    may_poly_clear(&doubled);
    return may_poly_keep_if(out, done);
}

/* Returns a in normal form: a itself, or a copy in *spare, which is empty; or NULL. */
static const may_poly_t *in_normal_form(may_poly_t *spare, const may_poly_t *a)
{
    const may_layout_t layout = may_layout_for(a->layout.variables, may_poly_degree(a));
    if (a->term_capacity > 0 && may_layout_equal(a->layout, layout)) {
        return a;
    }
    return may_poly_mul_term(spare, a, may_coeff_small(1), NULL) && may_poly_settle(spare) ? spare
                                                                                           : NULL;
}

/* Replaces a whole product by its terms in the band, in the band's layout. */
static bool cut_to_band(may_poly_t *poly, const may_band_t *band)
{
    may_poly_t spare;
    const may_poly_t *whole = may_poly_in_layout(&spare, poly, band->a->layout);
    may_poly_t part = {.layout = band->a->layout};
    bool done = whole != NULL;
    if (done) {
        const size_t begin = band->high != NULL ? may_poly_count_from(whole, 0, band->high) : 0;
        const size_t end =
            band->low != NULL ? may_poly_count_from(whole, 0, band->low) : whole->length;
        if (whole == poly && poly->limb_count == 0 && poly->length <= MOST_MOVED_TERMS) {
            const size_t stride = poly->layout.words + 1;
            poly->length = end - begin;
            memmove(poly->terms, poly->terms + begin * stride,
                    poly->length * stride * sizeof *poly->terms);
            return true;
        }
        const may_poly_t view = may_poly_view(whole, begin, end);
        done = may_poly_mul_term(&part, &view, may_coeff_small(1), NULL);
    }
    may_poly_clear(&spare);
    may_poly_replace(poly, &part);
    return done;
}

static bool run_dense(may_poly_t *out, const may_mul_job_t *product, may_mul_kernel_t kernel)
{
    const may_band_t *band = &product->band;
    may_poly_t spares[2] = {{.layout = out->layout}, {.layout = out->layout}};
    const may_poly_t *a = in_normal_form(&spares[0], band->a);
    const may_poly_t *b = product->shape->square ? a : in_normal_form(&spares[1], band->b);
    const bool done = a != NULL && b != NULL && kernels[kernel].dense(out, a, b, product->shape);
    may_poly_clear(&spares[0]);
    may_poly_clear(&spares[1]);
    return done && ((is_whole(band) && may_layout_equal(out->layout, band->a->layout)) ||
                    cut_to_band(out, band));
}

/* MAY_MUL_KERNELS stands for the cheapest kernel. */
static bool run_measured(may_poly_t *out, may_mul_job_t product, may_mul_kernel_t kernel)
{
    may_product_shape_t shape;
    if (!measure(&product, &shape)) {
        return false;
    }
    kernel = kernel == MAY_MUL_KERNELS ? cheapest(&product) : kernel;
    may_count_kernel(kernel);
    const bool done = may_check_product(&product) &&
                      (kernels[kernel].sparse != NULL ? run_sparse(out, product, kernel)
                                                      : run_dense(out, &product, kernel));
    may_product_shape_clear(&shape);
    return done;
}

static bool goes_unmeasured(const may_mul_job_t *product)
{
    const may_poly_t *a = product->band.a;
    const may_poly_t *b = product->band.b;
    if (product->pairs <= TINY_PAIRS) {
        return MAY_MAX(a->limb_count, b->limb_count) <= SMALL_LIMBS;
    }
    return a->length <=
               (a->layout.variables >= WIDE_VARIABLES ? SHORT_WIDE_LENGTH : SHORT_LENGTH) &&
           a->limb_count <= SMALL_LIMBS && b->limb_count <= 2 * b->length;
}

static bool multiply_band(may_poly_t *out, const may_band_t *band, may_mul_kernel_t kernel)
{
    *out = (may_poly_t){.layout = band->a->layout};
    const may_mul_job_t product = product_of(band);
    const may_poly_t *a = product.band.a;
    const may_poly_t *b = product.band.b;
    if (a->length == 0) {
        return true;
    }
    if (a->length == 1 && is_whole(band) && (kernel == MAY_MUL_KERNELS || b->length == 1)) {
        return may_poly_mul_term(out, b, may_poly_coeff(a, 0), a->terms);
    }
    if (kernel == MAY_MUL_KERNELS && goes_unmeasured(&product)) {
        may_count_kernel(MAY_MUL_HEAP);
        expect_result(out, &product);
        return may_band_by_heap(out, &product);
    }
    return run_measured(out, product, kernel);
}

bool may_poly_mul_band(may_poly_t *out, const may_band_t *band)
{
    bool applies;
    return may_poly_mul_short(out, &applies, band->a, band->b) &&
           (applies ? cut_to_band(out, band) : multiply_band(out, band, MAY_MUL_KERNELS));
}

bool may_operands_init(may_operands_t *operands, const may_poly_t *a, const may_poly_t *b)
{
    const may_layout_t layout =
        may_layout_for(a->layout.variables, may_poly_degree(a) + may_poly_degree(b));
    operands->band = (may_band_t){.a = may_poly_in_layout(&operands->spares[0], a, layout)};
    operands->band.b = may_poly_in_layout(
        &operands->spares[1], a == b && operands->band.a != NULL ? operands->band.a : b, layout);
    return operands->band.a != NULL && operands->band.b != NULL;
}

void may_operands_clear(may_operands_t *operands)
{
    may_poly_clear(&operands->spares[0]);
    may_poly_clear(&operands->spares[1]);
}

bool may_poly_mul_by(may_poly_t *out, const may_poly_t *a, const may_poly_t *b,
                     may_mul_kernel_t kernel)
{
    *out = (may_poly_t){.layout = a->layout};
    if (a->length == 0 || b->length == 0) {
        may_poly_init(out, a->layout.variables, 0);
        return true;
    }
    if (!may_check_degree(may_poly_degree(a) + may_poly_degree(b))) {
        return false;
    }
    may_operands_t operands;
    const bool done =
        may_operands_init(&operands, a, b) && multiply_band(out, &operands.band, kernel);
    may_operands_clear(&operands);
    return done;
}

bool may_poly_mul(may_poly_t *out, const may_poly_t *a, const may_poly_t *b)
{
    bool applies;
    return may_poly_mul_short(out, &applies, a, b) &&
           (applies || may_poly_mul_by(out, a, b, MAY_MUL_KERNELS));
}

static bool estimate(double costs[MAY_MUL_KERNELS], double *bytes, const may_poly_t *a,
                     const may_poly_t *b)
{
    may_operands_t operands;
    may_product_shape_t shape;
    bool done = may_operands_init(&operands, a, b);
    may_mul_job_t product = done ? product_of(&operands.band) : (may_mul_job_t){.shape = NULL};
    done = done && measure(&product, &shape);
    if (done) {
        for (may_mul_kernel_t kernel = 0; kernel < MAY_MUL_KERNELS; kernel++) {
            costs[kernel] = cost_of_measuring(&product) + cost_of(kernel, &product);
        }
        const double most =
            product.terms * (double)(may_term_words(&product) + 1) * sizeof(uint64_t);
        done = bytes == NULL || may_bytes_fit(2 * most) || may_product_bytes(bytes, &product);
        may_product_shape_clear(&shape);
    }
    may_operands_clear(&operands);
    return done;
}

bool may_poly_mul_costs(double costs[MAY_MUL_KERNELS], const may_poly_t *a, const may_poly_t *b)
{
    return estimate(costs, NULL, a, b);
}

bool may_poly_mul_forecast(may_forecast_t *out, const may_poly_t *a, const may_poly_t *b)
{
    double costs[MAY_MUL_KERNELS];
    *out = (may_forecast_t){.nanoseconds = INFINITY};
    if (!may_check_degree(may_poly_degree(a) + may_poly_degree(b)) ||
        !estimate(costs, &out->bytes, a, b)) {
        return false;
    }
    for (may_mul_kernel_t kernel = 0; kernel < MAY_MUL_KERNELS; kernel++) {
        out->sparse =
            costs[kernel] < out->nanoseconds ? kernels[kernel].dense == NULL : out->sparse;
        out->nanoseconds = fmin(out->nanoseconds, costs[kernel]);
    }
    return true;
}
