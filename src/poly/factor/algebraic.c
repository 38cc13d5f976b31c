/* Factoring in one variable over a number field Q(t), at a prime ideal of degree 1 (A. K. Lenstra,
 * "Lattices and factorization of polynomials over algebraic number fields", 1982).
 *
 * With a p-adic root r of t's polynomial m, the polynomial f is factored modulo a power P of p. An
 * algebraic integer times m'(t) is a vector of integers in the powers of t. It is the short one
 * among those with its value at r, and a reduced basis of the vectors that vanish there finds it.
 *
 * For a true factor g, the coefficients of f g' / g are small algebraic integers, and they add up
 * over g's modular factors. So a set of those is tested by adding one word for each: a coordinate
 * in the basis, modulo 1. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "poly/factor/univariate.h"

#include <flint/fmpz_lll.h>
#include <flint/fmpz_mod.h>
#include <flint/fmpz_mod_poly.h>
#include <flint/nmod_poly_factor.h>

enum {
    MOST_FIELD_DEGREE = 32, /* beyond which reducing the basis costs more than norms do, */
    DEGREE_RATIO = 2,       /* as it does beyond this many times the polynomial's */
    LEAST_PRIME = 200,
    IMAGES = 3, /* of which the one with the fewest factors is taken */
    MOST_PRIMES = 4096,
    WEIGHT_BITS = 8,
    TEST_BITS = 32, /* to which a true factor's coordinate is an integer */
    MOST_SETS = 1 << 26
};

typedef struct {
    const fmpz_mat_struct *a;
    const fmpz_poly_struct *minimal;
    may_factor_visitor_t *visit;
    void *data;

    ulong prime;
    ulong root;
    nmod_poly_factor_t residues; /* the factors there */

    slong exponent;
    fmpz_t power; /* of the prime */
    fmpz_t lifted_root;
    fmpz_mat_t basis;
    fmpz_mat_t inverse; /* of that, times the power */
    slong factor_bits;  /* bound the vectors of a factor's coefficients, */
    slong test_bits;    /* and those of the test */

    fmpz_poly_factor_t lifted;
    fmpz_t unit; /* m'(r) */
    uint64_t *tests;
    slong *left; /* the modular factors that are in no true one yet */
    slong *set;  /* places in that list, rising */
    slong count; /* of those left */
    size_t tried;
} job_t;

/* ---- The prime ---- */

static void put_root(fmpz_poly_t out, const job_t *job, const fmpz_t root, const fmpz_t modulus)
{
    fmpz_t value;
    fmpz_init(value);
    for (slong i = job->a->r; i-- > 0;) {
        fmpz_zero(value);
        for (slong j = job->a->c; j-- > 0;) {
            fmpz_mul(value, value, root);
            fmpz_add(value, value, fmpz_mat_entry(job->a, i, j));
            fmpz_mod(value, value, modulus);
        }
        fmpz_poly_set_coeff_fmpz(out, i, value);
    }
    fmpz_clear(value);
}

/* Says whether the prime is of use, and takes it if it gives the fewest factors so far. */
static bool try_prime(job_t *job, ulong prime)
{
    nmod_poly_t image;
    nmod_poly_factor_t factors;
    nmod_poly_init(image, prime);
    nmod_poly_factor_init(factors);
    fmpz_poly_get_nmod_poly(image, job->minimal);
    nmod_poly_roots(factors, image, 0);
    bool usable = factors->num > 0 && nmod_poly_is_squarefree(image);
    fmpz root = (slong)prime;
    for (slong i = 0; i < factors->num; i++) {
        root = MAY_MIN(root, (slong)nmod_neg(factors->p[i].coeffs[0], image->mod));
    }
    if (usable) {
        const fmpz modulus = (slong)prime;
        fmpz_poly_t values;
        fmpz_poly_init(values);
        put_root(values, job, &root, &modulus);
        fmpz_poly_get_nmod_poly(image, values);
        fmpz_poly_clear(values);
        usable = image->length == job->a->r && nmod_poly_is_squarefree(image);
    }
    nmod_poly_factor_clear(factors);
    nmod_poly_factor_init(factors);
    if (usable) {
        nmod_poly_factor(factors, image);
    }
    if (usable && (job->prime == 0 || factors->num < job->residues->num)) {
        const nmod_poly_factor_struct before = *job->residues;
        *job->residues = *factors;
        *factors = before;
        job->prime = prime;
        job->root = (ulong)root;
    }
    nmod_poly_factor_clear(factors);
    nmod_poly_clear(image);
    return usable;
}

