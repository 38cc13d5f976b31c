/* The order in which a collected sum is read: by falling powers of its variables.
 *
 * A value does not remember the command that made it, so the variables are told from its shape.
 * They are the factors that stand beside sums, as x does in x^2*(a + b). Without those, a variable
 * has several positive exponents, each in one term only, and not only numbers for coefficients. Of
 * several such, the letters s to z go first, and then the one with the most exponents. If two terms
 * have the same monomial in the variables, the sum is not collected, and keeps its order. */
#include "expr/form/sum.h"
#include "expr/number/number.h"
#include "text/print.h"

enum {
    MOST_VARIABLES = 16
};

typedef struct {
    size_t count;
    may_t bases[MOST_VARIABLES]; /* rising */
} variables_t;

/* ---- Factors beside sums ---- */

/* The sum in a term that is one times powers of what holds symbols; or else NULL. */
static may_t sum_in_term(const may_t term[2])
{
    may_t sum = NULL;
    for (size_t i = 0;
         term[1] == MAY_ONE && may_is(term[0], MAY_NODE_MONOMIAL) && i < term[0]->count; i += 2) {
        const may_t *factor = term[0]->child + i;
        const bool coefficient = may_is_sum(factor[0]) && factor[1] == MAY_ONE && sum == NULL;
        if (!coefficient &&
            (may_is_sum(factor[0]) || (may_symbols(factor[0]) | may_symbols(factor[1])) == 0)) {
            return NULL;
        }
        sum = coefficient ? factor[0] : sum;
    }
    return sum;
}

static bool add_variable(variables_t *variables, may_t base)
{
    size_t place = 0;
    while (place < variables->count && may_order(variables->bases[place], base) < 0) {
        place++;
    }
    if (place < variables->count && variables->bases[place] == base) {
        return true;
    }
    if (variables->count == MOST_VARIABLES) {
        return false;
    }
    memmove(variables->bases + place + 1, variables->bases + place,
            (variables->count++ - place) * sizeof(may_t));
    variables->bases[place] = base;
    return true;
}

static bool has_base(may_t sum, may_t base)
{
    const bool packed = may_is(sum, MAY_NODE_PACKED);
    for (size_t i = 0; i < sum->count - packed; i += packed ? 1 : 2) {
        if (may_exponent_in(sum->child[i], base) != MAY_ZERO) {
            return true;
        }
    }
    return false;
}

static bool find_beside_sums(variables_t *variables, may_pairs_t terms)
{
    for (const may_t *term = terms.items; term < terms.items + 2 * terms.count; term += 2) {
        const may_t sum = sum_in_term(term);
        for (size_t i = 0; sum != NULL && i < term[0]->count; i += 2) {
            const may_t base = term[0]->child[i];
            if (base != sum && (has_base(sum, base) || !add_variable(variables, base))) {
                return false;
            }
        }
    }
    return variables->count > 0;
}

/* ---- A base with each exponent once ---- */

/* A set of exponents, modulo 62, and two flags. */
#define RULED_OUT (UINT64_C(1) << 63)
#define HAS_COFACTOR (UINT64_C(1) << 62)

static uint64_t with_exponent(uint64_t set, int64_t exponent, size_t factors)
{
    const uint64_t bit = exponent > 0 ? UINT64_C(1) << exponent % 62 : RULED_OUT;
    return set | (set & bit ? RULED_OUT : bit) | (factors > 1 ? HAS_COFACTOR : 0);
}

static int distinct_exponents(uint64_t set)
{
    return set & HAS_COFACTOR && !(set & RULED_OUT) ? __builtin_popcountll(set) - 1 : 0;
}

static bool is_customary(may_t base)
{
    const char *name = may_symbol_p(base) ? may_symbol_name(base) : "";
    return name[0] >= 's' && name[0] <= 'z' && name[1] == '\0';
}

static bool is_inside_sum(may_t base, may_pairs_t terms)
{
    for (const may_t *term = terms.items; term < terms.items + 2 * terms.count; term += 2) {
        for (size_t i = 0; may_is(*term, MAY_NODE_MONOMIAL) && i < (*term)->count; i += 2) {
            if (may_is_sum((*term)->child[i]) && has_base((*term)->child[i], base)) {
                return true;
            }
        }
    }
    return false;
}

