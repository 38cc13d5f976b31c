/* The terms of a polynomial record. Each gives the exponents that differ from those of the term
 * before, so a sorted polynomial takes a few bytes for each monomial, however many generators it
 * has. Both directions work on packed exponent words, and make no node for a term. */
#include "poly/core/terms.h"
#include "basic/basic.h"
#include "expr/form/banded_node.h"
#include "expr/number/number.h"
#include "files/format.h"

/* The format's own limits. */
enum {
    MOST_GENERATORS = 128,
    LOWEST_EXPONENT_BITS = 48,
    DEGREE_BITS = 56
};

enum {
    TERMS_BETWEEN_POLLS = 4096
};

_Static_assert((int)MAY_PACKED_GENERATORS <= MOST_GENERATORS &&
                   MAY_PACKED_EXPONENT <= INT64_C(1) << LOWEST_EXPONENT_BITS,
               "every packed sum fits a record");

/* Where each generator's exponent is in a term. */
typedef struct {
    uint8_t word[MOST_GENERATORS];
    uint8_t shift[MOST_GENERATORS];
} places_t;

static void set_place(places_t *places, size_t generator, may_layout_t layout, uint32_t variable)
{
    const uint32_t field = variable + 1;
    places->word[generator] = (uint8_t)(field / layout.per_word);
    places->shift[generator] = (uint8_t)(64 - (field % layout.per_word + 1) * layout.bits);
}

static uint32_t index_bits(uint32_t generators)
{
    return may_bit_length(generators - 1);
}

/* ---- Writing ---- */

/* The changes from one monomial to the next, after their count, which is one byte but for 128. */
static void write_changes(may_encoder_t *out, may_layout_t layout, const places_t *places,
                          const uint64_t *from, const uint64_t *to)
{
    const uint64_t mask = UINT64_MAX >> (64 - layout.bits);
    const uint32_t bits = index_bits(layout.variables);
    uint64_t changes[MOST_GENERATORS + 1];
    size_t count = 0;
    for (uint32_t word = 0, v = 0; word < layout.words; word++) {
        const uint32_t end = MAY_MIN((word + 1) * layout.per_word - 1, layout.variables);
        for (v = from[word] != to[word] ? v : end; v < end; v++) {
            const uint64_t step =
                (to[word] >> places->shift[v] & mask) - (from[word] >> places->shift[v] & mask);
            changes[count] = may_file_zigzag((int64_t)step) << bits | v;
            count += step != 0;
        }
    }
    uint8_t *next =
        may_file_place_natural(may_encoder_room(out, (count + 1) * MAY_NATURAL_BYTES), count);
    for (size_t i = 0; i < count; i++) {
        next = may_file_place_natural(next, changes[i]);
    }
    out->length = (size_t)(next - out->bytes);
}

typedef struct {
    may_encoder_t *out;
    uint64_t last[MOST_GENERATORS + 1]; /* the monomial that was written last */
} writer_t;

static bool write_band(const may_packed_view_t *band, void *data)
{
    writer_t *writer = data;
    may_encoder_t *out = writer->out;
    const may_poly_t *poly = band->poly;
    places_t places;
    for (uint32_t v = 0; v < poly->layout.variables; v++) {
        set_place(&places, v, poly->layout, v);
    }
    const uint64_t *previous = writer->last;
    for (size_t i = 0; i < poly->length && !out->failed; i++) {
        write_changes(out, poly->layout, &places, previous, may_poly_term(poly, i));
        previous = may_poly_term(poly, i);
        const uint64_t word = may_poly_word(poly, i);
        may_integer_view_t view;
        if (word & 1) {
            may_encode_natural(out, may_file_short_integer((int64_t)word >> 1));
        } else {
            may_encode_integer(out, may_poly_coefficient(&view, poly, i));
        }
    }
    may_monomial_copy(writer->last, previous, poly->layout.words);
    return !out->failed;
}

void may_file_write_terms(may_encoder_t *out, may_t sum)
{
    const may_outline_t *outline = may_is_banded(sum) ? may_outline_of(sum) : NULL;
    const int64_t *offsets = outline != NULL ? outline->offsets : may_packed_offsets(sum);
    for (uint32_t v = 0; v < may_packed_variables(sum); v++) {
        may_encode_natural(out, may_file_zigzag(offsets[v]));
    }
    may_encode_natural(out,
                       outline != NULL ? outline->degree : may_poly_degree(may_packed_poly(sum)));
    may_encode_natural(out, outline != NULL ? outline->length : may_packed_poly(sum)->length);
    writer_t writer = {out, {0}};
    if (outline == NULL) {
        const may_packed_view_t view = may_view_packed(sum);
        write_band(&view, &writer);
    } else if (!atomic_load(&may_banded_hooks)->visit(sum, write_band, &writer)) {
        out->failed = true;
    }
}

