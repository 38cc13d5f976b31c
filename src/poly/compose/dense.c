/* Composition where the images are dense and short, as in a linear change of all variables.
 *
 * It is Horner's rule in each variable on arrays with a place for every monomial, by rising degree,
 * so that a polynomial of lower degree is a prefix. A table gives the places of each monomial's
 * multiples. Coefficients are two's-complement numbers of one width, which a bound on the result
 * sets, and may wrap around on the way. So a step neither compares, allocates nor normalises. */
#include <math.h>

#include "poly/compose/compose.h"
#include "poly/core/linear.h"
#include "poly/core/sort.h"
#include "poly/mul/mul.h"

enum {
    MOST_VARIABLES = 12,
    MOST_MONOMIALS = 64, /* in the images together */
    MOST_WIDTH = 16,
    LEAST_TERMS = 32,
    PLACES_FOR_EACH_TERM = 64,
    TERMS_FOR_EACH_OTHER = 8, /* that has a variable without an image */
    GRAIN = 1 << 15           /* words */
};

#define LEAST_FILL 0.6

typedef struct {
    uint64_t *numbers; /* or NULL for zero */
    uint64_t degree;
} array_t;

typedef struct {
    const may_poly_t *a;
    const may_poly_t *images;
    may_layout_t layout; /* of the result, in one word */
    uint64_t degree;
    size_t width;
    uint64_t *monomials; /* rising */
    uint64_t factors[MOST_MONOMIALS];
    uint32_t *multiples[MOST_MONOMIALS]; /* for each of the factors */
    size_t factor_count;
    uint8_t factor_of[MOST_VARIABLES][MOST_MONOMIALS]; /* each term of each image */
    may_sortable_t *order;                             /* of a's terms, lexicographic */
    array_t *powers;                                   /* of the last image */
    uint64_t highest;                                  /* of those */
} job_t;

static size_t places_up_to(const job_t *job, uint64_t degree)
{
    return (size_t)llround(
        may_choices((double)(degree + job->layout.variables), job->layout.variables));
}

static uint64_t exponent_of(const job_t *job, size_t term, uint32_t variable)
{
    return may_layout_field(job->a->layout, may_poly_term(job->a, term), variable + 1);
}

/* ---- Arrays ---- */

/* Makes room for that degree, with zeros in the new places. */
static bool raise_degree(array_t *array, const job_t *job, uint64_t degree)
{
    if (array->numbers != NULL && array->degree >= degree) {
        return true;
    }
    const size_t used = array->numbers != NULL ? places_up_to(job, array->degree) * job->width : 0;
    const size_t words = places_up_to(job, degree) * job->width;
    uint64_t *numbers = may_reallocate(array->numbers, words, sizeof *numbers);
    if (numbers != NULL) {
        memset(numbers + used, 0, (words - used) * sizeof *numbers);
        *array = (array_t){numbers, degree};
    }
    return numbers != NULL;
}

typedef struct {
    uint64_t *to;
    const uint64_t *from;
    const uint32_t *places; /* in `to`, or NULL for the same ones */
    size_t width;
    size_t shift; /* of the factor, in words */
    uint64_t factor;
    bool negative;
} step_t;

/* Subtracting is adding to the complement. */
MAY_SPECIALISED void add_multiples(const step_t step, size_t begin, size_t end, size_t width,
                                   size_t shift)
{
    const uint64_t sign = -(uint64_t)step.negative;
    for (size_t i = begin; i < end; i++) {
        const uint64_t *from = step.from + i * width;
        uint64_t *to = step.to + (step.places != NULL ? step.places[i] : i) * width + shift;
        uint64_t carry = 0;
#pragma GCC unroll 4
        for (size_t word = 0; word + shift < width; word++) {
            const may_u128 sum = (may_u128)from[word] * step.factor + (to[word] ^ sign) + carry;
            to[word] = (uint64_t)sum ^ sign;
            carry = (uint64_t)(sum >> 64);
        }
    }
}

static bool run_step(size_t begin, size_t end, void *data)
{
    const step_t *step = data;
    switch (step->shift == 0 ? step->width : 0) {
    case 1:
        add_multiples(*step, begin, end, 1, 0);
        break;
    case 2:
        add_multiples(*step, begin, end, 2, 0);
        break;
    case 3:
        add_multiples(*step, begin, end, 3, 0);
        break;
    case 4:
        add_multiples(*step, begin, end, 4, 0);
        break;
    default:
        add_multiples(*step, begin, end, step->width, step->shift);
    }
    return may_spend((end - begin) * step->width);
}

