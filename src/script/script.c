/* Scripts: their tables, and running a text. */
#include <string.h>

#include "banded/banded.h"
#include "exchange/exchange.h"
#include "script/evaluate.h"

may_script_t may_script_new(void)
{
    may_script_t script = may_allocate_zeroed(1, sizeof *script);
    if (script != NULL) {
        may_map_init(&script->values);
        may_map_init(&script->functions);
        may_map_init(&script->assumed);
        may_map_init(&script->declared);
        script->allows_files = true;
        pthread_mutex_init(&script->lock, NULL);
    }
    return script;
}

void may_script_allow_files(may_script_t script, bool allowed)
{
    if (script != NULL) {
        script->allows_files = allowed;
    }
}

static void empty_variable(may_variable_t *variable)
{
    if (may_holds_bands(variable->value)) {
        may_banded_note_release();
    }
    may_unpin(variable->value);
    variable->value = NULL;
    may_variable_close(variable);
}

static void drop(may_script_t script, const may_map_t *table, const may_entry_t *entry)
{
    if (table == &script->values) {
        empty_variable((may_variable_t *)entry->value);
        may_free((void *)entry->value);
    } else if (table == &script->functions) {
        may_script_free_function((may_defined_t *)entry->value);
    } else {
        may_unpin((may_t)entry->value);
    }
    may_unpin(entry->key);
}

void may_script_free(may_script_t script)
{
    if (script == NULL) {
        return;
    }
    may_map_t *const tables[] = {&script->values, &script->functions, &script->assumed,
                                 &script->declared};
    for (size_t t = 0; t < MAY_COUNT(tables); t++) {
        for (size_t i = 0; i < tables[t]->capacity; i++) {
            if (tables[t]->entries[i].key != NULL) {
                drop(script, tables[t], &tables[t]->entries[i]);
            }
        }
        may_map_clear(tables[t]);
    }
    may_script_free_holders(script);
    may_unpin(script->last);
    empty_variable(&script->results);
    pthread_mutex_destroy(&script->lock);
    may_free(script);
}

/* ---- Changes ---- */

may_entry_t *may_script_enter(may_map_t *table, may_t name)
{
    may_entry_t *entry = may_map_find(table, name);
    if (entry == NULL && may_pin(name) != NULL) {
        entry = may_map_enter(table, name);
        may_unpin(entry != NULL ? NULL : name);
    }
    return entry;
}

static may_variable_t *variable_named(may_script_t script, may_t name)
{
    may_variable_t *variable = may_script_find(&script->values, name);
    if (variable != NULL || (variable = may_allocate_zeroed(1, sizeof *variable)) == NULL) {
        return variable;
    }
    may_entry_t *entry = may_script_enter(&script->values, name);
    if (entry == NULL) {
        may_free(variable);
        return NULL;
    }
    entry->value = (uintptr_t)variable;
    return variable;
}

bool may_script_assign(may_script_t script, may_t name, may_t value)
{
    if ((may_symbols(value) != 0 && !may_script_note_change(script, name)) ||
        may_pin(value) == NULL) {
        return false;
    }
    pthread_mutex_lock(&script->lock);
    may_variable_t *variable = variable_named(script, name);
    if (variable != NULL) {
        empty_variable(variable);
        variable->value = value;
    }
    pthread_mutex_unlock(&script->lock);
    may_unpin(variable != NULL ? NULL : value);
    return variable != NULL;
}

static bool put(may_script_t script, may_variable_t *variable, size_t place, may_t item)
{
    pthread_mutex_lock(&script->lock);
    const may_t closed = variable->value;
    const bool done = may_variable_put(variable, place, item);
    may_unpin(done ? closed : NULL);
    pthread_mutex_unlock(&script->lock);
    return done;
}

bool may_script_put(may_script_t script, may_t name, size_t place, may_t item)
{
    return (may_symbols(item) == 0 || may_script_note_change(script, name)) &&
           put(script, may_script_find(&script->values, name), place, item);
}

