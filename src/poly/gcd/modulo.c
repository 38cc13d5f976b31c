/* The gcd modulo a large prime, which need have no roots of unity. At the points a g^k its levels
 * in t are power sums, whose nodes are the values of its monomials at g. */
#include "poly/gcd/gcd.h"
#include "poly/gcd/images.h"
#include "poly/modular/prony.h"

enum {
    FIRST_ORDERS = 4,
    SHORT_LEVELS = 64, /* orders, past which a gcd that is longer than its cofactors is given up */
    SPARE_BITS = 6     /* by which the prime exceeds the number of terms, and the degree squared */
};

typedef struct {
    may_graded_t operands[2]; /* the first has the summit */
    may_levels_t levels[2];
    uint64_t *values[2]; /* by level */
    uint64_t *nodes[2];
    const uint64_t *weights;
    uint64_t *point; /* of the first order */
    const may_prime_t *prime;
    uint64_t seed;

    size_t length; /* of the gcd in t; SIZE_MAX at first, and 0 once its images differ */
    size_t orders;
    size_t more;    /* that are being added */
    uint64_t *sums; /* of the operands' levels, for those */
    uint64_t *gcds; /* the levels from 1 on for each order, `pitch` apart */
    size_t pitch;
    size_t *lengths; /* of those being added */
} work_t;

static bool find_terms(work_t *work, size_t side, const uint64_t *ratios)
{
    const may_graded_t *graded = work->operands + side;
    const may_prime_t *prime = work->prime;
    const size_t terms = graded->poly->length;
    uint64_t *own = may_allocate(terms, sizeof *own);
    work->values[side] = may_allocate(2 * terms, sizeof *own);
    bool going = own != NULL && work->values[side] != NULL &&
                 may_levels_init(work->levels + side, graded) &&
                 may_poly_monomial_values(own, graded->poly, ratios, prime);
    const size_t *order = work->levels[side].order;
    if (going) {
        work->nodes[side] = work->values[side] + terms;
        const uint64_t inverse = may_mod_inverse(own[order[0]], prime);
        for (size_t i = 0; i < terms; i++) {
            work->nodes[side][i] = may_mod_mul(own[order[i]], inverse, prime);
        }
    }
    going = going && may_poly_values(own, graded->poly, work->point, prime);
    for (size_t i = 0; going && i < terms; i++) {
        work->values[side][i] = own[order[i]];
        work->length = own[order[i]] != 0 ? work->length : 0;
    }
    may_free(own);
    return going;
}

static bool solve_orders(size_t begin, size_t end, void *data)
{
    const work_t *work = data;
    nmod_poly_t images[3];
    for (size_t i = 0; i < 3; i++) {
        nmod_poly_init(images[i], work->prime->modulus);
    }
    for (size_t k = begin; k < end; k++) {
        const uint64_t *sums = work->sums + k;
        for (size_t side = 0; side < 2; side++) {
            for (size_t power = work->operands[side].length; power-- > 0; sums += work->more) {
                nmod_poly_set_coeff_ui(images[side], (slong)power, *sums);
            }
        }
        nmod_poly_gcd(images[2], images[0], images[1]);
        const size_t length = work->lengths[k] = (size_t)images[2]->length;
        for (size_t level = 1; level < MAY_MIN(length, work->pitch + 1); level++) {
            work->gcds[(work->orders + k) * work->pitch + level - 1] =
                images[2]->coeffs[length - 1 - level];
        }
    }
    for (size_t i = 0; i < 3; i++) {
        nmod_poly_clear(images[i]);
    }
    return may_spend((end - begin) * work->operands[0].length * work->operands[1].length);
}

static bool add_orders(work_t *work, size_t more)
{
    const size_t first = work->operands[0].length;
    uint64_t *gcds = may_reallocate(work->gcds, work->orders + more, work->pitch * sizeof *gcds);
    work->gcds = gcds != NULL ? gcds : work->gcds;
    work->more = more;
    work->sums = may_allocate(first + work->operands[1].length, more * sizeof *work->sums);
    work->lengths = may_allocate(more, sizeof *work->lengths);
    bool going = gcds != NULL && work->sums != NULL && work->lengths != NULL;
    for (size_t side = 0; going && side < 2; side++) {
        going = may_levels_sum(work->sums + side * first * more, more, work->values[side],
                               work->nodes[side], work->levels + side, work->prime);
    }
    going = going && may_parallel_ranges(more, may_threshold(1 + 8192 / first / first, 1),
                                         solve_orders, work);
    for (size_t k = 0; going && k < more; k++) {
        work->length =
            work->length == SIZE_MAX || work->length == work->lengths[k] ? work->lengths[k] : 0;
    }
    work->orders += more;
    may_free(work->sums);
    may_free(work->lengths);
    return going;
}

