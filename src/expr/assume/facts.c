/* Facts by abstract interpretation: an operation on sets is the union over their members. */
#include "expr/assume/facts.h"

#include "expr/form/sum.h"
#include "expr/number/number.h"

enum {
    NEGATIVE = MAY_BE_NEGATIVE,
    ZERO = MAY_BE_ZERO,
    POSITIVE = MAY_BE_POSITIVE,
    UNREAL = MAY_BE_UNREAL,
    REAL = NEGATIVE | ZERO | POSITIVE,
    EVEN = MAY_BE_EVEN,
    ODD = MAY_BE_ODD,
    FRACTION = MAY_BE_FRACTION,
    IRRATIONAL = MAY_BE_IRRATIONAL,
    INTEGER = EVEN | ODD,
    RATIONAL = INTEGER | FRACTION,
    SIGNS = MAY_ANY_SIGN,
    SORTS = MAY_ANY_SORT,

    /* Nodes that are looked at. */
    QUICK_STEPS = 1024,
    PATIENT_STEPS = 1 << 22,
    DEEPEST = 100
};

_Static_assert(MAY_IS_NONNEGATIVE == (NEGATIVE | UNREAL) && MAY_IS_NONZERO == (int)ZERO &&
                   MAY_IS_NEGATIVE == (ZERO | POSITIVE | UNREAL) &&
                   MAY_IS_EVEN == (UNREAL | ODD | FRACTION | IRRATIONAL) &&
                   MAY_IS_RATIONAL == (UNREAL | IRRATIONAL),
               "a property is what it rules out");

/* Row and column are a sign, or a sort, in the order of their bits. */
typedef uint8_t table_t[8][4];

static const table_t sums = {
    {NEGATIVE, NEGATIVE, REAL, UNREAL},         {NEGATIVE, ZERO, POSITIVE, UNREAL},
    {REAL, POSITIVE, POSITIVE, UNREAL},         {UNREAL, UNREAL, UNREAL, SIGNS},
    {EVEN, ODD, FRACTION, IRRATIONAL},          {ODD, EVEN, FRACTION, IRRATIONAL},
    {FRACTION, FRACTION, RATIONAL, IRRATIONAL}, {IRRATIONAL, IRRATIONAL, IRRATIONAL, SORTS}};

static const table_t products = {
    {POSITIVE, ZERO, NEGATIVE, UNREAL},         {ZERO, ZERO, ZERO, ZERO},
    {NEGATIVE, ZERO, POSITIVE, UNREAL},         {UNREAL, ZERO, UNREAL, SIGNS & ~ZERO},
    {EVEN, EVEN, RATIONAL, EVEN | IRRATIONAL},  {EVEN, ODD, RATIONAL, IRRATIONAL},
    {RATIONAL, RATIONAL, RATIONAL, IRRATIONAL}, {EVEN | IRRATIONAL, IRRATIONAL, IRRATIONAL, SORTS}};

uint32_t may_consistent(uint32_t facts)
{
    facts &= ~(uint32_t)((facts & EVEN ? 0 : ZERO) | (facts & IRRATIONAL ? 0 : UNREAL));
    if ((facts & (NEGATIVE | POSITIVE)) == 0) {
        facts &= SIGNS | (facts & ZERO ? EVEN : 0U) | (facts & UNREAL ? IRRATIONAL : 0U);
    }
    return facts & SIGNS && facts & SORTS ? facts : 0;
}

static uint32_t combine(const table_t table, uint32_t a, uint32_t b)
{
    uint32_t facts = 0;
    for (uint32_t row = 0; row < 8; row++) {
        for (uint32_t column = 0; a >> row & 1 && column < 4; column++) {
            facts |= b >> (row / 4 * 4 + column) & 1 ? table[row][column] : 0U;
        }
    }
    return may_consistent(facts);
}

static bool within(uint32_t facts, uint32_t part, uint32_t allowed)
{
    return (facts & part & ~allowed) == 0;
}

