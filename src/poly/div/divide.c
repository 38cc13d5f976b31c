/* Exact division, by divide and conquer on the dividend.
 *
 * The upper half of its terms gives the upper terms of the quotient. Their product with the
 * divisor is needed only in the band of the lower half, from which it is subtracted before that is
 * divided in turn. So nearly all the work is in the product kernels. Short stretches, and short
 * divisors, are divided through a heap (Monagan and Pearce 2011).
 *
 * Often few of the dividend's terms reach the divisor's degree in some variable. Those alone give
 * the quotient, and one whole product then proves it. */
#include "poly/core/linear.h"
#include "poly/div/div.h"
#include "poly/mul/mul.h"
#include "poly/pow/online.h"

enum {
    HEAP_DIVIDEND_TERMS = 32,
    HEAP_DIVISOR_TERMS = 8,
    HEAP_AREA = 4096, /* of the two lengths, for monomials of one word */
    MOST_AREA_WORDS = 16,
    UNSUSPECTED_WORDS = 1 << 16, /* by which a quotient outgrows its dividend before a test */
    ROOTS_PER_PRIME = 2,
    TERM_NANOSECONDS = 200,
    COMPARED_WORDS = 1 << 16,
    GUESSED_TERMS = 2048, /* of a dividend, from which its top is looked at, */
    SAMPLES = 256,
    TOP_SAMPLES = 100 /* and how many of the samples may lie in it */
};

typedef struct {
    const may_poly_t *dividend;
    const may_poly_t *divisor; /* in the dividend's layout, as is the quotient */
    uint64_t top_bits;
    size_t suspect_words;
    atomic_bool inexact;
} division_t;

static bool is_inexact(const division_t *division)
{
    return atomic_load_explicit(&division->inexact, memory_order_relaxed);
}

/* ---- Disproof ----
 *
 * A quotient that does not exist can grow very large before a remainder shows. But where b divides
 * a, every root of b modulo a prime is a root of a; and about one point in p is a root modulo p. */

/* The value at a point that the seed stands for. No coordinate is zero. It means nothing if the
 * call has to stop. */
static uint64_t value_modulo(const may_poly_t *a, uint64_t prime, uint64_t seed)
{
    may_integer_view_t view;
    uint64_t value = 0;
    for (size_t index = 0; index < a->length && may_spend(TERM_NANOSECONDS); index++) {
        uint64_t term = mpz_fdiv_ui(may_poly_coefficient(&view, a, index), prime);
        for (uint32_t v = 0; v < a->layout.variables; v++) {
            uint64_t base = (v == 0 ? seed : may_hash_mix(v, seed)) % (prime - 1) + 1;
            uint64_t exponent = may_layout_field(a->layout, may_poly_term(a, index), v + 1);
            for (exponent %= prime - 1; exponent > 0; exponent /= 2) {
                term = exponent % 2 == 1 ? term * base % prime : term;
                base = base * base % prime;
            }
        }
        value += term;
    }
    return value % prime;
}

static void try_disproof(division_t *division)
{
    static const uint64_t primes[] = {13, 17, 19, 23, 29, 31, 37, 41,
                                      43, 47, 53, 59, 61, 67, 71, 73};
    division->suspect_words = SIZE_MAX;
    for (size_t index = 0; index < MAY_COUNT(primes); index++) {
        const uint64_t prime = primes[index];
        for (uint64_t seed = prime, roots = 0; seed < 2 * prime - 1 && roots < ROOTS_PER_PRIME;
             seed++) {
            if (value_modulo(division->divisor, prime, seed) != 0) {
                continue;
            }
            if (value_modulo(division->dividend, prime, seed) != 0) {
                division->inexact = true;
                return;
            }
            roots++;
        }
    }
}

/* ---- Through a heap ---- */

MAY_SPECIALISED bool divides(const uint64_t *divisor, const uint64_t *monomial, uint64_t top_bits,
                             size_t words)
{
    uint64_t short_fields = 0;
    for (size_t word = 0; word < words; word++) {
        short_fields |= may_fields_below(monomial[word], divisor[word], top_bits);
    }
    return short_fields == 0;
}

