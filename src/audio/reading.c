#include "audio/reading.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BLOCK_SAMPLES = 1 << 16, LARGEST_PIPED_GIB = 4 };

static bool fail_system(Error *error)
{
    return BS_FAIL(error, BS_BAD_INPUT, "%s", strerror(errno));
}

static bool copy_pipe(FILE *pipe, FILE *copy, Error *error)
{
    char bytes[BUFSIZ];
    uint64_t total = 0;
    for (size_t size = 0; (size = fread(bytes, 1, sizeof bytes, pipe)) > 0;) {
        total += size;
        if (total > (uint64_t)LARGEST_PIPED_GIB << 30U) {
            return BS_FAIL(error, BS_BAD_INPUT, "a pipe may carry %d GiB at most; use a file",
                           LARGEST_PIPED_GIB);
        }
        if (fwrite(bytes, 1, size, copy) != size) {
            break;
        }
    }
    if (ferror(copy) || fflush(copy) != 0) {
        return BS_FAIL(error, BS_CANNOT_WRITE, "no temporary copy could be written: %s",
                       strerror(errno));
    }
    return !ferror(pipe) || fail_system(error);
}

FILE *bs_reading_open(const char *path, Error *error)
{
    FILE *file = strcmp(path, "-") == 0 ? fdopen(dup(STDIN_FILENO), "rb") : fopen(path, "rb");
    if (!file) {
        fail_system(error);
        return NULL;
    }
    if (lseek(fileno(file), 0, SEEK_CUR) >= 0) {
        return file;
    }
    FILE *copy = tmpfile();
    const bool ok = copy ? copy_pipe(file, copy, error) : fail_system(error);
    fclose(file);
    if (copy && !ok) {
        fclose(copy);
    }
    return ok ? copy : NULL;
}

bool bs_reading_begin(Reading *pass, FILE *stream, Arena *arena, Error *error)
{
    struct stat status;
    if (fstat(fileno(stream), &status) != 0 || lseek(fileno(stream), 0, SEEK_SET) != 0) {
        return fail_system(error);
    }
    if (S_ISDIR(status.st_mode) || status.st_size == 0) {
        return BS_FAIL(error, BS_BAD_INPUT, "it is %s",
                       S_ISDIR(status.st_mode) ? "a folder" : "empty");
    }
    /* libsndfile closes the descriptor when it fails, whatever it is told, so it gets its own. */
    pass->file = sf_open_fd(dup(fileno(stream)), SFM_READ, &pass->info, SF_TRUE);
    if (!pass->file) {
        return BS_FAIL(error, BS_BAD_INPUT, "%s Expected audio such as WAV, AIFF, FLAC or Ogg",
                       sf_strerror(NULL));
    }
    pass->block = BS_NEW(arena, double, BLOCK_SAMPLES);
    return bs_arena_ok(arena, error);
}

void bs_reading_end(Reading *pass)
{
    if (pass->file) {
        sf_close(pass->file);
    }
}

const double *bs_reading_next(Reading *pass)
{
    if (pass->next == pass->count) {
        const sf_count_t count =
            sf_readf_double(pass->file, pass->block, BLOCK_SAMPLES / pass->info.channels);
        pass->count = count > 0 ? (size_t)count : 0;
        pass->next = 0;
    }
    return pass->count > 0 ? pass->block + pass->next++ * (size_t)pass->info.channels : NULL;
}

bool bs_reading_check(const Reading *pass, uint64_t frames, Error *error)
{
    if (sf_error(pass->file) != SF_ERR_NO_ERROR) {
        return BS_FAIL(error, BS_BAD_INPUT, "it is damaged: %s", sf_strerror(pass->file));
    }
    return frames > 0 || BS_FAIL(error, BS_BAD_INPUT, "it holds no samples");
}
