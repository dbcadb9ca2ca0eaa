#include "audio/likeness.h"

#include "base/arena.h"

#include <math.h>
#include <sndfile.h>

static double step_of(const SF_INFO *info)
{
    const int encoding = info->format & SF_FORMAT_SUBMASK;
    return encoding == SF_FORMAT_PCM_16 ? 0x1p-15 : encoding == SF_FORMAT_PCM_24 ? 0x1p-23 : 0.0;
}

/* False if a sample is not finite. */
static bool measure(SNDFILE *const files[2], const SF_INFO infos[2], Likeness *likeness,
                    Arena *arena)
{
    const size_t channels = (size_t)infos[0].channels;
    const sf_count_t window = infos[0].samplerate / 10 + 1;
    double *blocks[2] = {BS_NEW(arena, double, (size_t)window *channels),
                         BS_NEW(arena, double, (size_t)window *channels)};
    const double step = fmax(step_of(&infos[0]), step_of(&infos[1]));
    double peak = 0.0;
    double loudest = 0.0;
    for (sf_count_t first = 0, count = window; !arena->failed && count == window; first += count) {
        count = sf_readf_double(files[1], blocks[1], sf_readf_double(files[0], blocks[0], window));
        double squares[2] = {0.0, 0.0};
        for (size_t i = 0; i < (size_t)count * channels; i++) {
            for (size_t f = 0; f < 2; f++) {
                squares[f] += blocks[f][i] * blocks[f][i];
                peak = fmax(peak, fabs(blocks[f][i]));
            }
            const double apart = fabs(blocks[0][i] - blocks[1][i]) - step;
            if (apart > likeness->samples.share) {
                const size_t frame = (size_t)first + i / channels;
                likeness->samples.share = apart;
                likeness->samples.time = (double)frame / infos[0].samplerate;
            }
        }
        if (!isfinite(squares[0] + squares[1])) {
            return false;
        }
        const double apart = fabs(sqrt(squares[0]) - sqrt(squares[1]));
        loudest = fmax(loudest, sqrt(fmax(squares[0], squares[1])));
        if (apart > likeness->level.share) {
            likeness->level.share = apart;
            likeness->level.time = (double)first / infos[0].samplerate;
        }
    }
    likeness->samples.share /= peak > 0.0 ? peak : 1.0;
    likeness->level.share /= loudest > 0.0 ? loudest : 1.0;
    return true;
}

bool bs_likeness_measure(const char *const paths[2], Likeness *likeness, Error *error)
{
    SNDFILE *files[2] = {NULL, NULL};
    SF_INFO infos[2] = {{0}, {0}};
    bool ok = true;
    *likeness = (Likeness){0};
    for (size_t f = 0; ok && f < 2; f++) {
        files[f] = sf_open(paths[f], SFM_READ, &infos[f]);
        ok = files[f] || BS_FAIL(error, BS_BAD_INPUT, "%s cannot be read as audio: %s", paths[f],
                                 sf_strerror(NULL));
        likeness->frames[f] = (size_t)infos[f].frames;
    }
    likeness->same_layout =
        infos[0].channels == infos[1].channels && infos[0].samplerate == infos[1].samplerate;
    Arena arena = {0};
    if (ok && likeness->same_layout) {
        ok = (measure(files, infos, likeness, &arena) ||
              BS_FAIL(error, BS_BAD_INPUT, "%s or %s has samples that are not finite numbers",
                      paths[0], paths[1])) &&
             bs_arena_ok(&arena, error);
    }
    bs_arena_free(&arena);
    for (size_t f = 0; f < 2; f++) {
        if (files[f]) {
            sf_close(files[f]);
        }
    }
    return ok;
}
