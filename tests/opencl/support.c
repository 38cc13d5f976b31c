#include "opencl/support.h"

/* PoCL never frees the LLVM passes that it makes when it compiles a kernel. */
__attribute__((visibility("default"))) const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void)
{
    return "leak:libpocl.so\nleak:libLLVM\n";
}

may_device_t *test_use_device(void)
{
    ck_assert_msg(may_kernel_device("opencl") == MAY_OK, "%s (Debian: pocl-opencl-icd)",
                  may_error_message());
    size_t count;
    may_device_t *device = may_devices(&count);
    while (!device->open) {
        device++;
    }
    return device;
}
