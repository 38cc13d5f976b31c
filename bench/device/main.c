/* The array kernels on the workers and on a device, as Markdown tables. Its figures set the
 * estimates of `auto`.
 *
 *     device.bench [opencl:N] [small] [rates | targets | passes | fft | matrices | crossings]...
 *
 * `small` is for a slow device. Every target's output must have the same bits. */
#include <string.h>

#include "peers.h"

static const char *device = "opencl";
static unsigned shrink; /* levels taken off the large sizes */
static may_rates_t rates;

static void print_rates(void)
{
    printf("| ceiling | measured |\n| --- | --- |\n");
    printf("| fused multiply-adds of doubles | %.1f TFLOP/s |\n", 2e-12 * rates.operations);
    printf("| device memory, read and written | %.0f GB/s |\n", 1e-9 * rates.copied);
    printf("| transfers from and to the caller's arrays | %.1f GB/s |\n", 1e-9 * rates.bytes);
}

/* Starts a row with the times in milliseconds, and returns that of the whole call. */
static double print_steps(trial_t *trial, const char *name, may_profile_t *profile)
{
    const double host = trial_seconds(trial, "cpu", 0);
    const double whole = trial_seconds(trial, device, 0);
    *profile = trial_profile(trial, device);
    printf("| %s | %.2f | %.2f | %.2f | %.2f | %.2f, %.1f× |", name, 1e3 * profile->upload,
           1e3 * profile->kernel, 1e3 * profile->download, 1e3 * whole, 1e3 * host, host / whole);
    return whole;
}

static void print_share(trial_t trial, const char *name, double operations)
{
    may_profile_t profile;
    print_steps(&trial, name, &profile);
    printf(" kernel at %.0f%% of the FMA rate |\n",
           100 * operations / profile.kernel / rates.operations);
    trial_free(&trial);
}

static void print_targets(void)
{
    printf("| work (ms) | upload | kernel | download | whole call | workers | |\n"
           "| --- | --- | --- | --- | --- | --- | --- |\n");
    const size_t length = (size_t)65536 >> shrink;
    const size_t count = (size_t)1 << (22 - shrink);
    const size_t side = (size_t)4096 >> shrink / 2;
    print_share(trial_new(EVALUATION, length, count), "evaluation", (double)((length - 1) * count));
    print_share(trial_new(POLYNOMIALS, side, 1), "many polynomials", (double)(side * side * side));
    may_profile_t profile;
    trial_t trial = trial_new(PRODUCT, count, 1);
    const double whole = print_steps(&trial, "exact product", &profile);
    const double flint = flint_seconds(&trial);
    printf(" FLINT %.1f, %.1f× |\n", 1e3 * flint, flint / whole);
    trial_free(&trial);
    trial = trial_new(ROOTS, length / 2, 1);
    print_steps(&trial, "roots", &profile);
    printf(" |\n");
    trial_free(&trial);
}

static void print_passes(void)
{
    printf(
        "| FFT batch (ms) | upload | kernel | download | whole call | workers | passes | slowest "
        "pass, of the memory rate |\n| --- | --- | --- | --- | --- | --- | --- | --- |\n");
    const size_t points = (size_t)1 << (25 - shrink);
    trial_t trial = trial_new(FFT, points, 1);
    for (unsigned levels = 7; levels <= 24 - shrink; levels++) {
        char name[16];
        snprintf(name, sizeof name, "2^%u", levels);
        trial.size = (size_t)1 << levels;
        trial.count = points >> levels;
        trial.digest = 0;
        may_profile_t profile;
        print_steps(&trial, name, &profile);
        const double rate = 2 * sizeof(may_complex_t) * (double)points / profile.slowest_launch;
        printf(" %zu | %.0f%% |\n", profile.launches, 100 * rate / rates.copied);
    }
    trial_free(&trial);
}

static void print_fft(void)
{
    printf("| one FFT (µs) | direct DFT | FFTW | one thread | workers | device, whole call | its "
           "kernel |\n| --- | --- | --- | --- | --- | --- | --- |\n");
    for (unsigned levels = 7; levels <= 24 - shrink; levels++) {
        trial_t trial = trial_new(FFT, (size_t)1 << levels, 1);
        const double times[] = {trial_seconds(&trial, "cpu", 1), trial_seconds(&trial, "cpu", 0),
                                trial_seconds(&trial, device, 0),
                                trial_profile(&trial, device).kernel};
        printf("| 2^%u |", levels);
        if (levels <= 13) {
            printf(" %.0f", 1e6 * direct_dft_seconds(&trial));
        }
        printf(" | %.2f |", 1e6 * fftw_seconds(&trial));
        for (size_t i = 0; i < MAY_COUNT(times); i++) {
            printf(" %.2f |", 1e6 * times[i]);
        }
        printf("\n");
        trial_free(&trial);
    }
}

