/* Taking a node apart and putting it together again: the one place that does so for every kind. */
#include <stdlib.h>

#include "basic/basic.h"
#include "expr/condition/condition.h"
#include "expr/form/binding.h"
#include "expr/form/series_node.h"
#include "expr/function/extension.h"
#include "expr/function/function.h"
#include "expr/number/number.h"

bool may_check_symbol(may_t x, const char *role)
{
    if (x == NULL || may_symbol_p(x)) {
        return x != NULL;
    }
    char wanted[128];
    snprintf(wanted, sizeof wanted, "%s is a symbol", role);
    return may_refuse(wanted, x) != NULL;
}

may_t may_refuse(const char *wanted, may_t x)
{
    bool whole = false;
    char *text = x != NULL ? may_get_brief(x, MAY_QUOTED_BYTES, &whole) : NULL;
    if (text != NULL) {
        may_error_set(MAY_ERROR_ARGUMENT, "%s, not %s", wanted, text);
    }
    free(text);
    return NULL;
}

/* A node like x with other children. What is not made here has no children, or makes its own. */
static may_t reassemble(may_t x, const may_t *children)
{
    switch (may_node_kind(x)) {
    case MAY_NODE_MONOMIAL: {
        may_product_t product;
        may_product_init(&product);
        for (size_t i = 0; i < x->count; i += 2) {
            may_product_push_power(&product, children[i], children[i + 1]);
        }
        return may_product_finish(&product);
    }
    case MAY_NODE_SCALED:
        return may_mul(children[0], children[1]);
    case MAY_NODE_FUNCTION:
        return may_apply(x->tag, children);
    case MAY_NODE_CALL:
        return may_extended_call(children[0], x->count - 1, children + 1);
    case MAY_NODE_PARTIAL:
        return may_partial(children[0], children[1]);
    case MAY_NODE_DERIVATIVE:
        return may_diff(children[0], children[1]);
    case MAY_NODE_BINDER:
        return memcmp(children, x->child, x->count * sizeof *children) == 0
                   ? x
                   : atomic_load(&may_binder_hooks)->evaluate(x, children);
    case MAY_NODE_ROOTOF:
        return may_root_of_pairs(children[0], children[1],
                                 (may_pairs_t){children + 2, x->count / 2 - 1});
    case MAY_NODE_SERIES:
        return may_series_like(x, children);
    case MAY_NODE_EQUATION:
        return may_equation(children[0], children[1]);
    case MAY_NODE_LIST:
        return may_list(x->count, children);
    case MAY_NODE_RELATION:
        return may_relation(children[0], x->tag, children[1]);
    case MAY_NODE_BANDED:
        return may_refuse_operand(x) ? x : NULL;
    case MAY_NODE_SUM:
    case MAY_NODE_PACKED:
    case MAY_NODE_PIECEWISE:
    case MAY_NODE_CONNECTIVE:
    case MAY_NODE_SYMBOL:
    case MAY_NODE_CONSTANT:
    case MAY_NODE_TRUTH:
    case MAY_NODE_TEXT:
    MAY_CASE_NUMBERS:
        break;
    }
    MAY_ASSERT(false);
    return x;
}

static bool is_lazy(may_t x)
{
    return may_is(x, MAY_NODE_PIECEWISE) || may_is(x, MAY_NODE_CONNECTIVE);
}

static may_t rewrite_child(may_t child, void *rewrite)
{
    return may_rewritten(rewrite, child);
}

typedef struct {
    may_rewrite_t *rewrite;
    const may_t *from;
    may_t *to;
} images_t;

static bool rewrite_children(size_t begin, size_t end, void *data)
{
    const images_t *images = data;
    for (size_t i = begin; i < end; i++) {
        images->to[i] = may_rewritten(images->rewrite, images->from[i]);
        if (images->to[i] == NULL) {
            return false;
        }
    }
    return true;
}

