/* The text of each NAME.cl in this folder, which the build embeds. */
#ifndef MAY_DEVICE_SOURCES_H
#define MAY_DEVICE_SOURCES_H

extern const char may_fft_source[];
extern const char may_matrix_source[];
extern const char may_measure_source[];
extern const char may_ntt_source[];
extern const char may_points_source[];

#endif
