#include "tune/air_shift.h"

#include "model/mass.h"
#include "model/part_kind.h"
#include "solver/analysis/mode_owners.h"
#include "solver/continuum/sheet_modes.h"
#include "solver/run/equilibrium.h"
#include "solver/wet_modes/wet_modes.h"

/* A twentieth of a cent, and a fifth. */
static const double least_change = 3e-5;
static const double least_error = 1.2e-4;
static const double steepest_slope = 0.9;

/* The dry modes reach this many times the highest pitch. The air mixes a sheet's with higher ones.
 */
static const double sheet_margin = 3.5;
static const double solid_margin = 1.1;

/* The air moves a solid by a few cents, which coarse elements find well enough. */
static const double solid_effort = 0.1;

typedef struct {
    PlayedBody body;
    Modes dry;
    double *pitches;
} Shifts;

static double vacuum_hz(const PartTuner *tuner, size_t pitch)
{
    return tuner->setting.hz[pitch] / exp(tuner->problem.air_shifts[pitch].assumed);
}

/* A string has its own air in its beads, but may be joined to a board. */
static bool is_loaded(const BeadSystem *system, const PartTuner *tuner)
{
    bool loaded = false;
    for (size_t p = 0; p < system->part_count; p++) {
        loaded = loaded || ((p == tuner->problem.rank || tuner->problem.joined) &&
                            bs_part_bounds_air(system, &system->parts[p]));
    }
    return loaded && bs_part_tuner_has_work(tuner);
}

/* The dry mode of a part that is nearest to a frequency, or BS_NONE. */
static size_t nearest_mode(const Shifts *shifts, size_t rank, double hz)
{
    const ReducedBody *reduced = shifts->body.reduced;
    const BeadSystem *system = (reduced ? reduced->body : shifts->body.whole)->system;
    const Part *part = reduced ? bs_reduced_part(reduced, rank) : &system->parts[rank];
    size_t nearest = BS_NONE;
    double least = HUGE_VAL;
    for (size_t m = 0; m < shifts->dry.count; m++) {
        const Mode *mode = &shifts->dry.modes[m];
        if (fabs(mode->hz - hz) < least && shifts->pitches[m] > 0.0 &&
            bs_part_mass_product(system, part, mode->shape, mode->shape) > 0.1) {
            least = fabs(mode->hz - hz);
            nearest = m;
        }
    }
    return nearest;
}

/* Steffensen's acceleration: how the measured shift followed the last change in the assumed one
 * says how far to go. With no such slope yet, it is taken to be at most twice the shift. */
static void update(const Shifts *shifts, PartTuner *tuner, bool *moved, bool *settled)
{
    TuneProblem *problem = &tuner->problem;
    for (size_t p = 0; p < problem->pitch_count; p++) {
        const size_t mode = nearest_mode(shifts, problem->rank, vacuum_hz(tuner, p));
        if (mode != BS_NONE && bs_tune_problem_names(problem, p)) {
            AirShift *own = &problem->air_shifts[p];
            const double shift = log(shifts->pitches[mode] / shifts->dry.modes[mode].hz);
            const double slope = own->change != 0.0 ? (shift - own->measured) / own->change : 0.0;
            own->change = (shift - own->assumed) / (1.0 - fmax(-1.0, fmin(slope, steepest_slope)));
            own->measured = shift;
            own->assumed += own->change;
            tuner->setting.hz[p] *= exp(own->change);
            *moved = *moved || fabs(own->change) > least_change;
            *settled = *settled &&
                       fabs(own->change) * fmin(2.0 * fabs(shift) + fabs(slope), 1.0) < least_error;
        }
    }
}

static bool find_shifts(Shifts *shifts, double top_hz, Error *error)
{
    const ReducedBody *reduced = shifts->body.reduced;
    if (!bs_modes_find(reduced ? reduced->body : shifts->body.whole, BS_NONE,
                       reduced ? fmin(top_hz, reduced->omega / (2.0 * M_PI)) : top_hz, &shifts->dry,
                       error) ||
        (!reduced && !bs_modes_trim(shifts->body.whole->system, &shifts->dry, HUGE_VAL, error))) {
        return false;
    }
    shifts->pitches = BS_NEW(&shifts->dry.arena, double, shifts->dry.count);
    Modes wet = {0};
    const bool ok = bs_arena_ok(&shifts->dry.arena, error) &&
                    (shifts->dry.count == 0 ||
                     bs_wet_modes_from(shifts->body, &shifts->dry, &wet, shifts->pitches, error));
    bs_arena_free(&wet.arena);
    return ok;
}

/* The least factor on a part's pitches, or 1. Modes are found by their untrimmed frequencies. */
static double least_pitch(const Part *part)
{
    double least = 1.0;
    for (size_t t = 0; t < part->trims.count; t++) {
        least = fmin(least, part->trims.items[t].pitch);
    }
    return least;
}

static bool measure_on(const BeadSystem *system, PartTuner *tuners, size_t count,
                       AirOptions options, bool *moved, bool *settled, Error *error)
{
    double top_hz = 0.0;
    bool solids = true;
    for (const PartTuner *tuner = tuners; tuner < tuners + count; tuner++) {
        if (is_loaded(system, tuner)) {
            const double hz = vacuum_hz(tuner, tuner->problem.pitch_count - 1);
            const bool solid = system->parts[tuner->problem.rank].solid;
            solids = solids && solid;
            options.highest_hz = fmax(options.highest_hz, hz);
            top_hz = fmax(top_hz, hz * (solid ? solid_margin : sheet_margin) /
                                      least_pitch(&system->parts[tuner->problem.rank]));
        }
    }
    if (top_hz == 0.0) {
        return true;
    }
    options.effort *= solids ? solid_effort : 1.0;
    Arena scratch = {0};
    Body body;
    SheetPlan plan = {0};
    ReducedBody reduced = {0};
    AirCache air = {.options = options};
    bool ok = bs_body_settle(&body, system, &scratch, error) &&
              bs_sheet_plan_create(&plan, &body, tuners->problem.sheets, error);
    const bool based = plan.basis_count > 0 && options.highest_hz < plan.options.top_hz;
    Shifts shifts = {.body = {&body, based ? &reduced : NULL, &air}};
    ok = ok && (!based || bs_reduced_body_create(&reduced, &plan, 2.0 * M_PI * top_hz, 0, error)) &&
         find_shifts(&shifts, top_hz, error);
    for (PartTuner *tuner = tuners; ok && tuner < tuners + count; tuner++) {
        if (is_loaded(system, tuner)) {
            update(&shifts, tuner, moved, settled);
        }
    }
    bs_arena_free(&shifts.dry.arena);
    bs_air_cache_free(&air);
    bs_reduced_body_free(&reduced);
    bs_sheet_plan_free(&plan);
    bs_arena_free(&scratch);
    return ok;
}

bool bs_air_shifts_measure(const Tagged *whole, PartTuner *tuners, size_t count, AirOptions options,
                           bool *moved, bool *settled, Error *error)
{
    *moved = false;
    *settled = true;
    BeadSystem system = {0};
    Warnings ignored_warnings = {0};
    const bool ok = bs_instrument_build(bs_instrument_of(whole), whole->spec, true, &system,
                                        &ignored_warnings, error) &&
                    measure_on(&system, tuners, count, options, moved, settled, error);
    bs_arena_free(&system.arena);
    return ok;
}
