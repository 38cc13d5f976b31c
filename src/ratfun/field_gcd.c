/* The gcd over a number field, by the modular method of Langemyr, McCallum and Encarnacion.
 *
 * Modulo a prime that divides neither a leading coefficient nor the discriminant, the field splits
 * into finite ones, and the monic gcd in each is a multiple of the true one's image. The images
 * with the lowest leading monomial are joined by Chinese remainders, until their rational
 * reconstruction divides both operands. */
#include "ratfun/flint.h"

#include <flint/fq_nmod.h>
#include <flint/fq_nmod_mpoly.h>
#include <flint/nmod_poly.h>
#include <flint/nmod_poly_factor.h>

#include "poly/gcd/gcd.h"

enum {
    SPARE_BITS = 20, /* of the modulus, so that a reconstruction is seldom one by chance */
    FIELD_GCD_DEGREE = 1 << 20,
    SPARSE_VARIABLES =
        3,            /* from which on a prime is sought that splits the field into prime ones */
    SPLIT_DEGREE = 4, /* at most, of such a field */
    SPLIT_TRIES = 100
};

typedef struct {
    const may_flint_t *ring;
    const fmpz_mpoly_struct *operands[2];
    fmpz_mpoly_t residues; /* of the monic gcd */
    fmpz_t modulus;
} lifting_t;

static void to_finite_field(fq_nmod_mpoly_t out, const fq_nmod_mpoly_ctx_t context,
                            const fmpz_mpoly_t a, ulong prime, const may_flint_t *ring)
{
    ulong exponents[MAY_FLINT_VARIABLES];
    fq_nmod_t coefficient;
    fq_nmod_init(coefficient, context->fqctx);
    fq_nmod_mpoly_init(out, context);
    for (slong i = 0; i < a->length; i++) {
        fmpz_mpoly_get_term_exp_ui(exponents, a, i, ring->context);
        nmod_poly_zero(coefficient);
        nmod_poly_set_coeff_ui(coefficient, (slong)exponents[ring->variables - 1],
                               fmpz_fdiv_ui(a->coeffs + i, prime));
        /* fq_nmod_reduce takes no more than a product of two elements. */
        nmod_poly_rem(coefficient, coefficient, fq_nmod_ctx_modulus(context->fqctx));
        fq_nmod_mpoly_push_term_fq_nmod_ui(out, coefficient, exponents, context);
    }
    fq_nmod_mpoly_combine_like_terms(out, context);
    fq_nmod_clear(coefficient, context->fqctx);
}

/* Pushes the terms of a polynomial that is g modulo one factor of `minimal`, and 0 modulo the rest.
 */
static void push_image(fmpz_mpoly_t out, const fq_nmod_mpoly_t g, const fq_nmod_mpoly_ctx_t context,
                       const nmod_poly_t factor, const nmod_poly_t minimal, const may_flint_t *ring)
{
    nmod_poly_t rest, idempotent, coefficient;
    nmod_poly_init(rest, minimal->mod.n);
    nmod_poly_init(idempotent, minimal->mod.n);
    nmod_poly_init(coefficient, minimal->mod.n);
    nmod_poly_div(rest, minimal, factor);
    nmod_poly_rem(coefficient, rest, factor);
    nmod_poly_invmod(idempotent, coefficient, factor);
    nmod_poly_mul(idempotent, idempotent, rest);
    ulong exponents[MAY_FLINT_VARIABLES];
    for (slong i = 0; i < g->length; i++) {
        fq_nmod_mpoly_get_term_exp_ui(exponents, g, i, context);
        fq_nmod_mpoly_get_term_coeff_fq_nmod(coefficient, g, i, context);
        nmod_poly_mulmod(rest, coefficient, idempotent, minimal);
        for (slong j = 0; j < rest->length; j++) {
            exponents[ring->variables - 1] = (ulong)j;
            fmpz_mpoly_push_term_ui_ui(out, rest->coeffs[j], exponents, ring->context);
        }
    }
    nmod_poly_clear(rest);
    nmod_poly_clear(idempotent);
    nmod_poly_clear(coefficient);
}

/* These are for a field of degree 1. */
static bool pack_residues(may_poly_t *out, const fq_nmod_mpoly_t a,
                          const fq_nmod_mpoly_ctx_t context)
{
    may_poly_init(out, (uint32_t)context->minfo->nvars,
                  (uint64_t)fq_nmod_mpoly_total_degree_si(a, context));
    ulong exponents[MAY_FLINT_VARIABLES];
    uint64_t monomial[MAY_FLINT_VARIABLES + 1];
    bool going = true;
    for (slong i = 0; going && i < a->length; i++) {
        fq_nmod_mpoly_get_term_exp_ui(exponents, a, i, context);
        may_layout_pack(out->layout, monomial, exponents);
        may_integer_view_t view;
        going = may_poly_push(out, monomial, may_view_small(&view, (int64_t)a->coeffs[i]));
    }
    return going && may_poly_normalise(out);
}

