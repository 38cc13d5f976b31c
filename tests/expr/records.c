/* Every field of every function's record, against the function's balls.
 *
 * A SAMPLE is a function with constant arguments. They lie on both axes, where the loci are, and
 * off them. Formulas are taken at symbols, to which the arguments' balls are then bound, so that an
 * identity holds just if two balls overlap. */
#include <stdlib.h>

#include "expr/assume/facts.h"
#include "expr/ball/enclose.h"
#include "expr/condition/condition.h"
#include "node/walk.h"
#include "support/expressions.h"

enum {
    BITS = 192,
    LOCAL_BITS = 768, /* erf(20) differs from 1 by 2^-580 */
    STEP_BITS = 32,
    CLOSE_BITS = 40,
    JUMP_BITS = 8,
    TERMS = 8,   /* of a remainder */
    REGULAR = -1 /* beside the severities */
};

/* The real ones rise. */
static const char variables[] =
    "[-pi, -3, -2, -pi/2, -3/2, -1, -1/2, -exp(-1), -1/4, 0, 1/4, 1/2, 1, 3/2, pi/2, 2, pi, 4,"
    " -I*pi, -2*I, -I*pi/2, -I, -I/2, I/2, I, I*pi/2, 2*I, I*pi,"
    " 3/4 + I/2, -5/4 - I/2, -1/4 + 2*I, 2 - I]";

typedef struct {
    may_function_id_t id;
    const may_function_t *function;
    may_t arguments[MAY_MOST_ARGUMENTS];
    may_t symbols[MAY_MOST_ARGUMENTS]; /* an order stands for itself */
    bool real;
    acb_t value;
} sample_t;

#define require(condition, sample, field)                                       \
    ck_assert_msg(condition, "%s of %s at %s", field, (sample)->function->name, \
                  test_text(may_list((sample)->function->arity, (sample)->arguments)))

static size_t last_of(const sample_t *sample)
{
    return may_variable_place(sample->function);
}

/* The arguments from the orders up to here stand for symbols. */
static size_t free_end(const may_function_t *function)
{
    return function->arity - (strstr(function->usage, ", m)") != NULL ? 0 : function->trailing);
}

/* ---- Values ---- */

static void value_at(acb_ptr out, const sample_t *sample, const may_t *arguments, slong bits)
{
    acb_ptr balls = _acb_vec_init(MAY_MOST_BALLS);
    may_t operands[MAY_MOST_BALLS];
    for (size_t i = may_ball_operands(operands, sample->function, arguments); i-- > 0;) {
        ck_assert(may_ball_at(balls + i, operands[i], NULL, false, bits));
    }
    sample->function->ball->apply(out, balls, bits);
    _acb_vec_clear(balls, MAY_MOST_BALLS);
}

static void value_with(acb_ptr out, const sample_t *sample, size_t place, may_t argument)
{
    may_t arguments[MAY_MOST_ARGUMENTS];
    memcpy(arguments, sample->arguments, sizeof arguments);
    arguments[place] = argument;
    value_at(out, sample, arguments, BITS);
}

/* Of x in the sample's symbols. The symbol B is anywhere in [-1, 1]. */
static bool evaluate(acb_ptr out, const sample_t *sample, may_t x, slong bits)
{
    acb_ptr balls = _acb_vec_init(MAY_MOST_ARGUMENTS + 1);
    mag_one(arb_radref(acb_realref(balls)));
    may_binding_t bindings[MAY_MOST_ARGUMENTS + 1] = {{may_set_str("B"), balls, NULL, NULL}};
    const size_t arity = sample->function->arity;
    for (size_t i = 0; i < arity; i++) {
        may_ball_at(balls + i + 1, sample->arguments[i], NULL, false, bits);
        bindings[i + 1] = (may_binding_t){sample->symbols[i], balls + i + 1, bindings + i, NULL};
    }
    const bool finite = may_found(x) && may_ball_at(out, x, bindings + arity, false, bits);
    _acb_vec_clear(balls, MAY_MOST_ARGUMENTS + 1);
    may_error_clear();
    return finite;
}

static may_t formula(const sample_t *sample, const char *text)
{
    return may_formula(sample->function, text, sample->symbols);
}

