/* How much memory the system lets this process have. */
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "runtime/usage.h"

/* A missing file, or one that says "max", sets no limit. */
static uint64_t number_in(const char *folder, const char *group, const char *name)
{
    char *path = NULL;
    if (asprintf(&path, "%s%s/%s", folder, group, name) < 0) {
        return UINT64_MAX;
    }
    FILE *file = fopen(path, "re");
    free(path);
    if (file == NULL) {
        return UINT64_MAX;
    }
    char text[32];
    char *end = text;
    const uint64_t number = fgets(text, sizeof text, file) != NULL ? strtoull(text, &end, 10) : 0;
    fclose(file);
    return end != text ? number : UINT64_MAX;
}

/* The limits of a group's ancestors hold too. In a container only the last is there to read. */
static uint64_t least_upwards(const char *folder, char *group, const char *name)
{
    uint64_t least = UINT64_MAX;
    for (char *end = group + strcspn(group, "\n"); end != NULL; end = strrchr(group, '/')) {
        *end = '\0';
        const uint64_t bytes = number_in(folder, group, name);
        least = MAY_MIN(least, bytes);
    }
    return least;
}

/* A line is ID:CONTROLLERS:GROUP, with no controllers in version 2. */
static uint64_t limit_of_line(char *line, const char *mount)
{
    strsep(&line, ":");
    const char *controllers = strsep(&line, ":");
    if (line == NULL) {
        return UINT64_MAX;
    }
    if (*controllers == '\0') {
        return least_upwards(mount, line, "memory.max");
    }
    char *folder = NULL;
    if (strstr(controllers, "memory") == NULL ||
        asprintf(&folder, "%s/%s", mount, controllers) < 0) {
        return UINT64_MAX;
    }
    const uint64_t bytes = least_upwards(folder, line, "memory.limit_in_bytes");
    free(folder);
    return bytes;
}

uint64_t may_cgroup_memory(const char *membership, const char *mount)
{
    uint64_t least = UINT64_MAX;
    FILE *file = fopen(membership, "re");
    if (file == NULL) {
        return least;
    }
    char *line = NULL;
    for (size_t size = 0; getline(&line, &size, file) > 0;) {
        const uint64_t bytes = limit_of_line(line, mount);
        least = MAY_MIN(least, bytes);
    }
    free(line);
    fclose(file);
    return least;
}

uint64_t may_machine_memory(void)
{
    const uint64_t physical = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    const uint64_t group = may_cgroup_memory("/proc/self/cgroup", "/sys/fs/cgroup");
    struct rlimit addresses = {RLIM_INFINITY, RLIM_INFINITY};
    struct rlimit data = addresses;
    getrlimit(RLIMIT_AS, &addresses);
    getrlimit(RLIMIT_DATA, &data);
    return MAY_MIN(MAY_MIN(physical, group), MAY_MIN(addresses.rlim_cur, data.rlim_cur));
}
