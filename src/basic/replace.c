/* Simultaneous substitution.
 *
 * A part is replaced where it is a whole node. A power or a product is also found in a monomial
 * that holds an integer power of it, since that is an identity for all complex values. A packed
 * sum is evaluated as a polynomial, has its exponents mapped, or is split by the generators that
 * change. */
#include "basic/basic.h"
#include "expr/assume/facts.h"
#include "expr/form/binding.h"
#include "expr/form/series_node.h"
#include "expr/number/number.h"

enum {
    TERMS_FOR_EACH_GROUP = 8 /* with fewer, going term by term is faster than splitting */
};

typedef struct {
    may_rewrite_t rewrite;
    size_t count;
    const may_t *olds; /* as they were given, since the order of a map must not show */
    may_map_t images;
    may_vector_t products; /* the olds that are monomials, with their images */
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

/* ---- Derivatives ---- */

/* Where the function itself is replaced, its image is differentiated. */
static may_t replace_in_partial(replace_t *replace, may_t x)
{
    const may_t call = x->child[0];
    may_t image = image_of(replace, call);
    if (image == MAY_STAYS) {
        return may_rebuild(&replace->rewrite, x);
    }
    const may_t symbols = may_indets(call);
    for (size_t i = 1; i < call->count && symbols != NULL; i++) {
        if (!may_symbol_p(call->child[i]) || symbols->count + 1 != call->count ||
            image_of(replace, call->child[i]) != MAY_STAYS) {
            return may_error_set(MAY_ERROR_ARGUMENT, "a function under a derivative is replaced "
                                                     "only at distinct symbols that stay");
        }
        const int64_t order = may_small_value(x->child[1]->child[i - 1]);
        image = may_diff_n(image, call->child[i], (uint64_t)order);
    }
    return symbols != NULL ? image : NULL;
}

/* Or in an antiderivative or a series that stays. The variable may be renamed, and must not come in
 * or go out by another way. */
static may_t replace_in_derivative(replace_t *replace, may_t x)
{
    const may_t variable = x->child[1];
    const may_t renamed = may_rewritten(&replace->rewrite, variable);
    bool sound = may_symbol_p(renamed) && (renamed == variable || !may_occurs(renamed, x) ||
                                           image_of(replace, renamed) != MAY_STAYS);
    for (size_t i = 0; sound && i < replace->images.capacity; i++) {
        const may_entry_t entry = replace->images.entries[i];
        if (entry.key != NULL && entry.key != variable && may_occurs(entry.key, x)) {
            sound = may_occurs(variable, entry.key)
                        ? may_is(entry.key, MAY_NODE_CALL) && renamed == variable
                        : !may_occurs(renamed, (may_t)entry.value);
        }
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
        if (inside && !may_is(old, MAY_NODE_CALL)) {
            inner->all = false;
        } else if (may_is(old, MAY_NODE_MONOMIAL) || may_occurs(old, binder->child[0])) {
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

/* ---- Packed sums ---- */

typedef struct {
    may_t sum;
    may_t images[MAY_PACKED_GENERATORS];
    bool changed[MAY_PACKED_GENERATORS];
    may_frame_t frame;
    may_groups_t groups;
} packed_t;

/* With g = n/d and offset o, the value is the polynomial's times (n/d)^o / d^highest. */
static bool evaluate(packed_t *job, uint32_t place, uint64_t highest)
{
    may_frame_t *frame = &job->frame;
    const may_t value = job->images[place];
    const may_t factor = may_number_div(may_number_pow(value, MAY_SMALL(frame->offsets[place])),
                                        may_number_pow(may_denominator(value), MAY_SMALL(highest)));
    may_rational_view_t view;
    mpq_srcptr point = may_view_rational(&view, value);
    may_poly_t poly;
    if (factor == NULL ||
        !may_poly_evaluate(&poly, &frame->poly, place, mpq_numref(point), mpq_denref(point))) {
        return false;
    }
    may_frame_take(frame, &poly);
    mpq_mul(frame->scale, frame->scale, may_view_rational(&view, factor));
    frame->offsets[place] = 0;
    job->changed[place] = false;
    job->images[place] = MAY_ONE;
    return true;
}

static may_t replace_in_group(may_t *number, size_t index, void *data)
{
    (void)number;
    packed_t *job = data;
    const may_t factor = may_group_factor(&job->groups, index, job->images);
    return may_times_term(may_group_sum(&job->groups, index), factor);
}

static may_t replace_by_groups(packed_t *job)
{
    if (!may_groups_init(&job->groups, job->sum->child, &job->frame, job->changed)) {
        return NULL;
    }
    const size_t count = job->groups.monomials.length;
    const may_t sum = count <= 1 || count * TERMS_FOR_EACH_GROUP <= job->frame.poly.length
                          ? may_fold_groups(&job->groups, replace_in_group, job)
                          : MAY_STAYS;
    may_groups_clear(&job->groups);
    return sum;
}

static may_t replace_generators(packed_t *job)
{
    const may_t x = job->sum;
    may_frame_t *frame = &job->frame;
    if (!may_frame_borrow(frame, x)) {
        return NULL;
    }
    bool more = false;
    for (uint32_t v = 0; v < may_packed_variables(x); v++) {
        if (job->changed[v] && may_is_rational(job->images[v])) {
            uint64_t lowest[MAY_PACKED_GENERATORS];
            uint64_t highest[MAY_PACKED_GENERATORS];
            if (!may_poly_ranges(lowest, highest, &frame->poly) || !evaluate(job, v, highest[v])) {
                return NULL;
            }
        }
        more = more || job->changed[v];
    }
    const may_t sum =
        more ? may_rename_generators(frame, job->images) : may_from_frame(x->child, frame);
    return sum != MAY_STAYS ? sum : replace_by_groups(job);
}

/* A generator's image, or MAY_STAYS if it is not one that polynomials can take. It may fail where
 * no term does, as x^y does at x = 0, y = -1, and x^(-y) does not. */
static may_t try_generator(replace_t *replace, may_t generator)
{
    const may_error_t earlier = may_error_aside();
    const may_t image = may_rewritten(&replace->rewrite, generator);
    may_error_back(&earlier, MAY_STAYS);
    return image == NULL || may_has(image, MAY_FLAG_INFINITE) || !may_is_operand(image) ||
                   (may_is_zero(image) && image != MAY_ZERO)
               ? MAY_STAYS
               : image;
}

/* MAY_STAYS if it has to go term by term: x^(y - 1) at x = 0 is not x^y / x there. */
static may_t replace_in_packed(replace_t *replace, may_t x)
{
    packed_t job = {.sum = x};
    const uint32_t variables = may_packed_variables(x);
    bool any = false;
    for (uint32_t v = 0; v < variables; v++) {
        const may_t generator = x->child[v];
        const may_t base = may_generator_base(generator);
        const bool shared = (v > 0 && may_generator_base(x->child[v - 1]) == base) ||
                            (v + 1 < variables && may_generator_base(x->child[v + 1]) == base);
        if (shared && may_rewritten(&replace->rewrite, base) != base) {
            return MAY_STAYS;
        }
        job.images[v] = try_generator(replace, generator);
        if (job.images[v] == MAY_STAYS) {
            return MAY_STAYS;
        }
        job.changed[v] = job.images[v] != generator;
        any = any || job.changed[v];
    }
    if (!any) {
        return x;
    }
    may_frame_init(&job.frame);
    const may_t sum = replace_generators(&job);
    may_frame_clear(&job.frame);
    return sum;
}

static may_t visit(may_walk_t *walk, may_t x)
{
    replace_t *replace = (replace_t *)walk;
    may_t result = may_symbol_p(x) || !replace->only_symbols ? image_of(replace, x) : MAY_STAYS;
    if (result == MAY_STAYS && may_is(x, MAY_NODE_PACKED) && replace->products.count == 0) {
        result = replace_in_packed(replace, x);
    }
    if (result != MAY_STAYS) {
        return result;
    }
    switch (may_node_kind(x)) {
    case MAY_NODE_MONOMIAL:
        return replace_in_monomial(replace, x);
    case MAY_NODE_SERIES:
        return replace_in_series(replace, x);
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

static bool add_rule(replace_t *replace, may_t old, may_t image)
{
    if (old == NULL || image == NULL) {
        return false;
    }
    if (may_is_number(old)) {
        return MAY_FAIL(MAY_ERROR_ARGUMENT, "a number cannot be replaced");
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
    return !may_is(old, MAY_NODE_MONOMIAL) || may_vector_push_pair(&replace->products, old, image);
}

may_t may_replace_all(may_t x, size_t count, const may_t *olds, const may_t *replacements)
{
    may_mark_t mark;
    may_mark(mark);
    replace_t replace;
    may_rewrite_init(&replace.rewrite, visit, 0, 0);
    may_map_init(&replace.images);
    may_vector_init(&replace.products);
    replace.count = count;
    replace.olds = olds;
    replace.only_symbols = replace.rewrite.linear = true;
    for (size_t i = 0; i < count && x != NULL; i++) {
        x = add_rule(&replace, olds[i], replacements[i]) ? x : NULL;
    }
    const may_t result = may_walk_once(&replace.rewrite.walk, x);
    may_map_clear(&replace.images);
    may_vector_clear(&replace.products);
    return may_keep(mark, result);
}

may_t may_replace(may_t x, may_t old, may_t replacement)
{
    return may_replace_all(x, 1, &old, &replacement);
}
