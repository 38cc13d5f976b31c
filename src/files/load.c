/* Loading: the header and the checksum are checked, and then each record is made by a constructor.
 *
 * A saved value is simplified already, so the constructors have little to do. But a forged file
 * could ask them for the factorial of 10^8, and so they work under an allowance that follows from
 * the file's size. It is quadratic in all, as loading a long chain of min() is, but linear for any
 * one record and for all that is kept. */
#include <endian.h>
#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "expr/form/banded_node.h"
#include "files/format.h"
#include "runtime/allowance.h"
#include "text/file.h"

enum {
    FREE_BYTES = 16 << 20, /* for the shortest file */
    GROWTH = 1024,         /* and for each of its bytes */
    RECORD_NANOSECONDS = 20,
    CHUNK_BYTES = 4 << 20 /* between two looks at the budget */
};

/* ---- The header ---- */

static uint64_t header_field(const uint8_t *header, size_t place, size_t bytes)
{
    uint64_t value = 0;
    memcpy(&value, header + place, bytes);
    return le64toh(value);
}

/* Of a file of this size; it looks at no more than a header's bytes. */
static bool check_header(const uint8_t *header, uint64_t size)
{
    if (size == 0 || memcmp(header, MAY_FILE_MAGIC, MAY_MIN(size, MAY_FILE_SIZE_AT)) != 0) {
        return MAY_FAIL(MAY_ERROR_FORMAT, "the file is %s",
                        size == 0 ? "empty" : "not one that libmay has saved");
    }
    if (size < MAY_FILE_HEADER) {
        return MAY_FAIL(MAY_ERROR_FORMAT, "the file is cut short inside its header");
    }
    const uint64_t stated = header_field(header, MAY_FILE_SIZE_AT, 8);
    return size == stated ||
           MAY_FAIL(MAY_ERROR_FORMAT, "the file is %s: it has %" PRIu64 " bytes, and not %" PRIu64,
                    size < stated ? "cut short" : "damaged", size, stated);
}

void may_file_forget(const may_decoder_t *in, const uint8_t *first)
{
    if (in->sink != NULL) {
        const uintptr_t start = (uintptr_t)first & -(uintptr_t)sysconf(_SC_PAGESIZE);
        madvise((void *)start, (uintptr_t)in->next - start, MADV_DONTNEED);
    }
}

static bool check_contents(may_decoder_t in)
{
    const uint8_t *bytes = in.next;
    const size_t length = may_file_bytes_left(&in);
    uint32_t checksum = 0;
    for (size_t done = MAY_FILE_VERSION_AT; done < length; done += CHUNK_BYTES) {
        if (!may_poll()) {
            return false;
        }
        in.next = bytes + done + MAY_MIN(length - done, CHUNK_BYTES);
        checksum = may_file_checksum(checksum, bytes + done, (size_t)(in.next - bytes) - done);
        may_file_forget(&in, bytes + done);
    }
    const uint64_t version = header_field(bytes, MAY_FILE_VERSION_AT, 4);
    return may_file_require(checksum == header_field(bytes, MAY_FILE_CHECKSUM_AT, 4),
                            "the file is damaged: its checksum does not match") &&
           ((version >= 1 && version <= MAY_FILE_VERSION) ||
            MAY_FAIL(MAY_ERROR_FORMAT,
                     "the file is in version %" PRIu64
                     " of the format, and libmay %s reads those up to %d",
                     version, may_version(), MAY_FILE_VERSION));
}

/* ---- The records ---- */

typedef struct {
    may_decoder_t in;
    may_vector_t values; /* of the records so far */
    may_vector_t operands;
    may_map_t weighed;
    int64_t each_record; /* allowances */
    double all_records;
    int64_t all_kept;
} loader_t;

static bool read_operands(loader_t *loader, uint64_t count)
{
    const may_vector_t *values = &loader->values;
    loader->operands.count = 0;
    bool going =
        may_file_require_bytes(&loader->in, count) && may_vector_reserve(&loader->operands, count);
    for (size_t i = 0; going && i < count; i++) {
        uint64_t field;
        going = may_decode_natural(&field, &loader->in) &&
                may_file_require((field & 1) == 0 || field >> 1 < values->count,
                                 "an operand is no earlier record") &&
                may_vector_push(&loader->operands,
                                field & 1 ? values->items[values->count - 1 - (field >> 1)]
                                          : MAY_SMALL(may_file_unzigzag(field >> 1)));
    }
    return going;
}

/* Charges for the nodes of x that have not been weighed yet. */
static bool weigh(loader_t *loader, may_t x)
{
    may_vector_t *pending = &loader->operands;
    pending->count = 0;
    bool going = may_vector_push(pending, x);
    while (going && pending->count > 0) {
        const may_t node = pending->items[--pending->count];
        if (!may_is_small(node) && may_map_find(&loader->weighed, node) == NULL) {
            loader->all_kept -= (int64_t)may_node_bytes(node);
            going = may_map_enter(&loader->weighed, node) != NULL &&
                    may_vector_append(pending, node->count, node->child);
        }
    }
    return going;
}

static may_t too_much_work(void)
{
    return may_error_set(MAY_ERROR_LIMIT, "it takes more work than the file's size allows");
}

