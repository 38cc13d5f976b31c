/* Work on several machines. Rank 0 runs the user's program, and the others serve its JOBS, one at a
 * time. A job starts with a PROBLEM, which each of them hands to the function of a SERVICE, and
 * ends when rank 0 closes it, which cancels what they still do.
 *
 * No result depends on the ranks. So whatever they cannot do, rank 0 does itself; only lack of
 * memory on one of them is an error. */
#ifndef MAY_CLUSTER_CLUSTER_H
#define MAY_CLUSTER_CLUSTER_H

#include "cluster/message.h"

/* script/services.c has the function of each. */
typedef enum {
    MAY_SERVICE_TERMS,
    MAY_SERVICE_GCD,
    MAY_SERVICE_FACTORS,
    MAY_SERVICE_GROEBNER,
    MAY_SERVICE_MATRIX,
    MAY_SERVICE_BANDS,
    MAY_SERVICE_COMMAND,
    MAY_SERVICE_RULES,
    MAY_SERVICES
} may_service_t;

/* It returns when the job is closed, or earlier if it fails or declines. */
typedef void may_service_fn_t(may_message_t *problem);
may_status_t may_cluster_run_services(may_service_fn_t *const services[MAY_SERVICES]);

enum {
    MAY_ALL_RANKS = -1 /* but the sender */
};

/* 0 and 1 without a cluster. */
int32_t may_cluster_rank(void);
int32_t may_cluster_ranks(void);

/* Whether this is rank 0 of several, and no job is open. */
bool may_cluster_is_free(void);

/* ---- Jobs in which each rank has its part (job.c) ---- */

/* Sending takes the message. A job that has opened is closed, even after failure. */
bool may_cluster_open(may_service_t service, may_message_t *problem);
void may_cluster_close(void);
bool may_cluster_send(int32_t rank, may_message_t *message);

/* Both fail if any rank has. The caller clears the message in any case. */
bool may_cluster_receive(may_message_t *message, int32_t rank);
bool may_cluster_check(void);

/* All ranks call this in step, and get the same combination of all their words. */
typedef void may_combiner_t(uint64_t *into, const uint64_t *other, size_t count, const void *data);
bool may_cluster_combine(uint64_t *words, size_t count, may_combiner_t *combine, const void *data);

/* ---- Offers (offer.c) ----
 *
 * An OFFER is a job that starts only if it lasts. Rank 0 works through ROUNDS of numbered items,
 * and once the offer is a few milliseconds old, the courier sends the problem out, and hands
 * BATCHES of items to the ranks as they come free. */

/* It runs on another thread, beside the rounds. If it fails, the work stays on rank 0. */
typedef bool may_describe_t(may_message_t *problem, const void *data);

/* Says whether the cluster was free. The offer is then the caller's, until it closes it. */
bool may_offer_open(may_service_t service, may_describe_t *describe, const void *data);
void may_offer_close(void);

/* How many threads have come to work on the offer, with those of this rank. */
size_t may_offer_threads(void);

/* For each batch, the caller's thread calls `run` or `take`, in no particular order. The
 * error is that of the lowest items. */
typedef struct {
    size_t count;
    size_t grain; /* the items that are worth a thread; 0 gives each rank one at a time */
    may_range_body_t *run;
    /* NULL, or what goes out with a batch. The courier calls it, beside the others. */
    void (*ask)(may_message_t *question, size_t begin, size_t end, void *data);
    bool (*take)(may_message_t *answer, size_t begin, size_t end, void *data);
    void *data;
    const bool *enough; /* NULL, or what ends the round early, and the offer with it */
} may_round_t;

/* Without an offer, it runs all items as one batch. */
bool may_round_run(const may_round_t *round, bool offered);

/* On the other ranks: answers batches until the job is over. */
typedef bool may_answer_t(may_message_t *answer, size_t begin, size_t end, may_message_t *question,
                          void *data);
void may_offer_serve(may_answer_t *answer, void *data);

#endif
