/* The schoolbook product of short polynomials whose monomials lie on one line, as in one variable.
 * It needs no shape and no plan, which are most of the other kernels' time at this size.
 *
 * In the product's layout, monomials multiply by adding their words. So if each operand's words
 * fall by multiples of one step, the product's do too, whatever the step stands for. */
#include <stdlib.h>

#include "poly/core/terms.h"
#include "poly/dense/dense.h"

#define UNROLLED _Pragma("GCC unroll 4")

enum {
    PAIRS_PER_PLACE = 56, /* of the operands; with more, the transform wins */
    MOST_PLACES = 4096,   /* if there are other threads, which this kernel leaves idle */
    LOCAL_PLACES = 256,
    SPARSEST = 2, /* places for each term */
    ABREAST = 4,  /* sums that share each load */
    PADDING = ABREAST - 1,

    /* Where the sums outgrow two words. */
    MOST_LONG_PAIRS = 144,
    MOST_LIMBS = 6
};

typedef struct {
    const may_poly_t *operands[2];
    uint64_t step;
    size_t lengths[2];  /* in places, from the leading term down */
    int64_t *places[2]; /* with PADDING zeros on either side */
} line_t;

static uint64_t monomial_at(const may_poly_t *a, size_t index)
{
    return a->terms[2 * index];
}

/* Guesses the step from the ends of the operands. */
static bool find_line(line_t *line)
{
    line->step = UINT64_MAX;
    for (size_t side = 0; side < 2; side++) {
        const may_poly_t *a = line->operands[side];
        const uint64_t first = monomial_at(a, 0) - monomial_at(a, 1);
        const uint64_t last = monomial_at(a, a->length - 2) - monomial_at(a, a->length - 1);
        line->step = MAY_MIN(line->step, MAY_MIN(first, last));
    }
    for (size_t side = 0; side < 2; side++) {
        const may_poly_t *a = line->operands[side];
        const uint64_t steps = (monomial_at(a, 0) - monomial_at(a, a->length - 1)) / line->step;
        if (steps >= SPARSEST * a->length || (steps >= MOST_PLACES && may_thread_count() > 1)) {
            return false;
        }
        line->lengths[side] = steps + 1;
    }
    const size_t *lengths = line->lengths;
    return lengths[0] * lengths[1] <= PAIRS_PER_PLACE * (lengths[0] + lengths[1]);
}

/* Puts at its place each term's coefficient, or else its index plus 1, and unites their magnitudes.
 * The answer is false if a term is off the line. */
MAY_SPECIALISED bool spread(const line_t *line, size_t side, bool indices, uint64_t *magnitudes)
{
    const uint64_t *terms = line->operands[side]->terms;
    const size_t length = line->operands[side]->length;
    const uint64_t step = line->step;
    int64_t *place = line->places[side];
    uint64_t united = 0;
    memset(place - PADDING, 0, PADDING * sizeof *place);
    for (size_t index = 0; index < length; index++) {
        uint64_t gap = index == 0 ? step : terms[2 * index - 2] - terms[2 * index];
        for (; gap > step; gap -= step) {
            *place++ = 0;
        }
        if (gap != step) {
            return false;
        }
        *place = indices ? (int64_t)index + 1 : (int64_t)terms[2 * index + 1] >> 1;
        united |= may_magnitude(*place++);
    }
    memset(place, 0, PADDING * sizeof *place);
    *magnitudes = united;
    return true;
}

static size_t length_of(const line_t *line)
{
    return line->lengths[0] + line->lengths[1] - 1;
}

static uint64_t leading_monomial(const line_t *line)
{
    return monomial_at(line->operands[0], 0) + monomial_at(line->operands[1], 0);
}

/* The first place of the first operand that reaches this place of the product. */
static size_t first_place(const line_t *line, size_t place)
{
    return place < line->lengths[1] ? 0 : place - line->lengths[1] + 1;
}

/* Sums past the end are 0, and are not emitted; they need room for one term all the same. */
MAY_SPECIALISED void multiply_words(may_poly_t *out, const line_t *line, bool wide)
{
    may_poly_t poly = *out; /* which no store can alias */
    uint64_t monomial = leading_monomial(line);
    for (size_t place = 0; place < length_of(line); place += ABREAST) {
        int64_t narrow_sums[ABREAST] = {0};
        may_i128 wide_sums[ABREAST] = {0};
        const size_t end = MAY_MIN(place + ABREAST, line->lengths[0]);
        for (size_t i = first_place(line, place); i < end; i++) {
            const int64_t x = line->places[0][i];
            const int64_t *y = line->places[1] + place - i;
            UNROLLED
            for (size_t k = 0; k < ABREAST; k++) {
                narrow_sums[k] += wide ? 0 : x * y[k];
                wide_sums[k] += wide ? (may_i128)x * y[k] : 0;
            }
        }
        UNROLLED
        for (size_t k = 0; k < ABREAST; k++, monomial -= line->step) {
            uint64_t *term = poly.terms + 2 * poly.length;
            term[0] = monomial;
            if (wide) {
                may_emit_i128(&poly, wide_sums[k]);
            } else {
                term[1] = may_small_word(narrow_sums[k]);
                poly.length += narrow_sums[k] != 0;
            }
        }
    }
    *out = poly;
}

