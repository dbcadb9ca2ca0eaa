#include "song/ensemble/routing.h"

#include "base/note.h"
#include "music/ranges.h"

/* Without a score, the time from one member's note to the next, and that for which it is held, s.
 */
static const double turn_seconds = 1.0;
static const double held_seconds = 0.8;

/* The velocity of a preset's own stroke. */
enum { OWN_VELOCITY = 100 };

static size_t channel_of(const SongNote *note)
{
    return note->channel % BS_PORT_CHANNELS;
}

bool bs_routing_takes(const Routing *routing, size_t member, size_t note)
{
    const SongNote *taken = &routing->song.notes[note];
    return routing->in_turn ? member == note
                            : routing->ensemble->members[member].keys[taken->key] &&
                                  routing->channels[member][channel_of(taken)];
}

/* Of its keys, the nearest to its own note, or to middle C. */
static uint8_t own_key(const EnsembleMember *member)
{
    const double hz = bs_preset_note(&member->preset);
    const double wanted = isnan(hz) ? 60.0 : bs_note_midi(hz);
    size_t best = BS_NONE;
    for (size_t key = 0; key < BS_MIDI_KEYS; key++) {
        if (member->keys[key] &&
            (best == BS_NONE || fabs((double)key - wanted) < fabs((double)best - wanted))) {
            best = key;
        }
    }
    return (uint8_t)best;
}

static Song song_in_turn(const Ensemble *ensemble, Arena *arena)
{
    Song song = bs_song_of((List){0}, arena);
    song.path = ensemble->name;
    song.notes = BS_NEW(arena, SongNote, ensemble->count);
    for (song.count = 0; song.notes && song.count < ensemble->count; song.count++) {
        const double start = turn_seconds * (double)song.count;
        song.notes[song.count] = (SongNote){.start = start,
                                            .end = start + held_seconds,
                                            .released = start + held_seconds,
                                            .key = own_key(&ensemble->members[song.count]),
                                            .velocity = OWN_VELOCITY};
    }
    return song;
}

/* The channels on which a song has notes. */
typedef struct {
    bool used[BS_PORT_CHANNELS];
    size_t count;
} Usage;

static Usage usage_of(const Song *song)
{
    Usage usage = {0};
    for (const SongNote *note = song->notes; note < song->notes + song->count; note++) {
        usage.count += !usage.used[channel_of(note)];
        usage.used[channel_of(note)] = true;
    }
    return usage;
}

/* What an ensemble's members are, taken together. */
typedef struct {
    bool has_pitches; /* one follows the keys */
    bool has_drums;   /* one is meant for the drum channel */
    bool is_kit;      /* all name the drum channel, and no other */
} Lineup;

static Lineup lineup_of(const Ensemble *ensemble)
{
    Lineup lineup = {.is_kit = true};
    for (size_t m = 0; m < ensemble->count; m++) {
        const EnsembleMember *member = &ensemble->members[m];
        lineup.has_pitches |= member->follows_keys;
        lineup.has_drums |=
            member->names_channels ? member->channels[BS_DRUM_CHANNEL] : !member->follows_keys;
        lineup.is_kit &= member->on_drum_channel;
    }
    return lineup;
}

/* For a member that names no channel. General MIDI keeps one for drums, whose keys are not pitches.
 * A member crosses that line only where nothing else could be meant. */
static bool takes_by_default(const EnsembleMember *member, size_t channel, const Song *song,
                             const Usage *usage, Lineup lineup)
{
    if (member->follows_keys) {
        return channel != BS_DRUM_CHANNEL ||
               (!lineup.has_drums && (usage->count == 1 || song->channels_named));
    }
    return channel == BS_DRUM_CHANNEL || !usage->used[BS_DRUM_CHANNEL] ||
           (song->channels_named && !lineup.has_pitches);
}

/* Drum parts are often written on another channel, so a kit plays a song without channel 10 if it
 * is clear which notes are meant. A lone preset's channels are chosen as it is arranged. */
