/* All real roots in a box. A part is dropped if balls show that it has no root, and is done once
 * Newton's method on balls shows that it has one; any other is halved. Parts of one size are
 * examined in parallel. */
#include <math.h>

#include "linalg/rows.h"
#include "nsolve/nsolve.h"

enum {
    MOST_BOXES = 1 << 19, /* of one size */
    LEAST_BITS = 64,
    MARGIN_BITS = 16
};

/* A cut is off the middle, where roots like to lie. */
#define CUT may_set_si_ui(125, 256)

may_t may_nsolve_bound(may_t constant, size_t side)
{
    return may_rational_p(constant)
               ? constant
               : may_without_floats(may_op(may_evalr(constant, may_list(0, NULL), 0), side),
                                    MAY_AS_STORED, NULL);
}

bool may_nsolve_is_within(may_t value, may_t lower, may_t upper, slong bits)
{
    value = may_without_floats(value, MAY_AS_STORED, NULL);
    const may_t margin = may_mul(may_abs(value), may_pow_si(MAY_TWO, MARGIN_BITS - bits));
    return (may_infinite_sign(lower) != 0 ||
            may_constant_sign(may_sub(may_add(value, margin), lower)) != MAY_SIGN_NEGATIVE) &&
           (may_infinite_sign(upper) != 0 ||
            may_constant_sign(may_sub(may_sub(value, margin), upper)) != MAY_SIGN_POSITIVE);
}

typedef struct {
    const may_square_t *system;
    may_t boxes;
    size_t side; /* that is cut */
    slong precision;
} level_t;

static void read_box(acb_ptr balls, may_t box, slong precision)
{
    acb_t upper;
    acb_init(upper);
    for (size_t v = 0; v < box->count / 2; v++) {
        may_ball_of_number(balls + v, box->child[2 * v], precision);
        may_ball_of_number(upper, box->child[2 * v + 1], precision);
        arb_union(acb_realref(balls + v), acb_realref(balls + v), acb_realref(upper), precision);
    }
    acb_clear(upper);
}

static bool all_pairs(int (*test)(acb_srcptr, acb_srcptr), acb_srcptr a, acb_srcptr b, slong size)
{
    slong v = 0;
    while (v < size && test(a + v, b + v)) {
        v++;
    }
    return v == size;
}

/* The list of the box's root, which may be empty; or MAY_STAYS. The proof is for a wider box, so
 * that it does not fail for a root near the border. */
static may_t decide(const level_t *level, acb_ptr box)
{
    const may_square_t *system = level->system;
    const slong size = system->unknowns->count;
    acb_ptr wide = box + size;
    acb_ptr image = wide + size;
    if (may_square_excludes(system, box, level->precision)) {
        return may_list(0, NULL);
    }
    for (slong v = 0; v < size; v++) {
        mag_t extra;
        mag_init(extra);
        acb_set(wide + v, box + v);
        mag_mul_2exp_si(extra, arb_radref(acb_realref(box + v)), -3);
        arb_add_error_mag(acb_realref(wide + v), extra);
        mag_clear(extra);
    }
    if (!may_square_contract(image, system, wide, level->precision)) {
        return MAY_STAYS;
    }
    if (!all_pairs(acb_overlaps, box, image, size)) {
        return may_list(0, NULL);
    }
    const may_t root = all_pairs(acb_contains, wide, image, size)
                           ? may_square_converge(image, system, 2 * level->precision)
                           : MAY_STAYS;
    if (!may_found(root) || !all_pairs(acb_contains, wide, image, size)) {
        return root != NULL ? MAY_STAYS : NULL;
    }
    return may_list(all_pairs(acb_overlaps, box, image, size), &root);
}

/* A list of no root, of one, or of two parts. */
static may_t examine(size_t index, void *data)
{
    const level_t *level = data;
    const may_t box = level->boxes->child[index];
    const slong balls = 3 * (slong)box->count / 2;
    may_use_caches();
    acb_ptr own = _acb_vec_init(balls);
    read_box(own, box, level->precision);
    const may_t roots = decide(level, own);
    _acb_vec_clear(own, balls);
    if (roots != MAY_STAYS) {
        return roots;
    }
    const may_t *ends = box->child + 2 * level->side;
    const may_t cut = may_as_list(may_add(ends[0], may_mul(CUT, may_sub(ends[1], ends[0]))));
    return may_list(2, (const may_t[]){may_splice_list(box, 2 * level->side + 1, cut),
                                       may_splice_list(box, 2 * level->side, cut)});
}

/* The bits that it takes to tell the ends of each side apart. */
static slong bits_for(may_t box)
{
    double bits = 0;
    for (size_t i = 0; i < box->count; i += 2) {
        const may_t size = may_add(may_abs(box->child[i]), may_abs(box->child[i + 1]));
        const may_t ratio = may_floor(may_div(size, may_sub(box->child[i + 1], box->child[i])));
        bits = ratio != NULL ? fmax(bits, (double)may_number_bits(ratio)) : bits;
    }
    return (slong)bits;
}

may_t may_nsolve_search(may_vector_t *roots, const may_square_t *system, may_t boxes,
                        int64_t halvings)
{
    const size_t size = system->unknowns->count;
    slong needed = 0;
    for (size_t i = 0; i < may_nops(boxes); i++) {
        needed = MAY_MAX(needed, bits_for(boxes->child[i]));
    }
    may_mark_t mark;
    for (size_t round = 0; boxes != NULL && boxes->count > 0 && round < size * (size_t)halvings;
         round++) {
        if (boxes->count > MOST_BOXES) {
            return may_error_set(MAY_ERROR_LIMIT,
                                 "the roots are not told apart in 2^19 boxes; try smaller ranges");
        }
        level_t level = {system, boxes, round % size,
                         LEAST_BITS + 2 * (needed + (slong)(round / size))};
        may_mark(mark);
        const may_t outcomes = may_rows_tabulate(boxes->count, 4, examine, &level);
        may_vector_t sorted[2];
        may_vector_init(sorted);
        may_vector_init(sorted + 1);
        bool going = outcomes != NULL;
        for (size_t i = 0; going && i < outcomes->count; i++) {
            const may_t outcome = outcomes->child[i];
            going =
                may_vector_append(sorted + (outcome->count == 2), outcome->count, outcome->child);
        }
        const may_t lists[] = {may_finish_list(sorted, going), may_finish_list(sorted + 1, going)};
        boxes = lists[0] != NULL && lists[1] != NULL && may_keep_all(mark, 2, lists) == MAY_OK &&
                        may_vector_append(roots, lists[0]->count, lists[0]->child)
                    ? lists[1]
                    : NULL;
    }
    return boxes;
}
