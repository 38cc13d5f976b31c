/* An assembler for the few instructions of x86-64 that programs need, in the System V convention.
 * It writes VEX for one and for four lanes, and EVEX for eight. */
#ifndef MAY_NUMERIC_PROGRAM_X86_H
#define MAY_NUMERIC_PROGRAM_X86_H

#include "text/output.h"

/* Each vector instruction is written `copies` times, for vectors that lie side by side in memory.
 * Its registers then stand for so many each. */
typedef struct {
    may_output_t output;
    uint32_t lanes;
    uint32_t copies;
} may_x86_t;

/* The last three are the numbers of the registers that hold those addresses. */
typedef enum {
    MAY_X86_REGISTER, /* the offset is a vector register's number */
    MAY_X86_POOL,     /* the offset is from the start of the output */
    MAY_X86_ROOM = 3,
    MAY_X86_IN = 5,
    MAY_X86_OUT = 14
} may_x86_base_t;

typedef struct {
    may_x86_base_t base;
    uint32_t offset;
} may_x86_place_t;

static inline may_x86_place_t may_x86_register(uint32_t number)
{
    return (may_x86_place_t){MAY_X86_REGISTER, number};
}

typedef enum {
    /* With two operands. */
    MAY_X86_ADD,
    MAY_X86_SUBTRACT,
    MAY_X86_MULTIPLY,
    MAY_X86_DIVIDE,
    MAY_X86_AND, /* these two read at least two doubles */
    MAY_X86_XOR,
    /* With the second alone. */
    MAY_X86_SQUARE_ROOT, /* these four take a register */
    MAY_X86_FLOOR,
    MAY_X86_CEIL,
    MAY_X86_MOVE,
    MAY_X86_LOAD,
    MAY_X86_BROADCAST,
    MAY_X86_STORE, /* of the target, to that place */
    /* For may_x86_select. */
    MAY_X86_LESS,
    MAY_X86_AT_MOST,
    MAY_X86_EQUAL
} may_x86_instruction_t;

/* How many registers there are to use. */
uint32_t may_x86_registers(const may_x86_t *x86);

/* The four operands are registers: the two that are compared, and the two to choose from. */
void may_x86_select(may_x86_t *x86, may_x86_instruction_t comparison, uint32_t target,
                    const uint32_t *operands);

void may_x86_binary(may_x86_t *x86, may_x86_instruction_t instruction, uint32_t target,
                    uint32_t first, may_x86_place_t second);
void may_x86_unary(may_x86_t *x86, may_x86_instruction_t instruction, uint32_t target,
                   may_x86_place_t operand);

/* The ends of a function (out, in, room, turns). With `stack_bytes` the room is on the stack. */
void may_x86_enter(may_x86_t *x86, size_t stack_bytes);
void may_x86_leave(may_x86_t *x86, size_t stack_bytes);

/* Moves `in` and `out` past their vectors, and goes back to `start` unless those were the last. */
void may_x86_repeat(may_x86_t *x86, size_t start);

/* The word, if there is one, is the first integer argument. No vector register is kept. */
void may_x86_call(may_x86_t *x86, uintptr_t function, const uint64_t *word);

/* Stores zeros, which vector register 0 holds, in consecutive doubles of `out`. */
void may_x86_clear(may_x86_t *x86, uint32_t first, uint32_t count);

#endif
