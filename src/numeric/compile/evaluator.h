/* What an evaluator holds. It has no node, so it outlives every mark, and may_kernel_end. */
#ifndef MAY_NUMERIC_COMPILE_EVALUATOR_H
#define MAY_NUMERIC_COMPILE_EVALUATOR_H

#include <pthread.h>

#include "numeric/program/native.h"

struct may_evaluator {
    may_code_t code;
    may_native_t point_code;

    /* These are made when they are first of use. */
    _Atomic(char *) source; /* of the kernel */
    _Atomic(may_native_t *) vector_code[MAY_ISA_COUNT];
    atomic_size_t points_run;

    /* Room for a call at one point, if that is too much for the C stack and malloc has none. */
    double *spare;
    pthread_mutex_t spare_lock;
    _Atomic(may_evaluator_t) *stand_in; /* its entry in the stock of plain functions, or NULL */
};

/* Prepares and ends the calls at one point (point.c). The end is due even if the start failed. */
bool may_point_start(may_evaluator_t evaluator);
void may_point_end(may_evaluator_t evaluator);

#endif
