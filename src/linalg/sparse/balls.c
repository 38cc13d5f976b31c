/* Complex balls as a field. Only an exact zero is zero, and a pivot must not hold zero. */
#include "expr/ball/ball.h"
#include "expr/number/number.h"
#include "linalg/sparse/sparse.h"

_Static_assert(sizeof(acb_struct) <= sizeof(may_quotient_t), "quotients are the largest elements");

static void init(const may_scalars_t *field, void *x)
{
    (void)field;
    acb_init(x);
}

static void clear(void *x)
{
    acb_clear(x);
}

static bool is_zero(const void *x)
{
    return acb_is_zero(x);
}

static size_t weight(const void *x)
{
    return 1 + (size_t)acb_allocated_bytes(x) / sizeof(mp_limb_t);
}

static bool copy(void *x, const void *a)
{
    acb_set(x, a);
    return true;
}

static bool submul(const may_scalars_t *field, void *x, const void *a, const void *b)
{
    may_use_caches();
    acb_submul(x, a, b, field->bits);
    return true;
}

static bool mul(const may_scalars_t *field, void *x, const void *a)
{
    acb_mul(x, x, a, field->bits);
    return true;
}

static bool invert(const may_scalars_t *field, void *x)
{
    acb_inv(x, x, field->bits);
    return true;
}

static bool negate(const may_scalars_t *field, void *x)
{
    (void)field;
    acb_neg(x, x);
    return true;
}

static may_truth_t vanishes(const void *x, void *unused)
{
    (void)unused;
    return acb_contains_zero(x) ? MAY_UNKNOWN : MAY_NO;
}

may_scalars_t may_sparse_balls(slong bits)
{
    return (may_scalars_t){.size = sizeof(acb_struct),
                           .nanoseconds = 100 + (size_t)bits,
                           .uncounted = true,
                           .init = init,
                           .clear = clear,
                           .is_zero = is_zero,
                           .weight = weight,
                           .copy = copy,
                           .submul = submul,
                           .mul = mul,
                           .invert = invert,
                           .negate = negate,
                           .vanishes = vanishes,
                           .bits = bits};
}
