/* Offers. Batches shrink as a round goes on, so that all ranks end together (Polychronopoulos and
 * Kuck, Guided self-scheduling, 1987). A rank that fails leaves the job, and rank 0 runs its batch,
 * so an error comes with the same words and place as on one machine. */
#include <stdlib.h>

#include "cluster/job.h"
#include "runtime/gate.h"
#include "runtime/pool.h"

enum {
    LEAST_AGE = 2000000,     /* nanoseconds, before an offer is described */
    BYTES_IN_NANOSECOND = 4, /* the problem waits for as long again as sending it takes */
    BATCHES_IN_REST = 4,     /* for each rank */
    MOST_WAITING_ANSWERS = 2 /* likewise */
};

typedef enum {
    NONE,
    OPEN,
    DESCRIBING,
    DESCRIBED,
    ANNOUNCED,
    KEPT /* it could not be described */
} phase_t;

typedef struct {
    size_t threads; /* 0 unless it is ready */
    size_t begin;   /* of its batch */
    size_t end;
} helper_t;

static struct {
    phase_t phase;
    may_service_t service;
    uint64_t settings;
    may_describe_t *describe;
    const void *data;
    may_message_t problem;
    int64_t due;
    helper_t *helpers; /* by rank */
    size_t heard;      /* ranks that have been ready, or have failed before that */

    const may_round_t *round;
    bool asking;
    size_t next;
    size_t limit;          /* items from here on are not needed */
    may_letter_t *answers; /* and failures */
    size_t answer_count;
} offer;

static size_t ranks(void)
{
    return (size_t)may_cluster_ranks();
}

/* With the lock. Before the others come, batches double, so that a short round has few. */
static helper_t next_batch(size_t threads)
{
    const may_round_t *round = offer.round;
    size_t size = 1;
    if (round->grain > 0) {
        const size_t least = MAY_MIN(threads * round->grain, (round->count - 1) / ranks() + 1);
        size = MAY_MAX(least, (round->count - offer.next) / (BATCHES_IN_REST * ranks()));
        size = offer.phase == OPEN || offer.phase == KEPT ? MAY_MAX(least, offer.next) : size;
    }
    const size_t begin = offer.next;
    offer.next += MAY_MIN(size, offer.limit - begin);
    return (helper_t){threads, begin, offer.next};
}

/* ---- The courier's part, with the lock ---- */

static bool run_describe(void *unused)
{
    (void)unused;
    may_mark_t mark;
    may_mark(mark);
    const bool described = offer.describe(&offer.problem, offer.data) && !offer.problem.failed;
    may_release(mark);
    return described;
}

static void describe(void)
{
    offer.phase = DESCRIBING;
    may_budget_start(may_cluster.budget, 0);
    pthread_mutex_unlock(&may_cluster.lock);
    may_kernel_budget(may_cluster.budget);
    const bool described = may_gate_pass(run_describe, NULL) &&
                           (offer.helpers = calloc(ranks(), sizeof *offer.helpers)) != NULL;
    may_kernel_budget(NULL);
    may_error_clear();
    pthread_mutex_lock(&may_cluster.lock);
    offer.phase = described ? DESCRIBED : KEPT;
    offer.due += (int64_t)may_threshold(
        offer.problem.length * sizeof(uint64_t) * ranks() / BYTES_IN_NANOSECOND, 0);
    pthread_cond_broadcast(&may_cluster.changed);
}

static void file_answer(may_letter_t *letter)
{
    helper_t *helper = offer.helpers + letter->rank;
    offer.heard += helper->threads == 0;
    letter->batch[0] = helper->begin;
    letter->batch[1] = helper->end;
    *helper = (helper_t){letter->heading.kind == MAY_LETTER_DATA ? helper->threads : 0, 0, 0};
    may_letter_t **end = &offer.answers;
    while (*end != NULL) {
        end = &(*end)->next;
    }
    *end = letter;
    offer.answer_count++;
}

static void hear_from_helpers(void)
{
    for (may_letter_t *letter;
         (letter = may_cluster_pick(MAY_LETTER_READY, MAY_ALL_RANKS)) != NULL;) {
        offer.helpers[letter->rank].threads = letter->heading.notes[0];
        offer.heard++;
        may_letter_free(letter);
        pthread_cond_broadcast(&may_cluster.changed);
    }
    for (may_letter_t *letter;
         (letter = may_cluster_pick(MAY_LETTER_DATA, MAY_ALL_RANKS)) != NULL ||
         (letter = may_cluster_pick(MAY_LETTER_FAILED, MAY_ALL_RANKS)) != NULL;) {
        file_answer(letter);
        pthread_cond_broadcast(&may_cluster.changed);
    }
}

