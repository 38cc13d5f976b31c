/* Gamma and beta integrals. The integrand is taken to the range from 0 to inf or to 1, and read as
 * x^(s - 1) log(x)^m g(x). The integral of x^(s - 1) g(x) is known as a function of s in a strip,
 * and its m-th derivative is the answer. */
#include "calculus/definite/definite.h"
#include "calculus/sum/sums.h"
#include "expr/form/binding.h"

enum {
    MOST_LOGARITHMS = 16
};

/* factor * x^exponent, for a factor that is free of x. */
typedef struct {
    may_t factor;
    may_t exponent;
} power_t;

/* g(x) is exp(-decay) trig(angle) (1 + inner)^power log(1 +
 * inner)^inner_logarithms; a kernel may stand for the trig. A part that is absent has NULL for a
 * factor. */
typedef struct {
    may_t x;
    may_t constant;
    may_t s;
    int64_t logarithms;
    may_t log_power; /* of -log(x), if that is no natural number */
    power_t decay;
    power_t angle;
    bool sine;
    may_t kernel; /* a call of besselj, besselk or hyper at the angle */
    power_t inner;
    may_t power;
    int64_t inner_logarithms;
    may_t planck; /* the sign in 1 / (exp(decay) + sign), which then stands for exp(-decay) */
} integrand_t;

/* ---- Reading ---- */

static bool is_power(power_t *power, may_t term, may_t x)
{
    const may_t rest = may_query_factors_with(&power->factor, term, x);
    const bool raised = may_kind(rest) == MAY_POWER && rest->child[0] == x;
    power->exponent = raised ? rest->child[1] : MAY_SMALL(rest == x);
    return (raised && !may_occurs(x, power->exponent)) || rest == x || rest == MAY_ONE;
}

/* Gathers the terms of a sum that has at most two powers of x; the constant one comes first. */
static size_t read_powers(power_t powers[2], may_t sum, may_t x)
{
    sum = may_query_swell(sum) <= MAY_MOST_SWELL ? may_expand(sum) : NULL;
    size_t count = 0;
    for (size_t i = 0; sum != NULL && i < may_nterms(sum); i++) {
        power_t own;
        size_t place = 0;
        const bool read = is_power(&own, may_sum_p(sum) ? may_op(sum, i) : sum, x);
        while (read && place < count && powers[place].exponent != own.exponent) {
            place++;
        }
        if (!read || place == 2) {
            return 0;
        }
        own.factor = place < count ? may_add(own.factor, powers[place].factor) : own.factor;
        powers[place] = own;
        count += place == count;
    }
    if (count == 2 && may_query_shown_less(powers[1].exponent, powers[0].exponent)) {
        const power_t lower = powers[1];
        powers[1] = powers[0];
        powers[0] = lower;
    }
    return count;
}

static bool read_decay(integrand_t *f, may_t exponent)
{
    power_t powers[2];
    const size_t count = read_powers(powers, exponent, f->x);
    const size_t moving = count == 2 && powers[0].exponent == MAY_ZERO;
    if (count == 0 || (count == 2 && powers[!moving].exponent != MAY_ZERO) ||
        (f->decay.factor != NULL &&
         (f->planck != NULL || f->decay.exponent != powers[moving].exponent))) {
        return false;
    }
    f->constant = may_mul(f->constant, may_exp(count == 2 ? powers[!moving].factor : MAY_ZERO));
    f->decay = (power_t){
        may_sub(f->decay.factor != NULL ? f->decay.factor : MAY_ZERO, powers[moving].factor),
        powers[moving].exponent};
    return f->decay.factor != NULL;
}

static bool set_inner(integrand_t *f, power_t inner)
{
    const bool same = f->inner.factor == NULL ||
                      (f->inner.factor == inner.factor && f->inner.exponent == inner.exponent);
    f->inner = inner;
    return same && inner.factor != NULL && may_query_shown(inner.exponent, MAY_IS_POSITIVE);
}

static bool read_planck(integrand_t *f, may_t base, may_t exponent)
{
    const may_t sign = may_rational_constant_term(base);
    const may_t rest = may_sub(base, sign);
    if (exponent != MAY_MINUS_ONE || (sign != MAY_ONE && sign != MAY_MINUS_ONE) ||
        f->decay.factor != NULL || may_kind(rest) != MAY_POWER || !may_is_e(rest->child[0]) ||
        !is_power(&f->decay, rest->child[1], f->x)) {
        return false;
    }
    f->planck = sign;
    return true;
}

