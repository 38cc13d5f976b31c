/* Any expression as a sequence of terms, whatever its layout, and parallel loops over terms. */
#include "expr/form/sum.h"
#include "expr/number/number.h"
#include "expr/packed/ring.h"

enum {
    FEW_OPERANDS = 8 /* whose garbage may as well wait for the caller's mark */
};

size_t may_nterms(may_t x)
{
    if (x == NULL || x == MAY_ZERO) {
        return 0;
    }
    return may_is(x, MAY_NODE_PACKED) ? may_packed_poly(x)->length
           : may_is(x, MAY_NODE_SUM)  ? x->count / 2
                                      : 1;
}

bool may_term_at(may_t pair[2], may_t x, size_t index)
{
    if (may_is(x, MAY_NODE_PACKED)) {
        const may_packed_view_t view = may_view_packed(x);
        return may_unpack_term(pair, &view, index);
    }
    const bool listed = may_is(x, MAY_NODE_SUM);
    pair[0] = listed ? x->child[2 * index] : may_monomial_of(x);
    pair[1] = listed ? x->child[2 * index + 1] : may_coefficient_of(x);
    return true;
}

bool may_append_terms(may_vector_t *pairs, may_t x)
{
    if (may_is(x, MAY_NODE_PACKED)) {
        const may_packed_view_t view = may_view_packed(x);
        return may_unpack(pairs, &view);
    }
    if (may_is(x, MAY_NODE_SUM)) {
        return may_vector_append(pairs, x->count, x->child);
    }
    return x == MAY_ZERO || may_vector_push_pair(pairs, may_monomial_of(x), may_coefficient_of(x));
}

may_t may_rational_constant_term(may_t x)
{
    may_t pair[2] = {MAY_ONE, may_is_number(x) ? x : MAY_ZERO};
    if (may_is(x, MAY_NODE_PACKED)) {
        const may_packed_view_t view = may_view_packed(x);
        const size_t index = may_packed_find(&view, MAY_NO_GENERATOR);
        if (index != SIZE_MAX && !may_unpack_term(pair, &view, index)) {
            return NULL;
        }
    } else if (may_is(x, MAY_NODE_SUM)) {
        for (size_t i = 0; i < x->count; i += 2) {
            pair[1] = x->child[i] == MAY_ONE ? x->child[i + 1] : pair[1];
        }
    }
    return may_is_rational(may_real_part(pair[1])) ? may_real_part(pair[1]) : MAY_ZERO;
}

bool may_looks_negative(may_t x)
{
    if (may_is(x, MAY_NODE_PACKED)) {
        may_integer_view_t view;
        return mpz_sgn(may_poly_coefficient(&view, may_packed_poly(x), 0)) < 0;
    }
    const may_t first = may_is(x, MAY_NODE_SUM) ? x->child[1] : may_coefficient_of(x);
    const int sign = may_number_sign(may_real_part(first));
    return (sign != 0 ? sign : may_number_sign(may_imaginary_part(first))) < 0;
}

/* ---- Folds ---- */

typedef struct {
    may_operand_t *operand;
    void *data;
    bool multiply;
    size_t grain;
    size_t first;
    size_t count;
    size_t step;  /* indices in each part */
    may_t *parts; /* (part, number) */
} fold_t;

static may_t fold(fold_t job);

static bool make_parts(size_t begin, size_t end, void *data)
{
    const fold_t *job = data;
    for (size_t i = begin; i < end; i++) {
        may_mark_t mark;
        may_mark(mark);
        const size_t first = job->first + i * job->step;
        may_t *part = job->parts + 2 * i;
        part[1] = MAY_ONE;
        if (job->step == 1) {
            part[0] = job->operand(&part[1], first, job->data);
        } else {
            fold_t inner = *job;
            inner.first = first;
            inner.count = MAY_MIN(job->step, job->count - i * job->step);
            part[0] = fold(inner);
        }
        const bool bare = may_is_small(part[0]) && may_is_small(part[1]) &&
                          may_height(may_current) == mark->height;
        if (part[0] == NULL || (!bare && may_keep_all(mark, 2, part) != MAY_OK)) {
            return false;
        }
    }
    return true;
}

