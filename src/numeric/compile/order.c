/* A plan is judged by a dry run of horner.c's joining, on hashes in place of values, which counts
 * the distinct operations. Plans are improved by a local search with random moves, after Ruijl,
 * Plaat, Vermaseren and van den Herik, "Why local search excels in expression simplification",
 * 2014. Its seeds and its number of moves are fixed, so the result depends on the sum alone. */
#include "numeric/compile/order.h"

#include <stdlib.h>
#include <string.h>

#define STOPPED UINT64_MAX /* as a cost */
#define GUARDS UINT64_C(0x8080808080808080)

enum {
    MOST_EXPONENT = 127, /* below the guard bit of its byte */
    BITS_FOR_A_TERM = 128,
    SORT_NANOSECONDS = 5,
    TERM_NANOSECONDS = 50,
    POLLED_TERMS = 256,
    QUICK_TERMS = 32,
    PLAIN_PLANS = 4, /* by rising and by falling use, with both kinds of content */
    CHAINS = 8,
    STAGES = 3,
    FEWEST_MOVES = 2, /* of a chain in the first stage */
    MOST_MOVES = 64,
    JUDGED_TERMS = 11 << 20, /* in the whole search, unless the fewest moves take more */
    TASK_TERMS = 2048
};

void may_order_multiply(may_order_term_t *sketch, const may_order_plan_t *plan, uint32_t base,
                        uint64_t times)
{
    if (base < plan->bases && times <= MOST_EXPONENT) {
        sketch->exponents[base] = (uint8_t)times;
    } else {
        sketch->rest += may_hash_mix(base, times << 32);
    }
}

int64_t may_order_content(int64_t first, int64_t second, bool integer, bool whole)
{
    const int64_t sign = first < 0 ? -1 : 1;
    int64_t gcd = llabs(first);
    for (int64_t other = llabs(second); other != 0 && gcd != 1;) {
        const int64_t remainder = gcd % other;
        gcd = other;
        other = remainder;
    }
    const bool saves = gcd == llabs(first) || (gcd == llabs(second) && !integer);
    return whole || saves ? sign * gcd : sign;
}

/* ---- The cost of a plan ---- */

typedef struct {
    const may_order_term_t *terms;
    uint32_t count;
    uint32_t words;
    uint32_t *sorted; /* the terms' indices, under the plan that was judged */
    uint32_t *scratch;
    uint64_t *seen; /* a bit for each hash; a rare collision only blurs the count */
    uint64_t seen_mask;
    uint64_t cost;
} judge_t;

static void count_once(judge_t *judge, uint64_t hash, bool real)
{
    uint64_t *word = &judge->seen[hash >> 6 & judge->seen_mask];
    const uint64_t bit = (uint64_t)real << (hash & 63);
    judge->cost += (~*word & bit) != 0;
    *word |= bit;
}

/* The hash of a term over a divisor. Its monomial counts as one product, as most parts of that are
 * shared. */
static uint64_t count_term(judge_t *judge, const may_order_term_t *term,
                           const may_order_term_t *divisor)
{
    const int64_t content = llabs(divisor->content) == 1 ? term->content * divisor->content
                                                         : term->content / divisor->content;
    uint64_t monomial = (uint64_t)llabs(content);
    uint64_t degree = 0;
    for (uint32_t i = 0; i < judge->words; i++) {
        const uint64_t word = term->words[i] - divisor->words[i];
        monomial = may_hash_mix(monomial << 1, word);
        degree += word;
    }
    const bool scaled = llabs(content) != 1;
    const bool plain = (degree & (degree - 1)) == 0 && (degree & ~(GUARDS >> 7)) == 0;
    count_once(judge, monomial, degree != 0 && (scaled || !plain));
    const uint64_t hash = may_hash_mix(monomial, term->rest);
    count_once(judge, hash, term->rest != 0 && (scaled || degree != 0));
    return content < 0 ? ~hash : hash;
}