/* The call as it stands, with another variable. */
static may_t call_at(const sample_t *sample, may_t variable)
{
    may_t arguments[MAY_MOST_ARGUMENTS];
    memcpy(arguments, sample->symbols, sizeof arguments);
    arguments[last_of(sample)] = variable;
    return sample->id <= MAY_FUNCTION_EXP ? may_apply(sample->id, arguments)
                                          : may_function_node(sample->id, arguments);
}

/* Whether z is below 2^-bits, and relatively so beside a large scale. */
static bool is_small(acb_srcptr z, slong bits, acb_srcptr scale)
{
    mag_t size;
    mag_init(size);
    acb_get_mag(size, z);
    const slong magnitude = arf_abs_bound_lt_2exp_si(arb_midref(acb_realref(scale)));
    const bool small = mag_cmp_2exp_si(size, MAY_MAX(magnitude, 0) - bits) < 0;
    mag_clear(size);
    return small;
}

static bool is_close(acb_srcptr a, acb_srcptr b)
{
    acb_t gap;
    acb_init(gap);
    acb_sub(gap, a, b, BITS);
    const bool close = acb_contains_zero(gap) || is_small(gap, CLOSE_BITS, a);
    acb_clear(gap);
    return close;
}

/* ---- Identities ---- */

/* Counts the comparisons of a field. One that is stated must be compared at a few samples. */
typedef struct {
    const char *field;
    size_t count;
} tally_t;
static tally_t tallies[32];

static void tally(const char *field, bool compared)
{
    tally_t *entry = tallies;
    while (entry->field != NULL && strcmp(entry->field, field) != 0) {
        entry++;
    }
    *entry = (tally_t){field, entry->count + compared};
}

/* x is MAY_STAYS if the record does not state it. */
static void compare_with(const sample_t *sample, const char *field, may_t x, acb_srcptr expected)
{
    if (x == MAY_STAYS) {
        return;
    }
    acb_t found;
    acb_init(found);
    const bool compared = evaluate(found, sample, x, BITS) && acb_is_finite(expected);
    require(!compared || is_close(expected, found), sample, field);
    tally(field, compared && mag_cmp_2exp_si(arb_radref(acb_realref(found)), -CLOSE_BITS) < 0);
    acb_clear(found);
}

static void compare(const sample_t *sample, const char *field, may_t x, may_t other)
{
    acb_t expected;
    acb_init(expected);
    if (x != MAY_STAYS && !evaluate(expected, sample, other, BITS)) {
        acb_indeterminate(expected);
    }
    compare_with(sample, field, x, expected);
    acb_clear(expected);
}

static void check_formulas(const sample_t *sample)
{
    const may_function_t *function = sample->function;
    const may_t x = sample->symbols[last_of(sample)];
    const may_t call = call_at(sample, x);
    const may_t next = call_at(sample, may_add(x, MAY_ONE));
    compare(sample, "definition", formula(sample, function->definition), call);
    compare(sample, "logarithms", formula(sample, function->logarithms), call);
    compare(sample, "cases", formula(sample, sample->real ? function->cases : NULL), call);
    compare(sample, "ratio", formula(sample, function->ratio), may_div(next, call));
    compare(sample, "difference", formula(sample, function->difference), may_sub(next, call));
    compare(sample, "reflection", formula(sample, function->reflection), call);
    compare(sample, "rotated", formula(sample, function->rotated),
            call_at(sample, may_mul(may_i(), x)));
    if (function->family != NULL) {
        compare(sample, "family", may_as_exponentials(sample->id, x), call);
    }
    for (size_t i = 0; i < MAY_COUNT(function->antiderivatives); i++) {
        const char *text = function->antiderivatives[i].formula;
        if (text != NULL && may_order_admits(call, function->antiderivatives[i].when)) {
            compare(sample, "antiderivative", may_diff(formula(sample, text), x), call);
        }
    }
    if (function->inverse == NULL) {
        return;
    }
    const may_t hidden = may_function_node(MAY_FUNCTION_HOLD, &call);
    compare(sample, "inverse", may_formula(function, function->inverse, (may_t[]){hidden, hidden}),
            x);
    if (function->range != NULL &&
        may_is_truth(may_formula(function, function->range, sample->arguments), true)) {
        compare(sample, "range", call_at(sample, formula(sample, function->inverse)), x);
    }
}

