/* Primes in any number, Chinese remainders, and room for Euclid's algorithm. */
#include "poly/resultant/primes.h"

#include <string.h>

enum {
    SLOT_WIDTH = 4096,  /* no two primes of a word are further apart */
    JOINED_WORDS = 8192 /* by one task */
};

/* The first ones are those of the transforms, which are kept; the search passes over their kind. */
ulong may_prime_in_slot(uint64_t slot)
{
    if (slot < MAY_MAX_PRIMES) {
        const may_prime_t *const *primes = may_primes(may_isa(), slot + 1);
        return primes != NULL ? primes[slot]->modulus : 0;
    }
    if (slot >= MAY_PRIME_GAP / SLOT_WIDTH) {
        may_error_set(MAY_ERROR_LIMIT, "the primes have run out");
        return 0;
    }
    ulong prime = (UINT64_C(1) << MAY_PRIME_BITS) - slot * SLOT_WIDTH + 3;
    while (!n_is_prime(prime)) {
        prime += 2;
    }
    return prime;
}

typedef struct {
    fmpz *integers;
    const ulong *residues;
    size_t count;
    size_t prime_count;
    fmpz_comb_t comb;
} joining_t;

static bool join_range(size_t begin, size_t end, void *data)
{
    joining_t *job = data;
    ulong *column = may_allocate(job->prime_count, sizeof *column);
    if (column == NULL) {
        return false;
    }
    may_use_caches();
    fmpz_comb_temp_t scratch;
    fmpz_comb_temp_init(scratch, job->comb);
    for (size_t i = begin; i < end; i++) {
        ulong any = 0;
        for (size_t k = 0; k < job->prime_count; k++) {
            any |= column[k] = job->residues[k * job->count + i];
        }
        if (any != 0) {
            fmpz_multi_CRT_ui(job->integers + i, column, job->comb, scratch, 1);
        }
    }
    fmpz_comb_temp_clear(scratch);
    may_free(column);
    return true;
}

bool may_join_residues(fmpz *integers, const ulong *residues, size_t count, const ulong *primes,
                       size_t prime_count)
{
    if (!may_check_scratch(8 * (double)prime_count * ((double)count + 64))) {
        return false;
    }
    joining_t job = {.residues = residues, .count = count, .prime_count = prime_count};
    job.integers = integers;
    may_use_caches();
    fmpz_comb_init(job.comb, primes, (slong)prime_count);
    const bool done = may_parallel_ranges(count, may_threshold(JOINED_WORDS, 8) / prime_count + 1,
                                          join_range, &job);
    fmpz_comb_clear(job.comb);
    return done;
}

size_t may_rows_words(size_t length, size_t parts)
{
    return 2 * parts * (length + 2 * (size_t)MAY_ROW_MARGIN);
}

void may_rows_place(may_euclid_row_t rows[2], uint64_t *block, size_t length, size_t parts)
{
    memset(block, 0, may_rows_words(length, parts) * sizeof *block);
    for (size_t side = 0; side < 2; side++) {
        rows[side] = (may_euclid_row_t){.parts = parts};
        for (size_t part = 0; part < parts; part++) {
            rows[side].words[part] = block + MAY_ROW_MARGIN;
            block += length + 2 * (size_t)MAY_ROW_MARGIN;
        }
    }
}
