/* Reading a script. A statement runs once the next line does not go on with it, or when a pipe has
 * nothing more for now, so that it gets each answer at once. Its text is held once, and each byte
 * is looked at a fixed number of times. */
#include "cli/reader.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/passage.h"

enum {
    READ_BYTES = 1 << 16
};

/* The bytes from `start` on have not run; whole lines reach to `scanned`. */
typedef struct {
    job_t *job;
    const char *name;
    const char *syntax;
    char *bytes;
    size_t capacity;
    size_t length;
    size_t start;
    size_t scanned;
    size_t searched;   /* for the end of the next line */
    size_t first_line; /* the number of the one at `start` */
    size_t lines;      /* from there to `scanned` */
    bool whole;        /* those lines could run */
    may_continuation_t state;
} reader_t;

static bool refuse(const reader_t *reader, const char *cause)
{
    report_failure(reader->job->errors, "cannot read %s: %s", reader->name, cause);
    return false;
}

/* By its byte-order mark, or by the zero half of a first ASCII character. */
static bool is_utf16(const char *text, size_t length)
{
    return length >= 2 && (memcmp(text, "\xff\xfe", 2) == 0 || memcmp(text, "\xfe\xff", 2) == 0 ||
                           (text[0] == '\0') != (text[1] == '\0'));
}

static bool run_scanned(reader_t *reader)
{
    const passage_t passage = {reader->bytes + reader->start, reader->scanned - reader->start,
                               reader->name, reader->first_line, reader->syntax};
    reader->start = reader->scanned;
    reader->first_line += reader->lines;
    reader->lines = 0;
    reader->whole = false;
    return run_passage(reader->job, &passage, false);
}

static bool run_whole_lines(reader_t *reader)
{
    for (const char *end; (end = memchr(reader->bytes + reader->searched, '\n',
                                        reader->length - reader->searched)) != NULL;) {
        const char *line = reader->bytes + reader->scanned;
        const size_t length = (size_t)(end + 1 - line);
        if (reader->whole && !may_script_joins_p(&reader->state, line, length) &&
            !run_scanned(reader)) {
            return false;
        }
        reader->scanned = reader->searched = (size_t)(end + 1 - reader->bytes);
        reader->lines++;
        reader->whole = !may_script_continues_p(&reader->state, line, length);
    }
    reader->searched = reader->length;
    return true;
}

/* Drops what has run, and the memory that a long statement took. */
static bool make_room(reader_t *reader)
{
    if (reader->start > 0) {
        reader->length -= reader->start;
        reader->scanned -= reader->start;
        reader->searched -= reader->start;
        memmove(reader->bytes, reader->bytes + reader->start, reader->length);
        reader->start = 0;
    }
    const size_t needed = reader->length + READ_BYTES;
    if (needed <= reader->capacity && reader->capacity <= 4 * needed) {
        return true;
    }
    if (reader->length > may_kernel_memory(0)) {
        return refuse(reader, "a statement is longer than the memory limit");
    }
    char *bytes = realloc(reader->bytes, needed + needed / 4);
    if (bytes == NULL) {
        return refuse(reader, strerror(ENOMEM));
    }
    reader->bytes = bytes;
    reader->capacity = needed + needed / 4;
    return true;
}

/* A definition shows nothing, so nobody waits for it unless it is timed. */
static bool is_due(const reader_t *reader, int descriptor)
{
    return reader->whole && reader->scanned == reader->length &&
           (reader->job->settings.timing || !may_script_joins_p(&reader->state, NULL, 0)) &&
           !job_can_read(descriptor);
}

static bool run_descriptor(reader_t *reader, int descriptor)
{
    while (make_room(reader)) {
        char *fresh = reader->bytes + reader->length;
        const ssize_t count = job_read(reader->job, descriptor, fresh, READ_BYTES);
        if (count < 0) {
            return refuse(reader, strerror(errno));
        }
        reader->length += (size_t)count;
        if (reader->first_line == 1 && is_utf16(reader->bytes, reader->length)) {
            return refuse(reader, "it is UTF-16 text; save it as UTF-8");
        }
        if (!run_whole_lines(reader) || (is_due(reader, descriptor) && !run_scanned(reader))) {
            return false;
        }
        /* A file of zeros need never end, and the parser refuses the first. */
        if (count == 0 || (count > 1 && fresh[0] == '\0' && fresh[1] == '\0')) {
            reader->scanned = reader->searched = reader->length;
            const bool ran = run_scanned(reader);
            return ran && (count == 0 || refuse(reader, "it is not text"));
        }
    }
    return false;
}

static bool run_source(job_t *job, source_t source)
{
    if (!source.is_file) {
        return run_passage(
            job, &(passage_t){source.text, strlen(source.text), "-e", 1, source.syntax}, false);
    }
    const bool standard = strcmp(source.text, "-") == 0;
    reader_t reader = {job, standard ? "<stdin>" : source.text, source.syntax, .first_line = 1};
    may_script_start_lines(&reader.state, source.syntax);
    const int descriptor = standard ? STDIN_FILENO : open(source.text, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return refuse(&reader, strerror(errno));
    }
    const bool ran = run_descriptor(&reader, descriptor);
    free(reader.bytes);
    if (!standard) {
        close(descriptor);
    }
    return ran;
}

static bool run_all(job_t *job, void *data)
{
    const source_t *source = data;
    while (source->text != NULL && run_source(job, *source)) {
        source++;
    }
    return source->text == NULL;
}

outcome_t run_sources(session_t *session, const source_t *sources, size_t count)
{
    source_t *list = calloc(count + 1, sizeof *list);
    return job_run(session, run_all,
                   list != NULL ? memcpy(list, sources, count * sizeof *list) : NULL);
}
