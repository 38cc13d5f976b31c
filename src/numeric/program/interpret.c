/* Running a program on the workers, a block of points at a time. In the interpreter each step goes
 * over the whole block in vector registers, so dispatching it costs little. The functions are
 * glibc's vector ones where it has them. */
#include <string.h>

#include "numeric/program/native.h"

enum {
    WIDEST = 8,            /* doubles in a vector */
    BLOCK = 64,            /* points; a hundred registers then fill the first-level cache */
    ROW = BLOCK + WIDEST,  /* the gap spreads the rows over the sets of a cache */
    MANY_REGISTERS = 2048, /* from here on a block is one vector */
    TASK_OPERATIONS = 1 << 19
};

typedef struct {
    const may_code_t *code;
    const may_native_t *native;
    const double *const *inputs;
    double *const *outputs;
} job_t;

typedef struct {
    const job_t *job;
    double *registers;
    size_t first;
    size_t points;
    size_t lanes; /* the points, rounded up to whole vectors */
} block_t;

/* Spare lanes repeat a point, so that they take no slow path of their own. */
static void load(double *lanes, const block_t *block, uint64_t slot)
{
    const size_t points = block->points;
    if (block->job->code->width == 1) {
        memcpy(lanes, block->job->inputs[slot] + block->first, points * sizeof *lanes);
    } else {
        const double *from = block->job->inputs[slot / 2] + 2 * block->first + slot % 2;
        for (size_t i = 0; i < points; i++) {
            lanes[i] = from[2 * i];
        }
    }
    for (size_t i = points; i < block->lanes; i++) {
        lanes[i] = lanes[0];
    }
}

static void store(const double *lanes, const block_t *block, uint64_t slot)
{
    const size_t points = block->points;
    if (block->job->code->width == 1) {
        memcpy(block->job->outputs[slot] + block->first, lanes, points * sizeof *lanes);
        return;
    }
    double *to = block->job->outputs[slot / 2] + 2 * block->first + slot % 2;
    for (size_t i = 0; i < points; i++) {
        to[2 * i] = lanes[i];
    }
}

static void call_by_lanes(double *out, const may_instruction_t *step, const block_t *block)
{
    const double *x[2];
    for (size_t i = 0; i < MAY_COUNT(x); i++) {
        x[i] = block->registers + block->job->code->places[step->operands[i]] * block->lanes;
    }
    const may_op_entry_t *entry = &may_code_ops[step->op];
    for (size_t i = 0; i < block->points; i++) {
        if (step->op == MAY_OP_SPECIAL) {
            out[i] = may_special_value(block->job->code, step, block->registers + i, block->lanes);
        } else {
            out[i] = entry->unary != NULL ? entry->unary(x[0][i]) : entry->binary(x[0][i], x[1][i]);
        }
    }
    for (size_t i = block->points; i < block->lanes; i++) {
        out[i] = out[0];
    }
}

/* ---- The instruction sets ---- */

#define LANES 2
#define TARGET
#define NAMED(name) portable_##name
typedef double portable_vector __attribute__((vector_size(16), may_alias));
static portable_vector (*const portable_unary[MAY_OP_COUNT])(portable_vector) = {NULL};
static portable_vector (*const portable_binary[MAY_OP_COUNT])(portable_vector,
                                                              portable_vector) = {NULL};
#include "numeric/program/interpret_steps.h"

#ifdef __x86_64__
#include <immintrin.h>

#define LANES 4
#define TARGET __attribute__((target("avx2,fma")))
#define NAMED(name) avx2_##name
#define LIBRARY(operands, name) _ZGVdN4##operands##_##name
#define SQUARE_ROOT _mm256_sqrt_pd
#define FLOOR _mm256_floor_pd
#define CEILING _mm256_ceil_pd
typedef __m256d avx2_vector;
#include "numeric/program/interpret_functions.h"
#include "numeric/program/interpret_steps.h"