static bool find_packed_gcd(fq_nmod_mpoly_t out, bool *found, const fq_nmod_mpoly_t a,
                            const fq_nmod_mpoly_t b, const fq_nmod_mpoly_ctx_t context, ulong prime)
{
    may_poly_t left = {0}, right = {0}, gcd = {0};
    const bool done = pack_residues(&left, a, context) && pack_residues(&right, b, context) &&
                      may_poly_gcd_modulo(&gcd, found, &left, &right, prime);
    ulong exponents[MAY_FLINT_VARIABLES];
    fq_nmod_t coefficient;
    fq_nmod_init(coefficient, context->fqctx);
    for (size_t i = 0; done && i < gcd.length; i++) {
        may_integer_view_t view;
        may_layout_unpack(gcd.layout, exponents, may_poly_term(&gcd, i));
        fq_nmod_set_ui(coefficient, mpz_fdiv_ui(may_poly_coefficient(&view, &gcd, i), prime),
                       context->fqctx);
        fq_nmod_mpoly_push_term_fq_nmod_ui(out, coefficient, exponents, context);
    }
    if (out->length > 0) {
        fq_nmod_mpoly_sort_terms(out, context);
        fq_nmod_mpoly_make_monic(out, out, context);
    }
    fq_nmod_clear(coefficient, context->fqctx);
    may_poly_clear(&left);
    may_poly_clear(&right);
    may_poly_clear(&gcd);
    return done;
}

static bool is_sparse_job(const may_flint_t *ring)
{
    return ring->variables > SPARSE_VARIABLES && ring->degree <= SPLIT_DEGREE;
}

static bool push_gcd(fmpz_mpoly_t out, const lifting_t *job, const nmod_poly_t factor,
                     const nmod_poly_t minimal)
{
    fq_nmod_ctx_t field;
    fq_nmod_mpoly_ctx_t context;
    fq_nmod_mpoly_t a, b, gcd;
    fq_nmod_ctx_init_modulus(field, factor, "t");
    fq_nmod_mpoly_ctx_init(context, job->ring->variables - 1, ORD_LEX, field);
    to_finite_field(a, context, job->operands[0], minimal->mod.n, job->ring);
    to_finite_field(b, context, job->operands[1], minimal->mod.n, job->ring);
    fq_nmod_mpoly_init(gcd, context);
    bool found = false;
    const bool going = factor->length > 2 || !is_sparse_job(job->ring) ||
                       find_packed_gcd(gcd, &found, a, b, context, minimal->mod.n);
    found = found || !going || fq_nmod_mpoly_gcd(gcd, a, b, context);
    push_image(out, gcd, context, factor, minimal, job->ring);
    fq_nmod_mpoly_clear(a, context);
    fq_nmod_mpoly_clear(b, context);
    fq_nmod_mpoly_clear(gcd, context);
    fq_nmod_mpoly_ctx_clear(context);
    fq_nmod_ctx_clear(field);
    return going && (found || MAY_FAIL(MAY_ERROR_LIMIT, "the polynomials are too large for a gcd"));
}

static void take_residues(fmpz_mpoly_t a, ulong prime, ulong factor, const may_flint_t *ring)
{
    for (slong i = 0; i < a->length; i++) {
        fmpz_mul_ui(a->coeffs + i, a->coeffs + i, factor);
        fmpz_mod_ui(a->coeffs + i, a->coeffs + i, prime);
    }
    fmpz_mpoly_combine_like_terms(a, ring->context);
}

/* The monic gcd modulo the prime, or zero if the prime is of no use. */
static bool find_image(fmpz_mpoly_t out, const lifting_t *job, ulong prime)
{
    const may_flint_t *ring = job->ring;
    nmod_poly_t minimal;
    nmod_poly_factor_t factors;
    nmod_poly_init(minimal, prime);
    nmod_poly_factor_init(factors);
    fmpz_poly_get_nmod_poly(minimal, ring->minimal);
    if (fmpz_fdiv_ui(job->operands[0]->coeffs, prime) != 0 &&
        fmpz_fdiv_ui(job->operands[1]->coeffs, prime) != 0 && nmod_poly_is_squarefree(minimal)) {
        nmod_poly_factor(factors, minimal);
    }
    fmpz_mpoly_zero(out, ring->context);
    bool going = true;
    for (slong i = 0; going && i < factors->num; i++) {
        going = push_gcd(out, job, factors->p + i, minimal);
    }
    fmpz_mpoly_sort_terms(out, ring->context);
    fmpz_mpoly_combine_like_terms(out, ring->context);
    take_residues(out, prime, 1, ring);
    /* Unless the leading monomials agree, the leading coefficient is an idempotent other than 1. */
    if (out->length > 0 &&
        fmpz_mpoly_get_term_var_exp_ui(out, 0, ring->variables - 1, ring->context) > 0) {
        fmpz_mpoly_zero(out, ring->context);
    }
    nmod_poly_factor_clear(factors);
    nmod_poly_clear(minimal);
    return going;
}

