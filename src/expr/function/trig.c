/* Exact values and periods of the circular and hyperbolic functions and their inverses. */
#include <math.h>

#include "expr/assume/facts.h"
#include "expr/form/sum.h"
#include "expr/number/number.h"

/* (a sqrt(m) + b sqrt(n)) / divisor, with a root over the bracket if `nested`, at the angle
 * pi * step / STEPS. */
typedef struct {
    int16_t step;
    int16_t a;
    int16_t m;
    int16_t b;
    int16_t n;
    int16_t divisor;
    bool nested;
} surd_t;

enum {
    STEPS = 120
};

/* Each table ends with its angle pi/2; a divisor of 0 marks a pole. */
static const surd_t sines[] = {
    {0, 0, 1, 0, 1, 1, false},  {10, 1, 6, -1, 2, 4, false}, {12, 1, 5, -1, 1, 4, false},
    {15, 2, 1, -1, 2, 2, true}, {20, 1, 1, 0, 1, 2, false},  {24, 10, 1, -2, 5, 4, true},
    {30, 1, 2, 0, 1, 2, false}, {36, 1, 5, 1, 1, 4, false},  {40, 1, 3, 0, 1, 2, false},
    {45, 2, 1, 1, 2, 2, true},  {48, 10, 1, 2, 5, 4, true},  {50, 1, 6, 1, 2, 4, false},
    {60, 1, 1, 0, 1, 1, false}};

static const surd_t tangents[MAY_COUNT(sines)] = {
    {0, 0, 1, 0, 1, 1, false},   {10, 2, 1, -1, 3, 1, false}, {12, 25, 1, -10, 5, 5, true},
    {15, 1, 2, -1, 1, 1, false}, {20, 1, 3, 0, 1, 3, false},  {24, 5, 1, -2, 5, 1, true},
    {30, 1, 1, 0, 1, 1, false},  {36, 25, 1, 10, 5, 5, true}, {40, 1, 3, 0, 1, 1, false},
    {45, 1, 2, 1, 1, 1, false},  {48, 5, 1, 2, 5, 1, true},   {50, 2, 1, 1, 3, 1, false},
    {60, 1, 1, 0, 1, 0, false}};

static const surd_t cosecants[MAY_COUNT(sines)] = {
    {0, 1, 1, 0, 1, 0, false},  {10, 1, 6, 1, 2, 1, false},   {12, 1, 5, 1, 1, 1, false},
    {15, 4, 1, 2, 2, 1, true},  {20, 2, 1, 0, 1, 1, false},   {24, 50, 1, 10, 5, 5, true},
    {30, 1, 2, 0, 1, 1, false}, {36, 1, 5, -1, 1, 1, false},  {40, 2, 3, 0, 1, 3, false},
    {45, 4, 1, -2, 2, 1, true}, {48, 50, 1, -10, 5, 5, true}, {50, 1, 6, -1, 2, 1, false},
    {60, 1, 1, 0, 1, 1, false}};

static may_t surd_value(const surd_t *surd)
{
    const may_t sum = may_add(may_mul(MAY_SMALL(surd->a), may_sqrt(MAY_SMALL(surd->m))),
                              may_mul(MAY_SMALL(surd->b), may_sqrt(MAY_SMALL(surd->n))));
    return may_distributed(may_div(surd->nested ? may_sqrt(sum) : sum, MAY_SMALL(surd->divisor)));
}

static bool is_tangent(may_function_id_t id)
{
    return id == MAY_FUNCTION_TAN || id == MAY_FUNCTION_COT;
}

/* The value at pi * multiple, for a multiple in [0, 1/2]; or MAY_STAYS. */
static may_t look_up(may_function_id_t id, may_t multiple)
{
    const surd_t *table = is_tangent(id)                                     ? tangents
                          : id == MAY_FUNCTION_SIN || id == MAY_FUNCTION_COS ? sines
                                                                             : cosecants;
    if (id == MAY_FUNCTION_COS || id == MAY_FUNCTION_SEC || id == MAY_FUNCTION_COT) {
        multiple = may_number_sub(may_set_si_ui(1, 2), multiple);
    }
    const may_t step = may_number_mul(multiple, MAY_SMALL(STEPS));
    for (size_t i = 0; i < MAY_COUNT(sines); i++) {
        if (step == MAY_SMALL(table[i].step)) {
            return table[i].divisor != 0 ? surd_value(&table[i]) : may_pole(may_functions[id].name);
        }
    }
    return step != NULL ? MAY_STAYS : NULL;
}

