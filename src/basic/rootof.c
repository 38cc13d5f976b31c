/* ROOTOF: a root r of x^n = p(x), and arithmetic modulo that equation.
 *
 * The node holds p's coefficients and no variable. Nothing assumes that x^n - p is irreducible, or
 * that several roots are independent: an identity of the ring holds for each choice of the roots.
 * Only the inverse of a zero divisor, such as the difference of two roots of one polynomial,
 * depends on their indexes. */
#include "basic/dense.h"
#include "expr/ball/constant.h"
#include "expr/number/number.h"
#include "poly/resultant/resultant.h"

enum {
    LARGEST_DEGREE = 1 << 24,
    FEW_STEPS = 2
};

static may_t algebraic_product(may_pairs_t factors);

may_t may_root_of_pairs(may_t degree, may_t index, may_pairs_t pairs)
{
    atomic_store(&may_algebraic_product_hook, algebraic_product);
    may_vector_t children;
    may_vector_init(&children);
    bool going = may_vector_push_pair(&children, degree, index);
    uint32_t symbols = 0;
    for (size_t i = 0; going && i < 2 * pairs.count; i += 2) {
        const may_t coefficient = may_expand_exactly(pairs.items[i + 1]);
        going =
            may_check_operand(coefficient) &&
            (!may_has(coefficient, MAY_FLAG_INEXACT | MAY_FLAG_INFINITE) ||
             MAY_FAIL(MAY_ERROR_ARGUMENT, "the coefficients of a ROOTOF are exact and finite")) &&
            (coefficient == MAY_ZERO ||
             may_vector_push_pair(&children, pairs.items[i], coefficient));
        symbols |= going ? may_symbols(coefficient) : 0;
    }
    may_t root = NULL;
    if (going && (children.count == 2 || degree == MAY_ONE)) {
        root = children.count == 2 ? MAY_ZERO : children.items[3];
    } else if (going) {
        root = may_intern(&(may_sketch_t){MAY_NODE_ROOTOF, 0, symbols == 0 ? MAY_FLAG_ALGEBRAIC : 0,
                                          children.count, children.items, 0, NULL});
    }
    may_vector_clear(&children);
    return root;
}

may_t may_rootof(unsigned long degree, may_t polynomial, may_t symbol, unsigned long index)
{
    if (!may_check_operand(polynomial) || !may_check_symbol(symbol, "the variable of a ROOTOF")) {
        return NULL;
    }
    if (degree < 1 || degree > LARGEST_DEGREE || index > degree) {
        return may_error_set(MAY_ERROR_ARGUMENT,
                             "a ROOTOF has a degree from 1 to 2^24, and an index from 1 to that");
    }
    may_mark_t mark;
    may_mark(mark);
    may_vector_t pairs;
    may_vector_init(&pairs);
    may_t root = NULL;
    if (may_append_coefficients(&pairs, polynomial, symbol)) {
        const bool lower = pairs.count == 0 || (may_number_sign(pairs.items[0]) >= 0 &&
                                                may_number_compare(pairs.items[pairs.count - 2],
                                                                   MAY_SMALL(degree)) < 0);
        root = lower ? may_root_of_pairs(MAY_SMALL(degree), MAY_SMALL(index), may_pairs_in(&pairs))
                     : may_error_set(MAY_ERROR_ARGUMENT,
                                     "in ROOTOF(n, p, x), p is a polynomial of degree below n");
    }
    may_vector_clear(&pairs);
    return may_keep(mark, root);
}

/* The sum of coefficient * root^(exponent + shift) over the pairs of the root from `first` on,
 * where no power needs reducing. */
