/* The fields of a saved file, and its checksum. After a failure, whose error is the
 * file's or the thread's, writing does nothing.
 * Reading returns false with the error set. */
#ifndef MAY_FILES_FIELDS_H
#define MAY_FILES_FIELDS_H

#include "runtime/runtime.h"

/* zlib's CRC-32. Give it 0 at first, and then its result for the bytes before. */
uint32_t may_file_checksum(uint32_t checksum, const uint8_t *bytes, size_t length);

static inline uint64_t may_file_zigzag(int64_t value)
{
    return (uint64_t)value << 1 ^ (uint64_t)(value >> 63);
}

static inline int64_t may_file_unzigzag(uint64_t code)
{
    return (int64_t)(code >> 1 ^ -(code & 1));
}

/* ---- Writing ---- */

enum {
    MAY_NATURAL_BYTES = 10, /* at most */
    MAY_ENCODER_BYTES = 1 << 16
};

typedef struct {
    FILE *file;
    bool failed;
    uint64_t written;
    uint32_t checksum; /* of what is written */
    size_t length;
    uint8_t bytes[MAY_ENCODER_BYTES];
} may_encoder_t;

void may_encoder_flush(may_encoder_t *out);

/* Where the next bytes go; there is room for this many. */
static inline uint8_t *may_encoder_room(may_encoder_t *out, size_t bytes)
{
    if (MAY_UNLIKELY(sizeof out->bytes - out->length < bytes)) {
        may_encoder_flush(out);
    }
    return out->bytes + out->length;
}

static inline uint8_t *may_file_place_natural(uint8_t *next, uint64_t value)
{
    for (; value >= 0x80; value >>= 7) {
        *next++ = (uint8_t)(value | 0x80);
    }
    *next = (uint8_t)value;
    return next + 1;
}

static inline void may_encode_natural(may_encoder_t *out, uint64_t value)
{
    out->length = (size_t)(may_file_place_natural(may_encoder_room(out, MAY_NATURAL_BYTES), value) -
                           out->bytes);
}

/* As an integer or as an operand; the value is in [-2^62, 2^62). */
static inline uint64_t may_file_short_integer(int64_t value)
{
    return may_file_zigzag(value) << 1;
}

void may_encode_integer(may_encoder_t *out, mpz_srcptr value);
void may_encode_string(may_encoder_t *out, const char *text);

/* ---- Reading ---- */

/* What takes a polynomial of many terms in pieces, so that it is never held whole. */
typedef struct {
    size_t least_terms;
    size_t piece_bytes;
    bool (*add)(may_t piece, void *data);
    may_t (*finish)(bool whole, void *data); /* the sum of the pieces since the last call */
    void *data;
} may_file_sink_t;

typedef struct {
    const uint8_t *next;
    const uint8_t *end;
    bool posted;                 /* by another rank, so that symbols may be private */
    const may_file_sink_t *sink; /* or NULL. With one, the bytes are a mapped file */
} may_decoder_t;

/* Gives the pages of a mapped file back, from this byte up to the next one. */
void may_file_forget(const may_decoder_t *in, const uint8_t *first);

static inline size_t may_file_bytes_left(const may_decoder_t *in)
{
    return (size_t)(in->end - in->next);
}

/* The condition, which is a rule of the format, with an error if it is broken. */
static inline bool may_file_require(bool condition, const char *complaint)
{
    return MAY_LIKELY(condition) || MAY_FAIL(MAY_ERROR_FORMAT, "%s", complaint);
}

static inline bool may_file_require_bytes(const may_decoder_t *in, uint64_t bytes)
{
    return may_file_require(bytes <= may_file_bytes_left(in), "it runs past the end");
}

static inline bool may_decode_natural(uint64_t *natural, may_decoder_t *in)
{
    *natural = 0;
    for (uint32_t shift = 0; may_file_require_bytes(in, 1); shift += 7) {
        const uint64_t byte = *in->next++;
        *natural |= (byte & 0x7f) << shift;
        if (byte < 0x80 || shift == 63) {
            return may_file_require(shift < 63 || byte <= 1, "a field has more than 64 bits");
        }
    }
    return false;
}

/* An integer is a field, which if it is odd is the head of a magnitude. These check such a head and
 * give its size in limbs, and then read those. */
bool may_file_check_magnitude(size_t *size, const may_decoder_t *in, uint64_t head);
void may_decode_magnitude(mp_limb_t *limbs, may_decoder_t *in, uint64_t head);

bool may_decode_integer(mpz_ptr value, may_decoder_t *in);

/* UTF-8 with no zero byte. It is not copied, and so not terminated. */
bool may_decode_string(const char **text, size_t *length, may_decoder_t *in);

#endif
