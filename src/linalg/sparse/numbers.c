/* The fields of numbers: words modulo a prime, and rationals. */
#include "expr/number/number.h"
#include "linalg/sparse/sparse.h"

#include <flint/ulong_extras.h>

/* ---- Words ---- */

static void word_init(const may_scalars_t *field, void *x)
{
    (void)field;
    *(ulong *)x = 0;
}

static void word_clear(void *x)
{
    (void)x;
}

static bool word_is_zero(const void *x)
{
    return *(const ulong *)x == 0;
}

static size_t word_weight(const void *x)
{
    (void)x;
    return 1;
}

static bool word_copy(void *x, const void *a)
{
    *(ulong *)x = *(const ulong *)a;
    return true;
}

static bool word_submul(const may_scalars_t *field, void *x, const void *a, const void *b)
{
    const ulong product = nmod_mul(*(const ulong *)a, *(const ulong *)b, field->prime);
    *(ulong *)x = nmod_sub(*(ulong *)x, product, field->prime);
    return true;
}

static bool word_mul(const may_scalars_t *field, void *x, const void *a)
{
    *(ulong *)x = nmod_mul(*(ulong *)x, *(const ulong *)a, field->prime);
    return true;
}

static bool word_invert(const may_scalars_t *field, void *x)
{
    *(ulong *)x = n_invmod(*(ulong *)x, field->prime.n);
    return true;
}

static bool word_negate(const may_scalars_t *field, void *x)
{
    *(ulong *)x = nmod_neg(*(ulong *)x, field->prime);
    return true;
}

static ulong word_image(const void *x, nmod_t prime)
{
    return *(const ulong *)x % prime.n;
}

may_scalars_t may_sparse_words(ulong prime)
{
    may_scalars_t field = {.size = sizeof(ulong),
                           .nanoseconds = 10,
                           .init = word_init,
                           .clear = word_clear,
                           .is_zero = word_is_zero,
                           .weight = word_weight,
                           .copy = word_copy,
                           .submul = word_submul,
                           .mul = word_mul,
                           .invert = word_invert,
                           .negate = word_negate,
                           .image = word_image,
                           .image_prime = prime};
    nmod_init(&field.prime, prime);
    return field;
}

/* ---- Rationals ---- */

static void rational_init(const may_scalars_t *field, void *x)
{
    (void)field;
    fmpq_init(x);
}

static void rational_clear(void *x)
{
    fmpq_clear(x);
}

static bool rational_is_zero(const void *x)
{
    return fmpq_is_zero(x);
}

static size_t rational_weight(const void *x)
{
    const fmpq *value = x;
    return MAY_MAX((size_t)fmpz_size(&value->num), 1) + (size_t)fmpz_size(&value->den) - 1;
}

static bool rational_copy(void *x, const void *a)
{
    fmpq_set(x, a);
    return true;
}

/* Ends an operation. */
static bool settle(const may_scalars_t *field, fmpq *x)
{
    if (field->modulus != NULL) {
        fmpz_mod(&x->num, &x->num, field->modulus);
    }
    const size_t limbs = rational_weight(x);
    return limbs == 1 || (may_check_integer_bits(128 * (double)limbs) && may_spend(500 * limbs));
}

static bool rational_submul(const may_scalars_t *field, void *x, const void *a, const void *b)
{
    may_use_caches();
    fmpq_submul(x, a, b);
    return settle(field, x);
}

static bool rational_mul(const may_scalars_t *field, void *x, const void *a)
{
    fmpq_mul(x, x, a);
    return settle(field, x);
}

static bool rational_invert(const may_scalars_t *field, void *x)
{
    fmpq *value = x;
    if (field->modulus != NULL) {
        fmpz_invmod(&value->num, &value->num, field->modulus);
    } else {
        fmpq_inv(value, value);
    }
    return true;
}

static bool rational_negate(const may_scalars_t *field, void *x)
{
    fmpq_neg(x, x);
    return settle(field, x);
}

static ulong rational_image(const void *x, nmod_t prime)
{
    return fmpz_fdiv_ui(&((const fmpq *)x)->num, prime.n);
}

may_scalars_t may_sparse_rationals(const fmpz *modulus)
{
    may_use_caches();
    return (may_scalars_t){.size = sizeof(fmpq),
                           .nanoseconds = 100,
                           .uncounted = true,
                           .init = rational_init,
                           .clear = rational_clear,
                           .is_zero = rational_is_zero,
                           .weight = rational_weight,
                           .copy = rational_copy,
                           .submul = rational_submul,
                           .mul = rational_mul,
                           .invert = rational_invert,
                           .negate = rational_negate,
                           .image = rational_image,
                           .image_prime = may_sparse_prime(),
                           .modulus = modulus};
}
