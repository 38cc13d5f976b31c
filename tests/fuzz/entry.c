/* libFuzzer's way in. MAY_FUZZ_TARGET in the environment is "loader" or "foreign", or else means
 * the parser.
 *
 * Most changes of bytes leave a script with a syntax error. So half of the parser's mutations put
 * an operand of one input in the place of another's, which reaches the commands with odd arguments.
 */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "fuzz/targets.h"

int LLVMFuzzerInitialize(const int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t length, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t room, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *host, size_t host_length, const uint8_t *donor,
                                 size_t donor_length, uint8_t *out, size_t room, unsigned seed);

static void (*target)(const uint8_t *, size_t);

int LLVMFuzzerInitialize(const int *count, char ***arguments)
{
    (void)count, (void)arguments;
    const char *name = getenv("MAY_FUZZ_TARGET");
    target = name != NULL && strcmp(name, "loader") == 0 ? fuzz_loader : fuzz_parser;
    target = name != NULL && strcmp(name, "foreign") == 0 ? fuzz_foreign : target;
    may_kernel_worker(1, 0);
    may_kernel_device("cpu");
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    target(bytes, length);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t room, unsigned seed)
{
    (void)seed;
    return LLVMFuzzerMutate(bytes, length, room);
}

static bool in_word(uint8_t byte)
{
    return isalnum(byte) || byte == '_' || byte == '.';
}

static bool opens(uint8_t byte)
{
    return byte == '(' || byte == '[';
}

/* The first word, call or bracket that ends after *start; returns its end. */
static size_t find_operand(size_t *start, const uint8_t *text, size_t length)
{
    while (*start < length && !in_word(text[*start]) && !opens(text[*start])) {
        ++*start;
    }
    while (*start > 0 && in_word(text[*start - 1])) {
        --*start;
    }
    size_t end = *start;
    while (end < length && in_word(text[end])) {
        end++;
    }
    for (int depth = 0; end < length && (depth > 0 || opens(text[end])); end++) {
        depth += opens(text[end]) - (text[end] == ')' || text[end] == ']');
    }
    return end;
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *host, size_t host_length, const uint8_t *donor,
                                 size_t donor_length, uint8_t *out, size_t room, unsigned seed)
{
    const uint64_t random = may_hash_mix(0, seed);
    size_t cut = (uint32_t)random % (host_length + 1);
    size_t from = (random >> 32) % (donor_length + 1);
    const size_t resumed = find_operand(&cut, host, host_length);
    const size_t taken = find_operand(&from, donor, donor_length) - from;
    const size_t length = cut + taken + (host_length - resumed);
    if (target == fuzz_loader || taken == 0 || cut == resumed || length > room) {
        return 0;
    }
    memcpy(out, host, cut);
    memcpy(out + cut, donor + from, taken);
    memcpy(out + cut + taken, host + resumed, host_length - resumed);
    return length;
}
