/* How a short render of a stroke differs from the recording, as residuals for least squares:
 *
 * - the early level of each matched partial, in each channel;
 * - that of each other mode, where it is louder than the recording is there;
 * - that of each octave band above the modes, and with no modes in several spans of time;
 * - the balance of each beating pair.
 *
 * A channel's levels count only against one another. */
#ifndef BS_FIT_STROKE_ERRORS_H
#define BS_FIT_STROKE_ERRORS_H

#include "fit/comparison.h"

enum { BS_MOST_SPANS = 3 };

typedef struct {
    const Goals *goals;
    const Comparison *comparison; /* of the same body, which says where its modes are */
    double seconds;               /* that a render must last */
    size_t count;                 /* of residuals, at most */
    size_t span_count;
    double ends[BS_MOST_SPANS];
    SpanSpectrum recorded[BS_MOST_SPANS];
} StrokeErrors;

/* It lives in `arena`. */
bool bs_stroke_errors_create(StrokeErrors *errors, const Goals *goals, const Comparison *comparison,
                             Arena *arena, Error *error);

/* Writes `count` residuals. `rough` suits a search among places: it leaves out the slope of the
 * levels against frequency, which another mallet would change, and the faint levels, which change
 * steeply near a node. */
bool bs_stroke_errors(const StrokeErrors *errors, const Sound *sound, bool rough, double *residuals,
                      Error *error);

#endif
