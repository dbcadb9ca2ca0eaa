/* Fits a preset to a recording of one stroke. docs/fitting.md describes the stages. */
#ifndef BS_FIT_FIT_H
#define BS_FIT_FIT_H

#include "fit/working_preset.h"
#include "report/fit_result.h"

typedef struct {
    Source source; /* loaded */
    const char *recording;
    const char *const *varied; /* paths of more numbers that may change */
    size_t varied_count;
    bool trims;
    bool keeps_sound; /* whether the result is to have all of the fitted sound */
    const char *const
        *starts; /* presets that may be suggested, ending with NULL; or NULL for the usual ones */
    TrialOptions trials;
    /* If not NULL, it is told what the fit turns to, and the share of the work that is then done.
     * It gets the observer's context. */
    void (*announce)(void *context, const char *stage, double done);
} FitRequest;

/* Whatever the result, its arena must be freed. */
bool bs_fit(const FitRequest *request, FitResult *result, Error *error);

#endif
