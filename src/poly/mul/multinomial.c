/* Powers by the multinomial theorem.
 *
 * The ways of sharing the exponent among the terms are counted off like an odometer, with a digit
 * for each term's share, and each coefficient follows from the last by a short product and an exact
 * division. Where each term in turn is alone in having the highest, or the lowest, value of the
 * first field in which the remaining terms differ, its digit counts down, or up, and the monomials
 * come out in order. Otherwise they are sorted afterwards. */
#include "poly/core/linear.h"
#include "poly/core/sink.h"
#include "poly/mul/mul.h"
#include "poly/pow/pow.h"

enum {
    PIECE_WORDS = 32768,
    LEAST_PIECE_TERMS = 256 /* to pay for a piece's first coefficient */
};

typedef struct {
    size_t term;
    bool rises;
    size_t highest; /* the place from here on whose term is the highest */
} digit_t;

typedef struct {
    const may_poly_t *a; /* in the power's layout */
    uint64_t exponent;
    digit_t *digits;
} sharing_t;

typedef struct {
    const sharing_t *sharing;
    uint64_t *shares;
    uint64_t *monomial;
    size_t last; /* the last place with a share */
    mpz_t coefficient;
    mpz_t scratch;
} odometer_t;

/* ---- The order of the digits ---- */

static size_t first_difference(const may_poly_t *a, size_t first, size_t second)
{
    size_t word = 0;
    while (may_poly_term(a, first)[word] == may_poly_term(a, second)[word]) {
        word++;
    }
    const uint64_t difference = may_poly_term(a, first)[word] ^ may_poly_term(a, second)[word];
    return word * 64 + (64 - may_bit_length(difference)) / a->layout.bits;
}

/* Fills in the digits, unless they are NULL, and returns whether they give monomials in order. */
static bool order_digits(digit_t *digits, const may_poly_t *a)
{
    bool ordered = true;
    size_t first = 0;
    size_t last = a->length - 1;
    for (size_t place = 0; place < a->length && (ordered || digits != NULL); place++) {
        bool rises = false;
        if (last > first + 1) {
            const size_t field = first_difference(a, first, last);
            if (first_difference(a, first + 1, last) == field) {
                rises = first_difference(a, first, last - 1) > field;
                ordered = ordered && rises;
            }
        }
        const size_t term = rises ? last-- : first++;
        if (digits != NULL) {
            digits[place] = (digit_t){term, rises, place};
        }
    }
    for (size_t place = a->length - 1; digits != NULL && place-- > 0;) {
        digits[place].highest = digits[place].rises ? digits[place + 1].highest : place;
    }
    return ordered;
}

bool may_multinomial_is_ordered(const may_poly_t *a)
{
    return order_digits(NULL, a);
}

/* ---- The odometer ---- */

static mpz_srcptr coefficient_at(may_integer_view_t *view, const sharing_t *sharing, size_t place)
{
    return may_poly_coefficient(view, sharing->a, sharing->digits[place].term);
}

static uint64_t word_at(const sharing_t *sharing, size_t place)
{
    return may_poly_word(sharing->a, sharing->digits[place].term);
}

/* The count is taken modulo 2^64, and so may be negative. */
static void add_share(odometer_t *odometer, size_t place, uint64_t count)
{
    const may_poly_t *a = odometer->sharing->a;
    const uint64_t *term = may_poly_term(a, odometer->sharing->digits[place].term);
    for (size_t word = 0; word < a->layout.words; word++) {
        odometer->monomial[word] += count * term[word];
    }
    odometer->shares[place] += count;
}

/* Gives a whole share to a place that has none, which keeps the multinomial coefficient. */
static void move_all(odometer_t *odometer, size_t from, size_t to)
{
    const sharing_t *sharing = odometer->sharing;
    const uint64_t count = odometer->shares[from];
    if (from == to || count == 0) {
        return;
    }
    may_integer_view_t view;
    if (word_at(sharing, from) != word_at(sharing, to)) {
        mpz_pow_ui(odometer->scratch, coefficient_at(&view, sharing, from), count);
        mpz_divexact(odometer->coefficient, odometer->coefficient, odometer->scratch);
        mpz_pow_ui(odometer->scratch, coefficient_at(&view, sharing, to), count);
        mpz_mul(odometer->coefficient, odometer->coefficient, odometer->scratch);
    }
    add_share(odometer, from, -count);
    add_share(odometer, to, count);
}

static void move_one(odometer_t *odometer, size_t from, size_t to)
{
    const sharing_t *sharing = odometer->sharing;
    mpz_ptr value = odometer->coefficient;
    const uint64_t gained = word_at(sharing, to);
    const uint64_t lost = word_at(sharing, from);
    int64_t factor;
    uint64_t divisor;
    if (gained & lost & 1 &&
        !__builtin_mul_overflow((int64_t)lost < 0 ? -((int64_t)gained >> 1) : (int64_t)gained >> 1,
                                odometer->shares[from], &factor) &&
        !__builtin_mul_overflow(may_magnitude((int64_t)lost >> 1), odometer->shares[to] + 1,
                                &divisor)) {
        mpz_mul_si(value, value, factor);
        if (divisor > 1) {
            mpz_divexact_ui(value, value, divisor);
        }
    } else {
        may_integer_view_t view;
        mpz_divexact(odometer->scratch, value, coefficient_at(&view, sharing, from));
        mpz_mul_ui(odometer->scratch, odometer->scratch, odometer->shares[from]);
        mpz_divexact_ui(odometer->scratch, odometer->scratch, odometer->shares[to] + 1);
        mpz_mul(value, odometer->scratch, coefficient_at(&view, sharing, to));
    }
    add_share(odometer, from, UINT64_MAX);
    add_share(odometer, to, 1);
}

