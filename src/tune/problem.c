#include "tune/problem.h"

#include "instruments/common/body_spec.h"
#include "model/damping_coupling.h"
#include "model/elements/links.h"
#include "solver/continuum/sheet_modes.h"
#include "solver/run/equilibrium.h"
#include "tune/pitches.h"

enum { DIGITS = 6 };

void bs_tune_problem_apply(const TuneProblem *problem, const Setting *setting, void *spec,
                           Arena *arena)
{
    if (problem->tunes_pitch) {
        bs_tune_variable_set(&problem->variable, setting->value, spec, arena);
    }
    if (problem->tunes_partials) {
        problem->instrument->tuner.shape_model->apply(spec, setting->shape_params, arena);
    }
}

void *bs_tune_problem_spec(const TuneProblem *problem, const Setting *setting, Arena *arena,
                           Error *error)
{
    void *spec = bs_arena_copy(arena, problem->spec, 1, 0, problem->instrument->param.size);
    if (spec) {
        bs_tune_problem_apply(problem, setting, spec, arena);
    }
    const bool ok = bs_arena_ok(arena, error) &&
                    problem->instrument->complete(spec, problem->quality, arena, error);
    return ok ? spec : NULL;
}

/* Discards warnings, since the final build gives them again. */
static bool build(const TuneProblem *problem, const Instrument *instrument, const void *spec,
                  BeadSystem *system, Error *error)
{
    Warnings ignored_warnings = {0};
    return bs_instrument_build(instrument, spec, problem->air, system, &ignored_warnings, error);
}

static bool build_on(const TuneProblem *problem, const void *plan, BodySpec *spec,
                     BeadSystem *system, Error *error)
{
    spec->plan = plan;
    return build(problem, problem->instrument, spec, system, error);
}

/* Of a pair, the first that has one. */
static const Trim *trim_of(Trims trims, const Pitch *pitch)
{
    const Trim *trim = bs_trims_find(trims, pitch->number);
    return trim || !pitch->paired ? trim : bs_trims_find(trims, pitch->number + 1);
}

/* The pitches were found without the part's trims, so that those cannot change which is which. */
static void trim_pitches(const TuneProblem *problem, const Part *part, Trims trims, Pitch *pitches)
{
    for (Pitch *pitch = pitches; pitch < pitches + problem->pitch_count; pitch++) {
        const Trim *trim = trim_of(trims, pitch);
        if (trim && pitch->hz > 0.0) {
            const Damping *damping = &part->damping;
            const double omega = pitch->mode.omega * trim->pitch;
            pitch->hz *=
                cimag(bs_damping_root(damping, omega, bs_trim_extra_rate(trim, damping, omega))) /
                cimag(bs_damping_root(damping, pitch->mode.omega, 0.0));
        }
    }
}

/* Replaces each pitch that the target names with the frequency of the matching mode of the whole
 * system. */
static bool track_modes(const TuneProblem *problem, SheetPlan *plan, size_t rank, Pitch *pitches,
                        Error *error)
{
    bool ok = true;
    for (size_t p = 0; ok && p < problem->pitch_count; p++) {
        ok = !bs_tune_problem_names(problem, p) ||
             bs_planned_mode_track(plan, rank, &pitches[p].mode, problem->rule, &pitches[p].hz,
                                   error);
    }
    return ok;
}

/* `trimmed` receives whether the pitches have the part's trims, which a basis brings with it. */
static bool join(const TuneProblem *problem, void *spec, Pitch *pitches, bool *trimmed,
                 Arena *scratch, Error *error)
{
    AssemblySpec assembly = *problem->joined;
    Member *members =
        bs_arena_copy(scratch, assembly.parts.items, assembly.parts.count, 0, sizeof(Member));
    if (!members) {
        return BS_FAIL_MEMORY(error);
    }
    assembly.parts.items = members;
    const Tagged whole = bs_assembly_tagged(&assembly);
    members[bs_member_at(&whole, problem->rank).index].instrument.spec = spec;
    BeadSystem system = {0};
    Body body;
    SheetPlan plan = {0};
    const bool ok = build(problem, &bs_assembly, &assembly, &system, error) &&
                    bs_body_settle(&body, &system, scratch, error) &&
                    bs_sheet_plan_create(&plan, &body, problem->sheets, error) &&
                    track_modes(problem, &plan, problem->rank, pitches, error);
    *trimmed = ok && bs_sheet_plan_has(&plan, problem->rank);
    bs_sheet_plan_free(&plan);
    bs_arena_free(&system.arena);
    return ok;
}

