#include "solver/conductor.h"

/* A measurement is trusted up to this many times the energy that it was made at. */
static const double trusted_range = 16.0;
/* The share of the energy that may be left behind when the modes take over. */
static const double spare_share = 0.05;
/* Pickups do not turn with the body, so leapfrog hears a turn, rad, that the modes would not. */
static const double audible_turn = 0.1;
/* A rehearsal waits this long, s, for its actions to end. */
static const double longest_rehearsal = 0.15;
/* Of leapfrog's cost. */
static const double cheap_share = 0.03;
/* Under this many processor seconds, leapfrog is not worth replacing. */
static const double trifle = 0.05;
/* Processor seconds per second above which a rehearsal is too dear for a mere estimate. */
static const double slowest_foreseen = 100.0;

/* Both were measured on a 3 GHz core with AVX2. */
double bs_leapfrog_cost(const BeadSystem *system, Timing timing)
{
    const double ratio = (double)timing.ratio;
    const double per_sheet_bead = (10e-9 + 2.2e-9 * (ratio - 1.0)) / ratio;
    return (6e-8 + 0.5 * (double)system->triangle_count * per_sheet_bead +
            5e-9 * (double)system->spring_count) /
           timing.dt;
}

double bs_modal_cost(const Score *score, size_t mode_count)
{
    return score->tick_rate *
           (5e-8 + (double)mode_count * 2.5e-10 * (2.0 + (double)score->probe_count));
}

static double seconds_left(const Conductor *conductor, size_t tick)
{
    return conductor->relay->method->duration - (double)tick / conductor->relay->score->tick_rate;
}

/* Resigns unless the modes would pay for themselves over what is left. */
static bool weigh_costs(Conductor *conductor, size_t tick, bool exactly, Error *error)
{
    const Relay *relay = conductor->relay;
    const Method *method = relay->method;
    const double left = seconds_left(conductor, tick);
    const double budget = left * bs_leapfrog_cost(relay->body->system, method->timing);
    if (conductor->has_modes) {
        conductor->modes_seconds = 0.0;
        conductor->mode_count = method->cache->modes.count;
    } else if (exactly && budget > trifle && isnan(conductor->modes_seconds) &&
               !bs_modes_forecast(relay->body, method->top_hz, budget, &conductor->mode_count,
                                  &conductor->modes_seconds, error)) {
        return false;
    }
    conductor->resigned =
        budget <= trifle ||
        conductor->modes_seconds + left * bs_modal_cost(relay->score, conductor->mode_count) >=
            budget;
    return true;
}

/* A body that has no modes, or too many, can still be played by leapfrog. */
static bool get_modes(Conductor *conductor, size_t tick, Error *error)
{
    if (!weigh_costs(conductor, tick, true, error)) {
        return false;
    }
    Error ignored;
    conductor->resigned = conductor->resigned || !bs_relay_find_modes(conductor->relay, &ignored);
    conductor->has_modes = !conductor->resigned;
    return true;
}

static bool is_linear(const Conductor *conductor, size_t tick)
{
    const BeadSystem *system = conductor->relay->body->system;
    const double flight = system->support_count > 0 ? 0.03 : seconds_left(conductor, tick);
    return bs_gauge_headroom(&conductor->gauge) >= 1.0 &&
           conductor->gauge.turn + conductor->gauge.spin * flight <= audible_turn;
}

/* The pickups cost the most to judge, so they come last. */
static bool judge(Conductor *conductor, size_t tick, bool *linear, Error *error)
{
    const bool ok = !is_linear(conductor, tick) ||
                    bs_gauge_listen(&conductor->gauge, conductor->relay->score, error);
    *linear = ok && is_linear(conductor, tick);
    return ok;
}

static void trust_gauge(Conductor *conductor, double offered)
{
    const double energy = bs_gauge_energy(&conductor->gauge);
    const double limit = energy > 0.0 ? energy * bs_gauge_headroom(&conductor->gauge) : 0.0;
    conductor->linear_energy = fmin(limit, trusted_range * fmax(energy, offered));
}

/* Plays the first actions on an engine of its own, and measures from when they are over. */
static bool rehearse_on(EngineChoice kind, Conductor *conductor, const Score *score, bool *linear,
                        Error *error)
{
    Engine *engine = bs_relay_make_engine(conductor->relay, kind, false, error);
    Arena scratch = {0};
    Players players = bs_players_create(score, &scratch);
    bool ok = engine && bs_arena_ok(&scratch, error);
    const size_t first = bs_action_tick(score, &score->actions[0]);
    const size_t last = first + (size_t)(longest_rehearsal * score->tick_rate);
    Gauge *gauge = &conductor->gauge;
    bool measured = false;
    for (size_t tick = first; ok && !measured && tick < last && !bs_gauge_is_loud(gauge); tick++) {
        bs_players_cue(&players, engine, tick);
        if ((tick - first) % gauge->spacing == 0 && bs_gauge_sample(gauge, engine)) {
            measured = !bs_players_pressing(&players);
            if (!measured && bs_gauge_headroom(gauge) >= 1.0) {
                bs_gauge_reset(gauge);
            } else if (!measured) {
                break;
            }
        }
        bs_players_tick(&players, engine, tick, NULL, NULL, NULL);
        engine->methods->hear(engine, conductor->relay->frame);
    }
    *linear = false;
    ok = ok && (!measured || judge(conductor, first, linear, error));
    conductor->opening_headroom = bs_gauge_headroom(gauge);
    if (*linear) {
        conductor->judged = players.next;
        trust_gauge(conductor, score->actions[0].energy);
    }
    bs_gauge_reset(gauge);
    bs_engine_destroy(engine);
    bs_arena_free(&scratch);
    return ok;
}

