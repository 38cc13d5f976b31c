/* The integral of a / q as the sum of r(z) log(x - z) over the roots z of q, where r = a / q'
 * modulo q (Bernoulli's method; Bronstein, Symbolic Integration I, 1997, 2.1). Conjugate roots give
 * a real logarithm and an arctangent. The roots are radicals where q splits; or q is split by its
 * residues, where their polynomial does; or else the roots are ROOTOFs. */
#include "calculus/integral/rational/rational.h"

#include <float.h>
#include <math.h>

enum {
    HIGHEST_REAL_FORM = 12, /* degrees */
    HIGHEST_RESULTANT = 32
};

static may_t monic_denominator(const may_poles_t *poles)
{
    may_fraction_t monic;
    may_fraction_inits(poles->ring, &monic, NULL);
    const may_t q = may_fraction_leading(&monic, poles->below, poles->ring) &&
                            may_fraction_div(&monic, poles->below, &monic, poles->ring)
                        ? may_ratint_coefficient_list(&monic, poles->ring)
                        : NULL;
    may_fraction_clears(&monic, NULL);
    return q;
}

/* r(x + centre). Modulo a binomial, x q' is a constant. */
static may_t residue_polynomial(const may_poles_t *poles, may_t centre)
{
    const may_ratfun_t *ring = poles->ring;
    may_fraction_t above, below;
    may_fraction_inits(ring, &above, &below, NULL);
    const bool set = may_fraction_terms(poles->below) == 2
                         ? may_fraction_set_variable(&below, ring)
                         : may_fraction_set_si(&below, 1, 1, ring);
    const may_t r = set && may_fraction_mul(&above, poles->above, &below, ring) &&
                            may_fraction_mul(&below, &below, poles->slope, ring) &&
                            may_ratint_modular_quotient(&above, &above, &below, poles->below, ring)
                        ? may_ratint_coefficient_list(&above, ring)
                        : NULL;
    may_fraction_clears(&above, &below, NULL);
    return may_ratint_list_shifted(r, centre);
}

/* ---- Radicals ---- */

/* For the root radius * exp(I angle), and its conjugate unless it is real. */
static may_t at_angle(may_t r, may_t radius, may_t turn, may_t y, may_t logarithm)
{
    const may_t angle = may_mul(may_mul(MAY_TWO, turn), may_pi());
    may_adder_t real;
    may_adder_t imaginary;
    may_adder_init(&real);
    may_adder_init(&imaginary);
    for (size_t k = 0; k < r->count && !real.failed; k++) {
        if (r->child[k] != MAY_ZERO) {
            const may_t size = may_mul(r->child[k], may_pow(radius, MAY_SMALL(k)));
            const may_t multiple = may_mul(MAY_SMALL(k), angle);
            may_adder_push(&real, MAY_ONE, may_mul(size, may_cos(multiple)));
            may_adder_push(&imaginary, MAY_ONE, may_mul(size, may_sin(multiple)));
        }
    }
    const may_t parts[] = {may_adder_finish(&real), may_adder_finish(&imaginary)};
    const may_t height = may_mul(radius, may_sin(angle));
    const may_t arctangent =
        height != MAY_ZERO
            ? may_ratint_atan_of_quotient(may_sub(y, may_mul(radius, may_cos(angle))), height)
            : MAY_ZERO;
    return may_sub(may_mul(may_expand(parts[0]), logarithm),
                   may_mul(may_expand(may_mul(MAY_TWO, parts[1])), arctangent));
}

/* For the two roots of y^2 - sum y + product. Modulo that, r is low + high y. */
static may_t at_pair(may_t r, may_t sum, may_t product, may_t y, may_t logarithm)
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
        may_ratint_quadratic_integral(&root, &cofactor, may_sub(may_mul(MAY_TWO, y), sum), gap);
    const may_t weight = may_div(may_mul(may_ratint_tidy_constant(high), cofactor), MAY_SMALL(-2));
    return may_add(
        may_mul(mean, logarithm),
        may_ratint_short_product(may_query_shorter_form(weight, may_expand(weight)), integral));
}

static may_t over_factors(const may_poles_t *poles, const may_splitting_t *splitting)
{
    const may_t r = residue_polynomial(poles, splitting->centre);
    const may_t y = may_sub(poles->x, splitting->centre);
    may_adder_t adder;
    may_adder_init(&adder);
    adder.failed = r == NULL;
    for (size_t i = 0; !adder.failed && i < splitting->parts->count; i++) {
        const may_t part = splitting->parts->child[i];
        may_mark_t mark;
        may_mark(mark);
        const may_t logarithm =
            may_ratint_log_of_multiple(may_ratint_real_factor(splitting, i, poles->x));
        const may_t term = splitting->radius != NULL
                               ? at_angle(r, splitting->radius, part, y, logarithm)
                               : at_pair(r, part->child[0], part->child[1], y, logarithm);
        may_adder_push(&adder, MAY_ONE, may_keep(mark, term));
    }
    return may_adder_finish(&adder);
}

