/* beadsynth fit PRESET RECORDING OUT.json */
#include "fit/fit.h"
#include "base/clock.h"
#include "base/texts.h"
#include "cli/fit_text.h"
#include "cli/options/interrupt.h"
#include "cli/options/preset_options.h"
#include "cli/options/progress.h"
#include "report/fit_json.h"
#include "report/page/fit_page.h"

typedef struct {
    Progress progress;
    double done;
} FitProgress;

static void announce(void *context, const char *stage, double done)
{
    FitProgress *own = context;
    own->progress.label = stage;
    own->done = done;
}

/* A trial's own progress says nothing of the fit's. */
static bool observe(void *context, double done, double total)
{
    (void)done;
    (void)total;
    FitProgress *own = context;
    bs_progress_update(&own->progress, own->done, 1.0);
    return !bs_interrupted();
}

static bool check_paths(const Arguments *arguments, const FitRequest *request, Arena *arena,
                        Error *error)
{
    const OutputPaths paths = {.preset = arguments->operands[2],
                               .page = bs_option_text(arguments, "--page")};
    if (arguments->json && bs_outputs_take_standard_output(&paths)) {
        return BS_FAIL(error, BS_BAD_INPUT,
                       "--json needs standard output; write the files elsewhere");
    }
    if (strcmp(request->source.name, "-") == 0 && strcmp(request->recording, "-") == 0) {
        return BS_FAIL(error, BS_BAD_INPUT,
                       "the preset and the recording are both standard input; name a file for one");
    }
    Preset preset;
    if (!bs_source_read(&request->source, &preset, arena, error)) {
        return false;
    }
    List inputs = bs_preset_files(&preset, arena);
    bs_texts_add(&inputs, request->source.path, arena);
    bs_texts_add(&inputs, request->recording, arena);
    return bs_arena_ok(arena, error) && bs_outputs_check_all(&paths, inputs, error);
}

static void report(const Arguments *arguments, const FitResult *result, double seconds)
{
    const OutputPaths paths = {.preset = arguments->operands[2],
                               .page = bs_option_text(arguments, "--page")};
    if (arguments->json) {
        JsonWriter json = {.stream = stdout};
        bs_json_begin_object(&json, NULL);
        bs_json_write_string(&json, "preset", paths.preset);
        bs_json_write_string(&json, "page", paths.page);
        bs_fit_write_json(&json, result);
        bs_json_write_number(&json, "wall_seconds", seconds);
        bs_json_write_warnings(&json, &result->warnings);
        bs_json_end_object(&json);
        return;
    }
    if (!bs_option_given(arguments, "--quiet") && !bs_outputs_take_standard_output(&paths)) {
        bs_fit_print(result, paths.preset);
        fflush(stdout);
    }
    bs_cli_print_warnings(&result->warnings);
}

/* The files are made first, so that a folder that cannot be written is found before the work. */
static bool fit_into_files(const Arguments *arguments, const FitRequest *request, FitResult *result,
                           Error *error)
{
    const char *page = bs_option_text(arguments, "--page");
    OutFile *files[2] = {bs_outfile_create(arguments->operands[2], error), NULL};
    files[1] = files[0] && page ? bs_outfile_create(page, error) : NULL;
    bool ok = files[0] && (!page || files[1]) && bs_fit(request, result, error);
    if (ok) {
        fputs(result->preset, bs_outfile_stream(files[0]));
        ok = (!page || bs_fit_page_write(result, bs_outfile_stream(files[1]), error)) &&
             bs_outfiles_commit(files, BS_COUNT_OF(files), error);
    }
    bs_outfile_destroy(files[0]);
    bs_outfile_destroy(files[1]);
    return ok;
}

static Status run_fit(const Arguments *arguments, Error *error)
{
    const double start = bs_clock();
    FitProgress progress = {bs_progress_start("Fitting", bs_option_given(arguments, "--quiet")),
                            0.0};
    const Words varied = bs_option_all(arguments, "--vary");
    FitRequest request = {.recording = arguments->operands[1],
                          .varied = varied.items,
                          .varied_count = varied.count,
                          .trims = !bs_option_given(arguments, "--no-trim"),
                          .trials = {bs_kernels_get(bs_kernels_best()), {observe, &progress}},
                          .keeps_sound = bs_option_given(arguments, "--page"),
                          .announce = announce};
    Arena arena = {0};
    FitResult result = {0};
    bool ok = bs_cli_source(arguments, &request.source, &arena, error) &&
              bs_source_load(&request.source, &arena, error) &&
              check_paths(arguments, &request, &arena, error);
    bs_interrupt_catch();
    ok = ok && fit_into_files(arguments, &request, &result, error);
    bs_progress_end(&progress.progress);
    if (ok) {
        report(arguments, &result, bs_clock() - start);
    }
    bs_arena_free(&result.arena);
    bs_arena_free(&arena);
    return ok ? BS_OK : error->status;
}

static const Option fit_options[] = {
    {.name = "--vary",
     .value = "PATH",
     .repeatable = true,
     .help = "Let these numbers change too, as in instrument.material.poisson or "
             "pickups.0.position."},
    {.name = "--no-trim", .help = "Write no trims, so that all of the result is physics."},
    {.name = "--page",
     .value = "FILE.html",
     .help = "Write a web page with the recording and the result side by side."},
    {.name = "--quiet", .help = "Print only warnings and errors."},
    {0},
};

const Command bs_fit_command = {
    .name = "fit",
    .operands = "PRESET RECORDING OUT.json",
    .min_operands = 3,
    .max_operands = 3,
    .summary = "Change a preset until it sounds like a recording of one stroke.",
    .details = "It pairs the recording's partials with the body's modes, and solves for the body's "
               "shape, its damping and the stroke. What they cannot match goes into "
               "instrument.trim. Where modes are too dense to pair, it fits octave bands instead. "
               "Each pickup is fitted to its channel, and a mono recording fits the first.",
    .options = fit_options,
    .shared = {bs_preset_options},
    .run = run_fit,
};
