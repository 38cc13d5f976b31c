/* Reduction by a rule  denominator * v^d = rule.
 *
 * One use of the rule lowers an exponent by at least its gap, d less the rule's degree. So the top
 * `gap` exponents are reduced together, in a round. There are four methods:
 *   - rounds of whole polynomials, each a product and a sum, for any rule;
 *   - long division of each row, the terms that differ in v alone, in an array of integers, where
 *     the rule is in v alone and the rounds are many;
 *   - for a long rule in v alone, halving the excess over d, again and again, by one product with
 *     a reduced power of v;
 *   - for exponents far past d, splitting at powers v^(d 2^k), which are reduced by squaring.
 * The scale shows in the result, so the choice among them uses no threshold that can change. */
#include <math.h>

#include "poly/core/grouping.h"
#include "poly/core/linear.h"
#include "poly/core/sink.h"

enum {
    FEW_ROUNDS = 2,
    EXPONENTS_PER_ROUND = 64, /* at most, for rows to be worth spreading out in arrays */
    SPLIT_DEGREES = 8,        /* splitting starts at this many times d, */
    SPLIT_ROUNDS = 256,       /* and this many rounds */
    HALVING_TERMS = 320,      /* halving takes rules of this many terms, */
    HALVING_ROUNDS = 320,     /* from this many rounds, */
    LAST_EXCESS = 128,        /* down to this excess */
    TASK_LIMBS = 32768        /* of arithmetic */
};

/* poly / denominator^scale. */
typedef struct {
    may_poly_t poly;
    uint64_t scale;
} fraction_t;

typedef struct {
    uint32_t variable;
    uint64_t degree;
    uint64_t gap;
    const may_poly_t *rule;
    mpz_srcptr denominator;
    bool constant; /* the rule holds no other variable */
    size_t power_count;
    fraction_t powers[62]; /* v^(d 2^k), reduced */
} reduction_t;

static uint64_t exponent_of(const may_poly_t *a, size_t index, uint32_t variable)
{
    return may_layout_field(a->layout, may_poly_term(a, index), variable + 1);
}

static uint64_t count_rounds(const reduction_t *job, uint64_t highest)
{
    return highest < job->degree ? 0 : (highest - job->degree) / job->gap + 1;
}

/* ---- By rounds ---- */

static bool run_round(may_poly_t *out, const reduction_t *job, const may_poly_t *a,
                      uint64_t highest)
{
    const uint64_t cut = MAY_MAX(highest + 1 - job->gap, job->degree);
    may_poly_t high;
    may_poly_t low = {.layout = a->layout};
    may_poly_t product = low;
    may_integer_view_t one;
    *out = low;
    const bool done =
        may_poly_select(&high, a, job->variable, cut, UINT64_MAX, job->degree) &&
        may_poly_mul(&product, &high, job->rule) &&
        may_poly_select(&low, a, job->variable, 0, cut, 0) &&
        may_poly_combine(out, &low, job->denominator, &product, may_view_small(&one, 1));
    may_poly_clear(&high);
    may_poly_clear(&low);
    may_poly_clear(&product);
    return done;
}

static bool reduce_by_rounds(fraction_t *out, const reduction_t *job, const may_poly_t *a,
                             uint64_t highest)
{
    bool done = true;
    for (uint64_t lowest; done && highest >= job->degree; out->scale++) {
        may_poly_t next;
        done = run_round(&next, job, out->scale == 0 ? a : &out->poly, highest) &&
               may_poly_range(&lowest, &highest, &next, job->variable);
        may_poly_replace(&out->poly, &next);
    }
    return done;
}

/* ---- By rows ----
 *
 * A row is first multiplied by denominator^rounds, so that every division is exact. Each place then
 * gathers from the quotient's coefficients, which stand at the places from d up. */

typedef struct {
    const reduction_t *job;
    may_grouping_t rows;
    uint64_t highest;
    uint64_t *rule_exponents;
    mpz_t multiplier;
    may_u128 narrow_limit; /* on a quotient's coefficients, for rows of two words; or 0 */
} rows_t;

