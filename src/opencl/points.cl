/* The kernels in which each point runs through a whole array. All work-items read the same element
 * at a time, which the cache broadcasts. With `resume` a kernel goes on from the values so far. */
#include "dense/formulas.h"

#define ABREAST 8 /* real points of a work-item */

kernel void evaluate(global double *restrict values, global const double *restrict coefficients,
                     ulong length, global const double *restrict points, ulong count, ulong resume)
{
    const size_t first = get_group_id(0) * ABREAST * GROUP + get_local_id(0);
    int k = (int)length - (resume ? 0 : 1);
    double x[ABREAST];
    double sums[ABREAST];
    UNROLLED
    for (int i = 0; i < ABREAST; i++) {
        const size_t point = min((ulong)(first + i * GROUP), count - 1);
        x[i] = points[point];
        sums[i] = resume ? values[point] : coefficients[k];
    }
#pragma unroll 16
    while (k-- > 0) {
        UNROLLED
        for (int i = 0; i < ABREAST; i++) {
            sums[i] = fma(sums[i], x[i], coefficients[k]);
        }
    }
    UNROLLED
    for (int i = 0; i < ABREAST; i++) {
        if (first + i * GROUP < count) {
            values[first + i * GROUP] = sums[i];
        }
    }
}

FORMULA pair_t pair_of(double2 z)
{
    const pair_t pair = {z.x, z.y};
    return pair;
}

kernel void evaluate_complex(global double2 *restrict values,
                             global const double2 *restrict coefficients, ulong length,
                             global const double2 *restrict points, ulong count, ulong resume)
{
    const size_t point = get_global_id(0);
    if (point >= count) {
        return;
    }
    int k = (int)length - (resume ? 0 : 1);
    const pair_t z = pair_of(points[point]);
    pair_t sum = pair_of(resume ? values[point] : coefficients[k]);
#pragma unroll 8
    while (k-- > 0) {
        sum = pair_fused(sum, z, pair_of(coefficients[k]));
    }
    values[point] = (double2)(sum.real, sum.imag);
}

kernel void repel(global double2 *restrict sums, global const double2 *restrict others,
                  ulong length, global const double2 *restrict points,
                  global const double *restrict scales, ulong count, ulong resume)
{
    const size_t point = get_global_id(0);
    if (point >= count) {
        return;
    }
    const pair_t z = pair_of(points[point]);
    const double scale = scales[point];
    pair_t sum = pair_of(resume ? sums[point] : (double2)0);
#pragma unroll 4
    for (int k = 0; k < (int)length; k++) {
        sum = add_repulsion(sum, z, pair_of(others[k]), scale);
    }
    sums[point] = (double2)(sum.real, sum.imag);
}

/* Tap 0 of output 0 is at `start` in the window, whose ends are the signal's if a tap passes them.
 */
kernel void slide(global double *restrict out, global const double *restrict filter, ulong taps,
                  global const double *restrict window, long length, long start, ulong count,
                  ulong clamped, ulong resume)
{
    const size_t point = get_global_id(0);
    if (point >= count) {
        return;
    }
    double sum = resume ? out[point] : 0;
    for (int k = 0; k < (int)taps; k++) {
        const long place = start + (long)point + k;
        const long nearest = clamp(place, 0L, length - 1);
        sum = fma(filter[k], clamped || place == nearest ? window[nearest] : 0, sum);
    }
    out[point] = sum;
}
