/* Sums from and to the caller's arrays of exponents and coefficients. */
#ifndef MAY_TERMS_TERMS_H
#define MAY_TERMS_TERMS_H

#include "node/container.h"

enum {
    MAY_TERMS_GRAIN = 8192 /* in a task */
};

typedef enum {
    MAY_TERMS_WORDS,
    MAY_TERMS_MPZ,
    MAY_TERMS_DOUBLES
} may_terms_format_t;

/* Maps each variable of the list to its column. The map is initialised even after failure. */
bool may_terms_enter_columns(may_map_t *columns, may_t variables);

#endif
