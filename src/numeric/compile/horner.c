/* Sums in multivariate Horner form.
 *
 * The bases that several terms have a positive power of are ranked, the commonest first. Sorting
 * each term's factors by rank, and then the terms by their factors, makes a trie; a node of that is
 * a polynomial in one base. What a term shares with no other is multiplied and divided as written,
 * so that x/y and x/3 round once. */
#include <stdlib.h>
#include <string.h>

#include "expr/form/sum.h"
#include "expr/number/number.h"
#include "numeric/compile/lower.h"

#define UNSHARED (UINT64_C(1) << 63)
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

enum {
    SORTED_AT_ONCE = 4096,
    TERM_NANOSECONDS = 200,
    DEEPEST = 64 /* bases taken out of one term */
};

typedef struct {
    may_value_t base;
    int64_t times;
    uint64_t rank;
} factor_t;

typedef struct {
    factor_t *factors;
    size_t count;
    may_t constant; /* the product of the factors that hold no symbol */
} term_t;

typedef struct {
    may_lowering_t *lowering;
    term_t *terms;
    size_t term_count;
    factor_t *factors;
    size_t factor_count;
} sum_t;

/* ---- Reading the terms ---- */

static bool read_term(sum_t *sum, may_adder_t *constants, may_t monomial, may_t coefficient)
{
    may_t spare[2];
    const may_pairs_t pairs = may_factors_of(monomial, spare);
    term_t term = {sum->factors + sum->factor_count, 0, coefficient};
    for (size_t i = 0; i < 2 * pairs.count; i += 2) {
        const may_t base = pairs.items[i];
        const may_t exponent = pairs.items[i + 1];
        if ((may_symbols(base) | may_symbols(exponent)) == 0) {
            term.constant = may_mul(term.constant, may_power_node(base, exponent));
        } else {
            factor_t *factor = &term.factors[term.count++];
            factor->base = may_lower_factor(sum->lowering, &factor->times, base, exponent);
        }
    }
    if (term.count == 0) {
        may_adder_push(constants, MAY_ONE, term.constant);
    } else {
        sum->terms[sum->term_count++] = term;
        sum->factor_count += term.count;
    }
    return term.constant != NULL && !sum->lowering->code->failed;
}

/* The constant terms are rounded together, since they may cancel. */
static bool read_terms(sum_t *sum, may_pairs_t pairs)
{
    size_t factors = 0;
    for (size_t i = 0; i < pairs.count; i++) {
        may_t spare[2];
        factors += may_factors_of(pairs.items[2 * i], spare).count;
    }
    sum->terms = may_allocate(pairs.count, sizeof *sum->terms);
    sum->factors = may_allocate(factors, sizeof *sum->factors);
    may_adder_t constants;
    may_adder_init(&constants);
    bool going = sum->terms != NULL && sum->factors != NULL;
    for (size_t i = 0; going && i < pairs.count; i++) {
        going = read_term(sum, &constants, pairs.items[2 * i], pairs.items[2 * i + 1]) &&
                may_spend(TERM_NANOSECONDS);
    }
    const may_t constant = may_adder_finish(&constants);
    if (going && constant != MAY_ZERO) {
        sum->terms[sum->term_count++] = (term_t){sum->factors + sum->factor_count, 0, constant};
    }
    return going && constant != NULL;
}

/* ---- Ranking ---- */

static int compare_factors(const void *a, const void *b)
{
    const factor_t *left = a;
    const factor_t *right = b;
    return left->rank != right->rank ? COMPARE(left->rank, right->rank)
                                     : COMPARE(right->times, left->times);
}

static bool shares(const term_t *term, size_t depth)
{
    return depth < term->count && depth < DEEPEST && term->factors[depth].rank < UNSHARED;
}

