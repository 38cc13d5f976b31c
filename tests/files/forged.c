/* Files that libmay did not write: damaged ones, and ones made by hand from doc/files.md. */
#include "files/seal.h"
#include "support/expressions.h"

/* Fields below 128 are one byte each. */
#define HEAD(kind, operands) (MAY_RECORD_##kind + 32 * (operands))
#define LONG_HEAD(kind, operands) (0x80 | HEAD(kind, (operands) % 4)), (operands) / 4
#define INTEGER(n) ((uint8_t)((n) < 0 ? -4 * (n)-2 : 4 * (n)))
#define BACK(n) (2 * (n)-1)
#define SYMBOL(letter) HEAD(SYMBOL, 0), 1, letter, 0
#define TRUTH HEAD(TEXT, 0), 4, 't', 'r', 'u', 'e', HEAD(CONDITION, 1), BACK(1)
#define HUNDRED_MILLION 0x80, 0x88, 0xde, 0xbe, 0x01
#define RECORDS(...) (const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__})

typedef struct {
    const uint8_t *records;
    size_t length;
    const char *outcome;
} forgery_t;

static void assert_refused(may_t x, may_status_t code, const char *cause)
{
    ck_assert_msg(x == NULL && may_error_code() == code && strstr(may_error_message(), cause),
                  "%s, not %s", test_text(x), cause);
    may_error_clear();
}

START_TEST(the_checksum_is_crc_32)
{
    ck_assert_uint_eq(may_file_checksum(0, (const uint8_t *)"123456789", 9), 0xcbf43926);
}
END_TEST

START_TEST(damage_is_refused_with_its_cause)
{
    size_t size = 0;
    uint8_t *bytes = (uint8_t *)may_save_bytes(&size, test_parse("[sin(x)^2 + 0.5, 3^70]"));
    assert_refused(may_load_bytes(bytes, 0), MAY_ERROR_FORMAT, "empty");
    for (size_t i = 1; i < size; i++) {
        assert_refused(may_load_bytes(bytes, i), MAY_ERROR_FORMAT, "cut short");
    }
    for (size_t bit = 0; bit < 8 * size; bit++) {
        bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
        assert_refused(may_load_bytes(bytes, size), MAY_ERROR_FORMAT,
                       bit < 64    ? "not one that libmay has saved"
                       : bit < 128 ? "bytes, and not"
                                   : "checksum");
        bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
    }
    assert_refused(test_load_records(bytes + 24, size - 24, 3), MAY_ERROR_FORMAT, "version 3");
    assert_refused(test_load_records(bytes, 0, 1), MAY_ERROR_FORMAT, "past the end");
    free(bytes);
}
END_TEST

/* As another release might write them: in another order, or not simplified. */
START_TEST(any_spelling_gives_the_canonical_value)
{
    const forgery_t files[] = {
        {RECORDS(HEAD(RATIONAL, 2), INTEGER(-6), INTEGER(4)), "-3/2"},
        {RECORDS(HEAD(INTEGER, 0), 3 << 2 | 3, 1, 1, 0), "-257"},
        {RECORDS(HEAD(FLOAT, 0), 3, INTEGER(-5), 3), "-1.25p3"},
        {RECORDS(HEAD(SYMBOL, 0), 1, 'x', 1 | 2 | 8), "assume(x, positive)"},
        {RECORDS(SYMBOL('x'), SYMBOL('y'), HEAD(PRODUCT, 3), BACK(1), BACK(2), BACK(1)), "x*y^2"},
        {RECORDS(SYMBOL('x'), LONG_HEAD(SUM, 6), INTEGER(1), INTEGER(5), BACK(1), INTEGER(2),
                 BACK(1), INTEGER(1)),
         "3*x + 5"},
        {RECORDS(HEAD(TEXT, 0), 3, 'c', 'o', 's', HEAD(FUNCTION, 2), BACK(1), INTEGER(0)), "1"},
        /* 3/y + 5 y x^2 - 1/y, over 2, in the generators y and x. */
        {RECORDS(SYMBOL('y'), SYMBOL('x'), HEAD(POLYNOMIAL, 3), BACK(2), BACK(1), INTEGER(2), 1, 0,
                 9, 3, 0, INTEGER(3), 2, 4 << 1, 4 << 1 | 1, INTEGER(5), 2, 3 << 1, 3 << 1 | 1,
                 INTEGER(-1)),
         "5/2*x^2*y + 1/y"},
        /* a b c^2 + c, where a and b are x, and c is 3. */
        {RECORDS(SYMBOL('x'), LONG_HEAD(POLYNOMIAL, 4), BACK(1), BACK(1), INTEGER(3), INTEGER(1), 0,
                 0, 2, 3, 2, 0, INTEGER(1), 3, 2 << 2, 2 << 2 | 1, 2 << 2 | 2, INTEGER(1)),
         "9*x^2 + 3"}};
    for (size_t i = 0; i < MAY_COUNT(files); i++) {
        assert_same(test_load_records(files[i].records, files[i].length, 1),
                    test_parse(files[i].outcome));
    }
}
END_TEST

