#include "job/source.h"

#include "base/units.h"
#include "instruments/body.h"
#include "preset/encoding.h"
#include "preset/library.h"
#include "preset/voicing.h"

const char *bs_source_name(const Source *source)
{
    return strcmp(source->name, "-") == 0 ? "standard input" : source->name;
}

bool bs_source_set_note(Source *source, const char *what, const char *text, Error *error)
{
    return (bs_units_parse(text, BS_PITCH, &source->note, error) && source->note >= 1.0 &&
            source->note <= 20000.0) ||
           BS_FAIL(error, BS_BAD_INPUT, "%s is %s; expected a note such as F#3, or 1 to 20000 Hz",
                   what, text);
}

bool bs_source_load(Source *source, Arena *arena, Error *error)
{
    if (source->text) {
        return true;
    }
    const char *path = bs_library_resolve(source->name, arena, error);
    if (!path) {
        return false;
    }
    source->path = strcmp(path, "-") == 0 ? NULL : path;
    char *text = bs_encoding_read(path, "a preset", error);
    if (text) {
        source->text = bs_arena_copy(arena, text, strlen(text), 1, 1);
    } else {
        bs_error_prefix(error, "%s: ", source->path ? path : bs_source_name(source));
    }
    free(text);
    return bs_arena_ok(arena, error) && source->text;
}

bool bs_source_read(const Source *source, Preset *preset, Arena *arena, Error *error)
{
    *preset = (Preset){0};
    return bs_preset_read(source->path ? source->path : bs_source_name(source), source->text,
                          source->sets, source->set_count, source->note, preset, arena, error);
}

double bs_preset_note(const Preset *preset)
{
    return bs_instrument_of(&preset->instrument)->has_body
               ? ((const BodySpec *)preset->instrument.spec)->tune.note
               : (double)NAN;
}

bool bs_preset_is_pitched(const Preset *preset)
{
    const Instrument *instrument = bs_instrument_of(&preset->instrument);
    return instrument->has_body &&
           (instrument->tuner.pitched || preset->by_note || !isnan(bs_preset_note(preset)));
}
