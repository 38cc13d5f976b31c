/* Multivariate factoring: monomials and repeated factors, and the choice of an image. lifting.h has
 * the method. By Hilbert's irreducibility theorem most images split no further than the polynomial
 * does; one that does cannot be lifted, and the next point is from a wider range. */
#include <math.h>

#include "poly/factor/splitting.h"
#include "poly/factor/univariate.h"
#include "poly/gcd/gcd.h"

enum {
    LONGEST_IMAGE = 1100, /* unless it is within */
    LONGEST_RATIO = 4,    /* this many times the least degree in a variable */
    POINTS = 6,
    CODE_BITS = 48,
    TRUSTING_ORDER = 24
};

void may_factors_clear(may_factors_t *factors)
{
    for (size_t i = 0; i < factors->count; i++) {
        may_poly_clear(&factors->items[i].poly);
    }
    may_free(factors->items);
    *factors = (may_factors_t){NULL, 0};
}

bool may_factors_add(may_factors_t *factors, may_poly_t *poly, uint64_t exponent)
{
    for (size_t i = 0; i < factors->count; i++) {
        if (may_poly_equal(&factors->items[i].poly, poly)) {
            factors->items[i].exponent += exponent;
            may_poly_clear(poly);
            return true;
        }
    }
    struct may_factor *items = may_reallocate(factors->items, factors->count + 1, sizeof *items);
    if (items != NULL) {
        factors->items = items;
        items[factors->count++] = (struct may_factor){*poly, exponent};
    }
    return may_poly_keep_if(poly, items != NULL);
}

bool may_factors_add_copy(may_factors_t *factors, const may_poly_t *poly, uint64_t exponent)
{
    may_poly_t copy;
    return may_poly_copy(&copy, poly) && may_factors_add(factors, &copy, exponent);
}

/* ---- Images over the integers ---- */

/* Sets *exact unless it needs too many primes. */
static bool find_image(fmpz_poly_t out, bool *exact, const may_factoring_t *job,
                       const int64_t *point, uint32_t point_bits)
{
    const may_graded_t *graded = &job->graded;
    const uint32_t variables = job->coding.variables;
    const double bits = (double)may_poly_height_bits(graded->poly) +
                        (double)may_poly_degree(graded->poly) * point_bits;
    const size_t count = may_primes_needed((uint64_t)fmin(bits, 1e9), graded->poly->length);
    *exact = count <= MAY_MAX_PRIMES;
    if (!*exact) {
        return true;
    }
    const may_prime_t *const *primes = may_primes(job->isa, count);
    uint64_t *words =
        primes != NULL ? may_allocate(variables + graded->length, sizeof *words) : NULL;
    fmpz_t modulus;
    fmpz_init_set_ui(modulus, 1);
    fmpz_poly_zero(out);
    bool going = words != NULL;
    for (size_t i = 0; going && i < count; i++) {
        for (uint32_t v = 0; v < variables; v++) {
            words[v] = (uint64_t)point[v] + (point[v] < 0 ? primes[i]->modulus : 0);
        }
        going = may_graded_image(words + variables, graded, words, primes[i]);
        nmod_poly_t image;
        nmod_poly_init(image, primes[i]->modulus);
        for (size_t level = 0; going && level < graded->length; level++) {
            nmod_poly_set_coeff_ui(image, (slong)(graded->length - 1 - level),
                                   words[variables + level]);
        }
        if (i == 0) {
            fmpz_poly_set_nmod_poly(out, image);
        } else {
            fmpz_poly_CRT_ui(out, out, modulus, image, 1);
        }
        fmpz_mul_ui(modulus, modulus, primes[i]->modulus);
        nmod_poly_clear(image);
    }
    fmpz_clear(modulus);
    may_free(words);
    return going;
}

typedef struct {
    int64_t *point;
    fmpz_poly_factor_t factors; /* none if the image is of no use */
    bool repeats;
} image_t;

