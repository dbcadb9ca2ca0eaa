/* The vector form of model/elements/rod.h. */
#include "model/elements/rod.h"
#include "solver/simd/element_passes.inc"

enum {
    ROD_REST,
    ROD_CORNER_SHARE = ROD_REST + 3 * BS_ROD_VECTORS,
    ROD_COUPLING = ROD_CORNER_SHARE + 2,
    ROD_STIFFNESS = ROD_COUPLING + BS_ROD_COUPLINGS, /* its lower triangle */
    ROD_SECTION = ROD_STIFFNESS + BS_ROD_STRAINS * (BS_ROD_STRAINS + 1) / 2,
    ROD_CENTRE = ROD_SECTION + 3,
    ROD_WARP,
    ROD_ROWS
};

INLINE size_t rod_stiffness_row(size_t i, size_t j)
{
    return ROD_STIFFNESS + (i > j ? i * (i + 1) / 2 + j : j * (j + 1) / 2 + i);
}

static bool rod_pack(const BeadSystem *system, const void *element, double dt, double *constants)
{
    (void)dt;
    const RodElement *rod = element;
    Vec3 rest[BS_ROD_VECTORS];
    bs_rod_rest_vectors(system, rod, rest);
    for (size_t v = 0; v < BS_ROD_VECTORS; v++) {
        for (size_t axis = 0; axis < 3; axis++) {
            constants[ROD_REST + 3 * v + axis] = bs_component(rest[v], axis);
        }
    }
    for (size_t i = 0; i < BS_ROD_STRAINS; i++) {
        for (size_t j = 0; j <= i; j++) {
            constants[rod_stiffness_row(i, j)] = rod->stiffness[i][j];
        }
    }
    memcpy(constants + ROD_CORNER_SHARE, rod->corner_share, sizeof(rod->corner_share));
    memcpy(constants + ROD_COUPLING, rod->coupling, sizeof(rod->coupling));
    memcpy(constants + ROD_SECTION, rod->section_stiffness, sizeof(rod->section_stiffness));
    constants[ROD_CENTRE] = rod->centre_stiffness;
    constants[ROD_WARP] = rod->warp_stiffness;
    return true;
}

/* The sums of four vectors with the signs of d1, of d2, of both and of neither, over four. This
 * takes a section's corners to its patterns, and the patterns' forces back to its corners. */
typedef struct {
    Vec3F64 first, second, both, mean;
} RodPatterns;

INLINE RodPatterns rod_patterns(Vec3F64 a, Vec3F64 b, Vec3F64 c, Vec3F64 d)
{
    const VecF64 quarter = (VecF64){0} + 0.25;
    const Vec3F64 sums[2] = {add(a, c), add(b, d)};
    const Vec3F64 differences[2] = {sub(a, c), sub(b, d)};
    return (RodPatterns){scale(quarter, sub(differences[0], differences[1])),
                         scale(quarter, add(differences[0], differences[1])),
                         scale(quarter, sub(sums[0], sums[1])),
                         scale(quarter, add(sums[0], sums[1]))};
}

/* Minus the stresses, from the changes in the chord and the directors. */
INLINE void rod_resist(const double *constants, const Vec3F64 *change, VecF64 *stresses)
{
    Vec3F64 middle[BS_ROD_VECTORS];
    UNROLLED
    for (size_t v = 0; v < BS_ROD_VECTORS; v++) {
        middle[v] =
            add_scaled(constant3(constants, ROD_REST + 3 * v), (VecF64){0} + 0.5, change[v]);
    }
    VecF64 strains[2 * BS_ROD_STRAINS] = {{0}};
    UNROLLED
    for (size_t p = 0; p < BS_COUNT_OF(bs_rod_products); p++) {
        const RodProduct term = bs_rod_products[p];
        strains[term.strain] -= term.sign * (dot(middle[term.left], change[term.right]) +
                                             dot(middle[term.right], change[term.left]));
    }
    UNROLLED
    for (size_t c = 0; c < BS_ROD_COUPLINGS; c++) {
        strains[bs_rod_couplings[c][0]] -=
            constant(constants, ROD_COUPLING + c) * strains[bs_rod_couplings[c][1]];
    }
    UNROLLED
    for (size_t i = 0; i < BS_ROD_STRAINS; i++) {
        stresses[i] = constant(constants, rod_stiffness_row(i, 0)) * strains[0];
        UNROLLED
        for (size_t j = 1; j < BS_ROD_STRAINS; j++) {
            stresses[i] += constant(constants, rod_stiffness_row(i, j)) * strains[j];
        }
        stresses[BS_ROD_STRAINS + i] =
            constant(constants, ROD_SECTION + i % 3) * strains[BS_ROD_STRAINS + i];
    }
    UNROLLED
    for (size_t c = 0; c < BS_ROD_COUPLINGS; c++) {
        stresses[bs_rod_couplings[c][1]] -=
            constant(constants, ROD_COUPLING + c) * stresses[bs_rod_couplings[c][0]];
    }
}

