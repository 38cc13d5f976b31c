/* The commands on series and limits. */
#include "calculus/series/series.h"
#include "script/command.h"

enum {
    USUAL_ORDER = 6
};

MAY_COMMAND(series)
{
    return may_series(x[0], x[1], count > 2 ? x[2] : MAY_ZERO,
                      count > 3 ? x[3] : MAY_SMALL(USUAL_ORDER));
}

MAY_COMMAND(taylor)
{
    uint64_t degree = USUAL_ORDER - 1;
    return count < 4 || may_script_read_natural(&degree, x[3], "the degree of a Taylor polynomial")
               ? may_taylor(x[0], x[1], count > 2 ? x[2] : MAY_ZERO, degree)
               : NULL;
}

MAY_COMMAND(truncate)
{
    if (count == 1) {
        return may_truncate(x[0]);
    }
    if (count == 2) {
        return may_error_set(MAY_ERROR_ARGUMENT, "truncate takes a degree after its variables");
    }
    uint64_t degree = 0;
    return may_script_read_natural(&degree, x[2], "the degree of truncate")
               ? may_truncate_degree(x[0], x[1], degree)
               : NULL;
}

MAY_COMMAND(revert)
{
    return may_revert(x[0]);
}

/* The a in a power of x - a, and otherwise 0. */
static may_t shown_point(may_t x, may_t symbol)
{
    const may_t base = may_kind(x) == MAY_POWER ? x->child[0] : x;
    const may_t point = may_sub(symbol, base);
    return point == NULL || !may_occurs(symbol, point) ? point : MAY_ZERO;
}

MAY_COMMAND(order)
{
    const may_t symbols = count == 1 ? may_indets(x[0]) : may_list(1, &x[1]);
    if (!may_check_operand(x[0]) || symbols == NULL) {
        return NULL;
    }
    if (symbols->count != 1) {
        return may_error_set(MAY_ERROR_ARGUMENT, "O(e) needs e to have exactly one symbol; write "
                                                 "O(e, x) or O(e, x, a)");
    }
    const may_t symbol = symbols->child[0];
    return may_expansion_order_term(x[0], symbol, count > 2 ? x[2] : shown_point(x[0], symbol));
}

static bool read_side(may_side_t *side, may_t x)
{
    static const struct {
        const char *name;
        may_side_t side;
    } names[] = {{"-", MAY_FROM_BELOW},     {"+", MAY_FROM_ABOVE},     {"left", MAY_FROM_BELOW},
                 {"right", MAY_FROM_ABOVE}, {"minus", MAY_FROM_BELOW}, {"plus", MAY_FROM_ABOVE},
                 {"below", MAY_FROM_BELOW}, {"above", MAY_FROM_ABOVE}};
    if (x == MAY_ONE || x == MAY_ZERO || x == MAY_MINUS_ONE) {
        *side = (may_side_t)may_small_value(x);
        return true;
    }
    const char *name = may_symbol_p(x)           ? may_get_name(x)
                       : may_kind(x) == MAY_TEXT ? may_get_text(x)
                                                 : "";
    for (size_t i = 0; i < MAY_COUNT(names); i++) {
        if (strcmp(name, names[i].name) == 0) {
            *side = names[i].side;
            return true;
        }
    }
    return MAY_FAIL(MAY_ERROR_ARGUMENT, "the side of a limit is 1 or right, or else -1 or left");
}

MAY_COMMAND(limit)
{
    may_side_t side = MAY_BOTH_SIDES;
    return count < 4 || read_side(&side, x[3]) ? may_limit(x[0], x[1], x[2], side) : NULL;
}

/* clang-format off */
const may_command_t may_script_calculus_commands[] = {
    {"O", "O(e[, x[, a]])", 1, 3, run_order,
     "The terms of a series that are no larger than e as x nears a.",
     {"exp(x) + O(x^3)", "1 + x + x^2/2 + O(x^3)"}, MAY_PLAIN},
    {"limit", "limit(e, x, a[, side])", 3, 4, run_limit,
     "The limit of e as x nears a: from both sides, or from the right (1) or the left (-1).",
     {"limit((1 + 2/n)^n, n, inf)", "exp(2)"}, {MAY_BINDS, 1}},
    {"revert", "revert(s)", 1, 1, run_revert,
     "The series of the inverse function of the series s.",
     {"revert(x + x^2 + O(x^4))", "x - x^2 + 2*x^3 + O(x^4)"}, MAY_PLAIN},
    {"series", "series(e, x[, a[, n]])", 2, 4, run_series,
     "The terms of e below order n (6), in powers of x - a (0), or of 1/x at inf.",
     {"series(1/sin(x), x, 0, 3)", "1/x + x/6 + O(x^3)"}, {MAY_AT_POINT, 1}},
    {"taylor", "taylor(e, x[, a[, n]])", 2, 4, run_taylor,
     "The Taylor polynomial of e at a (0), up to total degree n (5); x and a may be lists.",
     {"taylor(exp(x), x, 0, 2)", "x^2/2 + x + 1"}, {MAY_AT_POINT, 1}},
    {"truncate", "truncate(s) or truncate(p, [x, y], n)", 1, 3, run_truncate,
     "The series s without its O term; or the terms of the polynomial p up to total degree n.",
     {"truncate(series(cos(x), x, 0, 4))", "1 - x^2/2"}, MAY_PLAIN},
    {.name = NULL}};
/* clang-format on */
