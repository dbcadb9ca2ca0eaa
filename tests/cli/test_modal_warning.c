#include "tests/support/program.h"
#include "tests/support/suite.h"

#include <string.h>

typedef struct {
    const char *engine, *support;
    bool warns;
} Setup;

#define MOUNT(dashpot)                                                                             \
    "instrument.support=[{\"at\": [0.2, 0.5], \"stiffness\": 500, \"dashpot\": " dashpot "}]"

static const Setup setups[] = {
    {"modal", MOUNT("2"), true},
    {"modal", MOUNT("0"), false},
    {"modal", "instrument.support=soft", false}, /* It damps only the rigid motions. */
    {"leapfrog", MOUNT("2"), false},
    {"auto", MOUNT("2"), false},
};

START_TEST(only_the_modal_engine_warns_of_dashpots)
{
    Scratch scratch = scratch_create();
    scratch_write(&scratch, "bar.json",
                  "{\"instrument\": {\"type\": \"bar\", \"length\": 0.3, \"width\": 0.05, "
                  "\"thickness\": 0.02, \"spacing\": 0.02}}");
    const Outcome outcome = RUN(&scratch, "render", "bar.json", "bar.wav", "--duration", "0.02",
                                "--engine", setups[_i].engine, "--set", setups[_i].support);
    ck_assert_int_eq(outcome.status, 0);
    ck_assert_int_eq(strstr(outcome.err, "damping mode by mode") != NULL, setups[_i].warns);
    scratch_destroy(&scratch);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, only_the_modal_engine_warns_of_dashpots, 0, BS_COUNT_OF(setups));
}
