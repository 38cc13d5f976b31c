/* Gates: what stands between the host and a public function, and around each queued task.
 *
 * gates.awk writes one for every function of may.h that computes; the library's own calls go
 * straight to the function. A gate does four things, so that no algorithm has to:
 * - It moves the call to a larger C stack if the host's is short, for GMP and FLINT need much.
 * - It fails the call if any part of it, on any thread, met a FAULT: lack of memory, a cancellation
 *   or a deadline. A step that takes such a failure for "unknown" thus never changes an answer.
 * - It sets an earlier error aside, so the call starts with none. A call that succeeds leaves the
 *   error as it was, and one that fails has an error, if only for a NULL operand.
 * - It gives MPFR's exponent range and flags back as the host had them. */
#ifndef MAY_RUNTIME_GATE_H
#define MAY_RUNTIME_GATE_H

#include "runtime/thread.h"

typedef struct may_gate {
    struct may_gate *outer;
    _Atomic may_status_t *fault; /* its own, or for a task its spawner's, which may be NULL */
    _Atomic may_status_t own_fault;
    bool has_mpfr; /* the host's state is saved in the rest */
    mpfr_flags_t flags;
    mpfr_exp_t range[2];
} may_gate_t;

/* Sets MPFR's default exponent range until the gate closes. False if that was done already. */
bool may_borrow_mpfr(void);
void may_return_mpfr(const may_gate_t *gate);

static inline void may_gate_open(may_thread_t *thread, may_gate_t *gate)
{
    gate->outer = thread->gate;
    gate->fault = &gate->own_fault;
    atomic_init(&gate->own_fault, MAY_OK);
    gate->has_mpfr = false;
    thread->gate = gate;
    if (atomic_load_explicit(&thread->budget, memory_order_relaxed) != NULL) {
        thread->work_left = 0;
    }
}

static inline void may_gate_close(may_thread_t *thread, const may_gate_t *gate)
{
    thread->gate = gate->outer;
    if (MAY_UNLIKELY(gate->has_mpfr)) {
        may_return_mpfr(gate);
    }
}

/* Notes a fault of the call that the thread works for. The first one counts. */
void may_gate_fail(may_thread_t *thread, may_status_t code);

/* After a gate has closed on a fault: sets the error, and is false. */
bool may_gate_report(may_thread_t *thread, may_status_t fault);

/* Says whether the call has succeeded. */
typedef bool may_gated_t(void *call);

bool may_gate_pass_slowly(may_gated_t *run, void *call);
bool may_gate_refuse_null(void);

/* For a thread that has room on its stack, and no error. */
MAY_SPECIALISED bool may_gate_run(may_thread_t *thread, may_gated_t *run, void *call)
{
    may_gate_t gate;
    may_gate_open(thread, &gate);
    const bool succeeded = run(call);
    may_gate_close(thread, &gate);
    const may_status_t fault = atomic_load_explicit(&gate.own_fault, memory_order_relaxed);
    if (MAY_UNLIKELY(fault != MAY_OK)) {
        return may_gate_report(thread, fault);
    }
    if (MAY_LIKELY(succeeded)) {
        thread->error.code = MAY_OK;
    }
    return succeeded;
}

/* Calls run(call) through a gate. After failure the error is set. */
MAY_SPECIALISED bool may_gate_pass(may_gated_t *run, void *call)
{
    may_thread_t *thread = may_current;
    if (MAY_UNLIKELY(thread == NULL || thread->error.code != MAY_OK ||
                     !may_among(thread->roomy, __builtin_frame_address(0)))) {
        return may_gate_pass_slowly(run, call);
    }
    return may_gate_run(thread, run, call) || may_gate_refuse_null();
}

/* The type that a parameter has inside its function, where an array is a pointer. */
#define MAY_PARAMETER(type) __typeof__(((void)0, *(__typeof__(type) *)NULL))

#endif
