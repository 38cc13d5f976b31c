/* Putting a fraction for a variable. Each row, the terms that differ in that variable alone, is a
 * dot product with a table of powers if those are short. Otherwise it is summed by Horner's rule,
 * and a long row by binary splitting. */
#include "poly/core/grouping.h"
#include "poly/core/linear.h"
#include "poly/core/sink.h"

enum {
    HORNER_TERMS = 32,
    TABLE_BITS = 1024,
    PREFETCH_PLACES = 16
};

typedef struct {
    may_grouping_t rows;
    may_field_t field;
    uint64_t highest;
    mpz_srcptr numerator;
    mpz_srcptr denominator;
    may_poly_t powers; /* coefficient e is numerator^e * denominator^(highest - e) */
} evaluation_t;

static uint64_t exponent_at(const evaluation_t *job, size_t place)
{
    return may_field_get(job->field, may_poly_term(job->rows.a, job->rows.entries[place].item));
}

static bool multiply_by_power(mpz_t value, mpz_srcptr base, uint64_t exponent)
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

/* The sum over the places [begin, end) of c * numerator^(e - last e) * denominator^(first e - e).
 * A short stretch splits off its last term, which is Horner's rule. `lower` is scratch. */
static bool sum_stretch(mpz_t value, mpz_t lower, const evaluation_t *job, size_t begin, size_t end)
{
    may_integer_view_t view;
    if (end - begin == 1) {
        mpz_set(value, may_poly_coefficient(&view, job->rows.a, job->rows.entries[begin].item));
        return true;
    }
    const size_t middle =
        end - begin <= may_threshold(HORNER_TERMS, 2) ? end - 1 : begin + (end - begin) / 2;
    mpz_t scratch;
    mpz_init(scratch);
    const bool done = sum_stretch(value, lower, job, begin, middle) &&
                      sum_stretch(lower, scratch, job, middle, end) &&
                      multiply_by_power(value, job->numerator,
                                        exponent_at(job, middle - 1) - exponent_at(job, end - 1)) &&
                      multiply_by_power(lower, job->denominator,
                                        exponent_at(job, begin) - exponent_at(job, middle));
    mpz_add(value, value, lower);
    mpz_clear(scratch);
    return done;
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
               multiply_by_power(value, job->numerator, exponent_at(job, row_end - 1)) &&
               multiply_by_power(value, job->denominator, job->highest - exponent_at(job, place)) &&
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
    return mpz_sgn(job->numerator) != 0 && job->highest <= may_threshold(TABLE_BITS, 16) / bits;
}

static bool make_table(evaluation_t *job)
{
    mpz_t power;
    mpz_init(power);
    mpz_pow_ui(power, job->denominator, job->highest);
    bool done = true;
    for (uint64_t exponent = 0; done && exponent <= job->highest; exponent++) {
        if (exponent > 0) {
            mpz_divexact(power, power, job->denominator);
            mpz_mul(power, power, job->numerator);
        }
        done = may_poly_push(&job->powers, &(uint64_t){0}, power);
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
                        .denominator = denominator};
    uint64_t lowest;
    may_poly_init(&job.powers, 0, 0);
    const bool done = may_poly_range(&lowest, &job.highest, a, variable) &&
                      may_grouping_init_rows(&job.rows, a, variable) &&
                      (!wants_table(&job) || make_table(&job)) &&
                      may_sink_ranges(out, a->length, may_poly_grain(a),
                                      job.powers.length > 0 ? weigh_rows : evaluate_rows, &job);
    may_poly_clear(&job.powers);
    may_grouping_clear(&job.rows);
    return done && may_poly_settle(out);
}
