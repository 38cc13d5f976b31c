/* Fits the prices of src/kernel/ntt/cost.c to the samples on its standard input, and prints the
 * table.
 *
 *     (sweep.bench -f; dense samples avx2) | fit
 *
 * It minimises the sum of r + 1/r over the ratios r of estimate to time, which weighs too high and
 * too low alike. Only the choice among rivals matters, so most of the error that rivals share is
 * forgiven, and samples from fast, slow and busy machines can be mixed. Multiplicative updates keep
 * the prices positive. Each old price counts as some samples too, since the sweeps can hardly tell
 * some steps apart. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "sample.h"

enum {
    ROUNDS = 400,
    MOST_RIVALS = 8
};
static const double OLD_WEIGHT = 0.5;
static const double FORGIVEN = 0.9; /* of the logarithm of the shared error */
static const double GOAL = 1.3;

typedef struct {
    double time;
    double counts[BENCH_PRICES + 1]; /* the last has no price */
} sample_t;

typedef struct {
    size_t count;
    sample_t samples[MOST_RIVALS];
    double best;
} rivals_t;

static rivals_t *products;
static size_t product_count;

static bool read_samples(void)
{
    char line[32 * (BENCH_PRICES + 2)];
    while (fgets(line, sizeof line, stdin) != NULL) {
        if (strcmp(line, "rivals\n") == 0) {
            products = may_reallocate(products, product_count + 1, sizeof *products);
            if (products == NULL) {
                return false;
            }
            products[product_count++] = (rivals_t){.best = INFINITY};
        } else if (strncmp(line, "sample ", 7) == 0) {
            if (product_count == 0 || products[product_count - 1].count == MOST_RIVALS) {
                return false;
            }
            rivals_t *rivals = &products[product_count - 1];
            sample_t *sample = &rivals->samples[rivals->count++];
            char *next = line + 7;
            sample->time = strtod(next, &next);
            for (size_t index = 0; index <= BENCH_PRICES; index++) {
                sample->counts[index] = fmax(strtod(next, &next), 0);
            }
            rivals->best = fmin(rivals->best, sample->time);
        }
    }
    return product_count > 0;
}

static double estimate(const sample_t *sample)
{
    double sum = sample->counts[BENCH_PRICES];
    for (size_t index = 0; index < BENCH_PRICES; index++) {
        sum += sample->counts[index] * *bench_price(index);
    }
    return sum;
}

/* A kernel that is far from the best needs no good estimate. */
static double weight_of(const rivals_t *rivals, size_t kernel)
{
    return fmin(1, pow(2 * rivals->best / rivals->samples[kernel].time, 2));
}

static void add_slopes(double *up, double *down, const rivals_t *rivals)
{
    double ratios[MOST_RIVALS];
    double logarithms = 0;
    double weights = 0;
    for (size_t kernel = 0; kernel < rivals->count; kernel++) {
        ratios[kernel] = estimate(&rivals->samples[kernel]) / rivals->samples[kernel].time;
        logarithms += weight_of(rivals, kernel) * log(ratios[kernel]);
        weights += weight_of(rivals, kernel);
    }
    for (size_t kernel = 0; kernel < rivals->count; kernel++) {
        const sample_t *sample = &rivals->samples[kernel];
        const double ratio = ratios[kernel] / exp(FORGIVEN * logarithms / weights);
        const double weight = weight_of(rivals, kernel) / (ratios[kernel] * sample->time);
        for (size_t index = 0; index < BENCH_PRICES; index++) {
            up[index] += weight * sample->counts[index] / ratio;
            down[index] += weight * sample->counts[index] * ratio;
        }
    }
}

static void improve_prices(const double *old)
{
    double up[BENCH_PRICES] = {0};
    double down[BENCH_PRICES] = {0};
    for (size_t product = 0; product < product_count; product++) {
        add_slopes(up, down, &products[product]);
    }
    for (size_t index = 0; index < BENCH_PRICES; index++) {
        double *price = bench_price(index);
        if (old[index] > 0) {
            *price *= sqrt((up[index] + OLD_WEIGHT * old[index] / (*price * *price)) /
                           (down[index] + OLD_WEIGHT / old[index]));
        }
    }
}

static void report_choices(const char *prices)
{
    size_t misses = 0;
    double worst = 1;
    for (const rivals_t *rivals = products; rivals < products + product_count; rivals++) {
        const sample_t *chosen = rivals->samples;
        for (size_t kernel = 1; kernel < rivals->count; kernel++) {
            const sample_t *other = &rivals->samples[kernel];
            chosen = estimate(other) < estimate(chosen) ? other : chosen;
        }
        misses += chosen->time > GOAL * rivals->best;
        worst = fmax(worst, chosen->time / rivals->best);
    }
    fprintf(stderr,
            "With the %s prices, %zu of %zu choices are above %.1f times the best; worst %.2f\n",
            prices, misses, product_count, GOAL, worst);
}

int main(void)
{
    if (!read_samples()) {
        fputs("fit: standard input holds no samples, or bad ones\n", stderr);
        return EXIT_FAILURE;
    }
    double old[BENCH_PRICES];
    for (size_t index = 0; index < BENCH_PRICES; index++) {
        old[index] = *bench_price(index);
    }
    report_choices("old");
    for (int round = 0; round < ROUNDS; round++) {
        improve_prices(old);
    }
    report_choices("new");
    for (const may_price_t *price = may_prices; price < may_prices + MAY_COST_COUNT; price++) {
        printf("    {{%.3g", price->nanoseconds[0]);
        for (size_t isa = 1; isa < MAY_ISA_COUNT && price >= may_prices + MAY_COST_DIGIT; isa++) {
            printf(", %.3g", price->nanoseconds[isa]);
        }
        printf("}, \"%s\"},\n", price->step);
    }
    may_free(products);
    return EXIT_SUCCESS;
}
