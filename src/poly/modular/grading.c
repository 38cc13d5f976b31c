/* The search for a grading, images under one, and strides. */
#include "poly/modular/grading.h"

#include <pthread.h>

enum {
    RANDOM_TRIES = 12,
    BLOCK = 512,          /* terms whose values are made at once */
    WIDEST_SPAN = 1 << 24 /* of a variable with a weight, so that no weight overflows */
};

bool may_graded_init(may_graded_t *graded, const may_poly_t *poly)
{
    const size_t variables = poly->layout.variables;
    *graded =
        (may_graded_t){poly, may_allocate(3 * variables + poly->length, sizeof(uint64_t)),
                       .summit = SIZE_MAX, .terms = poly->length, .degree = may_poly_degree(poly)};
    if (graded->lowest == NULL) {
        return false;
    }
    graded->highest = graded->lowest + variables;
    graded->peak = graded->highest + variables;
    graded->levels = graded->peak + variables;
    return may_poly_ranges(graded->lowest, graded->highest, poly);
}

void may_graded_clear(may_graded_t *graded)
{
    may_free(graded->lowest);
}

/* A pass over the terms, whose tasks add up what they find under the lock. */
typedef struct {
    const may_graded_t *graded;
    pthread_mutex_t lock;
    int64_t ends[2];  /* the lowest and the highest */
    size_t counts[2]; /* of the terms there */
    size_t summit;
    may_field_t field;
    uint64_t *sums;
    const may_point_powers_t *powers;
} pass_t;

static bool run_pass(pass_t *pass, may_range_body_t *body)
{
    pthread_mutex_init(&pass->lock, NULL);
    const bool done =
        may_parallel_ranges(pass->graded->poly->length, 2 * MAY_VALUES_GRAIN, body, pass);
    pthread_mutex_destroy(&pass->lock);
    return done;
}

static bool widen_ends(size_t begin, size_t end, void *data)
{
    pass_t *pass = data;
    const int64_t *forms = (const int64_t *)pass->graded->levels;
    int64_t ends[] = {INT64_MAX, INT64_MIN};
    for (size_t i = begin; i < end; i++) {
        ends[0] = MAY_MIN(ends[0], forms[i]);
        ends[1] = MAY_MAX(ends[1], forms[i]);
    }
    pthread_mutex_lock(&pass->lock);
    pass->ends[0] = MAY_MIN(pass->ends[0], ends[0]);
    pass->ends[1] = MAY_MAX(pass->ends[1], ends[1]);
    pthread_mutex_unlock(&pass->lock);
    return true;
}

/* Says whether both ends have several terms. */
static bool add_counts(pass_t *pass, const size_t counts[2], size_t summit)
{
    pthread_mutex_lock(&pass->lock);
    pass->counts[0] += counts[0];
    pass->counts[1] += counts[1];
    pass->summit = counts[1] > 0 ? summit : pass->summit;
    const bool crowded = pass->counts[0] > 1 && pass->counts[1] > 1;
    pthread_mutex_unlock(&pass->lock);
    return crowded;
}

static bool make_levels(size_t begin, size_t end, void *data)
{
    pass_t *pass = data;
    uint64_t *const levels = pass->graded->levels;
    const uint64_t top = (uint64_t)pass->ends[1];
    const uint64_t deepest = top - (uint64_t)pass->ends[0];
    size_t counts[] = {0, 0};
    size_t summit = 0;
    for (size_t i = begin; i < end; i++) {
        const uint64_t level = levels[i] = top - levels[i];
        counts[0] += level == deepest;
        counts[1] += level == 0;
        summit = level == 0 ? i : summit;
    }
    add_counts(pass, counts, summit);
    return true;
}

