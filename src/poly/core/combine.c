/* Linear combinations, by a merge that is cut into equal pieces along its path. Where one operand
 * is much the longer, its terms pass in whole runs. */
#include "poly/core/linear.h"
#include "poly/core/sink.h"

enum {
    LONG_RUN = 8 /* the ratio of lengths from which runs are searched for */
};

typedef struct {
    const may_poly_t *a; /* the longer */
    const may_poly_t *b;
    may_coeff_t a_factor;
    may_coeff_t b_factor;
    const uint64_t *monomial;
} merge_t;

static bool append_scaled(may_poly_t *piece, const may_poly_t *a, size_t begin, size_t end,
                          may_coeff_t factor)
{
    if (factor.word == may_small_word(1)) {
        return may_poly_append_range(piece, a, begin, end);
    }
    bool done = may_poly_reserve(piece, end - begin, 0);
    for (size_t index = begin; done && index < end; index++) {
        may_monomial_copy(may_poly_next(piece), may_poly_term(a, index), a->layout.words);
        done = may_emit_product(piece, may_poly_coeff(a, index), factor);
    }
    return done;
}

static bool multiply_range(may_poly_t *piece, size_t begin, size_t end, void *data)
{
    const merge_t *job = data;
    const size_t words = piece->layout.words;
    const size_t first = piece->length;
    if (!append_scaled(piece, job->a, begin, end, job->a_factor)) {
        return false;
    }
    for (size_t index = first; job->monomial != NULL && index < piece->length; index++) {
        uint64_t *term = piece->terms + index * (words + 1);
        may_monomial_add(term, term, job->monomial, words);
    }
    return true;
}

/* The grain for a, where each term is also multiplied by a factor. */
static size_t grain_with(const may_poly_t *a, may_coeff_t factor)
{
    may_poly_t product = *a;
    product.limb_count += a->length * may_word_size(factor.word);
    return may_poly_grain(&product);
}

bool may_poly_mul_term(may_poly_t *out, const may_poly_t *a, may_coeff_t factor,
                       const uint64_t *monomial)
{
    *out = (may_poly_t){.layout = a->layout};
    merge_t job = {.a = a, .a_factor = factor, .monomial = monomial};
    const size_t factor_limbs = a->length * (MAY_MAX(may_word_size(factor.word), 1) - 1);
    return may_poly_keep_if(
        out, may_poly_reserve(out, a->length, a->limb_count + factor_limbs) &&
                 may_sink_ranges(out, a->length, grain_with(a, factor), multiply_range, &job));
}

size_t may_poly_count_from(const may_poly_t *a, size_t begin, const uint64_t *bound)
{
    const size_t words = a->layout.words;
    size_t count = 0;
    size_t step = 1;
    for (bool rising = true; step > 0; step = rising ? 2 * step : step / 2) {
        const size_t last = begin + count + step - 1;
        if (last < a->length && may_monomial_compare(may_poly_term(a, last), bound, words) >= 0) {
            count += step;
        } else {
            rising = false;
        }
    }
    return count;
}

static int compare_terms(const merge_t *job, size_t i, size_t j)
{
    return may_monomial_compare(may_poly_term(job->a, i), may_poly_term(job->b, j),
                                job->a->layout.words);
}

