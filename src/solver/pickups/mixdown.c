#include "solver/pickups/mixdown.h"

#include <string.h>

Mixdown bs_mixdown_create(const Schedule *schedule, Arena *arena)
{
    const Mixdown mixdown = {schedule, BS_NEW(arena, ShelfFilter, schedule->probe_count)};
    for (size_t p = 0; mixdown.filters && p < schedule->probe_count; p++) {
        mixdown.filters[p] =
            bs_shelf_filter(schedule->probes[p].microphone.shelf, schedule->tick_rate);
    }
    return mixdown;
}

void bs_mixdown_frame(Mixdown *mixdown, const double *signals, double mallets, double *frame)
{
    const Schedule *schedule = mixdown->schedule;
    memset(frame, 0, schedule->channel_count * sizeof(double));
    for (size_t p = 0; p < schedule->probe_count; p++) {
        const Probe *probe = &schedule->probes[p];
        const double signal = probe->kind == BS_PROBE_MALLETS ? mallets : signals[p];
        frame[probe->channel] += probe->gain * bs_shelf_next(&mixdown->filters[p], signal);
    }
}
