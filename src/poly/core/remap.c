/* Changes of layout and of variables. They keep the order of the terms, and are affine maps on
 * exponent words: a constant, plus runs of fields that are masked and shifted to new places. */
#include "poly/core/sink.h"

enum {
    LOCAL_FIELDS = 128 /* this many need no allocation */
};

typedef struct {
    uint64_t mask;
    uint32_t rotation; /* to the left */
    uint32_t source;   /* words */
    uint32_t target;
    uint32_t next_source; /* the first move from a later word */
} move_t;

typedef struct {
    may_poly_t *out;
    const may_poly_t *a;
    move_t *moves;
    uint32_t move_count;
    uint64_t *constant;
} map_t;

static inline void add_move(map_t *map, may_field_t source, may_field_t target)
{
    const move_t move = {source.mask << source.shift, (target.shift - source.shift) % 64,
                         source.word, target.word, 0};
    move_t *last = &map->moves[map->move_count - (map->move_count > 0)];
    if (map->move_count > 0 && last->source == move.source && last->target == move.target &&
        last->rotation == move.rotation) {
        last->mask |= move.mask;
    } else {
        map->moves[map->move_count++] = move;
    }
    /* Bits that a rotation would wrap are worth multiples of 2^64. */
    if (target.shift > source.shift) {
        map->moves[map->move_count - 1].mask &= UINT64_MAX >> move.rotation;
    }
}

static void plan(map_t *map, const uint32_t *place, const int64_t *shift)
{
    const may_poly_t *a = map->a;
    const may_layout_t layout = map->out->layout;
    memset(map->constant, 0, layout.words * sizeof *map->constant);
    may_field_t source = may_field_at(a->layout, 0);
    may_field_t target = may_field_at(layout, 0);
    add_move(map, source, target);
    for (uint32_t variable = 0; variable < a->layout.variables; variable++) {
        source = may_field_after(a->layout, source);
        if (place != NULL && place[variable] == MAY_POLY_DROP) {
            *map->constant -= may_field_get(source, a->terms) << (64 - layout.bits);
            continue;
        }
        target = place != NULL ? may_field_at(layout, place[variable] + 1)
                               : may_field_after(layout, target);
        add_move(map, source, target);
    }
    for (uint32_t variable = 0; shift != NULL && variable < layout.variables; variable++) {
        may_monomial_raise(layout, map->constant, may_field_at(layout, variable + 1),
                           (uint64_t)shift[variable]);
    }
    for (uint32_t index = map->move_count; index-- > 0;) {
        move_t *move = &map->moves[index];
        const bool last = index + 1 == map->move_count || move[1].source != move->source;
        move->next_source = last ? index + 1 : move[1].next_source;
    }
}

static inline uint64_t moved(const move_t *move, uint64_t word)
{
    const uint64_t fields = word & move->mask;
    return fields << move->rotation | fields >> (-move->rotation % 64);
}

static bool map_range(size_t begin, size_t end, void *data)
{
    const map_t *map = data;
    const move_t *moves = map->moves;
    const size_t source_words = map->a->layout.words;
    const size_t words = map->out->layout.words;
    const uint64_t *source = may_poly_term(map->a, begin);
    uint64_t *target = map->out->terms + begin * (words + 1);
    for (size_t index = begin; index < end; index++) {
        may_monomial_copy(target, map->constant, words);
        for (uint32_t first = 0; first < map->move_count; first = moves[first].next_source) {
            const uint64_t word = source[moves[first].source];
            for (uint32_t move = first; word != 0 && move < moves[first].next_source; move++) {
                target[moves[move].target] += moved(&moves[move], word);
            }
        }
        target[words] = source[source_words];
        source += source_words + 1;
        target += words + 1;
    }
    return true;
}

