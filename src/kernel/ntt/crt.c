/* Chinese remaindering: Garner's mixed-radix digits (1959) in vectors, then Horner's rule on limbs,
 * and last the sum of the overlapping pieces of a long integer. */
#include <string.h>

#include "kernel/ntt/modular.h"

#define SPECIALISED static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 8")

enum {
    LOCAL_PRIMES = 8,         /* this many have unrolled code, and need no allocation */
    SEGMENT_PIECES = 1 << 13, /* the least share of one integer that makes a task */
    MOST_SEGMENTS = 64        /* bounds the time in which their carries ripple */
};

static mp_limb_t sign_of(mp_limb_t top)
{
    return (mp_limb_t)((int64_t)top >> 63);
}

/* The integer from a column of digits. Taking the top digit in (-p/2, p/2) gives it its sign. After
 * i digits it fits 50 i bits, sign included. */
SPECIALISED void horner(mp_limb_t *restrict value, const uint64_t *restrict digits,
                        const uint64_t *restrict moduli, size_t primes)
{
    const uint64_t first = digits[(primes - 1) * MAY_DIGIT_BATCH];
    const uint64_t modulus = moduli[primes - 1];
    int64_t top = (int64_t)(first - (modulus & sign_of(modulus / 2 - first)));
    UNROLLED
    for (size_t done = 1; done < primes; done++) {
        const size_t size = may_residue_limbs(done);
        const uint64_t radix = moduli[primes - 1 - done];
        uint64_t carry = digits[(primes - 1 - done) * MAY_DIGIT_BATCH];
        UNROLLED
        for (size_t limb = 0; limb + 1 < size; limb++) {
            const may_u128 product = (may_u128)value[limb] * radix + carry;
            value[limb] = (uint64_t)product;
            carry = (uint64_t)(product >> 64);
        }
        const may_i128 product = (may_i128)top * (int64_t)radix + carry;
        value[size - 1] = (uint64_t)product;
        top = may_residue_limbs(done + 1) > size ? (int64_t)(product >> 64) : (int64_t)product;
    }
    value[may_residue_limbs(primes) - 1] = (uint64_t)top;
}

/* Adds the value to the carry, and shifts the low `step` limbs of the sum out. */
SPECIALISED void add_piece(mp_limb_t *restrict out, mp_limb_t *restrict carry,
                           const mp_limb_t *restrict value, size_t width, size_t step)
{
    may_u128 sum = 0;
    UNROLLED
    for (size_t limb = 0; limb < width; limb++) {
        sum = (sum >> 64) + carry[limb] + value[limb];
        *(limb < step ? &out[limb] : &carry[limb - step]) = (uint64_t)sum;
    }
    UNROLLED
    for (size_t limb = width - step; limb < width; limb++) {
        carry[limb] = sign_of((uint64_t)sum);
    }
}

/* The scratch of one thread. */
typedef struct {
    const may_modular_t *frame;
    uint64_t *rows; /* of MAY_DIGIT_BATCH words, one for each prime */
    void *block;
    uint64_t moduli[MAY_MAX_PRIMES];
    _Alignas(64) uint64_t local_rows[LOCAL_PRIMES * MAY_DIGIT_BATCH];
} work_t;

/* The caller frees the block, after failure too. */
static bool start_work(work_t *work, const may_modular_t *frame)
{
    const size_t primes = frame->cut.primes;
    work->frame = frame;
    work->block = NULL;
    work->rows = primes <= LOCAL_PRIMES
                     ? work->local_rows
                     : may_words_allocate(&work->block, primes * MAY_DIGIT_BATCH, false);
    for (size_t index = 0; index < primes; index++) {
        work->moduli[index] = frame->primes[index]->modulus;
    }
    return work->rows != NULL;
}

/* The digits of the entries at the positions, or else of those from `first` on. */
static void find_digits(work_t *work, const size_t *positions, size_t first, size_t count)
{
    const may_modular_t *frame = work->frame;
    const size_t padded = may_round_up(count, MAY_DIGIT_GROUP);
    for (size_t index = 0; index < frame->cut.primes; index++) {
        const uint64_t *residues = frame->residues + index * frame->pitch;
        uint64_t *row = work->rows + index * MAY_DIGIT_BATCH;
        if (positions == NULL) {
            memcpy(row, residues + first, count * sizeof *row);
        }
        for (size_t k = 0; positions != NULL && k < count; k++) {
            row[k] = residues[positions[k]];
        }
        if (count < padded) {
            memset(row + count, 0, (padded - count) * sizeof *row);
        }
    }
    frame->kernels->find_digits(work->rows, padded, frame->scales, frame->primes,
                                frame->cut.primes);
}

/* ---- Integers of one piece ---- */

SPECIALISED void convert(mp_limb_t *values, const work_t *work, size_t count, size_t primes)
{
    for (size_t k = 0; k < count; k++) {
        horner(values + k * may_residue_limbs(primes), work->rows + k, work->moduli, primes);
    }
}

static void get_whole(work_t *work, mp_limb_t *values, const size_t *positions, size_t count)
{
    find_digits(work, positions, 0, count);
    switch (work->frame->cut.primes) {
    case 1:
        convert(values, work, count, 1);
        break;
    case 2:
        convert(values, work, count, 2);
        break;
    case 3:
        convert(values, work, count, 3);
        break;
    case 4:
        convert(values, work, count, 4);
        break;
    case 5:
        convert(values, work, count, 5);
        break;
    case 6:
        convert(values, work, count, 6);
        break;
    default:
        convert(values, work, count, work->frame->cut.primes);
    }
}

