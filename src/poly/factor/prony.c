/* The terms of a lifted factor, from the power sums of their nodes (Prony 1795; Ben-Or and Tiwari
 * 1988). Times the other factors' summits most of them are terms of the polynomial, whose nodes are
 * tried first. */
#include "poly/factor/lifting.h"

typedef struct {
    const may_lifting_t *lifting;
    size_t factor;
    size_t length;                /* its levels */
    nmod_poly_struct *generators; /* for each level: the polynomial whose roots are the nodes */
    may_poly_t *parts;
    atomic_bool undetermined;
} reading_t;

static uint64_t moment_at(const reading_t *job, size_t level, size_t k)
{
    const may_lifting_t *lifting = job->lifting;
    return lifting
        ->moments[k * lifting->offsets[lifting->count] + lifting->offsets[job->factor] + level - 1];
}

/* Says whether the recurrence has held for one more order than it takes to find it. */
static bool find_generator(const reading_t *job, size_t level)
{
    const size_t order = job->lifting->order;
    nmod_berlekamp_massey_t state;
    nmod_berlekamp_massey_init(state, job->lifting->field.n);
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
    const may_prime_t *prime = job->lifting->prime;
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

static bool take_own_terms(const reading_t *job, size_t level, nmod_poly_t rest)
{
    const may_lifting_t *lifting = job->lifting;
    const may_factoring_t *whole = lifting->job;
    const size_t end = whole->starts[level + 1];
    bool going = true;
    for (size_t i = whole->starts[level]; going && i < end && rest->length > 1;
         i += MAY_POWER_SUM_TERMS) {
        const size_t count = MAY_MIN(end - i, MAY_POWER_SUM_TERMS);
        uint64_t values[MAY_POWER_SUM_TERMS];
        may_vector_kernels(whole->isa)
            ->evaluate_at(values, rest->coeffs, (size_t)rest->length, lifting->nodes + i, count,
                          lifting->prime);
        for (size_t j = 0; going && j < count && rest->length > 1; j++) {
            if (values[j] == 0) {
                remove_root(rest, lifting->nodes[i + j], lifting->prime);
                going = push_term(job->parts + level,
                                  may_poly_term(whole->graded.poly, whole->order[i + j]),
                                  weight_of(job, level, lifting->nodes[i + j]));
            }
        }
        going = going && may_spend(4 * count * (size_t)job->generators[level].length);
    }
    return going;
}

/* The other nodes are found as roots, and read as codes. */
static bool take_other_terms(reading_t *job, size_t level, const nmod_poly_t rest)
{
    const may_factoring_t *whole = job->lifting->job;
    const may_prime_t *prime = job->lifting->prime;
    const may_layout_t layout = whole->graded.poly->layout;
    uint64_t *exponents = may_allocate(layout.variables + layout.words, sizeof *exponents);
    nmod_poly_factor_t roots;
    nmod_poly_factor_init(roots);
    if (whole->coding.count <= 1) {
        nmod_poly_roots(roots, rest, 0);
    }
    bool going = exponents != NULL;
    bool read = roots->num == nmod_poly_degree(rest);
    for (slong i = 0; going && read && i < roots->num; i++) {
        const uint64_t node = may_mod_sub(0, roots->p[i].coeffs[0], prime);
        const uint64_t code = (node + whole->forms[whole->graded.summit]) % prime->modulus;
        read =
            may_coding_read(exponents, &whole->coding, &code, whole->graded.top - (int64_t)level);
        uint64_t degree = 0;
        for (uint32_t v = 0; read && v < layout.variables; v++) {
            degree += exponents[v];
        }
        read = read && degree <= may_poly_degree(whole->graded.poly);
        if (read) {
            may_layout_pack(layout, exponents + layout.variables, exponents);
            going = push_term(job->parts + level, exponents + layout.variables,
                              weight_of(job, level, node));
        }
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
    for (size_t i = begin; i < end && !job->undetermined; i++) {
        /* The levels in the middle tend to be the longest, and so the last to settle. */
        const size_t level = 1 + (i + job->length / 2) % (job->length - 1);
        if (!find_generator(job, level)) {
            job->undetermined = true;
        }
    }
    return may_poll();
}

static bool read_levels(size_t begin, size_t end, void *data)
{
    reading_t *job = data;
    nmod_poly_t rest;
    nmod_poly_init_mod(rest, job->lifting->field);
    bool going = true;
    for (size_t level = begin + 1; going && level <= end && !job->undetermined; level++) {
        nmod_poly_set(rest, job->generators + level);
        going = take_own_terms(job, level, rest) &&
                (rest->length == 1 || take_other_terms(job, level, rest));
    }
    nmod_poly_clear(rest);
    return going;
}

static bool read_factor(may_poly_t *out, reading_t *job)
{
    const may_graded_t *graded = &job->lifting->job->graded;
    const size_t order = job->lifting->order;
    const size_t grain = may_threshold(1 + 2048 / (order * order), 1);
    bool going = may_parallel_ranges(job->length - 1, grain, find_generators, job) &&
                 may_parallel_ranges(job->length - 1, grain, read_levels, job);
    if (!going || job->undetermined) {
        return going;
    }
    going = push_term(out, may_poly_term(graded->poly, graded->summit), 1);
    for (size_t level = 1; going && level < job->length; level++) {
        going = may_poly_append_range(out, job->parts + level, 0, job->parts[level].length);
    }
    return going && may_poly_normalise(out);
}

bool may_lifting_read(may_poly_t *out, const may_lifting_t *lifting, size_t factor)
{
    const may_layout_t layout = lifting->job->graded.poly->layout;
    const size_t length = lifting->offsets[factor + 1] - lifting->offsets[factor] + 1;
    reading_t job = {lifting,
                     factor,
                     length,
                     may_allocate(length, sizeof *job.generators),
                     may_allocate(length, sizeof *job.parts),
                     false};
    *out = (may_poly_t){.layout = layout};
    const bool room = job.generators != NULL && job.parts != NULL;
    for (size_t level = 0; room && level < length; level++) {
        nmod_poly_init_mod(job.generators + level, lifting->field);
        job.parts[level] = (may_poly_t){.layout = layout};
    }
    const bool done = room && read_factor(out, &job);
    for (size_t level = 0; room && level < length; level++) {
        nmod_poly_clear(job.generators + level);
        may_poly_clear(job.parts + level);
    }
    may_free(job.generators);
    may_free(job.parts);
    return may_poly_keep_if(out, done);
}
