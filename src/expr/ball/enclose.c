/* One evaluation costs the size of the DAG. The first goes without heights, as most questions are
 * settled by it. */
#include "expr/ball/enclose.h"

#include <math.h>
#include <stdlib.h>

#include "expr/assume/facts.h"
#include "expr/ball/isolate.h"
#include "expr/condition/condition.h"
#include "expr/form/binding.h"
#include "expr/form/sum.h"
#include "expr/function/extension.h"
#include "expr/number/number.h"

enum {
    GUARD_BITS = 64,
    PATIENCE_BITS = 4096, /* tried beyond a multiple of the longest number in sight */
    LENGTH_FACTOR = 16,
    MOST_COSTLY_BITS = 1 << 14, /* beyond twice the first, with a function like zeta */
    MOST_ROOT_ORDER = 1 << 16,  /* of a radical that is not taken through its logarithm */
    MOST_CHOICES = 1 << 16,
    QUADRATURE_FACTOR = 4, /* by which the precision of an integral may rise */
    MOST_BINDINGS = 4
};

typedef struct {
    acb_t ball;
    may_height_t height;
} value_t;

typedef struct {
    may_question_t *question;
    may_vector_t choices; /* (ROOTOF without an index, its choice), in the order they were met */
    double choice_count;
    may_verdict_t obstacle; /* MAY_SETTLED for none */
    bool costly;
    bool integrated;
    const may_binding_t *bindings;
    bool holomorphic;
    slong longest; /* bits of the longest number, or of the most extreme magnitude */

    /* For one evaluation. */
    slong precision;
    bool heights;
    double wanted; /* the precision that would decide an algebraic equality */
    may_map_t values;
    may_field_t field;
} enclosure_t;

static const value_t *value_of(enclosure_t *enclosure, may_t x);

static bool stop(enclosure_t *enclosure, may_verdict_t obstacle)
{
    enclosure->obstacle = obstacle;
    return false;
}

static void want(enclosure_t *enclosure, double bits)
{
    if (bits <= (double)enclosure->question->most_bits) {
        enclosure->wanted = fmax(enclosure->wanted, bits);
    }
}

static void read_number(enclosure_t *enclosure, acb_ptr out, may_t number)
{
    may_ball_of_number(out, number, enclosure->precision);
    enclosure->longest = MAY_MAX(enclosure->longest, (slong)may_number_bits(number));
}

/* Whether x is real at the real points of the bindings. */
static bool is_real_on_path(const enclosure_t *enclosure, may_t x)
{
    may_binding_t real[MOST_BINDINGS];
    acb_ptr balls = _acb_vec_init(MOST_BINDINGS + 1);
    const may_binding_t *own = enclosure->bindings;
    for (size_t i = 0; own != NULL && i < MOST_BINDINGS; own = own->outer, i++) {
        acb_set_arb(balls + i + 1, acb_realref(own->value));
        real[i] = (may_binding_t){own->symbol, balls + i + 1,
                                  own->outer != NULL ? real + i + 1 : NULL, own->work};
    }
    const bool is_real =
        may_has(x, MAY_FLAG_REAL) ||
        (own == NULL && enclosure->bindings != NULL &&
         may_ball_at(balls, x, real, false, enclosure->precision) && acb_is_real(balls));
    _acb_vec_clear(balls, MOST_BINDINGS + 1);
    return is_real;
}

/* ---- The kinds of node. Each is false if an operand has no finite ball. ---- */

static bool enclose_sum(enclosure_t *enclosure, value_t *out, may_t x)
{
    may_height_sum_t sum;
    may_height_sum_init(&sum);
    acb_t coefficient;
    acb_init(coefficient);
    bool going = true;
    for (size_t i = 0, count = may_nterms(x); going && i < count; i++) {
        may_t term[2] = {NULL, NULL};
        const value_t *monomial = value_of(enclosure, may_term_at(term, x, i) ? term[0] : NULL);
        going = monomial != NULL && (may_is_number(term[1]) || stop(enclosure, MAY_VALUELESS));
        if (going) {
            read_number(enclosure, coefficient, term[1]);
            may_ball_operate(acb_addmul, out->ball, coefficient, monomial->ball,
                             enclosure->precision);
            may_height_sum_push(&sum, term[1], monomial->height, 1);
        }
    }
    acb_clear(coefficient);
    out->height = may_height_of_sum(&sum);
    return going;
}

