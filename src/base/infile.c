#include "base/infile.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { FIRST_CAPACITY = 1 << 16 };

static bool check_size(size_t size, size_t most, Error *error)
{
    return size <= most || BS_FAIL(error, BS_BAD_INPUT,
                                   "the file is too large; expected at most %zu MiB", most >> 20);
}

static bool fail_to_read(Error *error)
{
    return BS_FAIL(error, BS_BAD_INPUT, "cannot read the file: %s", strerror(errno));
}

/* A pipe has no size to ask for, so reading stops one byte past the limit. */
static bool read_all(FILE *file, size_t most, Contents *contents, Error *error)
{
    for (size_t capacity = FIRST_CAPACITY; !feof(file); capacity *= 2) {
        const size_t wanted = capacity < most ? capacity : most + 1;
        char *grown = realloc(contents->bytes, wanted + 1);
        if (!grown) {
            return BS_FAIL_MEMORY(error);
        }
        contents->bytes = grown;
        contents->size += fread(grown + contents->size, 1, wanted - contents->size, file);
        grown[contents->size] = '\0';
        if (ferror(file)) {
            return fail_to_read(error);
        }
        if (!check_size(contents->size, most, error)) {
            return false;
        }
    }
    return true;
}

static bool load(FILE *file, const char *kind, size_t most, Contents *contents, Error *error)
{
    struct stat status;
    if (!file || fstat(fileno(file), &status) != 0) {
        return fail_to_read(error);
    }
    if (S_ISDIR(status.st_mode)) {
        return BS_FAIL(error, BS_BAD_INPUT, "this is a folder; expected %s file", kind);
    }
    return (!S_ISREG(status.st_mode) || check_size((size_t)status.st_size, most, error)) &&
           read_all(file, most, contents, error);
}

bool bs_infile_read(const char *path, const char *kind, Contents *contents, Error *error)
{
    return bs_infile_read_up_to(path, kind, BS_MAX_INPUT_BYTES, contents, error);
}

bool bs_infile_read_up_to(const char *path, const char *kind, size_t most, Contents *contents,
                          Error *error)
{
    const bool piped = strcmp(path, "-") == 0;
    FILE *file = piped ? stdin : fopen(path, "rb");
    *contents = (Contents){0};
    const bool ok = load(file, kind, most, contents, error);
    if (file && !piped) {
        fclose(file);
    }
    return ok;
}
