/* The program as a person at a terminal meets it. */
#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <termios.h>
#include <unistd.h>

#include "cli/driver.h"

#define UP "\033[A"
#define LEFT "\033[D"
#define CTRL_C "\003"
#define CTRL_D "\004"
#define CTRL_R "\022"
#define PASTE(text) "\033[200~" text "\033[201~"

/* Each takes minutes: in the library's own loops, and in one call of FLINT's. */
#define OWN_WORK "sum(sum(mod(j*k, 7), j, 1, 10^5), k, 1, 10^5)"
#define FLINT_WORK "isprime(2^4000 + 63)"

#define assert_answer(keys, answer) \
    ck_assert_str_eq(unnumbered(terminal_enter(&terminal, keys)), answer)
#define assert_shown(keys, text) ck_assert_str_eq(terminal_enter(&terminal, keys), text)
#define assert_has(text, part) check_part(text, part, true)
#define assert_lacks(text, part) check_part(text, part, false)

static void check_part(const char *text, const char *part, bool wanted)
{
    ck_assert_msg((strstr(text, part) != NULL) == wanted, "'%s' is %s '%.1000s'", part,
                  wanted ? "not in" : "in", text);
}

/* Without the "%3 = " that starts a result. */
static const char *unnumbered(const char *text)
{
    static char plain[1 << 12];
    char *end = plain;
    for (bool starts = true; *text != '\0' && end + 1 < plain + sizeof plain; text++) {
        text += starts && *text == '%' ? strcspn(text, "=") + 2 : 0;
        starts = *text == '\n';
        *end++ = *text;
    }
    *end = '\0';
    return plain;
}

/* ---- A home for each test ---- */

static char home[] = "/tmp/may-terminal-XXXXXX";

static const char *in_home(const char *name)
{
    static char path[128];
    snprintf(path, sizeof path, "%s/%s", home, name);
    return path;
}

static void make_home(void)
{
    memset(home + strlen(home) - 6, 'X', 6);
    ck_assert_ptr_nonnull(mkdtemp(home));
    setenv("HOME", home, 1);
    unsetenv("XDG_STATE_HOME");
}

static int remove_one(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status;
    (void)kind;
    (void)walk;
    return remove(path);
}

static void remove_home(void)
{
    nftw(home, remove_one, 8, FTW_DEPTH | FTW_PHYS);
}

static const char *contents(const char *name)
{
    static char text[1 << 17];
    FILE *file = fopen(in_home(name), "r");
    ck_assert_ptr_nonnull(file);
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    return text;
}

/* ---- Editing ---- */

START_TEST(editing)
{
    terminal_t terminal = terminal_prompt("");
    assert_answer("13" LEFT "2\r", "123\n");
    assert_answer("α×βγ\177" LEFT LEFT "^2\r", "α^2*β\n");
    assert_answer("a = 2 +\r", "");
    terminal_await(&terminal, "...> ");
    assert_answer("(3\r", "");
    assert_answer("*4)\r", "");
    assert_answer("a\r", "14\n");
    assert_answer("a = 1" CTRL_C, "");
    assert_answer("a = (1\r", "");
    assert_answer(CTRL_C, "");
    assert_answer("a = [1\r", "");
    assert_answer(CTRL_D, "\n");
    assert_answer("a; 1/0; 5\r", "14\nerror: division by zero\n  a; 1/0; 5\n      ^\n");
    assert_has(terminal_enter(&terminal, "1\3772\303\r"), "U+FFFD");
    assert_has(terminal_enter(&terminal, "漢字/0\r"), "  漢字/0\n      ^\n");
    assert_answer(PASTE("b = 3\r\nexp\t(0) +\r\tb\r:timing off\rb^2\r") "\r",
                  "4\ntiming      off\n9\n");
    assert_lacks(terminal_enter(&terminal, PASTE("1/0\r77*2") "\r"), "154");
    ck_assert_int_eq(terminal_end(&terminal, (const char *[]){CTRL_D, "quit\r", " exit \r"}[_i]),
                     0);
}
END_TEST