static bool weigh(may_graded_t *graded, bool *lone_bottom, const uint64_t *weights)
{
    pass_t pass = {graded, .ends = {INT64_MAX, INT64_MIN}};
    if (!may_poly_forms(graded->levels, graded->poly, weights) || !run_pass(&pass, widen_ends) ||
        !run_pass(&pass, make_levels)) {
        return false;
    }
    graded->top = pass.ends[1];
    graded->length = (size_t)pass.ends[1] - (size_t)pass.ends[0] + 1;
    if (pass.counts[1] == 1) {
        may_layout_unpack(graded->poly->layout, graded->peak,
                          may_poly_term(graded->poly, pass.summit));
    }
    if (graded->shared != NULL && !may_shared_weighing(graded, pass.counts)) {
        return false;
    }
    graded->summit = pass.counts[1] == 1 ? pass.summit : SIZE_MAX;
    *lone_bottom = pass.counts[0] == 1;
    return true;
}

bool may_graded_weigh(may_graded_t *graded, const uint64_t *weights)
{
    bool unused = false;
    return weigh(graded, &unused, weights);
}

/* ---- The search ---- */

typedef struct {
    may_graded_t *graded;
    size_t count;
    uint32_t variables;
    uint64_t *best;
    size_t length; /* under the best weights; SIZE_MAX before there are any */
    uint64_t *trial;
} search_t;

static uint64_t span_of(const search_t *search, uint32_t v)
{
    const may_graded_t *last = search->graded + search->count - 1;
    return MAY_MAX(search->graded->highest[v] - search->graded->lowest[v],
                   last->highest[v] - last->lowest[v]);
}

static bool is_weighable(const search_t *search, uint32_t v)
{
    const may_graded_t *last = search->graded + search->count - 1;
    return span_of(search, v) > 0 &&
           MAY_MAX(search->graded->highest[v], last->highest[v]) < WIDEST_SPAN;
}

static bool count_at_ends(size_t begin, size_t end, void *data)
{
    pass_t *pass = data;
    size_t counts[] = {0, 0};
    if (add_counts(pass, counts, 0)) {
        return true;
    }
    const may_poly_t a = *pass->graded->poly;
    const may_field_t field = pass->field;
    for (size_t i = begin; i < end && (counts[0] < 2 || counts[1] < 2); i++) {
        const int64_t exponent = (int64_t)may_field_get(field, may_poly_term(&a, i));
        counts[0] += exponent == pass->ends[0];
        counts[1] += exponent == pass->ends[1];
    }
    add_counts(pass, counts, 0);
    return true;
}

/* The sign is 1 if one term alone has the variable's highest exponent, -1 if the lowest, and else
 * 0. */
static bool find_lone_end(int64_t *sign, const may_graded_t *graded, uint32_t v)
{
    pass_t pass = {graded, .ends = {(int64_t)graded->lowest[v], (int64_t)graded->highest[v]},
                   .field = may_field_at(graded->poly->layout, v + 1)};
    const bool done = run_pass(&pass, count_at_ends) &&
                      (graded->shared == NULL || may_shared_counts(pass.counts));
    *sign = pass.counts[1] == 1 ? 1 : -(int64_t)(pass.counts[0] == 1);
    return done;
}

/* A variable that one polynomial lacks shows at once that the two are coprime. */
static bool try_variables(search_t *search)
{
    for (uint32_t v = 0; v < search->variables && search->length > 1; v++) {
        const may_graded_t *last = search->graded + search->count - 1;
        const bool shared = search->graded->highest[v] > search->graded->lowest[v] &&
                            last->highest[v] > last->lowest[v];
        const size_t length = shared ? span_of(search, v) + 1 : 1;
        int64_t sign = 0;
        for (size_t side = 0; sign == 0 && side < search->count && length < search->length &&
                              is_weighable(search, v);
             side++) {
            if (!find_lone_end(&sign, search->graded + side, v)) {
                return false;
            }
        }
        if (sign != 0) {
            memset(search->best, 0, search->variables * sizeof *search->best);
            search->best[v] = (uint64_t)sign;
            search->length = length;
        }
    }
    return true;
}