static bool rehearse_on_modes(Conductor *conductor, const Score *score, bool *linear, Error *error)
{
    conductor->gauge.relaxer = conductor->relay->factor;
    const bool ok = rehearse_on(BS_ENGINE_MODAL, conductor, score, linear, error);
    conductor->gauge.relaxer = NULL;
    return ok;
}

/* The modes show the nonlinearity to first order, so what passes on them needs no slower trial. */
static bool rehearse(Conductor *conductor, const Score *score, bool *linear, Error *error)
{
    *linear = false;
    return (!conductor->has_modes || rehearse_on_modes(conductor, score, linear, error)) &&
           (*linear || rehearse_on(BS_ENGINE_LEAPFROG, conductor, score, linear, error));
}

/* Modes that cost next to nothing beside leapfrog are worth finding before they are known to be
 * needed. */
static bool get_cheap_modes(Conductor *conductor, Error *error)
{
    const Method *method = conductor->relay->method;
    const double budget =
        method->duration * bs_leapfrog_cost(conductor->relay->body->system, method->timing);
    return conductor->resigned ||
           (weigh_costs(conductor, 0, true, error) &&
            (!(conductor->modes_seconds < cheap_share * budget) || get_modes(conductor, 0, error)));
}

/* A soft opening vouches for little, so the hardest of the later actions is tried by itself. */
static bool audition(Conductor *conductor, Error *error)
{
    Score solo = *conductor->relay->score;
    Action *const end = solo.actions + solo.action_count;
    solo.actions += conductor->judged;
    for (Action *action = solo.actions; action < end; action++) {
        solo.actions = action->energy > solo.actions->energy ? action : solo.actions;
    }
    if (conductor->resigned || solo.actions == end ||
        4.0 * solo.actions->energy < conductor->linear_energy) {
        return true;
    }
    solo.action_count = 1;
    Conductor trial = *conductor;
    bool linear = false;
    const bool ok = rehearse(&trial, &solo, &linear, error);
    conductor->linear_energy = fmax(conductor->linear_energy, trial.linear_energy);
    return ok;
}

static bool take_up(Conductor *conductor, Relay *relay, Error *error)
{
    const Score *score = relay->score;
    *conductor = (Conductor){.relay = relay,
                             .gauge = bs_gauge_create(relay->body, score->tick_rate, &relay->arena),
                             .modes_seconds = NAN,
                             .wait_energy = HUGE_VAL};
    if (!bs_arena_ok(&relay->arena, error) || !weigh_costs(conductor, 0, false, error)) {
        return false;
    }
    /* The modal engine leaves out any coupling by damping. A rehearsal would not pay for a
     * render hardly longer than itself. */
    conductor->resigned = conductor->resigned || score->action_count == 0 ||
                          bs_system_damping_couples(relay->body->system) ||
                          bs_system_rattles(relay->body->system) ||
                          relay->method->duration < longest_rehearsal;
    return true;
}

/* The energy must fall by what the opening lacked, at about the rate of the low modes. */
bool bs_conductor_foresee(Relay *relay, Foresight *foresight, Error *error)
{
    const Method *method = relay->method;
    const Score *score = relay->score;
    *foresight = (Foresight){.leapfrog = method->duration};
    Conductor conductor;
    if (!take_up(&conductor, relay, error)) {
        return false;
    }
    if (conductor.resigned ||
        bs_leapfrog_cost(relay->body->system, method->timing) > slowest_foreseen) {
        return true;
    }
    bool linear = false;
    if (!rehearse(&conductor, score, &linear, error)) {
        return false;
    }
    const double rate = bs_system_decay(relay->body->system, 2.0 * M_PI * 500.0);
    const double calm =
        linear
            ? 0.0
            : bs_score_end(score) + log(1.0 / fmin(conductor.opening_headroom, 0.5)) / (2.0 * rate);
    if (!(calm < method->duration)) {
        return true;
    }
    if (!weigh_costs(&conductor, (size_t)(calm * score->tick_rate), true, error)) {
        return false;
    }
    if (!conductor.resigned) {
        *foresight = (Foresight){.leapfrog = calm + 0.3 * longest_rehearsal,
                                 .modes_seconds = conductor.modes_seconds,
                                 .mode_count = conductor.mode_count};
    }
    return true;
}

