/* A packed sum with other values for its generators. It is evaluated as a polynomial, has its
 * exponents mapped, or is split by the generators that change. */
#include "basic/factorwise.h"
#include "poly/core/linear.h"

enum {
    TERMS_FOR_EACH_GROUP = 8, /* with fewer, going term by term is faster than splitting */
    HIGHEST_GROUPED = 3, /* exponent; composing is faster than expanding higher powers one by one */
    MOST_PASSES = 2
};

static bool groups_pay(const may_groups_t *groups)
{
    const size_t count = groups->monomials.length;
    return count <= 1 || count * TERMS_FOR_EACH_GROUP <= groups->frame->poly.length;
}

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
    const may_t sum =
        groups_pay(&job->groups) ? may_fold_groups(&job->groups, replace_in_group, job) : MAY_STAYS;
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

/* ---- Rules that may take several factors together ---- */

typedef struct {
    may_rewrite_t *rewrite;
    may_factorwise_t how;
    may_t sum;
    may_groups_t groups;
} job_t;

static may_t rewrite_group(may_t *number, size_t index, void *data)
{
    (void)number;
    const job_t *job = data;
    const may_t image =
        may_rewritten(job->rewrite, may_group_factor(&job->groups, index, job->groups.generators));
    const may_t sum = image != NULL ? may_group_sum(&job->groups, index) : NULL;
    if (sum == NULL || !may_is_operand(image)) {
        return may_mul(sum, image);
    }
    if (job->how.outcome != MAY_AS_IT_COMES && may_is_exact_and_finite(image)) {
        return may_expanded_product(sum, may_expand_exactly(image));
    }
    /* A number times a sum is no term, and would keep the others from staying packed. */
    const may_t constant =
        may_is_sum(may_monomial_of(image)) ? may_rational_constant_term(sum) : MAY_ZERO;
    return may_add(may_times_term(may_sub(sum, constant), image),
                   constant != NULL
                       ? may_scale_terms(constant, constant != MAY_ZERO ? image : MAY_ZERO)
                       : NULL);
}

static may_t rewrite_groups(job_t *job, const bool *chosen)
{
    may_frame_t frame;
    may_frame_init(&frame);
    may_t sum = NULL;
    if (may_frame_borrow(&frame, job->sum) &&
        may_groups_init(&job->groups, job->sum->child, &frame, chosen)) {
        sum = groups_pay(&job->groups) ? may_fold_groups(&job->groups, rewrite_group, job)
                                       : MAY_STAYS;
        may_groups_clear(&job->groups);
    }
    may_frame_clear(&frame);
    return sum;
}

typedef struct {
    bool chosen[MAY_PACKED_GENERATORS]; /* what goes into the monomials of the groups */
    bool changes;
    bool apart;     /* each generator has its own image */
    bool sums;      /* are among those */
    size_t numbers; /* other than 1 in those, each of which would take a pass */
} choice_t;

static bool choose_generators(choice_t *choice, const job_t *job)
{
    const may_t *generators = job->sum->child;
    const uint32_t count = may_packed_variables(job->sum);
    *choice = (choice_t){.apart = true};
    for (uint32_t v = 0; v < count; v++) {
        const may_t base = may_generator_base(generators[v]);
        const bool joined = job->how.joins != NULL && job->how.joins(job->rewrite, base);
        const bool power = base != generators[v] && may_concerns(job->rewrite, generators[v]);
        const may_t image = joined || power ? base : may_rewritten(job->rewrite, base);
        if (image == NULL) {
            return false;
        }
        const bool changes = joined || power || image != base;
        choice->changes |= changes;
        choice->apart &= !joined && !(power && job->how.whole_exponents);
        choice->sums |= image != base && (may_is_sum(image) || may_has(image, MAY_FLAG_UNEXPANDED));
        choice->numbers += may_coefficient_of(image) != MAY_ONE;
        choice->chosen[v] =
            changes || (job->how.outcome != MAY_AS_IT_COMES &&
                        (may_is_sum(base) || may_has(generators[v], MAY_FLAG_UNEXPANDED)));
    }
    /* The generators of one base are neighbours, and make one factor. */
    for (uint32_t step = 1; step + 1 < 2 * count; step++) {
        const uint32_t v = step < count ? step : 2 * count - 1 - step;
        if (may_generator_base(generators[v]) == may_generator_base(generators[v - 1])) {
            choice->chosen[v] = choice->chosen[v - 1] = choice->chosen[v] || choice->chosen[v - 1];
        }
    }
    return true;
}

static may_t rewrite_packed(job_t *job)
{
    choice_t choice;
    uint64_t ranges[2][MAY_PACKED_GENERATORS];
    if (!choose_generators(&choice, job)) {
        return NULL;
    }
    if (!choice.changes) {
        return job->sum;
    }
    bool groups_first =
        (choice.sums && job->how.outcome != MAY_AS_IT_COMES) || choice.numbers > MOST_PASSES;
    if (groups_first && !may_poly_ranges(ranges[0], ranges[1], may_packed_poly(job->sum))) {
        return NULL;
    }
    for (uint32_t v = 0; groups_first && v < may_packed_variables(job->sum); v++) {
        groups_first = !choice.chosen[v] || ranges[1][v] <= HIGHEST_GROUPED;
    }
    may_t sum = groups_first ? rewrite_groups(job, choice.chosen) : MAY_STAYS;
    sum = sum == MAY_STAYS && choice.apart ? may_rewrite_generators(job->rewrite, job->sum) : sum;
    return sum == MAY_STAYS && !groups_first ? rewrite_groups(job, choice.chosen) : sum;
}

may_t may_rewrite_packed(may_rewrite_t *rewrite, may_t sum, may_factorwise_t how)
{
    return rewrite_packed(&(job_t){rewrite, how, .sum = sum});
}
