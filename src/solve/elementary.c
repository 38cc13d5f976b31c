/* Equations with kernels. Either all are rational functions of one new unknown t, whose values are
 * then inverted; or some are eliminated, which may bring in false roots. */
#include <math.h>

#include "expr/function/function.h"
#include "expr/number/number.h"
#include "solve/solve.h"

enum {
    HIGHEST_RADICAL = 64 /* the order of one that is eliminated */
};

typedef enum {
    OF_KERNEL,     /* t is the core */
    OF_RADICAL,    /* t is core^unit */
    OF_EXPONENTIAL /* t is exp(unit * core) */
} sort_t;

typedef struct {
    may_walk_t walk;
    may_t x;
    may_t t;
    sort_t sort;
    may_t core;
    may_t unit;
} change_t;

static may_t new_unknown(may_unknown_t unknown)
{
    return may_ideal_symbol("unknown", unknown.depth);
}

bool may_solve_append_kernels(may_vector_t *kernels, bool *bare, may_t e, may_t x)
{
    const size_t count = may_list_p(e) ? e->count : 1;
    bool listed = true;
    for (size_t i = 0; listed && i < count; i++) {
        listed = may_query_append_parts(kernels, may_list_p(e) ? e->child[i] : e, x, false);
    }
    may_map_t seen;
    may_map_init(&seen);
    size_t kept = 0;
    *bare = false;
    for (size_t i = 0; i < kernels->count; i++) {
        *bare |= kernels->items[i] == x;
        kernels->items[kept] = kernels->items[i];
        listed = listed && (!may_query_is_kernel(kernels->items[i]) ||
                            may_map_enter(&seen, kernels->items[i]) != NULL);
        kept = seen.count;
    }
    may_map_clear(&seen);
    kernels->count = kept;
    return listed;
}

static bool is_radical(may_t kernel)
{
    return may_kind(kernel) == MAY_POWER && may_is_rational(kernel->child[1]);
}

/* ---- Exponentials ---- */

static bool is_exponential(may_t kernel, may_t x)
{
    return may_kind(kernel) == MAY_POWER && kernel->child[0] != MAY_ZERO &&
           !may_occurs(x, kernel->child[0]);
}

/* A kernel is a rational function of w = factor * exp(exponent), where each term of the exponent
 * holds x. Returns that, or MAY_STAYS for another kind of kernel. */
static may_t exponent_of(may_t *factor, may_t kernel, may_t x)
{
    const bool power = is_exponential(kernel, x);
    if (!power && !may_is_trigonometric(kernel)) {
        return MAY_STAYS;
    }
    const may_t whole = may_expand(kernel->child[power]);
    may_adder_t adder;
    may_adder_init(&adder);
    adder.failed = whole == NULL;
    for (size_t i = 0; !adder.failed && i < may_nterms(whole); i++) {
        may_t term[2];
        adder.failed = !may_term_at(term, whole, i);
        if (!adder.failed && may_occurs(x, term[0])) {
            may_adder_push(&adder, term[1], term[0]);
        }
    }
    const may_t varying = may_adder_finish(&adder);
    const may_t scale = power ? may_solve_log_of_base(kernel->child[0])
                              : may_family_unit(may_functions[kernel->tag]->family);
    *factor = power ? may_pow(kernel->child[0], may_sub(whole, varying))
                    : may_exp(may_mul(scale, may_sub(whole, varying)));
    return varying == MAY_ZERO ? MAY_STAYS : may_expand(may_mul(scale, varying));
}

/* The rational q with exponent = q * core, or MAY_STAYS. */
static may_t multiple_of(may_t exponent, may_t core)
{
    may_t first[2][2];
    if (exponent == NULL || exponent == MAY_STAYS) {
        return exponent;
    }
    if (!may_term_at(first[0], exponent, 0) || !may_term_at(first[1], core, 0)) {
        return NULL;
    }
    const may_t ratio = may_number_div(first[0][1], first[1][1]);
    return ratio == NULL || (may_is_rational(ratio) && may_scale_terms(ratio, core) == exponent)
               ? ratio
               : MAY_STAYS;
}

/* ---- The change of unknown ---- */

