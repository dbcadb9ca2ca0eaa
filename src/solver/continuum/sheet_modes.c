#include "solver/continuum/sheet_modes.h"

#include "solver/analysis/mode_owners.h"
#include "solver/continuum/sheet_port.h"

/* A basis that joints couple has this many times the modes that are wanted, or reaches this many
 * times a tracked mode's frequency. The residual flexibility stands for the rest. */
enum { JOINED_MARGIN = 8, LEAST_JOINED_MODES = 400 };
static const double tracking_margin = 6.0;
/* How often the top of the bases may be doubled in search of more modes. */
enum { MOST_DOUBLINGS = 5 };

static bool is_joined(const SheetPlan *plan)
{
    const BeadSystem *system = plan->body->system;
    bool joined = system->contact_count > 0;
    for (size_t s = 0; s < system->support_count; s++) {
        joined = joined || !system->supports[s].whole_body;
    }
    return joined;
}

/* The reduced body knows no rigid motions, so the beads tell which modes swing on the mounts. */
static bool unlist_swings(const ReducedBody *reduced, size_t wanted, Modes *modes, Error *error)
{
    const Body *whole = reduced->plan->body;
    const size_t most_swings = is_joined(reduced->plan) ? 12 * whole->system->part_count : 0;
    Arena scratch = {0};
    bool ok = true;
    size_t count = 0;
    for (size_t listed = 0; ok && count < modes->count && listed < wanted; count++) {
        Mode *mode = &modes->modes[count];
        if (!mode->rigid && count < most_swings) {
            const Vec3 *shape = bs_reduced_expand(reduced, mode->shape, &scratch, error);
            ok = shape != NULL;
            mode->listed = ok && !bs_mode_swings_on_mounts(whole, shape, mode->omega * mode->omega);
        }
        listed += mode->listed;
    }
    modes->count = count;
    bs_arena_free(&scratch);
    return ok;
}

bool bs_reduced_modes_find(const ReducedBody *reduced, size_t wanted, Modes *modes, Error *error)
{
    const size_t swings = 6 * reduced->plan->body->system->part_count;
    return bs_modes_find(reduced->body, wanted + swings, reduced->omega / (2.0 * M_PI), modes,
                         error) &&
           unlist_swings(reduced, wanted, modes, error);
}

static void match_basis(const ReducedBody *reduced, size_t part, const Modes *modes,
                        Matches *matches, Arena *arena)
{
    const SheetBasis *basis = reduced->plan->parts[part].basis;
    const BeadSystem *whole = reduced->plan->body->system;
    double *amplitudes = BS_NEW(arena, double, basis->count);
    for (size_t m = 0; amplitudes && m < modes->count; m++) {
        const Mode *mode = &modes->modes[m];
        bs_reduced_get(reduced, part, mode->shape, amplitudes);
        for (size_t k = 0; mode->listed && k < basis->count; k++) {
            const double omega = bs_sheet_basis_omega(basis, k);
            const double strain = amplitudes[k] * omega / mode->omega;
            if (basis->numbers[k] > 0) {
                bs_matches_add(
                    matches,
                    bs_match_by_energy(m, mode->omega,
                                       bs_owner_candidate(whole, part, basis->numbers[k]), omega,
                                       strain * strain),
                    arena);
            }
        }
    }
}

bool bs_reduced_modes_find_owners(const ReducedBody *reduced, Modes *modes, Error *error)
{
    const BeadSystem *whole = reduced->plan->body->system;
    Arena scratch = {0};
    Matches matches = {0};
    for (size_t p = 0; p < whole->part_count; p++) {
        if (bs_sheet_plan_has(reduced->plan, p) && reduced->plan->parts[p].part->takes_trims) {
            match_basis(reduced, p, modes, &matches, &scratch);
        }
    }
    bs_modes_set_owners(whole, &matches, modes, &scratch);
    const bool ok = bs_arena_ok(&scratch, error);
    bs_arena_free(&scratch);
    return ok;
}

bool bs_reduced_modes_expand(const ReducedBody *reduced, Modes *modes, Error *error)
{
    const Body *whole = reduced->plan->body;
    bool ok = bs_modes_check_memory(whole, modes->count, error);
    for (Mode *mode = modes->modes; ok && mode < modes->modes + modes->count; mode++) {
        mode->shape = bs_reduced_expand(reduced, mode->shape, &modes->arena, error);
        ok = mode->shape != NULL;
    }
    return ok;
}