static may_t read_record(loader_t *loader, may_allowance_t *allowance)
{
    const uint8_t *start = loader->in.next;
    uint64_t head;
    if (!may_spend(RECORD_NANOSECONDS) || !may_decode_natural(&head, &loader->in) ||
        !read_operands(loader, head >> MAY_RECORD_KIND_BITS)) {
        return NULL;
    }
    may_mark_t mark;
    may_mark(mark);
    atomic_store_explicit(&allowance->left, loader->each_record, memory_order_relaxed);
    for (size_t i = 0; loader->in.sink != NULL && i < loader->operands.count; i++) {
        may_t *operand = loader->operands.items + i;
        if (head % (1 << MAY_RECORD_KIND_BITS) != MAY_RECORD_LIST &&
            (*operand = may_whole(*operand)) == NULL) {
            return NULL;
        }
    }
    may_t value =
        may_keep(mark, may_file_make_record(&loader->in, head % (1 << MAY_RECORD_KIND_BITS),
                                            loader->operands.count, loader->operands.items));
    const int64_t left = atomic_load_explicit(&allowance->left, memory_order_relaxed);
    const int64_t spent = loader->each_record - left;
    loader->all_records -= (double)spent;
    /* A record that was cheap cannot have left much behind. */
    if (value != NULL && spent > GROWTH * (loader->in.next - start) && !weigh(loader, value)) {
        return NULL;
    }
    /* A constructor may have gone on without a step that was refused. */
    return left >= 0 && loader->all_records >= 0 && loader->all_kept >= 0 ? value : too_much_work();
}

/* It has the allowance of one more record. */
static may_t migrate(const loader_t *loader, may_allowance_t *allowance, may_t value)
{
    atomic_store_explicit(&allowance->left, loader->each_record, memory_order_relaxed);
    value = may_file_migrate_version1(may_whole(value));
    return atomic_load_explicit(&allowance->left, memory_order_relaxed) >= 0 ? value
                                                                             : too_much_work();
}

/* Whatever a constructor finds wrong with its operands is the file's fault. */
static void blame_record(size_t place)
{
    const may_status_t code = may_error_code();
    if (code != MAY_ERROR_MEMORY && code != MAY_ERROR_CANCELLED && code != MAY_ERROR_DEADLINE) {
        may_error_set(code == MAY_ERROR_LIMIT ? code : MAY_ERROR_FORMAT,
                      "the file's record at byte %zu is refused: %s", place, may_error_message());
    }
}

may_t may_file_decode(may_decoder_t in)
{
    const uint8_t *bytes = in.next;
    const size_t length = may_file_bytes_left(&in);
    may_thread_t *thread = may_thread();
    if (thread == NULL || !check_header(bytes, length) || !check_contents(in)) {
        return NULL;
    }
    in.next += MAY_FILE_HEADER;
    loader_t loader = {.in = in};
    loader.each_record = loader.all_kept = FREE_BYTES + GROWTH * (int64_t)length;
    loader.all_records = (double)loader.each_record + (double)length * (double)length;
    may_vector_init(&loader.values);
    may_vector_init(&loader.operands);
    may_map_init(&loader.weighed);
    may_allowance_t allowance;
    may_allowance_t *const outer = thread->allowance;
    thread->allowance = &allowance;
    may_mark_t mark;
    may_mark(mark);
    may_t value = NULL;
    do {
        const size_t place = (size_t)(loader.in.next - bytes);
        value = read_record(&loader, &allowance);
        if (!may_vector_push(&loader.values, value)) {
            blame_record(place);
            value = NULL;
        }
    } while (value != NULL && may_file_bytes_left(&loader.in) > 0);
    if (header_field(bytes, MAY_FILE_VERSION_AT, 4) == 1) {
        value = migrate(&loader, &allowance, value);
    }
    thread->allowance = outer;
    may_vector_clear(&loader.values);
    may_vector_clear(&loader.operands);
    may_map_clear(&loader.weighed);

    return may_keep(mark, value);
}

may_t may_load_bytes(const void *bytes, size_t size)
{
    return bytes != NULL
               ? may_file_decode((may_decoder_t){bytes, (const uint8_t *)bytes + size, false, NULL})
               : NULL;
}

/* The header comes first, so that a large file of another kind is not read. */
static uint8_t *read_contents(FILE *file, uint64_t size, const char *path)
{
    uint8_t header[MAY_FILE_HEADER];
    if (!may_text_read_file(header, MAY_MIN(size, sizeof header), file, path) ||
        !check_header(header, size) || !may_check_bytes((double)size)) {
        return NULL;
    }
    uint8_t *bytes = may_allocate(size, 1);
    bool going = bytes != NULL;
    for (size_t done = sizeof header; going && done < size; done += CHUNK_BYTES) {
        going = may_poll() &&
                may_text_read_file(bytes + done, MAY_MIN(size - done, CHUNK_BYTES), file, path);
    }
    if (!going) {
        may_free(bytes);
        return NULL;
    }
    return memcpy(bytes, header, sizeof header);
}

static may_t load_mapped(FILE *file, uint64_t size, const char *path, const may_file_sink_t *sink)
{
    uint8_t *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fileno(file), 0);
    if (bytes == MAP_FAILED) {
        return may_error_set(MAY_ERROR_IO, "cannot read %s: %s", path, strerror(errno));
    }
    const may_t value = may_file_decode((may_decoder_t){bytes, bytes + size, false, sink});
    munmap(bytes, size);
    return value;
}

may_t may_file_load_into(const char *path, const may_file_sink_t *sink)
{
    uint64_t size = 0;
    FILE *file = may_open_file(&size, path);
    if (file == NULL) {
        return NULL;
    }
    const bool mapped = sink != NULL && size >= sink->least_terms;
    uint8_t *bytes = !mapped ? read_contents(file, size, path) : NULL;
    const may_t value = mapped ? load_mapped(file, size, path, sink) : may_load_bytes(bytes, size);
    fclose(file);
    may_free(bytes);
    return value;
}

may_t may_load(const char *path)
{
    return may_file_load_into(path, NULL);
}
