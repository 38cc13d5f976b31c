/* What can be set both by an option and at the prompt. */
#ifndef MAY_CLI_SETTINGS_H
#define MAY_CLI_SETTINGS_H

#include "may.h"

/* The library holds the memory limit. */
typedef struct {
    int threads; /* 0 until they are set */
    char device[32];
    mpfr_prec_t precision;
    double timeout; /* 0 for none */
    bool timing;
    char from[16]; /* the syntax at the prompt */
    char to[16];
} settings_t;

extern const settings_t default_settings;

typedef struct {
    const char *name;
    const char *value; /* what it takes */
    /* Fails with the thread's error set, and then changes nothing. */
    bool (*set)(settings_t *settings, const char *text);
    void (*show)(FILE *file, const settings_t *settings);
} setting_t;

/* It ends with a NULL name. */
extern const setting_t setting_table[];

/* NULL if there is none. */
const setting_t *find_setting(const char *name);

#endif
