/* Messages. */
#include "cluster/message.h"

#include <string.h>

static size_t words_for(size_t size)
{
    return size / sizeof(uint64_t) + (size % sizeof(uint64_t) != 0);
}

void may_message_clear(may_message_t *message)
{
    may_free(message->words);
    *message = (may_message_t){.words = NULL};
}

void *may_post_room(may_message_t *out, size_t size)
{
    const size_t count = words_for(size);
    if (!out->failed && out->capacity - out->length < count) {
        const size_t capacity = out->length + MAY_MAX(count, out->length / 4) + 64;
        uint64_t *words = may_reallocate(out->words, capacity, sizeof *words);
        out->failed = words == NULL;
        if (words != NULL) {
            out->words = words;
            out->capacity = capacity;
        }
    }
    if (out->failed || count == 0) {
        return NULL;
    }
    out->length += count;
    out->words[out->length - 1] = 0;
    return out->words + out->length - count;
}

void may_post_bytes(may_message_t *out, const void *bytes, size_t size)
{
    void *room = may_post_room(out, size);
    if (room != NULL) {
        memcpy(room, bytes, size);
    }
}

void may_post_word(may_message_t *out, uint64_t word)
{
    may_post_bytes(out, &word, sizeof word);
}

const void *may_take_bytes(may_message_t *in, size_t size)
{
    static const uint64_t nothing;
    if (!in->failed && in->length - in->read < words_for(size)) {
        in->failed = !MAY_FAIL(MAY_ERROR_FORMAT, "a message from another rank is cut short");
    }
    if (in->failed || size == 0) {
        return in->failed ? NULL : &nothing;
    }
    in->read += words_for(size);
    return in->words + in->read - words_for(size);
}

bool may_take_copy(void *out, may_message_t *in, size_t size)
{
    const void *bytes = may_take_bytes(in, size);
    if (bytes != NULL && size > 0) {
        memcpy(out, bytes, size);
    }
    return bytes != NULL;
}

uint64_t may_take_word(may_message_t *in)
{
    uint64_t word = 0;
    may_take_copy(&word, in, sizeof word);
    return word;
}
