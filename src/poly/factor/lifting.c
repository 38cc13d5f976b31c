/* Linear Hensel lifting in z. Products in t are taken at roots of unity, where those of the first
 * factors are kept as series, so one more order costs a dot product for each root and factor (as in
 * Monagan and Paluck 2022).
 */
#include "poly/factor/lifting.h"

#include <flint/ulong_extras.h>

enum {
    PARALLEL_PRODUCTS = 1 << 15
};

struct may_lifting_state {
    may_cyclic_t cyclic; /* a row for each root, and a column for each factor */
    size_t degree;
    uint64_t *values; /* of the terms in their order, times their nodes to the order */
    uint64_t *shares; /* for each level of a factor, its part of each power of t in an error */
    uint64_t *series; /* at each root: of each factor, and of the product up to it */
    uint64_t *error;
    uint64_t factorial; /* of the latest order */
};

static uint64_t reduced(may_u128 sum, nmod_t field)
{
    return n_ll_mod_preinv((ulong)(sum >> 64), (ulong)sum, field.n, field.ninv);
}

static uint64_t *series_of(const may_lifting_t *lifting, size_t root, size_t factor, bool product)
{
    const size_t place = (root * lifting->count + factor) * 2 + (product && factor > 0);
    return lifting->state->series + place * lifting->capacity;
}

/* ---- The start ---- */

/* An error E is the sum of E_i U / u_i, where E_i is E (U / u_i)^-1 modulo u_i. */
static bool find_shares(may_lifting_t *lifting, const nmod_poly_struct *factors)
{
    const size_t degree = lifting->state->degree;
    nmod_poly_t whole, rest, gcd, share, other;
    nmod_poly_struct *const all[] = {whole, rest, gcd, share, other};
    for (size_t i = 0; i < MAY_COUNT(all); i++) {
        nmod_poly_init_mod(all[i], lifting->field);
    }
    nmod_poly_one(whole);
    for (size_t i = 0; i < lifting->count; i++) {
        nmod_poly_mul(whole, whole, factors + i);
    }
    bool coprime = true;
    for (size_t i = 0; coprime && i < lifting->count; i++) {
        nmod_poly_div(rest, whole, factors + i);
        nmod_poly_rem(rest, rest, factors + i);
        nmod_poly_xgcd(gcd, share, other, rest, factors + i);
        coprime = nmod_poly_is_one(gcd);
        const slong own = nmod_poly_degree(factors + i);
        for (size_t power = 0; coprime && power < degree; power++) {
            for (slong level = 1; level <= own; level++) {
                lifting->state->shares[(lifting->offsets[i] + (size_t)level - 1) * degree + power] =
                    nmod_poly_get_coeff_ui(share, own - level);
            }
            nmod_poly_shift_left(share, share, 1);
            nmod_poly_scalar_mul_nmod(other, factors + i, nmod_poly_get_coeff_ui(share, own));
            nmod_poly_sub(share, share, other);
        }
    }
    for (size_t i = 0; i < MAY_COUNT(all); i++) {
        nmod_poly_clear(all[i]);
    }
    return coprime;
}

static bool find_values(may_lifting_t *lifting, const uint64_t *point)
{
    const may_factoring_t *job = lifting->job;
    const may_prime_t *prime = lifting->prime;
    const size_t terms = job->graded.poly->length;
    uint64_t *own = lifting->nodes;
    if (!may_poly_values(own, job->graded.poly, point, prime)) {
        return false;
    }
    const uint64_t inverse = may_mod_inverse(own[job->graded.summit], prime);
    for (size_t i = 0; i < terms; i++) {
        lifting->state->values[i] = may_mod_mul(own[job->levels.order[i]], inverse, prime);
    }
    const uint64_t summit = job->forms[job->graded.summit];
    for (size_t i = 0; i < terms; i++) {
        const int64_t node =
            (int64_t)(job->forms[job->levels.order[i]] - summit) % (int64_t)prime->modulus;
        lifting->nodes[i] = (uint64_t)node + (node < 0 ? prime->modulus : 0);
    }
    return true;
}

static bool make_room(may_lifting_t *lifting, size_t capacity)
{
    struct may_lifting_state *state = lifting->state;
    const size_t count = 2 * state->cyclic.rows * lifting->count;
    uint64_t *moments = may_reallocate(lifting->moments, capacity, state->degree * sizeof *moments);
    lifting->moments = moments != NULL ? moments : lifting->moments;
    uint64_t *series =
        moments != NULL ? may_allocate_zeroed(count, capacity * sizeof *series) : NULL;
    if (series == NULL) {
        return false;
    }
    for (size_t i = 0; lifting->order > 0 && i < count; i++) {
        memcpy(series + i * capacity, state->series + i * lifting->capacity,
               lifting->order * sizeof *series);
    }
    may_free(state->series);
    state->series = series;
    lifting->capacity = capacity;
    return true;
}

