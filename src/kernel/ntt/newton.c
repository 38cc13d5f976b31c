/* Multiplication by evaluation and interpolation at the points of N^n whose sum is at most the
 * product's degree. There are just as many of them as the product has monomials.
 *
 * In one variable, a change from powers to the Newton basis C(x, j) is an upper triangular matrix,
 * and from there to the values at 0, 1, 2, ... a lower one. Being triangular, both work on a line
 * of any length. So on a simplex they are applied along each variable in turn: first all the upper
 * ones, and then all the lower. Interpolation undoes that.
 *
 * The passes along the variables of one group work on a tile while it is in the cache. That leaves
 * five sweeps through memory, by strips and by bands in turn (see staircase.h). */
#include "kernel/ntt/newton.h"

#include <string.h>

#include "kernel/ntt/cost.h"

typedef enum {
    TO_NEWTON,
    TO_VALUES,
    FROM_VALUES,
    FROM_NEWTON
} matrix_t;

/* The work for one prime. */
typedef struct {
    const may_newton_t *product;
    const may_vector_kernels_t *kernels;
    const may_prime_t *prime;
    may_triangle_t triangles[MAY_NEWTON_MATRICES];
    uint64_t *data[MAY_NEWTON_STAIRCASES];
} job_t;

/* Row j of each matrix is the image of the j-th basis vector, and follows from the row before:
 *   x C(x, i) = i C(x, i) + (i + 1) C(x, i + 1),   C(x, j) = C(x, j - 1) (x - j + 1) / j,
 * and Pascal's rule, with and without signs. */
static void make_matrices(job_t *job, uint64_t *words)
{
    const may_prime_t *prime = job->prime;
    const size_t degree = job->product->rows.degree;
    const size_t pitch = may_round_up(degree + 1, MAY_MAX_LANES);
    const size_t size = (degree + 1) * pitch;
    uint64_t inverses[MAY_SIMPLEX_MOST_DEGREE + 1];
    memset(words, 0, MAY_NEWTON_MATRICES * size * sizeof *words);
    for (size_t i = 0; i <= degree; i++) {
        words[TO_VALUES * size + i] = 1;
        words[FROM_VALUES * size + i] = i % 2 == 0 ? 1 : prime->modulus - 1;
    }
    words[TO_NEWTON * size] = 1;
    words[FROM_NEWTON * size] = 1;
    for (size_t j = 1; j <= degree; j++) {
        inverses[j] = j == 1 ? 1
                             : may_mod_mul(prime->modulus - prime->modulus / j,
                                           inverses[prime->modulus % j], prime);
        uint64_t *to = words + TO_NEWTON * size + j * pitch;
        uint64_t *from = words + FROM_NEWTON * size + j * pitch;
        for (size_t i = 1; i <= j; i++) {
            const uint64_t *last = to - pitch + i;
            to[i] = may_mod_mul(i, may_mod_add(last[0], last[-1], prime), prime);
            last = from - pitch + i;
            const uint64_t sum = may_mod_sub(last[-1], may_mod_mul(j - 1, last[0], prime), prime);
            from[i] = may_mod_mul(sum, inverses[j], prime);
        }
        to = words + TO_VALUES * size + j * pitch;
        from = words + FROM_VALUES * size + j * pitch;
        for (size_t i = j; i <= degree; i++) {
            to[i] = may_mod_add((to - pitch)[i - 1], to[i - 1], prime);
            from[i] = (i - j) % 2 == 0 ? to[i] : may_mod_sub(0, to[i], prime);
        }
    }
    job->kernels->make_weights(words, MAY_NEWTON_MATRICES * size, prime);
    for (size_t matrix = 0; matrix < MAY_NEWTON_MATRICES; matrix++) {
        job->triangles[matrix] = (may_triangle_t){prime, words + matrix * size, pitch,
                                                  matrix == TO_NEWTON || matrix == FROM_NEWTON};
    }
}

/* ---- Tiles ---- */