/* ---- Integers of many pieces ---- */

enum {
    MOST_LIMBS = (MAY_PRIME_BITS * MAY_MAX_PRIMES + 63) / 64
};

SPECIALISED void sum_pieces_of(work_t *work, mp_limb_t *out, mp_limb_t *carry_out, size_t first,
                               size_t count, size_t primes, size_t step)
{
    const size_t width = may_residue_limbs(primes);
    mp_limb_t carry[MOST_LIMBS];
    mp_limb_t value[MOST_LIMBS];
    memset(carry, 0, width * sizeof *carry);
    for (size_t done = 0; done < count; done += MAY_DIGIT_BATCH) {
        const size_t batch = MAY_MIN(count - done, MAY_DIGIT_BATCH);
        find_digits(work, NULL, first + done, batch);
        for (size_t k = 0; k < batch; k++) {
            horner(value, work->rows + k, work->moduli, primes);
            add_piece(out + (done + k) * step, carry, value, width, step);
        }
    }
    UNROLLED
    for (size_t limb = 0; limb + step < width; limb++) {
        carry_out[limb] = carry[limb];
    }
}

/* The sum of `count` pieces from the entry `first` on: piece_limbs for each go to out, and the
 * signed rest to carry_out. A piece is below 2^(49.96 primes - 1), so no carry overflows. */
static void sum_pieces(work_t *work, mp_limb_t *out, mp_limb_t *carry_out, size_t first,
                       size_t count)
{
    const may_cut_t *cut = &work->frame->cut;
    if (cut->primes == 3 && cut->piece_limbs == 1) {
        sum_pieces_of(work, out, carry_out, first, count, 3, 1);
    } else if (cut->primes == 6 && cut->piece_limbs == 2) {
        sum_pieces_of(work, out, carry_out, first, count, 6, 2);
    } else {
        sum_pieces_of(work, out, carry_out, first, count, cut->primes, cut->piece_limbs);
    }
}

/* One integer, in segments that are summed side by side. */
typedef struct {
    const may_modular_t *frame;
    mp_limb_t *value;
    size_t first;
    size_t grain;
    size_t carry_limbs;
    mp_limb_t *carries;
} segments_t;

static bool sum_segment(size_t begin, size_t end, void *data)
{
    const segments_t *segments = data;
    const may_cut_t *cut = &segments->frame->cut;
    mp_limb_t *carry = end == cut->pieces
                           ? segments->value + end * cut->piece_limbs
                           : segments->carries + begin / segments->grain * segments->carry_limbs;
    work_t work;
    const bool started = start_work(&work, segments->frame);
    if (started) {
        sum_pieces(&work, segments->value + begin * cut->piece_limbs, carry,
                   segments->first + begin, end - begin);
    }
    may_free(work.block);
    return started;
}

static bool get_in_segments(const may_modular_t *frame, mp_limb_t *value, size_t first,
                            size_t grain)
{
    const may_cut_t *cut = &frame->cut;
    const size_t size = may_residue_limbs(cut->primes) - cut->piece_limbs;
    mp_limb_t *carries = may_allocate(MOST_SEGMENTS * size, sizeof *carries);
    segments_t segments = {frame, value, first, grain, size, carries};
    const bool done =
        carries != NULL && may_parallel_ranges(cut->pieces, grain, sum_segment, &segments);
    for (size_t index = 1; done && index * grain < cut->pieces; index++) {
        const mp_limb_t *carry = carries + (index - 1) * size;
        const size_t place = index * grain * cut->piece_limbs;
        const mp_size_t rest = (mp_size_t)(may_cut_width(cut) - place - size);
        const mp_limb_t over = mpn_add_n(value + place, value + place, carry, (mp_size_t)size);
        mp_limb_t *above = value + place + size;
        if (sign_of(carry[size - 1]) == 0) {
            mpn_add_1(above, above, rest, over);
        } else {
            mpn_sub_1(above, above, rest, 1 - over);
        }
    }
    may_free(carries);
    return done;
}

static bool get_cut(work_t *work, mp_limb_t *value, size_t position)
{
    const may_cut_t *cut = &work->frame->cut;
    const size_t grain = MAY_MAX(may_threshold(SEGMENT_PIECES, 3), cut->pieces / MOST_SEGMENTS + 1);
    if (cut->pieces > grain && may_thread_count() > 1) {
        return get_in_segments(work->frame, value, position * cut->pieces, grain);
    }
    sum_pieces(work, value, value + cut->pieces * cut->piece_limbs, position * cut->pieces,
               cut->pieces);
    return true;
}

bool may_modular_get(const may_modular_t *frame, mp_limb_t *values, const size_t *positions,
                     size_t count)
{
    work_t work;
    bool done = start_work(&work, frame);
    if (done && frame->cut.pieces == 1) {
        get_whole(&work, values, positions, count);
    }
    for (size_t k = 0; done && frame->cut.pieces > 1 && k < count; k++) {
        done = get_cut(&work, values + k * may_cut_width(&frame->cut), positions[k]);
    }
    may_free(work.block);
    return done;
}
