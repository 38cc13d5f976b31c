/* Sums of products of coefficients: the part that needs limbs. */
#include "poly/core/dot.h"

#include <math.h>

#include "kernel/ntt/cost.h"

enum {
    ROW_BY_ROW_LIMBS = 2, /* up to here a product is added without being formed */
    COUNTED_LIMBS = 32    /* from here a product counts towards a poll; callers count their pairs */
};

typedef struct {
    const mp_limb_t *limbs;
    size_t size;
    bool negative;
} magnitude_t;

may_coeff_t may_coeff_of(mpz_srcptr integer)
{
    if (mpz_fits_slong_p(integer) && may_fits_word(mpz_get_si(integer))) {
        return may_coeff_small(mpz_get_si(integer));
    }
    return (may_coeff_t){may_large_word(0, mpz_size(integer), mpz_sgn(integer) < 0),
                         integer->_mp_d};
}

static inline magnitude_t magnitude_of(may_coeff_t number, mp_limb_t *limb)
{
    if (number.word & 1) {
        *limb = may_magnitude((int64_t)number.word >> 1);
        return (magnitude_t){limb, 1, (int64_t)number.word < 0};
    }
    return (magnitude_t){number.limbs + (number.word >> 28), may_word_size(number.word),
                         number.word & 2};
}

/* The factors of a product, the longer one first. */
typedef struct {
    magnitude_t longer;
    magnitude_t shorter;
    mp_limb_t limbs[2];
} factors_t;

static inline size_t take_factors(factors_t *factors, may_coeff_t a, may_coeff_t b)
{
    const bool swap = may_word_size(a.word) < may_word_size(b.word);
    factors->longer = magnitude_of(swap ? b : a, &factors->limbs[0]);
    factors->shorter = magnitude_of(swap ? a : b, &factors->limbs[1]);
    return factors->longer.size + factors->shorter.size;
}

static inline void multiply(mp_limb_t *product, const factors_t *factors)
{
    const magnitude_t a = factors->longer;
    const magnitude_t b = factors->shorter;
    if (a.size == 1) {
        const may_u128 value = (may_u128)*a.limbs * *b.limbs;
        product[0] = (uint64_t)value;
        product[1] = (uint64_t)(value >> 64);
    } else if (b.size == 1 && *b.limbs == 1) {
        memcpy(product, a.limbs, a.size * sizeof *product);
        product[a.size] = 0;
    } else if (b.size == 1) {
        product[a.size] = mpn_mul_1(product, a.limbs, (mp_size_t)a.size, *b.limbs);
    } else if (a.limbs == b.limbs) {
        mpn_sqr(product, a.limbs, (mp_size_t)a.size);
    } else {
        mpn_mul(product, a.limbs, (mp_size_t)a.size, b.limbs, (mp_size_t)b.size);
    }
}

static inline bool check_product(const factors_t *factors, size_t size)
{
    return MAY_LIKELY(size < COUNTED_LIMBS) ||
           (may_spend_on_limbs(factors->longer.size, factors->shorter.size) &&
            (size < MAY_MAPPED_BYTES / 64 || may_check_integer_bits(64 * (double)size)));
}

bool may_emit_large_product(may_poly_t *poly, may_coeff_t a, may_coeff_t b)
{
    factors_t factors;
    const size_t size = take_factors(&factors, a, b);
    if (!check_product(&factors, size) || !may_poly_reserve(poly, 0, size)) {
        return false;
    }
    multiply(poly->limbs + poly->limb_count, &factors);
    may_emit_placed(poly, size, factors.longer.negative != factors.shorter.negative);
    return true;
}

void may_dot_clear(may_dot_t *sum)
{
    may_free(sum->limbs);
    *sum = (may_dot_t){0};
}

static bool grow(may_dot_t *sum, size_t size)
{
    const size_t capacity = size + size / 4 + 4;
    mp_limb_t *limbs = may_allocate_zeroed(3 * capacity, sizeof *limbs);
    if (limbs == NULL) {
        return false;
    }
    for (size_t side = 0; sum->limbs != NULL && side < 2; side++) {
        memcpy(limbs + side * capacity, sum->limbs + side * sum->capacity,
               sum->capacity * sizeof *limbs);
    }
    may_free(sum->limbs);
    sum->limbs = limbs;
    sum->capacity = capacity;
    return true;
}

static inline void carry_into(mp_limb_t *limbs, mp_limb_t carry)
{
    carry = __builtin_add_overflow(*limbs, carry, limbs);
    while (MAY_UNLIKELY(carry != 0)) {
        carry = ++*++limbs == 0;
    }
}

