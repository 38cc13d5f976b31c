/* The encodings are those of Intel's Software Developer's Manual, volume 2. */
#include "numeric/program/x86.h"

enum {
    PAGE = 4096,
    LONG_STRING = 256, /* doubles, from which a string instruction clears faster */
    LONGEST = 16,      /* bytes of an instruction */
    MASK = 15,         /* under VEX, the register for comparisons; under EVEX that is k1 */
    NO_IMMEDIATE = -1
};

typedef struct {
    uint8_t map; /* 1 for 0F, 2 for 0F38, 3 for 0F3A */
    uint8_t code;
    bool scalar; /* it has a form for one double */
    int immediate;
} opcode_t;

static const opcode_t opcodes[] = {
    [MAY_X86_ADD] = {1, 0x58, true, NO_IMMEDIATE},
    [MAY_X86_SUBTRACT] = {1, 0x5c, true, NO_IMMEDIATE},
    [MAY_X86_MULTIPLY] = {1, 0x59, true, NO_IMMEDIATE},
    [MAY_X86_DIVIDE] = {1, 0x5e, true, NO_IMMEDIATE},
    [MAY_X86_LESS] = {1, 0xc2, true, 0x11},
    [MAY_X86_AT_MOST] = {1, 0xc2, true, 0x12},
    [MAY_X86_EQUAL] = {1, 0xc2, true, 0},
    [MAY_X86_AND] = {1, 0x54, false, NO_IMMEDIATE},
    [MAY_X86_XOR] = {1, 0x57, false, NO_IMMEDIATE},
    [MAY_X86_SQUARE_ROOT] = {1, 0x51, true, NO_IMMEDIATE},
    [MAY_X86_FLOOR] = {3, 0x09, false, 9},
    [MAY_X86_CEIL] = {3, 0x09, false, 10},
    [MAY_X86_MOVE] = {1, 0x28, false, NO_IMMEDIATE},
    [MAY_X86_LOAD] = {1, 0x10, true, NO_IMMEDIATE},
    [MAY_X86_BROADCAST] = {2, 0x19, false, NO_IMMEDIATE},
    [MAY_X86_STORE] = {1, 0x11, true, NO_IMMEDIATE},
};
static const opcode_t blend = {3, 0x4b, false, MASK << 4};
static const opcode_t masked_blend = {2, 0x65, false, NO_IMMEDIATE};

/* An integer's low bytes, the least first. */
static void put_number(may_x86_t *x86, uint64_t number, size_t bytes)
{
    for (size_t i = 0; i < bytes && may_output_reserve(&x86->output, LONGEST); i++) {
        x86->output.bytes[x86->output.length++] = (char)(number >> 8 * i);
    }
}

#define PUT(x86, literal) may_put_bytes(&(x86)->output, literal, sizeof(literal) - 1)

/* ---- Vector instructions ---- */

/* The prefixes hold the high bits of the registers' numbers, inverted. */
static void put_prefix(may_x86_t *x86, opcode_t opcode, uint32_t target, uint32_t first,
                       uint32_t last, uint32_t mask)
{
    const uint32_t kind = x86->lanes == 1 && opcode.scalar ? 3 : 1;
    const uint32_t high = (~target & 8) << 4 | (~last & 16) << 2 | (~last & 8) << 2;
    const uint32_t middle = (~first & 15) << 3 | (x86->lanes > 1 ? 4 : 0) | kind;
    if (x86->lanes == 8) {
        put_number(x86,
                   0x62 | (high | (~target & 16) | opcode.map) << 8 | (0x80 | middle) << 16 |
                       (0x40 | (~first & 16) >> 1 | mask) << 24,
                   4);
    } else if (opcode.map == 1 && last < 8) {
        put_number(x86, 0xc5 | ((high & 0x80) | middle) << 8, 2);
    } else {
        put_number(x86, 0xc4 | (high | opcode.map) << 8 | middle << 16, 3);
    }
}

/* EVEX counts a short offset in vectors. `trailing` bytes end the instruction. */
static void put_operands(may_x86_t *x86, uint32_t target, may_x86_place_t place, size_t trailing)
{
    const uint32_t middle = (target & 7) << 3;
    const uint32_t unit = x86->lanes == 8 ? 64 : 1;
    if (place.base == MAY_X86_REGISTER) {
        put_number(x86, 0xc0 | middle | (place.offset & 7), 1);
    } else if (place.base == MAY_X86_POOL) {
        put_number(x86, middle | 5, 1);
        put_number(x86, place.offset - (x86->output.length + 4 + trailing), 4);
    } else if (place.offset % unit == 0 && place.offset / unit < 128) {
        put_number(x86, 0x40 | middle | (place.base & 7) | place.offset / unit << 8, 2);
    } else {
        put_number(x86, 0x80 | middle | (place.base & 7) | (uint64_t)place.offset << 8, 5);
    }
}

static void put_instruction(may_x86_t *x86, const opcode_t *opcode, uint32_t target, uint32_t first,
                            may_x86_place_t second)
{
    const uint32_t last = second.base == MAY_X86_REGISTER ? second.offset : (uint32_t)second.base;
    put_prefix(x86, *opcode, target, first, last, opcode == &masked_blend);
    put_number(x86, opcode->code, 1);
    const size_t trailing = opcode->immediate != NO_IMMEDIATE;
    put_operands(x86, target, second, trailing);
    put_number(x86, (uint64_t)opcode->immediate, trailing);
}

uint32_t may_x86_registers(const may_x86_t *x86)
{
    return (x86->lanes == 8 ? 32U : MASK) / x86->copies;
}

