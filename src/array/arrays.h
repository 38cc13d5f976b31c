/* What the array kernels share. */
#ifndef MAY_ARRAY_ARRAYS_H
#define MAY_ARRAY_ARRAYS_H

#include "device/device.h"
#include "device/sources.h"
#include "kernel/float/floats.h"
#include "kernel/scratch.h"

/* A caller's array. */
typedef struct {
    const void *start;
    size_t rows;
    size_t columns;
    size_t item_bytes;
} may_extent_t;
#define MAY_EXTENT(array, rows, columns) ((may_extent_t){array, rows, columns, sizeof *(array)})

/* False, with an error, if an array is missing or too long, or if the first, which is the output,
 * overlaps another. */
bool may_check_extents(size_t count, const may_extent_t *extents);
#define MAY_CHECK_EXTENTS(...) \
    may_check_extents(MAY_COUNT(((may_extent_t[]){__VA_ARGS__})), (may_extent_t[]){__VA_ARGS__})

static inline may_status_t may_status_of(bool done)
{
    return done ? MAY_OK : may_failure();
}

/* A polynomial, with a coefficient at least, at some points. */
typedef struct {
    void *values;
    const void *coefficients;
    size_t length;
    const void *points;
    size_t count;
    bool is_complex;
} may_evaluation_t;

/* `repeats` is as in may_work_t. */
bool may_evaluate_points(const may_evaluation_t *evaluation, double repeats);

/* Where Aberth's iteration starts: root i at 2^log_radii[i] exp(I angles[i]), by rising radius.
 * `heights` has log2 of the magnitude of each coefficient, finite for the first and the last. */
bool may_starting_points(double *log_radii, double *angles, const double *heights, size_t degree);

/* No polynomial of higher degree has its roots found. */
#define MAY_MOST_ROOTS ((size_t)1 << 20)

#endif
