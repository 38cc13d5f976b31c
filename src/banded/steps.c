/* The pieces that a rank holds, and the steps that it is told to take. */
#include "banded/steps.h"

#include "files/post.h"

enum {
    FETCHED_AHEAD = 3
};

/* The pieces of one number, pinned, each after its ordinal. */
typedef struct store {
    struct store *next;
    uint64_t number;
    may_vector_t pieces;
} store_t;

/* The thread that has the job uses these; its tasks only read them. */
static store_t *stores;
static const may_termwise_t *present_function;
static uint64_t last_number;

const may_termwise_t *may_steps_function(void)
{
    return present_function;
}

/* ---- Stores ---- */

static size_t ranks(void)
{
    return (size_t)may_cluster_ranks();
}

int32_t may_band_rank(size_t band)
{
    return (int32_t)(band / ranks() % 2 == 0 ? ranks() - 1 - band % ranks() : band % ranks());
}

size_t may_band_at(size_t place)
{
    return place * ranks() + (size_t)may_band_rank(place * ranks() + (size_t)may_cluster_rank());
}

size_t may_bands_here(size_t count)
{
    return count / ranks() + (may_band_at(count / ranks()) < count);
}

static store_t *find_store(uint64_t number)
{
    store_t *store = stores;
    while (store != NULL && store->number != number) {
        store = store->next;
    }
    return store;
}

static void keep_stores(size_t count, const may_t *numbers, bool pinned)
{
    for (store_t **link = &stores; *link != NULL;) {
        store_t *store = *link;
        size_t i = 0;
        while (i < count && numbers[i] != MAY_SMALL(store->number)) {
            i++;
        }
        if (i < count) {
            link = &store->next;
            continue;
        }
        for (size_t place = 0; pinned && place < store->pieces.count; place++) {
            may_unpin(store->pieces.items[place]);
        }
        *link = store->next;
        may_vector_clear(&store->pieces);
        may_free(store);
    }
}

static void forget_stores(void)
{
    keep_stores(0, NULL, false);
}

/* How a sum of floats rounds would depend on its pieces. */
bool may_piece_check(may_t piece)
{
    return may_check_operand(piece) &&
           (may_is_exact_and_finite(piece) ||
            MAY_FAIL(MAY_ERROR_LIMIT, "a sum that is too large for one rank must stay exact and "
                                      "finite; put fractions in, and use evalf afterwards"));
}

size_t may_pieces_here(uint64_t number)
{
    const store_t *store = find_store(number);
    return store != NULL ? store->pieces.count / 2 : 0;
}

bool may_pieces_put(uint64_t number, size_t place, may_t ordinal, may_t piece)
{
    store_t *store = find_store(number);
    if (store == NULL && (store = may_allocate(1, sizeof *store)) != NULL) {
        may_at_kernel_end(forget_stores);
        store->next = stores;
        store->number = number;
        may_vector_init(&store->pieces);
        stores = store;
    }
    bool going = store != NULL && may_piece_check(piece);
    while (going && store->pieces.count <= 2 * place) {
        going = may_vector_push_pair(&store->pieces, MAY_ZERO, MAY_ZERO);
    }
    if (!going || (piece = may_pin(may_distributed(piece))) == NULL) {
        return false;
    }
    may_t *pair = store->pieces.items + 2 * place;
    may_unpin(pair[1]);
    pair[0] = ordinal;
    pair[1] = piece;
    return true;
}

may_t may_pieces_get(uint64_t number, size_t place)
{
    return place < may_pieces_here(number)
               ? may_push_root(find_store(number)->pieces.items[2 * place + 1])
               : may_error_set(MAY_ERROR_ARGUMENT, "a part of a sum in bands is lost");
}

may_t may_pieces_ordinal(uint64_t number, size_t place)
{
    return find_store(number)->pieces.items[2 * place];
}

typedef struct {
    may_piece_maker_t *make;
    void *data;
    may_t *made;
} making_t;

