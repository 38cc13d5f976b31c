/* Products and powers with inf, which is the limit along the positive reals. A form whose limit
 * depends on the way there is an error; one that depends on a symbol stays. */
#include "expr/ball/constant.h"
#include "expr/form/product.h"
#include "expr/number/number.h"

int may_infinite_sign(may_t x)
{
    return x != NULL && may_is_inf(may_monomial_of(x)) && may_is_real_number(may_coefficient_of(x))
               ? may_number_sign(may_coefficient_of(x))
               : 0;
}

may_t may_direction(may_t number)
{
    const may_t real = may_exact_number(may_real_part(number), MAY_AS_STORED);
    const may_t imaginary = may_exact_number(may_imaginary_part(number), MAY_AS_STORED);
    const may_t part = real != MAY_ZERO ? real : imaginary;
    if (real == NULL || imaginary == NULL) {
        return NULL;
    }
    return may_number_div(may_complex(real, imaginary),
                          may_number_mul(part, MAY_SMALL(may_number_sign(part))));
}

void may_absorb_constants(may_product_t *product)
{
    may_t *const items = product->pairs.items;
    bool found = false;
    for (size_t i = 0; i < product->pairs.count; i += 2) {
        found = found || (may_is_inf(items[i]) && items[i + 1] == MAY_ONE);
    }
    if (!found) {
        return;
    }
    size_t kept = 0;
    for (size_t i = 0; i < product->pairs.count; i += 2) {
        const may_sign_t sign = may_constant_sign(may_power_node(items[i], items[i + 1]));
        if (sign == MAY_SIGN_UNKNOWN) {
            items[kept++] = items[i];
            items[kept++] = items[i + 1];
        } else {
            product->failed |= !may_vector_push(&product->numbers, MAY_SMALL(sign));
        }
    }
    product->pairs.count = kept;
}

static may_t indeterminate(const char *form)
{
    return may_error_set(MAY_ERROR_INDETERMINATE, "%s is indeterminate", form);
}

/* A constant to the power direction * inf. */
static may_t to_infinite_exponent(may_t base, may_t direction)
{
    if (!may_is_real_number(direction)) {
        return indeterminate("a power to an infinity that is not real");
    }
    const bool unbounded = may_is_inf(may_monomial_of(base));
    const may_sign_t size =
        unbounded ? MAY_SIGN_POSITIVE : may_constant_sign(may_sub(may_abs(base), MAY_ONE));
    if (size == MAY_SIGN_UNKNOWN || size == MAY_SIGN_ZERO) {
        return size == MAY_SIGN_ZERO ? indeterminate("1^inf") : MAY_STAYS;
    }
    if ((int)size != may_number_sign(direction)) {
        return MAY_ZERO;
    }
    if (may_is_zero(base)) {
        return may_error_set(MAY_ERROR_DIVISION, "division by zero");
    }
    return may_is_inf(base) || may_constant_sign(base) == MAY_SIGN_POSITIVE
               ? may_inf()
               : indeterminate("an infinite power of a number that is not positive");
}

may_t may_infinite_power(may_t base, may_t exponent)
{
    if (may_is_zero(exponent)) {
        return indeterminate("inf^0 or inf/inf");
    }
    if (may_symbols(base) != 0 || may_symbols(exponent) != 0) {
        return base == MAY_ONE ? indeterminate("1^inf") : MAY_STAYS;
    }
    if (may_is_inf(may_monomial_of(exponent))) {
        return to_infinite_exponent(base, may_coefficient_of(exponent));
    }
    if (may_has(exponent, MAY_FLAG_INFINITE) || !may_is_inf(may_monomial_of(base))) {
        return base == MAY_ONE ? indeterminate("1^inf") : MAY_STAYS;
    }
    const may_sign_t sign = may_constant_sign(may_real(exponent));
    if (sign == MAY_SIGN_NEGATIVE || sign == MAY_SIGN_UNKNOWN) {
        return sign == MAY_SIGN_NEGATIVE ? MAY_ZERO : MAY_STAYS;
    }
    return may_constant_sign(exponent) == MAY_SIGN_POSITIVE
               ? may_mul(may_pow(may_coefficient_of(base), exponent), may_inf())
               : indeterminate("inf to a power that is not real");
}
