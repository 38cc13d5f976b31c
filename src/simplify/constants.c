/* Constants in simplify: sums of arctangents, and algebraic numbers whose field is too large to be
 * worth computing in. */
#include "expr/form/binding.h"
#include "ratfun/ratfun.h"
#include "simplify/transform.h"

enum {
    MOST_BITS = 4096,           /* of a tangent on the way */
    LARGEST_MULTIPLE = 1 << 20, /* of an arctangent, so that doubles count the half turns */
    LARGEST_DENOMINATOR = 4096,
    HIGH_DEGREE = 1 << 16,
    FEW_BASES = 16,
    SEVERAL_BASES_COST = 2 /* against one, at equal degrees */
};

/* ---- Arctangents ---- */

may_t may_simplify_rational_tangent(may_t x)
{
    const bool inverse = may_is_call_of(x, MAY_FUNCTION_ACOT);
    if (!(inverse || may_is_call_of(x, MAY_FUNCTION_ATAN)) || !may_is_rational(x->child[0])) {
        return MAY_STAYS;
    }
    return inverse ? may_number_div(MAY_ONE, x->child[0]) : x->child[0];
}

/* n atan(t) is an argument of (1 + I t)^n, so such terms add up to an argument of the product. */
static may_t added_arctangents(may_t x)
{
    may_t unit = MAY_ZERO;
    for (may_addend_t t = {.of = x}; may_query_next_term(&t);) {
        if (may_is_rational(t.number) && may_simplify_rational_tangent(t.monomial) != MAY_STAYS) {
            unit = may_number_gcd(unit, t.number);
        }
    }
    may_adder_t rest;
    may_adder_init(&rest);
    may_t point = unit != NULL ? MAY_ONE : NULL;
    double angle = 0;
    may_addend_t t = {.of = x};
    while (point != NULL && may_query_next_term(&t)) {
        const may_t tangent =
            may_is_rational(t.number) ? may_simplify_rational_tangent(t.monomial) : MAY_STAYS;
        const may_t times = may_found(tangent) ? may_number_div(t.number, unit) : MAY_ZERO;
        const double count = may_number_to_double(times);
        if (count == 0 || fabs(count) > LARGEST_MULTIPLE ||
            fabs(count) * (double)may_number_bits(tangent) + (double)may_number_bits(point) >
                MOST_BITS) {
            may_adder_push(&rest, t.number, t.monomial);
            continue;
        }
        angle += count * atan(may_number_to_double(tangent));
        point = may_mul(point, may_pow(may_add(MAY_ONE, may_mul(may_i(), tangent)), times));
        const may_t across = may_real(point);
        point = may_div(point, across != MAY_ZERO ? across : may_imag(point));
    }
    /* The point is now 1 + I t, or I. */
    const may_t value = may_argument(point);
    const double turns = round((angle - may_constant_estimate(value)) / M_PI);
    may_adder_push(&rest, unit != NULL ? unit : MAY_ONE,
                   isfinite(turns) ? may_add(value, may_mul(MAY_SMALL(turns), may_pi())) : NULL);
    rest.failed |= t.index < may_nterms(x);
    return may_adder_finish(&rest);
}

/* What multiplies the arctangent of a term, or 0 if it has none. */
static may_t cofactor_of(may_t monomial, const void *unused)
{
    (void)unused;
    for (may_factor_t f = {.of = monomial}; may_query_next_factor(&f);) {
        if (f.exponent == MAY_ONE && may_simplify_rational_tangent(f.base) != MAY_STAYS) {
            const may_t cofactor = may_div(monomial, f.base);
            return cofactor != NULL ? cofactor : MAY_ZERO;
        }
    }
    return MAY_ZERO;
}

static may_t added_under(may_t sum, may_t cofactor)
{
    if (cofactor == MAY_ZERO) {
        return sum;
    }
    const may_t arctangents = may_times_term(sum, may_pow_si(cofactor, -1));
    return arctangents != NULL ? may_times_term(added_arctangents(arctangents), cofactor) : NULL;
}

may_t may_simplify_add_arctangents(may_t x)
{
    return may_simplify_by_groups(x, cofactor_of, NULL, added_under);
}

/* ---- Large fields ---- */

/* Appends the radicals of algebraic numbers in x, and sets the map from each base to the least
 * common denominator of its exponents. I is a power of -1, and is not appended. */