/* The angle in [-pi/2, pi/2] at which the table has the value x; or MAY_STAYS. */
static may_t look_back(const surd_t *table, double (*inverse)(double), may_t x)
{
    const double guess = inverse(may_constant_estimate(x)) / M_PI * STEPS;
    for (size_t i = 0; i < MAY_COUNT(sines); i++) {
        if (fabs(fabs(guess) - table[i].step) < 1e-3 && table[i].divisor != 0) {
            const may_t sign = guess < 0 ? MAY_MINUS_ONE : MAY_ONE;
            if (may_scale_terms(sign, x) == surd_value(&table[i])) {
                return may_mul(may_number_mul(sign, may_set_si_ui(table[i].step, STEPS)), may_pi());
            }
        }
    }
    return MAY_STAYS;
}

static bool is_pi(may_t x)
{
    return may_is_tagged(x, MAY_NODE_CONSTANT, MAY_TAG_PI);
}

/* The rational q in the term q pi of x, or 0. */
static may_t multiple_of_pi(may_t x)
{
    x = may_distributed(x);
    bool possible = x != NULL && !may_is(x, MAY_NODE_PACKED);
    for (size_t v = 0; x != NULL && !possible && v < may_child_count(x); v++) {
        possible = is_pi(x->child[v]);
    }
    for (size_t i = 0; possible && i < may_nterms(x); i++) {
        may_t term[2];
        if (!may_term_at(term, x, i)) {
            return NULL;
        }
        if (is_pi(term[0]) && may_is_rational(may_real_part(term[1]))) {
            return may_real_part(term[1]);
        }
    }
    return x != NULL ? MAY_ZERO : NULL;
}

/* Takes whole multiples of pi out of the argument, leaving one in (-1/2, 1/2]. */
static may_t circular(may_function_id_t id, may_t x)
{
    const may_t multiple = multiple_of_pi(x);
    if (multiple == NULL || (multiple == MAY_ZERO && x != MAY_ZERO)) {
        return multiple != NULL ? MAY_STAYS : NULL;
    }
    const may_t half = may_set_si_ui(1, 2);
    const may_t turns = may_number_neg(may_number_floor(may_number_sub(half, multiple)));
    if (turns != MAY_ZERO) {
        const may_t value = may_apply(id, (const may_t[]){may_sub(x, may_mul(turns, may_pi()))});
        return is_tangent(id) ? value : may_mul(may_number_pow(MAY_MINUS_ONE, turns), value);
    }
    const may_t rest = may_sub(x, may_mul(multiple, may_pi()));
    if (rest == MAY_ZERO) {
        return look_up(id, multiple);
    }
    if (multiple != half || is_tangent(id)) {
        return MAY_STAYS;
    }
    return id == MAY_FUNCTION_SIN   ? may_cos(rest)
           : id == MAY_FUNCTION_COS ? may_neg(may_sin(rest))
           : id == MAY_FUNCTION_CSC ? may_sec(rest)
                                    : may_neg(may_csc(rest));
}

static may_t other_leg(may_t x)
{
    return may_sqrt(may_sub(MAY_ONE, may_pow(x, MAY_TWO)));
}

MAY_SIMPLIFIER(sin)
{
    const may_t x = *arguments;
    return may_is_call_of(x, MAY_FUNCTION_ASIN)   ? x->child[0]
           : may_is_call_of(x, MAY_FUNCTION_ACOS) ? other_leg(x->child[0])
                                                  : circular(MAY_FUNCTION_SIN, x);
}

MAY_SIMPLIFIER(cos)
{
    const may_t x = *arguments;
    return may_is_call_of(x, MAY_FUNCTION_ACOS)   ? x->child[0]
           : may_is_call_of(x, MAY_FUNCTION_ASIN) ? other_leg(x->child[0])
                                                  : circular(MAY_FUNCTION_COS, x);
}

MAY_SIMPLIFIER(tan)
{
    const may_t x = *arguments;
    return may_is_call_of(x, MAY_FUNCTION_ATAN) ? x->child[0] : circular(MAY_FUNCTION_TAN, x);
}

MAY_SIMPLIFIER(asin)
{
    return look_back(sines, asin, *arguments);
}

MAY_SIMPLIFIER(acos)
{
    const may_t complement = look_back(sines, asin, *arguments);
    return complement != MAY_STAYS ? may_sub(may_div(may_pi(), MAY_TWO), complement) : MAY_STAYS;
}

