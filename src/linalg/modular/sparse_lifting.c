/* Dixon's method on a sparse system: one elimination modulo a prime is recorded, and replayed for
 * each digit. Nothing then swells but the solution itself. */
#include <math.h>

#include "linalg/modular/lifting.h"

enum {
    MOST_SIDES = 32,
    CHEAP_DIGITS = 1 << 20, /* of all unknowns, that are always worth finding */
    FEW_BLOCKS = 16,
    LEAST_STEPS = 8,
    STEPS_PER_FILL = 256 /* for each operation of the elimination that falls to an entry */
};

typedef struct {
    const may_sparse_t *matrix;
    may_factored_t image;
    uint32_t *places; /* of each column, in the echelon form's list */
    uint32_t *steps;  /* of each row, or the rank if it has no pivot */

    /* The factors, as a list of operations target -= factor * source on the steps' unknowns. */
    struct operation {
        uint32_t target;
        uint32_t source;
        double factor;
    } * operations;
    size_t operation_count;
} system_t;

static const ulong *words_of(const may_sparse_row_t *row)
{
    return (const ulong *)row->values;
}

static const fmpz *integer_at(const may_sparse_row_t *row, size_t index)
{
    return &((const fmpq *)row->values)[index].num;
}

static void push_operation(system_t *system, uint32_t target, uint32_t source, double factor)
{
    system->operations[system->operation_count++] = (struct operation){target, source, factor};
}

static bool list_operations(system_t *system, const may_small_prime_t *prime)
{
    const may_factored_t *image = &system->image;
    const uint32_t rank = image->pivots.count;
    uint32_t *column_steps = may_allocate_zeroed(image->matrix.columns, sizeof *column_steps);
    system->operations = may_allocate(may_sparse_entries(&image->lower) +
                                          may_sparse_entries(&image->matrix) + rank + 1,
                                      sizeof *system->operations);
    const bool allocated = column_steps != NULL && system->operations != NULL;
    for (uint32_t step = 0; allocated && step < rank; step++) {
        const may_sparse_row_t *lower = image->lower.row + step;
        const double pivot = (double)words_of(&image->pivots)[step];
        push_operation(system, step, step, 1 - may_residue_inverse(pivot, prime));
        for (size_t i = 0; i < lower->count; i++) {
            if (system->steps[lower->columns[i]] < rank) {
                push_operation(system, system->steps[lower->columns[i]], step,
                               (double)words_of(lower)[i]);
            }
        }
        column_steps[image->pivots.columns[step]] = step + 1;
    }
    for (uint32_t step = rank; allocated && step-- > 0;) {
        const may_sparse_row_t *upper = image->matrix.row + image->rows[step];
        for (size_t i = 0; i < upper->count; i++) {
            if (column_steps[upper->columns[i]] > 0) {
                push_operation(system, step, column_steps[upper->columns[i]] - 1,
                               (double)words_of(upper)[i]);
            }
        }
    }
    may_free(column_steps);
    return allocated;
}

static bool replay(double *x, double *b, const may_dixon_t *lifting)
{
    const system_t *system = lifting->data;
    const may_small_prime_t prime = lifting->prime;
    for (size_t i = 0; i < system->operation_count; i++) {
        const struct operation *operation = system->operations + i;
        b[operation->target] =
            may_residue(b[operation->target] - operation->factor * b[operation->source], &prime);
    }
    for (size_t step = 0; step < lifting->size; step++) {
        x[system->places[system->image.pivots.columns[step]]] = b[step];
    }
    return may_spend(4 * system->operation_count);
}

static bool subtract_product(fmpz *b, const double *x, const may_dixon_t *lifting)
{
    const system_t *system = lifting->data;
    for (size_t step = 0; step < lifting->size; step++) {
        const may_sparse_row_t *row = system->matrix->row + system->image.rows[step];
        int64_t sum = 0;
        for (size_t i = 0; i < row->count; i++) {
            const size_t place = system->places[row->columns[i]];
            const fmpz *entry = integer_at(row, i);
            const int64_t digit = place < lifting->size ? (int64_t)x[place] : 0;
            int64_t product;
            if (COEFF_IS_MPZ(*entry) || __builtin_mul_overflow(*entry, digit, &product) ||
                __builtin_add_overflow(sum, product, &product)) {
                fmpz_submul_si(b + step, entry, digit);
            } else {
                sum = product;
            }
        }
        fmpz_sub_si(b + step, b + step, sum);
    }
    return may_spend(50 * lifting->size);
}

static bool row_holds(const system_t *system, const may_solved_t *solved,
                      const may_sparse_row_t *row)
{
    fmpz_t sum;
    fmpz_init(sum);
    for (size_t j = 0; j < solved->nullity && fmpz_is_zero(sum); j++) {
        for (size_t i = 0; i < row->count; i++) {
            const size_t place = system->places[row->columns[i]];
            if (place < solved->rank) {
                fmpz_addmul(sum, integer_at(row, i),
                            solved->numerators + place * solved->nullity + j);
            } else if (place == solved->rank + j) {
                fmpz_submul(sum, integer_at(row, i), solved->denominator);
            }
        }
    }
    const bool holds = fmpz_is_zero(sum);
    fmpz_clear(sum);
    return holds;
}

