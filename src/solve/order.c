/* The order of roots, solutions and eigenvalues. What holds a ROOTOF counts as no constant, since
 * its index already orders it. */
#include <math.h>
#include <stdlib.h>

#include "expr/form/binding.h"
#include "solve/solve.h"

enum {
    PARTS = 3 /* of a key: whether it has no value, its real part and its imaginary part */
};

typedef struct {
    may_t item;
    const may_t *keys;
    size_t count;
    size_t place;
    const double *parts;
} ranked_t;

static void read_key(double parts[PARTS], may_t key)
{
    may_complex_t value;
    const bool valued = may_symbols(key) == 0 && !may_holds_part(key, may_is_rootof) &&
                        may_constant_value(&value, key);
    parts[0] = !valued;
    parts[1] = valued ? value.real : 0;
    parts[2] = valued ? value.imag : 0;
}

static int compare_ranked(const void *left, const void *right)
{
    const ranked_t *a = left;
    const ranked_t *b = right;
    for (size_t i = 0; i < PARTS * a->count; i++) {
        if (a->parts[i] != b->parts[i]) {
            return a->parts[i] > b->parts[i] ? 1 : -1;
        }
    }
    return (a->place > b->place) - (a->place < b->place);
}

static bool are_equal(const ranked_t *a, const ranked_t *b)
{
    bool equal = true;
    for (size_t i = 0; equal && i < PARTS * a->count; i++) {
        equal = i % PARTS == 0 && a->parts[i] != 0
                    ? a->keys[i / PARTS] == b->keys[i / PARTS]
                    : fabs(a->parts[i] - b->parts[i]) <= 1e-14 * fabs(a->parts[i]);
    }
    for (size_t i = 0; equal && i < a->count; i++) {
        equal =
            a->keys[i] == b->keys[i] || may_test_zero(may_sub(a->keys[i], b->keys[i])) == MAY_YES;
    }
    return equal;
}

bool may_solve_sort(may_vector_t *items, size_t keys, bool distinct)
{
    const size_t count = items->count;
    const size_t width = MAY_MAX(keys, 1);
    ranked_t *ranked = may_allocate(count + 1, sizeof *ranked);
    double *parts = may_allocate(count * width + 1, PARTS * sizeof *parts);
    may_t *copies = may_allocate(count + 1, sizeof *copies);
    const bool ready = ranked != NULL && parts != NULL && copies != NULL;
    for (size_t i = 0; ready && i < count; i++) {
        copies[i] = items->items[i];
        ranked[i] = (ranked_t){copies[i], keys > 0 ? copies[i]->child : copies + i, width, i,
                               parts + PARTS * width * i};
        for (size_t k = 0; k < width; k++) {
            read_key(parts + PARTS * (width * i + k), ranked[i].keys[k]);
        }
    }
    if (ready) {
        qsort(ranked, count, sizeof *ranked, compare_ranked);
        items->count = 0;
    }
    for (size_t i = 0; ready && i < count; i++) {
        size_t j = distinct ? 0 : i;
        while (j < i && !are_equal(ranked + i, ranked + j)) {
            j++;
        }
        items->items[items->count] = ranked[i].item;
        items->count += j == i;
    }
    may_free(ranked);
    may_free(parts);
    may_free(copies);
    return ready && may_poll();
}
