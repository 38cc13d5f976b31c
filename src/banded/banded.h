/* Sums that are kept in bands across the ranks of a cluster.
 *
 * Such a sum is cut into PIECES of a few megabytes, each an ordinary sum of consecutive terms in
 * the order of a packed one, and they are dealt among the ranks. Rank 0 has a SUMMARY of each, and
 * a node (expr/form/banded_node.h) whose death frees them all.
 *
 * Only a sum that would be packed is kept so, and only while it is large: any other result is
 * gathered. So each function here gives a banded or an ordinary value, and the same one either way.
 */
#ifndef MAY_BANDED_BANDED_H
#define MAY_BANDED_BANDED_H

#include "basic/basic.h"
#include "cluster/cluster.h"
#include "expr/form/banded_node.h"

/* may_expand and may_load, which make banded sums where that pays and the cluster is free. */
may_t may_banded_expand(may_t x);
may_t may_banded_load(const char *path);

/* may_expand on this rank alone. Where a product would not fit, it fails and sets the flag. */
may_t may_banded_expand_here(may_t x, atomic_bool *overflowed);

/* a + b, a - b, a * b, a / b or a ^ b, for that sign, as a formula; or MAY_STAYS if that takes the
 * whole of an operand. One is banded. */
may_t may_banded_operate(int32_t sign, may_t a, may_t b);

/* The same operation on values that are whole. */
may_t may_banded_arithmetic(int32_t sign, may_t a, may_t b);

/* Works a formula out where the constructors would: if it negates a sum, or has been `added` up. */
may_t may_banded_settle(may_t x, bool added);

/* The gcd of two values of which one is banded; or MAY_STAYS if they are to be gathered for it. */
may_t may_banded_gcd(may_t a, may_t b);

/* A function of sums that goes term by term. */
typedef struct {
    may_t (*apply)(may_t piece, void *data);
    void *data;
    bool keeps_order; /* mostly, so that the terms are first left where they are */
} may_termwise_t;

/* Its value at a banded sum; or MAY_STAYS if that is to be gathered for it. The other ranks make
 * the same function from the problem, which this takes, and then follow. */
may_t may_banded_map(may_t sum, const may_termwise_t *function, may_service_t service,
                     may_message_t *problem);
void may_banded_follow(const may_termwise_t *function);

/* Whether a substitution for these, or for the left sides among them, goes term by term. */
bool may_banded_can_replace(may_t olds);

/* Whether this rank could gather a banded sum, and work on it. */
bool may_banded_fits(may_t sum);

/* Whether any banded sum exists. */
bool may_banded_any(void);

/* Frees the pieces of those that have died, once it has been told that some may have. */
void may_banded_note_release(void);
bool may_banded_sweep(void);

/* What stands on other ranks for a value that they are not given. It cannot be gathered. */
may_t may_banded_absent(void);

may_service_fn_t may_banded_serve;

#endif
