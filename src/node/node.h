/* Nodes. Every value but a small integer is one immutable node, found through the intern table.
 *
 * A node is a header, `count` children and `words` words of plain data. Equality, hashing and
 * marking see only that shape; the kinds below give it meaning.
 *
 * Inside the library a function returns either a new node, which is on the stack, or a part of
 * an operand, which lives as long as the operand. Public functions always push their result. */
#ifndef MAY_NODE_NODE_H
#define MAY_NODE_NODE_H

#include "runtime/thread.h"

/* In the order in which they sort. */
typedef enum {
    MAY_NODE_SYMBOL,     /* tag, children: see assume/facts.h; words: key length, key, name */
    MAY_NODE_MONOMIAL,   /* (base, exponent) pairs by base, not just (b, 1); word: the degree */
    MAY_NODE_SCALED,     /* a coefficient other than 0 and 1, and a monomial, base or sum */
    MAY_NODE_FUNCTION,   /* tag: the entry in the function table; the arguments */
    MAY_NODE_CALL,       /* an undefined function: its name as a symbol, then the arguments */
    MAY_NODE_PARTIAL,    /* a call, and the list of its orders of derivation in each argument */
    MAY_NODE_DERIVATIVE, /* an expression with no complex derivative, and a symbol */
    MAY_NODE_BINDER,     /* tag: which; the arguments of its command. See calculus/calculus.h */
    MAY_NODE_PIECEWISE,  /* see condition/condition.h */
    MAY_NODE_SUM,        /* two or more (monomial, coefficient) pairs in term order */
    MAY_NODE_PACKED,     /* a sum as a polynomial; see packed.h */
    MAY_NODE_ROOTOF,     /* degree, index, then (exponent, coefficient) pairs, rising */
    MAY_NODE_CONSTANT,   /* tag: which */
    MAY_NODE_LIST,
    MAY_NODE_EQUATION,
    MAY_NODE_TRUTH,      /* tag: whether it is true */
    MAY_NODE_RELATION,   /* tag: its may_relation_t; the two sides */
    MAY_NODE_CONNECTIVE, /* tag: and, or */
    MAY_NODE_SERIES,     /* see series_node.h */
    MAY_NODE_BANDED,     /* see banded_node.h */
    MAY_NODE_TEXT,       /* words: its bytes, ended by zeros */
    MAY_NODE_COMPLEX,    /* real part, nonzero imaginary part: both exact or floats alike */
    MAY_NODE_FLOAT,      /* words: precision, sign, exponent, limbs */
    MAY_NODE_RATIONAL,   /* numerator, denominator above 1 */
    MAY_NODE_INTEGER     /* tag: negative; words: limbs. Or no node: an odd may_t is 2n + 1 */
} may_node_kind_t;

/* A switch on kinds has no default, so that a new kind does not compile until it is whole. */
#define MAY_CASE_NUMBERS    \
    case MAY_NODE_COMPLEX:  \
    case MAY_NODE_FLOAT:    \
    case MAY_NODE_RATIONAL: \
    case MAY_NODE_INTEGER
#define MAY_CASE_CONDITIONS \
    case MAY_NODE_TRUTH:    \
    case MAY_NODE_RELATION: \
    case MAY_NODE_CONNECTIVE

enum {
    MAY_TAG_PI,
    MAY_TAG_E,
    MAY_TAG_INF,
    MAY_TAG_EULER
};

enum {
    MAY_TAG_NUMERIC =
        3 /* of a call that has a value, so that its name does not count as a symbol */
};

/* The children are an expression and a symbol, and then those that are named. */
typedef enum {
    MAY_BINDER_ANTIDERIVATIVE,
    MAY_BINDER_INTEGRAL, /* two bounds */
    MAY_BINDER_SUM,      /* two bounds */
    MAY_BINDER_PRODUCT,  /* two bounds */
    MAY_BINDER_LIMIT,    /* the point; then the side, -1 or 1, unless it is both */
    MAY_BINDER_SERIES,   /* the point and the order */
    MAY_BINDER_TAYLOR    /* the point and the degree */
} may_binder_t;

