/* libmay on the ranks of an MPI communicator; see doc/clusters.md. All of it is in this header, so
 * that it is compiled against the host's own MPI, which libmay.so does not link. */
#ifndef MAY_MPI_H
#define MAY_MPI_H

#include <may.h>
#include <mpi.h>
#include <unistd.h>

/* A copy of the host's communicator, on which an error ends the job. It does not move. */
typedef struct {
    MPI_Comm ranks;
} may_mpi_t;

/* ---- Private: the network ---- */

typedef char may_mpi_request_fits_[sizeof(MPI_Request) <= sizeof(uint64_t) ? 1 : -1];

static inline void may_mpi_send_(uint64_t *request, int32_t rank, const void *bytes, size_t size,
                                 void *mpi)
{
    MPI_Isend(bytes, (int)size, MPI_BYTE, rank, 0, ((may_mpi_t *)mpi)->ranks,
              (MPI_Request *)(void *)request);
}

static inline bool may_mpi_sent_(uint64_t *request, void *mpi)
{
    int done = 0;
    (void)mpi;
    MPI_Test((MPI_Request *)(void *)request, &done, MPI_STATUS_IGNORE);
    return done != 0;
}

/* A first probe may only bring a message in. */
static inline int32_t may_mpi_probe_(void *mpi)
{
    int waits = 0;
    MPI_Status status;
    for (int attempt = 0; attempt < 2 && !waits; attempt++) {
        MPI_Iprobe(MPI_ANY_SOURCE, 0, ((may_mpi_t *)mpi)->ranks, &waits, &status);
    }
    return waits ? status.MPI_SOURCE : -1;
}

static inline void may_mpi_receive_(void *bytes, size_t size, int32_t rank, void *mpi)
{
    MPI_Recv(bytes, (int)size, MPI_BYTE, rank, 0, ((may_mpi_t *)mpi)->ranks, MPI_STATUS_IGNORE);
}

/* ---- Every rank of the communicator calls each of these ---- */

/* Sets the threads to this rank's share of its machine's cores; and the memory limit likewise, but
 * on rank 0, which holds all ordinary values. */
static inline void may_mpi_share_machine(MPI_Comm ranks)
{
    MPI_Comm machine;
    int rank = 0;
    int neighbours = 1;
    MPI_Comm_rank(ranks, &rank);
    MPI_Comm_split_type(ranks, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_size(machine, &neighbours);
    MPI_Comm_free(&machine);
    const long cores = sysconf(_SC_NPROCESSORS_ONLN) / neighbours;
    const int threads = may_kernel_worker(0, 0);
    may_kernel_worker(threads <= cores ? threads : (int)(cores > 0 ? cores : 1), 0);
    const size_t bytes = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE) / 4 * 3 /
                         (size_t)neighbours;
    if (rank > 0 && bytes < may_kernel_memory(0)) {
        may_kernel_memory(bytes);
    }
}

/* MPI has been started with MPI_THREAD_MULTIPLE; or with MPI_THREAD_SERIALIZED, and then the host
 * makes no call of MPI until may_mpi_leave. All ranks have the same build of libmay. After a
 * failure on any rank, the host aborts or leaves. */
static inline may_status_t may_mpi_join(may_mpi_t *mpi, MPI_Comm ranks)
{
    int support = MPI_THREAD_SINGLE;
    int rank = 0;
    int size = 0;
    mpi->ranks = MPI_COMM_NULL;
    MPI_Query_thread(&support);
    if (support < MPI_THREAD_SERIALIZED) {
        may_error_set(MAY_ERROR_ARGUMENT, "libmay calls MPI on a thread of its own; start MPI by "
                                          "MPI_Init_thread, with MPI_THREAD_SERIALIZED or more");
        return MAY_ERROR_ARGUMENT;
    }
    MPI_Comm_dup(ranks, &mpi->ranks);
    MPI_Comm_set_errhandler(mpi->ranks, MPI_ERRORS_ARE_FATAL);
    MPI_Comm_rank(mpi->ranks, &rank);
    MPI_Comm_size(mpi->ranks, &size);
    const may_network_t network = {
        rank, size, mpi, may_mpi_send_, may_mpi_sent_, may_mpi_probe_, may_mpi_receive_};
    return may_cluster_join(&network);
}

static inline void may_mpi_leave(may_mpi_t *mpi)
{
    may_cluster_leave();
    if (mpi->ranks != MPI_COMM_NULL) {
        MPI_Comm_free(&mpi->ranks);
    }
}

#endif
