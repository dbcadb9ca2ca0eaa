#include "solver/drop/plan.h"

#include "model/mass.h"
#include "solver/drop/touch.h"

/* A part may start this far inside what it lands on, m, as one that rests there would. */
static const double deepest_start = 2e-6;

static double lowest_of(const BeadSystem *system, const Part *part)
{
    double lowest = HUGE_VAL;
    for (size_t i = part->first; i < part->first + part->count; i++) {
        lowest = fmin(lowest, system->nodes[i].position.z);
    }
    return lowest;
}

/* The lowest z at which a part can land. One that lands on a dropped part may follow that down, to
 * wherever any part can. */
static double lowest_landing(const BeadSystem *system, const Part *only)
{
    double lowest = HUGE_VAL;
    for (const Part *part = system->parts; part < system->parts + system->part_count; part++) {
        for (size_t l = 0; part->drop && (!only || part == only) && l < part->drop->landing_count;
             l++) {
            const size_t target = part->drop->landings[l].target;
            lowest = fmin(lowest, target == BS_NONE ? part->drop->floor
                                  : only && system->parts[target].drop
                                      ? lowest_landing(system, NULL)
                                      : lowest_of(system, &system->parts[target]));
        }
    }
    return lowest;
}

const DroppedPart *bs_drop_plan_part(const DropPlan *plan, size_t index)
{
    for (size_t d = 0; d < plan->part_count; d++) {
        if (plan->parts[d].index == index) {
            return &plan->parts[d];
        }
    }
    return NULL;
}

/* The parts share the effort that the air is given. */
static bool list_parts(DropPlan *plan, const BeadSystem *system, double top_hz, AirOptions air,
                       Error *error)
{
    plan->parts = BS_NEW(&plan->arena, DroppedPart, system->part_count);
    bool *floating = BS_NEW(&plan->arena, bool, system->part_count);
    bool ok = bs_arena_ok(&plan->arena, error);
    air.effort /= fmax(1.0, (double)bs_system_dropped_parts(system));
    for (size_t p = 0; ok && p < system->part_count; p++) {
        if (system->parts[p].drop) {
            DroppedPart *dropped = &plan->parts[plan->part_count++];
            *dropped = bs_dropped_part(system, p, lowest_landing(system, &system->parts[p]));
            ok = top_hz == 0.0 || bs_dropped_part_float(dropped, top_hz, air, &plan->arena, error);
            floating[p] = dropped->floats;
            plan->floating = dropped->floats ? floating : plan->floating;
        }
    }
    return ok;
}

/* A mode's mean square is the reciprocal of the mass. If the modes go on as densely above the top
 * as under it, as a plate's do, those left out have the compliance of as many modes at the top. */
static PointResponse response_of_modes(size_t count, double mass, double top_omega)
{
    const double mobility = (double)count / mass;
    return (PointResponse){mobility, mobility / (top_omega * top_omega), false};
}

static bool find_response(const DropPlan *plan, SheetPlan *sheets, size_t index,
                          PointResponse *response, Error *error)
{
    const BeadSystem *system = sheets->body->system;
    const Part *part = &system->parts[index];
    const DroppedPart *dropped = bs_drop_plan_part(plan, index);
    if (dropped && dropped->floats) {
        *response = response_of_modes(dropped->mode_count, dropped->mass, dropped->top_omega);
        return true;
    }
    if (bs_sheet_plan_has(sheets, index)) {
        const SheetBasis *basis = bs_sheet_plan_basis(sheets, index, HUGE_VAL, error);
        if (basis) {
            *response =
                response_of_modes(basis->count, bs_part_mass(system, part), basis->top_omega);
        }
        return basis != NULL;
    }
    *response = (PointResponse){.beads = true};
    for (size_t i = part->first; i < part->first + part->count; i++) {
        if (bs_node_moves(&system->nodes[i])) {
            response->mobility = fmax(response->mobility, 1.0 / bs_mass_diagonal(system, i));
        }
    }
    return true;
}

static bool check_start(const CollisionPair *pair, Points *points, Error *error)
{
    Touch deepest = {.depth = -HUGE_VAL};
    for (size_t t = 0; t < pair->tip_count; t++) {
        Touch touch = {.node = pair->tips[t]};
        bs_touch_measure(&touch, pair, false, points);
        deepest = touch.depth > deepest.depth ? touch : deepest;
    }
    const Vec3 place = points->system->nodes[deepest.node].position;
    return deepest.depth <= deepest_start ||
           BS_FAIL(error, BS_BAD_INPUT,
                   "instrument.parts has a dropped part that starts %.3g mm inside %s, at [%.3g, "
                   "%.3g, %.3g] m; expected a position clear of it, with half of any sheet's "
                   "thickness allowed for",
                   1e3 * deepest.depth, pair->target ? "the part that it lands on" : "the floor",
                   place.x, place.y, place.z);
}

static bool list_pairs(DropPlan *plan, SheetPlan *sheets, Error *error)
{
    const Body *body = sheets->body;
    Arena scratch = {0};
    Points points = bs_points_create(body->system, body->settled, &scratch);
    plan->pairs =
        BS_NEW(&plan->arena, CollisionPair, plan->part_count * (body->system->part_count + 1));
    bool ok = bs_arena_ok(&scratch, error) && bs_arena_ok(&plan->arena, error);
    for (const DroppedPart *mover = plan->parts; mover < plan->parts + plan->part_count; mover++) {
        const Drop *drop = mover->part->drop;
        for (size_t l = 0; ok && l < drop->landing_count; l++) {
            const size_t target = drop->landings[l].target;
            PointResponse responses[2] = {{0}};
            ok = find_response(plan, sheets, mover->index, &responses[0], error) &&
                 (target == BS_NONE || find_response(plan, sheets, target, &responses[1], error));
            CollisionPair *pair = &plan->pairs[plan->pair_count++];
            *pair = bs_pair_create(mover, &drop->landings[l], bs_drop_plan_part(plan, target),
                                   responses, &plan->arena);
            ok = ok && bs_arena_ok(&plan->arena, error) && check_start(pair, &points, error);
        }
    }
    bs_arena_free(&scratch);
    return ok;
}

bool bs_drop_plan_create(DropPlan *plan, SheetPlan *sheets, double top_hz, AirOptions air,
                         Error *error)
{
    *plan = (DropPlan){0};
    return list_parts(plan, sheets->body->system, top_hz, air, error) &&
           (plan->part_count == 0 || list_pairs(plan, sheets, error));
}

/* A heavy mallet sends a light part off at twice its own speed. */
void bs_drop_plan_bound(const DropPlan *plan, const Schedule *schedule, StepBounds *bounds)
{
    double struck = 0.0;
    for (size_t a = 0; a < schedule->action_count; a++) {
        struck = fmax(struck, 2.0 * schedule->actions[a].speed);
    }
    for (const DroppedPart *part = plan->parts; part < plan->parts + plan->part_count; part++) {
        bounds->energy = fmax(bounds->energy, 0.5 * part->mass * part->speed * part->speed);
    }
    for (const CollisionPair *pair = plan->pairs; pair < plan->pairs + plan->pair_count; pair++) {
        /* Even a part that starts at rest on its target sinks into it. */
        bs_pair_bound(pair, fmax(hypot(bs_pair_speed(pair), struck), 0.05), bounds);
    }
}
