/* Banded sums as rank 0 knows them: their making from pieces, their death, and their gathering. */
#include "banded/steps.h"
#include "files/format.h"
#include "poly/core/terms.h"
#include "text/print.h"

enum {
    LEAST_BYTES = 32 << 20,
    LEAST_SHARE = 16, /* of the memory limit, if that is less */
    KEPT_SHARE = 4    /* of it, up to which a sum is gathered only once */
};

/* Its values are pinned. The list is read under may_lock_tables, and changed within jobs too. */
typedef struct record {
    struct record *next;
    may_pieces_t pieces;
    may_t whole; /* or NULL */
    may_weak_t node;
} record_t;

static record_t *records;
static atomic_size_t record_count;
static atomic_bool some_released;

size_t may_sum_least_bytes(void)
{
    return may_threshold(MAY_MIN(LEAST_BYTES, may_kernel_memory(0) / LEAST_SHARE), 0);
}

bool may_banded_any(void)
{
    return atomic_load_explicit(&record_count, memory_order_relaxed) > 0;
}

/* ---- Records ---- */

static record_t *record_of(may_t sum)
{
    may_lock_tables();
    record_t *record = records;
    while (record != NULL && record->pieces.number != may_outline_of(sum)->number) {
        record = record->next;
    }
    may_unlock_tables();
    if (record == NULL) {
        may_error_set(MAY_ERROR_ARGUMENT, "a sum in bands is known to rank 0 alone");
    }
    return record;
}

may_pieces_t may_sum_pieces(may_t sum)
{
    const record_t *record = record_of(sum);
    return record != NULL ? record->pieces : (may_pieces_t){.summaries = NULL};
}

static void forget_records(void)
{
    while (records != NULL) {
        record_t *next = records->next;
        may_free(records);
        records = next;
    }
    atomic_store(&record_count, 0);
}

static may_t add_record(may_t sum, may_pieces_t pieces)
{
    record_t *record = sum != NULL ? may_allocate_zeroed(1, sizeof *record) : NULL;
    if (record == NULL || may_pin(pieces.summaries) == NULL) {
        may_free(record);
        return NULL;
    }
    may_at_kernel_end(forget_records);
    record->pieces = pieces;
    may_weak_start(&record->node, sum);
    may_lock_tables();
    record->next = records;
    records = record;
    may_unlock_tables();
    atomic_fetch_add(&record_count, 1);
    return sum;
}

static void drop_record(record_t **link)
{
    record_t *record = *link;
    may_lock_tables();
    *link = record->next;
    may_unlock_tables();
    atomic_fetch_sub(&record_count, 1);
    may_unpin(record->pieces.summaries);
    may_unpin(record->whole);
    may_free(record);
}

static bool keep_the_living(bool everywhere)
{
    may_vector_t numbers;
    may_vector_init(&numbers);
    bool going = true;
    for (record_t **link = &records; going && *link != NULL;) {
        if (atomic_load(&(*link)->node.died)) {
            drop_record(link);
        } else {
            going = may_vector_push(&numbers, MAY_SMALL((*link)->pieces.number));
            link = &(*link)->next;
        }
    }
    going = going && may_steps_keep(numbers.count, numbers.items, everywhere);
    may_vector_clear(&numbers);
    return going;
}

bool may_sums_begin(const may_termwise_t *function, may_service_t service, may_message_t *problem)
{
    if (!may_steps_begin(function, service, problem)) {
        return false;
    }
    atomic_store(&some_released, false);
    if (may_banded_any()) {
        may_kernel_collect();
    }
    const bool kept = keep_the_living(true);
    if (!kept) {
        may_cluster_close();
    }
    return kept;
}

/* After a failure the other ranks drop what it has left when the next job begins. */
may_t may_sums_end(may_t result)
{
    const bool kept = keep_the_living(result != NULL);
    may_cluster_close();
    if (result == NULL) {
        may_banded_note_release();
    }
    return kept ? result : NULL;
}

void may_banded_note_release(void)
{
    atomic_store(&some_released, true);
}

bool may_banded_sweep(void)
{
    return !atomic_load_explicit(&some_released, memory_order_relaxed) || !may_cluster_is_free() ||
           (may_sums_begin(NULL, MAY_SERVICE_BANDS, NULL) && may_sums_end(MAY_ZERO) != NULL);
}

/* ---- Gathering ---- */

