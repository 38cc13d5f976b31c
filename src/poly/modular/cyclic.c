/* Bins, their transforms, and peeling. */
#include "poly/modular/cyclic.h"

enum {
    TRANSFORM_GRAIN = 1 << 15, /* words */
    BIN_NANOSECONDS = 300
};

/* Each term is its exponents, and then its value in the first sequence. */
struct may_cyclic_level {
    uint64_t *words;
    size_t count;
    size_t expected; /* the terms after those */
    size_t capacity;
};

/* ---- Roots of unity and their logarithms ---- */

static size_t first_slot(uint64_t value)
{
    return value * 0x9e3779b97f4a7c15U >> 54;
}

void may_cyclic_init(may_cyclic_t *cyclic, may_isa_t isa, const may_prime_t *prime,
                     const may_coding_t *coding)
{
    *cyclic = (may_cyclic_t){prime, may_vector_kernels(isa), coding, .tables = NULL};
    for (size_t d = 0; d < 256; d++) {
        for (size_t k = 0; k < 4; k++) {
            const uint64_t root = prime->roots[0].generator[MAY_PRIME_ORDER - 1 - 8 * k];
            cyclic->turns[k][d] = d == 0 ? 1 : may_mod_mul(cyclic->turns[k][d - 1], root, prime);
        }
    }
    for (size_t d = 1; d < 256; d++) {
        size_t slot = first_slot(cyclic->turns[3][d]);
        while (cyclic->digits[slot] != 0) {
            slot = (slot + 1) % MAY_COUNT(cyclic->digits);
        }
        cyclic->digits[slot] = (uint8_t)d;
    }
}

static inline uint64_t turned(uint64_t value, uint64_t power, const may_cyclic_t *cyclic)
{
    const may_prime_t *prime = cyclic->prime;
    const uint64_t low =
        may_mod_mul(cyclic->turns[0][power & 255], cyclic->turns[1][power >> 8 & 255], prime);
    const uint64_t high = may_mod_mul(cyclic->turns[2][power >> 16 & 255],
                                      cyclic->turns[3][power >> 24 & 255], prime);
    return may_mod_mul(may_mod_mul(value, low, prime), high, prime);
}

/* Pohlig and Hellman's method, a byte at a time. Says whether the value is a power of the root. */
static bool find_logarithm(uint64_t *out, uint64_t value, const may_cyclic_t *cyclic)
{
    uint64_t powers[4] = {value};
    for (size_t k = 1; k < 4; k++) {
        powers[k] = powers[k - 1];
        for (size_t bit = 0; bit < 8; bit++) {
            powers[k] = may_mod_mul(powers[k], powers[k], cyclic->prime);
        }
    }
    *out = 0;
    for (size_t k = 0; k < 4; k++) {
        const uint64_t root =
            k == 0 ? powers[3] : turned(powers[3 - k], -*out << (24 - 8 * k), cyclic);
        size_t slot = first_slot(root);
        while (cyclic->digits[slot] != 0 && cyclic->turns[3][cyclic->digits[slot]] != root) {
            slot = (slot + 1) % MAY_COUNT(cyclic->digits);
        }
        if (cyclic->digits[slot] == 0 && root != 1) {
            return false;
        }
        *out |= (uint64_t)cyclic->digits[slot] << 8 * k;
    }
    return true;
}

/* ---- Tables ---- */

typedef struct {
    uint64_t *out;
    const uint64_t *values;
    const uint64_t *places;
    size_t count;
    size_t pieces;
    uint64_t *spare; /* a table for each piece but the first */
    const may_cyclic_t *cyclic;
} pass_t;

static bool turn_range(size_t begin, size_t end, void *data)
{
    const pass_t *pass = data;
    for (size_t i = begin; i < end; i++) {
        pass->out[i] = turned(pass->values[i], pass->out[i], pass->cyclic);
    }
    return true;
}

static const uint64_t *radixes_of(const may_coding_t *coding, size_t sequence)
{
    return coding->radixes + (sequence - 1) * coding->variables;
}

bool may_cyclic_turn(uint64_t *out, const uint64_t *values, const may_poly_t *a, size_t sequence,
                     const may_cyclic_t *cyclic)
{
    return may_poly_forms(out, a, radixes_of(cyclic->coding, sequence)) &&
           may_parallel_ranges(a->length, MAY_VALUES_GRAIN, turn_range,
                               &(pass_t){out, values, .cyclic = cyclic});
}

