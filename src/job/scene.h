/* A preset made ready to run: read, built, settled and scheduled. */
#ifndef BS_JOB_SCENE_H
#define BS_JOB_SCENE_H

#include "job/source.h"
#include "solver/engine/engine_type.h"
#include "solver/leapfrog/step_plan.h"
#include "tune/tune.h"

typedef struct {
    Arena arena;
    const char *name;
    const char *path; /* of the preset, or NULL */
    Preset preset;    /* with every default filled in */
    BeadSystem system;
    Body body;
    List events;   /* the preset's, with repeats written out */
    Arena playing; /* holds the schedule */
    Schedule schedule;
    StepLimits limits;
    Tuning tuning;
    ModeCache modes;
    SheetPlan sheets;
    bool kept_as_beads[BS_MAX_PARTS];
    unsigned sample_rate, oversampling;
    double cap; /* s at which a render without a duration is ended regardless, or 0 */
    Warnings warnings;
    size_t body_warnings; /* how many of them do not come from the schedule */
} Scene;

/* Returns NULL on failure, with a message that starts with the source's name. */
Scene *bs_scene_create(const Source *source, Error *error);
void bs_scene_destroy(Scene *scene);

/* Replaces the schedule, keeping the body and its modes. The events need not outlive the call. */
bool bs_scene_replay(Scene *scene, List events, Error *error);

/* Where the mesh's modes fall 10% flat, and its highest transverse mode. Hz. */
double bs_scene_bandwidth(const Scene *scene);
double bs_scene_cutoff(const Scene *scene);

#endif
