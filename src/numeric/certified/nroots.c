/* The roots of an expression that is a polynomial with numbers as coefficients, as floats. Floats
 * are read as they are meant, before anything is multiplied out. */
#include <flint/fmpz_poly.h>
#include <flint/fmpz_poly_factor.h>

#include "basic/basic.h"
#include "expr/ball/polish.h"
#include "expr/number/number.h"
#include "numeric/certified/at_roots.h"
#include "numeric/certified/digits.h"

enum {
    LARGEST_DEGREE = 1 << 16
};

static bool check_terms(may_pairs_t terms)
{
    if (terms.count == 0) {
        return MAY_FAIL(MAY_ERROR_ARGUMENT, "every number is a root of 0");
    }
    for (size_t i = 0; i < terms.count; i++) {
        if (may_number_sign(terms.items[2 * i]) < 0 || !may_is_number(terms.items[2 * i + 1])) {
            return MAY_FAIL(MAY_ERROR_ARGUMENT,
                            "nroots takes a polynomial whose coefficients are numbers; "
                            "evalf makes numbers of other constants");
        }
    }
    return may_number_compare(terms.items[2 * terms.count - 2], MAY_SMALL(LARGEST_DEGREE)) <= 0 ||
           MAY_FAIL(MAY_ERROR_LIMIT, "nroots takes a degree of up to 2^16");
}

static bool find_common_denominator(mpz_ptr common, may_pairs_t terms)
{
    mpz_set_ui(common, 1);
    for (size_t i = 0; i < terms.count; i++) {
        const may_t coefficient = terms.items[2 * i + 1];
        may_integer_view_t view;
        mpz_lcm(common, common,
                may_view_integer(&view, may_denominator(may_real_part(coefficient))));
        mpz_lcm(common, common,
                may_view_integer(&view, may_denominator(may_imaginary_part(coefficient))));
        if (!may_check_bytes((double)mpz_size(common) * 32 * (double)terms.count)) {
            return false;
        }
    }
    return true;
}

static void set_coefficient(fmpz_poly_struct *poly, slong degree, may_t rational, mpz_srcptr common)
{
    may_integer_view_t view;
    mpz_t scaled;
    mpz_init(scaled);
    mpz_divexact(scaled, common, may_view_integer(&view, may_denominator(rational)));
    mpz_mul(scaled, scaled, may_view_integer(&view, may_numerator(rational)));
    fmpz_t coefficient;
    fmpz_init_set_readonly(coefficient, scaled);
    fmpz_poly_set_coeff_fmpz(poly, degree, coefficient);
    fmpz_clear_readonly(coefficient);
    mpz_clear(scaled);
}

/* The real and the imaginary part, without denominators and without the root 0. The terms are
 * (exponent, coefficient) pairs, which rise. */
static bool read_parts(fmpz_poly_struct *real, fmpz_poly_struct *imaginary, may_pairs_t terms)
{
    mpz_t common;
    mpz_init(common);
    const bool found = find_common_denominator(common, terms);
    const slong lowest = may_small_value(terms.items[0]);
    for (size_t i = 0; found && i < terms.count; i++) {
        const slong degree = may_small_value(terms.items[2 * i]) - lowest;
        const may_t coefficient = terms.items[2 * i + 1];
        set_coefficient(real, degree, may_real_part(coefficient), common);
        set_coefficient(imaginary, degree, may_imaginary_part(coefficient), common);
    }
    mpz_clear(common);
    return found;
}

/* Appends pairs of a root and its multiplicity. */
static bool append_root(may_vector_t *pairs, acb_srcptr root, slong multiplicity)
{
    return may_vector_push_pair(pairs, may_float_of_root(root, may_kernel_prec(0)),
                                MAY_SMALL(multiplicity));
}

static bool append_roots(may_vector_t *pairs, const fmpz_poly_struct *real,
                         const fmpz_poly_struct *imaginary, slong multiplicity)
{
    const slong length = MAY_MAX(real->length, imaginary->length);
    acb_ptr coefficients = _acb_vec_init(2 * length);
    acb_ptr roots = coefficients + length;
    for (slong k = 0; k < real->length; k++) {
        arb_set_fmpz(acb_realref(coefficients + k), real->coeffs + k);
    }
    for (slong k = 0; k < imaginary->length; k++) {
        arb_set_fmpz(acb_imagref(coefficients + k), imaginary->coeffs + k);
    }
    bool going = length == 1 || may_polished_roots(roots, coefficients, (size_t)length - 1,
                                                   may_kernel_prec(0) + MAY_ROOT_GUARD_BITS);
    for (slong i = 0; going && i < length - 1; i++) {
        going = append_root(pairs, roots + i, multiplicity);
    }
    _acb_vec_clear(coefficients, 2 * length);
    return going;
}

/* A real polynomial is split into squarefree factors first. */
static bool append_all_roots(may_vector_t *pairs, may_pairs_t terms)
{
    fmpz_poly_t real;
    fmpz_poly_t imaginary;
    fmpz_poly_factor_t factors;
    acb_t zero;
    fmpz_poly_init(real);
    fmpz_poly_init(imaginary);
    fmpz_poly_factor_init(factors);
    acb_init(zero);
    bool going = read_parts(real, imaginary, terms) &&
                 append_root(pairs, zero, may_small_value(terms.items[0]));
    if (going && imaginary->length == 0) {
        fmpz_poly_factor_squarefree(factors, real);
    } else if (going) {
        going = append_roots(pairs, real, imaginary, 1);
    }
    for (slong i = 0; going && i < factors->num; i++) {
        going = append_roots(pairs, factors->p + i, imaginary, factors->exp[i]);
    }
    fmpz_poly_factor_clear(factors);
    fmpz_poly_clear(real);
    fmpz_poly_clear(imaginary);
    return going;
}

static int compare_roots(may_t a, may_t b)
{
    const int order = may_number_compare(may_real_part(a), may_real_part(b));
    return order != 0 ? order : may_number_compare(may_imaginary_part(a), may_imaginary_part(b));
}

may_t may_nroots(may_t polynomial, may_t variable)
{
    if (!may_check_operand(polynomial) || !may_check_symbol(variable, "the variable of nroots")) {
        return NULL;
    }
    may_use_caches();
    may_mark_t mark;
    may_mark(mark);
    may_vector_t terms;
    may_vector_t pairs;
    may_vector_t roots;
    may_vector_init(&terms);
    may_vector_init(&pairs);
    may_vector_init(&roots);
    const mpfr_prec_t usual = may_kernel_prec(0);
    mpfr_prec_t precision = usual;
    polynomial = may_without_floats(may_fit_precision(polynomial, &precision), MAY_AS_MEANT, NULL);
    may_kernel_prec(precision);
    bool going = may_append_coefficients(&terms, polynomial, variable) &&
                 check_terms(may_pairs_in(&terms)) &&
                 append_all_roots(&pairs, may_pairs_in(&terms)) &&
                 may_sort_pairs(pairs.items, pairs.count / 2, compare_roots);
    may_kernel_prec(usual);
    for (size_t i = 0; going && i < pairs.count; i += 2) {
        for (int64_t copy = 0; going && copy < may_small_value(pairs.items[i + 1]); copy++) {
            going = may_vector_push(&roots, pairs.items[i]);
        }
    }
    const may_t list = going ? may_list(roots.count, roots.items) : NULL;
    may_vector_clear(&terms);
    may_vector_clear(&pairs);
    may_vector_clear(&roots);
    return may_keep(mark, list);
}
