/* beadsynth analyze FILE [FILE] */
#include "base/note.h"
#include "cli/analysis_text.h"
#include "cli/options/preset_options.h"

#include <math.h>
#include <string.h>

enum { USUAL_COUNT = 12, MOST_COUNT = 1000 };

static void write_partial(JsonWriter *json, const char *key, const Partial *partial)
{
    if (!partial) {
        bs_json_write_null(json, key);
        return;
    }
    char note[8];
    double cents = 0.0;
    bs_note_nearest(partial->hz, note, &cents);
    bs_json_begin_object(json, key);
    bs_json_write_number(json, "hz", partial->hz);
    bs_json_write_string(json, "note", note);
    bs_json_write_number(json, "cents", cents);
    bs_json_write_number(json, "db", partial->db);
    bs_json_write_number(json, "dbfs", partial->dbfs);
    bs_json_write_number(json, "t60", partial->t60);
    bs_json_end_object(json);
}

static void write_channels(JsonWriter *json, const Analysis *analysis)
{
    bs_json_begin_array(json, "channels");
    for (size_t c = 0; c < analysis->channels; c++) {
        bs_json_begin_object(json, NULL);
        bs_json_write_number(json, "peak", analysis->levels[c].peak);
        bs_json_write_number(json, "peak_db", 20.0 * log10(analysis->levels[c].peak));
        bs_json_write_number(json, "dc", analysis->levels[c].dc);
        bs_json_end_object(json);
    }
    bs_json_end_array(json);
}

/* With `base`, as differences from that. */
static void write_bands(JsonWriter *json, const Band *bands, const Band *base)
{
    bs_json_begin_array(json, "bands");
    for (size_t i = 0; i < BS_BAND_COUNT; i++) {
        bs_json_begin_object(json, NULL);
        bs_json_write_number(json, "hz", bands[i].hz);
        bs_json_write_number(json, "db", bands[i].db - (base ? base[i].db : 0.0));
        bs_json_write_number(json, base ? "t60_ratio" : "t60",
                             bands[i].t60 / (base ? base[i].t60 : 1.0));
        bs_json_end_object(json);
    }
    bs_json_end_array(json);
}

/* With `base`, as differences from that. */
static void write_brightness(JsonWriter *json, const Brightness *spans, const Brightness *base)
{
    bs_json_begin_array(json, "brightness");
    for (size_t i = 0; i < BS_SPAN_COUNT; i++) {
        bs_json_begin_object(json, NULL);
        bs_json_write_number(json, "start", spans[i].start);
        bs_json_write_number(json, "end", spans[i].end);
        bs_json_write_number(json, base ? "ratio" : "hz", spans[i].hz / (base ? base[i].hz : 1.0));
        bs_json_write_number(json, "db", spans[i].db - (base ? base[i].db : 0.0));
        bs_json_end_object(json);
    }
    bs_json_end_array(json);
}

static void write_analysis(JsonWriter *json, const char *key, const Analysis *analysis)
{
    bs_json_begin_object(json, key);
    bs_json_write_string(json, "file", analysis->path);
    bs_json_write_number(json, "sample_rate", analysis->rate);
    bs_json_write_number(json, "duration", analysis->duration);
    bs_json_write_bool(json, "silent", analysis->silent);
    bs_json_write_number(json, "onset", analysis->onset);
    bs_json_write_number(json, "analyzed", analysis->analysed);
    write_channels(json, analysis);
    bs_json_begin_array(json, "partials");
    for (size_t i = 0; i < analysis->partials.count; i++) {
        write_partial(json, NULL, &analysis->partials.items[i]);
    }
    bs_json_end_array(json);
    write_bands(json, analysis->bands, NULL);
    write_brightness(json, analysis->brightness, NULL);
    bs_json_write_warnings(json, &analysis->warnings);
    bs_json_end_object(json);
}

static void write_both(JsonWriter *json, const Analysis *a, const Analysis *b, PartialPairs pairs)
{
    bs_json_begin_object(json, NULL);
    write_analysis(json, "a", a);
    write_analysis(json, "b", b);
    bs_json_begin_array(json, "partials");
    for (const PartialPair *pair = pairs.items; pair < pairs.items + pairs.count; pair++) {
        bs_json_begin_object(json, NULL);
        write_partial(json, "a", pair->a);
        write_partial(json, "b", pair->b);
        bs_json_write_number(json, "cents", pair->cents);
        bs_json_write_number(json, "db", pair->db);
        bs_json_write_number(json, "t60_ratio", pair->t60_ratio);
        bs_json_end_object(json);
    }
    bs_json_end_array(json);
    write_bands(json, b->bands, a->bands);
    write_brightness(json, b->brightness, a->brightness);
    bs_json_end_object(json);
}

static void show_one(const Analysis *analysis, bool as_json)
{
    if (as_json) {
        write_analysis(&(JsonWriter){.stream = stdout}, NULL, analysis);
    } else {
        bs_cli_print_warnings(&analysis->warnings);
        bs_analysis_print(analysis);
    }
}

static bool show_both(const Analysis *a, const Analysis *b, bool as_json, Error *error)
{
    Arena arena = {0};
    const PartialPairs pairs = bs_partials_pair(a->partials, b->partials, &arena);
    const bool ok = bs_arena_ok(&arena, error);
    if (ok && as_json) {
        write_both(&(JsonWriter){.stream = stdout}, a, b, pairs);
    } else if (ok) {
        bs_cli_print_warnings(&a->warnings);
        bs_cli_print_warnings(&b->warnings);
        bs_analysis_print_both(a, b, pairs);
    }
    bs_arena_free(&arena);
    return ok;
}

static Status run_analyze(const Arguments *arguments, Error *error)
{
    const char *const *paths = arguments->operands;
    size_t count = USUAL_COUNT;
    if (!bs_option_count(arguments, "--count", 1, MOST_COUNT, &count, error)) {
        return error->status;
    }
    if (paths[1] && strcmp(paths[0], "-") == 0 && strcmp(paths[1], "-") == 0) {
        bs_error_set(error, BS_BAD_INPUT, "only one of the files can be standard input");
        return error->status;
    }
    Analysis *a = bs_analysis_create(paths[0], count, error);
    Analysis *b = a && paths[1] ? bs_analysis_create(paths[1], count, error) : NULL;
    bool ok = a && (b || !paths[1]);
    if (ok && b) {
        ok = show_both(a, b, arguments->json, error);
    } else if (ok) {
        show_one(a, arguments->json);
    }
    bs_analysis_destroy(a);
    bs_analysis_destroy(b);
    return ok ? BS_OK : error->status;
}

static const Option analyze_options[] = {
    {.name = "--count", .value = "N", .help = "How many of the strongest partials to show (12)."},
    {0},
};

const Command bs_analyze_command = {
    .name = "analyze",
    .operands = "FILE [FILE]",
    .min_operands = 1,
    .max_operands = 2,
    .summary = "Measure the partials, decay times and brightness of any audio file.",
    .details = "The file should hold one note or stroke, as WAV, AIFF, FLAC, Ogg or anything else "
               "that libsndfile reads; - is standard input. Two files are set side by side, with "
               "levels that do not depend on how loud each is, so that a render can be held "
               "against a recording.",
    .options = analyze_options,
    .run = run_analyze,
};
