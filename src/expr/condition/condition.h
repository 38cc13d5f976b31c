/* Conditions, and values by cases.
 *
 * A condition is a truth, a relation or a connective, and is no operand of arithmetic. `not` is
 * never a node: it goes into the relations. An order holds only between real values, and has no
 * value for others. The constructors decide what the facts of facts.h show; query/ tries harder.
 *
 * In canonical form:
 *   - a relation is undecided, and its left side sorts before its right;
 *   - a connective has two or more operands in order, none of its own kind and none a truth;
 *   - a piecewise has the children c1, v1, c2, v2, ..., where no condition is a truth. A last value
 *     stands for "otherwise", and is no piecewise. Without one there is no value otherwise. */
#ifndef MAY_EXPR_CONDITION_CONDITION_H
#define MAY_EXPR_CONDITION_CONDITION_H

#include "node/container.h"

enum {
    MAY_TAG_AND,
    MAY_TAG_OR
};

static inline bool may_is_condition(may_t x)
{
    return may_is(x, MAY_NODE_TRUTH) || may_is(x, MAY_NODE_RELATION) ||
           may_is(x, MAY_NODE_CONNECTIVE);
}

static inline bool may_is_truth(may_t x, bool truth)
{
    return x != NULL && may_is_tagged(x, MAY_NODE_TRUTH, truth);
}

static inline bool may_is_order(may_relation_t relation)
{
    return relation != MAY_EQUAL && relation != MAY_UNEQUAL;
}

/* False, with an error unless x is NULL, if it is no condition. */
bool may_check_condition(may_t x);

/* The word or sign of a condition, as the language spells it. */
const char *may_condition_name(may_t condition);

/* Between two operands. */
may_t may_relation(may_t a, may_relation_t relation, may_t b);

/* The truth of a relation where a - b has one of these signs; MAY_STAYS if they leave it open. */
may_t may_truth_for_signs(uint32_t signs, may_relation_t relation);

/* Whether the error says that a condition has no value: for a pole, or for an order of what is not
 * real. */
bool may_met_no_truth(void);

/* Whether the form of the premise shows that the conclusion holds where it does. */
bool may_implies(may_t premise, may_t conclusion);

/* ---- Operands that are made one by one, and only where they matter ----
 *
 * An operand that is NULL for a pole has no value. That is forgiven if an earlier operand may spare
 * it. A failure shows in the result, and finishing frees the state. */

typedef struct {
    may_vector_t operands;
    uint32_t tag;
    bool closed;  /* no more operands matter */
    may_t result; /* once it is closed */
} may_connective_t;

void may_connective_init(may_connective_t *connective, uint32_t tag);
void may_connective_push(may_connective_t *connective, may_t condition);
may_t may_connective_finish(may_connective_t *connective);

typedef struct {
    may_vector_t items;
    may_t defined; /* no case without a value has been taken */
    may_t pending; /* the condition whose value is due */
    bool closed;   /* no more cases matter */
    bool failed;
} may_cases_t;

/* may_cases_open says whether the case can be taken, and then may_cases_push gets its value. */
void may_cases_init(may_cases_t *cases);
bool may_cases_open(may_cases_t *cases, may_t condition);
void may_cases_push(may_cases_t *cases, may_t value);
may_t may_cases_finish(may_cases_t *cases);

/* A connective or a piecewise like x, with function(child, data) for the children that matter. */
may_t may_map_lazily(may_t x, may_t (*function)(may_t, void *), void *data);

/* ---- Reading a piecewise ---- */

static inline size_t may_case_count(may_t piecewise)
{
    return (piecewise->count + 1) / 2;
}

static inline may_t may_case_value(may_t piecewise, size_t index)
{
    return piecewise->child[MAY_MIN(2 * index + 1, piecewise->count - 1)];
}

/* It is `true` for "otherwise". */
static inline may_t may_case_condition(may_t piecewise, size_t index)
{
    return 2 * index + 1 < piecewise->count ? piecewise->child[2 * index] : may_boolean(true);
}

/* The same cases with function(value, data) for each value. */
may_t may_map_values(may_t piecewise, may_t (*function)(may_t, void *), void *data);

#endif
