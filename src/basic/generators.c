/* A packed sum with other values for its generators. It is evaluated as a polynomial, has its
 * exponents mapped, or is split by the generators that change. */
#include "basic/factorwise.h"
#include "poly/core/linear.h"

typedef struct {
    may_t sum;
    may_t images[MAY_PACKED_GENERATORS];
    bool changed[MAY_PACKED_GENERATORS];
    may_frame_t frame;
    may_groups_t groups;
} packed_t;

static bool evaluate(packed_t *job, uint32_t place)
{
    may_frame_t *frame = &job->frame;
    const may_t value = job->images[place];
    may_rational_view_t view;
    mpq_srcptr point = may_view_rational(&view, value);
    uint64_t lowest = 0;
    uint64_t highest = 0;
    may_poly_t poly;
    if ((may_denominator(value) != MAY_ONE &&
         !may_poly_range(&lowest, &highest, &frame->poly, place)) ||
        !may_scale_for_value(frame, place, value, highest) ||
        !may_poly_evaluate(&poly, &frame->poly, place, mpq_numref(point), mpq_denref(point))) {
        return false;
    }
    may_frame_take(frame, &poly);
    frame->offsets[place] = 0;
    job->changed[place] = false;
    job->images[place] = MAY_ONE;
    return true;
}

/* Takes the rational coefficient out of an image. */
static bool stretch(packed_t *job, uint32_t place)
{
    const may_t factor = may_coefficient_of(job->images[place]);
    if (!may_is_rational(factor)) {
        return true;
    }
    job->images[place] = may_monomial_of(job->images[place]);
    job->changed[place] = job->images[place] != job->sum->child[place];
    return may_stretch_generator(&job->frame, place, factor);
}

static may_t replace_in_group(may_t *number, size_t index, void *data)
{
    (void)number;
    packed_t *job = data;
    const may_t factor = may_group_factor(&job->groups, index, job->images);
    return may_times_term(may_group_sum(&job->groups, index), factor);
}

static may_t replace_by_groups(packed_t *job)
{
    if (!may_groups_init(&job->groups, job->sum->child, &job->frame, job->changed)) {
        return NULL;
    }
    const may_t sum = may_groups_pay(&job->groups)
                          ? may_fold_groups(&job->groups, replace_in_group, job)
                          : MAY_STAYS;
    may_groups_clear(&job->groups);
    return sum;
}

static may_t replace_generators(packed_t *job)
{
    const may_t x = job->sum;
    may_frame_t *frame = &job->frame;
    if (!may_frame_borrow(frame, x)) {
        return NULL;
    }
    for (uint32_t v = 0; v < may_packed_variables(x); v++) {
        if (job->changed[v] && may_is_rational(job->images[v]) && !evaluate(job, v)) {
            return NULL;
        }
    }
    bool more = false;
    for (uint32_t v = 0; v < may_packed_variables(x); v++) {
        if (job->changed[v] && !stretch(job, v)) {
            return NULL;
        }
        more = more || job->changed[v];
    }
    const may_t sum =
        more ? may_rename_generators(frame, job->images) : may_from_frame(x->child, frame);
    return sum != MAY_STAYS ? sum : replace_by_groups(job);
}

/* A generator's image, or MAY_STAYS if it is not one that polynomials can take. It may fail where
 * no term does, as x^y does at x = 0, y = -1, and x^(-y) does not. */
static may_t try_generator(may_rewrite_t *rewrite, may_t generator)
{
    const may_error_t earlier = may_error_aside();
    const may_t image = may_rewritten(rewrite, generator);
    may_error_back(&earlier, MAY_STAYS);
    return image == NULL || may_has(image, MAY_FLAG_INFINITE) || !may_is_operand(image) ||
                   (may_is_zero(image) && image != MAY_ZERO)
               ? MAY_STAYS
               : image;
}

/* Some sums have to go term by term: x^(y - 1) at x = 0 is not x^y / x there. */
may_t may_rewrite_generators(may_rewrite_t *rewrite, may_t x)
{
    if (!may_is(x, MAY_NODE_PACKED)) {
        return MAY_STAYS;
    }
    packed_t job = {.sum = x};
    const uint32_t variables = may_packed_variables(x);
    bool any = false;
    for (uint32_t v = 0; v < variables; v++) {
        const may_t generator = x->child[v];
        const may_t base = may_generator_base(generator);
        const bool shared = (v > 0 && may_generator_base(x->child[v - 1]) == base) ||
                            (v + 1 < variables && may_generator_base(x->child[v + 1]) == base);
        if (shared && may_rewritten(rewrite, base) != base) {
            return MAY_STAYS;
        }
        job.images[v] = try_generator(rewrite, generator);
        if (job.images[v] == MAY_STAYS) {
            return MAY_STAYS;
        }
        job.changed[v] = job.images[v] != generator;
        any = any || job.changed[v];
    }
    if (!any) {
        return x;
    }
    may_frame_init(&job.frame);
    const may_t sum = replace_generators(&job);
    may_frame_clear(&job.frame);
    return sum;
}