static bool choose_prime(job_t *job)
{
    ulong prime = may_threshold(LEAST_PRIME + 4 * (size_t)job->a->r, 1);
    bool going = true;
    for (slong tried = 0, images = 0;
         going && tried < MOST_PRIMES && images < IMAGES && job->residues->num != 1; tried++) {
        prime = n_nextprime(prime, 1);
        images += try_prime(job, prime);
        going = may_poll();
    }
    return going;
}

/* ---- The lattice ---- */

/* With N the sum of the magnitudes in a conjugate of f, of degree d: a factor's coefficients are
 * below 2^d N, and those of f g' / g below d N. The vector of a number c is the sum of its
 * conjugates times m(y) / (y - conjugate of t), whose coefficients are below the sum of the
 * magnitudes in m. */
static void find_bounds(job_t *job)
{
    fmpz_t radius, norm, size, spread;
    fmpz_init(radius);
    fmpz_init(norm);
    fmpz_init(size);
    fmpz_init(spread);
    fmpz_poly_bound_roots(radius, job->minimal);
    for (slong j = job->a->c; j-- > 0;) {
        fmpz_mul(norm, norm, radius);
        for (slong i = 0; i < job->a->r; i++) {
            fmpz_abs(size, fmpz_mat_entry(job->a, i, j));
            fmpz_add(norm, norm, size);
        }
    }
    for (slong j = 0; j < job->minimal->length; j++) {
        fmpz_abs(size, job->minimal->coeffs + j);
        fmpz_addmul_ui(spread, size, (ulong)job->a->c);
    }
    fmpz_mul(norm, norm, spread);
    job->factor_bits = (slong)fmpz_bits(norm) + job->a->r;
    fmpz_mul_si(norm, norm, job->a->r * job->a->r);
    job->test_bits = (slong)fmpz_bits(norm) + WEIGHT_BITS;
    fmpz_clear(radius);
    fmpz_clear(norm);
    fmpz_clear(size);
    fmpz_clear(spread);
}

/* By Newton's method. */
static void lift_root(job_t *job)
{
    fmpz_poly_t slope;
    fmpz_t value;
    fmpz_poly_init(slope);
    fmpz_init(value);
    fmpz_poly_derivative(slope, job->minimal);
    fmpz_set_ui(job->lifted_root, job->root);
    do {
        fmpz_poly_evaluate_fmpz(job->unit, slope, job->lifted_root);
        fmpz_mod(job->unit, job->unit, job->power);
        fmpz_poly_evaluate_fmpz(value, job->minimal, job->lifted_root);
        fmpz_mod(value, value, job->power);
        fmpz_t inverse;
        fmpz_init(inverse);
        fmpz_invmod(inverse, job->unit, job->power);
        fmpz_submul(job->lifted_root, value, inverse);
        fmpz_mod(job->lifted_root, job->lifted_root, job->power);
        fmpz_clear(inverse);
    } while (!fmpz_is_zero(value));
    fmpz_poly_clear(slope);
    fmpz_clear(value);
}

static void reduce_basis(job_t *job)
{
    fmpz_mat_one(job->basis);
    fmpz_t entry;
    fmpz_init_set_ui(entry, 1);
    for (slong j = 1; j < job->a->c; j++) {
        fmpz_mul(entry, entry, job->lifted_root);
        fmpz_mod(entry, entry, job->power);
        fmpz_neg(fmpz_mat_entry(job->basis, j, 0), entry);
    }
    fmpz_set(fmpz_mat_entry(job->basis, 0, 0), job->power);
    fmpz_lll_t settings;
    fmpz_lll_context_init(settings, 0.75, 0.51, Z_BASIS, APPROX);
    fmpz_lll(job->basis, NULL, settings);
    fmpz_mat_inv(job->inverse, entry, job->basis);
    fmpz_mat_scalar_mul_fmpz(job->inverse, job->inverse, job->power);
    fmpz_mat_scalar_divexact_fmpz(job->inverse, job->inverse, entry);
    fmpz_clear(entry);
}

