/* From rows of expressions to polynomials, and back. */
#include "linalg/packed.h"

#include "poly/matrix/table.h"
#include "poly/modular/values.h"

#include <flint/ulong_extras.h>

/* ---- Denominators ---- */

static bool has_denominator(may_t expanded)
{
    if (may_is_number(expanded)) {
        return false;
    }
    if (may_is(expanded, MAY_NODE_PACKED)) {
        return may_view_packed(expanded).shifted;
    }
    for (size_t i = 0; i < may_nterms(expanded); i++) {
        may_t term[2] = {MAY_ONE, MAY_ONE};
        may_t spare[2];
        may_term_at(term, expanded, i);
        const may_pairs_t factors = may_factors_of(term[0], spare);
        for (size_t j = 1; j < 2 * factors.count; j += 2) {
            if (may_is_rational(factors.items[j]) && may_number_sign(factors.items[j]) < 0) {
                return true;
            }
        }
    }
    return false;
}

static may_t expanded_entry(may_t entry, void *unused)
{
    (void)unused;
    if (may_has(entry, MAY_FLAG_INFINITE)) {
        return may_error_set(MAY_ERROR_ARGUMENT, "the entries of the matrix must be finite");
    }
    return may_is_number(entry) ? entry : may_expand(entry);
}

static may_t row_denominator(size_t index, void *data)
{
    const may_t row = ((const may_t *)data)[0]->child[index];
    may_t common = MAY_ONE;
    for (size_t i = 0; common != NULL && i < may_row_count(row); i++) {
        if (has_denominator(may_row_entry(row, i))) {
            common = may_mul(common, may_denom(may_mul(may_row_entry(row, i), common)));
        }
    }
    return common;
}

static may_t cleared_entry(may_t entry, void *common)
{
    return may_expand(may_normal(may_mul(entry, *(const may_t *)common)));
}

static may_t cleared_row(size_t index, void *data)
{
    const may_t *lists = data;
    may_t common = lists[1]->child[index];
    return common == MAY_ONE ? lists[0]->child[index]
                             : may_row_map(lists[0]->child[index], cleared_entry, &common);
}

/* The product of the denominators is formed only for a square. */
static may_t clear_denominators(may_t *product, const may_rows_t *rows)
{
    const size_t count = rows->list->count;
    may_t lists[2] = {may_rows_map(rows->list, expanded_entry, NULL), NULL};
    lists[1] = lists[0] != NULL ? may_rows_tabulate(count, 16, row_denominator, lists) : NULL;
    if (lists[1] == NULL) {
        return NULL;
    }
    *product = count == rows->columns ? may_mul_all(count, lists[1]->child) : MAY_ONE;
    return *product != NULL ? may_rows_tabulate(count, 16, cleared_row, lists) : NULL;
}

/* ---- Packing ---- */

static bool check_fit(const may_ring_t *ring)
{
    return ring->fits || MAY_FAIL(MAY_ERROR_LIMIT,
                                  "a matrix has at most %d generators, with exponents below 2^48",
                                  MAY_RING_GENERATORS);
}

/* Gives *common the scale and the offsets that a row's entries share. Small integers have no frame.
 */
static bool find_common(may_frame_t *common, const may_frame_t *frames, may_t row,
                        uint32_t variables)
{
    if (!may_frame_set_offsets(common, variables, NULL)) {
        return false;
    }
    mpz_ptr above = mpq_numref(common->scale);
    mpz_ptr below = mpq_denref(common->scale);
    mpq_set_ui(common->scale, 0, 1);
    for (size_t i = 0; i < may_row_count(row); i++) {
        if (may_is_small(may_row_entry(row, i))) {
            mpz_set_ui(above, 1);
            continue;
        }
        mpz_gcd(above, above, mpq_numref(frames->scale));
        mpz_lcm(below, below, mpq_denref(frames->scale));
        for (uint32_t v = 0; v < variables; v++) {
            common->offsets[v] = MAY_MIN(common->offsets[v], frames->offsets[v]);
        }
        frames++;
    }
    return true;
}

/* Multiplies by the monomial of its own offsets, which may be NULL, over the common one. */
static bool shift_entry(may_poly_t *entry, const int64_t *own, const may_frame_t *common)
{
    int64_t shifts[MAY_RING_GENERATORS];
    bool shifted = false;
    for (uint32_t v = 0; v < entry->layout.variables; v++) {
        shifts[v] = (own != NULL ? own[v] : 0) - common->offsets[v];
        shifted |= shifts[v] != 0;
    }
    may_poly_t moved;
    if (shifted && !may_poly_shift(&moved, entry, shifts)) {
        return false;
    }
    if (shifted) {
        may_poly_replace(entry, &moved);
    }
    return true;
}

