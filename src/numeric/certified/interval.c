/* evalr: interval arithmetic on pairs of floats, rounded outward. Sums, products, powers and
 * monotone functions have their extremes at the corners of their operands' intervals, where balls
 * enclose them. Other functions are enclosed piece by piece. */
#include "numeric/certified/interval.h"

#include "expr/ball/enclose.h"
#include "numeric/certified/digits.h"
#include "query/query.h"

enum {
    GUARD_BITS = 32,
    NARROW_BITS = 20, /* a piece that is known so well is not worth halving */
    FINE_DEPTH = 8,   /* halvings, for a closer bound */
    DEEPEST = 24      /* and to get any bound */
};

/* An interval is a list of two floats. */
typedef struct evaluation {
    may_walk_t walk;
    const struct evaluation *outer; /* has the ranges that a case does not narrow */
    may_map_t ranges;
    slong precision;
} evaluation_t;

/* ---- Hulls ---- */

typedef struct {
    arf_t lower;
    arf_t upper;
    slong precision;
    bool bounded;
    bool real;
} hull_t;

static void hull_init(hull_t *hull, slong precision)
{
    arf_init(hull->lower);
    arf_init(hull->upper);
    arf_pos_inf(hull->lower);
    arf_neg_inf(hull->upper);
    hull->precision = precision;
    hull->bounded = hull->real = true;
}

static void hull_add(hull_t *hull, acb_srcptr value)
{
    hull->bounded = hull->bounded && acb_is_finite(value);
    hull->real = hull->real && acb_is_real(value);
    arf_t bound;
    arf_init(bound);
    arb_get_lbound_arf(bound, acb_realref(value), hull->precision);
    arf_min(hull->lower, hull->lower, bound);
    arb_get_ubound_arf(bound, acb_realref(value), hull->precision);
    arf_max(hull->upper, hull->upper, bound);
    arf_clear(bound);
}

static may_t unbounded(const char *name)
{
    return may_error_set(MAY_ERROR_DIVISION, "%s may be infinite on the interval", name);
}

static may_t unreal(const char *name)
{
    return may_error_set(MAY_ERROR_ARGUMENT, "%s may not be real on the interval", name);
}

static may_t pair(may_t lower, may_t upper)
{
    return may_list(2, (const may_t[]){lower, upper});
}

static void hull_clear(hull_t *hull)
{
    arf_clear(hull->lower);
    arf_clear(hull->upper);
}

static may_t hull_finish(hull_t *hull, const char *name)
{
    const may_t interval = !hull->bounded ? unbounded(name)
                           : !hull->real
                               ? unreal(name)
                               : pair(may_from_arf(hull->lower, hull->precision, MPFR_RNDD),
                                      may_from_arf(hull->upper, hull->precision, MPFR_RNDU));
    hull_clear(hull);
    return interval;
}

/* The hull of the function at the corners. For one argument, b is a. */
static may_t at_corners(const evaluation_t *evaluation, const char *name,
                        may_ball_function_t *function, size_t arity, may_t a, may_t b)
{
    if (a == NULL || b == NULL) {
        return NULL;
    }
    hull_t hull;
    hull_init(&hull, evaluation->precision);
    acb_ptr balls = _acb_vec_init(3);
    for (size_t corner = 0; corner < 2 * arity; corner++) {
        may_ball_of_number(balls, a->child[corner % 2], evaluation->precision);
        may_ball_of_number(balls + 1, b->child[corner / 2], evaluation->precision);
        may_ball_call(balls + 2, function, may_cost_of_function(evaluation->precision), balls, 2,
                      evaluation->precision);
        hull_add(&hull, balls + 2);
    }
    _acb_vec_clear(balls, 3);
    return hull_finish(&hull, name);
}

static void ball_of_interval(acb_ptr out, may_t interval, slong precision)
{
    acb_t upper;
    acb_init(upper);
    may_ball_of_number(out, interval->child[0], precision);
    may_ball_of_number(upper, interval->child[1], precision);
    arb_union(acb_realref(out), acb_realref(out), acb_realref(upper), precision);
    acb_clear(upper);
}

/* ---- Arithmetic ---- */

