/* From a tree in a system's terms to one in libmay's. Only the parts that the parser has marked are
 * visited, so a polynomial costs nothing more. */
#include "exchange/translate.h"

enum {
    QUOTED_BYTES = 48
};

/* ---- Nodes ---- */

may_tree_t *may_translate_node(may_translator_t *translator, may_tree_kind_t kind,
                               const may_tree_t *place)
{
    may_tree_t *tree = may_parser_open(translator->parser, kind, place->start).tree;
    if (tree != NULL) {
        tree->end = place->end;
    }
    return tree;
}

void may_translate_become(may_tree_t *tree, const may_tree_t *node)
{
    const may_tree_t old = *tree;
    *tree = *node;
    tree->sign = old.sign;
    tree->start = old.start;
    tree->end = old.end;
    tree->next = old.next;
}

/* The meaning comes from a call without children. */
static void take_meaning(may_tree_t *tree, const may_tree_t *call)
{
    tree->kind = MAY_TREE_CALL;
    tree->value = call->value;
    tree->meaning = call->meaning;
    tree->code = call->code;
    tree->flags = (tree->flags & MAY_TREE_INHERITED & ~MAY_TREE_ALIEN) | call->flags;
}

static may_tree_t resolved(const may_translator_t *translator, may_t name, uint16_t flags)
{
    may_tree_t call = {.kind = MAY_TREE_CALL, .flags = flags, .value = name};
    if (name != NULL) {
        translator->parser->meanings->resolve(&call);
    }
    call.flags &= (uint16_t) ~(MAY_TREE_ALIEN | MAY_TREE_SUSPECT);
    return call;
}

bool may_translate_call_own(may_translator_t *translator, may_tree_t *tree, const char *name)
{
    const may_tree_t call = resolved(translator, may_symbol(name, strlen(name)), MAY_TREE_ALIEN);
    take_meaning(tree, &call);
    return call.value != NULL;
}

/* ---- Errors ---- */

typedef struct {
    char text[QUOTED_BYTES + 4];
} quote_t;

/* Up to the end of its first line. */
static quote_t quote(const may_translator_t *translator, const may_tree_t *tree)
{
    const char *text = translator->parser->text + tree->start;
    const size_t length = tree->end - tree->start;
    size_t size = 0;
    for (size_t step = 0; size < length; size += step) {
        uint32_t code = 0;
        step = may_decode_utf8(&code, text + size, length - size);
        if (step == 0 || size + step > QUOTED_BYTES || code < ' ' ||
            (code >= 0x7f && may_name_length(text + size, step) == 0)) {
            break;
        }
    }
    quote_t out;
    snprintf(out.text, sizeof out.text, "%.*s%s", (int)size, text, size < length ? "..." : "");
    return out;
}

static bool fail(const may_translator_t *translator, const may_tree_t *tree, const char *why)
{
    may_error_set(MAY_ERROR_SYNTAX, "%s's %s %s", translator->system->dialect.title,
                  quote(translator, tree).text, why);
    return may_parser_blame(translator->parser, tree->start) != NULL;
}

bool may_translate_refuse(const may_translator_t *translator, const may_tree_t *tree)
{
    return fail(translator, tree, "has no counterpart in libmay");
}

/* ---- Names ---- */

static bool is_hidden(const may_translator_t *translator, const may_tree_t *name)
{
    return name->code != 0 && translator->system->escape_hides;
}

static bool translate_name(may_translator_t *translator, may_tree_t *tree)
{
    const char *name = may_symbol_name(tree->value);
    const may_row_t *row =
        is_hidden(translator, tree) ? NULL : may_exchange_constant(translator->system, name);
    tree->flags = tree->code = 0;
    if (row == NULL && may_named_constant(name, strlen(name)) != MAY_STAYS) {
        return fail(translator, tree, "is a symbol there, but a constant in libmay; rename it");
    }
    if (row != NULL && row->use & MAY_SLOTTED && translator->slotted > 0) {
        tree->kind = MAY_TREE_VALUE;
        return (tree->value = may_exchange_slot()) != NULL;
    }
    if (row == NULL || row->own == NULL) {
        return may_translate_refuse(translator, tree);
    }
    const may_t constant = may_exchange_own_constant(row->own);
    if (constant == MAY_STAYS) {
        return may_template_fill(translator, tree, row->own, &(may_holes_t){{NULL}});
    }
    tree->kind = MAY_TREE_VALUE;
    return (tree->value = constant) != NULL;
}

/* ---- Calls ---- */

