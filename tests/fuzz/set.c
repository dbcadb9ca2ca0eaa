/* Each line is a --set, on a preset that has lists, shorthands and parts. */
#include "preset/voicing.h"
#include "tests/fuzz/fuzz.h"

enum { MOST_SETS = 8 };

static const char base[] =
    "{\"instrument\": {\"type\": \"assembly\", \"parts\": [{\"name\": \"a\", \"instrument\":"
    "{\"type\": \"string\", \"length\": 1, \"material\": \"steel\", \"tune\": \"A3\"}}],"
    "\"joints\": [{\"from\": \"a\"}]}, \"play\": [{\"at\": 0.5, \"mallet\": \"felt\"}],"
    "\"by_note\": {\"play.0.speed\": [[\"C2\", 1], [\"C6\", \"2 m/s\"]]}}";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena arena = {0};
    Error error = {0};
    const char *sets[MOST_SETS];
    size_t count = 0;
    for (char *rest = text_of(data, size, &arena); rest && *rest && count < MOST_SETS;) {
        sets[count++] = strsep(&rest, "\n");
    }
    Preset preset = {0};
    accepted(
        bs_preset_read("in", base, sets, count, size % 2 ? 300.0 : 0.0, &preset, &arena, &error),
        &error);
    bs_arena_free(&arena);
    return 0;
}
