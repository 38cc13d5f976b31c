/* Reading and showing the settings. */
#include "cli/settings.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/job.h"
#include "cli/report.h"

#define REFUSE(...) (may_error_set(MAY_ERROR_ARGUMENT, __VA_ARGS__), false)

enum {
    MOST_THREADS = 1024,
    LEAST_MEMORY = 1 << 20
};

const settings_t default_settings = {.device = "auto", .precision = 53, .from = "may", .to = "may"};

/* The decimal number that starts the text, or NAN; *unit is what follows it. */
static double read_number(const char *text, const char **unit)
{
    char *end = NULL;
    const double number = strtod(text, &end);
    const size_t length = (size_t)(end - text);
    *unit = end + strspn(end, " ");
    return length > 0 && strspn(text, "0123456789.e+-") >= length && *text != '-' ? number : NAN;
}

static bool set_threads(settings_t *settings, const char *text)
{
    const char *unit = NULL;
    const double count = read_number(text, &unit);
    if (!(count >= 1 && count <= MOST_THREADS) || count != floor(count) || *unit != '\0') {
        return REFUSE("the number of threads is from 1 to %d, not '%s'", MOST_THREADS, text);
    }
    /* The change would wait for every worker. */
    if (jobs_left_behind() > 0) {
        return REFUSE("the threads cannot change until the stopped computation has ended");
    }
    settings->threads = may_kernel_worker((int)count, 0);
    return settings->threads != 0;
}

static void show_threads(FILE *file, const settings_t *settings)
{
    fprintf(file, "%d", settings->threads);
}

static bool set_device(settings_t *settings, const char *text)
{
    if (may_kernel_device(text) != MAY_OK) {
        return false;
    }
    snprintf(settings->device, sizeof settings->device, "%s", text);
    return true;
}

static void show_device(FILE *file, const settings_t *settings)
{
    fputs(settings->device, file);
}

static bool set_precision(settings_t *settings, const char *text)
{
    const char *unit = NULL;
    const double number = read_number(text, &unit);
    const bool digits = strcmp(unit, "digits") == 0;
    const double bits = digits ? floor(number * log2(10)) + 2 : number;
    if (!(number >= 1 && bits <= 0x1p31) || number != floor(number) ||
        (!digits && *unit != '\0' && strcmp(unit, "bits") != 0)) {
        return REFUSE("a precision is from 1 to 2^31 bits, as in 200 or 60 digits, not '%s'", text);
    }
    settings->precision = (mpfr_prec_t)bits;
    return true;
}

static void show_precision(FILE *file, const settings_t *settings)
{
    fprintf(file, "%ld bits (%.0f digits)", (long)settings->precision,
            floor((double)(settings->precision - 1) / log2(10)));
}

static bool set_timeout(settings_t *settings, const char *text)
{
    const char *unit = "";
    const double seconds = strcmp(text, "off") == 0 ? 0 : read_number(text, &unit);
    if (!isfinite(seconds) || (*unit != '\0' && strcmp(unit, "s") != 0)) {
        return REFUSE("a timeout is a number of seconds, or off, not '%s'", text);
    }
    settings->timeout = seconds;
    return true;
}

static void show_timeout(FILE *file, const settings_t *settings)
{
    settings->timeout > 0 ? fprintf(file, "%g s", settings->timeout) : fputs("off", file);
}

static bool set_memory(settings_t *settings, const char *text)
{
    (void)settings;
    static const char letters[] = "kmgt";
    const char *unit = NULL;
    double bytes = read_number(text, &unit);
    const char *letter = *unit != '\0' ? strchr(letters, *unit | ' ') : NULL;
    if (letter != NULL) {
        bytes = ldexp(bytes, 10 * (int)(letter - letters + 1));
        unit += unit[1] == 'i' ? 2 : 1;
    }
    if (!(bytes >= LEAST_MEMORY && bytes < 0x1p63) ||
        (*unit != '\0' && strcasecmp(unit, "b") != 0)) {
        return REFUSE("a memory limit is 1M or more, as in 500M or 2.5G, not '%s'", text);
    }
    may_kernel_memory((size_t)bytes);
    return true;
}

static void show_memory(FILE *file, const settings_t *settings)
{
    (void)settings;
    fputs(size_text(may_kernel_memory(0)).text, file);
}

static bool set_timing(settings_t *settings, const char *text)
{
    if (strcmp(text, "on") != 0 && strcmp(text, "off") != 0) {
        return REFUSE("timing is on or off, not '%s'", text);
    }
    settings->timing = strcmp(text, "on") == 0;
    return true;
}

static void show_timing(FILE *file, const settings_t *settings)
{
    fputs(settings->timing ? "on" : "off", file);
}

static bool set_syntax(char *name, size_t size, const char *text)
{
    if (may_script_start_lines(&(may_continuation_t){0}, text) != MAY_OK) {
        return false;
    }
    snprintf(name, size, "%s", text);
    for (; *name != '\0'; name++) {
        *name = (char)tolower(*name);
    }
    return true;
}

static bool set_from(settings_t *settings, const char *text)
{
    return set_syntax(settings->from, sizeof settings->from, text);
}

static void show_from(FILE *file, const settings_t *settings)
{
    fputs(settings->from, file);
}

static bool set_to(settings_t *settings, const char *text)
{
    return set_syntax(settings->to, sizeof settings->to, text);
}

static void show_to(FILE *file, const settings_t *settings)
{
    fputs(settings->to, file);
}

const setting_t setting_table[] = {
    {"threads", "N", set_threads, show_threads},
    {"device", "auto|cpu|opencl[:N]", set_device, show_device},
    {"precision", "BITS|N digits", set_precision, show_precision},
    {"timeout", "SECONDS|off", set_timeout, show_timeout},
    {"max-memory", "SIZE", set_memory, show_memory},
    {"timing", "on|off", set_timing, show_timing},
    {"from", "SYNTAX", set_from, show_from},
    {"to", "SYNTAX", set_to, show_to},
    {NULL, NULL, NULL, NULL},
};

const setting_t *find_setting(const char *name)
{
    const setting_t *setting = setting_table;
    while (setting->name != NULL && strcmp(setting->name, name) != 0) {
        setting++;
    }
    return setting->name != NULL ? setting : NULL;
}
