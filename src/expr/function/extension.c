/* The list of users' definitions, and calls of them. It only grows, so it is read with no lock. */
#include "expr/function/extension.h"

typedef struct entry {
    struct entry *next;
    may_function_t record;
    may_extension_t extension;
    char name[];
} entry_t;

static _Atomic(entry_t *) entries;

static void forget_all(void)
{
    for (entry_t *entry = atomic_exchange(&entries, NULL); entry != NULL;) {
        entry_t *next = entry->next;
        may_free(entry);
        entry = next;
    }
}

static const may_function_t *find(const entry_t *entry, const char *name)
{
    while (entry != NULL && strcmp(entry->name, name) != 0) {
        entry = entry->next;
    }
    return entry != NULL ? &entry->record : NULL;
}

size_t may_extension_count(void)
{
    size_t count = 0;
    for (const entry_t *entry = atomic_load(&entries); entry != NULL; entry = entry->next) {
        count++;
    }
    return count;
}

const may_function_t *may_extension_record(may_t name)
{
    return find(atomic_load(&entries), may_symbol_name(name));
}

static const may_extension_t *definition_of(may_t name)
{
    const may_function_t *record = may_extension_record(name);
    return record != NULL ? record->extension : NULL;
}

const may_extension_t *may_extension_of(may_t call)
{
    return definition_of(call->child[0]);
}

bool may_add_extension(const may_extension_t *extension)
{
    const size_t size = strlen(extension->name) + 1;
    entry_t *entry = may_allocate(1, sizeof *entry + size);
    if (entry == NULL) {
        return false;
    }
    entry->extension = *extension;
    entry->extension.name = memcpy(entry->name, extension->name, size);
    entry->record = (may_function_t){entry->name, "()", .arity = extension->arity,
                                     .traits = MAY_TRAIT_COSTLY, .extension = &entry->extension};
    entry->next = atomic_load(&entries);
    may_at_kernel_end(forget_all);
    while (find(entry->next, entry->name) == NULL) {
        if (atomic_compare_exchange_weak(&entries, &entry->next, entry)) {
            return true;
        }
    }
    may_free(entry);
    return MAY_FAIL(MAY_ERROR_ARGUMENT, "%s is defined already", extension->name);
}

may_t may_stays(void)
{
    return MAY_STAYS;
}

may_t may_extended_call(may_t name, size_t count, const may_t *arguments)
{
    const may_extension_t *extension = definition_of(name);
    if (extension != NULL && count != extension->arity) {
        return may_error_set(MAY_ERROR_ARGUMENT, "%s takes %zu argument%s", extension->name,
                             extension->arity, extension->arity == 1 ? "" : "s");
    }
    may_vector_t children;
    may_vector_init(&children);
    bool going = may_vector_push(&children, name);
    for (size_t i = 0; going && i < count; i++) {
        going = may_vector_push(&children, arguments[i]);
    }
    may_t call = !going ? NULL
                 : extension != NULL && extension->evaluate != NULL
                     ? extension->evaluate(arguments, extension->data)
                     : MAY_STAYS;
    /* Two such calls would be equal, though their O terms need not be. */
    for (size_t i = 0; call == MAY_STAYS && i < count; i++) {
        if (may_is(arguments[i], MAY_NODE_SERIES)) {
            call = may_error_set(MAY_ERROR_ARGUMENT,
                                 "%s cannot take a series; take the series of the call",
                                 may_symbol_name(name));
        }
    }
    if (call == MAY_STAYS) {
        const bool numeric = extension != NULL && extension->enclose != NULL;
        const uint32_t flags = extension != NULL && extension->add != NULL ? MAY_FLAG_OBJECT : 0;
        call = may_intern(&(may_sketch_t){MAY_NODE_CALL, numeric ? MAY_TAG_NUMERIC : 0, flags,
                                          count + 1, children.items, 0, NULL});
        if (call != NULL && numeric && may_has(call, MAY_FLAG_INEXACT)) {
            call = may_extension_float(call);
        }
    }
    may_vector_clear(&children);
    return call;
}
