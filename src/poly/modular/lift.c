/* Chinese remaindering of polynomials, one prime at a time, and their primitive parts. */
#include "cluster/cluster.h"
#include "poly/modular/values.h"

void may_lift_init(may_lift_t *lift, uint32_t variables)
{
    may_poly_init(&lift->poly, variables, 0);
    mpz_init_set_ui(lift->modulus, 1);
}

void may_lift_clear(may_lift_t *lift)
{
    may_poly_clear(&lift->poly);
    mpz_clear(lift->modulus);
}

/* The monomials of a with these residues, times a factor, and nearest to 0. With NULL they are a's
 * own. */
static bool with_residues(may_poly_t *out, const may_poly_t *a, const uint64_t *residues,
                          uint64_t factor, const may_prime_t *prime)
{
    *out = (may_poly_t){.layout = a->layout};
    if (!may_poly_reserve(out, a->length, 0)) {
        return false;
    }
    for (size_t i = 0; i < a->length; i++) {
        const uint64_t own = residues != NULL ? residues[i] : may_poly_residue(a, i, prime);
        const uint64_t value = may_mod_mul(own, factor, prime);
        may_monomial_copy(may_poly_next(out), may_poly_term(a, i), a->layout.words);
        may_emit_word(out,
                      may_small_word((int64_t)value -
                                     (value > prime->modulus / 2 ? (int64_t)prime->modulus : 0)));
    }
    return may_poly_settle(out);
}

static bool unscale(may_poly_t *out, bool *usable, const may_poly_t *image, const uint64_t *point,
                    uint64_t leading, const may_prime_t *prime)
{
    const uint32_t variables = image->layout.variables;
    uint64_t *values = may_allocate(image->length + variables + 1, sizeof *values);
    if (values == NULL) {
        return false;
    }
    uint64_t *inverses = values + image->length;
    may_mod_invert_all(inverses, point, variables, prime);
    bool done = may_poly_values(values, image, inverses, prime);
    *usable = done && image->length > 0 && values[0] != 0 && leading != 0;
    if (*usable) {
        const uint64_t factor = may_mod_mul(leading, may_mod_inverse(values[0], prime), prime);
        done = with_residues(out, image, values, factor, prime);
    }
    may_free(values);
    return done;
}

/* Garner's step adds modulus * ((image - poly) / modulus). */
bool may_lift_join(may_lift_t *lift, const may_poly_t *image, const may_prime_t *prime)
{
    may_integer_view_t views[2];
    mpz_srcptr one = may_view_small(&views[0], 1);
    const uint64_t inverse = may_mod_inverse(mpz_fdiv_ui(lift->modulus, prime->modulus), prime);
    may_poly_t difference = {0}, digits = {0}, sum = {0};
    const bool done =
        may_poly_combine(&difference, image, one, &lift->poly, may_view_small(&views[1], -1)) &&
        with_residues(&digits, &difference, NULL, inverse, prime) &&
        may_poly_combine(&sum, &lift->poly, one, &digits, lift->modulus);
    if (done) {
        may_poly_replace(&lift->poly, &sum);
        mpz_mul_ui(lift->modulus, lift->modulus, prime->modulus);
    }
    may_poly_clear(&difference);
    may_poly_clear(&digits);
    return done;
}

bool may_lift_add(may_lift_t *lift, bool *usable, const may_poly_t *image, const uint64_t *point,
                  mpz_srcptr leading, const may_prime_t *prime)
{
    may_poly_t own = {0};
    bool done = unscale(&own, usable, image, point, mpz_fdiv_ui(leading, prime->modulus), prime);
    if (done && *usable && lift->poly.length == 0) {
        may_poly_replace(&lift->poly, &own);
        mpz_mul_ui(lift->modulus, lift->modulus, prime->modulus);
    } else {
        done = done && (!*usable || may_lift_join(lift, &own, prime));
        may_poly_clear(&own);
    }
    return done;
}

uint64_t may_poly_height_bits(const may_poly_t *a)
{
    uint64_t small = 0;
    uint64_t bits = 0;
    for (size_t i = 0; i < a->length; i++) {
        const uint64_t word = may_poly_word(a, i);
        const size_t size = may_word_size(word);
        if (size == 0) {
            small |= may_magnitude((int64_t)word >> 1);
        } else {
            bits =
                MAY_MAX(bits, 64 * (size - 1) + may_bit_length(a->limbs[(word >> 28) + size - 1]));
        }
    }
    return MAY_MAX(bits, may_bit_length(small));
}

bool may_lift_seems_whole(const may_lift_t *lift)
{
    return lift->poly.length > 0 && may_poly_height_bits(&lift->poly) + 2 + 16 / lift->poly.length <
                                        mpz_sizeinbase(lift->modulus, 2);
}

bool may_lift_is_worth_ranks(const may_poly_t *a)
{
    return may_cluster_is_free() && may_poly_height_bits(a) > may_threshold(4, 1) * MAY_PRIME_BITS;
}

bool may_poly_content(mpz_t out, const may_poly_t *a)
{
    may_integer_view_t view;
    mpz_abs(out, may_poly_coefficient(&view, a, a->length - 1));
    return mpz_cmp_ui(out, 1) == 0 || may_poly_content_gcd(out, a);
}

bool may_poly_set_one(may_poly_t *out, uint32_t variables)
{
    may_poly_init(out, variables, 0);
    const bool room = may_poly_reserve(out, 1, 0);
    if (room) {
        memset(may_poly_next(out), 0, out->layout.words * sizeof(uint64_t));
        may_emit_word(out, may_small_word(1));
    }
    return room;
}

bool may_poly_shift(may_poly_t *out, const may_poly_t *a, const int64_t *exponents)
{
    const uint32_t variables = a->layout.variables;
    uint32_t *places = may_allocate(variables + 1, sizeof *places);
    may_poly_init(out, variables, 0);
    for (uint32_t v = 0; places != NULL && v < variables; v++) {
        places[v] = v;
    }
    const bool done = places != NULL && may_poly_remap(out, a, variables, places, exponents);
    may_free(places);
    return done;
}

bool may_poly_primitive(may_poly_t *out, const may_poly_t *a)
{
    const uint32_t variables = a->layout.variables;
    uint64_t *ends = may_allocate(2 * (size_t)variables + 1, sizeof *ends);
    may_poly_init(out, variables, 0);
    mpz_t content;
    mpz_init(content);
    bool done =
        ends != NULL && may_poly_ranges(ends, ends + variables, a) && may_poly_content(content, a);
    for (uint32_t v = 0; done && v < variables; v++) {
        ends[v] = -ends[v];
    }
    done = done && may_poly_shift(out, a, (const int64_t *)ends);
    may_integer_view_t view;
    const int sign = mpz_sgn(may_poly_coefficient(&view, a, 0));
    if (done && (sign < 0 || mpz_cmp_ui(content, 1) != 0)) {
        may_poly_t scaled;
        done = may_poly_scale(&scaled, out, may_view_small(&view, sign), content);
        may_poly_replace(out, &scaled);
    }
    mpz_clear(content);
    may_free(ends);
    return done;
}
