/* A polynomial's storage: making, growing, copying, comparing and hashing it. */
#include "poly/core/sink.h"

enum {
    COPY_WORDS = 2 << 20 >> 3, /* a huge page, so that few threads fault on the same one */
    HASH_BLOCK_WORDS = 1024,   /* part of the hash function */
    HASH_BYTES_AHEAD = 4096,
    HASH_SHARED_BLOCKS = 64,
    HASH_GRAIN_BLOCKS = 8,
    PUSH_NANOSECONDS = 30,
    MOST_EXPECTED_BYTES = 256 << 20
};

void may_poly_init(may_poly_t *poly, uint32_t variables, uint64_t degree)
{
    *poly = (may_poly_t){.layout = may_layout_for(variables, degree)};
}

void may_poly_clear(may_poly_t *poly)
{
    may_free(poly->terms);
    may_free(poly->limbs);
    *poly = (may_poly_t){.layout = poly->layout};
}

/* Resizes a block if it can, and sets no error. */
static bool try_resize(uint64_t **block, size_t *capacity, size_t count, size_t size)
{
    uint64_t *resized = may_try_reallocate(*block, count, size);
    if (resized != NULL) {
        *block = resized;
        *capacity = count;
    }
    return resized != NULL;
}

/* Mapped room costs nothing until it is touched, so a block of some size grows in long strides.
 * Where addresses are short, it grows by little. */
static bool grow_block(uint64_t **block, size_t *capacity, size_t needed, size_t size)
{
    const size_t ample = *capacity * (*capacity * size >= MAY_MAPPED_BYTES / 16 ? 4 : 2);
    if (needed <= *capacity || (ample > needed && try_resize(block, capacity, ample, size))) {
        return true;
    }
    needed += *capacity / 64;
    uint64_t *grown = may_reallocate(*block, needed, size);
    if (grown != NULL) {
        *block = grown;
        *capacity = needed;
    }
    return grown != NULL;
}

bool may_poly_grow(may_poly_t *poly, size_t terms, size_t limbs)
{
    const size_t term_size = (poly->layout.words + 1) * sizeof *poly->terms;
    const double bytes = ((double)poly->length + (double)terms) * (double)term_size +
                         ((double)poly->limb_count + (double)limbs) * sizeof *poly->limbs;
    return may_check_bytes(bytes) &&
           grow_block(&poly->terms, &poly->term_capacity, poly->length + terms, term_size) &&
           grow_block(&poly->limbs, &poly->limb_capacity, poly->limb_count + limbs,
                      sizeof *poly->limbs);
}

void may_poly_expect(may_poly_t *poly, double terms, double limbs)
{
    const size_t term_size = (poly->layout.words + 1) * sizeof *poly->terms;
    const double bytes = terms * (double)term_size + limbs * sizeof *poly->limbs;
    const double share = MAY_MIN(MOST_EXPECTED_BYTES / bytes, 1);
    try_resize(&poly->terms, &poly->term_capacity, (size_t)(terms * share) + 1, term_size);
    if (limbs > 0) {
        try_resize(&poly->limbs, &poly->limb_capacity, (size_t)(limbs * share) + 1,
                   sizeof *poly->limbs);
    }
}

/* A block that cannot be shrunk stays as it is, and that is no error. While memory is ample, a
 * mapped one stays so, rather than be copied to small pages. */
static void shrink_block(uint64_t **block, size_t *capacity, size_t used, size_t size)
{
    if (used == 0) {
        may_free(*block);
        *block = NULL;
        *capacity = 0;
    } else if (*capacity - used > used / 16) {
        const size_t mapped = MAY_MAPPED_BYTES / size + 1;
        const bool stays =
            used < mapped && mapped <= *capacity && mapped < 3 * used &&
            may_bytes_fit(16 * (double)(may_runtime_stats().memory_bytes + (256 << 20)));
        try_resize(block, capacity, stays ? mapped : used, size);
    }
}

