/* Expressions as fractions of packed polynomials.
 *
 * A factor base^exponent is split along the terms of its exponent into ATOMS base^unit, each to a
 * rational power. An atom gives one variable, base^(unit / n), for the least n that makes all its
 * powers whole; so sqrt(x) and x, or exp(x) and exp(2x), are powers of one variable.
 *
 * The coefficients are in Q, or modulo the thread's modulus, or in the number field of the
 * algebraic constants that occur. That field is Q(theta), and theta is then the last variable.
 * Polynomials follow the rules of poly/div/domain.h. A ring may be shared by tasks. */
#ifndef MAY_RATFUN_RATFUN_H
#define MAY_RATFUN_RATFUN_H

#include "basic/dense.h"
#include "expr/ball/ball.h"
#include "expr/number/number.h"
#include "ratfun/direct.h"
#include "ratfun/fraction.h"

#include <flint/fmpq.h>
#include <flint/fmpq_poly.h>

typedef struct {
    may_t base;
    may_t unit;
    may_t value; /* base^(unit / parts) */
    int64_t parts;
    bool algebraic; /* a constant */
    bool free;      /* a free generator of packed sums */
    bool dependent; /* one of its powers is a fraction in the other variables */
    uint32_t place; /* its variable, or MAY_NO_VARIABLE if it lies in the field */
    fmpq_poly_t image;
} may_atom_t;

struct may_ratfun {
    may_poly_domain_t domain;
    may_poly_domain_t integers; /* with the same variables, of which theta is one like the others */
    may_poly_t one;
    may_atom_t *atoms; /* sorted as generators are, and so are their variables */
    size_t atom_count;
    size_t atom_capacity;
    may_map_t atom_places;
    bool dependent;        /* some variable is, so that writing a polynomial may simplify it */
    bool no_field;         /* the algebraic constants are only dependent variables */
    bool symbolic;         /* all variables but theta are symbols */
    mpfr_prec_t precision; /* of the widest float among the coefficients, or 0 */

    may_integer_view_t modulus;
    bool composite;      /* the modulus is */
    fmpz_poly_t minimal; /* of theta; monic */
    may_vector_t powers; /* of theta, as expressions */

    may_map_t sums; /* how often each was met; then the values of those met twice */
    pthread_mutex_t lock;
};

/* ---- Rings (atoms.c) ---- */

/* The ring of some operands, which are finite. No other variable may depend on the main one, which
 * may be NULL. With it or theta the leading term is lexicographic, and otherwise the first. The
 * ring needs what this leaves on the stack, and is closed after failure too. */
bool may_ratfun_open(may_ratfun_t *ring, size_t count, const may_t *operands, may_t variable);
void may_ratfun_close(may_ratfun_t *ring);

/* False, with an error, if there is a modulus that is no prime. */
bool may_ratfun_check_prime(const may_ratfun_t *ring);

/* Appends the triples (base, unit, rational) of a factor. The unit 0 marks an integer power of a
 * sum, a product or a float, which is no atom. */
bool may_ratfun_spell_atoms(may_vector_t *triples, may_t base, may_t exponent);
const may_atom_t *may_ratfun_find_atom(const may_ratfun_t *ring, may_t base, may_t unit);

/* Whether x is made of exact numbers, their radicals and ROOTOFs. */
bool may_ratfun_is_algebraic_constant(may_t x);

/* ---- To and from expressions (read.c, write.c) ---- */

/* x is an operand of the ring, or a base in one, and outlasts the fraction. */
bool may_ratfun_read(may_fraction_t *out, may_ratfun_t *ring, may_t x);

/* If the ring is dependent, the result may be unexpanded, or a fraction. */
may_t may_ratfun_write(const may_ratfun_t *ring, const may_poly_t *poly);

/* The positive rational that leaves the terms of x coprime integer coefficients; 0 for 0. */
may_t may_ratfun_written_content(may_t x);

/* A normalised polynomial in theta may have such a content once it is written. This divides by it.
 */
may_t may_ratfun_write_primitive(may_t *content, const may_ratfun_t *ring, const may_poly_t *poly);

/* Whether it has a variable other than a symbol, and so may be zero in disguise. */
bool may_ratfun_can_hide_zero(const may_poly_t *poly, const may_ratfun_t *ring);

