/* Where a system's tokens differ from libmay's: comments, signs, quotes, and the shapes of names
 * and numbers. A backslash at the end of a line may stand anywhere within a name or a number. */
#include "exchange/system.h"

typedef struct {
    const may_system_t *system;
    const char *text;
    size_t length;
} source_t;

static inline char byte_at(const source_t *source, size_t at)
{
    return (char)(at < source->length ? source->text[at] : '\0');
}

static inline bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

static inline bool is_letter(char byte)
{
    return (byte | ' ') >= 'a' && (byte | ' ') <= 'z';
}

static inline bool is_one_of(char byte, const char *bytes)
{
    while (*bytes != '\0' && *bytes != byte) {
        bytes++;
    }
    return *bytes != '\0';
}

/* The word may be NULL. */
static inline bool starts_with(const source_t *source, size_t at, const char *word)
{
    return word != NULL && byte_at(source, at) == word[0] && strlen(word) <= source->length - at &&
           memcmp(source->text + at, word, strlen(word)) == 0;
}

static inline size_t past_break(const source_t *source, size_t at)
{
    return byte_at(source, at) == '\\'
               ? MAY_MAX(at, may_text_skip_break(source->text, source->length, at))
               : at;
}

char *may_exchange_unbroken(const char *text, size_t length)
{
    const source_t source = {NULL, text, length};
    char *bytes = may_allocate_zeroed(length + 1, 1);
    for (size_t at = 0, count = 0; bytes != NULL && (at = past_break(&source, at)) < length; at++) {
        bytes[count++] = text[at];
    }
    return bytes;
}

size_t may_exchange_skip_comment(const may_dialect_t *dialect, const char *text, size_t length,
                                 size_t offset, uint32_t *depth)
{
    const source_t source = {may_system_of(dialect), text, length};
    const may_marks_t marks = source.system->comment;
    do {
        if (starts_with(&source, offset, marks.open)) {
            ++*depth;
            offset += strlen(marks.open);
        } else if (starts_with(&source, offset, marks.close)) {
            --*depth;
            offset += strlen(marks.close);
        } else {
            offset++;
        }
    } while (*depth > 0 && offset < length);
    return MAY_MIN(offset, length);
}

/* ---- Numbers ---- */

/* Past digits with at most one point. Two points are a range. */
static size_t skip_decimal(const source_t *source, size_t at)
{
    at = may_text_skip_digits(source->text, source->length, at);
    const size_t point = past_break(source, at);
    if (byte_at(source, point) != '.' || byte_at(source, past_break(source, point + 1)) == '.') {
        return at;
    }
    return may_text_skip_digits(source->text, source->length, point + 1);
}

static size_t skip_precision(const source_t *source, size_t at)
{
    const size_t mark = past_break(source, at);
    if (byte_at(source, mark) != '`') {
        return at;
    }
    at = mark + 1;
    if (byte_at(source, past_break(source, at)) == '`') {
        at = past_break(source, at) + 1;
        at += byte_at(source, at) == '-';
    }
    return skip_decimal(source, at);
}

static size_t skip_exponent(const source_t *source, size_t at)
{
    size_t next = past_break(source, at);
    if (source->system->floats == MAY_FLOATS_MARKED) {
        if (byte_at(source, next) != '*') {
            return at;
        }
        next = past_break(source, next + 1);
    }
    if (!is_one_of(byte_at(source, next), source->system->exponents)) {
        return at;
    }
    next = past_break(source, next + 1);
    next = is_one_of(byte_at(source, next), "+-") ? past_break(source, next + 1) : next;
    return is_digit(byte_at(source, next))
               ? may_text_skip_digits(source->text, source->length, next)
               : at;
}

static may_token_t number_at(const source_t *source, size_t start)
{
    const size_t whole = may_text_skip_digits(source->text, source->length, start);
    const char next = byte_at(source, whole);
    if (next == ' ' || (next == '*' && is_letter(byte_at(source, whole + 1)))) {
        return (may_token_t){MAY_TOKEN_INTEGER, start, whole};
    }
    size_t end = skip_decimal(source, whole);
    end = source->system->floats == MAY_FLOATS_MARKED ? skip_precision(source, end) : end;
    end = skip_exponent(source, end);
    return (may_token_t){end == whole ? MAY_TOKEN_INTEGER : MAY_TOKEN_FLOAT, start, end};
}

/* ---- Names ---- */

/* Past the letters or digits here, of which there may be none. */
static size_t skip_letters(const source_t *source, size_t at)
{
    const char byte = byte_at(source, at);
    if (is_letter(byte) || is_digit(byte) || is_one_of(byte, source->system->letters)) {
        return at + 1;
    }
    if (byte == '\\' && source->system->spells_letters && byte_at(source, at + 1) == '[') {
        size_t end = past_break(source, at + 2);
        while (is_letter(byte_at(source, end))) {
            end = past_break(source, end + 1);
        }
        return byte_at(source, end) == ']' ? end + 1 : at;
    }
    return byte == '_' || (uint8_t)byte >= 0x80
               ? at + may_name_length(source->text + at, source->length - at)
               : at;
}

