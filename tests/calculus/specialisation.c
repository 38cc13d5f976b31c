/* Specialisation commutes. A random problem with assumed parameters is solved once with symbols,
 * and then with each small value that they may have. The symbolic result must give the same value
 * there, or none. With MAY_TEST_LONG=n in the environment there are n problems, and MAY_TEST_SEED
 * chooses them. */
#include <stdlib.h>
#include <string.h>

#include "values.h"

/* In a rule, $v is the innermost variable, $p a parameter or an outer variable, $d such a one that
 * is an integer, and any other letter after $ a rule. The alternatives end in |. */
/* NOLINTBEGIN(bugprone-suspicious-missing-comma): a long rule takes several lines. */
static const char *const rules[128] = {
    ['c'] = "1|1|2|2|3|(-1)|(-2)|",
    ['o'] = "0|0|1|2|(-1)|$p|$p|(-$p)|($p + $c)|($p - $p)|",
    ['q'] = "$p|$p|$p|($p + $c)|($p - $p)|2*$p|$c|",
    ['l'] = "$v|$v|($v + $o)|($v + $o)|(2*$v + $o)|($o - $v)|",
    ['r'] = "<|<=|>|>=|==|!=|",
    /* Terms, and their ranges. */
    ['t'] =
        "$v|$l|$l^2|1/$l|1/($l*$l)|2^$v|2^(-$v)|(-1)^$v|(-1)^($d*$v)|$q^$v|2^($q*$v)|$q|"
        "binomial($q, $v)|binomial($q, $l)|binomial($l, $q)|binomial($l, $v)|1/binomial($q, $v)|"
        "$l!|1/$v!|1/$l!|sin($q*$v)|cos(pi*$q*$v/2)|abs($l)|min($v, $q)|"
        "piecewise($l $r $o, $t, $t)|(1/(2^$v - $q) - 1/(2^($v + 1) - $q))|$B|$B|$B|",
    ['T'] = "$t|$t*$t|$t*$t|$t*$t*$t|$t + $t|",
    ['f'] = "$l|$l/(2*$v + 1)|1 + $c/$l|$q^$v|$q|2|piecewise($l $r $o, $l, $c)|$B|",
    ['a'] = "0|0|0|1|1|2|(-1)|$d|(-$d)|2*$d|",
    ['b'] = "$d|$d|$d|$d + 1|$d - 1|2*$d|$d + $d|inf|inf|3|(-1)|",
    /* Integrands. */
    ['i'] = "$v|$l|$v^$q|exp(-$v)|exp(-$q*$v)|exp(-$q*$v^2)|sin($q*$v)|cos($q*$v)|sin($v)|"
            "exp(I*$q*$v)|1/$l|1/$l^2|1/($v^2 + $q^2)|1/(1 + $q^2*$v^2)|$q|log($v)|sqrt($l)|"
            "abs($l)|sign($l)|max($v, $q)|floor($v)|1/(2 + cos($q*$v))|atan($q*$v)|"
            "piecewise($l $r $o, $i, $i)|$B|",
    ['I'] = "$i|$i*$i|$i*$i|$i*$i*$i|$i + $i|",
    ['g'] = "0, 1|0, 1|0, pi|0, pi/2|0, 2*pi|-1, 1|0, inf|0, inf|1, inf|-inf, inf|0, $q|$q, 2|"
            "0, $d*pi|",
    /* What has limits and series. */
    ['x'] = "$v|$l|$l|1/$l|1/$l|1/$v|($q*$v + $o)|1/($q*$v + $o)|$v^$q|sin($q*$v)|1/sin($q*$v)|"
            "sin(pi*$l)|gamma($l)|1/gamma($l)|tan($v + pi*$q/2)|exp($q*$v)|(exp($q*$v) - 1)|"
            "log($l)|sqrt($v^2 + $q^2)|abs($l)|atan($q*$v)|floor($l)|(1 + $q/$v)^$v|"
            "polygamma(0, $l)|zeta($l)|($q^$v - 1)|piecewise($l $r $o, $x, $x)|$B|",
    ['X'] = "$x|$x*$x|$x*$x|$x*$x*$x|$x - $x|",
    ['z'] = "0|0|0, 1|0, -1|inf|inf|-inf|1|$o|$o, 1|",
    ['y'] = "0|0|0|1|inf|$o|",
    /* Equations. */
    ['e'] = "$q*$v + $o|$q*$v^2 + $o*$v + $o|$l/$l - $q|$l*$l/$l|exp($q*$v) - $q|sqrt($l) - $q|"};

