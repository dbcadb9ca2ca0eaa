#include "solver/loading/bank_air.h"

#include "solver/loading/network_sound.h"
#include "solver/loading/rigid_sound.h"

typedef struct BankLink {
    const double *position;
    double *impulse;
    double reading, pushing; /* the displacement per unit of position, and the impulse per force */
} BankLink;

typedef struct {
    BankLink link;
    RigidFilter filter;
} RigidMotion;

typedef struct AirPickup {
    size_t probe;
    NetworkSound networks;
    RigidMotion *rigid;
    size_t rigid_count;
    DelayLine network_line, rigid_line;
} AirPickup;

static double sinc(double angle)
{
    return angle > 0.0 ? sin(angle) / angle : 1.0;
}

static BankLink link_to(const BankMode *mode, double dt, double tick)
{
    const double root = sqrt(sinc(mode->omega * tick));
    return (BankLink){mode->position, mode->impulse, mode->scale * sinc(mode->omega * dt) / root,
                      mode->scale * root * tick};
}

static double displacement_of(const BankLink *link)
{
    return link->reading * *link->position;
}

static void trim_transfers(const AirModel *model, size_t channel, double complex *transfers)
{
    for (size_t n = 0; n < model->network_count; n++) {
        const AirNetwork *network = &model->networks[n];
        for (size_t c = 0; c < network->coupled_count; c++) {
            transfers[network->first_coupled + c] *= bs_trim_gain(network->trims[c], channel);
        }
    }
}

static bool hear_networks(AirPickup *pickup, const BankAir *air, const ModeHearing *hearing,
                          const EngineContext *context, Arena *arena, Error *error)
{
    const Schedule *schedule = context->schedule;
    Arena scratch = {0};
    const size_t count = air->model->coupled_count;
    double complex *transfers = hearing->sound ? bs_arena_copy(&scratch, hearing->sound->coupled,
                                                               count, 0, sizeof(*transfers))
                                               : BS_NEW(&scratch, double complex, count);
    const bool ok =
        bs_arena_ok(&scratch, error) &&
        (hearing->sound || bs_hearing_coupled_by_paths(air->model, context->body->system,
                                                       &schedule->probes[pickup->probe],
                                                       schedule->tick_rate, transfers, error));
    if (ok) {
        const TapRange range = hearing->range;
        trim_transfers(air->model, schedule->probes[pickup->probe].channel, transfers);
        pickup->networks = bs_network_sound_create(air->model, &air->networks, transfers, range,
                                                   bs_method_kernels(context->method), arena);
        pickup->network_line = bs_delay_line_create(schedule->tick_rate, 1,
                                                    (size_t)(range.nearest + range.span), 2, arena);
    }
    bs_arena_free(&scratch);
    return ok;
}

static bool hear_rigid(AirPickup *pickup, const ModeHearing *hearing, const BankMode *modes,
                       double dt, Arena *arena, Error *error)
{
    const AirSound *sound = hearing->sound;
    const TapRange range = hearing->range;
    pickup->rigid = BS_NEW(arena, RigidMotion, sound->rigid_count);
    bool ok = bs_arena_ok(arena, error);
    size_t longest = 0;
    for (size_t r = 0; ok && r < sound->rigid_count; r++) {
        const BankMode *mode = &modes[sound->rigid[r].mode];
        RigidMotion *motion = &pickup->rigid[pickup->rigid_count++];
        motion->link = link_to(mode, dt, 1.0 / range.tick_rate);
        ok = bs_rigid_filter_create(&motion->filter, &sound->rigid[r], range, mode->omega,
                                    mode->rate, arena, error);
        longest = motion->filter.length > longest ? motion->filter.length : longest;
    }
    pickup->rigid_line =
        bs_delay_line_create(range.tick_rate, 1, (size_t)range.nearest + longest, 0, arena);
    return ok;
}

static bool add_pickup(BankAir *air, size_t probe, const BankMode *modes,
                       const EngineContext *context, double dt, Arena *arena, Error *error)
{
    const Schedule *schedule = context->schedule;
    AirPickup *pickup = &air->pickups[air->pickup_count];
    *pickup = (AirPickup){.probe = probe};
    Arena scratch = {0};
    ModeHearing hearing;
    const bool ok =
        bs_hearing_find(&hearing, air->model, context->body->system, &schedule->probes[probe],
                        schedule->tick_rate, &scratch, error) &&
        (air->networks.slot_count == 0 ||
         hear_networks(pickup, air, &hearing, context, arena, error)) &&
        (!hearing.sound || hear_rigid(pickup, &hearing, modes, dt, arena, error));
    bs_arena_free(&scratch);
    air->pickup_count += pickup->networks.count + pickup->rigid_count > 0;
    return ok && bs_arena_ok(arena, error);
}