/* Divides each entry by what they have in common. */
static bool share_row(may_packed_matrix_t *packed, size_t index, may_t row,
                      const may_frame_t *frames, const may_frame_t *common)
{
    may_sparse_row_t *out = packed->matrix.row + index;
    mpq_t multiple;
    mpq_init(multiple);
    mpz_ptr above = mpq_numref(multiple);
    bool going = may_sparse_reserve(&packed->field, out, may_row_count(row));
    for (size_t i = 0; going && i < may_row_count(row); i++) {
        may_quotient_t *place = may_sparse_append(&packed->field, out, may_row_column(row, i));
        if (may_is_small(may_row_entry(row, i))) {
            mpz_mul_si(above, mpq_denref(common->scale), may_small_value(may_row_entry(row, i)));
            going = may_poly_set_integer(&place->above, packed->field.variables, above) &&
                    shift_entry(&place->above, NULL, common);
        } else {
            mpq_div(multiple, frames->scale, common->scale);
            going = may_poly_scale(&place->above, &frames->poly, above, mpq_denref(multiple)) &&
                    shift_entry(&place->above, frames->offsets, common);
            frames++;
        }
    }
    mpq_clear(multiple);
    return going;
}

static bool add_to_factor(may_packed_matrix_t *packed, const may_frame_t *common)
{
    if (packed->matrix.rows != packed->matrix.columns) {
        return true;
    }
    mpq_mul(packed->factor.scale, packed->factor.scale, common->scale);
    for (uint32_t v = 0; v < packed->field.variables; v++) {
        packed->factor.offsets[v] += common->offsets[v];
        if (packed->factor.offsets[v] <= -(int64_t)MAY_POLY_DEGREE_LIMIT) {
            return MAY_FAIL(MAY_ERROR_LIMIT, "the exponents of the matrix are too large");
        }
    }
    return true;
}

static bool pack_row(may_packed_matrix_t *packed, size_t index, may_t row)
{
    may_frame_t *frames = may_allocate(may_row_count(row) + 1, sizeof *frames);
    if (frames == NULL) {
        return false;
    }
    bool going = true;
    size_t count = 1;
    may_frame_init(frames);
    for (size_t i = 0; going && i < may_row_count(row); i++) {
        if (!may_is_small(may_row_entry(row, i))) {
            may_frame_init(frames + count);
            going = may_pack(frames + count++, &packed->ring, may_row_entry(row, i));
        }
    }
    going = going && check_fit(&packed->ring) &&
            find_common(frames, frames + 1, row, packed->field.variables) &&
            share_row(packed, index, row, frames + 1, frames) && add_to_factor(packed, frames);
    for (size_t i = 0; i < count; i++) {
        may_frame_clear(frames + i);
    }
    may_free(frames);
    return going;
}

/* ---- The field ---- */

static int64_t square_of(may_t generator)
{
    if (may_is(generator, MAY_NODE_COMPLEX)) {
        return -1;
    }
    const may_t base = may_generator_base(generator);
    const may_t unit = may_generator_unit(generator);
    const bool root = may_is_small(base) && may_small_value(base) > 1 &&
                      may_numerator(unit) == MAY_ONE && may_denominator(unit) == MAY_TWO;
    return root && !n_is_square((ulong)may_small_value(base)) ? may_small_value(base) : 0;
}

static bool are_independent_roots(const int64_t *squares, uint32_t count)
{
    for (uint32_t v = 0; v < count; v++) {
        if (squares[v] == 0) {
            return false;
        }
        for (uint32_t w = 0; w < v; w++) {
            if (may_word_gcd((uint64_t)FLINT_ABS(squares[v]), (uint64_t)FLINT_ABS(squares[w])) >
                1) {
                return false;
            }
        }
    }
    return true;
}

static may_truth_t element_vanishes(const void *element, void *data)
{
    return may_packed_matrix_vanishes(&((const may_quotient_t *)element)->above, data);
}