enum {
    MAY_FLAG_INEXACT = 1,    /* holds a float, at any depth */
    MAY_FLAG_UNEXPANDED = 2, /* may hold something for expand to do, at any depth */
    MAY_FLAG_INFINITE = 4,   /* inf, or a sum or product that has it as an operand */
    MAY_FLAG_ALGEBRAIC = 8,  /* a polynomial in ROOTOFs without symbols, with exact coefficients */
    MAY_FLAG_REAL = 16,      /* real by its form, wherever it is defined */
    MAY_FLAG_LARGE = 32,     /* allocated alone, not in a page */
    MAY_FLAG_ASSUMED = 64,   /* holds a symbol with an assumption, at any depth */
    MAY_FLAG_OBJECT = 128,   /* a value of a user's type, or a term or sum that has one */
    MAY_FLAG_RANGED = 256,   /* holds a symbol with a bound other than 0, at any depth */
    MAY_FLAG_BANDED = 512,   /* holds a value that lies on the ranks of a cluster, at any depth */
    MAY_INHERITED_FLAGS = MAY_FLAG_INEXACT | MAY_FLAG_UNEXPANDED | MAY_FLAG_ASSUMED |
                          MAY_FLAG_RANGED | MAY_FLAG_BANDED
};

struct may_node {
    uint64_t hash;
    uint8_t kind;
    uint8_t tag;
    uint16_t flags;
    uint32_t count;
    uint32_t words;
    uint32_t symbols; /* one bit of 32 for each symbol in it */
    may_t child[];
};

/* The one outcome beside a value and an error: a rule does not apply, or a method has no answer. It
 * is no value. */
#define MAY_STAYS ((may_t)(uintptr_t)2)

static inline bool may_found(may_t x)
{
    return x != NULL && x != MAY_STAYS;
}

/* What was only tried: an error that may be forgiven counts as no answer. */
static inline may_t may_tried(may_t x)
{
    return x == NULL && may_forgive() ? MAY_STAYS : x;
}

/* ---- Small integers ---- */

#define MAY_SMALL_LIMIT (INT64_C(1) << 62)
#define MAY_SMALL(value) ((may_t)((uintptr_t)(int64_t)(value) << 1 | 1))
#define MAY_ZERO MAY_SMALL(0)
#define MAY_ONE MAY_SMALL(1)
#define MAY_TWO MAY_SMALL(2)
#define MAY_MINUS_ONE MAY_SMALL(-1)

static inline bool may_is_small(may_t x)
{
    return ((uintptr_t)x & 1) != 0;
}

static inline int64_t may_small_value(may_t x)
{
    return (intptr_t)x >> 1;
}

/* ---- Reading; x is not NULL ---- */

static inline may_node_kind_t may_node_kind(may_t x)
{
    return may_is_small(x) ? MAY_NODE_INTEGER : (may_node_kind_t)x->kind;
}

static inline bool may_is(may_t x, may_node_kind_t kind)
{
    return may_node_kind(x) == kind;
}

static inline bool may_has(may_t x, uint32_t flags)
{
    return ((may_is_small(x) ? MAY_FLAG_REAL : x->flags) & flags) != 0;
}

static inline uint32_t may_symbols(may_t x)
{
    return may_is_small(x) ? 0 : x->symbols;
}

/* The ends of a symbol's range are no parts of an expression. */
static inline size_t may_child_count(may_t x)
{
    return may_is_small(x) || x->kind == MAY_NODE_SYMBOL ? 0 : x->count;
}

static inline const uint64_t *may_words(may_t x)
{
    return (const uint64_t *)(x->child + x->count);
}

static inline bool may_is_number(may_t x)
{
    return may_node_kind(x) >= MAY_NODE_COMPLEX;
}

static inline bool may_is_real_number(may_t x)
{
    return may_node_kind(x) >= MAY_NODE_FLOAT;
}

static inline bool may_is_rational(may_t x)
{
    return may_node_kind(x) >= MAY_NODE_RATIONAL;
}

static inline bool may_is_sum(may_t x)
{
    return may_is(x, MAY_NODE_SUM) || may_is(x, MAY_NODE_PACKED);
}

static inline bool may_is_product(may_t x)
{
    return may_is(x, MAY_NODE_MONOMIAL) || may_is(x, MAY_NODE_SCALED);
}

