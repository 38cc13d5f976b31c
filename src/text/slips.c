/* Syntax errors, each with what its writer may have meant. */
#include <string.h>

#include "text/parser.h"

enum {
    QUOTED_BYTES = 40,
    ADVICE_BYTES = 128,
    LOOK_BEHIND = 3
};

/* A token, with as much of its text as a message shows. */
typedef struct {
    int32_t kind;
    int size;
    const char *text;
} word_t;

static word_t word_of(const may_parser_t *parser, may_token_t token)
{
    const char *text = parser->text + token.start;
    size_t shown = MAY_MIN(token.end - token.start, QUOTED_BYTES);
    while (shown < token.end - token.start && ((uint8_t)text[shown] & 0xc0) == 0x80) {
        shown--;
    }
    return (word_t){token.kind, (int)shown, text};
}

/* ---- Characters ---- */

static const struct {
    const char *characters;
    const char *advice;
} strangers[] = {
    {"“”„‟«»", "a text stands in straight quotes, as in \"a\""},
    {"'‘’′`´", "a text stands in straight double quotes, and a derivative is diff(f(x), x)"},
    {"‐‑‒–—―", "it is a dash; write - to subtract, or .. for a range"},
    {"&∧", "write 'and'"},
    {"∨", "write 'or'"},
    {"~¬", "write 'not', or != to compare"},
    {"|", "write abs(x), or 'or'"},
    {"\\", "LaTeX is not read, and a backslash may only end a line"},
    {".…", "write * for a product, or two dots for a range, as in 1..5"},
    {":", "write = to define, or .. for a range"},
    {"?", "write help(name), or if(condition, a, b)"},
    {"√", "write sqrt(x)"},
    {"∞", "write inf"},
    {"°", "angles are in radians; write *pi/180"},
    {"⁄", "write /"},
    {"¼½¾⅓⅔⅛⅜⅝⅞", "write a fraction with /, as in 1/2"},
    {"±∓", "write a list of both values"},
    {"∑", "write sum(e, k, a, b)"},
    {"∏", "write product(e, k, a, b)"},
    {"∫", "write integrate(e, x)"},
    {"∂", "write diff(e, x)"},
    {"→", "write f(x) = e to define a function, or limit(e, x, a)"},
    {"\xef\xbf\xbd", "the text was damaged by a change of encoding"}};

/* What a raised character is on the line, or 0. */
static char lowered(uint32_t code)
{
    if (code == 0xb2 || code == 0xb3 || code == 0xb9) {
        return (char)(code == 0xb9 ? '1' : code - 0xb0 + '0');
    }
    static const char block[] = "0i\0\000456789+-\0()n";
    return (char)(code >= 0x2070 && code <= 0x207f ? block[code - 0x2070] : 0);
}

static void advise_on_power(char *advice, const may_parser_t *parser)
{
    char exponent[QUOTED_BYTES + 1] = "";
    uint32_t code = 0;
    for (size_t at = parser->token.start, count = 0, size = 0;
         count < QUOTED_BYTES && at < parser->length &&
         (size = may_decode_utf8(&code, parser->text + at, parser->length - at)) > 0 &&
         lowered(code) != 0;
         at += size) {
        exponent[count++] = lowered(code);
    }
    const bool compound = strpbrk(exponent + 1, "+-") != NULL;
    snprintf(advice, ADVICE_BYTES, compound ? "write ^(%s)" : "write ^%s", exponent);
}

