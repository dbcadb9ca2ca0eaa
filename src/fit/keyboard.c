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
        curves = bs_arena_print(
            arena, "%s%s[%s, %s]", curves, k > 0 ? ", " : "",
            bs_units_format(bs_round_digits(notes[k], DIGITS), texts[0]),
            isnan(values[k]) ? "null"
                             : bs_units_format(bs_round_digits(values[k], DIGITS), texts[1]));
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

/* Adds the start's curve for a number, if it has one, scaled to pass through `value`. That is NAN
 * for a key that is left out at this note, as a plain string's winding is. */
static const char *with_voiced(const char *curves, const Voicing *voicing, const SpecNumber *number,
                               double value, Arena *arena)
{
    const double own = number_at(&voicing->presets[voicing->count], number->path, arena);
    const double factor = isnan(value) && isnan(own) ? 1.0 : value / own;
    double *values = BS_NEW(arena, double, voicing->count);
    bool varies = false;
    for (size_t k = 0; values && isfinite(factor) && k < voicing->count; k++) {
        const Range range = bs_table_range(number->param);
        values[k] = factor * number_at(&voicing->presets[k], number->path, arena);
        values[k] = isnan(values[k]) ? NAN : bs_clamp(values[k], range.min, range.max);
        varies = varies || (values[k] != values[0] && !(isnan(values[k]) && isnan(values[0])));
    }
    return varies ? with_curve(curves, number->path, voicing->notes, values, voicing->count, arena)
                  : curves;
}

/* Adds the curves of the numbers that the start has at other notes, and not at this one. */
static const char *with_absent(const char *curves, const Voicing *voicing, Preset *fitted,
                               const char *passed_over, Arena *arena)
{
    for (size_t k = 0; k < voicing->count; k++) {
        const List numbers = bs_preset_numbers(&voicing->presets[k], "", arena);
        for (const SpecNumber *number = numbers.items;
             number < (SpecNumber *)numbers.items + numbers.count; number++) {
            const bool known =
                strstr(curves, bs_arena_print(arena, "\"%s\"", number->path)) != NULL;
            if (!known && number->items == 0 && !bs_path_is_measured(number->path) &&
                !(passed_over && bs_path_starts(number->path, passed_over)) &&
                isnan(number_at(fitted, number->path, arena))) {
                curves = with_voiced(curves, voicing, number, NAN, arena);
            }
        }
    }
    return curves;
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
            curves = with_voiced(curves, &voicing, number, *number->value, &arena);
        }
    }
    curves =
        ok ? with_absent(curves, &voicing, &working->preset, by_size ? "instrument." : NULL, &arena)
           : curves;
    working->preset.by_note = *curves ? bs_arena_print(&working->arena, "{%s}", curves) : NULL;
    const bool kept = ok && bs_arena_ok(&arena, error) && bs_arena_ok(&working->arena, error);
    bs_arena_free(&arena);
    return kept;
}

/* A failure leaves it untuned. */
static bool restore_tune(WorkingPreset *working, size_t lead, double cents, TuneVariable *variable,
                         Error *error)
{
    const Tagged own = bs_member_at(&working->preset.instrument, lead).instrument;
    TuneSpec *tune = &bs_working_body(working, lead)->tune;
    *tune =
        ((const BodySpec *)bs_member_at(&working->written.instrument, lead).instrument.spec)->tune;
    tune->partials = (List){0};
    tune->note = bs_round_digits(tune->note * bs_ratio_of(cents), DIGITS);
    bool ok = bs_tune_variable_find(bs_instrument_of(&own), own.spec, tune->by, variable, error);
    tune->by = ok && variable->is_tension ? tune->by : "size";
    ok = ok && bs_tune_variable_find(bs_instrument_of(&own), own.spec, tune->by, variable, error) &&
         find_note(working, tune, variable, error);
    if (!ok) {
        *tune = BS_NO_TUNE;
    } else if (variable->given) {
        bs_tune_variable_set(variable, NAN, own.spec, &working->arena);
    }
    return ok;
}

static void warn_of_losses(const WorkingPreset *working, bool voiced, Warnings *warnings)
{
    for (size_t rank = 0; rank < bs_member_part_count(&working->written.instrument); rank++) {
        const Member member = bs_member_at(&working->written.instrument, rank);
        char path[BS_MEMBER_PATH_SIZE];
        if (working->pitched && bs_instrument_of(&member.instrument)->has_body &&
            !isnan(((const BodySpec *)member.instrument.spec)->tune.note) &&
            isnan(bs_working_body(working, rank)->tune.note)) {
            bs_warn(warnings,
                    "%sinstrument.tune is left out, and the part has its dimensions instead; give "
                    "it a note again for --note to move it",
                    bs_member_path(&member, path));
        }
    }
    if (working->written.by_note && !voiced) {
        bs_warn(warnings,
                "by_note is left out, since the result has no note for its curves to pass through");
    }
}

bool bs_keyboard_restore(WorkingPreset *working, double cents, double *note, Warnings *warnings,
                         Error *error)
{
    const Tagged *written = &working->written.instrument;
    const size_t lead = bs_tune_lead(written);
    TuneVariable variable = {0};
    const bool wanted = working->pitched && lead != BS_NONE && !isnan(bs_tune_note(written)) &&
                        bs_working_fits(working, lead);
    const bool tuned = wanted && restore_tune(working, lead, cents, &variable, error);
    if (wanted && !tuned && error->status != BS_BAD_INPUT) {
        return false;
    }
    *note = tuned ? bs_working_body(working, lead)->tune.note : NAN;
    bs_working_release_walls(working);
    warn_of_losses(working, tuned, warnings);
    return !tuned || voice(working, lead, *note, variable.is_size, error);
}
