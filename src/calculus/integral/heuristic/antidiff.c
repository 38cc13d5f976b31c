/* Antiderivatives, by linearity. Each term goes through the heuristics, in parallel. The terms that
 * fail are tried together, and then with Risch's algorithm: together, and one by one. The
 * special functions come last. */
#include <math.h>

#include "calculus/calculus.h"
#include "calculus/integral/answer/answer.h"
#include "calculus/series/series.h"

enum {
    SEARCH_GRAIN = 64, /* terms to a task */
    MOST_TIDIED_TERMS = 16,
    MOST_WHOLE_TERMS = 256,
    LONG_INTEGRAND = 80 /* in may_query_size */
};

/* ---- Floats: they go in as the decimals that they stand for ---- */

static may_t float_exponent(may_t base, may_t exponent)
{
    return may_is(exponent, MAY_NODE_RATIONAL) ? may_pow(base, may_evalf(exponent, 0)) : MAY_STAYS;
}

static may_t of_inexact(may_t f, may_t x)
{
    mpfr_prec_t precision = 0;
    const may_t exact = may_without_floats(f, MAY_AS_MEANT, &precision);
    may_t result =
        exact != NULL && may_has(exact, MAY_FLAG_INEXACT) ? MAY_STAYS : may_antidiff_find(exact, x);
    result = may_found(result) ? may_answer_finished(result, exact, x) : result;
    if (!may_found(result)) {
        return result;
    }
    const mpfr_prec_t earlier = may_kernel_prec(precision);
    result = may_evalf(result, 0);
    may_kernel_prec(earlier);
    for (may_factor_t p = {.of = f}; may_query_next_factor(&p);) {
        if (may_is(p.exponent, MAY_NODE_FLOAT)) {
            return may_simplify_transform(result, &(may_rules_t){.power = float_exponent});
        }
    }
    return result;
}

/* ---- Linearity ---- */

/* Its results are lists: an antiderivative of a part, and the rest. */
typedef struct {
    may_walk_t walk;
    may_t x;
    may_attempt_t pass;
} linear_t;

static may_t outcome(may_t found, may_t rest)
{
    return may_list(2, (const may_t[]){found, rest});
}

/* Of a term with no constant factor, or of a sum as a whole. */
static may_t of_whole(may_t f, may_t x, may_attempt_t pass)
{
    const bool again = pass != MAY_QUICK_PASS;
    if (may_has(f, MAY_FLAG_INFINITE | MAY_FLAG_INEXACT)) {
        return again || may_has(f, MAY_FLAG_INFINITE) ? MAY_STAYS : may_tried(of_inexact(f, x));
    }
    const may_t jump = again ? MAY_STAYS : may_tried(may_integral_of_jump(f, x));
    if (jump != MAY_STAYS || may_integral_has_impulse(f, x)) {
        return jump;
    }
    const may_t entry = again ? MAY_STAYS : may_tried(may_antidiff_by_table(f, x));
    return entry != MAY_STAYS ? entry : may_antidiff_search(f, x, pass);
}

typedef struct {
    linear_t *linear;
    may_t *terms; /* (monomial, number), where each monomial gives way to its outcome */
} terms_t;

static bool visit_terms(size_t begin, size_t end, void *data)
{
    const terms_t *job = data;
    for (size_t i = 2 * begin; i < 2 * end; i += 2) {
        job->terms[i] = may_walk(&job->linear->walk, job->terms[i]);
        if (job->terms[i] == NULL) {
            return false;
        }
    }
    return true;
}

static may_t visit_sum(linear_t *linear, may_t sum)
{
    const may_t powers = may_antidiff_by_packed_powers(sum, linear->x);
    if (powers != MAY_STAYS) {
        return outcome(powers, MAY_ZERO);
    }
    may_vector_t terms;
    may_adder_t sides[2];
    may_vector_init(&terms);
    may_adder_init(&sides[0]);
    may_adder_init(&sides[1]);
    may_adder_push(&sides[0], MAY_ONE,
                   linear->pass != MAY_QUICK_PASS
                       ? MAY_ZERO
                       : may_antidiff_undo_product_rule(&sum, linear->x));
    sides[0].failed |= !may_append_terms(&terms, sum) ||
                       !may_parallel_ranges(terms.count / 2, may_threshold(SEARCH_GRAIN, 1),
                                            visit_terms, &(terms_t){linear, terms.items});
    for (size_t i = 0; i < terms.count && !sides[0].failed; i += 2) {
        may_adder_push(&sides[0], terms.items[i + 1], terms.items[i]->child[0]);
        may_adder_push(&sides[1], terms.items[i + 1], terms.items[i]->child[1]);
    }
    may_vector_clear(&terms);
    const may_t found = may_adder_finish(&sides[0]);
    return outcome(found, may_adder_finish(&sides[1]));
}

