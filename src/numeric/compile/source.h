/* Programs as source text. No name of the user's stands in the code: variables are numbered. */
#ifndef MAY_NUMERIC_COMPILE_SOURCE_H
#define MAY_NUMERIC_COMPILE_SOURCE_H

#include "numeric/compile/program.h"
#include "text/output.h"

/* The OpenCL kernel evaluate(out, in, points), whose arrays lie one after another in each buffer.
 * The caller frees it by may_free. */
char *may_code_kernel_source(const may_code_t *code);

/* A C function of that name, with the list of symbols named in a comment. */
void may_code_put_function(may_output_t *output, const may_code_t *code, const char *name,
                           may_t variables);

#endif