static void choose_channels(Routing *routing, const Song *song, Warnings *warnings)
{
    const Ensemble *ensemble = routing->ensemble;
    const Usage usage = usage_of(song);
    const Lineup lineup = lineup_of(ensemble);
    const bool moved = lineup.is_kit &&
                       (song->channels_named || (usage.count == 1 && !usage.used[BS_DRUM_CHANNEL]));
    if (moved && !song->channels_named) {
        bs_warn(warnings, "%s: all its notes are on channel %zu, which %s plays as channel 10",
                song->path, channel_of(song->notes) + 1, ensemble->name);
    }
    for (size_t m = 0; m < ensemble->count; m++) {
        const EnsembleMember *member = &ensemble->members[m];
        for (size_t c = 0; c < BS_PORT_CHANNELS; c++) {
            routing->channels[m][c] =
                ensemble->lone || moved ||
                (member->names_channels ? member->channels[c]
                                        : takes_by_default(member, c, song, &usage, lineup));
        }
    }
}

typedef struct {
    bool keys[BS_PORT_CHANNELS][BS_MIDI_KEYS];
    size_t count; /* of notes */
} Leftovers;

static void find_leftovers(const Routing *routing, Leftovers *leftovers)
{
    for (size_t n = 0; n < routing->song.count; n++) {
        size_t member = 0;
        while (member < routing->ensemble->count && !bs_routing_takes(routing, member, n)) {
            member++;
        }
        if (member == routing->ensemble->count) {
            leftovers->keys[channel_of(&routing->song.notes[n])][routing->song.notes[n].key] = true;
            leftovers->count++;
        }
    }
}

/* Such as "channel 1; channel 10: key 54, 69". Keys are named only on a channel that is played. */
static const char *describe(const Routing *routing, const Leftovers *leftovers, Arena *arena)
{
    const RangeFormat format = {.separator = ", ", .most_ranges = 12};
    const char *text = "";
    for (size_t c = 0; c < BS_PORT_CHANNELS; c++) {
        bool played = false;
        for (size_t m = 0; m < routing->ensemble->count; m++) {
            played = played || routing->channels[m][c];
        }
        const char *keys = bs_ranges_text(leftovers->keys[c], BS_MIDI_KEYS, format, arena);
        if (*keys) {
            text = bs_arena_print(arena, "%s%schannel %zu%s%s", text, *text ? "; " : "", c + 1,
                                  played ? ": key " : "", played ? keys : "");
        }
    }
    return text;
}

static bool report_leftovers(const Routing *routing, size_t later, Arena *arena, Warnings *warnings,
                             Error *error)
{
    Leftovers leftovers = {0};
    find_leftovers(routing, &leftovers);
    const char *list = describe(routing, &leftovers, arena);
    if (leftovers.count == routing->song.count) {
        return BS_FAIL(error, BS_BAD_INPUT, "%s: no member of %s takes any note%s (%s); %s",
                       routing->song.path, routing->ensemble->name,
                       later > 0 ? " within --duration" : "", list,
                       lineup_of(routing->ensemble).is_kit && !routing->song.channels_named
                           ? "see its keys with check, and name the drums' channel with --channel"
                           : "see its keys and channels with check");
    }
    if (leftovers.count > 0) {
        bs_warn(warnings, "%s: %zu %s left out, since no member takes %s (%s)", routing->song.path,
                leftovers.count, leftovers.count == 1 ? "note is" : "notes are",
                leftovers.count == 1 ? "it" : "them", list);
    }
    return true;
}

bool bs_route(const Ensemble *ensemble, const Song *song, double duration, Routing *routing,
              Arena *arena, Warnings *warnings, Error *error)
{
    *routing =
        (Routing){.ensemble = ensemble,
                  .song = song->count > 0 ? *song : song_in_turn(ensemble, arena),
                  .channels = bs_arena_take(arena, ensemble->count, sizeof(*routing->channels)),
                  .in_turn = song->count == 0};
    if (!bs_arena_ok(arena, error)) {
        return false;
    }
    if (!routing->in_turn) {
        choose_channels(routing, song, warnings);
    }
    if (ensemble->lone) {
        return true;
    }
    Song *timely = &routing->song;
    const size_t all = timely->count;
    while (timely->count > 0 &&
           !bs_starts_within(timely->notes[timely->count - 1].start, duration)) {
        timely->count--;
    }
    return timely->count == 0 ||
           report_leftovers(routing, all - timely->count, arena, warnings, error);
}
