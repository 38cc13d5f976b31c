/* Tokens of the language. */
#ifndef MAY_TEXT_LEXER_H
#define MAY_TEXT_LEXER_H

#include "node/node.h"

/* Any other token is its ASCII sign: + - * / ^ ! % = , ; ( ) [ ] { } */
enum {
    MAY_TOKEN_END = 256,
    MAY_TOKEN_NEWLINE,
    MAY_TOKEN_NAME,
    MAY_TOKEN_INTEGER,
    MAY_TOKEN_FLOAT,
    MAY_TOKEN_TEXT,         /* in double quotes, with \\, \" and \n */
    MAY_TOKEN_OPEN_TEXT,    /* the quote of one that has another escape, or no end on its line */
    MAY_TOKEN_DEFINE,       /* := */
    MAY_TOKEN_STRANGE,      /* a character that the language does not use */
    MAY_TOKEN_NOT_TEXT,     /* a byte that is no part of UTF-8 text */
    MAY_TOKEN_LONE_MINUS,   /* the parser's name for one that may or may not go on with the line
                               before */
    MAY_TOKEN_OPEN_COMMENT, /* the start of another system's, which has no end */
    MAY_TOKEN_NOT,
    /* From here on, the operators that are looser than a sum. */
    MAY_TOKEN_RANGE,
    MAY_TOKEN_AND,
    MAY_TOKEN_OR,
    MAY_TOKEN_EQUAL,
    MAY_TOKEN_UNEQUAL,
    MAY_TOKEN_LESS,
    MAY_TOKEN_AT_MOST,
    MAY_TOKEN_GREATER,
    MAY_TOKEN_AT_LEAST
};

typedef struct {
    int32_t kind;
    size_t start;
    size_t end;
} may_token_t;

/* The first token at or after the offset, past spaces and comments. */
may_token_t may_text_next_token(const char *text, size_t length, size_t offset);

/* Past a backslash at the end of a line, and the next line's indentation; or else 0. */
size_t may_text_skip_break(const char *text, size_t length, size_t at);

/* Past digits, and such breaks before them. */
size_t may_text_skip_digits(const char *text, size_t length, size_t at);

bool may_text_ends_value(int32_t kind);

may_place_t may_text_place_of(const char *text, size_t offset);

/* Gives the thread's error the place of this offset. */
void may_text_place_error(const char *text, size_t offset);

/* ---- Numbers (decimal.c) ----
 *
 * A float literal has the thread's precision, unless it has more digits than that needs, when it
 * has the bits that hold its digits, or ends in pN, when it has N bits. */

/* The fewest bits from which every decimal of so many digits comes back. */
mpfr_prec_t may_text_precision_holding(size_t digits);

/* The float of that precision nearest to the first digits of the float x. */
may_t may_text_round_to_digits(may_t x, size_t digits, mpfr_prec_t precision);

may_t may_text_read_integer(const char *digits, size_t length);
may_t may_text_read_float(const char *text, size_t length);

/* The fraction that the literal of a float spells; with a huge exponent, the float. */
may_t may_text_read_decimal(const char *text, size_t length);

/* The magnitude of a float as a literal that reads back as it. The caller frees it by may_free. */
char *may_text_of_float(may_t x);

#endif
