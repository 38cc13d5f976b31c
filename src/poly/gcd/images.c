/* The gcd modulo one prime. At each root of unity the operands are polynomials in t, whose monic
 * gcd and cofactors are found side by side in vector lanes. All three are interpolated until one of
 * them is whole. */
#include "poly/gcd/images.h"

#include "poly/modular/residues.h"

enum {
    FIRST_ROWS = 8,
    MOST_ROUNDS = 80,
    SHARED_TABLE = 1 << 20, /* words, that a table which all ranks add up may always have */
    POINTS_GRAIN = 1 << 15  /* products, in one task */
};

typedef struct {
    may_gcd_job_t *job;
    may_cyclic_t cyclic;
    size_t terms;
    uint64_t *values; /* of the terms of both operands, for each sequence */
    uint64_t *places; /* of those, in this round's tables */
    bool turned;      /* the later sequences have their values */
    may_unknown_t unknowns[MAY_GCD_PARTS];
    atomic_size_t odd_length; /* one that is not the job's, or SIZE_MAX */
} work_t;

/* Such images go to FLINT one by one, whose gcd is by halves. */
static bool is_long(const may_gcd_job_t *job)
{
    return MAY_MAX(job->operands[0].length, job->operands[1].length) >
           may_threshold(MAY_SHORT_LEVELS, 40);
}

static size_t scratch_words(const may_gcd_job_t *job)
{
    return is_long(job)
               ? 1
               : (3 * (job->operands[0].length + job->operands[1].length) + 1) * MAY_MAX_LANES;
}

static void reverse(uint64_t *words, size_t count)
{
    for (size_t i = 0; i < count / 2; i++) {
        const uint64_t word = words[i];
        words[i] = words[count - 1 - i];
        words[count - 1 - i] = word;
    }
}

/* The length is 0 too if the call has to stop. */
static size_t solve_long_row(uint64_t *row, const size_t lengths[2], size_t expected,
                             const may_prime_t *prime)
{
    const uint64_t *const operands[] = {row, row + lengths[0]};
    size_t length = 0;
    if (operands[0][0] == 0 || operands[1][0] == 0) {
        return 0;
    }
    reverse(row, lengths[0]);
    reverse(row + lengths[0], lengths[1]);
    const bool cofactors = expected != SIZE_MAX;
    if (!may_residues_gcd(row, &length, operands, lengths, cofactors, prime->modulus)) {
        return 0;
    }
    if (length == expected && length > 1) {
        reverse(row, length);
        reverse(row + length, lengths[0] + 1 - length);
        reverse(row + lengths[0] + 1, lengths[1] + 1 - length);
    }
    return length;
}

/* Puts the gcd and the cofactors for the operands in each of a few rows, if they have that length.
 */
static size_t solve_rows(uint64_t *rows, size_t count, size_t pitch, uint64_t *scratch,
                         const may_gcd_job_t *job, const may_prime_t *prime)
{
    const may_vector_kernels_t *kernels = may_vector_kernels(job->isa);
    const size_t lengths[] = {job->operands[0].length, job->operands[1].length};
    const size_t total = lengths[0] + lengths[1];
    if (is_long(job)) {
        size_t length = job->length;
        for (size_t i = 0; i < count && length == job->length; i++) {
            length = solve_long_row(rows + i * pitch, lengths, job->length, prime);
        }
        return length;
    }
    for (size_t lane = 0; lane < kernels->lanes; lane++) {
        const uint64_t *row = rows + MAY_MIN(lane, count - 1) * pitch;
        for (size_t i = 0; i < total; i++) {
            scratch[i * kernels->lanes + lane] = row[i];
        }
    }
    const size_t length = kernels->find_gcds(scratch, lengths, prime);
    for (size_t lane = 0; length == job->length && lane < count; lane++) {
        for (size_t i = 0; i < total + 2 - length; i++) {
            rows[lane * pitch + i] = scratch[i * kernels->lanes + lane];
        }
    }
    return length;
}

