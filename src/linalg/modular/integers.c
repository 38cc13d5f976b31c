/* Dense matrices of integers.
 *
 * An echelon form with few free columns is lifted from one prime, and one with many is put together
 * from many. A determinant is the denominator of a lifted solution, times a short factor that a few
 * primes give (Abbott, Bronstein and Mulders 1999). Few rows of very long integers go to FLINT. */
#include <math.h>
#include <string.h>

#include "linalg/modular/lifting.h"

enum {
    LEAST_SIZE = 8,
    LIFTING_COST = 6 /* lifting a side costs as much as images of a matrix of so many rows do */
};

static size_t rows_of(const fmpz_mat_t matrix)
{
    return (size_t)fmpz_mat_nrows(matrix);
}

static size_t columns_of(const fmpz_mat_t matrix)
{
    return (size_t)fmpz_mat_ncols(matrix);
}

static fmpz *entry_of(const fmpz_mat_t matrix, size_t row, size_t column)
{
    return fmpz_mat_entry(matrix, (slong)row, (slong)column);
}

static size_t longest_bits(const fmpz_mat_t matrix)
{
    const slong bits = fmpz_mat_max_bits(matrix);
    return (size_t)FLINT_ABS(bits);
}

/* Of the sum of the magnitudes in any row. */
static double row_bits(const fmpz_mat_t matrix)
{
    return (double)longest_bits(matrix) + log2((double)columns_of(matrix));
}

/* The logarithm of the length of a row, plus 1. */
static double length_bits(const fmpz_mat_t matrix, size_t row)
{
    const slong signed_bits = _fmpz_vec_max_bits(entry_of(matrix, row, 0), fmpz_mat_ncols(matrix));
    const slong bits = FLINT_ABS(signed_bits);
    if (bits > 400) {
        return (double)bits + log2((double)columns_of(matrix)) / 2;
    }
    double sum = 1;
    for (size_t column = 0; column < columns_of(matrix); column++) {
        const double entry = fmpz_get_d(entry_of(matrix, row, column));
        sum += entry * entry;
    }
    return log2(sum) / 2;
}

double may_integers_hadamard(const fmpz_mat_t matrix)
{
    double total = 0;
    double longest = 0;
    for (size_t row = 0; row < rows_of(matrix); row++) {
        const double bits = length_bits(matrix, row);
        total += bits;
        longest = fmax(longest, bits);
    }
    return fmin(total, longest * (double)columns_of(matrix)) + 1;
}

static bool images_pay(const fmpz_mat_t matrix, double hadamard)
{
    const double size = (double)MAY_MIN(rows_of(matrix), columns_of(matrix));
    const double primes = hadamard / MAY_RESIDUE_BITS;
    const double bytes =
        (double)longest_bits(matrix) / 2 * (double)rows_of(matrix) * (double)columns_of(matrix);
    return size >= (double)may_threshold(LEAST_SIZE, 2) && may_bytes_fit(2 * bytes) &&
           primes <= fmin(MAY_MOST_IMAGES, 4 * size * size);
}

/* ---- Images ---- */

typedef struct {
    may_planes_t planes;
    may_residues_t residues;
    may_small_prime_t prime;
} images_t;

static bool images_init(images_t *images, const fmpz_mat_t matrix)
{
    *images = (images_t){0};
    if (!may_residues_init(&images->residues, rows_of(matrix), columns_of(matrix)) ||
        !may_planes_init(&images->planes, rows_of(matrix) * images->residues.pitch,
                         longest_bits(matrix), MAY_RESIDUE_BITS)) {
        return false;
    }
    for (size_t i = 0; i < rows_of(matrix); i++) {
        for (size_t j = 0; j < columns_of(matrix); j++) {
            may_planes_put_fmpz(&images->planes, i * images->residues.pitch + j,
                                entry_of(matrix, i, j));
        }
    }
    return true;
}

static void images_clear(images_t *images)
{
    may_free(images->planes.pieces);
    may_residues_clear(&images->residues);
}

static bool next_image(images_t *images, bool reduced)
{
    images->prime = may_small_prime(may_residues_next_prime((uint64_t)images->prime.modulus));
    return may_planes_reduce(images->residues.entries, &images->planes, &images->prime) &&
           may_residues_eliminate(&images->residues, reduced, &images->prime);
}

