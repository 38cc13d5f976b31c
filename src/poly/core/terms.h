/* Single terms, for kernels: arithmetic on exponent words, and emitters that append a term.
 *
 * An emitter checks no capacity, so may_poly_reserve comes first. Emitters keep coefficients in
 * normal form and append nothing for zero. The order of the terms is the caller's affair. */
#ifndef MAY_POLY_CORE_TERMS_H
#define MAY_POLY_CORE_TERMS_H

#include <string.h>

#include "poly/core/poly.h"

static inline uint32_t may_bit_length(uint64_t value)
{
    return value == 0 ? 0 : 64 - (uint32_t)__builtin_clzll(value);
}

static inline uint64_t may_magnitude(int64_t value)
{
    return value < 0 ? -(uint64_t)value : (uint64_t)value;
}

/* ---- Monomials ---- */

static inline int may_monomial_compare(const uint64_t *a, const uint64_t *b, size_t words)
{
    size_t word = 0;
    /* Monomials in many variables mostly agree in long runs of zeros. */
    while (word + 4 < words && ((a[word] ^ b[word]) | (a[word + 1] ^ b[word + 1]) |
                                (a[word + 2] ^ b[word + 2]) | (a[word + 3] ^ b[word + 3])) == 0) {
        word += 4;
    }
    for (; word < words; word++) {
        if (a[word] != b[word]) {
            return a[word] > b[word] ? 1 : -1;
        }
    }
    return 0;
}

static inline void may_monomial_copy(uint64_t *out, const uint64_t *a, size_t words)
{
    out[0] = a[0];
    if (words > 1) {
        memcpy(out + 1, a + 1, (words - 1) * sizeof *a);
    }
}

static inline void may_monomial_add(uint64_t *out, const uint64_t *a, const uint64_t *b,
                                    size_t words)
{
    size_t word = 0;
    for (; word + 2 <= words; word += 2) {
        uint64_t __attribute__((vector_size(16))) pairs[2];
        memcpy(&pairs[0], a + word, sizeof pairs[0]);
        memcpy(&pairs[1], b + word, sizeof pairs[1]);
        pairs[0] += pairs[1];
        memcpy(out + word, &pairs[0], sizeof pairs[0]);
    }
    if (word < words) {
        out[word] = a[word] + b[word];
    }
}

static inline void may_monomial_subtract(uint64_t *out, const uint64_t *a, const uint64_t *b,
                                         size_t words)
{
    for (size_t word = 0; word < words; word++) {
        out[word] = a[word] - b[word];
    }
}

/* Where a field stands, so that a loop over terms does not divide. */
typedef struct {
    uint32_t word;
    uint32_t shift;
    uint64_t mask; /* of the field once it is shifted down */
} may_field_t;

static inline may_field_t may_field_at(may_layout_t layout, uint32_t field)
{
    return (may_field_t){field / layout.per_word, 64 - (field % layout.per_word + 1) * layout.bits,
                         UINT64_MAX >> (64 - layout.bits)};
}

static inline may_field_t may_field_after(may_layout_t layout, may_field_t field)
{
    const bool last = field.shift < 64 - (layout.per_word - 1) * layout.bits;
    return (may_field_t){field.word + last, (last ? 64 : field.shift) - layout.bits, field.mask};
}

static inline uint64_t may_field_get(may_field_t field, const uint64_t *term)
{
    return term[field.word] >> field.shift & field.mask;
}

/* Adds to a variable's exponent and to the degree. Words are linear in their fields modulo 2^64,
 * so the amount may be negative, and only the end of a series of steps has to fit. */
static inline void may_monomial_raise(may_layout_t layout, uint64_t *term, may_field_t field,
                                      uint64_t amount)
{
    term[0] += amount << (64 - layout.bits);
    term[field.word] += amount << field.shift;
}