void may_poly_shrink(may_poly_t *poly)
{
    shrink_block(&poly->terms, &poly->term_capacity, poly->length,
                 (poly->layout.words + 1) * sizeof *poly->terms);
    shrink_block(&poly->limbs, &poly->limb_capacity, poly->limb_count, sizeof *poly->limbs);
}

/* ---- Appending ---- */

bool may_poly_push(may_poly_t *poly, const uint64_t *monomial, mpz_srcptr coefficient)
{
    const size_t size = mpz_size(coefficient);
    const mp_limb_t low = mpz_getlimbn(coefficient, 0);
    const bool negative = mpz_sgn(coefficient) < 0;
    const bool small = size <= 1 && low >> 62 == 0;
    if (!may_spend(PUSH_NANOSECONDS + 4 * size) ||
        (size > MAY_MAX_INTEGER_BITS / 64 && !may_check_integer_bits(64 * (double)size)) ||
        !may_poly_reserve(poly, 1, small ? 0 : size)) {
        return false;
    }
    may_monomial_copy(may_poly_next(poly), monomial, poly->layout.words);
    if (small) {
        may_emit_word(poly, may_small_word(negative ? -(int64_t)low : (int64_t)low));
    } else {
        may_emit_limbs(poly, mpz_limbs_read(coefficient), size, negative);
    }
    return true;
}

/* The limbs [*first, *last) of the terms [begin, end). */
static void find_limbs(size_t *first, size_t *last, const may_poly_t *a, size_t begin, size_t end)
{
    *first = 0;
    *last = 0;
    if (a->limb_count == 0) {
        return;
    }
    while (begin < end && may_poly_word(a, begin) & 1) {
        begin++;
    }
    while (begin < end && may_poly_word(a, end - 1) & 1) {
        end--;
    }
    if (begin < end) {
        *first = may_poly_word(a, begin) >> 28;
        *last = (may_poly_word(a, end - 1) >> 28) + may_word_size(may_poly_word(a, end - 1));
    }
}

bool may_poly_append_range(may_poly_t *poly, const may_poly_t *a, size_t begin, size_t end)
{
    size_t first;
    size_t last;
    find_limbs(&first, &last, a, begin, end);
    if (begin == end || !may_poly_reserve(poly, end - begin, last - first)) {
        return begin == end;
    }
    const size_t stride = a->layout.words + 1;
    const size_t words = (end - begin) * stride;
    const uint64_t *source = may_poly_term(a, begin);
    uint64_t *target = may_poly_next(poly);
    const uint64_t change = last > first ? (poly->limb_count - first) << 28 : 0;
    if (change == 0) {
        memcpy(target, source, words * sizeof *target);
    }
    for (size_t word = 0; change != 0 && word < words; word += stride) {
        const uint64_t coefficient = source[word + stride - 1];
        may_monomial_copy(target + word, source + word, stride - 1);
        target[word + stride - 1] = coefficient + (change & ((coefficient & 1) - 1));
    }
    if (last > first) {
        memcpy(poly->limbs + poly->limb_count, a->limbs + first, (last - first) * sizeof *a->limbs);
    }
    poly->length += end - begin;
    poly->limb_count += last - first;
    return true;
}

/* ---- Copying and comparing ---- */

static size_t term_words(const may_poly_t *a)
{
    return a->length * (a->layout.words + 1);
}

typedef struct {
    uint64_t *target;
    const uint64_t *source;
} copy_t;

static bool copy_range(size_t begin, size_t end, void *data)
{
    const copy_t *copy = data;
    memcpy(copy->target + begin, copy->source + begin, (end - begin) * sizeof *copy->target);
    return true;
}

bool may_words_copy(uint64_t *target, const uint64_t *source, size_t count)
{
    copy_t copy = {NULL, source};
    copy.target = target;
    return may_parallel_ranges(count, may_threshold(COPY_WORDS, count / 8 + 1), copy_range, &copy);
}

