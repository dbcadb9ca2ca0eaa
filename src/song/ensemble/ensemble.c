#include "song/ensemble/ensemble.h"

#include "base/file_name.h"
#include "base/spelling.h"
#include "base/suggest.h"
#include "base/texts.h"
#include "job/inputs.h"
#include "music/keys.h"
#include "music/ranges.h"
#include "music/song.h"
#include "preset/ensemble_spec.h"
#include "preset/shipped.h"
#include "song/ensemble/inclusion.h"
#include "song/ensemble/sharing.h"

typedef struct {
    Ensemble *ensemble;
    EnsembleMemberSpec *specs;
    size_t *origins; /* by member: the earlier one whose preset it takes, or BS_NONE */
    Ensemble
        *included; /* by member: the ensemble that is its preset, or else one without members */
    ShippedPresets shipped;
    Arena *arena;
    Error *error;
} Reader;

static const char *shipped_path(const Reader *reader, const char *name)
{
    for (size_t s = 0; s < reader->shipped.count; s++) {
        if (bs_spelling_matches(name, reader->shipped.names[s])) {
            return reader->shipped.paths[s];
        }
    }
    return NULL;
}

static bool refuse_preset(const Reader *reader, size_t index)
{
    const char *name = reader->specs[index].preset.name;
    const char *nearest = bs_suggest(name, reader->shipped.names, reader->shipped.count);
    return BS_FAIL(reader->error, BS_BAD_INPUT,
                   "preset is \"%.200s\"; expected a file beside the ensemble, a shipped preset or "
                   "the name of an earlier member%s%s%s",
                   name, nearest ? "; did you mean " : "", nearest ? nearest : "",
                   nearest ? "?" : "");
}

/* The current folder comes last, so that it cannot change what a shipped ensemble plays. */
static bool find_preset(const Reader *reader, size_t index, Source *source)
{
    PresetReference *preset = &reader->specs[index].preset;
    const char *own_path = reader->ensemble->path;
    if (preset->json) {
        *source = (Source){.text = preset->json, .path = own_path};
        return true;
    }
    const char *file = bs_preset_file_beside(preset->name, own_path, reader->arena);
    const char *shipped = file ? NULL : shipped_path(reader, preset->name);
    for (size_t m = 0; !file && !shipped && m < index; m++) {
        if (reader->specs[m].name && bs_spelling_matches(preset->name, reader->specs[m].name)) {
            reader->origins[index] = m;
            *source = reader->ensemble->members[m].source;
            return true;
        }
    }
    file = file || shipped ? file : bs_preset_file_beside(preset->name, NULL, reader->arena);
    if (!file && !shipped) {
        return refuse_preset(reader, index);
    }
    preset->name = file ? file : preset->name;
    *source = (Source){.name = file ? file : shipped};
    return bs_source_load(source, reader->arena, reader->error);
}

