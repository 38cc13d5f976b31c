/* The values of a curve. Many points go through the compiled evaluator, whose doubles may cancel or
 * overflow. So ball arithmetic checks some of them, and gives those that are not finite; after one
 * miss it gives all. */
#include <math.h>

#include "expr/ball/enclose.h"
#include "expr/form/binding.h"
#include "expr/number/number.h"
#include "numeric/compile/lower.h"
#include "plot/plot.h"

#define AGREEMENT 1e-6 /* relative to the value, and to the spread of those that were checked */

enum {
    FEW_POINTS = 64, /* that are all taken from balls */
    CHECK_STRIDE = 16,
    GRAIN = 16,
    FIRST_BITS = 96,
    GOOD_BITS = 56,
    REAL_BITS = 40, /* by which an imaginary part is smaller that only rounded floats left */
    MOST_BITS = 1 << 12,
    NEGLIGIBLE_BITS = 1100,
    POINT_BITS = 256 /* of the float that a curve's own function is given */
};

static double in_bounds(double y)
{
    return fabs(y) <= MAY_PLOT_LARGEST ? y : NAN;
}

/* ---- By balls ---- */

typedef struct {
    may_question_t question;
    const may_sampler_t *sampler;
    const double *at;
    double *y;
    may_t *undefined; /* the first call met that has no values */
} point_t;

static void sample_part(const may_question_t *question, acb_ptr out, may_t x, acb_srcptr arguments,
                        slong precision)
{
    (void)arguments, (void)precision;
    const point_t *point = (const point_t *)question;
    acb_set_d(out, point->at[x == point->sampler->symbols[1]]);
    if (!may_symbol_p(x) && *point->undefined == NULL) {
        *point->undefined = may_is(x, MAY_NODE_PARTIAL) ? x->child[0] : x;
    }
}

static may_verdict_t judge(may_question_t *question, acb_srcptr value)
{
    const point_t *point = (const point_t *)question;
    arb_srcptr real = acb_realref(value);
    arb_srcptr imaginary = acb_imagref(value);
    mag_t slight;
    mag_t size;
    mag_init(slight);
    mag_init(size);
    arb_get_mag(slight, real);
    mag_mul_2exp_si(slight, slight, -REAL_BITS);
    arb_get_mag_lower(size, imaginary);
    const bool unreal = mag_cmp(size, slight) > 0;
    acb_get_mag(size, value);
    const bool zero = mag_cmp_2exp_si(size, -NEGLIGIBLE_BITS) < 0;
    mag_clear(slight);
    mag_clear(size);
    if (!unreal && !zero && acb_rel_accuracy_bits(value) < GOOD_BITS) {
        return MAY_UNSETTLED;
    }
    *point->y = unreal ? NAN : zero ? 0 : in_bounds(arf_get_d(arb_midref(real), ARF_RND_NEAR));
    return MAY_SETTLED;
}

static bool by_ball(double *y, const may_sampler_t *sampler, may_t expression, const double at[2])
{
    may_t undefined = NULL;
    point_t point = {
        {judge, FIRST_BITS, MOST_BITS, .sample = sample_part}, sampler, at, y, &undefined};
    *y = NAN;
    const may_verdict_t verdict = may_enclose(&point.question, expression);
    if (undefined != NULL) {
        return MAY_FAIL(MAY_ERROR_ARGUMENT,
                        "the function %s is undefined, and has no values to plot",
                        may_get_name(undefined));
    }
    return may_poll() && (verdict < MAY_VALUELESS || may_enclosure_error(verdict) != NULL);
}

/* ---- By the curve's own function ---- */

static bool check_curve(may_t expression, may_t x, may_t y)
{
    if (may_is(expression, MAY_NODE_SERIES)) {
        return MAY_FAIL(MAY_ERROR_ARGUMENT, "a series has no values to plot; truncate it");
    }
    const may_t symbols = may_check_operand(expression) ? may_indets(expression) : NULL;
    for (size_t i = 0; symbols != NULL && i < symbols->count; i++) {
        if (symbols->child[i] != x && symbols->child[i] != y) {
            return MAY_FAIL(MAY_ERROR_ARGUMENT, "a curve depends on %s, which has no value",
                            may_symbol_name(symbols->child[i]));
        }
    }
    return symbols != NULL;
}

bool may_plot_check_pair(may_t x)
{
    return (may_list_p(x) && x->count == 2) ||
           MAY_FAIL(MAY_ERROR_ARGUMENT, "a parametric curve is a list of two expressions");
}

static may_t value_at(const may_sampler_t *sampler, const double at[2])
{
    may_t exact[2];
    for (size_t i = 0; i < MAY_MIN(sampler->variables, 2); i++) {
        const may_t point = may_to_float(may_set_d(at[i]), POINT_BITS);
        if (point == NULL) {
            return NULL;
        }
        if (sampler->expression == NULL) {
            const may_t value = sampler->curve->at(point, sampler->curve->data);
            if (value == NULL || sampler->item == NULL) {
                return value;
            }
            return may_plot_check_pair(value) ? value->child[may_small_value(sampler->item)] : NULL;
        }
        exact[i] = may_exact_number(point, MAY_AS_STORED);
    }
    return may_replace_all(sampler->expression, sampler->variables, sampler->symbols, exact);
}

