/* How long an expression looks, and how long it would be if expanded. Both saturate. */
#include <math.h>

#include "query/query.h"

static double measured(may_walk_t *walk, may_t x)
{
    const may_t value = x != NULL ? may_walk(walk, x) : NULL;
    return value != NULL ? (double)may_small_value(value) : MAY_LARGEST_MEASURE;
}

static may_t as_result(double value)
{
    return MAY_SMALL(fmin(value, MAY_LARGEST_MEASURE));
}

static double measure(may_t x, may_t (*visit)(may_walk_t *walk, may_t x))
{
    may_walk_t walk;
    may_walk_init(&walk, visit);
    const may_t value = may_walk_once(&walk, x);
    return value != NULL ? (double)may_small_value(value) : MAY_LARGEST_MEASURE;
}

/* A symbol is 4. Signs and short numbers count for less, and a gamma for more than the sine that
 * its reflection brings. */
static may_t visit_size(may_walk_t *walk, may_t x)
{
    if (may_is_small(x) || may_is(x, MAY_NODE_INTEGER)) {
        return as_result(2 + (may_number_sign(x) < 0) + (double)may_number_bits(x) / 8);
    }
    double size = may_is(x, MAY_NODE_FUNCTION) ? 6
                  : may_is(x, MAY_NODE_SCALED) ? 0
                  : may_child_count(x) == 0    ? 4
                                               : 1;
    size += may_is_call_of(x, MAY_FUNCTION_GAMMA) ? 8 : 0;
    for (size_t i = 0; may_is_sum(x) && i < may_nterms(x); i++) {
        size += 1 + measured(walk, may_op(x, i));
    }
    for (size_t i = 0; !may_is_sum(x) && i < may_child_count(x); i++) {
        const may_t child = x->child[i];
        const bool implied = may_is_product(x) && (child == MAY_ONE || child == MAY_MINUS_ONE);
        size += implied ? 1 : measured(walk, child);
    }
    return as_result(size);
}

double may_query_size(may_t x)
{
    return measure(x, visit_size);
}

/* The monomials of that degree in so many terms. */
static double power_swell(double terms, double degree)
{
    double count = 1;
    for (int k = 1; k <= fmin(terms - 1, degree) && count < MAY_LARGEST_MEASURE; k++) {
        count *= (terms + degree - k) / k;
    }
    return round(count);
}

/* A function is as swollen as its arguments, since they are expanded too; so is a high power, since
 * factoring takes it as dense. */
static may_t swell_of(may_walk_t *walk, may_t x, bool angles)
{
    double swell = may_is_sum(x) ? 0 : 1;
    if (may_is_sum(x)) {
        for (size_t i = 0; i < may_nterms(x) && swell <= MAY_MOST_SWELL; i++) {
            swell += measured(walk, may_op(x, i));
        }
    } else if (may_is(x, MAY_NODE_MONOMIAL)) {
        double highest = 0;
        for (size_t i = 0; i < x->count; i += 2) {
            const double degree = fmax(
                1, floor(fabs(may_number_to_double(may_rational_constant_term(x->child[i + 1])))));
            swell *= power_swell(measured(walk, x->child[i]), degree);
            highest = fmax(highest,
                           fmax(degree * degree / MAY_MOST_SWELL, measured(walk, x->child[i + 1])));
        }
        swell = fmax(swell, highest);
    } else if (!may_is_number(x) && !may_is_held(x)) {
        for (size_t i = 0; i < may_child_count(x); i++) {
            swell = fmax(swell, measured(walk, x->child[i]));
        }
        if (may_is(x, MAY_NODE_FUNCTION) && may_family_of(x->tag) != NULL) {
            swell = fmax(swell, angles ? may_query_angle_terms(x->child[0]) : 2);
        }
    }
    return as_result(swell);
}

static may_t visit_swell(may_walk_t *walk, may_t x)
{
    return swell_of(walk, x, true);
}

static may_t visit_swell_in_exponentials(may_walk_t *walk, may_t x)
{
    return swell_of(walk, x, false);
}

double may_query_swell_in_exponentials(may_t x)
{
    return measure(x, visit_swell_in_exponentials);
}

double may_query_swell(may_t x)
{
    return measure(x, visit_swell);
}

/* A constant is one. */
double may_query_angle_multiple(const may_t term[2])
{
    return may_symbols(term[0]) != 0 && may_is_rational(term[1])
               ? fabs(may_number_to_double(may_numerator(term[1])))
               : 1;
}

double may_query_angle_terms(may_t x)
{
    double terms = 1;
    for (size_t i = 0; i < may_nterms(x) && isfinite(terms); i++) {
        may_t term[2];
        terms *= may_term_at(term, x, i) ? may_query_angle_multiple(term) + 1 : 1;
    }
    return terms / 2;
}

may_t may_query_shorter_form(may_t x, may_t other)
{
    if (!may_found(x)) {
        return x;
    }
    other = may_tried(other);
    return other == NULL ||
                   (other != MAY_STAYS && other != x && may_query_size(other) < may_query_size(x))
               ? other
               : x;
}
