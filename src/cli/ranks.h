/* --mpi. MPI's libraries take long to load, so `may` does not link them, and hands over to
 * `may-mpi`. The two differ only in which file they have for these functions. */
#ifndef MAY_CLI_RANKS_H
#define MAY_CLI_RANKS_H

#include "may.h"

/* Joins the ranks of the job, and gives this one's number; or -1, after a report. */
int32_t ranks_start(char **argv);

/* Dissolves them. It exits with the status if another rank is stuck. */
void ranks_end(int status);

#endif
