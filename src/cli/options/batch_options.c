#include "cli/options/batch_options.h"

#include "base/clock.h"
#include "base/json_writer.h"
#include "batch/batch.h"
#include "batch/manifest.h"
#include "batch/names.h"
#include "batch/render_item.h"
#include "cli/options/render_options.h"
#include "library/export.h"

#include <ctype.h>

enum { MOST_MESSAGES = 10 };

static const Choice format_names[] = {{"wav", NULL, NULL}, {"flac", NULL, NULL}, {0}};

const Option bs_batch_options[] = {
    {.name = "--out", .value = "DIR", .help = "The folder to write to. Required."},
    {.name = "--format", .value = "wav|flac", .help = "Of the audio (wav)."},
    {.name = "--shard",
     .value = "I/N",
     .help = "Do only share I of N, from 1. A last run without it gathers them."},
    {.name = "--force",
     .help = "Replace files in DIR that no earlier run made, or that have been changed since; "
             "never one that this run reads."},
    {0},
};

static bool read_shard(const char *text, Batch *batch, Error *error)
{
    char *rest = NULL;
    const unsigned long shard = isdigit((unsigned char)*text) ? strtoul(text, &rest, 10) : 0;
    const unsigned long count =
        rest && *rest == '/' && isdigit((unsigned char)rest[1]) ? strtoul(rest + 1, &rest, 10) : 0;
    batch->shard = shard - 1;
    batch->shard_count = count;
    return (shard >= 1 && shard <= count && count <= BS_MAX_ITEMS && !*rest) ||
           BS_FAIL(error, BS_BAD_INPUT,
                   "--shard is \"%s\"; expected I/N with I from 1 to N, such as 2/8", text);
}

bool bs_cli_batch(const Arguments *arguments, Batch *batch, Error *error)
{
    const char *shard = bs_option_text(arguments, "--shard");
    int format = 0;
    batch->folder = bs_option_text(arguments, "--out");
    if (!(batch->folder || BS_FAIL(error, BS_BAD_INPUT, "--out is missing; expected --out DIR")) ||
        !bs_cli_render_options(arguments, &batch->options, error) ||
        !bs_cli_jobs(arguments, &batch->jobs, error) ||
        !bs_option_choice(arguments, "--format", format_names, &format, error) ||
        (shard && !read_shard(shard, batch, error))) {
        return false;
    }
    batch->force = bs_option_given(arguments, "--force");
    bs_cli_input(arguments, "--tuning", &batch->score_files, &batch->arena);
    bs_cli_input(arguments, "--keymap", &batch->score_files, &batch->arena);
    batch->extension = format_names[format].name;
    return format == 0 || batch->options.mastering.bits != BS_BITS_FLOAT ||
           BS_FAIL(error, BS_BAD_INPUT, "FLAC cannot hold floats; use --bits 24, or --format wav");
}

typedef struct {
    size_t rendered, kept, failed;
    Status worst;
    const char *manifest, *instruments[BS_INSTRUMENT_FORMATS]; /* NULL for a shard */
    const Warnings *warnings;                                  /* about the whole, or NULL */
    double wall_seconds;
} Tally;

static Tally count_up(const Batch *batch)
{
    Tally tally = {0};
    for (const Item *item = batch->items; item < batch->items + batch->count; item++) {
        if (item->is_ours) {
            const Status status = (Status)item->record.status;
            *(status != BS_OK   ? &tally.failed
              : item->was_ready ? &tally.kept
                                : &tally.rendered) += 1;
            tally.worst = status > tally.worst ? status : tally.worst;
        }
    }
    return tally;
}

static void print_messages(const Batch *batch, bool failures)
{
    size_t count = 0;
    const char *last = "";
    for (const Item *item = batch->items; item < batch->items + batch->count; item++) {
        const CacheRecord *record = &item->record;
        if (item->is_ours && (record->status != BS_OK) == failures && *record->message &&
            strcmp(record->message, last) != 0) {
            last = record->message;
            if (count++ < MOST_MESSAGES) {
                fprintf(stderr, "%s: %s: %s\n", failures ? "failed" : "warning", item->name, last);
            }
        }
    }
    if (count > MOST_MESSAGES) {
        fprintf(stderr, "%s: and %zu more\n", failures ? "failed" : "warning",
                count - MOST_MESSAGES);
    }
}