static bool fill_piece(size_t piece, void *data)
{
    const pass_t *pass = data;
    const may_prime_t *prime = pass->cyclic->prime;
    uint64_t *table = piece == 0
                          ? pass->out
                          : pass->spare + (piece - 1) * pass->cyclic->rows * pass->cyclic->pitch;
    const size_t end = pass->count * (piece + 1) / pass->pieces;
    for (size_t i = pass->count * piece / pass->pieces; i < end; i++) {
        table[pass->places[i]] = may_mod_add(table[pass->places[i]], pass->values[i], prime);
    }
    return may_spend(pass->count / pass->pieces);
}

bool may_cyclic_fill(uint64_t *table, const uint64_t *values, const uint64_t *places, size_t count,
                     const may_cyclic_t *cyclic)
{
    const size_t words = cyclic->rows * cyclic->pitch;
    const size_t most = 1 + count / MAY_MAX(4 * words, 4 * MAY_VALUES_GRAIN);
    pass_t pass = {table, values, places, count, MAY_MIN(most, may_thread_count()), NULL, cyclic};
    if (pass.pieces == 1) {
        return fill_piece(0, &pass);
    }
    pass.spare = may_allocate_zeroed((pass.pieces - 1) * words, sizeof *table);
    const bool done = pass.spare != NULL && may_parallel_for(pass.pieces, fill_piece, &pass);
    for (size_t piece = 1; done && piece < pass.pieces; piece++) {
        for (size_t i = 0; i < words; i++) {
            table[i] = may_mod_add(table[i], pass.spare[(piece - 1) * words + i], cyclic->prime);
        }
    }
    may_free(pass.spare);
    return done;
}

/* Rows that hold a polynomial modulo y^rows - root(index). */
typedef struct {
    uint64_t *words;
    size_t rows;
    size_t index;
    bool backward;
    const may_cyclic_t *cyclic;
} block_t;

static bool cross_range(size_t begin, size_t end, void *data)
{
    const block_t *block = data;
    const may_cyclic_t *cyclic = block->cyclic;
    uint64_t *upper = block->words + begin;
    cyclic->kernels->cross_rows(
        upper, upper + block->rows / 2 * cyclic->pitch, end - begin,
        may_mod_root(&cyclic->prime->roots[block->backward], block->index, 1, cyclic->prime),
        block->backward, cyclic->prime);
    return true;
}

static bool transform_block(size_t which, void *blocks)
{
    block_t *block = (block_t *)blocks + which;
    if (block->rows == 1) {
        return true;
    }
    const size_t words = block->rows / 2 * block->cyclic->pitch;
    block_t halves[2];
    for (size_t i = 0; i < 2; i++) {
        halves[i] = (block_t){block->words + i * words, block->rows / 2, 2 * block->index + i,
                              block->backward, block->cyclic};
    }
    const size_t grain = may_threshold(TRANSFORM_GRAIN, 8 * (size_t)MAY_MAX_LANES);
    if (words < grain) {
        return (block->backward || cross_range(0, words, block)) && transform_block(0, halves) &&
               transform_block(1, halves) && (!block->backward || cross_range(0, words, block));
    }
    return (block->backward || may_parallel_ranges(words, grain, cross_range, block)) &&
           may_parallel_for(2, transform_block, halves) &&
           (!block->backward || may_parallel_ranges(words, grain, cross_range, block));
}

bool may_cyclic_transform(uint64_t *table, bool backward, const may_cyclic_t *cyclic)
{
    return transform_block(0, &(block_t){table, cyclic->rows, 0, backward, cyclic});
}

/* ---- Unknown polynomials ---- */

bool may_unknown_init(may_unknown_t *unknown)
{
    unknown->levels = may_allocate_zeroed(unknown->length, sizeof *unknown->levels);
    return unknown->levels != NULL;
}

void may_unknown_clear(may_unknown_t *unknown)
{
    for (size_t level = 0; unknown->levels != NULL && level < unknown->length; level++) {
        may_free(unknown->levels[level].words);
    }
    may_free(unknown->levels);
    unknown->levels = NULL;
}

static size_t term_words(const may_coding_t *coding)
{
    return coding->variables + 1;
}

static size_t bin_of(const uint64_t *exponents, const may_unknown_t *unknown,
                     const may_cyclic_t *cyclic)
{
    uint64_t bin = 0;
    for (uint32_t v = 0; v < cyclic->coding->variables; v++) {
        bin += cyclic->spread[v] * (exponents[v] + unknown->corner[v]);
    }
    return bin & (cyclic->rows - 1);
}

