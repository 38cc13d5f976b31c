/* Finding the few rules of a list that may match a part.
 *
 * An ATOM is what is no product, power, wildcard or sum with wildcards. One in a pattern has a KEY:
 * its hash if it holds no wildcard, and otherwise that of its kind and of the children that hold
 * none. The places of those are its SHAPE. A rule is filed under the key of one atom that is its
 * pattern, or the base of a factor of it; a part is looked up by each of its bases in each of the
 * shapes. */
#include <stdlib.h>

#include "simplify/match.h"

enum {
    SHAPE_PLACES = 32
};

static may_t whole_key(may_t atom)
{
    return MAY_SMALL(may_hash(atom) >> 2);
}

/* NULL if the atom has too few children. */
static may_t key_in_shape(may_t atom, uint32_t shape)
{
    if (may_child_count(atom) == 0 && (shape != 0 || !may_list_p(atom))) {
        return NULL;
    }
    uint64_t hash = (uint64_t)shape << 16 | (uint64_t)atom->kind << 8 | atom->tag;
    for (; shape != 0; shape &= shape - 1) {
        const uint32_t place = (uint32_t)__builtin_ctz(shape);
        if (place >= atom->count) {
            return NULL;
        }
        hash = may_hash_mix(hash, may_hash(atom->child[place]));
    }
    return MAY_SMALL(may_hash_mix(hash, 0) >> 2);
}

/* ---- Filing ---- */

/* The last two shapes are kept for the plainest ones, which serve where there are too many. */
static uint32_t enter_shape(may_rulebook_t *book, uint32_t shape)
{
    for (size_t i = 0; i < book->shape_count; i++) {
        if (book->shapes[i] == shape) {
            return shape;
        }
    }
    if (shape > 1 && book->shape_count + 2 >= MAY_COUNT(book->shapes)) {
        return enter_shape(book, shape & 1);
    }
    return book->shapes[book->shape_count++] = shape;
}

/* The key of an atom of the pattern. It adds the symbols that a match must have. */
static may_t key_of_atom(may_rulebook_t *book, may_rule_t *rule, may_t atom)
{
    const may_pattern_t *pattern = &rule->pattern;
    if (!may_pattern_is_wild(pattern, atom)) {
        rule->symbols |= may_symbols(atom);
        book->whole_keys = true;
        return whole_key(atom);
    }
    const bool numeric = may_is_tagged(atom, MAY_NODE_CALL, MAY_TAG_NUMERIC);
    uint32_t shape = 0;
    for (uint32_t i = 0; i < MAY_MIN(atom->count, SHAPE_PLACES); i++) {
        const may_t child = atom->child[i];
        if (!may_pattern_is_wild(pattern, child)) {
            shape |= UINT32_C(1) << i;
            rule->symbols |= numeric && i == 0 ? 0 : may_symbols(child);
        } else if (may_simplify_is_sequence(child)) {
            break;
        }
    }
    return key_in_shape(atom, enter_shape(book, shape));
}

static bool is_atom(const may_pattern_t *pattern, may_t x)
{
    return !may_is_product(x) &&
           !((may_symbol_p(x) || may_is_sum(x)) && may_pattern_is_wild(pattern, x));
}

static size_t load_of(const may_rulebook_t *book, may_t key)
{
    const may_entry_t *entry = may_map_find(&book->filed, key);
    return entry != NULL ? book->links[entry->value].length : 0;
}

/* Sets *key to the least used one among the factors, if any has one. The rule is LOCAL if they all
 * have, since it then matches only factors with such bases, whatever else a term has. */
static bool read_product(may_t *key, may_rulebook_t *book, may_rule_t *rule)
{
    const may_pattern_t *pattern = &rule->pattern;
    may_t spare[2];
    const may_pairs_t factors = may_factors_of(may_monomial_of(pattern->whole), spare);
    book->local &= may_coefficient_of(pattern->whole) == MAY_ONE;
    for (const may_t *pair = factors.items; pair < factors.items + 2 * factors.count; pair += 2) {
        /* 2^n_ matches the coefficient 2. */
        if (!is_atom(pattern, pair[0]) ||
            (may_is_number(pair[0]) && may_pattern_is_wild(pattern, pair[1]))) {
            book->local = false;
            continue;
        }
        const may_t own = key_of_atom(book, rule, pair[0]);
        *key = *key == NULL || load_of(book, own) < load_of(book, *key) ? own : *key;
        if (may_map_enter(&book->joining, own) == NULL) {
            return false;
        }
    }
    return true;
}

