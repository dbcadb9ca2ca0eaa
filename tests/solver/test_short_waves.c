/* The short-wave load and physical optics, against theory and against boundary elements. */
#include "solver/air_field/region_sound.h"
#include "solver/air_field/self_load.h"
#include "solver/air_field/short_sound.h"
#include "solver/air_field/short_waves.h"
#include "tests/support/near.h"
#include "tests/support/rendering.h"
#include "tests/support/suite.h"

#define HEAD                                                                                       \
    "{'type': 'membrane', 'radius': 0.15, 'thickness': 0.00025, 'tension': 3000, 'spacing': 0.01," \
    "'material': {'young': 3.5e9, 'poisson': 0.38, 'density': 1390}}"
#define DRUM(profile)                                                                              \
    "{'type': 'assembly', 'parts': [{'name': 'head', 'instrument': " HEAD "}, {'name': 'shell',"   \
    "'instrument': {'type': 'wall', 'profile': " profile "}}]}"
#define KETTLE DRUM("[[0.15, 0], [0.15, -0.2], [0, -0.2]]")
#define PLATE(keys) "{'type': 'plate', " METAL ", 'spacing': 0.01, " keys "}"

typedef struct {
    Scene *scene;
    Modes modes;
    AirGroup group;
    Arena arena;
} Specimen;

/* The first part's modes under a frequency: its continuum's, or else its beads'. */
static Specimen specimen_of(const char *instrument, double top_hz, bool beads)
{
    Specimen self = {
        .scene = scene_on(beads ? "modal" : "spectral", IN_AIR "'instrument': %s", instrument)};
    Error error = {0};
    if (beads) {
        ck_assert(bs_modes_find(&self.scene->body, BS_NONE, top_hz, &self.modes, &error));
        self.group = (AirGroup){.count = self.modes.count, .modes = self.modes.modes};
        return self;
    }
    const SheetBasis *basis =
        bs_sheet_plan_basis(&self.scene->sheets, 0, 2.0 * M_PI * top_hz, &error);
    ck_assert_ptr_nonnull(basis);
    self.group = (AirGroup){.count = basis->count, .plan = &self.scene->sheets};
    return self;
}

static void specimen_free(Specimen *self)
{
    bs_arena_free(&self->arena);
    bs_arena_free(&self->modes.arena);
    bs_scene_destroy(self->scene);
}

static const ShortWaves *waves_of(Specimen *self)
{
    Error error = {0};
    const ShortWaves *waves =
        bs_short_waves_create(&self->scene->system, &self->group, &self->arena, &error);
    ck_assert_ptr_nonnull(waves);
    return waves;
}

static const double complex *sound_of(Specimen *self, Vec3 place, bool baffled,
                                      const double *omegas)
{
    const BeadSystem *system = &self->scene->system;
    const Microphone microphone =
        bs_microphone_place(system, system->parts, place, baffled, 96000.0, &self->arena);
    double complex *transfers = BS_NEW(&self->arena, double complex, self->group.count);
    Error error = {0};
    ck_assert(
        bs_short_wave_sound(system, &self->group, &microphone, omegas, NULL, transfers, &error));
    return transfers;
}

static double power_of(const double complex *transfers, size_t count)
{
    double power = 0.0;
    for (size_t m = 0; m < count; m++) {
        power += pow(cabs(transfers[m]), 2);
    }
    return power;
}

/* A pinned rectangle's modes are sines. This one's highest has 13 radians to its width. */
START_TEST(short_waves_are_loaded_as_on_an_endless_sheet)
{
    Specimen self = specimen_of(
        PLATE("'length': 0.3, 'width': 0.2, 'thickness': 0.001, 'edge': 'pinned'"), 1200.0, _i);
    const ShortWaves *waves = waves_of(&self);
    const size_t last = self.group.count - 1;
    const double rigidity = METAL_YOUNG * 1e-9 / (12.0 * (1.0 - METAL_POISSON * METAL_POISSON));
    const double sheet = METAL_DENSITY * 0.001;
    const double kappa = sqrt(bs_group_omega(&self.group, last) * sqrt(sheet / rigidity));
    ASSERT_RELATIVE(bs_short_wave_number(waves, last), kappa, 0.03);
    /* The rim adds 5%. */
    ASSERT_RELATIVE(creal(bs_short_wave_mass(waves, last, 0.5 * kappa * BS_SOUND_SPEED)),
                    2.0 * BS_AIR_DENSITY / (sheet * kappa * sqrt(0.75)), 0.1);
    const double omega = 5.0 * kappa * BS_SOUND_SPEED;
    ASSERT_RELATIVE(-omega * cimag(bs_short_wave_mass(waves, last, omega)),
                    2.0 * BS_AIR_DENSITY * BS_SOUND_SPEED / (sheet * sqrt(0.96)), 0.02);
    specimen_free(&self);
}
END_TEST

