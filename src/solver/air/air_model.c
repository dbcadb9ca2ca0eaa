#include "solver/air/air_model.h"

#include "solver/air/model_parts.h"
#include "solver/air/network_damping.h"
#include "solver/air/network_mass.h"
#include "solver/air/network_plan.h"
#include "solver/air_field/self_load.h"

/* A trim may ask for a slower decay than the air's alone, whose losses then shrink to fit. */
static ModeLoading loading_of(const BeadSystem *system, const PlayedMode *mode)
{
    const ModeLoading loading = {.scale = mode->stepped ? 1.0 : 1.0 / sqrt(1.0 + mode->mass)};
    if (mode->stepped || mode->vacuum_omega == 0.0) {
        return loading;
    }
    const BodyLoss body = bs_body_loss(system, mode, mode->omega);
    const double radiation = bs_air_rate(mode, mode->radiated);
    const double air = radiation + bs_air_rate(mode, mode->absorbed);
    const bool given = bs_trim_has_rate(mode->trim);
    const double rate =
        given ? bs_trim_rate(mode->trim, mode->omega) : body.own + fmax(body.measured, air);
    return (ModeLoading){loading.scale, rate - bs_body_rate(system, mode, mode->vacuum_omega),
                         given && air > rate ? radiation * rate / air : radiation};
}

static void describe_members(const NetworkPlan *plan, AirNetwork *network, Arena *arena)
{
    size_t *numbers = BS_NEW(arena, size_t, plan->mode_count);
    double *omegas = BS_NEW(arena, double, plan->oscillator_count);
    for (size_t s = 0; numbers && s < plan->mode_count; s++) {
        numbers[s] = plan->coordinates[s].mode->number;
    }
    for (size_t j = 0; omegas && j < plan->oscillator_count; j++) {
        omegas[j] = plan->oscillators[j].omega;
    }
    network->mode_count = plan->mode_count;
    network->oscillator_count = plan->oscillator_count;
    network->modes = numbers;
    network->omegas = omegas;
    network->couplings = plan->couplings;
}

static bool solve_fields(SolvedNetwork *solved, Arena *arena, Error *error)
{
    const CoupledModes *modes = &solved->modes;
    solved->solutions = BS_NEW(arena, AirSolution, modes->channel_count * modes->count);
    for (size_t k = 0; !arena->failed && k < modes->channel_count * modes->count; k++) {
        solved->solutions[k] =
            bs_coupled_solution(modes, k % modes->count, modes->channels[k / modes->count], arena);
    }
    return bs_arena_ok(arena, error);
}

/* A mode in a network has only what the network leaves to the engine. */
static bool make_network(AirModel *model, const NetworkPlan *plan, size_t index,
                         AirNetwork *network, ModeLoading *loadings, Error *error)
{
    Arena *arena = &model->arena;
    const AirField *field = &model->parts->field;
    SolvedNetwork *solved = &model->parts->networks[index];
    const CoupledModes *modes = &solved->modes;
    solved->modes = bs_coupled_modes_create(field, plan, arena);
    double *diagonal = BS_NEW(arena, double, plan->mode_count);
    *network = (AirNetwork){.coupled_count = modes->count,
                            .first_coupled = model->coupled_count,
                            .coupled_omegas = modes->omegas,
                            .projections = modes->projections,
                            .shapes = modes->shapes};
    model->coupled_count += modes->count;
    describe_members(plan, network, arena);
    const bool ok =
        bs_arena_ok(arena, error) && bs_network_mass_fit(modes, network, diagonal, arena, error) &&
        solve_fields(solved, arena, error) &&
        bs_network_damping_find(modes, solved->solutions, diagonal, network, arena, error);
    for (size_t s = 0; ok && s < plan->mode_count; s++) {
        const PlayedMode *mode = plan->coordinates[s].mode;
        const double rate = bs_body_rate(field->system, mode, mode->vacuum_omega);
        loadings[mode->number] =
            (ModeLoading){1.0 / sqrt(1.0 + diagonal[s]),
                          mode->stepped ? bs_stepped_rate(field->system, mode, mode->omega) - rate
                                        : (BS_KEPT_DAMPING - 1.0) * rate,
                          0.0};
    }
    return ok;
}