static bool make_one(size_t place, void *data)
{
    const making_t *job = data;
    may_mark_t mark;
    may_mark(mark);
    job->made[place] = may_keep(mark, may_cluster_check() ? job->make(place, job->data) : NULL);
    return job->made[place] != NULL;
}

bool may_pieces_make(uint64_t number, size_t count, bool in_parallel, may_piece_maker_t *make,
                     void *data)
{
    may_mark_t mark;
    may_mark(mark);
    making_t job = {make, data, may_allocate(count + 1, sizeof *job.made)};
    bool going = job.made != NULL && (!in_parallel || may_parallel_for(count, make_one, &job));
    for (size_t place = 0; going && place < count; place++) {
        going = in_parallel || make_one(place, &job);
        for (size_t i = 0; going && i < job.made[place]->count; i += 2) {
            const may_t *pair = job.made[place]->child + i;
            going = may_pieces_put(number, may_pieces_here(number), pair[0], pair[1]);
        }
    }
    may_free(job.made);
    may_release(mark);
    return going;
}

/* ---- Taking a step ---- */

static may_t summary_at(uint64_t number, size_t place)
{
    const may_t piece = may_pieces_get(number, place);
    return piece != NULL ? may_piece_summary(piece, place * ranks() + (size_t)may_cluster_rank())
                         : NULL;
}

/* The list of whether any has changed, and of the ordinal and the summary of each piece here. */
static may_t report_on(uint64_t number, bool changed)
{
    may_builder_t report = may_builder_start(MAY_LIST);
    may_builder_push(report, MAY_SMALL(changed));
    for (size_t place = 0; place < may_pieces_here(number); place++) {
        may_builder_push(report, may_pieces_ordinal(number, place));
        may_builder_push(report, summary_at(number, place));
    }
    return may_builder_finish(report);
}

static may_t take_step(may_t step)
{
    const uint64_t number = (uint64_t)may_small_value(step->child[1]);
    const size_t count = step->count - 2;
    const may_t *items = step->child + 2;
    const size_t place =
        count > 0 && may_is_small(*items) ? (size_t)may_small_value(*items) / ranks() : 0;
    may_step_fn_t *make = NULL;
    switch ((may_step_kind_t)may_small_value(step->child[0])) {
    case MAY_STEP_KEEP:
        keep_stores(count, items, true);
        break;
    case MAY_STEP_PUT:
        return may_pieces_put(number, place, items[0], items[1]) ? summary_at(number, place) : NULL;
    case MAY_STEP_GET:
        return may_pieces_get(number, place);
    case MAY_STEP_MULTIPLY:
        make = may_step_multiply;
        break;
    case MAY_STEP_CHANGE:
        make = may_step_change;
        break;
    case MAY_STEP_DEAL:
        make = may_step_deal;
        break;
    case MAY_STEP_GCD:
        make = may_step_gcd;
        break;
    }
    bool changed = false;
    return make == NULL || make(&changed, number, count, items) ? report_on(number, changed) : NULL;
}

bool may_steps_send(int32_t rank, may_t value)
{
    may_message_t message = {.words = NULL};
    may_post_value(&message, value);
    return may_cluster_send(rank, &message);
}

may_t may_steps_receive(int32_t rank)
{
    may_message_t message;
    const may_t value = may_cluster_receive(&message, rank) ? may_take_value(&message) : NULL;
    may_message_clear(&message);
    return value;
}

void may_banded_follow(const may_termwise_t *function)
{
    present_function = function;
    for (bool going = true; going;) {
        may_mark_t mark;
        may_mark(mark);
        const may_t step = may_steps_receive(0);
        going = step != NULL && may_steps_send(0, take_step(step));
        may_release(mark);
    }
}

/* ---- On rank 0 ---- */

bool may_steps_begin(const may_termwise_t *function, may_service_t service, may_message_t *problem)
{
    const bool opened =
        may_cluster_open(service, problem != NULL ? problem : &(may_message_t){.words = NULL});
    if (opened) {
        present_function = function;
    }
    return opened;
}

