/* The exact product on a device; ntt.cl has the method. Integers that need more than six primes are
 * cut into pieces of two words, as polynomials in 2^128. */
#include <string.h>

#include "array/arrays.h"
#include "array/product.h"
#include "kernel/ntt/prime.h"

/* As in ntt.cl. */
enum {
    MOST_PRIMES = 6,
    VALUE_WORDS = 5,
    PIECE_WORDS = 2,
    PASS_LEVELS = 4
};

enum {
    MODULUS,
    ONE,
    RADIX,
    SCALE,
    GARNER,
    TURNS = 10,
    TABLES = 26
};

enum {
    FIRST,
    SECOND,
    INTEGERS,
    RECORDS
};

/* Fused multiply-adds that take as long as one residue does for one level. */
static const double LEVEL_OPERATIONS = 40;

typedef struct {
    size_t used[2]; /* words of an operand's integers */
    size_t piece_words;
    size_t pieces; /* of an integer of the product */
    size_t primes;
    size_t length;
    unsigned levels;
    unsigned table_levels;
} plan_t;

static plan_t plan_for(const may_exact_product_t *product)
{
    const may_factor_t *factors = product->factors;
    plan_t plan = {.piece_words = VALUE_WORDS,
                   .pieces = 1,
                   .primes = may_primes_needed(may_exact_product_bits(product) + 1, 1),
                   .length = factors[0].length + factors[1].length - 1};
    size_t pieces[2];
    uint64_t piece_bits = 1;
    for (size_t side = 0; side < 2; side++) {
        plan.used[side] = MAY_MIN(factors[side].bits / 64 + 1, factors[side].width);
        pieces[side] = may_divide_up(plan.used[side], PIECE_WORDS);
        piece_bits += MAY_MIN(factors[side].bits, 64UL * PIECE_WORDS);
    }
    if (plan.primes > MOST_PRIMES) {
        plan.piece_words = PIECE_WORDS;
        plan.pieces = pieces[0] + pieces[1] - 1;
        plan.primes = may_primes_needed(piece_bits, MAY_MIN(factors[0].length, factors[1].length) *
                                                        MAY_MIN(pieces[0], pieces[1]));
    }
    plan.levels = MAY_MAX(may_levels_for(plan.length * plan.pieces), PASS_LEVELS + 1);
    plan.table_levels = (plan.levels - PASS_LEVELS + 2) / 3;
    return plan;
}

static bool is_cut(const plan_t *plan)
{
    return plan->piece_words == PIECE_WORDS;
}

/* The second operand's buffer later holds the pieces of the product. */
static size_t residue_bytes(const plan_t *plan)
{
    return sizeof(uint64_t) * MAY_MAX(plan->primes, is_cut(plan) ? (size_t)VALUE_WORDS : 1)
           << plan->levels;
}

may_work_t may_exact_product_work(const may_exact_product_t *product, double host_seconds)
{
    const plan_t plan = plan_for(product);
    const may_factor_t *factors = product->factors;
    const size_t words = plan.length * product->width + factors[0].length * factors[0].width +
                         factors[1].length * factors[1].width;
    return (may_work_t){"an exact product",
                        may_ntt_source,
                        .host_seconds = host_seconds,
                        .bytes = sizeof(uint64_t) * (double)words,
                        .operations = 3 * LEVEL_OPERATIONS * plan.levels *
                                      (double)(plan.primes << plan.levels),
                        .chain = 20 * (double)plan.pieces + 10000};
}

/* ---- The constants of the primes ---- */

/* Entry i is `one` times the product of the generators that the bits of i pick, from `first` on. */
static void fill_table(uint64_t *table, unsigned levels, const uint64_t *generators, unsigned first,
                       uint64_t one, const may_prime_t *prime)
{
    table[0] = one;
    for (unsigned bit = 0; bit < levels; bit++) {
        for (size_t i = 0; i < (size_t)1 << bit; i++) {
            table[((size_t)1 << bit) + i] = may_mod_mul(table[i], generators[first + bit], prime);
        }
    }
}

