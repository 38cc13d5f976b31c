/* The search for an order of a sum's bases in which Horner's rule takes few operations. */
#ifndef MAY_NUMERIC_COMPILE_ORDER_H
#define MAY_NUMERIC_COMPILE_ORDER_H

#include "runtime/runtime.h"

enum {
    MAY_ORDERED_BASES = 32 /* the commonest; any others follow them */
};

typedef struct {
    uint32_t bases;
    uint8_t order[MAY_ORDERED_BASES];
    bool whole_content; /* see may_order_content */
} may_order_plan_t;

/* As much of a term as the search needs. Zeroed, and given its content, it is an integer. */
typedef struct {
    union {
        uint8_t exponents[MAY_ORDERED_BASES];
        uint64_t words[MAY_ORDERED_BASES / 8];
    };
    int64_t content;
    uint64_t rest; /* a hash of all else, or 0 */
} may_order_term_t;

void may_order_multiply(may_order_term_t *sketch, const may_order_plan_t *plan, uint32_t base,
                        uint64_t times);

/* What to take out of two neighbouring terms with these contents, of which the second may be no
 * more than an integer. Their whole gcd can cost a product, but lets more parts be shared. */
int64_t may_order_content(int64_t first, int64_t second, bool integer, bool whole);

bool may_order_worth_searching(uint32_t bases, size_t terms, may_optimise_t optimise);

/* Fills the plan, of which `bases` is given. */
bool may_order_search(may_order_plan_t *plan, const may_order_term_t *terms, size_t count,
                      may_optimise_t optimise);

#endif