/* ---- Residues ---- */

/* The monic polynomial of the distinct residues, from the resultant of q and a - t q'. */
static may_t minimal_polynomial(const may_poles_t *poles)
{
    const may_ratfun_t *ring = poles->ring;
    const may_t t = may_fresh_symbol(poles->x, 0, poles->x);
    may_t parts[2] = {NULL, NULL};
    may_fraction_write(parts, poles->above, ring);
    const may_t above = may_div(parts[0], parts[1]);
    const may_t line =
        may_sub(above, may_mul(t, may_ratfun_write(ring, may_fraction_above(poles->slope))));
    const may_t resultant =
        may_resultant(may_ratfun_write(ring, may_fraction_above(poles->below)), line, poles->x);
    const may_t minimal = may_quo(resultant, may_gcd(resultant, may_diff(resultant, t)), t);
    const may_t degree = may_degree(minimal, t);
    const may_t leading = may_coeff(minimal, t, degree);
    may_t coefficients[HIGHEST_RESULTANT + 1];
    for (int64_t k = 0; leading != NULL && k <= may_small_value(degree); k++) {
        coefficients[k] = may_div(may_coeff(minimal, t, MAY_SMALL(k)), leading);
    }
    return leading != NULL ? may_list((size_t)may_small_value(degree) + 1, coefficients) : NULL;
}

/* Each real factor of the residues' polynomial gives one of q, at whose roots there are at most two
 * residues. It stays where the factors' constants are not known as algebraic numbers. */
static may_t over_residues(const may_poles_t *poles, may_t q, may_t minimal)
{
    const may_t x = poles->x;
    const may_splitting_t splitting = minimal->count < q->count
                                          ? may_ratint_split_really(minimal, x)
                                          : (may_splitting_t){.parts = MAY_STAYS};
    const may_t list =
        may_found(splitting.parts) ? residue_polynomial(poles, MAY_ZERO) : splitting.parts;
    if (!may_found(list)) {
        return list;
    }
    const may_t residue = may_ratint_list_value(list, x);
    const may_t below = may_ratint_list_value(q, x);
    may_t sum = MAY_ZERO;
    for (size_t i = 0; may_found(sum) && i < splitting.parts->count; i++) {
        const may_t factor =
            may_gcd(below, may_rem(may_ratint_real_factor(&splitting, i, residue), below, x));
        if (factor != NULL && !may_occurs(x, factor)) {
            return MAY_STAYS;
        }
        const may_t fraction =
            may_div(may_rem(may_mul(residue, may_diff(factor, x)), factor, x), factor);
        sum = fraction != NULL ? may_add(sum, may_ratint_fraction(fraction, x)) : NULL;
    }
    return sum;
}

/* ---- Quadratics in a power ---- */

/* The sum of w^power log(x - w radius) over the k-th roots of unity w. */
static may_t around_circle(may_t radius, size_t k, size_t power, may_t x)
{
    may_t sum = MAY_ZERO;
    for (size_t i = 0; i < k; i++) {
        const may_t turn = may_set_si_ui(2 * (int64_t)i, k);
        const may_t root = may_mul(may_pow(MAY_MINUS_ONE, turn), radius);
        sum = may_add(sum, may_mul(may_pow(MAY_MINUS_ONE, may_mul(MAY_SMALL(power), turn)),
                                   may_log(may_sub(x, root))));
    }
    return sum;
}

/* For a q = Q(x^k) with a quadratic Q, or else MAY_STAYS. Modulo x^k - s, for a root s of Q, x q'
 * is the constant k s Q'(s). */
