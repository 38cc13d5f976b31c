/* What the commands on patterns share with their table. */
#ifndef MAY_SCRIPT_RULES_H
#define MAY_SCRIPT_RULES_H

#include "basic/basic.h"
#include "script/scope.h"

/* Of names such as real and positive. */
bool may_script_read_properties(unsigned *out, size_t count, const may_t *names);

/* A value with the expansion of a call of rewrite; MAY_STAYS for other trees. */
may_t may_script_rewrite_to_expand(const may_tree_t *tree, may_scope_t *scope);

/* Runs match, rewrite, rewriteall or rule on arguments that are values. */
may_t may_script_run_form(const char *name, size_t count, const may_t *arguments);

#endif
