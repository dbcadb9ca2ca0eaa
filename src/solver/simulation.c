#include "solver/simulation.h"

#include "solver/conductor.h"

/* A first-order high-pass filter, by the trapezoidal rule. */
typedef struct {
    double gain, low;
} HighPass;

struct Simulation {
    Arena arena;
    const Body *body;
    const Score *score;
    Method method;
    Relay relay;
    Conductor conductor;
    Players players;
    Ledger ledger;
    size_t tick, cued; /* ticks done, and those whose actions have been started */
    Track mallets[2];  /* their force under leapfrog and under the modes, whose steps differ */
    bool hears_mallets, watches_contact;
    HighPass *high_passes;
    double *signals; /* of the probes */
    Vec3 *displacement;
};

static Track *mallet_track(Simulation *simulation)
{
    return simulation->hears_mallets
               ? &simulation->mallets[simulation->relay.playing == BS_ENGINE_MODAL]
               : NULL;
}

static void lend_contact_forces(Simulation *simulation)
{
    Engine *engine = simulation->relay.engine;
    if (simulation->watches_contact) {
        engine->contact_forces = BS_NEW(&simulation->arena, double, engine->steps_per_tick);
    }
}

static bool suit_engine(Simulation *simulation, Error *error)
{
    Track *track = mallet_track(simulation);
    if (track && !track->tape) {
        *track =
            bs_track_create(simulation->score->tick_rate, simulation->relay.engine->steps_per_tick,
                            0, 0, &simulation->arena);
    }
    lend_contact_forces(simulation);
    bs_players_rejoin(&simulation->players, simulation->relay.engine);
    return bs_arena_ok(&simulation->arena, error);
}

static bool start(Simulation *simulation, Error *error)
{
    const Score *score = simulation->score;
    simulation->high_passes = BS_NEW(&simulation->arena, HighPass, score->probe_count);
    simulation->displacement =
        BS_NEW(&simulation->arena, Vec3, simulation->body->system->node_count);
    simulation->signals = BS_NEW(&simulation->arena, double, score->probe_count);
    simulation->ledger = bs_ledger_start(simulation->body);
    simulation->players = bs_players_create(score, &simulation->arena);
    if (!bs_arena_ok(&simulation->arena, error) ||
        !bs_relay_create(&simulation->relay, simulation->body, score, &simulation->method, error)) {
        return false;
    }
    for (size_t p = 0; p < score->probe_count; p++) {
        const double half_turn = 0.5 * score->probes[p].microphone.high_pass / score->tick_rate;
        simulation->high_passes[p].gain = half_turn / (1.0 + half_turn);
        simulation->hears_mallets |= score->probes[p].kind == BS_PROBE_MALLETS;
    }
    const EngineChoice engine = simulation->method.engine;
    return (engine == BS_ENGINE_AUTO
                ? bs_conductor_start(&simulation->conductor, &simulation->relay, error)
                : bs_relay_start(&simulation->relay, engine, false, error)) &&
           suit_engine(simulation, error);
}

Simulation *bs_simulation_create(const Body *body, const Score *score, const Method *method,
                                 Error *error)
{
    Arena arena = {0};
    Simulation *simulation = BS_NEW(&arena, Simulation, 1);
    if (!simulation) {
        (void)BS_FAIL_MEMORY(error);
        return NULL;
    }
    simulation->arena = arena;
    simulation->body = body;
    simulation->score = score;
    simulation->method = *method;
    if (!start(simulation, error)) {
        bs_simulation_destroy(simulation);
        return NULL;
    }
    return simulation;
}

void bs_simulation_destroy(Simulation *simulation)
{
    if (simulation) {
        bs_relay_free(&simulation->relay);
        bs_arena_free(&simulation->arena);
    }
}

/* Settles which engine plays the coming tick, and starts the tick's actions, once. */
static bool cue(Simulation *simulation, Error *error)
{
    if (simulation->cued > simulation->tick) {
        return true;
    }
    simulation->cued++;
    bool changed = false;
    if (simulation->method.engine == BS_ENGINE_AUTO &&
        (!bs_conductor_tick(&simulation->conductor, &simulation->players, simulation->tick,
                            simulation->ledger.last.energy, &changed, error) ||
         (changed && !suit_engine(simulation, error)))) {
        return false;
    }
    bs_players_cue(&simulation->players, simulation->relay.engine, simulation->tick);
    return true;
}

