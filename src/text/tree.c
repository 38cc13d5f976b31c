/* The memory of syntax trees, and walks over them. */
#include "text/tree.h"

enum {
    FIRST_NODES = 14,
    MOST_NODES = 4096
};

struct may_tree_block {
    struct may_tree_block *earlier;
    size_t before; /* nodes in the earlier ones */
    size_t size;
    may_tree_t nodes[];
};

bool may_trees_grow(may_trees_t *trees)
{
    const size_t size = MAY_MIN(FIRST_NODES + 2 * trees->count, MOST_NODES);
    struct may_tree_block *block = may_allocate(1, sizeof *block + size * sizeof(may_tree_t));
    if (block == NULL) {
        return false;
    }
    *block = (struct may_tree_block){trees->last, trees->count, size};
    *trees = (may_trees_t){block, block->nodes, block->nodes + size, trees->count};
    return true;
}

void may_trees_trim(may_trees_t *trees, size_t count)
{
    struct may_tree_block *block = trees->last;
    while (block != NULL && block->before > count) {
        struct may_tree_block *earlier = block->earlier;
        may_free(block);
        block = earlier;
    }
    if (block != NULL) {
        *trees = (may_trees_t){block, block->nodes + (count - block->before),
                               block->nodes + block->size, count};
    }
}

void may_trees_clear(may_trees_t *trees)
{
    may_trees_trim(trees, 0);
    may_free(trees->last);
    *trees = (may_trees_t){.last = NULL};
}

typedef struct {
    const may_tree_t *tree;
    may_tree_test_t *test;
    void *data;
} search_t;

static may_t search(void *data)
{
    if (may_c_stack_low()) {
        return may_on_fresh_stack(search, data);
    }
    search_t job = *(const search_t *)data;
    const may_truth_t found = job.test(job.tree, job.data);
    for (job.tree = job.tree->first; found == MAY_UNKNOWN && job.tree != NULL;
         job.tree = job.tree->next) {
        if (search(&job) != MAY_ZERO) {
            return MAY_ONE;
        }
    }
    return MAY_SMALL(found == MAY_YES);
}

bool may_tree_any(const may_tree_t *tree, may_tree_test_t *test, void *data)
{
    return search(&(search_t){tree, test, data}) != MAY_ZERO;
}

typedef struct {
    may_trees_t *trees;
    may_vector_t *values;
    const may_tree_t *tree;
    may_tree_t **out;
} copying_t;

static may_t copy(void *data)
{
    if (may_c_stack_low()) {
        return may_on_fresh_stack(copy, data);
    }
    copying_t job = *(const copying_t *)data;
    may_tree_t *node = *job.out = may_trees_take(job.trees);
    if (node == NULL ||
        (job.tree->value != NULL && !may_vector_push(job.values, job.tree->value))) {
        return NULL;
    }
    *node = *job.tree;
    node->next = NULL;
    job.out = &node->first;
    for (job.tree = job.tree->first; job.tree != NULL; job.tree = job.tree->next) {
        if (copy(&job) == NULL) {
            return NULL;
        }
        job.out = &(*job.out)->next;
    }
    return MAY_ONE;
}

may_tree_t *may_tree_copy(may_trees_t *trees, may_vector_t *values, const may_tree_t *tree)
{
    may_tree_t *root = NULL;
    return copy(&(copying_t){trees, values, tree, &root}) != NULL ? root : NULL;
}
