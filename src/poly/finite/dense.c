/* Dense polynomials over a finite field, by the classical methods. FLINT finds long gcds modulo a
 * prime of a word, and all factors. */
#include "poly/finite/finite.h"
#include "poly/modular/residues.h"
#include "runtime/long_flint.h"

#include <flint/fq_nmod.h>
#include <flint/fq_nmod_poly.h>
#include <flint/fq_nmod_poly_factor.h>

enum {
    HALVED_LENGTH = 1024 /* from which Euclid's algorithm by halves is quicker */
};

bool may_finite_make_monic(uint64_t *a, size_t length, const may_finite_t *field)
{
    may_element_t inverse;
    const bool found = may_finite_invert(inverse, a + (length - 1) * field->width, field);
    if (found) {
        may_finite_multiply(a, inverse, 0, length, field);
    }
    return found;
}

bool may_finite_divide(uint64_t *a, size_t length, const uint64_t *tail, size_t degree,
                       const may_finite_t *field)
{
    for (size_t i = length; i-- > degree;) {
        may_finite_submul(a + (i - degree) * field->width, tail, a + i * field->width, degree,
                          field);
        if (!may_finite_spend(degree + 1, field)) {
            return false;
        }
    }
    return true;
}

bool may_finite_gcd(size_t *length, uint64_t *a, size_t a_length, uint64_t *b, size_t b_length,
                    const may_finite_t *field)
{
    *length = 0;
    if (!may_finite_make_monic(a, a_length, field)) {
        return true;
    }
    b_length = may_finite_trim(b, b_length, field);
    if (field->kind == MAY_FINITE_PRIME &&
        MAY_MIN(a_length, b_length) >= may_threshold(HALVED_LENGTH, 12)) {
        return may_residues_gcd(a, length, (const uint64_t *const[]){a, b},
                                (const size_t[]){a_length, b_length}, false, field->words.n);
    }
    uint64_t *divisor = a;
    size_t divisor_length = a_length;
    for (;;) {
        if (!may_finite_divide(b, b_length, divisor, divisor_length - 1, field)) {
            return false;
        }
        const size_t rest = may_finite_trim(b, MAY_MIN(b_length, divisor_length - 1), field);
        if (rest == 0 || !may_finite_make_monic(b, rest, field)) {
            *length = rest == 0 ? divisor_length : 0;
            may_finite_copy(a, divisor, *length, field);
            return true;
        }
        uint64_t *const dividend = divisor;
        divisor = b;
        b = dividend;
        b_length = divisor_length;
        divisor_length = rest;
    }
}

/* Each remainder is its multiplier times a. */
bool may_finite_invert_modulo(uint64_t *a, bool *found, const uint64_t *tail, size_t degree,
                              const may_finite_t *field)
{
    const size_t width = field->width;
    const size_t pitch = (degree + 1) * width;
    uint64_t *room = may_finite_vector(4 * (degree + 1), field);
    *found = false;
    if (room == NULL) {
        return false;
    }
    uint64_t *const remainders[] = {room, room + pitch};
    uint64_t *const multipliers[] = {room + 2 * pitch, room + 3 * pitch};
    size_t lengths[] = {degree + 1, may_finite_trim(a, degree, field)};
    may_finite_copy(remainders[0], tail, degree, field);
    may_finite_copy(remainders[1], a, degree, field);
    remainders[0][degree * width] = multipliers[1][0] = 1;
    bool going = true;
    may_element_t inverse;
    for (size_t own = 1;
         going && !*found && lengths[own] > 0 &&
         may_finite_invert(inverse, remainders[own] + (lengths[own] - 1) * width, field);
         own = 1 - own) {
        const size_t other = 1 - own;
        const size_t low = lengths[own] - 1;
        may_finite_multiply(remainders[own], inverse, 0, low + 1, field);
        may_finite_multiply(multipliers[own], inverse, 0, degree, field);
        may_finite_copy(a, multipliers[own], degree, field);
        *found = low == 0;
        going = *found ||
                may_finite_divide(remainders[other], lengths[other], remainders[own], low, field);
        for (size_t i = 0; !*found && low + i < lengths[other]; i++) {
            may_finite_submul(multipliers[other] + i * width, multipliers[own],
                              remainders[other] + (low + i) * width, degree - i, field);
        }
        lengths[other] = may_finite_trim(remainders[other], low, field);
    }
    may_free(room);
    return going;
}