START_TEST(invalid_records_are_refused)
{
    const forgery_t files[] = {
        {RECORDS(31), "byte 24 is refused: its kind is unknown"},
        {RECORDS(SYMBOL('x'), HEAD(LIST, 1), BACK(2)), "byte 28 is refused: an operand is no"},
        {RECORDS(HEAD(POWER, 1), 0), "wrong number of operands"},
        {RECORDS(0xf1, 0xff, 0xff, 0xff, 0xff, 0x7f), "past the end"},
        {RECORDS(1, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 2), "64 bits"},
        {RECORDS(HEAD(RATIONAL, 2), INTEGER(1), INTEGER(0)), "denominator"},
        {RECORDS(HEAD(POWER, 2), INTEGER(0), INTEGER(-1)), "division by zero"},
        {RECORDS(HEAD(FLOAT, 0), HUNDRED_MILLION, INTEGER(1), 0), "precision"},
        {RECORDS(HEAD(TEXT, 0), 1, 0xff), "UTF-8"},
        {RECORDS(SYMBOL('I')), "cannot be a name"},
        {RECORDS(HEAD(SYMBOL, 0), 1, 'x', 15), "no number has"},
        {RECORDS(HEAD(TEXT, 0), 2, 'g', 27, HEAD(FUNCTION, 2), BACK(1), 0), "has no function g"},
        {RECORDS(HEAD(LIST, 0), HEAD(SUM, 2), BACK(1), INTEGER(1)), "a list cannot"},
        {RECORDS(LONG_HEAD(ROOT, 4), INTEGER(2), 0, INTEGER(2), INTEGER(1)), "out of range"},
        {RECORDS(SYMBOL('x'), HEAD(POLYNOMIAL, 2), BACK(1), INTEGER(1), 0, 1, 1, 1, 4, INTEGER(1)),
         "out of range"},
        {RECORDS(HEAD(TEXT, 0), 3, 's', 'u', 'm', LONG_HEAD(UNEVALUATED, 5), BACK(1), 0, 0, 0, 0),
         "is a symbol"},
        {RECORDS(HEAD(TEXT, 0), 1, '=', HEAD(CONDITION, 3), BACK(1), 0, 0), "unknown name"},
        {RECORDS(HEAD(CONDITION, 1), INTEGER(1)), "unknown name"},
        {RECORDS(HEAD(TEXT, 0), 1, '<', HEAD(CONDITION, 2), BACK(1), 0), "wrong number"},
        {RECORDS(HEAD(TEXT, 0), 1, '<', HEAD(CONDITION, 3), BACK(1), BACK(1), 0), "a text cannot"},
        {RECORDS(HEAD(COMPLEX, 2), 0, INTEGER(1), HEAD(TEXT, 0), 1, '<', HEAD(CONDITION, 3),
                 BACK(1), BACK(2), 0),
         "only real values"},
        {RECORDS(HEAD(TEXT, 0), 2, 'o', 'r', HEAD(CONDITION, 3), BACK(1), 0, 0), "true or false"},
        {RECORDS(TRUTH, HEAD(TEXT, 0), 2, 'o', 'r', HEAD(CONDITION, 3), BACK(1), BACK(2), 0),
         "true or false"},
        {RECORDS(TRUTH, HEAD(SUM, 2), BACK(1), INTEGER(2)), "a condition cannot"},
        {RECORDS(HEAD(PIECEWISE, 1), 0), "wrong number"},
        {RECORDS(HEAD(PIECEWISE, 3), INTEGER(1), 0, 0), "true or false"},
        {RECORDS(LONG_HEAD(RANGE, 4), 0, 0, INTEGER(1), 0), "that of a symbol"},
        {RECORDS(SYMBOL('x'), LONG_HEAD(RANGE, 4), BACK(1), 0, BACK(1), 0), "between constants"},
        {RECORDS(SYMBOL('x'), LONG_HEAD(RANGE, 4), BACK(1), 0, INTEGER(1), INTEGER(8)),
         "that of a symbol"},
        {RECORDS(SYMBOL('x'), LONG_HEAD(RANGE, 4), BACK(1), INTEGER(2), INTEGER(1), 0),
         "no number has"},
        {RECORDS(SYMBOL('x'), HEAD(COMPLEX, 2), 0, INTEGER(1), LONG_HEAD(RANGE, 4), BACK(2), 0,
                 BACK(1), 0),
         "only real values"},
        {RECORDS(SYMBOL('x'), HEAD(LIST, 0), LONG_HEAD(SERIES, 5), BACK(1), BACK(2), 0, 0,
                 INTEGER(8)),
         "unknown caveat"}};
    for (size_t i = 0; i < MAY_COUNT(files); i++) {
        assert_refused(test_load_records(files[i].records, files[i].length, 2), MAY_ERROR_FORMAT,
                       files[i].outcome);
    }
}
END_TEST