bool bs_tune_problem_evaluate(const TuneProblem *problem, Setting *setting, Error *error)
{
    Arena scratch = {0};
    BeadSystem system = {0};
    Pitch pitches[BS_MAX_PITCHES];
    void *spec = bs_tune_problem_spec(problem, setting, &scratch, error);
    if (spec) {
        ((BodySpec *)spec)->rough = problem->corrections != NULL;
    }
    Body body;
    SheetPlan sheets = {0};
    SheetOptions alone = problem->sheets;
    alone.kept_as_beads = alone.kept_as_beads ? alone.kept_as_beads + problem->rank : NULL;
    bool ok = spec && build_on(problem, problem->plan, spec, &system, error);
    const Trims trims = ok ? system.parts->trims : (Trims){0};
    if (ok) {
        system.parts->trims = (Trims){0};
    }
    bool trimmed = false;
    ok = ok && bs_body_settle(&body, &system, &scratch, error) &&
         bs_sheet_plan_create(&sheets, &body, alone, error) &&
         bs_pitches_find(problem->instrument, spec, &sheets, problem->pitch_count, pitches,
                         &scratch, error);
    if (ok && problem->joined) {
        ok = join(problem, spec, pitches, &trimmed, &scratch, error);
    } else if (ok && problem->rule.coupled && bs_system_has_dashpots(&system)) {
        ok = track_modes(problem, &sheets, 0, pitches, error);
    }
    if (ok && !trimmed) {
        trim_pitches(problem, system.parts, trims, pitches);
    }
    bs_sheet_plan_free(&sheets);
    for (size_t p = 0; ok && p < problem->pitch_count; p++) {
        setting->hz[p] = pitches[p].hz * exp(problem->air_shifts[p].assumed) *
                         (problem->corrections ? problem->corrections[p] : 1.0);
        ok = pitches[p].hz > 0.0 || !bs_tune_problem_names(problem, p) ||
             BS_FAIL(error, BS_BAD_INPUT,
                     "instrument.tune is for a mode that is too damped to ring; use less damping "
                     "or another mode");
    }
    setting->beads = system.node_count;
    setting->rest_stretch = 0.0;
    for (size_t i = 0; ok && i < bs_link_count(&system); i++) {
        setting->rest_stretch =
            fmax(setting->rest_stretch, bs_link_stretch(&system, bs_link(&system, i), (Vec3){0}));
    }
    bs_arena_free(&system.arena);
    bs_arena_free(&scratch);
    return ok;
}

double bs_tune_problem_moved(const TuneProblem *problem, double value, double step)
{
    const TuneVariable *variable = &problem->variable;
    return fmax(variable->low, fmin(variable->high, bs_round_digits(value * exp(step), DIGITS)));
}

bool bs_tune_problem_move(const TuneProblem *problem, double step, Setting *setting)
{
    Setting moved = *setting;
    moved.value = bs_tune_problem_moved(problem, setting->value, step);
    Error ignored;
    if (moved.value == setting->value || !bs_tune_problem_evaluate(problem, &moved, &ignored)) {
        return false;
    }
    *setting = moved;
    return true;
}

bool bs_tune_problem_keeps_mesh(const TuneProblem *problem, const Setting *setting, bool *keeps,
                                Error *error)
{
    Arena scratch = {0};
    BeadSystem frozen = {0};
    BeadSystem own = {0};
    void *spec = bs_tune_problem_spec(problem, setting, &scratch, error);
    const bool ok = spec && build_on(problem, problem->plan, spec, &frozen, error) &&
                    build_on(problem, NULL, spec, &own, error);
    *keeps = ok && frozen.node_count == own.node_count;
    for (size_t i = 0; *keeps && i < own.node_count; i++) {
        const Vec3 position = own.nodes[i].position;
        *keeps =
            bs_length(bs_sub(position, frozen.nodes[i].position)) <= 1e-7 * bs_length(position);
    }
    bs_arena_free(&frozen.arena);
    bs_arena_free(&own.arena);
    bs_arena_free(&scratch);
    return ok;
}
