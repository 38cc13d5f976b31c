/* Newton's method, damped until it converges, and then on balls (Moore, Interval Analysis, 1966).
 * With m the midpoint of a box X, each root in X lies in m - F(m)/J(X); if that lies in X, there is
 * just one. */
#include "linalg/numbers.h"
#include "nsolve/nsolve.h"

#include MAY_ARB(acb_mat.h)

enum {
    MOST_STEPS = 400,
    MOST_DAMPING = 48, /* halvings of one step */
    INFLATIONS = 4,
    TRIALS = 3,          /* each at four times the precision of the last */
    PATIENCE_BITS = 4096 /* after which what is not told from 0 is 0, as in evalf */
};

bool may_square_init(may_square_t *system, may_t equations, may_t unknowns, bool real, slong bits)
{
    may_builder_t symbols = may_builder_start(MAY_LIST);
    for (size_t v = 0; v < unknowns->count; v++) {
        may_builder_push(symbols,
                         may_assume(may_ideal_symbol("numeric", v), real ? MAY_IS_REAL : 0));
    }
    *system = (may_square_t){.unknowns = may_builder_finish(symbols), .real = real, .bits = bits};
    if (system->unknowns != NULL) {
        system->equations =
            may_replace_all(equations, unknowns->count, unknowns->child, system->unknowns->child);
        system->jacobian = may_jacobian(system->equations, system->unknowns);
    }
    return system->jacobian != NULL;
}

/* ---- Values ---- */

static slong size_of(const may_square_t *system)
{
    return system->unknowns->count;
}

/* The caller frees them. */
static may_binding_t *bind(const may_square_t *system, acb_srcptr x)
{
    may_binding_t *bindings = may_allocate(system->unknowns->count, sizeof *bindings);
    for (slong v = 0; bindings != NULL && v < size_of(system); v++) {
        bindings[v] = (may_binding_t){system->unknowns->child[v], x + v,
                                      v + 1 < size_of(system) ? bindings + v + 1 : NULL, NULL};
    }
    return bindings;
}

/* False unless each item of the list has a ball, and one that is real for a real system. Where they
 * are to be `smooth`, that is only proved. */
static bool evaluate(acb_ptr out, const may_square_t *system, may_t list, acb_srcptr x, bool smooth,
                     slong precision)
{
    may_binding_t *bindings = bind(system, x);
    bool going = bindings != NULL;
    for (size_t i = 0; going && i < list->count; i++) {
        if (may_is_number(list->child[i])) {
            may_ball_of_number(out + i, list->child[i], precision);
        } else {
            going = may_ball_at(out + i, list->child[i], bindings, smooth, precision);
        }
        going = going && (smooth || !system->real || acb_is_real(out + i));
    }
    may_free(bindings);
    return going;
}

bool may_square_excludes(const may_square_t *system, acb_srcptr box, slong precision)
{
    may_binding_t *bindings = bind(system, box);
    acb_t value;
    acb_init(value);
    bool excluded = false;
    for (slong i = 0; bindings != NULL && !excluded && i < size_of(system); i++) {
        excluded = may_ball_at(value, system->equations->child[i], bindings, false, precision) &&
                   !acb_contains_zero(value);
    }
    acb_clear(value);
    may_free(bindings);
    return excluded;
}

static void run_solve(const may_argument_t *x)
{
    acb_mat_struct *matrices = x[0].value;
    *(bool *)x[1].value =
        acb_mat_solve(matrices + 1, matrices, matrices + 1, *(const slong *)x[2].value);
}

