#include "solver/players.h"

Players bs_players_create(const Score *score, Arena *arena)
{
    const Players players = {.score = score,
                             .playing = BS_NEW(arena, Player, score->action_count),
                             .results = BS_NEW(arena, StrikeResult, score->strike_count)};
    for (size_t s = 0; players.results && s < score->strike_count; s++) {
        players.results[s] = (StrikeResult){.contact_time = NAN, .exit_velocity = {NAN, NAN, NAN}};
    }
    return players;
}

/* A pulse follows the clock itself, so it only must not start late. */
size_t bs_action_tick(const Score *score, const Action *action)
{
    return (size_t)(action->time * score->tick_rate + 1e-6);
}

static void read_taps(Players *players, const Engine *engine, bool travelled)
{
    for (size_t p = 0; p < players->count; p++) {
        Interaction *interaction = &players->playing[p].base;
        for (Tap *tap = interaction->taps; tap < interaction->taps + interaction->tap_count;
             tap++) {
            const double position = engine->methods->position(engine, tap->port);
            tap->travel = travelled ? position - tap->position : tap->travel;
            tap->position = position;
        }
    }
}

static Player player_of(const Players *players, const Action *action)
{
    switch (action->kind) {
    case BS_STRIKE:
        return (Player){.striker = bs_striker_start(action, &players->results[action->number])};
    case BS_MUTE:
        return (Player){.mute = bs_mute_start(action)};
    case BS_BOW:
        return (Player){.bow = bs_bow_start(action)};
    case BS_SCRAPE:
        return (Player){.scraper = bs_scraper_start(action, players->score->seed + action->order)};
    default:
        return (Player){.pulse = bs_pulse_start(action)};
    }
}

static void introduce(Interaction *interaction, const Engine *engine)
{
    if (interaction->meet) {
        interaction->meet(interaction, engine);
    }
}

void bs_players_cue(Players *players, Engine *engine, size_t tick)
{
    const Score *score = players->score;
    const size_t first = players->next;
    for (; players->next < score->action_count &&
           bs_action_tick(score, &score->actions[players->next]) <= tick;
         players->next++) {
        const Action *action = &score->actions[players->next];
        if (action->kind == BS_JUMP) {
            const Vec3 *displacement = engine->linear && action->linear_displacement
                                           ? action->linear_displacement
                                           : action->displacement;
            players->past.work += engine->methods->jump(engine, displacement, action->speeds);
        } else if (action->kind < BS_JUMP) {
            players->playing[players->count] = player_of(players, action);
            introduce(&players->playing[players->count++].base, engine);
        }
    }
    if (players->next > first) {
        read_taps(players, engine, false);
    }
}

/* Returns the summed normal force. */
static double push_all(Players *players, Engine *engine, size_t step, double time)
{
    double total = 0.0;
    for (size_t p = 0; p < players->count; p++) {
        Interaction *interaction = &players->playing[p].base;
        interaction->press(interaction, engine, time);
        total += interaction->contact_force;
        players->past.contact_force = fmax(players->past.contact_force, interaction->contact_force);
        bs_engine_note_contact(engine, step, interaction->contact_force);
    }
    for (size_t p = 0; p < players->count; p++) {
        Interaction *interaction = &players->playing[p].base;
        if (interaction->grip) {
            interaction->grip(interaction, engine, time);
        }
    }
    return total;
}

static void book(PlayersAudit *audit, const Interaction *interaction)
{
    audit->energy += interaction->energy;
    audit->heat += interaction->heat;
    audit->work += interaction->work;
}

static void retire(Players *players)
{
    size_t kept = 0;
    for (size_t p = 0; p < players->count; p++) {
        if (players->playing[p].base.done) {
            book(&players->past, &players->playing[p].base);
        } else if (kept++ != p) {
            players->playing[kept - 1] = players->playing[p];
        }
    }
    players->count = kept;
}

void bs_players_tick(Players *players, Engine *engine, size_t tick, Track *mallets,
                     EngineAudit *engine_audit, PlayersAudit *audit)
{
    if (players->count == 0 && !audit) {
        engine->methods->drift(engine);
        return;
    }
    for (size_t step = 0; step < engine->steps_per_tick; step++) {
        const bool audited = audit && step == 0;
        const double time = (double)tick / players->score->tick_rate + (double)step * engine->dt;
        engine->methods->begin(engine, audited);
        const double force = push_all(players, engine, step, time);
        if (mallets) {
            bs_track_feed(mallets, force);
        }
        engine->methods->advance(engine, audited ? engine_audit : NULL);
        retire(players);
        read_taps(players, engine, true);
        if (audited) {
            *audit = players->past;
            players->past.contact_force = 0.0;
            for (size_t p = 0; p < players->count; p++) {
                book(audit, &players->playing[p].base);
            }
        }
    }
}

void bs_players_rejoin(Players *players, const Engine *engine)
{
    for (size_t p = 0; p < players->count; p++) {
        introduce(&players->playing[p].base, engine);
    }
    read_taps(players, engine, false);
}

bool bs_players_pressing(const Players *players)
{
    bool pressing = false;
    for (size_t p = 0; p < players->count; p++) {
        pressing = pressing || !players->playing[p].base.idle;
    }
    return pressing;
}

void bs_players_locate(const Players *players, Vec3 *positions)
{
    for (size_t s = 0; s < players->score->strike_count; s++) {
        positions[s] = (Vec3){NAN, NAN, NAN};
    }
    for (size_t p = 0; p < players->count; p++) {
        if (players->playing[p].base.action->kind == BS_STRIKE) {
            const Striker *striker = &players->playing[p].striker;
            positions[striker->base.action->number] =
                bs_add(striker->base.action->place, bs_striker_displacement(striker));
        }
    }
}
