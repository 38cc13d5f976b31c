/* eexpand and combine. log(p u) = log p + log u, and log(p^r) = r log p, if p is positive and r is
 * real; for other numbers the two sides may differ by a multiple of 2 pi I. */
#include "simplify/transform.h"

#include "expr/ball/ball.h"
#include "runtime/long_flint.h"

enum {
    TRIAL_DIVISORS = 4096,
    POWER_BITS = 4096 /* that combining may give a number */
};

/* Small primes come out, and then the exponent of a perfect power. */
static may_t log_of_natural(may_t n)
{
    may_adder_t adder;
    may_adder_init(&adder);
    may_integer_view_t view;
    may_use_caches();
    fmpz_t rest;
    fmpz_t part;
    fmpz_init(rest);
    fmpz_init(part);
    fmpz_set_mpz(rest, may_view_integer(&view, n));
    bool going = true;
    for (ulong divisor = 2; going && divisor < TRIAL_DIVISORS && !fmpz_is_one(rest); divisor++) {
        going = may_spend(4 * (size_t)fmpz_size(rest));
        if (going && fmpz_fdiv_ui(rest, divisor) == 0) {
            slong times = 0;
            fmpz_set_ui(part, divisor);
            going = may_long_remove(rest, &times, rest, part);
            may_adder_push(&adder, MAY_SMALL(times), may_log(MAY_SMALL(divisor)));
        }
    }
    slong power = 1;
    going = going && may_long_lowest_root(rest, &power);
    may_adder_push(&adder, MAY_SMALL(power), going ? may_log(may_from_fmpz(rest)) : NULL);
    fmpz_clear(rest);
    fmpz_clear(part);
    return may_adder_finish(&adder);
}

static may_t log_of_positive(may_t x)
{
    return may_is_rational(x)
               ? may_sub(log_of_natural(may_numerator(x)), log_of_natural(may_denominator(x)))
               : may_log(x);
}

static bool is_proper(may_t exponent)
{
    return may_is_rational(exponent) && may_number_compare(exponent, MAY_ONE) < 0 &&
           may_number_compare(exponent, MAY_MINUS_ONE) > 0;
}

static may_t expand_logarithm(may_function_id_t id, may_t x)
{
    if (id != MAY_FUNCTION_LOG || may_is_zero(x) || may_has(x, MAY_FLAG_INFINITE)) {
        return MAY_STAYS;
    }
    may_adder_t adder;
    may_adder_init(&adder);
    may_t rest = may_coefficient_of(x);
    if (may_is_real_number(rest)) {
        may_adder_push(&adder, MAY_ONE,
                       log_of_positive(may_number_mul(rest, MAY_SMALL(may_number_sign(rest)))));
        rest = MAY_SMALL(may_number_sign(rest));
    }
    may_t spare[2];
    const may_pairs_t factors = may_factors_of(may_monomial_of(x), spare);
    for (size_t i = 0; i < 2 * factors.count; i += 2) {
        const may_t base = factors.items[i];
        const may_t exponent = factors.items[i + 1];
        /* Where a base is 0, x is 0 or undefined, unless the exponent is 0 too. */
        const bool positive = may_proved(
            base, may_proved(exponent, MAY_IS_NONZERO) ? MAY_IS_NONNEGATIVE : MAY_IS_POSITIVE);
        if (positive && may_proved(exponent, MAY_IS_REAL)) {
            may_adder_push(&adder, MAY_ONE, may_times_term(log_of_positive(base), exponent));
        } else if (may_proved(base, MAY_IS_REAL) &&
                   may_proved(exponent, MAY_IS_EVEN | MAY_IS_NONZERO)) {
            may_adder_push(&adder, MAY_ONE, may_mul(exponent, may_log(may_abs(base))));
        } else {
            rest = may_mul(rest, may_power_node(base, exponent));
        }
    }
    const bool root = rest != NULL && may_kind(rest) == MAY_POWER && is_proper(rest->child[1]);
    may_adder_push(&adder, root ? rest->child[1] : MAY_ONE, may_log(root ? rest->child[0] : rest));
    return may_adder_finish(&adder);
}

static may_t expand_exponent(may_t base, may_t exponent)
{
    return may_pow(base, may_expand(exponent));
}

may_t may_eexpand(may_t x)
{
    return may_simplify_transform(
        x, &(may_rules_t){.call = expand_logarithm, .power = expand_exponent});
}

static bool joins(const may_t term[2])
{
    const may_t argument = term[0]->child[0];
    return may_is_rational(term[1]) && may_proved(argument, MAY_IS_NONNEGATIVE) &&
           may_number_to_double(may_abs(term[1])) *
                   (double)may_number_bits(may_coefficient_of(argument)) <=
               POWER_BITS;
}

/* One logarithm of any number may join those of positive ones. */
static may_t combine_logarithms(may_t x)
{
    may_adder_t others;
    may_product_t product;
    may_adder_init(&others);
    may_product_init(&product);
    size_t joined = 0;
    bool has_any = false;
    for (size_t i = 0; i < may_nterms(x) && !others.failed; i++) {
        may_t term[2] = {NULL, NULL};
        const bool logarithm = may_term_at(term, x, i) && may_is_call_of(term[0], MAY_FUNCTION_LOG);
        if (logarithm && (joins(term) || (term[1] == MAY_ONE && !has_any))) {
            has_any = has_any || !joins(term);
            may_product_push_power(&product, term[0]->child[0], term[1]);
            joined++;
        } else {
            may_adder_push(&others, term[1], term[0]);
        }
    }
    may_adder_push(&others, MAY_ONE, may_log(may_product_finish(&product)));
    const may_t sum = may_adder_finish(&others);
    return joined > 0 || sum == NULL ? sum : MAY_STAYS;
}

may_t may_combine(may_t x)
{
    return may_simplify_transform(x, &(may_rules_t){.whole = combine_logarithms});
}
