/* What jobs and offers share. */
#ifndef MAY_CLUSTER_JOB_H
#define MAY_CLUSTER_JOB_H

#include "cluster/link.h"
#include "runtime/thread.h"

/* The lock covers all but the atomic fields, and the state of the offer too. */
typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    _Atomic int32_t rank;
    _Atomic int32_t ranks; /* 0 outside a cluster */
    atomic_bool held;      /* on rank 0: some thread has a job or an offer */
    _Atomic uint64_t shares;
    unsigned forks;      /* may_forks in the process that joined */
    uint64_t job;        /* the number of the latest */
    uint64_t closed;     /* jobs up to this one are over */
    may_letter_t *inbox; /* the oldest first */
    may_budget_t budget; /* of what is done for a job, which closing it cancels */
} may_cluster_t;

extern may_cluster_t may_cluster;

#define MAY_DISSOLVED UINT64_MAX /* for `closed` */

bool may_cluster_claim(void);

/* With the lock: these start the next job, and end the latest unless that is over. */
void may_cluster_announce(may_service_t service, uint64_t settings, may_message_t *problem);
void may_cluster_end(void);

/* What a job inherits from the calling thread. */
uint64_t may_cluster_settings(void);

/* With the lock: the oldest letter of the latest job that has this kind and sender, or NULL. */
may_letter_t *may_cluster_pick(may_letter_kind_t kind, int32_t rank);

/* With the lock, which it gives up meanwhile: waits a while for a change, and polls. */
bool may_cluster_wait(void);

/* The next letter with data from the rank, or NULL after an error. */
may_letter_t *may_cluster_next_letter(int32_t rank);

/* Sets the error of a letter that has failed, or tells of a failure; and is false. */
bool may_cluster_report(const may_letter_t *letter);

/* The courier's part in offers. */
void may_offer_attend(void);

#endif
