/* Conversions to FLINT 3, and its side of each comparison. */
#include "peer.h"

#include <stdlib.h>
#include <time.h>

#include <flint/fmpz.h>
#include <flint/fmpz_mpoly.h>

struct peer {
    fmpz_mpoly_ctx_t context;
    fmpz_mpoly_t operands[2];
    fmpz_mpoly_t result;
    bool square;
};

void bench_require(bool condition, const char *what)
{
    if (!condition) {
        fprintf(stderr, "%s (%s)\n", what, may_error_message());
        exit(EXIT_FAILURE);
    }
}

double bench_seconds(void)
{
    struct timespec time;
    clock_gettime(may_thread_count() == 1 ? CLOCK_THREAD_CPUTIME_ID : CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

void bench_set_threads(int threads)
{
    bench_require(threads > 0 && may_kernel_worker(threads, 0) == threads, "bad thread count");
    flint_set_num_threads(threads);
}

/* The terms keep their order. */
static void convert(fmpz_mpoly_t out, const may_poly_t *a, const fmpz_mpoly_ctx_t context)
{
    uint64_t *exponents = may_allocate(a->layout.variables, sizeof *exponents);
    bench_require(exponents != NULL, "no room for exponents");
    may_integer_view_t view;
    fmpz_t coefficient;
    fmpz_init(coefficient);
    fmpz_mpoly_init(out, context);
    for (size_t index = 0; index < a->length; index++) {
        may_layout_unpack(a->layout, exponents, may_poly_term(a, index));
        fmpz_set_mpz(coefficient, may_poly_coefficient(&view, a, index));
        fmpz_mpoly_push_term_fmpz_ui(out, coefficient, exponents, context);
    }
    fmpz_clear(coefficient);
    may_free(exponents);
}

peer_t *peer_new(const may_poly_t *a, const may_poly_t *b, bool by_degree)
{
    peer_t *peer = may_allocate(1, sizeof *peer);
    bench_require(peer != NULL, "no room for the peer");
    fmpz_mpoly_ctx_init(peer->context, a->layout.variables, by_degree ? ORD_DEGLEX : ORD_LEX);
    for (size_t side = 0; side < 2; side++) {
        convert(peer->operands[side], side == 0 ? a : b, peer->context);
        if (!by_degree) {
            fmpz_mpoly_sort_terms(peer->operands[side], peer->context);
        }
    }
    fmpz_mpoly_init(peer->result, peer->context);
    peer->square = a == b;
    return peer;
}

void peer_free(peer_t *peer)
{
    fmpz_mpoly_clear(peer->operands[0], peer->context);
    fmpz_mpoly_clear(peer->operands[1], peer->context);
    fmpz_mpoly_clear(peer->result, peer->context);
    fmpz_mpoly_ctx_clear(peer->context);
    may_free(peer);
}

void peer_run(peer_t *peer, peer_operation_t operation, uint64_t exponent)
{
    const fmpz_mpoly_struct *a = peer->operands[0];
    const fmpz_mpoly_struct *b = peer->operands[!peer->square];
    if (operation == PEER_MUL) {
        fmpz_mpoly_mul(peer->result, a, b, peer->context);
    } else if (operation == PEER_POW) {
        bench_require(fmpz_mpoly_pow_ui(peer->result, a, exponent, peer->context), "FLINT failed");
    } else {
        bench_require(fmpz_mpoly_divides(peer->result, a, b, peer->context), "FLINT failed");
    }
}

void peer_drop_result(peer_t *peer)
{
    fmpz_mpoly_clear(peer->result, peer->context);
    fmpz_mpoly_init(peer->result, peer->context);
}

bool peer_agrees(const peer_t *peer, const may_poly_t *a)
{
    fmpz_mpoly_t converted;
    convert(converted, a, peer->context);
    const bool equal = fmpz_mpoly_equal(converted, peer->result, peer->context);
    fmpz_mpoly_clear(converted, peer->context);
    return equal;
}
