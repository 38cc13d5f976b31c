/* A file is replaced by writing a draft in its folder, syncing that, and renaming it. The draft has
 * no name until it is complete, so that even a killed process leaves nothing behind; on a file
 * system that cannot do that, such as NFS, it has a random one from the start. */
#include "text/file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

enum {
    MOST_LINKS = 40,       /* as many as Linux follows */
    SHOWN_PATH_BYTES = 160 /* so that a message has room for the cause */
};

static bool cannot(const char *verb, const char *path, const char *cause)
{
    const char *shown = path + strlen(path) - MAY_MIN(strlen(path), SHOWN_PATH_BYTES);
    while (shown > path && (*shown & 0xc0) == 0x80) {
        shown++;
    }
    return MAY_FAIL(MAY_ERROR_IO, "cannot %s \"%s%s\": %s", verb, shown > path ? "..." : "", shown,
                    cause);
}

static bool check_path(const char *path)
{
    return path != NULL || MAY_FAIL(MAY_ERROR_ARGUMENT, "a file needs a name");
}

/* ---- Reading ---- */

FILE *may_open_file(uint64_t *size, const char *path)
{
    if (!check_path(path)) {
        return NULL;
    }
    /* Opening a named pipe must not wait for its writer. */
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
    struct stat status;
    const bool opened = descriptor >= 0 && fstat(descriptor, &status) == 0;
    const bool irregular = opened && !S_ISREG(status.st_mode);
    FILE *file = opened && !irregular ? fdopen(descriptor, "r") : NULL;
    if (file == NULL) {
        cannot("read", path, irregular ? "it is not a regular file" : strerror(errno));
        if (descriptor >= 0) {
            close(descriptor);
        }
        return NULL;
    }
    *size = (uint64_t)status.st_size;
    return file;
}

bool may_text_read_file(void *bytes, size_t count, FILE *file, const char *path)
{
    return fread(bytes, 1, count, file) == count ||
           cannot("read", path, ferror(file) ? strerror(errno) : "it is shorter than it was");
}

/* ---- Replacing. Each step that fails leaves its cause in errno. ---- */

typedef struct {
    char path[PATH_MAX];
    const char *name; /* in the folder */
    int folder;
    bool exists;
    struct stat old;
    bool reached; /* by the system, which found this file */
    struct stat meant;
    char draft[32];    /* the draft's name in the folder */
    char nameless[32]; /* its path until it is named */
    bool named;
    FILE *file;
} target_t;

/* Follows the links at the end of the path, also to a file that is not there yet. Linux is asked
 * first, since it refuses to follow a stranger's link in a folder such as /tmp. */
static bool follow_links(target_t *target, const char *path)
{
    target->reached = stat(path, &target->meant) == 0;
    if (!target->reached && errno != ENOENT) {
        return false;
    }
    char link[PATH_MAX];
    size_t kept = 0;
    for (size_t followed = 0; followed <= MOST_LINKS; followed++) {
        if (kept + strlen(path) >= sizeof target->path) {
            errno = ENAMETOOLONG;
            return false;
        }
        memcpy(target->path + kept, path, strlen(path) + 1);
        const char *slash = strrchr(target->path, '/');
        target->name = slash != NULL ? slash + 1 : target->path;
        target->exists = lstat(target->path, &target->old) == 0;
        if (!target->exists || !S_ISLNK(target->old.st_mode)) {
            return target->exists || (errno == ENOENT && *target->name != 0);
        }
        const ssize_t length = readlink(target->path, link, sizeof link - 1);
        if (length < 0) {
            return false;
        }
        link[length] = 0;
        path = link;
        kept = *link == '/' ? 0 : (size_t)(target->name - target->path);
    }
    errno = ELOOP;
    return false;
}

/* A rename would replace a read-only file too, which its owner does not expect. */
static bool open_folder(target_t *target)
{
    char folder[PATH_MAX + 1];
    snprintf(folder, sizeof folder, "%.*s.", (int)(target->name - target->path), target->path);
    target->folder = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return target->folder >= 0 &&
           (!target->exists || faccessat(target->folder, target->name, W_OK, AT_EACCESS) == 0);
}

