/* What the headers say of each kind of node, as a test for builds with assertions. It looks at one
 * node, since its children have passed already, and makes none. */
#include "expr/condition/condition.h"
#include "expr/form/sum.h"
#include "expr/function/function.h"
#include "expr/number/number.h"
#include "expr/packed/packed.h"

static bool are_operands(may_t x)
{
    for (size_t i = 0; i < x->count; i++) {
        if (!may_is_operand(x->child[i])) {
            return false;
        }
    }
    return true;
}

static bool is_monomial(may_t x)
{
    bool right = x->count >= 2 && x->count % 2 == 0 && (x->count > 2 || x->child[1] != MAY_ONE) &&
                 are_operands(x);
    for (size_t i = 0; right && i < x->count; i += 2) {
        const may_t base = x->child[i];
        const bool whole = may_is(x->child[i + 1], MAY_NODE_INTEGER);
        right = x->child[i + 1] != MAY_ZERO &&
                !(whole && (may_is_product(base) || may_is_number(base))) &&
                (i == 0 || may_order(x->child[i - 2], base) < (may_is_number(base) ? 1 : 0));
    }
    return right;
}

static bool is_listed_sum(may_t x)
{
    bool right = x->count >= 4 && x->count % 2 == 0 && are_operands(x);
    for (size_t i = 0; right && i < x->count; i += 2) {
        const may_t monomial = x->child[i];
        right = may_is_number(x->child[i + 1]) && !may_is_zero(x->child[i + 1]) &&
                !may_is_sum(monomial) && !may_is(monomial, MAY_NODE_SCALED) &&
                (monomial == MAY_ONE || !may_is_number(monomial)) &&
                (i == 0 || may_term_order(x->child[i - 2], monomial) < 0);
    }
    return right;
}

static bool is_connective(may_t x)
{
    bool right = x->count >= 2;
    for (size_t i = 0; right && i < x->count; i++) {
        const may_t operand = x->child[i];
        right = may_is_condition(operand) && !may_is(operand, MAY_NODE_TRUTH) &&
                !may_is_tagged(operand, MAY_NODE_CONNECTIVE, x->tag);
    }
    return right;
}

static bool is_piecewise(may_t x)
{
    bool right = x->count >= 2;
    for (size_t i = 0; right && i < x->count; i++) {
        const may_t child = x->child[i];
        right = i % 2 == 0 && i + 1 < x->count
                    ? may_is_condition(child) && !may_is(child, MAY_NODE_TRUTH)
                    : may_is_operand(child);
    }
    return right;
}

bool may_is_canonical(may_t x)
{
    switch (may_node_kind(x)) {
    case MAY_NODE_SYMBOL:
        return x->count == 0 ||
               (x->count == 3 && (may_symbols(x->child[0]) | may_symbols(x->child[1])) == 0);
    case MAY_NODE_MONOMIAL:
        return is_monomial(x);
    case MAY_NODE_SCALED:
        return may_is_number(x->child[0]) && !may_is_zero(x->child[0]) && x->child[0] != MAY_ONE &&
               may_is_operand(x->child[1]) && !may_is_number(x->child[1]) &&
               !may_is(x->child[1], MAY_NODE_SCALED);
    case MAY_NODE_FUNCTION:
        return x->tag > MAY_FUNCTION_EXP && x->tag < MAY_FUNCTION_COUNT &&
               x->count == may_functions[x->tag]->arity &&
               (are_operands(x) || may_has_trait(may_functions[x->tag], MAY_TRAIT_LISTS));
    case MAY_NODE_CALL:
        return may_symbol_p(x->child[0]);
    case MAY_NODE_PARTIAL:
        return may_is(x->child[0], MAY_NODE_CALL) && x->child[1]->count + 1 == x->child[0]->count;
    case MAY_NODE_DERIVATIVE:
    case MAY_NODE_BINDER:
    case MAY_NODE_SERIES:
        return may_symbol_p(x->child[1]);
    case MAY_NODE_PIECEWISE:
        return is_piecewise(x);
    case MAY_NODE_SUM:
        return is_listed_sum(x);
    case MAY_NODE_PACKED:
        return may_packed_poly(x)->length >= MAY_PACKED_TERMS &&
               may_packed_variables(x) <= MAY_PACKED_GENERATORS &&
               may_number_sign(x->child[x->count - 1]) > 0;
    case MAY_NODE_ROOTOF:
        return x->count % 2 == 0 && may_is_small(x->child[0]) && may_is_small(x->child[1]);
    case MAY_NODE_EQUATION:
        return x->count == 2 && !may_is(x->child[0], MAY_NODE_EQUATION) &&
               !may_is(x->child[1], MAY_NODE_EQUATION);
    case MAY_NODE_RELATION:
        return are_operands(x) && may_order(x->child[0], x->child[1]) < 0;
    case MAY_NODE_CONNECTIVE:
        return is_connective(x);
    case MAY_NODE_COMPLEX:
        return may_is_real_number(x->child[0]) && !may_is_zero(x->child[1]) &&
               may_is_rational(x->child[0]) == may_is_rational(x->child[1]);
    case MAY_NODE_RATIONAL:
        return x->child[0] != MAY_ZERO && x->child[1] != MAY_ONE &&
               may_number_sign(x->child[1]) > 0;
    case MAY_NODE_INTEGER:
        return x->words > 1 ? may_words(x)[x->words - 1] != 0
                            : may_words(x)[0] >= (uint64_t)MAY_SMALL_LIMIT + x->tag;
    case MAY_NODE_CONSTANT:
    case MAY_NODE_TRUTH:
    case MAY_NODE_TEXT:
    case MAY_NODE_FLOAT:
        return x->count == 0;
    case MAY_NODE_LIST:
    case MAY_NODE_BANDED:
        break;
    }
    return true;
}
