/* The parser, from text to trees. Its functions return NULL with the error placed in the text. */
#ifndef MAY_TEXT_PARSER_H
#define MAY_TEXT_PARSER_H

#include "text/dialect.h"

enum {
    MAY_DEEPEST_NESTING = 100000, /* brackets, powers and blocks, together */
    MAY_KNOWN_NAMES = 32
};

typedef struct may_parser may_parser_t;

/* What names mean is up to a later layer. */
typedef struct {
    /* Sets the flags, code and meaning of a NAME or a CALL, from its name alone. */
    void (*resolve)(may_tree_t *tree);
    /* The value of a part of a long sum or list, which the tree then holds in its place. */
    may_t (*evaluate)(const may_parser_t *parser, const may_tree_t *tree);
    /* How a function or a command is called; "" if it has no usage, and NULL for other names. */
    const char *(*usage)(const may_parser_t *parser, may_t name);
} may_meanings_t;

/* The statement that is being read, which the next line may go on with. */
typedef struct {
    bool open;
    bool wrapped; /* an earlier line of it starts with an operator */
    size_t indent;
    uint64_t defined; /* the hash of the name that it defines, or 0 */
} may_wrap_t;

struct may_parser {
    const char *text;
    size_t length;
    const may_dialect_t *dialect; /* NULL for libmay's own syntax */
    const may_meanings_t *meanings;
    void *data; /* the later layer's */
    may_token_t token;
    size_t behind;   /* the end of the token before it */
    size_t brackets; /* inside which a newline is a space */
    size_t depth;
    size_t blocks;
    size_t line; /* where the line of the latest statement starts */
    bool eager;  /* what is read now will be evaluated once, and in the present scope */
    bool one_item;
    bool broken; /* a line ends before the token */
    may_wrap_t wrap;
    may_trees_t trees;
    uint32_t known_mask; /* which of these recent names and calls are in use */
    may_tree_t known[MAY_KNOWN_NAMES];
};

/* It is then at the first token. With `one_item`, line ends mean nothing. */
void may_parser_init(may_parser_t *parser, const char *text, size_t length,
                     const may_dialect_t *dialect, const may_meanings_t *meanings, bool one_item);
void may_parser_clear(may_parser_t *parser);

/* Frees the trees so far, whose values may then be released. */
void may_parser_reset(may_parser_t *parser);

/* The whole text, as an expression or an equation. */
const may_tree_t *may_parse_whole(may_parser_t *parser);

/* Moves to the next statement, and says whether there is one; and reads it (statements.c). */
bool may_parser_at_statement(may_parser_t *parser);
const may_tree_t *may_parse_statement(may_parser_t *parser);

/* False, with an error, if the text starts with a line that goes on with this earlier statement. */
bool may_parser_check_start(may_parser_t *parser, may_wrap_t earlier);

/* may_script_continues_p and may_script_joins_p, in the dialect of the state. */
bool may_text_continues(const may_dialect_t *dialect, may_continuation_t *state, const char *line,
                        size_t length);
bool may_text_joins(const may_dialect_t *dialect, const may_continuation_t *state, const char *line,
                    size_t length);

/* ---- Between the parser's files ---- */

/* Moves past the present token; and past one after which a newline ends nothing. */
void may_parser_advance(may_parser_t *parser);
void may_parser_continue(may_parser_t *parser);

/* At a newline: moves on to the operator with which the next line goes on, if it does. */
void may_parser_unwrap(may_parser_t *parser);

may_tree_t *may_parse_expression(may_parser_t *parser);
may_tree_t *may_parse_item(may_parser_t *parser);
may_tree_t *may_parse_name(may_parser_t *parser);

/* As libmay's own syntax has it. */
may_tree_t *may_parse_primary(may_parser_t *parser);

/* A node that is open for children. Adding NULL fails. */
typedef struct {
    may_tree_t *tree;
    may_tree_t **tail;
} may_branch_t;

may_branch_t may_parser_open(may_parser_t *parser, may_tree_kind_t kind, size_t start);
bool may_parser_add(may_branch_t *branch, may_tree_t *child);
may_tree_t *may_parser_close(const may_parser_t *parser, const may_branch_t *branch);

/* Adds the items from the present bracket to its partner. With `spread`, an item that is written as
 * a range gives its integers. A last comma, where the dialect allows one, sets the node's code. */
may_tree_t *may_parse_items(may_parser_t *parser, may_branch_t branch, bool spread);

/* The tree in libmay's terms. It may be NULL. */
may_tree_t *may_parser_translate(may_parser_t *parser, may_tree_t *tree);

/* function(parser), one level deeper. */
may_tree_t *may_parser_nest(may_parser_t *parser, may_tree_t *(*function)(may_parser_t *));

/* Gives the error this place, unless it has one. */
may_tree_t *may_parser_blame(const may_parser_t *parser, size_t offset);

/* Fails because the present token is not what was expected, and says what may have been meant
 * (slips.c). */
may_tree_t *may_parser_unexpected(const may_parser_t *parser, const char *expected);

#endif
