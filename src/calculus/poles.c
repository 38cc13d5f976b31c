/* The integral of a / q as the sum of r(z) log(x - z) over the roots z of q, where r = a / q'
 * modulo q. Conjugate roots give a real logarithm and an arctangent. The roots are radicals if they
 * are evenly spaced on a circle, or if q is a quartic that square roots split; otherwise ROOTOFs.
 *
 * A polynomial is here the list of its coefficients, from the constant term up. */
#include <float.h>
#include <math.h>

#include "calculus/rational.h"

#include <flint/fmpz_poly_factor.h>

#include "algebra/solve.h"

enum {
    HIGHEST_SHIFTED = 12, /* the degree up to which the roots' circle may have any centre */
    HIGHEST_REAL_FORM = 12,
    HIGHEST_ROOTOF = 256
};

static may_t tidy(may_t x)
{
    return x == NULL || may_is_number(x) ? x : may_distributed(may_normal(x));
}

static may_t value_at(may_t polynomial, may_t point)
{
    may_adder_t adder;
    may_adder_init(&adder);
    for (size_t k = 0; k < polynomial->count && !adder.failed; k++) {
        if (polynomial->child[k] != MAY_ZERO) {
            may_adder_push(&adder, MAY_ONE,
                           may_mul(polynomial->child[k], may_pow(point, MAY_SMALL(k))));
        }
    }
    return may_adder_finish(&adder);
}

/* p(x + centre). */
static may_t shifted(may_t polynomial, may_t centre)
{
    if (polynomial == NULL || centre == MAY_ZERO) {
        return polynomial;
    }
    may_vector_t c;
    may_vector_init(&c);
    bool going = may_vector_append(&c, polynomial->count, polynomial->child);
    for (size_t low = 0; going && low + 1 < c.count; low++) {
        for (size_t k = c.count - 1; going && k-- > low;) {
            c.items[k] = tidy(may_add(c.items[k], may_mul(centre, c.items[k + 1])));
            going = c.items[k] != NULL;
        }
    }
    const may_t result = going ? may_list(c.count, c.items) : NULL;
    may_vector_clear(&c);
    return result;
}

static may_t monic_denominator(const may_poles_t *poles)
{
    may_ratio_t monic;
    may_ratio_inits(poles->ring, &monic, NULL);
    may_mpoly_leading(monic.den, poles->below->num, poles->ring);
    const may_t q = may_ratio_of(&monic, poles->below->num, monic.den, poles->ring)
                        ? may_coefficient_list(&monic, poles->ring)
                        : NULL;
    may_ratio_clears(poles->ring, &monic, NULL);
    return q;
}

/* r(x + centre). */
static may_t residue_polynomial(const may_poles_t *poles, may_t centre)
{
    may_ratio_t residue;
    may_ratio_inits(poles->ring, &residue, NULL);
    const may_t r =
        may_modular_quotient(&residue, poles->above, poles->slope, poles->below, poles->ring)
            ? may_coefficient_list(&residue, poles->ring)
            : NULL;
    may_ratio_clears(poles->ring, &residue, NULL);
    return shifted(r, centre);
}

/* ---- Roots on a circle ---- */

/* Reads q(radius y) / radius^n, and leaves zero unless its coefficients are integers. */
static bool read_scaled(fmpz_poly_t out, may_t q, may_t radius)
{
    const slong degree = q->count - 1;
    fmpz_poly_fit_length(out, degree + 1);
    for (slong k = 0; k <= degree; k++) {
        const may_t c = q->child[k] == MAY_ZERO
                            ? MAY_ZERO
                            : tidy(may_mul(q->child[k], may_pow_si(radius, k - degree)));
        if (!may_integer_p(c)) {
            return c != NULL;
        }
        may_to_fmpz(out->coeffs + k, c);
    }
    _fmpz_poly_set_length(out, degree + 1);
    return true;
}

/* For the root radius * exp(I angle), and its conjugate unless it is real. */
static may_t at_angle(may_t r, may_t radius, may_t turn, may_t y)
{
    const may_t angle = may_mul(may_mul(MAY_TWO, turn), may_pi());
    may_t parts[2] = {MAY_ZERO, MAY_ZERO};
    for (size_t k = 0; k < r->count; k++) {
        if (r->child[k] != MAY_ZERO) {
            const may_t size = may_mul(r->child[k], may_pow(radius, MAY_SMALL(k)));
            const may_t multiple = may_mul(MAY_SMALL(k), angle);
            parts[0] = may_add(parts[0], may_mul(size, may_cos(multiple)));
            parts[1] = may_add(parts[1], may_mul(size, may_sin(multiple)));
        }
    }
    const may_t real = may_mul(radius, may_cos(angle));
    if (may_sin(angle) == MAY_ZERO) {
        return may_mul(may_expand(parts[0]), may_log_of_multiple(may_sub(y, real)));
    }
    const may_t quadratic =
        may_add(may_mul(y, may_sub(y, may_mul(MAY_TWO, real))), may_mul(radius, radius));
    const may_t arctangent =
        may_atan_of_quotient(may_sub(y, real), may_mul(radius, may_sin(angle)));
    return may_sub(may_mul(may_expand(parts[0]), may_log_of_multiple(quadratic)),
                   may_mul(may_expand(may_mul(MAY_TWO, parts[1])), arctangent));
}

