/* The names that a script knows, and which of them a misspelt one is nearest to. */
#include "script/names.h"

#include <string.h>

#include <stdlib.h>

#include "basic/basic.h"
#include "expr/function/extension.h"

enum {
    SHORTEST_SLIP = 3,   /* bytes; so short a name is only a slip of case or of order */
    PLAIN_SLIP = 6,      /* bytes, from which on one slip is taken for no name of the user's */
    TWO_SLIPS = 8,       /* bytes, from which on a name may have two */
    LONGEST_SLIP = 32,   /* bytes */
    MOST_CANDIDATES = 64 /* undefined functions of one text that are looked at */
};

static const char *built_in_name(size_t index)
{
    if (index < MAY_FUNCTION_NAMES) {
        return may_functions[index]->name;
    }
    index -= MAY_FUNCTION_NAMES;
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
                 (!(kinds & MAY_NAMES_VARIABLES) ||
                  (push_keys(&names, &script->values) && push_keys(&names, &script->assumed)));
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
    const size_t longer = MAY_MAX(lengths[0], lengths[1]);
    if (longer > LONGEST_SLIP || lengths[0] < SHORTEST_SLIP ||
        EDIT * (longer - MAY_MIN(lengths[0], lengths[1])) > search->distance) {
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
    for (size_t i = 0; built_in_name(i) != NULL; i++) {
        compare(&search, built_in_name(i));
    }
    return search;
}

const char *may_script_nearest_name(const char *name)
{
    const char *meant = may_script_foreign_function(name, SIZE_MAX);
    return meant != NULL ? meant : search_built_in(name).nearest;
}

/* One slip in a long name, a swap in a shorter one, or a command in the wrong case. A name that
 * adds a digit or a letter at its start or end, as factor1 and dgamma do, is the user's. */
static const char *plainly_meant(const char *name)
{
    const size_t length = strlen(name);
    const search_t search =
        length > SHORTEST_SLIP ? search_built_in(name) : (search_t){.nearest = NULL};
    if (search.nearest == NULL || strpbrk(name, "0123456789_") != NULL) {
        return NULL;
    }
    const size_t known = strlen(search.nearest);
    if (search.distance == 0) {
        return may_script_find_command(search.nearest) != NULL && length >= PLAIN_SLIP - 1
                   ? search.nearest
                   : NULL;
    }
    const bool affixed =
        length > known &&
        (strcasecmp(name + 1, search.nearest) == 0 ||
         (strncasecmp(name, search.nearest, known) == 0 && name[known] != name[known - 1]));
    return !affixed && (search.distance == SWAP ||
                        (search.distance == EDIT && MAY_MAX(length, known) >= PLAIN_SLIP))
               ? search.nearest
               : NULL;
}

bool may_script_is_suspect(const char *name)
{
    return may_script_missing_command(name) != NULL || plainly_meant(name) != NULL;
}

may_t may_script_refuse_call(const char *name)
{
    const char *instead = may_script_missing_command(name);
    if (instead == NULL) {
        return may_error_set(
            MAY_ERROR_ARGUMENT,
            "there is no command %s; did you mean %s? Or declare(%s) as a function", name,
            plainly_meant(name), name);
    }
    return may_error_set(
        MAY_ERROR_ARGUMENT, "there is no command %s; %s%s%sdeclare(%s) as a function", name,
        *instead != '\0' ? "use " : "you may ", instead, *instead != '\0' ? ", or " : "", name);
}

bool may_script_name_holder(may_t name, may_t value)
{
    static const char before[] = ", not ";
    const may_error_t error = may_error_aside();
    const char *came = strstr(error.message, "symbol");
    while (came != NULL && strstr(came + 1, before) != NULL) {
        came = strstr(came + 1, before);
    }
    bool whole = false;
    char *text = came != NULL && *came == *before && error.place.line == 0
                     ? may_get_brief(value, MAY_QUOTED_BYTES, &whole)
                     : NULL;
    const bool holds = text != NULL && strcmp(came + strlen(before), text) == 0;
    if (holds) {
        may_error_set(MAY_ERROR_ARGUMENT, "%.*s, but %.30s holds %s; clear(%.30s) frees it",
                      (int)(came - error.message), error.message, may_symbol_name(name), text,
                      may_symbol_name(name));
    } else {
        may_error_back(&error, MAY_ZERO);
    }
    free(text);
    return holds;
}

bool may_script_owns(const struct may_script *script, may_t name)
{
    return may_extension_record(name) != NULL ||
           (script != NULL && (may_script_find(&script->functions, name) != NULL ||
                               may_script_find(&script->declared, name) != NULL));
}

static bool is_known(const struct may_script *script, may_t name)
{
    const char *text = may_symbol_name(name);
    return may_find_function(text, strlen(text)) != MAY_FUNCTION_COUNT ||
           may_script_find_command(text) != NULL ||
           may_script_foreign_function(text, SIZE_MAX) != NULL || may_script_owns(script, name) ||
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
