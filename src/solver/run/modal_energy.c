#include "solver/run/modal_energy.h"

#include "model/mass.h"
#include "model/part_kind.h"
#include "model/rigid.h"
#include "solver/continuum/sheet_modes.h"
#include "solver/exciters/exciter_set.h"
#include "solver/leapfrog/step_plan.h"
#include "solver/modal/modal.h"
#include "solver/run/bounds.h"
#include "solver/run/engine_registry.h"
#include "solver/sparse/eigen.h"
#include "solver/spectral/spectral.h"
#include "solver/strings/strings.h"
#include "solver/wet_modes/wet_modes.h"

/* How long the opening is played for at most, s: forces, and contacts, which cost far more. */
static const double longest_forces = 1.0;
static const double longest_contacts = 0.25;
/* Up to this many processor seconds, the beads play even if the modes would be quicker. */
static const double affordable = 0.25;
/* Well inside the stability limit, since no ledger watches this run. */
static const double cfl = 0.7;

/* Finds more than are wanted, so that the last one's cluster is whole. `count` is where they end.
 */
static bool find_whole_clusters(PlayedBody body, size_t wanted, Modes *modes, size_t *count,
                                Error *error)
{
    for (size_t spare = 3;; spare *= 4) {
        if (!bs_played_modes_find(body, wanted + spare, modes, error)) {
            return false;
        }
        const Mode *last = bs_modes_numbered(modes, wanted);
        *count = last ? (size_t)(last - modes->modes) + 1 : modes->count;
        if (!bs_modes_numbered(modes, wanted + spare) ||
            bs_modes_cluster_end(modes, *count - 1) < modes->count) {
            return true;
        }
        bs_arena_free(&modes->arena);
    }
}

static Schedule opening_of(const Schedule *schedule)
{
    Schedule opening = *schedule;
    opening.probe_count = 0;
    opening.action_count = 0;
    const Action *end = schedule->actions + schedule->action_count;
    while (opening.actions + 1 < end && opening.actions->control.kind == BS_TENSION) {
        opening.actions++; /* A bend sets nothing moving. */
    }
    while (opening.actions + opening.action_count < end &&
           opening.actions[opening.action_count].time == opening.actions[0].time) {
        opening.action_count++;
    }
    return opening;
}

/* Whether its forces depend on how the body moves, and so on all of its modes. */
static bool is_reactive(const Schedule *schedule)
{
    bool reactive = false;
    for (size_t a = 0; a < schedule->action_count; a++) {
        reactive = reactive || schedule->actions[a].type->reactive;
    }
    return reactive;
}

/* The highest frequency that the modal engine can play. */
static double top_hz_of(const Schedule *schedule)
{
    return schedule->tick_rate / 4.0;
}

/* Contacts need the whole body: the beads, or every mode if that is cheaper, as it is for a bow
 * that stays long on a stiff body. */
static bool choose_method(const EngineContext *context, Method *method, Error *error)
{
    const Body *body = context->body;
    const Schedule *opening = context->schedule;
    StepLimits limits;
    if (!bs_step_limits(body, opening, bs_step_bounds(body, opening), &limits, error)) {
        return false;
    }
    method->timing = bs_step_plan_exact(body->system, opening, &limits, cfl);
    method->engine = bs_engine_for(body->system, false);
    EngineCost cost;
    if (!method->engine->cost(context, HUGE_VAL, &cost, error)) {
        return false;
    }
    const double length =
        fmin(longest_contacts, bs_schedule_end(opening) - opening->actions[0].time);
    const double budget = length * cost.per_second;
    const EngineType *linear = bs_engine_for(body->system, true);
    if (budget <= affordable || !linear) {
        return true;
    }
    if (!linear->cost(context, budget, &cost, error)) {
        return false;
    }
    if (cost.setup + length * cost.per_second < budget) {
        method->engine = linear;
    }
    return true;
}

