/* Finding a band's stretches, by walking along its edges, and cutting it into pieces, at the
 * quantiles of a stratified sample of its pairs. */
#include "poly/mul/band.h"

#include <math.h>

#include "poly/core/sort.h"

enum {
    SAMPLES_PER_PIECE = 8,
    MOST_PIECES = 1 << 18,
    PIECES_PER_THREAD = 16,   /* for balance, where the job is long enough */
    LEAST_PIECE_COST = 25000, /* nanoseconds */
    LINEAR_STEPS = 4          /* before a walk along an edge starts to gallop */
};

MAY_SPECIALISED bool below(const uint64_t *left, const may_poly_t *b, size_t column,
                           const uint64_t *bound, size_t words)
{
    const uint64_t *right = b->terms + column * (words + 1);
    for (size_t word = 0; word + 1 < words; word++) {
        if (left[word] + right[word] != bound[word]) {
            return left[word] + right[word] < bound[word];
        }
    }
    return left[words - 1] + right[words - 1] < bound[words - 1];
}

MAY_SPECIALISED size_t find_edge(const uint64_t *left, const may_poly_t *b, size_t edge,
                                 const uint64_t *bound, size_t words)
{
    for (size_t step = 0; step < LINEAR_STEPS; step++, edge--) {
        if (edge == 0 || !below(left, b, edge - 1, bound, words)) {
            return edge;
        }
    }
    size_t step = LINEAR_STEPS;
    for (; step <= edge && below(left, b, edge - step, bound, words); step *= 2) {
        edge -= step;
    }
    for (step /= 2; step > 0; step /= 2) {
        edge -= step <= edge && below(left, b, edge - step, bound, words) ? step : 0;
    }
    return edge;
}

size_t may_band_edge(const uint64_t *monomial, const may_poly_t *b, size_t most,
                     const uint64_t *bound)
{
    return find_edge(monomial, b, most, bound, b->layout.words);
}

MAY_SPECIALISED void walk_edges(may_stretches_t *stretches, const may_band_t band, size_t words)
{
    size_t begin = band.high != NULL ? band.b->length : 0;
    size_t end = band.b->length;
    size_t count = 0;
    may_u128 pairs = 0;
    for (size_t row = 0; row < band.a->length && end > 0; row++) {
        const uint64_t *left = band.a->terms + row * (words + 1);
        if (band.low != NULL) {
            end = find_edge(left, band.b, end, band.low, words);
        }
        if (band.high != NULL) {
            begin = find_edge(left, band.b, MAY_MIN(begin, end), band.high, words);
        }
        const size_t first = band.doubled != NULL ? MAY_MAX(begin, MAY_MIN(row, end)) : begin;
        stretches->at[count] = (may_stretch_t){row, first, end};
        count += first < end;
        pairs += end - first;
    }
    stretches->count = count;
    stretches->pairs = (size_t)MAY_MIN(pairs, SIZE_MAX);
}

bool may_stretches_init(may_stretches_t *stretches, const may_band_t *band)
{
    stretches->at = band->a->length <= MAY_LOCAL_ROWS
                        ? stretches->local
                        : may_allocate(band->a->length, sizeof *stretches->at);
    if (stretches->at == NULL) {
        return false;
    }
    if (band->a->layout.words == 1) {
        walk_edges(stretches, *band, 1);
    } else {
        walk_edges(stretches, *band, band->a->layout.words);
    }
    return true;
}

void may_stretches_clear(may_stretches_t *stretches)
{
    if (stretches->at != stretches->local) {
        may_free(stretches->at);
    }
}

/* ---- Cutting ---- */

typedef struct {
    const may_band_t *band;
    const may_band_job_t *job;
    size_t cut_count;
    uint64_t *cuts; /* falling monomials */
} pieces_t;

typedef struct {
    const uint64_t *left;
    const uint64_t *right;
} sample_t;

static uint64_t sample_word(uint64_t item, size_t word, const void *data)
{
    const sample_t *sample = (const sample_t *)data + item;
    return sample->left[word] + sample->right[word];
}

static void draw_samples(sample_t *samples, size_t count, const may_band_t *band,
                         const may_stretches_t *stretches)
{
    const may_stretch_t *stretch = stretches->at;
    const double spacing = (double)stretches->pairs / (double)count;
    size_t passed = 0;
    for (size_t sample = 0; sample < count; sample++) {
        const double jitter = (double)(may_hash_mix(count, sample) % 65536) / 65536;
        const double place = MAY_MIN(((double)sample + jitter) * spacing, 0x1p63);
        const size_t pair = MAY_MIN((size_t)place, stretches->pairs - 1);
        for (; pair - passed >= stretch->end - stretch->begin; stretch++) {
            passed += stretch->end - stretch->begin;
        }
        samples[sample] = (sample_t){may_poly_term(band->a, stretch->row),
                                     may_poly_term(band->b, stretch->begin + pair - passed)};
    }
}