may_t may_rebuild(may_rewrite_t *rewrite, may_t x)
{
    if (may_is_sum(x)) {
        return may_rewrite_terms(rewrite, x, MAY_TERM_GRAIN, true);
    }
    if (may_is(x, MAY_NODE_BANDED)) {
        return reassemble(x, NULL);
    }
    if (may_is_number(x) || may_child_count(x) == 0) {
        return x;
    }
    if (is_lazy(x)) {
        return may_map_lazily(x, rewrite_child, rewrite);
    }
    may_vector_t children;
    may_vector_init(&children);
    const size_t name = may_is(x, MAY_NODE_CALL);
    may_t result = NULL;
    if (may_vector_append(&children, x->count, x->child)) {
        images_t images = {rewrite, x->child + name, children.items + name};
        /* A cluster does one job at a time. */
        if (may_is(x, MAY_NODE_LIST) && !may_has(x, MAY_FLAG_BANDED)
                ? may_parallel_ranges(x->count, MAY_TERM_GRAIN, rewrite_children, &images)
                : rewrite_children(0, x->count - name, &images)) {
            const bool same = memcmp(children.items, x->child, x->count * sizeof(may_t)) == 0;
            result = same ? x : reassemble(x, children.items);
        }
    }
    may_vector_clear(&children);
    return result;
}

static may_t rewrite_term(may_t *number, size_t index, void *data)
{
    const images_t *terms = data;
    *number = terms->from[2 * index + 1];
    const may_t monomial = terms->from[2 * index];
    may_walk_t *walk = &terms->rewrite->walk;
    /* Such a term is not worth remembering; its factors are. */
    return terms->rewrite->linear && may_is(monomial, MAY_NODE_MONOMIAL) &&
                   monomial->count <= MAY_SHORT_PRODUCT
               ? walk->visit(walk, monomial)
               : may_walk(walk, monomial);
}

may_t may_rewrite_terms(may_rewrite_t *rewrite, may_t x, size_t grain, bool keep_others)
{
    may_vector_t terms;
    may_adder_t adder;
    may_vector_init(&terms);
    may_adder_init(&adder);
    adder.failed = !may_append_terms(&terms, x);
    size_t concerned = 0;
    for (size_t i = 0; i < terms.count; i += 2) {
        if (may_concerns(rewrite, terms.items[i])) {
            terms.items[concerned++] = terms.items[i];
            terms.items[concerned++] = terms.items[i + 1];
        } else if (keep_others) {
            adder.failed |= !may_vector_push_pair(&adder.loose, terms.items[i], terms.items[i + 1]);
        }
    }
    may_adder_push_operands(&adder, concerned / 2, grain, rewrite_term,
                            &(images_t){rewrite, terms.items, NULL});
    may_vector_clear(&terms);
    return may_adder_finish(&adder);
}

typedef struct {
    may_t x;
    may_t (*function)(may_t, void *);
    void *data;
} mapping_t;

static may_t map_again(void *data)
{
    const mapping_t *job = data;
    return may_map(job->x, job->function, job->data);
}

may_t may_map(may_t x, may_t (*function)(may_t, void *), void *data)
{
    const size_t count = may_nops(x);
    if (count == 0) {
        return may_push_root(x);
    }
    if (may_c_stack_low()) {
        return may_on_fresh_stack(map_again, &(mapping_t){x, function, data});
    }
    if (is_lazy(x)) {
        return may_map_lazily(x, function, data);
    }
    may_mark_t mark;
    may_mark(mark);
    const may_kind_t kind = may_kind(x);
    const bool n_ary = kind == MAY_SUM || kind == MAY_PRODUCT;
    may_vector_t images;
    may_vector_init(&images);
    bool going =
        n_ary ? may_vector_reserve(&images, count) : may_vector_append(&images, x->count, x->child);
    for (size_t i = 0; going && i < count; i++) {
        may_mark_t step;
        may_mark(step);
        const may_t operand = may_op(x, i);
        const may_t image = may_keep(step, operand != NULL ? function(operand, data) : NULL);
        images.items[kind == MAY_ROOTOF ? 2 * i + 3 : i + may_is(x, MAY_NODE_CALL)] = image;
        going = image != NULL;
    }
    may_t result = NULL;
    if (going) {
        result = n_ary ? (kind == MAY_SUM ? may_add_all : may_mul_all)(count, images.items)
                       : reassemble(x, images.items);
    }
    may_vector_clear(&images);
    return may_keep(mark, result);
}
