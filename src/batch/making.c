#include "batch/making.h"

#include "audio/sound_file.h"
#include "audio/take_file.h"
#include "base/clock.h"
#include "base/note.h"
#include "batch/names.h"
#include "job/performance.h"

/* How far a round robin's stroke strays: along `at`'s first coordinate, and in degrees. */
static const double stray_place = 0.03;
static const double stray_angle = 10.0;

/* One item in hand. */
typedef struct {
    const Batch *batch;
    const Item *item;
    Arena arena;
    RenderOptions options;
    const char *names[4]; /* of its audio, or where that is put aside, and of its other files */
    Receipt receipt;
} Job;

static const char *path_of(Job *job, size_t file, bool wanted, const char *folder,
                           const char *extension)
{
    job->names[file] =
        wanted ? bs_arena_print(&job->arena, "%s%s.%s", folder, job->item->name, extension) : NULL;
    return wanted ? bs_batch_path(job->batch, job->names[file], &job->arena) : NULL;
}

static void plan_outputs(Job *job)
{
    const Batch *batch = job->batch;
    job->options = batch->options;
    job->options.paths =
        (OutputPaths){.audio = path_of(job, 0, !batch->shared_gain, "", batch->extension),
                      .trace = path_of(job, 1, batch->traces, "", "energy.csv"),
                      .frames = path_of(job, 2, batch->frames, "", "npy"),
                      .page = path_of(job, 3, batch->pages, "", "html")};
    if (batch->shared_gain) {
        job->options.mastering = (Mastering){.bits = BS_BITS_FLOAT, .peak_db = -1.0};
    }
}

static bool put_aside(Job *job, Take *take, Error *error)
{
    if (job->batch->samples) {
        bs_take_trim(take);
        job->receipt.figures.duration = (double)take->frames / take->sample_rate;
    }
    job->receipt.peak = bs_take_peak(take) * pow(10.0, -job->receipt.figures.gain_db / 20.0);
    OutFile *file = bs_outfile_create(path_of(job, 0, true, BS_STORE "/", "take"), error);
    if (file) {
        bs_take_save(take, bs_outfile_stream(file));
    }
    return bs_outfile_close(file, true, error);
}

/* `pickups` names the take's channels, as far as it goes. */
static bool book(Job *job, Take *take, List pickups, const Warnings *warnings, Error *error)
{
    Arena *arena = &job->arena;
    Receipt *receipt = &job->receipt;
    const char **channels = BS_NEW(arena, const char *, take->channels);
    if (!bs_arena_ok(arena, error) || (job->batch->shared_gain && !put_aside(job, take, error))) {
        return false;
    }
    for (size_t c = 0; c < take->channels; c++) {
        const char *name = c < pickups.count
                               ? ((const PickupSpec *)((Tagged *)pickups.items)[c].spec)->name
                               : NULL;
        channels[c] = bs_name_part(name ? name : "", arena);
        channels[c] = *channels[c] ? channels[c] : bs_arena_print(arena, "mic%zu", c + 1);
    }
    bs_names_part(channels, take->channels, arena);
    receipt->channels = (List){(void *)channels, take->channels};
    for (size_t w = 0; w < warnings->count; w++) {
        receipt->message = bs_arena_print(arena, "%s%s%s", receipt->message, w > 0 ? " | " : "",
                                          warnings->messages[w]);
    }
    for (size_t f = 0; f < BS_COUNT_OF(job->names); f++) {
        if (job->names[f]) {
            bs_marks_add(&receipt->made, job->batch->folder, job->names[f], arena);
        }
    }
    return bs_arena_ok(arena, error);
}

/* The first round robin is the preset's own stroke. */
static List sample_events(const Scene *scene, const Item *item, Arena *arena)
{
    const double stray = item->round_robin > 1;
    const Variation variation = {.strength = bs_velocity_strength(item->velocity),
                                 .place = stray * stray_place,
                                 .angle = stray * stray_angle};
    uint64_t seed = scene->preset.render.seed ^
                    (uint64_t)(item->key << 24 | item->velocity << 16 | item->round_robin) << 32;
    Tagged *events = BS_NEW(arena, Tagged, scene->events.count);
    for (size_t e = 0; events && e < scene->events.count; e++) {
        events[e] = bs_event_vary(&scene->preset, ((const Tagged *)scene->events.items)[e],
                                  variation, &seed, arena);
    }
    return (List){events, events ? scene->events.count : 0};
}

static bool render_stroke(Job *job, Scene **shared, Error *error)
{
    Scene *scene = *shared = *shared ? *shared : bs_scene_create(&job->item->source, error);
    Render render = {0};
    bool ok = scene &&
              (!job->item->velocity ||
               bs_scene_replay(scene, sample_events(scene, job->item, &job->arena), error)) &&
              bs_arena_ok(&job->arena, error) && bs_render(scene, &job->options, &render, error);
    if (ok) {
        job->receipt.figures = bs_render_figures(&render);
        ok = book(job, render.take, scene->preset.pickups, &scene->warnings, error);
    }
    bs_render_free(&render);
    return ok;
}

