/* Turns pickups into probes. */
#include "job/scorer.h"

static bool has_sheets(const BeadSystem *system, size_t part)
{
    return (system->parts[part].alone ? system->parts[part].alone : system)->triangle_count > 0;
}

static bool score_contact(const Scoring *scoring, const PickupSpec *pickup, Probe *probe)
{
    Patch patch;
    Vec3 direction;
    if (!bs_scoring_part(scoring, &pickup->at, &probe->part) ||
        !bs_scoring_locate(scoring, &pickup->at, 0.0, &patch) ||
        !bs_scoring_direction(scoring, pickup->direction, patch.up, &direction)) {
        return false;
    }
    probe->port = bs_scoring_port(scoring, &patch, direction);
    if (pickup->quantity == BS_FORCE) {
        probe->kind = BS_PROBE_REACTION;
        return (bs_scoring_is_held(scoring, probe->port) &&
                !has_sheets(scoring->body->system, probe->part)) ||
               BS_FAIL(scoring->error, BS_BAD_INPUT,
                       "%s.quantity is \"force\", which is read only on a string's fixed end (at 0 "
                       "or 1) or a pinned bead among springs; move it there, or read a motion",
                       scoring->path);
    }
    if (bs_scoring_is_held(scoring, probe->port)) {
        bs_warn(scoring->warnings, "%s.at is a place that is held, so that channel is silent",
                scoring->path);
    }
    probe->kind = BS_PROBE_MOTION;
    probe->derivative = (int)pickup->quantity;
    return true;
}

static Probe microphone_on(const Scoring *scoring, const PickupSpec *pickup, Probe probe)
{
    const BeadSystem *system = scoring->body->system;
    const Part *part = &system->parts[probe.part];
    probe.position = pickup->position;
    probe.kind = part->limp ? BS_PROBE_DIPOLES : BS_PROBE_MICROPHONE;
    if (!part->limp) {
        const bool baffled =
            pickup->baffle == BS_UNSET ? part->baffled || part->outside : pickup->baffle == BS_YES;
        probe.derivative = 2;
        probe.microphone = bs_microphone_place(system, part, pickup->position, baffled,
                                               scoring->score->tick_rate, scoring->arena);
    }
    return probe;
}

bool bs_score_pickup(const Scoring *scoring, const Tagged *tagged, size_t channel)
{
    Score *score = scoring->score;
    const PickupSpec *pickup = tagged->spec;
    Probe probe = {
        .kind = BS_PROBE_MALLETS, .channel = channel, .gain = pow(10.0, pickup->gain / 20.0)};
    if (tagged->type != &bs_microphone_pickup) {
        score->probes[score->probe_count++] = probe;
        return tagged->type == &bs_mallet_pickup ||
               score_contact(scoring, pickup, &score->probes[score->probe_count - 1]);
    }
    if (pickup->at.part && !bs_scoring_part(scoring, &pickup->at, &probe.part)) {
        return false;
    }
    for (const size_t end = pickup->at.part ? probe.part + 1 : scoring->body->system->part_count;
         probe.part < end; probe.part++) {
        score->probes[score->probe_count++] = microphone_on(scoring, pickup, probe);
    }
    return true;
}
