/* The web pages, as files and in headless Chromium. */
#include "report/page/display_mesh.h"
#include "report/page/fit_page.h"
#include "tests/support/json.h"
#include "tests/support/near.h"
#include "tests/support/rendering.h"
#include "tests/support/suite.h"
#include "tests/support/text.h"

#include <unistd.h>

#define NASTY "</script><b id=intruder>{{data}}<!-- &amp;"

enum { DESKTOP = 1200, PHONE = 320 }; /* pixels wide */

static const char *const instruments[] = {
    "'instrument': {'type': 'plate', 'radius': 0.05, 'thickness': 0.001, 'spacing': 0.01,"
    "'edge': 'clamped', 'tune': 1000}, 'play': [{'at': [0, 0], 'mallet': 'yarn'}],"
    "'pickups': [{'at': [0, 0], 'quantity': 'displacement'}, {'at': [0.1, 0], 'quantity': "
    "'displacement'}]",
    "'instrument': {'type': 'string', 'length': 0.2, 'diameter': 3e-4, 'spacing': 0.01, 'tune': "
    "1000},"
    "'pickups': [{'at': 0.5, 'quantity': 'displacement'}]"};

static Scratch with_preset(int instrument)
{
    Scratch scratch = scratch_create();
    preset_write(&scratch, "in.json",
                 "%s, 'name': '" NASTY "', 'description': '" NASTY "', 'render': {'duration': 0.2}",
                 instruments[instrument]);
    return scratch;
}

/* Both commands are fixed text, but for the scratch folder. */
static const char *output_of(Scratch *scratch, const char *command)
{
    ck_assert_int_eq(setenv("FOLDER", scratch->folder, 1), 0);
    const int status = system(command); /* NOLINT(cert-env33-c) */
    ck_assert_msg(status == 0, "%s failed", command);
    return scratch_read(scratch, "output").data;
}

/* What a script of tests/cli/ sees of out.html, beside its trace if it has one. A browser's window
 * cannot be as narrow as a phone, so the page is opened in a frame of that size. */
static cJSON *probed(Scratch *scratch, const char *probe, int width)
{
    const char *frame = bs_arena_print(
        &scratch->arena,
        "<iframe src=probed.html width=%d height=600 onload=\"document.body.textContent ="
        " this.contentDocument.body.textContent\"></iframe>",
        width);
    scratch_write(scratch, "frame.html", frame);
    ck_assert_int_eq(setenv("PROBE", probe, 1), 0);
    const char *dom = output_of(
        scratch,
        "{ cat \"$FOLDER/out.html\"; echo '<script type=text/csv id=csv>';"
        " cat \"$FOLDER/out.energy.csv\" 2>/dev/null; echo '</script><script>';"
        " cat \"tests/cli/$PROBE\"; echo '</script>'; } >\"$FOLDER/probed.html\" &&"
        " chromium --headless --disable-gpu --disable-quic --no-first-run"
        " --disable-background-networking --disable-component-update --disable-sync"
        " --allow-file-access-from-files"
        " $([ \"$(id -u)\" -ne 0 ] || echo --no-sandbox) --user-data-dir=\"$FOLDER/profile\""
        " --dump-dom \"file://$FOLDER/frame.html\" >\"$FOLDER/output\" 2>/dev/null");
    const char *start = strstr(dom, "<body>SEEN ");
    ck_assert_msg(start, "the page's scripts failed");
    return cJSON_Parse(start + strlen("<body>SEEN "));
}

static cJSON *seen_in_browser(Scratch *scratch, int width)
{
    cJSON *seen = probed(scratch, "page_probe.js", width);
    char codes[256] = "";
    for (const char *letter = NASTY; *letter; letter++) {
        snprintf(codes + strlen(codes), sizeof(codes) - strlen(codes), "%s%d", *codes ? "," : "",
                 *letter);
    }
    ck_assert_str_eq(json_text(seen, "title"), codes);
    ck_assert_double_eq(json_number(seen, "injected"), 0);
    ck_assert_double_eq(json_number(seen, "blank"), 0);
    ck_assert(cJSON_IsTrue(json_at(seen, "turns")) && cJSON_IsTrue(json_at(seen, "moves")));
    ck_assert(cJSON_IsTrue(json_at(seen, "zooms")));
    return seen;
}

