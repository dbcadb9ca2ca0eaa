#include "cli/summary.h"

#include "base/texts.h"
#include "cli/options/preset_options.h"
#include "solver/continuum/mesh_basis.h"
#include "solver/modal/modal.h"
#include "solver/run/engine_registry.h"
#include "solver/spectral/spectral.h"
#include "solver/strings/course_modes.h"

static void print_audio(const char *path, const AudioBuffer *audio, Figures figures,
                        double wall_seconds)
{
    printf("%s: %.4g s, %zu channel%s at %u Hz, gain %+.1f dB, rendered in %.3g s\n", path,
           figures.duration, audio->channels, audio->channels == 1 ? "" : "s", audio->sample_rate,
           figures.gain_db, wall_seconds);
}

static void print_audit(const OutputPaths *paths, Figures figures)
{
    printf("  energy     peak %.3g J, balanced to %.1e of that; stretch at most %.2g%%\n",
           figures.peak_energy, figures.balance_error, 100.0 * figures.max_stretch);
    if (paths->trace) {
        printf("  trace      %s\n", paths->trace);
    }
    if (paths->page) {
        printf("  page       %s\n", paths->page);
    }
}

static void write_figures(JsonWriter *json, const OutputPaths *paths, Figures figures,
                          double wall_seconds)
{
    bs_json_write_string(json, "audio", paths->audio);
    bs_json_write_string(json, "trace", paths->trace);
    bs_json_write_string(json, "page", paths->page);
    bs_json_write_number(json, "duration", figures.duration);
    bs_json_write_number(json, "wall_seconds", wall_seconds);
    bs_json_write_number(json, "gain_db", figures.gain_db);
    bs_json_write_number(json, "peak_energy", figures.peak_energy);
    bs_json_write_number(json, "radiated", figures.radiated);
    bs_json_write_number(json, "balance_error", figures.balance_error);
    bs_json_write_number(json, "max_stretch", figures.max_stretch);
}

/* The modes of a part's basis, or else those of the whole body if the modal engine found them. */
static size_t modes_of(const Scene *scene, size_t part)
{
    if (bs_drop_plan_floats(&scene->drops, part)) {
        return bs_drop_plan_part(&scene->drops, part)->mode_count;
    }
    if (bs_sheet_plan_has_sines(&scene->sheets, part)) {
        const Stringing *stringing = scene->system.parts[part].stringing;
        const SheetOptions options = scene->sheets.options;
        return bs_stringing_mode_count(
            stringing, bs_stringing_reach(stringing, options.top_hz, options.effort));
    }
    if (!bs_sheet_plan_has(&scene->sheets, part)) {
        return scene->modes.found ? scene->modes.modes.count : 0;
    }
    SheetBasis *basis = scene->sheets.parts[part].basis;
    return basis->continuum ? basis->count : bs_mesh_basis_of(basis)->mode_count;
}

static size_t all_modes(const Scene *scene)
{
    size_t count = 0;
    for (size_t p = 0; p < (bs_sheet_plan_is_used(&scene->sheets) || scene->drops.floating
                                ? scene->system.part_count
                                : 1);
         p++) {
        count += modes_of(scene, p);
    }
    return count;
}

/* NULL if engines took turns. Beside a basis, beads are stepped. */
static const EngineType *engine_of(const Scene *scene, const Handover *handover, size_t part)
{
    if (bs_drop_plan_floats(&scene->drops, part)) {
        return &bs_modal_engine;
    }
    if (bs_sheet_plan_has_sines(&scene->sheets, part)) {
        return &bs_spectral_engine;
    }
    if (bs_sheet_plan_is_used(&scene->sheets) && !bs_sheet_plan_has(&scene->sheets, part)) {
        return bs_engine_for(&scene->system, false);
    }
    if (bs_sheet_plan_has_mesh(&scene->sheets, part)) {
        return &bs_modal_engine;
    }
    return handover->record_count > 0 ? NULL : handover->first;
}

/* The engine that the whole began on. Where only meshes have bases, it is the one that all the
 * parts report, or NULL if they differ. */
static const EngineType *first_engine(const Scene *scene, const Handover *handover)
{
    const SheetPlan *plan = &scene->sheets;
    size_t modal = plan->mesh_count;
    for (size_t p = 0; p < scene->system.part_count; p++) {
        modal += bs_drop_plan_floats(&scene->drops, p);
    }
    if (modal == 0 || plan->sines || plan->mesh_count < plan->basis_count) {
        return handover->first;
    }
    return modal == scene->system.part_count ? &bs_modal_engine : NULL;
}

static void write_parts(JsonWriter *json, const Scene *scene, const Handover *handover)
{
    bs_json_begin_array(json, "parts");
    for (size_t p = 0; p < scene->system.part_count; p++) {
        const Member member = bs_member_at(&scene->preset.instrument, p);
        bs_json_begin_object(json, NULL);
        bs_json_write_string(json, "name", member.name ? member.name : member.instrument.type->key);
        const EngineType *engine = engine_of(scene, handover, p);
        const double top_hz = engine && engine->linear && !bs_sheet_plan_has(&scene->sheets, p)
                                  ? handover->context.method->top_hz
                                  : HUGE_VAL;
        bs_json_write_string(json, "engine", bs_engine_name(engine));
        bs_json_write_count(json, "modes", modes_of(scene, p));
        bs_json_write_number(json, "bandwidth", fmin(top_hz, bs_scene_part_bandwidth(scene, p)));
        bs_json_end_object(json);
    }
    bs_json_end_array(json);
}

