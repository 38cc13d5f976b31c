/* Between packed polynomials and FLINT's dense ones in one variable. */
#include "poly/core/fmpz.h"

#include "poly/core/dot.h"
#include "runtime/flint_version.h"
#include "runtime/gate.h"
#include "runtime/thread.h"

__attribute__((constructor)) static void prepare_flint(void)
{
    may_flint_fill_method_tables();
}

void may_use_caches(void)
{
    if (may_borrow_mpfr()) {
        may_at_thread_end(may_free_caches);
    }
}

void may_poly_spread(fmpz *out, const may_poly_t *a)
{
    _fmpz_vec_zero(out, (slong)may_poly_degree(a) + 1);
    for (size_t i = 0; i < a->length; i++) {
        may_integer_view_t view;
        fmpz_set_mpz(out + (may_poly_term(a, i)[0] >> (64 - a->layout.bits)),
                     may_poly_coefficient(&view, a, i));
    }
}

bool may_poly_from_dense(may_poly_t *out, const fmpz_poly_t a)
{
    may_poly_init(out, 1, (uint64_t)MAY_MAX(a->length - 1, 0));
    const may_field_t field = may_field_at(out->layout, 1);
    bool done = may_poly_reserve(out, (size_t)a->length, 0);
    for (slong i = a->length; done && i-- > 0;) {
        may_integer_view_t view;
        memset(may_poly_next(out), 0, out->layout.words * sizeof *out->terms);
        may_monomial_raise(out->layout, may_poly_next(out), field, (uint64_t)i);
        done = may_emit_coeff(out, may_coeff_of(may_view_fmpz(&view, a->coeffs + i)));
    }
    return may_poly_keep_if(out, done);
}
