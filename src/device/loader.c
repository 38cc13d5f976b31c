/* Opens OpenCL's library, which then stays open: its drivers have threads. */
#include "device/loader.h"

#include <dlfcn.h>

may_opencl_t may_opencl;

#define LOAD(name)                                                             \
    may_opencl.name = (__typeof__(may_opencl.name))dlsym(library, "cl" #name); \
    loaded = loaded && may_opencl.name != NULL;

bool may_opencl_load(void)
{
    static bool loaded;
    void *library = loaded ? NULL : dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_LOCAL);
    if (library != NULL) {
        loaded = true;
        MAY_OPENCL_FUNCTIONS(LOAD)
    }
    return loaded;
}
