/* Between the contexts of thread.c and the C stacks that their threads run on. */
#ifndef MAY_RUNTIME_C_STACK_H
#define MAY_RUNTIME_C_STACK_H

#include "runtime/thread.h"

/* The calling thread's own stack, or no addresses if the system does not tell. */
may_addresses_t may_c_stack_find(void);

void may_c_stack_start(may_thread_t *thread, may_addresses_t home);

/* Frees the further stacks of a thread that runs on none of them. */
void may_c_stack_end(may_thread_t *thread);

bool may_c_stack_holds(const may_thread_t *thread, const void *address);

#endif
