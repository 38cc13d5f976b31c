/* Arithmetic on fractions with factored denominators. Bases are made coprime by splitting any two
 * at their gcd (Bach, Driscoll and Shallit 1993). */
#include "ratfun/fraction.h"

#include <stdlib.h>

#include "poly/core/linear.h"
#include "poly/gcd/gcd.h"
#include "poly/modular/values.h"

enum {
    MOST_BASES = 24 /* past which they are multiplied, since refining takes a gcd for each pair */
};

#define HIGHEST_POWER (INT64_C(1) << 40)

void may_fraction_init(may_fraction_t *a)
{
    may_frame_init(&a->above);
    a->bases = NULL;
    a->count = 0;
    a->unsuited = false;
}

static void drop_bases(may_fraction_t *a)
{
    while (a->count > 0) {
        may_poly_clear(&a->bases[--a->count].poly);
    }
}

void may_fraction_clear(may_fraction_t *a)
{
    drop_bases(a);
    may_free(a->bases);
    may_frame_clear(&a->above);
}

/* ---- The basis ---- */

/* These take the base, also when they fail. */
static bool append(may_fraction_t *a, may_base_t base)
{
    may_base_t *bases =
        a->count % 4 == 0 ? may_reallocate(a->bases, a->count + 4, sizeof *bases) : a->bases;
    if (bases != NULL) {
        a->bases = bases;
        bases[a->count++] = base;
    }
    return may_poly_keep_if(&base.poly, bases != NULL);
}

static may_base_t take(may_fraction_t *a, size_t index)
{
    const may_base_t base = a->bases[index];
    memmove(a->bases + index, a->bases + index + 1, (--a->count - index) * sizeof base);
    return base;
}

/* *shared is false, and the outputs are 0, if the gcd is a term. */
static bool find_common(may_poly_t parts[3], bool *shared, may_fraction_t *a, const may_poly_t *x,
                        const may_poly_t *y)
{
    bool found = false;
    const bool done = may_poly_common_factor(parts, parts + 1, &found, x, y);
    a->unsuited |= done && !found;
    *shared = done && parts[0].length > 1;
    return done;
}

/* The base is coprime to those before `first`, and is compared with those from there to `end`. */
static bool insert(may_fraction_t *a, may_base_t base, size_t first, size_t *end);

/* Powers of one polynomial are common, so the gcd is divided out as often as it goes. */
static bool refine(may_fraction_t *a, may_poly_t parts[3], const may_base_t pair[2])
{
    may_fraction_t pieces = {.bases = NULL};
    may_base_t common = {parts[0], {0, 0}, pair[0].suspect || pair[1].suspect};
    bool going = true;
    for (size_t side = 0; side < 2; side++) {
        may_poly_t *rest = parts + 1 + side;
        for (bool exact = true; going && exact;) {
            common.exponents[0] += pair[side].exponents[0];
            common.exponents[1] += pair[side].exponents[1];
            may_poly_t quotient;
            going = may_poly_divide(&quotient, &exact, rest, &common.poly);
            if (going && exact) {
                may_poly_replace(rest, &quotient);
            }
        }
    }
    const may_base_t all[] = {
        common,
        {parts[1], {pair[0].exponents[0], pair[0].exponents[1]}, pair[0].suspect},
        {parts[2], {pair[1].exponents[0], pair[1].exponents[1]}, pair[1].suspect}};
    for (size_t i = 0; i < 3; i++) {
        size_t end = pieces.count;
        may_base_t piece = all[i];
        going = may_poly_keep_if(&piece.poly, going) && insert(&pieces, piece, 0, &end);
    }
    a->unsuited |= pieces.unsuited;
    while (going && pieces.count > 0) {
        going = append(a, take(&pieces, 0));
    }
    drop_bases(&pieces);
    may_free(pieces.bases);
    return going;
}

