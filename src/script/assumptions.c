/* A script's assumptions, which reach into its stored values. An index from symbols to the names
 * that may hold them is kept from the first assumption on, so that each costs what it changes. */
#include "expr/assume/facts.h"
#include "script/evaluate.h"

/* Its keys are pinned. A link names a holder, and the next link of the same symbol, from 1. */
struct may_holders {
    may_map_t changed;  /* names that are not in the index yet */
    may_map_t firsts;   /* from a plain symbol to its first link */
    may_vector_t links; /* pairs */
};

static void forget(may_map_t *map)
{
    for (size_t i = 0; i < map->capacity; i++) {
        may_unpin(map->entries[i].key);
    }
    may_map_clear(map);
    may_map_init(map);
}

void may_script_free_holders(may_script_t script)
{
    struct may_holders *holders = script->holders;
    if (holders != NULL) {
        forget(&holders->changed);
        forget(&holders->firsts);
        for (size_t i = 0; i < holders->links.count; i += 2) {
            may_unpin(holders->links.items[i]);
        }
        may_vector_clear(&holders->links);
        may_free(holders);
        script->holders = NULL;
    }
}

bool may_script_note_change(may_script_t script, may_t name)
{
    return script->holders == NULL || may_script_enter(&script->holders->changed, name) != NULL;
}

/* The list of a name's value and of its function's. */
static may_t held_by(may_script_t script, may_t name)
{
    const may_variable_t *variable = may_script_find(&script->values, name);
    const may_defined_t *function = may_script_find(&script->functions, name);
    return may_list(
        2, (const may_t[]){variable != NULL ? may_variable_whole(variable) : MAY_ZERO,
                           function != NULL ? may_script_function_values(function) : MAY_ZERO});
}

static bool add_holder(may_script_t script, may_t name)
{
    struct may_holders *holders = script->holders;
    may_mark_t mark;
    may_mark(mark);
    const may_t symbols = may_indets(held_by(script, name));
    bool added = symbols != NULL;
    for (size_t i = 0; added && i < symbols->count; i++) {
        const may_t plain = may_assume(symbols->child[i], 0);
        may_entry_t *first = plain != NULL ? may_script_enter(&holders->firsts, plain) : NULL;
        if (first != NULL && first->value != 0 &&
            holders->links.items[2 * first->value - 2] == name) {
            continue;
        }
        added = first != NULL && may_vector_reserve(&holders->links, 2) &&
                may_vector_push_pair(&holders->links, may_pin(name), MAY_SMALL(first->value));
        if (added) {
            first->value = holders->links.count / 2;
        }
    }
    may_release(mark);
    return added;
}

static bool add_holders(may_script_t script, const may_map_t *names)
{
    bool added = true;
    for (size_t i = 0; added && i < names->capacity; i++) {
        added = names->entries[i].key == NULL || add_holder(script, names->entries[i].key);
    }
    return added;
}

static bool update_holders(may_script_t script)
{
    bool updated = script->holders != NULL;
    if (!updated && (script->holders = may_allocate(1, sizeof *script->holders)) != NULL) {
        may_map_init(&script->holders->changed);
        may_map_init(&script->holders->firsts);
        may_vector_init(&script->holders->links);
        updated = add_holders(script, &script->values) && add_holders(script, &script->functions);
    }
    if (!updated || !add_holders(script, &script->holders->changed)) {
        may_script_free_holders(script);
        return false;
    }
    forget(&script->holders->changed);
    return true;
}

/* Appends the names that may hold the symbol, each once. */
static bool append_holders(may_vector_t *names, may_map_t *seen, const struct may_holders *holders,
                           may_t plain)
{
    const may_entry_t *first = may_map_find(&holders->firsts, plain);
    for (size_t link = first != NULL ? first->value : 0; link != 0;
         link = (size_t)may_small_value(holders->links.items[2 * link - 1])) {
        const may_t name = holders->links.items[2 * link - 2];
        if (may_map_find(seen, name) == NULL &&
            (may_map_enter(seen, name) == NULL || !may_vector_push(names, name))) {
            return false;
        }
    }
    return true;
}

/* The way leads through the plain symbols, since the old and the new assumptions may disagree. */
static may_t with_new_symbols(may_t x, const may_vector_t twins[3])
{
    const size_t count = twins[0].count;
    if (memcmp(twins[0].items, twins[1].items, count * sizeof(may_t)) != 0) {
        x = may_replace_all(x, count, twins[0].items, twins[1].items);
    }
    return may_replace_all(x, count, twins[1].items, twins[2].items);
}