bool may_emit_combination(may_poly_t *poly, may_coeff_t a, int64_t a_factor, may_coeff_t b,
                          int64_t b_factor)
{
    if (may_word_size(a.word) < may_word_size(b.word)) {
        return may_emit_combination(poly, b, b_factor, a, a_factor);
    }
    mp_limb_t limbs[2];
    const magnitude_t longer = magnitude_of(a, &limbs[0]);
    const magnitude_t shorter = magnitude_of(b, &limbs[1]);
    const size_t size = longer.size + 1;
    if ((size >= COUNTED_LIMBS && !may_spend_on_limbs(size, 2)) ||
        !may_poly_reserve(poly, 0, size)) {
        return false;
    }
    mp_limb_t *total = poly->limbs + poly->limb_count;
    total[size - 1] =
        mpn_mul_1(total, longer.limbs, (mp_size_t)longer.size, may_magnitude(a_factor));
    bool negative = longer.negative != (a_factor < 0);
    const mp_size_t low = (mp_size_t)shorter.size;
    const mp_limb_t factor = may_magnitude(b_factor);
    if (negative == (shorter.negative != (b_factor < 0))) {
        carry_into(total + low, factor == 1 ? mpn_add_n(total, total, shorter.limbs, low)
                                            : mpn_addmul_1(total, shorter.limbs, low, factor));
    } else {
        const mp_limb_t borrow = factor == 1 ? mpn_sub_n(total, total, shorter.limbs, low)
                                             : mpn_submul_1(total, shorter.limbs, low, factor);
        if (mpn_sub_1(total + low, total + low, (mp_size_t)size - low, borrow) != 0) {
            mpn_neg(total, total, (mp_size_t)size);
            negative = !negative;
        }
    }
    may_emit_placed(poly, size, negative);
    return true;
}

static inline mp_limb_t add_row(mp_limb_t *total, magnitude_t a, mp_limb_t factor)
{
    if (a.size > ROW_BY_ROW_LIMBS) {
        return mpn_addmul_1(total, a.limbs, (mp_size_t)a.size, factor);
    }
    mp_limb_t carry = 0;
    for (size_t index = 0; index < a.size; index++) {
        const may_u128 value = (may_u128)a.limbs[index] * factor + total[index] + carry;
        total[index] = (uint64_t)value;
        carry = (uint64_t)(value >> 64);
    }
    return carry;
}

void may_dot_add_large(may_dot_t *sum, may_coeff_t a, may_coeff_t b)
{
    factors_t factors;
    const size_t size = take_factors(&factors, a, b);
    if (!check_product(&factors, size) || (size >= sum->capacity && !grow(sum, size))) {
        sum->failed = true;
        return;
    }
    const size_t side = factors.longer.negative != factors.shorter.negative;
    mp_limb_t *total = sum->limbs + side * sum->capacity;
    if (factors.shorter.size <= ROW_BY_ROW_LIMBS) {
        for (size_t row = 0; row < factors.shorter.size; row++) {
            carry_into(total + row + factors.longer.size,
                       add_row(total + row, factors.longer, factors.shorter.limbs[row]));
        }
    } else if (sum->used[side] == 0) {
        multiply(total, &factors);
    } else {
        mp_limb_t *product = sum->limbs + 2 * sum->capacity;
        multiply(product, &factors);
        carry_into(total + size, mpn_add_n(total, total, product, (mp_size_t)size));
    }
    sum->used[side] = MAY_MAX(sum->used[side], size);
}

/* Moves the small part into the magnitudes, and returns a size that holds both; 0 on failure. */
static size_t gather(may_dot_t *sum)
{
    if (sum->small.low != 0 || sum->small.high != 0) {
        const bool negative = sum->small.high < 0;
        const may_u128 low = negative ? -sum->small.low : sum->small.low;
        const int64_t high = negative ? ~sum->small.high + (low == 0) : sum->small.high;
        mp_limb_t limbs[3] = {(uint64_t)low, (uint64_t)(low >> 64), (uint64_t)high};
        may_dot_add_large(sum, (may_coeff_t){may_large_word(0, 3, negative), limbs},
                          may_coeff_small(1));
        sum->small = (may_i192){0, 0};
    }
    return sum->failed ? 0 : MAY_MAX(sum->used[0], sum->used[1]) + 1;
}

/* Writes the gathered sum's magnitude, empties the sum, and returns whether it was negative. */
static bool take(mp_limb_t *result, may_dot_t *sum, size_t size)
{
    mp_limb_t *sides[2] = {sum->limbs, sum->limbs + sum->capacity};
    bool negative = sum->used[0] == 0;
    if (negative || sum->used[1] == 0) {
        memcpy(result, sides[negative], size * sizeof *result);
    } else {
        negative = mpn_cmp(sides[0], sides[1], (mp_size_t)size) < 0;
        mpn_sub_n(result, sides[negative], sides[!negative], (mp_size_t)size);
        memset(sides[!negative], 0, size * sizeof *result);
    }
    memset(sides[negative], 0, size * sizeof *result);
    sum->used[0] = 0;
    sum->used[1] = 0;
    return negative;
}

