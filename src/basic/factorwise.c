/* Rewriting a long sum by what its terms have in common.
 *
 * Unless it can stay packed (generators.c), it goes in rounds of terms. Tasks find the
 * KEYS, the bases and clusters, that a table lacks; one thread enters them; tasks rewrite them; and
 * tasks put the terms together. So no lock is taken, and a term makes no node but its images. */
#include "basic/factorwise.h"

#include "node/batch.h"

enum {
    /* These decide how floats are grouped, so tests do not lower them. */
    CHUNK_TERMS = 128,
    ROUND_TERMS = 128 * CHUNK_TERMS,
    MOST_GROWTH = 8, /* of the terms that wait to be added, over those that they come from */
    KEY_GRAIN = 16,
    LOOKAHEAD = 8
};

typedef struct {
    may_t key;
    may_t image;
    may_t expansion; /* MAY_STAYS if it is not wanted, or cannot stand for the image in a product */
} known_t;

typedef struct {
    may_rewrite_t *rewrite;
    may_factorwise_t how;
    may_t sum;

    may_map_t places; /* of the keys among the known */
    may_vector_t known;
    size_t settled; /* so many of those have their images */
    may_bag_t kept;

    size_t first; /* term of the round */
    may_t *terms; /* for each: its monomial, its coefficient and its cluster */
    may_vector_t *chunks;

    may_bag_t outputs; /* pairs of a value and a number to multiply it */
    size_t waiting;    /* the terms in those */
} job_t;

static bool joins(const job_t *job, may_t base)
{
    return job->how.joins != NULL && job->how.joins(job->rewrite, base);
}

static bool is_natural(may_t exponent)
{
    return may_is_small(exponent) && may_small_value(exponent) > 0;
}

/* A sum would cancel against a divisor or a radical of it, before either is multiplied out. */
static bool expands_alone(may_t x)
{
    may_t spare[2];
    const may_pairs_t factors = may_factors_of(may_monomial_of(x), spare);
    bool alone = may_is_exact_and_finite(x);
    for (size_t i = 0; alone && i < 2 * factors.count; i += 2) {
        alone = !may_is_sum(factors.items[i]) || is_natural(factors.items[i + 1]);
    }
    return alone;
}

/* ---- The table ---- */

static known_t *known_at(const job_t *job, size_t place)
{
    return (known_t *)job->known.items + place;
}

static bool note_key(may_vector_t *missing, const job_t *job, may_t key)
{
    return !may_concerns(job->rewrite, key) || may_map_find(&job->places, key) != NULL ||
           may_vector_push(missing, key);
}

static bool read_term(may_vector_t *missing, const job_t *job, size_t index)
{
    may_t *term = job->terms + 3 * index;
    term[2] = MAY_ONE;
    if (!may_term_at(term, job->sum, job->first + index) || !may_concerns(job->rewrite, term[0])) {
        return term[0] != NULL && term[1] != NULL;
    }
    may_t spare[2];
    const may_pairs_t factors = may_factors_of(term[0], spare);
    may_vector_t cluster;
    may_vector_init(&cluster);
    bool going = true;
    for (const may_t *pair = factors.items; going && pair < factors.items + 2 * factors.count;
         pair += 2) {
        going = joins(job, pair[0])
                    ? may_vector_push_pair(&cluster, pair[0], pair[1])
                    : note_key(missing, job, pair[0]) && note_key(missing, job, pair[1]);
    }
    if (going && cluster.count > 0) {
        term[2] =
            cluster.count == 2 * factors.count ? term[0] : may_monomial(may_pairs_in(&cluster));
        going = term[2] != NULL && note_key(missing, job, term[2]);
    }
    may_vector_clear(&cluster);
    return going;
}

static bool read_chunk(size_t begin, size_t end, void *data)
{
    const job_t *job = data;
    may_vector_t *missing = &job->chunks[begin / CHUNK_TERMS];
    missing->count = 0;
    const may_t *listed = may_is(job->sum, MAY_NODE_SUM) ? job->sum->child + 2 * job->first : NULL;
    bool going = may_spend(50 * (end - begin));
    for (size_t i = begin; going && i < end; i++) {
        if (listed != NULL && i + LOOKAHEAD < end) {
            __builtin_prefetch(listed[2 * (i + LOOKAHEAD)]);
        }
        going = read_term(missing, job, i);
    }
    return going;
}

