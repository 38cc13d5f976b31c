/* A Kronecker product on a device, which takes and gives arrays of integers of fixed width. */
#include <string.h>

#include "array/product.h"
#include "poly/dense/kronecker.h"

enum {
    LEAST_NANOSECONDS = 5000000 /* on one thread; less stays there, even if a device is named */
};

typedef struct {
    may_exact_product_t product;
    uint64_t *operands[2];
} store_t;

static may_exact_product_t sizes_of(const may_substitution_t *map)
{
    const uint64_t bits[2] = {map->grid.shape->a.largest_bits, map->grid.shape->b.largest_bits};
    may_exact_product_t product = {0};
    for (size_t side = 0; side < 2; side++) {
        product.factors[side] =
            (may_factor_t){NULL, map->lengths[side], bits[side] / 64 + 1, bits[side]};
    }
    product.width = may_exact_product_bits(&product) / 64 + 1;
    return product;
}

static bool put(void *data, size_t side, const may_poly_t *operand, size_t first,
                const size_t *positions, size_t count)
{
    const store_t *store = data;
    may_grid_put_fixed(store->operands[side], store->product.factors[side].width, operand, first,
                       positions, count);
    return true;
}

static bool get(const void *data, mp_limb_t *values, const size_t *positions, size_t count)
{
    const may_exact_product_t *product = &((const store_t *)data)->product;
    for (size_t k = 0; k < count; k++) {
        memcpy(values + k * product->width, product->out + positions[k] * product->width,
               product->width * sizeof *values);
    }
    return true;
}

static bool on_device(may_job_t *job, void *data)
{
    const may_kronecker_t *kronecker = data;
    const may_substitution_t *map = kronecker->map;
    store_t store = {sizes_of(map), {NULL, NULL}};
    may_exact_product_t *product = &store.product;
    const may_grid_arrays_t arrays = {.locate = may_substitution_locate,
                                      .map = map,
                                      .put = put,
                                      .get = get,
                                      .store = &store,
                                      .width = product->width};
    const size_t counts[3] = {map->lengths[0] * product->factors[0].width,
                              map->grid.sides == 2 ? map->lengths[1] * product->factors[1].width
                                                   : 0,
                              map->lengths[MAY_GRID_PRODUCT] * product->width};
    const size_t total = counts[0] + counts[1] + counts[2];
    uint64_t *words =
        may_check_bytes(8 * (double)total) ? may_allocate_zeroed(total, sizeof *words) : NULL;
    if (words == NULL) {
        return false;
    }
    product->factors[0].words = store.operands[0] = words;
    product->factors[1].words = store.operands[1] =
        map->grid.sides == 2 ? words + counts[0] : words;
    product->out = words + counts[0] + counts[1];
    const bool done = may_touch_spans(&(may_span_t){words, total}, 1) &&
                      may_grid_read(&map->grid, &arrays, kronecker->a, kronecker->b) &&
                      may_exact_product_on_device(job, product) && may_job_commit(job) &&
                      may_grid_write(kronecker->out, &map->grid, &arrays);
    may_free(words);
    return done;
}

bool may_kronecker_offload(may_kronecker_t *job, may_on_host_t *on_host)
{
    if (job->plan.nanoseconds < (double)may_threshold(LEAST_NANOSECONDS, 0)) {
        return on_host(job);
    }
    const may_exact_product_t sizes = sizes_of(job->map);
    may_work_t work = may_exact_product_work(&sizes, 1e-9 * job->plan.nanoseconds);
    work.bytes *= 2; /* for making the arrays */
    return may_offload(&work, on_device, on_host, job);
}
