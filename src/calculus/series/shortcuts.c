/* Series whose exponents are the multiples of one step, found coefficient by coefficient.
 *
 * If u has few terms, y = (1 + u)^a follows from (1 + u) y' = a u' y, and y = exp(u) from y' = u' y
 * (J. C. P. Miller's recurrence). If it has many, and they are rational, FLINT keeps them over one
 * denominator, where each step on expansions would reduce every fraction. */
#include "calculus/series/shortcuts.h"

#include <math.h>
#include <stdlib.h>

#include "basic/dense.h"
#include "expr/number/accumulator.h"
#include "runtime/long_flint.h"

enum {
    TELLING_INDEX = 1024, /* from here on, coefficients show how fast they grow */
    FEW_NUMBERS = 24,     /* the terms of u that the recurrence takes */
    FEW_EXPRESSIONS = 6,
    MOST_GAPS = 16 /* steps for each power of u that counts */
};

#define CHECKING_PRIME ((UINT64_C(1) << 61) - 1)

/* Coefficients that grow at all grow at least linearly in length. */
bool may_series_check_growth(may_t coefficient, size_t index, size_t count)
{
    if (index < TELLING_INDEX || !may_number_p(coefficient)) {
        return true;
    }
    const double bytes_per_step = floor((double)may_number_bits(coefficient) / (double)index) / 8;
    return may_check_bytes(bytes_per_step * (double)count * (double)count / 4);
}

typedef struct {
    may_t step;
    may_t order;
    size_t count; /* of the multiples below the order */
} lattice_t;

/* Says whether there is one. */
static bool find_lattice(lattice_t *lattice, may_cutoff_t *cutoff, may_t u, may_t order)
{
    lattice->step = may_series_common_step(MAY_ZERO, u, MAY_ZERO);
    lattice->order = may_series_lower_exponent(cutoff, order, may_expansion_order(u));
    if (!may_found(lattice->step) || lattice->step == MAY_ZERO || lattice->order == NULL ||
        !may_is_rational(lattice->order)) {
        return false;
    }
    const double count = may_number_to_double(may_ceil(may_div(lattice->order, lattice->step)));
    const double gaps = may_number_to_double(may_div(may_expansion_valuation(u), lattice->step));
    lattice->count = (size_t)fmin(fmax(count, 0), MAY_MOST_SERIES_TERMS);
    return count >= 2 && count <= MAY_MOST_SERIES_TERMS && gaps <= MOST_GAPS;
}

/* Of a term of u; the count if it lies past the order. */
static size_t index_of(const lattice_t *lattice, may_t u, size_t term)
{
    const may_t index = may_number_div(may_expansion_exponent(u, term), lattice->step);
    return index != NULL && may_is_small(index)
               ? MAY_MIN((size_t)may_small_value(index), lattice->count)
               : lattice->count;
}

static bool push_term(may_vector_t *terms, const lattice_t *lattice, size_t index, may_t value)
{
    return may_vector_push_pair(terms, may_number_mul(lattice->step, MAY_SMALL(index)), value);
}

/* ---- The recurrence: n y[n] is the sum of (slope * k - fall * n) u[k] y[n - k] ---- */

typedef struct {
    may_t u;
    size_t indexes[FEW_NUMBERS];
    may_t slope;
    int64_t fall;
    bool numeric;
    may_accumulator_t sum;
    may_vector_t terms;
} recurrence_t;

static may_t next_coefficient(recurrence_t *job, size_t n)
{
    const bool reciprocal = job->slope == MAY_ZERO;
    const may_t scale = may_set_si_ui(1, reciprocal ? 1 : n);
    may_adder_t adder;
    may_adder_init(&adder);
    adder.failed = scale == NULL;
    for (size_t i = 0; !adder.failed && i < may_expansion_length(job->u) && job->indexes[i] <= n;
         i++) {
        const size_t k = job->indexes[i];
        const may_t earlier = job->terms.items[2 * (n - k) + 1];
        const may_t weight = reciprocal ? MAY_MINUS_ONE
                                        : may_sub(may_scale_terms(MAY_SMALL(k), job->slope),
                                                  MAY_SMALL(job->fall * (int64_t)n));
        const may_t factor = may_expanded_product(weight, may_expansion_coefficient(job->u, i));
        if (job->numeric) {
            adder.failed = factor == NULL || !may_accumulate(&job->sum, factor, earlier);
        } else {
            may_adder_push(&adder, scale, may_expanded_product(factor, earlier));
        }
    }
    const may_t sum = may_adder_finish(&adder);
    may_rational_view_t view;
    return sum != NULL && job->numeric
               ? may_accumulator_take(&job->sum, NULL,
                                      scale != MAY_ONE ? may_view_rational(&view, scale) : NULL)
               : sum;
}