/* The highest bit of each field of a word. */
static inline uint64_t may_top_bits(may_layout_t layout)
{
    uint64_t top_bits = 0;
    for (uint32_t slot = 0; slot < layout.per_word; slot++) {
        top_bits |= UINT64_C(1) << 63 >> slot * layout.bits;
    }
    return top_bits;
}

/* The top bit of each field in which word a is below word b. No borrow leaves a field. */
static inline uint64_t may_fields_below(uint64_t a, uint64_t b, uint64_t top_bits)
{
    const uint64_t rest_not_below = (a | top_bits) - (b & ~top_bits);
    return ((~a & b) | ~((a ^ b) | rest_not_below)) & top_bits;
}

/* ---- Views ---- */

/* The terms [begin, end) of a, to be read only. It is not in normal form: it has all a's limbs.
 * It has no capacity, and is known by that. */
static inline may_poly_t may_poly_view(const may_poly_t *a, size_t begin, size_t end)
{
    may_poly_t view = *a;
    view.terms = begin > 0 ? a->terms + begin * (a->layout.words + 1) : a->terms;
    view.length = end - begin;
    view.term_capacity = 0;
    return view;
}

/* ---- Coefficient words ---- */

static inline bool may_fits_word(int64_t value)
{
    return ((uint64_t)value + (UINT64_C(1) << 62)) >> 63 == 0;
}

static inline uint64_t may_small_word(int64_t value)
{
    return (uint64_t)value << 1 | 1;
}

static inline uint64_t may_large_word(size_t offset, size_t size, bool negative)
{
    return offset << 28 | size << 2 | (uint64_t)negative << 1;
}

/* The limbs that a coefficient takes beside its word. */
static inline size_t may_word_size(uint64_t word)
{
    return word & 1 ? 0 : word >> 2 & 0x3ffffff;
}

/* ---- Polls ---- */

/* may_spend for a product or a quotient of numbers with so many limbs. */
static inline bool may_spend_on_limbs(size_t longer, size_t shorter)
{
    return may_spend(longer * MAY_MIN(shorter, 512));
}

/* For inner loops: polls, and starts the count again, once it has passed a few thousand steps. */
static inline bool may_poll_after(size_t *steps)
{
    if (MAY_LIKELY(*steps < 4096)) {
        return true;
    }
    *steps = 0;
    return may_poll();
}

/* ---- Room ---- */

bool may_poly_grow(may_poly_t *poly, size_t terms, size_t limbs);

/* Makes room for that many more terms and limbs. */
static inline bool may_poly_reserve(may_poly_t *poly, size_t terms, size_t limbs)
{
    return MAY_LIKELY(terms <= poly->term_capacity - poly->length &&
                      limbs <= poly->limb_capacity - poly->limb_count) ||
           may_poly_grow(poly, terms, limbs);
}

/* Makes room in an empty polynomial for a guess at its size, if that can be had. It cannot fail. */
void may_poly_expect(may_poly_t *poly, double terms, double limbs);

/* Clears the polynomial unless its making succeeded, and passes that on. */
static inline bool may_poly_keep_if(may_poly_t *poly, bool made)
{
    if (!made) {
        may_poly_clear(poly);
    }
    return made;
}

/* Clears the polynomial, and moves another into its place. */
static inline void may_poly_replace(may_poly_t *poly, const may_poly_t *successor)
{
    may_poly_clear(poly);
    *poly = *successor;
}

/* ---- Emitters ----
 *
 * The monomial of the next term is written at may_poly_next; an emitter then completes the term.
 * may_poly_push does both, makes its own room, and also appends nothing for zero. */

static inline uint64_t *may_poly_next(const may_poly_t *poly)
{
    return poly->terms + poly->length * (poly->layout.words + 1);
}

static inline void may_emit_word(may_poly_t *poly, uint64_t word)
{
    may_poly_next(poly)[poly->layout.words] = word;
    poly->length += word != may_small_word(0);
}