/* The old file's list of access rights, or none, in place of what the folder gives to new files. */
static bool keep_access_list(int descriptor, const char *path)
{
    static const char name[] = "system.posix_acl_access";
    char list[4096];
    const ssize_t size = getxattr(path, name, list, sizeof list);
    if (size >= 0) {
        return fsetxattr(descriptor, name, list, (size_t)size, 0) == 0;
    }
    return errno == ENOTSUP ||
           (errno == ENODATA && (fremovexattr(descriptor, name) == 0 || errno == ENODATA));
}

/* Only root may give a file away, and only a member may give it to a group. Another group gets no
 * more rights than the old file gave to everyone. */
static bool keep_permissions(int descriptor, const target_t *target)
{
    const struct stat *old = &target->old;
    const bool same_group = fchown(descriptor, old->st_uid, old->st_gid) == 0 ||
                            fchown(descriptor, (uid_t)-1, old->st_gid) == 0;
    const mode_t group = same_group ? S_IRWXG : (old->st_mode & S_IRWXO) << 3;
    return keep_access_list(descriptor, target->path) &&
           fchmod(descriptor, old->st_mode & (S_IRWXU | group | S_IRWXO)) == 0;
}

static bool open_draft(target_t *target)
{
    uint64_t random;
    if (getrandom(&random, sizeof random, 0) != sizeof random) {
        return false;
    }
    snprintf(target->draft, sizeof target->draft, ".may-%016" PRIx64, random);
    const mode_t mode = target->exists ? 0600 : 0666;
    int descriptor = access("/proc/self/fd", X_OK) == 0
                         ? openat(target->folder, ".", O_WRONLY | O_CLOEXEC | O_TMPFILE, mode)
                         : -1;
    snprintf(target->nameless, sizeof target->nameless, "/proc/self/fd/%d", descriptor);
    if (descriptor < 0) {
        descriptor =
            openat(target->folder, target->draft, O_WRONLY | O_CLOEXEC | O_CREAT | O_EXCL, mode);
        target->named = descriptor >= 0;
    }
    target->file = descriptor >= 0 ? fdopen(descriptor, "w") : NULL;
    if (descriptor >= 0 && target->file == NULL) {
        close(descriptor);
    }
    return target->file != NULL && (!target->exists || keep_permissions(descriptor, target));
}

static bool publish(target_t *target)
{
    target->named = target->named || linkat(AT_FDCWD, target->nameless, target->folder,
                                            target->draft, AT_SYMLINK_FOLLOW) == 0;
    if (!target->named ||
        renameat(target->folder, target->draft, target->folder, target->name) != 0) {
        return false;
    }
    target->named = false;
    /* Some file systems cannot sync a folder, and need not. */
    return fsync(target->folder) == 0 || errno == EINVAL;
}

static bool step(bool done, const char *path)
{
    return done || cannot("write", path, strerror(errno));
}

/* A link of /proc can lead to a file that has no name, or another than its text says. A file whose
 * name another save has just taken is no such case, so the system is asked again. */
static bool check_target(const target_t *target, const char *path)
{
    if (target->reached && !S_ISREG(target->meant.st_mode)) {
        return cannot("write", path, "it is not a regular file");
    }
    const struct stat *meant = &target->meant;
    struct stat now;
    if (!target->reached ||
        (target->exists && target->old.st_dev == meant->st_dev &&
         target->old.st_ino == meant->st_ino) ||
        strcmp(target->path, path) == 0 || stat(path, &now) != 0 || now.st_ino != meant->st_ino) {
        return true;
    }
    return cannot("write", path, "the file that it leads to has no name");
}

static bool fill_draft(const target_t *target, may_text_file_writer_t *write, void *data,
                       const char *path)
{
    const bool written = write(target->file, data);
    return step(!ferror(target->file), path) && written &&
           step(fflush(target->file) == 0 && fsync(fileno(target->file)) == 0, path);
}

bool may_text_replace_file(const char *path, may_text_file_writer_t *write, void *data)
{
    target_t target = {.folder = -1};
    const bool replaced =
        check_path(path) && step(follow_links(&target, path), path) &&
        check_target(&target, path) && step(open_folder(&target) && open_draft(&target), path) &&
        fill_draft(&target, write, data, path) && may_poll() && step(publish(&target), path);
    if (target.named) {
        unlinkat(target.folder, target.draft, 0);
    }
    if (target.file != NULL) {
        fclose(target.file);
    }
    if (target.folder >= 0) {
        close(target.folder);
    }
    return replaced;
}
