/* Composition, one variable at a time. The polynomial is a ROW, the sum of parts p_j times powers
 * y^j of that variable, and the parts are composed in the other variables first. With q for y, a
 * row is summed
 *   - by halves, as high * q^(2^k) + low, where fast products apply to the powers of q;
 *   - as the sum of p_j * q^j, where the parts are short and the powers are at hand or far apart;
 *   - otherwise by Horner's rule. */
#include "poly/compose/compose.h"

#include "poly/core/linear.h"
#include "poly/mul/mul.h"

enum {
    TABLE_POWERS = 64,
    TABLE_WORDS = 1 << 18,
    BLOCK_BITS = 4,       /* halving stops at 2^4 exponents */
    MOST_GROWTH = 9,      /* of a square's length, for a power in at most three dimensions */
    STEP_NANOSECONDS = 8, /* for a pair of terms in Horner's rule */
    FAR_APART = 8,
    BATCH = 8, /* parts that are composed side by side */
    PARALLEL_TERMS = 64
};

typedef struct {
    uint32_t variable;
    may_poly_t table[TABLE_POWERS]; /* q^j, from j = 0 */
    size_t tabled;
    may_poly_t squares[62]; /* q^(2^k), up to the highest exponent; or none */
    size_t squared;
} level_t;

typedef struct {
    uint32_t variables;
    const uint32_t *place;
    const may_poly_t *images;
    level_t *levels;
    size_t depth;
    bool *chosen; /* for each level, a mask with just its variable */
} job_t;

typedef struct {
    const job_t *job;
    size_t level;
    may_poly_t monomials; /* falling */
    may_poly_t *parts;
} row_t;

static size_t words_of(const may_poly_t *a)
{
    return a->length * (a->layout.words + 1) + a->limb_count;
}

static bool multiply(may_poly_t *a, const may_poly_t *b)
{
    may_poly_t product;
    const bool done = may_poly_mul(&product, a, b);
    may_poly_replace(a, &product);
    return done;
}

static bool add_multiple(may_poly_t *total, const may_poly_t *a, mpz_srcptr factor)
{
    may_integer_view_t view;
    may_poly_t sum;
    const bool done = may_poly_combine(&sum, total, may_view_small(&view, 1), a, factor);
    may_poly_replace(total, &sum);
    return done;
}

/* It spends a. */
static bool add(may_poly_t *total, may_poly_t *a)
{
    may_integer_view_t view;
    if (total->length == 0) {
        may_poly_replace(total, a);
        may_poly_init(a, a->layout.variables, 0);
        return true;
    }
    const bool done = a->length == 0 || add_multiple(total, a, may_view_small(&view, 1));
    may_poly_clear(a);
    return done;
}

/* ---- Powers of an image ---- */

/* Whether a product of two such powers costs less than as many steps of Horner's rule. */
static bool halving_pays(bool *pays, const may_poly_t *power, const may_poly_t *square,
                         const may_poly_t *image, uint64_t exponent)
{
    double costs[MAY_MUL_KERNELS];
    if (!may_poly_mul_costs(costs, power, power)) {
        return false;
    }
    const double steps = (double)exponent * (double)words_of(square) / 2 * (double)image->length;
    *pays = square->length < 2 * power->length;
    for (may_mul_kernel_t kernel = 0; kernel < MAY_MUL_KERNELS; kernel++) {
        *pays |= 2 * costs[kernel] < STEP_NANOSECONDS * steps;
    }
    return true;
}

static void forget_squares(level_t *level)
{
    while (level->squared > 0) {
        may_poly_clear(&level->squares[--level->squared]);
    }
}

static bool find_squares(level_t *level, const may_poly_t *image, uint64_t highest)
{
    if (!may_poly_copy(&level->squares[0], image)) {
        return false;
    }
    bool pays = true;
    for (level->squared = 1; pays && highest >> level->squared != 0;) {
        const may_poly_t *last = &level->squares[level->squared - 1];
        may_poly_t *square = &level->squares[level->squared];
        if (!(image->length == 2 ? may_poly_pow(square, image, UINT64_C(1) << level->squared)
                                 : may_poly_mul(square, last, last))) {
            return false;
        }
        level->squared++;
        pays = square->length <= MOST_GROWTH * last->length;
        if (pays && level->squared == BLOCK_BITS + 2 &&
            !halving_pays(&pays, last, square, image, UINT64_C(1) << BLOCK_BITS)) {
            return false;
        }
    }
    if (!pays) {
        forget_squares(level);
    }
    return true;
}

static bool find_table(level_t *level, const may_poly_t *image, uint64_t highest)
{
    may_integer_view_t view;
    if (!may_poly_set_term(level->table, image->layout.variables, may_view_small(&view, 1), 0, 0)) {
        return false;
    }
    size_t words = 0;
    for (level->tabled = 1; level->tabled <= MAY_MIN(highest, TABLE_POWERS - 1); level->tabled++) {
        may_poly_t *power = &level->table[level->tabled];
        words += words_of(power - 1);
        if (words * image->length > may_threshold(TABLE_WORDS, 256)) {
            break;
        }
        if (!may_poly_mul(power, power - 1, image)) {
            return false;
        }
    }
    return true;
}

