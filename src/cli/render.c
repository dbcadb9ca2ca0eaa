/* beadsynth render PRESET OUT.wav */
#include "base/clock.h"
#include "cli/interrupt.h"
#include "cli/preset_options.h"
#include "cli/progress.h"
#include "cli/summary.h"

#include <limits.h>

static const Choice bits_names[] = {
    {"16", NULL, NULL}, {"24", NULL, NULL}, {"float", NULL, NULL}, {0}};

static bool read_level(const Arguments *arguments, Mastering *mastering, Error *error)
{
    int bits = BS_BITS_24;
    *mastering = (Mastering){.peak_db = -1.0, .fixed_gain = bs_option_given(arguments, "--gain")};
    const bool ok =
        bs_options_exclusive(arguments, "--peak", "--gain", error) &&
        bs_option_choice(arguments, "--bits", bits_names, &bits, error) &&
        bs_option_number(arguments, "--peak", -200.0, 0.0, &mastering->peak_db, error) &&
        bs_option_number(arguments, "--gain", -400.0, 400.0, &mastering->gain_db, error);
    mastering->bits = (Bits)bits;
    return ok;
}

static bool read_kernel(const Arguments *arguments, RenderOptions *options, Error *error)
{
    int kind = bs_kernels_best();
    if (!bs_option_choice(arguments, "--kernel", bs_kernel_names, &kind, error) ||
        !bs_option_count(arguments, "--threads", 1, 256, &options->threads, error)) {
        return false;
    }
    options->kernels = bs_kernels_get((KernelKind)kind);
    return options->kernels || kind == BS_KERNEL_REFERENCE ||
           BS_FAIL(error, BS_BAD_INPUT, "--kernel is %s, which this processor cannot run; try %s",
                   bs_kernel_names[kind].name, bs_kernel_names[bs_kernels_best()].name);
}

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

static bool takes_standard_output(const OutputPaths *paths)
{
    const char *const files[] = {paths->audio, paths->trace, paths->frames, paths->page};
    bool taken = false;
    for (size_t f = 0; f < BS_COUNT_OF(files); f++) {
        taken = taken || (files[f] && !bs_same_file(files[f], "/dev/null") &&
                          bs_same_file(files[f], "/dev/stdout"));
    }
    return taken;
}

static bool show_progress(void *context, double done, double total)
{
    if (isnan(total)) {
        bs_progress_update_open(context, done, "s of sound");
    } else {
        bs_progress_update(context, fmin(done, total), total);
    }
    return !bs_interrupted();
}

static Status run_render(const Arguments *arguments, Error *error)
{
    const double start = bs_clock();
    const bool quiet = bs_option_given(arguments, "--quiet");
    char trace[PATH_MAX];
    RenderOptions options = {0};
    if (!read_level(arguments, &options.mastering, error) ||
        !read_kernel(arguments, &options, error) ||
        !read_paths(arguments, &options.paths, trace, error)) {
        return error->status;
    }
    const bool piped = takes_standard_output(&options.paths);
    if (piped && arguments->json) {
        bs_error_set(error, BS_BAD_INPUT,
                     "--json needs standard output; write the files elsewhere");
        return error->status;
    }
    Scene *scene = bs_cli_scene(arguments, error);
    if (!scene) {
        return error->status;
    }
    bs_interrupt_catch();
    Progress progress = bs_progress_start("Rendering", quiet);
    options.observer = (Observer){show_progress, &progress};
    Render render;
    const bool ok = bs_render(scene, &options, &render, error);
    bs_progress_end(&progress);
    if (ok && arguments->json) {
        bs_summary_write(scene, &options.paths, &render, bs_clock() - start);
    } else if (ok) {
        bs_cli_print_warnings(&scene->warnings);
        if (!quiet && !piped) {
            bs_summary_print(scene, &options.paths, &render, bs_clock() - start);
        }
    }
    bs_render_free(&render);
    bs_scene_destroy(scene);
    return ok ? BS_OK : error->status;
}

static const Option render_options[] = {
    {.name = "--bits", .value = "16|24|float", .help = "The samples' format (24)."},
    {.name = "--peak", .value = "DB", .help = "Normalise to this peak (-1)."},
    {.name = "--gain",
     .value = "DB",
     .help = "Apply this gain to the pickups' SI values instead. With 0 and --bits float they are "
             "written untouched."},
    {.name = "--trace",
     .value = "FILE",
     .help = "Write the energy trace here, not to OUT.energy.csv."},
    {.name = "--no-trace", .help = "Write no trace."},
    {.name = "--frames", .value = "FILE.npy", .help = "Write the beads' motion as NumPy arrays."},
    {.name = "--page",
     .value = "FILE.html",
     .help = "Write a web page with the sound, its spectrogram, the trace and the body in slow "
             "motion."},
    {.name = "--kernel",
     .value = "NAME",
     .help = "reference, portable, avx2, avx512 or neon (the fastest that runs here)."},
    {.name = "--threads", .value = "N", .help = "How many to use (as many as pay)."},
    {.name = "--quiet", .help = "Print only warnings and errors."},
    {0},
};

const Command bs_render_command = {
    .name = "render",
    .operands = "PRESET OUT.wav",
    .min_operands = 2,
    .max_operands = 2,
    .summary = "Render a preset to WAV or FLAC, with its energy trace.",
    .details = "PRESET is a file, - for standard input, or a shipped preset's name. No file is "
               "replaced until all are complete.",
    .options = render_options,
    .shared = bs_preset_options,
    .run = run_render,
};