static bool render_song(Job *job, Error *error)
{
    Concert concert;
    bool ok =
        bs_concert_play(&job->item->source, job->batch->programme, &job->options, &concert, error);
    job->receipt.figures = concert.figures;
    ok = ok && book(job, concert.mix.take, (List){0}, &concert.report.warnings, error);
    bs_mix_free(&concert.mix);
    return ok;
}

static bool conclude(Job *job, bool succeeded, Error *error)
{
    if (!succeeded) {
        job->receipt.status = error->status;
        job->receipt.message = bs_arena_print(&job->arena, "%s", error->message);
    }
    const bool ok =
        (succeeded || error->status != BS_INTERRUPTED) &&
        bs_receipt_write(bs_receipt_path(job->batch, job->item, &job->arena), &job->receipt, error);
    bs_arena_free(&job->arena);
    return ok;
}

bool bs_items_render(const Batch *batch, Item *const *items, size_t count, Observer observer,
                     Error *error)
{
    Scene *scene = NULL;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        const double start = bs_clock();
        Job job = {
            .batch = batch,
            .item = items[i],
            .receipt = {.inputs = items[i]->inputs, .message = "", .seed = items[i]->receipt.seed}};
        ObservedPart part = {observer, (double)i, (double)count};
        plan_outputs(&job);
        job.options.observer = (Observer){bs_observe_part, &part};
        const bool rendered =
            bs_arena_ok(&job.arena, error) &&
            (batch->programme ? render_song(&job, error) : render_stroke(&job, &scene, error));
        job.receipt.wall_seconds = bs_clock() - start;
        ok = conclude(&job, rendered, error);
    }
    bs_scene_destroy(scene);
    return ok;
}

const char *bs_batch_delivery(const Batch *batch, Arena *arena)
{
    return bs_arena_print(arena, "%.17g dB, %s %d%s", batch->gain_db, batch->extension,
                          (int)batch->options.mastering.bits, batch->split ? ", split" : "");
}

static bool write_audio(Job *job, const Take *take, const char *suffix, Error *error)
{
    const Batch *batch = job->batch;
    const char *name = bs_arena_print(&job->arena, "%s%s%s.%s", job->item->name, *suffix ? "_" : "",
                                      suffix, batch->extension);
    const char *path = bs_batch_path(batch, name, &job->arena);
    OutFile *file =
        take && bs_arena_ok(&job->arena, error) &&
                bs_outputs_check(&(OutputPaths){.audio = path}, job->item->source.path, error)
            ? bs_outfile_create(path, error)
            : NULL;
    if (!bs_outfile_close(
            file, file && bs_sound_file_write(file, path, take, &job->options.mastering, error),
            error)) {
        return false;
    }
    bs_marks_add(&job->receipt.delivered, batch->folder, name, &job->arena);
    return bs_arena_ok(&job->arena, error);
}

static bool deliver(Job *job, Take *take, Error *error)
{
    const Item *item = job->item;
    Mastering *mastering = &job->options.mastering;
    *mastering = (Mastering){.bits = job->batch->options.mastering.bits,
                             .fixed_gain = true,
                             .gain_db = job->batch->gain_db,
                             .seed = job->receipt.seed};
    if (job->batch->samples) {
        mastering->root = item->source.note > 0.0 ? bs_note_midi(item->source.note) : item->key;
    }
    if (!bs_take_regain(take, job->receipt.figures.gain_db, mastering, error)) {
        return false;
    }
    if (!job->batch->split) {
        return write_audio(job, take, "", error);
    }
    bool ok = true;
    for (size_t c = 0; ok && c < take->channels && c < job->receipt.channels.count; c++) {
        Take *single = bs_take_channel(take, c, error);
        ok = write_audio(job, single, ((const char **)job->receipt.channels.items)[c], error);
        bs_take_destroy(single);
    }
    return ok;
}

/* A failure leaves the receipt as it was, since the render itself still stands. */
bool bs_item_deliver(const Batch *batch, const Item *item, Error *error)
{
    Job job = {.batch = batch, .item = item, .receipt = item->receipt};
    job.receipt.delivery = bs_batch_delivery(batch, &job.arena);
    job.receipt.delivered = (List){0};
    FILE *stream = fopen(path_of(&job, 0, true, BS_STORE "/", "take"), "rb");
    Take *take = bs_take_load(stream, error);
    if (stream) {
        fclose(stream);
    }
    const bool ok = take && deliver(&job, take, error) && conclude(&job, true, error);
    bs_take_destroy(take);
    bs_arena_free(&job.arena);
    return ok;
}

List bs_item_audio(const Batch *batch, const Item *item)
{
    const Receipt *receipt = &item->receipt;
    return receipt->status != BS_OK ? (List){0}
           : batch->shared_gain     ? receipt->delivered
                                    : (List){receipt->made.items, receipt->made.count > 0};
}
