/* Synthetic audio with known answers, written to a file in a scratch folder. */
#ifndef BS_TESTS_SUPPORT_SYNTHETIC_H
#define BS_TESTS_SUPPORT_SYNTHETIC_H

#include "tests/support/scratch.h"

typedef struct {
    double hz, amplitude;
    double t60; /* s; 0 for a steady sine */
} Sine;

enum { MOST_SINES = 6 };

/* What is left at 0 is absent, or as the comment says. */
typedef struct {
    int rate;     /* 48000 */
    int channels; /* 1; every second one has its sines upside down */
    int format;   /* libsndfile's; float WAV */
    double seconds;
    double delay; /* before the sines start, within `seconds` */
    double fade;  /* the length of a linear fade at the end, s */
    double noise; /* the peak of white noise throughout */
    double dc;
    Sine sines[MOST_SINES];
} Signal;

/* Both return the file's path. */
const char *signal_write(Scratch *scratch, const char *name, Signal signal);
const char *signal_write_samples(Scratch *scratch, const char *name, Signal layout,
                                 const double *samples, size_t frames);

#endif
