#include "tests/preset/toy.h"
#include "tests/support/suite.h"

static const char *const written[] = {
    /* The tuning holds a fallback here, but writing it without its note would not read back. */
    "{\n"
    "  \"ends\": [\"fixed\", \"fixed\"]\n"
    "}\n",

    "{\n"
    "  \"name\": \"é \\\"\\\\\\n\\u0001\",\n"
    "  \"length\": 0.30000000000000004,\n"
    "  \"pinned\": false,\n"
    "  \"ends\": [\"slide\", \"fixed\"],\n"
    "  \"damping\": \"none\",\n"
    "  \"tune\": {\"note\": 440, \"mode\": 1},\n"
    "  \"play\": []\n"
    "}\n",

    "{\n"
    "  \"ends\": [\"fixed\", \"fixed\"],\n"
    "  \"damping\": {\"sigma\": 1e-5},\n"
    "  \"play\": [\n"
    "    {\"type\": \"strike\", \"mallet\": \"felt\", \"time\": 0, \"at\": 0.5},\n"
    "    {\"type\": \"strike\", \"mallet\": {}, \"time\": 0, \"at\": [0.5, 30]},\n"
    "    {\n"
    "      \"type\": \"strike\",\n"
    "      \"mallet\": {\"name\": \"steel\", \"mass\": 0.02},\n"
    "      \"time\": 1.5,\n"
    "      \"at\": [[1, 0.25], [2, 0.25], [3, 0.5]]\n"
    "    }\n"
    "  ]\n"
    "}\n",
};

START_TEST(reading_and_writing_changes_nothing)
{
    Arena arena = {0};
    const Toy toy = toy_read(&arena, written[_i]);
    char *text = toy_write(&toy);
    ck_assert_str_eq(text, written[_i]);
    free(text);
    bs_arena_free(&arena);
}
END_TEST

START_TEST(lines_fill_but_never_pass_100_columns)
{
    Arena arena = {0};
    Toy toy = toy_read(&arena, "{\"play\": [{\"at\": [[0, 0]]}, {}]}");
    ToyEvent *event = ((Tagged *)toy.play.items)->spec;
    Weight weights[20] = {0};
    size_t longest = 0;
    for (size_t count = 1; count <= BS_COUNT_OF(weights); count++) {
        for (size_t bead = 1; bead < 1000000000; bead *= 10) {
            weights[0].bead = bead;
            event->at.weights = (List){weights, count};
            char *text = toy_write(&toy);
            for (const char *line = text; *line; line = strchr(line, '\n') + 1) {
                const size_t width = strcspn(line, "\n");
                longest = width > longest ? width : longest;
            }
            free(text);
        }
    }
    ck_assert_uint_eq(longest, 100);
    bs_arena_free(&arena);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, reading_and_writing_changes_nothing, 0, BS_COUNT_OF(written));
    tcase_add_test(tests, lines_fill_but_never_pass_100_columns);
}
