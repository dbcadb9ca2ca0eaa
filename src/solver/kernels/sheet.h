/* The passes that find a sheet's forces. solver/potential.c states the same energy plainly. */
#ifndef BS_SOLVER_KERNELS_SHEET_H
#define BS_SOLVER_KERNELS_SHEET_H

#include "solver/kernels/sweep.h"

#define REAL double
#define TRIPLE Slow3
#define SIDES SlowSides
#define NAME(name) name
#include "solver/kernels/stretch.inc"

#define REAL float
#define TRIPLE Fast3
#define SIDES FastSides
#define NAME(name) fast_##name
#include "solver/kernels/stretch.inc"

/* The first of each three ring arrays, grouped by the pass that writes them. */
enum {
    SIDE_A = 0,
    SIDE_B = 3,
    STRAINS = 6,
    FOLDS = 9,
    PULL_A = 12,
    PULL_B = 15,
    NORMAL = 18,
    MOMENTS = 21,
    PULL_BACK = 24,
};

#define SLOW_RING(sweep, array) (&(sweep)->rings->slow[0][0] + (size_t)(array)*BS_RING_PITCH)
#define FAST_RING(sweep, array) (&(sweep)->rings->fast[0][0] + (size_t)(array)*BS_RING_PITCH)
#define SLOW_OUTPUT(sweep, from, to)                                                               \
    (Output)                                                                                       \
    {                                                                                              \
        SLOW_RING(sweep, from), (to) - (from), sizeof(double)                                      \
    }
#define FAST_OUTPUT(sweep, from, to)                                                               \
    (Output)                                                                                       \
    {                                                                                              \
        FAST_RING(sweep, from), (to) - (from), sizeof(float)                                       \
    }

INLINE Slow3 ring3(const Sweep *sweep, size_t array, size_t index)
{
    return load3(SLOW_RING(sweep, array) + index, BS_RING_PITCH);
}

INLINE void set_ring3(const Sweep *sweep, size_t array, size_t index, Slow3 value)
{
    store3(SLOW_RING(sweep, array) + index, BS_RING_PITCH, value);
}

INLINE bool is_own(const Sweep *sweep, size_t index)
{
    return index >= sweep->reach.first && index < sweep->reach.end;
}

INLINE void sides_pass(const Sweep *sweep, size_t index, Around at)
{
    const Lattice *lattice = sweep->reach.lattice;
    const CellBlock *block = &lattice->blocks[index];
    for (size_t lane = 0; lane < BS_BLOCK; lane += LANES) {
        const SlowSides sides =
            measure_sides(sweep->fields->displacement + block->slot + lane, sweep->fields->pitch,
                          sweep->stride, load3(&block->shapes->a[0][lane], BS_BLOCK),
                          load3(&block->shapes->b[0][lane], BS_BLOCK));
        set_ring3(sweep, SIDE_A, at.here + lane, sides.a);
        set_ring3(sweep, SIDE_B, at.here + lane, sides.b);
        set_ring3(sweep, STRAINS, at.here + lane, sides.strains);
        if (lattice->bases && is_own(sweep, index)) {
            CellBases *bases = &lattice->bases[index];
            store3_narrow(&bases->a[0][lane], BS_BLOCK, sides.a);
            store3_narrow(&bases->b[0][lane], BS_BLOCK, sides.b);
            store3_narrow(&bases->strains[0][lane], BS_BLOCK, sides.strains);
        }
    }
}

/* A side of the triangle beyond each of a, b and c, which has that hinge's wing at one end. */
typedef struct {
    Slow3 a, b, c;
} Wings;

INLINE Wings wings_of(const Sweep *sweep, size_t lane, Around at)
{
    return (Wings){ring3(sweep, SIDE_B, at.below_left + 2 + lane),
                   ring3(sweep, SIDE_A, at.above_left + lane),
                   ring3(sweep, SIDE_A, at.above_left + 1 + lane)};
}

/* All three hinges are measured against the one normal of the up triangle. */
INLINE void folds_pass(const Sweep *sweep, size_t index, Around at)
{
    const CellShapes *shapes = sweep->reach.lattice->blocks[index].shapes;
    for (size_t lane = 0; lane < BS_BLOCK; lane += LANES) {
        const Slow3 normal =
            cross(ring3(sweep, SIDE_A, at.here + lane), ring3(sweep, SIDE_B, at.here + lane));
        const Wings wings = wings_of(sweep, lane, at);
        const Slow3 folds = {dot(normal, wings.a), dot(normal, wings.b), dot(normal, wings.c)};
        set_ring3(sweep, FOLDS, at.here + lane,
                  sub(folds, load3(&shapes->folds[0][lane], BS_BLOCK)));
    }
}

