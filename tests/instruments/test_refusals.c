/* Bad input to each builder, event and pickup is refused with the key's full path. */
#include "tests/support/rendering.h"
#include "tests/support/suite.h"
#include "tests/support/text.h"

#define STRING "'instrument': {'type': 'string', 'length': 1, 'diameter': 0.001"
#define TAUT STRING ", 'tension': 50, 'spacing': 0.1"
#define MEMBRANE "'instrument': {'type': 'membrane', 'thickness': 1e-4"
#define PLATE "'instrument': {'type': 'plate', 'thickness': 0.001"
#define DISC PLATE ", 'radius': 0.1, 'spacing': 0.03"
#define BAR "'instrument': {'type': 'bar', 'width': 0.04, 'thickness': 0.01"
#define SHELL "'instrument': {'type': 'shell'"
#define NETWORK                                                                                    \
    "'instrument': {'type': 'network', 'beads': [{'position': [0, 0, 0], 'mass': 1},"              \
    "{'position': [1, 0, 0], 'mass': 1}, {'position': [2, 0, 0], 'mass': 1},"                      \
    "{'position': [0, 1, 0], 'mass': 1}, {'position': [0, 0, 1], 'mass': 1}]"
#define SHEET(triangles) NETWORK ", 'sheets': [{'thickness': 0.001, 'triangles': [" triangles "]}]}"

static const struct {
    const char *preset, *message;
} refusals[] = {
    {STRING "}", "instrument.tension is missing"},
    {STRING ", 'tension': -3}", "instrument.tension is -3"},
    {STRING ", 'tension': '3 mm'}", "instrument.tension"},
    {STRING ", 'tenson': 3}", "did you mean tension"},
    {TAUT ", 'ends': ['fixed', 'loose']}", "instrument.ends.1"},
    {TAUT ", 'material': 'steal'}", "did you mean steel"},
    {TAUT ", 'material': {'young': 1e9}}", "instrument.material.density is missing"},
    {TAUT ", 'damping': {'t60': [[100, 1], [200, 2]]}}", "instrument.damping.t60.1 is 2 s"},
    {TAUT ", 'damping': {'t60': [[200, 2], [100, 1]]}}", "instrument.damping.t60.1 is at 100 Hz"},
    {TAUT ", 'damping': {'t60': [[200, 2]], 'sigma0': 1}}", "instrument.damping has both"},
    {MEMBRANE ", 'radius': 0.1}", "instrument.tension is missing"},
    {MEMBRANE ", 'tension': 900, 'length': 0.1}", "instrument.width is missing"},
    {PLATE "}", "instrument.radius is missing"},
    {DISC ", 'width': 0.1}", "instrument.radius and instrument.width are both given"},
    {DISC ", 'edge': 'clampd'}", "did you mean clamped"},
    {DISC ", 'support': [{'at': [0.5, 0]}, {'at': 0.5}]}", "instrument.support.1.at"},
    {BAR "}", "instrument.length is missing"},
    {BAR ", 'length': 0.3, 'undercut': [[0.6, 0.005], [0.4, 0.005]]}", "instrument.undercut.1"},
    {SHELL ", 'radius': 0.1, 'thickness': 0.001}", "instrument.rise is missing"},
    {SHELL ", 'rise': 0, 'profile': [[0, 0, 0.001], [1, 0, 0.001]]}", "instrument.rise is given"},
    {SHELL ", 'profile': [[0.1, 0, 0.001], [0.1, 0, 0.002]]}", "instrument.profile.1 is at"},
    {SHELL ", 'profile': [[1, 1, 0.001], [0, 0, 0.001], [1, -1, 0.001]]}",
     "instrument.profile.1 has r = 0"},
    {"'instrument': {'type': 'network', 'beads': [{'position': [0, 0, 0]}]}",
     "instrument.beads.0.mass is 0"},
    {NETWORK ", 'springs': [{'ends': [0, 5], 'stiffness': 1}]}", "instrument.springs.0.ends"},
    {NETWORK ", 'springs': [{'ends': [2, 2], 'stiffness': 1}]}", "instrument.springs.0.ends"},
    {NETWORK ", 'anchors': [{'position': [3, 0, 0], 'slide': 5}]}", "instrument.anchors.0.slide"},
    {SHEET("[0, 1, 3], [0, 1, 5]"), "instrument.sheets.0.triangles.1"},
    {SHEET("[0, 1, 2]"), "instrument.sheets: the triangle [0, 1, 2] has no area"},
    {SHEET("[0, 3, 1], [0, 3, 2], [0, 3, 4]"), "three triangles share the edge [0, 3]"},

    {TAUT "}, 'play': [{'at': 0.5}, {'at': [0.5, 0]}]", "play.1.at"},
    {TAUT "}, 'play': [{'at': 1.5}]", "play.0.at"},
    {TAUT "}, 'play': [{'direction': [0, 0, 0]}]", "play.0.direction"},
    {TAUT "}, 'play': [{'type': 'pluck', 'at': 0}]", "play.0.at is a place that is held"},
    {TAUT "}, 'play': [{'mallet': {'stiffness': 1e6}}]", "play.0.mallet.mass is missing"},
    {TAUT "}, 'play': [{'type': 'initial'}]", "play.0"},
    {TAUT "}, 'play': [{'type': 'initial', 'velocity': [[0, 0, 1]]}]", "play.0.velocity has 1"},
    {TAUT "}, 'pickups': [{'at': 0.5, 'quantity': 'force'}]", "pickups.0.quantity"},
    {DISC "}, 'pickups': [{'at': [0.5, 0]}, {'at': 0.5}]", "pickups.1.at"},
    {BAR ", 'length': 0.3}, 'play': [{'at': [0.5, 1.2]}]", "play.0.at"},
    {NETWORK "}, 'play': [{'at': 5}]", "play.0.at"},
    {NETWORK "}, 'play': [{'at': [[0, 0.5], [7, 0.5]]}]", "play.0.at.1.0 is 7"},

    /* Limits. Building any of these first would exhaust the memory or never end. */
    {"'instrument': {'type': 'string', 'length': 1000, 'diameter': 0.001, 'tension': 50,"
     "'spacing': 1e-7}",
     "instrument.spacing"},
    {PLATE ", 'radius': 50, 'spacing': 1e-7}", "instrument.spacing"},
    {PLATE ", 'length': 50, 'width': 50, 'spacing': 1e-7}", "instrument.spacing"},
    {SHELL ", 'radius': 50, 'rise': 9, 'thickness': 0.001, 'spacing': 1e-6}", "instrument.spacing"},
    {TAUT "}, 'render': {'duration': 1e6}", "render.duration"},
    {TAUT "}, 'render': {'sample_rate': 44100.5}", "render.sample_rate"},
    {"'instrument': {'type': 'network', 'beads': [{'position': [0, 0, 0], 'mass': 1e-12}],"
     "'anchors': [{'position': [1, 0, 0]}], 'springs': [{'ends': [0, 1], 'stiffness': 1e12}]}",
     "steps a second"},
};

START_TEST(is_refused_by_name)
{
    const Error error = scene_refusal("%s", refusals[_i].preset);
    ASSERT_CONTAINS(error.message, refusals[_i].message);
    ck_assert_msg(strncmp(error.message, "test: ", 6) == 0, "%s", error.message);
    ck_assert_int_eq(error.status, BS_BAD_INPUT);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, is_refused_by_name, 0, BS_COUNT_OF(refusals));
}
