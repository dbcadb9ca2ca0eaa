#include "solver/run/engine_policy.h"

#include "model/part_kind.h"
#include "solver/run/engine_registry.h"
#include "solver/run/rehearsal.h"

/* These constants are safety margins, and were not fitted to data.
 * tests/solver/test_engine_policy.c compares the sound that they give with that of leapfrog alone.
 */

/* A measurement is trusted up to this many times the energy that it was made at. */
static const double trusted_range = 16.0;
/* The share of the energy that may be dropped when the linear engine takes over. */
static const double spare_share = 0.05;
/* The largest rigid rotation, in radians, that counts as linear. Pickups stay fixed as the body
 * turns, which leapfrog hears and the modes do not. */
static const double audible_turn = 0.1;
/* A trial run waits this long, s, for its actions to end. */
static const double longest_trial = 0.15;
/* Modes are found before the trial run if they cost less than this share of the nonlinear render,
 * or than that trial, which usually takes this long, s. */
static const double usual_trial = 0.07;
static const double cheap_share = 0.3;
/* A nonlinear render that takes fewer processor seconds is not worth replacing. */
static const double min_cpu_seconds = 0.05;
/* The same for one that is shorter than a trial run. */
static const double short_cpu_seconds = 0.2;
/* Processor seconds per second above which a trial run is too dear for a mere forecast. */
static const double slowest_forecast = 100.0;
/* Processor seconds that a forecast may spend on the modes of solids and rods. */
static const double forecast_setup = 1.0;

static double seconds_left(const EnginePolicy *policy, size_t tick)
{
    return policy->context->method->duration - (double)tick / policy->context->schedule->tick_rate;
}

static bool has_basis(const EnginePolicy *policy)
{
    return !bs_basis_is_empty(&policy->context->basis);
}

/* Gives up the linear engine unless it would pay for itself over what is left. Its set-up takes
 * time to forecast, so that is done only if `exactly` is set, and only once. */
static bool compare_costs(EnginePolicy *policy, size_t tick, bool exactly, Error *error)
{
    const double left = seconds_left(policy, tick);
    const double budget = left * policy->nonlinear_cost;
    EngineCost *cost = &policy->linear_cost;
    if ((has_basis(policy) || (exactly && budget > min_cpu_seconds && isnan(cost->setup))) &&
        !policy->linear->cost(policy->context, budget, cost, error)) {
        return false;
    }
    policy->nonlinear_only =
        budget <= min_cpu_seconds || cost->setup + left * cost->per_second >= budget;
    return true;
}

/* Failing to find the basis is no error, since the nonlinear engine needs none. */
static bool get_modes(EnginePolicy *policy, size_t tick, Error *error)
{
    if (!compare_costs(policy, tick, true, error)) {
        return false;
    }
    Error ignored;
    policy->nonlinear_only =
        policy->nonlinear_only || !bs_context_find_basis(policy->context, &ignored);
    return true;
}

/* The meter knows only the tension at rest. A slacker part swings further, as the fourth root of
 * the tension, and its stretching counts for more beside that. */
static double headroom_of(const EnginePolicy *policy)
{
    const Schedule *schedule = policy->context->schedule;
    double slackest = 1.0;
    for (size_t b = 0; b < schedule->bent_count; b++) {
        slackest = fmin(slackest, schedule->bent[b].law.knots[0].tension);
    }
    return bs_nonlinearity_headroom(&policy->meter) * slackest * sqrt(slackest);
}

/* A supported body stops turning within about 30 ms; a loose one turns on to the end. */
static bool is_linear(const EnginePolicy *policy, size_t tick)
{
    const BeadSystem *system = policy->context->body->system;
    const double turning_time = system->support_count > 0 ? 0.03 : seconds_left(policy, tick);
    return headroom_of(policy) >= 1.0 &&
           policy->meter.turn + policy->meter.spin * turning_time <= audible_turn;
}

/* The pickups' distortion costs the most to measure, so it comes last. */
static bool assess(EnginePolicy *policy, size_t tick, bool *linear, Error *error)
{
    const bool ok = !is_linear(policy, tick) ||
                    bs_nonlinearity_listen(&policy->meter, policy->context->schedule, error);
    *linear = ok && is_linear(policy, tick);
    return ok;
}

static void set_linear_energy(EnginePolicy *policy, double offered)
{
    const double energy = bs_nonlinearity_energy(&policy->meter);
    const double limit = energy > 0.0 ? energy * headroom_of(policy) : 0.0;
    policy->linear_energy = fmin(limit, trusted_range * fmax(energy, offered));
}