static int compare_leading(const fmpz_mpoly_t a, const fmpz_mpoly_t b, const may_flint_t *ring)
{
    for (slong v = 0; v < ring->variables; v++) {
        const ulong first = fmpz_mpoly_get_term_var_exp_ui(a, 0, v, ring->context);
        const ulong second = fmpz_mpoly_get_term_var_exp_ui(b, 0, v, ring->context);
        if (first != second) {
            return first < second ? -1 : 1;
        }
    }
    return 0;
}

/* Spends the image, and says whether it was of use. */
static bool join(lifting_t *job, fmpz_mpoly_t image, ulong prime)
{
    const may_flint_t *ring = job->ring;
    const int order = image->length == 0           ? 1
                      : job->residues->length == 0 ? -1
                                                   : compare_leading(image, job->residues, ring);
    if (order < 0) {
        fmpz_mpoly_swap(job->residues, image, ring->context);
        fmpz_set_ui(job->modulus, prime);
    } else if (order == 0) {
        fmpz_mpoly_sub(image, image, job->residues, ring->context);
        take_residues(image, prime, n_invmod(fmpz_fdiv_ui(job->modulus, prime), prime), ring);
        fmpz_mpoly_scalar_mul_fmpz(image, image, job->modulus, ring->context);
        fmpz_mpoly_add(job->residues, job->residues, image, ring->context);
        fmpz_mul_ui(job->modulus, job->modulus, prime);
    }
    return order <= 0;
}

/* The residues as rationals, over their common denominator. */
static bool reconstruct(fmpz_mpoly_t out, const lifting_t *job)
{
    const slong length = job->residues->length;
    fmpz *below = _fmpz_vec_init(length);
    fmpz_t bound, common;
    fmpz_init(bound);
    fmpz_init_set_ui(common, 1);
    fmpz_fdiv_q_2exp(bound, job->modulus, SPARE_BITS);
    fmpz_sqrt(bound, bound);
    fmpz_mpoly_set(out, job->residues, job->ring->context);
    bool found = true;
    for (slong i = 0; found && i < length; i++) {
        found = _fmpq_reconstruct_fmpz_2(out->coeffs + i, below + i, job->residues->coeffs + i,
                                         job->modulus, bound, bound);
        fmpz_lcm(common, common, below + i);
    }
    for (slong i = 0; found && i < length; i++) {
        fmpz_divexact(below + i, common, below + i);
        fmpz_mul(out->coeffs + i, out->coeffs + i, below + i);
    }
    fmpz_clear(bound);
    fmpz_clear(common);
    _fmpz_vec_clear(below, length);
    return found;
}

static bool check_degrees(const fmpz_mpoly_t a, const may_flint_t *ring)
{
    slong degrees[MAY_FLINT_VARIABLES];
    fmpz_mpoly_degrees_si(degrees, a, ring->context);
    return may_ratfun_check_dense(degrees, FIELD_GCD_DEGREE, ring);
}

static ulong next_prime(ulong prime, const may_flint_t *ring)
{
    prime = n_nextprime(prime, 1);
    for (int tries = 0; is_sparse_job(ring) && tries < SPLIT_TRIES; tries++) {
        nmod_poly_t minimal;
        nmod_poly_factor_t roots;
        nmod_poly_init(minimal, prime);
        nmod_poly_factor_init(roots);
        fmpz_poly_get_nmod_poly(minimal, ring->minimal);
        nmod_poly_roots(roots, minimal, 0);
        const bool splits = roots->num == ring->degree;
        nmod_poly_factor_clear(roots);
        nmod_poly_clear(minimal);
        if (splits) {
            break;
        }
        prime = n_nextprime(prime, 1);
    }
    return prime;
}

bool may_field_gcd(fmpz_mpoly_t out, const fmpz_mpoly_t a, const fmpz_mpoly_t b,
                   const may_flint_t *ring)
{
    if (may_mpoly_is_constant(a, ring) || may_mpoly_is_constant(b, ring)) {
        fmpz_mpoly_one(out, ring->context);
        return true;
    }
    lifting_t job = {.ring = ring, .operands = {a, b}};
    fmpz_mpoly_t image;
    fmpz_t scale;
    may_mpoly_inits(ring, job.residues, image, NULL);
    fmpz_init(job.modulus);
    fmpz_init(scale);
    bool going = check_degrees(a, ring) && check_degrees(b, ring);
    bool found = false;
    /* A reconstruction costs more than an image, so it is tried as the modulus grows by a quarter.
     */
    flint_bitcnt_t due = 0;
    for (ulong prime = UWORD(1) << 60; going && !found;) {
        prime = next_prime(prime, ring);
        going = may_poll() && find_image(image, &job, prime);
        if (!going || !join(&job, image, prime)) {
            continue;
        }
        const flint_bitcnt_t bits = fmpz_bits(job.modulus);
        if (bits < due && bits > FLINT_BITS) {
            continue;
        }
        due = bits + bits / 4;
        found = reconstruct(out, &job) && (fmpz_mpoly_is_one(out, ring->context) ||
                                           (may_field_divides(image, scale, a, out, ring) &&
                                            may_field_divides(image, scale, b, out, ring)));
    }
    fmpz_clear(scale);
    fmpz_clear(job.modulus);
    may_mpoly_clears(ring, job.residues, image, NULL);
    return going;
}
