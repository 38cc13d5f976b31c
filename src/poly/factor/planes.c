/* Factors over any domain, by Hensel lifting in planes and sparse interpolation (Monagan and
 * Tuncer 2020). Each factor is found with the whole leading coefficient in the main variable, and
 * the one of the highest degree is the quotient.
 *
 * The start is an image in that variable at a point. At integers it mostly splits as the polynomial
 * does (Hilbert). Over a finite field its factors are first joined into those of the image on a
 * random line through the point (Bertini). No true factor is finer than the start's, so what is
 * found, and divides, is irreducible. */
#include "poly/factor/methods.h"
#include "poly/gcd/gcd.h"
#include "poly/modular/values.h"

enum {
    POINT_BITS = 8, /* of the integers at first; they gain with each attempt */
    POINT_GROWTH = 4,
    WIDEST_POINT = 60
};

typedef struct {
    const may_poly_t *a;
    may_poly_t leading;
    uint32_t main;
    size_t degree;
    const may_poly_domain_t *domain;
    may_factors_kind_t kind;
    uint64_t seed;

    /* The start. Of its factors, none if it is of no use, the last has the highest degree. */
    may_monics_t monics; /* the tails are set only under a modulus */
    uint64_t *point;
    int64_t *integers;    /* without a modulus, the point; */
    may_factors_t images; /* and the factors there */
} job_t;

/* ---- Planes ---- */

/* The last factor is what the others leave. *usable is false if the leading coefficient is 0. */
static bool find_tails(uint64_t *tails, bool *usable, const may_plane_job_t *cut, const job_t *job)
{
    const may_finite_t *field = cut->field;
    const size_t width = field->width;
    const size_t *offsets = job->monics.offsets;
    const size_t last = job->monics.count - 1;
    may_element_t inverse;
    *usable = may_finite_invert(inverse, cut->operands->rows + job->degree * width, field);
    if (!*usable) {
        return true;
    }
    may_finite_copy(tails, cut->operands->rows, job->degree + 1, field);
    may_finite_multiply(tails, inverse, 0, job->degree + 1, field);
    bool going = true;
    for (size_t i = 0; going && i < last; i++) {
        const size_t own = offsets[i + 1] - offsets[i];
        uint64_t *tail = tails + (job->degree + 1) * width;
        may_finite_copy(tail, cut->start + offsets[i] * width, own, field);
        may_finite_multiply(tail, inverse, 0, own, field);
        going = may_finite_divide(tails + offsets[i] * width, job->degree + 1 - offsets[i], tail,
                                  own, field);
        may_finite_copy(tails + offsets[i] * width, tail, own, field);
    }
    return going;
}

/* Multiplies the first columns of the series by the plane's leading coefficient. */
static bool impose_leading(const may_plane_t *lifted, size_t columns, const may_plane_t *a,
                           const may_finite_t *field)
{
    bool going = true;
    for (size_t k = lifted->height; going && k-- > 0;) {
        uint64_t *row = may_plane_at(lifted, k, 0, field);
        may_finite_multiply(row, may_plane_at(a, 0, a->length - 1, field), 0, columns, field);
        for (size_t j = 1; j <= MAY_MIN(k, a->height - 1); j++) {
            may_finite_addmul(row, may_plane_at(lifted, k - j, 0, field),
                              may_plane_at(a, j, a->length - 1, field), columns, field);
        }
        going = may_finite_spend(k * columns, field);
    }
    return going;
}

/* The first plane goes one order further, which true factors do not reach. */
static bool solve_plane(may_plane_t *out, bool *solved, const may_plane_job_t *cut,
                        const void *data)
{
    const job_t *job = data;
    const may_finite_t *field = cut->field;
    const may_plane_t *a = cut->operands;
    const may_monics_t monics = {may_finite_vector(2 * job->degree + 1, field), job->monics.offsets,
                                 job->monics.count};
    may_plane_t lifted;
    bool going = may_plane_init(&lifted, out->height + cut->first, job->degree, field) &&
                 monics.tails != NULL && may_plane_shift(a, cut->anchor, lifted.height, field) &&
                 find_tails(monics.tails, solved, cut, job) &&
                 (!*solved || may_hensel_lift(&lifted, solved, a, &monics, field)) &&
                 (!*solved || impose_leading(&lifted, out->length, a, field));
    *solved = going && *solved &&
              (!cut->first || may_finite_trim(may_plane_at(&lifted, out->height, 0, field),
                                              out->length, field) == 0);
    for (size_t k = 0; *solved && k < out->height; k++) {
        may_finite_copy(may_plane_at(out, k, 0, field), may_plane_at(&lifted, k, 0, field),
                        out->length, field);
    }
    if (*solved) {
        may_element_t back;
        may_finite_dot(back, cut->anchor, 0, field->minus_one, 0, 1, field);
        may_plane_trim(out, field);
        going = may_plane_shift(out, back, out->height, field);
    }
    may_free(lifted.rows);
    may_free(monics.tails);
    return going;
}

