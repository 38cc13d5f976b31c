/* A device's compiled programs, found by their text, and the kernels in them. */
#include <string.h>

#include "device/handles.h"

enum {
    KEPT_PROGRAMS = 64 /* beyond these, the least recently used ones go */
};

struct may_program {
    may_program_t *next; /* these two under the device's lock */
    size_t users;

    /* For the handle and the kernels. OpenCL lets one thread at a time set a kernel's parameters.
     */
    pthread_mutex_t lock;
    cl_program handle;
    may_device_kernel_t *kernels;

    atomic_bool compiled;
    bool doubles;
    char source[];
};

static void free_program(may_program_t *program)
{
    while (program->kernels != NULL) {
        may_device_kernel_t *kernel = program->kernels;
        program->kernels = kernel->next;
        clReleaseKernel(kernel->handle);
        may_free(kernel);
    }
    if (program->compiled) {
        clReleaseProgram(program->handle);
    }
    pthread_mutex_destroy(&program->lock);
    may_free(program);
}

static void keep_latest(may_context_t *context, size_t kept)
{
    size_t rank = 0;
    for (may_program_t **link = &context->programs; *link != NULL; rank++) {
        may_program_t *program = *link;
        if (rank >= kept && program->users == 0) {
            *link = program->next;
            free_program(program);
        } else {
            link = &program->next;
        }
    }
}

void may_programs_free(may_context_t *context)
{
    keep_latest(context, 0);
}

static may_program_t **link_to(may_context_t *context, const may_work_t *work)
{
    may_program_t **link = &context->programs;
    while (*link != NULL &&
           ((*link)->doubles != work->doubles || strcmp((*link)->source, work->source) != 0)) {
        link = &(*link)->next;
    }
    return link;
}

bool may_device_has_program(may_device_t *device, const may_work_t *work)
{
    pthread_mutex_lock(&device->context->lock);
    const may_program_t *program = *link_to(device->context, work);
    const bool compiled = program != NULL && program->compiled;
    pthread_mutex_unlock(&device->context->lock);
    return compiled;
}

static may_program_t *new_program(const may_work_t *work)
{
    const size_t size = strlen(work->source) + 1;
    may_program_t *program = may_allocate_zeroed(1, sizeof *program + size);
    if (program != NULL) {
        pthread_mutex_init(&program->lock, NULL);
        program->doubles = work->doubles;
        memcpy(program->source, work->source, size);
    }
    return program;
}

/* The error quotes the first line of the compiler's log. */
static void report_log(const may_device_t *device, cl_program handle, const may_work_t *work)
{
    size_t size = 0;
    clGetProgramBuildInfo(handle, device->context->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = may_allocate_zeroed(size + 1, 1);
    if (log != NULL) {
        clGetProgramBuildInfo(handle, device->context->id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
        const char *line = log + strspn(log, "\n");
        may_error_set(MAY_ERROR_DEVICE, "%s cannot compile %s: %.*s", device->info.name, work->name,
                      (int)strcspn(line, "\n"), line);
    }
    may_free(log);
}

static void compile(may_program_t *program, const may_device_t *device, const may_work_t *work)
{
    const may_context_t *context = device->context;
    char options[64];
    snprintf(options, sizeof options, "-cl-std=CL1.2 -w -DGROUP=%d", MAY_GROUP);
    const char *texts[] = {work->doubles ? "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" : "\n",
                           "#define GROUP_INDEX (get_global_offset(0) / GROUP + get_group_id(0))\n",
                           "#pragma OPENCL FP_CONTRACT OFF\n#line 1\n", program->source};
    cl_int status;
    program->handle =
        clCreateProgramWithSource(context->handle, MAY_COUNT(texts), texts, NULL, &status);
    if (!may_device_check(device, status, "take a program")) {
        return;
    }
    status = clBuildProgram(program->handle, 1, &context->id, options, NULL, NULL);
    program->compiled = may_device_check(device, status, "compile a program");
    if (status == CL_BUILD_PROGRAM_FAILURE) {
        report_log(device, program->handle, work);
    }
    if (!program->compiled) {
        clReleaseProgram(program->handle);
    }
    may_device_counts.programs += program->compiled;
}

may_program_t *may_program_take(may_device_t *device, const may_work_t *work)
{
    may_context_t *context = device->context;
    pthread_mutex_lock(&context->lock);
    may_program_t **link = link_to(context, work);
    may_program_t *program = *link != NULL ? *link : new_program(work);
    if (program != NULL) {
        *link = program->next;
        program->next = context->programs;
        context->programs = program;
        program->users++;
        keep_latest(context, may_threshold(KEPT_PROGRAMS, 8));
    }
    pthread_mutex_unlock(&context->lock);
    if (program == NULL) {
        return NULL;
    }
    pthread_mutex_lock(&program->lock);
    if (!program->compiled) {
        compile(program, device, work);
    }
    const bool compiled = program->compiled;
    pthread_mutex_unlock(&program->lock);
    if (!compiled) {
        may_program_put_back(device, program);
    }
    return compiled ? program : NULL;
}

void may_program_put_back(may_device_t *device, may_program_t *program)
{
    pthread_mutex_lock(&device->context->lock);
    program->users--;
    pthread_mutex_unlock(&device->context->lock);
}

static cl_int find_kernel(may_device_kernel_t **out, may_program_t *program, const char *name)
{
    may_device_kernel_t *kernel = program->kernels;
    while (kernel != NULL && strcmp(kernel->name, name) != 0) {
        kernel = kernel->next;
    }
    if (kernel == NULL) {
        cl_int status = CL_OUT_OF_HOST_MEMORY;
        kernel = may_allocate_zeroed(1, sizeof *kernel + strlen(name) + 1);
        if (kernel != NULL) {
            kernel->handle = clCreateKernel(program->handle, name, &status);
        }
        if (kernel == NULL || status != CL_SUCCESS) {
            may_free(kernel);
            return status;
        }
        memcpy(kernel->name, name, strlen(name) + 1);
        kernel->next = program->kernels;
        program->kernels = kernel;
    }
    *out = kernel;
    return CL_SUCCESS;
}

cl_int may_program_kernel(may_device_kernel_t **out, may_program_t *program, const char *name)
{
    pthread_mutex_lock(&program->lock);
    const cl_int status = find_kernel(out, program, name);
    pthread_mutex_unlock(&program->lock);
    return status;
}

cl_int may_program_launch(may_job_t *job, const may_device_kernel_t *kernel, size_t first,
                          size_t groups, size_t count, const may_parameter_t *parameters)
{
    const size_t group = MAY_GROUP;
    const size_t offset = first * group;
    const size_t items = groups * group;
    cl_kernel handle = kernel->handle;
    cl_int status = CL_SUCCESS;
    pthread_mutex_lock(&job->program->lock);
    for (cl_uint i = 0; status == CL_SUCCESS && i < count; i++) {
        status = parameters[i].is_buffer
                     ? clSetKernelArg(handle, i, sizeof(cl_mem), &job->buffers[parameters[i].value])
                     : clSetKernelArg(handle, i, sizeof(cl_ulong), &parameters[i].value);
    }
    if (status == CL_SUCCESS) {
        status =
            clEnqueueNDRangeKernel(job->queue, handle, 1, &offset, &items, &group, 0, NULL, NULL);
    }
    pthread_mutex_unlock(&job->program->lock);
    return status;
}
