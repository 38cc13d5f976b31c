/* The commands, from arguments that are values to calls of the C interface. */
#include "script/command.h"

#include "algebra/algebra.h"
#include "expr/function.h"
#include "expr/number.h"

#define COMMAND(name) static may_t run_##name(__attribute__((unused)) size_t count, const may_t *x)

static bool read_natural(uint64_t *out, may_t x, const char *role)
{
    if (!may_integer_p(x) || may_number_sign(x) < 0) {
        return MAY_FAIL(MAY_ERROR_ARGUMENT, "%s is a natural number", role);
    }
    *out = may_is_small(x) ? (uint64_t)may_small_value(x) : UINT64_MAX;
    return true;
}

COMMAND(expand)
{
    return may_expand(x[0]);
}

COMMAND(nterms)
{
    return may_check_operand(x[0]) ? may_set_ui(may_nterms(x[0])) : NULL;
}

COMMAND(subs)
{
    if (count == 3) {
        return may_replace(x[0], x[1], x[2]);
    }
    const size_t rules = may_list_p(x[1]) ? x[1]->count : 1;
    const may_t *equations = may_list_p(x[1]) ? x[1]->child : &x[1];
    may_vector_t sides;
    may_vector_init(&sides);
    bool going = may_vector_reserve(&sides, 2 * rules);
    for (size_t i = 0; going && i < rules; i++) {
        going =
            may_is(equations[i], MAY_NODE_EQUATION) ||
            MAY_FAIL(MAY_ERROR_ARGUMENT, "subs takes a list of equations, as in [x = 1, y = 2]");
        if (going) {
            sides.items[i] = equations[i]->child[0];
            sides.items[rules + i] = equations[i]->child[1];
        }
    }
    const may_t result =
        going ? may_replace_all(x[0], rules, sides.items, sides.items + rules) : NULL;
    may_vector_clear(&sides);
    return result;
}

COMMAND(degree)
{
    return may_degree(x[0], x[1]);
}

COMMAND(coeff)
{
    return may_coeff(x[0], x[1], count == 3 ? x[2] : MAY_ONE);
}

COMMAND(collect)
{
    return may_collect(x[0], x[1]);
}

COMMAND(indets)
{
    return may_indets(x[0]);
}

COMMAND(diff)
{
    uint64_t order = 1;
    return count == 2 || read_natural(&order, x[2], "the order of a derivative")
               ? may_diff_n(x[0], x[1], order)
               : NULL;
}

COMMAND(derivative)
{
    return may_partial(x[0], x[1]);
}

COMMAND(factorial)
{
    return may_factorial(x[0]);
}

COMMAND(sum)
{
    return may_sum(x[0], x[1], x[2], x[3]);
}

COMMAND(product)
{
    return may_product(x[0], x[1], x[2], x[3]);
}

COMMAND(rootof)
{
    uint64_t degree = 0;
    uint64_t index = 0;
    return read_natural(&degree, x[0], "the degree of a ROOTOF") &&
                   (count == 3 || read_natural(&index, x[3], "the index of a ROOTOF"))
               ? may_rootof(degree, x[1], x[2], count == 4 && index == 0 ? UINT64_MAX : index)
               : NULL;
}

COMMAND(nroots)
{
    const may_t symbols = count == 1 ? may_indets(x[0]) : NULL;
    if (count == 1 && may_nops(symbols) != 1) {
        return symbols == NULL ? NULL
                               : may_error_set(MAY_ERROR_ARGUMENT,
                                               "nroots(p) needs p to have exactly one symbol");
    }
    uint64_t digits = 0;
    if (count == 3 && !read_natural(&digits, x[2], "the number of digits")) {
        return NULL;
    }
    if (count == 3 && (digits < 1 || digits > 1000000)) {
        return may_error_set(MAY_ERROR_LIMIT, "nroots gives from 1 to 10^6 digits");
    }
    const mpfr_prec_t earlier =
        may_kernel_prec(count == 3 ? (mpfr_prec_t)digits * 3322 / 1000 + 2 : 0);
    const may_t roots = may_nroots(x[0], count == 1 ? may_op(symbols, 0) : x[1]);
    may_kernel_prec(earlier);
    return roots;
}

