/* How close to zero an algebraic number can be without being zero.
 *
 * A number is U / L for algebraic integers whose conjugates are at most 2^above and 2^below. If U
 * is not zero and lies in a field of degree D, its norm is at least 1, so the number is at least
 * 2^-((D - 1) above + below). D is the product of the degrees of the generators that it uses. */
#ifndef MAY_EXPR_BALL_HEIGHT_H
#define MAY_EXPR_BALL_HEIGHT_H

#include "expr/ball/ball.h"

typedef struct {
    double above; /* infinite if the number is not known to be algebraic */
    double below;
    uint64_t generators; /* a set of the field's */
    uint64_t unity;      /* it may use the roots of unity of this order */
    bool mirrored;       /* it may use the conjugates of its generators */
} may_height_t;

extern const may_height_t may_unit_height; /* that of 1 */
extern const may_height_t may_no_height;

/* The generators met in one evaluation. Each comes after those that it is made from. */
typedef struct {
    size_t count;
    struct may_generator {
        may_t key;
        bool radical; /* a root of the key, and not the key itself */
        bool real;
        uint64_t degree;
        uint64_t siblings; /* earlier roots of the same polynomial, which lower the degree */
    } items[64];
} may_field_t;

may_height_t may_height_of_exact(acb_srcptr ball);
may_height_t may_height_of_number(may_t number);
may_height_t may_height_of_product(may_height_t a, may_height_t b);

/* `positive` says that the base is. */
may_height_t may_height_of_power(may_field_t *field, may_t base, may_height_t height, bool positive,
                                 may_t exponent);

/* A call of a function in the table; `real` says that its first argument is. */
may_height_t may_height_of_call(may_field_t *field, may_t call, const may_height_t *arguments,
                                bool real);

/* A sum in the making, which keeps the common denominator of its exact coefficients apart. It also
 * gathers the coefficients of a ROOTOF. Either way of finishing frees it. */
typedef struct {
    may_height_t total;
    double reach; /* the bits of the largest |coefficient|^(1 / distance) */
    mpz_t denominator;
} may_height_sum_t;

void may_height_sum_init(may_height_sum_t *sum);

/* Adds number * a value of this height. In a ROOTOF, the distance is the degree less the term's. */
void may_height_sum_push(may_height_sum_t *sum, may_t number, may_height_t height, double distance);
may_height_t may_height_of_sum(may_height_sum_t *sum);

/* The bounds of a root, in the field of its coefficients. */
may_height_t may_height_of_roots(may_height_sum_t *sum);
may_height_t may_adjoin_root(may_field_t *field, may_height_t bounds, may_t root, bool real);

/* The real part, or I times the imaginary part. */
may_height_t may_height_of_part(may_height_t height);
may_height_t may_height_less_integer(may_height_t height, double bits);

double may_field_degree(const may_field_t *field, may_height_t height);

/* The number is zero, or at least 2 to the minus this; which may be infinite. */
double may_gap_bits(double degree, may_height_t height);

#endif
