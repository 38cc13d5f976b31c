/* The search for a grading, strides, and codes. */
#include "poly/modular/grading.h"

#include <stdlib.h>

enum {
    RANDOM_TRIES = 12,
    WIDEST_SPAN = 1 << 24 /* of a variable with a weight, so that no weight overflows */
};

bool may_graded_init(may_graded_t *graded, const may_poly_t *poly)
{
    const size_t variables = poly->layout.variables;
    *graded = (may_graded_t){poly, may_allocate(2 * variables + poly->length, sizeof(uint64_t)),
                             .summit = SIZE_MAX};
    if (graded->lowest == NULL) {
        return false;
    }
    graded->highest = graded->lowest + variables;
    graded->levels = graded->highest + variables;
    return may_poly_ranges(graded->lowest, graded->highest, poly);
}

void may_graded_clear(may_graded_t *graded)
{
    may_free(graded->lowest);
}

static void find_ends(may_graded_t *graded, int64_t *bottom, size_t *at_bottom)
{
    const int64_t *forms = (const int64_t *)graded->levels;
    const size_t count = graded->poly->length;
    int64_t ends[] = {forms[0], forms[0]};
    for (size_t i = 1; i < count; i++) {
        ends[0] = MAY_MIN(ends[0], forms[i]);
        ends[1] = MAY_MAX(ends[1], forms[i]);
    }
    size_t at_top = 0;
    *at_bottom = 0;
    for (size_t i = 0; i < count; i++) {
        *at_bottom += forms[i] == ends[0];
        if (forms[i] == ends[1]) {
            graded->summit = at_top++ == 0 ? i : SIZE_MAX;
        }
        graded->levels[i] = (uint64_t)(ends[1] - forms[i]);
    }
    *bottom = ends[0];
    graded->top = ends[1];
    graded->length = (size_t)(ends[1] - ends[0]) + 1;
}

static bool weigh(may_graded_t *graded, bool *lone_bottom, const uint64_t *weights)
{
    int64_t bottom = 0;
    size_t at_bottom = 0;
    if (!may_poly_forms(graded->levels, graded->poly, weights)) {
        return false;
    }
    find_ends(graded, &bottom, &at_bottom);
    *lone_bottom = at_bottom == 1;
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

/* 1 if one term alone has the variable's highest exponent, -1 if the lowest, and else 0. */
static int64_t lone_end(const may_graded_t *graded, uint32_t v)
{
    const may_field_t field = may_field_at(graded->poly->layout, v + 1);
    size_t counts[] = {0, 0};
    for (size_t i = 0; i < graded->poly->length && (counts[0] < 2 || counts[1] < 2); i++) {
        const uint64_t exponent = may_field_get(field, may_poly_term(graded->poly, i));
        counts[0] += exponent == graded->lowest[v];
        counts[1] += exponent == graded->highest[v];
    }
    return counts[1] == 1 ? 1 : -(int64_t)(counts[0] == 1);
}

/* A variable that one polynomial lacks shows at once that the two are coprime. */
static void try_variables(search_t *search)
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
            sign = lone_end(search->graded + side, v);
        }
        if (sign != 0) {
            memset(search->best, 0, search->variables * sizeof *search->best);
            search->best[v] = (uint64_t)sign;
            search->length = length;
        }
    }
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
static void aim_at_farthest(const search_t *search, const may_graded_t *graded)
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
    may_layout_unpack(a->layout, search->trial, may_poly_term(a, farthest));
    for (uint32_t v = 0; v < search->variables; v++) {
        search->trial[v] = is_weighable(search, v) ? search->trial[v] - graded->lowest[v] : 0;
    }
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
        if (round > 2 && search->length <= search->graded->poly->length / search->length * 4) {
            break;
        }
        const uint64_t reach = 1 + round / 4;
        for (uint32_t v = 0; v < search->variables; v++) {
            search->trial[v] =
                is_weighable(search, v) ? may_next_random(&seed) % (2 * reach + 1) - reach : 0;
        }
        if (round == 2) {
            aim_at_farthest(search, search->graded);
        }
        going = try_weights(search);
    }
    return going;
}

