/* Banded sums in the language: what works on them where they lie, and the gathering for the rest.
 */
#include "files/post.h"
#include "script/ranks.h"

bool may_script_gather_all(size_t count, may_t *values)
{
    for (size_t i = 0; i < count; i++) {
        if ((values[i] = may_whole(values[i])) == NULL) {
            return false;
        }
    }
    return true;
}

/* ---- Operators ---- */

may_t may_script_add_bands(may_vector_t *terms, bool settled)
{
    may_adder_t others;
    may_adder_init(&others);
    may_t sum = MAY_ZERO;
    for (const may_t *term = terms->items; may_found(sum) && term < terms->items + terms->count;
         term += 2) {
        if (may_is_banded(term[1])) {
            sum = may_banded_operate(term[0] == MAY_ONE ? '+' : '-', sum, term[1]);
        } else if (may_is_operand(term[1])) {
            may_adder_push(&others, term[0], term[1]);
        } else {
            sum = MAY_STAYS;
        }
    }
    const may_t rest = may_adder_finish(&others);
    if (may_found(sum)) {
        sum = rest != NULL ? may_banded_operate('+', sum, rest) : NULL;
    }
    if (sum == MAY_STAYS) {
        return may_script_gather_all(terms->count, terms->items) ? MAY_STAYS : NULL;
    }
    return settled ? may_banded_settle(sum, true) : sum;
}

may_t may_script_operate_on_bands(int32_t sign, may_t a, may_t b)
{
    const may_t formula = a != NULL && b != NULL ? may_banded_operate(sign, a, b) : NULL;
    return formula != MAY_STAYS ? formula : may_banded_arithmetic(sign, may_whole(a), may_whole(b));
}

/* Equal sums need not be gathered to be seen so. */
may_t may_script_compare_bands(may_t a, may_relation_t relation, may_t b)
{
    may_t difference = MAY_STAYS;
    if (may_is_banded(a) && may_is_banded(b) &&
        (relation == MAY_EQUAL || relation == MAY_UNEQUAL)) {
        difference = may_banded_settle(may_banded_operate('-', a, b), true);
    }
    if (difference == NULL || difference == MAY_ZERO) {
        return may_compare(difference, relation, MAY_ZERO);
    }
    return may_compare(may_whole(a), relation, may_whole(b));
}

/* ---- Commands that go term by term ---- */

/* The data are the list of the command's name, and its arguments but the first. */
static may_t run_on_piece(may_t piece, void *data)
{
    const may_t call = data;
    may_vector_t arguments;
    may_vector_init(&arguments);
    may_t value = NULL;
    if (may_vector_append(&arguments, call->count, call->child)) {
        arguments.items[0] = piece;
        value = may_script_run_command(may_script_find_command(may_get_text(call->child[0])),
                                       arguments.count, arguments.items);
    }
    may_vector_clear(&arguments);
    return value;
}

void may_script_serve_command(may_message_t *problem)
{
    const may_t call = may_take_value(problem);
    if (call != NULL) {
        may_banded_follow(&(may_termwise_t){run_on_piece, (void *)(uintptr_t)call, false});
    }
}

static may_t run_by_pieces(const may_command_t *command, size_t count, const may_t *x,
                           bool keeps_order)
{
    may_builder_t list = may_builder_start(MAY_LIST);
    for (size_t i = 0; i < count; i++) {
        may_builder_push(list, i > 0 ? may_whole(x[i]) : may_set_text(command->name));
    }
    const may_t call = may_builder_finish(list);
    may_message_t problem = {.words = NULL};
    may_post_value(&problem, call);
    return may_banded_map(x[0],
                          &(may_termwise_t){run_on_piece, (void *)(uintptr_t)call, keeps_order},
                          MAY_SERVICE_COMMAND, &problem);
}

static bool can_substitute(size_t count, const may_t *x)
{
    bool can = true;
    for (size_t i = 1; can && i < count; i++) {
        can = may_banded_can_replace(x[i]) || (i == 2 && count == 3 && !may_has_items(x[2]));
    }
    return can;
}

/* coeff drops what is zero in disguise, which takes all of it to see. */
static bool can_take_coefficient(may_t sum)
{
    bool can = true;
    for (uint32_t v = 0; v < may_packed_variables(sum); v++) {
        can = can && may_symbol_p(sum->child[v]);
    }
    return can || !may_banded_fits(sum);
}

/* MAY_STAYS if the command needs its arguments whole. */
static may_t run_in_place(const may_command_t *command, size_t count, const may_t *x)
{
    const char *name = command->name;
    if (strcmp(name, "save") == 0 || strcmp(name, "append") == 0 || strcmp(name, "concat") == 0 ||
        (strcmp(name, "length") == 0 && may_list_p(x[0]))) {
        return command->run(count, x);
    }
    if (strcmp(name, "expand") == 0) {
        return may_banded_expand(x[0]);
    }
    if (strcmp(name, "gcd") == 0 && count == 2) {
        return may_banded_gcd(x[0], x[1]);
    }
    if (!may_is_tagged(x[0], MAY_NODE_BANDED, MAY_TAG_BANDED_SUM)) {
        return MAY_STAYS;
    }
    if (strcmp(name, "nterms") == 0) {
        return may_set_ui(may_outline_of(x[0])->length);
    }
    if (strcmp(name, "indets") == 0) {
        return may_indets(may_list(x[0]->count, x[0]->child));
    }
    if (strcmp(name, "diff") == 0 || (strcmp(name, "coeff") == 0 && can_take_coefficient(x[0]))) {
        return run_by_pieces(command, count, x, true);
    }
    return strcmp(name, "subs") == 0 && can_substitute(count, x)
               ? run_by_pieces(command, count, x, false)
               : MAY_STAYS;
}

may_t may_script_run_on_bands(const may_command_t *command, size_t count, const may_t *arguments)
{
    may_t value = may_modulus() == MAY_ZERO ? run_in_place(command, count, arguments) : MAY_STAYS;
    if (value == MAY_STAYS) {
        const may_t list = may_whole(may_list(count, arguments));
        value = list != NULL ? may_script_run_command(command, count, list->child) : NULL;
    }
    return value;
}
