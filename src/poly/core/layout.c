/* The layout of exponent words, and packing into it. */
#include "poly/core/terms.h"

may_layout_t may_layout_for(uint32_t variables, uint64_t degree)
{
    const uint32_t most_per_word = 64 / may_bit_length(degree | 1);
    if (variables < most_per_word) {
        return (may_layout_t){variables, 1, 64 / (variables + 1), variables + 1};
    }
    const uint32_t words = variables / most_per_word + 1;
    const uint32_t per_word = variables / words + 1;
    return (may_layout_t){variables, words, 64 / per_word, per_word};
}

void may_layout_pack(may_layout_t layout, uint64_t *term, const uint64_t *exponents)
{
    uint64_t degree = 0;
    uint32_t variable = 0;
    for (uint32_t word = 0; word < layout.words; word++) {
        uint64_t fields = 0;
        for (uint32_t slot = word == 0; slot < layout.per_word && variable < layout.variables;
             slot++) {
            degree += exponents[variable];
            fields |= exponents[variable++] << (64 - (slot + 1) * layout.bits);
        }
        term[word] = fields;
    }
    term[0] |= degree << (64 - layout.bits);
}

void may_layout_unpack(may_layout_t layout, uint64_t *exponents, const uint64_t *term)
{
    uint32_t variable = 0;
    for (uint32_t word = 0; word < layout.words; word++) {
        for (uint32_t slot = word == 0; slot < layout.per_word && variable < layout.variables;
             slot++) {
            exponents[variable++] = term[word] << slot * layout.bits >> (64 - layout.bits);
        }
    }
}

bool may_check_degree(may_u128 degree)
{
    return degree < MAY_POLY_DEGREE_LIMIT ||
           MAY_FAIL(MAY_ERROR_LIMIT, "the degree of a polynomial must stay below 2^62");
}