/* Leaves the gcd 0 unless the image is one. */
static bool try_image(may_poly_t *gcd, work_t *work, const may_poly_t *image)
{
    const uint32_t variables = image->layout.variables;
    may_integer_view_t view;
    may_lift_t lift;
    may_lift_init(&lift, variables);
    may_graded_t candidate = {0};
    bool divides = false;
    bool going =
        may_lift_add(&lift, &divides, image, work->point, may_view_small(&view, 1), work->prime) &&
        (!divides || (may_poly_primitive(gcd, &lift.poly) && may_graded_init(&candidate, gcd) &&
                      may_graded_weigh(&candidate, work->weights)));
    divides = divides && candidate.length == work->length && candidate.summit != SIZE_MAX;
    for (size_t side = 0; going && divides && side < 2; side++) {
        going =
            may_gcd_check(&divides, work->operands + side, &candidate, work->prime, &work->seed);
    }
    may_graded_clear(&candidate);
    may_lift_clear(&lift);
    if (!divides) {
        may_poly_drop(gcd);
    }
    return going;
}

static bool interpolate(may_poly_t *gcd, work_t *work)
{
    const size_t shorter = MAY_MIN(work->operands[0].length, work->operands[1].length);
    bool going = work->length == 0 || add_orders(work, 1);
    if (going && work->length == 1) {
        return may_poly_set_one(gcd, work->operands->poly->layout.variables);
    }
    for (bool settled = false; going && !settled && work->length != 0;) {
        if (work->orders > 2 * work->levels->longest + FIRST_ORDERS ||
            (work->orders > SHORT_LEVELS && 3 * work->length > 2 * shorter + 3)) {
            break;
        }
        may_poly_t image = {0};
        going = add_orders(work, FIRST_ORDERS + work->orders / 4);
        const may_prony_t prony = {work->levels, work->nodes[0], work->prime,  work->length,
                                   work->gcds,   work->pitch,    work->orders, .coding = NULL};
        going = going && (work->length == 0 || may_prony_read(&image, &settled, &prony)) &&
                (image.length == 0 || try_image(gcd, work, &image));
        may_poly_clear(&image);
    }
    return going;
}

static bool find_primitive(may_poly_t *gcd, work_t *work, uint64_t *words)
{
    const uint32_t variables = work->operands->poly->layout.variables;
    uint64_t *ratios = words + 2 * (size_t)variables;
    bool graded = false;
    const bool going = may_find_grading(words, &graded, work->operands, 2, MAY_SHORT_LEVELS);
    if (!going || !graded) {
        return going;
    }
    if (work->operands[0].summit == SIZE_MAX) {
        const may_graded_t other = work->operands[0];
        work->operands[0] = work->operands[1];
        work->operands[1] = other;
    }
    work->weights = words;
    work->point = words + variables;
    work->pitch = MAY_MIN(work->operands[0].length, work->operands[1].length);
    may_random_point(work->point, variables, &work->seed, work->prime);
    may_random_point(ratios, variables, &work->seed, work->prime);
    if (!find_terms(work, 0, ratios) || !find_terms(work, 1, ratios)) {
        return false;
    }
    for (uint32_t v = 0; v < variables; v++) {
        work->point[v] = may_mod_mul(work->point[v], ratios[v], work->prime);
    }
    return interpolate(gcd, work);
}

static bool is_ample(uint64_t prime, const may_poly_t *a)
{
    const double degree = (double)may_poly_degree(a);
    return prime >> MAY_WIDEST_PRIME_BITS == 0 && a->length <= prime >> SPARE_BITS &&
           degree * degree <= (double)(prime >> SPARE_BITS);
}

bool may_gcd_by_power_sums(may_poly_t *gcd, const may_poly_t *a, const may_poly_t *b,
                           uint64_t modulus)
{
    const uint32_t variables = a->layout.variables;
    may_poly_init(gcd, variables, 0);
    if (!is_ample(modulus, a) || !is_ample(modulus, b)) {
        return true;
    }
    may_prime_t *prime = may_allocate(1, sizeof *prime);
    uint64_t *words = may_allocate(3 * (size_t)variables, sizeof *words);
    work_t work = {.prime = prime,
                   .seed = may_hash_mix(may_poly_hash(a), 3 * may_poly_hash(b)),
                   .length = SIZE_MAX};
    bool going = prime != NULL && words != NULL && may_graded_init(&work.operands[0], a) &&
                 may_graded_init(&work.operands[1], b);
    if (going) {
        may_prime_init(prime, modulus);
        going = find_primitive(gcd, &work, words);
    }
    for (size_t side = 0; side < 2; side++) {
        may_graded_clear(work.operands + side);
        may_levels_clear(work.levels + side);
        may_free(work.values[side]);
    }
    may_free(work.gcds);
    may_free(words);
    may_free(prime);
    return may_poly_keep_if(gcd, going);
}
