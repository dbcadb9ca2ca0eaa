/* beadsynth show PRESET */
#include "cli/options/preset_options.h"
#include "job/tuned_body.h"
#include "preset/write.h"
#include "song/ensemble/ensemble.h"

static const Option options[] = {
    {.name = "--resolved",
     .help =
         "Print the one body that is built: every value, with what tune found in place of tune. "
         "Its mesh and damping no longer follow --quality or --note."},
    {0},
};

static bool show_preset(const Source *source, bool resolved, Arena *arena, Error *error)
{
    Preset preset;
    Scene *scene =
        bs_source_read_whole(source, &preset, arena, error) ? bs_scene_create(source, error) : NULL;
    if (!scene) {
        return false;
    }
    bs_cli_print_warnings(&scene->warnings);
    bs_trims_copy(&preset.instrument, &scene->preset.instrument);
    bs_document_write(stdout, &bs_preset_param, resolved ? &scene->preset : &preset);
    bs_scene_destroy(scene);
    return true;
}

static bool show_ensemble(const Source *source, Arena *arena, Error *error)
{
    Ensemble ensemble;
    if (!bs_ensemble_read(source, &ensemble, arena, error)) {
        return false;
    }
    bs_document_write(stdout, &bs_preset_param, &ensemble.written);
    return true;
}

/* An ensemble has no one body to resolve, and is refused as by any command that needs one. */
static Status run_show(const Arguments *arguments, Error *error)
{
    const bool resolved = bs_option_given(arguments, "--resolved");
    Arena arena = {0};
    Source source;
    const bool ok = bs_cli_source(arguments, &source, &arena, error) &&
                    bs_source_load(&source, &arena, error) &&
                    (bs_source_is_ensemble(&source) && !resolved
                         ? show_ensemble(&source, &arena, error)
                         : show_preset(&source, resolved, &arena, error));
    bs_arena_free(&arena);
    return ok ? BS_OK : error->status;
}

const Command bs_show_command = {
    .name = "show",
    .operands = "PRESET",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Print a preset with its fixed defaults filled in, to copy and edit.",
    .details = "The result renders to the same bytes as the original, at any note and quality. So "
               "what is worked out from other keys, such as the spacing or a tuned length, is left "
               "out; --resolved prints that too.",
    .options = options,
    .shared = {bs_preset_options},
    .run = run_show,
};
