/* Plots, and what a script may touch. */
#ifndef MAY_LANGUAGE_H
#define MAY_LANGUAGE_H

#include "may.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Whether save, load and plot may touch files in this script; at first they may. They never may in
 * may_parse_str and may_call. */
void may_script_allow_files(may_script_t script, bool allowed);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
