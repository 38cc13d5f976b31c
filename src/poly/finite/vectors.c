/* Arithmetic in a finite field. Sums of products are reduced once, at their end. */
#include "poly/finite/finite.h"
#include "poly/modular/values.h"

enum {
    SHOUP_COUNT = 8 /* from which a factor is worth its quotient by the prime */
};

const may_element_t may_finite_one = {1};

/* ---- Words ---- */

typedef struct {
    may_u128 low;
    uint64_t high;
} sum_t;

static inline void accumulate(sum_t *sum, uint64_t a, uint64_t b)
{
    const may_u128 product = (may_u128)a * b;
    sum->low += product;
    sum->high += sum->low < product;
}

static inline uint64_t reduced(sum_t sum, nmod_t prime)
{
    ulong middle = (ulong)(sum.low >> 64);
    if (sum.high != 0 || middle >= prime.n) {
        middle = n_ll_mod_preinv(sum.high, middle, prime.n, prime.ninv);
    }
    ulong rest;
    NMOD_RED2(rest, middle, (ulong)sum.low, prime);
    return rest;
}

static inline uint64_t tabled_product(uint64_t a, uint64_t b, const may_finite_t *field)
{
    const uint64_t sum = a + b - 2;
    return a == 0 || b == 0 ? 0 : MAY_MIN(sum, sum - field->units) + 1;
}

/* a + b is a (b / a + 1). */
static inline uint64_t tabled_sum(uint64_t a, uint64_t b, const may_finite_t *field)
{
    if (a == 0 || b == 0) {
        return a | b;
    }
    return tabled_product(a, field->successors[MAY_MIN(b - a, b - a + field->units) + 1], field);
}

/* ---- Wide elements ---- */

/* The addend, unless it is NULL, plus a dot product. The steps are in words. */
typedef struct {
    const uint64_t *addend;
    const uint64_t *a;
    ptrdiff_t a_step;
    const uint64_t *b;
    ptrdiff_t b_step;
    size_t count;
} products_t;

static inline size_t used_words(const uint64_t *a, size_t count)
{
    while (count > 0 && a[count - 1] == 0) {
        count--;
    }
    return count;
}

static void extended_dot(uint64_t *out, const products_t *job, const may_finite_t *field)
{
    const size_t degree = field->degree;
    sum_t sums[2 * MAY_WIDEST_ELEMENT];
    for (size_t i = 0; i < degree; i++) {
        sums[i] = (sum_t){job->addend != NULL ? job->addend[i] : 0, 0};
        sums[degree + i] = (sum_t){0, 0};
    }
    size_t end = 0;
    for (ptrdiff_t n = 0; n < (ptrdiff_t)job->count; n++) {
        const uint64_t *a = job->a + n * job->a_step;
        const uint64_t *b = job->b + n * job->b_step;
        const size_t lengths[] = {used_words(a, degree), used_words(b, degree)};
        for (size_t i = 0; i < lengths[0]; i++) {
            for (size_t j = 0; j < lengths[1]; j++) {
                accumulate(sums + i + j, a[i], b[j]);
            }
        }
        end = MAY_MAX(end, lengths[0] + lengths[1]);
    }
    for (size_t i = end; i-- > degree + 1;) {
        const uint64_t carry = reduced(sums[i - 1], field->words);
        for (size_t j = 0; j < degree; j++) {
            accumulate(sums + i - 1 - degree + j, carry, field->rule[j]);
        }
    }
    for (size_t i = 0; i < degree; i++) {
        out[i] = reduced(sums[i], field->words);
    }
}

static void long_dot(uint64_t *out, const products_t *job, const may_finite_t *field)
{
    const mp_size_t width = (mp_size_t)field->width;
    mp_limb_t sum[2 * MAY_WIDEST_ELEMENT + 1];
    mp_limb_t product[2 * MAY_WIDEST_ELEMENT];
    for (mp_size_t i = 0; i <= 2 * width; i++) {
        sum[i] = job->addend != NULL && i < width ? job->addend[i] : 0;
    }
    mp_limb_t carries = 0;
    for (ptrdiff_t n = 0; n < (ptrdiff_t)job->count; n++) {
        mpn_mul_n(product, job->a + n * job->a_step, job->b + n * job->b_step, width);
        carries += mpn_add_n(sum, sum, product, 2 * width);
    }
    sum[2 * width] = carries;
    mpn_tdiv_qr(product, out, 0, sum, 2 * width + (carries != 0), mpz_limbs_read(field->prime),
                width);
}

static void wide_dot(uint64_t *out, const products_t *job, const may_finite_t *field)
{
    (field->kind == MAY_FINITE_LONG ? long_dot : extended_dot)(out, job, field);
}

static void wide_add(uint64_t *out, const uint64_t *a, const may_finite_t *field)
{
    if (field->kind == MAY_FINITE_EXTENDED) {
        for (size_t i = 0; i < field->degree; i++) {
            out[i] = nmod_add(out[i], a[i], field->words);
        }
        return;
    }
    const mp_size_t width = (mp_size_t)field->width;
    const mp_limb_t *prime = mpz_limbs_read(field->prime);
    if (mpn_add_n(out, out, a, width) != 0 || mpn_cmp(out, prime, width) >= 0) {
        mpn_sub_n(out, out, prime, width);
    }
}

