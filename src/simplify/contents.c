/* What an expression holds outside its functions' arguments, which tells simplify what to try. */
#include "expr/packed/packed.h"
#include "simplify/transform.h"

static uint32_t of_call(may_t x)
{
    if (may_is_trigonometric(x)) {
        const bool circular = may_functions[x->tag]->family->square < 0;
        bool phase = false;
        for (may_addend_t t = {.of = may_distributed(x->child[0])}; may_query_next_term(&t);) {
            const may_t multiple = may_over_pi(t.monomial);
            phase |= may_is_tagged(t.monomial, MAY_NODE_CONSTANT, MAY_TAG_PI) ||
                     (may_found(multiple) && may_has(multiple, MAY_FLAG_ASSUMED));
        }
        return MAY_HOLDS_TRIGS | (circular ? 0 : MAY_HOLDS_HYPERBOLICS) |
               (phase ? MAY_HOLDS_PHASES : 0) |
               (may_simplify_sinusoid(x) == NULL ? MAY_HOLDS_TRIGS_BELOW : 0);
    }
    if (x->tag == MAY_FUNCTION_LOG) {
        return MAY_HOLDS_LOGARITHMS;
    }
    if (x->tag == MAY_FUNCTION_ABS || x->tag == MAY_FUNCTION_SIGN) {
        return MAY_HOLDS_SIGNS;
    }
    if (may_simplify_recurs(x)) {
        return MAY_HOLDS_GAMMAS;
    }
    return may_simplify_rational_tangent(x) != MAY_STAYS ? MAY_HOLDS_ARCTANGENTS : 0;
}

static uint32_t of_power(may_t base, may_t exponent)
{
    return (may_is(exponent, MAY_NODE_RATIONAL) ? MAY_HOLDS_RADICALS : 0) |
           (may_is_number(exponent) ? 0 : MAY_HOLDS_EXPONENTIALS) |
           (base == MAY_MINUS_ONE ? MAY_HOLDS_I : 0);
}

static may_t visit(may_walk_t *walk, may_t x)
{
    if (may_is(x, MAY_NODE_FUNCTION)) {
        return MAY_SMALL(of_call(x));
    }
    if (!may_is_sum(x) && !may_is_product(x)) {
        return MAY_SMALL(may_is_e(x)                   ? MAY_HOLDS_EXPONENTIALS
                         : may_is(x, MAY_NODE_COMPLEX) ? MAY_HOLDS_I
                                                       : 0);
    }
    int64_t contents = may_is_sum(x) ? MAY_HOLDS_SUMS : 0;
    for (size_t i = 0; i < x->count; i++) {
        const may_t child = x->child[i];
        const may_t inner = may_is_small(child) ? MAY_ZERO : may_walk(walk, child);
        contents |= inner != NULL ? may_small_value(inner) : 0;
        bool below = may_is(x, MAY_NODE_PACKED) && may_view_packed(x).shifted;
        if (may_is(x, MAY_NODE_MONOMIAL) && i % 2 == 0) {
            const may_t exponent = x->child[i + 1];
            contents |= of_power(child, exponent);
            below = may_is_small(exponent) && may_small_value(exponent) < 0;
        }
        if (below && inner != NULL) {
            contents |= may_is_sum(child) ? MAY_HOLDS_DIVISORS : 0;
            contents |= may_small_value(inner) & MAY_HOLDS_TRIGS ? MAY_HOLDS_TRIGS_BELOW : 0;
        }
    }
    return MAY_SMALL(contents);
}

uint32_t may_simplify_contents(may_t x)
{
    may_walk_t walk;
    may_walk_init(&walk, visit);
    const may_t contents = may_walk_once(&walk, x);
    return contents != NULL ? (uint32_t)may_small_value(contents) : 0;
}

bool may_simplify_append_calls(may_vector_t *calls, may_t x, bool (*wanted)(may_t call))
{
    may_vector_t parts;
    may_map_t seen;
    may_vector_init(&parts);
    may_map_init(&seen);
    bool listed = may_vector_push(&parts, x);
    for (size_t next = 0; listed && next < parts.count; next++) {
        const may_t part = parts.items[next];
        const size_t known = seen.count;
        listed = may_is_number(part) || may_map_enter(&seen, part) != NULL;
        if (seen.count > known && (may_is_sum(part) || may_is_product(part))) {
            listed = may_vector_append(&parts, part->count, part->child);
        } else if (seen.count > known && wanted(part)) {
            listed = may_vector_push(calls, part);
        }
    }
    may_map_clear(&seen);
    may_vector_clear(&parts);
    return listed;
}