static may_x86_place_t copy_of(const may_x86_t *x86, may_x86_place_t place, uint32_t copy)
{
    if (place.base == MAY_X86_REGISTER) {
        place.offset = place.offset * x86->copies + copy;
    } else if (place.base != MAY_X86_POOL) {
        place.offset += 8 * x86->lanes * copy;
    }
    return place;
}

void may_x86_select(may_x86_t *x86, may_x86_instruction_t comparison, uint32_t target,
                    const uint32_t *operands)
{
    const uint32_t copies = x86->copies;
    for (uint32_t i = 0; i < copies; i++) {
        put_instruction(x86, &opcodes[comparison], x86->lanes == 8 ? 1 : MASK,
                        operands[0] * copies + i, may_x86_register(operands[1] * copies + i));
        put_instruction(x86, x86->lanes == 8 ? &masked_blend : &blend, target * copies + i,
                        operands[3] * copies + i, may_x86_register(operands[2] * copies + i));
    }
}

void may_x86_binary(may_x86_t *x86, may_x86_instruction_t instruction, uint32_t target,
                    uint32_t first, may_x86_place_t second)
{
    for (uint32_t i = 0; i < x86->copies; i++) {
        put_instruction(x86, &opcodes[instruction], target * x86->copies + i,
                        first * x86->copies + i, copy_of(x86, second, i));
    }
}

/* An unused first operand is written as register 0. The square root of one double keeps the rest of
 * its first operand, and so waits for that. */
void may_x86_unary(may_x86_t *x86, may_x86_instruction_t instruction, uint32_t target,
                   may_x86_place_t operand)
{
    if (x86->lanes == 1 && instruction == MAY_X86_BROADCAST) {
        instruction = MAY_X86_LOAD;
    }
    const bool merges = x86->lanes == 1 && instruction == MAY_X86_SQUARE_ROOT;
    for (uint32_t i = 0; i < x86->copies; i++) {
        put_instruction(x86, &opcodes[instruction], target * x86->copies + i,
                        merges ? operand.offset : 0, copy_of(x86, operand, i));
    }
}

/* ---- Functions ---- */

/* With the return address and four registers, it keeps the stack aligned for calls. */
static size_t frame_bytes(size_t stack_bytes)
{
    return (stack_bytes + 15) / 16 * 16 + 8;
}

/* Each page of the frame is touched in turn, so that no guard page is skipped. */
void may_x86_enter(may_x86_t *x86, size_t stack_bytes)
{
    PUT(x86, "\xf3\x0f\x1e\xfa");         /* endbr64 */
    PUT(x86, "\x53\x55\x41\x56\x41\x57"); /* push rbx, rbp, r14, r15 */
    for (size_t left = frame_bytes(stack_bytes); left > 0; left -= MAY_MIN(left, PAGE)) {
        PUT(x86, "\x48\x81\xec"); /* sub rsp */
        put_number(x86, MAY_MIN(left, PAGE), 4);
        PUT(x86, "\x85\x04\x24"); /* test [rsp], eax */
    }
    if (stack_bytes > 0) {
        PUT(x86, "\x48\x89\xe3"); /* mov rbx, rsp */
    } else {
        PUT(x86, "\x48\x89\xd3"); /* mov rbx, rdx */
    }
    PUT(x86, "\x49\x89\xfe\x48\x89\xf5\x49\x89\xcf"); /* mov r14, rdi; rbp, rsi; r15, rcx */
}

void may_x86_leave(may_x86_t *x86, size_t stack_bytes)
{
    PUT(x86, "\xc5\xf8\x77\x48\x81\xc4"); /* vzeroupper; add rsp */
    put_number(x86, frame_bytes(stack_bytes), 4);
    PUT(x86, "\x41\x5f\x41\x5e\x5d\x5b\xc3"); /* pop r15, r14, rbp, rbx; ret */
}

void may_x86_repeat(may_x86_t *x86, size_t start)
{
    const size_t bytes = sizeof(double) * x86->lanes * x86->copies;
    PUT(x86, "\x48\x81\xc5"); /* add rbp */
    put_number(x86, bytes, 4);
    PUT(x86, "\x49\x81\xc6"); /* add r14 */
    put_number(x86, bytes, 4);
    PUT(x86, "\x49\xff\xcf\x0f\x85"); /* dec r15; jnz */
    put_number(x86, start - (x86->output.length + 4), 4);
}

void may_x86_call(may_x86_t *x86, uintptr_t function, const uint64_t *word)
{
    if (word != NULL) {
        PUT(x86, "\x48\xbf"); /* mov rdi */
        put_number(x86, *word, 8);
    }
    PUT(x86, "\x48\xb8"); /* mov rax */
    put_number(x86, function, 8);
    PUT(x86, "\xff\xd0"); /* call rax */
}

/* The last wide store may overlap the one before. */
void may_x86_clear(may_x86_t *x86, uint32_t first, uint32_t count)
{
    if (count >= LONG_STRING) {
        PUT(x86, "\x49\x8d\xbe"); /* lea rdi, [r14 + offset] */
        put_number(x86, first * sizeof(double), 4);
        PUT(x86, "\xb9"); /* mov ecx */
        put_number(x86, count, 4);
        PUT(x86, "\x31\xc0\xf3\x48\xab"); /* xor eax, eax; rep stosq */
        return;
    }
    const uint32_t lanes = x86->lanes;
    x86->lanes = count >= 4 ? 4 : 1;
    for (uint32_t done = 0; done < count; done += x86->lanes) {
        const uint32_t slot = first + MAY_MIN(done, count - x86->lanes);
        may_x86_unary(x86, MAY_X86_STORE, 0, (may_x86_place_t){MAY_X86_OUT, 8 * slot});
    }
    x86->lanes = lanes;
}
