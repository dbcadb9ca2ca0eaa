/* Nothing that has been released may go. released.txt lists every option, preset key, JSON field
 * and column, and the shipped presets, materials and mallets. With SHOW=1 this prints what there is
 * today on standard error, to be merged into that file at a release by `LC_ALL=C sort -u`. */
#include "cli/options/command.h"
#include "preset/describe.h"
#include "preset/preset.h"
#include "tests/support/json.h"
#include "tests/support/midi_file.h"
#include "tests/support/suite.h"

static void list_key(const KeyHelp *key, void *stream)
{
    fprintf(stream, "%s%s%s\n", key->variant, *key->variant ? ": " : "", key->path);
}

#define SHORT " --quality draft --duration 0.02"

/* Between them these give every field, so each list has an entry and each object is not null. They
 * run in this order, in one folder. */
static const char *const json_commands[][2] = {
    {"render", "render bar.json a.wav --frames a.npy --page a.html" SHORT},
    {"render", "render bar.json b.wav --set play.0.speed=2 --engine modal" SHORT},
    {"render", "render rope-whip rope.wav" SHORT},
    {"render", "render tanpura contact.wav" SHORT},
    {"render", "render steel-string handed-over.wav --quality draft --duration 2"},
    {"render --midi", "render bar.json song.wav --midi song.mid" SHORT},
    {"check", "check bar.json"},
    {"check", "check rope-whip"},
    {"check ensemble", "check ensemble.json"},
    {"modes", "modes bar.json --count 2"},
    {"batch", "batch bar.json --out one" SHORT},
    {"batch", "batch bar.json --out two --set play.0.speed=2" SHORT},
    {"library", "library bar.json --out library --notes A6 --quality draft --duration 0.1"},
    {"library", "library ensemble.json --out members" SHORT},
    {"analyze", "analyze library/*vl1*.wav"},
    {"analyze two", "analyze $(ls library/*.wav | head -n 1) $(ls library/*.wav | tail -n 1)"},
    {"render", "render string.json string.wav"},
    {"fit", "fit string.json string.wav fitted.json --set instrument.tension=90"},
    {"compare", "compare a.energy.csv b.energy.csv"},
    {"compare", "compare a.energy.csv rope.energy.csv"},
    {"compare", "compare early.csv late.csv"},
    {"compare folders", "compare one two"},
    {"list", "list"},
    {"help", "help"},
    {"help", "help render"},
    {"help", "help play"},
    {"help", "help render.duration"},
    {"help", "help units"},
    {"help", "help limits"},
    {"version", "--version"},
    {"error", "render missing.json out.wav"},
};

static const char *const csv_files[][2] = {{"trace", "rope.energy.csv"},
                                           {"manifest", "one/manifest.csv"},
                                           {"library manifest", "library/manifest.csv"},
                                           {"library manifest", "members/manifest.csv"}};

/* The lists that `list` prints, and what an entry of each is called. */
static const char *const catalogues[][2] = {
    {"presets", "shipped preset"}, {"materials", "material"}, {"mallets", "mallet"}};

/* Lists the path of every field under `json`, with N for any index. */
static void list_fields(const cJSON *json, const char *prefix, Arena *arena, FILE *stream)
{
    for (const cJSON *child = json->child; child; child = child->next) {
        const char *name = cJSON_IsObject(json) ? child->string : "N";
        if (cJSON_IsObject(json)) {
            fprintf(stream, "%s%s\n", prefix, name);
        }
        list_fields(child, bs_arena_print(arena, "%s%s.", prefix, name), arena, stream);
    }
}

static void list_names(const cJSON *json, FILE *stream)
{
    for (size_t c = 0; c < BS_COUNT_OF(catalogues); c++) {
        for (const cJSON *item = json_at(json, catalogues[c][0])->child; item; item = item->next) {
            fprintf(stream, "%s: %s\n", catalogues[c][1], json_text(item, "name"));
        }
    }
}

