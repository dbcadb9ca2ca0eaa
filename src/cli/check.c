/* beadsynth check PRESET */
#include "base/clock.h"
#include "cli/check_ensemble.h"
#include "cli/options/preset_options.h"
#include "job/ending.h"
#include "job/estimate.h"

static void report(const Arguments *arguments, const Estimate *estimate)
{
    const Scene *scene = estimate->scene;
    if (arguments->json) {
        JsonWriter json = {.stream = stdout};
        bs_json_begin_object(&json, NULL);
        bs_cli_write_scene(&json, scene, &estimate->method);
        bs_json_write_number(&json, "duration", bs_ending_expected(scene));
        bs_json_write_number(&json, "estimated_seconds", estimate->seconds);
        bs_json_write_warnings(&json, &scene->warnings);
        bs_json_end_object(&json);
    } else {
        bs_cli_print_warnings(&scene->warnings);
        printf("%s is valid\n", scene->name);
        bs_cli_print_scene(scene, &estimate->method);
        printf("  time       about %.3g s to render %s%.3g s\n", estimate->seconds,
               isnan(scene->preset.render.duration) ? "roughly " : "", bs_ending_expected(scene));
    }
}

static bool check_preset(const Arguments *arguments, const Source *source,
                         const RenderOptions *options, Error *error)
{
    const double start = bs_clock();
    Scene *scene = bs_scene_create(source, error);
    const double preparing = bs_clock() - start;
    Estimate estimate;
    const bool ok = scene && bs_estimate(scene, options, &estimate, error);
    if (ok) {
        estimate.seconds += preparing;
        report(arguments, &estimate);
    }
    bs_scene_destroy(scene);
    return ok;
}

static Status run_check(const Arguments *arguments, Error *error)
{
    const RenderOptions options = {.kernels = bs_kernels_get(bs_kernels_best())};
    Arena arena = {0};
    Source source;
    const bool ok = bs_cli_source(arguments, &source, &arena, error) &&
                    bs_source_load(&source, &arena, error) &&
                    (bs_source_is_ensemble(&source)
                         ? bs_check_ensemble(&source, &options, arguments->json, error)
                         : check_preset(arguments, &source, &options, error));
    bs_arena_free(&arena);
    return ok ? BS_OK : error->status;
}

const Command bs_check_command = {
    .name = "check",
    .operands = "PRESET",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Validate a preset; show its size, step, bandwidth and likely time.",
    .details = "For an ensemble it lists the members, with their keys, channels and bodies.",
    .shared = {bs_preset_options},
    .run = run_check,
};