/* Its continuum's first mode is the translation, and its beads are given that. */
START_TEST(a_rigid_disc_carries_its_added_mass)
{
    Specimen self = specimen_of(PLATE("'radius': 0.05, 'thickness': 0.001"), 500.0, false);
    const double mass = METAL_DENSITY * 0.001 * M_PI * 0.05 * 0.05;
    Vec3 *shape = BS_NEW(&self.arena, Vec3, self.scene->system.node_count);
    for (size_t i = 0; i < self.scene->system.node_count; i++) {
        shape[i].z = 1.0 / sqrt(mass);
    }
    const Mode translation = {.rigid = true, .shape = shape};
    self.group = _i == 0 ? self.group : (AirGroup){.count = 1, .modes = &translation};
    ASSERT_RELATIVE(creal(bs_short_wave_mass(waves_of(&self), 0, 0.0)),
                    8.0 / 3.0 * BS_AIR_DENSITY * pow(0.05, 3) / mass, 0.15);
    specimen_free(&self);
}
END_TEST

static const char *const bodies[] = {
    KETTLE, PLATE("'length': 0.1, 'width': 0.05, 'thickness': 0.001"),
    "{'type': 'bar', 'material': 'rosewood', 'length': 0.2, 'width': 0.04, 'thickness': 0.02}",
    "{'type': 'rod', " METAL ", 'length': 0.3, 'diameter': 0.01}",
    "{'type': 'string', 'length': 0.5, 'diameter': 0.001, 'tension': 100}"};

START_TEST(the_load_is_passive_at_every_frequency)
{
    Specimen self = specimen_of(bodies[_i], 1200.0, _i > 1);
    const ShortWaves *waves = waves_of(&self);
    bool passive = true;
    double lost = 0.0;
    for (size_t k = 0; k < 30 * self.group.count; k++) {
        const double omega = pow(1.6, (double)(k % 30)) - 1.0;
        const double complex mass =
            bs_short_wave_mass(waves, k / 30, omega) + bs_slender_mass(waves, k / 30, omega);
        passive = passive && creal(mass) >= 0.0 && cimag(mass) <= 0.0 && cabs(mass) < 10.0;
        lost -= cimag(mass);
    }
    ck_assert(passive);
    ck_assert_double_gt(lost, 0.0);
    specimen_free(&self);
}
END_TEST

/* Bending waves that are far faster than sound: each length is an oscillating cylinder. */
START_TEST(a_rod_radiates_as_a_cylinder)
{
    Specimen self = specimen_of(
        "{'type': 'rod', " METAL ", 'length': 3, 'diameter': 0.01, 'spacing': 0.1}", 8.0, true);
    const ShortWaves *waves = waves_of(&self);
    const double share = BS_AIR_DENSITY / METAL_DENSITY;
    const double sizes[] = {0.2, 10.0};
    for (size_t s = 0; s < BS_COUNT_OF(sizes); s++) {
        const double x = sizes[s];
        const double complex hankel = bs_complex(j1(x), -y1(x));
        const double complex slope = bs_complex(j0(x), -y0(x)) - hankel / x;
        ASSERT_RELATIVE(
            cimag(bs_slender_mass(waves, self.group.count - 1, x / 0.005 * BS_SOUND_SPEED)),
            -share * cimag(hankel / (x * slope)), 0.15);
    }
    specimen_free(&self);
}
END_TEST

START_TEST(an_open_sheet_is_silent_in_its_plane_and_is_rayleighs_from_close_by)
{
    Specimen self = specimen_of(
        _i < 2 ? HEAD : PLATE("'length': 0.3, 'width': 0.3, 'thickness': 0.001"), 800.0, _i == 1);
    const size_t count = self.group.count;
    const double above = power_of(sound_of(&self, (Vec3){0.3, 0.1, 0.3}, false, NULL), count);
    ASSERT_RELATIVE(power_of(sound_of(&self, (Vec3){0.3, 0.1, -0.3}, false, NULL), count), above,
                    1e-6);
    ASSERT_WITHIN(power_of(sound_of(&self, (Vec3){0.3, 0.1, 0.0}, false, NULL), count), 0.0,
                  1e-12 * above);
    const Vec3 near = {0.03, 0.02, 0.002};
    const double complex *open = sound_of(&self, near, false, NULL);
    const double complex *baffled = sound_of(&self, near, true, NULL);
    double difference = 0.0;
    for (size_t m = 0; m < count; m++) {
        difference += pow(cabs(open[m] - baffled[m]), 2);
    }
    ASSERT_WITHIN(sqrt(difference / power_of(baffled, count)), 0.0, 0.03);
    specimen_free(&self);
}
END_TEST