bool bs_bank_air_create(BankAir *air, AirModel *model, const BankMode *modes,
                        const EngineContext *context, double dt, Arena *arena, Error *error)
{
    const Schedule *schedule = context->schedule;
    const double tick = 1.0 / schedule->tick_rate;
    const Networks networks = bs_networks_create(model->networks, model->network_count, tick,
                                                 bs_method_kernels(context->method), arena);
    *air = (BankAir){.model = model,
                     .networks = networks,
                     .links = BS_NEW(arena, BankLink, networks.count),
                     .readings = BS_NEW(arena, double, networks.count),
                     .speeds = BS_NEW(arena, double, networks.count),
                     .pickups = BS_NEW(arena, AirPickup, schedule->probe_count)};
    bool ok = bs_arena_ok(arena, error);
    for (size_t i = 0; ok && i < networks.count; i++) {
        air->links[i] = link_to(&modes[networks.modes[i]], dt, tick);
    }
    for (size_t p = 0; ok && p < schedule->probe_count; p++) {
        const Probe *probe = &schedule->probes[p];
        ok = !bs_hearing_needs_air(model, context->body->system, probe) ||
             add_pickup(air, p, modes, context, dt, arena, error);
    }
    return ok;
}

void bs_bank_air_begin_tick(BankAir *air)
{
    if (air->networks.count == 0) {
        return;
    }
    for (size_t p = 0; p < air->pickup_count; p++) {
        AirPickup *pickup = &air->pickups[p];
        bs_network_sound_listen(&pickup->networks, &air->networks, &pickup->network_line);
    }
    const double *forces = bs_networks_kick(&air->networks);
    for (size_t i = 0; i < air->networks.count; i++) {
        *air->links[i].impulse += air->links[i].pushing * forces[i];
    }
}

void bs_bank_air_end_tick(BankAir *air)
{
    for (size_t p = 0; p < air->pickup_count; p++) {
        AirPickup *pickup = &air->pickups[p];
        for (RigidMotion *own = pickup->rigid; own < pickup->rigid + pickup->rigid_count; own++) {
            bs_rigid_filter_listen(&own->filter, displacement_of(&own->link), &pickup->rigid_line);
        }
    }
    if (air->networks.count > 0) {
        for (size_t i = 0; i < air->networks.count; i++) {
            air->readings[i] = displacement_of(&air->links[i]);
        }
        bs_networks_move(&air->networks, air->readings);
    }
}

void bs_bank_air_hear(BankAir *air, double *frame)
{
    for (size_t p = 0; p < air->pickup_count; p++) {
        AirPickup *pickup = &air->pickups[p];
        frame[pickup->probe] +=
            (pickup->networks.count > 0 ? bs_delay_line_next(&pickup->network_line) : 0.0) +
            (pickup->rigid_count > 0 ? bs_delay_line_next(&pickup->rigid_line) : 0.0);
    }
}

double bs_bank_air_energy(const BankAir *air)
{
    return air->networks.count > 0 ? bs_networks_energy(&air->networks) : 0.0;
}

void bs_bank_air_audit(const BankAir *air, EngineAudit *audit)
{
    audit->energy += bs_bank_air_energy(air);
    audit->heat += air->networks.heat;
    audit->radiated += air->networks.radiated;
}

static void ignore_jump(BankAir *air, double sign)
{
    for (size_t p = 0; p < air->pickup_count; p++) {
        bs_network_sound_ignore(&air->pickups[p].networks, &air->networks, sign);
    }
}

double bs_bank_air_jump(BankAir *air)
{
    for (size_t p = 0; p < air->pickup_count; p++) {
        for (size_t r = 0; r < air->pickups[p].rigid_count; r++) {
            RigidMotion *own = &air->pickups[p].rigid[r];
            bs_rigid_filter_jump(&own->filter, displacement_of(&own->link));
        }
    }
    if (air->networks.count == 0) {
        return 0.0;
    }
    for (size_t i = 0; i < air->networks.count; i++) {
        air->readings[i] = displacement_of(&air->links[i]) - air->networks.coordinates[i];
    }
    ignore_jump(air, -1.0);
    const double added = bs_networks_jump(&air->networks, air->readings, air->speeds);
    ignore_jump(air, 1.0);
    return added;
}

double bs_bank_air_take_over(BankAir *air, const BankAir *from)
{
    Networks *networks = &air->networks;
    if (networks->count == 0 || air->model != from->model) {
        return 0.0;
    }
    const double before = bs_networks_energy(networks);
    for (size_t i = 0; i < networks->count; i++) {
        air->readings[i] = displacement_of(&air->links[i]);
    }
    ignore_jump(air, -1.0);
    bs_networks_assign(networks, &from->networks);
    bs_networks_rebase(networks, air->readings);
    ignore_jump(air, 1.0);
    return bs_networks_energy(networks) - before;
}
