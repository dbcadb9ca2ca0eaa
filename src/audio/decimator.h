/* Band-limits a signal and lowers its rate by a whole factor. The only user of libsoxr.
 * The filter has linear phase and its delay is compensated: output frame n is input frame
 * n * factor. */
#ifndef BS_AUDIO_DECIMATOR_H
#define BS_AUDIO_DECIMATOR_H

#include "base/error.h"

typedef struct Decimator Decimator;

/* Interleaved frames on their way through. Each call moves `input` past what it has used. */
typedef struct {
    const double *input; /* NULL once the signal has ended, to drain the filter */
    size_t input_frames; /* 0 when draining */
    float *output;
    size_t output_room; /* frames */
} DecimatorBlock;

/* Returns NULL with `error` set on failure. With a factor of 1, samples pass unfiltered. */
Decimator *bs_decimator_create(size_t channels, unsigned factor, Error *error);
void bs_decimator_destroy(Decimator *decimator);

/* Uses as much input as there is room for, and sets `produced` to the frames written. */
bool bs_decimator_run(Decimator *decimator, DecimatorBlock *block, size_t *produced, Error *error);

/* One whole channel from any rate to any other, through the same filter. */
bool bs_resample(const float *input, size_t input_count, double input_rate, float *output,
                 size_t output_count, double output_rate, Error *error);

#endif
