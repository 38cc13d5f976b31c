/* From a program to machine code, in one pass. When the vector registers run out, the value that is
 * needed last goes (Belady, "A study of replacement algorithms for a virtual-storage computer",
 * 1966) to the place that the interpreter would have for it. The constants stand before the code.
 */
#include "numeric/program/native.h"

#include <sys/mman.h>

#include "numeric/program/x86.h"
#include "runtime/usage.h"

enum {
    MOST_STEPS = 1 << 22, /* these two keep every offset below 2^31 */
    MOST_SLOTS = 1 << 21,
    MOST_REGISTERS = 32,
    WINDOW = 48, /* steps that a processor can have waiting */
    LATENCY = 4, /* cycles of a step, of which two can start in each */
    STEP_NANOSECONDS = 40,
    PAGE = 4096,

    SIGNS = 0, /* in the pool: a vector of sign bits, and one of all the others */
    MAGNITUDES = 64
};

/* A use is the index of a step, or 0 for none. */
typedef struct {
    uint32_t next_use;
    uint32_t later_uses[MAY_MOST_OPERANDS]; /* of the step's operands, after it */
    uint32_t ready;                         /* the cycle, by a rough model */
    may_x86_place_t home;
    uint8_t holder; /* a register, if it is held */
    bool held;
    bool at_home;
    bool outlasts; /* it is used after an output is written */
} value_t;

typedef struct {
    may_x86_t x86;
    const may_code_t *code;
    const may_native_plan_t *plan;
    value_t *values;
    uint32_t now;
    uint32_t usable; /* these three are sets of registers */
    uint32_t taken;
    uint32_t pinned;
    uint32_t tenants[MOST_REGISTERS];
} translator_t;

/* At one point, the zeros of a sparse matrix are left to the end, and written many at a time. */
static bool is_cleared(const translator_t *t, const may_instruction_t *step)
{
    const may_instruction_t *operand = &t->code->steps[step->operands[0]];
    return t->plan->lanes == 1 && step->op == MAY_OP_OUTPUT && operand->op == MAY_OP_CONSTANT &&
           operand->constant == 0;
}

static void find_uses(translator_t *t)
{
    const may_code_t *code = t->code;
    uint32_t first_output = 0;
    while (first_output < code->count && code->steps[first_output].op != MAY_OP_OUTPUT) {
        first_output++;
    }
    for (uint32_t index = code->count; index-- > 0;) {
        const may_instruction_t *step = &code->steps[index];
        const uint32_t arity = is_cleared(t, step) ? 0 : may_code_ops[step->op].arity;
        for (uint32_t i = 0; i < arity; i++) {
            t->values[index].later_uses[i] = t->values[step->operands[i]].next_use;
        }
        for (uint32_t i = 0; i < arity; i++) {
            t->values[step->operands[i]].next_use = index;
            t->values[step->operands[i]].outlasts |= index > first_output;
        }
    }
}

/* Where steps wait for each other, as in Horner's rule, several vectors go through abreast. Each
 * then has fewer registers, of which a selection needs four. A call takes one vector. */
static uint32_t copies_for(translator_t *t)
{
    uint32_t most = t->plan->lanes > 1 ? 4 : 1;
    uint32_t cycles = 0;
    for (uint32_t index = 0; index < t->code->count; index++) {
        const may_instruction_t *step = &t->code->steps[index];
        uint32_t start = index >= WINDOW ? t->values[index - WINDOW].ready : 0;
        for (uint32_t i = 0; i < may_code_ops[step->op].arity; i++) {
            start = MAY_MAX(start, t->values[step->operands[i]].ready);
        }
        t->values[index].ready = start + (step->op > MAY_OP_OUTPUT ? LATENCY : 0);
        cycles = MAY_MAX(cycles, t->values[index].ready);
        if (!may_code_op_exact(step->op)) {
            most = 1;
        } else if (may_code_op_selects(step->op) && t->plan->lanes == 4) {
            most = MAY_MIN(most, 2);
        }
    }
    uint32_t copies = 1;
    while (copies < most && cycles > copies * t->code->operations) {
        copies *= 2;
    }
    return copies;
}

