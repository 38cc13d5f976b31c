/* Moving terms between ranks, as a sample sort does (Frazer and McKellar, 1970). Rank 0 changes the
 * samples of the sources, and cuts their keys into bands of about equal weight. Then, round by
 * round, each rank changes one of its pieces, cuts it, and sends each part to the rank of its band.
 * So a rank holds little more than its share of the sources and of the result. */
#include <math.h>

#include "banded/steps.h"

enum {
    MOST_KEYS = 1 << 15,
    LEAST_KEYS_IN_BAND = 4,
    LEAST_BANDS = 4, /* for each rank */

    /* A step has these items, and then those of each source. */
    STEP_CHANGE = 0,
    STEP_SPENT = 1,
    STEP_KEYS = 2,
    STEP_ITEMS = 3,
    SOURCE_NUMBER = 0,
    SOURCE_PLACES = 1, /* the most on any rank */
    SOURCE_FACTOR = 2,
    SOURCE_ITEMS = 3
};

static size_t size_of(may_t small)
{
    return (size_t)may_small_value(small);
}

static may_t change_piece(may_change_t change, may_t piece, may_t factor)
{
    if (piece == NULL || piece == MAY_ZERO) {
        return piece;
    }
    const may_termwise_t *function = may_steps_function();
    piece = change == MAY_CHANGE_APPLY ? function->apply(piece, function->data) : piece;
    piece = change == MAY_CHANGE_EXPAND ? may_expand_exactly(piece) : piece;
    piece = factor != MAY_ONE ? may_expanded_product(piece, factor) : piece;
    return may_piece_check(piece) ? may_distributed(piece) : NULL;
}

/* ---- In place ---- */

typedef struct {
    const may_t *items;
    atomic_bool changed;
} changing_t;

static may_t change_at(size_t place, void *data)
{
    changing_t *job = data;
    const may_t *source = job->items + STEP_ITEMS;
    const may_t piece = may_pieces_get(size_of(source[SOURCE_NUMBER]), place);
    const may_t image =
        change_piece((may_change_t)size_of(job->items[STEP_CHANGE]), piece, source[SOURCE_FACTOR]);
    if (image != piece) {
        job->changed = true;
    }
    return may_list(
        2, (const may_t[]){may_pieces_ordinal(size_of(source[SOURCE_NUMBER]), place), image});
}

bool may_step_change(bool *changed, uint64_t number, size_t count, const may_t *items)
{
    (void)count;
    changing_t job = {items, false};
    const bool done = may_pieces_make(
        number, may_pieces_here(size_of(items[STEP_ITEMS + SOURCE_NUMBER])), true, change_at, &job);
    *changed = job.changed;
    return done;
}

static size_t most_places(may_t summaries)
{
    size_t most = 0;
    for (size_t i = 0; i < summaries->count; i++) {
        most = MAY_MAX(most, may_summary_size(summaries->child[i], MAY_SUMMARY_ADDRESS));
    }
    return most / (size_t)may_cluster_ranks() + 1;
}

static may_pieces_t run(may_step_kind_t kind, const may_t first[STEP_ITEMS], size_t count,
                        const may_source_t *sources)
{
    may_vector_t items;
    may_vector_init(&items);
    bool going = first[STEP_KEYS] != NULL && may_vector_append(&items, STEP_ITEMS, first);
    for (const may_source_t *own = sources; going && own < sources + count; own++) {
        going = own->pieces.summaries != NULL &&
                may_vector_push_pair(&items, MAY_SMALL(own->pieces.number),
                                     MAY_SMALL(most_places(own->pieces.summaries))) &&
                may_vector_push(&items, own->factor);
    }
    const may_pieces_t pieces =
        going ? may_steps_run(kind, items.count, items.items) : (may_pieces_t){.summaries = NULL};
    may_vector_clear(&items);
    return pieces;
}

may_pieces_t may_change_in_place(may_change_t change, may_source_t source)
{
    return run(MAY_STEP_CHANGE, (const may_t[]){MAY_SMALL(change), MAY_ZERO, MAY_ZERO}, 1, &source);
}

/* ---- Choosing the bands ---- */

