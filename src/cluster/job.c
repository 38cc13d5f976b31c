/* Joining a cluster, and the life of a job on each rank. */
#include "cluster/job.h"

#include <string.h>

#include "runtime/gate.h"
#include "runtime/pool.h"

enum {
    FEW_WORDS = 2048,
    WIDEST_FAN = 16,
    WAIT_NANOSECONDS = 5000000 /* between two looks at the budget */
};

may_cluster_t may_cluster = {.lock = PTHREAD_MUTEX_INITIALIZER,
                             .changed = PTHREAD_COND_INITIALIZER};

static bool is_joined(void)
{
    return atomic_load(&may_cluster.ranks) > 0 && may_cluster.forks == atomic_load(&may_forks);
}

int32_t may_cluster_rank(void)
{
    return is_joined() ? atomic_load(&may_cluster.rank) : 0;
}

int32_t may_cluster_ranks(void)
{
    return is_joined() ? atomic_load(&may_cluster.ranks) : 1;
}

bool may_cluster_is_free(void)
{
    return may_cluster_ranks() > 1 && may_cluster_rank() == 0 && !atomic_load(&may_cluster.held);
}

/* ---- The inbox, with the lock ---- */

static void close_up_to(uint64_t job)
{
    may_cluster.closed = MAY_MAX(may_cluster.closed, job);
    if (may_cluster.job <= may_cluster.closed) {
        may_cancel(may_cluster.budget);
    }
    for (may_letter_t **place = &may_cluster.inbox; *place != NULL;) {
        may_letter_t *letter = *place;
        if (letter->heading.job <= may_cluster.closed) {
            *place = letter->next;
            may_letter_free(letter);
        } else {
            place = &letter->next;
        }
    }
    pthread_cond_broadcast(&may_cluster.changed);
}

static may_letter_t *pick(may_letter_kind_t kind, int32_t rank, bool any_job)
{
    for (may_letter_t **place = &may_cluster.inbox; *place != NULL; place = &(*place)->next) {
        may_letter_t *letter = *place;
        if (letter->heading.kind == kind && (any_job || letter->heading.job == may_cluster.job) &&
            (rank == MAY_ALL_RANKS || letter->rank == rank)) {
            *place = letter->next;
            letter->next = NULL;
            return letter;
        }
    }
    return NULL;
}

may_letter_t *may_cluster_pick(may_letter_kind_t kind, int32_t rank)
{
    return pick(kind, rank, false);
}

static void deliver(may_letter_t *letter)
{
    const may_heading_t heading = letter->heading;
    pthread_mutex_lock(&may_cluster.lock);
    may_letter_t **end = &may_cluster.inbox;
    while (*end != NULL) {
        end = &(*end)->next;
    }
    *end = letter;
    close_up_to(heading.kind == MAY_LETTER_LAST    ? MAY_DISSOLVED
                : heading.kind == MAY_LETTER_CLOSE ? heading.job
                                                   : 0);
    pthread_mutex_unlock(&may_cluster.lock);
}

bool may_cluster_wait(void)
{
    const int64_t end = may_nanoseconds(CLOCK_MONOTONIC) + WAIT_NANOSECONDS;
    pthread_cond_clockwait(&may_cluster.changed, &may_cluster.lock, CLOCK_MONOTONIC,
                           &(struct timespec){end / 1000000000, end % 1000000000});
    pthread_mutex_unlock(&may_cluster.lock);
    may_tell_watcher(may_current, true);
    const bool going = may_poll();
    pthread_mutex_lock(&may_cluster.lock);
    return going && (may_cluster.closed != MAY_DISSOLVED ||
                     MAY_FAIL(MAY_ERROR_IO, "another rank has left the cluster"));
}

/* ---- Joining and leaving ---- */

may_status_t may_cluster_join(const may_network_t *network)
{
    if (network == NULL || network->rank < 0 || network->rank >= network->ranks || is_joined()) {
        may_error_set(MAY_ERROR_ARGUMENT, "a process joins one cluster, as one of its ranks");
        return MAY_ERROR_ARGUMENT;
    }
    if ((may_cluster.budget = may_budget_new()) == NULL) {
        return may_failure();
    }
    may_cluster.forks = atomic_load(&may_forks);
    may_cluster.job = may_cluster.closed = 0;
    atomic_store(&may_cluster.shares, 0);
    atomic_store(&may_cluster.rank, network->rank);
    atomic_store(&may_cluster.ranks, network->ranks);
    if (network->ranks > 1 && !may_link_start(network, deliver, may_offer_attend)) {
        atomic_store(&may_cluster.ranks, 0);
        may_budget_free(may_cluster.budget);
        return may_failure();
    }
    return MAY_OK;
}

