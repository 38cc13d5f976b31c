/* Regrouping a program's sums and products so that it takes fewer operations, after the greedy
 * method of Kuipers, Ueda and Vermaseren, "Code optimization in FORM", 2015.
 *
 * Two rewritings of its graph alternate. A pair of items that several groups hold is computed once,
 * the commonest first; and a factor that several terms of a sum hold is taken out. */
#include <stdlib.h>

#include "numeric/program/graph.h"

enum {
    NEIGHBOURS = 12, /* of an item in a long group, with which it is paired */
    MOST_ROUNDS = 24,
    QUICK_GAIN =
        100, /* the quick level stops when a round saves under one operation in this many */
    GONE = UINT32_MAX >> 1
};

static void close_gaps(may_graph_t *graph, may_vertex_t *group)
{
    uint32_t *items = graph->items + group->first;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < group->count; i++) {
        if (items[i] != GONE) {
            items[kept++] = items[i];
        }
    }
    group->count = kept;
}

/* ---- Common pairs ---- */

/* Where a pair occurs. */
typedef struct {
    uint32_t places[2]; /* in the graph's items, the lesser node first */
    uint32_t next;      /* plus 1, or 0 */
} site_t;

typedef struct {
    uint32_t left;  /* an item, whose sign tells a sum from a product */
    uint32_t right; /* an item; in a sum it is negated if the signs differ */
    uint32_t count;
    uint32_t sites; /* plus 1 */
} pair_t;

typedef struct {
    pair_t *pairs; /* a hash table */
    size_t mask;
    site_t *sites;
    uint32_t site_count;
} census_t;

static void note_pair(census_t *census, const may_graph_t *graph, bool sum, uint32_t a, uint32_t b)
{
    const uint32_t *items = graph->items;
    const site_t site = items[a] / 2 <= items[b] / 2 ? (site_t){{a, b}, 0} : (site_t){{b, a}, 0};
    const uint32_t left = (items[site.places[0]] & ~1U) | sum;
    const uint32_t right = (items[site.places[1]] & ~1U) | (sum & (items[a] ^ items[b]));
    size_t place = may_hash_mix((uint64_t)left << 32, right) & census->mask;
    pair_t *pair = &census->pairs[place];
    while (pair->count > 0 && (pair->left != left || pair->right != right)) {
        place = (place + 1) & census->mask;
        pair = &census->pairs[place];
    }
    census->sites[census->site_count] = site;
    census->sites[census->site_count].next = pair->sites;
    *pair = (pair_t){left, right, pair->count + 1, ++census->site_count};
}

/* Only counts the sites, if there is no table. An item of one use is in no common pair. */
static bool take_census(census_t *census, const may_graph_t *graph)
{
    census->site_count = 0;
    for (const may_vertex_t *node = graph->nodes; node < graph->nodes + graph->node_count; node++) {
        uint32_t recent[NEIGHBOURS];
        uint32_t shared = 0;
        for (uint32_t place = node->first;
             node->uses > 0 && may_vertex_is_group(node) && place < node->first + node->count;
             place++) {
            if (graph->nodes[graph->items[place] / 2].uses == 1) {
                continue;
            }
            const uint32_t others = MAY_MIN(shared, NEIGHBOURS);
            for (uint32_t i = 0; census->pairs != NULL && i < others; i++) {
                note_pair(census, graph, node->op == MAY_OP_ADD, recent[i], place);
            }
            census->site_count += census->pairs == NULL ? others : 0;
            recent[shared++ % NEIGHBOURS] = place;
            if (!may_spend((size_t)MAY_ITEM_NANOSECONDS * others)) {
                return false;
            }
        }
    }
    return true;
}

static int compare_pairs(const void *a, const void *b)
{
    const pair_t *left = a;
    const pair_t *right = b;
    if (left->count != right->count) {
        return left->count > right->count ? -1 : 1;
    }
    return left->sites < right->sites ? -1 : 1;
}

