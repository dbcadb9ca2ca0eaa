/* One stroke, cut out of a recording or a render. */
#ifndef BS_AUDIO_SINUSOIDS_RECORDED_STROKE_H
#define BS_AUDIO_SINUSOIDS_RECORDED_STROKE_H

#include "audio/buffer.h"
#include "audio/sinusoids/damped_sine.h"

typedef struct {
    /* From the onset until the stroke sinks into the noise, is damped or faded out, or another
     * begins; 12 s at most. It has the file's first channels, in order.  */
    Sound sound;
    double onset; /* s into the file */
    size_t file_channels;
    Sound before;    /* the lead-in, with the same channels and scale; its length may be 0 */
    double clipped;  /* how long after the onset the last clipping ends, s; 0 if there is none */
    DampedSines hum; /* what has been subtracted from `sound`; their rates are 0 */
} RecordedStroke;

/* `path` is as for bs_recording_read. Silence, a sound that does not decay, one that is too short
 * or mostly clipped, a melody and a roll are BS_BAD_INPUT. It warns of clipping and of other
 * strokes. The result lives in `arena`. */
bool bs_recorded_stroke_read(const char *path, RecordedStroke *stroke, Arena *arena,
                             Warnings *warnings, Error *error);

/* A finished render from its onset to its end, with a length of 0 if it is silent. The samples
 * times `scale` are the buffer's. The result lives in `arena`. */
bool bs_sound_of_audio(const AudioBuffer *audio, Sound *sound, Arena *arena, Error *error);

#endif
