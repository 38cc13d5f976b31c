/* Roots of polynomials. libmay counts them by real and then imaginary part, and other systems in
 * other ways, so the roots are found as certified floats and ranked. Which of them are real is
 * proved. A choice that the floats do not settle is refused. */
#include <complex.h>
#include <math.h>

#include "basic/basic.h"
#include "exchange/exchange.h"
#include "expr/number/number.h"

#define NEAR_TIE 1e-9

enum {
    HIGHEST_DEGREE = 256,
    DIGITS = 17
};

typedef struct {
    size_t count;
    size_t real; /* how many are */
    double complex values[HIGHEST_DEGREE];
} roots_t;

may_t may_exchange_slot(void)
{
    return may_symbol("#", 1);
}

static may_t sibling(may_t root, size_t index)
{
    return may_root_of_pairs(root->child[0], MAY_SMALL(index),
                             (may_pairs_t){root->child + 2, root->count / 2 - 1});
}

/* False, with an error only if something failed, unless the coefficients are real numbers. */
static bool has_real_coefficients(may_t root)
{
    bool real = may_symbols(root) == 0 && may_root_degree(root) <= HIGHEST_DEGREE;
    for (size_t i = 3; real && i < root->count; i += 2) {
        real = may_has(root->child[i], MAY_FLAG_REAL) || may_is_rational(root->child[i]);
    }
    return real;
}

/* A part that is 0 as a double is so in fact. */
static may_truth_t read_part(double *out, may_t part, may_t rounded)
{
    if (rounded == NULL || may_get_d(out, rounded) != MAY_OK) {
        return MAY_UNKNOWN;
    }
    return isfinite(*out) && (*out != 0 || may_test_zero(part) == MAY_YES) ? MAY_YES : MAY_NO;
}

/* MAY_UNKNOWN is an error. */
static may_truth_t find_roots(roots_t *roots, may_t root)
{
    may_truth_t found = has_real_coefficients(root) ? MAY_YES : MAY_NO;
    roots->count = (size_t)may_root_degree(root);
    roots->real = 0;
    for (size_t i = 0; found == MAY_YES && i < roots->count; i++) {
        may_mark_t mark;
        may_mark(mark);
        const may_t x = sibling(root, i + 1);
        const may_t value = may_evalf(x, DIGITS);
        double parts[2] = {0, 0};
        found = read_part(&parts[0], may_real(x), may_real(value));
        found = found == MAY_YES ? read_part(&parts[1], may_imag(x), may_imag(value)) : found;
        roots->values[i] = parts[0] + parts[1] * I;
        roots->real += parts[1] == 0;
        may_release(mark);
    }
    return found;
}

/* ---- Ranks, from 1; or 0 where it is not sure ---- */

/* SymPy and Mathematica promise no order among several pairs of conjugates. */
static size_t rank_real_first(const roots_t *roots, size_t place)
{
    const double imaginary = cimag(roots->values[place]);
    if (imaginary != 0) {
        return roots->count - roots->real == 2 ? roots->count - (imaginary < 0) : 0;
    }
    size_t rank = 1;
    for (size_t i = 0; i < place; i++) {
        rank += cimag(roots->values[i]) == 0;
    }
    return rank;
}

static double angle_of(double complex z)
{
    const double angle = atan2(cimag(z) + 0.0, creal(z) + 0.0);
    return angle < 0 ? angle + 2 * M_PI : angle;
}

static size_t rank_by_angle(const roots_t *roots, size_t place)
{
    const double complex z = roots->values[place];
    size_t rank = 1;
    for (size_t i = 0; i < roots->count; i++) {
        const double complex w = roots->values[i];
        const bool on_axis = (cimag(z) == 0 && cimag(w) == 0) || (creal(z) == 0 && creal(w) == 0);
        const double turn = angle_of(z) - angle_of(w);
        const double gap = on_axis && turn == 0 ? 1 - cabs(w) / cabs(z) : turn;
        if (i != place && !(fabs(gap) > NEAR_TIE)) {
            return 0;
        }
        rank += i != place && gap > 0;
    }
    return rank;
}