static void audited_tick(Simulation *simulation)
{
    const Relay *relay = &simulation->relay;
    Entry entry = {.time = (double)simulation->tick / simulation->score->tick_rate};
    entry.max_stretch = relay->engine->methods->max_stretch(relay->engine, &entry.stretched_node);
    EngineAudit body = {0};
    PlayersAudit players = {0};
    bs_players_tick(&simulation->players, relay->engine, simulation->tick, mallet_track(simulation),
                    &body, &players);
    entry.energy = body.energy + players.energy;
    entry.dissipated =
        body.heat + players.heat + relay->heat + relay->dropped + body.limp.constrained;
    entry.limp = body.limp;
    entry.dropped = relay->dropped;
    entry.work = players.work + body.limp.work;
    entry.contact_force = fmax(players.contact_force, body.contact_force);
    bs_ledger_enter(&simulation->ledger, entry);
}

static void finish_frame(Simulation *simulation, double *frame)
{
    double mallets = 0.0;
    for (size_t t = 0; t < BS_COUNT_OF(simulation->mallets); t++) {
        mallets += simulation->mallets[t].tape ? bs_track_next(&simulation->mallets[t]) : 0.0;
    }
    memset(frame, 0, simulation->score->channel_count * sizeof(double));
    for (size_t p = 0; p < simulation->score->probe_count; p++) {
        const Probe *probe = &simulation->score->probes[p];
        HighPass *filter = &simulation->high_passes[p];
        const double signal = probe->kind == BS_PROBE_MALLETS ? mallets : simulation->signals[p];
        const double rise = filter->gain * (signal - filter->low);
        frame[probe->channel] += probe->gain * (signal - filter->low - rise);
        filter->low += 2.0 * rise;
    }
}

bool bs_simulation_tick(Simulation *simulation, bool audit, double *frame, Error *error)
{
    if (!cue(simulation, error)) {
        return false;
    }
    if (simulation->watches_contact) {
        const Engine *engine = simulation->relay.engine;
        memset(engine->contact_forces, 0, engine->steps_per_tick * sizeof(double));
    }
    if (audit) {
        audited_tick(simulation);
    } else {
        bs_players_tick(&simulation->players, simulation->relay.engine, simulation->tick,
                        mallet_track(simulation), NULL, NULL);
    }
    bs_relay_hear(&simulation->relay, simulation->signals);
    finish_frame(simulation, frame);
    simulation->tick++;
    return true;
}

bool bs_simulation_watch_contact(Simulation *simulation, Error *error)
{
    simulation->watches_contact = true;
    lend_contact_forces(simulation);
    return bs_arena_ok(&simulation->arena, error);
}

TickContact bs_simulation_contact(const Simulation *simulation)
{
    const Score *score = simulation->score;
    const Engine *engine = simulation->relay.engine;
    const size_t started = simulation->players.next;
    const size_t onset = started > 0 ? bs_action_tick(score, &score->actions[started - 1]) : 0;
    return (TickContact){.forces = engine->contact_forces,
                         .count = engine->steps_per_tick,
                         .time = (double)(simulation->tick - 1) / score->tick_rate,
                         .dt = engine->dt,
                         .onset = (double)onset / score->tick_rate};
}

bool bs_simulation_pose(Simulation *simulation, Vec3 *beads, Vec3 *mallets, Error *error)
{
    if (!cue(simulation, error)) {
        return false;
    }
    const Body *body = simulation->body;
    Engine *engine = simulation->relay.engine;
    engine->methods->get_state(engine, simulation->displacement, NULL);
    for (size_t i = 0; i < body->system->node_count; i++) {
        const Node *node = &body->system->nodes[i];
        if (bs_node_is_bead(node)) {
            *beads++ =
                bs_add(node->position, bs_add(body->settled[i], simulation->displacement[i]));
        }
    }
    bs_players_locate(&simulation->players, mallets);
    return true;
}

bool bs_simulation_played_out(const Simulation *simulation)
{
    return simulation->players.count == 0 && !simulation->ledger.last.limp.restless &&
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

const Relay *bs_simulation_relay(const Simulation *simulation)
{
    return &simulation->relay;
}
