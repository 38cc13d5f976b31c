/* --mpi in `may`: it runs the `may-mpi` that stands beside it. */
#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "cli/ranks.h"
#include "cli/report.h"

int32_t ranks_start(char **argv)
{
    static const char name[] = "may-mpi";
    char path[PATH_MAX + sizeof name] = "";
    char *slash = readlink("/proc/self/exe", path, PATH_MAX) > 0 ? strrchr(path, '/') : NULL;
    if (slash != NULL) {
        memcpy(slash + 1, name, sizeof name);
        execv(path, argv);
    }
    report_failure(stderr,
                   "--mpi needs the program %s: %s. It is built where MPI is installed (Debian: "
                   "libopenmpi-dev openmpi-bin)",
                   path, strerror(errno));
    return -1;
}

void ranks_end(int status)
{
    (void)status;
}