/* Each factor is a node of its own, so that the terms of a sum share it. */
static bool enclose_product(enclosure_t *enclosure, value_t *out, may_t x)
{
    acb_one(out->ball);
    out->height = may_unit_height;
    for (size_t i = 0; i < x->count; i += 2) {
        const value_t *factor = value_of(enclosure, may_power_node(x->child[i], x->child[i + 1]));
        if (factor == NULL) {
            return false;
        }
        may_ball_operate(acb_mul, out->ball, out->ball, factor->ball, enclosure->precision);
        out->height = may_height_of_product(out->height, factor->height);
    }
    return true;
}

/* For a base that may be zero and a positive exponent, |b^e| is at most |bound on b|^e. */
static void power_near_zero(acb_ptr out, acb_srcptr base, arb_srcptr exponent)
{
    arb_t size;
    arb_init(size);
    acb_get_abs_ubound_arf(arb_midref(size), base, GUARD_BITS);
    arb_pow(size, size, exponent, GUARD_BITS);
    acb_zero(out);
    arb_add_error(acb_realref(out), size);
    arb_add_error(acb_imagref(out), size);
    arb_clear(size);
}

/* From a base that is negative on the path. */
static void continue_power(acb_ptr out, acb_srcptr base, acb_srcptr exponent, slong precision)
{
    acb_t turn;
    acb_init(turn);
    acb_exp_pi_i(turn, exponent, precision);
    acb_neg(out, base);
    acb_pow_analytic(out, out, exponent, true, precision);
    acb_mul(out, out, turn, precision);
    acb_clear(turn);
}

/* The last two balls are the numerator and the denominator of the exponent. */
static void power_by_root(acb_ptr out, acb_srcptr x, slong precision)
{
    acb_root_ui(out, x, (ulong)arf_get_si(arb_midref(acb_realref(x + 2)), ARF_RND_NEAR), precision);
    acb_pow_si(out, out, arf_get_si(arb_midref(acb_realref(x + 1)), ARF_RND_NEAR), precision);
}

static void enclose_radical(acb_ptr out, acb_srcptr base, may_t exponent, slong precision)
{
    acb_struct balls[3] = {*base}; /* which is only read */
    for (size_t i = 0; i < 2; i++) {
        acb_init(balls + 1 + i);
        acb_set_si(balls + 1 + i, may_small_value(exponent->child[i]));
    }
    may_ball_call(out, power_by_root, may_cost_of_function(precision), balls, 3, precision);
    acb_clear(balls + 1);
    acb_clear(balls + 2);
}

static bool enclose_power(enclosure_t *enclosure, value_t *out, may_t base, may_t exponent)
{
    const slong precision = enclosure->precision;
    const may_estimate_t cost = may_cost_of_function(precision);
    const value_t *power = value_of(enclosure, exponent);
    if (power != NULL && may_is_e(base)) {
        may_ball_call(out->ball, acb_exp, cost, power->ball, 1, precision);
        return true;
    }
    const value_t *value = power != NULL ? value_of(enclosure, base) : NULL;
    if (value == NULL) {
        return false;
    }
    arb_srcptr real_power = acb_realref(power->ball);
    if (acb_is_zero(value->ball) && arb_is_negative(real_power)) {
        return stop(enclosure, MAY_AT_POLE);
    }
    if (enclosure->holomorphic && may_symbols(base) != 0 && !may_is(exponent, MAY_NODE_INTEGER) &&
        may_meets_negative_axis(value->ball)) {
        continue_power(out->ball, value->ball, power->ball, precision);
        return acb_is_finite(out->ball) && is_real_on_path(enclosure, base);
    }
    const bool fraction = may_is(exponent, MAY_NODE_RATIONAL) && may_is_small(exponent->child[0]) &&
                          may_number_compare(exponent->child[1], MAY_SMALL(MOST_ROOT_ORDER)) <= 0;
    if (base == MAY_MINUS_ONE) {
        may_ball_call(out->ball, acb_exp_pi_i, cost, power->ball, 1, precision);
    } else if (acb_is_zero(value->ball) && arb_is_positive(real_power)) {
        acb_zero(out->ball);
    } else if (acb_contains_zero(value->ball) && !may_is_small(exponent) &&
               acb_is_real(power->ball) && arb_is_positive(real_power)) {
        power_near_zero(out->ball, value->ball, real_power);
    } else if (fraction) {
        enclose_radical(out->ball, value->ball, exponent, precision);
    } else {
        const acb_struct pair[] = {*value->ball, *power->ball};
        may_ball_call(out->ball, may_ball_power, cost, pair, 2, precision);
    }
    const bool positive = acb_is_real(value->ball) && arb_is_positive(acb_realref(value->ball));
    out->height = may_height_of_power(&enclosure->field, base, value->height, positive, exponent);
    return true;
}

