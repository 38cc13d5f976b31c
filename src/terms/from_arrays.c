/* A sum from arrays. Integers go straight into a packed polynomial, and no term becomes a node.
 * Doubles, vast exponents and variables whose powers simplify go through the constructors. */
#include "expr/form/sum.h"
#include "expr/packed/ring.h"
#include "poly/core/sink.h"
#include "terms/terms.h"

typedef struct {
    may_t variables;
    size_t count;
    const int64_t *exponents;
    const void *coefficients;
    may_terms_format_t format;
    size_t width;
} arrays_t;

static const int64_t *row_of(const arrays_t *arrays, size_t index)
{
    return arrays->exponents + index * arrays->variables->count;
}

/* ---- Term by term ---- */

static may_t integer_of_words(const uint64_t *words, size_t width)
{
    if (width == 1) {
        return may_set_si((long)words[0]);
    }
    may_poly_t one;
    may_poly_init(&one, 0, 0);
    if (!may_poly_reserve(&one, 1, width)) {
        return NULL;
    }
    may_emit_signed(&one, words, width);
    may_integer_view_t view;
    const may_t integer =
        one.length > 0 ? may_set_z(may_poly_coefficient(&view, &one, 0)) : MAY_ZERO;
    may_poly_clear(&one);
    return integer;
}

static may_t coefficient_at(const arrays_t *arrays, size_t index)
{
    if (arrays->format == MAY_TERMS_DOUBLES) {
        const double value = ((const double *)arrays->coefficients)[index];
        return value != 0 ? may_set_d(value) : MAY_ZERO;
    }
    if (arrays->format == MAY_TERMS_MPZ) {
        return may_set_z((mpz_srcptr)arrays->coefficients + index);
    }
    return integer_of_words((const uint64_t *)arrays->coefficients + index * arrays->width,
                            arrays->width);
}

static may_t term_at(may_t *number, size_t index, void *data)
{
    const arrays_t *arrays = data;
    const int64_t *row = row_of(arrays, index);
    *number = coefficient_at(arrays, index);
    if (*number == NULL || !may_is_number(*number)) {
        return *number != NULL ? may_error_set(MAY_ERROR_ARGUMENT, "a coefficient is infinite")
                               : NULL;
    }
    may_product_t product;
    may_product_init(&product);
    for (size_t v = 0; v < arrays->variables->count; v++) {
        if (row[v] != 0) {
            may_product_push_power(&product, arrays->variables->child[v], may_set_si(row[v]));
        }
    }
    return may_product_finish(&product);
}

/* ---- Packed ---- */

typedef struct {
    const arrays_t *arrays;
    size_t grain;
    size_t *columns;   /* of the generators, in their order */
    int64_t *offsets;  /* likewise */
    int64_t *extremes; /* for each range of terms: the lowest of each column, the highest degree */
    atomic_bool vast;
} packing_t;

static bool survey_range(size_t begin, size_t end, void *data)
{
    packing_t *packing = data;
    const size_t variables = packing->arrays->variables->count;
    int64_t *lowest = packing->extremes + begin / packing->grain * (variables + 1);
    int64_t highest = INT64_MIN;
    uint64_t magnitudes = 0;
    for (size_t i = begin; i < end; i++) {
        const int64_t *row = row_of(packing->arrays, i);
        uint64_t degree = 0;
        for (size_t v = 0; v < variables; v++) {
            degree += (uint64_t)row[v];
            magnitudes |= may_magnitude(row[v]);
            if (MAY_UNLIKELY(row[v] < lowest[v])) {
                lowest[v] = row[v];
            }
        }
        highest = MAY_MAX(highest, (int64_t)degree);
    }
    lowest[variables] = highest;
    if (magnitudes >= (uint64_t)(MAY_PACKED_EXPONENT >> 4)) {
        packing->vast = true;
    }
    return true;
}

/* Sets the offsets, and returns the degree of the polynomial that is left. */
static uint64_t settle_offsets(const packing_t *packing, size_t ranges)
{
    const size_t variables = packing->arrays->variables->count;
    int64_t degree = INT64_MIN;
    for (size_t r = 0; r < ranges; r++) {
        const int64_t *lowest = packing->extremes + r * (variables + 1);
        for (size_t g = 0; g < variables; g++) {
            packing->offsets[g] = MAY_MIN(packing->offsets[g], lowest[packing->columns[g]]);
        }
        degree = MAY_MAX(degree, lowest[variables]);
    }
    for (size_t g = 0; g < variables; g++) {
        degree -= packing->offsets[g];
    }
    return (uint64_t)degree;
}

static bool emit_coefficient(may_poly_t *piece, const arrays_t *arrays, size_t index)
{
    if (arrays->format == MAY_TERMS_MPZ) {
        mpz_srcptr integer = (mpz_srcptr)arrays->coefficients + index;
        if (!may_check_integer_bits(64 * (double)mpz_size(integer)) ||
            !may_poly_reserve(piece, 1, mpz_size(integer))) {
            return false;
        }
        may_emit_limbs(piece, mpz_limbs_read(integer), mpz_size(integer), mpz_sgn(integer) < 0);
        return true;
    }
    const uint64_t *words = (const uint64_t *)arrays->coefficients + index * arrays->width;
    if (arrays->width == 1 && may_fits_word((int64_t)*words)) {
        may_emit_word(piece, may_small_word((int64_t)*words));
        return true;
    }
    if (!may_poly_reserve(piece, 1, arrays->width)) {
        return false;
    }
    may_emit_signed(piece, words, arrays->width);
    return true;
}

