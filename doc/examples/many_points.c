/* Evaluation at many points: expand a polynomial, and find where it is least on a fine grid. The
 * argument says where that runs, as in `many_points opencl`; the output is the same.
 *
 *     cc many_points.c $(pkg-config --cflags --libs may) */
#include <may.h>

enum {
    LENGTH = 9,
    POINTS = 100001
};

static double points[POINTS];
static double values[POINTS];

static bool tabulate(const char *target)
{
    const may_t x = may_set_str("x");
    const may_t polynomial = may_expand(may_parse_str("(x^2 - 1)^4 + x*(x - 1)/3"));
    double coefficients[LENGTH];
    for (long k = 0; k < LENGTH; k++) {
        if (may_get_d(&coefficients[k], may_coeff(polynomial, x, may_set_si(k))) != MAY_OK) {
            return false;
        }
    }
    for (size_t i = 0; i < POINTS; i++) {
        points[i] = -2 + 4 * (double)i / (POINTS - 1);
    }
    return may_kernel_device(target) == MAY_OK &&
           may_array_evaluate(values, coefficients, LENGTH, points, POINTS) == MAY_OK;
}

int main(int argc, char **argv)
{
    if (!tabulate(argc > 1 ? argv[1] : "auto")) {
        fprintf(stderr, "error: %s\n", may_error_message());
        return 1;
    }
    size_t least = 0;
    for (size_t i = 0; i < POINTS; i++) {
        least = values[i] < values[least] ? i : least;
    }
    printf("the least value is %.6f, at x = %.4f\n", values[least], points[least]);
    may_kernel_end();
    return 0;
}
