/* Residues of a rational function times another, and partial fractions as a case of them.
 *
 * At a root r of order m the denominator is (z - r)^m E(z). The first m Taylor coefficients c_k of
 * numerator / E are polynomials in r modulo its factor, so they are computed once for all its
 * roots. The residue is the sum of c_k f_(m-1-k), where f_j are those of the function. */
#include "expr/form/binding.h"
#include "numeric/certified/at_roots.h"
#include "numeric/certified/exactly.h"
#include "ratfun/ratfun.h"
#include "spectral/spectral.h"

/* ---- Factors ---- */

static may_t leading_coefficient(may_t polynomial, may_t z)
{
    return may_formal_coefficient(polynomial, z, may_formal_degree(polynomial, z));
}

static may_t simplified_coefficients(may_t polynomial, may_t z)
{
    may_vector_t pairs;
    may_vector_init(&pairs);
    may_adder_t sum;
    may_adder_init(&sum);
    sum.failed = !may_append_coefficients(&pairs, polynomial, z);
    for (size_t i = 0; !sum.failed && i < pairs.count; i += 2) {
        may_adder_push(&sum, MAY_ONE,
                       may_mul(may_simplify(pairs.items[i + 1]), may_pow(z, pairs.items[i])));
    }
    may_vector_clear(&pairs);
    return may_adder_finish(&sum);
}

/* Factoring knows of no relation among generators, but for algebraic numbers. */
static bool can_hide_relations(may_t polynomial)
{
    const may_t generators = may_generators(polynomial);
    bool hides = false;
    for (size_t i = 0; i < may_nops(generators); i++) {
        hides = hides || !(may_symbol_p(generators->child[i]) ||
                           may_ratfun_is_algebraic_constant(generators->child[i]));
    }
    return hides;
}

may_t may_spectral_factors(may_t polynomial, may_t z)
{
    const bool hides = can_hide_relations(polynomial);
    const may_t product =
        may_factor(may_numer(hides ? simplified_coefficients(polynomial, z) : polynomial));
    may_builder_t list = may_builder_start(MAY_LIST);
    may_t radical = MAY_ONE;
    for (may_factor_t p = {.of = product}; may_query_next_factor(&p);) {
        if (may_occurs(z, p.base)) {
            const may_t monic = may_quo(p.base, leading_coefficient(p.base, z), z);
            may_builder_push(list, may_list(2, (const may_t[]){monic, p.exponent}));
            radical = hides ? may_mul(radical, p.base) : radical;
        }
    }
    const may_t factors = may_builder_finish(list);
    bool zero = false;
    if (product == NULL ||
        (radical != MAY_ONE && !may_query_decide_zero(&zero, may_discriminant(radical, z)))) {
        return NULL;
    }
    return !zero
               ? factors
               : may_error_set(MAY_ERROR_LIMIT, "a root is repeated only through a relation among "
                                                "the coefficients; simplify them first");
}

may_t may_spectral_roots(may_t factor, may_t z)
{
    may_vector_t roots;
    may_vector_init(&roots);
    return may_finish_list(
        &roots, may_solve_append_factor_roots(&roots, may_numer(factor), (may_unknown_t){.x = z}));
}

may_t may_spectral_frequency(may_t *centre, may_t factor, may_t z)
{
    if (may_formal_degree(factor, z) != MAY_TWO) {
        return MAY_STAYS;
    }
    *centre = may_normal(may_div(may_formal_coefficient(factor, z, MAY_ONE), MAY_SMALL(-2)));
    const may_t square = may_normal(may_replace(factor, z, *centre));
    const bool waves = may_query_shown(square, MAY_IS_POSITIVE) ||
                       (!may_query_shown(square, MAY_IS_NEGATIVE) &&
                        may_query_seems_negative(may_expand(may_neg(may_numer(square)))));
    return waves ? may_solve_some_root(square, 2) : MAY_STAYS;
}

