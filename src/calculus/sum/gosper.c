/* Gosper's algorithm (1978). With the ratio of the terms as A(k) C(k + 1) / (B(k) C(k)), where no
 * factor of A is a later one of B, the sum is hypergeometric just if a polynomial x solves A(k) x(k
 * + 1) - B(k - 1) x(k) = C(k). That system is triangular, but for one unknown at most. */
#include "calculus/sum/sums.h"
#include "expr/form/binding.h"

enum {
    HIGHEST_DEGREE = 1024 /* of C, and of x */
};

typedef struct {
    may_t a;
    may_t b; /* at k - 1 */
    may_t c;
    may_t divisor; /* the antidifference is core * b * x / divisor */
} form_t;

/* ---- The form ---- */

static bool append_lines(may_vector_t *factors, may_t parameters, may_t k)
{
    bool going = true;
    for (size_t i = 0; going && i < parameters->count; i++) {
        going = may_vector_push(factors, may_add(k, parameters->child[i]));
    }
    return going;
}

/* A denominator D of the term puts D(k) into A, and D(k + 1) into B. */
static bool append_denominator(may_vector_t sides[2], may_t denominator, may_t k)
{
    const may_t factored = may_factor(denominator);
    may_iterator_t factors;
    may_iterator_start(factors, factored);
    bool going = factored != NULL;
    for (may_t base, exponent; going && may_next_factor(factors, &base, &exponent);) {
        int64_t times = 0;
        going = !may_occurs(k, base) || may_sum_is_short_integer(&times, exponent, HIGHEST_DEGREE);
        const may_t monic = times > 0 ? may_sum_monic_in(base, k) : NULL;
        for (; going && times > 0; times--) {
            going = may_vector_push(&sides[0], monic) &&
                    may_vector_push(&sides[1], may_expand(may_sum_shifted(monic, k, MAY_ONE)));
        }
    }
    return going;
}

/* Takes the factors that are shifts of each other out of both sides, and returns what C gains. */
static may_t take_shifts(may_vector_t sides[2], may_t k)
{
    may_t gain = MAY_ONE;
    int64_t room = HIGHEST_DEGREE;
    for (size_t i = 0; i < sides[0].count && gain != NULL; i++) {
        for (size_t j = 0; j < sides[1].count && sides[0].items[i] != MAY_ONE; j++) {
            int64_t shift = 0;
            if (may_sum_is_shift_of(&shift, sides[0].items[i], sides[1].items[j], k, room) &&
                shift >= 0) {
                for (room -= shift; shift > 0; shift--) {
                    gain = may_mul(gain, may_sum_shifted(sides[0].items[i], k, MAY_SMALL(-shift)));
                }
                sides[0].items[i] = sides[1].items[j] = MAY_ONE;
            }
        }
    }
    return gain;
}

static bool find_form(form_t *form, const may_hyper_t *term, may_t k)
{
    may_vector_t sides[2];
    may_vector_init(&sides[0]);
    may_vector_init(&sides[1]);
    const may_t denominator = may_denom(term->factor);
    const bool read = append_lines(&sides[0], term->upper, k) &&
                      append_lines(&sides[1], term->lower, k) &&
                      append_denominator(sides, denominator, k);
    const may_t gain = read ? take_shifts(sides, k) : NULL;
    *form = (form_t){may_mul(term->ratio, may_mul_all(sides[0].count, sides[0].items)),
                     may_sum_shifted(may_mul_all(sides[1].count, sides[1].items), k, MAY_MINUS_ONE),
                     may_mul(gain, may_numer(term->factor)), may_mul(gain, denominator)};
    may_vector_clear(&sides[0]);
    may_vector_clear(&sides[1]);
    return form->a != NULL && form->b != NULL && form->c != NULL && form->divisor != NULL;
}

/* ---- The equation ---- */

static may_t tidy(may_t x)
{
    return may_number_p(x) ? x : may_normal(x);
}

