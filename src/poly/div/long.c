/* Long division in one variable, by halves of the quotient's exponents.
 *
 * The upper half of the quotient follows from the top of the dividend and of the divisor. One
 * product takes it out of the exponents that give the lower half, and one more gives the remainder.
 * Where the divisor's leading coefficient does not divide, all is scaled by the least that makes
 * it. A remainder alone comes by powering, if the dividend's degree is much the higher. */
#include <math.h>

#include "poly/core/linear.h"
#include "poly/div/div.h"

enum {
    POWERING_DEGREES = 8, /* powering starts at this many times the divisor's degree, */
    POWERING_EXCESS = 256 /* and this far above it */
};

typedef struct {
    uint32_t variable;
    const may_poly_domain_t *domain;
    uint64_t degree;
    may_poly_t leading;
    may_poly_t tail; /* the other terms */
    uint64_t gap;    /* from their degree up to the divisor's */
    mpz_t inverse;   /* of the leading coefficient under a modulus, or 0 */

    /* A guess ends early, once the answer is not MAY_YES. */
    bool guessing;
    bool fractional; /* the quotient may have rational coefficients */
    may_truth_t answer;
    size_t spare_words;
    uint64_t most_degree; /* of what the leading coefficient is to divide */
} job_t;

/* poly / scale, where a scale without terms stands for 1. */
typedef struct {
    may_poly_t poly;
    may_poly_t scale;
} scaled_t;

/* The terms of the divisor's tail from the exponent `low` up, divided by that power. */
typedef struct {
    const may_poly_t *poly;
    uint64_t low;
} top_t;

static may_poly_t zero_like(const may_poly_t *a)
{
    may_poly_t zero;
    may_poly_init(&zero, a->layout.variables, 0);
    return zero;
}

static void clear_scaled(scaled_t *a)
{
    may_poly_clear(&a->poly);
    may_poly_clear(&a->scale);
}

/* ---- Steps in place, after whose failure the polynomial is still to be cleared ---- */

static bool reduce(may_poly_t *a, const job_t *job)
{
    return may_domain_reduce(a, job->domain);
}

static bool multiply(may_poly_t *a, const may_poly_t *factor, const job_t *job)
{
    return may_domain_mul(a, a, factor, job->domain);
}

static bool apply_scale(may_poly_t *a, const may_poly_t *scale, const job_t *job)
{
    return scale->length == 0 || multiply(a, scale, job);
}

static bool join_scale(may_poly_t *scale, const may_poly_t *other, const job_t *job)
{
    if (scale->length > 0 || other->length == 0) {
        return apply_scale(scale, other, job) &&
               (scale->length > 0 || other->length == 0 ||
                MAY_FAIL(MAY_ERROR_DIVISION, "division by a zero divisor"));
    }
    may_poly_clear(scale);
    return may_poly_copy(scale, other);
}

static bool add_signed(may_poly_t *a, const may_poly_t *b, int64_t sign)
{
    may_integer_view_t views[2];
    may_poly_t sum;
    const bool done =
        may_poly_combine(&sum, a, may_view_small(&views[0], 1), b, may_view_small(&views[1], sign));
    may_poly_replace(a, &sum);
    return done;
}

/* Keeps the exponents in [low, high), and lowers them by low. */
static bool keep(may_poly_t *a, uint64_t low, uint64_t high, const job_t *job)
{
    may_poly_t part;
    const bool done = may_poly_select(&part, a, job->variable, low, high, low);
    may_poly_replace(a, &part);
    return done;
}

static bool raise_by(may_poly_t *a, uint64_t exponent, const job_t *job)
{
    may_integer_view_t one;
    may_poly_t power;
    may_poly_t product = zero_like(a);
    const bool done = may_poly_set_term(&power, a->layout.variables, may_view_small(&one, 1),
                                        job->variable, exponent) &&
                      may_poly_mul(&product, a, &power);
    may_poly_clear(&power);
    may_poly_replace(a, &product);
    return done;
}

/* ---- The quotient ---- */

static bool divide_by_number(scaled_t *out, const may_poly_t *a, const job_t *job)
{
    may_integer_view_t views[2];
    mpz_srcptr leading = may_poly_coefficient(&views[0], &job->leading, 0);
    mpz_t common, scale;
    mpz_inits(common, scale, NULL);
    mpz_abs(common, leading);
    bool done = may_poly_content_gcd(common, a);
    if (mpz_sgn(leading) < 0) {
        mpz_neg(common, common);
    }
    mpz_divexact(scale, leading, common);
    done = done && may_poly_scale(&out->poly, a, may_view_small(&views[1], 1), common) &&
           (mpz_cmp_ui(scale, 1) == 0 ||
            may_poly_set_term(&out->scale, a->layout.variables, scale, 0, 0));
    mpz_clears(common, scale, NULL);
    return done;
}

