/* Operations on each coefficient by itself: scaling, weighing, and the content. */
#include <math.h>
#include <pthread.h>

#include "poly/core/fmpz.h"
#include "poly/core/linear.h"
#include "poly/core/sink.h"

enum {
    FIRST_GCD_TERMS = 32 /* most contents reach 1 within these, and need no thread */
};

/* Maps a's terms to at most as many. */
static bool map_terms(may_poly_t *out, const may_poly_t *a, may_piece_range_t *body, void *data)
{
    *out = (may_poly_t){.layout = a->layout};
    return may_poly_keep_if(out,
                            may_poly_reserve(out, a->length, a->limb_count) &&
                                may_sink_ranges(out, a->length, may_poly_grain(a), body, data) &&
                                may_poly_settle(out));
}

typedef struct {
    const may_poly_t *a;
    mpz_srcptr factor;
    mpz_srcptr divisor;
} scaling_t;

static bool scale_range(may_poly_t *piece, size_t begin, size_t end, void *data)
{
    const scaling_t *job = data;
    const may_poly_t *a = job->a;
    const may_coeff_t factor = may_coeff_of(job->factor);
    const uint64_t divisor = may_coeff_of(job->divisor).word;
    may_integer_view_t view;
    mpz_t quotient;
    mpz_init(quotient);
    bool done = may_poly_reserve(piece, end - begin, 0);
    for (size_t index = begin; done && index < end; index++) {
        may_coeff_t number = may_poly_coeff(a, index);
        /* A divisor of -1 could take a small coefficient out of its word. */
        if (number.word & divisor & 1 && divisor != may_small_word(-1)) {
            number = may_coeff_small(((int64_t)number.word >> 1) / ((int64_t)divisor >> 1));
        } else {
            mpz_divexact(quotient, may_poly_coefficient(&view, a, index), job->divisor);
            number = may_coeff_of(quotient);
        }
        may_monomial_copy(may_poly_next(piece), may_poly_term(a, index), a->layout.words);
        done = may_emit_product(piece, number, factor);
    }
    mpz_clear(quotient);
    return done;
}

bool may_poly_scale(may_poly_t *out, const may_poly_t *a, mpz_srcptr factor, mpz_srcptr divisor)
{
    if (mpz_cmp_ui(divisor, 1) == 0) {
        return may_poly_mul_term(out, a, may_coeff_of(factor), NULL) && may_poly_settle(out);
    }
    scaling_t job = {a, factor, divisor};
    return map_terms(out, a, scale_range, &job);
}

/* The divisor is the modulus. */
static bool residue_range(may_poly_t *piece, size_t begin, size_t end, void *data)
{
    const scaling_t *job = data;
    const may_poly_t *a = job->a;
    may_integer_view_t view;
    mpz_t value, half;
    mpz_inits(value, half, NULL);
    mpz_fdiv_q_2exp(half, job->divisor, 1);
    bool done = may_poly_reserve(piece, end - begin, 0);
    for (size_t index = begin; done && index < end; index++) {
        mpz_mul(value, may_poly_coefficient(&view, a, index), job->factor);
        mpz_mod(value, value, job->divisor);
        if (mpz_cmp(value, half) > 0) {
            mpz_sub(value, value, job->divisor);
        }
        may_monomial_copy(may_poly_next(piece), may_poly_term(a, index), a->layout.words);
        done = may_emit_coeff(piece, may_coeff_of(value));
    }
    mpz_clears(value, half, NULL);
    return done;
}

/* The same for a modulus below 2^63. */
static bool word_residue_range(may_poly_t *piece, size_t begin, size_t end, void *data)
{
    const scaling_t *job = data;
    const may_poly_t a = *job->a;
    nmod_t modulus;
    nmod_init(&modulus, mpz_get_ui(job->divisor));
    const ulong factor = mpz_fdiv_ui(job->factor, modulus.n);
    if (!may_poly_reserve(piece, end - begin, 0)) {
        return false;
    }
    for (size_t index = begin; index < end; index++) {
        may_integer_view_t view;
        mpz_srcptr number = may_poly_coefficient(&view, &a, index);
        ulong value = 0;
        for (size_t limb = mpz_size(number); limb-- > 0;) {
            NMOD_RED2(value, value, number->_mp_d[limb], modulus);
        }
        value = mpz_sgn(number) < 0 ? nmod_neg(value, modulus) : value;
        value = factor != 1 ? nmod_mul(value, factor, modulus) : value;
        value -= modulus.n & -(ulong)(value > modulus.n / 2);
        may_monomial_copy(may_poly_next(piece), may_poly_term(&a, index), a.layout.words);
        may_emit_word(piece, may_small_word((int64_t)value));
    }
    return true;
}

bool may_poly_residues(may_poly_t *out, const may_poly_t *a, mpz_srcptr factor, mpz_srcptr modulus)
{
    scaling_t job = {a, factor, modulus};
    return map_terms(out, a, mpz_fits_slong_p(modulus) ? word_residue_range : residue_range, &job);
}

