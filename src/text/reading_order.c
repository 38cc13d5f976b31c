/* The order in which the terms of a sum are written. A short sum avoids a leading minus, as people
 * do: b^2 - 4*a*c, and 1 - x - x^2. A long one is looked up by its order rather than read. */
#include "expr/form/sum.h"
#include "expr/number/number.h"
#include "text/print.h"

enum {
    SHORT_TERMS = 8
};

_Static_assert((int)SHORT_TERMS < MAY_PACKED_TERMS, "the printer of packed sums need not know");

typedef struct {
    may_t pair[2];
    double degree;
    bool minus; /* it is written with one */
} term_t;

/* A complex number alone starts with its real part; as a coefficient, it stands in brackets. */
static bool has_minus(const may_t pair[2])
{
    may_t number = pair[1];
    if (may_is(number, MAY_NODE_COMPLEX)) {
        const bool imaginary = may_is_zero(number->child[0]);
        if (!imaginary && pair[0] != MAY_ONE) {
            return false;
        }
        number = number->child[imaginary];
    }
    return may_number_sign(number) < 0;
}

static bool has_plus_at(const term_t *terms, size_t count, double degree)
{
    bool found = false;
    for (size_t i = 0; i < count; i++) {
        found |= !terms[i].minus && terms[i].degree == degree;
    }
    return found;
}

/* Whether they are the powers of one base that holds a symbol. */
static bool is_univariate(const term_t *terms, size_t count)
{
    may_t base = NULL;
    for (size_t i = 0; i < count; i++) {
        may_t spare[2];
        const may_pairs_t factors = may_factors_of(terms[i].pair[0], spare);
        for (size_t j = 0; j < factors.count; j++) {
            const may_t *factor = factors.items + 2 * j;
            if ((may_symbols(factor[0]) | may_symbols(factor[1])) == 0) {
                continue;
            }
            if (base != NULL && base != factor[0]) {
                return false;
            }
            base = factor[0];
        }
    }
    return base != NULL;
}

static void move_back(term_t *terms, size_t from, size_t to)
{
    const term_t term = terms[from];
    memmove(terms + to + 1, terms + to, (from - to) * sizeof term);
    terms[to] = term;
}

static void sort_rising(term_t *terms, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        size_t place = i;
        while (place > 0 && terms[place - 1].degree > terms[i].degree) {
            place--;
        }
        move_back(terms, i, place);
    }
}

/* The first run of positive terms of one degree goes to the front. */
static void lead_with_plus(term_t *terms, size_t count)
{
    size_t first = 0;
    while (first < count && terms[first].minus) {
        first++;
    }
    for (size_t i = first;
         i < count && !terms[i].minus && (i == first || terms[i].degree == terms[0].degree); i++) {
        move_back(terms, i, i - first);
    }
}

/* Degrees rise if only the lowest can lead. A polynomial in one variable keeps them in order. */
static void avoid_minus(term_t *terms, size_t count)
{
    if (!has_plus_at(terms, count, terms[0].degree)) {
        if (has_plus_at(terms, count, terms[count - 1].degree)) {
            sort_rising(terms, count);
        } else if (is_univariate(terms, count)) {
            return;
        }
    }
    lead_with_plus(terms, count);
}

bool may_text_order_terms(may_vector_t *sorted, may_pairs_t terms, bool leads)
{
    if (!may_text_sort_collected(sorted, terms)) {
        return false;
    }
    const may_t *pairs = sorted->count > 0 ? sorted->items : terms.items;
    if (!leads || terms.count < 2 || terms.count > (sorted->count > 0 ? 2 : SHORT_TERMS) ||
        !has_minus(pairs)) {
        return true;
    }
    term_t all[SHORT_TERMS];
    for (size_t i = 0; i < terms.count; i++) {
        const may_t *pair = pairs + 2 * i;
        all[i] = (term_t){{pair[0], pair[1]}, may_term_degree(pair[0]), has_minus(pair)};
    }
    avoid_minus(all, terms.count);
    sorted->count = 0;
    bool going = true;
    for (size_t i = 0; going && i < terms.count; i++) {
        going = may_vector_append(sorted, 2, all[i].pair);
    }
    return going;
}