/* The kernel in t, or as it is if it is no rational function of t. */
static may_t image_of(const change_t *change, may_t kernel)
{
    may_t factor = MAY_ONE;
    may_t multiple = MAY_STAYS;
    if (change->sort == OF_KERNEL) {
        return kernel == change->core ? change->t : kernel;
    }
    if (change->sort == OF_EXPONENTIAL) {
        multiple = multiple_of(exponent_of(&factor, kernel, change->x), change->core);
    } else if (is_radical(kernel) && kernel->child[0] == change->core) {
        multiple = kernel->child[1];
    }
    const may_t exponent = multiple != MAY_STAYS ? may_number_div(multiple, change->unit) : kernel;
    if (!may_integer_p(exponent)) {
        return exponent != NULL ? kernel : NULL;
    }
    const may_t w = may_mul(factor, may_pow(change->t, exponent));
    return may_is_trigonometric(kernel) ? may_in_exponentials(kernel->tag, w, may_div(MAY_ONE, w))
                                        : w;
}

static may_t changed_operand(may_t part, void *data)
{
    change_t *change = data;
    return may_occurs(change->x, part) ? may_walk(&change->walk, part) : part;
}

static may_t visit(may_walk_t *walk, may_t part)
{
    return may_query_is_kernel(part) && !may_list_p(part) ? image_of((change_t *)walk, part)
                                                          : may_map(part, changed_operand, walk);
}

static may_t changed(change_t *change, may_t e)
{
    may_walk_init(&change->walk, visit);
    return may_walk_once(&change->walk, e);
}

/* Sets the sort and the core, and the unit, which is MAY_STAYS if the kernels have no common t. */
static bool choose_change(change_t *change, const may_vector_t *kernels)
{
    const may_t first = kernels->items[0];
    may_t factor;
    if (kernels->count == 1 && may_solve_is_invertible(first, change->x)) {
        change->sort = OF_KERNEL;
        change->core = first;
        change->unit = MAY_ONE;
        return true;
    }
    change->sort = is_radical(first) ? OF_RADICAL : OF_EXPONENTIAL;
    change->core = is_radical(first) ? first->child[0] : exponent_of(&factor, first, change->x);
    change->unit = change->core == NULL || change->core == MAY_STAYS ? change->core : MAY_ZERO;
    for (size_t i = 0; i < kernels->count && change->unit != NULL && change->unit != MAY_STAYS;
         i++) {
        const may_t kernel = kernels->items[i];
        const may_t multiple =
            change->sort == OF_EXPONENTIAL
                ? multiple_of(exponent_of(&factor, kernel, change->x), change->core)
            : is_radical(kernel) && kernel->child[0] == change->core ? kernel->child[1]
                                                                     : MAY_STAYS;
        change->unit = multiple != MAY_STAYS ? may_number_gcd(change->unit, multiple) : multiple;
    }
    return change->unit != NULL;
}

static bool invert(may_vector_t *roots, const change_t *change, may_t value, may_unknown_t unknown)
{
    switch (change->sort) {
    case OF_KERNEL:
        return may_solve_invert_kernel(roots, change->core, value, unknown);
    case OF_RADICAL:
        return may_solve_invert_power(roots, change->core, change->unit, value, unknown);
    default:
        return may_solve_invert_exp(roots, may_scale_terms(change->unit, change->core), value,
                                    unknown);
    }
}

/* A guard is asked about t if it can be, since a value of t stands for a whole family. */
static bool substitute(may_vector_t *roots, change_t *change, may_t e, may_unknown_t unknown)
{
    const may_t all = may_solve_guards(e, unknown.x);
    may_builder_t sorted[] = {may_builder_start(MAY_LIST), may_builder_start(MAY_LIST)};
    for (size_t i = 0; i < may_nops(all); i++) {
        const may_t image = changed(change, all->child[i]);
        const bool in_x = image != NULL && may_occurs(unknown.x, image);
        may_builder_push(sorted[in_x], in_x ? all->child[i] : image);
    }
    const may_t guards[] = {may_builder_finish(sorted[0]), may_builder_finish(sorted[1])};
    may_unknown_t inner = unknown;
    inner.x = change->t;
    may_vector_t values;
    may_vector_init(&values);
    bool going = all != NULL && may_solve_append_solutions(&values, changed(change, e), inner) &&
                 may_solve_apply_guards(&values, 0, guards[0], inner);
    for (size_t i = 0; going && i < values.count; i++) {
        const size_t first = roots->count;
        may_t condition;
        going = invert(roots, change, may_solve_split_root(&condition, values.items[i]), unknown) &&
                may_solve_restrict(roots, first, condition, unknown);
    }
    may_vector_clear(&values);
    return going && may_solve_apply_guards(roots, 0, guards[1], unknown);
}

