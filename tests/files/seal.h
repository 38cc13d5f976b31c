/* Makes a file of any records, with a header that is right. */
#ifndef MAY_TESTS_SEAL_H
#define MAY_TESTS_SEAL_H

#include <stdlib.h>
#include <string.h>

#include "files/format.h"

static inline void test_put_field(uint8_t *bytes, size_t count, uint64_t value)
{
    for (size_t i = 0; i < count; i++) {
        bytes[i] = (uint8_t)(value >> 8 * i);
    }
}

/* The value of those records, in a file of this version. */
static inline may_t test_load_records(const void *records, size_t length, uint32_t version)
{
    const size_t size = MAY_FILE_HEADER + length;
    uint8_t *file = size >= MAY_FILE_HEADER ? malloc(size) : NULL;
    if (file == NULL) {
        abort();
    }
    memcpy(file, MAY_FILE_MAGIC, sizeof MAY_FILE_MAGIC);
    memcpy(file + MAY_FILE_HEADER, records, length);
    test_put_field(file + MAY_FILE_SIZE_AT, 8, size);
    test_put_field(file + MAY_FILE_VERSION_AT, 4, version);
    test_put_field(file + MAY_FILE_CHECKSUM_AT, 4,
                   may_file_checksum(0, file + MAY_FILE_VERSION_AT, size - MAY_FILE_VERSION_AT));
    const may_t value = may_load_bytes(file, size);
    free(file);
    return value;
}

#endif
