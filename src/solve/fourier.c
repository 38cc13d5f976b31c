/* Linear inequalities in several unknowns, by Fourier and Motzkin's elimination. A relation is a
 * pair of an expanded difference and its signs, as for may_query_contradict, which drops at each
 * step what follows from the rest. */
#include "solve/solve.h"

enum {
    MOST_RELATIONS = 1 << 12, /* at one step */
    MOST_ALTERNATIVES = 1 << 12
};

/* ---- Alternatives ---- */

static may_t one_relation(may_t difference, int64_t signs)
{
    return may_list(2, (const may_t[]){may_expand(difference), MAY_SMALL(signs)});
}

/* The tree as a list of alternatives, each a flat list of relations that all hold. */
static may_t alternatives_of(may_t tree)
{
    const int64_t head = may_tree_head(tree);
    if (head == MAY_UNEQUAL) {
        return may_list(2, (const may_t[]){one_relation(tree->child[1], MAY_LESS),
                                           one_relation(tree->child[1], MAY_GREATER)});
    }
    if (head >= 0) {
        return may_list(1, (const may_t[]){one_relation(tree->child[1], head)});
    }
    may_t all = may_list(head == MAY_TREE_AND, (const may_t[]){may_list(0, NULL)});
    for (size_t i = 1; all != NULL && i < tree->count; i++) {
        const may_t own = alternatives_of(tree->child[i]);
        if (own == NULL || head == MAY_TREE_OR) {
            all = may_join_lists(all, own);
            continue;
        }
        if ((size_t)all->count * own->count > MOST_ALTERNATIVES) {
            return may_error_set(MAY_ERROR_LIMIT,
                                 "the inequalities have more than 4096 alternatives");
        }
        may_builder_t products = may_builder_start(MAY_LIST);
        for (size_t j = 0; j < (size_t)all->count * own->count; j++) {
            may_builder_push(
                products, may_join_lists(all->child[j / own->count], own->child[j % own->count]));
        }
        all = may_builder_finish(products);
    }
    return all;
}

/* ---- Elimination ---- */

/* Drops each of the first `count` relations that the others imply. */
static void prune(may_vector_t *relations, size_t count)
{
    for (size_t i = 2 * count; i > 0;) {
        may_t *pair = relations->items + (i -= 2);
        const may_t signs = pair[1];
        pair[1] = MAY_SMALL(MAY_REAL_SIGNS & ~may_small_value(signs));
        const bool implied =
            signs != MAY_SMALL(MAY_EQUAL) && may_query_contradict(may_pairs_in(relations));
        pair[1] = signs;
        if (implied) {
            relations->count -= 2;
            memmove(pair, pair + 2, (relations->count - i) * sizeof *pair);
        }
    }
}

/* Moves those that hold x to the bounds, as relations of x - value. */
static bool take_bounds(may_vector_t *bounds, may_vector_t *relations, may_t x, may_t unknowns)
{
    size_t kept = 0;
    for (size_t i = 0; i < relations->count; i += 2) {
        const may_t pair[] = {relations->items[i], relations->items[i + 1]};
        if (!may_occurs(x, pair[0])) {
            memcpy(relations->items + kept, pair, sizeof pair);
            kept += 2;
            continue;
        }
        may_line_t line;
        if (!may_query_is_line(&line, pair[0], x) || may_query_holds_any(line.slope, unknowns)) {
            return may_refuse("inequalities in several unknowns have to be linear", pair[0]) !=
                   NULL;
        }
        const uint32_t sign = may_query_signs_of(line.slope);
        if (sign != MAY_BE_POSITIVE && sign != MAY_BE_NEGATIVE) {
            return may_query_fail_about(MAY_ERROR_ARGUMENT, "the sign of", line.slope,
                                        "is not known");
        }
        const uint32_t signs = (uint32_t)may_small_value(pair[1]);
        if (!may_vector_push_pair(
                bounds, may_add(x, may_expand(may_div(line.offset, line.slope))),
                MAY_SMALL(sign == MAY_BE_POSITIVE ? signs : may_negated_facts(signs)))) {
            return false;
        }
    }
    relations->count = kept;
    return true;
}

