/* Finding the swollen parts of an expression, and putting shields on and off. */
#include "basic/shield.h"

#include <math.h>

#include "basic/factorwise.h"
#include "expr/form/binding.h"
#include "expr/function/function.h"
#include "poly/mul/mul.h"

enum {
    SWOLLEN_NESTING = 8,
    SHIELDED_NESTING = 3,
    TERMS_FOR_EACH_NODE = 100,
    MOST_BESIDE_PARAMETERS = 2000, /* terms; those who take parameters go on to gcds and factors */
    COUNT_BITS = 26,
    MOST_COUNTED = (1 << COUNT_BITS) - 1
};

/* ---- Measuring ---- */

/* The terms and the degree are bounds for the expansion, in which a call is a generator. */
typedef struct {
    double terms;
    double degree;
    uint64_t nesting;
    bool fraction;
    bool depends; /* on the variables */
} measure_t;

typedef struct {
    may_walk_t walk;
    bool fractions;    /* denominators are multiplied out too */
    bool calls_hide;   /* what is inside a call does not count as dependence */
    bool done;         /* so nothing more is counted, and tasks may ask about the parts */
    may_map_t symbols; /* of the variables */
    uint32_t filter;   /* of those */
    may_map_t generators;
    double nodes;
    measure_t most; /* in any part */
} survey_t;

/* The walk remembers a measure as one small integer, with saturated counts. */
static may_t encoded(measure_t measure)
{
    const uint64_t counts = (uint64_t)fmin(measure.terms, MOST_COUNTED) << COUNT_BITS |
                            (uint64_t)fmin(measure.degree, MOST_COUNTED);
    return MAY_SMALL(counts << 6 | MAY_MIN(measure.nesting, SWOLLEN_NESTING) << 2 |
                     (uint64_t)measure.fraction << 1 | measure.depends);
}

static bool measure_part(measure_t *out, survey_t *survey, may_t x)
{
    const may_t code =
        may_is_number(x) ? encoded((measure_t){.terms = 1}) : may_walk(&survey->walk, x);
    const uint64_t word = (uint64_t)may_small_value(code);
    *out = (measure_t){(double)(word >> (6 + COUNT_BITS)), (double)(word >> 6 & MOST_COUNTED),
                       word >> 2 & 15, (word & 2) != 0, (word & 1) != 0};
    return code != NULL;
}

static void inherit(measure_t *whole, measure_t part)
{
    whole->nesting = MAY_MAX(whole->nesting, part.nesting);
    whole->depends |= part.depends;
}

static bool multiply_by_power(measure_t *product, survey_t *survey, may_t base, may_t exponent)
{
    measure_t parts[2];
    const may_t constant = may_rational_constant_term(exponent);
    if (constant == NULL || !measure_part(&parts[0], survey, base) ||
        !measure_part(&parts[1], survey, exponent)) {
        return false;
    }
    parts[1].depends &= !survey->calls_hide;
    inherit(product, parts[0]);
    inherit(product, parts[1]);
    const bool divides = may_number_sign(constant) < 0;
    const double times = fmin(floor(fabs(may_number_to_double(constant))), MOST_COUNTED);
    const bool whole = times > 0 && (survey->fractions || !divides || !may_is_sum(base));
    product->terms *=
        whole ? fmin(may_choices(parts[0].terms + times - 1, times), MOST_COUNTED) : 1;
    product->degree += whole ? times * parts[0].degree : 1;
    product->fraction |= whole && (parts[0].fraction || (divides && may_is_sum(base)));
    return survey->done || (whole && may_is_number(exponent)) ||
           may_map_enter(&survey->generators, may_is_number(exponent) ? base : exponent) != NULL;
}

static bool measure_product(measure_t *out, survey_t *survey, may_t monomial)
{
    may_t spare[2];
    const may_pairs_t factors = may_factors_of(monomial, spare);
    *out = (measure_t){.terms = 1};
    bool going = true;
    for (size_t i = 0; going && i < 2 * factors.count; i += 2) {
        going = multiply_by_power(out, survey, factors.items[i], factors.items[i + 1]);
    }
    return going;
}