typedef struct {
    const may_poly_t *a;
    may_field_t field;
    int64_t offset;
    bool lower;
} weighing_t;

static bool weigh_range(may_poly_t *piece, size_t begin, size_t end, void *data)
{
    const weighing_t *job = data;
    const may_poly_t *a = job->a;
    bool done = may_poly_reserve(piece, end - begin, 0);
    for (size_t index = begin; done && index < end; index++) {
        const uint64_t *term = may_poly_term(a, index);
        const may_i128 weight = (may_i128)may_field_get(job->field, term) + job->offset;
        mp_limb_t magnitude = (uint64_t)(weight < 0 ? -weight : weight);
        const may_coeff_t factor =
            magnitude >> 62 == 0 ? may_coeff_small((int64_t)weight)
                                 : (may_coeff_t){may_large_word(0, 1, weight < 0), &magnitude};
        may_monomial_copy(may_poly_next(piece), term, a->layout.words);
        may_monomial_raise(a->layout, may_poly_next(piece), job->field, -(uint64_t)job->lower);
        done = may_emit_product(piece, may_poly_coeff(a, index), factor);
    }
    return done;
}

bool may_poly_weigh(may_poly_t *out, const may_poly_t *a, uint32_t variable, int64_t offset,
                    bool lower)
{
    weighing_t job = {a, may_field_at(a->layout, variable + 1), offset, lower};
    return map_terms(out, a, weigh_range, &job);
}

static void reduce_gcd(mpz_t gcd, const may_poly_t *a, size_t begin, size_t end)
{
    may_integer_view_t view;
    for (size_t index = begin; index < end && mpz_cmp_ui(gcd, 1) != 0; index++) {
        const uint64_t word = may_poly_word(a, index);
        const bool divides = word & 1 && mpz_size(gcd) == 1
                                 ? may_magnitude((int64_t)word >> 1) % mpz_get_ui(gcd) == 0
                                 : mpz_divisible_p(may_poly_coefficient(&view, a, index), gcd);
        if (!divides) {
            mpz_gcd(gcd, gcd, may_poly_coefficient(&view, a, index));
        }
    }
}

typedef struct {
    const may_poly_t *a;
    mpz_ptr gcd;
    pthread_mutex_t lock;
} content_t;

static bool content_range(size_t begin, size_t end, void *data)
{
    content_t *job = data;
    mpz_t gcd;
    pthread_mutex_lock(&job->lock);
    mpz_init_set(gcd, job->gcd);
    pthread_mutex_unlock(&job->lock);
    reduce_gcd(gcd, job->a, begin, end);
    pthread_mutex_lock(&job->lock);
    mpz_gcd(job->gcd, job->gcd, gcd);
    pthread_mutex_unlock(&job->lock);
    mpz_clear(gcd);
    return true;
}

bool may_poly_content_gcd(mpz_t gcd, const may_poly_t *a)
{
    const size_t first = MAY_MIN(a->length, may_threshold(FIRST_GCD_TERMS, 1));
    reduce_gcd(gcd, a, a->length - first, a->length);
    if (first == a->length || mpz_cmp_ui(gcd, 1) == 0) {
        return true;
    }
    content_t job = {a, gcd, PTHREAD_MUTEX_INITIALIZER};
    const bool done =
        may_parallel_ranges(a->length - first, may_poly_grain(a), content_range, &job);
    pthread_mutex_destroy(&job.lock);
    return done;
}

bool may_poly_set_term(may_poly_t *out, uint32_t variables, mpz_srcptr coefficient,
                       uint32_t variable, uint64_t exponent)
{
    may_poly_init(out, variables, mpz_sgn(coefficient) != 0 ? exponent : 0);
    if (!may_poly_reserve(out, 1, 0)) {
        return false;
    }
    memset(out->terms, 0, out->layout.words * sizeof *out->terms);
    if (exponent > 0) {
        may_monomial_raise(out->layout, out->terms, may_field_at(out->layout, variable + 1),
                           exponent);
    }
    return may_poly_keep_if(out, may_emit_coeff(out, may_coeff_of(coefficient)));
}

bool may_integer_power(mpz_t out, mpz_srcptr base, uint64_t exponent)
{
    if (mpz_cmpabs_ui(base, 1) <= 0) {
        mpz_pow_ui(out, base, exponent == 0 ? 0 : 2 - exponent % 2);
        return true;
    }
    if (!may_check_integer_bits(may_integer_log2(base) * (double)exponent)) {
        return false;
    }
    mpz_pow_ui(out, base, exponent);
    return true;
}

double may_integer_log2(mpz_srcptr integer)
{
    long exponent;
    const double mantissa = mpz_get_d_2exp(&exponent, integer);
    return log2(fabs(mantissa)) + (double)exponent;
}
