/* The names of symbols and undefined functions, on their way in and out. One that would mean
 * something else on the other side is escaped, if the system has a way, or else refused. */
#include "exchange/system.h"
#include "expr/form/keywords.h"

enum {
    ALPHA = 0x3b1,
    CAPITAL_ALPHA = 0x391,
    WORDLIKE = 3 /* small letters */
};

/* In Unicode's order, and as Mathematica tells the two forms of a letter apart. */
static const char *const greek[] = {"Alpha",   "Beta",     "Gamma",      "Delta", "CurlyEpsilon",
                                    "Zeta",    "Eta",      "Theta",      "Iota",  "Kappa",
                                    "Lambda",  "Mu",       "Nu",         "Xi",    "Omicron",
                                    "Pi",      "Rho",      "FinalSigma", "Sigma", "Tau",
                                    "Upsilon", "CurlyPhi", "Chi",        "Psi",   "Omega"};

static const struct {
    const char *name;
    uint32_t code;
} other_letters[] = {{"Epsilon", 0x3f5},        {"Phi", 0x3d5},        {"CurlyTheta", 0x3d1},
                     {"CapitalEpsilon", 0x395}, {"CapitalPhi", 0x3a6}, {"CurlyKappa", 0x3f0},
                     {"CurlyRho", 0x3f1},       {"HBar", 0x210f},      {"ScriptL", 0x2113}};

typedef struct {
    const char *prefix;
    const char *name; /* NULL if the letter has none here */
} letter_t;

static letter_t letter_of(uint32_t code)
{
    for (size_t i = 0; i < MAY_COUNT(other_letters); i++) {
        if (other_letters[i].code == code) {
            return (letter_t){"", other_letters[i].name};
        }
    }
    if (code - ALPHA < MAY_COUNT(greek)) {
        return (letter_t){"", greek[code - ALPHA]};
    }
    const bool capital = code - CAPITAL_ALPHA < MAY_COUNT(greek) && code != 0x3a2; /* a gap */
    return (letter_t){"Capital", capital ? greek[code - CAPITAL_ALPHA] : NULL};
}

static bool spells(uint32_t code, const char *text, size_t length)
{
    const letter_t letter = letter_of(code);
    const size_t prefix = strlen(letter.prefix);
    return letter.name != NULL && length == prefix + strlen(letter.name) &&
           memcmp(text, letter.prefix, prefix) == 0 &&
           memcmp(text + prefix, letter.name, length - prefix) == 0;
}

/* The letter with this name, or 0. */
static uint32_t letter_named(const char *text, size_t length)
{
    for (uint32_t code = CAPITAL_ALPHA; code < ALPHA + MAY_COUNT(greek); code++) {
        if (spells(code, text, length)) {
            return code;
        }
    }
    for (size_t i = 0; i < MAY_COUNT(other_letters); i++) {
        if (spells(other_letters[i].code, text, length)) {
            return other_letters[i].code;
        }
    }
    return 0;
}

/* Such as BesselJ, but not Phi, Theta, Nc or HPL. */
static bool is_capitalised_word(const char *name)
{
    size_t small = 0;
    for (const char *at = name; *at != '\0'; at++) {
        small += *at >= 'a' && *at <= 'z';
    }
    return *name >= 'A' && *name <= 'Z' && small >= WORDLIKE &&
           letter_named(name, strlen(name)) == 0;
}

bool may_exchange_is_function(const may_system_t *system, const char *name)
{
    for (const may_row_t *row = system->rows; row->foreign != NULL; row++) {
        if (may_exchange_heads(row->foreign, name)) {
            return true;
        }
    }
    return may_exchange_among(system->alike, name) || may_exchange_among(system->functions, name) ||
           (system->owns_capitals && is_capitalised_word(name));
}

static bool is_special(const may_system_t *system, const char *name)
{
    return may_exchange_constant(system, name) != NULL ||
           may_exchange_among(system->keywords, name);
}

/* ---- Reading ---- */

static bool strip_escape(const may_system_t *system, char *name)
{
    const size_t length = strlen(name);
    const size_t open = strlen(system->escape.open);
    const size_t marks = open + strlen(system->escape.close);
    if (length <= marks || memcmp(name, system->escape.open, open) != 0) {
        return false;
    }
    memmove(name, name + open, length - marks);
    name[length - marks] = '\0';
    return true;
}

