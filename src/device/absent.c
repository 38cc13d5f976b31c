/* The driver of a build without OpenCL. It lists no device, so no job ever starts. */
#include "device/driver.h"

const char may_no_devices[] = "libmay was built without OpenCL";

static bool refuse(void)
{
    return MAY_FAIL(MAY_ERROR_DEVICE, "%s", may_no_devices);
}

may_device_t *may_devices(size_t *count)
{
    *count = 0;
    return NULL;
}

bool may_devices_listed(void)
{
    return false;
}

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters, readability-non-const-parameter) */

bool may_device_open(may_device_t *device)
{
    return refuse();
}

bool may_device_has_program(may_device_t *device, const may_work_t *work)
{
    return false;
}

bool may_device_run(may_device_t *device, const may_work_t *work, may_on_device_t *on_device,
                    void *data, bool *committed)
{
    return refuse();
}

bool may_job_commit(may_job_t *job)
{
    return refuse();
}

size_t may_job_room(const may_job_t *job)
{
    return MAY_LEAST_ROOM;
}

bool may_job_reserve(may_job_t *job, size_t buffer, size_t bytes)
{
    return refuse();
}

bool may_job_upload_rows(may_job_t *job, may_region_t region, const void *from)
{
    return refuse();
}

bool may_job_download_rows(may_job_t *job, may_region_t region, void *to)
{
    return refuse();
}

bool may_job_launch(may_job_t *job, const char *kernel, size_t items, size_t operations,
                    size_t count, const may_parameter_t *parameters)
{
    return refuse();
}

/* NOLINTEND(misc-unused-parameters, readability-non-const-parameter) */
