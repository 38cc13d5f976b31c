/* The public n-ary builder: a bag of operands, combined when it is finished. */
#include "node/node.h"

struct may_builder {
    may_t (*combine)(size_t count, const may_t *operands);
    may_bag_t operands;
    bool failed;
};

may_builder_t may_builder_start(may_kind_t kind)
{
    if (kind != MAY_SUM && kind != MAY_PRODUCT && kind != MAY_LIST) {
        may_error_set(MAY_ERROR_ARGUMENT, "a builder makes a sum, a product or a list");
        return NULL;
    }
    may_builder_t builder = may_allocate_zeroed(1, sizeof *builder);
    if (builder != NULL) {
        builder->combine = kind == MAY_SUM    ? may_add_all
                           : kind == MAY_LIST ? may_list
                                              : may_mul_all;
    }
    return builder;
}

may_status_t may_builder_push(may_builder_t builder, may_t operand)
{
    if (builder != NULL && !builder->failed && operand != NULL &&
        may_bag_add(&builder->operands, operand)) {
        return MAY_OK;
    }
    if (builder != NULL) {
        builder->failed = true;
    }
    return may_failure();
}

may_t may_builder_finish(may_builder_t builder)
{
    if (builder == NULL) {
        return NULL;
    }
    const may_t result = builder->failed ? NULL
                                         : builder->combine(may_bag_count(&builder->operands),
                                                            builder->operands.items);
    may_bag_clear(&builder->operands);
    may_free(builder);
    return result;
}
