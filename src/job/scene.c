#include "job/scene.h"

#include "job/schedule/compile.h"
#include "job/schedule/courses.h"
#include "job/schedule/defaults.h"
#include "job/schedule/performance.h"
#include "job/trims.h"
#include "model/part_kind.h"
#include "model/pbd.h"
#include "solver/engine/bend.h"
#include "solver/run/bounds.h"
#include "solver/run/engine_registry.h"
#include "solver/run/equilibrium.h"

#include <stdlib.h>

/* A sheet this fine has hundreds of modes under its bandwidth. Above that they lie so close
 * together that their being too low in pitch is not heard, so a stroke draws a warning only near
 * the cutoff. */
static const size_t dense_triangles = 3000;

static bool set_rates(Scene *scene, Error *error)
{
    const double rate = scene->preset.render.sample_rate;
    scene->sample_rate = (unsigned)rate;
    scene->oversampling = bs_preset_oversampling(&scene->preset);
    return rate == floor(rate) ||
           BS_FAIL(error, BS_BAD_INPUT,
                   "render.sample_rate is %.10g Hz; expected a whole number, such as 48000", rate);
}

static bool check_engine(const Scene *scene, Error *error)
{
    const EngineType *engine = bs_engine_type_at(scene->preset.render.engine);
    const char *beyond =
        engine && engine->cannot_follow ? engine->cannot_follow(&scene->system) : NULL;
    return !beyond || BS_FAIL(error, BS_BAD_INPUT,
                              "render.engine is %s, which cannot follow %s; expected auto or %s",
                              bs_engine_name(engine), beyond,
                              bs_engine_name(bs_engine_for(&scene->system, false)));
}

static bool check_sheets(const Scene *scene, Error *error)
{
    const SheetPlan *plan = &scene->sheets;
    if (!plan->options.insists || plan->options.top_hz == 0.0 || plan->sines ||
        plan->basis_count > plan->mesh_count) {
        return true;
    }
    const PlannedSheet *sheet = plan->parts;
    while (!sheet->part->continuum && !sheet->part->stringing) {
        sheet++;
    }
    return BS_FAIL(error, BS_BAD_INPUT,
                   "render.engine is spectral, and this body has no basis of its own, since %s; "
                   "expected auto or leapfrog",
                   sheet->part->stringing
                       ? "its strings have a joint that is no bridge, or a part is dropped"
                   : sheet->refusal ? sheet->refusal
                                    : "its sheets can be played only as their beads' modes");
}

/* A small part's lowest mode may lie over a draft's band, so a floating frame has all that is
 * heard. */
static bool plan_drops(Scene *scene, Error *error)
{
    const double top_hz = bs_preset_top_hz(&scene->preset);
    return bs_drop_plan_create(&scene->drops, &scene->sheets,
                               scene->sheets.options.top_hz > 0.0 ? top_hz : 0.0,
                               scene->air.options, error);
}

static bool plan_body(Scene *scene, Error *error)
{
    SheetOptions played = bs_preset_sheet_options(&scene->preset);
    played.kept_as_beads = scene->kept_as_beads;
    played.meshes = true;
    scene->air.options = bs_preset_air_options(&scene->preset);
    return check_engine(scene, error) &&
           bs_defaults_fill(&scene->preset, &scene->system, &scene->arena, error) &&
           bs_body_settle(&scene->body, &scene->system, &scene->arena, error) &&
           bs_sheet_plan_create(&scene->sheets, &scene->body, played, error) &&
           check_sheets(scene, error) && bs_trims_prepare(&scene->tuned, &scene->sheets, error) &&
           plan_drops(scene, error);
}

/* What gives a part a finer mesh, or a coarser one, for a message. */
static const char *remeshing(Scene *scene, size_t rank, bool finer)
{
    const Member member = bs_member_at(&scene->preset.instrument, rank);
    char path[BS_MEMBER_PATH_SIZE];
    return !bs_instrument_of(&member.instrument)->has_body
               ? finer ? "more beads, closer together," : "heavier beads, softer springs"
               : bs_arena_print(&scene->playing, "a %s %sinstrument.spacing",
                                finer ? "smaller" : "larger", bs_member_path(&member, path));
}

/* Whether it has solids, rods or strings that are played as modes unless they prove nonlinear. */
static bool has_unstepped_parts(const Scene *scene)
{
    const EngineType *engine = bs_engine_type_at(scene->preset.render.engine);
    return scene->sheets.mesh_count > 0 || scene->sheets.sines ||
           ((!engine || engine->linear) && (bs_system_is_all(&scene->system, BS_STIFF_PART) ||
                                            bs_system_is_trimmed(&scene->system)));
}

