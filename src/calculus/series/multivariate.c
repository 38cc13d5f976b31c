/* Taylor polynomials in several variables, and truncation by total degree.
 *
 * With x = a + s h for each variable x, the coefficient of s^k is the part of degree k. So one
 * series in s does the work, on truncated products of packed polynomials. The directions h are
 * real, and each part must come out as a polynomial in them.
 *
 * That is a statement about straight lines, which x^9 y / (x^18 + y^2) passes to degree 6. So each
 * divisor, radicand or kink that vanishes at the point is made a coordinate, in which the
 * expression must have a Taylor polynomial too. Then no pole goes through the point, by Riemann's
 * theorem on removable singularities. */
#include "calculus/series/series.h"
#include "expr/form/binding.h"

typedef struct {
    may_t variables;
    may_t point;
    may_t degree;
} place_t;

static may_t polynomial_at(may_t x, const place_t *place);

static may_t no_polynomial(void)
{
    return may_error_set(MAY_ERROR_ARGUMENT, "no Taylor polynomial is known at this point");
}

/* may_series_taylor at 0, for which it is an error to stay. */
static may_t known_taylor(may_t x, may_t symbol, may_t degree)
{
    const may_t value = may_series_taylor(x, symbol, MAY_ZERO, degree);
    if (value == NULL) {
        return may_error_code() == MAY_ERROR_ARGUMENT ? no_polynomial() : NULL;
    }
    return may_holds_part(value, may_is_unknown_series) ? no_polynomial() : value;
}

static may_t value_at(may_t x, const place_t *place)
{
    for (size_t i = 0; i < place->variables->count; i++) {
        const may_t variable = place->variables->child[i];
        x = may_has(variable, MAY_FLAG_ASSUMED) ? may_replace(x, variable, may_assume(variable, 0))
                                                : x;
    }
    may_builder_t plain = may_builder_start(MAY_LIST);
    for (size_t i = 0; i < place->variables->count; i++) {
        may_builder_push(plain, may_assume(place->variables->child[i], 0));
    }
    const may_t olds = may_builder_finish(plain);
    return olds != NULL ? may_replace_all(x, olds->count, olds->child, place->point->child) : NULL;
}

/* ---- Singularities through the point ---- */

/* Pairs of what is singular where it vanishes, and the degree up to which that matters. */
typedef struct {
    const place_t *place;
    may_vector_t pairs;
} guards_t;

static bool add_guard(guards_t *guards, may_t x, bool pole)
{
    return x != NULL &&
           (!may_query_holds_any(x, guards->place->variables) ||
            may_vector_push_pair(&guards->pairs, x, pole ? MAY_ZERO : guards->place->degree));
}

/* It is true after an error. */
static bool gather_guards(may_t x, void *data)
{
    guards_t *guards = data;
    bool going = true;
    if (may_is(x, MAY_NODE_RELATION)) {
        going = add_guard(guards, may_sub(x->child[0], x->child[1]), false);
    }
    for (size_t i = 0; going && may_is(x, MAY_NODE_MONOMIAL) && i < x->count; i += 2) {
        const bool whole = may_proved(x->child[i + 1], MAY_IS_INTEGER);
        going = (whole && may_proved(x->child[i + 1], MAY_IS_NONNEGATIVE)) ||
                add_guard(guards, x->child[i], whole);
    }
    for (uint32_t v = 0; going && may_is(x, MAY_NODE_PACKED) && v < may_packed_variables(x); v++) {
        going = may_packed_offsets(x)[v] == 0 || add_guard(guards, x->child[v], true);
    }
    const may_function_t *function = may_is(x, MAY_NODE_FUNCTION) ? may_functions[x->tag] : NULL;
    for (size_t i = 0; going && function != NULL && may_is_locus(function, function->loci + i);
         i++) {
        const may_locus_t *locus = function->loci + i;
        const may_t unless =
            locus->unless != NULL
                ? may_tried(value_at(may_formula_at(x, locus->unless), guards->place))
                : MAY_ZERO;
        going = unless != NULL &&
                ((unless != MAY_STAYS && !locus->cut && may_query_shown(unless, MAY_IS_POSITIVE)) ||
                 add_guard(guards, may_formula_at(x, locus->zeros), false));
    }
    return !going;
}

typedef struct {
    may_walk_t walk;
    may_t variables;
} descent_t;

/* The innermost part through which alone x depends on the variables; or 0 if it does not. */
static may_t visit_core(may_walk_t *walk, may_t x)
{
    may_t core = MAY_ZERO;
    for (size_t i = 0; i < may_nops(x); i++) {
        const may_t operand = may_op(x, i);
        const may_t inner =
            operand != NULL && !may_is_number(operand) ? may_walk(walk, operand) : MAY_ZERO;
        if (operand == NULL || inner == NULL) {
            return NULL;
        }
        if (inner != MAY_ZERO && core != MAY_ZERO && inner != core) {
            return x;
        }
        core = inner != MAY_ZERO ? inner : core;
    }
    return may_symbol_p(x) && may_occurs(x, ((const descent_t *)walk)->variables) ? x : core;
}

