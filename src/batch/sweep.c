#include "batch/sweep.h"

#include "base/spelling.h"
#include "base/units.h"
#include "batch/names.h"

#include <ctype.h>

enum { NAME_BYTES = 180, MAX_SWEEPS = 32 };

static const char *trimmed(const char *text, size_t length, Arena *arena)
{
    const char *end = text + length;
    while (text < end && isspace((unsigned char)*text)) {
        text++;
    }
    while (end > text && isspace((unsigned char)end[-1])) {
        end--;
    }
    return bs_arena_print(arena, "%.*s", (int)(end - text), text);
}

/* At each `separator` that is outside brackets and quotes. */
static Sweep split(const char *text, char separator, Arena *arena)
{
    Sweep pieces = {.values = BS_NEW(arena, const char *, strlen(text) + 1)};
    const char *start = text;
    int depth = 0;
    bool quoted = false;
    for (const char *c = text; pieces.values; c++) {
        if (!*c || (*c == separator && depth == 0 && !quoted)) {
            pieces.values[pieces.count++] = trimmed(start, (size_t)(c - start), arena);
            start = c + 1;
        }
        if (!*c) {
            break;
        }
        quoted = quoted != (*c == '"');
        depth += quoted ? 0 : (*c == '[' || *c == '{') - (*c == ']' || *c == '}');
        c += quoted && *c == '\\' && c[1];
    }
    return pieces;
}

/* Ends in one unit keep it, so that names show what was typed. Others go to SI. */
static bool read_ends(const char *const *texts, double ends[2], const char **unit)
{
    Unit measure = BS_PLAIN;
    if (!bs_units_parse_pair(texts[0], texts[1], ends, &measure)) {
        return false;
    }
    char *rests[2];
    const double numbers[2] = {strtod(texts[0], &rests[0]), strtod(texts[1], &rests[1])};
    *unit = bs_spelling_skip_spaces(rests[1]);
    if (rests[0] > texts[0] && rests[1] > texts[1] &&
        strcmp(bs_spelling_skip_spaces(rests[0]), *unit) == 0) {
        memcpy(ends, numbers, sizeof(numbers));
    } else {
        *unit = bs_units_symbol(measure);
    }
    return true;
}

static bool spread(Sweep parts, Sweep *sweep, Arena *arena, Error *error)
{
    double ends[2];
    const char *unit = "";
    char *rest = NULL;
    const double count = parts.count > 2 ? strtod(parts.values[2], &rest) : 0.0;
    const bool by_ratio = parts.count == 4 && bs_spelling_matches(parts.values[3], "log");
    if (parts.count != (by_ratio ? 4 : 3) || !read_ends(parts.values, ends, &unit)) {
        return BS_FAIL(error, BS_BAD_INPUT,
                       "expected from:to:count or from:to:count:log, with ends of one kind");
    }
    if (*rest || !(count >= 1.0 && count <= BS_MAX_ITEMS && count == floor(count))) {
        return BS_FAIL(error, BS_BAD_INPUT, "expected a count from 1 to %d", BS_MAX_ITEMS);
    }
    if (by_ratio && !(ends[0] * ends[1] > 0.0)) {
        return BS_FAIL(error, BS_BAD_INPUT,
                       "expected ends of one sign, neither of them 0, for log");
    }
    /* Enough digits to tell neighbours apart. */
    const double size = fmax(fabs(ends[0]), fabs(ends[1]));
    const int digits =
        (int)fmin(15.0, fmax(6.0, 3.0 + log10(size * count / fabs(ends[1] - ends[0]))));
    sweep->count = (size_t)count;
    sweep->values = BS_NEW(arena, const char *, sweep->count);
    for (size_t v = 0; sweep->values && v < sweep->count; v++) {
        const double share = (double)v / fmax(1.0, count - 1.0);
        double value = by_ratio ? ends[0] * pow(ends[1] / ends[0], share)
                                : ends[0] * (1.0 - share) + ends[1] * share;
        value = !by_ratio && fabs(value) < 1e-12 * size ? 0.0 : value;
        value = v == 0 || v + 1 == sweep->count ? ends[v > 0] : bs_round_digits(value, digits);
        sweep->values[v] = bs_arena_print(arena, "%.15g%s%s", value, *unit ? " " : "", unit);
    }
    return true;
}

static bool read_values(const char *text, Sweep *sweep, Arena *arena, Error *error)
{
    *sweep = split(text, ',', arena);
    const Sweep parts = split(text, ':', arena);
    if (!bs_arena_ok(arena, error)) {
        return false;
    }
    for (size_t v = 0; v < sweep->count; v++) {
        if (!*sweep->values[v]) {
            return BS_FAIL(error, BS_BAD_INPUT, "value %zu is empty; expected path=a,b,c", v + 1);
        }
    }
    return sweep->count > 1 || parts.count == 1 || spread(parts, sweep, arena, error);
}

