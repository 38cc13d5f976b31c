/* Formulas in banded sums. Arithmetic only writes a formula down, with a private symbol for each
 * sum. One that is linear in those can be added up or expanded across the ranks. */
#include <inttypes.h>

#include "banded/steps.h"
#include "files/post.h"

enum {
    PRODUCTS_IN_MEMORY = 16 /* of a piece and a part of a factor */
};

static bool is_formula(may_t x)
{
    return may_is_tagged(x, MAY_NODE_BANDED, MAY_TAG_BANDED_FORMULA);
}

static may_t symbol_of(may_t sum)
{
    char name[32];
    return may_symbol(
        name, (size_t)snprintf(name, sizeof name, "'band%" PRIu64, may_outline_of(sum)->number));
}

/* Any value as an expression, and the banded sums whose symbols that has. */
static may_t expression_of(may_t x)
{
    if (is_formula(x)) {
        return x->child[0];
    }
    return may_is_banded(x) ? symbol_of(x) : x;
}

static size_t sum_count(may_t x)
{
    return is_formula(x) ? x->count - 1 : may_is_banded(x);
}

static may_t sum_at(may_t x, size_t index)
{
    return is_formula(x) ? x->child[index + 1] : x;
}

/* The value of an expression in the symbols of the sums of a and b. */
static may_t value_of(may_t expression, may_t a, may_t b)
{
    may_vector_t children;
    may_vector_init(&children);
    bool going = may_vector_push(&children, expression);
    for (size_t i = 0; going && i < sum_count(a) + sum_count(b); i++) {
        const may_t sum = i < sum_count(a) ? sum_at(a, i) : sum_at(b, i - sum_count(a));
        const may_t symbol = symbol_of(sum);
        bool wanted = symbol != NULL && may_occurs(symbol, expression);
        for (size_t j = 1; j < children.count; j++) {
            wanted = wanted && children.items[j] != sum;
        }
        going = symbol != NULL && (!wanted || may_vector_push(&children, sum));
    }
    may_t value = going ? children.items[children.count - 1] : NULL;
    if (going && children.count > 1 && !may_symbol_p(expression)) {
        value = may_intern(&(may_sketch_t){MAY_NODE_BANDED, MAY_TAG_BANDED_FORMULA,
                                           .count = children.count, .children = children.items});
    }
    may_vector_clear(&children);
    return value;
}

static bool is_plain(may_t x)
{
    return may_is_banded(x) || may_is_exact_and_finite(x);
}

may_t may_banded_arithmetic(int32_t sign, may_t a, may_t b)
{
    switch (sign) {
    case '+':
        return may_add(a, b);
    case '-':
        return may_sub(a, b);
    case '*':
        return may_mul(a, b);
    case '/':
        return may_div(a, b);
    default:
        return may_pow(a, b);
    }
}

may_t may_banded_operate(int32_t sign, may_t a, may_t b)
{
    if (!is_plain(a) || !is_plain(b) || (sign == '/' && may_is_banded(b)) ||
        (sign == '^' && !(may_is_small(b) && may_small_value(b) > 0))) {
        return MAY_STAYS;
    }
    return value_of(may_banded_arithmetic(sign, expression_of(a), expression_of(b)), a, b);
}

/* ---- Gathering ---- */

/* With the whole of one sum in its place. */
static may_t with_whole(may_t x, may_t sum)
{
    return value_of(may_replace(expression_of(x), symbol_of(sum), may_sum_gather(sum)), x,
                    MAY_ZERO);
}

static may_t gather(may_t x, bool formulas_only);

static may_t gather_part(may_t x, void *formulas_only)
{
    return gather(x, *(bool *)formulas_only);
}

static may_t gather_formula(may_t x)
{
    may_vector_t sides[2];
    may_vector_init(&sides[0]);
    may_vector_init(&sides[1]);
    bool going = true;
    for (size_t i = 1; going && i < x->count; i++) {
        going = may_vector_push(&sides[0], symbol_of(x->child[i])) &&
                may_vector_push(&sides[1], may_sum_gather(x->child[i]));
    }
    x = going ? may_replace_all(x->child[0], sides[0].count, sides[0].items, sides[1].items) : NULL;
    may_vector_clear(&sides[0]);
    may_vector_clear(&sides[1]);
    return x;
}

