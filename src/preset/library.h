/* The shipped presets, which lie beside the program: in share/beadsynth/presets once installed, and
 * in presets/ in a checkout. */
#ifndef BS_PRESET_LIBRARY_H
#define BS_PRESET_LIBRARY_H

#include "base/arena.h"

typedef struct {
    const char **names, **paths; /* in alphabetical order */
    size_t count;
} Library;

/* Empty if no folder of presets is found. On failure the arena is marked. */
Library bs_library_open(Arena *arena);

/* The file that a PRESET argument stands for: itself if it exists or is "-", or else the shipped
 * preset of that name. */
const char *bs_library_resolve(const char *argument, Arena *arena, Error *error);

#endif
