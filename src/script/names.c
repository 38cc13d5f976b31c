/* The names that a script knows, and which of them a misspelt one is nearest to. */
#include "script/names.h"

#include <string.h>

#include "script/command.h"
#include "script/scope.h"

enum {
    SHORTEST_SLIP = 3,   /* bytes; so short a name is only a slip of case or of order */
    TWO_SLIPS = 8,       /* bytes, from which on a name may have two */
    LONGEST_SLIP = 32,   /* bytes */
    MOST_CANDIDATES = 64 /* undefined functions of one text that are looked at */
};

static const char *built_in_name(size_t index)
{
    if (index < MAY_FUNCTION_COUNT) {
        return may_functions[index]->name;
    }
    index -= MAY_FUNCTION_COUNT;
    for (const may_command_t *const *table = may_script_command_tables; *table != NULL; table++) {
        for (const may_command_t *command = *table; command->name != NULL; command++) {
            if (index-- == 0) {
                return command->name;
            }
        }
    }
    return NULL;
}

/* ---- Lists of names ---- */

static may_t text_of(const char *name)
{
    return may_text(name, strlen(name));
}

static bool push_keys(may_vector_t *pairs, const may_map_t *table)
{
    bool going = true;
    for (size_t i = 0; going && i < table->capacity; i++) {
        const may_t key = table->entries[i].key;
        going = key == NULL || may_vector_push_pair(pairs, text_of(may_symbol_name(key)), MAY_ONE);
    }
    return going;
}

static int text_order(may_t a, may_t b)
{
    return strcmp(may_get_text(a), may_get_text(b));
}

may_t may_script_names(may_script_t script, unsigned kinds)
{
    may_mark_t mark;
    may_mark(mark);
    may_vector_t names;
    may_vector_init(&names);
    bool going = script != NULL &&
                 (!(kinds & MAY_NAMES_FUNCTIONS) || push_keys(&names, &script->functions)) &&
                 (!(kinds & MAY_NAMES_VARIABLES) || push_keys(&names, &script->values));
    for (size_t i = 0; going && (kinds & MAY_NAMES_BUILT_IN) && built_in_name(i) != NULL; i++) {
        going = may_vector_push_pair(&names, text_of(built_in_name(i)), MAY_ONE);
    }
    going = going && may_sort_pairs(names.items, names.count / 2, text_order);
    size_t count = 0;
    for (size_t i = 0; going && i < names.count; i += 2) {
        if (count == 0 || names.items[count - 1] != names.items[i]) {
            names.items[count++] = names.items[i];
        }
    }
    const may_t list = going ? may_list(count, names.items) : NULL;
    may_vector_clear(&names);
    return may_keep(mark, list);
}

/* ---- Slips ---- */

static bool same_letter(char a, char b)
{
    return a == b || ((a ^ b) == ' ' && (a | ' ') >= 'a' && (a | ' ') <= 'z');
}

/* The optimal string alignment distance, whatever the case. A swap of neighbours costs 2, and
 * anything else 3, so that the likelier slip wins. */
enum {
    SWAP = 2,
    EDIT = 3
};

static size_t distance(const char *a, size_t m, const char *b, size_t n)
{
    size_t cost[LONGEST_SLIP + 1][LONGEST_SLIP + 1];
    for (size_t i = 0; i <= m; i++) {
        for (size_t j = 0; j <= n; j++) {
            size_t best = EDIT * (i + j);
            if (i > 0 && j > 0) {
                best = cost[i - 1][j - 1] + (same_letter(a[i - 1], b[j - 1]) ? 0 : EDIT);
                best = MAY_MIN(best, MAY_MIN(cost[i - 1][j], cost[i][j - 1]) + EDIT);
            }
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1])) {
                best = MAY_MIN(best, cost[i - 2][j - 2] + SWAP);
            }
            cost[i][j] = best;
        }
    }
    return cost[m][n];
}

typedef struct {
    const char *name;
    const char *nearest;
    size_t distance; /* which another must be below */
} search_t;

static void compare(search_t *search, const char *known)
{
    const size_t lengths[] = {strlen(search->name), strlen(known)};
    if (MAY_MAX(lengths[0], lengths[1]) > LONGEST_SLIP || lengths[0] < SHORTEST_SLIP) {
        return;
    }
    const size_t found = distance(search->name, lengths[0], known, lengths[1]);
    if (found < search->distance || (found == search->distance && search->nearest != NULL &&
                                     strcmp(known, search->nearest) < 0)) {
        search->nearest = known;
        search->distance = found;
    }
}

static search_t search_built_in(const char *name)
{
    const size_t length = strlen(name);
    const size_t allowed = length <= SHORTEST_SLIP ? SWAP : length < TWO_SLIPS ? EDIT : 2 * EDIT;
    search_t search = {name, NULL, allowed + 1};
    /* Elsewhere asin is called arcsin. */
    char inverse[LONGEST_SLIP] = "";
    if (strncmp(name, "arc", 3) == 0) {
        snprintf(inverse, sizeof inverse, "a%.8s", name + 3);
    }
    if (may_find_function(inverse, strlen(inverse)) != MAY_FUNCTION_COUNT) {
        return (search_t){name, may_functions[may_find_function(inverse, strlen(inverse))]->name,
                          0};
    }
    for (size_t i = 0; built_in_name(i) != NULL; i++) {
        compare(&search, built_in_name(i));
    }
    return search;
}

const char *may_script_nearest_name(const char *name)
{
    return search_built_in(name).nearest;
}

static bool is_known(const struct may_script *script, may_t name)
{
    const char *text = may_symbol_name(name);
    return may_find_function(text, strlen(text)) != MAY_FUNCTION_COUNT ||
           may_script_find_command(text) != NULL ||
           may_map_find(&script->functions, name) != NULL ||
           may_map_find(&script->values, name) != NULL;
}

static void push_slip(may_builder_t slips, const struct may_script *script, may_t name)
{
    search_t search = search_built_in(may_symbol_name(name));
    for (size_t i = 0; i < script->functions.capacity; i++) {
        if (script->functions.entries[i].key != NULL) {
            compare(&search, may_symbol_name(script->functions.entries[i].key));
        }
    }
    if (search.nearest != NULL) {
        may_builder_push(slips, may_equation(text_of(search.name), text_of(search.nearest)));
    }
}

may_t may_script_slips(may_script_t script, const char *text, size_t length)
{
    if (script == NULL || text == NULL) {
        return NULL;
    }
    may_mark_t mark;
    may_mark(mark);
    may_builder_t slips = may_builder_start(MAY_LIST);
    may_map_t seen;
    may_map_init(&seen);
    may_token_t next = may_text_next_token(text, length, 0);
    while (next.kind != MAY_TOKEN_END && seen.count < MOST_CANDIDATES) {
        const may_token_t token = next;
        next = may_text_next_token(text, length, token.end);
        if (token.kind != MAY_TOKEN_NAME || next.kind != '(') {
            continue;
        }
        const may_t name = may_symbol(text + token.start, token.end - token.start);
        if (name != NULL && (is_known(script, name) || may_map_find(&seen, name) != NULL)) {
            continue;
        }
        if (name == NULL || may_map_enter(&seen, name) == NULL) {
            may_builder_push(slips, NULL);
            break;
        }
        push_slip(slips, script, name);
    }
    may_map_clear(&seen);
    return may_keep(mark, may_builder_finish(slips));
}
