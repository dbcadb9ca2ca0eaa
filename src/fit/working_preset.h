/* The preset that a fit changes, and the scenes and sounds that it gives as it stands. */
#ifndef BS_FIT_WORKING_PRESET_H
#define BS_FIT_WORKING_PRESET_H

#include "audio/analysis/recording.h"
#include "base/least_squares.h"
#include "job/render.h"
#include "preset/spec_path.h"

/* How trials are run. The observer is asked before each, and during a render. */
typedef struct {
    const Kernels *kernels;
    Observer observer;
} TrialOptions;

typedef struct {
    Arena arena;
    Source source; /* of the start, loaded */
    TrialOptions trials;
    Preset written; /* the start as it is written, at the source's note */
    /* The same with every value given, and nothing tuned. Its meshes follow its
     * dimensions unless the start gave a spacing. */
    Preset preset;
    double wall_cents; /* above the start's, to which its walls were last tuned; NAN if that is not
                          known to have worked */
    size_t struck;     /* the rank of the part that its first event is on */
    bool pitched;      /* whether the start plays notes */
    bool polar;        /* whether a place on that part ends in an angle */
} WorkingPreset;

/* Fails unless the first event is a strike or a pluck, on a part that can be fitted. Whatever the
 * result, the arena must be freed. */
bool bs_working_start(WorkingPreset *working, const Source *source, TrialOptions trials,
                      Error *error);

static inline EventSpec *bs_working_stroke(const WorkingPreset *working)
{
    return ((const Tagged *)working->preset.play.items)->spec;
}

/* The spec of a member that is fitted. */
static inline BodySpec *bs_working_body(const WorkingPreset *working, size_t rank)
{
    return bs_member_at(&working->preset.instrument, rank).instrument.spec;
}

/* Whether a member is of the struck part's kind, and so is fitted with it. */
bool bs_working_fits(const WorkingPreset *working, size_t rank);

/* The numbers at a path of `preset`, in which a key that an assembly lacks is its lead part's. */
List bs_preset_numbers(Preset *preset, const char *path, Arena *arena);

static inline bool bs_path_starts(const char *path, const char *start)
{
    return strncmp(path, start, strlen(start)) == 0;
}

/* Whether a number's path lies in `damping`, `tune` or `trim`, which a fit sets from what it
 * measures. */
static inline bool bs_path_is_measured(const char *path)
{
    return strstr(path, ".damping.") || strstr(path, ".tune.") || strstr(path, ".trim.");
}

/* What goes before the keys of a member's instrument in a path. On failure the arena is marked. */
const char *bs_member_prefix(const Preset *preset, size_t rank, Arena *arena);

/* A source that holds `preset`, which is the working one or a changed copy, as text in `arena`. */
bool bs_working_source(const WorkingPreset *working, const Preset *preset, Source *source,
                       Arena *arena, Error *error);

/* Its scene, or NULL. */
Scene *bs_working_scene(const WorkingPreset *working, const Preset *preset, Error *error);

/* The first event of a scene's `play`, without its repeats. */
Tagged *bs_first_stroke(const Scene *scene);

/* Renders so many seconds of that stroke alone. A silent result is BS_BAD_INPUT. */
bool bs_working_render(const WorkingPreset *working, Scene *scene, double seconds, Sound *sound,
                       Arena *arena, Error *error);

/* What a failed trial means to a search: a body that cannot be built or played is out of bounds. */
static inline Evaluation bs_trial_failure(const Error *error)
{
    return error->status == BS_INTERRUPTED ? BS_ABANDONED : BS_INFEASIBLE;
}

/* Gives the walls that the start tunes their `tune` back, at the last notes that they reached. */
void bs_working_release_walls(WorkingPreset *working);

/* Tunes them so many cents above the start's, and keeps the heights that are found, which spares
 * every trial that search. If they cannot reach that, they stay as they are. */
bool bs_working_tune_walls(WorkingPreset *working, double cents, Error *error);

#endif