static bool enter_keys(job_t *job, const may_vector_t *missing)
{
    for (size_t i = 0; i < missing->count; i++) {
        const size_t place = job->places.count;
        may_entry_t *entry = may_map_enter(&job->places, missing->items[i]);
        if (entry == NULL) {
            return false;
        }
        if (job->places.count > place) {
            entry->value = place;
            if (!may_vector_append(&job->known, 3, (const may_t[]){entry->key, NULL, NULL})) {
                return false;
            }
        }
    }
    return true;
}

static may_t expansion_of(const job_t *job, may_t image)
{
    if (job->how.outcome == MAY_AS_IT_COMES || !expands_alone(image)) {
        return MAY_STAYS;
    }
    if (job->how.outcome == MAY_EXPANDING || !may_has(image, MAY_FLAG_UNEXPANDED)) {
        return image;
    }
    const may_t expansion = may_expand_exactly(image);
    return expansion == NULL || expands_alone(expansion) ? expansion : MAY_STAYS;
}

static bool rewrite_keys(size_t begin, size_t end, void *data)
{
    const job_t *job = data;
    for (known_t *own = known_at(job, job->settled + begin); begin < end; begin++, own++) {
        may_mark_t mark;
        may_mark(mark);
        own->image = may_walk(&job->rewrite->walk, own->key);
        own->expansion = own->image != NULL ? expansion_of(job, own->image) : NULL;
        const may_t made[] = {own->image, own->expansion};
        if (own->expansion == NULL ||
            may_keep_all(mark, made[1] != made[0] && made[1] != MAY_STAYS ? 2 : 1, made) !=
                MAY_OK) {
            return false;
        }
    }
    return true;
}

static bool add_all(may_bag_t *bag, size_t count, const may_t *items)
{
    bool going = may_bag_reserve(bag, count);
    for (size_t i = 0; going && i < count; i++) {
        going = may_bag_add(bag, items[i]);
    }
    return going;
}

static bool settle_keys(job_t *job)
{
    const size_t count = job->places.count - job->settled;
    const bool settled =
        may_parallel_ranges(count, may_threshold(KEY_GRAIN, 1), rewrite_keys, job) &&
        add_all(&job->kept, 3 * count, job->known.items + 3 * job->settled);
    job->settled += count;
    return settled;
}

static known_t look_up(const job_t *job, may_t x)
{
    if (may_concerns(job->rewrite, x)) {
        return *known_at(job, may_map_find(&job->places, x)->value);
    }
    const bool expanded = job->how.outcome != MAY_AS_IT_COMES && may_is_exact_and_finite(x) &&
                          !may_has(x, MAY_FLAG_UNEXPANDED);
    return (known_t){x, x, expanded ? x : MAY_STAYS};
}

/* ---- Putting a term together ---- */

typedef struct {
    may_vector_t kept;     /* pairs that stay as they are */
    may_vector_t changed;  /* pairs of images */
    may_vector_t expanded; /* pairs of expansions and natural numbers, in place of those */
    bool expands;
} parts_t;

static bool add_part(parts_t *parts, known_t base, known_t exponent)
{
    const bool same = base.image == base.key && exponent.image == exponent.key;
    parts->expands &= base.expansion != MAY_STAYS && exponent.expansion == exponent.image;
    if (same && !(parts->expands && (may_is_sum(base.key) || base.expansion != base.key))) {
        return may_vector_push_pair(&parts->kept, base.key, exponent.key);
    }
    parts->expands &= is_natural(exponent.image);
    return may_vector_push_pair(&parts->changed, base.image, exponent.image) &&
           (!parts->expands ||
            may_vector_push_pair(&parts->expanded, base.expansion, exponent.image));
}

static bool find_parts(parts_t *parts, const job_t *job, const may_t term[3])
{
    may_t spare[2][2];
    const may_pairs_t factors = may_factors_of(term[0], spare[0]);
    may_pairs_t cluster = may_factors_of(term[2], spare[1]);
    parts->kept.count = parts->changed.count = parts->expanded.count = 0;
    parts->expands = job->how.outcome != MAY_AS_IT_COMES && may_is_exact_and_finite(term[1]);
    const known_t joined = look_up(job, term[2]);
    const bool stays = joined.image == joined.key;
    bool going = stays || add_part(parts, joined, look_up(job, MAY_ONE));
    for (const may_t *pair = factors.items; going && pair < factors.items + 2 * factors.count;
         pair += 2) {
        if (cluster.count == 0 || memcmp(pair, cluster.items, sizeof spare[0]) != 0) {
            going = add_part(parts, look_up(job, pair[0]), look_up(job, pair[1]));
            continue;
        }
        cluster = (may_pairs_t){cluster.items + 2, cluster.count - 1};
        parts->expands &= !stays || (joined.expansion == joined.key && !may_is_sum(pair[0]));
        going = !stays || may_vector_push_pair(&parts->kept, pair[0], pair[1]);
    }
    return going;
}

