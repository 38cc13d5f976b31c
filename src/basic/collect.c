/* An expanded sum as a polynomial in some generators, by its form alone. */
#include "basic/basic.h"
#include "expr/form/series_node.h"
#include "expr/number/number.h"

/* The integer k with which variable^k is the factor at *place; or 0, and then that is past them. */
static may_t find_power(size_t *place, may_pairs_t factors, may_t variable)
{
    for (*place = 0; *place < factors.count; ++*place) {
        const may_t *pair = factors.items + 2 * *place;
        const may_t times = pair[0] == may_generator_base(variable)
                                ? may_whole_ratio(pair[1], may_generator_unit(variable))
                                : MAY_ZERO;
        if (times != MAY_ZERO) {
            return times;
        }
    }
    return MAY_ZERO;
}

may_t may_take_power(may_t *rest, may_t monomial, may_t variable)
{
    may_t spare[2];
    const may_pairs_t factors = may_factors_of(monomial, spare);
    size_t place = 0;
    const may_t times = find_power(&place, factors, variable);
    *rest = times != NULL ? monomial : NULL;
    if (times == NULL || times == MAY_ZERO) {
        return times;
    }
    may_vector_t others;
    may_vector_init(&others);
    *rest = may_vector_append(&others, 2 * place, factors.items) &&
                    may_vector_append(&others, 2 * (factors.count - place - 1),
                                      factors.items + 2 * place + 2)
                ? may_monomial(may_pairs_in(&others))
                : NULL;
    may_vector_clear(&others);
    return *rest != NULL ? times : NULL;
}

may_t may_whole_ratio(may_t exponent, may_t unit)
{
    may_t ratio = exponent;
    if (unit != MAY_ONE) {
        may_t first[2][2];
        if (!may_term_at(first[0], exponent, 0) || !may_term_at(first[1], unit, 0)) {
            return NULL;
        }
        ratio = may_number_div(first[0][1], first[1][1]);
        if (ratio != NULL && may_scale_terms(ratio, unit) != exponent) {
            return MAY_ZERO;
        }
    }
    return ratio == NULL || may_is(ratio, MAY_NODE_INTEGER) ? ratio : MAY_ZERO;
}

typedef struct {
    may_t expanded;
    may_t variable;
    may_tolerance_t tolerance;
    may_map_t cleared; /* bases and exponents that do not hold the variable */
    uint32_t place;    /* among the generators, if the sum is packed and only that one matters */
} reading_t;

static bool holds_variable(reading_t *reading, may_t x)
{
    const may_t base = may_generator_base(reading->variable);
    if (may_is_number(x) || (may_symbols(x) & may_symbols(base)) != may_symbols(base) ||
        may_map_find(&reading->cleared, x) != NULL) {
        return false;
    }
    return may_occurs(reading->variable, x) || may_map_enter(&reading->cleared, x) == NULL;
}

/* q(t) and its derivatives are independent. */
static bool is_relative(may_t x, may_t variable)
{
    return may_is(x, MAY_NODE_PARTIAL) && x->child[0] == variable;
}

static bool check_factor(reading_t *reading, may_t base, may_t exponent)
{
    /* An unevaluated sum or series, or a piecewise, may hide any power. */
    const bool is_call = !may_is_sum(base) && !may_is_product(base) && base != reading->variable &&
                         !may_is(base, MAY_NODE_BINDER) && !may_is(base, MAY_NODE_PIECEWISE);
    if (reading->tolerance == MAY_TOLERATE_ANYTHING ||
        (reading->tolerance == MAY_TOLERATE_CALLS && is_call)) {
        return true;
    }
    const bool same_base =
        base == may_generator_base(reading->variable) &&
        may_is(reading->variable, MAY_NODE_MONOMIAL) &&
        may_monomial_of(exponent) == may_monomial_of(may_generator_unit(reading->variable));
    return !(same_base ||
             (!is_relative(base, reading->variable) && holds_variable(reading, base)) ||
             (reading->tolerance == MAY_TOLERATE_NOTHING && holds_variable(reading, exponent))) ||
           MAY_FAIL(MAY_ERROR_ARGUMENT, "the expression is not a polynomial in that variable");
}

