/* Multiplies two polynomials on all cores, and compares the product with a saved file if given one.
 *
 *     cc main_job.c $(pkg-config --cflags --libs may) */
#include <may.h>

int main(int argc, char **argv)
{
    const may_t f = may_expand(may_parse_str("(1 + x + y + z + t)^20"));
    const may_t product = may_expand(may_mul(f, may_add(f, may_set_si(1))));
    const may_t saved = argc > 1 && product != NULL ? may_load(argv[1]) : product;
    if (saved == NULL) {
        fprintf(stderr, "%s\n", may_error_message());
    } else if (argc > 1) {
        printf("%zu terms, %s in %s\n", may_nterms(product), saved == product ? "as" : "not as",
               argv[1]);
    } else {
        printf("%zu terms\n", may_nterms(product));
    }
    may_kernel_end();
    return saved != NULL ? 0 : 1;
}
