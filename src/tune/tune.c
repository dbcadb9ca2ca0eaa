#include "tune/tune.h"

#include "instruments/body.h"
#include "tune/search.h"

/* Each round searches on a mesh that is held still, and the next takes the mesh that suits the
 * result, until the two agree. */
enum { MAX_ROUNDS = 12 };
static const double fine_cents = 0.05;

typedef struct {
    double note, ratio;
    size_t index;
    const double *ratios; /* of the overtones */
    size_t ratio_count;
} Target;

static bool read_partials(const TuneRequest *request, Target *target, Warnings *warnings,
                          Error *error)
{
    const List partials = ((const BodySpec *)request->spec)->tune.partials;
    const Param *type = &request->instrument->param;
    const Shaper *shaper = request->instrument->tuner.shaper;
    if (!shaper) {
        return BS_FAIL(error, BS_BAD_INPUT,
                       "instrument.tune.partials is for bars; a %s's overtones cannot be shaped",
                       type->key);
    }
    const size_t skipped = ((const double *)partials.items)[0] == 1.0;
    target->ratios = (const double *)partials.items + skipped;
    target->ratio_count = partials.count - skipped;
    bool rising = target->ratio_count >= 1 && target->ratio_count <= BS_MAX_KNOBS;
    for (size_t p = 0; rising && p < target->ratio_count; p++) {
        rising = target->ratios[p] > (p > 0 ? target->ratios[p - 1] : 1.0);
    }
    for (const Param *key = type->members; key->key; key++) {
        if (strcmp(key->key, shaper->key) == 0 &&
            ((const List *)((const char *)request->spec + key->offset))->items) {
            bs_warn(warnings, "instrument.%s is set by hand as well; tune.partials replaces it",
                    key->key);
        }
    }
    return rising || BS_FAIL(error, BS_BAD_INPUT,
                             "instrument.tune.partials must be 1 and then one to %d rising ratios, "
                             "such as [1, 4, 10]",
                             BS_MAX_KNOBS);
}

static bool set_up(Bench *bench, Target *target, Warnings *warnings, Error *error)
{
    const TuneRequest *request = bench->request;
    const TuneSpec *tune = &((const BodySpec *)request->spec)->tune;
    *target = (Target){.note = request->note > 0.0 ? request->note : tune->note,
                       .ratio = isnan(tune->ratio) ? 1.0 : tune->ratio,
                       .index = tune->mode == BS_NONE ? 0 : tune->mode - 1};
    bench->moves_lever = !isnan(target->note);
    bench->shapes = tune->partials.items != NULL;
    if (!bench->moves_lever && (tune->by || tune->mode != BS_NONE || !isnan(tune->ratio))) {
        return BS_FAIL(error, BS_BAD_INPUT,
                       "instrument.tune.note is missing; expected a note such as \"A4\", or hertz");
    }
    if ((bench->shapes && !read_partials(request, target, warnings, error)) ||
        !bs_lever_find(request->instrument, request->spec, tune->by, &bench->lever, error)) {
        return false;
    }
    if (bench->lever.given && !isnan(tune->note)) {
        bs_warn(warnings, "instrument.%s is set by hand as well; tune replaces it",
                bench->lever.name);
    }
    bench->pitch_count =
        1 + (target->index > target->ratio_count ? target->index : target->ratio_count);
    return true;
}

/* The two searches hardly disturb each other, so taking turns soon satisfies both. */
static bool search(const Bench *bench, const Target *target, bool roughly, Setting *setting,
                   Error *error)
{
    bool ok = bs_bench_try(bench, setting, error);
    for (int turn = 0; ok && turn < (bench->shapes && !roughly ? 2 : 1); turn++) {
        ok = (!bench->shapes ||
              bs_search_partials(bench, target->ratios, target->ratio_count, setting, error)) &&
             (!bench->moves_lever || bs_search_pitch(bench, target->index, target->note,
                                                     target->ratio, fine_cents, setting, error));
    }
    return ok;
}

static bool settle(Bench *bench, const Target *target, Setting *setting, Arena *scratch,
                   Error *error)
{
    BodySpec *body = bench->request->spec;
    const bool scales = bench->moves_lever && !bench->lever.key;
    for (int round = 0; round < MAX_ROUNDS; round++) {
        bench->plan = bs_bench_draft(bench, setting, scratch, error);
        if (bench->plan && (scales || round >= 2)) {
            /* A spacing that scales with the body keeps its mesh. Otherwise the result may lie just
             * where the count of cells changes, and a slightly different spacing moves it off. */
            const double spacing =
                ((const BodySpec *)bench->plan)->spacing / (scales ? setting->value : 1.0);
            body->spacing = round >= 2 ? bs_round_digits(0.996 * spacing, 4) : spacing;
            bench->plan = bs_bench_draft(bench, setting, scratch, error);
        }
        bool keeps = false;
        if (!bench->plan ||
            !search(bench, target, round == 0 && bench->lever.key, setting, error) ||
            !bs_bench_keeps_mesh(bench, setting, &keeps, error)) {
            return false;
        }
        if (keeps && (round > 0 || !bench->shapes || !bench->lever.key)) {
            return true;
        }
    }
    return BS_FAIL(error, BS_BAD_INPUT,
                   "instrument.tune finds no mesh that suits its own result; set a smaller "
                   "instrument.spacing, or tune by size");
}

static void report(const Bench *bench, const Target *target, const Setting *setting, Tuning *tuning)
{
    *tuning = (Tuning){.by = bench->moves_lever ? bench->lever.name : NULL,
                       .unit = bench->lever.unit,
                       .value = setting->value,
                       .hz = setting->hz[target->index],
                       .partial_count = target->ratio_count,
                       .highest_hz = setting->hz[bench->pitch_count - 1]};
    for (size_t p = 0; p < target->ratio_count; p++) {
        tuning->partials[p] = setting->hz[p + 1] / setting->hz[0];
    }
}

bool bs_tune(const TuneRequest *request, Tuning *tuning, Arena *arena, Warnings *warnings,
             Error *error)
{
    *tuning = (Tuning){0};
    if (!request->instrument->has_body) {
        return true;
    }
    Bench bench = {.request = request};
    Target target;
    if (!set_up(&bench, &target, warnings, error)) {
        return false;
    }
    if (!bench.moves_lever && !bench.shapes) {
        return true;
    }
    Setting setting = {.value = bench.lever.start};
    if (bench.shapes) {
        memcpy(setting.knobs, request->instrument->tuner.shaper->first, sizeof(setting.knobs));
    }
    Arena scratch = {0};
    const bool ok = settle(&bench, &target, &setting, &scratch, error);
    bs_arena_free(&scratch);
    if (ok) {
        bs_bench_apply(&bench, &setting, request->spec, arena);
        ((BodySpec *)request->spec)->tune = BS_NO_TUNE;
        report(&bench, &target, &setting, tuning);
    }
    return ok && bs_arena_ok(arena, error);
}