/* A strip or a band of one staircase. Its first lane has the highest degree, and all lanes are
 * treated as that one. Under a lower triangle the surplus entries of the others do no harm; before
 * an upper one they must be 0. */
typedef struct {
    const may_simplex_t *group;
    const uint32_t *lane_degrees; /* in the other group */
    size_t degree;
    size_t words;  /* that are in use */
    size_t padded; /* to whole blocks */
} tile_t;

static tile_t tile_of(const job_t *job, bool band, size_t index, size_t staircase)
{
    const may_newton_t *product = job->product;
    const size_t lanes = job->kernels->lanes;
    tile_t tile = {.group = band ? &product->rows : &product->columns,
                   .lane_degrees =
                       (band ? product->columns : product->rows).degrees + index * lanes};
    tile.degree = product->stairs[staircase].degree - tile.lane_degrees[0];
    tile.words = may_simplex_size(tile.group, tile.degree) * lanes;
    tile.padded = may_round_up(tile.words, lanes * lanes);
    return tile;
}

static void apply(const job_t *job, const tile_t *tile, uint64_t *words, matrix_t matrix,
                  size_t filled)
{
    may_simplex_apply(tile->group, job->kernels, words, &job->triangles[matrix], tile->degree,
                      filled);
}

static void clear_padding(const tile_t *tile, uint64_t *words)
{
    memset(words + tile->words, 0, (tile->padded - tile->words) * sizeof *words);
}

static void clear_surplus(const job_t *job, const tile_t *tile, uint64_t *words)
{
    const size_t lanes = job->kernels->lanes;
    for (size_t lane = 1; lane < lanes; lane++) {
        const size_t shortfall = tile->lane_degrees[lane] - tile->lane_degrees[0];
        const size_t kept =
            shortfall > tile->degree ? 0 : may_simplex_size(tile->group, tile->degree - shortfall);
        for (size_t word = kept * lanes + lane; word < tile->words; word += lanes) {
            words[word] = 0;
        }
    }
    clear_padding(tile, words);
}

static void move_band(const job_t *job, const tile_t *tile, uint64_t *words, size_t staircase,
                      size_t band, bool storing)
{
    const size_t block = job->kernels->lanes * job->kernels->lanes;
    const size_t *start = job->product->stairs[staircase].starts;
    for (uint64_t *near = words; near < words + tile->padded; near += block) {
        uint64_t *far = job->data[staircase] + *start++ + band * block;
        job->kernels->transpose_block(storing ? far : near, storing ? near : far);
    }
}

static size_t band_count(const may_newton_t *product, size_t staircase)
{
    return may_divide_up(may_simplex_size(&product->columns, product->stairs[staircase].degree),
                         product->frame.kernels->lanes);
}

/* ---- The five sweeps. In the first two the operands take turns. ---- */

/* NOLINTNEXTLINE(readability-non-const-parameter): the type of a loop's body */
static bool start_strip(size_t index, uint64_t *scratch, void *data)
{
    (void)scratch;
    const job_t *job = data;
    const size_t side = index % job->product->frame.cut.sides;
    const size_t strip = index / job->product->frame.cut.sides;
    if (strip < job->product->stairs[side].strips) {
        const tile_t tile = tile_of(job, false, strip, side);
        const size_t start = job->product->stairs[side].starts[strip];
        job->kernels->find_residues(job->data[side] + start, &job->product->frame.operands[side],
                                    start, tile.padded, job->prime);
        apply(job, &tile, job->data[side] + start, TO_NEWTON, tile.degree);
    }
    return true;
}

static bool evaluate_band(size_t index, uint64_t *words, void *data)
{
    const job_t *job = data;
    const size_t side = index % job->product->frame.cut.sides;
    const size_t band = index / job->product->frame.cut.sides;
    if (band < band_count(job->product, side)) {
        const size_t target = side == 0 ? MAY_NEWTON_PRODUCT : MAY_NEWTON_HALFWAY;
        const tile_t small = tile_of(job, true, band, side);
        const tile_t large = tile_of(job, true, band, target);
        move_band(job, &small, words, side, band, false);
        apply(job, &small, words, TO_NEWTON, small.degree);
        apply(job, &large, words, TO_VALUES, small.degree);
        clear_padding(&large, words);
        move_band(job, &large, words, target, band, true);
    }
    return true;
}

