/* Straight-line programs on real doubles: what every compiled expression becomes, complex ones too.
 *
 * A value is the index of the step that makes it. Equal steps are made once, and steps on constants
 * are done at once. Each step rounds by itself: none is fused with another. */
#ifndef MAY_NUMERIC_COMPILE_PROGRAM_H
#define MAY_NUMERIC_COMPILE_PROGRAM_H

#include "runtime/runtime.h"

/* Functions that C and OpenCL know by one name. The exact ones have the same bits on any target. */
#define MAY_EXACT_FUNCTIONS(X) X(fabs) X(sqrt) X(floor) X(ceil)
#define MAY_UNARY_FUNCTIONS(X) \
    X(exp)                     \
    X(log)                     \
    X(erf)                     \
    X(erfc)                    \
    X(log1p)                   \
    X(sin) X(cos) X(tan) X(asin) X(acos) X(atan) X(sinh) X(cosh) X(tanh) X(asinh) X(acosh) X(atanh)
#define MAY_BINARY_FUNCTIONS(X) X(pow) X(atan2) X(hypot)

#define MAY_OP_NAMED(name) MAY_OP_##name,
/* clang-format off */
typedef enum {
    MAY_OP_CONSTANT,
    MAY_OP_INPUT,
    MAY_OP_OUTPUT,
    MAY_OP_ADD,
    MAY_OP_SUBTRACT,
    MAY_OP_MULTIPLY,
    MAY_OP_DIVIDE,
    MAY_OP_NEGATE,
    MAY_OP_IF_NEGATIVE, /* a < 0 ? b : c */
    MAY_OP_IF_ZERO,     /* a == 0 ? b : c */
    MAY_EXACT_FUNCTIONS(MAY_OP_NAMED)
    MAY_UNARY_FUNCTIONS(MAY_OP_NAMED)
    MAY_BINARY_FUNCTIONS(MAY_OP_NAMED)
    MAY_OP_tgamma, /* these two have no vector form */
    MAY_OP_lgamma,
    MAY_OP_COUNT
} may_op_t;
/* clang-format on */

static inline bool may_code_op_exact(may_op_t op)
{
    return op <= MAY_OP_ceil;
}

typedef struct {
    uint32_t arity;
    const char *text; /* in C, with @ for each operand */
    double (*unary)(double);
    double (*binary)(double, double);
} may_op_entry_t;
extern const may_op_entry_t may_code_ops[MAY_OP_COUNT];

/* The value of a step that computes. */
static inline double may_code_apply(may_op_t op, double a, double b, double c)
{
    switch (op) {
    case MAY_OP_ADD:
        return a + b;
    case MAY_OP_SUBTRACT:
        return a - b;
    case MAY_OP_MULTIPLY:
        return a * b;
    case MAY_OP_DIVIDE:
        return a / b;
    case MAY_OP_NEGATE:
        return -a;
    case MAY_OP_IF_NEGATIVE:
        return a < 0 ? b : c;
    case MAY_OP_IF_ZERO:
        return a == 0 ? b : c;
    default:
        return may_code_ops[op].unary != NULL ? may_code_ops[op].unary(a)
                                              : may_code_ops[op].binary(a, b);
    }
}

enum {
    MAY_NOTHING = 0, /* the value 0; also what a step gives after a failure */
    MAY_MOST_STEPS = 1 << 26
};

typedef struct {
    may_op_t op;
    uint32_t operands[3];
    union {
        double constant;
        uint64_t slot; /* of an input or output: its array times the program's width, plus a part */
    };
} may_instruction_t;

typedef struct {
    may_instruction_t *steps;
    uint32_t count;
    uint32_t capacity;
    uint32_t width; /* doubles in a number: 1, or 2 for complex ones */
    bool failed;
    uint32_t *known; /* while it is being made: a hash table of twice the capacity */

    /* Once it is finished. */
    uint32_t *places; /* each value's register */
    uint32_t registers;
    bool exact;
    double operations; /* an estimate of its cost, in additions */
} may_code_t;

void may_code_init(may_code_t *code, uint32_t width);
void may_code_clear(may_code_t *code);

uint32_t may_code_constant(may_code_t *code, double value);
uint32_t may_code_input(may_code_t *code, uint64_t slot);
void may_code_output(may_code_t *code, uint64_t slot, uint32_t value);

/* Unused operands are MAY_NOTHING. */
uint32_t may_code_step(may_code_t *code, may_op_t op, uint32_t a, uint32_t b, uint32_t c);

/* Drops the steps that no output needs, and gives out registers. */
bool may_code_finish(may_code_t *code);

/* Runs it on the workers. */
bool may_code_run(const may_code_t *code, size_t points, const double *const *inputs,
                  double *const *outputs);

#endif
