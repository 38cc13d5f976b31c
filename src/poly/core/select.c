/* Taking a polynomial apart by its exponents: slices and splits. Dividing terms by one monomial
 * keeps their order, so no part needs sorting. */
#include "poly/core/grouping.h"
#include "poly/core/linear.h"
#include "poly/core/sink.h"

enum {
    STRIDE = 16 /* terms that are looked at together */
};

typedef struct {
    const may_poly_t *a;
    may_field_t field;
    uint64_t low;
    uint64_t width;
    uint64_t lowering;
} selection_t;

/* Terms that agree in the fields before the variable's have falling exponents of it. So after one
 * that is not selected, a search finds the next that may be. It does nothing if that is near. */
static size_t skip(const selection_t *job, size_t index, size_t end)
{
    const size_t stride = job->a->layout.words + 1;
    const uint64_t *terms = job->a->terms;
    const may_field_t field = job->field;
    const uint64_t key = terms[index * stride] >> field.shift;
    const uint64_t exponent = key & field.mask;
    if (field.word > 0 || exponent - job->low < job->width) {
        return index;
    }
    const uint64_t least = key - exponent + (exponent < job->low ? 0 : job->low + job->width);
    size_t step = STRIDE;
    for (; index + step < end && terms[(index + step) * stride] >> field.shift >= least;
         step *= 2) {
        index += step;
    }
    while ((step /= 2) >= STRIDE) {
        if (index + step < end && terms[(index + step) * stride] >> field.shift >= least) {
            index += step;
        }
    }
    return index;
}

static bool select_range(may_poly_t *piece, size_t begin, size_t end, void *data)
{
    const selection_t job = *(const selection_t *)data;
    const may_poly_t a = *job.a;
    for (size_t index = begin; index < end; index += STRIDE) {
        index = skip(&job, index, end);
        uint32_t selected = 0;
        for (size_t i = MAY_MIN(STRIDE, end - index); i-- > 0;) {
            const uint64_t exponent = may_field_get(job.field, may_poly_term(&a, index + i));
            selected = 2 * selected + (exponent - job.low < job.width);
        }
        if (selected != 0 && !may_poly_reserve(piece, STRIDE, 0)) {
            return false;
        }
        for (; selected != 0; selected &= selected - 1) {
            const size_t term = index + (size_t)__builtin_ctz(selected);
            may_monomial_copy(may_poly_next(piece), may_poly_term(&a, term), a.layout.words);
            may_monomial_raise(a.layout, may_poly_next(piece), job.field, -job.lowering);
            if (!may_emit_coeff(piece, may_poly_coeff(&a, term))) {
                return false;
            }
        }
    }
    return true;
}

bool may_poly_select(may_poly_t *out, const may_poly_t *a, uint32_t variable, uint64_t low,
                     uint64_t high, uint64_t lowering)
{
    *out = (may_poly_t){.layout = a->layout};
    selection_t job = {a, may_field_at(a->layout, variable + 1), low, high - low, lowering};
    return may_sink_ranges(out, a->length, may_poly_grain(a), select_range, &job) &&
           may_poly_settle(out);
}

bool may_poly_slice(may_poly_t *out, const may_poly_t *a, uint32_t variable, uint64_t exponent)
{
    return may_poly_select(out, a, variable, exponent, exponent + 1, exponent);
}

typedef struct {
    may_grouping_t groups;
    size_t grain;
    size_t *first_part; /* of each range of places; at first, how many the range before opens */
    may_poly_t *monomials;
    may_poly_t *parts;
} split_t;

typedef struct {
    const may_poly_t *a;
    const may_sortable_t *entries;
    const uint64_t *monomial;
} part_t;

static bool count_parts(size_t begin, size_t end, void *data)
{
    const split_t *split = data;
    size_t count = 0;
    for (size_t place = begin; place < end; place++) {
        count += split->groups.entries[place].key;
    }
    split->first_part[begin / split->grain + 1] = count;
    return true;
}

static bool fill_part(may_poly_t *piece, size_t begin, size_t end, void *data)
{
    const part_t *part = data;
    bool done = may_poly_reserve(piece, end - begin, 0);
    for (size_t place = begin; done && place < end; place++) {
        const size_t term = part->entries[place].item;
        may_monomial_subtract(may_poly_next(piece), may_poly_term(part->a, term), part->monomial,
                              part->a->layout.words);
        done = may_emit_coeff(piece, may_poly_coeff(part->a, term));
    }
    return done;
}

static bool make_parts(size_t begin, size_t end, void *data)
{
    const split_t *split = data;
    const may_grouping_t *groups = &split->groups;
    const size_t words = groups->a->layout.words;
    size_t number = split->first_part[begin / split->grain];
    for (size_t place = may_grouping_first(groups, begin, end); place < end; number++) {
        const size_t length = may_grouping_end(groups, place) - place;
        part_t part = {groups->a, groups->entries + place,
                       may_grouping_key(groups, groups->entries[place].item)};
        uint64_t *term = split->monomials->terms + number * (words + 1);
        may_monomial_copy(term, part.monomial, words);
        term[words] = may_small_word(1);
        may_poly_t *out = &split->parts[number];
        out->layout = groups->a->layout;
        if (!may_poly_reserve(out, length, 0) ||
            !may_sink_ranges(out, length, split->grain, fill_part, &part) ||
            !may_poly_settle(out)) {
            return false;
        }
        place += length;
    }
    return true;
}

static bool split_groups(split_t *split, size_t ranges)
{
    const size_t length = split->groups.a->length;
    if (!may_parallel_ranges(length, split->grain, count_parts, split)) {
        return false;
    }
    for (size_t range = 0; range < ranges; range++) {
        split->first_part[range + 1] += split->first_part[range];
    }
    const size_t count = split->first_part[ranges];
    split->parts = may_allocate_zeroed(count, sizeof *split->parts);
    if (split->parts == NULL) {
        return false;
    }
    if (may_poly_reserve(split->monomials, count, 0) &&
        may_parallel_ranges(length, split->grain, make_parts, split)) {
        split->monomials->length = count;
        if (may_poly_settle(split->monomials)) {
            return true;
        }
    }
    for (size_t number = 0; number < count; number++) {
        may_poly_clear(&split->parts[number]);
    }
    may_free(split->parts);
    return false;
}

bool may_poly_split(may_poly_t *monomials, may_poly_t **parts, const may_poly_t *a,
                    const bool *chosen)
{
    *monomials = (may_poly_t){.layout = a->layout};
    split_t split = {.grain = may_poly_grain(a), .monomials = monomials};
    const size_t ranges = a->length / split.grain + 1;
    split.first_part = may_allocate_zeroed(ranges + 1, sizeof *split.first_part);
    const bool done = split.first_part != NULL && may_grouping_init(&split.groups, a, chosen) &&
                      split_groups(&split, ranges);
    may_grouping_clear(&split.groups);
    may_free(split.first_part);
    *parts = done ? split.parts : NULL;
    return may_poly_keep_if(monomials, done);
}