/* ---- Vandermonde systems ---- */

static bool multiply_lines(uint64_t *out, const uint64_t *nodes, size_t count,
                           const may_finite_t *field)
{
    const size_t width = field->width;
    out[count * width] = 1;
    for (size_t i = 0; i < count; i++) {
        uint64_t *low = out + (count - i - 1) * width;
        may_finite_submul(low, low + width, nodes + i * width, i + 1, field);
        if (!may_finite_spend(i, field)) {
            return false;
        }
    }
    return true;
}

/* With M the product of all t - node, a weight is M / (t - node) applied to the sums, over its
 * value at the node (Zippel 1990). Horner's rule gives those for all nodes side by side. */
bool may_finite_find_weights(uint64_t *out, bool *solved, const may_power_sums_t *sums,
                             const uint64_t *nodes, size_t count, const may_finite_t *field)
{
    const size_t width = field->width;
    const size_t pitch = sums->sides * sums->step;
    uint64_t *master = may_finite_vector(4 * count + 1, field);
    if (master == NULL) {
        return false;
    }
    uint64_t *quotients = master + (count + 1) * width;
    uint64_t *values = quotients + count * width;
    uint64_t *ones = values + count * width;
    may_finite_powers(ones, may_finite_one, count, field);
    bool going = multiply_lines(master, nodes, count, field);
    *solved = true;
    for (size_t side = 0; *solved && sums->orders > count && side < sums->sides; side++) {
        may_element_t excess;
        may_finite_dot(excess, master, 1, sums->items + side * sums->step * width, (ptrdiff_t)pitch,
                       count + 1, field);
        *solved = may_finite_is_zero(excess, field);
    }
    for (size_t k = count; going && *solved && k-- > 0;) {
        may_finite_multiply(quotients, nodes, 1, count, field);
        may_finite_addmul(quotients, ones, master + (k + 1) * width, count, field);
        may_finite_multiply(values, nodes, 1, count, field);
        may_finite_addmul(values, quotients, may_finite_one, count, field);
        for (size_t side = 0; side < sums->sides; side++) {
            may_finite_addmul(out + side * count * width, quotients,
                              sums->items + (k * pitch + side * sums->step) * width, count, field);
        }
        going = may_finite_spend((4 + sums->sides) * count, field);
    }
    for (size_t i = 0; *solved && i < count; i++) {
        *solved = may_finite_invert(values + i * width, values + i * width, field);
    }
    for (size_t side = 0; *solved && side < sums->sides; side++) {
        may_finite_multiply(out + side * count * width, values, 1, count, field);
    }
    may_free(master);
    return going;
}

/* ---- Factors ---- */

bool may_monics_init(may_monics_t *monics, size_t degree, const may_finite_t *field)
{
    *monics = (may_monics_t){may_finite_vector(degree, field),
                             may_allocate_zeroed(degree + 1, sizeof *monics->offsets), 0};
    return monics->tails != NULL && monics->offsets != NULL;
}

void may_monics_clear(may_monics_t *monics)
{
    may_free(monics->tails);
    may_free(monics->offsets);
}

/* A polynomial over the field is one over the integers, with the digits of each coefficient in
 * turn. */
