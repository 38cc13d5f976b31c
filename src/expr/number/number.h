/* Numbers: integers, rationals, floats, and complex numbers of either sort.
 *
 * An operation with a float gives a float of the widest precision among its operands, rounded to
 * the nearest. Exact zero times anything is exact zero. NULL operands pass through. */
#ifndef MAY_EXPR_NUMBER_NUMBER_H
#define MAY_EXPR_NUMBER_NUMBER_H

#include "node/node.h"
#include "poly/core/poly.h"

/* ---- Read-only views for GMP and MPFR, valid while the view and the node are ---- */

static inline mpz_srcptr may_view_integer(may_integer_view_t *view, may_t x)
{
    if (may_is_small(x)) {
        return may_view_small(view, may_small_value(x));
    }
    const int size = (int)x->words;
    *view->integer = (__mpz_struct){0, x->tag ? -size : size, (mp_limb_t *)(uintptr_t)may_words(x)};
    return view->integer;
}

typedef struct {
    mpq_t rational;
    may_integer_view_t parts[2];
} may_rational_view_t;

mpq_srcptr may_view_rational(may_rational_view_t *view, may_t x);
mpfr_srcptr may_view_float(mpfr_ptr view, may_t x);

/* ---- Parts ---- */

static inline may_t may_numerator(may_t rational)
{
    return may_is(rational, MAY_NODE_RATIONAL) ? rational->child[0] : rational;
}

static inline may_t may_denominator(may_t rational)
{
    return may_is(rational, MAY_NODE_RATIONAL) ? rational->child[1] : MAY_ONE;
}

static inline may_t may_real_part(may_t number)
{
    return may_is(number, MAY_NODE_COMPLEX) ? number->child[0] : number;
}

static inline may_t may_imaginary_part(may_t number)
{
    return may_is(number, MAY_NODE_COMPLEX) ? number->child[1] : MAY_ZERO;
}

/* For any expression: 0 or 0.0. */
static inline bool may_is_zero(may_t x)
{
    return x == MAY_ZERO || (may_is(x, MAY_NODE_FLOAT) && may_words(x)[1] == 0);
}

/* 0 for an exact number. */
mpfr_prec_t may_precision_of(may_t number);

/* The bits of the longest integer in a number. */
size_t may_number_bits(may_t number);

/* Of real numbers. */
int may_number_sign(may_t real);
int may_number_compare(may_t a, may_t b);
double may_number_to_double(may_t real);       /* 0 for NULL */
void may_round_real(mpfr_ptr out, may_t real); /* to the nearest, or to 0 or an infinity */

/* ---- Making ---- */

may_t may_complex(may_t real, may_t imaginary);

/* numerator / denominator in lowest terms; the denominator is positive. */
may_t may_fraction(mpz_srcptr numerator, mpz_srcptr denominator);
may_t may_coprime_fraction(may_t numerator, may_t denominator); /* which are so already */

/* The real number, rounded to a float of this precision. */
may_t may_to_float(may_t real, mpfr_prec_t precision);

/* ---- Arithmetic ---- */

may_t may_number_add_slowly(may_t a, may_t b);
may_t may_number_mul_slowly(may_t a, may_t b);

static inline may_t may_number_add(may_t a, may_t b)
{
    intptr_t sum;
    if (may_is_small(a) && may_is_small(b) &&
        !__builtin_add_overflow((intptr_t)a - 1, (intptr_t)b, &sum)) {
        return (may_t)sum;
    }
    return may_number_add_slowly(a, b);
}

static inline may_t may_number_mul(may_t a, may_t b)
{
    intptr_t product;
    if (may_is_small(a) && may_is_small(b) &&
        !__builtin_mul_overflow((intptr_t)a - 1, may_small_value(b), &product)) {
        return (may_t)(product + 1);
    }
    return may_number_mul_slowly(a, b);
}

static inline may_t may_number_neg(may_t x)
{
    return may_number_mul(x, MAY_MINUS_ONE);
}

static inline may_t may_number_sub(may_t a, may_t b)
{
    return may_number_add(a, may_number_neg(b));
}

may_t may_number_div(may_t a, may_t b);
may_t may_number_pow(may_t base, may_t integer);
may_t may_number_floor(may_t real);

/* The greatest rational of which two are whole multiples. */
may_t may_number_gcd(may_t a, may_t b);

enum {
    MAY_FOLD_IN_ORDER = 8
};

/* The sum or product of every stride-th number. More than MAY_FOLD_IN_ORDER go by halves, so that
 * the operands stay balanced. */
may_t may_number_fold(const may_t *numbers, size_t count, size_t stride, bool multiply);

/* ---- Between number.c and float.c: real operands, at least one a float ---- */

typedef enum {
    MAY_FLOAT_ADD,
    MAY_FLOAT_MUL,
    MAY_FLOAT_DIV
} may_float_operation_t;
may_t may_float_operate(may_float_operation_t operation, may_t a, may_t b);
int may_float_compare(may_t a, may_t b);

/* The two readings of a float: the binary fraction that it is; or a short decimal that rounds to
 * it, where there is one. */
typedef enum {
    MAY_AS_STORED,
    MAY_AS_MEANT
} may_float_reading_t;

enum {
    MAY_MOST_MEANT_EXPONENT = 1 << 20 /* binary, of a float that is worth reading as a decimal */
};

may_t may_exact_number(may_t number, may_float_reading_t reading);

/* Whether a quick test shows that x is a float whose two readings agree. */
bool may_is_meant_as_stored(may_t x);

/* A float does not say whether it has been rounded. But a rounded one nearly always uses its last
 * places, both in decimal and in binary, and 0.1 and 2^-70 do not. False for an exact number. */
bool may_looks_rounded(may_t real);

/* A computed float. It is an error if it overflowed, or is zero though `nonzero` is set. */
may_t may_float_result(mpfr_srcptr value, bool nonzero);

#endif