/* If q, which is monic and centred here, is a product of cyclotomic polynomials in y / radius. */
static may_t on_circle(const may_poles_t *poles, may_t q, may_t centre)
{
    if (q == NULL || q->child[0] == MAY_ZERO) {
        return q != NULL ? MAY_STAYS : NULL;
    }
    const may_t last = q->child[0];
    const may_t radius =
        may_some_root(may_seems_negative(last) ? may_neg(last) : last, q->count - 1);
    fmpz_poly_t scaled;
    fmpz_poly_factor_t factors;
    fmpz_poly_init(scaled);
    fmpz_poly_factor_init(factors);
    may_t sum = radius == NULL || !read_scaled(scaled, q, radius) ? NULL
                : scaled->length == 0                             ? MAY_STAYS
                                                                  : MAY_ZERO;
    if (sum == MAY_ZERO && fmpz_poly_is_cyclotomic(scaled) != 0) {
        fmpz_poly_factor_insert(factors, scaled, 1);
    } else if (sum == MAY_ZERO) {
        fmpz_poly_factor(factors, scaled);
    }
    for (slong i = 0; i < factors->num; i++) {
        sum =
            factors->exp[i] == 1 && fmpz_poly_is_cyclotomic(factors->p + i) != 0 ? sum : MAY_STAYS;
    }
    const may_t r = may_found(sum) ? residue_polynomial(poles, centre) : sum;
    may_adder_t adder;
    may_adder_init(&adder);
    for (slong i = 0; may_found(r) && i < factors->num; i++) {
        const ulong order = fmpz_poly_is_cyclotomic(factors->p + i);
        for (ulong k = 0; 2 * k <= order && !adder.failed; k++) {
            if (n_gcd(k, order) == 1) {
                may_adder_push(
                    &adder, MAY_ONE,
                    at_angle(r, radius, may_set_si_ui((long)k, order), may_sub(poles->x, centre)));
            }
        }
    }
    sum = may_adder_finish(&adder);
    fmpz_poly_clear(scaled);
    fmpz_poly_factor_clear(factors);
    return may_found(r) ? sum : r;
}

/* ---- Quartics ---- */

/* For the two roots of y^2 - sum y + product. Modulo that, r is low + high y. */
static may_t at_pair(may_t r, may_t sum, may_t product, may_t y)
{
    may_t low = MAY_ZERO;
    may_t high = MAY_ZERO;
    for (size_t k = r->count; k-- > 0;) {
        const may_t carried = may_expand(may_add(low, may_mul(high, sum)));
        low = may_expand(may_sub(r->child[k], may_mul(high, product)));
        high = carried;
    }
    const may_t mean = may_expand(may_add(low, may_div(may_mul(high, sum), MAY_TWO)));
    const may_t gap = may_expand(may_sub(may_mul(MAY_SMALL(4), product), may_mul(sum, sum)));
    may_t root;
    may_t cofactor;
    const may_t integral =
        may_quadratic_integral(&root, &cofactor, may_sub(may_mul(MAY_TWO, y), sum), gap);
    const may_t logarithm = may_log_of_multiple(may_add(may_mul(y, may_sub(y, sum)), product));
    const may_t weight = may_div(may_mul(tidy(high), cofactor), MAY_SMALL(-2));
    const may_t expanded = may_expand(weight);
    return may_add(
        may_mul(mean, logarithm),
        may_short_product(may_size(expanded) < may_size(weight) ? expanded : weight, integral));
}

/* A root z of the resolvent cubic of y^4 + a y^2 + b y + c that needs at most a square root: a
 * positive one if there is one. */
