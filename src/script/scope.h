/* What names mean while a script runs.
 *
 * Only statements outside functions change a script. So an expression has one value for as long as
 * it is being evaluated, its parts may be evaluated by tasks, and calls may be remembered.
 *
 * A name is the innermost LOCAL of that name, or else a variable of the script, or else a symbol. A
 * local may also BIND a symbol: it then stands for that in the values of outer names too. A PRIVATE
 * symbol has a ' after its name. No text can name one, so no inner command binds it by chance. */
#ifndef MAY_SCRIPT_SCOPE_H
#define MAY_SCRIPT_SCOPE_H

#include <string.h>

#include "script/command.h"
#include "text/parser.h"

/* ---- Variables (variables.c) ---- */

/* A list that is being changed has its items apart, so that a change does not copy it. */
typedef struct {
    may_t value; /* NULL if it has none, or if its list is open */
    struct may_open_list *open;
} may_variable_t;

static inline bool may_variable_is_set(const may_variable_t *variable)
{
    return variable->value != NULL || variable->open != NULL;
}

/* Tasks may call these. The items are those of a list, open or not; NULL for anything else. */
may_t may_variable_whole(const may_variable_t *variable);
const may_t *may_variable_items(const may_variable_t *variable, size_t *count);

/* For a list. The place may be the one after the last item. The variable then has no `value`. */
bool may_variable_put(may_variable_t *variable, size_t place, may_t item);
void may_variable_close(may_variable_t *variable);

/* ---- Scripts (script.c) ---- */

/* Every key and value is pinned. The thread that runs the script takes the lock to change it, and
 * other threads to look at it. */
struct may_script {
    may_map_t values;    /* to variables */
    may_map_t functions; /* to may_defined_t */
    may_map_t assumed;   /* from a plain symbol to its twin */
    may_map_t declared;
    struct may_holders *holders; /* see assumptions.c */
    may_t last;
    may_variable_t results; /* if they are kept */
    bool allows_files;
    may_wrap_t wrap;  /* of the last statement that it has run */
    const char *text; /* that is running, or NULL */
    size_t statement; /* its offset */
    pthread_mutex_t lock;
};

static inline void *may_script_find(const may_map_t *table, may_t name)
{
    const may_entry_t *entry = table->count > 0 ? may_map_find(table, name) : NULL;
    return entry != NULL ? (void *)entry->value : NULL;
}

/* The entry of a name, which is 0 if it is new; with the lock. */
may_entry_t *may_script_enter(may_map_t *table, may_t name);

bool may_script_assign(may_script_t script, may_t name, may_t value);
bool may_script_put(may_script_t script, may_t name, size_t place, may_t item);
bool may_script_declare(may_script_t script, may_t name);
bool may_script_set_last(may_script_t script, may_t value);

/* Of its value, its function and its assumptions. */
bool may_script_clear(may_script_t script, may_t name);

/* ---- Assumptions (assumptions.c) ---- */

static inline may_t may_script_symbol(const struct may_script *script, may_t name)
{
    const may_t twin = script != NULL ? may_script_find(&script->assumed, name) : NULL;
    return twin != NULL ? twin : name;
}

/* From now on the name of each symbol means that one, in the stored values too. */
bool may_script_assume(may_script_t script, may_t symbols);

/* Notes that a variable has changed. */
bool may_script_note_change(may_script_t script, may_t name);
void may_script_free_holders(may_script_t script);

/* A loaded value with those of the script's symbols whose assumptions imply its own. */
may_t may_script_adopt(const struct may_script *script, may_t value);

/* ---- Scopes (scope.c) ---- */

/* A list whose links lie on the C stack. */
typedef struct may_chain {
    const struct may_chain *outer;
    may_t item;
    may_t alias;
} may_chain_t;

enum {
    MAY_DEFERS_WILD = 1, /* those with a wildcard */
    MAY_DEFERS_ALL = 2
};

/* What goes along with calls, as locals do not. */
typedef struct {
    may_script_t script; /* NULL for may_parse_str */
    const char *text;    /* of the tree; NULL in a function, whose errors are placed at its call */
    may_t truths[2];
    bool (*show)(may_t value, void *data); /* NULL in a task */
    void *data;
    struct may_memo *memo;   /* or NULL */
    atomic_bool *overflowed; /* NULL, or that of a shared loop which could start again serially */
    const may_chain_t *running; /* the distinct names of the calls under way */
    const may_chain_t *indexes; /* symbols that stand for each integer of a sum or product */
    const may_chain_t *aliases; /* symbols that go by a private one meanwhile */
    uint32_t calls;
    uint32_t level;     /* which tells private symbols of one name apart */
    uint32_t undecided; /* cases that are being evaluated though they may not hold */
    bool folding;       /* the terms of a sum or product are being evaluated one by one */
    bool exact;         /* floats are read as the fractions that they spell */
    bool foreign;       /* the text is in another system's syntax */
    uint8_t deferring;  /* which calls of commands wait for the values of wildcards */
    bool matched;       /* wildcards have their values */
} may_context_t;

/* A local, inside those of the outer scope. */
typedef struct may_scope {
    const may_context_t *context;
    struct may_scope *outer;
    may_t name; /* or NULL */
    may_variable_t variable;
    may_t symbol;     /* that it binds, or NULL */
    uint32_t binding; /* the filter of the symbols that are bound here and further out */
    bool parameter;   /* it binds in the script's variables, but not in other locals */
    bool fixed;       /* no statement may assign it */
    bool fresh;       /* without a value it is a private symbol */
} may_scope_t;

static inline may_scope_t may_scope_inside(may_scope_t *outer, const may_context_t *context,
                                           may_t name, may_t value, may_t symbol)
{
    const uint32_t binding = outer->binding | (symbol != NULL ? symbol->symbols : 0);
    return (may_scope_t){context, outer, name, {value, NULL}, symbol, binding, .fixed = true};
}

/* A name that a function assigns counts from its first assignment on. */
static inline may_scope_t *may_scope_find(may_scope_t *scope, may_t name)
{
    while (scope != NULL &&
           (scope->name != name || !(may_variable_is_set(&scope->variable) || scope->fresh))) {
        scope = scope->outer;
    }
    return scope;
}

/* The variable of a name, or NULL. It sets *local to its local, or to NULL for the script's. */
const may_variable_t *may_scope_variable(may_scope_t *scope, may_t name, const may_scope_t **local);

/* A value of that variable, with what the locals inside it bind. */
may_t may_scope_bound(const may_scope_t *scope, const may_scope_t *local, may_t value);

/* What the name stands for. */
may_t may_scope_value(may_scope_t *scope, may_t name);

/* may_occurs, but quick where it is asked again and again. */
bool may_scope_holds(may_t x, may_t symbol);

may_t may_scope_private(const may_context_t *context, may_t symbol);

static inline bool may_scope_is_private(may_t x)
{
    return may_symbol_p(x) && may_symbol_name(x)[may_public_length(may_symbol_name(x))] != '\0';
}

/* A twin of the symbol that a private one is named after, or another if x holds that. */
may_t may_scope_public(may_t symbol, may_t x);

#endif
