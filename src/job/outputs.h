/* The names of a render's files, and the check that none of them replaces an input. */
#ifndef BS_JOB_OUTPUTS_H
#define BS_JOB_OUTPUTS_H

#include "job/inputs.h"

/* Any may be NULL, for none. */
typedef struct {
    const char *audio, *trace, *frames, *page, *preset;
} OutputPaths;

/* Fails if two of the files, the frames' other arrays among them, or one and any of the paths in
 * `inputs` are the same. An input of NULL or "-" is standard input. */
bool bs_outputs_check_all(const OutputPaths *paths, List inputs, Error *error);

/* The same for a preset's own file, and for those that its events read. */
bool bs_outputs_check_preset(const OutputPaths *paths, const Preset *preset, const char *path,
                             Error *error);

/* Whether any of them is standard output, which then has no room for a summary. */
bool bs_outputs_take_standard_output(const OutputPaths *paths);

#endif
