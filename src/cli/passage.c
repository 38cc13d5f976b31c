/* Results, whole or abbreviated, and the time that they took. */
#include "cli/passage.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "cli/grid.h"

enum {
    WHOLE_BYTES = 4000, /* about a screenful, up to which a result is shown whole */
    BRIEF_BYTES = 300,
    WHOLE_TEXT_BYTES = 1 << 16 /* plots and help are texts, and are wanted whole */
};

typedef struct {
    job_t *job;
    bool brief;
    size_t numbered; /* results so far */
} display_t;

static bool end_result(job_t *job, bool written)
{
    if (!written || fputc('\n', job->results) == EOF || fflush(job->results) == EOF) {
        may_error_set(MAY_ERROR_IO, "cannot write: %s", strerror(errno));
        return false;
    }
    return true;
}

static bool show_whole(job_t *job, may_t value)
{
    return may_kind(value) == MAY_TEXT
               ? end_result(job, fputs(may_get_text(value), job->results) != EOF)
               : may_out_string_in(job->results, value, job->settings.to) == MAY_OK &&
                     end_result(job, true);
}

static bool show_brief(job_t *job, may_t value, size_t indent)
{
    if (may_kind(value) == MAY_TEXT &&
        strnlen(may_get_text(value), WHOLE_TEXT_BYTES) < WHOLE_TEXT_BYTES) {
        return show_whole(job, value);
    }
    bool whole = false;
    char *text = may_get_brief(value, WHOLE_BYTES, &whole);
    if (text != NULL && whole && is_grid(value)) {
        free(text);
        return write_grid(job->results, value, indent, terminal_columns(STDOUT_FILENO)) &&
               end_result(job, true);
    }
    if (text != NULL && !whole) {
        free(text);
        text = may_get_brief(value, BRIEF_BYTES, &whole);
    }
    const bool shown = text != NULL && end_result(job, fputs(text, job->results) != EOF);
    free(text);
    if (shown && !whole && (may_sum_p(value) || may_list_p(value))) {
        report_note(job->errors, "%zu %s, abbreviated; :full shows it all", may_nops(value),
                    may_sum_p(value) ? "terms" : "items");
    } else if (shown && !whole) {
        report_note(job->errors, "abbreviated; :full shows it all");
    }
    return shown;
}

/* A result has a number if the script keeps it, which it does not with what print shows. */
static bool show(may_t value, void *data)
{
    display_t *display = data;
    job_t *job = display->job;
    char number[32] = "";
    const size_t results = may_script_results(job->script);
    if (results > display->numbered) {
        const bool lines = may_kind(value) == MAY_TEXT && strchr(may_get_text(value), '\n') != NULL;
        display->numbered = results;
        snprintf(number, sizeof number, "%%%zu =%c", results, lines ? '\n' : ' ');
        fputs(number, job->results);
    }
    return display->brief ? show_brief(job, value, strlen(number)) : show_whole(job, value);
}

static bool is_blank(const passage_t *passage)
{
    size_t at = 0;
    while (at < passage->length && (uint8_t)passage->text[at] <= ' ') {
        at++;
    }
    return at == passage->length || passage->text[at] == '#';
}

bool run_passage(job_t *job, const passage_t *passage, bool brief)
{
    const double start = job->settings.timing ? seconds_now() : 0;
    const clock_t processor_start = job->settings.timing ? clock() : 0;
    if (!job_announce(job, passage)) {
        return false;
    }
    /* Text for another system is to be copied, so it is whole. */
    brief = brief && strcmp(job->settings.to, default_settings.to) == 0;
    display_t display = {job, brief, may_script_results(job->script)};
    const bool ran = may_script_run_in(job->script, passage->text, passage->length, passage->syntax,
                                       show, &display) == MAY_OK;
    job_announce(job, NULL);
    if (!ran) {
        const char *reason = job_stop_reason(job);
        report_error(job->errors, passage, may_error_place(),
                     reason != NULL ? reason : may_error_message());
        may_error_clear();
    } else if (job->settings.timing && !is_blank(passage)) {
        if (passage->name != NULL) {
            fprintf(job->errors, "%s:%zu: ", passage->name, passage->first_line);
        }
        report_note(job->errors, "time %.3f s, processor %.3f s", seconds_now() - start,
                    (double)(clock() - processor_start) / CLOCKS_PER_SEC);
    }
    return ran;
}
