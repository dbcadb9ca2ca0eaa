/* The windowed periodogram: the power in bin k is proportional to |sum of w[n] x[n] exp(-2 pi i k n
 * / N)|^2. Call it from one thread at a time. */
#ifndef BS_AUDIO_ANALYSIS_PERIODOGRAM_H
#define BS_AUDIO_ANALYSIS_PERIODOGRAM_H

#include "audio/analysis/recording.h"
#include "audio/analysis/window.h"

/* A longer stretch is cut to this many samples. */
enum { BS_MAX_PERIODOGRAM_LENGTH = 1 << 20 };

typedef struct Transform Transform;

typedef struct {
    size_t length; /* of a stretch, in samples */
    size_t bins;
    double bin_hz;
    /* The mean over the channels, so that opposite phases cannot cancel. The bins of a steady sine
     * sum to the square of its amplitude. */
    double *power;
    Transform *transform;
} Periodogram;

/* For stretches of `length` samples, at least 1, padded with zeros to at least `padded`. `sound`
 * must outlive it. Returns NULL with `error` set if memory runs out. */
Periodogram *bs_periodogram_create(const Sound *sound, WindowShape shape, size_t length,
                                   size_t padded, Error *error);
void bs_periodogram_destroy(Periodogram *periodogram);

/* Fills `power` from the stretch that begins at `start`, which must lie within the sound. */
void bs_periodogram_take(Periodogram *periodogram, size_t start);

/* The first bin at or above that frequency, or `bins` if there is none. */
size_t bs_periodogram_bin(const Periodogram *periodogram, double hz);

/* The power from `low_hz` up to `high_hz`. */
double bs_periodogram_sum(const Periodogram *periodogram, double low_hz, double high_hz);

#endif
