/* Making programs: value numbering with local simplification, and linear-scan registers. */
#include "numeric/program/program.h"

#include <math.h>
#include <string.h>

enum {
    FIRST_CAPACITY = 64,
    DIVISION_COST = 8,
    FUNCTION_COST = 40,
    SPECIAL_COST = 100000
};

/* C's lgamma writes a variable that all threads share. */
static double log_of_gamma(double x)
{
    int sign;
    return lgamma_r(x, &sign);
}

#define UNARY(name) [MAY_OP_##name] = {1, #name "(@0)", name, NULL},
#define BINARY(name) [MAY_OP_##name] = {2, #name "(@0, @1)", NULL, name},
/* clang-format off */
const may_op_entry_t may_code_ops[MAY_OP_COUNT] = {
    [MAY_OP_OUTPUT] = {1, "@0", NULL, NULL},
    [MAY_OP_ADD] = {2, "@0 + @1", NULL, NULL},
    [MAY_OP_SUBTRACT] = {2, "@0 - @1", NULL, NULL},
    [MAY_OP_MULTIPLY] = {2, "@0 * @1", NULL, NULL},
    [MAY_OP_DIVIDE] = {2, "@0 / @1", NULL, NULL},
    [MAY_OP_NEGATE] = {1, "-@0", NULL, NULL},
    [MAY_OP_IF_LESS] = {4, "@0 < @1 ? @2 : @3", NULL, NULL},
    [MAY_OP_IF_AT_MOST] = {4, "@0 <= @1 ? @2 : @3", NULL, NULL},
    [MAY_OP_IF_EQUAL] = {4, "@0 == @1 ? @2 : @3", NULL, NULL},
    MAY_EXACT_FUNCTIONS(UNARY)
    MAY_UNARY_FUNCTIONS(UNARY)
    MAY_BINARY_FUNCTIONS(BINARY)
    UNARY(tgamma)
    [MAY_OP_lgamma] = {1, "lgamma(@0)", log_of_gamma, NULL},
    [MAY_OP_SPECIAL] = {4, NULL, NULL, NULL},
    [MAY_OP_LIST] = {3, NULL, NULL, NULL},
};
/* clang-format on */

/* ---- Equal steps once ---- */

static uint32_t *probe(const may_code_t *code, const may_instruction_t *step)
{
    const uint32_t *operands = step->operands;
    const uint64_t first = may_hash_mix(step->slot + step->op, (uint64_t)operands[0] << 32);
    const uint64_t hash =
        may_hash_mix(first + operands[3], (uint64_t)operands[1] << 32 | operands[2]);
    const size_t mask = 2 * (size_t)code->capacity - 1;
    for (size_t place = hash & mask;; place = (place + 1) & mask) {
        const may_instruction_t *other =
            code->known[place] != 0 ? &code->steps[code->known[place] - 1] : NULL;
        if (other == NULL ||
            (other->op == step->op && other->slot == step->slot &&
             memcmp(other->operands, step->operands, sizeof step->operands) == 0)) {
            return &code->known[place];
        }
    }
}

static bool grow(may_code_t *code)
{
    if (code->capacity == MAY_MOST_STEPS) {
        return MAY_FAIL(MAY_ERROR_LIMIT, "an evaluator has at most 2^26 steps");
    }
    const uint32_t capacity = MAY_MAX(2 * code->capacity, FIRST_CAPACITY);
    may_instruction_t *steps = may_reallocate(code->steps, capacity, sizeof *steps);
    code->steps = steps != NULL ? steps : code->steps;
    uint32_t *known = steps != NULL ? may_allocate_zeroed(capacity, 2 * sizeof *known) : NULL;
    if (known == NULL) {
        return false;
    }
    may_free(code->known);
    code->known = known;
    code->capacity = capacity;
    for (uint32_t value = 0; value < code->count; value++) {
        *probe(code, &steps[value]) = value + 1;
    }
    return true;
}

static uint32_t add_step(may_code_t *code, may_instruction_t step)
{
    code->failed = code->failed || (code->count == code->capacity && !grow(code));
    if (code->failed) {
        return MAY_NOTHING;
    }
    uint32_t *entry = probe(code, &step);
    if (*entry == 0) {
        code->steps[code->count] = step;
        *entry = ++code->count;
    } else if (step.freedom < code->steps[*entry - 1].freedom) {
        code->steps[*entry - 1].freedom = step.freedom;
    }
    return *entry - 1;
}

uint32_t may_code_constant(may_code_t *code, double value)
{
    if ((value == 0 || value == 1) && code->count > MAY_UNIT) {
        return value == 0 ? MAY_NOTHING : MAY_UNIT;
    }
    return add_step(code, (may_instruction_t){MAY_OP_CONSTANT, .constant = value});
}