typedef struct {
    const rows_t *rows;
    mpz_t *places;
    may_i128 *narrow;
    uint64_t top;    /* the row's highest exponent */
    uint64_t bottom; /* of the round */
} row_t;

static bool gather_places(size_t begin, size_t end, void *data)
{
    const row_t *row = data;
    const reduction_t *job = row->rows->job;
    may_integer_view_t view;
    for (uint64_t place = row->bottom + begin; place < row->bottom + end; place++) {
        for (size_t index = 0; index < job->rule->length; index++) {
            const uint64_t source = place + job->degree - row->rows->rule_exponents[index];
            if (source > row->top) {
                break;
            }
            if (source >= job->degree) {
                mpz_addmul(row->places[place], row->places[source],
                           may_poly_coefficient(&view, job->rule, index));
            }
        }
        if (place >= job->degree && mpz_cmp_ui(job->denominator, 1) != 0) {
            mpz_divexact(row->places[place], row->places[place], job->denominator);
        }
    }
    return true;
}

static bool divide_row(row_t *row)
{
    const reduction_t *job = row->rows->job;
    for (uint64_t end = row->top + 1; row->top >= job->degree && end > 0; end = row->bottom) {
        row->bottom = end > job->degree ? MAY_MAX(end - job->gap, job->degree) : 0;
        const size_t limbs = mpz_size(row->places[MAY_MIN(end, row->top)]);
        const size_t grain =
            may_threshold(TASK_LIMBS / (job->rule->length * (limbs + 16) + 1) + 1, 4);
        if (!may_check_integer_bits(64 * (double)limbs) ||
            !may_parallel_ranges(end - row->bottom, grain, gather_places, row)) {
            return false;
        }
    }
    return true;
}

/* A place starts below 2^126, and with quotients below this it gathers less than as much again. */
static may_u128 narrow_limit(const reduction_t *job)
{
    may_u128 norm = 1;
    for (size_t index = 0; index < job->rule->length; index++) {
        norm += may_magnitude((int64_t)may_poly_word(job->rule, index) >> 1);
    }
    const bool applies = job->rule->limb_count == 0 && mpz_cmp_ui(job->denominator, 1) == 0;
    return applies ? ((may_u128)1 << 126) / norm : 0;
}

/* Divides the row in integers of two words, and says whether they were enough. */
static bool divide_narrow(const row_t *row, may_field_t field, size_t begin, size_t end)
{
    const rows_t *rows = row->rows;
    const reduction_t *job = rows->job;
    may_i128 *places = memset(row->narrow, 0, (row->top + 1) * sizeof *places);
    for (size_t place = begin; place < end; place++) {
        const size_t term = rows->rows.entries[place].item;
        const uint64_t exponent = may_field_get(field, may_poly_term(rows->rows.a, term));
        if (!may_coeff_narrow(&places[exponent], may_poly_coeff(rows->rows.a, term), 126)) {
            return false;
        }
    }
    for (uint64_t exponent = row->top; exponent >= job->degree; exponent--) {
        const may_i128 quotient = places[exponent];
        if ((may_u128)(quotient < 0 ? -quotient : quotient) >= rows->narrow_limit) {
            return false;
        }
        for (size_t index = 0; index < job->rule->length; index++) {
            places[exponent - job->degree + rows->rule_exponents[index]] +=
                quotient * ((int64_t)may_poly_word(job->rule, index) >> 1);
        }
    }
    return true;
}