static size_t skip_name(const source_t *source, size_t at)
{
    for (;;) {
        const size_t next = past_break(source, at);
        const size_t end = skip_letters(source, next);
        if (end == next) {
            return at;
        }
        at = end;
    }
}

/* From an opening mark to the closing one on its line. In a text, \\ and \" are the only escapes on
 * which systems agree. */
static may_token_t quoted_at(const source_t *source, size_t start, char closing, int32_t kind)
{
    for (size_t at = start + 1, size = 0; at < source->length; at += size) {
        const char byte = source->text[at];
        uint32_t code = 0;
        size = may_decode_utf8(&code, source->text + at, source->length - at);
        if (byte == closing) {
            return (may_token_t){kind, start, at + 1};
        }
        if (size == 0 || code < ' ' ||
            (byte == '\\' && !is_one_of(byte_at(source, at + 1), "\\\""))) {
            break;
        }
        size += byte == '\\';
    }
    return (may_token_t){MAY_TOKEN_STRANGE, start, start + 1};
}

/* ---- Any token ---- */

/* One that spells a word must not start a longer name. */
static const may_spelling_t *sign_at(const source_t *source, size_t at, size_t name_end)
{
    for (const may_spelling_t *sign = source->system->signs; sign->text != NULL; sign++) {
        if (starts_with(source, at, sign->text) && at + strlen(sign->text) >= name_end) {
            return sign;
        }
    }
    return NULL;
}

static bool at_line_comment(const source_t *source, size_t at)
{
    return starts_with(source, at, source->system->line_comment) &&
           (!source->system->margin_comment || at == 0 || source->text[at - 1] == '\n');
}

/* Its kind is ' ' for a space or a comment. */
static may_token_t rarer_token(const source_t *source, size_t at, int32_t before)
{
    const may_system_t *system = source->system;
    const char byte = source->text[at];
    size_t end = past_break(source, at);
    if (at_line_comment(source, at)) {
        while (end < source->length && !is_one_of(source->text[end], "\r\n")) {
            end++;
        }
    } else if (starts_with(source, at, system->comment.open)) {
        uint32_t depth = 0;
        end = may_exchange_skip_comment(&system->dialect, source->text, source->length, at, &depth);
        return (may_token_t){depth > 0 ? MAY_TOKEN_OPEN_COMMENT : ' ', at, end};
    }
    if (end > at) {
        return (may_token_t){' ', at, end};
    }
    if (is_one_of(byte, system->quotes)) {
        return quoted_at(source, at, byte, MAY_TOKEN_TEXT);
    }
    if (system->escape.open[1] == '\0' && byte == system->escape.open[0] &&
        system->escape.close[0] != '\0') {
        return quoted_at(source, at, system->escape.close[0], MAY_TOKEN_NAME);
    }
    end = skip_name(source, at);
    const may_spelling_t *sign = sign_at(source, at, end);
    if (sign != NULL) {
        const bool suffix =
            byte == '!' && sign->kind == MAY_TOKEN_NOT && may_text_ends_value(before);
        return (may_token_t){suffix ? '!' : sign->kind, at, at + strlen(sign->text)};
    }
    if (end > at) {
        return (may_token_t){MAY_TOKEN_NAME, at, end};
    }
    uint32_t code = 0;
    end = at + MAY_MAX(may_decode_utf8(&code, source->text + at, source->length - at), 1);
    const int32_t kind = byte == '#' || byte == '"'
                             ? MAY_TOKEN_STRANGE
                             : may_text_next_token(source->text, end, at).kind;
    const bool space =
        kind == MAY_TOKEN_END || (kind == MAY_TOKEN_NEWLINE && system->dialect.terminated);
    return (may_token_t){space ? ' ' : kind, at, end};
}

/* The tokens of a polynomial come first. No sign is a word that starts otherwise than these. */
may_token_t may_exchange_token(const may_dialect_t *dialect, const char *text, size_t length,
                               size_t offset, int32_t before)
{
    const source_t source = {may_system_of(dialect), text, length};
    while (offset < length) {
        const char first = text[offset];
        if (first == ' ') {
            offset++;
            continue;
        }
        const char second = byte_at(&source, offset + 1);
        const bool plain = second == ' ' || is_letter(second) || is_digit(second);
        if (plain && (first == '+' || first == '-' || first == '^' ||
                      (first == '*' && offset > 0 && text[offset - 1] != '\n'))) {
            return (may_token_t){first, offset, offset + 1};
        }
        if (is_digit(first) || (first == '.' && is_digit(second))) {
            return number_at(&source, offset);
        }
        if (is_letter(first) && !(is_letter(second) && is_one_of(first, "ano"))) {
            return (may_token_t){MAY_TOKEN_NAME, offset, skip_name(&source, offset + 1)};
        }
        if (first == '*' && second == '*' && dialect->power[1] == '*') {
            return (may_token_t){'^', offset, offset + 2};
        }
        const may_token_t token = rarer_token(&source, offset, before);
        if (token.kind != ' ') {
            return token;
        }
        offset = token.end;
    }
    return (may_token_t){MAY_TOKEN_END, length, length};
}
