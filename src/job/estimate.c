#include "job/estimate.h"

#include "base/clock.h"
#include "job/ending.h"

/* The best of several short spells is the least disturbed by whatever else is running. */
enum { SPELLS = 5, TICKS_PER_LOOK = 8 };
static const double spell_seconds = 0.02;

bool bs_estimate_seconds(const Scene *scene, const Method *method, double *seconds, Error *error)
{
    Score quiet = scene->score;
    quiet.action_count = 0;
    Simulation *simulation = bs_simulation_create(&scene->body, &quiet, method, error);
    bool ok = simulation != NULL;
    double per_tick = HUGE_VAL;
    const size_t ticks_per_row = (size_t)(quiet.tick_rate / 1000.0);
    for (size_t spell = 0, tick = 1; ok && spell < SPELLS; spell++) {
        const double start = bs_clock();
        const size_t first = tick;
        do {
            for (size_t i = 0; ok && i < TICKS_PER_LOOK; i++, tick++) {
                double frame[BS_MAX_PICKUPS];
                ok = bs_simulation_tick(simulation, tick % ticks_per_row == 0, frame, error);
            }
        } while (ok && bs_clock() - start < spell_seconds);
        per_tick = fmin(per_tick, (bs_clock() - start) / (double)(tick - first));
    }
    bs_simulation_destroy(simulation);
    *seconds = per_tick * quiet.tick_rate * bs_ending_expected(scene);
    return ok;
}