may_t may_series_by_recurrence(may_cutoff_t *cutoff, may_t u, may_t exponent, may_t order)
{
    const size_t length = may_expansion_length(u);
    lattice_t lattice;
    if (length > FEW_NUMBERS || !find_lattice(&lattice, cutoff, u, order)) {
        return MAY_STAYS;
    }
    recurrence_t job = {.u = u,
                        .slope = exponent != NULL ? may_add(exponent, MAY_ONE) : MAY_ONE,
                        .fall = exponent != NULL,
                        .numeric = exponent == NULL || may_is_number(exponent)};
    for (size_t i = 0; i < length; i++) {
        job.indexes[i] = index_of(&lattice, u, i);
        job.numeric &= may_is_number(may_expansion_coefficient(u, i));
    }
    if (!job.numeric && length > FEW_EXPRESSIONS) {
        return MAY_STAYS;
    }
    may_mark_t mark;
    may_mark(mark);
    may_accumulator_init(&job.sum);
    may_vector_init(&job.terms);
    bool going = push_term(&job.terms, &lattice, 0, MAY_ONE);
    for (size_t n = 1; going && n < lattice.count; n++) {
        may_mark_t step;
        may_mark(step);
        const may_t coefficient = may_keep(step, next_coefficient(&job, n));
        going = push_term(&job.terms, &lattice, n, coefficient) && may_spend(100 * length) &&
                may_series_check_growth(coefficient, n, lattice.count);
    }
    const may_t result = going ? may_expansion(lattice.order, may_pairs_in(&job.terms)) : NULL;
    may_vector_clear(&job.terms);
    may_accumulator_clear(&job.sum);
    return may_keep(mark, result);
}

/* ---- FLINT's routines ---- */

/* Past their most terms, the iteration on expansions is as fast, and runs in parallel. */
static const struct {
    void (*exact)(fmpq_poly_t, const fmpq_poly_t, slong);
    void (*modular)(nmod_poly_t, const nmod_poly_t, slong);
    size_t most_terms;
} routines[] = {{fmpq_poly_inv_series, nmod_poly_inv_series, 400},
                {fmpq_poly_log_series, nmod_poly_log_series, 600},
                {fmpq_poly_exp_series, nmod_poly_exp_series, 1200},
                {fmpq_poly_sin_series, nmod_poly_sin_series, 700},
                {fmpq_poly_sinh_series, nmod_poly_sinh_series, 700},
                {fmpq_poly_cos_series, nmod_poly_cos_series, 700},
                {fmpq_poly_cosh_series, nmod_poly_cosh_series, 700},
                {fmpq_poly_tan_series, nmod_poly_tan_series, 300},
                {fmpq_poly_tanh_series, nmod_poly_tanh_series, 300},
                {fmpq_poly_revert_series, nmod_poly_revert_series, 2000}};

/* False if the prime divides the denominator. */
static bool reduce(nmod_poly_t out, const fmpq_poly_t a)
{
    const ulong denominator = fmpz_fdiv_ui(fmpq_poly_denref(a), CHECKING_PRIME);
    const fmpz_poly_struct numerator = may_dense_numerator(a);
    fmpz_poly_get_nmod_poly(out, &numerator);
    if (denominator != 0) {
        nmod_poly_scalar_mul_nmod(out, out, n_invmod(denominator, CHECKING_PRIME));
    }
    return denominator != 0;
}

/* FLINT's long products have had faults, so the result is held against that modulo a prime. */
static void run_routine(const may_argument_t *x)
{
    const may_series_routine_t routine = *(may_series_routine_t *)x[3].value;
    const slong count = (slong) * (size_t *)x[4].value;
    routines[routine].exact(x[0].value, x[2].value, count);
    nmod_poly_t images[3];
    for (size_t i = 0; i < 3; i++) {
        nmod_poly_init(images[i], CHECKING_PRIME);
    }
    bool *checked = x[1].value;
    *checked = reduce(images[0], x[2].value) && reduce(images[1], x[0].value) &&
               !nmod_poly_is_zero(images[0]);
    if (*checked) {
        routines[routine].modular(images[2], images[0], count);
        *checked = nmod_poly_equal(images[1], images[2]);
    }
    for (size_t i = 0; i < 3; i++) {
        nmod_poly_clear(images[i]);
    }
}