static may_t visit(may_walk_t *walk, may_t f)
{
    linear_t *linear = (linear_t *)walk;
    may_t constant;
    const may_t part = may_query_factors_with(&constant, f, linear->x);
    if (part == NULL || part == MAY_ONE) {
        return part != NULL ? outcome(may_mul(f, linear->x), MAY_ZERO) : NULL;
    }
    if (part != f) {
        const may_t inner = may_walk(walk, part);
        if (inner == NULL) {
            return NULL;
        }
        /* A constant stays before a sum that it stood before. */
        return outcome((may_sum_p(part) && !may_is_number(constant)
                            ? may_mul
                            : may_antidiff_spread)(constant, inner->child[0]),
                       may_mul(constant, inner->child[1]));
    }
    if (may_is_sum(f)) {
        return visit_sum(linear, f);
    }
    const may_t found = of_whole(f, linear->x, linear->pass);
    return found != MAY_STAYS ? outcome(found, MAY_ZERO) : outcome(MAY_ZERO, f);
}

/* Moves what it can from sides[1], integrated, to sides[0]. */
static void take_terms(may_t sides[2], may_t x, may_attempt_t pass)
{
    linear_t linear = {.x = x, .pass = pass};
    may_walk_init(&linear.walk, visit);
    const may_t both = may_walk_once(&linear.walk, sides[1]);
    sides[0] = may_add(sides[0], may_op(both, 0));
    sides[1] = may_op(both, 1);
}

static void take_whole(may_t sides[2], may_t x, may_attempt_t pass)
{
    may_t constant;
    const may_t sum = may_query_factors_with(&constant, sides[1], x);
    const may_t found = may_sum_p(sum) ? of_whole(sum, x, pass) : MAY_STAYS;
    if (found != MAY_STAYS) {
        sides[0] = may_add(sides[0], may_antidiff_spread(constant, found));
        sides[1] = MAY_ZERO;
    }
}

/* Answers for several terms may have parts that cancel or combine; sums of powers stay apart. */
static bool needs_tidying(may_t f, may_t found, may_t x)
{
    may_t constant;
    const may_t sum = may_query_factors_with(&constant, f, x);
    if (!may_sum_p(sum) || may_nterms(sum) > MOST_TIDIED_TERMS || found == NULL ||
        may_has(found, MAY_FLAG_INEXACT | MAY_FLAG_INFINITE)) {
        return false;
    }
    for (may_addend_t t = {.of = sum}; may_query_next_term(&t);) {
        if (may_kind(may_query_factors_with(&constant, t.monomial, x)) == MAY_PRODUCT) {
            return true;
        }
    }
    return false;
}

/* Risch's algorithm does best on an integrand as it was written, and proves its own answers. */
static bool take_by_risch(may_t sides[2], may_t (*method)(may_t x, may_t symbol), may_t f, may_t x)
{
    const may_t found = may_antidiff_if_defined(method(f, x));
    if (found != MAY_STAYS) {
        sides[0] = found;
        sides[1] = MAY_ZERO;
    }
    return found != MAY_STAYS;
}

static bool is_sum_of_entries(may_t f, may_t x)
{
    for (may_addend_t t = {.of = f}; may_query_next_term(&t);) {
        may_t constant;
        const may_t part = may_query_factors_with(&constant, t.monomial, x);
        if (part == NULL || (part != MAY_ONE && !may_found(may_antidiff_by_table(part, x)))) {
            return false;
        }
    }
    return true;
}