static may_t resolvent_root(may_t a, may_t b, may_t c, may_t x)
{
    const may_t linear = may_sub(may_mul(a, a), may_mul(MAY_SMALL(4), c));
    const may_t cubic =
        may_list(4, (const may_t[]){may_neg(may_mul(b, b)), linear, may_mul(MAY_TWO, a), MAY_ONE});
    const may_t product = cubic != NULL ? may_factor(may_numer(value_at(cubic, x))) : NULL;
    may_t spare[2];
    const may_pairs_t factors =
        may_factors_of(product != NULL ? may_monomial_of(product) : MAY_ONE, spare);
    may_t found = product != NULL ? MAY_STAYS : NULL;
    for (size_t i = 0; found != NULL && i < 2 * factors.count; i += 2) {
        const may_t degree = may_degree(factors.items[i], x);
        if (degree != MAY_ONE && degree != MAY_TWO) {
            continue;
        }
        may_t k[3];
        for (int j = 0; j < 3; j++) {
            k[j] = may_coeff(factors.items[i], x, MAY_SMALL(j));
        }
        const may_t middle = degree == MAY_TWO ? may_div(k[1], may_mul(MAY_SMALL(-2), k[2])) : NULL;
        const may_t z =
            degree == MAY_ONE
                ? tidy(may_neg(may_div(k[0], k[1])))
                : may_expand(may_add(middle, may_sqrt(tidy(may_sub(may_mul(middle, middle),
                                                                   may_div(k[0], k[2]))))));
        if (z == NULL || may_constant_sign(z) == MAY_SIGN_POSITIVE) {
            return z;
        }
        found = degree == MAY_ONE && z != MAY_ZERO ? z : found;
    }
    return found;
}

/* With p^2 = z, the factors are y^2 - p y + (a + z + b / p) / 2 for both signs of p. */
static may_t of_quartic(const may_poles_t *poles, may_t q, may_t centre)
{
    const may_t a = q->child[2];
    const may_t b = q->child[1];
    const may_t square = tidy(may_sub(may_mul(a, a), may_mul(MAY_SMALL(4), q->child[0])));
    const may_t z = b != MAY_ZERO ? resolvent_root(a, b, q->child[0], poles->x)
                    : may_seems_negative(square)
                        ? may_sub(may_mul(MAY_TWO, may_some_root(q->child[0], 2)), a)
                        : MAY_ZERO;
    const may_t r = may_found(z) ? residue_polynomial(poles, centre) : z;
    if (!may_found(r)) {
        return r;
    }
    const may_t p = z != MAY_ZERO ? may_sqrtsimp(may_some_root(z, 2)) : MAY_ZERO;
    const may_t spread =
        z != MAY_ZERO ? may_mul(p, may_rationalize(may_div(b, z))) : may_some_root(square, 2);
    may_t sum = MAY_ZERO;
    for (int sign = -1; sign <= 1; sign += 2) {
        const may_t twice = may_add(may_add(a, z), may_mul(MAY_SMALL(sign), spread));
        sum = may_add(sum, at_pair(r, may_mul(MAY_SMALL(sign), p),
                                   may_expand(may_div(twice, MAY_TWO)), may_sub(poles->x, centre)));
    }
    return sum;
}

/* ---- ROOTOFs ---- */

/* The list of the roots of a polynomial. */
static may_t all_roots(may_t q)
{
    const size_t degree = q->count - 1;
    may_vector_t pairs;
    may_vector_t roots;
    may_vector_init(&pairs);
    may_vector_init(&roots);
    bool going = true;
    for (size_t k = 0; going && k < degree; k++) {
        going = may_vector_push_pair(&pairs, MAY_SMALL(k),
                                     may_neg(may_div(q->child[k], q->child[degree])));
    }
    for (size_t index = 1; going && index <= degree; index++) {
        going = may_vector_push(
            &roots, may_root_of_pairs(MAY_SMALL(degree), MAY_SMALL(index), may_pairs_in(&pairs)));
    }
    const may_t list = going ? may_list(roots.count, roots.items) : NULL;
    may_vector_clear(&pairs);
    may_vector_clear(&roots);
    return list;
}

/* The distinct residues, as the roots of the resultant of q and a - t q'. */
static may_t residue_roots(const may_poles_t *poles)
{
    const may_flint_t *ring = poles->ring;
    const may_t t = may_symbol("%t", 2);
    const may_t above =
        may_div(may_flint_write(ring, poles->above->num), may_flint_write(ring, poles->above->den));
    const may_t resultant = may_resultant(
        may_flint_write(ring, poles->below->num),
        may_sub(above, may_mul(t, may_flint_write(ring, poles->slope->num))), poles->x);
    const may_t minimal = may_quo(resultant, may_gcd(resultant, may_diff(resultant, t)), t);
    may_t coefficients[HIGHEST_REAL_FORM + 1];
    size_t count = 0;
    for (size_t k = 0; k <= HIGHEST_REAL_FORM; k++) {
        coefficients[k] = may_coeff(minimal, t, MAY_SMALL(k));
        count = coefficients[k] != MAY_ZERO ? k + 1 : count;
    }
    const may_t list = may_list(count, coefficients);
    return list != NULL ? all_roots(list) : NULL;
}

