/* Numbers to and from decimal digits, whatever the locale. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "expr/number/number.h"
#include "runtime/long_gmp.h"
#include "text/lexer.h"

enum {
    WORD_DIGITS = 18,
    PLAIN_ZEROS = 4, /* after the point, before an exponent is used */
    SUFFIX_BYTES = 64
};

may_t may_text_read_integer(const char *digits, size_t length)
{
    if (length <= WORD_DIGITS) {
        int64_t value = 0;
        for (size_t i = 0; i < length; i++) {
            value = 10 * value + (digits[i] - '0');
        }
        return MAY_SMALL(value);
    }
    char *copy =
        may_check_integer_bits((double)length * log2(10)) ? may_allocate(length + 1, 1) : NULL;
    if (copy == NULL) {
        return NULL;
    }
    *(char *)mempcpy(copy, digits, length) = '\0';
    mpz_t value;
    mpz_init(value);
    const may_t result = may_take_mpz(value, may_long_set_digits(value, copy));
    may_free(copy);
    return result;
}

/* The digits that tell all floats of a precision apart. */
static size_t digits_for(mpfr_prec_t precision)
{
    return mpfr_get_str_ndigits(10, precision);
}

mpfr_prec_t may_text_precision_holding(size_t digits)
{
    return (mpfr_prec_t)((double)digits * log2(10)) + 2;
}

/* Sets out to digits * 10^exponent. The buffer has room after the digits. */
static bool read_scaled(mpfr_ptr out, char *digits, size_t count, int64_t exponent)
{
    snprintf(digits + count, SUFFIX_BYTES, "e%lld", (long long)exponent);
    const bool read = may_long_set_float_digits(out, digits);
    digits[count] = '\0';
    return read;
}

may_t may_text_read_float(const char *text, size_t length)
{
    char *copy = may_allocate(length + SUFFIX_BYTES, 1);
    mpfr_prec_t precision = may_kernel_prec(0);
    if (copy == NULL || precision == 0) {
        may_free(copy);
        return NULL;
    }
    *(char *)mempcpy(copy, text, length) = '\0';
    const char *suffix = strchr(copy, 'p');
    const char *mark = strpbrk(copy, "eE");
    const int64_t stated = mark != NULL ? strtoll(mark + 1, NULL, 10) : 0;
    int64_t exponent = MAY_MAX(MAY_MIN(stated, MAY_SMALL_LIMIT), -MAY_SMALL_LIMIT);
    const int64_t bits = suffix != NULL ? strtoll(suffix + 1, NULL, 10) : 0;
    size_t count = 0;
    bool after_point = false;
    for (const char *at = copy; *at == '.' || (*at >= '0' && *at <= '9'); at++) {
        const char character = *at;
        exponent -= after_point;
        after_point = after_point || character == '.';
        if (character != '.' && (count > 0 || character != '0')) {
            copy[count++] = character;
        }
    }
    if (suffix != NULL || count > digits_for(precision)) {
        precision = suffix != NULL ? bits : may_text_precision_holding(count);
    }
    may_t result = NULL;
    if (precision < 1 || (uint64_t)precision > MAY_MAX_INTEGER_BITS) {
        may_error_set(MAY_ERROR_LIMIT, "a precision is between 1 and 2^31 bits");
    } else if (may_check_integer_bits((double)precision)) {
        may_use_caches();
        mpfr_t value;
        mpfr_init2(value, precision);
        mpfr_set_zero(value, 1);
        if (count == 0 || read_scaled(value, copy, count, exponent)) {
            result = may_float_result(value, count > 0);
        }
        mpfr_clear(value);
    }
    may_free(copy);
    return result;
}

/* At a precision that holds all its digits, a float is meant as just those. */
may_t may_text_read_decimal(const char *text, size_t length)
{
    const mpfr_prec_t usual = may_kernel_prec(may_text_precision_holding(length));
    const may_t x = usual != 0 ? may_text_read_float(text, length) : NULL;
    may_kernel_prec(usual);
    mpfr_t view;
    if (x != NULL && !may_is_zero(x) &&
        labs(mpfr_get_exp(may_view_float(view, x))) > MAY_MOST_MEANT_EXPONENT) {
        return may_text_read_float(text, length);
    }
    return may_exact_number(x, MAY_AS_MEANT);
}