/* Rank 0 holds its own share too. */
static bool check_room(size_t bytes, size_t length, double copies)
{
    return may_bytes_fit((double)bytes * (copies + 1.0 / may_cluster_ranks())) ||
           MAY_FAIL(
               MAY_ERROR_LIMIT,
               "this needs the whole of a sum in bands, whose %zu terms take %.0f MB; that does "
               "not fit on one rank (the limit is %.0f MB)",
               length, (double)bytes / 1e6, (double)may_kernel_memory(0) / 1e6);
}

static bool push_piece(may_t piece, void *sum)
{
    return may_builder_push(sum, piece) == MAY_OK;
}

static may_t add_pieces(may_pieces_t pieces, const may_survey_t *survey)
{
    may_builder_t builder = may_builder_start(MAY_SUM);
    const bool fetched = check_room(survey->bytes, survey->length, 2) &&
                         may_steps_fetch(pieces, push_piece, builder);
    const may_t sum = may_builder_finish(builder);
    return fetched ? sum : NULL;
}

/* The polynomial becomes an empty one of the sum's layout. */
static may_packed_view_t view_of(may_t sum, may_poly_t *poly)
{
    may_poly_init(poly, may_packed_variables(sum), may_outline_of(sum)->degree);
    return may_view_parts(sum->child, may_outline_of(sum)->offsets, poly,
                          sum->child[sum->count - 1]);
}

typedef struct {
    may_packed_view_t whole;
    may_band_visitor_t *visitor;
    void *data;
} visit_t;

static bool visit_piece(may_t x, void *data)
{
    const visit_t *visit = data;
    may_piece_t piece;
    const bool done =
        may_piece_open(&piece, x, &visit->whole) && visit->visitor(&piece.view, visit->data);
    may_piece_close(&piece);
    return done;
}

bool may_sum_visit(may_t sum, may_band_visitor_t *visitor, void *data)
{
    const may_pieces_t pieces = may_sum_pieces(sum);
    if (pieces.summaries == NULL || !may_steps_begin(NULL, MAY_SERVICE_BANDS, NULL)) {
        return false;
    }
    may_poly_t empty;
    const bool done =
        may_steps_fetch(pieces, visit_piece, &(visit_t){view_of(sum, &empty), visitor, data});
    may_cluster_close();
    return done;
}

static bool append_band(const may_packed_view_t *band, void *poly)
{
    return may_poly_append_range(poly, band->poly, 0, band->poly->length);
}

static may_t join_bands(may_t sum)
{
    const may_outline_t *outline = may_outline_of(sum);
    may_poly_t poly;
    const may_packed_view_t view = view_of(sum, &poly);
    const bool joined = check_room(outline->bytes, outline->length, 1) && may_banded_sweep() &&
                        may_poly_reserve(&poly, outline->length, 0) &&
                        may_sum_visit(sum, append_band, &poly);
    return may_poly_keep_if(&poly, joined) ? may_from_poly_in(&view, &poly) : NULL;
}

may_t may_sum_known(may_t sum)
{
    const record_t *record = record_of(sum);
    may_lock_tables();
    const may_t known = record != NULL ? record->whole : NULL;
    may_unlock_tables();
    return known;
}

may_t may_sum_gather(may_t sum)
{
    record_t *record = record_of(sum);
    if (record == NULL) {
        return NULL;
    }
    const may_t known = may_sum_known(sum);
    const may_t whole = known != NULL ? may_push_root(known) : join_bands(sum);
    if (known == NULL && whole != NULL &&
        may_bytes_fit(KEPT_SHARE * (double)may_node_bytes(whole))) {
        may_t spare = may_pin(whole);
        may_lock_tables();
        if (record->whole == NULL) {
            record->whole = spare;
            spare = NULL;
        }
        may_unlock_tables();
        may_unpin(spare);
    }
    return whole;
}

/* ---- Making ---- */

static may_t node_of(const may_outline_t *outline, size_t variables, const may_t *children)
{
    atomic_store(&may_banded_hooks, &may_formula_hooks);
    return may_intern(&(may_sketch_t){MAY_NODE_BANDED, MAY_TAG_BANDED_SUM, MAY_FLAG_BANDED,
                                      variables + 1, children,
                                      sizeof *outline / sizeof(uint64_t) + variables, outline});
}

may_t may_banded_absent(void)
{
    /* With a symbol in it, it is not taken for a constant. */
    const uint64_t words[sizeof(may_outline_t) / sizeof(uint64_t) + 1] = {0};
    return node_of((const may_outline_t *)words, 1, (const may_t[]){may_symbol("'", 1), MAY_ONE});
}

