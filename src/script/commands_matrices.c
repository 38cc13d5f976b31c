/* The commands on matrices. */
#include "basic/basic.h"
#include "script/modular.h"

MAY_MODULAR_COMMAND(charpoly, may_charpoly(x[0], count == 2 ? x[1] : may_set_str("x")))

MAY_COMMAND(cross)
{
    return may_cross(x[0], x[1]);
}

MAY_MODULAR_COMMAND(det, may_det(x[0]))

MAY_COMMAND(dot)
{
    return may_dot(x[0], x[1]);
}

MAY_COMMAND(eigenvalues)
{
    return may_eigenvalues(x[0]);
}

MAY_COMMAND(eigenvectors)
{
    return may_eigenvectors(x[0]);
}

MAY_COMMAND(jordan)
{
    return may_jordan(x[0]);
}

MAY_COMMAND(matfun)
{
    return may_matrix_function(x[2], x[0], x[1]);
}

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

MAY_MODULAR_COMMAND(rref, may_rref(x[0]))

MAY_COMMAND(trace)
{
    return may_trace(x[0]);
}

MAY_COMMAND(transpose)
{
    return may_transpose(x[0]);
}

/* clang-format off */
const may_command_t may_script_matrix_commands[] = {
    {"charpoly", "charpoly(A[, x][, modulus = n])", 1, 3, run_charpoly,
     "The determinant of x times the identity, minus A.",
     {"charpoly([[1, 2], [3, 4]], x)", "x^2 - 5*x - 2"}, MAY_COMMUTING},
    {"cross", "cross(u, v)", 2, 2, run_cross,
     "The cross product of two vectors of three entries.",
     {"cross([1, 0, 0], [0, 1, z])", "[0, -z, 1]"}, {MAY_YIELDS | MAY_COMMUTES, 0}},
    {"det", "det(A[, modulus = n])", 1, 2, run_det,
     "The determinant of a matrix, which is a list of rows.",
     {"det([[a, b], [c, d]])", "a*d - b*c"}, MAY_COMMUTING},
    {"dot", "dot(u, v)", 2, 2, run_dot,
     "The sum of the products of two vectors' entries; neither is conjugated.",
     {"dot([1, 2], [x, y])", "x + 2*y"}, {MAY_YIELDS | MAY_COMMUTES, 0}},
    {"eigenvalues", "eigenvalues(A)", 1, 1, run_eigenvalues,
     "The list of the eigenvalues, each as often as it occurs.",
     {"eigenvalues([[2, 1], [1, 2]])", "[1, 3]"}, {MAY_YIELDS, 0}},
    {"eigenvectors", "eigenvectors(A)", 1, 1, run_eigenvectors,
     "A list of [eigenvalue, multiplicity, a basis of its eigenvectors].",
     {"eigenvectors([[2, 1], [1, 2]])", "[[1, 1, [[-1, 1]]], [3, 1, [[1, 1]]]]"}, {MAY_YIELDS, 0}},
    {"identity", "identity(n)", 1, 1, run_identity,
     "The identity matrix of n rows.",
     {"identity(2)", "[[1, 0], [0, 1]]"}, MAY_PLAIN},
    {"inverse", "inverse(A[, modulus = n])", 1, 2, run_inverse,
     "The inverse of a matrix.",
     {"inverse([[1, x], [0, 2]])", "[[1, -x/2], [0, 1/2]]"}, MAY_COMMUTING},
    {"jacobian", "jacobian([f, g], [x, y])", 2, 2, run_jacobian,
     "The matrix of derivatives, with a row for each expression.",
     {"jacobian([x*y, x + y], [x, y])", "[[y, x], [1, 1]]"}, {MAY_AT_POINT, 1}},
    {"jordan", "jordan(A)", 1, 1, run_jordan,
     "The matrices [P, J] with A = P*J/P, where J has Jordan's form.",
     {"jordan([[1, 1], [-1, 3]])", "[[[-1, 1], [-1, 0]], [[2, 1], [0, 2]]]"}, {MAY_YIELDS, 0}},
    {"matfun", "matfun(e, x, A)", 3, 3, run_matfun,
     "The expression in x as a function of a square matrix.",
     {"matfun(cos(x), x, [[0, t], [t, 0]])", "[[cos(t), 0], [0, cos(t)]]"}, {MAY_YIELDS | MAY_BINDS, 1}},
    {"nullspace", "nullspace(A[, modulus = n])", 1, 2, run_nullspace,
     "A basis of the vectors v with A*v = 0.",
     {"nullspace([[1, x], [2, 2*x]])", "[[-x, 1]]"}, MAY_PLAIN},
    {"rank", "rank(A[, modulus = n])", 1, 2, run_rank,
     "The rank of a matrix, for generic values of its symbols.",
     {"rank([[1, x], [x, x^2]])", "1"}, MAY_PLAIN},
    {"rref", "rref(A[, modulus = n])", 1, 2, run_rref,
     "The reduced row echelon form.",
     {"rref([[1, 2, 3], [4, 5, 6]])", "[[1, 0, -1], [0, 1, 2]]"}, {MAY_YIELDS, 0}},
    {"trace", "trace(A)", 1, 1, run_trace,
     "The sum of the diagonal of a square matrix.",
     {"trace([[a, b], [c, d]])", "a + d"}, {MAY_YIELDS | MAY_COMMUTES, 0}},
    {"transpose", "transpose(A)", 1, 1, run_transpose,
     "The matrix whose rows are the columns of A.",
     {"transpose([[1, 2], [3, 4]])", "[[1, 3], [2, 4]]"}, MAY_COMMUTING},
    {.name = NULL}};
/* clang-format on */
