/* Packed sparse polynomials over the integers. This layer knows no expressions.
 *
 * A term is one record: exponent words, then a coefficient word. The exponent words hold equal
 * fields, from the high bits of the first word down: the total degree, then each variable. No
 * field straddles two words, and unused bits are zero. So comparing the words in order compares
 * monomials by degree and then lexicographically, and adding them multiplies monomials.
 *
 * Every function here takes and returns polynomials in NORMAL FORM, in which equal polynomials
 * have equal bytes:
 *   - terms fall strictly, and no coefficient is zero;
 *   - the layout is may_layout_for(variables, total degree);
 *   - a coefficient in [-2^62, 2^62) stands in its word; the magnitude of any other stands in
 *     `limbs`, without leading zeros, in the order of the terms and without gaps.
 *
 * `out` is uninitialised on entry and is no operand. The caller clears it after success; after
 * failure it owns nothing, and clearing it is harmless. Operands have the same variables. Large
 * jobs run in parallel, and no result depends on the number of threads. */
#ifndef MAY_POLY_CORE_POLY_H
#define MAY_POLY_CORE_POLY_H

#include "runtime/runtime.h"

/* Total degrees stay below this; a result that would not is a MAY_ERROR_LIMIT. */
#define MAY_POLY_DEGREE_LIMIT (UINT64_C(1) << 62)

typedef struct {
    uint32_t variables; /* may be 0 */
    uint32_t words;     /* exponent words in a term */
    uint32_t bits;      /* of one field: 64 / per_word */
    uint32_t per_word;  /* fields in a word */
} may_layout_t;

typedef struct {
    may_layout_t layout;
    size_t length;
    uint64_t *terms;
    size_t limb_count;
    mp_limb_t *limbs;
    size_t term_capacity;
    size_t limb_capacity;
} may_poly_t;

/* Called before MPFR or FLINT is used: the thread will free their caches when it ends, and the
 * public call will leave MPFR's exponent range and flags as the host had them. */
void may_use_caches(void);

/* ---- Monomials ---- */

/* The fewest words that hold the degree, with the fields as wide as those words allow. */
may_layout_t may_layout_for(uint32_t variables, uint64_t degree);

/* Field 0 is the total degree, and field v + 1 the exponent of variable v. */
static inline uint64_t may_layout_field(may_layout_t layout, const uint64_t *term, uint32_t field)
{
    const uint32_t above = field % layout.per_word * layout.bits;
    return term[field / layout.per_word] << above >> (64 - layout.bits);
}

/* Between a term's exponent words and one exponent for each variable. */
void may_layout_pack(may_layout_t layout, uint64_t *term, const uint64_t *exponents);
void may_layout_unpack(may_layout_t layout, uint64_t *exponents, const uint64_t *term);

static inline const uint64_t *may_poly_term(const may_poly_t *poly, size_t index)
{
    return poly->terms + index * (poly->layout.words + 1);
}

/* The total degree; 0 for the zero polynomial. */
static inline uint64_t may_poly_degree(const may_poly_t *poly)
{
    return poly->length == 0 ? 0 : poly->terms[0] >> (64 - poly->layout.bits);
}

/* ---- Coefficients ----
 *
 * An odd word is 2c + 1. An even word is offset << 28 | size << 2 | negative << 1, where the
 * magnitude is the `size` limbs from limbs[offset]. */

static inline uint64_t may_poly_word(const may_poly_t *poly, size_t index)
{
    return may_poly_term(poly, index)[poly->layout.words];
}

/* A read-only GMP view of a coefficient, valid while the view and the polynomial are. */
typedef struct {
    mpz_t integer;
    mp_limb_t limb;
} may_integer_view_t;

static inline mpz_srcptr may_view_small(may_integer_view_t *view, int64_t value)
{
    view->limb = value < 0 ? -(uint64_t)value : (uint64_t)value;
    *view->integer = (__mpz_struct){0, (value > 0) - (value < 0), &view->limb};
    return view->integer;
}

static inline mpz_srcptr may_poly_coefficient(may_integer_view_t *view, const may_poly_t *poly,
                                              size_t index)
{
    const uint64_t word = may_poly_word(poly, index);
    if (word & 1) {
        return may_view_small(view, (int64_t)word >> 1);
    }
    const int size = (int)(word >> 2 & 0x3ffffff);
    *view->integer = (__mpz_struct){0, word & 2 ? -size : size, poly->limbs + (word >> 28)};
    return view->integer;
}

/* By Stein's binary algorithm. */
static inline uint64_t may_word_gcd(uint64_t a, uint64_t b)
{
    if (a == 0 || b == 0) {
        return a | b;
    }
    const int twos = __builtin_ctzll(a | b);
    a >>= __builtin_ctzll(a);
    b >>= __builtin_ctzll(b);
    while (a != b) {
        const int shift = __builtin_ctzll(a - b);
        const uint64_t least = MAY_MIN(a, b);
        a = (MAY_MAX(a, b) - least) >> shift;
        b = least;
    }
    return a << twos;
}

/* ---- Making and comparing ---- */

/* An empty polynomial whose layout holds the degree. It allocates nothing, and with degree 0 it
 * is the zero polynomial in normal form. */
void may_poly_init(may_poly_t *poly, uint32_t variables, uint64_t degree);
void may_poly_clear(may_poly_t *poly);

/* Appends a term, given by exponent words in the polynomial's layout. Terms may come in any
 * order, repeat, or be zero, until may_poly_normalise sorts and combines them in place. That
 * takes linear time if they already fall. After failure the caller still clears the polynomial. */
