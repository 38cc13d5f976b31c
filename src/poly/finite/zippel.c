/* Sparse interpolation, one variable at a time (Zippel 1979, 1990).
 *
 * The variables that are not yet done stand at the point. Those that are done take the successive
 * powers of another point, so each term has a value in the first image and a NODE that multiplies
 * it from image to image. The terms that the unknowns have so far are taken to be those of each
 * power of the next variable. Their coefficients then solve Vandermonde systems, and one more
 * image tests that. */
#include <stdlib.h>

#include "poly/core/linear.h"
#include "poly/finite/planes.h"
#include "poly/modular/values.h"

enum {
    DRAWS = 16, /* of a coordinate, for one that keeps the nodes apart */
    TASK_PRODUCTS = 1 << 14
};

typedef struct {
    may_poly_t monomials; /* an operand's are borrowed; the unknowns' have t for their number */
    uint64_t *values;
    uint64_t *nodes;
    size_t *places; /* in the plane */
    size_t height;
    size_t length;
} terms_t;

typedef struct {
    const may_zippel_t *job;
    const may_finite_t *field;
    uint64_t seed;
    size_t operands;
    terms_t lists[MAY_ZIPPEL_OPERANDS + 1]; /* the unknowns' follows the operands' */
    size_t *starts;                         /* of each unknown's terms, and their end */
    atomic_bool failed;

    /* Of the variable that is being done. */
    const uint64_t *anchor;
    size_t height; /* of the unknowns' planes */
    size_t images;
    uint64_t *results; /* those planes */
    uint64_t *weights; /* for each unknown and each row, those of its terms */
} work_t;

static bool init_terms(terms_t *terms, size_t count, const may_finite_t *field)
{
    terms->values = may_finite_vector(count, field);
    terms->nodes = may_finite_vector(count, field);
    terms->places = may_allocate(count + 1, sizeof *terms->places);
    return terms->values != NULL && terms->nodes != NULL && terms->places != NULL;
}

static void clear_terms(terms_t *terms)
{
    may_poly_drop(&terms->monomials);
    may_free(terms->values);
    may_free(terms->nodes);
    may_free(terms->places);
}

/* ---- Images ---- */

/* The values in that image. The caller frees them. */
static uint64_t *values_in(const terms_t *terms, size_t image, const may_finite_t *field)
{
    const size_t count = terms->monomials.length;
    uint64_t *values = may_finite_vector(2 * count, field);
    if (values == NULL) {
        return NULL;
    }
    uint64_t *squares = values + count * field->width;
    may_finite_copy(values, terms->values, count, field);
    may_finite_copy(squares, terms->nodes, count, field);
    for (; image > 0; image /= 2) {
        may_finite_multiply(values, squares, 1, image % 2 * count, field);
        may_finite_multiply(squares, squares, 1, image > 1 ? count : 0, field);
    }
    return values;
}

static bool solve_images(work_t *work, size_t begin, size_t end)
{
    const may_finite_t *field = work->field;
    const may_zippel_t *job = work->job;
    uint64_t *values[MAY_ZIPPEL_OPERANDS + 1] = {NULL};
    may_plane_t planes[MAY_ZIPPEL_OPERANDS + 1] = {{.rows = NULL}};
    bool going = true;
    for (size_t i = 0; going && i <= work->operands; i++) {
        const terms_t *terms = work->lists + i;
        going = (values[i] = values_in(terms, begin, field)) != NULL &&
                may_plane_init(planes + i, terms->height, terms->length, field);
    }
    for (size_t k = begin; going && k < end && !work->failed; k++) {
        for (size_t i = 0; going && i <= work->operands; i++) {
            const terms_t *terms = work->lists + i;
            const size_t count = terms->monomials.length;
            may_finite_zero(planes[i].rows, terms->height * terms->length, field);
            may_finite_scatter(planes[i].rows, terms->places, values[i], count, field);
            may_finite_multiply(values[i], terms->nodes, 1, k + 1 < end ? count : 0, field);
            going = may_finite_spend(2 * count, field);
        }
        const may_plane_job_t cut = {field,        {planes[0], planes[1], planes[2]},
                                     work->anchor, planes[work->operands].rows,
                                     k == 0,       may_hash_mix(work->seed, k)};
        may_plane_t out = {work->results + k * work->height * job->count * field->width,
                           work->height, job->count};
        bool solved = false;
        going = going && job->solve(&out, &solved, &cut, job->data);
        if (!solved) {
            work->failed = true;
        } else if (k == 0) {
            work->height = out.height;
        }
    }
    for (size_t i = 0; i <= work->operands; i++) {
        may_free(values[i]);
        may_free(planes[i].rows);
    }
    return going;
}

