/* Runs the fuzzers' targets, without libFuzzer, on the inputs that once showed a fault. */
#include <glob.h>
#include <limits.h>

#include "fuzz/targets.h"
#include "support/folder.h"
#include "text/file.h"

static const struct {
    const char *pattern;
    void (*run)(const uint8_t *bytes, size_t length);
} targets[] = {{"tests/fuzz/kept/parser/*", fuzz_parser},
               {"tests/fuzz/kept/foreign/*", fuzz_foreign},
               {"tests/fuzz/kept/loader/*", fuzz_loader}};

START_TEST(kept_inputs_show_no_fault)
{
    char pattern[PATH_MAX];
    glob_t found;
    test_source_path(pattern, targets[_i].pattern);
    ck_assert_int_eq(glob(pattern, 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        uint8_t bytes[4096];
        uint64_t size = 0;
        FILE *file = may_open_file(&size, found.gl_pathv[i]);
        ck_assert(file != NULL && size <= sizeof bytes &&
                  may_text_read_file(bytes, size, file, found.gl_pathv[i]));
        fclose(file);
        fprintf(stderr, "%s\n", found.gl_pathv[i]);
        targets[_i].run(bytes, size);
    }
    globfree(&found);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_loop_test(tests, kept_inputs_show_no_fault, 0, MAY_COUNT(targets));
}