START_TEST(completion_and_hints)
{
    terminal_t terminal = terminal_prompt("");
    assert_answer("θspeed = 7; twice_it(x) = 2*x; twice_more = 1\r", "");
    assert_answer("3×θsp\t + twi\ti\t5) + nterm\tx + y)\r", "33\n");
    terminal_type(&terminal, "twice_\t");
    terminal_await(&terminal, "twice_it    twice_more\n");
    assert_answer("m\t\r", "1\n");
    assert_answer(":prec\t\r", "precision   53 bits (15 digits)\n");
    assert_answer(":names\r", "twice_more, θspeed, twice_it()\n");
    assert_has(terminal_enter(&terminal, "expnad(x)\r"), "did you mean expand?");
    assert_answer("Gamma(x)\r",
                  "Gamma(x)\nnote: Gamma is an undefined function; did you mean gamma?\n");
    assert_answer("expnad(x) = x; expnad(f(y))\r", "f(y)\n");
    const char *help = terminal_enter(&terminal, "help\r");
    assert_has(help, "expand");
    assert_has(help, ":threads");
    assert_has(terminal_enter(&terminal, "?nterms\r"), "nterms(");
    assert_has(terminal_enter(&terminal, "help(nterm\t\r"), "nterms(");
    ck_assert_int_eq(terminal_end(&terminal, CTRL_D), 0);
}
END_TEST

/* ---- History ---- */

START_TEST(history_is_shared_and_private)
{
    terminal_t terminal = terminal_prompt("");
    terminal_t other = terminal_prompt("");
    assert_answer("x+2*y\r", "x + 2*y\n");
    terminal_enter(&other, "[\"a\\nb\", # why\r");
    terminal_enter(&other, "2]\r");
    assert_answer("x+2*z\r", "x + 2*z\n");
    assert_answer(UP "\r", "x + 2*z\n");
    kill(other.process, SIGKILL);
    ck_assert_int_eq(terminal_end(&other, ""), 128 + SIGKILL);
    ck_assert_int_eq(terminal_end(&terminal, CTRL_D), 0);
    ck_assert_str_eq(contents(".local/state/may/history"),
                     "x+2*y\n[\"a\\\\nb\", # why\\n2]\nx+2*z\n");
    struct stat status;
    ck_assert(stat(in_home(".local/state/may/history"), &status) == 0 && !(status.st_mode & 077));
    ck_assert(stat(in_home(".local/state/may"), &status) == 0 && !(status.st_mode & 077));

    terminal = terminal_prompt("");
    assert_answer(UP UP "\r", "[\"a\\nb\", 2]\n");
    assert_answer(CTRL_R "+2*" CTRL_R "\r", "x + 2*y\n");
    assert_answer(CTRL_R "2*zq\177" LEFT "3*\r", "x + 6*z\n");
    assert_answer(CTRL_R "why\0075\r", "5\n");
    terminal_type(&terminal, CTRL_R "absent");
    terminal_await(&terminal, "not found");
    assert_answer(CTRL_C, "");
    assert_answer("6\r", "6\n");
    ck_assert_int_eq(terminal_end(&terminal, CTRL_D), 0);
}
END_TEST

START_TEST(history_is_trimmed_or_done_without)
{
    setenv("XDG_STATE_HOME", home, 1);
    ck_assert_int_eq(mkdir(in_home("may"), 0700), 0);
    FILE *file = fopen(in_home("may/history"), "w");
    for (int i = 1; i <= 25000; i++) {
        fprintf(file, i < 25000 ? "%d\n" : "%d\303", i);
    }
    fclose(file);
    terminal_t terminal = terminal_prompt("");
    assert_answer(UP UP "\r", "24998\n");
    ck_assert_int_eq(terminal_end(&terminal, CTRL_D), 0);
    ck_assert_mem_eq(contents("may/history"), "15001\n", 6);
    assert_has(contents("may/history"), "\n25000\303\n24998\n");

    setenv("XDG_STATE_HOME", in_home("may/history"), 1);
    terminal = terminal_prompt("");
    assert_has(terminal.piece, "history is not being saved");
    assert_answer("1 + 1\r", "2\n");
    ck_assert_int_eq(terminal_end(&terminal, CTRL_D), 0);
}
END_TEST

/* ---- Stopping ---- */

