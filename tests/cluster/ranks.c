/* One rank versus many. Rank 0 runs each script alone, and then with the others and with the
 * thresholds lowered, so that small jobs are shared and short sums are kept in bands. Both runs
 * must show the same bytes, or the same error. */
#include <stdlib.h>
#include <string.h>

#include "may-mpi.h"
#include "operations.h"
#include "support/folder.h"

typedef struct {
    const char *text;
    bool shared; /* the other ranks must have had a part in it */
} case_t;

#define FACTORS "p = expand((1 + x + 2*y^2 + z^3)^4); q = expand((3 + z - x^2*y + y^3/7)^3); "
#define BANDS FACTORS "f = expand(p*q); "
#define HUGE_FACTORS                                                                          \
    "g = expand((3^90*x*y + 5^70*z^2 + x - 7^61)^2 + y); p = expand(g*(11^40*x + y*z - 3)); " \
    "q = expand(g*(x^2 - 13^50*y + z + 1)); "

static const case_t cases[] = {
    /* Loops, and what their terms may see. */
    {"[seq(k^2*x, k, 1, 90, 7), map(expand(t^2), t, [a, b, c]), select(isprime, 1..200)]", true},
    {"[seq(k, k, 1/2, 9), seq(k, k, 3, 1), sum(k, k, 2, 2), select(k > 2^70, k, [1, 2^71, 5])]",
     true},
    {"[sum(1/k, k, 1, 300), sum(0.1/k, k, 1, 5000), sum(if(k < 70, 1/k, 0.3*x/k), k, 1, 99)]",
     true},
    {"[product(x - k, k, 1, 40), product(1 + 0.7/k^2, k, 1, 4500), product(-sqrt(k), k, 1, 30)]",
     true},
    {"[sum([k, x/k], k, 1, 50), product([[k, 1], [1, 0]], k, 1, 33), sum(2*(x + k), k, 5, 6)]",
     true},
    {"g(0) = 7; g(n) = { local s = 0; for j in 1..n { s = s + j*w }; s }; w = c; h = g; "
     "seq(h(k) + g(k - 1), k, 1, 20)",
     true},
    {"assume(r, positive); declare(u); 3; seq(sqrt(k*r^2) + u(k) + %, k, 1, 9)", true},
    {"g(t) = { local v; diff(sum(t*v^k, k, 1, 12), v) }; integrate(sum(g(j)*y^j, j, 1, 5), y)",
     true},
    {"for n in 1..3 { print(seq(n*k + evalf(sin(k), 30), k, 1, 9)) }", true},
    {"L = [1, 1, 1]; L[2] = x; L[3] = a; seq(L[mod(k, 3) + 1] + length(L), k, 1, 12)", true},
    {"seq(1/((k - 17)*(k - 3)) + nosuch[k > 9], k, 1, 30)", false},
    {"seq(if(k == 25, [1][2], 1/(k - 7)), k, 1, 30)", false},
    {"sum(if(k == 60, \"text\", k), k, 1, 90)", false},

    /* Modular images. */
    {HUGE_FACTORS "gcd(p, q)", true},
    {HUGE_FACTORS "factor(expand(p*(x^2*w - 13^50*y + z + 1)))", true},
    {"groebner([3^30*u*v + 5*w^2 - u + 7, u^2 - 11^20*v*w + 1, v^2 + 13*u - w*2^40], [u, v, w])",
     true},
    {"A = seq(seq(if(i == j, x + 3^20*i, mod(i*j, 5) - y), j, 1, 9), i, 1, 9); det(A)", true},
    {"A = seq(seq(if(i == j, x^2 + i, mod(i + 2*j, 3)*y), j, 1, 7), i, 1, 7); inverse(A)[1]", true},

    /* Sums in bands. */
    {BANDS "f; nterms(f); [f, 1]; print(\"f is\", f); indets(f)", true},
    {BANDS "diff(f, x); diff(f, y, 2, z); diff(f, t); coeff(f, x, 2); coeff(f, y, 99)", true},
    {BANDS "f + q; f - f; 2*f - 3*expand(q*q) + x; -f; f + 1 - f; f/3 + 0; 2*f + p - p", true},
    {BANDS
     "2*f; f*x + 1; f^2; 1/f; x/f*f; sin(f); u(f); f + 0.5; I*f + 1; f*[1, x]; [1, 2] + [f, f]",
     true},
    {BANDS "expand(f*(x - 1/y)); expand(x*f/2 + q*f - p^2); expand(f^2) == expand(p^2*q^2)", true},
    {BANDS "expand(f/(x + 1)); expand(f*sqrt(2)*(sqrt(x) + sqrt(6))); expand((f + 1)*(y + I))",
     true},
    {BANDS
     "subs(f, x = 2/3); subs(f, [x = y, y = 1/x]); subs(f, x*y, w); subs(f, [x = 1, y = 2, z = 3])",
     true},
    {BANDS "g = subs(f, x, y + 1); g; expand(g); subs(f, x = 0.1); subs(f, z = I); subs(f, y = pi)",
     true},
    {BANDS "g = expand(f*(exp(x) + sin(y))); g; diff(g, x); diff(g, y); coeff(g, z, 3)", true},
    {BANDS "subs(f, 1 + 4*x, w); subs(q, x = f) == subs(q, x = expand(p*q)); subs(f, t = 1) == f",
     true},
    {BANDS
     "h(n) = n!; rewrite(f, x^n_, h(n_)*w); rewrite(f, y^n_*z, n_, n_ > 4); rewrite(f, a_, u(a_))",
     true},
    {BANDS
     "r = [x^3 = y + 1, z^4 = 2]; expand(rewrite(f, r)); rewriteall(f, x^n_, x^(n_ - 2), n_ > 1)",
     true},
    {BANDS "degree(f, x); factor(f); gcd(f, q); evalf(f); match(f, a_); latex(f); f > 0; sum(2*f, "
           "k, 1, 1); f!",
     true},
    {BANDS
     "gcd(f, expand(q*(p + 1))); gcd(expand(-6*x^2*f), expand(4*x*y*p*(x + w)/5)); gcd(p, f); "
     "gcd(f, f + 1); gcd(f, -f); gcd(expand(f*z/3), expand(9*z^2*(p + 1)*(q + x))); gcd(f, x); "
     "gcd(expand(f/x), f); gcd(subs(f, x = x^9), expand(subs(q*(q + z), x = x^9)))",
     true},
    {HUGE_FACTORS "gcd(expand(p*(q + 1)), expand(q*(x - y)^3*(3^99*z + 1)^4))", true},
    {"gcd(expand(a*b*c), expand(a*c*(b + 1))); gcd(expand(a*b), expand(b*c^2))", false},
    {BANDS "seq(nterms(diff(f, x, k)), k, 0, 3); sum(diff(f, y, k), k, 1, 3); map(nterms, [f, q])",
     true},
    {BANDS
     "sum(evalf(subs(f, [x = 1/k, y = 1, z = 2])), k, 1, 30); seq(f, x, 1, 2); product(f, k, 1, 2)",
     true},
    {BANDS "g(s, x) = diff(s, x) + f; g(f, y); g(p, 2); L = append([f], f); length(L); L[2] - f",
     true},
    {BANDS "assume(x, positive); subs(f, y = sqrt(x^2)); assume(z, real); diff(f, z)", true},
    {BANDS "for k in 1..3 { f = diff(f, x) + k }; f; clear(f); expand((x + y + z + 1)^7)", true},
    {BANDS "f + w^2*x + w*y; sum(f*w^k, k, 0, n); integrate(f, x); plot(subs(f, [y = 1, z = 0]), "
           "x, 0, 1)",
     true},
    {BANDS "load(save(\"f.mayb\", f)); load(save(\"f.mayb\", [f, sin(f), 2*f, expand(f/y^3)]))",
     true},
    {BANDS
     "subs(f, f, 1); subs(f + x, [f = w]); if(x > 0, f, 0); g(1) = f; g(2) = 2*f; g(n) = -f; g(y)",
     true},
    {BANDS "diff(expand(f*(x^y + 1)), x); subs(rewrite(f, z^n_, (1 - w)^n_), y^2 = t)", true},
    {FACTORS "sum(expand(p*(p + k*q)), k, 1, 3); seq(sum(nterms(expand(p^2*j)), j, k, 2), k, 1, 2)",
     true},
    {BANDS "g() = f; sum(0.1/k + 0*nterms(f), k, 1, 50000); sum(0.3/k, k, 1, 99)", true},
    {BANDS "subs(expand(f/x), x = 0)", true},
    {BANDS "diff(f, 3)", true},
};

