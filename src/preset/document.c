#include "preset/document.h"

#include "base/spelling.h"
#include "preset/encoding.h"
#include "preset/read.h"
#include "preset/set.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { FIRST_CAPACITY = 1 << 16 };

typedef struct {
    char *bytes;
    size_t size;
} Contents;

static bool check_size(uintmax_t size, Error *error)
{
    return size <= BS_MAX_DOCUMENT_BYTES ||
           BS_FAIL(error, BS_BAD_INPUT, "the file is too large; expected at most %d MiB",
                   BS_MAX_DOCUMENT_BYTES >> 20);
}

static bool fail_to_read(Error *error)
{
    return BS_FAIL(error, BS_BAD_INPUT, "cannot read the file: %s", strerror(errno));
}

/* A pipe has no size to ask for, so reading stops one byte past the limit. */
static bool read_all(FILE *file, Contents *contents, Error *error)
{
    for (size_t capacity = FIRST_CAPACITY; !feof(file); capacity *= 2) {
        const size_t wanted =
            capacity < BS_MAX_DOCUMENT_BYTES ? capacity : BS_MAX_DOCUMENT_BYTES + 1;
        char *grown = realloc(contents->bytes, wanted);
        if (!grown) {
            return BS_FAIL_MEMORY(error);
        }
        contents->bytes = grown;
        contents->size += fread(grown + contents->size, 1, wanted - contents->size, file);
        if (ferror(file)) {
            return fail_to_read(error);
        }
        if (!check_size(contents->size, error)) {
            return false;
        }
    }
    return true;
}

static bool load(FILE *file, Contents *contents, Error *error)
{
    struct stat status;
    if (!file || fstat(fileno(file), &status) != 0) {
        return fail_to_read(error);
    }
    if (S_ISDIR(status.st_mode)) {
        return BS_FAIL(error, BS_BAD_INPUT, "this is a folder; expected a preset file");
    }
    return (!S_ISREG(status.st_mode) || check_size((uintmax_t)status.st_size, error)) &&
           read_all(file, contents, error);
}

static cJSON *parse(const char *name, const char *bytes, size_t size, Error *error)
{
    char *text = check_size(size, error) ? bs_encoding_decode(bytes, size, error) : NULL;
    cJSON *document = NULL;
    if (!text) {
        bs_error_prefix(error, "%s: ", name);
    } else if (!*bs_spelling_skip_spaces(text)) {
        bs_error_set(error, BS_BAD_INPUT, "%s: the file is empty; expected a JSON object", name);
    } else {
        document = bs_json_parse(text, error);
        if (!document) {
            bs_error_prefix(error, "%s:%s", name, error->status == BS_BAD_INPUT ? "" : " ");
        }
    }
    free(text);
    return document;
}

bool bs_document_read_text(const char *name, const char *text, size_t size, const char *const *sets,
                           size_t set_count, const Param *root, void *spec, Arena *arena,
                           Error *error)
{
    cJSON *document = parse(name, text, size, error);
    if (!document) {
        return false;
    }
    bool ok = true;
    for (size_t i = 0; ok && i < set_count && cJSON_IsObject(document); i++) {
        ok = bs_set_apply(document, root, sets[i], error);
    }
    ok = ok && bs_read_spec(document, root, spec, arena, error);
    cJSON_Delete(document);
    if (!ok) {
        bs_error_prefix(error, "%s: ", name);
    }
    return ok;
}

bool bs_document_read_file(const char *path, const char *const *sets, size_t set_count,
                           const Param *root, void *spec, Arena *arena, Error *error)
{
    const bool piped = strcmp(path, "-") == 0;
    const char *name = piped ? "standard input" : path;
    FILE *file = piped ? stdin : fopen(path, "rb");
    Contents contents = {0};
    bool ok = load(file, &contents, error);
    if (file && !piped) {
        fclose(file);
    }
    if (ok) {
        ok = bs_document_read_text(name, contents.bytes, contents.size, sets, set_count, root, spec,
                                   arena, error);
    } else {
        bs_error_prefix(error, "%s: ", name);
    }
    free(contents.bytes);
    return ok;
}
