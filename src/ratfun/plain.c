/* Expanded polynomials over Z in symbols alone, which go to the packed kernels as they stand. */
#include "ratfun/plain.h"

#include "poly/gcd/gcd.h"

static bool is_expanded_sum(may_t x)
{
    return x != NULL && may_is_sum(x) && !may_has(x, MAY_FLAG_UNEXPANDED);
}

bool may_plain_open(may_plain_t *plain, size_t count, const may_t *operands)
{
    may_ring_t *ring = &plain->ring;
    may_ring_init(ring, MAY_RING_FOR_SUMS);
    ring->fits = may_modulus() == MAY_ZERO;
    for (size_t i = 0; i < MAY_COUNT(plain->frames); i++) {
        may_frame_init(&plain->frames[i]);
        ring->fits = ring->fits && (i >= count || is_expanded_sum(operands[i]));
    }
    bool going = true;
    for (size_t i = 0; going && ring->fits && i < count; i++) {
        going = may_ring_gather(ring, operands[i]);
    }
    for (size_t v = 0; going && ring->fits && v < ring->generators.count; v++) {
        ring->fits = may_is(ring->generators.items[v], MAY_NODE_SYMBOL);
    }
    going = going && (!ring->fits || may_ring_close(ring));
    for (size_t i = 0; going && ring->fits && i < count; i++) {
        const may_frame_t *frame = &plain->frames[i];
        going = may_pack(&plain->frames[i], ring, operands[i]);
        ring->fits = going && ring->fits && mpq_cmp_ui(frame->scale, 1, 1) == 0;
        for (uint32_t v = 0; ring->fits && v < may_ring_size(ring); v++) {
            ring->fits = frame->offsets[v] == 0;
        }
    }
    return going;
}

void may_plain_close(may_plain_t *plain)
{
    for (size_t i = 0; i < MAY_COUNT(plain->frames); i++) {
        may_frame_clear(&plain->frames[i]);
    }
    may_ring_clear(&plain->ring);
}

may_t may_plain_write(const may_plain_t *plain, may_poly_t *poly)
{
    may_frame_t frame;
    may_frame_init(&frame);
    may_frame_take(&frame, poly);
    mpq_set_ui(frame.scale, 1, 1);
    const may_t x = may_frame_set_offsets(&frame, may_ring_size(&plain->ring), NULL)
                        ? may_from_frame(plain->ring.generators.items, &frame)
                        : NULL;
    may_frame_clear(&frame);
    return x;
}

may_t may_plain_gcd(may_t a, may_t b)
{
    may_mark_t mark;
    may_mark(mark);
    may_plain_t plain;
    may_t value = may_plain_open(&plain, 2, (const may_t[]){a, b}) ? MAY_STAYS : NULL;
    if (value != NULL && plain.ring.fits && may_ring_size(&plain.ring) > 1) {
        may_poly_t gcd;
        bool found = false;
        value = !may_poly_gcd(&gcd, NULL, &found, &plain.frames[0].poly, &plain.frames[1].poly)
                    ? NULL
                : found ? may_plain_write(&plain, &gcd)
                        : MAY_STAYS;
    }
    may_plain_close(&plain);
    return may_keep(mark, value);
}
