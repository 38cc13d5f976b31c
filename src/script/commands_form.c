/* The commands on assumptions, transformations and patterns. */
#include <string.h>

#include "query/query.h"
#include "script/command.h"
#include "script/rules.h"

/* ---- Assumptions ---- */

bool may_script_read_properties(unsigned *out, size_t count, const may_t *names)
{
    static const struct {
        const char *name;
        unsigned property;
    } known[] = {{"complex", 0},
                 {"real", MAY_IS_REAL},
                 {"nonzero", MAY_IS_NONZERO},
                 {"nonnegative", MAY_IS_NONNEGATIVE},
                 {"nonpositive", MAY_IS_NONPOSITIVE},
                 {"positive", MAY_IS_POSITIVE},
                 {"negative", MAY_IS_NEGATIVE},
                 {"rational", MAY_IS_RATIONAL},
                 {"integer", MAY_IS_INTEGER},
                 {"even", MAY_IS_EVEN},
                 {"odd", MAY_IS_ODD}};
    *out = 0;
    for (size_t i = 0; i < count; i++) {
        const char *name = may_symbol_p(names[i]) ? may_symbol_name(names[i]) : "";
        size_t found = 0;
        while (found < MAY_COUNT(known) && strcmp(known[found].name, name) != 0) {
            found++;
        }
        if (found == MAY_COUNT(known)) {
            return MAY_FAIL(MAY_ERROR_ARGUMENT,
                            "a property is complex, real, nonzero, nonnegative, nonpositive, "
                            "positive, negative, rational, integer, even or odd");
        }
        *out |= known[found].property;
    }
    return true;
}

static may_t with_properties(may_t symbol, void *properties)
{
    return may_assume(symbol, *(const unsigned *)properties);
}

/* The list of the symbols in the conditions, each with its range, and these properties too. */
static may_t assume_ranges(size_t count, const may_t *conditions, unsigned properties)
{
    may_t all = may_boolean(true);
    for (size_t i = 0; i < count; i++) {
        all = may_and(all, conditions[i]);
    }
    if (may_is_truth(all, false)) {
        return may_error_set(MAY_ERROR_ARGUMENT, "that never holds, or goes against earlier "
                                                 "assumptions, which assume(x, complex) removes");
    }
    if (properties != 0 && may_is_truth(all, true)) {
        return may_error_set(
            MAY_ERROR_ARGUMENT,
            "that holds already, so it does not say which symbol has the properties");
    }
    const may_t symbols = may_indets(all);
    const bool several = all != NULL && may_is_tagged(all, MAY_NODE_CONNECTIVE, MAY_TAG_AND);
    may_builder_t twins = symbols != NULL ? may_builder_start(MAY_LIST) : NULL;
    for (size_t i = 0; symbols != NULL && i < symbols->count; i++) {
        const may_t symbol = symbols->child[i];
        may_t own = may_boolean(true);
        for (size_t j = 0; j < (several ? all->count : 1); j++) {
            const may_t part = several ? all->child[j] : all;
            own = may_occurs(symbol, part) ? may_and(own, part) : own;
        }
        may_builder_push(twins, may_assume_also(may_assume_that(symbol, own), properties));
    }
    const may_t list = may_builder_finish(twins);
    return may_nops(list) == 1 ? list->child[0] : list;
}

MAY_COMMAND(assume)
{
    size_t conditions = 0;
    while (conditions < count && may_is_condition(x[conditions])) {
        conditions++;
    }
    unsigned properties = 0;
    const size_t subjects = MAY_MAX(conditions, 1);
    if (!may_script_read_properties(&properties, count - subjects, x + subjects)) {
        return NULL;
    }
    if (conditions > 0) {
        return assume_ranges(conditions, x, properties);
    }
    if (count == 1) {
        return may_error_set(MAY_ERROR_ARGUMENT,
                             "assume takes a symbol and properties, or a range such as 0 < a < 1");
    }
    return may_list_p(x[0]) ? may_map(x[0], with_properties, &properties)
                            : may_assume(x[0], properties);
}

MAY_COMMAND(is)
{
    static const char *const answers[] = {
        [MAY_NO] = "false", [MAY_YES] = "true", [MAY_UNKNOWN] = "unknown"};
    if (count == 1) {
        const may_t holds = may_check_condition(x[0]) ? may_simplify(x[0]) : NULL;
        return holds == NULL || may_is(holds, MAY_NODE_TRUTH) ? holds
                                                              : may_set_str(answers[MAY_UNKNOWN]);
    }
    unsigned properties = 0;
    /* Only properties that go together can be assumed, or asked about. */
    return may_check_operand(x[0]) && may_script_read_properties(&properties, count - 1, x + 1) &&
                   may_assume(x[1], properties) != NULL
               ? may_set_str(answers[may_test(x[0], properties)])
               : NULL;
}

/* ---- Patterns ---- */

