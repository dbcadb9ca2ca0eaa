#include "solver/continuum/remainder.h"

#include "solver/analysis/statics.h"

bool bs_remainder_select(Remainder *remainder, const SheetPlan *plan, const bool *apart,
                         Error *error)
{
    const Body *whole = plan->body;
    Arena scratch = {0};
    bool *kept = BS_NEW(&scratch, bool, whole->system->part_count);
    for (size_t p = 0; kept && p < whole->system->part_count; p++) {
        kept[p] = !bs_sheet_plan_has(plan, p) && !(apart && apart[p]);
    }
    *remainder = (Remainder){0};
    const bool ok = bs_arena_ok(&scratch, error) &&
                    bs_subsystem_create(&remainder->subsystem, whole->system, kept, error);
    bs_arena_free(&scratch);
    return ok;
}

bool bs_remainder_linearise(Remainder *remainder, const Body *whole, Error *error)
{
    BeadSystem *system = &remainder->subsystem.system;
    if (system->node_count == 0) {
        return true;
    }
    Body *body = &remainder->body;
    *body = (Body){.system = system,
                   .load = whole->load ? BS_NEW(&system->arena, Vec3, system->node_count) : NULL,
                   .settled = BS_NEW(&system->arena, Vec3, system->node_count)};
    if (!bs_arena_ok(&system->arena, error) ||
        !bs_stiffness_create(system, &body->stiffness, &system->arena, error)) {
        return false;
    }
    if (whole->load) {
        bs_subsystem_gather(&remainder->subsystem, whole->load, body->load);
    }
    bs_subsystem_gather(&remainder->subsystem, whole->settled, body->settled);
    bs_body_linearise(body);
    return true;
}
