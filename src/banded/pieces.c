/* Reading, cutting and summarising pieces. */
#include "banded/pieces.h"

#include "poly/core/linear.h"
#include "poly/modular/values.h"
#include "text/print.h"

enum {
    LARGEST_PIECE = 16 << 20,
    PIECES_IN_MEMORY = 128, /* at least */
    SAMPLE_TERMS = 16,
    KEY_ITEMS = 1 + 2 * MAY_PACKED_GENERATORS,
    GENERATOR_ITEMS =
        4 /* in a summary: itself, its offset, and the halves of its exponents' word */
};

size_t may_piece_bytes(void)
{
    return may_threshold(MAY_MIN(LARGEST_PIECE, may_kernel_memory(0) / PIECES_IN_MEMORY), 1024);
}

/* ---- Views ---- */

static bool gather_generator(may_ring_t *ring, may_t generator)
{
    return may_ring_gather_terms(ring, (may_pairs_t){(may_t[]){generator, MAY_ONE}, 1});
}

static bool take_offsets(may_frame_t *frame, const int64_t *offsets)
{
    int64_t shift[MAY_PACKED_GENERATORS];
    bool same = true;
    for (uint32_t v = 0; v < frame->poly.layout.variables; v++) {
        shift[v] = frame->offsets[v] - offsets[v];
        same = same && shift[v] == 0;
    }
    may_poly_t shifted;
    if (!same && !may_poly_shift(&shifted, &frame->poly, shift)) {
        return false;
    }
    if (!same) {
        may_frame_take(frame, &shifted);
    }
    return true;
}

static bool take_denominator(may_frame_t *frame, may_t denominator)
{
    const may_t factor = may_number_mul(may_set_q(frame->scale), denominator);
    may_integer_view_t views[2];
    may_poly_t scaled;
    if (factor == NULL || factor == MAY_ONE ||
        !may_poly_scale(&scaled, &frame->poly, may_view_integer(&views[0], factor),
                        may_view_small(&views[1], 1))) {
        return factor == MAY_ONE;
    }
    may_frame_take(frame, &scaled);
    return true;
}

static bool take_layout(may_frame_t *frame, may_layout_t layout)
{
    may_poly_t spare;
    const may_poly_t *poly = may_poly_in_layout(&spare, &frame->poly, layout);
    if (poly == &spare) {
        may_frame_take(frame, &spare);
    }
    may_poly_clear(&spare);
    return poly != NULL;
}

bool may_piece_open(may_piece_t *piece, may_t x, const may_packed_view_t *whole)
{
    may_ring_t *ring = &piece->ring;
    may_frame_t *frame = &piece->frame;
    may_ring_init(ring, MAY_RING_FOR_SUMS);
    may_frame_init(frame);
    bool going = whole != NULL || may_ring_gather(ring, x);
    for (uint32_t v = 0; going && whole != NULL && v < whole->poly->layout.variables; v++) {
        going = gather_generator(ring, whole->generators[v]);
    }
    going = going && may_ring_close(ring) && may_pack(frame, ring, x);
    if (!going || !ring->fits) {
        return going;
    }
    const may_t denominator =
        whole != NULL ? whole->denominator : may_set_z(mpq_denref(frame->scale));
    going = denominator != NULL && take_denominator(frame, denominator) &&
            (whole == NULL ||
             (take_offsets(frame, whole->offsets) && take_layout(frame, whole->poly->layout)));
    piece->view =
        may_view_parts(ring->generators.items, whole != NULL ? whole->offsets : frame->offsets,
                       &frame->poly, denominator);
    return going;
}

void may_piece_close(may_piece_t *piece)
{
    may_frame_clear(&piece->frame);
    may_ring_clear(&piece->ring);
}

static may_t sum_in(const may_piece_t *piece, may_poly_t *poly, bool made)
{
    return may_poly_keep_if(poly, made) && may_poly_settle(poly)
               ? may_from_poly_in(&piece->view, poly)
               : NULL;
}

may_t may_piece_slice(const may_piece_t *piece, size_t begin, size_t end)
{
    may_poly_t part = {.layout = piece->view.poly->layout};
    return sum_in(piece, &part, may_poly_append_range(&part, piece->view.poly, begin, end));
}

