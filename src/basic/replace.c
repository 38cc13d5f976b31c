/* Simultaneous substitution.
 *
 * A part is replaced where it is a whole node. A power or a product is also found in a monomial
 * that holds an integer power of it, since that is an identity for all complex values. A sum is
 * found in a sum that holds its terms times one factor, which has none of its bases. A call or its
 * derivative is found in a higher derivative. */
#include "basic/factorwise.h"
#include "expr/assume/facts.h"
#include "expr/form/banded_node.h"
#include "expr/form/binding.h"
#include "expr/form/series_node.h"
#include "expr/number/number.h"

typedef struct {
    may_rewrite_t rewrite;
    size_t count;
    const may_t *olds; /* as they were given, since the order of a map must not show */
    may_map_t images;
    may_vector_t products; /* the olds that are monomials, with their images */
    may_vector_t sums;     /* likewise */
    may_map_t *bases;      /* of those monomials, or NULL */
    may_vector_t partials;
    bool only_symbols;
} replace_t;

static may_t image_of(const replace_t *replace, may_t x)
{
    const may_entry_t *entry = may_map_find(&replace->images, x);
    return entry != NULL ? (may_t)entry->value : MAY_STAYS;
}

/* The k with monomial = old^k * *rest, or 0. */
static may_t take_product(may_t *rest, may_t monomial, may_t old)
{
    may_t times = MAY_ZERO;
    for (size_t i = 0; i < old->count && times != NULL; i += 2) {
        const may_t factor = may_power_node(old->child[i], old->child[i + 1]);
        const may_t found = factor != NULL ? may_take_power(rest, monomial, factor) : NULL;
        if (found == MAY_ZERO || (found != NULL && i > 0 && found != times)) {
            return MAY_ZERO;
        }
        times = found;
        monomial = *rest;
    }
    return times;
}

static may_t replace_in_monomial(replace_t *replace, may_t x)
{
    for (size_t i = 0; i < replace->products.count; i += 2) {
        may_t rest = NULL;
        const may_t times = take_product(&rest, x, replace->products.items[i]);
        if (times != MAY_ZERO) {
            return times == NULL ? NULL
                                 : may_mul(may_rewritten(&replace->rewrite, rest),
                                           may_pow(replace->products.items[i + 1], times));
        }
    }
    return may_rebuild(&replace->rewrite, x);
}

/* ---- Parts of sums ---- */

typedef struct {
    may_vector_t wanted; /* the terms of the old sum */
    may_map_t bases;     /* of those */
    may_vector_t terms;  /* a coefficient is 0 once its term is taken */
    may_map_t places;
} sum_search_t;

static bool start_search(sum_search_t *search, may_t x, may_t old)
{
    if (!may_append_terms(&search->wanted, old) || !may_append_terms(&search->terms, x)) {
        return false;
    }
    for (size_t i = 0; i < search->wanted.count; i += 2) {
        may_t spare[2];
        const may_pairs_t factors = may_factors_of(search->wanted.items[i], spare);
        for (size_t j = 0; j < 2 * factors.count; j += 2) {
            if (may_map_enter(&search->bases, factors.items[j]) == NULL) {
                return false;
            }
        }
    }
    for (size_t i = 0; i < search->terms.count; i += 2) {
        may_entry_t *entry = may_map_enter(&search->places, search->terms.items[i]);
        if (entry == NULL) {
            return false;
        }
        entry->value = i + 1;
    }
    return true;
}

/* The factors of the monomial that have other bases, if the rest is the first wanted monomial. */
static may_t cofactor_of(const sum_search_t *search, may_t monomial)
{
    may_t spare[2][2];
    const may_pairs_t factors = may_factors_of(monomial, spare[0]);
    const may_pairs_t first = may_factors_of(search->wanted.items[0], spare[1]);
    size_t own = 0;
    for (size_t i = 0; i < 2 * factors.count; i += 2) {
        if (may_map_find(&search->bases, factors.items[i]) != NULL &&
            (own == first.count ||
             memcmp(factors.items + i, first.items + 2 * own++, sizeof spare[0]) != 0)) {
            return MAY_STAYS;
        }
    }
    return own == first.count ? may_div(monomial, search->wanted.items[0]) : MAY_STAYS;
}

