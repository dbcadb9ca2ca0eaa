#include "job/inputs.h"

#include "base/note.h"
#include "base/texts.h"
#include "events/event.h"

#include <search.h>
#include <sys/stat.h>
#include <unistd.h>

enum { KEYS = 128 };

typedef struct {
    dev_t device;
    ino_t inode;
    const char *name;
} Input;

static int compare_inputs(const void *left, const void *right)
{
    const Input *a = left;
    const Input *b = right;
    return a->device != b->device ? (a->device > b->device) - (a->device < b->device)
                                  : (a->inode > b->inode) - (a->inode < b->inode);
}

static const Input *find(const Inputs *inputs, const struct stat *status)
{
    const Input wanted = {status->st_dev, status->st_ino, NULL};
    const Input *const *node = (const Input *const *)tfind(&wanted, &inputs->tree, compare_inputs);
    return node ? *node : NULL;
}

void bs_inputs_free(Inputs *inputs)
{
    while (inputs->tree) {
        tdelete(*(const Input *const *)inputs->tree, &inputs->tree, compare_inputs);
    }
    bs_arena_free(&inputs->arena);
}

void bs_inputs_add(Inputs *inputs, const char *path)
{
    const bool standard = !path || strcmp(path, "-") == 0;
    struct stat status;
    if ((standard ? fstat(STDIN_FILENO, &status) : stat(path, &status)) != 0 ||
        !S_ISREG(status.st_mode) || find(inputs, &status)) {
        return;
    }
    Input *input = BS_NEW(&inputs->arena, Input, 1);
    if (input) {
        *input = (Input){status.st_dev, status.st_ino,
                         standard ? "standard input" : bs_arena_print(&inputs->arena, "%s", path)};
        inputs->arena.failed |= !tsearch(input, &inputs->tree, compare_inputs);
    }
}

void bs_inputs_add_all(Inputs *inputs, List paths)
{
    for (size_t p = 0; p < paths.count; p++) {
        bs_inputs_add(inputs, bs_text_at(paths, p));
    }
}

bool bs_inputs_spare(const Inputs *inputs, const char *path, const char *role, Error *error)
{
    struct stat status;
    const Input *input = stat(path, &status) == 0 ? find(inputs, &status) : NULL;
    if (!input) {
        return bs_arena_ok(&inputs->arena, error);
    }
    const bool alias = strcmp(input->name, path) != 0;
    return BS_FAIL(error, BS_BAD_INPUT, "%s is both an input%s%s%s and %s; give each its own name",
                   path, alias ? " (" : "", alias ? input->name : "", alias ? ")" : "", role);
}

/* Each path is listed once. */
static void add_file(List *paths, const char **named, Arena *arena)
{
    const char *file = named ? *named : NULL;
    for (size_t p = 0; file && p < paths->count; p++) {
        file = strcmp(file, bs_text_at(*paths, p)) == 0 ? NULL : file;
    }
    if (file) {
        bs_texts_add(paths, bs_arena_print(arena, "%s", file), arena);
    }
}

static void add_files(List *paths, const Preset *preset, Arena *arena)
{
    for (size_t rank = 0; rank < bs_member_count(&preset->instrument); rank++) {
        const Member member = bs_member_at(&preset->instrument, rank);
        add_file(paths, bs_instrument_file(&member.instrument), arena);
    }
    for (size_t e = 0; e < preset->play.count; e++) {
        add_file(paths, bs_event_file((const Tagged *)preset->play.items + e), arena);
    }
}

List bs_preset_files(const Preset *preset, Arena *arena)
{
    List paths = {0};
    add_files(&paths, preset, arena);
    return paths;
}

List bs_schedule_files(const Source *source, const Preset *preset, Arena *arena)
{
    List paths = bs_preset_files(preset, arena);
    /* Reading the preset at every key is slow, so it is done only if `by_note` may name a file. */
    if (!preset->by_note || !strcasestr(preset->by_note, "file")) {
        return paths;
    }
    for (unsigned key = 0; key < KEYS; key++) {
        Source keyed = *source;
        keyed.note = bs_note_hz(key);
        Arena scratch = {0};
        Preset voiced;
        Error ignored; /* A key that cannot be read plays nothing. */
        if (bs_source_read(&keyed, &voiced, &scratch, &ignored)) {
            add_files(&paths, &voiced, arena);
        }
        bs_arena_free(&scratch);
    }
    return paths;
}