/* Over a common denominator, the degrees of fractions add up. */
static bool measure_sum(measure_t *out, survey_t *survey, may_t x)
{
    bool plain = may_is(x, MAY_NODE_PACKED);
    *out = (measure_t){.terms = 0};
    measure_t part;
    for (uint32_t v = 0; plain && v < may_packed_variables(x); v++) {
        plain = !may_is_sum(may_generator_base(x->child[v]));
        if (!measure_part(&part, survey, x->child[v])) {
            return false;
        }
        inherit(out, part);
    }
    if (plain) {
        out->terms = (double)may_nterms(x);
        out->degree = (double)may_poly_degree(may_packed_poly(x));
    }
    double below = 0;
    for (size_t i = 0; !plain && i < may_nterms(x); i++) {
        may_t term[2];
        if (!may_term_at(term, x, i) || !measure_product(&part, survey, term[0])) {
            return false;
        }
        inherit(out, part);
        out->terms += part.terms;
        out->degree = fmax(out->degree, part.fraction ? 0 : part.degree);
        below += part.fraction ? part.degree : 0;
    }
    out->degree += below;
    out->fraction = below > 0;
    out->nesting++;
    return true;
}

static bool measure_generator(measure_t *out, survey_t *survey, may_t x)
{
    *out = (measure_t){1, 1, .depends = may_map_find(&survey->symbols, x) != NULL};
    const bool held = may_is_held(x);
    for (size_t i = may_is(x, MAY_NODE_CALL); !held && i < may_child_count(x); i++) {
        measure_t part;
        if (!measure_part(&part, survey, x->child[i])) {
            return false;
        }
        inherit(out, part);
    }
    /* Where the filter errs, it only spares a shield. */
    out->depends |= held && x->symbols & survey->filter;
    out->depends &=
        !survey->calls_hide || (may_kind(x) != MAY_FUNCTION && may_kind(x) != MAY_DERIVATIVE);
    return survey->done || may_map_enter(&survey->generators, x) != NULL;
}

static may_t visit_measure(may_walk_t *walk, may_t x)
{
    survey_t *survey = (survey_t *)walk;
    measure_t own;
    if (!(may_is_sum(x)       ? measure_sum(&own, survey, x)
          : may_is_product(x) ? measure_product(&own, survey, may_monomial_of(x))
                              : measure_generator(&own, survey, x))) {
        return NULL;
    }
    if (!survey->done) {
        survey->nodes += (double)may_nterms(x);
        survey->most.terms = fmax(survey->most.terms, own.terms);
        survey->most.degree = fmax(survey->most.degree, own.degree);
        inherit(&survey->most, own);
    }
    return encoded(own);
}

/* The survey is freed afterwards. NULL means an error. */
static survey_t *survey_of(may_t x, may_t symbols, bool fractions, bool calls_hide)
{
    survey_t *survey = x != NULL ? may_allocate_zeroed(1, sizeof *survey) : NULL;
    if (survey == NULL) {
        return NULL;
    }
    may_walk_init(&survey->walk, visit_measure);
    may_map_init(&survey->symbols);
    may_map_init(&survey->generators);
    survey->fractions = fractions;
    survey->calls_hide = calls_hide;
    bool going = true;
    for (size_t i = 0; going && symbols != NULL && i < symbols->count; i++) {
        going = may_map_enter(&survey->symbols, symbols->child[i]) != NULL;
        survey->filter |= symbols->child[i]->symbols;
    }
    measure_t whole;
    survey->done = going && measure_part(&whole, survey, x);
    return survey;
}

static void free_survey(survey_t *survey)
{
    if (survey != NULL) {
        may_walk_once(&survey->walk, NULL);
        may_map_clear(&survey->symbols);
        may_map_clear(&survey->generators);
        may_free(survey);
    }
}

static bool is_complete(const survey_t *survey)
{
    return survey != NULL && survey->done;
}

/* No part has more terms than there are monomials of its degree. */
static double most_terms_of(const survey_t *survey)
{
    const double degree = fmin(survey->most.degree, MOST_COUNTED);
    return fmin(survey->most.terms, may_choices((double)survey->generators.count + degree, degree));
}

static bool is_swollen(const survey_t *survey, uint32_t most_terms)
{
    return is_complete(survey) && survey->most.nesting >= SWOLLEN_NESTING &&
           most_terms_of(survey) >
               fmax(most_terms, fmin(TERMS_FOR_EACH_NODE * survey->nodes, MAY_HOPELESS_TERMS));
}

bool may_is_swollen(may_t x, uint32_t most_terms)
{
    survey_t *survey = survey_of(x, NULL, true, false);
    const bool swollen = is_swollen(survey, most_terms);
    free_survey(survey);
    return swollen;
}