/* Appends up to so many keys of a changed sample, each with the bytes that it stands for. */
static bool append_keys(may_vector_t *pairs, may_t sample, double bytes, size_t most)
{
    if (sample == NULL || sample == MAY_ZERO) {
        return sample != NULL;
    }
    may_piece_t piece;
    bool going = may_piece_open(&piece, sample, NULL);
    const size_t length = going && piece.ring.fits ? piece.view.poly->length : 0;
    const size_t count = MAY_MIN(length, most);
    for (size_t i = 0; going && i < count; i++) {
        going =
            may_vector_push_pair(pairs, may_piece_key(&piece, (2 * i + 1) * length / (2 * count)),
                                 MAY_SMALL(fmin(bytes * (double)length / (double)count, 1e15)));
    }
    may_piece_close(&piece);
    return going;
}

static bool sample_keys(may_vector_t *pairs, may_change_t change, size_t count,
                        const may_source_t *sources)
{
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        if (sources[i].pieces.summaries == NULL) {
            return false;
        }
        total += sources[i].pieces.summaries->count;
    }
    const size_t stride = total / MOST_KEYS + 1;
    bool going = true;
    for (size_t i = 0; i < count; i++) {
        const may_t summaries = sources[i].pieces.summaries;
        for (size_t j = i % stride; going && j < summaries->count; j += stride) {
            const may_t sample = summaries->child[j]->child[MAY_SUMMARY_SAMPLE];
            const size_t bytes = stride * may_summary_size(summaries->child[j], MAY_SUMMARY_BYTES);
            const size_t first = pairs->count;
            may_mark_t mark;
            may_mark(mark);
            going = append_keys(pairs, change_piece(change, sample, sources[i].factor),
                                (double)bytes / (double)MAY_MAX(may_nterms(sample), 1),
                                MOST_KEYS / total + 1) &&
                    may_keep_all(mark, pairs->count - first, pairs->items + first) == MAY_OK;
        }
    }
    return going;
}

/* The list of the keys at which bands end. */
static may_t choose_keys(may_change_t change, size_t count, const may_source_t *sources)
{
    may_vector_t pairs;
    may_vector_init(&pairs);
    const bool sampled = sample_keys(&pairs, change, count, sources) &&
                         may_sort_pairs(pairs.items, pairs.count / 2, may_key_order);
    double total = 0;
    for (size_t i = 1; i < pairs.count; i += 2) {
        total += (double)size_of(pairs.items[i]);
    }
    const double bands =
        fmin(fmax(total / (double)may_piece_bytes(), LEAST_BANDS * may_cluster_ranks()),
             (double)pairs.count / 2 / LEAST_KEYS_IN_BAND + 1);
    may_builder_t keys = may_builder_start(MAY_LIST);
    double weight = 0;
    for (size_t i = 0; sampled && i + 2 < pairs.count; i += 2) {
        weight += (double)size_of(pairs.items[i + 1]);
        if (weight >= total / bands && pairs.items[i] != pairs.items[i + 2]) {
            may_builder_push(keys, pairs.items[i]);
            weight = 0;
        }
    }
    may_vector_clear(&pairs);
    const may_t list = may_builder_finish(keys);
    return sampled ? list : NULL;
}

may_pieces_t may_deal(may_change_t change, size_t count, const may_source_t *sources, bool spent)
{
    const may_t first[] = {MAY_SMALL(change), MAY_SMALL(spent),
                           choose_keys(change, count, sources)};
    return run(MAY_STEP_DEAL, first, count, sources);
}

/* ---- On each rank ---- */

/* The first part is the sum of those before the others. They are added once they are half its size.
 */
typedef struct {
    may_bag_t parts;
    size_t waiting_bytes;
} band_t;

static may_t add_parts(band_t *band)
{
    const may_t sum = may_add_all(may_bag_count(&band->parts), band->parts.items);
    may_bag_clear(&band->parts);
    band->waiting_bytes = 0;
    return sum;
}

static bool add_part(band_t *band, may_t part)
{
    band->waiting_bytes += may_bag_count(&band->parts) > 0 ? may_node_bytes(part) : 0;
    if (!may_bag_add(&band->parts, part)) {
        return false;
    }
    if (2 * band->waiting_bytes <= may_node_bytes(band->parts.items[0])) {
        return true;
    }
    const may_t sum = add_parts(band);
    return sum != NULL && may_bag_add(&band->parts, sum);
}