static bool renew(may_script_t script, may_t name, may_t held)
{
    if (may_script_find(&script->values, name) != NULL &&
        !may_script_assign(script, name, held->child[0])) {
        return false;
    }
    may_entry_t *entry = may_map_find(&script->functions, name);
    may_defined_t *function =
        entry != NULL
            ? may_script_copy_function((const may_defined_t *)entry->value, held->child[1])
            : NULL;
    if (function != NULL) {
        pthread_mutex_lock(&script->lock);
        may_script_free_function((may_defined_t *)entry->value);
        entry->value = (uintptr_t)function;
        pthread_mutex_unlock(&script->lock);
    }
    return entry == NULL || function != NULL;
}

static bool set_twin(may_script_t script, may_t plain, may_t twin)
{
    pthread_mutex_lock(&script->lock);
    may_entry_t *entry = may_pin(twin) != NULL ? may_script_enter(&script->assumed, plain) : NULL;
    may_unpin(entry != NULL ? (may_t)entry->value : NULL);
    if (entry != NULL) {
        entry->value = (uintptr_t)twin;
    }
    pthread_mutex_unlock(&script->lock);
    return entry != NULL;
}

/* All values are made before any is stored, so a value that goes against an assumption changes
 * nothing. The vectors have the old, the plain and the new symbols. */
static bool change_symbols(may_script_t script, const may_vector_t twins[3],
                           const may_vector_t *names)
{
    may_builder_t list = may_builder_start(MAY_LIST);
    for (size_t i = 0; i < names->count; i++) {
        may_builder_push(list, held_by(script, names->items[i]));
    }
    may_builder_push(list, script->last != NULL ? script->last : MAY_ZERO);
    const may_t values = with_new_symbols(may_builder_finish(list), twins);
    bool done = values != NULL && may_poll() && may_pin(values->child[names->count]) != NULL;
    if (done) {
        pthread_mutex_lock(&script->lock);
        may_unpin(script->last != NULL ? script->last : values->child[names->count]);
        script->last = script->last != NULL ? values->child[names->count] : NULL;
        pthread_mutex_unlock(&script->lock);
    }
    for (size_t i = 0; done && i < names->count; i++) {
        done = renew(script, names->items[i], values->child[i]);
    }
    for (size_t i = 0; done && i < twins[0].count; i++) {
        done = set_twin(script, twins[1].items[i], twins[2].items[i]);
    }
    return done;
}

bool may_script_assume(may_script_t script, may_t symbols)
{
    symbols = symbols == NULL || may_list_p(symbols) ? symbols : may_list(1, &symbols);
    may_vector_t twins[3];
    may_vector_t names;
    may_map_t seen;
    for (size_t i = 0; i < 3; i++) {
        may_vector_init(&twins[i]);
    }
    may_vector_init(&names);
    may_map_init(&seen);
    bool done = symbols != NULL && update_holders(script);
    for (size_t i = 0; done && i < symbols->count; i++) {
        const may_t plain = may_assume(symbols->child[i], 0);
        done = may_vector_push(&twins[1], plain) &&
               may_vector_push(&twins[0], may_script_symbol(script, plain)) &&
               may_vector_push(&twins[2], symbols->child[i]) &&
               append_holders(&names, &seen, script->holders, plain);
    }
    done = done && change_symbols(script, twins, &names);
    if (done) {
        forget(&script->holders->changed);
    }
    for (size_t i = 0; i < 3; i++) {
        may_vector_clear(&twins[i]);
    }
    may_vector_clear(&names);
    may_map_clear(&seen);
    return done;
}

may_t may_script_adopt(const struct may_script *script, may_t value)
{
    const may_t symbols = script->assumed.count > 0 ? may_indets(value) : may_list(0, NULL);
    for (size_t i = 0; value != NULL && i < may_nops(symbols); i++) {
        const may_t plain = may_assume(symbols->child[i], 0);
        const may_t own = plain != NULL ? may_script_symbol(script, plain) : NULL;
        if (own == NULL || (own != plain && may_admits(symbols->child[i], own) == MAY_YES)) {
            value = may_replace(value, symbols->child[i], own);
        }
    }
    return symbols != NULL ? value : NULL;
}
