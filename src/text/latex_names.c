/* Names and texts in LaTeX. */
#include "text/latex.h"

enum {
    SUBSCRIPT_ZERO = 0x2080,
    MIDDLE_DOT = 0xb7,
    ACCENT_BYTES = 2
};

/* A letter, and its command, which without the backslash is a name for it. */
static const struct {
    char letter[4];
    char command[12];
} letters[] = {
    {"α", "\\alpha"},      {"β", "\\beta"},      {"γ", "\\gamma"},     {"δ", "\\delta"},
    {"ε", "\\varepsilon"}, {"ζ", "\\zeta"},      {"η", "\\eta"},       {"θ", "\\theta"},
    {"ι", "\\iota"},       {"κ", "\\kappa"},     {"λ", "\\lambda"},    {"μ", "\\mu"},
    {"ν", "\\nu"},         {"ξ", "\\xi"},        {"ο", "o"},           {"π", "\\pi"},
    {"ρ", "\\rho"},        {"ς", "\\varsigma"},  {"σ", "\\sigma"},     {"τ", "\\tau"},
    {"υ", "\\upsilon"},    {"φ", "\\varphi"},    {"χ", "\\chi"},       {"ψ", "\\psi"},
    {"ω", "\\omega"},      {"ϵ", "\\epsilon"},   {"ϑ", "\\vartheta"},  {"ϕ", "\\phi"},
    {"ϖ", "\\varpi"},      {"ϱ", "\\varrho"},    {"µ", "\\mu"},        {"Α", "\\mathrm{A}"},
    {"Β", "\\mathrm{B}"},  {"Γ", "\\Gamma"},     {"Δ", "\\Delta"},     {"Ε", "\\mathrm{E}"},
    {"Ζ", "\\mathrm{Z}"},  {"Η", "\\mathrm{H}"}, {"Θ", "\\Theta"},     {"Ι", "\\mathrm{I}"},
    {"Κ", "\\mathrm{K}"},  {"Λ", "\\Lambda"},    {"Μ", "\\mathrm{M}"}, {"Ν", "\\mathrm{N}"},
    {"Ξ", "\\Xi"},         {"Ο", "\\mathrm{O}"}, {"Π", "\\Pi"},        {"Ρ", "\\mathrm{P}"},
    {"Σ", "\\Sigma"},      {"Τ", "\\mathrm{T}"}, {"Υ", "\\Upsilon"},   {"Φ", "\\Phi"},
    {"Χ", "\\mathrm{X}"},  {"Ψ", "\\Psi"},       {"Ω", "\\Omega"},     {"ℏ", "\\hbar"},
    {"ħ", "\\hbar"},       {"ℓ", "\\ell"}};

static bool spells(const char *word, const char *text, size_t length)
{
    return strlen(word) == length && memcmp(word, text, length) == 0;
}

/* The command of a letter, or of a letter's name; or NULL. */
static const char *command_of(const char *text, size_t length)
{
    for (size_t i = 0; length > 1 && i < MAY_COUNT(letters); i++) {
        if (spells(letters[i].letter, text, length) ||
            spells(letters[i].command + 1, text, length)) {
            return letters[i].command;
        }
    }
    return NULL;
}

/* The bytes of the first character, which are 1 even if they are not UTF-8. */
static size_t next_character(uint32_t *code, const char *text, size_t length)
{
    const size_t size = may_decode_utf8(code, text, length);
    *code = size > 0 ? *code : 0;
    return MAY_MAX(size, 1);
}

/* The value of a digit or a lowered digit; or else -1. */
static int digit_of(uint32_t code)
{
    return code >= '0' && code <= '9'                             ? (int)(code - '0')
           : code >= SUBSCRIPT_ZERO && code < SUBSCRIPT_ZERO + 10 ? (int)(code - SUBSCRIPT_ZERO)
                                                                  : -1;
}

typedef struct {
    uint32_t first;
    uint32_t last;
} range_t;

/* KaTeX takes these in text only by their numbers: accents, private characters, and the signs and
 * script letters that are its commands. */
static const range_t numbered[] = {{0x300, 0x36f},   {0x203c, 0x203c}, {0x210b, 0x2112},
                                   {0x211b, 0x211b}, {0x2128, 0x2128}, {0x212c, 0x212d},
                                   {0x2130, 0x2133}, {0x2209, 0x231f}, {0x27c2, 0x27e7},
                                   {0x2983, 0x2a74}, {0xe000, 0xf8ff}};

/* And these in no way: surrogates, and the mathematical alphabets that it has no font for. */
static const range_t unwritable[] = {{0xd800, 0xdfff},   {0x1d4b6, 0x1d503}, {0x1d56c, 0x1d59f},
                                     {0x1d63c, 0x1d66f}, {0x1d6a4, 0x1d7cd}, {0x1d7d8, 0x1d7e1}};

static bool is_among(uint32_t code, const range_t *ranges, size_t count)
{
    for (size_t i = 0; i < count && code >= ranges[i].first; i++) {
        if (code <= ranges[i].last) {
            return true;
        }
    }
    return false;
}