/* Subtracts a multiple of a polynomial from the coefficients, which are enough for it. */
static bool subtract(may_vector_t *coefficients, may_t multiple, may_t polynomial, may_t k)
{
    may_vector_t pairs;
    may_vector_init(&pairs);
    bool going = polynomial != NULL && may_append_coefficients(&pairs, polynomial, k);
    for (size_t i = 0; going && i < pairs.count; i += 2) {
        const size_t place = (size_t)may_small_value(pairs.items[i]);
        if (place < coefficients->count) {
            may_t *own = coefficients->items + place;
            *own = tidy(may_sub(*own, may_mul(multiple, pairs.items[i + 1])));
            going = *own != NULL;
        }
    }
    may_vector_clear(&pairs);
    return going;
}

typedef struct {
    int64_t rise;    /* of the degree, from x to the left side */
    int64_t special; /* the degree of x at which it rises less, or -1 */
    int64_t highest;
} degrees_t;

static bool find_degrees(degrees_t *degrees, const form_t *form, may_t k)
{
    int64_t a = 0;
    int64_t b = 0;
    int64_t c = 0;
    if (!may_sum_is_short_integer(&a, may_degree(form->a, k), HIGHEST_DEGREE) ||
        !may_sum_is_short_integer(&b, may_degree(form->b, k), HIGHEST_DEGREE) ||
        !may_sum_is_short_integer(&c, may_degree(form->c, k), HIGHEST_DEGREE)) {
        return false;
    }
    *degrees = (degrees_t){MAY_MAX(a, b), -1, 0};
    if (a == b && may_coeff(form->a, k, MAY_SMALL(a)) == MAY_ONE) {
        degrees->rise--;
        const may_t gap = may_coeff(may_sub(form->b, form->a), k, MAY_SMALL(a - 1));
        may_sum_is_short_integer(&degrees->special, tidy(gap), HIGHEST_DEGREE);
    }
    degrees->highest = MAY_MAX(c - degrees->rise, degrees->special);
    return true;
}

/* The value of an unknown that takes away the first residue that has it, or 0. It is put in them
 * all. */
static may_t eliminate(may_vector_t *residue, may_t unknown)
{
    may_t value = MAY_ZERO;
    for (size_t i = 0; i < residue->count && value == MAY_ZERO; i++) {
        const may_t slope = tidy(may_diff(residue->items[i], unknown));
        if (may_test_zero(slope) == MAY_NO) {
            value = tidy(may_sub(unknown, may_div(residue->items[i], slope)));
        }
    }
    for (size_t i = 0; i < residue->count; i++) {
        residue->items[i] = may_replace(residue->items[i], unknown, value);
    }
    return value;
}

/* The list of x and of the weights, in which C is linear, at the values of those and of the free
 * coefficient of x that leave no residue; or MAY_STAYS. */
static may_t settle(may_t x, may_vector_t *residue, may_t unknown, may_t weights)
{
    may_t found = may_join_lists(may_as_list(x), weights);
    for (size_t i = 0; found != NULL && i <= weights->count; i++) {
        const may_t own = i == 0 ? unknown : weights->child[i - 1];
        found = may_replace(found, own, eliminate(residue, own));
    }
    for (size_t i = 0; may_found(found) && i < residue->count; i++) {
        found = may_test_zero(residue->items[i]) == MAY_YES ? found : MAY_STAYS;
    }
    return found;
}

static may_t solve_for_polynomial(const form_t *form, may_t k, may_t weights)
{
    degrees_t degrees;
    if (!find_degrees(&degrees, form, k) || (degrees.highest < 0 && weights->count == 0)) {
        return may_tried(NULL);
    }
    const may_t unknown =
        may_fresh_symbol(k, 0, may_list(4, (const may_t[]){form->a, form->b, form->c, weights}));
    may_vector_t residue; /* and x, at its end */
    may_vector_init(&residue);
    bool going = unknown != NULL;
    for (int64_t i = 0; going && i <= degrees.highest + degrees.rise; i++) {
        going = may_vector_push(&residue, MAY_ZERO);
    }
    going = going && subtract(&residue, MAY_MINUS_ONE, form->c, k);
    may_t x = MAY_ZERO;
    may_mark_t mark;
    may_mark(mark);
    for (int64_t d = degrees.highest; going && d >= 0; d--) {
        const may_t image = may_expand(may_sub(may_mul(form->a, may_pow_si(may_add(k, MAY_ONE), d)),
                                               may_mul(form->b, may_pow_si(k, d))));
        const may_t leading = tidy(may_coeff(image, k, MAY_SMALL(d + degrees.rise)));
        const may_t coefficient = d == degrees.special ? unknown
                                  : may_test_zero(leading) == MAY_NO
                                      ? tidy(may_div(residue.items[d + degrees.rise], leading))
                                      : NULL;
        x = may_add(x, may_mul(coefficient, may_pow_si(k, d)));
        going = subtract(&residue, coefficient, image, k) && may_vector_push(&residue, x);
        going = going && may_keep_all(mark, residue.count--, residue.items) == MAY_OK;
    }
    x = going ? settle(x, &residue, unknown, weights) : NULL;
    may_vector_clear(&residue);
    return may_tried(x);
}