static bool add_scaled(array_t *to, const job_t *job, const array_t *from, const uint32_t *places,
                       mpz_srcptr factor)
{
    step_t step = {to->numbers, from->numbers, places, job->width, .negative = mpz_sgn(factor) < 0};
    const size_t count = places_up_to(job, from->degree);
    bool going = true;
    for (; going && step.shift < MAY_MIN(mpz_size(factor), job->width); step.shift++) {
        step.factor = mpz_getlimbn(factor, (mp_size_t)step.shift);
        going = may_parallel_ranges(count, may_threshold(GRAIN, 256) / job->width, run_step, &step);
    }
    return going;
}

static bool add_product(array_t *to, const job_t *job, const array_t *from, uint32_t variable)
{
    const may_poly_t *image = &job->images[variable];
    bool going = raise_degree(to, job, from->degree + may_poly_degree(image));
    for (size_t i = 0; going && i < image->length; i++) {
        may_integer_view_t view;
        going = add_scaled(to, job, from, job->multiples[job->factor_of[variable][i]],
                           may_poly_coefficient(&view, image, i));
    }
    return going;
}

/* ---- Horner's rule ---- */

/* The terms [begin, end) in order agree in the variables before this one. */
typedef struct {
    const job_t *job;
    uint32_t variable;
    size_t begin;
    size_t end;
    array_t sum;
} row_t;

static bool sum_powers(row_t *row)
{
    const job_t *job = row->job;
    bool going = true;
    for (size_t i = row->begin; going && i < row->end; i++) {
        may_integer_view_t view;
        const size_t term = job->order[i].item;
        const array_t *power = &job->powers[exponent_of(job, term, row->variable)];
        going = raise_degree(&row->sum, job, power->degree) &&
                add_scaled(&row->sum, job, power, NULL, may_poly_coefficient(&view, job->a, term));
    }
    return going;
}

static bool sum_row(size_t index, void *rows)
{
    row_t *row = (row_t *)rows + index;
    const job_t *job = row->job;
    if (row->begin == row->end || row->variable + 1 == job->a->layout.variables) {
        return sum_powers(row);
    }
    const size_t count = exponent_of(job, job->order[row->begin].item, row->variable) + 1;
    row_t *parts = may_allocate_zeroed(count, sizeof *parts);
    if (parts == NULL) {
        return false;
    }
    for (size_t exponent = count, end = row->begin; exponent-- > 0;) {
        const size_t begin = end;
        while (end < row->end &&
               exponent_of(job, job->order[end].item, row->variable) == exponent) {
            end++;
        }
        parts[exponent] = (row_t){job, row->variable + 1, begin, end, {NULL, 0}};
    }
    const bool early = row->variable == 0 && may_thread_count() > 1;
    bool going = !early || may_parallel_for(count, sum_row, parts);
    for (size_t exponent = count; exponent-- > 0;) {
        going = going && (early || sum_row(exponent, parts)) &&
                (row->sum.numbers == NULL ||
                 add_product(&parts[exponent].sum, job, &row->sum, row->variable));
        may_free(row->sum.numbers);
        row->sum = parts[exponent].sum;
    }
    may_free(parts);
    return going;
}

/* ---- Tables ---- */

/* Appends the multiples of the monomial by those of that degree in the variables from this one on.
 */
static uint64_t *list_monomials(uint64_t *out, may_layout_t layout, uint64_t monomial,
                                uint32_t variable, uint64_t degree)
{
    const may_field_t field = may_field_at(layout, variable + 1);
    if (variable + 1 == layout.variables) {
        may_monomial_raise(layout, &monomial, field, degree);
        *out = monomial;
        return out + 1;
    }
    for (uint64_t exponent = 0; exponent <= degree; exponent++) {
        out = list_monomials(out, layout, monomial, variable + 1, degree - exponent);
        may_monomial_raise(layout, &monomial, field, 1);
    }
    return out;
}