START_TEST(a_sheet_that_is_sealed_in_is_not_heard_outside)
{
    Specimen self =
        specimen_of(DRUM("[[0, 0.1], [0.2, 0.1], [0.2, -0.1], [0, -0.1]]"), 800.0, false);
    ck_assert_double_eq(
        power_of(sound_of(&self, (Vec3){0.1, 0.0, 0.3}, false, NULL), self.group.count), 0.0);
    ck_assert_double_gt(
        power_of(sound_of(&self, (Vec3){0.1, 0.0, 0.05}, false, NULL), self.group.count), 0.0);
    specimen_free(&self);
}
END_TEST

/* The margins are in dB. */
static const struct {
    const char *instrument;
    double top_hz, margin;
} crossings[] = {
    {HEAD, 4000.0, 2.0},
    {KETTLE, 4000.0, 3.0},
    {DRUM("[[0.15, 0], [0.15, -0.2]]"), 4000.0, 6.0}, /* a few modes meet the tube's own */
    {PLATE("'length': 0.3, 'width': 0.2, 'thickness': 0.002, 'edge': 'clamped'"), 5000.0,
     4.5}, /* near coincidence */
};

/* The power of the top octave's modes at a place: by optics, over that by boundary elements. */
static double step_at(Specimen *self, const AirField *field, Vec3 place, double top_omega)
{
    const size_t count = field->regions->shapes.count;
    double complex(*pressures)[2] = bs_arena_take(&self->arena, count, sizeof(*pressures));
    Error error = {0};
    ck_assert(
        bs_region_receive(field->regions, place, field->solutions[0], count, pressures, &error));
    double *omegas = BS_NEW(&self->arena, double, field->mode_count);
    for (size_t m = 0; m < field->mode_count; m++) {
        omegas[m] = field->modes[m].omega;
    }
    const double complex *optics = sound_of(self, place, false, omegas);
    double powers[2] = {0};
    for (size_t m = 0; m < field->mode_count; m++) {
        const ShapeTerm *term = field->modes[m].terms;
        if (term && omegas[m] > 0.5 * top_omega) {
            const double complex *phases = pressures[term->shape];
            const double complex second = term->weights[1] != 0.0 ? phases[1] : 0.0;
            powers[0] += pow(cabs(term->weights[0] * phases[0] + term->weights[1] * second), 2);
            powers[1] += pow(cabs(optics[m]), 2);
        }
    }
    return powers[1] / powers[0];
}

START_TEST(the_short_waves_meet_the_boundary_elements)
{
    static const Vec3 places[] = {
        {0.1, 0.05, 0.6}, {0.3, -0.4, 0.35}, {-0.4, 0.2, -0.4}, {0.1, 0.2, -0.6}};
    const double top = 2.0 * M_PI * crossings[_i].top_hz;
    Specimen self = specimen_of(crossings[_i].instrument, crossings[_i].top_hz, false);
    Error error = {0};
    AirField field;
    ck_assert(bs_air_field_create(&field, &self.scene->system, &self.group, 1,
                                  (BoundaryReach){top / BS_SOUND_SPEED, 1.0}, HUGE_VAL, &error));
    ck_assert(bs_self_load_find(&field, &error));
    for (size_t p = 0; p < BS_COUNT_OF(places); p++) {
        ASSERT_WITHIN(10.0 * log10(step_at(&self, &field, places[p], top)), 0.0,
                      crossings[_i].margin);
    }
    double radiated[2] = {0};
    for (const FieldMode *mode = field.modes; mode < field.modes + field.mode_count; mode++) {
        if (mode->terms && mode->omega > 0.5 * top) {
            radiated[0] += mode->radiated;
            radiated[1] -= cimag(bs_short_wave_mass(field.waves[0], mode->index, mode->omega));
        }
    }
    ASSERT_WITHIN(10.0 * log10(radiated[1] / radiated[0]), 0.0, crossings[_i].margin);
    bs_air_field_free(&field);
    specimen_free(&self);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, short_waves_are_loaded_as_on_an_endless_sheet, 0, 2);
    tcase_add_loop_test(tests, a_rigid_disc_carries_its_added_mass, 0, 2);
    tcase_add_loop_test(tests, the_load_is_passive_at_every_frequency, 0, BS_COUNT_OF(bodies));
    tcase_add_test(tests, a_rod_radiates_as_a_cylinder);
    tcase_add_loop_test(tests, an_open_sheet_is_silent_in_its_plane_and_is_rayleighs_from_close_by,
                        0, 3);
    tcase_add_test(tests, a_sheet_that_is_sealed_in_is_not_heard_outside);
    tcase_add_loop_test(tests, the_short_waves_meet_the_boundary_elements, 0,
                        BS_COUNT_OF(crossings));
}