/* Puts the images at the integers into the field. */
static bool reduce_start(uint64_t *tails, bool *usable, uint64_t *point, const may_finite_t *field,
                         const job_t *job)
{
    const size_t *offsets = job->monics.offsets;
    for (uint32_t v = 0; v < may_domain_unknowns(job->domain); v++) {
        may_integer_view_t view;
        may_finite_set(point + v * field->width, may_view_small(&view, job->integers[v]), field);
        *usable = *usable && !may_finite_is_zero(point + v * field->width, field);
    }
    uint64_t *image = may_finite_vector(job->degree + 1, field);
    bool going = image != NULL;
    for (size_t i = 0; going && *usable && i + 1 < job->monics.count; i++) {
        const size_t own = offsets[i + 1] - offsets[i];
        may_finite_zero(image, own + 1, field);
        going = may_finite_image(image, &job->images.items[i].poly, job->main, point, field);
        *usable = may_finite_make_monic(image, own + 1, field);
        may_finite_copy(tails + offsets[i] * field->width, image, own, field);
    }
    may_free(image);
    return going;
}

static bool start(uint64_t *values, bool *usable, uint64_t *point, const may_finite_t *field,
                  const void *data)
{
    const job_t *job = data;
    const size_t count = job->monics.offsets[job->monics.count - 1];
    if (job->domain->modulus != NULL) {
        may_finite_copy(point, job->point, job->domain->variables, field);
        may_finite_copy(values, job->monics.tails, count, field);
    } else if (!reduce_start(values, usable, point, field, job)) {
        return false;
    }
    may_element_t leading = {0};
    const bool done = may_finite_image(leading, &job->leading, job->main, point, field);
    may_finite_multiply(values, leading, 0, count, field);
    return done;
}

/* ---- The start at integers ---- */

static bool factor_at_integers(job_t *job, size_t attempt)
{
    const may_poly_domain_t *domain = job->domain;
    const size_t bits =
        MAY_MIN(may_threshold(POINT_BITS, 2) + attempt * POINT_GROWTH, WIDEST_POINT);
    may_poly_t image = may_poly_borrow(job->a);
    bool going = true;
    for (uint32_t v = 0; going && v < may_domain_unknowns(domain); v++) {
        may_integer_view_t views[2];
        may_poly_t next;
        job->integers[v] = 2 + (int64_t)(may_next_random(&job->seed) >> (64 - bits));
        going = v == job->main ||
                may_poly_put(&image, &next,
                             may_poly_evaluate(&next, &image, v,
                                               may_view_small(&views[0], job->integers[v]),
                                               may_view_small(&views[1], 1)));
    }
    may_factors_t *images = &job->images;
    may_factors_clear(images);
    going = going && (may_poly_degree_in(&image, job->main) != (int64_t)job->degree ||
                      may_domain_factor(images, &image, job->kind, domain));
    may_poly_drop(&image);
    bool squarefree = going;
    for (size_t i = 0; squarefree && i < images->count; i++) {
        struct may_factor *last = images->items + images->count - 1;
        const struct may_factor own = images->items[i];
        if (may_poly_degree_in(&own.poly, job->main) > may_poly_degree_in(&last->poly, job->main)) {
            images->items[i] = *last;
            *last = own;
        }
        job->monics.offsets[i + 1] =
            job->monics.offsets[i] + (size_t)may_poly_degree_in(&images->items[i].poly, job->main);
        squarefree = images->items[i].exponent == 1;
    }
    job->monics.count = squarefree ? images->count : 0;
    return going;
}

/* ---- The start on a line ---- */

typedef struct {
    const job_t *job;
    const may_finite_t *field;
    const uint64_t *direction;
    may_plane_t images; /* at the first elements of the field */
} line_t;