/* Reduces the row at the places [begin, end) of the groups, and leaves its array zero. */
static bool reduce_row(may_poly_t *piece, row_t *row, size_t begin, size_t end)
{
    const may_grouping_t *groups = &row->rows->rows;
    const reduction_t *job = row->rows->job;
    const may_poly_t *a = groups->a;
    const may_field_t field = may_field_at(a->layout, job->variable + 1);
    may_integer_view_t view;
    row->top = may_field_get(field, may_poly_term(a, groups->entries[begin].item));
    const bool narrow = row->rows->narrow_limit > 0 && divide_narrow(row, field, begin, end);
    for (size_t place = begin; !narrow && place < end; place++) {
        const size_t term = groups->entries[place].item;
        mpz_mul(row->places[may_field_get(field, may_poly_term(a, term))],
                may_poly_coefficient(&view, a, term), row->rows->multiplier);
    }
    const uint64_t count = MAY_MIN(row->top + 1, job->degree);
    bool done =
        (narrow || divide_row(row)) && may_poly_reserve(piece, count, narrow ? 2 * count : 0);
    const uint64_t *key = may_grouping_key(groups, groups->entries[begin].item);
    for (uint64_t exponent = count; done && exponent-- > 0;) {
        may_monomial_copy(may_poly_next(piece), key, a->layout.words);
        may_monomial_raise(a->layout, may_poly_next(piece), field, exponent);
        if (narrow) {
            may_emit_i128(piece, row->narrow[exponent]);
        } else {
            done = may_emit_coeff(piece, may_coeff_of(row->places[exponent]));
        }
    }
    for (uint64_t exponent = 0; !narrow && exponent <= row->top; exponent++) {
        mpz_set_ui(row->places[exponent], 0);
    }
    return done;
}

static bool reduce_rows(may_poly_t *piece, size_t begin, size_t end, void *data)
{
    const rows_t *rows = data;
    size_t place = may_grouping_first(&rows->rows, begin, end);
    if (place == end) {
        return true;
    }
    row_t row = {.rows = rows};
    row.narrow = may_allocate(rows->highest + 1, sizeof *row.narrow + sizeof *row.places);
    if (row.narrow == NULL) {
        return false;
    }
    row.places = (mpz_t *)(row.narrow + rows->highest + 1);
    for (uint64_t exponent = 0; exponent <= rows->highest; exponent++) {
        mpz_init(row.places[exponent]);
    }
    bool done = true;
    while (done && place < end) {
        const size_t row_end = may_grouping_end(&rows->rows, place);
        done = reduce_row(piece, &row, place, row_end);
        place = row_end;
    }
    for (uint64_t exponent = 0; exponent <= rows->highest; exponent++) {
        mpz_clear(row.places[exponent]);
    }
    may_free(row.narrow);
    return done;
}

static bool reduce_by_rows(fraction_t *out, const reduction_t *job, const may_poly_t *a,
                           uint64_t highest)
{
    rows_t rows = {.job = job,
                   .highest = highest,
                   .narrow_limit = narrow_limit(job),
                   .rule_exponents = may_allocate(job->rule->length, sizeof(uint64_t))};
    for (size_t index = 0; rows.rule_exponents != NULL && index < job->rule->length; index++) {
        rows.rule_exponents[index] = exponent_of(job->rule, index, job->variable);
    }
    mpz_init(rows.multiplier);
    out->scale = count_rounds(job, highest);
    const size_t limbs = job->rule->length * (a->limb_count / a->length + 16) + 1;
    const size_t grain = may_threshold(MAY_MAX((size_t)4 * TASK_LIMBS / limbs, 4 * highest), 8);
    may_poly_expect(&out->poly, (double)a->length, (double)a->limb_count);
    const bool done = rows.rule_exponents != NULL &&
                      may_integer_power(rows.multiplier, job->denominator, out->scale) &&
                      may_grouping_init_rows(&rows.rows, a, job->variable) &&
                      may_sink_ranges(&out->poly, a->length, grain, reduce_rows, &rows);
    may_grouping_clear(&rows.rows);
    may_free(rows.rule_exponents);
    mpz_clear(rows.multiplier);
    return done && may_poly_normalise(&out->poly);
}

/* ---- By splitting ---- */

static bool reduce(fraction_t *out, reduction_t *job, const may_poly_t *a);

static bool reduce_product(fraction_t *out, reduction_t *job, const fraction_t *a,
                           const fraction_t *b)
{
    may_poly_t product;
    *out = (fraction_t){{.layout = a->poly.layout}, 0};
    const bool done = may_poly_mul(&product, &a->poly, &b->poly) && reduce(out, job, &product);
    out->scale += a->scale + b->scale;
    may_poly_clear(&product);
    return done;
}

