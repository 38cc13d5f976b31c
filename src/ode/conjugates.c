/* Solutions that hold all the roots r_1, ..., r_n of a polynomial alike, as the sum of the
 * C_i exp(r_i x) does.
 *
 * Conditions give a Vandermonde system for the C_i, whose solution by elimination lies in a field
 * of degree up to n!. With C_i = D_1 + D_2 r_i + ... + D_n r_i^(n - 1), the system for the D_j has
 * the power sums of the roots instead, which are as plain as the polynomial's coefficients. */
#include "ode/ode.h"

static may_t conjugate(may_t root, int64_t index)
{
    return may_root_of_pairs(root->child[0], MAY_SMALL(index),
                             (may_pairs_t){.count = root->count / 2 - 1, .items = root->child + 2});
}

static bool note_first_root(may_t part, void *data)
{
    may_t *roots = data;
    if (may_is(part, MAY_NODE_ROOTOF) && part->child[1] == MAY_ONE) {
        *roots = may_list_with(*roots, part);
    }
    return *roots == NULL;
}

/* The list of the ROOTOFs with the index 1. */
static may_t first_roots(may_t e)
{
    may_t roots = e != NULL ? may_list(0, NULL) : NULL;
    if (roots != NULL) {
        may_holds_part_with(e, NULL, note_first_root, &roots);
    }
    return roots;
}

/* ---- The constants ---- */

/* The constant that has this mode, or MAY_STAYS. */
static may_t constant_of(may_t mode, may_t constants, may_t modes)
{
    for (size_t i = 0; mode != NULL && i < constants->count; i++) {
        if (modes->child[i] == mode) {
            return constants->child[i];
        }
    }
    return mode != NULL ? MAY_STAYS : NULL;
}

static may_t coefficient_of_constant(may_t constant, void *value)
{
    return may_diff(*(const may_t *)value, constant);
}

/* The list of the constants of a mode's conjugates, or MAY_STAYS if one is missing. */
static may_t orbit_of(may_t mode, may_t root, may_t constants, may_t modes)
{
    may_t orbit = may_list(0, NULL);
    for (int64_t i = 1; may_found(orbit) && i <= may_root_degree(root); i++) {
        const may_t own =
            constant_of(may_replace(mode, root, conjugate(root, i)), constants, modes);
        orbit = may_found(own) ? may_list_with(orbit, own) : own;
    }
    return orbit;
}

/* The scale makes an exponential or a power of the root 1 at the point. */
static may_t with_orbit(may_t family, may_t orbit, may_t root, may_t scale)
{
    const may_t general = may_div(may_query_polynomial_of(orbit, root), scale);
    may_t news = may_list(0, NULL);
    for (size_t i = 0; i < orbit->count; i++) {
        news = may_list_with(news, may_replace(general, root, conjugate(root, (int64_t)i + 1)));
    }
    return news != NULL ? may_replace_all(family, orbit->count, orbit->child, news->child) : NULL;
}

/* What is not 0 and has no pole at the point, or else 1. */
static may_t scale_of(may_t mode, may_t root, may_t x, may_t point)
{
    may_t scale = MAY_ONE;
    for (may_factor_t p = {.of = mode}; may_query_next_factor(&p);) {
        const may_t base = may_occurs(root, p.exponent)
                               ? may_tried(may_query_value_at(p.base, x, point))
                               : MAY_STAYS;
        if (may_found(base) && may_query_is_nonzero(base)) {
            scale = may_mul(scale, may_pow(base, may_query_value_at(p.exponent, x, point)));
        }
    }
    return scale;
}

may_t may_ode_symmetric_family(may_t family, may_t x, may_t point)
{
    const may_t roots = first_roots(family);
    if (may_nops(roots) == 0) {
        return roots != NULL ? family : NULL;
    }
    const may_t constants = may_ode_constants_in(family);
    const may_t modes = may_map(constants, coefficient_of_constant, &family);
    if (modes == NULL || may_query_holds_any(modes, constants)) {
        return modes != NULL ? family : NULL;
    }
    for (size_t i = 0; family != NULL && i < modes->count; i++) {
        const may_t mode = modes->child[i];
        const may_t own = first_roots(mode);
        const may_t orbit =
            may_nops(own) == 1 ? orbit_of(mode, own->child[0], constants, modes) : MAY_STAYS;
        if (orbit == NULL) {
            return NULL;
        }
        if (orbit != MAY_STAYS) {
            family =
                with_orbit(family, orbit, own->child[0], scale_of(mode, own->child[0], x, point));
        }
    }
    return family;
}

/* ---- The equations ---- */

/* With the trace of the terms in the first root for their sum over all roots, if that is shorter.
 */
static may_t with_trace(may_t e, may_t root)
{
    const may_t t = may_ideal_symbol("root", 0);
    const may_t opened = may_expand(e);
    const may_t named = may_replace(opened, root, t);
    if (named == NULL || !may_query_is_polynomial_in(named, t)) {
        return named != NULL ? e : NULL;
    }
    const may_t part = may_sub(named, may_replace(named, t, MAY_ZERO));
    may_t sum = may_add(opened, may_root_trace(may_expand(may_replace(part, t, root)), root));
    for (int64_t i = 1; i <= may_root_degree(root); i++) {
        sum = may_sub(sum, may_replace(part, t, conjugate(root, i)));
    }
    return may_query_shorter_form(e, may_expand(sum));
}

static may_t with_all_traces(may_t e, void *unused)
{
    (void)unused;
    const may_t roots = first_roots(e);
    for (size_t i = 0; e != NULL && i < may_nops(roots); i++) {
        e = with_trace(e, roots->child[i]);
    }
    return roots != NULL ? e : NULL;
}

may_t may_ode_with_traces(may_t list)
{
    return may_map(list, with_all_traces, NULL);
}