static may_t product_of(may_pairs_t kept, may_pairs_t changed)
{
    may_product_t product;
    may_product_init(&product);
    for (size_t i = 0; i < 2 * kept.count; i += 2) {
        may_product_push_pair(&product, kept.items[i], kept.items[i + 1]);
    }
    for (size_t i = 0; i < 2 * changed.count; i += 2) {
        may_product_push_power(&product, changed.items[i], changed.items[i + 1]);
    }
    return may_product_finish(&product);
}

/* The kept factors times a monomial. */
static may_t times_kept(const parts_t *parts, may_t monomial)
{
    may_t spare[2];
    const may_pairs_t kept = may_pairs_in(&parts->kept);
    const may_t merged = may_merged_monomial(kept, may_factors_of(monomial, spare));
    if (merged != MAY_STAYS) {
        return merged;
    }
    const may_t product = product_of(kept, (may_pairs_t){(const may_t[]){monomial, MAY_ONE}, 1});
    return parts->expands ? may_expand_exactly(product) : product;
}

static bool push_expanded(may_vector_t *out, const parts_t *parts, may_t number)
{
    const may_t *pairs = parts->expanded.items;
    may_t product = MAY_ONE;
    for (size_t i = 0; product != NULL && i < parts->expanded.count; i += 2) {
        const may_t power = may_expanded_power(pairs[i], pairs[i + 1]);
        product = i == 0 ? power : may_expanded_product(product, power);
    }
    if (product == NULL || may_is(product, MAY_NODE_PACKED)) {
        return may_vector_push_pair(
            out, may_expanded_product(product, may_monomial(may_pairs_in(&parts->kept))), number);
    }
    bool going = true;
    for (size_t i = 0; going && i < may_nterms(product); i++) {
        may_t term[2];
        going =
            may_term_at(term, product, i) &&
            may_vector_push_pair(out, times_kept(parts, term[0]), may_number_mul(number, term[1]));
    }
    return going;
}

static bool push_image(may_vector_t *out, parts_t *parts, const job_t *job, const may_t term[3])
{
    if (!may_concerns(job->rewrite, term[0])) {
        return may_vector_push_pair(out, term[0], term[1]);
    }
    if (!find_parts(parts, job, term)) {
        return false;
    }
    const may_t *changed = parts->changed.items;
    if (parts->expands && parts->changed.count > 0) {
        return push_expanded(out, parts, term[1]);
    }
    if (job->how.outcome == MAY_EXPANDING || parts->changed.count == 0) {
        const bool left = job->how.outcome == MAY_EXPANDING;
        return may_vector_push_pair(out, left ? may_rewritten(job->rewrite, term[0]) : term[0],
                                    term[1]);
    }
    if (parts->changed.count == 2 && changed[1] == MAY_ONE && changed[0] != MAY_ZERO &&
        may_is_exact_and_finite(changed[0])) {
        return may_vector_push_pair(out, times_kept(parts, may_monomial_of(changed[0])),
                                    may_number_mul(term[1], may_coefficient_of(changed[0])));
    }
    return may_vector_push_pair(
        out, product_of(may_pairs_in(&parts->kept), may_pairs_in(&parts->changed)), term[1]);
}

/* ---- Adding up ---- */

static may_t total_of(may_pairs_t outputs)
{
    may_adder_t adder;
    may_adder_init(&adder);
    adder.failed = !may_vector_reserve(&adder.loose, 2 * outputs.count);
    for (size_t i = 0; i < 2 * outputs.count && !adder.failed; i += 2) {
        if (i / 2 + LOOKAHEAD < outputs.count) {
            __builtin_prefetch(outputs.items[2 * (i / 2 + LOOKAHEAD)]);
        }
        may_adder_push(&adder, outputs.items[i + 1], outputs.items[i]);
    }
    return may_adder_finish(&adder);
}

/* The chunk's last item is the number of terms in its pairs. */
static bool write_chunk(size_t begin, size_t end, void *data)
{
    const job_t *job = data;
    may_vector_t *out = &job->chunks[begin / CHUNK_TERMS];
    out->count = 0;
    parts_t parts;
    may_vector_init(&parts.kept);
    may_vector_init(&parts.changed);
    may_vector_init(&parts.expanded);
    may_mark_t mark;
    may_mark(mark);
    bool going = true;
    for (size_t i = begin; going && i < end; i++) {
        going = push_image(out, &parts, job, job->terms + 3 * i);
    }
    size_t terms = 0;
    for (size_t i = 0; going && i < out->count; i += 2) {
        terms += may_nterms(out->items[i]);
    }
    if (going && terms > MOST_GROWTH * (end - begin)) {
        const may_t total = total_of(may_pairs_in(out));
        terms = may_nterms(total);
        out->count = 0;
        going = may_vector_push_pair(out, total, MAY_ONE);
    }
    may_vector_clear(&parts.kept);
    may_vector_clear(&parts.changed);
    may_vector_clear(&parts.expanded);
    return going && may_keep_all(mark, out->count, out->items) == MAY_OK &&
           may_vector_push(out, MAY_SMALL(terms));
}

