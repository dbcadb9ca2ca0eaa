#include "music/selection.h"

#include "music/ranges.h"

/* As the options take them. */
static const RangeFormat option_format = {.first = 1, .separator = ",", .most_ranges = 16};

/* Sets of channels and tracks, by their numbers from 0. */
typedef struct {
    bool channels[BS_PORT_CHANNELS];
    bool tracks[BS_MAX_TRACKS];
} Places;

static bool is_chosen(const Selection *selection, const Places *chosen, const MidiMessage *message)
{
    return (!selection->channels || chosen->channels[message->channel % BS_PORT_CHANNELS]) &&
           (!selection->tracks ||
            (message->track < BS_MAX_TRACKS && chosen->tracks[message->track]));
}

static bool fail_with_places(const Selection *selection, const Places *used, Arena *arena,
                             Error *error)
{
    const char *channels = selection->channels
                               ? bs_arena_print(arena, " on --channel %.40s", selection->channels)
                               : "";
    const char *tracks =
        selection->tracks ? bs_arena_print(arena, " in --track %.40s", selection->tracks) : "";
    return BS_FAIL(error, BS_BAD_INPUT,
                   "it has no note%s%s; its notes are on --channel %s and in --track %s", channels,
                   tracks, bs_ranges_text(used->channels, BS_PORT_CHANNELS, option_format, arena),
                   bs_ranges_text(used->tracks, BS_MAX_TRACKS, option_format, arena));
}

/* Returns whether any note is left, or there never was one. */
static bool keep_chosen(const Selection *selection, const Places *chosen, List *messages,
                        Places *used)
{
    MidiMessage *items = messages->items;
    size_t count = 0;
    bool has_notes = false;
    bool keeps_notes = false;
    for (size_t m = 0; m < messages->count; m++) {
        const MidiMessage message = items[m];
        const bool kept = (message.kind != BS_NOTE_ON && message.kind != BS_NOTE_OFF) ||
                          is_chosen(selection, chosen, &message);
        if (bs_midi_starts_note(&message) && message.track < BS_MAX_TRACKS) {
            used->channels[message.channel % BS_PORT_CHANNELS] = used->tracks[message.track] = true;
            has_notes = true;
            keeps_notes = keeps_notes || kept;
        }
        items[count] = message;
        count += kept;
    }
    messages->count = count;
    return keeps_notes || !has_notes;
}

bool bs_selection_apply(const Selection *selection, List *messages, Error *error)
{
    Arena arena = {0};
    Places *chosen = BS_NEW(&arena, Places, 1);
    Places *used = BS_NEW(&arena, Places, 1);
    bool ok = bs_arena_ok(&arena, error);
    if (ok) {
        bs_ranges_parse(selection->channels ? selection->channels : "", BS_PORT_CHANNELS,
                        chosen->channels);
        bs_ranges_parse(selection->tracks ? selection->tracks : "", BS_MAX_TRACKS, chosen->tracks);
        ok = keep_chosen(selection, chosen, messages, used) ||
             fail_with_places(selection, used, &arena, error);
    }
    bs_arena_free(&arena);
    return ok;
}
