/* Looks for cliffs. Over a grid of variables, densities, coefficient sizes and operand lengths, it
 * times every kernel, the dispatcher and FLINT, checks that they agree, and names the worst cells.
 *
 *     sweep.bench [-j THREADS] [-s SCALE] [-i ISA] [-o OPERATION] [-f] [WORD...]
 *
 * SCALE multiplies the work in the larger cells. With words, only the cells whose names hold them
 * all are run. A line gives microseconds; after each kernel's time stands its estimate. -f adds
 * samples for fit.c. The operations, on a cell's operands a and b, are:
 *   product    a b, the default
 *   quotient   a b / a
 *   cofactor   a b / b
 *   power      the first power of a that is large, where a is short
 *   truncated  the terms of a b of a degree below the median; FLINT can only make them all */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "peer.h"
#include "poly/mul/mul.h"
#include "sample.h"

enum {
    MOST_VARIABLES = 100,
    MOST_LISTED = 300000,       /* monomials that are gone through one by one */
    CELL_NANOSECONDS = 3000000, /* of a plain sparse product, in the larger cells */
    POWER_WORDS = 30000,        /* that make a power large */
    HOPELESS = 6,               /* a kernel estimated at this many times the best is not run */
    RETRIES = 4                 /* of a cell that misses a goal, since a busy machine misleads */
};

static const double BATCH_SECONDS = 3e-4;
static const double KERNEL_GOAL = 1.3;
static const double PEER_GOAL = 1.5;

typedef enum {
    PRODUCT,
    QUOTIENT,
    COFACTOR,
    POWER,
    TRUNCATED,
    OPERATIONS
} operation_t;
static const char *const operation_names[OPERATIONS] = {"product", "quotient", "cofactor", "power",
                                                        "truncated"};

static struct {
    double scale;
    operation_t operation;
    bool samples;
} options = {1, PRODUCT, false};

static const uint32_t variable_counts[] = {1, 2, 3, 5, 10, 30, MOST_VARIABLES};

/* The share of the monomials up to some degree that are present, and a factor on the exponents. */
static const struct density {
    const char *name;
    double share;
    uint64_t stride;
} densities[] = {{"full", 1, 1},      {"tenth", 0.1, 1},         {"thin", 0.002, 1},
                 {"spread", 1e-7, 1}, {"strided", 0.5, 1000003}, {"huge", 0, 1}};

/* One coefficient in 32 has the rare size. */
static const struct size {
    const char *name;
    uint64_t bits;
    uint64_t rare_bits;
} sizes[] = {{"1b", 1, 1},       {"28b", 28, 28},          {"62b", 62, 62},    {"100b", 100, 100},
             {"600b", 600, 600}, {"10000b", 10000, 10000}, {"mixed", 12, 3000}};

/* A length of 0 is as long as the work allows. */
static const struct form {
    const char *name;
    size_t lengths[2];
    bool square;
} forms[] = {{"tiny", {4, 5}, false},  {"small", {24, 30}, false}, {"even", {0, 0}, false},
             {"square", {0, 0}, true}, {"3-by-n", {3, 0}, false},  {"30-by-n", {30, 0}, false}};

typedef struct {
    uint32_t variables;
    const struct density *density;
    const struct size *size;
    const struct form *form;
    char name[64];
} cell_t;

/* ---- Operands ---- */

typedef struct {
    const cell_t *cell;
    gmp_randstate_t random;
    mpz_t coefficient;
    uint64_t exponents[MOST_VARIABLES];
} maker_t;

static void push_term(may_poly_t *poly, maker_t *maker)
{
    const cell_t *cell = maker->cell;
    uint64_t exponents[MOST_VARIABLES];
    uint64_t monomial[MOST_VARIABLES + 1];
    for (uint32_t v = 0; v < cell->variables; v++) {
        exponents[v] = maker->exponents[v] * cell->density->stride;
    }
    may_layout_pack(poly->layout, monomial, exponents);
    const bool rare = gmp_urandomm_ui(maker->random, 32) == 0;
    const uint64_t bits = rare ? cell->size->rare_bits : cell->size->bits;
    mpz_urandomb(maker->coefficient, maker->random, bits);
    mpz_setbit(maker->coefficient, bits - 1);
    if (gmp_urandomb_ui(maker->random, 1) == 1) {
        mpz_neg(maker->coefficient, maker->coefficient);
    }
    bench_require(may_poly_push(poly, monomial, maker->coefficient), "no room for a term");
}

