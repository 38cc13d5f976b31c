/* Expressions as fractions of FLINT's integer polynomials.
 *
 * A factor base^exponent is split along the terms of its exponent into ATOMS base^unit, each to a
 * rational power. An atom gives one variable, base^(unit / n), for the least n that makes all its
 * powers whole; so sqrt(x) and x, or exp(x) and exp(2x), are powers of one variable.
 *
 * The coefficients are in Q, or modulo the thread's modulus, or in the number field of the
 * algebraic constants that occur. That field is Q(theta), and theta is then the last variable. A
 * polynomial is REDUCED if its coefficients are symmetric residues, or are of lower degree in theta
 * than the field. The functions here take and give reduced polynomials, and an output may be an
 * operand. A ring may be shared by tasks. */
#ifndef MAY_RATFUN_FLINT_H
#define MAY_RATFUN_FLINT_H

#include "basic/dense.h"
#include "expr/ball/ball.h"
#include "expr/number/number.h"
#include "ratfun/direct.h"

#include <flint/fmpq.h>
#include <flint/fmpq_poly.h>
#include <flint/fmpz_mod_mpoly.h>
#include <flint/fmpz_mpoly.h>
#include <flint/fmpz_mpoly_factor.h>
#include <flint/fmpz_poly.h>
#include <flint/fmpz_vec.h>
#include <flint/nmod.h>
#include <flint/ulong_extras.h>

enum {
    MAY_FLINT_VARIABLES = MAY_RING_GENERATORS /* at most, theta included */
};

/* Over the integers its parts have no common factor but what reducing them has made. */
typedef struct {
    fmpz_mpoly_t num;
    fmpz_mpoly_t den;
} may_ratio_t;

typedef struct {
    may_t base;
    may_t unit;
    may_t value; /* base^(unit / parts) */
    int64_t parts;
    bool algebraic; /* a constant */
    bool free;      /* a free generator of packed sums */
    bool dependent; /* one of its powers is a fraction in the other variables */
    slong place;    /* its variable, or -1 if it lies in the field */
    fmpq_poly_t image;
} may_atom_t;

typedef struct {
    fmpz_mpoly_ctx_t context;
    slong variables;   /* theta included */
    may_atom_t *atoms; /* sorted as generators are */
    size_t atom_count;
    size_t atom_capacity;
    may_map_t atom_places;
    bool dependent;        /* some variable is, so that writing a polynomial may simplify it */
    bool no_field;         /* the algebraic constants are only dependent variables */
    bool light;            /* factoring fails where it would need a large norm */
    mpfr_prec_t precision; /* of the widest float among the coefficients, or 0 */

    fmpz_t modulus;        /* or 0 */
    slong degree;          /* of the field; 0 without theta */
    fmpz_poly_t minimal;   /* of theta; monic */
    fmpz_mpoly_t relation; /* the same */
    may_vector_t powers;   /* of theta, as expressions */

    may_map_t sums; /* how often each was met; then the values of those met twice */
    pthread_mutex_t lock;
} may_flint_t;

/* ---- Rings (atoms.c) ---- */

/* The ring of some operands, which are finite. The main variable, unless it is NULL, is variable 0,
 * and no other may depend on it. With it or theta the order is lexicographic, and otherwise that of
 * packed sums. The ring needs what this leaves on the stack, and is closed after failure too. */
bool may_flint_open(may_flint_t *ring, size_t count, const may_t *operands, may_t variable);
void may_flint_close(may_flint_t *ring);

/* Appends the triples (base, unit, rational) of a factor. The unit 0 marks an integer power of a
 * sum, a product or a float, which is no atom. */
bool may_ratfun_spell_atoms(may_vector_t *triples, may_t base, may_t exponent);
const may_atom_t *may_ratfun_find_atom(const may_flint_t *ring, may_t base, may_t unit);

/* Whether x is made of exact numbers, their radicals and ROOTOFs. */
bool may_ratfun_is_algebraic_constant(may_t x);

/* ---- To and from expressions (convert.c) ---- */

/* x is an operand of the ring, or a base in one. */
bool may_flint_read(may_ratio_t *out, may_flint_t *ring, may_t x);

/* If the ring is dependent, the result may be unexpanded, or a fraction. */
may_t may_flint_write(const may_flint_t *ring, const fmpz_mpoly_t poly);

