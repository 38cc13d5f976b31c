/* An array with an item for each variable. Few items stand in the struct, and need no allocation.
 */
#ifndef MAY_POLY_CORE_BUFFER_H
#define MAY_POLY_CORE_BUFFER_H

#include "runtime/runtime.h"

typedef struct {
    void *block;
    _Alignas(16) unsigned char local[1024];
} may_buffer_t;

/* Returns the items, which are not set, or NULL. The buffer is cleared even after failure. */
static inline void *may_buffer_init(may_buffer_t *buffer, size_t count, size_t size)
{
    const bool local = count <= sizeof buffer->local / size;
    buffer->block = local ? NULL : may_allocate(count, size);
    return local ? buffer->local : buffer->block;
}

static inline void may_buffer_clear(may_buffer_t *buffer)
{
    if (buffer->block != NULL) {
        may_free(buffer->block);
    }
}

#endif