/* Takes the multiple of the old sum that starts with this term, and returns its factor. */
static may_t take_multiple(sum_search_t *search, const may_t term[2])
{
    const may_t *wanted = search->wanted.items;
    const may_t cofactor = term[1] != MAY_ZERO ? cofactor_of(search, term[0]) : MAY_STAYS;
    const may_t number = may_found(cofactor) ? may_number_div(term[1], wanted[1]) : cofactor;
    for (int taking = 0; may_found(number) && taking < 2; taking++) {
        for (size_t i = 0; i < search->wanted.count; i += 2) {
            const may_t monomial = may_mul(cofactor, wanted[i]);
            const may_t coefficient = may_number_mul(number, wanted[i + 1]);
            if (monomial == NULL || coefficient == NULL) {
                return NULL;
            }
            const may_entry_t *place = may_map_find(&search->places, monomial);
            if (place == NULL || (i > 0 && search->terms.items[place->value] != coefficient)) {
                return MAY_STAYS;
            }
            if (taking) {
                search->terms.items[place->value] = MAY_ZERO;
            }
        }
    }
    return may_found(number) ? may_mul(number, cofactor) : number;
}

/* Sets the list of the factors of the multiples, and returns the other terms; or MAY_STAYS. */
static may_t take_sum(may_t *factors, may_t x, may_t old)
{
    sum_search_t search;
    may_vector_init(&search.wanted);
    may_vector_init(&search.terms);
    may_map_init(&search.bases);
    may_map_init(&search.places);
    may_builder_t list = may_builder_start(MAY_LIST);
    bool going = start_search(&search, x, old);
    for (size_t i = 0; going && i < search.terms.count; i += 2) {
        const may_t factor = take_multiple(&search, search.terms.items + i);
        going = factor == MAY_STAYS || may_builder_push(list, factor) == MAY_OK;
    }
    *factors = may_builder_finish(list);
    may_t rest = going && *factors != NULL ? MAY_STAYS : NULL;
    if (rest != NULL && (*factors)->count > 0) {
        may_adder_t adder;
        may_adder_init(&adder);
        for (size_t i = 0; i < search.terms.count; i += 2) {
            may_adder_push(&adder, search.terms.items[i + 1], search.terms.items[i]);
        }
        rest = may_adder_finish(&adder);
    }
    may_vector_clear(&search.wanted);
    may_vector_clear(&search.terms);
    may_map_clear(&search.bases);
    may_map_clear(&search.places);
    return rest;
}

static bool is_base_of_product(const may_rewrite_t *rewrite, may_t base)
{
    return may_map_find(((const replace_t *)rewrite)->bases, base) != NULL;
}

static may_t replace_in_sum(replace_t *replace, may_t x)
{
    for (size_t i = 0; i < replace->sums.count && !may_has(x, MAY_FLAG_INFINITE); i += 2) {
        const may_t old = replace->sums.items[i];
        if ((x->symbols & old->symbols) != old->symbols || may_nterms(x) < may_nterms(old)) {
            continue;
        }
        may_t factors = NULL;
        const may_t rest = take_sum(&factors, x, old);
        if (rest == MAY_STAYS) {
            continue;
        }
        factors = rest != NULL ? may_rewritten(&replace->rewrite, factors) : NULL;
        may_adder_t adder;
        may_adder_init(&adder);
        may_adder_push(&adder, MAY_ONE,
                       factors != NULL ? may_rewritten(&replace->rewrite, rest) : NULL);
        for (size_t j = 0; factors != NULL && !adder.failed && j < factors->count; j++) {
            may_adder_push(&adder, MAY_ONE, may_mul(factors->child[j], replace->sums.items[i + 1]));
        }
        return may_adder_finish(&adder);
    }
    const may_factorwise_t how = {replace->bases != NULL ? is_base_of_product : NULL,
                                  .whole_exponents = replace->sums.count > 0};
    return replace->only_symbols ? may_rewrite_generators(&replace->rewrite, x)
                                 : may_rewrite_factors(&replace->rewrite, x, how);
}

/* ---- Derivatives ---- */

static int64_t order_in(may_t x, size_t argument)
{
    return may_is(x, MAY_NODE_PARTIAL) ? may_small_value(x->child[1]->child[argument]) : 0;
}

/* The highest of the olds of which x is a derivative, or else its call. */
static may_t nearest_old(const replace_t *replace, may_t x)
{
    may_t nearest = x->child[0];
    int64_t highest = 0;
    for (size_t i = 0; i < replace->partials.count; i++) {
        const may_t old = replace->partials.items[i];
        int64_t total = old->child[0] == x->child[0] ? 0 : INT64_MIN;
        for (size_t j = 0; total >= 0 && j < old->child[1]->count; j++) {
            total = order_in(old, j) <= order_in(x, j)
                        ? total + MAY_MIN(order_in(old, j), INT32_MAX)
                        : -1;
        }
        nearest = total > highest ? old : nearest;
        highest = MAY_MAX(total, highest);
    }
    return nearest;
}

