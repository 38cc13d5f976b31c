/* Answers that are right at the special values of their symbols too.
 *
 * An algorithm takes some expressions, its PROVISOS, for nonzero since they are so at generic
 * values. That will not do for a SPECIAL zero of one: at an integer symbol's value, at an end that
 * an assumption allows, or on a whole region, as max(a, 0) has. */
#ifndef MAY_QUERY_SPECIAL_H
#define MAY_QUERY_SPECIAL_H

#include "query/query.h"

/* ---- cases.c ---- */

/* A piecewise as it is; a call such as abs(x) as a piecewise, if its arguments are real where the
 * context, which may be NULL, holds; or else MAY_STAYS. */
may_t may_query_cases_of(may_t x, may_t context);

/* The same for the outermost part of e that has cases and holds the symbol. It sets *part. */
may_t may_query_find_cases(may_t *part, may_t e, may_t symbol, may_t context);

/* The value where the condition holds, and none elsewhere; of lists and equations, each item and
 * right side. */
may_t may_query_only_where(may_t condition, may_t value);

/* ---- zeros.c ---- */

/* Each zero is an equation symbol = value, or else a factor that may have one. That may be
 * 1/gamma(x), for an x that is 0, -1, -2, ... The caller clears the vector. */
typedef struct {
    may_t
        integers; /* the list of symbols that count as integers without being assumed so, or NULL */
    may_t context; /* a condition that holds, or NULL */
    may_vector_t zeros;
    int work;
    int derivatives;
} may_zeros_t;

void may_query_zeros_init(may_zeros_t *search, may_t integers, may_t context);
bool may_query_add_zeros(may_zeros_t *search, may_t proviso);

/* Whether the value, or an item of it, has a pole at each zero of the proviso. */
bool may_query_shows_pole(may_t value, may_t proviso);

/* ---- special.c ---- */

/* It appends its provisos, and leaves them on the stack. */
typedef may_t may_generic_job_t(may_t x, may_t argument, may_vector_t *provisos);

/* The job's answer, with another case or with no value at each special zero where it is wrong. If
 * an empty list would have to show that, it is an error. */
may_t may_query_by_cases(may_generic_job_t *job, may_t x, may_t argument);

may_t may_degree_by_cases(may_t x, may_t variable);
may_t may_ldegree_by_cases(may_t x, may_t variable);

#endif