/* Plays the first actions on an engine of its own, and measures from when they are over. */
static bool trial_run_on(const EngineType *type, EnginePolicy *policy, const Schedule *schedule,
                         bool *linear, Error *error)
{
    Engine *engine = type->create(policy->context, false, error);
    Arena scratch = {0};
    ExciterSet exciters = bs_exciters_create(schedule, &scratch);
    bool ok = engine && bs_arena_ok(&scratch, error);
    const size_t first = bs_action_tick(schedule, &schedule->actions[0]);
    const size_t last = first + (size_t)(longest_trial * schedule->tick_rate);
    NonlinearityMeter *meter = &policy->meter;
    bool measured = false;
    for (size_t tick = first; ok && !measured && tick < last && !bs_nonlinearity_is_loud(meter);
         tick++) {
        bs_exciters_start_due(&exciters, engine, tick);
        if ((tick - first) % meter->spacing == 0 && bs_nonlinearity_sample(meter, engine)) {
            measured = !bs_exciters_pressing(&exciters);
            if (!measured && headroom_of(policy) >= 1.0) {
                bs_nonlinearity_reset(meter);
            } else if (!measured) {
                break;
            }
        }
        bs_exciters_tick(&exciters, engine, tick, NULL, NULL, NULL);
        engine->methods->hear(engine, policy->handover->frame);
    }
    *linear = false;
    ok = ok && (!measured || assess(policy, first, linear, error));
    policy->opening_headroom = headroom_of(policy);
    if (*linear) {
        policy->cleared = exciters.next;
        set_linear_energy(policy, schedule->actions[0].energy);
    }
    bs_nonlinearity_reset(meter);
    bs_engine_destroy(engine);
    bs_arena_free(&scratch);
    return ok;
}

static bool trial_run_on_modes(EnginePolicy *policy, const Schedule *schedule, bool *linear,
                               Error *error)
{
    policy->meter.static_response = policy->context->basis.factor;
    const bool ok = trial_run_on(policy->linear, policy, schedule, linear, error);
    policy->meter.static_response = NULL;
    return ok;
}

/* A trial on the modes shows the nonlinearity to first order. If it passes, the slower trial on the
 * nonlinear engine is not needed. */
static bool trial_run(EnginePolicy *policy, const Schedule *schedule, bool *linear, Error *error)
{
    *linear = false;
    return (!has_basis(policy) || trial_run_on_modes(policy, schedule, linear, error)) &&
           (*linear || trial_run_on(policy->nonlinear, policy, schedule, linear, error));
}

/* Modes that cost little beside leapfrog are worth finding before they are known to be
 * needed. */
static bool get_cheap_modes(EnginePolicy *policy, Error *error)
{
    const double budget = policy->context->method->duration * policy->nonlinear_cost;
    const double trial = usual_trial * policy->nonlinear_cost;
    return policy->nonlinear_only ||
           (compare_costs(policy, 0, true, error) &&
            (!(policy->linear_cost.setup < fmax(cheap_share * budget, trial)) ||
             get_modes(policy, 0, error)));
}

/* A linear first stroke does not show that later ones are, so the strongest gets a trial too. */
static bool trial_strongest_action(EnginePolicy *policy, Error *error)
{
    Schedule alone = *policy->context->schedule;
    Action *const end = alone.actions + alone.action_count;
    alone.actions += policy->cleared;
    for (Action *action = alone.actions; action < end; action++) {
        alone.actions = action->energy > alone.actions->energy ? action : alone.actions;
    }
    if (policy->nonlinear_only || alone.actions == end ||
        4.0 * alone.actions->energy < policy->linear_energy) {
        return true;
    }
    alone.action_count = 1;
    EnginePolicy trial = *policy;
    bool linear = false;
    const bool ok = trial_run(&trial, &alone, &linear, error);
    policy->linear_energy = fmax(policy->linear_energy, trial.linear_energy);
    return ok;
}

static bool initialise(EnginePolicy *policy, Handover *handover, Error *error)
{
    EngineContext *context = &handover->context;
    const Schedule *schedule = context->schedule;
    *policy = (EnginePolicy){
        .handover = handover,
        .context = context,
        .nonlinear = bs_engine_for(context->body->system, false),
        .linear = bs_bends_couple_modes(schedule, context->body->system) &&
                          !bs_system_is_trimmed(context->body->system)
                      ? NULL
                      : bs_engine_for(context->body->system, true),
        .linear_cost = {.setup = NAN},
        .meter = bs_nonlinearity_create(context->body, schedule->tick_rate, &handover->arena),
        .wait_energy = HUGE_VAL};
    return bs_arena_ok(&handover->arena, error);
}