static void check_traits(const sample_t *sample)
{
    const may_function_t *function = sample->function;
    const may_t x = sample->symbols[last_of(sample)];
    const may_t call = call_at(sample, x);
    if (function->traits & (MAY_TRAIT_ODD | MAY_TRAIT_EVEN)) {
        compare(sample, "parity", call_at(sample, may_neg(x)),
                may_has_trait(function, MAY_TRAIT_ODD) ? may_neg(call) : call);
    }
    if (may_has_trait(function, MAY_TRAIT_ADDITIVE)) {
        const may_t other = test_parse("2 - 5*I");
        compare(sample, "additivity", call_at(sample, may_sub(other, may_mul(MAY_TWO, x))),
                may_sub(call_at(sample, other), may_mul(MAY_TWO, call)));
    }
    if (may_has_trait(function, MAY_TRAIT_AMPLITUDE)) {
        compare(sample, "a half turn", call_at(sample, may_add(x, may_pi())),
                may_add(call, call_at(sample, may_pi())));
    }
    if (may_has_trait(function, MAY_TRAIT_PRIMITIVE)) {
        require(!may_occurs(call, may_diff(call, x)), sample, "primitive");
    }
    if (!acb_is_finite(sample->value)) {
        return;
    }
    if (may_has_trait(function, MAY_TRAIT_ALWAYS_REAL) ||
        (sample->real && may_has_trait(function, MAY_TRAIT_REAL_ON_REALS))) {
        require(arb_contains_zero(acb_imagref(sample->value)), sample, "reality");
    }
    if (sample->real && function->bound != 0) {
        require(acb_is_real(sample->value) && arf_cmpabs_ui(arb_midref(acb_realref(sample->value)),
                                                            (ulong)function->bound) <= 0,
                sample, "bound");
    }
}

static void check_mirror(const sample_t *sample)
{
    may_t images[MAY_MOST_ARGUMENTS] = {NULL};
    for (size_t i = 0; i < sample->function->arity; i++) {
        images[i] = may_conj(sample->arguments[i]);
    }
    acb_t image;
    acb_init(image);
    value_at(image, sample, images, BITS);
    acb_conj(image, image);
    require(acb_overlaps(image, sample->value), sample, "mirror");
    acb_clear(image);
}

/* ---- Exact values, floats and facts ---- */

static void check_simplified(const sample_t *sample)
{
    const may_t exact = may_apply(sample->id, sample->arguments);
    may_error_clear();
    require(exact != NULL || !acb_is_finite(sample->value), sample, "an error");
    acb_t found;
    acb_init(found);
    require(acb_is_finite(sample->value) || !evaluate(found, sample, exact, BITS), sample,
            "a value at a pole");
    acb_clear(found);
    compare_with(sample, "simplify", exact, sample->value);
}

static void check_float(const sample_t *sample)
{
    may_t arguments[MAY_MOST_ARGUMENTS];
    memcpy(arguments, sample->arguments, sizeof arguments);
    may_t *variable = arguments + last_of(sample);
    if (may_number_p(*variable) && acb_is_finite(sample->value)) {
        *variable = may_add(*variable, test_parse("0.0"));
        const may_t value = may_apply(sample->id, arguments);
        require(may_number_p(may_unhold(value)), sample, "a float");
        compare_with(sample, "floats", value, sample->value);
    }
}

/* What the ball leaves open. */
static uint32_t facts_of_ball(acb_srcptr z)
{
    arb_srcptr x = acb_realref(z);
    uint32_t facts = acb_is_real(z) ? 0 : MAY_BE_UNREAL | MAY_BE_IRRATIONAL;
    if (!arb_contains_zero(acb_imagref(z))) {
        return facts;
    }
    facts |= (arb_contains_negative(x) ? MAY_BE_NEGATIVE : 0U) |
             (arb_contains_zero(x) ? MAY_BE_ZERO : 0U) |
             (arb_contains_positive(x) ? MAY_BE_POSITIVE : 0U);
    if (arb_is_int(x)) {
        return facts | (arf_is_int_2exp_si(arb_midref(x), 1) ? MAY_BE_EVEN : MAY_BE_ODD);
    }
    return facts | (arb_contains_int(x) ? MAY_ANY_SORT : MAY_BE_FRACTION | MAY_BE_IRRATIONAL);
}

