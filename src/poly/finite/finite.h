/* Finite fields, chosen at run time, and vectors and dense polynomials over them. They serve the
 * methods that must work for any coefficients.
 *
 * An element is `width` words. Those of 0 are all 0, and those of 1 are 1 and then 0. Counts, steps
 * and lengths are in elements, and a polynomial starts with its constant term. For a number field
 * the "field" is F_p[theta], which may have zero divisors; inverting one fails. */
#ifndef MAY_POLY_FINITE_FINITE_H
#define MAY_POLY_FINITE_FINITE_H

#include "poly/div/domain.h"

enum {
    MAY_WIDEST_ELEMENT = 256
};

typedef uint64_t may_element_t[MAY_WIDEST_ELEMENT];

typedef enum {
    MAY_FINITE_PRIME,    /* a residue in a word */
    MAY_FINITE_LONG,     /* the limbs of a residue */
    MAY_FINITE_EXTENDED, /* DIGITS: the coefficients of the powers of a root, which are words */
    MAY_FINITE_TABLED    /* 1 more than the logarithm to the base of a root */
} may_finite_kind_t;

typedef struct {
    may_finite_kind_t kind;
    size_t width;
    size_t degree;
    bool algebraic;   /* the root is the domain's theta */
    nmod_t words;     /* the prime, unless it is long */
    mpz_srcptr prime; /* the domain's modulus */
    uint64_t *minus_one;
    uint64_t *rule; /* the digits of the root to the degree */

    /* Zech's tables. A code has the digits of an element in the base of the prime. */
    uint64_t units;
    uint32_t *codes;
    uint32_t *elements;
    uint32_t *successors;
} may_finite_t;

/* A field for images of a polynomial of that size, which is larger for a later attempt. Under a
 * modulus it is the prime field, or an extension of prime degree. Otherwise it is the domain modulo
 * a random prime. It is closed after failure too. */
bool may_finite_open(may_finite_t *field, const may_poly_domain_t *domain, const may_poly_t *size,
                     size_t attempt, uint64_t *seed);
void may_finite_close(may_finite_t *field);

/* ---- Elements ---- */

extern const may_element_t may_finite_one;

void may_finite_set(uint64_t *out, mpz_srcptr integer, const may_finite_t *field);
void may_finite_set_digits(uint64_t *out, const uint64_t *digits, const may_finite_t *field);

/* The residue nearest to 0. */
void may_finite_digit(mpz_t out, const uint64_t *a, size_t index, const may_finite_t *field);

/* These differ for the indices below the size of the field. The first is 0. */
void may_finite_nth(uint64_t *out, uint64_t index, const may_finite_t *field);

/* An element that has an inverse. */
void may_finite_draw(uint64_t *out, uint64_t *seed, const may_finite_t *field);

/* Says whether there is an inverse. The output may be the operand. */
bool may_finite_invert(uint64_t *out, const uint64_t *a, const may_finite_t *field);

/* ---- Vectors ---- */

/* Of zeros. It is freed with may_free. */
static inline uint64_t *may_finite_vector(size_t count, const may_finite_t *field)
{
    return may_allocate_zeroed(count + 1, field->width * sizeof(uint64_t));
}

static inline void may_finite_copy(uint64_t *out, const uint64_t *a, size_t count,
                                   const may_finite_t *field)
{
    memmove(out, a, count * field->width * sizeof *a);
}

static inline void may_finite_zero(uint64_t *out, size_t count, const may_finite_t *field)
{
    memset(out, 0, count * field->width * sizeof *out);
}

/* The length without the zeros at the end. */
size_t may_finite_trim(const uint64_t *a, size_t length, const may_finite_t *field);

static inline bool may_finite_is_zero(const uint64_t *a, const may_finite_t *field)
{
    return a[0] == 0 && (field->width == 1 || may_finite_trim(a, 1, field) == 0);
}

/* may_spend for so many products. The operations on vectors do not poll. */
bool may_finite_spend(size_t products, const may_finite_t *field);

/* The sum of a[i * a_step] b[i * b_step]. */
void may_finite_dot(uint64_t *out, const uint64_t *a, ptrdiff_t a_step, const uint64_t *b,
                    ptrdiff_t b_step, size_t count, const may_finite_t *field);

/* Multiplies a[i] by b[i * b_step]. */
void may_finite_multiply(uint64_t *a, const uint64_t *b, size_t b_step, size_t count,
                         const may_finite_t *field);

/* Adds factor * a[i] to out[i] for rising i, or subtracts it. The factor is not in `out`. */
void may_finite_addmul(uint64_t *out, const uint64_t *a, const uint64_t *factor, size_t count,
                       const may_finite_t *field);
void may_finite_submul(uint64_t *out, const uint64_t *a, const uint64_t *factor, size_t count,
                       const may_finite_t *field);

/* Adds a[i] to out[places[i]]. */
void may_finite_scatter(uint64_t *out, const size_t *places, const uint64_t *a, size_t count,
                        const may_finite_t *field);

/* 1, a, a^2, and so on. */
void may_finite_powers(uint64_t *out, const uint64_t *a, size_t count, const may_finite_t *field);

/* ---- Dense polynomials (dense.c) ---- */

/* Says whether the last coefficient has an inverse. */
bool may_finite_make_monic(uint64_t *a, size_t length, const may_finite_t *field);

/* Divides by the monic polynomial that has these coefficients below its degree. It leaves the
 * remainder in a below that degree, and the quotient from there on. */
bool may_finite_divide(uint64_t *a, size_t length, const uint64_t *tail, size_t degree,
                       const may_finite_t *field);

/* Puts the monic gcd in a, and spends b. *length is 0 if a zero divisor is met, or if a's last
 * coefficient is 0. */
bool may_finite_gcd(size_t *length, uint64_t *a, size_t a_length, uint64_t *b, size_t b_length,
                    const may_finite_t *field);

/* Replaces a by its inverse modulo a monic polynomial, if *found. Both have `degree` items. */
bool may_finite_invert_modulo(uint64_t *a, bool *found, const uint64_t *tail, size_t degree,
                              const may_finite_t *field);

/* For each of several sides, the sums of weight[i] node[i]^k, for the orders k from 0. That of an
 * order and a side is item (k * sides + side) * step. */
typedef struct {
    const uint64_t *items;
    size_t orders;
    size_t sides;
    size_t step;
} may_power_sums_t;

/* Adds the weights of each side in turn to a vector of zeros. The orders are at least as many as
 * the nodes. *solved is false if two nodes are equal, or if one more order does not fit. */
bool may_finite_find_weights(uint64_t *out, bool *solved, const may_power_sums_t *sums,
                             const uint64_t *nodes, size_t count, const may_finite_t *field);

/* Monic polynomials, of which the i-th has the items from offsets[i] to offsets[i + 1] below its
 * degree. */
typedef struct {
    uint64_t *tails;
    size_t *offsets;
    size_t count;
} may_monics_t;

/* With room for degrees that add up to this one. They are cleared after failure too. */
bool may_monics_init(may_monics_t *monics, size_t degree, const may_finite_t *field);
void may_monics_clear(may_monics_t *monics);

/* The irreducible factors of a monic polynomial over a true field; none if one is repeated. */
bool may_finite_factor(may_monics_t *out, const uint64_t *a, size_t length,
                       const may_finite_t *field);

#endif
