#include "preset/document.h"

#include "base/spelling.h"
#include "preset/encoding.h"
#include "preset/read.h"
#include "preset/set.h"

#include <stdlib.h>
#include <string.h>

static cJSON *parse(const char *name, const char *bytes, size_t size, Error *error)
{
    char *text = bs_infile_check_size(size, error) ? bs_encoding_decode(bytes, size, error) : NULL;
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
    const char *name = strcmp(path, "-") == 0 ? "standard input" : path;
    Contents contents;
    bool ok = bs_infile_read(path, "a preset", &contents, error);
    if (ok) {
        ok = bs_document_read_text(name, contents.bytes, contents.size, sets, set_count, root, spec,
                                   arena, error);
    } else {
        bs_error_prefix(error, "%s: ", name);
    }
    free(contents.bytes);
    return ok;
}
