/* A scene's lowest modes as they sound, with the air and the trims, and the own mode (model/trim.h)
 * that each of them is. */
#ifndef BS_JOB_MODE_LIST_H
#define BS_JOB_MODE_LIST_H

#include "job/scene.h"

typedef struct {
    double hz, rate;
    bool acoustic;
    size_t part;  /* the rank of its owner's, as in bs_member_at; or BS_NONE */
    size_t own;   /* the number that `trim` takes, from 1; or BS_NONE */
    double share; /* of its potential energy that the owner has */
} ListedMode;

/* The lowest `count` that are listed, or as many as are played. The scene keeps its bases and
 * their air for a later render. */
bool bs_mode_list(Scene *scene, size_t count, ListedMode **modes, size_t *found, Arena *arena,
                  Error *error);

/* The same with their shapes, and the energies that the stroke gives them, as bs_modal_energies
 * finds those. It goes on above the band. Whatever the result, the arena of `modes` must be freed.
 */
bool bs_mode_list_with_energies(Scene *scene, size_t count, Modes *modes, double **energies,
                                Error *error);

ListedMode bs_listed_mode(const Mode *mode);

/* How many of a part's own modes lie under `hz` in a vacuum, untrimmed, as far as it is played. */
bool bs_own_modes_below(Scene *scene, size_t part, double hz, size_t *count, Error *error);

#endif