bool may_spectral_are_over_rationals(may_t polynomials, may_t z)
{
    bool rational = polynomials != NULL;
    for (size_t i = 0; rational && i < polynomials->count; i++) {
        for (may_addend_t term = {.of = polynomials->child[i]}; may_query_next_term(&term);) {
            rational = rational && may_is_rational(term.number) &&
                       term.monomial == may_pow(z, may_exponent_in(term.monomial, z));
        }
    }
    return rational;
}

/* ---- The coefficients at the roots of one factor ---- */

typedef struct {
    may_t numerators;
    may_t denominator;
    may_t z;
    may_t taylor; /* the f_j in z, as far as any pole needs them */
    bool exponential;
    mpfr_prec_t precision;

    may_t factor;
    size_t order;
    may_t reciprocal; /* the Taylor coefficients of 1/E, times the scale */
    may_t scale;
} poles_t;

static may_t reduced(const poles_t *job, may_t x)
{
    return may_rem(x, job->factor, job->z);
}

/* So many Taylor coefficients from the first on, modulo the factor. */
static may_t taylor_at_root(const poles_t *job, may_t x, size_t first)
{
    may_builder_t list = may_builder_start(MAY_LIST);
    for (size_t k = 0; k < first + job->order; k++) {
        x = k > 0 ? may_expand(may_div(may_diff(x, job->z), MAY_SMALL(k))) : x;
        if (k >= first) {
            may_builder_push(list, reduced(job, x));
        }
    }
    return may_builder_finish(list);
}

/* Without a division, the scale is e_0^m, and the k-th coefficient t_k e_0^(m-1-k), where t_0 = 1
 * and t_k is minus the sum of e_j e_0^(j-1) t_(k-j). */
static bool invert_cofactor(poles_t *job, bool dividing)
{
    const may_t e = taylor_at_root(job, job->denominator, job->order);
    if (e == NULL) {
        return false;
    }
    may_vector_t t;
    may_vector_init(&t);
    bool going = may_vector_push(&t, MAY_ONE);
    for (size_t k = 1; going && k < job->order; k++) {
        may_t sum = MAY_ZERO;
        for (size_t j = k; j > 0; j--) {
            sum = reduced(job,
                          may_sub(may_mul(sum, e->child[0]), may_mul(e->child[j], t.items[k - j])));
        }
        going = may_vector_push(&t, sum);
    }
    const may_t inverse = dividing ? may_op(may_gcdex(e->child[0], job->factor, job->z), 1) : NULL;
    may_t power = dividing ? inverse : MAY_ONE;
    for (size_t i = 0; going && i < job->order; i++) {
        may_t *item = t.items + (dividing ? i : job->order - 1 - i);
        going = (*item = reduced(job, may_mul(*item, power))) != NULL;
        power = reduced(job, may_mul(power, dividing ? inverse : e->child[0]));
    }
    job->scale = dividing ? MAY_ONE : power;
    job->reciprocal = may_finish_list(&t, going);
    return job->reciprocal != NULL && job->scale != NULL;
}

static may_t coefficients_of(size_t index, void *data)
{
    const poles_t *job = data;
    const may_t n = taylor_at_root(job, job->numerators->child[index], 0);
    may_builder_t list = may_builder_start(MAY_LIST);
    for (size_t k = 0; k < may_nops(n); k++) {
        may_t sum = MAY_ZERO;
        for (size_t j = 0; j <= k; j++) {
            sum = may_add(sum, may_mul(n->child[j], job->reciprocal->child[k - j]));
        }
        may_builder_push(list, reduced(job, sum));
    }
    const may_t coefficients = may_builder_finish(list);
    return n != NULL ? coefficients : NULL;
}

