#include "instruments/limp_spec.h"

/* Per second, at a knob of 1. */
static const double full_damping = 20.0;
/* A link that is stretched this far past its limit has too few iterations. */
static const double bearable_stretch = 0.05;

static const Param velocity_members[] = BS_VECTOR_MEMBERS(BS_METRE_PER_SECOND, 100);

const Param bs_wind_params[] = {
    {BS_KEY(Wind, velocity, BS_TUPLE), .members = velocity_members, .fallback = "[0, 0, 0]",
     .help = "Of the air, on average."},
    {BS_QUANTITY(Wind, gusts, BS_PLAIN, 0, 2), .fallback = "0",
     .help = "How much each component varies, as a root mean square over the speed; seeded by "
             "render.seed."},
    {0},
};

const Param bs_limp_params[] = {
    {BS_QUANTITY(LimpSpec, damping, BS_PLAIN, 0, 1),
     .help = "Velocity decays as exp(-20 * damping * t); 0.01 for a chain, 0.02 for a cloth."},
    {BS_KEY(LimpSpec, iterations, BS_COUNT), .min = 1, .max = 1000,
     .help = "Passes of relaxation in each step; more give less stretch. 8 for a chain, 4 for a "
             "cloth."},
    {BS_KEY(LimpSpec, wind, BS_OBJECT), .members = bs_wind_params, .shorthand = "velocity",
     .help = "What blows from time 0."},
    BS_SURROUNDINGS_PARAMS(LimpSpec, &bs_rigid_peg, bs_rigid_floor),
    {BS_KEY(LimpSpec, settle, BS_FLAG),
     .help = "True starts it at rest under gravity, and false as it is laid. True by default if "
             "anything holds it."},
    {0},
};

bool bs_limp_complete(LimpSpec *spec, double damping, size_t iterations, bool held, Error *error)
{
    bs_default(&spec->damping, damping);
    spec->iterations = spec->iterations == BS_NONE ? iterations : spec->iterations;
    spec->settle = spec->settle != BS_UNSET ? spec->settle : held ? BS_YES : BS_NO;
    return bs_surroundings_complete(&spec->around, false, error);
}

Limp *bs_limp_start(const LimpSpec *spec, size_t beads, BeadSystem *system)
{
    Limp *limp = BS_NEW(&system->arena, Limp, 1);
    size_t *anchors = BS_NEW(&system->arena, size_t, beads);
    if (!limp || !anchors) {
        return NULL;
    }
    for (size_t i = 0; i < beads; i++) {
        anchors[i] = BS_NONE;
    }
    *limp = (Limp){.anchors = anchors,
                   .passes = spec->iterations,
                   .damping = full_damping * spec->damping,
                   .wind = spec->wind,
                   .settles = spec->settle == BS_YES};
    return limp;
}

bool bs_limp_finish(const LimpSpec *spec, Limp *limp, BeadSystem *system, Error *error)
{
    bs_arena_adopt(&system->arena, &limp->net.arena);
    Part *part = bs_arena_ok(&system->arena, error) ? bs_system_close_part(system) : NULL;
    if (!part) {
        return BS_FAIL_MEMORY(error);
    }
    part->limp = limp;
    part->strain_limit = limp->slack + bearable_stretch;
    part->bandwidth = 0.25 * limp->rate;
    return bs_surroundings_add(&spec->around, 0.0, 0.0, system, error);
}

Habits bs_limp_habits(const LimpSpec *spec, bool held, Place place)
{
    const bool still = held && spec->settle == BS_YES && bs_length(spec->wind.velocity) == 0.0;
    return (Habits){.stroke = place,
                    .mallet = "rubber",
                    .speed = 2.0,
                    .contact = place,
                    .microphones = true,
                    .play = still ? "{\"type\": \"move\"}" : ""};
}
