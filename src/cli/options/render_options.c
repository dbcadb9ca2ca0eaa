#include "cli/options/render_options.h"

#include "base/platform.h"
#include "base/texts.h"
#include "base/units.h"
#include "cli/options/interrupt.h"
#include "music/ranges.h"

#include <strings.h>

const Option bs_render_options[] = {
    {.name = "--bits", .value = "16|24|float", .help = "The samples' format (24)."},
    {.name = "--peak", .value = "DB", .help = "Normalise to this peak (-1)."},
    {.name = "--gain",
     .value = "DB",
     .help = "Apply this gain to the pickups' SI values instead. With 0 and --bits float, a render "
             "is written untouched."},
    {.name = "--no-trace", .help = "Write no trace."},
    {.name = "--kernel",
     .value = "NAME",
     .help = "reference, portable, avx2, avx512 or neon (the fastest that runs here)."},
    {.name = "--threads", .value = "N", .help = "How many to give one body (as many as pay)."},
    {.name = "--jobs",
     .value = "N",
     .help = "How many bodies to render at once (one for each core)."},
    {.name = "--quiet", .help = "Print only warnings and errors."},
    {0},
};

const Option bs_score_options[] = {
    {.name = "--midi", .value = "FILE.mid", .help = "Play this score."},
    {.name = "--channel",
     .value = "LIST",
     .repeatable = true,
     .help = "Play only these channels of it, such as 10 or 1,3-5."},
    {.name = "--track",
     .value = "LIST",
     .repeatable = true,
     .help = "Play only these tracks of it, counted from 1."},
    {0},
};

const Option bs_scale_options[] = {
    {.name = "--tuning",
     .value = "FILE.scl",
     .help = "Tune the keys to a Scala scale, starting at middle C."},
    {.name = "--keymap",
     .value = "FILE.kbm",
     .help =
         "Lay the scale on the keys by a Scala keyboard map, which also sets the pitch standard."},
    {.name = "--a4", .value = "HZ", .help = "The keys' pitch standard (440)."},
    {0},
};

static const Choice bits_names[] = {
    {"16", NULL, NULL}, {"24", NULL, NULL}, {"float", NULL, NULL}, {0}};

static bool read_level(const Arguments *arguments, Mastering *mastering, Error *error)
{
    int bits = BS_BITS_24;
    *mastering = (Mastering){.peak_db = -1.0, .fixed_gain = bs_option_given(arguments, "--gain")};
    const bool ok =
        bs_options_exclusive(arguments, "--peak", "--gain", error) &&
        bs_option_choice(arguments, "--bits", bits_names, &bits, error) &&
        bs_option_number(arguments, "--peak", -200.0, 0.0, &mastering->peak_db, error) &&
        bs_option_number(arguments, "--gain", -400.0, 400.0, &mastering->gain_db, error);
    mastering->bits = (Bits)bits;
    return ok;
}

static bool read_kernel(const Arguments *arguments, RenderOptions *options, Error *error)
{
    int kind = bs_kernels_best();
    if (!bs_option_choice(arguments, "--kernel", bs_kernel_names, &kind, error) ||
        !bs_option_count(arguments, "--threads", 1, 256, &options->threads, error)) {
        return false;
    }
    options->kernels = bs_kernels_get((KernelKind)kind);
    return options->kernels || kind == BS_KERNEL_REFERENCE ||
           BS_FAIL(error, BS_BAD_INPUT, "--kernel is %s, which this processor cannot run; try %s",
                   bs_kernel_names[kind].name, bs_kernel_names[bs_kernels_best()].name);
}

bool bs_cli_render_options(const Arguments *arguments, RenderOptions *options, Error *error)
{
    *options = (RenderOptions){0};
    return read_level(arguments, &options->mastering, error) &&
           read_kernel(arguments, options, error);
}

bool bs_cli_jobs(const Arguments *arguments, size_t *jobs, Error *error)
{
    *jobs = bs_platform_cores();
    return bs_option_count(arguments, "--jobs", 1, 1024, jobs, error);
}

