/* The words of the language that look like names, and are none. */
#ifndef MAY_EXPR_FORM_KEYWORDS_H
#define MAY_EXPR_FORM_KEYWORDS_H

#include <stdbool.h>
#include <string.h>

static inline bool may_is_keyword(const char *word, size_t length)
{
    return (length == 2 && memcmp(word, "or", 2) == 0) ||
           (length == 3 && (memcmp(word, "and", 3) == 0 || memcmp(word, "not", 3) == 0));
}

#endif