static bool is_intact(const may_graph_t *graph, const pair_t *pair, const site_t *site)
{
    return graph->items[site->places[0]] / 2 == pair->left / 2 &&
           graph->items[site->places[1]] / 2 == pair->right / 2;
}

/* Commoner pairs may have taken items from its sites. */
static void share_pair(may_graph_t *graph, const census_t *census, const pair_t *pair)
{
    uint32_t intact = 0;
    for (uint32_t next = pair->sites; next != 0 && intact < 2;
         next = census->sites[next - 1].next) {
        intact += is_intact(graph, pair, &census->sites[next - 1]);
    }
    if (intact < 2) {
        return;
    }
    const bool sum = pair->left & 1;
    const uint32_t shared =
        may_graph_add_group(graph, sum ? MAY_OP_ADD : MAY_OP_MULTIPLY,
                            (const uint32_t[]){pair->left & ~1U, pair->right}, 2);
    for (uint32_t next = pair->sites; next != 0; next = census->sites[next - 1].next) {
        const site_t *site = &census->sites[next - 1];
        if (is_intact(graph, pair, site)) {
            uint32_t *left = &graph->items[site->places[0]];
            uint32_t *right = &graph->items[site->places[1]];
            *left = shared | ((sum ? *left : *left ^ *right) & 1);
            *right = GONE;
        }
    }
}

static bool share_commonest(may_graph_t *graph, const census_t *census)
{
    size_t common = 0;
    for (size_t place = 0; place <= census->mask; place++) {
        if (census->pairs[place].count > 1) {
            census->pairs[common++] = census->pairs[place];
        }
    }
    qsort(census->pairs, common, sizeof *census->pairs, compare_pairs);
    bool going = may_graph_reserve(graph, common, 2 * common);
    for (size_t i = 0; going && i < common; i++) {
        share_pair(graph, census, &census->pairs[i]);
        going = may_spend((size_t)MAY_ITEM_NANOSECONDS * census->pairs[i].count);
    }
    for (may_vertex_t *node = graph->nodes; going && node < graph->nodes + graph->node_count;
         node++) {
        if (node->uses > 0) {
            close_gaps(graph, node);
        }
    }
    return going;
}

static bool share_pairs(may_graph_t *graph)
{
    census_t census = {.mask = 15};
    if (!take_census(&census, graph)) {
        return false;
    }
    while (census.mask < census.site_count + (size_t)census.site_count / 2) {
        census.mask = 2 * census.mask + 1;
    }
    census.sites = may_allocate(census.site_count, sizeof *census.sites);
    census.pairs = may_allocate_zeroed(census.mask + 1, sizeof *census.pairs);
    const bool done = census.sites != NULL && census.pairs != NULL && take_census(&census, graph) &&
                      share_commonest(graph, &census);
    may_free(census.sites);
    may_free(census.pairs);
    return done && may_graph_tidy(graph);
}

/* ---- Common factors ---- */

/* The product that a sum's item is, if nothing else uses it. */
static may_vertex_t *own_product(const may_graph_t *graph, uint32_t item)
{
    may_vertex_t *node = item != GONE ? &graph->nodes[item / 2] : NULL;
    return node != NULL && node->op == MAY_OP_MULTIPLY && may_vertex_is_group(node) &&
                   node->uses == 1 && node->count > 1
               ? node
               : NULL;
}

/* Adds to the mark of each factor of each of the sum's own products. */
static void mark_factors(may_graph_t *graph, const may_vertex_t *sum, int change)
{
    for (uint32_t i = 0; i < sum->count; i++) {
        const may_vertex_t *product = own_product(graph, graph->items[sum->first + i]);
        for (uint32_t j = 0; product != NULL && j < product->count; j++) {
            graph->nodes[graph->items[product->first + j] / 2].mark += (uint32_t)change;
        }
    }
}

/* A term of a sum, and the factor that it shares with the most others. */
typedef struct {
    uint32_t factor;
    uint32_t term_place;
    uint32_t factor_place;
} vote_t;