static bool translate_children(may_translator_t *translator, may_tree_t *tree, bool conditions)
{
    for (may_tree_t *child = tree->first; child != NULL; child = child->next) {
        if (!may_translate(translator, child, conditions)) {
            return false;
        }
        tree->flags |= child->flags & MAY_TREE_INHERITED;
    }
    tree->flags &= (uint16_t)~MAY_TREE_ALIEN;
    return true;
}

/* Whether it is a name and one pair of the brackets of a call. */
static bool is_simple(const may_translator_t *translator, const may_tree_t *tree)
{
    return tree->count == 2 && tree->first->next->sign == translator->system->call[0];
}

static size_t slot_of(may_t head)
{
    return head->hash % MAY_RECENT_CALLS;
}

/* The call keeps its arguments, and gets this meaning; which is `lasting` if all calls of its name
 * with as many arguments have it. */
static bool rename_call(may_translator_t *translator, may_tree_t *tree, may_tree_t call,
                        bool lasting)
{
    const may_tree_t *arguments = tree->first->next;
    if (call.value == NULL) {
        return false;
    }
    if (lasting && tree->first->code == 0) {
        call.count = arguments->count;
        translator->heads[slot_of(tree->first->value)] = tree->first->value;
        translator->calls[slot_of(tree->first->value)] = call;
    }
    tree->first = arguments->first;
    tree->count = arguments->count;
    tree->flags = 0;
    take_meaning(tree, &call);
    return translate_children(translator, tree, false);
}

static may_truth_t try_name(may_translator_t *translator, may_tree_t *tree, const char *own,
                            bool lasting)
{
    if (!is_simple(translator, tree) || !may_exchange_takes(own, tree->first->next->count)) {
        return MAY_NO;
    }
    const may_tree_t call = resolved(translator, may_symbol(own, strlen(own)), MAY_TREE_ALIEN);
    return may_shape_done(rename_call(translator, tree, call, lasting));
}

static may_truth_t try_template(may_translator_t *translator, may_tree_t *tree,
                                const may_row_t *row)
{
    may_holes_t holes;
    const may_truth_t found = may_template_match(&holes, translator, row->foreign, tree);
    if (found != MAY_YES) {
        return found;
    }
    const size_t slotted = translator->slotted;
    translator->slotted += (row->use & MAY_SLOTTED) != 0;
    const bool filled = may_template_fill(translator, tree, row->own, &holes);
    translator->slotted = slotted;
    return may_shape_done(filled);
}

/* The tree is a call with this head, or a power of one. */
static may_truth_t try_rows(may_translator_t *translator, may_tree_t *tree, const char *head)
{
    const bool power = tree->kind == MAY_TREE_POWER;
    may_truth_t found = MAY_NO;
    bool lasting = true;
    for (const may_row_t *row = translator->system->rows; found == MAY_NO && row->foreign != NULL;
         row++) {
        if (!may_exchange_heads(row->foreign, head) || row->use & MAY_WRITE ||
            power != (strchr(row->foreign, '^') != NULL)) {
            continue;
        }
        may_shape_t *shape = may_shape_named(row->own);
        if (shape == NULL && strcmp(row->foreign, head) == 0) {
            found = try_name(translator, tree, row->own, lasting);
        } else {
            found = shape != NULL ? shape(translator, tree) : try_template(translator, tree, row);
            lasting = false;
        }
    }
    if (found == MAY_NO && !power && may_exchange_among(translator->system->alike, head)) {
        found = try_name(translator, tree, head, lasting);
    }
    return found;
}

static bool translate_undefined(may_translator_t *translator, may_tree_t *tree)
{
    const may_tree_t *head = tree->first;
    if (head->flags & MAY_TREE_ALIEN || !is_simple(translator, tree) ||
        (!is_hidden(translator, head) &&
         may_exchange_is_function(translator->system, may_symbol_name(head->value)))) {
        return may_translate_refuse(translator, tree);
    }
    const may_tree_t call = resolved(translator, head->value, 0);
    if (call.meaning != NULL || call.code != 0) {
        return fail(translator, head,
                    "is an undefined function there, but not in libmay; rename it");
    }
    may_tree_t plain = call;
    plain.flags &= (uint16_t)~MAY_TREE_FOREIGN;
    return rename_call(translator, tree, plain, true);
}