static may_t shifted_rule(may_t root, size_t first, int64_t shift)
{
    may_adder_t adder;
    may_adder_init(&adder);
    for (size_t i = 2 + 2 * first; i < root->count; i += 2) {
        const int64_t exponent = may_small_value(root->child[i]) + shift;
        const may_t power = exponent != 0 ? may_power_node(root, MAY_SMALL(exponent)) : MAY_ONE;
        const may_t coefficient = root->child[i + 1];
        const bool number = may_is_number(coefficient);
        may_adder_push(&adder, number ? coefficient : MAY_ONE,
                       number ? power : may_times_term(coefficient, power));
    }
    return may_adder_finish(&adder);
}

may_t may_root_rule(may_t root)
{
    return shifted_rule(root, 0, 0);
}

/* r^n = c + r q(r), with c not 0, gives 1/r = (r^(n-1) - q(r)) / c. */
static may_t inverse_of_root(may_t root)
{
    const may_t top = may_power_node(root, MAY_SMALL(may_root_degree(root) - 1));
    return may_expanded_product(may_sub(top, shifted_rule(root, 1, -1)),
                                may_expand_exactly(may_div(MAY_ONE, root->child[3])));
}

/* r^k for n <= k < 2n, in a ring or else by one step of the rule for each degree. That asks for no
 * such power itself, which a general product may do if the rule is no polynomial. */
static may_t power_by_steps(may_t root, int64_t exponent)
{
    const int64_t degree = may_root_degree(root);
    const may_t rule = may_root_rule(root);
    if (exponent - degree > FEW_STEPS && rule != NULL && may_is_polynomial_rule(rule)) {
        const may_t power =
            may_product_in_ring(rule, may_power_node(root, MAY_SMALL(exponent - degree)));
        if (power != MAY_STAYS) {
            return power;
        }
    }
    const may_t top = may_power_node(root, MAY_SMALL(degree - 1));
    may_mark_t mark;
    may_mark(mark);
    may_t power = rule;
    for (int64_t reached = degree; reached < exponent && power != NULL; reached++) {
        may_adder_t lower;
        may_adder_t leading;
        may_adder_init(&lower);
        may_adder_init(&leading);
        for (size_t i = 0; i < may_nterms(power) && !lower.failed; i++) {
            may_t term[2] = {NULL, NULL};
            may_t rest = NULL;
            const may_t height =
                may_term_at(term, power, i) ? may_take_power(&rest, term[0], root) : NULL;
            const bool is_top = height == may_generator_unit(top);
            may_adder_push(
                is_top ? &leading : &lower, term[1],
                is_top ? rest
                       : may_mul(rest, may_power_node(root, may_number_add(height, MAY_ONE))));
        }
        const may_t carried = may_expanded_product(may_adder_finish(&leading), rule);
        power = may_keep(mark, may_add(may_adder_finish(&lower), carried));
    }
    return power;
}

/* A root in x that occurs in no other root there; x is algebraic and no number. */
static may_t outermost_root(may_t x)
{
    may_ring_t ring;
    may_ring_init(&ring, MAY_RING_FOR_PRODUCTS);
    may_t outermost = NULL;
    const bool gathered = may_ring_gather(&ring, x);
    for (uint32_t v = 0; gathered && v < may_ring_size(&ring); v++) {
        const may_t generator = ring.generators.items[v];
        if (may_is(generator, MAY_NODE_ROOTOF) &&
            (outermost == NULL || may_occurs(outermost, generator))) {
            outermost = generator;
        }
    }
    may_ring_clear(&ring);
    return outermost;
}

/* The traces of r^0 .. r^(n-1), by Newton's identities: with r^n = sum of c_j r^j,
 * s_k = k c_(n-k) + the sum over 0 < i < k of c_(n-i) s_(k-i). */
