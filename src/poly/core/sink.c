/* Ordered parallel output.
 *
 * Each thread runs a lane, which claims the next piece and makes it in a buffer. A piece has its
 * place as soon as all earlier ones are made. Its lane then copies it there, mostly while it is
 * still in cache, and uses the buffer again. No lane waits for a piece: if one is so late that
 * much has piled up behind it, the round ends, and another starts with the buffers empty. */
#include "poly/core/sink.h"

#include <pthread.h>

enum {
    GRAIN_WORDS = 16384,
    BATCH_BYTES = 512 << 10,
    BACKLOG_BYTES = 8 << 20, /* that one lane holds before it ends the round */
    HUGE_PAGE = 2 << 20
};

typedef struct buffer {
    may_poly_t poly;
    size_t index;
    size_t end; /* of its pieces; the first counts as having all the terms */
    struct buffer *next;
} buffer_t;

typedef struct {
    bool made;
    size_t terms; /* the piece's size, and then its place */
    size_t limbs;
} place_t;

typedef struct {
    buffer_t *waiting; /* oldest first */
    buffer_t *spare;
    void *scratch;
    size_t batch; /* the pieces to claim next, less one */
} lane_t;

typedef struct {
    may_poly_t *out;
    size_t count;
    size_t batch;
    may_piece_body_t *body;
    void *data;
    may_layout_t layout;
    size_t lane_count;
    lane_t *lanes;
    place_t *places;
    atomic_size_t claimed;
    atomic_bool round_over;
    atomic_size_t touched_terms; /* bytes of out that are being faulted in */
    atomic_size_t touched_limbs;
    pthread_rwlock_t storage; /* out is read-locked to copy into, and write-locked to grow */
    pthread_mutex_t lock;     /* for the rest, and for places not yet given */
    size_t placed;
    size_t length;
    size_t limb_count;
} sink_t;

static size_t bytes_of(const may_poly_t *poly)
{
    return (poly->length * (poly->layout.words + 1) + poly->limb_count) * sizeof(uint64_t);
}

size_t may_poly_grain(const may_poly_t *a)
{
    if (a->length == 0 || bytes_of(a) <= may_threshold(2 * sizeof(uint64_t) * GRAIN_WORDS, 0)) {
        return a->length + 1;
    }
    const size_t words = a->layout.words + 1 + a->limb_count / a->length;
    return may_threshold(GRAIN_WORDS / words + 1, a->length / 16 + 3);
}

/* Records a piece, if there is one, and returns how many have their places. */
static size_t publish(sink_t *sink, const buffer_t *buffer)
{
    pthread_mutex_lock(&sink->lock);
    if (buffer != NULL) {
        sink->places[buffer->index] = (place_t){true, buffer->poly.length, buffer->poly.limb_count};
        for (size_t index = buffer->index + 1; index < buffer->end; index++) {
            sink->places[index].made = true;
        }
    }
    for (; sink->placed < sink->count && sink->places[sink->placed].made; sink->placed++) {
        const place_t size = sink->places[sink->placed];
        sink->places[sink->placed] = (place_t){true, sink->length, sink->limb_count};
        sink->length += size.terms;
        sink->limb_count += size.limbs;
    }
    const size_t placed = sink->placed;
    pthread_mutex_unlock(&sink->lock);
    return placed;
}

/* Threads that fault on the same huge page each clear one, and all but one are thrown away. So
 * pages ahead of the writers are handed out, and each is faulted in by one thread. It swaps 0 for
 * 0, which harms no writer that has caught up, though ThreadSanitizer would call it a race. Asking
 * the system to populate the page instead holds up every thread that maps memory meanwhile. */