static bool factor_image(image_t *image, const may_factoring_t *job, size_t attempt)
{
    const uint32_t bits = 4 + 2 * (uint32_t)attempt;
    uint64_t seed = may_hash_mix(attempt, job->graded.poly->length);
    for (uint32_t v = 0; v < job->coding.variables; v++) {
        const uint64_t random = may_next_random(&seed);
        const int64_t magnitude = 2 + (int64_t)((random >> 1) % ((UINT64_C(1) << bits) - 1));
        image->point[v] = v == job->coding.pivot ? 1 : random & 1 ? -magnitude : magnitude;
    }
    fmpz_poly_t poly;
    fmpz_poly_init(poly);
    fmpz_poly_factor_clear(image->factors);
    fmpz_poly_factor_init(image->factors);
    bool exact = false;
    bool done = find_image(poly, &exact, job, image->point, bits) && may_poll();
    image->repeats = false;
    if (done && exact && !fmpz_is_zero(poly->coeffs)) {
        image->repeats = !fmpz_poly_is_squarefree(poly);
        done = image->repeats || may_dense_factor(image->factors, poly, true);
    }
    fmpz_poly_clear(poly);
    return done;
}

/* ---- Primitive polynomials ---- */

static bool factor_primitive(may_factors_t *out, bool *found, const may_poly_t *a);

/* Divides each factor from the first on out of the rest, as often as it goes. */
static bool count_repeats(may_factors_t *out, size_t first, may_poly_t *rest)
{
    for (size_t i = first; i < out->count; i++) {
        for (bool exact = true; exact;) {
            may_poly_t quotient;
            if (!may_poly_divide(&quotient, &exact, rest, &out->items[i].poly)) {
                return false;
            }
            if (exact) {
                may_poly_replace(rest, &quotient);
                out->items[i].exponent++;
            }
        }
    }
    return true;
}

/* Over its gcd with a derivative, the polynomial has once each factor that holds that variable.
 * *split is false if that is all of it. */
static bool split_repeats(may_factors_t *out, bool *split, bool *found, const may_poly_t *a,
                          uint32_t variable)
{
    may_poly_t derivative = {0}, gcd = {0}, rests[2] = {{.length = 0}, {.length = 0}};
    bool going = may_poly_weigh(&derivative, a, variable, 0, true) &&
                 may_gcd_by_transforms(&gcd, rests, found, a, &derivative);
    *split = !*found || gcd.length > 1;
    const size_t first = out->count;
    if (going && *found && *split) {
        going = factor_primitive(out, found, &rests[0]) &&
                (!*found || (count_repeats(out, first, &gcd) &&
                             (gcd.length == 1 || factor_primitive(out, found, &gcd))));
    }
    may_poly_clear(&derivative);
    may_poly_clear(&gcd);
    may_poly_clear(&rests[0]);
    may_poly_clear(&rests[1]);
    return going;
}

/* A short polynomial's first image, which is the likeliest to split by chance, is lifted only so
 * far. Later ones are lifted if they have no more factors than any before them. */
static bool try_points(may_factors_t *out, bool *found, may_factoring_t *job, image_t *image)
{
    const size_t longest = job->levels.longest;
    slong fewest = WORD_MAX;
    bool squarefree = false;
    bool going = true;
    *found = false;
    for (size_t attempt = 0; going && !*found && attempt < POINTS; attempt++) {
        going = factor_image(image, job, attempt);
        const slong count = image->factors->num;
        if (going && image->repeats && !squarefree) {
            bool split = false;
            going = split_repeats(out, &split, found, job->graded.poly, job->coding.pivot);
            if (split) {
                return going;
            }
            *found = false;
        }
        squarefree |= image->repeats || count > 0;
        if (going && count == 1) {
            *found = true;
            going = may_factors_add_copy(out, job->graded.poly, 1);
        } else if (going && count > 1 && count <= fewest) {
            const size_t order = fewest == WORD_MAX && longest <= TRUSTING_ORDER * (size_t)2
                                     ? TRUSTING_ORDER
                                     : 3 * longest + ((size_t)TRUSTING_ORDER << attempt);
            fewest = count;
            going = may_factor_lift(out, found, job, image->factors, image->point, order);
        }
    }
    return going;
}