/* Needs room for two limbs. It has no branch, since sizes often vary from term to term. */
static inline void may_emit_i128(may_poly_t *poly, may_i128 value)
{
    const may_u128 sign = (may_u128)(value >> 127);
    const may_u128 magnitude = ((may_u128)value ^ sign) - sign;
    const uint64_t large = -(uint64_t)(((may_u128)value + (UINT64_C(1) << 62)) >> 63 != 0);
    const size_t size = 1 + (size_t)(magnitude >> 64 != 0);
    const size_t offset = poly->limb_count;
    poly->limbs[offset] = (uint64_t)magnitude;
    poly->limbs[offset + 1] = (uint64_t)(magnitude >> 64);
    poly->limb_count = offset + (size & large);
    may_emit_word(poly, (may_large_word(offset, size, sign & 1) & large) |
                            (may_small_word((int64_t)value) & ~large));
}

/* The magnitude, perhaps with leading zeros, is already in place at limbs + limb_count. */
static inline void may_emit_placed(may_poly_t *poly, size_t size, bool negative)
{
    const mp_limb_t *limbs = poly->limbs + poly->limb_count;
    while (size > 0 && limbs[size - 1] == 0) {
        size--;
    }
    if (size > 1 || (size == 1 && limbs[0] >= (UINT64_C(1) << 62) + negative)) {
        may_emit_word(poly, may_large_word(poly->limb_count, size, negative));
        poly->limb_count += size;
    } else if (size == 1) {
        may_emit_word(poly, may_small_word(negative ? -(int64_t)limbs[0] : (int64_t)limbs[0]));
    }
}

/* A magnitude, perhaps with leading zeros. Needs room for `size` limbs. */
static inline void may_emit_limbs(may_poly_t *poly, const mp_limb_t *limbs, size_t size,
                                  bool negative)
{
    if (size > 0) {
        memcpy(poly->limbs + poly->limb_count, limbs, size * sizeof *limbs);
        may_emit_placed(poly, size, negative);
    }
}

/* A two's-complement number of `size` words, the lowest first. Needs room for `size` limbs. */
static inline void may_emit_signed(may_poly_t *poly, const uint64_t *value, size_t size)
{
    mp_limb_t *limbs = poly->limbs + poly->limb_count;
    const uint64_t sign = (uint64_t)((int64_t)value[size - 1] >> 63);
    uint64_t carry = sign & 1;
    for (size_t index = 0; index < size; index++) {
        const uint64_t limb = (value[index] ^ sign) + carry;
        carry = limb < carry;
        limbs[index] = limb;
    }
    may_emit_placed(poly, size, sign & 1);
}

/* ---- Copying ---- */

/* In parallel. */
bool may_words_copy(uint64_t *target, const uint64_t *source, size_t count);

/* Appends the terms [begin, end) of a, which has the same layout. Makes its own room. */
bool may_poly_append_range(may_poly_t *poly, const may_poly_t *a, size_t begin, size_t end);

/* ---- Layouts ---- */

static inline bool may_layout_equal(may_layout_t a, may_layout_t b)
{
    return a.variables == b.variables && a.per_word == b.per_word && a.words == b.words;
}

/* Fails with MAY_ERROR_LIMIT unless the degree is below MAY_POLY_DEGREE_LIMIT. */
bool may_check_degree(may_u128 degree);

/* A copy of a in a layout that holds its degree. */
bool may_poly_repack(may_poly_t *out, const may_poly_t *a, may_layout_t layout);

/* Returns a in that layout: a itself, or a copy in *spare. NULL means failure. In every case the
 * caller clears *spare. */
const may_poly_t *may_poly_in_layout(may_poly_t *spare, const may_poly_t *a, may_layout_t layout);

/* Narrows the layout to the normal one, where the leading terms have gone. Failure clears. */
bool may_poly_settle(may_poly_t *poly);

#endif
