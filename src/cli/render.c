/* beadsynth render PRESET OUT.wav */
#include "base/clock.h"
#include "cli/options/preset_options.h"
#include "cli/options/render_options.h"
#include "cli/summary.h"

#include <limits.h>

/* `beside` has room for the default trace's path: OUT.wav gives OUT.energy.csv. */
static bool read_paths(const Arguments *arguments, OutputPaths *paths, char beside[PATH_MAX],
                       Error *error)
{
    *paths = (OutputPaths){.audio = arguments->operands[1],
                           .trace = bs_option_text(arguments, "--trace"),
                           .frames = bs_option_text(arguments, "--frames"),
                           .page = bs_option_text(arguments, "--page")};
    if (!paths->trace && !bs_option_given(arguments, "--no-trace") &&
        !bs_path_is_stream(paths->audio)) {
        const char *dot = strrchr(paths->audio, '.');
        const size_t stem =
            dot && !strchr(dot, '/') ? (size_t)(dot - paths->audio) : strlen(paths->audio);
        if (snprintf(beside, PATH_MAX, "%.*s.energy.csv", (int)stem, paths->audio) >= PATH_MAX) {
            return BS_FAIL(error, BS_CANNOT_WRITE,
                           "the output's name is too long; use a shorter one");
        }
        paths->trace = beside;
    }
    return bs_options_exclusive(arguments, "--trace", "--no-trace", error);
}

typedef struct {
    const Arguments *arguments;
    double start;
    Source source; /* loaded */
    RenderOptions options;
    Progress progress;
    bool silent;
} Request;

static bool render_stroke(Request *request, Error *error)
{
    Scene *scene = bs_scene_create(&request->source, error);
    if (!scene) {
        return false;
    }
    request->options.observer = bs_cli_observer(&request->progress);
    Render render;
    const bool ok = bs_render(scene, &request->options, &render, error);
    bs_progress_end(&request->progress);
    if (ok && request->arguments->json) {
        bs_summary_write(render.scene, &request->options.paths, &render,
                         bs_clock() - request->start);
    } else if (ok) {
        bs_cli_print_warnings(&scene->warnings);
        if (!request->silent) {
            bs_summary_print(render.scene, &request->options.paths, &render,
                             bs_clock() - request->start);
        }
    }
    bs_render_free(&render);
    bs_scene_destroy(scene);
    return ok;
}

static bool render_song(Request *request, const SongOptions *song_options, Error *error)
{
    request->options.observer = bs_cli_observer(&request->progress);
    SongRender song_render;
    const bool ok =
        bs_song_render(&request->source, song_options, &request->options, &song_render, error);
    bs_progress_end(&request->progress);
    if (ok && request->arguments->json) {
        bs_summary_write_song(&song_render, &request->options.paths, bs_clock() - request->start);
    } else if (ok) {
        bs_cli_print_warnings(&song_render.report.warnings);
        if (!request->silent) {
            bs_summary_print_song(&song_render, &request->options.paths,
                                  bs_clock() - request->start);
        }
    }
    bs_song_render_free(&song_render);
    return ok;
}

static bool render_source(Request *request, SongOptions *song_options, Arena *arena, Error *error)
{
    const Arguments *arguments = request->arguments;
    song_options->stems = bs_option_text(arguments, "--stems");
    if (song_options->song.count == 0 && !bs_source_is_ensemble(&request->source)) {
        return song_options->stems
                   ? BS_FAIL(error, BS_BAD_INPUT,
                             "--stems splits a score or an ensemble, and this is one stroke; leave "
                             "it out, or give --midi")
                   : render_stroke(request, error);
    }
    bs_cli_input(arguments, "--midi", &song_options->files, arena);
    bs_cli_input(arguments, "--tuning", &song_options->files, arena);
    bs_cli_input(arguments, "--keymap", &song_options->files, arena);
    return bs_arena_ok(arena, error) && render_song(request, song_options, error);
}

static Status run_render(const Arguments *arguments, Error *error)
{
    const bool quiet = bs_option_given(arguments, "--quiet");
    Request request = {.arguments = arguments,
                       .start = bs_clock(),
                       .progress = bs_progress_start("Rendering", quiet)};
    char trace[PATH_MAX];
    if (!bs_cli_render_options(arguments, &request.options, error) ||
        !read_paths(arguments, &request.options.paths, trace, error)) {
        return error->status;
    }
    const bool piped = bs_outputs_take_standard_output(&request.options.paths);
    if (piped && arguments->json) {
        bs_error_set(error, BS_BAD_INPUT,
                     "--json needs standard output; write the files elsewhere");
        return error->status;
    }
    request.silent = quiet || piped;
    Arena arena = {0};
    SongOptions song_options;
    const bool ok = bs_cli_source(arguments, &request.source, &arena, error) &&
                    bs_cli_song_options(arguments, &request.source, &song_options, &arena, error) &&
                    bs_source_load(&request.source, &arena, error) &&
                    render_source(&request, &song_options, &arena, error);
    bs_arena_free(&arena);
    return ok ? BS_OK : error->status;
}

static const Option render_options[] = {
    {.name = "--stems",
     .value = "DIR",
     .help = "Write a file for each member of an ensemble too, at the mix's gain."},
    {.name = "--trace",
     .value = "FILE",
     .help = "Write the energy trace here, not to OUT.energy.csv."},
    {.name = "--frames", .value = "FILE.npy", .help = "Write the beads' motion as NumPy arrays."},
    {.name = "--page",
     .value = "FILE.html",
     .help = "Write a web page with the sound, its spectrogram, the trace and the body in slow "
             "motion."},
    {0},
};

const Command bs_render_command = {
    .name = "render",
    .operands = "PRESET OUT.wav",
    .min_operands = 2,
    .max_operands = 2,
    .summary = "Render a preset to WAV or FLAC, with its energy trace.",
    .details =
        "PRESET is a file, - for standard input, or a shipped preset's name. No file is "
        "replaced until all are complete. Without --midi, an ensemble plays each member in turn.",
    .options = render_options,
    .shared = {bs_preset_options, bs_render_options, bs_score_options, bs_scale_options},
    .run = run_render,
};
