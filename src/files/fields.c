/* Integers and strings as fields, and the checksum, by tables that take eight bytes at a step. */
#include "files/fields.h"

#include <endian.h>
#include <string.h>

#include "node/node.h"

static uint32_t remainders[8][256]; /* [k][b] is that of the byte b followed by k zero bytes */

static void fill_remainders(void)
{
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t remainder = byte;
        for (size_t k = 0; k < MAY_COUNT(remainders); k++) {
            for (size_t bit = 0; bit < 8; bit++) {
                remainder = remainder >> 1 ^ (remainder & 1 ? 0xedb88320U : 0);
            }
            remainders[k][byte] = remainder;
        }
    }
}

uint32_t may_file_checksum(uint32_t checksum, const uint8_t *bytes, size_t length)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_remainders);
    uint32_t state = ~checksum;
    for (; length >= 8; length -= 8, bytes += 8) {
        uint64_t word;
        memcpy(&word, bytes, sizeof word);
        word = le64toh(word) ^ state;
        state = 0;
#pragma GCC unroll 8
        for (size_t k = 0; k < 8; k++) {
            state ^= remainders[7 - k][word >> 8 * k & 0xff];
        }
    }
    for (size_t i = 0; i < length; i++) {
        state = state >> 8 ^ remainders[0][(state ^ bytes[i]) & 0xff];
    }
    return ~state;
}

/* ---- Writing ---- */

void may_encoder_flush(may_encoder_t *out)
{
    out->checksum = may_file_checksum(out->checksum, out->bytes, out->length);
    out->written += out->length;
    out->failed =
        out->failed || !may_poll() || fwrite(out->bytes, 1, out->length, out->file) != out->length;
    out->length = 0;
}

void may_encode_integer(may_encoder_t *out, mpz_srcptr value)
{
    const size_t size = mpz_size(value);
    const mp_limb_t *limbs = mpz_limbs_read(value);
    if (size == 0 || (size == 1 && limbs[0] >> 62 == 0)) {
        may_encode_natural(out, may_file_short_integer(mpz_get_si(value)));
        return;
    }
    const size_t unused = (size_t)__builtin_clzll(limbs[size - 1]) / 8;
    may_encode_natural(out, (8 * size - unused) << 2 | (uint64_t)(mpz_sgn(value) < 0) << 1 | 1);
    for (size_t i = 0; i < size; i++) {
        const uint64_t word = htole64(limbs[i]);
        memcpy(may_encoder_room(out, sizeof word), &word, sizeof word);
        out->length += sizeof word;
    }
    out->length -= unused;
}

void may_encode_string(may_encoder_t *out, const char *text)
{
    may_encode_natural(out, strlen(text));
    for (; *text != 0; text++) {
        *may_encoder_room(out, 1) = (uint8_t)*text;
        out->length++;
    }
}

/* ---- Reading ---- */

bool may_file_check_magnitude(size_t *size, const may_decoder_t *in, uint64_t head)
{
    *size = ((head >> 2) + 7) / 8;
    return may_file_require(*size > 0, "an integer has no digits") &&
           may_file_require_bytes(in, head >> 2) &&
           (*size < 64 || may_check_integer_bits(64 * (double)*size));
}

void may_decode_magnitude(mp_limb_t *limbs, may_decoder_t *in, uint64_t head)
{
    const size_t bytes = head >> 2;
    const size_t size = (bytes + 7) / 8;
    limbs[size - 1] = 0;
    memcpy(limbs, in->next, bytes);
    for (size_t i = 0; i < size; i++) {
        limbs[i] = le64toh(limbs[i]);
    }
    in->next += bytes;
}

bool may_decode_integer(mpz_ptr value, may_decoder_t *in)
{
    uint64_t head;
    size_t size = 0;
    if (!may_decode_natural(&head, in) ||
        (head & 1 && !may_file_check_magnitude(&size, in, head))) {
        return false;
    }
    if (size == 0) {
        mpz_set_si(value, may_file_unzigzag(head >> 1));
    } else {
        may_decode_magnitude(mpz_limbs_write(value, (mp_size_t)size), in, head);
        mpz_limbs_finish(value, head & 2 ? -(mp_size_t)size : (mp_size_t)size);
    }
    return true;
}

bool may_decode_string(const char **text, size_t *length, may_decoder_t *in)
{
    if (!may_decode_natural(length, in) || !may_file_require_bytes(in, *length)) {
        return false;
    }
    *text = (const char *)in->next;
    in->next += *length;
    for (size_t i = 0, size = 0; i < *length; i += size) {
        uint32_t code = 0;
        size = may_decode_utf8(&code, *text + i, *length - i);
        if (!may_file_require(size > 0 && code != 0, "a string is not UTF-8, or has a zero byte")) {
            return false;
        }
    }
    return true;
}
