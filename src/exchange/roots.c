/* Roots of polynomials with rational coefficients. libmay counts them by real and then imaginary
 * part, and other systems in other ways, so all are found as certified doubles and ranked. A choice
 * that those do not settle is refused.
 *
 * The roots must lie well apart. Then one that is near the real axis is real, for its conjugate is
 * a root too; and likewise for the imaginary axis, if the polynomial is even or odd. */
#include <complex.h>
#include <float.h>
#include <math.h>

#include "basic/basic.h"
#include "exchange/exchange.h"
#include "expr/number/number.h"

#define NEAR_TIE 1e-9
#define NEAR_AXIS 1e-12

enum {
    HIGHEST_DEGREE = 256
};

typedef struct {
    size_t count;
    size_t real; /* how many are */
    bool symmetric;
    double complex values[HIGHEST_DEGREE];
} roots_t;

may_t may_exchange_slot(void)
{
    return may_symbol("#", 1);
}

may_t may_exchange_polynomial(may_t root)
{
    const may_t slot = may_exchange_slot();
    may_adder_t adder;
    may_adder_init(&adder);
    may_adder_push(&adder, MAY_ONE, may_pow(slot, root->child[0]));
    for (size_t i = 2; i < root->count; i += 2) {
        may_adder_push(&adder, MAY_MINUS_ONE,
                       may_mul(root->child[i + 1], may_pow(slot, root->child[i])));
    }
    return may_adder_finish(&adder);
}

/* Whatever the working precision is. */
static may_t as_double(may_t x)
{
    const mpfr_prec_t usual = may_kernel_prec(DBL_MANT_DIG);
    const may_t value = may_evalf(x, 0);
    may_kernel_prec(usual);
    return value;
}

