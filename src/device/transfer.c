/* Transfers between the caller's arrays and a device's buffers.
 *
 * A driver copies pageable memory on one thread, at a fraction of the speed of the bus. So the
 * workers copy it through two pinned stages, one of which is on the bus while they fill or empty
 * the other. */
#include <string.h>

#include "device/handles.h"

enum {
    STAGE_BYTES = 16 << 20,
    LEAST_STAGE_BYTES = 1 << 16,
    COPY_GRAIN = 256 << 10
};

static void forget_transfer(may_stage_t *stage)
{
    if (stage->transfer != NULL) {
        clReleaseEvent(stage->transfer);
    }
    stage->transfer = NULL;
}

/* After failure the transfer may still run, and the stage keeps it. */
static bool wait_for(may_job_t *job, may_stage_t *stage, const char *action)
{
    if (stage->transfer != NULL && may_job_await(job, stage->transfer, action)) {
        forget_transfer(stage);
    }
    return !job->failed;
}

void may_stage_clear(may_stage_t *stage, cl_command_queue queue)
{
    forget_transfer(stage);
    if (stage->bytes != NULL) {
        clEnqueueUnmapMemObject(queue, stage->buffer, stage->bytes, 0, NULL, NULL);
        clFinish(queue);
    }
    if (stage->buffer != NULL) {
        clReleaseMemObject(stage->buffer);
    }
    *stage = (may_stage_t){0};
}

static cl_int grow(may_stage_t *stage, const may_job_t *job, size_t bytes)
{
    may_stage_clear(stage, job->queue);
    stage->size = LEAST_STAGE_BYTES;
    while (stage->size < bytes) {
        stage->size *= 2;
    }
    cl_int status;
    stage->buffer = clCreateBuffer(job->device->context->handle, CL_MEM_ALLOC_HOST_PTR, stage->size,
                                   NULL, &status);
    if (status == CL_SUCCESS) {
        stage->bytes =
            clEnqueueMapBuffer(job->queue, stage->buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                               stage->size, 0, NULL, NULL, &status);
    }
    return status;
}

/* The part of a region that one stage holds. */
typedef struct {
    const may_region_t *region;
    const char *from; /* the host's array: one of the two is set */
    char *to;
    size_t first;
    size_t bytes;
    may_stage_t *stage;
} part_t;

static bool copy_range(size_t begin, size_t end, void *data)
{
    const part_t *part = data;
    const size_t row_bytes = part->region->row_bytes;
    while (begin < end) {
        const size_t column = (part->first + begin) % row_bytes;
        const size_t place = (part->first + begin) / row_bytes * part->region->pitch + column;
        const size_t bytes = MAY_MIN(end - begin, row_bytes - column);
        if (part->to != NULL) {
            memcpy(part->to + place, part->stage->bytes + begin, bytes);
        } else {
            memcpy(part->stage->bytes + begin, part->from + place, bytes);
        }
        begin += bytes;
    }
    return true;
}

static bool copy(may_job_t *job, part_t *part)
{
    job->failed = job->failed || !may_parallel_ranges(part->bytes, may_threshold(COPY_GRAIN, 1000),
                                                      copy_range, part);
    return !job->failed;
}

/* Moves on to the next part and its stage; false at the end too. */
static bool advance(may_job_t *job, part_t *part)
{
    part->first += part->bytes;
    part->bytes = MAY_MIN(part->region->rows * part->region->row_bytes - part->first,
                          may_threshold(STAGE_BYTES, 3000));
    if (job->failed || part->bytes == 0) {
        return false;
    }
    part->stage = &job->stages[job->turn++ % MAY_COUNT(job->stages)];
    const char *action = "transfer an array";
    return part->stage->size < part->bytes
               ? may_job_wait(job) &&
                     may_job_check(job, grow(part->stage, job, part->bytes), action)
               : wait_for(job, part->stage, action);
}

static bool send(may_job_t *job, const part_t *part)
{
    cl_mem buffer = job->buffers[part->region->buffer];
    const size_t offset = part->region->offset + part->first;
    may_stage_t *stage = part->stage;
    const cl_int status =
        part->to != NULL ? clEnqueueReadBuffer(job->queue, buffer, CL_FALSE, offset, part->bytes,
                                               stage->bytes, 0, NULL, &stage->transfer)
                         : clEnqueueWriteBuffer(job->queue, buffer, CL_FALSE, offset, part->bytes,
                                                stage->bytes, 0, NULL, &stage->transfer);
    return may_job_check(job, status == CL_SUCCESS ? clFlush(job->queue) : status,
                         "transfer an array");
}

bool may_job_upload_rows(may_job_t *job, may_region_t region, const void *from)
{
    const double start = may_profile != NULL ? may_clock() : 0;
    part_t part = {.region = &region, .from = from};
    while (advance(job, &part) && copy(job, &part)) {
        send(job, &part);
    }
    if (may_profile != NULL) {
        may_profile->upload += may_job_elapsed(job, start);
    }
    return !job->failed;
}

bool may_job_download_rows(may_job_t *job, may_region_t region, void *to)
{
    const double start = may_profile != NULL ? may_clock() : 0;
    part_t part = {.region = &region, .to = to};
    for (bool more = advance(job, &part) && send(job, &part); more;) {
        part_t arriving = part;
        more = advance(job, &part) && send(job, &part);
        if (wait_for(job, arriving.stage, "finish its work")) {
            copy(job, &arriving);
        }
    }
    if (may_profile != NULL) {
        may_profile->download += may_job_elapsed(job, start);
    }
    return !job->failed;
}
