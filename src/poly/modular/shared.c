/* Polynomials whose terms lie on several ranks: what the passes over them find is combined. */
#include "cluster/cluster.h"
#include "poly/modular/grading.h"

static void add_residues(uint64_t *into, const uint64_t *other, size_t count, const void *prime)
{
    for (size_t i = 0; i < count; i++) {
        into[i] = may_mod_add(into[i], other[i], prime);
    }
}

bool may_shared_residues(uint64_t *words, size_t count, const may_prime_t *prime)
{
    return may_cluster_combine(words, count, add_residues, prime);
}

/* The first two are added, and of the others the greater stays. */
static void add_and_raise(uint64_t *into, const uint64_t *other, size_t count, const void *unused)
{
    (void)unused;
    for (size_t i = 0; i < count; i++) {
        into[i] = i < 2 ? into[i] + other[i] : MAY_MAX(into[i], other[i]);
    }
}

bool may_shared_counts(size_t counts[2])
{
    return may_cluster_combine(counts, 2, add_and_raise, NULL);
}

static void take_greater(uint64_t *into, const uint64_t *other, size_t count, const void *unused)
{
    (void)unused;
    if (other[count - 1] > into[count - 1]) {
        memcpy(into, other, count * sizeof *into);
    }
}

bool may_shared_greatest(uint64_t *words, size_t count)
{
    return may_cluster_combine(words, count, take_greater, NULL);
}

bool may_graded_share(may_graded_t *graded, may_shared_t *shared)
{
    enum {
        TERMS,
        HASH,
        DEGREE,
        HEIGHT,
        RANGES /* for each variable the highest exponent, and the complement of the lowest */
    };
    const may_poly_t *a = graded->poly;
    const size_t count = RANGES + 2 * (size_t)a->layout.variables;
    uint64_t *words = may_allocate_zeroed(count, sizeof *words);
    if (words == NULL) {
        return false;
    }
    words[TERMS] = a->length;
    words[HASH] = may_poly_hash(a);
    words[DEGREE] = may_poly_degree(a);
    words[HEIGHT] = may_poly_height_bits(a);
    for (size_t v = 0; a->length > 0 && v < a->layout.variables; v++) {
        words[RANGES + 2 * v] = graded->highest[v];
        words[RANGES + 2 * v + 1] = ~graded->lowest[v];
    }
    const bool done = may_cluster_combine(words, count, add_and_raise, NULL);
    for (size_t v = 0; v < a->layout.variables; v++) {
        graded->highest[v] = words[RANGES + 2 * v];
        graded->lowest[v] = ~words[RANGES + 2 * v + 1];
    }
    graded->terms = words[TERMS];
    graded->degree = words[DEGREE];
    graded->shared = shared;
    shared->hash = words[HASH];
    shared->height_bits = words[HEIGHT];
    may_free(words);
    return done;
}

/* The words of a weighing: for the bottom and then for the top, the weight and how many terms have
 * it; and the exponents of one on top. The weight of the bottom is negated. */
enum {
    BOTTOM = 0,
    TOP = 2,
    PEAK = 4
};

static void join_weighings(uint64_t *into, const uint64_t *other, size_t count, const void *unused)
{
    (void)unused;
    for (size_t end = BOTTOM; end <= TOP; end += TOP) {
        if (other[end + 1] > 0 &&
            (into[end + 1] == 0 || (int64_t)other[end] > (int64_t)into[end])) {
            memcpy(into + end, other + end, (end == TOP ? count - TOP : TOP) * sizeof *into);
        } else if (other[end] == into[end]) {
            into[end + 1] += other[end + 1];
        }
    }
}

bool may_shared_weighing(may_graded_t *graded, size_t counts[2])
{
    const size_t variables = graded->poly->layout.variables;
    uint64_t *words = may_allocate_zeroed(PEAK + variables, sizeof *words);
    if (words == NULL) {
        return false;
    }
    const uint64_t top = words[TOP] = (uint64_t)graded->top;
    words[BOTTOM] = graded->length - 1 - top;
    words[BOTTOM + 1] = counts[0];
    words[TOP + 1] = counts[1];
    memcpy(words + PEAK, graded->peak, (counts[1] == 1 ? variables : 0) * sizeof *words);
    const bool done = may_cluster_combine(words, PEAK + variables, join_weighings, NULL);
    const uint64_t rise = words[TOP] - top;
    for (size_t i = 0; rise != 0 && i < graded->poly->length; i++) {
        graded->levels[i] += rise;
    }
    graded->top = (int64_t)words[TOP];
    graded->length = words[TOP] + words[BOTTOM] + 1;
    counts[0] = words[BOTTOM + 1];
    counts[1] = words[TOP + 1];
    memcpy(graded->peak, words + PEAK, variables * sizeof *words);
    may_free(words);
    return done;
}
