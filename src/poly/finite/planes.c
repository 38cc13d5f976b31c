/* Images of packed polynomials over a finite field, and dense polynomials in two variables. */
#include "poly/finite/planes.h"

#include "poly/modular/values.h"

uint64_t *may_finite_point(uint32_t variables, uint64_t *seed, const may_finite_t *field)
{
    uint64_t *point = may_finite_vector(variables, field);
    for (uint32_t v = 0; point != NULL && v < variables; v++) {
        if (field->algebraic && v == variables - 1) {
            point[v * field->width + 1] = 1;
        } else {
            may_finite_draw(point + v * field->width, seed, field);
        }
    }
    return point;
}

typedef struct {
    uint64_t *values;
    const may_poly_t *a;
    may_field_t place;
    const uint64_t *powers;
    const may_finite_t *field;
} pass_t;

static bool weigh_range(size_t begin, size_t end, void *data)
{
    const pass_t *pass = data;
    const size_t width = pass->field->width;
    for (size_t i = begin; i < end; i++) {
        const uint64_t exponent = may_field_get(pass->place, may_poly_term(pass->a, i));
        if (exponent > 0) {
            uint64_t *value = pass->values + i * width;
            may_finite_dot(value, value, 0, pass->powers + exponent * width, 0, 1, pass->field);
        }
    }
    return may_finite_spend(end - begin, pass->field);
}

static size_t grain_for(const may_finite_t *field)
{
    return 1 + MAY_VALUES_GRAIN / field->width / field->width;
}

bool may_finite_weigh(uint64_t *values, const may_poly_t *a, uint32_t variable,
                      const uint64_t *coordinate, const may_finite_t *field)
{
    const may_field_t place = may_field_at(a->layout, variable + 1);
    uint64_t highest = 0;
    for (size_t i = 0; i < a->length; i++) {
        highest = MAY_MAX(highest, may_field_get(place, may_poly_term(a, i)));
    }
    if (highest == 0) {
        return may_spend(a->length);
    }
    uint64_t *powers = may_finite_vector(highest + 1, field);
    if (powers == NULL) {
        return false;
    }
    may_finite_powers(powers, coordinate, highest + 1, field);
    const bool done = may_parallel_ranges(a->length, grain_for(field), weigh_range,
                                          &(pass_t){values, a, place, powers, field});
    may_free(powers);
    return done;
}

static bool reduce_range(size_t begin, size_t end, void *data)
{
    const pass_t *pass = data;
    bool going = true;
    for (size_t i = begin; going && i < end; i++) {
        may_integer_view_t view;
        mpz_srcptr coefficient = may_poly_coefficient(&view, pass->a, i);
        may_finite_set(pass->values + i * pass->field->width, coefficient, pass->field);
        going = may_spend(10 + mpz_size(coefficient));
    }
    return going;
}

bool may_finite_values(uint64_t *out, const may_poly_t *a, uint32_t main, const uint64_t *point,
                       const may_finite_t *field)
{
    bool going = may_parallel_ranges(a->length, MAY_VALUES_GRAIN, reduce_range,
                                     &(pass_t){out, a, .field = field});
    for (uint32_t v = 0; going && v < a->layout.variables; v++) {
        going = v == main || may_finite_weigh(out, a, v, point + v * field->width, field);
    }
    return going;
}

bool may_finite_image(uint64_t *out, const may_poly_t *a, uint32_t main, const uint64_t *point,
                      const may_finite_t *field)
{
    uint64_t *values = may_finite_vector(a->length, field);
    size_t *places = may_allocate(a->length + 1, sizeof *places);
    const bool done =
        values != NULL && places != NULL && may_finite_values(values, a, main, point, field);
    const may_field_t place = may_field_at(a->layout, main + 1);
    for (size_t i = 0; done && i < a->length; i++) {
        places[i] = may_field_get(place, may_poly_term(a, i));
    }
    if (done) {
        may_finite_scatter(out, places, values, a->length, field);
    }
    may_free(values);
    may_free(places);
    return done;
}

/* ---- Planes ---- */

bool may_plane_init(may_plane_t *plane, size_t height, size_t length, const may_finite_t *field)
{
    const bool fits = may_check_bytes(8 * (double)height * (double)(length * field->width));
    *plane = (may_plane_t){fits ? may_finite_vector(height * length, field) : NULL, height, length};
    return plane->rows != NULL;
}

void may_plane_trim(may_plane_t *plane, const may_finite_t *field)
{
    const size_t used = may_finite_trim(plane->rows, plane->height * plane->length, field);
    plane->height = used > 0 ? (used - 1) / plane->length + 1 : 1;
}

bool may_plane_evaluate(uint64_t *out, const may_plane_t *plane, const uint64_t *powers,
                        const may_finite_t *field)
{
    for (size_t i = 0; i < plane->length; i++) {
        may_finite_dot(out + i * field->width, may_plane_at(plane, 0, i, field),
                       (ptrdiff_t)plane->length, powers, 1, plane->height, field);
    }
    return may_finite_spend(plane->height * plane->length, field);
}

bool may_plane_shift(const may_plane_t *plane, const uint64_t *shift, size_t rows,
                     const may_finite_t *field)
{
    for (size_t low = 0; low < MAY_MIN(rows, plane->height); low++) {
        for (size_t row = plane->height - 1; row > low; row--) {
            may_finite_addmul(may_plane_at(plane, row - 1, 0, field),
                              may_plane_at(plane, row, 0, field), shift, plane->length, field);
        }
        if (!may_finite_spend(plane->height * plane->length, field)) {
            return false;
        }
    }
    return true;
}

bool may_plane_fit_init(may_plane_fit_t *fit, may_plane_t *plane, const may_finite_t *field)
{
    *fit = (may_plane_fit_t){plane, 0, may_finite_vector(plane->height + 1, field), false};
    if (fit->basis != NULL) {
        fit->basis[plane->height * field->width] = 1;
    }
    return fit->basis != NULL;
}

bool may_plane_fit_add(may_plane_fit_t *fit, uint64_t *row, const uint64_t *powers,
                       const may_finite_t *field)
{
    const size_t width = field->width;
    const may_plane_t *plane = fit->plane;
    const size_t length = plane->length;
    uint64_t *basis = fit->basis + (plane->height - fit->count) * width;
    may_element_t inverse, value;
    may_finite_dot(inverse, basis, 1, powers, 1, fit->count + 1, field);
    if (!may_finite_invert(inverse, inverse, field)) {
        return true;
    }
    for (size_t i = 0; i < length; i++) {
        may_finite_dot(value, may_plane_at(plane, 0, i, field), (ptrdiff_t)length, powers, 1,
                       fit->count, field);
        may_finite_addmul(row + i * width, value, field->minus_one, 1, field);
    }
    fit->fitted = may_finite_trim(row, length, field) == 0;
    may_finite_multiply(row, inverse, 0, length, field);
    for (size_t k = 0; !fit->fitted && k <= fit->count; k++) {
        may_finite_addmul(may_plane_at(plane, k, 0, field), row, basis + k * width, length, field);
    }
    may_finite_submul(basis - width, basis, powers + width, ++fit->count, field);
    return may_finite_spend(2 * fit->count * (length + 1), field);
}