/* Finds the variable among the generators of a packed sum. */
static bool locate(reading_t *reading)
{
    const may_t x = reading->expanded;
    const may_t variable = reading->variable;
    if (!may_is(x, MAY_NODE_PACKED)) {
        return true;
    }
    size_t relatives = 0;
    uint32_t place = MAY_NO_GENERATOR;
    for (uint32_t v = 0; v < may_packed_variables(x); v++) {
        relatives += may_generator_base(x->child[v]) == may_generator_base(variable);
        place = x->child[v] == variable ? v : place;
    }
    reading->place = relatives == 1 ? place : MAY_NO_GENERATOR;
    for (uint32_t v = 0; reading->place != MAY_NO_GENERATOR && v < may_packed_variables(x); v++) {
        if (v != place && !check_factor(reading, may_generator_base(x->child[v]),
                                        may_generator_unit(x->child[v]))) {
            return false;
        }
    }
    return true;
}

static bool start_reading(reading_t *reading, may_t x, may_t variable, may_tolerance_t tolerance)
{
    may_map_init(&reading->cleared);
    reading->tolerance = tolerance;
    reading->place = MAY_NO_GENERATOR;
    if (!may_check_operand(x) || !may_check_operand(variable)) {
        return false;
    }
    reading->variable = variable = may_expand_exactly(variable);
    reading->expanded = x = variable != NULL ? may_expand_exactly(x) : NULL;
    if (x == NULL) {
        return false;
    }
    if (may_has(x, MAY_FLAG_INFINITE)) {
        return MAY_FAIL(MAY_ERROR_ARGUMENT, "the expression is not a polynomial: it holds inf");
    }
    if (may_is_number(variable) || may_is_sum(variable) || may_kind(variable) == MAY_PRODUCT) {
        return may_refuse("the variable is a symbol, a call or a power", variable) != NULL;
    }
    return locate(reading);
}

static bool read_packed(may_vector_t *pairs, const reading_t *reading)
{
    const may_t x = reading->expanded;
    bool chosen[MAY_PACKED_GENERATORS] = {false};
    chosen[reading->place] = true;
    may_frame_t frame;
    may_groups_t groups;
    may_frame_init(&frame);
    bool going = may_frame_borrow(&frame, x) && may_groups_init(&groups, x->child, &frame, chosen);
    if (going) {
        const may_poly_t *powers = &groups.monomials;
        for (size_t i = powers->length; going && i-- > 0;) {
            const uint64_t field = may_layout_field(powers->layout, may_poly_term(powers, i), 0);
            going = may_vector_push_pair(pairs,
                                         MAY_SMALL((int64_t)field + frame.offsets[reading->place]),
                                         may_group_sum(&groups, i));
        }
        may_groups_clear(&groups);
    }
    may_frame_clear(&frame);
    return going;
}

/* Sets the empty vectors to the terms, and to pairs of an exponent and the place of a term. It
 * makes no node for a listed sum. */
static bool find_exponents(may_vector_t *exponents, may_vector_t *terms, reading_t *reading)
{
    bool going = may_append_terms(terms, reading->expanded);
    for (size_t i = 0; going && i < terms->count; i += 2) {
        may_t spare[2];
        const may_pairs_t factors = may_factors_of(terms->items[i], spare);
        size_t place = 0;
        going = may_vector_push_pair(exponents, find_power(&place, factors, reading->variable),
                                     MAY_SMALL(i)) &&
                may_spend(20 * factors.count);
        for (size_t j = 0; going && j < factors.count; j++) {
            going =
                j == place || check_factor(reading, factors.items[2 * j], factors.items[2 * j + 1]);
        }
    }
    return going;
}

typedef struct {
    may_t variable;
    const may_t *terms;
    const may_t *exponents;
    may_t *rests;
} cofactors_t;

static bool take_powers(size_t begin, size_t end, void *data)
{
    const cofactors_t *job = data;
    for (size_t i = begin; i < end; i++) {
        const may_t *term = job->terms + may_small_value(job->exponents[2 * i + 1]);
        job->rests[2 * i + 1] = term[1];
        if (may_take_power(&job->rests[2 * i], term[0], job->variable) == NULL) {
            return false;
        }
    }
    return true;
}

