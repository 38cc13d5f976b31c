/* A polynomial whose exponents lie on a line, as those of x^n - y^n do, is one in a single quotient
 * of monomials, and its factors are those of that. */
#include "poly/factor/methods.h"
#include "poly/factor/univariate.h"

typedef struct {
    uint32_t variables;
    int64_t *step;   /* toward the first term; its exponents have no common divisor */
    uint64_t *start; /* the exponents of the last term */
    uint64_t *own;   /* those of any, and then its monomial */
    uint32_t moving; /* a variable that the step changes */
} line_t;

/* Returns the number of steps from the last term to the first. */
static uint64_t find_step(line_t *line, const may_poly_t *a)
{
    may_layout_unpack(a->layout, line->start, may_poly_term(a, a->length - 1));
    may_layout_unpack(a->layout, line->own, a->terms);
    uint64_t steps = 0;
    for (uint32_t v = 0; v < line->variables; v++) {
        line->step[v] = (int64_t)(line->own[v] - line->start[v]);
        steps = may_word_gcd(steps, may_magnitude(line->step[v]));
        line->moving = line->step[v] != 0 ? v : line->moving;
    }
    for (uint32_t v = 0; steps > 0 && v < line->variables; v++) {
        line->step[v] /= (int64_t)steps;
    }
    return steps;
}

/* A monomial order keeps the order along a line, so the ends are the first term and the last. */
static bool read_line(fmpz_poly_t out, const line_t *line, const may_poly_t *a)
{
    for (size_t i = a->length; i-- > 0;) {
        may_layout_unpack(a->layout, line->own, may_poly_term(a, i));
        const uint32_t moving = line->moving;
        const int64_t steps =
            (int64_t)(line->own[moving] - line->start[moving]) / line->step[moving];
        for (uint32_t v = 0; v < line->variables; v++) {
            if ((may_i128)steps * line->step[v] != (int64_t)(line->own[v] - line->start[v])) {
                return false;
            }
        }
        may_integer_view_t view;
        fmpz_t coefficient;
        fmpz_init(coefficient);
        fmpz_set_mpz(coefficient, may_poly_coefficient(&view, a, i));
        fmpz_poly_set_coeff_fmpz(out, steps, coefficient);
        fmpz_clear(coefficient);
    }
    return true;
}

static bool add_factor(may_factors_t *out, const line_t *line, const fmpz_poly_t factor,
                       uint64_t exponent, uint64_t most_degree)
{
    may_poly_t poly;
    may_poly_init(&poly, line->variables, most_degree);
    bool going = true;
    for (slong k = factor->length; going && k-- > 0;) {
        for (uint32_t v = 0; v < line->variables; v++) {
            const int64_t step = line->step[v];
            line->own[v] = (uint64_t)(step * (step < 0 ? k - (factor->length - 1) : k));
        }
        may_layout_pack(poly.layout, line->own + line->variables, line->own);
        may_integer_view_t view;
        going = may_poly_push(&poly, line->own + line->variables,
                              may_view_fmpz(&view, factor->coeffs + k));
    }
    return may_poly_keep_if(&poly, going && may_poly_normalise(&poly)) &&
           may_factors_add(out, &poly, exponent);
}

bool may_factor_on_line(may_factors_t *out, bool *found, const may_poly_t *a, bool complete,
                        mpz_srcptr modulus)
{
    const uint32_t variables = a->layout.variables;
    uint64_t *words = may_allocate(3 * (size_t)variables + a->layout.words, sizeof *words);
    *found = false;
    if (words == NULL) {
        return false;
    }
    line_t line = {variables, (int64_t *)words, words + variables, words + 2 * (size_t)variables,
                   0};
    fmpz_poly_t dense;
    fmpz_poly_factor_t factors;
    fmpz_poly_init(dense);
    fmpz_poly_factor_init(factors);
    const long most = may_factors_degree(complete ? MAY_FACTORS_COMPLETE : MAY_FACTORS_SQUAREFREE);
    *found = find_step(&line, a) <= (uint64_t)most && read_line(dense, &line, a);
    bool going = !*found || may_dense_factor_modulo(factors, dense, complete, modulus);
    for (slong i = 0; going && i < factors->num; i++) {
        going =
            add_factor(out, &line, factors->p + i, (uint64_t)factors->exp[i], may_poly_degree(a));
    }
    fmpz_poly_factor_clear(factors);
    fmpz_poly_clear(dense);
    may_free(words);
    return going;
}
