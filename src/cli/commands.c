#include "cli/options/command.h"

#include "base/arena.h"
#include "base/suggest.h"

#include <string.h>

extern const Command bs_render_command, bs_check_command, bs_show_command, bs_compare_command;
extern const Command bs_batch_command, bs_library_command, bs_fit_command;
extern const Command bs_modes_command, bs_analyze_command, bs_list_command, bs_help_command;

const Command *const bs_commands[] = {
    &bs_render_command,  &bs_batch_command, &bs_library_command, &bs_check_command,
    &bs_show_command,    &bs_modes_command, &bs_analyze_command, &bs_fit_command,
    &bs_compare_command, &bs_list_command,  &bs_help_command,    NULL,
};

static const Option common_options[] = {
    {.name = "--json", .help = "Print one JSON object on standard output, and nothing else."},
    {.name = "--help", .help = "Show this help; also -h."},
    {0},
};

const Command *bs_command_find(const char *name, Error *error)
{
    const char *names[BS_COUNT_OF(bs_commands)];
    size_t count = 0;
    for (; bs_commands[count]; count++) {
        if (strcmp(bs_commands[count]->name, name) == 0) {
            return bs_commands[count];
        }
        names[count] = bs_commands[count]->name;
    }
    const char *nearest = bs_suggest(name, names, count);
    if (nearest) {
        bs_error_set(error, BS_BAD_INPUT, "unknown command %s; did you mean %s?", name, nearest);
    } else {
        bs_error_set(error, BS_BAD_INPUT, "unknown command %s; see beadsynth --help", name);
    }
    return NULL;
}

const Option *bs_command_option(const Command *command, size_t index)
{
    const Option *const tables[] = {command->shared[0], command->shared[1], command->shared[2],
                                    command->shared[3], command->shared[4], command->options,
                                    common_options};
    for (size_t table = 0; table < BS_COUNT_OF(tables); table++) {
        for (const Option *option = tables[table]; option && option->name; option++) {
            if (index-- == 0) {
                return option;
            }
        }
    }
    return NULL;
}
