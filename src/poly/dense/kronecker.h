/* A planned product by Kronecker substitution, and its way to a device. */
#ifndef MAY_POLY_DENSE_KRONECKER_H
#define MAY_POLY_DENSE_KRONECKER_H

#include "device/device.h"
#include "kernel/ntt/product.h"
#include "poly/dense/dense_grid.h"

typedef struct {
    may_poly_t *out;
    const may_poly_t *a;
    const may_poly_t *b;
    const may_substitution_t *map;
    may_product_plan_t plan; /* for the workers */
} may_kronecker_t;

/* Makes a large product on the chosen target, and a small one by on_host(job). */
bool may_kronecker_offload(may_kronecker_t *job, may_on_host_t *on_host);

#endif