/* The unit, or MAY_STAYS. */
static may_t find_change(change_t *change, may_t e, may_t x, may_t t)
{
    may_vector_t kernels;
    may_vector_init(&kernels);
    *change = (change_t){.x = x, .t = t, .unit = MAY_STAYS};
    bool bare;
    const bool going = t != NULL && may_solve_append_kernels(&kernels, &bare, e, x) &&
                       (bare || kernels.count == 0 || choose_change(change, &kernels));
    may_vector_clear(&kernels);
    return going ? change->unit : NULL;
}

may_t may_solve_in_new_unknown(may_t *definition, may_t e, may_t x, may_t t)
{
    change_t change;
    const may_t unit = find_change(&change, e, x, t);
    if (!may_found(unit)) {
        return unit;
    }
    *definition = change.sort == OF_EXPONENTIAL ? may_exp(may_scale_terms(unit, change.core))
                                                : may_pow(change.core, unit);
    return *definition != NULL ? changed(&change, e) : NULL;
}

may_t may_solve_by_substitution(may_t e, may_unknown_t unknown)
{
    change_t change;
    const may_t unit = find_change(&change, e, unknown.x, new_unknown(unknown));
    if (!may_found(unit)) {
        return unit;
    }
    may_vector_t roots;
    may_vector_init(&roots);
    return may_finish_list(&roots, substitute(&roots, &change, e, unknown));
}

/* ---- Elimination ---- */

/* An equation that all roots of another satisfy. If the zero test fails, a root of it is known to
 * be one of the other where the rivals are nonzero, or where the other is smaller than the gap. */
typedef struct {
    may_t equation;
    may_t rivals;
    double gap;
} consequence_t;

static bool is_surely_root(const consequence_t *consequence, may_t residual, may_t x, may_t root)
{
    may_complex_t rough;
    if (residual == NULL || (may_symbols(residual) | may_symbols(root)) != 0) {
        return false;
    }
    if (consequence->gap > 0) {
        return may_constant_value(&rough, residual) &&
               hypot(rough.real, rough.imag) < consequence->gap / 2;
    }
    const may_truth_t zero = may_test_zero(residual);
    return zero == MAY_YES || (zero == MAY_UNKNOWN &&
                               may_test_zero(may_replace(consequence->rivals, x, root)) == MAY_NO);
}

/* Appends those roots of a consequence of e that are roots of e. */
static bool append_checked(may_vector_t *roots, may_t e, consequence_t consequence,
                           may_unknown_t unknown)
{
    may_vector_t candidates;
    may_vector_init(&candidates);
    bool going = may_solve_append_solutions(&candidates, consequence.equation, unknown) &&
                 may_solve_apply_guards(&candidates, 0, may_solve_guards(e, unknown.x), unknown);
    for (size_t i = 0; going && i < candidates.count; i++) {
        may_t own;
        const may_t root = may_solve_split_root(&own, candidates.items[i]);
        const may_t residual = may_replace(e, unknown.x, root);
        const may_t holds = is_surely_root(&consequence, residual, unknown.x, root)
                                ? may_boolean(true)
                                : may_solve_equality(residual, MAY_ZERO);
        going = may_is_truth(holds, false) ||
                (may_vector_push(roots, candidates.items[i]) &&
                 may_solve_restrict(roots, roots->count - 1, holds, unknown));
    }
    may_vector_clear(&candidates);
    return going;
}

bool may_solve_append_among(may_vector_t *roots, may_t e, may_t other, may_unknown_t unknown)
{
    return append_checked(roots, e, (consequence_t){other, MAY_ZERO, 0}, unknown);
}