static bool limit_step(Scene *scene, Error *error)
{
    StepBounds bounds = bs_step_bounds(&scene->body, &scene->schedule);
    bs_drop_plan_bound(&scene->drops, &scene->schedule, &bounds);
    if (!bs_step_limits(&scene->body, &scene->schedule, bounds, &scene->limits, error)) {
        return false;
    }
    scene->limits.pitch_hz = scene->tuning.highest_hz;
    const double stable_rate = has_unstepped_parts(scene) ? 0.0 : scene->limits.stable_rate;
    const double rate = fmax(stable_rate / scene->preset.render.cfl, scene->limits.action_rate);
    return rate <= BS_MAX_STEP_RATE ||
           BS_FAIL(error, BS_BAD_INPUT,
                   "this needs %.2g steps a second; expected at most %.0g, so use %s, a larger "
                   "render.cfl, a softer mallet, or less sigma1",
                   rate, BS_MAX_STEP_RATE,
                   scene->system.parts[0].alone ? "coarser parts, softer joints"
                                                : remeshing(scene, 0, false));
}

/* A smooth pulse has half its power at this frequency. */
static double half_power_hz(const Action *action)
{
    return action->pulse_width > 0.0 ? 0.65 / action->pulse_width : 0.0;
}

static bool warn_if_too_sharp(Scene *scene, const Action *action)
{
    const double hz = half_power_hz(action);
    const Part *part = &scene->system.parts[hz > 0.0 ? action->part : 0];
    if (hz > 0.0 && (bs_sheet_plan_has_sines(&scene->sheets, action->part) ||
                     (bs_sheet_plan_has(&scene->sheets, action->part) &&
                      !scene->sheets.parts[action->part].mesh))) {
        return false;
    }
    const bool dense =
        (part->alone ? part->alone : &scene->system)->triangle_count >= dense_triangles;
    const bool too_sharp =
        !part->pbd &&
        hz > (dense ? fmax(part->bandwidth, 0.5 * bs_scene_cutoff(scene)) : part->bandwidth);
    if (too_sharp) {
        bs_warn(&scene->warnings,
                "play.%zu reaches %.0f Hz, but the mesh's bandwidth is %.0f Hz, and modes above "
                "that are over 10%% flat; use %s or a softer stroke",
                action->event, hz, part->bandwidth, remeshing(scene, action->part, true));
    }
    return too_sharp;
}

static void warn_of_actions(Scene *scene)
{
    bool too_sharp = false;
    bool too_late = false;
    for (size_t a = 0; a < scene->schedule.action_count; a++) {
        const Action *action = &scene->schedule.actions[a];
        too_sharp = too_sharp || warn_if_too_sharp(scene, action);
        if (!too_late && action->event != BS_NONE &&
            action->time >= scene->preset.render.duration) {
            too_late = true;
            const EventSpec *written =
                ((const Tagged *)scene->preset.play.items)[action->event].spec;
            bs_warn(&scene->warnings, "play.%zu.%s %g s, after the render ends at %g s",
                    action->event, action->time == written->time ? "time is" : "repeat goes on at",
                    action->time, scene->preset.render.duration);
        }
    }
}

static void warn_of_engine(Scene *scene)
{
    const EngineType *engine = bs_engine_type_at(scene->preset.render.engine);
    const char *how =
        engine && engine->approximation ? engine->approximation(&scene->system) : NULL;
    if (how) {
        bs_warn(&scene->warnings, "the %s engine %s; --engine %s keeps it", bs_engine_name(engine),
                how, bs_engine_name(bs_engine_for(&scene->system, false)));
    }
}

static void warn_of_bends(Scene *scene)
{
    const EngineType *engine = bs_engine_type_at(scene->preset.render.engine);
    const bool linear =
        engine ? engine->linear
               : bs_system_is_trimmed(&scene->system) && !bs_sheet_plan_is_used(&scene->sheets);
    if (linear && bs_bends_couple_modes(&scene->schedule, &scene->system)) {
        bs_warn(&scene->warnings,
                "the modal engine keeps the modes' shapes through a bend, which is true only of a "
                "string or a head by itself; --engine %s",
                engine ? "auto lets them change" : "leapfrog lets them change, but plays no trims");
    }
}

