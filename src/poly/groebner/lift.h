/* What a modular method's run shares with the other ranks that find its images. */
#ifndef MAY_POLY_GROEBNER_LIFT_H
#define MAY_POLY_GROEBNER_LIFT_H

#include "poly/groebner/images.h"

enum {
    MAY_GB_CHECKS = 2
};

typedef struct {
    const may_gb_system_t *in;
    may_gb_method_t *method;
    may_gb_ring_t *source;
    may_gb_ring_t *target;
    may_gb_list_t input; /* the sorted terms, each with its index in `in` for a coefficient */
    uint64_t seed;
    may_gb_trace_t trace;
    may_gb_residues_t residues;
    bool offered; /* to other ranks */
    uint64_t
        checks[MAY_GB_CHECKS]; /* the addresses of the rows that are to check the result, or 0 */
    const may_gb_system_t *out;
    bool refuted;
} may_gb_run_t;

/* Other ranks are told of a prime in a word, which has this bit if the trace is not to be used. */
#define MAY_GB_AFRESH (UINT64_C(1) << 32)

typedef struct {
    may_gb_run_t *run;
    const uint64_t *primes;
    uint64_t *rows; /* their addresses, which start as 0 */
} may_gb_rows_t;

/* Sorts the input, and sets the seed from it. */
bool may_gb_start_run(may_gb_run_t *run);

/* Sets the shape, the trace and the first row. The shape stays empty if the prime is unlucky. */
bool may_gb_first_image(may_gb_run_t *run, uint32_t prime);
void may_gb_forget_images(may_gb_run_t *run);
uint32_t may_gb_check_prime(const may_gb_run_t *run, size_t index);

/* may_offer_open for the run. */
bool may_gb_offer_rows(may_gb_run_t *run);

/* A round of rows, whose data is a may_gb_rows_t. */
bool may_gb_find_rows(size_t begin, size_t end, void *data);
void may_gb_ask_rows(may_message_t *question, size_t begin, size_t end, void *job);
bool may_gb_take_rows(may_message_t *answer, size_t begin, size_t end, void *data);

#endif