/* Coefficients that have outgrown any polynomial in the exponent double with each squaring; and so
 * do terms in other variables, if they have just done so. */
static bool check_growth(const reduction_t *job, size_t level, size_t squarings)
{
    const may_poly_t *power = &job->powers[level].poly;
    const size_t limbs = power->limb_count / MAY_MAX(power->length, 1);
    if (level == 0 || limbs < job->degree + 4) {
        return true;
    }
    const double bits = ldexp(64 * (double)limbs, (int)squarings);
    const bool spreads =
        !job->constant && 5 * power->length >= 9 * job->powers[level - 1].poly.length;
    const double terms = ldexp((double)power->length, spreads ? (int)squarings : 0);
    return may_check_integer_bits(bits) && may_check_bytes(bits / 8 * terms);
}

static bool find_powers(reduction_t *job, size_t count)
{
    bool done = true;
    for (; done && job->power_count < count; job->power_count++) {
        fraction_t *power = &job->powers[job->power_count];
        power->scale = 1;
        done = job->power_count == 0 ? may_poly_copy(&power->poly, job->rule)
                                     : reduce_product(power, job, power - 1, power - 1);
        done = done && check_growth(job, job->power_count, count - 1 - job->power_count);
    }
    return done;
}

static bool add_fractions(fraction_t *out, const reduction_t *job, const fraction_t *a,
                          const fraction_t *b)
{
    mpz_t factors[2];
    mpz_inits(factors[0], factors[1], NULL);
    out->scale = MAY_MAX(a->scale, b->scale);
    const bool done = may_integer_power(factors[0], job->denominator, out->scale - a->scale) &&
                      may_integer_power(factors[1], job->denominator, out->scale - b->scale) &&
                      may_poly_combine(&out->poly, &a->poly, factors[0], &b->poly, factors[1]);
    mpz_clears(factors[0], factors[1], NULL);
    return done;
}

static bool reduce_selection(fraction_t *out, reduction_t *job, const may_poly_t *a, uint64_t low,
                             uint64_t high)
{
    may_poly_t part;
    const bool done =
        may_poly_select(&part, a, job->variable, low, high, low) && reduce(out, job, &part);
    may_poly_clear(&part);
    return done;
}

static bool reduce_by_splitting(fraction_t *out, reduction_t *job, const may_poly_t *a,
                                uint64_t highest)
{
    const size_t level = may_bit_length(highest / job->degree) - 1;
    const uint64_t middle = job->degree << level;
    fraction_t high = {{.layout = a->layout}, 0};
    fraction_t low = high;
    fraction_t raised = high;
    const bool done =
        find_powers(job, level + 1) && reduce_selection(&high, job, a, middle, UINT64_MAX) &&
        reduce_product(&raised, job, &high, &job->powers[level]) &&
        reduce_selection(&low, job, a, 0, middle) && add_fractions(out, job, &low, &raised);
    may_poly_clear(&high.poly);
    may_poly_clear(&low.poly);
    may_poly_clear(&raised.poly);
    return done;
}

/* ---- By halving ---- */

/* v^exponent, reduced. */
typedef struct {
    uint64_t exponent;
    fraction_t value;
} shortcut_t;

/* Replaces a, even on failure. */
static bool take_shortcut(fraction_t *a, const reduction_t *job, const shortcut_t *shortcut)
{
    const uint64_t cut = shortcut->exponent;
    may_poly_t high;
    fraction_t low = {{.layout = a->poly.layout}, a->scale};
    fraction_t raised = {low.poly, a->scale + shortcut->value.scale};
    bool done = may_poly_select(&high, &a->poly, job->variable, cut, UINT64_MAX, cut) &&
                may_poly_mul(&raised.poly, &high, &shortcut->value.poly) &&
                may_poly_select(&low.poly, &a->poly, job->variable, 0, cut, 0);
    may_poly_clear(&high);
    may_poly_clear(&a->poly);
    done = done && add_fractions(a, job, &low, &raised);
    may_poly_clear(&low.poly);
    may_poly_clear(&raised.poly);
    return done;
}

