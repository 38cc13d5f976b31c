/* Exact products by number-theoretic transforms modulo several primes below 2^50, in integers.
 *
 * A buffer has the 2^levels residues of one prime after another. The forward transform descends the
 * remainder tree of x^n - 1 in place, four levels at a time, and the inverse climbs it, so nothing
 * is reordered. Residues are signed and not reduced: a level adds less than p to their size.
 * Constants are in Montgomery's form, times 2^64. */

#define INLINE __attribute__((always_inline)) static
#define UNROLLED _Pragma("unroll")
#define MOST_PRIMES 6
#define VALUE_WORDS 5

/* The words of a prime's record, as in ntt.c. Six tables of 2^table_levels roots follow. */
#define MODULUS 0
#define ONE 1
#define RADIX 2
#define SCALE 3
#define GARNER 4
#define TURNS 10
#define TABLES 26

INLINE global const long *record_of(global const long *records, uint prime, uint table_levels)
{
    return records + prime * (TABLES + (6 << table_levels));
}

/* a b / 2^64 modulo p, at most |a b| / 2^64 + p / 2 in magnitude. As p is 1 modulo 2^32, its
 * inverse modulo 2^64 is 2 - p. */
INLINE long times(long a, long b, long p)
{
    return mul_hi(a, b) - mul_hi((long)((ulong)a * (ulong)b * (ulong)(2 - p)), p);
}

/* The first twiddle of each of the four levels under a block. */
INLINE void find_twiddles(long *twiddles, global const long *record, uint table_levels, uint block,
                          uint inverse)
{
    global const long *tables = record + TABLES + (3 * inverse << table_levels);
    const uint size = 1 << table_levels;
    const long p = record[MODULUS];
    twiddles[3] = times(
        times(tables[block & (size - 1)], tables[size + (block >> table_levels & (size - 1))], p),
        tables[2 * size + (block >> 2 * table_levels)], p);
    UNROLLED
    for (int level = 2; level >= 0; level--) {
        twiddles[level] = times(twiddles[level + 1], twiddles[level + 1], p);
    }
}

INLINE void descend(long *x, long first_twiddle, global const long *record, int level)
{
    const long p = record[MODULUS];
    const int span = 8 >> level;
    UNROLLED
    for (int i = 0; i < 8; i++) {
        const int block = i / span;
        const int low = i + block * span;
        const long twiddle =
            block == 0 ? first_twiddle : times(first_twiddle, record[TURNS + block], p);
        const long turned = times(x[low + span], twiddle, p);
        x[low + span] = x[low] - turned;
        x[low] += turned;
    }
}

/* Sums double, but after four levels only x[0] has more than 8p, and the caller reduces it. */
INLINE void climb(long *x, long first_twiddle, global const long *record, int level)
{
    const long p = record[MODULUS];
    const int span = 8 >> level;
    UNROLLED
    for (int i = 0; i < 8; i++) {
        const int block = i / span;
        const int low = i + block * span;
        const long twiddle =
            block == 0 ? first_twiddle : times(first_twiddle, record[TURNS + 8 + block], p);
        const long difference = x[low] - x[low + span];
        x[low] += x[low + span];
        x[low + span] = times(difference, twiddle, p);
    }
}

/* Entry e is piece e % pieces of integer e / pieces, of which `used` words count. */
kernel void find_residues(global long *restrict residues, global const long *restrict integers,
                          global const long *restrict records, ulong table_levels, ulong levels,
                          ulong primes, ulong length, ulong width, ulong used, ulong pieces,
                          ulong piece_words, ulong is_signed)
{
    const uint entry = get_global_id(0);
    if (entry >> levels != 0) {
        return;
    }
    const uint position = entry / (uint)pieces;
    const int low = (int)(entry % (uint)pieces * piece_words);
    const int high = position < length ? min(low + (int)piece_words, (int)used) : low;
    for (uint prime = 0; prime < (uint)primes; prime++) {
        global const long *record = record_of(records, prime, (uint)table_levels);
        const long p = record[MODULUS];
        long residue = 0;
        for (int k = high - 1; k >= low; k--) {
            const long word = integers[position * width + k];
            const bool carries = word < 0 && !(is_signed && k == (int)used - 1);
            residue = times(residue, record[RADIX], p) + times(word, record[ONE], p) +
                      (carries ? record[ONE] : 0);
        }
        residues[(prime << levels) + entry] = residue;
    }
}