static void put_text_character(may_output_t *output, uint32_t code, const char *bytes, size_t size)
{
    static const char named[] = "\\^~<>|`";
    static const char *const commands[] = {"\\textbackslash{}",
                                           "\\textasciicircum{}",
                                           "\\textasciitilde{}",
                                           "\\textless{}",
                                           "\\textgreater{}",
                                           "\\textbar{}",
                                           "\\`{}"};
    if (code < ' ' || (code >= 0x7f && code < 0xa0) || code == 0x2028 || code == 0x2029) {
        may_put(output, " ");
    } else if (code < 0x80 && strchr(named, (int)code) != NULL) {
        may_put(output, commands[strchr(named, (int)code) - named]);
    } else if (is_among(code, unwritable, MAY_COUNT(unwritable))) {
        char number[16];
        snprintf(number, sizeof number, "[U+%X]", (unsigned)code);
        may_put(output, number);
    } else if (is_among(code, numbered, MAY_COUNT(numbered))) {
        may_put(output, "\\char");
        may_put_word(output, code);
        may_put(output, "{}");
    } else {
        may_put(output, code < 0x80 && strchr("{}$&#%_", (int)code) != NULL ? "\\" : "");
        may_put_bytes(output, bytes, size);
    }
}

/* A Greek letter or a middle dot stands between two pieces of text, in mathematics mode. */
void may_put_latex_text(may_output_t *output, const char *text)
{
    may_put(output, "\\text{");
    const size_t length = strlen(text);
    for (size_t at = 0, size = 0; at < length && !output->failed; at += size) {
        uint32_t code = 0;
        size = next_character(&code, text + at, length - at);
        const char *command = code == MIDDLE_DOT ? "{\\cdot}" : command_of(text + at, size);
        if (command != NULL) {
            may_put(output, "}");
            may_put(output, command);
            may_put(output, "\\text{");
            continue;
        }
        /* TeX would join these with the next. */
        const bool joins = text[at] == text[at + 1] && strchr(" -',", text[at]) != NULL;
        put_text_character(output, code, text + at, size);
        may_put(output, joins ? "{}" : "");
    }
    may_put(output, "}");
}

/* The command for the combining accent that ends the text after a letter, or NULL. */
static const char *accent_of(const char *text, size_t length)
{
    static const char *const accents[][2] = {{"\u0302", "\\hat{"},
                                             {"\u0303", "\\tilde{"},
                                             {"\u0304", "\\bar{"},
                                             {"\u0307", "\\dot{"},
                                             {"\u0308", "\\ddot{"}};
    uint32_t code = 0;
    if (length <= ACCENT_BYTES || next_character(&code, text, length) != length - ACCENT_BYTES) {
        return NULL;
    }
    for (size_t i = 0; i < MAY_COUNT(accents); i++) {
        if (spells(accents[i][0], text + length - ACCENT_BYTES, ACCENT_BYTES)) {
            return accents[i][1];
        }
    }
    return NULL;
}

static bool is_word(const char *text, size_t length)
{
    size_t count = 0;
    bool digits = true;
    for (size_t at = 0; at < length; count++) {
        uint32_t code = 0;
        at += next_character(&code, text + at, length - at);
        digits = digits && digit_of(code) >= 0;
    }
    return count > 1 && !digits && command_of(text, length) == NULL &&
           accent_of(text, length) == NULL;
}

static void put_part(may_output_t *output, const char *text, size_t length, const char *font)
{
    const char *whole = command_of(text, length);
    if (whole != NULL) {
        may_put(output, whole);
        return;
    }
    const char *accent = accent_of(text, length);
    if (accent != NULL) {
        may_put(output, accent);
        put_part(output, text, length - ACCENT_BYTES, font);
        may_put(output, "}");
        return;
    }
    const bool word = is_word(text, length);
    may_put(output, word ? font : "");
    for (size_t at = 0, size = 0; at < length && !output->failed; at += size) {
        uint32_t code = 0;
        size = next_character(&code, text + at, length - at);
        const char *command = command_of(text + at, size);
        if (command != NULL) {
            may_put(output, command);
            may_put(output, at + size < length ? " " : "");
        } else if (digit_of(code) >= 0) {
            may_put_word(output, (uint64_t)digit_of(code));
        } else {
            const bool plain = code == '_' || ((code | 0x20) >= 'a' && (code | 0x20) <= 'z');
            may_put(output, plain ? "" : "\\textit{");
            put_text_character(output, code, text + at, size);
            may_put(output, plain ? "" : "}");
        }
    }
    may_put(output, word ? "}" : "");
}

/* The subscript follows the first _ that has a letter on both sides, or is the last digits. */
static size_t stem_length(const char *name)
{
    const size_t length = strlen(name);
    const size_t lead = strspn(name, "_");
    const char *bar = strchr(name + lead, '_');
    if (bar != NULL) {
        return name[length - 1] != '_' && strstr(bar, "__") == NULL ? (size_t)(bar - name) : length;
    }
    size_t stem = length;
    for (size_t at = 0; at < length;) {
        uint32_t code = 0;
        at += next_character(&code, name + at, length - at);
        stem = digit_of(code) < 0 ? at : stem;
    }
    return stem;
}

bool may_text_is_latex_word(const char *name)
{
    return name[0] == '`' || is_word(name, stem_length(name));
}

void may_put_latex_name(may_output_t *output, const char *name, bool function)
{
    if (name[0] == '`') {
        const may_t symbol = may_symbol(name, strlen(name));
        output->failed |= symbol == NULL;
        may_put_latex_text(output, symbol != NULL ? may_symbol_bare_name(symbol) : "");
        return;
    }
    const size_t stem = stem_length(name);
    put_part(output, name, stem, function ? "\\operatorname{" : "\\mathit{");
    for (const char *rest = name + stem; *rest != '\0';) {
        may_put(output, rest == name + stem ? "_{" : ",");
        rest += *rest == '_';
        const size_t length = strcspn(rest, "_");
        put_part(output, rest, length, "\\mathrm{");
        rest += length;
        may_put(output, *rest == '\0' ? "}" : "");
    }
}
