#include "tests/support/rendering.h"

#include <check.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static char *expand(const char *format, va_list arguments) BS_PRINTF(1, 0);

static char *expand(const char *format, va_list arguments)
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    ck_assert_ptr_nonnull(stream);
    fputc('{', stream);
    vfprintf(stream, format, arguments);
    ck_assert_int_eq(fflush(stream), 0);
    if (!strstr(text, "'air':") && !strstr(text, "\"air\":")) {
        fputs(size > 1 ? ", 'air': false" : "'air': false", stream);
    }
    fputc('}', stream);
    ck_assert_int_eq(fclose(stream), 0);
    for (char *quote = strchr(text, '\''); quote; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    return text;
}

/* Frees the text. */
static Scene *try_scene(char *text, const char *engine, Error *error)
{
    char choice[32];
    snprintf(choice, sizeof choice, "render.engine=%s", engine);
    const char *const sets[] = {choice};
    const Source source = {.name = "test", .text = text, .sets = sets, .set_count = 1};
    Scene *scene = bs_scene_create(&source, error);
    free(text);
    return scene;
}

static Scene *make_scene(char *text, const char *engine)
{
    Error error = {0};
    Scene *scene = try_scene(text, engine, &error);
    ck_assert_msg(scene, "%s", error.message);
    return scene;
}

char *preset_text(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = expand(format, arguments);
    va_end(arguments);
    return text;
}

void preset_write(Scratch *scratch, const char *name, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = expand(format, arguments);
    va_end(arguments);
    scratch_write(scratch, name, text);
    free(text);
}

Scene *scene_of(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = expand(format, arguments);
    va_end(arguments);
    return make_scene(text, "leapfrog");
}

Scene *scene_on(const char *engine, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = expand(format, arguments);
    va_end(arguments);
    return make_scene(text, engine);
}

Error scene_refusal(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = expand(format, arguments);
    va_end(arguments);
    Error error = {0};
    ck_assert_msg(!try_scene(text, "leapfrog", &error), "the preset was accepted");
    return error;
}

const char *scene_warning(const Scene *scene, const char *part)
{
    for (size_t w = 0; w < scene->warnings.count; w++) {
        if (strstr(scene->warnings.messages[w], part)) {
            return scene->warnings.messages[w];
        }
    }
    return NULL;
}

static Rendering play(Scene *scene)
{
    Rendering rendering;
    Error error = {0};
    const bool ok = rendering_try(&rendering, scene, bs_kernels_get(bs_kernels_best()), &error);
    ck_assert_msg(ok, "%s", error.message);
    return rendering;
}

Rendering rendering_of(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = expand(format, arguments);
    va_end(arguments);
    return play(make_scene(text, "leapfrog"));
}

Rendering rendering_on(const char *engine, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = expand(format, arguments);
    va_end(arguments);
    return play(make_scene(text, engine));
}

bool rendering_try(Rendering *rendering, Scene *scene, const Kernels *kernels, Error *error)
{
    const RenderOptions options = {
        .mastering = {.bits = BS_BITS_FLOAT, .fixed_gain = true}, .kernels = kernels, .threads = 1};
    rendering->scene = scene;
    return bs_render(scene, &options, &rendering->render, error);
}

void rendering_free(Rendering *rendering)
{
    bs_render_free(&rendering->render);
    bs_scene_destroy(rendering->scene);
}

Wave rendering_wave(const Rendering *rendering, size_t channel)
{
    const AudioBuffer *audio = rendering->render.audio;
    ck_assert_uint_lt(channel, audio->channels);
    return (Wave){.samples = audio->samples + channel,
                  .stride = audio->channels,
                  .count = audio->frames,
                  .rate = audio->sample_rate};
}

const Ledger *rendering_ledger(const Rendering *rendering)
{
    return bs_simulation_ledger(rendering->render.simulation);
}

StrikeResult rendering_strike(const Rendering *rendering, size_t number)
{
    ck_assert_uint_lt(number, rendering->scene->schedule.strike_count);
    return bs_simulation_strikes(rendering->render.simulation)[number];
}

double rendering_dt(const Rendering *rendering)
{
    return rendering->render.method.timing.dt;
}

const Vec3 *rendering_beads(const Rendering *rendering)
{
    Scene *scene = rendering->scene;
    Vec3 *beads = BS_NEW(&scene->arena, Vec3, scene->system.node_count);
    Vec3 *mallets = BS_NEW(&scene->arena, Vec3, scene->schedule.strike_count);
    Error error = {0};
    ck_assert(bs_simulation_pose(rendering->render.simulation, beads, mallets, &error));
    return beads;
}

double rendering_imbalance(const Rendering *rendering)
{
    ck_assert_msg(!scene_warning(rendering->scene, "redone"), "the render had to be redone");
    ck_assert_double_gt(rendering_ledger(rendering)->peak_energy, 0.0);
    return bs_ledger_error(rendering_ledger(rendering));
}