static void copy(acb_ptr out, acb_srcptr x, slong precision)
{
    (void)precision;
    acb_set(out, x);
}

static void add(acb_ptr out, acb_srcptr x, slong precision)
{
    acb_add(out, x, x + 1, precision);
}

static void multiply(acb_ptr out, acb_srcptr x, slong precision)
{
    acb_mul(out, x, x + 1, precision);
}

static bool holds_zero(may_t interval)
{
    return may_number_sign(interval->child[0]) <= 0 && may_number_sign(interval->child[1]) >= 0;
}

static may_t magnitudes(const evaluation_t *evaluation, may_t interval)
{
    const may_t ends =
        at_corners(evaluation, "abs", may_abs_record.ball->apply, 1, interval, interval);
    return ends != NULL && holds_zero(interval)
               ? pair(may_to_float(MAY_ZERO, evaluation->precision), ends->child[1])
               : ends;
}

static may_t inverse(const evaluation_t *evaluation, const char *name, may_t interval)
{
    return interval != NULL && holds_zero(interval)
               ? unbounded(name)
               : at_corners(evaluation, name, acb_inv, 1, interval, interval);
}

static may_t interval_of(evaluation_t *evaluation, may_t x)
{
    return x != NULL ? may_walk(&evaluation->walk, x) : NULL;
}

static may_t of_power(evaluation_t *evaluation, may_t base, may_t exponent)
{
    const bool whole = may_is(exponent, MAY_NODE_INTEGER);
    const may_t powers = whole ? pair(exponent, exponent) : interval_of(evaluation, exponent);
    if (may_is_e(base)) {
        return at_corners(evaluation, "exp", acb_exp, 1, powers, powers);
    }
    may_t bases = powers != NULL ? interval_of(evaluation, base) : NULL;
    if (bases == NULL) {
        return NULL;
    }
    if (holds_zero(bases) && may_number_sign(powers->child[0]) < 0) {
        return unbounded("a quotient");
    }
    if (!whole && may_number_sign(bases->child[0]) < 0) {
        return unreal("a power");
    }
    may_integer_view_t view;
    if (whole && mpz_even_p(may_view_integer(&view, exponent))) {
        bases = magnitudes(evaluation, bases);
    }
    return at_corners(evaluation, "a power", may_ball_power, 2, bases, powers);
}

static may_t of_operands(evaluation_t *evaluation, may_t x)
{
    const bool product = may_is(x, MAY_NODE_MONOMIAL);
    const size_t count = product ? x->count / 2 : may_nterms(x);
    may_mark_t mark;
    may_mark(mark);
    may_t total = interval_of(evaluation, MAY_SMALL(product));
    for (size_t i = 0; i < count && total != NULL; i++) {
        may_t term[2];
        may_t operand = NULL;
        if (product) {
            operand = of_power(evaluation, x->child[2 * i], x->child[2 * i + 1]);
        } else if (may_term_at(term, x, i)) {
            operand =
                at_corners(evaluation, "a product", multiply, 2, interval_of(evaluation, term[0]),
                           interval_of(evaluation, term[1]));
        }
        total = may_keep(mark, at_corners(evaluation, product ? "a product" : "a sum",
                                          product ? multiply : add, 2, total, operand));
    }
    return total;
}

/* ---- Functions ---- */

static may_t at_ends(const evaluation_t *evaluation, may_function_id_t id, may_t interval)
{
    return at_corners(evaluation, may_functions[id]->name, may_functions[id]->ball->apply, 1,
                      interval, interval);
}

/* Whether the interval may hold an angle of (4 k + quarter) pi / 2. */
static bool holds_angle(may_t interval, slong quarter, slong precision)
{
    acb_ptr turns = _acb_vec_init(3);
    arb_ptr whole = acb_realref(turns + 2);
    arb_const_pi(whole, precision);
    for (size_t i = 0; i < 2; i++) {
        may_ball_of_number(turns + i, interval->child[i], precision);
        arb_ptr turn = acb_realref(turns + i);
        arb_div(turn, turn, whole, precision);
        arb_mul_2exp_si(turn, turn, 1);
        arb_sub_si(turn, turn, quarter, precision);
        arb_mul_2exp_si(turn, turn, -2);
    }
    arb_ceil(whole, acb_realref(turns), precision);
    const bool holds = !arb_gt(whole, acb_realref(turns + 1));
    _acb_vec_clear(turns, 3);
    return holds;
}

