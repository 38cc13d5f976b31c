/* Replacing a file: what stays as it was, and what is left in the folder. */
#include "text/file.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "support/folder.h"

static bool write_text(FILE *file, void *text)
{
    fputs(text, file);
    return true;
}

static bool replace(const char *path, const char *text)
{
    return may_text_replace_file(path, write_text, (void *)(uintptr_t)text);
}

static void assert_holds(const char *path, const char *text)
{
    char bytes[16] = {0};
    uint64_t size = 0;
    FILE *file = may_open_file(&size, path);
    ck_assert_msg(file != NULL && size < sizeof bytes, "%s", may_error_message());
    ck_assert(may_text_read_file(bytes, size, file, path));
    fclose(file);
    ck_assert_str_eq(bytes, text);
}

static void assert_refused(bool done, const char *cause)
{
    ck_assert_msg(!done && may_error_code() == MAY_ERROR_IO &&
                      strstr(may_error_message(), cause) != NULL,
                  "%s, not %s", may_error_message(), cause);
    may_error_clear();
}

static mode_t mode_of(const char *path)
{
    struct stat status;
    ck_assert_int_eq(lstat(path, &status), 0);
    return status.st_mode;
}

START_TEST(a_file_keeps_its_permissions)
{
    umask(027);
    ck_assert(replace("a", "first"));
    ck_assert_uint_eq(mode_of("a") & 0777, 0640);
    FILE *reader = fopen("a", "r");
    ck_assert_int_eq(chmod("a", 0604), 0);
    ck_assert(replace("./a", "second"));
    ck_assert_uint_eq(mode_of("a") & 0777, 0604);
    assert_holds("a", "second");
    ck_assert_int_eq(fgetc(reader), 'f');
    fclose(reader);
    ck_assert_int_eq(chmod("a", 0400), 0);
    ck_assert(replace("a", "third") == (geteuid() == 0));
    ck_assert_uint_eq(test_folder_entries(), 1);
}
END_TEST

/* Where the file system has them. The list lets user 1234 read, and the file's group do nothing. */
START_TEST(a_file_keeps_its_access_list)
{
    static const char name[] = "system.posix_acl_access";
    static const uint32_t list[] = {2,   0x60001, ~0U, 0x40002, 1234, 4,
                                    ~0U, 0x40010, ~0U, 0x20,    ~0U};
    uint32_t kept[MAY_COUNT(list)];
    ck_assert(replace("a", "") && replace("b", ""));
    const bool listed = setxattr("a", name, list, sizeof list, 0) == 0;
    setxattr(".", "system.posix_acl_default", list, sizeof list, 0);
    ck_assert(replace("a", "new") && replace("b", "new"));
    ck_assert(!listed || (getxattr("a", name, kept, sizeof kept) == sizeof kept &&
                          memcmp(kept, list, sizeof list) == 0));
    ck_assert_int_lt(getxattr("b", name, kept, sizeof kept), 0);
}
END_TEST

START_TEST(links_are_followed)
{
    ck_assert(mkdir("inner", 0700) == 0 && symlink("inner/second", "first") == 0 &&
              symlink("third", "inner/second") == 0 && symlink("loop", "loop") == 0);
    ck_assert(replace("first", "new") && replace("first", "newer"));
    assert_holds("inner/third", "newer");
    ck_assert(S_ISLNK(mode_of("first")) && S_ISLNK(mode_of("inner/second")));
    assert_refused(replace("loop", ""), "symbolic links");
}
END_TEST

START_TEST(only_regular_files_are_used)
{
    uint64_t size = 0;
    char long_path[5000] = {0};
    memset(long_path, 'n', sizeof long_path - 1);
    ck_assert_int_eq(mkfifo("pipe", 0600), 0);
    const char *const cases[][2] = {{"pipe", "not a regular file"}, {".", "not a regular file"},
                                    {"", "No such file"},           {"none/a", "No such file"},
                                    {"pipe/a", "Not a directory"},  {long_path, "too long"}};
    for (size_t i = 0; i < MAY_COUNT(cases); i++) {
        assert_refused(replace(cases[i][0], ""), cases[i][1]);
        assert_refused(may_open_file(&size, cases[i][0]) != NULL, cases[i][1]);
    }
    ck_assert(S_ISFIFO(mode_of("pipe")));
    ck_assert_uint_eq(test_folder_entries(), 1);
}
END_TEST

static bool give_up(FILE *file, void *kill)
{
    fputs("half", file);
    fflush(file);
    if (kill != NULL) {
        raise(SIGKILL);
    }
    return MAY_FAIL(MAY_ERROR_CANCELLED, "cancelled");
}

START_TEST(failure_leaves_the_old_file)
{
    ck_assert(replace("a", "old"));
    ck_assert(!may_text_replace_file("a", give_up, NULL) &&
              may_error_code() == MAY_ERROR_CANCELLED);
    /* A limit on the size of files fails a write as a full disk does. */
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, limit.rlim_max});
    const bool replaced = replace("a", "too long") || replace("b", "too long");
    setrlimit(RLIMIT_FSIZE, &limit);
    assert_refused(replaced, "too large");
    ck_assert_uint_eq(test_folder_entries(), 1);
    if (fork() == 0) {
        may_text_replace_file("a", give_up, &limit);
    }
    int status = 0;
    ck_assert(wait(&status) > 0 && WIFSIGNALED(status));
    assert_holds("a", "old");
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_checked_fixture(tests, test_enter_folder, test_leave_folder);
    tcase_add_test(tests, a_file_keeps_its_permissions);
    tcase_add_test(tests, a_file_keeps_its_access_list);
    tcase_add_test(tests, links_are_followed);
    tcase_add_test(tests, only_regular_files_are_used);
    tcase_add_test(tests, failure_leaves_the_old_file);
}