/* ---- Reading ---- */

/* A file may list any values as its generators, in any order. Those that are free generators here
 * become sorted variables; powers of the others are made by the constructors. */
typedef struct {
    uint32_t count;
    uint32_t variable[MOST_GENERATORS]; /* of each generator of the file */
    may_t values[MOST_GENERATORS];      /* of each variable */
    bool bound[MOST_GENERATORS];        /* each variable that is not free */
    bool any_bound;
} variables_t;

static bool find_freedom(bool *is_free, may_t x)
{
    *is_free = false;
    if (may_coefficient_of(x) != MAY_ONE || may_is_number(x)) {
        return true;
    }
    may_ring_t ring;
    may_ring_init(&ring, MAY_RING_FOR_SUMS);
    const bool gathered = may_ring_gather_terms(&ring, (may_pairs_t){(may_t[]){x, MAY_ONE}, 1});
    *is_free = gathered && ring.fits && may_ring_size(&ring) == 1 &&
               ring.generators.items[0] == x && !may_interacts(x);
    may_ring_clear(&ring);
    return gathered;
}

/* The free generators take the same places among the others, but in order. So a file whose order is
 * this release's needs no sort of its terms. */
static bool sort_free(variables_t *variables, const may_t *generators)
{
    may_ring_t ring;
    may_ring_init(&ring, MAY_RING_FOR_SUMS);
    uint32_t places[MOST_GENERATORS];
    bool going = true;
    for (uint32_t g = 0; going && g < variables->count; g++) {
        const uint32_t known = may_ring_size(&ring);
        places[known] = g;
        going = variables->bound[g] ||
                may_ring_gather_terms(&ring, (may_pairs_t){(may_t[]){generators[g], MAY_ONE}, 1});
        variables->bound[g] = may_ring_size(&ring) == known; /* also if it is repeated */
        variables->any_bound |= variables->bound[g];
    }
    going = going && may_ring_close(&ring);
    for (uint32_t g = 0; going && g < variables->count; g++) {
        variables->variable[g] =
            variables->bound[g] ? g : places[may_ring_place(&ring, generators[g])];
        variables->values[variables->variable[g]] = generators[g];
    }
    may_ring_clear(&ring);
    return going;
}

static bool choose_variables(variables_t *variables, const may_t *generators)
{
    for (uint32_t g = 0; g < variables->count; g++) {
        bool is_free = false;
        if (!may_check_operand(generators[g]) || !find_freedom(&is_free, generators[g])) {
            return false;
        }
        variables->bound[g] = !is_free;
    }
    if (!sort_free(variables, generators)) {
        return false;
    }
    /* A sum that stood alone in a group would be multiplied out. */
    for (uint32_t v = 0; v < variables->count; v++) {
        variables->bound[v] |= variables->any_bound && may_is_sum(variables->values[v]);
    }
    return true;
}

static bool read_coefficient(may_poly_t *poly, may_decoder_t *in)
{
    uint64_t head;
    size_t size;
    if (!may_decode_natural(&head, in)) {
        return false;
    }
    if ((head & 1) == 0) {
        may_emit_word(poly, may_small_word(may_file_unzigzag(head >> 1)));
        return true;
    }
    if (!may_file_check_magnitude(&size, in, head) || !may_poly_reserve(poly, 1, size)) {
        return false;
    }
    may_decode_magnitude(poly->limbs + poly->limb_count, in, head);
    may_emit_placed(poly, size, head & 2);
    return true;
}

typedef struct {
    const variables_t *variables;
    may_t denominator;
    int64_t offsets[MOST_GENERATORS];
    uint64_t degree;
    uint64_t left; /* terms */

    /* Of the term that was read last. */
    uint64_t exponents[MOST_GENERATORS];
    uint64_t monomial[MOST_GENERATORS + 1];
    uint64_t total;
} reader_t;

/* It stops after so many terms or limbs. No exponent passes the degree, so none spills into
 * another's field. */