static void fill_record(uint64_t *record, const plan_t *plan, const may_prime_t *const *primes,
                        size_t index)
{
    const may_prime_t *prime = primes[index];
    const uint64_t modulus = prime->modulus;
    const uint64_t one = (uint64_t)(((may_u128)1 << 64) % modulus);
    record[MODULUS] = modulus;
    record[ONE] = one;
    record[RADIX] = may_mod_mul(one, one, prime);

    /* The transforms multiply by 2^levels, and the product of the leaves divides by 2^64. */
    const uint64_t halved = modulus - ((modulus - 1) >> plan->levels);
    record[SCALE] =
        may_mod_mul(may_mod_mul(record[RADIX], halved, prime), prime->garner_scale, prime);
    uint64_t weight = may_mod_sub(0, may_mod_mul(one, prime->garner_scale, prime), prime);
    for (size_t j = 0; j < index; j++) {
        record[GARNER + j] = weight;
        weight = may_mod_mul(weight, primes[j]->modulus, prime);
    }

    /* The twiddle of block b is root(2b), and the tables give that of block 8b. */
    for (size_t inverse = 0; inverse < 2; inverse++) {
        const uint64_t *generators = prime->roots[inverse].generator;
        fill_table(record + TURNS + 8 * inverse, 3, generators, 1, one, prime);
        for (unsigned table = 0; table < 3; table++) {
            fill_table(record + TABLES + ((3 * inverse + table) << plan->table_levels),
                       plan->table_levels, generators, PASS_LEVELS + table * plan->table_levels,
                       one, prime);
        }
    }
}

static bool upload_records(may_job_t *job, const plan_t *plan)
{
    const size_t words = TABLES + ((size_t)6 << plan->table_levels);
    const may_prime_t *const *primes = may_primes(may_isa(), plan->primes);
    uint64_t *records = may_allocate_zeroed(plan->primes * words, sizeof *records);
    bool done = primes != NULL && records != NULL;
    for (size_t index = 0; done && index < plan->primes; index++) {
        fill_record(records + index * words, plan, primes, index);
    }
    done = done && may_job_upload(job, RECORDS, records, plan->primes * words * sizeof *records);
    may_free(records);
    return done;
}

/* ---- A product that fits the buffers ---- */

/* The parameters that most kernels have in common. */
#define SHAPE(plan)                                                                \
    MAY_BUFFER(RECORDS), MAY_WORD((plan)->table_levels), MAY_WORD((plan)->levels), \
        MAY_WORD((plan)->primes)

enum {
    PASS_OPERATIONS = 500 /* of a work-item, roughly */
};

static size_t column_count(const plan_t *plan)
{
    return plan->primes << (plan->levels - PASS_LEVELS);
}

/* All passes but that of the leaves. The one at the root takes the levels that are left over. */
static void run_passes(may_job_t *job, const plan_t *plan, size_t buffer, bool inverse)
{
    const unsigned passes = (plan->levels - 1) / PASS_LEVELS;
    const unsigned top = plan->levels - passes * PASS_LEVELS;
    for (unsigned step = 0; step < passes; step++) {
        const unsigned pass = inverse ? passes - 1 - step : step;
        MAY_LAUNCH(job, inverse ? "backward" : "forward", column_count(plan), PASS_OPERATIONS,
                   MAY_BUFFER(buffer), SHAPE(plan),
                   MAY_WORD(pass == 0 ? 0 : top + (pass - 1) * PASS_LEVELS),
                   MAY_WORD(pass == 0 ? top : PASS_LEVELS));
    }
}

static void transform(may_job_t *job, const may_exact_product_t *product, const plan_t *plan,
                      size_t side)
{
    const may_factor_t *factor = &product->factors[side];
    may_job_upload(job, INTEGERS, factor->words, factor->length * factor->width * sizeof(uint64_t));
    MAY_LAUNCH(job, "find_residues", (size_t)1 << plan->levels, PASS_OPERATIONS, MAY_BUFFER(side),
               MAY_BUFFER(INTEGERS), SHAPE(plan), MAY_WORD(factor->length), MAY_WORD(factor->width),
               MAY_WORD(plan->used[side]), MAY_WORD(plan->pieces), MAY_WORD(plan->piece_words),
               MAY_WORD(product->modulus == 0));
    run_passes(job, plan, side, false);
}

static void combine(may_job_t *job, const may_exact_product_t *product, const plan_t *plan)
{
    const uint64_t modulus = product->modulus;
    const uint64_t divisor = modulus == 0 ? UINT64_MAX : modulus << __builtin_clzll(modulus);
    const size_t entries = plan->length * plan->pieces;
    MAY_LAUNCH(job, "combine", entries, PASS_OPERATIONS + (is_cut(plan) ? 0 : product->width),
               MAY_BUFFER(is_cut(plan) ? SECOND : INTEGERS), MAY_BUFFER(FIRST), SHAPE(plan),
               MAY_WORD(entries), MAY_WORD(is_cut(plan) ? VALUE_WORDS : product->width),
               MAY_WORD(modulus), MAY_WORD(divisor), MAY_WORD(~(may_u128)0 / divisor));
    if (is_cut(plan)) {
        MAY_LAUNCH(job, "add_pieces", plan->length, VALUE_WORDS * product->width,
                   MAY_BUFFER(INTEGERS), MAY_BUFFER(SECOND), MAY_WORD(plan->length),
                   MAY_WORD(plan->pieces), MAY_WORD(product->width));
    }
}

