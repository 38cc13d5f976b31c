/* What the choice of a target needs of OpenCL. absent.c stands in for a build without it. */
#ifndef MAY_DEVICE_DRIVER_H
#define MAY_DEVICE_DRIVER_H

#include "device/device.h"

/* What a device was seen to do in a second. */
typedef struct {
    double operations; /* fused multiply-adds of doubles */
    double bytes;      /* between the host's arrays and its buffers */
    double copied;     /* bytes read and written in its own memory */
} may_rates_t;

/* Tests change `info`, `room` and `slice` while no job runs. */
typedef struct {
    may_device_info_t info;
    size_t room;
    double slice; /* the most operations of one launch, whatever the kernel's pace */
    atomic_bool open;
    atomic_bool shunned; /* it failed under `auto` */

    /* The thread that claims the measurement writes the rates, before it sets `measured`. */
    atomic_bool claimed;
    atomic_bool measured;
    may_rates_t rates;

    struct may_context *context;
} may_device_t;

/* Loads the drivers at its first call. The array is valid until may_kernel_end. A platform that
 * does not answer has no devices. */
may_device_t *may_devices(size_t *count);

/* Whether the drivers are loaded. */
bool may_devices_listed(void);

/* Why there are no devices. */
extern const char may_no_devices[];

bool may_device_open(may_device_t *device);
bool may_device_has_program(may_device_t *device, const may_work_t *work);

/* Opens the device, compiles the program, and runs a job to its end. */
bool may_device_run(may_device_t *device, const may_work_t *work, may_on_device_t *on_device,
                    void *data, bool *committed);

/* Times a device with doubles, on work that grows until it takes about that long. */
bool may_device_measure(may_rates_t *rates, may_device_t *device, double seconds);

#endif