static void print_tally(const Batch *batch, const Tally *tally)
{
    printf("%s: %zu rendered, %zu up to date, %zu failed, in %.3g s\n", batch->folder,
           tally->rendered, tally->kept, tally->failed, tally->wall_seconds);
    if (batch->shared_gain) {
        printf("  gain       %+.1f dB for all%s\n", batch->gain_db,
               tally->manifest ? "" : " so far");
    }
    for (size_t f = 0; f < BS_INSTRUMENT_FORMATS; f++) {
        if (tally->instruments[f]) {
            printf("  instrument %s\n", tally->instruments[f]);
        }
    }
    if (tally->manifest) {
        printf("  manifest   %s\n", tally->manifest);
    } else {
        printf("  shard      %zu of %zu; run without --shard to gather them\n", batch->shard + 1,
               batch->shard_count);
    }
}

static void write_item(JsonWriter *json, const Batch *batch, const Item *item)
{
    bs_json_begin_object(json, NULL);
    bs_json_write_string(json, "name", item->name);
    bs_json_write_string(json, "status", item->record.status == BS_OK ? "ok" : "failed");
    bs_json_write_string(json, "message", item->record.message);
    bs_json_begin_array(json, "files");
    const List audio = bs_item_audio(batch, item);
    for (size_t f = 0; f < audio.count; f++) {
        bs_json_write_string(json, NULL, ((const FileMark *)audio.items)[f].name);
    }
    bs_json_end_array(json);
    bs_json_end_object(json);
}

static void write_tally(const Batch *batch, const Tally *tally)
{
    JsonWriter json = {.stream = stdout};
    bs_json_begin_object(&json, NULL);
    bs_json_write_string(&json, "out", batch->folder);
    bs_json_write_string(&json, "manifest", tally->manifest);
    bs_json_write_string(&json, "sfz", tally->instruments[BS_SFZ]);
    bs_json_write_string(&json, "dspreset", tally->instruments[BS_DSPRESET]);
    bs_json_write_count(&json, "rendered", tally->rendered);
    bs_json_write_count(&json, "up_to_date", tally->kept);
    bs_json_write_count(&json, "failed", tally->failed);
    bs_json_write_number(&json, "gain_db", batch->shared_gain ? batch->gain_db : (double)NAN);
    bs_json_write_number(&json, "wall_seconds", tally->wall_seconds);
    bs_json_write_warnings(&json, tally->warnings);
    bs_json_begin_array(&json, "jobs");
    for (const Item *item = batch->items; item < batch->items + batch->count; item++) {
        if (item->is_ours) {
            write_item(&json, batch, item);
        }
    }
    bs_json_end_array(&json);
    bs_json_end_object(&json);
}

static bool gather(Batch *batch, const Keyboard *keyboard, Tally *tally, Error *error)
{
    Arena *arena = &batch->arena;
    tally->manifest = bs_batch_path(batch, BS_MANIFEST, arena);
    if (!keyboard || tally->failed == batch->count) {
        return bs_batch_gather(batch, (char *const[BS_INSTRUMENT_FORMATS]){NULL}, error);
    }
    for (size_t f = 0; f < BS_INSTRUMENT_FORMATS; f++) {
        tally->instruments[f] =
            batch->instruments[f] ? bs_batch_path(batch, batch->instruments[f], arena) : NULL;
    }
    return bs_library_export(batch, keyboard, error);
}

bool bs_cli_run_batch(const Arguments *arguments, Batch *batch, const Keyboard *keyboard,
                      Error *error)
{
    const double start = bs_clock();
    const bool quiet = bs_option_given(arguments, "--quiet");
    Progress progress = bs_progress_start("Rendering", quiet);
    const bool ran = bs_batch_run(batch, bs_cli_observer(&progress), error);
    bs_progress_end(&progress);
    Tally tally = count_up(batch);
    if (!ran || (batch->shard_count == 0 && !gather(batch, keyboard, &tally, error))) {
        return false;
    }
    tally.warnings = keyboard ? &keyboard->warnings : NULL;
    tally.wall_seconds = bs_clock() - start;
    if (arguments->json) {
        write_tally(batch, &tally);
        error->answered = true;
    } else {
        for (size_t w = 0; tally.warnings && w < tally.warnings->count; w++) {
            fprintf(stderr, "warning: %s\n", tally.warnings->messages[w]);
        }
        print_messages(batch, false);
        print_messages(batch, true);
        if (!quiet) {
            print_tally(batch, &tally);
        }
    }
    return tally.failed == 0 ||
           BS_FAIL(error, tally.worst, "%zu of %zu failed%s%s", tally.failed,
                   tally.rendered + tally.kept + tally.failed, tally.manifest ? "; see " : "",
                   tally.manifest ? tally.manifest : "");
}
