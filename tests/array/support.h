/* The targets of the kernel tests. Linking this also quiets LeakSanitizer about the driver. */
#ifndef MAY_TESTS_OPENCL_SUPPORT_H
#define MAY_TESTS_OPENCL_SUPPORT_H

#include "device/driver.h"
#include "support/support.h"

#define ASSERT_OK(call) ck_assert_msg((call) == MAY_OK, "%s", may_error_message())

/* Chooses the default OpenCL device. The test fails if there is none. */
may_device_t *test_use_device(void);

/* A call of a kernel, which writes `bytes` at out. */
typedef may_status_t test_kernel_t(void *out, const void *data);

/* Runs it on one thread, and then with every number of workers and every instruction set, and on
 * the device, if OpenCL is built in: with its own buffers, and with buffers of `room` bytes. All
 * must give the same bits. Returns those, for the caller to check and free. */
void *test_everywhere(test_kernel_t *kernel, const void *data, size_t bytes, size_t room);

/* Doubles in (-1, 1), which the caller frees. */
double *test_random_doubles(uint64_t *seed, size_t count);

#endif
