/* The courier. A letter travels as an envelope, and then its message in parts of a few megabytes.
 * The network has no call that waits without spinning, so the courier sleeps between its looks, for
 * longer as the quiet lasts. */
#include "cluster/link.h"

#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/pool.h"

enum {
    PART_BYTES = 4 << 20,
    /* In nanoseconds. */
    VIGIL = 500000,
    SHORTEST_NAP = 50000,
    LONGEST_NAP = 1000000,
    NAPS_IN_QUIET = 8
};

typedef struct {
    may_heading_t heading;
    uint64_t size;
    uint64_t part;
    uint64_t sent_bytes;
    uint64_t peak_bytes;
} envelope_t;

typedef struct parcel {
    struct parcel *next;
    int32_t rank;
    envelope_t envelope;
    may_message_t message;
    size_t pending; /* requests; they are made when the courier takes the parcel */
    uint64_t *requests;
} parcel_t;

static struct {
    may_network_t network;
    void (*deliver)(may_letter_t *letter);
    void (*attend)(void);
    pthread_t courier;
    parcel_t *under_way;
    int32_t farewells;
    uint64_t *sent_bytes; /* of each rank */
    _Atomic uint64_t all_sent_bytes;
    _Atomic uint64_t peak_bytes;
    _Atomic int64_t awake_until;

    pthread_mutex_t lock;
    pthread_cond_t woken;
    parcel_t *outbox;
    parcel_t **outbox_end;
    bool hurried;
    bool ending; /* the last letter is in the outbox, or has gone */
} post = {.lock = PTHREAD_MUTEX_INITIALIZER, .woken = PTHREAD_COND_INITIALIZER};

/* A stop must get through even when memory has run out. */
static void *allocate_surely(size_t size)
{
    void *block;
    while ((block = calloc(1, size)) == NULL) {
        nanosleep(&(struct timespec){0, LONGEST_NAP}, NULL);
    }
    return block;
}

void may_letter_free(may_letter_t *letter)
{
    if (letter != NULL) {
        may_message_clear(&letter->message);
        free(letter);
    }
}

/* ---- Sending ---- */

static void free_parcel(parcel_t *parcel)
{
    may_message_clear(&parcel->message);
    free(parcel->requests);
    free(parcel);
}

void may_link_send(int32_t rank, may_heading_t heading, may_message_t *message)
{
    parcel_t *parcel = allocate_surely(sizeof *parcel);
    parcel->rank = rank;
    parcel->envelope.heading = heading;
    if (message != NULL) {
        parcel->message = *message;
        *message = (may_message_t){.words = NULL};
    }
    pthread_mutex_lock(&post.lock);
    const bool late = post.ending;
    if (!late) {
        *post.outbox_end = parcel;
        post.outbox_end = &parcel->next;
        post.ending = heading.kind == MAY_LETTER_LAST;
        post.hurried = true;
        pthread_cond_signal(&post.woken);
    }
    pthread_mutex_unlock(&post.lock);
    if (late) {
        free_parcel(parcel);
    }
}

void may_link_hurry(bool waits)
{
    atomic_store(&post.awake_until, waits ? may_nanoseconds(CLOCK_MONOTONIC) + VIGIL : 0);
    pthread_mutex_lock(&post.lock);
    post.hurried = true;
    pthread_cond_signal(&post.woken);
    pthread_mutex_unlock(&post.lock);
}

static void note_sent_bytes(int32_t rank, uint64_t bytes)
{
    atomic_fetch_add(&post.all_sent_bytes, bytes - post.sent_bytes[rank]);
    post.sent_bytes[rank] = bytes;
}

static void dispatch(parcel_t *parcel)
{
    const may_network_t *network = &post.network;
    const size_t size = parcel->message.length * sizeof(uint64_t);
    const size_t part = may_threshold(PART_BYTES, 4096);
    const size_t copies = parcel->rank == MAY_ALL_RANKS ? (size_t)network->ranks - 1 : 1;
    note_sent_bytes(network->rank,
                    post.sent_bytes[network->rank] + copies * (sizeof parcel->envelope + size));
    parcel->envelope = (envelope_t){parcel->envelope.heading, size, part,
                                    post.sent_bytes[network->rank], may_runtime_stats().peak_bytes};
    parcel->requests = allocate_surely(copies * (size / part + 2) * sizeof *parcel->requests);
    for (int32_t rank = 0; rank < network->ranks; rank++) {
        if (parcel->rank == MAY_ALL_RANKS ? rank == network->rank : rank != parcel->rank) {
            continue;
        }
        network->send(parcel->requests + parcel->pending++, rank, &parcel->envelope,
                      sizeof parcel->envelope, network->data);
        for (size_t done = 0; done < size; done += part) {
            network->send(parcel->requests + parcel->pending++, rank,
                          (const char *)parcel->message.words + done, MAY_MIN(size - done, part),
                          network->data);
        }
    }
    parcel->next = post.under_way;
    post.under_way = parcel;
}

