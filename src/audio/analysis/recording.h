/* The sound in an audio file, ready to be analysed. */
#ifndef BS_AUDIO_ANALYSIS_RECORDING_H
#define BS_AUDIO_ANALYSIS_RECORDING_H

#include "base/arena.h"

/* These bound the memory that a file of any size takes. */
enum { BS_MAX_KEPT_CHANNELS = 8, BS_MAX_KEPT_SAMPLES = 1 << 24 };

/* From the onset on, with each channel's mean removed and the largest sample at 1. */
typedef struct {
    double rate;     /* Hz */
    size_t channels; /* the file's loudest, or its first */
    size_t length;   /* of each; 0 if the file is silent */
    float *samples[BS_MAX_KEPT_CHANNELS];
    double scale; /* the part of full scale that 1 stands for */
} Sound;

typedef struct {
    double peak, dc; /* the largest magnitude and the mean, where full scale is 1 */
} ChannelLevels;

typedef struct {
    size_t channels;
    uint64_t frames;
    ChannelLevels *levels; /* of each channel, over the whole file */
    uint64_t onset;        /* the first frame within 26 dB of the peak */
    bool cut;              /* whether `sound` stops before the file does, for want of room */
    Sound sound;           /* without the digital silence at the file's end */
} Recording;

/* `path` is a file, a pipe, or "-" for standard input. One that cannot be read, is cut short or
 * damaged, holds no samples or holds any that is not finite is BS_BAD_INPUT. The result lives in
 * `arena`. */
bool bs_recording_read(const char *path, Recording *recording, Arena *arena, Error *error);

/* The same, but `sound` starts where the file does and has the file's first channels, in order. */
bool bs_recording_read_whole(const char *path, Recording *recording, Arena *arena, Error *error);

/* `length` samples from `start` on, which must lie within the sound. They are not copied. */
Sound bs_sound_excerpt(const Sound *sound, size_t start, size_t length);

/* How many samples last that long, or all that there are. */
size_t bs_sound_samples(const Sound *sound, double seconds);

#endif
