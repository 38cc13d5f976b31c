/* The number field of a ring's algebraic constants.
 *
 * Theta is a combination of them. Its expanded powers are vectors of rationals, with a place for
 * each monomial; the first that depends on the earlier ones gives a polynomial for theta, and the
 * constants are solved for in the same elimination. Expanding does not know every relation, so the
 * polynomial may be reducible. Its factors are then evaluated, until just one can be zero. */
#include <flint/fmpq_mat.h>

#include "poly/factor/univariate.h"
#include "ratfun/ratfun.h"

enum {
    SIMPLE_DEGREE = 256,  /* at most, with one constant */
    COMPOUND_DEGREE = 32, /* with several */
    TURNED_DEGREE = 48,   /* with several and a root of -1, whose monomials are not independent */
    ATTEMPTS = 8
};

/* The rows of the real and of the imaginary parts of each monomial, counted from 1. */
typedef struct {
    may_map_t parts[2];
    may_vector_t basis; /* the monomial of each row, times 1 or I */
} rows_t;

/* Gives x its rows, and writes it into a column unless the matrix is NULL. */
static bool enter(rows_t *rows, fmpq_mat_t matrix, slong column, may_t x)
{
    for (size_t i = 0; x != NULL && i < may_nterms(x); i++) {
        may_t term[2];
        if (!may_term_at(term, x, i)) {
            return false;
        }
        const may_t parts[] = {may_real_part(term[1]), may_imaginary_part(term[1])};
        for (size_t p = 0; p < 2; p++) {
            if (parts[p] == MAY_ZERO) {
                continue;
            }
            may_entry_t *row = may_map_enter(&rows->parts[p], term[0]);
            if (row == NULL) {
                return false;
            }
            row->value = row->value != 0 ? row->value : rows->basis.count + 1;
            if (row->value > rows->basis.count &&
                !may_vector_push(&rows->basis, may_scaled(p == 0 ? MAY_ONE : may_i(), term[0]))) {
                return false;
            }
            if (matrix != NULL) {
                may_rational_view_t view;
                fmpq_set_mpq(fmpq_mat_entry(matrix, (slong)row->value - 1, column),
                             may_view_rational(&view, parts[p]));
            }
        }
    }
    return x != NULL;
}

static void read_column(fmpq_poly_t out, const fmpq_mat_t matrix, slong column, slong rank)
{
    fmpq_poly_zero(out);
    for (slong i = 0; i < rank; i++) {
        fmpq_poly_set_coeff_fmpq(out, i, fmpq_mat_entry(matrix, i, column));
    }
}

/* poly(theta) * theta^shift, expanded. */
static may_t at_theta(const fmpz_poly_t poly, slong shift, const may_vector_t *powers)
{
    may_adder_t adder;
    may_adder_init(&adder);
    for (slong i = 0; i < poly->length; i++) {
        may_adder_push(&adder, may_from_fmpz(poly->coeffs + i), powers->items[i + shift]);
    }
    return may_adder_finish(&adder);
}

/* Replaces a polynomial of theta by its minimal one, if that can be told. */
static bool choose_factor(fmpz_poly_t poly, const may_vector_t *powers)
{
    fmpz_poly_factor_t factors;
    fmpz_poly_factor_init(factors);
    const bool found = may_dense_factor(factors, poly, true);
    size_t candidates = 0;
    for (slong i = 0; found && i < factors->num; i++) {
        if (factors->num == 1 ||
            may_constant_sign(may_abs(at_theta(factors->p + i, 0, powers))) != MAY_SIGN_POSITIVE) {
            fmpz_poly_primitive_part(poly, factors->p + i);
            candidates++;
        }
    }
    fmpz_poly_factor_clear(factors);
    return candidates == 1;
}

/* The multiples of the minimal polynomial are zeros that expanding does not see. This writes the
 * powers in the earliest monomials that are independent of those, so that results are short. The
 * columns are the zeros, the monomials and the powers. */
static bool shorten_powers(may_ratfun_t *ring, rows_t *rows, slong rank)
{
    const slong degree = fmpz_poly_degree(ring->minimal);
    const slong zeros = rank - degree;
    const slong count = (slong)rows->basis.count;
    may_t *const powers = ring->powers.items;
    fmpq_mat_t matrix;
    fmpq_mat_init(matrix, count, zeros + count + degree);
    bool going = true;
    for (slong j = 0; going && j < matrix->c; j++) {
        going = enter(rows, matrix, j,
                      j < zeros           ? at_theta(ring->minimal, j, &ring->powers)
                      : j < zeros + count ? rows->basis.items[j - zeros]
                                          : powers[j - zeros - count]);
    }
    fmpq_mat_rref(matrix, matrix);
    for (slong k = 0; going && k < degree; k++) {
        may_adder_t adder;
        may_adder_init(&adder);
        for (slong i = zeros, pivot = zeros; i < count; i++) {
            while (fmpq_is_zero(fmpq_mat_entry(matrix, i, pivot))) {
                pivot++;
            }
            const fmpq *entry = fmpq_mat_entry(matrix, i, zeros + count + k);
            may_adder_push(&adder,
                           may_number_div(may_from_fmpz(fmpq_numref(entry)),
                                          may_from_fmpz(fmpq_denref(entry))),
                           rows->basis.items[pivot - zeros]);
        }
        going = (powers[k] = may_adder_finish(&adder)) != NULL;
    }
    fmpq_mat_clear(matrix);
    return going;
}

