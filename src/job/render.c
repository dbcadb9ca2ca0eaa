#include "job/render.h"

#include "audio/sound_file.h"
#include "base/platform.h"
#include "job/ending.h"
#include "job/fallback.h"
#include "job/pages.h"
#include "job/silence.h"
#include "job/warnings.h"
#include "model/part_kind.h"
#include "solver/run/engine_registry.h"
#include "solver/spectral/spectral.h"

/* The error in the energy balance, as a share of the peak energy, above which a render is redone at
 * a finer step. The last attempt is kept, with a warning, unless it passes the bearable one. */
enum { MOST_REFINEMENTS = 3 };
static const double good_balance = 1e-3;
static const double good_pbd_balance = 1e-2;
static const double bearable_balance = 2e-2;

/* A thread pays once it has this many beads of lattices to itself. */
enum { BEADS_PER_THREAD = 1000, MOST_THREADS = 8 };

static double wanted_balance(const Scene *scene)
{
    return bs_system_pbd_parts(&scene->system) > 0 ? good_pbd_balance : good_balance;
}

static size_t choose_threads(const BeadSystem *system)
{
    size_t triangles = 0;
    for (size_t t = 0; t < system->triangle_count; t++) {
        triangles += bs_triangle_on_lattice(&system->triangles[t]);
    }
    const size_t useful = triangles / 2 / BEADS_PER_THREAD;
    const size_t cores = bs_platform_cores() < MOST_THREADS ? bs_platform_cores() : MOST_THREADS;
    return useful < 2 ? 1 : useful < cores ? useful : cores;
}

Method bs_render_method(Scene *scene, const RenderOptions *options)
{
    const RenderSpec *spec = &scene->preset.render;
    const size_t threads = options->threads ? options->threads : choose_threads(&scene->system);
    return (Method){.engine = bs_sheet_plan_is_used(&scene->sheets)
                                  ? &bs_spectral_engine
                                  : bs_engine_type_at(spec->engine),
                    .timing = bs_step_plan(&scene->system, &scene->schedule, &scene->limits,
                                           spec->cfl, spec->nesting),
                    .kernels = options->kernels,
                    .threads = options->kernels ? threads : 1,
                    .drops = scene->drops.part_count > 0 ? &scene->drops : NULL,
                    .air = scene->system.air ? &scene->air : NULL,
                    .cache = &scene->modes,
                    .sheets = &scene->sheets,
                    .cfl = spec->cfl,
                    .pitch_hz = scene->tuning.highest_hz,
                    .top_hz = bs_system_modal_top(&scene->system, bs_preset_top_hz(&scene->preset)),
                    .duration = bs_ending_expected(scene)};
}

static bool attempt(Attempt *run, const RenderOptions *options, Records *records, Render *render,
                    Error *error)
{
    const Scene *scene = run->scene;
    bs_render_free(render);
    bs_records_close(records);
    if (!bs_records_open(records, &options->paths, scene, error)) {
        return false;
    }
    records->rows = options->rows;
    render->audio = bs_audio_create(scene->schedule.channel_count, scene->sample_rate,
                                    scene->oversampling, error);
    render->simulation =
        render->audio ? bs_simulation_create(&scene->body, &scene->schedule, &render->method, error)
                      : NULL;
    if (!render->simulation) {
        return false;
    }
    render->method.timing = bs_simulation_timing(render->simulation);
    run->simulation = render->simulation;
    run->audio = render->audio;
    const unsigned long mode = bs_denormals_flush();
    const bool ok = bs_attempt_run(run, error);
    bs_denormals_restore(mode);
    return ok;
}

