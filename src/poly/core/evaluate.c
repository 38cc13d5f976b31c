/* Putting a fraction for a variable. Each row, the terms that differ in that variable alone, is a
 * dot product with a table of powers if those are short. Otherwise it is summed by Horner's rule,
 * and a long row by binary splitting. */
#include "poly/core/evaluate.h"

#include "poly/core/grouping.h"
#include "poly/core/linear.h"
#include "poly/core/sink.h"

enum {
    HORNER_TERMS = 32,
    SMALL_HORNER_TERMS = 256,
    TABLE_BITS = 1024,
    PREFETCH_PLACES = 16
};

typedef struct {
    may_grouping_t rows;
    may_field_t field;
    uint64_t highest;
    mpz_srcptr numerator;
    mpz_srcptr denominator;
    bool small_point;  /* an integer in a word, other than 0, 1 and -1 */
    may_poly_t powers; /* coefficient e is numerator^e * denominator^(highest - e) */
} evaluation_t;

static uint64_t exponent_at(const evaluation_t *job, size_t place)
{
    return may_field_get(job->field, may_poly_term(job->rows.a, job->rows.entries[place].item));
}

bool may_multiply_by_power(mpz_t value, mpz_srcptr base, uint64_t exponent)
{
    if (exponent == 0 || mpz_sgn(value) == 0 || mpz_cmp_ui(base, 1) == 0) {
        return true;
    }
    mpz_t power;
    mpz_init(power);
    bool done = exponent == 1 || may_integer_power(power, base, exponent);
    mpz_srcptr factor = exponent == 1 ? base : power;
    done = done && may_check_integer_bits(64 * (double)(mpz_size(value) + mpz_size(factor)));
    if (done) {
        mpz_mul(value, value, factor);
    }
    mpz_clear(power);
    return done;
}

/* Horner's rule in two words, from `begin` on and for as long as it stays there. The sum so far is
 * then value * *power + *sum. Returns the place that it has reached. */
static size_t sum_in_words(may_i128 *sum, int64_t *power, const evaluation_t *job, size_t begin,
                           size_t end)
{
    const int64_t point = mpz_get_si(job->numerator);
    uint64_t exponent = exponent_at(job, begin - 1);
    for (; begin < end; begin++) {
        const uint64_t word = may_poly_word(job->rows.a, job->rows.entries[begin].item);
        int64_t next;
        if (!(word & 1) || exponent_at(job, begin) != --exponent ||
            __builtin_mul_overflow(*power, point, &next)) {
            break;
        }
        *power = next;
        *sum = *sum * point + ((int64_t)word >> 1);
    }
    return begin;
}

/* Takes the terms from `begin` on that have falling exponents and small coefficients, several to
 * each pass over the value. Returns the place that it has reached. */
static size_t sum_small_terms(mpz_t value, const evaluation_t *job, size_t begin, size_t end)
{
    while (job->small_point && begin < end) {
        may_i128 sum = 0;
        int64_t power = 1;
        const size_t reached = sum_in_words(&sum, &power, job, begin, end);
        if (reached == begin) {
            break;
        }
        const may_u128 magnitude = sum < 0 ? -(may_u128)sum : (may_u128)sum;
        const mp_limb_t limbs[2] = {(uint64_t)magnitude, (uint64_t)(magnitude >> 64)};
        mpz_t view;
        mpz_mul_si(value, value, power);
        mpz_add(value, value, mpz_roinit_n(view, limbs, sum < 0 ? -2 : 2));
        begin = reached;
    }
    return begin;
}

/* The sum over the places [begin, end) of c * numerator^(e - last e) * denominator^(first e - e).
 * `lower` is scratch. */
static bool sum_stretch(mpz_t value, mpz_t lower, const evaluation_t *job, size_t begin,
                        size_t end);

/* The value of [begin, middle) becomes that of [begin, end). */
static bool append_stretch(mpz_t value, mpz_t lower, const evaluation_t *job, size_t begin,
                           size_t middle, size_t end)
{
    mpz_t scratch;
    mpz_init(scratch);
    const bool done =
        sum_stretch(lower, scratch, job, middle, end) &&
        may_multiply_by_power(value, job->numerator,
                              exponent_at(job, middle - 1) - exponent_at(job, end - 1)) &&
        may_multiply_by_power(lower, job->denominator,
                              exponent_at(job, begin) - exponent_at(job, middle));
    mpz_add(value, value, lower);
    mpz_clear(scratch);
    return done;
}

static bool sum_stretch(mpz_t value, mpz_t lower, const evaluation_t *job, size_t begin, size_t end)
{
    if (end - begin > may_threshold(job->small_point ? SMALL_HORNER_TERMS : HORNER_TERMS, 4)) {
        const size_t middle = begin + (end - begin) / 2;
        return sum_stretch(value, lower, job, begin, middle) &&
               append_stretch(value, lower, job, begin, middle, end);
    }
    may_integer_view_t view;
    mpz_set(value, may_poly_coefficient(&view, job->rows.a, job->rows.entries[begin].item));
    for (size_t next = begin + 1; (next = sum_small_terms(value, job, next, end)) < end; next++) {
        if (!append_stretch(value, lower, job, begin, next, next + 1)) {
            return false;
        }
    }
    return end - begin == 1 || may_spend_on_limbs(mpz_size(value), end - begin);
}

