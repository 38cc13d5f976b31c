/* The language on a cluster. */
#ifndef MAY_SCRIPT_RANKS_H
#define MAY_SCRIPT_RANKS_H

#include "banded/banded.h"
#include "script/evaluate.h"

/* ---- Loops whose terms other ranks may take (shared_loops.c). The body is not serial. ---- */

/* As may_script_term_at_items, or at_steps if the list is NULL. */
may_t may_script_share_items(may_body_t *body, may_t list, const may_t bounds[3], bool select);

/* The sum or product over one or more integers. */
may_t may_script_share_fold(may_body_t *body, may_t first, may_t last, bool multiply);

/* The same of the items of a list, which has some. */
may_t may_script_fold_list(may_t list, bool multiply);

may_service_fn_t may_script_serve_terms;

/* ---- Banded sums (bands.c) ---- */

/* Only what one thread evaluates makes or meets them, and not as a case of a piecewise. */
static inline bool may_script_allows_bands(const may_context_t *context)
{
    return context->show != NULL && context->undecided == 0;
}

static inline bool may_script_makes_bands(const may_context_t *context)
{
    return may_script_allows_bands(context) && may_current->modulus == 0 && may_cluster_is_free();
}

static inline bool may_script_any_bands(size_t count, const may_t *values)
{
    bool any = false;
    for (size_t i = 0; i < count; i++) {
        any = any || may_holds_bands(values[i]);
    }
    return any;
}

/* Puts the whole of each in its place. */
bool may_script_gather_all(size_t count, may_t *values);

/* Runs a command of which some argument holds one. */
may_t may_script_run_on_bands(const may_command_t *command, size_t count, const may_t *arguments);

/* Of pairs of a sign and a term; or MAY_STAYS, and then the terms have been gathered. */
may_t may_script_add_bands(may_vector_t *terms, bool settled);

/* a + b, a * b or a ^ b, where neither has items. */
may_t may_script_operate_on_bands(int32_t sign, may_t a, may_t b);

may_t may_script_compare_bands(may_t a, may_relation_t relation, may_t b);

may_service_fn_t may_script_serve_command;
may_service_fn_t may_script_serve_rules; /* rules.c */

#endif
