/* The commands of number theory and combinatorics. All but crt go into lists, item by item. */
#include "basic/basic.h"
#include "script/command.h"

enum {
    ITEMS_TO_A_TASK = 64
};

typedef struct {
    may_t (*run)(size_t count, const may_t *x);
    size_t count;
} call_t;

static may_t on_items(const may_t *x, void *data)
{
    const call_t *call = data;
    for (size_t i = 0; i < call->count; i++) {
        if (may_has_items(x[i])) {
            return may_zip_items(call->count, x, ITEMS_TO_A_TASK, on_items, data);
        }
    }
    return call->run(call->count, x);
}

#define ITEMWISE_COMMAND(name, call)                                                \
    static may_t plain_##name(__attribute__((unused)) size_t count, const may_t *x) \
    {                                                                               \
        return call;                                                                \
    }                                                                               \
    MAY_COMMAND(name)                                                               \
    {                                                                               \
        return on_items(x, &(call_t){plain_##name, count});                         \
    }

/* clang-format off */
ITEMWISE_COMMAND(bernoulli, count == 1 ? may_bernoulli(x[0]) : may_bernoulli_polynomial(x[0], x[1]))
ITEMWISE_COMMAND(digits, may_digits(x[0], count == 2 ? x[1] : MAY_SMALL(10)))
ITEMWISE_COMMAND(divisors, may_divisors(x[0]))
ITEMWISE_COMMAND(divisorsum, may_divisorsum(x[0], count == 2 ? x[1] : MAY_ONE))
ITEMWISE_COMMAND(fibonacci, may_fibonacci(x[0]))
ITEMWISE_COMMAND(invmod, may_invmod(x[0], x[1]))
ITEMWISE_COMMAND(iroot, may_iroot(x[0], x[1]))
ITEMWISE_COMMAND(isqrt, may_isqrt(x[0]))
ITEMWISE_COMMAND(ithprime, may_ithprime(x[0]))
ITEMWISE_COMMAND(jacobi, may_jacobi(x[0], x[1]))
ITEMWISE_COMMAND(beta, count == 2 ? may_beta(x[0], x[1]) : may_call_undefined(may_set_str("beta"), 1, x))
ITEMWISE_COMMAND(log10, may_log_base(x[0], MAY_SMALL(10)))
ITEMWISE_COMMAND(log2, may_log_base(x[0], MAY_TWO))
ITEMWISE_COMMAND(moebius, may_moebius(x[0]))
ITEMWISE_COMMAND(nextprime, may_nextprime(x[0]))
ITEMWISE_COMMAND(npartitions, may_npartitions(x[0]))
ITEMWISE_COMMAND(powermod, may_powermod(x[0], x[1], x[2]))
ITEMWISE_COMMAND(prevprime, may_prevprime(x[0]))
ITEMWISE_COMMAND(primepi, may_primepi(x[0]))
ITEMWISE_COMMAND(stirling1, may_stirling1(x[0], x[1]))
ITEMWISE_COMMAND(stirling2, may_stirling2(x[0], x[1]))
ITEMWISE_COMMAND(totient, may_totient(x[0]))

MAY_COMMAND(crt)
{
    return may_crt(x[0], x[1]);
}

const may_command_t may_script_integer_commands[] = {
    {"bernoulli", "bernoulli(n[, x])", 1, 2, run_bernoulli,
     "The n-th Bernoulli number, which is -1/2 for 1; or the polynomial at x.",
     {"bernoulli(2, x)", "x^2 - x + 1/6"}, {MAY_COMMUTES | MAY_YIELDS, 0}},
    {"crt", "crt([a, b], [m, n])", 2, 2, run_crt,
     "The least natural number that is a modulo m, b modulo n, and so on.",
     {"crt([2, 3, 2], [3, 5, 7])", "23"}, {MAY_YIELDS, 0}},
    {"digits", "digits(n[, base])", 1, 2, run_digits,
     "The digits of abs(n) in base 10 or another, from the highest.",
     {"digits(13, 2)", "[1, 1, 0, 1]"}, {MAY_YIELDS, 0}},
    {"divisors", "divisors(n)", 1, 1, run_divisors,
     "The positive divisors of n, rising.",
     {"divisors(12)", "[1, 2, 3, 4, 6, 12]"}, {MAY_YIELDS, 0}},
    {"divisorsum", "divisorsum(n[, k])", 1, 2, run_divisorsum,
     "The sum of the divisors of n, or of their k-th powers: sigma.",
     {"divisorsum(12)", "28"}, {MAY_YIELDS, 0}},
    {"fibonacci", "fibonacci(n)", 1, 1, run_fibonacci,
     "The n-th Fibonacci number, from fibonacci(0) = 0.",
     {"fibonacci(100)", "354224848179261915075"}, {MAY_YIELDS, 0}},
    {"invmod", "invmod(a, m)", 2, 2, run_invmod,
     "The inverse of a modulo m, in 0..m - 1.",
     {"invmod(3, 7)", "5"}, {MAY_YIELDS, 0}},
    {"iroot", "iroot(n, k)", 2, 2, run_iroot,
     "The real k-th root of the integer n, rounded toward 0.",
     {"iroot(1000, 4)", "5"}, {MAY_YIELDS, 0}},
    {"isqrt", "isqrt(n)", 1, 1, run_isqrt,
     "The square root of the integer n, rounded down.",
     {"isqrt(99)", "9"}, {MAY_YIELDS, 0}},
    {"ithprime", "ithprime(i)", 1, 1, run_ithprime,
     "The i-th prime; the first is 2.",
     {"ithprime(100000)", "1299709"}, {MAY_YIELDS, 0}},
    {"jacobi", "jacobi(a, n)", 2, 2, run_jacobi,
     "The Jacobi symbol of a and a positive odd n.",
     {"jacobi(2, 7)", "1"}, {MAY_YIELDS, 0}},
    {"beta", "beta(a, b)", 1, 2, run_beta,
     "Euler's gamma(a)*gamma(b)/gamma(a + b). With one argument it is an undefined function.",
     {"beta(2, 3)", "1/12"}, {MAY_YIELDS, 0}},
    {"log10", "log10(x)", 1, 1, run_log10,
     "The logarithm to base 10.",
     {"log10(1/1000)", "-3"}, {MAY_COMMUTES | MAY_YIELDS, 0}},
    {"log2", "log2(x)", 1, 1, run_log2,
     "The logarithm to base 2.",
     {"log2(sqrt(8))", "3/2"}, {MAY_COMMUTES | MAY_YIELDS, 0}},
    {"moebius", "moebius(n)", 1, 1, run_moebius,
     "0 if a square above 1 divides n, and else -1 to the number of its primes.",
     {"moebius(30)", "-1"}, {MAY_YIELDS, 0}},
    {"nextprime", "nextprime(n)", 1, 1, run_nextprime,
     "The least prime above the integer n, with proof.",
     {"nextprime(2^64)", "18446744073709551629"}, {MAY_YIELDS, 0}},
    {"npartitions", "npartitions(n)", 1, 1, run_npartitions,
     "The number of ways to write n as a sum of positive integers.",
     {"npartitions(100)", "190569292"}, {MAY_YIELDS, 0}},
    {"powermod", "powermod(a, k, m)", 3, 3, run_powermod,
     "a^k modulo m, in 0..m - 1, for any integer k.",
     {"powermod(2, 10^20, 1001)", "562"}, {MAY_YIELDS, 0}},
    {"prevprime", "prevprime(n)", 1, 1, run_prevprime,
     "The greatest prime below the integer n, with proof.",
     {"prevprime(100)", "97"}, {MAY_YIELDS, 0}},
    {"primepi", "primepi(n)", 1, 1, run_primepi,
     "The number of primes up to the integer n.",
     {"primepi(10^7)", "664579"}, {MAY_YIELDS, 0}},
    {"stirling1", "stirling1(n, k)", 2, 2, run_stirling1,
     "The coefficient of x^k in x*(x - 1)*...*(x - n + 1).",
     {"stirling1(5, 2)", "-50"}, {MAY_YIELDS, 0}},
    {"stirling2", "stirling2(n, k)", 2, 2, run_stirling2,
     "The number of ways to split n things into k sets that are not empty.",
     {"stirling2(5, 2)", "15"}, {MAY_YIELDS, 0}},
    {"totient", "totient(n)", 1, 1, run_totient,
     "Euler's phi: how many of 1..n share no factor with n.",
     {"totient(36)", "12"}, {MAY_YIELDS, 0}},
    {.name = NULL}};
/* clang-format on */
