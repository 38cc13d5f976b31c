/* What a name means that the language does not define: another system's name, or a slip. */
#ifndef MAY_SCRIPT_NAMES_H
#define MAY_SCRIPT_NAMES_H

#include "script/scope.h"

/* The function or command that was most likely meant, or NULL if none is near. */
const char *may_script_nearest_name(const char *name);

/* Whether a script, which may be NULL, or an extension has made the name that of a function. */
bool may_script_owns(const struct may_script *script, may_t name);

/* For a name that no function or command has: whether its call is refused, and the error. */
bool may_script_is_suspect(const char *name);
may_t may_script_refuse_call(const char *name);

/* If the error is may_refuse's, that a symbol was wanted and this value came, it now says that the
 * name holds the value. */
bool may_script_name_holder(may_t name, may_t value);

/* ---- Other systems (foreign.c) ---- */

bool may_script_is_foreign_constant(const char *name);
may_t may_script_foreign_constant(may_t symbol);

/* libmay's name for a call with so many arguments, or with any number for SIZE_MAX; or NULL. */
const char *may_script_foreign_function(const char *name, size_t count);

/* A command that only the tables of exchange/ call, or NULL (conversions.c). */
const may_command_t *may_script_find_conversion(const char *name);

/* What to write for a well-known command that libmay lacks, or "" if nothing does its job; NULL for
 * other names. */
const char *may_script_missing_command(const char *name);

#endif