/* `state` is a displacement and then a velocity: of the reduced body, if there is one. `beads` has
 * room for the same of the whole. */
static void read_state(Engine *engine, const Body *body, const ReducedBody *reduced, Vec3 *beads,
                       Vec3 *state)
{
    const BeadSystem *system = body->system;
    Vec3 *own = reduced ? beads : state;
    engine->methods->get_state(engine, own, own + system->node_count);
    bs_rigid_make_linear(system, own, own + system->node_count);
    for (size_t f = 0; reduced && f < 2; f++) {
        Vec3 *field = state + f * reduced->body->system->node_count;
        bs_subsystem_gather(&reduced->remainder.subsystem, beads + f * system->node_count, field);
        for (size_t p = 0; p < system->part_count; p++) {
            if (bs_sheet_plan_has(reduced->plan, p)) {
                Engine *sheets = reduced->plan->sines ? bs_strings_carrier(engine) : engine;
                bs_reduced_set(reduced, p, bs_spectral_amplitudes(sheets, p, f == 1), field);
            }
        }
    }
}

/* Leaves the state as the last contact ended, before the modes have had time to decay. The engine,
 * NULL if it could not be made, is destroyed. */
static bool play(Engine *engine, const Body *body, const ReducedBody *reduced,
                 const Schedule *schedule, double longest, Vec3 *state, Error *error)
{
    Arena scratch = {0};
    ExciterSet exciters = bs_exciters_create(schedule, &scratch);
    Vec3 *beads = BS_NEW(&scratch, Vec3, 2 * body->system->node_count);
    const bool ok = engine && bs_arena_ok(&scratch, error);
    if (ok) {
        const size_t first =
            schedule->action_count > 0 ? bs_action_tick(schedule, schedule->actions) : 0;
        const size_t last = first + (size_t)(longest * schedule->tick_rate);
        bs_exciters_start_due(&exciters, engine, first);
        bool pressed = true;
        for (size_t tick = first; tick <= last && (pressed || exciters.count > 0); tick++) {
            const bool pressing = tick < last && bs_exciters_pressing(&exciters);
            if (pressed && !pressing) {
                read_state(engine, body, reduced, beads, state);
            }
            pressed = pressing;
            bs_exciters_tick(&exciters, engine, tick, NULL, NULL, NULL);
        }
    }
    bs_engine_destroy(engine);
    bs_arena_free(&scratch);
    return ok;
}

/* The modes' energies are the diagonal of (v v' + omega^2 x x') / 2, in their amplitudes x and
 * speeds v. The eigenvectors of that matrix are the mixtures that take the most and the least. */
static bool align_cluster(const BeadSystem *system, Mode *cluster, size_t size, const Vec3 *state,
                          double *energies, Arena *arena, Error *error)
{
    double *phases = BS_NEW(arena, double, 2 * size);
    double *matrix = BS_NEW(arena, double, size *size);
    double *values = BS_NEW(arena, double, size);
    const Mode *found = bs_arena_copy(arena, cluster, size, 0, sizeof(Mode));
    Vec3 *shapes = BS_NEW(arena, Vec3, size > 1 ? size * system->node_count : 0);
    if (!bs_arena_ok(arena, error)) {
        return false;
    }
    double total = 0.0;
    for (size_t m = 0; m < size; m++) {
        /* The air has the rest of a mode's mass. */
        const double own = bs_mass_product(system, found[m].shape, found[m].shape);
        phases[2 * m] = found[m].omega * bs_mass_product(system, found[m].shape, state) / own;
        phases[2 * m + 1] =
            bs_mass_product(system, found[m].shape, state + system->node_count) / own;
        for (size_t k = 0; k <= m; k++) {
            matrix[m * size + k] =
                0.5 * (phases[2 * m] * phases[2 * k] + phases[2 * m + 1] * phases[2 * k + 1]);
        }
        energies[m] = matrix[m * size + m];
        total += energies[m];
    }
    if (size == 1 || !(total > 0.0 && isfinite(total))) {
        return true;
    }
    if (!bs_eigen_dense(size, matrix, values, error)) {
        return false;
    }
    for (size_t m = 0; m < size; m++) {
        const size_t rank = size - 1 - m;
        energies[m] = fmax(0.0, values[rank]);
        for (size_t k = 0; k < size; k++) {
            bs_mode_add(&found[k], system, matrix[rank * size + k],
                        shapes + m * system->node_count);
        }
        cluster[m].shape = shapes + m * system->node_count;
    }
    return true;
}

