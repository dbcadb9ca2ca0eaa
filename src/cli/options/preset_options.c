#include "cli/options/preset_options.h"
#include "solver/run/engine_registry.h"

#include <stdio.h>

const Option bs_preset_options[] = {
    {.name = "--set",
     .value = "PATH=VALUE",
     .repeatable = true,
     .help = "Change a key, as in instrument.thickness=\"2 mm\". The value is JSON, or else a "
             "string; null removes the key."},
    {.name = "--duration", .value = "SECONDS", .help = "Set render.duration."},
    {.name = "--rate", .value = "HZ", .help = "Set render.sample_rate."},
    {.name = "--quality",
     .value = "draft|normal|high",
     .help = "Set render.quality: draft, normal or high."},
    {.name = "--engine", .value = BS_ENGINE_USAGE, .help = "Set render.engine."},
    {.name = "--note",
     .value = "PITCH",
     .help = "Retune it to a note or a frequency, as in F#3 or 440."},
    {0},
};

/* Options that are short for a --set. */
static const char *const shortcuts[][2] = {
    {"--duration", "render.duration"},
    {"--rate", "render.sample_rate"},
    {"--quality", "render.quality"},
    {"--engine", "render.engine"},
};

bool bs_cli_source(const Arguments *arguments, Source *source, Arena *arena, Error *error)
{
    const Words given = bs_option_all(arguments, "--set");
    const char **sets =
        bs_arena_copy(arena, given.items, given.count, BS_COUNT_OF(shortcuts), sizeof(char *));
    *source = (Source){.name = arguments->operands[0], .sets = sets, .set_count = given.count};
    for (size_t s = 0; sets && s < BS_COUNT_OF(shortcuts); s++) {
        const char *value = bs_option_text(arguments, shortcuts[s][0]);
        if (value) {
            sets[source->set_count++] = bs_arena_print(arena, "%s=%s", shortcuts[s][1], value);
        }
    }
    const char *note = bs_option_text(arguments, "--note");
    return bs_arena_ok(arena, error) &&
           (!note || bs_source_set_note(source, "--note", note, error));
}

Scene *bs_cli_scene(const Arguments *arguments, Error *error)
{
    Arena arena = {0};
    Source source;
    Scene *scene =
        bs_cli_source(arguments, &source, &arena, error) ? bs_scene_create(&source, error) : NULL;
    bs_arena_free(&arena);
    return scene;
}

void bs_cli_print_warnings(const Warnings *warnings)
{
    for (size_t w = 0; w < warnings->count; w++) {
        fprintf(stderr, "warning: %s\n", warnings->messages[w]);
    }
}

void bs_cli_print_tuning(const Scene *scene)
{
    const Tuning *tuning = &scene->tuning;
    if (tuning->by) {
        printf("  tuned      to %.6g Hz by %s %.6g%s%s\n", tuning->hz, tuning->by, tuning->value,
               *tuning->unit ? " " : "", tuning->unit);
    }
    for (size_t p = 0; p < tuning->partial_count; p++) {
        printf("%s%.4g%s", p == 0 ? "  partials   1 : " : " : ", tuning->partials[p],
               p + 1 == tuning->partial_count ? "\n" : "");
    }
}

void bs_cli_write_tuning(JsonWriter *json, const Scene *scene)
{
    const Tuning *tuning = &scene->tuning;
    if (!tuning->by && tuning->partial_count == 0) {
        bs_json_write_null(json, "tune");
        return;
    }
    bs_json_begin_object(json, "tune");
    bs_json_write_string(json, "by", tuning->by);
    bs_json_write_number(json, "value", tuning->by ? tuning->value : (double)NAN);
    bs_json_write_number(json, "hz", tuning->hz);
    bs_json_write_numbers(json, "partials", tuning->partials, tuning->partial_count);
    bs_json_end_object(json);
}

static size_t steps_per_sample(const Scene *scene, const Method *method)
{
    return (size_t)round(1.0 / (method->timing.dt * scene->sample_rate));
}

static const char *kernel_name(const Method *method)
{
    return method->kernels ? method->kernels->name : bs_kernel_names[BS_KERNEL_REFERENCE].name;
}

void bs_cli_print_scene(const Scene *scene, const Method *method)
{
    const BeadSystem *system = &scene->system;
    printf("  body       %s of %zu beads, %zu springs and %zu hinges\n",
           scene->preset.instrument.type->key, bs_system_beads(system), bs_system_springs(system),
           bs_system_hinges(system));
    bs_cli_print_tuning(scene);
    printf("  bandwidth  %.0f Hz, with modes up to %.0f Hz\n", bs_scene_bandwidth(scene),
           bs_scene_cutoff(scene));
    const double crossover = bs_air_cache_crossover(&scene->air);
    if (crossover > 0.0) {
        printf("  air        boundary elements up to %.0f Hz, and short waves above\n", crossover);
    }
    printf("  step       %.4g us, %zu to a sample", 1e6 * method->timing.dt,
           steps_per_sample(scene, method));
    if (method->timing.ratio > 1) {
        printf(" and %zu to the hinges'", method->timing.ratio);
    } else if (method->timing.approximate) {
        printf(", with ballast");
    }
    printf("; %s kernel, %zu thread%s\n", kernel_name(method), method->threads,
           method->threads == 1 ? "" : "s");
}

void bs_cli_write_scene(JsonWriter *json, const Scene *scene, const Method *method)
{
    const BeadSystem *system = &scene->system;
    bs_json_write_count(json, "beads", bs_system_beads(system));
    bs_json_write_count(json, "springs", bs_system_springs(system));
    bs_json_write_count(json, "hinges", bs_system_hinges(system));
    bs_json_write_number(json, "dt", method->timing.dt);
    bs_json_write_count(json, "steps_per_sample", steps_per_sample(scene, method));
    bs_json_write_count(json, "nesting", method->timing.ratio);
    bs_json_write_bool(json, "ballast", method->timing.approximate);
    bs_json_write_number(json, "omega_max", scene->limits.top.omega_max);
    bs_json_write_number(json, "bandwidth", bs_scene_bandwidth(scene));
    bs_json_write_number(json, "cutoff", bs_scene_cutoff(scene));
    const double crossover = bs_air_cache_crossover(&scene->air);
    bs_json_write_number(json, "crossover", crossover > 0.0 ? crossover : (double)NAN);
    bs_json_write_string(json, "kernel", kernel_name(method));
    bs_json_write_count(json, "threads", method->threads);
    bs_cli_write_tuning(json, scene);
    bs_json_write_count(json, "sample_rate", scene->sample_rate);
    bs_json_write_count(json, "channels", scene->schedule.channel_count);
}
