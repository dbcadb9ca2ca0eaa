#include "fit/parameters.h"

#include "base/suggest.h"

static const double size_spread = 0.3;
static const double asymmetry_spread = 1.5;
static const double named_spread = 0.3;

/* A stroke has the keys of a strike or of a pluck. */
static const Freedom strength_freedoms[] = {{.paths = "speed amplitude", .spread = 0.6}, {0}};
static const Freedom stroke_freedoms[] = {
    {.paths = "mallet.stiffness", .spread = 2.5},
    {.paths = "mallet.mass", .spread = 0.7},
    {.paths = "width", .spread = 1.0},
    {0},
};

static List joined(List first, List second, Arena *arena)
{
    SpecNumber *both =
        bs_arena_copy(arena, first.items, first.count, second.count, sizeof(SpecNumber));
    for (size_t n = 0; both && n < second.count; n++) {
        both[first.count + n] = ((const SpecNumber *)second.items)[n];
    }
    return (List){both, both ? first.count + second.count : 0};
}

static void add_freedoms(Unknowns *unknowns, Preset *preset, const char *prefix,
                         const Freedom *freedoms)
{
    Arena *arena = &unknowns->arena;
    for (const Freedom *freedom = freedoms; freedom->paths; freedom++) {
        List numbers = {0};
        for (const char *rest = freedom->paths; *rest; rest += strspn(rest, " ")) {
            const int length = (int)strcspn(rest, " ");
            const char *path = bs_arena_print(arena, "%s.%.*s", prefix, length, rest);
            numbers = joined(numbers, bs_preset_numbers(preset, path, arena), arena);
            rest += length;
        }
        bs_unknowns_add_factors(unknowns, numbers, freedom);
    }
}

/* An instrument that has a key for its scale is sized by that alone. The places on it follow that
 * key, so a joint's are left as they are. */
static bool sets_size(const Preset *preset, const SpecNumber *number, Arena *arena)
{
    bool scaled = false;
    for (size_t rank = 0; rank < bs_member_count(&preset->instrument); rank++) {
        const Tagged own = bs_member_at(&preset->instrument, rank).instrument;
        const Param *scale = bs_instrument_of(&own)->tuner.scale;
        if (scale &&
            bs_path_starts(number->path,
                           bs_arena_print(arena, "%s.", bs_member_prefix(preset, rank, arena)))) {
            return number->param == scale;
        }
        scaled = scaled || scale;
    }
    return number->param->unit == BS_METRE && !(scaled && strstr(number->path, ".at."));
}

/* Microphones move with the size, so that they stay outside the body. */
static void add_size(Unknowns *unknowns, Preset *preset)
{
    Arena *arena = &unknowns->arena;
    List numbers = joined(bs_preset_numbers(preset, "instrument", arena),
                          bs_preset_numbers(preset, "pickups.*.position", arena), arena);
    SpecNumber *each = numbers.items;
    size_t kept = 0;
    for (size_t n = 0; n < numbers.count; n++) {
        each[kept] = each[n];
        kept += sets_size(preset, &each[n], arena);
    }
    bs_unknowns_add_factors(unknowns, (List){each, kept}, &(Freedom){.spread = size_spread});
}

static void add_body(Unknowns *unknowns, WorkingPreset *working, bool beats)
{
    Preset *preset = &working->preset;
    const size_t members = bs_member_count(&preset->instrument);
    for (size_t rank = 0; rank < members; rank++) {
        const Tagged own = bs_member_at(&preset->instrument, rank).instrument;
        if (bs_working_fits(working, rank) && bs_instrument_of(&own)->fitter.prepare) {
            bs_instrument_of(&own)->fitter.prepare(own.spec, beats, &working->arena);
        }
    }
    add_size(unknowns, preset);
    for (size_t rank = 0; rank < members; rank++) {
        const Tagged own = bs_member_at(&preset->instrument, rank).instrument;
        if (bs_working_fits(working, rank)) {
            add_freedoms(unknowns, preset, bs_member_prefix(preset, rank, &unknowns->arena),
                         bs_instrument_of(&own)->fitter.freedoms);
        }
    }
    if (preset->instrument.type == &bs_assembly.param) {
        add_freedoms(unknowns, preset, "instrument", bs_assembly.fitter.freedoms);
    }
}

static bool refuse_path(Preset *preset, const char *path, Arena *arena, Error *error)
{
    const List all = bs_preset_numbers(preset, "", arena);
    const char **names = BS_NEW(arena, const char *, all.count);
    for (size_t n = 0; names && n < all.count; n++) {
        names[n] = ((const SpecNumber *)all.items)[n].path;
    }
    const char *nearest = names ? bs_suggest(path, names, all.count) : NULL;
    return BS_FAIL(error, BS_BAD_INPUT, "--vary %.200s names no number of the preset; %s%s%s", path,
                   nearest ? "did you mean " : "beadsynth show --resolved lists them",
                   nearest ? nearest : "", nearest ? "?" : "");
}