/* `depth` levels after the first `done`, on 16 residues that lie 2^(levels - done - 4) apart. */
INLINE void run_levels(global long *residues, global const long *records, uint table_levels,
                       uint levels, uint primes, uint done, uint depth, uint inverse)
{
    const uint prime = get_global_id(0) >> (levels - 4);
    if (prime >= primes) {
        return;
    }
    const uint column = get_global_id(0) & ((1 << (levels - 4)) - 1);
    const uint apart = levels - done - 4;
    const uint block = column >> apart;
    global const long *record = record_of(records, prime, table_levels);
    residues += (prime << levels) + (block << 4 << apart) + (column & ((1 << apart) - 1));
    long x[16];
    UNROLLED
    for (uint i = 0; i < 16; i++) {
        x[i] = residues[i << apart];
    }
    long twiddles[4];
    find_twiddles(twiddles, record, table_levels, block, inverse);
    UNROLLED
    for (int step = 0; step < 4; step++) {
        if (!inverse && step < depth) {
            descend(x, twiddles[step], record, step);
        } else if (inverse && 3 - step < depth) {
            climb(x, twiddles[3 - step], record, 3 - step);
        }
    }
    x[0] = inverse ? times(x[0], record[ONE], record[MODULUS]) : x[0];
    UNROLLED
    for (uint i = 0; i < 16; i++) {
        residues[i << apart] = x[i];
    }
}

kernel void forward(global long *restrict residues, global const long *restrict records,
                    ulong table_levels, ulong levels, ulong primes, ulong done, ulong depth)
{
    run_levels(residues, records, table_levels, levels, primes, done, depth, 0);
}

kernel void backward(global long *restrict residues, global const long *restrict records,
                     ulong table_levels, ulong levels, ulong primes, ulong done, ulong depth)
{
    run_levels(residues, records, table_levels, levels, primes, done, depth, 1);
}

/* The last four levels of both operands, their product, and the first four levels back. */
kernel void multiply_leaves(global long2 *a, global const long2 *b,
                            global const long *restrict records, ulong table_levels, ulong levels,
                            ulong primes)
{
    const uint id = get_global_id(0);
    const uint prime = id >> (levels - 4);
    if (prime >= primes) {
        return;
    }
    const uint block = id & ((1 << (levels - 4)) - 1);
    global const long *record = record_of(records, prime, (uint)table_levels);
    long x[16];
    long y[16];
    UNROLLED
    for (uint i = 0; i < 8; i++) {
        const long2 from_a = a[8 * id + i];
        const long2 from_b = b[8 * id + i];
        x[2 * i] = from_a.x;
        x[2 * i + 1] = from_a.y;
        y[2 * i] = from_b.x;
        y[2 * i + 1] = from_b.y;
    }
    long twiddles[4];
    find_twiddles(twiddles, record, (uint)table_levels, block, 0);
    UNROLLED
    for (int level = 0; level < 4; level++) {
        descend(x, twiddles[level], record, level);
        descend(y, twiddles[level], record, level);
    }
    UNROLLED
    for (uint i = 0; i < 16; i++) {
        x[i] = times(x[i], y[i], record[MODULUS]);
    }
    find_twiddles(twiddles, record, (uint)table_levels, block, 1);
    UNROLLED
    for (int level = 3; level >= 0; level--) {
        climb(x, twiddles[level], record, level);
    }
    x[0] = times(x[0], record[ONE], record[MODULUS]);
    UNROLLED
    for (uint i = 0; i < 8; i++) {
        a[8 * id + i] = (long2)(x[2 * i], x[2 * i + 1]);
    }
}

/* (high 2^64 + low) modulo a divisor that has its top bit set, for high below it, by the method of
 * Moller and Granlund. The reciprocal is (2^128 - 1) / divisor - 2^64. */