/* The positive and the negative products have a sum each. */
static void multiply_limbs(may_poly_t *out, const line_t *line, size_t width)
{
    for (size_t place = 0; place < length_of(line); place++) {
        mp_limb_t sums[2][2 * MOST_LIMBS + 1] = {{0}};
        for (size_t i = first_place(line, place); i <= place && i < line->lengths[0]; i++) {
            const int64_t numbers[2] = {line->places[0][i], line->places[1][place - i]};
            if (numbers[0] == 0 || numbers[1] == 0) {
                continue;
            }
            may_integer_view_t views[2];
            mpz_srcptr x =
                may_poly_coefficient(&views[0], line->operands[0], (size_t)numbers[0] - 1);
            mpz_srcptr y =
                may_poly_coefficient(&views[1], line->operands[1], (size_t)numbers[1] - 1);
            mp_limb_t *sum = sums[mpz_sgn(x) != mpz_sgn(y)];
            const mp_size_t size = abs(x->_mp_size);
            for (mp_size_t row = 0; row < abs(y->_mp_size); row++) {
                mp_limb_t carry = mpn_addmul_1(sum + row, x->_mp_d, size, y->_mp_d[row]);
                for (mp_limb_t *limb = sum + row + size; carry != 0; limb++) {
                    carry = __builtin_add_overflow(*limb, carry, limb);
                }
            }
        }
        mpn_sub_n(sums[0], sums[0], sums[1], (mp_size_t)width);
        *may_poly_next(out) = leading_monomial(line) - place * line->step;
        may_emit_signed(out, sums[0], width);
    }
}

static size_t most_limbs(const may_poly_t *a)
{
    size_t most = 1;
    for (size_t index = 0; index < a->length; index++) {
        most = MAY_MAX(most, may_word_size(may_poly_word(a, index)));
    }
    return most;
}

static bool multiply(may_poly_t *out, bool *applies, const line_t *line)
{
    const may_poly_t *a = line->operands[0];
    const may_poly_t *b = line->operands[1];
    const size_t length = length_of(line);
    uint64_t magnitudes[2];
    if (a->limb_count == 0 && b->limb_count == 0) {
        if (!spread(line, 0, false, &magnitudes[0]) || !spread(line, 1, false, &magnitudes[1])) {
            return true;
        }
        const uint32_t bits = may_bit_length(magnitudes[0]) + may_bit_length(magnitudes[1]) +
                              may_bit_length(MAY_MIN(a->length, b->length) - 1);
        if (bits < 128) {
            *applies = may_poly_reserve(out, length + 1, bits <= 62 ? 0 : 2 * (length + 1));
            if (*applies && bits <= 62) {
                multiply_words(out, line, false);
            } else if (*applies) {
                multiply_words(out, line, true);
            }
            return *applies;
        }
    }
    if (a->length * b->length > MOST_LONG_PAIRS) {
        return true;
    }
    const size_t limbs[2] = {most_limbs(a), most_limbs(b)};
    if (MAY_MAX(limbs[0], limbs[1]) > MOST_LIMBS || !spread(line, 0, true, &magnitudes[0]) ||
        !spread(line, 1, true, &magnitudes[1])) {
        return true;
    }
    const size_t width = limbs[0] + limbs[1] + 1;
    *applies = may_poly_reserve(out, length, length * width);
    if (*applies) {
        multiply_limbs(out, line, width);
    }
    return *applies;
}

bool may_poly_mul_short(may_poly_t *out, bool *applies, const may_poly_t *a, const may_poly_t *b)
{
    *out = (may_poly_t){.layout = a->layout};
    *applies = false;
    line_t line = {.operands = {a, b}};
    /* Layouts of one word are equal, and this one must hold the product's degree. */
    if (a->length < 2 || b->length < 2 || a->layout.words != 1 || b->layout.words != 1 ||
        (may_poly_degree(a) + may_poly_degree(b)) >> a->layout.bits != 0 || !find_line(&line)) {
        return true;
    }
    const size_t count = line.lengths[0] + line.lengths[1] + 3 * (size_t)PADDING;
    int64_t local[LOCAL_PLACES];
    int64_t *places = count <= LOCAL_PLACES ? local : may_allocate(count, sizeof *places);
    if (places == NULL) {
        return false;
    }
    line.places[0] = places + PADDING;
    line.places[1] = line.places[0] + line.lengths[0] + PADDING;
    const bool done = multiply(out, applies, &line);
    if (places != local) {
        may_free(places);
    }
    if (!done) {
        may_poly_clear(out);
    }
    return done;
}