/* Gives the parts to the adder, or else to the product. */
static void push_parts(fold_t job, may_adder_t *adder, may_product_t *product)
{
    for (job.step = 1; job.count / job.step > MAY_FOLD_FAN_OUT;) {
        job.step *= MAY_FOLD_FAN_OUT;
    }
    const size_t count = (job.count + job.step - 1) / job.step;
    may_vector_t parts;
    may_vector_init(&parts);
    bool made = may_vector_reserve(&parts, 2 * count);
    job.parts = parts.items;
    made = made && may_parallel_ranges(count, job.step > 1 ? 1 : job.grain, make_parts, &job);
    *(adder != NULL ? &adder->failed : &product->failed) |= !made;
    may_t integers = MAY_ZERO;
    for (size_t i = 0; made && i < 2 * count; i += 2) {
        const may_t part = parts.items[i];
        if (adder == NULL) {
            may_product_push(product, part);
        } else if (may_is_small(part) && may_is_small(integers) && parts.items[i + 1] == MAY_ONE) {
            integers = may_number_add(integers, part);
        } else {
            may_adder_push(adder, parts.items[i + 1], part);
        }
    }
    if (integers != MAY_ZERO) {
        may_adder_push(adder, MAY_ONE, integers);
    }
    may_vector_clear(&parts);
}

static may_t fold(fold_t job)
{
    if (job.multiply) {
        may_product_t product;
        may_product_init(&product);
        push_parts(job, NULL, &product);
        return may_product_finish(&product);
    }
    may_adder_t adder;
    may_adder_init(&adder);
    push_parts(job, &adder, NULL);
    return may_adder_finish(&adder);
}

void may_adder_push_operands(may_adder_t *adder, size_t count, size_t grain, may_operand_t *operand,
                             void *data)
{
    if (count > MAY_MIN(grain, FEW_OPERANDS) && !adder->failed) {
        push_parts((fold_t){operand, data, false, grain, 0, count, 1, NULL}, adder, NULL);
        return;
    }
    for (size_t i = 0; i < count && !adder->failed; i++) {
        may_t number = MAY_ONE;
        const may_t part = operand(&number, i, data);
        may_adder_push(adder, number, part);
    }
}

may_t may_fold_operands(size_t count, size_t grain, bool multiply, may_operand_t *operand,
                        void *data)
{
    may_mark_t mark;
    may_mark(mark);
    return may_keep(mark, fold((fold_t){operand, data, multiply, grain, 0, count, 1, NULL}));
}

/* ---- A sum times a term ---- */

static may_t one_product(may_t *number, size_t index, void *data)
{
    const may_t *operands = data;
    may_t pair[2];
    if (!may_term_at(pair, operands[0], index)) {
        return NULL;
    }
    *number = pair[1];
    return may_mul(pair[0], operands[1]);
}

/* The product as a shift of the exponents, or MAY_STAYS if generators of the two may interact. */
static may_t shift_in_ring(may_ring_t *ring, may_t x, may_t term)
{
    const may_t pair[] = {may_monomial_of(term), may_coefficient_of(term)};
    const may_pairs_t factor = {pair, 1};
    if (!may_ring_gather_terms(ring, factor)) {
        return NULL;
    }
    if (may_any_interacts(ring->generators.count, ring->generators.items) &&
        may_any_interacts(may_packed_variables(x), x->child)) {
        return MAY_STAYS;
    }
    may_frame_t frames[2];
    may_frame_init(&frames[0]);
    may_frame_init(&frames[1]);
    const bool going = may_ring_gather(ring, x) && may_ring_close(ring) &&
                       may_pack(&frames[0], ring, x) && may_pack_terms(&frames[1], ring, factor);
    may_t result = going ? MAY_STAYS : NULL;
    if (going && ring->fits) {
        result = may_frame_mul(&frames[0], &frames[0], &frames[1])
                     ? may_from_frame(ring->generators.items, &frames[0])
                     : NULL;
    }
    may_frame_clear(&frames[0]);
    may_frame_clear(&frames[1]);
    return result;
}

may_t may_times_term(may_t x, may_t term)
{
    if (x == NULL || term == NULL) {
        return NULL;
    }
    if (may_is_number(term)) {
        return may_scale_terms(term, x);
    }
    if (may_is(x, MAY_NODE_PACKED)) {
        may_ring_t ring;
        may_ring_init(&ring, MAY_RING_FOR_SUMS);
        const may_t shifted = shift_in_ring(&ring, x, term);
        may_ring_clear(&ring);
        if (shifted != MAY_STAYS) {
            return shifted;
        }
    }
    may_t operands[] = {x, term};
    return may_fold_operands(may_nterms(x), MAY_TERM_GRAIN, false, one_product, operands);
}