MAY_SIMPLIFIER(atan)
{
    return look_back(tangents, atan, *arguments);
}

static may_t hyperbolic(may_t x, may_function_id_t inverse, may_t at_zero)
{
    return x == MAY_ZERO ? at_zero : may_is_call_of(x, inverse) ? x->child[0] : MAY_STAYS;
}

MAY_SIMPLIFIER(sinh)
{
    return hyperbolic(*arguments, MAY_FUNCTION_ASINH, MAY_ZERO);
}

MAY_SIMPLIFIER(cosh)
{
    return hyperbolic(*arguments, MAY_FUNCTION_ACOSH, MAY_ONE);
}

MAY_SIMPLIFIER(tanh)
{
    return hyperbolic(*arguments, MAY_FUNCTION_ATANH, MAY_ZERO);
}

MAY_SIMPLIFIER(asinh)
{
    return *arguments == MAY_ZERO ? MAY_ZERO : MAY_STAYS;
}

/* acosh x = I acos x on [-1, 1], where all the known values of acos lie. */
MAY_SIMPLIFIER(acosh)
{
    const may_t angle = may_simplify_acos(arguments);
    return angle != MAY_STAYS ? may_mul(may_i(), angle) : MAY_STAYS;
}

MAY_SIMPLIFIER(atanh)
{
    return *arguments == MAY_ONE ? may_pole("atanh") : may_simplify_asinh(arguments);
}

/* ---- The reciprocals ---- */

static may_t circular_reciprocal(may_function_id_t id, may_function_id_t inverse, may_t x)
{
    return may_is_call_of(x, inverse) ? may_div(MAY_ONE, x->child[0]) : circular(id, x);
}

MAY_SIMPLIFIER(sec)
{
    return circular_reciprocal(MAY_FUNCTION_SEC, MAY_FUNCTION_ACOS, *arguments);
}

MAY_SIMPLIFIER(csc)
{
    return circular_reciprocal(MAY_FUNCTION_CSC, MAY_FUNCTION_ASIN, *arguments);
}

MAY_SIMPLIFIER(cot)
{
    return circular_reciprocal(MAY_FUNCTION_COT, MAY_FUNCTION_ATAN, *arguments);
}

static may_t reciprocal(may_function_id_t id, may_t value)
{
    return value == MAY_STAYS  ? value
           : value == MAY_ZERO ? may_pole(may_functions[id].name)
                               : may_div(MAY_ONE, value);
}

MAY_SIMPLIFIER(sech)
{
    return reciprocal(MAY_FUNCTION_SECH, may_simplify_cosh(arguments));
}

MAY_SIMPLIFIER(csch)
{
    return reciprocal(MAY_FUNCTION_CSCH, may_simplify_sinh(arguments));
}

MAY_SIMPLIFIER(coth)
{
    return reciprocal(MAY_FUNCTION_COTH, may_simplify_tanh(arguments));
}

/* ---- The angle of a point ---- */

static may_sign_t sign_of(may_t x)
{
    if (may_is_tagged(may_monomial_of(x), MAY_NODE_CONSTANT, MAY_TAG_INF)) {
        return may_constant_sign(may_coefficient_of(x));
    }
    return may_assumed(x, MAY_IS_POSITIVE)   ? MAY_SIGN_POSITIVE
           : may_assumed(x, MAY_IS_NEGATIVE) ? MAY_SIGN_NEGATIVE
                                             : may_constant_sign(x);
}

MAY_SIMPLIFIER(atan2)
{
    const may_t y = arguments[0];
    const may_t x = arguments[1];
    const may_sign_t across = sign_of(x);
    const may_sign_t up = across != MAY_SIGN_UNKNOWN ? sign_of(y) : MAY_SIGN_UNKNOWN;
    if (up == MAY_SIGN_UNKNOWN && !(across == MAY_SIGN_POSITIVE && may_proved(y, MAY_IS_REAL))) {
        return MAY_STAYS;
    }
    if (across == MAY_SIGN_ZERO) {
        return may_mul(may_set_si_ui(up, 2), may_pi());
    }
    const may_t turn = across > 0 ? MAY_ZERO : up < 0 ? MAY_MINUS_ONE : MAY_ONE;
    return may_add(may_atan(may_div(y, x)), may_mul(turn, may_pi()));
}
