/* libmay, a parallel symbolic computer algebra engine. This is its whole interface.
 *
 * Values.  A may_t is immutable, and equal canonical expressions are the same pointer.
 * Memory.  A function that returns a may_t puts it on the calling thread's algebraic stack. It
 *          stays valid until an earlier mark is released. Operands are only borrowed.
 * Errors.  A failed call returns NULL, or a status, and sets the thread's error. A NULL operand
 *          fails the call and leaves the error as it is, so one check ends a whole formula.
 * Threads. Any thread may call any function with no set-up, unless its comment says otherwise.
 *
 * SPDX-License-Identifier: LGPL-3.0-or-later */
#ifndef MAY_H
#define MAY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include <gmp.h>
#include <mpfr.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef const struct may_node *may_t;

/* ---- Errors ---- */

typedef enum {
    MAY_OK,
    MAY_ERROR_MEMORY,        /* an allocation failed */
    MAY_ERROR_LIMIT,         /* the job is past a stated limit */
    MAY_ERROR_ARGUMENT,      /* an operand of the wrong kind or number */
    MAY_ERROR_SYNTAX,        /* text that is not in the language */
    MAY_ERROR_DIVISION,      /* division by zero or by a zero divisor, or a pole */
    MAY_ERROR_INDETERMINATE, /* inf - inf, 0*inf, 1^inf and the like */
    MAY_ERROR_DEVICE,        /* an OpenCL device is missing, or cannot do the job */
    MAY_ERROR_IO,            /* a file could not be read or written */
    MAY_ERROR_FORMAT,        /* a saved file is damaged, or of another kind or a later version */
    MAY_ERROR_NO_LIMIT,      /* a limit does not exist, or an integral or a sum diverges */
    MAY_ERROR_CANCELLED,     /* by may_cancel */
    MAY_ERROR_DEADLINE,      /* the budget's time is spent */
    MAY_ERROR_LIBRARY        /* the process has another FLINT than libmay was built for */
} may_status_t;

/* The calling thread's latest error. It stays until it is cleared or replaced. */
may_status_t may_error_code(void);
const char *may_error_message(void);
void may_error_clear(void);