static void fail_on_character(const may_parser_t *parser, word_t word)
{
    uint32_t code = 0;
    char character[5] = "";
    memcpy(character, word.text, may_decode_utf8(&code, word.text, (size_t)word.size));
    /* Controls, and the marks that turn the direction of writing, must not reach a terminal. */
    if (code < ' ' || (code >= 0x7f && code < 0xa0) || code == 0xad ||
        (code >= 0x200c && code <= 0x200f) || (code >= 0x2028 && code <= 0x202e) ||
        (code >= 0x205f && code <= 0x206f)) {
        may_error_set(MAY_ERROR_SYNTAX, "the invisible character U+%04X has no meaning; delete it",
                      code);
        return;
    }
    if (parser->dialect != NULL) {
        may_error_set(MAY_ERROR_SYNTAX, "'%.*s' is not read here in %s's syntax", word.size,
                      word.text, parser->dialect->title);
        return;
    }
    char advice[ADVICE_BYTES] = "";
    if (lowered(code) != 0) {
        advise_on_power(advice, parser);
    } else if (code > 0xff00 && code <= 0xff5e) {
        snprintf(advice, sizeof advice, "it is the full-width form of '%c'", (char)(code - 0xfee0));
    }
    for (size_t i = 0; i < MAY_COUNT(strangers); i++) {
        if (strstr(strangers[i].characters, character) != NULL) {
            snprintf(advice, sizeof advice, "%s", strangers[i].advice);
        }
    }
    may_error_set(MAY_ERROR_SYNTAX, "the character '%s' (U+%04X) has no meaning here%s%s",
                  character, code, *advice != '\0' ? "; " : "", advice);
}

/* ---- Tokens ---- */

/* The tokens before the present one on its line, the nearest first. */
static void look_behind(word_t before[LOOK_BEHIND], const may_parser_t *parser)
{
    size_t start = parser->token.start;
    while (start > 0 && parser->text[start - 1] != '\n' && parser->text[start - 1] != '\r') {
        start--;
    }
    for (size_t i = 0; i < LOOK_BEHIND; i++) {
        before[i] = (word_t){MAY_TOKEN_NEWLINE, 0, ""};
    }
    for (may_token_t token = may_text_next_token(parser->text, parser->length, start);
         token.start < parser->token.start;
         token = may_text_next_token(parser->text, parser->length, token.end)) {
        memmove(before + 1, before, (LOOK_BEHIND - 1) * sizeof *before);
        before[0] = word_of(parser, token);
    }
}

static const char *usage_of(const may_parser_t *parser, word_t word)
{
    const may_t name =
        word.kind == MAY_TOKEN_NAME ? may_symbol(word.text, (size_t)word.size) : NULL;
    return name != NULL ? parser->meanings->usage(parser, name) : NULL;
}

static bool is_number(word_t word)
{
    return word.kind == MAY_TOKEN_INTEGER || word.kind == MAY_TOKEN_FLOAT;
}

static bool is_atom(word_t word)
{
    return is_number(word) || word.kind == MAY_TOKEN_NAME;
}

static bool ends_value(word_t word)
{
    return is_atom(word) || word.kind == ')' || word.kind == ']' || word.kind == '!';
}

/* Two values with nothing between them. */
static void advise_on_neighbours(char *advice, const may_parser_t *parser, const word_t *before,
                                 word_t word)
{
    const bool bracket =
        may_text_next_token(parser->text, parser->length, parser->token.end).kind == '(';
    const char *usage = usage_of(parser, before[0]);
    const char *infix = bracket ? NULL : usage_of(parser, word);
    const word_t left = before[0].kind == ')' ? (word_t){')', 5, "(...)"} : before[0];
    const word_t right = word.kind == '(' ? (word_t){'(', 5, "(...)"} : word;
    const char *arguments = bracket && word.kind == MAY_TOKEN_NAME ? "(...)" : "";
    if (usage != NULL && strchr(usage, ',') == NULL) {
        snprintf(advice, ADVICE_BYTES, "write %.*s(%.*s%s)", left.size, left.text, right.size,
                 right.text, arguments);
    } else if (usage != NULL || (infix != NULL && strchr(infix, ',') != NULL)) {
        snprintf(advice, ADVICE_BYTES, "write %s", usage != NULL ? usage : infix);
    } else if (before[1].kind == '^' && usage_of(parser, before[2]) != NULL) {
        snprintf(advice, ADVICE_BYTES, "write %.*s(...)^%.*s", before[2].size, before[2].text,
                 left.size, left.text);
    } else if (is_number(left) && is_number(right)) {
        snprintf(advice, ADVICE_BYTES, "a number has no spaces, and at most one point");
    } else {
        snprintf(advice, ADVICE_BYTES, "for a product, write %.*s*%.*s%s", left.size, left.text,
                 right.size, right.text, arguments);
    }
}

