/* libmay's side of the calculus benchmark. It reads lines with an integrand, or with an expression,
 * a point and a side, between tabs; and answers each with its CPU seconds, a tab and the value. */
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <may.h>

enum {
    REPEATS = 3,
    DIGITS = 70 /* for a ROOTOF, which the checker cannot read */
};
#define PATIENCE 0.2 /* seconds; a slower call is not repeated */

static double cpu_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void show(double seconds, may_t value)
{
    char *text = may_get_string(value);
    if (text != NULL && strstr(text, "ROOTOF") != NULL) {
        free(text);
        text = may_get_string(may_evalf(value, DIGITS));
    }
    const char *failure = may_error_code() == MAY_ERROR_NO_LIMIT ? "none" : "failed";
    printf("%.9f\t%s\n", seconds, text != NULL ? text : failure);
    free(text);
    may_error_clear();
}

static void answer(char *line)
{
    may_mark_t mark;
    may_mark(mark);
    const may_t x = may_set_str("x");
    const may_t f = may_parse_str(strsep(&line, "\t"));
    const may_t point = line != NULL ? may_parse_str(strsep(&line, "\t")) : NULL;
    may_mark_t inputs;
    may_mark(inputs);
    may_t value = NULL;
    double least = 0;
    for (int i = 0; i < REPEATS && least < PATIENCE; i++) {
        /* No node of the last run is left to be found again. */
        may_release(inputs);
        may_kernel_collect();
        const double start = cpu_seconds();
        value = line != NULL ? may_limit(f, x, point, (may_side_t)strtol(line, NULL, 10))
                             : may_antidiff(f, x);
        const double seconds = cpu_seconds() - start;
        least = i == 0 || seconds < least ? seconds : least;
    }
    show(least, value);
    may_release(mark);
}

int main(void)
{
    may_kernel_worker(1, 0);
    setlinebuf(stdout);
    printf("%s\n", may_version());
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, stdin) > 0) {
        line[strcspn(line, "\n")] = '\0';
        answer(line);
    }
    free(line);
    may_kernel_end();
    return 0;
}