/* The symbol with more and more of what is true of the value; at last with a range that ends there.
 */
static may_t assumed_like(may_t symbol, may_t value, int level)
{
    static const uint32_t known[] = {MAY_IS_REAL, MAY_IS_NONNEGATIVE, MAY_ANY_SIGN, MAY_ANYTHING};
    if (level < (int)MAY_COUNT(known)) {
        return may_assume(symbol, known[level] & ~may_facts(value));
    }
    const may_t ends[] = {may_sub(value, MAY_ONE), value, may_add(value, MAY_ONE)};
    return may_symbol_in_range(
        symbol, (may_assumed_range_t){.ends = {ends[level % 2], ends[level % 2 + 1]}});
}

static void check_facts(const sample_t *sample)
{
    for (int level = 0; level < (sample->real ? 6 : 4) && acb_is_finite(sample->value); level++) {
        sample_t assumed = *sample;
        for (size_t i = sample->function->orders; i < free_end(sample->function); i++) {
            assumed.symbols[i] = assumed_like(sample->symbols[i], sample->arguments[i], level);
        }
        const may_t call = may_apply(sample->id, assumed.symbols);
        require(call != NULL, sample, "an error under assumptions");
        compare_with(&assumed, "assumptions", call, sample->value);
        require(may_consistent(may_facts(call) & facts_of_ball(sample->value)) != 0, sample,
                "facts");
    }
}

/* ---- Loci and derivatives ---- */

static int worse(int a, int b)
{
    static const int ranks[] = {0, [MAY_KINK + 1] = 1, [MAY_JUMP + 1] = 2, [MAY_POLE + 1] = 3};
    return ranks[a + 1] >= ranks[b + 1] ? a : b;
}

/* What five values on a short line show: a jump, or a fourth difference that is too large for a
 * smooth function. */
static int observe(acb_ptr slope, const sample_t *sample, size_t place, may_t direction)
{
    static const int weights[] = {1, -4, 6, -4, 1};
    const may_t step = may_div(direction, MAY_SMALL(INT64_C(1) << STEP_BITS));
    acb_ptr values = _acb_vec_init(7);
    acb_ptr difference = values + 5;
    acb_ptr gap = values + 6;
    int seen = REGULAR;
    for (int k = 0; k < 5; k++) {
        value_with(values + k, sample, place,
                   may_add(sample->arguments[place], may_mul(MAY_SMALL(k - 1), step)));
        acb_addmul_si(difference, values + k, weights[k], BITS);
        acb_sub(gap, values + k, sample->value, BITS);
        seen = is_small(gap, JUMP_BITS, sample->value) ? seen : MAY_JUMP;
    }
    seen = worse(seen, is_small(difference, 3L * STEP_BITS, sample->value) ? REGULAR : MAY_KINK);
    acb_sub(slope, values + 2, values, BITS);
    may_ball_of_number(gap, may_mul(MAY_TWO, step), BITS);
    acb_div(slope, slope, gap, BITS);
    _acb_vec_clear(values, 7);
    return seen;
}

/* The worst that is seen in any argument, along the reals alone or across them too. The derivatives
 * are checked on each line on which the function is smooth, and so along the cuts. */
static int observe_all(const sample_t *sample, bool along_reals)
{
    const may_function_t *function = sample->function;
    if (!acb_is_finite(sample->value)) {
        return MAY_POLE;
    }
    acb_t slope;
    acb_init(slope);
    int worst = REGULAR;
    for (size_t i = function->orders; i < free_end(function); i++) {
        const int seen = observe(slope, sample, i, along_reals ? MAY_ONE : may_i());
        worst = worse(worst, seen);
        sample_t assumed = *sample;
        for (size_t j = function->orders; along_reals && sample->real && j < free_end(function);
             j++) {
            assumed.symbols[j] = may_assume(sample->symbols[j], MAY_IS_REAL);
        }
        if (seen == REGULAR && (may_is_holomorphic(function) || (along_reals && sample->real))) {
            compare_with(&assumed, "derivative",
                         may_diff(may_apply(sample->id, assumed.symbols), assumed.symbols[i]),
                         slope);
        }
    }
    acb_clear(slope);
    return worst;
}

