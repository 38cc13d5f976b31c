/* The OpenCL objects behind a device, a program and a job. */
#ifndef MAY_DEVICE_HANDLES_H
#define MAY_DEVICE_HANDLES_H

#include <pthread.h>

#include "device/driver.h"
#include "device/loader.h"

typedef struct may_program may_program_t;

typedef struct may_context {
    cl_platform_id platform;
    cl_device_id id;
    char platform_name[128];
    char name[128];

    pthread_mutex_t lock; /* for the rest; it is held long only to open the device */
    cl_context handle;
    may_program_t *programs; /* the latest used first */
    may_job_t *idle_jobs;
    size_t idle_bytes;
} may_context_t;

/* Pinned host memory, through which transfers pass. */
typedef struct {
    cl_mem buffer;
    char *bytes;
    size_t size;
    cl_event transfer; /* that may still use it */
} may_stage_t;

struct may_job {
    may_device_t *device;
    may_program_t *program;
    cl_command_queue queue;
    cl_mem buffers[MAY_JOB_BUFFERS];
    size_t sizes[MAY_JOB_BUFFERS];
    may_stage_t stages[2];
    size_t turn; /* whose parity picks the next stage */
    bool failed;
    bool committed;
    may_job_t *next;
};

/* Whether the status is success. If not, the error says that the device could not do that. */
bool may_device_check(const may_device_t *device, cl_int status, const char *action);

/* The same for a step of a job, which then has failed. */
static inline bool may_job_check(may_job_t *job, cl_int status, const char *action)
{
    job->failed = job->failed || !may_device_check(job->device, status, action);
    return !job->failed;
}

/* Waits for one step of a job, or for all. If the call has to stop, the job has failed, and the
 * device goes on alone. */
bool may_job_await(may_job_t *job, cl_event step, const char *action);
bool may_job_wait(may_job_t *job);

/* The seconds since the start, once the job's steps are done. */
static inline double may_job_elapsed(may_job_t *job, double start)
{
    may_job_wait(job);
    return may_clock() - start;
}

void may_stage_clear(may_stage_t *stage, cl_command_queue queue);
void may_jobs_free(may_context_t *context);

/* The compiled program, which stays until it is put back; or NULL. */
may_program_t *may_program_take(may_device_t *device, const may_work_t *work);
void may_program_put_back(may_device_t *device, may_program_t *program);
void may_programs_free(may_context_t *context);

typedef struct may_device_kernel {
    struct may_device_kernel *next;
    cl_kernel handle;
    _Atomic double pace; /* the operations that a launch has been seen to have time for, or 0 */
    char name[];
} may_device_kernel_t;

cl_int may_program_kernel(may_device_kernel_t **out, may_program_t *program, const char *name);

/* Sets the parameters of a kernel and queues some of its groups, as one step among threads. */
cl_int may_program_launch(may_job_t *job, const may_device_kernel_t *kernel, size_t first,
                          size_t groups, size_t count, const may_parameter_t *parameters);

#endif
