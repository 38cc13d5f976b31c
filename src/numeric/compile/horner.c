/* Sums in multivariate Horner form.
 *
 * The bases are ranked, and the terms sorted by their exponents in that order. Neighbours are then
 * joined, those that agree longest first. Joining takes out all that two terms have in common, so
 * that x^3 y + 2 x^2 y is x^2 y (x + 2), and parts that differ only by a monomial are one value.
 * A divisor counts as a base of its own. What a term shares with no other is multiplied and divided
 * as written, so that x/y and x/3 round once. */
#include <stdlib.h>
#include <string.h>

#include "expr/form/sum.h"
#include "expr/number/number.h"
#include "numeric/compile/lower.h"
#include "numeric/compile/order.h"

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

enum {
    SORTED_AT_ONCE = 4096,
    TERM_NANOSECONDS = 200,
    DIVISOR_WEIGHT = 4
};

typedef struct {
    may_value_t value;
    bool divides;
    uint32_t index; /* in the order of first use */
    size_t uses;    /* but 0 for a constant */
} base_t;

typedef struct {
    uint32_t base; /* its index, and later its rank */
    uint64_t times;
} factor_t;

/* The product of an integer, the factors and the rest. */
typedef struct {
    factor_t *factors;
    uint32_t count;
    uint32_t level; /* the first rank at which it differs from the term before */
    int64_t content;
    may_value_t rest;
    may_t constant; /* as it was read */
} term_t;

typedef struct {
    may_lowering_t *lowering;
    may_map_t indices; /* of the bases, plus 1 */
    base_t *bases;
    uint32_t base_count;
    term_t *terms;
    size_t term_count;
    factor_t *factors;
    size_t factor_count;
    bool whole_content;
} sum_t;

/* ---- Reading the terms ---- */

static base_t *add_factor(sum_t *sum, term_t *term, may_value_t value, int64_t times)
{
    const int64_t key = 2 * may_small_value(may_value_key(value)) + (times < 0);
    may_entry_t *entry = may_map_enter(&sum->indices, MAY_SMALL(key));
    if (entry == NULL) {
        return NULL;
    }
    if (entry->value == 0) {
        sum->bases[sum->base_count] = (base_t){value, times < 0, sum->base_count, 0};
        entry->value = ++sum->base_count;
    }
    term->factors[term->count++] = (factor_t){(uint32_t)entry->value - 1, (uint64_t)llabs(times)};
    return &sum->bases[entry->value - 1];
}

/* It leaves room for one more factor, of its constant. */
static void add_term(sum_t *sum, term_t term)
{
    sum->terms[sum->term_count++] = term;
    sum->factor_count += term.count + 1;
}

static bool read_term(sum_t *sum, may_adder_t *constants, may_t monomial, may_t coefficient)
{
    may_t spare[2];
    const may_pairs_t pairs = may_factors_of(monomial, spare);
    term_t term = {sum->factors + sum->factor_count, .constant = coefficient};
    for (size_t i = 0; i < 2 * pairs.count; i += 2) {
        const may_t base = pairs.items[i];
        const may_t exponent = pairs.items[i + 1];
        if ((may_symbols(base) | may_symbols(exponent)) == 0) {
            term.constant = may_mul(term.constant, may_power_node(base, exponent));
            continue;
        }
        int64_t times = 1;
        const may_value_t value = may_lower_factor(sum->lowering, &times, base, exponent);
        base_t *entry = add_factor(sum, &term, value, times);
        if (entry == NULL) {
            return false;
        }
        entry->uses++;
    }
    if (term.count == 0) {
        may_adder_push(constants, MAY_ONE, term.constant);
    } else {
        add_term(sum, term);
    }
    return term.constant != NULL && !sum->lowering->code->failed;
}

static bool is_worth_dividing(const sum_t *sum, const term_t *term)
{
    for (uint32_t i = 0; i < term->count; i++) {
        if (sum->bases[term->factors[i].base].uses > 1) {
            return false;
        }
    }
    return term->count > 0 && may_is(term->constant, MAY_NODE_RATIONAL) &&
           may_number_bits(term->constant) <= 53 &&
           __builtin_popcountll((uint64_t)may_small_value(term->constant->child[1])) > 1;
}