/* With two terms that are no bare wildcards, a sum matches only sums. */
static bool read_sum(may_rulebook_t *book, may_rule_t *rule)
{
    const may_pattern_t *pattern = &rule->pattern;
    size_t fixed = 0;
    for (size_t i = 0; i < may_nterms(pattern->whole); i++) {
        may_t term[2];
        may_t spare[2];
        if (!may_term_at(term, pattern->whole, i)) {
            return false;
        }
        fixed +=
            term[1] != MAY_ONE || !may_symbol_p(term[0]) || !may_pattern_is_wild(pattern, term[0]);
        const may_pairs_t factors = may_factors_of(term[0], spare);
        for (size_t j = 0; j < 2 * factors.count; j += 2) {
            if (is_atom(pattern, factors.items[j])) {
                key_of_atom(book, rule, factors.items[j]);
            }
        }
    }
    book->local &= fixed >= 2;
    book->sums = true;
    return true;
}

static bool file_rule(may_rulebook_t *book, may_rule_t *rule, size_t number)
{
    const may_t whole = rule->pattern.whole;
    may_t key = NULL;
    rule->symbols = 0;
    if (!may_is_sum(whole) && is_atom(&rule->pattern, whole)) {
        key = key_of_atom(book, rule, whole);
    } else if (!(may_is_sum(whole) ? read_sum(book, rule) : read_product(&key, book, rule))) {
        return false;
    }
    book->symbols |= rule->symbols;
    book->everything |= rule->symbols == 0;
    key = key != NULL ? key : MAY_ZERO;
    book->links[number] = (may_rule_link_t){rule, 0, load_of(book, key) + 1};
    may_entry_t *entry = may_map_enter(&book->filed, key);
    if (entry != NULL) {
        book->links[number].earlier = entry->value;
        entry->value = number;
    }
    return entry != NULL;
}

bool may_rulebook_init(may_rulebook_t *book, may_rule_t *first)
{
    size_t count = 0;
    for (const may_rule_t *rule = first; rule != NULL; rule = rule->next) {
        count++;
    }
    *book = (may_rulebook_t){.links = may_allocate(count + 1, sizeof *book->links), .local = true};
    may_map_init(&book->filed);
    may_map_init(&book->joining);
    bool going = book->links != NULL;
    for (size_t number = 1; going && first != NULL; first = first->next) {
        going = file_rule(book, first, number++);
    }
    return going;
}

void may_rulebook_clear(may_rulebook_t *book)
{
    may_map_clear(&book->filed);
    may_map_clear(&book->joining);
    may_free(book->links);
}

/* ---- Looking up ---- */

/* Key 0 is the whole one. */
static const may_entry_t *find(const may_rulebook_t *book, const may_map_t *map, may_t base,
                               size_t which)
{
    const may_t key = which > 0          ? key_in_shape(base, book->shapes[which - 1])
                      : book->whole_keys ? whole_key(base)
                                         : NULL;
    return key != NULL ? may_map_find(map, key) : NULL;
}

bool may_rulebook_joins(const may_rulebook_t *book, may_t base)
{
    for (size_t which = 0; which <= book->shape_count; which++) {
        if (find(book, &book->joining, base, which) != NULL) {
            return true;
        }
    }
    return false;
}

static bool append_filed(may_vector_t *numbers, const may_rulebook_t *book,
                         const may_entry_t *entry, may_t x)
{
    for (size_t n = entry != NULL ? entry->value : 0; n != 0; n = book->links[n].earlier) {
        if ((book->links[n].rule->symbols & ~may_symbols(x)) == 0 &&
            !may_vector_push(numbers, MAY_SMALL(n))) {
            return false;
        }
    }
    return true;
}

static int by_number(const void *a, const void *b)
{
    const int64_t gap = may_small_value(*(const may_t *)a) - may_small_value(*(const may_t *)b);
    return (gap > 0) - (gap < 0);
}

bool may_rulebook_find(may_vector_t *numbers, const may_rulebook_t *book, may_t x)
{
    may_t spare[2] = {x, MAY_ONE};
    const may_pairs_t factors =
        may_is_product(x) ? may_factors_of(may_monomial_of(x), spare) : (may_pairs_t){spare, 1};
    bool going = append_filed(numbers, book, may_map_find(&book->filed, MAY_ZERO), x);
    for (size_t i = 0; going && i < 2 * factors.count; i += 2) {
        for (size_t which = 0; going && which <= book->shape_count; which++) {
            going =
                append_filed(numbers, book, find(book, &book->filed, factors.items[i], which), x);
        }
    }
    if (numbers->count > 1) {
        qsort(numbers->items, numbers->count, sizeof *numbers->items, by_number);
    }
    size_t kept = 0;
    for (size_t i = 0; i < numbers->count; i++) {
        numbers->items[kept] = numbers->items[i];
        kept += kept == 0 || numbers->items[kept - 1] != numbers->items[i];
    }
    numbers->count = kept;
    return going;
}