/* The flat list of z and of each numerator's c_k. */
static may_t coefficients_at_root(poles_t *job, bool dividing)
{
    const may_t rows = invert_cofactor(job, dividing)
                           ? may_rows_tabulate(job->numerators->count, 4, coefficients_of, job)
                           : NULL;
    may_vector_t flat;
    may_vector_init(&flat);
    bool going = rows != NULL && may_vector_push(&flat, may_expand(may_mul(job->z, job->scale)));
    for (size_t i = 0; going && i < rows->count; i++) {
        going = may_vector_append(&flat, job->order, rows->child[i]->child);
    }
    return may_finish_list(&flat, going);
}

/* ---- Terms ---- */

static may_t rounded(const poles_t *job, may_t x)
{
    return may_round_answer(x, job->precision);
}

/* Adds wave * c_k * f_(m-1-k) to each sum, from the flat list of a point and the c_k. A derivative
 * that nothing needs may have a pole. */
static bool add_terms(may_adder_t *sums, const poles_t *job, may_t values, may_t wave)
{
    for (size_t k = 0; values != NULL && k < job->order; k++) {
        may_t f = NULL;
        for (size_t i = 0; i < job->numerators->count; i++) {
            const may_t c = values->child[1 + i * job->order + k];
            if (may_zero_p(c)) {
                continue;
            }
            const may_t point = may_zero_p(values->child[0]) ? MAY_ZERO : values->child[0];
            f = f != NULL ? f : may_replace(job->taylor->child[job->order - 1 - k], job->z, point);
            may_adder_push(sums + i, MAY_ONE, may_mul(c, may_mul(f, wave)));
            if (sums[i].failed) {
                return false;
            }
        }
    }
    return values != NULL;
}

/* The same for the roots s + I w and s - I w. The first list has s and the factors of the cosine,
 * and the second w and those of the sine. */
static bool add_waves(may_adder_t *sums, const poles_t *job, may_t cosines, may_t sines)
{
    const may_t rate = may_div(may_diff(job->taylor->child[0], job->z), job->taylor->child[0]);
    const may_t angle = may_mul(may_op(sines, 0), rate);
    sines = may_splice_list(sines, 0, may_as_list(may_op(cosines, 0)));
    return add_terms(sums, job, cosines, may_cos(angle)) &&
           add_terms(sums, job, sines, may_sin(angle));
}

/* Twice each item but the first; minus that if `negated` is set. */
static may_t doubled(may_t values, bool negated)
{
    return may_splice_list(may_matrix_mul(MAY_SMALL(negated ? -2 : 2), values), 0,
                           may_as_list(may_op(values, 0)));
}

static bool add_float_roots(may_adder_t *sums, poles_t *job)
{
    const may_t values = coefficients_at_root(job, false);
    const may_t rows =
        may_floats_at_roots(job->factor, values, job->scale, job->z, false, job->precision);
    bool going = rows != NULL;
    for (size_t r = 0; going && r < rows->count; r++) {
        const may_t row = rows->child[r];
        const int side = may_number_sign(may_imaginary_part(row->child[0]));
        if (side == 0 || !job->exponential) {
            going = add_terms(sums, job, row, MAY_ONE);
        } else if (side > 0) {
            going =
                add_waves(sums, job, doubled(may_real(row), false), doubled(may_imag(row), true));
        }
    }
    return going;
}

static may_t tidied(may_t x, void *unused)
{
    (void)unused;
    return may_symbols(x) == 0 ? may_expand(x) : may_normal(x);
}

static may_t at_point(const poles_t *job, may_t values, may_t point)
{
    values = may_replace(values, job->z, point);
    return rounded(job, may_splice_list(may_map(values, tidied, NULL), 0, may_as_list(point)));
}

static bool add_exact_roots(may_adder_t *sums, poles_t *job)
{
    const may_t z = job->z;
    const may_t values = coefficients_at_root(job, true);
    may_t centre = NULL;
    const may_t rate =
        job->exponential ? may_spectral_frequency(&centre, job->factor, z) : MAY_STAYS;
    if (rate != MAY_STAYS) {
        const may_t slopes = may_matrix_mul(rate, may_diff(values, z));
        return add_waves(sums, job, doubled(at_point(job, values, centre), false),
                         rounded(job, may_map(doubled(slopes, true), tidied, NULL)));
    }
    const may_t roots = values != NULL ? may_spectral_roots(job->factor, z) : NULL;
    bool going = roots != NULL;
    for (size_t r = 0; going && r < roots->count; r++) {
        going = add_terms(sums, job, at_point(job, values, roots->child[r]), MAY_ONE);
    }
    return going;
}

