/* What the parts of scoring share: the work in hand, and finding places on the body. */
#ifndef BS_JOB_SCORER_H
#define BS_JOB_SCORER_H

#include "job/scoring.h"
#include "solver/modes.h"

typedef struct {
    Score *score;
    const Preset *preset;
    List events;
    const Body *body;
    Arena *arena;
    Warnings *warnings;
    Error *error;
    char path[48]; /* of the event or pickup in hand */
    Modes modes;   /* as many as events start from */
} Scoring;

/* These name the key in their errors. */
bool bs_scoring_part(const Scoring *scoring, const Place *place, size_t *part);
bool bs_scoring_locate(const Scoring *scoring, const Place *place, double radius, Patch *patch);
bool bs_scoring_direction(const Scoring *scoring, Vec3 given, Vec3 usual, Vec3 *direction);

/* Adds a port to the score, and returns its index. On failure the arena is marked. */
size_t bs_scoring_port(const Scoring *scoring, const Patch *patch, Vec3 direction);
bool bs_scoring_is_held(const Scoring *scoring, size_t port);

/* The unit vector nearest to `ahead` that is at right angles to `inward`. */
Vec3 bs_scoring_tangent(const Patch *patch, Vec3 ahead, Vec3 inward);

/* In gestures.c. The first three complete an action that has its place, its first axis and its
 * port. */
enum { BS_SCRAPE_STATIONS = 64 };
bool bs_score_bow(const Scoring *scoring, const EventSpec *event, Action *action);
bool bs_score_scrape(const Scoring *scoring, const EventSpec *event, Action *action);
bool bs_score_drive(const Scoring *scoring, const EventSpec *event, Action *action);
bool bs_score_cue(const Scoring *scoring, const Tagged *tagged, Action *action);

/* In listening.c: adds the probes of the pickup for this channel. */
bool bs_score_pickup(const Scoring *scoring, const Tagged *tagged, size_t channel);

#endif
