#include "solver/pickups/mixdown.h"

#include <string.h>

Mixdown bs_mixdown_create(const Schedule *schedule, Arena *arena)
{
    const Mixdown mixdown = {schedule, BS_NEW(arena, ShelfFilter, 2 * schedule->probe_count)};
    for (size_t p = 0; mixdown.filters && p < schedule->probe_count; p++) {
        const Microphone *microphone = &schedule->probes[p].microphone;
        mixdown.filters[2 * p] = bs_shelf_filter(microphone->shelf, schedule->tick_rate);
        mixdown.filters[2 * p + 1] = bs_shelf_filter(microphone->shade, schedule->tick_rate);
    }
    return mixdown;
}

void bs_mixdown_frame(Mixdown *mixdown, const double *signals, double mallets, double *frame)
{
    const Schedule *schedule = mixdown->schedule;
    memset(frame, 0, schedule->channel_count * sizeof(double));
    for (size_t p = 0; p < schedule->probe_count; p++) {
        const Probe *probe = &schedule->probes[p];
        ShelfFilter *filters = &mixdown->filters[2 * p];
        const double signal = probe->kind == BS_PROBE_MALLETS ? mallets : signals[p];
        frame[probe->channel] +=
            probe->gain * bs_shelf_next(filters + 1, bs_shelf_next(filters, signal));
    }
}
