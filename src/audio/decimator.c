#include "audio/decimator.h"

#include <assert.h>
#include <soxr.h>
#include <stdlib.h>

struct Decimator {
    size_t channels;
    soxr_t resampler; /* NULL for a factor of 1 */
};

static bool resampler_ok(soxr_error_t failure, Error *error)
{
    return !failure ||
           BS_FAIL(error, BS_SIMULATION_FAILED, "cannot resample the audio: %s", failure);
}

Decimator *bs_decimator_create(size_t channels, unsigned factor, Error *error)
{
    assert(channels > 0 && factor > 0);
    Decimator *decimator = calloc(1, sizeof *decimator);
    if (!decimator) {
        (void)BS_FAIL_MEMORY(error);
        return NULL;
    }
    decimator->channels = channels;
    if (factor == 1) {
        return decimator;
    }
    /* Floats out, because libsoxr's integer output is dithered differently on every run. */
    const soxr_io_spec_t types = soxr_io_spec(SOXR_FLOAT64_I, SOXR_FLOAT32_I);
    const soxr_quality_spec_t quality = soxr_quality_spec(SOXR_VHQ, 0);
    const soxr_runtime_spec_t one_thread = soxr_runtime_spec(1);
    soxr_error_t failure = NULL;
    decimator->resampler =
        soxr_create(factor, 1.0, (unsigned)channels, &failure, &types, &quality, &one_thread);
    if (!resampler_ok(failure, error)) {
        bs_decimator_destroy(decimator);
        return NULL;
    }
    return decimator;
}

void bs_decimator_destroy(Decimator *decimator)
{
    if (decimator) {
        soxr_delete(decimator->resampler);
        free(decimator);
    }
}

static size_t pass_through(const DecimatorBlock *block, size_t channels)
{
    const size_t frames =
        block->input_frames < block->output_room ? block->input_frames : block->output_room;
    for (size_t i = 0; block->input && i < frames * channels; i++) {
        block->output[i] = (float)block->input[i];
    }
    return frames;
}

bool bs_decimator_run(Decimator *decimator, DecimatorBlock *block, size_t *produced, Error *error)
{
    size_t used = 0;
    soxr_error_t failure = NULL;
    if (decimator->resampler) {
        failure = soxr_process(decimator->resampler, block->input, block->input_frames, &used,
                               block->output, block->output_room, produced);
    } else {
        used = pass_through(block, decimator->channels);
        *produced = used;
    }
    if (block->input) {
        block->input += used * decimator->channels;
        block->input_frames -= used;
    }
    return resampler_ok(failure, error);
}

bool bs_resample(const float *input, size_t input_count, double input_rate, float *output,
                 size_t output_count, double output_rate, Error *error)
{
    const soxr_quality_spec_t quality = soxr_quality_spec(SOXR_VHQ, 0);
    const soxr_runtime_spec_t one_thread = soxr_runtime_spec(1);
    return resampler_ok(soxr_oneshot(input_rate, output_rate, 1, input, input_count, NULL, output,
                                     output_count, NULL, NULL, &quality, &one_thread),
                        error);
}
