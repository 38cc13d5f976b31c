/* Resultants and discriminants: the choice of a method, and the subresultant sequence (Collins
 * 1967, Brown and Traub 1971).
 *
 * The cost of images on a grid is known beforehand. That of the sequence is not, since its terms
 * may stay few; so it is started, and left once the steps to come look dearer than the grid. */
#include "poly/resultant/resultant.h"

#include <math.h>

#include "poly/core/linear.h"
#include "poly/div/div.h"
#include "poly/mul/mul.h"

enum {
    MOST_MINORS_DEGREE = 64,
    MOST_MINORS = 1 << 16,
    STEP_NANOSECONDS = 15000, /* of the sequence, at least */
    STEP_PRODUCTS = 6,        /* of its two polynomials, which a step costs about */
    FREE_AXES = 4             /* from which the minors are tried before the sequence */
};

/* ---- Steps in place, after whose failure the polynomial is still to be cleared ---- */

static bool scale_by(may_poly_t *a, mpz_srcptr factor, mpz_srcptr divisor)
{
    may_poly_t result;
    const bool done = may_poly_scale(&result, a, factor, divisor);
    may_poly_replace(a, &result);
    return done;
}

static bool negate_if(may_poly_t *a, bool negative)
{
    may_integer_view_t views[2];
    return !negative || scale_by(a, may_view_small(&views[0], -1), may_view_small(&views[1], 1));
}

static bool reduce_by(may_poly_t *a, mpz_srcptr factor, mpz_srcptr modulus)
{
    may_poly_t result;
    const bool done = may_poly_residues(&result, a, factor, modulus);
    may_poly_replace(a, &result);
    return done;
}

/* Multiplies by base^exponent, or divides by it exactly. */
static bool apply_power(may_poly_t *a, const may_poly_t *base, int64_t exponent)
{
    if (exponent == 0 ||
        (may_poly_is_constant(base) && may_poly_word(base, 0) == may_small_word(1))) {
        return true;
    }
    may_poly_t power;
    may_poly_t result = {.layout = a->layout};
    bool exact = true;
    const bool done = may_poly_pow(&power, base, may_magnitude(exponent)) &&
                      (exponent > 0 ? may_poly_mul(&result, a, &power)
                                    : may_poly_divide(&result, &exact, a, &power));
    MAY_ASSERT(!done || exact);
    may_poly_clear(&power);
    may_poly_replace(a, &result);
    return done;
}

static bool set_one(may_poly_t *out, const may_poly_t *like)
{
    may_integer_view_t one;
    return may_poly_set_term(out, like->layout.variables, may_view_small(&one, 1), 0, 0);
}

static bool find_degree(uint64_t *degree, const may_poly_t *a, uint32_t variable)
{
    uint64_t lowest;
    return may_poly_range(&lowest, degree, a, variable);
}

/* ---- The subresultant sequence ---- */

typedef struct {
    uint32_t variable;
    may_poly_t polys[2];
    uint64_t degrees[2];
    may_poly_t leading; /* of the first polynomial; 1 at the start */
    may_poly_t minor;   /* the principal one of its degree; 1 at the start */
    bool negative;
} sequence_t;

/* The minor becomes leading^gap / minor^(gap - 1). Each quotient on the way is exact (Lazard). */
static bool advance_minor(sequence_t *sequence, const may_poly_t *leading, uint64_t gap)
{
    may_poly_t next;
    if (gap == 0 || !may_poly_copy(&next, leading)) {
        return gap == 0;
    }
    bool done = true;
    for (uint32_t bit = may_bit_length(gap) - 1; done && bit-- > 0;) {
        done = apply_power(&next, &next, 1) && apply_power(&next, &sequence->minor, -1) &&
               ((gap >> bit & 1) == 0 ||
                (apply_power(&next, leading, 1) && apply_power(&next, &sequence->minor, -1)));
    }
    may_poly_replace(&sequence->minor, &next);
    return done;
}