/* NOLINTEND(bugprone-suspicious-missing-comma) */

static const struct {
    const char *opening;
    const char *body;
    const char *place;
    bool discrete;
} binders[] = {{"sum(", "$T", "$a, $b", true},    {"sum(", "$T", "$a, $b", true},
               {"sum(", "$T", "$a, $b", true},    {"product(", "$f", "$a, $b", true},
               {"integrate(", "$I", "$g", false}, {"integrate(", "$I", "$g", false},
               {"limit(", "$X", "$z", false},     {"limit(", "$X", "$z", false},
               {"series(", "$X", "$y, 2", false}, {"solve(", "$e", "", false}};

enum {
    NESTING = 8, /* of the binders, those that may stand in another */
    DEEPEST = 3,
    PARAMETERS = 3,
    LONGEST = 1024
};

/* The assumption, and the values to try. A continuous parameter gets its ends and a generic one. */
typedef struct {
    const char *assumption;
    const char *values[7];
} domain_t;

static const domain_t integers[] = {{"assume(@, integer)", {"0", "1", "-1", "2", "-2", "3"}},
                                    {"assume(@, integer, positive)", {"1", "2", "3", "5"}},
                                    {"assume(@, integer, nonnegative)", {"0", "1", "2", "4"}},
                                    {"assume(@, odd)", {"1", "-1", "3", "-3"}},
                                    {"assume(@, even)", {"0", "2", "-2", "4"}},
                                    {"assume(-1 <= @ <= 9, integer)", {"-1", "0", "1", "2"}}};
static const domain_t reals[] = {{"assume(@, nonnegative)", {"0", "17/13"}},
                                 {"assume(@, nonpositive)", {"0", "-5/13"}},
                                 {"assume(0 <= @ <= 1)", {"0", "1", "5/13"}},
                                 {"assume(@ >= 1)", {"1", "31/13"}},
                                 {"assume(@, real)", {"-17/13", "5/13"}}};
static const char names[] = "nma";

typedef struct {
    uint64_t seed;
    char text[LONGEST];
    size_t length;
    char variables[DEEPEST]; /* i, j and k are indexes */
    size_t depth;
    bool nested;
    bool used[PARAMETERS];
    char ranges[LONGEST]; /* the condition that no range of parameters alone is empty */
} problem_t;

static void put(problem_t *problem, const char *text, size_t length)
{
    length = MAY_MIN(length, LONGEST - 1 - problem->length);
    memcpy(problem->text + problem->length, text, length);
    problem->text[problem->length += length] = '\0';
}

static void put_rule(problem_t *problem, const char *rule, size_t outer);

static void put_binder(problem_t *problem)
{
    if (problem->depth == DEEPEST) {
        put(problem, "2", 1);
        return;
    }
    const size_t outer = problem->depth;
    problem->nested |= outer > 0;
    const size_t which = test_below(&problem->seed, outer > 0 ? NESTING : MAY_COUNT(binders));
    const char variable = (binders[which].discrete ? "kji" : "xyz")[outer];
    problem->variables[problem->depth++] = variable;
    put_rule(problem, binders[which].opening, outer);
    put_rule(problem, binders[which].body, outer);
    put_rule(problem, *binders[which].place != '\0' ? ", $v, " : ", $v", outer);
    const char *place = problem->text + problem->length;
    put_rule(problem, binders[which].place, outer);
    const char *comma = strchr(place, ',');
    if (binders[which].discrete && comma != NULL && strpbrk(place, "kj") == NULL) {
        const size_t used = strlen(problem->ranges);
        snprintf(problem->ranges + used, LONGEST - used, " and %.*s <= %s", (int)(comma - place),
                 place, comma + 1);
    }
    put(problem, ")", 1);
    problem->depth--;
}

