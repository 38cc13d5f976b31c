/* Evaluators at one point. Such a call passes no gate, and reports nothing. */
#include <stdlib.h>

#include "numeric/compile/evaluator.h"

enum {
    STACK_DOUBLES = 2048,
    STAND_INS = 512
};

static void run(may_evaluator_t evaluator, double *out, const double *in, double *registers)
{
    if (evaluator->point_code.run != NULL) {
        evaluator->point_code.run(out, in, registers, 1);
        return;
    }
    const may_code_t *code = &evaluator->code;
    const uint32_t *places = code->places;
    for (uint32_t value = 0; value < code->count; value++) {
        const may_instruction_t *step = &code->steps[value];
        const double *a = &registers[places[step->operands[0]]];
        const double *b = &registers[places[step->operands[1]]];
        const double *c = &registers[places[step->operands[2]]];
        const double *d = &registers[places[step->operands[3]]];
        double *result = &registers[places[value]];
        switch (step->op) {
        case MAY_OP_CONSTANT:
            *result = step->constant;
            break;
        case MAY_OP_INPUT:
            *result = in[step->slot];
            break;
        case MAY_OP_OUTPUT:
            out[step->slot] = *a;
            break;
        case MAY_OP_LIST:
            break;
        case MAY_OP_SPECIAL:
            *result = may_special_value_alone(code, step, registers);
            break;
        default:
            *result = may_code_apply(step->op, *a, *b, *c, *d);
        }
    }
}

static void call_on_heap(may_evaluator_t evaluator, double *out, const double *in)
{
    if (pthread_mutex_trylock(&evaluator->spare_lock) != 0) {
        double *registers = malloc(evaluator->code.registers * sizeof *registers);
        if (registers != NULL) {
            run(evaluator, out, in, registers);
            free(registers);
            return;
        }
        pthread_mutex_lock(&evaluator->spare_lock);
    }
    run(evaluator, out, in, evaluator->spare);
    pthread_mutex_unlock(&evaluator->spare_lock);
}

/* Apart from its caller, whose other ways need no such frame. */
__attribute__((noinline)) static void call_on_stack(may_evaluator_t evaluator, double *out,
                                                    const double *in)
{
    double registers[STACK_DOUBLES];
    run(evaluator, out, in, registers);
}

void may_evaluator_call(may_evaluator_t evaluator, double *out, const double *in)
{
    if (evaluator == NULL) {
        return;
    }
    if (evaluator->spare != NULL) {
        call_on_heap(evaluator, out, in);
    } else if (evaluator->point_code.run != NULL) {
        evaluator->point_code.run(out, in, NULL, 1);
    } else {
        call_on_stack(evaluator, out, in);
    }
}

/* ---- Plain functions for the interpreter and the heap: a stock, lent to evaluators ---- */

static _Atomic(may_evaluator_t) borrowers[STAND_INS];
static pthread_mutex_t lending = PTHREAD_MUTEX_INITIALIZER;

/* The numbers are octal. */
#define EIGHT(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7)
#define SIXTY_FOUR(X, n) \
    EIGHT(X, n##0)       \
    EIGHT(X, n##1)       \
    EIGHT(X, n##2) EIGHT(X, n##3) EIGHT(X, n##4) EIGHT(X, n##5) EIGHT(X, n##6) EIGHT(X, n##7)
#define EACH_STAND_IN(X) \
    SIXTY_FOUR(X, 00)    \
    SIXTY_FOUR(X, 01)    \
    SIXTY_FOUR(X, 02)    \
    SIXTY_FOUR(X, 03) SIXTY_FOUR(X, 04) SIXTY_FOUR(X, 05) SIXTY_FOUR(X, 06) SIXTY_FOUR(X, 07)

#define DEFINE_STAND_IN(n)                                  \
    static void stand_in_##n(double *out, const double *in) \
    {                                                       \
        may_evaluator_call(borrowers[n], out, in);          \
    }
#define NAME_STAND_IN(n) stand_in_##n,
EACH_STAND_IN(DEFINE_STAND_IN)
static const may_compiled_t stand_ins[STAND_INS] = {EACH_STAND_IN(NAME_STAND_IN)};

static size_t find_borrower(may_evaluator_t evaluator)
{
    size_t index = 0;
    while (index < STAND_INS && borrowers[index] != evaluator) {
        index++;
    }
    return index;
}

may_compiled_t may_evaluator_function(may_evaluator_t evaluator)
{
    if (evaluator == NULL) {
        return NULL;
    }
    if (evaluator->point_code.run != NULL && evaluator->spare == NULL) {
        /* It reads neither of its last two arguments. */
        return (may_compiled_t)(void (*)(void))evaluator->point_code.run;
    }
    pthread_mutex_lock(&lending);
    size_t index = find_borrower(evaluator);
    if (index == STAND_INS) {
        index = find_borrower(NULL);
    }
    if (index < STAND_INS) {
        borrowers[index] = evaluator;
        evaluator->stand_in = &borrowers[index];
    }
    pthread_mutex_unlock(&lending);
    if (index == STAND_INS) {
        may_error_set(MAY_ERROR_LIMIT,
                      "at most %d interpreted or large evaluators have a plain function at a time",
                      STAND_INS);
        return NULL;
    }
    return stand_ins[index];
}

bool may_point_start(may_evaluator_t evaluator)
{
    const may_code_t *code = &evaluator->code;
    may_native_plan_t plan = {1, 1, code->registers <= may_threshold(STACK_DOUBLES, 4), {0}};
    for (may_op_t op = 0; op < MAY_OP_COUNT; op++) {
        const may_op_entry_t *entry = &may_code_ops[op];
        plan.functions[op] = entry->arity == 1 ? (uintptr_t)entry->unary : (uintptr_t)entry->binary;
    }
    plan.functions[MAY_OP_SPECIAL] = (uintptr_t)may_special_value_of_pair;
    if (!plan.own_room) {
        evaluator->spare = may_allocate(code->registers, sizeof *evaluator->spare);
    }
    return (plan.own_room || evaluator->spare != NULL) &&
           may_native_make(&evaluator->point_code, code, may_isa(), &plan);
}

void may_point_end(may_evaluator_t evaluator)
{
    if (evaluator->stand_in != NULL) {
        *evaluator->stand_in = NULL;
    }
    may_free(evaluator->spare);
    may_native_clear(&evaluator->point_code);
}
