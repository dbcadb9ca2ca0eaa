#include "preset/voicing.h"

#include "base/spelling.h"
#include "base/units.h"
#include "preset/document.h"
#include "preset/form.h"
#include "preset/lead_path.h"
#include "preset/table.h"

enum { DIGITS = 6, MAX_PATHS = 256 };

/* Interpolates geometrically, since sizes and times change by ratios along a keyboard, or linearly
 * if the ends differ in sign or one is zero. */
static double between(const double ends[2], double share)
{
    const double value = ends[0] * ends[1] > 0.0 ? ends[0] * pow(ends[1] / ends[0], share)
                                                 : ends[0] + share * (ends[1] - ends[0]);
    return bs_round_digits(value, DIGITS);
}

static const char *text_of(const cJSON *value, char number[BS_NUMBER_TEXT_SIZE])
{
    return cJSON_IsNumber(value) ? bs_units_format(value->valuedouble, number)
                                 : cJSON_GetStringValue(value);
}

static cJSON *blend_quantities(const cJSON *low, const cJSON *high, double share)
{
    char numbers[2][BS_NUMBER_TEXT_SIZE];
    const char *const texts[2] = {text_of(low, numbers[0]), text_of(high, numbers[1])};
    double ends[2];
    Unit unit = BS_PLAIN;
    if (!texts[0] || !texts[1] || !bs_units_parse_pair(texts[0], texts[1], ends, &unit)) {
        return NULL;
    }
    char text[2 * BS_NUMBER_TEXT_SIZE];
    snprintf(text, sizeof(text), "%.*g %s", DIGITS, between(ends, share), bs_units_symbol(unit));
    return unit == BS_PLAIN ? cJSON_CreateNumber(between(ends, share)) : cJSON_CreateString(text);
}

/* Interpolates two JSON values. A value that cannot be interpolated is taken from the nearer end.
 * Returns NULL if memory runs out. */
static cJSON *blend(const cJSON *low, const cJSON *high,
                    double share) /* NOLINT(misc-no-recursion) */
{
    const bool listed = cJSON_IsArray(low) && cJSON_IsArray(high);
    const bool keyed = cJSON_IsObject(low) && cJSON_IsObject(high);
    bool alike = (listed || keyed) && cJSON_GetArraySize(low) == cJSON_GetArraySize(high);
    for (const cJSON *entry = low->child; alike && keyed && entry; entry = entry->next) {
        alike = bs_json_find(high, entry->string) != NULL;
    }
    if (!alike) {
        cJSON *quantity = blend_quantities(low, high, share);
        return quantity ? quantity : cJSON_Duplicate(share < 0.5 ? low : high, true);
    }
    cJSON *whole = listed ? cJSON_CreateArray() : cJSON_CreateObject();
    for (const cJSON *a = low->child, *b = high->child; whole && a; a = a->next, b = b->next) {
        cJSON *part = blend(a, listed ? b : bs_json_find(high, a->string), share);
        if (!(listed ? cJSON_AddItemToArray(whole, part)
                     : cJSON_AddItemToObject(whole, a->string, part))) {
            cJSON_Delete(part);
            cJSON_Delete(whole);
            return NULL;
        }
    }
    return whole;
}

static double pitch_of(const cJSON *point)
{
    char number[BS_NUMBER_TEXT_SIZE];
    const char *text = cJSON_IsArray(point) && cJSON_GetArraySize(point) == 2
                           ? text_of(point->child, number)
                           : NULL;
    double hz = 0.0;
    Error ignored;
    return text && bs_units_parse(text, BS_PITCH, &hz, &ignored) ? hz : 0.0;
}

static bool check_curve(const cJSON *curve, Error *error)
{
    if (!cJSON_IsArray(curve) || !curve->child) {
        return BS_FAIL(error, BS_BAD_INPUT,
                       "by_note.%.100s has no points; expected such as [[\"C3\", \"65 mm\"], "
                       "[\"C7\", \"38 mm\"]]",
                       curve->string);
    }
    size_t index = 0;
    double last = 0.0;
    for (const cJSON *point = curve->child; point; point = point->next, index++) {
        if (!(pitch_of(point) > last)) {
            return BS_FAIL(error, BS_BAD_INPUT,
                           "by_note.%.100s.%zu is no such point; expected [note, value], with the "
                           "notes rising",
                           curve->string, index);
        }
        last = pitch_of(point);
    }
    return true;
}

