/* Determinants and echelon forms of matrices of expressions.
 *
 * Each row is multiplied by its common denominator, and becomes polynomials in one ring. There the
 * generators count as independent. Putting their values back respects sums and products, so only
 * the choice of a pivot has to know more, and asks the zero test. */
#include "expr/number/number.h"
#include "linalg/matrix.h"
#include "poly/matrix/table.h"

typedef struct {
    may_ring_t ring;
    may_table_t table;
    may_frame_t factor; /* the determinant is that of the table, times its scale and offsets, */
    may_t denominator;  /* over this */
    bool independent;   /* the generators are symbols */
    size_t *pivots;
    size_t rank;
    may_t divisor; /* of the reduced table */
} packed_t;

/* ---- From expressions ---- */

static bool has_denominator(may_t expanded)
{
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

static may_t expanded_entry(size_t row, size_t column, void *data)
{
    const may_t entry = may_matrix_entry(*(const may_t *)data, row, column);
    return may_has(entry, MAY_FLAG_INFINITE)
               ? may_error_set(MAY_ERROR_ARGUMENT, "the entries of the matrix must be finite")
               : may_expand(entry);
}

static may_t row_denominator(size_t row, size_t column, void *data)
{
    const may_t matrix = *(const may_t *)data;
    may_t common = MAY_ONE;
    for (column = 0; common != NULL && column < may_matrix_columns(matrix); column++) {
        const may_t entry = may_matrix_entry(matrix, row, column);
        if (has_denominator(entry)) {
            common = may_mul(common, may_denom(may_mul(entry, common)));
        }
    }
    return common;
}

static may_t cleared_entry(size_t row, size_t column, void *data)
{
    const may_t *matrices = data;
    const may_t entry = may_matrix_entry(matrices[0], row, column);
    const may_t common = may_matrix_entry(matrices[1], row, 0);
    return common == MAY_ONE ? entry : may_expand(may_normal(may_mul(entry, common)));
}

static may_t clear_denominators(may_t *product, may_t matrix)
{
    const size_t rows = may_matrix_rows(matrix);
    const size_t columns = may_matrix_columns(matrix);
    may_t parts[2] = {may_matrix_tabulate(rows, columns, 256, expanded_entry, &matrix), NULL};
    parts[1] = parts[0] != NULL ? may_matrix_tabulate(rows, 1, 16, row_denominator, parts) : NULL;
    const may_t commons = may_transpose(parts[1]);
    *product = commons != NULL ? may_mul_all(rows, commons->child[0]->child) : NULL;
    return *product != NULL ? may_matrix_tabulate(rows, columns, 256, cleared_entry, parts) : NULL;
}

/* Gives *common the scale and the offsets that the frames share, and moves the rest of each to the
 * row. */
static bool share_row(may_poly_t *row, may_frame_t *common, const may_frame_t *frames, size_t count,
                      uint32_t variables)
{
    bool going = may_frame_set_offsets(common, variables, NULL);
    mpq_set_ui(common->scale, 0, 1);
    for (size_t i = 0; going && i < count; i++) {
        if (frames[i].poly.length > 0) {
            mpz_gcd(mpq_numref(common->scale), mpq_numref(common->scale),
                    mpq_numref(frames[i].scale));
            mpz_lcm(mpq_denref(common->scale), mpq_denref(common->scale),
                    mpq_denref(frames[i].scale));
            for (uint32_t v = 0; v < variables; v++) {
                common->offsets[v] = MAY_MIN(common->offsets[v], frames[i].offsets[v]);
            }
        }
    }
    uint32_t places[MAY_RING_GENERATORS];
    int64_t shifts[MAY_RING_GENERATORS];
    mpq_t multiple;
    mpq_init(multiple);
    for (size_t i = 0; going && i < count; i++) {
        if (frames[i].poly.length > 0) {
            for (uint32_t v = 0; v < variables; v++) {
                places[v] = v;
                shifts[v] = frames[i].offsets[v] - common->offsets[v];
            }
            mpq_div(multiple, frames[i].scale, common->scale);
            may_poly_t shifted;
            going = may_poly_remap(&shifted, &frames[i].poly, variables, places, shifts) &&
                    may_poly_scale(row + i, &shifted, mpq_numref(multiple), mpq_denref(multiple));
            may_poly_clear(&shifted);
        }
    }
    mpq_clear(multiple);
    return going;
}

static bool check_fit(const may_ring_t *ring)
{
    return ring->fits || MAY_FAIL(MAY_ERROR_LIMIT,
                                  "a matrix has at most %d generators, with exponents below 2^48",
                                  MAY_RING_GENERATORS);
}

static bool pack_row(packed_t *packed, may_t matrix, size_t row)
{
    const size_t columns = may_matrix_columns(matrix);
    may_frame_t *frames = may_allocate(columns + 1, sizeof *frames);
    if (frames == NULL) {
        return false;
    }
    bool going = true;
    for (size_t i = 0; i <= columns; i++) {
        may_frame_init(frames + i);
        const may_t entry = i < columns ? may_matrix_entry(matrix, row, i) : MAY_ZERO;
        going = going && (entry == MAY_ZERO || may_pack(frames + i, &packed->ring, entry));
    }
    may_frame_t *common = frames + columns;
    going = going && check_fit(&packed->ring) &&
            share_row(may_table_at(&packed->table, row, 0), common, frames, columns,
                      packed->table.variables);
    mpq_mul(packed->factor.scale, packed->factor.scale, common->scale);
    for (uint32_t v = 0; going && v < packed->table.variables; v++) {
        packed->factor.offsets[v] += common->offsets[v];
        going = packed->factor.offsets[v] > -(int64_t)MAY_POLY_DEGREE_LIMIT ||
                MAY_FAIL(MAY_ERROR_LIMIT, "the exponents of the matrix are too large");
    }
    for (size_t i = 0; i <= columns; i++) {
        may_frame_clear(frames + i);
    }
    may_free(frames);
    return going;
}

static bool pack(packed_t *packed, may_t matrix)
{
    matrix = matrix != NULL ? clear_denominators(&packed->denominator, matrix) : NULL;
    if (matrix == NULL) {
        return false;
    }
    const size_t rows = may_matrix_rows(matrix);
    const size_t columns = may_matrix_columns(matrix);
    bool going = true;
    for (size_t i = 0; going && i < rows * columns; i++) {
        going = may_ring_gather(&packed->ring, may_matrix_entry(matrix, i / columns, i % columns));
    }
    going = going && may_gather_rules(&packed->ring) && may_ring_close(&packed->ring) &&
            check_fit(&packed->ring) &&
            may_table_init(&packed->table, rows, columns, may_ring_size(&packed->ring)) &&
            may_frame_set_offsets(&packed->factor, packed->table.variables, NULL);
    mpq_set_ui(packed->factor.scale, 1, 1);
    for (size_t row = 0; going && row < rows; row++) {
        going = pack_row(packed, matrix, row);
    }
    packed->independent = true;
    for (uint32_t v = 0; v < packed->table.variables; v++) {
        packed->independent &= may_symbol_p(packed->ring.generators.items[v]);
    }
    packed->pivots = going ? may_allocate(rows, sizeof *packed->pivots) : NULL;
    return packed->pivots != NULL;
}

static may_t with_packed(may_t matrix, may_t (*job)(packed_t *packed), may_vector_t *provisos)
{
    may_mark_t mark;
    may_mark(mark);
    packed_t packed = {.pivots = NULL};
    may_ring_init(&packed.ring, MAY_RING_FOR_PRODUCTS);
    may_frame_init(&packed.factor);
    const may_t result = pack(&packed, matrix) ? job(&packed) : NULL;
    may_free(packed.pivots);
    may_table_clear(&packed.table);
    may_frame_clear(&packed.factor);
    may_ring_clear(&packed.ring);
    if (result == NULL || provisos == NULL) {
        return may_keep(mark, result);
    }
    const may_t kept[] = {result, packed.divisor};
    return may_keep_all(mark, 2, kept) == MAY_OK && may_vector_push(provisos, packed.divisor)
               ? result
               : NULL;
}

/* ---- To expressions ---- */

static may_t value_of(packed_t *packed, const may_poly_t *poly)
{
    if (poly->length == 0) {
        return MAY_ZERO;
    }
    may_frame_t frame;
    may_frame_init(&frame);
    frame.poly = *poly;
    mpq_set_ui(frame.scale, 1, 1);
    const may_t value = may_frame_set_offsets(&frame, packed->table.variables, NULL)
                            ? may_settle(&packed->ring, &frame)
                            : NULL;
    may_frame_clear(&frame);
    return value;
}

static may_truth_t test_zero(const packed_t *packed, may_t value)
{
    return packed->independent && value != NULL ? (value == MAY_ZERO ? MAY_YES : MAY_NO)
                                                : may_test_zero(value);
}

static may_truth_t vanishes(const may_poly_t *poly, void *data)
{
    may_mark_t mark;
    may_mark(mark);
    const may_truth_t answer = may_test_zero(value_of(data, poly));
    may_release(mark);
    return answer;
}

static may_t quotient(const packed_t *packed, may_t numerator, may_t denominator)
{
    if (test_zero(packed, numerator) == MAY_YES) {
        return MAY_ZERO;
    }
    if (denominator != NULL && may_is_number(denominator)) {
        return may_scale_terms(may_number_div(MAY_ONE, denominator), numerator);
    }
    return may_normal(may_div(numerator, denominator));
}

/* ---- The jobs ---- */

static may_t determinant(packed_t *packed)
{
    may_table_t *table = &packed->table;
    may_poly_t det;
    if (may_minors_pay(table)) {
        if (!may_table_minors(&det, table, 0, 0)) {
            return NULL;
        }
        may_frame_take(&packed->factor, &det);
    } else {
        may_elimination_t elimination = {.pivots = packed->pivots};
        if (!may_table_eliminate(table, &elimination)) {
            return NULL;
        }
        may_frame_take(&packed->factor, may_table_at(table, table->rows - 1, table->rows - 1));
        if (elimination.odd) {
            mpq_neg(packed->factor.scale, packed->factor.scale);
        }
    }
    return packed->factor.poly.length == 0
               ? MAY_ZERO
               : quotient(packed, may_settle(&packed->ring, &packed->factor), packed->denominator);
}

may_t may_matrix_symbolic_det(may_t matrix)
{
    return with_packed(matrix, determinant, NULL);
}

static may_t replaced_determinant(packed_t *packed, size_t out, size_t in)
{
    may_poly_t det;
    const may_t value =
        may_table_minors(&det, &packed->table, out, in) ? value_of(packed, &det) : NULL;
    may_poly_clear(&det);
    return value;
}

/* Sets the divisor to the determinant of the square at the left, if minors are the way to it and
 * it is proved nonzero. */
static bool try_minors(packed_t *packed)
{
    if (!may_minors_pay(&packed->table)) {
        return true;
    }
    const may_t det = replaced_determinant(packed, 0, 0);
    packed->divisor = test_zero(packed, det) == MAY_NO ? det : NULL;
    packed->rank = packed->table.rows;
    return det != NULL;
}

static may_t cramer_entry(size_t row, size_t column, void *data)
{
    packed_t *packed = data;
    return column < packed->rank
               ? MAY_SMALL(row == column)
               : quotient(packed, replaced_determinant(packed, row, column), packed->divisor);
}

static may_t reduced_entry(size_t row, size_t column, void *data)
{
    packed_t *packed = data;
    return column <= packed->pivots[row]
               ? MAY_SMALL(column == packed->pivots[row])
               : quotient(packed, value_of(packed, may_table_at(&packed->table, row, column)),
                          packed->divisor);
}

static bool eliminate(packed_t *packed, bool reduced)
{
    may_elimination_t elimination = {.vanishes = packed->independent ? NULL : vanishes,
                                     .data = packed,
                                     .reduced = reduced,
                                     .pivots = packed->pivots};
    if (!may_table_eliminate(&packed->table, &elimination)) {
        return false;
    }
    packed->rank = elimination.rank;
    const size_t last = packed->rank - 1;
    packed->divisor =
        packed->rank > 0
            ? value_of(packed, may_table_at(&packed->table, last, packed->pivots[last]))
            : MAY_ONE;
    return packed->divisor != NULL;
}

static may_t echelon(packed_t *packed)
{
    const may_table_t *table = &packed->table;
    if (!try_minors(packed)) {
        return NULL;
    }
    const bool by_cramer = packed->divisor != NULL;
    return !by_cramer && !eliminate(packed, true)
               ? NULL
               : may_matrix_tabulate(packed->rank, table->columns,
                                     32 / may_nterms(packed->divisor) + 1,
                                     by_cramer ? cramer_entry : reduced_entry, packed);
}

may_t may_matrix_symbolic_echelon(may_t matrix, may_vector_t *provisos)
{
    return with_packed(matrix, echelon, provisos);
}

static may_t rank(packed_t *packed)
{
    return try_minors(packed) && (packed->divisor != NULL || eliminate(packed, false))
               ? MAY_SMALL(packed->rank)
               : NULL;
}

may_t may_matrix_symbolic_rank(may_t matrix, may_vector_t *provisos)
{
    return with_packed(may_matrix_rows(matrix) > may_matrix_columns(matrix) ? may_transpose(matrix)
                                                                            : matrix,
                       rank, provisos);
}