MAY_SPECIALISED bool merge_remainder(may_poly_t *quotient, division_t *division,
                                     const may_poly_t *rest, may_online_t *online, size_t words)
{
    const may_poly_t *divisor = online->fixed;
    may_integer_view_t view;
    /* The sums are of the remainder's negative, and so is this of the leading coefficient. */
    __mpz_struct leading = *may_poly_coefficient(&view, divisor, 0);
    leading._mp_size = -leading._mp_size;
    may_dot_t sum = {0};
    bool done = true;
    bool exact = true;
    size_t steps = 0;
    for (size_t next = 0; done && exact && (next < rest->length || online->heap.count > 0);
         steps++) {
        const uint64_t *top = online->heap.count > 0
                                  ? may_queue_monomial(&online->heap, &online->heap.nodes[1], words)
                                  : may_poly_term(rest, next);
        if (next < rest->length &&
            may_monomial_compare(may_poly_term(rest, next), top, words) >= 0) {
            top = may_poly_term(rest, next);
            may_dot_subtract(&sum, may_poly_coeff(rest, next++));
        }
        may_monomial_copy(online->current, top, words);
        for (size_t row, column; may_online_take(&row, &column, online, words); steps++) {
            may_dot_add(&sum, may_poly_coeff(divisor, row), may_poly_coeff(quotient, column));
        }
        const size_t length = quotient->length;
        done = may_poll_after(&steps) && may_poly_reserve(quotient, 1, 0) &&
               may_dot_emit_quotient(quotient, &exact, &sum, &leading);
        if (quotient->length > length) {
            exact = exact && divides(divisor->terms, online->current, division->top_bits, words);
            may_monomial_subtract(quotient->terms + length * (words + 1), online->current,
                                  divisor->terms, words);
            may_online_wake(online, words);
            if (may_poly_words(quotient) > division->suspect_words) {
                try_disproof(division);
                exact = exact && !is_inexact(division);
                done = done && may_poll();
            }
        }
    }
    if (!exact) {
        division->inexact = true;
    }
    may_dot_clear(&sum);
    return done;
}

static bool divide_by_heap(may_poly_t *quotient, division_t *division, const may_poly_t *rest,
                           const may_poly_t *divisor, const uint64_t *floor)
{
    may_online_t online;
    if (!may_online_init(&online, divisor, quotient, floor)) {
        return false;
    }
    const size_t words = rest->layout.words;
    const bool done = words == 1 ? merge_remainder(quotient, division, rest, &online, 1)
                                 : merge_remainder(quotient, division, rest, &online, words);
    may_online_clear(&online);
    return done;
}

static bool divide_range_by_term(may_poly_t *piece, size_t begin, size_t end, void *data)
{
    division_t *division = data;
    const may_poly_t rest = may_poly_view(division->dividend, begin, end);
    return is_inexact(division) ||
           (may_poly_reserve(piece, end - begin, 0) &&
            divide_by_heap(piece, division, &rest, division->divisor, NULL));
}

/* ---- By halves ---- */

/* How many of b's terms have products with the monomial of at least the bound; all if it is NULL.
 */
static size_t reach(const uint64_t *monomial, const may_poly_t *b, const uint64_t *bound)
{
    return bound == NULL ? b->length : may_band_edge(monomial, b, b->length, bound);
}

/* rest - part * divisor, where only the product's terms in [floor, high) count. */
static bool subtract_band(may_poly_t *out, const may_poly_t *rest, const may_poly_t *part,
                          const may_poly_t *divisor, const uint64_t *high, const uint64_t *floor)
{
    const size_t first_column = reach(may_poly_term(part, part->length - 1), divisor, high);
    const size_t end_column = reach(part->terms, divisor, floor);
    const may_poly_t columns =
        may_poly_view(divisor, first_column, MAY_MAX(first_column, end_column));
    may_poly_t product;
    const bool done =
        may_poly_mul_band(&product, &(may_band_t){part, &columns, high, floor, NULL}) &&
        may_poly_merge(out, rest, may_coeff_small(1), &product, may_coeff_small(-1));
    may_poly_clear(&product);
    return done;
}