/* The signs of other languages. */
static const char *advice_on_signs(word_t before, word_t word)
{
    static const struct {
        int32_t before;
        int32_t kind;
        const char *advice;
    } pairs[] = {{'=', MAY_TOKEN_LESS, "write <="},
                 {'=', MAY_TOKEN_GREATER, "write >="},
                 {MAY_TOKEN_LESS, MAY_TOKEN_GREATER, "write !="},
                 {MAY_TOKEN_EQUAL, '=', "write =="},
                 {'-', MAY_TOKEN_GREATER, "write f(x) = e to define a function"},
                 {'/', '/', "write floor(a/b) for a quotient, or # for a comment"},
                 {'+', '=', "write s = s + e"},
                 {'!', '!', "write (n!)! for the factorial of a factorial"}};
    for (size_t i = 0; i < MAY_COUNT(pairs); i++) {
        if (pairs[i].before == before.kind && pairs[i].kind == word.kind) {
            return pairs[i].advice;
        }
    }
    return word.kind == '%'   ? "% is the last result; write mod(a, b) for a remainder"
           : word.kind == '!' ? "write 'not'"
                              : "";
}

static void fail_on_token(const may_parser_t *parser, word_t word, const char *expected)
{
    if (parser->dialect != NULL) {
        /* A quoted name may hold anything. */
        int size = 0;
        while (size < word.size && (uint8_t)word.text[size] >= ' ') {
            size++;
        }
        may_error_set(MAY_ERROR_SYNTAX, "expected %s in %s's syntax, but found '%.*s'", expected,
                      parser->dialect->title, size, word.text);
        return;
    }
    word_t before[LOOK_BEHIND];
    look_behind(before, parser);
    char advice[ADVICE_BYTES];
    if (ends_value(before[0]) && (is_atom(word) || word.kind == '(' ||
                                  (word.kind == MAY_TOKEN_TEXT && usage_of(parser, before[0])))) {
        advise_on_neighbours(advice, parser, before, word);
    } else {
        snprintf(advice, sizeof advice, "%s", advice_on_signs(before[0], word));
    }
    may_error_set(MAY_ERROR_SYNTAX, "expected %s, but found '%.*s'%s%s", expected, word.size,
                  word.text, *advice != '\0' ? "; " : "", advice);
}

may_tree_t *may_parser_unexpected(const may_parser_t *parser, const char *expected)
{
    const word_t word = word_of(parser, parser->token);
    size_t place = parser->token.start;
    switch (word.kind) {
    case MAY_TOKEN_END:
    case MAY_TOKEN_NEWLINE:
        may_error_set(MAY_ERROR_SYNTAX, "expected %s, but the %s ends", expected,
                      word.kind == MAY_TOKEN_END ? "text" : "line");
        while (place > 0 && strchr(" \t\r\n", parser->text[place - 1]) != NULL) {
            place--;
        }
        break;
    case MAY_TOKEN_NOT_TEXT:
        may_error_set(MAY_ERROR_SYNTAX, "byte 0x%02x is not UTF-8 text; save the file as UTF-8",
                      (uint8_t)*word.text);
        break;
    case MAY_TOKEN_OPEN_TEXT:
        may_error_set(MAY_ERROR_SYNTAX, "a text ends with a straight \" on its line, and its "
                                        "escapes are \\\\, \\\" and \\n");
        break;
    case MAY_TOKEN_OPEN_COMMENT:
        may_error_set(MAY_ERROR_SYNTAX, "this comment has no end");
        break;
    case MAY_TOKEN_LONE_MINUS:
        may_error_set(MAY_ERROR_SYNTAX, "this line may or may not go on with the one before; "
                                        "indent it if it does, and else end that one with ;");
        break;
    case MAY_TOKEN_STRANGE:
        fail_on_character(parser, word);
        break;
    default:
        fail_on_token(parser, word, expected);
    }
    return may_parser_blame(parser, place);
}
