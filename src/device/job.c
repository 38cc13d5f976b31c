/* Jobs: a queue and its buffers, which wait for the next job when one ends. */
#include <math.h>
#include <sched.h>

#include "device/handles.h"
#include "runtime/pool.h"

enum {
    IDLE_SHARE = 4, /* idle buffers hold at most this part of a device's memory */
    LEAST_BUFFER = 1 << 16,
    SPIN_NANOSECONDS = 2000000, /* of a wait, after which it sleeps between its polls */
    NAP_NANOSECONDS = 100000
};

static const double SLICE_SECONDS = 0.1;
static const double FIRST_PACE = 1e9; /* the operations that a weak GPU does in that time */
static const double MOST_GROWTH = 4;  /* of the pace, from one slice to the next */

static size_t bytes_of(const may_job_t *job)
{
    size_t bytes = 0;
    for (size_t i = 0; i < MAY_JOB_BUFFERS; i++) {
        bytes += job->sizes[i];
    }
    return bytes;
}

static void release_buffer(may_job_t *job, size_t buffer)
{
    if (job->buffers[buffer] != NULL) {
        clReleaseMemObject(job->buffers[buffer]);
    }
    job->buffers[buffer] = NULL;
    job->sizes[buffer] = 0;
}

static void free_job(may_job_t *job)
{
    clFinish(job->queue);
    for (size_t i = 0; i < MAY_JOB_BUFFERS; i++) {
        release_buffer(job, i);
    }
    for (size_t i = 0; i < MAY_COUNT(job->stages); i++) {
        may_stage_clear(&job->stages[i], job->queue);
    }
    clReleaseCommandQueue(job->queue);
    may_free(job);
}

void may_jobs_free(may_context_t *context)
{
    while (context->idle_jobs != NULL) {
        may_job_t *job = context->idle_jobs;
        context->idle_jobs = job->next;
        free_job(job);
    }
}

static may_job_t *new_job(may_device_t *device)
{
    may_job_t *job = may_allocate_zeroed(1, sizeof *job);
    if (job == NULL) {
        return NULL;
    }
    cl_int status;
    job->device = device;
    job->queue = clCreateCommandQueue(device->context->handle, device->context->id, 0, &status);
    if (!may_device_check(device, status, "make a queue")) {
        may_free(job);
        return NULL;
    }
    return job;
}

static may_job_t *take_job(may_device_t *device)
{
    may_context_t *context = device->context;
    pthread_mutex_lock(&context->lock);
    may_job_t *job = context->idle_jobs;
    if (job != NULL) {
        context->idle_jobs = job->next;
        context->idle_bytes -= bytes_of(job);
    }
    pthread_mutex_unlock(&context->lock);
    return job != NULL ? job : new_job(device);
}

static void put_back(may_job_t *job)
{
    may_context_t *context = job->device->context;
    pthread_mutex_lock(&context->lock);
    const size_t idle_bytes = context->idle_bytes + bytes_of(job);
    /* Freeing a job that was stopped would wait for it. The next one queues behind it instead. */
    const bool kept = may_stop_reason() != MAY_OK ||
                      (!job->failed && idle_bytes <= job->device->info.memory_bytes / IDLE_SHARE);
    if (kept) {
        job->failed = false;
        job->next = context->idle_jobs;
        context->idle_jobs = job;
        context->idle_bytes = idle_bytes;
    }
    pthread_mutex_unlock(&context->lock);
    if (!kept) {
        free_job(job);
    }
}

static bool has_budget(void)
{
    return may_current != NULL && atomic_load(&may_current->budget) != NULL;
}

