/* The partials of a stroke as damped sines. Each peak of the spectrum is demodulated (baseband.h)
 * and fitted by variable projection (band_fit.h), in turn and with its neighbours projected out.
 * A partial that glides or decays in two stages is one sine, with larger errors. */
#ifndef BS_AUDIO_SINUSOIDS_SINE_SEARCH_H
#define BS_AUDIO_SINUSOIDS_SINE_SEARCH_H

#include "audio/sinusoids/damped_sine.h"
#include "audio/sinusoids/recorded_stroke.h"
#include "audio/sinusoids/sine_follow.h"

/* The `most` strongest that stand clear of the noise, down to 60 dB under the strongest, without
 * mains hum or any steady tone of the lead-in. There may be none. The result lives in `arena`. */
bool bs_sines_find(const RecordedStroke *stroke, size_t most, DampedSines *sines, Arena *arena,
                   Error *error);

#endif
