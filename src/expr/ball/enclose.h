/* Expressions in ball arithmetic, at a precision that rises until a question is settled.
 *
 * A part of an algebraic value that is an integer, as 0, becomes exact once the precision has
 * reached the separation bound (height.h). So such values are also right on cuts and steps. */
#ifndef MAY_EXPR_BALL_ENCLOSE_H
#define MAY_EXPR_BALL_ENCLOSE_H

#include "expr/ball/ball.h"

typedef enum {
    MAY_SETTLED,
    MAY_UNSETTLED, /* a judge asks for more precision; in the end, there is none */
    MAY_REJECTED,  /* a judge has seen enough */
    MAY_UNBOUNDED, /* no ball was finite */
    MAY_AT_POLE,
    MAY_VALUELESS, /* it holds a symbol, inf or the like; or memory ran out */
    MAY_TOO_MANY_ROOTS,
    MAY_UNCERTIFIED /* an unevaluated integral, sum or product has no ball */
} may_verdict_t;

enum {
    MAY_MOST_PROOF_BITS = 1 << 22 /* beyond those of the answer, for a call that asks for a proof */
};

/* A user embeds it as the first member of its own state. */
typedef struct may_question may_question_t;
struct may_question {
    /* Sees finite balls, and gives one of the first three verdicts. */
    may_verdict_t (*judge)(may_question_t *question, acb_srcptr value);
    slong first_bits;
    slong most_bits;
    /* The question is put for each choice of the ROOTOFs without an index. If this is not set, they
     * have no value. */
    bool every_root;
    /* Unevaluated integrals, sums and products have a value, which is costly. */
    bool integrates;
    /* If not NULL: the value of a symbol, or of a call or partial derivative at these arguments. */
    void (*sample)(const may_question_t *question, acb_ptr out, may_t x, acb_srcptr arguments,
                   slong precision);

    /* For the judge. */
    bool first_choice;
    bool last_try;
};

/* MAY_SETTLED if the judge says so for every choice; or else the first other outcome. */
may_verdict_t may_enclose(may_question_t *question, may_t x);

/* For a judge: sets whether the value is zero, and rejects choices that differ in that. */
may_verdict_t may_judge_zero(may_truth_t *zero, const may_question_t *question, acb_srcptr value);

/* The value of a symbol, inside the outer ones. */
typedef struct may_binding {
    may_t symbol;
    acb_srcptr value;
    const struct may_binding *outer;
    slong *work; /* if not NULL: the evaluations that are left to integrals inside */
} may_binding_t;

/* One evaluation, which is false if it gives no finite ball. With `holomorphic`, the symbols' balls
 * lie around a piece of the real axis, and it is false unless x continues from there into all of
 * them. The ball is then of that continuation. */
bool may_ball_at(acb_ptr out, may_t x, const may_binding_t *bindings, bool holomorphic,
                 slong precision);

/* The same for a binder, among its hooks. */
struct may_binder_balls {
    bool (*enclose)(acb_ptr out, may_t x, const may_binding_t *outer, bool holomorphic,
                    slong precision);
};

/* Sets the error for an outcome other than MAY_SETTLED and MAY_REJECTED, and returns NULL. */
may_t may_enclosure_error(may_verdict_t verdict);

#endif
