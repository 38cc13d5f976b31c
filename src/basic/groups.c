/* A polynomial as a sum of groups: a monomial in some generators times a sum in the others. */
#include "basic/basic.h"

enum {
    GROUP_COST = 64 /* of setting up one group, counted in terms */
};

bool may_groups_init(may_groups_t *groups, const may_t *generators, const may_frame_t *frame,
                     const bool *chosen)
{
    *groups = (may_groups_t){.generators = generators, .frame = frame, .chosen = chosen};
    return may_poly_split(&groups->monomials, &groups->parts, &frame->poly, chosen);
}

void may_groups_clear(may_groups_t *groups)
{
    for (size_t i = 0; i < groups->monomials.length; i++) {
        may_poly_clear(&groups->parts[i]);
    }
    may_free(groups->parts);
    may_poly_clear(&groups->monomials);
}

may_t may_group_factor(const may_groups_t *groups, size_t index, const may_t *values)
{
    const may_layout_t layout = groups->monomials.layout;
    const uint64_t *term = may_poly_term(&groups->monomials, index);
    may_product_t product;
    may_product_init(&product);
    for (uint32_t v = 0; v < layout.variables; v++) {
        const int64_t exponent =
            groups->chosen[v]
                ? (int64_t)may_layout_field(layout, term, v + 1) + groups->frame->offsets[v]
                : 0;
        if (exponent != 0) {
            may_product_push_power(&product, values[v], may_set_si(exponent));
        }
    }
    return may_product_finish(&product);
}

may_t may_group_sum(const may_groups_t *groups, size_t index)
{
    const uint32_t variables = groups->monomials.layout.variables;
    may_frame_t part;
    may_frame_init(&part);
    may_frame_take(&part, &groups->parts[index]);
    mpq_set(part.scale, groups->frame->scale);
    may_t sum = NULL;
    if (may_frame_set_offsets(&part, variables, groups->frame->offsets)) {
        for (uint32_t v = 0; v < variables; v++) {
            part.offsets[v] = groups->chosen[v] ? 0 : part.offsets[v];
        }
        sum = may_from_frame(groups->generators, &part);
    }
    may_frame_clear(&part);
    return sum;
}

may_t may_fold_groups(const may_groups_t *groups, may_operand_t *operand, void *data)
{
    const size_t count = groups->monomials.length;
    const size_t cost = GROUP_COST + groups->frame->poly.length / MAY_MAX(count, 1);
    return may_fold_operands(count, 1 + may_threshold(MAY_PARALLEL_TERMS, 0) / cost, false, operand,
                             data);
}
