/* Gcds and factors over each domain, on products of polynomials that are irreducible by
 * Eisenstein's criterion. With thresholds lowered, the fields and the primes start tiny, so that
 * points are often unlucky. MAY_TEST_LONG multiplies the rounds by its value. */
#include "poly/factor/factor.h"
#include "poly/gcd/gcd.h"
#include "poly/oracle.h"

enum {
    MOST_VARIABLES = 6,
    PARTS = 4
};

static const struct {
    const char *modulus;
    const char *minimal; /* as FLINT reads it */
} domains[] = {{NULL, NULL},
               {"2", NULL},
               {"3", NULL},
               {"7", NULL},
               {"101", NULL},
               {"65537", NULL},
               {"2305843009213693951", NULL},
               {"18446744073709551557", NULL},
               {"170141183460469231731687303715884105727", NULL},
               {NULL, "3  1 0 1"},
               {NULL, "6  -1 -1 0 0 0 1"}};

typedef struct {
    may_poly_domain_t domain;
    mpz_t modulus;
    fmpz_poly_t minimal;
    uint64_t seed;
    may_poly_t parts[PARTS]; /* distinct, normalised and irreducible */
} case_t;

/* With x and y two of the variables, it is x^d (1 + y L) + y (x M + 1), for an M of a degree in x
 * below d - 1. */
static void draw_part(may_poly_t *out, case_t *job, uint64_t bits)
{
    const may_poly_domain_t *domain = &job->domain;
    const uint32_t unknowns = may_domain_unknowns(domain);
    const uint32_t x = (uint32_t)test_below(&job->seed, unknowns);
    const uint32_t y = (x + 1 + (uint32_t)test_below(&job->seed, unknowns - 1)) % unknowns;
    const uint64_t degree = 1 + test_below(&job->seed, 3);
    uint64_t used = test_random(&job->seed);
    used |= test_random(&job->seed);
    test_terms_t list = {.variables = domain->variables};
    mpz_t coefficient;
    mpz_init_set_ui(coefficient, 1);
    for (size_t i = 0, count = 2 + test_below(&job->seed, 6); i < count; i++) {
        uint64_t exponents[MOST_VARIABLES] = {0};
        for (uint32_t v = 0; i >= 2 && v < domain->variables; v++) {
            exponents[v] = v < unknowns ? (used >> v & 1) * test_below(&job->seed, 3)
                                        : test_below(&job->seed, (uint64_t)domain->degree);
        }
        exponents[x] = i < 2 ? i * degree : 1 + test_below(&job->seed, degree);
        exponents[y] += i != 1;
        if (i >= 2) {
            test_random_integer(coefficient, &job->seed, bits);
        }
        test_terms_add(&list, exponents, coefficient);
    }
    mpz_clear(coefficient);
    test_terms_finish(out, &list);
    test_require(may_domain_reduce(out, domain) && may_domain_normalise(out, NULL, domain),
                 "a part");
}

static void open_case(case_t *job, int index, size_t round, uint64_t bits)
{
    const size_t which = (size_t)index / 2;
    job->seed = may_hash_mix((uint64_t)index + 100 * rounds_of(1), round);
    const bool algebraic = domains[which].minimal != NULL;
    mpz_init_set_str(job->modulus, domains[which].modulus != NULL ? domains[which].modulus : "0",
                     10);
    fmpz_poly_init(job->minimal);
    job->domain = may_domain_of(2 + algebraic + (uint32_t)test_below(&job->seed, 3),
                                mpz_sgn(job->modulus) != 0 ? job->modulus : NULL);
    job->domain.lexicographic = round % 2 == 1;
    job->domain.main = round % 4 == 1 ? 1 : MAY_NO_VARIABLE;
    if (algebraic) {
        fmpz_poly_set_str(job->minimal, domains[which].minimal);
        test_require(may_domain_adjoin(&job->domain, job->minimal), "a field");
    }
    for (size_t i = 0; i < PARTS; i++) {
        draw_part(job->parts + i, job, bits);
        for (size_t j = 0; j < i; j++) {
            if (may_poly_equal(job->parts + i, job->parts + j)) {
                may_poly_clear(job->parts + i--);
                break;
            }
        }
    }
}

static void close_case(case_t *job)
{
    for (size_t i = 0; i < PARTS; i++) {
        may_poly_clear(job->parts + i);
    }
    may_domain_clear(&job->domain);
    fmpz_poly_clear(job->minimal);
    mpz_clear(job->modulus);
}