static int severity_of(const sample_t *sample, const may_locus_t *locus, bool along_reals)
{
    acb_ptr zeros = _acb_vec_init(2);
    acb_ptr unless = zeros + 1;
    int severity = REGULAR;
    if ((along_reals && locus->off_axis) ||
        !evaluate(zeros, sample, formula(sample, locus->zeros), BITS)) {
        severity = REGULAR;
    } else if (!acb_contains_zero(zeros)) {
        severity =
            locus->cut && !along_reals && may_meets_negative_axis(zeros) ? MAY_JUMP : REGULAR;
    } else if (evaluate(unless, sample, formula(sample, locus->unless), BITS) &&
               arb_is_positive(acb_realref(unless))) {
        severity = locus->cut ? MAY_KINK : REGULAR;
    } else {
        severity = (int)locus->severity;
    }
    _acb_vec_clear(zeros, 2);
    return severity;
}

/* Whether the record could not do without the locus. */
static bool needed[MAY_MOST_LOCI];

/* At a jump in one argument, another may decide whether there is a value. */
static void compare_loci(const sample_t *sample, int seen, bool along_reals)
{
    const may_function_t *function = sample->function;
    int stated = REGULAR;
    int without[MAY_MOST_LOCI] = {REGULAR, REGULAR, REGULAR};
    for (const may_locus_t *locus = function->loci; may_is_locus(function, locus); locus++) {
        const int own = severity_of(sample, locus, along_reals);
        stated = worse(stated, own);
        for (size_t i = 0; i < MAY_MOST_LOCI; i++) {
            without[i] = worse(without[i], locus == function->loci + i ? REGULAR : own);
        }
    }
    const bool slight =
        function->orders > 0 && !along_reals && seen == MAY_KINK; /* beside a pole */
    require(stated == seen ||
                (function->arity > 1 && stated == MAY_JUMP && (seen == MAY_POLE || slight)),
            sample, along_reals ? "loci on the reals" : "loci");
    for (size_t i = 0; i < MAY_MOST_LOCI; i++) {
        needed[i] |= stated == seen && without[i] != seen;
    }
}

static void check_loci(const sample_t *sample)
{
    const may_function_t *function = sample->function;
    if (function->regularity == MAY_REGULARITY_UNKNOWN ||
        (function->regularity == MAY_SMOOTH_ON_REALS && !sample->real)) {
        return;
    }
    /* At a quarter turn, an elliptic integral has balls for only some parameters. */
    if (function->trailing > 0 &&
        may_abs(sample->arguments[last_of(sample)]) == test_parse("pi/2")) {
        return;
    }
    int seen = observe_all(sample, true);
    if (sample->real) {
        compare_loci(sample, seen, true);
    }
    if (function->regularity != MAY_SMOOTH_ON_REALS) {
        seen = worse(seen, observe_all(sample, false));
        compare_loci(sample, seen, false);
    }
    if (may_has_trait(function, MAY_TRAIT_MIRRORS) ||
        (may_is_holomorphic(function) && seen == REGULAR &&
         !may_has_trait(function, MAY_TRAIT_ONE_SIDED))) {
        check_mirror(sample);
    }
}

static void check_continuation(const sample_t *sample)
{
    if (!sample->real || sample->function->ball->along_reals == NULL) {
        return;
    }
    acb_ptr balls = _acb_vec_init(MAY_MOST_ARGUMENTS + 1);
    for (size_t i = 0; i < sample->function->arity; i++) {
        may_ball_at(balls + i + 1, sample->arguments[i], NULL, false, BITS);
    }
    sample->function->ball->along_reals(balls, balls + 1, BITS);
    require(acb_overlaps(balls, sample->value), sample, "along_reals");
    tally("along_reals", acb_is_finite(balls));
    _acb_vec_clear(balls, MAY_MOST_ARGUMENTS + 1);
}

/* ---- Local forms and infinity ---- */

typedef struct {
    const may_local_form_t *form;
    may_t order;
    int64_t terms;
} truncation_t;