bool may_gcd_probe(size_t *length, const may_gcd_job_t *job, const uint64_t *point,
                   const may_prime_t *prime)
{
    const size_t pitch = job->operands[0].length + job->operands[1].length + 1;
    uint64_t *row = may_allocate(pitch + scratch_words(job), sizeof *row);
    const bool done =
        row != NULL && may_graded_image(row, &job->operands[0], point, prime) &&
        may_graded_image(row + job->operands[0].length, &job->operands[1], point, prime);
    *length = done ? solve_rows(row, 1, pitch, row + pitch, job, prime) : 0;
    may_free(row);
    return done;
}

/* ---- One sequence of a round ---- */

typedef struct {
    work_t *work;
    uint64_t *table;
} sequence_t;

static size_t products_at_point(const may_gcd_job_t *job)
{
    return job->operands[0].length * job->operands[1].length + 256;
}

static bool solve_range(size_t begin, size_t end, void *data)
{
    const sequence_t *sequence = data;
    work_t *work = sequence->work;
    const size_t lanes = work->cyclic.kernels->lanes;
    const size_t pitch = work->cyclic.pitch;
    uint64_t *scratch = may_allocate(scratch_words(work->job), sizeof *scratch);
    bool going = scratch != NULL;
    for (size_t row = begin; going && row < end && work->odd_length == SIZE_MAX; row += lanes) {
        const size_t length = solve_rows(sequence->table + row * pitch, MAY_MIN(lanes, end - row),
                                         pitch, scratch, work->job, work->cyclic.prime);
        if (length != work->job->length) {
            work->odd_length = length;
        }
        going = may_spend(2 * products_at_point(work->job));
    }
    may_free(scratch);
    return going;
}

static bool run_sequence(work_t *work, size_t index)
{
    const may_cyclic_t *cyclic = &work->cyclic;
    sequence_t sequence = {work, may_cyclic_table(cyclic, index)};
    const size_t grain =
        MAY_MAX_LANES * may_threshold(1 + POINTS_GRAIN / products_at_point(work->job), 1);
    memset(sequence.table, 0, cyclic->rows * cyclic->pitch * sizeof *sequence.table);
    bool going =
        may_cyclic_fill(sequence.table, work->values + index * work->terms, work->places,
                        work->terms, cyclic) &&
        (!may_gcd_is_shared(work->job) ||
         may_shared_residues(sequence.table, cyclic->rows * cyclic->pitch, cyclic->prime)) &&
        may_cyclic_transform(sequence.table, false, cyclic) &&
        may_parallel_ranges(cyclic->rows, grain, solve_range, &sequence) &&
        may_cyclic_transform(sequence.table, true, cyclic);
    for (size_t part = 0; going && part < MAY_GCD_PARTS; part++) {
        going = work->unknowns[part].levels == NULL ||
                may_unknown_subtract(&work->unknowns[part], index, cyclic);
    }
    return going;
}

static bool run_later_sequence(size_t later, void *data)
{
    work_t *work = data;
    uint64_t *values = work->values + (later + 1) * work->terms;
    const may_poly_t *a = work->job->operands[0].poly;
    return (work->turned ||
            (may_cyclic_turn(values, work->values, a, later + 1, &work->cyclic) &&
             may_cyclic_turn(values + a->length, work->values + a->length,
                             work->job->operands[1].poly, later + 1, &work->cyclic))) &&
           run_sequence(work, later + 1);
}

/* ---- Rounds ---- */

static bool place_range(size_t begin, size_t end, void *data)
{
    const work_t *work = data;
    const may_graded_t *operands = work->job->operands;
    const size_t first = operands[0].poly->length;
    const size_t mask = work->cyclic.rows - 1;
    const size_t pitch = work->cyclic.pitch;
    uint64_t *const places = work->places;
    for (size_t i = begin; i < MAY_MIN(end, first); i++) {
        places[i] = (places[i] & mask) * pitch + operands[0].levels[i];
    }
    for (size_t i = MAY_MAX(begin, first); i < end; i++) {
        places[i] = (places[i] & mask) * pitch + operands[0].length + operands[1].levels[i - first];
    }
    return true;
}

