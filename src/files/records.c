/* Each kind of record: how a value is taken apart into one, and how the constructors make it again.
 * Reading checks all that the constructors take for granted. */
#include "calculus/series/series.h"
#include "expr/assume/facts.h"
#include "expr/function/extension.h"
#include "expr/number/number.h"
#include "files/format.h"

/* What a symbol's assumptions rule out, by the bits of its record. */
static const uint32_t exclusions[] = {MAY_BE_NEGATIVE, MAY_BE_ZERO,      MAY_BE_POSITIVE,
                                      MAY_BE_UNREAL,   MAY_BE_EVEN,      MAY_BE_ODD,
                                      MAY_BE_FRACTION, MAY_BE_IRRATIONAL};

static const char *const constants[] = {
    [MAY_TAG_PI] = "pi", [MAY_TAG_E] = "e", [MAY_TAG_INF] = "inf", [MAY_TAG_EULER] = "euler"};

static const char *const binders[] = {[MAY_BINDER_ANTIDERIVATIVE] = "antiderivative",
                                      [MAY_BINDER_INTEGRAL] = "integral",
                                      [MAY_BINDER_SUM] = "sum",
                                      [MAY_BINDER_PRODUCT] = "product",
                                      [MAY_BINDER_LIMIT] = "limit",
                                      [MAY_BINDER_SERIES] = "series",
                                      [MAY_BINDER_TAYLOR] = "taylor"};

/* ---- Writing ---- */

static bool push_name(may_vector_t *operands, const char *name)
{
    return may_vector_push(operands, may_text(name, strlen(name)));
}

/* Each power is a record, which products share, and whose rules are tried once. */
static bool push_factors(may_vector_t *operands, may_t x)
{
    may_t spare[2];
    const may_pairs_t factors = may_factors_of(may_monomial_of(x), spare);
    bool going = may_coefficient_of(x) == MAY_ONE || may_vector_push(operands, x->child[0]);
    for (size_t i = 0; going && i < 2 * factors.count; i += 2) {
        going = may_vector_push(operands, may_power_node(factors.items[i], factors.items[i + 1]));
    }
    return going;
}

/* The plain symbol with the same properties, the two ends, and which of them are open. */
static bool push_range(may_vector_t *operands, may_t symbol)
{
    return may_vector_push(operands, may_assume(symbol, symbol->tag)) &&
           may_vector_append(operands, symbol->count, symbol->child);
}

/* Sets *name if the record starts with one. */
static may_record_kind_t kind_of(const char **name, may_t x)
{
    switch (may_node_kind(x)) {
    case MAY_NODE_SYMBOL:
        return x->count > 0 ? MAY_RECORD_RANGE : MAY_RECORD_SYMBOL;
    case MAY_NODE_MONOMIAL:
    case MAY_NODE_SCALED:
        return may_product_p(x) ? MAY_RECORD_PRODUCT : MAY_RECORD_POWER;
    case MAY_NODE_FUNCTION:
        *name = may_functions[x->tag]->name;
        return MAY_RECORD_FUNCTION;
    case MAY_NODE_CALL:
        return MAY_RECORD_CALL;
    case MAY_NODE_PARTIAL:
        return MAY_RECORD_PARTIAL;
    case MAY_NODE_DERIVATIVE:
        return MAY_RECORD_DERIVATIVE;
    case MAY_NODE_BINDER:
        *name = binders[x->tag];
        return MAY_RECORD_UNEVALUATED;
    case MAY_NODE_PIECEWISE:
        return MAY_RECORD_PIECEWISE;
    case MAY_NODE_SUM:
        return MAY_RECORD_SUM;
    case MAY_NODE_PACKED:
    case MAY_NODE_BANDED:
        return MAY_RECORD_POLYNOMIAL;
    case MAY_NODE_ROOTOF:
        return MAY_RECORD_ROOT;
    case MAY_NODE_CONSTANT:
        *name = constants[x->tag];
        return MAY_RECORD_CONSTANT;
    case MAY_NODE_LIST:
        return MAY_RECORD_LIST;
    case MAY_NODE_EQUATION:
        return MAY_RECORD_EQUATION;
    MAY_CASE_CONDITIONS:
        *name = may_condition_name(x);
        return MAY_RECORD_CONDITION;
    case MAY_NODE_SERIES:
        return MAY_RECORD_SERIES;
    case MAY_NODE_TEXT:
        return MAY_RECORD_TEXT;
    case MAY_NODE_COMPLEX:
        return MAY_RECORD_COMPLEX;
    case MAY_NODE_FLOAT:
        return MAY_RECORD_FLOAT;
    case MAY_NODE_RATIONAL:
        return MAY_RECORD_RATIONAL;
    case MAY_NODE_INTEGER:
        break;
    }
    return MAY_RECORD_INTEGER;
}