static void free_what_has_gone(void)
{
    for (parcel_t **place = &post.under_way; *place != NULL;) {
        parcel_t *parcel = *place;
        while (parcel->pending > 0 &&
               post.network.sent(parcel->requests + parcel->pending - 1, post.network.data)) {
            parcel->pending--;
        }
        if (parcel->pending > 0) {
            place = &parcel->next;
        } else {
            *place = parcel->next;
            free_parcel(parcel);
        }
    }
}

/* ---- Receiving ---- */

/* What does not fit is still taken off the network. */
static void receive_message(may_message_t *message, const envelope_t *envelope, int32_t rank)
{
    const size_t length = envelope->size / sizeof(uint64_t);
    uint64_t *words = may_allocate(length, sizeof *words);
    *message = words != NULL ? (may_message_t){words, length, length, 0, false}
                             : (may_message_t){.failed = true};
    char *scrap = words == NULL ? allocate_surely(envelope->part) : NULL;
    for (size_t done = 0; done < envelope->size; done += envelope->part) {
        post.network.receive(words != NULL ? (char *)words + done : scrap,
                             MAY_MIN(envelope->size - done, envelope->part), rank,
                             post.network.data);
    }
    free(scrap);
    may_error_clear();
}

static void receive_letter(int32_t rank)
{
    envelope_t envelope;
    post.network.receive(&envelope, sizeof envelope, rank, post.network.data);
    note_sent_bytes(rank, envelope.sent_bytes);
    atomic_store(&post.peak_bytes, MAY_MAX(atomic_load(&post.peak_bytes), envelope.peak_bytes));
    may_letter_t *letter = allocate_surely(sizeof *letter);
    letter->rank = rank;
    letter->heading = envelope.heading;
    if (envelope.size > 0) {
        receive_message(&letter->message, &envelope, rank);
    }
    if (envelope.heading.kind == MAY_LETTER_LAST) {
        post.farewells++;
        may_link_send(MAY_ALL_RANKS, envelope.heading, NULL);
    }
    post.deliver(letter);
}

/* ---- The thread ---- */

/* Waits so long for the outbox, and empties it. Says whether the courier was hurried. */
static bool send_outbox(int64_t nap)
{
    const int64_t end = may_nanoseconds(CLOCK_MONOTONIC) + nap;
    pthread_mutex_lock(&post.lock);
    if (!post.hurried && nap > 0) {
        pthread_cond_clockwait(&post.woken, &post.lock, CLOCK_MONOTONIC,
                               &(struct timespec){end / 1000000000, end % 1000000000});
    }
    const bool hurried = post.hurried;
    parcel_t *next = post.outbox;
    post.hurried = false;
    post.outbox = NULL;
    post.outbox_end = &post.outbox;
    pthread_mutex_unlock(&post.lock);
    while (next != NULL) {
        parcel_t *parcel = next;
        next = next->next;
        dispatch(parcel);
    }
    return hurried;
}

static void *run_courier(void *unused)
{
    int64_t heard = may_nanoseconds(CLOCK_MONOTONIC);
    int64_t nap = 0;
    for (bool over = false; !over;) {
        over = post.farewells == post.network.ranks - 1;
        bool busy = send_outbox(nap);
        for (int32_t rank; (rank = post.network.probe(post.network.data)) >= 0; busy = true) {
            receive_letter(rank);
        }
        post.attend();
        free_what_has_gone();
        over = over && post.under_way == NULL;
        const int64_t now = may_nanoseconds(CLOCK_MONOTONIC);
        heard = busy ? now : heard;
        const int64_t longest = post.under_way != NULL ? SHORTEST_NAP : LONGEST_NAP;
        nap = MAY_MIN(MAY_MAX((now - heard) / NAPS_IN_QUIET, SHORTEST_NAP), longest);
        if (now < atomic_load(&post.awake_until)) {
            nap = 0;
            sched_yield();
        }
    }
    return unused;
}

bool may_link_start(const may_network_t *network, void (*deliver)(may_letter_t *letter),
                    void (*attend)(void))
{
    post.network = *network;
    post.deliver = deliver;
    post.attend = attend;
    post.farewells = 0;
    post.sent_bytes = allocate_surely((size_t)network->ranks * sizeof *post.sent_bytes);
    post.outbox_end = &post.outbox;
    post.ending = false;
    atomic_store(&post.all_sent_bytes, 0);
    atomic_store(&post.peak_bytes, 0);
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const int error = pthread_create(&post.courier, NULL, run_courier, NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (error != 0) {
        free(post.sent_bytes);
    }
    return error == 0 || MAY_FAIL(MAY_ERROR_MEMORY, "cannot start a thread: %s", strerror(error));
}

void may_link_stop(void)
{
    may_link_send(MAY_ALL_RANKS, (may_heading_t){.kind = MAY_LETTER_LAST}, NULL);
    pthread_join(post.courier, NULL);
    free(post.sent_bytes);
}

void may_link_count(may_cluster_stats_t *stats)
{
    stats->sent_bytes = atomic_load(&post.all_sent_bytes);
    stats->peak_bytes = atomic_load(&post.peak_bytes);
}
