/* The formulas of records, by recursive descent. They have natural numbers, + - * / ^, brackets,
 * calls, pi, I, inf, the letters of the usage, < and >, & for "and", and piecewise. Of a list a, #a
 * is the length, $a the sum, @a the product, and 'a has each item raised by 1. The texts are the
 * library's own, and the tests evaluate them all, so none is checked here. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "expr/assume/facts.h"
#include "expr/condition/condition.h"
#include "expr/form/items.h"

typedef struct {
    const char *next;
    const char *parameters;
    const may_t *arguments;
    may_letter_t *letter;
    void *data;
} formula_t;

static may_t condition(formula_t *formula);

static bool take(formula_t *formula, char sign)
{
    formula->next += *formula->next == ' ';
    const bool found = *formula->next == sign;
    formula->next += found;
    return found;
}

static may_t letter_value(const formula_t *formula, char letter, size_t count,
                          const may_t *arguments)
{
    return formula->letter != NULL ? formula->letter(letter, count, arguments, formula->data)
                                   : NULL;
}

static may_t call(formula_t *formula, const char *name, size_t length)
{
    may_t arguments[MAY_MOST_ARGUMENTS] = {NULL};
    size_t count = 0;
    do {
        arguments[count++] = condition(formula);
    } while (take(formula, ','));
    take(formula, ')');
    if (length == 1) {
        return letter_value(formula, *name, count, arguments);
    }
    const may_function_id_t id = may_overload_of(may_find_function(name, length), count);
    return id != MAY_FUNCTION_COUNT ? may_apply(id, arguments) : may_piecewise(count, arguments);
}

static may_t raised(may_t item, void *unused)
{
    (void)unused;
    return may_add(item, MAY_ONE);
}

static may_t of_list(char sign, may_t list)
{
    if (list == NULL) {
        return NULL;
    }
    if (sign == '#' || sign == '\'') {
        return sign == '#' ? MAY_SMALL(may_nops(list)) : may_map_items(list, raised, NULL);
    }
    return (sign == '$' ? may_add_all : may_mul_all)(list->count, list->child);
}

static may_t atom(formula_t *formula)
{
    for (const char *sign = "#$@'"; !isalnum((unsigned char)*formula->next) && *sign != '\0';
         sign++) {
        if (take(formula, *sign)) {
            return of_list(*sign, atom(formula));
        }
    }
    if (take(formula, '(')) {
        const may_t inner = condition(formula);
        take(formula, ')');
        return inner;
    }
    const char *name = formula->next;
    if (*name >= '0' && *name <= '9') {
        formula->next += strspn(name, "0123456789");
        return MAY_SMALL(strtol(name, NULL, 10));
    }
    const size_t length = may_name_length(name, SIZE_MAX);
    formula->next += length;
    if (take(formula, '(')) {
        return call(formula, name, length);
    }
    if (length > 1 || *name == 'I') {
        return may_named_constant(name, length);
    }
    /* The usage has ", " between its letters. */
    const char *place = strchr(formula->parameters, *name);
    return place != NULL ? formula->arguments[(place - formula->parameters) / 3]
                         : letter_value(formula, *name, 0, NULL);
}

static may_t signed_factor(formula_t *formula)
{
    if (take(formula, '-')) {
        return may_neg(signed_factor(formula));
    }
    const may_t base = atom(formula);
    return take(formula, '^') ? may_pow(base, signed_factor(formula)) : base;
}

static may_t term(formula_t *formula)
{
    may_t value = signed_factor(formula);
    for (bool times; (times = take(formula, '*')) || take(formula, '/');) {
        value = (times ? may_mul : may_div)(value, signed_factor(formula));
    }
    return value;
}

static may_t sum(formula_t *formula)
{
    may_t value = term(formula);
    for (bool plus; (plus = take(formula, '+')) || take(formula, '-');) {
        value = (plus ? may_add : may_sub)(value, term(formula));
    }
    return value;
}

static may_t condition(formula_t *formula)
{
    may_t value = sum(formula);
    const bool less = take(formula, '<');
    if (less || take(formula, '>')) {
        value = may_relation(value, less ? MAY_LESS : MAY_GREATER, sum(formula));
    }
    return take(formula, '&') ? may_and(value, condition(formula)) : value;
}

may_t may_formula_with(const may_function_t *function, const char *text, const may_t *arguments,
                       may_letter_t *letter, void *data)
{
    if (text == NULL) {
        return MAY_STAYS;
    }
    formula_t formula = {text, strchr(function->usage, '(') + 1, arguments, letter, data};
    const may_t value = condition(&formula);
    MAY_ASSERT(*formula.next == '\0');
    return value;
}

may_t may_formula(const may_function_t *function, const char *text, const may_t *arguments)
{
    return may_formula_with(function, text, arguments, NULL, NULL);
}

bool may_order_admits(may_t call, const char *when)
{
    return when == NULL || may_proved(may_formula_at(call, when), MAY_IS_INTEGER | MAY_IS_POSITIVE);
}

may_t may_shifted_call(may_t call, int64_t steps)
{
    const may_function_t *function = may_functions[call->tag];
    may_t arguments[MAY_MOST_ARGUMENTS];
    memcpy(arguments, call->child, call->count * sizeof *arguments);
    may_t value = may_apply_like(call, may_add(may_variable_of(call), MAY_SMALL(steps)));
    for (int64_t j = MAY_MIN(steps, 0); value != NULL && j < MAY_MAX(steps, 0); j++) {
        arguments[may_variable_place(function)] = may_add(may_variable_of(call), MAY_SMALL(j));
        if (function->ratio != NULL) {
            value = (steps > 0 ? may_div
                               : may_mul)(value, may_formula(function, function->ratio, arguments));
        } else {
            value = (steps > 0 ? may_sub : may_add)(
                value, may_formula(function, function->difference, arguments));
        }
    }
    return value;
}
