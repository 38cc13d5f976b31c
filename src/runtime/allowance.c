/* Drawing on an allowance. Only the total matters, so no order between threads is needed. */
#include "runtime/allowance.h"

/* No allowance is nearly as large, and no number of threads that draw it at once can overflow. */
#define LARGEST_COST 0x1p50

bool may_draw(may_allowance_t *allowance, double cost)
{
    const int64_t drawn = (int64_t)(cost < LARGEST_COST ? MAY_MAX(cost, 0) : LARGEST_COST);
    return (atomic_load_explicit(&allowance->left, memory_order_relaxed) >= 0 &&
            atomic_fetch_sub_explicit(&allowance->left, drawn, memory_order_relaxed) >= drawn) ||
           MAY_FAIL(MAY_ERROR_LIMIT, "it takes more work than its size allows");
}
