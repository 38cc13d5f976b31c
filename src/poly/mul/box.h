/* The box of a product: its monomials numbered in order by a mixed-radix key, so that keys add as
 * monomials multiply.
 *
 * The axes are the degree and the variables, less those that do not vary, and less the last
 * variable that does, which the degree implies. The keys are cut into equal windows, each an array
 * that fits in the cache. A window spans the trailing axes; if that leaves it too small, it spans
 * part of one more, and then the sum of two keys can carry into the next window.
 *
 * Where coefficients are cut into digits, the place of a digit is the trailing axis. */
#ifndef MAY_POLY_MUL_BOX_H
#define MAY_POLY_MUL_BOX_H

#include "poly/core/shape.h"
#include "poly/core/terms.h"

enum {
    MAY_BOX_AXES = 62,
    MAY_WINDOW_BITS = 20 /* no window is larger */
};

typedef struct {
    may_field_t field;
    uint64_t stride;
    uint64_t lowest[2]; /* in each operand */
    uint64_t radix;
    uint64_t weight;
    uint64_t reciprocal; /* of the weight, for axes within a window */
} may_box_axis_t;

typedef struct {
    may_layout_t layout;
    may_field_t implied;
    uint32_t axis_count;
    uint32_t window_axes;
    uint64_t places; /* of digits, or 1 */
    uint64_t size;
    uint64_t window;
    bool carries;
    may_box_axis_t axes[MAY_BOX_AXES]; /* the trailing one first */
} may_box_t;

/* Windows have up to `most` cells, and are made up to `least` where the trailing axes fall far
 * short of that. False, with no error, means that the keys would not fit in a word. */
bool may_box_plan(may_box_t *box, const may_product_shape_t *shape, may_layout_t layout,
                  uint64_t places, uint64_t least, uint64_t most);

/* The key of a term of operand 0 or 1, at its lowest digit. */
static inline uint64_t may_box_key(const may_box_t *box, size_t operand, const uint64_t *term)
{
    uint64_t key = 0;
    for (const may_box_axis_t *axis = box->axes; axis < box->axes + box->axis_count; axis++) {
        const uint64_t offset = may_field_get(axis->field, term) - axis->lowest[operand];
        key += (axis->stride > 1 ? offset / axis->stride : offset) * axis->weight;
    }
    return key;
}

/* The exponent words of key k are, modulo 2^64, origin + the sum of floor(k / weight) * step over
 * the axes. This gives those steps and then the origin, in a block for may_free; or NULL. */
uint64_t *may_box_steps(const may_box_t *box, const may_product_shape_t *shape);

void may_box_monomial(uint64_t *monomial, const may_box_t *box, const uint64_t *steps,
                      uint64_t key);

/* floor(cell / weight), for a cell of a window and an axis within it. */
static inline uint64_t may_axis_quotient(const may_box_axis_t *axis, uint64_t cell)
{
    return cell * axis->reciprocal >> 2 * MAY_WINDOW_BITS;
}

#endif
