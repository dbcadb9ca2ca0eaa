#include "tests/support/scratch.h"

#include <check.h>
#include <dirent.h>
#include <ftw.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

static const char *join(Scratch *scratch, const char *a, const char *joint, const char *b)
{
    const size_t size = strlen(a) + strlen(joint) + strlen(b) + 1;
    char *text = BS_NEW(&scratch->arena, char, size);
    ck_assert_ptr_nonnull(text);
    snprintf(text, size, "%s%s%s", a, joint, b);
    return text;
}

Scratch scratch_create(void)
{
    const char *parent = getenv("TMPDIR");
    char name[PATH_MAX];
    snprintf(name, sizeof name, "%s/beadsynth-test-XXXXXX", parent && *parent ? parent : "/tmp");
    ck_assert_ptr_nonnull(mkdtemp(name));
    char folder[PATH_MAX];
    ck_assert_ptr_nonnull(realpath(name, folder));
    Scratch scratch = {0};
    scratch.folder = join(&scratch, folder, "", "");
    return scratch;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

void scratch_destroy(Scratch *scratch)
{
    ck_assert_int_eq(nftw(scratch->folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS), 0);
    bs_arena_free(&scratch->arena);
}

const char *scratch_path(Scratch *scratch, const char *name)
{
    return join(scratch, scratch->folder, "/", name);
}

const char *scratch_write_bytes(Scratch *scratch, const char *name, const void *data, size_t size)
{
    const char *path = scratch_path(scratch, name);
    FILE *stream = fopen(path, "wb");
    ck_assert_msg(stream, "cannot write %s", path);
    ck_assert_uint_eq(fwrite(data, 1, size, stream), size);
    ck_assert_int_eq(fclose(stream), 0);
    return path;
}

const char *scratch_write(Scratch *scratch, const char *name, const char *text)
{
    return scratch_write_bytes(scratch, name, text, strlen(text));
}

Bytes scratch_read_stream(Scratch *scratch, FILE *stream)
{
    ck_assert_ptr_nonnull(stream);
    char *data = NULL;
    size_t size = 0;
    for (size_t room = 4096;; room *= 2) {
        data = bs_arena_copy(&scratch->arena, data, size, room - size + 1, 1);
        ck_assert_ptr_nonnull(data);
        size += fread(data + size, 1, room - size, stream);
        if (size < room) {
            break;
        }
    }
    ck_assert(!ferror(stream));
    fclose(stream);
    return (Bytes){data, size};
}

Bytes scratch_read(Scratch *scratch, const char *name)
{
    FILE *stream = fopen(scratch_path(scratch, name), "rb");
    ck_assert_msg(stream, "cannot read %s in %s", name, scratch->folder);
    return scratch_read_stream(scratch, stream);
}

const char *scratch_list(Scratch *scratch)
{
    struct dirent **entries = NULL;
    const int count = scandir(scratch->folder, &entries, NULL, alphasort);
    ck_assert_int_ge(count, 0);
    const char *list = "";
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0) {
            list = join(scratch, list, *list ? " " : "", name);
        }
        free(entries[i]);
    }
    free(entries);
    return list;
}

bool same_bytes(Bytes a, Bytes b)
{
    return a.size == b.size && memcmp(a.data, b.data, a.size) == 0;
}
