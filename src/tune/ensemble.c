/* Tunes an instrument that may have several parts. */
#include "instruments/body.h"
#include "tune/tune.h"

static double note_of(const Member *member)
{
    return bs_instrument_of(&member->instrument)->has_body
               ? ((const BodySpec *)member->instrument.spec)->tune.note
               : (double)NAN;
}

size_t bs_tune_lead(const Tagged *instrument)
{
    const size_t count = bs_member_count(instrument);
    for (size_t rank = 0; rank < count; rank++) {
        const Member member = bs_member_at(instrument, rank);
        if (count == 1 ? bs_instrument_of(&member.instrument)->has_body
                       : !isnan(note_of(&member))) {
            return rank;
        }
    }
    return BS_NONE;
}

double bs_tune_note(const Tagged *instrument)
{
    const size_t lead = bs_tune_lead(instrument);
    const Member member = bs_member_at(instrument, lead == BS_NONE ? 0 : lead);
    return note_of(&member);
}

bool bs_tune_all(const Tagged *instrument, Quality quality, double note, Tuning *tuning,
                 Arena *arena, Warnings *warnings, Error *error)
{
    const size_t lead = bs_tune_lead(instrument);
    if (note > 0.0 && lead == BS_NONE) {
        return BS_FAIL(error, BS_BAD_INPUT, "%s %s cannot be retuned; %s",
                       instrument->type == &bs_assembly.param ? "this" : "a", instrument->type->key,
                       instrument->type == &bs_assembly.param
                           ? "give one of its parts a note in `tune`"
                           : "change its masses or springs");
    }
    const double interval = note / bs_tune_note(instrument);
    double highest = 0.0;
    *tuning = (Tuning){0};
    for (size_t rank = 0; rank < bs_member_count(instrument); rank++) {
        const Member member = bs_member_at(instrument, rank);
        const TuneRequest request = {bs_instrument_of(&member.instrument), member.instrument.spec,
                                     quality,
                                     rank == lead ? note : fmax(interval * note_of(&member), 0.0)};
        char text[BS_MEMBER_PATH_SIZE];
        const char *path = bs_member_path(&member, text);
        Warnings own = {0};
        Tuning found;
        if (!bs_tune(&request, &found, arena, &own, error)) {
            bs_error_prefix(error, "%s", path);
            return false;
        }
        bs_warn_of_new(warnings, &own, path);
        *tuning = rank == lead ? found : *tuning;
        highest = fmax(highest, found.highest_hz);
    }
    tuning->highest_hz = highest;
    return true;
}
