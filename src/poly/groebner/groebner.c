/* The way to a basis in each order. F4 does best in the graded one, so that comes first. With
 * finitely many solutions FGLM changes it. Any other basis is made homogeneous, which bounds each
 * matrix of F4 in the new order by one degree. */
#include "poly/groebner/images.h"

static int64_t degree_of_term(const may_gb_terms_t *terms, size_t index, size_t variables)
{
    int64_t degree = 0;
    for (size_t v = 0; v < variables; v++) {
        degree += MAY_MIN(terms->exponents[index * variables + v], MAY_GB_DEGREE);
    }
    return degree;
}

static uint64_t degree_of(const may_gb_system_t *system, size_t variables)
{
    int64_t degree = 0;
    for (const may_gb_terms_t *terms = system->items; terms < system->items + system->count;
         terms++) {
        for (size_t i = 0; i < terms->length; i++) {
            degree = MAY_MAX(degree, degree_of_term(terms, i, variables));
        }
    }
    return (uint64_t)degree;
}

/* It starts with narrow fields, and again with wider ones whenever they overflow. Those of the
 * result hold at least that degree. */
static bool run(may_gb_system_t *out, const may_gb_system_t *in, may_gb_method_t *method,
                may_gb_setting_t source, may_gb_setting_t target, uint64_t least)
{
    *out = (may_gb_system_t){NULL, 0};
    const uint64_t highest = degree_of(in, source.variables);
    if (highest >= MAY_GB_DEGREE) {
        return MAY_FAIL(MAY_ERROR_LIMIT, "the degrees in a Groebner basis stay below 2^28");
    }
    for (uint64_t degree = MAY_MIN(may_threshold(4, 1) * highest + 1, MAY_GB_DEGREE - 1);;) {
        may_gb_ring_t rings[2];
        bool done = may_gb_ring_init(rings, source, degree);
        done = may_gb_ring_init(rings + 1, target, MAY_MAX(degree, least)) && done &&
               may_gb_run(out, in, method, rings, rings + 1);
        const bool again = !done && (rings[0].overflowed || rings[1].overflowed) &&
                           degree < MAY_GB_DEGREE - 1 && may_forgive();
        degree = MAY_MIN(UINT64_C(4) << MAY_MIN(rings[0].bits, 32), MAY_GB_DEGREE - 1);
        may_gb_ring_clear(rings);
        may_gb_ring_clear(rings + 1);
        if (!again) {
            return done;
        }
        may_gb_system_clear(out);
    }
}

static bool run_in(may_gb_system_t *out, const may_gb_system_t *in, may_gb_method_t *method,
                   may_gb_setting_t setting)
{
    return in->count == 0 ? may_gb_system_init(out, 0) : run(out, in, method, setting, setting, 0);
}

bool may_gb_interreduce(may_gb_system_t *out, const may_gb_system_t *in, may_gb_setting_t setting)
{
    return run_in(out, in, may_gb_by_reduction, setting);
}

/* As may_gb_count_solutions, for a reduced basis in the graded order; 0 for that of 1. */
static bool count_solutions(size_t *count, const may_gb_system_t *system, may_gb_setting_t graded)
{
    const uint64_t degree = degree_of(system, graded.variables);
    *count = system->count > 0 ? 0 : SIZE_MAX;
    if (degree == 0) {
        return true;
    }
    may_gb_ring_t ring;
    may_gb_basis_t basis = {.ring = &ring};
    bool going = may_gb_ring_init(&ring, graded, degree + MAY_GB_MOST_SOLUTIONS + 2);
    for (size_t i = 0; going && i < system->count; i++) {
        uint64_t *item = may_gb_extend(&basis.active, ring.words + 1);
        going = item != NULL && memset(item, 0, (ring.words + 1) * sizeof *item);
        for (uint32_t v = 0; going && v < graded.variables; v++) {
            may_gb_raise(&ring, item + 1, v, (uint64_t)system->items[i].exponents[v]);
        }
    }
    going = going && may_gb_count_solutions(count, &basis);
    may_free(basis.active.items);
    may_gb_ring_clear(&ring);
    return going;
}

/* Adds a last variable that makes each polynomial homogeneous, or else drops it. */
static bool change_variables(may_gb_system_t *system, size_t variables, bool adding)
{
    const size_t old = variables + !adding;
    const size_t wanted = variables + adding;
    for (may_gb_terms_t *terms = system->items; terms < system->items + system->count; terms++) {
        int64_t *exponents = may_allocate(terms->length, wanted * sizeof *exponents);
        if (exponents == NULL) {
            return false;
        }
        for (size_t i = 0; i < terms->length; i++) {
            memcpy(exponents + i * wanted, terms->exponents + i * old,
                   variables * sizeof *exponents);
            if (adding) {
                exponents[i * wanted + variables] =
                    degree_of_term(terms, 0, old) - degree_of_term(terms, i, old);
            }
        }
        may_free(terms->exponents);
        terms->exponents = exponents;
    }
    return true;
}

static bool change_by_f4(may_gb_system_t *out, may_gb_system_t *graded, may_gb_setting_t setting)
{
    const uint32_t variables = setting.variables;
    may_gb_system_t homogeneous = {NULL, 0};
    bool *opens = may_allocate(variables + 1, sizeof *opens);
    if (opens != NULL) {
        memcpy(opens, setting.opens, variables * sizeof *opens);
        opens[variables] = true;
    }
    const bool done = opens != NULL && change_variables(graded, variables, true) &&
                      run_in(&homogeneous, graded, may_gb_by_f4,
                             (may_gb_setting_t){variables + 1, opens, setting.prime}) &&
                      change_variables(&homogeneous, variables, false) &&
                      may_gb_interreduce(out, &homogeneous, setting);
    may_gb_system_clear(&homogeneous);
    may_free(opens);
    return done;
}

static bool is_graded(may_gb_setting_t setting)
{
    uint32_t v = 1;
    while (setting.opens != NULL && v < setting.variables && !setting.opens[v]) {
        v++;
    }
    return setting.opens == NULL || v == setting.variables;
}

bool may_gb_basis(may_gb_system_t *out, const may_gb_system_t *in, may_gb_setting_t setting)
{
    const may_gb_setting_t graded = {setting.variables, NULL, setting.prime};
    if (is_graded(setting)) {
        return run_in(out, in, may_gb_by_f4, graded);
    }
    *out = (may_gb_system_t){NULL, 0};
    may_gb_system_t first;
    size_t count = 0;
    const bool done = run_in(&first, in, may_gb_by_f4, graded) &&
                      count_solutions(&count, &first, graded) &&
                      (count > 0 && count <= MAY_GB_MOST_SOLUTIONS
                           ? run(out, &first, may_gb_by_fglm, graded, setting, count + 1)
                           : change_by_f4(out, &first, setting));
    may_gb_system_clear(&first);
    return done;
}

bool may_gb_parametrise(may_gb_system_t *out, const may_gb_system_t *in, may_gb_setting_t setting)
{
    *out = (may_gb_system_t){NULL, 0};
    may_gb_system_t basis;
    size_t count = 0;
    bool done =
        run_in(&basis, in, may_gb_by_f4, setting) && count_solutions(&count, &basis, setting);
    if (done && count == 0) {
        *out = basis;
        return true;
    }
    if (done && count != SIZE_MAX) {
        done = count <= MAY_GB_MOST_SOLUTIONS
                   ? run(out, &basis, may_gb_by_wiedemann, setting, setting, count + 1)
                   : MAY_FAIL(MAY_ERROR_LIMIT, "the system has more than 2^14 solutions");
    }
    may_gb_system_clear(&basis);
    return done;
}
