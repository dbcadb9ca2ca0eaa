/* An instrument on the tuner's bench: its settings, and the pitches that they give. */
#ifndef BS_TUNE_BENCH_H
#define BS_TUNE_BENCH_H

#include "instruments/members.h"
#include "solver/counterpart.h"
#include "tune/lever.h"

enum { BS_MAX_PITCHES = 200 };

typedef struct {
    double value; /* of the lever */
    double knobs[BS_MAX_KNOBS];
    double hz[BS_MAX_PITCHES]; /* only those that the target names are of the joined body */
    double rest_stretch;
    size_t beads;
} Setting;

typedef struct {
    double note, ratio;   /* pitch `index` is to be at `ratio` times `note`, Hz */
    size_t index;         /* from 0 */
    const double *ratios; /* of the overtones to the first pitch */
    size_t ratio_count;
} Target;

typedef struct {
    const Instrument *instrument;
    void *spec; /* as read, before it is completed */
    Quality quality;
    Target target;
    Lever lever;
    bool moves_lever, shapes;
    size_t pitch_count;
    const void *plan; /* the completed spec whose mesh every trial keeps; NULL for its own */
    const AssemblySpec *joined; /* completed; NULL for the part by itself */
    CounterpartRule rule;
    size_t rank; /* among the assembly's parts */
} Bench;

/* How far the setting's pitch is under the target's, as a logarithm. */
static inline double bs_bench_lack(const Bench *bench, const Setting *setting)
{
    return log(bench->target.note * bench->target.ratio / setting->hz[bench->target.index]);
}

/* Applies a setting to a spec. On failure the arena is marked. */
void bs_bench_apply(const Bench *bench, const Setting *setting, void *spec, Arena *arena);

/* A completed copy of the spec with a setting applied, or NULL. */
void *bs_bench_draft(const Bench *bench, const Setting *setting, Arena *arena, Error *error);

/* Fills in the setting's pitches, stretch and beads. */
bool bs_bench_try(const Bench *bench, Setting *setting, Error *error);

/* Moves the lever by `stride` in its logarithm, within its range and to six digits, and tries that.
 * False, with the setting as it was, if it cannot move or the body then cannot be built or ring. */
bool bs_bench_move(const Bench *bench, double stride, Setting *setting);

/* Whether the setting, left to itself, would get the plan's mesh. */
bool bs_bench_keeps_mesh(const Bench *bench, const Setting *setting, bool *keeps, Error *error);

#endif