static bool solve_later_images(size_t begin, size_t end, void *data)
{
    return solve_images(data, begin + 1, end + 1);
}

/* A task starts by powering the nodes, which costs as much as some images' values. */
static bool find_images(work_t *work)
{
    const terms_t *lead = work->lists;
    const size_t count = work->job->count;
    may_plane_t first, all = {.rows = NULL};
    work->height = lead->height;
    bool going = may_plane_init(&first, work->height, count, work->field);
    work->results = first.rows;
    going = going && solve_images(work, 0, 1) &&
            (work->failed || may_plane_init(&all, work->images * work->height, count, work->field));
    work->results = all.rows;
    if (all.rows != NULL) {
        may_finite_copy(all.rows, first.rows, work->height * count, work->field);
    }
    may_free(first.rows);
    const size_t terms = lead->monomials.length;
    const size_t grain =
        1 + (TASK_PRODUCTS + 64 * terms) / (2 * terms + lead->length * lead->length * work->height);
    return going && (work->failed || may_parallel_ranges(work->images - 1, may_threshold(grain, 2),
                                                         solve_later_images, work));
}

/* ---- The next terms ---- */

static bool find_weights(size_t begin, size_t end, void *data)
{
    work_t *work = data;
    const size_t width = work->field->width;
    bool going = true;
    for (size_t i = begin; going && i < end && !work->failed; i++) {
        const size_t first = work->starts[i];
        const may_power_sums_t sums = {work->results + i * width, work->images, work->height,
                                       work->job->count};
        bool solved = false;
        going = may_finite_find_weights(work->weights + first * work->height * width, &solved,
                                        &sums, work->lists[work->operands].nodes + first * width,
                                        work->starts[i + 1] - first, work->field);
        if (!solved) {
            work->failed = true;
        }
    }
    return going;
}

/* Each term becomes those of its multiples that have a weight. They keep its node for now. */
static bool branch(work_t *work, uint32_t variable)
{
    const may_finite_t *field = work->field;
    terms_t *old = work->lists + work->operands;
    const may_layout_t layout = old->monomials.layout;
    size_t count = 0;
    for (size_t i = 0; i < old->monomials.length * work->height; i++) {
        count += !may_finite_is_zero(work->weights + i * field->width, field);
    }
    terms_t next = {{.layout = layout}, .height = 1, .length = old->length};
    if (!init_terms(&next, count, field) || !may_poly_reserve(&next.monomials, count, 0)) {
        clear_terms(&next);
        return false;
    }
    const uint64_t *weight = work->weights;
    for (size_t unknown = 0, first = 0; unknown < next.length; unknown++) {
        const size_t end = work->starts[unknown + 1];
        for (size_t row = 0; row < work->height; row++) {
            for (size_t i = first; i < end; i++, weight += field->width) {
                if (may_finite_is_zero(weight, field)) {
                    continue;
                }
                const size_t place = next.monomials.length;
                uint64_t *monomial = may_poly_next(&next.monomials);
                may_monomial_copy(monomial, may_poly_term(&old->monomials, i), layout.words);
                may_monomial_raise(layout, monomial, may_field_at(layout, variable + 1), row);
                may_emit_word(&next.monomials, may_small_word(1));
                may_finite_copy(next.values + place * field->width, weight, 1, field);
                may_finite_copy(next.nodes + place * field->width, old->nodes + i * field->width, 1,
                                field);
                next.places[place] = unknown;
            }
        }
        work->starts[unknown + 1] = next.monomials.length;
        first = end;
    }
    clear_terms(old);
    *old = next;
    return true;
}

static int compare_words(const void *a, const void *b)
{
    return may_monomial_compare(a, b, 1);
}

static bool has_equal_nodes(uint64_t *keys, const uint64_t *nodes, const terms_t *terms,
                            const may_finite_t *field)
{
    const size_t count = terms->monomials.length;
    for (size_t i = 0; i < count; i++) {
        keys[i] = may_hash_words(nodes + i * field->width, field->width,
                                 may_hash_mix(1, terms->places[i]));
    }
    qsort(keys, count, sizeof *keys, compare_words);
    for (size_t i = 1; i < count; i++) {
        if (keys[i] == keys[i - 1]) {
            return true;
        }
    }
    return false;
}

