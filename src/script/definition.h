/* Defined functions, between definitions.c and functions.c. */
#ifndef MAY_SCRIPT_DEFINITION_H
#define MAY_SCRIPT_DEFINITION_H

#include "script/evaluate.h"

/* A body with its own copy of the tree. It never changes, so copies of a script share it. */
typedef struct {
    atomic_size_t users;
    may_trees_t trees;
    const may_tree_t *tree;
    may_t kept;   /* the pinned list of the values that these fields hold */
    may_t locals; /* the other names that it assigns or declares, each followed by 1 if declared */
    bool declares;
    bool endless; /* it calls its function, and has no step that could leave that out */
    bool binds[]; /* for each parameter */
} may_procedure_t;

/* Each pattern is a parameter's name or a constant. With constants alone there is a value, and else
 * a body. */
typedef struct {
    may_t patterns; /* their list; it is pinned, as is the value */
    may_t value;
    may_procedure_t *body;
} may_clause_t;

/* The clauses with a value come first, in any order; then those with some constants; and last the
 * one with none, if there is one. */
struct may_defined {
    may_t name;
    size_t arity;
    may_clause_t *clauses;
    size_t count;
    size_t capacity;
    size_t values;    /* how many have one */
    may_map_t places; /* from the patterns of those to 1 more than their index */
};

#endif
