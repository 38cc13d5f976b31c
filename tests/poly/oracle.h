/* For the tests that compare with FLINT. MAY_TEST_LONG multiplies their rounds by its value. */
#ifndef MAY_TESTS_POLY_ORACLE_H
#define MAY_TESTS_POLY_ORACLE_H

#include <flint/fmpz.h>
#include <flint/fmpz_mpoly.h>
#include <stdlib.h>

#include "poly/reference.h"

static inline size_t rounds_of(size_t usual)
{
    const char *times = getenv("MAY_TEST_LONG");
    return usual * (times != NULL ? strtoul(times, NULL, 10) : 1);
}

static inline void to_flint(fmpz_mpoly_t out, const may_poly_t *a, const fmpz_mpoly_ctx_t ring)
{
    fmpz_mpoly_init(out, ring);
    fmpz_t coefficient;
    fmpz_init(coefficient);
    for (size_t i = 0; i < a->length; i++) {
        uint64_t exponents[TEST_POLY_VARIABLES];
        may_integer_view_t view;
        may_layout_unpack(a->layout, exponents, may_poly_term(a, i));
        fmpz_set_mpz(coefficient, may_poly_coefficient(&view, a, i));
        fmpz_mpoly_push_term_fmpz_ui(out, coefficient, exponents, ring);
    }
    fmpz_clear(coefficient);
}

#endif
