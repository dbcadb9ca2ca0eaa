/* The strided and the indexed pass over a group of elements; see elements.h. */
#ifndef BS_SOLVER_SIMD_ELEMENT_PASSES_INC
#define BS_SOLVER_SIMD_ELEMENT_PASSES_INC

#include "solver/simd/elements.h"
#include "solver/simd/lanes.inc"

/* A type's physics has two stages, as in f = -B' sigma. Both work on a vector of elements, whose
 * constant k is the vector at `constants + k * BS_BLOCK`. The first finds the stresses from each
 * end's motion: any few vectors, at most one for each end, from which the forces follow cheaply.
 * The second finds the force on one end. With constants of zero, that must be zero. */
typedef void ElementStress(double *constants, const Vec3F64 *motion, Vec3F64 *stresses);
typedef Vec3F64 ElementForce(const double *constants, const Vec3F64 *stresses, size_t end);

/* All are known when a pass is compiled, so its loops over ends unroll. */
typedef struct {
    ElementStress *stress;
    ElementForce *force;
    size_t arity, stresses, rows;
    bool viscous;
} ElementShape;

INLINE VecF64 constant(const double *constants, size_t row)
{
    return load(constants + row * BS_BLOCK);
}

INLINE Vec3F64 constant3(const double *constants, size_t row)
{
    return load3(constants + row * BS_BLOCK, BS_BLOCK);
}

INLINE double *constants_at(RowF64 *constants, ElementShape shape, size_t element)
{
    return &constants[element / BS_BLOCK * shape.rows][element % BS_BLOCK];
}

/* The place in the scratch of item `k` of `count`, for the vector that starts at element `first`.
 */
INLINE double *kept(double *scratch, size_t first, size_t k, size_t count)
{
    return scratch + 3 * (first * count + k * LANES);
}

INLINE void add_to_field(double *field, size_t axis_stride, Vec3F64 force)
{
    store3(field, axis_stride, add(load3(field, axis_stride), force));
}

/* The most ends that a chain's elements may have, given that a vector may have only two lanes. */
enum { CHAIN_ENDS = 3 };

INLINE bool is_chain(const ElementGroup *run, size_t arity)
{
    return arity <= CHAIN_ENDS && arity > 1 && run->slots[1] == run->slots[0] + 1 &&
           run->slots[arity - 1] == run->slots[0] + arity - 1;
}

/* A run whose ends are in consecutive slots, as a string's are, needs only one pass. Each end's
 * forces are shifted along the lanes to their nodes, and what is shifted out waits for the next
 * vector. */
INLINE void chain_pass(const Fields *fields, ElementGroup run, ElementShape shape)
{
    const size_t axis_stride = fields->axis_stride;
    const double *input = (shape.viscous ? fields->travel : fields->displacement) + run.slots[0];
    double *force = fields->force + run.slots[0];
    Vec3F64 carries[CHAIN_ENDS][CHAIN_ENDS] = {0};
    size_t i = 0;
    for (; i < run.count; i += LANES) {
        Vec3F64 motion[BS_MAX_ELEMENT_NODES];
        UNROLLED
        for (size_t end = 0; end < shape.arity; end++) {
            motion[end] = load3(input + i + end, axis_stride);
        }
        double *constants = constants_at(run.constants, shape, i);
        Vec3F64 stresses[BS_MAX_ELEMENT_NODES];
        shape.stress(constants, motion, stresses);
        Vec3F64 sum = load3(force + i, axis_stride);
        UNROLLED
        for (size_t end = 0; end < shape.arity; end++) {
            Vec3F64 own = shape.force(constants, stresses, end);
            UNROLLED
            for (size_t shift = 0; shift < end; shift++) {
                own = from_left(&carries[end][shift], own);
            }
            sum = add(sum, own);
        }
        store3(force + i, axis_stride, sum);
    }
    UNROLLED
    for (size_t end = 1; end < shape.arity; end++) {
        UNROLLED
        for (size_t shift = 0; shift < end; shift++) {
            double *node = force + i + end - 1 - shift;
            node[0] += carries[end][shift].x[LANES - 1];
            node[axis_stride] += carries[end][shift].y[LANES - 1];
            node[2 * axis_stride] += carries[end][shift].z[LANES - 1];
        }
    }
}