static void warn_of_pegs(Scene *scene)
{
    const BeadSystem *system = &scene->system;
    for (const Part *part = system->parts; part < system->parts + system->part_count; part++) {
        for (size_t o = 0; part->pbd && o < part->obstacle_count; o++) {
            const Obstacle *peg = &part->obstacles[o];
            const double link = part->pbd->mesh.links[0].rest_length;
            if (!peg->flat && 2.0 * (peg->radius + part->pbd->radius) < link) {
                bs_warn(&scene->warnings,
                        "pegs.%zu is thinner than the links, of %.3g m, and can pass between the "
                        "beads; use shorter links or a larger radius",
                        o, link);
            }
        }
    }
}

bool bs_scene_replay(Scene *scene, List events, Error *error)
{
    bs_arena_free(&scene->playing);
    scene->warnings = scene->body_warnings;
    scene->played = events;
    if (!bs_schedule_compile(&scene->schedule, &scene->preset, events, &scene->sheets, &scene->air,
                             (double)scene->sample_rate * scene->oversampling, &scene->playing,
                             &scene->warnings, error) ||
        !limit_step(scene, error)) {
        bs_error_prefix(error, "%s: ", scene->name);
        return false;
    }
    warn_of_actions(scene);
    warn_of_bends(scene);
    return true;
}

/* The preset must have its defaults. */
static bool list_events(Scene *scene, Error *error)
{
    if (!bs_events_expand(&scene->preset, &scene->events, &scene->arena, error)) {
        return false;
    }
    const Stringing *stringing = bs_preset_stringing(&scene->preset, &scene->system);
    if (stringing) {
        scene->tuning.highest_hz = fmax(scene->body_highest_hz, bs_preset_note(&scene->preset));
        scene->events =
            bs_events_on_strings(&scene->preset, stringing, bs_preset_note(&scene->preset),
                                 scene->events, &scene->arena);
    }
    return bs_arena_ok(&scene->arena, error);
}

static bool prepare(Scene *scene, Error *error)
{
    const bool built = set_rates(scene, error) && plan_body(scene, error);
    scene->body_highest_hz = scene->tuning.highest_hz;
    if (!built || !list_events(scene, error)) {
        bs_error_prefix(error, "%s: ", scene->name);
        return false;
    }
    bs_trims_keep_playable(&scene->tuned, &scene->sheets, &scene->drops);
    warn_of_engine(scene);
    warn_of_pegs(scene);
    bs_warn_of_other_strings(&scene->preset, &scene->system, &scene->warnings);
    scene->body_warnings = scene->warnings;
    return true;
}

/* The scene keeps a copy, since a fallback reads it again. */
static bool keep_source(Scene *scene, const Source *source, Error *error)
{
    Arena *arena = &scene->arena;
    const char **sets = BS_NEW(arena, const char *, source->set_count);
    for (size_t s = 0; sets && s < source->set_count; s++) {
        sets[s] = bs_arena_print(arena, "%s", source->sets[s]);
    }
    scene->source = *source;
    scene->source.sets = sets;
    scene->source.text =
        source->text ? bs_arena_copy(arena, source->text, strlen(source->text), 1, 1) : NULL;
    return bs_arena_ok(arena, error) && bs_source_load(&scene->source, arena, error);
}

Scene *bs_scene_create(const Source *source, Error *error)
{
    return bs_scene_create_with_beads(source, (const bool[BS_MAX_PARTS]){false}, error);
}

Scene *bs_scene_create_with_beads(const Source *source, const bool kept_as_beads[BS_MAX_PARTS],
                                  Error *error)
{
    Scene *scene = calloc(1, sizeof(*scene));
    if (!scene) {
        (void)BS_FAIL_MEMORY(error);
        return NULL;
    }
    scene->name = bs_source_name(source);
    memcpy(scene->kept_as_beads, kept_as_beads, sizeof(scene->kept_as_beads));
    scene->tuned = (TunedBody){.source = &scene->source,
                               .kept_as_beads = scene->kept_as_beads,
                               .preset = &scene->preset,
                               .tuning = &scene->tuning,
                               .system = &scene->system,
                               .arena = &scene->arena,
                               .warnings = &scene->warnings};
    if (keep_source(scene, source, error) && bs_tuned_body_build(&scene->tuned, error) &&
        prepare(scene, error) && bs_scene_replay(scene, scene->events, error)) {
        scene->path = scene->source.path;
        return scene;
    }
    bs_scene_destroy(scene);
    return NULL;
}