static bool multiply_strip(size_t strip, uint64_t *second, void *data)
{
    const job_t *job = data;
    const may_staircase_t *stairs = job->product->stairs;
    const tile_t tile = tile_of(job, false, strip, MAY_NEWTON_PRODUCT);
    uint64_t *first = job->data[MAY_NEWTON_PRODUCT] + stairs[MAY_NEWTON_PRODUCT].starts[strip];
    apply(job, &tile, first, TO_VALUES, stairs[0].degree);
    if (job->product->frame.cut.sides == 1) {
        second = first;
    } else {
        const size_t *start = stairs[MAY_NEWTON_HALFWAY].starts + strip;
        memcpy(second, job->data[MAY_NEWTON_HALFWAY] + start[0],
               (start[1] - start[0]) * sizeof *second);
        apply(job, &tile, second, TO_VALUES, stairs[1].degree);
    }
    job->kernels->multiply_points(first, second, tile.words, job->prime);
    apply(job, &tile, first, FROM_VALUES, tile.degree);
    clear_padding(&tile, first);
    return true;
}

static bool interpolate_band(size_t band, uint64_t *words, void *data)
{
    const job_t *job = data;
    const tile_t tile = tile_of(job, true, band, MAY_NEWTON_PRODUCT);
    move_band(job, &tile, words, MAY_NEWTON_PRODUCT, band, false);
    apply(job, &tile, words, FROM_VALUES, tile.degree);
    clear_surplus(job, &tile, words);
    apply(job, &tile, words, FROM_NEWTON, tile.degree);
    move_band(job, &tile, words, MAY_NEWTON_PRODUCT, band, true);
    return true;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the type of a loop's body */
static bool finish_strip(size_t strip, uint64_t *scratch, void *data)
{
    (void)scratch;
    const job_t *job = data;
    const tile_t tile = tile_of(job, false, strip, MAY_NEWTON_PRODUCT);
    const size_t start = job->product->stairs[MAY_NEWTON_PRODUCT].starts[strip];
    apply(job, &tile, job->data[MAY_NEWTON_PRODUCT] + start, FROM_NEWTON, tile.degree);
    return true;
}

static bool multiply_modulo(size_t index, uint64_t *scratch, void *data)
{
    const may_newton_t *product = data;
    const may_modular_t *frame = &product->frame;
    job_t job = {.product = product, .kernels = frame->kernels, .prime = frame->primes[index]};
    make_matrices(&job, scratch);
    for (size_t staircase = 0; staircase < MAY_NEWTON_STAIRCASES; staircase++) {
        job.data[staircase] = scratch + product->offsets[staircase];
    }
    job.data[MAY_NEWTON_PRODUCT] = frame->residues + index * frame->pitch;

    const size_t sides = frame->cut.sides;
    const size_t higher = product->stairs[1].degree > product->stairs[0].degree;
    const size_t strips = product->stairs[MAY_NEWTON_PRODUCT].strips;
    const size_t words = product->stairs[MAY_NEWTON_PRODUCT].starts[1]; /* the largest tile */
    const bool shared = may_worth_sharing(product->nanoseconds / 5);
    return may_for_tiles(sides * product->stairs[higher].strips, 0, shared, start_strip, &job) &&
           may_for_tiles(sides * band_count(product, higher), words, shared, evaluate_band, &job) &&
           may_for_tiles(strips, words, shared, multiply_strip, &job) &&
           may_for_tiles(band_count(product, MAY_NEWTON_PRODUCT), words, shared, interpolate_band,
                         &job) &&
           may_for_tiles(strips, 0, shared, finish_strip, &job);
}

bool may_newton_run(may_newton_t *product)
{
    return may_modular_run(&product->frame, multiply_modulo, product);
}
