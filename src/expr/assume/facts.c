/* Facts by abstract interpretation: an operation on sets is the union over their members. */
#include "expr/assume/facts.h"

#include "expr/condition/condition.h"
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

uint32_t may_facts_of_sum(uint32_t a, uint32_t b)
{
    return combine(sums, a, b);
}

static bool within(uint32_t facts, uint32_t part, uint32_t allowed)
{
    return (facts & part & ~allowed) == 0;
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
    return may_consistent(may_facts_of_sign(may_number_sign(x)) | sort);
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

static uint32_t of_node(may_t x, size_t *steps, size_t depth);

static uint32_t of_call(may_t x, size_t *steps, size_t depth)
{
    const may_function_t *function = may_functions[x->tag];
    uint32_t arguments[MAY_MOST_ARGUMENTS] = {0};
    bool real = may_has_trait(function, MAY_TRAIT_REAL_ON_REALS);
    for (size_t i = 0; i < x->count; i++) {
        arguments[i] = of_node(x->child[i], steps, depth + 1);
        real = real && within(arguments[i], SIGNS, REAL);
    }
    return (real ? REAL | SORTS : MAY_ANYTHING) &
           (function->facts != NULL ? function->facts(x, arguments) : MAY_ANYTHING);
}

static uint32_t of_cases(may_t x, size_t *steps, size_t depth)
{
    uint32_t facts = 0;
    for (size_t i = 0; i < may_case_count(x) && facts != MAY_ANYTHING; i++) {
        facts |= of_node(may_case_value(x, i), steps, depth + 1);
    }
    return facts;
}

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
        return may_facts_of_symbol(x);
    }
    uint32_t facts = MAY_ANYTHING;
    if (*steps > 0 && depth < DEEPEST && !may_has(x, MAY_FLAG_INFINITE)) {
        --*steps;
        if (may_is_sum(x) || may_is_product(x)) {
            facts = of_operands(x, steps, depth);
        } else if (may_is(x, MAY_NODE_FUNCTION)) {
            facts = of_call(x, steps, depth);
        } else if (may_is(x, MAY_NODE_PIECEWISE)) {
            facts = of_cases(x, steps, depth);
        } else if (may_is(x, MAY_NODE_CONSTANT)) {
            /* Nobody knows whether Euler's constant is a fraction. */
            facts = POSITIVE | IRRATIONAL | (x->tag == MAY_TAG_EULER ? FRACTION : 0U);
        }
        const uint32_t signs = facts & SIGNS;
        if (may_has(x, MAY_FLAG_RANGED) && may_is_sum(x) && (signs & (signs - 1)) != 0) {
            facts &= may_bounded_signs(x, MAY_ZERO) | SORTS;
        }
        const may_sign_t sign = may_symbols(x) == 0 && (signs & (signs - 1)) != 0
                                    ? may_constant_sign(x)
                                    : MAY_SIGN_UNKNOWN;
        facts &= sign != MAY_SIGN_UNKNOWN ? may_facts_of_sign(sign) | SORTS : MAY_ANYTHING;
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

uint32_t may_patient_facts(may_t x)
{
    return facts_within(x, PATIENT_STEPS);
}

may_sign_t may_known_sign(may_t x)
{
    if (may_infinite_sign(x) != 0) {
        return (may_sign_t)may_infinite_sign(x);
    }
    if (x == NULL || !may_has(x, MAY_FLAG_ASSUMED)) {
        return may_constant_sign(x);
    }
    const uint32_t signs = may_facts(x) & SIGNS;
    if (signs == POSITIVE || signs == NEGATIVE) {
        return signs == POSITIVE ? MAY_SIGN_POSITIVE : MAY_SIGN_NEGATIVE;
    }
    return MAY_SIGN_UNKNOWN;
}

bool may_is_known_real(may_t x)
{
    return may_has(x, MAY_FLAG_REAL) || may_is_inf(x) || may_constant_sign(x) != MAY_SIGN_UNKNOWN ||
           may_assumed(x, MAY_IS_REAL);
}

bool may_is_known_unreal(may_t x)
{
    x = may_is_inf(may_monomial_of(x)) ? may_coefficient_of(x) : x;
    if (may_has(x, MAY_FLAG_REAL) || may_is_number(x)) {
        return may_is(x, MAY_NODE_COMPLEX);
    }
    may_complex_t parts = {0, 0};
    return may_symbols(x) == 0 ? may_constant_value(&parts, x) && parts.imag != 0
                               : may_assumed(x, REAL);
}

static uint32_t against_infinity(may_t a, may_t b)
{
    const bool known = (may_infinite_sign(a) != 0 || !may_has(a, MAY_FLAG_INFINITE)) &&
                       (may_infinite_sign(b) != 0 || !may_has(b, MAY_FLAG_INFINITE));
    return known ? may_facts_of_sign(may_infinite_sign(a) - may_infinite_sign(b)) : SIGNS;
}

/* A difference of floats is rounded, which keeps its sign, but not that of a sum that it is in. */
static uint32_t of_difference(may_t a, may_t b)
{
    if (a == NULL || b == NULL) {
        return 0;
    }
    const bool constant = (may_symbols(a) | may_symbols(b)) == 0;
    const bool apart = constant && (may_has(a, MAY_FLAG_INEXACT) || may_has(b, MAY_FLAG_INEXACT));
    const may_t difference = apart ? may_sub(may_hold(a), may_hold(b)) : may_sub(a, b);
    if (difference == NULL) {
        return 0;
    }
    const uint32_t signs = may_facts(difference) & SIGNS;
    return constant && signs & UNREAL && may_is_known_unreal(difference) ? UNREAL : signs;
}

uint32_t may_signs_against(may_t a, may_t b)
{
    if (a == NULL || b == NULL || a == b) {
        return a != NULL && b != NULL ? ZERO : 0;
    }
    if (may_is_real_number(a) && may_is_real_number(b)) {
        return may_facts_of_sign(may_number_compare(a, b));
    }
    if (may_has(a, MAY_FLAG_INFINITE) || may_has(b, MAY_FLAG_INFINITE)) {
        return against_infinity(a, b);
    }
    if (may_symbols(a) != may_symbols(b) &&
        ((may_symbol_p(a) && a->tag == 0) || (may_symbol_p(b) && b->tag == 0))) {
        return SIGNS;
    }
    may_mark_t mark;
    may_mark(mark);
    const uint32_t signs = of_difference(may_is_number(a) ? may_exact_number(a, MAY_AS_STORED) : a,
                                         may_is_number(b) ? may_exact_number(b, MAY_AS_STORED) : b);
    may_release(mark);
    return signs;
}

/* ---- Rules for operands that hold an assumption ---- */

/* Term by term, so that it agrees with how a packed sum splits an exponent into generators. */
may_t may_reduce_parity(may_t *sign, may_t exponent)
{
    may_adder_t rest;
    may_adder_init(&rest);
    *sign = MAY_ONE;
    for (size_t i = 0; i < may_nterms(exponent) && !rest.failed; i++) {
        may_t term[2] = {NULL, NULL};
        rest.failed = !may_term_at(term, exponent, i);
        if (!rest.failed && may_is_rational(term[1]) && may_assumed(term[0], MAY_IS_INTEGER)) {
            const may_t whole = may_number_floor(term[1]);
            const bool odd = may_proved(whole, MAY_IS_ODD);
            const uint32_t facts = may_facts(term[0]);
            const bool settled = (facts & MAY_IS_EVEN) == 0 || (facts & MAY_IS_ODD) == 0;
            *sign = odd && (facts & MAY_IS_ODD) == 0 ? may_number_neg(*sign) : *sign;
            term[1] = may_number_add(may_number_sub(term[1], whole), MAY_SMALL(odd && !settled));
        }
        may_adder_push(&rest, term[1], term[0]);
    }
    return may_adder_finish(&rest);
}

may_t may_over_pi(may_t monomial)
{
    for (size_t i = 0; may_is(monomial, MAY_NODE_MONOMIAL) && i < monomial->count; i += 2) {
        if (may_is_tagged(monomial->child[i], MAY_NODE_CONSTANT, MAY_TAG_PI) &&
            monomial->child[i + 1] == MAY_ONE) {
            return may_div(monomial, monomial->child[i]);
        }
    }
    return MAY_STAYS;
}