/* On a set of strings a note only chooses the course. */
static bool take_note(Scene *scene, double note, Error *error)
{
    const Stringing *stringing = bs_preset_stringing(&scene->preset, &scene->system);
    if (!stringing || note == 0.0) {
        return true;
    }
    bs_tune_transpose(&scene->preset.instrument, note);
    Fingering fingering;
    return bs_stringing_choose(stringing, note, &fingering) ||
           BS_FAIL(error, BS_BAD_INPUT, "no course can play %.6g Hz; expected one of their notes",
                   note);
}

bool bs_scene_reuse(Scene *scene, const Source *source, Error *error)
{
    Preset own;
    Preset *preset = &scene->preset;
    bs_scene_destroy(scene->fallback);
    scene->fallback = NULL;
    if (!keep_source(scene, source, error) ||
        !bs_source_read(&scene->source, &own, &scene->arena, error)) {
        return false;
    }
    scene->name = bs_source_name(source);
    scene->path = scene->source.path;
    preset->play = own.play;
    preset->damper = own.damper;
    own.render.engine = preset->render.engine;
    preset->render = own.render;
    if (!take_note(scene, source->note, error) ||
        !bs_defaults_fill(preset, &scene->system, &scene->arena, error) ||
        !list_events(scene, error)) {
        bs_error_prefix(error, "%s: ", scene->name);
        return false;
    }
    return bs_scene_replay(scene, scene->events, error);
}

void bs_scene_destroy(Scene *scene)
{
    while (scene) {
        Scene *fallback = scene->fallback;
        bs_air_cache_free(&scene->air);
        bs_sheet_plan_free(&scene->sheets);
        bs_arena_free(&scene->drops.arena);
        bs_arena_free(&scene->modes.modes.arena);
        bs_arena_free(&scene->system.arena);
        bs_arena_free(&scene->playing);
        bs_arena_free(&scene->arena);
        free(scene);
        scene = fallback;
    }
}

/* A mesh's basis may stop short of its plan. */
static double basis_top_hz(const Scene *scene, size_t part)
{
    const PlannedSheet *own = &scene->sheets.parts[part];
    return (own->basis && own->mesh ? own->basis->top_omega : own->reach.resolved) / (2.0 * M_PI);
}

double bs_scene_cutoff(const Scene *scene)
{
    size_t modal = scene->sheets.basis_count;
    for (size_t p = 0; p < scene->system.part_count; p++) {
        modal +=
            bs_drop_plan_floats(&scene->drops, p) || bs_sheet_plan_has_sines(&scene->sheets, p);
    }
    const bool has_beads = modal < scene->system.part_count;
    double cutoff = fmax(has_beads ? scene->limits.top.omega_across / (2.0 * M_PI) : 0.0,
                         scene->sheets.sines ? scene->sheets.options.top_hz : 0.0);
    for (size_t p = 0; p < scene->system.part_count; p++) {
        const PbdModel *pbd = scene->system.parts[p].pbd;
        cutoff = pbd ? fmax(cutoff, 0.5 * pbd->rate) : cutoff;
        cutoff =
            bs_sheet_plan_has(&scene->sheets, p) ? fmax(cutoff, basis_top_hz(scene, p)) : cutoff;
        if (bs_drop_plan_floats(&scene->drops, p)) {
            cutoff = fmax(cutoff, bs_drop_plan_part(&scene->drops, p)->top_omega / (2.0 * M_PI));
        }
    }
    return cutoff;
}

double bs_scene_part_bandwidth(const Scene *scene, size_t part)
{
    const Part *own = &scene->system.parts[part];
    if (bs_sheet_plan_has_sines(&scene->sheets, part)) {
        return scene->sheets.options.top_hz;
    }
    if (!bs_sheet_plan_has(&scene->sheets, part)) {
        return fmin(own->bandwidth, bs_scene_cutoff(scene));
    }
    return fmin(basis_top_hz(scene, part),
                scene->sheets.parts[part].mesh ? own->bandwidth : HUGE_VAL);
}

double bs_scene_bandwidth(const Scene *scene)
{
    const BeadSystem *system = &scene->system;
    const bool all_pbd = bs_system_pbd_parts(system) == system->part_count;
    double bandwidth = bs_scene_cutoff(scene);
    for (size_t p = 0; p < system->part_count; p++) {
        bandwidth = all_pbd || !system->parts[p].pbd
                        ? fmin(bandwidth, bs_scene_part_bandwidth(scene, p))
                        : bandwidth;
    }
    return bandwidth;
}