static bool append_traces(may_vector_t *traces, may_t root)
{
    const int64_t degree = may_root_degree(root);
    bool going = may_vector_push(traces, root->child[0]);
    for (int64_t k = 1; going && k < degree; k++) {
        may_mark_t mark;
        may_mark(mark);
        may_adder_t adder;
        may_adder_init(&adder);
        for (size_t j = 2; j < root->count; j += 2) {
            const int64_t i = degree - may_small_value(root->child[j]);
            if (i <= k) {
                const may_t other = i == k ? MAY_SMALL(k) : traces->items[k - i];
                may_adder_push(&adder, MAY_ONE, may_expanded_product(root->child[j + 1], other));
            }
        }
        going = may_vector_push(traces, may_keep(mark, may_adder_finish(&adder)));
    }
    return going;
}

static may_t trace_of(may_t x, may_t root, const may_vector_t *traces)
{
    may_adder_t adder;
    may_adder_init(&adder);
    adder.failed = x == NULL;
    for (size_t i = 0; i < may_nterms(x) && !adder.failed; i++) {
        may_t term[2] = {NULL, NULL};
        may_t rest = NULL;
        const may_t height = may_term_at(term, x, i) ? may_take_power(&rest, term[0], root) : NULL;
        may_adder_push(&adder, term[1],
                       height != NULL
                           ? may_expanded_product(rest, traces->items[may_small_value(height)])
                           : NULL);
    }
    return may_adder_finish(&adder);
}

may_t may_root_trace(may_t x, may_t root)
{
    may_vector_t traces;
    may_vector_init(&traces);
    const may_t trace = append_traces(&traces, root) ? trace_of(x, root, &traces) : NULL;
    may_vector_clear(&traces);
    return trace;
}

/* By the extended gcd with the root's polynomial; MAY_STAYS unless both have rational coefficients,
 * and that is 1. */
static may_t inverse_over_rationals(may_t x, may_t root)
{
    const slong degree = may_root_degree(root);
    const may_t rule = degree <= MAY_RESULTANT_DEGREE ? may_root_rule(root) : MAY_STAYS;
    if (rule == NULL || rule == MAY_STAYS) {
        return rule;
    }
    fmpq_poly_t polys[2];
    fmpq_poly_init(polys[0]);
    fmpq_poly_init(polys[1]);
    may_t inverse = MAY_STAYS;
    if (may_dense_read(polys[0], &root, x, degree) &&
        may_dense_read(polys[1], &root, rule, degree)) {
        fmpq_poly_set_coeff_si(polys[1], degree, -1);
        const fmpz_poly_struct whole[] = {may_dense_numerator(polys[0]),
                                          may_dense_numerator(polys[1])};
        may_bezout_t bezout;
        inverse = NULL;
        if (may_dense_bezout(&bezout, &whole[0], &whole[1])) {
            fmpz_poly_struct *multiplier = bezout.multipliers[0];
            fmpz_poly_scalar_mul_fmpz(multiplier, multiplier, fmpq_poly_denref(polys[0]));
            inverse = bezout.gcd->length == 1 ? may_dense_write(root, multiplier, bezout.scale)
                                              : MAY_STAYS;
        }
        may_bezout_clear(&bezout);
    }
    fmpq_poly_clear(polys[0]);
    fmpq_poly_clear(polys[1]);
    return inverse;
}

/* The Faddeev-LeVerrier recurrence: the pairs of m_k and c_k for k = 1, ..., n, with m_1 = 1 and
 * m_(k+1) = x m_k - c_k. The c_k have one root fewer, and m_(n+1) is 0 by Cayley-Hamilton. */
static bool append_cofactors(may_vector_t *pairs, may_t x, may_t root)
{
    may_vector_t traces;
    may_vector_init(&traces);
    bool going = append_traces(&traces, root);
    may_t cofactor = MAY_ONE;
    for (int64_t k = 1; going && k <= may_root_degree(root); k++) {
        may_mark_t mark;
        may_mark(mark);
        const may_t product = may_expanded_product(x, cofactor);
        const may_t c =
            may_scale_terms(may_set_si_ui(1, (uint64_t)k), trace_of(product, root, &traces));
        may_t next[] = {c, may_sub(product, c)};
        may_keep_all(mark, 2, next);
        going = next[1] != NULL && may_vector_push_pair(pairs, cofactor, next[0]);
        cofactor = next[1];
    }
    may_vector_clear(&traces);
    return going;
}

