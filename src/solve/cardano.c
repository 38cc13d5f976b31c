/* Cubics by Cardano's formula, and quartics by Ferrari's. Each holds for any choice of its
 * radicals, so they are chosen to be real where they can be. */
#include "solve/solve.h"

static may_t tidied(may_t x)
{
    return x != NULL && may_symbols(x) == 0 ? may_expand(x) : x;
}

/* With C^3 = -q/2 + sqrt(q^2/4 + p^3/27), the roots of x^3 + p x + q are C - p/(3 C). */
static bool append_cubic(may_vector_t *roots, may_t p, may_t q, may_t centre)
{
    const may_t half = may_div(q, MAY_SMALL(-2));
    const may_t third = may_div(p, MAY_SMALL(3));
    const may_t square = may_expand(may_add(may_pow_si(half, 2), may_pow_si(third, 3)));
    const may_t sign = MAY_SMALL(may_constant_sign(half) == MAY_SIGN_NEGATIVE ? -1 : 1);
    const may_t cube = may_add(may_mul(sign, half), may_solve_some_root(square, 2));
    const may_t root = may_mul(sign, may_pow(tidied(cube), may_set_si_ui(1, 3)));
    const may_t other = may_neg(may_div(third, root));
    const may_t real = may_add(root, other);
    const may_t turned =
        may_mul(may_mul(may_i(), may_sqrt(may_set_si_ui(3, 4))), may_sub(root, other));
    const may_t middle = may_add(centre, may_scale_terms(may_set_si_ui(-1, 2), real));
    return may_vector_push(roots, may_add(centre, real)) &&
           may_vector_push(roots, may_sub(middle, turned)) &&
           may_vector_push(roots, may_add(middle, turned));
}

/* A root of the resolvent: the first that is shown to be positive, or else the first. */
static may_t resolvent_root(const may_t c[3], may_unknown_t unknown)
{
    const may_t m = unknown.x;
    const may_t sum = may_add(m, c[2]);
    const may_t resolvent = may_sub(
        may_mul(m, may_sub(may_mul(sum, sum), may_mul(MAY_SMALL(4), c[0]))), may_mul(c[1], c[1]));
    may_vector_t roots;
    may_vector_init(&roots);
    const bool found = may_solve_append_polynomial_roots(&roots, may_numer(resolvent), unknown);
    may_t best = found ? roots.items[0] : NULL;
    for (size_t i = found ? roots.count : 0; i-- > 0;) {
        best = may_constant_sign(roots.items[i]) == MAY_SIGN_POSITIVE ? roots.items[i] : best;
    }
    may_vector_clear(&roots);
    return best;
}

/* With s^2 a root of the resolvent, x^4 + p x^2 + q x + r has the factors
 * x^2 - s x + (p + s^2 + q/s)/2, one for each s. */
static bool append_quartic(may_vector_t *roots, const may_t c[3], may_t centre,
                           may_unknown_t unknown)
{
    const may_t square = resolvent_root(c, unknown);
    const may_t half = may_set_si_ui(1, 2);
    bool going = true;
    for (int side = -1; going && side <= 1; side += 2) {
        const may_t s = may_mul(MAY_SMALL(side), may_sqrt(square));
        const may_t twice = may_scale_terms(MAY_SMALL(-2), may_add(c[2], may_div(c[1], s)));
        const may_t width = may_mul(half, may_sqrt(may_sub(twice, square)));
        const may_t middle = may_add(centre, may_mul(half, s));
        going = may_vector_push(roots, may_sub(middle, width)) &&
                may_vector_push(roots, may_add(middle, width));
    }
    return going;
}

bool may_solve_append_cardano(may_vector_t *roots, int64_t degree, const may_t c[3], may_t centre,
                              may_unknown_t unknown)
{
    return degree == 3 ? append_cubic(roots, c[1], c[0], centre)
                       : append_quartic(roots, c, centre, unknown);
}
