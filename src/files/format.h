/* Saved files. doc/files.md defines the format, and nothing here may change it within a version.
 *
 * A file is a list of records, each of which makes one value out of earlier ones. A record is a
 * kind, operands, and for a few kinds further fields. */
#ifndef MAY_FILES_FORMAT_H
#define MAY_FILES_FORMAT_H

#include "files/fields.h"
#include "node/container.h"

#define MAY_FILE_MAGIC "\x89MAY\r\n\x1a\n"

enum {
    MAY_FILE_VERSION = 2,

    /* Places in the header. */
    MAY_FILE_SIZE_AT = 8,
    MAY_FILE_CHECKSUM_AT = 16,
    MAY_FILE_VERSION_AT = 20,
    MAY_FILE_HEADER = 24,

    MAY_RECORD_KIND_BITS = 5
};

typedef enum {
    MAY_RECORD_INTEGER = 1,
    MAY_RECORD_RATIONAL = 2,
    MAY_RECORD_FLOAT = 3,
    MAY_RECORD_COMPLEX = 4,
    MAY_RECORD_TEXT = 5,
    MAY_RECORD_SYMBOL = 6,
    MAY_RECORD_CONSTANT = 7,
    MAY_RECORD_POWER = 8,
    MAY_RECORD_PRODUCT = 9,
    MAY_RECORD_SUM = 10,
    MAY_RECORD_POLYNOMIAL = 11,
    MAY_RECORD_FUNCTION = 12,
    MAY_RECORD_CALL = 13,
    MAY_RECORD_PARTIAL = 14,
    MAY_RECORD_DERIVATIVE = 15,
    MAY_RECORD_ROOT = 16,
    MAY_RECORD_LIST = 17,
    MAY_RECORD_EQUATION = 18,
    MAY_RECORD_UNEVALUATED = 19,
    MAY_RECORD_SERIES = 20,
    /* From version 2 on. */
    MAY_RECORD_CONDITION = 21,
    MAY_RECORD_PIECEWISE = 22,
    MAY_RECORD_RANGE = 23
} may_record_kind_t;

/* load.c: the value of a whole file's bytes; and may_load with a sink. */
may_t may_file_decode(may_decoder_t in);
may_t may_file_load_into(const char *path, const may_file_sink_t *sink);

/* migrate.c */
may_t may_file_migrate_version1(may_t x);

/* ---- One record (records.c) ---- */

/* Appends the operands of x's record, and returns its kind, or 0 after an error. */
may_record_kind_t may_file_describe_record(may_vector_t *operands, may_t x);

/* The fields after the operands. */
void may_file_write_fields(may_encoder_t *out, may_t x);

/* Reads those fields, and makes the value. */
may_t may_file_make_record(may_decoder_t *in, uint64_t kind, size_t count, const may_t *operands);

/* ---- The fields of a polynomial (terms.c) ---- */

/* Of a packed or a banded sum. */
void may_file_write_terms(may_encoder_t *out, may_t sum);
may_t may_file_read_terms(may_decoder_t *in, may_t denominator, size_t count,
                          const may_t *generators);

#endif
