/* Solves for the physical parameter that gives an instrument its pitch. */
#ifndef BS_TUNE_TUNE_H
#define BS_TUNE_TUNE_H

#include "instruments/members.h"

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

/* The rank of the member that a note is for: the one that is alone, or in an assembly the first
 * with a note in its `tune`. BS_NONE if nothing can be retuned. */
size_t bs_tune_lead(const Tagged *instrument);

/* That member's own note, Hz, or NAN. */
double bs_tune_note(const Tagged *instrument);

/* Tunes each member by itself. A `note` above 0 goes to the lead, and moves the other members that
 * have notes by the same interval. `tuning` is the lead's, but its highest pitch is that of all. */
bool bs_tune_all(const Tagged *instrument, Quality quality, double note, Tuning *tuning,
                 Arena *arena, Warnings *warnings, Error *error);

#endif
