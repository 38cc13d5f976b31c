/* First steps: build expressions, compute with them, and handle an error.
 *
 *     cc first_steps.c $(pkg-config --cflags --libs may) */
#include <may.h>

/* The Wronskian f g' - g f'. Only the result stays on the algebraic stack. */
static may_t wronskian(may_t f, may_t g, may_t x)
{
    may_mark_t mark;
    may_mark(mark);
    const may_t fdg = may_mul(f, may_diff(g, x));
    const may_t gdf = may_mul(g, may_diff(f, x));
    return may_keep(mark, may_expand(may_sub(fdg, gdf)));
}

/* An error anywhere in a formula makes its value NULL, so one check is enough. */
static void show(may_t value)
{
    if (value == NULL) {
        printf("error: %s\n", may_error_message());
        may_error_clear();
    } else {
        may_out_string(stdout, value);
        putchar('\n');
    }
}

int main(void)
{
    const may_t x = may_set_str("x");
    const may_t square = may_expand(may_pow_si(may_add(x, may_set_si(1)), 2));
    show(square);
    show(wronskian(square, may_exp(x), x));
    show(may_replace(may_div(square, x), x, may_set_si(0)));

    /* Equal expressions are the same pointer. */
    const bool same = square == may_parse_str("1 + x*2 + x^2");
    may_kernel_end();
    return same ? 0 : 1;
}
