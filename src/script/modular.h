/* Commands that take a last argument `modulus = n`. */
#ifndef MAY_SCRIPT_MODULAR_H
#define MAY_SCRIPT_MODULAR_H

#include <string.h>

#include "script/command.h"

typedef may_t may_script_plain_t(size_t count, const may_t *x);

/* Whether x is an equation name = value. */
static inline bool may_script_is_option(may_t x, const char *name)
{
    return may_is(x, MAY_NODE_EQUATION) && may_symbol_p(x->child[0]) &&
           strcmp(may_symbol_name(x->child[0]), name) == 0;
}

static inline bool may_script_is_modulus(may_t x)
{
    return may_script_is_option(x, "modulus");
}

/* That holds for this command alone. */
MAY_SPECIALISED may_t may_script_under_modulus(may_script_plain_t *command, const char *name,
                                               size_t count, const may_t *x)
{
    const bool takes_two = strcmp(name, "gcd") == 0 || strcmp(name, "lcm") == 0;
    /* The commonest calls need not look for their entry, whose most arguments are at least 2. */
    if (!may_script_is_modulus(x[count - 1]) && (count == 1 || (count == 2 && takes_two))) {
        return command(count, x);
    }
    const may_command_t *entry = may_script_find_command(name);
    if (!may_script_is_modulus(x[count - 1])) {
        return may_script_check_arity(entry, count < entry->most ? count : SIZE_MAX)
                   ? command(count, x)
                   : NULL;
    }
    const may_t previous =
        may_script_check_arity(entry, count - 1) ? may_kernel_intmod(x[count - 1]->child[1]) : NULL;
    const may_t result = previous != NULL ? command(count - 1, x) : NULL;
    may_kernel_intmod(previous);
    return result;
}

#define MAY_MODULAR_COMMAND(name, call)                                             \
    static may_t plain_##name(__attribute__((unused)) size_t count, const may_t *x) \
    {                                                                               \
        return call;                                                                \
    }                                                                               \
    MAY_COMMAND(name)                                                               \
    {                                                                               \
        return may_script_under_modulus(plain_##name, #name, count, x);             \
    }

#endif
