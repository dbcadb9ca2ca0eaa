#include "fit/keyboard.h"

#include "base/units.h"
#include "fit/cents.h"
#include "preset/table.h"
#include "preset/voicing.h"
#include "tune/variable.h"

enum { MOST_TRIALS = 6, DIGITS = 6 };
static const double close_cents = 0.06;
/* A body that is tuned by size has the rest of its assembly follow over the start's range of notes,
 * and at least by this ratio each way. */
static const double least_range = 2.0;

/* Finds the note for which tuning leaves the variable as it is, by the secant method. */
static bool find_note(WorkingPreset *working, TuneSpec *tune, const TuneVariable *variable,
                      Error *error)
{
    double slope = variable->is_size ? -1.0 : 0.5; /* of the pitch's logarithm against its own */
    double last[2] = {NAN, NAN};
    for (int trial = 0; trial < MOST_TRIALS; trial++) {
        Scene *scene = bs_working_scene(working, &working->preset, error);
        if (!scene) {
            return false;
        }
        const double value = scene->tuning.value;
        bs_scene_destroy(scene);
        if (fabs(bs_cents_of(tune->note / last[0])) > 5.0) {
            slope = log(tune->note / last[0]) / log(value / last[1]);
        }
        const double ratio = pow(variable->start / value, slope);
        last[0] = tune->note;
        last[1] = value;
        tune->note = bs_round_digits(tune->note * ratio, DIGITS + 1);
        if (fabs(bs_cents_of(ratio)) < close_cents) {
            break;
        }
    }
    return true;
}

static const char *with_curve(const char *curves, const char *path, const double *notes,
                              const double *values, size_t count, Arena *arena)
{
    curves = bs_arena_print(arena, "%s%s\"%s\": [", curves, *curves ? ", " : "", path);
    for (size_t k = 0; k < count; k++) {
        char texts[2][BS_NUMBER_TEXT_SIZE];
        curves = bs_arena_print(arena, "%s%s[%s, %s]", curves, k > 0 ? ", " : "",
                                bs_units_format(bs_round_digits(notes[k], DIGITS), texts[0]),
                                bs_units_format(bs_round_digits(values[k], DIGITS), texts[1]));
    }
    return bs_arena_print(arena, "%s]", curves);
}

static double number_at(Preset *preset, const char *path, Arena *arena)
{
    const List numbers = bs_preset_numbers(preset, path, arena);
    return numbers.count == 1 ? *((const SpecNumber *)numbers.items)->value : NAN;
}

/* The start as it is read at each note that its `by_note` names, and last at the fitted note. */
typedef struct {
    const double *notes;
    size_t count;
    Preset *presets;
} Voicing;

static bool read_voicing(const WorkingPreset *working, double note, Voicing *voicing, Arena *arena,
                         Error *error)
{
    const List notes = bs_voicing_notes(working->written.by_note, arena);
    *voicing = (Voicing){notes.items, notes.count, BS_NEW(arena, Preset, notes.count + 1)};
    bool ok = bs_arena_ok(arena, error);
    for (size_t k = 0; ok && k <= notes.count; k++) {
        Source source = working->source;
        source.note = k < notes.count ? voicing->notes[k] : note;
        ok = bs_source_read(&source, &voicing->presets[k], arena, error);
    }
    return ok;
}

/* Adds the start's curve for a number, if it has one, scaled to pass through the number. */
static const char *with_voiced(const char *curves, const Voicing *voicing, const SpecNumber *number,
                               Arena *arena)
{
    const double factor =
        *number->value / number_at(&voicing->presets[voicing->count], number->path, arena);
    double *values = BS_NEW(arena, double, voicing->count);
    bool varies = false;
    bool valid = values && isfinite(factor);
    for (size_t k = 0; valid && k < voicing->count; k++) {
        const Range range = bs_table_range(number->param);
        values[k] = factor * number_at(&voicing->presets[k], number->path, arena);
        valid = !isnan(values[k]);
        values[k] = bs_clamp(values[k], range.min, range.max);
        varies = varies || values[k] != values[0];
    }
    return valid && varies
               ? with_curve(curves, number->path, voicing->notes, values, voicing->count, arena)
               : curves;
}

static const char *with_similar(const char *curves, const Voicing *voicing, double note,
                                const SpecNumber *number, Arena *arena)
{
    double notes[] = {note / least_range, note * least_range};
    if (voicing->count > 0) {
        notes[0] = fmin(notes[0], voicing->notes[0]);
        notes[1] = fmax(notes[1], voicing->notes[voicing->count - 1]);
    }
    const double values[] = {*number->value * note / notes[0], *number->value * note / notes[1]};
    return number->param->unit == BS_METRE && *number->value != 0.0
               ? with_curve(curves, number->path, notes, values, BS_COUNT_OF(notes), arena)
               : curves;
}

/* The fitted damping is a curve against frequency, and holds at any note. A body that is tuned by
 * size keeps its shape, and so the ratios of its partials. */
static bool voice(WorkingPreset *working, size_t lead, double note, bool by_size, Error *error)
{
    Arena arena = {0};
    Voicing voicing;
    const bool ok = read_voicing(working, note, &voicing, &arena, error);
    const char *own =
        bs_arena_print(&arena, "%s.", bs_member_prefix(&working->preset, lead, &arena));
    const List numbers = bs_preset_numbers(&working->preset, "", &arena);
    const char *curves = "";
    for (size_t n = 0; ok && n < numbers.count; n++) {
        const SpecNumber *number = (const SpecNumber *)numbers.items + n;
        if (by_size && bs_path_starts(number->path, "instrument.")) {
            curves = bs_path_starts(number->path, own)
                         ? curves
                         : with_similar(curves, &voicing, note, number, &arena);
        } else if (!bs_path_is_measured(number->path)) {
            curves = with_voiced(curves, &voicing, number, &arena);
        }
    }
    working->preset.by_note = *curves ? bs_arena_print(&working->arena, "{%s}", curves) : NULL;
    const bool kept = ok && bs_arena_ok(&arena, error) && bs_arena_ok(&working->arena, error);
    bs_arena_free(&arena);
    return kept;
}

bool bs_keyboard_restore(WorkingPreset *working, double cents, double wall_cents, double *note,
                         Error *error)
{
    const Tagged *written = &working->written.instrument;
    const size_t lead = bs_tune_lead(written);
    *note = NAN;
    if (!working->pitched || lead == BS_NONE || isnan(bs_tune_note(written)) ||
        !bs_working_fits(working, lead)) {
        bs_working_release_walls(working, wall_cents);
        return true;
    }
    const Tagged own = bs_member_at(&working->preset.instrument, lead).instrument;
    TuneSpec *tune = &bs_working_body(working, lead)->tune;
    *tune = ((const BodySpec *)bs_member_at(written, lead).instrument.spec)->tune;
    tune->partials = (List){0};
    tune->note = bs_round_digits(tune->note * bs_ratio_of(cents), DIGITS);
    TuneVariable variable;
    if (!bs_tune_variable_find(bs_instrument_of(&own), own.spec, tune->by, &variable, error)) {
        return false;
    }
    tune->by = variable.is_tension ? tune->by : "size";
    if (!bs_tune_variable_find(bs_instrument_of(&own), own.spec, tune->by, &variable, error) ||
        !find_note(working, tune, &variable, error)) {
        return false;
    }
    if (variable.given) {
        bs_tune_variable_set(&variable, NAN, own.spec, &working->arena);
    }
    *note = tune->note;
    bs_working_release_walls(working, wall_cents);
    return voice(working, lead, *note, variable.is_size, error);
}
