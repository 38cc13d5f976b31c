/* Straight-line programs on real doubles: what every compiled expression becomes, complex ones too.
 *
 * A value is the index of the step that makes it. Equal steps are made once, and steps on constants
 * are done at once. Each step rounds by itself: none is fused with another. */
#ifndef MAY_NUMERIC_PROGRAM_PROGRAM_H
#define MAY_NUMERIC_PROGRAM_PROGRAM_H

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
    MAY_OP_IF_LESS,    /* a < b ? c : d */
    MAY_OP_IF_AT_MOST, /* a <= b ? c : d */
    MAY_OP_IF_EQUAL,   /* a == b ? c : d */
    MAY_EXACT_FUNCTIONS(MAY_OP_NAMED)
    MAY_UNARY_FUNCTIONS(MAY_OP_NAMED)
    MAY_BINARY_FUNCTIONS(MAY_OP_NAMED)
    MAY_OP_tgamma, /* from here on there is no vector form */
    MAY_OP_lgamma,
    MAY_OP_SPECIAL, /* a function of a + I b and c + I d, or of the LIST a, by its balls */
    MAY_OP_LIST,    /* a + I b, and then the list c if that is one; it has no value of its own */
    MAY_OP_COUNT
} may_op_t;
/* clang-format on */

static inline bool may_code_op_exact(may_op_t op)
{
    return op <= MAY_OP_ceil;
}

static inline bool may_code_op_selects(may_op_t op)
{
    return op >= MAY_OP_IF_LESS && op <= MAY_OP_IF_EQUAL;
}

typedef struct {
    uint32_t arity;
    const char *text; /* in C, with @0 for the first operand */
    double (*unary)(double);
    double (*binary)(double, double);
} may_op_entry_t;
extern const may_op_entry_t may_code_ops[MAY_OP_COUNT];

/* The value of a step that computes, other than a special one. */
static inline double may_code_apply(may_op_t op, double a, double b, double c, double d)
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
    case MAY_OP_IF_LESS:
        return a < b ? c : d;
    case MAY_OP_IF_AT_MOST:
        return a <= b ? c : d;
    case MAY_OP_IF_EQUAL:
        return a == b ? c : d;
    default:
        return may_code_ops[op].unary != NULL ? may_code_ops[op].unary(a)
                                              : may_code_ops[op].binary(a, b);
    }
}

enum {
    MAY_NOTHING = 0, /* the value 0; also what a step gives after a failure */
    MAY_UNIT = 1,    /* the value 1; both hold until the program is finished */
    MAY_MOST_OPERANDS = 4,
    MAY_MOST_STEPS = 1 << 26
};

/* How far may_code_regroup may change a sum or a product. */
typedef enum {
    MAY_FIXED,
    MAY_BRACKETED, /* it may take in its operands, but is not merged into its user */
    MAY_FREE
} may_freedom_t;

typedef enum {
    MAY_REAL_VALUE, /* NaN if the value is not real */
    MAY_REAL_PART,
    MAY_IMAGINARY_PART
} may_part_t;

typedef struct {
    uint32_t function; /* a may_function_id_t */
    may_part_t part;
} may_special_t;

typedef struct {
    may_op_t op;
    uint32_t operands[MAY_MOST_OPERANDS];
    may_freedom_t freedom;
    union {
        double constant;
        uint64_t slot; /* of an input or output: its array times the program's width, plus a part */
        may_special_t special;
    };
} may_instruction_t;

typedef struct {
    may_instruction_t *steps;
    uint32_t count;
    uint32_t capacity;
    uint32_t width; /* doubles in a number: 1, or 2 for complex ones */
    size_t inputs;  /* numbers; their steps come before all that compute */
    size_t outputs; /* numbers; their steps come in order */
    bool failed;
    bool nested;           /* it will be written as one expression, which repeats what is shared */
    may_freedom_t freedom; /* of the steps that are now made */
    uint32_t *known;       /* while it is being made: a hash table of twice the capacity */

    /* Once it is finished. */
    uint32_t *places; /* each value's register */
    uint32_t registers;
    bool exact;
    const may_special_t *special; /* of its first such step, or NULL */
    size_t operations;
    double cost; /* an estimate, in additions */
} may_code_t;

void may_code_init(may_code_t *code, uint32_t width);
void may_code_clear(may_code_t *code);

uint32_t may_code_constant(may_code_t *code, double value);
uint32_t may_code_input(may_code_t *code, uint64_t slot);
void may_code_output(may_code_t *code, uint64_t slot, uint32_t value);

/* Unused operands are MAY_NOTHING. */
uint32_t may_code_step(may_code_t *code, may_op_t op, uint32_t a, uint32_t b);
uint32_t may_code_select(may_code_t *code, may_op_t op, uint32_t a, uint32_t b, uint32_t c,
                         uint32_t d);
uint32_t may_code_list(may_code_t *code, uint32_t real, uint32_t imag, uint32_t rest);
uint32_t may_code_special(may_code_t *code, may_special_t special, const uint32_t *operands);

/* Keeps a sum from being merged into another, as its terms may have been grouped to cancel. */
void may_code_bracket(may_code_t *code, uint32_t value);

/* Shares common pairs and takes out common factors, as far as the steps' freedom allows. */
bool may_code_regroup(may_code_t *code, may_optimise_t optimise);

/* Drops the steps that no output needs, and gives out registers. */
bool may_code_finish(may_code_t *code);

/* Runs it on the workers: by its machine code for vectors, or without that by the interpreter. */
typedef struct may_native may_native_t;
bool may_code_run(const may_code_t *code, const may_native_t *native, size_t points,
                  const double *const *inputs, double *const *outputs);

/* The value of a special step (special.c), where register r is at registers[r * stride]. It is NaN,
 * with an error, once the call has to stop. The others are for callers that have passed no gate;
 * the last takes the operands of a step without a list. */
double may_special_value(const may_code_t *code, const may_instruction_t *step,
                         const double *registers, size_t stride);
double may_special_value_alone(const may_code_t *code, const may_instruction_t *step,
                               const double *registers);
double may_special_value_of_pair(may_special_t special, double a, double b, double c, double d);

#endif
