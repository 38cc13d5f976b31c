/* Polynomials in messages. */
#include "poly/core/post.h"

#include "poly/core/terms.h"

static size_t term_bytes(may_layout_t layout, size_t length)
{
    return length * (layout.words + 1) * sizeof(uint64_t);
}

void may_post_poly(may_message_t *out, const may_poly_t *poly)
{
    may_post_bytes(out, &poly->layout, sizeof poly->layout);
    may_post_word(out, poly->length);
    may_post_word(out, poly->limb_count);
    may_post_bytes(out, poly->terms, term_bytes(poly->layout, poly->length));
    may_post_bytes(out, poly->limbs, poly->limb_count * sizeof *poly->limbs);
}

bool may_take_poly(may_poly_t *out, may_message_t *in)
{
    *out = (may_poly_t){.length = 0};
    may_take_copy(&out->layout, in, sizeof out->layout);
    const size_t length = may_take_word(in);
    const size_t limbs = may_take_word(in);
    const bool done = !in->failed && may_poly_reserve(out, length, limbs) &&
                      may_take_copy(out->terms, in, term_bytes(out->layout, length)) &&
                      may_take_copy(out->limbs, in, limbs * sizeof *out->limbs);
    out->length = length;
    out->limb_count = limbs;
    in->failed = !done;
    return may_poly_keep_if(out, done);
}
