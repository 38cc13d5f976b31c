/* Linear algebra in the quotient by an ideal with finitely many solutions. Its basis is the
 * STAIRCASE: the monomials that no leading one divides. Their products with a variable that are not
 * among them are the BORDER. */
#include <flint/nmod_poly.h>
#include <flint/nmod_poly_factor.h>

#include "poly/core/fmpz.h"
#include "poly/groebner/images.h"

typedef struct {
    may_gb_table_t table; /* the staircase, from 1 on, and then the border */
    const may_gb_ring_t *ring;
    may_gb_field_t field;
    size_t size;         /* of the staircase */
    uint64_t *scratch;   /* the monomial 1, and room for another */
    uint32_t *products;  /* of each variable and each step, where they are needed */
    may_gb_list_t rules; /* m less its normal form, for the border. A monomial is its number. */
} quotient_t;

static void quotient_clear(quotient_t *quotient)
{
    may_gb_table_clear(&quotient->table);
    may_free(quotient->scratch);
    may_free(quotient->products);
    may_gb_list_clear(&quotient->rules);
}

/* The product stays in the scratch. */
static const uint64_t *times_variable(const quotient_t *quotient, size_t step, uint32_t variable)
{
    const size_t words = quotient->ring->words;
    uint64_t *product = quotient->scratch + words;
    may_monomial_copy(product, quotient->table.monomials + step * words, words);
    may_gb_raise(quotient->ring, product, variable, 1);
    return product;
}

static uint32_t number_of(quotient_t *quotient, const uint64_t *monomial)
{
    const size_t words = quotient->ring->words;
    return may_gb_table_reserve(&quotient->table, (size_t)quotient->table.count + 1, words)
               ? may_gb_table_enter(&quotient->table, monomial, quotient->scratch, words)
               : MAY_GB_NONE;
}

/* It stops past MAY_GB_MOST_SOLUTIONS. */
static bool find_staircase(quotient_t *quotient, const may_gb_basis_t *basis)
{
    quotient->ring = basis->ring;
    quotient->scratch = may_allocate_zeroed(2, 8 * basis->ring->words);
    bool going = quotient->scratch != NULL && number_of(quotient, quotient->scratch) != MAY_GB_NONE;
    for (size_t i = 0; going && i < quotient->table.count && i <= MAY_GB_MOST_SOLUTIONS; i++) {
        for (uint32_t v = 0; going && v < basis->ring->setting.variables; v++) {
            const uint64_t *product = times_variable(quotient, i, v);
            going = may_spend(basis->active.count) && may_gb_check_monomial(basis->ring, product) &&
                    (may_gb_find_divisor(basis, product) != MAY_GB_NONE ||
                     number_of(quotient, product) != MAY_GB_NONE);
        }
    }
    quotient->size = quotient->table.count;
    return going;
}

static bool is_bounded(const may_gb_basis_t *basis, uint32_t variable)
{
    const may_gb_ring_t *ring = basis->ring;
    for (size_t i = 0; i < basis->active.count; i += ring->words + 1) {
        const uint64_t *leading = basis->active.items + i + 1;
        const uint64_t exponent = may_gb_exponent(ring, leading, variable);
        if (exponent > 0 && exponent == may_gb_degree(ring, leading)) {
            return true;
        }
    }
    return false;
}

bool may_gb_count_solutions(size_t *count, const may_gb_basis_t *basis)
{
    *count = SIZE_MAX;
    for (uint32_t v = 0; v < basis->ring->setting.variables; v++) {
        if (!is_bounded(basis, v)) {
            return true;
        }
    }
    quotient_t quotient = {.size = 0};
    const bool found = find_staircase(&quotient, basis);
    *count = quotient.size;
    quotient_clear(&quotient);
    return found;
}

/* The variables before `first` multiply only 1. It is cleared after failure too. */
static bool quotient_init(quotient_t *quotient, may_gb_image_t *image, uint32_t first)
{
    *quotient = (quotient_t){.field = image->how.field};
    if (!may_gb_adopt(image) || !find_staircase(quotient, &image->basis)) {
        return false;
    }
    const size_t size = quotient->size;
    const size_t words = quotient->ring->words;
    const uint32_t variables = quotient->ring->setting.variables;
    quotient->products = may_allocate(variables, size * sizeof *quotient->products);
    bool going = quotient->products != NULL;
    for (uint32_t v = 0; v < variables; v++) {
        for (size_t i = 0; going && i < (v < first ? 1 : size); i++) {
            quotient->products[v * size + i] = number_of(quotient, times_variable(quotient, i, v));
            going = quotient->products[v * size + i] != MAY_GB_NONE;
        }
    }
    going = going && may_gb_reduce_monomials(&quotient->rules, image,
                                             quotient->table.monomials + size * words,
                                             quotient->table.count - size);
    for (size_t r = 0; going && r < quotient->rules.count; r++) {
        const may_gb_poly_t *rule = quotient->rules.items + r;
        for (size_t i = 1; i < rule->length; i++) {
            rule->monomials[i] = may_gb_table_enter(&quotient->table, rule->monomials + i * words,
                                                    quotient->scratch, words);
        }
        going = may_spend(4 * rule->length);
    }
    return going;
}