/* Whether the call has no cut and no jump in the balls. A pole shows in its value. */
static bool is_holomorphic(enclosure_t *enclosure, const may_function_t *function, may_t call)
{
    if (function == NULL || !may_is_holomorphic(function)) {
        return false;
    }
    for (const may_locus_t *locus = function->loci; may_is_locus(function, locus); locus++) {
        if (!locus->cut && locus->severity == MAY_POLE) {
            continue;
        }
        const value_t *spared = !locus->cut && locus->unless != NULL
                                    ? value_of(enclosure, may_formula_at(call, locus->unless))
                                    : NULL;
        if (spared != NULL && arb_is_positive(acb_realref(spared->ball))) {
            continue;
        }
        const may_t zeros = may_formula_at(call, locus->zeros);
        const value_t *u =
            zeros != NULL && may_symbols(zeros) != 0 ? value_of(enclosure, zeros) : NULL;
        if (zeros == NULL ||
            (may_symbols(zeros) != 0 && (u == NULL || (locus->cut ? may_meets_negative_axis(u->ball)
                                                                  : acb_contains_zero(u->ball))))) {
            return false;
        }
    }
    return true;
}

static bool continue_call(const enclosure_t *enclosure, acb_ptr out, may_t call, acb_srcptr balls)
{
    if (!may_is(call, MAY_NODE_FUNCTION) || may_functions[call->tag]->ball->along_reals == NULL) {
        return false;
    }
    may_functions[call->tag]->ball->along_reals(out, balls, enclosure->precision);
    bool real = acb_is_finite(out);
    for (size_t i = 0; real && i < call->count; i++) {
        real = is_real_on_path(enclosure, call->child[i]);
    }
    return real;
}

/* A call of any function, or a partial derivative of an undefined one. */
static bool enclose_call(enclosure_t *enclosure, value_t *out, may_t x)
{
    const may_t call = may_is(x, MAY_NODE_PARTIAL) ? x->child[0] : x;
    const may_function_t *function = may_function_of(call);
    const may_extension_t *extension = function != NULL ? function->extension : NULL;
    /* A user's function is not arbitrary, so it cannot be sampled. */
    if (extension != NULL ? call != x || extension->enclose == NULL
                          : function == NULL && enclosure->question->sample == NULL) {
        return stop(enclosure, MAY_VALUELESS);
    }
    may_t flat[MAY_MOST_BALLS];
    const bool built_in = may_is(call, MAY_NODE_FUNCTION);
    const size_t count = built_in ? may_ball_operands(flat, function, call->child) : may_nops(call);
    const may_t *operands = built_in ? flat : may_arguments_of(call);
    acb_ptr balls = _acb_vec_init((slong)count + 1);
    may_height_t heights[2] = {may_no_height, may_no_height};
    bool going = true;
    for (size_t i = 0; going && i < count; i++) {
        const value_t *argument = value_of(enclosure, operands[i]);
        going = argument != NULL;
        if (going) {
            acb_set(balls + i, argument->ball);
            heights[i > 0] = argument->height;
        }
    }
    enclosure->costly |= going && may_has_trait(function, MAY_TRAIT_COSTLY);
    if (going && enclosure->holomorphic && may_symbols(x) != 0 &&
        !is_holomorphic(enclosure, function, x)) {
        going = continue_call(enclosure, out->ball, x, balls);
    } else if (going && extension != NULL) {
        may_extension_ball(out->ball, extension, balls, enclosure->precision);
    } else if (going && function == NULL) {
        enclosure->question->sample(enclosure->question, out->ball, x, balls, enclosure->precision);
    } else if (going) {
        if (!may_ball_of_fraction(out->ball, function, x, enclosure->precision)) {
            may_ball_apply(out->ball, function, balls, enclosure->precision);
        }
        out->height = may_height_of_call(&enclosure->field, x, heights, acb_is_real(balls));
    }
    _acb_vec_clear(balls, (slong)count + 1);
    return going;
}

