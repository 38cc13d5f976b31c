/* --mpi in `may-mpi`. */
#include <signal.h>
#include <stdlib.h>

#include "cli/ranks.h"
#include "cli/report.h"
#include "may-mpi.h"

enum {
    PARTING_SECONDS = 10
};

static may_mpi_t mpi;
static bool started;
static volatile sig_atomic_t parting_status;

int32_t ranks_start(char **argv)
{
    (void)argv;
    int support = 0;
    int rank = 0;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &support);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    may_mpi_share_machine(MPI_COMM_WORLD);
    if (may_mpi_join(&mpi, MPI_COMM_WORLD) != MAY_OK) {
        report_failure(stderr, "cannot start: %s", may_error_message());
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
        return -1;
    }
    started = true;
    return rank;
}

static void give_up(int number)
{
    (void)number;
    _exit(parting_status);
}

/* A rank that is inside FLINT or GMP does not come, and the launcher ends it once this one has
 * gone.
 */
void ranks_end(int status)
{
    if (!started) {
        return;
    }
    started = false;
    if (status != EXIT_SUCCESS) {
        parting_status = status;
        signal(SIGALRM, give_up);
        alarm(PARTING_SECONDS);
    }
    may_mpi_leave(&mpi);
    MPI_Finalize();
}
