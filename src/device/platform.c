/* Finds the devices of all platforms through the ICD loader, and opens them. */
#include <math.h>
#include <string.h>

#include "device/handles.h"
#include "runtime/thread.h"

enum {
    MOST_PLATFORMS = 16,
    MOST_DEVICES = 64,
    BUFFERS_IN_MEMORY = 16 /* of the largest size, so that several jobs fit at once */
};

const char may_no_devices[] = "no installed platform has one";

/* The list is written under the lock, before `listed` is set. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool listed;
static may_device_t devices[MOST_DEVICES];
static may_context_t contexts[MOST_DEVICES];
static size_t device_count;

/* One more than may_forks was when the drivers were loaded. */
static atomic_uint loaded_in;

/* The drivers' threads and locks have stayed in the parent, so a child must not call them. */
static bool is_inherited(void)
{
    return loaded_in != 0 && loaded_in != may_forks + 1;
}

static const char *reason_for(cl_int status)
{
    switch (status) {
    case CL_DEVICE_NOT_AVAILABLE:
        return "it is not available";
    case CL_COMPILER_NOT_AVAILABLE:
        return "it has no compiler";
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
    case CL_INVALID_BUFFER_SIZE:
        return "it has too little memory";
    case CL_OUT_OF_RESOURCES:
        return "it is out of resources";
    case CL_OUT_OF_HOST_MEMORY:
        return "the host is out of memory";
    case CL_INVALID_WORK_GROUP_SIZE:
    case CL_INVALID_WORK_ITEM_SIZE:
        return "its work-groups are too small";
    default:
        return "its driver refused";
    }
}

bool may_device_check(const may_device_t *device, cl_int status, const char *action)
{
    return status == CL_SUCCESS || MAY_FAIL(MAY_ERROR_DEVICE, "%s cannot %s: %s (OpenCL error %d)",
                                            device->info.name, action, reason_for(status), status);
}

/* A property that a driver does not give is 0. Narrower ones fill the low bytes. */
static uint64_t number_of(cl_device_id id, cl_device_info property)
{
    union {
        cl_ulong wide;
        cl_uint narrow;
    } value = {0};
    size_t size = 0;
    clGetDeviceInfo(id, property, sizeof value, &value, &size);
    return size == sizeof value.narrow ? value.narrow : value.wide;
}

static void describe(may_device_t *device, may_context_t *context, cl_platform_id platform,
                     cl_device_id id)
{
    *context = (may_context_t){.platform = platform, .id = id};
    pthread_mutex_init(&context->lock, NULL);
    char text[1024] = "unnamed";
    clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof text, text, NULL);
    memcpy(context->platform_name, text, sizeof context->platform_name - 1);
    clGetDeviceInfo(id, CL_DEVICE_NAME, sizeof text, text, NULL);
    memcpy(context->name, text, sizeof context->name - 1);

    const uint64_t type = number_of(id, CL_DEVICE_TYPE);
    const uint64_t memory = number_of(id, CL_DEVICE_GLOBAL_MEM_SIZE);
    const uint64_t largest = MAY_MIN(number_of(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE), 1UL << 32);
    const may_device_kind_t kind = type & CL_DEVICE_TYPE_CPU   ? MAY_DEVICE_CPU
                                   : type & CL_DEVICE_TYPE_GPU ? MAY_DEVICE_GPU
                                                               : MAY_DEVICE_OTHER;
    *device = (may_device_t){
        .info = {context->platform_name, context->name, kind,
                 number_of(id, CL_DEVICE_DOUBLE_FP_CONFIG) != 0,
                 (uint32_t)number_of(id, CL_DEVICE_MAX_COMPUTE_UNITS), memory},
        .room = MAY_MAX(MAY_MIN(largest, memory / BUFFERS_IN_MEMORY), MAY_LEAST_ROOM),
        .slice = INFINITY,
        .context = context};
}

static void close_devices(void)
{
    if (is_inherited()) {
        return;
    }
    for (may_context_t *context = contexts; context < contexts + device_count; context++) {
        may_jobs_free(context);
        may_programs_free(context);
        if (context->handle != NULL) {
            clReleaseContext(context->handle);
        }
        pthread_mutex_destroy(&context->lock);
        *context = (may_context_t){0};
    }
    device_count = 0;
    listed = false;
}

static void list_devices(void)
{
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint platform_count = 0;
    if (!may_opencl_load() ||
        clGetPlatformIDs(MOST_PLATFORMS, platforms, &platform_count) != CL_SUCCESS) {
        return;
    }
    for (size_t p = 0; p < MAY_MIN(platform_count, MOST_PLATFORMS); p++) {
        cl_device_id ids[MOST_DEVICES];
        cl_uint count = 0;
        if (clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MOST_DEVICES, ids, &count) !=
            CL_SUCCESS) {
            continue;
        }
        for (size_t i = 0; i < count && device_count < MOST_DEVICES; i++, device_count++) {
            describe(&devices[device_count], &contexts[device_count], platforms[p], ids[i]);
        }
    }
}

may_device_t *may_devices(size_t *count)
{
    if (is_inherited()) {
        *count = 0;
        return devices;
    }
    if (!listed) {
        loaded_in = may_forks + 1;
        may_at_kernel_end(close_devices);
        pthread_mutex_lock(&lock);
        if (!listed) {
            list_devices();
            listed = true;
        }
        pthread_mutex_unlock(&lock);
    }
    *count = device_count;
    return devices;
}

bool may_devices_listed(void)
{
    return listed;
}

bool may_device_open(may_device_t *device)
{
    may_context_t *context = device->context;
    cl_int status = CL_SUCCESS;
    pthread_mutex_lock(&context->lock);
    if (!device->open) {
        const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                    (cl_context_properties)context->platform, 0};
        context->handle = clCreateContext(properties, 1, &context->id, NULL, NULL, &status);
        device->open = status == CL_SUCCESS;
    }
    pthread_mutex_unlock(&context->lock);
    return may_device_check(device, status, "be opened");
}
