#include "report/page/preview.h"

#include "audio/decimator.h"
#include "audio/level.h"
#include "base/arena.h"

#include <math.h>

enum { MAX_CHANNELS = 2, ENOUGH_RATE = 44100, COMMON_RATE = 48000, BLOCK_FRAMES = 1024 };

static bool copy_audio(const AudioBuffer *audio, AudioBuffer *copy, size_t factor, Error *error)
{
    const size_t room = BS_PREVIEW_SAMPLES / copy->channels * factor;
    const size_t frames = audio->frames < room ? audio->frames : room;
    for (size_t start = 0; start < frames; start += BLOCK_FRAMES) {
        const size_t count = frames - start < BLOCK_FRAMES ? frames - start : BLOCK_FRAMES;
        double block[BLOCK_FRAMES * MAX_CHANNELS];
        for (size_t f = 0; f < count; f++) {
            for (size_t c = 0; c < copy->channels; c++) {
                block[f * copy->channels + c] = audio->samples[(start + f) * audio->channels + c];
            }
        }
        if (!bs_audio_append(copy, block, count, error)) {
            return false;
        }
    }
    return bs_audio_finish(copy, frames / factor, error);
}

static bool write_samples(const AudioBuffer *copy, const char *name, Page *page, Error *error)
{
    Arena arena = {0};
    const size_t count = copy->frames * copy->channels;
    int16_t *samples = BS_NEW(&arena, int16_t, count);
    const bool ok = bs_arena_ok(&arena, error);
    if (ok) {
        for (size_t i = 0; i < count; i++) {
            samples[i] = (int16_t)lrint(copy->samples[i] * bs_full_scale(BS_BITS_16));
        }
        bs_page_write_array(page, name, samples, count * sizeof *samples);
        bs_json_begin_object(&page->facts, name);
        bs_json_write_count(&page->facts, "channels", copy->channels);
        bs_json_write_count(&page->facts, "rate", copy->sample_rate);
        bs_json_end_object(&page->facts);
    }
    bs_arena_free(&arena);
    return ok;
}

static bool write_named(const AudioBuffer *audio, const char *name, Page *page, Error *error)
{
    const unsigned factor = audio->sample_rate < ENOUGH_RATE ? 1 : audio->sample_rate / ENOUGH_RATE;
    AudioBuffer *copy =
        bs_audio_create(audio->channels < MAX_CHANNELS ? audio->channels : MAX_CHANNELS,
                        audio->sample_rate / factor, factor, error);
    const Mastering mastering = {.bits = BS_BITS_16, .peak_db = -1.0};
    double gain_db = 0.0;
    Warnings repeated = {0};
    const bool ok = copy && copy_audio(audio, copy, factor, error) &&
                    bs_audio_master(copy, &mastering, &gain_db, &repeated, error) &&
                    write_samples(copy, name, page, error);
    bs_audio_destroy(copy);
    return ok;
}

bool bs_preview_write(const AudioBuffer *audio, Page *page, Error *error)
{
    return write_named(audio, "sound", page, error);
}

/* Fills the buffer from the start of the sound. */
static bool resample_into(const Sound *sound, AudioBuffer *audio, Error *error)
{
    Arena arena = {0};
    float *channel = BS_NEW(&arena, float, audio->frames);
    bool ok = bs_arena_ok(&arena, error);
    for (size_t c = 0; ok && c < audio->channels; c++) {
        ok = bs_resample(sound->samples[c], sound->length, sound->rate, channel, audio->frames,
                         audio->sample_rate, error);
        for (size_t f = 0; ok && f < audio->frames; f++) {
            audio->samples[f * audio->channels + c] = channel[f];
        }
    }
    bs_arena_free(&arena);
    return ok;
}

bool bs_preview_write_sound(const Sound *sound, const char *name, double seconds, Page *page,
                            Error *error)
{
    const size_t channels = sound->channels < MAX_CHANNELS ? sound->channels : MAX_CHANNELS;
    const double frames = fmin(seconds * COMMON_RATE, (double)BS_PREVIEW_SAMPLES / MAX_CHANNELS);
    AudioBuffer *audio = bs_audio_silence(channels, COMMON_RATE, (size_t)lrint(frames), error);
    const bool ok =
        audio && resample_into(sound, audio, error) && write_named(audio, name, page, error);
    bs_audio_destroy(audio);
    return ok;
}
