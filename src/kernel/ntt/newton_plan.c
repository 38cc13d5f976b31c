/* The set-up of a product by evaluation and interpolation: its cost, and where its monomials are.
 */
#include <math.h>

#include "kernel/ntt/cost.h"
#include "kernel/ntt/newton.h"

static const double MOST_POINTS = 2e9;

static may_cut_t cut_for(const may_newton_size_t *size)
{
    return (may_cut_t){.primes = may_primes_needed(size->product_bits, 1),
                       .pieces = 1,
                       .piece_limbs = may_divide_up(MAY_MAX(size->bits[0], size->bits[1]), 64),
                       .bits = {size->bits[0], size->bits[1]},
                       .sides = size->sides};
}

/* About how many words hold a simplex: its monomials, and the surplus in the lanes of its tiles,
 * which is worst for a group of one variable. */
static double stored_words(size_t variables, size_t degree)
{
    const double lanes = (double)may_vector_kernels(may_isa())->lanes;
    const double n = (double)variables;
    const double surplus = (lanes - 1) * (variables < 4 ? 1.5 / n : 1.5 / n / n);
    return may_simplex_count(variables, (double)degree + surplus);
}

static double cost_of_prime(const may_newton_size_t *size)
{
    const double n = (double)size->variables;
    const size_t degree = size->degrees[0] + size->degrees[1];
    const double words = stored_words(size->variables, degree);
    double passes = 2 * words;
    double terms = passes * ((double)degree / (n + 1) + 1);
    for (size_t side = 0; side < size->sides; side++) {
        /* Evaluation grows from the operand's size to the product's. */
        const double passed = (3 * stored_words(size->variables, size->degrees[side]) + words) / 2;
        passes += passed;
        terms += passed * ((double)size->degrees[side] / (n + 1) + 1);
    }
    return n * (passes * may_price(MAY_COST_PASS) + terms * may_price(MAY_COST_TRIANGLE)) +
           (double)((degree + 4) * (degree + 4)) * may_price(MAY_COST_MATRIX);
}

double may_newton_cost(const may_newton_size_t *size)
{
    const size_t degree = size->degrees[0] + size->degrees[1];
    if (size->variables < 2 || size->variables > MAY_SIMPLEX_MOST_VARIABLES ||
        degree > MAY_SIMPLEX_MOST_DEGREE) {
        return INFINITY;
    }
    const may_cut_t cut = cut_for(size);
    const double words = stored_words(size->variables, degree);
    if (cut.primes > MAY_MAX_PRIMES || words > MOST_POINTS) {
        return INFINITY;
    }
    const double entries[2] = {stored_words(size->variables, size->degrees[0]),
                               stored_words(size->variables, size->degrees[1])};
    return may_price(MAY_COST_SIMPLEX_JOB) + (double)cut.primes * cost_of_prime(size) +
           may_modular_cost(&cut, entries, words, size->fetched);
}

bool may_newton_start(may_newton_t *product, const may_newton_size_t *size)
{
    const may_isa_t isa = may_isa();
    const size_t lanes = may_vector_kernels(isa)->lanes;
    const size_t degree = size->degrees[0] + size->degrees[1];
    const size_t degrees[MAY_NEWTON_STAIRCASES][2] = {
        {size->degrees[0], degree},
        {size->degrees[1], degree},
        [MAY_NEWTON_PRODUCT] = {degree, degree},
        [MAY_NEWTON_HALFWAY] = {degree, size->degrees[1]}};
    *product = (may_newton_t){.nanoseconds = cost_of_prime(size)};
    /* The columns get the odd variable, so that no band is larger than the first strip. */
    if (!may_simplex_init(&product->rows, size->variables / 2, degree) ||
        !may_simplex_init(&product->columns, (size->variables + 1) / 2, degree)) {
        return false;
    }
    size_t words[MAY_NEWTON_STAIRCASES];
    size_t scratch = MAY_NEWTON_MATRICES * (degree + 1) * may_round_up(degree + 1, MAY_MAX_LANES);
    for (size_t index = 0; index < MAY_NEWTON_STAIRCASES; index++) {
        may_staircase_t *stairs = &product->stairs[index];
        if (!may_staircase_init(stairs, &product->rows, &product->columns, lanes, degrees[index][0],
                                degrees[index][1])) {
            return false;
        }
        words[index] = stairs->starts[stairs->strips];
        product->offsets[index] = scratch;
        if (index == 0 || (index != MAY_NEWTON_PRODUCT && size->sides == 2)) {
            scratch += words[index];
        }
    }
    const may_cut_t cut = cut_for(size);
    const may_ntt_method_t method = {
        {words[0], words[1]}, words[MAY_NEWTON_PRODUCT], scratch, 0, product->nanoseconds};
    return may_modular_init(&product->frame, isa, &cut, &method);
}

void may_newton_clear(may_newton_t *product)
{
    may_modular_clear(&product->frame);
    may_free(product->rows.below);
    may_free(product->columns.below);
    for (size_t index = 0; index < MAY_NEWTON_STAIRCASES; index++) {
        may_free(product->stairs[index].starts);
    }
}

void may_newton_locate(const may_newton_t *product, size_t staircase, const size_t *sums,
                       size_t count, size_t *positions)
{
    const size_t *starts = product->stairs[staircase].starts;
    const size_t *column_sums = sums + product->rows.variables;
    const size_t lanes = product->frame.kernels->lanes;
    const unsigned shift = (unsigned)__builtin_ctzll(lanes);
    const size_t row_step = product->columns.variables == 1;
    size_t row = may_simplex_rank(&product->rows, sums, column_sums[0]);
    size_t column = may_simplex_rank(&product->columns, column_sums, 0);
    for (size_t k = 0; k < count; k++, row -= row_step, column++) {
        positions[k] = starts[row >> shift] + (column << shift) + (row & (lanes - 1));
    }
}
