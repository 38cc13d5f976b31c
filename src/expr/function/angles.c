/* The values of the circular functions at multiples of pi, and their periods. */
#include <math.h>

#include "expr/function/families.h"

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

static bool is_tangent(const may_function_t *function)
{
    return function->sines != 0 && function->cosines != 0;
}

/* The value at pi * multiple, for a multiple in [0, 1/2]; or MAY_STAYS. */
static may_t look_up(const may_function_t *function, may_t multiple)
{
    const surd_t *table = function->sines + function->cosines > 0 ? sines : cosecants;
    table = is_tangent(function) ? tangents : table;
    if (function->cosines != 0 && function->sines <= 0) {
        multiple = may_number_sub(may_set_si_ui(1, 2), multiple);
    }
    const may_t step = may_number_mul(multiple, MAY_SMALL(STEPS));
    for (size_t i = 0; i < MAY_COUNT(sines); i++) {
        if (step == MAY_SMALL(table[i].step)) {
            return table[i].divisor != 0 ? surd_value(&table[i]) : may_pole(function->name);
        }
    }
    return step != NULL ? MAY_STAYS : NULL;
}

may_t may_known_angle(may_t x, bool tangent)
{
    const surd_t *table = tangent ? tangents : sines;
    const double guess = (tangent ? atan : asin)(may_constant_estimate(x)) / M_PI * STEPS;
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

/* Takes out the terms k pi in which k is an integer by assumption, and returns the sum of those k.
 */
static may_t take_half_turns(may_t *rest)
{
    const may_t x = *rest;
    may_adder_t turns;
    may_adder_init(&turns);
    for (size_t i = 0; i < may_nterms(x) && !turns.failed; i++) {
        may_t term[2];
        const may_t multiple = may_term_at(term, x, i) ? may_over_pi(term[0]) : NULL;
        const may_t times =
            multiple != MAY_STAYS && multiple != NULL ? may_mul(term[1], multiple) : multiple;
        if (times == NULL || (times != MAY_STAYS && may_assumed(times, MAY_IS_INTEGER))) {
            may_adder_push(&turns, MAY_ONE, times);
            *rest = times != NULL ? may_sub(*rest, may_scaled(term[1], term[0])) : NULL;
        }
    }
    return may_adder_finish(&turns);
}

/* The value at rest + turns * pi, for an integer. */
static may_t after_turns(may_function_id_t id, may_t rest, may_t turns)
{
    const may_t value = may_apply_to(id, rest);
    return is_tangent(may_functions[id]) ? value : may_mul(may_pow(MAY_MINUS_ONE, turns), value);
}

/* The multiple that is left is in (-1/2, 1/2]. */
may_t may_reduce_angle(may_function_id_t id, may_t x)
{
    may_t rest = may_has(x, MAY_FLAG_ASSUMED) ? may_distributed(x) : MAY_ZERO;
    may_t turns = rest != NULL && rest != MAY_ZERO ? take_half_turns(&rest) : rest;
    if (turns != MAY_ZERO) {
        return after_turns(id, rest, turns);
    }
    const may_t multiple = multiple_of_pi(x);
    if (multiple == NULL || (multiple == MAY_ZERO && x != MAY_ZERO)) {
        return multiple != NULL ? MAY_STAYS : NULL;
    }
    const may_t half = may_set_si_ui(1, 2);
    turns = may_number_neg(may_number_floor(may_number_sub(half, multiple)));
    if (turns != MAY_ZERO) {
        return after_turns(id, may_sub(x, may_mul(turns, may_pi())), turns);
    }
    const may_function_t *function = may_functions[id];
    rest = may_sub(x, may_mul(multiple, may_pi()));
    if (rest == MAY_ZERO) {
        return look_up(function, multiple);
    }
    if (multiple != half || is_tangent(function)) {
        return MAY_STAYS;
    }
    if (function->sines != 0) {
        return function->sines > 0 ? may_cos(rest) : may_sec(rest);
    }
    return may_neg(function->cosines > 0 ? may_sin(rest) : may_csc(rest));
}

may_t may_angle_of_point(may_t across, may_t up)
{
    const may_sign_t right = may_known_sign(across);
    const may_sign_t above = right != MAY_SIGN_UNKNOWN ? may_known_sign(up) : MAY_SIGN_UNKNOWN;
    if (above == MAY_SIGN_UNKNOWN && !(right == MAY_SIGN_POSITIVE && may_proved(up, MAY_IS_REAL))) {
        return MAY_STAYS;
    }
    if (right == MAY_SIGN_ZERO) {
        return may_mul(may_set_si_ui(above, 2), may_pi());
    }
    const may_t angle = may_atan(may_div(up, across));
    return right > 0 ? angle : (above < 0 ? may_sub : may_add)(angle, may_pi());
}
