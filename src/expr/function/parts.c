/* Real and imaginary parts, and conjugates.
 *
 * Constants are taken apart by the formulas of complex analysis. So is what holds an assumption,
 * and everything for rectform. Other factors stay together under real() and imag(). */
#include "expr/function/families.h"
#include "node/walk.h"

typedef struct {
    may_t real;
    may_t imaginary;
} parts_t;

typedef struct {
    may_walk_t walk;
    bool eager;
} splitter_t;

static bool is_taken_apart(const may_walk_t *walk, may_t x)
{
    return may_symbols(x) == 0 || may_has(x, MAY_FLAG_ASSUMED) || ((const splitter_t *)walk)->eager;
}

/* An absent part is zero even beside inf. */
static may_t times(may_t a, may_t b)
{
    return a == MAY_ZERO || b == MAY_ZERO ? MAY_ZERO : may_mul(a, b);
}

static parts_t multiply(parts_t a, parts_t b)
{
    return (parts_t){may_sub(times(a.real, b.real), times(a.imaginary, b.imaginary)),
                     may_add(times(a.real, b.imaginary), times(a.imaginary, b.real))};
}

static may_t norm(parts_t a)
{
    return may_add(may_pow(a.real, MAY_TWO), may_pow(a.imaginary, MAY_TWO));
}

static parts_t unsplit(may_t x)
{
    return (parts_t){may_function_node(MAY_FUNCTION_REAL, &x),
                     may_function_node(MAY_FUNCTION_IMAG, &x)};
}

/* The walk's results are lists of the two parts. */
static parts_t from_list(may_t list)
{
    return list != NULL ? (parts_t){list->child[0], list->child[1]} : (parts_t){NULL, NULL};
}

static parts_t parts_of(may_walk_t *walk, may_t x)
{
    return from_list(x != NULL ? may_walk(walk, x) : NULL);
}

static may_t modulus(parts_t z)
{
    return z.imaginary == MAY_ZERO ? may_abs(z.real) : may_sqrt(norm(z));
}

static parts_t of_power(may_walk_t *walk, may_t base, may_t exponent)
{
    if (!may_is_small(exponent)) {
        const parts_t z = parts_of(walk, base);
        const may_t turn =
            may_symbols(base) != 0 ? may_argument(base) : may_angle_of_point(z.real, z.imaginary);
        if (turn == MAY_STAYS || base == MAY_ZERO) {
            return unsplit(may_power_node(base, exponent));
        }
        const parts_t logarithm =
            multiply((parts_t){may_log(modulus(z)), turn}, parts_of(walk, exponent));
        const may_t size = may_has(exponent, MAY_FLAG_REAL) ? may_pow(modulus(z), exponent)
                                                            : may_exp(logarithm.real);
        return (parts_t){may_mul(size, may_cos(logarithm.imaginary)),
                         may_mul(size, may_sin(logarithm.imaginary))};
    }
    parts_t square = parts_of(walk, base);
    int64_t count = may_small_value(exponent);
    if (count < 0) {
        const may_t divisor = norm(square);
        square =
            (parts_t){may_div(square.real, divisor), may_div(may_neg(square.imaginary), divisor)};
        count = -count;
    }
    parts_t power = {MAY_ONE, MAY_ZERO};
    for (; count > 1; count /= 2) {
        power = count % 2 != 0 ? multiply(power, square) : power;
        square = multiply(square, square);
    }
    return multiply(power, square);
}

static parts_t of_monomial(may_walk_t *walk, may_t x)
{
    may_vector_t unknown;
    may_vector_init(&unknown);
    parts_t parts = {MAY_ONE, MAY_ZERO};
    for (size_t i = 0; i < x->count; i += 2) {
        const may_t factor = may_power_node(x->child[i], x->child[i + 1]);
        if (factor == NULL || may_is_known_real(factor)) {
            parts = multiply(parts, (parts_t){factor, factor != NULL ? MAY_ZERO : NULL});
        } else if (is_taken_apart(walk, factor)) {
            parts = multiply(parts, of_power(walk, x->child[i], x->child[i + 1]));
        } else if (!may_vector_append(&unknown, 2, x->child + i)) {
            parts.real = parts.imaginary = NULL;
        }
    }
    if (unknown.count > 0) {
        const may_t rest = may_monomial(may_pairs_in(&unknown));
        parts = multiply(parts, rest != x ? parts_of(walk, rest) : unsplit(x));
    }
    may_vector_clear(&unknown);
    return parts;
}

