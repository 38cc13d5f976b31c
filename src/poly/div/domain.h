/* Packed polynomials over a domain of coefficients: the integers or their residues, or the integers
 * with a root theta of a monic irreducible polynomial, which is then the last variable.
 *
 * A polynomial is REDUCED if its coefficients are the residues nearest to 0, and its degree in
 * theta is below the domain's. The functions here take and give reduced polynomials. Unlike in
 * poly.h, an output is initialised and may be an operand, and the caller drops it after failure
 * too. A polynomial may be BORROWED, and dropping it then frees nothing. */
#ifndef MAY_POLY_DIV_DOMAIN_H
#define MAY_POLY_DIV_DOMAIN_H

#include "poly/core/fmpz.h"
#include "poly/core/terms.h"

#define MAY_NO_VARIABLE UINT32_MAX

/* It owns only its rule, so a copy that is not cleared may differ in the other fields. */
typedef struct {
    uint32_t variables; /* theta included */
    mpz_srcptr modulus; /* or NULL, as it is with theta */
    slong degree;       /* of theta; 0 without */
    const fmpz_poly_struct *minimal;
    may_poly_t rule; /* the value of theta^degree */

    /* Which term leads: the first, or else that of the lexicographic order, which starts with the
     * main variable if there is one. It is lexicographic with theta. */
    bool lexicographic;
    uint32_t main;
} may_poly_domain_t;

static inline may_poly_domain_t may_domain_of(uint32_t variables, mpz_srcptr modulus)
{
    return (may_poly_domain_t){.variables = variables, .modulus = modulus, .main = MAY_NO_VARIABLE};
}

/* Makes the last variable a root of a polynomial, which the caller keeps. */
bool may_domain_adjoin(may_poly_domain_t *domain, const fmpz_poly_t minimal);

static inline void may_domain_clear(may_poly_domain_t *domain)
{
    may_poly_clear(&domain->rule);
}

/* How many variables come before theta. */
static inline uint32_t may_domain_unknowns(const may_poly_domain_t *domain)
{
    return domain->variables - (domain->degree > 0);
}

/* ---- Holding ---- */

static inline may_poly_t may_domain_zero(const may_poly_domain_t *domain)
{
    return (may_poly_t){.layout = may_layout_for(domain->variables, 0)};
}

static inline may_poly_t may_poly_borrow(const may_poly_t *a)
{
    return a->length > 0 ? may_poly_view(a, 0, a->length) : (may_poly_t){.layout = a->layout};
}

static inline bool may_poly_is_borrowed(const may_poly_t *a)
{
    return a->term_capacity == 0 && a->length > 0;
}

/* Leaves it 0. */
void may_poly_drop(may_poly_t *a);

/* The list ends with NULL. */
void may_poly_drop_all(may_poly_t *first, ...) __attribute__((sentinel));

/* Moves a value to `out` if it was made, and passes that on. */
bool may_poly_put(may_poly_t *out, may_poly_t *value, bool made);

/* Gives a borrowed polynomial its own copy. */
bool may_poly_own(may_poly_t *a);

/* ---- Questions ---- */

static inline bool may_poly_is_one(const may_poly_t *a)
{
    return a->length == 1 && may_poly_degree(a) == 0 && may_poly_word(a, 0) == may_small_word(1);
}

static inline uint64_t may_poly_exponent(const may_poly_t *a, size_t index, uint32_t variable)
{
    return may_layout_field(a->layout, may_poly_term(a, index), variable + 1);
}

/* -1 for zero. */
int64_t may_poly_degree_in(const may_poly_t *a, uint32_t variable);

/* The variable before theta that occurs, if just one does; else MAY_NO_VARIABLE. */
uint32_t may_domain_only_variable(const may_poly_t *a, const may_poly_domain_t *domain);

bool may_domain_has_theta(const may_poly_t *a, const may_poly_domain_t *domain);

/* Whether it has no variable but theta. */
bool may_domain_is_constant(const may_poly_t *a, const may_poly_domain_t *domain);