static bool is_pending(cl_event step)
{
    cl_int state = CL_COMPLETE;
    clGetEventInfo(step, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    return state > CL_COMPLETE;
}

bool may_job_await(may_job_t *job, cl_event step, const char *action)
{
    const int64_t start = may_nanoseconds(CLOCK_MONOTONIC);
    while (has_budget() && is_pending(step)) {
        if (!may_poll()) {
            job->failed = true;
            return false;
        }
        if (may_nanoseconds(CLOCK_MONOTONIC) - start < SPIN_NANOSECONDS) {
            sched_yield();
        } else {
            nanosleep(&(struct timespec){.tv_nsec = NAP_NANOSECONDS}, NULL);
        }
    }
    return may_job_check(job, clWaitForEvents(1, &step), action);
}

bool may_job_wait(may_job_t *job)
{
    const char *action = "finish its work";
    if (!has_budget()) {
        return may_job_check(job, clFinish(job->queue), action);
    }
    cl_event end;
    const cl_int status = clEnqueueMarkerWithWaitList(job->queue, 0, NULL, &end);
    if (status != CL_SUCCESS) {
        return may_job_check(job, status, action);
    }
    clFlush(job->queue);
    const bool done = may_job_await(job, end, action);
    clReleaseEvent(end);
    return done;
}

bool may_device_run(may_device_t *device, const may_work_t *work, may_on_device_t *on_device,
                    void *data, bool *committed)
{
    may_program_t *program = may_device_open(device) ? may_program_take(device, work) : NULL;
    if (program == NULL) {
        return false;
    }
    may_job_t *job = take_job(device);
    bool done = job != NULL;
    if (done) {
        job->program = program;
        job->committed = false;
        job->failed = !on_device(job, data) || job->failed;
        done = may_job_wait(job);
        *committed = job->committed;
        put_back(job);
    }
    may_program_put_back(device, program);
    may_device_counts.jobs += done;
    may_count_kernel(MAY_STATS_KERNELS - 1);
    return done;
}

bool may_job_commit(may_job_t *job)
{
    job->committed = job->committed || may_job_wait(job);
    return !job->failed;
}

size_t may_job_room(const may_job_t *job)
{
    return job->device->room;
}

bool may_job_reserve(may_job_t *job, size_t buffer, size_t bytes)
{
    if (!may_job_check(job, bytes > may_job_room(job) ? CL_INVALID_BUFFER_SIZE : CL_SUCCESS,
                       "hold an array")) {
        return false;
    }
    if (job->buffers[buffer] != NULL && job->sizes[buffer] >= bytes) {
        return true;
    }
    /* Growing by half at least keeps a series of rising sizes from allocating each time. */
    const size_t wanted = MAY_MAX(MAY_MAX(bytes, LEAST_BUFFER), job->sizes[buffer] / 2 * 3);
    release_buffer(job, buffer);
    cl_int status;
    job->sizes[buffer] = MAY_MIN(wanted, may_job_room(job));
    job->buffers[buffer] = clCreateBuffer(job->device->context->handle, CL_MEM_READ_WRITE,
                                          job->sizes[buffer], NULL, &status);
    may_device_counts.buffers++;
    return may_job_check(job, status, "hold an array");
}

/* Queues a slice of the groups that are left, and gives its size. One that is cut short is timed,
 * and sets the kernel's pace. It has a group for each unit, since fewer would take as long. */
static size_t launch_slice(may_job_t *job, may_device_kernel_t *kernel, size_t first, size_t left,
                           double group_operations, size_t count, const may_parameter_t *parameters)
{
    const double learnt = kernel->pace;
    const double pace = fmin(learnt > 0 ? learnt : FIRST_PACE, job->device->slice);
    const double most = fmax(pace / group_operations, MAY_MAX(job->device->info.units, 1));
    const size_t groups = most < (double)left ? (size_t)most : left;
    const bool timed = groups < left || may_profile != NULL;
    if (timed && !may_job_wait(job)) {
        return left;
    }
    const double start = timed ? may_clock() : 0;
    may_job_check(job, may_program_launch(job, kernel, first, groups, count, parameters),
                  "run a kernel");
    const double seconds = timed ? may_job_elapsed(job, start) : 0;
    if (groups < left && !job->failed) {
        kernel->pace =
            (double)groups * group_operations * fmin(SLICE_SECONDS / seconds, MOST_GROWTH);
    }
    if (may_profile != NULL) {
        may_profile->kernel += seconds;
        may_profile->slowest_launch = MAY_MAX(may_profile->slowest_launch, seconds);
        may_profile->launches++;
    }
    return groups;
}

bool may_job_launch(may_job_t *job, const char *kernel, size_t items, size_t operations,
                    size_t count, const may_parameter_t *parameters)
{
    job->failed = job->failed || !may_poll();
    may_device_kernel_t *found = NULL;
    if (job->failed ||
        !may_job_check(job, may_program_kernel(&found, job->program, kernel), "run a kernel")) {
        return false;
    }
    const size_t groups = (items + MAY_GROUP - 1) / MAY_GROUP;
    const double group_operations = MAY_GROUP * ((double)operations + 1);
    for (size_t first = 0; first < groups && !job->failed;) {
        first +=
            launch_slice(job, found, first, groups - first, group_operations, count, parameters);
    }
    return !job->failed;
}
