/* The tables of vector functions for one x86 instruction set; see interpret_steps.h. The includer
 * also defines SQUARE_ROOT, FLOOR, CEILING, and LIBRARY, which spells a name in the vector ABI. */

TARGET static NAMED(vector) NAMED(fabs)(NAMED(vector) x)
{
    return (NAMED(vector))((__typeof__(x < 0))x & INT64_MAX);
}

TARGET static NAMED(vector) NAMED(sqrt)(NAMED(vector) x)
{
    return SQUARE_ROOT(x);
}

TARGET static NAMED(vector) NAMED(floor)(NAMED(vector) x)
{
    return FLOOR(x);
}

TARGET static NAMED(vector) NAMED(ceil)(NAMED(vector) x)
{
    return CEILING(x);
}

#define EXACT_ENTRY(name) [MAY_OP_##name] = NAMED(name),
#ifdef MAY_LIBMVEC
#define DECLARE_UNARY(name) TARGET NAMED(vector) LIBRARY(v, name)(NAMED(vector));
#define DECLARE_BINARY(name) TARGET NAMED(vector) LIBRARY(vv, name)(NAMED(vector), NAMED(vector));
#define UNARY_ENTRY(name) [MAY_OP_##name] = LIBRARY(v, name),
#define BINARY_ENTRY(name) [MAY_OP_##name] = LIBRARY(vv, name),
MAY_UNARY_FUNCTIONS(DECLARE_UNARY)
MAY_BINARY_FUNCTIONS(DECLARE_BINARY)
#else
#define UNARY_ENTRY(name)
#define BINARY_ENTRY(name) [MAY_OP_##name] = NULL,
#endif

static NAMED(vector) (*const NAMED(unary)[MAY_OP_COUNT])(NAMED(vector)) = {
    MAY_EXACT_FUNCTIONS(EXACT_ENTRY) MAY_UNARY_FUNCTIONS(UNARY_ENTRY)};
static NAMED(vector) (*const NAMED(binary)[MAY_OP_COUNT])(NAMED(vector), NAMED(vector)) = {
    MAY_BINARY_FUNCTIONS(BINARY_ENTRY)};

#undef LIBRARY
#undef SQUARE_ROOT
#undef FLOOR
#undef CEILING
