/* Programs as source text. A name of the user's is checked before it stands in the code. */
#ifndef MAY_NUMERIC_COMPILE_SOURCE_H
#define MAY_NUMERIC_COMPILE_SOURCE_H

#include "numeric/program/program.h"

typedef enum {
    MAY_C,
    MAY_FORTRAN,
    MAY_OPENCL_C
} may_language_t;

/* The OpenCL kernel evaluate(out, in, points), whose arrays lie one after another in each buffer.
 * The caller frees it by may_free. */
char *may_code_kernel_source(const may_code_t *code);

/* False, with an error, unless a function may have the name, or the symbols of a list may stand in
 * an expression (names.c). */
bool may_code_check_function_name(const char *name, may_language_t language);
bool may_code_check_variables(may_t variables, may_language_t language);

#endif
