/* A preset made ready to run: read, built, settled and scheduled. */
#ifndef BS_JOB_SCENE_H
#define BS_JOB_SCENE_H

#include "job/solver_options.h"
#include "job/tuned_body.h"
#include "solver/drop/plan.h"
#include "solver/engine/engine_type.h"
#include "solver/leapfrog/step_plan.h"
#include "tune/tune.h"

typedef struct Scene {
    Arena arena;
    Source source; /* loaded */
    const char *name;
    const char *path; /* of the preset, or NULL */
    Preset preset;    /* with every default filled in */
    BeadSystem system;
    TunedBody tuned; /* which points to the fields that it fills in */
    Body body;
    List events;   /* the preset's, with repeats written out */
    List played;   /* those of the schedule */
    Arena playing; /* holds the schedule */
    Schedule schedule;
    StepLimits limits;
    Tuning tuning;
    double body_highest_hz; /* the tuning's, before a note on a set of strings raises that */
    ModeCache modes;
    SheetPlan sheets;
    AirCache air;
    DropPlan drops;
    bool kept_as_beads[BS_MAX_PARTS]; /* by part, whether or not it could have a basis */
    struct Scene *fallback;           /* see fallback.h */
    unsigned sample_rate, oversampling;
    double cap; /* s at which a render without a duration is ended regardless, or 0 */
    /* Whether the schedule is many notes of a score. Each may leave as large an error in the ledger
     * as it might alone, so the balance is held to a share of all the heat. */
    bool many_notes;
    Warnings warnings;
    Warnings body_warnings; /* those that do not come from the schedule */
} Scene;

/* Returns NULL on failure, with a message that starts with the source's name. */
Scene *bs_scene_create(const Source *source, Error *error);
Scene *bs_scene_create_with_beads(const Source *source, const bool kept_as_beads[BS_MAX_PARTS],
                                  Error *error);
void bs_scene_destroy(Scene *scene);

/* Whether nothing is played on it but that parts fall, which no velocity or variation changes. */
static inline bool bs_scene_only_drops(const Scene *scene)
{
    return scene->drops.part_count > 0 && scene->events.count == 0;
}

/* Makes it the scene of another source, keeping the body and its modes. That source must differ
 * only in `play`, `damper`, `render`'s duration and seed, and the note of a set of strings. After a
 * failure the scene can only be destroyed. Earlier events live as long as the scene. */
bool bs_scene_reuse(Scene *scene, const Source *source, Error *error);

/* Replaces the schedule, keeping the body and its modes. The events must outlive its renders. */
bool bs_scene_replay(Scene *scene, List events, Error *error);

/* Where a mesh's modes fall 10% flat, or the top of a basis: for a part, and the least of all. Hz.
 */
double bs_scene_part_bandwidth(const Scene *scene, size_t part);
double bs_scene_bandwidth(const Scene *scene);

/* The highest transverse mode that is played, Hz. */
double bs_scene_cutoff(const Scene *scene);

#endif