static may_t gather(may_t x, bool formulas_only)
{
    if (!may_holds_bands(x) ||
        (formulas_only && may_is_banded(x) && !is_formula(x) && may_sum_known(x) == NULL)) {
        return x;
    }
    if (may_is_banded(x)) {
        return is_formula(x) ? gather_formula(x) : may_sum_gather(x);
    }
    return may_c_stack_low()
               ? may_error_set(MAY_ERROR_LIMIT, "a sum in bands lies too deep in lists")
               : may_map(x, gather_part, &formulas_only);
}

/* ---- Linear combinations ---- */

/* Whether expand may have something to do in a banded sum. */
static bool is_unexpanded(may_t sum)
{
    bool found = may_has(sum, MAY_FLAG_UNEXPANDED);
    for (uint32_t v = 0; v < may_packed_variables(sum); v++) {
        found = found || may_is_sum(may_generator_base(sum->child[v]));
    }
    return found;
}

/* Sets the empty vector to the factor of each sum, and then the rest. It stays empty unless the
 * formula is linear in them. */
static bool read_linear(may_vector_t *factors, may_t x)
{
    const may_t expression = expression_of(x);
    may_t rest = expression;
    for (size_t i = 0; i < sum_count(x); i++) {
        const may_t symbol = symbol_of(sum_at(x, i));
        const may_t factor = value_of(may_diff(expression, symbol), x, MAY_ZERO);
        if (factor == NULL || may_is_banded(factor)) {
            factors->count = 0;
            return factor != NULL;
        }
        rest = may_vector_push(factors, factor) ? may_replace(rest, symbol, MAY_ZERO) : NULL;
    }
    return may_vector_push(factors, rest);
}

typedef struct {
    may_source_t *items;
    size_t count;
} sources_t;

static bool add_source(sources_t *sources, may_pieces_t pieces, may_t factor)
{
    may_source_t *items = pieces.summaries != NULL && factor != NULL
                              ? may_reallocate(sources->items, sources->count + 1, sizeof *items)
                              : NULL;
    if (items != NULL) {
        items[sources->count++] = (may_source_t){pieces, factor};
        sources->items = items;
    }
    return items != NULL;
}

/* A long factor goes in parts, so that its product with a piece stays well within memory. */
static bool add_multiple(sources_t *sources, may_pieces_t pieces, may_t factor)
{
    const size_t most =
        may_threshold(may_kernel_memory(0) / PRODUCTS_IN_MEMORY / may_piece_bytes(), 8);
    const size_t length = may_nterms(factor);
    if (length <= most) {
        return factor == MAY_ZERO || add_source(sources, pieces, factor);
    }
    may_piece_t whole;
    bool going = may_piece_open(&whole, factor, NULL) &&
                 (whole.ring.fits || add_source(sources, pieces, factor));
    for (size_t begin = 0; going && whole.ring.fits && begin < length; begin += most) {
        going = add_source(sources, pieces,
                           may_piece_slice(&whole, begin, MAY_MIN(begin + most, length)));
    }
    may_piece_close(&whole);
    return going;
}

static may_t combine(may_t x, const may_vector_t *linear, may_change_t change)
{
    const may_t *factors = linear->items;
    if (!may_sums_begin(NULL, MAY_SERVICE_BANDS, NULL)) {
        return NULL;
    }
    sources_t sources = {NULL, 0};
    bool going = true;
    bool in_place = true;
    for (size_t i = 0; going && i + 1 < linear->count; i++) {
        going = add_multiple(&sources, may_sum_pieces(sum_at(x, i)), factors[i]);
        in_place =
            !may_is_sum(factors[i]) && (change == MAY_CHANGE_SCALE || !is_unexpanded(sum_at(x, i)));
    }
    const may_t rest = factors[linear->count - 1];
    if (going && rest != MAY_ZERO) {
        going = add_source(&sources,
                           may_is_banded(rest) ? may_sum_pieces(rest)
                                               : may_scatter(may_distributed(rest)),
                           MAY_ONE);
    }
    may_t sum = going ? MAY_ZERO : NULL;
    if (going && sources.count > 0) {
        sum = may_sum_from_pieces(in_place && sources.count == 1 && rest == MAY_ZERO
                                      ? may_change_in_place(change, *sources.items)
                                      : may_deal(change, sources.count, sources.items, false));
    }
    may_free(sources.items);
    return may_sums_end(sum);
}