static may_poly_t product_of(const uint64_t exponents[PARTS], const case_t *job)
{
    may_poly_t product = may_domain_zero(&job->domain);
    bool going = may_domain_set_term(&product, 1, 0, 0);
    for (size_t i = 0; i < PARTS; i++) {
        for (uint64_t k = 0; k < exponents[i]; k++) {
            going = going && may_domain_mul(&product, &product, job->parts + i, &job->domain);
        }
    }
    test_require(going && may_domain_normalise(&product, NULL, &job->domain), "a product");
    return product;
}

/* They add up to 4 at most. */
static void draw_exponents(uint64_t exponents[PARTS], case_t *job)
{
    memset(exponents, 0, PARTS * sizeof *exponents);
    for (size_t left = 2 + test_below(&job->seed, 3); left > 0; left--) {
        exponents[test_below(&job->seed, PARTS)]++;
    }
}

static void set_mode(int index)
{
    test_poly_set_mode(index % 2 == 0 ? 0 : TEST_POLY_MODES - 1 - index % 3);
}

/* Over the integers some coefficients are too long for the transforms. */
static uint64_t bits_for(int index, size_t round)
{
    return index == 0 && round % 8 == 7 ? 14000 : round % 3 == 0 ? 70 : 3;
}

START_TEST(gcds_have_the_common_parts)
{
    set_mode(_i);
    for (size_t round = 0; round < rounds_of(8); round++) {
        case_t job;
        open_case(&job, _i, round, bits_for(_i, round));
        const may_poly_domain_t *domain = &job.domain;
        uint64_t exponents[3][PARTS];
        draw_exponents(exponents[0], &job);
        draw_exponents(exponents[1], &job);
        for (size_t i = 0; i < PARTS; i++) {
            exponents[2][i] = MAY_MIN(exponents[0][i], exponents[1][i]);
        }
        may_poly_t a = product_of(exponents[0], &job), b = product_of(exponents[1], &job);
        may_poly_t expected = product_of(exponents[2], &job), gcd = may_domain_zero(domain);
        may_poly_t rests[] = {gcd, gcd};
        test_require(may_domain_gcd(&gcd, rests, &a, &b, domain) &&
                         may_domain_mul(rests, rests, &b, domain) &&
                         may_domain_mul(rests + 1, rests + 1, &a, domain),
                     "a gcd");
        test_poly_expect(&gcd, &expected);
        test_poly_expect(rests, rests + 1);
        may_poly_drop_all(&a, &b, &expected, rests + 1, NULL);
        close_case(&job);
    }
    flint_cleanup();
}
END_TEST

/* Each part divides one factor, which has the part's exponent; and nothing else is left. */
static void check_factors(may_factors_t *factors, const uint64_t exponents[PARTS], bool complete,
                          const case_t *job)
{
    size_t count = 0;
    for (size_t i = 0; i < PARTS; i++) {
        bool exact = exponents[i] == 0;
        count += !exact;
        for (size_t j = 0; !exact && j < factors->count; j++) {
            may_poly_t *factor = &factors->items[j].poly;
            test_require(
                factors->items[j].exponent != exponents[i] ||
                    may_domain_divide(factor, NULL, &exact, factor, job->parts + i, &job->domain),
                "a quotient");
        }
        test_require(exact, "a part is among the factors");
    }
    test_require(!complete || factors->count == count, "the factors are irreducible");
    for (size_t j = 0; j < factors->count; j++) {
        test_require(may_domain_is_constant(&factors->items[j].poly, &job->domain),
                     "no more factors");
    }
    may_factors_clear(factors);
}

START_TEST(factors_are_the_parts)
{
    set_mode(_i);
    for (size_t round = 0; round < rounds_of(6); round++) {
        case_t job;
        open_case(&job, _i, round, bits_for(_i, round));
        uint64_t exponents[PARTS];
        draw_exponents(exponents, &job);
        may_poly_t whole = product_of(exponents, &job);
        for (size_t complete = 0; complete < 2; complete++) {
            may_factors_t factors = {NULL, 0};
            test_require(may_domain_factor(&factors, &whole,
                                           complete ? MAY_FACTORS_COMPLETE : MAY_FACTORS_SQUAREFREE,
                                           &job.domain),
                         "factors");
            check_factors(&factors, exponents, complete, &job);
        }
        may_poly_drop(&whole);
        close_case(&job);
    }
    flint_cleanup();
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_loop_test(tests, gcds_have_the_common_parts, 0, 2 * MAY_COUNT(domains));
    tcase_add_loop_test(tests, factors_are_the_parts, 0, 2 * MAY_COUNT(domains));
}
