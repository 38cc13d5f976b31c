/* Values in messages. */
#include "files/post.h"

#include <stdlib.h>

#include "expr/form/banded_node.h"
#include "expr/function/extension.h"
#include "expr/number/number.h"
#include "expr/packed/ring.h"
#include "files/format.h"
#include "poly/core/post.h"

/* The first word is one of these, or a small integer. */
enum {
    SAVED = 0,
    STORED = 2,
    ITEMS = 4 /* a list whose long sums follow it */
};

/* On a rank that lacks one of the host's functions, a call of it would have another meaning. */
static uint64_t seal_of(may_t x)
{
    return x->hash + may_extension_count();
}

static bool is_long(may_t x)
{
    return may_is(x, MAY_NODE_PACKED) && may_nterms(x) >= may_threshold(1024, 48);
}

static void post_saved(may_message_t *out, may_t x)
{
    size_t size = 0;
    char *bytes = !out->failed ? may_save_bytes(&size, x) : NULL;
    out->failed = bytes == NULL;
    may_post_word(out, size);
    may_post_bytes(out, bytes, size);
    free(bytes);
}

static may_t take_saved(may_message_t *in)
{
    const size_t size = may_take_word(in);
    const uint8_t *bytes = may_take_bytes(in, size);
    return bytes != NULL ? may_file_decode((may_decoder_t){bytes, bytes + size, .posted = true})
                         : NULL;
}

static void post_stored(may_message_t *out, may_t x)
{
    post_saved(out, may_list(x->count, x->child));
    may_post_bytes(out, may_packed_offsets(x), may_packed_variables(x) * sizeof(int64_t));
    may_post_poly(out, may_packed_poly(x));
}

static may_t take_stored(may_message_t *in)
{
    const may_t children = take_saved(in);
    const uint32_t variables = children != NULL ? children->count - 1 : 0;
    const int64_t *offsets = may_take_bytes(in, variables * sizeof *offsets);
    may_poly_t poly;
    if (children == NULL || !may_take_poly(&poly, in)) {
        return NULL;
    }
    const may_packed_view_t view =
        may_view_parts(children->child, offsets, &poly, children->child[variables]);
    return may_from_poly_in(&view, &poly);
}

static void post_items(may_message_t *out, may_t list, size_t long_count)
{
    may_builder_t others = may_builder_start(MAY_LIST);
    for (size_t i = 0; i < list->count; i++) {
        may_builder_push(others, is_long(list->child[i]) ? MAY_ZERO : list->child[i]);
    }
    post_saved(out, may_builder_finish(others));
    may_post_word(out, long_count);
    for (size_t i = 0; i < list->count; i++) {
        if (is_long(list->child[i])) {
            may_post_word(out, i);
            post_stored(out, list->child[i]);
        }
    }
}

static may_t take_items(may_message_t *in)
{
    const may_t others = take_saved(in);
    may_vector_t items;
    may_vector_init(&items);
    bool going = others != NULL && may_vector_append(&items, others->count, others->child);
    for (size_t left = may_take_word(in); going && left > 0; left--) {
        const size_t place = may_take_word(in);
        going = (items.items[place] = take_stored(in)) != NULL;
    }
    const may_t list = going ? may_list(items.count, items.items) : NULL;
    may_vector_clear(&items);
    return list;
}

void may_post_value(may_message_t *out, may_t x)
{
    if (may_holds_bands(x)) {
        x = may_error_set(MAY_ERROR_ARGUMENT, "a sum in bands stays where it is");
    }
    out->failed = out->failed || x == NULL;
    if (out->failed || may_is_small(x)) {
        may_post_word(out, (uintptr_t)x);
        return;
    }
    size_t long_count = 0;
    for (size_t i = 0; may_list_p(x) && i < x->count; i++) {
        long_count += is_long(x->child[i]);
    }
    may_mark_t mark;
    may_mark(mark);
    may_post_word(out, is_long(x) ? STORED : long_count > 0 ? ITEMS : SAVED);
    may_post_word(out, seal_of(x));
    if (long_count > 0) {
        post_items(out, x, long_count);
    } else {
        (is_long(x) ? post_stored : post_saved)(out, x);
    }
    may_release(mark);
}

may_t may_take_value(may_message_t *in)
{
    const uint64_t form = may_take_word(in);
    if (in->failed || may_is_small((may_t)form)) {
        return (may_t)form;
    }
    const uint64_t seal = may_take_word(in);
    may_mark_t mark;
    may_mark(mark);
    may_t x = form == SAVED ? take_saved(in) : (form == STORED ? take_stored : take_items)(in);
    if (x != NULL && (may_is_small(x) || seal_of(x) != seal)) {
        x = may_error_set(MAY_ERROR_FORMAT, "a value is not the same on all ranks");
    }
    in->failed = x == NULL;
    return may_keep(mark, x);
}
