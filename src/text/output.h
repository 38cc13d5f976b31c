/* Text on its way out: a growing buffer, which empties into a file if it has one. After a failure,
 * which sets the error, writing does nothing. */
#ifndef MAY_TEXT_OUTPUT_H
#define MAY_TEXT_OUTPUT_H

#include <string.h>

#include "text/dialect.h"

typedef struct may_output {
    char *bytes;
    size_t length;
    size_t capacity;
    FILE *file;
    bool failed;
    size_t limit;   /* unless 0, the bytes after which the text is abbreviated */
    bool shortened; /* something was left out */
    bool full;      /* it has failed, with no error, for being far past the limit all the same */
    const may_dialect_t *dialect; /* NULL for libmay's own syntax */
} may_output_t;

bool may_output_grow(may_output_t *output, size_t extra);
void may_output_flush(may_output_t *output);

static inline bool may_output_reserve(may_output_t *output, size_t extra)
{
    return MAY_LIKELY(output->capacity - output->length >= extra) || may_output_grow(output, extra);
}

static inline void may_put_bytes(may_output_t *output, const char *bytes, size_t length)
{
    if (may_output_reserve(output, length + 1)) {
        memcpy(output->bytes + output->length, bytes, length);
        output->length += length;
    }
}

static inline void may_put(may_output_t *output, const char *text)
{
    may_put_bytes(output, text, strlen(text));
}

/* Magnitudes, in decimal. */
void may_put_word(may_output_t *output, uint64_t value);
void may_put_magnitude(may_output_t *output, mpz_srcptr value);

static inline void may_put_power_sign(may_output_t *output)
{
    may_put(output, output->dialect != NULL ? output->dialect->power : "^");
}

/* ^ and an exponent, which mostly has one or two digits; nothing for 1. It has no branch on which.
 */
static inline void may_put_exponent(may_output_t *output, uint64_t value)
{
    if (MAY_UNLIKELY(value >= 100 || (output->dialect != NULL && value != 1))) {
        may_put_power_sign(output);
        may_put_word(output, value);
    } else if (may_output_reserve(output, 3)) {
        char *text = output->bytes + output->length;
        const size_t last = 1 + (value >= 10);
        output->length += value != 1 ? last + 1 : 0;
        text[0] = '^';
        text[1] = (char)('0' + value / 10);
        text[last] = (char)('0' + value % 10);
    }
}

/* Writes the items below count, in order. Many are formatted in parallel. */
typedef void may_text_item_writer_t(may_output_t *output, size_t index, const void *data);
void may_put_items(may_output_t *output, size_t count, size_t bytes_each,
                   may_text_item_writer_t *write, const void *data);

/* ---- With a limit (brief.c) ---- */

void may_put_some_items(may_output_t *output, size_t count, may_text_item_writer_t *write,
                        const void *data);
void may_put_rough_magnitude(may_output_t *output, mpz_srcptr value);

/* The magnitude of a float, with or without one. */
void may_put_float(may_output_t *output, may_t x);

#endif
