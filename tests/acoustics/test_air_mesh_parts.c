/* The air mesh of real parts and walls: the motion that it carries, and the resonances that
 * boundary elements find on it. */
#include "acoustics/bem/response.h"
#include "acoustics/panels/panels.h"
#include "tests/support/near.h"
#include "tests/support/rendering.h"
#include "tests/support/suite.h"

static AirMesh mesh_of(Scene *scene, double spacing)
{
    static const bool all[] = {true, true, true};
    AirMesh mesh;
    Error error;
    ck_assert_msg(bs_air_mesh_create(&mesh, (AirSurfaces){&scene->system, all, all}, spacing, 600,
                                     &scene->arena, &error),
                  "%s", error.message);
    return mesh;
}

typedef struct {
    double flux, gross; /* the volume swept, and the same if all were swept outwards */
    Vec3 moment;
} Swept;

static Swept swept_by(const AirMesh *mesh, Scene *scene, Vec3 (*motion)(Vec3 point))
{
    const BeadSystem *system = &scene->system;
    Vec3 *field = BS_NEW(&scene->arena, Vec3, system->node_count);
    double(*integrals)[3] = bs_arena_take(&scene->arena, mesh->triangle_count, sizeof(double[3]));
    for (size_t n = 0; n < system->node_count; n++) {
        field[n] = motion(system->nodes[n].position);
    }
    bs_air_mesh_motion(mesh, field, integrals);
    Swept swept = {0};
    for (size_t k = 0; k < 3 * mesh->triangle_count; k++) {
        const double own = integrals[k / 3][k % 3];
        swept.flux += own;
        swept.gross += fabs(own);
        swept.moment =
            bs_add_scaled(swept.moment, own, mesh->points[mesh->triangles[k / 3].corners[k % 3]]);
    }
    return swept;
}

static Vec3 rise(Vec3 point)
{
    (void)point;
    return bs_axis(2);
}

static Vec3 spin(Vec3 point)
{
    return bs_cross((Vec3){1.0, 2.0, 3.0}, bs_add(point, (Vec3){0.1, 0.0, 0.0}));
}

static Vec3 swell(Vec3 point)
{
    return point;
}

/* Pure bending of a material that keeps its volume. */
static Vec3 bend(Vec3 p)
{
    return (Vec3){-p.x * p.z, 0.0, 0.5 * (p.x * p.x + p.z * p.z)};
}

static Vec3 rock(Vec3 point)
{
    return (Vec3){0.0, 0.0, point.x};
}

static const char *const solids[] = {
    "'type': 'bar', " METAL ", 'length': 0.4, 'width': 0.05, 'thickness': 0.02,"
    "'undercut': [[0.2, 0.02], [0.4, 0.006], [0.6, 0.006], [0.8, 0.02]]",
    "'type': 'mesh', " METAL ", 'file': 'presets/woodblock.obj', 'size': 0.17, 'spacing': 0.03",
};

START_TEST(a_solid_sweeps_only_its_change_in_volume)
{
    Scene *scene = scene_of("'instrument': {%s}", solids[_i]);
    const AirMesh mesh = mesh_of(scene, 0.02);
    double volume = 0.0;
    for (size_t n = 0; n < scene->system.node_count; n++) {
        volume += scene->system.nodes[n].mass / METAL_DENSITY;
    }
    const Swept risen = swept_by(&mesh, scene, rise), spun = swept_by(&mesh, scene, spin);
    const Swept bent = swept_by(&mesh, scene, bend);
    ASSERT_WITHIN(risen.flux, 0.0, 1e-9 * risen.gross);
    ASSERT_WITHIN(spun.flux, 0.0, 1e-9 * spun.gross);
    /* A bass bar radiates 70 dB under a monopole; this is 100 dB. */
    ASSERT_WITHIN(bent.flux, 0.0, 1e-5 * bent.gross);
    ASSERT_RELATIVE(swept_by(&mesh, scene, swell).flux, 3.0 * volume, 1e-6);
    ASSERT_RELATIVE(risen.moment.z, volume, 0.01);
    bs_scene_destroy(scene);
}
END_TEST

static const char *const plates[] = {
    "'length': 0.3, 'width': 0.2, 'thickness': 0.001",
    "'outline': [[-0.15, -0.1], [0.15, -0.1], [0.15, 0.1], [-0.15, 0.1]], 'thickness': 0.02",
};

START_TEST(a_thin_or_thick_plate_is_a_sheet_that_keeps_its_moments)
{
    Scene *scene = scene_of("'instrument': {'type': 'plate', " METAL ", %s}", plates[_i]);
    ck_assert(scene->system.parts->solid == (_i == 1));
    const AirMesh mesh = mesh_of(scene, 0.03);
    ck_assert_uint_eq(mesh.solid_count, 0);
    ASSERT_RELATIVE(swept_by(&mesh, scene, rise).flux, 0.3 * 0.2, 1e-9);
    ASSERT_RELATIVE(swept_by(&mesh, scene, rock).moment.x, pow(0.3, 3) * 0.2 / 12.0, 1e-6);
    bs_scene_destroy(scene);
}
END_TEST

