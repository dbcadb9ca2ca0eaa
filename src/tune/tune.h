/* Solves for the physical parameter that gives an instrument its pitch. */
#ifndef BS_TUNE_TUNE_H
#define BS_TUNE_TUNE_H

#include "instruments/instrument.h"

typedef struct {
    const Instrument *instrument;
    void *spec; /* as read, before it is completed */
    Quality quality;
    double note; /* Hz that replaces the preset's own, or 0 */
} TuneRequest;

typedef struct {
    const char *by; /* the key solved for, or "size"; NULL if no pitch was asked for */
    const char *unit;
    double value;                  /* to six digits; a size is a factor */
    double hz;                     /* of the tuned mode */
    double partials[BS_MAX_KNOBS]; /* the overtones' ratios, if they were shaped */
    size_t partial_count;
    double highest_hz; /* of all that was tuned */
} Tuning;

/* Does nothing unless a pitch or partials are asked for. Otherwise it writes what it finds into the
 * spec and takes `tune` out, leaving a preset that gives the same body without a search. */
bool bs_tune(const TuneRequest *request, Tuning *tuning, Arena *arena, Warnings *warnings,
             Error *error);

#endif