/* Takes `wanted` of the monomials up to the degree, of which there are `left`. */
static void push_listed(may_poly_t *poly, maker_t *maker, uint64_t degree, size_t wanted,
                        size_t left)
{
    memset(maker->exponents, 0, sizeof maker->exponents);
    for (uint64_t reached = 0; wanted > 0; left--, reached++) {
        if (gmp_urandomm_ui(maker->random, left) < wanted) {
            push_term(poly, maker);
            wanted--;
        }
        uint32_t v = 0;
        for (; reached == degree && v + 1 < maker->cell->variables; v++) {
            reached -= maker->exponents[v];
            maker->exponents[v] = 0;
        }
        maker->exponents[v]++;
    }
}

/* The exponents are the gaps between sorted random numbers up to the degree. */
static void push_random(may_poly_t *poly, maker_t *maker, uint64_t degree)
{
    uint64_t *marks = maker->exponents;
    for (uint32_t v = 0; v < maker->cell->variables; v++) {
        const uint64_t mark = gmp_urandomm_ui(maker->random, degree + 1);
        uint32_t place = v;
        for (; place > 0 && marks[place - 1] > mark; place--) {
            marks[place] = marks[place - 1];
        }
        marks[place] = mark;
    }
    for (uint32_t v = maker->cell->variables - 1; v > 0; v--) {
        marks[v] -= marks[v - 1];
    }
    push_term(poly, maker);
}

static void make_operand(may_poly_t *poly, maker_t *maker, size_t length)
{
    const cell_t *cell = maker->cell;
    const double variables = cell->variables;
    uint64_t degree = cell->density->share > 0 ? 1 : UINT64_C(1) << 44;
    while (may_choices((double)degree + variables, variables) * cell->density->share <
               (double)length &&
           cell->density->share > 0) {
        degree += degree / 256 + 1;
    }
    const double monomials = may_choices((double)degree + variables, variables);
    may_poly_init(poly, cell->variables, degree * cell->density->stride);
    if (monomials <= MOST_LISTED) {
        push_listed(poly, maker, degree, length, (size_t)llround(monomials));
    }
    while (poly->length < length) {
        push_random(poly, maker, degree);
    }
    bench_require(may_poly_normalise(poly), "cannot make an operand");
}

static void make_operands(may_poly_t operands[2], const cell_t *cell)
{
    const double bits = (double)(31 * cell->size->bits + cell->size->rare_bits) / 32;
    const double words =
        cell->variables / (cell->density->share > 0 && cell->density->stride == 1 ? 8.0 : 1.0);
    /* The library's prices are left out, so that a new fit leaves the cells as they are. */
    const double arithmetic = bits <= 62 ? 1 : 10 + 0.5 * pow(bits / 64 + 1, 1.8);
    const double pair_cost =
        (cell->density->share >= 0.1 && cell->variables <= 5 ? 3 : 30) + 3 * words + arithmetic;
    const double pairs = options.scale * CELL_NANOSECONDS / pair_cost;
    const size_t *given = cell->form->lengths;
    const size_t free_length =
        (size_t)(given[0] == 0 ? sqrt(pairs) : pairs / (double)MAY_MAX(given[0], 12));
    maker_t maker = {.cell = cell};
    gmp_randinit_lc_2exp_size(maker.random, 64);
    mpz_init(maker.coefficient);
    for (size_t side = 0; side < 2; side++) {
        make_operand(&operands[side], &maker,
                     given[side] > 0 ? given[side] : MAY_MAX(free_length, 40));
    }
    mpz_clear(maker.coefficient);
    gmp_randclear(maker.random);
}

/* ---- Timing ---- */

/* The contestants are the kernels, and then these. */
enum {
    DISPATCHER = MAY_MUL_KERNELS,
    PEER_BY_DEGREE,
    PEER_LEXICAL,
    CONTESTANTS
};

typedef struct {
    const may_poly_t *a;
    const may_poly_t *b;
    uint64_t number; /* the exponent, or the bound */
    peer_t *peers[2];
    double costs[MAY_MUL_KERNELS];
    double times[CONTESTANTS]; /* the least so far */
    bool runs[CONTESTANTS];
} contest_t;

static void run_own(may_poly_t *out, const contest_t *contest, size_t who)
{
    const may_poly_t *a = contest->a;
    const may_poly_t *b = contest->b;
    bool done = false;
    bool exact = true;
    if (who != DISPATCHER) {
        done = may_poly_mul_by(out, a, b, (may_mul_kernel_t)who);
    } else if (options.operation == PRODUCT) {
        done = may_poly_mul(out, a, b);
    } else if (options.operation == POWER) {
        done = may_poly_pow(out, a, contest->number);
    } else if (options.operation == TRUNCATED) {
        done = may_poly_mul_truncated(out, a, b, MAY_POLY_TOTAL, contest->number);
    } else {
        done = may_poly_divide(out, &exact, a, b);
    }
    bench_require(done && exact, "libmay failed");
}

