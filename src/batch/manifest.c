#include "batch/manifest.h"

#include "batch/making.h"
#include "batch/names.h"

static bool is_number(const char *text)
{
    char *end = NULL;
    (void)strtod(text, &end);
    return end > text && !*end && !text[strspn(text, "0123456789+-.eE")];
}

void bs_manifest_write_text(FILE *out, const char *text)
{
    if (is_number(text)) {
        fputs(text, out);
        return;
    }
    const bool quoted = strpbrk(text, ",;\"\t\r\n") != NULL;
    fputs(quoted ? "\"" : "", out);
    bool may_start_cell = true;
    for (const char *c = text; *c; c++) {
        const char first = c[strspn(c, " \"\t\r\n")];
        if (may_start_cell && (strchr("\t\r", *c) || (first && strchr("=+-@", first)))) {
            fputc('\'', out);
        }
        may_start_cell = strchr(";\t\r\n", *c) != NULL;
        fputs(*c == '"' ? "\"" : "", out);
        fputc(*c, out);
    }
    fputs(quoted ? "\"" : "", out);
}

static void write_row(const Batch *batch, const Item *item, const char *file, FILE *out)
{
    const Receipt *receipt = &item->receipt;
    const Figures *figures = &receipt->figures;
    bs_manifest_write_text(out, file);
    fputc(',', out);
    bs_manifest_write_text(out, item->source.name);
    for (size_t p = 0; p < batch->parameter_count; p++) {
        fputc(',', out);
        bs_manifest_write_text(out, item->values[p]);
    }
    fputc(',', out);
    if (receipt->seed != BS_NONE) {
        fprintf(out, "%zu", receipt->seed);
    }
    if (receipt->status == BS_OK) {
        fprintf(out, ",%.9g,%.3g,%.6g,%.9g,%.3f,ok,",
                batch->shared_gain ? batch->gain_db : figures->gain_db, figures->balance_error,
                figures->max_stretch, figures->duration, receipt->wall_seconds);
    } else {
        fputs(",,,,,,failed,", out);
    }
    bs_manifest_write_text(out, receipt->message);
    fputc('\n', out);
}

bool bs_manifest_write(Batch *batch, Error *error)
{
    OutFile *file = bs_outfile_create(bs_batch_path(batch, BS_MANIFEST, &batch->arena), error);
    if (!file) {
        return false;
    }
    FILE *out = bs_outfile_stream(file);
    fputs("file,preset,", out);
    for (size_t p = 0; p < batch->parameter_count; p++) {
        bs_manifest_write_text(out, batch->parameters[p]);
        fputc(',', out);
    }
    fputs("seed,gain_db,balance_error,max_stretch,duration,wall_seconds,status,message\n", out);
    for (const Item *item = batch->items; item < batch->items + batch->count; item++) {
        const List audio = bs_item_audio(batch, item);
        for (size_t f = 0; f < audio.count; f++) {
            write_row(batch, item, ((const FileMark *)audio.items)[f].name, out);
        }
        if (audio.count == 0) {
            write_row(batch, item,
                      bs_arena_print(&batch->arena, "%s.%s", item->name, batch->extension), out);
        }
    }
    return bs_outfile_close(file, bs_arena_ok(&batch->arena, error), error);
}