bool bs_conductor_start(Conductor *conductor, Relay *relay, Error *error)
{
    const Score *score = relay->score;
    if (!take_up(conductor, relay, error) || !get_cheap_modes(conductor, error)) {
        return false;
    }
    bool linear = false;
    if (!conductor->resigned &&
        (!rehearse(conductor, score, &linear, error) ||
         (linear && !(get_modes(conductor, 0, error) && audition(conductor, error))))) {
        return false;
    }
    return bs_relay_start(relay,
                          linear && !conductor->resigned ? BS_ENGINE_MODAL : BS_ENGINE_LEAPFROG,
                          conductor->judged < score->action_count, error);
}

/* The most that an action can bring. A pulse gives a mode no more than its impulse would, nor than
 * its peak would if it came all at once. A sustained gesture has no bound. */
static double energy_of(const Conductor *conductor, const Action *action)
{
    const Relay *relay = conductor->relay;
    const Modes *modes = &relay->method->cache->modes;
    double energy = bs_action_is_sustained(action) ? HUGE_VAL : action->energy;
    for (size_t m = 0; action->kind == BS_PULSE && m < modes->count; m++) {
        const Mode *mode = &modes->modes[m];
        const double impulse = action->peak * fmin(0.5 * action->duration, 2.0 / mode->omega);
        energy +=
            0.5 * pow(impulse * bs_port_read(&relay->score->ports[action->port], mode->shape), 2);
    }
    return energy;
}

/* Leapfrog must be back, and faded in, before an action that is too hard for the modes. */
static bool look_ahead(Conductor *conductor, const Players *players, size_t tick, double energy,
                       bool *changed, Error *error)
{
    Relay *relay = conductor->relay;
    const Score *score = relay->score;
    while (conductor->judged < score->action_count &&
           bs_action_tick(score, &score->actions[conductor->judged]) <= tick + relay->span) {
        double total = energy;
        for (size_t a = players->next; a <= conductor->judged; a++) {
            total += energy_of(conductor, &score->actions[a]);
        }
        if (total > conductor->linear_energy) {
            conductor->wait_energy = HUGE_VAL;
            return bs_relay_hand_over(relay, tick, HUGE_VAL, changed, error);
        }
        conductor->judged++;
    }
    return true;
}

static bool conclude(Conductor *conductor, const Players *players, size_t tick, double energy,
                     bool *changed, Error *error)
{
    bool linear = false;
    if (!judge(conductor, tick, &linear, error) || (linear && !get_modes(conductor, tick, error))) {
        return false;
    }
    if (linear && !conductor->resigned) {
        trust_gauge(conductor, conductor->relay->score->actions[players->next - 1].energy);
        conductor->judged = players->next;
        if (!bs_relay_hand_over(conductor->relay, tick, spare_share * energy, changed, error)) {
            return false;
        }
    }
    /* Try again once the energy is down by what was lacking, or by a step towards it. */
    const double headroom = bs_gauge_headroom(&conductor->gauge);
    conductor->wait_energy = energy * fmin(0.7, fmax(headroom, 0.05));
    bs_gauge_reset(&conductor->gauge);
    return conductor->resigned || weigh_costs(conductor, tick, false, error);
}

static bool watch_tail(Conductor *conductor, const Players *players, size_t tick, double energy,
                       bool *changed, Error *error)
{
    const Relay *relay = conductor->relay;
    Gauge *gauge = &conductor->gauge;
    if (players->next != conductor->started) {
        conductor->started = players->next;
        conductor->wait_energy = HUGE_VAL;
        bs_gauge_reset(gauge);
    }
    if (gauge->samples == 0) {
        const size_t clear = tick + BS_GAUGE_SAMPLES * gauge->spacing + 4 * relay->span;
        const bool interrupted =
            players->next < relay->score->action_count &&
            bs_action_tick(relay->score, &relay->score->actions[players->next]) < clear;
        if (players->next == 0 || players->count > 0 || interrupted ||
            energy > conductor->wait_energy) {
            return true;
        }
    } else if (tick < conductor->next_sample) {
        return true;
    }
    conductor->next_sample = tick + gauge->spacing;
    const bool complete = bs_gauge_sample(gauge, relay->engine);
    return !(complete || bs_gauge_is_loud(gauge)) ||
           conclude(conductor, players, tick, energy, changed, error);
}

bool bs_conductor_tick(Conductor *conductor, const Players *players, size_t tick, double energy,
                       bool *changed, Error *error)
{
    *changed = false;
    if (conductor->relay->leaving) {
        return true;
    }
    if (conductor->relay->playing == BS_ENGINE_MODAL) {
        return look_ahead(conductor, players, tick, energy, changed, error);
    }
    return conductor->resigned || watch_tail(conductor, players, tick, energy, changed, error);
}
