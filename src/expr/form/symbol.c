/* Symbols, their names, and the named constants. */
#include <string.h>

#include "expr/condition/condition.h"
#include "expr/form/keywords.h"
#include "expr/number/number.h"

/* Characters beyond ASCII are letters, but for these blocks of spaces, punctuation and operators.
 * Taking a pasted minus sign or superscript for part of a name would misread a formula. */
static const struct {
    uint32_t first;
    uint32_t last;
} not_letters[] = {{0x80, 0xb4},     {0xb6, 0xbf},     {0xd7, 0xd7},     {0xf7, 0xf7},
                   {0x37e, 0x37e},   {0x1680, 0x1680}, {0x2000, 0x207f}, {0x208a, 0x208e},
                   {0x20a0, 0x20cf}, {0x2150, 0x2bff}, {0x2e00, 0x2e7f}, {0x3000, 0x303f},
                   {0xd800, 0xdfff}, {0xfe10, 0xfe6f}, {0xfeff, 0xff20}, {0xff3b, 0xff40},
                   {0xff5b, 0xff65}, {0xffe0, 0xffff}};

size_t may_decode_utf8(uint32_t *code, const char *text, size_t length)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint8_t lead = (uint8_t)text[0];
    const size_t size = lead < 0x80 ? 1 : lead < 0xc0 ? 0 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    if (size == 0 || size > length || lead >= 0xf8) {
        return 0;
    }
    *code = size == 1 ? lead : lead & (0x7fU >> size);
    for (size_t i = 1; i < size; i++) {
        if (((uint8_t)text[i] & 0xc0) != 0x80) {
            return 0;
        }
        *code = *code << 6 | ((uint8_t)text[i] & 0x3fU);
    }
    return *code >= least[size] && *code <= 0x10ffff ? size : 0;
}

static bool is_digit(uint32_t code)
{
    return code >= '0' && code <= '9';
}

static bool is_letter(uint32_t code)
{
    if (code < 0x80) {
        return code == '_' || ((code | 0x20) >= 'a' && (code | 0x20) <= 'z');
    }
    for (size_t i = 0; i < MAY_COUNT(not_letters); i++) {
        if (code >= not_letters[i].first && code <= not_letters[i].last) {
            return false;
        }
    }
    return true;
}

size_t may_name_length(const char *text, size_t length)
{
    size_t used = 0;
    while (used < length) {
        uint32_t code = (uint8_t)text[used];
        const size_t size = code < 0x80 ? 1 : may_decode_utf8(&code, text + used, length - used);
        if (size == 0 || !(is_letter(code) || (used > 0 && is_digit(code)))) {
            break;
        }
        used += size;
    }
    return used;
}

size_t may_quoted_length(const char *text, size_t length)
{
    if (length == 0 || text[0] != '`') {
        return 0;
    }
    for (size_t used = 1, size = 0; used < length; used += size) {
        uint32_t code = 0;
        size = may_decode_utf8(&code, text + used, length - used);
        if (size == 0 || code < ' ' || (code >= 0x7f && code < 0xa0)) {
            return 0;
        }
        if (code == '`' && (used + 1 == length || text[used + 1] != '`')) {
            return used > 1 ? used + 1 : 0;
        }
        size += code == '`';
    }
    return 0;
}

size_t may_public_length(const char *name)
{
    const size_t quoted = name[0] == '`' ? may_quoted_length(name, strlen(name)) : 0;
    return quoted + strcspn(name + quoted, "'");
}

may_t may_constant(uint32_t tag)
{
    const uint32_t flags = tag == MAY_TAG_INF ? MAY_FLAG_INFINITE : MAY_FLAG_REAL;
    return may_intern(&(may_sketch_t){.kind = MAY_NODE_CONSTANT, .tag = tag, .flags = flags});
}

may_t may_pi(void)
{
    return may_constant(MAY_TAG_PI);
}

may_t may_inf(void)
{
    return may_constant(MAY_TAG_INF);
}

may_t may_euler_gamma(void)
{
    return may_constant(MAY_TAG_EULER);
}

may_t may_i(void)
{
    return may_complex(MAY_ZERO, MAY_ONE);
}

static may_t yes(void)
{
    return may_boolean(true);
}

static may_t no(void)
{
    return may_boolean(false);
}

bool may_is_unknown(may_t x)
{
    return may_symbol_p(x) && strcmp(may_symbol_name(x), "unknown") == 0;
}

may_t may_named_constant(const char *name, size_t length)
{
    static const struct {
        const char *name;
        may_t (*value)(void);
    } constants[] = {{"pi", may_pi}, {"Pi", may_pi},   {"PI", may_pi}, {"π", may_pi},
                     {"I", may_i},   {"inf", may_inf}, {"true", yes},  {"false", no}};
    for (size_t i = 0; i < MAY_COUNT(constants); i++) {
        if (constants[i].name[0] == name[0] && strlen(constants[i].name) == length &&
            memcmp(constants[i].name, name, length) == 0) {
            return constants[i].value();
        }
    }
    return MAY_STAYS;
}

static void put_key_byte(uint64_t *key, size_t *size, size_t byte)
{
    key[*size / 8] |= (uint64_t)byte << (56 - *size % 8 * 8);
    ++*size;
}

/* The key sorts names bytewise, but a run of digits by its length first, so that x9 < x10. A run
 * starts with a byte of its length, 1 to 64, which is below every letter. */