static parts_t of_sum(may_walk_t *walk, may_t x)
{
    may_adder_t adders[2];
    may_adder_init(&adders[0]);
    may_adder_init(&adders[1]);
    for (size_t i = 0; i < may_nterms(x); i++) {
        may_t term[2];
        const parts_t parts = may_term_at(term, x, i)
                                  ? multiply(parts_of(walk, term[1]), parts_of(walk, term[0]))
                                  : (parts_t){NULL, NULL};
        may_adder_push(&adders[0], MAY_ONE, parts.real);
        may_adder_push(&adders[1], MAY_ONE, parts.imaginary);
    }
    return (parts_t){may_adder_finish(&adders[0]), may_adder_finish(&adders[1])};
}

static parts_t constant_logarithm(may_t x, parts_t z)
{
    const may_t turn = may_angle_of_point(z.real, z.imaginary);
    return turn != MAY_STAYS ? (parts_t){may_log(modulus(z)), turn} : unsplit(x);
}

static parts_t of_function(may_walk_t *walk, may_t x)
{
    if (x->tag != MAY_FUNCTION_CONJ && !is_taken_apart(walk, x)) {
        return unsplit(x);
    }
    const parts_t z = parts_of(walk, x->child[0]);
    const may_t a = z.real;
    const may_t b = z.imaginary;
    switch (x->tag) {
    case MAY_FUNCTION_CONJ:
        return (parts_t){a, may_neg(b)};
    case MAY_FUNCTION_LOG:
        if (may_symbols(x) != 0) {
            return (parts_t){may_log(modulus(z)), may_argument(x->child[0])};
        }
        return constant_logarithm(x, z);
    case MAY_FUNCTION_TAN:
        return parts_of(walk, may_div(may_sin(x->child[0]), may_cos(x->child[0])));
    case MAY_FUNCTION_TANH:
        return parts_of(walk, may_div(may_sinh(x->child[0]), may_cosh(x->child[0])));
    case MAY_FUNCTION_SIN:
        return (parts_t){may_mul(may_sin(a), may_cosh(b)), may_mul(may_cos(a), may_sinh(b))};
    case MAY_FUNCTION_COS:
        return (parts_t){may_mul(may_cos(a), may_cosh(b)),
                         may_neg(may_mul(may_sin(a), may_sinh(b)))};
    case MAY_FUNCTION_SINH:
        return (parts_t){may_mul(may_sinh(a), may_cos(b)), may_mul(may_cosh(a), may_sin(b))};
    case MAY_FUNCTION_COSH:
        return (parts_t){may_mul(may_cosh(a), may_cos(b)), may_mul(may_sinh(a), may_sin(b))};
    default:
        return unsplit(x);
    }
}

static may_t visit_parts(may_walk_t *walk, may_t x)
{
    parts_t parts;
    if (may_is_number(x)) {
        parts = (parts_t){may_real_part(x), may_imaginary_part(x)};
    } else if (may_is_known_real(x)) {
        parts = (parts_t){x, MAY_ZERO};
    } else if (may_is_sum(x) || may_is(x, MAY_NODE_SCALED)) {
        parts = of_sum(walk, x);
    } else if (may_is(x, MAY_NODE_MONOMIAL)) {
        parts = of_monomial(walk, x);
    } else {
        parts = may_is(x, MAY_NODE_FUNCTION) ? of_function(walk, x) : unsplit(x);
    }
    return may_list(2, (const may_t[]){parts.real, parts.imaginary});
}

may_t may_both_parts(may_t x, bool eager)
{
    splitter_t splitter = {.eager = eager};
    may_walk_init(&splitter.walk, visit_parts);
    return may_walk_once(&splitter.walk, x);
}

static parts_t split(may_t x)
{
    return from_list(may_both_parts(x, false));
}

static may_t simplify_real(const may_t *arguments)
{
    return split(*arguments).real;
}

static may_t simplify_imag(const may_t *arguments)
{
    return split(*arguments).imaginary;
}

/* ---- Conjugates ---- */

/* Off the cut along the negative reals, powers mirror. */
static may_t conjugate_factor(may_walk_t *walk, may_t base, may_t exponent)
{
    if (may_is(exponent, MAY_NODE_INTEGER) || may_constant_sign(base) == MAY_SIGN_POSITIVE ||
        may_is(base, MAY_NODE_COMPLEX) || may_assumed(base, MAY_IS_POSITIVE)) {
        return may_pow(may_walk(walk, base), may_walk(walk, exponent));
    }
    if (base == MAY_MINUS_ONE) {
        return may_pow(base, may_neg(may_walk(walk, exponent)));
    }
    return may_function_node(MAY_FUNCTION_CONJ, (const may_t[]){may_power_node(base, exponent)});
}

