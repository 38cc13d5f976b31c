/* Compiled evaluators: the public calls, and the way to a device. */
#include <stdlib.h>

#include "device/device.h"
#include "numeric/compile/evaluator.h"
#include "numeric/compile/lower.h"
#include "numeric/compile/source.h"

enum {
    MOST_DEVICE_STEPS = 1 << 16, /* drivers take minutes to compile far more */
    POINTS_FOR_CODE = 256,       /* the interpreter takes about as long as translating does */
    OUT = 0,
    IN = 1
};
static const double OPERATION_SECONDS = 0.05e-9; /* for one point, on a fast processor */

may_evaluator_t may_evaluator_new_optimised(may_t expressions, may_t variables, may_domain_t domain,
                                            may_optimise_t optimise)
{
    may_mark_t mark;
    may_mark(mark);
    may_evaluator_t evaluator =
        expressions != NULL && variables != NULL ? may_allocate_zeroed(1, sizeof *evaluator) : NULL;
    if (evaluator != NULL) {
        pthread_mutex_init(&evaluator->spare_lock, NULL);
        may_code_init(&evaluator->code, domain == MAY_COMPLEX_DOUBLES ? 2 : 1);
        if (!may_lower_all(&evaluator->code, expressions, variables, optimise) ||
            !may_point_start(evaluator)) {
            may_evaluator_free(evaluator);
            evaluator = NULL;
        }
    }
    may_release(mark);
    return evaluator;
}

may_evaluator_t may_evaluator_new(may_t expressions, may_t variables, may_domain_t domain)
{
    return may_evaluator_new_optimised(expressions, variables, domain, MAY_OPTIMISE_QUICKLY);
}

static void free_vector_code(may_native_t *native)
{
    if (native != NULL) {
        may_native_clear(native);
        may_free(native);
    }
}

void may_evaluator_free(may_evaluator_t evaluator)
{
    if (evaluator != NULL) {
        for (size_t isa = 0; isa < MAY_ISA_COUNT; isa++) {
            free_vector_code(evaluator->vector_code[isa]);
        }
        may_point_end(evaluator);
        pthread_mutex_destroy(&evaluator->spare_lock);
        may_code_clear(&evaluator->code);
        may_free(evaluator->source);
        may_free(evaluator);
    }
}

may_evaluator_info_t may_evaluator_info(may_evaluator_t evaluator)
{
    if (evaluator == NULL) {
        return (may_evaluator_info_t){0};
    }
    const may_code_t *code = &evaluator->code;
    return (may_evaluator_info_t){code->inputs, code->outputs, code->operations,
                                  evaluator->point_code.run != NULL};
}

/* ---- Running ---- */

typedef struct {
    may_evaluator_t evaluator;
    size_t points;
    const double *const *inputs;
    double *const *outputs;
} run_t;

static const may_native_t *vector_code_of(may_evaluator_t evaluator)
{
    const may_isa_t isa = may_isa();
    may_native_t *present = atomic_load(&evaluator->vector_code[isa]);
    may_native_t *made = present == NULL ? may_allocate_zeroed(1, sizeof *made) : NULL;
    if (made != NULL && may_native_for_vectors(made, &evaluator->code, isa) &&
        atomic_compare_exchange_strong(&evaluator->vector_code[isa], &present, made)) {
        return made;
    }
    free_vector_code(made);
    return present;
}

static bool on_host(void *data)
{
    const run_t *run = data;
    const may_evaluator_t evaluator = run->evaluator;
    const size_t enough = may_threshold(POINTS_FOR_CODE, 0);
    const may_native_t *native = NULL;
    if (atomic_load(&evaluator->points_run) >= enough ||
        atomic_fetch_add(&evaluator->points_run, run->points) + run->points >= enough) {
        native = vector_code_of(evaluator);
        if (native == NULL) {
            return false;
        }
    }
    return may_code_run(&evaluator->code, native != NULL && native->run != NULL ? native : NULL,
                        run->points, run->inputs, run->outputs);
}

static bool run_stretch(may_job_t *job, const run_t *run, size_t first, size_t points)
{
    const may_evaluator_t evaluator = run->evaluator;
    const size_t start = first * evaluator->code.width;
    const size_t bytes = points * evaluator->code.width * sizeof(double);
    may_job_reserve(job, IN, MAY_MAX(evaluator->code.inputs, 1) * bytes);
    may_job_reserve(job, OUT, evaluator->code.outputs * bytes);
    for (size_t i = 0; i < evaluator->code.inputs; i++) {
        may_job_upload_rows(job, (may_region_t){IN, i * bytes, 1, bytes, bytes},
                            run->inputs[i] + start);
    }
    MAY_LAUNCH(job, "evaluate", points, (size_t)evaluator->code.cost, MAY_BUFFER(OUT),
               MAY_BUFFER(IN), MAY_WORD(points));
    bool going = may_job_commit(job);
    for (size_t i = 0; going && i < evaluator->code.outputs; i++) {
        going = may_job_download_rows(job, (may_region_t){OUT, i * bytes, 1, bytes, bytes},
                                      run->outputs[i] + start);
    }
    return going;
}

