/* The signals that concern the terminal. They are blocked in every thread and read as data, so
 * there is no handler, and none is lost between a check and a wait. */
#ifndef MAY_CLI_SIGNALS_H
#define MAY_CLI_SIGNALS_H

#include <stdbool.h>

/* Comes before any thread starts. A signal that the process was told to ignore stays ignored. */
bool signals_start(void);

enum {
    WAIT_READY = 0,
    WAIT_OVER = -1
};

/* Waits until the descriptor can be read, for so many milliseconds or with -1 for ever. Returns one
 * of the above, or the number of a signal, which goes first. */
int signals_wait(int descriptor, int milliseconds);

/* Lets the signal have its usual effect. After a stop, this returns when the process goes on. */
void signals_obey(int number);

#endif