/* Returns whether it came to the special functions. */
static bool take_all(may_t sides[2], may_t f, may_t x, may_attempt_t last)
{
    const double size = may_nterms(f) <= MOST_WHOLE_TERMS ? may_query_size(f) : INFINITY;
    const bool whole = size <= MAY_LARGEST_INTEGRAND && !may_has(f, MAY_FLAG_INEXACT) &&
                       !may_integral_has_impulse(f, x);
    /* A long integrand is seldom a textbook's, and the heuristics are slow to fail on it. */
    if (whole && size > LONG_INTEGRAND && !may_query_is_rational_in(f, x) &&
        !is_sum_of_entries(f, x) && take_by_risch(sides, may_risch_integrate_quickly, f, x)) {
        return false;
    }
    take_terms(sides, x, MAY_QUICK_PASS);
    if (whole && sides[0] != MAY_ZERO && sides[1] != MAY_ZERO &&
        take_by_risch(sides, may_risch_integrate, f, x)) {
        return false;
    }
    take_whole(sides, x, MAY_QUICK_PASS);
    take_whole(sides, x, MAY_THOROUGH_PASS);
    take_terms(sides, x, MAY_THOROUGH_PASS);
    const bool special = last == MAY_SPECIAL_PASS && sides[1] != MAY_ZERO;
    if (special) {
        take_whole(sides, x, last);
        take_terms(sides, x, last);
    }
    if (needs_tidying(f, sides[0], x)) {
        sides[0] = may_query_shorter_form(sides[0], may_antidiff_tidy(sides[0], x));
    }
    return special;
}

may_t may_antidiff_by_last_pass(may_t f, may_t x)
{
    may_t sides[] = {MAY_ZERO, f};
    take_terms(sides, x, MAY_SPECIAL_PASS);
    return may_tried(sides[1] == MAY_ZERO ? sides[0] : NULL);
}

/* Sets an antiderivative of a part of f, and the rest of f. An earlier error is left as it was. */
static bool split(may_t sides[2], may_t f, may_t x, may_attempt_t last, bool final)
{
    if (!may_check_operand(f) || !may_check_symbol(x, "the variable of an integral") ||
        may_thread() == NULL) {
        return false;
    }
    const may_error_t earlier = may_error_aside();
    const uint32_t modulus = may_modulus_suspend();
    sides[0] = MAY_ZERO;
    sides[1] = f;
    if (!may_calculus_meets_infinity(f, x)) {
        /* What holds only at the integers, or at the rationals, says nothing of a derivative. */
        const may_t twin = may_facts(x) & MAY_BE_IRRATIONAL ? x : may_assume(x, MAY_IS_REAL);
        sides[1] = twin != x ? may_replace(f, x, twin) : f;
        const may_t own = sides[1];
        bool special = false;
        if (own != NULL) {
            sides[1] = may_integral_spread_jumps(own);
            special = take_all(sides, sides[1], twin, last);
        }
        if (final && sides[0] != NULL && sides[1] != NULL) {
            may_answer_choose(sides, own, twin, special);
        }
        for (size_t i = 0; twin != x && i < 2; i++) {
            sides[i] = may_replace(sides[i], twin, x);
        }
    }
    may_modulus_resume(modulus);
    return may_error_back(&earlier, sides[1] != NULL ? sides[0] : NULL) != NULL;
}

static may_t find(may_t x, may_t symbol, may_attempt_t last)
{
    may_mark_t mark;
    may_mark(mark);
    may_t sides[2];
    const bool going = split(sides, x, symbol, last, false);
    const may_t found = may_keep(mark, going && sides[1] == MAY_ZERO ? sides[0] : NULL);
    return going && sides[1] != MAY_ZERO ? MAY_STAYS : found;
}

may_t may_antidiff_find(may_t x, may_t symbol)
{
    return find(x, symbol, MAY_SPECIAL_PASS);
}

may_t may_antidiff_find_elementary(may_t f, may_t x)
{
    return find(f, x, MAY_THOROUGH_PASS);
}

static may_t of_item(may_t x, void *symbol)
{
    return may_antidiff(x, *(const may_t *)symbol);
}

may_t may_antidiff(may_t x, may_t symbol)
{
    if (may_has_items(x)) {
        return may_check_symbol(symbol, "the variable of an integral")
                   ? may_map_items(x, of_item, &symbol)
                   : NULL;
    }
    may_mark_t mark;
    may_mark(mark);
    if (x != NULL && may_is_series(x)) {
        return may_check_symbol(symbol, "the variable of an integral")
                   ? may_keep(mark, may_series_integrate(x, symbol))
                   : NULL;
    }
    may_t sides[2];
    if (!split(sides, x, symbol, MAY_SPECIAL_PASS, true)) {
        return may_keep(mark, NULL);
    }
    const may_t left = sides[1] != MAY_ZERO ? may_binder(MAY_BINDER_ANTIDERIVATIVE, 2,
                                                         (const may_t[]){sides[1], symbol})
                                            : MAY_ZERO;
    return may_keep(mark, may_add(sides[0], left));
}
