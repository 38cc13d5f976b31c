/* Buffers, decimal digits, and formatting in parallel. */
#include "text/output.h"

#include <endian.h>
#include <errno.h>

#define GROUP UINT64_C(100000000)

enum {
    FLUSH_BYTES = 1 << 16,
    PIECE_BYTES = 1 << 18, /* that one task formats, about */
    POLLED_ITEMS = 64,
    CHECKED_LIMBS = 64, /* from which on a number's conversion counts against the budget */
    PIECES_FOR_EACH_THREAD = 4
};

static void write_bytes(may_output_t *output, const char *bytes, size_t length)
{
    if (!output->failed && length > 0 && fwrite(bytes, 1, length, output->file) != length) {
        may_error_set(MAY_ERROR_IO, "cannot write: %s", strerror(errno));
        output->failed = true;
    }
}

void may_output_flush(may_output_t *output)
{
    write_bytes(output, output->bytes, output->length);
    output->length = 0;
}

bool may_output_grow(may_output_t *output, size_t extra)
{
    if (output->file != NULL && output->length >= FLUSH_BYTES / 2) {
        may_output_flush(output);
    }
    output->failed = output->failed || !may_poll();
    if (!output->failed && output->limit != 0 && output->length / 2 > output->limit) {
        output->failed = output->full = true;
        output->capacity = output->length;
    }
    if (!output->failed && output->capacity - output->length < extra) {
        const size_t capacity = 2 * output->length + extra + 256;
        char *bytes = may_reallocate(output->bytes, capacity, 1);
        output->failed = bytes == NULL;
        output->bytes = bytes != NULL ? bytes : output->bytes;
        output->capacity = bytes != NULL ? capacity : output->capacity;
    }
    return !output->failed;
}

/* The eight digits of a value below 10^8, as bytes from the lowest up. Lanes of one word are split
 * by 100 and then by 10, through reciprocals that are exact in those ranges. */
static inline uint64_t eight_digits(uint64_t value)
{
    uint64_t lanes = value / 10000 | value % 10000 << 32;
    uint64_t high = lanes * 10486 >> 20 & 0x0000007f0000007f;
    lanes = high | (lanes - 100 * high) << 16;
    high = lanes * 103 >> 10 & 0x000f000f000f000f;
    return high | (lanes - 10 * high) << 8;
}

/* Needs room for eight bytes. A group that leads has no zeros in front. */
static inline void put_group(may_output_t *output, uint64_t value, bool leads)
{
    const uint64_t digits = eight_digits(value);
    const uint32_t zeros = leads ? (uint32_t)__builtin_ctzll(digits | UINT64_C(1) << 56) / 8 : 0;
    const uint64_t text = htole64((digits | 0x3030303030303030) >> 8 * zeros);
    memcpy(output->bytes + output->length, &text, sizeof text);
    output->length += sizeof text - zeros;
}

void may_put_word(may_output_t *output, uint64_t value)
{
    if (!may_output_reserve(output, 24)) {
        return;
    }
    if (value >= GROUP * GROUP) {
        put_group(output, value / (GROUP * GROUP), true);
    }
    if (value >= GROUP) {
        put_group(output, value / GROUP % GROUP, value < GROUP * GROUP);
    }
    put_group(output, value % GROUP, value < GROUP);
}

void may_put_magnitude(may_output_t *output, mpz_srcptr value)
{
    const size_t size = mpz_size(value);
    if (size <= 1) {
        may_put_word(output, mpz_getlimbn(value, 0));
    } else if (size == 2 && mpz_getlimbn(value, 1) < GROUP * GROUP) {
        const may_u128 whole = (may_u128)mpz_getlimbn(value, 1) << 64 | mpz_getlimbn(value, 0);
        const uint64_t high = (uint64_t)(whole / (may_u128)(GROUP * GROUP));
        const uint64_t low = (uint64_t)whole - high * GROUP * GROUP;
        may_put_word(output, high);
        if (may_output_reserve(output, 16)) {
            put_group(output, low / GROUP, false);
            put_group(output, low % GROUP, false);
        }
    } else if (output->limit != 0 && 19 * size > output->limit) {
        may_put_rough_magnitude(output, value);
    } else if (size >= CHECKED_LIMBS &&
               (!may_spend(200 * size) || !may_check_integer_bits(64.0 * (double)size))) {
        output->failed = true;
    } else if (may_output_reserve(output, 20 * size + 2)) {
        mpz_t magnitude;
        char *start = output->bytes + output->length;
        mpz_get_str(start, 10, mpz_roinit_n(magnitude, mpz_limbs_read(value), (mp_size_t)size));
        output->length += strlen(start);
    }
}

/* A batch of pieces is formatted while the one before it is written. */
typedef struct {
    may_output_t *output;
    may_text_item_writer_t *write;
    const void *data;
    size_t count;
    size_t grain;
    size_t width; /* pieces in a batch */
    size_t first; /* item of the present batch */
    may_output_t *filling;
    may_output_t *draining;
    const may_dialect_t *dialect;
} batches_t;

static bool drain(const batches_t *batches)
{
    for (size_t i = 0; i < batches->width; i++) {
        may_output_t *piece = &batches->draining[i];
        if (batches->output->file != NULL) {
            may_output_flush(batches->output);
            write_bytes(batches->output, piece->bytes, piece->length);
        } else if (piece->length > 0) {
            may_put_bytes(batches->output, piece->bytes, piece->length);
        }
        piece->length = 0;
    }
    return !batches->output->failed;
}

static bool run_piece(size_t index, void *data)
{
    const batches_t *batches = data;
    if (index == 0) {
        return drain(batches);
    }
    may_output_t piece = batches->filling[index - 1];
    piece.dialect = batches->dialect;
    const size_t begin = batches->first + (index - 1) * batches->grain;
    for (size_t i = begin; i < MAY_MIN(begin + batches->grain, batches->count) && !piece.failed;
         i++) {
        batches->write(&piece, i, batches->data);
    }
    batches->filling[index - 1] = piece;
    return !piece.failed;
}

void may_put_items(may_output_t *output, size_t count, size_t bytes_each,
                   may_text_item_writer_t *write, const void *data)
{
    if (output->limit != 0) {
        may_put_some_items(output, count, write, data);
        return;
    }
    const size_t grain = 1 + may_threshold(PIECE_BYTES, 64) / bytes_each;
    if (count <= 2 * grain || may_thread_count() == 1) {
        for (size_t i = 0; i < count && !output->failed; i++) {
            write(output, i, data);
            output->failed = output->failed || (i % POLLED_ITEMS == POLLED_ITEMS - 1 &&
                                                !may_spend((size_t)POLLED_ITEMS * 4 * bytes_each));
        }
        return;
    }
    const size_t width = MAY_MIN(PIECES_FOR_EACH_THREAD * may_thread_count(), count / grain + 1);
    may_output_t *pieces = may_allocate_zeroed(2 * width, sizeof *pieces);
    batches_t batches = {output, write, data,   count,          grain,
                         width,  0,     pieces, pieces + width, output->dialect};
    bool going = pieces != NULL;
    for (; going && batches.first < count; batches.first += width * grain) {
        going = may_parallel_for(width + 1, run_piece, &batches);
        batches.draining = batches.filling;
        batches.filling = batches.filling == pieces ? pieces + width : pieces;
    }
    output->failed = !going || !drain(&batches);
    for (size_t i = 0; pieces != NULL && i < 2 * width; i++) {
        may_free(pieces[i].bytes);
    }
    may_free(pieces);
}
