/* A polynomial at many points, by Horner's rule. */
#include "array/arrays.h"

enum {
    REAL_POINTS_ABREAST = 8 /* as in points.cl */
};

enum {
    VALUES,
    COEFFICIENTS,
    POINTS
};

static size_t item_bytes(const may_evaluation_t *evaluation)
{
    return evaluation->is_complex ? sizeof(may_complex_t) : sizeof(double);
}

static bool evaluate_range(size_t begin, size_t end, void *data)
{
    const may_evaluation_t *job = data;
    if (job->is_complex) {
        may_float_kernels()->evaluate_complex(
            (may_complex_t *)job->values + begin, job->coefficients, job->length,
            (const may_complex_t *)job->points + begin, end - begin);
    } else {
        may_float_kernels()->evaluate((double *)job->values + begin, job->coefficients, job->length,
                                      (const double *)job->points + begin, end - begin);
    }
    return may_spend(job->length);
}

static bool on_host(void *data)
{
    const may_evaluation_t *job = data;
    const size_t grain = job->is_complex ? may_float_grain(4 * job->length, MAY_COMPLEX_BLOCK)
                                         : may_float_grain(job->length, MAY_REAL_BLOCK);
    return may_parallel_ranges(job->count, grain, evaluate_range, data);
}

/* The points go in parts, and for each the coefficients in parts from the highest down. */
static bool on_device(may_job_t *job, void *data)
{
    const may_evaluation_t *all = data;
    const size_t size = item_bytes(all);
    const size_t most = may_job_room(job) / size;
    const size_t step = all->is_complex ? 4 : REAL_POINTS_ABREAST;
    const size_t longest = MAY_MIN(most, MAY_ITEM_OPERATIONS / step);
    bool going = true;
    for (size_t first = 0; going && first < all->count; first += most) {
        const size_t count = MAY_MIN(all->count - first, most);
        const size_t items = all->is_complex ? count : may_divide_up(count, REAL_POINTS_ABREAST);
        may_job_upload(job, POINTS, (const char *)all->points + first * size, count * size);
        may_job_reserve(job, VALUES, count * size);
        for (size_t top = all->length; top > 0; top -= MAY_MIN(top, longest)) {
            const size_t length = MAY_MIN(top, longest);
            may_job_upload(job, COEFFICIENTS,
                           (const char *)all->coefficients + (top - length) * size, length * size);
            MAY_LAUNCH(job, all->is_complex ? "evaluate_complex" : "evaluate", items, step * length,
                       MAY_BUFFER(VALUES), MAY_BUFFER(COEFFICIENTS), MAY_WORD(length),
                       MAY_BUFFER(POINTS), MAY_WORD(count), MAY_WORD(top < all->length));
        }
        going = may_job_download(job, VALUES, (char *)all->values + first * size, count * size);
    }
    return going;
}

bool may_evaluate_points(const may_evaluation_t *evaluation, double repeats)
{
    const double length = (double)evaluation->length;
    const double count = (double)evaluation->count;
    const double operations = (evaluation->is_complex ? 4 : 1) * length * count;
    const may_work_t work = {"evaluation at many points",
                             may_points_source,
                             .doubles = true,
                             .host_seconds = operations * may_float_kernels()->seconds,
                             .bytes = (length + 2 * count) * (double)item_bytes(evaluation),
                             .operations = 1.25 * operations,
                             .chain = length,
                             .repeats = repeats};
    may_evaluation_t own = *evaluation;
    return evaluation->count == 0 || may_offload(&work, on_device, on_host, &own);
}

static may_status_t evaluate(may_evaluation_t evaluation)
{
    const size_t size = item_bytes(&evaluation);
    if (!MAY_CHECK_EXTENTS({evaluation.values, 1, evaluation.count, size},
                           {evaluation.coefficients, 1, evaluation.length, size},
                           {evaluation.points, 1, evaluation.count, size})) {
        return may_failure();
    }
    static const may_complex_t zero;
    if (evaluation.length == 0) {
        evaluation.coefficients = &zero;
        evaluation.length = 1;
    }
    return may_status_of(may_evaluate_points(&evaluation, 0));
}

may_status_t may_array_evaluate(double *values, const double *coefficients, size_t length,
                                const double *points, size_t count)
{
    return evaluate((may_evaluation_t){values, coefficients, length, points, count, false});
}

may_status_t may_array_evaluate_complex(may_complex_t *values, const may_complex_t *coefficients,
                                        size_t length, const may_complex_t *points, size_t count)
{
    return evaluate((may_evaluation_t){values, coefficients, length, points, count, true});
}
