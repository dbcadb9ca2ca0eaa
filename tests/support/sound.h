/* Audio files that the program wrote. What cannot be read fails the test. */
#ifndef BS_TESTS_SUPPORT_SOUND_H
#define BS_TESTS_SUPPORT_SOUND_H

#include "tests/support/scratch.h"
#include "tests/support/wave.h"

#include <check.h>
#include <sndfile.h>

typedef struct {
    Wave left, right; /* the first channel and the last; they live as long as the Scratch */
    size_t channels;
    int format; /* libsndfile's */
    int root;   /* the key in its smpl chunk, or -1 */
} Heard;

static inline Heard sound_read(Scratch *scratch, const char *name)
{
    SF_INFO info = {0};
    SNDFILE *file = sf_open(scratch_path(scratch, name), SFM_READ, &info);
    ck_assert_msg(file, "cannot read %s", name);
    const size_t channels = (size_t)info.channels;
    float *samples = BS_NEW(&scratch->arena, float, (size_t)info.frames *channels);
    ck_assert_int_eq(sf_readf_float(file, samples, info.frames), info.frames);
    SF_INSTRUMENT instrument = {0};
    const bool rooted = sf_command(file, SFC_GET_INSTRUMENT, &instrument, sizeof(instrument));
    sf_close(file);
    return (Heard){{samples, channels, (size_t)info.frames, info.samplerate, 0.0},
                   {samples + channels - 1, channels, (size_t)info.frames, info.samplerate, 0.0},
                   channels,
                   info.format,
                   rooted ? instrument.basenote : -1};
}

#endif