/* Rounds the magnitude to 0.digits * 10^*point, and says whether that reads back as it. After an
 * error that is unknown. */
static may_truth_t try_digits(char *digits, mpfr_exp_t *point, mpfr_srcptr magnitude, size_t count)
{
    mpfr_t back;
    mpfr_init2(back, mpfr_get_prec(magnitude));
    may_truth_t same = MAY_UNKNOWN;
    if (may_long_get_float_digits(digits, point, count, magnitude) &&
        read_scaled(back, digits, count, *point - (int64_t)count)) {
        same = mpfr_equal_p(back, magnitude) ? MAY_YES : MAY_NO;
    }
    mpfr_clear(back);
    return same;
}

/* Few digits that read back. If some string of two digits under the full count does, it is the
 * rounding to that count, less its zeros. The count is 0 after an error. */
static size_t shortest_digits(char *digits, mpfr_exp_t *point, mpfr_srcptr magnitude)
{
    const size_t full = digits_for(mpfr_get_prec(magnitude));
    size_t count = MAY_MAX(full, 3) - 2;
    may_truth_t same;
    while ((same = try_digits(digits, point, magnitude, count)) == MAY_NO && count < full) {
        count++;
    }
    if (same == MAY_UNKNOWN) {
        return 0;
    }
    while (count > 1 && digits[count - 1] == '0') {
        count--;
    }
    return count;
}

/* Writes 0.digits * 10^point with at most `most` significant digits. */
static char *lay_out(char *out, const char *digits, size_t count, int64_t point, size_t most)
{
    const bool plain = point >= -PLAIN_ZEROS && point < (int64_t)most;
    const int64_t before = plain ? point : 1;
    if (before <= 0) {
        out = mempcpy(out, "0.0000", 2 + (size_t)-before);
    }
    const size_t total = MAY_MAX(count, (size_t)MAY_MAX(before + 1, 0));
    for (size_t i = 0; i < total; i++) {
        if (i > 0 && (int64_t)i == before) {
            *out++ = '.';
        }
        *out++ = (char)(i < count ? digits[i] : '0');
    }
    *out = '\0';
    return plain ? out : out + sprintf(out, "e%lld", (long long)point - 1);
}

may_t may_text_round_to_digits(may_t x, size_t digits, mpfr_prec_t precision)
{
    char *text = may_allocate(digits + SUFFIX_BYTES + 2, 1);
    if (text == NULL) {
        return NULL;
    }
    mpfr_t view;
    mpfr_t value;
    mpfr_exp_t point = 0;
    mpfr_init2(value, precision);
    const bool rounded = may_long_get_float_digits(text, &point, digits, may_view_float(view, x)) &&
                         read_scaled(value, text, strlen(text), point - (int64_t)digits);
    const may_t result = rounded ? may_float_result(value, !may_is_zero(x)) : NULL;
    mpfr_clear(value);
    may_free(text);
    return result;
}

char *may_text_of_float(may_t x)
{
    may_use_caches();
    const mpfr_prec_t precision = may_precision_of(x);
    const mpfr_prec_t usual = may_kernel_prec(0);
    const size_t full = digits_for(precision);
    char *text = usual != 0 ? may_allocate(2, full + SUFFIX_BYTES) : NULL;
    if (text == NULL) {
        return NULL;
    }
    char *digits = text + full + SUFFIX_BYTES;
    mpfr_t magnitude;
    may_view_float(magnitude, x);
    mpfr_abs(magnitude, magnitude, MPFR_RNDN); /* in place, this only sets the view's sign */
    mpfr_exp_t point = 1;
    const bool zero = may_is_zero(x);
    const size_t held = (size_t)((double)(precision - 1) / log2(10));
    const bool told_by_digits = !zero && held > digits_for(usual) &&
                                precision == may_text_precision_holding(held) &&
                                try_digits(digits, &point, magnitude, held) == MAY_YES;
    const size_t count = told_by_digits ? held
                         : zero         ? 0
                                        : shortest_digits(digits, &point, magnitude);
    if (count == 0 && !zero) {
        may_free(text);
        return NULL;
    }
    char *end = lay_out(text, digits, count, point, told_by_digits ? held : full);
    if (precision != usual && !told_by_digits) {
        sprintf(end, "p%lld", (long long)precision);
    }
    return text;
}