void may_cluster_leave(void)
{
    if (!is_joined()) {
        return;
    }
    pthread_mutex_lock(&may_cluster.lock);
    close_up_to(MAY_DISSOLVED);
    pthread_mutex_unlock(&may_cluster.lock);
    if (may_cluster_ranks() > 1) {
        may_link_stop();
    }
    atomic_store(&may_cluster.ranks, 0);
    pthread_mutex_lock(&may_cluster.lock);
    may_budget_free(may_cluster.budget);
    may_cluster.budget = NULL;
    pthread_mutex_unlock(&may_cluster.lock);
}

may_cluster_stats_t may_cluster_stats(void)
{
    may_cluster_stats_t stats = {.ranks = (uint64_t)may_cluster_ranks(),
                                 .shares = atomic_load(&may_cluster.shares)};
    may_link_count(&stats);
    return stats;
}

/* ---- On rank 0 ---- */

bool may_cluster_claim(void)
{
    return may_cluster_is_free() && !atomic_exchange(&may_cluster.held, true);
}

uint64_t may_cluster_settings(void)
{
    return (uint64_t)may_current->precision << 1 | may_threshold(0, 1);
}

void may_cluster_announce(may_service_t service, uint64_t settings, may_message_t *problem)
{
    may_link_send(MAY_ALL_RANKS,
                  (may_heading_t){MAY_LETTER_JOB, ++may_cluster.job, {service, settings}}, problem);
}

void may_cluster_end(void)
{
    if (may_cluster.closed < may_cluster.job) {
        may_link_send(MAY_ALL_RANKS, (may_heading_t){MAY_LETTER_CLOSE, may_cluster.job, {0}}, NULL);
        close_up_to(may_cluster.job);
    }
}

bool may_cluster_open(may_service_t service, may_message_t *problem)
{
    const bool claimed = !problem->failed &&
                         (may_cluster_claim() ||
                          MAY_FAIL(MAY_ERROR_ARGUMENT, "the ranks that hold a sum in bands are %s",
                                   may_cluster_ranks() > 1 ? "busy with another job" : "gone"));
    if (claimed) {
        pthread_mutex_lock(&may_cluster.lock);
        may_cluster_announce(service, may_cluster_settings(), problem);
        pthread_mutex_unlock(&may_cluster.lock);
    }
    may_message_clear(problem);
    return claimed;
}

void may_cluster_close(void)
{
    pthread_mutex_lock(&may_cluster.lock);
    may_cluster_end();
    pthread_mutex_unlock(&may_cluster.lock);
    atomic_store(&may_cluster.held, false);
}

/* ---- On any rank ---- */

bool may_cluster_send(int32_t rank, may_message_t *message)
{
    const bool whole = !message->failed;
    if (whole) {
        may_link_send(rank, (may_heading_t){MAY_LETTER_DATA, may_cluster.job, {0}}, message);
    }
    may_message_clear(message);
    return whole;
}

bool may_cluster_report(const may_letter_t *letter)
{
    if (letter->message.failed) {
        return may_stop_for(MAY_ERROR_MEMORY);
    }
    const may_status_t code = (may_status_t)letter->heading.notes[0];
    const char *text = letter->message.length > 0 ? (const char *)letter->message.words : "";
    return code == MAY_ERROR_MEMORY
               ? MAY_FAIL(code, "rank %d: %s", letter->rank, *text != '\0' ? text : "out of memory")
               : MAY_FAIL(code != MAY_OK ? code : MAY_ERROR_ARGUMENT, "%s", text);
}

/* With the lock. */
static bool check_others(void)
{
    may_letter_t *failure = may_cluster_pick(MAY_LETTER_FAILED, MAY_ALL_RANKS);
    const bool fine = failure == NULL || may_cluster_report(failure);
    may_letter_free(failure);
    return fine;
}

bool may_cluster_check(void)
{
    pthread_mutex_lock(&may_cluster.lock);
    const bool fine = check_others();
    pthread_mutex_unlock(&may_cluster.lock);
    return fine;
}

may_letter_t *may_cluster_next_letter(int32_t rank)
{
    may_link_hurry(true);
    may_letter_t *letter = NULL;
    pthread_mutex_lock(&may_cluster.lock);
    while (check_others() && (letter = may_cluster_pick(MAY_LETTER_DATA, rank)) == NULL &&
           may_cluster_wait()) {
    }
    pthread_mutex_unlock(&may_cluster.lock);
    if (letter != NULL && letter->message.failed && !may_cluster_report(letter)) {
        may_letter_free(letter);
        return NULL;
    }
    return letter;
}