/* The curve's value at `note`, as "path=value". It is constant beyond the first and last points. */
static const char *setting_at(const cJSON *curve, double note, Arena *arena)
{
    const cJSON *low = curve->child;
    while (low->next && pitch_of(low->next) <= note * (1.0 + 1e-9)) {
        low = low->next;
    }
    const double share =
        low->next ? log(note / pitch_of(low)) / log(pitch_of(low->next) / pitch_of(low)) : 0.0;
    cJSON *value = low->next && share > 1e-9
                       ? blend(low->child->next, low->next->child->next, share)
                       : cJSON_Duplicate(low->child->next, true);
    char *json = cJSON_PrintUnformatted(value);
    arena->failed = arena->failed || !json;
    const char *setting = bs_arena_print(arena, "%s=%s", curve->string, json ? json : "");
    cJSON_free(json);
    cJSON_Delete(value);
    return setting;
}

static bool voice(const char *by_note, double note, const char **sets, size_t *count, Arena *arena,
                  Error *error)
{
    cJSON *curves = bs_json_parse(by_note, error);
    bool ok = curves && (cJSON_GetArraySize(curves) <= MAX_PATHS ||
                         BS_FAIL(error, BS_BAD_INPUT,
                                 "by_note has too many paths; expected at most %d", MAX_PATHS));
    for (const cJSON *curve = ok ? curves->child : NULL; ok && curve; curve = curve->next) {
        ok = check_curve(curve, error) &&
             (bs_json_find(curves, curve->string) == curve ||
              BS_FAIL(error, BS_BAD_INPUT, "by_note.%.100s is given twice", curve->string));
        if (ok && note > 0.0) {
            sets[(*count)++] = setting_at(curve, note, arena);
        }
    }
    cJSON_Delete(curves);
    return ok && bs_arena_ok(arena, error);
}

/* Whether `path` is `outer`, or leads to something within it. */
static bool lies_within(const char *path, const char *outer, Arena *arena)
{
    static const char separators[] = ".[]";
    char *steps = bs_arena_copy(arena, path, strlen(path), 1, 1);
    char *outer_steps = bs_arena_copy(arena, outer, strlen(outer), 1, 1);
    char *rests[2] = {NULL, NULL};
    for (; !arena->failed; steps = outer_steps = NULL) {
        const char *step = strtok_r(steps, separators, &rests[0]);
        const char *outer_step = strtok_r(outer_steps, separators, &rests[1]);
        if (!outer_step || !step ||
            !(bs_spelling_matches(step, outer_step) || bs_spelling_matches(outer_step, step))) {
            return !outer_step;
        }
    }
    return false;
}

/* A curve of one point, which therefore holds at every note. */
static bool add_level_curve(cJSON *curves, const char *path, const cJSON *note, const char *value)
{
    cJSON *curve = cJSON_AddArrayToObject(curves, path);
    return curve && cJSON_AddItemToArray(curve, cJSON_CreateArray()) &&
           cJSON_AddItemToArray(curve->child, cJSON_Duplicate(note, true)) &&
           cJSON_AddItemToArray(curve->child, bs_json_parse_or_quote(value));
}

/* Drops the curves that a setting replaces. A setting that changes only part of a curve's value is
 * appended as a constant curve, so that it is applied later. False if memory runs out. */
static bool override(cJSON *curves, const char *set, size_t lead, Arena *arena)
{
    const size_t length = strcspn(set, "=");
    const char *path = bs_arena_print(arena, "%.*s", (int)length, set);
    const char *whole = bs_lead_path(path, lead, arena);
    const cJSON *outer = NULL;
    for (cJSON *curve = curves->child, *next = NULL; curve; curve = next) {
        next = curve->next;
        const char *voiced = bs_lead_path(curve->string, lead, arena);
        if (lies_within(voiced, whole, arena)) {
            cJSON_Delete(cJSON_DetachItemViaPointer(curves, curve));
        } else if (lies_within(whole, voiced, arena)) {
            outer = curve;
        }
    }
    return !outer || add_level_curve(curves, path, outer->child->child, set + length + 1);
}

