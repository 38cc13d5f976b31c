/* Choosing and making a finite field. */
#include <math.h>

#include "poly/finite/finite.h"
#include "poly/modular/values.h"

#include <flint/nmod_poly_factor.h>

enum {
    PRIME_BITS = 60, /* of a random prime; tests start with */
    TINY_BITS = 10,
    GROWTH_BITS = 4,  /* with each attempt */
    TABLED_BITS = 23, /* at most, of a field with tables; and */
    QUICK_BITS = 14,  /* if its products are quick without them, as up to */
    QUICK_DEGREE = 3,
    TABLED_PRODUCTS = 512 /* the prime times the degree stays below */
};

static bool allocate(may_finite_t *field)
{
    field->minus_one = may_allocate_zeroed(field->width + field->degree, sizeof *field->minus_one);
    field->rule = field->minus_one != NULL ? field->minus_one + field->width : NULL;
    return field->minus_one != NULL;
}

static void draw_rule(may_finite_t *field, uint64_t *seed)
{
    nmod_poly_t minimal;
    nmod_poly_init_mod(minimal, field->words);
    do {
        nmod_poly_set_coeff_ui(minimal, (slong)field->degree, 1);
        for (size_t i = 0; i < field->degree; i++) {
            field->rule[i] = may_next_random(seed) % field->words.n;
            nmod_poly_set_coeff_ui(minimal, (slong)i, nmod_neg(field->rule[i], field->words));
        }
    } while (!nmod_poly_is_irreducible(minimal));
    nmod_poly_clear(minimal);
}

/* Lists the powers of the root, and returns how many differ; or 0 if the call has to stop. */
static uint64_t list_powers(const may_finite_t *field)
{
    const uint32_t prime = (uint32_t)field->words.n;
    const size_t degree = field->degree;
    uint32_t products[TABLED_PRODUCTS] = {0};
    uint32_t digits[TABLED_BITS + 1] = {0, 1}; /* after a 0 that is shifted in */
    for (size_t i = 0; i < prime * degree; i++) {
        products[i] = (uint32_t)(i / degree * field->rule[i % degree] % prime);
    }
    uint32_t count = 0;
    for (uint32_t code = 1; count == 0 || code != 1;) {
        field->codes[++count] = code;
        const uint32_t *carry = products + digits[degree] * degree;
        code = 0;
        for (size_t i = degree; i > 0; i--) {
            const uint32_t sum = digits[i - 1] + carry[i - 1];
            digits[i] = MAY_MIN(sum, sum - prime);
            code = code * prime + digits[i];
        }
        if (count % 4096 == 0 && !may_poll()) {
            return 0;
        }
    }
    return count;
}

static bool tabulate(may_finite_t *field, uint64_t *seed)
{
    const uint32_t prime = (uint32_t)field->words.n;
    const size_t size = n_pow(prime, field->degree);
    field->codes = may_allocate_zeroed(3 * size, sizeof *field->codes);
    if (field->codes == NULL) {
        return false;
    }
    field->elements = field->codes + size;
    field->successors = field->elements + size;
    while (field->units != size - 1) {
        draw_rule(field, seed);
        if ((field->units = list_powers(field)) == 0) {
            return false;
        }
    }
    for (uint32_t element = 0; element < size; element++) {
        field->elements[field->codes[element]] = element;
    }
    for (size_t element = 0; element < size; element++) {
        const uint32_t code = field->codes[element] + 1;
        field->successors[element] = field->elements[code % prime == 0 ? code - prime : code];
    }
    return true;
}

/* A divisor has about the square root of the terms, and each of its coefficients at each point may
 * vanish by chance. An extension's degree is a new prime each time, since a polynomial over the
 * prime field splits only in those whose degree divides the number of its absolute factors. */
static size_t choose_degree(double prime_bits, const may_poly_t *size, size_t attempt)
{
    const size_t bits = MAY_MAX(may_bit_length(may_poly_degree(size)) + 3,
                                may_bit_length(size->length) * 2 / 3 + may_threshold(6, 0));
    size_t degree = 1;
    for (size_t i = 0; i <= attempt; i++) {
        const double wanted = (double)MAY_MIN(bits + i * GROWTH_BITS, (size_t)PRIME_BITS);
        for (bool used = degree > 1; used || (double)degree * prime_bits < wanted; used = false) {
            degree = n_nextprime(degree, 1);
        }
    }
    return degree;
}

static bool open_extension(may_finite_t *field, const may_poly_t *size, size_t attempt,
                           uint64_t *seed)
{
    const double prime_bits = log2((double)field->words.n);
    field->width = field->degree = choose_degree(prime_bits, size, attempt);
    if (field->degree == 1) {
        return allocate(field);
    }
    const double bits = prime_bits * (double)field->degree;
    if (bits <= (double)may_threshold(field->degree > QUICK_DEGREE ? TABLED_BITS : QUICK_BITS, 9) &&
        may_bytes_fit(64 * exp2(bits))) {
        field->kind = MAY_FINITE_TABLED;
        field->width = 1;
        return allocate(field) && tabulate(field, seed);
    }
    field->kind = MAY_FINITE_EXTENDED;
    if (!allocate(field)) {
        return false;
    }
    draw_rule(field, seed);
    return true;
}

static bool open_image(may_finite_t *field, const may_poly_domain_t *domain, size_t attempt,
                       uint64_t *seed)
{
    const size_t bits =
        MAY_MIN(may_threshold(PRIME_BITS, TINY_BITS) + 2 * attempt * GROWTH_BITS, PRIME_BITS);
    nmod_init(&field->words,
              n_nextprime((may_next_random(seed) | UINT64_C(1) << 63) >> (64 - bits), 1));
    if (domain->degree > 1) {
        field->kind = MAY_FINITE_EXTENDED;
        field->algebraic = true;
        field->width = field->degree = (size_t)domain->degree;
    }
    const bool room = allocate(field);
    for (size_t i = 0; room && field->algebraic && i < field->degree; i++) {
        field->rule[i] =
            nmod_neg(fmpz_fdiv_ui(domain->minimal->coeffs + i, field->words.n), field->words);
    }
    return room;
}

bool may_finite_open(may_finite_t *field, const may_poly_domain_t *domain, const may_poly_t *size,
                     size_t attempt, uint64_t *seed)
{
    *field = (may_finite_t){MAY_FINITE_PRIME, 1, 1, .prime = domain->modulus};
    may_use_caches();
    bool open;
    if (domain->modulus == NULL) {
        open = open_image(field, domain, attempt, seed);
    } else if (mpz_size(domain->modulus) == 1) {
        nmod_init(&field->words, mpz_get_ui(domain->modulus));
        open = open_extension(field, size, attempt, seed);
    } else {
        field->kind = MAY_FINITE_LONG;
        field->width = mpz_size(domain->modulus);
        open = (field->width <= MAY_WIDEST_ELEMENT ||
                MAY_FAIL(MAY_ERROR_LIMIT, "in several generators, a modulus has at most %d bits",
                         64 * MAY_WIDEST_ELEMENT)) &&
               allocate(field);
    }
    if (open) {
        may_integer_view_t view;
        may_finite_set(field->minus_one, may_view_small(&view, -1), field);
    }
    return open;
}

void may_finite_close(may_finite_t *field)
{
    may_free(field->minus_one);
    may_free(field->codes);
}