static bool try_weights(search_t *search)
{
    bool tops = false;
    bool bottoms = false;
    size_t length = 0;
    for (size_t side = 0; side < search->count; side++) {
        bool lone = false;
        if (!weigh(search->graded + side, &lone, search->trial)) {
            return false;
        }
        tops |= search->graded[side].summit != SIZE_MAX;
        bottoms |= lone;
        length = MAY_MAX(length, search->graded[side].length);
    }
    if ((tops || bottoms) && length < search->length) {
        for (uint32_t v = 0; v < search->variables; v++) {
            search->best[v] = tops ? search->trial[v] : -search->trial[v];
        }
        search->length = length;
    }
    return true;
}

/* By Cauchy's inequality, the exponents of the term farthest from the lowest corner single it out.
 */
static bool aim_at_farthest(const search_t *search, const may_graded_t *graded)
{
    const may_poly_t *a = graded->poly;
    size_t farthest = 0;
    double most = 0;
    for (size_t i = 0; i < a->length; i++) {
        may_layout_unpack(a->layout, search->trial, may_poly_term(a, i));
        double square = 0;
        for (uint32_t v = 0; v < search->variables; v++) {
            const double distance = (double)(search->trial[v] - graded->lowest[v]);
            square += is_weighable(search, v) ? distance * distance : 0;
        }
        farthest = square > most ? i : farthest;
        most = MAY_MAX(most, square);
    }
    if (a->length > 0) {
        may_layout_unpack(a->layout, search->trial, may_poly_term(a, farthest));
    }
    search->trial[search->variables] = (uint64_t)most + (a->length > 0);
    if (graded->shared != NULL && !may_shared_greatest(search->trial, search->variables + 1)) {
        return false;
    }
    for (uint32_t v = 0; v < search->variables; v++) {
        search->trial[v] = is_weighable(search, v) ? search->trial[v] - graded->lowest[v] : 0;
    }
    return true;
}

static bool try_others(search_t *search)
{
    uint64_t widest = 0;
    for (uint32_t v = 0; v < search->variables; v++) {
        search->trial[v] = is_weighable(search, v);
        widest = MAY_MAX(widest, search->trial[v] * span_of(search, v));
    }
    bool going = try_weights(search);
    uint64_t seed = 0;
    for (size_t round = 0; going && round < RANDOM_TRIES && search->length > (3 + round) * widest;
         round++) {
        /* A pass over the terms may cost more than shorter images would save. */
        if (round > 2 && search->length <= search->graded->terms / search->length * 4) {
            break;
        }
        const uint64_t reach = 1 + round / 4;
        for (uint32_t v = 0; v < search->variables; v++) {
            search->trial[v] =
                is_weighable(search, v) ? may_next_random(&seed) % (2 * reach + 1) - reach : 0;
        }
        going = (round != 2 || aim_at_farthest(search, search->graded)) && try_weights(search);
    }
    return going;
}

bool may_find_grading(uint64_t *weights, bool *found, may_graded_t *graded, size_t count,
                      size_t most)
{
    const uint32_t variables = graded->poly->layout.variables;
    search_t search = {graded,  count,    variables,
                       weights, SIZE_MAX, may_allocate(variables + 1, sizeof *weights)};
    if (search.trial == NULL) {
        return false;
    }
    bool going =
        try_variables(&search) && (search.length <= MAY_SHORT_LEVELS || try_others(&search));
    may_free(search.trial);
    *found = search.length <= most;
    for (size_t side = 0; going && *found && side < count; side++) {
        going = may_graded_weigh(graded + side, weights);
    }
    return going;
}

static bool add_to_image(size_t begin, size_t end, void *data)
{
    pass_t *pass = data;
    const may_graded_t *graded = pass->graded;
    const may_prime_t *prime = pass->powers->prime;
    uint64_t *sums = may_allocate_zeroed(graded->length, sizeof *sums);
    uint64_t values[BLOCK];
    bool going = sums != NULL;
    for (size_t first = begin; going && first < end; first += BLOCK) {
        const may_poly_t block = may_poly_view(graded->poly, first, MAY_MIN(first + BLOCK, end));
        going = may_powers_evaluate(values, &block, pass->powers);
        for (size_t i = 0; going && i < block.length; i++) {
            uint64_t *sum = sums + graded->levels[first + i];
            *sum = may_mod_add(*sum, values[i], prime);
        }
    }
    pthread_mutex_lock(&pass->lock);
    for (size_t level = 0; going && level < graded->length; level++) {
        pass->sums[level] = may_mod_add(pass->sums[level], sums[level], prime);
    }
    pthread_mutex_unlock(&pass->lock);
    may_free(sums);
    return going;
}