may_t may_sum_telescoping_weights(const may_hyper_t *term, may_t k, may_t weights)
{
    form_t form;
    const may_t found =
        find_form(&form, term, k) ? solve_for_polynomial(&form, k, weights) : may_tried(NULL);
    if (!may_found(found)) {
        return found;
    }
    const may_t factor = may_div(may_mul(form.b, found->child[0]), form.divisor);
    return may_tried(may_normal(may_splice_list(found, 0, may_as_list(factor))));
}

/* ---- The ends ---- */

static may_t value_at(may_t factor, const may_hyper_t *term, may_t k, may_t point)
{
    const may_t weight = may_replace(factor, k, point);
    return may_tried(may_mul(may_query_swell(weight) <= MAY_MOST_SWELL && !may_number_p(weight)
                                 ? may_factor(weight)
                                 : weight,
                             may_replace(term->core, k, point)));
}

/* Whether the core may have a pole after this index, at which the factor is zero. */
static bool breaks_off(const may_hyper_t *term, may_t index)
{
    for (size_t i = 0; i < term->lower->count; i++) {
        if (may_expand(may_add(term->lower->child[i], index)) == MAY_ZERO) {
            return true;
        }
    }
    return false;
}

/* The antidifference factor * core at the point; or for the `last` one the same by way of the index
 * before it, if that is shorter or alone is sound. */
static may_t end_value(may_t factor, const may_hyper_t *term, const may_range_t *range, may_t point,
                       bool last)
{
    const may_t k = range->k;
    const may_t factors[] = {factor, may_normal(may_add(factor, term->factor))};
    const may_t points[] = {point, may_sub(point, MAY_ONE)};
    const may_t direct =
        last && breaks_off(term, points[1]) ? MAY_STAYS : value_at(factors[0], term, k, points[0]);
    const may_t stepped =
        last && direct != NULL ? value_at(factors[1], term, k, points[1]) : direct;
    if (stepped == NULL) {
        return NULL;
    }
    const bool step = stepped != MAY_STAYS &&
                      (direct == MAY_STAYS || may_query_size(stepped) + 8 < may_query_size(direct));
    const may_t value = step ? stepped : direct;
    if (value == MAY_STAYS) {
        return MAY_STAYS;
    }
    const may_t divisor = may_replace(may_denom(factors[step]), k, points[step]);
    return may_proviso_add(range->provisos, divisor) ? value : NULL;
}

may_t may_sum_gosper(const may_hyper_t *term, const may_range_t *range)
{
    const may_t k = range->k;
    form_t form;
    const may_t found = find_form(&form, term, k)
                            ? solve_for_polynomial(&form, k, may_list(0, NULL))
                            : may_tried(NULL);
    const may_t x = may_found(found) ? found->child[0] : found;
    may_hyper_t whole = *term;
    whole.factor =
        may_found(x) ? may_tried(may_normal(may_div(may_mul(form.b, x), form.divisor))) : x;
    if (!may_found(whole.factor)) {
        return whole.factor;
    }

    may_t end = MAY_STAYS;
    if (may_sum_is_endless(range)) {
        const may_tail_t tail = may_sum_tail(&whole, range);
        end = tail == MAY_TAIL_SUMMABLE || tail == MAY_TAIL_VANISHES ? MAY_ZERO : MAY_STAYS;
    } else {
        const may_t after = may_add(range->last, MAY_ONE);
        end = after != NULL ? end_value(whole.factor, term, range, after, true) : NULL;
    }
    const may_t start =
        may_found(end) ? end_value(whole.factor, term, range, range->first, false) : end;
    return may_found(start) ? may_sum_but_for_poles(may_sub(end, start), x, range) : start;
}
