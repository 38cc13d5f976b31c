/* Where tractable expressions lie in the plane: signs, real and imaginary parts, and cuts. A
 * tractable expression is analytic off its cuts, so its conjugate comes from conjugating its
 * constants. */
#include "calculus/limit/analysis.h"

static may_region_t nowhere(void)
{
    if (may_forgive()) {
        may_limit_stuck("it is not known on which side of zero, or of a cut, a value lies");
    }
    return MAY_LIES_NOWHERE;
}

static bool is_signed(may_sign_t sign)
{
    return sign == MAY_SIGN_NEGATIVE || sign == MAY_SIGN_POSITIVE;
}

may_region_t may_limit_region_of(may_analysis_t *analysis, may_t constant)
{
    if (constant == NULL || constant == MAY_ZERO) {
        return constant != NULL ? MAY_LIES_AT_ZERO : MAY_LIES_NOWHERE;
    }
    const may_sign_t sign = may_limit_steady_sign(analysis, constant);
    if (sign != MAY_SIGN_UNKNOWN) {
        return sign > 0 ? MAY_LIES_RIGHT : sign < 0 ? MAY_LIES_LEFT : MAY_LIES_AT_ZERO;
    }
    const bool oscillates = may_limit_oscillates(analysis, constant);
    const may_truth_t zero = oscillates ? MAY_NO : may_test_zero(constant);
    if (zero != MAY_NO) {
        return zero == MAY_YES ? MAY_LIES_AT_ZERO : nowhere();
    }
    const bool generic = !oscillates && may_symbols(constant) != 0;
    if (generic && !may_proviso_add(analysis->provisos, constant)) {
        return MAY_LIES_NOWHERE;
    }
    if (generic && may_proved(constant, MAY_IS_REAL)) {
        return MAY_LIES_REAL;
    }
    const may_t imaginary = may_imag(constant);
    const may_sign_t across = may_limit_steady_sign(analysis, may_real(constant));
    if (across == MAY_SIGN_POSITIVE || is_signed(may_limit_steady_sign(analysis, imaginary))) {
        return MAY_LIES_OFF_CUT;
    }
    if (generic) {
        return may_test_zero(imaginary) == MAY_NO && may_proviso_add(analysis->provisos, imaginary)
                   ? MAY_LIES_ANYWHERE
                   : MAY_LIES_REAL;
    }
    return across == MAY_SIGN_NEGATIVE && may_limit_vanishes(analysis, imaginary) ? MAY_LIES_LEFT
                                                                                  : nowhere();
}

may_region_t may_limit_direction_of(may_analysis_t *analysis, may_t x)
{
    return may_limit_region_of(analysis, may_limit_dominant(analysis, x).constant);
}

/* ---- Conjugates ---- */

static bool check_off_cut(may_analysis_t *analysis, may_t measure)
{
    const may_region_t region = may_limit_direction_of(analysis, measure);
    return region == MAY_LIES_RIGHT || region == MAY_LIES_OFF_CUT ||
           (region != MAY_LIES_NOWHERE && nowhere() != MAY_LIES_NOWHERE);
}

static may_t mirror_operand(may_t x, void *walk)
{
    return may_walk(walk, x);
}

static may_t mirror_power(may_walk_t *walk, may_t base, may_t exponent)
{
    may_analysis_t *analysis = may_analysis_of(walk);
    const may_t image = may_walk(walk, exponent);
    if (may_is(exponent, MAY_NODE_INTEGER) || may_proved(base, MAY_IS_POSITIVE)) {
        return may_pow(may_walk(walk, base), image);
    }
    if (!may_limit_varies(analysis, base) && !may_limit_oscillates(analysis, base)) {
        return may_exp(may_mul(image, may_conj(may_log(base))));
    }
    return check_off_cut(analysis, base) ? may_pow(may_walk(walk, base), image) : NULL;
}