static may_x86_place_t slot_of(const translator_t *t, may_x86_base_t base, uint64_t slot)
{
    return (may_x86_place_t){base, (uint32_t)(slot * t->plan->row * sizeof(double))};
}

/* An input stays where it is, unless an output may overwrite it there. */
static void find_homes(translator_t *t)
{
    may_output_t *pool = &t->x86.output;
    const uint32_t bytes = 8 * t->x86.lanes * t->x86.copies;
    for (size_t i = 0; i < 16; i++) {
        const uint64_t bits = i < 8 ? UINT64_C(1) << 63 : INT64_MAX;
        may_put_bytes(pool, (const char *)&bits, sizeof bits);
    }
    for (uint32_t index = 0; index < t->code->count; index++) {
        const may_instruction_t *step = &t->code->steps[index];
        value_t *value = &t->values[index];
        value->at_home = true;
        if (step->op == MAY_OP_CONSTANT) {
            value->home = (may_x86_place_t){MAY_X86_POOL, (uint32_t)pool->length};
            may_put_bytes(pool, (const char *)&step->constant, sizeof step->constant);
        } else if (step->op == MAY_OP_INPUT && (t->plan->lanes > 1 || !value->outlasts)) {
            value->home = slot_of(t, MAY_X86_IN, step->slot);
        } else {
            value->home = (may_x86_place_t){MAY_X86_ROOM, bytes * t->code->places[index]};
            value->at_home = false;
        }
    }
}

/* ---- Registers ---- */

static void release(translator_t *t, value_t *value)
{
    if (value->held) {
        t->taken &= ~(1U << value->holder);
        value->held = false;
    }
}

static void send_home(translator_t *t, value_t *value)
{
    if (!value->at_home) {
        may_x86_unary(&t->x86, MAY_X86_STORE, value->holder, value->home);
        value->at_home = true;
    }
}

/* A value that needs no store counts as twice as far off. */
static uint32_t free_register(translator_t *t)
{
    if (t->taken != t->usable) {
        return (uint32_t)__builtin_ctz(t->usable & ~t->taken);
    }
    uint32_t chosen = 0;
    uint32_t farthest = 0;
    for (uint32_t left = t->usable & ~t->pinned; left != 0; left &= left - 1) {
        const uint32_t number = (uint32_t)__builtin_ctz(left);
        const value_t *value = &t->values[t->tenants[number]];
        const uint32_t distance = (value->next_use - t->now + 1) << value->at_home;
        chosen = distance > farthest ? number : chosen;
        farthest = MAY_MAX(farthest, distance);
    }
    send_home(t, &t->values[t->tenants[chosen]]);
    release(t, &t->values[t->tenants[chosen]]);
    return chosen;
}

static uint32_t hold(translator_t *t, uint32_t index, uint32_t number)
{
    t->values[index].held = true;
    t->values[index].holder = (uint8_t)number;
    t->tenants[number] = index;
    t->taken |= 1U << number;
    return number;
}

static void load(translator_t *t, uint32_t number, const value_t *value)
{
    const bool constant = value->home.base == MAY_X86_POOL;
    may_x86_unary(&t->x86, constant ? MAY_X86_BROADCAST : MAY_X86_LOAD, number, value->home);
}

/* An operand of the present step, in a register that it keeps until the step is written. */
static uint32_t in_register(translator_t *t, uint32_t i)
{
    const uint32_t index = t->code->steps[t->now].operands[i];
    const value_t *value = &t->values[index];
    if (!value->held) {
        load(t, hold(t, index, free_register(t)), value);
    }
    t->pinned |= 1U << value->holder;
    return value->holder;
}

static bool wants_register(const translator_t *t, uint32_t i)
{
    const value_t *value = &t->values[t->code->steps[t->now].operands[i]];
    return value->held || (value->home.base == MAY_X86_POOL && t->plan->lanes > 1);
}

static may_x86_place_t anywhere(translator_t *t, uint32_t i)
{
    return wants_register(t, i) ? may_x86_register(in_register(t, i))
                                : t->values[t->code->steps[t->now].operands[i]].home;
}

static void finish_with_operands(translator_t *t)
{
    const may_instruction_t *step = &t->code->steps[t->now];
    for (uint32_t i = 0; i < may_code_ops[step->op].arity; i++) {
        value_t *value = &t->values[step->operands[i]];
        value->next_use = t->values[t->now].later_uses[i];
        if (value->next_use == 0) {
            release(t, value);
        }
    }
    t->pinned = 0;
}

