/* Solves for the physical parameter that gives an instrument its pitch. */
#ifndef BS_TUNE_TUNE_H
#define BS_TUNE_TUNE_H

#include "instruments/common/members.h"
#include "solver/air/air_model.h"
#include "tune/tuning.h"

typedef struct {
    Quality quality;
    double note;  /* Hz that replaces the lead's own, or 0 */
    bool coupled; /* whether the engine lets damping couple the modes */
    bool air;
    AirOptions air_options;
    SheetOptions sheets;
} TuneRequest;

/* The rank of the lead, which is the member that a requested note applies to: the usual part
 * (members.h), or else an assembly's first with a note in its `tune`. BS_NONE if nothing can be
 * retuned. */
size_t bs_tune_lead(const Tagged *instrument);

/* That member's own note, Hz, or NAN. */
double bs_tune_note(const Tagged *instrument);

/* Writes `note`, Hz, into the lead's `tune`, if there is a lead, and moves the other members that
 * have notes by the same interval. */
void bs_tune_transpose(const Tagged *instrument, double note);

/* Tunes each member that asks for a pitch or partials, as it sounds among the others, and with the
 * notes transposed if the request has one. The specs are as read; they get what is found, and lose
 * their `tune`. `tuning` is the lead's, but its highest pitch is that of all. */
bool bs_tune(const Tagged *instrument, const TuneRequest *request, Tuning *tuning, Arena *arena,
             Warnings *warnings, Error *error);

#endif
