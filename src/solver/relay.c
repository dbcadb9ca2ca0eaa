#include "solver/relay.h"

#include "solver/leapfrog.h"
#include "solver/modal.h"
#include "solver/residual.h"
#include "solver/slaved.h"
#include "solver/step_plan.h"

static const double fade_seconds = 0.003;

bool bs_relay_create(Relay *relay, const Body *body, const Score *score, const Method *method,
                     Error *error)
{
    *relay = (Relay){.body = body, .score = score, .method = method};
    relay->displacement = BS_NEW(&relay->arena, Vec3, body->system->node_count);
    relay->velocity = BS_NEW(&relay->arena, Vec3, body->system->node_count);
    relay->frame = BS_NEW(&relay->arena, double, score->probe_count);
    for (size_t p = 0; p < score->probe_count; p++) {
        const size_t delay = (size_t)score->probes[p].microphone.end;
        relay->warm_ticks = delay > relay->warm_ticks ? delay : relay->warm_ticks;
    }
    relay->warm_ticks += 2 * (size_t)BS_TRACK_LATENCY;
    relay->span = relay->warm_ticks + (size_t)(fade_seconds * score->tick_rate);
    return bs_arena_ok(&relay->arena, error);
}

void bs_relay_free(Relay *relay)
{
    bs_engine_destroy(relay->engine);
    bs_engine_destroy(relay->leaving);
    bs_factor_destroy(relay->factor);
    bs_arena_free(&relay->residual.arena);
    bs_arena_free(&relay->arena);
}

static bool find_residual(Relay *relay, const Modes *modes, Error *error)
{
    const Body *body = relay->body;
    const Mode *lowest = bs_modes_numbered(modes, 1);
    const double omega = lowest ? lowest->omega : relay->method->top_hz;
    Factor *factor = bs_factor_create(body->system, &body->stiffness, error);
    if (!factor || !bs_factor_shift(factor, -omega * omega, NULL, error) ||
        !bs_residual_find(body, relay->score, modes, factor, &relay->residual, error)) {
        bs_factor_destroy(factor);
        return false;
    }
    relay->factor = factor;
    return true;
}

bool bs_relay_find_modes(Relay *relay, Error *error)
{
    ModeCache *cache = relay->method->cache;
    if (!cache->found) {
        bs_arena_free(&cache->modes.arena);
        cache->found =
            bs_modes_find(relay->body, BS_NONE, relay->method->top_hz, &cache->modes, error);
    }
    return cache->found && (relay->factor || find_residual(relay, &cache->modes, error));
}

Engine *bs_relay_make_engine(Relay *relay, EngineChoice kind, bool in_turns, Error *error)
{
    const Method *method = relay->method;
    if (kind == BS_ENGINE_LEAPFROG) {
        return bs_leapfrog_create(relay->body, relay->score, method->timing, method->kernels,
                                  method->threads, error);
    }
    if (!bs_relay_find_modes(relay, error)) {
        return NULL;
    }
    const ModalSetup setup = {
        .modes = &method->cache->modes,
        .residual = &relay->residual,
        .factor = relay->factor,
        .kernels = method->kernels ? method->kernels : bs_kernels_get(BS_KERNEL_PORTABLE),
        .steps_per_tick = bs_step_modal(relay->score, &method->cache->modes, &relay->residual)
                          << method->refinements,
        .like = in_turns ? &method->timing : NULL,
    };
    return bs_modal_create(relay->body, relay->score, &setup, error);
}

bool bs_relay_start(Relay *relay, EngineChoice kind, bool in_turns, Error *error)
{
    relay->first = relay->playing = kind;
    relay->engine = bs_relay_make_engine(relay, kind, in_turns, error);
    return relay->engine != NULL;
}

bool bs_relay_hand_over(Relay *relay, size_t tick, double spare, bool *passed, Error *error)
{
    const EngineChoice kind =
        relay->playing == BS_ENGINE_MODAL ? BS_ENGINE_LEAPFROG : BS_ENGINE_MODAL;
    Engine *old = relay->engine;
    Engine *next = bs_relay_make_engine(relay, kind, true, error);
    if (!next) {
        return false;
    }
    old->methods->get_state(old, relay->displacement, relay->velocity);
    if (kind == BS_ENGINE_MODAL && !bs_slaved_remove(relay->body, &relay->method->cache->modes,
                                                     relay->displacement, relay->velocity, error)) {
        bs_engine_destroy(next);
        return false;
    }
    const double energy = next->methods->jump(next, relay->displacement, relay->velocity);
    *passed = !(fabs(old->methods->energy(old) - energy) > spare);
    if (!*passed) {
        bs_engine_destroy(next);
        return true;
    }
    EngineAudit last = {0};
    for (size_t step = 0; step < old->steps_per_tick; step++) {
        old->methods->begin(old, step == 0);
        old->methods->advance(old, step == 0 ? &last : NULL);
    }
    relay->heat += last.heat;
    relay->dropped += last.energy - energy;
    if (relay->handover_count < BS_MAX_HANDOVERS) {
        relay->handovers[relay->handover_count++] =
            (Handover){(double)tick / relay->score->tick_rate, kind, last.energy - energy};
    }
    relay->engine = next;
    relay->leaving = old;
    relay->playing = kind;
    relay->overlap = 0;
    return true;
}

void bs_relay_hear(Relay *relay, double *frame)
{
    relay->engine->methods->hear(relay->engine, frame);
    Engine *old = relay->leaving;
    if (!old) {
        return;
    }
    if (relay->overlap++ > 0) {
        old->methods->drift(old);
    }
    old->methods->hear(old, relay->frame);
    const double along = fmax(0.0, ((double)relay->overlap - (double)relay->warm_ticks) /
                                       (double)(relay->span - relay->warm_ticks));
    const double share = along - sin(2.0 * M_PI * along) / (2.0 * M_PI);
    for (size_t p = 0; p < relay->score->probe_count; p++) {
        frame[p] = relay->frame[p] + share * (frame[p] - relay->frame[p]);
    }
    if (relay->overlap == relay->span) {
        bs_engine_destroy(old);
        relay->leaving = NULL;
    }
}
