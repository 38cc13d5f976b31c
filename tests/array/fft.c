/* The FFT on every target, against the defining sum with roots of unity from MPFR. With
 * MAY_TEST_LARGE set in the environment, the sizes go on to 2^24. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "array/support.h"

enum {
    PRECISION = 100,
    WHOLLY_CHECKED = 8 /* levels */
};

typedef struct {
    const may_complex_t *in;
    size_t size;
    size_t batch;
    bool inverse;
} transform_t;

/* The inverse works in place. */
static may_status_t transform(void *out, const void *data)
{
    const transform_t *x = data;
    if (!x->inverse) {
        return may_array_fft(out, x->in, x->size, x->batch);
    }
    memcpy(out, x->in, x->size * x->batch * sizeof *x->in);
    return may_array_inverse_fft(out, out, x->size, x->batch);
}

static double bound_for(size_t size)
{
    return 8 * log2((double)size) * 0x1p-53;
}

static double squared_norm(const may_complex_t *values, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += values[i].real * values[i].real + values[i].imag * values[i].imag;
    }
    return sum;
}

/* The squared error of out[k], by Horner's rule at exp(-+2 pi i k / size). */
static double squared_error(const may_complex_t *out, const transform_t *x, size_t first, size_t k)
{
    MPFR_DECL_INIT(cosine, PRECISION);
    MPFR_DECL_INIT(sine, PRECISION);
    MPFR_DECL_INIT(real, PRECISION);
    MPFR_DECL_INIT(imag, PRECISION);
    MPFR_DECL_INIT(cross, PRECISION);
    mpfr_const_pi(cross, MPFR_RNDN);
    mpfr_mul_d(cross, cross, (x->inverse ? 2 : -2) * (double)k / (double)x->size, MPFR_RNDN);
    mpfr_sin_cos(sine, cosine, cross, MPFR_RNDN);
    mpfr_set_zero(real, 1);
    mpfr_set_zero(imag, 1);
    const double scale = x->inverse ? 1 / (double)x->size : 1;
    for (size_t j = x->size; j-- > 0;) {
        mpfr_fmma(cross, real, sine, imag, cosine, MPFR_RNDN);
        mpfr_fmms(real, real, cosine, imag, sine, MPFR_RNDN);
        mpfr_add_d(real, real, scale * x->in[first + j].real, MPFR_RNDN);
        mpfr_add_d(imag, cross, scale * x->in[first + j].imag, MPFR_RNDN);
    }
    mpfr_sub_d(real, real, out[first + k].real, MPFR_RNDN);
    mpfr_sub_d(imag, imag, out[first + k].imag, MPFR_RNDN);
    mpfr_fmma(cross, real, real, imag, imag, MPFR_RNDN);
    return mpfr_get_d(cross, MPFR_RNDN);
}

/* The last transform of the batch: all of a short one, and some outputs of a long one, which are
 * held to their share of the bound. */
static void check_outputs(const may_complex_t *out, const transform_t *x, uint64_t *seed)
{
    const size_t first = (x->batch - 1) * x->size;
    const size_t samples = MAY_MIN(x->size, ((size_t)1 << 2 * WHOLLY_CHECKED) / x->size + 1);
    double errors = 0;
    for (size_t i = 0; i < samples; i++) {
        errors += squared_error(out, x, first, samples == x->size ? i : test_below(seed, x->size));
    }
    const double share = squared_norm(out + first, x->size) * (double)samples / (double)x->size;
    ck_assert_double_le(sqrt(errors), bound_for(x->size) * sqrt(share));
}

static void check_size(size_t size, size_t batch, uint64_t seed)
{
    const size_t count = size * batch;
    const size_t room = MAY_MAX(MAY_LEAST_ROOM, size / 4);
    may_complex_t *in = (may_complex_t *)test_random_doubles(&seed, 2 * count);
    const transform_t forward = {in, size, batch, false};
    may_complex_t *out = test_everywhere(transform, &forward, count * sizeof *in, room);
    check_outputs(out, &forward, &seed);
    const transform_t backward = {out, size, batch, true};
    may_complex_t *again = test_everywhere(transform, &backward, count * sizeof *in, room);
    if (size < (size_t)1 << 2 * WHOLLY_CHECKED) {
        check_outputs(again, &backward, &seed);
    }
    for (size_t i = 0; i < count; i++) {
        again[i] = (may_complex_t){again[i].real - in[i].real, again[i].imag - in[i].imag};
    }
    ck_assert_double_le(sqrt(squared_norm(again, count)),
                        2 * bound_for(size) * sqrt(squared_norm(in, count)));
    free(in);
    free(out);
    free(again);
}

START_TEST(transforms_and_inverses)
{
    const unsigned most = getenv("MAY_TEST_LARGE") != NULL ? 24 : 17;
    for (unsigned levels = 1; levels <= most; levels++) {
        check_size((size_t)1 << levels, 1, levels);
        if (levels <= 13) {
            check_size((size_t)1 << levels, (2500U >> levels) + 3, levels);
        }
    }
    mpfr_free_cache();
}
END_TEST

START_TEST(trivial_and_wrong_sizes)
{
    const may_complex_t in[4] = {{1, 2}, {3, 4}};
    may_complex_t out[4];
    ASSERT_OK(may_array_inverse_fft(out, in, 1, 2));
    ck_assert(out[0].real == 1 && out[1].imag == 4);
    ASSERT_OK(may_array_fft(NULL, NULL, 8, 0));
    ck_assert_int_eq(may_array_fft(out, in, 3, 1), MAY_ERROR_ARGUMENT);
    ck_assert_int_eq(may_array_fft(out, in, 0, 1), MAY_ERROR_ARGUMENT);
    ck_assert_int_eq(may_array_fft(out, out + 1, 2, 1), MAY_ERROR_ARGUMENT);
    ck_assert_int_eq(may_array_fft(NULL, NULL, 2, 1), MAY_ERROR_ARGUMENT);
    ck_assert_int_eq(may_array_fft(out, out, (size_t)1 << 29, 1), MAY_ERROR_LIMIT);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, transforms_and_inverses);
    tcase_add_test(tests, trivial_and_wrong_sizes);
}
