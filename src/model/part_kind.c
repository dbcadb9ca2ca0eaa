#include "model/part_kind.h"

PartKind bs_part_kind(const BeadSystem *system, const Part *part)
{
    const BeadSystem *own = part->alone ? part->alone : system;
    if (part->pbd || own->spring_count > 0 || own->block_count + own->triangle_count == 0) {
        return BS_BEAD_PART;
    }
    return part->solid || own->panel_count == 0 ? BS_STIFF_PART : BS_SHEET_PART;
}

bool bs_part_is_sheet_or_solid(const BeadSystem *system, const Part *part)
{
    const BeadSystem *own = part->alone ? part->alone : system;
    bool bounds = !part->pbd && own->panel_count > 0;
    for (size_t b = 0; b < own->block_count; b++) {
        bounds = bounds && !own->blocks[b].type->slender;
    }
    return bounds;
}

bool bs_part_bounds_air(const BeadSystem *system, const Part *part)
{
    return !part->drop && bs_part_is_sheet_or_solid(system, part);
}

bool bs_part_is_unpinned(const BeadSystem *system, const Part *part)
{
    bool found = false;
    for (size_t i = 0; part->alone && i < part->count; i++) {
        found = found || system->nodes[part->first + i].kind != part->alone->nodes[i].kind;
    }
    return found;
}

bool bs_system_is_all(const BeadSystem *system, PartKind kind)
{
    bool all = true;
    for (const Part *part = system->parts; part < system->parts + system->part_count; part++) {
        all = all && bs_part_kind(system, part) == kind;
    }
    return all;
}

double bs_system_modal_top(const BeadSystem *system, double top_hz)
{
    for (const Part *part = system->parts; part < system->parts + system->part_count; part++) {
        if (bs_part_kind(system, part) == BS_STIFF_PART) {
            top_hz = fmin(top_hz, part->bandwidth);
        }
    }
    return top_hz;
}
