/* One statement for each step, which a compiler may not fuse or reorder under ISO C. */
#include "numeric/compile/source.h"

#include <math.h>

#include "text/lexer.h"

/* The shortest digits that give the double back, whatever the locale. */
static void put_constant(may_output_t *output, double value)
{
    if (isnan(value)) {
        may_put(output, "NAN");
        return;
    }
    may_mark_t mark;
    may_mark(mark);
    const mpfr_prec_t precision = may_kernel_prec(MAY_DEFAULT_PRECISION);
    const may_t number = may_set_d(value);
    char *text = number != NULL ? may_text_of_float(number) : NULL;
    may_kernel_prec(precision);
    may_release(mark);
    output->failed |= text == NULL;
    may_put(output, value < 0 ? "(-" : "");
    may_put(output, text != NULL ? text : "");
    may_put(output, value < 0 ? ")" : "");
    may_free(text);
}

static void put_value(may_output_t *output, const may_code_t *code, uint32_t value)
{
    if (code->steps[value].op == MAY_OP_CONSTANT) {
        put_constant(output, code->steps[value].constant);
    } else {
        may_put(output, "t");
        may_put_word(output, value);
    }
}

static void put_slot(may_output_t *output, const may_code_t *code, const char *array, uint64_t slot,
                     bool kernel)
{
    may_put(output, array);
    may_put(output, "[");
    may_put_word(output, kernel ? slot - slot % code->width : slot);
    if (kernel) {
        may_put(output, code->width == 1 ? " * points + i" : " * points + 2 * i");
        may_put(output, slot % code->width == 0 ? "" : " + 1");
    }
    may_put(output, "]");
}

static void put_steps(may_output_t *output, const may_code_t *code, bool kernel)
{
    for (uint32_t value = 0; value < code->count && !output->failed; value++) {
        const may_instruction_t *step = &code->steps[value];
        if (step->op == MAY_OP_CONSTANT) {
            continue;
        }
        if (step->op == MAY_OP_OUTPUT) {
            put_slot(output, code, "    out", step->slot, kernel);
        } else {
            may_put(output, "    const double ");
            put_value(output, code, value);
        }
        may_put(output, " = ");
        const uint32_t *operand = step->operands;
        for (const char *next = may_code_ops[step->op].text; next != NULL && *next != '\0';
             next++) {
            *next == '@' ? put_value(output, code, *operand++) : may_put_bytes(output, next, 1);
        }
        if (step->op == MAY_OP_INPUT) {
            put_slot(output, code, "in", step->slot, kernel);
        }
        may_put(output, ";\n");
    }
    may_put(output, "}");
}

char *may_code_kernel_source(const may_code_t *code)
{
    may_output_t output = {.file = NULL};
    may_put(&output, "kernel void evaluate(global double *out, global const double *in, "
                     "ulong points)\n"
                     "{\n"
                     "    const ulong i = get_global_id(0);\n"
                     "    if (i >= points) {\n"
                     "        return;\n"
                     "    }\n");
    put_steps(&output, code, true);
    may_put_bytes(&output, "", 1);
    if (output.failed) {
        may_free(output.bytes);
    }
    return output.failed ? NULL : output.bytes;
}

/* A name's ASCII characters are letters, digits and _. The others are written as <U+03B1>. */
static void put_escaped(may_output_t *output, const char *name)
{
    for (size_t length = strlen(name), size = 0; length > 0; name += size, length -= size) {
        uint32_t character = 0;
        char text[16];
        size = may_decode_utf8(&character, name, length);
        snprintf(text, sizeof text, character < 0x80 ? "%c" : "<U+%04X>", character);
        may_put(output, text);
    }
}

void may_code_put_function(may_output_t *output, const may_code_t *code, const char *name,
                           may_t variables)
{
    may_put(output, "#include <math.h>\n\n/* in: ");
    for (size_t i = 0; i < variables->count; i++) {
        may_put(output, i > 0 ? ", " : "");
        put_escaped(output, may_symbol_name(variables->child[i]));
    }
    may_put(output, variables->count == 0 ? "nothing" : "");
    may_put(output, code->width == 2 ? ". A number is its real and then its imaginary part." : "");
    may_put(output, " */\nvoid ");
    may_put(output, name);
    may_put(output, "(double *out, const double *in)\n{\n");
    bool reads = false;
    for (uint32_t value = 0; value < code->count; value++) {
        reads = reads || code->steps[value].op == MAY_OP_INPUT;
    }
    may_put(output, reads ? "" : "    (void)in;\n");
    put_steps(output, code, false);
}