static may_t sample_of(const may_piece_t *piece)
{
    const may_poly_t *poly = piece->view.poly;
    const size_t count = MAY_MIN(poly->length, SAMPLE_TERMS);
    may_poly_t part = {.layout = poly->layout};
    bool going = true;
    for (size_t i = 0; going && i < count; i++) {
        const size_t index = i * (poly->length - 1) / MAY_MAX(count - 1, 1);
        going = may_poly_append_range(&part, poly, index, index + 1);
    }
    return sum_in(piece, &part, going);
}

/* ---- Keys ---- */

typedef struct {
    size_t count;
    const may_t *items;
} spelt_key_t;

static spelt_key_t spell_key(may_t room[KEY_ITEMS], const may_piece_t *piece, size_t index)
{
    may_packed_factor_t factors[MAY_PACKED_GENERATORS];
    const size_t count = may_packed_factors(factors, &piece->view, index);
    int64_t degree = 0;
    for (size_t i = 0; i < count; i++) {
        room[2 * i + 1] = piece->view.generators[factors[i].generator];
        room[2 * i + 2] = MAY_SMALL(factors[i].exponent);
        degree += factors[i].exponent;
    }
    room[0] = MAY_SMALL(degree);
    return (spelt_key_t){2 * count + 1, room};
}

static spelt_key_t items_of(may_t key)
{
    return (spelt_key_t){key->count, key->child};
}

static int falling(may_t a, may_t b)
{
    return may_small_value(a) > may_small_value(b) ? -1 : a != b;
}

static int compare_keys(spelt_key_t a, spelt_key_t b)
{
    int order = falling(a.items[0], b.items[0]);
    for (size_t i = 1; order == 0 && i < MAY_MAX(a.count, b.count); i += 2) {
        int side = (i >= a.count) - (i >= b.count);
        side = side == 0 ? may_generator_order(a.items[i], b.items[i]) : side;
        order =
            falling(side <= 0 ? a.items[i + 1] : MAY_ZERO, side >= 0 ? b.items[i + 1] : MAY_ZERO);
    }
    return order;
}

may_t may_piece_key(const may_piece_t *piece, size_t index)
{
    may_t room[KEY_ITEMS];
    return may_list(spell_key(room, piece, index).count, room);
}

int may_key_order(may_t a, may_t b)
{
    return compare_keys(items_of(a), items_of(b));
}