may_t may_banded_settle(may_t x, bool added)
{
    if (x == NULL || !is_formula(x) ||
        !(added || may_coefficient_of(x->child[0]) == MAY_MINUS_ONE)) {
        return x;
    }
    may_vector_t factors;
    may_vector_init(&factors);
    const bool read = read_linear(&factors, x);
    bool rational = factors.count > 0;
    for (size_t i = 0; i + 1 < factors.count; i++) {
        rational = rational && may_is_rational(factors.items[i]);
    }
    if (!read || rational) {
        x = read ? combine(x, &factors, MAY_CHANGE_SCALE) : NULL;
    }
    may_vector_clear(&factors);
    return x;
}

static may_t smallest_sum(may_t x)
{
    may_t smallest = sum_at(x, 0);
    for (size_t i = 1; i < sum_count(x); i++) {
        if (may_outline_of(sum_at(x, i))->bytes < may_outline_of(smallest)->bytes) {
            smallest = sum_at(x, i);
        }
    }
    return smallest;
}

may_t may_formula_expand(may_t x)
{
    if (!is_formula(x) && !is_unexpanded(x)) {
        return x;
    }
    may_vector_t factors;
    may_vector_init(&factors);
    bool going = read_linear(&factors, x);
    for (size_t i = 0; going && i < factors.count; i++) {
        factors.items[i] =
            (i < sum_count(x) ? may_expand_exactly : may_banded_expand)(factors.items[i]);
        going = factors.items[i] != NULL;
    }
    may_t sum = NULL;
    if (going) {
        sum = factors.count > 0 ? combine(x, &factors, MAY_CHANGE_EXPAND)
                                : may_banded_expand(with_whole(x, smallest_sum(x)));
    }
    may_vector_clear(&factors);
    return sum;
}

/* ---- Substitution ---- */

bool may_banded_can_replace(may_t olds)
{
    if (may_is(olds, MAY_NODE_EQUATION)) {
        return may_banded_can_replace(olds->child[0]);
    }
    bool can = !may_is_sum(may_monomial_of(olds)) && !may_is_banded(olds) && !may_c_stack_low();
    for (size_t i = 0; can && may_list_p(olds) && i < olds->count; i++) {
        can = may_banded_can_replace(olds->child[i]);
    }
    return can;
}

/* The data are the lists of the olds and of their images. */
static may_t replace_in_piece(may_t piece, void *data)
{
    const may_t *lists = data;
    return may_replace_all(piece, lists[0]->count, lists[0]->child, lists[1]->child);
}

static may_t replace(may_t x, may_t olds, may_t images)
{
    bool touched = false;
    for (size_t i = 0; i < olds->count; i++) {
        touched = touched || !may_symbol_p(olds->child[i]) || may_occurs(olds->child[i], x);
    }
    may_t lists[] = {olds, touched ? may_whole(images) : images};
    may_t image = touched ? MAY_STAYS : x;
    if (touched && lists[1] != NULL && !is_formula(x) && may_banded_can_replace(olds)) {
        may_message_t problem = {.words = NULL};
        may_post_value(&problem, lists[0]);
        may_post_value(&problem, lists[1]);
        image = may_banded_map(
            x, &(may_termwise_t){replace_in_piece, lists, may_symbol_p(*images->child)},
            MAY_SERVICE_BANDS, &problem);
    }
    if (lists[1] == NULL) {
        return NULL;
    }
    return image == MAY_STAYS ? replace_in_piece(may_whole(x), lists) : image;
}

/* A problem that is not empty is a substitution. */
void may_banded_serve(may_message_t *problem)
{
    may_t lists[2] = {MAY_ZERO, MAY_ZERO};
    for (size_t i = 0; problem->length > 0 && i < 2; i++) {
        lists[i] = may_take_value(problem);
    }
    if (!problem->failed) {
        may_banded_follow(&(may_termwise_t){replace_in_piece, lists, false});
    }
}

/* A sum that has been gathered for one part is then the same node in all. */
static may_t gather_evenly(may_t x, bool formulas_only)
{
    return gather(gather(x, formulas_only), formulas_only);
}

const may_banded_hooks_t may_formula_hooks = {gather_evenly, may_sum_visit, replace};