/* How many terms of each operand come before that place in the merge. Equal ones stay together. */
static void cut(size_t *i, size_t *j, const merge_t *job, size_t place)
{
    size_t low = place - MAY_MIN(place, job->b->length);
    size_t high = MAY_MIN(place, job->a->length);
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (compare_terms(job, middle, place - middle - 1) >= 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    *i = low;
    *j = place - low;
    *j += low > 0 && *j < job->b->length && compare_terms(job, low - 1, *j) == 0;
}

MAY_SPECIALISED bool merge_views(may_poly_t *piece, const merge_t *job, const may_poly_t a,
                                 const may_poly_t b, size_t words)
{
    const bool long_runs = a.length > LONG_RUN * b.length;
    may_dot_t sum = {0};
    bool done = may_poly_reserve(piece, a.length + b.length, 0);
    size_t i = 0;
    size_t j = 0;
    while (done && i < a.length && j < b.length) {
        const uint64_t *left = a.terms + i * (words + 1);
        const uint64_t *right = b.terms + j * (words + 1);
        const int order = may_monomial_compare(left, right, words);
        may_monomial_copy(may_poly_next(piece), order > 0 ? left : right, words);
        if (order == 0 && !(left[words] & right[words] & 1) &&
            job->a_factor.word & job->b_factor.word & 1) {
            done = may_emit_combination(
                piece, (may_coeff_t){left[words], a.limbs}, (int64_t)job->a_factor.word >> 1,
                (may_coeff_t){right[words], b.limbs}, (int64_t)job->b_factor.word >> 1);
        } else if (order == 0) {
            may_dot_add(&sum, (may_coeff_t){left[words], a.limbs}, job->a_factor);
            may_dot_add(&sum, (may_coeff_t){right[words], b.limbs}, job->b_factor);
            done = may_dot_emit(piece, &sum);
        } else if (order < 0) {
            done = may_emit_product(piece, (may_coeff_t){right[words], b.limbs}, job->b_factor);
        } else if (long_runs) {
            const size_t last = i + may_poly_count_from(&a, i, right) - 1;
            const size_t end =
                last + (may_monomial_compare(may_poly_term(&a, last), right, words) > 0);
            done = append_scaled(piece, &a, i, end, job->a_factor);
            i = end - 1;
        } else {
            done = may_emit_product(piece, (may_coeff_t){left[words], a.limbs}, job->a_factor);
        }
        i += order >= 0;
        j += order <= 0;
    }
    may_dot_clear(&sum);
    return done && append_scaled(piece, &a, i, a.length, job->a_factor) &&
           append_scaled(piece, &b, j, b.length, job->b_factor);
}

static bool merge_range(may_poly_t *piece, size_t begin, size_t end, void *data)
{
    const merge_t *job = data;
    size_t i[2];
    size_t j[2];
    cut(&i[0], &j[0], job, begin);
    cut(&i[1], &j[1], job, end);
    const may_poly_t a = may_poly_view(job->a, i[0], i[1]);
    const may_poly_t b = may_poly_view(job->b, j[0], j[1]);
    return a.layout.words == 1 ? merge_views(piece, job, a, b, 1)
                               : merge_views(piece, job, a, b, a.layout.words);
}

bool may_poly_merge(may_poly_t *out, const may_poly_t *a, may_coeff_t a_factor, const may_poly_t *b,
                    may_coeff_t b_factor)
{
    if (a->length < b->length) {
        return may_poly_merge(out, b, b_factor, a, a_factor);
    }
    *out = (may_poly_t){.layout = a->layout};
    merge_t job = {a, b, a_factor, b_factor, NULL};
    const may_poly_t both = {.layout = a->layout,
                             .length = a->length + b->length,
                             .limb_count = a->limb_count + b->limb_count};
    const size_t grain = MAY_MIN(grain_with(&both, a_factor), grain_with(&both, b_factor));
    return may_poly_keep_if(out, may_poly_reserve(out, both.length, a->limb_count) &&
                                     may_sink_ranges(out, both.length, grain, merge_range, &job));
}

bool may_poly_combine(may_poly_t *out, const may_poly_t *a, mpz_srcptr a_factor,
                      const may_poly_t *b, mpz_srcptr b_factor)
{
    const may_layout_t layout = may_poly_degree(a) >= may_poly_degree(b) ? a->layout : b->layout;
    may_poly_t spares[2];
    a = may_poly_in_layout(&spares[0], a, layout);
    b = may_poly_in_layout(&spares[1], b, layout);
    *out = (may_poly_t){.layout = layout};
    const bool done = a != NULL && b != NULL &&
                      may_poly_merge(out, a, may_coeff_of(a_factor), b, may_coeff_of(b_factor));
    may_poly_clear(&spares[0]);
    may_poly_clear(&spares[1]);
    return done && may_poly_settle(out);
}
