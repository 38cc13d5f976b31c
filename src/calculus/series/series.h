/* Series as values; expr/form/series_node.h has their nodes. */
#ifndef MAY_CALCULUS_SERIES_SERIES_H
#define MAY_CALCULUS_SERIES_SERIES_H

#include "calculus/limit/analysis.h"
#include "expr/form/series_node.h"

/* The series with these children. It is an error unless they are fit for one. */
may_t may_series_of(may_t terms, may_t symbol, may_t point, may_t order);

/* may_taylor in one symbol, for a degree that is a value. */
may_t may_series_taylor(may_t x, may_t symbol, may_t point, may_t degree);

/* O(x) at the point. */
may_t may_expansion_order_term(may_t x, may_t symbol, may_t point);

/* The antiderivative, with no constant term. */
may_t may_series_integrate(may_t series, may_t symbol);

/* ---- Between series.c and series_operations.c ---- */

/* Where a series is taken. */
typedef struct {
    may_analysis_t analysis;
    may_t symbol;
    may_t point;
    uint32_t caveats; /* that an operation has met */
} may_site_t;

/* The task holds all operands. After failure there is nothing to clear. */
bool may_series_site_init(may_site_t *site, may_t task, may_t symbol, may_t point);

/* The expansion of an x in the site's variable, up to the order, or as far as the series in it
 * allow if that is NULL; the span is the first one to try. */
may_t may_series_expand_at(may_site_t *site, may_t x, may_t order, may_t span);

may_t may_series_from(may_site_t *site, may_t expansion);
may_t may_expansion_from(const may_site_t *site, may_t series);

may_t may_series_operate(may_series_operation_t operation, may_t a, may_t b);
may_t may_series_derive(may_t series, may_t symbol);
may_t may_series_compose(may_t series, may_t image);

/* ---- caveats.c ---- */

/* Those of a series, or of an expression in the site's symbol, once it has been expanded there; and
 * those that one operation on functions of X adds. */
uint32_t may_series_caveats_of(may_site_t *site, may_t x);
uint32_t may_series_caveats_of_step(may_analysis_t *analysis, may_series_operation_t operation,
                                    const may_t *x);

#endif
