/* From text to tokens. It also takes the spaces and signs that come with pasted formulas. */
#include "text/lexer.h"

#include <string.h>

#include "expr/form/keywords.h"

static bool is_digit_at(const char *text, size_t length, size_t at)
{
    return at < length && text[at] >= '0' && text[at] <= '9';
}

size_t may_text_skip_break(const char *text, size_t length, size_t at)
{
    if (at >= length || text[at] != '\\') {
        return 0;
    }
    size_t end = at + 1;
    while (end < length && (text[end] == ' ' || text[end] == '\t')) {
        end++;
    }
    const size_t line_end = end;
    end += end < length && text[end] == '\r';
    end += end < length && text[end] == '\n';
    if (end == line_end) {
        return 0;
    }
    while (end < length && (text[end] == ' ' || text[end] == '\t')) {
        end++;
    }
    return end;
}

size_t may_text_skip_digits(const char *text, size_t length, size_t at)
{
    for (;; at++) {
        if (!is_digit_at(text, length, at)) {
            const size_t next = may_text_skip_break(text, length, at);
            if (next == 0 || !is_digit_at(text, length, next)) {
                return at;
            }
            at = next;
        }
    }
}

static may_token_t number_at(const char *text, size_t length, size_t start)
{
    const size_t whole = may_text_skip_digits(text, length, start);
    size_t end = whole;
    if (end < length && text[end] == '.' && !(end + 1 < length && text[end + 1] == '.')) {
        end = may_text_skip_digits(text, length, end + 1);
    }
    if (end + 1 < length && (text[end] == 'e' || text[end] == 'E')) {
        const size_t digits = end + 1 + (text[end + 1] == '+' || text[end + 1] == '-');
        end = is_digit_at(text, length, digits) ? may_text_skip_digits(text, length, digits) : end;
    }
    if (end != whole && is_digit_at(text, length, end + 1) && text[end] == 'p') {
        end = may_text_skip_digits(text, length, end + 1);
    }
    return (may_token_t){end == whole ? MAY_TOKEN_INTEGER : MAY_TOKEN_FLOAT, start, end};
}

static may_token_t text_at(const char *text, size_t length, size_t start)
{
    for (size_t at = start + 1, size = 0; at < length; at += size) {
        uint32_t code = 0;
        size = may_decode_utf8(&code, text + at, length - at);
        if (size == 0 || code == 0) {
            return (may_token_t){MAY_TOKEN_NOT_TEXT, at, at + 1};
        }
        if (code == '"') {
            return (may_token_t){MAY_TOKEN_TEXT, start, at + 1};
        }
        const int next = at + 1 < length ? (uint8_t)text[at + 1] : ' ';
        if (code == '\n' || code == '\r' ||
            (code == '\\' && next != '\\' && next != '"' && next != 'n')) {
            break;
        }
        size += code == '\\';
    }
    return (may_token_t){MAY_TOKEN_OPEN_TEXT, start, start + 1};
}

/* What a character that starts no name or number stands for; ' ' for a space. */
static int32_t kind_of(uint32_t code)
{
    switch (code) {
    case '\n':
    case '\r':
        return MAY_TOKEN_NEWLINE;
    case '\t':
    case '\f':
    case ' ':
    case 0xa0:   /* no-break space */
    case 0x202f: /* narrow no-break space */
    case 0x3000: /* ideographic space */
    case 0xfeff: /* byte-order mark */
        return ' ';
    case 0x2212: /* minus sign */
        return '-';
    case 0xb7:   /* middle dot */
    case 0xd7:   /* multiplication sign */
    case 0x2217: /* asterisk operator */
    case 0x2219: /* bullet operator */
    case 0x22c5: /* dot operator */
        return '*';
    case 0xf7:   /* division sign */
    case 0x2215: /* division slash */
        return '/';
    case '<':
        return MAY_TOKEN_LESS;
    case '>':
        return MAY_TOKEN_GREATER;
    case 0x2260:
        return MAY_TOKEN_UNEQUAL;
    case 0x2264:
        return MAY_TOKEN_AT_MOST;
    case 0x2265:
        return MAY_TOKEN_AT_LEAST;
    case 0:
        return MAY_TOKEN_NOT_TEXT;
    default:
        if (code >= 0x2000 && code <= 0x200b) {
            return ' ';
        }
        return code < 0x80 && strchr("+-*/^!%=,;()[]{}#", (int)code) != NULL ? (int32_t)code
                                                                             : MAY_TOKEN_STRANGE;
    }
}

