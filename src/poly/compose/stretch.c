/* A multiple of a variable for that variable: each coefficient is multiplied by a power. */
#include "poly/compose/compose.h"
#include "poly/core/evaluate.h"
#include "poly/core/linear.h"
#include "poly/core/sink.h"

typedef struct {
    const may_poly_t *a;
    may_field_t field;
    mpq_srcptr factor;
    uint64_t highest;
    may_poly_t powers; /* a table of the multipliers, unless few of them would be used */
} stretch_t;

static bool multiply_by_table(may_poly_t *piece, size_t begin, size_t end, void *data)
{
    const stretch_t *job = data;
    bool done = may_poly_reserve(piece, end - begin, 0);
    for (size_t index = begin; done && index < end; index++) {
        const uint64_t *term = may_poly_term(job->a, index);
        may_monomial_copy(may_poly_next(piece), term, piece->layout.words);
        done = may_emit_product(piece, may_poly_coeff(job->a, index),
                                may_poly_coeff(&job->powers, may_field_get(job->field, term)));
    }
    return done;
}

static bool multiply_one_by_one(may_poly_t *piece, size_t begin, size_t end, void *data)
{
    const stretch_t *job = data;
    mpz_t value;
    mpz_init(value);
    bool done = true;
    for (size_t index = begin; done && index < end; index++) {
        const uint64_t *term = may_poly_term(job->a, index);
        const uint64_t exponent = may_field_get(job->field, term);
        may_integer_view_t view;
        mpz_set(value, may_poly_coefficient(&view, job->a, index));
        done = may_multiply_by_power(value, mpq_numref(job->factor), exponent) &&
               may_multiply_by_power(value, mpq_denref(job->factor), job->highest - exponent) &&
               may_poly_push(piece, term, value);
    }
    mpz_clear(value);
    return done;
}

bool may_poly_stretch(may_poly_t *out, uint64_t *highest, const may_poly_t *a, uint32_t variable,
                      mpq_srcptr factor)
{
    *out = (may_poly_t){.layout = a->layout};
    stretch_t job = {.a = a, .field = may_field_at(a->layout, variable + 1), .factor = factor};
    uint64_t lowest;
    if (!may_poly_range(&lowest, &job.highest, a, variable)) {
        return false;
    }
    *highest = job.highest;
    may_poly_init(&job.powers, 0, 0);
    const bool tabled = job.highest < 2 * a->length;
    const bool done = (!tabled || may_power_table(&job.powers, mpq_numref(factor),
                                                  mpq_denref(factor), job.highest)) &&
                      may_sink_ranges(out, a->length, may_poly_grain(a),
                                      tabled ? multiply_by_table : multiply_one_by_one, &job);
    may_poly_clear(&job.powers);
    return done;
}
