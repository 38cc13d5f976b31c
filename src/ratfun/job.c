/* What the commands on polynomials and fractions do around their mathematics. */
#include "ratfun/ratfun.h"

bool may_check_finite(may_t x)
{
    return may_check_operand(x) &&
           (!may_has(x, MAY_FLAG_INFINITE) ||
            MAY_FAIL(MAY_ERROR_ARGUMENT,
                     "the expression is not a rational function: it holds inf"));
}

typedef struct {
    may_direct_job_t *direct; /* or NULL */
    may_ratfun_ring_job_t *job;
    may_t operands[2];
    may_t variable;
} call_t;

static may_t with_item(may_t item, void *data)
{
    const call_t *call = data;
    const bool first = may_has_items(call->operands[0]);
    return may_ratfun_run(call->direct, call->job, first ? item : call->operands[0],
                          first ? call->operands[1] : item, call->variable);
}

/* Where variables are dependent, the operands are first simplified by their relations, and the job
 * runs in the ring of the outcome. `precision` is that of the floats that this has made exact. */
static may_t run(call_t *call, bool simplified, mpfr_prec_t precision)
{
    const size_t count = call->operands[1] != MAY_STAYS ? 2 : 1;
    may_ratfun_t ring;
    may_fraction_t x[2];
    bool going = may_ratfun_open(&ring, count, call->operands,
                                 call->variable != MAY_STAYS ? call->variable : NULL);
    ring.precision = MAY_MAX(ring.precision, precision);
    may_fraction_inits(&ring, &x[0], &x[1], NULL);
    const bool again = ring.dependent && !simplified;
    for (size_t i = 0; going && i < count; i++) {
        going = may_ratfun_read(&x[i], &ring, call->operands[i]) &&
                (again ? (call->operands[i] = may_fraction_value(&x[i], &ring)) != NULL
                       : may_fraction_cancel(&x[i], &ring));
    }
    const may_t result = !going  ? NULL
                         : again ? run(call, true, ring.precision)
                                 : may_round_coefficients(call->job(&ring, x), ring.precision);
    may_fraction_clears(&x[0], &x[1], NULL);
    may_ratfun_close(&ring);
    return result;
}

may_t may_ratfun_run(may_direct_job_t *direct, may_ratfun_ring_job_t *job, may_t a, may_t b,
                     may_t variable)
{
    call_t call = {direct, job, {a, b}, variable};
    if (a == NULL || b == NULL || variable == NULL) {
        return NULL;
    }
    if (may_has_items(a) || (b != MAY_STAYS && may_has_items(b))) {
        return may_map_items(may_has_items(a) ? a : b, with_item, &call);
    }
    const may_t result = direct != NULL ? direct(a, b, variable) : MAY_STAYS;
    if (result != MAY_STAYS) {
        return result;
    }
    may_mark_t mark;
    may_mark(mark);
    may_t *const inputs[] = {&call.operands[0], &call.operands[1], &call.variable};
    for (size_t i = 0; i < MAY_COUNT(inputs); i++) {
        if (*inputs[i] != MAY_STAYS &&
            !(may_check_finite(*inputs[i]) &&
              may_check_finite(*inputs[i] = may_ratfun_normal_inside(*inputs[i])))) {
            return may_keep(mark, NULL);
        }
    }
    return may_keep(mark, run(&call, false, 0));
}

may_t may_ratfun_run_in_ring(may_ratfun_ring_job_t *job, may_t a, may_t b, may_t variable)
{
    return may_ratfun_run(NULL, job, a, b, variable);
}