/* Appends what the bounds of an unknown say of the others. An equation takes the place of them all.
 */
static bool combine(may_vector_t *relations, may_vector_t *bounds)
{
    const may_t *items = bounds->items;
    size_t equation = 0;
    while (equation < bounds->count && items[equation + 1] != MAY_SMALL(MAY_EQUAL)) {
        equation += 2;
    }
    bool going = true;
    for (size_t i = 0; going && i < bounds->count; i += 2) {
        const int64_t own = may_small_value(items[i + 1]);
        if (equation < bounds->count) {
            going = i == equation ||
                    may_vector_push_pair(relations, may_expand(may_sub(items[i], items[equation])),
                                         items[i + 1]);
            continue;
        }
        for (size_t j = 0; going && own & MAY_GREATER && j < bounds->count; j += 2) {
            const int64_t other = may_small_value(items[j + 1]);
            going = !(other & MAY_LESS) ||
                    may_vector_push_pair(relations, may_expand(may_sub(items[i], items[j])),
                                         MAY_SMALL(MAY_GREATER | (own & other & MAY_EQUAL)));
        }
    }
    if (equation < bounds->count) {
        memmove(bounds->items, items + equation, 2 * sizeof *items);
        bounds->count = 2;
    }
    return going && (relations->count <= 2 * (size_t)MOST_RELATIONS ||
                     MAY_FAIL(MAY_ERROR_LIMIT, "elimination gives more than 4096 inequalities"));
}

/* Replaces the relations by an equal set, in which each that holds an unknown bounds the first one
 * that it holds. */
static bool eliminate(may_vector_t *relations, may_t unknowns, size_t first)
{
    prune(relations, relations->count / 2);
    if (first == unknowns->count) {
        return may_poll();
    }
    may_vector_t bounds;
    may_vector_init(&bounds);
    bool going = take_bounds(&bounds, relations, unknowns->child[first], unknowns) &&
                 combine(relations, &bounds) && eliminate(relations, unknowns, first + 1);
    const size_t count = bounds.count / 2;
    going = going && may_vector_append(&bounds, relations->count, relations->items);
    if (going) {
        prune(&bounds, count);
        relations->count = 0;
        going = may_vector_append(relations, bounds.count, bounds.items);
    }
    may_vector_clear(&bounds);
    return going;
}

static may_t written(const may_t pair[2], may_t unknowns)
{
    size_t v = 0;
    while (v < unknowns->count && !may_occurs(unknowns->child[v], pair[0])) {
        v++;
    }
    const may_t left = v < unknowns->count ? unknowns->child[v] : pair[0];
    return may_query_relation(left, (may_relation_t)may_small_value(pair[1]),
                              may_expand(may_sub(left, pair[0])), MAY_BY_ALGEBRA, NULL);
}

static may_t solve_all(may_t list, may_t unknowns)
{
    may_vector_t relations;
    may_vector_init(&relations);
    bool going = may_vector_append(&relations, list->count, list->child);
    const bool empty = going && may_query_contradict(may_pairs_in(&relations));
    going = going && (empty || eliminate(&relations, unknowns, 0));
    may_t all = going ? may_boolean(!empty) : NULL;
    for (size_t i = 0; going && !empty && i < relations.count; i += 2) {
        all = may_and(all, written(relations.items + i, unknowns));
    }
    may_vector_clear(&relations);
    return all;
}

may_t may_solve_linear_tree(may_t tree, may_t unknowns)
{
    const may_t alternatives = alternatives_of(tree);
    may_t any = alternatives != NULL ? may_boolean(false) : NULL;
    for (size_t i = 0; any != NULL && i < alternatives->count; i++) {
        any = may_or(any, solve_all(alternatives->child[i], unknowns));
    }
    return any;
}
