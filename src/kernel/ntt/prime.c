/* Finds the primes by Proth's theorem, and keeps their constants. */
#include <math.h>

#include "kernel/ntt/vector.h"
#include "runtime/thread.h"

/* log2(2^50 - MAY_PRIME_GAP) is 49.966. */
#define BITS_PER_PRIME 49.96

/* An entry is written under the lock, before the release of a count that includes it. */
static may_prime_t *tables[MAY_ISA_COUNT][MAY_MAX_PRIMES];
static atomic_size_t counts[MAY_ISA_COUNT];

uint64_t may_mod_power(uint64_t base, uint64_t exponent, const may_prime_t *prime)
{
    uint64_t result = 1;
    for (; exponent != 0; exponent >>= 1) {
        if (exponent & 1) {
            result = may_mod_mul(result, base, prime);
        }
        base = may_mod_mul(base, base, prime);
    }
    return result;
}

/* Euclid's algorithm; the cofactors alternate in sign, and stay below the modulus. */
uint64_t may_mod_inverse(uint64_t a, const may_prime_t *prime)
{
    int64_t cofactors[] = {0, 1};
    for (uint64_t b = prime->modulus; a > 1;) {
        const uint64_t quotient = b / a;
        const uint64_t rest = b % a;
        const int64_t next = cofactors[0] - (int64_t)quotient * cofactors[1];
        cofactors[0] = cofactors[1];
        cofactors[1] = next;
        b = a;
        a = rest;
    }
    return (uint64_t)cofactors[1] + (cofactors[1] < 0 ? prime->modulus : 0);
}

/* Montgomery's way, with one inversion. */
void may_mod_invert_all(uint64_t *out, const uint64_t *values, size_t count,
                        const may_prime_t *prime)
{
    uint64_t product = 1;
    for (size_t i = 0; i < count; i++) {
        out[i] = product;
        product = may_mod_mul(product, values[i], prime);
    }
    uint64_t inverse = may_mod_inverse(product, prime);
    for (size_t i = count; i-- > 0;) {
        out[i] = may_mod_mul(out[i], inverse, prime);
        inverse = may_mod_mul(inverse, values[i], prime);
    }
}

uint64_t may_mod_root(const may_roots_t *roots, uint64_t index, unsigned shift,
                      const may_prime_t *prime)
{
    uint64_t root = 1;
    for (; index != 0; index &= index - 1) {
        root = may_mod_mul(root, roots->generator[shift + (unsigned)__builtin_ctzll(index)], prime);
    }
    return root;
}

/* A number whose power (p - 1) / 2 is -1: it proves p prime, since c < 2^32, and it is not a
 * square. 0 if Euler's criterion shows p composite, or if no small number decides. */
static uint64_t find_witness(const may_prime_t *candidate)
{
    for (uint64_t base = 3; base < 100; base += 2) {
        const uint64_t sign = may_mod_power(base, candidate->modulus / 2, candidate);
        if (sign != 1) {
            return sign == candidate->modulus - 1 ? base : 0;
        }
    }
    return 0;
}

static void set_roots(may_roots_t *roots, uint64_t primitive, const may_prime_t *prime)
{
    for (size_t j = MAY_PRIME_ORDER; j-- > 0;) {
        roots->generator[j] = primitive;
        primitive = may_mod_mul(primitive, primitive, prime);
    }
    for (size_t i = 0; i < MAY_MAX_LANES; i++) {
        roots->first[i] = may_mod_root(roots, i, 0, prime);
        roots->first_even[i] = may_mod_root(roots, i, 1, prime);
    }
}

void may_prime_init(may_prime_t *prime, uint64_t modulus)
{
    prime->modulus = modulus;
    prime->shift = 62 - (uint32_t)__builtin_clzll(modulus);
    prime->reciprocal = (uint64_t)(((may_u128)1 << (64 + prime->shift)) / modulus);
    /* Each of Newton's steps doubles the bits that are right, from 3. */
    uint64_t inverse = modulus;
    for (size_t step = 0; step < 5; step++) {
        inverse *= 2 - modulus * inverse;
    }
    prime->inverse = inverse % (UINT64_C(1) << 52);
    prime->radix = (UINT64_C(1) << 52) % modulus;
    prime->radix_divided = (uint64_t)(((may_u128)prime->radix << 52) / modulus);
}

static void find_prime_below(may_prime_t *prime, uint64_t above)
{
    uint64_t witness = 0;
    for (prime->modulus = above; witness == 0; witness = find_witness(prime)) {
        may_prime_init(prime, prime->modulus - (UINT64_C(1) << MAY_PRIME_ORDER));
    }
    const uint64_t modulus = prime->modulus;
    const uint64_t primitive = may_mod_power(witness, modulus >> MAY_PRIME_ORDER, prime);
    set_roots(&prime->roots[0], primitive, prime);
    set_roots(&prime->roots[1], may_mod_power(primitive, modulus - 2, prime), prime);
}

static void set_weights(may_prime_t *prime, may_isa_t isa, size_t index)
{
    uint64_t product = 1;
    for (size_t j = 0; j < index; j++) {
        prime->garner[j] = may_mod_sub(0, product, prime);
        product = may_mod_mul(product, tables[isa][j]->modulus, prime);
    }
    prime->garner_scale = may_mod_power(product, prime->modulus - 2, prime);
    for (size_t j = 0; j < index; j++) {
        prime->garner[j] = may_mod_mul(prime->garner[j], prime->garner_scale, prime);
    }
    const uint64_t base = (UINT64_C(1) << MAY_PRIME_BITS) - prime->modulus;
    prime->powers[0] = 1;
    for (size_t j = 1; j < MAY_MAX_PRIMES; j++) {
        prime->powers[j] = may_mod_mul(prime->powers[j - 1], base, prime);
    }
    may_vector_kernels(isa)->make_weights(prime->garner, MAY_MAX_PRIMES, prime);
    may_vector_kernels(isa)->make_weights(prime->powers, MAY_MAX_PRIMES, prime);
}

static void free_tables(void)
{
    for (size_t isa = 0; isa < MAY_ISA_COUNT; isa++) {
        for (size_t index = atomic_exchange(&counts[isa], 0); index-- > 0;) {
            may_free(tables[isa][index]);
        }
    }
}

static bool extend_table(may_isa_t isa, size_t count)
{
    for (size_t index = atomic_load(&counts[isa]); index < count; index++) {
        may_prime_t *prime = may_allocate_zeroed(1, sizeof *prime);
        if (prime == NULL) {
            return false;
        }
        find_prime_below(prime, index == 0 ? (UINT64_C(1) << MAY_PRIME_BITS) + 1
                                           : tables[isa][index - 1]->modulus);
        set_weights(prime, isa, index);
        tables[isa][index] = prime;
        atomic_store_explicit(&counts[isa], index + 1, memory_order_release);
    }
    return true;
}

const may_prime_t *const *may_primes(may_isa_t isa, size_t count)
{
    bool ready = atomic_load_explicit(&counts[isa], memory_order_acquire) >= count;
    if (!ready) {
        may_at_kernel_end(free_tables);
        may_lock_tables();
        ready = extend_table(isa, count);
        may_unlock_tables();
    }
    return ready ? (const may_prime_t *const *)tables[isa] : NULL;
}

/* One bit more holds the sign. The slack in BITS_PER_PRIME covers the rounding of the logarithm,
 * and keeps the top mixed-radix digit of the sum away from p / 2. */
size_t may_primes_needed(uint64_t bits, uint64_t summands)
{
    return (size_t)(((double)bits + log2((double)summands) + 1) / BITS_PER_PRIME) + 1;
}
