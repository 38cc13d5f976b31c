/* The Newton polygon of a product is the sum of those of its factors (Ostrowski 1921; Gao and
 * Lauder 2001). So in the plane of the levels and any linear form, a factor takes whole steps of
 * the edges on each side of the summit, and both sides end at its degree in t. In a sparse
 * polynomial a few forms often leave no such degree. */
#include "poly/factor/lifting.h"

enum {
    FRUITLESS_FORMS = 8, /* in a row, after which the test ends */
    FORM_RANGE = 64,
    MOST_PATHS = 2048 /* on one side; a polygon with more is not used */
};

#define ABSENT INT64_MIN

/* Leaves the corners of the upper hull in `levels`, and returns their number. */
static size_t find_hull(size_t *levels, const int64_t *heights, size_t length)
{
    size_t count = 0;
    for (size_t level = 0; level < length; level++) {
        while (heights[level] != ABSENT && count >= 2) {
            const size_t first = levels[count - 2];
            const size_t last = levels[count - 1];
            if ((may_i128)(heights[last] - heights[first]) * (int64_t)(level - first) >
                (may_i128)(heights[level] - heights[first]) * (int64_t)(last - first)) {
                break;
            }
            count--;
        }
        if (heights[level] != ABSENT) {
            levels[count++] = level;
        }
    }
    return count;
}

/* Where a choice of steps ends. */
typedef struct {
    size_t level;
    int64_t height;
    size_t next; /* of the same level, or SIZE_MAX */
} path_t;

typedef struct {
    const may_graded_t *graded;
    size_t *degrees; /* how many rounds have left each possible */
    size_t round;
    int64_t *heights; /* the highest of each level, and then minus the lowest */
    size_t *levels;
    path_t *paths; /* of both sides */
} test_t;

/* Returns their number, or 0 if they are too many. */
static size_t find_paths(path_t *paths, const int64_t *heights, size_t *levels, size_t length)
{
    size_t count = 1;
    paths[0] = (path_t){0, 0, 0};
    for (size_t i = 1, corners = find_hull(levels, heights, length); i < corners; i++) {
        const size_t width = levels[i] - levels[i - 1];
        const int64_t rise = heights[levels[i]] - heights[levels[i - 1]];
        const size_t steps = may_word_gcd(width, may_magnitude(rise));
        if (count * (steps + 1) > MOST_PATHS) {
            return 0;
        }
        const path_t step = {width / steps, rise / (int64_t)steps, 0};
        for (size_t j = 0; j < count * steps; j++) {
            paths[count + j] =
                (path_t){paths[j].level + step.level, paths[j].height + step.height, 0};
        }
        count *= steps + 1;
    }
    return count;
}

/* The two ends of a factor's sides are no further apart than the polynomial's. Returns how many
 * degrees are left, or SIZE_MAX if the form tells nothing. */
static size_t use_form(test_t *test, const uint64_t *forms)
{
    const may_graded_t *graded = test->graded;
    const size_t length = graded->length;
    for (size_t i = 0; i < 2 * length; i++) {
        test->heights[i] = ABSENT;
    }
    for (size_t i = 0; i < graded->poly->length; i++) {
        int64_t *height = test->heights + graded->levels[i];
        height[0] = MAY_MAX(height[0], (int64_t)forms[i]);
        height[length] = MAY_MAX(height[length], -(int64_t)forms[i]);
    }
    path_t *upper = test->paths;
    const size_t uppers = find_paths(upper, test->heights, test->levels, length);
    path_t *lower = upper + uppers;
    const size_t lowers = find_paths(lower, test->heights + length, test->levels, length);
    if (uppers == 0 || lowers == 0) {
        return SIZE_MAX;
    }
    size_t *firsts = memset(test->levels, 0xff, length * sizeof *firsts);
    for (size_t i = 0; i < uppers; i++) {
        upper[i].next = firsts[upper[i].level];
        firsts[upper[i].level] = i;
    }
    const int64_t gap = test->heights[length - 1] + test->heights[2 * length - 1];
    size_t left = 0;
    for (size_t j = 0; j < lowers; j++) {
        const size_t level = lower[j].level;
        for (size_t i = firsts[level]; i != SIZE_MAX && level > 0 && level < length - 1 &&
                                       test->degrees[level] == test->round;
             i = upper[i].next) {
            const int64_t own = upper[i].height + lower[j].height;
            test->degrees[level] += own >= 0 && own <= gap;
            left += own >= 0 && own <= gap;
        }
    }
    test->round++;
    return left;
}

bool may_factor_by_polygons(bool *possible, const may_graded_t *graded)
{
    const may_poly_t *a = graded->poly;
    const uint32_t variables = a->layout.variables;
    uint64_t *forms = may_allocate(a->length + variables, sizeof *forms);
    test_t test = {graded, may_allocate_zeroed(2 * graded->length, sizeof(size_t)),
                   0,      may_allocate(2 * graded->length, sizeof(int64_t)),
                   NULL,   may_allocate(2 * (size_t)MOST_PATHS, sizeof(path_t))};
    bool going =
        forms != NULL && test.degrees != NULL && test.heights != NULL && test.paths != NULL;
    size_t left = graded->length - 2;
    uint64_t seed = 0;
    for (size_t idle = FRUITLESS_FORMS - 2, round = 0;
         going && left > 0 && idle < FRUITLESS_FORMS && may_poly_degree(a) < UINT32_MAX; round++) {
        uint64_t *weights = forms + a->length;
        /* Every other form leans toward the total degree. In the plane, a multiple of a form would
         * only make more steps. */
        for (uint32_t v = 0; v < variables; v++) {
            weights[v] =
                may_next_random(&seed) % FORM_RANGE - (round % 2 == 1 ? FORM_RANGE / 2 : 0);
            weights[v] = variables == 2 ? v == round % 2 : weights[v];
        }
        test.levels = test.degrees + graded->length;
        going = may_poly_forms(forms, a, weights);
        const size_t now = going ? use_form(&test, forms) : left;
        idle = now < left ? 0 : idle + 1;
        left = MAY_MIN(left, now);
    }
    *possible = left > 0;
    may_free(test.paths);
    may_free(test.heights);
    may_free(test.degrees);
    may_free(forms);
    return going;
}
