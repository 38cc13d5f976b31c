/* Users' bounds on rectangles, as functions on balls. */
#include "expr/ball/enclose.h"
#include "expr/function/extension.h"
#include "expr/number/number.h"

enum {
    GUARD_BITS = 16,
    PATIENCE_BITS = 1 << 14
};

static void enclosure_init(may_enclosure_t *box, acb_srcptr ball, slong precision)
{
    mpfr_inits2(precision, box->real[0], box->real[1], box->imag[0], box->imag[1], (mpfr_ptr)NULL);
    if (ball != NULL) {
        arb_get_interval_mpfr(box->real[0], box->real[1], acb_realref(ball));
        arb_get_interval_mpfr(box->imag[0], box->imag[1], acb_imagref(ball));
    }
}

static void enclosure_clear(may_enclosure_t *box)
{
    mpfr_clears(box->real[0], box->real[1], box->imag[0], box->imag[1], (mpfr_ptr)NULL);
}

/* Arb may widen MPFR's exponent range, and leave it so. */
void may_extension_ball(acb_ptr out, const may_extension_t *extension, acb_srcptr arguments,
                        slong precision)
{
    const mpfr_exp_t range[] = {mpfr_get_emin(), mpfr_get_emax()};
    const size_t count = extension->arity;
    may_enclosure_t *boxes = may_allocate(count + 1, sizeof *boxes);
    acb_indeterminate(out);
    if (boxes == NULL) {
        return;
    }
    for (size_t i = 0; i <= count; i++) {
        enclosure_init(&boxes[i], i < count ? arguments + i : NULL, precision);
    }
    may_enclosure_t *value = &boxes[count];
    if (extension->enclose(value, boxes, extension->data) &&
        mpfr_lessequal_p(value->real[0], value->real[1]) &&
        mpfr_lessequal_p(value->imag[0], value->imag[1])) {
        arb_set_interval_mpfr(acb_realref(out), value->real[0], value->real[1], precision);
        arb_set_interval_mpfr(acb_imagref(out), value->imag[0], value->imag[1], precision);
    }
    for (size_t i = 0; i <= count; i++) {
        enclosure_clear(&boxes[i]);
    }
    may_free(boxes);
    mpfr_set_emin(range[0]);
    mpfr_set_emax(range[1]);
}

typedef struct {
    may_question_t question;
    mpfr_prec_t precision;
    acb_t value;
} rounding_t;

static may_verdict_t judge(may_question_t *question, acb_srcptr value)
{
    rounding_t *rounding = (rounding_t *)question;
    acb_set(rounding->value, value);
    return acb_rel_accuracy_bits(value) >= rounding->precision + GUARD_BITS ? MAY_SETTLED
                                                                            : MAY_UNSETTLED;
}

may_t may_extension_float(may_t call)
{
    mpfr_prec_t precision = 0;
    for (size_t i = 1; i < call->count; i++) {
        if (!may_is_number(call->child[i])) {
            return call;
        }
        precision = MAY_MAX(precision, may_precision_of(call->child[i]));
    }
    rounding_t rounding = {{.judge = judge,
                            .first_bits = precision + 2L * GUARD_BITS,
                            .most_bits = 2 * precision + PATIENCE_BITS},
                           .precision = precision};
    acb_init(rounding.value);
    const may_verdict_t verdict = may_enclose(&rounding.question, call);
    const may_t value = verdict == MAY_SETTLED ? may_from_ball(rounding.value, precision)
                                               : may_enclosure_error(verdict);
    acb_clear(rounding.value);
    return value;
}
