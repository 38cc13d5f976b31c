/* All that differs between the versions of FLINT, from 2.9 with Arb 2.23 on. */
#ifndef MAY_RUNTIME_FLINT_VERSION_H
#define MAY_RUNTIME_FLINT_VERSION_H

#include <gmp.h>
#include <mpfr.h>

#include <flint/flint.h>

/* The name of one of Arb's headers, for #include. */
/* clang-format off */
#if __FLINT_RELEASE >= 30000
#define MAY_ARB(header) <flint/header> /* NOLINT(bugprone-macro-parentheses) */
#else
#define MAY_ARB(header) <header> /* NOLINT(bugprone-macro-parentheses) */
#endif
/* clang-format on */

#if __FLINT_RELEASE < 30200
#define flint_rand_init flint_randinit
#define flint_rand_clear flint_randclear
#endif

#if __FLINT_RELEASE >= 30000
#include <flint/fmpz.h>
#include <flint/gr.h>
#include <flint/nmod.h>
#endif
#if __FLINT_RELEASE >= 30200
#include <flint/mpn_mod.h>
#endif

/* From 3.0 on, polynomial arithmetic goes through generic rings, each of which fills a global table
 * of methods at its first use. A second thread that does so at the same time first resets every
 * method to "not implemented", and the first thread aborts. So the tables are filled when the
 * library is loaded. Only the last of these contexts allocates. */
static inline void may_flint_fill_method_tables(void)
{
#if __FLINT_RELEASE >= 30000
    gr_ctx_t ring;
    gr_ctx_init_fmpz(ring);
    gr_ctx_init_fmpq(ring);
    gr_ctx_init_nmod(ring, 2);
    gr_ctx_init_real_arb(ring, 2);
    gr_ctx_init_complex_acb(ring, 2);
    _gr_ctx_init_fmpz_mod_from_ref(ring, NULL);
    _gr_ctx_init_fq_from_ref(ring, NULL);
    _gr_ctx_init_fq_nmod_from_ref(ring, NULL);
    _gr_ctx_init_fq_zech_from_ref(ring, NULL);
#endif
#if __FLINT_RELEASE >= 30500
    GR_IGNORE(gr_ctx_init_nmod_redc(ring, 3));
    GR_IGNORE(gr_ctx_init_nmod_redc_fast(ring, 3));
#endif
#if __FLINT_RELEASE >= 30200
    const ulong modulus[] = {1, 1};
    if (_gr_ctx_init_mpn_mod(ring, modulus, 2) == GR_SUCCESS) {
        gr_ctx_clear(ring);
    }
#endif
}

#endif