/* The sum of the terms with these exponents, each without its power of the variable. */
static may_t sum_of_cofactors(const reading_t *reading, const may_vector_t *terms,
                              may_pairs_t exponents)
{
    may_mark_t mark;
    may_mark(mark);
    cofactors_t job = {reading->variable, terms->items, exponents.items,
                       may_allocate(exponents.count, 2 * sizeof(may_t))};
    may_adder_t adder;
    may_adder_init(&adder);
    adder.failed = job.rests == NULL ||
                   !may_parallel_ranges(exponents.count, 4 * MAY_TERM_GRAIN, take_powers, &job);
    for (size_t i = 0; !adder.failed && i < 2 * exponents.count; i += 2) {
        may_adder_push(&adder, job.rests[i + 1], job.rests[i]);
    }
    may_free(job.rests);
    return may_keep(mark, may_adder_finish(&adder));
}

static bool read_coefficients(may_vector_t *pairs, reading_t *reading)
{
    if (reading->place != MAY_NO_GENERATOR) {
        return read_packed(pairs, reading);
    }
    may_vector_t exponents;
    may_vector_t terms;
    may_vector_init(&exponents);
    may_vector_init(&terms);
    bool going = find_exponents(&exponents, &terms, reading) &&
                 may_sort_pairs(exponents.items, exponents.count / 2, may_order);
    for (size_t i = 0, end = 0; going && i < exponents.count; i = end) {
        while (end < exponents.count && exponents.items[end] == exponents.items[i]) {
            end += 2;
        }
        const may_pairs_t run = {exponents.items + i, (end - i) / 2};
        going =
            may_vector_push_pair(pairs, exponents.items[i], sum_of_cofactors(reading, &terms, run));
    }
    may_vector_clear(&exponents);
    may_vector_clear(&terms);
    return going;
}

static bool append_pairs(may_vector_t *pairs, may_t x, may_t variable, may_tolerance_t tolerance)
{
    reading_t reading;
    const bool read =
        start_reading(&reading, x, variable, tolerance) && read_coefficients(pairs, &reading);
    may_map_clear(&reading.cleared);
    return read;
}

bool may_append_coefficients(may_vector_t *pairs, may_t x, may_t variable)
{
    return append_pairs(pairs, x, variable, MAY_TOLERATE_NOTHING);
}

bool may_append_cofactors(may_vector_t *pairs, may_t x, may_t variable)
{
    return append_pairs(pairs, x, variable, MAY_TOLERATE_ANYTHING);
}

bool may_append_powers(may_vector_t *pairs, may_t x, may_t base)
{
    reading_t reading = {.expanded = x,
                         .variable = base,
                         .tolerance = MAY_TOLERATE_ANYTHING,
                         .place = MAY_NO_GENERATOR};
    return locate(&reading) && read_coefficients(pairs, &reading);
}

static bool split_further(may_vector_t *next, const may_t pair[2], may_t variable,
                          may_tolerance_t tolerance)
{
    may_vector_t powers;
    may_vector_init(&powers);
    bool going = append_pairs(&powers, pair[1], variable, tolerance);
    for (size_t i = powers.count; going && i > 0; i -= 2) {
        going = may_vector_push_pair(next, may_mul(pair[0], may_pow(variable, powers.items[i - 2])),
                                     powers.items[i - 1]);
    }
    may_vector_clear(&powers);
    return going;
}

bool may_read_monomials(may_vector_t *pairs, may_t x, may_t variables, may_tolerance_t tolerance)
{
    may_mark_t mark;
    may_mark(mark);
    bool going = variables != NULL && may_check_operand(x) &&
                 may_vector_push_pair(pairs, MAY_ONE, may_expand_exactly(x));
    const bool several = may_list_p(variables);
    may_vector_t next;
    may_vector_init(&next);
    for (size_t v = 0; going && v < (several ? variables->count : 1); v++) {
        const may_t variable = may_expand_exactly(several ? variables->child[v] : variables);
        going = variable != NULL;
        next.count = 0;
        for (size_t i = 0; going && i < pairs->count; i += 2) {
            const may_t *pair = pairs->items + i;
            const bool absent = may_symbol_p(variable) &&
                                !(may_symbols(pair[1]) & variable->symbols) &&
                                !may_has(pair[1], MAY_FLAG_INFINITE) && pair[1] != MAY_ZERO;
            going = absent ? may_vector_append(&next, 2, pair)
                           : split_further(&next, pair, variable, tolerance);
        }
        pairs->count = 0;
        going = going && may_vector_append(pairs, next.count, next.items) &&
                may_keep_all(mark, pairs->count, pairs->items) == MAY_OK;
    }
    may_vector_clear(&next);
    return going;
}