/* The list of the pairs whose band is on a rank. */
static may_t pairs_for(const may_vector_t *pairs, int32_t rank)
{
    may_builder_t list = may_builder_start(MAY_LIST);
    for (size_t i = 0; i < pairs->count; i += 2) {
        if (may_band_rank(size_of(pairs->items[i])) == rank) {
            may_builder_push(list, pairs->items[i]);
            may_builder_push(list, pairs->items[i + 1]);
        }
    }
    return may_builder_finish(list);
}

static bool exchange(band_t *bands, const may_vector_t *pairs)
{
    const int32_t own = may_cluster_rank();
    const int32_t ranks = may_cluster_ranks();
    bool going = true;
    for (int32_t step = 1; going && step < ranks; step++) {
        going = may_steps_send((own + step) % ranks, pairs_for(pairs, (own + step) % ranks));
    }
    for (int32_t step = 0; going && step < ranks; step++) {
        may_mark_t mark;
        may_mark(mark);
        const may_t list =
            step == 0 ? pairs_for(pairs, own) : may_steps_receive((own + ranks - step) % ranks);
        going = list != NULL;
        for (size_t i = 0; going && i < list->count; i += 2) {
            going = add_part(bands + size_of(list->child[i]) / (size_t)ranks, list->child[i + 1]);
        }
        may_release(mark);
    }
    return going;
}

static bool deal_round(band_t *bands, bool *changed, const may_t *items, const may_t *source,
                       size_t place)
{
    may_mark_t mark;
    may_mark(mark);
    const uint64_t number = size_of(source[SOURCE_NUMBER]);
    const bool here = place < may_pieces_here(number);
    const may_t piece = here ? may_pieces_get(number, place) : MAY_ZERO;
    const may_t image =
        change_piece((may_change_t)size_of(items[STEP_CHANGE]), piece, source[SOURCE_FACTOR]);
    *changed = *changed || image != piece;
    may_vector_t pairs;
    may_vector_init(&pairs);
    const bool done = image != NULL && may_piece_cut(&pairs, image, items[STEP_KEYS]) &&
                      (!here || items[STEP_SPENT] == MAY_ZERO ||
                       may_pieces_put(number, place, MAY_ZERO, MAY_ZERO)) &&
                      may_keep_all(mark, pairs.count, pairs.items) == MAY_OK &&
                      exchange(bands, &pairs);
    may_vector_clear(&pairs);
    may_release(mark);
    return done;
}

bool may_step_deal(bool *changed, uint64_t number, size_t count, const may_t *items)
{
    const size_t own = may_bands_here(items[STEP_KEYS]->count + 1);
    band_t *bands = may_allocate_zeroed(own + 1, sizeof *bands);
    bool going = bands != NULL;
    for (const may_t *source = items + STEP_ITEMS; source < items + count; source += SOURCE_ITEMS) {
        for (size_t place = 0; going && place < size_of(source[SOURCE_PLACES]); place++) {
            going = deal_round(bands, changed, items, source, place);
        }
    }
    for (size_t place = 0; bands != NULL && place < own; place++) {
        may_mark_t mark;
        may_mark(mark);
        going = going && may_pieces_put(number, place, MAY_SMALL(may_band_at(place)),
                                        add_parts(bands + place));
        may_bag_clear(&bands[place].parts);
        may_release(mark);
    }
    may_free(bands);
    return going;
}

/* ---- From rank 0 ---- */

may_pieces_t may_scatter(may_t x)
{
    may_pieces_t pieces = may_steps_start_pieces();
    may_builder_t summaries = may_builder_start(MAY_LIST);
    may_piece_t whole;
    bool going = may_piece_open(&whole, x, NULL);
    const size_t length = may_nterms(x);
    const size_t count =
        whole.ring.fits ? MAY_MIN(may_node_bytes(x) / may_piece_bytes() + 1, length) : 1;
    for (size_t i = 0; going && i < count; i++) {
        may_mark_t mark;
        may_mark(mark);
        going = may_steps_append(
            summaries, pieces.number, i,
            count > 1 ? may_piece_slice(&whole, i * length / count, (i + 1) * length / count) : x);
        may_release(mark);
    }
    may_piece_close(&whole);
    pieces.summaries = may_builder_finish(summaries);
    pieces.summaries = going ? pieces.summaries : NULL;
    return pieces;
}
