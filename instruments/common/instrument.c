#include "instruments/common/instrument.h"

#include "model/ordering.h"
#include "model/rigid.h"

static bool add_mounts(const Instrument *instrument, const void *spec, BeadSystem *system,
                       Error *error)
{
    const List mounts = ((const BodySpec *)spec)->support.mounts;
    Support *supports = BS_APPEND(system, support, 3 * mounts.count);
    for (size_t m = 0; supports && m < mounts.count; m++) {
        const Mount *mount = (const Mount *)mounts.items + m;
        Patch patch = {0};
        if (!instrument->locate(spec, system, &mount->at, 0.0, &patch, &system->arena, error)) {
            bs_error_prefix(error, "instrument.support.%zu.at", m);
            return false;
        }
        for (size_t axis = 0; axis < 3; axis++) {
            *supports++ = (Support){.port = bs_port_along(&patch, bs_axis(axis), &system->arena),
                                    .stiffness = mount->stiffness,
                                    .dashpot = mount->dashpot};
        }
    }
    if (!bs_arena_ok(&system->arena, error)) {
        return false;
    }
    bs_system_sort(system);
    return true;
}

static bool add_trims(const Instrument *instrument, const BodySpec *body, Part *part, Arena *arena,
                      Error *error)
{
    part->takes_trims = !instrument->tuner.has_all_notes;
    if (!part->takes_trims && body->trim.count > 0) {
        return BS_FAIL(error, BS_BAD_INPUT,
                       "instrument.trim is given for a set of strings, whose modes change with "
                       "every note; leave it out, or trim a lone string");
    }
    return bs_trim_specs_resolve(body->trim, &part->trims, arena, error);
}

bool bs_instrument_build_part(const Instrument *instrument, const void *spec, const void *plan,
                              BeadSystem *system, Warnings *warnings, Error *error)
{
    const void *held = instrument->has_body ? ((const BodySpec *)spec)->plan : NULL;
    if (!instrument->build(spec, held ? held : plan, system, error) ||
        (instrument->review && !instrument->review(system, warnings, error))) {
        return false;
    }
    Part *part = &system->parts[system->part_count - 1];
    if (instrument->damping_offset != BS_NONE) {
        part->damping = bs_damping_spec_resolve(
            (const DampingSpec *)((const char *)spec + instrument->damping_offset), warnings);
    }
    if (!instrument->has_body) {
        return true;
    }
    if (!add_trims(instrument, spec, part, &system->arena, error)) {
        return false;
    }
    if (((const BodySpec *)spec)->support.kind == BS_SOFT_SUPPORT && bs_part_floats(system, part)) {
        return bs_support_softly(system, part, error);
    }
    return add_mounts(instrument, spec, system, error);
}

bool bs_instrument_build(const Instrument *instrument, const void *spec, bool air,
                         BeadSystem *system, Warnings *warnings, Error *error)
{
    *system = (BeadSystem){.air = air};
    return instrument->assemble
               ? instrument->assemble(spec, system, warnings, error)
               : bs_instrument_build_part(instrument, spec, spec, system, warnings, error);
}
