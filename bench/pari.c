/* PARI's side of ROOTOF and of scripts. In the mode "outer" the whole base is one Mod, with the
 * other variables in its coefficients; otherwise it is a polynomial in them whose coefficients are
 * Mods. */
#include <pari/pari.h>

#include "harness.h"

enum {
    STACK_BYTES = 1 << 29
};

static GEN base, result;
static pari_sp mark;
static long numbers[BENCH_VARIABLES];

static void prepare(void)
{
    const bench_workload_t *input = bench.workload;
    const bool outer = strcmp(bench.mode, "outer") == 0;
    const size_t last = bench_variable_count() - 1;
    pari_init(STACK_BYTES, 0);
    for (size_t index = 0; index <= last; index++) {
        numbers[index] = fetch_user_var(input->variables[index]);
    }
    const long symbol = numbers[last];
    numbers[last] = outer ? fetch_var_higher() : symbol;
    GEN root = pol_x(numbers[last]);
    GEN modulus = gsub(gpowgs(root, input->degree), gsubst(gp_read_str(input->b), symbol, root));
    base = outer ? gmodulo(gsubst(gp_read_str(input->a), symbol, root), modulus)
                 : gsubst(gp_read_str(input->a), symbol, gmodulo(root, modulus));
    mark = avma;
}

static void run(void)
{
    result = gpowgs(base, bench.workload->size);
}

static void reset(void)
{
    set_avma(mark);
}

static void check(void)
{
    GEN value = liftall(result);
    for (size_t index = 0; index < bench_variable_count(); index++) {
        value = gsubst(value, numbers[index], stoi(bench_exact_point(index)));
    }
    bench_report_exact(GENtostr_unquoted(value));
}

static void prepare_script(void)
{
    pari_init(STACK_BYTES, 1 << 20);
    sd_realbitprecision("64", d_SILENT);
    for (size_t index = 0; index < bench_variable_count(); index++) {
        numbers[index] = fetch_user_var(bench.workload->variables[index]);
    }
    mark = avma;
}

static void run_script(void)
{
    result = gp_read_str(bench.workload->b);
}

int main(int argc, char **argv)
{
    static const bench_job_t jobs[] = {{"rootof", prepare, run, reset, check},
                                       {"script", prepare_script, run_script, reset, check},
                                       {.name = NULL}};
    char version[32];
    snprintf(version, sizeof version, "%ld.%ld.%ld", paricfg_version_code >> 16,
             paricfg_version_code >> 8 & 255, paricfg_version_code & 255);
    return bench_main(argc, argv, version, jobs, NULL);
}
