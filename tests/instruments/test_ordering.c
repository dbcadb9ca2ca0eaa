/* Lists whose order has no meaning give the same bytes in any order. */
#include "tests/support/program.h"
#include "tests/support/rendering.h"
#include "tests/support/suite.h"
#include "tests/support/text.h"

#define HEAD(name, z)                                                                              \
    "{'name': '" name "', 'position': [0, 0, " #z "], 'instrument': {'type': 'membrane',"          \
    "'radius': 0.15, 'material': 'mylar', 'thickness': 2e-4, 'tension': 2000, 'spacing': 0.04}}"
#define WIRE                                                                                       \
    "{'name': 'wire', 'position': [0, 0.02, -0.101], 'instrument': {'type': 'string',"             \
    "'length': 0.25, 'diameter': 0.001, 'tension': 30, 'spacing': 0.04}}"
#define CHAIN(name, y)                                                                             \
    "{'name': '" name "', 'position': [0, " #y ", 0.0022], 'instrument': {'type': 'chain',"        \
    "'route': [[0, 0, 0], [0.03, 0, 0]], 'links': 3, 'length': 0.03, 'ends': ['free', 'free']}}"
#define DRUM HEAD("top", 0) "," HEAD("middle", -0.04) "," HEAD("under", -0.1) "," WIRE
#define ASSEMBLY(parts) "'type': 'assembly', 'parts': [" parts "], 'joints': ["

#define TOP_AT "{'part': 'top', 'at': [0.3, 40]}"
#define UNDER_AT "{'part': 'under', 'at': [0.5, 100]}"
#define WIRE_END "{'part': 'wire', 'at': 0}"

/* Each list stands between `before` and `after`. */
typedef struct {
    const char *before, *after;
    const char *items[7];
    const char *reversed[7]; /* what stands for an item in the reversed list, if not itself */
} Listing;

static const Listing listings[] = {
    {.before = ASSEMBLY(DRUM),
     .after = "]}, 'play': [{'part': 'top'}]",
     .items = {"{'type': 'cavity', 'parts': ['top', 'middle']}",
               "{'type': 'cavity', 'parts': ['middle', 'under'], 'dashpot': 2}",
               "{'from': " TOP_AT ", 'to': " UNDER_AT ", 'stiffness': 3000, 'dashpot': 0.1}",
               "{'from': " TOP_AT ", 'to': " UNDER_AT ", 'stiffness': 700}",
               /* The first frees the string's end, without which the second could not move. */
               "{'from': " WIRE_END ", 'to': 'under', 'stiffness': 1e4}",
               "{'from': " WIRE_END ", 'direction': [0, 0, 1], 'stiffness': 500}"},
     .reversed = {"{'type': 'cavity', 'parts': ['middle', 'top']}", NULL,
                  "{'from': " UNDER_AT ", 'to': " TOP_AT ", 'stiffness': 3000, 'dashpot': 0.1}"}},
    {.before = ASSEMBLY(DRUM),
     .after = "]}, 'play': [{'part': 'under'}]",
     .items = {"{'type': 'contact', 'from': {'part': 'wire', 'at': 0.3, 'until': 0.7}, 'count': 3,"
               "'to': 'under', 'gap': 0, 'stiffness': 1e7}",
               "{'type': 'contact', 'from': {'part': 'wire', 'at': 0.45}, 'to': 'under',"
               "'gap': -1e-5, 'stiffness': 1e7}",
               "{'type': 'contact', 'from': {'part': 'wire', 'at': 0.45}, 'to': 'under',"
               "'gap': -1e-5, 'stiffness': 3e6}"}},
    {.before = ASSEMBLY(HEAD("top", 0) "," CHAIN("a", 0) "," CHAIN("b", 0.01)),
     .after = "]}, 'play': [{'part': 'top'}]",
     .items = {"{'type': 'contact', 'from': 'a', 'to': 'top', 'stiffness': 1e7}",
               "{'type': 'contact', 'from': 'b', 'to': 'top', 'stiffness': 2e7}"}},
    {.before = "'type': 'plate', 'radius': 0.1, 'thickness': 0.001, 'spacing': 0.03, 'support': [",
     .after = "]}",
     .items = {"{'at': [0.7, 0], 'stiffness': 3000}", "{'at': [0.7, 10], 'stiffness': 7000}",
               "{'at': [0.7, 5], 'stiffness': 1000, 'dashpot': 0.1}",
               "{'at': [0.7, 180], 'stiffness': 3000}"}},
    {.before =
         "'type': 'network', 'beads': [{'position': [0, 0, 0], 'mass': 0.01},"
         "{'position': [0.1, 0, 0.02], 'mass': 0.02}], 'anchors': [{'position': [0, 0.1, -0.1]},"
         "{'position': [-0.1, -0.1, -0.1]}], 'springs': [",
     .after = "]}",
     .items = {"{'ends': [0, 1], 'stiffness': 3e4}", "{'ends': [0, 2], 'stiffness': 1e4}",
               "{'ends': [0, 2], 'stiffness': 7e3, 'dashpot': 0.1}",
               "{'ends': [3, 0], 'stiffness': 2e4}", "{'ends': [1, 3], 'stiffness': 5e4}"},
     .reversed = {"{'ends': [1, 0], 'stiffness': 3e4}"}},
};

/* Writes the preset with its list forwards or backwards, and renders it. */
static void render(Scratch *scratch, const Listing *listing, bool backwards, const char *name)
{
    const char *list = "";
    for (size_t i = 0; listing->items[i]; i++) {
        const char *comma = i > 0 ? "," : "";
        const char *other = listing->reversed[i] ? listing->reversed[i] : listing->items[i];
        list = backwards
                   ? bs_arena_print(&scratch->arena, "%s%s%s", other, comma, list)
                   : bs_arena_print(&scratch->arena, "%s%s%s", list, comma, listing->items[i]);
    }
    preset_write(scratch, "preset.json", "'instrument': {%s%s%s", listing->before, list,
                 listing->after);
    const Outcome outcome =
        RUN(scratch, "render", "preset.json", name, "--duration", "0.02", "--bits", "float");
    ck_assert_msg(outcome.status == 0 && !strstr(outcome.err, "silent"), "%s", outcome.err);
}

START_TEST(a_list_in_reverse_gives_the_same_audio_and_trace)
{
    Scratch scratch = scratch_create();
    render(&scratch, &listings[_i], false, "a.wav");
    render(&scratch, &listings[_i], true, "b.wav");
    ck_assert(same_bytes(scratch_read(&scratch, "a.wav"), scratch_read(&scratch, "b.wav")));
    ck_assert(
        same_bytes(scratch_read(&scratch, "a.energy.csv"), scratch_read(&scratch, "b.energy.csv")));
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(a_refusal_names_a_joint_by_where_it_is_written)
{
    static const char good[] = "{'from': " TOP_AT ", 'to': " UNDER_AT ", 'stiffness': 700}";
    static const char held[] = "{'from': " WIRE_END ", 'direction': [0, 0, 1]}";
    const Error error = scene_refusal("'instrument': {" ASSEMBLY(DRUM) "%s, %s]}",
                                      _i == 0 ? held : good, _i == 0 ? good : held);
    ASSERT_CONTAINS(error.message, _i == 0 ? "joints.0.from joins places that cannot move"
                                           : "joints.1.from joins places that cannot move");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_list_in_reverse_gives_the_same_audio_and_trace, 0,
                        (int)BS_COUNT_OF(listings));
    tcase_add_loop_test(tests, a_refusal_names_a_joint_by_where_it_is_written, 0, 2);
}
