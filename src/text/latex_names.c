/* Names and texts in LaTeX. */
#include "text/latex.h"

enum {
    SUBSCRIPT_ZERO = 0x2080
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

static void put_text_character(may_output_t *output, uint32_t code, const char *bytes, size_t size)
{
    static const char named[] = "\\^~<>|`";
    static const char *const names[] = {"backslash", "asciicircum", "asciitilde", "less",
                                        "greater",   "bar",         "asciigrave"};
    const bool control = code < ' ' || (code >= 0x7f && code < 0xa0);
    const char *found = !control && code < 0x80 ? strchr(named, (int)code) : NULL;
    const char *command = command_of(bytes, size);
    if (found != NULL || command != NULL) {
        may_put(output, found != NULL ? "\\text" : "\\ensuremath{");
        may_put(output, found != NULL ? names[found - named] : command);
        may_put(output, found != NULL ? "{}" : "}");
    } else {
        may_put(output,
                !control && code < 0x80 && strchr("{}$&#%_", (int)code) != NULL ? "\\" : "");
        may_put_bytes(output, control ? " " : bytes, control ? 1 : size);
    }
}

void may_put_latex_text(may_output_t *output, const char *text)
{
    may_put(output, "\\text{");
    const size_t length = strlen(text);
    for (size_t at = 0, size = 0; at < length && !output->failed; at += size) {
        uint32_t code = 0;
        size = next_character(&code, text + at, length - at);
        /* TeX would join these with the next. */
        const bool joins = text[at] == text[at + 1] && strchr(" -',", text[at]) != NULL;
        put_text_character(output, code, text + at, size);
        may_put(output, joins ? "{}" : "");
    }
    may_put(output, "}");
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
    return count > 1 && !digits && command_of(text, length) == NULL;
}

static void put_part(may_output_t *output, const char *text, size_t length, const char *font)
{
    const char *whole = command_of(text, length);
    if (whole != NULL) {
        may_put(output, whole);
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
    return is_word(name, stem_length(name));
}

void may_put_latex_name(may_output_t *output, const char *name, bool function)
{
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
