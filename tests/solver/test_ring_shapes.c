/* The modes of turned parts as sources on ring elements. */
#include "base/lapack.h"
#include "solver/air_field/shapes.h"
#include "tests/support/near.h"
#include "tests/support/rendering.h"
#include "tests/support/suite.h"

#include <stdlib.h>

enum { MOST = 200 };

#define DISC                                                                                       \
    "'instrument': {'type': 'shell', 'profile': [[0, 0, 0.001], [0.1, 0, 0.001]], "                \
    "'asymmetry': 1e-5, " METAL "}"

/* Two free discs, of which the second is turned over and round, far up an oblique axis. */
typedef struct {
    Scene *scene;
    AirGroup groups[2];
    ShapeRequest request;
} Discs;

static bool always(const void *context, const Boundary *boundary, size_t group, size_t mode)
{
    (void)context;
    (void)boundary;
    (void)group;
    (void)mode;
    return true;
}

static void make_discs(Discs *self, double offset)
{
    static const bool both[2] = {true, true};
    self->scene =
        scene_on("spectral",
                 "'instrument': {'type': 'assembly', 'parts': ["
                 "{'name': 'a', 'rotation': [0, 90, 0], " DISC "}, "
                 "{'name': 'b', 'position': [2, %g, 0], 'rotation': [0, -90, 0], " DISC "}]}",
                 offset);
    /* A further turn about its own axis, which the bases do not depend on. */
    Vec3 *axes = self->scene->system.parts[1].frame.axes;
    for (size_t k = 0; k < 2; k++) {
        axes[k] = bs_add(axes[k], bs_turn_change(axes[k], bs_scale(0.3, axes[2])));
    }
    for (size_t part = 0; part < 2; part++) {
        Error error = {0};
        const SheetBasis *basis = bs_sheet_plan_basis(&self->scene->sheets, part, 7000.0, &error);
        ck_assert_ptr_nonnull(basis);
        self->groups[part] = (AirGroup){.count = 14, .plan = &self->scene->sheets, .part = part};
        ck_assert_uint_ge(basis->count, self->groups[part].count);
    }
    self->request = (ShapeRequest){
        {&self->scene->system, both, NULL}, self->groups, 2, {5.0, 1.0}, always, NULL};
}

/* Returns its added mass at rest. */
static double solve(Boundary *boundary, const AirShape *shape, float complex *jump)
{
    const lapack_int size = (lapack_int)boundary->blocks[shape->block].size;
    ck_assert_int_le(size, MOST);
    BlockMatrices *blocks = calloc(boundary->block_count, sizeof(*blocks));
    float complex *matrix = calloc((size_t)size * (size_t)size, sizeof(*matrix));
    blocks[shape->block].hypersingular = matrix;
    Error error = {0};
    ck_assert(boundary->methods->assemble(boundary, 0.0, blocks, &error));
    for (lapack_int u = 0; u < size; u++) {
        jump[u] = shape->source[u];
    }
    lapack_int pivots[MOST];
    LAPACKE_cgesv_work(LAPACK_COL_MAJOR, size, 1, matrix, size, pivots, jump, size);
    free(matrix);
    free(blocks);
    return BS_AIR_DENSITY * cblas_dsdot(size, shape->source, 1, (const float *)jump, 2);
}

/* The pressure just above a point of a disc, and the mode's displacement towards it. */
static void probe(const Discs *discs, const AirShapes *shapes, const AirShape *shape, size_t phase,
                  const float complex *jump, double theta, double found[2])
{
    const Frame *frame = &discs->scene->system.parts[shape->group].frame;
    const SheetBasis *basis = discs->scene->sheets.parts[shape->group].basis;
    const Vec3 own = {0.09 * cos(theta), 0.09 * sin(theta), 0.001};
    const BoundaryField field = {shape->block, 0.0, shape->source, jump};
    double complex pressures[1][2];
    Error error = {0};
    ck_assert(shapes->boundary->methods->receive(shapes->boundary,
                                                 bs_add(frame->origin, bs_frame_turn(frame, own)),
                                                 &field, 1, pressures, &error));
    found[0] = creal(shape->weights[phase][0] * pressures[0][0] +
                     shape->weights[phase][1] * pressures[0][1]);
    double *amplitudes = calloc(basis->count, sizeof(double));
    amplitudes[shape->modes[phase]] = 1.0;
    Vec3 motion;
    ck_assert(basis->methods->expand(basis, amplitudes, &own, 1, &motion, &error));
    free(amplitudes);
    found[1] = motion.z;
}

/* Round a ring the pressure is in proportion to the motion, for both modes of a pair. */
static void check_pattern(const Discs *discs, const AirShapes *shapes, const AirShape *shape,
                          const float complex *jump)
{
    double products[3] = {0};
    for (size_t trial = 0; trial < 4; trial++) {
        if (shape->modes[trial % 2] != BS_NONE) {
            double found[2];
            probe(discs, shapes, shape, trial % 2, jump, 0.2 + 0.37 * (double)trial, found);
            products[0] += found[0] * found[0];
            products[1] += found[1] * found[1];
            products[2] += found[0] * found[1];
        }
    }
    ASSERT_WITHIN(products[2] / sqrt(products[0] * products[1]), 1.0, 1e-5);
}

START_TEST(modes_push_the_air_where_they_move)
{
    Discs discs;
    make_discs(&discs, 0.0);
    ck_assert(bs_ring_shapes_apply(&discs.request));
    AirShapes shapes;
    Error error = {0};
    ck_assert(bs_ring_shapes_create(&shapes, &discs.request, &error));
    const double mass = METAL_DENSITY * 0.001 * M_PI * 0.01;
    const double heaving = 8.0 / 3.0 * BS_AIR_DENSITY * 0.001 / mass;
    double rigid_masses = 0.0;
    size_t modes = 0;
    for (const AirShape *shape = shapes.shapes; shape < shapes.shapes + shapes.count; shape++) {
        float complex jump[MOST];
        const double added = solve(shapes.boundary, shape, jump);
        check_pattern(&discs, &shapes, shape, jump);
        modes += (size_t)(shape->modes[0] != BS_NONE) + (size_t)(shape->modes[1] != BS_NONE);
        const size_t first = shape->modes[shape->modes[0] == BS_NONE];
        rigid_masses += bs_group_omega(&discs.groups[shape->group], first) == 0.0 ? added : 0.0;
    }
    /* Three rigid motions of each lie in its plane. Rocking has 8/15 of heaving's share. */
    ck_assert_uint_eq(modes, 2 * (discs.groups[0].count - 3));
    ASSERT_RELATIVE(rigid_masses, 2.0 * (1.0 + 8.0 / 15.0) * heaving, 1e-3);
    bs_boundary_destroy(shapes.boundary);
    bs_scene_destroy(discs.scene);
}
END_TEST

START_TEST(parts_on_two_axes_are_left_to_the_panels)
{
    Discs discs;
    make_discs(&discs, 0.01);
    ck_assert(!bs_ring_shapes_apply(&discs.request));
    bs_scene_destroy(discs.scene);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, modes_push_the_air_where_they_move);
    tcase_add_test(tests, parts_on_two_axes_are_left_to_the_panels);
}
