#include "song/ensemble/sharing.h"

#include "job/schedule/courses.h"
#include "preset/write.h"

/* A member's preset as two texts, which are equal wherever the specs are. */
typedef struct {
    const char *body, *whole;
} Description;

static Description describe(Preset preset, Arena *arena)
{
    preset.schema = preset.name = preset.description = NULL;
    preset.render.duration = preset.render.frame_rate = NAN;
    preset.render.seed = BS_NONE;
    const char *whole = bs_document_text(&bs_preset_param, &preset, arena);
    preset.play = (List){0};
    preset.damper = (MuteSpec){0};
    return (Description){bs_document_text(&bs_preset_param, &preset, arena), whole};
}

static bool intersect(const bool *a, const bool *b, size_t count)
{
    bool found = false;
    for (size_t i = 0; i < count; i++) {
        found = found || (a[i] && b[i]);
    }
    return found;
}

/* Guitars on different channels are different players. On one body they would take each other's
 * strings, and a held chord would pass to the other's pan and stem at each note. */
static bool can_share(const EnsembleMember *members, const Description *texts, size_t a, size_t b)
{
    const bool on_one_channel =
        intersect(members[a].channels, members[b].channels, BS_PORT_CHANNELS);
    const bool layered =
        on_one_channel && intersect(members[a].keys, members[b].keys, BS_MIDI_KEYS);
    const bool two_players = !on_one_channel && bs_preset_has_all_notes(&members[a].preset);
    return !layered && !two_players && members[a].follows_keys == members[b].follows_keys &&
           members[a].source.note == members[b].source.note &&
           strcmp(texts[a].body, texts[b].body) == 0 && strcmp(texts[a].whole, texts[b].whole) != 0;
}

static bool can_join(const EnsembleMember *members, const Description *texts, size_t member,
                     size_t body)
{
    bool fits = members[body].body == body;
    for (size_t other = body; fits && other < member; other++) {
        fits = members[other].body != body || can_share(members, texts, member, other);
    }
    return fits;
}

void bs_share_bodies(EnsembleMember *members, size_t count, Arena *arena)
{
    Arena scratch = {0};
    Description *texts = BS_NEW(&scratch, Description, count);
    for (size_t m = 0; texts && m < count; m++) {
        texts[m] = describe(members[m].preset, &scratch);
        size_t body = 0;
        while (body < m && !can_join(members, texts, m, body)) {
            body++;
        }
        members[m].body = body;
    }
    arena->failed = arena->failed || scratch.failed;
    bs_arena_free(&scratch);
}