/* The positive rational that leaves the terms of x coprime integer coefficients; 0 for 0. */
may_t may_ratfun_written_content(may_t x);

/* A normalised polynomial in theta may have such a content once it is written. This divides by it.
 */
may_t may_flint_write_primitive(may_t *content, const may_flint_t *ring, const fmpz_mpoly_t poly);

/* ---- The packed kernels (bridge.c) ---- */

/* Packed variable v is the ring's places[v], or is unused where that is negative; NULL stands for
 * the ring's own. The caller clears the packed polynomial, after failure too. */
bool may_mpoly_pack(may_poly_t *out, uint32_t count, const slong *places, const fmpz_mpoly_t a,
                    const may_flint_t *ring);
bool may_mpoly_unpack(fmpz_mpoly_t out, const may_poly_t *poly, const slong *places,
                      const may_flint_t *ring);

/* Over the integers, with theta as any variable. The quotient is 0 unless it is exact. */
bool may_mpoly_integer_mul(fmpz_mpoly_t out, const fmpz_mpoly_t a, const fmpz_mpoly_t b,
                           const may_flint_t *ring);
bool may_mpoly_integer_pow(fmpz_mpoly_t out, const fmpz_mpoly_t a, ulong exponent,
                           const may_flint_t *ring);
bool may_mpoly_integer_divide(fmpz_mpoly_t out, bool *exact, const fmpz_mpoly_t a,
                              const fmpz_mpoly_t b, const may_flint_t *ring);

/* As may_mpoly_integer_gcd, unless it clears *found. */
bool may_mpoly_packed_gcd(fmpz_mpoly_struct *const outs[3], bool *found, const fmpz_mpoly_t a,
                          const fmpz_mpoly_t b, const may_flint_t *ring);

/* The irreducible factors of a polynomial in several variables, unless it clears *found. */
bool may_mpoly_packed_factor(fmpz_mpoly_factor_t out, bool *found, const fmpz_mpoly_t a,
                             const may_flint_t *ring);

/* The value at a fixed point modulo a prime, by which FLINT's answers are checked. */
nmod_t may_ratfun_image_field(void);
ulong may_mpoly_image(const fmpz_mpoly_t a, const may_flint_t *ring);

/* ---- Arithmetic (ratio.c) ---- */

/* Each list ends with NULL. They start as zero. */
void may_mpoly_inits(const may_flint_t *ring, ...) __attribute__((sentinel));
void may_mpoly_clears(const may_flint_t *ring, ...) __attribute__((sentinel));
void may_ratio_inits(const may_flint_t *ring, ...) __attribute__((sentinel));
void may_ratio_clears(const may_flint_t *ring, ...) __attribute__((sentinel));

/* These refuse what would be too large for FLINT, which aborts when it runs out of memory. */
void may_mpoly_reduce(fmpz_mpoly_t poly, const may_flint_t *ring);
bool may_mpoly_mul(fmpz_mpoly_t out, const fmpz_mpoly_t a, const fmpz_mpoly_t b,
                   const may_flint_t *ring);
bool may_mpoly_pow(fmpz_mpoly_t out, const fmpz_mpoly_t a, ulong exponent, const may_flint_t *ring);

/* False, with an error, unless a dense algorithm can take these degrees, one for each variable; or
 * unless the power, or the gcd, is within bounds. */
bool may_ratfun_check_dense(const slong *degrees, slong most, const may_flint_t *ring);
bool may_mpoly_check_power(const fmpz_mpoly_t a, ulong exponent, const may_flint_t *ring);
bool may_ratfun_check_gcd(const fmpz_mpoly_t a, const fmpz_mpoly_t b, const may_flint_t *ring);

/* The gcd over the integers, with theta as any variable, and both cofactors unless they are NULL.
 * None is an operand. */
bool may_mpoly_integer_gcd(fmpz_mpoly_t gcd, fmpz_mpoly_t a_rest, fmpz_mpoly_t b_rest,
                           const fmpz_mpoly_t a, const fmpz_mpoly_t b, const may_flint_t *ring);

/* Whether it has a variable other than a symbol, and so may be zero in disguise. */
bool may_mpoly_can_hide_zero(const fmpz_mpoly_t poly, const may_flint_t *ring);

