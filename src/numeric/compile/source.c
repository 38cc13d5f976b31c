/* A program as a function, with one statement for each step, or as one expression. Both keep the
 * order of the operations, which a compiler may not change under ISO C. */
#include "numeric/compile/source.h"

#include <math.h>

#include "numeric/compile/lower.h"
#include "text/lexer.h"
#include "text/output.h"

enum {
    MOST_NESTED_PARTS = 1 << 24,
    PART_NANOSECONDS = 50,
    FORTRAN_COLUMNS = 60 /* then a line breaks at a space; the longest name still fits in 132 */
};

typedef struct {
    may_output_t output;
    const may_code_t *code;
    may_language_t language;
    may_t variables;
    size_t line_start;
} writer_t;

/* ---- Operators ---- */

/* Where Fortran differs from C. Its floor and ceiling give integers, which overflow. */
static const char *const fortran_texts[MAY_OP_COUNT] = {
    [MAY_OP_IF_LESS] = "merge(@2, @3, @0 < @1)",
    [MAY_OP_IF_AT_MOST] = "merge(@2, @3, @0 <= @1)",
    [MAY_OP_IF_EQUAL] = "merge(@2, @3, @0 == @1)",
    [MAY_OP_fabs] = "abs(@0)",
    [MAY_OP_floor] = "(aint(@0) - merge(1d0, 0d0, @0 < aint(@0)))",
    [MAY_OP_ceil] = "(aint(@0) + merge(1d0, 0d0, aint(@0) < @0))",
    [MAY_OP_log1p] = "merge(2 * atanh((@0) / (2 + (@0))), log(1 + (@0)), abs(@0) < 0.5d0)",
    [MAY_OP_pow] = "@0 ** @1",
    [MAY_OP_tgamma] = "gamma(@0)",
    [MAY_OP_lgamma] = "log_gamma(@0)",
};

static bool is_natural(const may_instruction_t *step)
{
    return step->op == MAY_OP_CONSTANT && step->constant >= 0 && step->constant <= INT32_MAX &&
           step->constant == floor(step->constant);
}

/* POSIX and Fortran have Bessel's functions of a real number, for an order of their integer type.
 */
static const char *special_text(const writer_t *writer, const may_instruction_t *step)
{
    const may_instruction_t *order = &writer->code->steps[step->operands[0]];
    const bool fortran = writer->language == MAY_FORTRAN;
    if (step->special.part != MAY_REAL_VALUE || !is_natural(order)) {
        return NULL;
    }
    if (step->special.function == MAY_FUNCTION_BESSELJ) {
        return fortran ? "bessel_jn(@0, @2)" : "jn(@0, @2)";
    }
    if (step->special.function == MAY_FUNCTION_BESSELY) {
        return fortran ? "bessel_yn(@0, @2)" : "yn(@0, @2)";
    }
    return NULL;
}

static const char *text_of(const writer_t *writer, const may_instruction_t *step)
{
    if (step->op == MAY_OP_SPECIAL) {
        return special_text(writer, step);
    }
    const bool differs = writer->language == MAY_FORTRAN && fortran_texts[step->op] != NULL;
    return differs ? fortran_texts[step->op] : may_code_ops[step->op].text;
}

typedef enum {
    CHOICE,
    SUM,
    PRODUCT,
    POWER,
    ATOM
} binding_t;

static binding_t binding_of(const writer_t *writer, may_op_t op)
{
    if (op == MAY_OP_ADD || op == MAY_OP_SUBTRACT || op == MAY_OP_NEGATE) {
        return SUM;
    }
    if (op == MAY_OP_MULTIPLY || op == MAY_OP_DIVIDE) {
        return PRODUCT;
    }
    if (writer->language == MAY_FORTRAN) {
        return op == MAY_OP_pow ? POWER : ATOM;
    }
    return may_code_op_selects(op) ? CHOICE : ATOM;
}

/* The loosest binding that an operand may have without brackets. */
static binding_t binding_for(const writer_t *writer, may_op_t op, uint32_t operand)
{
    const binding_t binding = binding_of(writer, op);
    if (binding == ATOM || (binding == CHOICE && operand == 3)) {
        return CHOICE;
    }
    const bool leads =
        operand == 0 && op != MAY_OP_NEGATE && (binding == SUM || binding == PRODUCT);
    return leads ? binding : binding + 1;
}

/* ---- Operands ---- */

