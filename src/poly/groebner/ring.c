/* Monomials, and the containers of the room. */
#include "poly/groebner/ring.h"

#include "poly/core/fmpz.h"

static bool opens_block(may_gb_setting_t setting, uint32_t variable)
{
    return variable == 0 || (setting.opens != NULL && setting.opens[variable]);
}

bool may_gb_ring_init(may_gb_ring_t *ring, may_gb_setting_t setting, uint64_t degree)
{
    uint32_t count = setting.variables;
    for (uint32_t v = 0; v < setting.variables; v++) {
        count += opens_block(setting, v);
    }
    const may_layout_t layout = may_layout_for(count - 1, 2 * degree + 1);
    *ring = (may_gb_ring_t){.setting = setting,
                            .words = layout.words,
                            .bits = layout.bits,
                            .guards = may_top_bits(layout),
                            .exponent_bits = may_allocate_zeroed(layout.words, sizeof(uint64_t)),
                            .fields = may_allocate(setting.variables, sizeof *ring->fields)};
    if (ring->exponent_bits == NULL || ring->fields == NULL) {
        return false;
    }
    for (uint32_t begin = 0, end = 1, field = 0; begin < setting.variables; begin = end++) {
        while (end < setting.variables && !opens_block(setting, end)) {
            end++;
        }
        const may_field_t whole = may_field_at(layout, field++);
        for (uint32_t v = end; v-- > begin;) {
            const may_field_t own = may_field_at(layout, field++);
            ring->fields[v].own = own;
            ring->fields[v].degree = whole;
            ring->exponent_bits[own.word] |= own.mask << own.shift;
        }
    }
    return true;
}

void may_gb_ring_clear(may_gb_ring_t *ring)
{
    may_free(ring->exponent_bits);
    may_free(ring->fields);
}

bool may_gb_check_monomial(may_gb_ring_t *ring, const uint64_t *monomial)
{
    for (size_t word = 0; word < ring->words; word++) {
        if ((monomial[word] & ring->guards) != 0) {
            ring->overflowed = true;
            return MAY_FAIL(MAY_ERROR_LIMIT, "the degrees in a Groebner basis stay below 2^28");
        }
    }
    return true;
}

uint64_t may_gb_degree(const may_gb_ring_t *ring, const uint64_t *monomial)
{
    uint64_t degree = 0;
    for (uint32_t v = 0; v < ring->setting.variables; v++) {
        degree += may_gb_exponent(ring, monomial, v);
    }
    return degree;
}

int may_gb_compare(const may_gb_ring_t *ring, const uint64_t *a, const uint64_t *b)
{
    for (size_t word = 0; word < ring->words; word++) {
        if (a[word] != b[word]) {
            const uint64_t flips = ring->exponent_bits[word];
            return (a[word] ^ flips) > (b[word] ^ flips) ? 1 : -1;
        }
    }
    return 0;
}

typedef struct {
    const may_gb_ring_t *ring;
    const uint64_t *monomials;
    size_t stride;
} keys_t;

static uint64_t key_of(uint64_t item, size_t word, const void *data)
{
    const keys_t *keys = data;
    return keys->monomials[item * keys->stride + word] ^ keys->ring->exponent_bits[word];
}

may_sortable_t *may_gb_sort(const may_gb_ring_t *ring, const uint64_t *monomials, size_t stride,
                            size_t count)
{
    may_sortable_t *entries = may_allocate(2 * count + 1, sizeof *entries);
    const keys_t keys = {ring, monomials, stride};
    for (size_t i = 0; entries != NULL && i < count; i++) {
        entries[i] = (may_sortable_t){key_of(i, 0, &keys), i};
    }
    if (entries != NULL && !may_sort_long(entries, entries + count, count,
                                          &(may_long_keys_t){ring->words, key_of, &keys})) {
        may_free(entries);
        return NULL;
    }
    return entries;
}

/* ---- Containers ---- */

void *may_gb_grow(void *items, size_t *capacity, size_t count, size_t size)
{
    if (items != NULL && count <= *capacity) {
        return items;
    }
    const size_t room = count + count / 2 + 16;
    items = may_reallocate(items, room, size);
    *capacity = items != NULL ? room : *capacity;
    return items;
}

uint64_t *may_gb_extend(may_gb_words_t *words, size_t count)
{
    uint64_t *items =
        may_gb_grow(words->items, &words->capacity, words->count + count, sizeof *items);
    if (items == NULL) {
        return NULL;
    }
    words->items = items;
    words->count += count;
    return items + words->count - count;
}

may_gb_poly_t *may_gb_append(may_gb_list_t *list, size_t length, size_t words)
{
    may_gb_poly_t *items =
        may_gb_grow(list->items, &list->capacity, list->count + 1, sizeof *items);
    if (items == NULL) {
        return NULL;
    }
    list->items = items;
    may_gb_poly_t *poly = items + list->count++;
    *poly = (may_gb_poly_t){length, words > 0 ? may_allocate(length, 8 * words) : NULL,
                            may_allocate(length, sizeof(uint32_t))};
    return poly->coefficients != NULL && (words == 0 || poly->monomials != NULL) ? poly : NULL;
}

void may_gb_list_clear(may_gb_list_t *list)
{
    for (size_t i = 0; i < list->count; i++) {
        may_free(list->items[i].monomials);
        may_free(list->items[i].coefficients);
    }
    may_free(list->items);
    *list = (may_gb_list_t){NULL, 0, 0};
}

void may_gb_make_monic(uint32_t *coefficients, size_t length, may_gb_field_t field)
{
    const uint64_t inverse = n_invmod(coefficients[0], field.prime);
    for (size_t i = 0; inverse != 1 && i < length; i++) {
        coefficients[i] = may_gb_residue(coefficients[i] * inverse, field);
    }
}

bool may_gb_system_init(may_gb_system_t *system, size_t count)
{
    system->items = may_allocate_zeroed(count + 1, sizeof *system->items);
    system->count = system->items != NULL ? count : 0;
    return system->items != NULL;
}

void may_gb_system_clear(may_gb_system_t *system)
{
    for (size_t i = 0; i < system->count; i++) {
        may_free(system->items[i].exponents);
        may_free(system->items[i].coefficients);
    }
    may_free(system->items);
    *system = (may_gb_system_t){NULL, 0};
}

bool may_gb_terms_init(may_gb_terms_t *terms, size_t length, size_t variables, size_t width)
{
    *terms = (may_gb_terms_t){length, width, may_allocate(length, 8 * variables),
                              may_allocate(length, 8 * width)};
    return terms->exponents != NULL && terms->coefficients != NULL;
}