/* Whether it is zero, or may_test_zero shows that it is. */
bool may_mpoly_vanishes(const fmpz_mpoly_t poly, const may_flint_t *ring);

bool may_mpoly_has_theta(const fmpz_mpoly_t a, const may_flint_t *ring);

/* Whether it has no variable but theta. */
bool may_mpoly_is_constant(const fmpz_mpoly_t poly, const may_flint_t *ring);

void may_ratio_set(may_ratio_t *out, const may_ratio_t *a, const may_flint_t *ring);
void may_ratio_set_mpoly(may_ratio_t *out, const fmpz_mpoly_t a, const may_flint_t *ring);
bool may_ratio_of(may_ratio_t *out, const fmpz_mpoly_t above, const fmpz_mpoly_t below,
                  const may_flint_t *ring); /* cancelled */
bool may_ratio_add(may_ratio_t *out, const may_ratio_t *a, const may_ratio_t *b,
                   const may_flint_t *ring);
bool may_ratio_mul(may_ratio_t *out, const may_ratio_t *a, const may_ratio_t *b,
                   const may_flint_t *ring);
bool may_ratio_div(may_ratio_t *out, const may_ratio_t *a, const may_ratio_t *b,
                   const may_flint_t *ring);
bool may_ratio_pow(may_ratio_t *out, const may_ratio_t *a, slong exponent, const may_flint_t *ring);

/* ---- Divisors, over the ring's own coefficients (divisors.c) ---- */

/* Multiplies a, and `other` unless it is NULL, by the constant that gives a the leading coefficient
 * 1 under a modulus, and otherwise a positive integer one and leaves no content in common. */
bool may_mpoly_normalise(fmpz_mpoly_t a, fmpz_mpoly_t other, const may_flint_t *ring);

/* False, with an error, unless the modulus is 0 or a prime. */
bool may_ratfun_check_prime_modulus(const may_flint_t *ring);

/* The normalised gcd. */
bool may_mpoly_gcd(fmpz_mpoly_t out, const fmpz_mpoly_t a, const fmpz_mpoly_t b,
                   const may_flint_t *ring);

/* Lowest terms, with the denominator normalised. */
bool may_ratio_cancel(may_ratio_t *a, const may_flint_t *ring);

/* a / b, normalised, where b is a normalised divisor of a, and neither is zero. */
bool may_mpoly_cofactor(fmpz_mpoly_t out, const fmpz_mpoly_t a, const fmpz_mpoly_t b,
                        const may_flint_t *ring);

/* Between reduced polynomials and FLINT's modular ones. */
void may_ratfun_to_modular(fmpz_mod_mpoly_t out, const fmpz_mod_mpoly_ctx_t context,
                           const fmpz_mpoly_t a, const may_flint_t *ring);
void may_ratfun_from_modular(fmpz_mpoly_t out, const fmpz_mod_mpoly_t a,
                             const fmpz_mod_mpoly_ctx_t context, const may_flint_t *ring);

/* ---- Factors (irreducible.c) ---- */

/* Fills an empty list with the normalised factors, irreducible or only squarefree, and
 * leaves the constant out. */
bool may_mpoly_factor(fmpz_mpoly_factor_t out, const fmpz_mpoly_t a, bool complete,
                      const may_flint_t *ring);

/* Appends the irreducible factors, modulo a prime, of one that is not constant (kronecker.c). */
bool may_mpoly_factor_by_kronecker(fmpz_mpoly_factor_t out, const fmpz_mpoly_t a, ulong exponent,
                                   const may_flint_t *ring);

/* ---- Number fields (field.c, field_gcd.c) ---- */

/* Finds theta, and the image of each algebraic atom. The degree stays 0 if there is none. */
bool may_field_find(may_flint_t *ring);

/* The first coefficient of a nonzero polynomial, as a polynomial in theta. */
void may_field_leading(fmpz_poly_t out, const fmpz_mpoly_t a, const may_flint_t *ring);

/* False, with an error, if algebraic constants are left among the variables. */
bool may_field_check(const may_flint_t *ring);

/* scale * a = whole * b + rest, for a normalised b. No output is an operand. */
void may_field_divide(fmpz_t scale, fmpz_mpoly_t whole, fmpz_mpoly_t rest, const fmpz_mpoly_t a,
                      const fmpz_mpoly_t b, const may_flint_t *ring);

