/* The list of syntaxes, and searches in their tables. */
#include <strings.h>

#include "exchange/system.h"
#include "expr/function/function.h"
#include "text/print.h"

const may_dialect_hooks_t may_exchange_hooks = {
    may_exchange_token,     may_exchange_skip_comment, may_exchange_name,
    may_exchange_primary,   may_exchange_translate,    may_exchange_put_node,
    may_exchange_put_power, may_exchange_put_call,     may_exchange_put_float};

const may_syntax_t may_exchange_syntaxes[MAY_SYNTAXES] = {{"may", NULL},
                                                          {"sympy", &may_sympy.dialect},
                                                          {"mathematica", &may_mathematica.dialect},
                                                          {"maple", &may_maple.dialect},
                                                          {"maxima", &may_maxima.dialect},
                                                          {"form", &may_form.dialect}};

const may_syntax_t *may_exchange_find(const char *name)
{
    for (size_t i = 0; name != NULL && i < MAY_SYNTAXES; i++) {
        if (strcasecmp(name, may_exchange_syntaxes[i].name) == 0) {
            return &may_exchange_syntaxes[i];
        }
    }
    may_error_set(MAY_ERROR_ARGUMENT, "a syntax is sympy, mathematica, maple, maxima, form or may");
    return NULL;
}

may_status_t may_out_string_in(FILE *file, may_t x, const char *syntax)
{
    const may_syntax_t *found = x != NULL ? may_exchange_find(syntax) : NULL;
    return found != NULL ? may_text_out(file, x, found->dialect) : may_failure();
}

char *may_get_string_in(may_t x, const char *syntax)
{
    const may_syntax_t *found = x != NULL ? may_exchange_find(syntax) : NULL;
    return found != NULL ? may_text_string(x, found->dialect) : NULL;
}

/* ---- Searches ---- */

/* By halving. A space sorts before any letter, as the end of a name does. */
bool may_exchange_among(const char *words, const char *name)
{
    const size_t length = strlen(name);
    for (size_t low = 0, high = words != NULL ? strlen(words) : 0; low < high;) {
        size_t start = low + (high - low) / 2;
        while (start > low && words[start - 1] != ' ') {
            start--;
        }
        const int order = strncmp(words + start, name, length);
        const size_t size = strcspn(words + start, " ");
        if (order == 0 && size == length) {
            return true;
        }
        if (order < 0) {
            low = start + size + 1;
        } else {
            high = start;
        }
    }
    return false;
}

bool may_exchange_takes(const char *own, size_t count)
{
    const may_function_id_t id = may_overload_of(may_find_function(own, strlen(own)), count);
    if (id == MAY_FUNCTION_COUNT) {
        return count == 1;
    }
    return may_has_trait(may_functions[id], MAY_TRAIT_FOLDS) || count == may_functions[id]->arity;
}

const may_row_t *may_exchange_constant(const may_system_t *system, const char *name)
{
    for (const may_row_t *row = system->constants; row->foreign != NULL; row++) {
        if (row->foreign[0] == name[0] && strcmp(row->foreign, name) == 0) {
            return row;
        }
    }
    return NULL;
}

may_t may_exchange_own_constant(const char *name)
{
    return strcmp(name, "EulerGamma") == 0 ? may_euler_gamma()
                                           : may_named_constant(name, strlen(name));
}

const char *may_exchange_known_function(const char *name, size_t count)
{
    for (size_t i = 1; i < MAY_SYNTAXES; i++) {
        const may_system_t *system = may_system_of(may_exchange_syntaxes[i].dialect);
        for (const may_row_t *row = system->rows; row->foreign != NULL; row++) {
            if (row->use & MAY_KNOWN && may_exchange_heads(row->foreign, name) &&
                (count == SIZE_MAX || may_exchange_takes(row->own, count))) {
                return row->own;
            }
        }
    }
    return NULL;
}

const char *may_exchange_known_constant(const char *name)
{
    for (size_t i = 1; name[0] != '\0' && name[1] != '\0' && i < MAY_SYNTAXES; i++) {
        const may_row_t *row =
            may_exchange_constant(may_system_of(may_exchange_syntaxes[i].dialect), name);
        if (row != NULL && row->use & MAY_KNOWN) {
            return row->own;
        }
    }
    return NULL;
}