/* ---- Another order (Faugere, Gianni, Lazard and Mora 1993) ----
 *
 * Monomials are taken in the new order, from the least. One whose normal form depends on those of
 * the earlier ones leads a polynomial of the basis; any other is a step of the new staircase. */

typedef struct {
    quotient_t *quotient;
    may_gb_ring_t *ring;
    size_t steps;
    uint64_t *monomials; /* of the new steps */
    uint32_t *forms;     /* the normal form of each */
    uint32_t *rows;      /* an echelon form of those, each beside its combination of the steps */
    size_t *pivots;
    uint64_t *sums;         /* such a row in the making */
    may_gb_words_t waiting; /* a step, a variable, and their product */
} walk_t;

static void multiply_form(const walk_t *walk, size_t step, size_t variable)
{
    const quotient_t *quotient = walk->quotient;
    const uint64_t prime = quotient->field.prime;
    const size_t size = quotient->size;
    for (size_t i = 0; i < size; i++) {
        const uint32_t factor = walk->forms[step * size + i];
        const size_t product = quotient->products[variable * size + i];
        if (product < size) {
            walk->sums[product] =
                may_gb_submul(walk->sums[product], factor, prime - 1, prime * prime);
            continue;
        }
        const may_gb_poly_t *rule = quotient->rules.items + product - size;
        for (size_t j = 1; factor != 0 && j < rule->length; j++) {
            uint64_t *sum = walk->sums + rule->monomials[j];
            *sum = may_gb_submul(*sum, factor, rule->coefficients[j], prime * prime);
        }
    }
}

/* Returns the first place that is left other than 0. */
static size_t eliminate(const walk_t *walk)
{
    const may_gb_field_t field = walk->quotient->field;
    const size_t size = walk->quotient->size;
    uint64_t *restrict sums = walk->sums;
    for (size_t i = 0; i < size; i++) {
        walk->forms[walk->steps * size + i] = may_gb_residue(sums[i], field);
    }
    sums[size + walk->steps] = 1;
    for (size_t r = 0; r < walk->steps; r++) {
        const uint32_t *restrict row = walk->rows + r * 2 * size;
        const uint32_t factor = may_gb_residue(sums[walk->pivots[r]], field);
        for (size_t i = walk->pivots[r]; factor != 0 && i <= size + r; i++) {
            sums[i] = may_gb_submul(sums[i], factor, row[i], field.prime * field.prime);
        }
    }
    size_t first = SIZE_MAX;
    for (size_t i = size + walk->steps + 1; i-- > 0;) {
        sums[i] = may_gb_residue(sums[i], field);
        first = sums[i] != 0 ? i : first;
    }
    return first;
}

static bool add_relation(may_gb_list_t *out, const walk_t *walk)
{
    const size_t words = walk->ring->words;
    const uint64_t *sums = walk->sums + walk->quotient->size;
    may_gb_poly_t *poly = may_gb_append(out, walk->steps + 1, words);
    if (poly == NULL) {
        return false;
    }
    poly->length = 0;
    for (size_t i = walk->steps + 1; i-- > 0;) {
        if (sums[i] != 0) {
            may_monomial_copy(poly->monomials + poly->length * words, walk->monomials + i * words,
                              words);
            poly->coefficients[poly->length++] = (uint32_t)sums[i];
        }
    }
    return true;
}

static bool add_step(walk_t *walk, size_t pivot)
{
    const size_t size = walk->quotient->size;
    const size_t words = walk->ring->words;
    uint32_t *row = walk->rows + walk->steps * 2 * size;
    for (size_t i = pivot; i <= size + walk->steps; i++) {
        row[i] = (uint32_t)walk->sums[i];
    }
    may_gb_make_monic(row + pivot, size + walk->steps + 1 - pivot, walk->quotient->field);
    walk->pivots[walk->steps] = pivot;
    for (uint32_t v = 0; v < walk->ring->setting.variables; v++) {
        uint64_t *item = may_gb_extend(&walk->waiting, words + 2);
        if (item == NULL) {
            return false;
        }
        item[0] = walk->steps;
        item[1] = v;
        may_monomial_copy(item + 2, walk->monomials + walk->steps * words, words);
        may_gb_raise(walk->ring, item + 2, v, 1);
        if (!may_gb_check_monomial(walk->ring, item + 2)) {
            return false;
        }
    }
    walk->steps++;
    return true;
}