/* Whether the normalised b divides a; then scale * a = quotient * b. */
bool may_field_divides(fmpz_mpoly_t quotient, fmpz_t scale, const fmpz_mpoly_t a,
                       const fmpz_mpoly_t b, const may_flint_t *ring);

/* Of normalised polynomials. The output is no operand. */
bool may_field_gcd(fmpz_mpoly_t out, const fmpz_mpoly_t a, const fmpz_mpoly_t b,
                   const may_flint_t *ring);

/* Appends the irreducible factors of a normalised squarefree polynomial in that variable alone,
 * with the exponent; unless it clears *found. */
bool may_field_dense_factor(fmpz_mpoly_factor_t out, bool *found, const fmpz_mpoly_t a,
                            slong variable, ulong exponent, const may_flint_t *ring);

/* The product of the conjugates. */
bool may_field_norm(fmpz_mpoly_t out, const fmpz_mpoly_t a, const may_flint_t *ring);

/* ---- Polynomials in the main variable, with fractions as coefficients (univariate.c) ---- */

slong may_mpoly_degree(const fmpz_mpoly_t a, const may_flint_t *ring); /* -1 for zero */
void may_mpoly_leading(fmpz_mpoly_t out, const fmpz_mpoly_t a, const may_flint_t *ring);

/* False, with an error, unless a is one. Leading terms that are shown to be zero are dropped. */
bool may_ratfun_check_polynomial(may_ratio_t *a, const may_flint_t *ring);

/* Either output may be NULL. */
bool may_ratio_divide(may_ratio_t *quotient, may_ratio_t *remainder, const may_ratio_t *a,
                      const may_ratio_t *b, const may_flint_t *ring);

/* In any variable; it is not reduced by theta's relation. */
bool may_mpoly_resultant(fmpz_mpoly_t out, const fmpz_mpoly_t a, const fmpz_mpoly_t b,
                         slong variable, const may_flint_t *ring);

/* The factors of a, in which only that variable occurs, over the integers (factor.c). */
bool may_mpoly_dense_factor(fmpz_mpoly_factor_t out, const fmpz_mpoly_t a, slong variable,
                            bool complete, const may_flint_t *ring);

/* Subtracts a * b. */
bool may_ratio_submul(may_ratio_t *out, const may_ratio_t *a, const may_ratio_t *b,
                      const may_flint_t *ring);

/* The monic gcd, which is multiplier * a modulo b. The multiplier is no operand. */
bool may_ratio_euclid(may_ratio_t *gcd, may_ratio_t *multiplier, const may_ratio_t *a,
                      const may_ratio_t *b, const may_flint_t *ring);

/* For two polynomials of at most that degree, by Euclid's algorithm in balls at one point of their
 * other symbols (zero.c). It proves nothing. */
slong may_ratfun_guess_gcd_degree(may_t a, may_t b, may_t variable, slong degree);

/* ---- Commands (normal.c, job.c) ---- */

/* x with the arguments of its calls, and its radicands and exponents, in normal form. */
may_t may_ratfun_normal_inside(may_t x);

/* The numerator and the denominator as they are, with no number in common. */
bool may_ratio_write(may_t parts[2], const may_ratio_t *a, const may_flint_t *ring);

/* The list [numerator, denominator] of a, which this cancels; or their quotient; or that with a
 * number below multiplied out. */
may_t may_ratio_parts(may_ratio_t *a, const may_flint_t *ring);
may_t may_ratio_value(may_ratio_t *a, const may_flint_t *ring);
may_t may_ratio_polynomial(may_ratio_t *a, const may_flint_t *ring);

/* A job on one or two operands. It gets two cancelled fractions, which it may change. */
typedef may_t may_ratfun_ring_job_t(may_flint_t *ring, may_ratio_t *x);

/* Does all else that a command has to: lists, errors, the ring, floats and the stack. b and the
 * variable are MAY_STAYS where the job has none. */
may_t may_ratfun_run_in_ring(may_ratfun_ring_job_t *job, may_t a, may_t b, may_t variable);

/* The same, but that the direct job is tried first, on each item of a list too. */
may_t may_ratfun_run(may_direct_job_t *direct, may_ratfun_ring_job_t *job, may_t a, may_t b,
                     may_t variable);

#endif
