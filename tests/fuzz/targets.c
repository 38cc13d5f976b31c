/* Beyond what the sanitizers see, each value must be one that prints and saves as itself, and each
 * failure must have an error. */
#include "fuzz/targets.h"

#include "exchange/exchange.h"
#include "files/seal.h"

#define SECONDS 0.1
#define MEMORY_BYTES ((size_t)256 << 20)
#define MOST_TEXT_BYTES ((size_t)1 << 16)

static void fault(const char *what, const char *text)
{
    fprintf(stderr, "fault: %s: %.2000s\nlast error: %s\n", what, text != NULL ? text : "",
            may_error_message());
    abort();
}

static bool is_spent(void)
{
    const may_status_t code = may_error_code();
    return code == MAY_ERROR_DEADLINE || code == MAY_ERROR_MEMORY;
}

static void check_saving(may_t x)
{
    size_t size = 0;
    uint8_t *bytes = (uint8_t *)may_save_bytes(&size, x);
    const may_t loaded = bytes != NULL ? may_load_bytes(bytes, size) : NULL;
    free(bytes);
    if (loaded != x && !is_spent()) {
        fprintf(stderr, "loaded: %.2000s\n", loaded != NULL ? may_get_string(loaded) : "nothing");
        fault("a value does not load as itself", may_get_string(x));
    }
}

/* A symbol prints without its assumptions, and reading a series brings its coefficients to one
 * form, in which another command may not have left them. */
static void check_printing(may_t x, bool reads_back)
{
    char *text = may_get_string(x);
    if (text == NULL && !is_spent() && may_error_code() != MAY_ERROR_LIMIT) {
        fault("a value does not print", NULL);
    }
    if (text != NULL && reads_back && !may_has(x, MAY_FLAG_ASSUMED) &&
        strlen(text) <= MOST_TEXT_BYTES) {
        const may_t read = may_parse_str(text);
        if (read != x && !(read != NULL && strstr(text, "O(") != NULL) && !is_spent()) {
            fprintf(stderr, "read: %.2000s\n", read != NULL ? may_get_string(read) : "nothing");
            fault("a value does not read back as itself", text);
        }
    }
    free(text);
}

/* A name that a script has declared means something else outside it. */
static bool declares;

static bool check_result(may_t x, void *data)
{
    (void)data;
    may_error_clear();
    check_printing(x, !declares);
    check_saving(x);
    return !is_spent();
}

static void begin(may_mark_t mark)
{
    may_kernel_memory(MEMORY_BYTES);
    may_kernel_budget(may_budget_new());
    may_error_clear();
    may_mark(mark);
}

static void start_clock(void)
{
    const may_budget_t budget = may_kernel_budget(NULL);
    may_budget_start(budget, SECONDS);
    may_kernel_budget(budget);
}

static void end(const may_mark_t mark)
{
    const bool spent = is_spent();
    may_budget_free(may_kernel_budget(NULL));
    may_release(mark);
    if (spent) {
        may_kernel_collect();
    }
}

/* Other systems do not tell an equation from an equality, and spell some values by others. */
static bool is_vague(may_t x, const char *text)
{
    static const char *const marks[] = {"Eq(",    "=",     "O(",    "O[",
                                        "arctan", "acosh", "floor", "Floor"};
    bool vague = may_has(x, MAY_FLAG_INEXACT);
    for (size_t i = 0; i < MAY_COUNT(marks); i++) {
        vague = vague || strstr(text, marks[i]) != NULL;
    }
    return vague;
}

/* The text is read, and no other value has it. */
static void check_exchange(may_t x, const char *syntax)
{
    may_error_clear();
    char *text = may_get_string_in(x, syntax);
    if (text == NULL && may_error_code() == MAY_OK) {
        fault("a value is not written, without an error", syntax);
    }
    if (text != NULL && strlen(text) <= MOST_TEXT_BYTES) {
        const may_t read = may_parse_in(text, syntax);
        char *again = read != NULL && read != x ? may_get_string_in(read, syntax) : NULL;
        if (may_error_code() == MAY_ERROR_SYNTAX ||
            (again != NULL && !is_vague(x, text) && strcmp(again, text) == 0)) {
            fprintf(stderr, "%s of %.2000s\n", syntax, may_get_string(x));
            fault("a value does not come back", text);
        }
        free(again);
    }
    free(text);
}

static bool check_foreign_result(may_t x, void *data)
{
    (void)data;
    for (size_t i = 1; i < MAY_SYNTAXES && !is_spent(); i++) {
        check_exchange(x, may_exchange_syntaxes[i].name);
    }
    return !is_spent();
}

static void run_script(const char *text, size_t length, const char *syntax,
                       bool (*check)(may_t, void *))
{
    may_mark_t mark;
    begin(mark);
    start_clock();
    may_script_t script = may_script_new();
    may_script_allow_files(script, false);
    const may_status_t status = may_script_run_in(script, text, length, syntax, check, NULL);
    if (status != MAY_OK && status != may_error_code()) {
        fault("a script fails without an error", NULL);
    }
    may_script_free(script);
    end(mark);
}

void fuzz_parser(const uint8_t *bytes, size_t length)
{
    declares = length > 0 && memmem(bytes, length, "declare", strlen("declare")) != NULL;
    run_script((const char *)bytes, length, "may", check_result);
}

void fuzz_foreign(const uint8_t *bytes, size_t length)
{
    if (length == 0) {
        return;
    }
    const char *syntax =
        may_exchange_syntaxes[1 + (uint8_t)(bytes[0] - '0') % (MAY_SYNTAXES - 1)].name;
    may_continuation_t state;
    may_script_start_lines(&state, syntax);
    may_script_continues_p(&state, (const char *)bytes + 1, length / 2);
    may_script_continues_p(&state, (const char *)bytes + 1, length - 1);
    run_script((const char *)bytes + 1, length - 1, syntax, check_foreign_result);
}

/* Loading has no deadline, as the loader bounds its own work. A file may call an undefined function
 * by the name of a command, so its value need not read back. */
void fuzz_loader(const uint8_t *bytes, size_t length)
{
    may_mark_t mark;
    begin(mark);
    may_load_bytes(bytes, length);
    may_error_clear();
    const may_t x = test_load_records(bytes, length, MAY_FILE_VERSION);
    start_clock();
    if (x != NULL) {
        check_saving(x);
        check_printing(x, false);
    } else if (may_error_code() == MAY_ERROR_MEMORY || strstr(may_error_message(), "no error")) {
        fault("a file fails without its cause", NULL);
    }
    end(mark);
}