/* The signs in a ball around the difference of a relation's sides. Around a path, its real part
 * tells those on the path. */
static uint32_t signs_of_relation(enclosure_t *enclosure, may_t relation)
{
    const may_t difference = may_sub(relation->child[0], relation->child[1]);
    if (difference == NULL || may_has(difference, MAY_FLAG_INFINITE)) {
        return MAY_ANY_SIGN;
    }
    const value_t *value = value_of(enclosure, difference);
    if (value == NULL || acb_is_zero(value->ball)) {
        return value != NULL ? MAY_BE_ZERO : MAY_ANY_SIGN;
    }
    const bool real =
        enclosure->holomorphic ? is_real_on_path(enclosure, difference) : acb_is_real(value->ball);
    if (!may_is_order(relation->tag) || !real) {
        return may_is_order(relation->tag) || acb_contains_zero(value->ball) ? MAY_ANY_SIGN
                                                                             : MAY_UNEQUAL;
    }
    arb_srcptr part = acb_realref(value->ball);
    return (arb_contains_negative(part) ? MAY_BE_NEGATIVE : 0U) |
           (arb_contains_zero(part) ? MAY_BE_ZERO : 0U) |
           (arb_contains_positive(part) ? MAY_BE_POSITIVE : 0U);
}

static void set_undecided(acb_ptr out)
{
    acb_set_d(out, 0.5);
    mag_set_d(arb_radref(acb_realref(out)), 0.5);
}

/* The ball of a condition is exactly 1 or 0; or it holds both, where real balls lie across a step.
 */
static bool enclose_condition(enclosure_t *enclosure, value_t *out, may_t x)
{
    if (may_is(x, MAY_NODE_RELATION)) {
        const uint32_t signs = signs_of_relation(enclosure, x);
        if ((signs & x->tag) == 0 || (signs & ~(uint32_t)x->tag) == 0) {
            acb_set_ui(out->ball, (signs & x->tag) != 0);
            return true;
        }
        set_undecided(out->ball);
        return !enclosure->holomorphic && !(signs & MAY_BE_UNREAL);
    }
    const bool absorbing = x->tag == MAY_TAG_OR;
    acb_set_ui(out->ball, may_is(x, MAY_NODE_TRUTH) ? x->tag : !absorbing);
    bool defined = true;
    for (size_t i = 0; i < x->count; i++) {
        const value_t *operand = value_of(enclosure, x->child[i]);
        if (operand == NULL) {
            defined = false;
        } else if (!acb_is_exact(operand->ball)) {
            set_undecided(out->ball);
        } else if ((bool)acb_is_one(operand->ball) == absorbing) {
            acb_set(out->ball, operand->ball);
            return true;
        }
    }
    return defined;
}

/* The union of the values that may be chosen. */
static bool enclose_cases(enclosure_t *enclosure, value_t *out, may_t x)
{
    bool first = true;
    for (size_t i = 0; i < may_case_count(x); i++) {
        const value_t *holds = value_of(enclosure, may_case_condition(x, i));
        if (holds != NULL && acb_is_zero(holds->ball)) {
            continue;
        }
        const value_t *value = holds != NULL ? value_of(enclosure, may_case_value(x, i)) : NULL;
        if (value == NULL) {
            /* More precision may show that this case is not taken. */
            if (enclosure->obstacle == MAY_AT_POLE && holds != NULL &&
                !(first && acb_is_one(holds->ball))) {
                enclosure->obstacle = MAY_SETTLED;
            }
            return false;
        }
        if (first) {
            acb_set(out->ball, value->ball);
        } else {
            acb_union(out->ball, out->ball, value->ball, enclosure->precision);
        }
        if (acb_is_one(holds->ball)) {
            out->height = first ? value->height : may_no_height;
            return true;
        }
        first = false;
    }
    return first && stop(enclosure, MAY_AT_POLE);
}