bool may_script_declare(may_script_t script, may_t name)
{
    if (may_script_is_reserved_name(may_symbol_name(name))) {
        return MAY_FAIL(MAY_ERROR_ARGUMENT, "%s is built in, and cannot be declared",
                        may_symbol_name(name));
    }
    pthread_mutex_lock(&script->lock);
    may_entry_t *entry = may_script_enter(&script->declared, name);
    if (entry != NULL) {
        entry->value = (uintptr_t)MAY_ONE;
    }
    pthread_mutex_unlock(&script->lock);
    return entry != NULL;
}

bool may_script_clear(may_script_t script, may_t name)
{
    may_map_t *const tables[] = {&script->values, &script->functions, &script->declared};
    pthread_mutex_lock(&script->lock);
    for (size_t t = 0; t < MAY_COUNT(tables); t++) {
        may_entry_t *entry = may_map_find(tables[t], name);
        if (entry != NULL) {
            const may_entry_t old = *entry;
            may_map_remove(tables[t], entry);
            drop(script, tables[t], &old);
        }
    }
    pthread_mutex_unlock(&script->lock);
    return may_script_symbol(script, name) == name || may_script_assume(script, name);
}

bool may_script_set_last(may_script_t script, may_t value)
{
    size_t count = 0;
    if ((may_variable_items(&script->results, &count) != NULL &&
         !put(script, &script->results, count, value)) ||
        may_pin(value) == NULL) {
        return false;
    }
    pthread_mutex_lock(&script->lock);
    may_unpin(script->last);
    script->last = value;
    pthread_mutex_unlock(&script->lock);
    return true;
}

may_status_t may_script_keep_results(may_script_t script, bool keep)
{
    if (script == NULL || keep == may_variable_is_set(&script->results)) {
        return script != NULL ? MAY_OK : may_failure();
    }
    may_mark_t mark;
    may_mark(mark);
    const may_t none = keep ? may_pin(may_list(0, NULL)) : NULL;
    may_release(mark);
    pthread_mutex_lock(&script->lock);
    empty_variable(&script->results);
    script->results.value = none;
    pthread_mutex_unlock(&script->lock);
    return keep && none == NULL ? may_failure() : MAY_OK;
}

size_t may_script_results(may_script_t script)
{
    size_t count = 0;
    if (script != NULL) {
        pthread_mutex_lock(&script->lock);
        may_variable_items(&script->results, &count);
        pthread_mutex_unlock(&script->lock);
    }
    return count;
}

/* ---- For other threads ---- */

static bool copy_entry(may_script_t copy, may_script_t script, const may_map_t *table,
                       const may_entry_t *entry)
{
    if (table == &script->values) {
        const may_t value = may_variable_whole((const may_variable_t *)entry->value);
        return value != NULL && may_script_assign(copy, entry->key, value);
    }
    if (table == &script->declared) {
        return may_script_declare(copy, entry->key);
    }
    const bool function = table == &script->functions;
    may_entry_t own = {NULL, function ? (uintptr_t)may_script_copy_function(
                                            (const may_defined_t *)entry->value, NULL)
                                      : (uintptr_t)may_pin((may_t)entry->value)};
    may_map_t *target = function ? &copy->functions : &copy->assumed;
    may_entry_t *place = own.value != 0 ? may_script_enter(target, entry->key) : NULL;
    if (place == NULL) {
        drop(copy, target, &own);
        return false;
    }
    place->value = own.value;
    return true;
}