static size_t integer_bytes(const may_exact_product_t *product)
{
    const may_factor_t *factors = product->factors;
    const size_t words =
        MAY_MAX(factors[0].length * factors[0].width, factors[1].length * factors[1].width);
    return sizeof(uint64_t) *
           MAY_MAX(words, (factors[0].length + factors[1].length - 1) * product->width);
}

static bool multiply_whole(may_job_t *job, const may_exact_product_t *product)
{
    const plan_t plan = plan_for(product);
    if (!may_job_reserve(job, FIRST, residue_bytes(&plan)) ||
        !may_job_reserve(job, SECOND, residue_bytes(&plan)) ||
        !may_job_reserve(job, INTEGERS, integer_bytes(product)) || !upload_records(job, &plan)) {
        return false;
    }
    const size_t last = may_exact_product_squares(product) ? FIRST : SECOND;
    for (size_t side = FIRST; side <= last; side++) {
        transform(job, product, &plan, side);
    }
    MAY_LAUNCH(job, "multiply_leaves", column_count(&plan), (size_t)3 * PASS_OPERATIONS,
               MAY_BUFFER(FIRST), MAY_BUFFER(last), SHAPE(&plan));
    run_passes(job, &plan, FIRST, true);
    combine(job, product, &plan);
    return may_job_download(job, INTEGERS, product->out,
                            plan.length * product->width * sizeof(uint64_t));
}

/* ---- A larger one, as a sum of products of blocks ---- */

typedef struct {
    const may_exact_product_t *part;
    uint64_t *sums;
} addition_t;

static bool add_range(size_t begin, size_t end, void *data)
{
    const addition_t *addition = data;
    const uint64_t modulus = addition->part->modulus;
    const size_t width = addition->part->width;
    for (size_t i = begin; i < end; i++) {
        uint64_t *sum = addition->sums + i * width;
        const bool carried = mpn_add_n(sum, sum, addition->part->out + i * width, (mp_size_t)width);
        *sum -= carried || *sum >= modulus ? modulus : 0;
    }
    return true;
}

static bool fits(const may_exact_product_t *product, size_t room)
{
    const plan_t plan = plan_for(product);
    return residue_bytes(&plan) <= room && integer_bytes(product) <= room;
}

static may_factor_t block_of(may_factor_t factor, size_t first, size_t length)
{
    factor.words += first * factor.width;
    factor.length = MAY_MIN(factor.length - first, length);
    return factor;
}

bool may_exact_product_on_device(may_job_t *job, const may_exact_product_t *product)
{
    const may_factor_t *factors = product->factors;
    may_exact_product_t part = *product;
    while (!fits(&part, may_job_room(job)) && part.factors[0].length + part.factors[1].length > 2) {
        may_factor_t *longer = &part.factors[part.factors[1].length > part.factors[0].length];
        longer->length = may_divide_up(longer->length, 2);
    }
    const size_t steps[2] = {part.factors[0].length, part.factors[1].length};
    if (steps[0] == factors[0].length && steps[1] == factors[1].length) {
        return multiply_whole(job, product);
    }
    const size_t bytes = product->width * sizeof(uint64_t);
    memset(product->out, 0, (factors[0].length + factors[1].length - 1) * bytes);
    part.out = may_allocate(steps[0] + steps[1] - 1, bytes);
    bool going = part.out != NULL;
    for (size_t i = 0; going && i < factors[0].length; i += steps[0]) {
        for (size_t j = 0; going && j < factors[1].length; j += steps[1]) {
            part.factors[0] = block_of(factors[0], i, steps[0]);
            part.factors[1] = block_of(factors[1], j, steps[1]);
            addition_t addition = {&part, product->out + (i + j) * product->width};
            going = multiply_whole(job, &part) &&
                    may_parallel_ranges(part.factors[0].length + part.factors[1].length - 1,
                                        (1 << 16) / product->width + 1, add_range, &addition);
        }
    }
    may_free(part.out);
    return going;
}
