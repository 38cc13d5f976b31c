/* A set of monomials, which numbers them as they come. Several threads may enter some at once. */
#ifndef MAY_POLY_GROEBNER_TABLE_H
#define MAY_POLY_GROEBNER_TABLE_H

#include "poly/groebner/ring.h"

#define MAY_GB_NONE UINT32_MAX

/* It starts zeroed, and so without room. */
typedef struct { /* NOLINT(clang-analyzer-optin.performance.Padding): the count has its own line */
    uint64_t *monomials;
    _Atomic uint32_t *slots; /* 0 if free, MAY_GB_NONE while one is filled, or a number plus 1 */
    uint32_t shift;
    uint32_t capacity;
    _Alignas(64) _Atomic uint32_t count;
} may_gb_table_t;

/* Makes room for so many monomials in all, on one thread. */
bool may_gb_table_reserve(may_gb_table_t *table, size_t count, size_t words);
void may_gb_table_clear(may_gb_table_t *table);

/* Fills a slot that the caller has taken. */
uint32_t may_gb_table_fill(may_gb_table_t *table, size_t slot, const uint64_t *a, const uint64_t *b,
                           size_t words);

/* The number of the product a b, or MAY_GB_NONE if it is new and there is no room. */
MAY_SPECIALISED uint32_t may_gb_table_enter(may_gb_table_t *table, const uint64_t *a,
                                            const uint64_t *b, size_t words)
{
    uint64_t hash = 0;
    for (size_t word = 0; word < words; word++) {
        hash += a[word] + b[word];
        hash = (hash ^ hash >> 29) * 0x9e3779b97f4a7c15U;
    }
    for (size_t slot = hash >> table->shift;;) {
        uint32_t entry = atomic_load_explicit(table->slots + slot, memory_order_acquire);
        if (MAY_LIKELY(entry - 1 < MAY_GB_NONE - 1)) {
            const uint64_t *found = table->monomials + (entry - 1) * words;
            uint64_t differences = 0;
            for (size_t word = 0; word < words; word++) {
                differences |= found[word] ^ (a[word] + b[word]);
            }
            if (MAY_LIKELY(differences == 0)) {
                return entry - 1;
            }
            slot = (slot + 1) & UINT64_MAX >> table->shift;
        } else if (entry == 0 &&
                   atomic_compare_exchange_weak(table->slots + slot, &entry, MAY_GB_NONE)) {
            return may_gb_table_fill(table, slot, a, b, words);
        }
    }
}

#endif
