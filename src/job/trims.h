/* What a scene does about its parts' trims (model/trim.h). */
#ifndef BS_JOB_TRIMS_H
#define BS_JOB_TRIMS_H

#include "job/scene.h"

/* Once the scene's bases have been planned: lets the engines find the modes that the trims name. */
bool bs_trims_prepare(Scene *scene, Error *error);

/* Once its drops have been too: takes the trims from the parts that are played as beads, with a
 * warning. */
void bs_trims_keep_playable(Scene *scene);

/* Gives `own_modes` to each part that has none, if the modes that it is played in may differ from
 * its own in order. About `count` of them are told apart. */
bool bs_trims_sample_own_modes(Scene *scene, size_t count, Error *error);

/* Gives the owners of a scene's modes the numbers that they have at the preset's own note. */
bool bs_trims_renumber_owners(Scene *scene, Modes *modes, Error *error);

#endif