/* What is 0 or may change its sign cannot be varied by a factor. */
static void add_named(Unknowns *unknowns, SpecNumber *number)
{
    const Unit unit = number->param->unit;
    const List alone = {number, 1};
    if (*number->value > 0.0 && number->param->min >= 0.0) {
        bs_unknowns_add_factors(unknowns, alone, &(Freedom){.spread = named_spread});
        return;
    }
    const double least = unit == BS_DEGREE ? 30.0 : unit == BS_METRE ? 0.01 : 0.1;
    bs_unknowns_add_shifts(unknowns, alone, fmax(named_spread * fabs(*number->value), least));
}

static bool add_path(FitParameters *parameters, Preset *preset, const char *path, Error *error)
{
    Arena *arena = &parameters->body.arena;
    const List numbers = bs_preset_numbers(preset, path, arena);
    for (size_t n = 0; n < numbers.count; n++) {
        SpecNumber *number = (SpecNumber *)numbers.items + n;
        const bool pickup = bs_path_starts(number->path, "pickups.");
        const bool body = bs_path_starts(number->path, "instrument.");
        if (!(pickup || body || bs_path_starts(number->path, "play.")) ||
            bs_path_is_measured(number->path)) {
            return BS_FAIL(error, BS_BAD_INPUT,
                           "--vary %.200s names %s; expected numbers of the instrument, of play or "
                           "of pickups, and not the damping, tune or trim, which the fit sets",
                           path, number->path);
        }
        /* No number may be in two sets, since each set writes all of its own. */
        if (!bs_unknowns_have(&parameters->asymmetry, number->value)) {
            add_named(body ? &parameters->body : &parameters->stroke, number);
        }
        if (pickup) {
            bs_unknowns_drop(&parameters->body, number->value);
        }
        parameters->moves_pickups = parameters->moves_pickups || pickup;
    }
    return bs_arena_ok(arena, error) &&
           (numbers.count > 0 || refuse_path(preset, path, arena, error));
}

static void add_place(Unknowns *unknowns, Preset *preset, bool polar)
{
    const List numbers = bs_preset_numbers(preset, "play.0.at", &unknowns->arena);
    SpecNumber *each = numbers.items;
    double reach = 0.0;
    for (size_t n = 0; n < numbers.count; n++) {
        reach = hypot(reach, *each[n].value);
    }
    for (size_t n = 0; n < numbers.count; n++) {
        const double spread = each[n].param->unit == BS_METRE ? 0.25 * fmax(reach, 0.02)
                              : n == 1 && polar               ? 30.0
                                                              : 0.15;
        bs_unknowns_add_shifts(unknowns, (List){&each[n], 1}, spread);
    }
}

bool bs_parameters_choose(FitParameters *parameters, WorkingPreset *working,
                          const char *const *paths, size_t path_count, bool beats, Error *error)
{
    Preset *preset = &working->preset;
    add_body(&parameters->body, working, beats);
    Arena *arena = &parameters->asymmetry.arena;
    const Freedom asymmetry[] = {{.paths = "asymmetry", .spread = asymmetry_spread}, {0}};
    add_freedoms(&parameters->asymmetry, preset, bs_member_prefix(preset, working->struck, arena),
                 asymmetry);
    add_freedoms(&parameters->stroke, preset, "play.0", strength_freedoms);
    add_place(&parameters->stroke, preset, working->polar);
    parameters->coordinates = parameters->stroke.count - BS_FIRST_COORDINATE;
    add_freedoms(&parameters->stroke, preset, "play.0", stroke_freedoms);
    bool ok = bs_arena_ok(&working->arena, error) && bs_arena_ok(arena, error);
    for (size_t p = 0; ok && p < path_count; p++) {
        ok = add_path(parameters, preset, paths[p], error);
    }
    const size_t most = parameters->body.count > parameters->stroke.count
                            ? parameters->body.count
                            : parameters->stroke.count;
    return ok && bs_arena_ok(&parameters->body.arena, error) &&
           bs_arena_ok(&parameters->stroke.arena, error) &&
           (most <= BS_MOST_UNKNOWNS ||
            BS_FAIL(error, BS_BAD_INPUT,
                    "the fit would have %zu unknowns; expected at most %d, so vary fewer numbers",
                    most, BS_MOST_UNKNOWNS));
}

void bs_parameters_free(FitParameters *parameters)
{
    bs_arena_free(&parameters->body.arena);
    bs_arena_free(&parameters->asymmetry.arena);
    bs_arena_free(&parameters->stroke.arena);
    *parameters = (FitParameters){0};
}

double bs_parameters_size(const FitParameters *parameters)
{
    return exp(size_spread * parameters->body.x[0]);
}