static bool read_complex(double complex *out, may_t x)
{
    const may_t value = as_double(x);
    double parts[2] = {0, 0};
    const bool read = may_get_d(&parts[0], may_real(value)) == MAY_OK &&
                      may_get_d(&parts[1], may_imag(value)) == MAY_OK;
    const double least = NEAR_AXIS * hypot(parts[0], parts[1]);
    *out = (fabs(parts[0]) < least ? 0 : parts[0]) + (fabs(parts[1]) < least ? 0 : parts[1]) * I;
    return read;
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

/* The count if none is clearly nearest. */
static size_t place_near(const roots_t *roots, double complex z)
{
    size_t place = 0;
    while (place < roots->count && !is_nearest(roots, place, z)) {
        place++;
    }
    return place;
}

/* MAY_UNKNOWN is an error. */
static may_truth_t find_roots(roots_t *roots, may_t root)
{
    roots->count = (size_t)may_root_degree(root);
    roots->real = 0;
    roots->symmetric = true;
    bool fit = roots->count <= HIGHEST_DEGREE;
    for (size_t i = 2; i < root->count; i += 2) {
        fit = fit && may_is_rational(root->child[i + 1]);
        roots->symmetric &= (may_root_degree(root) - may_small_value(root->child[i])) % 2 == 0;
    }
    if (!fit) {
        return MAY_NO;
    }
    const mpfr_prec_t usual = may_kernel_prec(DBL_MANT_DIG);
    const may_t all = may_nroots(may_exchange_polynomial(root), may_exchange_slot());
    may_kernel_prec(usual);
    for (size_t i = 0; i < roots->count; i++) {
        if (all == NULL || !read_complex(&roots->values[i], all->child[i])) {
            return MAY_UNKNOWN;
        }
        roots->real += cimag(roots->values[i]) == 0;
        fit = fit && (may_zero_p(all->child[i]) || isnormal(NEAR_AXIS * cabs(roots->values[i])));
    }
    for (size_t i = 0; fit && i < roots->count; i++) {
        fit = is_nearest(roots, i, roots->values[i]);
    }
    return fit ? MAY_YES : MAY_NO;
}

/* ---- Ranks, from 1; or 0 where it is not sure ---- */

/* SymPy and Mathematica promise no order among several pairs of conjugates. */
static size_t rank_real_first(const roots_t *roots, double complex z)
{
    if (cimag(z) != 0) {
        return roots->count - roots->real == 2 ? roots->count - (cimag(z) < 0) : 0;
    }
    size_t rank = 1;
    for (size_t i = 0; i < roots->count; i++) {
        rank += cimag(roots->values[i]) == 0 && creal(roots->values[i]) < creal(z);
    }
    return rank;
}

static double angle_of(double complex z)
{
    const double angle = atan2(cimag(z) + 0.0, creal(z) + 0.0);
    return angle < 0 ? angle + 2 * M_PI : angle;
}

static size_t rank_by_angle(const roots_t *roots, double complex z)
{
    size_t rank = 1;
    for (size_t i = 0; i < roots->count; i++) {
        const double complex w = roots->values[i];
        const bool on_axis = (cimag(z) == 0 && cimag(w) == 0) ||
                             (roots->symmetric && creal(z) == 0 && creal(w) == 0);
        const double turn = angle_of(z) - angle_of(w);
        if (on_axis && turn == 0) {
            rank += cabs(w) < cabs(z);
        } else if (w != z && fabs(turn) <= NEAR_TIE) {
            return 0;
        } else {
            rank += turn > 0;
        }
    }
    return rank;
}

static size_t rank_of(const roots_t *roots, size_t place, may_root_choice_t choice)
{
    return (choice == MAY_ROOT_REAL_FIRST ? rank_real_first : rank_by_angle)(roots,
                                                                             roots->values[place]);
}

may_t may_exchange_pick(may_t root, may_root_choice_t choice)
{
    roots_t roots;
    double complex z = 0;
    const may_truth_t found = find_roots(&roots, root);
    if (found != MAY_YES || !read_complex(&z, root)) {
        return found == MAY_NO ? MAY_STAYS : NULL;
    }
    const size_t place = place_near(&roots, z);
    if (place < roots.count && choice == MAY_ROOT_NEAR) {
        return as_double(root);
    }
    const size_t rank = place < roots.count ? rank_of(&roots, place, choice) : 0;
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

/* The count if there is none. */
static size_t place_of_rank(const roots_t *roots, may_root_choice_t choice, may_t rank)
{
    size_t place = 0;
    while (place < roots->count &&
           (rank == MAY_ZERO || MAY_SMALL(rank_of(roots, place, choice)) != rank)) {
        place++;
    }
    return place;
}

/* The doubles are in libmay's order, unless their real parts are too close to tell. */
static may_t root_at(const roots_t *roots, size_t place, may_t root)
{
    for (size_t i = 0; place < roots->count && i < roots->count; i++) {
        const may_t x = may_root_of_pairs(root->child[0], MAY_SMALL((place + i) % roots->count + 1),
                                          (may_pairs_t){root->child + 2, root->count / 2 - 1});
        double complex z = 0;
        if (!read_complex(&z, x)) {
            return NULL;
        }
        if (is_nearest(roots, place, z)) {
            return x;
        }
    }
    return MAY_STAYS;
}

static may_t chosen_root(may_t root, may_root_choice_t choice, may_t which)
{
    if (!may_is(root, MAY_NODE_ROOTOF)) {
        return which == MAY_ONE || choice == MAY_ROOT_NEAR ? root : MAY_STAYS;
    }
    roots_t roots;
    const may_truth_t found = find_roots(&roots, root);
    if (found != MAY_YES) {
        return found == MAY_NO ? MAY_STAYS : NULL;
    }
    if (choice != MAY_ROOT_NEAR) {
        return root_at(&roots, place_of_rank(&roots, choice, which), root);
    }
    double complex z = 0;
    return read_complex(&z, which) ? root_at(&roots, place_near(&roots, z), root) : NULL;
}

may_t may_exchange_root(may_t polynomial, may_root_choice_t choice, may_t which)
{
    const may_t root = any_root(polynomial);
    const may_t chosen =
        root == NULL || choice == MAY_ROOT_ANY ? root : chosen_root(root, choice, which);
    return chosen != MAY_STAYS
               ? chosen
               : may_error_set(
                     MAY_ERROR_ARGUMENT,
                     "it is not sure which root of the polynomial the other system means");
}
