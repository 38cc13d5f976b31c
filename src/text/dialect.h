/* Another system's syntax, as far as the parser and the printer know it. They keep arithmetic,
 * conditions and statements for themselves, and leave the rest to the hooks of exchange/. */
#ifndef MAY_TEXT_DIALECT_H
#define MAY_TEXT_DIALECT_H

#include "text/lexer.h"
#include "text/tree.h"

struct may_parser;
struct may_output;
typedef struct may_dialect may_dialect_t;

typedef struct {
    /* As may_text_next_token, after a token of the kind `before`. */
    may_token_t (*token)(const may_dialect_t *dialect, const char *text, size_t length,
                         size_t offset, int32_t before);
    /* Past the comment that opens at the offset, or the rest of those *depth that are open there.
     * Those that do not close stay in *depth. */
    size_t (*skip_comment)(const may_dialect_t *dialect, const char *text, size_t length,
                           size_t offset, uint32_t *depth);
    /* Sets the value, the flags and the code of a NAME. */
    bool (*name)(const may_dialect_t *dialect, may_tree_t *tree, const char *text, size_t length);
    may_tree_t *(*primary)(struct may_parser *parser);
    /* Puts a tree into libmay's terms, in place. */
    bool (*translate)(struct may_parser *parser, may_tree_t *tree);

    /* These two are false where the printer's own way is right. */
    bool (*put_node)(struct may_output *output, may_t x);
    bool (*put_power)(struct may_output *output, may_t base, may_t exponent);
    /* Of libmay's name. A constant has no arguments. */
    void (*put_call)(struct may_output *output, const char *name, size_t count,
                     const may_t *arguments);
    void (*put_float)(struct may_output *output, may_t x);
} may_dialect_hooks_t;

struct may_dialect {
    const may_dialect_hooks_t *hooks;
    const char *title;
    const char *power; /* the sign that is written */
    int32_t assigns;   /* the token of an assignment */
    bool juxtaposes;   /* two values side by side are a product */
    bool terminated;   /* a line's end ends no statement */
    bool tuples;       /* round brackets with a comma are a list, and any list may end in a comma */
};

/* The dialect is NULL for libmay's own syntax. */
static inline may_token_t may_dialect_token(const may_dialect_t *dialect, const char *text,
                                            size_t length, may_token_t before)
{
    return dialect == NULL ? may_text_next_token(text, length, before.end)
                           : dialect->hooks->token(dialect, text, length, before.end, before.kind);
}

#endif