static bool take_step(sequence_t *sequence)
{
    const uint64_t gap = sequence->degrees[0] - sequence->degrees[1];
    may_division_t division;
    may_poly_t leading = {.length = 0};
    may_poly_t missing = leading;
    may_poly_t *rest = &division.remainder;
    const may_poly_domain_t integers = may_domain_of(sequence->polys->layout.variables, NULL);
    const bool done =
        may_poly_pseudo_divide(&division, MAY_WANT_REMAINDER, &sequence->polys[0],
                               &sequence->polys[1], sequence->variable, &integers) &&
        may_poly_slice(&leading, &sequence->polys[1], sequence->variable, sequence->degrees[1]) &&
        may_poly_pow(&missing, &leading, gap + 1) && apply_power(&missing, &division.scale, -1) &&
        apply_power(rest, &missing, 1) && apply_power(rest, &sequence->leading, -1) &&
        apply_power(rest, &sequence->minor, -(int64_t)gap) &&
        advance_minor(sequence, &leading, gap);
    sequence->negative ^= sequence->degrees[0] & sequence->degrees[1] & 1;
    may_poly_replace(&sequence->leading, &leading);
    may_poly_replace(&sequence->polys[0], &sequence->polys[1]);
    sequence->polys[1] = *rest;
    sequence->degrees[0] = sequence->degrees[1];
    may_poly_init(rest, 0, 0);
    may_poly_clear(&missing);
    may_division_clear(&division);
    return done && find_degree(&sequence->degrees[1], &sequence->polys[1], sequence->variable);
}

/* Of the steps to come, if they cost no more than the next. */
static bool estimate_rest(double *nanoseconds, const sequence_t *sequence)
{
    double costs[MAY_MUL_KERNELS];
    const double steps = (double)MAY_MIN(sequence->degrees[1], sequence->polys[1].length);
    if (!may_poly_mul_costs(costs, &sequence->polys[0], &sequence->polys[1])) {
        return false;
    }
    double least = INFINITY;
    for (size_t kernel = 0; kernel < MAY_MUL_KERNELS; kernel++) {
        least = fmin(least, costs[kernel]);
    }
    *nanoseconds = steps * (STEP_NANOSECONDS + STEP_PRODUCTS * least);
    return true;
}

/* *done is false if it looks dearer than the rival. */
static bool run_sequence(may_poly_t *out, bool *done, const may_pair_t *pair, double rival)
{
    sequence_t sequence = {.variable = pair->variable,
                           .degrees = {pair->degrees[0], pair->degrees[1]}};
    bool going = may_poly_copy(&sequence.polys[0], pair->polys[0]) &&
                 may_poly_copy(&sequence.polys[1], pair->polys[1]) &&
                 set_one(&sequence.leading, pair->polys[0]) &&
                 set_one(&sequence.minor, pair->polys[0]);
    *done = true;
    for (double spent = 0; going && *done && sequence.degrees[1] > 0;) {
        double rest = 0;
        going = isinf(rival) || estimate_rest(&rest, &sequence);
        *done = rest + spent <= rival;
        spent += rest / (double)MAY_MIN(sequence.degrees[1], sequence.polys[1].length);
        going = going && (!*done || take_step(&sequence));
    }
    may_poly_init(out, pair->polys[0]->layout.variables, 0);
    if (going && *done && sequence.polys[1].length > 0) {
        going = advance_minor(&sequence, &sequence.polys[1], sequence.degrees[0]) &&
                negate_if(&sequence.minor, sequence.negative);
        *out = sequence.minor;
        may_poly_init(&sequence.minor, 0, 0);
    }
    may_poly_clear(&sequence.polys[0]);
    may_poly_clear(&sequence.polys[1]);
    may_poly_clear(&sequence.leading);
    may_poly_clear(&sequence.minor);
    return going;
}

/* ---- Choosing ---- */

/* A minor of half the order has half the degrees. The rows that are shifts of the lower polynomial
 * leave few minors other than 0. */
static bool minors_look_best(const may_grid_t *grid)
{
    const may_pair_t *pair = grid->pair;
    const double order = (double)pair->degrees[0];
    if (grid->axes < may_threshold(FREE_AXES, 3) || order > MOST_MINORS_DEGREE ||
        pair->degrees[1] < 2) {
        return false;
    }
    const double entry =
        (double)pair->polys[0]->length * (double)pair->polys[1]->length / order / 2;
    const double minor = fmin(grid->points / exp2((double)grid->axes), pow(entry, order / 2));
    const double count = may_choices(order, fmin((double)pair->degrees[1], floor(order / 2)));
    return count <= MOST_MINORS &&
           4 * order * count * fmin(entry, minor) * minor <= grid->nanoseconds;
}

