#include "batch/receipt.h"

#include "base/hash.h"
#include "preset/document.h"
#include "preset/write.h"

#include <inttypes.h>
#include <limits.h>

#define TEXT(Type, field) BS_KEY(Type, field, BS_TEXT)
#define NUMBER(Type, field) BS_KEY(Type, field, BS_NUMBER)

static const Param mark_members[] = {
    {TEXT(FileMark, name), .required = true}, {TEXT(FileMark, hash), .required = true}, {0}};
static const Param mark_item = {.key = "file", .kind = BS_OBJECT, .members = mark_members};
static const Param channel_item = {.key = "name", .kind = BS_TEXT};

static const Param figure_members[] = {
    {NUMBER(Figures, duration)},    {NUMBER(Figures, gain_db)},
    {NUMBER(Figures, peak_energy)}, {NUMBER(Figures, balance_error)},
    {NUMBER(Figures, max_stretch)}, {0},
};

static const Param receipt_members[] = {
    {TEXT(Receipt, inputs), .required = true},
    {BS_KEY(Receipt, status, BS_COUNT), .required = true},
    {TEXT(Receipt, message), .required = true},
    {BS_KEY(Receipt, seed, BS_COUNT), .max = 0x1p53},
    {BS_KEY(Receipt, figures, BS_OBJECT), .members = figure_members},
    {NUMBER(Receipt, wall_seconds)},
    {BS_LIST_OF(Receipt, channels, const char *, &channel_item, 0, BS_MAX_PICKUPS)},
    {BS_LIST_OF(Receipt, made, FileMark, &mark_item, 0, BS_MAX_PICKUPS)},
    {NUMBER(Receipt, peak)},
    {TEXT(Receipt, delivery)},
    {BS_LIST_OF(Receipt, delivered, FileMark, &mark_item, 0, BS_MAX_PICKUPS)},
    {0},
};

static const Param receipt_param = {
    .key = "receipt", .kind = BS_OBJECT, .size = sizeof(Receipt), .members = receipt_members};

Receipt bs_receipt_read(const char *path, Arena *arena)
{
    Receipt receipt = {0};
    Error ignored;
    return bs_document_read_file(path, NULL, 0, &receipt_param, &receipt, arena, &ignored)
               ? receipt
               : (Receipt){0};
}

bool bs_receipt_write(const char *path, const Receipt *receipt, Error *error)
{
    OutFile *file = bs_outfile_create(path, error);
    if (file) {
        bs_document_write(bs_outfile_stream(file), &receipt_param, receipt);
    }
    return bs_outfile_close(file, true, error);
}

const char *bs_file_hash(const char *folder, const char *name, char text[BS_HASH_TEXT_SIZE])
{
    char path[PATH_MAX];
    FILE *file =
        snprintf(path, sizeof(path), "%s/%s", folder, name) < PATH_MAX && !bs_path_is_stream(path)
            ? fopen(path, "rb")
            : NULL;
    if (!file) {
        return "";
    }
    uint64_t hash = BS_HASH_START;
    char bytes[1 << 16];
    for (size_t size = 0; (size = fread(bytes, 1, sizeof(bytes), file)) > 0;) {
        hash = bs_hash(hash, bytes, size);
    }
    fclose(file);
    snprintf(text, BS_HASH_TEXT_SIZE, "%016" PRIx64, hash);
    return text;
}

void bs_marks_add(List *marks, const char *folder, const char *name, Arena *arena)
{
    FileMark *items = bs_arena_copy(arena, marks->items, marks->count, 1, sizeof(FileMark));
    if (items) {
        char text[BS_HASH_TEXT_SIZE];
        items[marks->count] =
            (FileMark){name, bs_arena_print(arena, "%s", bs_file_hash(folder, name, text))};
        *marks = (List){items, marks->count + 1};
    }
}

bool bs_marks_hold(List marks, const char *folder)
{
    bool hold = marks.count > 0;
    for (const FileMark *mark = marks.items; hold && mark < (FileMark *)marks.items + marks.count;
         mark++) {
        char text[BS_HASH_TEXT_SIZE];
        hold = *mark->hash && strcmp(bs_file_hash(folder, mark->name, text), mark->hash) == 0;
    }
    return hold;
}
