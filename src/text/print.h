/* Between the files of the printer. */
#ifndef MAY_TEXT_PRINT_H
#define MAY_TEXT_PRINT_H

#include "expr/form/product.h"
#include "expr/packed/packed.h"
#include "text/output.h"

/* An expression as a statement. */
void may_put_whole(may_output_t *output, may_t x);

/* may_out_string and may_get_string in a dialect, which may be NULL. */
may_status_t may_text_out(FILE *file, may_t x, const may_dialect_t *dialect);
char *may_text_string(may_t x, const may_dialect_t *dialect);

/* An expression as an argument. */
void may_put_argument(may_output_t *output, may_t x);

/* An expression as the base of a power, in brackets if it needs them. */
void may_put_base(may_output_t *output, may_t x);

/* What stands before a term. */
static inline void may_put_sign(may_output_t *output, bool negative, bool first)
{
    if (!first) {
        may_put_bytes(output, negative ? " - " : " + ", 3);
    } else if (negative) {
        may_put(output, "-");
    }
}

/* A packed sum whose view is plain. `leads`: it does not go on with a sum. */
void may_put_polynomial(may_output_t *output, const may_packed_view_t *view, bool leads);

/* ---- The order of terms (reading_order.c) ---- */

/* Sets the empty vector to the terms, which are in term order, as they are to be written; or leaves
 * it empty, and they stay so. `leads`: nothing stands before the sum. False after an error. */
bool may_text_order_terms(may_vector_t *sorted, may_pairs_t terms, bool leads);

/* ---- Collected sums (collected.c) ---- */

/* Sets the empty vector to the terms, which are in term order, by falling powers of the variables
 * in which they are collected. It stays empty if there are none. False after an error. */
bool may_text_sort_collected(may_vector_t *sorted, may_pairs_t terms);

/* Whether that is worth trying for a packed sum. */
bool may_text_seems_collected(const may_packed_view_t *view);

/* The same in steps, for a sum that is seen in parts: a word for each generator tells of its
 * exponents, those of two parts are joined, and all of them give the answer. */
void may_text_survey_exponents(uint64_t *sets, const may_packed_view_t *view);
uint64_t may_text_join_exponents(uint64_t a, uint64_t b);
bool may_text_exponents_seem_collected(const uint64_t *sets, size_t count, const may_t *generators,
                                       const int64_t *offsets);

#endif
