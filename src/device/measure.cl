/* The kernels that find a device's ceilings. */

/* Eight independent chains of `steps` fused multiply-adds. */
kernel void multiply_add(global double *out, ulong steps)
{
    const double factor = 1 - 1.0 / (double)(get_global_id(0) + 2);
    double8 sums = (double8)(1, 2, 3, 4, 5, 6, 7, 8);
    for (uint step = 0; step < (uint)steps; step += 16) {
#pragma unroll
        for (uint i = 0; i < 16; i++) {
            sums = fma(sums, (double8)factor, (double8)0.3);
        }
    }
    const double4 halves = sums.lo + sums.hi;
    out[get_global_id(0) % GROUP] = halves.x + halves.y + halves.z + halves.w;
}

/* Four times 16 bytes for each work-item. */
kernel void copy(global double2 *restrict out, global const double2 *restrict in)
{
    const size_t first = GROUP_INDEX * 4 * GROUP + get_local_id(0);
#pragma unroll
    for (uint i = 0; i < 4; i++) {
        out[first + i * GROUP] = in[first + i * GROUP];
    }
}
