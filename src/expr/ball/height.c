/* The rules of the separation bound. They are in doubles, whose rounding the last step covers. */
#include "expr/ball/height.h"

#include <math.h>
#include <string.h>

#include <flint/ulong_extras.h>

#include "expr/form/product.h"
#include "expr/function/function.h"
#include "expr/number/number.h"

/* The order of a radical or a root of unity, past which no gap is within reach. */
#define HIGHEST_ORDER (UINT64_C(1) << 30)

const may_height_t may_unit_height = {0, 0, 0, 1, false};
const may_height_t may_no_height = {INFINITY, 0, 0, 1, false};

static bool is_algebraic(may_height_t height)
{
    return isfinite(height.above + height.below);
}

static uint64_t common_order(uint64_t a, uint64_t b)
{
    return a > HIGHEST_ORDER || b > HIGHEST_ORDER ? UINT64_MAX : a / n_gcd(a, b) * b;
}

static uint64_t order_of(may_t rational)
{
    const may_t denominator = may_denominator(rational);
    return may_is_small(denominator) ? (uint64_t)may_small_value(denominator) : HIGHEST_ORDER + 1;
}

/* These bounds, in a field that holds a and b. */
static may_height_t joined(double above, double below, may_height_t a, may_height_t b)
{
    const uint64_t unity = common_order(a.unity, b.unity);
    return is_algebraic(a) && is_algebraic(b) && unity <= HIGHEST_ORDER
               ? (may_height_t){above, below, a.generators | b.generators, unity,
                                a.mirrored || b.mirrored}
               : may_no_height;
}

static may_height_t with_unity(may_height_t height, uint64_t order)
{
    return joined(height.above, height.below, height, (may_height_t){0, 0, 0, order, false});
}

static double log_sum(double a, double b)
{
    return fmax(a, b) + log2(1 + exp2(-fabs(a - b)));
}

static double bits_of(mpz_srcptr integer)
{
    long exponent = 0;
    const double mantissa = fabs(mpz_get_d_2exp(&exponent, integer));
    return mantissa != 0 ? log2(mantissa) + (double)exponent : 0;
}

static double bits_of_integer(may_t integer)
{
    may_integer_view_t view;
    return bits_of(may_view_integer(&view, integer));
}

may_height_t may_height_of_exact(acb_srcptr ball)
{
    double top = 0;
    double bottom = 0;
    for (size_t i = 0; i < 2; i++) {
        arf_srcptr part = arb_midref(i == 0 ? acb_realref(ball) : acb_imagref(ball));
        if (!arf_is_zero(part)) {
            const double exponent = fmpz_get_d(ARF_EXPREF(part));
            top = fmax(top, exponent + 1);
            bottom = fmax(bottom, (double)arf_bits(part) - exponent);
        }
    }
    return (may_height_t){top + bottom, bottom, 0, acb_is_real(ball) ? 1 : 4, false};
}

may_height_t may_height_of_number(may_t number)
{
    if (may_has(number, MAY_FLAG_INEXACT)) {
        acb_t ball;
        acb_init(ball);
        may_ball_of_number(ball, number, 0);
        const may_height_t height = may_height_of_exact(ball);
        acb_clear(ball);
        return height;
    }
    may_height_sum_t sum;
    may_height_sum_init(&sum);
    may_height_sum_push(&sum, number, may_unit_height, 1);
    return may_height_of_sum(&sum);
}

may_height_t may_height_of_product(may_height_t a, may_height_t b)
{
    return joined(a.above + b.above, a.below + b.below, a, b);
}

static may_height_t inverse(may_height_t height)
{
    return joined(height.below, height.above, height, height);
}

static bool are_siblings(may_t a, may_t b)
{
    return may_is(a, MAY_NODE_ROOTOF) && may_is(b, MAY_NODE_ROOTOF) && a->count == b->count &&
           a->child[0] == b->child[0] && a->child[1] != MAY_ZERO && b->child[1] != MAY_ZERO &&
           memcmp(a->child + 2, b->child + 2, (a->count - 2) * sizeof(may_t)) == 0;
}

/* All radicals of one base are powers of one generator. */
static may_height_t adjoin(may_field_t *field, may_height_t height, struct may_generator generator)
{
    size_t i = 0;
    for (; i < field->count; i++) {
        const struct may_generator *known = &field->items[i];
        if (known->key == generator.key && known->radical == generator.radical) {
            generator.degree = common_order(generator.degree, known->degree);
            break;
        }
        if (!generator.radical && !known->radical && are_siblings(known->key, generator.key)) {
            generator.siblings |= UINT64_C(1) << i;
        }
    }
    if (!is_algebraic(height) || i == MAY_COUNT(field->items) || generator.degree > HIGHEST_ORDER) {
        return may_no_height;
    }
    field->items[i] = generator;
    field->count += i == field->count;
    height.generators |= UINT64_C(1) << i;
    return height;
}

/* L (U / L)^(1/q) is an algebraic integer, since its q-th power is U L^(q - 1). */
may_height_t may_height_of_power(may_field_t *field, may_t base, may_height_t height, bool positive,
                                 may_t exponent)
{
    if (!may_is_rational(exponent)) {
        return may_no_height;
    }
    const uint64_t order = order_of(exponent);
    if (base == MAY_MINUS_ONE) {
        return with_unity(may_unit_height, 2 * order);
    }
    if (order > 1) {
        height.above = height.below + (height.above - height.below) / (double)order;
        height = adjoin(field, height, (struct may_generator){base, true, positive, order, 0});
    }
    const double times = may_number_to_double(may_numerator(exponent));
    height = joined(height.above * fabs(times), height.below * fabs(times), height, height);
    return times < 0 ? inverse(height) : height;
}