/* An integer that a double holds is the content. Of any other constant only the sign is. */
static bool split_constant(sum_t *sum, term_t *term)
{
    may_code_t *code = sum->lowering->code;
    const may_t constant = term->constant;
    term->rest = may_value_real(MAY_UNIT);
    if (may_is_small(constant) && may_number_bits(constant) <= 53) {
        term->content = may_small_value(constant);
        return true;
    }
    if (is_worth_dividing(sum, term)) {
        term->content = may_small_value(constant->child[0]);
        return add_factor(sum, term, may_lower(sum->lowering, constant->child[1]), -1) != NULL;
    }
    const may_value_t value = may_lower(sum->lowering, constant);
    term->content = !code->failed && code->steps[value.real].constant < 0 ? -1 : 1;
    const may_value_t sign = may_value_real(may_code_constant(code, (double)term->content));
    return add_factor(sum, term, may_value_mul(code, sign, value), 1) != NULL && !code->failed;
}

/* The constant terms are rounded together, since they may cancel. */
static bool read_terms(sum_t *sum, may_pairs_t pairs)
{
    size_t factors = 0;
    for (size_t i = 0; i < pairs.count; i++) {
        may_t spare[2];
        factors += may_factors_of(pairs.items[2 * i], spare).count + 1;
    }
    sum->terms = may_allocate(pairs.count, sizeof *sum->terms);
    sum->factors = may_allocate(factors, sizeof *sum->factors);
    sum->bases = may_allocate(factors, sizeof *sum->bases);
    may_adder_t constants;
    may_adder_init(&constants);
    bool going = sum->terms != NULL && sum->factors != NULL && sum->bases != NULL;
    for (size_t i = 0; going && i < pairs.count; i++) {
        going = read_term(sum, &constants, pairs.items[2 * i], pairs.items[2 * i + 1]) &&
                may_spend(TERM_NANOSECONDS);
    }
    const may_t constant = may_adder_finish(&constants);
    going = going && constant != NULL;
    if (going && constant != MAY_ZERO) {
        add_term(sum, (term_t){sum->factors + sum->factor_count, .constant = constant});
    }
    for (size_t i = 0; going && i < sum->term_count; i++) {
        going = split_constant(sum, &sum->terms[i]) && may_spend(TERM_NANOSECONDS);
    }
    return going;
}

/* ---- Ranking the bases ---- */

static size_t weight_of(const base_t *base)
{
    return base->divides && base->uses > 1 ? DIVISOR_WEIGHT * base->uses : base->uses;
}

static int compare_bases(const void *a, const void *b)
{
    const base_t *left = a;
    const base_t *right = b;
    const int order = COMPARE(weight_of(right), weight_of(left));
    return order != 0 ? order : COMPARE(left->index, right->index);
}

/* Makes the factors follow the bases to their present places. */
static bool renumber(sum_t *sum)
{
    uint32_t *ranks = may_allocate(sum->base_count, sizeof *ranks);
    if (ranks == NULL) {
        return false;
    }
    for (uint32_t rank = 0; rank < sum->base_count; rank++) {
        ranks[sum->bases[rank].index] = rank;
        sum->bases[rank].index = rank;
    }
    for (term_t *term = sum->terms; term < sum->terms + sum->term_count; term++) {
        for (uint32_t i = 0; i < term->count; i++) {
            term->factors[i].base = ranks[term->factors[i].base];
        }
    }
    may_free(ranks);
    return true;
}

