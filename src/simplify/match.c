/* Matching by backtracking over a list of goals.
 *
 * In a sum or product, each operand of the pattern that is not a bare wildcard takes one operand of
 * the subject. Then each bare wildcard, the choosiest first, tries all that are left, those that it
 * accepts one by one, each single one, and none. */
#include "simplify/match.h"

#include "expr/assume/facts.h"
#include "expr/number/number.h"

enum {
    MOST_TRIES = 1 << 24, /* beyond a few for each operand */
    TRIES_FOR_EACH_OPERAND = 64,
    LONG_SUM = 64
};

/* An attempt gives MAY_ONE, MAY_STAYS for no match, or NULL. */

/* The operands of a sum or product on both sides. */
typedef struct {
    bool product;
    bool open;     /* operands of the subject may be left over */
    bool optional; /* a wildcard may take none */
    may_vector_t fixed;
    may_vector_t bare;     /* NULL once it has its turn */
    may_vector_t operands; /* of the subject */
    may_vector_t takers;   /* for each of those, MAY_ZERO or what has taken it */
    may_map_t *places;     /* of those, in a long sum */
    may_vector_t *lists;   /* of values, if it is to go on after each match */
} group_t;

/* A pattern and its subject; or a group, from one of its fixed operands on. */
typedef struct goal {
    const struct goal *next;
    may_t pattern;
    may_t subject;
    group_t *group;
    size_t index;
    size_t place; /* among the subject's children, where `index` counts the pattern's */
} goal_t;

typedef struct {
    const may_pattern_t *pattern;
    may_t *values;
    may_t rest;
    int64_t tries;
    may_vector_t *lists; /* for the outermost group, or NULL */
} matcher_t;

static may_t solve(matcher_t *matcher, const goal_t *goal);

static bool is_wild(const matcher_t *matcher, may_t x)
{
    return may_pattern_is_wild(matcher->pattern, x);
}

static may_t *value_of(const matcher_t *matcher, may_t wildcard)
{
    return &matcher->values[may_map_find(&matcher->pattern->wild, wildcard)->value - 1];
}

static bool accepts(const matcher_t *matcher, may_t wildcard, may_t value)
{
    const may_pattern_t *pattern = matcher->pattern;
    const bool several =
        pattern->sequences && may_list_p(value) && may_simplify_is_sequence(wildcard);
    bool accepted = true;
    for (size_t i = 0; accepted && i < (several ? value->count : 1); i++) {
        const may_t one = several ? value->child[i] : value;
        accepted = (wildcard->tag == 0 || may_proved(one, wildcard->tag)) &&
                   (pattern->accept == NULL || pattern->accept(wildcard, one, pattern->data));
    }
    return accepted;
}

static may_t bind(matcher_t *matcher, may_t wildcard, may_t value, const goal_t *next)
{
    may_t *slot = value_of(matcher, wildcard);
    const may_t earlier = *slot;
    if (value == NULL ||
        (earlier != NULL ? earlier != value : !accepts(matcher, wildcard, value))) {
        return value != NULL ? MAY_STAYS : NULL;
    }
    *slot = value;
    const may_t outcome = solve(matcher, next);
    *slot = outcome == MAY_STAYS ? earlier : value;
    return outcome;
}

/* ---- Sums and products ---- */

static bool append_operands(may_vector_t *operands, may_t x, bool product)
{
    const bool several = may_kind(x) == (product ? MAY_PRODUCT : MAY_SUM);
    bool going = several || x == (product ? MAY_ONE : MAY_ZERO) || may_vector_push(operands, x);
    for (size_t i = 0; several && going && i < may_nops(x); i++) {
        going = may_vector_push(operands, may_op(x, i));
    }
    return going;
}

/* The sum or product of the operands that have this taker. */
static may_t taken_by(const group_t *group, may_t taker)
{
    may_vector_t taken;
    may_vector_init(&taken);
    bool going = true;
    for (size_t i = 0; going && i < group->operands.count; i++) {
        going =
            group->takers.items[i] != taker || may_vector_push(&taken, group->operands.items[i]);
    }
    const may_t whole =
        going ? (group->product ? may_mul_all : may_add_all)(taken.count, taken.items) : NULL;
    may_vector_clear(&taken);
    return whole;
}