may_height_t may_height_of_part(may_height_t height)
{
    height.mirrored = true;
    return joined(1 + height.above + height.below, 1 + 2 * height.below, height, height);
}

may_height_t may_height_less_integer(may_height_t height, double bits)
{
    return joined(log_sum(height.above, bits + height.below), height.below, height, height);
}

/* |x| is the root of x conj(x). */
static may_height_t modulus(may_field_t *field, may_t call, may_height_t height)
{
    height.mirrored = true;
    return adjoin(field, joined(height.above + height.below, 2 * height.below, height, height),
                  (struct may_generator){call, false, true, 2, 0});
}

/* At a rational multiple of pi, the value is a ratio of sums of two roots of unity. */
static may_height_t circular(may_t angle)
{
    const may_t multiple = may_coefficient_of(angle);
    return may_is_tagged(may_monomial_of(angle), MAY_NODE_CONSTANT, MAY_TAG_PI) &&
                   may_is_rational(multiple)
               ? with_unity((may_height_t){1, 1, 0, 4, false}, 2 * order_of(multiple))
               : may_no_height;
}

may_height_t may_height_of_call(may_field_t *field, may_t call, const may_height_t *arguments,
                                bool real)
{
    may_height_t x = arguments[0];
    if (may_functions[call->tag]->family == &may_families[0]) {
        return circular(call->child[0]);
    }
    switch (call->tag) {
    case MAY_FUNCTION_CONJ:
        x.mirrored = x.mirrored || !real;
        return x;
    case MAY_FUNCTION_REAL:
        return real ? x : may_height_of_part(x);
    case MAY_FUNCTION_IMAG:
        return with_unity(may_height_of_part(x), 4);
    case MAY_FUNCTION_ABS:
        return real ? x : modulus(field, call, x);
    case MAY_FUNCTION_SIGN:
        return may_height_of_product(x, inverse(modulus(field, call, x)));
    case MAY_FUNCTION_MIN:
    case MAY_FUNCTION_MAX:
        return joined(fmax(x.above, arguments[1].above), fmax(x.below, arguments[1].below), x,
                      arguments[1]);
    default:
        return may_no_height;
    }
}

/* ---- Sums and roots ---- */

void may_height_sum_init(may_height_sum_t *sum)
{
    sum->total = may_unit_height;
    sum->reach = 0;
    mpz_init_set_ui(sum->denominator, 1);
}

/* An exact number times the common denominator is a Gaussian integer, so only its size counts. */
static may_height_t take_denominator(may_height_sum_t *sum, may_t number)
{
    const may_t parts[] = {may_real_part(number), may_imaginary_part(number)};
    double size = -INFINITY;
    for (size_t i = 0; i < 2; i++) {
        may_integer_view_t view;
        const may_t denominator = may_denominator(parts[i]);
        mpz_lcm(sum->denominator, sum->denominator, may_view_integer(&view, denominator));
        if (parts[i] != MAY_ZERO || i == 0) {
            size = log_sum(size,
                           bits_of_integer(may_numerator(parts[i])) - bits_of_integer(denominator));
        }
    }
    return (may_height_t){size, 0, 0, parts[1] == MAY_ZERO ? 1 : 4, false};
}

void may_height_sum_push(may_height_sum_t *sum, may_t number, may_height_t height, double distance)
{
    const may_height_t total = sum->total;
    if (!is_algebraic(total)) {
        return;
    }
    const may_height_t term =
        may_height_of_product(may_has(number, MAY_FLAG_INEXACT) ? may_height_of_number(number)
                                                                : take_denominator(sum, number),
                              height);
    sum->reach = fmax(sum->reach, (term.above - term.below) / distance);
    sum->total = joined(log_sum(total.above + term.below, term.above + total.below),
                        total.below + term.below, total, term);
}

may_height_t may_height_of_sum(may_height_sum_t *sum)
{
    const double bits = bits_of(sum->denominator);
    mpz_clear(sum->denominator);
    return joined(sum->total.above + bits, sum->total.below + bits, sum->total, sum->total);
}

/* With L the denominator of all the coefficients, L times a root is an algebraic integer, and each
 * conjugate of it is within Fujiwara's bound. */
may_height_t may_height_of_roots(may_height_sum_t *sum)
{
    const may_height_t all = may_height_of_sum(sum);
    return joined(1 + all.below + sum->reach, all.below, all, all);
}

may_height_t may_adjoin_root(may_field_t *field, may_height_t bounds, may_t root, bool real)
{
    const uint64_t degree = (uint64_t)may_small_value(root->child[0]);
    return adjoin(field, bounds, (struct may_generator){root, false, real, degree, 0});
}

/* ---- The bound ---- */

double may_field_degree(const may_field_t *field, may_height_t height)
{
    double degree = (double)n_euler_phi(height.unity);
    for (size_t i = 0; i < field->count; i++) {
        const struct may_generator *generator = &field->items[i];
        const double own = (double)generator->degree -
                           __builtin_popcountll(generator->siblings & height.generators);
        if (height.generators >> i & 1) {
            degree *= height.mirrored && !generator->real ? own * own : own;
        }
    }
    return degree;
}

double may_gap_bits(double degree, may_height_t height)
{
    const double bits = ((degree - 1) * height.above + height.below) * (1 + 0x1p-20) + 2;
    return is_algebraic(height) && isfinite(bits) ? bits : INFINITY;
}