static bool find_choice(enclosure_t *enclosure, slong *choice, may_t root)
{
    may_vector_t *choices = &enclosure->choices;
    for (size_t i = 0; i < choices->count; i += 2) {
        if (choices->items[i] == root) {
            *choice = may_small_value(choices->items[i + 1]);
            return true;
        }
    }
    enclosure->choice_count *= (double)may_small_value(root->child[0]);
    if (!enclosure->question->every_root || !may_vector_push_pair(choices, root, MAY_ZERO)) {
        return stop(enclosure, MAY_VALUELESS);
    }
    return enclosure->choice_count <= MOST_CHOICES || stop(enclosure, MAY_TOO_MANY_ROOTS);
}

static bool enclose_root(enclosure_t *enclosure, value_t *out, may_t root)
{
    const int64_t degree = may_small_value(root->child[0]);
    may_root_request_t request = {.root = root, .precision = enclosure->precision};
    if (root->child[1] == MAY_ZERO && !find_choice(enclosure, &request.choice, root)) {
        return false;
    }
    if (degree > MAY_MOST_ISOLATED_ROOTS) {
        return stop(enclosure, MAY_TOO_MANY_ROOTS);
    }
    const slong count = root->count / 2 - 1;
    acb_ptr coefficients = _acb_vec_init(count);
    may_height_sum_t sum;
    may_height_sum_init(&sum);
    bool going = true;
    for (slong i = 0; going && i < count; i++) {
        const may_t *pair = root->child + 2 * i + 2;
        const value_t *coefficient = value_of(enclosure, pair[1]);
        const bool number = may_is_number(pair[1]);
        going = coefficient != NULL;
        if (going) {
            acb_set(coefficients + i, coefficient->ball);
            may_height_sum_push(&sum, number ? pair[1] : MAY_ONE,
                                number ? may_unit_height : coefficient->height,
                                (double)(degree - may_small_value(pair[0])));
        }
    }
    const may_height_t bounds = may_height_of_roots(&sum);
    if (going) {
        request.coefficients = coefficients;
        request.part_height = may_height_of_part(bounds);
        request.field_degree = may_field_degree(&enclosure->field, request.part_height);
        want(enclosure, may_isolate(out->ball, &request));
        out->height = may_adjoin_root(&enclosure->field, bounds, root, acb_is_real(out->ball));
    }
    _acb_vec_clear(coefficients, count);
    return going;
}

static bool enclose_binder(enclosure_t *enclosure, value_t *out, may_t x)
{
    if (!enclosure->question->integrates) {
        return stop(enclosure, MAY_VALUELESS);
    }
    enclosure->integrated = true;
    return atomic_load(&may_binder_hooks)
               ->balls->enclose(out->ball, x, enclosure->bindings, enclosure->holomorphic,
                                enclosure->precision) ||
           stop(enclosure, MAY_UNCERTIFIED);
}

static bool enclose_symbol(enclosure_t *enclosure, value_t *out, may_t x)
{
    for (const may_binding_t *binding = enclosure->bindings; binding != NULL;
         binding = binding->outer) {
        if (binding->symbol == x) {
            acb_set(out->ball, binding->value);
            return true;
        }
    }
    const may_question_t *question = enclosure->question;
    if (question->sample == NULL) {
        return stop(enclosure, MAY_VALUELESS);
    }
    question->sample(question, out->ball, x, NULL, enclosure->precision);
    return true;
}