/* A thick or deep shell has fewer low modes than a count by area says, so the bases grow until they
 * have enough. `enough` is false if they cannot. */
static bool find_in_bases(SheetPlan *plan, size_t wanted, Modes *modes, bool *enough, Error *error)
{
    size_t count = is_joined(plan) ? LEAST_JOINED_MODES + JOINED_MARGIN * wanted : 20 + 2 * wanted;
    bool ok = true;
    double reached = 0.0;
    for (bool grew = true; ok && grew && !*enough; count *= 3) {
        ReducedBody reduced;
        bs_arena_free(&modes->arena);
        ok = bs_reduced_body_create(&reduced, plan, 0.0, count, error) &&
             bs_reduced_modes_find(&reduced, wanted, modes, error);
        *enough = ok && bs_modes_numbered(modes, wanted);
        ok = ok && (!*enough || bs_reduced_modes_expand(&reduced, modes, error));
        grew = reduced.omega > reached;
        reached = reduced.omega;
        bs_reduced_body_free(&reduced);
    }
    return ok || error->status == BS_BAD_INPUT;
}

bool bs_planned_modes_find(SheetPlan *plan, size_t wanted, Modes *modes, Error *error)
{
    *modes = (Modes){0};
    bool enough = false;
    bool ok = plan->basis_count == 0 || find_in_bases(plan, wanted, modes, &enough, error);
    bool possible = plan->basis_count > 0 && plan->mesh_count == 0;
    for (int doublings = 1; ok && possible && !enough && doublings <= MOST_DOUBLINGS; doublings++) {
        SheetPlan higher;
        ok = bs_sheet_plan_copy(&higher, plan, plan->body, ldexp(plan->options.top_hz, doublings),
                                error);
        possible = higher.basis_count == plan->basis_count;
        ok = ok && (!possible || find_in_bases(&higher, wanted, modes, &enough, error));
        bs_sheet_plan_free(&higher);
    }
    if (ok && !enough) {
        bs_arena_free(&modes->arena);
        ok = bs_modes_find(plan->body, wanted, HUGE_VAL, modes, error);
    }
    return ok;
}

/* Replaces a shape over a sheet's own beads with one over its nodes in the reduced body. */
static bool reduce_shape(const ReducedBody *reduced, size_t part, const Vec3 **shape, Arena *arena,
                         Error *error)
{
    const SheetPlan *plan = reduced->plan;
    const Part *span = plan->parts[part].part;
    Vec3 *beads = BS_NEW(arena, Vec3, plan->body->system->node_count);
    Vec3 *field = BS_NEW(arena, Vec3, reduced->body->system->node_count);
    double *amplitudes = BS_NEW(arena, double, plan->parts[part].basis->count);
    if (!bs_arena_ok(arena, error)) {
        return false;
    }
    for (size_t i = 0; i < span->count; i++) {
        beads[span->first + i] = bs_frame_turn(&span->frame, (*shape)[i]);
    }
    if (!bs_sheet_project(plan, part, beads, amplitudes, error)) {
        return false;
    }
    bs_reduced_set(reduced, part, amplitudes, field);
    *shape = field + bs_reduced_part(reduced, part)->first;
    return true;
}

bool bs_planned_mode_track(SheetPlan *plan, size_t part, const OwnMode *own, TrackingRule rule,
                           double *hz, Error *error)
{
    if (plan->basis_count == 0 || own->omega > M_PI * plan->options.top_hz) {
        return bs_mode_track(plan->body, &plan->body->system->parts[part], own, rule, hz, error);
    }
    ReducedBody reduced;
    Arena scratch = {0};
    OwnMode mode = *own;
    bool ok = bs_reduced_body_create(&reduced, plan, tracking_margin * own->omega,
                                     LEAST_JOINED_MODES, error);
    for (size_t s = 0; ok && s < 2 && mode.shapes[s] && bs_sheet_plan_has(plan, part); s++) {
        ok = reduce_shape(&reduced, part, &mode.shapes[s], &scratch, error);
    }
    ok = ok && bs_mode_track(reduced.body, bs_reduced_part(&reduced, part), &mode, rule, hz, error);
    bs_arena_free(&scratch);
    bs_reduced_body_free(&reduced);
    return ok;
}
