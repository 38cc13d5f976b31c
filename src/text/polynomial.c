/* Printing a packed sum from its words, with no node made for a term. The text is the same as that
 * of its terms one by one. */
#include "expr/number/number.h"
#include "text/print.h"

enum {
    NAME_BYTES = 24
};

/* A short generator's text after a `*`, ready to be copied whole; or length 0. */
typedef struct {
    char text[NAME_BYTES];
    size_t length;
} name_t;

typedef struct {
    const may_packed_view_t *view;
    bool leads;
    name_t names[MAY_PACKED_GENERATORS];
} printer_t;

/* Only a generator without depth is tried, since the text of another may be huge. */
static bool find_name(name_t *name, may_t generator, const may_dialect_t *dialect)
{
    *name = (name_t){.length = 0};
    for (size_t i = 0; i < generator->count; i++) {
        if (may_child_count(generator->child[i]) > 0 || may_is(generator, MAY_NODE_PACKED)) {
            return true;
        }
    }
    may_output_t text = {.dialect = dialect};
    may_put(&text, "*");
    may_put_base(&text, generator);
    if (!text.failed && text.length < NAME_BYTES) {
        memcpy(name->text, text.bytes, text.length);
        name->length = text.length;
    }
    may_free(text.bytes);
    return !text.failed;
}

/* Writes the factors whose exponents have this sign, after something else or not. */
static inline void put_factors(may_output_t *output, const printer_t *printer,
                               const may_packed_factor_t *factors, size_t count, int64_t sign,
                               bool after)
{
    for (size_t i = 0; i < count; i++) {
        const int64_t exponent = sign * factors[i].exponent;
        const name_t *name = &printer->names[factors[i].generator];
        if (exponent < 0) {
            continue;
        }
        if (name->length == 0) {
            may_put(output, after ? "*" : "");
            may_put_base(output, printer->view->generators[factors[i].generator]);
        } else if (may_output_reserve(output, NAME_BYTES)) {
            memcpy(output->bytes + output->length, name->text + !after, NAME_BYTES - 1);
            output->length += name->length - !after;
        }
        may_put_exponent(output, (uint64_t)exponent);
        after = true;
    }
}

/* The denominator is NULL for 1. */
static inline void put_fraction_term(may_output_t *output, const printer_t *printer, size_t index,
                                     mpz_srcptr numerator, mpz_srcptr denominator)
{
    may_packed_factor_t factors[MAY_PACKED_GENERATORS];
    const size_t count = may_packed_factors(factors, printer->view, index);
    size_t below = 0;
    for (size_t i = 0; printer->view->shifted && i < count; i++) {
        below += factors[i].exponent < 0;
    }
    may_put_sign(output, mpz_sgn(numerator) < 0, printer->leads && index == 0);
    const bool shown = below == count || mpz_size(numerator) > 1 || mpz_getlimbn(numerator, 0) != 1;
    if (shown) {
        may_put_magnitude(output, numerator);
    }
    put_factors(output, printer, factors, count, 1, shown);
    below += denominator != NULL;
    if (below > 0) {
        may_put(output, below > 1 ? "/(" : "/");
        if (denominator != NULL) {
            may_put_magnitude(output, denominator);
        }
        put_factors(output, printer, factors, count, -1, denominator != NULL);
        may_put(output, below > 1 ? ")" : "");
    }
}

static void put_term(may_output_t *output, size_t index, const void *data)
{
    const printer_t *printer = data;
    may_integer_view_t views[2];
    mpz_srcptr numerator = may_poly_coefficient(&views[0], printer->view->poly, index);
    if (printer->view->denominator == MAY_ONE) {
        put_fraction_term(output, printer, index, numerator, NULL);
        return;
    }
    mpq_t fraction;
    mpq_init(fraction);
    mpq_set_num(fraction, numerator);
    mpq_set_den(fraction, may_view_integer(&views[1], printer->view->denominator));
    mpq_canonicalize(fraction);
    put_fraction_term(output, printer, index, mpq_numref(fraction),
                      mpz_cmp_ui(mpq_denref(fraction), 1) != 0 ? mpq_denref(fraction) : NULL);
    mpq_clear(fraction);
}

void may_put_polynomial(may_output_t *output, const may_packed_view_t *view, bool leads)
{
    const may_poly_t *poly = view->poly;
    printer_t printer;
    printer.view = view;
    printer.leads = leads;
    for (uint32_t v = 0; v < poly->layout.variables && !output->failed; v++) {
        output->failed = !find_name(&printer.names[v], view->generators[v], output->dialect);
    }
    const size_t words = poly->layout.words + 1 + poly->limb_count / poly->length;
    may_put_items(output, poly->length, 3 * sizeof(uint64_t) * words, put_term, &printer);
}