bool may_could_pass(may_t x, uint32_t most_terms)
{
    survey_t *survey = survey_of(x, NULL, true, false);
    const bool passes = !is_complete(survey) || most_terms_of(survey) > most_terms;
    free_survey(survey);
    return passes;
}

/* ---- Shields around what is free of the variables ---- */

typedef struct {
    may_rewrite_t rewrite;
    survey_t *survey;
    may_t variables; /* in which sums are collected, or NULL */
    may_tolerance_t tolerance;
    may_map_t depths;
    uint32_t depth;
    bool sums;
} shielding_t;

static may_t shielded_by(shielding_t *job, may_t (*visit)(may_walk_t *, may_t), may_t x)
{
    may_rewrite_init(&job->rewrite, visit, 0, 0);
    job->rewrite.everything = true;
    return may_walk_once(&job->rewrite.walk, x);
}

/* The terms that are free of the variables share one shield. */
static may_t with_free_terms_together(shielding_t *job, may_t sum)
{
    may_adder_t parts[2];
    may_adder_init(&parts[0]);
    may_adder_init(&parts[1]);
    for (size_t i = 0; i < may_nterms(sum) && !parts[0].failed && !parts[1].failed; i++) {
        may_t term[2];
        measure_t own;
        if (may_term_at(term, sum, i) && measure_part(&own, job->survey, term[0])) {
            may_adder_push(&parts[own.depends], term[1],
                           own.depends ? may_rewritten(&job->rewrite, term[0]) : term[0]);
        } else {
            parts[0].failed = true;
        }
    }
    may_adder_push(&parts[1], MAY_ONE, may_rewritten(&job->rewrite, may_adder_finish(&parts[0])));
    return may_adder_finish(&parts[1]);
}

static may_t collected(shielding_t *job, may_t sum)
{
    may_vector_t pairs;
    may_adder_t adder;
    may_vector_init(&pairs);
    may_adder_init(&adder);
    adder.failed = !may_read_monomials(&pairs, with_free_terms_together(job, sum), job->variables,
                                       job->tolerance);
    for (size_t i = 0; i < pairs.count && !adder.failed; i += 2) {
        const may_t own = pairs.items[i + 1];
        may_adder_push(&adder, MAY_ONE,
                       may_mul(pairs.items[i], may_is_sum(own) ? may_hold(own) : own));
    }
    may_vector_clear(&pairs);
    return may_adder_finish(&adder);
}

static may_t shield_free(may_walk_t *walk, may_t x)
{
    shielding_t *job = (shielding_t *)walk;
    measure_t own;
    if (!measure_part(&own, job->survey, x)) {
        return NULL;
    }
    if (own.nesting < SHIELDED_NESTING || may_has(x, MAY_FLAG_INFINITE | MAY_FLAG_OBJECT)) {
        return x;
    }
    if (!own.depends && may_is_operand(x)) {
        return may_hold(x);
    }
    if (may_is_sum(x)) {
        return (job->variables != NULL ? collected : with_free_terms_together)(job, x);
    }
    return may_is(x, MAY_NODE_BINDER) || may_is(x, MAY_NODE_SERIES) ? x
                                                                    : may_rebuild(&job->rewrite, x);
}

static may_t shield_if_swollen(shielding_t *job, may_t x, may_t symbols, bool fractions)
{
    if (x == NULL || symbols == NULL) {
        return NULL;
    }
    if (symbols->count == 0 || may_modulus() != MAY_ZERO) {
        return x;
    }
    job->survey = survey_of(x, symbols, fractions, job->variables != NULL);
    if (is_swollen(job->survey, fractions ? MOST_BESIDE_PARAMETERS : MAY_MANY_TERMS)) {
        x = shielded_by(job, shield_free, x);
    }
    x = is_complete(job->survey) ? x : NULL;
    free_survey(job->survey);
    return x;
}

may_t may_shield_parameters(may_t x, may_t variables)
{
    /* A long system of plain equations is not worth a survey. */
    if (may_list_p(x) && !may_has(x, MAY_FLAG_UNEXPANDED)) {
        return x;
    }
    shielding_t job = {.variables = NULL};
    return variables != NULL ? shield_if_swollen(&job, x, may_indets(variables), true) : NULL;
}

