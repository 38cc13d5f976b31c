/* The serial kernels modulo one prime, as one table for each instruction set.
 *
 * The algorithms stand once, in vector_*.h, over the primitives of vector_portable.c,
 * vector_avx2.c or vector_ifma.c. A residue is one word, whose encoding only the kernels know;
 * zero bits mean 0. Residues are not unique, and have one of these sizes:
 *   LAZY     the sum or difference of two reduced residues;
 *   REDUCED  what a multiplication gives;
 *   WEIGHT   a constant in the form that dot products take.
 * Counts of words are multiples of the lanes. Arrays are fastest on 64-byte boundaries. */
#ifndef MAY_KERNEL_NTT_VECTOR_H
#define MAY_KERNEL_NTT_VECTOR_H

#include "kernel/ntt/prime.h"

/* Integers in sign and magnitude, with limb j of entry i at planes[j * length + i]. */
typedef struct {
    size_t length; /* a multiple of MAY_MAX_LANES */
    uint64_t bits; /* no magnitude is longer */
    uint64_t *planes;
    int8_t *signs; /* -1 or 0 */
} may_integers_t;

/* A transform of a polynomial modulo x^size - root(row) to its remainders of `leaf` coefficients.
 * Both are powers of two, and the leaf is at least the lanes. */
typedef struct {
    const may_prime_t *prime;
    size_t size;
    size_t leaf;
    uint64_t *twiddles; /* room for may_twiddle_words(size, leaf) */
} may_transform_t;

static inline size_t may_twiddle_words(size_t size, size_t leaf)
{
    return 4 * (MAY_MAX(size >> __builtin_ctzll(leaf), MAY_MAX_LANES) + 2 * (size_t)MAY_MAX_LANES);
}

/* A triangular matrix of weights whose first row is (1, 0, 0, ...). It maps x to y with
 * y[i] the sum of weights[j * pitch + i] x[j]. An upper one also has the second column (0, 1). */
typedef struct {
    const may_prime_t *prime;
    const uint64_t *weights;
    size_t pitch;
    bool upper;
} may_triangle_t;

/* Lines of one length through a tile of vectors. */
typedef struct {
    const uint32_t *places; /* line k has its vectors at places[k * pitch], and those after it */
    size_t pitch;
    size_t count;
    size_t length;

    /* Unless NULL, line k is taken as zero from its entry filled - skipped[k] on, and is left out
     * if that is all of it. Only for a lower triangle. */
    const uint32_t *skipped;
    size_t filled;
} may_lines_t;

/* A row of Euclid's algorithm: a remainder, and the multipliers of the two operands that give it.
 * Each part has rising coefficients, with MAY_ROW_MARGIN zeros before them and after its room. */
enum {
    MAY_ROW_MARGIN = 2 * MAY_MAX_LANES
};

typedef struct {
    size_t parts; /* 1 without the multipliers, else 3 */
    uint64_t *words[3];
    size_t lengths[3];
} may_euclid_row_t;

/* How many integers find_digits takes at most, and the multiple that it rounds their count to. */
enum {
    MAY_DIGIT_BATCH = 64,
    MAY_DIGIT_GROUP = 32
};

enum {
    MAY_POWER_SUM_TERMS = 256
};

typedef struct {
    size_t lanes;

    /* Whether multiply_leaves and multiply_points divide by 2^52. */
    bool montgomery;

    /* Turns integers in [0, p) into weights. */
    void (*make_weights)(uint64_t *words, size_t count, const may_prime_t *prime);

    /* The reduced residues of `count` integers; those past the array's length are 0. */
    void (*find_residues)(uint64_t *out, const may_integers_t *integers, size_t begin, size_t count,
                          const may_prime_t *prime);

    /* Garner's algorithm, in place. Row i, of MAY_DIGIT_BATCH words, has reduced residues modulo
     * prime i, and gets mixed-radix digits in [0, p). scales[i] is the weight of garner_scale
     * times whatever the residues are still to be multiplied by. */
    void (*find_digits)(uint64_t *rows, size_t count, const uint64_t *scales,
                        const may_prime_t *const *primes, size_t prime_count);

    /* Fills the twiddles. */
    void (*prepare)(const may_transform_t *transform, size_t row);

    /* From `filled` lazy coefficients, the others being 0, to the first `wanted` lazy words of the
     * remainders. Both are positive multiples of the leaf, and all `size` words may change. */
    void (*forward)(const may_transform_t *transform, uint64_t *data, size_t filled, size_t wanted);

    /* From `count` reduced words of the remainders of a polynomial of `count` coefficients to
     * those coefficients, reduced and multiplied by size / leaf. All `size` words may change. */
    void (*inverse)(const may_transform_t *transform, uint64_t *data, size_t count);

    /* Multiplies the lazy remainders a by b, which may be the same, giving reduced ones. The leaf
     * is the lanes, and the count a multiple of their square. */
    void (*multiply_leaves)(const may_transform_t *transform, uint64_t *a, const uint64_t *b,
                            size_t count);

    /* Multiplies reduced residues one by one. */
    void (*multiply_points)(uint64_t *a, const uint64_t *b, size_t count, const may_prime_t *prime);

    /* The resultant of two remainders, whose leading coefficients are not 0. All words are integers
     * in [0, p). It spends the rows; but if they have multipliers and the resultant is not 0, row 0
     * ends with those that give it. False if the call must stop. */
    bool (*find_resultant)(uint64_t *resultant, may_euclid_row_t rows[2], const may_prime_t *prime);

    /* Applies the matrix to each line of reduced residues. */
    void (*apply_triangle)(uint64_t *tile, const may_triangle_t *triangle,
                           const may_lines_t *lines);

    /* Transposes a block of lanes by lanes words, maybe in place. */
    void (*transpose_block)(uint64_t *out, const uint64_t *in);

    /* The rest take and give integers in [0, p). This makes (u + root l, u - root l) of the
     * upper and lower words; or backward (u + l, root (u - l)). */
    void (*cross_rows)(uint64_t *upper, uint64_t *lower, size_t count, uint64_t root, bool backward,
                       const may_prime_t *prime);

    /* The data are two polynomials, a vector for each coefficient from the leading one on, with
     * room for three times their lengths and one. They become the monic gcd and the two cofactors,
     * unless that is 1. Returns its length; or 0 if a leading coefficient is 0, or if the
     * remainders of the lanes differ in length. */
    size_t (*find_gcds)(uint64_t *data, const size_t lengths[2], const may_prime_t *prime);

    /* For each of the sums: multiplies the values by their nodes, and adds them to it. Here and
     * below the count is any up to MAY_POWER_SUM_TERMS. */
    void (*add_power_sums)(uint64_t *sums, size_t orders, uint64_t *values, const uint64_t *nodes,
                           size_t count, const may_prime_t *prime);

    /* The values at the nodes of a polynomial, whose coefficients rise. */
    void (*evaluate_at)(uint64_t *out, const uint64_t *coefficients, size_t length,
                        const uint64_t *nodes, size_t count, const may_prime_t *prime);
} may_vector_kernels_t;

extern const may_vector_kernels_t may_portable_kernels;
extern const may_vector_kernels_t may_avx2_kernels;
extern const may_vector_kernels_t may_ifma_kernels;

static inline const may_vector_kernels_t *may_vector_kernels(may_isa_t isa)
{
#ifdef __x86_64__
    if (isa != MAY_ISA_PORTABLE) {
        return isa == MAY_ISA_IFMA ? &may_ifma_kernels : &may_avx2_kernels;
    }
#endif
    (void)isa;
    return &may_portable_kernels;
}

#endif