/* ---- Elements ---- */

static void set_limbs(uint64_t *out, mpz_srcptr residue, const may_finite_t *field)
{
    for (size_t i = 0; i < field->width; i++) {
        out[i] = mpz_getlimbn(residue, (mp_size_t)i);
    }
}

void may_finite_set(uint64_t *out, mpz_srcptr integer, const may_finite_t *field)
{
    if (field->kind == MAY_FINITE_LONG) {
        mpz_t residue;
        mpz_init(residue);
        mpz_mod(residue, integer, field->prime);
        set_limbs(out, residue, field);
        mpz_clear(residue);
        return;
    }
    const uint64_t residue = mpz_fdiv_ui(integer, field->words.n);
    may_finite_zero(out, 1, field);
    out[0] = field->kind == MAY_FINITE_TABLED ? field->elements[residue] : residue;
}

void may_finite_set_digits(uint64_t *out, const uint64_t *digits, const may_finite_t *field)
{
    if (field->kind != MAY_FINITE_TABLED) {
        may_finite_copy(out, digits, 1, field);
        return;
    }
    uint64_t code = 0;
    for (size_t i = field->degree; i-- > 0;) {
        code = code * field->words.n + digits[i];
    }
    out[0] = field->elements[code];
}

void may_finite_digit(mpz_t out, const uint64_t *a, size_t index, const may_finite_t *field)
{
    if (field->kind == MAY_FINITE_LONG) {
        mpz_t view;
        mpz_srcptr residue = mpz_roinit_n(view, a, (mp_size_t)field->width);
        mpz_sub(out, residue, field->prime);
        if (mpz_cmpabs(residue, out) <= 0) {
            mpz_set(out, residue);
        }
        return;
    }
    const uint64_t prime = field->words.n;
    const uint64_t digit = field->kind == MAY_FINITE_TABLED
                               ? field->codes[a[0]] / n_pow(prime, index) % prime
                               : a[index];
    mpz_set_si(out, digit > prime / 2 ? -(long)(prime - digit) : (long)digit);
}

void may_finite_nth(uint64_t *out, uint64_t index, const may_finite_t *field)
{
    for (size_t i = 0; i < field->width; i++) {
        const uint64_t base = field->kind == MAY_FINITE_LONG     ? UINT64_MAX
                              : field->kind == MAY_FINITE_TABLED ? field->units + 1
                                                                 : field->words.n;
        out[i] = index % base;
        index /= base;
    }
}

void may_finite_draw(uint64_t *out, uint64_t *seed, const may_finite_t *field)
{
    do {
        const uint64_t random = may_next_random(seed);
        may_finite_nth(out, field->algebraic ? random % field->words.n : random, field);
    } while (may_finite_is_zero(out, field));
}

static bool invert_digits(uint64_t *out, const uint64_t *a, const may_finite_t *field)
{
    nmod_poly_t poly, minimal;
    nmod_poly_init_mod(poly, field->words);
    nmod_poly_init_mod(minimal, field->words);
    nmod_poly_set_coeff_ui(minimal, (slong)field->degree, 1);
    for (size_t i = field->degree; i-- > 0;) {
        nmod_poly_set_coeff_ui(poly, (slong)i, a[i]);
        nmod_poly_set_coeff_ui(minimal, (slong)i, nmod_neg(field->rule[i], field->words));
    }
    const bool found = nmod_poly_invmod(poly, poly, minimal);
    for (size_t i = 0; found && i < field->degree; i++) {
        out[i] = nmod_poly_get_coeff_ui(poly, (slong)i);
    }
    nmod_poly_clear(poly);
    nmod_poly_clear(minimal);
    return found;
}

bool may_finite_invert(uint64_t *out, const uint64_t *a, const may_finite_t *field)
{
    const size_t used = used_words(a, field->width);
    if (used == 0) {
        return false;
    }
    if (field->kind == MAY_FINITE_LONG) {
        mpz_t view, inverse;
        mpz_init(inverse);
        const bool found =
            mpz_invert(inverse, mpz_roinit_n(view, a, (mp_size_t)used), field->prime);
        set_limbs(out, inverse, field);
        mpz_clear(inverse);
        return found;
    }
    if (used > 1) {
        return invert_digits(out, a, field);
    }
    may_finite_copy(out, a, 1, field);
    if (out[0] != 1) {
        out[0] = field->kind == MAY_FINITE_TABLED ? field->units + 2 - out[0]
                                                  : n_invmod(out[0], field->words.n);
    }
    return true;
}

/* ---- Vectors ---- */

size_t may_finite_trim(const uint64_t *a, size_t length, const may_finite_t *field)
{
    return (used_words(a, length * field->width) + field->width - 1) / field->width;
}

bool may_finite_spend(size_t products, const may_finite_t *field)
{
    return may_spend(4 * products * field->width * field->width);
}