/* Reduces a in place, by the shortcuts in turn and then by another method. */
static bool descend(fraction_t *a, reduction_t *job, const shortcut_t *first, const shortcut_t *end)
{
    for (; first < end; first++) {
        if (!take_shortcut(a, job, first)) {
            return false;
        }
    }
    fraction_t rest;
    const bool done = reduce(&rest, job, &a->poly);
    may_poly_replace(&a->poly, &rest.poly);
    a->scale += rest.scale;
    return done;
}

/* Each shortcut is itself reduced by the later ones. */
static bool reduce_by_halving(fraction_t *out, reduction_t *job, const may_poly_t *a,
                              uint64_t highest)
{
    shortcut_t shortcuts[62];
    size_t count = 0;
    for (uint64_t excess = highest + 1 - job->degree; excess > LAST_EXCESS; excess /= 2) {
        shortcuts[count++] = (shortcut_t){job->degree + excess / 2, {{.layout = a->layout}, 0}};
    }
    const shortcut_t *end = shortcuts + count;
    bool done = true;
    for (size_t index = count; done && index-- > 0;) {
        shortcut_t *shortcut = &shortcuts[index];
        may_integer_view_t one;
        done = may_poly_set_term(&shortcut->value.poly, a->layout.variables,
                                 may_view_small(&one, 1), job->variable, shortcut->exponent) &&
               descend(&shortcut->value, job, shortcut + 1, end);
    }
    done = done && may_poly_copy(&out->poly, a) && descend(out, job, shortcuts, end);
    for (size_t index = 0; index < count; index++) {
        may_poly_clear(&shortcuts[index].value.poly);
    }
    return done;
}

/* ---- Choosing ---- */

static bool reduce(fraction_t *out, reduction_t *job, const may_poly_t *a)
{
    *out = (fraction_t){{.layout = a->layout}, 0};
    uint64_t lowest;
    uint64_t highest;
    if (!may_poly_range(&lowest, &highest, a, job->variable)) {
        return false;
    }
    const uint64_t rounds = count_rounds(job, highest);
    if (rounds == 0) {
        return may_poly_copy(&out->poly, a);
    }
    if (rounds >= SPLIT_ROUNDS && highest / SPLIT_DEGREES >= job->degree) {
        return reduce_by_splitting(out, job, a, highest);
    }
    if (job->constant && job->rule->length >= HALVING_TERMS && rounds >= HALVING_ROUNDS) {
        return reduce_by_halving(out, job, a, highest);
    }
    if (job->constant && rounds > FEW_ROUNDS && highest / EXPONENTS_PER_ROUND <= rounds) {
        return reduce_by_rows(out, job, a, highest);
    }
    return reduce_by_rounds(out, job, a, highest);
}

bool may_poly_reduce(may_poly_t *out, uint64_t *scale, const may_poly_t *a, uint32_t variable,
                     uint64_t degree, const may_poly_t *rule, mpz_srcptr denominator)
{
    reduction_t job;
    job.variable = variable;
    job.degree = degree;
    job.rule = rule;
    job.denominator = denominator;
    job.constant = true;
    job.power_count = 0;
    uint64_t rule_degree = 0;
    for (size_t index = 0; index < rule->length; index++) {
        const uint64_t exponent = exponent_of(rule, index, variable);
        rule_degree = MAY_MAX(rule_degree, exponent);
        job.constant = job.constant &&
                       exponent == may_layout_field(rule->layout, may_poly_term(rule, index), 0);
    }
    job.gap = degree - rule_degree;
    fraction_t result = {{.layout = a->layout}, 0};
    const bool done =
        (rule_degree < degree || MAY_FAIL(MAY_ERROR_ARGUMENT, "a rule must lower the degree")) &&
        reduce(&result, &job, a);
    for (size_t level = 0; level < job.power_count; level++) {
        may_poly_clear(&job.powers[level].poly);
    }
    *out = result.poly;
    *scale = mpz_cmp_ui(denominator, 1) == 0 ? 0 : result.scale;
    return may_poly_keep_if(out, done);
}
