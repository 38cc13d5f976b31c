/* What the files of the Risch-Norman method share (Norman and Moore, 1977; Bronstein, Symbolic
 * Integration I, second edition, 2005, chapter 10).
 *
 * A TOWER writes the integrand as a Laurent polynomial in generators, whose derivatives are such
 * polynomials too. A sum below the line or under a root is a generator itself, tied to its terms by
 * a RELATION: a polynomial that is zero. The antiderivative is sought as a Laurent polynomial plus
 * constant multiples of GUESSES, which are logarithms and other functions outside the tower. That
 * is a linear system. Every derivative and relation holds on the principal branches, and nothing
 * rests on the generators being independent. */
#ifndef MAY_CALCULUS_INTEGRAL_RISCH_RISCH_H
#define MAY_CALCULUS_INTEGRAL_RISCH_RISCH_H

#include "calculus/integral/risch/laurent.h"
#include "kernel/ntt/prime.h"
#include "ratfun/ratfun.h"

#include <flint/nmod_vec.h>

enum {
    MAY_MOST_RELATIONS = 2 * MAY_LAURENT_VARIABLES,
    MAY_MOST_GUESSES = 128
};

/* ---- tower.c ---- */

typedef enum {
    MAY_GENERATOR_PLAIN,    /* the symbol or a call, or a root of that */
    MAY_GENERATOR_COMPOUND, /* a sum or a product, or a root of that */
    MAY_GENERATOR_DIVISOR,  /* in a factored tower, an irreducible sum; no other sum is a generator
                             */
    MAY_GENERATOR_POWER     /* an exponential, or a power whose exponent is not rational */
} may_risch_kind_t;

/* The generator base^(unit / parts). */
typedef struct {
    may_risch_kind_t kind;
    may_t base;
    may_t unit;
    int parts;
    bool invertible;    /* an antiderivative may have negative powers of it */
    bool barred;        /* its derivative is not in the tower, so no antiderivative holds it */
    may_laurent_t rate; /* its derivative over itself */
    may_laurent_t definition; /* the base of a compound or a divisor */
    may_laurent_t argument;   /* a circular or hyperbolic function's; an exponential's logarithm */
    may_laurent_t speed;      /* the derivative of such a function's argument */
} may_risch_generator_t;

typedef struct {
    may_store_t store;
    may_t x;
    bool factored;
    size_t count;
    may_risch_generator_t generators[MAY_LAURENT_VARIABLES];
    size_t relation_count;
    may_laurent_t relations[MAY_MOST_RELATIONS];
    may_laurent_t integrand;
} may_tower_t;

/* Failure shows in the store, which the caller clears. */
void may_tower_build(may_tower_t *tower, may_t integrand, may_t x, bool factored);

/* The generator that is this call, or a root of it; or NULL. */
const may_risch_generator_t *may_tower_call(const may_tower_t *tower, may_function_id_t id,
                                            may_t argument);

/* The powers that make a generator's base, to an integer exponent. */
static inline may_powers_t may_risch_base_powers(const may_tower_t *tower,
                                                 const may_risch_generator_t *generator,
                                                 int exponent)
{
    return may_risch_one_power((size_t)(generator - tower->generators),
                               exponent * generator->parts);
}

/* Of a monomial: its derivative over itself, and its expression. */
may_laurent_t may_tower_rate(may_tower_t *tower, const may_powers_t *powers);
may_t may_tower_value(const may_tower_t *tower, const may_powers_t *powers);

may_laurent_t may_tower_derivative(may_tower_t *tower, may_laurent_t a);
may_t may_tower_write(const may_tower_t *tower, may_laurent_t a);

/* ---- shorten.c ---- */

/* As may_tower_write, in the shortest form that the relations readily give. */
may_t may_risch_write_shortly(const may_tower_t *tower, may_laurent_t a);

/* ---- guesses.c ---- */

/* If `inner` is not NULL, the value is a rational function of the guesses' symbol, and the
 * guess is its integral at that point. */
typedef struct {
    may_laurent_t derivative;
    may_t value;
    may_t inner;
} may_guess_t;

typedef struct {
    may_tower_t *tower;
    may_t symbol;
    size_t count;
    may_guess_t items[MAY_MOST_GUESSES];
} may_guesses_t;

void may_risch_add_guess(may_guesses_t *guesses, may_laurent_t derivative, may_t value,
                         may_t inner);

/* Logarithms and inverse functions; and erf, Ei and their kin (guesses_special.c). */
void may_risch_guess_elementary(may_guesses_t *guesses);
void may_risch_guess_special(may_guesses_t *guesses);

/* ---- field_image.c ---- */

typedef struct {
    may_ratfun_t ring;
    nmod_t field;
    ulong *point;
    may_prime_t prime; /* the same field */
} may_image_t;

/* For these constants and all rationals. It is closed after failure too. */
bool may_risch_image_open(may_image_t *image, size_t count, const may_t *constants);
void may_risch_image_close(may_image_t *image);

/* A pole counts as zero, which can only make a search miss. */
bool may_risch_image_of(ulong *out, may_image_t *image, may_t constant);

/* ---- ansatz.c ---- */

/* The equation: `target` is a combination of COLUMNS with constant coefficients. The column of a
 * monomial m is m (common + the sum of its exponent in v times rates[v]); any monomial times a
 * relation is a column; and so is the derivative of each guess. */
typedef struct {
    const may_guesses_t *guesses;
    may_laurent_t rates[MAY_LAURENT_VARIABLES];
    may_laurent_t common;
    may_laurent_t target;
    may_laurent_t multiplier; /* by which the equation was cleared of divisors */
    size_t work;              /* the votes and entries that a search may make for a short target */
} may_ansatz_t;

/* Finds the antiderivative's polynomial and the weight of each guess. It gives MAY_ONE if the
 * equation holds exactly for them. */
may_t may_risch_solve_ansatz(may_laurent_t *polynomial, may_t *weights, const may_ansatz_t *ansatz);

/* ---- undetermined.c ---- */

/* A summand times * constant * unknown of an equation; the right side has the unknown -1. */
typedef struct {
    uint32_t equation;
    int32_t unknown;
    int32_t times;
    may_t constant;
} may_summand_t;

/* Solves for independent unknowns, and checks every equation: MAY_ONE, or MAY_STAYS if one fails.
 * The constants are rational, or operands of the ring. */
may_t may_risch_solve_summands(may_t *values, size_t unknowns, may_summand_t *summands,
                               size_t count, may_ratfun_t *ring);

#endif