may_script_t may_script_copy(may_script_t script)
{
    may_script_t copy = script != NULL ? may_script_new() : NULL;
    if (copy == NULL) {
        return NULL;
    }
    may_mark_t mark;
    may_mark(mark);
    pthread_mutex_lock(&script->lock);
    copy->allows_files = script->allows_files;
    bool going = (script->last == NULL || may_script_set_last(copy, script->last)) &&
                 (!may_variable_is_set(&script->results) ||
                  (copy->results.value = may_pin(may_variable_whole(&script->results))) != NULL);
    const may_map_t *const tables[] = {&script->values, &script->functions, &script->assumed,
                                       &script->declared};
    for (size_t t = 0; t < MAY_COUNT(tables); t++) {
        for (size_t i = 0; going && i < tables[t]->capacity; i++) {
            going = tables[t]->entries[i].key == NULL ||
                    copy_entry(copy, script, tables[t], &tables[t]->entries[i]);
        }
    }
    pthread_mutex_unlock(&script->lock);
    may_release(mark);
    if (!going) {
        may_script_free(copy);
    }
    return going ? copy : NULL;
}

static void set_place(may_script_t script, const char *text, size_t statement)
{
    pthread_mutex_lock(&script->lock);
    script->text = text;
    script->statement = statement;
    pthread_mutex_unlock(&script->lock);
}

may_place_t may_script_place(may_script_t script)
{
    may_place_t place = {0, 0, 0};
    if (script != NULL) {
        pthread_mutex_lock(&script->lock);
        place = script->text != NULL ? may_text_place_of(script->text, script->statement) : place;
        pthread_mutex_unlock(&script->lock);
    }
    return place;
}

/* ---- Running ---- */

static bool show_nothing(may_t value, void *data)
{
    (void)value;
    (void)data;
    return true;
}

may_status_t may_script_run(may_script_t script, const char *text, size_t length,
                            bool (*show)(may_t value, void *data), void *data)
{
    return may_script_run_in(script, text, length, "may", show, data);
}

may_status_t may_script_run_in(may_script_t script, const char *text, size_t length,
                               const char *syntax, bool (*show)(may_t value, void *data),
                               void *data)
{
    const may_syntax_t *found = script != NULL && text != NULL ? may_exchange_find(syntax) : NULL;
    if (found == NULL) {
        return may_failure();
    }
    may_mark_t outer;
    may_mark(outer);
    may_context_t context = may_script_context(script, text);
    context.show = show != NULL ? show : show_nothing;
    context.data = data;
    context.foreign = found->dialect != NULL;
    may_scope_t scope = {.context = &context};
    may_parser_t parser;
    may_parser_init(&parser, text, length, found->dialect, &may_script_meanings, false);
    parser.data = &scope;
    may_mark_t mark;
    may_mark(mark);
    bool done = context.truths[true] != NULL && may_parser_check_start(&parser, script->wrap);
    while (done && may_parser_at_statement(&parser)) {
        set_place(script, text, parser.token.start);
        const may_tree_t *statement = may_parse_statement(&parser);
        done = statement != NULL && may_script_execute(statement, &scope);
        may_parser_reset(&parser);
        may_release(mark);
        done = done && may_banded_sweep();
    }
    script->wrap = done ? parser.wrap : (may_wrap_t){.open = false};
    may_parser_clear(&parser);
    may_release(outer);
    set_place(script, NULL, 0);
    return done ? MAY_OK : may_failure();
}

/* ---- Reading line by line ---- */

may_status_t may_script_start_lines(may_continuation_t *state, const char *syntax)
{
    const may_syntax_t *found = may_exchange_find(syntax);
    if (found == NULL) {
        return may_failure();
    }
    *state = (may_continuation_t){.syntax = (uint8_t)(found - may_exchange_syntaxes)};
    return MAY_OK;
}

bool may_script_continues_p(may_continuation_t *state, const char *line, size_t length)
{
    return may_text_continues(may_exchange_syntaxes[state->syntax].dialect, state, line, length);
}

bool may_script_joins_p(const may_continuation_t *state, const char *line, size_t length)
{
    return may_text_joins(may_exchange_syntaxes[state->syntax].dialect, state, line, length);
}
