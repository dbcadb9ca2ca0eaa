/* Writes a spec back as a preset. */
#ifndef BS_PRESET_WRITE_H
#define BS_PRESET_WRITE_H

#include "base/param.h"

#include <stdio.h>

/* Writes `spec` as indented JSON to copy and edit, ending with a newline. Whatever fits in 100
 * columns goes on one line. What is left out is omitted, as is an object that lacks a required
 * member. Reading the text gives an identical spec. The caller checks `out` for errors. */
void bs_document_write(FILE *out, const Param *root, const void *spec);

/* The same as text. If it fails, the arena is marked and the text is empty. */
const char *bs_document_text(const Param *root, const void *spec, Arena *arena);

#endif