static void enclose_constant(arb_ptr out, may_t x, slong precision)
{
    if (x->tag == MAY_TAG_PI) {
        may_ball_constant(out, arb_const_pi, precision);
    } else if (x->tag == MAY_TAG_E) {
        may_ball_constant(out, arb_const_e, precision);
    } else {
        may_ball_constant(out, arb_const_euler, precision);
    }
}

static bool enclose_node(enclosure_t *enclosure, value_t *out, may_t x)
{
    switch (may_node_kind(x)) {
    MAY_CASE_NUMBERS:
        read_number(enclosure, out->ball, x);
        out->height = enclosure->heights ? may_height_of_number(x) : may_no_height;
        return true;
    case MAY_NODE_SYMBOL:
        return enclose_symbol(enclosure, out, x);
    case MAY_NODE_CONSTANT:
        if (may_is_inf(x)) {
            break;
        }
        enclose_constant(acb_realref(out->ball), x, enclosure->precision);
        return true;
    case MAY_NODE_SCALED:
    case MAY_NODE_SUM:
    case MAY_NODE_PACKED:
        return enclose_sum(enclosure, out, x);
    case MAY_NODE_MONOMIAL:
        return x->count > 2 ? enclose_product(enclosure, out, x)
                            : enclose_power(enclosure, out, x->child[0], x->child[1]);
    case MAY_NODE_FUNCTION:
    case MAY_NODE_CALL:
    case MAY_NODE_PARTIAL:
        return enclose_call(enclosure, out, x);
    case MAY_NODE_ROOTOF:
        return !(enclosure->holomorphic && may_symbols(x) != 0) && enclose_root(enclosure, out, x);
    case MAY_NODE_BINDER:
        return enclose_binder(enclosure, out, x);
    case MAY_NODE_PIECEWISE:
        return enclose_cases(enclosure, out, x);
    MAY_CASE_CONDITIONS:
        return enclose_condition(enclosure, out, x);
    case MAY_NODE_DERIVATIVE:
    case MAY_NODE_LIST:
    case MAY_NODE_EQUATION:
    case MAY_NODE_SERIES:
    case MAY_NODE_BANDED:
    case MAY_NODE_TEXT:
        break;
    }
    return stop(enclosure, MAY_VALUELESS);
}

/* ---- Exact integers ---- */

/* Whether the one integer in a part is proved to be that part; it is then put in its place. */
static bool snap_part(enclosure_t *enclosure, arb_ptr part, may_height_t height)
{
    if (arb_is_exact(part) || mag_cmp_2exp_si(arb_radref(part), -2) > 0 ||
        arf_cmpabs_2exp_si(arb_midref(part), enclosure->precision) > 0 || !arb_contains_int(part)) {
        return false;
    }
    fmpz_t integer;
    fmpz_init(integer);
    arb_get_unique_fmpz(integer, part);
    if (!fmpz_is_zero(integer)) {
        height = may_height_less_integer(height, (double)fmpz_bits(integer));
    }
    const double gap = may_gap_bits(may_field_degree(&enclosure->field, height), height);
    const double reached = -3 - mag_get_d_log2_approx(arb_radref(part));
    if (reached > gap) {
        arb_set_fmpz(part, integer);
    } else {
        want(enclosure, gap + fmax((double)enclosure->precision - reached, 0) + GUARD_BITS);
    }
    fmpz_clear(integer);
    return reached > gap;
}

static void snap(enclosure_t *enclosure, value_t *value)
{
    arb_ptr real = acb_realref(value->ball);
    arb_ptr imaginary = acb_imagref(value->ball);
    const may_height_t whole = value->height;
    /* The whole has a narrower gap than its parts. */
    if (acb_contains_zero(value->ball) && !arb_is_zero(imaginary)) {
        arb_t size;
        arb_init(size);
        acb_get_mag(arb_radref(size), value->ball);
        if (snap_part(enclosure, size, whole)) {
            acb_zero(value->ball);
        }
        arb_clear(size);
        return;
    }
    const may_height_t part = may_height_of_part(whole);
    may_height_t upright = part;
    if (!arb_contains_zero(imaginary)) {
        upright = may_height_of_product(part, (may_height_t){.unity = 4});
    }
    snap_part(enclosure, imaginary, upright);
    snap_part(enclosure, real, arb_is_zero(imaginary) ? whole : part);
}

