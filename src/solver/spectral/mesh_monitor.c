#include "solver/spectral/mesh_monitor.h"

#include "model/part_kind.h"
#include "solver/modal/strain_monitor.h"

/* Joints push a part at every step, so it counts as disturbed only when its energy passes this many
 * times that at the last disturbance. */
static const double disturbing_growth = 1.2;

struct MeshMonitor {
    LinearRange *range;
    SheetAir air;
    ModalMotion motion;
    StrainMonitor strain;
    double disturbed_energy; /* J */
    double *amplitudes, *speeds;
};

MeshMonitor *bs_mesh_monitor_create(const MeshBasis *basis, const Part *part, SheetAir air,
                                    LinearRange *range, const Kernels *kernels, Arena *arena)
{
    const size_t count = bs_whole_blocks(basis->vectors.count);
    const MeshMonitor monitor = {
        .range = range,
        .air = air,
        .motion = {.modes = &basis->vectors,
                   .first_node = part->first,
                   .node_count = part->count,
                   .joined = basis->joined,
                   .coupling_counts = bs_part_kind(range->body->system, part) == BS_SHEET_PART},
        .strain = bs_strain_monitor_create(&basis->body, &basis->vectors, count, kernels,
                                           basis->factor, arena),
        .amplitudes = BS_NEW(arena, double, count),
        .speeds = BS_NEW(arena, double, count)};
    return bs_arena_copy(arena, &monitor, 1, 0, sizeof(monitor));
}

/* The monitors know the vacuum's modes, so they get the speeds that give those the same swing. */
static void read_state(MeshMonitor *monitor, const Oscillators *bank)
{
    bs_oscillators_amplitudes(bank, false, monitor->amplitudes);
    bs_oscillators_amplitudes(bank, true, monitor->speeds);
    for (size_t m = 0; m < bank->capacity; m++) {
        monitor->speeds[m] /= bs_sheet_loading(monitor->air, m).scale;
    }
}

bool bs_mesh_monitor_check(MeshMonitor *monitor, const Oscillators *bank, bool *linear,
                           Error *error)
{
    read_state(monitor, bank);
    return bs_linear_range_check(monitor->range, &monitor->motion, monitor->amplitudes,
                                 monitor->speeds, linear, error);
}

double bs_mesh_monitor_stretch(MeshMonitor *monitor, const Oscillators *bank, size_t *node)
{
    const double energy = bs_oscillators_energy_of(bank, 0, bank->capacity);
    if (energy > disturbing_growth * monitor->disturbed_energy) {
        monitor->disturbed_energy = energy;
        monitor->strain.readings = 0;
    }
    read_state(monitor, bank);
    const double stretch =
        bs_strain_monitor_read(&monitor->strain, monitor->amplitudes, monitor->speeds, node);
    *node += monitor->motion.first_node;
    return stretch;
}