bool may_integers_eliminate(may_residues_t *out, const fmpz_mat_t matrix, bool reduced,
                            const may_small_prime_t *prime)
{
    if (!may_residues_init(out, rows_of(matrix), columns_of(matrix))) {
        return false;
    }
    for (size_t i = 0; i < rows_of(matrix); i++) {
        for (size_t j = 0; j < columns_of(matrix); j++) {
            may_residues_row(out, i)[j] = may_residue_of(entry_of(matrix, i, j), prime);
        }
    }
    return may_residues_eliminate(out, reduced, prime);
}

/* ---- Lifting ---- */

/* A regular square of the matrix. Both parts are transposed, so that products are combinations. */
typedef struct {
    may_planes_t planes;
    may_residues_t inverse; /* at the right, from column `pitch`, and with its rows out of order */
    size_t pitch;
} square_t;

static bool solve_by_inverse(double *x, double *b, const may_dixon_t *lifting)
{
    const square_t *square = lifting->data;
    for (size_t i = 0; i < lifting->size; i++) {
        x[i] = b[square->inverse.pivots[i]];
    }
    memcpy(b, x, lifting->size * sizeof *b);
    may_residues_combine((may_combination_t){x, square->pitch, 0, b,
                                             square->inverse.entries + square->pitch,
                                             square->inverse.pitch, lifting->size},
                         &lifting->prime);
    return may_spend(lifting->size * lifting->size / 4);
}

static bool subtract_product(fmpz *b, const double *x, const may_dixon_t *lifting)
{
    const square_t *square = lifting->data;
    const may_planes_t *planes = &square->planes;
    const may_small_prime_t none = may_small_prime(0);
    double *sums = may_allocate_zeroed(planes->count * square->pitch, sizeof *sums);
    if (sums == NULL) {
        return false;
    }
    for (size_t j = 0; j < planes->count; j++) {
        may_residues_combine((may_combination_t){sums + j * square->pitch, square->pitch, 0, x,
                                                 planes->pieces + j * planes->length, square->pitch,
                                                 lifting->size},
                             &none);
    }
    fmpz_t product;
    fmpz_init(product);
    for (size_t i = 0; i < lifting->size; i++) {
        fmpz_set_si(product, (slong)sums[(planes->count - 1) * square->pitch + i]);
        for (size_t j = planes->count - 1; j-- > 0;) {
            fmpz_mul_2exp(product, product, planes->bits);
            fmpz_add_si(product, product, (slong)sums[j * square->pitch + i]);
        }
        fmpz_sub(b + i, b + i, product);
    }
    fmpz_clear(product);
    may_free(sums);
    return may_spend(planes->count * planes->length / 4);
}

/* Prepares to lift in the rows of the image that have pivots, and in their columns. */
static bool start_lifting(may_dixon_t *lifting, square_t *square, const fmpz_mat_t matrix,
                          const images_t *images, const may_solved_t *profile, size_t sides)
{
    const size_t size = profile->rank;
    const size_t pitch = may_residues_pitch(size);
    *square = (square_t){.pitch = pitch};
    *lifting = (may_dixon_t){images->prime,    size,   sides, NULL, solve_by_inverse,
                             subtract_product, square, {0}};
    const uint32_t bits = 53 - MAY_RESIDUE_BITS - (uint32_t)FLINT_BIT_COUNT(size);
    if (!may_dixon_start(lifting) || !may_residues_init(&square->inverse, size, pitch + size) ||
        !may_planes_init(&square->planes, size * pitch, longest_bits(matrix), bits)) {
        return false;
    }
    for (size_t row = 0, i = 0; row < rows_of(matrix); row++) {
        if (images->residues.pivots[row] == MAY_NO_PIVOT) {
            continue;
        }
        for (size_t j = 0; j < size; j++) {
            const fmpz *entry = entry_of(matrix, row, profile->columns[j]);
            may_planes_put_fmpz(&square->planes, j * pitch + i, entry);
            may_residues_row(&square->inverse, j)[i] = may_residue_of(entry, &lifting->prime);
        }
        for (size_t j = 0; j < profile->nullity; j++) {
            fmpz_set(lifting->residuals + j * size + i,
                     entry_of(matrix, row, profile->columns[size + j]));
        }
        may_residues_row(&square->inverse, i)[pitch + i] = 1;
        i++;
    }
    return may_residues_eliminate(&square->inverse, true, &lifting->prime);
}

