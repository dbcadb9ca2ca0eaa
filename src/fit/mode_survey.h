/* A preset's lowest modes, and how loud each is in a render of it. */
#ifndef BS_FIT_MODE_SURVEY_H
#define BS_FIT_MODE_SURVEY_H

#include "fit/clusters.h"
#include "fit/working_preset.h"
#include "job/mode_list.h"

/* Starts as {0}. */
typedef struct {
    Arena arena;
    ListedMode *modes;
    DampedSines sines; /* one for each mode */
    Clusters clusters;
    Sound sound;
} ModeSurvey;

typedef struct {
    size_t count;   /* of modes, if the band has so many */
    double seconds; /* of sound, at least */
    /* Whether the stroke is made soft, so that nothing glides, and is moved off a disc's centre or
     * the middle of a width, so that the modes that it would miss there are heard. */
    bool probing;
    LevelRule rule;
} SurveyRequest;

/* Of `preset`, which is the working one or a changed copy. It replaces what the survey held. */
bool bs_mode_survey(const WorkingPreset *working, const Preset *preset, SurveyRequest request,
                    ModeSurvey *survey, Error *error);

static inline void bs_mode_survey_free(ModeSurvey *survey)
{
    bs_arena_free(&survey->arena);
    *survey = (ModeSurvey){0};
}

/* The highest mode's frequency, Hz. */
static inline double bs_mode_survey_top(const ModeSurvey *survey)
{
    return survey->modes[survey->sines.count - 1].hz;
}

#endif