/* False if it is not rational, or too long over one denominator. */
static bool read_series(fmpq_poly_t out, const lattice_t *lattice, may_t u)
{
    fmpz *common = fmpq_poly_denref(out);
    fmpz_t part;
    fmpz_init(part);
    size_t length = 0;
    bool fits = true;
    for (;
         fits && length < may_expansion_length(u) && index_of(lattice, u, length) < lattice->count;
         length++) {
        const may_t coefficient = may_expansion_coefficient(u, length);
        fits = may_is_rational(coefficient) && may_number_bits(coefficient) < 64 * lattice->count;
        if (fits) {
            may_to_fmpz(part, may_denominator(coefficient));
            fmpz_lcm(common, common, part);
            fits = fmpz_bits(common) < 64 * lattice->count;
        }
    }
    fmpq_poly_fit_length(out, (slong)lattice->count);
    for (size_t i = 0; fits && i < length; i++) {
        const may_t coefficient = may_expansion_coefficient(u, i);
        const size_t index = MAY_MIN(index_of(lattice, u, i), lattice->count - 1);
        may_to_fmpz(out->coeffs + index, may_numerator(coefficient));
        may_to_fmpz(part, may_denominator(coefficient));
        fmpz_divexact(part, common, part);
        fmpz_mul(out->coeffs + index, out->coeffs + index, part);
        _fmpq_poly_set_length(out, (slong)index + 1);
    }
    fmpz_clear(part);
    return fits && length > 0;
}

static may_t write_series(const lattice_t *lattice, const fmpq_poly_t a)
{
    may_vector_t terms;
    may_vector_init(&terms);
    bool going = true;
    for (slong i = 0; going && i < a->length; i++) {
        may_integer_view_t views[2];
        going = push_term(&terms, lattice, (size_t)i,
                          may_fraction(may_view_fmpz(&views[0], a->coeffs + i),
                                       may_view_fmpz(&views[1], fmpq_poly_denref(a))));
    }
    const may_t result = going ? may_expansion(lattice->order, may_pairs_in(&terms)) : NULL;
    may_vector_clear(&terms);
    return result;
}

/* At worst each coefficient is longer than the last by all of one of a's. */
static may_estimate_t cost_of(const fmpq_poly_t a, size_t count)
{
    const double terms = (double)count;
    const double bits = (double)labs(_fmpz_vec_max_bits(a->coeffs, a->length)) +
                        (double)fmpz_bits(fmpq_poly_denref(a)) + log2(terms);
    return (may_estimate_t){4 * terms * terms * bits, terms * terms * bits / 8};
}

may_t may_series_by_routine(may_cutoff_t *cutoff, may_t u, may_series_routine_t routine,
                            may_t order)
{
    lattice_t lattice;
    if (!find_lattice(&lattice, cutoff, u, order) || lattice.count > routines[routine].most_terms ||
        (routine == MAY_SERIES_REVERSION && lattice.step != MAY_ONE)) {
        return MAY_STAYS;
    }
    may_use_caches();
    fmpq_poly_t a, image;
    fmpq_poly_init(a);
    fmpq_poly_init(image);
    may_t result = MAY_STAYS;
    if (read_series(a, &lattice, u) && may_bytes_fit(cost_of(a, lattice.count).bytes)) {
        if (routine <= MAY_SERIES_LOGARITHM) {
            fmpz_set(a->coeffs, fmpq_poly_denref(a));
        }
        bool checked = false;
        if (!MAY_LONG_CALL(run_routine, cost_of(a, lattice.count), MAY_OUT(fmpq_poly, image),
                           MAY_OUT_PLAIN(checked), MAY_IN(fmpq_poly, a), MAY_IN_PLAIN(routine),
                           MAY_IN_PLAIN(lattice.count))) {
            result = NULL;
        } else if (checked) {
            result = write_series(&lattice, image);
        }
    }
    fmpq_poly_clear(a);
    fmpq_poly_clear(image);
    return result;
}
