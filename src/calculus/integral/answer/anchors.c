/* The radical of a polynomial with one multiple root, as sqrt((a + b x)^2) is, has a factor that
 * changes at that root and is constant elsewhere. What that factor multiplies is ANCHORED: it is
 * made to vanish at the root. Then the product does not jump, whatever the parameters are. */
#include "calculus/integral/answer/answer.h"

typedef struct {
    may_t x;
    may_t radicand; /* line^multiplicity * rest */
    may_t line;
    may_t multiplicity;
    may_t rest;
} root_t;

static bool find_root(root_t *root, may_t radicand, may_t x)
{
    *root = (root_t){x, radicand, .line = NULL};
    const may_form_t form = may_query_form_in(radicand, x);
    const may_t product = form.rational && form.degree > 1
                              ? may_tried(may_sqrfree(may_antidiff_if_light(radicand)))
                              : MAY_STAYS;
    for (may_factor_t p = {.of = may_found(product) ? product : NULL}; may_query_next_factor(&p);) {
        if (may_query_depends(p.base, x) && may_abs(p.exponent) != MAY_ONE) {
            if (root->line != NULL || !may_query_is_linear(p.base, x)) {
                return false;
            }
            root->line = p.base;
            root->multiplicity = p.exponent;
            root->rest = may_div(product, may_pow(p.base, p.exponent));
        }
    }
    return root->line != NULL && root->rest != NULL;
}

/* fraction * kernel, anchored; or MAY_STAYS if it has no value at the root. */
static may_t anchored(const root_t *root, may_t fraction, may_t kernel)
{
    const may_t x = root->x;
    const may_t term = may_mul(fraction, kernel);
    const may_t exponent = may_exponent_in(kernel, root->radicand);
    const may_t order = may_mul(root->multiplicity, exponent);
    if (exponent == MAY_ZERO || !may_integer_p(order)) {
        return term;
    }
    const may_t power = may_pow(root->line, order);
    const may_t smooth = may_query_depends(root->rest, x) ? may_pow(root->rest, exponent) : MAY_ONE;
    const may_t other = may_div(kernel, may_pow(root->radicand, exponent));
    const may_t weight =
        may_mul(smooth, may_normal(may_antidiff_if_light(may_mul(fraction, power))));
    const may_t point =
        may_neg(may_div(may_query_value_at(root->line, x, MAY_ZERO), may_diff(root->line, x)));
    const may_t flip = may_div(may_pow(root->radicand, exponent), may_mul(power, smooth));
    if (other != NULL && may_is_call_of(other, MAY_FUNCTION_LOG) && !may_query_depends(weight, x)) {
        const may_t start = may_normal(may_query_value_at(other->child[0], x, point));
        return may_tried(may_mul(may_mul(flip, weight), may_log(may_div(other->child[0], start))));
    }
    const may_t value =
        may_normal(may_antidiff_if_light(may_query_value_at(may_mul(weight, other), x, point)));
    return may_tried(may_sub(term, may_mul(flip, value)));
}

static may_t at_root(const root_t *root, may_t antiderivative)
{
    const may_t groups = may_answer_kernels(antiderivative, may_list(0, NULL), root->x);
    may_t sum = groups != NULL ? MAY_ZERO : NULL;
    bool moved = false;
    for (size_t i = 0; may_found(sum) && i < groups->count; i += 2) {
        const may_t term = anchored(root, groups->child[i + 1], groups->child[i]);
        moved |= term != may_mul(groups->child[i + 1], groups->child[i]);
        sum = may_calculus_add_found(sum, term);
    }
    sum = may_antidiff_if_defined(sum);
    return moved && sum != MAY_STAYS ? sum : antiderivative;
}

may_t may_answer_anchored(may_t antiderivative, const may_integrand_t *integrand)
{
    const may_t parts = integrand->parts;
    for (size_t i = 0; i < may_nops(parts); i++) {
        const may_t part = parts->child[i];
        root_t root;
        if (may_kind(part) == MAY_POWER && may_is(part->child[1], MAY_NODE_RATIONAL) &&
            find_root(&root, part->child[0], integrand->x)) {
            antiderivative = at_root(&root, antiderivative);
        }
    }
    return antiderivative;
}
