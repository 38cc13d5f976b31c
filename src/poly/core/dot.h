/* Sums of products of coefficients of any size, at a cost that follows the size of each product.
 *
 * Products of small coefficients add up in three words. The others add up as two magnitudes, one
 * for each sign, so that no step compares or negates. */
#ifndef MAY_POLY_CORE_DOT_H
#define MAY_POLY_CORE_DOT_H

#include "poly/core/terms.h"

/* A coefficient word, with the limbs that it may point into. */
typedef struct {
    uint64_t word;
    mp_limb_t *limbs;
} may_coeff_t;

static inline may_coeff_t may_poly_coeff(const may_poly_t *a, size_t index)
{
    return (may_coeff_t){may_poly_word(a, index), a->limbs};
}

static inline may_coeff_t may_coeff_small(int64_t value)
{
    return (may_coeff_t){may_small_word(value), NULL};
}

/* Valid while the integer stays as it is. */
may_coeff_t may_coeff_of(mpz_srcptr integer);

/* Gives the value, if its magnitude has at most that many bits, from 64 to 127. */
static inline bool may_coeff_narrow(may_i128 *value, may_coeff_t number, uint32_t bits)
{
    if (number.word & 1) {
        *value = (int64_t)number.word >> 1;
        return true;
    }
    const mp_limb_t *limbs = number.limbs + (number.word >> 28);
    const uint64_t high = may_word_size(number.word) > 1 ? limbs[1] : 0;
    if (may_word_size(number.word) > 2 || high >> (bits - 64) != 0) {
        return false;
    }
    const may_i128 magnitude = (may_i128)high << 64 | limbs[0];
    *value = number.word & 2 ? -magnitude : magnitude;
    return true;
}

typedef struct {
    may_u128 low;
    int64_t high;
} may_i192;

static inline void may_i192_add(may_i192 *sum, may_i128 value)
{
    const may_u128 low = sum->low + (may_u128)value;
    sum->high += (int64_t)(value >> 127) + (low < (may_u128)value);
    sum->low = low;
}

/* Needs room for three limbs. */
static inline void may_emit_i192(may_poly_t *poly, may_i192 value)
{
    if (value.high == (int64_t)((may_i128)value.low >> 127)) {
        may_emit_i128(poly, (may_i128)value.low);
    } else {
        const uint64_t words[3] = {(uint64_t)value.low, (uint64_t)(value.low >> 64),
                                   (uint64_t)value.high};
        may_emit_signed(poly, words, 3);
    }
}

/* Starts as {0}. It is empty again after each result, and keeps its memory until it is cleared. */
typedef struct {
    may_i192 small;
    size_t used[2];   /* the positive and the negative magnitude have one limb more at most */
    size_t capacity;  /* of either; limbs past a magnitude are zero */
    mp_limb_t *limbs; /* the two magnitudes, then room for a product */
    bool failed;      /* an addition set the thread's error */
} may_dot_t;

void may_dot_clear(may_dot_t *sum);

void may_dot_add_large(may_dot_t *sum, may_coeff_t a, may_coeff_t b);

/* Adds a * b. A failure shows in the result. */
static inline void may_dot_add(may_dot_t *sum, may_coeff_t a, may_coeff_t b)
{
    if (a.word & b.word & 1) {
        may_i192_add(&sum->small, (may_i128)((int64_t)a.word >> 1) * ((int64_t)b.word >> 1));
    } else {
        may_dot_add_large(sum, a, b);
    }
}

/* A number of up to 127 bits stays with the small products. */
static inline void may_dot_subtract(may_dot_t *sum, may_coeff_t a)
{
    may_i128 value;
    if (may_coeff_narrow(&value, a, 127)) {
        may_i192_add(&sum->small, -value);
    } else {
        may_dot_add_large(sum, a, may_coeff_small(-1));
    }
}

/* Takes the sum out if it fits in a coefficient word and no large product went into it. */
static inline bool may_dot_take_small(may_dot_t *sum, int64_t *value)
{
    may_i192 raised = sum->small;
    may_i192_add(&raised, INT64_C(1) << 62);
    if ((raised.low >> 63 | (uint64_t)raised.high | sum->used[0] | sum->used[1] | sum->failed) !=
        0) {
        return false;
    }
    *value = (int64_t)sum->small.low;
    sum->small = (may_i192){0, 0};
    return true;
}

bool may_dot_emit_large(may_poly_t *poly, may_dot_t *sum);
bool may_emit_large_product(may_poly_t *poly, may_coeff_t a, may_coeff_t b);

/* The emitters here need room for the term, and make their own for its limbs. */
static inline bool may_emit_coeff(may_poly_t *poly, may_coeff_t number)
{
    const size_t size = may_word_size(number.word);
    if (size == 0) {
        may_emit_word(poly, number.word);
        return true;
    }
    if (!may_poly_reserve(poly, 0, size)) {
        return false;
    }
    may_emit_limbs(poly, number.limbs + (number.word >> 28), size, number.word & 2);
    return true;
}

static inline bool may_dot_emit(may_poly_t *poly, may_dot_t *sum)
{
    int64_t value;
    if (!may_dot_take_small(sum, &value)) {
        return may_dot_emit_large(poly, sum);
    }
    may_emit_word(poly, may_small_word(value));
    return true;
}

/* Emits a * a_factor + b * b_factor, unless that is zero. The factors are small coefficients. */
bool may_emit_combination(may_poly_t *poly, may_coeff_t a, int64_t a_factor, may_coeff_t b,
                          int64_t b_factor);

static inline bool may_emit_product(may_poly_t *poly, may_coeff_t a, may_coeff_t b)
{
    int64_t doubled;
    if ((a.word & b.word & 1) == 0 ||
        __builtin_mul_overflow((int64_t)a.word - 1, (int64_t)b.word >> 1, &doubled)) {
        return may_emit_large_product(poly, a, b);
    }
    may_emit_word(poly, (uint64_t)doubled + 1);
    return true;
}

/* Emits sum / divisor likewise if that is an integer, and otherwise clears *exact. The divisor is
 * not zero. */
bool may_dot_emit_quotient(may_poly_t *poly, bool *exact, may_dot_t *sum, mpz_srcptr divisor);

/* The nanoseconds that may_dot_add takes, for coefficients of so many bits. */
double may_dot_cost(double a_bits, double b_bits);

#endif