/* x with the symbol for u, by a change of a variable in which u is linear; or else MAY_STAYS. */
static may_t with_coordinate(may_t x, may_t u, may_t symbol, may_t variables)
{
    for (size_t i = 0; i < variables->count; i++) {
        const may_t variable = variables->child[i];
        may_line_t line;
        if (may_query_is_line(&line, u, variable) && !may_query_holds_any(line.slope, variables)) {
            return may_replace(x, variable, may_div(may_sub(symbol, line.offset), line.slope));
        }
    }
    return may_poll() ? MAY_STAYS : NULL;
}

/* Whether x has a Taylor polynomial across the surface on which the core keeps its value. */
static bool check_across(may_t x, may_t core, may_t degree, const place_t *place)
{
    const may_t w = may_fresh_symbol(may_symbol("w'", 2), 0, x);
    const may_t level = may_tried(value_at(core, place));
    if (level == MAY_STAYS) {
        return no_polynomial() != NULL;
    }
    const may_t surface = may_sub(core, level);
    const may_t factored = may_query_swell(surface) <= MAY_MOST_SWELL
                               ? may_tried(may_factor_lightly(surface))
                               : MAY_STAYS;
    bool linear = true;
    for (may_factor_t p = {.of = factored != MAY_STAYS ? factored : surface};
         linear && may_query_next_factor(&p);) {
        if (may_query_holds_any(p.base, place->variables) &&
            !may_query_is_nonzero(value_at(p.base, place))) {
            const may_t moved = with_coordinate(x, p.base, w, place->variables);
            linear = moved != MAY_STAYS;
            if (linear && known_taylor(moved, w, degree) == NULL) {
                return false;
            }
        }
    }
    return surface != NULL && factored != NULL &&
           (linear || known_taylor(may_replace(x, core, may_add(level, w)), w, degree) != NULL);
}

static bool check_guard(may_t x, may_t guard, may_t degree, const place_t *place)
{
    may_t value = may_tried(value_at(guard, place));
    if (value == MAY_STAYS) {
        value =
            may_tried(polynomial_at(guard, &(place_t){place->variables, place->point, MAY_ZERO}));
    }
    if (value == NULL || (value != MAY_STAYS && may_test_zero(value) != MAY_YES)) {
        return value != NULL;
    }
    descent_t descent = {.variables = place->variables};
    may_walk_init(&descent.walk, visit_core);
    const may_t core = may_walk_once(&descent.walk, guard);
    return core != NULL && check_across(x, core, degree, place);
}

static bool check_singularities(may_t x, const place_t *place)
{
    guards_t guards = {.place = place};
    may_vector_init(&guards.pairs);
    bool going = !may_holds_part_with(x, NULL, gather_guards, &guards) &&
                 may_sort_pairs(guards.pairs.items, guards.pairs.count / 2, may_order);
    const may_t *pairs = guards.pairs.items;
    for (size_t i = 0, end = 0; going && i < guards.pairs.count; i = end) {
        may_t degree = MAY_ZERO;
        for (end = i; end < guards.pairs.count && pairs[end] == pairs[i]; end += 2) {
            degree = pairs[end + 1] != MAY_ZERO ? pairs[end + 1] : degree;
        }
        going = check_guard(x, pairs[i], degree, place);
    }
    may_vector_clear(&guards.pairs);
    return going;
}

/* ---- Along straight lines ---- */

static bool is_natural_monomial(may_t monomial)
{
    for (may_factor_t p = {.of = monomial}; may_query_next_factor(&p);) {
        if (may_number_sign(p.exponent) < 0) {
            return false;
        }
    }
    return true;
}

/* x by its monomials in the directions, or MAY_STAYS if by its form it is no polynomial. */
static may_t collected(may_t x, may_t directions)
{
    bool plain = x != NULL && may_is(x, MAY_NODE_PACKED);
    for (uint32_t v = 0; plain && v < may_packed_variables(x); v++) {
        plain = may_packed_offsets(x)[v] == 0 && may_symbol_p(x->child[v]) &&
                may_occurs(x->child[v], directions);
    }
    if (plain || x == NULL) {
        return x;
    }
    may_vector_t pairs;
    may_vector_init(&pairs);
    may_adder_t adder;
    may_adder_init(&adder);
    adder.failed = !may_read_monomials(&pairs, x, directions, MAY_TOLERATE_NOTHING);
    bool natural = true;
    for (size_t i = 0; natural && !adder.failed && i < pairs.count; i += 2) {
        natural = is_natural_monomial(pairs.items[i]);
        may_adder_push(&adder, MAY_ONE,
                       may_mul(may_limit_finished_coefficient(pairs.items[i + 1]), pairs.items[i]));
    }
    may_vector_clear(&pairs);
    const may_t sum = may_adder_finish(&adder);
    if (sum == NULL) {
        return may_error_code() == MAY_ERROR_ARGUMENT ? may_tried(NULL) : NULL;
    }
    return natural ? sum : MAY_STAYS;
}