bool may_poly_copy(may_poly_t *out, const may_poly_t *a)
{
    *out = (may_poly_t){.layout = a->layout};
    if (!may_poly_reserve(out, a->length, a->limb_count) ||
        !may_words_copy(out->terms, a->terms, term_words(a)) ||
        !may_words_copy(out->limbs, a->limbs, a->limb_count)) {
        may_poly_clear(out);
        return false;
    }
    out->length = a->length;
    out->limb_count = a->limb_count;
    return true;
}

static bool same_words(const uint64_t *a, const uint64_t *b, size_t count)
{
    return count == 0 || memcmp(a, b, count * sizeof *a) == 0;
}

bool may_poly_equal(const may_poly_t *a, const may_poly_t *b)
{
    return may_layout_equal(a->layout, b->layout) && a->length == b->length &&
           a->limb_count == b->limb_count && same_words(a->terms, b->terms, term_words(a)) &&
           same_words(a->limbs, b->limbs, a->limb_count);
}

/* ---- Hashing ----
 *
 * The hash is the sum of those of the blocks of both arrays, each seeded with its position, so the
 * blocks can be taken in any order. Four chains in a block keep the multiplier busy. */

/* The terms, and the limbs. */
typedef struct {
    const uint64_t *words[2];
    size_t counts[2];
    size_t term_blocks;
    _Atomic uint64_t sum;
} hash_t;

/* Two words to a product. The words are added too, so that a factor of 0 loses nothing. */
static inline uint64_t mix_two(uint64_t hash, const uint64_t *words)
{
    const may_u128 product =
        (may_u128)(hash ^ words[0] ^ 0x2d358dccaa6c78a5U) * (words[1] ^ 0x9e3779b97f4a7c15U);
    return ((uint64_t)product ^ (uint64_t)(product >> 64)) + hash + words[0] - words[1];
}

uint64_t may_hash_words(const uint64_t *words, size_t count, uint64_t seed)
{
    uint64_t first = may_hash_mix(count, seed);
    size_t index = 0;
    if (count >= 16) {
        uint64_t second = 1;
        uint64_t third = 2;
        uint64_t fourth = 3;
        for (; index + 8 <= count; index += 8) {
            __builtin_prefetch((const void *)((uintptr_t)(words + index) + HASH_BYTES_AHEAD));
            first = mix_two(first, words + index);
            second = mix_two(second, words + index + 2);
            third = mix_two(third, words + index + 4);
            fourth = mix_two(fourth, words + index + 6);
        }
        first = may_hash_mix(may_hash_mix(may_hash_mix(first, second), third), fourth);
    }
    for (; index < count; index++) {
        first = may_hash_mix(first, words[index]);
    }
    return first;
}

static bool hash_blocks(size_t begin, size_t end, void *data)
{
    hash_t *hash = data;
    uint64_t sum = 0;
    for (size_t block = begin; block < end; block++) {
        const size_t array = block >= hash->term_blocks;
        const size_t start = (block - array * hash->term_blocks) * HASH_BLOCK_WORDS;
        sum += may_hash_words(hash->words[array] + start,
                              MAY_MIN(hash->counts[array] - start, HASH_BLOCK_WORDS), block);
    }
    atomic_fetch_add_explicit(&hash->sum, sum, memory_order_relaxed);
    return true;
}

static size_t blocks_of(size_t words)
{
    return (words + HASH_BLOCK_WORDS - 1) / HASH_BLOCK_WORDS;
}

uint64_t may_poly_hash(const may_poly_t *a)
{
    hash_t hash = {
        {a->terms, a->limbs}, {term_words(a), a->limb_count}, blocks_of(term_words(a)), 0};
    const size_t blocks = hash.term_blocks + blocks_of(a->limb_count);
    /* The scheduler may have no memory, and a hash cannot fail. */
    if (blocks <= may_threshold(HASH_SHARED_BLOCKS, 2) ||
        !may_parallel_ranges(blocks, may_threshold(HASH_GRAIN_BLOCKS, 1), hash_blocks, &hash)) {
        atomic_store_explicit(&hash.sum, 0, memory_order_relaxed);
        hash_blocks(0, blocks, &hash);
    }
    return may_hash_mix((uint64_t)a->layout.variables << 8 | a->layout.bits, hash.sum);
}