bool may_poly_push(may_poly_t *poly, const uint64_t *monomial, mpz_srcptr coefficient);
bool may_poly_normalise(may_poly_t *poly);

/* Gives unused capacity back, before a polynomial is kept for long. */
void may_poly_shrink(may_poly_t *poly);

/* coefficient * variable^exponent; the variable is ignored for the exponent 0. */
bool may_poly_set_term(may_poly_t *out, uint32_t variables, mpz_srcptr coefficient,
                       uint32_t variable, uint64_t exponent);

bool may_poly_copy(may_poly_t *out, const may_poly_t *a);
bool may_poly_equal(const may_poly_t *a, const may_poly_t *b); /* serial: it spawns no task */
uint64_t may_poly_hash(const may_poly_t *a);
uint64_t may_hash_words(const uint64_t *words, size_t count, uint64_t seed);

/* ---- Exponents ---- */

/* Each variable's lowest and highest exponent; 0 for the zero polynomial. */
bool may_poly_ranges(uint64_t *lowest, uint64_t *highest, const may_poly_t *a);

/* Sets used[v] if variable v occurs. Cheaper than the ranges. */
bool may_poly_used(bool *used, const may_poly_t *a);

/* Changes the variables, keeping their order. Variable v of a becomes variable place[v] of out,
 * or is dropped where place[v] is MAY_POLY_DROP, which needs it to have one exponent throughout.
 * Then shift[w], if shift is not NULL, is added to every exponent of variable w of out; none
 * becomes negative. */
#define MAY_POLY_DROP UINT32_MAX
bool may_poly_remap(may_poly_t *out, const may_poly_t *a, uint32_t variables, const uint32_t *place,
                    const int64_t *shift);

/* Puts a monomial in the new variables for each variable. Row v of `rows` has its exponents, and
 * one more row those of a monomial that multiplies the whole. They may be negative, so long as no
 * term's image has a negative exponent, or a total degree above `degree`. */
bool may_poly_substitute(may_poly_t *out, const may_poly_t *a, uint32_t variables,
                         const int64_t *rows, uint64_t degree);

/* The coefficient of variable^exponent, in the same variables. */
bool may_poly_slice(may_poly_t *out, const may_poly_t *a, uint32_t variable, uint64_t exponent);

/* Writes a as the sum of monomial[i] * part[i], where the monomials are distinct and in the chosen
 * variables, and the parts in the others. `monomials` has them as its terms, with coefficient 1.
 * All keep a's variables. The caller clears each part and frees *parts with may_free. */
bool may_poly_split(may_poly_t *monomials, may_poly_t **parts, const may_poly_t *a,
                    const bool *chosen);

/* ---- Linear operations ---- */

/* a * a_factor + b * b_factor. */
bool may_poly_combine(may_poly_t *out, const may_poly_t *a, mpz_srcptr a_factor,
                      const may_poly_t *b, mpz_srcptr b_factor);

/* a * factor / divisor, where the divisor divides every coefficient of a. */
bool may_poly_scale(may_poly_t *out, const may_poly_t *a, mpz_srcptr factor, mpz_srcptr divisor);

/* a * factor, with the residues in (-modulus/2, modulus/2] as coefficients. */
bool may_poly_residues(may_poly_t *out, const may_poly_t *a, mpz_srcptr factor, mpz_srcptr modulus);

/* Replaces gcd, which is positive, by its gcd with all coefficients; stops early at 1. */
bool may_poly_content_gcd(mpz_t gcd, const may_poly_t *a);

/* Multiplies each term by its exponent of the variable plus the offset. With offset 0 that is
 * x d/dx, which `lower` divides by x to give the derivative. */
bool may_poly_weigh(may_poly_t *out, const may_poly_t *a, uint32_t variable, int64_t offset,
                    bool lower);

/* Puts numerator / denominator for the variable, and multiplies by denominator^highest, where
 * highest is the variable's highest exponent. The variable stays, unused. */
bool may_poly_evaluate(may_poly_t *out, const may_poly_t *a, uint32_t variable,
                       mpz_srcptr numerator, mpz_srcptr denominator);

/* ---- Products ---- */

/* These choose their kernel, and refuse at once a result that cannot fit in memory. */
bool may_poly_mul(may_poly_t *out, const may_poly_t *a, const may_poly_t *b);
bool may_poly_pow(may_poly_t *out, const may_poly_t *a, uint64_t exponent);

/* The terms of a * b whose exponent of the variable, or whose total degree if the variable is
 * MAY_POLY_TOTAL, is below the bound. */
#define MAY_POLY_TOTAL UINT32_MAX
bool may_poly_mul_truncated(may_poly_t *out, const may_poly_t *a, const may_poly_t *b,
                            uint32_t variable, uint64_t bound);

/* Sets *exact, and out to a / b if b, which is not zero, divides a over the integers; else to 0. */
bool may_poly_divide(may_poly_t *out, bool *exact, const may_poly_t *a, const may_poly_t *b);

/* Reduces a by the rule  denominator * variable^degree = rule, where the rule has a lower degree
 * in the variable, may hold other variables, and the denominator is positive. The remainder is
 * out / denominator^*scale. */
bool may_poly_reduce(may_poly_t *out, uint64_t *scale, const may_poly_t *a, uint32_t variable,
                     uint64_t degree, const may_poly_t *rule, mpz_srcptr denominator);

#endif