/* Each letter is shorter than its name. */
static void read_letters(char *name)
{
    char *out = name;
    for (const char *at = name; *at != '\0';) {
        const size_t size = at[0] == '\\' && at[1] == '[' ? strcspn(at + 2, "]") : 0;
        const uint32_t code = size > 0 && at[2 + size] == ']' ? letter_named(at + 2, size) : 0;
        if (code == 0) {
            *out++ = *at++;
            continue;
        }
        at += size + 3;
        if (code >= 0x800) {
            *out++ = (char)(0xe0 | code >> 12);
        }
        *out++ = (char)((code >= 0x800 ? 0x80 : 0xc0) | (code >> 6 & 0x3f));
        *out++ = (char)(0x80 | (code & 0x3f));
    }
    *out = '\0';
}

static void replace_bytes(char *name, char old, char new)
{
    for (; *name != '\0'; name++) {
        *name = (char)(*name == old ? new : *name);
    }
}

/* Changes the name to libmay's spelling if it can be that of a symbol, and says whether it can. */
static bool make_own(const may_system_t *system, char *name, bool escaped)
{
    const char underscore = system->underscore;
    const bool hidden = escaped && system->escape_hides;
    const bool strange = underscore != '_' && (strchr(name, '_') != NULL || *name == underscore);
    if (!hidden && (strange || is_special(system, name))) {
        return false;
    }
    const size_t length = strlen(name);
    replace_bytes(name, underscore, '_');
    if (may_name_length(name, length) != length) {
        replace_bytes(name, '_', (char)(underscore != 0 ? underscore : '_'));
        return false;
    }
    return !may_is_keyword(name, length) && may_named_constant(name, length) == MAY_STAYS;
}

bool may_exchange_name(const may_dialect_t *dialect, may_tree_t *tree, const char *text,
                       size_t length)
{
    const may_system_t *system = may_system_of(dialect);
    /* Most names are a small letter and some digits, which no system has taken. */
    size_t plain = *text >= 'a' && *text <= 'z';
    while (plain > 0 && plain < length && text[plain] >= '0' && text[plain] <= '9') {
        plain++;
    }
    if (plain == length) {
        return (tree->value = may_symbol(text, length)) != NULL;
    }
    char *name = may_exchange_unbroken(text, length);
    if (name == NULL) {
        return false;
    }
    tree->code = strip_escape(system, name);
    if (system->spells_letters) {
        read_letters(name);
    }
    tree->flags = make_own(system, name, tree->code != 0) ? 0 : MAY_TREE_ALIEN;
    tree->value = may_symbol(name, strlen(name));
    may_free(name);
    return tree->value != NULL;
}

/* ---- Writing ---- */

static bool needs_quotes(const may_system_t *system, const char *name)
{
    const bool quotes = system->escape.close[0] != '\0';
    for (const char *at = name; *at != '\0'; at++) {
        if (quotes && ((uint8_t)*at >= 0x80 || (*at == '_' && system->underscore == 0))) {
            return true;
        }
    }
    return *name == '_' && system->underscore != '_';
}

static void put_letters(may_output_t *output, const may_system_t *system, const char *name)
{
    for (size_t at = 0, length = strlen(name), size = 0; at < length; at += size) {
        uint32_t code = 0;
        size = MAY_MAX(may_decode_utf8(&code, name + at, length - at), 1);
        const letter_t letter =
            system->spells_letters && size > 1 ? letter_of(code) : (letter_t){"", NULL};
        if (letter.name != NULL) {
            may_put(output, "\\[");
            may_put(output, letter.prefix);
            may_put(output, letter.name);
            may_put(output, "]");
        } else {
            const bool replaced = code == '_' && system->underscore != 0;
            may_put_bytes(output, replaced ? &system->underscore : name + at, size);
        }
    }
}

void may_exchange_put_name(may_output_t *output, const char *name, bool called)
{
    const may_system_t *system = may_system_of(output->dialect);
    if (name[0] >= 'a' && name[0] <= 'z' && name[1] == '\0') {
        may_put(output, name);
        return;
    }
    if (name[0] == '`') {
        may_error_set(MAY_ERROR_ARGUMENT, "%.60s has no spelling in %s; rename the %s", name,
                      system->dialect.title, called ? "function" : "symbol");
        output->failed = true;
        return;
    }
    const may_marks_t escape = called ? system->call_escape : system->escape;
    const bool special = is_special(system, name);
    const bool taken = called || system->owns_capitals
                           ? may_exchange_is_function(system, name)
                           : may_exchange_among(system->variables, name);
    const bool escaped = special || taken || needs_quotes(system, name);
    if ((escaped && escape.open == NULL) ||
        (!system->escape_hides && (special || (called && taken)))) {
        may_error_set(MAY_ERROR_ARGUMENT, "%.60s means something else in %s; rename the %s", name,
                      system->dialect.title, called ? "function" : "symbol");
        output->failed = true;
        return;
    }
    may_put(output, escaped ? escape.open : "");
    put_letters(output, system, name);
    may_put(output, escaped ? escape.close : "");
}
