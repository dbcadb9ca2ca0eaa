/* The web pages, as files and in headless Chromium. */
#include "tests/support/json.h"
#include "tests/support/near.h"
#include "tests/support/rendering.h"
#include "tests/support/suite.h"
#include "tests/support/text.h"

#include <unistd.h>

#define NASTY "</script><b id=intruder>{{data}}<!-- &amp;"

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

static cJSON *seen_in_browser(Scratch *scratch)
{
    const char *dom = output_of(
        scratch,
        "{ cat \"$FOLDER/out.html\"; echo '<script>'; cat tests/cli/page_probe.js; echo "
        "'</script>'; }"
        " >\"$FOLDER/probed.html\" && chromium --headless --disable-gpu --disable-quic "
        "--no-first-run"
        " --disable-background-networking --disable-component-update --disable-sync"
        " $([ \"$(id -u)\" -ne 0 ] || echo --no-sandbox) --user-data-dir=\"$FOLDER/profile\""
        " --dump-dom \"file://$FOLDER/probed.html\" >\"$FOLDER/output\" 2>/dev/null");
    const char *start = strstr(dom, "<body>SEEN ");
    ck_assert_msg(start, "the page's scripts failed");
    cJSON *seen = cJSON_Parse(start + strlen("<body>SEEN "));
    char codes[256] = "";
    for (const char *letter = NASTY; *letter; letter++) {
        snprintf(codes + strlen(codes), sizeof(codes) - strlen(codes), "%s%d", *codes ? "," : "",
                 *letter);
    }
    ck_assert_str_eq(json_text(seen, "title"), codes);
    ck_assert_double_eq(json_number(seen, "injected"), 0);
    ck_assert_double_eq(json_number(seen, "blank"), 0);
    ck_assert(cJSON_IsTrue(json_at(seen, "turns")) && cJSON_IsTrue(json_at(seen, "moves")));
    return seen;
}

START_TEST(a_renders_page_works_in_a_browser)
{
    Scratch scratch = with_preset(_i);
    ck_assert_int_eq(RUN(&scratch, "render", "in.json", "out.wav", "--page", "out.html").status, 0);
    cJSON *seen = seen_in_browser(&scratch);
    ASSERT_CENTS(json_number(seen, "loudest_hz"), 1000.0, 60.0);
    ck_assert(cJSON_IsTrue(json_at(seen, "player")));
    cJSON_Delete(seen);
    scratch_destroy(&scratch);
}
END_TEST

static const char *const dressed[][2] = {{"snare", "cavity,contact"},
                                         {"tanpura", "peg"},
                                         {"bowed-string", "bow"},
                                         {"plate-reverb", "drive"},
                                         {"soundboard", "spring"},
                                         {"flag", ""},
                                         {"rope-whip", ""}};

START_TEST(a_page_shows_what_touches_the_body)
{
    Scratch scratch = scratch_create();
    const char *const name = "name=" NASTY;
    ck_assert_int_eq(RUN(&scratch, "render", dressed[_i][0], "out.wav", "--page", "out.html",
                         "--quality", "draft", "--duration", "0.1", "--set", name)
                         .status,
                     0);
    cJSON *seen = seen_in_browser(&scratch);
    ck_assert_str_eq(json_text(seen, "props"), dressed[_i][1]);
    cJSON_Delete(seen);
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(the_page_of_modes_works_in_a_browser)
{
    Scratch scratch = with_preset(_i);
    ck_assert_int_eq(RUN(&scratch, "modes", "in.json", "--count", "7", "--page", "out.html").status,
                     0);
    cJSON *seen = seen_in_browser(&scratch);
    ck_assert_double_eq(json_number(seen, "rows"), 7);
    cJSON_Delete(seen);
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
    if (system("command -v chromium >/dev/null") != 0) { /* NOLINT(cert-env33-c) */
        printf("Skipped the tests in a browser, since chromium is not installed.\n");
        fflush(stdout);
        return;
    }
    tcase_add_loop_test(tests, a_renders_page_works_in_a_browser, 0, BS_COUNT_OF(instruments));
    tcase_add_loop_test(tests, a_page_shows_what_touches_the_body, 0, BS_COUNT_OF(dressed));
    tcase_add_loop_test(tests, the_page_of_modes_works_in_a_browser, 0, BS_COUNT_OF(instruments));
}