static bool find_resultant(may_poly_t *out, const may_pair_t *pair, mpz_srcptr modulus)
{
    may_grid_t grid;
    bool done = false;
    return may_grid_plan(&grid, pair, modulus) &&
           (!minors_look_best(&grid) || may_resultant_by_minors(out, &done, pair)) &&
           (done || run_sequence(out, &done, pair, grid.nanoseconds)) &&
           (done || may_resultant_by_images(out, &grid));
}

bool may_poly_resultant(may_poly_t *out, const may_poly_t *a, const may_poly_t *b,
                        uint32_t variable, mpz_srcptr modulus)
{
    may_poly_init(out, a->layout.variables, 0);
    uint64_t m;
    uint64_t n;
    if (!find_degree(&m, a, variable) || !find_degree(&n, b, variable)) {
        return false;
    }
    if (a->length == 0 || b->length == 0) {
        return true;
    }
    if (MAY_MAX(m, n) > MAY_RESULTANT_DEGREE) {
        return MAY_FAIL(MAY_ERROR_LIMIT, "a resultant takes degrees up to 2^16");
    }
    const may_pair_t pair =
        m >= n ? (may_pair_t){{a, b}, {m, n}, variable} : (may_pair_t){{b, a}, {n, m}, variable};
    may_integer_view_t one;
    const bool done = (pair.degrees[1] == 0 ? may_poly_pow(out, pair.polys[1], pair.degrees[0])
                                            : find_resultant(out, &pair, modulus)) &&
                      negate_if(out, m < n && (m & n & 1) != 0) &&
                      (modulus == NULL || reduce_by(out, may_view_small(&one, 1), modulus));
    return may_poly_keep_if(out, done);
}

/* ---- Discriminants ---- */

/* The two partial derivatives of the form of degree n, which are f' and n f - x f', have the
 * resultant n^(n-2) times the discriminant, up to its sign. No polynomial has to be divided. */
static bool from_partials(may_poly_t *out, const may_poly_t *a, uint32_t variable, uint64_t degree,
                          mpz_srcptr modulus)
{
    may_poly_t partials[2] = {{.length = 0}};
    may_poly_t leading = {.length = 0};
    may_integer_view_t views[2];
    mpz_srcptr one = may_view_small(&views[0], 1);
    mpz_t divisor;
    mpz_init(divisor);
    uint64_t lower = 0;
    bool done = may_poly_weigh(&partials[0], a, variable, 0, true) &&
                may_poly_weigh(&partials[1], a, variable, -(int64_t)degree, false) &&
                (modulus == NULL || (reduce_by(&partials[0], one, modulus) &&
                                     reduce_by(&partials[1], one, modulus))) &&
                may_poly_resultant(out, &partials[0], &partials[1], variable, modulus) &&
                find_degree(&lower, &partials[1], variable) &&
                may_poly_slice(&leading, &partials[0], variable, degree - 1) &&
                apply_power(out, &leading, out->length > 0 ? (int64_t)(degree - 1 - lower) : 0) &&
                may_integer_power(divisor, may_view_small(&views[1], (int64_t)degree), degree - 2);
    /* The second partial was taken with the opposite sign. */
    if ((degree % 4 >= 2) != (degree % 2 == 0)) {
        mpz_neg(divisor, divisor);
    }
    if (done && modulus != NULL) {
        mpz_invert(divisor, divisor, modulus);
        done = reduce_by(out, divisor, modulus);
    } else if (done) {
        done = scale_by(out, one, divisor);
    }
    mpz_clear(divisor);
    may_poly_clear(&partials[0]);
    may_poly_clear(&partials[1]);
    may_poly_clear(&leading);
    return done;
}

bool may_poly_discriminant(may_poly_t *out, const may_poly_t *a, uint32_t variable,
                           mpz_srcptr modulus)
{
    may_poly_init(out, a->layout.variables, 0);
    uint64_t degree;
    if (!find_degree(&degree, a, variable)) {
        return false;
    }
    if (degree <= 1) {
        return degree == 1
                   ? set_one(out, a)
                   : MAY_FAIL(MAY_ERROR_ARGUMENT, "a discriminant needs a degree of at least 1");
    }
    const bool invertible = modulus != NULL && mpz_gcd_ui(NULL, modulus, degree) == 1;
    may_integer_view_t one;
    return may_poly_keep_if(
        out, from_partials(out, a, variable, degree, invertible ? modulus : NULL) &&
                 (modulus == NULL || reduce_by(out, may_view_small(&one, 1), modulus)));
}