/* Drops what waits and is the monomial, or else is a multiple of it. */
static void drop_waiting(walk_t *walk, const uint64_t *monomial, bool multiples)
{
    const size_t stride = walk->ring->words + 2;
    size_t kept = 0;
    for (size_t i = 0; i < walk->waiting.count; i += stride) {
        const uint64_t *item = walk->waiting.items + i;
        if (multiples ? !may_gb_divides(walk->ring, monomial, item + 2)
                      : may_gb_compare(walk->ring, monomial, item + 2) != 0) {
            memmove(walk->waiting.items + kept, item, stride * sizeof *item);
            kept += stride;
        }
    }
    walk->waiting.count = kept;
}

static bool take_least(may_gb_list_t *out, walk_t *walk)
{
    const size_t size = walk->quotient->size;
    const size_t words = walk->ring->words;
    const uint64_t *least = walk->waiting.items;
    for (size_t i = 0; i < walk->waiting.count; i += words + 2) {
        const uint64_t *item = walk->waiting.items + i;
        least = may_gb_compare(walk->ring, item + 2, least + 2) < 0 ? item : least;
    }
    uint64_t *monomial = walk->monomials + walk->steps * words;
    may_monomial_copy(monomial, least + 2, words);
    for (size_t i = 0; i < out->count; i++) {
        if (may_gb_divides(walk->ring, out->items[i].monomials, monomial)) {
            drop_waiting(walk, out->items[i].monomials, true);
            return true;
        }
    }
    memset(walk->sums, 0, (2 * size + 1) * sizeof *walk->sums);
    multiply_form(walk, least[0], least[1]);
    const size_t pivot = eliminate(walk);
    drop_waiting(walk, monomial, pivot >= size);
    return may_spend(size * size) &&
           (pivot < size ? add_step(walk, pivot) : add_relation(out, walk));
}

bool may_gb_by_fglm(may_gb_list_t *out, may_gb_image_t *image)
{
    quotient_t quotient;
    bool going = quotient_init(&quotient, image, 0);
    const size_t size = quotient.size;
    walk_t walk = {.quotient = &quotient,
                   .ring = image->target,
                   .monomials = may_allocate_zeroed(size + 1, 8 * image->target->words),
                   .forms = may_allocate_zeroed(size + 1, (size + 1) * sizeof *walk.forms),
                   .rows = may_allocate(2 * size + 1, (size + 1) * sizeof *walk.rows),
                   .pivots = may_allocate(size + 1, sizeof *walk.pivots),
                   .sums = may_allocate_zeroed(2 * size + 1, sizeof *walk.sums)};
    going = going && walk.monomials != NULL && walk.forms != NULL && walk.rows != NULL &&
            walk.pivots != NULL && walk.sums != NULL;
    if (going) {
        walk.sums[0] = 1;
        going = add_step(&walk, eliminate(&walk));
    }
    while (going && walk.waiting.count > 0) {
        going = take_least(out, &walk);
    }
    may_free(walk.monomials);
    may_free(walk.forms);
    may_free(walk.rows);
    may_free(walk.pivots);
    may_free(walk.sums);
    may_free(walk.waiting.items);
    quotient_clear(&quotient);
    return going;
}

/* ---- A univariate representation (Bostan, Salvy and Schost 2003) ----
 *
 * For a random linear form L, the sum of L(x t^k) / T^(k + 1) is N_x(T) / f(T), where f is the
 * minimal polynomial of t. If t generates the quotient, x = N_x(t) / N_1(t). */

/* L of the monomial with this number. */
static uint32_t form_at(const quotient_t *quotient, const uint32_t *form, size_t number)
{
    if (number < quotient->size) {
        return form[number];
    }
    const may_gb_poly_t *rule = quotient->rules.items + number - quotient->size;
    const uint64_t prime = quotient->field.prime;
    may_u128 sum = 0;
    for (size_t j = 1; j < rule->length; j++) {
        const uint64_t product = (uint64_t)form[rule->monomials[j]] * rule->coefficients[j];
        sum += product;
    }
    return may_gb_residue(prime - (uint64_t)(sum % prime), quotient->field);
}

