#include "job/outputs.h"

#include "base/texts.h"
#include "report/frames.h"

enum { FIRST_ARRAY = 4, MOST_FILES = FIRST_ARRAY + BS_FRAMES_FILES };

static bool check(const OutputPaths *paths, Inputs *inputs, Error *error)
{
    const char *roles[MOST_FILES] = {"the audio", "the trace", "the page", "the fitted preset"};
    const char *files[MOST_FILES] = {paths->audio, paths->trace, paths->page, paths->preset};
    for (size_t array = 0; paths->frames && array < bs_frames_file_count(paths->frames); array++) {
        roles[FIRST_ARRAY + array] = array == 0 ? "the frames" : "an array of the frames";
        files[FIRST_ARRAY + array] = bs_frames_path(paths->frames, array, &inputs->arena);
    }
    for (size_t a = 0; a < MOST_FILES; a++) {
        if (files[a] && !bs_inputs_spare(inputs, files[a], roles[a], error)) {
            return false;
        }
        for (size_t b = 0; files[a] && b < a; b++) {
            if (files[b] && !bs_path_is_stream(files[a]) && bs_same_file(files[a], files[b])) {
                return BS_FAIL(error, BS_BAD_INPUT, "%s is both %s and %s; give each its own name",
                               files[a], roles[b], roles[a]);
            }
        }
    }
    return true;
}

bool bs_outputs_check_all(const OutputPaths *paths, List inputs, Error *error)
{
    Inputs read = {0};
    bs_inputs_add_all(&read, inputs);
    const bool ok = check(paths, &read, error);
    bs_inputs_free(&read);
    return ok;
}

bool bs_outputs_check_preset(const OutputPaths *paths, const Preset *preset, const char *path,
                             Error *error)
{
    Arena arena = {0};
    List inputs = bs_preset_files(preset, &arena);
    bs_texts_add(&inputs, path, &arena);
    const bool ok = bs_arena_ok(&arena, error) && bs_outputs_check_all(paths, inputs, error);
    bs_arena_free(&arena);
    return ok;
}

bool bs_outputs_take_standard_output(const OutputPaths *paths)
{
    const char *const files[] = {paths->audio, paths->trace, paths->frames, paths->page,
                                 paths->preset};
    bool taken = false;
    for (size_t f = 0; f < BS_COUNT_OF(files); f++) {
        taken = taken || (files[f] && !bs_same_file(files[f], "/dev/null") &&
                          bs_same_file(files[f], "/dev/stdout"));
    }
    return taken;
}