may_record_kind_t may_file_describe_record(may_vector_t *operands, may_t x)
{
    const char *name = NULL;
    const may_record_kind_t kind = kind_of(&name, x);
    if (kind == MAY_RECORD_PRODUCT || kind == MAY_RECORD_RANGE) {
        return (kind == MAY_RECORD_PRODUCT ? push_factors : push_range)(operands, x) ? kind : 0;
    }
    const bool going =
        (name == NULL || push_name(operands, name)) &&
        (may_is_small(x) || may_vector_append(operands, x->count, x->child)) &&
        (kind != MAY_RECORD_SERIES || x->tag == 0 || may_vector_push(operands, MAY_SMALL(x->tag)));
    return going ? kind : 0;
}

static void write_float(may_encoder_t *out, may_t x)
{
    may_use_caches();
    mpfr_t view;
    mpz_t mantissa;
    mpz_init(mantissa);
    const int64_t exponent =
        may_is_zero(x) ? 0 : mpfr_get_z_2exp(mantissa, may_view_float(view, x));
    may_encode_natural(out, (uint64_t)may_precision_of(x));
    may_encode_integer(out, mantissa);
    may_encode_natural(out, may_file_zigzag(exponent));
    mpz_clear(mantissa);
}

void may_file_write_fields(may_encoder_t *out, may_t x)
{
    may_integer_view_t view;
    uint64_t excluded = 0;
    const char *name = NULL;
    const may_record_kind_t kind = kind_of(&name, x);
    if (kind == MAY_RECORD_INTEGER) {
        may_encode_integer(out, may_view_integer(&view, x));
    } else if (kind == MAY_RECORD_FLOAT) {
        write_float(out, x);
    } else if (kind == MAY_RECORD_TEXT) {
        may_encode_string(out, may_get_text(x));
    } else if (kind == MAY_RECORD_SYMBOL) {
        for (size_t bit = 0; bit < MAY_COUNT(exclusions); bit++) {
            excluded |= (uint64_t)((x->tag & exclusions[bit]) != 0) << bit;
        }
        may_encode_string(out, may_symbol_name(x));
        may_encode_natural(out, excluded);
    } else if (kind == MAY_RECORD_POLYNOMIAL) {
        may_file_write_terms(out, x);
    }
}

/* ---- Reading ---- */

/* Opens the function make_NAME, whose operands x are as many as the table below says. */
#define MAKER(name)                                                     \
    static may_t make_##name(__attribute__((unused)) may_decoder_t *in, \
                             __attribute__((unused)) size_t count,      \
                             __attribute__((unused)) const may_t *x)

static bool require_denominator(may_t x)
{
    return may_file_require(may_integer_p(x) && may_number_sign(x) > 0,
                            "a denominator is a positive integer");
}

/* The place of a name among these, or their count after an error. */
static size_t find_name(const char *const *names, size_t count, may_t text)
{
    const char *name = may_get_text(text);
    for (size_t i = 0; name != NULL && i < count; i++) {
        if (strcmp(names[i], name) == 0) {
            return i;
        }
    }
    may_file_require(false, "it has an unknown name");
    return count;
}

MAKER(integer)
{
    mpz_t value;
    mpz_init(value);
    const may_t integer = may_decode_integer(value, in) ? may_set_z(value) : NULL;
    mpz_clear(value);
    return integer;
}