uint32_t may_code_input(may_code_t *code, uint64_t slot)
{
    return add_step(code, (may_instruction_t){MAY_OP_INPUT, .slot = slot});
}

void may_code_output(may_code_t *code, uint64_t slot, uint32_t value)
{
    add_step(code, (may_instruction_t){MAY_OP_OUTPUT, {value}, .slot = slot});
}

void may_code_init(may_code_t *code, uint32_t width)
{
    *code = (may_code_t){.width = width};
    may_code_constant(code, 0);
    may_code_constant(code, 1);
}

void may_code_clear(may_code_t *code)
{
    may_free(code->steps);
    may_free(code->known);
    may_free(code->places);
}

/* ---- Simplifying; no rule changes a finite result ---- */

static double constant_of(const may_code_t *code, uint32_t value)
{
    return code->steps[value].op == MAY_OP_CONSTANT ? code->steps[value].constant : NAN;
}

static uint32_t negated(may_code_t *code, uint32_t value)
{
    return may_code_step(code, MAY_OP_NEGATE, value, MAY_NOTHING);
}

static bool is_negation(const may_code_t *code, uint32_t value)
{
    return code->steps[value].op == MAY_OP_NEGATE;
}

static uint32_t plain_step(may_code_t *code, may_op_t op, uint32_t a, uint32_t b)
{
    const bool swapped = (op == MAY_OP_ADD || op == MAY_OP_MULTIPLY) && a > b;
    return add_step(code, (may_instruction_t){
                              op, {swapped ? b : a, swapped ? a : b}, .freedom = code->freedom});
}

static bool has_sign(const may_code_t *code, uint32_t value)
{
    return is_negation(code, value) || constant_of(code, value) < 0;
}

static uint32_t sum_step(may_code_t *code, bool subtract, uint32_t a, uint32_t b)
{
    if (a == MAY_NOTHING || b == MAY_NOTHING) {
        return b == MAY_NOTHING ? a : subtract ? negated(code, b) : b;
    }
    if (has_sign(code, b)) {
        return sum_step(code, !subtract, a, negated(code, b));
    }
    if (has_sign(code, a)) {
        const uint32_t opposite = negated(code, a);
        return subtract ? negated(code, sum_step(code, false, opposite, b))
                        : sum_step(code, true, b, opposite);
    }
    return plain_step(code, subtract ? MAY_OP_SUBTRACT : MAY_OP_ADD, a, b);
}

/* Signs move outwards, where a sum absorbs them. */
static uint32_t product_step(may_code_t *code, may_op_t op, uint32_t a, uint32_t b)
{
    if (a == MAY_NOTHING || (b == MAY_NOTHING && op == MAY_OP_MULTIPLY)) {
        return MAY_NOTHING;
    }
    if (has_sign(code, a)) {
        return negated(code, product_step(code, op, negated(code, a), b));
    }
    if (has_sign(code, b)) {
        return negated(code, product_step(code, op, a, negated(code, b)));
    }
    if (constant_of(code, b) == 1 || (constant_of(code, a) == 1 && op == MAY_OP_MULTIPLY)) {
        return constant_of(code, b) == 1 ? a : b;
    }
    return plain_step(code, op, a, b);
}

uint32_t may_code_step(may_code_t *code, may_op_t op, uint32_t a, uint32_t b)
{
    if (code->failed) {
        return MAY_NOTHING;
    }
    const double first = constant_of(code, a);
    const double second = constant_of(code, b);
    const double value =
        isnan(first) || isnan(second) ? NAN : may_code_apply(op, first, second, 0, 0);
    if (isfinite(value)) {
        return may_code_constant(code, value);
    }
    if (op == MAY_OP_ADD || op == MAY_OP_SUBTRACT) {
        return sum_step(code, op == MAY_OP_SUBTRACT, a, b);
    }
    if (op == MAY_OP_MULTIPLY || op == MAY_OP_DIVIDE) {
        return product_step(code, op, a, b);
    }
    return op == MAY_OP_NEGATE && is_negation(code, a) ? code->steps[a].operands[0]
                                                       : plain_step(code, op, a, b);
}

uint32_t may_code_select(may_code_t *code, may_op_t op, uint32_t a, uint32_t b, uint32_t c,
                         uint32_t d)
{
    if (code->failed || c == d) {
        return c;
    }
    if (code->steps[a].op == MAY_OP_CONSTANT && code->steps[b].op == MAY_OP_CONSTANT) {
        return may_code_apply(op, constant_of(code, a), constant_of(code, b), 1, 0) != 0 ? c : d;
    }
    return add_step(code, (may_instruction_t){op, {a, b, c, d}, .slot = 0});
}