static bool make_tables(job_t *job)
{
    uint64_t *end = job->monomials = may_allocate(places_up_to(job, job->degree), sizeof *end);
    bool going = end != NULL;
    for (uint64_t degree = 0; going && degree <= job->degree; degree++) {
        end = list_monomials(end, job->layout, 0, 0, degree);
        going = may_poll();
    }
    for (size_t f = 0; going && f < job->factor_count; f++) {
        const uint64_t own = may_layout_field(job->layout, &job->factors[f], 0);
        const size_t count = places_up_to(job, job->degree - own);
        going = (job->multiples[f] = may_allocate(count, sizeof(uint32_t))) != NULL;
        for (size_t i = 0, place = 0; going && i < count; i++) {
            while (job->monomials[place] != job->monomials[i] + job->factors[f]) {
                place++;
            }
            job->multiples[f][i] = (uint32_t)place;
        }
    }
    going = going &&
            (job->powers = may_allocate_zeroed(job->highest + 1, sizeof *job->powers)) != NULL &&
            raise_degree(job->powers, job, 0);
    if (going) {
        job->powers->numbers[0] = 1;
    }
    for (uint64_t e = 1; going && e <= job->highest; e++) {
        going =
            add_product(&job->powers[e], job, &job->powers[e - 1], job->a->layout.variables - 1);
    }
    return going;
}

static bool sort_terms(job_t *job)
{
    const may_poly_t *a = job->a;
    job->order = may_allocate(2 * a->length, sizeof *job->order);
    for (size_t i = 0; job->order != NULL && i < a->length; i++) {
        job->order[i] = (may_sortable_t){*may_poly_term(a, i) << a->layout.bits, i};
    }
    return job->order != NULL && may_sort_entries(job->order, job->order + a->length, a->length);
}

static bool write_out(may_poly_t *out, const job_t *job, const array_t *sum)
{
    for (size_t i = sum->numbers != NULL ? places_up_to(job, sum->degree) : 0; i-- > 0;) {
        if (!may_poly_reserve(out, 1, job->width) || (i % 4096 == 0 && !may_poll())) {
            return false;
        }
        *may_poly_next(out) = job->monomials[i];
        may_emit_signed(out, sum->numbers + i * job->width, job->width);
    }
    return true;
}

/* ---- Choosing ---- */

/* Sets the degree and the width of the result. Says whether the images are dense enough. */
static bool measure(job_t *job, uint32_t variables)
{
    const may_poly_t *a = job->a;
    double norms[MOST_VARIABLES];
    double fill = 0;
    for (uint32_t v = 0; v < a->layout.variables; v++) {
        const may_poly_t *image = &job->images[v];
        if (image->length < 2 || image->length > MOST_MONOMIALS || image->limb_count > 0) {
            return false;
        }
        double norm = 0;
        for (size_t i = 0; i < image->length; i++) {
            norm += fabs((double)((int64_t)may_poly_word(image, i) >> 1));
        }
        norms[v] = log2(norm);
        fill += (double)image->length /
                may_choices((double)(may_poly_degree(image) + variables), variables);
    }
    double bits = 0;
    double degree = 0;
    for (size_t i = 0; i < a->length; i++) {
        may_integer_view_t view;
        double own[] = {(double)mpz_sizeinbase(may_poly_coefficient(&view, a, i), 2), 0};
        for (uint32_t v = 0; v < a->layout.variables; v++) {
            own[0] += (double)exponent_of(job, i, v) * norms[v];
            own[1] += (double)exponent_of(job, i, v) * (double)may_poly_degree(&job->images[v]);
        }
        bits = fmax(bits, own[0]);
        degree = fmax(degree, own[1]);
        job->highest = MAY_MAX(job->highest, exponent_of(job, i, a->layout.variables - 1));
    }
    bits += log2((double)a->length) + 2;
    const double places = may_choices(degree + variables, variables);
    if (fill < LEAST_FILL * a->layout.variables || bits > 64 * MOST_WIDTH ||
        places > fmin(UINT32_MAX, PLACES_FOR_EACH_TERM * (double)a->length) ||
        !may_bytes_fit(places * (bits / 8 + 8) * (4 + 2 * degree / variables))) {
        return false;
    }
    job->width = (size_t)ceil(bits / 64);
    job->degree = (uint64_t)degree;
    job->layout = may_layout_for(variables, job->degree);
    return job->layout.words == 1;
}