/* Whether it is zero, or may_test_zero shows that it is. */
bool may_ratfun_vanishes(const may_poly_t *poly, const may_ratfun_t *ring);

/* ---- Number fields (field.c) ---- */

/* Finds theta's polynomial, and the image of each algebraic atom. The domain's degree stays 0 if
 * there is none. */
bool may_field_find(may_ratfun_t *ring);

/* False, with an error, if algebraic constants are left among the variables. */
bool may_field_check(const may_ratfun_t *ring);

/* ---- Polynomials in the main variable, with fractions as coefficients (univariate.c) ---- */

/* Of the numerator; -1 for zero. */
static inline int64_t may_fraction_degree(const may_fraction_t *a, const may_ratfun_t *ring)
{
    return may_poly_degree_in(may_fraction_above(a), ring->domain.main);
}

bool may_fraction_leading(may_fraction_t *out, const may_fraction_t *a, const may_ratfun_t *ring);
bool may_fraction_set_variable(may_fraction_t *out, const may_ratfun_t *ring);

/* Appends the (exponent, coefficient) pairs, falling. */
bool may_fraction_append_coefficients(may_vector_t *pairs, const may_fraction_t *a,
                                      const may_ratfun_t *ring);

/* Leaves the numerator in a, and puts the denominator in `below`. */
bool may_fraction_separate(may_fraction_t *a, may_fraction_t *below, const may_ratfun_t *ring);

/* False, with an error, unless a is one. Leading terms that are shown to be zero are dropped. */
bool may_ratfun_check_polynomial(may_fraction_t *a, const may_ratfun_t *ring);

/* Either output may be NULL. */
bool may_fraction_divide(may_fraction_t *quotient, may_fraction_t *remainder,
                         const may_fraction_t *a, const may_fraction_t *b,
                         const may_ratfun_t *ring);

/* Subtracts a * b. */
bool may_fraction_submul(may_fraction_t *out, const may_fraction_t *a, const may_fraction_t *b,
                         const may_ratfun_t *ring);

/* The monic gcd, which is multiplier * a modulo b. The multiplier is no operand. */
bool may_fraction_euclid(may_fraction_t *gcd, may_fraction_t *multiplier, const may_fraction_t *a,
                         const may_fraction_t *b, const may_ratfun_t *ring);

/* For two polynomials of at most that degree, by Euclid's algorithm in balls at one point of their
 * other symbols (zero.c). It proves nothing. */
slong may_ratfun_guess_gcd_degree(may_t a, may_t b, may_t variable, slong degree);

/* ---- The zero test's points (zero.c) ---- */

/* A value that the symbol's assumptions allow. At point 1 it is positive if it may be. */
void may_sample_symbol(acb_ptr out, may_t symbol, uint64_t point, slong precision);

/* ---- Commands (normal.c, job.c) ---- */

/* x with the arguments of its calls, and its radicands and exponents, in normal form. */
may_t may_ratfun_normal_inside(may_t x);

/* The numerator and the denominator as they are, with no number in common. */
bool may_fraction_write(may_t parts[2], const may_fraction_t *a, const may_ratfun_t *ring);

/* The list [numerator, denominator] of a, which this cancels; or their quotient; or that with a
 * number below multiplied out. */
may_t may_fraction_parts(may_fraction_t *a, const may_ratfun_t *ring);
may_t may_fraction_value(may_fraction_t *a, const may_ratfun_t *ring);
may_t may_fraction_polynomial(may_fraction_t *a, const may_ratfun_t *ring);

/* A job on one or two operands. It gets two cancelled fractions, which it may change. */
typedef may_t may_ratfun_ring_job_t(may_ratfun_t *ring, may_fraction_t *x);

/* Does all else that a command has to: lists, errors, the ring, floats and the stack. b and the
 * variable are MAY_STAYS where the job has none. */
may_t may_ratfun_run_in_ring(may_ratfun_ring_job_t *job, may_t a, may_t b, may_t variable);

/* The same, but that the direct job is tried first, on each item of a list too. */
may_t may_ratfun_run(may_direct_job_t *direct, may_ratfun_ring_job_t *job, may_t a, may_t b,
                     may_t variable);

#endif
