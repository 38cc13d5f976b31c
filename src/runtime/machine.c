/* How much memory, address space and processor time the system lets this process have. */
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "runtime/usage.h"

/* The word of a file's first line with that index, as a number. UINT64_MAX stands for no limit,
 * which is what a missing file, "max" and -1 say. */
static uint64_t number_in(const char *folder, const char *name, size_t index)
{
    char *path = NULL;
    if (asprintf(&path, "%s/%s", folder, name) < 0) {
        return UINT64_MAX;
    }
    FILE *file = fopen(path, "re");
    free(path);
    if (file == NULL) {
        return UINT64_MAX;
    }
    char text[160];
    char *word = fgets(text, sizeof text, file);
    fclose(file);
    for (; index > 0; index--) {
        strsep(&word, " ");
    }
    if (word == NULL) {
        return UINT64_MAX;
    }
    char *end = NULL;
    const uint64_t number = strtoull(word, &end, 10);
    return end != word ? number : UINT64_MAX;
}

/* ---- Control groups ---- */

/* The limit that one group sets, from the files in its folder. */
typedef uint64_t limit_reader_t(const char *folder, int version);

static uint64_t read_memory(const char *folder, int version)
{
    return number_in(folder, version == 1 ? "memory.limit_in_bytes" : "memory.max", 0);
}

static uint64_t read_cores(const char *folder, int version)
{
    const uint64_t quota = number_in(folder, version == 1 ? "cpu.cfs_quota_us" : "cpu.max", 0);
    if (quota == UINT64_MAX) {
        return UINT64_MAX;
    }
    const uint64_t period =
        version == 1 ? number_in(folder, "cpu.cfs_period_us", 0) : number_in(folder, "cpu.max", 1);
    if (quota == 0 || period == 0 || period == UINT64_MAX) {
        return UINT64_MAX;
    }
    return (quota - 1) / period + 1;
}

static bool is_listed(char *list, const char *controller)
{
    while (list != NULL) {
        if (strcmp(strsep(&list, ","), controller) == 0) {
            return true;
        }
    }
    return false;
}

/* A line is ID:CONTROLLERS:GROUP, with no controllers in version 2. The limits of the group's
 * ancestors hold too. In a container only the last of them is there to read. */
static uint64_t limit_of_line(char *line, const char *mount, const char *controller,
                              limit_reader_t *reader)
{
    strsep(&line, ":");
    char *controllers = strsep(&line, ":");
    char *group = strsep(&line, "\n");
    if (group == NULL) {
        return UINT64_MAX;
    }
    const int version = *controllers == '\0' ? 2 : 1;
    char *folder = NULL;
    if ((version == 1 && !is_listed(controllers, controller)) ||
        asprintf(&folder, "%s/%s%s", mount, version == 1 ? controller : ".", group) < 0) {
        return UINT64_MAX;
    }
    char *below_root = folder + strlen(folder) - strlen(group);
    uint64_t least = reader(folder, version);
    for (char *end = strrchr(below_root, '/'); end != NULL; end = strrchr(below_root, '/')) {
        *end = '\0';
        const uint64_t limit = reader(folder, version);
        least = MAY_MIN(least, limit);
    }
    free(folder);
    return least;
}

static uint64_t least_limit(const char *membership, const char *mount, const char *controller,
                            limit_reader_t *reader)
{
    uint64_t least = UINT64_MAX;
    FILE *file = fopen(membership, "re");
    if (file == NULL) {
        return least;
    }
    char *line = NULL;
    for (size_t size = 0; getline(&line, &size, file) > 0;) {
        const uint64_t limit = limit_of_line(line, mount, controller, reader);
        least = MAY_MIN(least, limit);
    }
    free(line);
    fclose(file);
    return least;
}

uint64_t may_cgroup_memory(const char *membership, const char *mount)
{
    return least_limit(membership, mount, "memory", read_memory);
}

uint64_t may_cgroup_cores(const char *membership, const char *mount)
{
    return least_limit(membership, mount, "cpu", read_cores);
}

/* ---- The process ---- */

/* The words of /proc/self/statm that count the pages under RLIMIT_AS and RLIMIT_DATA. */
enum {
    STATM_SIZE = 0,
    STATM_DATA = 5
};

static uint64_t room_under(unsigned resource, size_t statm_word)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) {
        return UINT64_MAX;
    }
    const uint64_t pages = number_in("/proc/self", "statm", statm_word);
    const uint64_t used = pages != UINT64_MAX ? pages * (uint64_t)sysconf(_SC_PAGESIZE) : 0;
    return limit.rlim_cur - MAY_MIN(used, limit.rlim_cur);
}

uint64_t may_machine_address_room(void)
{
    const uint64_t addresses = room_under(RLIMIT_AS, STATM_SIZE);
    const uint64_t data = room_under(RLIMIT_DATA, STATM_DATA);
    return MAY_MIN(addresses, data);
}

uint64_t may_machine_memory(void)
{
    const uint64_t physical = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    const uint64_t group = may_cgroup_memory("/proc/self/cgroup", "/sys/fs/cgroup");
    const uint64_t room = may_machine_address_room();
    return MAY_MIN(MAY_MIN(physical, group), room);
}

size_t may_machine_cores(void)
{
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) {
        return 1;
    }
    const uint64_t cores = (uint64_t)CPU_COUNT(&allowed);
    const uint64_t quota = may_cgroup_cores("/proc/self/cgroup", "/sys/fs/cgroup");
    return MAY_MIN(cores, quota);
}
