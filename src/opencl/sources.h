/* The text of each NAME.cl in this folder, which the build embeds. */
#ifndef MAY_OPENCL_SOURCES_H
#define MAY_OPENCL_SOURCES_H

extern const char may_measure_source[];

#endif
