/* The resultant as the determinant of Bezout's matrix, expanded by minors, which divides nothing
 * and so suits coefficients in many variables.
 *
 * For a of degree m and b of degree n <= m, the rows are the coefficients of x^k b for k < m - n,
 * and then of n polynomials r_k = x r_(k-1) + a_(m-k) x^(m-n) b - b_(n-k) a, whose tops cancel. */
#include <math.h>

#include "poly/core/linear.h"
#include "poly/matrix/table.h"
#include "poly/resultant/resultant.h"

/* Adds or subtracts a * b in place. */
static bool add_product(may_poly_t *sum, const may_poly_t *a, const may_poly_t *b, bool subtract)
{
    may_poly_t product;
    may_poly_t total = {.layout = sum->layout};
    const bool done =
        may_poly_mul(&product, a, b) && may_poly_add_signed(&total, sum, &product, subtract);
    may_poly_clear(&product);
    may_poly_replace(sum, &total);
    return done;
}

/* Row 0 of the operands is a, and row 1 is x^(m-n) b. */
static bool fill(may_table_t *table, const may_table_t *operands, size_t excess)
{
    const size_t m = table->rows;
    bool done = true;
    for (size_t row = 0; row < excess; row++) {
        for (size_t j = excess; done && j <= m; j++) {
            done = may_poly_copy(may_table_at(table, row, row + j - excess),
                                 may_table_at(operands, 1, j));
        }
    }
    for (size_t row = excess; row < m; row++) {
        const size_t top = m - (row - excess);
        for (size_t j = 0; done && j < m; j++) {
            may_poly_t *entry = may_table_at(table, row, j);
            done = (row == excess || j == 0 ||
                    may_poly_copy(entry, may_table_at(table, row - 1, j - 1))) &&
                   add_product(entry, may_table_at(operands, 0, top), may_table_at(operands, 1, j),
                               false) &&
                   add_product(entry, may_table_at(operands, 1, top), may_table_at(operands, 0, j),
                               true);
        }
    }
    return done;
}

bool may_resultant_by_minors(may_poly_t *out, bool *done, const may_pair_t *pair)
{
    const uint32_t variables = pair->polys[0]->layout.variables;
    const size_t m = pair->degrees[0];
    may_table_t operands = {0};
    may_table_t table = {0};
    may_poly_init(out, variables, 0);
    bool going =
        may_table_init(&operands, 2, m + 1, variables) && may_table_init(&table, m, m, variables);
    for (size_t side = 0; side < 2; side++) {
        for (size_t j = 0; going && j <= pair->degrees[side]; j++) {
            going = may_poly_slice(may_table_at(&operands, side, j + m - pair->degrees[side]),
                                   pair->polys[side], pair->variable, j);
        }
    }
    going = going && fill(&table, &operands, m - pair->degrees[1]);
    double cost;
    *done = going && (m <= 4 || may_minors_pay(&cost, &table, INFINITY));
    going = going && (!*done || may_table_minors(out, &table, 0, 0));
    may_table_clear(&operands);
    may_table_clear(&table);
    return going;
}
