/* The manual's worked examples, at a small size. */
#include "tests/support/midi_file.h"
#include "tests/support/program.h"
#include "tests/support/suite.h"

static const char *const pages[][2] = {
    {"install.md", "mine.json"},
    {"presets.md", "gong-8.wav"},
    {"tuning.md", "a3.wav"},
    {"output.md", "after.energy.csv"},
    {"rods.md", "g4.wav"},
    {"air.md", "head.json"},
    {"page.md", "modes.html"},
    {"assemblies.md", "buzz.wav"},
    {"walls.md", "bare.wav"},
    {"strings.md", "chord.wav"},
    {"guitars.md", "song.wav"},
    {"piano.md", "song.wav"},
    {"sheets.md", "braced.json"},
    {"gestures.md", "wet.wav"},
    {"chains.md", "rope.html"},
    {"meshes.md", "a4.wav"},
    {"dropping.md", "marble.html"},
    {"batches.md", "strokes/manifest.csv"},
    {"libraries.md", "marimba/marimba.sfz"},
    {"midi.md", "roll.wav"},
    {"ensembles.md", "stems/bell.wav"},
    {"regression.md", "after/manifest.csv"},
};

/* Every block marked as sh is run, with coarse and short renders. */
START_TEST(a_pages_examples_run)
{
    Scratch scratch = scratch_create();
    midi_write(&scratch, "song.mid", OCTETS(0, 0x90, 60, 100, 1, 64, 80, 1, 60, 0));
    midi_write(&scratch, "beat.mid", OCTETS(0, 0x99, 37, 100));
    const Outcome outcome = shell_run(
        &scratch,
        bs_arena_print(
            &scratch.arena,
            "cp \"$TOP/presets/cowbell.obj\" model.obj\n"
            "beadsynth() {\n"
            "    case $1 in\n"
            "    compare | help) ;;\n"
            "    render | batch | library) set -- \"$@\" --quality draft --duration 0.04 ;;\n"
            "    *) set -- \"$@\" --quality draft ;;\n"
            "    esac\n"
            "    \"$BEADSYNTH\" \"$@\"\n"
            "}\n"
            "awk '/^```$/ { inside = 0 } inside; /^```sh$/ { inside = 1 }' "
            "\"$TOP/docs/%s\" >examples\n"
            ". ./examples\n"
            "test -s %s",
            pages[_i][0], pages[_i][1]));
    ck_assert_msg(outcome.status == 0, "%s: %.2000s", pages[_i][0], outcome.err);
    scratch_destroy(&scratch);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_pages_examples_run, 0, BS_COUNT_OF(pages));
}
