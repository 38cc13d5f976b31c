/* The methods that work modulo one prime, and their lifting to Q. */
#ifndef MAY_POLY_GROEBNER_IMAGES_H
#define MAY_POLY_GROEBNER_IMAGES_H

#include "poly/groebner/matrix.h"

/* The matrices of a run of F4 that gave anything, without their idle rows, and the rows that they
 * gave (Traverso, Groebner trace algorithms, 1989). It starts zeroed. */
typedef struct {
    struct may_gb_step {
        may_gb_matrix_t matrix;
        may_gb_vectors_t found;
    } * steps;
    size_t count;
    size_t capacity;
} may_gb_trace_t;

void may_gb_trace_clear(may_gb_trace_t *trace);

typedef struct {
    may_gb_basis_t basis;  /* the input, with none active; the method may change it */
    may_gb_ring_t *target; /* the ring of the result */
    may_gb_elimination_t how;
    may_gb_trace_t *trace; /* NULL, or one that the method may fill */
} may_gb_image_t;

/* Appends monic polynomials. */
typedef bool may_gb_method_t(may_gb_list_t *out, may_gb_image_t *image);

/* f4.c. The second takes a Groebner basis. */
may_gb_method_t may_gb_by_f4, may_gb_by_reduction;

/* quotient.c. They take a reduced basis with finitely many solutions, and at least one. */
may_gb_method_t may_gb_by_fglm, may_gb_by_wiedemann;

/* Makes the polynomials of a Groebner basis monic, and the minimal ones active. */
bool may_gb_adopt(may_gb_image_t *image);

/* Appends m less its normal form, for distinct monomials m that have divisors in the basis. */
bool may_gb_reduce_monomials(may_gb_list_t *out, may_gb_image_t *image, const uint64_t *monomials,
                             size_t count);

/* Repeats the trace on other coefficients, and writes those of the result in a row. *lucky is false
 * if some step goes otherwise. The input needs no monomials, and grows. */
bool may_gb_replay(uint32_t *out, bool *lucky, const may_gb_trace_t *trace, may_gb_image_t *image);

/* The dimension of the quotient ring; or any number above MAY_GB_MOST_SOLUTIONS if it is, and
 * SIZE_MAX if it is infinite. The basis has been adopted. */
bool may_gb_count_solutions(size_t *count, const may_gb_basis_t *basis);

/* ---- lift.c ---- */

/* The method's result over Q, or modulo the prime of the rings' setting. */
bool may_gb_run(may_gb_system_t *out, const may_gb_system_t *in, may_gb_method_t *method,
                may_gb_ring_t *source, may_gb_ring_t *target);

/* ---- post.c. What is taken is cleared after failure too, and a ring needs its message. ---- */

void may_gb_post_ring(may_message_t *out, const may_gb_ring_t *ring);
bool may_gb_take_ring(may_gb_ring_t *ring, may_message_t *in);
void may_gb_post_system(may_message_t *out, const may_gb_system_t *system, size_t variables);
bool may_gb_take_system(may_gb_system_t *system, may_message_t *in, size_t variables);

/* ---- reconstruct.c ---- */

/* The images of polynomials with the terms of `shape`. Each has all their coefficients in a row. */
typedef struct {
    may_gb_list_t shape;
    size_t *offsets; /* of each polynomial in a row, and the length of a row */
    may_gb_words_t primes;
    may_gb_words_t rows; /* their addresses */
} may_gb_residues_t;

/* Gives coefficients to as many more polynomials of `out` as the primes allow, from *done on. */
bool may_gb_reconstruct(may_gb_system_t *out, size_t *done, const may_gb_residues_t *residues);

#endif