static bool read_binomial(integrand_t *f, may_t base, may_t exponent)
{
    power_t powers[2];
    if (read_powers(powers, base, f->x) != 2) {
        return read_planck(f, base, exponent);
    }
    f->constant = may_mul(f->constant, may_pow(powers[0].factor, exponent));
    f->s = may_add(f->s, may_mul(powers[0].exponent, exponent));
    f->power = may_add(f->power, exponent);
    return set_inner(f, (power_t){may_normal(may_div(powers[1].factor, powers[0].factor)),
                                  may_sub(powers[1].exponent, powers[0].exponent)});
}

static bool read_logarithm(integrand_t *f, may_t argument, may_t exponent)
{
    int64_t count = 0;
    if (!may_sum_is_short_integer(&count, exponent, MOST_LOGARITHMS) || count < 0) {
        return false;
    }
    if (may_kind(argument) == MAY_POWER && may_query_shown(argument->child[1], MAY_IS_REAL) &&
        !may_occurs(f->x, argument->child[1])) {
        f->constant = may_mul(f->constant, may_pow(argument->child[1], exponent));
        argument = argument->child[0];
    }
    power_t powers[2];
    if (argument == f->x) {
        f->logarithms += count;
        return true;
    }
    f->inner_logarithms += count;
    return read_powers(powers, argument, f->x) == 2 && powers[0].factor == MAY_ONE &&
           powers[0].exponent == MAY_ZERO && set_inner(f, powers[1]);
}

static bool read_factor(integrand_t *f, may_t base, may_t exponent)
{
    if (may_occurs(f->x, exponent)) {
        return !may_occurs(f->x, base) && read_decay(f, may_mul(exponent, may_log(base)));
    }
    if (base == f->x) {
        f->s = may_add(f->s, exponent);
        return true;
    }
    if (base == may_neg(may_log(f->x)) || base == may_log(may_div(MAY_ONE, f->x))) {
        f->log_power = may_add(f->log_power, exponent);
        return true;
    }
    const bool kernel = may_is_call_of(base, MAY_FUNCTION_BESSELJ) ||
                        may_is_call_of(base, MAY_FUNCTION_BESSELK) ||
                        may_is_call_of(base, MAY_FUNCTION_HYPER);
    if (kernel || may_is_call_of(base, MAY_FUNCTION_SIN) ||
        may_is_call_of(base, MAY_FUNCTION_COS)) {
        f->sine = base->tag == MAY_FUNCTION_SIN;
        f->kernel = kernel ? base : NULL;
        return exponent == MAY_ONE && f->angle.factor == NULL &&
               !may_occurs(f->x, may_list(base->count - 1, base->child)) &&
               is_power(&f->angle, may_variable_of(base), f->x);
    }
    if (may_is_call_of(base, MAY_FUNCTION_LOG)) {
        return read_logarithm(f, base->child[0], exponent);
    }
    power_t powers[2];
    const bool splits =
        may_integer_p(exponent) || (read_powers(powers, base, f->x) == 2 &&
                                    may_query_shown(powers[0].factor, MAY_IS_POSITIVE));
    return splits && read_binomial(f, base, exponent);
}

static bool read_integrand(integrand_t *f, may_t product, may_t x)
{
    *f = (integrand_t){.x = x, .s = MAY_ONE, .log_power = MAY_ZERO, .power = MAY_ZERO};
    const may_t moving = may_query_factors_with(&f->constant, product, x);
    bool going = moving != NULL;
    may_iterator_t factors;
    may_iterator_start(factors, moving);
    for (may_t base, exponent; going && may_next_factor(factors, &base, &exponent);) {
        going = read_factor(f, base, exponent);
    }
    return going && f->constant != NULL && f->s != NULL && f->power != NULL && f->log_power != NULL;
}

/* ---- The transforms, in the symbols s and r, which stands for the power ---- */

static bool exceeds(may_t x, may_t bound)
{
    return may_query_shown(may_real(may_sub(x, bound)), MAY_IS_POSITIVE);
}