static bool insert(may_fraction_t *a, may_base_t base, size_t first, size_t *end)
{
    for (size_t i = first; i < *end; i++) {
        if (may_poly_equal(&a->bases[i].poly, &base.poly)) {
            a->bases[i].exponents[0] += base.exponents[0];
            a->bases[i].exponents[1] += base.exponents[1];
            a->bases[i].suspect |= base.suspect;
            may_poly_clear(&base.poly);
            return true;
        }
    }
    for (size_t i = first; i < *end && base.poly.length > 1 && !a->unsuited; i++) {
        may_poly_t parts[3];
        bool shared = false;
        if (!may_poly_keep_if(&base.poly,
                              find_common(parts, &shared, a, &base.poly, &a->bases[i].poly))) {
            return false;
        }
        if (!shared) {
            continue;
        }
        /* The pieces are coprime to each other, but not yet to the later bases. */
        may_base_t pair[] = {base, take(a, i)};
        may_fraction_t pieces = {.bases = NULL};
        bool going = refine(&pieces, parts, pair);
        may_poly_clear(&pair[0].poly);
        may_poly_clear(&pair[1].poly);
        a->unsuited |= pieces.unsuited;
        while (going && pieces.count > 0) {
            *end = a->count;
            going = insert(a, take(&pieces, 0), i, end);
        }
        *end = a->count;
        drop_bases(&pieces);
        may_free(pieces.bases);
        return going;
    }
    if (base.poly.length <= 1) {
        may_poly_clear(&base.poly);
        return true;
    }
    return append(a, base);
}

/* Moves the bases of b to a, with their exponents in the given place. */
static bool merge_bases(may_fraction_t *a, may_fraction_t *b, size_t place)
{
    bool going = true;
    a->unsuited |= b->unsuited;
    for (size_t end = a->count; going && b->count > 0;) {
        may_base_t base = take(b, 0);
        const uint64_t exponent = base.exponents[0];
        base.exponents[0] = 0;
        base.exponents[place] = exponent;
        going = insert(a, base, 0, &end);
    }
    return going;
}

/* The product of the bases to their exponents in that place, by halves. It is 0 where that is 1. */
static bool multiply_out(may_poly_t *out, const may_base_t *bases, size_t count, size_t place)
{
    *out = (may_poly_t){0};
    if (count <= 1) {
        return count == 0 || bases->exponents[place] == 0 ||
               may_poly_pow(out, &bases->poly, bases->exponents[place]);
    }
    may_poly_t halves[2] = {{.length = 0}, {.length = 0}};
    bool done = multiply_out(&halves[0], bases, count / 2, place) &&
                multiply_out(&halves[1], bases + count / 2, count - count / 2, place);
    if (done && (halves[0].length == 0 || halves[1].length == 0)) {
        const size_t kept = halves[0].length == 0;
        *out = halves[kept];
        halves[kept] = (may_poly_t){0};
    } else {
        done = done && may_poly_mul(out, &halves[0], &halves[1]);
    }
    may_poly_clear(&halves[0]);
    may_poly_clear(&halves[1]);
    return done;
}

static bool gather_bases(may_fraction_t *a)
{
    if (a->count <= may_threshold(MOST_BASES, 3)) {
        return true;
    }
    may_base_t whole = {.exponents = {1, 0}};
    const bool done = multiply_out(&whole.poly, a->bases, a->count, 0);
    drop_bases(a);
    return done && append(a, whole);
}

/* ---- Cancelling ---- */

/* With b = g r, the fraction n / b^e is (n / g) / (g^(e - 1) r^e). */
static bool cancel_once(may_frame_t *above, may_fraction_t *below, size_t index)
{
    may_poly_t parts[3];
    bool shared = false;
    below->bases[index].suspect = false;
    const bool done = find_common(parts, &shared, below, &above->poly, &below->bases[index].poly);
    if (!shared) {
        return done;
    }
    may_frame_take(above, &parts[1]);
    may_base_t base = take(below, index);
    may_poly_clear(&base.poly);
    size_t end = below->count;
    const size_t first = end;
    const uint64_t exponent = base.exponents[0];
    const bool going =
        insert(below, (may_base_t){parts[2], {exponent, 0}, exponent > 1}, first, &end);
    end = below->count;
    if (!going || exponent == 1) {
        may_poly_clear(&parts[0]);
        return going;
    }
    return insert(below, (may_base_t){parts[0], {exponent - 1, 0}, true}, first, &end);
}

