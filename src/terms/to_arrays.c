/* The terms of a sum into arrays. A packed sum is read in place, and no term becomes a node. */
#include "expr/form/sum.h"
#include "expr/number/number.h"
#include "expr/packed/packed.h"
#include "poly/core/terms.h"
#include "terms/terms.h"

typedef struct {
    may_t x; /* expanded */
    size_t variables;
    may_map_t columns;
    may_t denominator; /* NULL unless the coefficients are rational */

    /* Of a packed sum: the field of each column, with a mask of 0 if it has none, and its offset.
     */
    may_field_t *fields;
    int64_t *offsets;

    int64_t *exponents;
    void *coefficients;
    may_terms_format_t format;
    size_t width;
    atomic_size_t needed; /* words */
} reading_t;

static bool refuse_part(void)
{
    return MAY_FAIL(MAY_ERROR_ARGUMENT,
                    "the terms are not numbers times integer powers of the variables");
}

/* ---- Coefficients ---- */

static size_t words_needed(mpz_srcptr integer)
{
    const size_t size = mpz_size(integer);
    if (size == 0 || mpz_getlimbn(integer, (mp_size_t)size - 1) >> 63 == 0) {
        return MAY_MAX(size, 1);
    }
    return size + !(mpz_sgn(integer) < 0 && mpz_scan1(integer, 0) == 64 * size - 1);
}

static bool put_integer(const reading_t *reading, size_t index, mpz_srcptr integer)
{
    if (reading->format == MAY_TERMS_MPZ) {
        mpz_set((mpz_ptr)reading->coefficients + index, integer);
        return true;
    }
    if (words_needed(integer) > reading->width) {
        return MAY_FAIL(MAY_ERROR_ARGUMENT, "a coefficient needs %zu words, and has room for %zu",
                        words_needed(integer), reading->width);
    }
    uint64_t *words = (uint64_t *)reading->coefficients + index * reading->width;
    const uint64_t sign = -(uint64_t)(mpz_sgn(integer) < 0);
    uint64_t carry = sign & 1;
    for (size_t i = 0; i < reading->width; i++) {
        words[i] = (mpz_getlimbn(integer, (mp_size_t)i) ^ sign) + carry;
        carry = words[i] < carry;
    }
    return true;
}

static may_t numerator_of(const reading_t *reading, may_t coefficient)
{
    return reading->denominator == MAY_ONE ? coefficient
                                           : may_mul(coefficient, reading->denominator);
}

static bool put_number(const reading_t *reading, size_t index, may_t coefficient)
{
    if (reading->format == MAY_TERMS_DOUBLES) {
        return may_get_d((double *)reading->coefficients + index, coefficient) == MAY_OK;
    }
    const may_t integer = numerator_of(reading, coefficient);
    may_integer_view_t view;
    return integer != NULL && put_integer(reading, index, may_view_integer(&view, integer));
}

/* ---- Packed sums ---- */

static bool find_fields(reading_t *reading)
{
    const may_t x = reading->x;
    reading->fields = may_allocate_zeroed(reading->variables + 1, sizeof *reading->fields);
    reading->offsets = may_allocate_zeroed(reading->variables + 1, sizeof *reading->offsets);
    if (reading->fields == NULL || reading->offsets == NULL) {
        return false;
    }
    for (uint32_t g = 0; g < may_packed_variables(x); g++) {
        const may_entry_t *column = may_map_find(&reading->columns, x->child[g]);
        if (column == NULL) {
            return refuse_part();
        }
        reading->fields[column->value] = may_field_at(may_packed_poly(x)->layout, g + 1);
        reading->offsets[column->value] = may_packed_offsets(x)[g];
    }
    return true;
}

static bool put_packed_coefficient(const reading_t *reading, size_t index)
{
    const may_poly_t *poly = may_packed_poly(reading->x);
    const uint64_t word = may_poly_word(poly, index);
    if (word & 1 && reading->format == MAY_TERMS_WORDS) {
        int64_t *words = (int64_t *)reading->coefficients + index * reading->width;
        words[0] = (int64_t)word >> 1;
        for (size_t i = 1; i < reading->width; i++) {
            words[i] = (int64_t)word >> 63;
        }
        return true;
    }
    may_integer_view_t views[2];
    mpz_srcptr integer = may_poly_coefficient(&views[0], poly, index);
    if (reading->format != MAY_TERMS_DOUBLES) {
        return put_integer(reading, index, integer);
    }
    if (word & 1 && reading->denominator == MAY_ONE) {
        ((double *)reading->coefficients)[index] = (double)((int64_t)word >> 1);
        return true;
    }
    may_mark_t mark;
    may_mark(mark);
    const may_t number = may_fraction(integer, may_view_integer(&views[1], reading->denominator));
    const bool put = number != NULL && put_number(reading, index, number);
    may_release(mark);
    return put;
}