/* False after an error. */
static bool find_lone_base(variables_t *variables, may_pairs_t terms)
{
    may_map_t sets;
    may_map_init(&sets);
    bool going = true;
    for (size_t t = 0; going && t < terms.count; t++) {
        may_t spare[2];
        const may_pairs_t factors = may_factors_of(terms.items[2 * t], spare);
        for (const may_t *factor = factors.items;
             going && factor < factors.items + 2 * factors.count; factor += 2) {
            if (may_is_small(factor[1]) && may_symbols(factor[0]) != 0 && !may_is_sum(factor[0])) {
                may_entry_t *entry = may_map_enter(&sets, factor[0]);
                going = entry != NULL;
                if (going) {
                    entry->value =
                        with_exponent(entry->value, may_small_value(factor[1]), factors.count);
                }
            }
        }
    }
    int best = 0;
    variables->count = 0;
    for (size_t i = 0; going && sets.count > 1 && i < sets.capacity; i++) {
        const may_t base = sets.entries[i].key;
        const int powers = base != NULL ? distinct_exponents(sets.entries[i].value) : 0;
        if (powers < 2 || is_inside_sum(base, terms)) {
            continue;
        }
        const int rank = powers + (is_customary(base) ? 64 : 0);
        if (rank >= best) {
            variables->count = rank > best;
            variables->bases[0] = base;
            best = rank;
        }
    }
    may_map_clear(&sets);
    return going;
}

void may_text_survey_exponents(uint64_t *sets, const may_packed_view_t *view)
{
    const uint32_t count = view->poly->layout.variables;
    memset(sets, 0, count * sizeof *sets);
    uint32_t repeated = 0;
    for (size_t i = 0; i < view->poly->length && repeated < count; i++) {
        may_packed_factor_t factors[MAY_PACKED_GENERATORS];
        const size_t used = may_packed_factors(factors, view, i);
        for (size_t j = 0; j < used; j++) {
            uint64_t *set = &sets[factors[j].generator];
            const bool open = !(*set & RULED_OUT);
            *set = with_exponent(*set, factors[j].exponent, used);
            repeated += open && *set & RULED_OUT;
        }
    }
}

uint64_t may_text_join_exponents(uint64_t a, uint64_t b)
{
    return a | b | (a & b & ~HAS_COFACTOR ? RULED_OUT : 0);
}

bool may_text_exponents_seem_collected(const uint64_t *sets, size_t count, const may_t *generators,
                                       const int64_t *offsets)
{
    bool seems = false;
    for (size_t v = 0; !seems && v < count; v++) {
        seems = (may_is_sum(generators[v]) && offsets[v] == 0) || distinct_exponents(sets[v]) > 1;
    }
    return seems;
}

bool may_text_seems_collected(const may_packed_view_t *view)
{
    uint64_t sets[MAY_PACKED_GENERATORS];
    may_text_survey_exponents(sets, view);
    return may_text_exponents_seem_collected(sets, view->poly->layout.variables, view->generators,
                                             view->offsets);
}

/* ---- Sorting ---- */

/* Minus the total degree, and minus each exponent; exp(2*x) counts as exp(x)^2. */
static may_t key_of(may_t monomial, const variables_t *variables)
{
    may_t key[MOST_VARIABLES + 1] = {MAY_ZERO};
    for (size_t v = 0; v < variables->count; v++) {
        const may_t exponent = may_exponent_in(monomial, variables->bases[v]);
        key[v + 1] = may_number_neg(may_real_part(may_coefficient_of(exponent)));
        key[0] = may_number_add(key[0], key[v + 1]);
    }
    return may_list(variables->count + 1, key);
}

/* False after an error. */
static bool sort_by(may_vector_t *sorted, may_pairs_t terms, const variables_t *variables)
{
    const may_t rest = key_of(MAY_ONE, variables);
    may_vector_t keys;
    may_vector_init(&keys);
    bool going = rest != NULL;
    for (size_t t = 0; going && t < terms.count; t++) {
        going = may_vector_push_pair(&keys, key_of(terms.items[2 * t], variables), MAY_SMALL(t));
    }
    going = going && may_sort_pairs(keys.items, keys.count / 2, may_order);
    bool distinct = true;
    for (size_t i = 2; i < keys.count; i += 2) {
        distinct = distinct && (keys.items[i] != keys.items[i - 2] || keys.items[i] == rest);
    }
    for (size_t i = 1; going && distinct && i < keys.count; i += 2) {
        going = may_vector_append(sorted, 2, terms.items + 2 * may_small_value(keys.items[i]));
    }
    may_vector_clear(&keys);
    return going;
}

bool may_text_sort_collected(may_vector_t *sorted, may_pairs_t terms)
{
    variables_t variables = {0};
    if (find_beside_sums(&variables, terms) && !sort_by(sorted, terms, &variables)) {
        return false;
    }
    return sorted->count > 0 || terms.count < 3 ||
           (find_lone_base(&variables, terms) &&
            (variables.count == 0 || sort_by(sorted, terms, &variables)));
}