/* A wildcard that has a value wants that value's operands. */
static bool wants(const matcher_t *matcher, const group_t *group, may_t wildcard, may_t operand)
{
    const may_t value = *value_of(matcher, wildcard);
    if (value == NULL) {
        return accepts(matcher, wildcard, operand);
    }
    const bool several = may_kind(value) == (group->product ? MAY_PRODUCT : MAY_SUM);
    for (size_t i = 0; several && i < may_nops(value); i++) {
        if (may_op(value, i) == operand) {
            return true;
        }
    }
    return value == operand;
}

/* Gives the wildcard the free operands in [begin, end), or only those that it wants. */
static may_t try_share(matcher_t *matcher, const goal_t *goal, may_t wildcard, size_t begin,
                       size_t end, bool choosy)
{
    group_t *group = goal->group;
    may_t *takers = group->takers.items;
    const may_t taker = MAY_SMALL(goal->index + 1);
    size_t count = 0;
    for (size_t i = begin; i < end; i++) {
        if (takers[i] == MAY_ZERO &&
            (!choosy || wants(matcher, group, wildcard, group->operands.items[i]))) {
            takers[i] = taker;
            count++;
        }
    }
    matcher->tries -= (int64_t)group->operands.count;
    const may_t outcome =
        count > 0 || (begin == end && group->optional)
            ? bind(matcher, wildcard, taken_by(group, taker),
                   &(goal_t){goal->next, .group = group, .index = goal->index + 1})
            : MAY_STAYS;
    for (size_t i = begin; i < end; i++) {
        takers[i] = takers[i] == taker ? MAY_ZERO : takers[i];
    }
    return outcome;
}

static size_t choosiest(const matcher_t *matcher, const group_t *group)
{
    size_t best = 0;
    size_t fewest = SIZE_MAX;
    for (size_t w = 0; w < group->bare.count; w++) {
        const may_t wildcard = group->bare.items[w];
        size_t wanted = 0;
        for (size_t i = 0; wildcard != NULL && i < group->operands.count; i++) {
            wanted += group->takers.items[i] == MAY_ZERO &&
                      wants(matcher, group, wildcard, group->operands.items[i]);
        }
        if (wildcard != NULL && wanted < fewest) {
            best = w;
            fewest = wanted;
        }
    }
    return best;
}

static may_t share_out(matcher_t *matcher, const goal_t *goal)
{
    group_t *group = goal->group;
    const size_t count = group->operands.count;
    const bool last = goal->index + 1 == group->fixed.count + group->bare.count;
    const size_t place = choosiest(matcher, group);
    const may_t wildcard = group->bare.items[place];
    group->bare.items[place] = NULL;
    may_t outcome = count > 0 ? try_share(matcher, goal, wildcard, 0, count, false) : MAY_STAYS;
    if (!last || group->open) {
        outcome = outcome == MAY_STAYS && count > 0
                      ? try_share(matcher, goal, wildcard, 0, count, true)
                      : outcome;
        for (size_t i = 0; outcome == MAY_STAYS && i < count && matcher->tries >= 0; i++) {
            outcome = try_share(matcher, goal, wildcard, i, i + 1, false);
        }
    }
    outcome = outcome == MAY_STAYS ? try_share(matcher, goal, wildcard, 0, 0, false) : outcome;
    group->bare.items[place] = wildcard;
    return outcome;
}

static may_t close_group(matcher_t *matcher, const goal_t *goal)
{
    const group_t *group = goal->group;
    if (group->lists != NULL) {
        return solve(matcher, goal->next);
    }
    bool left = false;
    for (size_t i = 0; i < group->operands.count; i++) {
        left = left || group->takers.items[i] == MAY_ZERO;
    }
    if (left && !group->open) {
        return MAY_STAYS;
    }
    if (group->open) {
        matcher->rest = left ? taken_by(group, MAY_ZERO) : MAY_STAYS;
    }
    return matcher->rest != NULL ? solve(matcher, goal->next) : NULL;
}

/* A term of the pattern whose wildcards all have values can only be that term with them put in.
 * This narrows [*begin, *end) to its place. */
__attribute__((noinline)) static bool look_up(size_t *begin, size_t *end, const matcher_t *matcher,
                                              const group_t *group, may_t term)
{
    const may_t wildcards = matcher->pattern->wildcards;
    may_vector_t values;
    may_vector_init(&values);
    bool known = true;
    bool going = true;
    for (size_t i = 0; going && known && i < wildcards->count; i++) {
        const may_t value = matcher->values[i];
        known = value != NULL || !may_occurs(wildcards->child[i], term);
        going = may_vector_push(&values, value != NULL ? value : wildcards->child[i]);
    }
    if (going && known) {
        const may_t filled = may_tried(may_pattern_fill(matcher->pattern, term, values.items));
        const may_entry_t *entry = may_found(filled) ? may_map_find(group->places, filled) : NULL;
        *begin = entry != NULL ? entry->value : 0;
        *end = *begin + (entry != NULL);
        going = filled != NULL;
    }
    may_vector_clear(&values);
    return going;
}

