/* The key `trim`: a list of corrections to a body's own modes. See model/trim.h. */
#ifndef BS_INSTRUMENTS_COMMON_TRIM_SPEC_H
#define BS_INSTRUMENTS_COMMON_TRIM_SPEC_H

#include "base/table.h"
#include "model/trim.h"

/* The ranges of the keys. */
enum { BS_MAX_TRIMS = 10000, BS_MAX_TRIMMED_MODE = 1000000, BS_MAX_TRIM_CENTS = 1200 };
enum { BS_MIN_TRIM_GAIN = -200, BS_MAX_TRIM_GAIN = 60 };
#define BS_MIN_TRIM_T60 1e-4
#define BS_MAX_TRIM_T60 1e5

/* One of the two is given, or neither. Levels are in dB. */
typedef struct {
    double all;
    List each; /* of double, by pickup */
} TrimGain;

typedef struct {
    size_t mode, last;
    double cents, t60;
    TrimGain gain;
} TrimSpec;

/* An entry for one mode that changes nothing. */
static inline TrimSpec bs_trim_spec_blank(size_t mode)
{
    return (TrimSpec){.mode = mode, .last = BS_NONE, .cents = NAN, .t60 = NAN, .gain.all = NAN};
}

static inline size_t bs_trim_spec_last(const TrimSpec *spec)
{
    return spec->last == BS_NONE ? spec->mode : spec->last;
}

extern const Param bs_trim_item;

/* Checks a list of TrimSpec, and makes the model's trims from it in the arena. */
bool bs_trim_specs_resolve(List specs, Trims *trims, Arena *arena, Error *error);

#endif