/* Cuts at every step-th of the sorted samples, rounded down to the alignment. */
static void take_cuts(pieces_t *pieces, const sample_t *samples, const may_sortable_t *sorted,
                      size_t count, size_t step, uint64_t alignment)
{
    const may_band_t *band = pieces->band;
    const size_t words = band->a->layout.words;
    pieces->cut_count = 0;
    for (size_t place = step; place < count; place += step) {
        uint64_t *cut = pieces->cuts + pieces->cut_count * words;
        const sample_t *sample = &samples[sorted[place].item];
        may_monomial_add(cut, sample->left, sample->right, words);
        cut[0] -= cut[0] % alignment;
        pieces->cut_count +=
            (pieces->cut_count == 0 || may_monomial_compare(cut, cut - words, words) < 0) &&
            (band->low == NULL || may_monomial_compare(cut, band->low, words) > 0);
    }
}

static bool cut_band(pieces_t *pieces, const may_stretches_t *stretches, size_t wanted,
                     size_t samples_per_piece)
{
    const size_t words = pieces->band->a->layout.words;
    const size_t count = wanted * samples_per_piece;
    sample_t *samples = may_allocate(count, sizeof *samples);
    may_sortable_t *sorted = may_allocate(2 * count, sizeof *sorted);
    pieces->cuts = may_allocate(wanted, words * sizeof *pieces->cuts);
    bool done = samples != NULL && sorted != NULL && pieces->cuts != NULL;
    if (done) {
        draw_samples(samples, count, pieces->band, stretches);
        for (size_t sample = 0; sample < count; sample++) {
            sorted[sample] = (may_sortable_t){sample_word(sample, 0, samples), sample};
        }
        done = may_sort_long(sorted, sorted + count, count,
                             &(may_long_keys_t){words, sample_word, samples});
    }
    if (done) {
        const uint64_t alignment = MAY_MAX(pieces->job->alignment, 1);
        take_cuts(pieces, samples, sorted, count, samples_per_piece, alignment);
        /* Balance comes before alignment. */
        const size_t balanced = MAY_MIN(wanted, (may_thread_count() - 1) * PIECES_PER_THREAD);
        if (alignment > 1 && pieces->cut_count + 1 < (balanced + 1) / 2) {
            take_cuts(pieces, samples, sorted, count, (count - 1) / balanced + 1, 1);
        }
    }
    may_free(samples);
    may_free(sorted);
    return done;
}

bool may_band_cuts(uint64_t **cuts, size_t *count, const may_band_t *band, size_t wanted)
{
    pieces_t pieces = {band, &(may_band_job_t){.alignment = 0}, 0, NULL};
    may_stretches_t stretches;
    const bool done =
        may_stretches_init(&stretches, band) && cut_band(&pieces, &stretches, wanted, 2);
    may_stretches_clear(&stretches);
    *cuts = pieces.cuts;
    *count = pieces.cut_count;
    return done;
}

may_band_t may_band_between(may_band_t band, const uint64_t *cuts, size_t count, size_t upper,
                            size_t lower)
{
    const size_t words = band.a->layout.words;
    band.high = upper > 0 ? cuts + (upper - 1) * words : band.high;
    band.low = lower <= count ? cuts + (lower - 1) * words : band.low;
    return band;
}

/* Into how many parts a good piece is cut. One thread has no buffers to keep small. */
static size_t parts_of(const may_band_job_t *job)
{
    return may_thread_count() > 1 ? job->parts : 1;
}

static size_t pieces_wanted(const may_band_job_t *job, double pairs)
{
    const double for_cache =
        floor(pairs / (double)may_threshold(job->pairs, 16)) * (double)parts_of(job);
    const double affordable = pairs * job->pair_cost / LEAST_PIECE_COST;
    const double for_balance = (double)(may_thread_count() - 1) * PIECES_PER_THREAD;
    const double wanted = MAY_MAX(for_cache, affordable < 4 ? 0 : MAY_MIN(affordable, for_balance));
    return (size_t)MAY_MIN(MAY_MIN(wanted, pairs), (double)may_threshold(MOST_PIECES, 24));
}

static bool make_piece(may_poly_t *piece, size_t begin, size_t end, void **scratch, void *data)
{
    const pieces_t *pieces = data;
    const may_band_t part =
        may_band_between(*pieces->band, pieces->cuts, pieces->cut_count, begin, end);
    return pieces->job->body(piece, &part, scratch, pieces->job->data);
}

bool may_band_sink(may_poly_t *out, const may_band_t *band, const may_band_job_t *job)
{
    pieces_t pieces = {band, job, 0, NULL};
    bool done = true;
    if (pieces_wanted(job, (double)band->a->length * (double)band->b->length) > 1) {
        may_stretches_t stretches;
        done = may_stretches_init(&stretches, band);
        const size_t wanted = done ? pieces_wanted(job, (double)stretches.pairs) : 0;
        done = done && (wanted <= 1 || cut_band(&pieces, &stretches, wanted, SAMPLES_PER_PIECE));
        may_stretches_clear(&stretches);
    }
    done = done && may_sink_pieces(out, pieces.cut_count + 1, parts_of(job), make_piece, &pieces);
    may_free(pieces.cuts);
    return may_poly_keep_if(out, done);
}
