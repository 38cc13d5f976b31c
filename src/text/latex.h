/* Between the two files of the LaTeX printer. Whatever these write is text: no character of the
 * user's acts as a command. */
#ifndef MAY_TEXT_LATEX_H
#define MAY_TEXT_LATEX_H

#include "text/output.h"

/* A name, with Greek letters and a subscript. A function's is upright if it is a word. */
void may_put_latex_name(may_output_t *output, const char *name, bool function);

/* Whether the name is set as several letters, and so needs space from its neighbours. */
bool may_text_is_latex_word(const char *name);

void may_put_latex_text(may_output_t *output, const char *text);

#endif