/* Where the variable of a level's terms has an odd factor, they share no bin before they must. */
static bool start_round(work_t *work, uint64_t *spread, size_t rows)
{
    may_gcd_job_t *job = work->job;
    may_cyclic_t *cyclic = &work->cyclic;
    const bool odd = job->variables == 2 || may_next_random(&job->seed) % 4 == 0;
    for (uint32_t v = 0; v < job->variables; v++) {
        spread[v] = v == job->coding.pivot ? 0 : may_next_random(&job->seed) | odd;
    }
    cyclic->spread = spread;
    cyclic->rows = rows;
    may_free(cyclic->tables);
    cyclic->tables = NULL;
    const size_t tables = job->coding.count + 1;
    if (may_gcd_is_shared(job) &&
        rows * cyclic->pitch >
            MAY_MAX(job->operands[0].terms + job->operands[1].terms, SHARED_TABLE)) {
        return MAY_FAIL(MAY_ERROR_LIMIT, "the gcd is too long to be found from sums in bands");
    }
    return may_check_bytes((double)rows * (double)(tables * cyclic->pitch * sizeof(uint64_t))) &&
           (cyclic->tables = may_allocate(rows * tables, cyclic->pitch * sizeof(uint64_t))) !=
               NULL &&
           may_poly_forms(work->places, job->operands[0].poly, spread) &&
           may_poly_forms(work->places + job->operands[0].poly->length, job->operands[1].poly,
                          spread) &&
           may_parallel_ranges(work->terms, 4 * MAY_VALUES_GRAIN, place_range, work);
}

/* The part with the fewest bins left, the gcd first. */
static size_t find_lightest(size_t loads[MAY_GCD_PARTS], const work_t *work)
{
    size_t lightest = 0;
    for (size_t part = 0; part < MAY_GCD_PARTS; part++) {
        loads[part] = work->unknowns[part].levels != NULL
                          ? may_unknown_load(&work->unknowns[part], &work->cyclic)
                          : SIZE_MAX;
        lightest = loads[part] < loads[lightest] ? part : lightest;
    }
    return lightest;
}

static bool is_crowded(size_t load, size_t rows)
{
    return load > rows - 1 - rows / 16;
}

static size_t power_of_two_from(size_t count)
{
    return (size_t)1 << may_bit_length(MAY_MAX(count, FIRST_ROWS) - 1);
}

/* Sets *rows for the next round, or to 0 and *lightest to a part that is whole. */
static bool run_round(work_t *work, size_t *rows, size_t *lightest)
{
    size_t loads[MAY_GCD_PARTS];
    if (!run_sequence(work, 0)) {
        return false;
    }
    *lightest = find_lightest(loads, work);
    const size_t before = loads[*lightest];
    if (before == 0 || is_crowded(before, *rows) || work->odd_length != SIZE_MAX) {
        *rows = before == 0 ? 0 : 4 * *rows;
        return true;
    }
    const size_t later = work->job->coding.count;
    bool going = true;
    if (!may_gcd_is_shared(work->job) &&
        work->terms + *rows * products_at_point(work->job) / 4 >= 4 * MAY_VALUES_GRAIN) {
        going = may_parallel_for(later, run_later_sequence, work);
    } else {
        for (size_t k = 0; going && k < later; k++) {
            going = run_later_sequence(k, work);
        }
    }
    work->turned = true;
    for (size_t part = 0; going && part < MAY_GCD_PARTS && loads[*lightest] > 0; part++) {
        if (loads[part] <= 2 * before + 2 && !is_crowded(loads[part], *rows)) {
            going = may_unknown_peel(&work->unknowns[part], &work->cyclic);
            loads[part] = may_unknown_load(&work->unknowns[part], &work->cyclic);
            *lightest = loads[part] < loads[*lightest] ? part : *lightest;
        }
    }
    const size_t left = loads[*lightest];
    *rows = left == 0 ? 0 : left == before ? 2 * *rows : power_of_two_from(2 * left + left / 4);
    return going;
}

/* The gcd over its summit lies in the box of an operand over that one's summit; and an operand over
 * that gcd lies in its own box. */
