/* Linear forms and values of terms. */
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

/* Without a branch on the sign. */
static inline uint64_t residue_of(const may_poly_t *a, size_t index, const may_prime_t *prime)
{
    const uint64_t word = may_poly_word(a, index);
    if (word & 1) {
        int64_t value = (int64_t)word >> 1;
        if ((uint64_t)value + prime->modulus >= 2 * prime->modulus) {
            value %= (int64_t)prime->modulus;
        }
        return (uint64_t)value + ((uint64_t)(value >> 63) & prime->modulus);
    }
    may_integer_view_t view;
    return mpz_fdiv_ui(may_poly_coefficient(&view, a, index), prime->modulus);
}

uint64_t may_poly_residue(const may_poly_t *a, size_t index, const may_prime_t *prime)
{
    return residue_of(a, index, prime);
}

/* The terms are `pitch` words apart, and `column` is the word of the first one's field. Where most
 * exponents are 0 they are passed over. */
MAY_SPECIALISED void multiply_by_powers(const pass_t *pass, uint64_t *restrict out, size_t count,
                                        const uint64_t *column, may_field_t field, uint32_t v,
                                        bool sparse)
{
    const size_t pitch = pass->a->layout.words + 1;
    const uint64_t *const powers = pass->powers + v * pass->tabled;
    const size_t tabled = pass->tabled;
    for (size_t i = 0; i < count; i++) {
        const uint64_t exponent = column[i * pitch] >> field.shift & field.mask;
        if (!sparse || exponent != 0) {
            const uint64_t power = MAY_LIKELY(exponent < tabled)
                                       ? powers[exponent]
                                       : may_mod_power(pass->numbers[v], exponent, pass->prime);
            out[i] = may_mod_mul(out[i], power, pass->prime);
        }
    }
}

/* One field at a time over a block of terms, so that the products do not wait for each other. */
static void walk_block(const pass_t *pass, uint64_t *restrict out, size_t begin, size_t count)
{
    const may_layout_t layout = pass->a->layout;
    const size_t pitch = layout.words + 1;
    const bool linear = pass->prime == NULL;
    for (size_t i = 0; i < count; i++) {
        out[i] = linear || pass->bare ? pass->bare : residue_of(pass->a, begin + i, pass->prime);
    }
    may_field_t field = may_field_at(layout, 0);
    for (uint32_t v = 0; v < layout.variables; v++) {
        field = may_field_after(layout, field);
        const uint64_t *column = pass->a->terms + begin * pitch + field.word;
        const uint64_t weight = pass->numbers[v];
        if (linear) {
            for (size_t i = 0; weight != 0 && i < count; i++) {
                out[i] += weight * (column[i * pitch] >> field.shift & field.mask);
            }
        } else if (may_poly_degree(pass->a) < layout.variables / 2) {
            multiply_by_powers(pass, out, count, column, field, v, true);
        } else {
            multiply_by_powers(pass, out, count, column, field, v, false);
        }
    }
}

static bool walk_range(size_t begin, size_t end, void *data)
{
    const pass_t *pass = data;
    const size_t block = 2048 / (pass->a->layout.words + 1) + 1;
    for (size_t next = begin; next < end; next += block) {
        walk_block(pass, pass->out + next, next, MAY_MIN(block, end - next));
    }
    return may_spend((end - begin) * pass->a->layout.variables * FIELD_NANOSECONDS);
}

bool may_poly_forms(uint64_t *out, const may_poly_t *a, const uint64_t *weights)
{
    return may_parallel_ranges(a->length, MAY_VALUES_GRAIN, walk_range,
                               &(pass_t){out, a, weights, .prime = NULL});
}

bool may_powers_init(may_point_powers_t *powers, const may_poly_t *a, const uint64_t *point,
                     const may_prime_t *prime)
{
    const uint32_t variables = a->layout.variables;
    const size_t tabled = MAY_MIN(may_poly_degree(a) + 1, MAY_MIN(TABLED + a->length, 1U << 14));
    *powers = (may_point_powers_t){point, prime,
                                   may_allocate(variables * tabled + 1, sizeof *point), tabled};
    for (size_t k = 0; powers->table != NULL && k < tabled; k++) {
        for (uint32_t v = 0; v < variables; v++) {
            uint64_t *power = powers->table + v * tabled + k;
            *power = k == 0 ? 1 : may_mod_mul(power[-1], point[v], prime);
        }
    }
    return powers->table != NULL;
}

static pass_t pass_for(uint64_t *out, const may_poly_t *a, const may_point_powers_t *powers,
                       bool bare)
{
    return (pass_t){out, a, powers->point, powers->table, powers->tabled, powers->prime, bare};
}

bool may_powers_evaluate(uint64_t *out, const may_poly_t *a, const may_point_powers_t *powers)
{
    pass_t pass = pass_for(out, a, powers, false);
    return walk_range(0, a->length, &pass);
}

static bool find_values(uint64_t *out, const may_poly_t *a, const uint64_t *point,
                        const may_prime_t *prime, bool bare)
{
    may_point_powers_t powers;
    if (!may_powers_init(&powers, a, point, prime)) {
        return false;
    }
    pass_t pass = pass_for(out, a, &powers, bare);
    const bool done = may_parallel_ranges(a->length, MAY_VALUES_GRAIN, walk_range, &pass);
    may_free(powers.table);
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