bool may_dot_emit_large(may_poly_t *poly, may_dot_t *sum)
{
    if ((sum->used[0] | sum->used[1] | sum->failed) == 0) {
        if (!may_poly_reserve(poly, 0, 3)) {
            return false;
        }
        may_emit_i192(poly, sum->small);
        sum->small = (may_i192){0, 0};
        return true;
    }
    const size_t size = gather(sum);
    if (size == 0 || !may_poly_reserve(poly, 0, size)) {
        return false;
    }
    may_emit_placed(poly, size, take(poly->limbs + poly->limb_count, sum, size));
    return true;
}

/* For a sum of magnitude below 2^127 that no large product went into, and a divisor of one limb. */
static bool emit_short_quotient(may_poly_t *poly, bool *exact, may_dot_t *sum, mpz_srcptr divisor)
{
    const may_i128 dividend = (may_i128)sum->small.low;
    const may_i128 by = (may_i128)*mpz_limbs_read(divisor) * (mpz_sgn(divisor) < 0 ? -1 : 1);
    const may_i128 quotient = dividend / by;
    *exact = *exact && quotient * by == dividend;
    sum->small = (may_i192){0, 0};
    if (!may_poly_reserve(poly, 0, 2)) {
        return false;
    }
    may_emit_i128(poly, quotient);
    return true;
}

bool may_dot_emit_quotient(may_poly_t *poly, bool *exact, may_dot_t *sum, mpz_srcptr divisor)
{
    const size_t divisor_size = mpz_size(divisor);
    const mp_limb_t lowest = mpz_getlimbn(divisor, 0);
    int64_t value;
    if (may_dot_take_small(sum, &value)) {
        const uint64_t dividend = may_magnitude(value);
        const uint64_t quotient = divisor_size > 1 ? 0 : lowest == 1 ? dividend : dividend / lowest;
        *exact = *exact && quotient * lowest == dividend;
        const int64_t sign = value < 0 ? -mpz_sgn(divisor) : mpz_sgn(divisor);
        /* The quotient may be 2^62, which is small only when negative. */
        return may_emit_product(poly, may_coeff_small(-(int64_t)quotient), may_coeff_small(-sign));
    }
    if ((sum->used[0] | sum->used[1] | sum->failed) == 0 && divisor_size == 1 &&
        sum->small.high == (int64_t)((may_i128)sum->small.low >> 127) && sum->small.low << 1 != 0) {
        return emit_short_quotient(poly, exact, sum, divisor);
    }
    size_t size = gather(sum);
    if (size == 0 || !may_spend_on_limbs(size, divisor_size) || !may_poly_reserve(poly, 0, size)) {
        return false;
    }
    mp_limb_t *dividend = sum->limbs + 2 * sum->capacity;
    const bool negative = take(dividend, sum, size) != (mpz_sgn(divisor) < 0);
    while (size > 0 && dividend[size - 1] == 0) {
        size--;
    }
    if (size < divisor_size) {
        *exact = *exact && size == 0;
    } else if (divisor_size == 1 && lowest == 1) {
        may_emit_limbs(poly, dividend, size, negative);
    } else {
        mpn_tdiv_qr(poly->limbs + poly->limb_count, dividend, 0, dividend, (mp_size_t)size,
                    mpz_limbs_read(divisor), (mp_size_t)divisor_size);
        *exact = *exact && mpn_zero_p(dividend, (mp_size_t)divisor_size);
        may_emit_placed(poly, size - divisor_size + 1, negative);
    }
    return true;
}

double may_dot_cost(double a_bits, double b_bits)
{
    const double longer = ceil(MAY_MAX(a_bits, b_bits) / 64);
    const double shorter = ceil(MAY_MIN(a_bits, b_bits) / 64);
    if (MAY_MAX(a_bits, b_bits) <= 62) {
        return 1;
    }
    /* Schoolbook up to 24 limbs, then Toom's methods, then the FFT. */
    const double rows =
        shorter <= 24 ? shorter : MAY_MIN(24 * sqrt(shorter / 24), 20 * log2(shorter));
    return may_price(MAY_COST_LONG_PAIR) +
           longer * (may_price(MAY_COST_LONG_SUM) + rows * may_price(MAY_COST_LONG_PRODUCT));
}
