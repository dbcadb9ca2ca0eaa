#include "job/scene.h"

#include "job/defaults.h"
#include "job/scoring.h"
#include "preset/document.h"
#include "preset/library.h"

#include <stdlib.h>

/* Steps a second beyond which a render could never be waited for. */
static const double max_step_rate = 2e9;

/* A sheet this fine has hundreds of modes under its bandwidth. Above that they are too dense for
 * their flatness to be heard, and a stroke is carried until it nears the cutoff. */
static const size_t dense_triangles = 3000;

static bool read_preset(Scene *scene, const Source *source, Error *error)
{
    scene->name = strcmp(source->name, "-") == 0 ? "standard input" : source->name;
    if (source->text) {
        scene->path = "-";
        return bs_document_read_text(source->name, source->text, strlen(source->text), source->sets,
                                     source->set_count, &bs_preset_param, &scene->preset,
                                     &scene->arena, error);
    }
    scene->path = bs_library_resolve(source->name, &scene->arena, error);
    return scene->path &&
           bs_document_read_file(scene->path, source->sets, source->set_count, &bs_preset_param,
                                 &scene->preset, &scene->arena, error);
}

static bool set_rates(Scene *scene, Error *error)
{
    const double rate = scene->preset.render.sample_rate;
    scene->sample_rate = (unsigned)rate;
    scene->oversampling = bs_oversampling(scene->sample_rate);
    return rate == floor(rate) ||
           BS_FAIL(error, BS_BAD_INPUT,
                   "render.sample_rate is %.10g Hz; expected a whole number, such as 48000", rate);
}

static bool build_body(Scene *scene, double note, Error *error)
{
    Preset *preset = &scene->preset;
    const Instrument *instrument = bs_instrument_of(&preset->instrument);
    void *spec = preset->instrument.spec;
    const TuneRequest request = {instrument, spec, preset->render.quality, note};
    return bs_tune(&request, &scene->tuning, &scene->arena, &scene->warnings, error) &&
           instrument->complete(spec, preset->render.quality, &scene->arena, error) &&
           bs_instrument_build(instrument, spec, spec, &scene->system, &scene->warnings, error) &&
           bs_defaults_fill(preset, &scene->system, &scene->arena, error) &&
           bs_body_settle(&scene->body, &scene->system, &scene->arena, error);
}

static bool limit_step(Scene *scene, Error *error)
{
    if (!bs_step_limits(&scene->body, &scene->score, &scene->limits, error)) {
        return false;
    }
    scene->limits.pitch_hz = scene->tuning.highest_hz;
    const double rate =
        fmax(scene->limits.stable_rate / scene->preset.render.cfl, scene->limits.action_rate);
    return rate <= max_step_rate ||
           BS_FAIL(error, BS_BAD_INPUT,
                   "this needs %.2g steps a second; expected at most %.0g, so use a larger "
                   "instrument.spacing or render.cfl, a softer mallet or spring, or less sigma1",
                   rate, max_step_rate);
}

static void warn_of_actions(Scene *scene)
{
    const double bandwidth = scene->system.parts[0].bandwidth;
    const bool dense = scene->system.triangle_count >= dense_triangles;
    const double bearable = dense ? fmax(bandwidth, 0.5 * bs_scene_cutoff(scene)) : bandwidth;
    bool too_sharp = false;
    bool too_late = false;
    for (size_t a = 0; a < scene->score.action_count; a++) {
        const Action *action = &scene->score.actions[a];
        const double seconds = action->kind == BS_STRIKE
                                   ? bs_mallet_contact_time(&action->mallet, action->velocity[0])
                                   : action->duration;
        /* A smooth pulse has half its power at this frequency. */
        const double reach = action->kind == BS_JUMP ? 0.0 : 0.65 / seconds;
        if (!too_sharp && reach > bearable) {
            too_sharp = true;
            bs_warn(
                &scene->warnings,
                "play.%zu reaches %.0f Hz, but the mesh's bandwidth is %.0f Hz, and modes above "
                "that are over 10%% flat; use a smaller instrument.spacing or a softer stroke",
                action->event, reach, bandwidth);
        }
        if (!too_late && action->time >= scene->preset.render.duration) {
            too_late = true;
            bs_warn(&scene->warnings, "play.%zu.time is %g s, after the render ends at %g s",
                    action->event, action->time, scene->preset.render.duration);
        }
    }
}

static void warn_of_engine(Scene *scene)
{
    if (scene->preset.render.engine == BS_ENGINE_MODAL && bs_system_has_dashpots(&scene->system)) {
        bs_warn(&scene->warnings,
                "the modal engine treats the dashpots' damping mode by mode, and leaves out the "
                "coupling between modes that they cause; --engine leapfrog keeps it");
    }
}

Scene *bs_scene_create(const Source *source, Error *error)
{
    Scene *scene = calloc(1, sizeof(*scene));
    if (!scene) {
        (void)BS_FAIL_MEMORY(error);
        return NULL;
    }
    if (read_preset(scene, source, error)) {
        if (set_rates(scene, error) && build_body(scene, source->note, error) &&
            bs_score_create(&scene->score, &scene->preset, &scene->body,
                            (double)scene->sample_rate * scene->oversampling, &scene->arena,
                            &scene->warnings, error) &&
            limit_step(scene, error)) {
            warn_of_actions(scene);
            warn_of_engine(scene);
            return scene;
        }
        bs_error_prefix(error, "%s: ", scene->name);
    }
    bs_scene_destroy(scene);
    return NULL;
}

void bs_scene_destroy(Scene *scene)
{
    if (scene) {
        bs_arena_free(&scene->modes.modes.arena);
        bs_arena_free(&scene->system.arena);
        bs_arena_free(&scene->arena);
        free(scene);
    }
}

double bs_scene_cutoff(const Scene *scene)
{
    return scene->limits.top.omega_across / (2.0 * M_PI);
}

double bs_scene_bandwidth(const Scene *scene)
{
    return fmin(scene->system.parts[0].bandwidth, bs_scene_cutoff(scene));
}
