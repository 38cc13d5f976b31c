/* The interpreter's loop, compiled once for each instruction set. The includer defines LANES,
 * TARGET, NAMED(name), and the tables NAMED(unary) and NAMED(binary) of functions on NAMED(vector),
 * in which NULL stands for the C library's on each lane. */

#define EACH(value)                        \
    for (size_t i = 0; i < vectors; i++) { \
        out[i] = (value);                  \
    }

/* A comparison gives a lane of ones or of zeros. */
#define CHOOSE(test) \
    (NAMED(vector))(((test) & (__typeof__(test))c[i]) | (~(test) & (__typeof__(test))d[i]))

TARGET static void NAMED(run_block)(const block_t *block)
{
    const may_code_t *code = block->job->code;
    const size_t vectors = block->lanes / LANES;
    NAMED(vector) *const registers = (NAMED(vector) *)block->registers;
    for (uint32_t value = 0; value < code->count; value++) {
        const may_instruction_t *step = &code->steps[value];
        NAMED(vector) *out = registers + code->places[value] * vectors;
        const NAMED(vector) *a = registers + code->places[step->operands[0]] * vectors;
        const NAMED(vector) *b = registers + code->places[step->operands[1]] * vectors;
        const NAMED(vector) *c = registers + code->places[step->operands[2]] * vectors;
        const NAMED(vector) *d = registers + code->places[step->operands[3]] * vectors;
        switch (step->op) {
        case MAY_OP_CONSTANT:
            EACH(step->constant - (NAMED(vector)){0})
            break;
        case MAY_OP_INPUT:
            load((double *)out, block, step->slot);
            break;
        case MAY_OP_OUTPUT:
            store((const double *)a, block, step->slot);
            break;
        case MAY_OP_ADD:
            EACH(a[i] + b[i])
            break;
        case MAY_OP_SUBTRACT:
            EACH(a[i] - b[i])
            break;
        case MAY_OP_MULTIPLY:
            EACH(a[i] * b[i])
            break;
        case MAY_OP_DIVIDE:
            EACH(a[i] / b[i])
            break;
        case MAY_OP_NEGATE:
            EACH(-a[i])
            break;
        case MAY_OP_IF_LESS:
            EACH(CHOOSE(a[i] < b[i]))
            break;
        case MAY_OP_IF_AT_MOST:
            EACH(CHOOSE(a[i] <= b[i]))
            break;
        case MAY_OP_IF_EQUAL:
            EACH(CHOOSE(a[i] == b[i]))
            break;
        case MAY_OP_LIST:
            break;
        default:
            if (NAMED(unary)[step->op] != NULL) {
                EACH(NAMED(unary)[step->op](a[i]))
            } else if (NAMED(binary)[step->op] != NULL) {
                EACH(NAMED(binary)[step->op](a[i], b[i]))
            } else {
                call_by_lanes((double *)out, step, block);
            }
        }
    }
}

#undef EACH
#undef CHOOSE
#undef LANES
#undef TARGET
#undef NAMED
