/* A type of your own: the dual numbers dual(a, b) = a + b eps, with eps^2 = 0.
 *
 *     cc own_type.c $(pkg-config --cflags --libs may) */
#include <may.h>

static may_t dual(may_t a, may_t b)
{
    return may_call("dual", 2, (const may_t[]){a, b});
}

/* The second operand of add and mul may be a plain number. */
static may_t part(may_t x, size_t index)
{
    return !may_number_p(x) ? may_op(x, index) : index == 0 ? x : may_set_si(0);
}

static may_t add(may_t x, may_t y, void *data)
{
    (void)data;
    return dual(may_add(part(x, 0), part(y, 0)), may_add(part(x, 1), part(y, 1)));
}

static may_t mul(may_t x, may_t y, void *data)
{
    (void)data;
    return dual(may_mul(part(x, 0), part(y, 0)),
                may_add(may_mul(part(x, 0), part(y, 1)), may_mul(part(x, 1), part(y, 0))));
}

static may_t inverse(may_t x, void *data)
{
    (void)data;
    return dual(may_pow_si(part(x, 0), -1),
                may_neg(may_div(part(x, 1), may_pow_si(part(x, 0), 2))));
}

int main(void)
{
    may_extend(
        &(may_extension_t){.name = "dual", .arity = 2, .add = add, .mul = mul, .inverse = inverse});

    /* The value and the slope at 2. */
    const may_t value = may_parse_str("subs(x^3/(x + 1) + 5, x, dual(2, 1))");
    const bool done = may_out_string(stdout, value) == MAY_OK;
    puts(done ? "" : may_error_message());
    may_kernel_end();
    return done ? 0 : 1;
}