bool may_unknown_subtract(const may_unknown_t *unknown, size_t sequence, const may_cyclic_t *cyclic)
{
    const size_t words = term_words(cyclic->coding);
    const uint32_t variables = cyclic->coding->variables;
    const uint64_t *radixes = radixes_of(cyclic->coding, MAY_MAX(sequence, 1));
    const uint64_t corner = sequence > 0 ? may_form_of(radixes, unknown->corner, variables) : 0;
    uint64_t *table = may_cyclic_table(cyclic, sequence) + unknown->column;
    for (size_t level = 0; level < unknown->length; level++) {
        const struct may_cyclic_level *known = unknown->levels + level;
        for (size_t i = 0; i < known->count; i++) {
            const uint64_t *term = known->words + i * words;
            uint64_t *bin = table + bin_of(term, unknown, cyclic) * cyclic->pitch + level;
            const uint64_t value =
                sequence == 0 ? term[variables]
                              : turned(term[variables],
                                       corner + may_form_of(radixes, term, variables), cyclic);
            *bin =
                may_mod_sub(*bin, may_mod_mul(value, cyclic->rows, cyclic->prime), cyclic->prime);
        }
        if (!may_spend(known->count * words)) {
            return false;
        }
    }
    return true;
}

size_t may_unknown_load(const may_unknown_t *unknown, const may_cyclic_t *cyclic)
{
    size_t most = 0;
    for (size_t first = 0; first < unknown->length; first += MAY_MAX_LANES) {
        size_t counts[MAY_MAX_LANES] = {0};
        const size_t width = MAY_MIN(unknown->length - first, MAY_MAX_LANES);
        for (size_t row = 0; row < cyclic->rows; row++) {
            for (size_t k = 0; k < width; k++) {
                counts[k] += cyclic->tables[row * cyclic->pitch + unknown->column + first + k] != 0;
            }
        }
        for (size_t k = 0; k < width; k++) {
            most = MAY_MAX(most, counts[k]);
        }
    }
    return most;
}

size_t may_unknown_longest(const may_unknown_t *unknown)
{
    size_t most = 0;
    for (size_t level = 0; level < unknown->length; level++) {
        most = MAY_MAX(most, unknown->levels[level].count);
    }
    return most;
}

typedef struct {
    may_unknown_t *unknown;
    const may_cyclic_t *cyclic;
} peeling_t;

/* Writes the term, if the bin holds one alone. */
static bool read_bin(uint64_t *term, const peeling_t *job, size_t row, size_t level,
                     uint64_t inverse, uint64_t *codes)
{
    const may_cyclic_t *cyclic = job->cyclic;
    const may_coding_t *coding = cyclic->coding;
    const size_t place = row * cyclic->pitch + job->unknown->column + level;
    for (size_t k = 1; k <= coding->count; k++) {
        const uint64_t ratio =
            may_mod_mul(may_cyclic_table(cyclic, k)[place], inverse, cyclic->prime);
        uint64_t power = 0;
        if (!find_logarithm(&power, ratio, cyclic)) {
            return false;
        }
        codes[k - 1] = (uint32_t)(power - may_form_of(radixes_of(coding, k), job->unknown->corner,
                                                      coding->variables));
    }
    term[coding->variables] =
        may_mod_mul(cyclic->tables[place], may_cyclic_share(cyclic), cyclic->prime);
    return may_coding_read(term, coding, codes, job->unknown->top - (int64_t)level) &&
           bin_of(term, job->unknown, cyclic) == row;
}

static bool peel_level(const peeling_t *job, size_t level, uint64_t *scratch)
{
    const may_cyclic_t *cyclic = job->cyclic;
    uint64_t *const column = cyclic->tables + job->unknown->column + level;
    uint64_t *const inverses = scratch + cyclic->rows;
    size_t count = 0;
    for (size_t row = 0; row < cyclic->rows; row++) {
        scratch[count] = column[row * cyclic->pitch];
        count += scratch[count] != 0;
    }
    struct may_cyclic_level *known = job->unknown->levels + level;
    const size_t words = term_words(cyclic->coding);
    if (known->count + count > known->capacity) {
        uint64_t *grown = may_reallocate(known->words, known->count + count, words * sizeof *grown);
        if (grown == NULL) {
            return false;
        }
        known->words = grown;
        known->capacity = known->count + count;
    }
    may_mod_invert_all(inverses, scratch, count, cyclic->prime);
    for (size_t row = 0, i = 0; i < count; row++) {
        if (column[row * cyclic->pitch] == 0) {
            continue;
        }
        if (read_bin(known->words + known->count * words, job, row, level, inverses[i++],
                     inverses + cyclic->rows)) {
            column[row * cyclic->pitch] = 0;
            known->count++;
        }
        if (!may_spend(BIN_NANOSECONDS)) {
            return false;
        }
    }
    return true;
}