/* A finger that never lifts would keep the modes stepping, which costs more than the beads do. */
static bool is_held_for_ever(const Schedule *schedule)
{
    bool held = false;
    for (size_t a = 0; a < schedule->action_count; a++) {
        held = held || (schedule->actions[a].type->start && isinf(schedule->actions[a].duration));
    }
    return held;
}

static bool cost_nonlinear(EnginePolicy *policy, Error *error)
{
    const EngineContext *context = policy->context;
    const Schedule *schedule = context->schedule;
    EngineCost cost;
    if (!policy->nonlinear->cost(context, HUGE_VAL, &cost, error)) {
        return false;
    }
    policy->nonlinear_cost = cost.per_second;
    /* A trial run would not pay for a render that is hardly longer than itself, and quick. */
    const double duration = context->method->duration;
    policy->nonlinear_only =
        !policy->linear || schedule->action_count == 0 || is_held_for_ever(schedule) ||
        (duration < longest_trial && duration * cost.per_second < short_cpu_seconds);
    return policy->nonlinear_only || compare_costs(policy, 0, false, error);
}

/* Only modes can be trimmed. */
static bool needs_modes(const EnginePolicy *policy)
{
    return policy->linear && bs_system_is_trimmed(policy->context->body->system);
}

/* Solids and rods are never worth stepping unless they must be, however short the render. */
static bool prefers_modes(const EnginePolicy *policy)
{
    return needs_modes(policy) ||
           (policy->linear && bs_system_is_all(policy->context->body->system, BS_STIFF_PART));
}

/* As in get_modes, failing to find the basis is no error. */
static bool rehearse(const EnginePolicy *policy, bool *linear, Error *error)
{
    Error ignored;
    *linear = false;
    return !bs_context_find_basis(policy->context, &ignored) ||
           bs_rehearse(policy->context, linear, error);
}

/* A body whose modes are dear is taken to be linear. */
static bool forecast_rehearsal(const EnginePolicy *policy, EngineCost *cost, bool *linear,
                               Error *error)
{
    *linear = true;
    return policy->linear->cost(policy->context, HUGE_VAL, cost, error) &&
           (needs_modes(policy) || cost->setup > forecast_setup || rehearse(policy, linear, error));
}

/* The linear engine takes over once the energy has fallen by the factor that the opening was too
 * loud by. It is taken to fall at the rate of a mode at 500 Hz. */
bool bs_engine_policy_forecast(Handover *handover, CostForecast *forecast, Error *error)
{
    const Method *method = handover->context.method;
    const Schedule *schedule = handover->context.schedule;
    *forecast = (CostForecast){.nonlinear_seconds = method->duration};
    EnginePolicy policy;
    bool linear = false;
    EngineCost cost;
    if (!initialise(&policy, handover, error) ||
        (prefers_modes(&policy) && !forecast_rehearsal(&policy, &cost, &linear, error))) {
        return false;
    }
    if (linear) {
        *forecast = (CostForecast){.linear_cost = cost};
        return true;
    }
    if (!cost_nonlinear(&policy, error)) {
        return false;
    }
    if (policy.nonlinear_only || policy.nonlinear_cost > slowest_forecast) {
        return true;
    }
    if (!trial_run(&policy, schedule, &linear, error)) {
        return false;
    }
    const double rate = bs_system_decay(handover->context.body->system, 2.0 * M_PI * 500.0);
    const double quiet_time =
        linear ? 0.0
               : bs_schedule_end(schedule) +
                     log(1.0 / fmin(policy.opening_headroom, 0.5)) / (2.0 * rate);
    if (!(quiet_time < method->duration)) {
        return true;
    }
    if (!compare_costs(&policy, (size_t)(quiet_time * schedule->tick_rate), true, error)) {
        return false;
    }
    if (!policy.nonlinear_only) {
        *forecast = (CostForecast){.nonlinear_seconds = quiet_time + 0.3 * longest_trial,
                                   .linear_cost = policy.linear_cost};
    }
    return true;
}

