#include "solver/air_field/group.h"

#include "model/mass.h"
#include "solver/continuum/mesh_basis.h"
#include "solver/continuum/revolution.h"
#include "solver/continuum/sheet_port.h"

#include <string.h>

AirGroup bs_group_of_basis(const SheetPlan *plan, size_t part)
{
    SheetBasis *basis = plan->parts[part].basis;
    const MeshBasis *mesh = bs_mesh_basis_of(basis);
    return (AirGroup){.count = mesh ? mesh->mode_count : basis->count, .plan = plan, .part = part};
}

double bs_group_omega(const AirGroup *group, size_t mode)
{
    if (group->plan) {
        return bs_sheet_basis_omega(group->plan->parts[group->part].basis, mode);
    }
    return group->modes[mode].rigid ? 0.0 : group->modes[mode].omega;
}

const Trim *bs_group_trim(const AirGroup *group, size_t mode)
{
    return group->plan ? group->plan->parts[group->part].basis->trims[mode]
                       : group->modes[mode].trim;
}

bool bs_group_has_part(const AirGroup *group, size_t part)
{
    return group->plan ? part == group->part
                       : !group->subsystem || group->subsystem->parts[part] != BS_NONE;
}

void bs_group_mass_shares(const AirGroup *group, const BeadSystem *whole, size_t mode,
                          double *shares)
{
    const BeadSystem *own = group->subsystem ? &group->subsystem->system : whole;
    for (size_t p = 0; p < whole->part_count; p++) {
        shares[p] = bs_group_has_part(group, p);
        if (shares[p] > 0.0 && !group->plan && own->part_count > 1) {
            const Part *part = &own->parts[group->subsystem ? group->subsystem->parts[p] : p];
            const Vec3 *shape = group->modes[mode].shape;
            shares[p] = bs_part_mass_product(own, part, shape, shape);
        }
    }
}

bool bs_group_expand(const AirGroup *group, const BeadSystem *whole, size_t mode, Vec3 *field,
                     Error *error)
{
    memset(field, 0, whole->node_count * sizeof(Vec3));
    if (!group->plan) {
        if (group->subsystem) {
            bs_subsystem_scatter(group->subsystem, group->modes[mode].shape, field);
        } else {
            memcpy(field, group->modes[mode].shape, whole->node_count * sizeof(Vec3));
        }
        return true;
    }
    Arena scratch = {0};
    double *amplitudes = BS_NEW(&scratch, double, group->plan->parts[group->part].basis->count);
    if (amplitudes) {
        amplitudes[mode] = 1.0;
    }
    const bool ok = bs_arena_ok(&scratch, error) &&
                    bs_sheet_expand(group->plan, group->part, amplitudes, field, error);
    bs_arena_free(&scratch);
    return ok;
}

const Mixing *bs_group_mixing(const AirGroup *group)
{
    static const Mixing none = {0};
    const SheetBasis *basis = group->plan ? group->plan->parts[group->part].basis : NULL;
    return basis && basis->continuum && bs_continuum_is_turned(basis->continuum)
               ? &((const Revolution *)basis)->mixing
               : &none;
}
