/* Exponents as the digits of codes. */
#include "poly/modular/grading.h"

/* Counts the codes, and fills their rows if there are any. */
static size_t lay_out(const may_coding_t *coding, uint32_t bits)
{
    size_t count = 0;
    uint64_t radix = UINT64_MAX;
    for (uint32_t v = 0; v < coding->variables; v++) {
        if (v == coding->pivot || coding->spans[v] == 1) {
            continue;
        }
        if (coding->spans[v] >> bits != 0) {
            return SIZE_MAX;
        }
        if ((may_u128)radix * coding->spans[v] >> bits != 0) {
            radix = 1;
            count++;
        }
        if (coding->radixes != NULL) {
            coding->radixes[(count - 1) * coding->variables + v] = radix;
        }
        radix *= coding->spans[v];
    }
    return count;
}

bool may_coding_init(may_coding_t *coding, uint32_t variables, const uint64_t *weights,
                     const uint64_t *spans, uint32_t bits)
{
    *coding = (may_coding_t){variables, weights, spans, .pivot = UINT32_MAX};
    for (uint32_t v = 0; v < variables; v++) {
        if (weights[v] != 0 && (coding->pivot == UINT32_MAX || spans[v] > spans[coding->pivot])) {
            coding->pivot = v;
        }
    }
    coding->count = lay_out(coding, bits);
    if (coding->count == SIZE_MAX) {
        return true;
    }
    coding->radixes = may_allocate_zeroed(coding->count * variables + 1, sizeof *coding->radixes);
    return coding->radixes != NULL && lay_out(coding, bits) == coding->count;
}

void may_coding_clear(may_coding_t *coding)
{
    may_free(coding->radixes);
}

bool may_coding_read(uint64_t *exponents, const may_coding_t *coding, const uint64_t *codes,
                     int64_t weight)
{
    const uint64_t *row = coding->radixes;
    uint64_t rest = 0;
    size_t next = 0;
    for (uint32_t v = 0; v < coding->variables; v++) {
        exponents[v] = 0;
        if (v == coding->pivot || coding->spans[v] == 1) {
            continue;
        }
        if (next == 0 || row[v] == 0) {
            if (rest != 0) {
                return false;
            }
            row = coding->radixes + next * coding->variables;
            rest = codes[next++];
        }
        exponents[v] = rest % coding->spans[v];
        rest /= coding->spans[v];
    }
    const int64_t left =
        weight - (int64_t)may_form_of(coding->weights, exponents, coding->variables);
    const int64_t step = (int64_t)coding->weights[coding->pivot];
    exponents[coding->pivot] = (uint64_t)(left / step);
    return rest == 0 && left % step == 0 && exponents[coding->pivot] < coding->spans[coding->pivot];
}