/* With u = x^q, whose power is then u^(z - 1). */
static may_t of_exponential(const integrand_t *f, may_t z, may_t at)
{
    const may_t p = f->decay.factor;
    const may_t plain = may_mul(may_gamma(z), may_pow(p, may_neg(z)));
    if (f->planck == NULL) {
        const bool trigs = may_query_shown(may_real(p), MAY_IS_NONNEGATIVE) &&
                           may_query_shown(p, MAY_IS_NONZERO) && exceeds(MAY_ONE, at);
        return (trigs || exceeds(p, MAY_ZERO)) && exceeds(at, MAY_ZERO) ? plain : MAY_STAYS;
    }
    const may_t weight =
        f->planck == MAY_ONE ? may_sub(MAY_ONE, may_pow(MAY_TWO, may_sub(MAY_ONE, z))) : MAY_ONE;
    return exceeds(p, MAY_ZERO) && exceeds(at, MAY_SMALL(f->planck != MAY_ONE))
               ? may_mul(plain, may_mul(weight, may_zeta(z)))
               : MAY_STAYS;
}

static may_t of_trig(const integrand_t *f, may_t z, may_t at)
{
    const may_t p = f->decay.factor;
    const may_t b = f->angle.factor;
    if (!exceeds(at, MAY_SMALL(-f->sine)) || !may_query_shown(b, MAY_IS_REAL) ||
        f->planck != NULL ||
        (p != NULL ? !may_query_shown(p, MAY_IS_POSITIVE) || f->decay.exponent != f->angle.exponent
                   : !exceeds(MAY_ONE, at) || !may_query_shown(b, MAY_IS_NONZERO))) {
        return MAY_STAYS;
    }
    if (p != NULL && may_proved(at, MAY_IS_POSITIVE) && may_integer_p(at) && f->logarithms == 0) {
        return MAY_STAYS; /* The antiderivative gives a shorter form. */
    }
    const may_t size = p != NULL ? may_sqrt(may_add(may_mul(p, p), may_mul(b, b))) : may_abs(b);
    const may_t angle =
        may_mul(z, p != NULL ? may_atan(may_div(b, p)) : may_div(may_pi(), MAY_TWO));
    const may_t trig =
        f->sine ? may_mul(may_sin(angle), p != NULL ? MAY_ONE : may_sign(b)) : may_cos(angle);
    return may_mul(may_div(may_gamma(z), may_pow(size, z)), trig);
}

/* By Mellin and Barnes's integral (DLMF, 16.5.1), for a series that falls like a power. */
static may_t of_hyper(const integrand_t *f, may_t z, may_t at)
{
    const may_t *lists = f->kernel->child;
    const may_t b = may_neg(f->angle.factor);
    bool converges = f->decay.factor == NULL && may_query_shown(b, MAY_IS_POSITIVE) &&
                     exceeds(at, MAY_ZERO) && lists[0]->count >= lists[1]->count &&
                     lists[0]->count <= lists[1]->count + 1;
    may_t value = may_div(may_gamma(z), may_pow(b, z));
    for (size_t side = 0; side < 2; side++) {
        for (size_t i = 0; converges && i < lists[side]->count; i++) {
            const may_t a = lists[side]->child[i];
            converges = side == 1 || exceeds(a, at);
            value = (side == 0 ? may_mul
                               : may_div)(value, may_div(may_gamma(may_sub(a, z)), may_gamma(a)));
        }
    }
    return converges ? value : MAY_STAYS;
}

/* DLMF, 10.22.43, 10.22.49 and 10.43.19. */
static may_t of_bessel(const integrand_t *f, may_t z, may_t at)
{
    const may_t n = f->kernel->child[0];
    const may_t p = f->decay.factor;
    const may_t half = may_div(f->angle.factor, MAY_TWO);
    const may_t mean = may_div(may_add(z, n), MAY_TWO);
    const may_t plain = may_div(may_gamma(mean), may_mul(MAY_TWO, may_pow(half, z)));
    if (!may_query_shown(half, MAY_IS_POSITIVE) || !exceeds(at, may_neg(n)) || f->planck != NULL) {
        return MAY_STAYS;
    }
    if (f->kernel->tag == MAY_FUNCTION_BESSELK) {
        return p == NULL && exceeds(at, n)
                   ? may_div(may_mul(plain, may_gamma(may_sub(mean, n))), MAY_TWO)
                   : MAY_STAYS;
    }
    const may_t next = may_add(n, MAY_ONE);
    if (p == NULL) {
        return exceeds(may_set_si_ui(3, 2), at) ? may_div(plain, may_gamma(may_sub(next, mean)))
                                                : MAY_STAYS;
    }
    const may_t ratio = may_div(f->decay.exponent, f->angle.exponent);
    if (!may_query_shown(p, MAY_IS_POSITIVE) || (ratio != MAY_ONE && ratio != MAY_TWO)) {
        return MAY_STAYS;
    }
    const bool gaussian = ratio == MAY_TWO;
    const may_t power = may_div(may_add(z, n), ratio);
    const may_t series = may_hyper(
        may_list(gaussian ? 1 : 2, (const may_t[]){mean, may_add(mean, may_set_si_ui(1, 2))}),
        may_as_list(next),
        may_neg(gaussian ? may_div(may_mul(half, half), p)
                         : may_pow_si(may_div(f->angle.factor, p), 2)));
    return may_div(may_mul(may_mul(may_pow(half, n), may_gamma(power)), series),
                   may_mul(may_mul(ratio, may_gamma(next)), may_pow(p, power)));
}