INLINE ulong remainder_of(ulong high, ulong low, ulong divisor, ulong reciprocal)
{
    const ulong fraction = reciprocal * high + low;
    const ulong quotient = mul_hi(reciprocal, high) + high + (fraction < low) + 1;
    ulong rest = low - quotient * divisor;
    rest += rest > fraction ? divisor : 0;
    return rest >= divisor ? rest - divisor : rest;
}

/* Chinese remaindering by Garner's digits. Each is below 0.501 p in magnitude, so their sum is the
 * integer itself, sign and all, if that is below a quarter of the primes' product. It is written in
 * `width` words, or else reduced by the modulus, of which the divisor is a multiple. */
kernel void combine(global ulong *restrict out, global const long *restrict residues,
                    global const long *restrict records, ulong table_levels, ulong levels,
                    ulong primes, ulong count, ulong width, ulong modulus, ulong divisor,
                    ulong reciprocal)
{
    const uint entry = get_global_id(0);
    if (entry >= count) {
        return;
    }
    long digits[MOST_PRIMES];
    UNROLLED
    for (uint i = 0; i < MOST_PRIMES; i++) {
        digits[i] = 0;
        if (i < primes) {
            global const long *record = record_of(records, i, (uint)table_levels);
            const long p = record[MODULUS];
            long sum = times(residues[(i << levels) + entry], record[SCALE], p);
            UNROLLED
            for (uint j = 0; j < MOST_PRIMES; j++) {
                sum += j < i ? times(digits[j], record[GARNER + j], p) : 0;
            }
            digits[i] = times(sum, record[ONE], p);
        }
    }
    ulong value[VALUE_WORDS] = {0};
    UNROLLED
    for (int i = MOST_PRIMES - 1; i >= 0; i--) {
        if (i < primes) {
            const ulong p = record_of(records, i, (uint)table_levels)[MODULUS];
            long carry = digits[i];
            UNROLLED
            for (uint k = 0; k < VALUE_WORDS; k++) {
                const ulong low = value[k] * p;
                const ulong sum = low + (ulong)carry;
                carry = (long)mul_hi(value[k], p) + (sum < low) + (carry >> 63);
                value[k] = sum;
            }
        }
    }
    if (modulus != 0) {
        const ulong upper = remainder_of(value[2], value[1], divisor, reciprocal);
        out[entry] = remainder_of(upper, value[0], divisor, reciprocal) % modulus;
        return;
    }
    out += entry * width;
    UNROLLED
    for (uint k = 0; k < VALUE_WORDS; k++) {
        if (k < width) {
            out[k] = value[k];
        }
    }
    for (uint k = VALUE_WORDS; k < width; k++) {
        out[k] = (long)value[VALUE_WORDS - 1] >> 63;
    }
}

/* Adds up each integer's pieces, which lie two words apart. */
kernel void add_pieces(global ulong *restrict out, global const ulong *restrict values, ulong count,
                       ulong pieces, ulong width)
{
    const size_t position = get_global_id(0);
    if (position >= count) {
        return;
    }
    out += position * width;
    values += position * pieces * VALUE_WORDS;
    ulong sum[VALUE_WORDS] = {0};
    for (uint piece = 0; 2 * piece < width; piece++) {
        ulong carry = 0;
        UNROLLED
        for (uint k = 0; k < VALUE_WORDS; k++) {
            const ulong word = piece < pieces ? values[piece * VALUE_WORDS + k] : 0;
            const ulong partial = sum[k] + word;
            sum[k] = partial + carry;
            carry = partial < word || sum[k] < carry;
        }
        out[2 * piece] = sum[0];
        if (2 * piece + 1 < width) {
            out[2 * piece + 1] = sum[1];
        }
        const ulong sign = (long)sum[VALUE_WORDS - 1] >> 63;
        UNROLLED
        for (uint k = 0; k < VALUE_WORDS; k++) {
            sum[k] = k + 2 < VALUE_WORDS ? sum[k + 2] : sign;
        }
    }
}