MAKER(rational)
{
    return may_file_require(may_integer_p(x[0]), "a numerator is an integer") &&
                   require_denominator(x[1])
               ? may_number_div(x[0], x[1])
               : NULL;
}

/* Zero needs no limbs, whatever its precision. */
static may_t float_of(uint64_t precision, mpz_srcptr mantissa, int64_t exponent)
{
    may_use_caches();
    mpfr_t value;
    if (mpz_sgn(mantissa) == 0) {
        mp_limb_t unused = 0;
        mpfr_custom_init_set(value, MPFR_ZERO_KIND, 0, (mpfr_prec_t)precision, &unused);
        return may_float_result(value, false);
    }
    if (exponent < mpfr_get_emin() - (int64_t)precision ||
        exponent > mpfr_get_emax() - (int64_t)precision) {
        return may_error_set(MAY_ERROR_LIMIT, "a float is out of range");
    }
    mpfr_init2(value, (mpfr_prec_t)precision);
    mpfr_set_z_2exp(value, mantissa, exponent, MPFR_RNDN);
    const may_t result = may_float_result(value, true);
    mpfr_clear(value);
    return result;
}

MAKER(float)
{
    uint64_t precision;
    uint64_t exponent;
    mpz_t mantissa;
    mpz_init(mantissa);
    const bool read =
        may_decode_natural(&precision, in) && may_decode_integer(mantissa, in) &&
        may_decode_natural(&exponent, in) &&
        may_file_require(precision >= 1 && precision <= MAY_MAX_INTEGER_BITS &&
                             (mpz_sgn(mantissa) == 0 || mpz_sizeinbase(mantissa, 2) == precision),
                         "a float's mantissa does not have its precision");
    const may_t value = read ? float_of(precision, mantissa, may_file_unzigzag(exponent)) : NULL;
    mpz_clear(mantissa);
    return value;
}

MAKER(complex)
{
    return may_set_cx(x[0], x[1]);
}

MAKER(text)
{
    const char *text;
    size_t length;
    return may_decode_string(&text, &length, in) ? may_text(text, length) : NULL;
}

MAKER(symbol)
{
    const may_t name = make_text(in, count, x);
    uint64_t excluded;
    if (name == NULL || !may_decode_natural(&excluded, in) ||
        !may_file_require(excluded >> MAY_COUNT(exclusions) == 0, "it has an unknown assumption")) {
        return NULL;
    }
    uint32_t properties = 0;
    for (size_t bit = 0; bit < MAY_COUNT(exclusions); bit++) {
        properties |= excluded >> bit & 1 ? exclusions[bit] : 0;
    }
    /* Version 1 has symbols of the names of truths. */
    const char *text = may_get_text(name);
    const may_t named = in->posted ? may_symbol(text, strlen(text)) : may_set_str(text);
    const may_t symbol =
        named != NULL && may_is(named, MAY_NODE_TRUTH) ? may_symbol(text, strlen(text)) : named;
    return properties != 0 ? may_assume(symbol, properties) : symbol;
}

MAKER(constant)
{
    const size_t tag = find_name(constants, MAY_COUNT(constants), x[0]);
    return tag < MAY_COUNT(constants) ? may_constant((uint32_t)tag) : NULL;
}

MAKER(power)
{
    return may_pow(x[0], x[1]);
}

MAKER(product)
{
    return may_mul_all(count, x);
}

MAKER(sum)
{
    may_adder_t adder;
    may_adder_init(&adder);
    adder.failed = !may_file_require(count % 2 == 0, "a term has no coefficient");
    for (size_t i = 0; i < count && !adder.failed; i += 2) {
        adder.failed = !may_file_require(may_is_number(x[i + 1]), "a coefficient is a number");
        may_adder_push(&adder, x[i + 1], x[i]);
    }
    return may_adder_finish(&adder);
}

MAKER(polynomial)
{
    return require_denominator(x[count - 1]) ? may_file_read_terms(in, x[count - 1], count - 1, x)
                                             : NULL;
}

