/* A path into an assembly by a key that it lacks, such as instrument.width, leads into its usual
 * part (instruments/common/members.h). */
#ifndef BS_PRESET_LEAD_PATH_H
#define BS_PRESET_LEAD_PATH_H

#include "preset/json.h"

/* Where that part is written in the list of a preset that is not yet read, or BS_NONE. */
size_t bs_lead_index(const cJSON *document);

/* The path in full, with whatever follows it. Any other comes back as it is, as do all if `index`
 * is BS_NONE. On failure the arena is marked. */
const char *bs_lead_path(const char *path, size_t index, Arena *arena);

#endif