/* Puts the commonest bases in the best order that a search finds. */
static bool search_order(sum_t *sum)
{
    may_order_plan_t plan = {0};
    while (plan.bases < MAY_MIN(sum->base_count, MAY_ORDERED_BASES) &&
           sum->bases[plan.bases].uses > 1) {
        plan.bases++;
    }
    if (!may_order_worth_searching(plan.bases, sum->term_count, sum->lowering->optimise)) {
        return true;
    }
    may_order_term_t *sketches = may_allocate_zeroed(sum->term_count, sizeof *sketches);
    for (size_t i = 0; sketches != NULL && i < sum->term_count; i++) {
        const term_t *term = &sum->terms[i];
        sketches[i].content = term->content;
        for (const factor_t *factor = term->factors; factor < term->factors + term->count;
             factor++) {
            may_order_multiply(&sketches[i], &plan, factor->base, factor->times);
        }
    }
    const bool found = sketches != NULL &&
                       may_order_search(&plan, sketches, sum->term_count, sum->lowering->optimise);
    may_free(sketches);
    if (!found) {
        return false;
    }
    base_t bases[MAY_ORDERED_BASES];
    for (uint32_t rank = 0; rank < plan.bases; rank++) {
        bases[rank] = sum->bases[plan.order[rank]];
    }
    memcpy(sum->bases, bases, plan.bases * sizeof *bases);
    sum->whole_content = plan.whole_content;
    return renumber(sum);
}

static bool rank_bases(sum_t *sum)
{
    qsort(sum->bases, sum->base_count, sizeof *sum->bases, compare_bases);
    return renumber(sum) && search_order(sum);
}

/* ---- Sorting the terms ---- */

static int compare_factors(const void *a, const void *b)
{
    const factor_t *left = a;
    const factor_t *right = b;
    return left->base != right->base ? COMPARE(left->base, right->base)
                                     : COMPARE(right->times, left->times);
}

static uint32_t agreement(const term_t *left, const term_t *right)
{
    uint32_t depth = 0;
    while (depth < left->count && depth < right->count &&
           compare_factors(&left->factors[depth], &right->factors[depth]) == 0) {
        depth++;
    }
    return depth;
}

static int compare_terms(const void *a, const void *b)
{
    const term_t *left = a;
    const term_t *right = b;
    const uint32_t depth = agreement(left, right);
    if (depth < left->count && depth < right->count) {
        return compare_factors(&left->factors[depth], &right->factors[depth]);
    }
    const int order = COMPARE(right->count, left->count);
    return order != 0 ? order : COMPARE(left->factors, right->factors);
}

/* qsort cannot be stopped, so it takes short runs, which are merged. */
static bool merge_sort(term_t *terms, size_t count)
{
    if (count <= may_threshold(SORTED_AT_ONCE, 4)) {
        qsort(terms, count, sizeof *terms, compare_terms);
        return may_spend(TERM_NANOSECONDS * count);
    }
    const size_t half = count / 2;
    term_t *left = merge_sort(terms, half) && merge_sort(terms + half, count - half)
                       ? may_allocate(half, sizeof *left)
                       : NULL;
    bool going = left != NULL;
    if (going) {
        memcpy(left, terms, half * sizeof *left);
    }
    for (size_t i = 0, j = half; going && i < half; going = may_spend(TERM_NANOSECONDS)) {
        term_t *next = &terms[i + j - half];
        *next = j < count && compare_terms(&terms[j], &left[i]) < 0 ? terms[j++] : left[i++];
    }
    may_free(left);
    return going;
}

static bool sort_terms(sum_t *sum)
{
    term_t *terms = sum->terms;
    bool going = true;
    for (size_t i = 0; going && i < sum->term_count; i++) {
        qsort(terms[i].factors, terms[i].count, sizeof(factor_t), compare_factors);
        going = may_spend(TERM_NANOSECONDS);
    }
    going = going && merge_sort(terms, sum->term_count);
    for (size_t i = 1; going && i < sum->term_count; i++) {
        const term_t *before = &terms[i - 1];
        const uint32_t depth = agreement(before, &terms[i]);
        terms[i].level = depth < before->count ? before->factors[depth].base : UINT32_MAX;
    }
    return going;
}

/* ---- Writing steps ---- */

