#include "audio/sinusoids/clipping.h"

#include <math.h>

/* A few samples can be level by chance. */
enum { LEAST_CLIPPED = 6 };

/* As shares of the extreme: how level a top is, with room for dither, and how far the waveform
 * falls beside it. A smooth crest that is as level falls a tenth as far. */
static const float flatness = 2e-4F, least_fall = 0.01F;

/* For the tops if `sign` is 1, and for the bottoms if it is -1. */
static size_t last_flat_top(const float *samples, size_t length, float sign)
{
    float extreme = 0.0F;
    for (size_t i = 0; i < length; i++) {
        extreme = sign * samples[i] > extreme ? sign * samples[i] : extreme;
    }
    size_t clipped = 0;
    size_t last = 0;
    for (size_t start = 0, end = 0; extreme > 0.0F && start < length; start = end + 1) {
        end = start;
        while (end < length && sign * samples[end] >= (1.0F - flatness) * extreme) {
            end++;
        }
        const size_t beside = end + (end - start) / 2;
        if (end - start >= 2 && beside < length &&
            sign * samples[beside] < (1.0F - least_fall) * extreme) {
            clipped += end - start;
        }
        last = end > start ? end : last;
    }
    return clipped >= LEAST_CLIPPED ? last : 0;
}

size_t bs_clipping_end(const Sound *sound)
{
    size_t end = 0;
    for (size_t c = 0; c < sound->channels; c++) {
        const size_t top = last_flat_top(sound->samples[c], sound->length, 1.0F);
        const size_t bottom = last_flat_top(sound->samples[c], sound->length, -1.0F);
        end = top > end ? top : end;
        end = bottom > end ? bottom : end;
    }
    return end;
}
