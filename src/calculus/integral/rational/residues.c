/* The logarithms of an integral of a / q. Roots of q with one residue a / q' share a logarithm
 * (Rothstein, 1976; Trager, 1976). Where there is one residue, or a conjugate pair, the roots
 * themselves are not needed: the logarithms' arguments come from the remainder sequence of q
 * (Lazard and Rioboo, 1990), and a complex pair becomes arctangents of polynomials, which have no
 * jumps (Rioboo, 1991). All are in Bronstein, Symbolic Integration I, 1997, chapter 2. */
#include "calculus/integral/rational/rational.h"

/* ---- Short forms ---- */

/* The sum over *content, which is positive and leaves it coprime integer coefficients. */
static may_t primitive(may_t *content, may_t sum)
{
    *content = may_ratfun_written_content(sum);
    return *content == NULL || *content == MAY_ZERO
               ? *content
               : may_scale_terms(may_div(MAY_ONE, *content), sum);
}

may_t may_ratint_log_of_multiple(may_t polynomial)
{
    may_t content;
    return may_log(primitive(&content, may_expand(polynomial)));
}

may_t may_ratint_short_product(may_t constant, may_t x)
{
    if (constant == NULL || x == NULL || may_is_number(constant)) {
        return may_distributed(may_mul(constant, x));
    }
    const bool turn = may_is_sum(x) && may_looks_negative(x) && may_looks_negative(constant);
    return turn ? may_mul(may_neg(constant), may_neg(x)) : may_mul(constant, x);
}

may_t may_ratint_atan_of_quotient(may_t polynomial, may_t divisor)
{
    may_t content;
    may_t above = primitive(&content, may_expand(polynomial));
    if (above != NULL && may_looks_negative(above)) {
        above = may_neg(above);
        content = may_neg(content);
    }
    const may_t factored = may_mul(may_div(content, divisor), above);
    if (factored == NULL || !may_is_sum(above) || may_is_rational(divisor)) {
        return may_atan(factored);
    }
    return may_atan(may_query_shorter_form(factored, may_expand(factored)));
}

static may_t denested_root(may_t square)
{
    return square != NULL && may_symbols(square) == 0 && may_is_sum(square)
               ? may_sqrtsimp(may_sqrt(square))
               : may_solve_some_root(square, 2);
}

/* A rational square comes out of a sum. */
static may_t short_square_root(may_t square)
{
    if (square == NULL || !may_is_sum(square)) {
        return denested_root(square);
    }
    const may_t root = may_sqrt(may_ratfun_written_content(square));
    const may_t outside = root != NULL ? may_coefficient_of(root) : NULL;
    return may_mul(outside, denested_root(may_scale_terms(may_pow_si(outside, -2), square)));
}

/* Logarithms serve a constant that is not real too, since they are then continuous on the reals. */
static bool calls_for_logarithms(may_t gap)
{
    return may_symbols(gap) == 0 ? may_constant_sign(gap) != MAY_SIGN_POSITIVE
                                 : may_query_seems_negative(gap);
}

static may_t log_difference(may_t a, may_t b)
{
    return may_sub(may_ratint_log_of_multiple(may_sub(a, b)),
                   may_ratint_log_of_multiple(may_add(a, b)));
}

may_t may_ratint_quadratic_integral(may_t *root, may_t *cofactor, may_t slope, may_t gap)
{
    if (gap == NULL) {
        return *root = *cofactor = NULL;
    }
    if (may_test_zero(gap) == MAY_YES) {
        *root = MAY_ONE;
        *cofactor = MAY_ZERO;
        return may_div(MAY_SMALL(-2), slope);
    }
    if (calls_for_logarithms(gap)) {
        *root = short_square_root(may_neg(gap));
        *cofactor = may_neg(*root);
        return log_difference(slope, *root);
    }
    *root = *cofactor = short_square_root(gap);
    return may_mul(MAY_TWO, may_ratint_atan_of_quotient(slope, *root));
}

/* ---- Two residues ---- */

/* Of a constant over a quadratic. */
static may_t over_quadratic(may_fraction_t *constant, const may_poles_t *poles)
{
    const may_ratfun_t *ring = poles->ring;
    const may_t q = may_ratint_coefficient_list(poles->below, ring);
    if (q == NULL) {
        return NULL;
    }
    const may_t gap = may_expand(may_sub(may_mul(MAY_SMALL(4), may_mul(q->child[0], q->child[2])),
                                         may_mul(q->child[1], q->child[1])));
    may_t root;
    may_t cofactor;
    const may_t integral = may_ratint_quadratic_integral(
        &root, &cofactor, may_ratfun_write(ring, may_fraction_above(poles->slope)), gap);
    return may_ratint_short_product(may_div(may_ratint_short_value(constant, ring), root),
                                    integral);
}

/* An integral of the derivative of atan(u / (w v)), for coprime polynomials of which u has the
 * higher degree. With s v - t u = 1, that differs by a constant from
 * atan((s u + w^2 t v) / w) + atan(s / (w t)). It spends u and v. */