bool may_cluster_receive(may_message_t *message, int32_t rank)
{
    may_letter_t *letter = may_cluster_next_letter(rank);
    *message = (may_message_t){.failed = true};
    if (letter != NULL) {
        *message = letter->message;
        letter->message.words = NULL;
        atomic_fetch_add(&may_cluster.shares, 1);
    }
    may_letter_free(letter);
    return !message->failed;
}

static bool send_words(int32_t rank, const uint64_t *words, size_t count)
{
    may_message_t message = {.words = NULL};
    may_post_bytes(&message, words, count * sizeof *words);
    return may_cluster_send(rank, &message);
}

static void copy_words(uint64_t *into, const uint64_t *other, size_t count, const void *unused)
{
    (void)unused;
    memcpy(into, other, count * sizeof *into);
}

static bool receive_words(uint64_t *words, size_t count, int32_t rank, may_combiner_t *combine,
                          const void *data)
{
    may_message_t message;
    const uint64_t *other = may_cluster_receive(&message, rank)
                                ? may_take_bytes(&message, count * sizeof *words)
                                : NULL;
    if (other != NULL) {
        combine(words, other, count, data);
    }
    may_message_clear(&message);
    return other != NULL;
}

/* The words go up a tree, which is flatter for few of them. */
bool may_cluster_combine(uint64_t *words, size_t count, may_combiner_t *combine, const void *data)
{
    const int64_t rank = may_cluster_rank();
    const int64_t ranks = may_cluster_ranks();
    const int64_t fan = count > may_threshold(FEW_WORDS, 8) ? 2 : WIDEST_FAN;
    int64_t step = 1;
    for (; step < ranks && rank % (step * fan) == 0; step *= fan) {
        for (int64_t other = rank + step; other < MAY_MIN(rank + step * fan, ranks);
             other += step) {
            if (!receive_words(words, count, (int32_t)other, combine, data)) {
                return false;
            }
        }
    }
    return rank == 0 ? send_words(MAY_ALL_RANKS, words, count)
                     : send_words((int32_t)(rank - rank % (step * fan)), words, count) &&
                           receive_words(words, count, 0, copy_words, NULL);
}

/* ---- On the other ranks ---- */

typedef struct {
    may_service_fn_t *service;
    may_letter_t *letter;
} call_t;

static bool run_service(void *data)
{
    const call_t *call = data;
    if (call->letter->message.failed) {
        return may_cluster_report(call->letter);
    }
    may_mark_t mark;
    may_mark(mark);
    call->service(&call->letter->message);
    may_release(mark);
    return may_error_code() == MAY_OK;
}

/* Rank 0 drops this letter if it has closed the job. */
static void tell_of_failure(uint64_t job)
{
    const may_error_t error = may_current->error;
    may_message_t text = {.words = NULL};
    may_post_bytes(&text, error.message, error.code != MAY_OK ? strlen(error.message) + 1 : 0);
    may_link_send(0, (may_heading_t){MAY_LETTER_FAILED, job, {error.code}}, &text);
    may_error_clear();
}

static may_letter_t *next_job(may_budget_t budget)
{
    may_letter_t *letter = NULL;
    pthread_mutex_lock(&may_cluster.lock);
    while (may_cluster.closed != MAY_DISSOLVED &&
           (letter = pick(MAY_LETTER_JOB, 0, true)) == NULL) {
        pthread_cond_wait(&may_cluster.changed, &may_cluster.lock);
    }
    if (letter != NULL) {
        may_cluster.job = letter->heading.job;
        may_budget_start(budget, 0);
    }
    pthread_mutex_unlock(&may_cluster.lock);
    return letter;
}

may_status_t may_cluster_run_services(may_service_fn_t *const services[MAY_SERVICES])
{
    if (may_cluster_rank() == 0) {
        return MAY_OK;
    }
    if (may_thread() == NULL) {
        return may_failure();
    }
    const may_error_t earlier = may_error_aside();
    const uint64_t settings = may_current->settings;
    for (may_letter_t *letter; (letter = next_job(may_cluster.budget)) != NULL;) {
        const uint64_t *notes = letter->heading.notes;
        may_current->settings = 0;
        may_current->precision = (uint32_t)(notes[1] >> 1);
        atomic_store(&may_testing.lower_thresholds, notes[1] & 1);
        may_budget_t own = may_kernel_budget(may_cluster.budget);
        may_gate_pass(run_service, &(call_t){services[notes[0]], letter});
        may_kernel_budget(own);
        if (may_error_code() != MAY_ERROR_CANCELLED) {
            tell_of_failure(letter->heading.job);
        }
        may_error_clear();
        may_letter_free(letter);
    }
    may_current->settings = settings;
    may_current->error = earlier;
    return MAY_OK;
}