static bool check_power(const may_poly_t *image, uint64_t exponent)
{
    may_product_shape_t shape;
    if (image->length == 0 || exponent < 2) {
        return true;
    }
    if (!may_check_degree((may_u128)may_poly_degree(image) * exponent) ||
        !may_product_shape_init(&shape, image, image)) {
        return false;
    }
    const bool fits = may_check_power(image, exponent, &shape);
    may_product_shape_clear(&shape);
    return fits;
}

static bool prepare(level_t *level, const may_poly_t *a, const may_poly_t *image)
{
    uint64_t lowest;
    uint64_t highest;
    if (!may_poly_range(&lowest, &highest, a, level->variable) || !check_power(image, highest)) {
        return false;
    }
    const bool long_rows =
        highest >> (BLOCK_BITS + 2) != 0 && image->length > 1 && highest / FAR_APART <= a->length;
    return (!long_rows || find_squares(level, image, highest)) &&
           find_table(level, image, level->squared > 0 ? 1 << BLOCK_BITS : highest);
}

/* ---- Rows ---- */

static bool compose_from(may_poly_t *out, const job_t *job, const may_poly_t *a, size_t level);

static const level_t *level_of(const row_t *row)
{
    return &row->job->levels[row->level];
}

static uint64_t exponent_at(const row_t *row, size_t index)
{
    return may_layout_field(row->monomials.layout, may_poly_term(&row->monomials, index), 0);
}

/* A sum that already spans about as many powers is multiplied by one factor at a time: its terms
 * would meet again and again in a product with the whole power. */
static bool multiply_by_power(may_poly_t *a, const row_t *row, uint64_t exponent, uint64_t span)
{
    const level_t *level = level_of(row);
    const may_poly_t *image = &row->job->images[level->variable];
    if (exponent == 0 || a->length == 0) {
        return true;
    }
    if (exponent > 1 && (image->length <= 2 || exponent > 2 * span)) {
        if (exponent < level->tabled) {
            return multiply(a, &level->table[exponent]);
        }
        may_poly_t power;
        const bool done = may_poly_pow(&power, image, exponent) && multiply(a, &power);
        may_poly_clear(&power);
        return done;
    }
    bool done = true;
    for (; done && exponent > 0; exponent--) {
        done = multiply(a, image);
    }
    return done;
}

typedef struct {
    const row_t *row;
    size_t first;
} batch_t;

static bool compose_part(size_t index, void *data)
{
    const batch_t *batch = data;
    may_poly_t *part = &batch->row->parts[batch->first + index];
    may_poly_t composed;
    const bool done = compose_from(&composed, batch->row->job, part, batch->row->level + 1);
    may_poly_replace(part, &composed);
    return done;
}

/* Replaces these parts by their compositions. */
static bool compose_parts(const row_t *row, size_t begin, size_t end)
{
    batch_t batch = {row, begin};
    size_t terms = 0;
    for (size_t i = begin; i < end; i++) {
        terms += row->parts[i].length;
    }
    if (row->level + 1 < row->job->depth && terms >= may_threshold(PARALLEL_TERMS, 0)) {
        return may_parallel_for(end - begin, compose_part, &batch);
    }
    bool done = true;
    for (size_t i = 0; done && i < end - begin; i++) {
        done = compose_part(i, &batch);
    }
    return done;
}

/* Adds the composed part times its power of the image, and spends the part. */
static bool add_directly(may_poly_t *total, const row_t *row, may_poly_t *part, uint64_t exponent)
{
    if (part->length != 1 || may_poly_degree(part) > 0 || exponent >= level_of(row)->tabled) {
        return multiply_by_power(part, row, exponent, 0) && add(total, part);
    }
    may_integer_view_t view;
    return add_multiple(total, &level_of(row)->table[exponent],
                        may_poly_coefficient(&view, part, 0));
}

/* The sum of p_j * q^(j - base) over some parts. `pending` is Horner's sum from the exponent
 * `top` down, which is still to be multiplied by q^(reached - base). */
static bool sum_in_turn(may_poly_t *out, const row_t *row, size_t begin, size_t end, uint64_t base)
{
    const size_t image_length = row->job->images[level_of(row)->variable].length;
    const size_t batch = MAY_MAX(BATCH, may_thread_count());
    may_poly_t pending;
    may_poly_init(&pending, row->job->variables, 0);
    uint64_t top = base;
    uint64_t reached = base;
    bool done = true;
    for (size_t i = begin; done && i < end; i++) {
        if ((i - begin) % batch == 0 && !compose_parts(row, i, MAY_MIN(i + batch, end))) {
            done = false;
            break;
        }
        may_poly_t *part = &row->parts[i];
        const uint64_t exponent = exponent_at(row, i);
        const uint64_t next = i + 1 < end ? exponent_at(row, i + 1) : base;
        if (pending.length == 0 && part->length < image_length &&
            (exponent - base < level_of(row)->tabled || exponent - next >= FAR_APART)) {
            done = add_directly(out, row, part, exponent - base);
            continue;
        }
        top = pending.length == 0 ? exponent : top;
        done = multiply_by_power(&pending, row, reached - exponent, top - reached) &&
               add(&pending, part);
        reached = exponent;
    }
    done = done && multiply_by_power(&pending, row, reached - base, top - reached) &&
           add(out, &pending);
    may_poly_clear(&pending);
    return done;
}

