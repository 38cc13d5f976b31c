/* The walk that applies a transformation's rules. */
#include "simplify/transform.h"

#include "basic/factorwise.h"

typedef struct {
    may_rewrite_t rewrite;
    const may_rules_t *rules;
} transform_t;

static may_t in_monomial(transform_t *transform, may_t x)
{
    may_product_t product;
    may_product_init(&product);
    for (size_t i = 0; i < x->count && !product.failed; i += 2) {
        const may_t base = may_rewritten(&transform->rewrite, x->child[i]);
        const may_t exponent = may_rewritten(&transform->rewrite, x->child[i + 1]);
        const may_t value =
            base != NULL && exponent != NULL ? transform->rules->power(base, exponent) : NULL;
        may_product_push_power(&product, value != MAY_STAYS ? value : base,
                               value != MAY_STAYS ? MAY_ONE : exponent);
    }
    return may_product_finish(&product);
}

static may_t in_call(transform_t *transform, may_t x)
{
    const may_t argument = may_rewritten(&transform->rewrite, x->child[0]);
    const may_t value = argument != NULL ? transform->rules->call(x->tag, argument) : NULL;
    return value != MAY_STAYS ? value : may_apply_to(x->tag, argument);
}

static may_t visit(may_walk_t *walk, may_t x)
{
    transform_t *transform = (transform_t *)walk;
    const may_rules_t *rules = transform->rules;
    if (may_is(x, MAY_NODE_ROOTOF) || may_is_held(x)) {
        return x;
    }
    if (rules->reciprocals && may_is_trigonometric(x) && may_family_of(x->tag) == NULL) {
        return may_rewritten(&transform->rewrite, may_as_quotient(x->tag, x->child[0]));
    }
    if (may_is(x, MAY_NODE_FUNCTION) && x->count == 1 && rules->call != NULL) {
        return in_call(transform, x);
    }
    if (may_is_sum(x) && rules->power == NULL && rules->whole == NULL) {
        return may_rewrite_factors(&transform->rewrite, x, (may_factorwise_t){.joins = NULL});
    }
    const may_t y = may_is(x, MAY_NODE_MONOMIAL) && rules->power != NULL
                        ? in_monomial(transform, x)
                        : may_rebuild(&transform->rewrite, x);
    const may_t value = y != NULL && rules->whole != NULL && (may_is_sum(x) || may_is_product(x))
                            ? rules->whole(y)
                            : MAY_STAYS;
    if (value != MAY_STAYS) {
        return value;
    }
    /* A number is multiplied into a sum that a rule has made. */
    return may_is(x, MAY_NODE_SCALED) && !may_is_sum(x->child[1]) ? may_distributed(y) : y;
}

may_t may_simplify_transform(may_t x, const may_rules_t *rules)
{
    transform_t transform = {.rules = rules};
    may_rewrite_init(&transform.rewrite, visit, 0, 0);
    transform.rewrite.everything = true;
    return may_walk_once(&transform.rewrite.walk, x);
}

typedef struct {
    may_t x;
    may_t (*function)(may_t monomial);
} mapping_t;

static may_t map_term(may_t *number, size_t index, void *data)
{
    const mapping_t *mapping = data;
    may_t term[2];
    if (!may_term_at(term, mapping->x, index)) {
        return NULL;
    }
    *number = term[1];
    return mapping->function(term[0]);
}

may_t may_simplify_map_terms(may_t x, may_t (*function)(may_t monomial))
{
    return x != NULL ? may_fold_operands(may_nterms(x), may_threshold(16, 1), false, map_term,
                                         &(mapping_t){x, function})
                     : NULL;
}