static void end_lifting(may_dixon_t *lifting, square_t *square)
{
    may_dixon_clear(lifting);
    may_residues_clear(&square->inverse);
    may_free(square->planes.pieces);
}

static bool lifting_pays(const images_t *images, size_t sides)
{
    const size_t cost = may_threshold(LIFTING_COST, 1) * (images->planes.count + 1);
    return cost * sides <= images->residues.rank;
}

static bool read_profile(may_solved_t *out, const may_residues_t *image)
{
    bool *is_free = may_allocate(image->columns, sizeof *is_free);
    if (is_free == NULL) {
        return false;
    }
    memset(is_free, true, image->columns);
    for (size_t row = 0; row < image->rows; row++) {
        if (image->pivots[row] != MAY_NO_PIVOT) {
            is_free[image->pivots[row]] = false;
        }
    }
    const bool done = may_solved_init(out, is_free, image->columns);
    may_free(is_free);
    return done;
}

/* ---- Determinants ---- */

/* The denominator of one unknown, for a right side that has no pattern. */
static bool find_divisor(fmpz_t out, const fmpz_mat_t matrix, const images_t *images,
                         double hadamard)
{
    may_solved_t profile = {0};
    if (!read_profile(&profile, &images->residues)) {
        may_solved_clear(&profile);
        return false;
    }
    may_dixon_t lifting;
    square_t square;
    bool done = start_lifting(&lifting, &square, matrix, images, &profile, 1);
    for (size_t i = 0; done && i < lifting.size; i++) {
        fmpz_set_si(lifting.residuals + i, (slong)(may_hash_mix(i, 0) % 255) - 127);
    }
    const double side_bits = 7 + log2((double)lifting.size);
    done = done && may_dixon_reach(&lifting, 2 * (hadamard + side_bits) + 2);
    if (done) {
        fmpq_t unknown;
        fmpz_t modulus;
        fmpq_init(unknown);
        fmpz_init(modulus);
        may_digits_modulus(modulus, &lifting.digits);
        may_digits_get_fmpz(out, &lifting.digits, 0);
        fmpz_mod(out, out, modulus);
        fmpq_reconstruct_fmpz(unknown, out, modulus);
        fmpz_set(out, &unknown->den);
        fmpq_clear(unknown);
        fmpz_clear(modulus);
    }
    end_lifting(&lifting, &square);
    may_solved_clear(&profile);
    return done;
}

/* Multiplies a divisor by the rest of the determinant. The first image is at hand. */
static bool complete_det(fmpz_t divisor, images_t *images, double hadamard)
{
    may_digits_t digits = {.length = MAY_RESIDUE_LANES};
    const may_small_prime_t *prime = &images->prime;
    bool going = true;
    for (bool first = true; going && digits.bits < hadamard - (double)fmpz_bits(divisor) + 3;
         first = false) {
        going = first || next_image(images, false);
        const double residue = may_residue_of(divisor, prime);
        if (going && residue != 0) {
            double *digit = may_digits_append(&digits, prime);
            if (digit != NULL && images->residues.rank == images->residues.rows) {
                *digit = may_residue(
                    images->residues.determinant * may_residue_inverse(residue, prime), prime);
            }
            going = digit != NULL && may_digits_absorb(&digits, prime);
        }
    }
    if (going) {
        fmpz_t rest;
        fmpz_init(rest);
        may_digits_get_fmpz(rest, &digits, 0);
        fmpz_mul(divisor, divisor, rest);
        fmpz_clear(rest);
    }
    may_digits_clear(&digits);
    return going;
}

static bool check_size(double bits, double count)
{
    return may_check_integer_bits(bits) && may_check_scratch((32 + bits / 2) * count);
}

