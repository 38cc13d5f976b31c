/* Linear forms and values of terms. Words of exponents that are 0 are passed over. */
#include "poly/modular/values.h"

enum {
    TABLED = 256, /* powers of a coordinate, at most */
    FIELD_NANOSECONDS = 2
};

typedef struct {
    uint64_t *out;
    const may_poly_t *a;
    const uint64_t *numbers; /* the weights, or the point */
    const uint64_t *powers;
    size_t tabled;
    const may_prime_t *prime; /* NULL for a linear form */
    bool bare;                /* the coefficients count as 1 */
} pass_t;

uint64_t may_poly_residue(const may_poly_t *a, size_t index, const may_prime_t *prime)
{
    const uint64_t word = may_poly_word(a, index);
    if (word & 1) {
        const int64_t value = (int64_t)word >> 1;
        uint64_t magnitude = may_magnitude(value);
        magnitude = magnitude < prime->modulus ? magnitude : magnitude % prime->modulus;
        return value < 0 ? may_mod_sub(0, magnitude, prime) : magnitude;
    }
    may_integer_view_t view;
    return mpz_fdiv_ui(may_poly_coefficient(&view, a, index), prime->modulus);
}

MAY_SPECIALISED uint64_t take_field(uint64_t total, const pass_t *pass, uint32_t v,
                                    uint64_t exponent, bool linear)
{
    if (linear) {
        return total + pass->numbers[v] * exponent;
    }
    const uint64_t power = MAY_LIKELY(exponent < pass->tabled)
                               ? pass->powers[v * pass->tabled + exponent]
                               : may_mod_power(pass->numbers[v], exponent, pass->prime);
    return may_mod_mul(total, power, pass->prime);
}

/* One field at a time over a block of terms, so that the products do not wait for each other. */
MAY_SPECIALISED void walk_block(const pass_t pass, size_t begin, size_t end, bool linear)
{
    const may_layout_t layout = pass.a->layout;
    const uint64_t *const terms = pass.a->terms;
    const size_t pitch = layout.words + 1;
    for (size_t i = begin; i < end; i++) {
        pass.out[i] = linear || pass.bare ? pass.bare : may_poly_residue(pass.a, i, pass.prime);
    }
    may_field_t field = may_field_at(layout, 0);
    for (uint32_t v = 0; v < layout.variables; v++) {
        field = may_field_after(layout, field);
        if (linear && pass.numbers[v] == 0) {
            continue;
        }
        for (size_t i = begin; i < end; i++) {
            const uint64_t exponent = may_field_get(field, terms + i * pitch);
            if (layout.words <= 2 || exponent != 0) {
                pass.out[i] = take_field(pass.out[i], &pass, v, exponent, linear);
            }
        }
    }
}

static bool walk_range(size_t begin, size_t end, void *data)
{
    const pass_t *pass = data;
    const size_t block = 2048 / (pass->a->layout.words + 1) + 1;
    for (size_t next = begin; next < end; next += block) {
        if (pass->prime == NULL) {
            walk_block(*pass, next, MAY_MIN(next + block, end), true);
        } else {
            walk_block(*pass, next, MAY_MIN(next + block, end), false);
        }
    }
    return may_spend((end - begin) * pass->a->layout.variables * FIELD_NANOSECONDS);
}

bool may_poly_forms(uint64_t *out, const may_poly_t *a, const uint64_t *weights)
{
    return may_parallel_ranges(a->length, MAY_VALUES_GRAIN, walk_range,
                               &(pass_t){out, a, weights, .prime = NULL});
}

static bool find_values(uint64_t *out, const may_poly_t *a, const uint64_t *point,
                        const may_prime_t *prime, bool bare)
{
    const uint32_t variables = a->layout.variables;
    const size_t tabled = MAY_MIN(may_poly_degree(a) + 1, MAY_MIN(TABLED + a->length, 1U << 14));
    uint64_t *powers = may_allocate(variables * tabled + 1, sizeof *powers);
    if (powers == NULL) {
        return false;
    }
    for (size_t k = 0; k < tabled; k++) {
        for (uint32_t v = 0; v < variables; v++) {
            uint64_t *power = powers + v * tabled + k;
            *power = k == 0 ? 1 : may_mod_mul(power[-1], point[v], prime);
        }
    }
    const bool done = may_parallel_ranges(a->length, MAY_VALUES_GRAIN, walk_range,
                                          &(pass_t){out, a, point, powers, tabled, prime, bare});
    may_free(powers);
    return done;
}

bool may_poly_values(uint64_t *out, const may_poly_t *a, const uint64_t *point,
                     const may_prime_t *prime)
{
    return find_values(out, a, point, prime, false);
}

bool may_poly_monomial_values(uint64_t *out, const may_poly_t *a, const uint64_t *point,
                              const may_prime_t *prime)
{
    return find_values(out, a, point, prime, true);
}

void may_random_point(uint64_t *point, uint32_t variables, uint64_t *seed, const may_prime_t *prime)
{
    for (uint32_t v = 0; v < variables; v++) {
        point[v] = 1 + may_next_random(seed) % (prime->modulus - 1);
    }
}
