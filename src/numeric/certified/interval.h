/* Ranges of variables. */
#ifndef MAY_NUMERIC_CERTIFIED_INTERVAL_H
#define MAY_NUMERIC_CERTIFIED_INTERVAL_H

#include "node/node.h"

/* False, with an error, if the range between two real constants goes against the symbol's
 * assumptions, by which expressions have been simplified. It may end at an open end of the
 * symbol's. Unless it is `whole`, only the values that the symbol may have count in it. */
bool may_check_range(may_t symbol, may_t lower, may_t upper, bool whole);

#endif