/* A function whose values lie in [-1, 1], which rounding must not leave. Only a sine or a cosine
 * has extremes inside. */
static may_t of_bounded(const evaluation_t *evaluation, may_function_id_t id, may_t interval)
{
    const may_t ends = at_ends(evaluation, id, interval);
    const bool trig = id == MAY_FUNCTION_SIN || id == MAY_FUNCTION_COS;
    may_t bounds[2] = {NULL, NULL};
    for (int side = 0; ends != NULL && side < 2; side++) {
        const int extreme = 2 * side - 1;
        const slong quarter = (id == MAY_FUNCTION_SIN) + 1 - extreme;
        const bool reached =
            may_number_compare(ends->child[side], MAY_SMALL(extreme)) * extreme > 0 ||
            (trig && holds_angle(interval, quarter, evaluation->precision));
        bounds[side] =
            reached ? may_to_float(MAY_SMALL(extreme), evaluation->precision) : ends->child[side];
    }
    return pair(bounds[0], bounds[1]);
}

/* Halves the wider argument, while that is likely to help. */
static void add_pieces(hull_t *hull, may_function_id_t id, acb_ptr arguments, int depth)
{
    acb_ptr work = _acb_vec_init(3);
    may_ball_apply(work + 2, may_functions[id], arguments, hull->precision);
    const bool second =
        may_functions[id]->arity == 2 &&
        mag_cmp(arb_radref(acb_realref(arguments + 1)), arb_radref(acb_realref(arguments))) > 0;
    arb_srcptr wider = acb_realref(arguments + second);
    const bool finite = acb_is_finite(work + 2);
    if (arb_is_exact(wider) || depth == DEEPEST ||
        (finite && (depth >= FINE_DEPTH || acb_rel_accuracy_bits(work + 2) > NARROW_BITS))) {
        if (finite && may_functions[id]->traits & MAY_TRAIT_REAL_ON_REALS) {
            arb_zero(acb_imagref(work + 2));
        }
        hull_add(hull, work + 2);
    } else {
        arb_ptr half = acb_realref(work + second);
        acb_set(work + !second, arguments + !second);
        for (int side = 0; side < 2 && hull->bounded; side++) {
            arb_zero(half);
            arf_set_mag(arb_midref(half), arb_radref(wider));
            arb_mul_2exp_si(half, half, -1);
            mag_mul_2exp_si(arb_radref(half), arb_radref(wider), -1);
            if (side == 0) {
                arb_neg(half, half);
            }
            arb_add_arf(half, half, arb_midref(wider), hull->precision);
            add_pieces(hull, id, work, depth + 1);
        }
    }
    _acb_vec_clear(work, 3);
}

static may_t by_pieces(const evaluation_t *evaluation, may_function_id_t id, may_t a, may_t b)
{
    hull_t hull;
    hull_init(&hull, evaluation->precision);
    acb_ptr arguments = _acb_vec_init(2);
    ball_of_interval(arguments, a, evaluation->precision);
    ball_of_interval(arguments + 1, b, evaluation->precision);
    add_pieces(&hull, id, arguments, 0);
    _acb_vec_clear(arguments, 2);
    return hull_finish(&hull, may_functions[id]->name);
}

static may_t of_call(const evaluation_t *evaluation, may_function_id_t id, may_t a, may_t b)
{
    const may_function_t *function = may_functions[id];
    if (a == NULL || b == NULL) {
        return NULL;
    }
    if (may_has_trait(function, MAY_TRAIT_MONOTONE | MAY_TRAIT_EVEN)) {
        return at_ends(evaluation, id, magnitudes(evaluation, a));
    }
    const bool monotone = may_has_trait(function, MAY_TRAIT_MONOTONE);
    if (function->bound == 1 && may_is_holomorphic(function) &&
        (monotone || function->family != NULL)) {
        return of_bounded(evaluation, id, a);
    }
    return monotone ? at_corners(evaluation, function->name, function->ball->apply, function->arity,
                                 a, b)
                    : by_pieces(evaluation, id, a, b);
}

