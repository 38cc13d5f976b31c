/* The node of a series: its terms, its symbol x, its point, and its order.
 *
 * The terms are a flat list of rising exponents, each followed by its coefficient, which is not 0.
 * A term is coefficient * w^exponent, where w is x - point, or 1/x at inf, or -1/x at -inf.
 * Coefficients hold x only in the logarithm of w. A series is no operand, so an algorithm that does
 * not know of them refuses one; arithmetic and the functions go through the hooks. */
#ifndef MAY_EXPR_FORM_SERIES_NODE_H
#define MAY_EXPR_FORM_SERIES_NODE_H

#include "expr/function/function.h"

/* The lower values are those of functions. */
typedef enum {
    MAY_SERIES_ADD = MAY_FUNCTION_COUNT,
    MAY_SERIES_MUL,
    MAY_SERIES_POW
} may_series_operation_t;

/* A series holds along its path: from the right, parallel to the real axis. Its tag has the CAVEATS
 * that keep it from saying more. Like assumptions, they are saved but not printed. */
enum {
    MAY_SERIES_ONE_SIDED = 1, /* it fails in other directions */
    MAY_SERIES_REAL_ONLY = 2, /* it fails beside that line */
    MAY_SERIES_ROUGH = 4,     /* the O term oscillates, so its derivative is not known */
    MAY_SERIES_ALL_CAVEATS = 7
};

typedef struct {
    may_t (*make)(may_t terms, may_t symbol, may_t point, may_t order);
    may_t (*operate)(may_series_operation_t operation, may_t a, may_t b);
    may_t (*derive)(may_t series, may_t symbol);
    may_t (*compose)(may_t series, may_t image);
} may_series_hooks_t;

/* A later layer sets them before it makes the first series. */
extern _Atomic(const may_series_hooks_t *) may_series_hooks;

static inline bool may_is_series(may_t x)
{
    return x != NULL && may_is(x, MAY_NODE_SERIES);
}

/* One operand is a series. A function of one argument gets it twice. */
static inline may_t may_operate_on_series(may_series_operation_t operation, may_t a, may_t b)
{
    return atomic_load(&may_series_hooks)->operate(operation, a, b);
}

/* Of children that are fit for one, but that zero coefficients are dropped. */
may_t may_series_node(may_t terms, may_t symbol, may_t point, may_t order);

/* Those of its tag, and that which roots and logarithms at infinity imply. */
uint32_t may_series_caveats(may_t series);

/* x with these caveats too, if it is a series. */
may_t may_with_caveats(may_t x, uint32_t caveats);

/* The series with other children, which are checked. */
may_t may_series_like(may_t series, const may_t *children);

/* w^exponent. */
may_t may_series_power(may_t series, may_t exponent);

/* The series with function(coefficient, data) for each coefficient. */
may_t may_map_coefficients(may_t series, may_t (*function)(may_t, void *), void *data);

/* That of (x - point)^exponent, or at infinity of x^exponent. It is an error from the order on. */
may_t may_series_coefficient(may_t series, may_t exponent);

#endif