static bool find_forms(may_factoring_t *job, uint64_t *random)
{
    const may_poly_t *a = job->graded.poly;
    uint64_t seed = 0;
    for (uint32_t v = 0; v < a->layout.variables; v++) {
        random[v] = job->coding.count > 1
                        ? may_next_random(&seed) >> (3 + may_bit_length(may_poly_degree(a)))
                        : 0;
    }
    return may_poly_forms(job->forms, a, job->coding.count == 1 ? job->coding.radixes : random);
}

bool may_factoring_start(may_factoring_t *job)
{
    const may_poly_t *a = job->graded.poly;
    const uint32_t variables = a->layout.variables;
    job->forms = may_allocate(a->length + 2 * (size_t)variables, sizeof *job->forms);
    if (job->forms == NULL || !may_levels_init(&job->levels, &job->graded)) {
        return false;
    }
    uint64_t *spans = job->forms + a->length;
    for (uint32_t v = 0; v < variables; v++) {
        spans[v] = job->graded.highest[v] + 1;
    }
    return may_coding_init(&job->coding, variables, job->weights, spans, CODE_BITS) &&
           find_forms(job, spans + variables);
}

void may_factoring_clear(may_factoring_t *job)
{
    may_coding_clear(&job->coding);
    may_levels_clear(&job->levels);
    may_graded_clear(&job->graded);
    may_free(job->forms);
}

static bool split(may_factors_t *out, bool *found, may_factoring_t *job)
{
    image_t image = {.point = may_allocate(job->graded.poly->layout.variables, sizeof(int64_t))};
    fmpz_poly_factor_init(image.factors);
    const bool done =
        image.point != NULL && may_factoring_start(job) && try_points(out, found, job, &image);
    fmpz_poly_factor_clear(image.factors);
    may_free(image.point);
    return done;
}

static uint64_t least_degree(const may_graded_t *graded)
{
    uint64_t least = graded->length;
    for (uint32_t v = 0; v < graded->poly->layout.variables; v++) {
        least = graded->highest[v] > 0 ? MAY_MIN(least, graded->highest[v]) : least;
    }
    return least;
}

static bool factor_primitive(may_factors_t *out, bool *found, const may_poly_t *a)
{
    const bool tried = may_factor_on_line(out, found, a, true, NULL);
    if (!tried || *found) {
        return tried;
    }
    uint64_t *weights = may_allocate(a->layout.variables, sizeof *weights);
    may_factoring_t job = {.weights = weights, .isa = may_isa()};
    bool possible = true;
    *found = false;
    bool going = weights != NULL && may_graded_init(&job.graded, a) &&
                 may_find_grading(weights, found, &job.graded, 1, MAY_SHORT_LEVELS) &&
                 (!*found || may_factor_by_polygons(&possible, &job.graded));
    if (going && *found && !possible) {
        going = may_factors_add_copy(out, a, 1);
    } else if (going && *found) {
        *found =
            job.graded.length <= MAY_MAX(LONGEST_IMAGE, LONGEST_RATIO * least_degree(&job.graded));
        going = !*found || split(out, found, &job);
    }
    may_factoring_clear(&job);
    may_free(weights);
    return going;
}

static bool add_variables(may_factors_t *out, const may_poly_t *a)
{
    const uint32_t variables = a->layout.variables;
    uint64_t *lowest = may_allocate(2 * (size_t)variables + 1, sizeof *lowest);
    bool going = lowest != NULL && may_poly_ranges(lowest, lowest + variables, a);
    for (uint32_t v = 0; going && v < variables; v++) {
        may_poly_t variable;
        if (lowest[v] > 0 && (going = may_poly_set_one(&variable, variables))) {
            may_monomial_raise(variable.layout, variable.terms,
                               may_field_at(variable.layout, v + 1), 1);
            going = may_factors_add(out, &variable, lowest[v]);
        }
    }
    may_free(lowest);
    return going;
}

bool may_factor_by_power_sums(may_factors_t *out, bool *found, const may_poly_t *a)
{
    may_poly_t primitive = {0};
    *found = true;
    const bool done = add_variables(out, a) && may_poly_primitive(&primitive, a) &&
                      (primitive.length == 1 || factor_primitive(out, found, &primitive));
    may_poly_clear(&primitive);
    return done;
}