static void add_all(List *all, List more, Arena *arena)
{
    for (size_t t = 0; t < more.count; t++) {
        bs_texts_add(all, bs_text_at(more, t), arena);
    }
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static void add_own_sets(const Reader *reader, size_t index, List *sets)
{
    if (reader->origins[index] != BS_NONE) {
        add_own_sets(reader, reader->origins[index], sets);
    }
    add_all(sets, reader->specs[index].own_sets, reader->arena);
    add_all(sets, reader->specs[index].given_sets, reader->arena);
}

/* A whole preset has no file of its own to start its messages. */
static void drop_prefix(Error *error, const char *name)
{
    const char *rest = error->message;
    if (bs_spelling_take(&rest, name) && bs_spelling_take(&rest, ": ")) {
        memmove(error->message, rest, strlen(rest) + 1);
    }
}

static bool read_ensemble(const Source *source, Ensemble *ensemble, Arena *arena, Error *error);

/* An included ensemble may include no other, which also ends any that includes itself.
 * NOLINTNEXTLINE(misc-no-recursion) */
static bool read_included(const Reader *reader, size_t index)
{
    const EnsembleMemberSpec *spec = &reader->specs[index];
    const Source *source = &reader->ensemble->members[index].source;
    if (reader->ensemble->is_included) {
        return BS_FAIL(reader->error, BS_BAD_INPUT,
                       "its preset is an ensemble, within one that is a member already; expected "
                       "one with an instrument, so list that ensemble in the outermost one");
    }
    if (spec->choke || source->note != 0.0) {
        return BS_FAIL(reader->error, BS_BAD_INPUT,
                       "its preset is an ensemble, which has no single %s; expected one for a "
                       "member of that, as \"ensemble.0.%s\" in set",
                       spec->choke ? "choke" : "note", spec->choke ? "choke" : "note");
    }
    reader->included[index].is_included = true;
    if (read_ensemble(source, &reader->included[index], reader->arena, reader->error)) {
        return true;
    }
    drop_prefix(reader->error, source->name);
    return false;
}

static bool read_preset(const Reader *reader, EnsembleMember *member)
{
    Warnings repeated_by_scene = {0};
    if (bs_source_read(&member->source, &member->preset, reader->arena, reader->error) &&
        bs_source_check_note(&member->source, &member->preset, &repeated_by_scene, reader->error)) {
        return true;
    }
    drop_prefix(reader->error, member->source.name);
    drop_prefix(reader->error, reader->ensemble->path ? reader->ensemble->path : "");
    return false;
}

static bool is_given(const SelectionSpec *selection)
{
    return selection->number != BS_NONE || selection->text || selection->list.items;
}

/* Marks the numbers that it selects, where `named[0]` stands for `first`. Returns a text that is
 * not understood, or else NULL. */
static const char *mark(const SelectionSpec *selection, bool (*parse)(const char *, bool *),
                        size_t first, bool *named)
{
    const SelectionSpec *items = selection->list.items ? selection->list.items : selection;
    const size_t count = selection->list.items ? selection->list.count : 1;
    for (const SelectionSpec *item = items; item < items + count; item++) {
        if (item->number != BS_NONE) {
            named[item->number - first] = true;
        } else if (item->text && !parse(item->text, named)) {
            return item->text;
        }
    }
    return NULL;
}

static bool parse_channels(const char *text, bool *named)
{
    return bs_ranges_parse(text, BS_PORT_CHANNELS, named);
}

static bool read_selections(const EnsembleMemberSpec *spec, EnsembleMember *member, Error *error)
{
    const char *wrong = mark(&spec->keys, bs_keys_parse, 0, member->keys);
    if (wrong) {
        return BS_FAIL(error, BS_BAD_INPUT,
                       "keys has \"%.100s\"; expected MIDI keys from 0 to 127, notes such as "
                       "\"F#3\", or rising ranges such as \"C3-C6\"",
                       wrong);
    }
    wrong = mark(&spec->channel, parse_channels, 1, member->channels);
    if (wrong) {
        return BS_FAIL(error, BS_BAD_INPUT,
                       "channel has \"%.100s\"; expected channels from 1 to 16, or rising ranges "
                       "such as \"1-4\"",
                       wrong);
    }
    member->names_keys = is_given(&spec->keys);
    member->names_channels = is_given(&spec->channel);
    return true;
}

/* The keys of the drum channel are not pitches, so a member that has just one of them keeps its
 * own pitch. */
static void fill_in(EnsembleMember *member)
{
    for (size_t k = 0; k < BS_MIDI_KEYS; k++) {
        member->keys[k] = member->keys[k] || !member->names_keys;
    }
    for (size_t c = 0; c < BS_PORT_CHANNELS; c++) {
        member->channels[c] = member->channels[c] || !member->names_channels;
    }
    member->on_drum_channel =
        member->channels[BS_DRUM_CHANNEL] && bs_keys_count(member->channels, BS_PORT_CHANNELS) == 1;
    const bool is_drum = member->on_drum_channel && bs_keys_count(member->keys, BS_MIDI_KEYS) == 1;
    member->follows_keys = !is_drum && member->source.note == 0.0 &&
                           member->preset.instrument.type && bs_preset_is_pitched(&member->preset);
}

static size_t choke_group(const Reader *reader, size_t index)
{
    const char *name = reader->specs[index].choke;
    size_t groups = 0;
    for (size_t m = 0; name && m < index; m++) {
        const size_t group = reader->ensemble->members[m].choke;
        if (group > 0 && bs_spelling_matches(name, reader->specs[m].choke)) {
            return group;
        }
        groups = group > groups ? group : groups;
    }
    return name ? groups + 1 : 0;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static bool read_member(const Reader *reader, size_t index)
{
    const EnsembleMemberSpec *spec = &reader->specs[index];
    EnsembleMember *member = &reader->ensemble->members[index];
    const char *label = bs_arena_print(reader->arena, "%s: ensemble.%zu (%s)",
                                       reader->ensemble->name, index, member->name);
    reader->origins[index] = BS_NONE;
    bool ok =
        read_selections(spec, member, reader->error) && find_preset(reader, index, &member->source);
    if (ok) {
        List sets = {0};
        add_all(&sets, spec->common_sets, reader->arena);
        add_own_sets(reader, index, &sets);
        member->source.name = label;
        member->source.sets = (const char *const *)sets.items;
        member->source.set_count = sets.count;
        member->source.note = isnan(spec->note) ? member->source.note : spec->note;
        ok = bs_arena_ok(reader->arena, reader->error) &&
             (bs_source_is_ensemble(&member->source) ? read_included(reader, index)
                                                     : read_preset(reader, member));
    }
    if (!ok) {
        bs_error_prefix(reader->error, "%s: ", label);
        return false;
    }
    member->gain = spec->gain;
    member->pan = spec->pan;
    member->choke = choke_group(reader, index);
    fill_in(member);
    return true;
}

static void name_members(const Reader *reader)
{
    const Ensemble *ensemble = reader->ensemble;
    const char **names = BS_NEW(reader->arena, const char *, ensemble->count);
    for (size_t m = 0; names && m < ensemble->count; m++) {
        const EnsembleMemberSpec *spec = &reader->specs[m];
        const char *own = bs_name_part(spec->name ? spec->name : "", reader->arena);
        own += strspn(own, ".-#");
        names[m] = *own                ? own
                   : spec->preset.name ? bs_path_stem(spec->preset.name, reader->arena)
                                       : bs_arena_print(reader->arena, "member%zu", m);
    }
    if (names) {
        bs_names_part(names, ensemble->count, reader->arena);
    }
    for (size_t m = 0; names && m < ensemble->count; m++) {
        ensemble->members[m].name = names[m];
    }
}

/* All are played at the highest of their sample rates. */
static void equalise_rates(Ensemble *ensemble, Arena *arena)
{
    double rate = 0.0;
    for (size_t m = 0; m < ensemble->count; m++) {
        rate = fmax(rate, ensemble->members[m].preset.render.sample_rate);
    }
    for (size_t m = 0; m < ensemble->count; m++) {
        Source *source = &ensemble->members[m].source;
        RenderSpec *render = &ensemble->members[m].preset.render;
        const char **sets = render->sample_rate < rate
                                ? bs_arena_copy(arena, (const void *)source->sets,
                                                source->set_count, 1, sizeof(char *))
                                : NULL;
        if (sets) {
            sets[source->set_count++] = bs_arena_print(arena, "render.sample_rate=%.17g", rate);
            source->sets = sets;
            render->sample_rate = rate;
        }
    }
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static bool read_members(Ensemble *ensemble, Arena *arena, Error *error)
{
    ensemble->count = ensemble->written.ensemble.count;
    ensemble->members = BS_NEW(arena, EnsembleMember, ensemble->count);
    const Reader reader = {.ensemble = ensemble,
                           .specs = ensemble->written.ensemble.items,
                           .origins = BS_NEW(arena, size_t, ensemble->count),
                           .included = BS_NEW(arena, Ensemble, ensemble->count),
                           .shipped = bs_shipped_presets(arena),
                           .arena = arena,
                           .error = error};
    if (!bs_arena_ok(arena, error)) {
        return false;
    }
    name_members(&reader);
    for (size_t m = 0; m < ensemble->count; m++) {
        if (!bs_arena_ok(arena, error) || !read_member(&reader, m)) {
            return false;
        }
        bs_ensemble_spec_absorb(&reader.specs[m], arena);
    }
    if (!bs_ensemble_include(ensemble, reader.included, arena, error)) {
        return false;
    }
    equalise_rates(ensemble, arena);
    bs_share_bodies(ensemble->members, ensemble->count, arena);
    return bs_arena_ok(arena, error);
}

static bool read_lone(const Source *source, Ensemble *ensemble, Arena *arena, Error *error)
{
    EnsembleMember *member = BS_NEW(arena, EnsembleMember, 1);
    if (!bs_arena_ok(arena, error) || !bs_source_read(source, &member->preset, arena, error)) {
        return false;
    }
    member->name = bs_path_stem(source->name, arena);
    member->source = *source;
    fill_in(member);
    ensemble->members = member;
    ensemble->count = 1;
    return bs_arena_ok(arena, error);
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static bool read_ensemble(const Source *source, Ensemble *ensemble, Arena *arena, Error *error)
{
    ensemble->name = bs_source_name(source);
    ensemble->path = source->path;
    return bs_ensemble_spec_read(ensemble->name, source->path, source->text, source->sets,
                                 source->set_count, &ensemble->written, arena, error) &&
           read_members(ensemble, arena, error);
}

bool bs_ensemble_read(const Source *source, Ensemble *ensemble, Arena *arena, Error *error)
{
    *ensemble = (Ensemble){.lone = !bs_source_is_ensemble(source),
                           .name = bs_source_name(source),
                           .path = source->path};
    if (ensemble->lone) {
        return read_lone(source, ensemble, arena, error);
    }
    if (source->note != 0.0) {
        return BS_FAIL(error, BS_BAD_INPUT,
                       "%s is an ensemble, which has no single note; retune a member by its key "
                       "note, as in --set ensemble.0.note=F#3",
                       ensemble->name);
    }
    return read_ensemble(source, ensemble, arena, error);
}

List bs_ensemble_files(const Ensemble *ensemble, Arena *arena)
{
    List paths = {0};
    bs_texts_add(&paths, ensemble->path, arena);
    add_all(&paths, ensemble->included_paths, arena);
    for (size_t m = 0; m < ensemble->count; m++) {
        const EnsembleMember *member = &ensemble->members[m];
        bs_texts_add(&paths, member->source.path, arena);
        add_all(&paths, bs_schedule_files(&member->source, &member->preset, arena), arena);
    }
    return paths;
}
