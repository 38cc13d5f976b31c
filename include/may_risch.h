/* For may.h, after may_erf. */
#ifndef MAY_RISCH_H
#define MAY_RISCH_H

#include "may.h"

#pragma GCC visibility push(default)
may_t may_erfi(may_t x);
#pragma GCC visibility pop

#endif
