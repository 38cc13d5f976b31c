/* The rare paths of a gate. */
#include "runtime/gate.h"

bool may_borrow_mpfr(void)
{
    const may_thread_t *thread = may_thread();
    may_gate_t *gate = thread != NULL ? thread->gate : NULL;
    if (gate == NULL || gate->has_mpfr) {
        return gate == NULL;
    }
    gate->has_mpfr = true;
    gate->flags = mpfr_flags_save();
    gate->range[0] = mpfr_get_emin();
    gate->range[1] = mpfr_get_emax();
    mpfr_set_emin(MPFR_EMIN_DEFAULT);
    mpfr_set_emax(MPFR_EMAX_DEFAULT);
    return true;
}

void may_return_mpfr(const may_gate_t *gate)
{
    mpfr_set_emin(gate->range[0]);
    mpfr_set_emax(gate->range[1]);
    mpfr_flags_restore(gate->flags, MPFR_FLAGS_ALL);
}

/* Relaxed order does: other threads only stop sooner for it, and the gate reads it after a sync. */
void may_gate_fail(may_thread_t *thread, may_status_t code)
{
    may_status_t none = MAY_OK;
    thread->work_left = 0;
    if (thread->gate != NULL && thread->gate->fault != NULL) {
        atomic_compare_exchange_strong_explicit(thread->gate->fault, &none, code,
                                                memory_order_relaxed, memory_order_relaxed);
    }
}

/* If the caller is a callback, the call around it has lacked memory too. It sees for itself whether
 * its budget is spent, which may be another. */
bool may_gate_report(may_thread_t *thread, may_status_t fault)
{
    may_gate_t *outer = thread->gate;
    if (thread->error.code != fault) {
        thread->gate = NULL;
        may_stop_for(fault);
        thread->gate = outer;
    }
    if (fault == MAY_ERROR_MEMORY) {
        may_gate_fail(thread, fault);
    }
    return false;
}

bool may_gate_refuse_null(void)
{
    return may_error_code() == MAY_OK && MAY_FAIL(MAY_ERROR_ARGUMENT, "an operand is NULL");
}

typedef struct {
    may_gated_t *run;
    void *call;
} passage_t;

static may_t pass(void *data)
{
    const passage_t *passage = data;
    return may_gate_run(may_current, passage->run, passage->call) ? (may_t)(uintptr_t)1 : NULL;
}

bool may_gate_pass_slowly(may_gated_t *run, void *call)
{
    const may_thread_t *thread = may_thread();
    if (thread == NULL) {
        return false;
    }
    passage_t passage = {run, call};
    const may_error_t earlier = may_error_aside();
    const may_t passed = may_among(thread->roomy, __builtin_frame_address(0))
                             ? pass(&passage)
                             : may_on_fresh_stack(pass, &passage);
    return may_error_back(&earlier, passed) != NULL || may_gate_refuse_null();
}