static size_t rank_of(const roots_t *roots, size_t place, may_root_choice_t choice)
{
    return (choice == MAY_ROOT_REAL_FIRST ? rank_real_first : rank_by_angle)(roots, place);
}

static bool is_nearest(const roots_t *roots, size_t place, double complex z)
{
    const double reach = 2 * cabs(roots->values[place] - z) + NEAR_TIE * cabs(z);
    for (size_t i = 0; i < roots->count; i++) {
        if (i != place && !(cabs(roots->values[i] - z) > reach)) {
            return false;
        }
    }
    return true;
}

may_t may_exchange_pick(may_t root, may_root_choice_t choice)
{
    roots_t roots;
    const may_truth_t found = find_roots(&roots, root);
    const size_t place = (size_t)may_small_value(root->child[1]) - 1;
    if (found != MAY_YES) {
        return found == MAY_NO ? MAY_STAYS : NULL;
    }
    if (choice == MAY_ROOT_NEAR) {
        const double complex z = roots.values[place];
        return is_nearest(&roots, place, z) ? may_complex(may_set_d(creal(z)), may_set_d(cimag(z)))
                                            : MAY_STAYS;
    }
    const size_t rank = rank_of(&roots, place, choice);
    return rank > 0 ? MAY_SMALL(rank) : MAY_STAYS;
}

/* ---- Reading ---- */

static may_t variable_of(may_t polynomial)
{
    const may_t slot = may_exchange_slot();
    if (slot == NULL || may_occurs(slot, polynomial)) {
        return slot;
    }
    const may_t symbols = may_indets(polynomial);
    if (symbols != NULL && symbols->count != 1) {
        return may_error_set(MAY_ERROR_ARGUMENT, "the polynomial of a root needs one variable");
    }
    return symbols != NULL ? symbols->child[0] : NULL;
}

static may_t any_root(may_t polynomial)
{
    const may_t x = may_check_operand(polynomial) ? variable_of(polynomial) : NULL;
    may_vector_t pairs;
    may_vector_init(&pairs);
    const bool read = x != NULL && may_append_coefficients(&pairs, polynomial, x);
    const may_t degree = read && pairs.count > 0 ? pairs.items[pairs.count - 2] : MAY_ZERO;
    const may_t leading = read && pairs.count > 0 ? pairs.items[pairs.count - 1] : MAY_ONE;
    may_vector_clear(&pairs);
    if (!read) {
        return NULL;
    }
    if (!may_is_small(degree) || may_small_value(degree) < 1) {
        return may_error_set(MAY_ERROR_ARGUMENT, "the polynomial of a root is no constant");
    }
    const may_t rest = may_expand(may_sub(may_mul(leading, may_pow(x, degree)), polynomial));
    return may_rootof((unsigned long)may_small_value(degree), may_div(rest, leading), x, 0);
}

may_t may_exchange_root(may_t polynomial, may_root_choice_t choice, may_t which)
{
    const may_t root = any_root(polynomial);
    if (root == NULL || choice == MAY_ROOT_ANY ||
        (!may_is(root, MAY_NODE_ROOTOF) && (which == MAY_ONE || choice == MAY_ROOT_NEAR))) {
        return root;
    }
    double near[2] = {0, 0};
    if (choice == MAY_ROOT_NEAR && (may_get_d(&near[0], may_real(which)) != MAY_OK ||
                                    may_get_d(&near[1], may_imag(which)) != MAY_OK)) {
        return NULL;
    }
    roots_t roots;
    const may_truth_t found = may_is(root, MAY_NODE_ROOTOF) ? find_roots(&roots, root) : MAY_NO;
    for (size_t i = 0; found == MAY_YES && which != NULL && i < roots.count; i++) {
        if (choice == MAY_ROOT_NEAR
                ? is_nearest(&roots, i, near[0] + near[1] * I)
                : which != MAY_ZERO && MAY_SMALL(rank_of(&roots, i, choice)) == which) {
            return sibling(root, i + 1);
        }
    }
    return found == MAY_UNKNOWN
               ? NULL
               : may_error_set(
                     MAY_ERROR_ARGUMENT,
                     "it is not sure which root of the polynomial the other system means");
}
