/* The files that a run reads, and that it therefore must not write. They are known by device and
 * inode, so no link or other spelling hides one. */
#ifndef BS_JOB_INPUTS_H
#define BS_JOB_INPUTS_H

#include "job/source.h"

/* Starts as {0}. */
typedef struct {
    Arena arena;
    void *tree; /* for tsearch(3) */
} Inputs;

void bs_inputs_free(Inputs *inputs);

/* NULL or "-" is standard input. Only a regular file counts, since nothing else can be replaced.
 * If memory runs out, bs_inputs_spare fails. */
void bs_inputs_add(Inputs *inputs, const char *path);

/* Adds each of a list of paths. */
void bs_inputs_add_all(Inputs *inputs, List paths);

/* Fails with BS_BAD_INPUT if `path` is one of them. `role` is what it was to be: "the audio". */
bool bs_inputs_spare(const Inputs *inputs, const char *path, const char *role, Error *error);

/* The paths of the files that a preset names: its parts' meshes and its events' recordings. On
 * failure the arena is marked. */
List bs_preset_files(const Preset *preset, Arena *arena);

/* Those, and what its `by_note` gives any key of a score. `preset` is `source` as read. */
List bs_schedule_files(const Source *source, const Preset *preset, Arena *arena);

#endif