static bool find_images(size_t begin, size_t end, void *data)
{
    const line_t *line = data;
    const job_t *job = line->job;
    const may_finite_t *field = line->field;
    const uint32_t variables = job->domain->variables;
    uint64_t *point = may_finite_vector(variables, field);
    bool going = point != NULL;
    for (size_t i = begin; going && i < end; i++) {
        may_element_t node;
        may_finite_nth(node, i, field);
        may_finite_copy(point, job->point, variables, field);
        may_finite_addmul(point, line->direction, node, variables, field);
        going = may_finite_image(may_plane_at(&line->images, i, 0, field), job->a, job->main, point,
                                 field);
    }
    may_free(point);
    return going;
}

/* The caller frees the plane, after failure too. */
static bool cut_along_line(may_plane_t *out, job_t *job, const may_finite_t *field)
{
    const may_poly_t *a = job->a;
    size_t height = 1;
    for (size_t i = 0; i < a->length; i++) {
        height = MAY_MAX(height, may_layout_field(a->layout, may_poly_term(a, i), 0) -
                                     may_poly_exponent(a, i, job->main) + 1);
    }
    uint64_t *direction = may_finite_point(job->domain->variables, &job->seed, field);
    uint64_t *powers = may_finite_vector(height + 1, field);
    line_t line = {job, field, direction, {.rows = NULL}};
    may_plane_fit_t fit = {.basis = NULL};
    bool going = may_plane_init(out, height, job->degree + 1, field) && direction != NULL &&
                 powers != NULL && may_plane_init(&line.images, height, out->length, field) &&
                 may_parallel_ranges(height, 1 + MAY_VALUES_GRAIN / (a->length + height),
                                     find_images, &line) &&
                 may_plane_fit_init(&fit, out, field);
    for (size_t i = 0; going && i < height; i++) {
        may_element_t node;
        may_finite_nth(node, i, field);
        may_finite_powers(powers, node, i + 2, field);
        going = may_plane_fit_add(&fit, may_plane_at(&line.images, i, 0, field), powers, field);
    }
    may_free(direction);
    may_free(powers);
    may_free(line.images.rows);
    may_free(fit.basis);
    return going;
}

/* Appends the product of a class, for which the scratch has room twice. */
static void join_class(may_monics_t *out, uint64_t *scratch, const may_monics_t *parts,
                       const size_t *classes, size_t joined, const may_finite_t *field)
{
    const size_t width = field->width;
    const size_t room = parts->offsets[parts->count] + 1;
    uint64_t *product = scratch + room * width;
    size_t degree = 0;
    may_finite_copy(scratch, may_finite_one, 1, field);
    for (size_t i = 0; i < parts->count; i++) {
        const size_t own = parts->offsets[i + 1] - parts->offsets[i];
        if (classes[i] != joined) {
            continue;
        }
        may_finite_zero(product, own, field);
        may_finite_copy(product + own * width, scratch, degree + 1, field);
        for (size_t j = 0; j < own; j++) {
            may_finite_addmul(product + j * width, scratch,
                              parts->tails + (parts->offsets[i] + j) * width, degree + 1, field);
        }
        degree += own;
        may_finite_copy(scratch, product, degree + 1, field);
    }
    const size_t offset = out->offsets[out->count];
    may_finite_copy(out->tails + offset * width, scratch, degree, field);
    out->offsets[++out->count] = offset + degree;
}

static bool join_classes(may_monics_t *out, const may_monics_t *parts, const size_t *classes,
                         const may_finite_t *field)
{
    uint64_t *scratch = may_finite_vector(2 * parts->offsets[parts->count] + 2, field);
    size_t *degrees = may_allocate_zeroed(parts->count, sizeof *degrees);
    const bool room = scratch != NULL && degrees != NULL;
    size_t highest = 0;
    for (size_t i = 0; room && i < parts->count; i++) {
        degrees[classes[i]] += parts->offsets[i + 1] - parts->offsets[i];
        highest = degrees[classes[i]] > degrees[highest] ? classes[i] : highest;
    }
    for (size_t i = 1; room && i <= parts->count; i++) {
        const size_t joined = (highest + i) % parts->count;
        if (degrees[joined] > 0) {
            join_class(out, scratch, parts, classes, joined, field);
        }
    }
    may_free(scratch);
    may_free(degrees);
    return room;
}