/* Appends one order of the factors, from their levels' coefficients. The products' own lack what
 * comes of those. The levels become derivatives. */
static bool append_order(may_lifting_t *lifting, uint64_t *levels)
{
    const may_cyclic_t *cyclic = &lifting->state->cyclic;
    const may_prime_t *prime = lifting->prime;
    const size_t k = lifting->order++;
    memset(cyclic->tables, 0, cyclic->rows * cyclic->pitch * sizeof *cyclic->tables);
    for (size_t i = 0; i < lifting->count; i++) {
        const size_t end = lifting->offsets[i + 1];
        cyclic->tables[(end - lifting->offsets[i]) * cyclic->pitch + i] = k == 0;
        for (size_t j = lifting->offsets[i]; j < end; j++) {
            cyclic->tables[(end - 1 - j) * cyclic->pitch + i] = levels[j];
            levels[j] = may_mod_mul(levels[j], lifting->state->factorial, prime);
        }
    }
    if (!may_cyclic_transform(cyclic->tables, false, cyclic)) {
        return false;
    }
    for (size_t root = 0; root < cyclic->rows; root++) {
        const uint64_t *values = cyclic->tables + root * cyclic->pitch;
        uint64_t change = series_of(lifting, root, 0, false)[k] = values[0];
        for (size_t i = 1; i < lifting->count; i++) {
            uint64_t *own = series_of(lifting, root, i, false);
            uint64_t *product = series_of(lifting, root, i, true);
            own[k] = values[i];
            const uint64_t before = k > 0 ? series_of(lifting, root, i - 1, true)[0] : 0;
            change = may_mod_add(may_mod_mul(change, own[0], prime),
                                 may_mod_mul(before, values[i], prime), prime);
            product[k] = may_mod_add(product[k], change, prime);
        }
    }
    return true;
}

static bool allocate(may_lifting_t *lifting, const nmod_poly_struct *factors)
{
    const may_graded_t *graded = &lifting->job->graded;
    struct may_lifting_state *state = lifting->state = may_allocate_zeroed(1, sizeof *state);
    lifting->offsets = may_allocate_zeroed(lifting->count + 1, sizeof *lifting->offsets);
    lifting->nodes = may_allocate(2 * graded->poly->length, sizeof *lifting->nodes);
    if (state == NULL || lifting->offsets == NULL || lifting->nodes == NULL) {
        return false;
    }
    for (size_t i = 0; i < lifting->count; i++) {
        lifting->offsets[i + 1] = lifting->offsets[i] + (size_t)nmod_poly_degree(factors + i);
    }
    may_cyclic_t *cyclic = &state->cyclic;
    cyclic->prime = lifting->prime;
    cyclic->kernels = may_vector_kernels(lifting->job->isa);
    cyclic->pitch = (lifting->count + cyclic->kernels->lanes - 1) & -cyclic->kernels->lanes;
    state->degree = graded->length - 1;
    cyclic->rows = (size_t)1 << may_bit_length(state->degree - 1);
    cyclic->tables = may_allocate(cyclic->rows, cyclic->pitch * sizeof *cyclic->tables);
    state->values = lifting->nodes + graded->poly->length;
    state->shares = may_allocate(state->degree + 1, state->degree * sizeof *state->shares);
    state->error = state->shares != NULL ? state->shares + state->degree * state->degree : NULL;
    state->factorial = 1;
    return cyclic->tables != NULL && state->shares != NULL && make_room(lifting, 8);
}

bool may_lifting_init(may_lifting_t *lifting, bool *usable, const may_factoring_t *job,
                      const nmod_poly_struct *factors, size_t count, const uint64_t *point,
                      const may_prime_t *prime)
{
    *lifting = (may_lifting_t){job, prime, factors->mod, count, .state = NULL};
    *usable = false;
    if (!allocate(lifting, factors) || !find_values(lifting, point)) {
        return false;
    }
    *usable = find_shares(lifting, factors);
    for (size_t i = 0; i < count; i++) {
        const size_t end = lifting->offsets[i + 1];
        for (size_t j = lifting->offsets[i]; j < end; j++) {
            lifting->moments[j] = nmod_poly_get_coeff_ui(factors + i, (slong)(end - 1 - j));
        }
    }
    return append_order(lifting, lifting->moments);
}

