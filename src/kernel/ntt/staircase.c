/* Ranks the monomials of a group by the combinatorial number system, and lists its lines. */
#include "kernel/ntt/staircase.h"

static size_t binomial(size_t top, size_t bottom)
{
    size_t value = 1;
    for (size_t k = 1; k <= bottom; k++) {
        value = value * (top - bottom + k) / k;
    }
    return value;
}

static size_t line_count(const may_simplex_t *group)
{
    return may_simplex_below(group, group->variables - 1, group->degree + 1);
}

/* Steps to the monomial of the next rank, given by its falling sums. */
static void advance(size_t *sums, size_t variables)
{
    size_t v = variables - 1;
    for (; v > 0 && sums[v] == sums[v - 1]; v--) {
        sums[v] = 0;
    }
    sums[v]++;
}

/* A line is a monomial in the other variables, times the powers of this one. */
static void list_lines(const may_simplex_t *group, size_t variable)
{
    const size_t variables = group->variables;
    uint32_t *place = group->places + variable * may_simplex_size(group, group->degree);
    size_t others[MAY_SIMPLEX_MOST_VARIABLES] = {0};
    for (size_t line = 0; line < line_count(group); line++) {
        const size_t length = group->degree - others[0] + 1;
        size_t fixed = 0;
        for (size_t v = variable + 1; v < variables; v++) {
            fixed += may_simplex_below(group, variables - v, others[v - 1]);
        }
        for (size_t power = 0; power < length; power++) {
            size_t rank = fixed;
            for (size_t v = 0; v <= variable; v++) {
                rank += may_simplex_below(group, variables - v, others[v] + power);
            }
            *place++ = (uint32_t)rank;
        }
        group->later[variable * line_count(group) + line] = (uint32_t)others[variable];
        advance(others, MAY_MAX(variables - 1, 1));
    }
}

bool may_simplex_init(may_simplex_t *group, size_t variables, size_t degree)
{
    const size_t pitch = degree + 2;
    const size_t size = binomial(degree + variables, variables);
    const size_t lines = binomial(degree + variables - 1, variables - 1);
    uint32_t *below = may_allocate(
        (variables + 1) * pitch + size + MAY_MAX_LANES + variables * (size + lines), sizeof *below);
    *group = (may_simplex_t){.variables = variables, .degree = degree, .below = below};
    if (below == NULL) {
        return false;
    }
    group->degrees = below + (variables + 1) * pitch;
    group->places = group->degrees + size + MAY_MAX_LANES;
    group->later = group->places + variables * size;
    for (size_t k = 0; k <= variables; k++, below += pitch) {
        below[0] = 0;
        for (size_t s = 1; s < pitch; s++) {
            below[s] = k == 0 ? 1 : below[s - 1] + (below - pitch)[s];
        }
    }
    size_t reached = 0;
    for (size_t rank = 0; rank < size + MAY_MAX_LANES; rank++) {
        reached += reached <= degree && rank == may_simplex_size(group, reached);
        group->degrees[rank] = (uint32_t)reached;
    }
    for (size_t variable = 0; variable < variables; variable++) {
        list_lines(group, variable);
    }
    return true;
}

/* After the pass along one variable, the entries whose later variables exceed `filled` are still
 * zero, so no pass reads or writes them. */
void may_simplex_apply(const may_simplex_t *group, const may_vector_kernels_t *kernels,
                       uint64_t *tile, const may_triangle_t *triangle, size_t degree, size_t filled)
{
    const size_t others = group->variables - 1;
    const size_t unchanged = triangle->upper ? 2 : 1; /* the length of such lines */
    for (size_t variable = 0; variable <= others; variable++) {
        may_lines_t lines = {
            .places = group->places + variable * may_simplex_size(group, group->degree),
            .skipped = filled < degree ? group->later + variable * line_count(group) : NULL,
            .filled = filled + 1};
        for (size_t start = 0; start + unchanged <= degree && (start == 0 || others > 0); start++) {
            lines.pitch = group->degree - start + 1;
            lines.length = degree - start + 1;
            lines.count = may_simplex_below(group, others, start + 1) -
                          may_simplex_below(group, others, start);
            kernels->apply_triangle(tile, triangle, &lines);
            lines.places += lines.count * lines.pitch;
            if (lines.skipped != NULL) {
                lines.skipped += lines.count;
            }
        }
    }
}

bool may_staircase_init(may_staircase_t *stairs, const may_simplex_t *rows,
                        const may_simplex_t *columns, size_t lanes, size_t degree,
                        size_t column_degree)
{
    stairs->degree = degree;
    stairs->strips = may_divide_up(may_simplex_size(rows, degree), lanes);
    stairs->starts = may_allocate(stairs->strips + 1, sizeof *stairs->starts);
    if (stairs->starts == NULL) {
        return false;
    }
    stairs->starts[0] = 0;
    for (size_t strip = 0; strip < stairs->strips; strip++) {
        const size_t rest = degree - rows->degrees[strip * lanes];
        const size_t length = may_simplex_size(columns, MAY_MIN(rest, column_degree));
        stairs->starts[strip + 1] = stairs->starts[strip] + may_round_up(length, lanes) * lanes;
    }
    return true;
}
