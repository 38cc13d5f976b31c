/* The frame of an exact multi-modular product: two arrays of integers go in, a method finds the
 * residues of the result modulo each prime, and integers come out by Chinese remaindering.
 *
 * A long integer may be cut into pieces, as a polynomial in a power of 2^64. Piece i of the integer
 * at a position is entry position * pieces + i, in an operand and in the result alike. */
#ifndef MAY_KERNEL_NTT_MODULAR_H
#define MAY_KERNEL_NTT_MODULAR_H

#include "kernel/ntt/vector.h"
#include "kernel/scratch.h"

typedef struct {
    size_t primes;
    size_t pieces;      /* of an integer of the result */
    size_t piece_limbs; /* with one piece, enough for any integer of an operand */
    uint64_t bits[2];   /* of a piece of each operand */
    size_t sides;       /* 1 for a square, whose second operand is the first */
} may_cut_t;

/* What a method needs of the frame. */
typedef struct {
    size_t lengths[2];    /* entries of each operand */
    size_t pitch;         /* and of the result */
    size_t scratch_words; /* for a prime */

    /* The method leaves residues that are too large by the factor 2^doublings, beside the factor of
     * one product of the kernels. */
    unsigned doublings;
    double nanoseconds; /* for a prime */
} may_ntt_method_t;

typedef struct {
    may_cut_t cut;
    const may_vector_kernels_t *kernels;
    const may_prime_t *const *primes;
    may_integers_t operands[2];
    uint64_t *residues; /* `pitch` reduced residues for each prime */
    size_t pitch;
    size_t abreast;     /* how many primes are worked on at once */
    may_span_t scratch; /* of the first of them */
    void *operand_block;
    void *scratch_block;
    void *residue_block;
    uint64_t scales[MAY_MAX_PRIMES]; /* for find_digits */
} may_modular_t;

/* The operands start as 0. The frame is cleared afterwards, after failure too. */
bool may_modular_init(may_modular_t *frame, may_isa_t isa, const may_cut_t *cut,
                      const may_ntt_method_t *method);
void may_modular_clear(may_modular_t *frame);

/* Threads may fill different positions at once. */
bool may_modular_put_long(may_modular_t *frame, size_t side, size_t position, mpz_srcptr value);

static inline void may_modular_put(may_modular_t *frame, size_t side, size_t position,
                                   int64_t value)
{
    const size_t entry = position * frame->cut.pieces;
    frame->operands[side].planes[entry] = value < 0 ? -(uint64_t)value : (uint64_t)value;
    frame->operands[side].signs[entry] = (int8_t)(value >> 63);
}

/* Calls the body for each prime, and then frees all but the residues. */
bool may_modular_run(may_modular_t *frame, may_tile_body_t *body, void *data);

/* The limbs of the two's-complement number that so many primes give. */
static inline size_t may_residue_limbs(size_t primes)
{
    return (MAY_PRIME_BITS * primes + 63) / 64;
}

/* The same for a whole integer of the result. */
static inline size_t may_cut_width(const may_cut_t *cut)
{
    return (cut->pieces - 1) * cut->piece_limbs + may_residue_limbs(cut->primes);
}

/* Writes the integers at up to MAY_DIGIT_BATCH positions of the result, may_cut_width limbs each.
 * Threads may call it at once. */
bool may_modular_get(const may_modular_t *frame, mp_limb_t *values, const size_t *positions,
                     size_t count);

/* The nanoseconds to reduce the operands' entries, to hold `stored` residues for each prime, and to
 * get that many entries of the result. */
double may_modular_cost(const may_cut_t *cut, const double *entries, double stored, double fetched);

#endif