INLINE void strided_pass(const Fields *fields, const ElementGroup *group, double *scratch,
                         ElementShape shape)
{
    if (is_chain(group, shape.arity)) {
        chain_pass(fields, *group, shape);
        return;
    }
    const size_t axis_stride = fields->axis_stride;
    const double *input = shape.viscous ? fields->travel : fields->displacement;
    double *force = fields->force;
    const ElementGroup run = *group;
    Vec3F64 stresses[BS_MAX_ELEMENT_NODES];
    size_t slots[BS_MAX_ELEMENT_NODES];
    UNROLLED
    for (size_t end = 0; end < shape.arity; end++) {
        slots[end] = run.slots[end];
    }
    for (size_t i = 0; i < run.count; i += LANES) {
        Vec3F64 motion[BS_MAX_ELEMENT_NODES];
        UNROLLED
        for (size_t end = 0; end < shape.arity; end++) {
            motion[end] = load3(input + slots[end] + i, axis_stride);
        }
        double *constants = constants_at(run.constants, shape, i);
        shape.stress(constants, motion, stresses);
        add_to_field(force + slots[0] + i, axis_stride, shape.force(constants, stresses, 0));
        UNROLLED
        for (size_t k = 0; k < shape.stresses; k++) {
            store3(kept(scratch, i, k, shape.stresses), LANES, stresses[k]);
        }
    }
    UNROLLED
    for (size_t end = 1; end < shape.arity; end++) {
        for (size_t i = 0; i < run.count; i += LANES) {
            UNROLLED
            for (size_t k = 0; k < shape.stresses; k++) {
                stresses[k] = load3(kept(scratch, i, k, shape.stresses), LANES);
            }
            add_to_field(force + slots[end] + i, axis_stride,
                         shape.force(constants_at(run.constants, shape, i), stresses, end));
        }
    }
}

INLINE VecF64 gather(const double *values, const size_t *slots)
{
    VecF64 gathered = {0};
    UNROLLED
    for (size_t lane = 0; lane < LANES; lane++) {
        gathered[lane] = values[slots[lane]];
    }
    return gathered;
}

/* Adds the forces of the elements from `first` up to `last`. */
INLINE void indexed_chunk(const Fields *fields, const ElementGroup *shared, size_t first,
                          size_t last, double *scratch, ElementShape shape)
{
    const size_t axis_stride = fields->axis_stride;
    const double *input = shape.viscous ? fields->travel : fields->displacement;
    double *force = fields->force;
    const ElementGroup group = *shared;
    const size_t padded = bs_whole_blocks(group.count);
    for (size_t i = first; i < last; i += LANES) {
        Vec3F64 motion[BS_MAX_ELEMENT_NODES];
        UNROLLED
        for (size_t end = 0; end < shape.arity; end++) {
            const size_t *slots = group.slots + end * padded + i;
            motion[end] = (Vec3F64){gather(input, slots), gather(input + axis_stride, slots),
                                    gather(input + 2 * axis_stride, slots)};
        }
        double *constants = constants_at(group.constants, shape, i);
        Vec3F64 stresses[BS_MAX_ELEMENT_NODES];
        shape.stress(constants, motion, stresses);
        UNROLLED
        for (size_t end = 0; end < shape.arity; end++) {
            store3(kept(scratch, i - first, end, shape.arity), LANES,
                   shape.force(constants, stresses, end));
        }
    }
    for (size_t end = 0; end < shape.arity; end++) {
        for (size_t i = first; i < last; i++) {
            const double *found =
                kept(scratch, i - first - i % LANES, end, shape.arity) + i % LANES;
            double *sum = force + group.slots[end * padded + i];
            UNROLLED
            for (size_t axis = 0; axis < 3; axis++) {
                sum[axis * axis_stride] += found[axis * LANES];
            }
        }
    }
}

/* A chunk's forces stay in the first-level cache until they are scattered. */
INLINE void indexed_pass(const Fields *fields, const ElementGroup *group, double *scratch,
                         ElementShape shape)
{
    enum { CHUNK = 32 };
    for (size_t first = 0; first < group->count; first += CHUNK) {
        indexed_chunk(fields, group, first,
                      first + CHUNK < group->count ? first + CHUNK : group->count, scratch, shape);
    }
}

/* Defines `name##_kernel` from the functions `name##_pack`, `name##_stress` and `name##_force`. */
#define ELEMENT_KERNEL(name, element_type, arity, stresses, row_count, is_viscous)                 \
    static void name##_strided(const Fields *fields, const ElementGroup *group, double *scratch)   \
    {                                                                                              \
        strided_pass(                                                                              \
            fields, group, scratch,                                                                \
            (ElementShape){name##_stress, name##_force, arity, stresses, row_count, is_viscous});  \
    }                                                                                              \
    static void name##_indexed(const Fields *fields, const ElementGroup *group, double *scratch)   \
    {                                                                                              \
        indexed_pass(                                                                              \
            fields, group, scratch,                                                                \
            (ElementShape){name##_stress, name##_force, arity, stresses, row_count, is_viscous});  \
    }                                                                                              \
    _Static_assert((size_t)(row_count) <= BS_MAX_ELEMENT_ROWS, "too many constants");              \
    static const ElementKernel name##_kernel = {.type = &(element_type),                           \
                                                .rows = (row_count),                               \
                                                .viscous = (is_viscous),                           \
                                                .pack = name##_pack,                               \
                                                .strided = name##_strided,                         \
                                                .indexed = name##_indexed}

#endif
