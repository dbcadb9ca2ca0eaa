/* The modal engine's max_stretch, against theory and against leapfrog's. */
#include "tests/support/near.h"
#include "tests/support/rendering.h"
#include "tests/support/suite.h"

static double max_stretch(Rendering rendering)
{
    const double stretch = rendering_ledger(&rendering)->most_stretched.max_stretch;
    rendering_free(&rendering);
    return stretch;
}

/* The ends are held, so a sine of height a lengthens the whole string evenly, by (pi a / 2 L)^2.
 * Its tension has already stretched it by T / (E A). */
START_TEST(a_strings_swing_stretches_it_evenly)
{
    const double stretch = max_stretch(rendering_on(
        "modal",
        "'instrument': {'type': 'string', 'length': 0.5, 'diameter': 2e-4, 'tension': 5, 'spacing':"
        "0.0125, 'damping': 'none', " METAL "}, 'render': {'duration': 0.02},"
        "'play': [{'type': 'initial', 'mode': 1, 'amplitude': 0.002}]"));
    ASSERT_RELATIVE(stretch - 5.0 / (METAL_YOUNG * M_PI * 1e-8), pow(M_PI * 0.002, 2), 0.03);
}
END_TEST

#define BAR "'type': 'plate', 'length': 0.2, 'width': 0.03, 'thickness': 0.008, 'spacing': 0.015"

/* A free bar's ends draw in as it bends. Struck at its end, it spins too. */
static const struct {
    const char *instrument, *place;
} bodies[] = {
    {BAR, "[0.47, 0.5]"},
    {BAR ", 'support': 'none'", "[0.95, 0.5]"},
    {"'type': 'plate', 'radius': 0.1, 'thickness': 0.003, 'edge': 'clamped', 'spacing': 0.02",
     "[0.3, 0]"},
    {"'type': 'shell', 'radius': 0.07, 'rise': 0.04, 'thickness': 0.003, 'spacing': 0.02",
     "[0.9, 0]"},
};

/* The stretch of a flat body is of second order, and leapfrog's also holds some ringing in the
 * plane, which the modal engine leaves out. */
START_TEST(a_struck_body_stretches_about_as_far_on_both_engines)
{
    double stretches[ENGINES];
    for (int e = 0; e < ENGINES; e++) {
        stretches[e] =
            max_stretch(rendering_on(engine_name(e),
                                     "'instrument': {%s, " METAL "}, 'render': {'duration': 0.03},"
                                     "'play': [{'at': %s, 'speed': 1, 'mallet': 'rubber'}]",
                                     bodies[_i].instrument, bodies[_i].place));
    }
    ASSERT_WITHIN(log2(stretches[1] / stretches[0]), 0.0, 1.0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_strings_swing_stretches_it_evenly);
    tcase_add_loop_test(tests, a_struck_body_stretches_about_as_far_on_both_engines, 0,
                        BS_COUNT_OF(bodies));
}