/* How many keys of the list sort before the term. */
static size_t keys_before(const may_piece_t *piece, size_t index, may_t keys)
{
    may_t room[KEY_ITEMS];
    const spelt_key_t term = spell_key(room, piece, index);
    size_t low = 0;
    for (size_t high = keys->count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (compare_keys(items_of(keys->child[middle]), term) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* How many terms do not sort after the key; at least `low` do not. */
static size_t terms_up_to(const may_piece_t *piece, size_t low, may_t key)
{
    may_t room[KEY_ITEMS];
    for (size_t high = piece->view.poly->length; low < high;) {
        const size_t middle = (low + high) / 2;
        if (compare_keys(spell_key(room, piece, middle), items_of(key)) <= 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

bool may_piece_cut(may_vector_t *pairs, may_t x, may_t keys)
{
    if (x == MAY_ZERO) {
        return true;
    }
    may_piece_t piece;
    bool going = may_piece_open(&piece, x, NULL) &&
                 (piece.ring.fits || may_vector_push_pair(pairs, MAY_ZERO, x));
    const size_t length = going && piece.ring.fits ? piece.view.poly->length : 0;
    for (size_t begin = 0, end = 0; going && begin < length; begin = end) {
        const size_t band = keys_before(&piece, begin, keys);
        end = band < keys->count ? terms_up_to(&piece, begin + 1, keys->child[band]) : length;
        going =
            may_vector_push_pair(pairs, MAY_SMALL(band),
                                 end - begin == length ? x : may_piece_slice(&piece, begin, end));
    }
    may_piece_close(&piece);
    return going;
}

/* ---- Summaries ---- */

static bool append_generators(may_vector_t *items, const may_piece_t *piece)
{
    uint64_t sets[MAY_PACKED_GENERATORS];
    may_text_survey_exponents(sets, &piece->view);
    bool going = true;
    for (uint32_t v = 0; going && v < may_ring_size(&piece->ring); v++) {
        going = may_vector_append(
            items, GENERATOR_ITEMS,
            (const may_t[]){piece->view.generators[v], MAY_SMALL(piece->view.offsets[v]),
                            MAY_SMALL(sets[v] >> 32), MAY_SMALL(sets[v] & UINT32_MAX)});
    }
    return going;
}

may_t may_piece_summary(may_t x, size_t address)
{
    if (x == MAY_ZERO) {
        return may_list(MAY_SUMMARY_ITEMS,
                        (const may_t[]){MAY_SMALL(address), MAY_ZERO, MAY_ZERO, MAY_ZERO, MAY_ONE});
    }
    may_mark_t mark;
    may_mark(mark);
    may_piece_t piece;
    may_vector_t items;
    may_vector_init(&items);
    bool going = may_piece_open(&piece, x, NULL);
    const bool fits = going && piece.ring.fits;
    going = going && may_vector_push(&items, MAY_SMALL(address)) &&
            may_vector_push_pair(&items, MAY_SMALL(may_node_bytes(x)), MAY_SMALL(may_nterms(x))) &&
            may_vector_push_pair(&items, fits ? sample_of(&piece) : MAY_ZERO,
                                 fits ? piece.view.denominator : MAY_ZERO) &&
            (!fits || append_generators(&items, &piece));
    const may_t summary = going ? may_list(items.count, items.items) : NULL;
    may_vector_clear(&items);
    may_piece_close(&piece);
    return may_keep(mark, summary);
}

static bool survey_ring(may_survey_t *survey, may_t summaries)
{
    mpz_t denominator;
    mpz_init_set_ui(denominator, 1);
    bool going = true;
    for (size_t i = 0; going && i < summaries->count; i++) {
        const may_t summary = summaries->child[i];
        survey->bytes += may_summary_size(summary, MAY_SUMMARY_BYTES);
        survey->length += may_summary_size(summary, MAY_SUMMARY_LENGTH);
        may_integer_view_t view;
        mpz_lcm(denominator, denominator,
                may_view_integer(&view, summary->child[MAY_SUMMARY_DENOMINATOR]));
        if (mpz_sizeinbase(denominator, 2) > MAY_PACKED_DENOMINATOR_BITS) {
            mpz_set_ui(denominator, 0);
        }
        for (size_t j = MAY_SUMMARY_ITEMS; going && j < summary->count; j += GENERATOR_ITEMS) {
            going = gather_generator(&survey->ring, summary->child[j]);
        }
    }
    survey->ring.fits = survey->ring.fits && mpz_sgn(denominator) != 0;
    survey->denominator = going ? may_set_z(denominator) : NULL;
    mpz_clear(denominator);
    return survey->denominator != NULL && may_ring_close(&survey->ring);
}

static void survey_generators(may_survey_t *survey, may_t summary)
{
    for (size_t j = MAY_SUMMARY_ITEMS; j < summary->count; j += GENERATOR_ITEMS) {
        const uint32_t v = may_ring_place(&survey->ring, summary->child[j]);
        survey->offsets[v] = MAY_MIN(survey->offsets[v], may_small_value(summary->child[j + 1]));
        survey->exponents[v] =
            may_text_join_exponents(survey->exponents[v], may_summary_size(summary, j + 2) << 32 |
                                                              may_summary_size(summary, j + 3));
    }
}

/* *last is the last key so far, or NULL. */
static bool survey_order(may_survey_t *survey, may_t *last, may_t sample)
{
    may_piece_t piece;
    const may_t first = may_piece_open(&piece, sample, NULL) ? may_piece_key(&piece, 0) : NULL;
    if (first != NULL) {
        survey->in_order = survey->in_order && (*last == NULL || may_key_order(*last, first) < 0);
        survey->degree =
            *last == NULL ? (uint64_t)may_small_value(first->child[0]) : survey->degree;
        *last = may_piece_key(&piece, piece.view.poly->length - 1);
    }
    may_piece_close(&piece);
    return first != NULL && *last != NULL;
}

bool may_survey_pieces(may_survey_t *survey, may_t summaries)
{
    memset(survey, 0, sizeof *survey);
    may_ring_init(&survey->ring, MAY_RING_FOR_SUMS);
    survey->in_order = true;
    bool going = summaries != NULL && survey_ring(survey, summaries);
    may_t last = NULL;
    for (size_t i = 0; going && survey->ring.fits && i < summaries->count; i++) {
        const may_t sample = summaries->child[i]->child[MAY_SUMMARY_SAMPLE];
        survey_generators(survey, summaries->child[i]);
        going = sample == MAY_ZERO || survey_order(survey, &last, sample);
    }
    for (uint32_t v = 0; survey->ring.fits && v < may_ring_size(&survey->ring); v++) {
        survey->degree -= (uint64_t)survey->offsets[v];
    }
    return going;
}