COMMAND(ccode)
{
    const char *name = count > 2 ? may_get_text(x[2]) : "f";
    const char *domain = count > 3 ? may_get_text(x[3]) : "real";
    if (name == NULL || domain == NULL) {
        return NULL;
    }
    const bool real = strcmp(domain, "real") == 0;
    if (!real && strcmp(domain, "complex") != 0) {
        return may_error_set(MAY_ERROR_ARGUMENT, "the numbers are \"real\" or \"complex\"");
    }
    return may_ccode(x[0], count > 1 ? x[1] : may_indets(x[0]),
                     real ? MAY_REAL_DOUBLES : MAY_COMPLEX_DOUBLES, name);
}

static const may_command_t commands[] = {
    {"ROOTOF", "ROOTOF(n, p, x[, k])", 3, 4, run_rootof, MAY_READ_BOUND, 2},
    {"ccode", "ccode(e[, variables[, \"name\"[, \"complex\"]]])", 1, 4, run_ccode, MAY_READ_PLAINLY,
     0},
    {"coeff", "coeff(e, x[, n])", 2, 3, run_coeff, MAY_READ_PLAINLY, 0},
    {"collect", "collect(e, x)", 2, 2, run_collect, MAY_READ_PLAINLY, 0},
    {"degree", "degree(e, x)", 2, 2, run_degree, MAY_READ_PLAINLY, 0},
    {"derivative", "derivative(f(a, b), [m, n])", 2, 2, run_derivative, MAY_READ_PLAINLY, 0},
    {"diff", "diff(e, x[, n])", 2, 3, run_diff, MAY_READ_AT_POINT, 1},
    {"expand", "expand(e)", 1, 1, run_expand, MAY_READ_PLAINLY, 0},
    {"factorial", "factorial(n)", 1, 1, run_factorial, MAY_READ_PLAINLY, 0},
    {"indets", "indets(e)", 1, 1, run_indets, MAY_READ_PLAINLY, 0},
    {"nroots", "nroots(p[, x[, digits]])", 1, 3, run_nroots, MAY_READ_PLAINLY, 0},
    {"nterms", "nterms(e)", 1, 1, run_nterms, MAY_READ_PLAINLY, 0},
    {"product", "product(e, k, a, b)", 4, 4, run_product, MAY_READ_MULTIPLIED, 1},
    {"subs", "subs(e, old, new) or subs(e, [x = a, y = b])", 2, 3, run_subs, MAY_READ_PLAINLY, 0},
    {"sum", "sum(e, k, a, b)", 4, 4, run_sum, MAY_READ_SUMMED, 1},
};

const may_command_t *may_find_command(const char *name)
{
    for (size_t i = 0; i < MAY_COUNT(commands); i++) {
        if (commands[i].name[0] == name[0] && strcmp(commands[i].name, name) == 0) {
            return &commands[i];
        }
    }
    return NULL;
}

bool may_check_arity(const may_command_t *command, size_t count)
{
    return (count >= command->fewest && count <= command->most) ||
           MAY_FAIL(MAY_ERROR_ARGUMENT, "%s is called as %s", command->name, command->usage);
}

may_t may_call(const char *name, size_t count, const may_t *arguments)
{
    for (size_t i = 0; i < count; i++) {
        if (arguments[i] == NULL) {
            return NULL;
        }
    }
    may_mark_t mark;
    may_mark(mark);
    const may_command_t *command = name != NULL ? may_find_command(name) : NULL;
    if (command == NULL) {
        return may_keep(mark, may_call_symbol(may_set_str(name), count, arguments));
    }
    return may_keep(mark, may_check_arity(command, count) ? command->run(count, arguments) : NULL);
}