static void touch_ahead(const sink_t *sink, atomic_size_t *touched, uint64_t *block,
                        size_t words_used, size_t word_capacity, size_t pieces)
{
    const size_t used = words_used * sizeof *block;
    const size_t to_come = used / pieces * (sink->count - pieces); /* a guess */
    const size_t wanted = used + MAY_MIN(MAY_MIN(used, to_come) / 2, sink->lane_count * HUGE_PAGE);
    size_t page = atomic_load_explicit(touched, memory_order_relaxed);
    const size_t start = MAY_MAX(page, used / HUGE_PAGE * HUGE_PAGE + HUGE_PAGE);
    if (start < wanted && start + HUGE_PAGE <= word_capacity * sizeof *block &&
        atomic_compare_exchange_strong(touched, &page, start + HUGE_PAGE)) {
        uint64_t *word = block + start / sizeof *block;
#ifndef MAY_THREAD_SANITIZER
        __sync_bool_compare_and_swap(word, 0, 0);
#endif
        (void)word;
    }
}

/* On success the storage is read-locked, and holds that many terms and limbs. */
static bool lock_room(sink_t *sink, size_t terms, size_t limbs)
{
    may_poly_t *out = sink->out;
    pthread_rwlock_rdlock(&sink->storage);
    if (terms <= out->term_capacity && limbs <= out->limb_capacity) {
        return true;
    }
    pthread_rwlock_unlock(&sink->storage);
    pthread_rwlock_wrlock(&sink->storage);
    const bool grown = may_poly_reserve(out, terms - out->length, limbs - out->limb_count);
    pthread_rwlock_unlock(&sink->storage);
    if (grown) {
        pthread_rwlock_rdlock(&sink->storage);
    }
    return grown;
}

static bool deliver(sink_t *sink, buffer_t *buffer)
{
    const place_t place = sink->places[buffer->index];
    const may_poly_t *piece = &buffer->poly;
    if (!lock_room(sink, place.terms + piece->length, place.limbs + piece->limb_count)) {
        return false;
    }
    may_poly_t view = *sink->out;
    const size_t stride = view.layout.words + 1;
    view.length = place.terms;
    view.limb_count = place.limbs;
    const bool copied = may_poly_append_range(&view, piece, 0, piece->length);
    touch_ahead(sink, &sink->touched_terms, view.terms, view.length * stride,
                view.term_capacity * stride, buffer->end);
    touch_ahead(sink, &sink->touched_limbs, view.limbs, view.limb_count, view.limb_capacity,
                buffer->end);
    pthread_rwlock_unlock(&sink->storage);
    return copied;
}

/* Copies out those of a lane's pieces that are among the first `placed`. */
static bool flush(sink_t *sink, lane_t *lane, size_t placed)
{
    while (lane->waiting != NULL && lane->waiting->index < placed) {
        buffer_t *buffer = lane->waiting;
        if (!deliver(sink, buffer)) {
            return false;
        }
        lane->waiting = buffer->next;
        buffer->next = lane->spare;
        lane->spare = buffer;
    }
    return true;
}

static bool make_piece(sink_t *sink, lane_t *lane, size_t index, size_t end)
{
    buffer_t *buffer = lane->spare != NULL ? lane->spare : may_allocate_zeroed(1, sizeof *buffer);
    if (buffer == NULL) {
        return false;
    }
    lane->spare = buffer->next;
    buffer->poly.layout = sink->layout;
    buffer->poly.length = 0;
    buffer->poly.limb_count = 0;
    buffer->index = index;
    buffer->end = end;
    buffer->next = NULL;
    size_t backlog = 0;
    buffer_t **last = &lane->waiting;
    for (; *last != NULL; last = &(*last)->next) {
        backlog += bytes_of(&(*last)->poly);
    }
    *last = buffer;
    if (backlog > may_threshold(BACKLOG_BYTES, 256)) {
        atomic_store(&sink->round_over, true);
    }
    if (!may_poll() || !sink->body(&buffer->poly, index, end, &lane->scratch, sink->data)) {
        return false;
    }
    const size_t fitting =
        (end - index) * may_threshold(BATCH_BYTES, 512) / (bytes_of(&buffer->poly) + 1);
    const size_t fair = (sink->count - end) / sink->lane_count / 2;
    lane->batch = MAY_MIN(MAY_MIN(fitting, fair), sink->batch - 1);
    return flush(sink, lane, publish(sink, buffer));
}