static inline bool may_is_rootof(may_t x)
{
    return may_is(x, MAY_NODE_ROOTOF);
}

static inline bool may_is_tagged(may_t x, may_node_kind_t kind, uint32_t tag)
{
    return !may_is_small(x) && x->kind == kind && x->tag == tag;
}

static inline bool may_is_inf(may_t x)
{
    return may_is_tagged(x, MAY_NODE_CONSTANT, MAY_TAG_INF);
}

static inline bool may_is_e(may_t x)
{
    return may_is_tagged(x, MAY_NODE_CONSTANT, MAY_TAG_E);
}

static inline bool may_is_finite_constant(may_t x)
{
    return may_symbols(x) == 0 && !may_has(x, MAY_FLAG_INFINITE);
}

/* ---- Making ---- */

typedef struct {
    may_node_kind_t kind;
    uint32_t tag;
    uint32_t flags; /* beyond those that are inherited from the children */
    size_t count;
    const may_t *children;
    size_t words;
    const void *data;
} may_sketch_t;

/* The one node of this shape, which the caller has made canonical. A NULL child fails it. */
may_t may_intern(const may_sketch_t *sketch);

/* Builds with assertions ask this of each node (expr/form/canonical.c). */
bool may_is_canonical(may_t x);

/* The same for a packed sum; *taken says whether the heap now owns its polynomial. */
may_t may_intern_packed(const may_sketch_t *sketch, bool *taken);

/* The bytes that a node holds, its children left out. */
size_t may_node_bytes(may_t x);

/* A reference that does not keep its node alive. From may_weak_start on, the collector may write to
 * it, until it has `died` or the kernel has ended. */
typedef struct may_weak {
    may_t node;
    struct may_weak *next;
    atomic_bool died;
} may_weak_t;
void may_weak_start(may_weak_t *weak, may_t x);

/* ---- Atoms ---- */

may_t may_constant(uint32_t tag);

/* These take and give a name as it is spelt in text. One that is QUOTED stands between backquotes,
 * with its own doubled. */
may_t may_symbol(const char *name, size_t length);
const char *may_symbol_name(may_t symbol);

/* The name without its quotes. */
const char *may_symbol_bare_name(may_t symbol);

/* How many bytes at the start of the text are a quoted name. */
size_t may_quoted_length(const char *text, size_t length);

/* The bytes of a spelt name before the ' that a private one has. */
size_t may_public_length(const char *name);

may_t may_text(const char *bytes, size_t length); /* UTF-8 with no zero byte */

/* Reads one character and returns its bytes, or 0 if the text, which is not empty, is not UTF-8. */
size_t may_decode_utf8(uint32_t *code, const char *text, size_t length);

/* How many bytes at the start of the text are a name: a letter or _, then digits too. */
size_t may_name_length(const char *text, size_t length);

/* The value of a name that is reserved for a constant, or else MAY_STAYS. */
may_t may_named_constant(const char *name, size_t length);

/* Whether x is the symbol that a test gives where it has no proof. */
bool may_is_unknown(may_t x);

/* Whether x can take part in arithmetic. */
static inline bool may_is_operand(may_t x)
{
    return may_node_kind(x) < MAY_NODE_LIST || may_is_number(x);
}

static inline bool may_is_exact_and_finite(may_t x)
{
    return may_is_operand(x) && !may_has(x, MAY_FLAG_INEXACT | MAY_FLAG_INFINITE | MAY_FLAG_OBJECT);
}

/* Sets the error for what cannot, and is false. */
bool may_refuse_operand(may_t x);

/* may_is_operand, with an error unless x is NULL. */
static inline bool may_check_operand(may_t x)
{
    return x != NULL && (may_is_operand(x) || may_refuse_operand(x));
}

/* ---- Order ---- */

/* The total order of bases, generators and arguments. Symbols come first and numbers last. */
int may_order(may_t a, may_t b);

/* The order of monomials in a sum: by falling degree, then lexicographic. */
int may_term_order(may_t a, may_t b);

/* A stable sort of (monomial, coefficient) pairs into that order. */
bool may_sort_terms(may_t *pairs, size_t count);

#endif
