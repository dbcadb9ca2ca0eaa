#include "report/frames.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { POSITIONS, REST, TIMES, MALLETS };

/* Version 1.0 of the format is ten bytes, then a Python dictionary padded to a multiple of 64.
 * At a fixed size, the header can be written again once the number of frames is known. */
enum { PREAMBLE_BYTES = 10, HEADER_BYTES = 128 };

static_assert(sizeof(Vec3) == 3 * sizeof(double), "vectors are written as they lie in memory");

struct Frames {
    OutFile *files[BS_FRAMES_FILES];
    size_t beads, mallets, count;
};

static void write_header(const Frames *frames, size_t array)
{
    char shape[64];
    if (array == REST) {
        snprintf(shape, sizeof shape, "%zu, 3", frames->beads);
    } else if (array == TIMES) {
        snprintf(shape, sizeof shape, "%zu,", frames->count);
    } else {
        snprintf(shape, sizeof shape, "%zu, %zu, 3", frames->count,
                 array == POSITIONS ? frames->beads : frames->mallets);
    }
    char dictionary[HEADER_BYTES];
    snprintf(dictionary, sizeof dictionary,
             "{'descr': '%cf8', 'fortran_order': False, 'shape': (%s), }",
             __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? '>' : '<', shape);
    const unsigned char preamble[PREAMBLE_BYTES] = {
        0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0, HEADER_BYTES - PREAMBLE_BYTES, 0};
    FILE *stream = bs_outfile_stream(frames->files[array]);
    fseek(stream, 0, SEEK_SET);
    fwrite(preamble, 1, sizeof preamble, stream);
    fprintf(stream, "%-*s\n", HEADER_BYTES - PREAMBLE_BYTES - 1, dictionary);
}

static bool write_values(Frames *frames, size_t array, const void *values, size_t bytes,
                         Error *error)
{
    OutFile *file = frames->files[array];
    if (!file || bytes == 0) {
        return true;
    }
    fwrite(values, 1, bytes, bs_outfile_stream(file));
    return bs_outfile_ok(file, error);
}

size_t bs_frames_file_count(const char *path)
{
    return bs_path_is_stream(path) ? 1 : BS_FRAMES_FILES;
}

const char *bs_frames_path(const char *path, size_t array, Arena *arena)
{
    static const char *const words[] = {[REST] = "rest", [TIMES] = "times", [MALLETS] = "mallets"};
    const char *dot = strrchr(path, '.');
    const size_t stem = dot && strcasecmp(dot, ".npy") == 0 ? (size_t)(dot - path) : strlen(path);
    return array == POSITIONS ? path
                              : bs_arena_print(arena, "%.*s.%s.npy", (int)stem, path, words[array]);
}

static bool open_arrays(Frames *frames, const char *path, Error *error)
{
    Arena arena = {0};
    bool ok = true;
    for (size_t array = 0; ok && array < bs_frames_file_count(path); array++) {
        const char *name = bs_frames_path(path, array, &arena);
        frames->files[array] = bs_arena_ok(&arena, error) ? bs_outfile_create(name, error) : NULL;
        ok = frames->files[array] != NULL;
        if (ok) {
            write_header(frames, array);
        }
    }
    bs_arena_free(&arena);
    return ok;
}

Frames *bs_frames_create(const char *path, const Vec3 *rest, size_t beads, size_t mallets,
                         Error *error)
{
    Frames *frames = malloc(sizeof *frames);
    if (!frames) {
        (void)BS_FAIL_MEMORY(error);
        return NULL;
    }
    *frames = (Frames){.beads = beads, .mallets = mallets};
    if (!open_arrays(frames, path, error) ||
        !write_values(frames, REST, rest, beads * sizeof *rest, error)) {
        bs_frames_destroy(frames);
        return NULL;
    }
    return frames;
}

void bs_frames_destroy(Frames *frames)
{
    for (size_t array = 0; frames && array < BS_FRAMES_FILES; array++) {
        bs_outfile_destroy(frames->files[array]);
    }
    free(frames);
}

bool bs_frames_append(Frames *frames, double time, const Vec3 *positions, const Vec3 *mallets,
                      Error *error)
{
    frames->count++;
    return write_values(frames, POSITIONS, positions, frames->beads * sizeof(Vec3), error) &&
           write_values(frames, TIMES, &time, sizeof time, error) &&
           write_values(frames, MALLETS, mallets, frames->mallets * sizeof(Vec3), error);
}

bool bs_frames_finish(Frames *frames, OutFile *files[BS_FRAMES_FILES], Error *error)
{
    memcpy(files, frames->files, sizeof frames->files);
    for (size_t array = 0; array < BS_FRAMES_FILES && files[array]; array++) {
        write_header(frames, array);
        if (!bs_outfile_ok(files[array], error)) {
            return false;
        }
    }
    return true;
}
