/* An allowance bounds the work that untrusted input can ask of the constructors, by a count and
 * not by a clock. A node costs its bytes, whether or not it is new, and a job costs its estimate.
 * A task works under its spawner's. Once it is overdrawn, all spending fails. */
#ifndef MAY_RUNTIME_ALLOWANCE_H
#define MAY_RUNTIME_ALLOWANCE_H

#include "runtime/thread.h"

typedef struct may_allowance {
    _Atomic int64_t left;
} may_allowance_t;

/* False, with a MAY_ERROR_LIMIT, if that overdraws it. */
bool may_draw(may_allowance_t *allowance, double cost);

/* The same with the calling thread's, if it has one. */
static inline bool may_afford(double cost)
{
    return MAY_LIKELY(may_current == NULL || may_current->allowance == NULL) ||
           may_draw(may_current->allowance, cost);
}

#endif
