/* The targets of the kernel tests. Linking this also quiets LeakSanitizer about the driver. */
#ifndef MAY_TESTS_OPENCL_SUPPORT_H
#define MAY_TESTS_OPENCL_SUPPORT_H

#include "opencl/driver.h"
#include "support/support.h"

#define ASSERT_OK(call) ck_assert_msg((call) == MAY_OK, "%s", may_error_message())

/* Chooses the default OpenCL device. The test fails if there is none. */
may_device_t *test_use_device(void);

#endif
