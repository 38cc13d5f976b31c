/* The file has a line for each entry, with \n and \\ for a newline and a backslash. A session
 * appends each entry before it runs. The lock is on the folder, since trimming replaces the file.
 */
#include "cli/history.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static const char file_name[] = "history";
static const char new_name[] = "history.new";

/* Makes the folder if need be. Closing it unlocks it. */
static int lock_folder(void)
{
    const char *state = getenv("XDG_STATE_HOME");
    const bool stated = state != NULL && *state == '/';
    const char *base = stated ? state : getenv("HOME");
    char path[PATH_MAX];
    if (base == NULL || *base == '\0' ||
        snprintf(path, sizeof path, "%s%s/may/", base, stated ? "" : "/.local/state") >= PATH_MAX) {
        errno = ENOENT;
        return -1;
    }
    int refusal = 0;
    for (char *slash = strchr(path + 1, '/'); slash != NULL; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(path, S_IRWXU) != 0 && errno != EEXIST && refusal == 0) {
            refusal = errno;
        }
        *slash = '/';
    }
    const int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0) {
        flock(folder, LOCK_EX);
    } else if (refusal != 0) {
        errno = refusal;
    }
    return folder;
}

static FILE *open_in(int folder, const char *name, int flags)
{
    const int descriptor =
        openat(folder, name, flags | O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    FILE *file = descriptor >= 0 ? fdopen(descriptor, "a+") : NULL;
    if (file == NULL && descriptor >= 0) {
        close(descriptor);
    }
    return file;
}

static void unescape(char *line)
{
    char *out = line;
    for (const char *in = line; *in != '\0' && *in != '\n'; in++) {
        const bool escaped = in[0] == '\\' && (in[1] == '\\' || in[1] == 'n');
        in += escaped;
        *out++ = (char)(escaped && *in == 'n' ? '\n' : *in);
    }
    *out = '\0';
}

/* Takes the newest entries. Once there are twice as many, they alone are kept. */
static void load(int folder, FILE *file, void (*take)(const char *, void *), void *data)
{
    char *line = NULL;
    size_t capacity = 0;
    size_t count = 0;
    while (getline(&line, &capacity, file) > 0) {
        count++;
    }
    rewind(file);
    FILE *trimmed = count > 2 * (size_t)HISTORY_ENTRIES ? open_in(folder, new_name, O_TRUNC) : NULL;
    for (; count > 0 && getline(&line, &capacity, file) > 0; count--) {
        if (count <= HISTORY_ENTRIES) {
            if (trimmed != NULL) {
                fputs(line, trimmed);
            }
            unescape(line);
            take(line, data);
        }
    }
    free(line);
    if (trimmed != NULL) {
        const bool whole =
            count == 0 && fflush(trimmed) == 0 && !ferror(trimmed) && fsync(fileno(trimmed)) == 0;
        fclose(trimmed);
        whole ? renameat(folder, new_name, folder, file_name) : unlinkat(folder, new_name, 0);
    }
}

static bool finish(int folder, FILE *file)
{
    const bool closed = file != NULL && fclose(file) == 0;
    const int error = errno;
    if (folder >= 0) {
        close(folder);
    }
    errno = error;
    return closed;
}

bool history_file_load(void (*take)(const char *entry, void *data), void *data)
{
    const int folder = lock_folder();
    FILE *file = folder >= 0 ? open_in(folder, file_name, 0) : NULL;
    if (file != NULL) {
        rewind(file);
        load(folder, file, take, data);
    }
    return finish(folder, file);
}

bool history_file_append(const char *entry)
{
    const int folder = lock_folder();
    FILE *file = folder >= 0 ? open_in(folder, file_name, 0) : NULL;
    if (file != NULL) {
        /* A full disk may have cut the last entry short. */
        const bool cut = fseek(file, -1, SEEK_END) == 0 && fgetc(file) != '\n';
        fseek(file, 0, SEEK_END);
        fputs(cut ? "\n" : "", file);
        for (; *entry != '\0'; entry++) {
            fputs(*entry == '\\' || *entry == '\n' ? "\\" : "", file);
            fputc(*entry == '\n' ? 'n' : *entry, file);
        }
        fputc('\n', file);
    }
    return finish(folder, file);
}