/* A radical that lies inside no other, or MAY_STAYS. */
static may_t outermost_radical(const may_vector_t *kernels)
{
    may_t outermost = MAY_STAYS;
    for (size_t i = 0; i < kernels->count; i++) {
        const may_t kernel = kernels->items[i];
        if (is_radical(kernel) &&
            (outermost == MAY_STAYS || may_occurs(outermost->child[0], kernel->child[0]))) {
            outermost = kernel;
        }
    }
    return outermost;
}

/* The resultant with t^n = base is the product of e over all choices of that root. The rivals are
 * the choices other than the principal one. */
static consequence_t without_radical(may_t e, may_t radical, const may_vector_t *kernels,
                                     may_unknown_t unknown)
{
    const may_t base = radical->child[0];
    change_t change = {.x = unknown.x, .t = new_unknown(unknown), OF_RADICAL, base, MAY_ONE};
    for (size_t i = 0; i < kernels->count; i++) {
        if (is_radical(kernels->items[i]) && kernels->items[i]->child[0] == base) {
            change.unit = may_number_gcd(change.unit, kernels->items[i]->child[1]);
        }
    }
    may_t order = change.unit != NULL ? may_denominator(change.unit) : NULL;
    radical = may_pow(base, change.unit);
    if (order != NULL && may_number_compare(order, MAY_SMALL(HIGHEST_RADICAL)) > 0) {
        order = may_error_set(MAY_ERROR_LIMIT, "solve eliminates radicals up to order %d",
                              HIGHEST_RADICAL);
    }
    const may_t rule = may_sub(may_pow(change.t, order), base);
    const may_t polynomial = rule != NULL ? may_numer(changed(&change, e)) : NULL;
    consequence_t norm = {may_resultant(polynomial, may_numer(rule), change.t), MAY_ONE, 0};
    for (int64_t k = 1; norm.equation != NULL && k < may_small_value(order); k++) {
        const may_t turn = may_pow(MAY_MINUS_ONE, may_div(MAY_SMALL(2 * k), order));
        norm.rivals =
            may_mul(norm.rivals, may_replace(polynomial, change.t, may_mul(turn, radical)));
    }
    if (may_test_zero(norm.equation) == MAY_YES) {
        norm.equation = may_error_set(
            MAY_ERROR_ARGUMENT, "the equation may hold on a whole region, which no list can show");
    }
    return norm;
}

/* If each term with x is a rational times a logarithm, the unit of those rationals; or MAY_STAYS.
 */
static may_t unit_of_logarithms(may_t e, may_t x)
{
    may_t unit = MAY_ZERO;
    for (size_t i = 0; unit != NULL && i < may_nterms(e); i++) {
        may_t term[2];
        if (!may_term_at(term, e, i)) {
            return NULL;
        }
        if (may_occurs(x, term[0])) {
            if (!may_is_call_of(term[0], MAY_FUNCTION_LOG) || !may_is_rational(term[1])) {
                return MAY_STAYS;
            }
            unit = may_number_gcd(unit, term[1]);
        }
    }
    return unit;
}

static may_t eliminate(may_t e, const may_vector_t *kernels, may_unknown_t unknown)
{
    may_vector_t roots;
    may_vector_init(&roots);
    const may_t radical = outermost_radical(kernels);
    if (radical != MAY_STAYS) {
        return may_finish_list(
            &roots,
            append_checked(&roots, e, without_radical(e, radical, kernels, unknown), unknown));
    }
    const may_t unit = unit_of_logarithms(e, unknown.x);
    if (unit != MAY_STAYS) {
        /* Where its exponential is 1, the scaled equation is a multiple of 2 pi I. */
        const may_t scaled = may_expand(may_div(e, unit));
        const consequence_t product = {may_sub(may_exp(scaled), MAY_ONE), NULL, 2 * M_PI};
        return may_finish_list(&roots, append_checked(&roots, scaled, product, unknown));
    }
    return MAY_STAYS;
}

may_t may_solve_by_elimination(may_t e, may_unknown_t unknown)
{
    may_vector_t kernels;
    may_vector_init(&kernels);
    bool bare;
    const may_t roots = may_solve_append_kernels(&kernels, &bare, e, unknown.x)
                            ? eliminate(e, &kernels, unknown)
                            : NULL;
    may_vector_clear(&kernels);
    return roots;
}