/* Whether the call keeps off those poles that balls at the ends would not show. */
static bool check_poles(evaluation_t *evaluation, may_t call)
{
    const may_function_t *function = may_functions[call->tag];
    for (const may_locus_t *locus = function->loci; may_is_locus(function, locus); locus++) {
        if (locus->severity == MAY_POLE && !locus->cut && !locus->off_axis &&
            locus->unless == NULL &&
            inverse(evaluation, function->name,
                    interval_of(evaluation, may_formula_at(call, locus->zeros))) == NULL) {
            return false;
        }
    }
    return true;
}

static may_t of_function(evaluation_t *evaluation, may_t x)
{
    const may_function_t *function = may_functions[x->tag];
    if (!check_poles(evaluation, x)) {
        return NULL;
    }
    /* Pieces would reach over the ends of its domain. */
    const char *other = function->cases != NULL ? function->cases : function->definition;
    if (function->arity == 1 && other != NULL && !may_has_trait(function, MAY_TRAIT_MONOTONE)) {
        return interval_of(evaluation, may_formula_at(x, other));
    }
    if (function->arity > 2) {
        return may_error_set(MAY_ERROR_ARGUMENT, "evalr takes no %s of three arguments",
                             function->name);
    }
    const may_t first = interval_of(evaluation, x->child[0]);
    return of_call(evaluation, x->tag, first,
                   x->count > 1 && first != NULL ? interval_of(evaluation, x->child[1]) : first);
}

/* ---- Cases ---- */

static may_t walk_operand(may_t x, void *evaluation)
{
    return interval_of(evaluation, x);
}

/* Its truth all over the ranges, or else a condition. */
static may_t truth_of(evaluation_t *evaluation, may_t condition)
{
    if (!may_is(condition, MAY_NODE_RELATION)) {
        return may_map(condition, walk_operand, evaluation);
    }
    const may_t gap = interval_of(evaluation, may_sub(condition->child[0], condition->child[1]));
    if (gap == NULL) {
        return NULL;
    }
    /* All the bits from that of the lowest sign to that of the highest. */
    const uint32_t signs = 2 * may_facts_of_sign(may_number_sign(gap->child[1])) -
                           may_facts_of_sign(may_number_sign(gap->child[0]));
    const may_t truth = may_truth_for_signs(signs, condition->tag);
    return truth != MAY_STAYS ? truth : condition;
}

static may_t range_of(const evaluation_t *evaluation, may_t symbol)
{
    for (; evaluation != NULL; evaluation = evaluation->outer) {
        const may_entry_t *entry = may_map_find(&evaluation->ranges, symbol);
        if (entry != NULL) {
            return (may_t)entry->value;
        }
    }
    return may_error_set(MAY_ERROR_ARGUMENT, "%s has no range", may_get_name(symbol));
}

static bool set_range(evaluation_t *evaluation, may_t symbol, may_t interval)
{
    may_entry_t *entry = interval != NULL ? may_map_enter(&evaluation->ranges, symbol) : NULL;
    if (entry != NULL) {
        entry->value = (uintptr_t)interval;
    }
    return entry != NULL;
}

/* The part of an interval in the symbol's assumed range, or MAY_STAYS if there is none. */
static may_t narrowed(evaluation_t *evaluation, may_t interval, may_t symbol)
{
    const may_assumed_range_t range = may_range_of(symbol);
    may_t ends[2] = {interval->child[0], interval->child[1]};
    for (size_t side = 0; side < 2; side++) {
        if (may_infinite_sign(range.ends[side]) == 0) {
            const may_t bound = may_op(interval_of(evaluation, range.ends[side]), side);
            ends[side] = (side == 0 ? may_max : may_min)(ends[side], bound);
        }
    }
    interval = pair(ends[0], ends[1]);
    return interval == NULL || may_number_compare(ends[0], ends[1]) <= 0 ? interval : MAY_STAYS;
}