static void interrupt(terminal_t *terminal)
{
    terminal_type(terminal, CTRL_C);
    terminal_await(terminal, "error: interrupted");
    terminal_await(terminal, READING);
}

START_TEST(control_c_keeps_the_variables)
{
    terminal_t terminal = terminal_prompt("-j 3");
    assert_answer("a = 5; f(x) = x + a\r", "");
    terminal_type(&terminal, "b = 6; 6*7; a = " OWN_WORK "; b = 0\r");
    terminal_await(&terminal, "42\n");
    interrupt(&terminal);
    assert_answer("[%, f(b)]\r", "[42, 11]\n");

    /* It takes gigabytes to print this. */
    assert_answer("g(x) = h(x, x); c = g(g(g(g(g(g(x)))))); d(y) = subs(c, x, y)\r", "");
    terminal_type(&terminal, ":full d(d(d(d(c))))\r");
    terminal_await(&terminal, "h(x, x), h(x, x)");
    interrupt(&terminal);

    terminal_type(&terminal, "b = 7; a = " FLINT_WORK "\r");
    terminal_await(&terminal, "\rworking: ");
    interrupt(&terminal);
    assert_answer("f(b)\r", "12\n");
    ck_assert_int_eq(terminal_end(&terminal, CTRL_D), 0);
}
END_TEST

START_TEST(a_timeout_stops_one_entry)
{
    terminal_t terminal = terminal_prompt("-e 'a = 5' -");
    assert_answer(":timeout 0.02\r", "timeout     0.02 s\n");
    assert_has(terminal_enter(&terminal, "a = " OWN_WORK "\r"), "time limit of 0.02 s");
    assert_answer(":timeout off\r", "timeout     off\n");
    assert_answer("a\r", "5\n");
    ck_assert_int_eq(terminal_end(&terminal, CTRL_D), 0);
}
END_TEST

START_TEST(signals_end_a_script_and_restore_the_terminal)
{
    terminal_t terminal = terminal_start("exec ./may -e '6*7; " OWN_WORK "'");
    terminal_await(&terminal, "42\n");
    terminal_type(&terminal, CTRL_C);
    terminal_await(&terminal, "interrupted");
    ck_assert_int_eq(terminal_end(&terminal, ""), 128 + SIGINT);

    terminal = terminal_prompt("");
    struct termios modes;
    ck_assert(tcgetattr(terminal.master, &modes) == 0 && !(modes.c_lflag & ICANON));
    kill(terminal.process, SIGTERM);
    terminal_await(&terminal, READ);
    ck_assert(tcgetattr(terminal.master, &modes) == 0 && (modes.c_lflag & ICANON));
    ck_assert_int_eq(terminal_end(&terminal, ""), 128 + SIGTERM);
}
END_TEST

/* ---- Output ---- */

START_TEST(abbreviation_is_for_the_prompt_on_a_terminal)
{
    terminal_t terminal = terminal_prompt("");
    const char *brief = terminal_enter(&terminal, "sum(x^k, k, 0, 999)\r");
    assert_has(brief, " terms> + 1\n1000 terms");
    assert_lacks(brief, "x^500 ");
    assert_has(terminal_enter(&terminal, ":full\r"), "x^500 ");
    ck_assert_int_eq(terminal_end(&terminal, CTRL_D), 0);

    terminal = terminal_start("exec ./may -e 'sum(x^k, k, 0, 999)'");
    assert_has(terminal_await(&terminal, "\n"), "x^500 ");
    ck_assert_int_eq(terminal_end(&terminal, ""), 0);

    terminal = terminal_prompt(">\"$HOME/out\"");
    assert_answer("sum(x^k, k, 0, 999)\r", "");
    ck_assert_int_eq(terminal_end(&terminal, CTRL_D), 0);
    assert_has(contents("out"), "x^500 ");
    assert_lacks(contents("out"), "may");

    terminal = terminal_prompt(">/dev/full");
    assert_has(terminal_enter(&terminal, "1\r"), "cannot write");
    ck_assert_int_eq(terminal_end(&terminal, CTRL_D), 0);
}
END_TEST