/* Cancels a numerator against the suspect bases of a fraction. */
static bool cancel(may_frame_t *above, may_fraction_t *below)
{
    bool going = true;
    for (size_t i = 0; going && i < below->count;) {
        if (below->bases[i].suspect && above->poly.length > 1 && !below->unsuited) {
            going = cancel_once(above, below, i);
        } else {
            below->bases[i++].suspect = false;
        }
    }
    return going;
}

static bool cancel_all(may_frame_t *above, may_fraction_t *below)
{
    for (size_t i = 0; i < below->count; i++) {
        below->bases[i].suspect = true;
    }
    return cancel(above, below);
}

/* ---- Arithmetic ---- */

typedef struct {
    may_frame_t *frame;
    may_base_t *bases; /* to the powers that the frame lacks */
    size_t count;
} raising_t;

static bool raise_frame(size_t side, void *data)
{
    const raising_t *job = (const raising_t *)data + side;
    may_poly_t factor, product;
    bool done = multiply_out(&factor, job->bases, job->count, side);
    if (done && factor.length > 0 && (done = may_poly_mul(&product, &job->frame->poly, &factor))) {
        may_frame_take(job->frame, &product);
    }
    may_poly_clear(&factor);
    return done;
}

bool may_fraction_add(may_fraction_t *a, may_fraction_t *b)
{
    if (a->above.poly.length == 0 || b->above.poly.length == 0) {
        return may_frame_add(&a->above, &a->above, &b->above) && merge_bases(a, b, 0);
    }
    const bool merged = merge_bases(a, b, 1);
    if (!merged || a->unsuited) {
        return merged;
    }
    may_base_t *lacking = may_allocate(a->count + 1, sizeof *lacking);
    for (size_t i = 0; lacking != NULL && i < a->count; i++) {
        uint64_t *exponents = a->bases[i].exponents;
        const uint64_t most = MAY_MAX(exponents[0], exponents[1]);
        lacking[i] =
            (may_base_t){a->bases[i].poly, {most - exponents[0], most - exponents[1]}, false};
        a->bases[i].suspect = exponents[0] == exponents[1];
        exponents[0] = most;
        exponents[1] = 0;
    }
    raising_t jobs[] = {{&a->above, lacking, a->count}, {&b->above, lacking, a->count}};
    const bool long_ones = a->above.poly.length + b->above.poly.length >= may_threshold(512, 8);
    const bool added = lacking != NULL &&
                       (long_ones ? may_parallel_for(2, raise_frame, jobs)
                                  : raise_frame(0, jobs) && raise_frame(1, jobs)) &&
                       may_frame_add(&a->above, &a->above, &b->above);
    may_free(lacking);
    if (added && a->above.poly.length == 0) {
        drop_bases(a);
    }
    return added && cancel(&a->above, a) && gather_bases(a);
}

bool may_fraction_mul(may_fraction_t *a, may_fraction_t *b)
{
    const bool done = cancel_all(&a->above, b) && cancel_all(&b->above, a) &&
                      merge_bases(a, b, 0) &&
                      (a->unsuited || may_frame_mul(&a->above, &a->above, &b->above));
    if (done && a->above.poly.length == 0) {
        drop_bases(a);
    }
    return done && gather_bases(a);
}

static bool expand_below(may_poly_t *out, const may_fraction_t *a)
{
    return a->count == 0 ? may_poly_set_one(out, a->above.poly.layout.variables)
                         : multiply_out(out, a->bases, a->count, 0);
}