may_t may_shield_coefficients(may_t x, may_t variables, may_tolerance_t tolerance)
{
    if (x == NULL || variables == NULL || !may_has(x, MAY_FLAG_UNEXPANDED) || !may_is_operand(x)) {
        return x;
    }
    shielding_t job = {.variables = variables, .tolerance = tolerance};
    const bool several = may_list_p(variables);
    for (size_t i = 0; i < (several ? variables->count : 1); i++) {
        const may_t variable = several ? variables->child[i] : variables;
        if (may_symbols(variable) == 0) {
            return x;
        }
        job.variables = may_symbol_p(variable) ? job.variables : NULL;
    }
    return shield_if_swollen(&job, x, may_indets(variables), false);
}

/* ---- Shields by depth ---- */

/* Appends the parts one step below x, each with this depth. */
static bool push_parts(may_vector_t *pending, may_t x, may_t depth)
{
    bool going = true;
    for (size_t i = 0; going && i < (may_is_sum(x) ? may_nterms(x) : may_child_count(x)); i++) {
        may_t term[2] = {may_is_sum(x) ? NULL : x->child[i]};
        going = (term[0] != NULL || may_term_at(term, x, i)) &&
                may_vector_push_pair(pending, term[0], depth);
    }
    return going;
}

/* The length of the longest path to each nested part, counted from 1 and up to 2 past the job's. */
static bool find_depths(shielding_t *job, may_t x)
{
    may_vector_t pending;
    may_vector_init(&pending);
    bool going = may_vector_push_pair(&pending, x, MAY_ONE);
    for (size_t next = 0; going && next < pending.count; next += 2) {
        const may_t part = pending.items[next];
        const uintptr_t depth = (uintptr_t)may_small_value(pending.items[next + 1]);
        measure_t own;
        going = measure_part(&own, job->survey, part);
        if (!going || own.nesting < SHIELDED_NESTING) {
            continue;
        }
        may_entry_t *entry = may_map_enter(&job->depths, part);
        going = entry != NULL;
        if (going && entry->value < depth) {
            entry->value = depth;
            going = push_parts(&pending, part, MAY_SMALL(MAY_MIN(depth + 1, job->depth + 2)));
        }
    }
    may_vector_clear(&pending);
    return going;
}

static may_t shield_deep(may_walk_t *walk, may_t x)
{
    shielding_t *job = (shielding_t *)walk;
    const may_entry_t *entry = may_map_find(&job->depths, x);
    if (entry == NULL) {
        return x;
    }
    const bool open = entry->value <= job->depth + 1 || !may_is_operand(x) ||
                      (!job->sums && may_is_sum(may_monomial_of(x)));
    return open && !may_is(x, MAY_NODE_BINDER) ? may_rebuild(&job->rewrite, x) : may_hold(x);
}

may_t may_shield_depths(may_t x, uint32_t depth, bool sums)
{
    may_mark_t mark;
    may_mark(mark);
    shielding_t job = {.survey = survey_of(x, NULL, true, false), .depth = depth, .sums = sums};
    may_map_init(&job.depths);
    x = is_complete(job.survey) && find_depths(&job, x) ? shielded_by(&job, shield_deep, x) : NULL;
    may_map_clear(&job.depths);
    free_survey(job.survey);
    return may_keep(mark, x);
}

/* ---- Taking shields off ---- */

typedef struct {
    may_rewrite_t rewrite;
    may_map_t kept;
} unshielding_t;

static bool note_hold(may_t part, void *kept)
{
    return may_is_held(part) && may_map_enter(kept, part) == NULL;
}

static may_t unshield(may_walk_t *walk, may_t x)
{
    unshielding_t *job = (unshielding_t *)walk;
    if (!may_is_held(x)) {
        return may_is_sum(x)
                   ? may_rewrite_factors(&job->rewrite, x, (may_factorwise_t){.joins = NULL})
                   : may_rebuild(&job->rewrite, x);
    }
    return may_map_find(&job->kept, x) != NULL ? x : may_rewritten(&job->rewrite, x->child[0]);
}

may_t may_unshield(may_t x, may_t original)
{
    if (x == NULL) {
        return NULL;
    }
    unshielding_t job;
    may_rewrite_init(&job.rewrite, unshield, 0, 0);
    job.rewrite.everything = true;
    may_map_init(&job.kept);
    const bool failed = may_holds_part_with(original, NULL, note_hold, &job.kept);
    x = may_walk_once(&job.rewrite.walk, failed ? NULL : x);
    may_map_clear(&job.kept);
    return x;
}

may_t may_unhold(may_t x)
{
    return may_unshield(x, MAY_ZERO);
}