/* Row v gets L(x_v t^k), and that of t gets L(t^k), for k below twice the size. */
static bool find_sequences(mp_limb_t *rows, const quotient_t *quotient, uint64_t seed)
{
    const size_t size = quotient->size;
    const size_t last = quotient->ring->setting.variables - 1;
    uint32_t *forms = may_allocate(2 * size, sizeof *forms);
    for (size_t i = 0; forms != NULL && i < size; i++) {
        forms[i] = may_gb_residue(may_hash_mix(seed, i) >> 1, quotient->field);
    }
    bool going = forms != NULL;
    for (size_t k = 0; going && k < 2 * size; k++) {
        const uint32_t *form = forms + k % 2 * size;
        for (size_t v = 0; v <= last; v++) {
            rows[v * 2 * size + k] =
                form_at(quotient, form, v < last ? quotient->products[v * size] : 0);
        }
        for (size_t i = 0; i < size; i++) {
            forms[(k + 1) % 2 * size + i] =
                form_at(quotient, form, quotient->products[last * size + i]);
        }
        going = may_spend(size * size / 4);
    }
    may_free(forms);
    return going;
}

static void numerator_of(nmod_poly_t out, const mp_limb_t *sequence, const nmod_poly_t minimal)
{
    const slong degree = minimal->length - 1;
    nmod_poly_zero(out);
    for (slong k = 0; k < degree; k++) {
        nmod_poly_set_coeff_ui(out, degree - 1 - k, sequence[k]);
    }
    nmod_poly_mul(out, out, minimal);
    nmod_poly_shift_right(out, out, degree);
}

/* Appends a(t), plus the variable unless that is t. */
static bool append_dense(may_gb_list_t *out, const may_gb_ring_t *ring, uint32_t variable,
                         const nmod_poly_t a)
{
    const uint32_t last = ring->setting.variables - 1;
    may_gb_poly_t *poly = may_gb_append(out, (size_t)a->length + 1, ring->words);
    if (poly == NULL) {
        return false;
    }
    memset(poly->monomials, 0, poly->length * ring->words * sizeof *poly->monomials);
    poly->length = variable != last;
    poly->coefficients[0] = 1;
    may_gb_raise(ring, poly->monomials, variable, poly->length);
    for (slong k = a->length; k-- > 0;) {
        if (a->coeffs[k] != 0) {
            may_gb_raise(ring, poly->monomials + poly->length * ring->words, last, (uint64_t)k);
            poly->coefficients[poly->length++] = (uint32_t)a->coeffs[k];
        }
    }
    return true;
}

bool may_gb_by_wiedemann(may_gb_list_t *out, may_gb_image_t *image)
{
    const uint32_t last = image->target->setting.variables - 1;
    quotient_t quotient;
    bool going = quotient_init(&quotient, image, last);
    const size_t length = 2 * quotient.size;
    mp_limb_t *rows = going ? may_allocate((size_t)last + 1, length * sizeof *rows) : NULL;
    going = rows != NULL && find_sequences(rows, &quotient, image->how.seed);
    nmod_berlekamp_massey_t recurrence;
    nmod_poly_t minimal, weight, part;
    nmod_berlekamp_massey_init(recurrence, quotient.field.prime);
    nmod_poly_init(minimal, quotient.field.prime);
    nmod_poly_init(weight, quotient.field.prime);
    nmod_poly_init(part, quotient.field.prime);
    if (going) {
        nmod_berlekamp_massey_add_points(recurrence, rows + last * length, (slong)length);
        nmod_berlekamp_massey_reduce(recurrence);
        nmod_poly_make_monic(minimal, nmod_berlekamp_massey_V_poly(recurrence));
        going = append_dense(out, image->target, last, minimal);
    }
    if (going && (size_t)minimal->length == quotient.size + 1 && nmod_poly_is_squarefree(minimal)) {
        numerator_of(part, rows + last * length, minimal);
        nmod_poly_invmod(weight, part, minimal);
        nmod_poly_derivative(part, minimal);
        nmod_poly_mulmod(weight, weight, part, minimal);
        nmod_poly_neg(weight, weight);
        for (uint32_t v = last; going && v-- > 0;) {
            numerator_of(part, rows + v * length, minimal);
            nmod_poly_mulmod(part, part, weight, minimal);
            going = append_dense(out, image->target, v, part);
        }
    }
    nmod_poly_clear(minimal);
    nmod_poly_clear(weight);
    nmod_poly_clear(part);
    nmod_berlekamp_massey_clear(recurrence);
    may_free(rows);
    quotient_clear(&quotient);
    return going;
}