static may_t normal_part(may_t term, void *unused)
{
    (void)unused;
    return may_normal(term);
}

/* The data are s and the list of the directions. */
static may_t sum_of_parts(may_t series, void *data)
{
    const may_t *symbols = data;
    if (may_is(series, MAY_NODE_PIECEWISE)) {
        for (size_t i = 0; i < may_case_count(series); i++) {
            if (may_query_holds_any(may_case_condition(series, i), symbols[1])) {
                return no_polynomial();
            }
        }
        return may_map_values(series, sum_of_parts, data);
    }
    const may_t sum = collected(may_replace(series, symbols[0], MAY_ONE), symbols[1]);
    if (sum != MAY_STAYS) {
        return sum;
    }
    const may_t parts = may_coeffs(series, may_list(1, symbols));
    const may_t reduced = parts != NULL ? may_map_items(parts, normal_part, NULL) : NULL;
    const may_t again =
        reduced != NULL ? collected(may_add_all(reduced->count, reduced->child), symbols[1]) : NULL;
    return again != MAY_STAYS ? again : no_polynomial();
}

/* An assumption may leave a variable one side of the point. */
static may_t direction_of(may_t variable, may_t point, size_t index, may_t x)
{
    const bool shuns[] = {may_query_shuns(variable, point, -1),
                          may_query_shuns(variable, point, 1)};
    if ((shuns[0] && shuns[1]) || may_proved(variable, MAY_IS_INTEGER)) {
        return may_error_set(MAY_ERROR_ARGUMENT, "the range of %s goes against its assumptions",
                             may_symbol_name(variable));
    }
    char name[32];
    const may_t like = may_symbol(name, (size_t)snprintf(name, sizeof name, "h%zu'", index));
    return may_fresh_symbol(
        like, MAY_IS_REAL | (shuns[0] ? MAY_IS_POSITIVE : 0) | (shuns[1] ? MAY_IS_NEGATIVE : 0), x);
}

static may_t polynomial_at(may_t x, const place_t *place)
{
    const may_t variables = place->variables;
    const may_t names = may_indets(x);
    const may_t s = may_fresh_symbol(may_symbol("s'", 2), MAY_IS_POSITIVE, names);
    may_builder_t lists[3]; /* of the directions, the lines, and the distances from the point */
    for (size_t i = 0; i < MAY_COUNT(lists); i++) {
        lists[i] = may_builder_start(MAY_LIST);
    }
    for (size_t i = 0; i < variables->count; i++) {
        const may_t point = place->point->child[i];
        const may_t h = direction_of(variables->child[i], point, i, names);
        may_builder_push(lists[0], h);
        may_builder_push(lists[1], may_add(point, may_mul(s, h)));
        may_builder_push(lists[2], may_sub(variables->child[i], point));
    }
    may_t symbols[] = {s, may_builder_finish(lists[0])};
    const may_t lines = may_builder_finish(lists[1]);
    const may_t distances = may_builder_finish(lists[2]);
    if (symbols[1] == NULL || lines == NULL || distances == NULL) {
        return NULL;
    }
    const may_t along = may_replace_all(x, variables->count, variables->child, lines->child);
    const may_t series = along != NULL ? known_taylor(along, s, place->degree) : NULL;
    const may_t polynomial = series != NULL ? sum_of_parts(series, symbols) : NULL;
    return polynomial != NULL && check_singularities(x, place)
               ? may_replace_all(polynomial, variables->count, symbols[1]->child, distances->child)
               : NULL;
}

/* ---- The commands. A task is a list: the expression, the degree, and for taylor the point. ----
 */

static bool check_distinct(may_t symbols)
{
    const may_t distinct = may_indets(symbols);
    return distinct != NULL && (distinct->count == symbols->count ||
                                MAY_FAIL(MAY_ERROR_ARGUMENT, "a variable is listed twice"));
}

static bool is_long_polynomial_at_origin(may_t x, const place_t *place)
{
    bool fits = may_is(x, MAY_NODE_PACKED) && may_is_small(place->degree);
    for (size_t i = 0; fits && i < place->point->count; i++) {
        fits = place->point->child[i] == MAY_ZERO &&
               !may_has(place->variables->child[i], MAY_FLAG_ASSUMED);
    }
    for (uint32_t v = 0; fits && v < may_packed_variables(x); v++) {
        fits = (may_symbol_p(x->child[v]) && may_packed_offsets(x)[v] == 0) ||
               !may_query_holds_any(x->child[v], place->variables);
    }
    return fits;
}

