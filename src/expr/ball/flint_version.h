/* All that differs between the versions of FLINT, from 2.9 with Arb 2.23 on. */
#ifndef MAY_EXPR_BALL_FLINT_VERSION_H
#define MAY_EXPR_BALL_FLINT_VERSION_H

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

/* The polynomial arithmetic of 3.0 goes through generic rings, each of which fills a global table
 * of methods at its first use. A second thread that does so at the same time first resets every
 * method to "not implemented", and the first thread aborts. So the tables of the rings that it uses
 * are filled when the library is loaded. None of these contexts allocates or needs clearing. */
#if __FLINT_RELEASE >= 30000 && __FLINT_RELEASE < 30100
#include <flint/gr.h>

__attribute__((constructor)) static void may_flint_fill_method_tables(void)
{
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
}
#endif

#endif
