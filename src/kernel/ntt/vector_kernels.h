/* The table of kernels of one instruction set, made from its primitives. */
#ifndef MAY_KERNEL_NTT_VECTOR_KERNELS_H
#define MAY_KERNEL_NTT_VECTOR_KERNELS_H

#include "kernel/ntt/vector_dot.h"
#include "kernel/ntt/vector_euclid.h"
#include "kernel/ntt/vector_nodes.h"
#include "kernel/ntt/vector_resultant.h"
#include "kernel/ntt/vector_transform.h"

const may_vector_kernels_t KERNELS = {
    .lanes = LANES,
    .montgomery = MONTGOMERY,
    .make_weights = make_weights,
    .find_residues = find_residues,
    .find_digits = find_digits,
    .prepare = prepare,
    .forward = forward,
    .inverse = inverse,
    .multiply_leaves = multiply_leaves,
    .multiply_points = multiply_points,
    .find_resultant = find_resultant,
    .apply_triangle = apply_triangle,
    .transpose_block = transpose_block,
    .cross_rows = cross_rows,
    .find_gcds = find_gcds,
    .add_power_sums = add_power_sums,
    .evaluate_at = evaluate_at,
};

#endif