/* Keeps the values of a match, and frees the wildcards for the next. */
static may_t keep_match(matcher_t *matcher, may_vector_t *lists)
{
    const size_t count = matcher->pattern->wildcards->count;
    const bool kept = may_vector_push(lists, may_list(count, matcher->values));
    memset(matcher->values, 0, count * sizeof *matcher->values);
    return kept ? MAY_STAYS : NULL;
}

static may_t continue_group(matcher_t *matcher, const goal_t *goal)
{
    group_t *group = goal->group;
    if (goal->index >= group->fixed.count) {
        return (goal->index < group->fixed.count + group->bare.count ? share_out
                                                                     : close_group)(matcher, goal);
    }
    const goal_t after = {goal->next, .group = group, .index = goal->index + 1};
    size_t begin = 0;
    size_t end = group->operands.count;
    if (group->places != NULL &&
        !look_up(&begin, &end, matcher, group, group->fixed.items[goal->index])) {
        return NULL;
    }
    may_vector_t *const lists = group->lists;
    const bool repeats = lists != NULL && goal->index == 0;
    may_t outcome = MAY_STAYS;
    for (size_t i = begin; outcome == MAY_STAYS && i < end; i++) {
        if (group->takers.items[i] == MAY_ZERO) {
            group->takers.items[i] = MAY_SMALL(after.index);
            outcome = solve(matcher, &(goal_t){&after, group->fixed.items[goal->index],
                                               group->operands.items[i], .index = 0});
            group->takers.items[i] = lists != NULL && outcome == MAY_ONE ? MAY_MINUS_ONE : MAY_ZERO;
            outcome = repeats && outcome == MAY_ONE ? keep_match(matcher, lists) : outcome;
        }
    }
    if (!repeats || outcome == NULL || lists->count == 0) {
        return outcome;
    }
    return (matcher->rest = taken_by(group, MAY_ZERO)) != NULL ? MAY_ONE : NULL;
}

static bool divides(may_t divisor, may_t integer)
{
    return may_integer_p(may_number_div(integer, divisor));
}

/* The subject without the pattern's coefficient, which has to show in its own; or MAY_STAYS. */
static may_t without_coefficient(may_t subject, may_t wanted)
{
    const may_t own = may_coefficient_of(subject);
    if (wanted == MAY_ONE || own == wanted) {
        return wanted == MAY_ONE ? subject : may_monomial_of(subject);
    }
    return may_is_rational(own) && may_is_rational(wanted) &&
                   may_number_sign(own) == may_number_sign(wanted) &&
                   divides(may_numerator(wanted), may_numerator(own)) &&
                   divides(may_denominator(wanted), may_denominator(own))
               ? may_scaled(may_number_div(own, wanted), may_monomial_of(subject))
               : MAY_STAYS;
}

static bool fill_group(matcher_t *matcher, group_t *group, may_t pattern, may_t subject)
{
    bool going = append_operands(&group->fixed, pattern, group->product) &&
                 append_operands(&group->operands, subject, group->product);
    const size_t count = group->fixed.count;
    group->fixed.count = 0;
    for (size_t i = 0; going && i < count; i++) {
        const may_t operand = group->fixed.items[i];
        going = may_vector_push(may_symbol_p(operand) && is_wild(matcher, operand) ? &group->bare
                                                                                   : &group->fixed,
                                operand);
    }
    for (size_t i = 0; going && i < group->operands.count; i++) {
        going = may_vector_push(&group->takers, MAY_ZERO);
    }
    group->optional |= group->fixed.count > 0;
    if (!going || group->product || group->fixed.count < 2 || group->operands.count < LONG_SUM) {
        return going;
    }
    if ((group->places = may_allocate(1, sizeof *group->places)) == NULL) {
        return false;
    }
    may_map_init(group->places);
    for (size_t i = 0; i < group->operands.count; i++) {
        may_entry_t *entry = may_map_enter(group->places, group->operands.items[i]);
        if (entry == NULL) {
            return false;
        }
        entry->value = i;
    }
    return true;
}

