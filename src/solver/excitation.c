#include "solver/excitation.h"

#include "solver/modal.h"
#include "solver/players.h"
#include "solver/step_plan.h"

/* How long a mallet or a pulse is waited for, s. */
static const double patience = 1.0;

bool bs_excitation(const Body *body, const Score *score, const Modes *modes, double *energies,
                   Error *error)
{
    Modes audible = *modes;
    while (audible.count > 0 &&
           modes->modes[audible.count - 1].omega > M_PI / 2.0 * score->tick_rate) {
        energies[--audible.count] = NAN;
    }
    Score opening = *score;
    opening.probe_count = 0;
    opening.action_count = 0;
    while (opening.action_count < score->action_count &&
           score->actions[opening.action_count].time == score->actions[0].time) {
        opening.action_count++;
    }
    const ModalSetup setup = {.modes = &audible,
                              .kernels = bs_kernels_get(bs_kernels_best()),
                              .steps_per_tick = bs_step_modal(&opening, &audible)};
    Engine *engine = bs_modal_create(body, &opening, &setup, error);
    Arena scratch = {0};
    Players players = bs_players_create(&opening, &scratch);
    const bool ok = engine && bs_arena_ok(&scratch, error);
    for (size_t m = 0; m < audible.count; m++) {
        energies[m] = 0.0;
    }
    const size_t first = opening.action_count > 0 ? bs_action_tick(score, &score->actions[0]) : 0;
    if (ok) {
        bs_players_cue(&players, engine, first);
    }
    /* Read as each contact ends, before the modes have had time to decay. */
    bool pressing = true;
    for (size_t tick = first; ok && (pressing || players.count > 0); tick++) {
        bs_players_tick(&players, engine, tick, NULL, NULL, NULL);
        for (size_t m = 0; pressing && m < audible.count; m++) {
            energies[m] = bs_modal_energy(engine, m);
        }
        pressing = bs_players_pressing(&players);
        if ((double)(tick - first) > patience * score->tick_rate) {
            break;
        }
    }
    bs_engine_destroy(engine);
    bs_arena_free(&scratch);
    return ok;
}