/* The leading terms of the numerator and of its primitive part tell the term between them. */
static bool invert(may_fraction_t *a)
{
    may_frame_t *frame = &a->above;
    const may_layout_t layout = frame->poly.layout;
    may_base_t base = {.exponents = {1, 0}};
    may_poly_t below = {0};
    if (!may_poly_primitive(&base.poly, &frame->poly) || !expand_below(&below, a)) {
        may_poly_clear(&base.poly);
        return false;
    }
    for (uint32_t v = 0; v < layout.variables; v++) {
        frame->offsets[v] = (int64_t)(may_layout_field(base.poly.layout, base.poly.terms, v + 1) -
                                      may_layout_field(layout, frame->poly.terms, v + 1)) -
                            frame->offsets[v];
    }
    may_integer_view_t views[2];
    mpq_t content;
    mpq_init(content);
    mpz_divexact(mpq_numref(content), may_poly_coefficient(&views[0], &frame->poly, 0),
                 may_poly_coefficient(&views[1], &base.poly, 0));
    mpq_mul(frame->scale, frame->scale, content);
    mpq_inv(frame->scale, frame->scale);
    mpq_clear(content);
    may_frame_take(frame, &below);
    drop_bases(a);
    size_t end = 0;
    return insert(a, base, 0, &end);
}

bool may_fraction_pow(may_fraction_t *a, int64_t exponent)
{
    may_frame_t *frame = &a->above;
    if (a->unsuited || frame->poly.length == 0 || (exponent < 0 && !invert(a))) {
        return a->unsuited || frame->poly.length == 0;
    }
    const int64_t times = llabs(exponent);
    if (times == 1) {
        return true;
    }
    for (uint32_t v = 0; v < frame->poly.layout.variables; v++) {
        a->unsuited |= llabs(frame->offsets[v]) > HIGHEST_POWER / times;
        frame->offsets[v] *= a->unsuited ? 0 : times;
    }
    for (size_t i = 0; i < a->count; i++) {
        a->unsuited |= a->bases[i].exponents[0] > (uint64_t)(HIGHEST_POWER / times);
        a->bases[i].exponents[0] *= (uint64_t)times;
    }
    may_poly_t power;
    if (a->unsuited ||
        !may_integer_power(mpq_numref(frame->scale), mpq_numref(frame->scale), (uint64_t)times) ||
        !may_integer_power(mpq_denref(frame->scale), mpq_denref(frame->scale), (uint64_t)times) ||
        !may_poly_pow(&power, &frame->poly, (uint64_t)times)) {
        return a->unsuited;
    }
    may_frame_take(frame, &power);
    return true;
}

/* ---- Writing ---- */

/* Moves below the bar what the numerator's frame has of a denominator. */
static bool share_term(may_frame_t *above, may_frame_t *below)
{
    const uint32_t variables = above->poly.layout.variables;
    uint64_t lowest[MAY_RING_GENERATORS];
    uint64_t highest[MAY_RING_GENERATORS];
    mpz_ptr number = mpq_numref(below->scale);
    mpz_set(number, mpq_denref(above->scale));
    if (!may_frame_set_offsets(below, variables, NULL) ||
        !may_poly_ranges(lowest, highest, &above->poly) ||
        (mpz_cmp_ui(number, 1) != 0 && !may_poly_content_gcd(number, &above->poly))) {
        return false;
    }
    mpz_divexact(number, mpq_denref(above->scale), number);
    mpq_mul(above->scale, above->scale, below->scale);
    for (uint32_t v = 0; v < variables; v++) {
        below->offsets[v] = MAY_MAX(-above->offsets[v] - (int64_t)lowest[v], 0);
        above->offsets[v] += below->offsets[v];
    }
    return true;
}

bool may_fraction_write(may_t parts[2], may_fraction_t *a, const may_ring_t *ring)
{
    parts[0] = MAY_ZERO;
    parts[1] = MAY_ONE;
    if (a->above.poly.length == 0) {
        return true;
    }
    may_frame_t below;
    may_frame_init(&below);
    may_poly_t poly;
    bool done = expand_below(&poly, a);
    if (done) {
        may_frame_take(&below, &poly);
    }
    done = done && share_term(&a->above, &below) &&
           (parts[0] = may_from_frame(ring->generators.items, &a->above)) != NULL &&
           (parts[1] = may_from_frame(ring->generators.items, &below)) != NULL;
    may_frame_clear(&below);
    return done;
}