static void run_peer(peer_t *peer, const contest_t *contest)
{
    static const peer_operation_t theirs[OPERATIONS] = {PEER_MUL, PEER_DIVIDE, PEER_DIVIDE,
                                                        PEER_POW, PEER_MUL};
    peer_run(peer, theirs[options.operation], contest->number);
}

static void time_batch(contest_t *contest, size_t who)
{
    const size_t count = (size_t)(BATCH_SECONDS / contest->times[who]) + 1;
    const double start = bench_seconds();
    for (size_t run = 0; run < count; run++) {
        if (who > DISPATCHER) {
            run_peer(contest->peers[who - PEER_BY_DEGREE], contest);
            peer_drop_result(contest->peers[who - PEER_BY_DEGREE]);
        } else {
            may_poly_t product;
            run_own(&product, contest, who);
            may_poly_clear(&product);
        }
    }
    contest->times[who] = fmin(contest->times[who], (bench_seconds() - start) / (double)count);
}

static double least(const double *values, size_t count)
{
    double value = INFINITY;
    for (size_t index = 0; index < count; index++) {
        value = fmin(value, values[index]);
    }
    return value;
}

static void check_agreement(contest_t *contest)
{
    may_poly_t expected;
    run_own(&expected, contest, DISPATCHER);
    run_peer(contest->peers[0], contest);
    bench_require(options.operation == TRUNCATED || peer_agrees(contest->peers[0], &expected),
                  "FLINT disagrees");
    peer_drop_result(contest->peers[0]);
    for (size_t who = 0; who < MAY_MUL_KERNELS; who++) {
        if (contest->runs[who]) {
            may_poly_t product;
            run_own(&product, contest, who);
            bench_require(may_poly_equal(&product, &expected), "a kernel disagrees");
            may_poly_clear(&product);
        }
    }
    may_poly_clear(&expected);
}

/* The dispatcher's time over that of the best kernel, and over FLINT's. */
static void hold(double ratios[2], contest_t *contest)
{
    bench_require(may_poly_mul_costs(contest->costs, contest->a, contest->b), "no costs");
    for (size_t who = 0; who < CONTESTANTS; who++) {
        contest->times[who] = INFINITY;
        contest->runs[who] =
            who >= DISPATCHER ||
            (options.operation == PRODUCT &&
             contest->costs[who] < HOPELESS * least(contest->costs, MAY_MUL_KERNELS));
    }
    check_agreement(contest);
    const double *times = contest->times;
    for (size_t round = 0;
         round < 2 || (round < 2 + RETRIES && (ratios[0] > KERNEL_GOAL || ratios[1] > PEER_GOAL));
         round++) {
        for (size_t who = 0; who < CONTESTANTS; who++) {
            if (contest->runs[who]) {
                time_batch(contest, who);
            }
        }
        ratios[0] = times[DISPATCHER] / least(times, MAY_MUL_KERNELS);
        ratios[1] = times[DISPATCHER] / least(times + PEER_BY_DEGREE, 2);
    }
}

static double estimate_of(size_t kernel, const void *data)
{
    const contest_t *contest = data;
    double costs[MAY_MUL_KERNELS];
    bench_require(may_poly_mul_costs(costs, contest->a, contest->b), "no costs");
    return costs[kernel];
}

static void print_samples(const contest_t *contest)
{
    bench_print_rivals();
    for (size_t kernel = 0; kernel < MAY_MUL_KERNELS; kernel++) {
        if (contest->runs[kernel]) {
            bench_print_sample(contest->times[kernel] * 1e9, estimate_of, kernel, contest);
        }
    }
}

/* Turns a product's operands into those of the operation, which may be in `spare`. */
static void pose(contest_t *contest, may_poly_t *spare)
{
    bench_require(may_poly_mul(spare, contest->a, contest->b), "no product");
    if (options.operation == QUOTIENT || options.operation == COFACTOR) {
        contest->b = options.operation == QUOTIENT ? contest->a : contest->b;
        contest->a = spare;
    } else if (options.operation == TRUNCATED) {
        contest->number =
            may_layout_field(spare->layout, may_poly_term(spare, spare->length / 2), 0);
    }
    for (size_t words = 0;
         options.operation == POWER && (double)words < options.scale * POWER_WORDS;) {
        contest->number = MAY_MAX(contest->number + contest->number / 4 + 1, 3);
        may_poly_clear(spare);
        run_own(spare, contest, DISPATCHER);
        words = spare->length * (spare->layout.words + 1) + spare->limb_count;
    }
}

