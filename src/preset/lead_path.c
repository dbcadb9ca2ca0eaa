#include "preset/lead_path.h"

#include "base/spelling.h"
#include "instruments/common/members.h"
#include "preset/table.h"

#include <string.h>

static const cJSON *entry_of(const cJSON *object, const char *key)
{
    return cJSON_IsObject(object) ? bs_json_find(object, key) : NULL;
}

static bool says(const cJSON *object, const char *key, const char *word)
{
    const char *text = cJSON_GetStringValue(entry_of(object, key));
    return text && word && (bs_spelling_matches(text, word) || bs_spelling_matches(word, text));
}

size_t bs_lead_index(const cJSON *document)
{
    const cJSON *assembly = entry_of(document, "instrument");
    const cJSON *parts = entry_of(assembly, "parts");
    if (!says(assembly, BS_TYPE_KEY, bs_assembly.param.key) || !cJSON_IsArray(parts)) {
        return BS_NONE;
    }
    size_t index = 0;
    size_t count = 0;
    size_t last = BS_NONE;
    for (const cJSON *part = parts->child; part; part = part->next, index++) {
        if (says(part, "name", cJSON_GetStringValue(entry_of(assembly, "lead")))) {
            return index;
        }
        if (!says(entry_of(part, "instrument"), BS_TYPE_KEY, bs_wall.param.key)) {
            count++;
            last = index;
        }
    }
    return count == 1 ? last : BS_NONE;
}

const char *bs_lead_path(const char *path, size_t index, Arena *arena)
{
    static const char ends[] = ".[]=";
    const size_t length = strcspn(path, ends);
    const char *rest = path + length + strspn(path + length, ".[]");
    const char *top = bs_arena_print(arena, "%.*s", (int)length, path);
    const char *key = bs_arena_print(arena, "%.*s", (int)strcspn(rest, ends), rest);
    const bool foreign = index != BS_NONE && bs_spelling_matches(top, "instrument") && *key &&
                         !bs_spelling_matches(key, BS_TYPE_KEY) &&
                         !bs_table_member(&bs_assembly.param, key);
    return foreign ? bs_arena_print(arena, "instrument.parts.%zu.instrument.%s", index, rest)
                   : path;
}