static may_t of_angle(const integrand_t *f, may_t z, may_t at)
{
    return (f->kernel == NULL                      ? of_trig
            : f->kernel->tag == MAY_FUNCTION_HYPER ? of_hyper
                                                   : of_bessel)(f, z, at);
}

static may_t of_binomial(const integrand_t *f, may_t z, may_t at, may_t r)
{
    const may_t rest = may_neg(may_add(r, z));
    return may_query_shown(f->inner.factor, MAY_IS_POSITIVE) &&
                   exceeds(at, MAY_SMALL(-f->inner_logarithms)) && exceeds(may_neg(f->power), at)
               ? may_div(may_beta(z, rest), may_pow(f->inner.factor, z))
               : MAY_STAYS;
}

/* The integral of u^(z - 1) / (1 + u) up to 1. */
static may_t alternating(may_t z)
{
    const may_t half = may_div(z, MAY_TWO);
    return may_div(may_sub(may_polygamma(MAY_ZERO, may_add(half, may_set_si_ui(1, 2))),
                           may_polygamma(MAY_ZERO, half)),
                   MAY_TWO);
}

static may_t up_to_one(integrand_t *f, may_t z, may_t at, may_t r)
{
    if (f->decay.factor != NULL || f->angle.factor != NULL ||
        !exceeds(at, MAY_SMALL(-f->inner_logarithms))) {
        return MAY_STAYS;
    }
    if (f->inner.factor == NULL) {
        const may_t order = may_add(f->log_power, MAY_ONE);
        return exceeds(order, MAY_SMALL(-f->logarithms))
                   ? may_div(may_gamma(order), may_pow(z, order))
                   : MAY_STAYS;
    }
    if (f->log_power != MAY_ZERO) {
        return MAY_STAYS;
    }
    if (f->inner.factor == MAY_MINUS_ONE) {
        if (f->power == MAY_MINUS_ONE && f->inner_logarithms == 0 && f->logarithms > 0) {
            return may_neg(may_polygamma(MAY_ZERO, z)); /* but for a constant */
        }
        return exceeds(f->power, MAY_SMALL(-1 - f->logarithms)) ? may_beta(z, may_add(r, MAY_ONE))
                                                                : MAY_STAYS;
    }
    if (f->inner.factor != MAY_ONE || f->power != MAY_SMALL(f->inner_logarithms - 1) ||
        f->inner_logarithms > 1) {
        return MAY_STAYS;
    }
    const bool logarithm = f->inner_logarithms == 1;
    f->inner_logarithms = 0;
    return logarithm ? may_div(may_sub(may_log(MAY_TWO), alternating(may_add(z, MAY_ONE))), z)
                     : alternating(z);
}

/* Of a function that is known to be analytic at the point. */
static may_t continued(may_t x, may_t symbol, may_t point)
{
    const may_t value = may_found(x) ? may_tried(may_replace(x, symbol, point)) : x;
    return value == MAY_STAYS && x != MAY_STAYS
               ? may_tried(may_limit_find(x, symbol, point, MAY_FROM_ABOVE))
               : value;
}