static bool read_packed(size_t begin, size_t end, void *data)
{
    const reading_t *reading = data;
    const may_poly_t *poly = may_packed_poly(reading->x);
    const size_t variables = reading->variables;
    const may_field_t *restrict fields = reading->fields;
    const int64_t *restrict offsets = reading->offsets;
    for (size_t i = begin; reading->exponents != NULL && i < end; i++) {
        int64_t *restrict row = reading->exponents + i * variables;
        const uint64_t *term = may_poly_term(poly, i);
        for (size_t v = 0; v < variables; v++) {
            row[v] = (int64_t)may_field_get(fields[v], term) + offsets[v];
        }
    }
    for (size_t i = begin; reading->coefficients != NULL && i < end; i++) {
        if (!put_packed_coefficient(reading, i)) {
            return false;
        }
    }
    return true;
}

/* ---- Any other ---- */

static bool put_exponents(const reading_t *reading, int64_t *row, may_t monomial)
{
    if (row != NULL) {
        memset(row, 0, reading->variables * sizeof *row);
    }
    may_t spare[2];
    const may_pairs_t factors = may_factors_of(monomial, spare);
    for (size_t i = 0; i < 2 * factors.count; i += 2) {
        const may_entry_t *column = may_map_find(&reading->columns, factors.items[i]);
        long exponent = 0;
        if (column == NULL || !may_integer_p(factors.items[i + 1])) {
            return refuse_part();
        }
        if (may_get_si(&exponent, factors.items[i + 1]) != MAY_OK) {
            return MAY_FAIL(MAY_ERROR_ARGUMENT, "an exponent does not fit a word");
        }
        if (row != NULL) {
            row[column->value] = exponent;
        }
    }
    return true;
}

static bool read_listed(size_t begin, size_t end, void *data)
{
    const reading_t *reading = data;
    may_mark_t mark;
    may_mark(mark);
    bool going = true;
    for (size_t i = begin; going && i < end; i++) {
        may_t pair[2];
        int64_t *row =
            reading->exponents != NULL ? reading->exponents + i * reading->variables : NULL;
        going = may_term_at(pair, reading->x, i) && put_exponents(reading, row, pair[0]) &&
                (reading->coefficients == NULL || put_number(reading, i, pair[1]));
    }
    may_release(mark);
    return going;
}

static bool find_denominator(reading_t *reading)
{
    may_mark_t mark;
    may_mark(mark);
    mpz_t common;
    mpz_init_set_ui(common, 1);
    bool rational = true;
    bool going = true;
    for (size_t i = 0; going && rational && i < may_nterms(reading->x); i++) {
        may_t pair[2];
        going = may_term_at(pair, reading->x, i) && may_spend(mpz_size(common));
        rational = going && may_is_rational(pair[1]);
        if (rational && !may_integer_p(pair[1])) {
            may_integer_view_t view;
            mpz_lcm(common, common, may_view_integer(&view, pair[1]->child[1]));
            going = may_check_integer_bits(64 * (double)mpz_size(common));
        }
    }
    may_release(mark);
    reading->denominator = going && rational ? may_set_z(common) : NULL;
    mpz_clear(common);
    return going && (!rational || reading->denominator != NULL);
}

/* ---- Both ---- */

static bool is_packed(const reading_t *reading)
{
    return may_is(reading->x, MAY_NODE_PACKED);
}

/* The caller ends it, even after failure. */
static bool start(reading_t *reading, may_t x, may_t variables)
{
    if (!may_terms_enter_columns(&reading->columns, variables) || !may_check_operand(x) ||
        (reading->x = may_expand(x)) == NULL) {
        return false;
    }
    reading->variables = variables->count;
    if (!is_packed(reading)) {
        return reading->format == MAY_TERMS_DOUBLES || find_denominator(reading);
    }
    reading->denominator = reading->x->child[reading->x->count - 1];
    return find_fields(reading);
}

