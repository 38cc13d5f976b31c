/* The names that generated code can have. The lists have a space around each word. */
#include <string.h>

#include "node/container.h"
#include "numeric/compile/source.h"

enum {
    LONGEST_FORTRAN_NAME = 63
};

/* The keywords up to C23 and those of GNU C, and the macros and types of <math.h>. */
static const char c_words[] =
    " alignas alignof asm auto bool break case char const constexpr continue default do double "
    "else enum extern false float for goto if inline int linux long nullptr register restrict "
    "return short signed sizeof static static_assert struct switch thread_local true typedef "
    "typeof typeof_unqual union unix unsigned void volatile while "
    "FP_FAST_FMA FP_FAST_FMAF FP_FAST_FMAL FP_ILOGB0 FP_ILOGBNAN FP_INFINITE FP_NAN FP_NORMAL "
    "FP_SUBNORMAL FP_ZERO HUGE_VAL HUGE_VALF HUGE_VALL INFINITY MATH_ERREXCEPT MATH_ERRNO MAXFLOAT "
    "M_1_PI M_2_PI M_2_SQRTPI M_E M_LN10 M_LN2 M_LOG10E M_LOG2E M_PI M_PI_2 M_PI_4 M_SQRT1_2 "
    "M_SQRT2 NAN NULL double_t float_t math_errhandling ";

/* Those of <math.h> and <complex.h>, with POSIX's and glibc's; each also with an f or an l. */
static const char c_mathematics[] =
    " acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh drem erf erfc exp exp10 "
    "exp2 expm1 fabs fdim finite floor fma fmax fmin fmod frexp gamma hypot ilogb isinf isnan j0 "
    "j1 jn ldexp lgamma llrint llround log log10 log1p log2 logb lrint lround modf nan nearbyint "
    "nextafter nexttoward pow remainder remquo rint round roundeven scalb scalbln scalbn "
    "significand sin sincos sinh sqrt tan tanh tgamma trunc y0 y1 yn "
    "cabs cacos cacosh carg casin casinh catan catanh ccos ccosh cexp cimag clog conj cpow cproj "
    "creal csin csinh csqrt ctan ctanh ";

/* The rest of C11's library, but for the families under a prefix. */
static const char c_library[] =
    " main fpclassify isfinite isgreater isgreaterequal isless islessequal islessgreater isnormal "
    "isunordered lgamma_r lgammaf_r lgammal_r signbit signgam assert errno longjmp setjmp raise "
    "signal localeconv setlocale offsetof va_arg va_copy va_end va_start call_once "
    "isalnum isalpha isblank iscntrl isdigit isgraph islower isprint ispunct isspace isupper "
    "isxdigit tolower toupper towctrans towlower towupper wctrans wctype "
    "feclearexcept fegetenv fegetexceptflag fegetround feholdexcept feraiseexcept fesetenv "
    "fesetexceptflag fesetround fetestexcept feupdateenv imaxabs imaxdiv strtoimax strtoumax "
    "clearerr fclose feof ferror fflush fgetc fgetpos fgets fopen fprintf fputc fputs fread "
    "freopen fscanf fseek fsetpos ftell fwrite getc getchar gets perror printf putc putchar puts "
    "remove rename rewind scanf setbuf setvbuf snprintf sprintf sscanf stderr stdin stdout tmpfile "
    "tmpnam ungetc vfprintf vfscanf vprintf vscanf vsnprintf vsprintf vsscanf "
    "abort abs aligned_alloc at_quick_exit atexit atof atoi atol atoll bsearch calloc div exit "
    "free getenv labs ldiv llabs lldiv malloc mblen mbstowcs mbtowc qsort quick_exit rand realloc "
    "srand strtod strtof strtol strtold strtoll strtoul strtoull system wctomb "
    "memchr memcmp memcpy memmove memset strcat strchr strcmp strcoll strcpy strcspn strdup "
    "strerror strlen strncat strncmp strncpy strndup strpbrk strrchr strspn strstr strtok strxfrm "
    "asctime clock ctime difftime gmtime localtime mktime strftime time timespec_get "
    "btowc c16rtomb c32rtomb fgetwc fgetws fputwc fputws fwide fwprintf fwscanf getwc getwchar "
    "mbrlen mbrtoc16 mbrtoc32 mbrtowc mbsinit mbsrtowcs putwc putwchar swprintf swscanf ungetwc "
    "vfwprintf vfwscanf vswprintf vswscanf vwprintf vwscanf wcrtomb wctob wprintf wscanf ";
static const char *const c_prefixes[] = {"_",     "atomic_", "cnd_", "isw", "mtx_",
                                         "thrd_", "tss_",    "wcs",  "wmem"};

/* Fortran reserves nothing, but the code calls these. */
static const char fortran_words[] =
    " abs acos acosh aint asin asinh atan atan2 atanh bessel_jn bessel_yn cos cosh erf erfc "
    "exp gamma hypot log log_gamma merge sin sinh sqrt tan tanh transfer ";