static may_t banded_sum(may_pieces_t pieces, may_survey_t *survey)
{
    may_vector_t *children = &survey->ring.generators;
    const size_t variables = children->count;
    may_outline_t *outline = may_allocate(1, sizeof *outline + sizeof survey->offsets);
    may_t sum = NULL;
    if (outline != NULL && may_vector_push(children, survey->denominator)) {
        *outline =
            (may_outline_t){pieces.number, survey->length, survey->degree, survey->bytes,
                            may_text_exponents_seem_collected(survey->exponents, variables,
                                                              children->items, survey->offsets)};
        memcpy(outline->offsets, survey->offsets, sizeof survey->offsets);
        sum = add_record(node_of(outline, variables, children->items), pieces);
    }
    may_free(outline);
    return sum;
}

may_t may_sum_from_pieces(may_pieces_t pieces)
{
    may_survey_t survey;
    may_t sum = NULL;
    if (!may_survey_pieces(&survey, pieces.summaries)) {
        sum = NULL;
    } else if (!survey.ring.fits || survey.bytes < may_sum_least_bytes() ||
               survey.length < MAY_PACKED_TERMS) {
        sum = add_pieces(pieces, &survey);
    } else if (!survey.in_order) {
        sum = may_sum_from_pieces(
            may_deal(MAY_CHANGE_SCALE, 1, &(may_source_t){pieces, MAY_ONE}, true));
    } else {
        sum = banded_sum(pieces, &survey);
    }
    may_ring_clear(&survey.ring);
    return sum;
}

/* ---- Functions ---- */

/* What becomes of x*(a + b) or x^(y + 2) is multiplied out or not by the terms around it. */
static bool has_one_form(may_t sum)
{
    bool has = true;
    for (uint32_t v = 0; has && v < may_packed_variables(sum); v++) {
        const may_t base = may_generator_base(sum->child[v]);
        has = !may_is_sum(base) &&
              (may_symbols(base) == 0 || may_is_rational(may_generator_unit(sum->child[v])));
    }
    return has;
}

bool may_banded_fits(may_t sum)
{
    return may_bytes_fit(2 * (double)may_outline_of(sum)->bytes);
}

may_t may_banded_map(may_t sum, const may_termwise_t *function, may_service_t service,
                     may_message_t *problem)
{
    if (may_banded_fits(sum) && !has_one_form(sum) && !problem->failed) {
        may_message_clear(problem);
        return MAY_STAYS;
    }
    may_t image = NULL;
    if (may_sums_begin(function, service, problem)) {
        const may_source_t source = {may_sum_pieces(sum), MAY_ONE};
        const may_pieces_t pieces = function->keeps_order
                                        ? may_change_in_place(MAY_CHANGE_APPLY, source)
                                        : may_deal(MAY_CHANGE_APPLY, 1, &source, false);
        image = may_sums_end(
            pieces.summaries != NULL && !pieces.changed ? sum : may_sum_from_pieces(pieces));
    }
    return image == NULL && may_banded_fits(sum) ? may_tried(NULL) : image;
}

/* ---- Loading ---- */

typedef struct {
    may_builder_t summaries; /* NULL outside a job */
    may_pieces_t pieces;
    size_t count;
} loading_t;

static bool load_piece(may_t piece, void *data)
{
    loading_t *loading = data;
    if (loading->summaries == NULL) {
        if (!may_sums_begin(NULL, MAY_SERVICE_BANDS, NULL)) {
            return false;
        }
        *loading = (loading_t){may_builder_start(MAY_LIST), may_steps_start_pieces(), 0};
        if (loading->summaries == NULL) {
            return may_sums_end(NULL) != NULL;
        }
    }
    return may_steps_append(loading->summaries, loading->pieces.number, loading->count++, piece);
}

static may_t finish_loading(bool whole, void *data)
{
    loading_t *loading = data;
    if (loading->summaries == NULL) {
        return NULL;
    }
    loading->pieces.summaries = may_builder_finish(loading->summaries);
    loading->summaries = NULL;
    return may_sums_end(whole ? may_sum_from_pieces(loading->pieces) : NULL);
}

may_t may_banded_load(const char *path)
{
    loading_t loading = {.summaries = NULL};
    const may_file_sink_t sink = {MAY_MAX(may_sum_least_bytes() / 64, MAY_PACKED_TERMS),
                                  may_piece_bytes(), load_piece, finish_loading, &loading};
    return may_file_load_into(path, may_cluster_is_free() ? &sink : NULL);
}