/* Walks a value in the ranges that the condition leaves; MAY_STAYS if it leaves none. */
static may_t where(evaluation_t *evaluation, may_t condition, may_t value)
{
    if (may_is_truth(condition, false)) {
        return MAY_STAYS;
    }
    const may_t twins = may_query_twins_in_context(condition);
    if (twins == NULL || twins->child[0]->count == 0) {
        return twins != NULL ? interval_of(evaluation, value) : NULL;
    }
    evaluation_t inner = {.outer = evaluation, .precision = evaluation->precision};
    may_map_init(&inner.ranges);
    may_walk_init(&inner.walk, evaluation->walk.visit);
    may_t interval = MAY_ONE;
    for (size_t i = 0; may_found(interval) && i < twins->child[0]->count; i++) {
        const may_t symbol = twins->child[0]->child[i];
        interval = range_of(evaluation, symbol);
        interval =
            interval != NULL ? narrowed(evaluation, interval, twins->child[1]->child[i]) : NULL;
        interval = interval == MAY_STAYS || set_range(&inner, symbol, interval) ? interval : NULL;
    }
    const may_t result = may_walk_once(&inner.walk, may_found(interval) ? value : NULL);
    may_map_clear(&inner.ranges);
    return interval != MAY_STAYS ? result : interval;
}

/* The hull of the cases that may be taken. */
static may_t of_cases(evaluation_t *evaluation, may_t x)
{
    may_t hull = MAY_STAYS;
    may_t left = may_boolean(true); /* no earlier case has been taken */
    for (size_t i = 0; i < may_case_count(x) && !may_is_truth(left, false); i++) {
        may_t holds = where(evaluation, left, may_case_condition(x, i));
        holds = holds != MAY_STAYS ? holds : may_boolean(true);
        const may_t own = where(evaluation, may_and(left, holds), may_case_value(x, i));
        left = may_and(left, may_not(holds));
        if (own == NULL || left == NULL) {
            return NULL;
        }
        if (own != MAY_STAYS) {
            hull = hull == MAY_STAYS ? own
                                     : pair(may_min(may_op(hull, 0), own->child[0]),
                                            may_max(may_op(hull, 1), own->child[1]));
        }
    }
    return may_is_truth(left, false) && hull != MAY_STAYS
               ? hull
               : may_error_set(MAY_ERROR_DIVISION,
                               "the piecewise may have no value in these ranges");
}

/* ---- Constants ---- */

typedef struct {
    may_question_t question;
    hull_t hull;
} bounding_t;

static may_verdict_t judge(may_question_t *question, acb_srcptr value)
{
    hull_t *hull = &((bounding_t *)question)->hull;
    if (question->last_try || !arb_contains_zero(acb_imagref(value)) ||
        (acb_is_real(value) && acb_rel_accuracy_bits(value) >= hull->precision)) {
        hull_add(hull, value);
        return MAY_SETTLED;
    }
    return MAY_UNSETTLED;
}

/* The interval holds the value for each choice of the ROOTOFs without an index. */
static may_t of_constant(const evaluation_t *evaluation, may_t x)
{

    bounding_t bounding = {.question = {judge, evaluation->precision + GUARD_BITS,
                                        2 * evaluation->precision + MAY_MOST_PROOF_BITS,
                                        .every_root = true}};
    hull_init(&bounding.hull, evaluation->precision);
    const may_verdict_t verdict = may_enclose(&bounding.question, x);
    if (verdict != MAY_SETTLED) {
        hull_clear(&bounding.hull);
        return may_enclosure_error(verdict);
    }
    return hull_finish(&bounding.hull, "a constant");
}

/* ---- The walk ---- */

static may_t visit(may_walk_t *walk, may_t x)
{
    evaluation_t *evaluation = (evaluation_t *)walk;
    if (may_is_condition(x)) {
        return truth_of(evaluation, x);
    }
    if (may_symbols(x) == 0) {
        return of_constant(evaluation, x);
    }
    if (may_is_sum(x) || may_is_product(x)) {
        return of_operands(evaluation, x);
    }
    if (may_is(x, MAY_NODE_FUNCTION)) {
        return of_function(evaluation, x);
    }
    if (may_is(x, MAY_NODE_PIECEWISE)) {
        return of_cases(evaluation, x);
    }
    return may_symbol_p(x) ? range_of(evaluation, x) : may_enclosure_error(MAY_VALUELESS);
}