uint32_t may_code_list(may_code_t *code, uint32_t real, uint32_t imag, uint32_t rest)
{
    return add_step(code, (may_instruction_t){MAY_OP_LIST, {real, imag, rest}, .slot = 0});
}

uint32_t may_code_special(may_code_t *code, may_special_t special, const uint32_t *operands)
{
    may_instruction_t step = {MAY_OP_SPECIAL, .special = special};
    memcpy(step.operands, operands, sizeof step.operands);
    return add_step(code, step);
}

void may_code_bracket(may_code_t *code, uint32_t value)
{
    if (code->failed) {
        return;
    }
    may_instruction_t *step = &code->steps[is_negation(code, value) ? negated(code, value) : value];
    if (step->op == MAY_OP_ADD || step->op == MAY_OP_SUBTRACT) {
        step->freedom = MAY_MIN(step->freedom, MAY_BRACKETED);
    }
}

/* ---- Finishing ---- */

/* `numbers` is zeroed scratch for each step. */
static void drop_unused(may_code_t *code, uint32_t *numbers)
{
    for (uint32_t value = code->count; value-- > 0;) {
        const may_instruction_t *step = &code->steps[value];
        numbers[value] |= step->op == MAY_OP_OUTPUT;
        for (uint32_t i = 0; i < may_code_ops[step->op].arity; i++) {
            numbers[step->operands[i]] |= numbers[value];
        }
    }
    uint32_t kept = 0;
    for (uint32_t value = 0; value < code->count; value++) {
        may_instruction_t step = code->steps[value];
        for (uint32_t i = 0; i < may_code_ops[step.op].arity; i++) {
            step.operands[i] = numbers[step.operands[i]];
        }
        if (numbers[value] != 0) {
            numbers[value] = kept;
            code->steps[kept++] = step;
        }
    }
    code->count = kept;
}

/* Frees the registers of the operands, and of the items of their lists, that end at `now`. */
static void end_operands(const may_code_t *code, uint32_t value, uint32_t now, uint32_t *last_uses,
                         uint32_t *spare, size_t *spares)
{
    const may_instruction_t *step = &code->steps[value];
    for (uint32_t i = 0; i < may_code_ops[step->op].arity; i++) {
        const uint32_t operand = step->operands[i];
        if (last_uses[operand] == now) {
            last_uses[operand] = 0;
            spare[(*spares)++] = code->places[operand];
            if (code->steps[operand].op == MAY_OP_LIST) {
                end_operands(code, operand, now, last_uses, spare, spares);
            }
        }
    }
}

/* A step may write the register of an operand that ends there. An item lasts as long as its list.
 */
static void give_registers(may_code_t *code, uint32_t *last_uses, uint32_t *spare)
{
    memset(last_uses, 0, code->count * sizeof *last_uses);
    for (uint32_t value = code->count; value-- > 0;) {
        const may_instruction_t *step = &code->steps[value];
        const uint32_t use = step->op == MAY_OP_LIST ? last_uses[value] : value;
        for (uint32_t i = 0; i < may_code_ops[step->op].arity; i++) {
            last_uses[step->operands[i]] = MAY_MAX(last_uses[step->operands[i]], use);
        }
    }
    size_t spares = 0;
    for (uint32_t value = 0; value < code->count; value++) {
        const may_instruction_t *step = &code->steps[value];
        end_operands(code, value, value, last_uses, spare, &spares);
        if (step->op != MAY_OP_OUTPUT) {
            code->places[value] = spares > 0 ? spare[--spares] : code->registers++;
        }
    }
}

static double cost_of(may_op_t op)
{
    if (may_code_op_exact(op)) {
        return op == MAY_OP_DIVIDE || op == MAY_OP_sqrt ? DIVISION_COST : 1;
    }
    return op == MAY_OP_SPECIAL ? SPECIAL_COST : FUNCTION_COST;
}

bool may_code_finish(may_code_t *code)
{
    code->places = code->failed ? NULL : may_allocate_zeroed(code->count, sizeof *code->places);
    uint32_t *scratch = code->known;
    if (code->places == NULL) {
        return false;
    }
    memset(scratch, 0, code->count * sizeof *scratch);
    drop_unused(code, scratch);
    give_registers(code, scratch, scratch + code->capacity);
    may_free(code->known);
    code->known = NULL;
    code->exact = true;
    for (uint32_t value = 0; value < code->count; value++) {
        const may_op_t op = code->steps[value].op;
        code->exact = code->exact && may_code_op_exact(op);
        code->operations += op > MAY_OP_OUTPUT;
        code->cost += cost_of(op);
        if (op == MAY_OP_SPECIAL && code->special == NULL) {
            code->special = &code->steps[value].special;
        }
    }
    return true;
}
