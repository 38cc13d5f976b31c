/* How a kernel reaches an OpenCL device. Nothing here depends on whether OpenCL was built in.
 *
 * A caller describes its WORK, and gives may_offload two ways to do it: on the host, and as a JOB
 * on a device. A job has a program, a queue and a few buffers to itself, so any number of threads
 * run jobs at once, from tasks too. No lock is held and no section is open while a job waits, so a
 * job holds up neither other jobs nor the collector.
 *
 * A job's steps take effect in the order of the calls. The first step that fails sets the thread's
 * error, and every later one does nothing and is false. So a job need only check its downloads, and
 * any step that ends a loop.
 *
 * A program is OpenCL C 1.2, and is compiled once for each device and text. It begins with a
 * preamble that defines GROUP and GROUP_INDEX, enables doubles if the work asks for them, and turns
 * contraction off: a*b + c rounds twice, as on the host. Which target `auto` takes depends on the
 * number of threads and on earlier jobs, so both ways should give the same bits. */
#ifndef MAY_DEVICE_DEVICE_H
#define MAY_DEVICE_DEVICE_H

#include "runtime/runtime.h"

enum {
    MAY_GROUP = 128, /* work-items in every work-group */
    MAY_JOB_BUFFERS = 6,
    MAY_ITEM_OPERATIONS = 1 << 19 /* of one work-item; a longer loop goes on in another launch */
};

/* The estimates guide `auto` alone. Those for the device may err high, and the host's low. */
typedef struct {
    const char *name;   /* for errors, as in "the FFT" */
    const char *source; /* of the program; it is copied */
    bool doubles;

    double host_seconds; /* on one thread */
    double bytes;        /* uploaded and downloaded */
    double operations;   /* on the device, in fused multiply-adds of doubles or their like */
    double chain;        /* the most of those that one work-item does in a row */
    double repeats;      /* further jobs like it that are sure to follow, and share its set-up */
} may_work_t;

typedef struct may_job may_job_t;
typedef bool may_on_device_t(may_job_t *job, void *data);
typedef bool may_on_host_t(void *data);

/* Does the work on the target that may_kernel_device chose. A device that was chosen by name and
 * cannot serve is a MAY_ERROR_DEVICE. Under `auto` the host takes over from a device that fails, so
 * on_device leaves the operands alone, unless it has called may_job_commit. */
bool may_offload(const may_work_t *work, may_on_device_t *on_device, may_on_host_t *on_host,
                 void *data);

/* False if may_offload is sure to use the host. It is quick, loads no driver and does not read
 * `source`, so a caller can ask before it generates one. */
bool may_offload_possible(const may_work_t *work);

/* Says that the job is about to overwrite an operand, after which the host cannot take over. It
 * waits for the steps so far. */
bool may_job_commit(may_job_t *job);

/* The most bytes that a buffer can have, at most 2^32. Larger work is split by its job. Devices
 * offer tens of megabytes at least, and tests go down to MAY_LEAST_ROOM. */
#define MAY_LEAST_ROOM ((size_t)4096)
size_t may_job_room(const may_job_t *job);

/* Gives a buffer, numbered below MAY_JOB_BUFFERS, at least so many bytes. What it holds is then
 * undefined. Later jobs reuse the memory. */
bool may_job_reserve(may_job_t *job, size_t buffer, size_t bytes);

/* Rows that lie `pitch` bytes apart on the host, and without gaps from `offset` on in the buffer.
 */
typedef struct {
    size_t buffer;
    size_t offset;
    size_t rows;
    size_t row_bytes;
    size_t pitch;
} may_region_t;

/* Both are done with the host's memory when they return. They may run a parallel loop. */
bool may_job_upload_rows(may_job_t *job, may_region_t region, const void *from);
bool may_job_download_rows(may_job_t *job, may_region_t region, void *to);

/* Reserves the buffer too. */
static inline bool may_job_upload(may_job_t *job, size_t buffer, const void *from, size_t bytes)
{
    return may_job_reserve(job, buffer, bytes) &&
           may_job_upload_rows(job, (may_region_t){buffer, 0, 1, bytes, bytes}, from);
}

static inline bool may_job_download(may_job_t *job, size_t buffer, void *to, size_t bytes)
{
    return may_job_download_rows(job, (may_region_t){buffer, 0, 1, bytes, bytes}, to);
}

/* A kernel's parameter is a global pointer, for a reserved buffer, or else a long or a ulong. */
typedef struct {
    bool is_buffer;
    uint64_t value;
} may_parameter_t;
#define MAY_BUFFER(number) ((may_parameter_t){true, (number)})
#define MAY_WORD(word) ((may_parameter_t){false, (uint64_t)(word)})

/* Queues a kernel of the program, in one dimension, on whole groups that cover `items` work-items;
 * the kernel leaves out those past its end. Each does about so many operations.
 *
 * A desktop resets a GPU that stays in one launch for seconds. So long work goes in slices of
 * about a tenth of a second, each with a global offset. get_group_id starts anew in each of them,
 * and GROUP_INDEX does not. */
bool may_job_launch(may_job_t *job, const char *kernel, size_t items, size_t operations,
                    size_t count, const may_parameter_t *parameters);
#define MAY_LAUNCH(job, kernel, items, operations, ...)                                           \
    may_job_launch(job, kernel, items, operations, MAY_COUNT(((may_parameter_t[]){__VA_ARGS__})), \
                   (may_parameter_t[]){__VA_ARGS__})

/* ---- For tests and benchmarks ---- */

typedef struct {
    atomic_size_t jobs;     /* that a device has finished */
    atomic_size_t programs; /* compiled */
    atomic_size_t buffers;  /* allocated */
} may_device_counts_t;
extern may_device_counts_t may_device_counts;

/* While this thread's pointer is set, each step of its jobs is waited for and its time is added. */
typedef struct {
    double upload;
    double kernel;
    double download;
    double slowest_launch;
    size_t launches;
} may_profile_t;
extern _Thread_local may_profile_t *may_profile;

/* Seconds from some fixed moment. */
double may_clock(void);

#endif
