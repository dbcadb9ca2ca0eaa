#include "job/outputs.h"

#include "base/outfile.h"

bool bs_outputs_check(const OutputPaths *paths, const char *input, Error *error)
{
    const char *const roles[] = {"an input", "the audio", "the trace", "the frames", "the page"};
    const char *const files[] = {input, paths->audio, paths->trace, paths->frames, paths->page};
    for (size_t a = 1; a < BS_COUNT_OF(files); a++) {
        for (size_t b = 0; files[a] && b < a; b++) {
            if (files[b] && !bs_path_is_stream(files[a]) && bs_same_file(files[a], files[b])) {
                return BS_FAIL(error, BS_BAD_INPUT, "%s is both %s and %s; give each its own name",
                               files[a], roles[b], roles[a]);
            }
        }
    }
    return true;
}

bool bs_outputs_check_preset(const OutputPaths *paths, const Preset *preset, const char *path,
                             Error *error)
{
    bool ok = bs_outputs_check(paths, path, error);
    for (size_t e = 0; ok && e < preset->play.count; e++) {
        const char *file = ((const EventSpec *)((const Tagged *)preset->play.items)[e].spec)->file;
        ok = !file || bs_outputs_check(paths, file, error);
    }
    return ok;
}
