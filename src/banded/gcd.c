/* The gcd of banded polynomials. Nearly all its time goes into passes over their terms, so each
 * rank runs the whole algorithm on those that it holds, and they add their images up. That gives
 * the primitive gcd. Times the content and the monomial of each operand, and x + 1 or x + 2, it
 * makes two short polynomials that have the same gcd, for may_gcd to finish. */
#include "poly/gcd/gcd.h"
#include "banded/steps.h"
#include "poly/modular/values.h"

/* A step has these items, and then those of each operand. */
enum {
    STEP_ISA,
    STEP_GENERATORS,
    STEP_ITEMS
};

enum {
    OPERAND_NUMBER,
    OPERAND_DEGREE,
    OPERAND_DENOMINATOR,
    OPERAND_LEADING,
    OPERAND_ITEMS
};

static const int64_t no_offsets[MAY_PACKED_GENERATORS];

static may_packed_view_t view_of(may_poly_t *empty, may_t generators, const may_t *operand)
{
    may_poly_init(empty, generators->count, (uint64_t)may_small_value(operand[OPERAND_DEGREE]));
    return may_view_parts(generators->child, no_offsets, empty, operand[OPERAND_DENOMINATOR]);
}

/* ---- On each rank ---- */

/* The polynomial is cleared after failure too. */
static bool join_share(may_poly_t *share, may_t generators, const may_t *operand)
{
    const may_packed_view_t whole = view_of(share, generators, operand);
    const uint64_t number = (uint64_t)may_small_value(operand[OPERAND_NUMBER]);
    bool going = true;
    for (size_t place = 0; going && place < may_pieces_here(number); place++) {
        const may_t x = may_pieces_get(number, place);
        if (x == NULL || x == MAY_ZERO) {
            going = x != NULL;
            continue;
        }
        may_piece_t piece;
        going = may_piece_open(&piece, x, &whole) &&
                may_poly_append_range(share, piece.view.poly, 0, piece.view.poly->length);
        may_piece_close(&piece);
    }
    return going;
}

/* On rank 0, that of all shares. */
static may_t content_of(const may_poly_t *share)
{
    mpz_t own;
    mpz_init(own);
    may_t content = share->length == 0 || may_poly_content(own, share) ? may_set_z(own) : NULL;
    mpz_clear(own);
    if (may_cluster_rank() > 0) {
        return may_steps_send(0, content) ? content : NULL;
    }
    for (int32_t rank = 1; content != NULL && rank < may_cluster_ranks(); rank++) {
        content = may_gcd(content, may_steps_receive(rank));
    }
    return content;
}

static may_t stand_in(const may_poly_t *gcd, const uint64_t *lowest, may_t content,
                      may_t generators, const may_t *operand, size_t side)
{
    const may_t cofactor = may_add(generators->child[0], MAY_SMALL(side + 1));
    may_poly_t poly;
    const may_packed_view_t view = view_of(&poly, generators, operand);
    return may_poly_shift(&poly, gcd, (const int64_t *)lowest)
               ? may_expanded_product(may_from_poly_in(&view, &poly),
                                      may_scale_terms(content, cofactor))
               : NULL;
}