/* Says whether the images have few enough monomials, and none above the result's degree. */
static bool find_factors(job_t *job)
{
    for (uint32_t v = 0; v < job->a->layout.variables; v++) {
        const may_poly_t *image = &job->images[v];
        if (may_poly_degree(image) > job->degree) {
            return false;
        }
        for (size_t i = 0; i < image->length; i++) {
            uint64_t exponents[MOST_VARIABLES];
            uint64_t monomial = 0;
            may_layout_unpack(image->layout, exponents, may_poly_term(image, i));
            may_layout_pack(job->layout, &monomial, exponents);
            size_t f = 0;
            while (f < job->factor_count && job->factors[f] != monomial) {
                f++;
            }
            if (f == MOST_MONOMIALS) {
                return false;
            }
            job->factors[f] = monomial;
            job->factor_of[v][i] = (uint8_t)f;
            job->factor_count = MAY_MAX(job->factor_count, f + 1);
        }
    }
    return true;
}

/* There is an image for every variable. */
static bool compose(may_poly_t *out, bool *applies, const may_poly_t *a, uint32_t variables,
                    const may_poly_t *images)
{
    job_t job = {a, images, .degree = 0};
    *applies = a->layout.words == 1 && measure(&job, variables) && find_factors(&job);
    may_poly_init(out, variables, job.degree);
    if (!*applies) {
        return true;
    }
    row_t whole = {&job, 0, 0, a->length, {NULL, 0}};
    const bool done = make_tables(&job) && sort_terms(&job) && sum_row(0, &whole) &&
                      write_out(out, &job, &whole.sum);
    for (uint64_t e = 0; job.powers != NULL && e <= job.highest; e++) {
        may_free(job.powers[e].numbers);
    }
    for (size_t f = 0; f < job.factor_count; f++) {
        may_free(job.multiples[f]);
    }
    may_free(whole.sum.numbers);
    may_free(job.powers);
    may_free(job.order);
    may_free(job.monomials);
    return may_poly_keep_if(out, done) && may_poly_settle(out);
}

/* Deals the terms by whether they have a variable that stays, as long as few do. */
static bool deal_terms(may_poly_t *pure, may_poly_t *rest, const may_poly_t *a,
                       const uint32_t *place)
{
    bool going = true;
    for (size_t i = 0; going && i < a->length && rest->length * TERMS_FOR_EACH_OTHER <= a->length;
         i++) {
        bool stays = false;
        for (uint32_t v = 0; v < a->layout.variables; v++) {
            stays |= place[v] != MAY_POLY_DROP &&
                     may_layout_field(a->layout, may_poly_term(a, i), v + 1) != 0;
        }
        going = may_poly_append_range(stays ? rest : pure, a, i, i + 1) && may_spend(50);
    }
    return going && may_poly_settle(pure) && may_poly_settle(rest);
}

bool may_poly_compose_dense(may_poly_t *out, may_poly_t *rest, bool *applies, const may_poly_t *a,
                            uint32_t variables, const uint32_t *place, const may_poly_t *images)
{
    *out = *rest = (may_poly_t){.layout = a->layout};
    may_poly_t own_images[2 * MOST_VARIABLES];
    uint32_t own_places[2 * MOST_VARIABLES];
    uint32_t count = 0;
    *applies = false;
    for (uint32_t v = 0; v < MAY_MIN(a->layout.variables, MAY_COUNT(own_places)); v++) {
        own_places[v] = place[v] == MAY_POLY_DROP ? count : MAY_POLY_DROP;
        own_images[count] = images[v];
        count += place[v] == MAY_POLY_DROP;
    }
    if (a->layout.variables > MAY_COUNT(own_places) || count < 2 || count > MOST_VARIABLES ||
        variables == 0 || variables > MOST_VARIABLES || a->length < may_threshold(LEAST_TERMS, 1)) {
        return true;
    }
    may_poly_t pure[2] = {*rest, *rest};
    const bool done = deal_terms(&pure[0], rest, a, place) &&
                      (rest->length * TERMS_FOR_EACH_OTHER > a->length ||
                       (may_poly_remap(&pure[1], &pure[0], count, own_places, NULL) &&
                        compose(out, applies, &pure[1], variables, own_images)));
    may_poly_clear(&pure[0]);
    may_poly_clear(&pure[1]);
    return done;
}