/* A coefficient that is not known is taken to lie in [-1, 1]. */
static may_t letter_value(char letter, size_t count, const may_t *arguments, void *data)
{
    const truncation_t *truncation = data;
    const may_t bounded = may_set_str("B");
    if (letter == 'B') {
        return bounded;
    }
    const may_remainder_t *remainder = truncation->form->remainders[letter == 'S'];
    const may_t z = may_set_str("z");
    may_t sum = MAY_ZERO;
    for (int64_t m = 1; m <= truncation->terms; m++) {
        const may_t coefficient = remainder->coefficient(m, truncation->order);
        sum = may_add(sum, may_mul(coefficient != MAY_STAYS ? coefficient : bounded,
                                   may_pow_si(z, remainder->at_infinity ? -m : m)));
    }
    sum = may_diff_n(sum, z, count > 1 ? (uint64_t)may_small_value(arguments[0]) : 0);
    return may_replace(sum, z, arguments[count - 1]);
}

/* The error is less than what the last two terms have added. */
static void check_local_form_at(sample_t *sample, const may_local_form_t *form, may_t point)
{
    sample->arguments[last_of(sample)] = point;
    acb_ptr values = _acb_vec_init(3);
    for (int64_t i = 0; i < 2; i++) {
        truncation_t truncation = {form, sample->symbols[0], TERMS + 2 * i};
        const may_t x = form->make != NULL
                            ? form->make(sample->symbols)
                            : may_formula_with(sample->function, form->formula, sample->symbols,
                                               letter_value, &truncation);
        require(evaluate(values + i, sample, x, LOCAL_BITS), sample, "the value of a local form");
    }
    value_at(values + 2, sample, sample->arguments, LOCAL_BITS);
    acb_get_mid(values, values);
    acb_get_mid(sample->value, values + 1);
    acb_sub(values, values, sample->value, LOCAL_BITS);
    mag_t added;
    mag_init(added);
    acb_get_mag(added, values);
    acb_add_error_mag(values + 1, added);
    require(acb_overlaps(values + 1, values + 2), sample, "a local form");
    mag_clear(added);
    _acb_vec_clear(values, 3);
}

static void check_local_form(sample_t *sample, const may_local_form_t *form)
{
    static const struct {
        uint32_t direction;
        const char *points;
    } ways[] = {{MAY_TO_THE_RIGHT, "[20, 20 + I]"},
                {MAY_TO_THE_LEFT, "[-20, -20 + I, -20 - I]"},
                {MAY_OFF_THE_AXIS, "[30 + 30*I, -30 - 30*I, 40*I]"},
                {0, "[1/16, -1/16, I/16, -1/16 - I/32]"}};
    const may_t call = call_at(sample, sample->symbols[last_of(sample)]);
    const may_local_form_t *first = sample->function->local_forms;
    const bool preceded = form > first && form->point != NULL && first->point != NULL &&
                          strcmp(first->point, form->point) == 0 &&
                          may_order_admits(call, first->when);
    if ((form->formula == NULL && form->make == NULL) || !may_order_admits(call, form->when) ||
        preceded || (form->make != NULL && form->make(sample->symbols) == MAY_STAYS)) {
        return;
    }
    const uint32_t directions = form->directions & MAY_EVERY_WAY ? UINT32_MAX : form->directions;
    const may_t centre = form->point != NULL ? formula(sample, form->point) : MAY_ZERO;
    for (size_t i = 0; i < MAY_COUNT(ways); i++) {
        const may_t points = test_parse(ways[i].points);
        const bool taken =
            form->point != NULL ? ways[i].direction == 0 : (directions & ways[i].direction) != 0;
        for (size_t k = 0; taken && k < (form->real ? 1 : points->count); k++) {
            check_local_form_at(sample, form, may_add(centre, points->child[k]));
        }
    }
}

static void check_infinity(sample_t *sample)
{
    if (sample->function->at_infinity == NULL) {
        return;
    }
    const may_t limit = formula(sample, sample->function->at_infinity);
    sample->arguments[0] = test_parse("2^50");
    value_at(sample->value, sample, sample->arguments, BITS);
    acb_t expected;
    acb_init(expected);
    require(may_is_inf(limit)
                ? acb_is_real(sample->value) &&
                      arf_cmp_si(arb_midref(acb_realref(sample->value)), 20) > 0
                : evaluate(expected, sample, limit, BITS) && is_close(expected, sample->value),
            sample, "at_infinity");
    acb_clear(expected);
}

/* ---- The loops ---- */

