/* The operations that must give the same result on any number of threads and ranks. */
#ifndef MAY_TESTS_OPERATIONS_H
#define MAY_TESTS_OPERATIONS_H

#include "support/expressions.h"

typedef struct {
    const char *text; /* in the sums a and b, the short sum c, and the expression e */
    bool spawns;      /* with lowered thresholds, so that some of its tasks must be stolen */
} operation_t;

extern const operation_t operations[];
extern const size_t operation_count;

/* A script with seeded values for a, b, c and e. */
may_script_t script_with_inputs(int family, uint64_t seed);

#endif