static size_t count_playable(const Modes *modes, const Schedule *schedule)
{
    size_t count = modes->count;
    while (count > 0 && modes->modes[count - 1].omega > 2.0 * M_PI * top_hz_of(schedule)) {
        count--;
    }
    return count;
}

/* A solid's or a rod's other modes are dear, so residual vectors stand for them. `played` receives
 * how many of the modes the state accounts for, here and below. */
static bool play_stiff_contacts(const Body *body, const Schedule *opening, const Modes *modes,
                                Vec3 *state, size_t *played, Error *error)
{
    *played = count_playable(modes, opening);
    ModeCache cache = {.modes = {.modes = modes->modes, .count = *played}, .found = true};
    const Method method = {.kernels = bs_kernels_get(bs_kernels_best()),
                           .cache = &cache,
                           .top_hz = top_hz_of(opening)};
    EngineContext context = {.body = body, .schedule = opening, .method = &method};
    const bool ok = play(bs_modal_engine.create(&context, false, error), body, NULL, opening,
                         longest_contacts, state, error);
    bs_basis_free(&context.basis);
    return ok;
}

/* The air's models here are of modes that do not last, so they have a cache of their own. */
static bool play_contacts(PlayedBody whole, const Schedule *opening, const Modes *modes,
                          Vec3 *state, size_t *played, Error *error)
{
    const Body *body = whole.whole;
    if (bs_system_is_all(body->system, BS_STIFF_PART) && !bs_system_rattles(body->system)) {
        return play_stiff_contacts(body, opening, modes, state, played, error);
    }
    ModeCache cache = {0};
    AirCache air = {.options = whole.air->options};
    Method method = {.kernels = bs_kernels_get(bs_kernels_best()),
                     .air = body->system->air ? &air : NULL,
                     .threads = 1,
                     .cache = &cache,
                     .top_hz = top_hz_of(opening)};
    EngineContext context = {.body = body, .schedule = opening, .method = &method};
    const bool ok = choose_method(&context, &method, error) &&
                    play(method.engine->create(&context, false, error), body, NULL, opening,
                         longest_contacts, state, error);
    *played = ok && method.engine->linear ? count_playable(modes, opening) : modes->count;
    bs_basis_free(&context.basis);
    bs_air_cache_free(&air);
    bs_arena_free(&cache.modes.arena);
    return ok;
}

/* A force drives each mode by itself, so those that are listed suffice. */
static bool play_forces(const Body *body, const Schedule *opening, const Modes *modes, Vec3 *state,
                        size_t *played, Error *error)
{
    *played = count_playable(modes, opening);
    const Method method = {.kernels = bs_kernels_get(bs_kernels_best())};
    EngineContext context = {body, opening, &method,
                             bs_basis_of_modes(body, modes->modes, *played)};
    return play(bs_modal_engine.create(&context, false, error), body, NULL, opening, longest_forces,
                state, error);
}

