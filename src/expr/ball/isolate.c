/* All roots are isolated at a low precision, and interval Newton steps sharpen those that matter.
 *
 * The index needs equal real parts to be proved so. That is quick for two conjugates, and for roots
 * on an axis about which their factor is symmetric. Otherwise it takes the separation bound. */
#include "expr/ball/isolate.h"

#include <math.h>
#include <stdlib.h>

#include <flint/fmpq.h>
#include <flint/fmpq_poly.h>
#include <flint/fmpz_poly.h>
#include <flint/fmpz_poly_factor.h>

#include MAY_ARB(acb_poly.h)

#include "expr/ball/polish.h"
#include "expr/number/number.h"
#include "runtime/long_flint.h"

enum {
    FIRST_BITS = 128,
    GUARD_BITS = 64,
    MOST_INEXACT_BITS = 2048, /* with coefficients in balls, a multiple root never comes apart */
    REMEMBERED = 4
};

typedef struct {
    acb_poly_t poly;
    slong multiplicity;
    bool real;      /* its coefficients are */
    bool symmetric; /* with z, the mirror image of z in the axis is a root */
    fmpq_t axis;
} factor_t;

typedef struct {
    const factor_t *factor;
    slong conjugate; /* its place, or -1 */
    bool on_axis;
} place_t;

/* The distinct roots, factor by factor. The arrays have room for `room` items. */
typedef struct {
    slong room;
    slong factor_count;
    slong count;
    factor_t *factors;
    place_t *places;
    acb_ptr balls;
} roots_t;

static void roots_init(roots_t *roots, slong room)
{
    *roots = (roots_t){.room = room,
                       .factors = flint_calloc((size_t)room, sizeof(factor_t)),
                       .places = flint_calloc((size_t)room, sizeof(place_t)),
                       .balls = _acb_vec_init(room)};
}

static void roots_clear(roots_t *roots)
{
    for (slong i = 0; i < roots->factor_count; i++) {
        acb_poly_clear(roots->factors[i].poly);
        fmpq_clear(roots->factors[i].axis);
    }
    flint_free(roots->factors);
    flint_free(roots->places);
    _acb_vec_clear(roots->balls, roots->room);
}

static factor_t *new_factor(roots_t *roots, slong multiplicity)
{
    factor_t *factor = &roots->factors[roots->factor_count++];
    acb_poly_init(factor->poly);
    fmpq_init(factor->axis);
    factor->multiplicity = multiplicity;
    factor->real = factor->symmetric = true;
    return factor;
}

/* The one ball among these that meets the image, or -1. */
static slong only_meeting(const roots_t *roots, slong begin, slong end, acb_srcptr image)
{
    slong found = -1;
    for (slong i = begin; i < end; i++) {
        if (acb_overlaps(image, roots->balls + i)) {
            if (found >= 0) {
                return -1;
            }
            found = i;
        }
    }
    return found;
}

/* Enters the latest factor's balls. A symmetry maps roots to roots, so the one ball that a root's
 * image meets holds that image. */
static void enter_roots(roots_t *roots, slong bits)
{
    const factor_t *factor = &roots->factors[roots->factor_count - 1];
    const slong begin = roots->count;
    roots->count += acb_poly_degree(factor->poly);
    acb_t image;
    acb_init(image);
    for (slong i = begin; i < roots->count; i++) {
        acb_srcptr ball = roots->balls + i;
        acb_conj(image, ball);
        const slong conjugate = factor->real ? only_meeting(roots, begin, roots->count, image) : -1;
        arb_set_fmpq(acb_realref(image), factor->axis, bits);
        arb_mul_2exp_si(acb_realref(image), acb_realref(image), 1);
        arb_sub(acb_realref(image), acb_realref(image), acb_realref(ball), bits);
        arb_set(acb_imagref(image), acb_imagref(ball));
        roots->places[i] =
            (place_t){factor, conjugate,
                      factor->symmetric && only_meeting(roots, begin, roots->count, image) == i};
    }
    acb_clear(image);
}

/* ---- Rational coefficients ---- */

