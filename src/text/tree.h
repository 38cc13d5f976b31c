/* Syntax trees. A tree does not keep its values alive: the parser leaves them on the stack, and a
 * copy lists them. */
#ifndef MAY_TEXT_TREE_H
#define MAY_TEXT_TREE_H

#include "node/container.h"

typedef enum {
    MAY_TREE_VALUE,
    MAY_TREE_FLOAT, /* value: its literal, as a text; a VALUE with the float, whose count is the
                       precision it was read at */
    MAY_TREE_NAME,  /* value: the symbol */
    MAY_TREE_LAST,  /* %; value: the number after it, or NULL */
    MAY_TREE_CALL,  /* value: the name; the arguments */
    MAY_TREE_LIST,
    MAY_TREE_INDEX, /* the list, and the indexes of all the brackets after it, as LISTs */
    MAY_TREE_GROUP, /* round brackets */
    MAY_TREE_SUM,
    MAY_TREE_PRODUCT,
    MAY_TREE_POWER,
    MAY_TREE_FACTORIAL,
    MAY_TREE_RANGE,
    MAY_TREE_COMPARISON,
    MAY_TREE_NOT,
    MAY_TREE_AND,
    MAY_TREE_OR,
    MAY_TREE_EQUATION,
    MAY_TREE_LAMBDA, /* e &, in a dialect */
    /* Statements; any expression is one too. */
    MAY_TREE_BLOCK,
    MAY_TREE_ASSIGN, /* a NAME or an INDEX of one, and the expression */
    MAY_TREE_DEFINE, /* a CALL, and the body */
    MAY_TREE_IF,     /* conditions and BLOCKs in turn, and perhaps a last BLOCK */
    MAY_TREE_FOR,    /* value: the variable; the list, and the BLOCK */
    MAY_TREE_WHILE,
    MAY_TREE_RETURN,
    MAY_TREE_BREAK,
    MAY_TREE_CONTINUE,
    MAY_TREE_LOCAL /* NAMEs and ASSIGNs */
} may_tree_kind_t;

enum {
    /* A parent has these if a child has. */
    MAY_TREE_WILD = 1,     /* a wildcard */
    MAY_TREE_COMMANDS = 2, /* a call of a command */
    MAY_TREE_USERS = 4,    /* a call that may be one of a defined function */
    MAY_TREE_PICKS = 8,    /* a list, an index, a range, a condition or % */
    MAY_TREE_ALIEN = 512,  /* a part in another system's terms, until it is translated */
    MAY_TREE_INHERITED = 15 | MAY_TREE_ALIEN,

    MAY_TREE_NEGATIVE = 16, /* a product, or an odd number of nots */
    MAY_TREE_SPREAD = 32,   /* among items, its list stands for its own items */
    MAY_TREE_LAZY = 64,     /* a call whose arguments are not just evaluated in turn */
    MAY_TREE_FOREIGN = 128, /* its meaning is that of another name */
    MAY_TREE_SUSPECT = 256  /* a call whose name looks like a slip */
};

typedef struct may_tree {
    uint8_t kind;
    uint16_t sign; /* the token before it, in a sum, a product or a comparison */
    uint16_t flags;
    uint16_t code; /* like the meaning, it is up to the layer that evaluates */
    uint32_t count;
    size_t start; /* offsets in the text */
    size_t end;
    may_t value;
    const void *meaning;
    struct may_tree *first;
    struct may_tree *next;
} may_tree_t;

static inline const may_tree_t *may_tree_child(const may_tree_t *tree, size_t index)
{
    const may_tree_t *child = tree->first;
    for (; index > 0; index--) {
        child = child->next;
    }
    return child;
}

/* The name that is the whole tree, or NULL. */
static inline may_t may_tree_name(const may_tree_t *tree)
{
    return tree->kind == MAY_TREE_NAME ? tree->value : NULL;
}

/* Whether the test holds for a node. It may answer MAY_NO for all that lies below one, and
 * MAY_UNKNOWN to go on there. It is true after an error too. */
typedef may_truth_t may_tree_test_t(const may_tree_t *tree, void *data);
bool may_tree_any(const may_tree_t *tree, may_tree_test_t *test, void *data);

/* Nodes that are freed together, or back to an earlier count. It starts zeroed. */
typedef struct {
    struct may_tree_block *last;
    may_tree_t *next;
    may_tree_t *end;
    size_t count;
} may_trees_t;

bool may_trees_grow(may_trees_t *trees);
void may_trees_trim(may_trees_t *trees, size_t count);
void may_trees_clear(may_trees_t *trees);

static inline may_tree_t *may_trees_take(may_trees_t *trees)
{
    if (trees->next == trees->end && !may_trees_grow(trees)) {
        return NULL;
    }
    trees->count++;
    return trees->next++;
}

/* It appends the tree's values. */
may_tree_t *may_tree_copy(may_trees_t *trees, may_vector_t *values, const may_tree_t *tree);

#endif
