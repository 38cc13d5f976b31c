/* F4 modulo a prime: all pairs of the lowest degree are reduced at once. */
#include "poly/groebner/images.h"
#include "poly/groebner/pairs.h"

void may_gb_trace_clear(may_gb_trace_t *trace)
{
    for (size_t i = 0; i < trace->count; i++) {
        may_gb_matrix_clear(&trace->steps[i].matrix);
        may_gb_vectors_clear(&trace->steps[i].found);
    }
    may_free(trace->steps);
    *trace = (may_gb_trace_t){NULL, 0, 0};
}

/* Keeps the rows that have given something, and the reducers that those reach. */
static bool drop_idle_rows(may_gb_matrix_t *matrix, const may_gb_vectors_t *found,
                           const may_gb_poly_t *polys)
{
    bool *kept = may_allocate_zeroed(matrix->count + matrix->columns, sizeof *kept);
    uint32_t *reducers = may_allocate_zeroed(matrix->columns + found->count, sizeof *reducers);
    const bool made = kept != NULL && reducers != NULL;
    for (uint32_t i = 0; made && i < matrix->count; i++) {
        if (matrix->rows[i].role != MAY_GB_LOWER) {
            reducers[found->count + matrix->rows[i].columns[0]] = i + 1;
        }
    }
    for (size_t i = 0; made && i < found->count + matrix->columns; i++) {
        bool *reached = kept + matrix->count;
        const bool useful = i < found->count;
        if (useful || (reducers[i] != 0 && reached[i - found->count])) {
            const uint32_t index = useful ? found->items[i].origin : reducers[i] - 1;
            const may_gb_row_t *row = matrix->rows + index;
            kept[index] = true;
            for (size_t j = 0; j < polys[row->poly].length; j++) {
                reached[row->columns[j]] = true;
            }
        }
    }
    size_t count = 0;
    for (size_t i = 0; made && i < matrix->count; i++) {
        matrix->rows[count] = matrix->rows[i];
        count += kept[i];
    }
    matrix->count = count;
    may_free(kept);
    may_free(reducers);
    return made;
}

/* Takes the step. */
static bool record(may_gb_trace_t *trace, struct may_gb_step *step, const may_gb_poly_t *polys)
{
    struct may_gb_step *steps =
        may_gb_grow(trace->steps, &trace->capacity, trace->count + 1, sizeof *steps);
    if (steps == NULL) {
        return false;
    }
    trace->steps = steps;
    steps += trace->count++;
    *steps = *step;
    *step = (struct may_gb_step){.found.count = 0};
    return drop_idle_rows(&steps->matrix, &steps->found, polys);
}

/* Without words, the polynomials get no monomials. */
static bool append_found(may_gb_list_t *out, const may_gb_vectors_t *found,
                         const uint64_t *monomials, size_t words)
{
    for (const may_gb_vector_t *row = found->items; row < found->items + found->count; row++) {
        may_gb_poly_t *poly = may_gb_append(out, row->length, words);
        if (poly == NULL) {
            return false;
        }
        memcpy(poly->coefficients, row->coefficients, row->length * sizeof *row->coefficients);
        for (size_t i = 0; words > 0 && i < row->length; i++) {
            may_monomial_copy(poly->monomials + i * words, monomials + row->columns[i] * words,
                              words);
        }
    }
    return true;
}

/* Appends what the matrix gives, if it has been `filled`, and clears it. */
static bool take_step(may_gb_list_t *out, may_gb_image_t *image, struct may_gb_step *step,
                      bool filled)
{
    may_gb_basis_t *basis = &image->basis;
    may_gb_elimination_t how = image->how;
    how.seed = image->trace != NULL ? 0 : may_hash_mix(how.seed, basis->polys.count) | 1;
    const bool done = filled && may_gb_matrix_close(&step->matrix, basis) &&
                      may_gb_echelon(&step->found, &step->matrix, basis->polys.items, how) &&
                      append_found(out, &step->found, step->matrix.monomials, basis->ring->words) &&
                      (image->trace == NULL || step->found.count == 0 ||
                       record(image->trace, step, basis->polys.items));
    may_gb_matrix_clear(&step->matrix);
    may_gb_vectors_clear(&step->found);
    return done;
}