/* Answers a question about x in a variable, and cleans up. */
typedef may_t question_t(reading_t *reading, may_vector_t *pairs, may_vector_t *terms,
                         may_t exponent);

static may_t ask(question_t *question, may_t x, may_t variable, may_t exponent,
                 may_tolerance_t tolerance)
{
    may_mark_t mark;
    may_mark(mark);
    reading_t reading;
    may_vector_t pairs;
    may_vector_t terms;
    may_vector_init(&pairs);
    may_vector_init(&terms);
    const may_t answer = start_reading(&reading, may_expand(x), variable, tolerance)
                             ? question(&reading, &pairs, &terms, exponent)
                             : NULL;
    may_vector_clear(&terms);
    may_vector_clear(&pairs);
    may_map_clear(&reading.cleared);
    return may_keep(mark, answer);
}

static may_t find_degree(reading_t *reading, may_vector_t *pairs, may_vector_t *terms, may_t unused)
{
    (void)unused;
    const may_t x = reading->expanded;
    if (reading->place != MAY_NO_GENERATOR) {
        uint64_t lowest[MAY_PACKED_GENERATORS];
        uint64_t highest[MAY_PACKED_GENERATORS];
        return may_poly_ranges(lowest, highest, may_packed_poly(x))
                   ? MAY_SMALL((int64_t)highest[reading->place] +
                               may_packed_offsets(x)[reading->place])
                   : NULL;
    }
    if (may_is_zero(x)) {
        return may_neg(may_inf());
    }
    may_t highest =
        find_exponents(pairs, terms, reading) && pairs->count > 0 ? pairs->items[0] : NULL;
    for (size_t i = 0; highest != NULL && i < pairs->count; i += 2) {
        highest = may_number_compare(pairs->items[i], highest) > 0 ? pairs->items[i] : highest;
    }
    return highest;
}

static may_t find_coefficient(reading_t *reading, may_vector_t *pairs, may_vector_t *terms,
                              may_t exponent)
{
    const may_t x = reading->expanded;
    if (reading->place != MAY_NO_GENERATOR) {
        const int64_t field = may_is_small(exponent) ? may_small_value(exponent) -
                                                           may_packed_offsets(x)[reading->place]
                                                     : -1;
        may_poly_t part;
        if (field < 0 || (uint64_t)field > may_poly_degree(may_packed_poly(x))) {
            return MAY_ZERO;
        }
        return may_poly_slice(&part, may_packed_poly(x), reading->place, (uint64_t)field)
                   ? may_from_poly_like(x, &part, reading->place, 0)
                   : NULL;
    }
    if (!find_exponents(pairs, terms, reading)) {
        return NULL;
    }
    size_t kept = 0;
    for (size_t i = 0; i < pairs->count; i += 2) {
        pairs->items[2 * kept + 1] = pairs->items[i + 1];
        kept += pairs->items[i] == exponent;
    }
    return sum_of_cofactors(reading, terms, (may_pairs_t){pairs->items, kept});
}

may_t may_formal_degree(may_t x, may_t variable)
{
    return ask(find_degree, x, variable, NULL, MAY_TOLERATE_NOTHING);
}

may_t may_formal_coefficient(may_t x, may_t variable, may_t exponent)
{
    if (may_is_series(x) && variable == x->child[1]) {
        may_mark_t mark;
        may_mark(mark);
        return may_keep(mark, may_series_coefficient(x, exponent));
    }
    if (!may_integer_p(exponent)) {
        return exponent == NULL
                   ? NULL
                   : may_error_set(MAY_ERROR_ARGUMENT, "the exponent in coeff is an integer");
    }
    return ask(find_coefficient, x, variable, exponent, MAY_TOLERATE_CALLS);
}
