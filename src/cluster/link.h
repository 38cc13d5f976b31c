/* The link between ranks. One thread of each, its COURIER, makes all calls of the network. So those
 * that compute never block in it, and a rank hears of a stop whatever they do. */
#ifndef MAY_CLUSTER_LINK_H
#define MAY_CLUSTER_LINK_H

#include "cluster/cluster.h"

typedef enum {
    MAY_LETTER_JOB,    /* notes: the service, and the settings */
    MAY_LETTER_CLOSE,  /* the job is over */
    MAY_LETTER_READY,  /* for batches; note: the sender's threads */
    MAY_LETTER_DATA,   /* for a batch, the notes are its range */
    MAY_LETTER_FAILED, /* the sender has left the job; note: its status; contents: the message */
    MAY_LETTER_LAST    /* nothing more comes from the sender */
} may_letter_kind_t;

typedef struct {
    may_letter_kind_t kind;
    uint64_t job;
    uint64_t notes[2];
} may_heading_t;

/* The message has failed if there was no memory for it. */
typedef struct may_letter {
    struct may_letter *next;
    int32_t rank; /* of the sender */
    may_heading_t heading;
    may_message_t message;
    size_t batch[2]; /* the range that it answers, which an offer fills in */
} may_letter_t;

void may_letter_free(may_letter_t *letter);

/* The courier hands each letter to `deliver`, and calls `attend` after each look at the network. */
bool may_link_start(const may_network_t *network, void (*deliver)(may_letter_t *letter),
                    void (*attend)(void));

/* Ends the link on all ranks, and waits for this one's courier. */
void may_link_stop(void);

/* Any thread may send. It takes the message, which may be NULL. Sending never fails. */
void may_link_send(int32_t rank, may_heading_t heading, may_message_t *message);

/* Has the courier look at once, and then often. If the caller is about to wait, and so leaves it a
 * core, it does not sleep at first. */
void may_link_hurry(bool waits);

/* Sets the figures that letters carry. */
void may_link_count(may_cluster_stats_t *stats);

#endif
