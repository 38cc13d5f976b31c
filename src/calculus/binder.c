/* Integrals, sums, products and limits that stay unevaluated. */
#include "calculus/calculus.h"

may_t may_binder(may_binder_t which, size_t count, const may_t *arguments)
{
    return may_intern(
        &(may_sketch_t){MAY_NODE_BINDER, which, .count = count, .children = arguments});
}
