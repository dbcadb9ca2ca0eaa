#include "preset/describe.h"

#include "preset/phrase.h"
#include "tests/preset/toy.h"
#include "tests/support/suite.h"
#include "tests/support/text.h"

static void add_path(const KeyHelp *key, void *phrase)
{
    bs_phrase_add(phrase, "%zu:%s%s ", key->depth, key->path, key->shared ? "*" : "");
}

START_TEST(keys_are_visited_once_in_order)
{
    Phrase paths = {0};
    bs_describe(&toy_root, "", add_path, &paths);
    ck_assert_str_eq(
        paths.text,
        "0:name 0:length 0:pinned 0:ends 0:damping 1:damping.sigma 0:tune 1:tune.note 1:tune.mode "
        "0:play 1:play.N.type 1:play.N.speed 1:play.N.mallet 2:play.N.mallet.name "
        "2:play.N.mallet.mass 1:play.N.time* 1:play.N.at* 1:play.N.amplitude 1:play.N.time* "
        "1:play.N.at* ");
}
END_TEST

START_TEST(a_subtree_starts_with_itself)
{
    Phrase paths = {0};
    bs_describe(&toy_pluck, "pluck", add_path, &paths);
    ck_assert_str_eq(paths.text, "0:pluck 1:pluck.amplitude 1:pluck.time* 1:pluck.at* ");
}
END_TEST

static void print_row(const KeyHelp *key, void *out)
{
    fprintf(out, "%s|%s|%s|%s|%s|%s|%s|%d|%s\n", key->path, key->variant, key->form, key->unit,
            key->range, key->fallback, key->choices, key->required, key->help);
}

START_TEST(keys_read_naturally)
{
    static const char *const rows[] = {
        "length||number|m|0.001 to 5 m|||0|\n",
        "ends||[left, right]|||[\"fixed\", \"fixed\"]|fixed, slide|0|\n",
        "damping||name or {sigma}||||none|0|\n",
        "tune||number or note or {note, mode}|Hz|1 to 20000 Hz|||0|\n",
        "play.N.type||name|||\"strike\"|strike, pluck|0|",
        "play.N.mallet|strike|name or {name, mass}|||\"felt\"|felt, steel|0|\n",
        "play.N.at|pluck|number or [u, v] or [[bead, weight], ...]||",
        "|0 to 1; u: 0 to 1; v: -360 to 360 deg; at least 1 item|",
        "play.N.amplitude|pluck|number|m|0 to 0.1 m|||1|How far it is pulled.\n",
    };
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    bs_describe(&toy_root, "", print_row, out);
    ck_assert_int_eq(fclose(out), 0);
    for (size_t i = 0; i < BS_COUNT_OF(rows); i++) {
        ASSERT_CONTAINS(text, rows[i]);
    }
    free(text);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, keys_are_visited_once_in_order);
    tcase_add_test(tests, a_subtree_starts_with_itself);
    tcase_add_test(tests, keys_read_naturally);
}