/* Fills the right sides, and returns the bits of the greatest sum of magnitudes in a row. */
static double read_rows(may_dixon_t *lifting, const system_t *system)
{
    size_t longest = 0;
    for (size_t step = 0; step < lifting->size; step++) {
        const may_sparse_row_t *row = system->matrix->row + system->image.rows[step];
        for (size_t i = 0; i < row->count; i++) {
            const size_t place = system->places[row->columns[i]];
            longest = MAY_MAX(longest, fmpz_bits(integer_at(row, i)) + FLINT_BIT_COUNT(row->count));
            if (place >= lifting->size) {
                fmpz_set(lifting->residuals + (place - lifting->size) * lifting->size + step,
                         integer_at(row, i));
            }
        }
    }
    return (double)longest;
}

static bool ends_block(const system_t *system, const may_dixon_t *lifting, size_t step)
{
    const may_sparse_row_t *upper = system->image.matrix.row + system->image.rows[step];
    for (size_t i = 0; i < upper->count; i++) {
        if (system->places[upper->columns[i]] < lifting->size) {
            return false;
        }
    }
    return true;
}

/* A common denominator is far too long for many small blocks, which exact elimination suits, as it
 * does a matrix with next to no fill. So for those the digits are bounded by what that would cost.
 */
static double most_bits(const system_t *system, const may_dixon_t *lifting)
{
    const double fill = system->image.work / (double)may_sparse_entries(system->matrix);
    const double digits = (double)lifting->digits.length;
    double steps = fmax(CHEAP_DIGITS / digits, STEPS_PER_FILL * (fill - 1));
    size_t blocks = 0;
    for (size_t step = 0; step < lifting->size; step++) {
        blocks += system->image.lower.row[step].count == 0 || ends_block(system, lifting, step);
    }
    if (fill <= 1) {
        steps = LEAST_STEPS;
    } else if (blocks <= FEW_BLOCKS) {
        steps = 0x1p40;
    }
    while (steps > 1 && !may_bytes_fit(32 * steps * digits)) {
        steps /= 2;
    }
    return fmax(steps, LEAST_STEPS) * MAY_RESIDUE_BITS;
}

static bool lift(may_solved_t *out, bool *found, system_t *system, const may_small_prime_t *prime)
{
    const may_sparse_t *matrix = system->matrix;
    may_dixon_t lifting = {*prime, out->rank,        out->nullity, NULL,
                           replay, subtract_product, system,       {0}};
    for (uint32_t i = 0; i < matrix->columns; i++) {
        system->places[out->columns[i]] = i;
    }
    for (size_t row = 0; row < matrix->rows; row++) {
        system->steps[row] = (uint32_t)out->rank;
    }
    for (uint32_t step = 0; step < out->rank; step++) {
        system->steps[system->image.rows[step]] = step;
    }
    bool going = list_operations(system, prime) && may_dixon_start(&lifting) &&
                 may_dixon_finish(out, found, &lifting, read_rows(&lifting, system), 0,
                                  most_bits(system, &lifting));
    may_dixon_clear(&lifting);
    *found = going && *found && may_solved_is_echelon(out);
    for (size_t row = 0; going && *found && row < matrix->rows; row++) {
        if (system->steps[row] == out->rank) {
            *found = row_holds(system, out, matrix->row + row);
            going = may_spend(100 * out->nullity * matrix->row[row].count);
        }
    }
    return going;
}

bool may_sparse_lift(may_solved_t *out, bool *found, bool *late, const may_sparse_t *matrix,
                     size_t unknowns)
{
    const may_scalars_t words = may_sparse_words(may_residues_next_prime(0));
    const may_small_prime_t prime = may_small_prime(words.prime.n);
    system_t system = {.matrix = matrix, .image.recording = true};
    bool going = may_sparse_profile(&system.image, late, &words, matrix, unknowns);
    const size_t rank = system.image.pivots.count;
    const size_t sides = matrix->columns - rank;
    /* With few sides, or where the form must be dense. */
    const bool pays = sides <= MOST_SIDES || (double)rank * (double)sides <= 16 * system.image.work;
    *found = false;
    if (going && rank > 0 && pays) {
        system.places = may_allocate(matrix->columns, sizeof *system.places);
        system.steps = may_allocate(matrix->rows, sizeof *system.steps);
        *found = sides == 0;
        going = system.places != NULL && system.steps != NULL &&
                may_solved_init(out, late, matrix->columns) &&
                (*found || lift(out, found, &system, &prime));
    }
    may_free(system.places);
    may_free(system.steps);
    may_free(system.operations);
    may_factored_clear(&system.image);
    return going;
}