MAKER(function)
{
    const char *name = may_get_text(x[0]);
    if (name == NULL) {
        return NULL;
    }
    const may_function_id_t id = may_overload_of(may_find_function(name, strlen(name)), count - 1);
    if (id == MAY_FUNCTION_COUNT) {
        /* No more of the file's text than a name goes into a message. */
        return may_error_set(MAY_ERROR_FORMAT, "libmay %s has no function %.*s", may_version(),
                             (int)may_name_length(name, MAY_MIN(strlen(name), 64)), name);
    }
    return may_file_require(count - 1 == may_functions[id]->arity,
                            "a function has the wrong number of arguments")
               ? may_apply(id, x + 1)
               : NULL;
}

MAKER(call)
{
    if (!may_file_require(may_symbol_p(x[0]) && !may_has(x[0], MAY_FLAG_ASSUMED),
                          "a call starts with a plain symbol")) {
        return NULL;
    }
    return (may_is_reserved_function(may_symbol_name(x[0])) ? may_call_symbol : may_extended_call)(
        x[0], count - 1, x + 1);
}

MAKER(partial)
{
    return may_partial(x[0], x[1]);
}

MAKER(derivative)
{
    return may_diff(x[0], x[1]);
}

static bool is_in_range(may_t x, int64_t least, int64_t most)
{
    return may_is_small(x) && may_small_value(x) >= least && may_small_value(x) <= most;
}

MAKER(root)
{
    bool valid = count % 2 == 0 && is_in_range(x[0], 1, 1 << 24) &&
                 is_in_range(x[1], 0, may_small_value(x[0]));
    for (size_t i = 2; valid && i < count; i += 2) {
        valid =
            is_in_range(x[i], i > 2 ? may_small_value(x[i - 2]) + 1 : 0, may_small_value(x[0]) - 1);
    }
    return may_file_require(valid, "a root's degree, index or exponents are out of range")
               ? may_root_of_pairs(x[0], x[1], (may_pairs_t){x + 2, count / 2 - 1})
               : NULL;
}

MAKER(list)
{
    return may_list(count, x);
}

MAKER(equation)
{
    return may_equation(x[0], x[1]);
}

MAKER(unevaluated)
{
    const size_t which = find_name(binders, MAY_COUNT(binders), x[0]);
    const bool has_side = count == 5 && (x[4] == MAY_ONE || x[4] == MAY_MINUS_ONE);
    bool valid = which < MAY_COUNT(binders) &&
                 may_file_require(which == MAY_BINDER_ANTIDERIVATIVE ? count == 3
                                  : which == MAY_BINDER_LIMIT        ? count == 4 || has_side
                                                                     : count == 5,
                                  "it has the wrong operands for its name") &&
                 may_check_symbol(x[2], "its variable");
    for (size_t i = 1; valid && i < count; i++) {
        valid = may_check_operand(x[i]);
    }
    return valid ? may_binder((may_binder_t)which, count - 1, x + 1) : NULL;
}

MAKER(series)
{
    const may_t caveats = count == 5 ? x[4] : MAY_ZERO;
    return may_file_require(is_in_range(caveats, 0, MAY_SERIES_ALL_CAVEATS),
                            "a series has an unknown caveat")
               ? may_with_caveats(may_series_of(x[0], x[1], x[2], x[3]),
                                  (uint32_t)may_small_value(caveats))
               : NULL;
}

MAKER(condition)
{
    static const char *const names[] = {"false", "true", "and", "or", "<",
                                        "==",    "<=",   ">",   ">=", "!="};
    static const may_relation_t relations[] = {MAY_LESS,    MAY_EQUAL,    MAY_AT_MOST,
                                               MAY_GREATER, MAY_AT_LEAST, MAY_UNEQUAL};
    const size_t which = find_name(names, MAY_COUNT(names), x[0]);
    if (which == MAY_COUNT(names) ||
        !may_file_require(which < 2 ? count == 1 : count == 3 || (which < 4 && count > 3),
                          "a condition has the wrong number of operands")) {
        return NULL;
    }
    if (which < 2 || which >= 4) {
        return which < 2 ? may_boolean(which == 1) : may_relation(x[1], relations[which - 4], x[2]);
    }
    for (size_t i = 1; i < count; i++) {
        if (!may_check_condition(x[i])) {
            return NULL;
        }
    }
    may_connective_t connective;
    may_connective_init(&connective, which == 2 ? MAY_TAG_AND : MAY_TAG_OR);
    for (size_t i = 1; i < count; i++) {
        may_connective_push(&connective, x[i]);
    }
    return may_connective_finish(&connective);
}