/* Turns strains, and folds if `hinged`, into the energy's gradient at the cell's corners. */
INLINE void stress_cell(const Sweep *sweep, size_t index, Around at, bool hinged)
{
    const Lattice *lattice = sweep->reach.lattice;
    const CellBlock *block = &lattice->blocks[index];
    const bool audited = sweep->energies && is_own(sweep, index);
    for (size_t lane = 0; lane < BS_BLOCK; lane += LANES) {
        const size_t here = at.here + lane;
        const Slow3 elastic = stresses(block->stretching, lane, SLOW_RING(sweep, STRAINS), at);
        const Slow3 at_rest = !hinged && lattice->taut
                                  ? load3(&block->stretching[BS_STENCIL][lane], BS_BLOCK)
                                  : (Slow3){0};
        const Slow3 tensions = hinged ? elastic : add(elastic, at_rest);
        if (audited) {
            store(&lattice->energies[index][lane],
                  0.25 * dot(ring3(sweep, STRAINS, here), add(tensions, at_rest)));
        }
        const Slow3 a = ring3(sweep, SIDE_A, here);
        const Slow3 b = ring3(sweep, SIDE_B, here);
        SlowSides pulls = pull_sides(a, b, tensions);
        if (hinged) {
            const Slow3 moments = stresses(block->bending, lane, SLOW_RING(sweep, FOLDS), at);
            if (audited) {
                *(Slow *)&lattice->energies[index][lane] +=
                    0.5 / (double)sweep->fields->ratio * dot(ring3(sweep, FOLDS, here), moments);
            }
            const Wings wings = wings_of(sweep, lane, at);
            const Slow3 lever = add_scaled(
                add_scaled(scale(moments.x, wings.a), moments.y, wings.b), moments.z, wings.c);
            const Slow3 normal = cross(a, b);
            pulls.a = add(pulls.a, cross(b, lever));
            pulls.b = add(pulls.b, cross(lever, a));
            set_ring3(sweep, PULL_BACK, here, add(pulls.a, pulls.b));
            set_ring3(sweep, NORMAL, here, normal);
            set_ring3(sweep, MOMENTS, here, moments);
            pulls.a = add_scaled(pulls.a, moments.x, normal);
            pulls.b = add_scaled(pulls.b, moments.y - moments.z, normal);
        }
        set_ring3(sweep, PULL_A, here, pulls.a);
        set_ring3(sweep, PULL_B, here, pulls.b);
    }
}

INLINE void plate_stress_pass(const Sweep *sweep, size_t index, Around at)
{
    stress_cell(sweep, index, at, true);
}

INLINE void membrane_stress_pass(const Sweep *sweep, size_t index, Around at)
{
    stress_cell(sweep, index, at, false);
}

/* The force on the wing of one hinge of the cell at `index` in the rings. */
INLINE Slow3 wing_force(const Sweep *sweep, size_t hinge, size_t index)
{
    return scale(load(SLOW_RING(sweep, MOMENTS + hinge) + index), ring3(sweep, NORMAL, index));
}

INLINE void plate_gather_pass(const Sweep *sweep, size_t index, Around at)
{
    double *force = sweep->fields->force + sweep->reach.lattice->blocks[index].slot;
    for (size_t lane = 0; lane < BS_BLOCK; lane += LANES) {
        const Slow3 as_corner =
            sub(sub(ring3(sweep, PULL_BACK, at.here + lane), ring3(sweep, PULL_A, at.left + lane)),
                ring3(sweep, PULL_B, at.below_left + 1 + lane));
        const Slow3 as_wing = sub(add(wing_force(sweep, 0, at.above_left + lane),
                                      wing_force(sweep, 1, at.below_left + 2 + lane)),
                                  wing_force(sweep, 2, at.below_left + lane));
        store3(force + lane, sweep->fields->pitch, add(as_corner, as_wing));
    }
}

INLINE void membrane_gather_pass(const Sweep *sweep, size_t index, Around at)
{
    double *force = sweep->fields->force + sweep->reach.lattice->blocks[index].slot;
    for (size_t lane = 0; lane < BS_BLOCK; lane += LANES) {
        store3(force + lane, sweep->fields->pitch,
               gather_sides(SLOW_RING(sweep, PULL_A), lane, at));
    }
}