START_TEST(a_short_file_gets_little_work)
{
    const forgery_t files[] = {
        {RECORDS(HEAD(POWER, 2), INTEGER(3), HUNDRED_MILLION), "3^(10^8)"},
        {RECORDS(HEAD(TEXT, 0), 5, 'g', 'a', 'm', 'm', 'a', HEAD(FUNCTION, 2), BACK(1), 0x80, 0xb4,
                 0x89, 0x13),
         "gamma(10^7)"},
        {RECORDS(LONG_HEAD(ROOT, 6), INTEGER(9), 0, 0, INTEGER(3), INTEGER(1), INTEGER(5),
                 HEAD(POWER, 2), BACK(1), HUNDRED_MILLION),
         "ROOTOF(9, 5*x + 3, x)^(10^8)"},
        {RECORDS(HEAD(FLOAT, 0), 20, 0x80, 0x80, 0x80, 1, HUNDRED_MILLION, HEAD(TEXT, 0), 4, 'c',
                 'e', 'i', 'l', HEAD(FUNCTION, 2), BACK(1), BACK(2)),
         "ceil(2.0^(2*10^8))"},
        {RECORDS(HEAD(FLOAT, 0), HUNDRED_MILLION, 0, 0, HEAD(COMPLEX, 2), BACK(1), INTEGER(1)),
         "0.0p400000000 + I"},
        {RECORDS(HEAD(SYMBOL, 0), 4, 'e', 'r', 'f', 'c', 0, SYMBOL('x'), HEAD(CALL, 2), BACK(2),
                 BACK(1), HEAD(LIST, 1), 0x80, 0x80, 0x40, HEAD(PARTIAL, 2), BACK(2), BACK(1)),
         "diff(erfc(x), x, 2^18)"}};
    for (size_t i = 0; i < MAY_COUNT(files); i++) {
        const may_t x = test_load_records(files[i].records, files[i].length, 1);
        ck_assert_msg(x == NULL, "%s was computed", files[i].outcome);
        assert_refused(x, MAY_ERROR_LIMIT, "more work");
    }
    ck_assert_ptr_nonnull(test_parse("2^(10^8)"));
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, the_checksum_is_crc_32);
    tcase_add_test(tests, damage_is_refused_with_its_cause);
    tcase_add_test(tests, any_spelling_gives_the_canonical_value);
    tcase_add_test(tests, invalid_records_are_refused);
    tcase_add_test(tests, a_short_file_gets_little_work);
}
