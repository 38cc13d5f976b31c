/* Running a program on the workers. Each step goes over a block of points in vector registers, so
 * dispatching it costs little. The functions are glibc's vector ones where it has them. */
#include <string.h>

#include "kernel/isa.h"
#include "numeric/compile/program.h"

enum {
    WIDEST = 8,            /* doubles in a vector */
    BLOCK = 64,            /* points; a hundred registers then fill the first-level cache */
    MANY_REGISTERS = 2048, /* from here on a block is one vector */
    TASK_OPERATIONS = 1 << 19
};

typedef struct {
    const may_code_t *code;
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

static void call_by_lanes(double *out, may_op_t op, const double *a, const double *b,
                          const block_t *block)
{
    const may_op_entry_t *entry = &may_code_ops[op];
    for (size_t i = 0; i < block->lanes; i++) {
        out[i] = i >= block->points     ? out[0]
                 : entry->unary != NULL ? entry->unary(a[i])
                                        : entry->binary(a[i], b[i]);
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
#include "numeric/compile/interpret_steps.h"

#ifdef __x86_64__
#include <immintrin.h>

#define LANES 4
#define TARGET __attribute__((target("avx2,fma")))
#define NAMED(name) avx2_##name
#define LIBRARY(operands, name) _ZGVdN4##operands##_##name
#define SQUARE_ROOT _mm256_sqrt_pd
#define ROUND _mm256_round_pd
typedef __m256d avx2_vector;
#include "numeric/compile/interpret_functions.h"
#include "numeric/compile/interpret_steps.h"

#define LANES 8
#define TARGET __attribute__((target("avx512f,avx512dq")))
#define NAMED(name) avx512_##name
#define LIBRARY(operands, name) _ZGVeN8##operands##_##name
#define SQUARE_ROOT _mm512_sqrt_pd
#define ROUND(x, mode) _mm512_maskz_roundscale_pd(0xff, x, mode)
typedef __m512d avx512_vector;
#include "numeric/compile/interpret_functions.h"
#include "numeric/compile/interpret_steps.h"
#endif

static void (*const runners[MAY_ISA_COUNT])(const block_t *block) = {portable_run_block,
#ifdef __x86_64__
                                                                     avx2_run_block,
                                                                     avx512_run_block
#endif
};

/* ---- Blocks ---- */

static bool run_range(size_t begin, size_t end, void *data)
{
    const job_t *job = data;
    const size_t registers = job->code->registers;
    const size_t most = registers < MANY_REGISTERS && end - begin > WIDEST ? BLOCK : WIDEST;
    double *room = may_allocate(registers * most + WIDEST, sizeof *room);
    if (room == NULL) {
        return false;
    }
    void (*const run_block)(const block_t *block) = runners[may_isa()];
    block_t block = {job, room + -((uintptr_t)room / sizeof *room) % WIDEST, begin, 0, 0};
    for (; block.first < end; block.first += most) {
        block.points = MAY_MIN(most, end - block.first);
        block.lanes = (block.points + WIDEST - 1) / WIDEST * WIDEST;
        run_block(&block);
    }
    may_free(room);
    return true;
}

/* Ranges are whole vectors, so a point has the same neighbours on any number of threads. */
bool may_code_run(const may_code_t *code, size_t points, const double *const *inputs,
                  double *const *outputs)
{
    const size_t blocks = (size_t)(TASK_OPERATIONS / (BLOCK * (code->operations + 1))) + 1;
    return may_parallel_ranges(points, may_threshold(blocks * BLOCK, WIDEST), run_range,
                               &(job_t){code, inputs, outputs});
}