#define LANES 8
#define TARGET __attribute__((target("avx512f,avx512dq")))
#define NAMED(name) avx512_##name
#define LIBRARY(operands, name) _ZGVeN8##operands##_##name
#define SQUARE_ROOT _mm512_sqrt_pd
#define FLOOR _mm512_floor_pd
#define CEILING _mm512_ceil_pd
typedef __m512d avx512_vector;
#include "numeric/program/interpret_functions.h"
#include "numeric/program/interpret_steps.h"
#endif

static void (*const runners[MAY_ISA_COUNT])(const block_t *block) = {portable_run_block,
#ifdef __x86_64__
                                                                     avx2_run_block,
                                                                     avx512_run_block
#endif
};

/* ---- Machine code ---- */

/* Its room has a row for each input and each output, and then its registers. */
static void run_natively(const block_t *block)
{
    const may_code_t *code = block->job->code;
    const may_native_t *native = block->job->native;
    double *in = block->registers;
    double *out = in + code->inputs * code->width * ROW;
    const size_t outputs = code->outputs * code->width;
    for (const may_instruction_t *step = code->steps; step->op <= MAY_OP_INPUT; step++) {
        if (step->op == MAY_OP_INPUT) {
            load(in + step->slot * ROW, block, step->slot);
        }
    }
    native->run(out, in, out + outputs * ROW, block->lanes / native->points);
    for (size_t slot = 0; slot < outputs; slot++) {
        store(out + slot * ROW, block, slot);
    }
}

bool may_native_for_vectors(may_native_t *native, const may_code_t *code, may_isa_t isa)
{
    may_native_plan_t plan = {.row = ROW};
#ifdef __x86_64__
    plan.lanes = isa == MAY_ISA_IFMA ? 8 : 4;
    for (may_op_t op = 0; op < MAY_OP_COUNT; op++) {
        const bool unary = may_code_ops[op].arity == 1;
        if (isa == MAY_ISA_IFMA) {
            plan.functions[op] = unary ? (uintptr_t)avx512_unary[op] : (uintptr_t)avx512_binary[op];
        } else {
            plan.functions[op] = unary ? (uintptr_t)avx2_unary[op] : (uintptr_t)avx2_binary[op];
        }
    }
#endif
    return may_native_make(native, code, isa, &plan);
}

/* ---- Blocks ---- */

static bool run_range(size_t begin, size_t end, void *data)
{
    const job_t *job = data;
    const may_code_t *code = job->code;
    size_t most = code->registers < MANY_REGISTERS && end - begin > WIDEST ? BLOCK : WIDEST;
    size_t doubles = code->registers * most;
    void (*run_block)(const block_t *block) = runners[may_isa()];
    size_t unit = WIDEST;
    if (job->native != NULL) {
        most = BLOCK;
        unit = MAY_MAX(unit, job->native->points);
        doubles = (code->inputs + code->outputs) * code->width * ROW + code->registers * unit;
        run_block = run_natively;
    }
    double *room = may_allocate(doubles + WIDEST, sizeof *room);
    if (room == NULL) {
        return false;
    }
    block_t block = {job, room + -((uintptr_t)room / sizeof *room) % WIDEST, begin, 0, 0};
    for (; block.first < end; block.first += most) {
        block.points = MAY_MIN(most, end - block.first);
        block.lanes = (block.points + unit - 1) / unit * unit;
        run_block(&block);
    }
    may_free(room);
    return code->special == NULL || may_poll();
}

/* Ranges are whole vectors, so a point has the same neighbours on any number of threads. */
bool may_code_run(const may_code_t *code, const may_native_t *native, size_t points,
                  const double *const *inputs, double *const *outputs)
{
    const size_t blocks = (size_t)(TASK_OPERATIONS / (BLOCK * (code->cost + 1))) + 1;
    const size_t grain = code->special != NULL ? WIDEST : blocks * BLOCK;
    return may_parallel_ranges(points, may_threshold(grain, WIDEST), run_range,
                               &(job_t){code, native, inputs, outputs});
}