static void move_to(sample_t *sample, size_t place, may_t argument)
{
    sample->arguments[place] = argument;
    sample->real = true;
    for (size_t i = 0; i < sample->function->arity; i++) {
        sample->real = sample->real && (may_list_p(sample->arguments[i]) ||
                                        may_proved(sample->arguments[i], MAY_IS_REAL));
    }
    value_at(sample->value, sample, sample->arguments, BITS);
}

static void check_monotone(sample_t *sample, may_t points)
{
    const bool even = may_has_trait(sample->function, MAY_TRAIT_EVEN);
    arb_t before;
    arb_init(before);
    arb_indeterminate(before);
    uint32_t moves = 0;
    for (size_t k = 0; k < points->count; k++) {
        move_to(sample, last_of(sample), points->child[k]);
        arb_ptr value = acb_realref(sample->value);
        if (!sample->real || !acb_is_finite(sample->value) || !acb_is_real(sample->value) ||
            (even && may_proved(points->child[k], MAY_IS_NEGATIVE))) {
            arb_indeterminate(value);
            moves = 0;
        }
        moves |= (arb_lt(before, value) ? 1U : 0U) | (arb_gt(before, value) ? 2U : 0U);
        require(moves != 3, sample, "monotony");
        arb_set(before, value);
    }
    arb_clear(before);
}

/* Arguments at which some function has an exact value. */
static may_t telling_points(void)
{
    return test_parse(
        "[seq(k*pi/120, k, -70, 130, 5), seq(k*pi/10, k, -6, 11), seq(k*pi/8*I, k, -5, 9),"
        " seq(k*pi/2 + 1 + I, k, -2, 3), seq(k/2, k, -9, 14),"
        " seq(sin(k*pi/12), k, -6, 6), seq(sin(k*pi/10), k, -4, 4), seq(tan(k*pi/8), k, -3, 3),"
        " seq(I*tan(k*pi/12), k, -5, 5), seq(csc(k*pi/12), k, -5, 5, 2), seq(cot(k*pi/10), k, 1, "
        "9),"
        " seq(k/2*exp(k/2), k, -4, 4), seq(k/2*log(2), k, -2, 5), seq((-1)^(k/5), k, -4, 4)]");
}

static void check_exact_values(sample_t *sample, may_t groups)
{
    const size_t last = last_of(sample);
    for (size_t g = 0; g < groups->count; g++) {
        for (size_t k = 0; k < groups->child[g]->count; k += 1 + 11U * may_testing.collect_always) {
            move_to(sample, last, groups->child[g]->child[k]);
            check_simplified(sample);
        }
    }
    /* Of another function, which it may undo. */
    const may_t x = sample->symbols[last];
    const may_t points = test_parse("[-2, 1/2, 2*I, -1/2 + I]");
    for (may_function_id_t id = 0; id < MAY_FUNCTION_COUNT && sample->function->arity == 1; id++) {
        const may_t inner = may_functions[id]->arity == 1 ? may_apply_to(id, x) : x;
        const may_t value = may_apply_to(sample->id, inner);
        for (size_t k = 0; k < points->count && value != call_at(sample, inner); k++) {
            sample->arguments[0] = points->child[k];
            compare(sample, "simplify", value, call_at(sample, inner));
        }
    }
}

/* Arb integrates numerically for the third elliptic integral: only a long run has all samples. */
static bool is_thinned(const sample_t *sample)
{
    return strcmp(sample->function->name, "ellippi") == 0 && getenv("MAY_TEST_LONG") == NULL;
}

static void check_line(sample_t *sample)
{
    const may_t points = test_parse(is_thinned(sample) ? "[-1/2, 0, 1/4, I/2]" : variables);
    may_mark_t mark;
    may_mark(mark);
    for (size_t k = 0; k < points->count; k++, may_release(mark)) {
        move_to(sample, last_of(sample), points->child[k]);
        check_formulas(sample);
        check_traits(sample);
        check_simplified(sample);
        check_float(sample);
        check_facts(sample);
        check_loci(sample);
        check_continuation(sample);
    }
    if (may_has_trait(sample->function, MAY_TRAIT_MONOTONE)) {
        check_monotone(sample, points);
    }
    for (size_t i = 0; i < MAY_MOST_LOCAL_FORMS; i++) {
        check_local_form(sample, &sample->function->local_forms[i]);
    }
    check_infinity(sample);
}