static bool translate_call(may_translator_t *translator, may_tree_t *tree)
{
    const may_tree_t *head = tree->first;
    const size_t slot = slot_of(head->value);
    if (translator->heads[slot] == head->value && head->code == 0 && is_simple(translator, tree) &&
        translator->calls[slot].count == head->next->count) {
        return rename_call(translator, tree, translator->calls[slot], false);
    }
    may_truth_t found = MAY_NO;
    if (!is_hidden(translator, head)) {
        found = try_rows(translator, tree, may_symbol_name(head->value));
        found = found == MAY_NO ? may_shape_iterated(translator, tree) : found;
    }
    found = found == MAY_NO ? may_shape_primed(translator, tree) : found;
    return found == MAY_NO ? translate_undefined(translator, tree) : found == MAY_YES;
}

/* ---- Operators ---- */

static bool translate_power(may_translator_t *translator, may_tree_t *tree)
{
    may_tree_t *base = tree->first;
    const may_tree_t *exponent = base->next;
    const may_tree_t *signless = exponent->kind == MAY_TREE_PRODUCT ? exponent->first : exponent;
    if (!translator->system->towers && signless->kind == MAY_TREE_POWER) {
        return fail(translator, tree, "needs brackets");
    }
    const may_truth_t found = base->kind == MAY_TREE_INDEX && !is_hidden(translator, base->first)
                                  ? try_rows(translator, tree, may_symbol_name(base->first->value))
                                  : MAY_NO;
    if (found != MAY_NO) {
        return found == MAY_YES;
    }
    if (!translator->system->real_roots || signless->kind != MAY_TREE_GROUP) {
        return translate_children(translator, tree, false);
    }
    if (!translate_children(translator, tree, false)) {
        return false;
    }
    may_tree_t *check = may_translate_node(translator, MAY_TREE_CALL, tree);
    if (check == NULL) {
        return false;
    }
    check->first = base;
    check->count = 2;
    check->flags = tree->flags;
    may_translate_become(tree, check);
    return may_translate_call_own(translator, tree, "principal_power");
}

static bool translate_operator(may_translator_t *translator, may_tree_t *tree)
{
    const bool logic = tree->kind != MAY_TREE_COMPARISON;
    for (const may_tree_t *child = tree->first; child != NULL; child = child->next) {
        if (logic ? translator->system->tight_logic && child->kind == MAY_TREE_COMPARISON
                  : child != tree->first && child->sign == MAY_TOKEN_UNEQUAL && tree->count > 2) {
            return fail(translator, tree, "needs brackets around each comparison");
        }
    }
    return translate_children(translator, tree, logic);
}

static bool translate_by_kind(may_translator_t *translator, may_tree_t *tree, bool condition)
{
    switch (tree->kind) {
    case MAY_TREE_NAME:
        return translate_name(translator, tree);
    case MAY_TREE_INDEX:
        return translate_call(translator, tree);
    case MAY_TREE_POWER:
        return translate_power(translator, tree);
    case MAY_TREE_COMPARISON:
    case MAY_TREE_NOT:
    case MAY_TREE_AND:
    case MAY_TREE_OR:
        return translate_operator(translator, tree);
    case MAY_TREE_RANGE:
    case MAY_TREE_LAMBDA:
        return may_translate_refuse(translator, tree);
    default:
        return translate_children(translator, tree, condition && tree->kind == MAY_TREE_GROUP);
    }
}

typedef struct {
    may_translator_t *translator;
    may_tree_t *tree;
    bool condition;
} deeper_t;

static may_t translate_deeper(void *data)
{
    const deeper_t *deeper = data;
    return may_translate(deeper->translator, deeper->tree, deeper->condition) ? MAY_ONE : NULL;
}

bool may_translate(may_translator_t *translator, may_tree_t *tree, bool condition)
{
    if (!(tree->flags & (MAY_TREE_ALIEN | MAY_TREE_PICKS)) && tree->kind != MAY_TREE_NOT) {
        return true;
    }
    if (may_c_stack_low()) {
        return may_on_fresh_stack(translate_deeper, &(deeper_t){translator, tree, condition}) !=
               NULL;
    }
    if (!may_spend(100) || !translate_by_kind(translator, tree, condition)) {
        return may_parser_blame(translator->parser, tree->start) != NULL;
    }
    if (!condition && tree->kind == MAY_TREE_COMPARISON && tree->count == 2 &&
        tree->first->next->sign == MAY_TOKEN_EQUAL) {
        tree->kind = MAY_TREE_EQUATION;
    }
    return true;
}

bool may_exchange_translate(may_parser_t *parser, may_tree_t *tree)
{
    may_translator_t translator = {.parser = parser, .system = may_system_of(parser->dialect)};
    return may_translate(&translator, tree, false);
}