bool may_find_grading(uint64_t *weights, bool *found, may_graded_t *graded, size_t count)
{
    const uint32_t variables = graded->poly->layout.variables;
    search_t search = {graded,  count,    variables,
                       weights, SIZE_MAX, may_allocate(variables + 1, sizeof *weights)};
    if (search.trial == NULL) {
        return false;
    }
    try_variables(&search);
    bool going = search.length <= MAY_MOST_LEVELS || try_others(&search);
    may_free(search.trial);
    *found = search.length <= MAY_MOST_LEVELS;
    for (size_t side = 0; going && *found && side < count; side++) {
        going = may_graded_weigh(graded + side, weights);
    }
    return going;
}

bool may_graded_image(uint64_t *out, const may_graded_t *graded, const uint64_t *point,
                      const may_prime_t *prime)
{
    uint64_t *values = may_allocate(graded->poly->length, sizeof *values);
    const bool done = values != NULL && may_poly_values(values, graded->poly, point, prime);
    memset(out, 0, graded->length * sizeof *out);
    for (size_t i = 0; done && i < graded->poly->length; i++) {
        out[graded->levels[i]] = may_mod_add(out[graded->levels[i]], values[i], prime);
    }
    may_free(values);
    return done;
}

double may_graded_divisor_bits(const may_graded_t *graded)
{
    const may_poly_t *a = graded->poly;
    double bits = (double)(2 * may_poly_height_bits(a) + may_bit_length(a->length));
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

/* ---- Codes ---- */

/* Counts the codes, and fills their rows if there are any. */
static size_t lay_out(const may_coding_t *coding, uint32_t bits)
{
    size_t count = 0;
    uint64_t radix = UINT64_MAX;
    for (uint32_t v = 0; v < coding->variables; v++) {
        if (v == coding->pivot || coding->spans[v] == 1) {
            continue;
        }
        if (coding->spans[v] >> bits != 0) {
            return SIZE_MAX;
        }
        if ((may_u128)radix * coding->spans[v] >> bits != 0) {
            radix = 1;
            count++;
        }
        if (coding->radixes != NULL) {
            coding->radixes[(count - 1) * coding->variables + v] = radix;
        }
        radix *= coding->spans[v];
    }
    return count;
}

bool may_coding_init(may_coding_t *coding, uint32_t variables, const uint64_t *weights,
                     const uint64_t *spans, uint32_t bits)
{
    *coding = (may_coding_t){variables, weights, spans, .pivot = UINT32_MAX};
    for (uint32_t v = 0; v < variables; v++) {
        if (weights[v] != 0 && (coding->pivot == UINT32_MAX || spans[v] > spans[coding->pivot])) {
            coding->pivot = v;
        }
    }
    coding->count = lay_out(coding, bits);
    if (coding->count == SIZE_MAX) {
        return true;
    }
    coding->radixes = may_allocate_zeroed(coding->count * variables + 1, sizeof *coding->radixes);
    return coding->radixes != NULL && lay_out(coding, bits) == coding->count;
}

void may_coding_clear(may_coding_t *coding)
{
    may_free(coding->radixes);
}

bool may_coding_read(uint64_t *exponents, const may_coding_t *coding, const uint64_t *codes,
                     int64_t weight)
{
    const uint64_t *row = coding->radixes;
    uint64_t rest = 0;
    size_t next = 0;
    for (uint32_t v = 0; v < coding->variables; v++) {
        exponents[v] = 0;
        if (v == coding->pivot || coding->spans[v] == 1) {
            continue;
        }
        if (next == 0 || row[v] == 0) {
            if (rest != 0) {
                return false;
            }
            row = coding->radixes + next * coding->variables;
            rest = codes[next++];
        }
        exponents[v] = rest % coding->spans[v];
        rest /= coding->spans[v];
    }
    const int64_t left =
        weight - (int64_t)may_form_of(coding->weights, exponents, coding->variables);
    const int64_t step = (int64_t)coding->weights[coding->pivot];
    exponents[coding->pivot] = (uint64_t)(left / step);
    return rest == 0 && left % step == 0 && exponents[coding->pivot] < coding->spans[coding->pivot];
}
