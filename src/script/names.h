/* The built-in names, for hints. */
#ifndef MAY_SCRIPT_NAMES_H
#define MAY_SCRIPT_NAMES_H

/* The function or command that was most likely meant, or NULL if none is near. */
const char *may_script_nearest_name(const char *name);

#endif