static void put_parameter(problem_t *problem, size_t outer, bool discrete)
{
    const char *other = &problem->variables[test_below(&problem->seed, MAY_MAX(outer, 1))];
    if (outer > 0 && test_below(&problem->seed, 3) > 0 && (*other < 'x' || !discrete)) {
        put(problem, other, 1);
        return;
    }
    const size_t which = test_below(&problem->seed, discrete ? 2 : 5) % PARAMETERS;
    problem->used[which] = true;
    put(problem, &names[which], 1);
}

/* Up to the first |. There are `outer` variables around the innermost one. */
static void put_rule(problem_t *problem, const char *rule, size_t outer)
{
    for (; *rule != '\0' && *rule != '|' && problem->length < LONGEST - 1; rule++) {
        if (*rule != '$') {
            put(problem, rule, 1);
        } else if (*++rule == 'v') {
            put(problem, &problem->variables[outer], 1);
        } else if (*rule == 'p' || *rule == 'd') {
            put_parameter(problem, outer, *rule == 'd');
        } else if (*rule == 'B') {
            put_binder(problem);
        } else {
            const char *choice = rules[(size_t)*rule];
            size_t count = 0;
            for (const char *at = choice; *at != '\0'; at++) {
                count += *at == '|';
            }
            for (size_t skipped = test_below(&problem->seed, count); skipped > 0; skipped--) {
                choice = strchr(choice, '|') + 1;
            }
            put_rule(problem, choice, outer);
        }
    }
}

/* ---- Running ---- */

__attribute__((format(printf, 2, 3))) static may_t run(may_script_t script, const char *format, ...)
{
    char text[4 * LONGEST];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    may_error_clear();
    return test_script(script, text);
}

/* MAY_UNKNOWN unless both have a value. */
static may_truth_t agree(may_t a, may_t b)
{
    if (may_holds_binder(a) || may_holds_binder(b)) {
        return MAY_UNKNOWN;
    }
    if (a == b) {
        return MAY_YES;
    }
    if (may_kind(a) == MAY_SERIES && may_kind(b) == MAY_SERIES) {
        a = may_truncate(may_sub(a, b));
        return may_test_zero(a != NULL ? may_simplify(a) : NULL);
    }
    if (may_has(a, MAY_FLAG_INFINITE) || may_has(b, MAY_FLAG_INFINITE)) {
        if (may_has(a, MAY_FLAG_INFINITE) != may_has(b, MAY_FLAG_INFINITE)) {
            return MAY_NO;
        }
        a = may_sign(may_replace(a, may_inf(), MAY_ONE));
        b = may_sign(may_replace(b, may_inf(), MAY_ONE));
    }
    const test_value_t values[] = {value_of(a), value_of(b)};
    if (isnan(creall(values[0] + values[1]))) {
        return MAY_UNKNOWN;
    }
    return cabsl(values[0] - values[1]) <= 1e-9L * (1 + cabsl(values[0])) ? MAY_YES : MAY_NO;
}

/* As sets; a family of roots is not compared. */
static may_truth_t roots_agree(may_t a, may_t b)
{
    if (may_symbols(a) != 0 || may_symbols(b) != 0) {
        return MAY_UNKNOWN;
    }
    for (size_t i = 0; i < a->count + b->count; i++) {
        const may_t root = i < a->count ? a->child[i] : b->child[i - a->count];
        const may_t others = i < a->count ? b : a;
        may_truth_t found = MAY_NO;
        for (size_t j = 0; found == MAY_NO && j < others->count; j++) {
            found = agree(root, others->child[j]);
        }
        if (found != MAY_YES) {
            return found;
        }
    }
    return MAY_YES;
}

typedef struct {
    size_t solved;
    size_t compared;
    size_t wrong;
} tally_t;