static bool map_terms(may_poly_t *out, const may_poly_t *a, may_layout_t layout,
                      const uint32_t *place, const int64_t *shift)
{
    *out = (may_poly_t){.layout = layout};
    if (a->length == 0) {
        return true;
    }
    move_t moves[LOCAL_FIELDS];
    uint64_t constant[LOCAL_FIELDS];
    const bool local = a->layout.variables < LOCAL_FIELDS && layout.words <= LOCAL_FIELDS;
    map_t map = {out, a, local ? moves : may_allocate(a->layout.variables + 1, sizeof *moves), 0,
                 local ? constant : may_allocate(layout.words, sizeof *constant)};
    bool done = map.moves != NULL && map.constant != NULL &&
                may_poly_reserve(out, a->length, a->limb_count);
    if (done) {
        plan(&map, place, shift);
        done = may_parallel_ranges(a->length, may_poly_grain(a), map_range, &map) &&
               may_words_copy(out->limbs, a->limbs, a->limb_count);
        out->length = a->length;
        out->limb_count = a->limb_count;
    }
    if (!local) {
        may_free(map.moves);
        may_free(map.constant);
    }
    if (!done) {
        may_poly_clear(out);
    }
    return done;
}

bool may_poly_remap(may_poly_t *out, const may_poly_t *a, uint32_t variables, const uint32_t *place,
                    const int64_t *shift)
{
    may_poly_init(out, variables, 0);
    if (a->length == 0) {
        return true;
    }
    may_i128 degree = may_poly_degree(a);
    for (uint32_t variable = 0; variable < a->layout.variables; variable++) {
        if (place[variable] == MAY_POLY_DROP) {
            degree -= may_layout_field(a->layout, a->terms, variable + 1);
        }
    }
    for (uint32_t variable = 0; shift != NULL && variable < variables; variable++) {
        degree += shift[variable];
    }
    return may_check_degree((may_u128)degree) &&
           map_terms(out, a, may_layout_for(variables, (uint64_t)degree), place, shift);
}

/* Field by field, passing over zeros. */
static void repack_monomial(uint64_t *target, may_layout_t layout, const uint64_t *source,
                            may_layout_t old)
{
    memset(target, 0, layout.words * sizeof *target);
    for (uint32_t word = 0; word < old.words; word++) {
        for (uint64_t rest = source[word]; rest != 0;) {
            const uint32_t slot = (64 - may_bit_length(rest)) / old.bits;
            const uint32_t shift = 64 - (slot + 1) * old.bits;
            const may_field_t field = may_field_at(layout, word * old.per_word + slot);
            target[field.word] |= rest >> shift << field.shift;
            rest ^= rest >> shift << shift;
        }
    }
}

bool may_poly_repack(may_poly_t *out, const may_poly_t *a, may_layout_t layout)
{
    /* A term of low degree has few fields to move, and a plan would go through them all. */
    if (a->length == 0 || (may_u128)a->length * (may_poly_degree(a) + 1) > layout.variables) {
        return map_terms(out, a, layout, NULL, NULL);
    }
    *out = (may_poly_t){.layout = layout};
    if (!may_poly_reserve(out, a->length, a->limb_count) ||
        !may_words_copy(out->limbs, a->limbs, a->limb_count)) {
        return may_poly_keep_if(out, false);
    }
    for (size_t index = 0; index < a->length; index++) {
        repack_monomial(may_poly_next(out), layout, may_poly_term(a, index), a->layout);
        may_emit_word(out, may_poly_word(a, index));
    }
    out->limb_count = a->limb_count;
    return true;
}

const may_poly_t *may_poly_in_layout(may_poly_t *spare, const may_poly_t *a, may_layout_t layout)
{
    *spare = (may_poly_t){.layout = layout};
    if (may_layout_equal(a->layout, layout)) {
        return a;
    }
    return may_poly_repack(spare, a, layout) ? spare : NULL;
}

bool may_poly_settle(may_poly_t *poly)
{
    const may_layout_t layout = may_layout_for(poly->layout.variables, may_poly_degree(poly));
    if (may_layout_equal(poly->layout, layout)) {
        return true;
    }
    may_poly_t wide = *poly;
    const bool done = may_poly_repack(poly, &wide, layout);
    may_poly_clear(&wide);
    return done;
}