/* The spectral engine plays any opening. It is told to go on even if a sheet outgrows its basis. */
static bool play_sheets(SheetPlan *plan, PlayedBody body, const Schedule *opening, Vec3 *state,
                        Error *error)
{
    const Method method = {.kernels = bs_kernels_get(bs_kernels_best()),
                           .threads = 1,
                           .duration = longest_contacts,
                           .air = plan->body->system->air ? body.air : NULL,
                           .sheets = plan,
                           .cfl = cfl};
    EngineContext context = {.body = plan->body, .schedule = opening, .method = &method};
    const SheetOptions options = plan->options;
    plan->options.insists = true;
    Engine *engine = plan->sines ? bs_strings_engine_create(&context, error)
                                 : bs_spectral_engine.create(&context, false, error);
    const bool ok = play(engine, plan->body, body.reduced, opening,
                         is_reactive(opening) ? longest_contacts : longest_forces, state, error);
    plan->options = options;
    return ok;
}

static bool measure(SheetPlan *plan, PlayedBody body, const Schedule *schedule, size_t wanted,
                    Modes *modes, double **energies, Error *error)
{
    const BeadSystem *system = (body.reduced ? body.reduced->body : body.whole)->system;
    size_t count = 0;
    if (!find_whole_clusters(body, wanted, modes, &count, error)) {
        return false;
    }
    *energies = BS_NEW(&modes->arena, double, modes->count);
    Vec3 *state = BS_NEW(&modes->arena, Vec3, 2 * system->node_count);
    size_t played = modes->count;
    const Schedule opening = opening_of(schedule);
    bool ok =
        bs_arena_ok(&modes->arena, error) &&
        (bs_sheet_plan_is_used(plan) ? play_sheets(plan, body, &opening, state, error)
         : is_reactive(&opening)     ? play_contacts(body, &opening, modes, state, &played, error)
                                 : play_forces(body.whole, &opening, modes, state, &played, error));
    for (size_t first = 0; ok && first < count;) {
        const size_t end = bs_modes_cluster_end(modes, first);
        ok = align_cluster(system, modes->modes + first, end - first, state, *energies + first,
                           &modes->arena, error);
        first = end;
    }
    for (size_t m = 0; ok && m < count; m++) {
        (*energies)[m] = m < played && !modes->modes[m].acoustic ? (*energies)[m] : (double)NAN;
    }
    modes->count = count;
    return ok;
}

/* Appends the modes that lie above the bases, which nothing plays. */
static bool add_unplayed(SheetPlan *plan, size_t wanted, Modes *modes, double **energies,
                         Error *error)
{
    Modes all;
    const bool found = bs_planned_modes_find(plan, wanted, &all, error);
    bs_arena_adopt(&modes->arena, &all.arena);
    modes->modes =
        bs_arena_copy(&modes->arena, modes->modes, modes->count, all.count, sizeof(Mode));
    *energies = bs_arena_copy(&modes->arena, *energies, modes->count, all.count, sizeof(double));
    const bool ok = found && bs_arena_ok(&modes->arena, error);
    for (size_t number = 1; ok && bs_modes_numbered(&all, number); number++) {
        if (!bs_modes_numbered(modes, number)) {
            (*energies)[modes->count] = NAN;
            modes->modes[modes->count++] = *bs_modes_numbered(&all, number);
        }
    }
    return ok;
}

bool bs_modal_energies(SheetPlan *plan, AirCache *air, const Schedule *schedule, size_t wanted,
                       Modes *modes, double **energies, Error *error)
{
    *modes = (Modes){0};
    if (plan->basis_count == 0) {
        return measure(plan, (PlayedBody){plan->body, NULL, air}, schedule, wanted, modes, energies,
                       error);
    }
    ReducedBody reduced;
    const bool ok = bs_reduced_body_create(&reduced, plan, HUGE_VAL, 0, error) &&
                    measure(plan, (PlayedBody){plan->body, &reduced, air}, schedule, wanted, modes,
                            energies, error) &&
                    bs_reduced_modes_expand(&reduced, modes, error);
    bs_reduced_body_free(&reduced);
    return ok &&
           (bs_modes_numbered(modes, wanted) || add_unplayed(plan, wanted, modes, energies, error));
}