static int compare_terms(const void *a, const void *b)
{
    const term_t *left = a;
    const term_t *right = b;
    size_t depth = 0;
    for (; shares(left, depth) && shares(right, depth); depth++) {
        const int order = compare_factors(&left->factors[depth], &right->factors[depth]);
        if (order != 0) {
            return order;
        }
    }
    const int order = shares(right, depth) - shares(left, depth);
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

/* A base's entry is its count above the index of its first use. */
static bool sort_terms(sum_t *sum)
{
    may_map_t uses;
    may_map_init(&uses);
    bool going = true;
    for (size_t i = 0; going && i < sum->factor_count; i++) {
        may_entry_t *entry = may_map_enter(&uses, may_value_key(sum->factors[i].base));
        going = entry != NULL;
        if (going && sum->factors[i].times > 0) {
            entry->value = (entry->value != 0 ? entry->value : ~(uint32_t)i) + (UINT64_C(1) << 32);
        }
    }
    for (size_t i = 0; going && i < sum->factor_count; i++) {
        factor_t *factor = &sum->factors[i];
        const uint64_t entry = may_map_find(&uses, may_value_key(factor->base))->value;
        factor->rank = factor->times > 0 && entry >> 32 > 1 ? UNSHARED - entry : UNSHARED + i;
    }
    may_map_clear(&uses);
    for (size_t i = 0; going && i < sum->term_count; i++) {
        qsort(sum->terms[i].factors, sum->terms[i].count, sizeof(factor_t), compare_factors);
        going = may_spend(TERM_NANOSECONDS);
    }
    return going && merge_sort(sum->terms, sum->term_count);
}

/* ---- Writing steps ---- */

static bool is_worth_dividing(may_t constant)
{
    return may_is(constant, MAY_NODE_RATIONAL) && may_number_bits(constant) <= 53 &&
           __builtin_popcountll((uint64_t)may_small_value(constant->child[1])) > 1;
}

/* The term without its first `depth` factors. */
static may_value_t write_term(may_lowering_t *lowering, const term_t *term, size_t depth)
{
    may_code_t *code = lowering->code;
    const bool divide = is_worth_dividing(term->constant);
    may_value_t above = may_lower(lowering, divide ? term->constant->child[0] : term->constant);
    may_value_t below = may_lower(lowering, divide ? term->constant->child[1] : MAY_ONE);
    for (size_t i = depth; i < term->count; i++) {
        const factor_t *factor = &term->factors[i];
        may_value_t *side = factor->times > 0 ? &above : &below;
        *side = may_value_mul(code, *side,
                              may_value_raise(code, factor->base, (uint64_t)llabs(factor->times)));
    }
    return may_value_div(code, above, below);
}

/* How many terms from the first have its base at this depth, and if asked its exponent too. */
static size_t run_length(const term_t *terms, size_t count, size_t depth, bool same_power)
{
    size_t length = 1;
    while (length < count && shares(terms, depth) && shares(&terms[length], depth) &&
           terms[length].factors[depth].rank == terms->factors[depth].rank &&
           (!same_power || terms[length].factors[depth].times == terms->factors[depth].times)) {
        length++;
    }
    return length;
}

static may_value_t write_sum(may_lowering_t *lowering, const term_t *terms, size_t count,
                             size_t depth);

static may_value_t write_polynomial(may_lowering_t *lowering, const term_t *terms, size_t count,
                                    size_t depth)
{
    may_code_t *code = lowering->code;
    may_value_t value = may_value_real(MAY_NOTHING);
    for (size_t i = 0; i < count && !code->failed;) {
        const factor_t *factor = &terms[i].factors[depth];
        const size_t length = run_length(terms + i, count - i, depth, true);
        value = may_value_add(code, value, write_sum(lowering, terms + i, length, depth + 1));
        i += length;
        const int64_t gap = factor->times - (i < count ? terms[i].factors[depth].times : 0);
        value = may_value_mul(code, value, may_value_raise(code, factor->base, (uint64_t)gap));
    }
    return value;
}

static may_value_t write_sum(may_lowering_t *lowering, const term_t *terms, size_t count,
                             size_t depth)
{
    may_value_t total = may_value_real(MAY_NOTHING);
    for (size_t i = 0, length = 0; i < count && !lowering->code->failed; i += length) {
        lowering->code->failed = !may_spend(TERM_NANOSECONDS);
        length = run_length(terms + i, count - i, depth, false);
        total = may_value_add(lowering->code, total,
                              length == 1 ? write_term(lowering, terms + i, depth)
                                          : write_polynomial(lowering, terms + i, length, depth));
    }
    return total;
}

may_value_t may_lower_terms(may_lowering_t *lowering, may_t x)
{
    may_vector_t pairs;
    may_vector_init(&pairs);
    sum_t sum = {.lowering = lowering};
    may_value_t value = may_value_real(MAY_NOTHING);
    if (may_append_terms(&pairs, x) && read_terms(&sum, may_pairs_in(&pairs)) && sort_terms(&sum)) {
        value = write_sum(lowering, sum.terms, sum.term_count, 0);
    } else {
        lowering->code->failed = true;
    }
    may_free(sum.terms);
    may_free(sum.factors);
    may_vector_clear(&pairs);
    return value;
}