/* The batch is taken first, so the round cannot end while the lock is given up, unless it fails. */
static void hand_out_batch(int32_t rank)
{
    const may_round_t *round = offer.round;
    const helper_t batch = offer.helpers[rank] = next_batch(offer.helpers[rank].threads);
    may_message_t question = {.words = NULL};
    if (round->ask != NULL) {
        offer.asking = true;
        pthread_mutex_unlock(&may_cluster.lock);
        round->ask(&question, batch.begin, batch.end, round->data);
        may_error_clear();
        pthread_mutex_lock(&may_cluster.lock);
        offer.asking = false;
        pthread_cond_broadcast(&may_cluster.changed);
    }
    /* The rank then fails to read it, and rank 0 runs the batch. */
    question.length = question.failed ? 0 : question.length;
    may_link_send(rank, (may_heading_t){MAY_LETTER_DATA, may_cluster.job, {batch.begin, batch.end}},
                  &question);
}

/* After a long question the courier sends that first. */
static void hand_out_batches(void)
{
    for (size_t rank = 1; rank < ranks() && offer.round != NULL && offer.next < offer.limit &&
                          offer.answer_count < MOST_WAITING_ANSWERS * ranks();
         rank++) {
        const helper_t *helper = offer.helpers + rank;
        if (helper->threads > 0 && helper->begin == helper->end) {
            const bool asks = offer.round->ask != NULL;
            hand_out_batch((int32_t)rank);
            if (asks) {
                return;
            }
        }
    }
}

static bool is_due(phase_t phase)
{
    return offer.phase == phase && may_nanoseconds(CLOCK_MONOTONIC) >= offer.due &&
           may_cluster.closed != MAY_DISSOLVED;
}

void may_offer_attend(void)
{
    pthread_mutex_lock(&may_cluster.lock);
    if (is_due(OPEN)) {
        describe();
    }
    if (is_due(DESCRIBED)) {
        may_cluster_announce(offer.service, offer.settings, &offer.problem);
        offer.phase = ANNOUNCED;
    }
    if (offer.phase == ANNOUNCED) {
        hear_from_helpers();
        hand_out_batches();
    }
    pthread_mutex_unlock(&may_cluster.lock);
}

/* ---- Opening and closing ---- */

/* In tests the others are waited for, so that small jobs reach them. */
static void await_helpers(void)
{
    may_link_hurry(true);
    while (offer.phase != KEPT && offer.heard + 1 < ranks() && may_cluster_wait()) {
    }
}

bool may_offer_open(may_service_t service, may_describe_t *describe_problem, const void *data)
{
    if (!may_cluster_is_free() || may_thread() == NULL || may_current->modulus != 0 ||
        !may_cluster_claim()) {
        return false;
    }
    pthread_mutex_lock(&may_cluster.lock);
    offer.phase = OPEN;
    offer.service = service;
    offer.settings = may_cluster_settings();
    offer.describe = describe_problem;
    offer.data = data;
    offer.due = may_nanoseconds(CLOCK_MONOTONIC) + (int64_t)may_threshold(LEAST_AGE, 0);
    offer.heard = 0;
    if (may_threshold(false, true)) {
        await_helpers();
    }
    pthread_mutex_unlock(&may_cluster.lock);
    return true;
}

/* With the lock. */
static void withdraw(void)
{
    while (offer.phase == DESCRIBING) {
        may_cancel(may_cluster.budget);
        pthread_cond_wait(&may_cluster.changed, &may_cluster.lock);
    }
    offer.phase = KEPT;
    may_cluster_end();
    while (offer.answers != NULL) {
        may_letter_t *letter = offer.answers;
        offer.answers = letter->next;
        may_letter_free(letter);
    }
    offer.answer_count = 0;
    may_message_clear(&offer.problem);
    free(offer.helpers);
    offer.helpers = NULL;
}

void may_offer_close(void)
{
    pthread_mutex_lock(&may_cluster.lock);
    withdraw();
    offer.phase = NONE;
    pthread_mutex_unlock(&may_cluster.lock);
    atomic_store(&may_cluster.held, false);
}

