/* An instrument on the tuner's bench: its settings, and the pitches that they give. */
#ifndef BS_TUNE_BENCH_H
#define BS_TUNE_BENCH_H

#include "tune/lever.h"
#include "tune/tune.h"

enum { BS_MAX_PITCHES = 200 };

typedef struct {
    double value; /* of the lever */
    double knobs[BS_MAX_KNOBS];
    double hz[BS_MAX_PITCHES];
    double rest_stretch;
} Setting;

typedef struct {
    const TuneRequest *request;
    Lever lever;
    bool moves_lever, shapes;
    size_t pitch_count;
    void *plan; /* the completed spec whose mesh every trial keeps */
} Bench;

/* Applies a setting to a spec. On failure the arena is marked. */
void bs_bench_apply(const Bench *bench, const Setting *setting, void *spec, Arena *arena);

/* A completed copy of the request's spec with a setting applied, or NULL. */
void *bs_bench_draft(const Bench *bench, const Setting *setting, Arena *arena, Error *error);

/* Fills in the setting's pitches and stretch. */
bool bs_bench_try(const Bench *bench, Setting *setting, Error *error);

/* Whether the setting, left to itself, would get the plan's mesh. */
bool bs_bench_keeps_mesh(const Bench *bench, const Setting *setting, bool *keeps, Error *error);

#endif