static bool load_modes(AirModel *model, AirOptions options, Error *error)
{
    Arena *arena = &model->arena;
    AirModelParts *parts = model->parts;
    parts->modes = bs_played_modes(&parts->field, arena);
    if (!bs_arena_ok(arena, error)) {
        return false;
    }
    NetworkPlan *plans =
        bs_networks_plan(&parts->field, parts->modes, options.effort, &model->network_count, arena);
    ModeLoading *loadings = BS_NEW(arena, ModeLoading, model->mode_count);
    double *omegas = BS_NEW(arena, double, model->mode_count);
    AirNetwork *networks = BS_NEW(arena, AirNetwork, model->network_count);
    parts->networks = BS_NEW(arena, SolvedNetwork, model->network_count);
    model->loadings = loadings;
    model->omegas = omegas;
    model->networks = networks;
    bool ok = bs_arena_ok(arena, error);
    for (size_t m = 0; ok && m < model->mode_count; m++) {
        loadings[m] = loading_of(parts->field.system, &parts->modes[m]);
        omegas[m] = parts->modes[m].omega;
    }
    for (size_t n = 0; ok && n < model->network_count; n++) {
        plans[n].step_rate = options.step_rate > 0.0 ? options.step_rate : BS_NETWORK_RATE;
        ok = make_network(model, &plans[n], n, &networks[n], loadings, error);
    }
    return ok;
}

static bool build(AirModel *model, const BeadSystem *system, AirOptions options, Error *error)
{
    AirField *field = &model->parts->field;
    const BoundaryReach reach = {2.0 * M_PI * options.top_hz / BS_SOUND_SPEED, options.effort};
    const double highest = options.highest_hz > 0.0 ? 2.0 * M_PI * options.highest_hz : HUGE_VAL;
    if (!bs_air_field_create(field, system, model->groups, model->group_count, reach, highest,
                             error)) {
        return false;
    }
    for (size_t r = 0; r < field->region_count; r++) {
        const double hz = field->regions[r].shapes.boundary->top * BS_SOUND_SPEED / (2.0 * M_PI);
        model->crossover_hz = r == 0 ? hz : fmin(model->crossover_hz, hz);
    }
    return bs_self_load_find(field, error) && load_modes(model, options, error);
}

AirModel *bs_air_model_create(const Body *whole, const AirGroup *groups, size_t group_count,
                              AirOptions options, Error *error)
{
    Arena arena = {0};
    AirModel *model = BS_NEW(&arena, AirModel, 1);
    AirModelParts *parts = BS_NEW(&arena, AirModelParts, 1);
    size_t *firsts = BS_NEW(&arena, size_t, group_count);
    groups = bs_arena_copy(&arena, groups, group_count, 0, sizeof(AirGroup));
    if (!bs_arena_ok(&arena, error)) {
        bs_arena_free(&arena);
        return NULL;
    }
    *model = (AirModel){.arena = arena,
                        .groups = groups,
                        .firsts = firsts,
                        .group_count = group_count,
                        .parts = parts};
    for (size_t g = 0; g < group_count; g++) {
        firsts[g] = model->mode_count;
        model->mode_count += groups[g].count;
    }
    if (!build(model, whole->system, options, error)) {
        bs_air_model_destroy(model);
        return NULL;
    }
    return model;
}

ModeLoading bs_air_loading_alone(const AirModel *model, size_t mode)
{
    return loading_of(model->parts->field.system, &model->parts->modes[mode]);
}

void bs_air_model_destroy(AirModel *model)
{
    if (model) {
        bs_air_field_free(&model->parts->field);
        Arena arena = model->arena;
        bs_arena_free(&arena);
    }
}