static may_t taylor_coefficients(may_t function, may_t z, may_t factors)
{
    int64_t highest = 0;
    for (size_t i = 0; i < factors->count; i++) {
        highest = MAY_MAX(highest, may_small_value(factors->child[i]->child[1]));
    }
    may_builder_t list = may_builder_start(MAY_LIST);
    may_builder_push(list, function);
    for (int64_t k = 1; k < highest; k++) {
        function = may_div(may_diff(function, z), MAY_SMALL(k));
        may_builder_push(list, function);
    }
    return may_builder_finish(list);
}

may_t may_spectral_residues(may_t numerators, may_t denominator, may_t function, may_t z,
                            mpfr_prec_t precision)
{
    denominator = may_expand(denominator);
    const may_t factors = numerators != NULL ? may_spectral_factors(denominator, z) : NULL;
    const may_t taylor = factors != NULL ? taylor_coefficients(function, z, factors) : NULL;
    const may_t rate = may_div(may_diff(function, z), function != MAY_ZERO ? function : MAY_ONE);
    may_adder_t *sums =
        taylor != NULL && rate != NULL ? may_allocate(numerators->count + 1, sizeof *sums) : NULL;
    if (sums == NULL) {
        return NULL;
    }
    poles_t job = {numerators, denominator, z, taylor, .precision = precision};
    job.exponential = function != MAY_ZERO && !may_occurs(z, rate);
    const bool floats =
        precision > 0 && may_spectral_are_over_rationals(may_list_with(numerators, denominator), z);
    for (size_t i = 0; i < numerators->count; i++) {
        may_adder_init(sums + i);
    }
    bool going = true;
    for (size_t i = 0; going && i < factors->count; i++) {
        job.factor = factors->child[i]->child[0];
        job.order = (size_t)may_small_value(factors->child[i]->child[1]);
        going = floats ? add_float_roots(sums, &job) : add_exact_roots(sums, &job);
    }
    may_builder_t list = may_builder_start(MAY_LIST);
    for (size_t i = 0; i < numerators->count; i++) {
        sums[i].failed |= !going;
        may_builder_push(list, may_adder_finish(sums + i));
    }
    may_free(sums);
    return may_builder_finish(list);
}

/* ---- Partial fractions ---- */

static may_t split_completely(may_t x, void *variable)
{
    if (may_has_items(x)) {
        return may_map_items(x, split_completely, variable);
    }
    const may_t symbol = *(const may_t *)variable;
    if (!may_check_finite(x) || !may_query_is_rational_in(x, symbol)) {
        return may_check_finite(x) ? may_refuse("cpartfrac takes a rational function", x) : NULL;
    }
    mpfr_prec_t precision = 0;
    const may_t z = may_matrix_symbol();
    x = may_normal(may_without_floats(x, MAY_AS_MEANT, &precision));
    const may_t above = may_numer(x);
    const may_t below = may_denom(x);
    const may_t whole = may_round_answer(may_quo(above, below, symbol), precision);
    const may_t parts = may_spectral_residue_sum(
        may_expand(may_replace(above, symbol, z)), may_replace(below, symbol, z),
        may_div(MAY_ONE, may_sub(symbol, z)), z, precision);
    return may_add(may_zero_p(whole) ? MAY_ZERO : whole, parts);
}

may_t may_cpartfrac(may_t x, may_t symbol)
{
    if (x == NULL || !may_check_symbol(symbol, "the variable of cpartfrac")) {
        return NULL;
    }
    may_mark_t mark;
    may_mark(mark);
    return may_keep(mark, split_completely(x, &symbol));
}