static may_t expand_item(may_t x, void *data)
{
    if (may_has_items(x)) {
        return may_map_items(x, expand_item, data);
    }
    if (!may_check_finite(x)) {
        return NULL;
    }
    const place_t *place = data;
    const may_error_t earlier = may_error_aside();
    const may_t polynomial =
        is_long_polynomial_at_origin(x, place)
            ? collected(may_truncate_degree(x, place->variables,
                                            (unsigned long)may_small_value(place->degree)),
                        place->variables)
            : polynomial_at(x, place);
    return may_error_back(&earlier, polynomial);
}

static may_t expand_exactly(may_t task, may_t variables)
{
    return expand_item(task->child[0], &(place_t){variables, task->child[2], task->child[1]});
}

static may_t run_taylor(may_t task, may_t variables)
{
    const may_t point = task->child[2];
    if (variables->count == 1) {
        return may_series_taylor(task->child[0], variables->child[0], point->child[0],
                                 task->child[1]);
    }
    for (size_t i = 0; i < point->count; i++) {
        const may_t own = point->child[i];
        if (!may_is_operand(own) || may_has(own, MAY_FLAG_INFINITE) ||
            may_query_holds_any(own, variables)) {
            return may_refuse("a point in several variables is finite and free of them", own);
        }
    }
    return check_distinct(variables) ? may_analysis_run(expand_exactly, task, variables) : NULL;
}

static may_t same_point(may_t variable, void *point)
{
    (void)variable;
    return *(const may_t *)point;
}

may_t may_taylor(may_t x, may_t symbol, may_t point, unsigned long degree)
{
    if (x == NULL || symbol == NULL || point == NULL) {
        return NULL;
    }
    may_mark_t mark;
    may_mark(mark);
    const may_t variables = may_list_p(symbol) ? symbol : may_list(1, &symbol);
    point = may_list_p(point) ? point : may_map(variables, same_point, &point);
    if (variables != NULL && point != NULL && point->count != variables->count) {
        return may_keep(mark,
                        may_refuse("the point of taylor has a value for each variable", point));
    }
    const may_t task = may_list(3, (const may_t[]){x, may_set_ui(degree), point});
    return may_keep(mark, may_with_stand_ins(run_taylor, task, variables, "a variable of taylor"));
}

/* Each variable gets the factor w. The series spares a long product its expansion. */
static may_t truncate_item(may_t x, void *data)
{
    const place_t *place = data;
    if (may_has_items(x)) {
        return may_map_items(x, truncate_item, data);
    }
    const may_t w = may_symbol("w'", 2);
    x = may_check_finite(x) ? may_replace_all(x, place->variables->count, place->variables->child,
                                              place->point->child)
                            : NULL;
    if (x != NULL && may_has(x, MAY_FLAG_UNEXPANDED) && may_query_swell(x) > MAY_MOST_SWELL &&
        may_query_is_polynomial_in(x, w)) {
        const may_t positive = may_assume(w, MAY_IS_POSITIVE);
        x = may_replace(known_taylor(may_replace(x, w, positive), positive, place->degree),
                        positive, w);
    }
    may_vector_t parts;
    may_vector_init(&parts);
    may_adder_t adder;
    may_adder_init(&adder);
    adder.failed = !may_append_coefficients(&parts, x, w);
    if (adder.failed && x != NULL && may_error_code() == MAY_ERROR_ARGUMENT) {
        may_error_set(MAY_ERROR_ARGUMENT,
                      "truncate takes a polynomial in the variables; taylor makes one");
    }
    for (size_t i = 0; i < parts.count && may_number_compare(parts.items[i], place->degree) <= 0;
         i += 2) {
        may_adder_push(&adder, MAY_ONE, parts.items[i + 1]);
    }
    may_vector_clear(&parts);
    return may_adder_finish(&adder);
}

static may_t marked(may_t variable, void *unused)
{
    (void)unused;
    return may_mul(variable, may_symbol("w'", 2));
}

static may_t run_truncate(may_t task, may_t variables)
{
    place_t place = {variables, may_map(variables, marked, NULL), task->child[1]};
    return place.point != NULL && check_distinct(variables) ? truncate_item(task->child[0], &place)
                                                            : NULL;
}

may_t may_truncate_degree(may_t x, may_t variables, unsigned long degree)
{
    may_mark_t mark;
    may_mark(mark);
    variables = may_list_p(variables) ? variables : may_list(1, &variables);
    const may_t task = may_list(2, (const may_t[]){x, may_set_ui(degree)});
    return may_keep(mark,
                    may_with_stand_ins(run_truncate, task, variables, "a variable of truncate"));
}
