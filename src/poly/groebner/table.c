/* The growth of a table of monomials. At most a quarter of its slots are taken. */
#include "poly/groebner/table.h"

bool may_gb_table_reserve(may_gb_table_t *table, size_t count, size_t words)
{
    if (count <= table->capacity) {
        return true;
    }
    if (count > 1 << 30) {
        return MAY_FAIL(MAY_ERROR_LIMIT, "a step to a Groebner basis has at most 2^30 monomials");
    }
    const uint32_t bits = may_bit_length(MAY_MAX(count, 16) - 1);
    may_gb_table_t wider = {.monomials = may_allocate((size_t)1 << bits, 8 * words),
                            .slots = may_allocate_zeroed((size_t)4 << bits, sizeof *wider.slots),
                            .shift = 62 - bits,
                            .capacity = 1U << bits};
    uint64_t *one = may_allocate_zeroed(words, sizeof *one);
    bool going = wider.monomials != NULL && wider.slots != NULL && one != NULL;
    for (size_t i = 0; going && i < table->count; i++) {
        may_gb_table_enter(&wider, table->monomials + i * words, one, words);
        going = i % 4096 != 0 || may_poll();
    }
    may_free(one);
    may_gb_table_clear(going ? table : &wider);
    if (going) {
        *table = wider;
    }
    return going;
}

void may_gb_table_clear(may_gb_table_t *table)
{
    may_free(table->monomials);
    may_free(table->slots);
    *table = (may_gb_table_t){.monomials = NULL};
}

uint32_t may_gb_table_fill(may_gb_table_t *table, size_t slot, const uint64_t *a, const uint64_t *b,
                           size_t words)
{
    uint32_t number = atomic_load(&table->count);
    while (number < table->capacity &&
           !atomic_compare_exchange_weak(&table->count, &number, number + 1)) {
    }
    if (number < table->capacity) {
        may_monomial_add(table->monomials + number * words, a, b, words);
    } else {
        number = MAY_GB_NONE;
    }
    atomic_store_explicit(table->slots + slot, number + 1, memory_order_release);
    return number;
}
