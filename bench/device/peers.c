#include "peers.h"

#include <fftw3.h>
#include <flint/fmpz.h>
#include <flint/fmpz_poly.h>
#include <math.h>
#include <string.h>

static const double PLANNING_SECONDS = 0.3;

static void multiply(void *data)
{
    fmpz_poly_struct *polynomials = data;
    fmpz_poly_mul(&polynomials[2], &polynomials[0], &polynomials[1]);
}

double flint_seconds(const trial_t *product)
{
    flint_set_num_threads((int)may_thread_count());
    fmpz_poly_struct polynomials[3];
    for (size_t side = 0; side < 3; side++) {
        fmpz_poly_init(&polynomials[side]);
        for (slong k = (slong)product->size; side < 2 && k-- > 0;) {
            fmpz_poly_set_coeff_si(&polynomials[side], k, ((const int64_t *)product->in[side])[k]);
        }
    }
    const double seconds = median_seconds(multiply, polynomials);
    fmpz_t value;
    fmpz_init(value);
    for (slong k = 0; k < polynomials[2].length; k++) {
        const ulong *words = (const ulong *)product->out + PRODUCT_WIDTH * k;
        fmpz_set_signed_uiuiui(value, words[2], words[1], words[0]);
        require(fmpz_equal(value, polynomials[2].coeffs + k), "comparing with FLINT");
    }
    fmpz_clear(value);
    for (size_t side = 0; side < 3; side++) {
        fmpz_poly_clear(&polynomials[side]);
    }
    flint_set_num_threads(1);
    return seconds;
}

static void compare_transform(const trial_t *fft, const double *out)
{
    double errors = 0;
    double squares = 0;
    for (size_t i = 0; i < 2 * fft->size; i++) {
        const double error = out[i] - ((const double *)fft->out)[i];
        errors += error * error;
        squares += out[i] * out[i];
    }
    require(errors <= 1e-26 * squares, "comparing transforms");
}

static void execute(void *plan)
{
    fftw_execute(plan);
}

double fftw_seconds(const trial_t *fft)
{
    fftw_complex *in = may_allocate(2 * fft->size, sizeof *in);
    require(in != NULL, "allocating");
    fftw_set_timelimit(PLANNING_SECONDS);
    fftw_plan plan =
        fftw_plan_dft_1d((int)fft->size, in, in + fft->size, FFTW_FORWARD, FFTW_MEASURE);
    memcpy(in, fft->in[0], fft->size * sizeof *in);
    const double seconds = median_seconds(execute, plan);
    compare_transform(fft, in[fft->size]);
    fftw_destroy_plan(plan);
    may_free(in);
    return seconds;
}

typedef struct {
    const may_complex_t *in;
    may_complex_t *roots;
    may_complex_t *out;
    size_t size;
} direct_t;

static void sum_directly(void *data)
{
    const direct_t *dft = data;
    for (size_t k = 0; k < dft->size; k++) {
        may_complex_t sum = {0, 0};
        for (size_t j = 0; j < dft->size; j++) {
            const may_complex_t root = dft->roots[j * k & (dft->size - 1)];
            sum.real += dft->in[j].real * root.real - dft->in[j].imag * root.imag;
            sum.imag += dft->in[j].real * root.imag + dft->in[j].imag * root.real;
        }
        dft->out[k] = sum;
    }
}

double direct_dft_seconds(const trial_t *fft)
{
    may_complex_t *roots = may_allocate(2 * fft->size, sizeof *roots);
    require(roots != NULL, "allocating");
    for (size_t k = 0; k < fft->size; k++) {
        const double angle = -2 * M_PI * (double)k / (double)fft->size;
        roots[k] = (may_complex_t){cos(angle), sin(angle)};
    }
    direct_t dft = {fft->in[0], roots, roots + fft->size, fft->size};
    const double seconds = median_seconds(sum_directly, &dft);
    compare_transform(fft, (const double *)dft.out);
    may_free(roots);
    return seconds;
}
