/* Values in messages between ranks. They travel as they are saved, but for long packed sums, whose
 * terms go as they are stored. One that does not arrive as the same value is an error. */
#ifndef MAY_FILES_POST_H
#define MAY_FILES_POST_H

#include "cluster/cluster.h"

/* NULL makes the message fail. */
void may_post_value(may_message_t *out, may_t x);
may_t may_take_value(may_message_t *in);

#endif
