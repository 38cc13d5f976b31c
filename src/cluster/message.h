/* What ranks send each other: words, in the machine's own byte order. After a failure, which sets
 * the error, writing does nothing and reading gives zeros. A message starts zeroed. */
#ifndef MAY_CLUSTER_MESSAGE_H
#define MAY_CLUSTER_MESSAGE_H

#include "runtime/runtime.h"

typedef struct {
    uint64_t *words;
    size_t length;
    size_t capacity;
    size_t read;
    bool failed;
} may_message_t;

void may_message_clear(may_message_t *message);

void may_post_word(may_message_t *out, uint64_t word);
uint64_t may_take_word(may_message_t *in);

/* Both sides know the size. What is taken stays in the message, and is NULL after a failure. */
void may_post_bytes(may_message_t *out, const void *bytes, size_t size);
const void *may_take_bytes(may_message_t *in, size_t size);

/* Room for such bytes, which the caller fills; or NULL. */
void *may_post_room(may_message_t *out, size_t size);

/* Takes them as a copy. */
bool may_take_copy(void *out, may_message_t *in, size_t size);

#endif