bool bs_engine_policy_start(EnginePolicy *policy, Handover *handover, Error *error)
{
    const Schedule *schedule = handover->context.schedule;
    bool linear = false;
    if (!initialise(policy, handover, error) ||
        (prefers_modes(policy) && !rehearse(policy, &linear, error))) {
        return false;
    }
    if (linear || needs_modes(policy)) {
        handover->outgrown = !linear;
        policy->cleared = schedule->action_count;
        return bs_handover_start(handover, policy->linear, false, error);
    }
    if (!cost_nonlinear(policy, error) || !get_cheap_modes(policy, error)) {
        return false;
    }
    if (!policy->nonlinear_only &&
        (!trial_run(policy, schedule, &linear, error) ||
         (linear && !(get_modes(policy, 0, error) && trial_strongest_action(policy, error))))) {
        return false;
    }
    return bs_handover_start(handover,
                             linear && !policy->nonlinear_only ? policy->linear : policy->nonlinear,
                             policy->cleared < schedule->action_count, error);
}

/* The most energy that an action can bring, J. */
static double energy_of(const EnginePolicy *policy, const Action *action)
{
    if (action->type->most_energy) {
        return action->type->most_energy(action, &policy->context->method->cache->modes);
    }
    return bs_action_is_sustained(action) ? HUGE_VAL : action->energy;
}

/* The nonlinear engine must be back, and faded in, before an action that is too strong. */
static bool look_ahead(EnginePolicy *policy, const ExciterSet *exciters, size_t tick, double energy,
                       bool *changed, Error *error)
{
    Handover *handover = policy->handover;
    const Schedule *schedule = handover->context.schedule;
    while (policy->cleared < schedule->action_count &&
           bs_action_tick(schedule, &schedule->actions[policy->cleared]) <=
               tick + handover->fade_end) {
        double total = energy;
        for (size_t a = exciters->next; a <= policy->cleared; a++) {
            total += energy_of(policy, &schedule->actions[a]);
        }
        if (total > policy->linear_energy) {
            policy->wait_energy = HUGE_VAL;
            return bs_handover_pass(handover, policy->nonlinear, tick, HUGE_VAL, changed, error);
        }
        policy->cleared++;
    }
    return true;
}

static bool finish_measurement(EnginePolicy *policy, const ExciterSet *exciters, size_t tick,
                               double energy, bool *changed, Error *error)
{
    bool linear = false;
    if (!assess(policy, tick, &linear, error) || (linear && !get_modes(policy, tick, error))) {
        return false;
    }
    if (linear && !policy->nonlinear_only) {
        set_linear_energy(policy, policy->context->schedule->actions[exciters->next - 1].energy);
        policy->cleared = exciters->next;
        if (!bs_handover_pass(policy->handover, policy->linear, tick, spare_share * energy, changed,
                              error)) {
            return false;
        }
    }
    /* The next measurement waits until the energy has fallen by the headroom, kept within limits.
     */
    const double headroom = headroom_of(policy);
    policy->wait_energy = energy * fmin(0.7, fmax(headroom, 0.05));
    bs_nonlinearity_reset(&policy->meter);
    return policy->nonlinear_only || compare_costs(policy, tick, false, error);
}

static bool watch_tail(EnginePolicy *policy, const ExciterSet *exciters, size_t tick, double energy,
                       bool *changed, Error *error)
{
    const Handover *handover = policy->handover;
    NonlinearityMeter *meter = &policy->meter;
    if (exciters->next != policy->started) {
        policy->started = exciters->next;
        policy->wait_energy = HUGE_VAL;
        bs_nonlinearity_reset(meter);
    }
    if (meter->samples == 0) {
        const size_t clear =
            tick + BS_NONLINEARITY_SAMPLES * meter->spacing + 4 * handover->fade_end;
        const bool interrupted =
            exciters->next < handover->context.schedule->action_count &&
            bs_action_tick(handover->context.schedule,
                           &handover->context.schedule->actions[exciters->next]) < clear;
        if (exciters->next == 0 || exciters->count > 0 || interrupted ||
            energy > policy->wait_energy) {
            return true;
        }
    } else if (tick < policy->next_sample) {
        return true;
    }
    policy->next_sample = tick + meter->spacing;
    const bool complete = bs_nonlinearity_sample(meter, handover->engine);
    return !(complete || bs_nonlinearity_is_loud(meter)) ||
           finish_measurement(policy, exciters, tick, energy, changed, error);
}

bool bs_engine_policy_tick(EnginePolicy *policy, const ExciterSet *exciters, size_t tick,
                           double energy, bool *changed, Error *error)
{
    *changed = false;
    if (policy->handover->fading_out) {
        return true;
    }
    if (policy->handover->playing->linear) {
        return look_ahead(policy, exciters, tick, energy, changed, error);
    }
    return policy->nonlinear_only || watch_tail(policy, exciters, tick, energy, changed, error);
}