bool may_integers_det(fmpz_t out, const fmpz_mat_t matrix)
{
    const double hadamard = may_integers_hadamard(matrix);
    if (!images_pay(matrix, hadamard)) {
        if (!check_size(hadamard, (double)rows_of(matrix))) {
            return false;
        }
        fmpz_mat_det(out, matrix);
        return true;
    }
    images_t images;
    bool going = images_init(&images, matrix) && next_image(&images, false);
    fmpz_one(out);
    if (going && images.residues.rank < rows_of(matrix)) {
        may_solved_t solved = {0};
        going = may_integers_echelon(&solved, matrix);
        fmpz_set_ui(out, solved.nullity == 0);
        may_solved_clear(&solved);
    } else if (going && lifting_pays(&images, 1)) {
        going = find_divisor(out, matrix, &images, hadamard);
    }
    going = going && (fmpz_is_zero(out) || complete_det(out, &images, hadamard));
    images_clear(&images);
    return going;
}

/* ---- Echelon forms ---- */

static bool row_holds(const may_solved_t *solved, const fmpz_mat_t matrix, size_t row)
{
    fmpz_t sum;
    fmpz_init(sum);
    for (size_t j = 0; j < solved->nullity && fmpz_is_zero(sum); j++) {
        fmpz_mul(sum, solved->denominator,
                 entry_of(matrix, row, solved->columns[solved->rank + j]));
        for (size_t i = 0; i < solved->rank; i++) {
            fmpz_submul(sum, solved->numerators + i * solved->nullity + j,
                        entry_of(matrix, row, solved->columns[i]));
        }
    }
    const bool holds = fmpz_is_zero(sum);
    fmpz_clear(sum);
    return holds;
}

static bool echelon_by_lifting(may_solved_t *out, bool *found, const fmpz_mat_t matrix,
                               const images_t *images, double hadamard)
{
    may_dixon_t lifting;
    square_t square;
    bool going = start_lifting(&lifting, &square, matrix, images, out, out->nullity) &&
                 may_dixon_finish(out, found, &lifting, row_bits(matrix), 2 * hadamard, INFINITY);
    end_lifting(&lifting, &square);
    *found = going && may_solved_is_echelon(out);
    for (size_t row = 0; going && *found && row < rows_of(matrix); row++) {
        if (images->residues.pivots[row] == MAY_NO_PIVOT) {
            *found = row_holds(out, matrix, row);
            going = may_spend(100 * out->rank * out->nullity);
        }
    }
    return going;
}

/* Above 0 if the image has more pivots, or earlier ones, and so shows the other to be unlucky. */
static int compare_profiles(const may_solved_t *image, const may_solved_t *other)
{
    if (image->rank != other->rank) {
        return image->rank > other->rank ? 1 : -1;
    }
    for (size_t i = 0; i < image->rank; i++) {
        if (image->columns[i] != other->columns[i]) {
            return image->columns[i] < other->columns[i] ? 1 : -1;
        }
    }
    return 0;
}

/* The free entries of a reduced image. */
static void read_entries(double *out, const may_solved_t *profile, const may_residues_t *image)
{
    uint32_t *rows = image->spare;
    for (uint32_t row = 0; row < image->rows; row++) {
        if (image->pivots[row] != MAY_NO_PIVOT) {
            rows[image->pivots[row]] = row;
        }
    }
    for (size_t i = 0; i < profile->rank; i++) {
        const double *row = may_residues_row(image, rows[profile->columns[i]]);
        for (size_t j = 0; j < profile->nullity; j++) {
            *out++ = row[profile->columns[profile->rank + j]];
        }
    }
}

bool may_integers_echelon_modulo(may_solved_t *out, const fmpz_mat_t matrix, uint64_t modulus)
{
    const may_small_prime_t prime = may_small_prime(modulus);
    may_residues_t image;
    double *entries = NULL;
    if (may_integers_eliminate(&image, matrix, true, &prime) && read_profile(out, &image)) {
        entries = may_allocate_zeroed(out->rank * out->nullity + 1, sizeof *entries);
    }
    const bool done = entries != NULL;
    if (done) {
        read_entries(entries, out, &image);
    }
    for (size_t i = 0; done && i < out->rank * out->nullity; i++) {
        fmpz_set_si(out->numerators + i, (slong)entries[i]);
    }
    may_free(entries);
    may_residues_clear(&image);
    return done;
}

