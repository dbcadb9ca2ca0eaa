#include "job/pages.h"

#include "base/note.h"
#include "job/page_places.h"
#include "report/page/markers.h"
#include "report/page/preview.h"
#include "report/page/wall_mesh.h"
#include "solver/run/engine_registry.h"

static void write_scene(JsonWriter *json, const Scene *scene)
{
    const BeadSystem *system = &scene->system;
    const char *folder_end = strrchr(scene->name, '/');
    bs_json_write_string(json, "name", scene->preset.name);
    bs_json_write_string(json, "description", scene->preset.description);
    bs_json_write_string(json, "source", folder_end ? folder_end + 1 : scene->name);
    bs_json_write_string(json, "type", scene->preset.instrument.type->key);
    bs_json_write_count(json, "beads", bs_system_beads(system));
    bs_json_write_count(json, "springs", bs_system_springs(system));
    bs_json_write_count(json, "hinges", bs_system_hinges(system));
    bs_json_write_number(json, "bandwidth", bs_scene_bandwidth(scene));
    bs_json_write_number(json, "cutoff", bs_scene_cutoff(scene));
    bs_json_begin_array(json, "parts");
    for (size_t rank = 0; rank < system->part_count && system->parts[0].alone; rank++) {
        const Member member = bs_member_at(&scene->preset.instrument, rank);
        bs_json_begin_object(json, NULL);
        bs_json_write_string(json, "name", member.name);
        bs_json_write_string(json, "type", member.instrument.type->key);
        bs_json_end_object(json);
    }
    bs_json_end_array(json);
    bs_json_write_warnings(json, &scene->warnings);
}

static void write_engine(JsonWriter *json, const EngineType *engine, double time)
{
    bs_json_begin_object(json, NULL);
    bs_json_write_string(json, "name", bs_engine_name(engine));
    bs_json_write_number(json, "time", time);
    bs_json_end_object(json);
}

/* The kernel and the time taken are left out, so that the same preset gives the same page. */
static void write_summary(JsonWriter *json, const Scene *scene, const Render *render)
{
    const Ledger *ledger = bs_simulation_ledger(render->simulation);
    const Handover *handover = bs_simulation_handover(render->simulation);
    bs_json_write_number(json, "duration", (double)render->audio->frames / scene->sample_rate);
    bs_json_write_count(json, "sample_rate", scene->sample_rate);
    bs_json_write_count(json, "channels", render->audio->channels);
    bs_json_write_number(json, "gain_db", render->gain_db);
    bs_json_write_number(json, "dt", render->method.timing.dt);
    bs_json_write_number(json, "peak_energy", ledger->peak_energy);
    bs_json_write_number(json, "balance_error", bs_ledger_error(ledger));
    bs_json_write_number(json, "max_stretch", ledger->most_stretched.max_stretch);
    bs_json_begin_array(json, "engines");
    write_engine(json, handover->first, 0.0);
    for (size_t h = 0; h < handover->record_count; h++) {
        write_engine(json, handover->records[h].to, handover->records[h].time);
    }
    bs_json_end_array(json);
}

/* In order of time. */
static void write_strikes(JsonWriter *json, const Schedule *schedule, const StrikeResult *results)
{
    bs_json_write_count(json, "strike_count", schedule->strike_count);
    bs_json_begin_array(json, "strikes");
    for (const Action *action = schedule->actions;
         action < schedule->actions + schedule->action_count; action++) {
        if (action->strike < BS_PAGE_STRIKES) {
            bs_json_begin_object(json, NULL);
            bs_json_write_count(json, "number", action->strike + 1);
            bs_json_write_number(json, "time",
                                 (double)bs_action_tick(schedule, action) / schedule->tick_rate);
            bs_json_write_number(json, "contact_time", results[action->strike].contact_time);
            bs_json_write_number(json, "peak_force", results[action->strike].peak_force);
            bs_json_end_object(json);
        }
    }
    bs_json_end_array(json);
}

bool bs_pages_write_render(const Records *records, const Scene *scene, const Render *render,
                           Error *error)
{
    Page page;
    if (!bs_page_begin(&page, bs_outfile_stream(records->page), "render.html", error)) {
        return false;
    }
    write_scene(&page.facts, scene);
    write_summary(&page.facts, scene, render);
    write_strikes(&page.facts, &scene->schedule, bs_simulation_strikes(render->simulation));
    bs_trace_envelope_write(records->envelope, &page);
    bs_markers_write(&records->animation->mesh, &scene->system, &scene->schedule, &page);
    bs_animation_write(records->animation, &page);
    const bool ok = bs_force_curve_write(records->force, &page, error) &&
                    bs_preview_write(render->audio, &page, error) &&
                    bs_wall_mesh_write(&records->animation->mesh, &scene->system, &page, error) &&
                    bs_page_places_write(scene, &records->animation->mesh, &page, error);
    return bs_page_end(&page, error) && ok;
}

static void write_mode(JsonWriter *json, const Mode *mode, double level)
{
    char note[8];
    double cents = 0.0;
    bs_note_nearest(mode->hz, note, &cents);
    bs_json_begin_object(json, NULL);
    bs_json_write_number(json, "hz", mode->hz);
    bs_json_write_number(json, "t60", mode->rate > 0.0 ? BS_T60_NEPERS / mode->rate : HUGE_VAL);
    bs_json_write_string(json, "note", note);
    bs_json_write_number(json, "cents", cents);
    bs_json_write_number(json, "excitation_db", level);
    bs_json_end_object(json);
}

static void write_modes(Page *page, const DisplayMesh *mesh, const Modes *modes,
                        const double *levels, int8_t *shapes)
{
    size_t shown = 0;
    bs_json_begin_array(&page->facts, "modes");
    for (size_t m = 0; m < modes->count; m++) {
        const Mode *mode = &modes->modes[m];
        if (mode->listed) {
            write_mode(&page->facts, mode, levels[m]);
            if (shown < BS_PAGE_SHAPES) {
                bs_display_mesh_pack(mesh, mode->shape, shapes + 3 * mesh->count * shown++);
            }
        }
    }
    bs_json_end_array(&page->facts);
    bs_display_mesh_write(mesh, page);
    bs_page_write_array(page, "shapes", shapes, 3 * mesh->count * shown);
}

bool bs_pages_write_modes(OutFile *file, const Scene *scene, const Modes *modes,
                          const double *levels, Error *error)
{
    Arena arena = {0};
    DisplayMesh mesh;
    Page page;
    int8_t *shapes = BS_NEW(&arena, int8_t, (size_t)3 * BS_DISPLAY_VERTICES * BS_PAGE_SHAPES);
    bool ok = bs_arena_ok(&arena, error) &&
              bs_display_mesh_create(&mesh, &scene->system, scene->body.settled, &arena, error) &&
              bs_page_begin(&page, bs_outfile_stream(file), "modes.html", error);
    if (ok) {
        write_scene(&page.facts, scene);
        write_modes(&page, &mesh, modes, levels, shapes);
        ok = bs_wall_mesh_write(&mesh, &scene->system, &page, error) &&
             bs_page_places_write(scene, &mesh, &page, error);
        ok = bs_page_end(&page, error) && ok && bs_outfiles_commit(&file, 1, error);
    }
    bs_arena_free(&arena);
    return ok;
}
