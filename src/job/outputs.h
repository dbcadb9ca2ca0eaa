/* The names of a render's files, and the check that none of them replaces an input. */
#ifndef BS_JOB_OUTPUTS_H
#define BS_JOB_OUTPUTS_H

#include "preset/preset.h"

/* Any may be NULL, for none. */
typedef struct {
    const char *audio, *trace, *frames, *page;
} OutputPaths;

/* Fails if two of the paths, or one and `input`, which may be NULL, are the same file. */
bool bs_outputs_check(const OutputPaths *paths, const char *input, Error *error);

/* The same for a preset's own file, which may be NULL, and for those that its events read. */
bool bs_outputs_check_preset(const OutputPaths *paths, const Preset *preset, const char *path,
                             Error *error);

#endif
