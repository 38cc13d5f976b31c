/* Choosing a product's axes and window, and turning keys back into monomials. */
#include "poly/mul/box.h"

enum {
    SHORTFALL = 8 /* a window this many times below the least size takes part of another axis */
};

static bool add_axis(may_box_t *box, may_box_axis_t axis, uint64_t least, uint64_t most)
{
    if (axis.radix == 1) {
        return true;
    }
    axis.weight = box->size;
    if (box->window == box->size && !box->carries) {
        /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): a window is a product of radices. */
        uint64_t spanned = axis.radix <= most / box->window ? axis.radix : 1;
        if (spanned == 1 && box->window * SHORTFALL <= least) {
            /* A radix that is a multiple of this keeps each window within one digit of the rest. */
            spanned = least / box->window;
            axis.radix += (spanned - axis.radix % spanned) % spanned;
            box->carries = true;
        }
        box->window *= spanned;
        box->window_axes += spanned > 1;
        axis.reciprocal = ((UINT64_C(1) << 2 * MAY_WINDOW_BITS) - 1) / axis.weight + 1;
    }
    if (axis.radix > (UINT64_C(1) << MAY_BOX_AXES) / box->size) {
        return false;
    }
    box->size *= axis.radix;
    box->axes[box->axis_count++] = axis;
    return true;
}

bool may_box_plan(may_box_t *box, const may_product_shape_t *shape, may_layout_t layout,
                  uint64_t places, uint64_t least, uint64_t most)
{
    uint32_t implied = shape->variables;
    while (implied > 0 && may_product_extent(shape, implied - 1) == 1) {
        implied--;
    }
    box->layout = layout;
    box->implied = may_field_at(layout, implied);
    box->axis_count = 0;
    box->window_axes = 0;
    box->size = 1;
    box->window = 1;
    box->carries = false;
    box->places = places;
    if (places > most || !add_axis(box, (may_box_axis_t){.radix = places}, least, most)) {
        return false;
    }
    for (uint32_t field = implied; field-- > 1;) {
        const uint32_t v = field - 1;
        const may_box_axis_t axis = {.field = may_field_at(layout, field),
                                     .stride = shape->stride[v],
                                     .lowest = {shape->a.lowest[v], shape->b.lowest[v]},
                                     .radix = may_product_extent(shape, v)};
        if (!add_axis(box, axis, least, most)) {
            return false;
        }
    }
    const may_box_axis_t degree = {.field = may_field_at(layout, 0),
                                   .stride = shape->degree_stride,
                                   .lowest = {shape->a.lowest_degree, shape->b.lowest_degree},
                                   .radix = may_product_degree_extent(shape)};
    return add_axis(box, degree, least, most);
}

/* Adds to a field, and keeps the degree right through the implied variable. */
static void move_field(const may_box_t *box, uint64_t *words, may_field_t field, uint64_t amount)
{
    const bool degree = field.word == 0 && field.shift + box->layout.bits == 64;
    words[field.word] += amount << field.shift;
    words[box->implied.word] += (degree ? amount : -amount) << box->implied.shift;
}

uint64_t *may_box_steps(const may_box_t *box, const may_product_shape_t *shape)
{
    const size_t words = box->layout.words;
    uint64_t *steps = may_allocate_zeroed(box->axis_count + 1, words * sizeof *steps);
    if (steps == NULL) {
        return NULL;
    }
    for (uint32_t index = 0; index < box->axis_count; index++) {
        const may_box_axis_t *axis = &box->axes[index];
        move_field(box, steps + index * words, axis->field, axis->stride);
        if (index > 0) {
            move_field(box, steps + index * words, axis[-1].field,
                       -axis[-1].radix * axis[-1].stride);
        }
    }
    uint64_t *origin = steps + box->axis_count * words;
    move_field(box, origin, may_field_at(box->layout, 0),
               shape->a.lowest_degree + shape->b.lowest_degree);
    for (uint32_t v = 0; v < shape->variables; v++) {
        move_field(box, origin, may_field_at(box->layout, v + 1),
                   shape->a.lowest[v] + shape->b.lowest[v]);
    }
    return steps;
}

void may_box_monomial(uint64_t *monomial, const may_box_t *box, const uint64_t *steps, uint64_t key)
{
    const size_t words = box->layout.words;
    may_monomial_copy(monomial, steps + box->axis_count * words, words);
    for (uint32_t index = 0; index < box->axis_count; index++) {
        const uint64_t quotient = key / box->axes[index].weight;
        for (size_t word = 0; word < words; word++) {
            monomial[word] += quotient * steps[index * words + word];
        }
    }
}
