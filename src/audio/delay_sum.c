#include "audio/delay_sum.h"

DelaySum bs_delay_sum_create(const size_t *places, size_t place_count, Arena *arena)
{
    return (DelaySum){.places = places,
                      .place_count = place_count,
                      .surfaces = BS_NEW(arena, double, BS_DELAY_BATCH *place_count),
                      .datum = BS_NEW(arena, double, place_count),
                      .courses = bs_arena_take(arena, place_count, sizeof(double[BS_DELAY_BATCH]))};
}

double *bs_delay_sum_surface(const DelaySum *sum)
{
    return sum->surfaces + sum->filled * sum->place_count;
}

bool bs_delay_sum_take(DelaySum *sum)
{
    double *surface = bs_delay_sum_surface(sum);
    for (size_t place = 0; place < sum->place_count; place++) {
        surface[place] -= sum->datum[place];
    }
    if (++sum->filled < BS_DELAY_BATCH) {
        return false;
    }
    sum->filled = 0;
    for (size_t place = 0; place < sum->place_count; place++) {
        for (size_t tick = 0; tick < BS_DELAY_BATCH; tick++) {
            sum->courses[place][tick] = sum->surfaces[tick * sum->place_count + place];
        }
    }
    return true;
}

void bs_delay_sum_hear(const DelaySum *sum, const Microphone *microphone, Track *track)
{
    const SoundPath *end = microphone->paths + microphone->count;
    for (const SoundPath *path = microphone->paths; path < end;) {
        const ptrdiff_t delay = path->delay;
        double heard[BS_DELAY_TAPS][BS_DELAY_BATCH] = {{0}};
        for (; path < end && path->delay == delay; path++) {
            const double *course = sum->courses[sum->places[path->node]];
            for (size_t tap = 0; tap < BS_DELAY_TAPS; tap++) {
                for (size_t tick = 0; tick < BS_DELAY_BATCH; tick++) {
                    heard[tap][tick] += path->taps[tap] * course[tick];
                }
            }
        }
        for (ptrdiff_t tap = 0; tap < BS_DELAY_TAPS; tap++) {
            bs_track_add(track, delay + tap + 1 - BS_DELAY_BATCH, heard[tap], BS_DELAY_BATCH);
        }
    }
}
