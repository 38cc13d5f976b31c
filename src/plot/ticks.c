/* Round numbers along an axis: the multiples of 1, 2 or 5 times a power of ten. A logarithmic axis
 * has powers of ten; if it is short, their doubles and halves too; and if shorter, multiples. */
#include <inttypes.h>
#include <stdlib.h>

#include "plot/plot.h"

#define SLACK 1e-3 /* of a step, by which an end may miss a tick and count as on it */

/* The decades from which on an axis has the ticks of each sort. */
#define FOR_POWERS 2.5
#define FOR_THIRDS 0.9

enum {
    PLAIN_ZEROS = 4, /* that a number may have for the sake of its size alone */
    GAP_CHARACTERS = 3
};

/* The multiples first..last of factor * 10^exponent. */
typedef struct {
    int64_t first;
    int64_t last;
    int32_t factor;
    int32_t exponent;
} multiples_t;

static double value_of(const multiples_t *ticks, int64_t index)
{
    const double multiple = (double)(index * ticks->factor);
    return ticks->exponent >= 0 ? multiple * pow(10, ticks->exponent)
                                : multiple / pow(10, -ticks->exponent);
}

/* Round numbers that part the span into about so many steps or fewer: inside it, or around it. */
static multiples_t multiples_of(may_span_t span, size_t steps, bool around)
{
    const double least = (span.high - span.low) / (double)steps * (1 - SLACK);
    multiples_t ticks = {.factor = 1, .exponent = (int32_t)floor(log10(least))};
    while (value_of(&ticks, 1) < least) {
        ticks.exponent += ticks.factor == 5;
        ticks.factor = ticks.factor == 1 ? 2 : ticks.factor == 2 ? 5 : 1;
    }
    const double low = span.low / value_of(&ticks, 1);
    const double high = span.high / value_of(&ticks, 1);
    ticks.first = (int64_t)(around ? floor(low + SLACK) : ceil(low - SLACK));
    ticks.last = (int64_t)(around ? ceil(high - SLACK) : floor(high + SLACK));
    return ticks;
}

static void write_multiple(char text[MAY_TICK_BYTES], const multiples_t *ticks, int64_t index)
{
    char digits[24];
    const int64_t farthest = MAY_MAX(labs(ticks->first), labs(ticks->last));
    const int widest = snprintf(digits, sizeof digits, "%" PRId64, farthest * ticks->factor);
    int count = snprintf(digits, sizeof digits, "%" PRId64, labs(index) * ticks->factor);
    const bool plain = ticks->exponent <= PLAIN_ZEROS && widest + ticks->exponent > -PLAIN_ZEROS;
    const int size = index != 0 ? count + ticks->exponent : 1; /* the digits before the point */
    while (count > 1 && digits[count - 1] == '0') {
        count--;
    }
    const int point = plain ? size : 1;
    size_t length = 0;
    if (index < 0) {
        text[length++] = '-';
    }
    for (int place = MAY_MIN(point - 1, 0); place < MAY_MAX(count, point); place++) {
        if (place == point) {
            text[length++] = '.';
        }
        text[length++] = (char)(place >= 0 && place < count ? digits[place] : '0');
    }
    text[length] = '\0';
    if (point != size) {
        snprintf(text + length, MAY_TICK_BYTES - length, "e%d", size - 1);
    }
}

/* ---- Logarithmic axes ---- */

static multiples_t powers_of(may_span_t span, size_t steps, bool around)
{
    const double decades = span.high - span.low;
    const multiples_t sparse = multiples_of(span, steps, around);
    return decades > (double)steps && sparse.exponent >= 0
               ? sparse
               : (multiples_t){
                     (int64_t)(around ? floor(span.low + SLACK) : ceil(span.low - SLACK)),
                     (int64_t)(around ? ceil(span.high - SLACK) : floor(span.high + SLACK)), 1, 0};
}

/* The index-th of 1, 2, 5, 10, 20, ..., as a single multiple. */
static multiples_t third_at(int64_t index)
{
    static const int32_t factors[] = {1, 2, 5};
    const int64_t place = (index % 3 + 3) % 3;
    return (multiples_t){1, 1, factors[place], (int32_t)((index - place) / 3)};
}

static double logarithm_of_third(int64_t index)
{
    const multiples_t third = third_at(index);
    return third.exponent + log10(third.factor);
}

/* The last one that is not above the place. */
static int64_t third_below(double place)
{
    int64_t index = 3 * (int64_t)floor(place);
    while (logarithm_of_third(index + 1) <= place) {
        index++;
    }
    return index;
}

static may_span_t values_of(may_span_t logarithms)
{
    return (may_span_t){pow(10, logarithms.low), pow(10, logarithms.high)};
}