static bool append_radicals(may_vector_t *radicals, may_map_t *parts, may_t x)
{
    may_vector_t nodes;
    may_map_t seen;
    may_vector_init(&nodes);
    may_map_init(&seen);
    bool listed = may_vector_push(&nodes, x);
    for (size_t next = 0; listed && next < nodes.count; next++) {
        const may_t node = nodes.items[next];
        const size_t known = seen.count;
        listed = may_is_small(node) || may_map_enter(&seen, node) != NULL;
        if (seen.count == known) {
            continue;
        }
        const bool imaginary = may_is(node, MAY_NODE_COMPLEX);
        if (imaginary ||
            (may_kind(node) == MAY_POWER && may_is(node->child[1], MAY_NODE_RATIONAL) &&
             may_ratfun_is_algebraic_constant(node))) {
            const may_t below = imaginary ? MAY_TWO : may_denominator(node->child[1]);
            const ulong count = may_is_small(below)
                                    ? (ulong)MAY_MIN(may_small_value(below), HIGH_DEGREE)
                                    : HIGH_DEGREE;
            may_entry_t *entry = may_map_enter(parts, imaginary ? MAY_MINUS_ONE : node->child[0]);
            listed = entry != NULL && (imaginary || may_vector_push(radicals, node));
            if (listed) {
                const ulong earlier = MAY_MAX(entry->value, 1);
                entry->value = MAY_MIN(earlier / n_gcd(earlier, count) * count, HIGH_DEGREE);
            }
        }
        const bool factors = may_is(node, MAY_NODE_MONOMIAL) && node->count > 2;
        for (size_t i = 0; listed && !may_is_number(node) && i < may_child_count(node);
             i += 1 + factors) {
            listed =
                may_vector_push(&nodes, factors ? may_power_node(node->child[i], node->child[i + 1])
                                                : node->child[i]);
        }
    }
    may_map_clear(&seen);
    may_vector_clear(&nodes);
    return listed;
}

static bool is_product_of_others(may_t base, const may_map_t *parts)
{
    for (size_t i = 0; may_is_small(base) && i < parts->capacity; i++) {
        const may_t other = parts->entries[i].key;
        const int64_t factor = other != NULL && may_is_small(other) ? may_small_value(other) : 0;
        if (factor > 1 && may_small_value(base) % factor == 0 &&
            may_map_find(parts, MAY_SMALL(may_small_value(base) / factor)) != NULL &&
            base != other) {
            return true;
        }
    }
    return false;
}

/* About the degree of the field; sqrt(6) adds nothing to sqrt(2) and sqrt(3). */
static double field_cost(const may_map_t *parts)
{
    double cost = parts->count > 1 ? SEVERAL_BASES_COST : 1;
    for (size_t i = 0; parts->count <= FEW_BASES && i < parts->capacity; i++) {
        const may_entry_t *entry = &parts->entries[i];
        cost *= entry->key != NULL && !is_product_of_others(entry->key, parts)
                    ? (double)entry->value
                    : 1;
    }
    return parts->count <= FEW_BASES ? cost : INFINITY;
}

may_t may_simplify_in_small_field(may_t (*function)(may_t x), may_t x, double degree)
{
    may_vector_t radicals;
    may_vector_t names;
    may_map_t parts;
    may_vector_init(&radicals);
    may_vector_init(&names);
    may_map_init(&parts);
    bool listed = append_radicals(&radicals, &parts, x);
    const double cost = field_cost(&parts);
    for (size_t i = 0; listed && cost > degree && i < radicals.count; i++) {
        char name[24];
        listed = may_vector_push(&names,
                                 may_symbol(name, (size_t)snprintf(name, sizeof name, "r'%zu", i)));
    }
    if (listed && names.count == 0) {
        x = function(x);
    } else if (listed && !may_holds_binder(x)) {
        x = function(may_replace_all(x, names.count, radicals.items, names.items));
        x = may_replace_all(x, names.count, names.items, radicals.items);
    } else {
        x = listed ? x : NULL;
    }
    may_map_clear(&parts);
    may_vector_clear(&names);
    may_vector_clear(&radicals);
    return x;
}

/* A number field would take long to show that such a constant is rational, or the square root of a
 * rational, and mostly it is neither. So that is guessed from its value, and then proved. */
static may_t recognised(may_t x)
{
    may_complex_t point;
    const double value = may_constant_value(&point, x) && point.imag == 0 ? point.real : NAN;
    for (int degree = 1; degree <= 2 && fabs(value) < LARGEST_DENOMINATOR; degree++) {
        for (int below = 1; below <= LARGEST_DENOMINATOR; below++) {
            const double above = below * (degree == 1 ? fabs(value) : value * value);
            if (fabs(above - round(above)) > 1e-12 * (1 + above)) {
                continue;
            }
            const may_t power = may_div(MAY_SMALL(round(above)), MAY_SMALL(below));
            const may_t guess =
                may_mul(MAY_SMALL(value < 0 ? -1 : 1), degree == 1 ? power : may_sqrt(power));
            return may_test_zero(may_sub(x, guess)) == MAY_YES ? guess : x;
        }
    }
    return x;
}

may_t may_simplify_recognise(may_t x)
{
    if (may_symbols(x) == 0) {
        return recognised(x);
    }
    const bool sum = may_is_sum(x);
    may_t (*const join)(may_t a, may_t b) = sum ? may_add : may_mul;
    may_t constant = MAY_SMALL(!sum);
    size_t count = 0;
    for (size_t i = 0; (sum || may_is_product(x)) && i < may_nops(x); i++) {
        const may_t operand = may_op(x, i);
        if (operand != NULL && may_symbols(operand) == 0 && !may_is_number(operand)) {
            constant = join(constant, operand);
            count++;
        }
    }
    if (count < 2 || constant == NULL) {
        return x;
    }
    return join((sum ? may_sub : may_div)(x, constant), recognised(constant));
}