/* The register for the step's value, which may be that of an operand. */
static uint32_t target(translator_t *t)
{
    finish_with_operands(t);
    return hold(t, t->now, free_register(t));
}

/* ---- Steps ---- */

static void write_arithmetic(translator_t *t, may_x86_instruction_t instruction, bool commutes)
{
    const uint32_t swapped = commutes && !wants_register(t, 0);
    const uint32_t first = in_register(t, swapped);
    const may_x86_place_t second = anywhere(t, !swapped);
    may_x86_binary(&t->x86, instruction, target(t), first, second);
}

static void write_bits(translator_t *t, may_x86_instruction_t instruction, uint32_t mask)
{
    const uint32_t operand = in_register(t, 0);
    may_x86_binary(&t->x86, instruction, target(t), operand, (may_x86_place_t){MAY_X86_POOL, mask});
}

static void write_unary(translator_t *t, may_x86_instruction_t instruction)
{
    const uint32_t operand = in_register(t, 0);
    may_x86_unary(&t->x86, instruction, target(t), may_x86_register(operand));
}

static void write_selection(translator_t *t, may_x86_instruction_t comparison)
{
    uint32_t operands[MAY_MOST_OPERANDS];
    for (uint32_t i = 0; i < MAY_MOST_OPERANDS; i++) {
        operands[i] = in_register(t, i);
    }
    may_x86_select(&t->x86, comparison, target(t), operands);
}

/* The first argument is moved before the others, which come from memory, can overwrite it. */
static void write_call(translator_t *t)
{
    const may_instruction_t *step = &t->code->steps[t->now];
    const uint32_t arity = may_code_ops[step->op].arity;
    const value_t first = t->values[step->operands[0]];
    for (uint32_t i = 1; i < arity; i++) {
        send_home(t, &t->values[step->operands[i]]);
    }
    finish_with_operands(t);
    while (t->taken != 0) {
        value_t *value = &t->values[t->tenants[__builtin_ctz(t->taken)]];
        send_home(t, value);
        release(t, value);
    }
    if (first.held && first.holder != 0) {
        may_x86_unary(&t->x86, MAY_X86_MOVE, 0, may_x86_register(first.holder));
    }
    for (uint32_t i = first.held; i < arity; i++) {
        load(t, i, &t->values[step->operands[i]]);
    }
    may_x86_call(&t->x86, t->plan->functions[step->op],
                 step->op == MAY_OP_SPECIAL ? &step->slot : NULL);
    hold(t, t->now, 0);
}

static void write_step(translator_t *t)
{
    const may_instruction_t *step = &t->code->steps[t->now];
    switch (step->op) {
    case MAY_OP_CONSTANT:
        break;
    case MAY_OP_INPUT:
        if (!t->values[t->now].at_home) {
            may_x86_unary(&t->x86, MAY_X86_LOAD, target(t), slot_of(t, MAY_X86_IN, step->slot));
        }
        break;
    case MAY_OP_OUTPUT:
        if (!is_cleared(t, step)) {
            may_x86_unary(&t->x86, MAY_X86_STORE, in_register(t, 0),
                          slot_of(t, MAY_X86_OUT, step->slot));
            finish_with_operands(t);
        }
        break;
    case MAY_OP_ADD:
    case MAY_OP_MULTIPLY:
        write_arithmetic(t, step->op == MAY_OP_ADD ? MAY_X86_ADD : MAY_X86_MULTIPLY, true);
        break;
    case MAY_OP_SUBTRACT:
    case MAY_OP_DIVIDE:
        write_arithmetic(t, step->op == MAY_OP_SUBTRACT ? MAY_X86_SUBTRACT : MAY_X86_DIVIDE, false);
        break;
    case MAY_OP_NEGATE:
        write_bits(t, MAY_X86_XOR, SIGNS);
        break;
    case MAY_OP_fabs:
        write_bits(t, MAY_X86_AND, MAGNITUDES);
        break;
    case MAY_OP_sqrt:
        write_unary(t, MAY_X86_SQUARE_ROOT);
        break;
    case MAY_OP_floor:
    case MAY_OP_ceil:
        write_unary(t, step->op == MAY_OP_floor ? MAY_X86_FLOOR : MAY_X86_CEIL);
        break;
    case MAY_OP_IF_LESS:
        write_selection(t, MAY_X86_LESS);
        break;
    case MAY_OP_IF_AT_MOST:
        write_selection(t, MAY_X86_AT_MOST);
        break;
    case MAY_OP_IF_EQUAL:
        write_selection(t, MAY_X86_EQUAL);
        break;
    default:
        write_call(t);
    }
}