/* The whole term, but for a divisor of its content. */
static may_value_t write_term(const sum_t *sum, const term_t *term, int64_t divisor)
{
    may_code_t *code = sum->lowering->code;
    const int64_t content = term->content / divisor;
    may_value_t sides[] = {may_value_real(MAY_UNIT), may_value_real(MAY_UNIT)};
    for (uint32_t i = term->count; i-- > 0;) {
        const base_t *base = &sum->bases[term->factors[i].base];
        if (term->factors[i].times > 0) {
            const may_value_t power = may_value_raise(code, base->value, term->factors[i].times);
            sides[base->divides] = may_value_mul(code, sides[base->divides], power);
        }
    }
    const may_value_t scale = may_value_real(may_code_constant(code, (double)content));
    const may_value_t monomial = may_value_mul(code, scale, sides[0]);
    return may_value_div(code, may_value_mul(code, monomial, term->rest), sides[1]);
}

/* Moves the greatest common monomial from two terms to `common`, and gives its length. */
static uint32_t take_common(factor_t *common, const term_t *left, const term_t *right)
{
    uint32_t count = 0;
    for (uint32_t i = 0, j = 0; i < left->count && j < right->count;) {
        factor_t *a = &left->factors[i];
        factor_t *b = &right->factors[j];
        i += a->base <= b->base;
        j += b->base <= a->base;
        if (a->base == b->base) {
            const uint64_t times = MAY_MIN(a->times, b->times);
            common[count++] = (factor_t){a->base, times};
            a->times -= times;
            b->times -= times;
        }
    }
    return count;
}

static bool is_integer(const sum_t *sum, const term_t *term)
{
    for (uint32_t i = 0; i < term->count; i++) {
        if (term->factors[i].times > 0) {
            return false;
        }
    }
    return sum->lowering->code->steps[term->rest.real].op == MAY_OP_CONSTANT;
}

/* Adds the next term to this one. */
static void join(const sum_t *sum, term_t *term, factor_t *common)
{
    const uint32_t count = take_common(common, &term[0], &term[1]);
    const int64_t content = may_order_content(term[0].content, term[1].content,
                                              is_integer(sum, &term[1]), sum->whole_content);
    const may_value_t left = write_term(sum, &term[0], content);
    term->rest = may_value_add(sum->lowering->code, left, write_term(sum, &term[1], content));
    term->content = content;
    term->count = count;
    memcpy(term->factors, common, count * sizeof *common);
}

/* The front of the array is a stack of the sums so far, whose levels rise. */
static may_value_t write_sum(const sum_t *sum)
{
    may_code_t *code = sum->lowering->code;
    term_t *terms = sum->terms;
    factor_t *common = may_allocate(sum->factor_count, sizeof *common);
    code->failed = code->failed || common == NULL;
    size_t top = 0;
    for (size_t i = 1; i <= sum->term_count && !code->failed; i++) {
        while (top > 0 && !code->failed &&
               (i == sum->term_count || terms[top].level >= terms[i].level)) {
            join(sum, &terms[--top], common);
            code->failed = code->failed || !may_spend(TERM_NANOSECONDS);
        }
        if (i < sum->term_count) {
            terms[++top] = terms[i];
        }
    }
    may_free(common);
    may_code_bracket(code, terms->rest.real);
    may_code_bracket(code, terms->rest.imag);
    return write_term(sum, terms, 1);
}

may_value_t may_lower_terms(may_lowering_t *lowering, may_t x)
{
    may_code_t *code = lowering->code;
    may_vector_t pairs;
    may_vector_init(&pairs);
    sum_t sum = {.lowering = lowering};
    may_map_init(&sum.indices);
    may_value_t value = may_value_real(MAY_NOTHING);
    if (may_append_terms(&pairs, x) && read_terms(&sum, may_pairs_in(&pairs)) && rank_bases(&sum) &&
        sort_terms(&sum)) {
        code->freedom = MAY_FREE;
        value = write_sum(&sum);
        code->freedom = MAY_FIXED;
    } else {
        code->failed = true;
    }
    may_map_clear(&sum.indices);
    may_free(sum.bases);
    may_free(sum.terms);
    may_free(sum.factors);
    may_vector_clear(&pairs);
    return value;
}
