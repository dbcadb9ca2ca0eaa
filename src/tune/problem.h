/* A tuning problem: an instrument, the parameters that may change, and the pitches that they should
 * give. */
#ifndef BS_TUNE_PROBLEM_H
#define BS_TUNE_PROBLEM_H

#include "instruments/common/members.h"
#include "solver/analysis/mode_tracking.h"
#include "solver/continuum/sheet_plan.h"
#include "tune/variable.h"

enum { BS_MAX_PITCHES = 200, BS_MAX_UNKNOWNS = BS_MAX_SHAPE_PARAMS + 1 };

/* Of the search for a shape (search.h). */
typedef struct {
    double at[BS_MAX_UNKNOWNS][BS_MAX_UNKNOWNS]; /* [error][unknown] */
    bool known;
} Jacobian;

typedef struct {
    double value; /* of the variable */
    double shape_params[BS_MAX_SHAPE_PARAMS];
    double
        hz[BS_MAX_PITCHES]; /* of the part alone; of the joined body where the target names them */
    double rest_stretch;
    size_t beads;
    /* What the searches have learnt near here. The first is of the pitch's logarithm against the
     * variable's, or 0. */
    double pitch_slope;
    Jacobian slopes;
} Setting;

typedef struct {
    double note, ratio;   /* pitch `index` is to be at `ratio` times `note`, Hz */
    size_t index;         /* from 0 */
    const double *ratios; /* of the overtones to the first pitch */
    size_t ratio_count;
} Target;

/* The logarithm of the air's factor on a pitch; see air_shift.h. */
typedef struct {
    double assumed, change; /* the second is its last */
    double measured;
} AirShift;

typedef struct {
    const Instrument *instrument;
    void *spec; /* as read, before it is completed */
    Quality quality;
    bool air;
    SheetOptions sheets; /* for the whole instrument */
    Target target;
    TuneVariable variable;
    bool tunes_pitch, tunes_partials;
    size_t pitch_count;
    const void *plan; /* the completed spec whose mesh every trial keeps; NULL for its own */
    const AssemblySpec *joined; /* completed; NULL for the part by itself */
    /* If not NULL, trials take the instrument's rough mesh, and these factors on its pitches. */
    const double *corrections;
    AirShift air_shifts[BS_MAX_PITCHES];
    TrackingRule rule;
    size_t rank; /* among the assembly's parts */
} TuneProblem;

/* The logarithm of the target's pitch over the setting's. */
static inline double bs_tune_problem_shortfall(const TuneProblem *problem, const Setting *setting)
{
    return log(problem->target.note * problem->target.ratio / setting->hz[problem->target.index]);
}

/* Whether the target says where a pitch is to be. */
static inline bool bs_tune_problem_names(const TuneProblem *problem, size_t pitch)
{
    return pitch == problem->target.index ||
           (problem->tunes_partials && pitch <= problem->target.ratio_count);
}

/* Applies a setting to a spec. On failure the arena is marked. */
void bs_tune_problem_apply(const TuneProblem *problem, const Setting *setting, void *spec,
                           Arena *arena);

/* A completed copy of the spec with a setting applied, or NULL. */
void *bs_tune_problem_spec(const TuneProblem *problem, const Setting *setting, Arena *arena,
                           Error *error);

/* Builds the body, and fills in the setting's pitches, stretch and beads. */
bool bs_tune_problem_evaluate(const TuneProblem *problem, Setting *setting, Error *error);

/* Adds `step` to the logarithm of a value of the variable, within its range and to six digits. */
double bs_tune_problem_moved(const TuneProblem *problem, double value, double step);

/* Moves the setting so, and evaluates it.
 * False, with the setting as it was, if the value does not change, or the body cannot be
 * built or is overdamped. */
bool bs_tune_problem_move(const TuneProblem *problem, double step, Setting *setting);

/* Whether the mesh that the setting would get by itself is the plan's. */
bool bs_tune_problem_keeps_mesh(const TuneProblem *problem, const Setting *setting, bool *keeps,
                                Error *error);

#endif
