/* Where the monomials of bounded total degree stand in memory.
 *
 * The variables form two groups. A monomial's part in the first names its row, and its part in the
 * second its column; both are ranked by degree. So the rows get shorter, as in a staircase.
 *
 * A STRIP is `lanes` rows, stored as one vector for each column, and padded to whole square blocks.
 * A BAND is `lanes` columns, and has one block in each strip that it meets. Either, as an array of
 * vectors, is a TILE: it holds a whole simplex of one group in each lane. */
#ifndef MAY_KERNEL_NTT_STAIRCASE_H
#define MAY_KERNEL_NTT_STAIRCASE_H

#include "kernel/ntt/vector.h"
#include "kernel/scratch.h"

enum {
    MAY_SIMPLEX_MOST_VARIABLES = 32,
    MAY_SIMPLEX_MOST_DEGREE = 400
};

/* How many monomials have at most that degree, for estimates. */
static inline double may_simplex_count(size_t variables, double degree)
{
    double numerator = 1;
    double denominator = 1;
    for (size_t k = 1; k <= variables; k++) {
        numerator *= degree + (double)k;
        denominator *= (double)k;
    }
    return numerator / denominator;
}

/* The monomials of a group of variables, up to a degree. */
typedef struct {
    size_t variables;
    size_t degree;
    uint32_t *below;   /* at k (degree + 2) + s: how many in k variables have a degree below s */
    uint32_t *degrees; /* by rank, and degree + 1 for MAY_MAX_LANES ranks more */

    /* For each variable, the ranks along each line in its direction, the longest lines first; and
     * for each line the degree in the later variables. */
    uint32_t *places;
    uint32_t *later;
} may_simplex_t;

/* The count of monomials must fit 32 bits. The caller frees `below`, after failure too. */
bool may_simplex_init(may_simplex_t *group, size_t variables, size_t degree);

static inline size_t may_simplex_below(const may_simplex_t *group, size_t variables, size_t degree)
{
    return group->below[variables * (group->degree + 2) + degree];
}

/* How many monomials have at most that degree. */
static inline size_t may_simplex_size(const may_simplex_t *group, size_t degree)
{
    return may_simplex_below(group, group->variables, degree + 1);
}

/* The rank of the monomial whose degree in the variables from v on is sums[v] - base. */
static inline size_t may_simplex_rank(const may_simplex_t *group, const size_t *sums, size_t base)
{
    size_t rank = 0;
    for (size_t v = 0; v < group->variables; v++) {
        rank += may_simplex_below(group, group->variables - v, sums[v] - base);
    }
    return rank;
}

/* Applies a triangle along each variable of a tile of the given degree. A lower triangle reads
 * only the entries up to degree `filled`, and takes the others as 0. */
void may_simplex_apply(const may_simplex_t *group, const may_vector_kernels_t *kernels,
                       uint64_t *tile, const may_triangle_t *triangle, size_t degree,
                       size_t filled);

typedef struct {
    size_t degree;
    size_t strips;
    size_t *starts; /* of each strip, in words, and then the end */
} may_staircase_t;

/* The monomials up to the degree whose columns have at most column_degree. The caller frees
 * `starts`, after failure too. */
bool may_staircase_init(may_staircase_t *stairs, const may_simplex_t *rows,
                        const may_simplex_t *columns, size_t lanes, size_t degree,
                        size_t column_degree);

#endif
