/* The values of names, and the symbols that locals bind in them. */
#include "script/scope.h"

#include "basic/basic.h"
#include "expr/assume/facts.h"
#include "expr/form/binding.h"
#include "script/ranks.h"

enum {
    KNOWN_FREE = 1024
};

bool may_scope_holds(may_t x, may_t symbol)
{
    /* The hashes of pairs in which the symbol does not occur. A loop reads one long list often. */
    static _Atomic(uint64_t) known_free[KNOWN_FREE];
    if (x == NULL || !(may_symbols(x) & symbol->symbols) || may_symbol_p(x)) {
        return x == symbol;
    }
    const uint64_t key = x->hash ^ (symbol->hash << 1 | symbol->hash >> 63);
    _Atomic(uint64_t) *slot = &known_free[key % KNOWN_FREE];
    if (atomic_load_explicit(slot, memory_order_relaxed) == key) {
        return false;
    }
    const bool occurs = may_occurs(symbol, x) || !may_poll();
    if (!occurs) {
        atomic_store_explicit(slot, key, memory_order_relaxed);
    }
    return occurs;
}

const may_variable_t *may_scope_variable(may_scope_t *scope, may_t name, const may_scope_t **local)
{
    const struct may_script *script = scope->context->script;
    *local = may_scope_find(scope, name);
    if (*local != NULL) {
        return &(*local)->variable;
    }
    return script != NULL ? may_script_find(&script->values, name) : NULL;
}

/* An inner binding of a symbol hides the outer ones. */
static bool add_binding(may_vector_t sides[2], may_t symbol, may_t value, may_t x)
{
    for (size_t i = 0; i < sides[0].count; i++) {
        if (sides[0].items[i] == symbol) {
            return true;
        }
    }
    return !may_scope_holds(x, symbol) ||
           (may_vector_push(&sides[0], symbol) && may_vector_push(&sides[1], value));
}

static may_t with_bindings(const may_scope_t *scope, const may_scope_t *local, may_t x)
{
    const may_context_t *context = scope->context;
    may_vector_t sides[2];
    may_vector_init(&sides[0]);
    may_vector_init(&sides[1]);
    bool added = true;
    for (; added && scope != local; scope = scope->outer) {
        const may_t value = scope->variable.value;
        if (scope->symbol == NULL || value == NULL ||
            (scope->parameter && (local != NULL || !may_is_operand(value)))) {
            continue;
        }
        added = add_binding(sides,
                            scope->parameter ? may_script_symbol(context->script, scope->symbol)
                                             : scope->symbol,
                            value, x);
    }
    for (const may_chain_t *link = context->aliases; added && local == NULL && link != NULL;
         link = link->outer) {
        added = add_binding(sides, link->item, link->alias, x);
    }
    const bool same = sides[0].count == 0 ||
                      memcmp(sides[0].items, sides[1].items, sides[0].count * sizeof(may_t)) == 0;
    x = !added ? NULL
        : same ? x
               : may_replace_all(x, sides[0].count, sides[0].items, sides[1].items);
    may_vector_clear(&sides[0]);
    may_vector_clear(&sides[1]);
    return x;
}

may_t may_scope_bound(const may_scope_t *scope, const may_scope_t *local, may_t value)
{
    const uint32_t binding = scope->context->aliases != NULL ? UINT32_MAX : scope->binding;
    value = may_script_allows_bands(scope->context) ? value : may_whole(value);
    return value == NULL || scope == local || !(may_symbols(value) & binding)
               ? value
               : with_bindings(scope, local, value);
}

may_t may_scope_value(may_scope_t *scope, may_t name)
{
    const may_scope_t *local;
    const may_variable_t *variable = may_scope_variable(scope, name, &local);
    if (variable != NULL) {
        return may_variable_is_set(variable)
                   ? may_scope_bound(scope, local, may_variable_whole(variable))
                   : may_scope_private(local->context, name);
    }
    const may_t symbol = may_script_symbol(scope->context->script, name);
    const may_chain_t *link = scope->context->aliases;
    while (link != NULL && link->item != symbol) {
        link = link->outer;
    }
    return link != NULL ? link->alias : symbol;
}

may_t may_scope_private(const may_context_t *context, may_t symbol)
{
    char text[96];
    const char *name = may_symbol_name(symbol);
    const size_t length = may_public_length(name);
    const int size = length < 64
                         ? snprintf(text, sizeof text, "%.*s'%u", (int)length, name, context->level)
                         : snprintf(text, sizeof text, "x'%llx'%u",
                                    (unsigned long long)symbol->hash, context->level);
    return may_assume_like(may_symbol(text, (size_t)size), symbol);
}

may_t may_scope_public(may_t symbol, may_t x)
{
    const char *name = may_symbol_name(symbol);
    const may_t plain = may_symbol(name, may_public_length(name));
    const may_t symbols = may_indets(x);
    bool taken = false;
    for (size_t i = 0; i < may_nops(symbols); i++) {
        taken |= may_assume(symbols->child[i], 0) == plain;
    }
    return symbols != NULL ? may_assume_like(taken ? may_fresh_symbol(plain, 0, x) : plain, symbol)
                           : NULL;
}