/* The sign of two characters that starts here, or 0. So n!==3 compares a factorial, and 1...5 is
 * not the range from 1 to .5. */
static int32_t double_sign(int first, int second, int third)
{
    if (second != '=') {
        return first != second ? 0
               : first == '*'  ? '^'
               : first != '.'  ? 0
               : third == '.'  ? MAY_TOKEN_STRANGE
                               : MAY_TOKEN_RANGE;
    }
    switch (first) {
    case ':':
        return MAY_TOKEN_DEFINE;
    case '=':
        return MAY_TOKEN_EQUAL;
    case '!':
        return third != '=' ? MAY_TOKEN_UNEQUAL : 0;
    case '<':
        return MAY_TOKEN_AT_MOST;
    case '>':
        return MAY_TOKEN_AT_LEAST;
    default:
        return 0;
    }
}

static int32_t kind_of_name(const char *name, size_t length)
{
    return !may_is_keyword(name, length) ? MAY_TOKEN_NAME
           : name[0] == 'a'              ? MAY_TOKEN_AND
           : name[0] == 'o'              ? MAY_TOKEN_OR
                                         : MAY_TOKEN_NOT;
}

may_token_t may_text_next_token(const char *text, size_t length, size_t offset)
{
    while (offset < length) {
        const char first = text[offset];
        const int second = offset + 1 < length ? (uint8_t)text[offset + 1] : ' ';
        if (first == ' ') {
            offset++;
            continue;
        }
        /* The signs of a polynomial are half its tokens. */
        if (first == '+' || first == '-' || first == '^' || (first == '*' && second != '*')) {
            return (may_token_t){first, offset, offset + 1};
        }
        if (is_digit_at(text, length, offset + (first == '.'))) {
            return number_at(text, length, offset);
        }
        if (first == '\\' && may_text_skip_break(text, length, offset) != 0) {
            offset = may_text_skip_break(text, length, offset);
            continue;
        }
        if (first == '"') {
            return text_at(text, length, offset);
        }
        const int32_t sign =
            double_sign(first, second, offset + 2 < length ? text[offset + 2] : ' ');
        if (sign != 0) {
            return (may_token_t){sign, offset, offset + 2};
        }
        const size_t name =
            (first == '`' ? may_quoted_length : may_name_length)(text + offset, length - offset);
        if (name > 0) {
            return (may_token_t){kind_of_name(text + offset, name), offset, offset + name};
        }
        uint32_t code = 0;
        const size_t size = may_decode_utf8(&code, text + offset, length - offset);
        const int32_t kind = size > 0 ? kind_of(code) : MAY_TOKEN_NOT_TEXT;
        if (kind != ' ' && kind != '#') {
            return (may_token_t){kind, offset, offset + MAY_MAX(size, 1)};
        }
        offset += size;
        while (kind == '#' && offset < length && text[offset] != '\n' && text[offset] != '\r') {
            offset++;
        }
    }
    return (may_token_t){MAY_TOKEN_END, length, length};
}

bool may_text_ends_value(int32_t kind)
{
    return (kind >= MAY_TOKEN_NAME && kind <= MAY_TOKEN_TEXT) || kind == ')' || kind == ']' ||
           kind == '}' || kind == '!' || kind == '%';
}

may_place_t may_text_place_of(const char *text, size_t offset)
{
    may_place_t place = {1, 1, offset};
    const size_t first = offset >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    for (size_t i = first; i < offset; i++) {
        if (text[i] == '\r' || text[i] == '\n') {
            place.line += text[i] == '\r' || i == 0 || text[i - 1] != '\r';
            place.column = 1;
        } else {
            place.column += ((uint8_t)text[i] & 0xc0) != 0x80;
        }
    }
    return place;
}

void may_text_place_error(const char *text, size_t offset)
{
    if (may_current != NULL) {
        may_current->error.place = may_text_place_of(text, offset);
    }
}
