/* The first stage of a scene: its preset read at its note, tuned and built, with the trims carried
 * over from the preset's own note. */
#ifndef BS_JOB_TUNED_BODY_H
#define BS_JOB_TUNED_BODY_H

#include "job/scene.h"

/* From the scene's source, name and `kept_as_beads`, sets its preset, tuning and system. */
bool bs_tuned_body_build(Scene *scene, Error *error);

/* The scene's system at the preset's own note, which is built when it is first asked for. It is
 * NULL if that is the scene's note. */
bool bs_tuned_body_original(Scene *scene, const BeadSystem **original, Error *error);

/* Gives an instrument the trims of another that has the same members. */
void bs_trims_copy(const Tagged *to, const Tagged *from);

#endif
