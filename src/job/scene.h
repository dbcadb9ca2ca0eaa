/* A preset made ready to run: read, built, settled and scored. */
#ifndef BS_JOB_SCENE_H
#define BS_JOB_SCENE_H

#include "preset/preset.h"
#include "solver/step_plan.h"
#include "tune/tune.h"

typedef struct {
    const char *name;        /* a file, "-", or a shipped preset's name */
    const char *text;        /* if not NULL, the preset itself, and `name` is only for messages */
    const char *const *sets; /* "path=value" */
    size_t set_count;
    double note; /* Hz to retune it to, or 0 */
} Source;

typedef struct {
    Arena arena;
    const char *name, *path;
    Preset preset; /* with every default filled in */
    BeadSystem system;
    Body body;
    Score score;
    StepLimits limits;
    Tuning tuning;
    ModeCache modes;
    unsigned sample_rate, oversampling;
    Warnings warnings;
} Scene;

/* Returns NULL on failure, with a message that starts with the source's name. */
Scene *bs_scene_create(const Source *source, Error *error);
void bs_scene_destroy(Scene *scene);

/* Where the mesh's modes fall 10% flat, and its highest transverse mode. Hz. */
double bs_scene_bandwidth(const Scene *scene);
double bs_scene_cutoff(const Scene *scene);

#endif