static int compare_votes(const void *a, const void *b)
{
    const vote_t *left = a;
    const vote_t *right = b;
    if (left->factor != right->factor) {
        return left->factor < right->factor ? -1 : 1;
    }
    return left->term_place < right->term_place ? -1 : 1;
}

static uint32_t cast_votes(may_graph_t *graph, const may_vertex_t *sum, vote_t *votes)
{
    uint32_t count = 0;
    mark_factors(graph, sum, 1);
    for (uint32_t place = sum->first; place < sum->first + sum->count; place++) {
        const may_vertex_t *product = own_product(graph, graph->items[place]);
        uint32_t most = 1;
        for (uint32_t j = 0; product != NULL && j < product->count; j++) {
            const uint32_t factor = graph->items[product->first + j] / 2;
            const uint32_t mark = graph->nodes[factor].mark;
            if (mark > most || (mark == most && most > 1 && factor > votes[count].factor)) {
                votes[count] = (vote_t){factor, place, product->first + j};
                most = mark;
            }
        }
        count += most > 1;
    }
    mark_factors(graph, sum, -1);
    qsort(votes, count, sizeof *votes, compare_votes);
    return count;
}

static void take_out(may_graph_t *graph, const vote_t *votes, uint32_t count)
{
    uint32_t *terms = graph->items + graph->item_count;
    for (uint32_t i = 0; i < count; i++) {
        terms[i] = graph->items[votes[i].term_place] ^ (graph->items[votes[i].factor_place] & 1);
        graph->items[votes[i].term_place] = GONE;
        graph->items[votes[i].factor_place] = GONE;
        close_gaps(graph, &graph->nodes[terms[i] / 2]);
    }
    const uint32_t factors[] = {may_graph_add_group(graph, MAY_OP_ADD, terms, count),
                                2 * votes->factor};
    graph->items[votes->term_place] = may_graph_add_group(graph, MAY_OP_MULTIPLY, factors, 2);
}

static bool take_out_factors(may_graph_t *graph)
{
    const uint32_t node_count = graph->node_count;
    vote_t *votes = may_allocate(graph->item_count, sizeof *votes);
    bool going = votes != NULL;
    for (uint32_t index = 0; going && index < node_count; index++) {
        const may_vertex_t *sum = &graph->nodes[index];
        if (sum->uses == 0 || sum->op != MAY_OP_ADD || !may_vertex_is_group(sum)) {
            continue;
        }
        const uint32_t count = cast_votes(graph, sum, votes);
        going = may_spend((size_t)MAY_ITEM_NANOSECONDS * sum->count) &&
                may_graph_reserve(graph, count, 2 * (size_t)count);
        for (uint32_t first = 0, end = 0; going && first < count; first = end) {
            while (end < count && votes[end].factor == votes[first].factor) {
                end++;
            }
            if (end - first > 1) {
                take_out(graph, votes + first, end - first);
            }
        }
        close_gaps(graph, &graph->nodes[index]);
    }
    may_free(votes);
    return going && may_graph_tidy(graph);
}

bool may_code_regroup(may_code_t *code, may_optimise_t optimise)
{
    may_graph_t graph = {.code = code};
    bool going = !code->failed && may_graph_read(&graph) && may_graph_tidy(&graph);
    for (uint32_t round = 0; going && round < MOST_ROUNDS; round++) {
        const size_t before = graph.operations;
        going = share_pairs(&graph) && take_out_factors(&graph);
        const size_t least = optimise == MAY_OPTIMISE_THOROUGHLY ? 0 : before / QUICK_GAIN;
        if (graph.operations + least >= before) {
            break;
        }
    }
    may_code_t out;
    may_code_init(&out, code->width);
    out.inputs = code->inputs;
    out.outputs = code->outputs;
    out.nested = code->nested;
    going = going && may_graph_write(&out, &graph);
    may_free(graph.nodes);
    may_free(graph.items);
    may_code_clear(code);
    *code = out;
    return going;
}