bool may_check_range(may_t symbol, may_t lower, may_t upper, bool whole)
{
    const uint32_t facts = may_facts_of_symbol(symbol);
    const may_t ends[] = {lower, upper};
    bool fits = facts & MAY_REAL_SIGNS && (!whole || facts & MAY_BE_IRRATIONAL);
    for (size_t side = 0; fits && side < 2; side++) {
        const may_t end = may_without_floats(ends[side], MAY_AS_MEANT, NULL);
        if (end == NULL) {
            return false;
        }
        /* A float may be an end of the assumption in either reading. */
        fits = (!may_query_shuns(symbol, end, 0) ||
                !may_query_shuns(symbol, may_without_floats(ends[side], MAY_AS_STORED, NULL), 0)) &&
               (facts & MAY_IS_INTEGER || may_admits(symbol, end) != MAY_NO);
    }
    return fits || MAY_FAIL(MAY_ERROR_ARGUMENT, "the range goes against what is assumed of %s",
                            may_symbol_name(symbol));
}

static bool read_range(evaluation_t *evaluation, may_t range)
{
    const may_t ends = may_is(range, MAY_NODE_EQUATION) ? range->child[1] : MAY_ZERO;
    if (!may_list_p(ends) || ends->count != 2 || !may_symbol_p(range->child[0]) ||
        may_map_find(&evaluation->ranges, range->child[0]) != NULL) {
        return may_refuse("the ranges are of distinct symbols, as in [x = [0, 1], y = [-1, pi]]",
                          may_list_p(ends) && ends->count == 2 ? range->child[0] : range) != NULL;
    }
    const may_t lower = of_constant(evaluation, ends->child[0]);
    const may_t upper = lower != NULL ? of_constant(evaluation, ends->child[1]) : NULL;
    if (upper == NULL || may_number_compare(lower->child[0], upper->child[1]) > 0) {
        return upper != NULL && MAY_FAIL(MAY_ERROR_ARGUMENT, "a range has its lower end first");
    }
    return may_check_range(range->child[0], ends->child[0], ends->child[1], false) &&
           set_range(evaluation, range->child[0], pair(lower->child[0], upper->child[1]));
}

static may_t result_for(may_t x, void *data)
{
    evaluation_t *evaluation = data;
    if (may_list_p(x)) {
        return may_c_stack_low() ? may_error_set(MAY_ERROR_LIMIT, "the lists are nested too deeply")
                                 : may_map(x, result_for, data);
    }
    const may_t interval = may_check_operand(x) ? interval_of(evaluation, x) : NULL;
    const evaluation_t rounded = {.precision = evaluation->precision - GUARD_BITS};
    return at_corners(&rounded, "the value", copy, 1, interval, interval);
}

may_t may_evalr(may_t x, may_t ranges, unsigned long digits)
{
    mpfr_prec_t precision = x != NULL && ranges != NULL ? may_precision_for_digits(digits) : 0;
    if (precision == 0) {
        return NULL;
    }
    may_use_caches();
    may_mark_t mark;
    may_mark(mark);
    const may_t both = may_fit_precision(may_list(2, (const may_t[]){x, ranges}), &precision);
    if (both == NULL) {
        return may_keep(mark, NULL);
    }
    x = both->child[0];
    ranges = both->child[1];
    evaluation_t evaluation = {.precision = precision + GUARD_BITS};
    may_map_init(&evaluation.ranges);
    may_walk_init(&evaluation.walk, visit);
    const bool listed = may_list_p(ranges);
    bool going = true;
    for (size_t i = 0; going && i < (listed ? ranges->count : 1); i++) {
        going = read_range(&evaluation, listed ? ranges->child[i] : ranges);
    }
    const may_t result = going ? result_for(x, &evaluation) : NULL;
    may_walk_once(&evaluation.walk, NULL);
    may_map_clear(&evaluation.ranges);
    return may_keep(mark, result);
}
