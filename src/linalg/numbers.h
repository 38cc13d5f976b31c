/* Between expressions and what the eliminations work on. */
#ifndef MAY_LINALG_NUMBERS_H
#define MAY_LINALG_NUMBERS_H

#include "expr/ball/ball.h"
#include "linalg/rows.h"
#include "linalg/sparse/sparse.h"

static inline void may_numbers_integer(fmpz_t out, may_t integer)
{
    may_integer_view_t view;
    if (may_is_small(integer)) {
        fmpz_set_si(out, may_small_value(integer));
    } else {
        fmpz_set_mpz(out, may_view_integer(&view, integer));
    }
}

/* They are coprime, and the denominator is positive. */
static inline may_t may_numbers_fraction(const fmpz_t numerator, const fmpz_t denominator)
{
    return may_coprime_fraction(may_from_fmpz(numerator), may_from_fmpz(denominator));
}

/* The least common denominator of a list of rationals; and a rational times a multiple of its own
 * (rational.c). */
void may_numbers_row_denominator(fmpz_t out, may_t row);
void may_numbers_scaled(fmpz_t out, may_t rational, const fmpz_t denominator);

/* For long calls (balls.c). */
extern const may_argument_type_t may_acb_mat_argument;

/* The solved form of reduced sparse rows, with write(element, data) for minus each (rows.c). */
typedef may_t may_element_writer_t(const void *element, void *data);
may_t may_rows_write(const may_factored_t *reduced, may_element_writer_t *write, void *data);

#endif