bool bs_sweep_parse(const char *text, Sweep *sweep, Arena *arena, Error *error)
{
    const char *equals = strchr(text, '=');
    if (equals && equals > text
            ? !read_values(equals + 1, sweep, arena, error)
            : !BS_FAIL(error, BS_BAD_INPUT, "expected path=a,b,c or path=from:to:count")) {
        bs_error_prefix(error, "--sweep is \"%.200s\"; ", text);
        return false;
    }
    sweep->path = trimmed(text, (size_t)(equals - text), arena);
    return bs_arena_ok(arena, error);
}

/* The shortest ending of its path that starts with a word and is no other sweep's. */
static const char *label_of(const Sweep *sweeps, size_t count, size_t index)
{
    const char *path = sweeps[index].path;
    for (const char *start = path + strlen(path); start > path; start--) {
        bool fits = start[-1] == '.' && !isdigit((unsigned char)*start);
        for (size_t other = 0; fits && other < count; other++) {
            const size_t length = strlen(sweeps[other].path);
            fits = other == index || length < strlen(start) ||
                   strcmp(sweeps[other].path + length - strlen(start), start) != 0;
        }
        if (fits) {
            return start;
        }
    }
    return path;
}

static bool apply(Item *item, const Sweep *sweep, const char *value, const char **sets,
                  Arena *arena, Error *error)
{
    if (!bs_spelling_matches(sweep->path, "note")) {
        sets[item->source.set_count++] = bs_arena_print(arena, "%s=%s", sweep->path, value);
        return true;
    }
    return bs_source_set_note(&item->source, "a swept note", value, error);
}

static bool combine(Item *item, size_t number, const Sweep *sweeps, size_t count, Arena *arena,
                    Error *error)
{
    const char **sets = bs_arena_copy(arena, (const void *)item->source.sets,
                                      item->source.set_count, count, sizeof(char *));
    item->source.sets = sets;
    item->values = BS_NEW(arena, const char *, count);
    for (size_t s = count; item->values && s-- > 0; number /= sweeps[s].count) {
        item->values[s] = sweeps[s].values[number % sweeps[s].count];
    }
    for (size_t s = 0; s < count; s++) {
        if (!bs_arena_ok(arena, error) ||
            !apply(item, &sweeps[s], item->values[s], sets, arena, error)) {
            return false;
        }
        const char *longer = bs_arena_print(arena, "%s_%s=%s", item->name,
                                            bs_name_part(label_of(sweeps, count, s), arena),
                                            bs_name_part(item->values[s], arena));
        item->name = strlen(longer) <= NAME_BYTES ? longer : item->name;
    }
    return true;
}

static bool count_items(Batch *batch, size_t presets, const Sweep *sweeps, size_t count,
                        Error *error)
{
    double total = (double)presets;
    for (size_t s = 0; s < count && s < MAX_SWEEPS; s++) {
        total *= (double)sweeps[s].count;
        for (size_t earlier = 0; earlier < s; earlier++) {
            if (bs_spelling_matches(sweeps[earlier].path, sweeps[s].path)) {
                return BS_FAIL(error, BS_BAD_INPUT,
                               "%s is swept twice; give all its values in one --sweep",
                               sweeps[s].path);
            }
        }
    }
    if (total > BS_MAX_ITEMS || count > MAX_SWEEPS) {
        return BS_FAIL(error, BS_BAD_INPUT,
                       "that makes %.0f files from %zu sweeps; expected at most %d from %d", total,
                       count, BS_MAX_ITEMS, MAX_SWEEPS);
    }
    batch->count = (size_t)total;
    return true;
}

bool bs_sweep_plan(Batch *batch, const char *const *presets, size_t preset_count,
                   const Source *common, const Sweep *sweeps, size_t sweep_count, Error *error)
{
    Arena *arena = &batch->arena;
    if (!count_items(batch, preset_count, sweeps, sweep_count, error)) {
        return false;
    }
    batch->items = BS_NEW(arena, Item, batch->count);
    batch->parameters = BS_NEW(arena, const char *, sweep_count);
    const char **names = BS_NEW(arena, const char *, batch->count);
    if (!bs_arena_ok(arena, error)) {
        return false;
    }
    for (size_t s = 0; s < sweep_count; s++) {
        batch->parameters[batch->parameter_count++] = sweeps[s].path;
    }
    const size_t each = batch->count / preset_count;
    for (size_t p = 0; p < preset_count; p++) {
        Item first = {.source = *common};
        first.source.name = presets[p];
        first.name = bs_name_stem(&first.source, arena);
        if (!bs_source_load(&first.source, arena, error)) {
            first.refusal = bs_arena_copy(arena, error, 1, 0, sizeof(Error));
        }
        for (size_t i = p * each; i < (p + 1) * each; i++) {
            batch->items[i] = first;
            batch->items[i].group = i;
            if (!combine(&batch->items[i], i % each, sweeps, sweep_count, arena, error)) {
                return false;
            }
            names[i] = batch->items[i].name;
        }
    }
    bs_names_part(names, batch->count, arena);
    for (size_t i = 0; i < batch->count; i++) {
        batch->items[i].name = names[i];
    }
    return bs_arena_ok(arena, error);
}