START_TEST(a_renders_page_works_in_a_browser)
{
    Scratch scratch = with_preset(_i);
    ck_assert_int_eq(RUN(&scratch, "render", "in.json", "out.wav", "--page", "out.html").status, 0);
    cJSON *seen = seen_in_browser(&scratch, _i == 0 ? DESKTOP : PHONE);
    ASSERT_CENTS(json_number(seen, "loudest_hz"), 1000.0, 60.0);
    ASSERT_CENTS(json_number(seen, "peak_hz"), 1000.0, 20.0);
    ck_assert_double_eq(json_number(seen, "unread"), 0);
    ck_assert(cJSON_IsTrue(json_at(seen, "player")));
    cJSON_Delete(seen);
    scratch_destroy(&scratch);
}
END_TEST

/* A preset, what is drawn with it, and its key to the colours. */
static const char *const dressed[][3] = {{"snare", "contact", "bead,contact,held,mallet,sunk,wall"},
                                         {"tanpura", "peg", "bead,held,peg"},
                                         {"bowed-string", "bow", "bead,bow,held"},
                                         {"plate-reverb", "drive", "drive,sunk"},
                                         {"soundboard", "spring", "bead,held,spring,sunk"},
                                         {"flag", "", ""},
                                         {"rope-whip", "", "bead,held"}};

