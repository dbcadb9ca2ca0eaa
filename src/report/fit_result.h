/* What a fit found, for its summary and its page. A figure that is absent or cannot be told is NAN.
 */
#ifndef BS_REPORT_FIT_RESULT_H
#define BS_REPORT_FIT_RESULT_H

#include "audio/analysis/bands.h"
#include "base/param.h"

#include <math.h>

/* The recording; the starting preset, at the recording's note; the preset with its physical
 * parameters fitted; and the preset that is written, which has its trims too. */
typedef enum { BS_RECORDED, BS_BEFORE, BS_PHYSICS, BS_AFTER, BS_FIT_STAGES } FitStage;

/* A partial's level is against the recording's strongest, and a band's against its own sound. */
typedef struct {
    double hz, db, t60;
} Measurement;

/* How far a stage's partial lies above the recording's. */
static inline double bs_fit_cents(const Measurement stages[BS_FIT_STAGES], FitStage stage)
{
    return 1200.0 * log2(stages[stage].hz / stages[BS_RECORDED].hz);
}

typedef struct {
    Measurement stages[BS_FIT_STAGES];
    bool paired;
    const char *part; /* the name of the part that plays it, or NULL */
    size_t mode;      /* as `trim` counts it; BS_NONE if unpaired, or a resonance of the air */
} FittedPartial;

/* Root mean squares over the paired partials within 40 dB of the strongest, or without partials
 * over such bands. The decay's is a ratio, from 1. */
typedef struct {
    double cents, worst_cents, db, decay;
} Misfit;

typedef struct {
    const char *path;
    double from, to;
    Unit unit;
} FitChange;

/* Starts as {0}. */
typedef struct {
    Arena arena;
    const char *start, *recording; /* their names */
    const char *preset;            /* as text */
    double onset, seconds;         /* of the stroke in the recording */
    bool by_bands;                 /* whether the modes were too dense to pair */
    FittedPartial *partials;       /* ascending */
    size_t partial_count;
    Measurement bands[BS_BAND_COUNT][BS_FIT_STAGES];
    Misfit misfits[BS_FIT_STAGES];
    double paired_share; /* of the power of the recording's partials */
    double start_note;   /* to which the start was retuned before it was changed, Hz */
    double note;         /* in the result's `tune` */
    double size;         /* the factor on every length, which `changes` include */
    FitChange *changes;
    size_t change_count, trim_count;
    bool near;              /* whether the physical parameters came near the recording */
    const char *suggestion; /* a shipped preset that should come nearer, or NULL */
    Sound recorded, fitted; /* from the onset, in the channels that were fitted */
    Warnings warnings;
} FitResult;

#endif