/* The image of a lower derivative is differentiated. A constant for a derivative may be its value
 * at one point, so then the higher ones stay. */
static may_t replace_in_partial(replace_t *replace, may_t x)
{
    const may_t call = x->child[0];
    const may_t old = nearest_old(replace, x);
    may_t image = image_of(replace, old);
    if (image == MAY_STAYS) {
        return may_rebuild(&replace->rewrite, x);
    }
    const may_t symbols = may_indets(call);
    if (symbols == NULL) {
        return NULL;
    }
    bool derivable = symbols->count + 1 == call->count;
    for (size_t i = 1; derivable && i < call->count; i++) {
        const may_t argument = call->child[i];
        derivable = may_symbol_p(argument) && image_of(replace, argument) == MAY_STAYS &&
                    (old == call || order_in(x, i - 1) == order_in(old, i - 1) ||
                     may_occurs(argument, image));
    }
    if (!derivable) {
        return old != call
                   ? may_partial(may_rebuild(&replace->rewrite, call), x->child[1])
                   : may_error_set(MAY_ERROR_ARGUMENT,
                                   "a function under a derivative is replaced only at distinct "
                                   "symbols that stay, or by a rule such as f(x_) = x_^2");
    }
    for (size_t i = 1; i < call->count; i++) {
        image = may_diff_n(image, call->child[i],
                           (uint64_t)(order_in(x, i - 1) - order_in(old, i - 1)));
    }
    return image;
}

static bool is_function_rule(may_t old)
{
    return may_is(may_call_under(old), MAY_NODE_CALL);
}

/* Whether the rule may change x. */
static bool applies(may_t old, may_t image, may_t x)
{
    return may_is_sum(old) || may_is(old, MAY_NODE_MONOMIAL)
               ? may_tried(may_replace(x, old, image)) != x
               : may_occurs(may_call_under(old), x);
}

/* Or in an antiderivative or a series that stays. The variable may be renamed, and must not come in
 * or go out by another way. */
static may_t replace_in_derivative(replace_t *replace, may_t x)
{
    const may_t variable = x->child[1];
    const may_t renamed = may_rewritten(&replace->rewrite, variable);
    bool sound = may_symbol_p(renamed) && (renamed == variable || !may_occurs(renamed, x) ||
                                           image_of(replace, renamed) != MAY_STAYS);
    for (size_t i = 0; sound && i < replace->count; i++) {
        const may_t old = may_monomial_of(replace->olds[i]);
        const may_t image = image_of(replace, old);
        const bool harmless = may_occurs(variable, old)
                                  ? is_function_rule(old) && renamed == variable
                                  : !may_occurs(renamed, image);
        sound = old == variable || harmless ||
                !(applies(old, image, x->child[0]) || may_occurs(old, x));
    }
    return sound ? may_rebuild(&replace->rewrite, x)
                 : may_error_set(MAY_ERROR_ARGUMENT,
                                 "cannot substitute for the variable of an unevaluated %s",
                                 may_is_unknown_series(x)     ? "series"
                                 : may_is(x, MAY_NODE_BINDER) ? "antiderivative"
                                                              : "derivative");
}

/* ---- Bound symbols ---- */

/* The rules that reach inside a binder. A part with the bound symbol is another part than the one
 * outside; but a rule for a call of an undefined function says what that function is. */
typedef struct {
    may_vector_t olds;
    may_vector_t images;
    bool all; /* the rules left out would not match either */
    bool captures;
} inner_rules_t;

static bool gather_rules(inner_rules_t *inner, const replace_t *replace, may_t binder)
{
    const may_t bound = binder->child[1];
    bool going = true;
    for (size_t i = 0; going && i < replace->count; i++) {
        const may_t old = may_monomial_of(replace->olds[i]);
        const may_t image = image_of(replace, old);
        const bool inside = may_occurs(bound, old);
        if (inside && !is_function_rule(old)) {
            inner->all = false;
        } else if (may_is(old, MAY_NODE_MONOMIAL) || may_is_sum(old) ||
                   may_occurs(may_call_under(old), binder->child[0])) {
            inner->captures |= !inside && may_occurs(bound, image);
            going = may_vector_push(&inner->olds, old) && may_vector_push(&inner->images, image);
        }
    }
    return going;
}