static may_t arctangents(may_fraction_t *u, may_fraction_t *v, const may_fraction_t *minus_square,
                         may_t w, const may_ratfun_t *ring)
{
    may_fraction_t s, t, sum;
    may_fraction_inits(ring, &s, &t, &sum, NULL);
    may_t total = MAY_ZERO;
    bool last = false;
    while (total != NULL && !last) {
        last = may_fraction_degree(v, ring) == 0;
        bool going;
        if (last) {
            going = may_fraction_div(&sum, u, v, ring);
        } else {
            going = may_fraction_euclid(&t, &s, v, u, ring) && may_fraction_mul(&t, &s, v, ring) &&
                    may_fraction_divide(&t, NULL, &t, u, ring) &&
                    may_fraction_mul(&sum, &s, u, ring) && may_fraction_mul(v, v, &t, ring) &&
                    may_fraction_submul(&sum, v, minus_square, ring) &&
                    may_fraction_set(u, &s, ring) && may_fraction_set(v, &t, ring);
        }
        const may_t parts = going ? may_fraction_parts(&sum, ring) : NULL;
        total = may_add(
            total, may_ratint_atan_of_quotient(may_op(parts, 0), may_mul(may_op(parts, 1), w)));
    }
    may_fraction_clears(&s, &t, &sum, NULL);
    return total;
}

/* The u of half the degree of q, and the v of less, with u = residue * v modulo q. */
static bool split_residue(may_fraction_t *u, may_fraction_t *v, const may_fraction_t *above,
                          const may_poles_t *poles)
{
    const may_ratfun_t *ring = poles->ring;
    may_fraction_t earlier[2], quotient;
    may_fraction_inits(ring, &earlier[0], &earlier[1], &quotient, NULL);
    bool going = may_fraction_set(&earlier[0], poles->below, ring) &&
                 may_fraction_set_si(v, 1, 1, ring) &&
                 may_ratint_modular_quotient(u, above, poles->slope, poles->below, ring);
    while (going && 2 * may_fraction_degree(u, ring) > may_fraction_degree(poles->below, ring)) {
        going = may_fraction_divide(&quotient, &earlier[0], &earlier[0], u, ring) &&
                may_fraction_submul(&earlier[1], &quotient, v, ring);
        const may_fraction_t next[] = {earlier[0], earlier[1]};
        earlier[0] = *u;
        earlier[1] = *v;
        *u = next[0];
        *v = next[1];
    }
    going = going && may_fraction_leading(&quotient, u, ring) &&
            may_fraction_div(u, u, &quotient, ring) && may_fraction_div(v, v, &quotient, ring);
    may_fraction_clears(&earlier[0], &earlier[1], &quotient, NULL);
    return going;
}

/* Sets the square of the residues, and leaves it zero unless it is the same at all roots. */
static bool find_square(may_fraction_t *square, const may_fraction_t *above,
                        const may_poles_t *poles)
{
    const may_ratfun_t *ring = poles->ring;
    may_fraction_t top, bottom;
    may_fraction_inits(ring, &top, &bottom, NULL);
    bool going = may_fraction_mul(&top, above, above, ring) &&
                 may_fraction_divide(NULL, &top, &top, poles->below, ring) &&
                 may_fraction_mul(&bottom, poles->slope, poles->slope, ring) &&
                 may_fraction_divide(NULL, &bottom, &bottom, poles->below, ring);
    if (going && may_fraction_degree(&top, ring) == may_fraction_degree(&bottom, ring)) {
        going = may_fraction_divide(square, &top, &top, &bottom, ring);
        if (may_fraction_terms(&top) > 0) {
            may_fraction_set_zero(square, ring);
        }
    }
    may_fraction_clears(&top, &bottom, NULL);
    return going;
}

/* The residue r belongs to the roots of u - r v. */
static may_t of_opposite_residues(const may_fraction_t *above, may_fraction_t *square,
                                  const may_poles_t *poles)
{
    const may_ratfun_t *ring = poles->ring;
    may_fraction_t u, v;
    may_fraction_inits(ring, &u, &v, NULL);
    const may_t gap = may_neg(may_fraction_polynomial(square, ring));
    may_t result = NULL;
    if (gap != NULL && split_residue(&u, &v, above, poles)) {
        if (calls_for_logarithms(gap)) {
            const may_t r = short_square_root(may_neg(gap));
            result = may_ratint_short_product(
                r, log_difference(may_fraction_value(&u, ring),
                                  may_mul(r, may_fraction_value(&v, ring))));
        } else {
            const may_t w = short_square_root(gap);
            result = may_ratint_short_product(may_mul(MAY_SMALL(-2), w),
                                              arctangents(&u, &v, square, w, ring));
        }
    }
    may_fraction_clears(&u, &v, NULL);
    return result;
}

/* Taking the mean of the residues away leaves two of them opposite. */
may_t may_ratint_poles(const may_poles_t *poles)
{
    const may_ratfun_t *ring = poles->ring;
    const slong degree = may_fraction_degree(poles->below, ring);
    may_fraction_t mean, rest, square;
    may_fraction_inits(ring, &mean, &rest, &square, NULL);
    may_t result = NULL;
    if (may_fraction_divide(&mean, &rest, poles->above, poles->slope, ring) &&
        (degree <= 2 || degree % 2 == 1 || find_square(&square, &rest, poles))) {
        result = may_fraction_terms(&rest) == 0    ? MAY_ZERO
                 : degree == 2                     ? over_quadratic(&rest, poles)
                 : may_fraction_terms(&square) > 0 ? of_opposite_residues(&rest, &square, poles)
                                                   : MAY_STAYS;
    }
    if (result == MAY_STAYS) {
        result = may_ratint_by_roots(poles);
    } else if (may_fraction_terms(&mean) > 0) {
        may_t content;
        const may_t logarithm =
            may_log(may_ratfun_write_primitive(&content, ring, may_fraction_above(poles->below)));
        result = may_add(result, may_mul(may_ratint_short_value(&mean, ring), logarithm));
    }
    may_fraction_clears(&mean, &rest, &square, NULL);
    return result;
}
