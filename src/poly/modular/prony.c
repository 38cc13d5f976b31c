/* Power sums by level, and their reading. */
#include "poly/modular/prony.h"

enum {
    PARALLEL_PRODUCTS = 1 << 16
};

bool may_levels_init(may_levels_t *levels, const may_graded_t *graded)
{
    const size_t terms = graded->poly->length;
    *levels = (may_levels_t){
        graded, may_allocate_zeroed(terms + graded->length + 1, sizeof(size_t)), NULL, 0};
    if (levels->order == NULL) {
        return false;
    }
    size_t *const starts = levels->starts = levels->order + terms;
    for (size_t i = 0; i < terms; i++) {
        starts[graded->levels[i]]++;
    }
    for (size_t level = 0; level <= graded->length; level++) {
        levels->longest = MAY_MAX(levels->longest, starts[level]);
        starts[level] += level > 0 ? starts[level - 1] : 0;
    }
    for (size_t i = terms; i-- > 0;) {
        levels->order[--starts[graded->levels[i]]] = i;
    }
    return true;
}

void may_levels_clear(may_levels_t *levels)
{
    may_free(levels->order);
}

/* ---- Sums ---- */

typedef struct {
    uint64_t *sums;
    size_t orders;
    uint64_t *values;
    const uint64_t *nodes;
    const may_levels_t *levels;
    const may_prime_t *prime;
} summing_t;

static bool has_kernels(const may_prime_t *prime)
{
    return prime->modulus >> MAY_PRIME_BITS == 0;
}

static void add_power_sums(uint64_t *sums, size_t orders, uint64_t *values, const uint64_t *nodes,
                           size_t count, const may_prime_t *prime)
{
    for (size_t k = 0; k < orders; k++) {
        may_u128 sum = sums[k];
        for (size_t i = 0; i < count; i++) {
            sum += values[i] = may_mod_mul(values[i], nodes[i], prime);
        }
        sums[k] = (uint64_t)(sum % prime->modulus);
    }
}

static bool sum_levels(size_t begin, size_t end, void *data)
{
    const summing_t *job = data;
    const size_t *starts = job->levels->starts;
    bool going = true;
    for (size_t level = begin; going && level < end; level++) {
        uint64_t *sums = job->sums + level * job->orders;
        memset(sums, 0, job->orders * sizeof *sums);
        for (size_t i = starts[level]; going && i < starts[level + 1]; i += MAY_POWER_SUM_TERMS) {
            const size_t count = MAY_MIN(starts[level + 1] - i, MAY_POWER_SUM_TERMS);
            (has_kernels(job->prime) ? may_vector_kernels(may_isa())->add_power_sums
                                     : add_power_sums)(sums, job->orders, job->values + i,
                                                       job->nodes + i, count, job->prime);
            going = may_spend(count * job->orders);
        }
    }
    return going;
}

bool may_levels_sum(uint64_t *sums, size_t orders, uint64_t *values, const uint64_t *nodes,
                    const may_levels_t *levels, const may_prime_t *prime)
{
    const may_graded_t *graded = levels->graded;
    const size_t products = graded->poly->length * orders / graded->length;
    return may_parallel_ranges(graded->length,
                               may_threshold(1 + PARALLEL_PRODUCTS / (products + 1), 1), sum_levels,
                               &(summing_t){sums, orders, values, nodes, levels, prime});
}

/* ---- Reading ---- */

typedef struct {
    const may_prony_t *prony;
    nmod_poly_struct *generators; /* for each level: the polynomial whose roots are the nodes */
    may_poly_t *parts;
    atomic_bool undetermined;
} reading_t;

static uint64_t moment_at(const reading_t *job, size_t level, size_t k)
{
    return job->prony->sums[k * job->prony->pitch + level - 1];
}