/* Steps the last digit that can step, and gives what is left past it to the highest term there. */
static void advance(odometer_t *odometer)
{
    const digit_t *digits = odometer->sharing->digits;
    const size_t last = odometer->last;
    size_t place = last;
    if (digits[place].rises || place + 1 == odometer->sharing->a->length) {
        do {
            place--;
        } while (!digits[place].rises && odometer->shares[place] == 0);
    }
    const size_t heir = digits[place + 1].highest;
    if (place < last) {
        move_all(odometer, last, heir);
    }
    digits[place].rises ? move_one(odometer, heir, place) : move_one(odometer, place, heir);
    odometer->last = odometer->shares[heir] > 0 ? heir : place;
}

/* The ways of sharing `total` among that many places, given that there are fewer than 2^64. */
static uint64_t count_ways(uint64_t total, uint64_t places)
{
    const uint64_t fewer = MAY_MIN(total, places - 1);
    uint64_t ways = 1;
    for (uint64_t step = 1; step <= fewer; step++) {
        ways = (uint64_t)((may_u128)ways * (total + places - 1 - fewer + step) / step);
    }
    return ways;
}

/* The share at a place in the rank-th way of sharing `total` from there on. What is left of the
 * rank counts the ways for the later places. */
static uint64_t find_share(uint64_t *rank, uint64_t total, uint64_t later, bool rises)
{
    if (later <= 1) {
        const uint64_t passed = *rank;
        *rank = 0;
        return rises ? passed : total - passed;
    }
    for (uint64_t passed = 0;; passed++) {
        const uint64_t share = rises ? passed : total - passed;
        const uint64_t ways = count_ways(total - share, later);
        if (*rank < ways) {
            return share;
        }
        *rank -= ways;
    }
}

static void set_odometer(odometer_t *odometer, uint64_t rank)
{
    const sharing_t *sharing = odometer->sharing;
    may_integer_view_t view;
    mpz_set_ui(odometer->coefficient, 1);
    for (uint64_t place = 0, total = sharing->exponent; total > 0; place++) {
        const uint64_t share =
            find_share(&rank, total, sharing->a->length - 1 - place, sharing->digits[place].rises);
        if (share > 0) {
            mpz_bin_uiui(odometer->scratch, total, share);
            mpz_mul(odometer->coefficient, odometer->coefficient, odometer->scratch);
            mpz_pow_ui(odometer->scratch, coefficient_at(&view, sharing, place), share);
            mpz_mul(odometer->coefficient, odometer->coefficient, odometer->scratch);
            add_share(odometer, place, share);
            odometer->last = place;
            total -= share;
        }
    }
}

static bool write_ways(may_poly_t *piece, size_t begin, size_t end, void *data)
{
    odometer_t odometer = {.sharing = data};
    const may_poly_t *a = odometer.sharing->a;
    odometer.shares = may_allocate_zeroed(a->length + a->layout.words, sizeof *odometer.shares);
    if (odometer.shares == NULL) {
        return false;
    }
    odometer.monomial = odometer.shares + a->length;
    mpz_inits(odometer.coefficient, odometer.scratch, NULL);
    bool done = may_poly_reserve(piece, end - begin, 0);
    for (size_t rank = begin; done && rank < end; rank++) {
        rank == begin ? set_odometer(&odometer, rank) : advance(&odometer);
        done = may_poly_push(piece, odometer.monomial, odometer.coefficient);
    }
    mpz_clears(odometer.coefficient, odometer.scratch, NULL);
    may_free(odometer.shares);
    return done;
}

static bool write_all(may_poly_t *out, sharing_t *sharing)
{
    const may_poly_t *a = sharing->a;
    const double n = (double)sharing->exponent;
    const double term_words = a->layout.words + 1;
    if (!may_check_bytes(may_choices(n + (double)a->length - 1, n) * term_words *
                         sizeof(uint64_t))) {
        return false;
    }
    const bool ordered = order_digits(sharing->digits, a);
    const size_t count = count_ways(sharing->exponent, a->length);
    may_integer_view_t view;
    const size_t bits = mpz_sizeinbase(may_poly_coefficient(&view, a, 0), 2);
    const size_t grain = (size_t)(PIECE_WORDS / (term_words + n * (double)bits / 64));
    return may_poly_reserve(out, count, 0) &&
           may_sink_ranges(
               out, count,
               may_threshold(may_thread_count() == 1 ? count : MAY_MAX(grain, LEAST_PIECE_TERMS),
                             count / 16 + 1),
               write_ways, sharing) &&
           (ordered || may_poly_normalise(out));
}

bool may_poly_pow_multinomial(may_poly_t *out, const may_poly_t *a, uint64_t exponent)
{
    may_poly_init(out, a->layout.variables, may_poly_degree(a) * exponent);
    may_poly_t spare;
    sharing_t sharing = {may_poly_in_layout(&spare, a, out->layout), exponent,
                         may_allocate(a->length, sizeof(digit_t))};
    const bool done = sharing.a != NULL && sharing.digits != NULL && write_all(out, &sharing);
    may_poly_clear(&spare);
    may_free(sharing.digits);
    return may_poly_keep_if(out, done);
}
