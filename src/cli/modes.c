/* beadsynth modes PRESET */
#include "base/note.h"
#include "cli/options/preset_options.h"
#include "job/mode_list.h"
#include "job/pages.h"

enum { USUAL_COUNT = 20, MAX_COUNT = 10000 };

/* Levels under this, dB, are rounding: the stroke lies on a node. */
static const double faintest = -120.0;

typedef struct {
    Scene *scene;
    Modes modes;
    double *energies;
    double strongest;
} Listing;

static double t60_of(const Mode *mode)
{
    return mode->rate > 0.0 ? BS_T60_NEPERS / mode->rate : HUGE_VAL;
}

static double level_of(const Listing *listing, size_t index)
{
    const double level = 10.0 * log10(listing->energies[index] / listing->strongest);
    return level < faintest ? -HUGE_VAL : level;
}

/* NULL for an instrument alone, and for a mode that has no owner. */
static const char *part_name(const Scene *scene, ListedMode mode)
{
    return mode.part == BS_NONE ? NULL : bs_member_at(&scene->preset.instrument, mode.part).name;
}

static void write_owner(JsonWriter *json, const Scene *scene, ListedMode mode)
{
    const bool owned = mode.own != BS_NONE;
    bs_json_write_string(json, "part", part_name(scene, mode));
    bs_json_write_number(json, "own_mode", owned ? (double)mode.own : (double)NAN);
    bs_json_write_number(json, "share", owned ? mode.share : (double)NAN);
}

static void print_owner(const Scene *scene, ListedMode mode)
{
    const char *name = part_name(scene, mode);
    if (mode.own != BS_NONE) {
        printf("  %s%s%zu", name ? name : "", name ? " " : "", mode.own);
    }
    printf("%s\n", mode.acoustic ? "  air" : "");
}

static void print_json(const Listing *listing)
{
    JsonWriter json = {.stream = stdout};
    bs_json_begin_object(&json, NULL);
    bs_json_write_count(&json, "beads", bs_system_beads(&listing->scene->system));
    bs_json_write_number(&json, "bandwidth", bs_scene_bandwidth(listing->scene));
    bs_cli_write_tuning(&json, listing->scene);
    bs_json_begin_array(&json, "modes");
    for (size_t m = 0; m < listing->modes.count; m++) {
        const Mode *mode = &listing->modes.modes[m];
        if (mode->listed) {
            char note[8];
            double cents = 0.0;
            bs_note_nearest(mode->hz, note, &cents);
            bs_json_begin_object(&json, NULL);
            bs_json_write_number(&json, "hz", mode->hz);
            bs_json_write_number(&json, "t60", t60_of(mode));
            bs_json_write_string(&json, "note", note);
            bs_json_write_number(&json, "cents", cents);
            bs_json_write_number(&json, "energy", listing->energies[m]);
            bs_json_write_number(&json, "excitation_db", level_of(listing, m));
            bs_json_write_bool(&json, "air", mode->acoustic);
            write_owner(&json, listing->scene, bs_listed_mode(mode));
            bs_json_end_object(&json);
        }
    }
    bs_json_end_array(&json);
    bs_json_write_warnings(&json, &listing->scene->warnings);
    bs_json_end_object(&json);
}

static void print_cell(double value, int digits)
{
    if (isfinite(value)) {
        printf(" %10.*f", digits, value);
    } else {
        printf(" %10s", "-");
    }
}

static void print_text(const Listing *listing)
{
    const Scene *scene = listing->scene;
    bs_cli_print_warnings(&scene->warnings);
    printf("%s: %zu beads, bandwidth %.0f Hz\n", scene->name, bs_system_beads(&scene->system),
           bs_scene_bandwidth(scene));
    bs_cli_print_tuning(scene);
    printf("%5s %10s  %-4s %6s %10s %10s  %s\n", "mode", "Hz", "note", "cents", "T60, s",
           "stroke, dB", "owner");
    for (size_t m = 0, number = 0; m < listing->modes.count; m++) {
        const Mode *mode = &listing->modes.modes[m];
        if (mode->listed) {
            char note[8];
            double cents = 0.0;
            bs_note_nearest(mode->hz, note, &cents);
            printf("%5zu %10.2f  %-4s %+6.1f", ++number, mode->hz, note, cents);
            print_cell(t60_of(mode), t60_of(mode) < 10.0 ? 3 : 1);
            print_cell(level_of(listing, m), 1);
            print_owner(scene, bs_listed_mode(mode));
        }
    }
}

static bool measure(Listing *listing, size_t count, Error *error)
{
    if (!bs_mode_list_with_energies(listing->scene, count, &listing->modes, &listing->energies,
                                    error)) {
        return false;
    }
    for (size_t m = 0; m < listing->modes.count; m++) {
        if (listing->modes.modes[m].listed) {
            listing->strongest = fmax(listing->strongest, listing->energies[m]);
        }
    }
    return true;
}

static bool check_page(const char *path, const Scene *scene, Error *error)
{
    if (!bs_same_file(path, "/dev/null") && bs_same_file(path, "/dev/stdout")) {
        return BS_FAIL(error, BS_BAD_INPUT,
                       "the table needs standard output; write the page elsewhere");
    }
    return bs_outputs_check_preset(&(OutputPaths){.page = path}, &scene->preset, scene->path,
                                   error);
}

static bool write_page(Listing *listing, const char *path, Error *error)
{
    double *levels = BS_NEW(&listing->modes.arena, double, listing->modes.count);
    if (!bs_arena_ok(&listing->modes.arena, error)) {
        return false;
    }
    for (size_t m = 0; m < listing->modes.count; m++) {
        levels[m] = level_of(listing, m);
    }
    OutFile *file = bs_outfile_create(path, error);
    const bool ok =
        file && bs_pages_write_modes(file, listing->scene, &listing->modes, levels, error);
    bs_outfile_destroy(file);
    return ok;
}

static Status run_modes(const Arguments *arguments, Error *error)
{
    size_t count = USUAL_COUNT;
    Scene *scene = bs_option_count(arguments, "--count", 1, MAX_COUNT, &count, error)
                       ? bs_cli_scene(arguments, error)
                       : NULL;
    Listing listing = {.scene = scene};
    const char *page = bs_option_text(arguments, "--page");
    const bool ok = scene && (!page || check_page(page, scene, error)) &&
                    measure(&listing, count, error) && (!page || write_page(&listing, page, error));
    if (ok) {
        (arguments->json ? print_json : print_text)(&listing);
    }
    bs_arena_free(&listing.modes.arena);
    bs_scene_destroy(scene);
    return ok ? BS_OK : error->status;
}

static const Option modes_options[] = {
    {.name = "--count", .value = "N", .help = "How many to list (20)."},
    {.name = "--page", .value = "FILE.html", .help = "Write a web page that shows their shapes."},
    {0},
};

const Command bs_modes_command = {
    .name = "modes",
    .operands = "PRESET",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "List a body's lowest modes: pitch, decay, and how the stroke excites them.",
    .details = "Both of a degenerate pair are listed; rigid motions and the swing on supports are "
               "not. The stroke's column is the energy that the preset's first stroke gives each, "
               "against the strongest that is listed. The owner is the part and the number that "
               "instrument.trim takes. The air's own resonances are marked air.",
    .options = modes_options,
    .shared = {bs_preset_options},
    .run = run_modes,
};