/* Raises the power until the coordinates of all short vectors are proved small. */
static bool find_lattice(job_t *job)
{
    const slong size = job->a->c;
    const slong wanted = MAY_MAX(job->factor_bits + 1, job->test_bits + TEST_BITS) +
                         (slong)FLINT_BIT_COUNT((ulong)size) + 1;
    for (slong bits = wanted + size / 4 + 4;; bits += bits / 4) {
        const double total = (double)(bits * size);
        if (!may_poll() || !may_check_integer_bits(total * (double)size) ||
            !may_check_scratch(total * (double)(size * size + 4 * job->a->r))) {
            return false;
        }
        job->exponent = (slong)(total / log2((double)job->prime)) + 1;
        fmpz_set_ui(job->power, job->prime);
        fmpz_pow_ui(job->power, job->power, (ulong)job->exponent);
        lift_root(job);
        reduce_basis(job);
        if (labs(fmpz_mat_max_bits(job->inverse)) + wanted <= (slong)fmpz_bits(job->power)) {
            return true;
        }
    }
}

/* Says whether a short vector has this value at the root, and writes it if so. */
static bool find_vector(fmpz *vector, const fmpz_t value, const job_t *job)
{
    const slong size = job->a->c;
    fmpz_t coordinate;
    fmpz_init(coordinate);
    for (slong i = 0; i < size; i++) {
        fmpz_mul(coordinate, value, fmpz_mat_entry(job->inverse, 0, i));
        fmpz_smod(coordinate, coordinate, job->power);
        _fmpz_vec_scalar_addmul_fmpz(vector, fmpz_mat_entry(job->basis, i, 0), size, coordinate);
    }
    fmpz_clear(coordinate);
    _fmpz_vec_scalar_divexact_fmpz(vector, vector, size, job->power);
    return labs(_fmpz_vec_max_bits(vector, size)) <= job->factor_bits;
}

/* ---- The modular factors ---- */

/* A coordinate of a weighted sum of the coefficients, in units of 2^-64. */
static uint64_t find_test(const fmpz_mod_poly_t poly, const job_t *job)
{
    slong column = 0;
    while (fmpz_fdiv_ui(fmpz_mat_entry(job->inverse, 0, column), job->prime) == 0) {
        column++;
    }
    fmpz_t sum;
    fmpz_init(sum);
    for (slong i = 0; i < poly->length; i++) {
        fmpz_addmul_ui(sum, poly->coeffs + i, may_hash_mix(1, (uint64_t)i) >> (64 - WEIGHT_BITS));
    }
    fmpz_mul(sum, sum, job->unit);
    fmpz_mul(sum, sum, fmpz_mat_entry(job->inverse, 0, column));
    fmpz_mod(sum, sum, job->power);
    fmpz_mul_2exp(sum, sum, 64);
    fmpz_fdiv_q(sum, sum, job->power);
    const uint64_t test = fmpz_get_ui(sum);
    fmpz_clear(sum);
    return test;
}

/* Says whether the lifted factors divide, as they do unless FLINT has erred. */
static bool lift_factors(job_t *job, const fmpz_mod_ctx_t ring)
{
    fmpz_poly_t image;
    fmpz_poly_init(image);
    put_root(image, job, job->lifted_root, job->power);
    fmpz_poly_hensel_lift_once(job->lifted, image, job->residues, job->exponent);
    fmpz_mod_poly_t whole, factor, cofactor, rest;
    fmpz_mod_poly_struct *const polys[] = {whole, factor, cofactor, rest};
    for (size_t i = 0; i < MAY_COUNT(polys); i++) {
        fmpz_mod_poly_init(polys[i], ring);
    }
    fmpz_mod_poly_set_fmpz_poly(whole, image, ring);
    for (slong i = 0; i < job->count && rest->length == 0; i++) {
        fmpz_mod_poly_set_fmpz_poly(factor, job->lifted->p + i, ring);
        fmpz_mod_poly_divrem(cofactor, rest, whole, factor, ring);
        fmpz_mod_poly_derivative(factor, factor, ring);
        fmpz_mod_poly_mul(cofactor, cofactor, factor, ring);
        job->tests[i] = find_test(cofactor, job);
        job->left[i] = i;
    }
    const bool right = rest->length == 0;
    for (size_t i = 0; i < MAY_COUNT(polys); i++) {
        fmpz_mod_poly_clear(polys[i], ring);
    }
    fmpz_poly_clear(image);
    return right;
}

