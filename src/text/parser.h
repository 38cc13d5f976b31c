/* The expression parser. It evaluates as it reads, and keeps no tree: a function's body or a
 * sum's term is read again each time, and a dry run only finds where an expression ends. */
#ifndef MAY_TEXT_PARSER_H
#define MAY_TEXT_PARSER_H

#include "node/container.h"
#include "text/lexer.h"

enum {
    MAY_DEEPEST_NESTING = 100000 /* brackets, powers and calls of defined functions, together */
};

typedef struct may_parser may_parser_t;

/* What names mean is up to a later layer. */
typedef struct {
    /* A name's value; NULL stands for %. It is not asked in a dry run. */
    may_t (*lookup)(const may_parser_t *parser, may_t name);
    /* Reads a call, from its opening bracket to its closing one. */
    may_t (*call)(may_parser_t *parser, may_t name);
    /* Arithmetic on lists, for one of the signs + - * / ^, of which only a list divides; a range;
     * a comparison; or, for [, what the list of indexes b picks from a. */
    may_t (*operate)(int32_t sign, may_t a, may_t b);
    /* How a function or a command is called; "" if it has no usage, and NULL for other names. */
    const char *(*usage)(const may_parser_t *parser, may_t name);
} may_meanings_t;

struct may_parser {
    const char *text;
    size_t length;
    may_token_t token;
    const may_meanings_t *meanings;
    /* These three are the later layer's. */
    const struct may_scope *scope;
    const struct may_context *context;
    struct may_outline *outline;
    size_t brackets; /* inside which a newline is a space */
    size_t depth;
    size_t range[2]; /* where the latest range starts, and the token after it */
    bool exact;      /* floats are read as the fractions that they spell */
    bool dry;        /* values are dummies, and only syntax errors arise */
    bool ordered;    /* a dry run has met a step that does not commute with substitution */
    bool serial;     /* it has met a call that may be recursive, or use a file */
};

/* Moves to the first token at or after the offset. */
void may_parser_seek(may_parser_t *parser, size_t offset);

/* Moves past a token after which a newline ends nothing. */
void may_parser_continue(may_parser_t *parser);

/* These return NULL with the error placed in the text. An item may be an equation. */
may_t may_parse_expression(may_parser_t *parser);
may_t may_parse_item(may_parser_t *parser);

/* Reads a bracketed list of items. `starts`, unless NULL, gets the offset of each as a small
 * integer. */
bool may_parse_items(may_parser_t *parser, may_vector_t *items, may_vector_t *starts);

/* Moves past the bracket that closes this opening one. */
bool may_parser_close(may_parser_t *parser, int32_t opening, bool list);

/* Fails because the present token is not what was expected, and says what may have been meant
 * (slips.c). */
may_t may_parser_unexpected(const may_parser_t *parser, const char *expected);

/* Returns the value; if it is NULL, the error gets this place unless it has one. */
may_t may_parser_blame(const may_parser_t *parser, size_t offset, may_t value);

/* An expression with no operator that is looser than a sum. */
may_t may_parse_sum(may_parser_t *parser);

/* ---- Conditions and ranges (conditions.c) ---- */

/* Reads on in the expression at `start`, whose first sum has been read, or else is MAY_STAYS. */
may_t may_parse_condition(may_parser_t *parser, size_t start, may_t first);

/* Which truth a condition is. It fails if that is not decided. */
bool may_text_read_truth(bool *out, may_t x);

#endif