/* ---- The walk ---- */

/* One that no precision reaches gives no reason to go on. */
static void note_magnitude(enclosure_t *enclosure, arb_srcptr part)
{
    if (arb_rel_accuracy_bits(part) > 0 && !arb_is_zero(part)) {
        const slong bits = labs(arf_abs_bound_lt_2exp_si(arb_midref(part)));
        if (bits <= enclosure->question->most_bits) {
            enclosure->longest = MAY_MAX(enclosure->longest, bits);
        }
    }
}

static void free_value(value_t *value)
{
    acb_clear(value->ball);
    may_free(value);
}

typedef struct {
    enclosure_t *enclosure;
    may_t x;
    const value_t *value;
} step_t;

static may_t enclose_again(void *data)
{
    step_t *step = data;
    step->value = value_of(step->enclosure, step->x);
    return MAY_ONE;
}

/* NULL if there is no finite ball, which ends the evaluation. */
static const value_t *value_of(enclosure_t *enclosure, may_t x)
{
    may_entry_t *entry = x != NULL ? may_map_find(&enclosure->values, x) : NULL;
    if (entry != NULL) {
        return (const value_t *)entry->value;
    }
    step_t step = {enclosure, x, NULL};
    const bool low = may_c_stack_low();
    if (low && may_on_fresh_stack(enclose_again, &step) != NULL) {
        return step.value;
    }
    value_t *value = x != NULL && !low && may_spend(16 * (size_t)enclosure->precision)
                         ? may_allocate(1, sizeof *value)
                         : NULL;
    if (value == NULL) {
        stop(enclosure, MAY_VALUELESS);
        return NULL;
    }
    acb_init(value->ball);
    value->height = may_no_height;
    if (!enclose_node(enclosure, value, x) || !acb_is_finite(value->ball) ||
        !((entry = may_map_enter(&enclosure->values, x)) != NULL ||
          stop(enclosure, MAY_VALUELESS))) {
        free_value(value);
        return NULL;
    }
    entry->value = (uintptr_t)value;
    if (may_has(x, MAY_FLAG_REAL) && !(enclosure->holomorphic && may_symbols(x) != 0)) {
        arb_zero(acb_imagref(value->ball));
    }
    if (enclosure->heights && isfinite(value->height.above) && !may_is_number(x)) {
        snap(enclosure, value);
    }
    if (enclosure->heights && acb_is_exact(value->ball) && !may_is_number(x)) {
        value->height = may_height_of_exact(value->ball);
    }
    note_magnitude(enclosure, acb_realref(value->ball));
    note_magnitude(enclosure, acb_imagref(value->ball));
    return value;
}

/* The precision past which nothing in sight gives hope. */
static slong limit(const enclosure_t *enclosure)
{
    const may_question_t *question = enclosure->question;
    const slong patience = 2 * question->first_bits + PATIENCE_BITS +
                           LENGTH_FACTOR * MAY_MIN(enclosure->longest, question->most_bits);
    const slong hope = MAY_MIN(MAY_MAX(patience, (slong)enclosure->wanted), question->most_bits);
    if (enclosure->integrated) {
        return MAY_MIN(hope, QUADRATURE_FACTOR * question->first_bits);
    }
    return enclosure->costly ? MAY_MIN(hope, 2 * question->first_bits + MOST_COSTLY_BITS) : hope;
}

static may_verdict_t evaluate_once(enclosure_t *enclosure, may_t x)
{
    may_question_t *question = enclosure->question;
    may_mark_t mark;
    may_mark(mark);
    may_map_init(&enclosure->values);
    enclosure->field.count = 0;
    enclosure->wanted = 0;
    const value_t *value = value_of(enclosure, x);
    question->last_try = enclosure->precision >= limit(enclosure);
    const may_verdict_t verdict = value != NULL ? question->judge(question, value->ball)
                                  : enclosure->obstacle != MAY_SETTLED ? enclosure->obstacle
                                                                       : MAY_UNBOUNDED;
    for (size_t i = 0; i < enclosure->values.capacity; i++) {
        if (enclosure->values.entries[i].key != NULL) {
            free_value((value_t *)enclosure->values.entries[i].value);
        }
    }
    may_map_clear(&enclosure->values);
    may_release(mark);
    return verdict;
}

