/* The Newton polygon of a product is the sum of those of its factors (Ostrowski 1921). So on each
 * side of it, in the plane of the levels and any linear form, a factor takes whole steps of the
 * edges, and its degree in t is a sum of their widths. In a sparse polynomial a few forms often
 * leave no such degree. */
#include "poly/factor/lifting.h"

enum {
    FRUITLESS_FORMS = 8, /* in a row, after which the test ends */
    FORM_RANGE = 64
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

/* The degrees are the bits of an integer. */
static void keep_sums(mpz_t degrees, const int64_t *heights, size_t *levels, size_t length)
{
    mpz_t sums, shifted;
    mpz_init_set_ui(sums, 1);
    mpz_init(shifted);
    for (size_t i = 1, count = find_hull(levels, heights, length); i < count; i++) {
        const size_t width = levels[i] - levels[i - 1];
        const uint64_t steps =
            may_word_gcd(width, may_magnitude(heights[levels[i]] - heights[levels[i - 1]]));
        for (uint64_t step = 0; step < steps; step++) {
            mpz_mul_2exp(shifted, sums, width / steps);
            mpz_ior(sums, sums, shifted);
        }
    }
    mpz_and(degrees, degrees, sums);
    mpz_clears(sums, shifted, NULL);
}

static void use_form(mpz_t degrees, const may_graded_t *graded, const uint64_t *forms,
                     uint64_t *scratch)
{
    const size_t length = graded->length;
    int64_t *heights = (int64_t *)scratch;
    for (size_t i = 0; i < 2 * length; i++) {
        heights[i] = ABSENT;
    }
    for (size_t i = 0; i < graded->poly->length; i++) {
        int64_t *height = heights + graded->levels[i];
        height[0] = MAY_MAX(height[0], (int64_t)forms[i]);
        height[length] = MAY_MAX(height[length], -(int64_t)forms[i]);
    }
    keep_sums(degrees, heights, (size_t *)scratch + 2 * length, length);
    keep_sums(degrees, heights + length, (size_t *)scratch + 2 * length, length);
}

bool may_factor_by_polygons(bool *possible, const may_graded_t *graded)
{
    const may_poly_t *a = graded->poly;
    const uint32_t variables = a->layout.variables;
    uint64_t *forms = may_allocate(a->length + variables + 3 * graded->length, sizeof *forms);
    mpz_t degrees;
    mpz_init(degrees);
    mpz_setbit(degrees, graded->length - 1);
    mpz_sub_ui(degrees, degrees, 2);
    bool going = forms != NULL;
    uint64_t seed = 0;
    for (size_t idle = FRUITLESS_FORMS - 2, round = 0;
         going && mpz_sgn(degrees) != 0 && idle < FRUITLESS_FORMS &&
         may_poly_degree(a) < UINT32_MAX;
         round++) {
        uint64_t *weights = forms + a->length;
        /* Every other form leans toward the total degree. */
        for (uint32_t v = 0; v < variables; v++) {
            weights[v] =
                may_next_random(&seed) % FORM_RANGE - (round % 2 == 1 ? FORM_RANGE / 2 : 0);
        }
        const mp_bitcnt_t before = mpz_popcount(degrees);
        going = may_poly_forms(forms, a, weights);
        if (going) {
            use_form(degrees, graded, forms, weights + variables);
        }
        idle = mpz_popcount(degrees) < before ? 0 : idle + 1;
    }
    *possible = mpz_sgn(degrees) != 0;
    mpz_clear(degrees);
    may_free(forms);
    return going;
}