/* The shortest digits that give the double back, whatever the locale. */
static void put_constant(writer_t *writer, double value)
{
    may_output_t *output = &writer->output;
    const bool fortran = writer->language == MAY_FORTRAN;
    if (isnan(value)) {
        may_put(output, fortran ? "transfer([-1, -1], 1d0)" : "NAN");
        return;
    }
    may_mark_t mark;
    may_mark(mark);
    const mpfr_prec_t precision = may_kernel_prec(MAY_DEFAULT_PRECISION);
    const may_t number = may_set_d(value);
    char *text = number != NULL ? may_text_of_float(number) : NULL;
    may_kernel_prec(precision);
    may_release(mark);
    if (text == NULL) {
        output->failed = true;
        return;
    }
    char *exponent = strchr(text, 'e');
    if (fortran && exponent != NULL) {
        *exponent = 'd';
    }
    may_put(output, value < 0 ? "(-" : "");
    may_put(output, text);
    may_put(output, fortran && exponent == NULL ? "d0" : "");
    may_put(output, value < 0 ? ")" : "");
    may_free(text);
}

static void put_temporary(writer_t *writer, uint32_t value)
{
    may_put(&writer->output, "t");
    may_put_word(&writer->output, value);
}

static void put_slot(writer_t *writer, const char *array, uint64_t slot)
{
    may_output_t *output = &writer->output;
    const uint32_t width = writer->code->width;
    const bool fortran = writer->language == MAY_FORTRAN;
    may_put(output, array);
    may_put(output, fortran ? "(" : "[");
    if (writer->language == MAY_OPENCL_C) {
        may_put_word(output, slot - slot % width);
        may_put(output, width == 1 ? " * points + i" : " * points + 2 * i");
        may_put(output, slot % width == 0 ? "" : " + 1");
    } else {
        may_put_word(output, slot + fortran);
    }
    may_put(output, fortran ? ")" : "]");
}

/* False if the operand is to be written out in its place. With `whole`, a natural number has the
 * integer type. */
static bool put_leaf(writer_t *writer, uint32_t value, bool whole)
{
    const may_instruction_t *step = &writer->code->steps[value];
    if (step->op != MAY_OP_CONSTANT) {
        if (!writer->code->nested) {
            put_temporary(writer, value);
        } else if (step->op == MAY_OP_INPUT) {
            may_put(&writer->output, may_get_bare_name(writer->variables->child[step->slot]));
        }
        return !writer->code->nested || step->op == MAY_OP_INPUT;
    }
    if (whole && is_natural(step)) {
        may_put_word(&writer->output, (uint64_t)step->constant);
    } else {
        put_constant(writer, step->constant);
    }
    return true;
}

/* ---- Expressions ---- */

typedef struct {
    const char *rest; /* of its text */
    uint32_t value;
    bool swapped;
    bool bracketed;
} frame_t;

/* A sum or product has the same bits either way round. One way may read better. */
static frame_t frame_of(const writer_t *writer, uint32_t value, bool bracketed)
{
    const may_instruction_t *steps = writer->code->steps;
    const may_op_t op = steps[value].op;
    frame_t frame = {text_of(writer, &steps[value]), value, false, bracketed};
    if (writer->code->nested && (op == MAY_OP_ADD || op == MAY_OP_MULTIPLY)) {
        const may_op_t left = steps[steps[value].operands[0]].op;
        const may_op_t right = steps[steps[value].operands[1]].op;
        if (binding_of(writer, right) == binding_of(writer, op)) {
            frame.swapped = true;
        } else if (binding_of(writer, left) != binding_of(writer, op)) {
            frame.swapped = (op == MAY_OP_ADD ? left : right) == MAY_OP_CONSTANT;
        }
    }
    return frame;
}

static void put_character(writer_t *writer, char character)
{
    may_output_t *output = &writer->output;
    if (character == ' ' && writer->language == MAY_FORTRAN &&
        output->length - writer->line_start > FORTRAN_COLUMNS) {
        may_put(output, " &\n");
        writer->line_start = output->length;
        may_put(output, "   ");
    }
    may_put_bytes(output, &character, 1);
}