static bool read_integral(fmpz_poly_t out, may_t root)
{
    fmpq_poly_t poly;
    fmpq_t coefficient;
    fmpq_poly_init(poly);
    fmpq_init(coefficient);
    fmpq_poly_set_coeff_si(poly, may_small_value(root->child[0]), -1);
    size_t i = 2;
    for (; i < root->count && may_is_rational(root->child[i + 1]); i += 2) {
        may_rational_view_t view;
        fmpq_set_mpq(coefficient, may_view_rational(&view, root->child[i + 1]));
        fmpq_poly_set_coeff_fmpq(poly, may_small_value(root->child[i]), coefficient);
    }
    fmpq_poly_get_numerator(out, poly);
    fmpq_poly_clear(poly);
    fmpq_clear(coefficient);
    return i == root->count;
}

/* The only possible axis goes through the mean of the roots. */
static void find_axis(factor_t *factor, const fmpz_poly_t integral)
{
    const slong degree = fmpz_poly_degree(integral);
    fmpq_poly_t poly;
    fmpq_poly_t shift;
    fmpz_t divisor;
    fmpq_poly_init(poly);
    fmpq_poly_init(shift);
    fmpz_init(divisor);
    fmpz_mul_si(divisor, integral->coeffs + degree, -degree);
    fmpq_set_fmpz_frac(factor->axis, integral->coeffs + degree - 1, divisor);
    fmpq_poly_set_fmpq(shift, factor->axis);
    fmpq_poly_set_coeff_si(shift, 1, 1);
    fmpq_poly_set_fmpz_poly(poly, integral);
    fmpq_poly_compose(poly, poly, shift);
    for (slong k = degree - 1; k >= 0; k -= 2) {
        factor->symmetric = factor->symmetric && fmpz_is_zero(poly->coeffs + k);
    }
    fmpq_poly_clear(poly);
    fmpq_poly_clear(shift);
    fmpz_clear(divisor);
}

/* False if the call has to stop. The roots are to be cleared even so. */
static bool isolate_integral(roots_t *roots, const fmpz_poly_t integral, slong bits)
{
    fmpz_poly_factor_t factors;
    fmpz_poly_factor_init(factors);
    bool going = may_long_poly_factor(factors, integral);
    roots_init(roots, fmpz_poly_degree(integral));
    for (slong i = 0; going && i < factors->num; i++) {
        factor_t *factor = new_factor(roots, factors->exp[i]);
        acb_poly_set_fmpz_poly(factor->poly, factors->p + i, ARF_PREC_EXACT);
        find_axis(factor, factors->p + i);
        going = may_root_balls(roots->balls + roots->count, factor->poly->coeffs,
                               (size_t)acb_poly_degree(factor->poly), bits);
        if (going) {
            enter_roots(roots, bits);
        }
    }
    fmpz_poly_factor_clear(factors);
    return going;
}

/* A thread remembers its latest polynomials, since their roots are asked for one by one. An entry
 * depends on its key alone, so no result shows what was remembered. They are on the heap, since a
 * late dlopen finds little room for threads' variables. */
static _Thread_local struct {
    size_t made;
    struct memory {
        fmpz_poly_t integral;
        slong bits;
        roots_t roots;
    } entries[REMEMBERED];
} * memories;

static void forget(struct memory *entry)
{
    if (entry->bits != 0) {
        fmpz_poly_clear(entry->integral);
        roots_clear(&entry->roots);
        entry->bits = 0;
    }
}

/* FLINT takes the integers back into its cache, which may have been freed already. */
static void forget_all(void)
{
    for (size_t i = 0; memories != NULL && i < REMEMBERED; i++) {
        forget(&memories->entries[i]);
    }
    may_free(memories);
    memories = NULL;
    flint_cleanup();
}

static const roots_t *remembered_roots(const fmpz_poly_t integral, slong bits)
{
    may_at_thread_end(forget_all);
    if (memories == NULL && (memories = may_allocate_zeroed(1, sizeof *memories)) == NULL) {
        return NULL;
    }
    for (size_t i = 0; i < REMEMBERED; i++) {
        const struct memory *entry = &memories->entries[i];
        if (entry->bits == bits && fmpz_poly_equal(entry->integral, integral)) {
            return &entry->roots;
        }
    }
    /* While it waits for tasks, this thread may come here again. */
    roots_t roots;
    if (!isolate_integral(&roots, integral, bits)) {
        roots_clear(&roots);
        return NULL;
    }
    struct memory *entry = &memories->entries[memories->made++ % REMEMBERED];
    forget(entry);
    fmpz_poly_init(entry->integral);
    fmpz_poly_set(entry->integral, integral);
    entry->bits = bits;
    entry->roots = roots;
    return &entry->roots;
}

/* ---- Coefficients in balls ---- */