bool may_graded_image(uint64_t *out, const may_graded_t *graded, const uint64_t *point,
                      const may_prime_t *prime)
{
    may_point_powers_t powers;
    memset(out, 0, graded->length * sizeof *out);
    const bool done = may_powers_init(&powers, graded->poly, point, prime) &&
                      run_pass(&(pass_t){graded, .sums = out, .powers = &powers}, add_to_image);
    may_free(powers.table);
    return done && (graded->shared == NULL || may_shared_residues(out, graded->length, prime));
}

uint64_t may_graded_height_bits(const may_graded_t *graded)
{
    return graded->shared != NULL ? graded->shared->height_bits
                                  : may_poly_height_bits(graded->poly);
}

double may_graded_divisor_bits(const may_graded_t *graded)
{
    const may_poly_t *a = graded->poly;
    double bits = (double)(2 * may_graded_height_bits(graded) + may_bit_length(graded->terms));
    for (uint32_t v = 0; v < a->layout.variables; v++) {
        bits += (double)(graded->highest[v] - graded->lowest[v]);
    }
    return bits;
}

/* ---- Strides ---- */

void may_graded_strides(uint64_t *strides, const may_graded_t *graded)
{
    const may_poly_t *a = graded->poly;
    for (uint32_t v = 0; v < a->layout.variables; v++) {
        const may_field_t field = may_field_at(a->layout, v + 1);
        strides[v] = may_word_gcd(strides[v], graded->highest[v] - graded->lowest[v]);
        for (size_t i = 0; i < a->length && strides[v] > 1; i++) {
            strides[v] = may_word_gcd(strides[v], may_field_get(field, may_poly_term(a, i)) -
                                                      graded->lowest[v]);
        }
    }
}

/* It deflates where it has the lowest exponents. */
static bool restride(may_poly_t *out, const may_poly_t *a, const uint64_t *strides,
                     const uint64_t *lowest)
{
    const uint32_t variables = a->layout.variables;
    may_u128 degree = may_poly_degree(a);
    for (uint32_t v = 0; lowest == NULL && v < variables; v++) {
        degree = MAY_MAX(degree, (may_u128)may_poly_degree(a) * strides[v]);
    }
    may_poly_init(out, variables, (uint64_t)MAY_MIN(degree, MAY_POLY_DEGREE_LIMIT - 1));
    uint64_t *exponents = may_allocate(variables + out->layout.words, sizeof *exponents);
    bool going = exponents != NULL;
    for (size_t i = 0; going && i < a->length; i++) {
        may_layout_unpack(a->layout, exponents, may_poly_term(a, i));
        for (uint32_t v = 0; v < variables; v++) {
            exponents[v] = lowest != NULL ? (exponents[v] - lowest[v]) / MAY_MAX(strides[v], 1)
                                          : exponents[v] * strides[v];
        }
        may_layout_pack(out->layout, exponents + variables, exponents);
        may_integer_view_t view;
        going = may_poly_push(out, exponents + variables, may_poly_coefficient(&view, a, i)) &&
                may_spend(variables);
    }
    may_free(exponents);
    return may_poly_keep_if(out, going && may_poly_normalise(out));
}

bool may_poly_inflate(may_poly_t *out, const may_poly_t *a, const uint64_t *strides)
{
    return restride(out, a, strides, NULL);
}

bool may_graded_deflate(may_poly_t *out, const may_graded_t *graded, const uint64_t *strides)
{
    return restride(out, graded->poly, strides, graded->lowest);
}
