/* What the fuzzers try on one input. A fault aborts. */
#ifndef MAY_TESTS_TARGETS_H
#define MAY_TESTS_TARGETS_H

#include "runtime/runtime.h"

/* The input is a script, which may not use files. */
void fuzz_parser(const uint8_t *bytes, size_t length);

/* The same in the syntax of another system, which the first byte chooses: 0 to 4 in ASCII. */
void fuzz_foreign(const uint8_t *bytes, size_t length);

/* The input is the records of a saved file, and gets a header with the right checksum. */
void fuzz_loader(const uint8_t *bytes, size_t length);

#endif
