#include "fit/mode_survey.h"

#include "audio/sinusoids/sine_amplitudes.h"
#include "events/event.h"

/* Amplitudes are found from so many of the rule's spans. */
static const double spans = 2.0;
/* Of a probing stroke: against the preset's, and as a share of the width or the radius. */
static const double probing_strength = 0.1, probing_offset = 0.2;

static bool list(Scene *scene, size_t count, ModeSurvey *survey, Error *error)
{
    size_t found = 0;
    if (!bs_mode_list(scene, count, &survey->modes, &found, &survey->arena, error)) {
        return false;
    }
    DampedSines *sines = &survey->sines;
    sines->items = BS_NEW(&survey->arena, DampedSine, found);
    for (size_t m = 0; sines->items && m < found; m++) {
        const ListedMode mode = survey->modes[m];
        if (mode.hz > 0.0 && mode.hz < 0.45 * scene->sample_rate) {
            survey->modes[sines->count] = mode;
            sines->items[sines->count++] =
                (DampedSine){.hz = mode.hz, .rate = fmax(mode.rate, 1e-3)};
        }
    }
    return bs_arena_ok(&survey->arena, error) &&
           (sines->count > 0 ||
            BS_FAIL(error, BS_BAD_INPUT, "%s has no mode that rings in the audio band",
                    scene->name));
}

static void probe(Scene *scene, bool polar)
{
    const Tagged *stroke = bs_first_stroke(scene);
    bs_event_type_of(stroke)->vary(stroke->spec, probing_strength, 0.0, &scene->arena);
    Pair *at = &((EventSpec *)stroke->spec)->at.pair;
    double *centred = polar ? &at->u : &at->v;
    const double middle = polar ? 0.0 : 0.5;
    *centred = fabs(*centred - middle) < probing_offset ? middle + probing_offset : *centred;
}

bool bs_mode_survey(const WorkingPreset *working, const Preset *preset, SurveyRequest request,
                    ModeSurvey *survey, Error *error)
{
    bs_mode_survey_free(survey);
    Scene *scene = bs_working_scene(working, preset, error);
    if (!scene) {
        return false;
    }
    if (request.probing) {
        probe(scene, working->polar);
    }
    const double early = spans * request.rule.span;
    bool ok = (request.count == 0 || list(scene, request.count, survey, error)) &&
              bs_working_render(working, scene, fmax(request.seconds, early), &survey->sound,
                                &survey->arena, error);
    bs_scene_destroy(scene);
    Sound start = survey->sound;
    start.length = ok ? bs_sound_samples(&start, early) : 0;
    ok = ok && (request.count == 0 || bs_sines_amplitudes(&start, survey->sines, error));
    if (ok) {
        survey->clusters = bs_clusters_of(survey->sines, request.rule, &survey->arena);
    }
    return ok && bs_arena_ok(&survey->arena, error);
}
