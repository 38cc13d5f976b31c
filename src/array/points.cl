/* The kernels in which each point runs through a whole array. With `resume` a kernel goes on from
 * the values so far. */
#include "kernel/float/formulas.h"

#define ABREAST 8 /* real points of a work-item */

/* All work-items need the same element at a time, and would all wait for it together. So they put
 * a lot of GROUP elements in local memory, and each fetches its part of the next lot meanwhile,
 * from an index that is held to 0..last. */
FORMULA void share(local double2 *lot, double2 *fetched, global const double2 *array, int next,
                   int last)
{
    barrier(CLK_LOCAL_MEM_FENCE);
    lot[get_local_id(0)] = *fetched;
    barrier(CLK_LOCAL_MEM_FENCE);
    *fetched = array[clamp(next, 0, last)];
}

FORMULA void step_abreast(double *sums, const double *x, double coefficient)
{
    UNROLLED
    for (int i = 0; i < ABREAST; i++) {
        sums[i] = fma(sums[i], x[i], coefficient);
    }
}

kernel void evaluate(global double *restrict values, global const double *restrict coefficients,
                     ulong length, global const double *restrict points, ulong count, ulong resume)
{
    local double2 lot[GROUP];
    const int id = get_local_id(0);
    const size_t first = GROUP_INDEX * ABREAST * GROUP + id;
    int left = (int)length - (resume ? 0 : 1);
    double x[ABREAST];
    double sums[ABREAST];
    UNROLLED
    for (int i = 0; i < ABREAST; i++) {
        const size_t point = min((ulong)(first + i * GROUP), count - 1);
        x[i] = points[point];
        sums[i] = resume ? values[point] : coefficients[left];
    }
    for (; left % (2 * GROUP) != 0; left--) {
        step_abreast(sums, x, coefficients[left - 1]);
    }
    global const double2 *pairs = (global const double2 *)coefficients;
    double2 fetched = left > 0 ? pairs[left / 2 - 1 - id] : (double2)0;
    for (int top = left / 2; top > 0; top -= GROUP) {
        share(lot, &fetched, pairs, top - GROUP - 1 - id, top - 1);
#pragma unroll 8
        for (int k = 0; k < GROUP; k++) {
            step_abreast(sums, x, lot[k].y);
            step_abreast(sums, x, lot[k].x);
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
    local double2 lot[GROUP];
    const int id = get_local_id(0);
    const size_t point = min((ulong)get_global_id(0), count - 1);
    const int left = (int)length - (resume ? 0 : 1);
    const pair_t z = pair_of(points[point]);
    pair_t sum = pair_of(resume ? values[point] : coefficients[left]);
    double2 fetched = coefficients[max(left - 1 - id, 0)];
    for (int top = left; top > 0; top -= GROUP) {
        share(lot, &fetched, coefficients, top - GROUP - 1 - id, top - 1);
#pragma unroll 8
        for (int k = 0; k < min(top, GROUP); k++) {
            sum = pair_fused(sum, z, pair_of(lot[k]));
        }
    }
    if (get_global_id(0) < count) {
        values[point] = (double2)(sum.real, sum.imag);
    }
}

kernel void repel(global double2 *restrict sums, global const double2 *restrict others,
                  ulong length, global const double2 *restrict points,
                  global const double *restrict scales, ulong count, ulong resume)
{
    local double2 lot[GROUP];
    const int id = get_local_id(0);
    const int last = (int)length - 1;
    const size_t point = min((ulong)get_global_id(0), count - 1);
    const pair_t z = pair_of(points[point]);
    const double scale = scales[point];
    pair_t sum = pair_of(resume ? sums[point] : (double2)0);
    double2 fetched = others[min(id, last)];
    for (int first = 0; first <= last; first += GROUP) {
        share(lot, &fetched, others, first + GROUP + id, last);
#pragma unroll 4
        for (int k = 0; k < min(last + 1 - first, GROUP); k++) {
            sum = add_repulsion(sum, z, pair_of(lot[k]), scale);
        }
    }
    if (get_global_id(0) < count) {
        sums[point] = (double2)(sum.real, sum.imag);
    }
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