static bool divide_by_leading(scaled_t *out, const may_poly_t *a, job_t *job)
{
    if (job->guessing && may_poly_degree(a) > job->most_degree) {
        job->answer = MAY_NO;
        return true;
    }
    if (mpz_sgn(job->inverse) != 0) {
        return may_poly_residues(&out->poly, a, job->inverse, job->domain->modulus);
    }
    if (may_poly_is_constant(&job->leading) && (!job->guessing || job->fractional)) {
        return divide_by_number(out, a, job);
    }
    bool exact = false;
    if (!(job->fractional
              ? may_domain_divide(&out->poly, &out->scale, &exact, a, &job->leading, job->domain)
              : may_poly_divide(&out->poly, &exact, a, &job->leading))) {
        return false;
    }
    if (!job->guessing) {
        return exact ? reduce(&out->poly, job)
                     : may_poly_copy(&out->poly, a) && may_poly_copy(&out->scale, &job->leading);
    }
    const size_t words = may_poly_words(&out->poly);
    if (!exact || words > job->spare_words) {
        job->answer = exact ? MAY_UNKNOWN : MAY_NO;
    }
    job->spare_words -= MAY_MIN(words, job->spare_words);
    return true;
}

/* Subtracts from `lower` what the quotient's exponents from `half` up give to those below. */
static bool take_out(may_poly_t *lower, const may_poly_t *upper, uint64_t half, top_t top,
                     const job_t *job)
{
    const uint64_t end = job->degree - top.low;
    const uint64_t begin = end - MAY_MIN(half, end);
    may_poly_t near;
    may_poly_t product = zero_like(upper);
    const bool done = may_poly_select(&near, upper, job->variable, 0, end, 0) &&
                      may_poly_mul(&product, &near, top.poly) && keep(&product, begin, end, job) &&
                      (half <= end || raise_by(&product, half - end, job)) &&
                      add_signed(lower, &product, -1) && reduce(lower, job);
    may_poly_clear(&near);
    may_poly_clear(&product);
    return done;
}

/* The quotient of a * variable^degree, where a's exponents are below `count`. The caller clears it
 * after failure too. */
static bool divide(scaled_t *out, const may_poly_t *a, uint64_t count, top_t top, job_t *job)
{
    *out = (scaled_t){zero_like(a), zero_like(a)};
    if (a->length == 0 || job->answer != MAY_YES) {
        return true;
    }
    if (count <= job->gap) {
        return divide_by_leading(out, a, job);
    }
    const uint64_t half = count / 2;
    const uint64_t low = job->degree - MAY_MIN(count - 1, job->degree);
    may_poly_t narrower = zero_like(a);
    may_poly_t part = narrower;
    scaled_t lower = *out;
    bool done = true;
    if (low > top.low) {
        done = may_poly_select(&narrower, top.poly, job->variable, low - top.low, UINT64_MAX,
                               low - top.low);
        top = (top_t){&narrower, low};
    }
    done = done && may_poly_select(&part, a, job->variable, half, count, half) &&
           divide(out, &part, count - half, top, job);
    may_poly_replace(&part, &lower.poly);
    done = done &&
           (job->answer != MAY_YES ||
            (may_poly_select(&part, a, job->variable, 0, half, 0) &&
             apply_scale(&part, &out->scale, job) && take_out(&part, &out->poly, half, top, job) &&
             divide(&lower, &part, half, top, job) && apply_scale(&out->poly, &lower.scale, job) &&
             raise_by(&out->poly, half, job) && add_signed(&out->poly, &lower.poly, 1) &&
             join_scale(&out->scale, &lower.scale, job)));
    may_poly_clear(&narrower);
    may_poly_clear(&part);
    clear_scaled(&lower);
    return done;
}

static bool find_quotient(scaled_t *out, const may_poly_t *a, job_t *job)
{
    *out = (scaled_t){zero_like(a), zero_like(a)};
    may_poly_t top;
    uint64_t lowest;
    uint64_t highest;
    const bool done =
        may_poly_select(&top, a, job->variable, job->degree, UINT64_MAX, job->degree) &&
        may_poly_range(&lowest, &highest, &top, job->variable) &&
        divide(out, &top, highest + 1, (top_t){&job->tail, 0}, job);
    may_poly_clear(&top);
    return done;
}