/* Gives the variable its coordinate of the point whose powers are taken. */
static bool settle(work_t *work, uint32_t variable)
{
    const may_finite_t *field = work->field;
    const terms_t *unknowns = work->lists + work->operands;
    const size_t count = unknowns->monomials.length;
    uint64_t *nodes = may_finite_vector(2 * count, field);
    may_element_t ratio;
    bool going = nodes != NULL;
    bool apart = false;
    for (size_t draw = 0; going && !apart && draw < DRAWS; draw++) {
        may_finite_draw(ratio, &work->seed, field);
        may_finite_copy(nodes, unknowns->nodes, count, field);
        going = may_finite_weigh(nodes, &unknowns->monomials, variable, ratio, field);
        apart = !has_equal_nodes(nodes + count * field->width, nodes, unknowns, field);
    }
    may_free(nodes);
    work->failed = !apart;
    for (size_t i = 0; going && apart && i <= work->operands; i++) {
        const terms_t *terms = work->lists + i;
        going = may_finite_weigh(terms->values, &terms->monomials, variable, ratio, field) &&
                may_finite_weigh(terms->nodes, &terms->monomials, variable, ratio, field);
    }
    return going;
}

/* ---- Variables ---- */

/* Takes the variable out of the operands' values, and into their planes. The main variable stands
 * for none. */
static bool free_variable(work_t *work, uint32_t variable)
{
    const uint32_t main = work->job->main;
    may_element_t inverse;
    may_finite_invert(inverse, work->anchor, work->field);
    bool going = true;
    for (size_t i = 0; going && i < work->operands; i++) {
        terms_t *terms = work->lists + i;
        const may_poly_t *a = &terms->monomials;
        const may_field_t places[] = {may_field_at(a->layout, variable + 1),
                                      may_field_at(a->layout, main + 1)};
        terms->height = 1;
        for (size_t j = 0; j < a->length; j++) {
            const size_t row = variable != main ? may_field_get(places[0], may_poly_term(a, j)) : 0;
            terms->places[j] = row * terms->length + may_field_get(places[1], may_poly_term(a, j));
            terms->height = MAY_MAX(terms->height, row + 1);
        }
        going =
            variable == main || may_finite_weigh(terms->values, a, variable, inverse, work->field);
    }
    return going;
}

static bool do_variable(work_t *work, uint32_t variable, bool first, bool last)
{
    const size_t count = work->job->count;
    size_t longest = 0;
    for (size_t i = 0; i < count; i++) {
        longest = MAY_MAX(longest, work->starts[i + 1] - work->starts[i]);
    }
    work->images = longest + !first;
    work->seed = may_next_random(&work->seed);
    work->results = NULL;
    may_plane_t weights = {.rows = NULL};
    bool going =
        free_variable(work, variable) && find_images(work) &&
        (work->failed || may_plane_init(&weights, work->height, work->starts[count], work->field));
    work->weights = weights.rows;
    const size_t grain = 1 + TASK_PRODUCTS / (1 + longest * longest * (4 + work->height));
    going =
        going &&
        (work->failed || may_parallel_ranges(count, may_threshold(grain, 1), find_weights, work)) &&
        (work->failed || (branch(work, variable) && (last || settle(work, variable))));
    may_free(work->results);
    may_free(work->weights);
    return going;
}

/* The highest degree goes first, while one image is enough. */
static bool do_variables(work_t *work, uint64_t *degrees, const uint64_t *point)
{
    const may_zippel_t *job = work->job;
    const uint32_t unknowns = may_domain_unknowns(job->domain);
    size_t left = 0;
    degrees[job->main] = 0;
    for (uint32_t v = 0; v < unknowns; v++) {
        left += degrees[v] > 0;
    }
    bool going = true;
    for (size_t done = 0; going && !work->failed && done < MAY_MAX(left, 1); done++) {
        uint32_t variable = job->main;
        for (uint32_t v = 0; v < unknowns; v++) {
            variable = degrees[v] > degrees[variable] ? v : variable;
        }
        degrees[variable] = 0;
        work->anchor = point + variable * work->field->width;
        going = do_variable(work, variable, done == 0, done + 1 >= left);
    }
    return going;
}

/* ---- The whole ---- */

