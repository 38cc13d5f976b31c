/* Showing and changing the session. */
#include "cli/directives.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cli/repl.h"

static bool run_full(session_t *session, const char *value)
{
    return run_entry(session, *value != '\0' ? value : "%", false, *value == '\0');
}

static void show_setting(const session_t *session, const setting_t *setting)
{
    printf("%-12s", setting->name);
    setting->show(stdout, &session->settings);
    putchar('\n');
}

static bool run_settings(session_t *session, const char *value)
{
    (void)value;
    for (const setting_t *setting = setting_table; setting->name != NULL; setting++) {
        show_setting(session, setting);
    }
    return true;
}

static bool run_stats(session_t *session, const char *value)
{
    (void)session;
    (void)value;
    report_stats(stdout);
    return true;
}

static bool run_names(session_t *session, const char *value)
{
    (void)value;
    may_mark_t mark;
    may_mark(mark);
    const may_t names[] = {may_script_names(session->script, MAY_NAMES_VARIABLES),
                           may_script_names(session->script, MAY_NAMES_FUNCTIONS)};
    const char *separator = "";
    for (size_t kind = 0; kind < 2; kind++) {
        for (size_t i = 0; i < may_nops(names[kind]); i++, separator = ", ") {
            printf("%s%s%s", separator, may_get_text(may_op(names[kind], i)), kind ? "()" : "");
        }
    }
    puts(*separator == '\0' ? "nothing is defined" : "");
    may_release(mark);
    return true;
}

static bool run_forget(session_t *session, const char *value)
{
    (void)value;
    const bool kept = may_script_results(session->script) > 0;
    return !kept || (may_script_keep_results(session->script, false) == MAY_OK &&
                     may_script_keep_results(session->script, true) == MAY_OK);
}

static bool run_help(session_t *session, const char *value);

static const struct {
    const char *name;
    const char *value;
    const char *help;
    bool (*run)(session_t *session, const char *value);
} directives[] = {
    {"full", "[STATEMENTS]", "show the last result, or these, unabbreviated", run_full},
    {"forget", "", "free the numbered results, and count from %1 again", run_forget},
    {"names", "", "list the variables and functions that are defined", run_names},
    {"stats", "", "show steals, collections, memory and kernels", run_stats},
    {"settings", "", "show the settings", run_settings},
    {"help", "", "show this", run_help},
};

enum {
    DIRECTIVES = sizeof directives / sizeof *directives
};

static bool run_help(session_t *session, const char *value)
{
    (void)session;
    (void)value;
    puts("At the prompt:\n"
         "  help NAME, ?NAME         explain a function, with an example\n"
         "  %, %3                    the last result, and the third\n"
         "  Tab, Ctrl-R, Ctrl-C      complete a name, search the history, stop\n"
         "  quit, exit, Ctrl-D       leave");
    for (size_t i = 0; i < DIRECTIVES; i++) {
        printf("  :%s %-*s%s\n", directives[i].name, 23 - (int)strlen(directives[i].name),
               directives[i].value, directives[i].help);
    }
    puts("Settings, which are shown if no value is given:");
    for (const setting_t *setting = setting_table; setting->name != NULL; setting++) {
        printf("  :%s %s\n", setting->name, setting->value);
    }
    return true;
}

const char *directive_name(size_t index)
{
    return index < DIRECTIVES ? directives[index].name : setting_table[index - DIRECTIVES].name;
}

static bool dispatch(session_t *session, const char *name, const char *value)
{
    for (size_t i = 0; i < DIRECTIVES; i++) {
        if (strcmp(name, directives[i].name) == 0) {
            return directives[i].run(session, value);
        }
    }
    const setting_t *setting = find_setting(name);
    if (setting == NULL) {
        report_failure(stderr, "there is no :%s; :help lists what there is", name);
        return false;
    }
    if (*value != '\0' && !setting->set(&session->settings, value)) {
        report_failure(stderr, "%s", may_error_message());
        may_error_clear();
        return false;
    }
    show_setting(session, setting);
    return true;
}

bool run_directive(session_t *session, const char *name, const char *value)
{
    const bool ran = dispatch(session, name, value);
    if (fflush(stdout) != 0) {
        report_failure(stderr, "cannot write: %s", strerror(errno));
        return false;
    }
    return ran;
}