/* `diverged` receives whether it failed because the ledger did not hold at any step. */
static bool simulate(Scene *scene, const RenderOptions *options, Records *records, Render *render,
                     bool *diverged, Error *error)
{
    Method *method = &render->method;
    *method = bs_render_method(scene, options);
    render->scene = scene;
    for (;;) {
        const bool last = method->refinements == MOST_REFINEMENTS;
        Attempt run = {.scene = scene,
                       .records = records,
                       .observer = options->observer,
                       .balance_limit = last && !bs_fallback_is_due(scene, true)
                                            ? bearable_balance
                                            : wanted_balance(scene)};
        bs_fallback_reset(scene);
        if (attempt(&run, options, records, render, error)) {
            if (run.cut_off) {
                bs_warn(&scene->warnings,
                        "the sound had not fallen 80 dB after %.4g s and was cut off; set "
                        "render.duration, or add damping",
                        (double)render->audio->frames / scene->sample_rate);
            }
            break;
        }
        *diverged = run.diverged;
        if (!run.diverged || last) {
            return false;
        }
        method->timing = method->timing.approximate
                             ? bs_step_plan_exact(&scene->system, &scene->schedule, &scene->limits,
                                                  scene->preset.render.cfl)
                             : bs_step_refine(method->timing, method->refinements++);
    }
    bs_silence_rounding(scene, bs_simulation_ledger(render->simulation), render->audio);
    bs_fallback_warn(scene, bs_simulation_handover(render->simulation)->outgrown);
    if (method->refinements > 0) {
        bs_warn(&scene->warnings,
                "the energy balance did not hold, so the render was redone at a finer step; a "
                "smaller render.cfl, %.2g, saves the lost time",
                bs_sheet_plan_is_used(&scene->sheets) || scene->drops.floating
                    ? ldexp(fmin(method->cfl, BS_DEFAULT_CFL), -(int)method->refinements)
                    : scene->limits.stable_rate * method->timing.dt);
    }
    return true;
}

/* Returns the scene that was played to the end, or NULL. */
static Scene *play(Scene *scene, const RenderOptions *options, Records *records, Render *render,
                   Error *error)
{
    bool diverged = false;
    while (scene && !simulate(scene, options, records, render, &diverged, error)) {
        bs_render_free(render);
        scene = bs_fallback_is_due(scene, diverged) ? bs_fallback_scene(scene, error) : NULL;
    }
    return scene;
}

bool bs_render(Scene *scene, const RenderOptions *options, Render *render, Error *error)
{
    *render = (Render){0};
    const char *audio = options->paths.audio;
    Mastering mastering = options->mastering;
    mastering.seed = scene->preset.render.seed;
    Records records = {0};
    const bool writable =
        (!audio || bs_sound_file_check(audio, mastering.bits, scene->schedule.channel_count,
                                       scene->sample_rate, error)) &&
        bs_outputs_check_preset(&options->paths, &scene->preset, scene->path, error);
    Scene *played = writable ? play(scene, options, &records, render, error) : NULL;
    bool ok =
        played &&
        bs_audio_master(render->audio, &mastering, &render->gain_db, &played->warnings, error) &&
        (!audio || bs_sound_file_write(records.audio, audio, render->audio, &mastering, error));
    if (ok) {
        bs_warn_of_run(played, bs_simulation_ledger(render->simulation), wanted_balance(played));
        scene->warnings = played->warnings;
        ok = (!records.page || bs_pages_write_render(&records, played, render, error)) &&
             bs_records_commit(&records, error);
    }
    bs_records_close(&records);
    return ok;
}

void bs_render_free(Render *render)
{
    bs_simulation_destroy(render->simulation);
    bs_audio_destroy(render->audio);
    render->simulation = NULL;
    render->audio = NULL;
}

Figures bs_render_figures(const Render *render)
{
    const Ledger *ledger = bs_simulation_ledger(render->simulation);
    return (Figures){.duration = (double)render->audio->frames / render->audio->sample_rate,
                     .gain_db = render->gain_db,
                     .peak_energy = ledger->peak_energy,
                     .radiated = ledger->last.radiated,
                     .balance_error = bs_ledger_error(ledger),
                     .max_stretch = ledger->most_stretched.max_stretch};
}
