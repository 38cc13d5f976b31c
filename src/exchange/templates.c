/* The templates of rows. Each side is read by the parser in its own syntax, when it is needed. */
#include "exchange/translate.h"

static void resolve_nothing(may_tree_t *tree)
{
    (void)tree;
}

static const may_meanings_t no_meanings = {.resolve = resolve_nothing};

/* The caller clears the parser. */
static const may_tree_t *read_template(may_parser_t *parser, const char *text,
                                       const may_dialect_t *dialect)
{
    may_parser_init(parser, text, strlen(text), dialect, &no_meanings, true);
    const may_tree_t *tree = may_parse_item(parser);
    MAY_ASSERT(tree == NULL || parser->token.kind == MAY_TOKEN_END);
    return tree;
}

/* Its letter, or 0. */
static char hole_of(const may_tree_t *tree)
{
    const char *name = tree->kind == MAY_TREE_NAME ? may_symbol_name(tree->value) : "";
    return (char)(name[0] >= 'a' && name[0] <= 'z' && name[1] == '\0' ? name[0] : '\0');
}

/* ---- Matching ---- */

static bool admits(char hole, const may_tree_t *tree)
{
    switch (hole) {
    case 'i':
        return tree->kind == MAY_TREE_VALUE && may_is_small(tree->value);
    case 'l':
        return tree->kind == MAY_TREE_LIST;
    case 't':
        return tree->kind == MAY_TREE_VALUE && may_is(tree->value, MAY_NODE_TEXT);
    case 'v':
        return tree->kind == MAY_TREE_NAME || tree->kind == MAY_TREE_INDEX;
    default:
        return tree->kind != MAY_TREE_EQUATION;
    }
}

static bool matches(may_holes_t *holes, const may_tree_t *pattern, may_tree_t *tree)
{
    const char hole = hole_of(pattern);
    if (hole != '\0') {
        holes->trees[hole - 'a'] = tree;
        return admits(hole, tree);
    }
    while (tree->kind == MAY_TREE_GROUP) {
        tree = tree->first;
    }
    if (pattern->kind != tree->kind || pattern->value != tree->value ||
        pattern->count != tree->count || (pattern->flags ^ tree->flags) & MAY_TREE_NEGATIVE ||
        (pattern->kind == MAY_TREE_NAME && pattern->code > tree->code)) {
        return false;
    }
    /* A list may be a tuple, but the brackets of a call are what they are. */
    may_tree_t *child = tree->first;
    for (const may_tree_t *part = pattern->first; part != NULL; part = part->next) {
        if ((pattern->kind != MAY_TREE_LIST && pattern->kind != MAY_TREE_EQUATION &&
             part != pattern->first && part->sign != child->sign) ||
            !matches(holes, part, child)) {
            return false;
        }
        child = child->next;
    }
    return true;
}

may_truth_t may_template_match(may_holes_t *holes, const may_translator_t *translator,
                               const char *foreign, may_tree_t *tree)
{
    may_mark_t mark;
    may_mark(mark);
    may_parser_t parser;
    const may_tree_t *pattern = read_template(&parser, foreign, &translator->system->dialect);
    *holes = (may_holes_t){{NULL}};
    const bool found = pattern != NULL && matches(holes, pattern, tree);
    may_parser_clear(&parser);
    may_release(mark);
    if (pattern == NULL) {
        return MAY_UNKNOWN;
    }
    return found ? MAY_YES : MAY_NO;
}

/* ---- Filling ---- */

typedef struct {
    may_translator_t *translator;
    const may_tree_t *place;
    may_holes_t *holes;
} filling_t;

/* Two uses of a hole share its children. */
static may_tree_t *instance_of(const filling_t *filling, const may_tree_t *template)
{
    may_tree_t *tree = may_translate_node(filling->translator, template->kind, filling->place);
    const char hole = hole_of(template);
    if (tree == NULL) {
        return NULL;
    }
    if (hole != '\0') {
        *tree = *filling->holes->trees[hole - 'a'];
        tree->sign = template->sign;
        tree->next = NULL;
        return tree;
    }
    tree->sign = template->sign;
    tree->value = template->value;
    tree->flags = template->flags;
    may_branch_t branch = {tree, &tree->first};
    for (const may_tree_t *child = template->first; child != NULL; child = child->next) {
        if (!may_parser_add(&branch, instance_of(filling, child))) {
            return NULL;
        }
    }
    return tree->kind != MAY_TREE_CALL ||
                   may_translate_call_own(filling->translator, tree, may_symbol_name(tree->value))
               ? tree
               : NULL;
}

static bool fill(may_translator_t *translator, may_tree_t *tree, const char *own,
                 may_holes_t *holes)
{
    may_parser_t *parser = may_allocate(1, sizeof *parser);
    if (parser == NULL) {
        return false;
    }
    const may_tree_t *template = read_template(parser, own, NULL);
    const may_tree_t *instance =
        template != NULL ? instance_of(&(filling_t){translator, tree, holes}, template) : NULL;
    may_parser_clear(parser);
    may_free(parser);
    if (instance != NULL) {
        may_translate_become(tree, instance);
    }
    return instance != NULL;
}

bool may_template_fill(may_translator_t *translator, may_tree_t *tree, const char *own,
                       may_holes_t *holes)
{
    for (size_t i = 0; i < MAY_COUNT(holes->trees); i++) {
        if (holes->trees[i] != NULL &&
            !may_translate(translator, holes->trees[i], i == 'c' - 'a')) {
            return false;
        }
    }
    return fill(translator, tree, own, holes);
}