/* The index of the leading term of a polynomial other than 0. */
size_t may_domain_leading_term(const may_poly_t *a, const may_poly_domain_t *domain);

/* The sign of its integer. */
int may_domain_sign(const may_poly_t *a, const may_poly_domain_t *domain);

/* The coefficient of its monomial in the variables before theta. */
bool may_domain_leading(may_poly_t *out, const may_poly_t *a, const may_poly_domain_t *domain);

/* ---- Arithmetic ---- */

bool may_domain_set(may_poly_t *out, const may_poly_t *a);

/* number * variable^exponent, and a dense polynomial in the variable. They are not reduced. */
bool may_domain_set_term(may_poly_t *out, int64_t number, uint32_t variable, uint64_t exponent);
bool may_domain_set_integer(may_poly_t *out, mpz_srcptr integer);
bool may_domain_set_dense(may_poly_t *out, const fmpz_poly_t a, uint32_t variable);

/* At most one variable occurs in a. */
void may_domain_get_dense(fmpz_poly_t out, const may_poly_t *a);

bool may_domain_reduce(may_poly_t *a, const may_poly_domain_t *domain);

/* a + times * b. */
bool may_domain_add(may_poly_t *out, const may_poly_t *a, const may_poly_t *b, int64_t times,
                    const may_poly_domain_t *domain);
bool may_domain_negate(may_poly_t *a, const may_poly_domain_t *domain);
bool may_domain_mul(may_poly_t *out, const may_poly_t *a, const may_poly_t *b,
                    const may_poly_domain_t *domain);
bool may_domain_pow(may_poly_t *out, const may_poly_t *a, uint64_t exponent,
                    const may_poly_domain_t *domain);
bool may_domain_derivative(may_poly_t *out, const may_poly_t *a, uint32_t variable,
                           const may_poly_domain_t *domain);

/* Refuses a power that cannot fit. */
bool may_domain_check_power(const may_poly_t *a, uint64_t exponent,
                            const may_poly_domain_t *domain);

/* ---- Units and quotients (units.c) ---- */

/* Multiplies a, and `other` unless it is NULL, by the constant that gives a the leading coefficient
 * 1 under a modulus, and otherwise a positive integer one and leaves no content in common. */
bool may_domain_normalise(may_poly_t *a, may_poly_t *other, const may_poly_domain_t *domain);

/* The greatest monomial without theta that divides both, times the gcd of their coefficients if
 * those are integers. Neither is 0. */
bool may_domain_common_term(may_poly_t *out, const may_poly_t *a, const may_poly_t *b,
                            const may_poly_domain_t *domain);

/* For a term that divides it over the integers. */
bool may_poly_divide_by_term(may_poly_t *a, const may_poly_t *term);

/* Divides a polynomial other than 0 by that monomial, and normalises it. */
bool may_domain_strip(may_poly_t *a, const may_poly_domain_t *domain);

/* Sets *exact if b divides a over the field of fractions; then scale * a = out * b, for an integer
 * scale that may be NULL. b is not 0, and is normalised if it has theta (long.c). */
bool may_domain_divide(may_poly_t *out, may_poly_t *scale, bool *exact, const may_poly_t *a,
                       const may_poly_t *b, const may_poly_domain_t *domain);

/* a / b, normalised, for a normalised divisor. */
bool may_domain_cofactor(may_poly_t *out, const may_poly_t *a, const may_poly_t *b,
                         const may_poly_domain_t *domain);

/* ---- Coefficients in some of the variables, as may_poly_split has them ---- */

typedef struct {
    may_poly_t monomials;
    may_poly_t *parts;
} may_parts_t;

/* They are cleared after failure too. */
bool may_parts_init(may_parts_t *parts, const may_poly_t *a, const bool *chosen);
bool may_parts_init_in(may_parts_t *parts, const may_poly_t *a, uint32_t variable);
void may_parts_clear(may_parts_t *parts);

#endif