static void end(reading_t *reading)
{
    may_map_clear(&reading->columns);
    may_free(reading->fields);
    may_free(reading->offsets);
}

static bool read_all(reading_t *reading, may_range_body_t *body)
{
    return may_parallel_ranges(may_nterms(reading->x), may_threshold(MAY_TERMS_GRAIN, 4), body,
                               reading);
}

static bool measure_range(size_t begin, size_t end, void *data)
{
    reading_t *reading = data;
    may_mark_t mark;
    may_mark(mark);
    size_t needed = 1;
    for (size_t i = begin; needed > 0 && i < end; i++) {
        may_integer_view_t view;
        may_t pair[2];
        if (is_packed(reading)) {
            mpz_srcptr integer = may_poly_coefficient(&view, may_packed_poly(reading->x), i);
            needed = mpz_size(integer) < needed ? needed : MAY_MAX(needed, words_needed(integer));
        } else if (may_term_at(pair, reading->x, i) &&
                   (pair[1] = numerator_of(reading, pair[1])) != NULL) {
            needed = MAY_MAX(needed, words_needed(may_view_integer(&view, pair[1])));
        } else {
            needed = 0;
        }
    }
    may_release(mark);
    size_t known = atomic_load(&reading->needed);
    while (known < needed && !atomic_compare_exchange_weak(&reading->needed, &known, needed)) {
    }
    return needed > 0;
}

may_status_t may_measure_terms(may_terms_size_t *out, may_t x, may_t variables)
{
    may_mark_t mark;
    may_mark(mark);
    reading_t reading = {.needed = 1};
    bool done =
        start(&reading, x, variables) && (is_packed(&reading) || read_all(&reading, read_listed));
    if (done && reading.denominator != NULL &&
        !(is_packed(&reading) && may_packed_poly(reading.x)->limb_count == 0)) {
        done = read_all(&reading, measure_range);
    }
    if (done) {
        *out = (may_terms_size_t){may_nterms(reading.x),
                                  reading.denominator != NULL ? reading.needed : 0,
                                  reading.denominator != NULL ? reading.denominator : MAY_ONE};
    }
    end(&reading);
    return may_keep(mark, done ? out->denominator : NULL) != NULL ? MAY_OK : may_failure();
}

static bool check_room(const reading_t *reading, size_t count)
{
    if (count != may_nterms(reading->x)) {
        return MAY_FAIL(MAY_ERROR_ARGUMENT, "there are %zu terms, and not %zu",
                        may_nterms(reading->x), count);
    }
    if (reading->coefficients == NULL || reading->format == MAY_TERMS_DOUBLES) {
        return true;
    }
    if (reading->width == 0) {
        return MAY_FAIL(MAY_ERROR_ARGUMENT, "a coefficient has at least one word");
    }
    return reading->denominator != NULL ||
           MAY_FAIL(MAY_ERROR_ARGUMENT, "a coefficient is not rational");
}

static may_status_t get(reading_t reading, size_t count, may_t x, may_t variables)
{
    may_mark_t mark;
    may_mark(mark);
    const bool done = start(&reading, x, variables) && check_room(&reading, count) &&
                      read_all(&reading, is_packed(&reading) ? read_packed : read_listed);
    end(&reading);
    may_release(mark);
    return done ? MAY_OK : may_failure();
}

may_status_t may_get_terms(int64_t *exponents, int64_t *coefficients, size_t width, size_t count,
                           may_t x, may_t variables)
{
    return get((reading_t){.exponents = exponents, coefficients, MAY_TERMS_WORDS, width}, count, x,
               variables);
}

may_status_t may_get_terms_z(int64_t *exponents, mpz_ptr coefficients, size_t count, may_t x,
                             may_t variables)
{
    return get((reading_t){.exponents = exponents, coefficients, MAY_TERMS_MPZ, 1}, count, x,
               variables);
}

may_status_t may_get_terms_d(int64_t *exponents, double *coefficients, size_t count, may_t x,
                             may_t variables)
{
    return get((reading_t){.exponents = exponents, coefficients, MAY_TERMS_DOUBLES, 1}, count, x,
               variables);
}