static bool evaluate_rows(may_poly_t *piece, size_t begin, size_t end, void *data)
{
    const evaluation_t *job = data;
    const may_grouping_t *rows = &job->rows;
    mpz_t value;
    mpz_t scratch;
    mpz_inits(value, scratch, NULL);
    bool done = true;
    for (size_t place = may_grouping_first(rows, begin, end); done && place < end;) {
        const size_t row_end = may_grouping_end(rows, place);
        done = sum_stretch(value, scratch, job, place, row_end) &&
               may_multiply_by_power(value, job->numerator, exponent_at(job, row_end - 1)) &&
               may_multiply_by_power(value, job->denominator,
                                     job->highest - exponent_at(job, place)) &&
               may_poly_push(piece, may_grouping_key(rows, rows->entries[place].item), value);
        place = row_end;
    }
    mpz_clears(value, scratch, NULL);
    return done;
}

static bool wants_table(const evaluation_t *job)
{
    const size_t bits =
        MAY_MAX(mpz_sizeinbase(job->numerator, 2), mpz_sizeinbase(job->denominator, 2));
    const bool one_row = job->rows.a->layout.variables == 1;
    return mpz_sgn(job->numerator) != 0 && !(one_row && job->small_point) &&
           job->highest <= may_threshold(TABLE_BITS, 16) / bits;
}

bool may_power_table(may_poly_t *table, mpz_srcptr numerator, mpz_srcptr denominator,
                     uint64_t highest)
{
    const double bits =
        (double)highest * (may_integer_log2(numerator) + may_integer_log2(denominator));
    mpz_t power;
    mpz_init(power);
    bool done = may_check_bytes((double)highest * bits / 16) &&
                may_integer_power(power, denominator, highest);
    for (uint64_t exponent = 0; done && exponent <= highest; exponent++) {
        if (exponent > 0) {
            mpz_divexact(power, power, denominator);
            mpz_mul(power, power, numerator);
        }
        done = may_spend_on_limbs(mpz_size(power), mpz_size(numerator) + mpz_size(denominator)) &&
               may_poly_push(table, &(uint64_t){0}, power);
    }
    mpz_clear(power);
    return done;
}

static bool weigh_rows(may_poly_t *piece, size_t begin, size_t end, void *data)
{
    const evaluation_t *job = data;
    const may_grouping_t *rows = &job->rows;
    const may_poly_t *a = rows->a;
    may_dot_t sum = {0};
    bool done = may_poly_reserve(piece, end - begin, 0);
    for (size_t place = may_grouping_first(rows, begin, end); done && place < end;) {
        may_monomial_copy(may_poly_next(piece), may_grouping_key(rows, rows->entries[place].item),
                          a->layout.words);
        for (const size_t row_end = may_grouping_end(rows, place); place < row_end; place++) {
            const size_t ahead = MAY_MIN(place + PREFETCH_PLACES, a->length - 1);
            __builtin_prefetch(may_poly_term(a, rows->entries[ahead].item));
            may_dot_add(&sum, may_poly_coeff(a, rows->entries[place].item),
                        may_poly_coeff(&job->powers, exponent_at(job, place)));
        }
        done = may_dot_emit(piece, &sum);
    }
    may_dot_clear(&sum);
    return done;
}

bool may_poly_evaluate(may_poly_t *out, const may_poly_t *a, uint32_t variable,
                       mpz_srcptr numerator, mpz_srcptr denominator)
{
    if (mpz_sgn(numerator) == 0 && mpz_cmp_ui(denominator, 1) == 0) {
        return may_poly_slice(out, a, variable, 0);
    }
    *out = (may_poly_t){.layout = a->layout};
    evaluation_t job = {.field = may_field_at(a->layout, variable + 1),
                        .numerator = numerator,
                        .denominator = denominator,
                        .small_point = mpz_cmp_ui(denominator, 1) == 0 &&
                                       mpz_fits_slong_p(numerator) &&
                                       mpz_cmpabs_ui(numerator, 1) > 0};
    uint64_t lowest;
    may_poly_init(&job.powers, 0, 0);
    const bool done =
        may_poly_range(&lowest, &job.highest, a, variable) &&
        may_grouping_init_rows(&job.rows, a, variable) &&
        (!wants_table(&job) || may_power_table(&job.powers, numerator, denominator, job.highest)) &&
        may_sink_ranges(out, a->length, may_poly_grain(a),
                        job.powers.length > 0 ? weigh_rows : evaluate_rows, &job);
    may_poly_clear(&job.powers);
    may_grouping_clear(&job.rows);
    return done && may_poly_settle(out);
}