static void run_cell(double ratios[2], const cell_t *cell)
{
    may_poly_t operands[2];
    may_poly_t spare;
    make_operands(operands, cell);
    contest_t contest = {.a = &operands[0], .b = &operands[!cell->form->square]};
    pose(&contest, &spare);
    contest.peers[0] = peer_new(contest.a, contest.b, true);
    contest.peers[1] = peer_new(contest.a, contest.b, false);
    hold(ratios, &contest);
    printf("%-30s %4zu %6zu  own %.2f FLINT %.2f ratios %.2f %.2f", cell->name, contest.a->length,
           contest.b->length, contest.times[DISPATCHER] * 1e6,
           least(contest.times + PEER_BY_DEGREE, 2) * 1e6, ratios[0], ratios[1]);
    for (may_mul_kernel_t kernel = 0; kernel < MAY_MUL_KERNELS; kernel++) {
        if (contest.runs[kernel]) {
            printf("  %s %.2f %.2f", may_mul_kernel_name(kernel), contest.times[kernel] * 1e6,
                   contest.costs[kernel] * 1e-3);
        }
    }
    printf("\n");
    if (options.samples) {
        print_samples(&contest);
    }
    may_poly_clear(&spare);
    for (size_t side = 0; side < 2; side++) {
        peer_free(contest.peers[side]);
        may_poly_clear(&operands[side]);
    }
}

/* ---- The grid ---- */

static cell_t cell_at(size_t index)
{
    cell_t cell;
    cell.form = &forms[index % MAY_COUNT(forms)];
    index /= MAY_COUNT(forms);
    cell.size = &sizes[index % MAY_COUNT(sizes)];
    index /= MAY_COUNT(sizes);
    cell.density = &densities[index % MAY_COUNT(densities)];
    cell.variables = variable_counts[index / MAY_COUNT(densities)];
    snprintf(cell.name, sizeof cell.name, "/%uv/%s/%s/%s/", cell.variables, cell.density->name,
             cell.size->name, cell.form->name);
    return cell;
}

typedef struct {
    const char *against;
    double goal;
    double worst;
    size_t worst_cell;
    size_t misses;
    double logarithms;
} score_t;

static void read_options(int argc, char **argv)
{
    bench_set_threads(1);
    for (int letter; (letter = getopt(argc, argv, "j:s:i:o:f")) != -1;) {
        if (letter == 'j') {
            bench_set_threads((int)strtol(optarg, NULL, 10));
        } else if (letter == 's') {
            options.scale = strtod(optarg, NULL);
        } else if (letter == 'i') {
            bench_require(bench_choose_isa(optarg), "the processor has no such instruction set");
        } else if (letter == 'o') {
            while (strcmp(optarg, operation_names[options.operation]) != 0) {
                bench_require(++options.operation < OPERATIONS, "no such operation");
            }
        } else {
            bench_require(letter == 'f', "the usage is at the top of sweep.c");
            options.samples = true;
        }
    }
}

int main(int argc, char **argv)
{
    read_options(argc, argv);
    score_t scores[2] = {{.against = "the best kernel", .goal = KERNEL_GOAL},
                         {.against = "FLINT", .goal = PEER_GOAL}};
    const size_t cells =
        MAY_COUNT(variable_counts) * MAY_COUNT(densities) * MAY_COUNT(sizes) * MAY_COUNT(forms);
    size_t count = 0;
    for (size_t index = 0; index < cells; index++) {
        const cell_t cell = cell_at(index);
        bool named = options.operation != POWER || cell.form->lengths[0] > 0;
        for (int word = optind; word < argc; word++) {
            named = named && strstr(cell.name, argv[word]) != NULL;
        }
        if (!named) {
            continue;
        }
        double ratios[2];
        run_cell(ratios, &cell);
        count++;
        for (size_t side = 0; side < 2; side++) {
            score_t *score = &scores[side];
            score->worst_cell = ratios[side] > score->worst ? index : score->worst_cell;
            score->worst = fmax(score->worst, ratios[side]);
            score->misses += ratios[side] > score->goal;
            score->logarithms += log(ratios[side]);
        }
    }
    for (const score_t *score = scores + (options.operation != PRODUCT);
         count > 0 && score < scores + 2; score++) {
        printf("Over %s: geometric mean %.2f; %zu of %zu cells above %.1f; worst %.2f at %s\n",
               score->against, exp(score->logarithms / (double)count), score->misses, count,
               score->goal, score->worst, cell_at(score->worst_cell).name);
    }
    return EXIT_SUCCESS;
}