/* Multiplies theta by the leading coefficient of its polynomial, which makes that monic. */
static bool make_integral(may_ratfun_t *ring, fmpq_poly_t minimal)
{
    fmpq_t shrink;
    fmpq_init(shrink);
    fmpz_one(fmpq_numref(shrink));
    fmpz_set(fmpq_denref(shrink), fmpz_poly_lead(ring->minimal));
    const may_t scale = may_from_fmpz(fmpq_denref(shrink));
    fmpq_poly_set_fmpz_poly(minimal, ring->minimal);
    for (size_t i = 0; i < ring->atom_count; i++) {
        fmpq_poly_rem(ring->atoms[i].image, ring->atoms[i].image, minimal);
        fmpq_poly_rescale(ring->atoms[i].image, ring->atoms[i].image, shrink);
    }
    fmpq_poly_rescale(minimal, minimal, shrink);
    fmpq_poly_make_monic(minimal, minimal);
    fmpq_poly_get_numerator(ring->minimal, minimal);
    fmpq_clear(shrink);
    ring->domain.degree = fmpz_poly_degree(ring->minimal);
    for (slong i = 1; i < ring->domain.degree; i++) {
        may_t *power = &ring->powers.items[i];
        *power = may_scale_terms(may_number_pow(scale, MAY_SMALL(i)), *power);
        if (*power == NULL) {
            return false;
        }
    }
    return true;
}

/* The columns are the powers and then the constants. *again says that theta is not primitive. */
static bool eliminate(may_ratfun_t *ring, bool *again, rows_t *rows, const may_vector_t *constants)
{
    const slong powers = (slong)ring->powers.count;
    fmpq_mat_t matrix;
    fmpq_mat_init(matrix, (slong)rows->basis.count, powers + (slong)constants->count);
    bool going = true;
    for (slong j = 0; going && j < matrix->c; j++) {
        going = enter(rows, matrix, j,
                      j < powers ? ring->powers.items[j] : constants->items[j - powers]);
    }
    const slong rank = fmpq_mat_rref(matrix, matrix);
    *again = going && !fmpq_is_one(fmpq_mat_entry(matrix, rank - 1, rank - 1));
    if (going && !*again) {
        slong column = powers;
        for (size_t i = 0; i < ring->atom_count; i++) {
            if (ring->atoms[i].algebraic) {
                read_column(ring->atoms[i].image, matrix, column++, rank);
            }
        }
        fmpq_poly_t minimal;
        fmpq_poly_init(minimal);
        read_column(minimal, matrix, rank, rank);
        fmpq_poly_set_coeff_si(minimal, rank, -1);
        fmpq_poly_get_numerator(ring->minimal, minimal);
        going = !choose_factor(ring->minimal, &ring->powers) ||
                ((fmpz_poly_degree(ring->minimal) == rank || shorten_powers(ring, rows, rank)) &&
                 make_integral(ring, minimal));
        fmpq_poly_clear(minimal);
    }
    fmpq_mat_clear(matrix);
    return going;
}

static size_t most_monomials(const may_ratfun_t *ring, size_t constants)
{
    bool turned = false;
    for (size_t i = 0; i < ring->atom_count; i++) {
        turned |= ring->atoms[i].algebraic && ring->atoms[i].base == MAY_MINUS_ONE;
    }
    if (constants == 1) {
        return SIMPLE_DEGREE;
    }
    return turned ? TURNED_DEGREE : COMPOUND_DEGREE;
}

static bool try_theta(may_ratfun_t *ring, bool *again, const may_vector_t *constants, may_t weight)
{
    rows_t rows;
    may_vector_init(&rows.basis);
    may_map_init(&rows.parts[0]);
    may_map_init(&rows.parts[1]);
    ring->powers.count = 0;
    bool going = may_vector_push(&ring->powers, MAY_ONE) && enter(&rows, NULL, 0, MAY_ONE);
    may_t theta = MAY_ZERO;
    for (size_t i = 0; going && i < constants->count; i++) {
        theta = may_add(may_scale_terms(weight, theta), constants->items[i]);
        going = theta != NULL && enter(&rows, NULL, 0, constants->items[i]);
    }
    const size_t most = most_monomials(ring, constants->count);
    while (going && rows.basis.count <= most && ring->powers.count <= rows.basis.count) {
        const may_t power = may_expanded_product(ring->powers.items[ring->powers.count - 1], theta);
        going = may_vector_push(&ring->powers, power) && enter(&rows, NULL, 0, power);
    }
    *again = false;
    going = going && (rows.basis.count > most || eliminate(ring, again, &rows, constants));
    may_vector_clear(&rows.basis);
    may_map_clear(&rows.parts[0]);
    may_map_clear(&rows.parts[1]);
    return going;
}

bool may_field_find(may_ratfun_t *ring)
{
    may_vector_t constants;
    may_vector_init(&constants);
    bool going = true;
    for (size_t i = 0; going && i < ring->atom_count; i++) {
        going = !ring->atoms[i].algebraic ||
                may_vector_push(&constants, may_expand_exactly(ring->atoms[i].value));
    }
    bool again = constants.count > 0;
    for (int64_t weight = 1; going && again && weight <= ATTEMPTS; weight++) {
        going = try_theta(ring, &again, &constants, MAY_SMALL(weight));
    }
    may_vector_clear(&constants);
    return going;
}

bool may_field_check(const may_ratfun_t *ring)
{
    return !ring->no_field ||
           MAY_FAIL(MAY_ERROR_LIMIT,
                    "the algebraic numbers generate no field that can be used: its "
                    "degree is too high, or a ROOTOF needs an index");
}
