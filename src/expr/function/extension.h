/* Users' functions and types. Both are calls by name, so they are hashed, ordered, read and
 * collected as undefined functions are; a definition adds what they mean. */
#ifndef MAY_EXPR_FUNCTION_EXTENSION_H
#define MAY_EXPR_FUNCTION_EXTENSION_H

#include "expr/form/product.h"
#include "expr/function/record.h"

/* The record of the user's function of this name, and the definition of a MAY_NODE_CALL; or NULL.
 */
const may_function_t *may_extension_record(may_t name);
const may_extension_t *may_extension_of(may_t call);

/* False, with an error, if the name has a definition. */
bool may_add_extension(const may_extension_t *extension);
size_t may_extension_count(void);

/* The value of a call of a name that is not built in. */
may_t may_extended_call(may_t name, size_t count, const may_t *arguments);

/* For a definition with `enclose`: the float that a call with a float is, if all its arguments are
 * numbers, or else the call. */
may_t may_extension_float(may_t call);

/* An object is a value of a user's type. A term has at most one to the first power, which takes the
 * place of its numeric coefficient. These make a canonical term or sum of one that may break that.
 */
may_t may_object_term(may_t number, may_pairs_t factors);
may_t may_object_sum(may_pairs_t terms);

static inline bool may_is_object(may_t x)
{
    return may_is(x, MAY_NODE_CALL) && may_has(x, MAY_FLAG_OBJECT);
}

#endif