START_TEST(a_page_shows_what_touches_the_body)
{
    Scratch scratch = scratch_create();
    const char *const name = "name=" NASTY;
    ck_assert_int_eq(RUN(&scratch, "render", dressed[_i][0], "out.wav", "--page", "out.html",
                         "--quality", "draft", "--duration", "0.1", "--set", name)
                         .status,
                     0);
    cJSON *seen = seen_in_browser(&scratch, DESKTOP);
    ck_assert_str_eq(json_text(seen, "markers"), dressed[_i][1]);
    ck_assert_str_eq(json_text(seen, "key"), dressed[_i][2]);
    cJSON_Delete(seen);
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(the_page_of_modes_works_in_a_browser)
{
    Scratch scratch = with_preset(_i);
    const int width = _i == 0 ? PHONE : DESKTOP;
    ck_assert_int_eq(
        RUN(&scratch, "modes", "in.json", "--count", "30", "--page", "out.html").status, 0);
    cJSON *seen = seen_in_browser(&scratch, width);
    ck_assert_double_eq(json_number(seen, "rows"), 30);
    ck_assert_str_eq(json_text(seen, "stops"), "4");
    ASSERT_CONTAINS(json_text(seen, "chosen"), "Mode 4,");
    ck_assert_double_eq(json_number(seen, "width"), width);
    ck_assert(cJSON_IsTrue(json_at(seen, "fits")));
    cJSON_Delete(seen);
    scratch_destroy(&scratch);
}
END_TEST

/* One of each kind, apart from the others, and some of them turned. */
#define EVERY_KIND                                                                                 \
    "'instrument': {'type': 'assembly', 'parts': ["                                                \
    "{'name': 'wire', 'position': [0, 0.2, 0], 'instrument': {'type': 'string', 'length': 0.5,"    \
    "'diameter': 0.001, 'tension': 20, 'spacing': 0.05}},"                                         \
    "{'name': 'skin', 'position': [-0.4, 0, 0], 'rotation': [0, 20, 30], 'instrument': {'type':"   \
    "'membrane', 'length': 0.2, 'width': 0.1, 'thickness': 1e-4, 'tension': 50,"                   \
    "'spacing': 0.025}},"                                                                          \
    "{'name': 'bowl', 'position': [-0.1, 0, 0], 'rotation': [10, 0, 70], 'instrument': {'type':"   \
    "'shell', 'profile': [[0.03, 0.03, 1e-3], [0.07, 0.02, 1e-3], [0.1, 0, 1e-3]],"                \
    "'spacing': 0.015}},"                                                                          \
    "{'name': 'rag', 'position': [0.2, 0, 0], 'instrument': {'type': 'cloth', 'length': 0.15,"     \
    "'width': 0.1, 'spacing': 0.025}},"                                                            \
    "{'name': 'rope', 'position': [-0.4, -0.25, 0], 'instrument': {'type': 'chain',"               \
    "'length': 0.15, 'links': 5}},"                                                                \
    "{'name': 'net', 'position': [0, -0.25, 0], 'instrument': {'type': 'network', 'beads': ["      \
    "{'position': [0, 0, 0], 'mass': 1}, {'position': [0.1, 0, 0], 'mass': 1}],"                   \
    "'springs': [{'ends': [0, 1], 'stiffness': 10}]}}]},"                                          \
    "'render': {'duration': 0.002}, 'play': [{'part': 'wire'}]"

/* Where a pickup lies at rest if it is given these keys. */
static Vec3 pickup_place(const char *keys)
{
    Scene *scene = scene_of(EVERY_KIND ", 'pickups': [{%s}]", keys);
    const Port *port = scene->schedule.probes[0].port;
    Vec3 place = {0};
    for (size_t i = 0; i < port->count; i++) {
        const size_t node = port->nodes[i];
        place =
            bs_add_scaled(place, bs_length(port->weights[i]),
                          bs_add(scene->system.nodes[node].position, scene->body.settled[node]));
    }
    bs_scene_destroy(scene);
    return place;
}

START_TEST(a_click_shows_the_keys_that_lead_back_to_its_point)
{
    Scratch scratch = scratch_create();
    preset_write(&scratch, "in.json", EVERY_KIND);
    const Outcome outcome = RUN(&scratch, "render", "in.json", "out.wav", "--page", "out.html");
    ck_assert_msg(outcome.status == 0, "%s", outcome.err);
    cJSON *seen = probed(&scratch, "place_probe.js", DESKTOP);
    Scene *scene = scene_of(EVERY_KIND);
    DisplayMesh mesh;
    Error error;
    ck_assert(
        bs_display_mesh_create(&mesh, &scene->system, scene->body.settled, &scratch.arena, &error));
    ck_assert_uint_eq((size_t)cJSON_GetArraySize(json_at(seen, "clicks")),
                      3 * scene->system.part_count);
    const cJSON *click = NULL;
    cJSON_ArrayForEach (click, json_at(seen, "clicks")) {
        const char *keys = json_text(click, "text");
        const Vec3 marked = {json_number(click, "point.0"), json_number(click, "point.1"),
                             json_number(click, "point.2")};
        const double gap = bs_length(bs_sub(pickup_place(keys), bs_add(mesh.origin, marked)));
        /* The text has three decimals, and a facet cuts across a shell's curve. */
        ck_assert_msg(gap < 1e-3, "%s is %g m from the point clicked", keys, gap);
        ck_assert_msg(json_number(click, "pixels") < 2 || strstr(keys, "net"), "%s is astray",
                      keys);
    }
    ck_assert(cJSON_IsTrue(json_at(seen, "drag_keeps")));
    ck_assert_str_eq(json_text(seen, "miss"), "");
    bs_scene_destroy(scene);
    cJSON_Delete(seen);
    scratch_destroy(&scratch);
}
END_TEST

/* Checks every chart against the trace, and its peak against the summary. */
static cJSON *charts_seen(Scratch *scratch, const cJSON *summary)
{
    cJSON *seen = probed(scratch, "chart_probe.js", DESKTOP);
    const cJSON *faults = NULL;
    ck_assert_int_eq(cJSON_GetArraySize(json_at(seen, "faults")), 4);
    cJSON_ArrayForEach (faults, json_at(seen, "faults")) {
        ck_assert_msg(faults->valueint == 0, "the chart of %s parts from the trace at %d places",
                      faults->string, faults->valueint);
    }
    const double rounding = 5e-3; /* of three digits */
    const double energy = json_number(summary, "peak_energy");
    ASSERT_RELATIVE(json_number(seen, "peaks.energy"), energy, rounding);
    ASSERT_RELATIVE(fabs(json_number(seen, "peaks.balance")),
                    energy * json_number(summary, "balance_error"), rounding);
    ASSERT_RELATIVE(json_number(seen, "peaks.stretch"), 100 * json_number(summary, "max_stretch"),
                    rounding);
    ASSERT_RELATIVE(json_number(seen, "peaks.force"), json_number(seen, "peak_force"), rounding);
    ASSERT_RELATIVE(json_number(seen, "readout.given"), json_number(seen, "readout.traced"),
                    rounding);
    return seen;
}

/* Its trace has more rows than the page keeps. */
START_TEST(a_long_render_shows_each_blow_once_and_whole)
{
    Scratch scratch = scratch_create();
    const double mass = 0.02;
    const double speed = 1.5;
    preset_write(&scratch, "in.json",
                 "'instrument': {" OSCILLATOR "}, 'render': {'duration': 17, 'sample_rate': 8000},"
                 "'play': [{'at': 0, 'speed': 1, 'mallet': {'name': 'yarn', 'mass': %g}},"
                 "{'at': 0, 'time': 12.3, 'speed': %g, 'mallet': {'name': 'yarn', 'mass': %g}}]",
                 1.0, 1e4, 1.0, mass, speed, mass);
    cJSON *summary =
        json_of(RUN(&scratch, "render", "in.json", "out.wav", "--page", "out.html", "--json"));
    cJSON *seen = charts_seen(&scratch, summary);
    ck_assert_double_eq(json_number(seen, "blows"), 2);
    /* The area under the blow is the mallet's change of momentum. */
    ASSERT_RELATIVE(json_number(seen, "impulse"),
                    mass * (speed + json_number(summary, "strikes.1.exit_velocity.2")), 0.01);
    ASSERT_CONTAINS(json_text(seen, "animation"), "Strike 2 is filmed from 12.3 s to ");
    ck_assert_double_eq(json_number(seen, "mallets"), 1);
    cJSON_Delete(seen);
    cJSON_Delete(summary);
    scratch_destroy(&scratch);
}
END_TEST

/* The first has one blow and changes engine. The second has only the body's own contacts. */
static const char *const charted[][2] = {{"piano-string", "4.2"}, {"tanpura", "0.3"}};

START_TEST(the_charts_hold_to_the_trace_which_a_page_does_not_change)
{
    Scratch scratch = scratch_create();
    const char *const *preset = charted[_i];
    cJSON *summary = json_of(RUN(&scratch, "render", preset[0], "out.wav", "--quality", "draft",
                                 "--duration", preset[1], "--page", "out.html", "--json"));
    cJSON *seen = charts_seen(&scratch, summary);
    if (_i == 0) {
        ck_assert_double_eq(json_number(seen, "blows"), 1);
    }
    ck_assert_int_eq(
        RUN(&scratch, "render", preset[0], "b.wav", "--quality", "draft", "--duration", preset[1])
            .status,
        0);
    ck_assert(same_bytes(scratch_read(&scratch, "out.wav"), scratch_read(&scratch, "b.wav")));
    ck_assert(same_bytes(scratch_read(&scratch, "out.energy.csv"),
                         scratch_read(&scratch, "b.energy.csv")));
    cJSON_Delete(seen);
    cJSON_Delete(summary);
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(a_page_stands_alone_and_changes_nothing_else)
{
    Scratch scratch = with_preset(0);
    ck_assert_int_eq(RUN(&scratch, "render", "in.json", "a.wav", "--page", "out.html").status, 0);
    ck_assert_int_eq(RUN(&scratch, "render", "in.json", "b.wav").status, 0);
    ck_assert(same_bytes(scratch_read(&scratch, "a.wav"), scratch_read(&scratch, "b.wav")));
    const char *page = scratch_read(&scratch, "out.html").data;
    ck_assert(!strstr(page, "http:") && !strstr(page, "https:") && !strstr(page, "<b id=intruder"));
    ck_assert_int_eq(RUN(&scratch, "render", "in.json", "c.wav", "--page", "in.json").status, 2);
    ck_assert_int_eq(RUN(&scratch, "render", "in.json", "c.wav", "--page", "no/out.html").status,
                     4);
    ck_assert_str_eq(scratch_list(&scratch),
                     "a.energy.csv a.wav b.energy.csv b.wav in.json out.html");
    scratch_destroy(&scratch);
}
END_TEST

/* Equal sines at `count` multiples of `hz`, which decay together from a peak of 1 at most. */
static Sound tones(double rate, double seconds, double hz, int count, Arena *arena)
{
    Sound sound = {.rate = rate, .channels = 1, .length = (size_t)(rate * seconds), .scale = 1.0};
    sound.samples[0] = BS_NEW(arena, float, sound.length);
    for (size_t i = 0; i < sound.length; i++) {
        const double time = (double)i / rate;
        for (int k = 1; k <= count; k++) {
            sound.samples[0][i] += (float)(exp(-5 * time) * sin(2 * M_PI * k * hz * time) / count);
        }
    }
    return sound;
}

/* Writes the page of a fit whose two sounds differ in rate, length, pitch and crest factor. */
static Bytes fit_page(Scratch *scratch, bool by_bands)
{
    FittedPartial partial = {
        {{1000, -3, 2}, {2000, -9, 1}, {500, -1, 3}, {1000, -3, NAN}}, true, NASTY, 7};
    FitChange changes[] = {
        {"instrument.radius", 0.1, 0.2, BS_METRE},    {"instrument.tension", 10, 30, BS_NEWTON},
        {"instrument.profile.0.0", 1, 2.2, BS_METRE}, {"instrument.profile.0.1", 1, 2.1, BS_METRE},
        {"instrument.profile.1.0", 1, 1.5, BS_METRE}, {"instrument.profile.1.1", 1, 1.9, BS_METRE}};
    FitResult result = {.start = "folder/bowl.json",
                        .recording = "folder/<b id=intruder>.wav",
                        .by_bands = by_bands,
                        .partials = &partial,
                        .partial_count = !by_bands,
                        .misfits = {{0}, {80, 90, 6, 2}, {8, 9, 3, 1.5}, {0.5, 1, 1, 1.1}},
                        .start_note = NAN,
                        .size = 2,
                        .changes = changes,
                        .change_count = BS_COUNT_OF(changes),
                        .suggestion = "gong",
                        .recorded = tones(22050, 0.7, 1000, 1, &scratch->arena),
                        .fitted = tones(96000, 0.5, 1500, 4, &scratch->arena),
                        .warnings = {1, {NASTY}}};
    memcpy(result.bands[0], partial.stages, sizeof partial.stages);
    FILE *stream = fopen(scratch_path(scratch, "out.html"), "w");
    Error error;
    ck_assert(stream && bs_fit_page_write(&result, stream, &error) && fclose(stream) == 0);
    return scratch_read(scratch, "out.html");
}

static void check_fits_sounds(const cJSON *seen)
{
    ck_assert_double_eq(json_number(seen, "seconds.0"), 0.5);
    ck_assert_double_eq(json_number(seen, "seconds.1"), 0.5);
    ASSERT_CENTS(json_number(seen, "spectrograms.0.0"), 1000.0, 60.0);
    ASSERT_CENTS(json_number(seen, "spectra.0"), 1000.0, 3.0);
    ck_assert_double_eq_tol(remainder(json_number(seen, "spectra.1"), 1500.0), 0.0, 10.0);
    /* At equal loudness and on one scale, each of four sines is 6 dB under a lone one. */
    ck_assert_double_eq(json_number(seen, "spectrograms.0.1"), 0);
    ck_assert_double_eq_tol(json_number(seen, "spectrograms.1.1"), -6.0, 1.5);
    ASSERT_CONTAINS(json_text(seen, "readout"), " Hz: recorded -");
    ck_assert_double_eq(json_number(seen, "switched_at"), 0.25);
}

START_TEST(the_page_of_a_fit_works_in_a_browser)
{
    Scratch scratch = scratch_create();
    const bool by_bands = _i;
    const Bytes page = fit_page(&scratch, by_bands);
    ck_assert(same_bytes(page, fit_page(&scratch, by_bands)));
    ck_assert(!strstr(page.data, "://") && !strstr(page.data, "folder/"));
    cJSON *seen = probed(&scratch, "fit_probe.js", by_bands ? DESKTOP : PHONE);
    check_fits_sounds(seen);
    ck_assert_str_eq(json_text(seen, "title"), "bowl.json, fitted to <b id=intruder>.wav");
    ck_assert_str_eq(json_text(seen, "warning"), NASTY);
    ASSERT_CONTAINS(json_text(seen, "suggestion"), "gong");
    ck_assert_double_eq(json_number(seen, "injected"), 0);
    ck_assert(cJSON_IsTrue(json_at(seen, "fits")));
    ck_assert_int_eq(cJSON_GetArraySize(json_at(seen, "rows")), by_bands ? BS_BAND_COUNT : 1);
    ck_assert_str_eq(json_text(seen, "rows.0"),
                     by_bands ? "1000 -3.0 2 -6.0 +2.0 0.0 -50 +50 –"
                              : "1000.00 -3.0 2 +1200.0 -1200.0 0.0 -6.0 +2.0 0.0 -50 +50 – " NASTY
                                " 7");
    ck_assert_str_eq(json_text(seen, "errors.3"), "T60, % 100 50 10");
    ck_assert_str_eq(json_text(seen, "changes.1"), "instrument.tension from 10 to 30 N");
    ck_assert_str_eq(json_text(seen, "changes.2"),
                     "instrument.profile 4 numbers, by up to 25% beside the size");
    ck_assert_double_eq(json_number(seen, "folded"), 5);
    cJSON_Delete(seen);
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(the_gallery_links_each_presets_page)
{
    Scratch scratch = scratch_create();
    const char *index = output_of(
        &scratch,
        "BEADSYNTH=${BEADSYNTH:-build/beadsynth} scripts/gallery \"$FOLDER\" network nylon-string"
        " -- --duration 0.05 >/dev/null && mv \"$FOLDER/index.html\" \"$FOLDER/output\"");
    ASSERT_CONTAINS(index, "href=\"network.html\"");
    ASSERT_CONTAINS(
        index, "on its bridge.\n<td><audio controls preload=\"none\" src=\"nylon-string.wav\"");
    ck_assert_str_eq(scratch_list(&scratch),
                     "network.html network.wav nylon-string.html nylon-string.wav output");
    scratch_destroy(&scratch);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_page_stands_alone_and_changes_nothing_else);
    tcase_add_test(tests, the_gallery_links_each_presets_page);
    /* With REQUIRE_BROWSER set, as in CI, the tests below run regardless, and fail without one. */
    if (!getenv("REQUIRE_BROWSER") &&
        system("command -v chromium >/dev/null") != 0) { /* NOLINT(cert-env33-c) */
        printf("Skipped the tests in a browser, since chromium is not installed.\n");
        fflush(stdout);
        return;
    }
    tcase_add_loop_test(tests, a_renders_page_works_in_a_browser, 0, BS_COUNT_OF(instruments));
    tcase_add_loop_test(tests, a_page_shows_what_touches_the_body, 0, BS_COUNT_OF(dressed));
    tcase_add_test(tests, a_click_shows_the_keys_that_lead_back_to_its_point);
    tcase_add_test(tests, a_long_render_shows_each_blow_once_and_whole);
    tcase_add_loop_test(tests, the_charts_hold_to_the_trace_which_a_page_does_not_change, 0,
                        BS_COUNT_OF(charted));
    tcase_add_loop_test(tests, the_page_of_a_fit_works_in_a_browser, 0, 2);
    tcase_add_loop_test(tests, the_page_of_modes_works_in_a_browser, 0, BS_COUNT_OF(instruments));
}
