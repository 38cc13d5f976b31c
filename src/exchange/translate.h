/* Between the files that put a system's trees into libmay's terms. They work from the top down, and
 * in place. What fails has set an error. */
#ifndef MAY_EXCHANGE_TRANSLATE_H
#define MAY_EXCHANGE_TRANSLATE_H

#include "exchange/system.h"

enum {
    MAY_RECENT_CALLS = 16
};

typedef struct {
    may_parser_t *parser;
    const may_system_t *system;
    size_t slotted; /* enclosing calls in which the slot may stand */
    /* Calls that only changed their name: that name, and their CALL, whose count is theirs. */
    may_t heads[MAY_RECENT_CALLS];
    may_tree_t calls[MAY_RECENT_CALLS];
} may_translator_t;

/* ---- translate.c ---- */

/* As a `condition`, an equality is a comparison; elsewhere it is an equation. */
bool may_translate(may_translator_t *translator, may_tree_t *tree, bool condition);

/* Makes the tree this node, in its place in the text and among its siblings. */
void may_translate_become(may_tree_t *tree, const may_tree_t *node);

/* Makes it a call of libmay's function, command or conversion, and keeps its children. */
bool may_translate_call_own(may_translator_t *translator, may_tree_t *tree, const char *name);

/* A node without children, at the place of another; or NULL. */
may_tree_t *may_translate_node(may_translator_t *translator, may_tree_kind_t kind,
                               const may_tree_t *place);

/* Fails because this part of the text has no counterpart. */
bool may_translate_refuse(const may_translator_t *translator, const may_tree_t *tree);

/* ---- templates.c ---- */

typedef struct {
    may_tree_t *trees['z' - 'a' + 1];
} may_holes_t;

/* Whether the tree fits the template, whose holes are then set. MAY_UNKNOWN is an error. */
may_truth_t may_template_match(may_holes_t *holes, const may_translator_t *translator,
                               const char *foreign, may_tree_t *tree);

/* Makes the tree that of libmay's template, with the holes translated. */
bool may_template_fill(may_translator_t *translator, may_tree_t *tree, const char *own,
                       may_holes_t *holes);

/* ---- shapes.c ---- */

/* Translates a call whose row names a shape, which is MAY_NO if it does not have that shape. */
typedef may_truth_t may_shape_t(may_translator_t *translator, may_tree_t *call);

/* NULL if the name is that of none. */
may_shape_t *may_shape_named(const char *own);

/* The derivatives f'[x] and D@@2(f)(x), whose order is a part of the name. */
may_shape_t may_shape_primed;

/* A call with several variables, as a nest of calls. */
may_shape_t may_shape_iterated;

static inline may_truth_t may_shape_done(bool done)
{
    return done ? MAY_YES : MAY_UNKNOWN;
}

#endif