static may_t over_constant(const may_t pair[2])
{
    return may_expanded_product(pair[0], may_expand_exactly(may_div(MAY_ONE, pair[1])));
}

/* If x is not 0 and c_k is, then so is m_k. So x m_k = c_k at the last c_k that is not 0. */
static may_t inverse_by_values(may_t x, const may_vector_t *pairs)
{
    may_truth_t zero = may_modulus() == MAY_ZERO ? may_constant_is_zero(x) : MAY_UNKNOWN;
    if (zero == MAY_YES) {
        return may_div(MAY_ONE, MAY_ZERO);
    }
    for (size_t i = zero == MAY_NO ? pairs->count : 0; i > 0; i -= 2) {
        zero = may_constant_is_zero(pairs->items[i - 1]);
        if (zero == MAY_NO) {
            return over_constant(pairs->items + i - 2);
        }
        if (zero == MAY_UNKNOWN) {
            break;
        }
    }
    return may_error_set(MAY_ERROR_DIVISION,
                         "division by a zero divisor, which may be 0 for some choice of a ROOTOF");
}

/* x m_n is the norm c_n, which is invertible in the ring exactly if x is. */
static may_t inverse_by_norm(may_t x, const may_vector_t *pairs)
{
    const may_t *last = pairs->items + pairs->count - 2;
    const bool checks_itself = may_is_number(last[1]) || may_has(last[1], MAY_FLAG_ALGEBRAIC);
    if (last[1] != MAY_ZERO && (checks_itself || may_constant_is_zero(last[1]) != MAY_YES)) {
        const may_t inverse = over_constant(last);
        if (inverse != NULL || may_error_code() != MAY_ERROR_DIVISION || !may_forgive()) {
            return inverse;
        }
    }
    return inverse_by_values(x, pairs);
}

static may_t inverse_of(may_t x)
{
    const bool bare = may_is(x, MAY_NODE_ROOTOF);
    if (bare && x->child[2] == MAY_ZERO) {
        return inverse_of_root(x);
    }
    if (bare && may_symbols(x) != 0) {
        return may_error_set(MAY_ERROR_DIVISION, "division by a zero divisor: a ROOTOF may be 0");
    }
    const may_t root = outermost_root(x);
    may_t inverse = root != NULL ? inverse_over_rationals(x, root) : NULL;
    if (inverse != MAY_STAYS) {
        return inverse;
    }
    may_vector_t pairs;
    may_vector_init(&pairs);
    inverse = append_cofactors(&pairs, x, root) ? inverse_by_norm(x, &pairs) : NULL;
    may_vector_clear(&pairs);
    return inverse;
}

static may_t algebraic_power(may_t base, may_t exponent)
{
    const bool root = may_is(base, MAY_NODE_ROOTOF);
    if (may_number_sign(exponent) < 0) {
        return may_expanded_power(inverse_of(base), may_number_neg(exponent));
    }
    if (root && may_number_compare(exponent, base->child[0]) < 0) {
        return may_power_node(base, exponent);
    }
    if (root && may_number_compare(exponent, MAY_SMALL(2 * may_root_degree(base))) < 0) {
        return power_by_steps(base, may_small_value(exponent));
    }
    return may_expanded_power(base, exponent);
}

static may_t algebraic_product(may_pairs_t factors)
{
    may_mark_t mark;
    may_mark(mark);
    may_t product = MAY_ONE;
    for (size_t i = 0; i < 2 * factors.count && product != NULL; i += 2) {
        const may_t power = algebraic_power(factors.items[i], factors.items[i + 1]);
        product = may_keep(mark, may_expanded_product(product, power));
    }
    return product;
}