/* ---- The remainder ---- */

static bool find_remainder(may_poly_t *out, const may_poly_t *a, const scaled_t *quotient,
                           const job_t *job)
{
    may_poly_t near = zero_like(a);
    may_poly_t product = near;
    const bool done =
        may_poly_select(out, a, job->variable, 0, job->degree, 0) &&
        apply_scale(out, &quotient->scale, job) &&
        may_poly_select(&near, &quotient->poly, job->variable, 0, job->degree, 0) &&
        may_poly_mul_truncated(&product, &near, &job->tail, job->variable, job->degree) &&
        add_signed(out, &product, -1) && reduce(out, job);
    may_poly_clear(&near);
    may_poly_clear(&product);
    return may_poly_keep_if(out, done);
}

/* The rest of this part is for a leading coefficient that has an inverse. */
static bool reduce_in_place(may_poly_t *a, job_t *job)
{
    scaled_t quotient;
    may_poly_t rest = zero_like(a);
    const bool done = find_quotient(&quotient, a, job) && find_remainder(&rest, a, &quotient, job);
    clear_scaled(&quotient);
    may_poly_replace(a, &rest);
    return done;
}

/* powers[k] is variable^(degree 2^k), reduced; and a's exponents are below degree 2^levels. */
static bool reduce_by_powers(may_poly_t *a, const may_poly_t *powers, size_t levels, job_t *job)
{
    if (levels == 0 || a->length == 0) {
        return true;
    }
    const uint64_t middle = job->degree << (levels - 1);
    may_poly_t high;
    const bool done = may_poly_select(&high, a, job->variable, middle, UINT64_MAX, middle) &&
                      keep(a, 0, middle, job) && reduce_by_powers(a, powers, levels - 1, job) &&
                      (high.length == 0 ||
                       (reduce_by_powers(&high, powers, levels - 1, job) &&
                        multiply(&high, &powers[levels - 1], job) && reduce_in_place(&high, job) &&
                        add_signed(a, &high, 1) && reduce(a, job)));
    may_poly_clear(&high);
    return done;
}

static bool power_modulo(may_poly_t *out, const may_poly_t *a, uint64_t highest, job_t *job)
{
    may_poly_t powers[62] = {{.length = 0}};
    const size_t levels = may_bit_length(highest / job->degree);
    may_integer_view_t one;
    bool done = may_poly_set_term(powers, a->layout.variables, may_view_small(&one, 1),
                                  job->variable, job->degree);
    for (size_t k = 0; done && k < levels; k++) {
        done = (k == 0 || (may_poly_mul(powers + k, powers + k - 1, powers + k - 1) &&
                           reduce(powers + k, job))) &&
               reduce_in_place(powers + k, job);
    }
    done = done && may_poly_copy(out, a) && reduce_by_powers(out, powers, levels, job);
    for (size_t k = 0; k < levels; k++) {
        may_poly_clear(powers + k);
    }
    return done;
}

/* Over the integers, the divisor is a rule. */
static bool power_exactly(may_division_t *out, const may_poly_t *a, const job_t *job)
{
    may_integer_view_t views[3];
    mpz_srcptr leading = may_poly_coefficient(&views[0], &job->leading, 0);
    mpz_t scale;
    mpz_init(scale);
    mpz_abs(scale, leading);
    may_poly_t rule;
    uint64_t exponent = 0;
    const bool done =
        may_poly_scale(&rule, &job->tail, may_view_small(&views[1], -mpz_sgn(leading)),
                       may_view_small(&views[2], 1)) &&
        may_poly_reduce(&out->remainder, &exponent, a, job->variable, job->degree, &rule, scale) &&
        may_integer_power(scale, scale, exponent) &&
        may_poly_set_term(&out->scale, a->layout.variables, scale, 0, 0);
    may_poly_clear(&rule);
    mpz_clear(scale);
    return done;
}

/* ---- Sizes ---- */

/* Each step of a division may multiply the coefficients by the divisor's. If that has three terms
 * and a parameter, they gain terms as well as bits. */