/* Two cones face each other, with their rims nearer than they are thick. */
START_TEST(loose_rims_keep_a_gap_that_held_ones_close)
{
    Scene *scene =
        scene_of("'instrument': {'type': 'assembly', 'parts': ["
                 "{'name': 'a', 'position': [0, 0, 0.0008], 'instrument': {'type': 'shell', " METAL
                 ", 'profile': [[0, 0.03, 0.001], [0.17, 0, 0.001]]}},"
                 "{'name': 'b', 'instrument': {'type': 'shell', " METAL
                 ", 'profile': [[0, -0.03, 0.001], [0.17, 0, 0.001]], 'edge': '%s'}}]}",
                 _i ? "clamped" : "free");
    const AirMesh mesh = mesh_of(scene, 0.04);
    /* Only a point of a free edge has no unknown. */
    ck_assert((mesh.unknown_count == mesh.point_count) == (_i == 1));
    bs_scene_destroy(scene);
}
END_TEST

/* The lowest, without the loss at the walls, of a scene that this destroys. */
static double resonance_hz(Scene *scene, double spacing, double top_hz)
{
    const AirMesh mesh = mesh_of(scene, spacing);
    const double top = 2.0 * M_PI * top_hz / BS_SOUND_SPEED;
    Error error;
    Boundary *boundary = bs_panels_create(&mesh, (BoundaryReach){top, 1.0}, &error);
    ck_assert_msg(boundary, "%s", error.message);
    const ResponseShape still = {0, BS_NEW(&scene->arena, float, bs_block_length(boundary->blocks)),
                                 0.0, top};
    Response *response = bs_response_create(boundary, &still, 1, top, &error);
    ck_assert_msg(response, "%s", error.message);
    size_t count = 0;
    const Resonance *all = bs_response_resonances(response, 0, &count);
    double lowest = HUGE_VAL;
    for (size_t j = 0; j < count; j++) {
        lowest = fmin(lowest, all[j].wavenumber);
    }
    bs_response_destroy(response);
    bs_boundary_destroy(boundary);
    bs_scene_destroy(scene);
    return lowest * BS_SOUND_SPEED / (2.0 * M_PI);
}

/* An assembly needs a part, so a string is in it. */
#define WALL(keys)                                                                                 \
    IN_AIR "'instrument': {'type': 'assembly', 'parts': [{'name': 'a', 'instrument': {"            \
           "'type': 'string', " METAL ", 'length': 0.5, 'diameter': 0.001, 'tension': 70}},"       \
           "{'name': 'b', 'instrument': {'type': 'wall', " keys "}}]}"

/* Levine and Schwinger's end correction is 0.6133 radii at low frequency. */
START_TEST(a_tube_resonates_at_a_quarter_wave_whatever_its_length)
{
    double last = 0.0;
    for (int i = 0; i < 8; i++) {
        const double length = 0.2 * pow(1.03, i);
        Scene *scene = scene_of(WALL("'radius': 0.02, 'height': %.17g, 'bottom': true"), length);
        const double ratio =
            resonance_hz(scene, 0.03, 500.0) * 4.0 * (length + 0.6133 * 0.02) / BS_SOUND_SPEED;
        ASSERT_CENTS(ratio, 1.0, 5.0);
        ASSERT_CENTS(ratio, i > 0 ? last : ratio, 2.0);
        last = ratio;
    }
}
END_TEST

/* A small round hole in a thin wall has the conductance of its diameter. */
START_TEST(a_vented_box_is_a_helmholtz_resonator)
{
    Scene *scene = scene_of(
        IN_AIR "'instrument': {'type': 'assembly', 'parts': ["
               "{'name': 'top', 'instrument': {'type': 'plate', " METAL
               ", 'length': 0.32, 'width': 0.22,"
               "'thickness': 0.002, 'edge': 'clamped'}},"
               "{'name': 'box', 'instrument': {'type': 'wall', 'height': 0.15, 'bottom': true,"
               "'outline': [[-0.15, -0.1], [0.15, -0.1], [0.15, 0.1], [-0.15, 0.1]],"
               "'vents': [{'centre': [0, 0.1, -0.075], 'radius': 0.005}]}}]}");
    ASSERT_CENTS(resonance_hz(scene, 0.05, 200.0),
                 BS_SOUND_SPEED / (2.0 * M_PI) * sqrt(0.01 / (0.3 * 0.2 * 0.15)), 15.0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_solid_sweeps_only_its_change_in_volume, 0, BS_COUNT_OF(solids));
    tcase_add_loop_test(tests, a_thin_or_thick_plate_is_a_sheet_that_keeps_its_moments, 0,
                        BS_COUNT_OF(plates));
    tcase_add_loop_test(tests, loose_rims_keep_a_gap_that_held_ones_close, 0, 2);
    tcase_add_test(tests, a_tube_resonates_at_a_quarter_wave_whatever_its_length);
    tcase_add_test(tests, a_vented_box_is_a_helmholtz_resonator);
}
