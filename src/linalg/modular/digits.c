/* Long integers as planes of doubles: in a power of two on the way to residues, and in a mixed
 * radix on the way back. */
#include <math.h>
#include <string.h>

#include "linalg/modular/residues.h"
#include "poly/core/poly.h"

enum {
    STRETCH = 2048, /* of a long vector, that one task combines */
    TASK_PRODUCTS = 1 << 19
};

typedef struct {
    may_combination_t whole;
    const may_small_prime_t *prime;
} long_combination_t;

static bool combine_stretch(size_t begin, size_t end, void *data)
{
    const long_combination_t *job = data;
    may_combination_t part = job->whole;
    part.out += begin;
    part.rows += begin;
    part.length = end - begin;
    may_residues_combine(part, job->prime);
    return may_spend(part.length * (part.count + 1) / 4);
}

static bool combine_in_parallel(may_combination_t whole, const may_small_prime_t *prime)
{
    const size_t grain = STRETCH * (TASK_PRODUCTS / STRETCH / (whole.count + 1) + 1);
    return may_parallel_ranges(whole.length, may_threshold(grain, MAY_RESIDUE_LANES),
                               combine_stretch, &(long_combination_t){whole, prime});
}

/* ---- Planes ---- */

bool may_planes_init(may_planes_t *planes, size_t length, size_t longest, uint32_t bits)
{
    *planes = (may_planes_t){length, MAY_MAX((longest + bits - 1) / bits, 1), bits, NULL};
    planes->pieces = may_allocate_zeroed(planes->count * length + 1, sizeof *planes->pieces);
    return planes->pieces != NULL;
}

void may_planes_put(may_planes_t *planes, size_t index, mpz_srcptr value)
{
    const size_t limbs = mpz_size(value);
    const double sign = mpz_sgn(value);
    for (size_t j = 0, bit = 0; j < planes->count && bit < 64 * limbs; j++, bit += planes->bits) {
        may_u128 window = value->_mp_d[bit / 64];
        if (bit / 64 + 1 < limbs) {
            window |= (may_u128)value->_mp_d[bit / 64 + 1] << 64;
        }
        const int64_t piece = (int64_t)(window >> bit % 64) & ((INT64_C(1) << planes->bits) - 1);
        planes->pieces[j * planes->length + index] = sign * (double)piece;
    }
}

void may_planes_put_fmpz(may_planes_t *planes, size_t index, const fmpz_t value)
{
    may_integer_view_t view;
    if (COEFF_IS_MPZ(*value)) {
        may_planes_put(planes, index, COEFF_TO_PTR(*value));
    } else if (planes->count > 1) {
        may_planes_put(planes, index, may_view_small(&view, *value));
    } else {
        planes->pieces[index] = (double)*value;
    }
}

bool may_planes_reduce(double *out, const may_planes_t *planes, const may_small_prime_t *prime)
{
    double *powers = may_allocate(planes->count, sizeof *powers);
    if (powers == NULL) {
        return false;
    }
    powers[0] = 1;
    for (size_t j = 1; j < planes->count; j++) {
        powers[j] = may_residue(ldexp(powers[j - 1], (int)planes->bits), prime);
    }
    memset(out, 0, planes->length * sizeof *out);
    const bool done =
        combine_in_parallel((may_combination_t){out, planes->length, 0, powers, planes->pieces,
                                                planes->length, planes->count},
                            prime);
    may_free(powers);
    return done;
}

/* ---- Digits ---- */

void may_digits_clear(may_digits_t *digits)
{
    may_free(digits->digits);
    may_free(digits->radices);
    *digits = (may_digits_t){.length = digits->length};
}

static bool grow(double **block, size_t count)
{
    double *grown = may_reallocate(*block, count + 1, sizeof *grown);
    *block = grown != NULL ? grown : *block;
    return grown != NULL;
}

double *may_digits_append(may_digits_t *digits, const may_small_prime_t *radix)
{
    if (digits->count == digits->capacity) {
        const size_t capacity = digits->capacity + digits->capacity / 2 + 2;
        if (!grow(&digits->digits, capacity * digits->length) ||
            !grow(&digits->radices, capacity)) {
            return NULL;
        }
        digits->capacity = capacity;
    }
    digits->radices[digits->count] = radix->modulus;
    digits->bits += log2(radix->modulus);
    double *plane = digits->digits + digits->count++ * digits->length;
    return memset(plane, 0, digits->length * sizeof *plane);
}

bool may_digits_absorb(may_digits_t *digits, const may_small_prime_t *prime)
{
    const size_t known = digits->count - 1;
    double *weights = may_allocate(may_residues_pitch(known + 1), sizeof *weights);
    if (weights == NULL) {
        return false;
    }
    memset(weights, 0, may_residues_pitch(known + 1) * sizeof *weights);
    weights[0] = 1;
    for (size_t j = 0; j < known; j++) {
        weights[j + 1] = may_residue(weights[j] * digits->radices[j], prime);
    }
    const double scale = may_residue_inverse(weights[known], prime);
    may_residues_scale(weights, -scale, may_residues_pitch(known), prime);
    const bool done = combine_in_parallel(
        (may_combination_t){digits->digits + known * digits->length, digits->length, scale, weights,
                            digits->digits, digits->length, known},
        prime);
    may_free(weights);
    return done;
}

void may_digits_get(mpz_t out, const may_digits_t *digits, size_t index)
{
    const double *own = digits->digits + index;
    size_t count = digits->count;
    while (count > 0 && own[(count - 1) * digits->length] == 0) {
        count--;
    }
    mpz_set_si(out, count % 2 == 1 ? (long)own[--count * digits->length] : 0);
    for (; count > 0; count -= 2) {
        const double *radices = digits->radices + count - 2;
        const double *low = own + (count - 2) * digits->length;
        const double pair = low[0] + radices[0] * low[digits->length];
        mpz_mul_ui(out, out, (unsigned long)(radices[0] * radices[1]));
        (pair < 0 ? mpz_sub_ui : mpz_add_ui)(out, out, (unsigned long)fabs(pair));
    }
}

void may_digits_get_fmpz(fmpz_t out, const may_digits_t *digits, size_t index)
{
    may_digits_get(_fmpz_promote(out), digits, index);
    _fmpz_demote_val(out);
}

static void multiply_radices(fmpz_t out, const double *radices, size_t count)
{
    if (count <= 2) {
        fmpz_set_d(out, (count > 0 ? radices[0] : 1) * (count > 1 ? radices[1] : 1));
        return;
    }
    fmpz_t other;
    fmpz_init(other);
    multiply_radices(out, radices, count / 2);
    multiply_radices(other, radices + count / 2, count - count / 2);
    fmpz_mul(out, out, other);
    fmpz_clear(other);
}

void may_digits_modulus(fmpz_t out, const may_digits_t *digits)
{
    multiply_radices(out, digits->radices, digits->count);
}