static void write_zeros(translator_t *t)
{
    may_x86_binary(&t->x86, MAY_X86_XOR, 0, 0, may_x86_register(0));
    uint32_t slot = 0;
    uint32_t zeros = 0;
    for (uint32_t index = 0; index < t->code->count; index++) {
        const may_instruction_t *step = &t->code->steps[index];
        if (is_cleared(t, step)) {
            zeros++;
        } else if (step->op == MAY_OP_OUTPUT) {
            may_x86_clear(&t->x86, slot, zeros);
            slot += zeros + 1;
            zeros = 0;
        }
    }
    may_x86_clear(&t->x86, slot, zeros);
}

/* Gives the offset of the entry. */
static size_t write_function(translator_t *t)
{
    may_output_t *output = &t->x86.output;
    t->x86.copies = copies_for(t);
    t->usable = UINT32_MAX >> (MOST_REGISTERS - may_x86_registers(&t->x86));
    find_uses(t);
    find_homes(t);
    const size_t entry = output->length;
    const size_t stack_bytes = t->plan->own_room ? t->code->registers * sizeof(double) : 0;
    may_x86_enter(&t->x86, stack_bytes);
    const size_t start = output->length;
    for (t->now = 0; t->now < t->code->count && !output->failed; t->now++) {
        write_step(t);
        output->failed = output->failed || !may_spend(STEP_NANOSECONDS);
    }
    if (t->plan->lanes > 1) {
        may_x86_repeat(&t->x86, start);
    } else {
        write_zeros(t);
    }
    may_x86_leave(&t->x86, stack_bytes);
    return entry;
}

/* ---- Executable memory ---- */

static bool install(may_native_t *native, const may_output_t *output, size_t entry)
{
    const size_t size = (output->length + PAGE - 1) / PAGE * PAGE;
    if (!may_usage_claim((int64_t)size, true)) {
        return false;
    }
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) {
        may_usage_add(-(int64_t)size);
        return true;
    }
    native->pages = memcpy(pages, output->bytes, output->length);
    native->size = size;
    if (mprotect(pages, size, PROT_READ | PROT_EXEC) != 0) {
        may_native_clear(native);
        return true;
    }
    native->run = (__typeof__(native->run))((uintptr_t)pages + entry);
    return true;
}

void may_native_clear(may_native_t *native)
{
    if (native->pages != NULL) {
        munmap(native->pages, native->size);
        may_usage_add(-(int64_t)native->size);
    }
    *native = (may_native_t){0};
}

static bool can_translate(const may_code_t *code, may_isa_t isa, const may_native_plan_t *plan)
{
    bool can = isa != MAY_ISA_PORTABLE && code->count <= MOST_STEPS &&
               (code->inputs + code->outputs) * code->width <= MOST_SLOTS;
    for (uint32_t index = 0; can && index < code->count; index++) {
        const may_op_t op = code->steps[index].op;
        can = may_code_op_exact(op) || plan->functions[op] != 0;
    }
    return can;
}

bool may_native_make(may_native_t *native, const may_code_t *code, may_isa_t isa,
                     const may_native_plan_t *plan)
{
    *native = (may_native_t){0};
    if (!can_translate(code, isa, plan)) {
        return true;
    }
    translator_t t = {{.lanes = plan->lanes}, code, plan, .now = 0};
    t.values = may_allocate_zeroed(code->count, sizeof *t.values);
    if (t.values == NULL) {
        return false;
    }
    const size_t entry = write_function(&t);
    may_free(t.values);
    native->points = t.x86.lanes * t.x86.copies;
    const bool done = !t.x86.output.failed && install(native, &t.x86.output, entry);
    may_free(t.x86.output.bytes);
    return done;
}