static may_truth_t commutes_at(may_script_t general, const problem_t *problem,
                               const char *const values[PARAMETERS], const char *assumptions)
{
    may_script_t script = may_script_new();
    const bool ordered = run(script, "n = %s; m = %s; a = %s; true%s", values[0], values[1],
                             values[2], problem->ranges) == may_boolean(true);
    const may_t after =
        ordered ? run(general, "subs(R, [n = %s, m = %s, a = %s])", values[0], values[1], values[2])
                : NULL;
    const may_t before =
        after != NULL && !may_holds_binder(after) ? run(script, "%s", problem->text) : after;
    may_truth_t same = MAY_UNKNOWN;
    if (after != NULL && before == NULL) {
        /* An inner part without a value may drop out, as 1/x does from 0*(1/x). */
        same = may_error_code() == MAY_ERROR_NO_LIMIT && !problem->nested &&
                       !may_has(after, MAY_FLAG_INFINITE)
                   ? MAY_NO
                   : MAY_UNKNOWN;
    } else if (after != NULL) {
        same = may_list_p(after) ? roots_agree(after, before) : agree(after, before);
    }
    if (same == MAY_NO) {
        fprintf(stderr, "%s%s\n    at %s, %s, %s is %s and not %s\n", assumptions, problem->text,
                values[0], values[1], values[2], before != NULL ? test_text(before) : "no value",
                test_text(after));
    }
    may_script_free(script);
    return same;
}

static void check_problem(tally_t *tally, uint64_t seed)
{
    problem_t problem = {.seed = seed};
    put_binder(&problem);
    const domain_t *domains[PARAMETERS];
    size_t counts[PARAMETERS] = {1, 1, 1};
    char assumptions[256] = "";
    for (size_t i = 0; i < PARAMETERS; i++) {
        domains[i] = i < 2 ? &integers[test_below(&problem.seed, MAY_COUNT(integers))]
                           : &reals[test_below(&problem.seed, MAY_COUNT(reals))];
        if (problem.used[i]) {
            const size_t used = strlen(assumptions);
            snprintf(assumptions + used, sizeof assumptions - used, "%s; ", domains[i]->assumption);
            for (char *at = assumptions; (at = strchr(at, '@')) != NULL;) {
                *at = names[i];
            }
            while (domains[i]->values[counts[i]] != NULL) {
                counts[i]++;
            }
        }
    }
    may_script_t general = may_script_new();
    const may_t result = run(general, "%sR = %s; R", assumptions, problem.text);
    const bool solved = result != NULL && !may_is(result, MAY_NODE_BINDER);
    tally->solved += solved;
    may_truth_t same = MAY_YES;
    for (size_t i = 0; solved && same != MAY_NO && i < counts[0] * counts[1] * counts[2]; i++) {
        const char *const values[] = {domains[0]->values[i % counts[0]],
                                      domains[1]->values[i / counts[0] % counts[1]],
                                      domains[2]->values[i / counts[0] / counts[1]]};
        same = commutes_at(general, &problem, values, assumptions);
        tally->compared += same != MAY_UNKNOWN;
        tally->wrong += same == MAY_NO;
    }
    if (may_budget_check() != MAY_OK) {
        fprintf(stderr, "too slow: %s%s\n", assumptions, problem.text);
    }
    may_script_free(general);
}

START_TEST(specialisation_commutes)
{
    const char *many = getenv("MAY_TEST_LONG");
    const char *chosen = getenv("MAY_TEST_SEED");
    const size_t rounds = many != NULL ? strtoul(many, NULL, 10) : test_rounds(400);
    uint64_t seed = chosen != NULL ? strtoul(chosen, NULL, 10) : 0;
    may_budget_t budget = may_budget_new();
    may_kernel_budget(budget);
    tally_t tally = {0};
    may_mark_t mark;
    may_mark(mark);
    for (size_t i = 0; i < rounds; i++) {
        may_budget_start(budget, many != NULL ? 1.5 : INFINITY);
        check_problem(&tally, test_random(&seed));
        may_release(mark);
    }
    may_kernel_budget(NULL);
    may_budget_free(budget);
    printf("%zu problems, %zu solved, %zu values compared\n", rounds, tally.solved, tally.compared);
    ck_assert_uint_eq(tally.wrong, 0);
    ck_assert_uint_ge(tally.compared, rounds);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, specialisation_commutes);
}
