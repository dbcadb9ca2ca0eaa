#include "model/mesh/thin_cells.h"

#include "base/lapack.h"

/* The aspect ratios from which each modulus is lowered. They were fitted on a rectangle, a
 * hemisphere and a pan. */
static const double shear_aspect = 5.0;
static const double squeeze_aspect = 3.0;

/* The principal axes of the cell's six edges, thinnest first, and its width over its thickness. */
static double find_axes(const Vec3 jacobian[3], Vec3 axes[3])
{
    double tensor[3][3] = {{0}};
    for (size_t e = 0; e < 6; e++) {
        const Vec3 edge = e < 3 ? jacobian[e] : bs_sub(jacobian[e % 3], jacobian[(e + 1) % 3]);
        for (size_t k = 0; k < 9; k++) {
            tensor[k / 3][k % 3] += bs_component(edge, k / 3) * bs_component(edge, k % 3);
        }
    }
    double squares[3];
    double work[16];
    LAPACKE_dsyev_work(LAPACK_COL_MAJOR, 'V', 'U', 3, &tensor[0][0], 3, squares, work,
                       BS_COUNT_OF(work));
    for (size_t a = 0; a < 3; a++) {
        axes[a] = (Vec3){tensor[a][0], tensor[a][1], tensor[a][2]};
    }
    return sqrt(sqrt(squares[1] * squares[2]) / squares[0]);
}

/* A sliver inside a thick body is flat too, but it does not touch two opposite faces. */
static bool spans_wall(const BeadSystem *system, const SolidPoint *point, Vec3 normal)
{
    double least = 0.0;
    double most = 0.0;
    for (size_t i = 0; i < point->count; i++) {
        const double facing = bs_dot(bs_unit(system->nodes[point->nodes[i]].area), normal);
        least = fmin(least, facing);
        most = fmax(most, facing);
    }
    return least < -0.3 && most > 0.3;
}

/* The axis that a direction is within 25 degrees of, or BS_NONE. */
static size_t nearest_axis(Vec3 direction)
{
    for (size_t a = 0; a < 3; a++) {
        if (fabs(bs_component(direction, a)) > 0.9) {
            return a;
        }
    }
    return BS_NONE;
}

void bs_relieve_locking(const BeadSystem *system, const Vec3 jacobian[3], bool isotropic,
                        SolidPoint *point, Elasticity *own)
{
    Vec3 axes[3];
    const double aspect = find_axes(jacobian, axes);
    if (aspect <= squeeze_aspect || !spans_wall(system, point, axes[0])) {
        return;
    }
    const size_t thin = isotropic ? 0 : nearest_axis(axes[0]);
    if (thin == BS_NONE) {
        return;
    }
    for (size_t i = 0; isotropic && i < point->count; i++) {
        const Vec3 g = point->gradients[i];
        point->gradients[i] = (Vec3){bs_dot(g, axes[0]), bs_dot(g, axes[1]), bs_dot(g, axes[2])};
    }
    /* Lowering the row and the column across the wall by one factor leaves the law of plane stress.
     */
    const Elasticity *law = point->elasticity;
    const double squeeze = fmin(1.0, pow(squeeze_aspect / aspect, 4));
    const double shear = fmin(1.0, pow(shear_aspect / aspect, 2));
    for (size_t a = 0; a < 3; a++) {
        for (size_t b = 0; b < 3; b++) {
            const double across =
                law->normal[a][thin] * law->normal[thin][b] / law->normal[thin][thin];
            own->normal[a][b] = law->normal[a][b] - (1.0 - squeeze) * across;
        }
        own->shear[a] = law->shear[a] * (a == thin ? 1.0 : shear);
    }
    point->elasticity = own;
}