/* Some parts, whose exponents less the base are below 2^bits. */
typedef struct {
    const row_t *row;
    size_t begin;
    size_t end;
    uint64_t base;
    size_t bits;
    may_poly_t sum;
} half_t;

static bool sum_by_halves(size_t index, void *halves)
{
    half_t *whole = (half_t *)halves + index;
    const row_t *row = whole->row;
    may_poly_init(&whole->sum, row->job->variables, 0);
    if (whole->bits <= BLOCK_BITS || whole->end - whole->begin <= 1) {
        return sum_in_turn(&whole->sum, row, whole->begin, whole->end, whole->base);
    }
    const size_t bits = whole->bits - 1;
    const uint64_t border = whole->base + (UINT64_C(1) << bits);
    size_t middle = whole->begin;
    while (middle < whole->end && exponent_at(row, middle) >= border) {
        middle++;
    }
    half_t parts[2] = {{row, whole->begin, middle, border, bits, whole->sum},
                       {row, middle, whole->end, whole->base, bits, whole->sum}};
    const bool done = (whole->end - whole->begin >= may_threshold(PARALLEL_TERMS, 0)
                           ? may_parallel_for(2, sum_by_halves, parts)
                           : sum_by_halves(0, parts) && sum_by_halves(1, parts)) &&
                      multiply(&parts[0].sum, &level_of(row)->squares[bits]) &&
                      add(&parts[0].sum, &parts[1].sum);
    whole->sum = parts[0].sum;
    may_poly_clear(&parts[1].sum);
    return done;
}

static bool lacks(const may_poly_t *a, uint32_t variable)
{
    const may_field_t field = may_field_at(a->layout, variable + 1);
    size_t index = 0;
    while (index < a->length && may_field_get(field, may_poly_term(a, index)) == 0) {
        index++;
    }
    return index == a->length;
}

static bool compose_from(may_poly_t *out, const job_t *job, const may_poly_t *a, size_t level)
{
    while (level < job->depth && lacks(a, job->levels[level].variable)) {
        level++;
    }
    if (level == job->depth) {
        return may_poly_remap(out, a, job->variables, job->place, NULL);
    }
    may_poly_init(out, job->variables, 0);
    row_t row = {.job = job, .level = level};
    if (!may_poly_split(&row.monomials, &row.parts, a, job->chosen + level * a->layout.variables)) {
        return false;
    }
    const size_t count = row.monomials.length;
    half_t whole = {&row, 0, count, 0, level_of(&row)->squared, *out};
    const bool done = sum_by_halves(0, &whole);
    *out = whole.sum;
    for (size_t i = 0; i < count; i++) {
        may_poly_clear(&row.parts[i]);
    }
    may_free(row.parts);
    may_poly_clear(&row.monomials);
    return may_poly_keep_if(out, done);
}

static bool compose_by_rows(may_poly_t *out, const may_poly_t *a, uint32_t variables,
                            const uint32_t *place, const may_poly_t *images)
{
    const uint32_t count = a->layout.variables;
    size_t depth = 0;
    for (uint32_t v = 0; v < count; v++) {
        depth += place[v] == MAY_POLY_DROP;
    }
    job_t job = {variables, place,
                 images,    may_allocate_zeroed(depth, sizeof(level_t)),
                 0,         may_allocate_zeroed(depth, count)};
    may_poly_init(out, variables, 0);
    bool done = job.levels != NULL && job.chosen != NULL;
    for (uint32_t v = 0; done && v < count; v++) {
        if (place[v] == MAY_POLY_DROP) {
            job.chosen[job.depth * count + v] = true;
            job.levels[job.depth].variable = v;
            done = prepare(&job.levels[job.depth++], a, &images[v]);
        }
    }
    done = done && compose_from(out, &job, a, 0);
    for (level_t *level = job.levels; job.depth > 0; job.depth--, level++) {
        forget_squares(level);
        while (level->tabled > 0) {
            may_poly_clear(&level->table[--level->tabled]);
        }
    }
    may_free(job.levels);
    may_free(job.chosen);
    return done;
}

bool may_poly_compose(may_poly_t *out, const may_poly_t *a, uint32_t variables,
                      const uint32_t *place, const may_poly_t *images)
{
    may_poly_t dense;
    may_poly_t rest;
    bool applies;
    may_poly_init(out, variables, 0);
    const bool done =
        may_poly_compose_dense(&dense, &rest, &applies, a, variables, place, images) &&
        compose_by_rows(out, applies ? &rest : a, variables, place, images) &&
        (!applies || add(out, &dense));
    may_poly_clear(&dense);
    may_poly_clear(&rest);
    return may_poly_keep_if(out, done);
}
