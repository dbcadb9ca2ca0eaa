/* The kernels of shell.h. */
#ifndef BS_SOLVER_SIMD_SHELL_INC
#define BS_SOLVER_SIMD_SHELL_INC

#include "solver/simd/records.inc"
#include "solver/simd/sheet_f32.inc"
#include "solver/simd/sheet_f64.inc"
#include "solver/simd/shell.h"

#define EACH_VECTOR(block, lane, blocks, width)                                                    \
    for (size_t block = 0; (block) < (blocks); (block)++)                                          \
        for (size_t lane = 0; (lane) < BS_BLOCK; (lane) += (width))

#define REAL double
#define VEC VecF64
#define TRIPLE Vec3F64
#define SIDES SidesF64
#define RECORDS RecordsF64
#define ROWS f64
#define WIDTH ((size_t)LANES)
#define ROOT sqrt
#define NAME(name) name
#include "solver/simd/shell_passes.inc"

#define REAL float
#define VEC VecF32
#define TRIPLE Vec3F32
#define SIDES SidesF32
#define RECORDS RecordsF32
#define ROWS f32
#define WIDTH ((size_t)LANES_F32)
#define ROOT sqrtf
#define NAME(name) name##_f32
#include "solver/simd/shell_passes.inc"

INLINE void record_displacements(const Fields *fields, const IndexedShell *shell)
{
    for (size_t slot = 0; slot < shell->slots.count; slot += LANES) {
        const Vec3F64 moved =
            load3(fields->displacement + shell->slots.first + slot, fields->axis_stride);
        write_records(shell->displacements + 4 * slot, moved);
        write_records(shell->positions + 4 * slot,
                      add(load3(shell->rest + slot, shell->slots.count), moved));
    }
}

INLINE Vec3F64 nodes_at(const double *records, const uint32_t *indices)
{
    return from_records(fetch(records, indices));
}

INLINE SidesF64 sides_at(const IndexedShell *shell, size_t block, size_t lane)
{
    const Vec3F64 origin = nodes_at(shell->displacements, shell->corners[block][0] + lane);
    const Vec3F64 a = sub(nodes_at(shell->displacements, shell->corners[block][1] + lane), origin);
    const Vec3F64 b = sub(nodes_at(shell->displacements, shell->corners[block][2] + lane), origin);
    SidesF64 sides = {.a = load3(shell->sides[block][0] + lane, BS_BLOCK),
                      .b = load3(shell->sides[block][3] + lane, BS_BLOCK)};
    move_axis(a.x, b.x, &sides.a.x, &sides.b.x, &sides.strains);
    move_axis(a.y, b.y, &sides.a.y, &sides.b.y, &sides.strains);
    move_axis(a.z, b.z, &sides.a.z, &sides.b.z, &sides.strains);
    return sides;
}

/* The sine and the cosine of the dihedral angle, times one positive number, and the edge's length.
 */
INLINE Vec3F64 fold_at(const IndexedShell *shell, const HingeBlock *hinges, size_t lane)
{
    const Vec3F64 origin = nodes_at(shell->positions, hinges->nodes[0] + lane);
    const Vec3F64 along = sub(nodes_at(shell->positions, hinges->nodes[1] + lane), origin);
    const VecF64 length = root(dot(along, along));
    const Vec3F64 left =
        cross(along, sub(nodes_at(shell->positions, hinges->nodes[2] + lane), origin));
    const Vec3F64 wing = sub(nodes_at(shell->positions, hinges->nodes[3] + lane), origin);
    return (Vec3F64){length * dot(left, wing), dot(left, cross(wing, along)), length};
}

/* The sine is not fused, so that it is exactly zero at rest. */
INLINE Vec3F64 fold_change_at(const IndexedShell *shell, size_t block, size_t lane)
{
    const HingeBlock *hinges = &shell->hinges[block];
    const Vec3F64 fold = fold_at(shell, hinges, lane);
    const VecF64 sine = load(hinges->rest[0] + lane);
    const VecF64 cosine = load(hinges->rest[1] + lane);
    return (Vec3F64){fold.x * cosine - fold.y * sine, mad(fold.x, sine, fold.y * cosine), fold.z};
}

static void shell_measure_rest(const IndexedShell *shell)
{
    EACH_VECTOR (block, lane, shell->hinge_blocks, LANES) {
        HingeBlock *hinges = &shell->hinges[block];
        const Vec3F64 fold = fold_at(shell, hinges, lane);
        store(hinges->rest[0] + lane, fold.x);
        store(hinges->rest[1] + lane, fold.y);
    }
}