/* The digits are those of the free entries, and then of the determinant. */
static bool add_image(may_digits_t *digits, const may_solved_t *profile, const images_t *images)
{
    digits->length = may_residues_pitch(profile->rank * profile->nullity + 1);
    double *plane = may_digits_append(digits, &images->prime);
    if (plane == NULL) {
        return false;
    }
    read_entries(plane, profile, &images->residues);
    plane[profile->rank * profile->nullity] = images->residues.determinant;
    return may_digits_absorb(digits, &images->prime);
}

/* The determinant is mostly the denominator; but that may be far shorter, as Hilbert's matrix
 * shows.
 */
static bool try_digits(may_solved_t *out, bool *found, const may_digits_t *digits, double slack)
{
    may_digits_get_fmpz(out->denominator, digits, out->rank * out->nullity);
    fmpz_abs(out->denominator, out->denominator);
    if (!may_solved_reconstruct(out, found, digits, slack)) {
        return false;
    }
    if (*found) {
        return true;
    }
    fmpz_one(out->denominator);
    return may_solved_reconstruct(out, found, digits, slack);
}

static bool echelon_by_primes(may_solved_t *out, images_t *images, double slack)
{
    may_digits_t digits = {0};
    may_solved_t profile = {0};
    bool going = true;
    bool found = false;
    for (size_t next_trial = 1; going && !found;) {
        going = next_image(images, true) && read_profile(&profile, &images->residues);
        const int order = going ? compare_profiles(&profile, out) : -1;
        if (order > 0) {
            may_digits_clear(&digits);
            going = read_profile(out, &images->residues);
        }
        going = going && (order < 0 || add_image(&digits, out, images));
        if (going && order >= 0 && digits.count >= next_trial) {
            going = try_digits(out, &found, &digits, slack);
            next_trial = digits.count + digits.count / 16 + 1;
        }
    }
    may_solved_clear(&profile);
    may_digits_clear(&digits);
    return going;
}

static bool echelon_by_flint(may_solved_t *out, const fmpz_mat_t matrix)
{
    const size_t columns = columns_of(matrix);
    bool *is_free = may_allocate(columns, sizeof *is_free);
    if (is_free == NULL) {
        return false;
    }
    fmpz_mat_t reduced;
    fmpz_t denominator;
    fmpz_mat_init(reduced, fmpz_mat_nrows(matrix), fmpz_mat_ncols(matrix));
    fmpz_init(denominator);
    const size_t rank = (size_t)fmpz_mat_rref(reduced, denominator, matrix);
    for (size_t column = 0, row = 0; column < columns; column++) {
        is_free[column] = row == rank || fmpz_is_zero(entry_of(reduced, row, column));
        row += !is_free[column];
    }
    const bool done = may_solved_init(out, is_free, columns);
    for (size_t i = 0; done && i < rank * out->nullity; i++) {
        fmpz_mul_si(out->numerators + i,
                    entry_of(reduced, i / out->nullity, out->columns[rank + i % out->nullity]),
                    fmpz_sgn(denominator));
    }
    fmpz_abs(out->denominator, denominator);
    fmpz_clear(denominator);
    fmpz_mat_clear(reduced);
    may_free(is_free);
    return done;
}

bool may_integers_echelon(may_solved_t *out, const fmpz_mat_t matrix)
{
    const double hadamard = may_integers_hadamard(matrix);
    if (!images_pay(matrix, hadamard)) {
        const size_t rank = MAY_MIN(rows_of(matrix), columns_of(matrix));
        return check_size(hadamard, (double)rank * (double)(columns_of(matrix) - rank + 1)) &&
               echelon_by_flint(out, matrix);
    }
    images_t images;
    bool going = images_init(&images, matrix) && next_image(&images, false) &&
                 read_profile(out, &images.residues);
    bool found = out->nullity == 0;
    if (going && !found && lifting_pays(&images, out->nullity)) {
        going = echelon_by_lifting(out, &found, matrix, &images, hadamard);
    }
    going = going && (found || echelon_by_primes(out, &images, row_bits(matrix)));
    images_clear(&images);
    return going;
}