static void print_matrices(void)
{
    printf("| matrix side (ms) | upload | kernel | download | whole call | workers | one core |\n"
           "| --- | --- | --- | --- | --- | --- | --- |\n");
    const size_t sides[] = {256, 512, (size_t)4096 >> shrink / 2};
    for (size_t i = 0; i < MAY_COUNT(sides); i++) {
        char name[24];
        snprintf(name, sizeof name, "%zu", sides[i]);
        trial_t trial = trial_new(MATRICES, sides[i], 1);
        may_profile_t profile;
        const double whole = print_steps(&trial, name, &profile);
        const double one = trial_seconds(&trial, "cpu", 1);
        printf(" %.2f, %.1f× |\n", 1e3 * one, one / whole);
        trial_free(&trial);
    }
}

/* ---- The sizes from which the open device wins ---- */

typedef struct {
    const char *name;
    kernel_t kernel;
    size_t fixed_size; /* or 0, if it is the size that grows */
    unsigned least;
    unsigned most;
} family_t;

/* Doubles the size until the device has won twice running and `auto` takes it. */
static void print_crossing(const family_t *family, int threads)
{
    unsigned firsts[2] = {0, 0}; /* of the latest run of wins, and of offloads */
    for (unsigned levels = family->least; levels + shrink <= family->most; levels++) {
        const size_t size = (size_t)1 << levels;
        trial_t trial = family->fixed_size != 0
                            ? trial_new(family->kernel, family->fixed_size, size)
                            : trial_new(family->kernel, size, 1);
        const bool wins =
            trial_seconds(&trial, device, threads) < trial_seconds(&trial, "cpu", threads);
        const size_t jobs = may_device_counts.jobs;
        if (firsts[1] == 0) {
            trial_seconds(&trial, "auto", threads);
            firsts[1] = may_device_counts.jobs > jobs ? levels : 0;
        }
        firsts[0] = !wins ? 0 : firsts[0] != 0 ? firsts[0] : levels;
        trial_free(&trial);
        if (firsts[0] != 0 && firsts[0] < levels && firsts[1] != 0) {
            break;
        }
    }
    for (size_t i = 0; i < MAY_COUNT(firsts); i++) {
        printf(firsts[i] != 0 ? " 2^%u |" : " not by 2^%u |",
               firsts[i] != 0 ? firsts[i] : family->most - shrink);
    }
}

static void print_crossings(void)
{
    static const family_t families[] = {{"points, at degree 4,095", EVALUATION, 4096, 6, 20},
                                        {"side of a matrix", MATRICES, 0, 5, 12},
                                        {"terms of an exact product", PRODUCT, 0, 9, 22},
                                        {"points of an FFT", FFT, 0, 11, 23},
                                        {"samples, under 255 taps", CONVOLUTION, 255, 10, 23},
                                        {"degree, for roots", ROOTS, 0, 7, 14}};
    printf("| size | beats one thread | `auto` offloads | beats the workers | `auto` offloads |\n"
           "| --- | --- | --- | --- | --- |\n");
    for (size_t i = 0; i < MAY_COUNT(families); i++) {
        printf("| %s |", families[i].name);
        print_crossing(&families[i], 1);
        print_crossing(&families[i], 0);
        printf("\n");
    }
}

/* ---- The program ---- */

static void open_device(void)
{
    const double start = may_clock();
    require(may_kernel_device(device) == MAY_OK, "opening the device");
    const double seconds = may_clock() - start;
    size_t count;
    may_device_t *opened = may_devices(&count);
    while (!opened->open) {
        opened++;
    }
    require(may_device_measure(&rates, opened, 20e-3), "measuring the device");
    opened->rates = rates;
    opened->measured = true;
    printf("%s, opened in %.2f s; %zu threads\n", opened->info.name, seconds, may_thread_count());
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*print)(void);
    } tables[] = {{"rates", print_rates},       {"targets", print_targets},
                  {"passes", print_passes},     {"fft", print_fft},
                  {"matrices", print_matrices}, {"crossings", print_crossings}};
    unsigned wanted = 0;
    for (int i = 1; i < argc; i++) {
        size_t table = 0;
        while (table < MAY_COUNT(tables) && strcmp(argv[i], tables[table].name) != 0) {
            table++;
        }
        if (table < MAY_COUNT(tables)) {
            wanted |= 1U << table;
        } else if (strcmp(argv[i], "small") == 0) {
            shrink = 6;
        } else {
            device = argv[i];
        }
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    open_device();
    for (size_t table = 0; table < MAY_COUNT(tables); table++) {
        if (wanted == 0 || wanted >> table & 1) {
            printf("\n");
            tables[table].print();
        }
    }
    may_kernel_end();
    return 0;
}
