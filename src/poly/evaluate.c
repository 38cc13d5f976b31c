/* Putting a fraction for a variable. Each row, the terms that differ in that variable alone, is
 * summed by Horner's rule, and a long row by binary splitting. */
#include "poly/grouping.h"
#include "poly/linear.h"
#include "poly/sink.h"

enum {
    HORNER_TERMS = 32
};

typedef struct {
    may_grouping_t rows;
    may_field_t field;
    uint64_t highest;
    mpz_srcptr numerator;
    mpz_srcptr denominator;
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
    const bool done = may_poly_range(&lowest, &job.highest, a, variable) &&
                      may_grouping_init_rows(&job.rows, a, variable) &&
                      may_sink_ranges(out, a->length, may_poly_grain(a), evaluate_rows, &job);
    may_grouping_clear(&job.rows);
    return done && may_poly_settle(out);
}