void may_lifting_clear(may_lifting_t *lifting)
{
    if (lifting->state != NULL) {
        may_free(lifting->state->cyclic.tables);
        may_free(lifting->state->shares);
        may_free(lifting->state->series);
    }
    may_free(lifting->state);
    may_free(lifting->offsets);
    may_free(lifting->moments);
    may_free(lifting->nodes);
}

/* ---- Further orders ---- */

/* The next order of the products, as far as it does not depend on that of the factors. */
static bool multiply_at_roots(size_t begin, size_t end, void *data)
{
    const may_lifting_t *lifting = data;
    const may_cyclic_t *cyclic = &lifting->state->cyclic;
    const size_t k = lifting->order;
    for (size_t root = begin; root < end; root++) {
        uint64_t known = 0;
        for (size_t i = 1; i < lifting->count; i++) {
            const uint64_t *before = series_of(lifting, root, i - 1, true);
            const uint64_t *own = series_of(lifting, root, i, false);
            may_u128 sum = (may_u128)known * own[0];
            for (size_t j = 1; j < k; j++) {
                sum += (may_u128)before[j] * own[k - j];
            }
            known = series_of(lifting, root, i, true)[k] = reduced(sum, lifting->field);
        }
        memset(cyclic->tables + root * cyclic->pitch, 0, cyclic->pitch * sizeof *cyclic->tables);
        cyclic->tables[root * cyclic->pitch] = known;
    }
    return may_spend((end - begin) * lifting->count * k);
}

/* The polynomial's derivatives are `pitch` apart. */
static bool lift_once(may_lifting_t *lifting, const uint64_t *derivatives, size_t pitch)
{
    struct may_lifting_state *state = lifting->state;
    const may_cyclic_t *cyclic = &state->cyclic;
    const may_prime_t *prime = lifting->prime;
    const size_t degree = state->degree;
    const size_t grain =
        may_threshold(1 + PARALLEL_PRODUCTS / (lifting->count * lifting->order), 2);
    if (!may_parallel_ranges(cyclic->rows, grain, multiply_at_roots, lifting) ||
        !may_cyclic_transform(cyclic->tables, true, cyclic)) {
        return false;
    }
    state->factorial = may_mod_mul(state->factorial, lifting->order, prime);
    const uint64_t inverse = may_mod_inverse(state->factorial, prime);
    const uint64_t share = may_cyclic_share(cyclic);
    for (size_t power = 0; power < degree; power++) {
        state->error[power] =
            may_mod_sub(may_mod_mul(derivatives[(degree - 1 - power) * pitch], inverse, prime),
                        may_mod_mul(cyclic->tables[power * cyclic->pitch], share, prime), prime);
    }
    uint64_t *levels = lifting->moments + lifting->order * degree;
    for (size_t j = 0; j < degree; j++) {
        may_u128 sum = 0;
        for (size_t power = 0; power < degree; power++) {
            sum += (may_u128)state->shares[j * degree + power] * state->error[power];
        }
        levels[j] = reduced(sum, lifting->field);
    }
    return append_order(lifting, levels) && may_spend(degree * degree);
}

bool may_lifting_extend(may_lifting_t *lifting, size_t order)
{
    const struct may_lifting_state *state = lifting->state;
    const size_t more = order - lifting->order;
    uint64_t *sums = may_allocate(state->degree + 1, more * sizeof *sums);
    bool going = sums != NULL && (order <= lifting->capacity || make_room(lifting, order)) &&
                 may_levels_sum(sums, more, state->values, lifting->nodes, &lifting->job->levels,
                                lifting->prime);
    for (size_t k = 0; going && k < more; k++) {
        going = lift_once(lifting, sums + more + k, more);
    }
    may_free(sums);
    return going;
}

bool may_lifting_read(may_poly_t *out, const may_lifting_t *lifting, size_t factor)
{
    const may_factoring_t *job = lifting->job;
    const may_prony_t prony = {&job->levels,
                               lifting->nodes,
                               lifting->prime,
                               lifting->offsets[factor + 1] - lifting->offsets[factor] + 1,
                               lifting->moments + lifting->offsets[factor],
                               lifting->state->degree,
                               lifting->order,
                               job->coding.count <= 1 ? &job->coding : NULL,
                               job->forms[job->graded.summit]};
    bool settled = false;
    return may_prony_read(out, &settled, &prony);
}