static size_t write_key(uint64_t *key, const char *name, size_t length)
{
    size_t size = 0;
    for (size_t i = 0; i < length; i++) {
        if (is_digit((uint8_t)name[i]) && (i == 0 || !is_digit((uint8_t)name[i - 1]))) {
            size_t run = 1;
            while (run < 64 && i + run < length && is_digit((uint8_t)name[i + run])) {
                run++;
            }
            put_key_byte(key, &size, run);
        }
        put_key_byte(key, &size, (uint8_t)name[i]);
    }
    return size / 8 + 1;
}

static bool is_plain(const char *name, size_t length)
{
    return may_name_length(name, length) == length && !may_is_keyword(name, length) &&
           may_named_constant(name, length) == MAY_STAYS;
}

static void unquote(char *bare, const char *name, size_t length)
{
    for (size_t i = 1; i + 1 < length; i += name[i] == '`' ? 2 : 1) {
        *bare++ = name[i];
    }
}

/* After a quoted name comes the bare one. Quotes that are not needed are dropped. */
static may_t symbol_spelt(const char *name, size_t length)
{
    const bool quoted = length > 0 && may_quoted_length(name, length) == length;
    if (quoted && is_plain(name + 1, length - 2)) {
        return symbol_spelt(name + 1, length - 2);
    }
    uint64_t local[16] = {0};
    const size_t name_words = (quoted ? 2 * length : length) / 8 + 1;
    const size_t most = 1 + 3 * name_words;
    uint64_t *words = most <= MAY_COUNT(local) ? local : may_allocate_zeroed(most, sizeof *words);
    if (words == NULL) {
        return NULL;
    }
    words[0] = write_key(words + 1, name, length);
    char *spelt = memcpy(words + 1 + words[0], name, length);
    if (quoted) {
        unquote(spelt + length + 1, name, length);
    }
    const may_t symbol = may_intern(&(may_sketch_t){
        .kind = MAY_NODE_SYMBOL, .words = 1 + words[0] + name_words, .data = words});
    if (words != local) {
        may_free(words);
    }
    return symbol;
}

/* The micro sign and the ohm sign are the Greek letters that they look like. */
may_t may_symbol(const char *name, size_t length)
{
    static const char *const twins[][2] = {{"\u00b5", "\u03bc"}, {"\u2126", "\u03a9"}};
    size_t plain = 0;
    while (plain < length && name[plain] != twins[0][0][0] && name[plain] != twins[1][0][0]) {
        plain++;
    }
    char *usual = plain < length ? may_allocate(length, 1) : NULL;
    if (usual == NULL) {
        return plain < length ? NULL : symbol_spelt(name, length);
    }
    size_t size = 0;
    for (size_t i = 0; i < length;) {
        const char *const *twin = twins[name[i] == twins[1][0][0]];
        const bool found =
            length - i >= strlen(twin[0]) && memcmp(name + i, twin[0], strlen(twin[0])) == 0;
        memcpy(usual + size, found ? twin[1] : name + i, found ? 2 : 1);
        size += found ? 2 : 1;
        i += found ? strlen(twin[0]) : 1;
    }
    const may_t symbol = symbol_spelt(usual, size);
    may_free(usual);
    return symbol;
}

const char *may_symbol_name(may_t symbol)
{
    return (const char *)(may_words(symbol) + 1 + may_words(symbol)[0]);
}

const char *may_symbol_bare_name(may_t symbol)
{
    const char *name = may_symbol_name(symbol);
    const size_t length = name[0] == '`' ? strlen(name) : 0;
    return length > 0 && may_quoted_length(name, length) == length ? name + length + 1 : name;
}

may_t may_named_symbol(const char *name)
{
    const size_t length = name != NULL ? strlen(name) : 0;
    if (length > 0 && is_plain(name, length)) {
        return may_symbol(name, length);
    }
    char *quoted = may_allocate(length + 1, 2);
    if (quoted == NULL) {
        return NULL;
    }
    size_t size = 0;
    quoted[size++] = '`';
    for (size_t i = 0; i < length; i++) {
        quoted[size++] = name[i];
        quoted[size] = '`';
        size += name[i] == '`';
    }
    quoted[size++] = '`';
    const may_t symbol =
        may_quoted_length(quoted, size) == size
            ? may_symbol(quoted, size)
            : may_error_set(MAY_ERROR_ARGUMENT,
                            "a name is UTF-8 that is not empty, and has no control character");
    may_free(quoted);
    return symbol;
}

may_t may_set_str(const char *name)
{
    const size_t length = name != NULL ? strlen(name) : 0;
    if (length > 0 && may_quoted_length(name, length) == length) {
        return may_symbol(name, length);
    }
    if (length == 0 || may_name_length(name, length) != length) {
        return may_error_set(MAY_ERROR_ARGUMENT,
                             "a name is a letter or _, then letters, digits and _");
    }
    const bool keyword = may_is_keyword(name, length);
    const may_t constant = may_named_constant(name, length);
    if (constant == NULL || (constant != MAY_STAYS && may_is_condition(constant))) {
        return constant;
    }
    if (keyword || constant != MAY_STAYS) {
        return may_error_set(MAY_ERROR_ARGUMENT, "%s is %s, and cannot be a name", name,
                             keyword ? "an operator" : "a constant");
    }
    return may_symbol(name, length);
}
