/* The commands that compile an expression. */
#include <string.h>

#include "script/command.h"

typedef struct {
    may_t variables;
    const char *name; /* NULL for one expression */
    may_domain_t domain;
    may_optimise_t optimise;
} request_t;

static bool read_option(request_t *request, const char *option, bool named)
{
    if (strcmp(option, "real") == 0 || strcmp(option, "complex") == 0) {
        request->domain = option[0] == 'r' ? MAY_REAL_DOUBLES : MAY_COMPLEX_DOUBLES;
    } else if (strcmp(option, "thorough") == 0) {
        request->optimise = MAY_OPTIMISE_THOROUGHLY;
    } else if (strcmp(option, "expression") == 0 && !named) {
        request->name = NULL;
    } else {
        return MAY_FAIL(MAY_ERROR_ARGUMENT,
                        "an option is \"real\" or \"complex\", \"thorough\", or without a name "
                        "\"expression\"; a name comes after the variables");
    }
    return true;
}

/* The options follow the expression, or its variables and a name. */
static bool read_request(request_t *request, size_t count, const may_t *x)
{
    *request = (request_t){NULL, "f", MAY_REAL_DOUBLES, MAY_OPTIMISE_QUICKLY};
    const bool listed = count > 1 && !may_is(x[1], MAY_NODE_TEXT);
    const bool named = listed && count > 2;
    if (named && (request->name = may_get_text(x[2])) == NULL) {
        return false;
    }
    for (size_t i = 1U + listed + named; i < count; i++) {
        const char *option = may_get_text(x[i]);
        if (option == NULL || !read_option(request, option, named)) {
            return false;
        }
    }
    request->variables = listed ? x[1] : may_indets(x[0]);
    return true;
}

static may_t code_in(const char *language, size_t count, const may_t *x)
{
    request_t request;
    if (!read_request(&request, count, x)) {
        return NULL;
    }
    return may_code(x[0], request.variables, request.domain, request.name, language,
                    request.optimise);
}

MAY_COMMAND(ccode)
{
    return code_in("c", count, x);
}

MAY_COMMAND(fcode)
{
    return code_in("fortran", count, x);
}

MAY_COMMAND(opcount)
{
    request_t request;
    if (count > 1 && may_get_text(x[1]) == NULL) {
        return NULL;
    }
    if (!read_request(&request, count, x)) {
        return NULL;
    }
    may_evaluator_t evaluator =
        may_evaluator_new_optimised(x[0], request.variables, request.domain, request.optimise);
    const may_t operations =
        evaluator != NULL ? may_set_ui(may_evaluator_info(evaluator).operations) : NULL;
    may_evaluator_free(evaluator);
    return operations;
}

/* clang-format off */
const may_command_t may_script_code_commands[] = {
    {"ccode", "ccode(e[, variables[, \"name\"]][, options])", 1, 5, run_ccode,
     "A C function for e, a list or a matrix. Options: \"complex\", \"thorough\", \"expression\".",
     {"ccode(x^2 + sin(y))", NULL}, MAY_PLAIN},
    {"fcode", "fcode(e[, variables[, \"name\"]][, options])", 1, 5, run_fcode,
     "The same as ccode, in Fortran.",
     {"fcode(x^3/2, \"expression\")", NULL}, {MAY_YIELDS, 0}},
    {"opcount", "opcount(e[, \"complex\"][, \"thorough\"])", 1, 3, run_opcount,
     "The operations on doubles that the compiled e takes.",
     {"opcount(x^3 + 3*x^2 + x)", "4"}, {MAY_YIELDS, 0}},
    {.name = NULL}};
/* clang-format on */
