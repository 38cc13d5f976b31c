/* An edge filter from a formula: the size of an image's gradient, written as a PGM file.
 *
 *     cc edges.c $(pkg-config --cflags --libs may)
 *     ./a.out [auto | cpu | opencl] >edges.pgm */
#include <may.h>

enum {
    WIDTH = 12,
    HEIGHT = 9,
    SIZE = WIDTH * HEIGHT
};

int main(int argc, char **argv)
{
    /* A grey disc on black. */
    double image[SIZE];
    for (int i = 0; i < SIZE; i++) {
        const int x = 2 * (i % WIDTH) - (WIDTH - 1);
        const int y = 2 * (i / WIDTH) - (HEIGHT - 1);
        image[i] = x * x + y * y < 34 ? 90 : 0;
    }

    /* The four neighbours of the inner pixels are the same array, shifted. */
    double edges[SIZE];
    const double *first = image + WIDTH + 1;
    const double *const inputs[] = {first - 1, first + 1, first - WIDTH, first + WIDTH};
    double *const outputs[] = {edges};

    may_evaluator_t gradient = may_evaluator_new(may_parse_str("sqrt((l-r)^2 + (t-b)^2)"),
                                                 may_parse_str("[l, r, t, b]"), MAY_REAL_DOUBLES);
    const bool done = may_kernel_device(argc > 1 ? argv[1] : "auto") == MAY_OK &&
                      may_evaluator_run(gradient, outputs, inputs, SIZE - 2 * WIDTH - 2) == MAY_OK;
    if (done) {
        printf("P2 %d %d 255\n", WIDTH - 2, HEIGHT - 2);
        for (int y = 0; y < HEIGHT - 2; y++) {
            for (int x = 0; x < WIDTH - 2; x++) {
                printf("%3.0f%c", edges[y * WIDTH + x], x < WIDTH - 3 ? ' ' : '\n');
            }
        }
    } else {
        fprintf(stderr, "%s\n", may_error_message());
    }
    may_evaluator_free(gradient);
    may_kernel_end();
    return done ? 0 : 1;
}
