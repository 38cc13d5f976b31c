/* Abbreviated text. The printer runs as usual, on an output with a limit, and comes here for what
 * can be long: sequences and numbers. */
#include <math.h>
#include <stdlib.h>

#include "expr/number/number.h"
#include "text/lexer.h"
#include "text/print.h"

enum {
    FLOAT_DIGITS = 50,
    LEAST_LIMIT = 64
};

/* An item after the first starts with its separator, which tells a list from a sum. */
void may_put_some_items(may_output_t *output, size_t count, may_text_item_writer_t *write,
                        const void *data)
{
    size_t done = 0;
    while (done < count && !output->failed &&
           (done == 0 || output->length < output->limit || count - done <= 2)) {
        write(output, done++, data);
    }
    if (done == count || output->failed) {
        return;
    }
    output->shortened = true;
    const size_t start = output->length;
    write(output, count - 1, data);
    if (output->failed) {
        output->capacity = output->length = start;
        return;
    }
    char gap[64];
    const size_t size = (size_t)snprintf(
        gap, sizeof gap, output->bytes[start] == ',' ? ", <%zu items>" : " + <%zu terms>",
        count - 1 - done);
    if (may_output_reserve(output, size + 1)) {
        memmove(output->bytes + start + size, output->bytes + start, output->length - start);
        memcpy(output->bytes + start, gap, size);
        output->length += size;
    } else {
        output->capacity = output->length = start;
    }
}

/* The logarithm is below 2^30 and has 64 bits, which leaves more than the eight digits shown. */
void may_put_rough_magnitude(may_output_t *output, mpz_srcptr value)
{
    long bits = 0;
    const double fraction = fabs(mpz_get_d_2exp(&bits, value));
    const long double logarithm = log10l(fraction) + (long double)bits * log10l(2);
    const long long digits = llroundl(powl(10, logarithm - floorl(logarithm) + 7));
    const bool carry = digits == 100000000;
    char text[64];
    snprintf(text, sizeof text, "<about %lld.%07llde%lld>", carry ? 1 : digits / 10000000,
             digits % 10000000, (long long)logarithm + carry);
    output->shortened = true;
    may_put(output, text);
}

void may_put_float(may_output_t *output, may_t x)
{
    if (output->dialect != NULL) {
        output->dialect->hooks->put_float(output, x);
        return;
    }
    const bool rough = output->limit != 0 && (size_t)may_precision_of(x) / 10 * 3 > output->limit;
    if (rough) {
        output->shortened = true;
        x = may_text_round_to_digits(x, FLOAT_DIGITS, may_text_precision_holding(FLOAT_DIGITS));
    }
    char *text = x != NULL ? may_text_of_float(x) : NULL;
    output->failed |= text == NULL;
    may_put(output, rough ? "<about " : "");
    may_put(output, text != NULL ? text : "");
    may_put(output, rough ? ">" : "");
    may_free(text);
}

char *may_get_brief(may_t x, size_t bytes, bool *whole)
{
    may_output_t output = {.limit = MAY_MAX(bytes, LEAST_LIMIT)};
    may_put_whole(&output, x);
    *whole = !output.shortened && !output.full;
    /* A text is written byte by byte, so its last character may be a part of one. */
    while (output.full && output.length > 0 && (uint8_t)output.bytes[output.length - 1] >= 0x80) {
        output.length--;
    }
    char *text = NULL;
    if ((!output.failed || output.full) &&
        asprintf(&text, "%.*s%s", (int)output.length, output.bytes, output.full ? " <more>" : "") <
            0) {
        may_error_set(MAY_ERROR_MEMORY, "out of memory");
        text = NULL;
    }
    may_free(output.bytes);
    return text;
}