/* Lists of the arguments but the variable. */
static const char *other_arguments(may_function_id_t id)
{
    const may_function_t *function = may_functions[id];
    static const char *const own[MAY_FUNCTION_COUNT] = {
        [MAY_FUNCTION_LAMBERTW_BRANCH] = "[[0], [-1], [1], [2], [1/2]]",
        [MAY_FUNCTION_DIRAC_DERIVATIVE] = "[[1], [2]]",
        [MAY_FUNCTION_ELLIPF] = "[[1/3], [-2], [3]]",
        [MAY_FUNCTION_ELLIPE_INCOMPLETE] = "[[1/3], [-2], [3]]",
        [MAY_FUNCTION_ELLIPPI] = "[[1/3], [-2], [1]]",
        [MAY_FUNCTION_BESSELJ] = "[[0], [1], [2], [-3], [3/2], [-5/3]]",
        [MAY_FUNCTION_BESSELY] = "[[0], [1], [2], [-3], [3/2], [-3/2], [-5/3]]",
        [MAY_FUNCTION_CHEBYU] = "[[0], [1], [4], [-3], [2/7]]",
        [MAY_FUNCTION_ELLIPPI_INCOMPLETE] = "[[1/5, 1/3], [-2, -3], [1/5, 3], [-2, 1/3], [1, 1/3]]",
        [MAY_FUNCTION_LAGUERRE_GENERAL] = "[[3, 1/2], [1/3, 2], [2, 0]]",
        [MAY_FUNCTION_HYPER] =
            ("[[[1/3, 1/2], [7/3]], [[1/3, 3/2], [1/5]], [[1/3], [5/2]], [[], [2/3]], "
             "[[-3, 2], [1/2]], [[1/2], []], [[1, 2], [5/2, 3]]]")};
    if (own[id] != NULL || function->arity == 1) {
        return own[id] != NULL ? own[id] : "[[]]";
    }
    return function->orders > 0 ? "[[0], [1], [2], [3], [-2], [1/2], [7/3], [-5/3]]"
                                : "[[-2], [-3/2], [0], [1], [3], [1/2 + I]]";
}

START_TEST(the_record_agrees_with_the_balls)
{
    const may_function_t *function = may_functions[_i];
    ck_assert(function->regularity != MAY_REGULARITY_UNKNOWN ||
              strcmp(function->name, "dirac") == 0);
    ck_assert(function->regularity != MAY_ENTIRE || function->loci[0].zeros == NULL);
    sample_t sample = {(may_function_id_t)_i, function,
                       .symbols = {may_set_str("u"), may_set_str("v"), may_set_str("w")}};
    acb_init(sample.value);
    const may_t others = test_parse(other_arguments(sample.id));
    const may_t telling = telling_points();
    const bool exact = function->orders + function->trailing > 0;
    for (size_t k = 0; k < (is_thinned(&sample) ? 1 : others->count); k++) {
        for (size_t i = 0; i + 1 < function->arity; i++) {
            const size_t place = i + (i >= last_of(&sample));
            sample.arguments[place] = others->child[k]->child[i];
            if (place < function->orders || place >= free_end(function)) {
                sample.symbols[place] = sample.arguments[place];
            }
        }
        const may_t call = may_apply(sample.id, sample.symbols);
        may_error_clear();
        if (call == NULL) {
            continue;
        }
        /* At some orders it is another function, with other loci. */
        if (!exact || call == may_function_node(sample.id, sample.symbols)) {
            check_line(&sample);
        }
        if (!is_thinned(&sample)) {
            check_exact_values(&sample,
                               function->arity == 1 ? telling : may_list(1, telling->child + 4));
        }
    }
    acb_clear(sample.value);
    for (const may_locus_t *locus = function->loci; may_is_locus(function, locus); locus++) {
        ck_assert_msg(needed[locus - function->loci] || is_thinned(&sample),
                      "%s does not need the locus %s", function->name, locus->zeros);
    }
    for (const tally_t *entry = tallies; entry->field != NULL; entry++) {
        ck_assert_msg(entry->count >= 5 || is_thinned(&sample), "%s of %s was compared %zu times",
                      entry->field, function->name, entry->count);
    }
    memset(needed, 0, sizeof needed);
    memset(tallies, 0, sizeof tallies);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_loop_test(tests, the_record_agrees_with_the_balls, 0, MAY_FUNCTION_COUNT);
}