#define RUN_FORM(name)                               \
    MAY_COMMAND(name)                                \
    {                                                \
        return may_script_run_form(#name, count, x); \
    }

RUN_FORM(match)
RUN_FORM(rewrite)
RUN_FORM(rewriteall)
RUN_FORM(rule)

/* ---- Transformations ---- */

#define RUN(name)                \
    MAY_COMMAND(name)            \
    {                            \
        return may_##name(x[0]); \
    }
#define ENTRY(name, help, input, value)                                            \
    {                                                                              \
#name, #name "(e)", 1, 1, run_##name, help, {input, value }, MAY_COMMUTING \
    }

/* clang-format off */
RUN(simplify) RUN(texpand) RUN(tcollect) RUN(eexpand) RUN(combine) RUN(trig2exp)
RUN(exp2trig) RUN(trig2tan2) RUN(tan2sincos) RUN(sin2tancos) RUN(pow2exp) RUN(exp2pow)
RUN(abs2sign) RUN(sign2abs) RUN(normalsign) RUN(rectform) RUN(sqrtsimp) RUN(unhold)

const may_command_t may_script_form_commands[] = {
    {"assume", "assume(x or [x, ...] or range, property, ...)", 1, 9, run_assume,
     "From here on x has just these properties, such as real; or also a range, as in 0 < x < 1.",
     {"assume(x, positive); sqrt(x^2)", "x"}, MAY_PLAIN},
    {"is", "is(e, property, ...) or is(condition)", 1, 9, run_is,
     "Whether e has the properties, or the condition holds: true, false or unknown.",
     {"is(abs(x) + 1, positive)", "true"}, MAY_PLAIN},
    {"match", "match(e, pattern[, conditions])", 2, 3, run_match,
     "The values of the wildcards, whose names end in _, that make the pattern e; or false.",
     {"match(3*x + y, a_*x + b_, [a_ = number])", "[a_ = 3, b_ = y]"}, MAY_PLAIN},
    {"rewrite", "rewrite(e, rules) or rewrite(e, pattern, replacement[, conditions])", 2, 4,
     run_rewrite, "Replaces each part of e that matches the pattern, or that of one of the rules.",
     {"rewrite(y*f(x)^2, f(a_)^2, g(a_))", "y*g(x)"}, MAY_PLAIN},
    {"rewriteall", "rewriteall(e, rules) or rewriteall(e, pattern, replacement[, conditions])", 2,
     4, run_rewriteall, "Rewrites again and again, until nothing changes.",
     {"rewriteall(J(4), [J(0) = 1, J(n_) = n_*J(n_ - 1)])", "24"}, {MAY_YIELDS, 0}},
    {"rule", "rule(pattern, replacement[, condition]...)", 2, UINT32_MAX, run_rule,
     "A rule that applies where its conditions hold; one without is pattern = replacement.",
     {"rewrite(g(2, 1), rule(g(a_, b_), -g(b_, a_), a_ > b_))", "-g(1, 2)"}, {MAY_YIELDS, 0}},
    ENTRY(simplify, "The shortest form of e that the other transformations lead to.",
          "simplify((sin(x)^2 + cos(x)^2)*(x^2 - 1)/(x - 1))", "x + 1"),
    ENTRY(texpand, "Expands e, with the sines, cosines and tangents of sums and multiples.",
          "texpand(sin(2*x))", "2*sin(x)*cos(x)"),
    ENTRY(tcollect, "Turns products of sines and cosines into sums.",
          "tcollect(sin(x)^2)", "1/2 - cos(2*x)/2"),
    ENTRY(eexpand, "Expands exponents, and takes positive factors out of logarithms.",
          "eexpand(log(4*x))", "log(x) + 2*log(2)"),
    ENTRY(combine, "Joins logarithms, of which at most one is of a number that may not be positive.",
          "combine(log(x) + 2*log(2))", "log(4*x)"),
    ENTRY(trig2exp, "Writes circular and hyperbolic functions as exponentials.",
          "trig2exp(2*cosh(x))", "exp(-x) + exp(x)"),
    ENTRY(exp2trig, "Writes exponentials as circular and hyperbolic functions.",
          "exp2trig(exp(I*x))", "I*sin(x) + cos(x)"),
    ENTRY(trig2tan2, "Writes sines, cosines and tangents in the tangent of the half angle.",
          "trig2tan2(sin(2*x))", "2*tan(x)/(tan(x)^2 + 1)"),
    ENTRY(tan2sincos, "Writes tangents and reciprocal functions in sines and cosines.",
          "tan2sincos(tan(x))", "sin(x)/cos(x)"),
    ENTRY(sin2tancos, "Writes a sine as a tangent times a cosine.",
          "sin2tancos(sin(x))", "cos(x)*tan(x)"),
    ENTRY(pow2exp, "Writes powers as exponentials, unless the exponent is a number.",
          "pow2exp(x^y)", "exp(y*log(x))"),
    ENTRY(exp2pow, "Writes exponentials of multiples of logarithms as powers.",
          "exp2pow(exp(y*log(x)))", "x^y"),
    ENTRY(abs2sign, "Writes abs in terms of sign.",
          "assume(x, real); abs2sign(abs(x))", "x*sign(x)"),
    ENTRY(sign2abs, "Writes sign in terms of abs.",
          "sign2abs(sign(x))", "x/abs(x)"),
    ENTRY(normalsign, "Takes signs out of factors, and spreads abs and sign over products.",
          "normalsign((1 - x)*(x - 1))", "-(x - 1)^2"),
    ENTRY(rectform, "Writes e as its real part plus I times its imaginary part.",
          "rectform(exp(I))", "I*sin(1) + cos(1)"),
    ENTRY(sqrtsimp, "Denests square roots, and clears them from constant denominators.",
          "sqrtsimp(sqrt(3 + 2*sqrt(2)))", "sqrt(2) + 1"),
    ENTRY(unhold, "Removes every hold from e.",
          "unhold(hold(x + 1) - x)", "1"),
    {.name = NULL}};
/* clang-format on */