static bool show(may_t value, void *file)
{
    return may_out_string(file, value) == MAY_OK && fputc('\n', file) != EOF;
}

static void show_saved(FILE *file)
{
    FILE *saved = fopen("f.mayb", "rb");
    for (int byte; saved != NULL && (byte = fgetc(saved)) != EOF;) {
        fprintf(file, "%02x", (unsigned)byte);
    }
    ck_assert(saved == NULL || (fclose(saved) == 0 && remove("f.mayb") == 0));
}

/* The operations of all the library come first. */
static const char *text_of(size_t row)
{
    return row < operation_count ? operations[row].text : cases[row - operation_count].text;
}

static char *output_of(size_t row)
{
    char *bytes = NULL;
    size_t size = 0;
    FILE *file = open_memstream(&bytes, &size);
    may_script_t script = script_with_inputs((int)(row % TEST_FAMILIES), row);
    if (may_script_run(script, text_of(row), strlen(text_of(row)), show, file) != MAY_OK) {
        fprintf(file, "error at %zu: %s", may_error_place().offset, may_error_message());
        may_error_clear();
    }
    show_saved(file);
    may_script_free(script);
    ck_assert_int_eq(fclose(file), 0);
    return bytes;
}

static may_mpi_t mpi;

START_TEST(every_rank_count_gives_the_same_bytes)
{
    const size_t count = operation_count + MAY_COUNT(cases);
    char **expected = calloc(count, sizeof *expected);
    test_enter_folder();
    for (size_t row = 0; row < count; row++) {
        expected[row] = output_of(row);
    }
    ck_assert_int_eq(may_mpi_join(&mpi, MPI_COMM_WORLD), MAY_OK);
    may_testing.lower_thresholds = true;
    size_t wrong = 0;
    for (size_t row = 0; row < count; row++) {
        const may_cluster_stats_t before = may_cluster_stats();
        char *output = output_of(row);
        const bool idle = before.ranks > 1 && row >= operation_count &&
                          cases[row - operation_count].shared &&
                          may_cluster_stats().shares == before.shares;
        size_t same = 0;
        while (output[same] != '\0' && output[same] == expected[row][same]) {
            same++;
        }
        if (idle || output[same] != expected[row][same]) {
            same -= MAY_MIN(same, 60);
            printf("%s%s\n  gives ...%.200s\n  alone ...%.200s\n", idle ? "not shared: " : "",
                   text_of(row), output + same, expected[row] + same);
            wrong++;
        }
        free(output);
        free(expected[row]);
    }
    free(expected);
    may_mpi_leave(&mpi);
    MPI_Finalize();
    test_leave_folder();
    ck_assert_uint_eq(wrong, 0);
}
END_TEST

/* The ranks have one and two threads in turn. */
void test_suite(TCase *tests)
{
    int support = 0;
    int rank = 0;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &support);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    may_kernel_worker(2 - rank % 2, 0);
    if (rank > 0) {
        const bool served =
            may_mpi_join(&mpi, MPI_COMM_WORLD) == MAY_OK && may_cluster_serve() == MAY_OK;
        may_mpi_leave(&mpi);
        MPI_Finalize();
        exit(served ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    tcase_add_test(tests, every_rank_count_gives_the_same_bytes);
}