static may_t over_two_binomials(const may_poles_t *poles, may_t q)
{
    const size_t k = q->count / 2;
    for (size_t i = 0; i < q->count; i++) {
        if (q->count % 2 == 0 || (i % k != 0 && q->child[i] != MAY_ZERO)) {
            return MAY_STAYS;
        }
    }
    const may_t above = may_ratint_coefficient_list(poles->above, poles->ring);
    const may_t below = may_ratint_coefficient_list(poles->below, poles->ring);
    if (above == NULL || below == NULL) {
        return NULL;
    }
    const may_t a = below->child[2 * k];
    const may_t b = below->child[k];
    may_t gap = may_solve_some_root(
        may_expand(may_sub(may_mul(b, b), may_mul(may_mul(MAY_SMALL(4), a), below->child[0]))), 2);
    may_t sum = MAY_ZERO;
    for (int side = 0; side < 2; side++, gap = may_neg(gap)) {
        may_t s = may_div(may_sub(gap, b), may_mul(MAY_TWO, a));
        s = may_query_shorter_form(s, may_expand(s));
        const may_t radius = may_pow(s, may_set_si_ui(1, k));
        for (size_t j = 0; j < k; j++) {
            may_t weight = j < above->count ? above->child[j] : MAY_ZERO;
            weight =
                j + k < above->count ? may_add(weight, may_mul(above->child[j + k], s)) : weight;
            weight = may_div(may_mul(weight, may_pow_si(radius, (int64_t)(j + 1 - k))),
                             may_mul(MAY_SMALL(k), gap));
            sum = may_add(sum, may_mul(weight, around_circle(radius, k, j + 1, poles->x)));
        }
    }
    return sum;
}

/* ---- ROOTOFs ---- */

/* The list of the roots of a monic polynomial. */
static may_t all_roots(may_t q)
{
    const size_t degree = q->count - 1;
    may_vector_t pairs;
    may_vector_t roots;
    may_vector_init(&pairs);
    may_vector_init(&roots);
    bool going = true;
    for (size_t k = 0; going && k < degree; k++) {
        going = may_vector_push_pair(&pairs, MAY_SMALL(k), may_neg(q->child[k]));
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
static may_t in_real_form(const may_poles_t *poles, may_t r, may_t roots, may_t minimal)
{
    const may_t residues = all_roots(minimal);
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
        const may_t residue = side != MAY_SIGN_UNKNOWN
                                  ? identify(may_ratint_list_value(r, root), residues, values)
                                  : MAY_STAYS;
        sum = !may_found(residue) ? residue
              : side == MAY_SIGN_ZERO
                  ? may_add(sum, may_mul(residue, may_log(may_sub(poles->x, root))))
                  : may_add(sum, at_conjugates(residue, root, poles->x));
    }
    return sum;
}

/* With parameters, a / q' is far shorter than its remainder. */
static may_t over_rootofs(const may_poles_t *poles, may_t q, may_t minimal)
{
    const may_ratfun_t *ring = poles->ring;
    if (q->count - 1 > MAY_HIGHEST_FACTOR) {
        return may_ratint_refuse_factor();
    }
    const bool numeric = may_symbols(q) == 0;
    const may_t roots = all_roots(q);
    const may_t above = numeric ? residue_polynomial(poles, MAY_ZERO)
                                : may_ratint_coefficient_list(poles->above, ring);
    const may_t below = numeric ? MAY_ONE : may_ratint_coefficient_list(poles->slope, ring);
    if (roots == NULL || above == NULL || below == NULL) {
        return NULL;
    }
    const may_t real = minimal != MAY_STAYS && roots->count <= HIGHEST_REAL_FORM
                           ? in_real_form(poles, above, roots, minimal)
                           : MAY_STAYS;
    may_adder_t adder;
    may_adder_init(&adder);
    for (size_t i = 0; real == MAY_STAYS && i < roots->count && !adder.failed; i++) {
        const may_t root = roots->child[i];
        const may_t residue = may_div(may_ratint_list_value(above, root),
                                      numeric ? MAY_ONE : may_ratint_list_value(below, root));
        may_adder_push(&adder, MAY_ONE, may_mul(residue, may_log(may_sub(poles->x, root))));
    }
    const may_t sum = may_adder_finish(&adder);
    return real != MAY_STAYS ? real : sum;
}

may_t may_ratint_by_roots(const may_poles_t *poles)
{
    const may_t q = monic_denominator(poles);
    const may_splitting_t splitting = may_ratint_split_really(q, poles->x);
    if (splitting.parts != MAY_STAYS) {
        return splitting.parts != NULL ? over_factors(poles, &splitting) : NULL;
    }
    const bool rational = poles->ring->domain.variables == 1;
    const may_t nested = may_symbols(q) != 0 ? over_two_binomials(poles, q) : MAY_STAYS;
    if (nested != MAY_STAYS) {
        return nested;
    }
    const may_t minimal =
        rational && q->count - 1 <= HIGHEST_RESULTANT ? minimal_polynomial(poles) : MAY_STAYS;
    const may_t result = may_found(minimal) ? may_tried(over_residues(poles, q, minimal)) : minimal;
    return result == MAY_STAYS ? over_rootofs(poles, q, minimal) : result;
}
