/* Programs as machine code, for x86-64 with AVX2 or AVX-512. Its arithmetic has the interpreter's
 * bits. Its memory is first writable and then executable, and never both. */
#ifndef MAY_NUMERIC_PROGRAM_NATIVE_H
#define MAY_NUMERIC_PROGRAM_NATIVE_H

#include "kernel/isa.h"
#include "numeric/program/program.h"

typedef struct {
    uint32_t lanes;
    size_t row;                        /* doubles from one input or output to the next */
    bool own_room;                     /* it keeps its registers on the C stack */
    uintptr_t functions[MAY_OP_COUNT]; /* on so many lanes, or 0 */
} may_native_plan_t;

struct may_native {
    /* The code goes along the rows, `points` at each turn, and `room` has so many doubles for each
     * of the program's registers. For one lane there is one turn, and `out` may be `in`. */
    void (*run)(double *out, const double *in, double *room, size_t turns);
    uint32_t points; /* a power of two, up to 32 */
    void *pages;
    size_t size;
};

/* `run` is NULL, and that is no error, if the processor or the system does not allow it, or the
 * program is too long or calls a function that the plan lacks. */
bool may_native_make(may_native_t *native, const may_code_t *code, may_isa_t isa,
                     const may_native_plan_t *plan);
void may_native_clear(may_native_t *native);

/* The same with the plan that may_code_run needs (interpret.c). */
bool may_native_for_vectors(may_native_t *native, const may_code_t *code, may_isa_t isa);

#endif
