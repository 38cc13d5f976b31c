/* The complex arithmetic of the float kernels, in the language that C and OpenCL C share. Every
 * target rounds at the same places, and so gives the same bits.
 *
 * In C the includer defines real_t, which is a vector, and the four macros below. No expression
 * here has both a product and a sum, so that no compiler can fuse more. */
#ifdef __OPENCL_C_VERSION__
typedef double real_t;
#define FORMULA __attribute__((always_inline)) static
#define UNROLLED _Pragma("unroll")
#define constant_of(x) ((double)(x))
#define fused fma
#endif

typedef struct {
    real_t real;
    real_t imag;
} pair_t;

/* a b + c. */
FORMULA pair_t pair_fused(pair_t a, pair_t b, pair_t c)
{
    const pair_t result = {fused(a.real, b.real, fused(-a.imag, b.imag, c.real)),
                           fused(a.real, b.imag, fused(a.imag, b.real, c.imag))};
    return result;
}

/* sum + 1 / (scale (point - other)), or sum alone if the two are equal. */
FORMULA pair_t add_repulsion(pair_t sum, pair_t point, pair_t other, real_t scale)
{
    const real_t real = (point.real - other.real) * scale;
    const real_t imag = (point.imag - other.imag) * scale;
    const real_t inverse =
        constant_of(1) / fused(real, real, fused(imag, imag, constant_of(0x1p-1000)));
    const pair_t result = {fused(real, inverse, sum.real), fused(-imag, inverse, sum.imag)};
    return result;
}

/* ---- Four levels of an FFT ---- */

/* w exp(-2 pi i k / 16), for k = 0, 2, 1, 3 at index 0, 1, 2, 3. */
FORMULA pair_t turned(pair_t w, int index)
{
    const double near = 0.92387953251128675613;
    const double half_way = 0.70710678118654752440;
    const double far = 0.38268343236508977173;
    const real_t cosine = constant_of(index == 1 ? half_way : index == 2 ? near : far);
    const real_t sine = constant_of(index == 1 ? half_way : index == 2 ? far : near);
    const pair_t result = {fused(w.real, cosine, w.imag * sine),
                           fused(w.imag, cosine, -w.real * sine)};
    return index == 0 ? w : result;
}

/* One level of the remainder tree of the polynomial with the coefficients x[0..15]. If level l has
 * the twiddle z^(8 >> l), then after the last x[p] is the value at z exp(-2 pi i s / 16), where s
 * is p with its bits reversed. */
FORMULA void butterflies(pair_t *x, pair_t twiddle, int level)
{
    const int span = 8 >> level;
    UNROLLED
    for (int i = 0; i < 8; i++) {
        const int block = i / span;
        const int low = i + block * span;
        const pair_t even = turned(twiddle, block / 2);
        const pair_t odd = {even.imag, -even.real};
        const pair_t sum = pair_fused(x[low + span], block % 2 == 0 ? even : odd, x[low]);
        x[low + span].real = fused(constant_of(2), x[low].real, -sum.real);
        x[low + span].imag = fused(constant_of(2), x[low].imag, -sum.imag);
        x[low] = sum;
    }
}