/* Divides the values by the Jacobian on the box. */
static bool divide(acb_ptr values, const may_square_t *system, acb_srcptr box, slong precision)
{
    const slong size = size_of(system);
    if (size == 1) {
        acb_t slope;
        acb_init(slope);
        const bool found =
            evaluate(slope, system, system->jacobian->child[0], box, false, precision);
        acb_div(values, values, slope, precision);
        acb_clear(slope);
        return found && acb_is_finite(values);
    }
    acb_mat_struct matrices[2];
    acb_mat_init(matrices, size, size);
    acb_mat_init(matrices + 1, size, 1);
    bool found = true;
    for (slong i = 0; found && i < size; i++) {
        acb_swap(acb_mat_entry(matrices + 1, i, 0), values + i);
        found = evaluate(acb_mat_entry(matrices, i, 0), system, system->jacobian->child[i], box,
                         false, precision);
    }
    const double bytes = (double)(size * size) * (100 + (double)precision / 4);
    const may_estimate_t cost = {4 * bytes * (double)size, 4 * bytes};
    found = found &&
            MAY_LONG_CALL(run_solve, cost, MAY_OUT_ARRAY(acb_mat, matrices, 2),
                          MAY_OUT_PLAIN(found), MAY_IN_PLAIN(precision)) &&
            found;
    for (slong i = 0; i < size; i++) {
        acb_swap(acb_mat_entry(matrices + 1, i, 0), values + i);
    }
    acb_mat_clear(matrices);
    acb_mat_clear(matrices + 1);
    return found;
}

static void take_midpoints(acb_ptr out, acb_srcptr x, slong size)
{
    for (slong v = 0; v < size; v++) {
        acb_get_mid(out + v, x + v);
    }
}

bool may_square_contract(acb_ptr image, const may_square_t *system, acb_srcptr box, slong precision)
{
    const slong size = size_of(system);
    acb_ptr middle = _acb_vec_init(size);
    take_midpoints(middle, box, size);
    const bool found = evaluate(image, system, system->equations, box, true, precision) &&
                       evaluate(image, system, system->equations, middle, false, precision) &&
                       divide(image, system, box, precision);
    _acb_vec_sub(image, middle, image, size, precision);
    _acb_vec_clear(middle, size);
    return found;
}

/* ---- Approaching ---- */

/* The binary logarithm of the Euclidean length of the midpoints. */
static double length_of(acb_srcptr x, slong size)
{
    mag_t sum, part;
    mag_init(sum);
    mag_init(part);
    for (slong v = 0; v < 2 * size; v++) {
        arf_get_mag(part, arb_midref(v % 2 == 0 ? acb_realref(x + v / 2) : acb_imagref(x + v / 2)));
        mag_addmul(sum, part, part);
    }
    const double length = mag_is_zero(sum)
                              ? -HUGE_VAL
                              : (fmpz_get_d(MAG_EXPREF(sum)) + log2((double)MAG_MAN(sum))) / 2;
    mag_clear(sum);
    mag_clear(part);
    return length;
}

static bool hold_zero(acb_srcptr x, slong size)
{
    slong v = 0;
    while (v < size && acb_contains_zero(x + v)) {
        v++;
    }
    return v == size;
}

/* Takes as much of the step as makes the residuals smaller, and sets those. */
static bool descend(acb_ptr x, acb_ptr residuals, acb_ptr step, const may_square_t *system,
                    slong precision)
{
    const slong size = size_of(system);
    const double before = length_of(residuals, size);
    acb_ptr trial = _acb_vec_init(size);
    bool better = false;
    for (int i = 0; !better && i < MOST_DAMPING; i++) {
        _acb_vec_sub(trial, x, step, size, precision);
        take_midpoints(trial, trial, size);
        better = evaluate(residuals, system, system->equations, trial, false, precision) &&
                 length_of(residuals, size) < before;
        _acb_vec_scalar_mul_2exp_si(step, step, size, -1);
    }
    if (better) {
        _acb_vec_set(x, trial, size);
    }
    _acb_vec_clear(trial, size);
    return better;
}

/* Where the Jacobian is singular, as at a start of 0 it often is, a small move may mend that. */
static void nudge(acb_ptr x, slong size, slong precision)
{
    acb_t move;
    acb_init(move);
    for (slong v = 0; v < size; v++) {
        acb_set_d(move, 1.0 / (double)(64 + 17 * v));
        (acb_is_zero(x + v) ? acb_add : acb_addmul)(x + v, x + v, move, precision);
    }
    take_midpoints(x, x, size);
    acb_clear(move);
}