static bool check_size(uint64_t highest, const may_poly_t *b, uint32_t variable,
                       const may_poly_domain_t *domain)
{
    uint64_t lowest;
    uint64_t degree;
    if (!may_poly_range(&lowest, &degree, b, variable)) {
        return false;
    }
    if (b->length <= 1 || degree == 0 || highest <= degree) {
        return true;
    }
    if (highest - degree > MAY_QUOTIENT_DEGREE) {
        return MAY_FAIL(MAY_ERROR_LIMIT, "the degree of a quotient is at most 2^22");
    }
    mpz_t norm;
    mpz_init_set_si(norm, -1);
    bool parameter = false;
    for (size_t i = 0; i < b->length; i++) {
        may_integer_view_t view;
        mpz_srcptr coefficient = may_poly_coefficient(&view, b, i);
        (mpz_sgn(coefficient) < 0 ? mpz_sub : mpz_add)(norm, norm, coefficient);
        const uint64_t *term = may_poly_term(b, i);
        const uint64_t own =
            may_layout_field(b->layout, term, variable + 1) +
            (domain->degree > 0 ? may_poly_exponent(b, i, domain->variables - 1) : 0);
        parameter |= b->length > 2 && may_layout_field(b->layout, term, 0) != own;
    }
    const double steps = (double)(highest - degree);
    const double bytes =
        domain->modulus != NULL ? 16 : steps * may_integer_log2(norm) / (double)degree / 8;
    mpz_clear(norm);
    const double terms = parameter ? fmax(steps / (2 * (double)degree), 1) : 1;
    return may_check_bytes(steps * terms * bytes);
}

/* ---- The jobs ---- */

/* It is closed after failure too. */
static bool open_job(job_t *job, const may_poly_t *b, uint32_t variable,
                     const may_poly_domain_t *domain)
{
    mpz_srcptr modulus = domain->modulus;
    *job = (job_t){.variable = variable,
                   .domain = domain,
                   .leading = zero_like(b),
                   .tail = zero_like(b),
                   .answer = MAY_YES};
    mpz_init(job->inverse);
    if (b->length == 0) {
        return MAY_FAIL(MAY_ERROR_DIVISION, "division by zero");
    }
    uint64_t lowest;
    uint64_t next;
    if (!may_poly_range(&lowest, &job->degree, b, variable) ||
        !may_poly_slice(&job->leading, b, variable, job->degree) ||
        !may_poly_select(&job->tail, b, variable, 0, job->degree, 0) ||
        !may_poly_range(&lowest, &next, &job->tail, variable)) {
        return false;
    }
    job->gap = job->tail.length > 0 ? job->degree - next : UINT64_MAX;
    may_integer_view_t view;
    return modulus == NULL || !may_poly_is_constant(&job->leading) ||
           mpz_invert(job->inverse, may_poly_coefficient(&view, &job->leading, 0), modulus) ||
           MAY_FAIL(MAY_ERROR_DIVISION, "division by a zero divisor of the modulus");
}

static void close_job(job_t *job)
{
    may_poly_clear(&job->leading);
    may_poly_clear(&job->tail);
    mpz_clear(job->inverse);
}

static bool divide_whole(may_division_t *out, unsigned wanted, const may_poly_t *a, job_t *job)
{
    scaled_t quotient;
    const bool done = find_quotient(&quotient, a, job) &&
                      ((wanted & MAY_WANT_REMAINDER) == 0 || job->answer != MAY_YES ||
                       find_remainder(&out->remainder, a, &quotient, job));
    out->quotient = quotient.poly;
    out->scale = quotient.scale;
    return done;
}

bool may_poly_pseudo_divide(may_division_t *out, unsigned wanted, const may_poly_t *a,
                            const may_poly_t *b, uint32_t variable, const may_poly_domain_t *domain)
{
    *out = (may_division_t){zero_like(a), zero_like(a), zero_like(a)};
    job_t job;
    uint64_t lowest;
    uint64_t highest = 0;
    bool done =
        open_job(&job, b, variable, domain) && may_poly_range(&lowest, &highest, a, variable);
    const bool algebraic = may_domain_has_theta(b, domain);
    const bool powering =
        done && wanted == MAY_WANT_REMAINDER && job.tail.length > 0 &&
        (algebraic ? may_poly_is_one(&job.leading) : may_poly_is_constant(&job.leading)) &&
        highest / POWERING_DEGREES >= job.degree && highest - job.degree >= POWERING_EXCESS;
    done = done && (powering || check_size(highest, b, variable, domain));
    if (done && powering) {
        done = domain->modulus != NULL || algebraic
                   ? power_modulo(&out->remainder, a, highest, &job)
                   : power_exactly(out, a, &job);
    } else if (done) {
        done = divide_whole(out, wanted, a, &job);
    }
    close_job(&job);
    if (!done || out->scale.length > 0) {
        return done;
    }
    may_integer_view_t one;
    may_poly_clear(&out->scale);
    return may_poly_set_term(&out->scale, a->layout.variables, may_view_small(&one, 1), 0, 0);
}

