/* Plots, and what a script may touch. */
#ifndef MAY_LANGUAGE_H
#define MAY_LANGUAGE_H

#include "may.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Draws a real expression in the symbol, or a list of them, between two real constants: as a
 * MAY_TEXT for a terminal, or into a file whose name ends in .svg, which is replaced at once or not
 * at all. See doc/output.md. */
may_t may_plot(may_t curves, may_t symbol, may_t from, may_t to);
may_status_t may_plot_svg(const char *path, may_t curves, may_t symbol, may_t from, may_t to);

/* Whether save, load and plot may touch files in this script; at first they may. They never may in
 * may_parse_str and may_call. */
void may_script_allow_files(may_script_t script, bool allowed);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