/* Each halving copies the remainder, which costs more the longer its monomials are. */
static bool prefers_heap(const may_poly_t *rest, const may_poly_t *divisor)
{
    const size_t words = MAY_MIN(rest->layout.words, (uint32_t)MOST_AREA_WORDS);
    return rest->length <= may_threshold(HEAP_DIVIDEND_TERMS, 3) ||
           divisor->length <= may_threshold(HEAP_DIVISOR_TERMS, 2) ||
           divisor->length <= may_threshold(HEAP_AREA * words * words, 0) / rest->length;
}

/* Appends the quotient's terms that clear `rest`, which is the remainder down to the floor. */
static bool divide_stretch(may_poly_t *quotient, division_t *division, const may_poly_t *rest,
                           const uint64_t *floor)
{
    const size_t words = rest->layout.words;
    if (rest->length == 0 || is_inexact(division)) {
        return true;
    }
    if (!divides(division->divisor->terms, rest->terms, division->top_bits, words)) {
        division->inexact = true;
        return true;
    }
    if (!may_poly_reserve(quotient, 1, 0)) {
        return false;
    }
    may_monomial_subtract(may_poly_next(quotient), rest->terms, division->divisor->terms, words);
    const may_poly_t divisor = may_poly_view(
        division->divisor, 0, reach(may_poly_next(quotient), division->divisor, floor));
    if (prefers_heap(rest, &divisor)) {
        return divide_by_heap(quotient, division, rest, &divisor, floor);
    }
    const may_poly_t upper = may_poly_view(rest, 0, rest->length / 2);
    const may_poly_t lower = may_poly_view(rest, upper.length, rest->length);
    const uint64_t *middle = may_poly_term(rest, upper.length - 1);
    const size_t first = quotient->length;
    if (!divide_stretch(quotient, division, &upper, middle)) {
        return false;
    }
    if (is_inexact(division)) {
        return true;
    }
    const may_poly_t part = may_poly_view(quotient, first, quotient->length);
    may_poly_t remainder = {.layout = rest->layout};
    const bool done = subtract_band(&remainder, &lower, &part, &divisor, middle, floor) &&
                      divide_stretch(quotient, division, &remainder, floor);
    may_poly_clear(&remainder);
    return done;
}

/* ---- From the top in one variable ---- */

/* The variable in which the fewest terms of a seem to reach b's degree; UINT32_MAX if many do. */
static bool choose_variable(uint32_t *chosen, const may_poly_t *a, const may_poly_t *b)
{
    const uint32_t variables = a->layout.variables;
    uint64_t *ranges = may_allocate(2 * (size_t)variables, sizeof *ranges);
    const bool done = ranges != NULL && may_poly_ranges(ranges + variables, ranges, b);
    size_t fewest = may_threshold(TOP_SAMPLES, SAMPLES + 1);
    for (uint32_t v = 0; done && v < variables; v++) {
        const may_field_t field = may_field_at(a->layout, v + 1);
        size_t count = 0;
        for (size_t k = 0; ranges[v] > 0 && k < SAMPLES && count < fewest; k++) {
            count +=
                may_field_get(field, may_poly_term(a, may_hash_mix(k, 0) % a->length)) >= ranges[v];
        }
        if (ranges[v] > 0 && count < fewest) {
            fewest = count;
            *chosen = v;
        }
    }
    may_free(ranges);
    return done;
}

typedef struct {
    const uint64_t *words[2];
    atomic_bool differ;
} comparison_t;

static bool compare_range(size_t begin, size_t end, void *data)
{
    comparison_t *job = data;
    if (memcmp(job->words[0] + begin, job->words[1] + begin, (end - begin) * sizeof(uint64_t)) !=
        0) {
        job->differ = true;
    }
    return true;
}