/* A pole is a gap, and any other error is the plot's. */
static bool by_substitution(double *y, const may_sampler_t *sampler, const double at[2])
{
    const may_t value = value_at(sampler, at);
    *y = NAN;
    if (value == NULL) {
        return may_met_pole() && may_forgive();
    }
    if (!check_curve(value, NULL, NULL)) {
        return false;
    }
    if (may_has(value, MAY_FLAG_INFINITE)) {
        return true;
    }
    const may_t constant = may_holds_binder(value) ? may_evalf(value, 0) : value;
    return constant != NULL ? by_ball(y, sampler, constant, at)
                            : may_error_code() != MAY_ERROR_ARGUMENT && may_forgive();
}

/* ---- Many points ---- */

bool may_plot_sampler_init(may_sampler_t *sampler)
{
    const may_t expression = sampler->expression;
    may_code_init(&sampler->code, 1);
    sampler->substituted = true;
    if (expression == NULL || !check_curve(expression, sampler->symbols[0], sampler->symbols[1])) {
        return expression == NULL;
    }
    sampler->substituted = may_holds_binder(expression);
    const may_t variables = may_list(sampler->variables, sampler->symbols);
    sampler->compiled = may_lower_all(&sampler->code, expression, variables, MAY_OPTIMISE_QUICKLY);
    return sampler->compiled || may_forgive();
}

void may_plot_sampler_clear(may_sampler_t *sampler)
{
    may_code_clear(&sampler->code);
}

typedef struct {
    const may_sampler_t *sampler;
    double *ys;
    const double *xs[2];
} batch_t;

/* Those that are infinite are wanted. */
static bool sample_some(size_t begin, size_t end, void *data)
{
    const batch_t *batch = data;
    const may_sampler_t *sampler = batch->sampler;
    may_mark_t mark;
    may_mark(mark);
    const mpfr_prec_t precision =
        may_kernel_prec(MAY_MAX(may_kernel_prec(0), MAY_DEFAULT_PRECISION));
    bool going = precision != 0;
    for (size_t i = begin; going && i < end; i++) {
        const double at[] = {batch->xs[0][i], batch->xs[1][i]};
        going = !isinf(batch->ys[i]) ||
                (sampler->substituted ? by_substitution(&batch->ys[i], sampler, at)
                                      : by_ball(&batch->ys[i], sampler, sampler->expression, at));
        may_release(mark);
    }
    may_kernel_prec(precision);
    return going;
}

static bool agree(const double *quick, const double *ys, size_t count)
{
    may_span_t seen = {INFINITY, -INFINITY};
    for (size_t i = 0; i < count; i += CHECK_STRIDE) {
        seen = (may_span_t){fmin(seen.low, ys[i]), fmax(seen.high, ys[i])};
    }
    for (size_t i = 0; i < count; i++) {
        if (!isnan(in_bounds(quick[i])) &&
            !(fabs(quick[i] - ys[i]) <= AGREEMENT * fmin(fabs(ys[i]), seen.high - seen.low))) {
            return false;
        }
    }
    return true;
}

static bool sample_quickly(may_sampler_t *sampler, batch_t *batch, size_t count)
{
    double *quick = may_allocate(count, sizeof *quick);
    bool going = quick != NULL && may_code_run(&sampler->code, NULL, count, batch->xs, &quick);
    for (size_t i = 0; going && i < count; i++) {
        const bool checked = i % CHECK_STRIDE == 0 || i + 1 == count;
        batch->ys[i] = checked || isnan(in_bounds(quick[i])) ? INFINITY : quick[i];
    }
    going = going && may_parallel_ranges(count, (size_t)GRAIN * CHECK_STRIDE, sample_some, batch);
    sampler->compiled = going && agree(quick, batch->ys, count);
    may_free(quick);
    return going;
}

static bool sample_batch(may_sampler_t *sampler, batch_t *batch, size_t count)
{
    if (sampler->compiled && count > FEW_POINTS) {
        if (!sample_quickly(sampler, batch, count) || sampler->compiled) {
            return sampler->compiled;
        }
    }
    for (size_t i = 0; i < count; i++) {
        batch->ys[i] = INFINITY;
    }
    return may_parallel_ranges(count, GRAIN, sample_some, batch);
}

bool may_plot_sample(may_sampler_t *sampler, double *values, const double *const *variables,
                     size_t count)
{
    double *xs = may_allocate(count + 1, sampler->variables * sizeof *xs);
    if (xs == NULL) {
        return false;
    }
    for (size_t v = 0; v < sampler->variables; v++) {
        for (size_t i = 0; i < count; i++) {
            xs[v * count + i] =
                sampler->takes_logarithms[v] ? pow(10, variables[v][i]) : variables[v][i];
        }
    }
    batch_t batch = {sampler, values, {xs, xs + (sampler->variables - 1) * count}};
    const bool sampled = sample_batch(sampler, &batch, count);
    for (size_t i = 0; sampled && sampler->gives_logarithms && i < count; i++) {
        values[i] = values[i] >= 1 / MAY_PLOT_LARGEST ? log10(values[i]) : NAN;
    }
    may_free(xs);
    return sampled;
}