bool bs_voicing_override(Preset *preset, const char *const *sets, size_t set_count, Arena *arena,
                         Error *error)
{
    const char **by_note = &preset->by_note;
    if (!*by_note) {
        return true;
    }
    cJSON *curves = bs_json_parse(*by_note, error);
    const size_t usual = bs_member_usual(&preset->instrument);
    const Member lead = bs_member_at(&preset->instrument, bs_member_default(&preset->instrument));
    bool ok = curves != NULL;
    for (size_t s = 0; ok && s < set_count; s++) {
        ok = override(curves, sets[s], usual != BS_NONE && lead.name ? lead.index : BS_NONE, arena);
    }
    char *json = ok ? cJSON_PrintUnformatted(curves) : NULL;
    arena->failed = arena->failed || !json;
    *by_note = bs_arena_print(arena, "%s", json ? json : "");
    cJSON_free(json);
    cJSON_Delete(curves);
    return bs_arena_ok(arena, error);
}

bool bs_voicing_range(const char *by_note, double range[2])
{
    Error ignored;
    cJSON *curves = by_note ? bs_json_parse(by_note, &ignored) : NULL;
    range[0] = HUGE_VAL;
    range[1] = 0.0;
    for (const cJSON *curve = curves ? curves->child : NULL; curve; curve = curve->next) {
        for (const cJSON *point = curve->child; point; point = point->next) {
            range[0] = fmin(range[0], pitch_of(point));
            range[1] = fmax(range[1], pitch_of(point));
        }
    }
    cJSON_Delete(curves);
    return range[1] > 0.0;
}

/* The lowest note of any curve that lies above `hz`, or infinity. */
static double note_above(const cJSON *curves, double hz)
{
    double next = HUGE_VAL;
    for (const cJSON *curve = curves ? curves->child : NULL; curve; curve = curve->next) {
        for (const cJSON *point = curve->child; point; point = point->next) {
            next = pitch_of(point) > hz * (1.0 + 1e-4) ? fmin(next, pitch_of(point)) : next;
        }
    }
    return next;
}

List bs_voicing_notes(const char *by_note, Arena *arena)
{
    Error ignored;
    cJSON *curves = by_note ? bs_json_parse(by_note, &ignored) : NULL;
    List notes = {0};
    double hz = note_above(curves, 0.0);
    while (isfinite(hz) && !arena->failed) {
        double *longer = bs_arena_copy(arena, notes.items, notes.count, 1, sizeof(double));
        if (longer) {
            longer[notes.count] = hz;
            notes = (List){longer, notes.count + 1};
        }
        hz = note_above(curves, hz);
    }
    cJSON_Delete(curves);
    return notes;
}

bool bs_voicing_spares_body(const char *by_note)
{
    Error ignored;
    cJSON *curves = by_note ? bs_json_parse(by_note, &ignored) : NULL;
    bool spares = curves || !by_note;
    for (const cJSON *curve = curves ? curves->child : NULL; spares && curve; curve = curve->next) {
        const char *path = curve->string;
        spares = bs_spelling_take(&path, "play") || bs_spelling_take(&path, "damper") ||
                 bs_spelling_take(&path, "render.duration");
    }
    cJSON_Delete(curves);
    return spares;
}

static bool check_instrument(const char *name, const Preset *preset, Error *error)
{
    if (preset->instrument.type) {
        return true;
    }
    Phrase expected = {0};
    bs_form_add_expected(&expected, bs_table_member(&bs_preset_param, "instrument"));
    return BS_FAIL(error, BS_BAD_INPUT, "%s: instrument is missing; expected %s", name,
                   expected.text);
}

bool bs_preset_read(const char *name, const char *text, const char *const *sets, size_t set_count,
                    double note, Preset *preset, Arena *arena, Error *error)
{
    if (!bs_document_read_text(name, text, sets, set_count, &bs_preset_param, preset, arena,
                               error) ||
        !check_instrument(name, preset, error)) {
        return false;
    }
    if (!preset->by_note) {
        return true;
    }
    const char **all = BS_NEW(arena, const char *, MAX_PATHS + set_count);
    size_t count = 0;
    if (!bs_arena_ok(arena, error) || !voice(preset->by_note, note, all, &count, arena, error)) {
        bs_error_prefix(error, "%s: ", name);
        return false;
    }
    if (count == 0) {
        return true;
    }
    for (size_t s = 0; s < set_count; s++) {
        all[count++] = sets[s];
    }
    *preset = (Preset){0};
    const bool ok =
        bs_document_read_text(name, text, all, count, &bs_preset_param, preset, arena, error) &&
        check_instrument(name, preset, error);
    if (!ok) {
        bs_error_prefix(error, "with by_note at %.6g Hz, which acts as --set does: ", note);
    }
    preset->by_note = NULL;
    return ok;
}
