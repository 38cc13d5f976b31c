/* The syntaxes of other systems, for the later layers. system.h says how one is described. */
#ifndef MAY_EXCHANGE_EXCHANGE_H
#define MAY_EXCHANGE_EXCHANGE_H

#include "text/dialect.h"

enum {
    MAY_SYNTAXES = 6
};

/* The first is libmay's own, which has no dialect. */
typedef struct {
    const char *name;
    const may_dialect_t *dialect;
} may_syntax_t;
extern const may_syntax_t may_exchange_syntaxes[MAY_SYNTAXES];

/* In any case of letters; NULL, with an error, if there is none. */
const may_syntax_t *may_exchange_find(const char *name);

/* libmay's name for a function or constant of another system that scripts accept too; or NULL. The
 * count of arguments is SIZE_MAX for any. */
const char *may_exchange_known_function(const char *name, size_t count);
const char *may_exchange_known_constant(const char *name);

/* The value of libmay's name for a constant, reserved or not; or MAY_STAYS. */
may_t may_exchange_own_constant(const char *name);

/* Whether libmay's function or command takes so many arguments under another name. */
bool may_exchange_takes(const char *own, size_t count);

/* ---- Roots of polynomials, as other systems tell them apart (roots.c) ---- */

typedef enum {
    MAY_ROOT_ANY,
    MAY_ROOT_REAL_FIRST, /* by an index from 1: the real ones rising, and then the others */
    MAY_ROOT_BY_ANGLE,   /* by an index from 1: by argument from 0 to 2 pi, and then by modulus */
    MAY_ROOT_NEAR        /* by a number */
} may_root_choice_t;

/* The variable of the polynomial is the slot, or else its only symbol. */
may_t may_exchange_root(may_t polynomial, may_root_choice_t choice, may_t which);

/* What picks this ROOTOF, which has an index; MAY_STAYS if nothing surely does. */
may_t may_exchange_pick(may_t root, may_root_choice_t choice);

/* The symbol for #1 and _Z, which no text of libmay's can spell. */
may_t may_exchange_slot(void);

/* The monic polynomial of a ROOTOF, in the slot. */
may_t may_exchange_polynomial(may_t root);

#endif
