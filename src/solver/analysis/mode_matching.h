/* Matches two sets of modes one to one.
 *
 * Shapes on different meshes, or of bodies of different sizes, are compared at places that are
 * given as shares of each part's bounding box. The measure is the modal assurance criterion, as in
 * mode_tracking.h. */
#ifndef BS_SOLVER_ANALYSIS_MODE_MATCHING_H
#define BS_SOLVER_ANALYSIS_MODE_MATCHING_H

#include "model/system.h"

/* How like a mode is to one of its candidates, from 0 to 1. */
typedef struct {
    size_t mode, candidate;
    double likeness;
    double share; /* of the mode's potential energy that the candidate has */
} Match;

/* The likeness is the geometric mean of the shares of potential and kinetic energy. By the first
 * alone, a drum's heads would own the slow swing of the air in its vent. */
static inline Match bs_match_by_energy(size_t mode, double omega, size_t candidate,
                                       double candidate_omega, double share)
{
    return (Match){mode, candidate, share * omega / candidate_omega, fmin(share, 1.0)};
}

static inline Match bs_match_by_shape(size_t mode, size_t candidate, double criterion)
{
    return (Match){mode, candidate, criterion, criterion};
}

/* Starts as {0}. */
typedef struct {
    Match *items;
    size_t count, capacity;
} Matches;

/* Ignores a likeness that is too small to count. On failure the arena is marked. */
void bs_matches_add(Matches *matches, Match match, Arena *arena);

/* Keeps one match at most for each mode and each candidate, the most alike first. Where those
 * are nearly equal the lower mode gets the lower candidate, so that rounding does not decide. On
 * failure the arena is marked, and none is kept. */
void bs_matches_choose(Matches *matches, Arena *arena);

/* Shapes at some places of a part, in its own axes. */
typedef struct SampledModes {
    size_t count, place_count;
    const Vec3 *places;    /* as shares of the bounding box */
    const double *weights; /* the roots of the masses that they stand for */
    const size_t *nodes;   /* the part's nearest, from its first */
    Vec3 *shapes;          /* mode after mode */
} SampledModes;

/* Makes room for `count` shapes, at the places of `like` unless that is NULL. On failure the arena
 * is marked. */
SampledModes bs_sampled_modes_create(const BeadSystem *system, const Part *part,
                                     const SampledModes *like, size_t count, Arena *arena);

/* Sets one from a field over the whole system. */
void bs_sampled_modes_set(const SampledModes *sampled, size_t index, const Part *part,
                          const Vec3 *field);

/* The criterion for each of `modes` in turn with each of `candidates`, which have the same places.
 * NULL if the arena has failed. */
double *bs_sampled_modes_compare(const SampledModes *modes, const SampledModes *candidates,
                                 Arena *arena);

#endif
