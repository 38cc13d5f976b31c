/* The folder is made in the build tree, so that of a failed test stays to be looked at. */
#include "support/folder.h"

#include <dirent.h>
#include <ftw.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char folder[32];

void test_enter_folder(void)
{
    snprintf(folder, sizeof folder, "scratch.XXXXXX");
    ck_assert(mkdtemp(folder) != NULL && chdir(folder) == 0);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    return remove(path);
}

void test_leave_folder(void)
{
    ck_assert(chdir("..") == 0 && nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS) == 0);
}

size_t test_folder_entries(void)
{
    size_t count = 0;
    DIR *entries = opendir(".");
    while (entries != NULL && readdir(entries) != NULL) {
        count++;
    }
    ck_assert(entries != NULL && closedir(entries) == 0);
    return count - 2;
}

void test_source_path(char *path, const char *name)
{
    const char *source = getenv("srcdir");
    const size_t length = realpath(source != NULL ? source : ".", path) != NULL ? strlen(path) : 0;
    snprintf(path + length, PATH_MAX - length, "/%s", name);
}
