/* The `drive` event. */
#include "audio/input.h"
#include "events/event.h"
#include "solver/exciters/force.h"

/* A recording shorter than this, s, counts as one stroke, which a sampler plays to its end. */
static const double stroke_seconds = 0.5;

typedef struct {
    EventSpec event;
    const char *file;
    double peak;
    size_t channel;
} DriveSpec;

static const Param members[] = {
    {BS_KEY(DriveSpec, file, BS_TEXT), .required = true,
     .help = "An audio file, beside the preset or else in the current folder."},
    {BS_QUANTITY(DriveSpec, peak, BS_NEWTON, -1e7, 1e7), .fallback = "1",
     .help = "The force at full scale."},
    {BS_KEY(DriveSpec, channel, BS_COUNT), .min = 1, .max = 1024,
     .help = "Which one, from 1; by default the mean of all."},
    {0},
};

static void vary(void *spec, double strength, double tilt, Arena *arena)
{
    (void)tilt;
    (void)arena;
    ((DriveSpec *)spec)->peak *= strength;
}

static const char **file(void *spec)
{
    return &((DriveSpec *)spec)->file;
}

/* A file that an earlier event plays is not read again. */
static bool read_samples(const ScheduleCompiler *compiler, size_t index, DriveParams *params)
{
    const Tagged *events = compiler->events.items;
    const DriveSpec *drive = events[index].spec;
    for (size_t e = 0; e < index; e++) {
        const DriveSpec *earlier = events[e].type == events[index].type ? events[e].spec : NULL;
        if (earlier && earlier->channel == drive->channel &&
            strcmp(earlier->file, drive->file) == 0) {
            *params = *(const DriveParams *)compiler->schedule->actions[e].params;
            return true;
        }
    }
    AudioInput input = {0};
    if (!bs_audio_input_read(drive->file, drive->channel, compiler->schedule->tick_rate, &input,
                             compiler->arena, compiler->error)) {
        bs_error_prefix(compiler->error, "%s.file: cannot use %s: ", compiler->path, drive->file);
        return false;
    }
    *params = (DriveParams){.samples = input.samples, .sample_count = input.count};
    return true;
}

static bool compile(const void *spec, ScheduleCompiler *compiler, Action *action)
{
    const DriveSpec *drive = spec;
    Patch patch = {0};
    DriveParams params;
    if (!bs_compiler_touch(compiler, &drive->event, 0.0, action, &patch) ||
        !read_samples(compiler, action->order, &params)) {
        return false;
    }
    params.peak = drive->peak;
    action->duration = (double)params.sample_count / compiler->schedule->tick_rate;
    action->held_by_key = action->duration >= stroke_seconds;
    return bs_compiler_finish(compiler, action, &bs_drive_action, &params, sizeof(params));
}

const EventType bs_drive_event = {
    .param =
        BS_VARIANT(DriveSpec, "drive", members, bs_touch_members, "An audio file, as a force."),
    .most_ports = 1,
    .vary = vary,
    .file = file,
    .compile = compile,
};
