/* What the commands on patterns share with their table. */
#ifndef MAY_SCRIPT_RULES_H
#define MAY_SCRIPT_RULES_H

#include "basic/basic.h"

/* Of names such as real and positive. */
bool may_script_read_properties(unsigned *out, size_t count, const may_t *names);

/* Runs match, rewrite, rewriteall or rule on arguments that are values. */
may_t may_script_run_form(const char *name, size_t count, const may_t *arguments);

#endif