static bool init_unknowns(work_t *work, uint64_t *corner)
{
    may_gcd_job_t *job = work->job;
    const may_graded_t *lone = job->operands + (job->operands[0].summit == SIZE_MAX);
    for (uint32_t v = 0; v < job->variables; v++) {
        corner[v] = lone->lowest[v] - lone->peak[v];
    }
    size_t column = 0;
    for (size_t part = 0; part < MAY_GCD_PARTS; part++) {
        const may_graded_t *operand = part != MAY_GCD_ITSELF ? job->operands + part - 1 : NULL;
        may_unknown_t *unknown = work->unknowns + part;
        *unknown = operand != NULL ? (may_unknown_t){column, operand->length + 1 - job->length,
                                                     operand->top, operand->lowest, NULL}
                                   : (may_unknown_t){column, job->length, 0, corner, NULL};
        unknown->top -= (int64_t)may_form_of(job->weights, unknown->corner, job->variables);
        column += unknown->length;
        if (job->part == part && job->terms.levels != NULL) {
            unknown->levels = job->terms.levels;
            job->terms.levels = NULL;
        } else if ((job->part == MAY_GCD_PARTS || job->part == part) &&
                   !may_unknown_init(unknown)) {
            return false;
        }
    }
    return true;
}

/* The image is wrong if the first prime divided a coefficient, and the lift then outgrows its
 * bound. */
static bool recall(work_t *work, uint64_t *spread)
{
    may_unknown_t *unknown = &work->unknowns[work->job->part];
    size_t left = may_unknown_longest(unknown);
    may_unknown_expect(unknown);
    bool going = true;
    for (size_t rows = 0, before = SIZE_MAX; going && left > 0 && work->odd_length == SIZE_MAX;) {
        rows = left == before ? 2 * rows : power_of_two_from(left + left / 4);
        before = left;
        going = start_round(work, spread, rows) && run_sequence(work, 0) &&
                may_unknown_recall(unknown, &left, &work->cyclic);
    }
    return going;
}

static bool run_rounds(may_poly_t *image, work_t *work, uint64_t *spread)
{
    may_gcd_job_t *job = work->job;
    size_t part = job->part;
    const bool known = part != MAY_GCD_PARTS && may_unknown_longest(&work->unknowns[part]) > 0;
    size_t rows = known ? 0 : FIRST_ROWS;
    bool going = !known || recall(work, spread);
    for (size_t round = 0; going && rows > 0 && work->odd_length == SIZE_MAX; round++) {
        going = start_round(work, spread, rows) && run_round(work, &rows, &part);
        if (round == MOST_ROUNDS) {
            work->odd_length = 0;
        }
    }
    if (!going || work->odd_length != SIZE_MAX) {
        return going;
    }
    job->part = part;
    job->terms = work->unknowns[part];
    work->unknowns[part].levels = NULL;
    return may_unknown_terms(image, &job->terms, &work->cyclic);
}

bool may_gcd_interpolate(may_poly_t *image, size_t *length, may_gcd_job_t *job,
                         const uint64_t *point, const may_prime_t *prime)
{
    may_poly_init(image, job->variables, 0);
    work_t *work = may_allocate_zeroed(1, sizeof *work);
    if (work == NULL) {
        return false;
    }
    const may_poly_t *a = job->operands[0].poly;
    work->job = job;
    work->terms = a->length + job->operands[1].poly->length;
    atomic_init(&work->odd_length, SIZE_MAX);
    may_cyclic_init(&work->cyclic, job->isa, prime, &job->coding);
    work->cyclic.pitch = (job->operands[0].length + job->operands[1].length + MAY_MAX_LANES - 1) /
                         MAY_MAX_LANES * MAY_MAX_LANES;
    const size_t words = (job->coding.count + 2) * work->terms;
    work->places = may_allocate(words + 2 * (size_t)job->variables, sizeof(uint64_t));
    bool done = work->places != NULL;
    if (done) {
        work->values = work->places + work->terms;
        done = may_poly_values(work->values, a, point, prime) &&
               may_poly_values(work->values + a->length, job->operands[1].poly, point, prime) &&
               init_unknowns(work, work->places + words) &&
               run_rounds(image, work, work->places + words + job->variables);
    }
    *length = work->odd_length != SIZE_MAX ? work->odd_length : job->length;
    for (size_t part = 0; part < MAY_GCD_PARTS; part++) {
        may_unknown_clear(&work->unknowns[part]);
    }
    may_free(work->cyclic.tables);
    may_free(work->places);
    may_free(work);
    return done;
}