/* Adds the second term to the first. */
static void join(judge_t *judge, may_order_term_t *term, bool whole_content)
{
    may_order_term_t common = {.rest = 0};
    uint64_t left_over = term[1].rest;
    for (uint32_t i = 0; i < judge->words; i++) {
        const uint64_t a = term[0].words[i];
        const uint64_t b = term[1].words[i];
        const uint64_t greater = ((((a | GUARDS) - b) & GUARDS) >> 7) * 0xff;
        common.words[i] = (b & greater) | (a & ~greater);
        left_over |= b - common.words[i];
    }
    common.content =
        may_order_content(term[0].content, term[1].content, left_over == 0, whole_content);
    const uint64_t left = count_term(judge, &term[0], &common);
    common.rest = may_hash_mix(left << 1, count_term(judge, &term[1], &common));
    count_once(judge, common.rest, true);
    *term = common;
}

/* A stable sort by falling exponents of one base. */
static void sort_by(judge_t *judge, uint32_t base)
{
    uint32_t starts[MOST_EXPONENT + 1] = {0};
    for (uint32_t i = 0; i < judge->count; i++) {
        starts[judge->terms[i].exponents[base]]++;
    }
    for (uint32_t exponent = 0, end = judge->count; end > 0; exponent++) {
        end -= starts[exponent];
        starts[exponent] = end;
    }
    uint32_t *sorted = judge->scratch;
    for (uint32_t i = 0; i < judge->count; i++) {
        sorted[starts[judge->terms[judge->sorted[i]].exponents[base]]++] = judge->sorted[i];
    }
    judge->scratch = judge->sorted;
    judge->sorted = sorted;
}

/* The terms are already sorted under a plan that agrees with this one from the rank `settled`. */
static uint64_t cost_of(judge_t *judge, const may_order_plan_t *plan, uint32_t settled)
{
    for (uint32_t rank = settled; rank-- > 0;) {
        sort_by(judge, plan->order[rank]);
        if (!may_spend((size_t)SORT_NANOSECONDS * judge->count)) {
            return STOPPED;
        }
    }
    memset(judge->seen, 0, (judge->seen_mask + 1) * sizeof *judge->seen);
    judge->cost = 0;
    may_order_term_t stack[MAY_ORDERED_BASES + 2];
    uint32_t levels[MAY_ORDERED_BASES + 2];
    uint32_t top = 0;
    const may_order_term_t *before = &judge->terms[judge->sorted[0]];
    stack[0] = *before;
    for (uint32_t i = 1; i < judge->count; i++) {
        const may_order_term_t *term = &judge->terms[judge->sorted[i]];
        uint32_t level = 0;
        while (level < plan->bases &&
               term->exponents[plan->order[level]] == before->exponents[plan->order[level]]) {
            level++;
        }
        while (top > 0 && levels[top] >= level) {
            join(judge, &stack[--top], plan->whole_content);
        }
        stack[++top] = *term;
        levels[top] = level;
        before = term;
        if (i % POLLED_TERMS == 0 && !may_spend((size_t)POLLED_TERMS * TERM_NANOSECONDS)) {
            return STOPPED;
        }
    }
    while (top > 0) {
        join(judge, &stack[--top], plan->whole_content);
    }
    return judge->cost;
}

/* ---- The search ---- */

typedef struct {
    may_order_plan_t plan;
    uint64_t cost;
    uint64_t random;
} chain_t;

typedef struct {
    const may_order_term_t *terms;
    uint32_t count;
    size_t moves;
    chain_t chains[CHAINS];
} search_t;

/* Moves a base to another rank, or exchanges two. Gives the rank from which nothing has changed. */
static uint32_t move(may_order_plan_t *plan, uint64_t random)
{
    const uint32_t from = (uint32_t)(random & 0xffff) % plan->bases;
    const uint32_t to =
        (from + 1 + (uint32_t)(random >> 16 & 0xffff) % (plan->bases - 1)) % plan->bases;
    uint8_t *order = plan->order;
    const uint8_t base = order[from];
    if ((random >> 60) < 4) {
        order[from] = order[to];
    } else if (from < to) {
        memmove(order + from, order + from + 1, to - from);
    } else {
        memmove(order + to + 1, order + to, from - to);
    }
    order[to] = base;
    return MAY_MAX(from, to) + 1;
}

static uint64_t next_random(chain_t *chain)
{
    chain->random++;
    return may_hash_mix(may_hash_mix(0, chain->random), 0);
}