START_TEST(results_have_numbers_and_matrices_rows)
{
    terminal_t terminal = terminal_prompt("");
    assert_shown("a = 2; x + a; print(7); 1/0\r",
                 "%1 = x + 2\n7\nerror: division by zero\n  a = 2; x + a; print(7); 1/0\n          "
                 "                 ^\n");
    assert_shown("[[1, -x], [漢/10, y = 2]]\r", "%2 = [[    1,    -x],\n      [漢/10, y = 2]]\n");
    assert_has(terminal_enter(&terminal, "help\r"), "for k in 1..n");
    assert_shown("[%1, %[1, 2]]; [[1], [2, 3]]\r", "%3 = [x + 2, -x]\n%4 = [[1], [2, 3]]\n");
    assert_shown(":full %2\r", "%5 = [[1, -x], [漢/10, y = 2]]\n");
    assert_shown("\"a\\nb\"\r", "%6 =\na\nb\n");
    assert_has(terminal_enter(&terminal, "[[1, 10^60], [10^60, 1]]\r"), "00],\n      [100");
    assert_has(terminal_enter(&terminal, "%8\r"), "error: ");
    assert_shown(":forget\r", "");
    assert_shown("5\r", "%1 = 5\n");
    ck_assert_int_eq(terminal_end(&terminal, CTRL_D), 0);

    terminal = terminal_prompt(">\"$HOME/out\"");
    assert_answer("[[1], [2]]\r", "");
    ck_assert_int_eq(terminal_end(&terminal, CTRL_D), 0);
    ck_assert_str_eq(contents("out"), "[[1], [2]]\n");
}
END_TEST

START_TEST(settings)
{
    terminal_t terminal = terminal_prompt("--max-memory 1.5G");
    assert_answer(":threads 3\r", "threads     3\n");
    assert_has(terminal_enter(&terminal, ":threads 0\r"), "from 1 to 1024");
    assert_has(terminal_enter(&terminal, ":device gpu\r"), "auto, cpu");
    assert_has(terminal_enter(&terminal, ":nonsense\r"), ":help");
    assert_answer(":device cpu\r", "device      cpu\n");
    assert_answer(":precision 20 digits\r", "precision   68 bits (20 digits)\n");
    assert_has(terminal_enter(&terminal, "1.0/3\r"), "0.33333333333333333333");
    assert_answer(":timing on\r", "timing      on\n");
    assert_has(terminal_enter(&terminal, "1\r"), "1\ntime ");
    assert_answer(":settings\r", "threads     3\ndevice      cpu\nprecision   68 bits (20 digits)\n"
                                 "timeout     off\nmax-memory  1.5G\ntiming      on\n"
                                 "from        may\nto          may\n");
    assert_has(terminal_enter(&terminal, ":stats\r"), "steals: ");
    ck_assert_int_eq(terminal_end(&terminal, CTRL_D), 0);
}
END_TEST

START_TEST(colour)
{
    static const char *const commands[] = {"NO_COLOR= exec ./may", "exec ./may",
                                           "NO_COLOR= TERM=dumb exec ./may"};
    terminal_t terminal = terminal_start(commands[_i]);
    terminal_await(&terminal, "> ");
    terminal_type(&terminal, "1/0\r");
    terminal_await(&terminal, "division by zero");
    terminal_await(&terminal, "> ");
    check_part(terminal.output, "\033[0m", _i == 0);
    check_part(terminal.output, "\033", _i != 2);
    ck_assert_int_eq(terminal_end(&terminal, CTRL_D), 0);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_checked_fixture(tests, make_home, remove_home);
    tcase_add_loop_test(tests, editing, 0, 3);
    tcase_add_test(tests, completion_and_hints);
    tcase_add_test(tests, history_is_shared_and_private);
    tcase_add_test(tests, history_is_trimmed_or_done_without);
    tcase_add_test(tests, control_c_keeps_the_variables);
    tcase_add_test(tests, a_timeout_stops_one_entry);
    tcase_add_test(tests, signals_end_a_script_and_restore_the_terminal);
    tcase_add_test(tests, abbreviation_is_for_the_prompt_on_a_terminal);
    tcase_add_test(tests, results_have_numbers_and_matrices_rows);
    tcase_add_test(tests, settings);
    tcase_add_loop_test(tests, colour, 0, 3);
}