static void run_factoring(const may_argument_t *x)
{
    const fmpz_poly_struct *a = x[1].value;
    nmod_poly_t digits;
    nmod_poly_init(digits, *(ulong *)x[3].value);
    fmpz_poly_get_nmod_poly(digits, x[2].value);
    const slong degree = nmod_poly_degree(digits);
    fq_nmod_ctx_t field;
    fq_nmod_poly_t poly;
    fq_nmod_poly_factor_t factors;
    fq_nmod_ctx_init_modulus(field, digits, "t");
    fq_nmod_poly_init(poly, field);
    fq_nmod_poly_factor_init(factors, field);
    for (slong i = 0; i < a->length; i += degree) {
        nmod_poly_zero(digits);
        for (slong j = 0; j < MAY_MIN(degree, a->length - i); j++) {
            nmod_poly_set_coeff_ui(digits, j, fmpz_fdiv_ui(a->coeffs + i + j, digits->mod.n));
        }
        fq_nmod_poly_set_coeff(poly, i / degree, digits, field);
    }
    fq_nmod_poly_factor(factors, digits, poly, field);
    fmpz_poly_t factor;
    fmpz_poly_init(factor);
    for (slong k = 0; k < factors->num; k++) {
        fmpz_poly_zero(factor);
        for (slong i = factors->poly[k].length * degree; i-- > 0;) {
            fmpz_poly_set_coeff_ui(
                factor, i,
                nmod_poly_get_coeff_ui(factors->poly[k].coeffs + i / degree, i % degree));
        }
        fmpz_poly_factor_insert(x[0].value, factor, factors->exp[k]);
    }
    fmpz_poly_clear(factor);
    fq_nmod_poly_factor_clear(factors, field);
    fq_nmod_poly_clear(poly, field);
    fq_nmod_ctx_clear(field);
    nmod_poly_clear(digits);
}

static bool factor_digits(fmpz_poly_factor_t out, const fmpz_poly_t a, const may_finite_t *field)
{
    if (field->degree == 1) {
        return may_residues_factor(out, a, true, field->prime);
    }
    fmpz_poly_t minimal;
    fmpz_poly_init(minimal);
    fmpz_poly_set_coeff_ui(minimal, (slong)field->degree, 1);
    for (size_t i = 0; i < field->degree; i++) {
        fmpz_poly_set_coeff_ui(minimal, (slong)i, nmod_neg(field->rule[i], field->words));
    }
    const ulong prime = field->words.n;
    const double length = (double)a->length;
    const may_estimate_t cost = {1000 * length * length, 1024 * length};
    const bool done =
        MAY_LONG_CALL(run_factoring, cost, MAY_OUT(fmpz_poly_factor, out), MAY_IN(fmpz_poly, a),
                      MAY_IN(fmpz_poly, minimal), MAY_IN_PLAIN(prime));
    fmpz_poly_clear(minimal);
    return done;
}

static void append_monic(may_monics_t *out, const fmpz_poly_t factor, const may_finite_t *field)
{
    const size_t degree = (size_t)fmpz_poly_degree(factor) / field->degree;
    const size_t offset = out->offsets[out->count++];
    out->offsets[out->count] = offset + degree;
    for (size_t i = 0; i < degree; i++) {
        uint64_t *element = out->tails + (offset + i) * field->width;
        may_integer_view_t view;
        if (field->degree == 1) {
            may_finite_set(element, may_view_fmpz(&view, factor->coeffs + i), field);
            continue;
        }
        may_element_t digits;
        for (size_t j = 0; j < field->degree; j++) {
            digits[j] = fmpz_get_ui(factor->coeffs + i * field->degree + j);
        }
        may_finite_set_digits(element, digits, field);
    }
}

bool may_finite_factor(may_monics_t *out, const uint64_t *a, size_t length,
                       const may_finite_t *field)
{
    const slong count = (slong)(length * field->degree);
    fmpz_poly_t poly;
    fmpz_poly_factor_t factors;
    mpz_t digit;
    fmpz_poly_init2(poly, count);
    fmpz_poly_factor_init(factors);
    mpz_init(digit);
    for (size_t i = 0; i < (size_t)count; i++) {
        may_finite_digit(digit, a + i / field->degree * field->width, i % field->degree, field);
        fmpz_set_mpz(poly->coeffs + i, digit);
    }
    _fmpz_poly_set_length(poly, count);
    _fmpz_poly_normalise(poly);
    const bool done = factor_digits(factors, poly, field);
    bool squarefree = done;
    out->count = 0;
    for (slong i = 0; squarefree && i < factors->num; i++) {
        append_monic(out, factors->p + i, field);
        squarefree = factors->exp[i] == 1;
    }
    out->count = squarefree ? out->count : 0;
    mpz_clear(digit);
    fmpz_poly_factor_clear(factors);
    fmpz_poly_clear(poly);
    return done;
}