void may_division_clear(may_division_t *division)
{
    may_poly_clear(&division->quotient);
    may_poly_clear(&division->remainder);
    may_poly_clear(&division->scale);
}

bool may_poly_guess_quotient(may_poly_t *out, may_truth_t *found, const may_poly_t *a,
                             const may_poly_t *b, uint32_t variable, size_t most_words)
{
    job_t job;
    scaled_t quotient = {zero_like(a), zero_like(a)};
    const may_poly_domain_t integers = may_domain_of(a->layout.variables, NULL);
    const bool open = open_job(&job, b, variable, &integers);
    job.guessing = true;
    job.spare_words = most_words;
    job.most_degree = may_poly_degree(a) - job.degree;
    const bool done = open && find_quotient(&quotient, a, &job);
    *found = job.answer;
    *out = quotient.poly;
    close_job(&job);
    return may_poly_keep_if(out, done);
}

/* ---- Exact division over a domain ---- */

/* By Gauss's lemma a primitive divisor leaves integers. */
static bool divide_by_primitive(may_division_t *out, bool *exact, const may_poly_t *a,
                                const may_poly_t *b)
{
    const may_poly_domain_t integers = may_domain_of(a->layout.variables, NULL);
    may_poly_t primitive = may_poly_borrow(b);
    bool whole = false;
    const bool done =
        may_domain_normalise(&primitive, NULL, &integers) &&
        may_poly_divide(&out->quotient, exact, a, &primitive) &&
        (may_poly_is_borrowed(&primitive) || may_poly_divide(&out->scale, &whole, b, &primitive)) &&
        may_domain_normalise(&out->scale, &out->quotient, &integers);
    may_poly_drop(&primitive);
    return done;
}

/* With theta it is the first of the order, so that the last leading coefficient is an integer. */
static uint32_t choose_variable(const may_poly_t *b, const may_poly_domain_t *domain)
{
    const size_t term = domain->degree > 0 ? may_domain_leading_term(b, domain) : 0;
    if (domain->degree > 0 && domain->main != MAY_NO_VARIABLE &&
        may_poly_exponent(b, term, domain->main) > 0) {
        return domain->main;
    }
    uint32_t chosen = 0;
    for (uint32_t v = 1; v < may_domain_unknowns(domain); v++) {
        const uint64_t most = may_poly_exponent(b, term, chosen);
        if (may_poly_exponent(b, term, v) > most && (most == 0 || domain->degree == 0)) {
            chosen = v;
        }
    }
    return chosen;
}

static bool divide_in_turn(may_division_t *out, bool *exact, const may_poly_t *a,
                           const may_poly_t *b, const may_poly_domain_t *domain)
{
    const uint32_t variable = choose_variable(b, domain);
    const int64_t highest = may_poly_degree_in(a, variable);
    job_t job;
    const bool open = open_job(&job, b, variable, domain);
    job.guessing = job.fractional = true;
    job.spare_words = SIZE_MAX;
    job.most_degree = may_poly_degree(a) + (uint64_t)domain->degree - job.degree;
    const bool possible = open && highest >= (int64_t)job.degree;
    const bool done = open && (!possible || (check_size((uint64_t)highest, b, variable, domain) &&
                                             divide_whole(out, MAY_WANT_REMAINDER, a, &job)));
    *exact = done && possible && job.answer == MAY_YES && out->remainder.length == 0;
    close_job(&job);
    return done;
}

bool may_domain_divide(may_poly_t *out, may_poly_t *scale, bool *exact, const may_poly_t *a,
                       const may_poly_t *b, const may_poly_domain_t *domain)
{
    may_division_t division = {zero_like(a), zero_like(a), zero_like(a)};
    *exact = true;
    bool done = a->length == 0 || (domain->modulus == NULL && !may_domain_has_theta(b, domain)
                                       ? divide_by_primitive(&division, exact, a, b)
                                       : divide_in_turn(&division, exact, a, b, domain));
    if (done && *exact) {
        may_poly_put(out, &division.quotient, true);
        done = scale == NULL || may_poly_put(scale, &division.scale, division.scale.length > 0) ||
               may_domain_set_term(scale, 1, 0, 0);
    }
    may_division_clear(&division);
    return done;
}
