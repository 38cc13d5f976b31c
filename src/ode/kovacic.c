/* Liouvillian solutions of z'' = r z for a rational r: the first two cases of Kovacic, An algorithm
 * for solving second order linear homogeneous differential equations, 1986. Those of his third are
 * algebraic, and are left to special.c. Parameters are generic. */
#include "ode/ode.h"
#include "spectral/spectral.h"

#define X may_ode_x()

enum {
    MOST_POLES = 6,
    HIGHEST_DEGREE = 40, /* of the polynomial factor */
    MOST_CHOICES = 3
};

/* A singular point, with its choices of a part of the logarithmic derivative and of the exponent.
 */
typedef struct {
    may_t line; /* X less the point; NULL for infinity */
    int64_t order;
    may_t local; /* r in X as the distance from the point, or as 1/X, times its power; regular and
                    not 0 at 0 */
    size_t count;
    may_t parts[MOST_CHOICES];
    may_t exponents[MOST_CHOICES];
} place_t;

typedef struct {
    may_t r;
    place_t places[MOST_POLES + 1]; /* infinity comes first */
    size_t count;
} places_t;

static bool find_places(places_t *all)
{
    const may_t below = may_denom(all->r);
    const may_t gap = may_sub(may_degree(below, X), may_degree(may_numer(all->r), X));
    const may_t factors = may_spectral_factors(below, X);
    if (gap == NULL || factors == NULL || !may_is_small(gap)) {
        return false;
    }
    all->places[0] = (place_t){.order = may_small_value(gap)};
    all->places[0].local =
        may_normal(may_div(may_replace(all->r, X, may_div(MAY_ONE, X)), may_pow(X, gap)));
    all->count = 1;
    for (size_t i = 0; i < factors->count; i++) {
        const may_t *factor = factors->child[i]->child;
        const may_t roots = may_small_value(may_degree(factor[0], X)) <= 2
                                ? may_spectral_roots(factor[0], X)
                                : NULL;
        if (roots == NULL || all->count + roots->count > MOST_POLES + 1) {
            return false;
        }
        for (size_t j = 0; j < roots->count; j++) {
            const may_t moved = may_replace(may_list(2, (const may_t[]){may_numer(all->r), below}),
                                            X, may_add(X, roots->child[j]));
            const may_t rest = may_quo(may_expand(may_op(moved, 1)), may_pow(X, factor[1]), X);
            all->places[all->count++] =
                (place_t){may_sub(X, roots->child[j]), may_small_value(factor[1]),
                          .local = may_div(may_expand(may_op(moved, 0)), rest)};
        }
    }
    return true;
}

static may_t leading(const place_t *place)
{
    return may_normal(may_replace(place->local, X, MAY_ZERO));
}

/* sqrt(1 + 4 b) at a double pole. */
static may_t exponent_gap(const place_t *place)
{
    return may_solve_some_root(may_normal(may_add(MAY_ONE, may_mul(MAY_SMALL(4), leading(place)))),
                               2);
}

static void choose(place_t *place, may_t part, may_t exponent)
{
    place->parts[place->count] = part;
    place->exponents[place->count++] = exponent;
}

/* ---- The first case: the logarithmic derivative is rational ---- */

/* At an irregular point, the root of r has `count` terms before that of the exponent. */
static void choose_irregular(place_t *place, int64_t count)
{
    const may_t scale = may_solve_some_root(leading(place), 2);
    const may_t root = may_taylor(may_sqrt(may_div(place->local, leading(place))), X, MAY_ZERO,
                                  (unsigned long)count);
    const bool far = place->line == NULL;
    const int64_t half = far ? -place->order / 2 : place->order / 2;
    may_t part = MAY_ZERO;
    for (int64_t k = 0; k < count; k++) {
        const may_t power = far ? may_pow_si(X, half - k) : may_pow_si(place->line, k - half);
        part = may_add(
            part, may_mul(may_normal(may_mul(scale, may_coeff(root, X, MAY_SMALL(k)))), power));
    }
    const may_t residue = may_normal(may_mul(scale, may_coeff(root, X, MAY_SMALL(count))));
    for (int sign = 1; sign >= -1; sign -= 2) {
        choose(place, may_mul(MAY_SMALL(sign), part),
               may_add(may_mul(MAY_SMALL(sign), residue), may_set_si_ui(far ? -half : half, 2)));
    }
}

static bool choose_first(place_t *place)
{
    const bool far = place->line == NULL;
    place->count = 0;
    if (place->order == 2) {
        const may_t gap = exponent_gap(place);
        for (int sign = 1; sign >= (gap == MAY_ZERO ? 1 : -1); sign -= 2) {
            choose(place, MAY_ZERO,
                   may_div(may_add(MAY_ONE, may_mul(MAY_SMALL(sign), gap)), MAY_TWO));
        }
    } else if (far ? place->order > 2 : place->order == 1) {
        choose(place, MAY_ZERO, MAY_ONE);
        if (far) {
            choose(place, MAY_ZERO, MAY_ZERO);
        }
    } else if (place->order % 2 == 0) {
        choose_irregular(place, far ? 1 - place->order / 2 : place->order / 2 - 1);
    }
    return place->count > 0;
}

/* ---- The second: it is quadratic. The exponents are those of the product of two solutions. ----
 */