static void approach(acb_ptr x, const may_square_t *system, slong precision)
{
    const slong size = size_of(system);
    const double half = (double)precision / 2;
    const double least = length_of(x, size) - half;
    acb_ptr residuals = _acb_vec_init(2 * size);
    acb_ptr step = residuals + size;
    bool going = evaluate(residuals, system, system->equations, x, false, precision);
    for (int i = 0; going && i < MOST_STEPS && !hold_zero(residuals, size); i++) {
        _acb_vec_set(step, residuals, size);
        if (!divide(step, system, x, precision)) {
            nudge(x, i == 0 ? size : 0, precision);
            going = i == 0 && evaluate(residuals, system, system->equations, x, false, precision);
            continue;
        }
        const bool last = length_of(step, size) < fmax(length_of(x, size), least) - half;
        going = descend(x, residuals, step, system, precision) && !last;
    }
    _acb_vec_clear(residuals, 2 * size);
}

/* ---- Proving ---- */

static bool lies_in(acb_srcptr inner, acb_srcptr outer, slong size)
{
    slong v = 0;
    while (v < size && acb_contains(outer + v, inner + v)) {
        v++;
    }
    return v == size;
}

/* Rump's inflation: each box is the last image, widened. */
static bool enclose_root(acb_ptr x, const may_square_t *system, slong precision)
{
    const slong size = size_of(system);
    acb_ptr box = _acb_vec_init(2 * size);
    acb_ptr image = box + size;
    mag_t width;
    mag_init(width);
    _acb_vec_set(box, x, size);
    bool proved = false;
    for (int i = 0; !proved && i < INFLATIONS && may_square_contract(image, system, box, precision);
         i++) {
        proved = lies_in(image, box, size);
        for (slong v = 0; !proved && v < size; v++) {
            acb_sub(box + v, image + v, x + v, precision);
            acb_get_mag(width, box + v);
            mag_mul_2exp_si(width, width, 2);
            acb_set(box + v, x + v);
            arb_add_error_mag(acb_realref(box + v), width);
            if (!system->real) {
                arb_add_error_mag(acb_imagref(box + v), width);
            }
        }
    }
    if (proved) {
        _acb_vec_set(x, image, size);
    }
    mag_clear(width);
    _acb_vec_clear(box, 2 * size);
    return proved;
}

static bool is_sharp(acb_srcptr x, const may_square_t *system, bool patient)
{
    bool sharp = true;
    for (slong v = 0; sharp && v < size_of(system); v++) {
        sharp = acb_rel_accuracy_bits(x + v) >= system->bits ||
                (!patient && acb_contains_zero(x + v) &&
                 mag_cmp_2exp_si(arb_radref(acb_realref(x + v)), -PATIENCE_BITS) < 0);
    }
    return sharp;
}

/* The precision doubles as the digits do. */
static may_t sharpen(acb_ptr x, const may_square_t *system, slong precision)
{
    const slong size = size_of(system);
    const slong enough = system->bits + precision / 2;
    const slong most = 2 * (enough + PATIENCE_BITS);
    acb_ptr image = _acb_vec_init(size);
    bool sharp = is_sharp(x, system, true);
    for (int extra = 0; !sharp && extra < TRIALS; extra += precision == most) {
        precision =
            precision < enough ? MAY_MIN(2 * precision, enough) : MAY_MIN(2 * precision, most);
        if (!may_square_contract(image, system, x, precision)) {
            break;
        }
        _acb_vec_set(x, image, size);
        sharp = is_sharp(x, system, precision < most);
    }
    _acb_vec_clear(image, size);
    if (!sharp) {
        return may_poll() ? MAY_STAYS : NULL;
    }
    may_builder_t root = may_builder_start(MAY_LIST);
    for (slong v = 0; v < size; v++) {
        may_builder_push(root, may_from_ball(x + v, system->bits));
    }
    return may_builder_finish(root);
}

may_t may_square_converge(acb_ptr x, const may_square_t *system, slong precision)
{
    may_use_caches();
    take_midpoints(x, x, size_of(system));
    for (int trial = 0; trial < TRIALS && may_poll(); trial++, precision *= 4) {
        approach(x, system, precision);
        if (enclose_root(x, system, precision)) {
            return sharpen(x, system, precision);
        }
    }
    return may_poll() ? MAY_STAYS : NULL;
}