static void write_inputs(Scratch *scratch)
{
    scratch_write(scratch, "bar.json",
                  "{\"instrument\": {\"type\": \"bar\", \"length\": 0.15, \"width\": 0.02,"
                  "\"thickness\": 0.008, \"spacing\": 0.02, \"tune\": \"A6\"},"
                  "\"play\": [{\"speed\": 1}]}");
    scratch_write(scratch, "string.json",
                  "{\"instrument\": {\"type\": \"string\", \"length\": 0.3, \"diameter\": 3e-4,"
                  "\"tension\": 80, \"spacing\": 0.04, \"damping\": {\"t60\": [[500, 0.4]]}},"
                  "\"render\": {\"engine\": \"modal\"}}");
    scratch_write(scratch, "ensemble.json",
                  "{\"ensemble\": [{\"preset\": \"network\", \"keys\": 60}]}");
    midi_write(scratch, "song.mid", OCTETS(0, 0x90, 93, 100, 1, 93, 0));
    scratch_write(scratch, "early.csv",
                  "time,energy,dissipated,work,balance\n0,1,0,0,0\n1,1,0,0,0\n");
    scratch_write(scratch, "late.csv",
                  "time,energy,dissipated,work,balance\n0,1,0,0,0\n2,1,0,0,0\n");
}

static void list_outputs(Scratch *scratch, FILE *stream)
{
    Arena *arena = &scratch->arena;
    write_inputs(scratch);
    for (size_t i = 0; i < BS_COUNT_OF(json_commands); i++) {
        const char *label = json_commands[i][0];
        const Outcome outcome = shell_run(
            scratch, bs_arena_print(arena, "\"$BEADSYNTH\" %s --json", json_commands[i][1]));
        cJSON *json = cJSON_Parse(outcome.out);
        ck_assert_msg(json && (outcome.status <= 1 || strcmp(label, "error") == 0), "%s: %s",
                      json_commands[i][1], outcome.err);
        list_fields(json, bs_arena_print(arena, "json of %s: ", label), arena, stream);
        if (strcmp(label, "list") == 0) {
            list_names(json, stream);
        }
        cJSON_Delete(json);
    }
    for (size_t i = 0; i < BS_COUNT_OF(csv_files); i++) {
        const char *name = scratch_read(scratch, csv_files[i][1]).data;
        for (bool more = true; more;) {
            const int length = (int)strcspn(name, ",\r\n");
            fprintf(stream, "column of %s: %.*s\n", csv_files[i][0], length, name);
            more = name[length] == ',';
            name += length + 1;
        }
    }
}

static char *all_there_is(Scratch *scratch)
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    ck_assert_ptr_nonnull(stream);
    fputc('\n', stream);
    for (const Command *const *command = bs_commands; *command; command++) {
        for (size_t index = 0; bs_command_option(*command, index); index++) {
            fprintf(stream, "%s %s\n", (*command)->name, bs_command_option(*command, index)->name);
        }
    }
    bs_describe(&bs_preset_param, "", list_key, stream);
    list_outputs(scratch, stream);
    ck_assert_int_eq(fclose(stream), 0);
    return text;
}

START_TEST(every_released_name_is_still_there)
{
    Scratch scratch = scratch_create();
    char *today = all_there_is(&scratch);
    if (getenv("SHOW")) {
        fputs(today + 1, stderr);
    }
    const Bytes released = scratch_read_stream(
        &scratch, fopen(repository_path(&scratch, "tests/cli/released.txt"), "r"));
    ck_assert_uint_gt(released.size, 0);
    for (const char *line = released.data; *line;) {
        const int length = (int)strcspn(line, "\n");
        ck_assert_msg(strstr(today, bs_arena_print(&scratch.arena, "\n%.*s\n", length, line)),
                      "%.*s has gone", length, line);
        line += length + (line[length] != '\0');
    }
    free(today);
    scratch_destroy(&scratch);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, every_released_name_is_still_there);
}