static bool choose_second(place_t *place)
{
    const bool far = place->line == NULL;
    place->count = 0;
    if (place->order == 2 || (far && place->order > 2)) {
        const may_t gap = place->order == 2 ? exponent_gap(place) : MAY_ONE;
        const bool whole = gap != MAY_ZERO && may_integer_p(may_mul(MAY_TWO, gap));
        for (int sign = whole ? -1 : 0; sign <= whole; sign++) {
            choose(place, MAY_ZERO, may_add(MAY_ONE, may_mul(MAY_SMALL(sign), gap)));
        }
    } else {
        choose(place, MAY_ZERO,
               !far && place->order == 1 ? MAY_TWO : may_set_si_ui(place->order, 2));
    }
    return true;
}

/* ---- Both ---- */

/* What is 0 if p times the exponential of the integral of theta is a solution, or a product of two.
 */
static may_t residual_of(may_t p, may_t theta, may_t r, bool product)
{
    may_t jets[4] = {p};
    for (size_t k = 1; k <= (product ? 3U : 2U); k++) {
        jets[k] = may_add(may_diff(jets[k - 1], X), may_mul(theta, jets[k - 1]));
    }
    if (!product) {
        return may_sub(jets[2], may_mul(r, p));
    }
    return may_sub(jets[3], may_mul(MAY_TWO, may_add(may_mul(may_diff(r, X), p),
                                                     may_mul(may_mul(MAY_TWO, r), jets[1]))));
}

static may_t polynomial_for(may_t theta, may_t r, int64_t degree, bool product)
{
    const may_t unknowns = may_ode_unknowns((size_t)degree + 1);
    const may_t p = may_query_polynomial_of(
        may_replace(unknowns, may_op(unknowns, (size_t)degree), MAY_ONE), X);
    if (p == NULL) {
        return NULL;
    }
    const may_t values = may_ode_undetermined(residual_of(p, theta, r, product), unknowns);
    return may_found(values)
               ? may_ode_zero_for_free(
                     may_replace_all(p, values->count, unknowns->child, values->child), unknowns)
               : values;
}

/* Two solutions with the product u are sqrt(u) exp(+-integral(c/u)), where 4 c^2 = u'^2 - 2 u u'' +
 * 4 r u^2.
 */
static may_t from_product(may_t u, may_t r)
{
    const may_t half = may_normal(may_div(may_diff(u, X), may_mul(MAY_TWO, u)));
    const may_t square = may_normal(may_sub(may_sub(r, may_diff(half, X)), may_mul(half, half)));
    const bool waves = may_query_seems_negative(may_coefficient_of(may_factor(square)));
    const may_t phase =
        may_ode_integral(may_solve_some_root(waves ? may_neg(square) : square, 2), X);
    const may_t size = may_ode_exp_integral(half, X);
    if (square == MAY_ZERO) {
        return may_as_list(size);
    }
    return may_list(
        2, (const may_t[]){may_mul(size, waves ? may_cos(phase) : may_exp(phase)),
                           may_mul(size, waves ? may_sin(phase) : may_exp(may_neg(phase)))});
}

/* The list of the solutions for one choice at each place, which is a digit of the number. */
static may_t try_choice(const places_t *all, size_t number, bool product)
{
    may_t degree = NULL;
    may_t theta = MAY_ZERO;
    may_t irregular = MAY_ZERO;
    may_t powers = MAY_ONE;
    for (const place_t *place = all->places; place < all->places + all->count; place++) {
        const may_t exponent = place->exponents[number % place->count];
        irregular = may_add(irregular, place->parts[number % place->count]);
        number /= place->count;
        degree = place->line == NULL ? exponent : may_sub(degree, exponent);
        theta = place->line == NULL ? theta : may_add(theta, may_div(exponent, place->line));
        powers = place->line == NULL ? powers : may_mul(powers, may_pow(place->line, exponent));
    }
    degree = may_normal(degree);
    if (degree == NULL || !may_is_small(degree) || may_small_value(degree) < 0 ||
        may_small_value(degree) > HIGHEST_DEGREE) {
        return may_tried(degree == NULL ? NULL : MAY_STAYS);
    }
    theta = may_normal(may_add(theta, irregular));
    const may_t p =
        theta != NULL ? polynomial_for(theta, all->r, may_small_value(degree), product) : NULL;
    if (!may_found(p)) {
        return p;
    }
    const may_t z = may_mul(may_mul(p, powers), may_ode_exp_integral(irregular, X));
    return product ? from_product(z, all->r) : may_as_list(z);
}

static may_t try_case(places_t *all, bool product)
{
    size_t choices = 1;
    for (size_t i = 0; i < all->count; i++) {
        if (!(product ? choose_second : choose_first)(all->places + i)) {
            return MAY_STAYS;
        }
        choices *= all->places[i].count;
    }
    may_t found = MAY_STAYS;
    for (size_t number = 0;
         found != NULL && number < choices && (found == MAY_STAYS || found->count < 2); number++) {
        const may_t own = try_choice(all, number, product);
        if (own != MAY_STAYS && (own == NULL || found == MAY_STAYS || own->count == 2)) {
            found = own;
        } else if (own != MAY_STAYS &&
                   may_query_is_nonzero(may_diff(may_div(own->child[0], found->child[0]), X))) {
            found = may_join_lists(found, own);
        }
    }
    return found;
}

may_t may_ode_kovacic(may_t r)
{
    places_t all = {.r = r};
    if (!may_query_is_rational_in(r, X) || !find_places(&all)) {
        return may_tried(NULL);
    }
    const may_t found = try_case(&all, false);
    return found != MAY_STAYS ? found : try_case(&all, true);
}