/* Each unknown starts as a constant. */
static bool start_unknowns(work_t *work, const uint64_t *degrees)
{
    const may_zippel_t *job = work->job;
    terms_t *terms = work->lists + work->operands;
    uint64_t degree = job->count + work->field->degree;
    for (uint32_t v = 0; v < job->domain->variables; v++) {
        degree += degrees[v];
    }
    may_poly_init(&terms->monomials, job->domain->variables, degree);
    const may_layout_t layout = terms->monomials.layout;
    terms->height = 1;
    terms->length = job->count;
    work->starts = may_allocate_zeroed(job->count + 1, sizeof *work->starts);
    if (work->starts == NULL || !init_terms(terms, job->count, work->field) ||
        !may_poly_reserve(&terms->monomials, job->count, 0)) {
        return false;
    }
    for (size_t i = 0; i < job->count; i++) {
        uint64_t *monomial = may_poly_next(&terms->monomials);
        memset(monomial, 0, layout.words * sizeof *monomial);
        may_monomial_raise(layout, monomial, may_field_at(layout, job->main + 1), i);
        may_emit_word(&terms->monomials, may_small_word(1));
        terms->nodes[i * work->field->width] = 1;
        terms->places[i] = i;
        work->starts[i + 1] = i + 1;
    }
    return true;
}

static bool start_operands(work_t *work, const uint64_t *point)
{
    const may_zippel_t *job = work->job;
    bool going = true;
    for (size_t i = 0; going && i < work->operands; i++) {
        const may_poly_t *a = job->operands[i];
        terms_t *terms = work->lists + i;
        terms->monomials = may_poly_borrow(a);
        terms->length = (size_t)may_poly_degree_in(a, job->main) + 1;
        going = init_terms(terms, a->length, work->field) &&
                may_finite_values(terms->values, a, job->main, point, work->field);
        for (size_t j = 0; going && j < a->length; j++) {
            terms->nodes[j * work->field->width] = 1;
        }
    }
    return going;
}

/* It fails unless the coefficients lie in the domain. */
static bool write_terms(may_poly_t *out, work_t *work)
{
    const may_finite_t *field = work->field;
    const terms_t *terms = work->lists + work->operands;
    const may_layout_t layout = terms->monomials.layout;
    may_poly_t sum = {.layout = layout};
    mpz_t digit;
    mpz_init(digit);
    bool going = true;
    for (size_t i = 0; going && i < terms->monomials.length; i++) {
        uint64_t *monomial = terms->monomials.terms + i * (layout.words + 1);
        may_element_t value;
        may_finite_invert(value, terms->nodes + i * field->width, field);
        may_finite_multiply(value, terms->values + i * field->width, 0, 1, field);
        for (size_t j = 0; going && j < field->degree; j++) {
            may_finite_digit(digit, value, j, field);
            if (j == 0 || field->algebraic) {
                going = may_poly_push(&sum, monomial, digit);
                may_monomial_raise(layout, monomial, may_field_at(layout, layout.variables), 1);
            } else if (mpz_sgn(digit) != 0) {
                work->failed = true;
            }
        }
    }
    mpz_clear(digit);
    going = may_poly_put(out, &sum, going && may_poly_normalise(&sum));
    may_poly_clear(&sum);
    return going;
}

bool may_zippel_run(may_poly_t *out, bool *found, const may_zippel_t *job,
                    const may_finite_t *field, uint64_t seed)
{
    const uint32_t variables = job->domain->variables;
    work_t work = {job, field, seed, .failed = false};
    while (work.operands < MAY_ZIPPEL_OPERANDS && job->operands[work.operands] != NULL) {
        work.operands++;
    }
    uint64_t *degrees = may_allocate(2 * (size_t)variables, sizeof *degrees);
    uint64_t *point = may_finite_point(variables, &work.seed, field);
    bool usable = true;
    const bool done =
        degrees != NULL && point != NULL &&
        may_poly_ranges(degrees + variables, degrees, job->operands[0]) &&
        start_unknowns(&work, degrees) &&
        (job->start == NULL ||
         job->start(work.lists[work.operands].values, &usable, point, field, job->data)) &&
        (!usable || (start_operands(&work, point) && do_variables(&work, degrees, point) &&
                     (work.failed || write_terms(out, &work))));
    *found = done && usable && !work.failed;
    for (size_t i = 0; i <= work.operands; i++) {
        clear_terms(work.lists + i);
    }
    may_free(work.starts);
    may_free(degrees);
    may_free(point);
    return done;
}

bool may_zippel_assemble(may_poly_t *out, const may_poly_t *unknowns, const may_poly_t *scale,
                         size_t first, size_t degree, const may_poly_t *leading,
                         const may_zippel_t *job)
{
    const may_poly_domain_t *domain = job->domain;
    may_poly_t tail = may_domain_zero(domain);
    const bool done =
        may_poly_select(&tail, unknowns, job->main, first, first + degree, first) &&
        may_domain_set_term(out, 1, job->main, degree) && may_domain_mul(out, out, scale, domain) &&
        may_domain_mul(out, out, leading, domain) && may_domain_add(out, out, &tail, 1, domain);
    may_poly_clear(&tail);
    return done;
}