/* Rank 0 gets the two short polynomials as its pieces. */
bool may_step_gcd(bool *changed, uint64_t number, size_t count, const may_t *items)
{
    (void)count;
    *changed = true;
    const may_t generators = items[STEP_GENERATORS];
    const may_t *const operands[] = {items + STEP_ITEMS, items + STEP_ITEMS + OPERAND_ITEMS};
    may_integer_view_t views[2];
    const mpz_srcptr leading[] = {may_view_integer(&views[0], operands[0][OPERAND_LEADING]),
                                  may_view_integer(&views[1], operands[1][OPERAND_LEADING])};
    may_poly_t shares[2] = {{.length = 0}, {.length = 0}};
    may_poly_t gcd = {0};
    uint64_t lowest[2 * MAY_PACKED_GENERATORS];
    bool going = (items[STEP_ISA] == MAY_SMALL(may_isa()) ||
                  MAY_FAIL(MAY_ERROR_LIMIT, "the ranks have processors of different kinds")) &&
                 join_share(&shares[0], generators, operands[0]) &&
                 join_share(&shares[1], generators, operands[1]) &&
                 may_gcd_of_shares(&gcd, lowest, shares, leading);
    for (size_t side = 0; side < 2; side++) {
        const may_t content = going ? content_of(&shares[side]) : NULL;
        going = content != NULL &&
                (may_cluster_rank() > 0 ||
                 may_pieces_put(number, side, MAY_SMALL(side),
                                stand_in(&gcd, lowest + side * generators->count, content,
                                         generators, operands[side], side)));
        may_poly_clear(&shares[side]);
    }
    may_poly_clear(&gcd);
    return going;
}

/* ---- On rank 0 ---- */

/* A long sum in natural powers of symbols. */
static bool is_polynomial(may_t x)
{
    const bool banded = may_is_tagged(x, MAY_NODE_BANDED, MAY_TAG_BANDED_SUM);
    bool is = banded || may_is(x, MAY_NODE_PACKED);
    for (uint32_t v = 0; is && v < may_packed_variables(x); v++) {
        is = may_symbol_p(x->child[v]) &&
             (banded ? may_outline_of(x)->offsets : may_packed_offsets(x))[v] == 0;
    }
    return is;
}

static bool describe_operand(may_t operand[OPERAND_ITEMS], may_t x, may_t generators)
{
    const may_pieces_t pieces = may_is_banded(x) ? may_sum_pieces(x) : may_scatter(x);
    if (pieces.summaries == NULL) {
        return false;
    }
    operand[OPERAND_NUMBER] = MAY_SMALL(pieces.number);
    operand[OPERAND_DEGREE] = MAY_SMALL(may_is_banded(x) ? may_outline_of(x)->degree
                                                         : may_poly_degree(may_packed_poly(x)));
    operand[OPERAND_DENOMINATOR] = x->child[x->count - 1];
    const may_t *first = pieces.summaries->child;
    while ((*first)->child[MAY_SUMMARY_SAMPLE] == MAY_ZERO) {
        first++;
    }
    may_poly_t empty;
    const may_packed_view_t whole = view_of(&empty, generators, operand);
    may_piece_t sample;
    may_integer_view_t view;
    operand[OPERAND_LEADING] = may_piece_open(&sample, (*first)->child[MAY_SUMMARY_SAMPLE], &whole)
                                   ? may_set_z(may_poly_coefficient(&view, sample.view.poly, 0))
                                   : NULL;
    may_piece_close(&sample);
    return operand[OPERAND_LEADING] != NULL;
}

may_t may_banded_gcd(may_t a, may_t b)
{
    if (!is_polynomial(a) || !is_polynomial(b)) {
        return MAY_STAYS;
    }
    const may_t lists[] = {may_list(a->count, a->child), may_list(b->count, b->child)};
    const may_t generators = may_indets(may_list(2, lists));
    if (generators == NULL || generators->count > MAY_PACKED_GENERATORS) {
        return generators != NULL ? MAY_STAYS : NULL;
    }
    if (!may_sums_begin(NULL, MAY_SERVICE_BANDS, NULL)) {
        return NULL;
    }
    may_t items[STEP_ITEMS + 2 * OPERAND_ITEMS] = {MAY_SMALL(may_isa()), generators};
    may_pieces_t pieces = {.summaries = NULL};
    if (describe_operand(items + STEP_ITEMS, a, generators) &&
        describe_operand(items + STEP_ITEMS + OPERAND_ITEMS, b, generators)) {
        pieces = may_steps_run(MAY_STEP_GCD, MAY_COUNT(items), items);
    }
    return may_tried(may_sums_end(
        pieces.summaries != NULL
            ? may_gcd(may_pieces_get(pieces.number, 0), may_pieces_get(pieces.number, 1))
            : NULL));
}