static may_t conjugate_operand(may_t *number, size_t index, void *data)
{
    may_walk_t *walk = ((const may_step_t *)data)->walk;
    const may_t x = ((const may_step_t *)data)->x;
    if (may_is(x, MAY_NODE_MONOMIAL)) {
        return conjugate_factor(walk, x->child[2 * index], x->child[2 * index + 1]);
    }
    may_t term[2];
    *number = may_term_at(term, x, index) ? may_walk(walk, term[1]) : NULL;
    return *number != NULL ? may_walk(walk, term[0]) : NULL;
}

static may_t visit_conjugate(may_walk_t *walk, may_t x)
{
    if (may_is_known_real(x)) {
        return x;
    }
    if (may_is_number(x)) {
        return may_complex(x->child[0], may_number_neg(x->child[1]));
    }
    if (may_is_sum(x) || may_is_product(x)) {
        const bool factors = may_is(x, MAY_NODE_MONOMIAL);
        return may_fold_operands(factors ? x->count / 2 : may_nterms(x), MAY_TERM_GRAIN, factors,
                                 conjugate_operand, &(may_step_t){walk, x});
    }
    if (may_is_call_of(x, MAY_FUNCTION_CONJ)) {
        return x->child[0];
    }
    if (may_is(x, MAY_NODE_FUNCTION) &&
        (may_functions[x->tag]->traits & MAY_TRAIT_MIRRORS) == MAY_TRAIT_MIRRORS) {
        return may_apply(x->tag, (const may_t[]){may_walk(walk, x->child[0])});
    }
    return may_function_node(MAY_FUNCTION_CONJ, &x);
}

static may_t simplify_conj(const may_t *arguments)
{
    may_walk_t walk;
    may_walk_init(&walk, visit_conjugate);
    return may_walk_once(&walk, *arguments);
}

/* ---- Records ---- */

static void ball_conj(acb_ptr out, acb_srcptr x, slong precision)
{
    acb_set_round(out, x, precision);
    acb_conj(out, out);
}

static void ball_real(acb_ptr out, acb_srcptr x, slong precision)
{
    acb_set_round_arb(out, acb_realref(x), precision);
}

static void ball_imag(acb_ptr out, acb_srcptr x, slong precision)
{
    acb_set_round_arb(out, acb_imagref(x), precision);
}

static uint32_t facts_of_conj(may_t call, const uint32_t *x)
{
    (void)call;
    return *x;
}

const may_function_t may_conj_record = {"conj",
                                        "conj(x)",
                                        "The complex conjugate.",
                                        {"conj(2 + I)", "2 - I"},
                                        "\\overline{#1}",
                                        .arity = 1,
                                        .traits =
                                            MAY_TRAIT_OWN | MAY_TRAIT_MONOTONE | MAY_TRAIT_ADDITIVE,
                                        .simplify = simplify_conj,
                                        .ball = MAY_BALL(ball_conj, .along_reals = acb_set_round),
                                        .facts = facts_of_conj,
                                        .regularity = MAY_SMOOTH};

const may_function_t may_real_record = {"real",
                                        "real(x)",
                                        "The real part.",
                                        {"real((1 + I)^3)", "-2"},
                                        "\\operatorname{Re}",
                                        .arity = 1,
                                        .traits = MAY_TRAIT_OWN | MAY_TRAIT_ALWAYS_REAL |
                                                  MAY_TRAIT_MONOTONE | MAY_TRAIT_ADDITIVE,
                                        .simplify = simplify_real,
                                        .ball = MAY_BALL(ball_real, .along_reals = acb_set_round),
                                        .regularity = MAY_SMOOTH};

const may_function_t may_imag_record = {"imag",
                                        "imag(x)",
                                        "The imaginary part.",
                                        {"imag(exp(I))", "sin(1)"},
                                        "\\operatorname{Im}",
                                        .arity = 1,
                                        .traits = MAY_TRAIT_OWN | MAY_TRAIT_ALWAYS_REAL |
                                                  MAY_TRAIT_MONOTONE | MAY_TRAIT_ADDITIVE,
                                        .simplify = simplify_imag,
                                        .ball = MAY_BALL(ball_imag),
                                        .regularity = MAY_SMOOTH};
