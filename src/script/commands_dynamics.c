/* The commands on differential equations, recurrences and transforms. */
#include "basic/basic.h"
#include "script/modular.h"

MAY_COMMAND(dsolve)
{
    uint64_t order = 0;
    if (count == 2) {
        return may_dsolve(x[0], x[1]);
    }
    if (!may_script_is_option(x[2], "order")) {
        return may_refuse("the option of dsolve is order = n", x[2]);
    }
    return may_script_read_natural(&order, x[2]->child[1], "the order of a series")
               ? may_dsolve_series(x[0], x[1], order)
               : NULL;
}

MAY_COMMAND(rsolve)
{
    return may_rsolve(x[0], x[1]);
}

MAY_COMMAND(laplace)
{
    return may_laplace(x[0], x[1], x[2]);
}

MAY_COMMAND(ilaplace)
{
    return may_ilaplace(x[0], x[1], x[2]);
}

MAY_COMMAND(fourier)
{
    return may_fourier(x[0], x[1], x[2]);
}

MAY_COMMAND(ifourier)
{
    return may_ifourier(x[0], x[1], x[2]);
}

/* clang-format off */
const may_command_t may_script_dynamics_commands[] = {
    {"dsolve", "dsolve(e or [equations and conditions], y(x) or [...][, order = n])", 2, 3, run_dsolve,
     "The list of all solutions of a differential equation or a system, or of their series.",
     {"dsolve([diff(y(t), t) = y(t), y(0) = 2], y(t))", "[y(t) = 2*exp(t)]"}, {MAY_YIELDS, 0}},
    {"fourier", "fourier(e, t, w)", 3, 3, run_fourier,
     "The integral of e*exp(-I*w*t) over all t, also as a distribution.",
     {"fourier(exp(-abs(t)), t, w)", "2/(w^2 + 1)"}, {MAY_YIELDS | MAY_BINDS, 1}},
    {"ifourier", "ifourier(e, w, t)", 3, 3, run_ifourier,
     "The inverse of fourier.",
     {"ifourier(1, w, t)", "dirac(t)"}, {MAY_YIELDS | MAY_BINDS, 1}},
    {"ilaplace", "ilaplace(e, s, t)", 3, 3, run_ilaplace,
     "The inverse of laplace, for t > 0.",
     {"ilaplace(1/(s*(s + 1)), s, t)", "1 - exp(-t)"}, {MAY_YIELDS | MAY_BINDS, 1}},
    {"laplace", "laplace(e, t, s)", 3, 3, run_laplace,
     "The integral of e*exp(-s*t) from 0 to inf, for a large real part of s.",
     {"laplace(sin(w*t), t, s)", "w/(s^2 + w^2)"}, {MAY_YIELDS | MAY_BINDS, 1}},
    {"rsolve", "rsolve(e or [equation and conditions], a(n))", 2, 2, run_rsolve,
     "The list of the solutions of a linear recurrence.",
     {"rsolve([a(n + 1) = 2*a(n) + 1, a(0) = 0], a(n))", "[a(n) = 2^n - 1]"}, {MAY_YIELDS, 0}},
    {.name = NULL}};
/* clang-format on */