/* The one candidate that lies within rounding of a value that is known to be among them. */
static may_t identify(may_t value, may_t candidates, const may_complex_t *values)
{
    may_complex_t z;
    if (value == NULL || !may_constant_value(&z, value)) {
        return value != NULL ? MAY_STAYS : NULL;
    }
    may_t found = MAY_STAYS;
    for (size_t i = 0; i < candidates->count; i++) {
        if (!(hypot(values[i].real - z.real, values[i].imag - z.imag) >
              16 * DBL_EPSILON * hypot(z.real, z.imag) + DBL_MIN)) {
            if (found != MAY_STAYS) {
                return MAY_STAYS;
            }
            found = candidates->child[i];
        }
    }
    return found;
}

static may_t at_conjugates(may_t residue, may_t root, may_t x)
{
    const may_t offset = may_sub(x, may_real(root));
    const may_t height = may_imag(root);
    const may_t logarithm = may_log(may_add(may_mul(offset, offset), may_mul(height, height)));
    return may_sub(may_mul(may_real(residue), logarithm),
                   may_mul(may_mul(MAY_TWO, may_imag(residue)), may_atan(may_div(offset, height))));
}

/* For rational coefficients. It stays where doubles do not tell the roots apart. */
static may_t in_real_form(const may_poles_t *poles, may_t r, may_t roots)
{
    const may_t residues = residue_roots(poles);
    may_complex_t values[HIGHEST_REAL_FORM];
    may_t sum = residues != NULL ? MAY_ZERO : NULL;
    for (size_t i = 0; may_found(sum) && i < residues->count; i++) {
        sum = may_constant_value(values + i, residues->child[i]) ? sum : MAY_STAYS;
    }
    for (size_t i = 0; may_found(sum) && i < roots->count; i++) {
        const may_t root = roots->child[i];
        const may_t height = may_imag(root);
        const may_sign_t side = may_constant_sign(height);
        if (side == MAY_SIGN_NEGATIVE) {
            continue;
        }
        const may_t residue =
            side != MAY_SIGN_UNKNOWN ? identify(value_at(r, root), residues, values) : MAY_STAYS;
        sum = !may_found(residue) ? residue
              : side == MAY_SIGN_ZERO
                  ? may_add(sum, may_mul(residue, may_log(may_sub(poles->x, root))))
                  : may_add(sum, at_conjugates(residue, root, poles->x));
    }
    return sum;
}

/* With parameters, a / q' is far shorter than its remainder. */
static may_t over_rootofs(const may_poles_t *poles, may_t q)
{
    const may_flint_t *ring = poles->ring;
    if (q->count - 1 > HIGHEST_ROOTOF) {
        return may_error_set(MAY_ERROR_LIMIT, "an integral takes ROOTOFs up to degree %d",
                             HIGHEST_ROOTOF);
    }
    const bool numeric = may_symbols(q) == 0;
    const may_t roots = all_roots(q);
    const may_t above =
        numeric ? residue_polynomial(poles, MAY_ZERO) : may_coefficient_list(poles->above, ring);
    const may_t below = numeric ? MAY_ONE : may_coefficient_list(poles->slope, ring);
    if (roots == NULL || above == NULL || below == NULL) {
        return NULL;
    }
    const may_t real = ring->variables == 1 && roots->count <= HIGHEST_REAL_FORM
                           ? in_real_form(poles, above, roots)
                           : MAY_STAYS;
    may_adder_t adder;
    may_adder_init(&adder);
    for (size_t i = 0; real == MAY_STAYS && i < roots->count && !adder.failed; i++) {
        const may_t root = roots->child[i];
        const may_t residue =
            may_div(value_at(above, root), numeric ? MAY_ONE : value_at(below, root));
        may_adder_push(&adder, MAY_ONE, may_mul(residue, may_log(may_sub(poles->x, root))));
    }
    const may_t sum = may_adder_finish(&adder);
    return real != MAY_STAYS ? real : sum;
}

may_t may_integrate_by_roots(const may_poles_t *poles)
{
    const may_t q = monic_denominator(poles);
    may_t result = on_circle(poles, q, MAY_ZERO);
    if (result == MAY_STAYS && q->count - 1 <= HIGHEST_SHIFTED) {
        const int64_t degree = q->count - 1;
        const may_t centre = tidy(may_div(q->child[degree - 1], MAY_SMALL(-degree)));
        const may_t centred = shifted(q, centre);
        result = centre != MAY_ZERO ? on_circle(poles, centred, centre) : MAY_STAYS;
        if (result == MAY_STAYS && degree == 4) {
            result = of_quartic(poles, centred, centre);
        }
    }
    return result == MAY_STAYS ? over_rootofs(poles, q) : result;
}