void may_finite_dot(uint64_t *out, const uint64_t *a, ptrdiff_t a_step, const uint64_t *b,
                    ptrdiff_t b_step, size_t count, const may_finite_t *field)
{
    if (field->kind == MAY_FINITE_PRIME) {
        sum_t sum = {0, 0};
        for (ptrdiff_t i = 0; i < (ptrdiff_t)count; i++) {
            accumulate(&sum, a[i * a_step], b[i * b_step]);
        }
        out[0] = reduced(sum, field->words);
    } else if (field->kind == MAY_FINITE_TABLED) {
        /* Two sums, so that one need not wait for the other's table. */
        uint64_t sums[] = {0, 0};
        for (ptrdiff_t i = 0; i < (ptrdiff_t)count; i++) {
            const uint64_t next =
                tabled_sum(sums[0], tabled_product(a[i * a_step], b[i * b_step], field), field);
            sums[0] = sums[1];
            sums[1] = next;
        }
        out[0] = tabled_sum(sums[0], sums[1], field);
    } else {
        const ptrdiff_t width = (ptrdiff_t)field->width;
        wide_dot(out, &(products_t){NULL, a, a_step * width, b, b_step * width, count}, field);
    }
}

void may_finite_multiply(uint64_t *a, const uint64_t *b, size_t b_step, size_t count,
                         const may_finite_t *field)
{
    const may_finite_t own = *field;
    if (own.kind == MAY_FINITE_PRIME) {
        for (size_t i = 0; i < count; i++) {
            a[i] = reduced((sum_t){(may_u128)a[i] * b[i * b_step], 0}, own.words);
        }
    } else if (own.kind == MAY_FINITE_TABLED) {
        for (size_t i = 0; i < count; i++) {
            a[i] = tabled_product(a[i], b[i * b_step], &own);
        }
    } else {
        for (size_t i = 0; i < count * own.width; i += own.width) {
            wide_dot(a + i, &(products_t){NULL, a + i, 0, b + i * b_step, 0, 1}, field);
        }
    }
}

void may_finite_addmul(uint64_t *out, const uint64_t *a, const uint64_t *factor, size_t count,
                       const may_finite_t *field)
{
    if (may_finite_is_zero(factor, field)) {
        return;
    }
    const may_finite_t own = *field;
    const uint64_t word = factor[0];
    if (own.kind == MAY_FINITE_PRIME && count >= SHOUP_COUNT && own.words.norm > 0) {
        const uint64_t prime = own.words.n;
        const uint64_t quotient = (uint64_t)(((may_u128)word << 64) / prime);
        for (size_t i = 0; i < count; i++) {
            const uint64_t rest = a[i] * word - (uint64_t)((may_u128)a[i] * quotient >> 64) * prime;
            const uint64_t sum = out[i] + MAY_MIN(rest, rest - prime);
            out[i] = MAY_MIN(sum, sum - prime);
        }
    } else if (own.kind == MAY_FINITE_PRIME) {
        for (size_t i = 0; i < count; i++) {
            out[i] = reduced((sum_t){(may_u128)a[i] * word + out[i], 0}, own.words);
        }
    } else if (own.kind == MAY_FINITE_TABLED) {
        for (size_t i = 0; i < count; i++) {
            out[i] = tabled_sum(out[i], tabled_product(a[i], word, &own), &own);
        }
    } else {
        for (size_t i = 0; i < count * own.width; i += own.width) {
            wide_dot(out + i, &(products_t){out + i, a + i, 0, factor, 0, 1}, field);
        }
    }
}

void may_finite_submul(uint64_t *out, const uint64_t *a, const uint64_t *factor, size_t count,
                       const may_finite_t *field)
{
    may_element_t negative;
    may_finite_dot(negative, factor, 0, field->minus_one, 0, 1, field);
    may_finite_addmul(out, a, negative, count, field);
}

void may_finite_scatter(uint64_t *out, const size_t *places, const uint64_t *a, size_t count,
                        const may_finite_t *field)
{
    const may_finite_t own = *field;
    if (own.kind == MAY_FINITE_PRIME) {
        for (size_t i = 0; i < count; i++) {
            const uint64_t sum = out[places[i]];
            const uint64_t gap = own.words.n - a[i];
            out[places[i]] = sum - gap + (own.words.n & -(uint64_t)(sum < gap));
        }
    } else if (own.kind == MAY_FINITE_TABLED) {
        for (size_t i = 0; i < count; i++) {
            out[places[i]] = tabled_sum(out[places[i]], a[i], &own);
        }
    } else {
        for (size_t i = 0; i < count; i++) {
            wide_add(out + places[i] * own.width, a + i * own.width, field);
        }
    }
}

void may_finite_powers(uint64_t *out, const uint64_t *a, size_t count, const may_finite_t *field)
{
    may_finite_copy(out, may_finite_one, MAY_MIN(count, 1), field);
    for (size_t i = field->width; i < count * field->width; i += field->width) {
        may_finite_dot(out + i, out + i - field->width, 0, a, 0, 1, field);
    }
}
