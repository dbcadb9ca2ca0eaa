#include "job/records.h"

#include "job/animation_plan.h"
#include "report/trace.h"

static bool open_frames(Records *records, const char *path, const Scene *scene, Error *error)
{
    const BeadSystem *system = &scene->system;
    size_t count = 0;
    for (size_t i = 0; i < system->node_count; i++) {
        if (bs_node_is_bead(&system->nodes[i])) {
            records->beads[count++] = bs_add(system->nodes[i].position, scene->body.settled[i]);
        }
    }
    records->frames =
        bs_frames_create(path, records->beads, count, scene->schedule.strike_count, error);
    return records->frames != NULL;
}

static bool open_page(Records *records, const char *path, const Scene *scene, Error *error)
{
    AnimationPlan plan;
    if (!bs_animation_plan(&plan, scene, &records->arena, error)) {
        return false;
    }
    records->envelope = BS_NEW(&records->arena, TraceEnvelope, 1);
    records->force = BS_NEW(&records->arena, ForceCurve, 1);
    records->animation =
        bs_animation_create(&scene->system, scene->body.settled, &plan, &records->arena, error);
    records->page = records->animation ? bs_outfile_create(path, error) : NULL;
    return records->page != NULL;
}

bool bs_records_open(Records *records, const OutputPaths *paths, const Scene *scene, Error *error)
{
    *records = (Records){.constrained = bs_system_pbd_parts(&scene->system) > 0,
                         .audio = paths->audio ? bs_outfile_create(paths->audio, error) : NULL};
    if (paths->audio && !records->audio) {
        return false;
    }
    if (paths->trace) {
        records->trace = bs_outfile_create(paths->trace, error);
        if (!records->trace) {
            return false;
        }
        bs_trace_write_header(bs_outfile_stream(records->trace), records->constrained);
    }
    if (paths->frames || paths->page) {
        records->beads = BS_NEW(&records->arena, Vec3, scene->system.node_count);
        records->mallets = BS_NEW(&records->arena, Vec3, scene->schedule.strike_count);
    }
    return bs_arena_ok(&records->arena, error) &&
           (!paths->frames || open_frames(records, paths->frames, scene, error)) &&
           (!paths->page || open_page(records, paths->page, scene, error));
}

bool bs_records_add_row(const Records *records, const Entry *entry, Error *error)
{
    const TraceRow row = {.time = entry->time,
                          .energy = entry->energy,
                          .dissipated = entry->dissipated,
                          .work = entry->work,
                          .balance = entry->balance,
                          .max_stretch = entry->max_stretch,
                          .contact_force = entry->contact_force,
                          .dropped = entry->dropped,
                          .constrained = entry->pbd.constrained,
                          .radiated = entry->radiated};
    if (records->envelope) {
        bs_trace_envelope_add(records->envelope, &row);
    }
    if (records->rows.add && !records->rows.add(records->rows.context, &row, error)) {
        return false;
    }
    if (!records->trace) {
        return true;
    }
    bs_trace_write_row(bs_outfile_stream(records->trace), &row, records->constrained);
    return bs_outfile_ok(records->trace, error);
}

bool bs_records_add_frame(const Records *records, Simulation *simulation, double time, Error *error)
{
    if (!records->frames) {
        return true;
    }
    return bs_simulation_pose(simulation, records->beads, records->mallets, error) &&
           bs_frames_append(records->frames, time, records->beads, records->mallets, error);
}

void bs_records_add_contact(const Records *records, const Simulation *simulation)
{
    if (!records->force) {
        return;
    }
    const TickContact tick = bs_simulation_contact(simulation);
    for (size_t step = 0; step < tick.count; step++) {
        bs_force_curve_add(records->force, tick.time + (double)step * tick.dt, tick.forces[step],
                           tick.onset);
    }
}

bool bs_records_animate(const Records *records, Simulation *simulation, double time, Error *error)
{
    if (!records->animation || !bs_animation_wants(records->animation, time)) {
        return true;
    }
    if (!bs_simulation_pose(simulation, records->beads, records->mallets, error)) {
        return false;
    }
    bs_animation_add(records->animation, time, records->beads, records->mallets);
    return true;
}

bool bs_records_commit(const Records *records, Error *error)
{
    OutFile *files[3 + BS_FRAMES_FILES] = {records->audio, records->trace, records->page};
    return (!records->frames || bs_frames_finish(records->frames, files + 3, error)) &&
           bs_outfiles_commit(files, BS_COUNT_OF(files), error);
}

void bs_records_close(Records *records)
{
    bs_outfile_destroy(records->audio);
    bs_outfile_destroy(records->trace);
    bs_outfile_destroy(records->page);
    bs_frames_destroy(records->frames);
    bs_arena_free(&records->arena);
    *records = (Records){0};
}
