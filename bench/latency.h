/* The long jobs of latency.c. */
#ifndef MAY_BENCH_LATENCY_H
#define MAY_BENCH_LATENCY_H

#include "runtime/runtime.h"

typedef struct {
    const char *name;
    const char *setup;                     /* statements, which are not measured */
    const char *statements;                /* the job; or NULL, and then: */
    bool (*run)(may_t value, size_t size); /* on the last value of the set-up */
    size_t size;
} latency_job_t;

/* Ended by a NULL name. */
extern const latency_job_t latency_jobs[];

bool latency_prepare(const latency_job_t *job);
bool latency_run(const latency_job_t *job);

#endif
