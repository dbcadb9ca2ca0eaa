/* Spectral peak picking by the quadratically interpolated FFT (Smith, Spectral Audio Signal
 * Processing, "Quadratic interpolation of spectral peaks"). With a, b and c the levels of three
 * bins in dB, the peak lies (c - a) / (2 (2 b - a - c)) bins above the middle one. */
#ifndef BS_AUDIO_ANALYSIS_PEAKS_H
#define BS_AUDIO_ANALYSIS_PEAKS_H

#include "audio/analysis/recording.h"

typedef struct {
    double hz;
    double height;     /* dB, on one scale for every window */
    double prominence; /* over the spectrum around it, dB */
    double seconds;    /* the length of the window that shows it best */
    double clearance;  /* to the nearest other peak, or to its own mirror image, Hz */
} Peak;

typedef struct {
    Peak *items; /* ascending */
    size_t count;
} Peaks;

typedef struct {
    size_t shortening;       /* each window is this many times shorter than the last */
    double least_prominence; /* dB */
} PeakSearch;

/* A bin of noise passes its median by 14 dB less than once in ten million. */
#define BS_CERTAIN_PEAKS ((PeakSearch){.shortening = 4, .least_prominence = 14.0})

/* Looks at the first two seconds. Of peaks so close that they are heard as one beating partial,
 * only the highest is given. The result lives in `arena`. */
bool bs_peaks_find(const Sound *sound, PeakSearch search, Peaks *peaks, Arena *arena, Error *error);

#endif