static may_t total_so_far(const job_t *job)
{
    return total_of((may_pairs_t){job->outputs.items, may_bag_count(&job->outputs) / 2});
}

static bool run_round(job_t *job, size_t count)
{
    const may_vector_t *end = job->chunks + (count + CHUNK_TERMS - 1) / CHUNK_TERMS;
    bool going = may_parallel_ranges(count, CHUNK_TERMS, read_chunk, job);
    for (const may_vector_t *chunk = job->chunks; going && chunk < end; chunk++) {
        going = enter_keys(job, chunk);
    }
    going = going && settle_keys(job) && may_parallel_ranges(count, CHUNK_TERMS, write_chunk, job);
    for (const may_vector_t *chunk = job->chunks; going && chunk < end; chunk++) {
        going = add_all(&job->outputs, chunk->count - 1, chunk->items);
        job->waiting += (size_t)may_small_value(chunk->items[chunk->count - 1]);
    }
    return going;
}

/* Outputs that far outnumber both the terms and the last total are added up on the way. */
static may_t run_rounds(job_t *job)
{
    const size_t count = may_nterms(job->sum);
    size_t most_waiting = MOST_GROWTH * count;
    may_mark_t mark;
    may_mark(mark);
    for (; job->first < count; job->first += ROUND_TERMS) {
        if (job->waiting > most_waiting) {
            const may_t total = may_keep(mark, total_so_far(job));
            may_bag_clear(&job->outputs);
            if (total == NULL || !add_all(&job->outputs, 2, (const may_t[]){total, MAY_ONE})) {
                return NULL;
            }
            job->waiting = may_nterms(total);
            most_waiting = MAY_MAX(most_waiting, 4 * job->waiting);
        }
        if (!run_round(job, MAY_MIN(count - job->first, ROUND_TERMS))) {
            return NULL;
        }
        may_release(mark);
        /* Where the first terms have many keys, they have about as many images too. */
        if (job->first == 0 && count > ROUND_TERMS && job->places.count > MAY_PACKED_GENERATORS) {
            may_expect_nodes(MAY_MIN(job->waiting / ROUND_TERMS + 1, MOST_GROWTH) * count);
        }
    }
    may_bag_clear(&job->kept);
    return total_so_far(job);
}

static may_t rewrite_in_rounds(job_t *job)
{
    const size_t count = MAY_MIN(may_nterms(job->sum), ROUND_TERMS);
    const size_t chunks = (count + CHUNK_TERMS - 1) / CHUNK_TERMS;
    job->terms = may_allocate(3 * count, sizeof *job->terms);
    job->chunks = job->terms != NULL ? may_allocate(chunks, sizeof *job->chunks) : NULL;
    may_t sum = NULL;
    if (job->chunks != NULL) {
        may_map_init(&job->places);
        may_vector_init(&job->known);
        for (size_t i = 0; i < chunks; i++) {
            may_vector_init(&job->chunks[i]);
        }
        sum = run_rounds(job);
        for (size_t i = 0; i < chunks; i++) {
            may_vector_clear(&job->chunks[i]);
        }
        may_vector_clear(&job->known);
        may_map_clear(&job->places);
    }
    may_bag_clear(&job->kept);
    may_bag_clear(&job->outputs);
    may_free(job->chunks);
    may_free(job->terms);
    return sum;
}

may_t may_rewrite_factors(may_rewrite_t *rewrite, may_t sum, may_factorwise_t how)
{
    if (may_nterms(sum) < MAY_PACKED_TERMS) {
        return may_rebuild(rewrite, sum);
    }
    job_t *job = may_allocate_zeroed(1, sizeof *job);
    if (job == NULL) {
        return NULL;
    }
    job->rewrite = rewrite;
    job->how = how;
    job->sum = sum;
    sum = may_is(sum, MAY_NODE_PACKED) ? may_rewrite_packed(rewrite, sum, how) : MAY_STAYS;
    sum = sum != MAY_STAYS ? sum : rewrite_in_rounds(job);
    may_free(job);
    return sum;
}