static bool run_lane(size_t lane, void *data)
{
    sink_t *sink = data;
    while (!atomic_load(&sink->round_over)) {
        const size_t batch = sink->lanes[lane].batch + 1;
        const size_t index = atomic_fetch_add(&sink->claimed, batch);
        if (index >= sink->count) {
            break;
        }
        if (!make_piece(sink, &sink->lanes[lane], index, MAY_MIN(index + batch, sink->count))) {
            atomic_store(&sink->round_over, true);
            return false;
        }
    }
    return flush(sink, &sink->lanes[lane], publish(sink, NULL));
}

static bool drain_lane(size_t lane, void *data)
{
    sink_t *sink = data;
    return flush(sink, &sink->lanes[lane], sink->placed);
}

static bool any_waiting(const sink_t *sink)
{
    size_t lane = 0;
    while (lane < sink->lane_count && sink->lanes[lane].waiting == NULL) {
        lane++;
    }
    return lane < sink->lane_count;
}

static bool run_rounds(sink_t *sink)
{
    while (sink->placed < sink->count) {
        atomic_store(&sink->round_over, false);
        if (!may_parallel_for(sink->lane_count, run_lane, sink) ||
            (any_waiting(sink) && !may_parallel_for(sink->lane_count, drain_lane, sink))) {
            return false;
        }
    }
    sink->out->length = sink->length;
    sink->out->limb_count = sink->limb_count;
    return true;
}

static void free_buffers(buffer_t *buffer)
{
    while (buffer != NULL) {
        buffer_t *next = buffer->next;
        may_poly_clear(&buffer->poly);
        may_free(buffer);
        buffer = next;
    }
}

static bool run_in_lanes(may_poly_t *out, size_t count, size_t batch, may_piece_body_t *body,
                         void *data)
{
    sink_t sink = {.out = out,
                   .count = count,
                   .batch = batch,
                   .body = body,
                   .data = data,
                   .layout = out->layout,
                   .lane_count = MAY_MIN(count, may_thread_count()),
#ifdef PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP
                   .storage = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP,
#else
                   .storage = PTHREAD_RWLOCK_INITIALIZER,
#endif
                   .lock = PTHREAD_MUTEX_INITIALIZER,
                   .length = out->length,
                   .limb_count = out->limb_count};
    sink.lanes = may_allocate_zeroed(sink.lane_count, sizeof *sink.lanes);
    sink.places = may_allocate_zeroed(count, sizeof *sink.places);
    const bool done = sink.lanes != NULL && sink.places != NULL && run_rounds(&sink);
    for (size_t lane = 0; sink.lanes != NULL && lane < sink.lane_count; lane++) {
        free_buffers(sink.lanes[lane].waiting);
        free_buffers(sink.lanes[lane].spare);
        may_free(sink.lanes[lane].scratch);
    }
    may_free(sink.lanes);
    may_free(sink.places);
    pthread_rwlock_destroy(&sink.storage);
    pthread_mutex_destroy(&sink.lock);
    return done;
}

bool may_sink_pieces(may_poly_t *out, size_t count, size_t batch, may_piece_body_t *body,
                     void *data)
{
    bool done = true;
    if (count > 1 && may_thread_count() > 1) {
        done = run_in_lanes(out, count, batch, body, data);
    } else {
        void *scratch = NULL;
        for (size_t index = 0; done && index < count; index += batch) {
            done = (index == 0 || may_poll()) &&
                   body(out, index, MAY_MIN(index + batch, count), &scratch, data);
        }
        may_free(scratch);
    }
    if (!done) {
        may_poly_clear(out);
    }
    return done;
}

typedef struct {
    may_piece_range_t *body;
    void *data;
    size_t count;
    size_t grain;
} range_job_t;

static bool make_range(may_poly_t *piece, size_t begin, size_t end, void **scratch, void *data)
{
    (void)scratch;
    const range_job_t *job = data;
    return job->body(piece, begin * job->grain, MAY_MIN(end * job->grain, job->count), job->data);
}

bool may_sink_ranges(may_poly_t *out, size_t count, size_t grain, may_piece_range_t *body,
                     void *data)
{
    range_job_t job = {body, data, count, grain};
    return may_sink_pieces(out, count <= grain ? count > 0 : (count - 1) / grain + 1, 1, make_range,
                           &job);
}
