/* The frame of a multi-modular product: its arrays, its input, and the loop over the primes. */
#include "kernel/ntt/modular.h"

#include <string.h>

#include "kernel/ntt/cost.h"

enum {
    PUT_GRAIN_LIMBS = 1 << 16,
    LARGE_SCRATCH_WORDS = 1 << 22,
    CACHE_WORDS = MAY_MAPPED_BYTES / sizeof(uint64_t)
};

static size_t plane_count(const may_integers_t *integers)
{
    return may_divide_up(integers->bits, 64);
}

/* The planes, and then the signs. */
static size_t words_of(const may_integers_t *integers)
{
    return plane_count(integers) * integers->length +
           may_round_up(integers->length / sizeof(uint64_t), MAY_MAX_LANES);
}

static uint64_t scale_for(const may_modular_t *frame, const may_prime_t *prime, unsigned doublings)
{
    /* 2^d (p - (p - 1) / 2^d) is 1 modulo p. */
    uint64_t scale = prime->modulus - ((prime->modulus - 1) >> doublings);
    if (frame->kernels->montgomery) {
        scale = may_mod_mul(scale, prime->radix, prime);
    }
    uint64_t weights[MAY_MAX_LANES] = {may_mod_mul(scale, prime->garner_scale, prime)};
    frame->kernels->make_weights(weights, frame->kernels->lanes, prime);
    return weights[0];
}

static bool allocate(may_modular_t *frame, size_t operand_words)
{
    void **blocks[] = {&frame->operand_block, &frame->scratch_block, &frame->residue_block};
    may_span_t spans[] = {{NULL, operand_words},
                          {NULL, frame->abreast * frame->scratch.count},
                          {NULL, frame->cut.primes * frame->pitch}};
    if (!may_check_bytes(8 * (double)(spans[0].count + spans[1].count + spans[2].count))) {
        return false;
    }
    for (size_t index = 0; index < MAY_COUNT(spans); index++) {
        spans[index].words = may_words_allocate(blocks[index], spans[index].count, index == 0);
        if (spans[index].words == NULL) {
            return false;
        }
    }
    uint64_t *next = spans[0].words;
    for (size_t side = 0; side < frame->cut.sides; side++) {
        may_integers_t *operand = &frame->operands[side];
        operand->planes = next;
        operand->signs = (int8_t *)(next + plane_count(operand) * operand->length);
        next += words_of(operand);
    }
    frame->scratch.words = spans[1].words;
    frame->residues = spans[2].words;
    return may_touch_spans(spans, MAY_COUNT(spans));
}

bool may_modular_init(may_modular_t *frame, may_isa_t isa, const may_cut_t *cut,
                      const may_ntt_method_t *method)
{
    frame->operand_block = NULL;
    frame->scratch_block = NULL;
    frame->residue_block = NULL;
    frame->cut = *cut;
    frame->kernels = may_vector_kernels(isa);
    frame->primes = may_primes(isa, cut->primes);
    if (frame->primes == NULL) {
        return false;
    }
    for (size_t index = 0; index < cut->primes; index++) {
        frame->scales[index] = scale_for(frame, frame->primes[index], method->doublings);
    }
    frame->abreast = may_worth_sharing(method->nanoseconds * (double)cut->primes)
                         ? MAY_MIN(cut->primes, may_thread_count())
                         : 1;
    /* To save memory: two large primes fill all threads, as one bridges the other's pauses. */
    if (method->scratch_words >= LARGE_SCRATCH_WORDS) {
        frame->abreast = MAY_MIN(frame->abreast, 2);
    }
    frame->pitch = may_round_up(method->pitch, MAY_MAX_LANES);
    frame->scratch.count = may_round_up(method->scratch_words, MAY_MAX_LANES);
    size_t operand_words = 0;
    for (size_t side = 0; side < cut->sides; side++) {
        frame->operands[side].length = may_round_up(method->lengths[side], MAY_MAX_LANES);
        frame->operands[side].bits = cut->bits[side];
        operand_words += words_of(&frame->operands[side]);
    }
    return allocate(frame, operand_words);
}

static void free_block(void **block)
{
    may_free(*block);
    *block = NULL;
}

bool may_modular_run(may_modular_t *frame, may_tile_body_t *body, void *data)
{
    const bool done =
        may_for_tiles_in(frame->cut.primes, frame->abreast, frame->scratch, body, data);
    free_block(&frame->operand_block);
    free_block(&frame->scratch_block);
    return done;
}

void may_modular_clear(may_modular_t *frame)
{
    free_block(&frame->operand_block);
    free_block(&frame->scratch_block);
    free_block(&frame->residue_block);
}

typedef struct {
    may_integers_t target; /* from the integer's first entry */
    size_t piece_limbs;
    const mp_limb_t *limbs;
    size_t size;
    int8_t sign;
} put_t;

static inline bool put_pieces(size_t begin, size_t end, void *data)
{
    const put_t put = *(const put_t *)data;
    memset(put.target.signs + begin, put.sign, end - begin);
    const size_t last = MAY_MIN(end * put.piece_limbs, put.size);
    for (size_t plane = 0; plane < put.piece_limbs; plane++) {
        uint64_t *target = put.target.planes + begin;
        for (size_t limb = begin * put.piece_limbs + plane; limb < last; limb += put.piece_limbs) {
            target++ [plane * put.target.length] = put.limbs[limb];
        }
    }
    return true;
}

bool may_modular_put_long(may_modular_t *frame, size_t side, size_t position, mpz_srcptr value)
{
    const size_t entry = position * frame->cut.pieces;
    put_t put = {frame->operands[side], frame->cut.piece_limbs, value->_mp_d, mpz_size(value),
                 (int8_t)(mpz_sgn(value) < 0 ? -1 : 0)};
    put.target.planes += entry;
    put.target.signs += entry;
    if (put.size <= put.piece_limbs) {
        return put_pieces(0, 1, &put);
    }
    return may_parallel_ranges(may_divide_up(put.size, put.piece_limbs),
                               may_threshold(PUT_GRAIN_LIMBS, 16) / put.piece_limbs + 1, put_pieces,
                               &put);
}

double may_modular_cost(const may_cut_t *cut, const double *entries, double stored, double fetched)
{
    const double primes = (double)cut->primes;
    double residues = fetched;
    double products = fetched * (primes + 1) / 2;
    for (size_t side = 0; side < cut->sides; side++) {
        residues += entries[side];
        products += entries[side] * (double)may_divide_up(cut->bits[side], MAY_PRIME_BITS);
    }
    const double outside = stored * primes * stored * primes / (stored * primes + CACHE_WORDS);
    return primes * (residues * may_price(MAY_COST_DIGIT) + products * may_price(MAY_COST_DOT)) +
           fetched * (primes - 1) * (double)may_residue_limbs(cut->primes) / 2 *
               may_price(MAY_COST_HORNER) +
           outside * may_price(MAY_COST_MEMORY);
}