static bool pack_range(may_poly_t *piece, size_t begin, size_t end, void *data)
{
    const packing_t *packing = data;
    const size_t variables = packing->arrays->variables->count;
    uint64_t *fields = may_allocate(variables + 1, sizeof *fields);
    bool going = fields != NULL && may_poly_reserve(piece, end - begin, 0);
    for (size_t i = begin; going && i < end; i++) {
        const int64_t *row = row_of(packing->arrays, i);
        for (size_t g = 0; g < variables; g++) {
            fields[g] = (uint64_t)(row[packing->columns[g]] - packing->offsets[g]);
        }
        may_layout_pack(piece->layout, may_poly_next(piece), fields);
        going = emit_coefficient(piece, packing->arrays, i);
    }
    may_free(fields);
    return going;
}

static may_t pack(packing_t *packing, const may_t *generators, size_t ranges)
{
    const arrays_t *arrays = packing->arrays;
    const uint32_t variables = arrays->variables->count;
    may_poly_t poly;
    may_poly_init(&poly, variables, settle_offsets(packing, ranges));
    may_frame_t frame;
    may_frame_init(&frame);
    const bool made = may_poly_reserve(&poly, arrays->count, 0) &&
                      may_sink_ranges(&poly, arrays->count, packing->grain, pack_range, packing) &&
                      may_poly_normalise(&poly) &&
                      may_frame_set_offsets(&frame, variables, packing->offsets);
    may_frame_take(&frame, &poly);
    mpq_set_ui(frame.scale, 1, 1);
    const may_t sum = made ? may_from_frame(generators, &frame) : NULL;
    may_frame_clear(&frame);
    return sum;
}

/* MAY_STAYS if the terms cannot be packed. */
static may_t packed_sum(const arrays_t *arrays, const may_map_t *columns, const may_ring_t *ring)
{
    const size_t variables = arrays->variables->count;
    packing_t packing = {.arrays = arrays, .grain = may_threshold(MAY_TERMS_GRAIN, 4)};
    const size_t ranges = (arrays->count - 1) / packing.grain + 1;
    packing.columns = may_allocate(variables, sizeof *packing.columns);
    packing.offsets = may_allocate_zeroed(variables, sizeof *packing.offsets);
    packing.extremes = may_allocate_zeroed(ranges, (variables + 1) * sizeof *packing.extremes);
    may_t sum = NULL;
    if (packing.columns != NULL && packing.offsets != NULL && packing.extremes != NULL &&
        may_parallel_ranges(arrays->count, packing.grain, survey_range, &packing)) {
        for (size_t g = 0; g < variables; g++) {
            packing.columns[g] = may_map_find(columns, ring->generators.items[g])->value;
        }
        sum = packing.vast ? MAY_STAYS : pack(&packing, ring->generators.items, ranges);
    }
    may_free(packing.columns);
    may_free(packing.offsets);
    may_free(packing.extremes);
    return sum;
}

static may_t sum_in_ring(const arrays_t *arrays, const may_map_t *columns)
{
    const may_t variables = arrays->variables;
    if (arrays->format == MAY_TERMS_DOUBLES || arrays->count == 0 || variables->count == 0 ||
        variables->count >> 16 != 0 || may_any_interacts(variables->count, variables->child)) {
        return MAY_STAYS;
    }
    may_ring_t ring;
    may_ring_init(&ring, MAY_RING_FOR_PRODUCTS);
    bool gathered = true;
    for (size_t v = 0; gathered && v < variables->count; v++) {
        gathered = may_ring_gather(&ring, variables->child[v]);
    }
    may_t sum = NULL;
    if (gathered && may_ring_close(&ring)) {
        sum = ring.fits ? packed_sum(arrays, columns, &ring) : MAY_STAYS;
    }
    may_ring_clear(&ring);
    return sum;
}

static may_t sum_of(arrays_t arrays)
{
    may_mark_t mark;
    may_mark(mark);
    may_map_t columns;
    const bool valid =
        may_terms_enter_columns(&columns, arrays.variables) &&
        (arrays.width > 0 || MAY_FAIL(MAY_ERROR_ARGUMENT, "a coefficient has at least one word")) &&
        may_check_integer_bits(64 * (double)arrays.width);
    may_t sum = valid ? sum_in_ring(&arrays, &columns) : NULL;
    may_map_clear(&columns);
    if (sum == MAY_STAYS) {
        sum = may_fold_operands(arrays.count, may_threshold(1024, 4), false, term_at, &arrays);
    }
    return may_keep(mark, sum);
}

may_t may_from_terms(may_t variables, size_t count, const int64_t *exponents,
                     const int64_t *coefficients, size_t width)
{
    return sum_of((arrays_t){variables, count, exponents, coefficients, MAY_TERMS_WORDS, width});
}

may_t may_from_terms_z(may_t variables, size_t count, const int64_t *exponents,
                       mpz_srcptr coefficients)
{
    return sum_of((arrays_t){variables, count, exponents, coefficients, MAY_TERMS_MPZ, 1});
}

may_t may_from_terms_d(may_t variables, size_t count, const int64_t *exponents,
                       const double *coefficients)
{
    return sum_of((arrays_t){variables, count, exponents, coefficients, MAY_TERMS_DOUBLES, 1});
}