static void print_engines(const Scene *scene, const Handover *handover)
{
    printf("  engine     %s", bs_engine_name(first_engine(scene, handover)));
    for (size_t h = 0; h < handover->record_count && h < 3; h++) {
        printf(", %s from %.3g s", bs_engine_name(handover->records[h].to),
               handover->records[h].time);
    }
    printf("%s", handover->record_count > 3 ? ", and so on" : "");
    if (all_modes(scene) > 0) {
        printf("; %zu modes", all_modes(scene));
    }
    printf("\n");
}

static void write_engines(JsonWriter *json, const Scene *scene, const Handover *handover)
{
    const EngineType *engine = handover->record_count > 0 ? NULL : first_engine(scene, handover);
    bs_json_write_string(json, "engine", bs_engine_name(engine));
    bs_json_write_count(json, "modes", all_modes(scene));
    write_parts(json, scene, handover);
    bs_json_begin_array(json, "handovers");
    for (const HandoverRecord *at = handover->records;
         at < handover->records + handover->record_count; at++) {
        bs_json_begin_object(json, NULL);
        bs_json_write_number(json, "time", at->time);
        bs_json_write_string(json, "to", bs_engine_name(at->to));
        bs_json_write_number(json, "dropped", at->dropped);
        bs_json_end_object(json);
    }
    bs_json_end_array(json);
}

void bs_summary_print(const Scene *scene, const OutputPaths *paths, const Render *render,
                      double wall_seconds)
{
    print_audio(paths->audio, render->audio, bs_render_figures(render), wall_seconds);
    bs_cli_print_scene(scene, &render->method);
    print_engines(scene, bs_simulation_handover(render->simulation));
    const StrikeResult *strike = bs_simulation_strikes(render->simulation);
    if (scene->schedule.strike_count > 0 && !isnan(strike->contact_time)) {
        printf("  %-9s  contact for %.3g ms, peak force %.3g N\n",
               scene->schedule.strike_count > 1 ? "strike 1" : "strike", 1e3 * strike->contact_time,
               strike->peak_force);
    }
    print_audit(paths, bs_render_figures(render));
}

static void write_strikes(JsonWriter *json, const StrikeResult *strikes, size_t count)
{
    bs_json_begin_array(json, "strikes");
    for (const StrikeResult *strike = strikes; strike < strikes + count; strike++) {
        const Vec3 exit = strike->exit_velocity;
        bs_json_begin_object(json, NULL);
        bs_json_write_number(json, "contact_time", strike->contact_time);
        bs_json_write_number(json, "peak_force", strike->peak_force);
        bs_json_write_numbers(json, "exit_velocity", (double[]){exit.x, exit.y, exit.z}, 3);
        bs_json_write_count(json, "contacts", strike->contacts);
        bs_json_end_object(json);
    }
    bs_json_end_array(json);
}

void bs_summary_write(const Scene *scene, const OutputPaths *paths, const Render *render,
                      double wall_seconds)
{
    JsonWriter json = {.stream = stdout};
    bs_json_begin_object(&json, NULL);
    write_figures(&json, paths, bs_render_figures(render), wall_seconds);
    bs_cli_write_scene(&json, scene, &render->method);
    write_engines(&json, scene, bs_simulation_handover(render->simulation));
    write_strikes(&json, bs_simulation_strikes(render->simulation), scene->schedule.strike_count);
    bs_json_write_warnings(&json, &scene->warnings);
    bs_json_end_object(&json);
}

void bs_summary_print_song(const SongRender *song_render, const OutputPaths *paths,
                           double wall_seconds)
{
    print_audio(paths->audio, song_render->mix.audio, song_render->figures, wall_seconds);
    printf("  score      %zu note%s on %zu bod%s, of %zu beads in all\n", song_render->report.notes,
           song_render->report.notes == 1 ? "" : "s", song_render->report.bodies,
           song_render->report.bodies == 1 ? "y" : "ies", song_render->report.beads);
    print_audit(paths, song_render->figures);
    for (size_t s = 0; s < song_render->stems.count; s++) {
        printf("  %-9s  %s\n", s == 0 ? "stems" : "", bs_text_at(song_render->stems, s));
    }
}

void bs_summary_write_song(const SongRender *song_render, const OutputPaths *paths,
                           double wall_seconds)
{
    JsonWriter json = {.stream = stdout};
    bs_json_begin_object(&json, NULL);
    write_figures(&json, paths, song_render->figures, wall_seconds);
    bs_json_begin_array(&json, "stems");
    for (size_t s = 0; s < song_render->stems.count; s++) {
        bs_json_write_string(&json, NULL, bs_text_at(song_render->stems, s));
    }
    bs_json_end_array(&json);
    bs_json_write_count(&json, "notes", song_render->report.notes);
    bs_json_write_count(&json, "bodies", song_render->report.bodies);
    bs_json_write_count(&json, "beads", song_render->report.beads);
    bs_json_write_count(&json, "springs", song_render->report.springs);
    bs_json_write_count(&json, "hinges", song_render->report.hinges);
    bs_json_write_count(&json, "sample_rate", song_render->mix.audio->sample_rate);
    bs_json_write_count(&json, "channels", song_render->mix.audio->channels);
    bs_json_write_warnings(&json, &song_render->report.warnings);
    bs_json_end_object(&json);
}