bool bs_cli_scale(const Arguments *arguments, Scale *scale, Error *error)
{
    const char *text = bs_option_text(arguments, "--a4");
    const char *path = bs_option_text(arguments, "--tuning");
    const char *map_path = bs_option_text(arguments, "--keymap");
    double a4 = 440.0;
    if (text && !(bs_units_parse(text, BS_HERTZ, &a4, error) && a4 >= 100.0 && a4 <= 2000.0)) {
        return BS_FAIL(error, BS_BAD_INPUT,
                       "--a4 is \"%s\"; expected 100 to 2000 Hz, with a point for decimals", text);
    }
    if (text && map_path) {
        return BS_FAIL(error, BS_BAD_INPUT,
                       "--a4 and --keymap both set the pitch standard; leave out --a4, and give "
                       "the reference frequency in %s",
                       map_path);
    }
    *scale = bs_scale_equal(a4);
    Keymap keymap = bs_keymap_linear(scale->hz[BS_MIDDLE_C]);
    if (map_path) {
        if (!bs_keymap_read(map_path, &keymap, error)) {
            return false;
        }
        *scale = bs_scale_equal_on(&keymap);
    }
    return !path || bs_scale_read(path, &keymap, scale, error);
}

/* Joins the lists that a repeatable option was given. `list` stays NULL if there are none. */
static bool read_selection(const Arguments *arguments, const char *name, size_t most,
                           const char **list, Arena *arena, Error *error)
{
    const Words words = bs_option_all(arguments, name);
    for (size_t w = 0; w < words.count; w++) {
        if (!bs_ranges_parse(words.items[w], most, NULL)) {
            return BS_FAIL(error, BS_BAD_INPUT,
                           "%s is \"%s\"; expected numbers from 1 to %zu, or rising ranges, such "
                           "as 2 or 1,3-5",
                           name, words.items[w], most);
        }
        *list = *list ? bs_arena_print(arena, "%s,%s", *list, words.items[w]) : words.items[w];
    }
    return words.count == 0 || bs_option_given(arguments, "--midi") ||
           BS_FAIL(error, BS_BAD_INPUT, "%s chooses notes of a score; give one with --midi", name);
}

bool bs_cli_is_timed(const Source *source)
{
    static const char duration[] = "render.duration=";
    bool timed = false;
    for (size_t s = 0; s < source->set_count; s++) {
        timed = timed || strncasecmp(source->sets[s], duration, strlen(duration)) == 0;
    }
    return timed;
}

bool bs_cli_song_options(const Arguments *arguments, const Source *source,
                         SongOptions *song_options, Arena *arena, Error *error)
{
    const char *path = bs_option_text(arguments, "--midi");
    *song_options = (SongOptions){.timed = bs_cli_is_timed(source)};
    for (const Option *option = bs_scale_options; !path && option->name; option++) {
        if (bs_option_given(arguments, option->name)) {
            return BS_FAIL(error, BS_BAD_INPUT,
                           "%s tunes the keys of --midi; for one stroke, use --note", option->name);
        }
    }
    Selection selection = {0};
    return read_selection(arguments, "--channel", BS_PORT_CHANNELS, &selection.channels, arena,
                          error) &&
           read_selection(arguments, "--track", BS_MAX_TRACKS, &selection.tracks, arena, error) &&
           bs_arena_ok(arena, error) && bs_cli_jobs(arguments, &song_options->jobs, error) &&
           bs_options_exclusive(arguments, "--midi", "--frames", error) &&
           bs_options_exclusive(arguments, "--midi", "--page", error) &&
           bs_cli_scale(arguments, &song_options->scale, error) &&
           (!path || bs_song_read(path, &selection, &song_options->song, arena, error));
}

void bs_cli_input(const Arguments *arguments, const char *option, List *paths, Arena *arena)
{
    if (bs_option_given(arguments, option)) {
        bs_texts_add(paths, bs_option_text(arguments, option), arena);
    }
}

static bool show_progress(void *context, double done, double total)
{
    if (isnan(total)) {
        bs_progress_update_open(context, done, "s of sound");
    } else if (total > 0.0) {
        bs_progress_update(context, fmin(done, total), total);
    }
    return !bs_interrupted();
}

Observer bs_cli_observer(Progress *progress)
{
    bs_interrupt_catch();
    return (Observer){show_progress, progress};
}