size_t may_offer_threads(void)
{
    size_t threads = may_thread_count();
    pthread_mutex_lock(&may_cluster.lock);
    for (size_t rank = 1; offer.phase == ANNOUNCED && rank < ranks(); rank++) {
        threads += offer.helpers[rank].threads;
    }
    pthread_mutex_unlock(&may_cluster.lock);
    return threads;
}

/* ---- A round on rank 0 ---- */

static bool use_answer(may_letter_t *letter, const may_round_t *round)
{
    const size_t begin = letter->batch[0];
    const size_t end = letter->batch[1];
    const bool failure = letter->heading.kind == MAY_LETTER_FAILED;
    if (begin == end) {
        return true; /* the rank has declined the problem, or had no room for it */
    }
    if (letter->message.failed || (failure && letter->heading.notes[0] == MAY_ERROR_MEMORY)) {
        return may_cluster_report(letter);
    }
    if (!failure && round->take(&letter->message, begin, end, round->data)) {
        atomic_fetch_add(&may_cluster.shares, 1);
        return true;
    }
    return (failure || may_forgive()) && round->run(begin, end, round->data);
}

/* With the lock: whether a rank has a batch that is needed, and nothing else is left. In tests rank
 * 0 also leaves the next batch to a rank that is free, and all that come one at a time. */
static bool is_awaited(void)
{
    for (size_t rank = 1; offer.phase == ANNOUNCED && rank < ranks(); rank++) {
        const helper_t *helper = offer.helpers + rank;
        const bool busy = helper->begin < helper->end;
        const bool left = offer.next < offer.limit;
        if ((busy && helper->begin < offer.limit && !left) ||
            (left && helper->threads > 0 && (!busy || offer.round->grain == 0) &&
             may_threshold(false, true))) {
            return true;
        }
    }
    return false;
}

/* With the lock. It keeps the error of the lowest items, and says whether to go on. */
static bool work_once(const may_round_t *round, may_error_t *error)
{
    may_letter_t *letter = offer.answers;
    helper_t batch;
    if (letter != NULL) {
        offer.answers = letter->next;
        offer.answer_count--;
        batch = (helper_t){0, letter->batch[0], letter->batch[1]};
    } else {
        batch = next_batch(may_thread_count());
    }
    const bool needed = batch.begin < offer.limit;
    pthread_mutex_unlock(&may_cluster.lock);
    const bool done = !needed || (letter != NULL ? use_answer(letter, round)
                                                 : round->run(batch.begin, batch.end, round->data));
    may_letter_free(letter);
    *error = done ? *error : may_current->error;
    const bool going = done || may_forgive();
    pthread_mutex_lock(&may_cluster.lock);
    offer.limit = done ? offer.limit : batch.begin;
    return going && (round->enough == NULL || !*round->enough);
}

bool may_round_run(const may_round_t *round, bool offered)
{
    if (!offered || round->count == 0) {
        return round->run(0, round->count, round->data);
    }
    may_error_t error = {.code = MAY_OK};
    pthread_mutex_lock(&may_cluster.lock);
    offer.round = round;
    offer.next = 0;
    offer.limit = round->count;
    if (offer.phase == ANNOUNCED) {
        may_link_hurry(false);
    }
    for (bool going = true; going;) {
        if (offer.answers == NULL && is_awaited()) {
            may_link_hurry(true);
            going = may_cluster_wait();
            error = going ? error : may_current->error;
        } else {
            going = (offer.answers != NULL || offer.next < offer.limit) && work_once(round, &error);
        }
    }
    offer.round = NULL;
    while (offer.asking) {
        pthread_cond_wait(&may_cluster.changed, &may_cluster.lock);
    }
    if (error.code != MAY_OK || round->enough != NULL) {
        withdraw();
    }
    pthread_mutex_unlock(&may_cluster.lock);
    if (error.code != MAY_OK) {
        may_current->error = error;
    }
    return error.code == MAY_OK;
}

/* ---- On the other ranks ---- */

void may_offer_serve(may_answer_t *answer, void *data)
{
    may_link_send(0, (may_heading_t){MAY_LETTER_READY, may_cluster.job, {may_thread_count()}},
                  NULL);
    for (bool going = true; going;) {
        may_mark_t mark;
        may_mark(mark);
        may_letter_t *batch = may_cluster_next_letter(0);
        may_message_t message = {.words = NULL};
        going = batch != NULL &&
                answer(&message, batch->heading.notes[0], batch->heading.notes[1], &batch->message,
                       data) &&
                may_poll() && may_cluster_send(0, &message);
        may_message_clear(&message);
        may_letter_free(batch);
        may_release(mark);
    }
}