/* Says whether the recurrence has held for one more order than it takes to find it. */
static bool find_generator(const reading_t *job, size_t level)
{
    const size_t order = job->prony->orders;
    nmod_berlekamp_massey_t state;
    nmod_berlekamp_massey_init(state, job->prony->prime->modulus);
    for (size_t k = 0; k < order; k++) {
        nmod_berlekamp_massey_add_point(state, moment_at(job, level, k));
    }
    nmod_berlekamp_massey_reduce(state);
    const nmod_poly_struct *generator = nmod_berlekamp_massey_V_poly(state);
    const bool settled = 2 * nmod_poly_degree(generator) < (slong)order &&
                         nmod_berlekamp_massey_R_poly(state)->length < generator->length;
    nmod_poly_make_monic(job->generators + level, generator);
    nmod_berlekamp_massey_clear(state);
    return settled;
}

/* The weight of one node in the power sums: the generator over x - node, applied to the sums, over
 * its value at the node. It is 0 for a repeated root. */
static uint64_t weight_of(const reading_t *job, size_t level, uint64_t node)
{
    const may_prime_t *prime = job->prony->prime;
    const nmod_poly_struct *generator = job->generators + level;
    uint64_t coefficient = 0;
    uint64_t slope = 0;
    uint64_t sum = 0;
    for (size_t k = (size_t)generator->length - 1; k > 0; k--) {
        coefficient =
            may_mod_add(may_mod_mul(coefficient, node, prime), generator->coeffs[k], prime);
        slope = may_mod_add(may_mod_mul(slope, node, prime), coefficient, prime);
        sum =
            may_mod_add(sum, may_mod_mul(coefficient, moment_at(job, level, k - 1), prime), prime);
    }
    return slope != 0 ? may_mod_mul(sum, may_mod_inverse(slope, prime), prime) : 0;
}

static bool push_term(may_poly_t *part, const uint64_t *monomial, uint64_t value)
{
    may_integer_view_t view;
    return may_poly_push(part, monomial, may_view_small(&view, (int64_t)value));
}

static void remove_root(nmod_poly_t rest, uint64_t node, const may_prime_t *prime)
{
    for (slong k = rest->length - 1; k > 1; k--) {
        rest->coeffs[k - 1] =
            may_mod_add(rest->coeffs[k - 1], may_mod_mul(rest->coeffs[k], node, prime), prime);
    }
    nmod_poly_shift_right(rest, rest, 1);
}

static void evaluate_at(uint64_t *out, const uint64_t *coefficients, size_t length,
                        const uint64_t *nodes, size_t count, const may_prime_t *prime)
{
    memset(out, 0, count * sizeof *out);
    for (size_t k = length; k-- > 0;) {
        for (size_t i = 0; i < count; i++) {
            out[i] = may_mod_add(may_mod_mul(out[i], nodes[i], prime), coefficients[k], prime);
        }
    }
}

static bool take_own_terms(const reading_t *job, size_t level, nmod_poly_t rest)
{
    const may_prony_t *prony = job->prony;
    const may_levels_t *dividend = prony->dividend;
    const size_t end = dividend->starts[level + 1];
    bool going = true;
    for (size_t i = dividend->starts[level]; going && i < end && rest->length > 1;
         i += MAY_POWER_SUM_TERMS) {
        const size_t count = MAY_MIN(end - i, MAY_POWER_SUM_TERMS);
        uint64_t values[MAY_POWER_SUM_TERMS];
        (has_kernels(prony->prime) ? may_vector_kernels(may_isa())->evaluate_at : evaluate_at)(
            values, rest->coeffs, (size_t)rest->length, prony->nodes + i, count, prony->prime);
        for (size_t j = 0; going && j < count && rest->length > 1; j++) {
            if (values[j] == 0) {
                remove_root(rest, prony->nodes[i + j], prony->prime);
                going = push_term(job->parts + level,
                                  may_poly_term(dividend->graded->poly, dividend->order[i + j]),
                                  weight_of(job, level, prony->nodes[i + j]));
            }
        }
        going = going && may_spend(4 * count * (size_t)job->generators[level].length);
    }
    return going;
}

/* Says whether the node is a code, and then writes the monomial after the exponents. */
static bool read_node(uint64_t *exponents, const may_prony_t *prony, size_t level, uint64_t node)
{
    const may_graded_t *graded = prony->dividend->graded;
    const may_layout_t layout = graded->poly->layout;
    const uint64_t code = (node + prony->summit_code) % prony->prime->modulus;
    if (!may_coding_read(exponents, prony->coding, &code, graded->top - (int64_t)level)) {
        return false;
    }
    uint64_t degree = 0;
    for (uint32_t v = 0; v < layout.variables; v++) {
        degree += exponents[v];
    }
    may_layout_pack(layout, exponents + layout.variables, exponents);
    return degree <= may_poly_degree(graded->poly);
}

