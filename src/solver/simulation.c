#include "solver/simulation.h"

#include "solver/leapfrog.h"
#include "solver/potential.h"

/* A first-order high-pass filter, by the trapezoidal rule. */
typedef struct {
    double gain, low;
} HighPass;

struct Simulation {
    Arena arena;
    const Body *body;
    const Score *score;
    Engine *engine;
    Players players;
    Ledger ledger;
    size_t tick;
    Track mallets;
    HighPass *high_passes;
    Vec3 *displacement;
};

Simulation *bs_simulation_create(const Body *body, const Score *score, const Method *method,
                                 Error *error)
{
    Engine *engine = bs_leapfrog_create(body, score, method->timing, method->kernels, error);
    if (!engine) {
        return NULL;
    }
    Arena arena = {0};
    Simulation *simulation = BS_NEW(&arena, Simulation, 1);
    Simulation made = {.body = body,
                       .score = score,
                       .engine = engine,
                       .high_passes = BS_NEW(&arena, HighPass, score->probe_count),
                       .displacement = BS_NEW(&arena, Vec3, body->system->node_count)};
    made.players = bs_players_create(score, &arena);
    made.mallets = bs_track_create(score->tick_rate, engine->steps_per_tick, 0, 0, &arena);
    made.arena = arena;
    if (!bs_arena_ok(&arena, error)) {
        bs_simulation_destroy(&made);
        return NULL;
    }
    for (size_t p = 0; p < score->probe_count; p++) {
        const double half_turn = 0.5 * score->probes[p].microphone.high_pass / score->tick_rate;
        made.high_passes[p].gain = half_turn / (1.0 + half_turn);
    }
    *simulation = made;
    return simulation;
}

void bs_simulation_destroy(Simulation *simulation)
{
    if (simulation) {
        bs_engine_destroy(simulation->engine);
        bs_arena_free(&simulation->arena);
    }
}

/* Leaves each node's displacement from its position as built in `displacement`. */
static void fetch_displacement(Simulation *simulation)
{
    simulation->engine->methods->get_state(simulation->engine, simulation->displacement, NULL);
    for (size_t i = 0; i < simulation->body->system->node_count; i++) {
        simulation->displacement[i] =
            bs_add(simulation->displacement[i], simulation->body->settled[i]);
    }
}

static void audited_tick(Simulation *simulation)
{
    Entry entry = {.time = (double)simulation->tick / simulation->score->tick_rate};
    fetch_displacement(simulation);
    entry.max_stretch =
        bs_max_stretch(simulation->body->system, simulation->displacement, &entry.stretched_node);
    EngineAudit body = {0};
    PlayersAudit players = {0};
    bs_players_tick(&simulation->players, simulation->engine, simulation->tick,
                    &simulation->mallets, &body, &players);
    entry.energy = body.energy + players.energy;
    entry.dissipated = body.heat + players.heat;
    entry.work = players.work;
    entry.contact_force = players.contact_force;
    bs_ledger_enter(&simulation->ledger, entry);
}

static void finish_frame(Simulation *simulation, double *frame)
{
    const double mallets = bs_track_next(&simulation->mallets);
    for (size_t p = 0; p < simulation->score->probe_count; p++) {
        const Probe *probe = &simulation->score->probes[p];
        HighPass *filter = &simulation->high_passes[p];
        const double signal = probe->kind == BS_PROBE_MALLETS ? mallets : frame[p];
        const double rise = filter->gain * (signal - filter->low);
        frame[p] = probe->gain * (signal - filter->low - rise);
        filter->low += 2.0 * rise;
    }
}

bool bs_simulation_tick(Simulation *simulation, bool audit, double *frame, Error *error)
{
    (void)error;
    bs_players_cue(&simulation->players, simulation->engine, simulation->tick);
    if (audit) {
        audited_tick(simulation);
    } else {
        bs_players_tick(&simulation->players, simulation->engine, simulation->tick,
                        &simulation->mallets, NULL, NULL);
    }
    simulation->engine->methods->hear(simulation->engine, frame);
    finish_frame(simulation, frame);
    simulation->tick++;
    return true;
}

void bs_simulation_pose(Simulation *simulation, Vec3 *beads, Vec3 *mallets)
{
    const BeadSystem *system = simulation->body->system;
    bs_players_cue(&simulation->players, simulation->engine, simulation->tick);
    fetch_displacement(simulation);
    for (size_t i = 0; i < system->node_count; i++) {
        if (bs_node_is_bead(&system->nodes[i])) {
            *beads++ = bs_add(system->nodes[i].position, simulation->displacement[i]);
        }
    }
    bs_players_locate(&simulation->players, mallets);
}

bool bs_simulation_played_out(const Simulation *simulation)
{
    return simulation->players.count == 0 &&
           simulation->players.next == simulation->score->action_count;
}

const Ledger *bs_simulation_ledger(const Simulation *simulation)
{
    return &simulation->ledger;
}

const StrikeResult *bs_simulation_strikes(const Simulation *simulation)
{
    return simulation->players.results;
}
