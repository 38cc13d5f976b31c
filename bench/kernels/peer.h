/* FLINT 3 as the peer of the polynomial benchmarks, and their clock. */
#ifndef MAY_BENCH_PEER_H
#define MAY_BENCH_PEER_H

#include "poly/core/poly.h"

/* Ends the program, with the library's error, unless the condition holds. */
void bench_require(bool condition, const char *what);

/* Elapsed time; with one thread, its processor time, which other programs disturb less. */
double bench_seconds(void);

/* Sets the number of threads on both sides. */
void bench_set_threads(int threads);

/* Two operands in FLINT's form, ordered by degree as libmay's are, or lexicographically. */
typedef struct peer peer_t;
peer_t *peer_new(const may_poly_t *a, const may_poly_t *b, bool by_degree);
void peer_free(peer_t *peer);

typedef enum {
    PEER_MUL,
    PEER_POW, /* of the first operand */
    PEER_DIVIDE
} peer_operation_t;

/* Makes the result anew. */
void peer_run(peer_t *peer, peer_operation_t operation, uint64_t exponent);
void peer_drop_result(peer_t *peer);

/* Whether the result, which is ordered by degree, is that polynomial. */
bool peer_agrees(const peer_t *peer, const may_poly_t *a);

#endif