/* The other nodes are found as roots. */
static bool take_other_terms(reading_t *job, size_t level, const nmod_poly_t rest)
{
    const may_prony_t *prony = job->prony;
    const may_layout_t layout = prony->dividend->graded->poly->layout;
    uint64_t *exponents = may_allocate(layout.variables + layout.words, sizeof *exponents);
    nmod_poly_factor_t roots;
    nmod_poly_factor_init(roots);
    if (prony->coding != NULL) {
        nmod_poly_roots(roots, rest, 0);
    }
    bool going = exponents != NULL;
    bool read = roots->num == nmod_poly_degree(rest);
    for (slong i = 0; going && read && i < roots->num; i++) {
        const uint64_t node = may_mod_sub(0, roots->p[i].coeffs[0], prony->prime);
        read = read_node(exponents, prony, level, node);
        going = !read || push_term(job->parts + level, exponents + layout.variables,
                                   weight_of(job, level, node));
    }
    if (!read) {
        job->undetermined = true;
    }
    nmod_poly_factor_clear(roots);
    may_free(exponents);
    return going;
}

static bool find_generators(size_t begin, size_t end, void *data)
{
    reading_t *job = data;
    const size_t length = job->prony->length;
    for (size_t i = begin; i < end && !job->undetermined; i++) {
        /* The levels in the middle tend to be the longest, and so the last to settle. */
        if (!find_generator(job, 1 + (i + length / 2) % (length - 1))) {
            job->undetermined = true;
        }
    }
    return may_poll();
}

static bool read_levels(size_t begin, size_t end, void *data)
{
    reading_t *job = data;
    nmod_poly_t rest;
    nmod_poly_init_mod(rest, job->generators->mod);
    bool going = true;
    for (size_t level = begin + 1; going && level <= end && !job->undetermined; level++) {
        nmod_poly_set(rest, job->generators + level);
        going = take_own_terms(job, level, rest) &&
                (rest->length == 1 || take_other_terms(job, level, rest));
    }
    nmod_poly_clear(rest);
    return going;
}

static bool read_divisor(may_poly_t *out, bool *settled, reading_t *job)
{
    const may_prony_t *prony = job->prony;
    const may_graded_t *graded = prony->dividend->graded;
    const size_t grain = may_threshold(1 + 2048 / (prony->orders * prony->orders), 1);
    bool going = may_parallel_ranges(prony->length - 1, grain, find_generators, job);
    *settled = going && !job->undetermined;
    going = going && (!*settled || may_parallel_ranges(prony->length - 1, grain, read_levels, job));
    if (!going || job->undetermined) {
        return going;
    }
    going = push_term(out, may_poly_term(graded->poly, graded->summit), 1);
    for (size_t level = 1; going && level < prony->length; level++) {
        going = may_poly_append_range(out, job->parts + level, 0, job->parts[level].length);
    }
    return going && may_poly_normalise(out);
}

bool may_prony_read(may_poly_t *out, bool *settled, const may_prony_t *prony)
{
    const may_layout_t layout = prony->dividend->graded->poly->layout;
    reading_t job = {prony, may_allocate(prony->length, sizeof *job.generators),
                     may_allocate(prony->length, sizeof *job.parts), false};
    *out = (may_poly_t){.layout = layout};
    const bool room = job.generators != NULL && job.parts != NULL;
    nmod_t field;
    nmod_init(&field, prony->prime->modulus);
    for (size_t level = 0; room && level < prony->length; level++) {
        nmod_poly_init_mod(job.generators + level, field);
        job.parts[level] = (may_poly_t){.layout = layout};
    }
    const bool done = room && read_divisor(out, settled, &job);
    for (size_t level = 0; room && level < prony->length; level++) {
        nmod_poly_clear(job.generators + level);
        may_poly_clear(job.parts + level);
    }
    may_free(job.generators);
    may_free(job.parts);
    return may_poly_keep_if(out, done);
}