static bool read_terms(may_poly_t *poly, may_decoder_t *in, reader_t *reader, uint64_t length,
                       size_t limbs)
{
    const variables_t *variables = reader->variables;
    const uint64_t degree = reader->degree;
    const may_layout_t layout = poly->layout;
    const uint32_t bits = index_bits(layout.variables);
    places_t places;
    for (uint32_t g = 0; g < layout.variables; g++) {
        set_place(&places, g, layout, variables->variable[g]);
    }
    uint64_t *restrict exponents = reader->exponents;
    uint64_t *restrict monomial = reader->monomial;
    uint64_t total = reader->total;
    for (uint64_t i = 0; i < length && poly->limb_count <= limbs; i++, reader->left--) {
        uint64_t changes;
        if ((i % TERMS_BETWEEN_POLLS == 0 && !may_poll()) || !may_decode_natural(&changes, in)) {
            return false;
        }
        for (uint64_t change; changes > 0; changes--) {
            if (!may_decode_natural(&change, in)) {
                return false;
            }
            const uint64_t g = change & ((UINT64_C(1) << bits) - 1);
            const uint64_t step = (uint64_t)may_file_unzigzag(change >> bits);
            exponents[g] += step;
            if (!may_file_require(g < layout.variables && exponents[g] <= degree,
                                  "an exponent is out of range")) {
                return false;
            }
            monomial[places.word[g]] += step << places.shift[g];
            total += step;
        }
        may_monomial_copy(may_poly_next(poly), monomial, layout.words);
        *may_poly_next(poly) |= total << (64 - layout.bits);
        if (!may_file_require(total <= degree, "a term passes the degree") ||
            !read_coefficient(poly, in)) {
            return false;
        }
    }
    reader->total = total;
    return true;
}

static bool read_outline(reader_t *reader, may_decoder_t *in)
{
    const variables_t *variables = reader->variables;
    for (uint32_t g = 0; g < variables->count; g++) {
        uint64_t lowest;
        if (!may_decode_natural(&lowest, in) ||
            !may_file_require(lowest >> (LOWEST_EXPONENT_BITS + 1) == 0,
                              "an exponent is out of range")) {
            return false;
        }
        reader->offsets[variables->variable[g]] = may_file_unzigzag(lowest);
    }
    return may_decode_natural(&reader->degree, in) && may_decode_natural(&reader->left, in) &&
           may_file_require(reader->degree >> DEGREE_BITS == 0, "the degree is out of range") &&
           may_file_require_bytes(in, reader->left) && may_file_require_bytes(in, 2 * reader->left);
}

static may_t group_terms(may_t *number, size_t index, void *data)
{
    (void)number;
    const may_groups_t *groups = data;
    return may_times_term(may_group_sum(groups, index),
                          may_group_factor(groups, index, groups->generators));
}

static may_t add_groups(const variables_t *variables, const may_frame_t *frame)
{
    may_groups_t groups;
    if (!may_groups_init(&groups, variables->values, frame, variables->bound)) {
        return NULL;
    }
    const may_t sum = may_fold_groups(&groups, group_terms, &groups);
    may_groups_clear(&groups);
    return sum;
}

/* The sum of the next terms, of about so many bytes at most. */
static may_t read_sum(may_decoder_t *in, reader_t *reader, size_t bytes)
{
    const variables_t *variables = reader->variables;
    may_frame_t frame;
    may_frame_init(&frame);
    may_integer_view_t view;
    mpq_set_ui(frame.scale, 1, 1);
    mpq_set_den(frame.scale, may_view_integer(&view, reader->denominator));
    may_poly_t poly;
    may_poly_init(&poly, variables->count, reader->degree);
    may_frame_take(&frame, &poly);
    const size_t words = bytes / sizeof(uint64_t);
    const size_t length = MAY_MIN(reader->left, words / (frame.poly.layout.words + 1) + 1);
    may_t sum = NULL;
    if (may_frame_set_offsets(&frame, variables->count, reader->offsets) &&
        may_poly_reserve(&frame.poly, length, 0) &&
        read_terms(&frame.poly, in, reader, length, words) && may_poly_normalise(&frame.poly)) {
        sum = variables->any_bound && frame.poly.length > 0
                  ? add_groups(variables, &frame)
                  : may_from_frame(variables->values, &frame);
    }
    may_frame_clear(&frame);
    return sum;
}

static may_t read_into_sink(may_decoder_t *in, reader_t *reader)
{
    bool going = true;
    while (going && reader->left > 0) {
        const uint8_t *first = in->next;
        may_mark_t mark;
        may_mark(mark);
        const may_t piece = read_sum(in, reader, in->sink->piece_bytes);
        going = piece != NULL && in->sink->add(piece, in->sink->data);
        may_release(mark);
        may_file_forget(in, first);
    }
    return in->sink->finish(going, in->sink->data);
}

may_t may_file_read_terms(may_decoder_t *in, may_t denominator, size_t count,
                          const may_t *generators)
{
    variables_t variables = {.count = (uint32_t)count};
    reader_t reader = {&variables, denominator, .total = 0};
    if (!may_file_require(count <= MOST_GENERATORS, "a polynomial has too many generators") ||
        !choose_variables(&variables, generators) || !read_outline(&reader, in)) {
        return NULL;
    }
    return in->sink != NULL && reader.left >= in->sink->least_terms
               ? read_into_sink(in, &reader)
               : read_sum(in, &reader, SIZE_MAX);
}