static bool peel_range(size_t begin, size_t end, void *data)
{
    const peeling_t *job = data;
    uint64_t *scratch =
        may_allocate(2 * job->cyclic->rows + job->cyclic->coding->count, sizeof *scratch);
    bool going = scratch != NULL;
    for (size_t level = begin; going && level < end; level++) {
        going = peel_level(job, level, scratch);
    }
    may_free(scratch);
    return going;
}

bool may_unknown_peel(may_unknown_t *unknown, const may_cyclic_t *cyclic)
{
    const size_t grain = may_threshold(1 + 512 / cyclic->rows, 1);
    return may_parallel_ranges(unknown->length, grain, peel_range, &(peeling_t){unknown, cyclic});
}

void may_unknown_expect(may_unknown_t *unknown)
{
    for (size_t level = 0; level < unknown->length; level++) {
        unknown->levels[level].expected += unknown->levels[level].count;
        unknown->levels[level].count = 0;
    }
}

static void recall_level(const peeling_t *job, size_t level, uint8_t *crowds)
{
    const may_cyclic_t *cyclic = job->cyclic;
    const may_coding_t *coding = cyclic->coding;
    struct may_cyclic_level *known = job->unknown->levels + level;
    const size_t words = term_words(coding);
    const size_t end = known->count + known->expected;
    memset(crowds, 0, cyclic->rows);
    for (size_t i = known->count; i < end; i++) {
        uint64_t *term = known->words + i * words;
        const size_t bin = term[coding->variables] = bin_of(term, job->unknown, cyclic);
        crowds[bin] = crowds[bin] == 0 ? 1 : 2;
    }
    for (size_t i = known->count; i < end; i++) {
        uint64_t *term = known->words + i * words;
        uint64_t *values = term + coding->variables;
        if (crowds[*values] > 1) {
            continue;
        }
        *values =
            may_mod_mul(cyclic->tables[*values * cyclic->pitch + job->unknown->column + level],
                        may_cyclic_share(cyclic), cyclic->prime);
        uint64_t *place = known->words + known->count++ * words;
        for (size_t word = 0; word < words; word++) {
            const uint64_t other = place[word];
            place[word] = term[word];
            term[word] = other;
        }
    }
    known->expected = end - known->count;
}

static bool recall_range(size_t begin, size_t end, void *data)
{
    const peeling_t *job = data;
    uint8_t *crowds = may_allocate(job->cyclic->rows, 1);
    for (size_t level = begin; crowds != NULL && level < end; level++) {
        recall_level(job, level, crowds);
    }
    may_free(crowds);
    return crowds != NULL;
}

bool may_unknown_recall(may_unknown_t *unknown, size_t *left, const may_cyclic_t *cyclic)
{
    const size_t grain = may_threshold(1 + 4096 / cyclic->rows, 1);
    const bool done =
        may_parallel_ranges(unknown->length, grain, recall_range, &(peeling_t){unknown, cyclic});
    *left = 0;
    for (size_t level = 0; level < unknown->length; level++) {
        *left = MAY_MAX(*left, unknown->levels[level].expected);
    }
    return done;
}

bool may_unknown_terms(may_poly_t *out, may_unknown_t *unknown, const may_cyclic_t *cyclic)
{
    const may_coding_t *coding = cyclic->coding;
    uint64_t degree = 0;
    size_t count = 0;
    for (uint32_t v = 0; v < coding->variables; v++) {
        degree += coding->spans[v] - 1;
    }
    for (size_t level = 0; level < unknown->length; level++) {
        count += unknown->levels[level].count;
    }
    may_poly_init(out, coding->variables, degree);
    const bool room = may_poly_reserve(out, count, 0);
    for (size_t level = 0; room && level < unknown->length; level++) {
        for (size_t i = 0; i < unknown->levels[level].count; i++) {
            const uint64_t *term = unknown->levels[level].words + i * term_words(coding);
            may_layout_pack(out->layout, may_poly_next(out), term);
            may_emit_word(out, may_small_word((int64_t)term[coding->variables]));
        }
    }
    const bool done = room && may_poly_normalise(out);
    /* A term that was put right is there twice, and could never be recalled. */
    if (out->length != count) {
        may_unknown_clear(unknown);
    }
    return may_poly_keep_if(out, done);
}