/* Only the root 0 may be multiple. Says whether the roots have come apart. */
static bool isolate_inexact(roots_t *roots, const may_root_request_t *request, slong bits)
{
    const may_t root = request->root;
    const slong lowest = may_small_value(root->child[2]);
    const slong degree = may_small_value(root->child[0]) - lowest;
    roots_init(roots, degree + 1);
    if (lowest > 0) {
        acb_poly_set_coeff_si(new_factor(roots, lowest)->poly, 1, 1);
        enter_roots(roots, bits);
    }
    factor_t *factor = new_factor(roots, 1);
    acb_poly_set_coeff_si(factor->poly, degree, -1);
    for (size_t i = 2; i < root->count; i += 2) {
        acb_srcptr coefficient = request->coefficients + i / 2 - 1;
        const slong exponent = may_small_value(root->child[i]) - lowest;
        acb_poly_set_coeff_acb(factor->poly, exponent, coefficient);
        factor->real = factor->real && acb_is_real(coefficient);
        factor->symmetric = factor->symmetric && factor->real && (degree - exponent) % 2 == 0;
    }
    if (acb_poly_find_roots(roots->balls + roots->count, factor->poly, NULL, 4 * degree + bits / 2,
                            bits) < degree) {
        return false;
    }
    enter_roots(roots, bits);
    return true;
}

/* ---- Choosing ---- */

typedef struct {
    const may_root_request_t *request;
    const roots_t *roots;
    acb_ptr balls; /* each is sharpened once, when it is needed */
    bool *sharpened;
    bool blurred; /* a finer isolation might do better */
    double wanted;
} choice_t;

/* A root in the ball B with the midpoint m lies in m - p(m) / p'(B), since B is convex. */
static void newton(acb_ptr ball, const acb_poly_t poly, slong precision)
{
    acb_poly_t derivative;
    acb_poly_init(derivative);
    acb_poly_derivative(derivative, poly, precision + GUARD_BITS);
    acb_ptr work = _acb_vec_init(3);
    slong guard = GUARD_BITS + 2 * poly->length;
    for (slong accuracy; (accuracy = acb_rel_accuracy_bits(ball)) < precision && accuracy > 0;) {
        const slong bits = MAY_MIN(2 * accuracy, precision) + guard;
        acb_get_mid(work, ball);
        acb_poly_evaluate_rectangular(work + 1, poly, work, bits);
        acb_poly_evaluate_rectangular(work + 2, derivative, ball, accuracy + guard);
        acb_div(work + 1, work + 1, work + 2, bits);
        acb_sub(work, work, work + 1, bits);
        if (acb_is_finite(work) && acb_rel_accuracy_bits(work) > accuracy) {
            acb_swap(ball, work);
        } else if ((guard *= 4) > precision) {
            break;
        }
    }
    _acb_vec_clear(work, 3);
    acb_poly_clear(derivative);
}

static acb_srcptr sharpen(choice_t *choice, slong i)
{
    const place_t *place = &choice->roots->places[i];
    const slong precision = choice->request->precision;
    acb_ptr ball = choice->balls + i;
    if (!choice->sharpened[i]) {
        choice->sharpened[i] = true;
        if (place->conjugate == i) {
            arb_zero(acb_imagref(ball));
        }
        newton(ball, place->factor->poly, precision);
        if (place->on_axis) {
            arb_set_fmpq(acb_realref(ball), place->factor->axis, precision);
        }
        choice->blurred |= acb_rel_accuracy_bits(ball) < precision / 2;
    }
    return ball;
}

/* The degree of a root's real part over the field of the coefficients, at most. */
static double part_degree(const place_t *place)
{
    const double degree = (double)acb_poly_degree(place->factor->poly);
    return place->on_axis        ? 1
           : place->factor->real ? fmax(degree, degree * (degree - 1) / 2)
                                 : degree * degree;
}

/* Whether real parts that overlap are equal. */
static bool are_level(choice_t *choice, slong i, slong j)
{
    const place_t *places = choice->roots->places;
    may_height_t difference = choice->request->part_height;
    difference.above++;
    const double gap = may_gap_bits(choice->request->field_degree * part_degree(&places[i]) *
                                        part_degree(&places[j]),
                                    difference);
    const double reached =
        -2 - fmax(mag_get_d_log2_approx(arb_radref(acb_realref(choice->balls + i))),
                  mag_get_d_log2_approx(arb_radref(acb_realref(choice->balls + j))));
    if (reached < gap + 2) {
        choice->wanted = gap + fmax((double)choice->request->precision - reached, 0) + GUARD_BITS;
    }
    return reached >= gap + 2;
}