/* Hands the set's product over and takes the set out, if its coefficients are short vectors. */
static bool try_set(job_t *job, bool *taken, slong size, const fmpz_mod_ctx_t ring)
{
    fmpz_mod_poly_t product, factor;
    fmpz_mod_poly_init(product, ring);
    fmpz_mod_poly_init(factor, ring);
    fmpz_t leading;
    fmpz_init(leading);
    fmpz_mul(leading, job->unit, fmpz_mat_entry(job->a, job->a->r - 1, 0));
    fmpz_mod(leading, leading, job->power);
    fmpz_mod_poly_set_fmpz(product, leading, ring);
    for (slong k = 0; k < size; k++) {
        fmpz_mod_poly_set_fmpz_poly(factor, job->lifted->p + job->left[job->set[k]], ring);
        fmpz_mod_poly_mul(product, product, factor, ring);
    }
    fmpz_mat_t vectors;
    fmpz_mat_init(vectors, product->length, job->a->c);
    *taken = true;
    for (slong i = 0; *taken && i < product->length; i++) {
        *taken = find_vector(fmpz_mat_entry(vectors, i, 0), product->coeffs + i, job);
    }
    const bool done = may_poll() && (!*taken || job->visit(vectors, job->data));
    for (slong k = size; *taken && k-- > 0;) {
        slong *place = job->left + job->set[k];
        memmove(place, place + 1, (size_t)(--job->count - job->set[k]) * sizeof *place);
    }
    fmpz_mat_clear(vectors);
    fmpz_clear(leading);
    fmpz_mod_poly_clear(product, ring);
    fmpz_mod_poly_clear(factor, ring);
    return done;
}

/* Completes the first `chosen` places of the set to `size` in each way, until one is taken. */
static bool search(job_t *job, bool *taken, slong chosen, slong size, uint64_t sum,
                   const fmpz_mod_ctx_t ring)
{
    if (chosen == size) {
        job->tried++;
        const uint64_t slack = (UINT64_C(1) << (64 - TEST_BITS)) + (uint64_t)size;
        return sum + slack > 2 * slack || try_set(job, taken, size, ring);
    }
    bool going = may_spend(100);
    for (slong place = chosen > 0 ? job->set[chosen - 1] + 1 : 0;
         going && !*taken && job->tried < MOST_SETS && place + size - chosen <= job->count;
         place++) {
        job->set[chosen] = place;
        going = search(job, taken, chosen + 1, size, sum + job->tests[job->left[place]], ring);
    }
    return going;
}

static bool recombine(job_t *job, bool *found)
{
    fmpz_mod_ctx_t ring;
    fmpz_mod_ctx_init(ring, job->power);
    const bool lifted = lift_factors(job, ring);
    bool going = true;
    for (slong size = 1; lifted && going && 2 * size <= job->count;) {
        bool taken = false;
        going = search(job, &taken, 0, size, 0, ring);
        size += !taken;
    }
    if (lifted && going && job->tried < MOST_SETS) {
        for (slong k = 0; k < job->count; k++) {
            job->set[k] = k;
        }
        going = try_set(job, found, job->count, ring);
    }
    fmpz_mod_ctx_clear(ring);
    return going;
}

/* ---- The whole ---- */

static bool split(job_t *job, bool *found)
{
    job->count = job->residues->num;
    job->tests = may_allocate((size_t)job->count, sizeof *job->tests);
    job->left = may_allocate(2 * (size_t)job->count, sizeof *job->left);
    fmpz_init(job->power);
    fmpz_init(job->lifted_root);
    fmpz_init(job->unit);
    fmpz_mat_init(job->basis, job->a->c, job->a->c);
    fmpz_mat_init(job->inverse, job->a->c, job->a->c);
    fmpz_poly_factor_init(job->lifted);
    bool done = job->tests != NULL && job->left != NULL;
    if (done) {
        job->set = job->left + job->count;
        find_bounds(job);
        done = find_lattice(job) && may_poll() && recombine(job, found);
    }
    fmpz_poly_factor_clear(job->lifted);
    fmpz_mat_clear(job->basis);
    fmpz_mat_clear(job->inverse);
    fmpz_clear(job->power);
    fmpz_clear(job->lifted_root);
    fmpz_clear(job->unit);
    may_free(job->tests);
    may_free(job->left);
    return done;
}

bool may_dense_factor_over(bool *found, const fmpz_mat_t a, const fmpz_poly_t minimal,
                           may_factor_visitor_t *visit, void *data)
{
    job_t job = {.a = a, .minimal = minimal, .visit = visit, .data = data};
    may_use_caches();
    nmod_poly_factor_init(job.residues);
    *found = false;
    bool done = choose_prime(&job);
    if (done && job.residues->num == 1) {
        *found = true;
        done = visit(a, data);
    } else if (done && job.prime != 0 &&
               a->c <= MAY_MIN(MOST_FIELD_DEGREE, DEGREE_RATIO * (a->r - 1))) {
        done = split(&job, found);
    }
    nmod_poly_factor_clear(job.residues);
    return done;
}