/* Adds the rule that gives the bound symbol a new name, and returns that. */
static may_t rename_bound(inner_rules_t *inner, may_t binder)
{
    const may_t bound = binder->child[1];
    const may_t images = may_list(inner->images.count, inner->images.items);
    const may_t fresh =
        may_fresh_symbol(bound, bound->tag, may_list(2, (const may_t[]){binder, images}));
    bool going = fresh != NULL;
    for (size_t i = 0; going && i < inner->olds.count; i++) {
        if (may_occurs(bound, inner->olds.items[i])) {
            inner->images.items[i] = may_replace(inner->images.items[i], bound, fresh);
            going = inner->images.items[i] != NULL;
        }
    }
    return going && may_vector_push(&inner->olds, bound) && may_vector_push(&inner->images, fresh)
               ? fresh
               : NULL;
}

static may_t replace_in_binder(void *data)
{
    if (may_c_stack_low()) {
        return may_on_fresh_stack(replace_in_binder, data);
    }
    replace_t *replace = (replace_t *)((const may_step_t *)data)->walk;
    const may_t x = ((const may_step_t *)data)->x;
    inner_rules_t inner = {.all = true};
    may_vector_init(&inner.olds);
    may_vector_init(&inner.images);
    may_t children[4] = {NULL, x->child[1]};
    if (gather_rules(&inner, replace, x) &&
        (!inner.captures || (children[1] = rename_bound(&inner, x)) != NULL)) {
        children[0] = inner.all && !inner.captures
                          ? may_rewritten(&replace->rewrite, x->child[0])
                          : may_replace_all(x->child[0], inner.olds.count, inner.olds.items,
                                            inner.images.items);
    }
    may_vector_clear(&inner.olds);
    may_vector_clear(&inner.images);
    bool going = children[0] != NULL;
    for (size_t i = 2; going && i < x->count; i++) {
        children[i] = may_rewritten(&replace->rewrite, x->child[i]);
        going = children[i] != NULL;
    }
    if (!going || memcmp(children, x->child, x->count * sizeof *children) == 0) {
        return going ? x : NULL;
    }
    return atomic_load(&may_binder_hooks)->evaluate(x, children);
}

/* ---- Series ---- */

/* A new value for its symbol is a composition, which comes after the other rules. */
static may_t replace_in_series(replace_t *replace, may_t x)
{
    const may_t image = image_of(replace, x->child[1]);
    if (image == MAY_STAYS || may_symbol_p(image)) {
        return may_rebuild(&replace->rewrite, x);
    }
    may_vector_t olds;
    may_vector_t images;
    may_vector_init(&olds);
    may_vector_init(&images);
    bool going = true;
    for (size_t i = 0; going && i < replace->count; i++) {
        const may_t old = may_monomial_of(replace->olds[i]);
        going = old == x->child[1] ||
                (may_vector_push(&olds, old) && may_vector_push(&images, image_of(replace, old)));
    }
    x = going ? may_replace_all(x, olds.count, olds.items, images.items) : NULL;
    may_vector_clear(&olds);
    may_vector_clear(&images);
    return x != NULL ? atomic_load(&may_series_hooks)->compose(x, image) : NULL;
}

static may_t replace_in_bands(const replace_t *replace, may_t x)
{
    may_builder_t olds = may_builder_start(MAY_LIST);
    may_builder_t images = may_builder_start(MAY_LIST);
    for (size_t i = 0; i < replace->count; i++) {
        const may_t old = may_monomial_of(replace->olds[i]);
        may_builder_push(olds, old);
        may_builder_push(images, image_of(replace, old));
    }
    const may_t lists[] = {may_builder_finish(olds), may_builder_finish(images)};
    return lists[0] != NULL && lists[1] != NULL
               ? atomic_load(&may_banded_hooks)->replace(x, lists[0], lists[1])
               : NULL;
}

