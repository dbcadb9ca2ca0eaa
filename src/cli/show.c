/* beadsynth show PRESET */
#include "cli/preset_options.h"
#include "preset/write.h"

static Status run_show(const Arguments *arguments, Error *error)
{
    Scene *scene = bs_cli_scene(arguments, error);
    if (!scene) {
        return error->status;
    }
    bs_cli_print_warnings(&scene->warnings);
    bs_document_write(stdout, &bs_preset_param, &scene->preset);
    bs_scene_destroy(scene);
    return BS_OK;
}

const Command bs_show_command = {
    .name = "show",
    .operands = "PRESET",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Print a preset with every default filled in, to copy and edit.",
    .details = "The result renders to the same bytes as the original.",
    .shared = {bs_preset_options},
    .run = run_show,
};