static uint32_t of_sign(int sign)
{
    return sign < 0 ? NEGATIVE : sign > 0 ? POSITIVE : ZERO;
}

/* A float stands for a number near it, so it has no sort. */
static uint32_t of_number(may_t x)
{
    if (may_is(x, MAY_NODE_COMPLEX)) {
        return UNREAL | IRRATIONAL;
    }
    may_integer_view_t view;
    const uint32_t sort = may_is(x, MAY_NODE_FLOAT)               ? SORTS
                          : may_is(x, MAY_NODE_RATIONAL)          ? FRACTION
                          : mpz_odd_p(may_view_integer(&view, x)) ? ODD
                                                                  : EVEN;
    return may_consistent(of_sign(may_number_sign(x)) | sort);
}

/* Zero to an exponent that is not positive is 1, or undefined. */
static uint32_t of_power(uint32_t base, uint32_t exponent)
{
    const bool whole = within(exponent, SORTS, INTEGER);
    uint32_t signs = SIGNS & ~ZERO;
    if (within(base, SIGNS, ZERO | POSITIVE) && within(exponent, SIGNS, REAL)) {
        signs = POSITIVE;
    } else if (within(base, SIGNS, REAL) && whole) {
        signs = !(exponent & ODD)    ? POSITIVE
                : !(exponent & EVEN) ? base & (NEGATIVE | POSITIVE)
                                     : NEGATIVE | POSITIVE;
    }
    signs |= base & ZERO && exponent & (POSITIVE | UNREAL) ? ZERO : 0U;
    uint32_t sorts = whole && within(base, SORTS, RATIONAL) ? RATIONAL : SORTS;
    if (whole && within(base, SORTS, INTEGER) && !(exponent & NEGATIVE)) {
        sorts = (base & INTEGER) | (exponent & ZERO ? ODD : 0U);
    }
    const uint32_t facts = may_consistent(signs | sorts);
    return facts != 0 ? facts : MAY_ANYTHING;
}

static uint32_t of_function(may_t x, uint32_t argument)
{
    const uint32_t signs = argument & SIGNS;
    const bool real = within(argument, SIGNS, REAL);
    const uint32_t traits = may_functions[x->tag].traits;
    switch (x->tag) {
    case MAY_FUNCTION_ABS:
        return (signs & ZERO) | POSITIVE | (real ? argument & SORTS : SORTS);
    case MAY_FUNCTION_SIGN:
        return signs | (real ? INTEGER : SORTS);
    case MAY_FUNCTION_CONJ:
        return argument;
    case MAY_FUNCTION_FLOOR:
        return real ? signs | (signs & POSITIVE ? ZERO : 0U) | INTEGER : MAY_ANYTHING;
    case MAY_FUNCTION_CEIL:
        return real ? signs | (signs & NEGATIVE ? ZERO : 0U) | INTEGER : MAY_ANYTHING;
    case MAY_FUNCTION_SINH:
    case MAY_FUNCTION_TANH:
    case MAY_FUNCTION_ASINH:
    case MAY_FUNCTION_ATAN:
        return (real ? signs : SIGNS) | SORTS;
    case MAY_FUNCTION_COSH:
        return (real ? POSITIVE : SIGNS) | SORTS;
    case MAY_FUNCTION_LOG:
        return (within(argument, SIGNS, ZERO | POSITIVE) ? REAL : SIGNS) | SORTS;
    case MAY_FUNCTION_GAMMA:
        return (signs == POSITIVE ? POSITIVE : real ? REAL & ~ZERO : SIGNS & ~ZERO) | SORTS;
    default:
        return (real && x->count == 1 && traits & MAY_TRAIT_REAL_ON_REALS ? REAL : SIGNS) | SORTS;
    }
}

static uint32_t of_node(may_t x, size_t *steps, size_t depth);