/* may_poly_equal, in parallel, for polynomials of one degree. */
static bool compare(may_truth_t *equal, const may_poly_t *a, const may_poly_t *b)
{
    *equal = MAY_NO;
    if (a->length != b->length || a->limb_count != b->limb_count) {
        return true;
    }
    comparison_t terms = {{a->terms, b->terms}, false};
    comparison_t limbs = {{a->limbs, b->limbs}, false};
    const size_t grain = may_threshold(COMPARED_WORDS, 16);
    const bool done =
        may_parallel_ranges(a->length * (a->layout.words + 1), grain, compare_range, &terms) &&
        (a->limb_count == 0 || may_parallel_ranges(a->limb_count, grain, compare_range, &limbs));
    *equal = terms.differ || limbs.differ ? MAY_NO : MAY_YES;
    return done;
}

/* Leaves the answer unknown where the method does not suit. */
static bool divide_from_top(may_poly_t *out, may_truth_t *exact, const may_poly_t *a,
                            const may_poly_t *b)
{
    if (a->layout.variables == 1 || a->length < may_threshold(GUESSED_TERMS, 40) ||
        b->length <= may_threshold(HEAP_DIVISOR_TERMS, 2) ||
        !may_bytes_fit(64 * (double)may_poly_words(a))) {
        return true;
    }
    uint32_t variable = UINT32_MAX;
    if (!choose_variable(&variable, a, b) ||
        (variable != UINT32_MAX &&
         !may_poly_guess_quotient(out, exact, a, b, variable, may_poly_words(a)))) {
        return false;
    }
    may_poly_t product = {.layout = a->layout};
    if (*exact == MAY_YES && may_poly_degree(out) + may_poly_degree(b) != may_poly_degree(a)) {
        *exact = MAY_NO;
    }
    const bool done =
        *exact != MAY_YES || (may_poly_mul(&product, out, b) && compare(exact, &product, a));
    may_poly_clear(&product);
    if (!done || *exact != MAY_YES) {
        may_poly_clear(out);
        may_poly_init(out, a->layout.variables, 0);
    }
    return done;
}

/* Whether the last term of b divides the last of a, as it must. */
static bool last_terms_divide(const division_t *division)
{
    const may_poly_t *a = division->dividend;
    const may_poly_t *b = division->divisor;
    may_integer_view_t views[2];
    return divides(may_poly_term(b, b->length - 1), may_poly_term(a, a->length - 1),
                   division->top_bits, a->layout.words) &&
           mpz_divisible_p(may_poly_coefficient(&views[0], a, a->length - 1),
                           may_poly_coefficient(&views[1], b, b->length - 1));
}

bool may_poly_divide(may_poly_t *out, bool *exact, const may_poly_t *a, const may_poly_t *b)
{
    may_poly_init(out, a->layout.variables, 0);
    *exact = a->length == 0;
    if (b->length == 0) {
        return MAY_FAIL(MAY_ERROR_DIVISION, "division by zero");
    }
    if (a->length == 0 || may_poly_degree(b) > may_poly_degree(a)) {
        return true;
    }
    may_poly_t spare;
    may_poly_t quotient = {.layout = a->layout};
    division_t division = {a, may_poly_in_layout(&spare, b, a->layout), may_top_bits(a->layout),
                           SIZE_MAX, false};
    may_truth_t guessed = MAY_UNKNOWN;
    bool done = division.divisor != NULL;
    if (done && !last_terms_divide(&division)) {
        division.inexact = true;
    } else if (done && b->length == 1) {
        done = may_sink_ranges(&quotient, a->length, may_poly_grain(a), divide_range_by_term,
                               &division);
    } else if (done) {
        division.suspect_words = may_threshold(4 * may_poly_words(a) + UNSUSPECTED_WORDS, 16);
        done = divide_from_top(out, &guessed, a, b) &&
               (guessed != MAY_UNKNOWN || divide_stretch(&quotient, &division, a, NULL));
    }
    may_poly_clear(&spare);
    if (guessed != MAY_UNKNOWN) {
        *exact = done && guessed == MAY_YES;
        return done;
    }
    *exact = done && !is_inexact(&division);
    if (!may_poly_keep_if(&quotient, *exact)) {
        return done;
    }
    *out = quotient;
    return may_poly_settle(out);
}