/* Each attempt lifts further. Twice the product of the two degrees is enough. */
static bool recombine(job_t *job, const may_monics_t *parts, const may_finite_t *field,
                      size_t attempt)
{
    size_t *classes = may_allocate(parts->count, sizeof *classes);
    may_plane_t a, lifted = {.rows = NULL};
    bool found = false;
    const bool done =
        cut_along_line(&a, job, field) && classes != NULL &&
        may_plane_init(&lifted,
                       a.height + 2 + MAY_MIN((a.height << attempt) / 8, 2 * a.height * a.length),
                       job->degree, field) &&
        may_hensel_lift(&lifted, &found, &a, parts, field) &&
        (!found || may_hensel_classify(classes, &found, &lifted, &a, parts, &job->seed, field)) &&
        (!found || join_classes(&job->monics, parts, classes, field));
    may_free(classes);
    may_free(a.rows);
    may_free(lifted.rows);
    return done;
}

static bool factor_on_line(job_t *job, const may_finite_t *field, size_t attempt)
{
    uint64_t *image = may_finite_vector(job->degree + 1, field);
    may_monics_t parts;
    job->point = may_finite_point(job->domain->variables, &job->seed, field);
    const bool done = may_monics_init(&parts, job->degree, field) && image != NULL &&
                      job->point != NULL &&
                      may_finite_image(image, job->a, job->main, job->point, field) &&
                      (!may_finite_make_monic(image, job->degree + 1, field) ||
                       may_finite_factor(&parts, image, job->degree + 1, field)) &&
                      (parts.count <= 1 || recombine(job, &parts, field, attempt));
    job->monics.count = parts.count == 1 ? 1 : job->monics.count;
    may_monics_clear(&parts);
    may_free(image);
    return done;
}

/* ---- Attempts ---- */

/* The list stays empty unless they all divide. */
static bool lift(may_factors_t *out, job_t *job, const may_finite_t *field, size_t attempt)
{
    const may_poly_domain_t *domain = job->domain;
    const size_t *offsets = job->monics.offsets;
    const size_t last = job->monics.count - 1;
    const may_zippel_t zippel = {domain,      job->main, {job->a}, offsets[last],
                                 solve_plane, start,     job};
    may_poly_t unknowns = may_domain_zero(domain), scale = unknowns, factor = unknowns;
    may_poly_t rest = may_poly_borrow(job->a);
    bool found = false;
    bool going = (last == 0 || may_factor_check_norm(job->a, job->kind, domain)) &&
                 may_zippel_find(&unknowns, &scale, &found, &zippel, field, attempt, &job->seed);
    for (size_t i = 0; going && found && i < last; i++) {
        going = may_zippel_assemble(&factor, &unknowns, &scale, offsets[i],
                                    offsets[i + 1] - offsets[i], &job->leading, &zippel) &&
                may_domain_make_primitive(&factor, job->main, domain) &&
                may_domain_divide(&rest, NULL, &found, &rest, &factor, domain) &&
                may_factors_add_copy(out, &factor, 1);
    }
    going = going && (!found || may_factors_add_copy(out, &rest, 1));
    if (!found) {
        may_factors_clear(out);
    }
    may_poly_drop_all(&unknowns, &scale, &factor, &rest, NULL);
    return going;
}

static bool try_start(may_factors_t *out, job_t *job, size_t attempt)
{
    may_finite_t field;
    job->monics = (may_monics_t){NULL, NULL, 0};
    job->point = NULL;
    const bool done = may_finite_open(&field, job->domain, job->a, attempt, &job->seed) &&
                      may_monics_init(&job->monics, job->degree, &field) &&
                      (job->domain->modulus != NULL ? factor_on_line(job, &field, attempt)
                                                    : factor_at_integers(job, attempt)) &&
                      (job->monics.count == 0 || lift(out, job, &field, attempt));
    may_monics_clear(&job->monics);
    may_free(job->point);
    may_finite_close(&field);
    return done;
}

bool may_factor_by_planes(may_factors_t *out, const may_poly_t *a, uint32_t main,
                          may_factors_kind_t kind, const may_poly_domain_t *domain)
{
    job_t job = {a,
                 may_domain_zero(domain),
                 main,
                 (size_t)may_poly_degree_in(a, main),
                 domain,
                 kind,
                 may_poly_hash(a),
                 .integers = may_allocate(domain->variables, sizeof(int64_t))};
    bool going = job.integers != NULL && may_poly_slice(&job.leading, a, main, job.degree);
    for (size_t attempt = 0; going && out->count == 0 && attempt < MAY_MOST_ATTEMPTS; attempt++) {
        going = try_start(out, &job, attempt);
    }
    may_poly_clear(&job.leading);
    may_factors_clear(&job.images);
    may_free(job.integers);
    return going &&
           (out->count > 0 || MAY_FAIL(MAY_ERROR_LIMIT, "no point serves for these factors"));
}