bool may_gb_reduce_monomials(may_gb_list_t *out, may_gb_image_t *image, const uint64_t *monomials,
                             size_t count)
{
    const may_gb_basis_t *basis = &image->basis;
    struct may_gb_step step = {.found.count = 0};
    bool going = true;
    for (size_t i = 0; going && i < count; i++) {
        const uint64_t *monomial = monomials + i * basis->ring->words;
        going = may_gb_matrix_add(&step.matrix, basis, may_gb_find_divisor(basis, monomial),
                                  monomial, MAY_GB_WANTED);
    }
    return take_step(out, image, &step, going);
}

static bool reduce_active(may_gb_list_t *out, may_gb_image_t *image)
{
    const may_gb_words_t *active = &image->basis.active;
    const size_t words = image->basis.ring->words;
    const size_t count = active->count / (words + 1);
    may_sortable_t *order = may_gb_sort(image->basis.ring, active->items + 1, words + 1, count);
    uint64_t *leading = may_allocate(count, 8 * words);
    bool going = order != NULL && leading != NULL;
    for (size_t i = 0; going && i < count; i++) {
        may_monomial_copy(leading + i * words,
                          active->items + order[count - 1 - i].item * (words + 1) + 1, words);
    }
    going = going && may_gb_reduce_monomials(out, image, leading, count);
    may_free(order);
    may_free(leading);
    return going;
}

bool may_gb_by_f4(may_gb_list_t *out, may_gb_image_t *image)
{
    may_gb_basis_t *basis = &image->basis;
    may_gb_words_t pairs = {NULL, 0, 0};
    bool going = true;
    for (uint32_t i = 0; going && i < basis->polys.count; i++) {
        going = may_gb_pairs_add_input(&pairs, basis, i);
    }
    while (going && pairs.count > 0) {
        const size_t first = basis->polys.count;
        struct may_gb_step step = {.found.count = 0};
        going = take_step(&basis->polys, image, &step,
                          may_gb_pairs_select(&step.matrix, &pairs, basis)) &&
                may_gb_pairs_update(&pairs, basis, first);
        if (going && may_gb_degree(basis->ring, basis->active.items + 1) == 0) {
            pairs.count = 0;
        }
    }
    may_free(pairs.items);
    return going && reduce_active(out, image);
}

bool may_gb_adopt(may_gb_image_t *image)
{
    may_gb_basis_t *basis = &image->basis;
    image->trace = NULL;
    for (size_t i = 0; i < basis->polys.count; i++) {
        const may_gb_poly_t *poly = basis->polys.items + i;
        may_gb_make_monic(poly->coefficients, poly->length, image->how.field);
        if ((i == 0 || may_gb_find_divisor(basis, poly->monomials) == MAY_GB_NONE) &&
            !may_gb_activate(basis, i)) {
            return false;
        }
    }
    return true;
}

bool may_gb_by_reduction(may_gb_list_t *out, may_gb_image_t *image)
{
    return may_gb_adopt(image) && reduce_active(out, image);
}

static bool have_same_columns(const may_gb_vectors_t *a, const may_gb_vectors_t *b)
{
    bool same = a->count == b->count;
    for (size_t i = 0; same && i < a->count; i++) {
        same = a->items[i].length == b->items[i].length &&
               memcmp(a->items[i].columns, b->items[i].columns,
                      a->items[i].length * sizeof *a->items->columns) == 0;
    }
    return same;
}

bool may_gb_replay(uint32_t *out, bool *lucky, const may_gb_trace_t *trace, may_gb_image_t *image)
{
    may_gb_list_t *polys = &image->basis.polys;
    bool going = true;
    *lucky = true;
    for (size_t i = 0; going && *lucky && i < trace->count; i++) {
        may_gb_vectors_t found = {NULL, 0, 0};
        going = may_gb_echelon(&found, &trace->steps[i].matrix, polys->items,
                               (may_gb_elimination_t){image->how.field, 1, 0});
        *lucky = going && have_same_columns(&found, &trace->steps[i].found);
        const bool last = i + 1 == trace->count;
        for (size_t j = 0; *lucky && last && j < found.count; j++) {
            memcpy(out, found.items[j].coefficients, found.items[j].length * sizeof *out);
            out += found.items[j].length;
        }
        going = going && (last || append_found(polys, &found, NULL, 0));
        may_gb_vectors_clear(&found);
    }
    return going;
}