__attribute__((noinline)) static may_t match_group(matcher_t *matcher, const goal_t *goal,
                                                   bool open)
{
    const bool product = may_is_product(goal->pattern);
    const may_t coefficient = may_coefficient_of(goal->pattern);
    const may_t subject =
        may_is_operand(goal->subject) ? without_coefficient(goal->subject, coefficient) : MAY_STAYS;
    if (subject == NULL || subject == MAY_STAYS) {
        return subject;
    }
    group_t group = {.product = product,
                     .open = open,
                     .optional = coefficient != MAY_ONE,
                     .lists = open ? matcher->lists : NULL};
    may_vector_t *const vectors[] = {&group.fixed, &group.bare, &group.operands, &group.takers};
    for (size_t i = 0; i < MAY_COUNT(vectors); i++) {
        may_vector_init(vectors[i]);
    }
    const may_t outcome = fill_group(matcher, &group, may_monomial_of(goal->pattern), subject)
                              ? solve(matcher, &(goal_t){goal->next, .group = &group})
                              : NULL;
    for (size_t i = 0; i < MAY_COUNT(vectors); i++) {
        may_vector_clear(vectors[i]);
    }
    if (group.places != NULL) {
        may_map_clear(group.places);
        may_free(group.places);
    }
    return outcome;
}

/* ---- The rest ---- */

/* Anything is its own first power, unless the base is a bare wildcard. */
static may_t match_power(matcher_t *matcher, const goal_t *goal)
{
    const may_t *parts = goal->pattern->child;
    const bool power = may_kind(goal->subject) == MAY_POWER;
    if (!power && may_symbol_p(parts[0]) && is_wild(matcher, parts[0])) {
        return MAY_STAYS;
    }
    const goal_t exponent = {goal->next, parts[1], power ? goal->subject->child[1] : MAY_ONE,
                             .index = 0};
    return solve(matcher, &(goal_t){&exponent, parts[0],
                                    power ? goal->subject->child[0] : goal->subject, .index = 0});
}

/* The shortest run of children that leads to a match. One with no other after it has no choice. */
static may_t match_sequence(matcher_t *matcher, const goal_t *goal)
{
    const may_t pattern = goal->pattern;
    size_t singles = 0;
    for (size_t i = goal->index + 1; i < pattern->count; i++) {
        singles += !may_simplify_is_sequence(pattern->child[i]);
    }
    const size_t left = goal->subject->count - goal->place;
    const bool last = goal->index + 1 + singles == pattern->count;
    may_t outcome = MAY_STAYS;
    for (size_t length = last && left >= singles ? left - singles : 0;
         outcome == MAY_STAYS && length + singles <= left; length++) {
        may_mark_t mark;
        may_mark(mark);
        matcher->tries -= (int64_t)length / TRIES_FOR_EACH_OPERAND;
        outcome = bind(matcher, pattern->child[goal->index],
                       may_list(length, goal->subject->child + goal->place),
                       &(goal_t){goal->next, pattern, goal->subject, NULL, goal->index + 1,
                                 goal->place + length});
        if (outcome == MAY_STAYS) {
            may_release(mark);
        }
    }
    return outcome;
}

/* The children from the goal's index on. */
static may_t match_children(matcher_t *matcher, const goal_t *goal)
{
    const may_t pattern = goal->pattern;
    const may_t subject = goal->subject;
    const size_t i = goal->index;
    const bool runs =
        matcher->pattern->sequences && (may_list_p(pattern) || may_is(pattern, MAY_NODE_CALL));
    if (!may_is_tagged(subject, pattern->kind, pattern->tag) ||
        (!runs && subject->count != pattern->count)) {
        return MAY_STAYS;
    }
    if (runs && i < pattern->count && may_simplify_is_sequence(pattern->child[i]) &&
        is_wild(matcher, pattern->child[i])) {
        return match_sequence(matcher, goal);
    }
    if (i == pattern->count || goal->place == subject->count) {
        return i == pattern->count && goal->place == subject->count ? solve(matcher, goal->next)
                                                                    : MAY_STAYS;
    }
    const goal_t others = {goal->next, pattern, subject, NULL, i + 1, goal->place + 1};
    if (i == 0 && may_is(pattern, MAY_NODE_CALL) && !is_wild(matcher, pattern->child[0])) {
        return pattern->child[0] == subject->child[0] ? match_children(matcher, &others)
                                                      : MAY_STAYS;
    }
    return solve(matcher,
                 &(goal_t){&others, pattern->child[i], subject->child[goal->place], .index = 0});
}

