/* Checks the arrays that a caller passes. */
#include "array/arrays.h"

static const size_t MOST_BYTES = (size_t)1 << 48;

bool may_check_extents(size_t count, const may_extent_t *extents)
{
    const uintptr_t out = (uintptr_t)extents[0].start;
    size_t out_bytes = 0;
    for (size_t i = 0; i < count; i++) {
        size_t bytes;
        if (__builtin_mul_overflow(extents[i].rows, extents[i].columns, &bytes) ||
            bytes > MOST_BYTES / extents[i].item_bytes) {
            return MAY_FAIL(MAY_ERROR_LIMIT, "an array would have more than 2^48 bytes");
        }
        bytes *= extents[i].item_bytes;
        const uintptr_t start = (uintptr_t)extents[i].start;
        if (bytes > 0 && start == 0) {
            return MAY_FAIL(MAY_ERROR_ARGUMENT, "an array is NULL");
        }
        if (MAY_MAX(start, out) < MAY_MIN(start + bytes, out + out_bytes)) {
            return MAY_FAIL(MAY_ERROR_ARGUMENT, "the output array overlaps an input");
        }
        out_bytes = i == 0 ? bytes : out_bytes;
    }
    return true;
}