static void sheet(const Fields *fields, Reach reach, bool energies, SweepRings *rings)
{
    Sweep sweep = {.fields = fields, .reach = reach, .rings = rings, .energies = energies};
    const size_t passes = reach.lattice->hinged ? 4 : 3;
    Progress progress = begin_sweep(&sweep, passes);
    while (advance_front(&progress, passes)) {
        run_pass(&sweep, &progress, 0, sides_pass, SLOW_OUTPUT(&sweep, SIDE_A, FOLDS));
        if (reach.lattice->hinged) {
            run_pass(&sweep, &progress, 1, folds_pass, SLOW_OUTPUT(&sweep, FOLDS, PULL_A));
            run_pass(&sweep, &progress, 2, plate_stress_pass,
                     SLOW_OUTPUT(&sweep, PULL_A, BS_RING_ARRAYS));
            run_pass(&sweep, &progress, 3, plate_gather_pass, (Output){0});
        } else {
            run_pass(&sweep, &progress, 1, membrane_stress_pass,
                     SLOW_OUTPUT(&sweep, PULL_A, NORMAL));
            run_pass(&sweep, &progress, 2, membrane_gather_pass, (Output){0});
        }
    }
}

/* The inner steps: stretching alone, in floats, as a change from the outer step's bases. */

INLINE void fast_sides_pass(const Sweep *sweep, size_t index, Around at)
{
    const Lattice *lattice = sweep->reach.lattice;
    const CellBases *bases = &lattice->bases[index];
    for (size_t lane = 0; lane < BS_BLOCK; lane += FAST_LANES) {
        const FastSides sides = fast_measure_sides(
            sweep->fields->shift + lattice->blocks[index].slot + lane, sweep->fields->pitch,
            sweep->stride, fast_load3(&bases->a[0][lane], BS_BLOCK),
            fast_load3(&bases->b[0][lane], BS_BLOCK));
        fast_store3(FAST_RING(sweep, SIDE_A) + at.here + lane, BS_RING_PITCH, sides.a);
        fast_store3(FAST_RING(sweep, SIDE_B) + at.here + lane, BS_RING_PITCH, sides.b);
        fast_store3(FAST_RING(sweep, STRAINS) + at.here + lane, BS_RING_PITCH,
                    fast_add(sides.strains, fast_load3(&bases->strains[0][lane], BS_BLOCK)));
    }
}

INLINE void fast_stress_pass(const Sweep *sweep, size_t index, Around at)
{
    const Lattice *lattice = sweep->reach.lattice;
    const FastStencil *stencil = lattice->blocks[index].fast_stretching;
    for (size_t lane = 0; lane < BS_BLOCK; lane += FAST_LANES) {
        const size_t here = at.here + lane;
        Fast3 tensions = fast_stresses(stencil, lane, FAST_RING(sweep, STRAINS), at);
        if (lattice->taut) {
            tensions = fast_add(tensions, fast_load3(&stencil[BS_STENCIL][lane], BS_BLOCK));
        }
        const FastSides pulls =
            fast_pull_sides(fast_load3(FAST_RING(sweep, SIDE_A) + here, BS_RING_PITCH),
                            fast_load3(FAST_RING(sweep, SIDE_B) + here, BS_RING_PITCH), tensions);
        fast_store3(FAST_RING(sweep, PULL_A) + here, BS_RING_PITCH, pulls.a);
        fast_store3(FAST_RING(sweep, PULL_B) + here, BS_RING_PITCH, pulls.b);
    }
}

INLINE void fast_gather_pass(const Sweep *sweep, size_t index, Around at)
{
    float *force = sweep->fields->fast_force + sweep->reach.lattice->blocks[index].slot;
    for (size_t lane = 0; lane < BS_BLOCK; lane += FAST_LANES) {
        fast_store3(force + lane, sweep->fields->pitch,
                    fast_gather_sides(FAST_RING(sweep, PULL_A), lane, at));
    }
}

static void fast_sheet(const Fields *fields, Reach reach, SweepRings *rings)
{
    Sweep sweep = {.fields = fields, .reach = reach, .rings = rings};
    Progress progress = begin_sweep(&sweep, 3);
    while (advance_front(&progress, 3)) {
        run_pass(&sweep, &progress, 0, fast_sides_pass, FAST_OUTPUT(&sweep, SIDE_A, FOLDS));
        run_pass(&sweep, &progress, 1, fast_stress_pass, FAST_OUTPUT(&sweep, PULL_A, NORMAL));
        run_pass(&sweep, &progress, 2, fast_gather_pass, (Output){0});
    }
}

#endif
