/* Round numbers along an axis: the multiples of 1, 2 or 5 times a power of ten. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "plot/plot.h"

#define SLACK 1e-3 /* of a step, by which an end may miss a tick and count as on it */

enum {
    PLAIN_ZEROS = 4, /* that a number may have for the sake of its size alone */
    MOST_STEPS = 10,
    GAP_CHARACTERS = 3
};

double may_plot_tick_value(const may_ticks_t *ticks, int64_t index)
{
    const double multiple = (double)(index * ticks->factor);
    return ticks->exponent >= 0 ? multiple * pow(10, ticks->exponent)
                                : multiple / pow(10, -ticks->exponent);
}

may_ticks_t may_plot_ticks(may_span_t span, size_t steps, bool around)
{
    const double least = (span.high - span.low) / (double)steps * (1 - SLACK);
    may_ticks_t ticks = {.factor = 1, .exponent = (int32_t)floor(log10(least))};
    while (may_plot_tick_value(&ticks, 1) < least) {
        ticks.exponent += ticks.factor == 5;
        ticks.factor = ticks.factor == 1 ? 2 : ticks.factor == 2 ? 5 : 1;
    }
    const double low = span.low / may_plot_tick_value(&ticks, 1);
    const double high = span.high / may_plot_tick_value(&ticks, 1);
    ticks.first = (int64_t)(around ? floor(low + SLACK) : ceil(low - SLACK));
    ticks.last = (int64_t)(around ? ceil(high - SLACK) : floor(high + SLACK));
    return ticks;
}

size_t may_plot_tick_text(char text[MAY_TICK_BYTES], const may_ticks_t *ticks, int64_t index)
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
        length += (size_t)snprintf(text + length, MAY_TICK_BYTES - length, "e%d", size - 1);
    }
    return length;
}

size_t may_plot_longest_tick(const may_ticks_t *ticks)
{
    size_t longest = 0;
    for (int64_t i = ticks->first; i <= ticks->last; i++) {
        char text[MAY_TICK_BYTES];
        const size_t length = may_plot_tick_text(text, ticks, i);
        longest = MAY_MAX(longest, length);
    }
    return longest;
}

may_ticks_t may_plot_spaced_ticks(may_span_t span, size_t characters)
{
    for (size_t steps = MOST_STEPS;; steps--) {
        const may_ticks_t ticks = may_plot_ticks(span, steps, false);
        const double room =
            (double)characters * (may_plot_tick_value(&ticks, 1) / (span.high - span.low));
        if (steps == 1 || room >= (double)(may_plot_longest_tick(&ticks) + GAP_CHARACTERS)) {
            return ticks;
        }
    }
}