static bool is_listed(const char *list, const char *name, size_t length)
{
    for (const char *word = list + 1; *word != '\0'; word += strcspn(word, " ") + 1) {
        if (strcspn(word, " ") == length && memcmp(word, name, length) == 0) {
            return true;
        }
    }
    return false;
}

static bool check_spelling(const char *name, may_language_t language)
{
    const size_t length = strlen(name);
    bool valid = length > 0 && may_name_length(name, length) == length;
    for (size_t i = 0; i < length; i++) {
        valid = valid && (uint8_t)name[i] < 0x80;
    }
    if (language == MAY_FORTRAN) {
        return (valid && name[0] != '_' && length <= LONGEST_FORTRAN_NAME) ||
               MAY_FAIL(MAY_ERROR_ARGUMENT,
                        "a name in Fortran is an ASCII letter and up to 62 letters, digits and _");
    }
    return valid || MAY_FAIL(MAY_ERROR_ARGUMENT,
                             "a name in C has ASCII letters, digits and _, and no digit first");
}

/* Of a name that is spelt as Fortran's are. */
static const char *lower_case(char out[LONGEST_FORTRAN_NAME + 1], const char *name)
{
    for (size_t i = 0; i == 0 || name[i - 1] != '\0'; i++) {
        out[i] = (char)(name[i] >= 'A' && name[i] <= 'Z' ? name[i] - 'A' + 'a' : name[i]);
    }
    return out;
}

static bool refuse(const char *name, may_language_t language)
{
    return MAY_FAIL(MAY_ERROR_ARGUMENT, "the name %s is reserved in %s", name,
                    language == MAY_C ? "C" : "this Fortran code");
}

static bool is_reserved_for_c_functions(const char *name)
{
    const size_t length = strlen(name);
    bool reserved = is_listed(c_words, name, length) || is_listed(c_library, name, length) ||
                    is_listed(c_mathematics, name, length) ||
                    (strchr("fl", name[length - 1]) && is_listed(c_mathematics, name, length - 1));
    for (size_t i = 0; i < MAY_COUNT(c_prefixes); i++) {
        reserved = reserved || strncmp(name, c_prefixes[i], strlen(c_prefixes[i])) == 0;
    }
    return reserved;
}

bool may_code_check_function_name(const char *name, may_language_t language)
{
    if (!check_spelling(name, language)) {
        return false;
    }
    if (language == MAY_C) {
        return !is_reserved_for_c_functions(name) || refuse(name, language);
    }
    char lower[LONGEST_FORTRAN_NAME + 1];
    const size_t length = strlen(lower_case(lower, name));
    const bool temporary =
        lower[0] == 't' && length > 1 && strspn(lower + 1, "0123456789") == length - 1;
    return !(temporary || is_listed(" in out ", lower, length) ||
             is_listed(fortran_words, lower, length)) ||
           refuse(name, language);
}

/* A local variable may hide a function, as y0 does, unless the code can call that. */
static bool is_reserved_for_c_variables(const char *name)
{
    const size_t length = strlen(name);
    bool reserved = is_listed(c_words, name, length) || is_listed(" jn yn ", name, length) ||
                    (name[0] == '_' && (name[1] == '_' || (name[1] >= 'A' && name[1] <= 'Z')));
    for (may_op_t op = 0; op < MAY_OP_COUNT; op++) {
        const char *text = may_code_ops[op].text;
        reserved =
            reserved || (text != NULL && strncmp(text, name, length) == 0 && text[length] == '(');
    }
    return reserved;
}

/* Fortran takes no notice of case. `seen` maps the text of a name in lower case to the name. */
static bool check_fortran_variable(may_map_t *seen, const char *name)
{
    char lower[LONGEST_FORTRAN_NAME + 1];
    const size_t length = strlen(lower_case(lower, name));
    const may_t key = may_text(lower, length);
    may_entry_t *entry = key != NULL ? may_map_enter(seen, key) : NULL;
    if (entry == NULL) {
        return false;
    }
    if (entry->value != 0) {
        return MAY_FAIL(MAY_ERROR_ARGUMENT, "%s and %s are one name in Fortran",
                        (const char *)entry->value, name);
    }
    entry->value = (uintptr_t)name;
    return !is_listed(fortran_words, lower, length) || refuse(name, MAY_FORTRAN);
}

bool may_code_check_variables(may_t variables, may_language_t language)
{
    may_map_t seen;
    may_map_init(&seen);
    bool valid = true;
    for (size_t i = 0; valid && i < variables->count; i++) {
        const char *name = may_get_bare_name(variables->child[i]);
        if (!check_spelling(name, language)) {
            valid = MAY_FAIL(MAY_ERROR_ARGUMENT, "the name %s cannot stand in an expression of %s",
                             name, language == MAY_C ? "C" : "Fortran");
        } else if (language == MAY_C) {
            valid = !is_reserved_for_c_variables(name) || refuse(name, language);
        } else {
            valid = check_fortran_variable(&seen, name);
        }
    }
    may_map_clear(&seen);
    return valid;
}
