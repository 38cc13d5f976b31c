/* A function of your own: softplus(x) = log(1 + exp(x)), with a value, a derivative and bounds.
 *
 *     cc own_function.c $(pkg-config --cflags --libs may) */
#include <may.h>

static may_t evaluate(const may_t *x, void *data)
{
    (void)data;
    return may_zero_p(*x) ? may_log(may_set_si(2)) : may_stays();
}

static may_t derivative(const may_t *x, size_t index, void *data)
{
    (void)index, (void)data;
    return may_pow_si(may_add(may_set_si(1), may_exp(may_neg(*x))), -1);
}

/* It rises on the real line, so the ends of an interval give the bounds. */
static bool enclose(may_enclosure_t *out, const may_enclosure_t *x, void *data)
{
    (void)data;
    for (int end = 0; end < 2; end++) {
        const mpfr_rnd_t outwards = end == 0 ? MPFR_RNDD : MPFR_RNDU;
        mpfr_exp(out->real[end], x->real[end], outwards);
        mpfr_log1p(out->real[end], out->real[end], outwards);
        mpfr_set_zero(out->imag[end], 1);
    }
    return mpfr_zero_p(x->imag[0]) && mpfr_zero_p(x->imag[1]);
}

int main(void)
{
    may_extend(&(may_extension_t){.name = "softplus",
                                  .arity = 1,
                                  .evaluate = evaluate,
                                  .derivative = derivative,
                                  .enclose = enclose});
    const may_t values =
        may_parse_str("[softplus(0), diff(softplus(2*x), x), floor(1000*softplus(pi))]");
    const bool done = may_out_string(stdout, values) == MAY_OK;
    puts(done ? "" : may_error_message());
    may_kernel_end();
    return done ? 0 : 1;
}