static may_t step_of(may_step_kind_t kind, uint64_t number, size_t count, const may_t *items)
{
    may_builder_t step = may_builder_start(MAY_LIST);
    may_builder_push(step, MAY_SMALL(kind));
    may_builder_push(step, MAY_SMALL(number));
    for (size_t i = 0; i < count; i++) {
        may_builder_push(step, items[i]);
    }
    return may_builder_finish(step);
}

may_pieces_t may_steps_start_pieces(void)
{
    return (may_pieces_t){++last_number, NULL, false};
}

may_pieces_t may_steps_run(may_step_kind_t kind, size_t count, const may_t *items)
{
    may_pieces_t pieces = may_steps_start_pieces();
    const may_t step = step_of(kind, pieces.number, count, items);
    may_vector_t pairs;
    may_vector_init(&pairs);
    bool going = may_steps_send(MAY_ALL_RANKS, step);
    for (int32_t rank = 0; going && rank < may_cluster_ranks(); rank++) {
        const may_t report = rank == 0 ? take_step(step) : may_steps_receive(rank);
        going = report != NULL && may_vector_append(&pairs, report->count - 1, report->child + 1);
        pieces.changed = pieces.changed || (going && report->child[0] != MAY_ZERO);
    }
    going = going && may_sort_pairs(pairs.items, pairs.count / 2, may_order);
    for (size_t i = 0; i < pairs.count / 2; i++) {
        pairs.items[i] = pairs.items[2 * i + 1];
    }
    pieces.summaries = going ? may_list(pairs.count / 2, pairs.items) : NULL;
    may_vector_clear(&pairs);
    return pieces;
}

bool may_steps_keep(size_t count, const may_t *numbers, bool everywhere)
{
    keep_stores(count, numbers, true);
    return !everywhere || may_steps_run(MAY_STEP_KEEP, count, numbers).summaries != NULL;
}

/* A step for the rank of one piece is asked for, and later answered. */
static int32_t rank_for(may_t step)
{
    return (int32_t)(may_small_value(step->child[2]) % may_cluster_ranks());
}

static bool ask(may_t step)
{
    return step != NULL && (rank_for(step) == 0 || may_steps_send(rank_for(step), step));
}

static may_t answer(may_t step)
{
    if (step == NULL) {
        return NULL;
    }
    return rank_for(step) == 0 ? take_step(step) : may_steps_receive(rank_for(step));
}

bool may_steps_append(may_builder_t summaries, uint64_t number, size_t index, may_t piece)
{
    const may_t step = step_of(MAY_STEP_PUT, number, 2, (const may_t[]){MAY_SMALL(index), piece});
    return may_builder_push(summaries, ask(step) ? answer(step) : NULL) == MAY_OK;
}

static may_t step_to_get(may_pieces_t pieces, size_t index)
{
    return step_of(MAY_STEP_GET, pieces.number, 1,
                   pieces.summaries->child[index]->child + MAY_SUMMARY_ADDRESS);
}

/* The first piece other than 0 from an index on, or their count. */
static size_t next_piece(may_pieces_t pieces, size_t index)
{
    while (index < pieces.summaries->count &&
           may_summary_size(pieces.summaries->child[index], MAY_SUMMARY_LENGTH) == 0) {
        index++;
    }
    return index;
}

bool may_steps_fetch(may_pieces_t pieces, bool (*visit)(may_t piece, void *data), void *data)
{
    const size_t count = pieces.summaries->count;
    size_t asked = next_piece(pieces, 0);
    size_t ahead = 0;
    bool going = true;
    for (size_t index = asked; going && index < count; index = next_piece(pieces, index + 1)) {
        may_mark_t mark;
        may_mark(mark);
        for (; going && asked < count && ahead < FETCHED_AHEAD; ahead++) {
            going = ask(step_to_get(pieces, asked));
            asked = next_piece(pieces, asked + 1);
        }
        const may_t piece = going ? answer(step_to_get(pieces, index)) : NULL;
        going = piece != NULL && visit(piece, data);
        ahead--;
        may_release(mark);
    }
    return going;
}
