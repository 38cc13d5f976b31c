/* Saving: a depth-first walk, on a stack of its own, writes each distinct value once, after its
 * operands. The bytes depend on the value alone. */
#include <endian.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "expr/form/banded_node.h"
#include "files/format.h"
#include "text/file.h"

/* A record whose operands are being written. They end the list of those that are pending. */
typedef struct {
    may_t value;
    may_record_kind_t kind;
    size_t first;
    size_t next;
} open_record_t;

typedef struct {
    may_map_t numbers; /* of the records, from 0, by their values */
    may_vector_t pending;
    open_record_t *open;
    size_t depth;
    size_t capacity;
    may_encoder_t out;
} saver_t;

static bool open_record(saver_t *saver, may_t x)
{
    if (saver->depth == saver->capacity) {
        const size_t capacity = 2 * saver->capacity + 16;
        open_record_t *open = may_reallocate(saver->open, capacity, sizeof *open);
        if (open == NULL) {
            return false;
        }
        saver->open = open;
        saver->capacity = capacity;
    }
    const size_t first = saver->pending.count;
    const may_record_kind_t kind = may_file_describe_record(&saver->pending, x);
    saver->open[saver->depth++] = (open_record_t){x, kind, first, first};
    return kind != 0;
}

/* A pending operand that is written stands as its record's number. Like a small integer that is no
 * node, but its lowest bit is clear. */
static may_t written(size_t number)
{
    return (may_t)(number << 2 | 2);
}

static bool close_record(saver_t *saver)
{
    const open_record_t *record = &saver->open[--saver->depth];
    const size_t number = saver->numbers.count;
    may_vector_t *pending = &saver->pending;
    may_encode_natural(&saver->out,
                       (pending->count - record->first) << MAY_RECORD_KIND_BITS | record->kind);
    for (size_t i = record->first; i < pending->count; i++) {
        const may_t operand = pending->items[i];
        may_encode_natural(&saver->out, may_is_small(operand)
                                            ? may_file_short_integer(may_small_value(operand))
                                            : (number - 1 - ((uintptr_t)operand >> 2)) << 1 | 1);
    }
    may_file_write_fields(&saver->out, record->value);
    pending->count = record->first;
    if (saver->depth > 0) {
        pending->items[saver->open[saver->depth - 1].next] = written(number);
    }
    may_entry_t *entry = may_map_enter(&saver->numbers, record->value);
    if (entry != NULL) {
        entry->value = number;
    }
    return entry != NULL && !saver->out.failed;
}

static bool write_records(saver_t *saver, may_t x)
{
    bool going = open_record(saver, x);
    while (going && saver->depth > 0) {
        open_record_t *record = &saver->open[saver->depth - 1];
        may_t *operand = saver->pending.items + record->next;
        if (record->next == saver->pending.count) {
            going = close_record(saver);
        } else if (!may_is_pointer(*operand)) {
            record->next++;
        } else {
            const may_entry_t *entry = may_map_find(&saver->numbers, *operand);
            *operand = entry != NULL ? written(entry->value) : *operand;
            going = entry != NULL || open_record(saver, *operand);
        }
    }
    return going;
}

/* What stands before the version, which is where the checksum starts. It leaves the file at its
 * end, since a stream in memory ends where it stands. */
static bool write_header(const may_encoder_t *out)
{
    uint8_t header[MAY_FILE_VERSION_AT] = MAY_FILE_MAGIC;
    const uint64_t size = htole64(sizeof header + out->written);
    const uint32_t checksum = htole32(out->checksum);
    memcpy(header + MAY_FILE_SIZE_AT, &size, sizeof size);
    memcpy(header + MAY_FILE_CHECKSUM_AT, &checksum, sizeof checksum);
    return (fseek(out->file, 0, SEEK_SET) == 0 &&
            fwrite(header, sizeof header, 1, out->file) == 1 &&
            fseek(out->file, (long)out->written, SEEK_CUR) == 0) ||
           MAY_FAIL(MAY_ERROR_IO, "cannot write: %s", strerror(errno));
}

/* The file is empty, and can seek. */
static bool encode(FILE *file, may_t x)
{
    saver_t *saver = may_allocate_zeroed(1, sizeof *saver);
    if (saver == NULL) {
        return false;
    }
    may_mark_t mark;
    may_mark(mark);
    may_map_init(&saver->numbers);
    may_vector_init(&saver->pending);
    may_encoder_t *out = &saver->out;
    out->file = file;
    const uint32_t version = htole32(MAY_FILE_VERSION);
    memcpy(out->bytes, &version, sizeof version);
    out->length = sizeof version;
    x = may_holds_bands(x) ? atomic_load(&may_banded_hooks)->gather(x, true) : x;
    bool done = x != NULL && write_header(out) && write_records(saver, x);
    if (done) {
        may_encoder_flush(out);
        done = !out->failed && write_header(out);
    }
    may_release(mark);
    may_map_clear(&saver->numbers);
    may_vector_clear(&saver->pending);
    may_free(saver->open);
    may_free(saver);
    return done;
}

static bool write_file(FILE *file, void *x)
{
    return encode(file, *(may_t *)x);
}

char *may_save_bytes(size_t *size, may_t x)
{
    char *bytes = NULL;
    size_t length = 0;
    FILE *file = x != NULL ? open_memstream(&bytes, &length) : NULL;
    const bool encoded = file != NULL && encode(file, x);
    const bool closed = file != NULL && fclose(file) == 0;
    if (encoded && closed) {
        *size = length;
        return bytes;
    }
    if (x != NULL && (may_error_code() == MAY_OK || may_error_code() == MAY_ERROR_IO)) {
        may_stop_for(MAY_ERROR_MEMORY);
    }
    free(bytes);
    return NULL;
}

may_status_t may_save(const char *path, may_t x)
{
    return x != NULL && may_text_replace_file(path, write_file, &x) ? MAY_OK : may_failure();
}