may_t may_limit_visit_mirror(may_walk_t *walk, may_t x)
{
    may_analysis_t *analysis = may_analysis_of(walk);
    if (may_has(x, MAY_FLAG_REAL)) {
        return x;
    }
    if (!may_limit_varies(analysis, x) && !may_limit_oscillates(analysis, x)) {
        return may_conj(x);
    }
    if (may_limit_is_remainder(x)) {
        return may_limit_mirror_remainder(x, may_walk(walk, x->child[1]));
    }
    if (may_kind(x) == MAY_POWER) {
        return mirror_power(walk, x->child[0], x->child[1]);
    }
    if (may_is_sum(x) || may_is_product(x)) {
        return may_map(x, mirror_operand, walk);
    }
    if (!may_is(x, MAY_NODE_FUNCTION) || !may_is_holomorphic(may_functions[x->tag]) ||
        may_has_trait(may_functions[x->tag], MAY_TRAIT_ONE_SIDED)) {
        return may_limit_stuck("it is not known whether an undefined function is real");
    }
    const may_function_t *function = may_functions[x->tag];
    const bool mirrors = may_has_trait(function, MAY_TRAIT_MIRRORS) ||
                         (may_has_trait(function, MAY_TRAIT_REAL_ON_REALS) &&
                          may_walk(walk, may_variable_of(x)) == may_variable_of(x));
    for (const may_locus_t *locus = function->loci; !mirrors && may_is_locus(function, locus);
         locus++) {
        if (locus->cut && !check_off_cut(analysis, may_formula_at(x, locus->zeros))) {
            return NULL;
        }
    }
    return may_map(x, mirror_operand, walk);
}

/* x - conj(x), which is 0 by its form if that can be shown. */
static may_t unreal_part(may_analysis_t *analysis, may_t x)
{
    if (may_proved(x, MAY_IS_REAL)) {
        return MAY_ZERO;
    }
    const may_t difference = may_sub(x, may_analysis_pass(&analysis->mirror, x));
    return difference == MAY_ZERO || may_limit_vanishes(analysis, difference) ? MAY_ZERO
                                                                              : difference;
}

bool may_limit_is_real_in_the_end(may_analysis_t *analysis, may_t x)
{
    return may_tried(unreal_part(analysis, x)) == MAY_ZERO;
}

may_t may_limit_real_in_the_end(may_analysis_t *analysis, may_t x)
{
    const may_t unreal = unreal_part(analysis, x);
    return unreal == MAY_ZERO ? x : may_series_as_coefficient(may_sub(x, may_div(unreal, MAY_TWO)));
}

may_t may_limit_imaginary_in_the_end(may_analysis_t *analysis, may_t x)
{
    return may_series_as_coefficient(may_div(unreal_part(analysis, x), may_mul(MAY_TWO, may_i())));
}

may_t may_limit_sign_in_the_end(may_analysis_t *analysis, may_t x)
{
    const may_region_t region = may_limit_direction_of(analysis, x);
    if (region == MAY_LIES_NOWHERE || region == MAY_LIES_AT_ZERO) {
        return region == MAY_LIES_AT_ZERO ? MAY_ZERO : NULL;
    }
    if ((region != MAY_LIES_RIGHT && region != MAY_LIES_LEFT) ||
        !may_limit_is_real_in_the_end(analysis, x)) {
        nowhere();
        return NULL;
    }
    return region == MAY_LIES_RIGHT ? MAY_ONE : MAY_MINUS_ONE;
}

/* ---- Logarithms ---- */

/* log(base^exponent), if that power is positive; or else MAY_STAYS. */
static may_t log_of_factor(may_analysis_t *analysis, may_t base, may_t exponent)
{
    const bool positive = may_proved(base, MAY_IS_POSITIVE) ||
                          (may_limit_varies(analysis, base) &&
                           may_tried(may_limit_sign_in_the_end(analysis, base)) == MAY_ONE);
    return positive && may_limit_is_real_in_the_end(analysis, exponent)
               ? may_mul(exponent, may_log(base))
               : MAY_STAYS;
}

may_t may_limit_split_log(may_analysis_t *analysis, may_t x)
{
    if (x == NULL || !may_is_product(x)) {
        return may_log(x);
    }
    may_adder_t logs;
    may_product_t rest;
    may_adder_init(&logs);
    may_product_init(&rest);
    may_iterator_t iterator;
    may_iterator_start(iterator, x);
    size_t read = 0;
    for (may_t base, exponent; may_next_factor(iterator, &base, &exponent); read++) {
        if (may_is_real_number(base) && exponent == MAY_ONE && may_number_sign(base) < 0) {
            may_product_push(&rest, MAY_MINUS_ONE);
            base = may_neg(base);
        }
        const may_t own = log_of_factor(analysis, base, exponent);
        if (own != MAY_STAYS) {
            may_adder_push(&logs, MAY_ONE, own);
        } else {
            may_product_push_power(&rest, base, exponent);
        }
    }
    logs.failed |= read != (may_kind(x) == MAY_POWER ? 1 : may_nops(x));
    may_adder_push(&logs, MAY_ONE, may_log(may_product_finish(&rest)));
    return may_adder_finish(&logs);
}