typedef struct {
    matcher_t *matcher;
    const goal_t *goal;
} attempt_t;

static may_t solve_again(void *data)
{
    const attempt_t *attempt = data;
    return solve(attempt->matcher, attempt->goal);
}

static may_t attempt(matcher_t *matcher, const goal_t *goal)
{
    const may_t pattern = goal->pattern;
    if (goal->group != NULL) {
        return continue_group(matcher, goal);
    }
    if (!is_wild(matcher, pattern)) {
        return pattern == goal->subject ? solve(matcher, goal->next) : MAY_STAYS;
    }
    switch (may_kind(pattern)) {
    case MAY_SYMBOL:
        return bind(matcher, pattern, goal->subject, goal->next);
    case MAY_SUM:
    case MAY_PRODUCT:
        return match_group(matcher, goal, false);
    case MAY_POWER:
        return match_power(matcher, goal);
    case MAY_FUNCTION:
    case MAY_DERIVATIVE:
    case MAY_ROOTOF:
    case MAY_LIST:
    case MAY_EQUATION:
    case MAY_UNEVALUATED:
    case MAY_SERIES:
    case MAY_CONDITION:
    case MAY_PIECEWISE:
        return match_children(matcher, goal);
    case MAY_INVALID:
    case MAY_INTEGER:
    case MAY_RATIONAL:
    case MAY_FLOAT:
    case MAY_COMPLEX:
    case MAY_CONSTANT:
    case MAY_BANDED:
    case MAY_TEXT:
        break; /* these hold no wildcard */
    }
    return MAY_STAYS;
}

static may_t solve(matcher_t *matcher, const goal_t *goal)
{
    if (goal == NULL) {
        const may_pattern_t *pattern = matcher->pattern;
        return pattern->check != NULL ? pattern->check(matcher->values, pattern->data) : MAY_ONE;
    }
    if (--matcher->tries < 0) {
        return may_error_set(MAY_ERROR_LIMIT, "matching the pattern takes over 2^24 tries");
    }
    if (matcher->tries % 1024 == 0 && !may_poll()) {
        return NULL;
    }
    if (may_c_stack_low()) {
        return may_on_fresh_stack(solve_again, &(attempt_t){matcher, goal});
    }
    may_mark_t mark;
    may_mark(mark);
    const may_t outcome = attempt(matcher, goal);
    if (outcome == MAY_STAYS) {
        may_release(mark);
    }
    return outcome;
}

static may_t match(may_vector_t *values, may_vector_t *lists, const may_pattern_t *pattern, may_t x,
                   may_t *rest)
{
    values->count = 0;
    if (!may_vector_reserve(values, pattern->wildcards->count)) {
        return NULL;
    }
    while (values->count < pattern->wildcards->count) {
        values->items[values->count++] = NULL;
    }
    matcher_t matcher = {pattern, values->items, MAY_STAYS,
                         MOST_TRIES + TRIES_FOR_EACH_OPERAND * (int64_t)may_nops(x), lists};
    const goal_t goal = {NULL, pattern->whole, x, .index = 0};
    const bool open = rest != NULL && (may_is_sum(goal.pattern) || may_is_product(goal.pattern));
    may_t outcome = open ? match_group(&matcher, &goal, true) : solve(&matcher, &goal);
    if (outcome == MAY_STAYS && matcher.tries < 0) {
        outcome = solve(&matcher, &goal); /* for its error */
    }
    if (rest != NULL) {
        *rest = matcher.rest;
    }
    return outcome;
}

may_t may_pattern_match(may_vector_t *values, const may_pattern_t *pattern, may_t x, may_t *rest)
{
    return match(values, NULL, pattern, x, rest);
}

bool may_pattern_repeats_in(const may_pattern_t *pattern, may_t x)
{
    const may_t whole = pattern->whole;
    bool repeats = may_is(whole, MAY_NODE_SUM) && may_nterms(x) >= LONG_SUM;
    for (size_t i = 0; repeats && i < whole->count; i += 2) {
        repeats = whole->child[i + 1] != MAY_ONE || !may_simplify_is_wildcard(whole->child[i]);
    }
    return repeats;
}

may_t may_pattern_match_all(may_vector_t *lists, const may_pattern_t *pattern, may_t x, may_t *rest)
{
    may_vector_t values;
    may_vector_init(&values);
    lists->count = 0;
    const may_t outcome = match(&values, lists, pattern, x, rest);
    may_vector_clear(&values);
    return outcome;
}
