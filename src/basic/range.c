/* Sums and products over a range of integers. */
#include "basic/basic.h"
#include "expr/number/number.h"

#define LONGEST_RANGE (INT64_C(1) << 32)

typedef struct {
    may_range_term_t *term;
    void *data;
    may_t first;
} range_t;

static may_t range_operand(may_t *number, size_t index, void *data)
{
    (void)number;
    const range_t *range = data;
    const may_t at = may_number_add(range->first, MAY_SMALL(index));
    return at != NULL ? range->term(at, range->data) : NULL;
}

/* How many integers first..last holds. */
static may_t length_of(may_t first, may_t last)
{
    if (first == NULL || last == NULL) {
        return NULL;
    }
    if (!may_integer_p(first) || !may_integer_p(last)) {
        return may_error_set(MAY_ERROR_ARGUMENT, "the bounds of a sum or product are integers");
    }
    return may_number_compare(last, first) >= 0
               ? may_number_add(may_number_sub(last, first), MAY_ONE)
               : MAY_ZERO;
}

bool may_is_enumerable(may_t first, may_t last)
{
    const may_t length =
        may_integer_p(first) && may_integer_p(last) ? length_of(first, last) : NULL;
    return length != NULL && may_number_compare(length, MAY_SMALL(LONGEST_RANGE)) <= 0;
}

may_t may_fold_range(may_t first, may_t last, size_t grain, bool multiply, may_range_term_t *term,
                     void *data)
{
    may_mark_t mark;
    may_mark(mark);
    const may_t length = length_of(first, last);
    if (length == NULL || may_number_compare(length, MAY_SMALL(LONGEST_RANGE)) > 0) {
        return may_keep(mark, length == NULL ? NULL
                                             : may_error_set(MAY_ERROR_LIMIT,
                                                             "a range has at most 2^32 integers"));
    }
    return may_keep(mark, may_fold_operands((size_t)may_small_value(length), grain, multiply,
                                            range_operand, &(range_t){term, data, first}));
}
