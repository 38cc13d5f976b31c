/* Monomials for variables. Exponent words are linear in their fields, so a term's image is a sum
 * of multiples of the variables' images; the terms are then sorted and combined. */
#include "poly/core/sink.h"

typedef struct {
    may_poly_t *out;
    const may_poly_t *a;
    const uint64_t *images; /* exponent words for each variable of a, and for the common factor */
} substitution_t;

static bool substitute_range(size_t begin, size_t end, void *data)
{
    const substitution_t *job = data;
    const may_layout_t from = job->a->layout;
    const size_t words = job->out->layout.words;
    uint64_t *const terms = job->out->terms;
    for (size_t index = begin; index < end; index++) {
        may_monomial_copy(terms + index * (words + 1), job->images + from.variables * words, words);
        terms[index * (words + 1) + words] = may_poly_word(job->a, index);
    }
    for (uint32_t v = 0; v < from.variables; v++) {
        const may_field_t field = may_field_at(from, v + 1);
        for (size_t index = begin; index < end; index++) {
            const uint64_t exponent = may_field_get(field, may_poly_term(job->a, index));
            for (size_t word = 0; exponent != 0 && word < words; word++) {
                terms[index * (words + 1) + word] += exponent * job->images[v * words + word];
            }
        }
    }
    return true;
}

bool may_poly_substitute(may_poly_t *out, const may_poly_t *a, uint32_t variables,
                         const int64_t *rows, uint64_t degree)
{
    may_poly_init(out, variables, degree);
    const may_layout_t layout = out->layout;
    const size_t count = (size_t)a->layout.variables + 1;
    uint64_t *images = may_allocate_zeroed(count, layout.words * sizeof *images);
    for (size_t v = 0; images != NULL && v < count; v++) {
        for (uint32_t w = 0; w < variables; w++) {
            may_monomial_raise(layout, images + v * layout.words, may_field_at(layout, w + 1),
                               (uint64_t)rows[v * variables + w]);
        }
    }
    const bool done = images != NULL && may_poly_reserve(out, a->length, a->limb_count) &&
                      may_words_copy(out->limbs, a->limbs, a->limb_count) &&
                      may_parallel_ranges(a->length, may_poly_grain(a), substitute_range,
                                          &(substitution_t){out, a, images});
    may_free(images);
    out->length = a->length;
    out->limb_count = a->limb_count;
    return may_poly_keep_if(out, done && may_poly_normalise(out));
}
