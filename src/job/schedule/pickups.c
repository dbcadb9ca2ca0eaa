#include "job/schedule/pickups.h"

static bool has_sheets(const BeadSystem *system, size_t part)
{
    return (system->parts[part].alone ? system->parts[part].alone : system)->triangle_count > 0;
}

static bool compile_contact(const ScheduleCompiler *compiler, const PickupSpec *pickup,
                            Probe *probe)
{
    Patch patch = {0};
    Vec3 direction;
    if (!bs_compiler_part(compiler, &pickup->at, &probe->part) ||
        !bs_compiler_locate(compiler, &pickup->at, 0.0, &patch) ||
        !bs_compiler_direction(compiler, pickup->direction, patch.up, &direction)) {
        return false;
    }
    probe->port = bs_compiler_port(compiler, &patch, direction);
    if (pickup->quantity == BS_FORCE) {
        probe->kind = BS_PROBE_REACTION;
        return (bs_compiler_is_fixed(compiler, probe->port) &&
                !has_sheets(compiler->body->system, probe->part)) ||
               BS_FAIL(compiler->error, BS_BAD_INPUT,
                       "%s.quantity is \"force\", which is read only on a string's fixed end (at 0 "
                       "or 1) or a pinned bead among springs; move it there, or read a motion",
                       compiler->path);
    }
    if (bs_compiler_is_fixed(compiler, probe->port)) {
        bs_warn(compiler->warnings, "%s.at is a place that is held, so that channel is silent",
                compiler->path);
    }
    probe->kind = BS_PROBE_MOTION;
    probe->derivative = (int)pickup->quantity;
    return true;
}

static Probe microphone_on(const ScheduleCompiler *compiler, const PickupSpec *pickup, Probe probe)
{
    const BeadSystem *system = compiler->body->system;
    const Part *part = &system->parts[probe.part];
    probe.position = pickup->position;
    probe.kind = part->pbd ? BS_PROBE_DIPOLES : BS_PROBE_MICROPHONE;
    if (!part->pbd) {
        const bool usual = !system->air && (part->baffled || part->outside);
        const bool baffled = pickup->baffle == BS_UNSET ? usual : pickup->baffle == BS_YES;
        probe.derivative = 2;
        probe.microphone = bs_microphone_place(system, part, pickup->position, baffled,
                                               compiler->schedule->tick_rate, compiler->arena);
    }
    return probe;
}

bool bs_compile_pickup(const ScheduleCompiler *compiler, const Tagged *tagged, size_t channel)
{
    Schedule *schedule = compiler->schedule;
    const PickupSpec *pickup = tagged->spec;
    Probe probe = {
        .kind = BS_PROBE_MALLETS, .channel = channel, .gain = pow(10.0, pickup->gain / 20.0)};
    if (tagged->type != &bs_microphone_pickup) {
        schedule->probes[schedule->probe_count++] = probe;
        return tagged->type == &bs_mallet_pickup ||
               compile_contact(compiler, pickup, &schedule->probes[schedule->probe_count - 1]);
    }
    if (pickup->at.part && !bs_compiler_part(compiler, &pickup->at, &probe.part)) {
        return false;
    }
    for (const size_t end = pickup->at.part ? probe.part + 1 : compiler->body->system->part_count;
         probe.part < end; probe.part++) {
        schedule->probes[schedule->probe_count++] = microphone_on(compiler, pickup, probe);
    }
    return true;
}
