#include "job/own_modes.h"

#include "solver/analysis/mode_owners.h"
#include "solver/continuum/sheet_plan.h"
#include "solver/run/equilibrium.h"

/* Those of `auto` at normal quality, so that no setting of the render changes the numbers. */
static const SheetOptions usual_sheets = {.top_hz = 20000.0, .effort = 1.0};
/* A basis's last modes may change places with those above it. */
enum { SPARE_MODES = 40 };

/* A part by itself, in its own axes and untrimmed. It must stay where it is. */
typedef struct {
    Arena arena;
    BeadSystem system; /* borrows all but its part */
    Part part;
    Body body;
    SheetPlan plan;
} LonePart;

/* Whatever the result, free_part must follow. */
static bool isolate_part(LonePart *lone, const BeadSystem *whole, size_t index, Error *error)
{
    const BeadSystem *alone = whole->parts[index].alone ? whole->parts[index].alone : whole;
    *lone = (LonePart){.system = *alone, .part = alone->parts[0]};
    lone->system.parts = &lone->part;
    lone->part.frame = (Frame){.axes = {bs_axis(0), bs_axis(1), bs_axis(2)}};
    lone->part.trims = (Trims){0};
    return bs_body_settle(&lone->body, &lone->system, &lone->arena, error) &&
           bs_sheet_plan_create(&lone->plan, &lone->body, usual_sheets, error);
}

static void free_part(LonePart *lone)
{
    bs_sheet_plan_free(&lone->plan);
    bs_arena_free(&lone->arena);
}

bool bs_own_modes_in_basis(const BeadSystem *system, size_t part, bool *in_basis, Error *error)
{
    *in_basis = false;
    if (!system->parts[part].continuum) {
        return true;
    }
    LonePart lone;
    const bool ok = isolate_part(&lone, system, part, error);
    *in_basis = ok && lone.plan.basis_count > 0;
    free_part(&lone);
    return ok;
}

static bool make_room(const LonePart *lone, OwnModesRequest request, size_t count, OwnModes *modes,
                      Arena *arena, Error *error)
{
    modes->count = count < request.count ? count : request.count;
    modes->omegas = BS_NEW(arena, double, modes->count);
    if (request.shape_count > 0) {
        modes->sampled = bs_sampled_modes_create(
            &lone->system, &lone->part, request.like,
            modes->count < request.shape_count ? modes->count : request.shape_count, arena);
    }
    return bs_arena_ok(arena, error);
}

/* A thick or deep shell has fewer modes than a count by area says, so the basis grows until it has
 * enough. NULL on failure. */
static const SheetBasis *grow_basis(LonePart *lone, OwnModesRequest request, Error *error)
{
    const double top = fmin(2.0 * M_PI * request.top_hz, lone->plan.parts->reach.resolved);
    const double wanted = (double)request.count + SPARE_MODES;
    double omega =
        request.count == BS_NONE ? top : bs_continuum_omega_of(lone->part.continuum, wanted);
    const SheetBasis *basis = bs_sheet_plan_basis(&lone->plan, 0, fmin(omega, top), error);
    while (basis && (double)basis->count < wanted && omega < top) {
        omega *= 2.0;
        basis = bs_sheet_plan_basis(&lone->plan, 0, fmin(omega, top), error);
    }
    return basis;
}

static bool sample_basis(LonePart *lone, const SheetBasis *basis, const SampledModes *sampled,
                         Error *error)
{
    Vec3 *motions = BS_NEW(&lone->arena, Vec3, basis->count);
    bool ok = bs_arena_ok(&lone->arena, error);
    for (size_t k = 0; ok && k < sampled->place_count; k++) {
        WallPoint wall;
        ok = basis->methods->sample(basis, lone->system.nodes[sampled->nodes[k]].position, 0.0,
                                    motions, &wall, error);
        for (size_t m = basis->rigid_count; ok && m < basis->count; m++) {
            if (basis->numbers[m] <= sampled->count) {
                sampled->shapes[(basis->numbers[m] - 1) * sampled->place_count + k] = motions[m];
            }
        }
    }
    return ok;
}

static bool find_in_basis(LonePart *lone, OwnModesRequest request, OwnModes *modes, Arena *arena,
                          Error *error)
{
    const SheetBasis *basis = grow_basis(lone, request, error);
    if (!basis ||
        !make_room(lone, request, basis->count - basis->rigid_count, modes, arena, error)) {
        return false;
    }
    for (size_t m = basis->rigid_count; m < basis->count; m++) {
        if (basis->numbers[m] <= modes->count) {
            modes->omegas[basis->numbers[m] - 1] = basis->omegas[m];
        }
    }
    return sample_basis(lone, basis, &modes->sampled, error);
}

/* One more is found than is wanted, so that the last one's pair is whole. */
static bool find_on_beads(LonePart *lone, OwnModesRequest request, OwnModes *modes, Arena *arena,
                          Error *error)
{
    Modes found;
    bool ok = bs_modes_find(&lone->body, request.count + (request.count != BS_NONE), request.top_hz,
                            &found, error) &&
              bs_modes_separate(&lone->system, &found, error);
    size_t count = 0;
    for (size_t m = 0; ok && m < found.count; m++) {
        found.modes[count] = found.modes[m];
        count += found.modes[m].listed;
    }
    ok = ok && make_room(lone, request, count, modes, arena, error);
    for (size_t m = 0; ok && m < modes->count; m++) {
        modes->omegas[m] = found.modes[m].omega;
        if (m < modes->sampled.count) {
            bs_sampled_modes_set(&modes->sampled, m, &lone->part, found.modes[m].shape);
        }
    }
    bs_arena_free(&found.arena);
    return ok;
}

bool bs_own_modes_find(const BeadSystem *system, size_t part, OwnModesRequest request,
                       OwnModes *modes, Arena *arena, Error *error)
{
    *modes = (OwnModes){0};
    LonePart lone;
    const bool ok = isolate_part(&lone, system, part, error) &&
                    (lone.plan.basis_count > 0 ? find_in_basis : find_on_beads)(
                        &lone, request, modes, arena, error);
    free_part(&lone);
    return ok;
}
