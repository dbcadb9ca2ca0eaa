#include "fit/suggestion.h"

#include "fit/association.h"
#include "fit/cents.h"

const char *const bs_tonal_starts[] = {
    "singing-bowl", "church-bell", "tubular-bell", "wine-glass", "cowbell", "woodblock",
    "glockenspiel", "marimba",     "xylophone",    "triangle",   "kalimba", "steel-string",
    "tom",          "timpani",     "gong",         NULL};
const char *const bs_dense_starts[] = {"crash",   "ride",  "splash",  "hi-hat",    "gong",
                                       "tam-tam", "snare", "cowbell", "woodblock", NULL};

enum { MODE_COUNT = 60, PARTIAL_COUNT = 8 };
static const double dense_seconds = 0.7;
/* By this much a suggestion's score must pass the start's. Scores are logarithms of odds. */
static const double margin = 3.0;

/* Differences count in units of 4 dB, and of a factor of 2 in T60. */
static bool score_bands(const FitTarget *target, const ModeSurvey *survey, double *score,
                        Error *error)
{
    Band bands[BS_BAND_COUNT];
    if (!bs_bands_measure(&survey->sound, bands, error)) {
        return false;
    }
    *score = 0.0;
    for (size_t b = 0; b < BS_BAND_COUNT; b++) {
        const Band wanted = target->bands[b];
        const double floor = 0.6 * BS_FIT_FLOOR;
        const double octaves = fabs(log2(bands[b].t60 / wanted.t60));
        *score -= fabs(fmax(bands[b].db, floor) - fmax(wanted.db, floor)) / 4.0;
        *score -= wanted.db > floor && !isnan(wanted.t60) ? fmin(octaves, 3.0) : 0.0;
    }
    return true;
}

/* Any body with many modes matches many faint partials, by chance. On failure the arena is marked.
 */
static Clusters strongest_of(Clusters all, Arena *arena)
{
    Clusters kept = {BS_NEW(arena, Cluster, PARTIAL_COUNT), 0, all.strongest};
    for (size_t p = 0; kept.items && p < all.count && kept.count < PARTIAL_COUNT; p++) {
        size_t stronger = 0;
        for (size_t other = 0; other < all.count; other++) {
            stronger += all.items[other].db > all.items[p].db;
        }
        if (stronger < PARTIAL_COUNT) {
            kept.items[kept.count++] = all.items[p];
        }
    }
    return kept;
}

/* A body that fits the partials but rings ten times too long or too short is of another material.
 */
static bool score_partials(const FitTarget *target, ModeSurvey *survey, double *score, Error *error)
{
    Association association;
    if (!bs_associate_roughly(target, survey, &association, &survey->arena, error)) {
        return false;
    }
    *score = association.evidence;
    for (size_t p = 0; p < target->clusters.count; p++) {
        const Cluster *partial = &target->clusters.items[p];
        if (partial->db == 0.0 && association.modes[p] != BS_NONE) {
            const size_t mode = survey->clusters.items[association.modes[p]].louder;
            *score -= 2.0 * fabs(log(target->sines.items[partial->louder].rate /
                                     survey->sines.items[mode].rate));
        }
    }
    return true;
}

/* A preset that cannot be fitted gets no score. */
static bool score_preset(const FitTarget *target, bool dense, Source source, TrialOptions trials,
                         double *score, Error *error)
{
    Arena arena = {0};
    const char **sets = bs_arena_copy(&arena, source.sets, source.set_count, 1, sizeof(char *));
    if (sets) {
        sets[source.set_count++] = "render.quality=draft";
    }
    source.sets = sets;
    WorkingPreset working = {0};
    ModeSurvey survey = {0};
    SurveyRequest request = {dense ? 0 : MODE_COUNT, dense ? dense_seconds : 0.0, !dense,
                             target->rule};
    request.rule.channels = 1;
    *score = -HUGE_VAL;
    const bool ok = bs_arena_ok(&arena, error) && bs_source_load(&source, &arena, error) &&
                    bs_working_start(&working, &source, trials, error) &&
                    bs_mode_survey(&working, &working.preset, request, &survey, error) &&
                    (dense ? score_bands(target, &survey, score, error)
                           : score_partials(target, &survey, score, error));
    bs_mode_survey_free(&survey);
    bs_arena_free(&working.arena);
    bs_arena_free(&arena);
    return ok || error->status != BS_INTERRUPTED;
}

bool bs_suggest_start(const FitTarget *target, bool dense, const WorkingPreset *own,
                      const char *const *starts, const char **name, Error *error)
{
    Arena arena = {0};
    FitTarget strongest = *target;
    strongest.clusters = strongest_of(target->clusters, &arena);
    Source source = own->source;
    source.note = 0.0;
    double best = -HUGE_VAL;
    bool ok = bs_arena_ok(&arena, error) &&
              score_preset(&strongest, dense, source, own->trials, &best, error);
    best += margin;
    *name = NULL;
    for (; ok && *starts; starts++) {
        double score = -HUGE_VAL;
        ok = score_preset(&strongest, dense, (Source){.name = *starts}, own->trials, &score, error);
        *name = score > best ? *starts : *name;
        best = fmax(best, score);
    }
    bs_arena_free(&arena);
    return ok;
}
