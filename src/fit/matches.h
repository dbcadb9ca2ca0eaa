/* The recorded partials that have been paired, each with the mode that is to play it. */
#ifndef BS_FIT_MATCHES_H
#define BS_FIT_MATCHES_H

#include "fit/association.h"

/* A close pair on both sides makes two matches. A pair on one side only makes one match, in which
 * it counts as a whole. */
typedef struct {
    size_t cluster;                      /* of the target */
    const DampedSine *sine;              /* the louder, if it stands for a pair */
    double powers[BS_MAX_KEPT_CHANNELS]; /* by the target's rule */
    double db;                           /* against the strongest partial */
    bool beats;                          /* whether the next match is the other of its pair */
    ListedMode modes[2]; /* in rising order, with the pitches that they are expected to have */
    size_t indices[2];   /* of those in the survey that they were paired in */
    size_t mode_count;
} Match;

/* Whether a resonance of the air is one of its modes. */
static inline bool bs_match_has_air(const Match *match)
{
    return match->modes[0].acoustic || match->modes[match->mode_count - 1].acoustic;
}

/* The lower of its modes that are the body's, if either is. */
static inline const ListedMode *bs_match_body_mode(const Match *match)
{
    return &match->modes[match->modes[0].acoustic ? match->mode_count - 1 : 0];
}

typedef struct {
    Match *items; /* by rising partial */
    size_t count;
} Matches;

/* On failure the arena is marked. */
Matches bs_matches_of(const FitTarget *target, const ModeSurvey *survey,
                      const Association *association, Arena *arena);

/* Two lists that share no partial, as one. On failure the arena is marked. */
Matches bs_matches_join(Matches first, Matches second, Arena *arena);

/* Where a matched mode is in a later survey, or BS_NONE. Modes that are `taken` are passed over,
 * unless that is NULL. */
size_t bs_match_find(const ListedMode *mode, const ModeSurvey *survey, const bool *taken);

/* Whether one of the target's clusters is matched. */
bool bs_matches_have(Matches matches, size_t cluster);

/* The share of the power of the target's partials that is matched. */
double bs_matches_share(const FitTarget *target, Matches matches);

#endif