MAKER(piecewise)
{
    return may_piecewise(count, x);
}

MAKER(range)
{
    bool valid = may_symbol_p(x[0]) && may_is_small(x[3]) && (uint64_t)may_small_value(x[3]) < 8;
    may_t symbol = x[0];
    for (size_t side = 0; valid && side < 2; side++) {
        valid = may_is_operand(x[1 + side]) && may_symbols(x[1 + side]) == 0;
        const uint32_t beyond = side == 0 ? MAY_GREATER : MAY_LESS;
        const bool open = valid && may_small_value(x[3]) >> side & 1;
        symbol =
            valid ? may_assume_that(
                        symbol, may_relation(symbol, beyond | (open ? 0U : MAY_EQUAL), x[1 + side]))
                  : symbol;
    }
    if (!may_file_require(valid, "a range is that of a symbol, between constants")) {
        return NULL;
    }
    return may_small_value(x[3]) & 4 ? may_index_twin(symbol, may_neg(may_inf()), may_inf())
                                     : symbol;
}

may_t may_file_make_record(may_decoder_t *in, uint64_t kind, size_t count, const may_t *operands)
{
    static const struct {
        may_t (*make)(may_decoder_t *in, size_t count, const may_t *operands);
        size_t fewest;
        size_t most;
    } makers[1 << MAY_RECORD_KIND_BITS] = {[MAY_RECORD_INTEGER] = {make_integer, 0, 0},
                                           [MAY_RECORD_RATIONAL] = {make_rational, 2, 2},
                                           [MAY_RECORD_FLOAT] = {make_float, 0, 0},
                                           [MAY_RECORD_COMPLEX] = {make_complex, 2, 2},
                                           [MAY_RECORD_TEXT] = {make_text, 0, 0},
                                           [MAY_RECORD_SYMBOL] = {make_symbol, 0, 0},
                                           [MAY_RECORD_CONSTANT] = {make_constant, 1, 1},
                                           [MAY_RECORD_POWER] = {make_power, 2, 2},
                                           [MAY_RECORD_PRODUCT] = {make_product, 0, SIZE_MAX},
                                           [MAY_RECORD_SUM] = {make_sum, 0, SIZE_MAX},
                                           [MAY_RECORD_POLYNOMIAL] = {make_polynomial, 2, SIZE_MAX},
                                           [MAY_RECORD_FUNCTION] = {make_function, 1, SIZE_MAX},
                                           [MAY_RECORD_CALL] = {make_call, 1, SIZE_MAX},
                                           [MAY_RECORD_PARTIAL] = {make_partial, 2, 2},
                                           [MAY_RECORD_DERIVATIVE] = {make_derivative, 2, 2},
                                           [MAY_RECORD_ROOT] = {make_root, 2, SIZE_MAX},
                                           [MAY_RECORD_LIST] = {make_list, 0, SIZE_MAX},
                                           [MAY_RECORD_EQUATION] = {make_equation, 2, 2},
                                           [MAY_RECORD_UNEVALUATED] = {make_unevaluated, 3, 5},
                                           [MAY_RECORD_SERIES] = {make_series, 4, 5},
                                           [MAY_RECORD_CONDITION] = {make_condition, 1, SIZE_MAX},
                                           [MAY_RECORD_PIECEWISE] = {make_piecewise, 2, SIZE_MAX},
                                           [MAY_RECORD_RANGE] = {make_range, 4, 4}};
    return may_file_require(makers[kind].make != NULL, "its kind is unknown") &&
                   may_file_require(count >= makers[kind].fewest && count <= makers[kind].most,
                                    "it has the wrong number of operands")
               ? makers[kind].make(in, count, operands)
               : NULL;
}
