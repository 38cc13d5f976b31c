/* Running statements in a job, and showing their results. */
#ifndef MAY_CLI_PASSAGE_H
#define MAY_CLI_PASSAGE_H

#include "cli/job.h"

/* Reports any error. With `brief`, a huge result is abbreviated, and a matrix has its rows on
 * lines. */
bool run_passage(job_t *job, const passage_t *passage, bool brief);

#endif
