#include "job/records.h"

#include "report/trace.h"

bool bs_records_check(const OutputPaths *paths, const Scene *scene, Error *error)
{
    const char *const roles[] = {"the preset", "the audio", "the trace", "the frames"};
    const char *const files[] = {strcmp(scene->path, "-") == 0 ? NULL : scene->path, paths->audio,
                                 paths->trace, paths->frames};
    for (size_t a = 1; a < BS_COUNT_OF(files); a++) {
        for (size_t b = 0; files[a] && b < a; b++) {
            if (files[b] && !bs_path_is_stream(files[a]) && bs_same_file(files[a], files[b])) {
                return BS_FAIL(error, BS_BAD_INPUT, "%s is both %s and %s; give each its own name",
                               files[a], roles[b], roles[a]);
            }
        }
    }
    return true;
}

static bool open_frames(Records *records, const char *path, const Scene *scene, Error *error)
{
    const BeadSystem *system = &scene->system;
    records->beads = BS_NEW(&records->arena, Vec3, system->node_count);
    records->mallets = BS_NEW(&records->arena, Vec3, scene->score.strike_count);
    if (!bs_arena_ok(&records->arena, error)) {
        return false;
    }
    size_t count = 0;
    for (size_t i = 0; i < system->node_count; i++) {
        if (bs_node_is_bead(&system->nodes[i])) {
            records->beads[count++] = bs_add(system->nodes[i].position, scene->body.settled[i]);
        }
    }
    records->frames =
        bs_frames_create(path, records->beads, count, scene->score.strike_count, error);
    return records->frames != NULL;
}

bool bs_records_open(Records *records, const OutputPaths *paths, const Scene *scene, Error *error)
{
    *records = (Records){.audio = paths->audio ? bs_outfile_create(paths->audio, error) : NULL};
    if (paths->audio && !records->audio) {
        return false;
    }
    if (paths->trace) {
        records->trace = bs_outfile_create(paths->trace, error);
        if (!records->trace) {
            return false;
        }
        bs_trace_write_header(bs_outfile_stream(records->trace));
    }
    return !paths->frames || open_frames(records, paths->frames, scene, error);
}

bool bs_records_add_row(const Records *records, const Entry *entry, Error *error)
{
    if (!records->trace) {
        return true;
    }
    const TraceRow row = {.time = entry->time,
                          .energy = entry->energy,
                          .dissipated = entry->dissipated,
                          .work = entry->work,
                          .balance = entry->balance,
                          .max_stretch = entry->max_stretch,
                          .contact_force = entry->contact_force,
                          .dropped = entry->dropped};
    bs_trace_write_row(bs_outfile_stream(records->trace), &row);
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

bool bs_records_commit(const Records *records, Error *error)
{
    OutFile *files[2 + BS_FRAMES_FILES] = {records->audio, records->trace};
    return (!records->frames || bs_frames_finish(records->frames, files + 2, error)) &&
           bs_outfiles_commit(files, BS_COUNT_OF(files), error);
}

void bs_records_close(Records *records)
{
    bs_outfile_destroy(records->audio);
    bs_outfile_destroy(records->trace);
    bs_frames_destroy(records->frames);
    bs_arena_free(&records->arena);
    *records = (Records){0};
}
