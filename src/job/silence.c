#include "job/silence.h"

#include "model/mass.h"
#include "report/trace.h"
#include "solver/engine/probe_gain.h"
#include <stdio.h>

/* The motion is taken to be in the middle of the band, rad/s. */
static const double usual_omega = 2.0 * M_PI * 1000.0;

/* Settling leaves no more than this share of the load's work as motion. */
static const double unsettled_share = 1e-4;

/* Whether nothing was played, and nothing slid or swung by itself. */
static bool stayed_at_rest(const Scene *scene, const Ledger *ledger)
{
    const Schedule *schedule = &scene->schedule;
    return (schedule->action_count == 0 ||
            schedule->actions[0].time > ledger->last.time + 1.0 / BS_ROW_RATE) &&
           bs_system_pbd_parts(&scene->system) + scene->drops.part_count == 0 &&
           fmax(ledger->peak_energy, ledger->last.dissipated) <=
               unsettled_share * ledger->settling_work;
}

/* How far the beads would swing if they shared the peak energy, m. */
static double usual_swing(const BeadSystem *system, const Ledger *ledger)
{
    double mass = 0.0;
    for (size_t p = 0; p < system->part_count; p++) {
        mass += bs_part_mass(system, &system->parts[p]);
    }
    return mass > 0.0 ? sqrt(2.0 * bs_ledger_peak(ledger) / mass) / usual_omega : 0.0;
}

static bool is_rounding(const Scene *scene, const AudioBuffer *audio, size_t channel, double swing)
{
    const Schedule *schedule = &scene->schedule;
    double rounding = 0.0;
    for (const Probe *probe = schedule->probes; probe < schedule->probes + schedule->probe_count;
         probe++) {
        if (probe->channel == channel) {
            rounding += swing * bs_probe_rounding(&scene->body, probe, usual_omega);
        }
    }
    for (size_t frame = 0; frame < audio->frames; frame++) {
        if (!(fabsf(audio->samples[frame * audio->channels + channel]) <= rounding)) {
            return false;
        }
    }
    return true;
}

/* Such a pickup got its warning when it was placed. */
static bool is_held(const Scene *scene, size_t channel)
{
    const Probe *probe = scene->schedule.probes;
    while (probe->channel != channel) {
        probe++;
    }
    return probe->kind == BS_PROBE_MOTION && bs_port_mobility(&scene->system, probe->port) == 0.0;
}

void bs_silence_rounding(Scene *scene, const Ledger *ledger, AudioBuffer *audio)
{
    const double swing = usual_swing(&scene->system, ledger);
    const bool at_rest = stayed_at_rest(scene, ledger);
    size_t silent = 0;
    size_t unexplained = 0;
    size_t first = 0;
    for (size_t channel = audio->channels; channel-- > 0;) {
        if (!at_rest && !is_rounding(scene, audio, channel, swing)) {
            continue;
        }
        for (size_t frame = 0; frame < audio->frames; frame++) {
            audio->samples[frame * audio->channels + channel] = 0.0F;
        }
        silent++;
        if (!is_held(scene, channel)) {
            unexplained++;
            first = channel;
        }
    }
    if (unexplained > 0 && silent < audio->channels) {
        char others[48] = "";
        if (unexplained > 1) {
            snprintf(others, sizeof(others), ", like %zu more", unexplained - 1);
        }
        bs_warn(&scene->warnings,
                "pickups.%zu is silent%s; check that its place moves, and in a direction that it "
                "can hear",
                first, others);
    }
}
