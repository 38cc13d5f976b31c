/* All that differs between the versions of FLINT, from 2.9 with Arb 2.23 on. */
#ifndef MAY_EXPR_BALL_FLINT_VERSION_H
#define MAY_EXPR_BALL_FLINT_VERSION_H

#include <gmp.h>
#include <mpfr.h>

#include <flint/flint.h>

/* The name of one of Arb's headers, for #include. */
/* clang-format off */
#if __FLINT_RELEASE >= 30000
#define MAY_ARB(header) <flint/header>
#else
#define MAY_ARB(header) <header>
#endif
/* clang-format on */

/* Its factoring can abort while it shares out a leading coefficient. */
#define MAY_FLINT_FACTORING_ABORTS (__FLINT_RELEASE < 30200)

#if __FLINT_RELEASE < 30200
#define flint_rand_init flint_randinit
#define flint_rand_clear flint_randclear
#endif

#endif
