/* What the commands that read a preset share: their options, and how a scene is described. */
#ifndef BS_CLI_OPTIONS_PRESET_OPTIONS_H
#define BS_CLI_OPTIONS_PRESET_OPTIONS_H

#include "base/json_writer.h"
#include "cli/options/arguments.h"
#include "job/render.h"

extern const Option bs_preset_options[];

/* The first operand with those options, and the scene that they describe, or NULL. */
bool bs_cli_source(const Arguments *arguments, Source *source, Arena *arena, Error *error);
Scene *bs_cli_scene(const Arguments *arguments, Error *error);

/* On standard error. */
void bs_cli_print_warnings(const Warnings *warnings);

/* The body's size, step and bandwidth. */
void bs_cli_print_scene(const Scene *scene, const Method *method);
void bs_cli_write_scene(JsonWriter *json, const Scene *scene, const Method *method);

/* What tuning found, if there was any. */
void bs_cli_print_tuning(const Scene *scene);
void bs_cli_write_tuning(JsonWriter *json, const Scene *scene);

#endif