/* The forces on the chord and the directors. */
INLINE void rod_pull(const double *constants, const Vec3F64 *change, Vec3F64 *pulls)
{
    VecF64 stresses[2 * BS_ROD_STRAINS];
    rod_resist(constants, change, stresses);
    Vec3F64 now[BS_ROD_VECTORS];
    UNROLLED
    for (size_t v = 0; v < BS_ROD_VECTORS; v++) {
        now[v] = add(constant3(constants, ROD_REST + 3 * v), change[v]);
        pulls[v] = (Vec3F64){0};
    }
    UNROLLED
    for (size_t p = 0; p < BS_COUNT_OF(bs_rod_products); p++) {
        const RodProduct term = bs_rod_products[p];
        const VecF64 stress = term.sign * stresses[term.strain];
        pulls[term.left] = add_scaled(pulls[term.left], stress, now[term.right]);
        pulls[term.right] = add_scaled(pulls[term.right], stress, now[term.left]);
    }
}

INLINE void rod_stress(double *constants, const Vec3F64 *displacement, Vec3F64 *forces)
{
    Vec3F64 change[BS_ROD_VECTORS];
    Vec3F64 places[2];
    Vec3F64 offsets[2];
    Vec3F64 warps[2];
    UNROLLED
    for (size_t end = 0; end < 2; end++) {
        const Vec3F64 *beads = displacement + end * BS_SECTION_BEADS;
        const RodPatterns moved = rod_patterns(beads[1], beads[2], beads[3], beads[4]);
        change[BS_ROD_A1 + 2 * end] = moved.first;
        change[BS_ROD_A2 + 2 * end] = moved.second;
        warps[end] = moved.both;
        offsets[end] = sub(moved.mean, beads[0]);
        places[end] =
            add_scaled(beads[0], constant(constants, ROD_CORNER_SHARE + end), offsets[end]);
    }
    change[BS_ROD_CHORD] = sub(places[1], places[0]);
    Vec3F64 pulls[BS_ROD_VECTORS];
    rod_pull(constants, change, pulls);
    UNROLLED
    for (size_t end = 0; end < 2; end++) {
        const Vec3F64 whole = end ? pulls[BS_ROD_CHORD] : negate(pulls[BS_ROD_CHORD]);
        const Vec3F64 on_corners =
            add_scaled(scale(constant(constants, ROD_CORNER_SHARE + end), whole),
                       -constant(constants, ROD_CENTRE), offsets[end]);
        const RodPatterns corners =
            rod_patterns(on_corners, pulls[BS_ROD_A2 + 2 * end], pulls[BS_ROD_A1 + 2 * end],
                         scale(-constant(constants, ROD_WARP), warps[end]));
        Vec3F64 *own = forces + end * BS_SECTION_BEADS;
        own[0] = sub(whole, on_corners);
        own[1] = corners.mean;
        own[2] = corners.second;
        own[3] = corners.first;
        own[4] = corners.both;
    }
}

INLINE Vec3F64 rod_force(const double *constants, const Vec3F64 *forces, size_t end)
{
    (void)constants;
    return forces[end];
}

ELEMENT_KERNEL(rod, bs_rod_element, BS_ROD_NODES, BS_ROD_NODES, ROD_ROWS, false);
