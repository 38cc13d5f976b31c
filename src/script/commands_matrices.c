/* The commands on matrices and equations. */
#include "script/modular.h"
#include "solve/solve.h"

MAY_MODULAR_COMMAND(charpoly, may_charpoly(x[0], count == 2 ? x[1] : may_set_str("x")))

MAY_MODULAR_COMMAND(det, may_det(x[0]))

MAY_COMMAND(identity)
{
    uint64_t size = 0;
    return may_script_read_natural(&size, x[0], "the size of a matrix") ? may_identity(size) : NULL;
}

MAY_MODULAR_COMMAND(inverse, may_inverse(x[0]))

MAY_COMMAND(jacobian)
{
    return may_jacobian(x[0], x[1]);
}

MAY_MODULAR_COMMAND(nullspace, may_nullspace(x[0]))

MAY_MODULAR_COMMAND(rank, may_rank(x[0]))

static may_t solve(size_t count, const may_t *x)
{
    const may_t unknowns = count == 2 ? x[1] : may_indets(x[0]);
    if (count == 2 || unknowns == NULL || may_list_p(x[0])) {
        return may_solve_by_cases(x[0], unknowns);
    }
    return may_nops(unknowns) == 1
               ? may_solve_by_cases(x[0], may_op(unknowns, 0))
               : may_error_set(MAY_ERROR_ARGUMENT, "solve(e) needs e to have exactly one symbol");
}

MAY_MODULAR_COMMAND(solve, solve(count, x))

MAY_COMMAND(transpose)
{
    return may_transpose(x[0]);
}

/* clang-format off */
const may_command_t may_script_matrix_commands[] = {
    {"charpoly", "charpoly(A[, x][, modulus = n])", 1, 3, run_charpoly,
     "The determinant of x times the identity, minus A.",
     {"charpoly([[1, 2], [3, 4]], x)", "x^2 - 5*x - 2"}, MAY_COMMUTING},
    {"det", "det(A[, modulus = n])", 1, 2, run_det,
     "The determinant of a matrix, which is a list of rows.",
     {"det([[a, b], [c, d]])", "a*d - b*c"}, MAY_COMMUTING},
    {"identity", "identity(n)", 1, 1, run_identity,
     "The identity matrix of n rows.",
     {"identity(2)", "[[1, 0], [0, 1]]"}, MAY_PLAIN},
    {"inverse", "inverse(A[, modulus = n])", 1, 2, run_inverse,
     "The inverse of a matrix.",
     {"inverse([[1, x], [0, 2]])", "[[1, -x/2], [0, 1/2]]"}, MAY_COMMUTING},
    {"jacobian", "jacobian([f, g], [x, y])", 2, 2, run_jacobian,
     "The matrix of derivatives, with a row for each expression.",
     {"jacobian([x*y, x + y], [x, y])", "[[y, x], [1, 1]]"}, {MAY_AT_POINT, 1}},
    {"nullspace", "nullspace(A[, modulus = n])", 1, 2, run_nullspace,
     "A basis of the vectors v with A*v = 0.",
     {"nullspace([[1, x], [2, 2*x]])", "[[-x, 1]]"}, MAY_PLAIN},
    {"rank", "rank(A[, modulus = n])", 1, 2, run_rank,
     "The rank of a matrix, for generic values of its symbols.",
     {"rank([[1, x], [x, x^2]])", "1"}, MAY_PLAIN},
    {"solve", "solve(e[, x]) or solve([e, f], [x, y][, modulus = n])", 1, 3, run_solve,
     "All complex roots, with _n1 for any integer; or a linear system's solution.",
     {"solve(x^2 = 2, x)", "[-sqrt(2), sqrt(2)]"}, MAY_PLAIN},
    {"transpose", "transpose(A)", 1, 1, run_transpose,
     "The matrix whose rows are the columns of A.",
     {"transpose([[1, 2], [3, 4]])", "[[1, 3], [2, 4]]"}, MAY_COMMUTING},
    {.name = NULL}};
/* clang-format on */