/* What the step computes. The stack has a frame for each step, or for a function just one. */
static void put_formula(writer_t *writer, uint32_t value, frame_t *stack)
{
    may_output_t *output = &writer->output;
    size_t height = 0;
    stack[height++] = frame_of(writer, value, false);
    while (height > 0 && !output->failed) {
        frame_t *frame = &stack[height - 1];
        const char next = *frame->rest++;
        if (next == '\0') {
            may_put(output, frame->bracketed ? ")" : "");
            output->failed = output->failed || !may_spend(PART_NANOSECONDS);
            height--;
        } else if (next != '@') {
            put_character(writer, next);
        } else {
            const may_instruction_t *step = &writer->code->steps[frame->value];
            const uint32_t place = (uint32_t)(*frame->rest++ - '0');
            const uint32_t operand = step->operands[place ^ frame->swapped];
            /* Fortran raises a negative number only to an exponent of its integer type. */
            const bool exponent =
                step->op == MAY_OP_pow && place == 1 && writer->language == MAY_FORTRAN;
            if (!put_leaf(writer, operand,
                          exponent || (step->op == MAY_OP_SPECIAL && place == 0))) {
                const bool bracketed = binding_of(writer, writer->code->steps[operand].op) <
                                       binding_for(writer, step->op, place);
                may_put(output, bracketed ? "(" : "");
                stack[height++] = frame_of(writer, operand, bracketed);
            }
        }
    }
}

static bool check_length(const writer_t *writer)
{
    const may_code_t *code = writer->code;
    uint32_t *parts = may_allocate(code->count, sizeof *parts);
    if (parts == NULL) {
        return false;
    }
    bool fits = true;
    for (uint32_t value = 0; fits && value < code->count; value++) {
        const char *text = text_of(writer, &code->steps[value]);
        parts[value] = 1;
        while (text != NULL && (text = strchr(text, '@')) != NULL) {
            parts[value] += parts[code->steps[value].operands[*++text - '0']];
        }
        fits = parts[value] <= MOST_NESTED_PARTS;
    }
    may_free(parts);
    return fits || MAY_FAIL(MAY_ERROR_LIMIT, "as one expression it would have over 2^24 parts; a "
                                             "function computes what is shared once");
}

/* The last step is the output. */
static void put_expression(writer_t *writer)
{
    const may_code_t *code = writer->code;
    frame_t *stack =
        may_code_check_variables(writer->variables, writer->language) && check_length(writer)
            ? may_allocate(code->count, sizeof *stack)
            : NULL;
    writer->output.failed = stack == NULL;
    if (stack != NULL) {
        put_formula(writer, code->count - 1, stack);
    }
    may_free(stack);
}

/* ---- Functions ---- */

static void put_statements(writer_t *writer)
{
    may_output_t *output = &writer->output;
    const bool fortran = writer->language == MAY_FORTRAN;
    for (uint32_t value = 0; value < writer->code->count && !output->failed; value++) {
        const may_instruction_t *step = &writer->code->steps[value];
        if (step->op == MAY_OP_CONSTANT) {
            continue;
        }
        writer->line_start = output->length;
        if (step->op == MAY_OP_OUTPUT) {
            put_slot(writer, "    out", step->slot);
        } else {
            may_put(output, fortran ? "    " : "    const double ");
            put_temporary(writer, value);
        }
        may_put(output, " = ");
        if (step->op == MAY_OP_INPUT) {
            put_slot(writer, "in", step->slot);
        } else {
            put_formula(writer, value, &(frame_t){0});
        }
        may_put(output, fortran ? "\n" : ";\n");
    }
}

char *may_code_kernel_source(const may_code_t *code)
{
    writer_t writer = {.code = code, .language = MAY_OPENCL_C};
    may_put(&writer.output, "kernel void evaluate(global double *out, global const double *in, "
                            "ulong points)\n"
                            "{\n"
                            "    const ulong i = get_global_id(0);\n"
                            "    if (i >= points) {\n"
                            "        return;\n"
                            "    }\n");
    put_statements(&writer);
    may_put_bytes(&writer.output, "}", 2);
    if (writer.output.failed) {
        may_free(writer.output.bytes);
        return NULL;
    }
    return writer.output.bytes;
}

/* A character that could end a comment or join a line, or is not ASCII, is written as <U+03B1>. */
static void put_escaped(may_output_t *output, const char *name)
{
    for (size_t length = strlen(name), size = 0; length > 0; name += size, length -= size) {
        uint32_t character = 0;
        char text[16];
        size = may_decode_utf8(&character, name, length);
        const bool plain =
            character >= ' ' && character < 0x7f && !strchr("*/\\?&", (int)character);
        snprintf(text, sizeof text, plain ? "%c" : "<U+%04X>", character);
        may_put(output, text);
    }
}

