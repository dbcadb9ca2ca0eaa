/* Help on standard output, generated from the table of commands: as text, or as one JSON object. */
#ifndef BS_CLI_USAGE_H
#define BS_CLI_USAGE_H

#include "cli/command.h"

void bs_usage_print_overview(bool as_json);
void bs_usage_print_command(const Command *command, bool as_json);

/* Prints `text` and a newline from `column`, where the cursor is, breaking lines between words so
 * that they fit 80 columns and continue at `indent`. */
void bs_print_wrapped(const char *text, int column, int indent);

#endif