/* Sets the thread's error from a printf format, and returns NULL. */
may_t may_error_set(may_status_t code, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Where in the text the error arose, if it came from reading text: line and column count from
 * 1, columns in characters; offset counts bytes from 0. Otherwise line is 0. */
typedef struct {
    size_t line;
    size_t column;
    size_t offset;
} may_place_t;
may_place_t may_error_place(void);

/* ---- The engine ---- */

/* The version of this header, and that of the library in the process. */
#define MAY_VERSION_MAJOR 0
#define MAY_VERSION_MINOR 2
#define MAY_VERSION_PATCH 0
#define MAY_VERSION_NUMBER(major, minor, patch) (10000 * (major) + 100 * (minor) + (patch))
#define MAY_VERSION MAY_VERSION_NUMBER(MAY_VERSION_MAJOR, MAY_VERSION_MINOR, MAY_VERSION_PATCH)
const char *may_version(void);

/* Sets how many threads share a job, the caller included, and the bytes of each worker's C
 * stack; 0 chooses either. Workers start when there is work. Returns the count now in force, or
 * 0 on error: a count outside 0..1024, or a call from inside a task. */
int may_kernel_worker(int cores, size_t stack_size);

/* Sets the precision in bits of the floats that this thread reads or makes from a double; 0 only
 * asks. Returns the previous precision (53 at first), or 0 on error. */
mpfr_prec_t may_kernel_prec(mpfr_prec_t precision);

/* Stops the workers and frees everything: all values, pinned or not, become invalid. No other
 * thread may be inside the library. The engine starts again at the next call. */
void may_kernel_end(void);

enum {
    MAY_STATS_KERNELS = 7
};

/* The counts start again at may_kernel_end. Asking waits for nothing. */
typedef struct {
    uint64_t workers;     /* worker threads now running */
    uint64_t steals;      /* tasks that ran on another thread than their spawner's */
    uint64_t collections; /* runs of the collector */
    uint64_t live_nodes;  /* what the latest collection kept */
    uint64_t live_bytes;
    uint64_t memory_bytes; /* what the library holds, as its memory limit counts it */
    uint64_t peak_bytes;
    struct {
        const char *name; /* of each kernel for polynomial products, and last "device" */
        uint64_t count;   /* how often it was chosen */
    } kernels[MAY_STATS_KERNELS];
} may_stats_t;
may_stats_t may_kernel_stats(void);

/* ---- Budgets ---- */

/* A budget stops the calls of the threads that use it, and their tasks. Once it is cancelled or
 * past its deadline, those that compute fail until it is started again; values made earlier stay
 * valid. Free it when no other thread uses it. See doc/embedding.md. */
typedef struct may_budget *may_budget_t;
may_budget_t may_budget_new(void);
void may_budget_free(may_budget_t budget);

/* Forgets a cancellation, and sets the deadline so many seconds from now; 0 sets none. */
may_status_t may_budget_start(may_budget_t budget, double seconds);

/* Safe from any thread, and from a signal handler. */
void may_cancel(may_budget_t budget);

/* Sets this thread's budget, or none for NULL, and returns the previous one. Inside a task that is
 * an error, and changes nothing. */
may_budget_t may_kernel_budget(may_budget_t budget);

/* For long loops in tasks and callbacks: MAY_OK, or why to stop, with the error set. */
may_status_t may_budget_check(void);

/* From now on this thread calls the watcher whenever it looks at its budget, and with `waits`
 * before it waits for tasks; NULL sets none. So an interpreter need give up its lock only in a call
 * that lasts. The watcher calls nothing here but may_cancel, and waits for no call of another
 * thread. */
typedef void may_watcher_t(bool waits, void *data);
void may_kernel_watch(may_watcher_t *watcher, void *data);

/* How many long calls of GMP, MPFR or FLINT that were left behind at a stop still run. Each has a
 * thread and operands of its own, and frees them when it ends. Nothing waits for them. */
size_t may_kernel_left_behind(void);

/* Sets the bytes that the library may hold, for all threads; 0 only asks. Returns the previous
 * limit, which at first is below what the machine, its cgroup and the process's limits allow. */
size_t may_kernel_memory(size_t bytes);

/* ---- Private: the start of a thread's state, for the inline functions below ----
 *
 * The library exports those functions too, for callers that cannot inline them. */

struct __attribute__((may_alias)) may_local_ {
    size_t height;
    uint64_t mark_serial;
    uint64_t settings;
    uint32_t task_depth;
    bool hungry;
    may_status_t error;
};
extern __thread struct may_thread *may_current __attribute__((tls_model("initial-exec")));
struct may_thread *may_thread_attach(void);

#ifndef MAY_INLINE_
#define MAY_INLINE_ extern __inline__ __attribute__((gnu_inline))
#endif

/* ---- The algebraic stack ---- */

typedef struct may_mark_s {
    size_t height;
    uint64_t serial;
} may_mark_t[1];

/* Notes the height of this thread's stack. */
MAY_INLINE_ void may_mark(may_mark_t mark)
{
    struct may_local_ *local =
        (struct may_local_ *)(may_current ? may_current : may_thread_attach());
    mark->height = local ? local->height : 0;
    mark->serial = local ? ++local->mark_serial : 0;
}

/* Releases every result since the mark except x, and returns x, which may be NULL. The mark can
 * be used again; marks taken after it cannot. */
may_t may_keep(const may_mark_t mark, may_t x);

/* The same for several values, or for none. */
may_status_t may_keep_all(const may_mark_t mark, size_t count, const may_t *values);
void may_release(const may_mark_t mark);

/* Keeps x valid beyond any mark or thread, until it is unpinned as often as it was pinned. */
may_t may_pin(may_t x);
void may_unpin(may_t x);

/* Frees unreachable values now. This also happens by itself. */
void may_kernel_collect(void);

/* For debugging, as is MAY_CHECK_VALUES=1 in the environment: from now on a call that can fail does
 * so if it is given a value that nothing keeps. It is slow. */
void may_kernel_check(bool on);

/* ---- Numbers and symbols ---- */

may_t may_set_si(long value);
may_t may_set_ui(unsigned long value);
may_t may_set_si_ui(long numerator, unsigned long denominator);
may_t may_set_z(mpz_srcptr value);
may_t may_set_q(mpq_srcptr value);   /* need not be in lowest terms */
may_t may_set_d(double value);       /* a float of the thread's precision */
may_t may_set_fr(mpfr_srcptr value); /* a float of the value's precision */
may_t may_set_cx(may_t real, may_t imaginary);

/* The symbol of this name, which the parser must read as one name and not as a constant. The
 * names true and false give those truths. */
may_t may_set_str(const char *name);

/* The symbol of any name: UTF-8 that is not empty, and has no control character. A name that
 * may_set_str would not give a symbol for is printed, and read, between backquotes. */
may_t may_named_symbol(const char *name);

/* The first of the symbols stem1, stem2, ... whose name x does not hold, free or bound. */
may_t may_unused_symbol(const char *stem, may_t x);

/* A MAY_TEXT with these characters, which are UTF-8. */
may_t may_set_text(const char *text);

may_t may_pi(void);
may_t may_i(void);
may_t may_inf(void);
may_t may_euler_gamma(void);

/* These fail with MAY_ERROR_ARGUMENT, leaving *out alone, if x is not such a number or does not
 * fit. The last two round any real number to the nearest. */
may_status_t may_get_si(long *out, may_t x);
may_status_t may_get_z(mpz_ptr out, may_t x);
may_status_t may_get_q(mpq_ptr out, may_t x);
may_status_t may_get_d(double *out, may_t x);
may_status_t may_get_fr(mpfr_ptr out, may_t x);

/* The bits of a MAY_FLOAT, and 0 for anything else. */
mpfr_prec_t may_get_prec(may_t x);

/* The name of a symbol, a constant, a called function or an unevaluated command, or the word or
 * sign of a condition, valid while x is. */
const char *may_get_name(may_t x);

/* The same without backquotes, as may_named_symbol takes it. */
const char *may_get_bare_name(may_t x);

/* The characters of a MAY_TEXT, valid while x is. */
const char *may_get_text(may_t x);

/* ---- Arithmetic, with automatic simplification ---- */

may_t may_add(may_t a, may_t b);
may_t may_sub(may_t a, may_t b);
may_t may_neg(may_t x);
may_t may_mul(may_t a, may_t b);
may_t may_div(may_t a, may_t b);
may_t may_pow(may_t base, may_t exponent);
may_t may_pow_si(may_t base, long exponent);

/* Many operands at once, at the cost of one sort. */
may_t may_add_all(size_t count, const may_t *terms);
may_t may_mul_all(size_t count, const may_t *factors);

may_t may_list(size_t count, const may_t *items);
may_t may_equation(may_t left, may_t right);

/* ---- Functions, on their principal branches ----
 *
 * They go into lists and equations item by item, but for may_min and may_max. Of a square matrix,
 * may_sqrt, may_exp and may_log are as may_matrix_function. */

may_t may_sqrt(may_t x);
may_t may_exp(may_t x);
may_t may_log(may_t x);
may_t may_sin(may_t x);
may_t may_cos(may_t x);
may_t may_tan(may_t x);
may_t may_asin(may_t x);
may_t may_acos(may_t x);
may_t may_atan(may_t x);
may_t may_sinh(may_t x);
may_t may_cosh(may_t x);
may_t may_tanh(may_t x);
may_t may_asinh(may_t x);
may_t may_acosh(may_t x);
may_t may_atanh(may_t x);
may_t may_abs(may_t x);
may_t may_sign(may_t x);
may_t may_floor(may_t x);
may_t may_ceil(may_t x);
may_t may_gamma(may_t x);
may_t may_factorial(may_t x);
may_t may_conj(may_t x);
may_t may_real(may_t x);
may_t may_imag(may_t x);
may_t may_argument(may_t x);
may_t may_mod(may_t a, may_t b);
may_t may_polygamma(may_t order, may_t x);
may_t may_sec(may_t x);
may_t may_csc(may_t x);
may_t may_cot(may_t x);
may_t may_sech(may_t x);
may_t may_csch(may_t x);
may_t may_coth(may_t x);
may_t may_erf(may_t x);
may_t may_erfi(may_t x);
may_t may_ei(may_t x);
may_t may_si(may_t x);
may_t may_ci(may_t x);
may_t may_zeta(may_t x);
may_t may_zetaderiv(may_t order, may_t x);
may_t may_lambertw(may_t x);
may_t may_lambertw_branch(may_t x, may_t branch);
may_t may_binomial(may_t n, may_t k);
may_t may_atan2(may_t y, may_t x);
may_t may_min(may_t a, may_t b);
may_t may_max(may_t a, may_t b);
may_t may_acot(may_t x);
may_t may_asec(may_t x);
may_t may_acsc(may_t x);
may_t may_acoth(may_t x);
may_t may_asech(may_t x);
may_t may_acsch(may_t x);
may_t may_erfc(may_t x);
may_t may_loggamma(may_t x);
may_t may_polylog(may_t order, may_t x);
may_t may_beta(may_t a, may_t b); /* in gamma functions */
may_t may_uppergamma(may_t a, may_t x);
may_t may_lowergamma(may_t a, may_t x);
may_t may_expint(may_t order, may_t x);
may_t may_shi(may_t x);
may_t may_chi(may_t x);
may_t may_li(may_t x);
may_t may_fresnels(may_t x);
may_t may_fresnelc(may_t x);
may_t may_besselj(may_t order, may_t x);
may_t may_bessely(may_t order, may_t x);
may_t may_besseli(may_t order, may_t x);
may_t may_besselk(may_t order, may_t x);
may_t may_airyai(may_t x);
may_t may_airybi(may_t x);
may_t may_airyaiprime(may_t x);
may_t may_airybiprime(may_t x);
may_t may_ellipk(may_t m);
may_t may_ellipe(may_t m);
may_t may_ellippi(may_t n, may_t m);
may_t may_ellipf(may_t x, may_t m);
may_t may_ellipe_incomplete(may_t x, may_t m);
may_t may_ellippi_incomplete(may_t n, may_t x, may_t m);
may_t may_hyper(may_t above, may_t below, may_t x); /* with two lists */
may_t may_hurwitz_zeta(may_t s, may_t a);
may_t may_legendre(may_t n, may_t x);
may_t may_chebyt(may_t n, may_t x);
may_t may_chebyu(may_t n, may_t x);
may_t may_hermite(may_t n, may_t x);
may_t may_laguerre(may_t n, may_t x);
may_t may_laguerre_general(may_t n, may_t a, may_t x);
may_t may_heaviside(may_t x);
may_t may_dirac(may_t x);
may_t may_dirac_derivative(may_t x, may_t order);
may_t may_round(may_t x); /* halves go away from 0 */
may_t may_log_base(may_t x, may_t base);

/* Calls a function or a command by its name in the language, or else an undefined function. */
may_t may_call(const char *name, size_t count, const may_t *arguments);

/* The undefined function of the symbol's name, which may be any that a script can declare, but for
 * those of built-in functions. */
may_t may_call_undefined(may_t symbol, size_t count, const may_t *arguments);

typedef struct {
    const char *name;
    const char *usage;
    const char *help;
    const char *example;       /* statements of the language */
    const char *example_value; /* as it is printed, or NULL */
    size_t fewest;             /* arguments */
    size_t most;               /* or SIZE_MAX */
    size_t variable;           /* which argument, from 0, is its variable; or 0 for none */
    bool function;             /* its calls may stay, as a MAY_FUNCTION */
    bool statement;            /* it works in scripts alone */
    bool uses_file;            /* in some of its forms, which may_call refuses */
} may_command_info_t;

/* The built-in functions and commands, numbered from 0. The strings are static. */
size_t may_command_count(void);
may_status_t may_command_info(may_command_info_t *out, size_t index);

/* Calls one of them by its number. Unlike may_call, this lets save and load use their files. */
may_t may_command_call(size_t index, size_t count, const may_t *arguments);

/* ---- Structure ---- */

typedef enum {
    MAY_INVALID, /* NULL */
    MAY_INTEGER,
    MAY_RATIONAL,
    MAY_FLOAT,
    MAY_COMPLEX,
    MAY_SYMBOL,
    MAY_CONSTANT,   /* pi, exp(1), EulerGamma, inf */
    MAY_SUM,        /* operands: its terms */
    MAY_PRODUCT,    /* its coefficient unless that is 1, then its factors */
    MAY_POWER,      /* base and exponent; exp(x) is a power of exp(1) */
    MAY_FUNCTION,   /* the arguments */
    MAY_DERIVATIVE, /* a call and its list of orders, or an expression and a symbol */
    MAY_ROOTOF,     /* the nonzero coefficients of its polynomial, by rising degree */
    MAY_LIST,       /* the items */
    MAY_EQUATION,   /* the two sides */
    MAY_TEXT,
    MAY_UNEVALUATED, /* an integral, sum, product, limit or series: its command's arguments */
    MAY_SERIES,      /* [exponent, coefficient, ...], its symbol, its point and its order */
    MAY_CONDITION,   /* the sides of a relation; the operands of and, or; none for a truth */
    MAY_PIECEWISE,   /* conditions and values in turn, and perhaps a last value */
    MAY_BANDED       /* none; it stands for what the ranks of a cluster hold. See may_gather */
} may_kind_t;

may_kind_t may_kind(may_t x);
size_t may_nops(may_t x);
may_t may_op(may_t x, size_t index);

/* Replaces each operand by function(operand, data), in order, and simplifies. */
may_t may_map(may_t x, may_t (*function)(may_t, void *), void *data);

/* These look at the form, and prove nothing. They are false for NULL. */
bool may_zero_p(may_t x); /* 0 or 0.0 */
bool may_one_p(may_t x);
bool may_number_p(may_t x);
bool may_integer_p(may_t x);
bool may_rational_p(may_t x); /* integers too */
bool may_symbol_p(may_t x);
bool may_sum_p(may_t x);
bool may_product_p(may_t x);
bool may_list_p(may_t x);

/* The answer of a test that proves what it says. After an error it is MAY_UNKNOWN. */
typedef enum {
    MAY_NO,
    MAY_YES,
    MAY_UNKNOWN
} may_truth_t;

/* Whether x holds the part as it stands: an operand at any depth, some factors of a product, some
 * terms of a sum, or a function with the part's name. Of a list of parts, any will do. */
may_truth_t may_contains(may_t x, may_t part);

/* A total order and a hash that depend on the values alone. */
int may_cmp(may_t a, may_t b);
uint64_t may_hash(may_t x);

/* Goes through any expression as a sum of number * monomial, or as a product of base ^ exponent
 * whose coefficient, unless it is 1, comes first. The `next` functions return false at the end
 * or on error, and put both parts on the stack. The fields are private. */
typedef struct {
    may_t whole;
    size_t index;
} may_iterator_t[1];
void may_iterator_start(may_iterator_t iterator, may_t x);
bool may_next_term(may_iterator_t iterator, may_t *coefficient, may_t *monomial);
bool may_next_factor(may_iterator_t iterator, may_t *base, may_t *exponent);

/* Gathers the operands of a MAY_SUM, MAY_PRODUCT or MAY_LIST, and keeps them beyond any mark. One
 * thread at a time uses a builder. Finishing frees it, and fails if it is NULL or any push did. */
typedef struct may_builder *may_builder_t;
may_builder_t may_builder_start(may_kind_t kind);
may_status_t may_builder_push(may_builder_t builder, may_t operand);
may_t may_builder_finish(may_builder_t builder);

/* ---- Terms in bulk ----
 *
 * The variables are a list of distinct symbols or calls. Each term has a row of exponents, one for
 * each variable, which may be negative. A coefficient is `width` words in two's complement, the
 * lowest first; or for _z an mpz_t, and for _d a double. */

/* The sum of the terms, which may come in any order, repeat, or be zero. */
may_t may_from_terms(may_t variables, size_t count, const int64_t *exponents,
                     const int64_t *coefficients, size_t width);
may_t may_from_terms_z(may_t variables, size_t count, const int64_t *exponents,
                       mpz_srcptr coefficients);
may_t may_from_terms_d(may_t variables, size_t count, const int64_t *exponents,
                       const double *coefficients);

/* These expand x, whose terms must be numbers times integer powers of the variables. */
typedef struct {
    size_t count;
    size_t width;      /* that the numerators need; 0 if a coefficient is not rational */
    may_t denominator; /* their least common one, which goes on the stack */
} may_terms_size_t;
may_status_t may_measure_terms(may_terms_size_t *out, may_t x, may_t variables);

/* Fills arrays of that count, either of which may be NULL, in the order of may_next_term. Integers
 * are the numerators over that denominator; doubles are the nearest to the whole coefficients. */
may_status_t may_get_terms(int64_t *exponents, int64_t *coefficients, size_t width, size_t count,
                           may_t x, may_t variables);
may_status_t may_get_terms_z(int64_t *exponents, mpz_ptr coefficients, size_t count, may_t x,
                             may_t variables);
may_status_t may_get_terms_d(int64_t *exponents, double *coefficients, size_t count, may_t x,
                             may_t variables);

/* ---- Conditions ----
 *
 * A condition is true, false, or stays as a value that depends on its symbols. It is no number. */

typedef enum {
    MAY_LESS = 1,
    MAY_EQUAL = 2,
    MAY_AT_MOST = 3,
    MAY_GREATER = 4,
    MAY_AT_LEAST = 6,
    MAY_UNEQUAL = 13
} may_relation_t;

may_t may_boolean(bool truth);

/* True or false where that is proved for all values of the symbols. Only real values have an order;
 * any two may be equal or unequal. */
may_t may_compare(may_t a, may_relation_t relation, may_t b);
may_t may_and(may_t a, may_t b);
may_t may_or(may_t a, may_t b);
may_t may_not(may_t condition);

/* From c1, v1, c2, v2, ...: the value after the first condition that holds. A last value without a
 * condition stands for "otherwise". A value that is not chosen may be at a pole. */
may_t may_piecewise(size_t count, const may_t *items);

/* ---- Assumptions ---- */

/* Properties combine with |. */
enum {
    MAY_IS_REAL = 0x08,
    MAY_IS_NONZERO = 0x02,
    MAY_IS_NONNEGATIVE = 0x09,
    MAY_IS_NONPOSITIVE = 0x0c,
    MAY_IS_POSITIVE = 0x0b,
    MAY_IS_NEGATIVE = 0x0e,
    MAY_IS_RATIONAL = 0x88,
    MAY_IS_INTEGER = 0xc8,
    MAY_IS_EVEN = 0xe8,
    MAY_IS_ODD = 0xd8
};

/* The symbol of the same name that has just these properties; with 0, the plain one. It is another
 * value than the plain one, though it prints alike: may_replace puts it into an expression, and any
 * other call in which the two meet is an error. */
may_t may_assume(may_t symbol, unsigned properties);

/* The same with the symbol's properties and a range between constants, as in 0 < a and a <= 1. */
may_t may_assume_that(may_t symbol, may_t condition);

/* What is assumed of a symbol: its properties, and the ends of its real values, which may be
 * infinite. A property P is among them if (properties & P) == P. The ends go on the stack. */
typedef struct {
    unsigned properties;
    may_t lower;
    may_t upper;
    bool lower_open;
    bool upper_open;
} may_assumptions_t;
may_status_t may_get_assumptions(may_assumptions_t *out, may_t symbol);

/* Whether x has the properties for all values of its symbols, or for none. */
may_truth_t may_test(may_t x, unsigned properties);

/* ---- Algebra ---- */

/* Multiplies out products and positive powers of sums, in arguments and exponents too. */
may_t may_expand(may_t x);

/* The number of terms of x as it stands: 0 for 0, and 1 for anything else but a sum. */
size_t may_nterms(may_t x);

/* An old part is also found in its integer powers, among the terms of a sum, and under derivatives.
 */
may_t may_replace(may_t x, may_t old, may_t replacement);
may_t may_replace_all(may_t x, size_t count, const may_t *olds, const may_t *replacements);

/* The same by an equation old = new, or a list of them. The sides may be lists, f = g renames a
 * function, and f(x_) = x_^2 replaces one at all arguments. See doc/structure.md. */
may_t may_subs(may_t x, may_t rules);

/* In place of a symbol these take a call such as q(t), or a derivative of one, as do may_jacobian,
 * may_solve and may_taylor. may_diff also takes a list of variables, each perhaps with its order.
 */
may_t may_diff(may_t x, may_t symbol);
may_t may_diff_n(may_t x, may_t symbol, unsigned long order);

/* These expand x. The variable is a symbol or another generator, such as sin(x) or exp(x); for
 * may_collect it may be a list. The degree of 0 is -inf. */
may_t may_degree(may_t x, may_t variable);
may_t may_coeff(may_t x, may_t variable, may_t exponent);
may_t may_collect(may_t x, may_t variable);

/* Two lists whose products add up to x. For one variable they have each of its powers from 0 up;
 * for a list, the terms that are not zero; and for an empty list, numbers and their monomials. */
may_t may_coeffs(may_t x, may_t variables);
may_t may_monomials(may_t x, may_t variables);

/* The list of the symbols in x, in their order; and that of the parts in which it is rational. */
may_t may_indets(may_t x);
may_t may_generators(may_t x);

/* The sum and the product of the term as the symbol runs through the integers first..last,
 * which may be symbolic or infinite. See doc/sums.md. */
may_t may_sum(may_t term, may_t symbol, may_t first, may_t last);
may_t may_product(may_t factor, may_t symbol, may_t first, may_t last);

/* A root of symbol^degree = polynomial. Index 0 is any one root; 1..degree count the roots by
 * rising real part, then by rising imaginary part. */
may_t may_rootof(unsigned long degree, may_t polynomial, may_t symbol, unsigned long index);

/* The list of the complex roots of a polynomial whose coefficients are numbers, each as often as it
 * occurs, by rising real and then imaginary part. They are floats of the thread's precision p, and
 * are proved to be within 2^(1 - p) of their modulus. */
may_t may_nroots(may_t polynomial, may_t variable);

/* ---- Certified numbers ---- */

/* x with each constant as a float that has so many correct digits, or an error. With 0 digits the
 * floats have the thread's precision, and are within an ulp. A constant that holds a rounded float
 * gets no more than that float's precision. */
may_t may_evalf(may_t x, unsigned long digits);

/* A list of two floats, between which the real x lies as its symbols run through their ranges:
 * a list of equations symbol = [lower, upper], which is empty for a constant. */
may_t may_evalr(may_t x, may_t ranges, unsigned long digits);

/* Whether x is zero for all values of its symbols. Either answer is proved, and one is given for
 * rational functions and algebraic numbers within the limits of doc/numbers.md. */
may_truth_t may_test_zero(may_t x);

/* ---- Polynomials and rational functions ----
 *
 * They are in any generators: symbols, calls, and powers such as sqrt(x) and exp(x). Coefficients
 * lie in the field of the algebraic numbers that occur, and a float counts as the decimal that it
 * stands for. A list or an equation among the operands is mapped over. See doc/algebra.md. */

/* One fraction of expanded polynomials in lowest terms, and its two parts. */
may_t may_normal(may_t x);
may_t may_numer(may_t x);
may_t may_denom(may_t x);

/* [numerator, denominator] over a common denominator, with nothing expanded. */
may_t may_comdenom(may_t x);

/* A fraction with no radical, ROOTOF or I in its denominator, where that can be had. */
may_t may_rationalize(may_t x);

/* A polynomial in the variable, plus fractions over powers of irreducible polynomials. */
may_t may_partfrac(may_t x, may_t variable);

/* The same over the complex roots of the denominator, which are floats if x has one. */
may_t may_cpartfrac(may_t x, may_t symbol);

may_t may_gcd(may_t a, may_t b);
may_t may_lcm(may_t a, may_t b);

/* a / b, which is an error unless it is a polynomial. */
may_t may_divexact(may_t a, may_t b);

/* The positive rational that leaves coprime integer coefficients; and the gcd of the coefficients
 * of the variable's powers. */
may_t may_icontent(may_t x);
may_t may_content(may_t x, may_t variable);

/* These take polynomials in the variable, whose coefficients may be fractions. may_gcdex gives
 * [g, u, v] with u a + v b = g, the monic gcd. The lowest degree of 0 is inf. */
may_t may_quo(may_t a, may_t b, may_t variable);
may_t may_rem(may_t a, may_t b, may_t variable);
may_t may_gcdex(may_t a, may_t b, may_t variable);
may_t may_resultant(may_t a, may_t b, may_t variable);
may_t may_discriminant(may_t x, may_t variable);
may_t may_ldegree(may_t x, may_t variable);

/* A product of powers of irreducible polynomials, or of coprime squarefree ones. The extension is
 * an algebraic number, or a list of them, to adjoin to the coefficients. */
may_t may_factor(may_t x);
may_t may_factor_over(may_t x, may_t extension);
may_t may_sqrfree(may_t x);

/* Sets this thread's modulus: an integer from 2 up, or 0 for none. may_expand, may_degree,
 * may_coeff, may_collect, may_det, may_charpoly and the functions above then compute modulo it, and
 * those that solve or invert fail. The constructors ignore it. Returns the previous modulus. */
may_t may_kernel_intmod(may_t modulus);

/* x expanded modulo a positive integer n, with its coefficients in (-n/2, n/2]. */
may_t may_smod(may_t x, may_t n);

/* ---- Integers ----
 *
 * Other operands are errors. doc/algebra.md has the limits. */

/* The list of [prime, exponent] of a nonzero rational, rising, after [-1, 1] if it is negative. */
may_t may_ifactor(may_t x);

/* Whether an integer is a prime, with proof. */
may_truth_t may_test_prime(may_t n);

/* The nearest prime above n, and below; the number of primes up to n; and the index-th, from 1. */
may_t may_nextprime(may_t n);
may_t may_prevprime(may_t n);
may_t may_primepi(may_t n);
may_t may_ithprime(may_t index);

/* Residues are from 0 up. may_crt takes two lists, and the moduli need not be coprime. */
may_t may_powermod(may_t base, may_t exponent, may_t modulus);
may_t may_invmod(may_t a, may_t modulus);
may_t may_crt(may_t residues, may_t moduli);
may_t may_jacobi(may_t a, may_t n);

/* Of a positive n: the list of its divisors, the sum of their powers, Euler's phi, and mu. */
may_t may_divisors(may_t n);
may_t may_divisorsum(may_t n, may_t power);
may_t may_totient(may_t n);
may_t may_moebius(may_t n);

/* Roots are rounded toward 0. The digits of abs(n) are listed from the highest. */
may_t may_isqrt(may_t n);
may_t may_iroot(may_t n, may_t order);
may_t may_digits(may_t n, may_t base);

/* Bernoulli's number 1 is -1/2, and Stirling's of the first kind have signs. */
may_t may_fibonacci(may_t n);
may_t may_bernoulli(may_t n);
may_t may_bernoulli_polynomial(may_t n, may_t x);
may_t may_stirling1(may_t n, may_t k);
may_t may_stirling2(may_t n, may_t k);
may_t may_npartitions(may_t n);

/* ---- Calculus ----
 *
 * A series, limit, integral or sum that cannot be found stays, as a MAY_UNEVALUATED. */

/* The terms of x below the rational order, in powers of symbol - point, or of 1/symbol at inf and
 * -inf, with an O term. Arithmetic, the functions, may_diff, may_antidiff and may_replace take
 * series. See doc/series.md. */
may_t may_series(may_t x, may_t symbol, may_t point, may_t order);

/* The Taylor polynomial up to this degree. It is an error if x is shown to have none. The symbol
 * and the point may be lists, and then the degree is the total one. */
may_t may_taylor(may_t x, may_t symbol, may_t point, unsigned long degree);

/* The terms of the expanded polynomial x up to a total degree in one variable or a list. */
may_t may_truncate_degree(may_t x, may_t variables, unsigned long degree);

/* The sum of a series' terms, without its O; and the series of the inverse function. */
may_t may_truncate(may_t series);
may_t may_revert(may_t series);

typedef enum {
    MAY_FROM_BELOW = -1,
    MAY_BOTH_SIDES,
    MAY_FROM_ABOVE
} may_side_t;

/* The limit as the symbol nears the point, parallel to the real axis. Where it is shown not to
 * exist, that is a MAY_ERROR_NO_LIMIT. */
may_t may_limit(may_t x, may_t symbol, may_t point, may_side_t side);

/* An antiderivative, and a definite integral. See doc/integrals.md and doc/definite.md. */
may_t may_antidiff(may_t x, may_t symbol);
may_t may_integrate(may_t x, may_t symbol, may_t lower, may_t upper);

/* The list of all solutions of a differential equation, or of a list of equations and conditions.
 * The unknown is a call such as y(x), and a solution an equation; or both are lists of those. The
 * constants are _C1, _C2, ... It fails rather than miss a solution. See doc/differential.md. */
may_t may_dsolve(may_t equations, may_t unknowns);

/* The same as series, at the point of the conditions or else at 0. */
may_t may_dsolve_series(may_t equations, may_t unknowns, unsigned long order);

/* The same for a linear recurrence. */
may_t may_rsolve(may_t equations, may_t unknown);

/* Transforms in a symbol, at any value of the new variable. Fourier's has the factor exp(-I w t).
 */
may_t may_laplace(may_t f, may_t t, may_t s);
may_t may_ilaplace(may_t image, may_t s, may_t t);
may_t may_fourier(may_t f, may_t t, may_t w);
may_t may_ifourier(may_t image, may_t w, may_t t);

/* ---- Matrices and equations ----
 *
 * A matrix is a list of rows, and a vector a list of values. Answers hold for generic values of the
 * symbols. doc/matrices.md and doc/solving.md have the details. */

may_t may_identity(size_t size);
may_t may_transpose(may_t matrix);
may_t may_jacobian(may_t functions, may_t symbols);
may_t may_trace(may_t matrix);
may_t may_dot(may_t u, may_t v); /* nothing is conjugated */
may_t may_cross(may_t u, may_t v);

/* These also take equations, side by side, and lists of them. */
may_t may_matrix_add(may_t a, may_t b);
may_t may_matrix_sub(may_t a, may_t b);
may_t may_matrix_mul(may_t a, may_t b); /* one may be a vector or a single value */
may_t may_matrix_div(may_t a, may_t b);
may_t may_matrix_pow(may_t matrix, may_t exponent);

/* With floats these compute exactly, and round the answer. */
may_t may_det(may_t matrix);
may_t may_inverse(may_t matrix);
may_t may_rank(may_t matrix);
may_t may_nullspace(may_t matrix); /* a list of vectors */
may_t may_rref(may_t matrix);
may_t may_charpoly(may_t matrix, may_t symbol);

/* The list of the eigenvalues, each as often as it occurs; that of [value, multiplicity, a list of
 * vectors]; and [P, J] with matrix = P J / P. */
may_t may_eigenvalues(may_t matrix);
may_t may_eigenvectors(may_t matrix);
may_t may_jordan(may_t matrix);

/* The function, an expression in the symbol, of a square matrix. */
may_t may_matrix_function(may_t matrix, may_t function, may_t symbol);

/* For an equation, or an expression that is to be zero, and a symbol: the list of all roots, in
 * which _n1, _n2, ... stand for any integers. For lists of both: the solution of a linear system,
 * as a list of equations, which is empty if there is none; and for any other system, may_solutions.
 * For a condition: an equal one that is solved for the real unknowns. It fails rather than miss a
 * root. */
may_t may_solve(may_t equations, may_t unknowns);

/* The same with radicals in place of the ROOTOFs of cubics and quartics. */
may_t may_solve_in_radicals(may_t equations, may_t unknowns);

/* Always a list of solutions, each a list of equations. */
may_t may_solutions(may_t equations, may_t unknowns);

/* Roots as floats with so many proved digits, or with 0 of the thread's precision. From a start it
 * is one root near that, and from a range [lower, upper] the list of all real ones. For a list of
 * unknowns there is a list of starts or of ranges, and a root is a list of equations. */
may_t may_nsolve(may_t equations, may_t unknowns, may_t start, unsigned long digits);

/* The list of all solutions, where they are finitely many. */
may_t may_nsolve_all(may_t equations, may_t unknowns, unsigned long digits);

/* ---- Ideals ----
 *
 * The polynomials are a list, and may be equations. Other symbols than the variables are generic.
 * They compute with the thread's modulus, which is then a prime below 2^31. See doc/ideals.md. */

typedef enum {
    MAY_GREVLEX,
    MAY_LEX
} may_monomial_order_t;

/* The reduced Groebner basis, monic and by rising leading terms; and the normal form by it. */
may_t may_groebner(may_t polynomials, may_t variables, may_monomial_order_t order);
may_t may_reduce(may_t x, may_t polynomials, may_t variables, may_monomial_order_t order);

/* A basis of those polynomials of the ideal that are free of the variables. */
may_t may_eliminate(may_t polynomials, may_t variables);

/* The irreducible polynomial over the integers that has the algebraic number as a root. */
may_t may_minpoly(may_t x, may_t symbol);

/* ---- Transformations ----
 *
 * Each is an identity wherever both sides are defined; doc/transformations.md says what it does. */

may_t may_simplify(may_t x);
may_t may_texpand(may_t x);
may_t may_tcollect(may_t x);
may_t may_eexpand(may_t x);
may_t may_combine(may_t x);
may_t may_trig2exp(may_t x);
may_t may_exp2trig(may_t x);
may_t may_trig2tan2(may_t x);
may_t may_tan2sincos(may_t x);
may_t may_sin2tancos(may_t x);
may_t may_pow2exp(may_t x);
may_t may_exp2pow(may_t x);
may_t may_abs2sign(may_t x);
may_t may_sign2abs(may_t x);
may_t may_normalsign(may_t x);
may_t may_rectform(may_t x);
may_t may_sqrtsimp(may_t x);

/* hold(x) has the value of x, but does not merge with what is around it, and expand and the
 * transformations leave its inside alone. */
may_t may_hold(may_t x);
may_t may_unhold(may_t x);

/* ---- Patterns ----
 *
 * A wildcard is a symbol whose name ends in _. Its value has its assumptions, and passes accept(),
 * which may be NULL and may be called from several threads at once. */
typedef bool may_accept_t(may_t wildcard, may_t value, void *data);

/* The list of equations wildcard = value that makes the pattern x; or else `false`. */
may_t may_match(may_t x, may_t pattern, may_accept_t *accept, void *data);

/* Replaces each part of x that matches, some terms of a sum or factors of a product too. */
may_t may_rewrite(may_t x, may_t pattern, may_t replacement, may_accept_t *accept, void *data);

/* ---- Extensions ---- */

/* A rectangle of the complex plane: the lowest and the highest value of each part. */
typedef struct {
    mpfr_t real[2];
    mpfr_t imag[2];
} may_enclosure_t;

/* A function, or with `add` and `mul` a type, whose values are the calls of its name. A callback
 * may be NULL. It may run on any thread, gives the same for the same operands, and fails as the
 * library's functions do. */
typedef struct {
    const char *name;
    size_t arity;
    void *data;

    /* A simpler form of the call, or may_stays(). */
    may_t (*evaluate)(const may_t *arguments, void *data);
    /* The derivative by one argument, or may_stays(). */
    may_t (*derivative)(const may_t *arguments, size_t index, void *data);
    /* Sets out, whose precision is given, around all values on the arguments; false if it cannot.
     */
    bool (*enclose)(may_enclosure_t *out, const may_enclosure_t *arguments, void *data);
    /* The call as a text from malloc, fit to stand as a factor. */
    char *(*print)(const may_t *arguments, void *data);

    /* A commutative ring that holds the numbers. a is of the type; b and the result are too, or are
     * numbers. */
    may_t (*add)(may_t a, may_t b, void *data);
    may_t (*mul)(may_t a, may_t b, void *data);
    may_t (*inverse)(may_t a, void *data);
} may_extension_t;

/* Copies the definition, for all threads and until may_kernel_end. It comes before any call of the
 * name, which has no other meaning yet. */
may_status_t may_extend(const may_extension_t *extension);

/* For a callback to return where it has nothing to say. It is no value. */
may_t may_stays(void);

/* ---- Text ---- */

/* The value of one expression of the language. */
may_t may_parse_str(const char *text);

/* Writes x, with no newline, as text that reads back as x. The caller frees the string with
 * free(). */
may_status_t may_out_string(FILE *file, may_t x);
char *may_get_string(may_t x);

/* The same three in a syntax that is chosen by name: "sympy", "mathematica", "maple", "maxima",
 * "form", or libmay's own "may". What has no counterpart there is an error. See doc/exchange.md. */
may_t may_parse_in(const char *text, const char *syntax);
may_status_t may_out_string_in(FILE *file, may_t x, const char *syntax);
char *may_get_string_in(may_t x, const char *syntax);

/* The same with a list of what names stand for. A symbol, which may have assumptions, stands for
 * its own name; an equation symbol = value gives that name a value. */
may_t may_parse_with(const char *text, const char *syntax, may_t meanings);

/* The text of x for a person to glance at: once it has about so many bytes, terms, items and digits
 * are left out, at a cost that follows the bytes and not x. *whole says whether nothing was. The
 * caller frees the string with free(). */
char *may_get_brief(may_t x, size_t bytes, bool *whole);

/* x as a MAY_TEXT, for LaTeX's mathematics mode. */
may_t may_latex(may_t x);

/* Draws a real expression in the symbol, or a list of them, between two real constants: as a
 * MAY_TEXT for a terminal, or into a file whose name ends in .svg, which is replaced at once or not
 * at all. See doc/output.md. */
may_t may_plot(may_t curves, may_t symbol, may_t from, may_t to);
may_status_t may_plot_svg(const char *path, may_t curves, may_t symbol, may_t from, may_t to);

/* The commands plot, paramplot, implicitplot and dataplot. The options are a list of equations such
 * as yrange = [0, 1], which may be empty. Without a path they give the drawing as a MAY_TEXT; with
 * one they write that file as may_plot_svg does, and give the path. */
may_t may_plot_functions(const char *path, may_t curves, may_t x, may_t from, may_t to,
                         may_t options);
may_t may_plot_parametric(const char *path, may_t curves, may_t t, may_t from, may_t to,
                          may_t options);
may_t may_plot_implicit(const char *path, may_t curves, may_t x, may_t left, may_t right, may_t y,
                        may_t bottom, may_t top, may_t options);
may_t may_plot_data(const char *path, may_t data, may_t options);

/* Writes x to a file in the format of doc/files.md, and reads it again. A save replaces the old
 * file at once, or fails and leaves it whole. */
may_status_t may_save(const char *path, may_t x);
may_t may_load(const char *path);

/* The same bytes in memory. The caller frees them with free(). */
char *may_save_bytes(size_t *size, may_t x);
may_t may_load_bytes(const void *bytes, size_t size);

/* ---- Scripts ---- */

/* A script's definitions and its last result. One thread at a time uses a script. */
typedef struct may_script *may_script_t;
may_script_t may_script_new(void);
void may_script_free(may_script_t script);

/* Runs the statements of the text, and gives each expression's value to show(), which returns
 * false, with an error set, to stop. An error stops the run and keeps the definitions so far. */
may_status_t may_script_run(may_script_t script, const char *text, size_t length,
                            bool (*show)(may_t value, void *data), void *data);

/* The same for expressions and assignments in a syntax of may_parse_in. */
may_status_t may_script_run_in(may_script_t script, const char *text, size_t length,
                               const char *syntax, bool (*show)(may_t value, void *data),
                               void *data);

/* For reading a script line by line: whether the lines so far stop inside a bracket or after an
 * operator, so that another is due. The state starts zeroed, and its fields are private. */
typedef struct {
    size_t brackets;
    bool after_operator;
    bool silent;
    uint8_t syntax;
    uint32_t comments;
} may_continuation_t;
bool may_script_continues_p(may_continuation_t *state, const char *line, size_t length);

/* Starts such a state for lines in a syntax of may_parse_in. */
may_status_t may_script_start_lines(may_continuation_t *state, const char *syntax);

/* Whether a line may still belong to the complete statement before it, as one does that starts with
 * an operator; the two must then run as one text. For NULL, whether that statement shows nothing,
 * so that it can wait for the next line. */
bool may_script_joins_p(const may_continuation_t *state, const char *line, size_t length);

/* From now on the script keeps all its results, of which %1 is the first; and their number. */
may_status_t may_script_keep_results(may_script_t script, bool keep);
size_t may_script_results(may_script_t script);

/* Whether save, load and plot may touch files in this script; at first they may. They never may in
 * may_parse_str and may_call. */
void may_script_allow_files(may_script_t script, bool allowed);

/* A new script with the same definitions and last result; and where in its text the statement that
 * is running starts, with line 0 if none is. Another thread may be running the script, so a program
 * can go on without waiting for a cancelled run to end. */
may_script_t may_script_copy(may_script_t script);
may_place_t may_script_place(may_script_t script);

/* Kinds of names combine with |. */
enum {
    MAY_NAMES_BUILT_IN = 1, /* functions and commands */
    MAY_NAMES_FUNCTIONS = 2,
    MAY_NAMES_VARIABLES = 4
};

/* The list of the names of these kinds that the script knows, as texts in the order of strcmp. */
may_t may_script_names(may_script_t script, unsigned kinds);

/* A list of equations "name" = "known name", for the undefined functions that the text calls and
 * that look like slips of the pen. Short names are taken to be meant. */
may_t may_script_slips(may_script_t script, const char *text, size_t length);

/* ---- Clusters ----
 *
 * Rank 0 computes as usual, and the others take shares of its large jobs. may-mpi.h joins the ranks
 * of an MPI communicator; see doc/clusters.md. */

/* One thread of the library's makes all these calls. Messages from one rank to another keep their
 * order, and have at most 4 MB. A request is a word that the network may use. */
typedef struct {
    int32_t rank;
    int32_t ranks;
    void *data;
    void (*send)(uint64_t *request, int32_t rank, const void *bytes, size_t size, void *data);
    bool (*sent)(uint64_t *request, void *data); /* it is not asked again after a yes */
    int32_t (*probe)(void *data);                /* a rank whose message waits, or -1 */
    void (*receive)(void *bytes, size_t size, int32_t rank, void *data);
} may_network_t;

/* Every rank joins, and in the end leaves. The first to leave dissolves the cluster, and waits only
 * until all have heard of it. */
may_status_t may_cluster_join(const may_network_t *network);
void may_cluster_leave(void);

/* Works for rank 0 until the cluster is dissolved. On rank 0 it returns at once. */
may_status_t may_cluster_serve(void);

/* As far as this rank has heard, since it joined. */
typedef struct {
    uint64_t ranks;
    uint64_t shares;     /* of work, that other ranks have done */
    uint64_t sent_bytes; /* by all ranks */
    uint64_t peak_bytes; /* the most that any other rank has held */
} may_cluster_stats_t;
may_cluster_stats_t may_cluster_stats(void);

/* x with an ordinary value for each MAY_BANDED in it, if they fit in memory. Only scripts make such
 * values. As they are, they can be printed and saved. */
may_t may_gather(may_t x);

/* ---- Devices ---- */

typedef enum {
    MAY_DEVICE_GPU,
    MAY_DEVICE_CPU,
    MAY_DEVICE_OTHER
} may_device_kind_t;

/* The names are valid until may_kernel_end. */
typedef struct {
    const char *platform;
    const char *name;
    may_device_kind_t kind;
    bool doubles; /* without them, a device does exact products alone */
    uint32_t units;
    uint64_t memory_bytes;
} may_device_info_t;

/* The OpenCL devices of all platforms, numbered from 0. There are none without a platform, or in a
 * build without OpenCL. */
size_t may_device_count(void);
may_status_t may_device_info(may_device_info_t *out, size_t index);

/* Chooses where the array kernels and large dense products run, for all threads and until
 * may_kernel_end. No result depends on it. After failure the choice is as it was.
 *   "auto"      as at first: a GPU where that wins, opening it and transfers included
 *   "cpu"       the workers
 *   "opencl:N"  device N, which is opened now; work that it cannot do is a MAY_ERROR_DEVICE
 *   "opencl"    the same for the first device, preferring those with doubles, and then GPUs */
may_status_t may_kernel_device(const char *target);

/* ---- Array kernels ----
 *
 * Each runs where may_kernel_device says, and gives the same bits everywhere. Coefficients come by
 * rising degree, and matrices by rows. An output that overlaps an input is an error, except as
 * noted; after failure its contents are undefined. doc/devices.md has the error bounds. */

/* It has the layout of C's and C++'s complex doubles. */
typedef struct {
    double real;
    double imag;
} may_complex_t;

/* The exact product of two polynomials: a_length + b_length - 1 coefficients, or none if either
 * length is 0. A coefficient is `width` words in two's complement, the lowest first. An out_width
 * of a_width + b_width + 1 always does; a smaller one is an error unless the operands' bits and
 * lengths show that it does. */
may_status_t may_array_mul_z(uint64_t *out, size_t out_width, const uint64_t *a, size_t a_length,
                             size_t a_width, const uint64_t *b, size_t b_length, size_t b_width);

/* The same modulo any number but 0. The operands need not be reduced. */
may_status_t may_array_mul_mod(uint64_t *out, const uint64_t *a, size_t a_length, const uint64_t *b,
                               size_t b_length, uint64_t modulus);

/* The values of a polynomial at `count` points. */
may_status_t may_array_evaluate(double *values, const double *coefficients, size_t length,
                                const double *points, size_t count);
may_status_t may_array_evaluate_complex(may_complex_t *values, const may_complex_t *coefficients,
                                        size_t length, const may_complex_t *points, size_t count);

/* The same for many polynomials, each with a row of the coefficients and a row of the values. */
may_status_t may_array_evaluate_many(double *values, const double *coefficients, size_t polynomials,
                                     size_t length, const double *points, size_t count);

/* The product of a matrix of rows by depth and one of depth by columns. */
may_status_t may_array_matrix_mul(double *out, const double *left, const double *right, size_t rows,
                                  size_t depth, size_t columns);

/* out[k] is the sum of in[j] exp(-2 pi i j k / size), for `batch` arrays one after another. The
 * size is a power of two up to 2^28, and out may be in. The inverse divides by the size. */
may_status_t may_array_fft(may_complex_t *out, const may_complex_t *in, size_t size, size_t batch);
may_status_t may_array_inverse_fft(may_complex_t *out, const may_complex_t *in, size_t size,
                                   size_t batch);

/* What a signal is past its ends. */
typedef enum {
    MAY_EDGE_ZERO,
    MAY_EDGE_CLAMP /* the nearest sample */
} may_edge_t;

/* out[i] is the sum of filter[k] signal[i + k - behind], for i < count. So the filter looks forward
 * if `behind` is 0, and is centred if it is taps / 2. */
may_status_t may_array_convolve(double *out, size_t count, const double *signal, size_t length,
                                const double *filter, size_t taps, size_t behind, may_edge_t edge);

typedef struct {
    size_t iterations;
    size_t unconverged; /* roots */
} may_convergence_t;

/* The length - 1 roots of a polynomial whose last coefficient is not 0, by Aberth's iteration. A
 * true root lies within radii[i] of roots[i]. If some have not converged after `most_iterations`
 * (0 chooses), the status is MAY_ERROR_LIMIT, and the outputs still hold. The radii and the report
 * may be NULL. */
may_status_t may_array_roots(may_complex_t *roots, double *radii, may_convergence_t *report,
                             const may_complex_t *coefficients, size_t length,
                             size_t most_iterations);

/* ---- Compiled evaluators ---- */

typedef enum {
    MAY_REAL_DOUBLES,   /* a value is NaN where a function of real numbers is not real */
    MAY_COMPLEX_DOUBLES /* two doubles for a number, as in may_complex_t */
} may_domain_t;

/* How long to search for a formula with few operations. */
typedef enum {
    MAY_OPTIMISE_QUICKLY,
    MAY_OPTIMISE_THOROUGHLY
} may_optimise_t;

/* Compiles a list of expressions in a list of distinct symbols; one item may stand for its list,
 * and a matrix for its entries by rows. What cannot be compiled is an error that names it. The
 * evaluator keeps no may_t alive. may_evaluator_new optimises quickly. */
typedef struct may_evaluator *may_evaluator_t;
may_evaluator_t may_evaluator_new(may_t expressions, may_t variables, may_domain_t domain);
may_evaluator_t may_evaluator_new_optimised(may_t expressions, may_t variables, may_domain_t domain,
                                            may_optimise_t optimise);
void may_evaluator_free(may_evaluator_t evaluator);

typedef struct {
    size_t inputs;
    size_t outputs;
    size_t operations;
    bool native; /* whether it runs as machine code, and not in the interpreter */
} may_evaluator_info_t;
may_evaluator_info_t may_evaluator_info(may_evaluator_t evaluator);

/* Evaluates at one point, on the calling thread: a number in `in` for each variable, and one in
 * `out` for each expression. Several threads may call one evaluator. */
void may_evaluator_call(may_evaluator_t evaluator, double *out, const double *in);

/* The same as a plain function, which is valid until the evaluator is freed. */
typedef void (*may_compiled_t)(double *out, const double *in);
may_compiled_t may_evaluator_function(may_evaluator_t evaluator);

/* Fills an array for each expression from an array for each variable, all of `points` numbers. An
 * output may be an input, and otherwise overlaps no array. Several threads may run one evaluator.
 * It runs where may_kernel_device says; the last bits of sin, pow and the like depend on the
 * processor, and on a device that was chosen by name. */
may_status_t may_evaluator_run(may_evaluator_t evaluator, double *const *outputs,
                               const double *const *inputs, size_t points);

/* The same steps as a text: the C function void name(double *out, const double *in). */
may_t may_ccode(may_t expressions, may_t variables, may_domain_t domain, const char *name);

/* The same in the language "c" or "fortran". With a NULL name it is one expression in the
 * variables' own names. */
may_t may_code(may_t expressions, may_t variables, may_domain_t domain, const char *name,
               const char *language, may_optimise_t optimise);

/* ---- Tasks ---- */

/* The fields of a block and of a task frame are private. */
typedef struct may_spawn_block_s {
    uint64_t mark_serial;
    uint64_t spawned;
    uint64_t queued;
    uint64_t finished;
    struct may_outcome *outcome;
} may_spawn_block_t[1];

/* Private: the slow paths. */
void may_spawn_slowly_(may_spawn_block_t block, void (*func)(void *), void *data, size_t size);
void may_spawn_hand_over_(may_spawn_block_t block, size_t height);
may_status_t may_spawn_wait_(may_spawn_block_t block);

/* Opens a block. What its tasks leave on their stacks belongs to the mark after the sync. */
MAY_INLINE_ void may_spawn_start(may_spawn_block_t block, const may_mark_t mark)
{
    block->mark_serial = mark->serial;
    block->spawned = block->queued = block->finished = 0;
    block->outcome = NULL;
}

/* Runs func(data) some time before the sync returns, on any thread, with the spawner's precision
 * and modulus. The data and the values that the task reads must stay valid until then. Only the
 * thread that opened a block spawns in it and syncs it; a task opens blocks of its own. */
MAY_INLINE_ void may_spawn(may_spawn_block_t block, void (*func)(void *), void *data)
{
    struct may_local_ *const local = (struct may_local_ *)may_current;
    if (__builtin_expect(!local || local->error != MAY_OK || block->queued > 0 ||
                             __atomic_load_n(&local->hungry, __ATOMIC_RELAXED),
                         0)) {
        may_spawn_slowly_(block, func, data, 0);
        return;
    }
    const size_t height = local->height;
    const uint64_t settings = local->settings;
    local->task_depth++;
    func(data);
    local->task_depth--;
    local->settings = settings;
    if (__builtin_expect(local->height != height || local->error != MAY_OK, 0)) {
        may_spawn_hand_over_(block, height);
    }
}

/* The same with a private copy of the `size` bytes at data, which the task may change. */
void may_spawn_copy(may_spawn_block_t block, void (*func)(void *), void *data, size_t size);

/* Waits for the block's tasks, working meanwhile. A task fails if it ends with an error set; the
 * error of the first one spawned becomes the caller's. The block can then be used again. */
MAY_INLINE_ may_status_t may_spawn_sync(may_spawn_block_t block)
{
    /* With nothing queued, no other thread has seen the block. */
    return block->queued == 0 && block->outcome == NULL ? MAY_OK : may_spawn_wait_(block);
}

/* Runs body(index, data) as a task for each index below count, and waits for them. What they leave
 * on their stacks goes on the caller's. The error is that of the lowest index that fails; later
 * ones may not run. In C++ the body may be a lambda. */
may_status_t may_for(size_t count, void (*body)(size_t index, void *data), void *data);

/* For MAY_SPAWN: the code between these two calls is a task that runs in place. */
typedef struct {
    size_t height;
    uint64_t settings;
    struct may_error *earlier_error;
} may_task_frame_t;
void may_spawn_enter(may_task_frame_t *frame);
void may_spawn_leave(may_spawn_block_t block, const may_task_frame_t *frame);

/* MAY_SPAWN(block, (inputs), { body }, (outputs)) spawns the body. Each list names up to twelve
 * local variables, and the body uses no other local from outside. Inputs are copied at once;
 * outputs may be read after the sync. A body with a bare comma is written ({ body }).
 *
 * In C++ the body is a lambda, and in C under GCC with optimisation a nested function that needs no
 * trampoline. Elsewhere, and with an input that cannot be copied as bytes, it runs in place, with
 * the same result. */
#define MAY_SPAWN_BLOCK(block, mark) \
    may_spawn_block_t block;         \
    may_spawn_start(block, mark)
#define MAY_SPAWN_SYNC(block) may_spawn_sync(block)

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are statements and declared names. */
#define MAY_SPAWN(block, inputs, body, outputs)                                  \
    __extension__({                                                              \
        _Pragma("GCC diagnostic push")                                           \
        _Pragma("GCC diagnostic ignored \"-Wshadow\"")                           \
        struct may_captured_ {                                                   \
            char may_first_;                                                     \
            MAY_EACH_(MAY_INPUT_FIELD_, inputs)                                  \
            MAY_EACH_(MAY_OUTPUT_FIELD_, outputs)                                \
        } may_captured_ = {                                                      \
            0, MAY_EACH_(MAY_INPUT_VALUE_, inputs)                               \
            MAY_EACH_(MAY_OUTPUT_VALUE_, outputs)                                \
        };                                                                       \
        MAY_RUN_(block, {                                                        \
            (void)may_own_;                                                      \
            MAY_EACH_(MAY_INPUT_LOAD_, inputs)                                   \
            {                                                                    \
                MAY_EACH_(MAY_OUTPUT_LOAD_, outputs)                             \
                body;                                                            \
                MAY_EACH_(MAY_OUTPUT_STORE_, outputs)                            \
            }                                                                    \
        })                                                                       \
        _Pragma("GCC diagnostic pop")                                            \
        (void)0;                                                                 \
    })

#if defined(__cplusplus) && __cplusplus >= 201103L
#define MAY_RUN_(block, ...)                                                     \
    may_spawn_captured_(block, &may_captured_, [](void *may_data_) {             \
        struct may_captured_ *const may_own_ =                                   \
            static_cast<struct may_captured_ *>(may_data_);                      \
        may_catching_([&] __VA_ARGS__);                                          \
    });
#elif defined(__GNUC__) && defined(__OPTIMIZE__) && !defined(__clang__) && !defined(__cplusplus)
#define MAY_RUN_(block, ...)                                                     \
    _Pragma("GCC diagnostic error \"-Wtrampolines\"")                            \
    void may_task_(void *may_data_)                                              \
    {                                                                            \
        struct may_captured_ *const may_own_ = may_data_;                        \
        __VA_ARGS__                                                              \
    }                                                                            \
    may_spawn_copy(block, may_task_, &may_captured_, sizeof may_captured_);
#else
#define MAY_RUN_(block, ...)                                                     \
    struct may_captured_ *const may_own_ = &may_captured_;                       \
    may_task_frame_t may_frame_;                                                 \
    may_spawn_enter(&may_frame_);                                                \
    __VA_ARGS__                                                                  \
    may_spawn_leave(block, &may_frame_);
#endif

#define MAY_INPUT_FIELD_(v) __typeof__(((void)0, v)) may_in_##v;
#define MAY_INPUT_VALUE_(v) v,
#define MAY_INPUT_LOAD_(v) \
    __typeof__(may_own_->may_in_##v) v __attribute__((unused)) = may_own_->may_in_##v;
#define MAY_OUTPUT_FIELD_(v) __typeof__(v) *may_out_##v;
#define MAY_OUTPUT_VALUE_(v) &v,
#define MAY_OUTPUT_LOAD_(v) __typeof__(*may_own_->may_out_##v) v = *may_own_->may_out_##v;
#define MAY_OUTPUT_STORE_(v) *may_own_->may_out_##v = v;
/* NOLINTEND(bugprone-macro-parentheses) */

/* Applies f to each name of a parenthesised list. The list is padded with empty arguments, and
 * an empty one pastes into MAY_BLANK_, whose comma shifts the choice to MAY_SKIP_. */
#define MAY_EACH_(f, list) MAY_EACH_PADDED_(f, MAY_UNWRAP_ list, , , , , , , , , , , , )
#define MAY_UNWRAP_(...) __VA_ARGS__
#define MAY_EACH_PADDED_(...) MAY_EACH_12_(__VA_ARGS__)
#define MAY_EACH_12_(f, a, b, c, d, e, g, h, i, j, k, l, m, ...)                 \
    MAY_ONE_(f, a) MAY_ONE_(f, b) MAY_ONE_(f, c) MAY_ONE_(f, d) MAY_ONE_(f, e)   \
    MAY_ONE_(f, g) MAY_ONE_(f, h) MAY_ONE_(f, i) MAY_ONE_(f, j) MAY_ONE_(f, k)   \
    MAY_ONE_(f, l) MAY_ONE_(f, m)
#define MAY_ONE_(f, v) MAY_CHOOSE_(MAY_BLANK_##v, f, ~)(v)
#define MAY_BLANK_ ~, MAY_SKIP_
#define MAY_SKIP_(v)
#define MAY_CHOOSE_(...) MAY_SECOND_(__VA_ARGS__)
#define MAY_SECOND_(a, b, ...) b
/* clang-format on */

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#if defined(__cplusplus) && __cplusplus >= 201103L
#include <exception>

extern "C++" {
/* Private. An exception cannot pass through the scheduler, so it becomes the task's error. */
template <class Body> inline void may_catching_(const Body &body)
{
#ifdef __cpp_exceptions
    try {
        body();
    } catch (const std::exception &exception) {
        may_error_set(MAY_ERROR_ARGUMENT, "a task threw an exception: %s", exception.what());
    } catch (...) {
        may_error_set(MAY_ERROR_ARGUMENT, "a task threw an exception");
    }
#else
    body();
#endif
}

template <class Captured>
inline void may_spawn_captured_(may_spawn_block_t block, Captured *captured, void (*task)(void *))
{
    if (__is_trivially_copyable(Captured)) {
        may_spawn_copy(block, task, captured, sizeof *captured);
        return;
    }
    may_task_frame_t frame;
    may_spawn_enter(&frame);
    task(captured);
    may_spawn_leave(block, &frame);
}

template <class Body> inline may_status_t may_for(size_t count, Body body)
{
    return may_for(
        count,
        [](size_t index, void *data) {
            may_catching_([&] { (*static_cast<Body *>(data))(index); });
        },
        &body);
}
}
#endif
#endif