static uint32_t of_operands(may_t x, size_t *steps, size_t depth)
{
    const bool product = may_is(x, MAY_NODE_MONOMIAL);
    const size_t count = product ? x->count / 2 : may_nterms(x);
    uint32_t facts = product ? POSITIVE | ODD : ZERO | EVEN;
    for (size_t i = 0; i < count && (product || facts != MAY_ANYTHING); i++) {
        may_t pair[2] = {product ? x->child[2 * i] : NULL, product ? x->child[2 * i + 1] : NULL};
        if (*steps == 0 || (!product && !may_term_at(pair, x, i))) {
            return MAY_ANYTHING;
        }
        const uint32_t first = of_node(pair[0], steps, depth + 1);
        const uint32_t second = of_node(pair[1], steps, depth + 1);
        facts = !product ? combine(sums, facts, combine(products, first, second))
                         : combine(products, facts,
                                   pair[1] == MAY_ONE ? first : of_power(first, second));
    }
    return facts;
}

static uint32_t of_node(may_t x, size_t *steps, size_t depth)
{
    if (may_is_number(x)) {
        return of_number(x);
    }
    if (may_is(x, MAY_NODE_SYMBOL)) {
        *steps -= *steps > 0;
        return MAY_ANYTHING & ~(uint32_t)x->tag;
    }
    uint32_t facts = MAY_ANYTHING;
    if (*steps > 0 && depth < DEEPEST && !may_has(x, MAY_FLAG_INFINITE)) {
        --*steps;
        if (may_is_sum(x) || may_is_product(x)) {
            facts = of_operands(x, steps, depth);
        } else if (may_is(x, MAY_NODE_FUNCTION)) {
            facts = of_function(x, of_node(x->child[0], steps, depth + 1));
        } else if (may_is(x, MAY_NODE_CONSTANT)) {
            facts = POSITIVE | IRRATIONAL;
        }
        const uint32_t signs = facts & SIGNS;
        const may_sign_t sign = may_symbols(x) == 0 && (signs & (signs - 1)) != 0
                                    ? may_constant_sign(x)
                                    : MAY_SIGN_UNKNOWN;
        facts &= sign != MAY_SIGN_UNKNOWN ? of_sign(sign) | SORTS : MAY_ANYTHING;
    }
    facts = may_consistent(may_has(x, MAY_FLAG_REAL) ? facts & ~(uint32_t)UNREAL : facts);
    return facts != 0 ? facts : MAY_ANYTHING;
}

static uint32_t facts_within(may_t x, size_t steps)
{
    may_mark_t mark;
    may_mark(mark);
    const uint32_t facts = of_node(x, &steps, 0);
    may_release(mark);
    return facts;
}

uint32_t may_facts(may_t x)
{
    return facts_within(x, QUICK_STEPS);
}

static bool check_properties(uint32_t properties)
{
    return (properties <= MAY_ANYTHING && may_consistent(~properties & MAY_ANYTHING) != 0) ||
           MAY_FAIL(MAY_ERROR_ARGUMENT, "no number has all these properties");
}

may_truth_t may_test(may_t x, unsigned properties)
{
    if (!may_check_operand(x) || !check_properties(properties)) {
        return MAY_UNKNOWN;
    }
    const uint32_t facts = facts_within(x, PATIENT_STEPS);
    return (facts & properties) == 0                  ? MAY_YES
           : may_consistent(facts & ~properties) == 0 ? MAY_NO
                                                      : MAY_UNKNOWN;
}

may_t may_assume(may_t symbol, unsigned properties)
{
    if (!may_symbol_p(symbol)) {
        return symbol != NULL ? may_error_set(MAY_ERROR_ARGUMENT, "an assumption is about a symbol")
                              : NULL;
    }
    if (!check_properties(properties)) {
        return NULL;
    }
    const uint32_t tag = MAY_ANYTHING & ~may_consistent(~properties & MAY_ANYTHING);
    const uint32_t flags = (tag != 0 ? MAY_FLAG_ASSUMED : 0U) | (tag & UNREAL ? MAY_FLAG_REAL : 0U);
    return may_intern(
        &(may_sketch_t){MAY_NODE_SYMBOL, tag, flags, 0, NULL, symbol->words, may_words(symbol)});
}
