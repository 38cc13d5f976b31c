/* Floats in other systems' spellings, by way of libmay's own literals. */
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "exchange/system.h"
#include "expr/number/number.h"

enum {
    SUFFIX_BYTES = 64
};

static const char decimal[] = "0123456789.";

/* ---- Reading ---- */

/* The digits after a mark of precision, in bits. */
static double bits_of(const char *text)
{
    const bool negative = *text == '-';
    double value = 0;
    double scale = 0; /* of the digit before, once past the point */
    for (text += negative; *text == '.' || (*text >= '0' && *text <= '9'); text++) {
        if (*text == '.') {
            scale = 1;
        } else if (scale == 0) {
            value = fmin(10 * value + (*text - '0'), 1e15);
        } else {
            scale /= 10;
            value += scale * (*text - '0');
        }
    }
    return (negative ? -value : value) * log2(10);
}

/* The literal has room for the suffix after its digits. No bits mean the usual precision. */
static may_t read_scaled(char *literal, size_t digits, long long exponent, double bits)
{
    const int size = snprintf(literal + digits, SUFFIX_BYTES, bits != 0 ? "e%lldp%lld" : "e%lld",
                              exponent, MAY_MAX(llround(bits), 1));
    return may_text_read_float(literal, digits + (size_t)size);
}

/* One mark gives the number of digits, and two that of those after the point. */
static may_t read_marked(char *literal, size_t digits, long long exponent, const char *mark)
{
    const bool machine = strspn(mark + strspn(mark, "`-"), decimal) == 0;
    if (machine || mark[1] != '`') {
        return read_scaled(literal, digits, exponent, machine ? DBL_MANT_DIG : bits_of(mark + 1));
    }
    const may_t x = read_scaled(literal, digits, exponent, 0);
    if (x == NULL || may_is_zero(x)) {
        return x;
    }
    mpfr_t view;
    const double size = (double)mpfr_get_exp(may_view_float(view, x));
    return read_scaled(literal, digits, exponent, fmax(bits_of(mark + 2) + size, 1));
}

static may_t read_unbroken(const may_system_t *system, const char *text, char *literal)
{
    const size_t digits = strspn(text, decimal);
    const char *letter = strpbrk(text, system->exponents);
    const long long exponent = letter != NULL ? strtoll(letter + 1, NULL, 10) : 0;
    memcpy(literal, text, digits);
    if (text[digits] == '`') {
        return read_marked(literal, digits, exponent, text + digits);
    }
    if (system->floats == MAY_FLOATS_MARKED && memchr(text, '.', digits) == NULL) {
        return may_mul(may_text_read_integer(text, digits),
                       may_pow(MAY_SMALL(10), may_set_si(exponent)));
    }
    if (system->floats == MAY_FLOATS_BIG && letter == NULL && text[digits - 1] == '.') {
        return may_text_read_integer(text, digits - 1);
    }
    return read_scaled(literal, digits, exponent, 0);
}

may_t may_exchange_read_float(const may_system_t *system, const char *text, size_t length)
{
    char *unbroken = may_exchange_unbroken(text, length);
    char *literal = unbroken != NULL ? may_allocate(length + SUFFIX_BYTES, 1) : NULL;
    const may_t value = literal != NULL ? read_unbroken(system, unbroken, literal) : NULL;
    may_free(unbroken);
    may_free(literal);
    return value;
}

/* ---- Writing ---- */

static bool is_double(may_t x)
{
    mpfr_t view;
    may_view_float(view, x);
    return may_precision_of(x) == DBL_MANT_DIG &&
           (may_is_zero(x) ||
            (mpfr_get_exp(view) >= DBL_MIN_EXP && mpfr_get_exp(view) <= DBL_MAX_EXP));
}

static void put_zeros(may_output_t *output, const char *text, size_t digits, mpfr_prec_t precision)
{
    size_t shown = 0;
    for (size_t i = strspn(text, "0."); i < digits; i++) {
        shown += text[i] != '.';
    }
    for (; shown < (size_t)((double)precision / log2(10)) && !output->failed; shown++) {
        may_put(output, "0");
    }
}

/* Two decimals tell all numbers of bits apart. */
static void put_mark(may_output_t *output, mpfr_prec_t precision)
{
    char mark[SUFFIX_BYTES];
    const long long hundredths = llround(100 * (double)precision / log2(10));
    snprintf(mark, sizeof mark, "`%lld.%02lld", hundredths / 100, hundredths % 100);
    may_put(output, mark);
}

static void put_literal(may_output_t *output, may_floats_t style, const char *text, may_t x)
{
    const size_t digits = strspn(text, decimal);
    const bool wide = !is_double(x);
    may_put_bytes(output, text, digits);
    if (may_precision_of(x) != DBL_MANT_DIG && style == MAY_FLOATS_MARKED) {
        put_mark(output, may_precision_of(x));
    } else if (may_precision_of(x) > DBL_MANT_DIG) {
        put_zeros(output, text, digits, may_precision_of(x));
    }
    const char *exponent = text[digits] == 'e' ? text + digits + 1 : NULL;
    if (wide && style == MAY_FLOATS_BIG) {
        may_put(output, exponent != NULL ? "b" : "b0");
    } else if (exponent != NULL) {
        may_put(output, style == MAY_FLOATS_MARKED ? "*^" : "e");
    }
    may_put(output, exponent != NULL ? exponent : "");
}

void may_exchange_put_float(may_output_t *output, may_t x)
{
    const may_floats_t style = may_system_of(output->dialect)->floats;
    if (style == MAY_FLOATS_NONE) {
        may_exchange_refuse(output, "a float");
        return;
    }
    char *text = may_text_of_float(x);
    if (text == NULL) {
        output->failed = true;
        return;
    }
    text[strcspn(text, "p")] = '\0';
    if (style == MAY_FLOATS_CALLED && may_precision_of(x) != DBL_MANT_DIG) {
        const may_t arguments[] = {may_text(text, strlen(text)), MAY_SMALL(may_precision_of(x))};
        output->failed |= arguments[0] == NULL;
        may_exchange_put_call(output, "float_bits", 2, arguments);
    } else {
        put_literal(output, style, text, x);
    }
    may_free(text);
}