static may_verdict_t refine(enclosure_t *enclosure, may_t x)
{
    enclosure->precision = enclosure->question->first_bits;
    for (enclosure->heights = false;; enclosure->heights = true) {
        if (!may_poll() || !may_check_precision((double)enclosure->precision)) {
            return MAY_VALUELESS;
        }
        const may_verdict_t verdict = evaluate_once(enclosure, x);
        if ((verdict != MAY_UNSETTLED && verdict != MAY_UNBOUNDED) ||
            enclosure->question->last_try) {
            return verdict;
        }
        const slong factor = enclosure->precision < PATIENCE_BITS ? 4 : 2;
        enclosure->precision = MAY_MIN(factor * enclosure->precision, limit(enclosure));
    }
}

static bool next_choice(may_vector_t *choices)
{
    for (size_t i = 0; i < choices->count; i += 2) {
        const may_t next = may_number_add(choices->items[i + 1], MAY_ONE);
        const bool wraps = next == choices->items[i]->child[0];
        choices->items[i + 1] = wraps ? MAY_ZERO : next;
        if (!wraps) {
            return true;
        }
    }
    return false;
}

may_verdict_t may_enclose(may_question_t *question, may_t x)
{
    if (x == NULL || (may_symbols(x) != 0 && question->sample == NULL && !question->integrates)) {
        return MAY_VALUELESS;
    }
    may_use_caches();
    enclosure_t enclosure = {.question = question, .choice_count = 1, .obstacle = MAY_SETTLED};
    may_vector_init(&enclosure.choices);
    may_verdict_t verdict;
    question->first_choice = true;
    while ((verdict = refine(&enclosure, x)) == MAY_SETTLED && next_choice(&enclosure.choices)) {
        question->first_choice = false;
    }
    may_vector_clear(&enclosure.choices);
    return verdict;
}

typedef struct {
    may_question_t question;
    acb_ptr out;
} copy_t;

static may_verdict_t copy_value(may_question_t *question, acb_srcptr value)
{
    acb_set(((copy_t *)question)->out, value);
    return MAY_SETTLED;
}

bool may_ball_at(acb_ptr out, may_t x, const may_binding_t *bindings, bool holomorphic,
                 slong precision)
{
    may_use_caches();
    copy_t copy = {{copy_value, precision, precision, .integrates = true}, out};
    enclosure_t enclosure = {.question = &copy.question,
                             .choice_count = 1,
                             .obstacle = MAY_SETTLED,
                             .bindings = bindings,
                             .holomorphic = holomorphic,
                             .precision = precision};
    may_vector_init(&enclosure.choices);
    const bool finite = x != NULL && evaluate_once(&enclosure, x) == MAY_SETTLED;
    may_vector_clear(&enclosure.choices);
    return finite;
}

may_t may_enclosure_error(may_verdict_t verdict)
{
    switch (verdict) {
    case MAY_AT_POLE:
        return may_error_set(MAY_ERROR_DIVISION, "division by zero");
    case MAY_UNBOUNDED:
        return may_error_set(MAY_ERROR_LIMIT,
                             "no finite value can be proved: there may be a pole, a value out of "
                             "range, or roots that cannot be put in order");
    case MAY_VALUELESS:
        return may_error_set(MAY_ERROR_ARGUMENT, "a part of the expression has no numeric value");
    case MAY_UNCERTIFIED:
        return may_error_set(MAY_ERROR_LIMIT,
                             "no value of the unevaluated part can be proved: it may diverge, "
                             "converge too slowly, or hold what cannot be bounded");
    case MAY_TOO_MANY_ROOTS:
        return may_error_set(MAY_ERROR_LIMIT, "a numeric ROOTOF has a degree of at most 1024, and "
                                              "those without an index at most 2^16 choices");
    default:
        return may_error_set(MAY_ERROR_LIMIT,
                             "the digits cannot be proved: the value may be zero, or lie on a "
                             "branch cut or a step");
    }
}