static may_t visit(may_walk_t *walk, may_t x)
{
    replace_t *replace = (replace_t *)walk;
    may_t result = may_symbol_p(x) || !replace->only_symbols ? image_of(replace, x) : MAY_STAYS;
    if (result == MAY_STAYS && may_is_sum(x)) {
        result = replace_in_sum(replace, x);
    }
    if (result != MAY_STAYS) {
        return result;
    }
    switch (may_node_kind(x)) {
    case MAY_NODE_MONOMIAL:
        return replace_in_monomial(replace, x);
    case MAY_NODE_SERIES:
        return replace_in_series(replace, x);
    case MAY_NODE_BANDED:
        return replace_in_bands(replace, x);
    case MAY_NODE_PARTIAL:
        return replace_in_partial(replace, x);
    case MAY_NODE_DERIVATIVE:
        return replace_in_derivative(replace, x);
    case MAY_NODE_BINDER:
        return may_binds(x) ? replace_in_binder(&(may_step_t){walk, x})
                            : replace_in_derivative(replace, x);
    case MAY_NODE_SYMBOL:
    case MAY_NODE_SCALED:
    case MAY_NODE_FUNCTION:
    case MAY_NODE_CALL:
    case MAY_NODE_PIECEWISE:
    case MAY_NODE_SUM:
    case MAY_NODE_PACKED:
    case MAY_NODE_ROOTOF:
    case MAY_NODE_CONSTANT:
    case MAY_NODE_LIST:
    case MAY_NODE_EQUATION:
    case MAY_NODE_TEXT:
    MAY_CASE_CONDITIONS:
    MAY_CASE_NUMBERS:
        break;
    }
    return may_rebuild(&replace->rewrite, x);
}

static bool enter_bases(replace_t *replace, may_t monomial)
{
    if (replace->bases == NULL && (replace->bases = may_allocate(1, sizeof(may_map_t))) != NULL) {
        may_map_init(replace->bases);
    }
    bool going = replace->bases != NULL;
    for (size_t i = 0; going && i < monomial->count; i += 2) {
        going = may_map_enter(replace->bases, monomial->child[i]) != NULL;
    }
    return going;
}

static bool add_rule(replace_t *replace, may_t old, may_t image)
{
    if (old == NULL || image == NULL) {
        return false;
    }
    if (may_is_number(old)) {
        return may_refuse("what is replaced is a symbol or holds more than a number", old) != NULL;
    }
    if (may_symbol_p(old) && may_admits(old, image) == MAY_NO) {
        return MAY_FAIL(MAY_ERROR_ARGUMENT, "the value for %s goes against its assumptions",
                        may_symbol_name(old));
    }
    /* A multiple stands for its monomial: 2*x = y is x = y/2. */
    if (may_is(old, MAY_NODE_SCALED)) {
        return add_rule(replace, old->child[1], may_div(image, old->child[0]));
    }
    may_entry_t *entry = may_map_enter(&replace->images, old);
    if (entry == NULL || (entry->value != 0 && entry->value != (uintptr_t)image)) {
        return entry != NULL && MAY_FAIL(MAY_ERROR_ARGUMENT, "one part has two replacements");
    }
    entry->value = (uintptr_t)image;
    replace->rewrite.symbols |= old->symbols;
    replace->rewrite.everything |= old->symbols == 0;
    replace->only_symbols &= may_symbol_p(old);
    if (may_is(old, MAY_NODE_MONOMIAL)) {
        return may_vector_push_pair(&replace->products, old, image) && enter_bases(replace, old);
    }
    if (may_is_sum(old)) {
        return may_vector_push_pair(&replace->sums, old, image);
    }
    return !may_is(old, MAY_NODE_PARTIAL) || may_vector_push(&replace->partials, old);
}

may_t may_replace_all(may_t x, size_t count, const may_t *olds, const may_t *replacements)
{
    may_mark_t mark;
    may_mark(mark);
    replace_t replace;
    may_rewrite_init(&replace.rewrite, visit, 0, 0);
    may_map_init(&replace.images);
    may_vector_init(&replace.products);
    may_vector_init(&replace.sums);
    may_vector_init(&replace.partials);
    replace.count = count;
    replace.olds = olds;
    replace.bases = NULL;
    replace.only_symbols = replace.rewrite.linear = true;
    for (size_t i = 0; i < count && x != NULL; i++) {
        x = add_rule(&replace, olds[i], replacements[i]) ? x : NULL;
    }
    const may_t result = may_walk_once(&replace.rewrite.walk, x);
    if (replace.bases != NULL) {
        may_map_clear(replace.bases);
        may_free(replace.bases);
    }
    may_map_clear(&replace.images);
    may_vector_clear(&replace.products);
    may_vector_clear(&replace.sums);
    may_vector_clear(&replace.partials);
    return may_keep(mark, result);
}

may_t may_replace(may_t x, may_t old, may_t replacement)
{
    return may_replace_all(x, 1, &old, &replacement);
}