static bool choose_field(may_packed_matrix_t *packed)
{
    const uint32_t variables = may_ring_size(&packed->ring);
    packed->squares = may_allocate(variables + 1, sizeof *packed->squares);
    if (packed->squares == NULL) {
        return false;
    }
    bool symbols = true;
    for (uint32_t v = 0; v < variables; v++) {
        symbols &= may_symbol_p(packed->ring.generators.items[v]);
        packed->squares[v] = square_of(packed->ring.generators.items[v]);
    }
    const bool roots = !symbols && are_independent_roots(packed->squares, variables);
    packed->faithful = (symbols || roots) && packed->rows->modulus == MAY_ZERO;
    packed->field = may_sparse_quotients(variables, roots ? packed->squares : NULL);
    packed->field.vanishes = packed->faithful ? NULL : element_vanishes;
    packed->field.data = packed;
    return true;
}

bool may_packed_matrix_init(may_packed_matrix_t *packed, const may_rows_t *rows)
{
    *packed = (may_packed_matrix_t){.rows = rows};
    may_ring_init(&packed->ring, MAY_RING_FOR_PRODUCTS);
    may_frame_init(&packed->factor);
    mpq_set_ui(packed->factor.scale, 1, 1);
    const may_t list = clear_denominators(&packed->denominator, rows);
    bool going = list != NULL;
    for (size_t i = 0; going && i < list->count; i++) {
        for (size_t j = 0; going && j < may_row_count(list->child[i]); j++) {
            const may_t entry = may_row_entry(list->child[i], j);
            going = may_is_small(entry) || may_ring_gather(&packed->ring, entry);
        }
    }
    going = going && may_gather_rules(&packed->ring) && may_ring_close(&packed->ring) &&
            check_fit(&packed->ring) && choose_field(packed) &&
            may_sparse_init(&packed->matrix, &packed->field, list->count, rows->columns) &&
            may_frame_set_offsets(&packed->factor, packed->field.variables, NULL);
    for (size_t i = 0; going && i < list->count; i++) {
        going = pack_row(packed, i, list->child[i]);
    }
    return going;
}

void may_packed_matrix_clear(may_packed_matrix_t *packed)
{
    may_sparse_clear(&packed->matrix);
    may_free(packed->squares);
    may_frame_clear(&packed->factor);
    may_ring_clear(&packed->ring);
}

/* ---- To expressions ---- */

static may_t scaled_value(may_packed_matrix_t *packed, const may_poly_t *poly, long sign)
{
    if (poly->length == 0) {
        return MAY_ZERO;
    }
    may_frame_t frame;
    may_frame_init(&frame);
    frame.poly = *poly;
    mpq_set_si(frame.scale, sign, 1);
    const may_t value = may_frame_set_offsets(&frame, packed->field.variables, NULL)
                            ? may_settle(&packed->ring, &frame)
                            : NULL;
    may_frame_clear(&frame);
    return value;
}

may_t may_packed_matrix_value(may_packed_matrix_t *packed, const may_poly_t *poly)
{
    return scaled_value(packed, poly, 1);
}

static may_truth_t test_zero(const may_packed_matrix_t *packed, may_t value)
{
    const may_t modulus = packed->rows->modulus;
    if (!packed->faithful && modulus == MAY_ZERO) {
        return may_test_zero(value);
    }
    value = modulus != MAY_ZERO ? may_smod(value, modulus) : value;
    if (value == NULL) {
        return MAY_UNKNOWN;
    }
    return value == MAY_ZERO ? MAY_YES : MAY_NO;
}

may_truth_t may_packed_matrix_vanishes(const may_poly_t *poly, void *data)
{
    may_mark_t mark;
    may_mark(mark);
    const may_truth_t answer = test_zero(data, may_packed_matrix_value(data, poly));
    may_release(mark);
    return answer;
}

may_t may_packed_matrix_quotient(const may_packed_matrix_t *packed, may_t numerator,
                                 may_t denominator)
{
    if (test_zero(packed, numerator) == MAY_YES) {
        return MAY_ZERO;
    }
    if (denominator == MAY_ONE) {
        return numerator;
    }
    if (denominator != NULL && may_is_number(denominator)) {
        return may_scale_terms(may_number_div(MAY_ONE, denominator), numerator);
    }
    return may_normal(may_div(numerator, denominator));
}

may_t may_packed_matrix_negated(const void *element, void *data)
{
    may_packed_matrix_t *packed = data;
    const may_quotient_t *x = element;
    const may_t above = scaled_value(packed, &x->above, -1);
    const may_t below = x->below.length > 0 ? may_packed_matrix_value(packed, &x->below) : MAY_ONE;
    if (packed->faithful && !packed->whole) {
        return may_div(above, below);
    }
    return may_packed_matrix_quotient(packed, above, below);
}