/* ---- Ticks ---- */

static may_span_t ends_of(multiples_t multiples)
{
    return (may_span_t){value_of(&multiples, multiples.first),
                        value_of(&multiples, multiples.last)};
}

may_span_t may_plot_round_span(may_span_t span, bool logarithmic, size_t steps)
{
    if (!logarithmic) {
        return ends_of(multiples_of(span, steps, true));
    }
    if (span.high - span.low >= FOR_POWERS) {
        return ends_of(powers_of(span, steps, true));
    }
    const may_span_t values = ends_of(multiples_of(values_of(span), steps, true));
    if (span.high - span.low < FOR_THIRDS && values.low > 0) {
        return (may_span_t){log10(values.low), log10(values.high)};
    }
    return (may_span_t){logarithm_of_third(third_below(span.low + SLACK)),
                        logarithm_of_third(third_below(span.high - SLACK) + 1)};
}

static void add_tick(may_ticks_t *ticks, double at, const multiples_t *multiples, int64_t index)
{
    if (ticks->count < MAY_MOST_TICKS) {
        may_tick_t *tick = &ticks->ticks[ticks->count++];
        tick->at = at;
        write_multiple(tick->text, multiples, index);
        ticks->longest = MAY_MAX(ticks->longest, strlen(tick->text));
    }
}

static may_ticks_t ticks_of(const may_axis_t *axis, size_t steps)
{
    const may_span_t span = axis->span;
    const double length = span.high - span.low;
    may_ticks_t ticks = {.count = 0};
    if (!axis->logarithmic || length < FOR_THIRDS) {
        const multiples_t all =
            multiples_of(axis->logarithmic ? values_of(span) : span, steps, false);
        for (int64_t i = all.first; i <= all.last; i++) {
            const double value = value_of(&all, i);
            if (!axis->logarithmic || value > 0) {
                add_tick(&ticks, axis->logarithmic ? log10(value) : value, &all, i);
            }
        }
    } else if (length < FOR_POWERS && 3 * length <= (double)steps + 1) {
        for (int64_t i = third_below(span.low - SLACK) + 1; i <= third_below(span.high + SLACK);
             i++) {
            const multiples_t third = third_at(i);
            add_tick(&ticks, logarithm_of_third(i), &third, 1);
        }
    } else {
        const multiples_t all = powers_of(span, steps, false);
        ticks.decades = all.factor == 1 && all.exponent == 0;
        for (int64_t i = all.first; i <= all.last; i++) {
            const multiples_t power = {1, 1, 1, (int32_t)value_of(&all, i)};
            add_tick(&ticks, power.exponent, &power, 1);
        }
    }
    return ticks;
}

/* Whether neighbours are so many units apart, on an axis of that length. */
static bool has_room(const may_ticks_t *ticks, may_span_t span, size_t length, size_t units)
{
    bool apart = true;
    for (size_t i = 1; i < ticks->count; i++) {
        const double step = (ticks->ticks[i].at - ticks->ticks[i - 1].at) / (span.high - span.low);
        apart &= (double)length * step >= (double)units * (1 - SLACK);
    }
    return apart;
}

static bool is_at_end(const may_tick_t *tick, may_span_t span)
{
    const double share = may_plot_share(span, tick->at);
    return fmin(fabs(share), fabs(1 - share)) < SLACK;
}

/* Rounding the ends may have added two steps, and their ticks are kept if they fit. */
may_ticks_t may_plot_levels(const may_axis_t *axis, size_t lines)
{
    for (size_t steps = MAY_LEVEL_STEPS; steps <= MAY_LEVEL_STEPS + 2; steps++) {
        const may_ticks_t ticks = ticks_of(axis, steps);
        if (ticks.count > 1 && is_at_end(&ticks.ticks[0], axis->span) &&
            is_at_end(&ticks.ticks[ticks.count - 1], axis->span) &&
            has_room(&ticks, axis->span, lines, 1)) {
            return ticks;
        }
    }
    for (size_t steps = MAY_LEVEL_STEPS + 1;; steps--) {
        const may_ticks_t ticks = ticks_of(axis, steps);
        if (steps == 1 || has_room(&ticks, axis->span, lines, 1)) {
            return ticks;
        }
    }
}

may_ticks_t may_plot_spaced_ticks(const may_axis_t *axis, size_t characters)
{
    for (size_t steps = MAY_SPACED_STEPS;; steps--) {
        const may_ticks_t ticks = ticks_of(axis, steps);
        if (steps == 1 ||
            has_room(&ticks, axis->span, characters, ticks.longest + GAP_CHARACTERS)) {
            return ticks;
        }
    }
}