static void put_comment(writer_t *writer)
{
    may_output_t *output = &writer->output;
    const may_t variables = writer->variables;
    may_put(output, "in: ");
    for (size_t i = 0; i < variables->count; i++) {
        if (writer->language == MAY_FORTRAN &&
            output->length - writer->line_start > FORTRAN_COLUMNS) {
            may_put(output, ",\n! ");
            writer->line_start = output->length;
        } else if (i > 0) {
            may_put(output, ", ");
        }
        put_escaped(output, may_get_bare_name(variables->child[i]));
    }
    may_put(output, variables->count == 0 ? "nothing" : "");
    if (writer->code->width == 2) {
        may_put(output, ". A number is its real and then its imaginary part.");
    }
}

static void put_c_function(writer_t *writer, const char *name)
{
    may_output_t *output = &writer->output;
    may_put(output, "#include <math.h>\n\n");
    may_put(output, writer->code->special != NULL
                        ? "/* From POSIX. */\ndouble jn(int, double), yn(int, double);\n\n/* "
                        : "/* ");
    put_comment(writer);
    may_put(output, " */\nvoid ");
    may_put(output, name);
    may_put(output, "(double *out, const double *in)\n{\n");
    bool reads = false;
    for (uint32_t value = 0; value < writer->code->count; value++) {
        reads = reads || writer->code->steps[value].op == MAY_OP_INPUT;
    }
    may_put(output, reads ? "" : "    (void)in;\n");
    may_put(output, writer->code->outputs > 0 ? "" : "    (void)out;\n");
    put_statements(writer);
    may_put(output, "}");
}

static void put_subroutine(writer_t *writer, const char *name)
{
    may_output_t *output = &writer->output;
    may_put(output, "! ");
    put_comment(writer);
    may_put(output, "\npure subroutine ");
    may_put(output, name);
    may_put(output, "(out, in)\n"
                    "    implicit double precision (t)\n"
                    "    double precision, intent(out) :: out(*)\n"
                    "    double precision, intent(in) :: in(*)\n");
    put_statements(writer);
    may_put(output, "end subroutine ");
    may_put(output, name);
}

/* ---- The whole ---- */

static bool put_code(writer_t *writer, const char *name)
{
    const may_code_t *code = writer->code;
    for (const may_instruction_t *step = code->steps; step < code->steps + code->count; step++) {
        if (step->op == MAY_OP_SPECIAL && special_text(writer, step) == NULL) {
            return MAY_FAIL(MAY_ERROR_ARGUMENT, "%s has no %s%s; only an evaluator computes it",
                            writer->language == MAY_C ? "C" : "Fortran",
                            may_functions[step->special.function]->name,
                            step->special.part == MAY_REAL_VALUE ? "" : " of a complex number");
        }
    }
    if (name == NULL && (code->outputs != 1 || code->width != 1)) {
        return MAY_FAIL(MAY_ERROR_ARGUMENT,
                        "one expression is one real number; a function gives more");
    }
    if (name == NULL) {
        put_expression(writer);
    } else if (writer->language == MAY_C) {
        put_c_function(writer, name);
    } else {
        put_subroutine(writer, name);
    }
    return !writer->output.failed;
}

may_t may_code(may_t expressions, may_t variables, may_domain_t domain, const char *name,
               const char *language, may_optimise_t optimise)
{
    if (language == NULL || (strcmp(language, "c") != 0 && strcmp(language, "fortran") != 0)) {
        return may_error_set(MAY_ERROR_ARGUMENT, "the language is \"c\" or \"fortran\"");
    }
    may_mark_t mark;
    may_mark(mark);
    may_code_t code;
    may_code_init(&code, domain == MAY_COMPLEX_DOUBLES ? 2 : 1);
    code.nested = name == NULL;
    writer_t writer = {.code = &code,
                       .language = language[0] == 'c' ? MAY_C : MAY_FORTRAN,
                       .variables = may_as_list(variables)};
    const bool done = (name == NULL || may_code_check_function_name(name, writer.language)) &&
                      may_lower_all(&code, expressions, writer.variables, optimise) &&
                      put_code(&writer, name);
    const may_t text = done ? may_text(writer.output.bytes, writer.output.length) : NULL;
    may_free(writer.output.bytes);
    may_code_clear(&code);
    return may_keep(mark, text);
}

may_t may_ccode(may_t expressions, may_t variables, may_domain_t domain, const char *name)
{
    return may_code(expressions, variables, domain, name != NULL ? name : "", "c",
                    MAY_OPTIMISE_QUICKLY);
}