/* Whether root j comes before root i. */
static may_truth_t precedes(choice_t *choice, slong j, slong i)
{
    const place_t *a = &choice->roots->places[j];
    const place_t *b = &choice->roots->places[i];
    acb_srcptr first = choice->balls + j;
    acb_srcptr second = choice->balls + i;
    if (a->conjugate != i &&
        !(a->on_axis && b->on_axis && fmpq_equal(a->factor->axis, b->factor->axis))) {
        if (!arb_overlaps(acb_realref(first), acb_realref(second)) ||
            !arb_overlaps(acb_realref(sharpen(choice, j)), acb_realref(sharpen(choice, i)))) {
            return arb_lt(acb_realref(first), acb_realref(second)) ? MAY_YES : MAY_NO;
        }
        if (!are_level(choice, i, j)) {
            return MAY_UNKNOWN;
        }
    }
    if (arb_overlaps(acb_imagref(first), acb_imagref(second))) {
        choice->blurred = true;
        return MAY_UNKNOWN;
    }
    return arb_lt(acb_imagref(first), acb_imagref(second)) ? MAY_YES : MAY_NO;
}

/* Whether the real parts, as they are known, leave root i a chance to have the index. */
static bool is_candidate(const choice_t *choice, slong i, slong index)
{
    const roots_t *roots = choice->roots;
    slong lowest = 1;
    slong highest = may_small_value(choice->request->root->child[0]);
    for (slong j = 0; j < roots->count && lowest <= index && index <= highest; j++) {
        arb_srcptr own = acb_realref(roots->balls + i);
        arb_srcptr other = acb_realref(roots->balls + j);
        if (arb_lt(other, own)) {
            lowest += roots->places[j].factor->multiplicity;
        } else if (arb_gt(other, own)) {
            highest -= roots->places[j].factor->multiplicity;
        }
    }
    return lowest <= index && index <= highest;
}

static bool has_index(choice_t *choice, slong i, slong index)
{
    const roots_t *roots = choice->roots;
    slong before = 0;
    for (slong j = 0; j < roots->count; j++) {
        const may_truth_t earlier = j != i ? precedes(choice, j, i) : MAY_NO;
        if (earlier == MAY_UNKNOWN || !may_poll()) {
            return false;
        }
        before += earlier == MAY_YES ? roots->places[j].factor->multiplicity : 0;
    }
    return before < index && index <= before + roots->places[i].factor->multiplicity;
}

static void choose(acb_ptr out, choice_t *choice)
{
    const roots_t *roots = choice->roots;
    const slong index = may_small_value(choice->request->root->child[1]);
    choice->balls = _acb_vec_init(roots->count);
    choice->sharpened = flint_calloc((size_t)roots->count, sizeof(bool));
    _acb_vec_set(choice->balls, roots->balls, roots->count);
    slong passed = 0;
    for (slong i = 0; i < roots->count && may_poll(); i++) {
        passed += roots->places[i].factor->multiplicity;
        if (index == 0 ? passed > choice->request->choice
                       : is_candidate(choice, i, index) && has_index(choice, i, index)) {
            acb_set(out, sharpen(choice, i));
            choice->wanted = 0;
            break;
        }
    }
    _acb_vec_clear(choice->balls, roots->count);
    flint_free(choice->sharpened);
}

double may_isolate(acb_ptr out, const may_root_request_t *request)
{
    fmpz_poly_t integral;
    fmpz_poly_init(integral);
    const bool rational = read_integral(integral, request->root);
    const slong most =
        rational ? request->precision : MAY_MIN(request->precision, MOST_INEXACT_BITS);
    choice_t choice = {.blurred = true};
    acb_indeterminate(out);
    for (slong bits = FIRST_BITS;
         choice.blurred && (bits == FIRST_BITS || bits < 4 * most) && may_poll(); bits *= 4) {
        roots_t own;
        const roots_t *roots = rational ? remembered_roots(integral, bits)
                               : isolate_inexact(&own, request, bits) ? &own
                                                                      : NULL;
        if (roots != NULL) {
            choice = (choice_t){.request = request, .roots = roots};
            choose(out, &choice);
        }
        if (!rational) {
            roots_clear(&own);
        }
    }
    fmpz_poly_clear(integral);
    return choice.wanted;
}
