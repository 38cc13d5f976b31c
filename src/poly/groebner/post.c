/* Rings and systems in messages between ranks. */
#include "poly/groebner/images.h"

void may_gb_post_ring(may_message_t *out, const may_gb_ring_t *ring)
{
    const may_gb_setting_t *setting = &ring->setting;
    may_post_word(out, setting->variables);
    may_post_word(out, setting->prime);
    may_post_word(out, MAY_MIN((UINT64_C(1) << (ring->bits - 1)) - 1, MAY_GB_DEGREE - 1));
    may_post_word(out, setting->opens != NULL);
    may_post_bytes(out, setting->opens, setting->opens != NULL ? setting->variables : 0);
}

bool may_gb_take_ring(may_gb_ring_t *ring, may_message_t *in)
{
    may_gb_setting_t setting = {.variables = (uint32_t)may_take_word(in)};
    setting.prime = (uint32_t)may_take_word(in);
    const uint64_t degree = may_take_word(in);
    setting.opens = may_take_word(in) != 0 ? may_take_bytes(in, setting.variables) : NULL;
    return !in->failed && may_gb_ring_init(ring, setting, degree);
}

void may_gb_post_system(may_message_t *out, const may_gb_system_t *system, size_t variables)
{
    may_post_word(out, system->count);
    for (const may_gb_terms_t *own = system->items; own < system->items + system->count; own++) {
        may_post_word(out, own->length);
        may_post_word(out, own->width);
        may_post_bytes(out, own->exponents, own->length * variables * sizeof(int64_t));
        may_post_bytes(out, own->coefficients, own->length * own->width * sizeof(int64_t));
    }
}

bool may_gb_take_system(may_gb_system_t *system, may_message_t *in, size_t variables)
{
    bool going = may_gb_system_init(system, may_take_word(in));
    for (size_t i = 0; going && i < system->count; i++) {
        may_gb_terms_t *own = system->items + i;
        const size_t length = may_take_word(in);
        const size_t width = may_take_word(in);
        going = may_gb_terms_init(own, length, variables, width) &&
                may_take_copy(own->exponents, in, length * variables * sizeof(int64_t)) &&
                may_take_copy(own->coefficients, in, length * width * sizeof(int64_t));
    }
    return going;
}
