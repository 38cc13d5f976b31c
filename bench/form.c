/* FORM's side of the products and rules. It runs as a child, and the time is that between two lines
 * that it writes. Each repeat has a child of its own. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness.h"

static FILE *child;
static char *line;

static void await(const char *start)
{
    static size_t room;
    do {
        bench_require(getline(&line, &room, child) > 0, "FORM stopped early");
    } while (strncmp(line, start, strlen(start)) != 0);
}

/* A wildcard m_ is m? in the pattern, and m in the replacement. An exponent is not 0. */
static void write_rule(FILE *out)
{
    const bench_workload_t *input = bench.workload;
    fprintf(out,
            "Symbol k, m, n;\nCFunction f, g;\nLocal r = sum_(k, 1, %ld, %s);\n.sort\n"
            "#write \"ready\"\nid ",
            input->size, input->a);
    const char *sides = strchr(input->b, '=');
    for (const char *next = input->b; *next != '\0'; next++) {
        if (*next != '_') {
            fputc(*next, out);
        } else if (next < sides) {
            fputs(next[-2] == '^' ? "?pos_" : "?", out);
        }
    }
    fputs(";\n", out);
}

/* tform shares out the terms of r, so the product is a Multiply and not r = a*b. */
static void write_program(FILE *out)
{
    const bench_workload_t *input = bench.workload;
    fputs("#: SmallSize 200M\n#: LargeSize 800M\n#: TermsInSmall 4M\n#: ScratchSize 400M\n"
          "Off statistics;\n",
          out);
    for (size_t index = 0; index < bench_variable_count(); index++) {
        fprintf(out, "Symbol %s;\n", input->variables[index]);
    }
    const bool rule = strcmp(input->job, "rule") == 0;
    if (rule) {
        write_rule(out);
    } else {
        fprintf(out,
                "Local r = %s;\nLocal factor = %s;\n.sort\nHide factor;\n.sort\n#write \"ready\"\n"
                "Multiply factor;\n",
                input->a, input->b);
    }
    fputs(".sort\n#write \"done\"\n#$n = termsin_(r);\n#write \"terms %$\", $n\n", out);
    fputs(rule ? "id f(m?, n?) = m + 2*n;\nid g(m?) = m + 3;\n" : "", out);
    for (size_t index = 0; index < bench_variable_count(); index++) {
        fprintf(out, "id %s = %ld;\n", input->variables[index], bench_exact_point(index));
    }
    fputs(".sort\n#write \"value\"\n#write \"%E;\", r\n.end\n", out);
}

static void prepare(void)
{
    char *command = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&command, &length);
    bench_require(out != NULL, "out of memory");
    /* The child must not outlive a run that is stopped at its limit. */
    fputs("exec setpriv --pdeathsig KILL ", out);
    if (bench.threads == 1) {
        fputs("form", out);
    } else {
        fprintf(out, "tform -w%d", bench.threads);
    }
    fputs(" -q - <<'END'\n", out);
    write_program(out);
    fputs("END\n", out);
    fclose(out);
    child = popen(command, "r");
    free(command);
    bench_require(child != NULL, "cannot start FORM");
    await("ready");
}

static void run(void)
{
    await("done");
}

static void reset(void)
{
    await("value");
    pclose(child);
    prepare();
}

static void check(void)
{
    await("terms ");
    bench_report_terms(strtoul(line + strlen("terms "), NULL, 10));
    await("value");
    char *value = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&value, &length);
    bench_require(out != NULL, "out of memory");
    for (int next = 0; (next = fgetc(child)) != EOF;) {
        if (!isspace(next) && next != '\\' && next != ';') {
            fputc(next, out);
        }
    }
    fclose(out);
    bench_require(pclose(child) == 0, "FORM failed");
    bench_report_exact(value);
    free(value);
}

int main(int argc, char **argv)
{
    static const bench_job_t jobs[] = {{"product", prepare, run, reset, check},
                                       {"rule", prepare, run, reset, check},
                                       {.name = NULL}};
    char version[32] = "";
    child = popen("form -v", "r");
    bench_require(child != NULL && fscanf(child, "%*s %31s", version) == 1, "cannot start FORM");
    pclose(child);
    return bench_main(argc, argv, version, jobs, NULL);
}
