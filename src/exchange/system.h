/* The table that describes a system, and what reads and writes by it.
 *
 * A ROW pairs a text of the system with one of libmay's. The first that fits is taken:
 *   {"Sin", "sin"}                  the same function under another name;
 *   {"ArcTan[x, y]", "atan2(y, x)"} templates, in which each lone small letter is a HOLE;
 *   {"And", "and"}                  a call with any number of arguments, which shapes.c knows.
 * A hole takes anything, but as it is written i is a natural number, l a list, t a text, and v a
 * name or a call; c is read as a condition, and none is an option name = value. A row is written if
 * libmay's side is one call of holes and digits, so the other side must then be fit for the base of
 * a power. Names that only rows call are in script/conversions.c for reading, and in write.c for
 * writing.
 *
 * WORDS are a text of names with a space after each, in the order of strcmp. */
#ifndef MAY_EXCHANGE_SYSTEM_H
#define MAY_EXCHANGE_SYSTEM_H

#include "exchange/exchange.h"
#include "text/output.h"
#include "text/parser.h"

enum {
    MAY_BOTH = 0,
    MAY_READ = 1,    /* only */
    MAY_WRITE = 2,   /* only */
    MAY_KNOWN = 4,   /* the name is unmistakable, so libmay's own scripts accept it */
    MAY_SLOTTED = 8, /* the system's slot may stand in it */
};

/* A table ends with a NULL. A constant whose `own` is NULL has no counterpart. */
typedef struct {
    const char *foreign;
    const char *own;
    uint32_t use;
} may_row_t;

/* Signs of one character that are not listed are libmay's. Longer ones come first. */
typedef struct {
    const char *text;
    int32_t kind;
} may_spelling_t;

typedef struct {
    const char *open; /* NULL for none */
    const char *close;
} may_marks_t;

typedef enum {
    MAY_CASES_NONE,
    MAY_CASES_PAIRS,  /* f((v, c), ...) */
    MAY_CASES_LISTED, /* f[{{v, c}, ...}, v], with 0 if the last is left out */
    MAY_CASES_FLAT,   /* f(c, v, ..., v), likewise */
    MAY_CASES_IF      /* if c then v elseif ... else v */
} may_cases_shape_t;

typedef enum {
    MAY_FLOATS_NONE,
    MAY_FLOATS_CALLED, /* a precision other than a double's is given by the row float_bits */
    MAY_FLOATS_MARKED, /* 1.5`20*^3; and 2*^3 is exact */
    MAY_FLOATS_PADDED, /* the digits show the precision */
    MAY_FLOATS_BIG     /* the same, and then the exponent has a b; and 2. is exact */
} may_floats_t;

typedef struct {
    may_dialect_t dialect; /* first, so that the two convert */

    /* Tokens. */
    const may_spelling_t *signs;
    const char *line_comment;
    may_marks_t comment;   /* these nest */
    const char *quotes;    /* of texts */
    const char *exponents; /* the letters that start one */
    may_floats_t floats;
    bool margin_comment; /* a line comment starts in the first column only */

    /* Names. */
    char underscore;         /* what stands for one in a name, or 0 if that needs the escape */
    bool spells_letters;     /* \[Alpha] */
    bool owns_capitals;      /* any capitalised word may be among its variables and functions */
    bool escape_hides;       /* an escaped name is no constant or function of the system */
    may_marks_t escape;      /* of a symbol's name */
    may_marks_t call_escape; /* of a function's */
    const char *letters;     /* beyond libmay's */
    const char *keywords;    /* words */
    const char *variables;   /* words that mean something as a symbol, unless it is escaped */
    const char *functions;   /* the same for the name of a call */
    const char *slot;        /* the variable of a root's polynomial */
    const char *undefined;   /* the value of a piecewise that has none */

    /* Grammar. */
    const char *call;         /* the two brackets */
    const char *list;         /* likewise, or NULL */
    const char *list_calls;   /* words: calls that are the list of their arguments */
    const char *integer_call; /* one that is its argument, or NULL */
    may_marks_t matrix;       /* around its rows */
    const char *iterated;     /* words: calls that take several variables, as a nest does */
    bool outermost_first;     /* of those variables */
    bool ordered_variables;   /* each has its order after it */
    bool sets;                /* braces are read as a list too */
    bool towers;              /* a^b^c is a^(b^c), and no error */
    bool tight_logic;         /* connectives bind tighter than orders, and equalities are calls */
    bool real_roots;          /* (-8)^(1/3) may be -2 */
    bool primes;              /* f'[x] and Derivative[m, n][f][x, y] */
    may_cases_shape_t cases;

    const may_row_t *constants;
    const char *alike; /* words: functions that have libmay's name and meaning */
    const may_row_t *rows;
} may_system_t;

extern const may_system_t may_sympy, may_mathematica, may_maple, may_maxima, may_form;
extern const may_dialect_hooks_t may_exchange_hooks;

static inline const may_system_t *may_system_of(const may_dialect_t *dialect)
{
    return (const may_system_t *)dialect;
}

/* ---- Tables (systems.c) ---- */

/* The words may be NULL. */
bool may_exchange_among(const char *words, const char *name);

/* Whether a side of a row is this name, or starts with a call of it. */
static inline bool may_exchange_heads(const char *side, const char *name)
{
    side += *side == '\'';
    while (*name != '\0' && *side == *name) {
        side++;
        name++;
    }
    return *name == '\0' && (*side == '\0' || *side == '(' || *side == '[');
}

/* By the system's name, or NULL. */
const may_row_t *may_exchange_constant(const may_system_t *system, const char *name);

/* ---- Tokens (lexer.c) ---- */

may_token_t may_exchange_token(const may_dialect_t *dialect, const char *text, size_t length,
                               size_t offset, int32_t before);
size_t may_exchange_skip_comment(const may_dialect_t *dialect, const char *text, size_t length,
                                 size_t offset, uint32_t *depth);

/* A token's text without its line breaks. The caller frees it by may_free. */
char *may_exchange_unbroken(const char *text, size_t length);

/* ---- Names (names.c) ---- */

/* A name that can be a symbol gets that as its value. Any other is MAY_TREE_ALIEN, and has a value
 * that is spelt as in the text. The code says whether it was escaped. */
bool may_exchange_name(const may_dialect_t *dialect, may_tree_t *tree, const char *text,
                       size_t length);

/* Whether a call of this name has a meaning in the system. */
bool may_exchange_is_function(const may_system_t *system, const char *name);

void may_exchange_put_name(may_output_t *output, const char *name, bool called);

/* ---- Numbers (numbers.c) ---- */

may_t may_exchange_read_float(const may_system_t *system, const char *text, size_t length);
void may_exchange_put_float(may_output_t *output, may_t x);

/* ---- Trees (primaries.c, translate.c) ---- */

/* A call is an INDEX of a name, with a LIST for each pair of brackets, whose sign is the first. */
may_tree_t *may_exchange_primary(may_parser_t *parser);
bool may_exchange_translate(may_parser_t *parser, may_tree_t *tree);

/* ---- Writing (write.c) ---- */

bool may_exchange_put_node(may_output_t *output, may_t x);
bool may_exchange_put_power(may_output_t *output, may_t base, may_t exponent);
void may_exchange_put_call(may_output_t *output, const char *name, size_t count,
                           const may_t *arguments);

/* Fails because the system lacks this. */
void may_exchange_refuse(may_output_t *output, const char *what);

#endif