static bool climb(judge_t *judge, chain_t *chain, size_t moves)
{
    for (uint32_t i = 0; i < judge->count; i++) {
        judge->sorted[i] = i;
    }
    chain->cost = cost_of(judge, &chain->plan, chain->plan.bases);
    uint32_t unsettled = 0;
    for (size_t i = 0; i < moves && chain->cost != STOPPED; i++) {
        may_order_plan_t plan = chain->plan;
        const uint32_t changed = move(&plan, next_random(chain));
        const uint64_t cost = cost_of(judge, &plan, MAY_MAX(changed, unsettled));
        unsettled = changed;
        if (cost <= chain->cost || cost == STOPPED) {
            chain->plan = plan;
            chain->cost = cost;
            unsettled = 0;
        }
    }
    return chain->cost != STOPPED;
}

static bool run_chains(size_t begin, size_t end, void *data)
{
    search_t *search = data;
    judge_t judge = {search->terms, search->count, (search->chains[begin].plan.bases + 7) / 8,
                     .seen_mask = 63};
    while (judge.seen_mask < (uint64_t)judge.count * BITS_FOR_A_TERM / 64) {
        judge.seen_mask = 2 * judge.seen_mask + 1;
    }
    judge.sorted = may_allocate(judge.count, sizeof *judge.sorted);
    judge.scratch = may_allocate(judge.count, sizeof *judge.scratch);
    judge.seen = may_allocate(judge.seen_mask + 1, sizeof *judge.seen);
    bool going = judge.sorted != NULL && judge.scratch != NULL && judge.seen != NULL;
    for (size_t i = begin; going && i < end; i++) {
        going = climb(&judge, &search->chains[i], search->moves);
    }
    may_free(judge.sorted);
    may_free(judge.scratch);
    may_free(judge.seen);
    return going;
}

static int compare_chains(const void *a, const void *b)
{
    const chain_t *left = a;
    const chain_t *right = b;
    if (left->cost != right->cost) {
        return left->cost < right->cost ? -1 : 1;
    }
    return left->random < right->random ? -1 : 1;
}

/* Runs the first chains, and puts them in the order of their costs. */
static bool run_stage(search_t *search, size_t chains)
{
    const bool brief = search->count * (search->moves + 1) < may_threshold(TASK_TERMS, 0);
    if (!may_parallel_ranges(chains, brief ? chains : 1, run_chains, search)) {
        return false;
    }
    qsort(search->chains, chains, sizeof *search->chains, compare_chains);
    return true;
}

static void start_chain(chain_t *chain, size_t index, uint32_t bases)
{
    *chain = (chain_t){{bases, .whole_content = index / 2 % 2 == 0}, .random = index << 32};
    for (uint32_t rank = 0; rank < bases; rank++) {
        chain->plan.order[rank] = (uint8_t)(index % 2 == 0 ? rank : bases - 1 - rank);
    }
    for (uint32_t i = 0; index >= PLAIN_PLANS && i < 2 * bases; i++) {
        move(&chain->plan, next_random(chain));
    }
}

bool may_order_worth_searching(uint32_t bases, size_t terms, may_optimise_t optimise)
{
    return bases > 1 && (optimise == MAY_OPTIMISE_THOROUGHLY || terms >= QUICK_TERMS);
}

/* After each stage the better half of the chains go on, with twice the moves. */
bool may_order_search(may_order_plan_t *plan, const may_order_term_t *terms, size_t count,
                      may_optimise_t optimise)
{
    search_t search = {terms, (uint32_t)count, .moves = 0};
    for (size_t i = 0; i < CHAINS; i++) {
        start_chain(&search.chains[i], i, plan->bases);
    }
    bool going = true;
    if (optimise == MAY_OPTIMISE_QUICKLY) {
        going = run_stage(&search, PLAIN_PLANS);
    } else {
        const size_t useful = MAY_MIN((size_t)plan->bases * plan->bases / 2, MOST_MOVES);
        const size_t affordable = JUDGED_TERMS / (STAGES * CHAINS) / count;
        search.moves = MAY_MAX(MAY_MIN(useful, affordable), FEWEST_MOVES);
        for (size_t stage = 0; going && stage < STAGES; stage++, search.moves *= 2) {
            going = run_stage(&search, (size_t)CHAINS >> stage);
        }
    }
    *plan = search.chains[0].plan;
    return going;
}
