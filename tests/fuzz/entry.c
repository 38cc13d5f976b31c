/* libFuzzer's way in. MAY_FUZZ_TARGET in the environment is "loader", or else means the parser. */
#include <stdlib.h>
#include <string.h>

#include "fuzz/targets.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    static void (*target)(const uint8_t *, size_t);
    if (target == NULL) {
        const char *name = getenv("MAY_FUZZ_TARGET");
        target = name != NULL && strcmp(name, "loader") == 0 ? fuzz_loader : fuzz_parser;
        may_kernel_worker(1, 0);
        may_kernel_device("cpu");
    }
    target(bytes, length);
    return 0;
}