static may_t transform(may_t product, may_t x, bool unit)
{
    integrand_t f;
    if (!read_integrand(&f, product, x)) {
        return may_tried(NULL);
    }
    const power_t *main = f.inner.factor != NULL   ? &f.inner
                          : f.angle.factor != NULL ? &f.angle
                                                   : &f.decay;
    const may_t q = main->factor != NULL ? main->exponent : MAY_ONE;
    const may_t s = may_fresh_symbol(x, 0, product);
    const may_t r = may_fresh_symbol(s, 0, product);
    const may_t z = may_div(s, q);
    const may_t at = may_div(f.s, q);
    may_t value = MAY_STAYS;
    if (r == NULL || !may_query_shown(q, MAY_IS_REAL | MAY_IS_NONZERO)) {
        return may_tried(NULL);
    }
    if (unit) {
        value = up_to_one(&f, z, at, r);
    } else if (main->factor != NULL && f.log_power == MAY_ZERO) {
        value = main == &f.decay                                   ? of_exponential(&f, z, at)
                : main == &f.angle                                 ? of_angle(&f, z, at)
                : f.decay.factor == NULL && f.angle.factor == NULL ? of_binomial(&f, z, at, r)
                                                                   : MAY_STAYS;
    }
    if (may_found(value)) {
        value =
            may_diff_n(may_diff_n(value, s, (size_t)f.logarithms), r, (size_t)f.inner_logarithms);
        value = continued(continued(value, r, f.power), s, f.s);
    }
    if (!may_found(value) || may_has(value, MAY_FLAG_INFINITE)) {
        return value != NULL ? MAY_STAYS : may_tried(NULL);
    }
    value = may_mul(f.constant, may_div(value, may_abs(q)));
    return may_sum_reduce_polygammas(may_tried(may_sum_reflected_gammas(value)));
}

/* ---- Changes of variable ---- */

/* u = sin(x), for the range from 0 to pi/2. */
static may_t through_sine(may_t f, may_t x, may_t u)
{
    const may_t cosine = may_sqrt(may_sub(MAY_ONE, may_mul(u, u)));
    const may_t trigs[] = {may_sin(x), may_cos(x)};
    f = may_replace_all(may_tan2sincos(may_simplify_texpand_lightly(f)), 2, trigs,
                        (const may_t[]){u, cosine});
    return f == NULL || may_occurs(x, f) ? may_tried(NULL) : transform(may_div(f, cosine), u, true);
}

/* u = exp(-x), for the range from 0 to inf. */
static may_t through_exponential(may_t f, may_t x, may_t u)
{
    f = may_tried(may_replace(may_trig2exp(f), x, may_neg(may_log(u))));
    return may_found(f) ? transform(may_normal(may_div(f, u)), u, true) : f;
}

may_t may_definite_by_mellin(may_t f, const may_interval_t *interval)
{
    const may_t x = interval->x;
    const bool unit = may_definite_is_bounded(interval);
    const may_t u = may_fresh_symbol(
        x, MAY_IS_POSITIVE, may_list(4, (const may_t[]){f, x, interval->lower, interval->upper}));
    const may_t length = unit ? may_sub(interval->upper, interval->lower) : MAY_ONE;
    const bool turned = may_infinite_sign(interval->lower) != 0 || interval->upper == MAY_ZERO;
    const may_t step = may_mul(length, u);
    const may_t point = turned ? may_sub(interval->upper, step) : may_add(interval->lower, step);
    const may_t v = may_assume(x, MAY_IS_REAL);
    const may_t general = may_replace(f, x, v);
    const may_t moved = may_tried(may_mul(length, may_replace(general, v, point)));
    may_t value = may_found(moved) ? transform(moved, u, unit) : moved;
    if (value != MAY_STAYS || !may_found(moved) || may_query_swell(f) > MAY_MOST_SWELL) {
        return value;
    }
    if (!unit) {
        return may_query_is_rational_in(f, x)
                   ? MAY_STAYS
                   : through_exponential(moved, u, may_fresh_symbol(u, MAY_IS_POSITIVE, moved));
    }
    const may_t quarter = may_div(may_pi(), MAY_TWO);
    const may_t quarters = may_div(interval->upper, quarter);
    value = interval->lower == MAY_ZERO && (quarters == MAY_ONE || quarters == MAY_TWO)
                ? through_sine(general, v, u)
                : MAY_STAYS;
    if (may_found(value) && quarters == MAY_TWO) {
        value = may_calculus_add_found(
            value, through_sine(may_replace(general, v, may_sub(may_pi(), v)), v, u));
    }
    return value;
}