INLINE void single_rate_shell(const Fields *fields, const IndexedShell *shell, bool energies)
{
    EACH_VECTOR (block, lane, shell->hinge_blocks, LANES) {
        keep_fold(shell, block, lane, fold_change_at(shell, block, lane));
    }
    load_hinges(shell, energies);
    EACH_VECTOR (block, lane, shell->triangle_blocks, LANES) {
        const SidesF64 sides = sides_at(shell, block, lane);
        const SidesF64 bending = bending_pushes(shell, block, lane, sides);
        const SidesF64 stretching = stretching_pushes(shell, block, lane, sides, energies);
        push_corners(
            shell, block, lane,
            (SidesF64){.a = add(bending.a, stretching.a), .b = add(bending.b, stretching.b)});
    }
    for (size_t slot = 0; slot < shell->slots.count; slot += LANES) {
        store3(fields->force + shell->slots.first + slot, fields->axis_stride,
               take_forces(shell, slot));
    }
}

INLINE void outer_shell(const Fields *fields, const IndexedShell *shell, bool energies)
{
    EACH_VECTOR (block, lane, shell->hinge_blocks, LANES_F32) {
        keep_fold_f32(shell, block, lane,
                      narrow3(fold_change_at(shell, block, lane),
                              fold_change_at(shell, block, lane + LANES)));
    }
    load_hinges_f32(shell, energies);
    EACH_VECTOR (block, lane, shell->triangle_blocks, LANES_F32) {
        const SidesF64 low = sides_at(shell, block, lane);
        const SidesF64 high = sides_at(shell, block, lane + LANES);
        keep_sides_f32(shell, block, lane,
                       (SidesF32){narrow3(low.a, high.a), narrow3(low.b, high.b),
                                  narrow3(low.strains, high.strains)});
    }
    EACH_VECTOR (block, lane, shell->triangle_blocks, LANES_F32) {
        push_corners_f32(
            shell, block, lane,
            bending_pushes_f32(shell, block, lane, kept_sides_f32(shell, block, lane)));
    }
    for (size_t slot = 0; slot < shell->slots.count; slot += LANES_F32) {
        const Vec3F32 forces = take_forces_f32(shell, slot);
        double *to = fields->force + shell->slots.first + slot;
        store3(to, fields->axis_stride, widen3(forces, 0));
        store3(to + LANES, fields->axis_stride, widen3(forces, 1));
    }
}

static void shell_forces(const Fields *shared_fields, const IndexedShell *shared, bool energies)
{
    const Fields fields = *shared_fields;
    const IndexedShell shell = *shared;
    record_displacements(&fields, &shell);
    if (fields.ratio > 1) {
        outer_shell(&fields, &shell, energies);
    } else {
        single_rate_shell(&fields, &shell, energies);
    }
}

INLINE SidesF32 shifted_sides(const IndexedShell *shell, size_t block, size_t lane)
{
    const float *shifts = &shell->shifts.f32[0][0];
    const RecordsF32 origin = fetch_f32(shifts, shell->corners[block][0] + lane);
    const Vec3F32 a =
        from_records_f32(less_f32(fetch_f32(shifts, shell->corners[block][1] + lane), origin));
    const Vec3F32 b =
        from_records_f32(less_f32(fetch_f32(shifts, shell->corners[block][2] + lane), origin));
    SidesF32 sides = kept_sides_f32(shell, block, lane);
    move_axis_f32(a.x, b.x, &sides.a.x, &sides.b.x, &sides.strains);
    move_axis_f32(a.y, b.y, &sides.a.y, &sides.b.y, &sides.strains);
    move_axis_f32(a.z, b.z, &sides.a.z, &sides.b.z, &sides.strains);
    return sides;
}

INLINE void stretch_shell(const IndexedShell *shell, bool moved, bool energies)
{
    EACH_VECTOR (block, lane, shell->triangle_blocks, LANES_F32) {
        const SidesF32 sides =
            moved ? shifted_sides(shell, block, lane) : kept_sides_f32(shell, block, lane);
        push_corners_f32(shell, block, lane,
                         stretching_pushes_f32(shell, block, lane, sides, energies));
    }
}

static void shell_inner_forces(const Fields *shared_fields, const IndexedShell *shared, size_t step,
                               bool energies)
{
    const Fields fields = *shared_fields;
    const IndexedShell shell = *shared;
    if (step == 0) {
        stretch_shell(&shell, false, energies);
    } else {
        const float *shifts = fields.shifts[step % 2] + shell.slots.first;
        for (size_t slot = 0; slot < shell.slots.count; slot += LANES_F32) {
            write_records_f32(&shell.shifts.f32[0][0] + 4 * slot,
                              load3_f32(shifts + slot, fields.axis_stride));
        }
        stretch_shell(&shell, true, false);
    }
    InnerBlock *blocks = fields.inner + shell.slots.first / BS_BLOCK;
    EACH_VECTOR (block, lane, shell.slots.count / BS_BLOCK, LANES_F32) {
        store3_f32(blocks[block].force[0] + lane, BS_BLOCK,
                   take_forces_f32(&shell, block * BS_BLOCK + lane));
    }
}

#endif