static bool on_device(may_job_t *job, void *data)
{
    const run_t *run = data;
    const may_evaluator_t evaluator = run->evaluator;
    const size_t most =
        may_job_room(job) / (MAY_MAX(evaluator->code.inputs, evaluator->code.outputs) *
                             evaluator->code.width * sizeof(double));
    bool going = most > 0 || MAY_FAIL(MAY_ERROR_DEVICE, "one point does not fit a device buffer");
    for (size_t first = 0; going && first < run->points; first += most) {
        going = run_stretch(job, run, first, MAY_MIN(most, run->points - first));
    }
    return going;
}

static const char *source_of(may_evaluator_t evaluator)
{
    char *present = atomic_load(&evaluator->source);
    char *made = present == NULL ? may_code_kernel_source(&evaluator->code) : NULL;
    if (made != NULL && atomic_compare_exchange_strong(&evaluator->source, &present, made)) {
        return made;
    }
    may_free(made);
    return present;
}

/* A device's functions differ from the host's in the last bits. `auto` must not show in a result,
 * so it is told that the host does such a program, or one too long for a device, in no time. */
static bool run_anywhere(run_t *run)
{
    const may_evaluator_t evaluator = run->evaluator;
    const may_code_t *code = &evaluator->code;
    const double operations = code->cost * (double)run->points;
    const size_t doubles = (evaluator->code.inputs + evaluator->code.outputs) * code->width;
    const bool fits = code->count <= MOST_DEVICE_STEPS;
    may_work_t work = {.name = "an evaluator",
                       .doubles = true,
                       .host_seconds = code->exact && fits ? operations * OPERATION_SECONDS : 0,
                       .bytes = (double)run->points * (double)(doubles * sizeof(double)),
                       .operations = operations,
                       .chain = code->cost};
    if (!may_offload_possible(&work)) {
        return on_host(run);
    }
    if (!fits) {
        return MAY_FAIL(MAY_ERROR_DEVICE, "a device takes evaluators of up to 2^16 steps, not %u",
                        code->count);
    }
    if (code->special != NULL) {
        return MAY_FAIL(MAY_ERROR_DEVICE, "a device cannot compute %s",
                        may_functions[code->special->function]->name);
    }
    work.source = source_of(evaluator);
    return work.source != NULL && may_offload(&work, on_device, on_host, run);
}

/* ---- Overlaps ---- */

static int compare_addresses(const void *a, const void *b)
{
    const uintptr_t left = *(const uintptr_t *)a;
    const uintptr_t right = *(const uintptr_t *)b;
    return (left > right) - (left < right);
}

/* The arrays are sorted by address, with the lowest bit set for an output. They have one length, so
 * only the latest ones can reach the next. */
static bool check_arrays(const run_t *run)
{
    const size_t inputs = run->evaluator->code.inputs;
    const size_t count = inputs + run->evaluator->code.outputs;
    const size_t bytes = run->points * run->evaluator->code.width * sizeof(double);
    uintptr_t *starts = may_allocate(count, sizeof *starts);
    if (starts == NULL) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        starts[i] =
            i < inputs ? (uintptr_t)run->inputs[i] : (uintptr_t)run->outputs[i - inputs] | 1;
    }
    qsort(starts, count, sizeof *starts, compare_addresses);
    bool apart = true;
    uintptr_t written_end = 0;
    uintptr_t earlier_end = 0; /* of the arrays that start below this one */
    for (size_t i = 0; i < count; i++) {
        const uintptr_t start = starts[i] & ~(uintptr_t)1;
        earlier_end = i > 0 && starts[i - 1] < start ? starts[i - 1] / 2 * 2 + bytes : earlier_end;
        apart = apart && start >= written_end && (start == starts[i] || start >= earlier_end);
        written_end = start != starts[i] ? start + bytes : written_end;
    }
    may_free(starts);
    return apart || MAY_FAIL(MAY_ERROR_ARGUMENT, "an output overlaps another array");
}

may_status_t may_evaluator_run(may_evaluator_t evaluator, double *const *outputs,
                               const double *const *inputs, size_t points)
{
    if (evaluator == NULL || evaluator->code.outputs == 0 || points == 0) {
        return evaluator == NULL ? may_failure() : MAY_OK;
    }
    run_t run = {evaluator, points, inputs, outputs};
    return check_arrays(&run) && run_anywhere(&run) ? MAY_OK : may_failure();
}
