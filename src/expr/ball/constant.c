/* The facts about constants that constructors ask for. Most spend less on a proof than evalf does,
 * and leave a ROOTOF without an index alone. */
#include <float.h>
#include <math.h>

#include "expr/ball/enclose.h"
#include "expr/number/number.h"

enum {
    FIRST_BITS = 64,
    GUARD_BITS = 8,
    MOST_BITS = 1 << 18
};

typedef struct {
    may_question_t question;
    void *answer;
} inquiry_t;

static void *answer_to(may_question_t *question)
{
    return ((inquiry_t *)question)->answer;
}

static bool inquire(may_t x, may_verdict_t (*judge)(may_question_t *, acb_srcptr), void *answer)
{
    inquiry_t inquiry = {{.judge = judge, .first_bits = FIRST_BITS, .most_bits = MOST_BITS},
                         answer};
    return may_enclose(&inquiry.question, x) == MAY_SETTLED;
}

static may_verdict_t judge_reality(acb_srcptr value)
{
    return acb_is_real(value)                      ? MAY_SETTLED
           : arb_contains_zero(acb_imagref(value)) ? MAY_UNSETTLED
                                                   : MAY_REJECTED;
}

static may_verdict_t judge_sign(may_question_t *question, acb_srcptr value)
{
    *(int *)answer_to(question) = arf_sgn(arb_midref(acb_realref(value)));
    return acb_contains_zero(value) && !acb_is_zero(value) ? MAY_UNSETTLED : judge_reality(value);
}

may_sign_t may_constant_sign(may_t x)
{
    if (x != NULL && may_is_number(x)) {
        return may_is_real_number(x) ? (may_sign_t)may_number_sign(x) : MAY_SIGN_UNKNOWN;
    }
    if (x == NULL || may_symbols(x) != 0) {
        return MAY_SIGN_UNKNOWN;
    }
    if (may_is(x, MAY_NODE_CONSTANT)) {
        return x->tag != MAY_TAG_INF ? MAY_SIGN_POSITIVE : MAY_SIGN_UNKNOWN;
    }
    int sign = 0;
    return inquire(x, judge_sign, &sign) ? (may_sign_t)sign : MAY_SIGN_UNKNOWN;
}

may_verdict_t may_judge_zero(may_truth_t *zero, const may_question_t *question, acb_srcptr value)
{
    if (acb_contains_zero(value) && !acb_is_zero(value)) {
        return MAY_UNSETTLED;
    }
    const may_truth_t earlier = *zero;
    *zero = acb_is_zero(value) ? MAY_YES : MAY_NO;
    return question->first_choice || earlier == *zero ? MAY_SETTLED : MAY_REJECTED;
}

static may_verdict_t judge_zero(may_question_t *question, acb_srcptr value)
{
    return may_judge_zero(answer_to(question), question, value);
}

may_truth_t may_constant_is_zero(may_t x)
{
    may_truth_t zero = MAY_UNKNOWN;
    inquiry_t inquiry = {{judge_zero, FIRST_BITS, MAY_MOST_PROOF_BITS, .every_root = true}, &zero};
    return may_enclose(&inquiry.question, x) == MAY_SETTLED ? zero : MAY_UNKNOWN;
}

static bool has_one_floor(fmpz_t out, arb_srcptr part)
{
    if (arf_cmpabs_2exp_si(arb_midref(part), MOST_BITS) >= 0 ||
        mag_cmp_2exp_si(arb_radref(part), 0) >= 0) {
        return false;
    }
    arb_t floor;
    arb_init(floor);
    arb_floor(floor, part, 2 * (slong)MOST_BITS);
    const bool unique = arb_is_exact(floor) && arb_get_unique_fmpz(out, floor);
    arb_clear(floor);
    return unique;
}

static may_verdict_t judge_floor(may_question_t *question, acb_srcptr value)
{
    fmpz *parts = answer_to(question);
    return has_one_floor(parts, acb_realref(value)) && has_one_floor(parts + 1, acb_imagref(value))
               ? MAY_SETTLED
               : MAY_UNSETTLED;
}

may_t may_constant_floor(may_t x)
{
    fmpz parts[2] = {0, 0};
    const may_t result = inquire(x, judge_floor, parts)
                             ? may_complex(may_from_fmpz(parts), may_from_fmpz(parts + 1))
                             : MAY_STAYS;
    fmpz_clear(parts);
    fmpz_clear(parts + 1);
    return result;
}

static may_verdict_t judge_estimate(may_question_t *question, acb_srcptr value)
{
    *(double *)answer_to(question) = arf_get_d(arb_midref(acb_realref(value)), ARF_RND_NEAR);
    return judge_reality(value);
}

double may_constant_estimate(may_t x)
{
    double estimate = NAN;
    return inquire(x, judge_estimate, &estimate) ? estimate : NAN;
}

/* A radius far below the least double settles a part that is zero too. */
static bool settle_part(double *out, arb_srcptr part)
{
    *out = arb_contains_zero(part) ? 0 : arf_get_d(arb_midref(part), ARF_RND_NEAR);
    return arb_rel_accuracy_bits(part) >= DBL_MANT_DIG + GUARD_BITS ||
           mag_cmp_2exp_si(arb_radref(part), DBL_MIN_EXP - 2 * DBL_MANT_DIG) < 0;
}

static may_verdict_t judge_value(may_question_t *question, acb_srcptr value)
{
    may_complex_t *parts = answer_to(question);
    return settle_part(&parts->real, acb_realref(value)) &&
                   settle_part(&parts->imag, acb_imagref(value))
               ? MAY_SETTLED
               : MAY_UNSETTLED;
}

bool may_constant_value(may_complex_t *out, may_t x)
{
    if (may_is_number(x)) {
        out->real = may_number_to_double(may_real_part(x));
        out->imag = may_number_to_double(may_imaginary_part(x));
        return true;
    }
    return inquire(x, judge_value, out);
}
